"""How two trees of the same cases differ: their common branches, and `entanglement`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, match_option
from statclust._core.frames import Ints, Mask
from statclust._core.naming import name_items
from statclust._errors import StatclustError
from statclust._rformat import label_text
from statclust.hierarchy._dendrogram.nodes import Nodes
from statclust.hierarchy._dendrogram.result import AnyTree, Dendrogram, dendrogram_of


def entanglement(
    dend1: AnyTree | Sequence[AnyTree],
    dend2: AnyTree | None = None,
    l: float = 1.5,  # noqa: E741
    leaves_matching_method: str = "labels",
) -> float:
    """Measure how far the leaves of two dendrograms are from being in the same order.

    Each case's two places are subtracted, and the sizes of the differences, raised to a power, are
    added up. That is divided by the sum for two opposite orders. It judges the layout that
    `tanglegram` draws, and not how alike the trees are, since turning a fork changes it.

    Parameters
    ----------
    dend1, dend2 : Dendrogram or tree
        Two trees of the same cases. `dend1` may be a list of both, for R's ``dendlist``.
    l : float, default 1.5
        The power, which R calls ``L``. With 0, every case that has moved counts the same.
    leaves_matching_method : {"labels", "order"}, default "labels"
        Whether leaves are paired by their labels, or by their cases' positions in the data.

    Returns
    -------
    float
        0 for the same order, and 1 for opposite orders.

    See Also
    --------
    tanglegram : Draw the two trees face to face.

    Notes
    -----
    In R, this is ``dendextend::entanglement``.

    Examples
    --------
    >>> d = sc.dist(sc.data("USArrests")[:10])
    >>> round(sc.entanglement(sc.hclust(d, "average"), sc.hclust(d, "single")), 3)
    0.165
    """
    power = finite_number("l", l, at_least=0)
    method = match_option("leaves_matching_method", leaves_matching_method, ["labels", "order"])
    left, right = (dend._nodes for dend in two_dendrograms(dend1, dend2))
    places = partners(left, right, method)
    own = np.arange(len(places))
    gaps, worst = np.abs(places - own), np.abs(own[::-1] - own)
    # Dividing first keeps a high power within range.
    sums = [((x[x > 0] / len(own)) ** power).sum() for x in (gaps, worst)]
    return float(sums[0] / sums[1]) if sums[0] else 0.0


def two_dendrograms(dend1: Any, dend2: Any) -> tuple[Dendrogram, Dendrogram]:
    if dend2 is None:
        if not isinstance(dend1, list | tuple) or len(dend1) != 2:
            raise StatclustError("Give two trees, as dend1 and dend2 or in one list.")
        dend1, dend2 = dend1
    return dendrogram_of(dend1, "dend1"), dendrogram_of(dend2, "dend2")


def leaf_keys(nodes: Nodes, method: str = "labels") -> pd.Index:
    keys = nodes.labels if method == "labels" else nodes.cases
    found = pd.Index(list(map(label_text, keys[nodes.leaves].tolist())))
    if found.has_duplicates:
        repeated = name_items("label", found, found.duplicated())
        raise StatclustError(f"Leaves cannot be paired, since a tree repeats the {repeated}.")
    return found


def partners(left: Nodes, right: Nodes, method: str = "labels") -> Ints:
    """For each leaf of `left`, its place in `right`."""
    own, other = leaf_keys(left, method), leaf_keys(right, method)
    if len(unpaired := own.symmetric_difference(other, sort=False)):
        which = name_items("case", unpaired, np.arange(len(unpaired)))
        raise StatclustError(f"The trees must have the same leaves, but only one has the {which}.")
    return other.get_indexer(own)


def shared_nodes(own: Nodes, other: Nodes, places: Ints) -> Mask:
    """Whether each node has exactly the leaves of some node of the other tree."""
    at_leaves = np.zeros(len(own), dtype=np.int64)
    at_leaves[own.leaves] = places
    first, last = (np.array(own.folded(at_leaves, extreme)) for extreme in (min, max))
    runs = other.first_leaves * len(own) + other.members
    return (last - first + 1 == own.members) & np.isin(first * len(own) + own.members, runs)


def common_subtrees(nodes: Nodes, is_shared: Mask) -> Ints:
    """Each leaf's largest branch that is the same in both trees, from 0 at the left, or else -1."""
    unshared, places = np.concatenate([[0], np.cumsum(~is_shared)]), np.arange(len(nodes))
    is_common = (unshared[places + 2 * nodes.members - 1] == unshared[places]) & ~nodes.is_leaf
    tops = np.flatnonzero(is_common & (~is_common[nodes.parents] | (places == 0)))
    groups = np.full(nodes.members[0], -1)
    for number, (first, size) in enumerate(
        zip(nodes.first_leaves[tops], nodes.members[tops], strict=True)
    ):
        groups[first : first + size] = number
    return groups
