"""Matrix decompositions with R's signs, and what a singular matrix says about its columns.

The sign of an eigenvector or singular vector is whatever the LAPACK routine leaves, so each
function here calls the routine that R calls.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import LARGEST_SQUARABLE, SMALLEST_SQUARABLE, Floats, Ints, Mask
from statclust._core.large_matrices import is_positive_definite, nonzero_eigen
from statclust._core.naming import name_items
from statclust._core.work import row_blocks
from statclust._entry.blas import blas_threads_for
from statclust._errors import StatclustError
from statclust.reporting import Term

# An eigenvalue this small beside the largest, on a unit diagonal, is rounding error.
SINGULAR = 1e-14
# A column is passed over if earlier ones leave less than this share of it. It is `tol` in ?qr.
_ALIASED = 1e-7
# If no eigenvalue is a smaller share of the largest, cross-products lose three digits at most.
_WELL_CONDITIONED = 1e-3
_BLOCK_CELLS, _WORTH_SHORTENING = 100_000, 4000
_MOST_NAMED = 30


@cache
def lapack() -> Any:
    """SciPy's routines. They are slow to import, and even a repeated import shows in a loop."""
    from scipy.linalg import lapack

    return lapack


def eigen(symmetric: Floats, count: int | None = None) -> tuple[Floats, Floats]:
    """Eigenvalues, largest first, and their vectors, signed as R's `eigen` signs them.

    With `count`, only that many. That is faster, but the signs are then not R's.
    """
    n = len(symmetric)
    some = {} if count is None else {"range": "I", "il": n - count + 1, "iu": n}
    # With less room than LAPACK asks for, it would take other steps than in R.
    room = int(lapack().dsyevr_lwork(n, True)[0])
    values, vectors, found, _, failure = lapack().dsyevr(symmetric, lower=True, lwork=room, **some)
    if failure:
        raise np.linalg.LinAlgError("The eigenvalues did not converge.")
    return values[:found][::-1], vectors[:, :found][:, ::-1]


def eigenvalues(symmetric: Floats) -> Floats:
    """Largest first."""
    if found := nonzero_eigen(symmetric):
        return np.pad(found[0], (0, len(symmetric) - len(found[0])))
    return np.asarray(np.linalg.eigvalsh(symmetric))[::-1]


def qr_triangle(x: Floats) -> Floats:
    """The R of x = QR, signed as R's `qr` signs it."""
    return np.asarray(np.linalg.qr(x, "r"))


def independent_qr(x: Floats) -> tuple[Floats, Floats, Mask]:
    """Q and R of the columns that earlier ones do not determine, and which columns those are.

    R's `qr` keeps the same columns, and gives the same signs.
    """
    reflections, factors, triangle = _householder(x)
    kept = independent_columns(triangle)
    if not kept.all():
        if not kept.any():
            return x[:, :0], triangle[:0, :0], kept
        reflections, factors, triangle = _householder(x[:, kept])
    basis = lapack().dorgqr(reflections, factors, overwrite_a=True)[0]
    # LAPACK leaves alone a column that is already 0 below the diagonal. R reflects it too, unless
    # it is in the last row ("triangular" in the case base/matrices).
    signs = np.where((factors == 0) & (np.arange(len(factors)) < len(x) - 1), -1.0, 1.0)
    basis *= signs
    return basis, triangle * signs[:, None], kept


def _householder(x: Floats) -> tuple[Floats, Floats, Floats]:
    """The reflections, their factors, and the triangle."""
    reflections, factors, *_ = lapack().dgeqrf(x, int(lapack().dgeqrf_lwork(*x.shape)[0]))
    return reflections, factors, np.triu(reflections[: x.shape[1]])


def independent_columns(triangle: Floats) -> Mask:
    """From a matrix's R: its columns that are not combinations of those kept before them."""
    # The diagonal holds what earlier columns leave of each, if none of them was passed over.
    kept = np.abs(triangle.diagonal()) > 2 * _ALIASED * np.hypot.reduce(
        triangle[:, : len(triangle)]
    )
    if np.count_nonzero(kept) == triangle.shape[1]:
        return kept
    kept, basis = np.zeros(triangle.shape[1], bool), np.empty((len(triangle), min(triangle.shape)))
    for place, column in enumerate(triangle.T):
        known = basis[:, : kept.sum()]
        rest = column - known @ (column @ known)
        # A second pass removes the rounding errors of the first.
        rest -= known @ (rest @ known)
        if (length := np.linalg.norm(rest)) > _ALIASED * np.linalg.norm(column):
            basis[:, known.shape[1]], kept[place] = rest / length, True
    return kept


def right_singular(x: Floats) -> tuple[Floats, Floats]:
    """Singular values, and the right vectors in columns, signed as R's `svd` signs them."""
    with blas_threads_for(x.size * min(x.shape)):
        # LAPACK starts on a long matrix with this very step, but then makes the left vectors too.
        is_long = len(x) > 2 * x.shape[1] and x.size > _WORTH_SHORTENING
        _, values, vectors = np.linalg.svd(qr_triangle(x) if is_long else x, full_matrices=False)
    return values, vectors.T


