"""The short cuts give LAPACK's answers, or decline."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from statclust._core.decompositions import dependent_columns, eigenvalues
from statclust._core.large_matrices import is_positive_definite, leading_eigen, nonzero_eigen

P = 500


def correlations(n):
    return np.corrcoef(np.random.default_rng(0).normal(size=(P, n)))


def test_few_cases_give_few_eigenvalues():
    r = correlations(40)
    values, vectors = nonzero_eigen(r)
    assert len(values) == 39
    assert_allclose((vectors * values) @ vectors.T, r, atol=1e-12)
    assert_allclose(eigenvalues(r), np.linalg.eigvalsh(r)[::-1], atol=1e-12)


def test_only_a_matrix_of_low_rank_is_taken_for_one():
    assert nonzero_eigen(correlations(600)) is None
    r = correlations(40)
    r[400, 499] = r[499, 400] = r[400, 499] + 1e-9
    assert nonzero_eigen(r) is None


def test_an_independent_column_among_dependent_ones():
    r = correlations(40)
    r[7], r[:, 7], r[7, 7] = 0, 0, 1
    assert np.flatnonzero(~dependent_columns(r)).tolist() == [7]


def test_leading_vectors():
    r = correlations(40) - np.diag(np.linspace(0, 1, P))
    values, vectors = leading_eigen(r, 3)
    assert_allclose(values, np.linalg.eigvalsh(r)[:-4:-1], rtol=1e-12)
    assert_allclose(r @ vectors, vectors * values, atol=1e-12)


@pytest.mark.parametrize("count", [2, 5, 7])
def test_no_copy_of_a_repeated_value_is_missed(count):
    r = np.kron(np.eye(5), np.full((100, 100), 0.5)) + 0.5 * np.eye(P)
    found = leading_eigen(r, count)
    assert found is None or np.allclose(found[0], ([50.5] * 5 + [0.5] * 2)[:count])


def test_positive_definite():
    assert is_positive_definite(np.eye(2), 0.9) and not is_positive_definite(np.eye(2), 1.1)
    assert not is_positive_definite(np.array([[1, np.nan], [np.nan, 1]]))
