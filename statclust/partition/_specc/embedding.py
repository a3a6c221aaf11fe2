"""The leading eigenvectors of normalised affinities, and the clusters among their rows."""

from typing import Any, NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.rows import distinct_rows
from statclust._errors import StatclustError
from statclust.partition._kmeans.runs import Run, best_run

_MOST_FOR_ALL_VECTORS = 300
_NARROW, _SHIFT, _SPARE = 15, 1e-9, 4


class Embedding(NamedTuple):
    #: A row of unit length for each case.
    points: Floats
    eigenvalues: Floats


def _embedding(values: Floats, vectors: Floats) -> Embedding:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return Embedding(np.ascontiguousarray(vectors / np.where(lengths > 0, lengths, 1)), values)


def _leading(matrix: Floats, k: int) -> tuple[Floats, Floats]:
    from scipy.linalg import eigh

    n = len(matrix)
    # Asked for a part of a cluster of equal eigenvalues, LAPACK can return too few.
    values, vectors = eigh(matrix, subset_by_index=(n - k, n - 1))
    if len(values) < k:
        values, vectors = eigh(matrix)
    return values[::-1][:k], vectors[:, ::-1][:, :k]


def without_self(affinities: Floats) -> Floats:
    """In place. A trace remains everywhere, so that no case's affinities underflow to nothing."""
    np.fill_diagonal(affinities, 0)
    return np.maximum(affinities, 1e-100, out=affinities)


def dense_embedding(affinities: Floats, k: int, further_eigenvalues: int = 0) -> Embedding:
    """The rows' sums must be positive. The affinities are overwritten."""
    scales = affinities.sum(axis=1) ** -0.5
    affinities *= scales
    affinities *= scales[:, None]
    values, vectors = _leading(affinities, k + further_eigenvalues)
    return _embedding(values, vectors[:, :k])


def nystrom_embedding(to_sample: Floats, sample: Ints, k: int) -> Embedding:
    """From each case's affinities to a sample (Fowlkes, Belongie, Chung and Malik, 2004)."""
    values, vectors = np.linalg.eigh(to_sample[sample])
    kept = values > 1e-10 * values[-1]
    # The affinities are approximated by the products of these rows.
    factors = to_sample @ (vectors[:, kept] / np.sqrt(values[kept]))
    degrees = factors @ factors.sum(axis=0)
    if kept.sum() < k or degrees.min() <= 0:
        raise StatclustError(
            "The Nyström sample does not span all the cases. Raise nystrom_sample, change the "
            "kernel's width, or give neighbors instead."
        )
    factors /= np.sqrt(degrees)[:, None]
    values, vectors = _leading(factors.T @ factors, k)
    return _embedding(values, factors @ vectors / np.sqrt(values))


def sparse_embedding(graph: Any, components: Ints, k: int) -> Embedding:
    """Each of at most `k` `components` has a known eigenvector, so only the others are sought."""
    from scipy.sparse import diags_array

    n, count, degrees = len(components), int(components.max()) + 1, graph.sum(axis=1)
    known = np.zeros((n, count))
    known[np.arange(n), components] = np.sqrt(
        degrees / np.bincount(components, degrees)[components]
    )
    if count == k:
        return _embedding(np.ones(k), known)
    normalised = diags_array(degrees**-0.5) @ graph @ diags_array(degrees**-0.5)
    if n <= max(_MOST_FOR_ALL_VECTORS, 5 * k):
        values, vectors = _leading(normalised.toarray() - 3 * known @ known.T, k - count)
    else:
        values, vectors = _sparse_leading(normalised, known, k - count)
    return _embedding(np.r_[np.ones(count), values], np.hstack([known, vectors]))


def _sparse_leading(matrix: Any, known: Floats, k: int) -> tuple[Floats, Floats]:
    """After the `known` eigenvectors, whose eigenvalues are 1."""
    from scipy.sparse import eye_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee
    from scipy.sparse.linalg import LinearOperator, eigsh, splu

    n, edges = len(known), matrix.tocoo()
    places = np.argsort(reverse_cuthill_mckee(matrix.tocsr(), symmetric_mode=True))
    # Along a curve or a sheet, the eigenvalues crowd against 1 and the iteration crawls. But such a
    # graph has a narrow band, so it is cheap to invert, which spreads them out.
    is_narrow = np.abs(places[edges.row] - places[edges.col]).max() <= _NARROW * np.sqrt(n)
    apply = matrix.dot
    if is_narrow:
        shifted = (eye_array(n) * (1 + _SHIFT) - matrix).tocsc()
        apply = splu(shifted, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve

    def deflated(vector: Floats) -> Floats:
        own = known @ (known.T @ vector)
        product = apply(vector - own)
        return np.asarray(product - known @ (known.T @ product) - 2 * own)

    # With a few more, an eigenvalue that all but ties with the next does not stall the search.
    operator = LinearOperator((n, n), deflated, dtype=np.float64)
    start, basis = np.cos(np.arange(n) ** 2.0), min(max(4 * k, 60), n)
    rising = eigsh(operator, k + _SPARE, which="LA", v0=start, ncv=basis, tol=1e-8)[1]
    vectors = rising[:, ::-1][:, :k]
    return (vectors * (matrix @ vectors)).sum(axis=0), vectors


def tightest_run(points: Floats, start: Floats | None, iterations: int, margin: float = 1) -> Run:
    """K-means from `start`, or from the paper's orthogonal rows if `margin` times tighter."""
    rows, closeness = [0], np.abs(points @ points[0])
    for _ in range(points.shape[1] - 1):
        closeness[rows] = np.inf
        rows.append(int(closeness.argmin()))
        closeness = np.maximum(closeness, np.abs(points @ points[rows[-1]]))
    own = run_from(points, points[rows], iterations)
    if start is None:
        return own
    given = run_from(points, start, iterations)
    return own if margin * distortion(own) < distortion(given) - 1e-9 * len(points) else given


def run_from(points: Floats, start: Floats, iterations: int) -> Run:
    # Hartigan and Wong's algorithm cannot start from centres that rounding has made equal.
    is_clear = len(distinct_rows(start.round(12))) == len(start) < len(points)
    return best_run(points, [start.copy()], 1, "Hartigan-Wong" if is_clear else "Lloyd", iterations)


def distortion(run: Run) -> float:
    return float(run.withinss.sum()) if run.sizes.all() else np.inf
