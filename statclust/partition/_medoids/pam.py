"""`pam` and its result."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.extremes import furthest_and_nearest
from statclust._clustering.silhouette.widths import sorted_widths
from statclust._core.arguments import cluster_count, flag, match_option, whole_number
from statclust._core.frames import Floats, Ints, NumericTable
from statclust._core.labelled import named_axis
from statclust._core.later import later
from statclust._core.types import Counts, Data
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, label_text, mark_matrix
from statclust.base import stream_for
from statclust.distance import Dist, read_given
from statclust.partition._medoids.result import MedoidPartition
from statclust.partition._medoids.search import Search

_VARIANTS = ("original", "o_1", "o_2", "f_3", "f_4", "f_5", "faster")


class PAM(MedoidPartition):
    """A partition around medoids, as R's ``pam`` object.

    Attributes
    ----------
    medoids : DataFrame or Series
        The medoids' rows of the data. For a fit to dissimilarities, it holds their names, or else
        their row numbers.
    id_med : array
        The medoids' row numbers, from 1.
    objective : Series
        The mean dissimilarity from a case to its medoid, after the first medoids were chosen
        (``"build"``) and at the end (``"swap"``).
    isolation : Series
        For each cluster, ``"L*"`` if its diameter is below its separation. Failing that, it is
        ``"L"`` if each of its cases is nearer to all of its own cluster than to any other case, and
        otherwise ``"no"``.
    clusinfo : DataFrame
        Each cluster's size, the largest and the mean dissimilarity to its medoid, its diameter (the
        largest dissimilarity within it) and its separation (the least to a case outside it).
    """

    medoids: pd.DataFrame | pd.Series
    id_med: Ints
    objective: pd.Series
    isolation: pd.Series
    clusinfo: pd.DataFrame

    r_class = "pam partition"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        names = "medoids id.med clustering objective isolation clusinfo silinfo diss call"
        return self._components(names, "data")


def pam(
    x: Data | Dist,
    k: int,
    diss: bool | None = None,
    metric: str = "euclidean",
    medoids: Counts | str | None = None,
    nstart: int | None = None,
    stand: bool = False,
    cluster_only: bool = False,
    do_swap: bool = True,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    variant: str | None = None,
    pamonce: int = 0,
    seed: int | None = None,
) -> PAM | pd.Series:
    """Divide the cases into clusters around medoids, which are cases themselves.

    The search chooses `k` medoids one by one, and then swaps a medoid for another case for as long
    as that lowers the total dissimilarity from the cases to their nearest medoids. Among ties it
    chooses as R does. Missing values are allowed.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns, or their dissimilarities.
    k : int
        The number of clusters, which must be less than the number of cases.
    diss : bool, optional
        Pass True if `x` is a square matrix of dissimilarities. By default only a `Dist` is taken as
        dissimilarities.
    metric : {"euclidean", "manhattan"}, default "euclidean"
        How dissimilarities are computed from data.
    medoids : list of int or "random", optional
        The rows to start from, counted from 1, or ``"random"`` for the best of `nstart` random
        starts. By default each starting medoid in turn is the case that lowers the total most.
    nstart : int, optional
        The number of random starts. Giving it implies ``medoids="random"``, which by itself makes
        one.
    stand : bool, default False
        Whether to centre each column of the data, and divide it by its mean absolute deviation.
    cluster_only : bool, default False
        Whether to return only each case's cluster.
    do_swap : bool, default True
        Whether to improve the starting medoids by swaps.
    keep_diss : bool, optional
        Whether the result holds the dissimilarities. By default it does if they were computed from
        the data of fewer than 100 cases.
    keep_data : bool, optional
        Whether the result holds the data, which `clusplot` draws. By default it does.
    variant : {"original", "o_1", "o_2", "f_3", "faster"}, optional
        ``"faster"`` starts at random, unless `medoids` is given, and makes each swap as soon as it
        is found. In R the others are short cuts to the original's swaps, so here they run the
        original. By default `pamonce` decides.
    pamonce : {0, 1, 2, 3, 6}, default 0
        The same variants by number. Unlike ``"faster"``, 6 does not make the start random.
    seed : int, optional
        Gives the random starts their own random numbers. By default they draw from the stream that
        `set_seed` starts.

    Returns
    -------
    PAM or Series
        The `medoids`, each case's `cluster`, and a description of the clusters. With
        `cluster_only`, just the clusters.

    See Also
    --------
    clara : The same from samples, for many cases.
    daisy : Dissimilarities for variables of mixed types.

    Notes
    -----
    In R, this is ``cluster::pam``. On tied data, R's short cuts can choose another of two equally
    good swaps. The variants ``"f_4"`` and ``"f_5"`` are not available.

    References
    ----------
    Kaufman and Rousseeuw (1990), *Finding Groups in Data*, chapter 2.

    Examples
    --------
    >>> sc.pam(sc.data("USArrests"), 3).medoids.index.tolist()
    ['Michigan', 'Missouri', 'Nebraska']
    """
    metric = match_option("metric", metric, ["euclidean", "manhattan"])
    level = int(pamonce) if pamonce in range(len(_VARIANTS)) else whole_number("pamonce", pamonce)
    if variant is not None:
        level = _VARIANTS.index(match_option("variant", variant, _VARIANTS))
    if level not in (0, 1, 2, 3, 6):
        raise StatclustError(
            'Of the variants that make several swaps at once, there is only "faster", or pamonce=6.'
        )
    if medoids is None and (nstart is not None or (variant and level == 6)):
        medoids = "random"
    given = read_given(x, diss, metric, stand, "pam()", 1)
    d = given.d
    k = cluster_count(k, d.size - 1, "one less than the number of cases")
    search, best = Search(d, k), None
    for start in _starts(medoids, nstart, d.size, k, seed):
        search.start(start)
        built = search.cost
        if flag("do_swap", do_swap) and level == 6:
            search.swap_eagerly()
        elif do_swap:
            search.swap()
        if best is None or search.cost / d.size < best[0] / d.size:
            best = search.cost, built, search.medoids, search.rows
    assert best is not None
    cost, built, found, rows = best
    del search

    order = found.argsort()
    found, rows = found[order], rows[order]
    labels, centres = assigned(rows.argmin(axis=0), found)
    clustering = pd.Series(labels + 1, d.index, copy=False)
    if flag("cluster_only", cluster_only):
        return clustering
    within, between = furthest_and_nearest(d, labels)
    if k == 1:
        between[:] = 0.0
    return PAM(
        clustering=clustering,
        diss=given.kept_diss(keep_diss, of_data_only=True),
        data=given.kept_data(keep_data),
        call="",
        given_diss=given.for_plots,
        widths=sorted_widths(labels, d),
        medoids=later(_case_names, d.index, centres)
        if given.table is None
        else medoid_rows(given.table, centres),
        id_med=centres + 1,
        objective=later(_objective, built / d.size, cost / d.size),
        isolation=later(_isolation, labels, within, between),
        clusinfo=later(_description, labels, rows, within, between),
    )


def _starts(medoids: Any, nstart: Any, n: int, k: int, seed: int | None) -> list[list[int]]:
    if isinstance(medoids, str):
        match_option("medoids", medoids, ["random"])
        stream, count = stream_for(seed), whole_number("nstart", 1 if nstart is None else nstart, 1)
        return [sorted(stream.without_replacement(n, k).tolist()) for _ in range(count)]
    if medoids is None:
        return [[]]
    rows = set(np.ravel(medoids).tolist())
    if nstart is not None or np.size(medoids) != k or len(rows & set(range(1, n + 1))) != k:
        raise StatclustError(
            f"medoids must be {k} different row numbers from 1 to {n}, with no nstart."
        )
    return [sorted(int(row) - 1 for row in rows)]


def assigned(nearest: Ints, medoids: Ints) -> tuple[Ints, Ints]:
    """From each case's nearest medoid: its cluster, and the medoids in their clusters' order."""
    nearest[medoids] = np.arange(len(medoids))
    labels, order = pd.factorize(nearest)
    return labels.astype(np.int64, copy=False), medoids[order]


def medoid_rows(table: NumericTable, medoids: Ints) -> pd.DataFrame:
    """For a component of a fit."""
    return later(_labelled_rows, table.values[medoids], table.index, table.columns, medoids)


def _labelled_rows(values: Floats, index: pd.Index, columns: pd.Index, rows: Ints) -> pd.DataFrame:
    names = None if is_default_axis(index) else index[rows]
    return mark_matrix(pd.DataFrame(values, names, columns, copy=False))


def _case_names(index: pd.Index, rows: Ints) -> pd.Series:
    """Or else their numbers from 1."""
    if is_default_axis(index):
        return pd.Series(rows + 1)
    return pd.Series([label_text(label) for label in index[rows]])


def _objective(built: float, swapped: float) -> pd.Series:
    return pd.Series(np.array([built, swapped]), named_axis("build", "swap"), copy=False)


def _largest(values: Floats, labels: Ints) -> Floats:
    """In each cluster."""
    np.maximum.at(largest := np.full(labels.max() + 1, -np.inf), labels, values)
    return largest


def sizes_and_spreads(to_own: Floats, labels: Ints) -> dict[str, Any]:
    means = pd.Series(to_own, copy=False).groupby(labels).mean().to_numpy()
    return {"size": np.bincount(labels), "max_diss": _largest(to_own, labels), "av_diss": means}


def as_clusinfo(columns: dict[str, Any]) -> pd.DataFrame:
    values = np.array(list(columns.values()), dtype=np.float64).T
    return mark_matrix(pd.DataFrame(values, columns=named_axis(*columns), copy=False))


def _description(labels: Ints, rows: Floats, within: Floats, between: Floats) -> pd.DataFrame:
    ends = {"diameter": _largest(within, labels), "separation": -_largest(-between, labels)}
    return as_clusinfo(sizes_and_spreads(rows.min(axis=0), labels) | ends)


def _isolation(labels: Ints, within: Floats, between: Floats) -> pd.Series:
    is_apart = _largest(within - between, labels) < 0
    is_far_apart = _largest(within, labels) < -_largest(-between, labels)
    kinds = np.where(np.bincount(labels) == 1, 0, np.where(is_far_apart, 2, is_apart))
    isolation = pd.Categorical.from_codes(kinds, named_axis("no", "L", "L*"))
    return pd.Series(isolation, range(1, len(kinds) + 1))
