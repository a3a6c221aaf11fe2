"""`clara` and its result."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from statclust._clustering.silhouette.widths import Silhouette, sorted_widths, widths_of
from statclust._core.arguments import cluster_count, flag, match_option, whole_number
from statclust._core.frames import Floats, Ints, NumericTable, has_missing, numeric_table
from statclust._core.kernels import helper, kernel
from statclust._core.labelled import numbered_axis
from statclust._core.later import later
from statclust._core.memory import require_memory
from statclust._core.types import Data
from statclust._core.work import Progress, row_ranges, run_tasks
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, is_default_axis
from statclust.base import stream_for
from statclust.distance import (
    Dissimilarity,
    Dist,
    checked_table,
    mad_scaled,
    numeric_dissimilarities,
)
from statclust.partition._medoids.pam import as_clusinfo, assigned, medoid_rows, sizes_and_spreads
from statclust.partition._medoids.result import MedoidPartition
from statclust.partition._medoids.search import Search

# ?clara gives its own generator's period. The rest is read from the rows that it samples, in the
# reference case cluster/medoid_rules ("generator").
_PERIOD, _MULTIPLIER, _INCREMENT = 65_536, 5761, 999
_BLOCK = 256


class Clara(MedoidPartition):
    """A partition around medoids from samples, as R's ``clara`` object.

    Its `diss` and its silhouette are those of the best sample.

    Attributes
    ----------
    sample : Series
        The names of the best sample's cases, or else their row numbers from 1.
    medoids : DataFrame or None
        The medoids' rows of the data, unless `medoids_x` was False.
    i_med : array
        The medoids' row numbers, from 1.
    objective : float
        The mean dissimilarity from a case to its medoid, over all the cases.
    clusinfo : DataFrame
        Each cluster's size, the largest and the mean dissimilarity to its medoid, and its
        isolation. That is the largest dissimilarity, divided by the one from its medoid to the
        nearest other medoid.
    """

    sample: pd.Series
    medoids: pd.DataFrame | None
    i_med: Ints
    objective: float
    clusinfo: pd.DataFrame

    r_class = "clara partition"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        names = "sample medoids i.med clustering objective clusinfo diss call"
        return self._components(names, "silinfo", "data")

    def own_silhouette(self, full: bool) -> Silhouette:
        sampled = super().own_silhouette(full)
        if not full:
            return sampled
        if self.data is None or self.diss is None:
            raise StatclustError("The full silhouette needs the data. Fit with keep_data=True.")
        call = f"silhouette.clara({self.call}, full = TRUE)"
        return (
            widths_of(self.clustering, numeric_table(self.data), call, self.diss.metric) or sampled
        )


@dataclass(frozen=True)
class _Cases:
    by_column: Floats
    columns: pd.Index
    metric: str
    has_gaps: bool

    def to_nearest(self, medoids: Ints) -> tuple[Ints, Floats]:
        """Each case's nearest medoid, the first of equals; and its distance, NaN if any is."""
        p, n = self.by_column.shape
        nearest, distances = np.empty(n, np.int64), np.empty(n)
        given = self.by_column, medoids, self.metric == "euclidean", self.has_gaps
        runs = row_ranges(n, min(4 * len(medoids) * p, 2e7 / _BLOCK))
        run_tasks("clara", lambda rows: fill_nearest(*given, *rows, nearest, distances), runs)
        return nearest, distances

    def among(self, sample: Ints) -> Dissimilarity:
        values = np.ascontiguousarray(self.by_column.take(sample, axis=1).T)
        table = NumericTable(values, numbered_axis(len(sample)), self.columns)
        return numeric_dissimilarities(table, self.metric)


@dataclass(frozen=True)
class _Trial:
    cost: float
    sample: Ints
    d: Dissimilarity
    medoids: Ints
    #: Each case's nearest of them.
    nearest: Ints


