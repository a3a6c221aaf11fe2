"""Horn's parallel analysis for reports: always the same, and as quick for any number of cases."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from statclust._core.decompositions import eigenvalues, unit_diagonal
from statclust._core.frames import Floats
from statclust._errors import StatclustError
from statclust.reduction._shared.extractions import with_diagonal

#: Beyond this many variables, a report does not make the analysis unasked.
MOST_VARIABLES = 500


@dataclass(frozen=True)
class Horn:
    """The eigenvalues of the correlations of independent normal variables."""

    rounds: int
    means: Floats
    #: The 95th percentiles.
    limits: Floats

    def count(self, observed: Floats) -> int:
        """How many of the leading eigenvalues exceed their limits."""
        return int(np.cumprod(observed > self.limits[: len(observed)]).sum())


@lru_cache(maxsize=8)
def horn(n: float, p: int, information: tuple[float, ...] | None = None) -> Horn:
    """With each item's `information`, the correlations vary as polychoric ones do.

    In large samples of independent items, such an estimate has the variance of Pearson's, divided
    by the information of both items.
    """
    # NumPy has frozen this generator's numbers, so a report is the same under every version.
    stream = np.random.RandomState(1965)
    # The more variables, the less the eigenvalues vary, and the more each round costs.
    rounds = 1000 if p <= 50 else 100 if p <= 200 else 20
    widening = None
    if information is not None:
        widening = with_diagonal(np.outer(information, information) ** -0.5, 1.0)
    roots = (_random_root(max(n - 1, 1), p, stream) for _ in range(rounds))
    values = np.maximum([_eigenvalues_from(root, widening) for root in roots], 0)
    return Horn(rounds, values.mean(axis=0), np.quantile(values, 0.95, axis=0))


def _random_root(df: float, p: int, stream: np.random.RandomState) -> Floats:
    """By Bartlett's decomposition of a Wishart matrix, which needs no cases."""
    rank = min(p, int(df))
    root = np.tril(stream.standard_normal((p, rank)), -1)
    root[np.diag_indices(rank)] = np.sqrt(stream.chisquare(df - np.arange(rank)))
    return root


def _eigenvalues_from(root: Floats, widening: Floats | None) -> Floats:
    p, rank = root.shape
    if widening is None and rank < p:
        # The shorter product has the same eigenvalues, but for the zeros.
        root /= np.linalg.norm(root, axis=1, keepdims=True)
        return np.pad(eigenvalues(root.T @ root), (0, p - rank))
    matrix = unit_diagonal(root @ root.T)
    return eigenvalues(matrix if widening is None else matrix * widening)


def count_by_parallel_analysis(
    values: Floats, n: float | None, information: tuple[float, ...] | None = None
) -> int:
    """`values` are all the eigenvalues of the correlations of `n` cases."""
    if not n:
        raise StatclustError("A parallel analysis of a matrix needs n_obs, its number of cases.")
    if not (count := horn(n, len(values), information).count(values)):
        raise StatclustError(
            f"The parallel analysis finds no factor: the largest eigenvalue, {values[0]:.3f}, is "
            "within the reach of random data. Give the number of factors."
        )
    return count
