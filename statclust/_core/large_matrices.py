"""Short cuts to the eigenvalues of a large symmetric matrix, whose full set costs its size cubed.

Each checks its own answer, and gives None where it does not apply.
"""

import numpy as np

from statclust._core.frames import Floats

_LARGE = 500
# Beyond this share of the vectors, Lanczos's method is no quicker than LAPACK's.
_FEW = 1 / 40
_MOST_RESTARTS = 30
# What rounding can leave of a correlation, and the least ratio of eigenvalues that is far from it.
_ROUNDING, _CLEAR = 1e-13, 1e-6


def is_positive_definite(symmetric: Floats, margin: float | Floats = 0.0) -> bool:
    """Whether a matrix, or each of a stack, is so with `margin` taken from its diagonal."""
    shifted = np.array(symmetric, np.float64, order="C")
    cells = shifted.reshape(*shifted.shape[:-2], -1)
    cells[..., :: shifted.shape[-1] + 1] -= margin
    try:
        return all(x > 0 for x in np.linalg.cholesky(shifted)[..., -1, -1].flat)
    except np.linalg.LinAlgError:
        return False


def nonzero_eigen(correlations: Floats) -> tuple[Floats, Floats] | None:
    """For many more variables than cases: the eigenvalues that are not 0, and their vectors.

    The largest is first. They come from a pivoted Cholesky factor, which has a column for each.
    """
    p = len(correlations)
    if p < _LARGE or not (np.abs(np.diag(correlations) - 1) < _ROUNDING).all():
        return None
    from scipy.linalg.lapack import dpstrf

    triangle, order, rank, _ = dpstrf(correlations.T, tol=_ROUNDING)
    if rank > 2 * p / 3:
        return None
    root = np.empty((p, rank))
    root[order - 1] = np.triu(triangle[:rank]).T
    left = root @ root.T
    left -= correlations
    if not max(left.max(), -left.min()) <= _ROUNDING:
        return None
    values, turn = np.linalg.eigh(root.T @ root)
    if values[0] < _CLEAR * values[-1]:
        return None
    return values[::-1], root @ (turn / np.sqrt(values))[:, ::-1]


def leading_eigen(symmetric: Floats, count: int) -> tuple[Floats, Floats] | None:
    """A few of the largest eigenvalues, and their vectors with any signs, by Lanczos's method."""
    p = len(symmetric)
    if p < _LARGE or count > _FEW * p:
        return None
    from scipy.linalg.blas import dsymv
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    matrix = np.asfortranarray(symmetric.T)
    times = LinearOperator((p, p), lambda x: dsymv(1.0, matrix, x), dtype=np.float64)
    start = np.random.RandomState(0).standard_normal(p)
    try:
        values, vectors = eigsh(times, count, which="LA", v0=start, maxiter=_MOST_RESTARTS)
    except ArpackError:
        return None
    # The method can miss a copy of a repeated value. If it has not, the rest are all smaller.
    floor = values[0] - _CLEAR * np.abs(values).max()
    rest = (vectors * (values - floor + 1)) @ vectors.T
    rest -= symmetric
    return (values[::-1], vectors[:, ::-1]) if is_positive_definite(rest, -floor) else None
