"""`eigen`, `cancor`, `mvrnorm` and `rmvnorm`."""

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from tests.reference import (
    assert_close,
    assert_equal,
    assert_same_parts,
    assert_same_text,
    each_case,
    load,
    python_names,
    quietly,
)

CASES = "base/matrices"
SIGMA = [[2, 1], [1, 2]]


def assert_same_spectrum(ours, rs):
    for name, parts in rs.items():
        assert np.iscomplexobj(ours[name]) == bool(
            np.any(rs["values"]["im"]) or np.any(parts["im"])
        )
        assert_close(ours[name].real, parts["re"], name, floor=1e-4)
        assert_close(ours[name].imag, parts["im"], name, floor=1e-4)


@pytest.mark.parity("eigen", "Symmetric, asymmetric and complex results; text", "1e-9, R's signs")
@each_case(CASES, "eigen")
def test_eigen(case):
    ours = sc.eigen(**python_names(case["arguments"]))
    assert_same_spectrum(ours, case.value)
    assert_same_text(str(ours), case.text)


def test_eigen_of_complex_matrices():
    rs = load(CASES)
    assert_same_spectrum(hermitian := sc.eigen([[1, -2j], [2j, 3]]), rs["hermitian"].value)
    assert_same_text(str(hermitian), rs["hermitian"].text)
    assert_same_spectrum(sc.eigen([[1 + 1j, -3j], [2, 5]]), rs["complex input"].value)


def test_where_rounding_decides_rs_sign_ours_is_one_of_rs_two():
    case = load(CASES)["rank two"]
    rs, ours = case.value.to_numpy().T, sc.eigen(case["x"]).vectors[:, 0].real
    assert set(np.sign(rs[:, 0])) == {-1, 1}
    assert any(np.allclose(ours, vector, rtol=1e-9) for vector in rs)


def test_a_tiny_matrix_is_not_symmetric_for_being_tiny():
    x = np.array([[1.0, 5], [2, 3]])
    assert_close(sc.eigen(x * 1e-20).values, sc.eigen(x).values * 1e-20)


@pytest.mark.parity("cancor", "Centring, dependent columns; text", "1e-9, R's signs")
@each_case(CASES, "cancor")
def test_cancor(case):
    with quietly():
        ours = sc.cancor(**python_names(case["arguments"]))
    assert_same_parts(ours, case.value)
    assert_same_text(str(ours), case.text)


def test_cancor_names_what_it_leaves_out():
    x = sc.data("mtcars")
    with pytest.warns(sc.StatclustWarning, match="column '两倍' of y"):
        fit = sc.cancor(x["mpg"], x[["wt"]].assign(两倍=2 * x["wt"], hp=x["hp"]))
    assert fit.ycoef.index.tolist() == ["wt", "hp"]


def check_draws(function, case):
    arguments = python_names(case["arguments"])
    sc.set_seed(1)
    if case.error:
        with pytest.raises(sc.StatclustError, match="sigma"):
            function(**arguments)
        return
    with quietly():
        ours = function(**arguments)
    assert_close(ours, case.value["cases"], floor=1e-4)
    assert_equal(sc.runif(1), case.value["after"])
    assert_same_text(sc.rformat(ours), case.text)


@pytest.mark.parity("mvrnorm", "Draws, names and the stream after them", "1e-9")
@each_case(CASES, "mvrnorm")
def test_mvrnorm(case):
    check_draws(sc.mvrnorm, case)


@pytest.mark.parity("rmvnorm", "Draws by each root, names and the stream after them", "1e-9")
@each_case(CASES, "rmvnorm")
def test_rmvnorm(case):
    check_draws(sc.rmvnorm, case)


def test_rmvnorm_warns_where_r_does():
    for gap in ("2.9e-08", "3.1e-08"):
        case = load(CASES)[f"rmvnorm tolerance below {gap}"]
        if case.warnings:
            with pytest.warns(sc.StatclustWarning, match="below 0"):
                sc.rmvnorm(**python_names(case["arguments"]))
        else:
            sc.rmvnorm(**python_names(case["arguments"]))


def test_cholesky_draws_have_a_singular_sigma_for_their_covariances():
    sigma = np.outer([1, 2, 3], [1, 2, 3])
    ours = sc.cov(sc.rmvnorm(2000, sigma=sigma, method="chol", seed=1))
    np.testing.assert_allclose(ours, sigma, rtol=0.1)
    assert not np.allclose(load(CASES)["uncorrected chol"].value, sigma, rtol=0.1)


def test_a_seed_leaves_the_stream_alone():
    sc.set_seed(5)
    sc.mvrnorm(3, [0, 0], SIGMA, seed=1), sc.rmvnorm(3, [0, 0], seed=1)
    assert sc.runif(1) == sc.runif(1, seed=5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.eigen([[1, 2, 3], [4, 5, 6]]), "square, not 2 by 3"),
        (lambda: sc.eigen([[1, None], [2, 3]]), "missing"),
        (lambda: sc.eigen([[1, np.inf], [2, 3]]), "infinite"),
        (lambda: sc.eigen([["a", "b"], ["c", "d"]]), "numeric"),
        (lambda: sc.cancor([1, 2, 3], [1, 2]), "3 and 2 rows"),
        (lambda: sc.cancor([1, 2, 3], [1, 1, 1]), "y: every column is constant"),
        (lambda: sc.cancor([1, 2, None], [1, 2, 4]), "missing"),
        (lambda: sc.cancor([1, 2, 3], [1, 2, 4], [1, 2]), "xcenter"),
        (lambda: sc.cancor(pd.Series([1, 2, 4]), pd.Series([1, 2, 4])[::-1]), "different orders"),
        (lambda: sc.mvrnorm(3, [0, 0]), "sigma"),
        (lambda: sc.mvrnorm(3, [0, 0, 0], SIGMA), "needs 2 values, not 3"),
        (lambda: sc.mvrnorm(2, [0, 0], SIGMA, empirical=True), "more cases than the 2"),
        (lambda: sc.mvrnorm(10**13, [0, 0], SIGMA), "memory"),
        (lambda: sc.rmvnorm(3), "mean or sigma"),
        (lambda: sc.rmvnorm(3, [0, None]), "finite"),
        (lambda: sc.rmvnorm(3, sigma=[[1, 2], [2, 1]], method="chol"), "eigenvalue -1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(sc.StatclustError, match=message):
        call()


@pytest.mark.parametrize("use", ["everything", "pairwise"])
def test_correlations_do_not_depend_on_a_huge_unit(use):
    x = np.random.default_rng(0).normal(size=(50, 3))
    np.testing.assert_allclose(sc.cor(x * 1e147, use=use), sc.cor(x), rtol=1e-12)


def test_mahalanobis_refuses_a_covariance_that_cannot_be_inverted_for_its_size():
    with pytest.raises(sc.StatclustError, match="Rescale"):
        sc.mahalanobis(np.eye(2), [0, 0], np.eye(2) * 1e-310)
