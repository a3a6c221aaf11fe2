"""dendextend's `color_branches` and `color_labels`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import cluster_count, finite_number
from statclust._core.frames import Ints, as_series
from statclust._core.naming import name_items
from statclust._core.types import Colours, Texts, Vector
from statclust._errors import StatclustError
from statclust._rformat import label_text
from statclust.graphics import colours, hcl_colours
from statclust.hierarchy._dendrogram.nodes import Nodes
from statclust.hierarchy._dendrogram.result import AnyTree, Dendrogram, dendrogram_of
from statclust.hierarchy._hclust.cut import cutree


def color_branches(
    dend: AnyTree,
    k: int | None = None,
    h: float | None = None,
    col: Colours | Callable[[int], Colours] | None = None,
    group_labels: bool | Vector | Callable[[Ints], Vector] | None = None,
    clusters: Vector | None = None,
) -> Dendrogram:
    """Colour the branches of a dendrogram by cluster.

    The colours go to the clusters from left to right, which is not the order in which `cutree`
    numbers them. `plot` then draws them.

    Parameters
    ----------
    dend : Dendrogram or tree
        The dendrogram.
    k : int, optional
        The number of clusters. With none of `k`, `h` and `clusters`, each leaf is a cluster.
    h : float, optional
        The height to cut at, if `k` is not given.
    col : colours or function, optional
        The colours, repeated as needed, or a function that gives so many. By default they are
        dendextend's evenly spaced hues.
    group_labels : bool, vector or function, optional
        Text for the edge that leads to each cluster: True for its number from the left, a text for
        each, or a function of those numbers.
    clusters : vector, optional
        In place of a cut, each leaf's cluster, from left to right. A leaf with 0 keeps its colour.
        A Series under the leaves' labels, as from `cutree`, may be in any order.

    Returns
    -------
    Dendrogram
        A coloured copy.

    See Also
    --------
    color_labels : Colour the labels.
    fviz_dend : Cut, colour and draw a tree in one call.

    Notes
    -----
    In R, this is ``dendextend::color_branches``.

    Examples
    --------
    >>> dend = sc.color_branches(sc.hclust(sc.dist(sc.data("USArrests"))), k=3)
    >>> dend[0]["edgePar"]
    {'col': '#CC476B'}
    >>> ax = sc.plot(dend, horiz=True)
    """
    dend = dendrogram_of(dend, "dend")
    nodes = dend._nodes
    if clusters is None:
        groups = clusters_from_left(dend, k, h)
        count = int(groups.max()) + 1
        names = [None if x is None else label_text(x) for x in nodes.labels]
        nodes = replace(nodes, labels=np.array(names, dtype=object))
    else:
        groups, count = _given_clusters(dend, clusters)
    inks = _inks(col, count)
    nodes, own = with_edge_colours(nodes, groups, inks), node_groups(nodes, groups)
    if group_labels is not None and group_labels is not False:
        is_top = (own >= 0) & ((own != own[nodes.parents]) | (np.arange(len(own)) == 0))
        texts = _group_texts(group_labels, int(groups.max()) + 1)
        nodes = nodes.with_extra("edgePar.p.border", is_top, inks[own[is_top]])
        nodes = nodes.with_extra("edgetext", is_top, texts[own[is_top]])
    return dend._with(nodes)


def color_labels(
    dend: AnyTree,
    k: int | None = None,
    h: float | None = None,
    labels: Texts | None = None,
    col: Colours | Callable[[int], Colours] | None = None,
) -> Dendrogram:
    """Colour the labels of a dendrogram, by cluster or one by one.

    Parameters
    ----------
    dend : Dendrogram or tree
        The dendrogram.
    k : int, optional
        The number of clusters, which are coloured from left to right. With none of `k`, `h` and
        `labels`, each leaf is a cluster, so `col` then has a colour for each leaf from the left.
    h : float, optional
        The height to cut at, if `k` is not given.
    labels : str or list of str, optional
        In place of a cut, the labels to colour. They take their colours from left to right.
    col : colours or function, optional
        The colours, repeated as needed, or a function that gives so many. By default they are those
        of `color_branches`.

    Returns
    -------
    Dendrogram
        A coloured copy.

    See Also
    --------
    color_branches : Colour the branches.

    Notes
    -----
    In R, this is ``dendextend::color_labels``.

    Examples
    --------
    >>> dend = sc.color_labels(sc.hclust(sc.dist([0, 1, 3, 7])), k=2, col=["red", "blue"])
    >>> dend[0]["nodePar"]["lab.col"]
    'red'
    """
    dend = dendrogram_of(dend, "dend")
    if labels is None:
        groups = clusters_from_left(dend, k, h)
    else:
        own = pd.Index(map(label_text, dend.labels))
        wanted = pd.Index(as_series(labels, "labels").map(label_text))
        if (absent := ~wanted.isin(own)).any():
            raise StatclustError(f"dend has no {name_items('label', wanted, absent)}.")
        groups = np.where(own.isin(wanted), own.isin(wanted).cumsum() - 1, -1)
    inks = _inks(col, max(int(groups.max()) + 1, 1))
    return dend._with(with_label_colours(dend._nodes, groups, inks))


def clusters_from_left(dend: Dendrogram, k: Any, h: Any) -> Ints:
    """Each leaf's cluster, with both counted from 0 at the left."""
    k = None if k is None else cluster_count(k, dend.members, "the number of leaves")
    if dend.leaf or (k is None and h is None):
        return np.arange(dend.members)
    found = cutree(dend, k, None if k else finite_number("h", h))
    return pd.factorize(found.to_numpy()[dend.tree.order_index])[0]


