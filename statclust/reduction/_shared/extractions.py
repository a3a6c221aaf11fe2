"""Unrotated loadings from a correlation matrix: arrays in, arrays out.

Each method has the start and the stopping rule of its R counterpart, so that it stops where R does.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from statclust._core.arguments import match_option
from statclust._core.decompositions import eigen, eigenvalues, unit_diagonal
from statclust._core.frames import Floats
from statclust._core.large_matrices import leading_eigen, nonzero_eigen
from statclust.reduction._shared.lbfgsb import Minimum, Objective, Settings, minimise
from statclust.reporting import Term

METHODS = ("minres", "uls", "pa", "ml", "wls", "gls")
MIN_ERR, MAX_ITER = 0.001, 50
LEAST_UNIQUENESS = 0.005
HEYWOOD_CAUSES = Term("There may be too many factors, too few cases, or near-duplicate variables.")
_EPSILON = float(np.finfo(np.float64).eps)
_TO_THE_END = Settings(maxit=5000, factr=1, lmm=25)


@dataclass(frozen=True)
class Extraction:
    loadings: Floats
    #: One less the optimiser's uniquenesses. At a bound they differ from the loadings'.
    communalities: Floats
    #: The eigenvalues of the matrix with communalities on its diagonal.
    values: Floats
    converged: bool
    #: The sum of the communalities after each round of principal axes.
    history: Floats | None = None


def pseudo_inverse(symmetric: Floats) -> Floats:
    """With psych's cut-off."""
    if found := nonzero_eigen(symmetric):
        values, vectors = found
        return np.asarray((vectors / values) @ vectors.T)
    return np.asarray(np.linalg.pinv(symmetric, rtol=np.sqrt(_EPSILON), hermitian=True))


def squared_multiple_correlations(correlations: Floats) -> Floats:
    return np.clip(1 - 1 / np.diag(pseudo_inverse(correlations)), 0, 1)


def with_diagonal(matrix: Floats, diagonal: Floats | float) -> Floats:
    changed = matrix.copy()
    np.fill_diagonal(changed, diagonal)
    return changed


def positive_sums(loadings: Floats) -> Floats:
    """For each column, the sign that makes its sum positive."""
    return np.where(loadings.sum(axis=0) < 0, -1.0, 1.0)


def principal_axes(matrix: Floats, count: int, signed: bool = True) -> Floats:
    """The first eigenvectors, scaled to the roots of their eigenvalues.

    R's signs matter where a column sums to 0, so only a criterion can do without them.
    """
    found = leading_eigen(matrix, count)
    if not found or (signed and np.abs(found[1].sum(axis=0)).min() < 1e-6):
        found = eigen(matrix, None if signed else count)
    values, vectors = found
    return vectors[:, :count] * np.sqrt(np.maximum(values[:count], 0))


def likelihood_loadings(matrix: Floats, count: int, uniquenesses: Floats) -> tuple[Floats, Floats]:
    """The best loadings for given uniquenesses, and the eigenvalues that they leave out.

    Lawley and Maxwell (1971), *Factor Analysis as a Statistical Method*, chapter 4.
    """
    roots = np.sqrt(uniquenesses)
    down = roots[:, None]
    values, vectors = eigen(matrix / roots / down)
    lengths = [math.sqrt(max(value - 1, 0)) for value in values[:count].tolist()]
    loadings = down * vectors[:, :count] * lengths
    return loadings, values[count:]


def _likelihood_gradient(matrix: Floats, loadings: Floats, uniquenesses: Floats) -> Floats:
    explained = np.add.reduce(loadings * loadings, 1)
    return (explained + uniquenesses - matrix.diagonal()) / (uniquenesses * uniquenesses)


def likelihood_criterion(matrix: Floats, count: int) -> Objective:
    """The trace and determinant would spare most eigenvalues, but can end the search elsewhere."""

    def criterion(uniquenesses: Floats) -> tuple[float, Floats]:
        loadings, rest = likelihood_loadings(matrix, count, uniquenesses)
        value = float(np.add.reduce(rest - np.log(rest) - 1.0))
        return value, _likelihood_gradient(matrix, loadings, uniquenesses)

    return criterion


def _least_squares_criterion(matrix: Floats, count: int, method: str) -> Objective:
    """psych's criteria, each paired with the gradient that psych pairs it with.

    For "wls" and "gls" that is the likelihood's, which is not their own.
    """
    inverse = pseudo_inverse(matrix) if method in ("wls", "gls") else matrix
    variances, below = np.diag(matrix), np.tri(len(matrix), k=-1, dtype=bool)

    def criterion(uniquenesses: Floats) -> tuple[float, Floats]:
        reduced = with_diagonal(matrix, 1 - uniquenesses)
        loadings = principal_axes(reduced, count, signed=False)
        residuals = reduced - loadings @ loadings.T
        if method in ("wls", "gls"):
            weights = 1 / np.diag(inverse)
            squares = (
                weights @ residuals**2 @ weights if method == "wls" else (inverse @ residuals) ** 2
            )
            best, _ = likelihood_loadings(matrix, count, uniquenesses)
            return float(np.sum(squares)), _likelihood_gradient(matrix, best, uniquenesses)
        counted = residuals[below] if method == "minres" else residuals.ravel()
        return float(counted @ counted), (loadings**2).sum(axis=1) + uniquenesses - variances

    return criterion