def clara(
    x: Data,
    k: int,
    metric: str = "euclidean",
    stand: bool = False,
    cluster_only: bool = False,
    samples: int = 5,
    sampsize: int | None = None,
    medoids_x: bool = True,
    keep_data: bool | None = None,
    rng_r: bool = False,
    pam_like: bool = False,
    seed: int | None = None,
) -> Clara | pd.Series:
    """Find clusters around medoids in large data, by running `pam` on samples.

    The medoids of each sample are judged on all the cases, and the best set is kept. Missing values
    are allowed.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns. Dissimilarities cannot be given.
    k : int
        The number of clusters, which must be less than the number of cases.
    metric : {"euclidean", "manhattan"}, default "euclidean"
        How dissimilarities are computed from data.
    stand : bool, default False
        Whether to centre each column of the data, and divide it by its mean absolute deviation.
    cluster_only : bool, default False
        Whether to return only each case's cluster.
    samples : int, default 5
        The number of samples.
    sampsize : int, optional
        The number of cases in a sample, which must be above `k`. By default it is ``40 + 2 * k``,
        or all the cases if there are fewer.
    medoids_x : bool, default True
        Whether the result holds the medoids' values.
    keep_data : bool, optional
        Whether the result holds the data, which `clusplot` and the full silhouette need. By default
        it follows `medoids_x`.
    rng_r : bool, default False
        Whether to draw the samples from the stream that `set_seed` starts. Otherwise, as in R, they
        come from a small generator of the method's own, and are the same in every call.
    pam_like : bool, default False
        Whether to judge swaps exactly as `pam` does. The default keeps a slip of the original
        program, as R's does.
    seed : int, optional
        Gives this call its own random numbers. It needs ``rng_r=True``.

    Returns
    -------
    Clara or Series
        The `medoids`, each case's `cluster`, and the best `sample`. With `cluster_only`, just the
        clusters.

    See Also
    --------
    clarans : A randomised search for medoids among all the cases.

    Notes
    -----
    In R, this is ``cluster::clara``. R's ``"jaccard"`` metric and ``correct.d`` are not available.
    The results can differ where a medoid has missing values, or a case is equally near two medoids:
    see :doc:`/reference/differences`.

    References
    ----------
    Kaufman and Rousseeuw (1990), *Finding Groups in Data*, chapter 3.

    Examples
    --------
    >>> sc.clara(sc.data("iris").iloc[:, :4], 3).i_med.tolist()
    [1, 92, 113]
    """
    metric = match_option("metric", metric, ["euclidean", "manhattan"])
    if isinstance(x, Dist):
        raise StatclustError("clara() needs the data themselves. For dissimilarities, use pam().")
    if seed is not None and not flag("rng_r", rng_r):
        raise StatclustError("seed has an effect only with rng_r=True.")
    table = checked_table(x, "clara()")
    n = len(table.index)
    if n < 2:
        raise StatclustError(f"clara() needs at least 2 rows, and x has {n}.")
    k = cluster_count(k, n - 1, "one less than the number of cases")
    size = min(n, 40 + 2 * k) if sampsize is None else whole_number("sampsize", sampsize, k + 1, n)
    require_memory(2 * size * size + 3 * k * n, "clara()", "Lower sampsize or k.")
    analysed = mad_scaled(table) if flag("stand", stand) else table
    has_gaps = has_missing(table.values)
    if has_gaps and (empty := np.isnan(table.values).all(axis=1)).any():
        raise StatclustError(f"clara() cannot place {table.name_rows(empty)}, with no values.")
    cases = _Cases(analysed.values.T.copy(), table.columns, metric, has_gaps)

    draws, best = _draws(n, rng_r, seed), None
    rounds = 1 if size == n else whole_number("samples", samples, 1)
    with Progress("clara", rounds) as progress:
        for _ in range(rounds):
            trial = _try(cases, _sample(draws, n, size, best), k, flag("pam_like", pam_like))
            best = trial if trial and (best is None or trial.cost < best.cost) else best
            progress.advance()
    if best is None:
        raise StatclustError(
            "Every sample has cases with no observed column in common. Drop the emptiest rows."
        )

    # A first assignment numbers the clusters, and in the second a tie goes to the lowest number.
    _, medoids = assigned(best.nearest, best.medoids)
    labels, distances = cases.to_nearest(medoids)
    labels[medoids] = np.arange(k)
    clustering = pd.Series(labels + 1, table.index, copy=False)
    if flag("cluster_only", cluster_only):
        return clustering
    sample, is_unnamed = best.sample, is_default_axis(table.index)
    d = replace(best.d, index=pd.Index(sample + 1) if is_unnamed else table.index[sample])
    places = sample.searchsorted(medoids)
    keeps_data = flag("medoids_x", medoids_x) if keep_data is None else flag("keep_data", keep_data)
    return Clara(
        clustering=clustering,
        diss=d,
        data=analysed.matrix(cases.by_column.T) if keeps_data else None,
        call="",
        given_diss=None,
        widths=sorted_widths(labels[sample], d),
        sample=later(_sample_names, sample, None if is_unnamed else d.index),
        medoids=medoid_rows(table, medoids) if medoids_x else None,
        i_med=medoids + 1,
        objective=best.cost / n,
        clusinfo=later(_description, labels, distances, replace(d, values=d.values.copy()), places),
    )


