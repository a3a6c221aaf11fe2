"""`silhouette` and its results."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.membership import numbered_from_one, read_clusters
from statclust._clustering.silhouette.kernels import (
    add_distances,
    add_from_coordinates,
    fill_widths,
)
from statclust._core.arguments import flag, match_option
from statclust._core.factors import as_factor
from statclust._core.frames import Floats, Ints, NumericTable, has_missing, is_numeric
from statclust._core.generics import summary
from statclust._core.labelled import named_axis
from statclust._core.later import later
from statclust._core.memory import require_memory
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Clusters, Data
from statclust._core.work import row_ranges, run_tasks
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, mark_matrix
from statclust.distance import Dist, as_dist, checked_table, require_usable, scaled_up
from statclust.reporting import Term

#: Each case's nearest other cluster, from 0, and its width.
Widths = tuple[Ints, Floats]
_COLUMNS = ("cluster", "neighbor", "sil_width")


class Silhouette(Result):
    """How well each case sits in its cluster. ``np.asarray`` gives R's matrix.

    Attributes
    ----------
    cluster : Series
        Each case's cluster, under the row labels.
    neighbor : Series
        The other cluster to which each case has the least mean distance.
    sil_width : Series
        Each case's width, from -1 to 1.
    ordered : bool
        Whether the cases are sorted by cluster and falling width, as those of a fit are.
    labels : list of str
        The cases' names, in the same order.
    call : str
        The call, in R's spelling.
    i_ord : array of int or None
        After `sort_silhouette`, each case's former position, from 1.
    """

    cluster: pd.Series
    neighbor: pd.Series
    sil_width: pd.Series
    ordered: bool
    labels: list[str]
    call: str
    i_ord: Ints | None = None

    report_title = Term("Silhouette Analysis")

    @property
    def avg_width(self) -> float:
        """The mean of all the cases' widths."""
        return float(self.sil_width.mean())

    @property
    def codes(self) -> list[Any] | None:
        """The clusters' codes, unless they are 1 to k."""
        if numbered_from_one(self.cluster, None):
            return None
        found = self.cluster.drop_duplicates().sort_values().tolist()
        return None if found == list(range(1, len(found) + 1)) else found

    def to_frame(self) -> pd.DataFrame:
        """Give `cluster`, `neighbor` and `sil_width` as a DataFrame, under the row labels."""
        columns = {name: self[name].array for name in _COLUMNS}
        return pd.DataFrame(columns, self.cluster.index)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return self.matrix().to_numpy(dtype)

    def matrix(self) -> pd.DataFrame:
        columns = [
            x.to_numpy(float) if is_numeric(x) else x.array.codes + 1.0
            for x in (self.cluster, self.neighbor, self.sil_width)
        ]
        index = pd.Index(self.labels) if self.ordered else None
        return mark_matrix(pd.DataFrame(np.array(columns).T, index, named_axis(*_COLUMNS)))

    def sorting(self) -> Ints:
        # The cases' positions by cluster, and then from the widest.
        clusters = self.cluster.values
        if clusters.dtype.kind != "i":
            clusters = as_factor(self.cluster).codes
        return np.lexsort((-self.sil_width.values, clusters))

    def sorted(self) -> "Silhouette":
        """Give a copy with the cases by cluster, and within each from the widest."""
        order = self.sorting()
        return self._in_order(order, [self.labels[j] for j in order.tolist()], self.i_ord)

    def _in_order(self, order: Ints, labels: list[str], i_ord: Ints | None) -> "Silhouette":
        index = self.cluster.index.take(order)
        cluster, neighbor, widths = (
            later(pd.Series, x.values[order], index, name=x.name, copy=False)
            for x in (self.cluster, self.neighbor, self.sil_width)
        )
        return Silhouette(cluster, neighbor, widths, True, labels, self.call, i_ord)

    def info(self) -> dict[str, Any]:
        # As a fit of R's holds it.
        averages = _by_cluster(self).mean().to_numpy()
        return {"widths": self.matrix(), "clus.avg.widths": averages, "avg.width": self.avg_width}


class SilhouetteSummary(Result):
    """The size and average width of each cluster, and the spread of all the widths."""

    si_summary: Any
    clus_avg_widths: pd.Series
    clus_sizes: pd.Series
    avg_width: float
    codes: list[Any] | None
    call: str
    ordered: bool = False

    r_class = "summary.silhouette"
    r_components = as_r_lists("si.summary clus.avg.widths clus.sizes avg.width call codes Ordered")


