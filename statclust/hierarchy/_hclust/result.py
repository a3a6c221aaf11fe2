"""`HClust`, the tree that every hierarchical method gives, and the numbering of its nodes."""

from typing import Any, ClassVar, Protocol

import numpy as np
import pandas as pd
from typing_extensions import TypeAliasType

from statclust._core.frames import Floats, Ints, as_series
from statclust._core.kernels import kernel
from statclust._core.result import Result
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, label_text
from statclust.distance import Dist
from statclust.reporting import Term


class HClust(Result):
    """A tree of merges, as R's ``hclust`` object.

    `cutree` turns it into clusters, `plot` draws its dendrogram, and `report` lists its merges.

    Attributes
    ----------
    merge : array of int
        One row for each merge, with the two things that it joins. A negative number -j is case j,
        and a positive number j is the cluster made by merge j. Both count from 1.
    height : array of float
        The distance at which each merge happened.
    order : array of int
        The cases from left to right in the dendrogram, counted from 1.
    labels : list of str or None
        The cases' names as text, or None if they have none.
    method : str
        The linkage.
    call : str
        The call, as it is printed.
    dist_method : str or None
        The measure that made the distances, or None if that is not known.
    index : Index
        The row labels of the data, with which the results of `cutree` are aligned.
    """

    merge: Ints
    height: Floats
    order: Ints
    labels: list[str] | None
    method: str
    call: str
    dist_method: str | None
    index: pd.Index

    report_title = Term("Cluster Analysis")
    r_components: ClassVar = ("merge", "height", "order", "labels", "method", "call", "dist.method")
    r_class = "hclust"

    @property
    def order_index(self) -> Ints:
        """`order` counted from 0, for ``data.iloc[fit.order_index]``."""
        return self.order - 1

    def _with_dependants(self, components: dict[str, Any]) -> dict[str, Any]:
        if "labels" in components:
            index = case_index(components["labels"], len(self.order), "labels")
            labels = None if components["labels"] is None else axis_labels(index)
            return {"index": index} | components | {"labels": labels}
        return components

    def to_linkage(self) -> Floats:
        """Give the same tree as a linkage matrix for ``scipy.cluster.hierarchy``.

        Returns
        -------
        array of float
            One row for each merge: the two things joined, the height, and the new cluster's size.
            The n cases are numbered from 0, and the merges from n.
        """
        nodes = node_numbers(self.merge)
        sizes = node_sizes(nodes)[len(self.order) :]
        return np.column_stack([nodes, self.height, sizes]).astype(np.float64)


class HasTree(Protocol):
    @property
    def tree(self) -> HClust: ...


#: A tree, or a result that holds one, as a dendrogram and the result of `agnes` do.
Tree = TypeAliasType("Tree", HClust | HasTree)


def case_index(labels: Any, n: int, argument: str) -> pd.Index:
    """The row labels that new names of a tree's cases stand for."""
    index = (
        pd.RangeIndex(n)
        if labels is None
        else pd.Index(as_series(labels, argument).map(label_text).tolist())
    )
    if len(index) != n:
        raise StatclustError(f"{argument} has {len(index)} names for {n} cases.")
    return index


def node_numbers(merge: Ints) -> Ints:
    """`merge` with the n cases numbered from 0 and the merges from n."""
    return np.where(merge < 0, -merge - 1, merge + len(merge))


def node_sizes(nodes: Ints) -> Ints:
    sizes = [1] * (len(nodes) + 1)
    for left, right in zip(*nodes.T.tolist(), strict=True):
        sizes.append(sizes[left] + sizes[right])
    return np.array(sizes, dtype=np.int64)


def node_starts(nodes: Ints) -> Ints:
    """For each node, the place of its leftmost leaf in the dendrogram."""
    n = len(nodes) + 1
    sizes = node_sizes(nodes).tolist()
    starts = [0] * (2 * n - 1)
    for node, left, right in zip(range(2 * n - 2, n - 1, -1), *nodes[::-1].T.tolist(), strict=True):
        starts[left] = starts[node]
        starts[right] = starts[node] + sizes[left]
    return np.array(starts, dtype=np.int64)


def require_tree(tree: object, argument: str = "tree") -> HClust:
    found = getattr(tree, "tree", tree)
    if not isinstance(found, HClust):
        raise StatclustError(f"{argument} must come from hclust(), not be a {type(tree).__name__}.")
    return found


def check_merges(tree: HClust) -> None:
    nodes, n = node_numbers(tree.merge), len(tree.order)
    is_each_once = np.array_equal(np.sort(nodes, axis=None), np.arange(2 * n - 2))
    if not is_each_once or (nodes.max(axis=1) >= np.arange(n, 2 * n - 1)).any():
        raise StatclustError("merge is not a tree: it must use each case and each merge once.")


def tree_of(pairs: Ints, height: Floats, d: Dist, method: str, call: str) -> HClust:
    merge, order = merge_and_order(pairs)
    return HClust(merge, height, order, d.labels, method, call, d.method, d.index)


def merge_and_order(pairs: Ints) -> tuple[Ints, Ints]:
    """`pairs` are the rows merged at each step, where a cluster has its first case's row."""
    n = len(pairs) + 1
    merge, order = np.empty((n - 1, 2), dtype=np.int64), np.empty(n, dtype=np.int64)
    code_merges(pairs, merge, order, np.empty((4, n), dtype=np.int64))
    return merge, order


@kernel(small=100_000)
def code_merges(pairs: Ints, merge: Ints, order: Ints, scratch: Ints) -> None:
    """R's coding of the merged rows: a single case goes first, then the older cluster."""
    # By row: its cluster's code, and its first and last leaves. By leaf: the next to the right.
    code, first, last, following = scratch[0], scratch[1], scratch[2], scratch[3]
    for row in range(len(order)):
        code[row], first[row], last[row], following[row] = -row - 1, row, row, row
    low = 0
    for step in range(len(pairs)):
        low, high = pairs[step, 0], pairs[step, 1]
        left, right = (high, low) if code[low] > 0 and code[high] < code[low] else (low, high)
        merge[step, 0], merge[step, 1] = code[left], code[right]
        following[last[left]] = first[right]
        code[low], first[low], last[low] = step + 1, first[left], last[right]
    leaf = first[low]
    for place in range(len(order)):
        order[place], leaf = leaf + 1, following[leaf]
