"""Reading a tree: `cutree` and `cophenetic`."""

import numpy as np
import pandas as pd

from statclust._core.arguments import cluster_counts
from statclust._core.frames import Floats, Ints, has_missing, numeric_vector
from statclust._core.kernels import kernel
from statclust._core.memory import require_memory
from statclust._core.types import Counts, Numbers
from statclust._errors import StatclustError
from statclust._rformat import mark_matrix
from statclust.distance import Dist, pair_count, row_offset
from statclust.hierarchy._hclust.result import (
    HClust,
    Tree,
    node_numbers,
    node_sizes,
    node_starts,
    require_tree,
)
from statclust.reporting import Term


def cutree(
    tree: Tree, k: Counts | None = None, h: Numbers | None = None
) -> pd.Series | pd.DataFrame:
    """Cut a tree into a number of clusters, or at a height.

    Clusters are numbered from 1 in order of their first case.

    Parameters
    ----------
    tree : HClust, Agnes, Diana, HCut, ClusterData or Dendrogram
        The tree to cut.
    k : int or sequence of int, optional
        The number of clusters, or several numbers to make a cut for each.
    h : float or sequence of float, optional
        The height to cut at, or several heights. Merges at or below it are kept. Give `k` or `h`;
        if both are given, `k` is used. A height is refused for a tree in which a merge is lower
        than the one before, as can happen with centroid and median linkage.

    Returns
    -------
    Series or DataFrame
        Each case's cluster, under the row labels of the data. One cut gives a Series, and several
        give a DataFrame with a column for each.

    See Also
    --------
    rect_hclust : Mark the clusters on the dendrogram.

    Notes
    -----
    In R, this is ``cutree``.

    Examples
    --------
    >>> sc.cutree(sc.hclust(sc.dist([0, 1, 3, 7])), k=2).tolist()
    [1, 1, 1, 2]
    """
    tree = require_tree(tree)
    columns: Ints | Floats
    if k is not None:
        n = len(tree.order)
        is_plain = type(k) is int and 1 <= k <= n
        columns = counts = np.array([k], np.int64) if is_plain else cluster_counts(k, n)
    elif h is not None:
        heights = numeric_vector(h, "h")
        if len(heights) == 0 or has_missing(heights):
            raise StatclustError("h must be one or more heights, with none missing.")
        counts, columns = _counts_at_heights(tree, heights), heights
    else:
        raise StatclustError("Give k, the number of clusters, or h, the height to cut at.")
    labels = cut_labels(tree, counts)
    if len(counts) == 1:
        return pd.Series(labels[0], tree.index, copy=False)
    return mark_matrix(
        pd.DataFrame(labels.T, tree.index, pd.Index(columns, copy=False), copy=False)
    )


def describe_inversion(tree: HClust) -> str | None:
    """A sentence on the first merge that is lower than the one before, beyond rounding."""
    height = tree.height
    falls = (height[1:] - height[:-1] < -1e-12 * np.abs(height[:-1])).nonzero()[0]
    if len(falls) == 0:
        return None
    step = falls[0]
    return Term(
        "The tree has an inversion: merge {} is at height {:g}, below merge {} at {:g}, as "
        "can happen with {} linkage.",
        step + 2,
        height[step + 1],
        step + 1,
        height[step],
        tree.method,
    )


def _counts_at_heights(tree: HClust, heights: Floats) -> Ints:
    if inversion := describe_inversion(tree):
        raise StatclustError(f"{inversion} A height does not define a cut; give k instead of h.")
    merges_made = np.maximum.accumulate(tree.height).searchsorted(heights, "right")
    return len(tree.order) - merges_made


def _gap_steps(tree: HClust) -> Ints:
    """For each two adjacent leaves of the dendrogram, the merge that first joins them."""
    nodes = node_numbers(tree.merge)
    return np.argsort(node_starts(nodes)[nodes[:, 0]] + node_sizes(nodes)[nodes[:, 0]])


def cut_labels(tree: HClust, counts: Ints) -> Ints:
    """One row of labels for each number of clusters."""
    merge = np.ascontiguousarray(tree.merge, np.int64)
    labels = np.zeros((len(counts), len(merge) + 1), np.int64)
    room = np.zeros((2, len(merge) + 2), np.int64)
    if merge.shape[1:] != (2,) or not label_cuts(merge, np.asarray(counts, np.int64), labels, room):
        raise StatclustError("merge is not a tree: it must use each case and each merge once.")
    return labels


@kernel(small=100_000)
def label_cuts(merge: Ints, counts: Ints, labels: Ints, room: Ints) -> bool:
    """False if `merge` points outside the tree."""
    n = len(merge) + 1
    for cut in range(len(counts)):
        # By merge, from 1: the top merge of its cluster, and if it is one, that cluster's number.
        for step in range(n):
            room[0, step] = room[1, step] = 0
        for step in range(min(n - counts[cut], n - 1), 0, -1):
            top = room[0, step] or step
            for side in range(2):
                child = merge[step - 1, side]
                if not -n <= child < step:
                    return False
                if child < 0:
                    labels[cut, -child - 1] = top
                else:
                    room[0, child] = top
        found = 0
        for case in range(n):
            top = labels[cut, case]
            if top == 0 or room[1, top] == 0:
                found += 1
                room[1, top] = found
            labels[cut, case] = room[1, top]
    return True


def cophenetic(x: Tree) -> Dist:
    """Find, for every two cases, the height at which a tree first joins them.

    The correlation of these heights with the original distances says how faithful the tree is.

    Parameters
    ----------
    x : HClust, Agnes, Diana, HCut, ClusterData or Dendrogram
        The tree.

    Returns
    -------
    Dist
        The heights, in the same order as the distances from which the tree was built. As in R,
        those of a `Dendrogram` are in the order of its leaves.

    Notes
    -----
    In R, this is ``cophenetic``.

    Examples
    --------
    >>> d = sc.dist(sc.data("USArrests"))
    >>> sc.rprint(sc.cor(d, sc.cophenetic(sc.hclust(d, "average"))))
    [1] 0.7658983
    """
    tree = require_tree(getattr(x, "_tree_by_leaf", x), "x")
    n = len(tree.order)
    require_memory(pair_count(n), f"Storing the heights between {n:,} cases", "Use fewer cases.")
    gap_steps = _gap_steps(tree)
    places = np.argsort(tree.order)
    values = np.empty(pair_count(n))
    joined_at = np.zeros(n, dtype=np.int64)
    for case, place in enumerate(places[:-1].tolist()):
        # Two leaves are joined by the latest merge among the gaps between them.
        np.maximum.accumulate(gap_steps[place:], out=joined_at[place + 1 :])
        np.maximum.accumulate(gap_steps[:place][::-1], out=joined_at[:place][::-1])
        offset = row_offset(n, case)
        values[offset + case + 1 : offset + n] = tree.height[joined_at[places[case + 1 :]]]
    return Dist(values, tree.index)