@summary.register
def _summarise(
    x: Silhouette, fun: str | Callable[[pd.Series], float] = "mean"
) -> SilhouetteSummary:
    """Give each cluster's size and average width, and the quartiles of all the widths.

    Parameters
    ----------
    fun : str or callable, default "mean"
        How widths are averaged: a name that pandas knows, such as ``"median"``, or a function of a
        Series.
    """
    groups, widths = _by_cluster(x), x.sil_width
    if fun == "mean":
        averages, average = groups.mean(), x.avg_width
    else:
        averages, average = groups.agg(fun), float(widths.reset_index(drop=True).agg(fun))
    sizes = later(groups.size)
    return SilhouetteSummary(summary(widths), averages, sizes, average, x.codes, x.call, x.ordered)


def _by_cluster(x: Silhouette) -> Any:
    """The widths, in pandas' groups."""
    clusters = pd.Index(x.cluster.values, name=x.cluster.name, copy=True)
    return x.sil_width.groupby(clusters, observed=True)


def sort_silhouette(object: Silhouette) -> Silhouette:
    """Sort a silhouette as its plot does: by cluster, and within each from the widest.

    Parameters
    ----------
    object : Silhouette
        A result of `silhouette`.

    Returns
    -------
    Silhouette
        The sorted cases, with their former positions as `i_ord`.

    Notes
    -----
    In R, this is ``cluster::sortSilhouette``.

    Examples
    --------
    >>> sc.sort_silhouette(sc.silhouette([2, 2, 1, 1], sc.dist([0, 1, 5, 7]))).i_ord.tolist()
    [4, 3, 1, 2]
    """
    if not isinstance(object, Silhouette):
        raise StatclustError(f"object must be a silhouette, not a {type(object).__name__}.")
    if object.i_ord is not None:
        return object
    order = object.sorting()
    # R's unsorted silhouette has no row names, so its cases are known by their positions.
    labels = object.labels if object.ordered else later(_positions_as_text, order)
    return object._in_order(order, labels, order + 1)


def _positions_as_text(order: Ints) -> list[str]:
    return list(map(str, (order + 1).tolist()))


def silhouette(
    x: Clusters,
    dist: Dist | Data | None = None,
    dmatrix: Data | None = None,
    *,
    data: Data | None = None,
    metric: str | None = None,
    full: bool = False,
) -> Silhouette:
    """Measure how much nearer each case is to its own cluster than to the next.

    Let a be a case's mean distance to the rest of its cluster, and b its mean distance to the
    nearest other cluster. Its width is ``(b - a) / max(a, b)``, so a width near 1 is a good fit,
    and a negative one suggests the wrong cluster. Give one of `dist`, `dmatrix` and `data`, unless
    `x` is a fit of `pam`, `clara` or `fanny`.

    Parameters
    ----------
    x : Series, array or result
        Each case's cluster, as text or whole numbers, or a result that has them. As in R, noise (0)
        counts as a cluster like any other. Negative numbers are refused.
    dist : Dist, optional
        The distances between the cases.
    dmatrix : DataFrame or array, optional
        The same as a square matrix.
    data : DataFrame or array, optional
        The cases in rows. No distances are then stored, which suits many cases.
    metric : {"euclidean", "manhattan"}, optional
        The distance between the rows of `data`, by default Euclidean.
    full : bool, default False
        For a fit of `clara`, whether to give the widths of all the cases, and not only those of its
        best sample.

    Returns
    -------
    Silhouette
        Each case's `cluster`, `neighbor` and `sil_width`, and their mean, `avg_width`.

    Notes
    -----
    In R, this is ``cluster::silhouette``. One cluster, or one for each case, raises an error where
    R gives NA. See :doc:`/how-to/judging`.

    References
    ----------
    Rousseeuw (1987), *Journal of Computational and Applied Mathematics* 20, 53-65.

    Examples
    --------
    >>> fit = sc.pam(sc.data("USArrests"), 3)
    >>> sc.rprint(sc.silhouette(fit).avg_width)
    [1] 0.5319024
    """
    given = [value for value in (dist, dmatrix, data) if value is not None]
    if not given and hasattr(x, "own_silhouette"):
        return x.own_silhouette(flag("full", full))
    if len(given) != 1 or full:
        raise StatclustError(
            "Give the clusters with one of dist, dmatrix and data. Only clara() takes full."
        )
    if data is None and metric is not None:
        raise StatclustError("metric is only for data, since distances have their own.")
    source: Dist | NumericTable
    if data is None:
        require_usable(source := given[0] if isinstance(given[0], Dist) else as_dist(given[0]))
    else:
        source = checked_table(data, "silhouette()")
    members = read_clusters(x, source.index, "x")
    if members.codes.min() < 0:
        raise StatclustError("x has cases with no cluster. Leave them out of the distances too.")
    metric = match_option("metric", metric or "euclidean", ["euclidean", "manhattan"])
    if (found := _widths(members.codes, source, False, metric)) is None:
        raise StatclustError(
            f"A silhouette needs 2 clusters or more, and fewer than the {len(members.codes)} "
            f"cases, not {len(members.categories)}."
        )
    call = "silhouette.default(x = x, dist = dist)"
    return _labelled(members.codes, found, members.categories, source.index, call)


