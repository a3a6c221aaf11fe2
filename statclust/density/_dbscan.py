"""`dbscan` with its result and views.

DBSCAN takes two passes, neither of which stores a neighbourhood. The kernels' arrays run by place
in the index, not by row.
"""

from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from statclust._clustering.document import BY_ITSELF, Account, account, distance_name
from statclust._clustering.partition import Partition
from statclust._core.arguments import flag, whole_number
from statclust._core.factors import lined_up
from statclust._core.frames import Floats, Ints, Mask, numeric_vector
from statclust._core.generics import summary
from statclust._core.kernels import kernel
from statclust._core.naming import name_items
from statclust._core.table_parts import distribution_table
from statclust._core.types import Data, Vector
from statclust._core.work import Progress
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, r_lines
from statclust.base import ComponentSummary, UnnamedVector
from statclust.density._cases import indexed_cases, nearest_clusters, radius
from statclust.density._view_parts import (
    cases_table,
    field_lines,
    parameters_line,
    parameters_table,
    size_lines,
    summary_with,
)
from statclust.distance import (
    ROOT,
    SMALL,
    TERMS_PER_CALL,
    Dist,
    Index,
    as_gap,
    box_gap,
    by_node,
    by_row,
    fill_gaps,
    leaf_at,
    leaf_capacity,
    load_point,
    next_node,
    search_all,
)
from statclust.reporting import Term


