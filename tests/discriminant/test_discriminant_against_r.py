from functools import partial

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust._rformat._cells import label_text
from statclust.testing._standards import CLOSE
from tests.reference import (
    assert_close,
    assert_equal,
    assert_same_parts,
    assert_same_text,
    dataset,
    each_case,
    load,
    python_names,
    quietly,
)

FITS, TESTS, MANOVA = "discriminant/fits", "discriminant/tests", "discriminant/manova"
# For tables in which some cells are zero but for rounding.
assert_close_or_zero = partial(assert_close, floor=1e-4)


def fitted(case, function=None, **options):
    function = function or getattr(sc, case.name[:3])
    with quietly():
        return function(
            case["formula"], dataset(case["data"]), **python_names(case["args"]), **options
        )


def assert_same_prediction(ours, rs):
    rows = rs["rows"].to_numpy() - 1
    assert [label_text(level) for level in ours.class_.cat.categories] == list(
        rs["class"].cat.categories
    )
    assert_equal(ours.class_.cat.codes, rs["class"].cat.codes, "class")
    assert_close(ours.posterior.iloc[rows], rs["posterior"], "posterior")
    if rs.get("x") is None:
        assert ours.x is None
    else:
        assert_close(ours.x.iloc[rows], rs["x"], "x")


def check_fit(case):
    fit = fitted(case)
    assert_same_parts(fit, case.value)
    assert_same_text(str(fit), case.text)


def check_prediction(case):
    with quietly():
        rule = python_names(case["rule"])
        # The rules that R computes from their definitions have only the complete cases.
        ours = sc.predict(fitted(case), None if "method" in rule else dataset(case["data"]), **rule)
    assert_same_prediction(ours, case.value)


@each_case(FITS, "uncorrected")
def test_the_rules_are_not_those_that_mass_computes(case):
    fit = getattr(sc, case["fun"])("type ~ .", dataset("pima"))
    ours = fit.predict(method=case["method"]).posterior[:5]
    assert CLOSE.misses(ours.to_numpy(), case.value.to_numpy()).all()


@pytest.mark.parity("lda", "Components, signs and text", "1e-9, and equal text")
@each_case(FITS, "lda-fit")
def test_lda(case):
    check_fit(case)


@pytest.mark.parity("qda", "Components, signs and text", "1e-9, and equal text")
@each_case(FITS, "qda-fit")
def test_qda(case):
    check_fit(case)


@pytest.mark.parity("lda", "Predictions by each rule, and leave-one-out", "Equal classes, 1e-9")
@each_case(FITS, "lda-predict")
def test_lda_predictions(case):
    check_prediction(case)


@pytest.mark.parity("qda", "Predictions by each rule, and leave-one-out", "Equal classes, 1e-9")
@each_case(FITS, "qda-predict")
def test_qda_predictions(case):
    if case.error:
        with pytest.raises(sc.StatclustError, match="The debiased rule needs"):
            check_prediction(case)
        return
    check_prediction(case)


@pytest.mark.parity("lda", "Predictions by each rule, and leave-one-out", "Equal classes, 1e-9")
@each_case(FITS, "lda-cv")
def test_lda_leave_one_out(case):
    assert_same_prediction(fitted(case, cv=True), case.value)


@pytest.mark.parity("qda", "Predictions by each rule, and leave-one-out", "Equal classes, 1e-9")
@each_case(FITS, "qda-cv")
def test_qda_leave_one_out(case):
    assert_same_prediction(fitted(case, cv=True), case.value)


@pytest.mark.parity("lda", "Components, signs and text", "1e-9, and equal text")
@each_case(FITS, "table")
def test_lda_of_a_table(case, recwarn):
    fit = sc.lda(case["x"], case["grouping"])
    assert len(recwarn) == len(case.warnings)
    assert_same_parts(fit, case.value)
    assert_same_text(str(fit), case.text)


def test_a_lower_tol_restores_a_fit_in_small_units():
    x = dataset("blobs").assign(c=lambda b: b["c"] * 1e-5)
    fit = sc.lda(x, np.repeat(list("pqr"), 8), tol=1e-8)
    assert_same_parts(fit, load(FITS)["small_units"].value)


def test_priors_are_proportional_by_default():
    fit = sc.lda([0, 1, 2, 1, 0, 2, 3, 5], list("ppppppqq"))
    assert_close(fit.predict([2.7]).posterior, load(FITS)["unequal_prior"].value)


def test_predictions_and_summaries_print_as_in_r():
    iris, rs = sc.data("iris"), load(FITS)
    iris.index += 1
    fit = sc.lda("Species ~ .", iris)
    assert_same_text(str(fit.predict(iris.loc[[1, 71, 134]])), rs["prediction_text"].text)
    assert_same_text(str(sc.summary(fit)), rs["summary-lda"].text)
    assert_same_text(
        str(sc.qda(iris.iloc[:, :4], iris["Species"]).summary()), rs["summary-qda"].text
    )


def test_a_loop_of_random_holdouts_stays_on_rs_stream():
    glass, hits = dataset("fgl"), []
    sc.set_seed(3)
    for _ in range(5):
        train = sc.sample(214, 150)
        with quietly():
            fit = sc.lda("type ~ .", glass, subset=train)
        rest = glass.drop(index=train - 1)
        hits.append((fit.predict(rest).class_ == rest["type"]).sum())
    assert_equal(hits, load(FITS)["holdouts"].value)