def widths_of(
    clusters: pd.Series, source: Dist | NumericTable, call: str, metric: str = "euclidean"
) -> Silhouette | None:
    """None if there is one cluster, or one for each case."""
    members = read_clusters(clusters, None)
    found = _widths(members.codes, source, False, metric)
    return found and _labelled(members.codes, found, members.categories, clusters.index, call)


def sorted_widths(labels: Ints, d: Dist, call: str = "") -> Silhouette | None:
    """For a component of a fit, whose `labels` run from 0 without gaps. With no call, as pam's."""
    found = _widths(labels, d, not call, "")
    return found and later(_sorted, labels, found, d.index, call)


def _sorted(labels: Ints, found: Widths, index: pd.Index, call: str) -> Silhouette:
    order = np.lexsort((-found[1], labels))
    in_order = index.take(order)
    cluster, neighbor, widths = (
        pd.Series(x[order], in_order.view(), copy=False)
        for x in (labels + 1, found[0] + 1, found[1])
    )
    return Silhouette(cluster, neighbor, widths, True, later(_names, index, order), call)


def _names(index: pd.Index, order: Ints) -> list[str]:
    names = axis_labels(index)
    return [names[case] for case in order.tolist()]


def _labelled(
    codes: Ints, found: Widths, categories: pd.Index, index: pd.Index, call: str
) -> Silhouette:
    own, other = (later(_clusters, x, categories, index) for x in (codes, found[0]))
    widths = pd.Series(found[1], index, copy=False)
    return Silhouette(own, other, widths, False, later(axis_labels, index), call)


def _clusters(codes: Ints, categories: pd.Index, index: pd.Index) -> pd.Series:
    if is_numeric(categories):
        return pd.Series(np.asarray(categories)[codes], index, copy=False)
    return pd.Series(pd.Categorical.from_codes(codes, categories), index)


def _widths(labels: Ints, source: Dist | NumericTable, as_fit: bool, metric: str) -> Widths | None:
    n, sizes = len(labels), np.bincount(labels)
    if not 1 < len(sizes) < n:
        return None
    neighbours, widths = np.empty(n, np.int64), np.empty(n)
    if isinstance(source, Dist):
        fill_widths(_totals(source, labels, len(sizes)), labels, sizes, as_fit, neighbours, widths)
        return neighbours, widths
    by_column, is_complete = source.values.T.copy(), not has_missing(source.values)

    def fill(rows: tuple[int, int]) -> None:
        totals, own = np.zeros((len(sizes), rows[1] - rows[0])), slice(*rows)
        if is_complete:
            add_from_coordinates(by_column, labels, metric == "euclidean", *rows, totals)
        else:
            for place, row in enumerate(range(*rows)):
                distances = scaled_up(by_column[:, row], by_column.T, metric)
                if np.isnan(distances).any():
                    pair = source.name_rows([row, int(np.isnan(distances).argmax())])
                    raise StatclustError(f"There is no observed column in common for {pair}.")
                totals[:, place] = np.bincount(labels, distances)
        fill_widths(totals, labels[own], sizes, as_fit, neighbours[own], widths[own])

    run_tasks("silhouette", fill, row_ranges(n, min(by_column.size / 4, 2e7 / 256)))
    return neighbours, widths


def _totals(d: Dist, labels: Ints, k: int) -> Floats:
    n, values = d.size, np.ascontiguousarray(d.values)
    require_memory(3 * k * n, f"The silhouette of {k:,} clusters", "Use fewer clusters.")
    totals = np.zeros((k, n))
    for rows in row_ranges(n, n):
        add_distances(values, labels, *rows, totals)
    return totals
