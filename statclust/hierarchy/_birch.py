"""`birch`: its result, the passes over the cases, and its views."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.cases import coordinates
from statclust._clustering.pilot import crowding_out, pilot_of
from statclust._clustering.plots import Plane, mark, overlay
from statclust._clustering.result import Clustering, common_parts, from_one, numbers_by_first_case
from statclust._clustering.views import Listing, own_listings
from statclust._core.arguments import cluster_count, finite_number, whole_number
from statclust._core.frames import Floats, Ints, NumericTable
from statclust._core.memory import require_memory
from statclust._core.rows import group_means
from statclust._core.types import Axes, Data
from statclust._core.work import Progress, row_ranges
from statclust._errors import StatclustError
from statclust.distance import nearest_of
from statclust.hierarchy._cluster_feature_tree.features import Metric
from statclust.hierarchy._cluster_feature_tree.tree import FeatureTree, birch_limits
from statclust.hierarchy._group_joining import ward_groups
from statclust.reporting import Term, terms

_USUAL_SUBCLUSTERS, _MOST_SUBCLUSTERS = 1000, 100_000


class Birch(Clustering):
    """The result of `birch`.

    `predict` gives a new case the cluster of the nearest of the `seeds`.

    Attributes
    ----------
    subcluster_centers : DataFrame
        The mean of each subcluster. The subclusters are the entries in the leaves of the tree.
    subclusters : DataFrame
        Each subcluster's ``size``, ``radius`` and ``cluster``.
    seeds : array of float
        The points by which cases are labelled, one in each row. They are the means of the
        subclusters or, after `refine`, those of the clusters.
    seed_cluster : array of int
        The cluster of each seed, or 0 for noise.
    reach : array of float or None
        A row for each cluster, with its mean and then the distance from it at which noise starts.
        It is None unless `outliers` was given.
    """

    subcluster_centers: pd.DataFrame
    subclusters: pd.DataFrame
    seeds: Floats
    seed_cluster: Ints
    reach: Floats | None

    method: ClassVar = "BIRCH"

    def _assign(self, x: Floats) -> Ints:
        labels = self.seed_cluster[nearest_of(self.seeds, x)]
        return labels if self.reach is None else labels * _within(self.reach[labels - 1], x)


def birch(
    x: Data,
    k: int | None = None,
    threshold: float | None = None,
    branching: int = 50,
    max_subclusters: int | None = None,
    outliers: float = 0,
    refine: int = 0,
) -> Birch:
    """Summarise the cases in one pass as small subclusters, and merge those by Ward's method.

    BIRCH suits very many cases in roughly round clusters. A case joins the nearest subcluster if
    that stays small enough, and otherwise starts a new one. A few far cases are noise, cluster 0,
    if they would otherwise take a cluster that the rest need. The plot marks the subclusters.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values.
    k : int, optional
        The number of clusters. By default it is the number of groups that are most clearly apart,
        and an error asks for it if the cases are too few to tell. But if you give `threshold` or
        `max_subclusters` without `k`, the subclusters are the clusters.
    threshold : float, optional
        The largest radius of a subcluster, which is the root mean square distance of its cases from
        their mean. By default it starts at 0. It rises whenever there would be more than
        `max_subclusters`.
    branching : int, default 50
        The most entries in one node of the tree that holds the subclusters. It must be at least 2.
    max_subclusters : int, optional
        The most subclusters to keep. By default it is 1,000, or 100,000 if `threshold` is given.
    outliers : float, default 0
        A share from 0 to below 1, such as the paper's 0.25. Subclusters smaller than this share of
        the average size are set aside, and cases beyond twice their cluster's radius are noise.
        With 0, neither is done.
    refine : int, default 0
        The most further passes to make over the data. Each moves every case to the cluster with the
        nearest mean.

    Returns
    -------
    Birch
        Each case's `cluster`, the clusters' `centers`, and the `subclusters`.

    Notes
    -----
    R has no namesake that this function follows. It is written from the paper.

    References
    ----------
    Zhang, Ramakrishnan and Livny (1996), *Proceedings of SIGMOD*, 103-114.

    Examples
    --------
    >>> sc.birch(sc.data("iris").iloc[:, :4], k=3).size.tolist()
    [50, 64, 36]
    """
    table = coordinates(x, "birch()")
    values, (n, p) = table.values, table.values.shape
    k = None if k is None else cluster_count(k, n)
    branching, refine = whole_number("branching", branching, 2), whole_number("refine", refine, 0)
    outliers = finite_number("outliers", outliers, at_least=0, below=1)
    is_summary = k is None and (threshold is not None or max_subclusters is not None)
    if max_subclusters is None:
        max_subclusters = _USUAL_SUBCLUSTERS if threshold is None else _MOST_SUBCLUSTERS
    most = min(whole_number("max_subclusters", max_subclusters, 2), max(n, 2))
    start = 0.0 if threshold is None else finite_number("threshold", threshold, at_least=0)
    features, reached = _summarised(values, start, min(branching, most), most, outliers)
    sizes, means = features[:, 0].copy(), features[:, 1 : p + 1].copy()
    if k is not None:
        remedy = "a lower threshold or a higher max_subclusters may give more"
        cluster_count(k, len(features), f"the number of subclusters ({remedy})")
    owners = nearest_of(means, values)
    if is_summary:
        groups, k = np.arange(len(means)), len(means)
    else:
        groups, k = _joined(table, means, sizes, owners, k)
    count, seeds, seed_groups, labels = int(groups.max()) + 1, means, groups, groups[owners]
    for _ in range(refine):
        seed_groups = np.flatnonzero(np.bincount(labels))
        seeds = group_means(values, labels, count)[seed_groups]
        labels, before = seed_groups[nearest_of(seeds, values)], labels
        if np.array_equal(labels, before):
            break
    numbers = numbers_by_first_case(np.where(labels < k, labels, -1), count)
    labels, is_used = numbers[labels], (numbers[seed_groups] > 0) | (seed_groups >= k)
    reach = _reach(values[labels > 0], labels[labels > 0] - 1) if outliers else None
    index = from_one(len(features))
    radii = np.sqrt(features[:, p + 1 :].sum(axis=1) / sizes)
    return Birch(
        *common_parts(
            table,
            labels if reach is None else labels * _within(reach[labels - 1], values),
            threshold=reached,
            branching=branching,
            subclusters=len(features),
            outliers=outliers or None,
            refine=refine or None,
        ),
        subcluster_centers=pd.DataFrame(means, index, table.columns),
        subclusters=pd.DataFrame(
            {"size": sizes.astype(np.int64), "radius": radii, "cluster": numbers[groups]}, index
        ),
        seeds=seeds[is_used],
        seed_cluster=numbers[seed_groups][is_used],
        reach=reach,
    )


def _joined(
    table: NumericTable, means: Floats, sizes: Floats, owners: Ints, k: int | None
) -> tuple[Ints, int]:
    """Each subcluster's group, and the number of clusters. Groups beyond that are noise."""
    if k is None:
        if (likeliest := pilot_of(table).likeliest) is None:
            raise StatclustError(
                f"{len(owners)} cases are too few to tell the number of clusters. Give birch() k."
            )
        k = min(likeliest, len(means))
    groups = ward_groups(means, sizes, k)
    if not (far := crowding_out(table, groups[owners])).any():
        return groups, k
    is_far = np.bincount(owners, far, len(means)) > np.bincount(owners, ~far, len(means))
    k = min(k, int(np.count_nonzero(~is_far)))
    groups[~is_far] = ward_groups(means[~is_far], sizes[~is_far], k)
    groups[is_far] = k + np.arange(is_far.sum())
    return groups, k


