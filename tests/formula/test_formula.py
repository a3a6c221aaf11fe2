import numpy as np
import pandas as pd
import pytest

import statclust as sc


@pytest.fixture
def iris():
    return sc.data("iris")


def test_every_kind_of_subset_picks_the_same_rows(iris):
    wide = iris["Sepal.Width"] > 2.8
    expected = sc.lda("Species ~ .", iris[wide]).scaling
    numbers = np.arange(1, 151)
    for subset in (
        wide,
        wide.to_numpy(),
        "Sepal.Width > 2.8",
        numbers[wide],
        -numbers[~wide],
        iris[wide].index,
    ):
        assert sc.lda("Species ~ .", iris, subset=subset).scaling.equals(expected)
        by_table = sc.lda(iris.iloc[:, :4], iris["Species"], subset=subset)
        np.testing.assert_allclose(by_table.scaling, expected)


@pytest.mark.parametrize(
    "condition",
    [
        "!(big %in% c(100000))",
        "text != 1",
        "factor(big) != 1e5",
        "text != c('1')",
        "first == F",
        "1e5 < big",
    ],
)
def test_conditions_coerce_as_in_r(iris, condition):
    k = np.tile([1, 2, 3], 50)
    data = iris.assign(big=k * 100_000, text=k.astype(str), first=k == 1)
    assert sc.lda("Species ~ Petal.Width", data, subset=condition).n == 100


def test_a_level_is_the_same_as_an_integer_and_as_a_float(iris):
    data = iris.assign(आयु=np.tile([100_000, 200_000], 75))
    fit = sc.lda("Species ~ Petal.Width + factor(आयु)", data)
    assert fit.predict(data.astype({"आयु": float})).x.equals(fit.predict().x)


def test_dropped_rows_are_named_and_the_rest_keep_their_labels(iris):
    iris.index = [f"plant{number}" for number in range(150)]
    iris.loc["plant2", "Sepal.Width"] = iris.loc["plant9", "Species"] = np.nan
    message = "dropped 2 of 150 rows .* Sepal.Width and Species: rows 'plant2' and 'plant9'"
    with pytest.warns(sc.StatclustWarning, match=message):
        fit = sc.lda("Species ~ .", iris)
    assert (fit.n, fit.na_action.tolist()) == (148, ["plant2", "plant9"])
    assert fit.predict().class_.index.equals(iris.dropna().index)
    assert fit.predict(iris).class_.isna().tolist() == (iris.index == "plant2").tolist()
    with pytest.raises(sc.StatclustError, match=r"'Sepal.Width' and grouping.*na\.omit"):
        sc.lda(iris.iloc[:, :4], iris["Species"])


def test_one_new_case_may_be_a_dict_or_a_row(iris):
    fit = sc.lda("Species ~ log(Petal.Width) + Sepal.Width", iris)
    expected = fit.predict().posterior.iloc[[70]].to_numpy()
    for case in (iris.iloc[70], iris.iloc[70].to_dict(), iris.iloc[[70]]):
        np.testing.assert_allclose(fit.predict(case).posterior, expected)


def test_a_dict_may_hold_a_table(iris):
    both = sc.manova("y ~ g", {"y": iris.iloc[:, :2], "g": iris["Species"]})
    assert str(both) == str(
        sc.manova("cbind(Sepal.Length, Sepal.Width) ~ g", iris.assign(g=iris["Species"]))
    ).replace("cbind(Sepal.Length, Sepal.Width)", "y")