def test_long_data_keep_rs_signs():
    groups = np.tile([1, 2, 3], 20_000)
    x = sc.rnorm(360_000, seed=4).reshape(6, -1).T + np.outer(groups, [1, 0, 2, 0, 1, 3])
    x[:, 1] += groups == 2
    rs = load(FITS)["long"].value
    assert_close(sc.lda(x, groups).scaling, rs["lda"])
    assert_close(sc.qda(x, groups).scaling, rs["qda"])
    assert_close(sc.prcomp(x).rotation, rs["prcomp"])


@pytest.mark.parity("wilks", "Tests and tables, against `cancor` and `lm`", "1e-9")
@each_case(TESTS, "wilks")
def test_wilks(case):
    ours, rs = sc.wilks(fitted(case, sc.lda)), case.value
    assert_close(ours.to_frame(), rs.pop("tests"))
    assert_same_parts(ours, rs, CLOSE)


@pytest.mark.parity("greedy_wilks", "Steps, against klaR", "1e-9, and equal text")
@each_case(TESTS, "greedy")
def test_greedy_wilks(case):
    ours, rs = fitted(case, sc.greedy_wilks).results, case.value
    # klaR cannot read a name such as factor(race)2, so it was given syntactic ones.
    ours["vars"] = (
        ours["vars"].str.replace(r"[()` ]", ".", regex=True).str.replace(r"^\.", "X.", regex=True)
    )
    assert ours["vars"].tolist() == rs["vars"].tolist()
    assert_close(ours.iloc[:, 1:], rs.iloc[:, 1:])
    assert_same_text(sc.rformat(ours), case.text)


def test_greedy_wilks_prints_as_klar_does():
    ours = sc.greedy_wilks(
        "type ~ .",
        dataset("fgl").rename(columns=lambda name: name if name == "type" else f"{name}_content"),
        niveau=0.01,
    )
    case = load(TESTS)["stepwise_text"]
    assert_same_text(str(ours), case.text)
    # After the first step, klaR's own p-values have one more degree of freedom than their F.
    p_values = (x["p.value.diff"].to_numpy() for x in (ours.results, case.value))
    assert CLOSE.misses(*p_values)[1:].all()


def test_greedy_wilks_starts_with_the_best_variable_when_every_p_value_is_zero():
    many, rs = dataset("iris").iloc[list(range(150)) * 20], load(TESTS)["stepwise_of_many"].value
    ours = sc.greedy_wilks("Species ~ .", many).results["vars"].tolist()
    assert ours == list(rs["best_first"]) != list(rs["uncorrected"])


@pytest.mark.parity("box_m", "Chi-square, df and p, against rstatix", "1e-9")
@each_case(TESTS, "box")
def test_box_m(case):
    training = fitted(case, sc.lda).training
    ours = sc.box_m(training.x[:, : case["columns"] and int(case["columns"])], training.codes)
    assert_close([[ours.statistic, ours.p_value, ours.parameter]], case.value)


@pytest.mark.parity("mahalanobis", "Distances", "1e-9")
@each_case(TESTS, "mahalanobis")
def test_mahalanobis(case):
    x = pd.DataFrame(fitted(case, sc.lda).training.x)
    assert_close(sc.mahalanobis(x, x.mean(), sc.cov(x))[:20], case.value)


@pytest.mark.parity("classification", "Matrices of the three samples", "Equal")
@each_case(TESTS, "classification")
def test_classification(case):
    training = fitted(case, sc.lda).training
    x, groups = training.x, training.codes
    train = np.arange(1, len(x) + 1) % 3 != 0
    ours = sc.classification(sc.lda(x[train], groups[train]), x[~train], groups[~train])
    assert list(ours.tables) == list(case.value)
    for sample, table in case.value.items():
        assert_equal(ours.tables[sample], table, sample)


def manova(case):
    with quietly():
        return sc.manova(case["formula"], dataset(case["data"]))


@pytest.mark.parity("manova", "Fit, four tests and `summary_aov`", "1e-9, and equal text")
@each_case(MANOVA, "fit")
def test_manova(case):
    fit = manova(case)
    assert list(fit.coefficients.index) == list(case.value["coefficients"].index)
    assert_close(fit.coefficients, case.value["coefficients"])
    assert_close_or_zero(fit.residuals.head(6), case.value["residuals"])
    assert_same_text(str(fit), case.text)


@pytest.mark.parity("manova", "Fit, four tests and `summary_aov`", "1e-9, and equal text")
@each_case(MANOVA, "test")
def test_manova_tests(case):
    ours = sc.summary(manova(case), **case["args"])
    assert_close(ours.stats, case.value)
    assert_same_text(str(ours), case.text)


@pytest.mark.parity("manova", "Fit, four tests and `summary_aov`", "1e-9, and equal text")
@each_case(MANOVA, "aov")
def test_each_response(case):
    ours = sc.summary_aov(manova(case))
    for table, rs in zip(ours.tables.values(), case.value, strict=True):
        assert_close(table, rs)
    assert_same_text(str(ours), case.text)