class DBSCAN(Partition):
    """The clusters and the noise that `dbscan` finds.

    It has the components of the ``dbscan_fast`` object of R's dbscan package.

    Attributes
    ----------
    cluster : Series
        Each case's cluster, from 1. Noise is 0.
    eps : float
        The radius of a neighbourhood.
    min_pts : int
        The least number of cases, or the least total weight, that a core point has within `eps`.
    metric : str
        The measure of distance, or ``"unknown"`` for a `Dist` that does not name one.
    border_points : bool
        Whether cases that are only near a core point are in its cluster.
    """

    cluster: pd.Series
    eps: float
    min_pts: int
    metric: str
    border_points: bool

    r_components: ClassVar = ("cluster", "eps", "minPts", "metric", "borderPoints")
    r_class = "dbscan_fast dbscan"

    def predict(self, newdata: Data | None = None, data: Data | None = None) -> pd.Series:
        """Assign new cases to the clusters.

        A new case takes the cluster of the nearest fitted case that is not noise, if that case is
        within `eps`. The distances are Euclidean, and a warning says if the fit used others.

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
        if newdata is not None and self.metric != "euclidean":
            warn(Term("The fit used {} distances, but predict() uses Euclidean ones.", self.metric))
        return nearest_clusters(self.cluster, newdata, data, self.eps)


def dbscan(
    x: Data | Dist,
    eps: float,
    min_pts: int = 5,
    weights: Vector | None = None,
    border_points: bool = True,
) -> DBSCAN:
    """Find clusters of any shape as dense regions, and leave sparse cases out as noise.

    A case is a *core point* if at least `min_pts` cases, itself included, lie within the distance
    `eps` of it. Core points within `eps` of each other are in one cluster. Any other case within
    `eps` of a core point is a *border point*. The rest are noise, which is cluster 0.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns, between which Euclidean distances are taken. For
        any other measure, give a `Dist`. Missing and infinite values are refused.
    eps : float
        The radius of a neighbourhood, in the units of the distances. `knn_distplot` helps to choose
        it.
    min_pts : int, default 5
        The least number of cases within `eps` that makes a core point.
    weights : Series or array, optional
        One number for each case, which counts as that many cases towards `min_pts`. A weight may be
        negative. By default each case counts once.
    border_points : bool, default True
        Whether border points join a cluster. One that is near several joins the lowest-numbered.
        With ``False`` they are noise.

    Returns
    -------
    DBSCAN
        Each case's `cluster`, and the arguments that were used.

    See Also
    --------
    knn_distplot : The plot from which to choose `eps`.
    optics : The clusters at every radius at once.
    hdbscan : Clusters that differ in density, with no radius to choose.

    Notes
    -----
    In R, this is ``dbscan::dbscan``. Its ``frNN`` input and the options of its search are not
    provided, and a negative or infinite distance is refused. See :doc:`/how-to/density`.

    References
    ----------
    Ester, Kriegel, Sander and Xu (1996), *Proceedings of KDD-96*, 226-231.

    Examples
    --------
    >>> sc.dbscan([1, 2, 3, 10, 11, 12, 30], eps=1, min_pts=3).cluster.tolist()
    [1, 1, 1, 2, 2, 2, 0]
    """
    eps, min_pts = radius("eps", eps), whole_number("min_pts", min_pts, 0)
    border_points = flag("border_points", border_points)
    # The order of the places decides how sums of weights round.
    index, labels = indexed_cases(x, "dbscan()", widen=weights is None)
    limit = as_gap(index, eps)
    is_core = _core_points(index, limit, _case_weights(weights, labels), min_pts)
    cluster = _grown_clusters(index, limit, is_core)
    if not border_points:
        cluster[~is_core] = 0
    metric = (x.method or "unknown") if isinstance(x, Dist) else "euclidean"
    return DBSCAN(
        UnnamedVector(by_row(index, cluster), labels, copy=False),
        eps,
        min_pts,
        metric,
        border_points,
    )


def _case_weights(weights: Any, labels: pd.Index) -> Floats | None:
    if weights is None:
        return None
    values = numeric_vector(lined_up(weights, labels, "weights"), "weights")
    if not np.isfinite(values).all():
        rows = name_items("row", labels, ~np.isfinite(values))
        raise StatclustError(f"weights is missing or infinite for {rows}.")
    return values


def _core_points(index: Index, limit: float, given: Floats | None, min_pts: int) -> Mask:
    n, needed = len(index.rows), float(min_pts)
    is_core = np.empty(n, dtype=bool)
    if given is None:
        weights, enough, counted = np.ones(n), needed, needed
    else:
        # A count can stop once it is enough, unless a negative weight could still lower it.
        weights, enough = given[index.rows], needed if given.min() >= 0 else np.inf
        counted = enough / max(given.mean(), 1e-9)
    search_all(
        index,
        lambda first, last: mark_core_points(
            index, limit, weights, needed, enough, first, last, is_core
        ),
        n,
        int(min(n, counted)),
    )
    return is_core


def _grown_clusters(index: Index, limit: float, is_core: Mask) -> Ints:
    n = len(is_core)
    places = by_row(index, np.arange(n))
    growth = Growth(
        seeds=places[is_core[places]],
        cluster=np.zeros(n, dtype=np.int64),
        unclaimed=by_node(index, np.add, np.ones(n, dtype=np.int64)),
        pending=np.empty(n, dtype=np.int64),
        counts=np.zeros(3, dtype=np.int64),
    )
    with Progress("dbscan", len(growth.seeds)) as progress:
        while n_searched := grow_clusters(index, limit, is_core, growth):
            progress.advance(n_searched)
    return growth.cluster


class Growth(NamedTuple):
    #: The core points in the order of their rows, which numbers the clusters as R does.
    seeds: Ints
    cluster: Ints
    #: The points under each node that have no cluster. Searches skip the nodes that have none,
    #: so a wide radius costs no more than a narrow one.
    unclaimed: Ints
    #: A stack of the current cluster's core points whose neighbours are still to be claimed.
    pending: Ints
    #: The numbers of seeds tried, of clusters and of pending points.
    counts: Ints


@kernel(small=SMALL)
def mark_core_points(
    index: Index,
    limit: float,
    weights: Floats,
    needed: float,
    enough: float,
    first: int,
    last: int,
    is_core: Mask,
) -> None:
    point, gaps = np.empty(len(index.by_column)), np.empty(leaf_capacity(index))
    for place in range(first, last):
        load_point(index.by_column, place, point)
        total = 0.0
        node, height, home = ROOT, index.height, leaf_at(index, place)
        while node and total < enough:
            is_near = box_gap(index, point, node) <= limit
            if is_near and height == 0:
                start, stop = fill_gaps(index, point, place, node, gaps)
                for j in range(stop - start):
                    # Read before the test, so that the choice compiles without a jump.
                    weight = weights[np.uint64(start + j)]
                    total += weight if gaps[j] <= limit else 0.0
            node, height = next_node(node, height, home, is_near)
        is_core[place] = total >= needed


@kernel(small=SMALL)
def grow_clusters(index: Index, limit: float, is_core: Mask, growth: Growth) -> int:
    """Claim the neighbours of some more core points, and return how many were searched from."""
    point, gaps = np.empty(len(index.by_column)), np.empty(leaf_capacity(index))
    seeds, cluster, unclaimed, pending, counts = growth
    n_tried, n_clusters, n_pending = counts[0], counts[1], counts[2]
    n_searched = n_terms = 0
    while n_terms < TERMS_PER_CALL and (n_pending or n_tried < len(seeds)):
        if n_pending:
            n_pending -= 1
            place = pending[n_pending]
        else:
            place = seeds[n_tried]
            n_tried += 1
            if cluster[place]:
                continue
            n_clusters += 1
        n_searched += 1
        load_point(index.by_column, place, point)
        node, height, home = ROOT, index.height, leaf_at(index, place)
        while node:
            is_near = unclaimed[node] > 0 and box_gap(index, point, node) <= limit
            n_terms += len(point) + 4
            if is_near and height == 0:
                start, stop = fill_gaps(index, point, place, node, gaps)
                n_terms += (stop - start) * (len(point) + 4)
                n_claimed = 0
                for j in range(stop - start):
                    other = np.uint64(start + j)
                    if (gaps[j] <= limit) & (cluster[other] == 0):
                        cluster[other] = n_clusters
                        n_claimed += 1
                        if is_core[other] and start + j != place:
                            pending[n_pending] = other
                            n_pending += 1
                for level in range(index.height + 1 if n_claimed else 0):
                    unclaimed[node >> level] -= n_claimed
            node, height = next_node(node, height, home, is_near)
    counts[0], counts[1], counts[2] = n_tried, n_clusters, n_pending
    return n_searched


@r_lines.register
def _dbscan_lines(fit: DBSCAN, options: PrintOptions) -> list[str]:
    return [
        f"DBSCAN clustering for {len(fit.cluster)} objects.",
        parameters_line(eps=fit.eps, minPts=fit.min_pts),
        f"Using {fit.metric} distances and borderpoints = {str(fit.border_points).upper()}",
        *size_lines(fit.cluster, options),
        *field_lines(fit, options),
    ]


@summary.register
def _summarise_dbscan(fit: DBSCAN) -> ComponentSummary:
    return summary_with(fit, borderPoints=(1, "-none-", "logical"))


@account.register
def _dbscan_account(fit: DBSCAN) -> Account:
    caption = [Term("{}: {}.", Term("Distance"), distance_name(fit.metric) or Term("as given"))]
    if not fit.border_points:
        caption.append(Term("Border points count as noise."))
    tables = [
        parameters_table(fit.min_pts, caption, eps=fit.eps),
        distribution_table(fit.cluster),
        cases_table(Term("Cluster Membership"), {Term("Cluster"): fit.cluster}),
    ]
    method = Term(
        "The cases were clustered by their density (DBSCAN), with a radius of eps = {:g} and "
        "minPts = {}.",
        fit.eps,
        fit.min_pts,
    )
    return Account(fit.cluster, [method], distance=fit.metric, chosen=BY_ITSELF, tables=tables)