def _sample_names(sample: Ints, names: pd.Index | None) -> pd.Series:
    return pd.Series(sample + 1 if names is None else axis_labels(names))


def _description(labels: Ints, distances: Floats, d: Dist, medoids: Ints) -> pd.DataFrame:
    """`medoids` are places in `d`."""
    k, info = len(medoids), sizes_and_spreads(distances, labels)
    apart = np.sort(d.rows(medoids, medoids))[:, min(1, k - 1)]
    info["isolation"] = info["max_diss"] / np.where(apart > 0, apart, np.nan if k > 1 else np.inf)
    return as_clusinfo(info)


def _draws(n: int, from_r: bool, seed: int | None) -> Callable[[int], list[int]]:
    """What gives so many rows from 0, by R's stream or by clara's own generator."""
    stream, state = stream_for(seed), 0

    def draw(count: int) -> list[int]:
        nonlocal state
        if from_r:
            return (n * stream.uniforms(count)).astype(np.int64).tolist()
        return [
            n * (state := (state * _MULTIPLIER + _INCREMENT) % _PERIOD) // _PERIOD
            for _ in range(count)
        ]

    return draw


def _sample(draw: Callable[[int], list[int]], n: int, size: int, best: _Trial | None) -> Ints:
    """It holds the best medoids so far (?clara). For over half, the others are drawn ("half")."""
    medoids = set() if best is None else set(best.medoids.tolist())
    is_large = n < 2 * size
    chosen = set() if is_large else set(medoids)
    while (lacking := (n - size if is_large else size) - len(chosen)) > 0:
        chosen |= set(draw(lacking)) - medoids
    return np.array(sorted(set(range(n)) - chosen if is_large else chosen), dtype=np.int64)


def _try(cases: _Cases, sample: Ints, k: int, pam_like: bool) -> _Trial | None:
    """None if some dissimilarity is missing."""
    d = cases.among(sample)
    if cases.has_gaps and has_missing(d.values):
        return None
    search = Search(d, k, least_gain=0.0)
    search.start([])
    if k > 1:
        search.swap(as_clara=not pam_like)
    search.medoids.sort()
    medoids = sample[search.medoids]
    nearest, distances = cases.to_nearest(medoids)
    cost = float(distances.cumsum()[-1])
    return None if math.isnan(cost) else _Trial(cost, sample, d, medoids, nearest)


@helper
def _add_terms(own: float, values: Floats, is_euclidean: bool, totals: Floats) -> None:
    # "term if term > 0 else 0" drops the NaN of a missing value without a branch.
    for j in range(len(values)):
        gap = values[j] - own
        term = gap * gap if is_euclidean else abs(gap)
        totals[j] += term if term > 0.0 else 0.0


@kernel(small=10_000)
def fill_nearest(
    by_column: Floats,
    medoids: Ints,
    is_euclidean: bool,
    has_gaps: bool,
    first: int,
    last: int,
    nearest: Ints,
    distances: Floats,
) -> None:
    """Where values are missing, a sum is scaled up to all the columns, as in `scaled_up`."""
    totals, counts = np.empty(_BLOCK), np.empty(_BLOCK)
    for start in range(first, last, _BLOCK):
        stop = min(start + _BLOCK, last)
        labels, least = nearest[start:stop], distances[start:stop]
        for j in range(len(least)):
            labels[j], least[j] = 0, np.inf
        for slot in range(len(medoids)):
            for j in range(len(least)):
                totals[j] = counts[j] = 0.0
            for column in range(len(by_column)):
                own, values = by_column[column, medoids[slot]], by_column[column, start:stop]
                _add_terms(own, values, is_euclidean, totals)
                if has_gaps:
                    for j in range(len(values)):
                        counts[j] += not math.isnan(values[j] - own)
            if has_gaps:
                for j in range(len(least)):
                    totals[j] *= len(by_column) / counts[j]
            for j in range(len(least)):
                distance = math.sqrt(totals[j]) if is_euclidean else totals[j]
                labels[j] = slot if distance < least[j] else labels[j]
                least[j] = distance if (distance < least[j]) | (distance != distance) else least[j]
