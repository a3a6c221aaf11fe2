"""Paths that only many cases take."""

import tracemalloc

import numpy as np
import pytest

import statclust as sc


def cases(n, p):
    groups = np.arange(n) % 3
    return np.random.default_rng(0).normal(size=(n, p)) + groups[:, None], groups


@pytest.mark.parametrize("offset", [0, 50, 1e9])
def test_a_case_has_the_same_scores_among_many_as_among_few(offset):
    x, groups = cases(60_000, 4)
    x += offset
    fit = sc.lda(x[:300], groups[:300])
    np.testing.assert_allclose(fit.predict(x).x[:50], fit.predict(x[:50]).x, rtol=0, atol=1e-12)


def test_a_robust_fit_holds_no_matrix_of_all_pairs_of_cases():
    x, groups = cases(3000, 2)
    sc.lda(x, groups, method="t")
    tracemalloc.start()
    try:
        sc.lda(x, groups, method="t")
        assert tracemalloc.get_traced_memory()[1] < 100 * x.nbytes
    finally:
        tracemalloc.stop()