def condensed(rows: Callable[[slice], Floats], shape: tuple[int, int]) -> Floats:
    """A short matrix with the same QR factor and right singular vectors as a long one.

    `rows` gives a run of the long matrix's rows, so that it never has to exist whole. Householder
    signs depend on the first p rows alone. Those stay, and the rest shrink to their own triangle.
    """
    n, p = shape
    step = max(_BLOCK_CELLS // p, 4 * p)
    if n <= step:
        return rows(slice(None))
    runs = [slice(first, first + step) for first in range(p, n, step)]
    triangle = _triangle_by_products(map(rows, runs))
    if triangle is None:
        triangle = np.empty((0, p))
        for run in runs:
            triangle = qr_triangle(np.vstack([triangle, rows(run)]))
    return np.vstack([rows(slice(p)), triangle])


def _triangle_by_products(blocks: Iterable[Floats]) -> Floats | None:
    """Several times quicker than reflections. None where it would be less accurate."""
    with np.errstate(all="ignore"):
        products = np.asarray(sum(block.T @ block for block in blocks))
    squares = products.diagonal()
    if not (squares.min() > SMALLEST_SQUARABLE and squares.max() < LARGEST_SQUARABLE):
        return None
    # On a unit diagonal, no eigenvalue exceeds this.
    largest = np.abs(unit_diagonal(products)).sum(axis=0).max()
    is_accurate = is_positive_definite(products, _WELL_CONDITIONED * largest * squares)
    return np.linalg.cholesky(products).T if is_accurate else None


def projected(values: Floats, centres: Any, axes: Floats, spreads: Floats | None = None) -> Floats:
    """``(values - centres) / spreads @ axes``, in runs of rows that stay in the cache."""
    scores = np.empty((len(values), axes.shape[1]))
    for rows in row_blocks(values):
        offsets = values[rows] - centres
        if spreads is not None:
            offsets /= spreads
        np.matmul(offsets, axes, out=scores[rows])
    return scores


def symmetric_power(symmetric: Floats, exponent: float) -> Floats:
    """A root or inverse. Directions with no variance stay empty, as in a pseudo-inverse."""
    values, vectors = np.linalg.eigh(symmetric)
    kept = values > SINGULAR * values[-1]
    return (vectors[:, kept] * values[kept] ** exponent) @ vectors[:, kept].T


def unit_diagonal(symmetric: Floats) -> Floats:
    """Covariances as correlations."""
    scale = np.sqrt(1 / symmetric.diagonal())
    scaled = scale[:, None] * symmetric * scale
    scaled.flat[:: len(scaled) + 1] = 1.0
    return scaled


def order_by_largest(loadings: Floats) -> Ints:
    """The rows grouped by the column in which each is largest in size, the largest first."""
    sizes = np.abs(loadings)
    return np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))


def involved_in(null_vectors: Floats, weight: float = 1e-6) -> Mask:
    """The columns that take part in any of these combinations."""
    return np.asarray((np.abs(null_vectors) > weight).any(axis=1))


def is_clearly_positive(scatter: Floats) -> bool:
    """Whether it, or each of a stack, is far from singular. That needs no eigenvalues."""
    # This is well above both SINGULAR and the rounding error of the test.
    margin = 1e-12 * scatter.shape[-1] ** 2
    return is_positive_definite(scatter, margin * scatter.diagonal(0, -2, -1))


def dependent_columns(scatter: Floats) -> Mask:
    """The columns that others determine, whatever their units. None may be constant."""
    if is_clearly_positive(scatter):
        return np.zeros(len(scatter), dtype=bool)
    correlations = unit_diagonal(scatter)
    if found := nonzero_eigen(correlations):
        # The kept vectors leave something of just those columns.
        return np.asarray(1 - (found[1] ** 2).sum(axis=1) > 1e-9)
    values, vectors = np.linalg.eigh(correlations)
    return involved_in(vectors[:, np.abs(values) <= SINGULAR * values[-1]])


def correlation_rank(scatter: Floats) -> int:
    """The rank, whatever the columns' units."""
    varies = np.diag(scatter) > 0
    values = np.linalg.eigvalsh(unit_diagonal(scatter[np.ix_(varies, varies)]))
    return int((values > SINGULAR * values.max(initial=0)).sum())


def name_dependent(columns: pd.Index, dependent: Mask, noun: str = "column") -> Term:
    """The last is named however many there are, since that is where a total stands."""
    *others, last = np.flatnonzero(dependent)
    if len(others) <= _MOST_NAMED:
        return Term(
            "{} are linearly dependent", name_items(noun, columns, dependent, _MOST_NAMED + 1)
        )
    return Term(
        "{} is linearly dependent on {}",
        name_items(noun, columns, [last]),
        name_items(noun, columns, others, _MOST_NAMED),
    )


def refuse_constant(columns: pd.Index, constant: Mask, job: str, where: str = "") -> None:
    if np.count_nonzero(constant):
        raise StatclustError(
            f"{job} cannot use {name_items('column', columns, constant)}: there is no "
            f"variance{where}. Leave out what is constant."
        )


def require_variances(scatter: Floats, columns: pd.Index, job: str, where: str = "") -> None:
    if scatter.diagonal().min(initial=1.0) > 0:
        return
    if (negative := np.diag(scatter) < 0).any():
        raise StatclustError(
            f"{job} was given a negative variance for {name_items('column', columns, negative)}."
        )
    refuse_constant(columns, np.diag(scatter) == 0, job, where)


def require_full_rank(scatter: Floats, columns: pd.Index, job: str, where: str = "") -> None:
    """Refuse a singular matrix of sums of squares, covariances or correlations."""
    if is_clearly_positive(scatter):
        return
    require_variances(scatter, columns, job, where)
    if (dependent := dependent_columns(scatter)).any():
        raise StatclustError(
            f"{job} needs a matrix that it can invert, but "
            f"{name_dependent(columns, dependent)}{where}. Drop one of them."
        )
