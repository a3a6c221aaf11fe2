"""`hdbscan` and its result."""

from typing import ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.partition import Partition
from statclust._core.arguments import whole_number
from statclust._core.frames import Floats, Ints
from statclust._core.types import Data
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, is_default_axis
from statclust.base import UnnamedVector
from statclust.density._cases import indexed_cases, nearest_clusters, radius
from statclust.density._hdbscan.condensed import (
    CondensedTree,
    condense,
    flat_clusters,
    outlier_scores,
    stablest_branches,
)
from statclust.distance import Dist, as_distances, by_row, kth_gaps, walk
from statclust.hierarchy import HClust


class HDBSCAN(Partition):
    """The clusters and the noise that `hdbscan` finds, with the tree that they come from.

    It has the components of the ``hdbscan`` object of R's dbscan package.

    Attributes
    ----------
    cluster : Series
        Each case's cluster, from 1. Noise is 0.
    min_pts : int
        The least size of a cluster, and the number of cases in a dense neighbourhood.
    cluster_selection_epsilon : float
        The radius below which no cluster was split.
    coredist : Series
        The radius that holds `min_pts` cases around each case.
    cluster_scores : Series
        Each cluster's stability: the sum, over its cases, of how long they stay in it as 1 / radius
        grows. It is infinite if the cluster ends in `min_pts` identical cases.
    membership_prob : Series
        From 0 to 1, the fraction by which each case's `coredist` is below the largest in its
        cluster. Noise has 0.
    outlier_scores : Series
        From 0 to 1, each case's GLOSH score, which compares its density with the highest nearby.
        Outliers are near 1.
    hc : HClust
        The whole tree, for `cutree` and dendrograms. It is single linkage on the mutual
        reachability distance, which is the largest of two cases' distance and their two values of
        `coredist`.
    condensed : object
        The simplified tree that is plotted, in which a split counts only if both sides have
        `min_pts` cases.
    branches : array of int
        Each cluster's branch of `condensed`.
    """

    cluster: pd.Series
    min_pts: int
    cluster_selection_epsilon: float
    coredist: pd.Series
    cluster_scores: pd.Series
    membership_prob: pd.Series
    outlier_scores: pd.Series
    hc: HClust
    condensed: CondensedTree
    branches: Ints

    r_components: ClassVar = (
        *("cluster", "minPts", "coredist", "cluster_scores", "membership_prob"),
        *("outlier_scores", "hc"),
    )
    r_class = "hdbscan"

    def predict(self, newdata: Data | None = None, data: Data | None = None) -> pd.Series:
        """Assign new cases to the clusters.

        A new case takes the cluster of the nearest fitted case that is not noise, if the Euclidean
        distance to that case is at most that case's `coredist`.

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
        return nearest_clusters(self.cluster, newdata, data, self.coredist.to_numpy())


def hdbscan(x: Data | Dist, min_pts: int, cluster_selection_epsilon: float = 0) -> HDBSCAN:
    """Find clusters of different densities, and leave sparse cases out as noise.

    As the radius of `dbscan` shrinks, its clusters lose cases and split, and so form a tree. This
    keeps the clusters of that tree that last longest, so there is no radius to choose.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns, between which Euclidean distances are taken. For
        any other measure, give a `Dist`. Missing and infinite values are refused.
    min_pts : int
        The least size of a cluster, and the number of cases in a dense neighbourhood. It runs from
        2 to the number of cases.
    cluster_selection_epsilon : float, default 0
        A cluster is not split at a radius below this. Raise it if a dense region breaks into many
        small clusters.

    Returns
    -------
    HDBSCAN
        Each case's `cluster`, `membership_prob` and outlier score, and the tree `hc`.

    See Also
    --------
    dbscan : Clusters at one radius.

    Notes
    -----
    In R, this is ``dbscan::hdbscan``. A group of `min_pts` or more identical rows stays with the
    branch beside it, as in R, unless a wide gap parts the two. If no cluster is found, the outliers
    are still scored. See :doc:`/how-to/density`.

    References
    ----------
    Campello, Moulavi, Zimek and Sander (2015), *ACM Transactions on Knowledge Discovery from Data*
    10(1).

    Malzer and Baum (2020), *Proceedings of MFI*, 223-228.

    Examples
    --------
    >>> sc.hdbscan([1, 2, 3, 10, 11, 12, 30], min_pts=3).cluster.tolist()
    [2, 2, 2, 1, 1, 1, 0]
    """
    min_pts = whole_number("min_pts", min_pts, 2)
    epsilon = radius("cluster_selection_epsilon", cluster_selection_epsilon)
    index, labels = indexed_cases(x, "hdbscan()")
    if min_pts > len(labels):
        raise StatclustError(
            f"min_pts must be at most the number of rows, {len(labels)}, not {min_pts}."
        )
    core = as_distances(index, kth_gaps(index, min_pts - 1))
    # R compares distances here, and two squares that differ can have one root.
    places, reach = walk(index._replace(squared=False), core, np.inf, is_mutual=True)
    hc = _single_linkage(index.rows[places], reach[places], labels)
    return from_tree(hc, by_row(index, core), min_pts, epsilon)


def from_tree(hc: HClust, coredist: Floats, min_pts: int, epsilon: float) -> HDBSCAN:
    tree = condense(hc, min_pts)
    branches = stablest_branches(tree, epsilon)
    cluster, labels = flat_clusters(tree, branches), hc.index
    scores = np.where(tree.death > 0, tree.stability, np.inf)[branches]
    return HDBSCAN(
        cluster=UnnamedVector(cluster, labels),
        min_pts=min_pts,
        cluster_selection_epsilon=epsilon,
        coredist=pd.Series(coredist, labels),
        cluster_scores=pd.Series(scores, list(range(1, len(branches) + 1))),
        membership_prob=UnnamedVector(_membership(cluster, coredist), labels),
        outlier_scores=UnnamedVector(outlier_scores(tree), labels),
        hc=hc,
        condensed=tree,
        branches=branches,
    )


def _single_linkage(rows: Ints, reach: Floats, labels: pd.Index) -> HClust:
    """The tree of a walk by Prim's algorithm, in which every cluster is a run of steps.

    A case joins the run that it starts to the run before it. The lowest row goes first on a tie.
    """
    steps = np.lexsort((rows[1:], reach[1:])) + 1
    # These hold only at the two ends of each run.
    name, other_end = (-1 - rows).tolist(), list(range(len(rows)))
    merges: list[int] = []
    for number, step in enumerate(steps.tolist(), 1):
        merges += (name[step], name[step - 1])
        first, last = other_end[step - 1], other_end[step]
        other_end[first], other_end[last] = last, first
        name[first] = name[last] = number
    merge, order = np.array(merges, dtype=np.int64).reshape(-1, 2), rows[::-1] + 1
    names = None if is_default_axis(labels) else axis_labels(labels)
    return HClust(
        merge, reach[steps], order, names, "robust single", "", "mutual reachability", labels
    )


def _membership(cluster: Ints, coredist: Floats) -> Floats:
    largest = np.zeros(cluster.max() + 1)
    np.maximum.at(largest, cluster, coredist)
    edge = largest[cluster]
    shares = np.divide(edge - coredist, edge, out=np.ones(len(edge)), where=coredist > 0)
    return np.where(cluster > 0, shares, 0.0)