def _summarised(
    x: Floats, threshold: float, branching: int, most: int, outliers: float
) -> tuple[Floats, float]:
    """The leaves' features, and the threshold that they needed."""
    n, p = x.shape
    limits = birch_limits(branching, most)
    require_memory(
        2 * limits.nodes * (branching + 1) * (2 * p + 3) + branching**2,
        f"A tree of {most:,} subclusters",
        "Lower max_subclusters or branching.",
    )
    # The tree's least threshold is for data near 1 in size. A power of two rounds nothing.
    unit = 2.0 ** np.frexp(np.median(np.abs(x[:1000] - x[0]).max(axis=1)))[1]
    tree = FeatureTree(2 * p + 1, Metric(p, 0, True), limits, threshold / unit, outliers)
    with Progress("birch", n) as progress:
        for first, last in row_ranges(n, 10 * branching * (p + 4)):
            features = np.zeros((last - first, 2 * p + 1))
            features[:, 0], features[:, 1 : p + 1] = 1, x[first:last] / unit
            tree.add(features)
            progress.advance(last - first)
    features = tree.entries() * np.repeat([1, unit, unit**2], [1, p, p])
    features = features[features[:, 0] >= outliers * features[:, 0].mean()]
    return features, float(tree.threshold * unit) if tree.has_coarsened else threshold


def _reach(x: Floats, labels: Ints) -> Floats:
    count = int(labels.max()) + 1
    means = group_means(x, labels, count)
    squares = np.square(x - means[labels]).sum(axis=1, keepdims=True)
    return np.hstack([means, 2 * np.sqrt(group_means(squares, labels, count))])


def _within(reach: Floats, x: Floats) -> Any:
    return np.linalg.norm(x - reach[:, :-1], axis=1) <= reach[:, -1]


@own_listings.register
def _birch_listings(fit: Birch) -> list[Listing]:
    groups = fit.subclusters[fit.subclusters["cluster"] > 0].groupby("cluster")
    frame = pd.DataFrame({"count": groups.size(), "largest_radius": groups["radius"].max()})
    headings = terms("Count", "Largest Radius")
    return [Listing(Term("Subclusters"), frame.rename_axis(None), Term("Cluster"), headings)]


@overlay.register
def _birch_overlay(fit: Birch, ax: Axes, plane: Plane) -> None:
    # They would hide the cases, unless they are far fewer.
    if 5 * len(fit.subclusters) <= len(fit.cluster):
        mark(ax, plane(fit.subcluster_centers), "+", 9 if len(fit.subclusters) <= 200 else 4)