def test_a_formula_of_thousands_of_terms_needs_no_recursion():
    names = [f"v{j}" for j in range(1500)]
    data = pd.DataFrame(sc.rnorm(6000, seed=1).reshape(4, -1), columns=names)
    assert sc.prcomp("~ " + " + ".join(names), data).rotation.index.tolist() == names


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("Species", "not a formula"),
        ("Species ~ ", "ends too soon"),
        ("Species ~ Sepal Length", "backticks"),
        ("Species ～ .", "ASCII"),
        ("iris$Species ~ .", "name its columns alone"),
        ("Species ~ Sepal.Lenght", "Did you mean 'Sepal.Length'"),
        ("Species ~ eval('1')", r"no eval\(\)"),
        ("Species ~ Petal.Width + 2", "inside I"),
        ("Species ~ Petal.Width^0.5", r"I\(Petal.Width\^0.5\)"),
        ("Species ~ Species + Petal.Width", "both sides"),
        ("Petal.Width ~ log(Species)", "needs numbers"),
        ("Species ~ log(Petal.Width - 0.1)", "infinite values"),
        ("Species ~ sqrt(Petal.Width, Sepal.Width)", "too many"),
        ("Species ~ scale(5)", "needs a column"),
        ("Species ~ I(3)", "a value for each row"),
        ("Species ~ 1", "variables right of it"),
        ("~ Petal.Width", "groups left of"),
        ("Species ~ " + "(" * 500 + "Petal.Width" + ")" * 500, "nest at most"),
    ],
)
def test_a_bad_formula_is_explained(iris, formula, message):
    with pytest.raises(sc.StatclustError, match=message):
        sc.lda(formula, iris)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda d: d.assign(id=[f"p{i}" for i in range(150)]), {}, "id has another value in every"),
        (lambda d: d.assign(n=[*map(str, range(149)), "n/a"]), {}, "looks numeric.*'n/a'"),
        (lambda d: d.assign(n=["1", "2", "?"] * 50), {}, r"looks numeric.*'\?'"),
        (lambda d: d.assign(n=[f"{i % 20},5" for i in range(150)]), {}, "looks numeric"),
        (lambda d: d.set_axis([0, 1] * 75), {"subset": pd.Index([0])}, "several rows have"),
        (lambda d: d, {"subset": "Petal.Width > 50"}, "chooses no row"),
        (lambda d: d, {"subset": "Petal.Width > 1 and Sepal.Width > 3"}, "written with &"),
        (lambda d: d.assign(site="north"), {}, "site has only one level"),
        (lambda d: d.assign(blank=np.nan), {}, "no complete row.*blank"),
        (lambda d: d.rename(columns={"Sepal.Width": "Sepal.Length"}), {}, "2 columns named"),
        (lambda d: d, {"subset": [0, 1, 2]}, "count rows from 1 to 150"),
        (lambda d: d, {"subset": [1, -2]}, "all negative"),
        (lambda d: d, {"subset": ["x"]}, "'x', which no row has"),
        (lambda d: d, {"subset": [True, False]}, "2 values for 150 rows"),
        (lambda d: d, {"na_action": "na.pass"}, "na.omit"),
        (lambda d: None, {}, "needs data="),
    ],
)
def test_bad_data_are_explained(iris, change, options, message):
    with pytest.raises(sc.StatclustError, match=message):
        sc.lda("Species ~ .", change(iris), **options)


def test_a_new_level_is_named():
    cars = sc.data("mtcars")
    fit = sc.lda("am ~ factor(cyl) + wt", cars)
    with pytest.raises(sc.StatclustError, match=r"factor\(cyl\) has level '5'"):
        fit.predict(cars.assign(cyl=5))


def test_the_same_dot_stands_for_each_tables_own_columns():
    iris = sc.data("iris")
    for columns in (["Petal.Width", "Sepal.Width"], ["Sepal.Length"]):
        fit = sc.lda("Species ~ .", data=iris[[*columns, "Species"]])
        assert fit.means.columns.tolist() == columns
        fit.means.columns.name = "mine"
    assert sc.lda("Species ~ Sepal.Length", data=iris).means.columns.name is None


def test_components_that_are_read_late_ignore_changes_to_the_data():
    values = np.random.default_rng(0).normal(size=(20, 3))

    def results(x):
        frame = pd.DataFrame(x, columns=["a", "b", "c"], copy=False)
        return sc.manova("cbind(a, b) ~ c", frame), sc.roc("I(a > 0) ~ b", frame)

    (fit, curve), (expected_fit, expected_curve) = results(values), results(values.copy())
    values[:] = 0
    pd.testing.assert_frame_equal(fit.residuals, expected_fit.residuals)
    pd.testing.assert_series_equal(curve.cases, expected_curve.cases)
    pd.testing.assert_series_equal(curve.response, expected_curve.response)


def test_a_table_in_a_namespace_gives_plain_row_labels():
    iris = sc.data("iris")
    x = iris.iloc[:, :4].set_axis(pd.Index(range(1, 151), dtype="int64[pyarrow]"))
    namespace = {"__builtins__": {}, "x": x, "group": iris["Species"].to_numpy()}
    assert sc.manova("x ~ group", data=namespace).residuals.index.dtype != x.index.dtype
