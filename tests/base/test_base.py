import numpy as np
import pandas as pd
import pytest

import statclust as sc


def test_the_sampler_holds_until_it_is_changed():
    sc.set_seed(1, sample_kind="Rounding")
    sc.set_seed(123)
    assert sc.sample(150, 5).tolist() == [44, 118, 61, 130, 138]
    sc.set_seed(123, sample_kind="default")
    assert sc.sample(150, 5).tolist() == [14, 50, 118, 43, 150]


def test_new_cases_can_be_scaled_like_the_old():
    x = sc.data("USArrests")
    scaled = sc.scale(x)
    center, scale = scaled.attrs["scaled:center"], scaled.attrs["scaled:scale"]
    assert np.array_equal(sc.scale(x.tail(3), center, scale), scaled.tail(3))
    by_name = pd.Series(center, x.columns)[::-1]
    assert np.array_equal(sc.scale(x, by_name, dict(zip(x, scale, strict=True))), scaled)


def test_a_scaled_frame_is_an_ordinary_frame():
    scaled = sc.scale(sc.data("iris").iloc[:, :2])
    assert len(pd.concat([scaled, scaled])) == 300
    assert "attr(" not in sc.rformat(scaled.head())
    assert sc.rformat(scaled.assign(kind="a").head(1)).splitlines()[1].startswith("1 ")


def test_a_long_constant_column_is_not_scaled_into_noise():
    with pytest.warns(sc.StatclustWarning, match="constant"):
        assert sc.scale(np.full(100_000, 0.1)).isna().all(axis=None)


def test_a_constant_column_has_no_correlations():
    with pytest.warns(sc.StatclustWarning, match="constant column 'k'"):
        assert np.isnan(sc.cor({"a": [1, 2, 4], "k": [5, 5, 5]}).loc["a", "k"])


def test_round_keeps_the_kind_of_thing():
    x = sc.data("USArrests")
    assert sc.round(x, -1).dtypes.equals(x.dtypes)
    assert sc.round(x["Rape"]).index.equals(x.index)
    assert sc.round([[0.15, 1], [2, None]], 1).shape == (2, 2)
    assert (sc.round(2.5), sc.round(1250, -2)) == (2.0, 1200)
    assert str(sc.round(sc.prop_table(sc.table([1, 1, 2])), 2)).split() == [
        "1",
        "2",
        "0.67",
        "0.33",
    ]
    assert sc.round(sc.summary([1.26, 1.26]), 1)["Mean"] == 1.3


def test_tables_work_as_pandas_objects():
    iris = sc.data("iris")
    counts = sc.table(iris["Species"], iris["Petal.Width"] > 1)
    assert counts.loc["setosa", False] == 50
    assert counts.sum(axis=1).tolist() == [50, 50, 50]
    assert sc.table([3, 1, 3]).to_dict() == {1: 1, 3: 2}


def test_groups_with_the_same_labels_in_another_order_are_matched_by_label():
    x = sc.data("USArrests")
    south = x["Murder"] > 10
    assert sc.aggregate(x, [south[::-1]], "sum").equals(sc.aggregate(x, [south], "sum"))
    assert np.diag(sc.table(south, south[::-1])).sum() == 50
    assert sc.cor(x["Rape"], x["Rape"][::-1]) == pytest.approx(1)


def test_shuffled_row_numbers_are_ambiguous():
    iris = sc.data("iris")
    with pytest.raises(sc.StatclustError, match="another order"):
        sc.table(iris["Species"], iris["Species"][::-1])


def test_numpys_mean_treats_missing_values_as_rs_does():
    assert sc.aggregate([1, None, 3, 5], [[1, 1, 2, 2]], np.mean)["x"].isna().tolist() == [
        True,
        False,
    ]


def test_a_function_gets_the_further_arguments():
    by = {"g": pd.Categorical(["z", "z", "a"], ["z", "a"])}
    result = sc.aggregate([1, 3, 5], by, pd.Series.quantile, q=0.25)
    assert result.to_dict("list") == {"g": ["z", "a"], "x": [1.5, 5]}
    assert sc.aggregate([1, 3, 5], by, list, simplify=False)["x"].tolist() == [[1, 3], [5]]


def test_options_hold_for_the_session():
    sc.options(digits=3, width=20)
    assert sc.rformat([np.pi] * 4) == "[1] 3.14 3.14 3.14\n[4] 3.14"