def _given_clusters(dend: Dendrogram, clusters: Any) -> tuple[Ints, int]:
    """-1 is for no cluster. As in R, that counts when the hues are spaced."""
    given = as_series(clusters, "clusters")
    if len(given) != dend.members:
        raise StatclustError(f"clusters has {len(given)} values for {dend.members} leaves.")
    own = pd.Index(dend.labels)
    if given.index.is_unique and own.inferred_type == "string" and own.isin(given.index).all():
        given = given.reindex(own)
    groups = pd.factorize(given.astype(object).where(given.astype(object) != 0))[0]
    return groups, len(np.unique(groups))


def rainbow_hues(count: int) -> Any:
    """dendextend's colours, as its help page describes them."""
    return np.array(hcl_colours(360 * np.arange(count) / count, 90, 50), dtype=object)


def _inks(col: Any, count: int) -> Any:
    if col is None:
        return rainbow_hues(count)
    given = col(count) if callable(col) else col
    checked = colours("col", given)
    # Names are kept as they were written, so that they print as in R.
    written = [given] if isinstance(given, str) else given if isinstance(given, list) else checked
    return np.resize(np.fromiter((_hashable(x) for x in written), dtype=object), count)


def _hashable(colour: Any) -> Any:
    return "none" if colour is None else tuple(colour) if np.ndim(colour) else colour


def node_groups(nodes: Nodes, groups: Ints) -> Ints:
    """Each node's group, or -1 unless all its leaves are in one."""
    runs, first = np.cumsum(np.diff(groups, prepend=groups[0]) != 0), nodes.first_leaves
    return np.where(runs[first] == runs[first + nodes.members - 1], groups[first], -1)


def with_edge_colours(nodes: Nodes, groups: Ints, inks: Any) -> Nodes:
    own = node_groups(nodes, groups)
    return nodes.with_extra("edgePar.col", own >= 0, inks[own[own >= 0]])


def with_label_colours(nodes: Nodes, groups: Ints, inks: Any) -> Nodes:
    leaves = nodes.leaves[groups >= 0]
    return nodes.with_extra("nodePar.lab.col", leaves, inks[groups[groups >= 0]])


def _group_texts(given: Any, count: int) -> Any:
    numbers = np.arange(1, count + 1)
    texts = numbers if given is True else given(numbers) if callable(given) else given
    texts = as_series(texts, "group_labels").map(label_text).to_numpy(dtype=object)
    if len(texts) != count:
        raise StatclustError(f"group_labels has {len(texts)} labels for {count} clusters.")
    return texts
