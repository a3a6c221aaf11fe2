"""`optics`, its result, and the two ways to extract clusters from it."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from statclust._clustering.partition import Partition
from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.frames import Floats, Ints
from statclust._core.kernels import kernel
from statclust._core.later import later
from statclust._core.types import Data
from statclust._errors import StatclustError, warn
from statclust.base import UnnamedVector
from statclust.density._cases import indexed_cases, nearest_clusters, radius
from statclust.density._optics.xi import steep_valleys, valley_labels
from statclust.distance import (
    ROOT,
    SMALL,
    Dist,
    Index,
    as_distances,
    as_gap,
    box_gap,
    by_node,
    by_row,
    fill_gaps,
    kth_gaps,
    leaf_at,
    leaf_capacity,
    load_point,
    next_node,
    search_all,
    walk,
)
from statclust.reporting import Term


class OPTICS(Partition):
    """An ordering of the cases by density, and any clusters extracted from it.

    It has the components of the ``optics`` object of R's dbscan package. Until `extract_dbscan` or
    `extract_xi` gives it clusters, `cluster` is None and `size` is empty. After `extract_xi`,
    `size` counts a case only in the smallest cluster that holds it.

    Attributes
    ----------
    order : array of int
        The cases' row numbers, counted from 1, in the order in which they were visited.
    reachdist : Series
        The distance at which each case was reached from an earlier one. It is infinite where no
        earlier case could reach it, so that the ordering starts afresh.
    coredist : Series
        The radius that holds `min_pts` cases around each case. It is infinite if that is beyond
        `eps`.
    predecessor : Series
        The row number, counted from 1, of the case from which each one was reached. It is missing
        where `reachdist` is infinite.
    min_pts : int
        The number of cases in a dense neighbourhood, its centre included.
    eps : float
        The largest radius that was searched.
    eps_cl : float
        The radius given to `extract_dbscan`, or NaN.
    xi : float
        The steepness given to `extract_xi`, or NaN.
    clusters_xi : DataFrame or None
        After `extract_xi`, a row for each cluster: the positions in `order` of its ``start`` and
        its ``end``, counted from 1, and its ``cluster_id``.
    cluster : Series or None
        After an extraction, each case's cluster, from 1. Noise is 0.
    """

    order: Ints
    reachdist: pd.Series
    coredist: pd.Series
    predecessor: pd.Series
    min_pts: int
    eps: float
    eps_cl: float = math.nan
    xi: float = math.nan
    clusters_xi: pd.DataFrame | None = None
    cluster: pd.Series | None = None

    r_class = "optics"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(name.replace("min_pts", "minPts") for name in self if self[name] is not None)

    @property
    def order_index(self) -> Ints:
        """`order` counted from 0, for ``data.iloc[fit.order_index]``."""
        return self.order - 1

    @property
    def _fitted_count(self) -> int:
        return 0 if self.clusters_xi is None else int(self.clusters_xi["cluster_id"].max())

    def predict(self, newdata: Data | None = None, data: Data | None = None) -> pd.Series:
        """Assign new cases to the clusters that `extract_dbscan` found.

        A new case takes the cluster of the nearest fitted case that is not noise, if the Euclidean
        distance to that case is at most `eps_cl`.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The new cases in rows. Named columns are matched to those of `data` by name. By default
            the clusters of the fitted cases are returned.
        data : DataFrame or array, optional
            The coordinates of the cases that were clustered, in the same order. The fit does not
            keep them, so they are needed with `newdata`.

        Returns
        -------
        Series
            Each new case's cluster, or 0 for noise.
        """
        if self.cluster is None or math.isnan(self.eps_cl):
            raise StatclustError("predict() needs clusters from extract_dbscan(). Call that first.")
        return nearest_clusters(self.cluster, newdata, data, self.eps_cl)


def optics(x: Data | Dist, eps: float | None = None, min_pts: int = 5) -> OPTICS:
    """Order the cases so that clusters of every density show as valleys in a plot.

    The cases are visited one by one, and the next is always the one that can be reached at the
    least distance from those visited so far. ``sc.plot(fit)`` draws these distances in order.
    `extract_dbscan` and `extract_xi` turn the ordering into clusters.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns, between which Euclidean distances are taken. For
        any other measure, give a `Dist`. Missing and infinite values are refused.
    eps : float, optional
        The largest distance at which neighbours are sought. By default it is the largest distance
        from any case to its `min_pts`-th nearest neighbour.
    min_pts : int, default 5
        The number of cases in a dense neighbourhood, its centre included. A larger value smooths
        the plot.

    Returns
    -------
    OPTICS
        The `order` of the cases, and each one's `reachdist` and `coredist`. It has no clusters yet.

    See Also
    --------
    extract_dbscan : Clusters of one density from the ordering.
    extract_xi : Nested clusters of different densities from the ordering.

    Notes
    -----
    In R, this is ``dbscan::optics``. For a case that was reached only once, R's ``predecessor``
    names the case that began that stretch of the ordering, whereas ours names the case that reached
    it. See :doc:`/how-to/density`.

    References
    ----------
    Ankerst, Breunig, Kriegel and Sander (1999), *Proceedings of SIGMOD*, 49-60.

    Examples
    --------
    >>> sc.optics([1, 10, 2, 12, 4, 11], min_pts=2).order.tolist()
    [1, 3, 5, 2, 6, 4]
    """
    min_pts = whole_number("min_pts", min_pts, 1)
    eps = None if eps is None else radius("eps", eps)
    index, labels = indexed_cases(x, "optics()")
    if eps is None:
        if min_pts >= len(labels):
            raise StatclustError(
                f"To choose eps, optics() needs more rows than min_pts={min_pts}, and x has "
                f"{len(labels)}. Lower min_pts, or give eps."
            )
        eps = float(as_distances(index, kth_gaps(index, min_pts)).max())
    limit, core = as_gap(index, eps), kth_gaps(index, min_pts - 1)
    core[core > limit] = np.inf
    places, reach = walk(index, core, limit, is_mutual=False)
    order = index.rows[places] + 1
    predecessor = order[_predecessor_steps(index, core, reach, places)]
    reach, core = (by_row(index, as_distances(index, gaps)) for gaps in (reach, core))
    sources = pd.arrays.IntegerArray(by_row(index, predecessor), np.isinf(reach))
    reachdist, coredist, predecessors = (
        later(UnnamedVector, values, labels, copy=False) for values in (reach, core, sources)
    )
    return OPTICS(order, reachdist, coredist, predecessors, min_pts, eps)


def _predecessor_steps(index: Index, core: Floats, reach: Floats, places: Ints) -> Ints:
    n = len(places)
    step_at, found = np.where(np.isinf(core), n, np.argsort(places)), np.zeros(n, dtype=np.int64)
    steps = step_at, by_node(index, np.minimum, step_at)
    search_all(
        index,
        lambda first, last: fill_reaching_steps(index, core, reach, steps, first, last, found),
        n,
        1,
    )
    return found


def extract_dbscan(fit: OPTICS, eps_cl: float) -> OPTICS:
    """Take clusters from an OPTICS ordering by cutting its plot at one height.

    The clusters are those of `dbscan` at that radius, except that a border point which was visited
    before its cluster counts as noise.

    Parameters
    ----------
    fit : OPTICS
        The result of `optics`. Clusters that were extracted from it before are replaced.
    eps_cl : float
        The height of the cut, which is DBSCAN's radius. If it is beyond the `eps` that `optics`
        searched, a warning says so, and the clusters are those at `eps`.

    Returns
    -------
    OPTICS
        A copy of `fit` with each case's `cluster`. Noise is 0.

    See Also
    --------
    extract_xi : Nested clusters of different densities.

    Notes
    -----
    In R, this is ``dbscan::extractDBSCAN``. R keeps parts of an earlier extraction, and calls every
    case noise for an infinite `eps_cl`, which is refused here.

    Examples
    --------
    >>> fit = sc.optics([1, 10, 2, 12, 4, 11], min_pts=2)
    >>> sc.extract_dbscan(fit, eps_cl=1).cluster.tolist()
    [1, 2, 1, 2, 0, 2]
    """
    reach, core = _in_order(fit)
    eps_cl = finite_number("eps_cl", eps_cl, at_least=0)
    if eps_cl > fit.eps:
        warn(
            Term(
                "eps_cl={:g} is beyond the radius that optics() searched, so the clusters are "
                "those at {:g}. Give optics() a larger eps.",
                eps_cl,
                fit.eps,
            )
        )
    is_reached, is_core = reach <= eps_cl, core <= eps_cl
    labels = np.where(is_core | is_reached, np.cumsum(is_core & ~is_reached), 0)
    return replace(fit, eps_cl=eps_cl, xi=math.nan, clusters_xi=None, cluster=_by_case(fit, labels))


def extract_xi(
    fit: OPTICS, xi: float, minimum: bool = False, correct_predecessors: bool = True
) -> OPTICS:
    """Take nested clusters from an OPTICS ordering, as the steep valleys of its plot.

    A cluster starts where the reachability distance falls steeply, and ends where it rises steeply.
    One cluster can lie within another, and a case is labelled with the smallest that holds it.

    Parameters
    ----------
    fit : OPTICS
        The result of `optics`. Clusters that were extracted from it before are replaced.
    xi : float
        What counts as steep: the fraction, above 0 and below 1, by which the lower of two
        consecutive distances must fall short of the higher. A smaller value finds more clusters.
    minimum : bool, default False
        Whether to keep only the innermost clusters, which do not overlap. They keep their numbers.
    correct_predecessors : bool, default True
        Whether to trim from a cluster's end the cases that were reached from outside it.

    Returns
    -------
    OPTICS
        A copy of `fit` with each case's `cluster`, and each cluster's span in `clusters_xi`. If no
        valley is steep enough, both are None and a warning says so.

    See Also
    --------
    extract_dbscan : Clusters of one density.

    Notes
    -----
    In R, this is ``dbscan::extractXi``. With ``minimum=True`` and no noise, R drops a cluster from
    `clusters_xi`, whereas all are listed here. The trimming follows our `predecessor`, which can
    differ from R's as `optics` describes.

    References
    ----------
    Schubert and Gertz (2018), *Proceedings of LWDA*, 318-329.

    Examples
    --------
    >>> fit = sc.extract_xi(sc.optics(sc.data("iris").iloc[:, :4]), xi=0.05)
    >>> sc.rprint(fit.clusters_xi.head(2))
      start end cluster_id
    1     1  14          1
    2     1  49          2
    """
    reach, _ = _in_order(fit)
    xi, minimum = finite_number("xi", xi, above=0, below=1), flag("minimum", minimum)
    sources = None
    if flag("correct_predecessors", correct_predecessors):
        step_of_case = np.concatenate([[-1], np.argsort(fit.order)])
        sources = step_of_case[fit.predecessor.to_numpy(np.int64, na_value=0)[fit.order_index]]
    valleys = steep_valleys(reach, sources, xi, fit.min_pts)
    fit = replace(fit, eps_cl=math.nan, xi=xi, clusters_xi=None, cluster=None)
    if not len(valleys):
        warn(Term("No cluster is as steep as xi={:g}. Try a smaller xi.", xi))
        return fit
    labels = valley_labels(valleys, len(reach), minimum)
    table = pd.DataFrame(valleys + 1, columns=["start", "end"])
    table["cluster_id"] = np.arange(1, len(table) + 1)
    if minimum:
        table = table.set_axis(table["cluster_id"].tolist())[np.isin(table["cluster_id"], labels)]
    return replace(fit, clusters_xi=table, cluster=_by_case(fit, labels))


def _in_order(fit: OPTICS) -> tuple[Floats, Floats]:
    if not isinstance(fit, OPTICS):
        raise StatclustError(f"fit must come from optics(), not be a {type(fit).__name__}.")
    return fit.reachdist.to_numpy()[fit.order_index], fit.coredist.to_numpy()[fit.order_index]


def _by_case(fit: OPTICS, labels: Ints) -> pd.Series:
    return UnnamedVector(labels[np.argsort(fit.order)], fit.reachdist.index, copy=False)


@kernel(small=SMALL)
def fill_reaching_steps(
    index: Index,
    core: Floats,
    reach: Floats,
    steps: tuple[Ints, Ints],
    first: int,
    last: int,
    out: Ints,
) -> None:
    """Write the earliest step that offered each point its final reach.

    `steps` has the step at which each core point was visited, and each node's earliest. The arrays
    run by place in the index, not by row.
    """
    step_at, earliest_under = steps
    point, gaps = np.empty(len(index.by_column)), np.empty(leaf_capacity(index))
    for place in range(first, last):
        within, found = reach[place], len(core)
        if within == np.inf:
            continue
        load_point(index.by_column, place, point)
        node, height, home = ROOT, index.height, leaf_at(index, place)
        while node:
            enter = earliest_under[node] < found and box_gap(index, point, node) <= within
            if enter and height == 0:
                start, stop = fill_gaps(index, point, place, node, gaps)
                for other in range(start, stop):
                    if max(gaps[other - start], core[other]) <= within:
                        found = min(found, step_at[other])
            node, height = next_node(node, height, home, enter)
        out[place] = found