def test_a_two_way_table_stacks_its_bars():
    ax = sc.barplot(sc.table(["a", "b", "b"], [1, 1, 2]), col=["red", "blue"])
    assert [(bar.get_y(), bar.get_height()) for bar in ax.patches] == [
        (0, 1),
        (0, 0),
        (1, 1),
        (0, 1),
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.sample(3, 4), "size=4 from 3 items.*replace=True"),
        (lambda: sc.sample(3, prob=[1, 1]), "each of 3 items"),
        (lambda: sc.sample(3, prob=[1, 0, 1]), "2 positive"),
        (lambda: sc.sample(10**14), "GiB"),
        (lambda: sc.sample(sc.data("iris")), "iloc"),
        (lambda: sc.runif(-1), "n must be at least 0"),
        (lambda: sc.runif(1, 2, 1), "min must not be above max"),
        (lambda: sc.rnorm(1, sd=-1), "sd"),
        (lambda: sc.set_seed(2**31), "R's integers"),
        (lambda: sc.set_seed(1, kind="Knuth-TAOCP"), "Mersenne-Twister"),
        (lambda: sc.scale([[1, 2], [3, 4]], center=[1, 2, 3]), "center must have 2 columns"),
        (lambda: sc.scale({"a": [1, 2]}, scale=[0]), "scale is 0 for column 'a'"),
        (lambda: sc.scale({"a": [1e200, -1e200]}), "column 'a' overflow"),
        (lambda: sc.table([1, 2], [1]), "1 values for 2 rows"),
        (lambda: sc.table(), "at least one variable"),
        (lambda: sc.table([1], useNA="ifany"), "use_na"),
        (lambda: sc.prop_table(sc.table([1]), 2), "margin"),
        (lambda: sc.aggregate([1, 2], [1, 2], "mean"), r"by=\[clusters\]"),
        (lambda: sc.aggregate([1, 2], [[1, 2]], "meen"), "Did you mean 'mean'"),
        (lambda: sc.aggregate([1, 2], [[1, 2]], "mean", trim=0.1), "only na_rm"),
        (lambda: sc.aggregate([1, 2], [[1, 2]], "length", na_rm=True), "no further arguments"),
        (lambda: sc.cor([1, 2, 3]), "Give y"),
        (lambda: sc.cor([1, 2, 3], [1, 2]), "3 rows, but y has 2"),
        (lambda: sc.cor(sc.data("airquality"), use="all.obs"), "'Ozone'"),
        (lambda: sc.round(sc.data("iris")), "column 'Species'"),
        (lambda: sc.rformat(1, digits=30), "digits must be"),
        (lambda: sc.plot(len), "no method"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(sc.StatclustError, match=message):
        call()


def test_scaling_attributes_follow_their_columns():
    x = sc.data("USArrests")
    scaled = sc.scale(x)
    center, scale = scaled.attrs["scaled:center"], scaled.attrs["scaled:scale"]
    assert center["Assault"] == center[1] == pytest.approx(x["Assault"].mean())
    assert np.array_equal(sc.scale(x.iloc[:, ::-1], center, scale), scaled.iloc[:, ::-1])
    assert "attr(" in sc.rformat(sc.round(scaled, 2))
    assert "attr(" not in sc.rformat(scaled.iloc[:, ::-1]) + sc.rformat(scaled.sort_values("Rape"))


def test_renaming_a_results_axis_leaves_the_inputs():
    x = sc.data("USArrests")
    sc.scale(x).index.name = "state"
    assert x.index.name is None


def test_sum_and_max_of_a_two_way_table_are_over_its_cells():
    counts = sc.table([1, 1, 2, 2, 2], [1, 2, 2, 2, 2])
    assert (sum(counts), max(counts), np.trace(counts) / sum(counts)) == (5, 3, 0.8)
    assert counts.to_string() == pd.DataFrame(counts).to_string()


def test_single_precision_levels_show_no_noise():
    assert sc.table(np.float32([0.1, 0.2, 0.1])).to_dict() == {0.1: 2, 0.2: 1}


def test_rounding_in_chunks_changes_nothing():
    x = np.arange(200_000) / 1000
    assert np.array_equal(sc.round(x, 2)[-1000:], sc.round(x[-1000:], 2))


def test_bars_side_by_side_below_zero_and_in_rs_colours():
    ax = sc.barplot(sc.table(["a", "b", "b"], [1, 1, 2]), beside=True, col=["gray40", "green"])
    assert [bar.get_x() for bar in ax.patches] == [1, 4, 2, 5]
    assert [bar.get_facecolor()[:3] for bar in ax.patches[1:3]] == [(0.4, 0.4, 0.4), (0, 1, 0)]
    assert sc.barplot([-0.01, -0.03], col=(1, 0, 0)).get_ylim()[1] < 0.001
    assert sc.barplot([1, 2], ylim=(0, 40)).get_yticks()[-1] == 40


def test_aggregate_lays_several_words_out_in_columns():
    frame = pd.DataFrame({"word": ["a", "b", "c", "d"]})
    groups = [[1, 1, 2, 2]]
    ends = sc.aggregate(frame, groups, lambda x: [x.min(), x.max()])
    assert ends.to_dict("list") == {"Group.1": [1, 2], "word.1": ["a", "c"], "word.2": ["b", "d"]}
    summaries = sc.aggregate(frame, groups, "summary")
    assert summaries.iloc[0].tolist() == [1, "2", "character", "character"]


def test_aggregate_takes_pandas_na_among_several_results():
    frame = pd.DataFrame({"rating": pd.array([1, 3, None], "Int64")})
    ends = sc.aggregate(frame, [[1, 1, 2]], lambda x: {"low": x.min(), "high": x.max()})
    np.testing.assert_array_equal(ends.iloc[:, 1:], [[1, 3], [np.nan, np.nan]])