def by_optimiser(matrix: Floats, count: int, method: str) -> Extraction:
    if not (np.diag(matrix) == 1).all():
        return _of_covariances(matrix, count, method)
    explained = squared_multiple_correlations(matrix)
    start = explained if method in ("wls", "gls") else 1 - explained
    criterion = (
        likelihood_criterion(matrix, count)
        if method == "ml"
        else _least_squares_criterion(matrix, count, method)
    )
    found = minimise(criterion, start, LEAST_UNIQUENESS, 1.0, Settings())
    return _extracted(matrix, count, method, found)


def _of_covariances(matrix: Floats, count: int, method: str) -> Extraction:
    """psych's bounds and criteria suit correlations alone, so its search is not followed."""
    variances = np.diag(matrix)
    if method in ("minres", "uls"):
        loadings, converged = _least_squares_of_covariances(matrix, count)
        shares = np.minimum((loadings**2).sum(axis=1) / variances, 1 - LEAST_UNIQUENESS)
    else:
        # The other criteria weigh each residual by its variables' precision, which undoes units.
        found = by_optimiser(unit_diagonal(matrix), count, method)
        loadings = found.loadings * np.sqrt(variances)[:, None]
        shares, converged = found.communalities, found.converged
    values = eigenvalues(with_diagonal(matrix, (loadings**2).sum(axis=1)))
    return Extraction(loadings, shares * variances, values, converged)


def _least_squares_of_covariances(matrix: Floats, count: int) -> tuple[Floats, bool]:
    """The search is over each variance's unique share, which has the same bounds in any units."""
    variances = np.diag(matrix)

    def criterion(shares: Floats) -> tuple[float, Floats]:
        reduced = matrix - np.diag(shares * variances)
        loadings = principal_axes(reduced, count, signed=False)
        left = (reduced - loadings @ loadings.T) / variances.min()
        return float((left**2).sum()) / 2, -np.diag(left) * variances / variances.min()

    start = 1 - squared_multiple_correlations(unit_diagonal(matrix))
    found = minimise(criterion, start, LEAST_UNIQUENESS, 1.0, _TO_THE_END)
    loadings = principal_axes(matrix - np.diag(found.point * variances), count)
    return loadings, found.ending != "iterations"


def _extracted(matrix: Floats, count: int, method: str, found: Minimum) -> Extraction:
    if method == "ml":
        loadings, _ = likelihood_loadings(matrix, count, found.point)
    else:
        loadings = principal_axes(matrix - np.diag(found.point), count)
    values = eigenvalues(with_diagonal(matrix, (loadings**2).sum(axis=1)))
    return Extraction(loadings, 1 - found.point, values, found.ending != "iterations")


def iterated_axes(
    matrix: Floats, count: int, start: Floats
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Without end: loadings, the communalities that they came from, and those that they give."""
    communalities = start
    while True:
        loadings = principal_axes(with_diagonal(matrix, communalities), count)
        previous, communalities = communalities, (loadings**2).sum(axis=1)
        yield loadings, previous, communalities


def by_iterated_axes(
    matrix: Floats, count: int, start: Floats, min_err: float, max_iter: int
) -> Extraction:
    """psych stops when the sum of the communalities settles, though single ones may still move."""
    rounds, history = iterated_axes(matrix, count, start), []
    for _ in range(max_iter):
        loadings, previous, communalities = next(rounds)
        history.append(communalities.sum())
        if converged := abs(previous.sum() - communalities.sum()) <= min_err:
            break
    values = eigenvalues(with_diagonal(matrix, previous))
    return Extraction(loadings, communalities, values, converged, np.array(history))


def joreskog_start(matrix: Floats, count: int) -> Floats:
    return (1 - 0.5 * count / len(matrix)) / np.diag(np.linalg.inv(matrix))


def extraction_name(fm: object) -> str:
    return match_option("fm", "ml" if fm in ("mle", "ML", "MLE") else fm, METHODS)


def explained_variances(matrix: Floats) -> Floats:
    return squared_multiple_correlations(unit_diagonal(matrix)) * np.diag(matrix)


def extract(
    matrix: Floats,
    count: int,
    fm: str,
    start: Floats | None = None,
    min_err: float = MIN_ERR,
    max_iter: int = MAX_ITER,
) -> Extraction:
    """psych passes `start` to principal axes only."""
    if fm != "pa":
        return by_optimiser(matrix, count, fm)
    start = explained_variances(matrix) if start is None else start
    return by_iterated_axes(matrix, count, start, min_err, max_iter)
