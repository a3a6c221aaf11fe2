"""R's dendrogram, and the boxes that `rect_hclust` draws around its clusters."""

import weakref
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, whole_number
from statclust._core.factors import lined_up
from statclust._core.frames import Floats, Ints, numeric_vector
from statclust._core.generics import plot
from statclust._core.result import Option
from statclust._core.types import Axes, Colours, Counts, Numbers, Vector
from statclust._errors import StatclustError, warn
from statclust._rformat import axis_labels, label_text
from statclust.graphics import (
    AXIS_PARS,
    TITLE_PARS,
    axes_or_new_page,
    colours,
    draw_box,
    font_size,
    font_style,
    graphical,
    is_open,
    pretty_ticks,
    size_in_points,
    write_titles,
)
from statclust.hierarchy._hclust.cut import cutree, describe_inversion
from statclust.hierarchy._hclust.result import (
    HClust,
    Tree,
    check_merges,
    node_numbers,
    require_tree,
)
from statclust.hierarchy._tree_drawing import (
    SMALLEST_POINTS,
    Skeleton,
    draw_branches,
    fitting_points,
    height_axis,
    height_limits,
    page_width,
    write_leaves,
)
from statclust.reporting import Say, Term

#: The graphical parameters that the plot obeys.
TREE_PARS = ("font", "xaxt", "yaxt", *AXIS_PARS, *TITLE_PARS)

# For rect_hclust: the tree that each Axes holds, and whether its figure had a window. A tree goes
# by its order and heights, which a coloured copy of it has too.
_drawn_on: "weakref.WeakKeyDictionary[Axes, tuple[bytes, bool]]" = weakref.WeakKeyDictionary()


@plot.register(HClust)
def plot_dendrogram(
    x: HClust,
    labels: Vector | bool | None = None,
    hang: float = 0.1,
    check: bool = True,
    axes: bool = True,
    frame_plot: bool = False,
    ann: bool = True,
    main: str | None = "Cluster Dendrogram",
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = "Height",
    cex: float | None = None,
    col: Colours = 1,
    lwd: float = 1,
    ax: Axes | None = None,
    *,
    lty: int | str = 1,
    **pars: Option,
) -> Axes:
    """Draw the dendrogram, with the leaves at x = 1 to n in the tree's `order`.

    Parameters
    ----------
    labels : sequence, Series or bool, optional
        The leaves' labels, in the order of the data, or False for none. By default they are the
        cases' names. A label of more than 60 characters is cut short.
    hang : float, default 0.1
        How far each leaf hangs below its merge, as a fraction of the tree's height. A negative
        number takes all the leaves down to 0.
    check : bool, default True
        Whether to verify first that the merges form a tree, which matters if you have edited them.
    axes : bool, default True
        Whether to draw the axis of heights.
    frame_plot : bool, default False
        Whether to draw a frame around the plot.
    ann : bool, default True
        Whether to write the titles.
    main : str or None, default "Cluster Dendrogram"
        The title.
    sub, xlab : str, optional
        The two lines under the plot, with `xlab` first. By default `xlab` names the input and `sub`
        the linkage. Pass ``""`` to leave one out.
    ylab : str or None, default "Height"
        The title of the axis.
    cex : float, optional
        The size of the labels, as a multiple of the usual size. By default they shrink to fit, and
        the cases' names are left out once they would be smaller than 2.5 points.
    col : str or int, default 1
        The colour of the lines and labels, by name or by R's number.
    lwd : float, default 1
        The width of the lines, as a multiple of the usual width.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    lty : int or str, default 1
        The type of the lines, in which 2 is dashed and 3 dotted.
    **pars : any
        The labels' `font`, and the parameters of axes and titles that `par` explains, such as `las`
        and `cex_main`.

    Returns
    -------
    Axes
        The Axes that hold the dendrogram.
    """
    n, style = len(x.order), graphical(plot_dendrogram, pars, TREE_PARS)
    if check:
        check_merges(x)
    texts = _leaf_texts(x, labels)
    colour, size = colours("col", col)[0], None if cex is None else font_size(cex)
    tree, face = skeleton_of(x, finite_number("hang", hang)), font_style(style.font)
    ax = axes_or_new_page(ax, page_width(n) if texts else 7)
    draw_branches(ax, tree, col=colour, lwd=lwd, lty=lty)
    ax.set_xlim(*((1 - 0.04 * n, n + 0.04 * n) if n > 12 else (0.5, n + 0.5)))
    points = size or fitting_points(size_in_points(ax)[0], n)
    if points < SMALLEST_POINTS and cex is None and labels is None:
        texts = []
    texts = [texts[case] for case in x.order_index] if texts else []
    shares = write_leaves(ax, tree.tips, texts, points, colour, may_shrink=cex is None, **face)
    ax.set_ylim(*height_limits(x.height.max(), tree.tips[:, 1], shares))
    ticks = pretty_ticks(x.height.min(), x.height.max())
    height_axis(ax, ticks if axes else None, style)
    draw_box(ax, "o" if frame_plot else "n")
    if ann:
        source, maker = ("x", "hclust.vector") if "hclust.vector(" in x.call else ("d", "hclust")
        call = f'{maker} (*, "{x.method}")'
        xlab, sub = source if xlab is None else xlab, call if sub is None else sub
        if not any(name.endswith("_sub") for name in pars):
            # As one title of two lines, they leave the Axes' texts to the leaves.
            xlab, sub = "\n".join(filter(None, [xlab, sub])), None
        write_titles(ax, style, main, sub, xlab, ylab)
    remember_axes(ax, x.order_index, x.height)
    return ax


def remember_axes(ax: Axes, order: Ints, heights: Floats) -> None:
    _drawn_on.pop(ax, None)
    _drawn_on[ax] = _shape(order, heights), ax.figure.canvas.manager is not None


def _shape(order: Ints, heights: Floats) -> bytes:
    """A branch has the same one as the tree of its cases alone."""
    return np.concatenate([np.argsort(order), np.sort(heights)]).tobytes()


def draw_plain_dendrogram(tree: HClust, k: int | None, ax: Axes, say: Say) -> None:
    """For a report: without titles, and with boxes if `k` clusters can have them."""
    plot_dendrogram(tree, hang=-1, main=None, sub="", xlab="", ylab=say(Term("Height")), ax=ax)
    if k is not None and 1 < k < len(tree.order):
        rect_hclust(tree, k, ax=ax)


def _leaf_texts(tree: HClust, labels: Any) -> list[str]:
    if labels is False:
        return []
    if labels is None or labels is True:
        return axis_labels(tree.index)
    given = labels if isinstance(labels, pd.Series) else list(labels)
    return [label_text(label) for label in lined_up(given, tree.index, "labels")]


def skeleton_of(tree: HClust, hang: float = -1) -> Skeleton:
    n, nodes = len(tree.order), node_numbers(tree.merge)
    across = (np.argsort(tree.order) + 1.0).tolist()
    for left, right in nodes.tolist():
        across.append((across[left] + across[right]) / 2)
    points = np.column_stack([across, np.concatenate([np.zeros(n), tree.height])])
    origins = np.full_like(points, np.nan)
    origins[nodes] = points[n:, None]
    if hang >= 0:
        points[:n, 1] = origins[:n, 1] - hang * (np.ptp(tree.height) or abs(tree.height[0]) or 1.0)
    return Skeleton(points, origins, tree.order_index)


def rect_hclust(
    tree: Tree,
    k: int | None = None,
    which: Counts | None = None,
    x: Numbers | None = None,
    h: float | None = None,
    border: Colours = 2,
    cluster: Vector | None = None,
    ax: Axes | None = None,
) -> list[pd.Series]:
    """Draw boxes around the clusters of a dendrogram.

    The boxes are counted from the left of the dendrogram, which is not the order in which `cutree`
    numbers the clusters.

    Parameters
    ----------
    tree : HClust, Agnes, Diana, HCut, ClusterData or Dendrogram
        The tree.
    k : int, optional
        The number of clusters, from 2 to one less than the number of cases. Give either `k` or `h`.
    which : int or sequence of int, optional
        The clusters to box, counted from 1 at the left. By default all are boxed.
    x : float or sequence of float, optional
        In place of `which`, the places of leaves, counted from 1 at the left. The clusters that
        hold them are boxed.
    h : float, optional
        The height at which to cut the tree. The clusters below it are boxed.
    border : colour or sequence of colours, default 2
        The colours of the boxes, by name or by R's number, in which 2 is red. They are used in turn
        and repeated as needed.
    cluster : array or Series, optional
        Each case's cluster, if you have already cut the tree into `k` clusters.
    ax : Axes, optional
        The Matplotlib Axes that hold the dendrogram. By default the boxes go where the tree was
        last plotted. If there is no such figure, the tree is plotted first.

    Returns
    -------
    list of Series
        For each box, the positions of its cases in the data, counted from 1, under their labels.

    Notes
    -----
    In R, this is ``rect.hclust``.

    Examples
    --------
    >>> fit = sc.hclust(sc.dist(sc.data("USArrests")))
    >>> ax = sc.plot(fit, hang=-1)
    >>> [len(cases) for cases in sc.rect_hclust(fit, k=3)]
    [16, 14, 20]
    """
    from matplotlib.patches import Rectangle

    tree = require_tree(tree)
    k = _cluster_count(tree, k, h)
    edges = _cluster_edges(tree, k, cluster)
    places, borders = _chosen_places(edges, which, x), colours("border", border)
    ax = (_open_axes(tree) or plot_dendrogram(tree)) if ax is None else axes_or_new_page(ax)
    bottom, top = ax.get_ylim()[0], tree.height[-k : len(tree.height) - k + 2].mean()
    outline: dict[str, Any] = {"fill": False, "linewidth": 0.9, "clip_on": False}
    members = []
    for place, colour in zip(places, cycle(borders)):
        first, last = edges[place] + 1, edges[place + 1]
        corner, width = (first - 0.34, bottom), last - first + 0.67
        ax.add_patch(Rectangle(corner, width, top - bottom, edgecolor=colour, **outline))
        cases = np.sort(tree.order[first - 1 : last])
        members.append(pd.Series(cases, tree.index[cases - 1] if tree.labels else None))
    return members


def _open_axes(tree: HClust) -> Axes | None:
    """Where the tree was last drawn, unless that figure has been closed or cleared since."""
    shape = _shape(tree.order_index, tree.height)
    for ax, (drawn, had_window) in reversed(list(_drawn_on.items())):
        if drawn == shape:
            return ax if ax.collections and is_open(ax, had_window) else None
    return None


def _cluster_edges(tree: HClust, k: int, cluster: Any) -> Ints:
    """How many leaves are to the left of each cluster, and then the number of all."""
    labels = cutree(tree, k) if cluster is None else lined_up(cluster, tree.index, "cluster")
    # Boxes are counted from the left, not in cutree's order.
    from_left = pd.factorize(labels.to_numpy()[tree.order_index], use_na_sentinel=False)[0]
    if from_left.max() + 1 != k or (np.diff(from_left) < 0).any():
        raise StatclustError(f"cluster must cut this tree into k={k} runs of adjacent leaves.")
    return np.concatenate([[0], np.bincount(from_left).cumsum()])


def _cluster_count(tree: HClust, k: Any, h: Any) -> int:
    if (k is None) == (h is None):
        raise StatclustError("Give exactly one of k, the number of clusters, and h, the height.")
    if h is not None:
        below = np.flatnonzero(tree.height[::-1] < finite_number("h", h))
        if len(below) == 0:
            raise StatclustError(f"h must be above the lowest merge, {tree.height.min():g}.")
        if inversion := describe_inversion(tree):
            warn(
                Term("{} The boxes are R's, but a height does not define a cut; give k.", inversion)
            )
        k = max(below[0] + 1, 2)
    return whole_number("k", k, 2, len(tree.order) - 1)


def _chosen_places(edges: Ints, which: Any, x: Any) -> Ints:
    k = len(edges) - 1
    if which is not None and x is not None:
        raise StatclustError("Give which or x, not both.")
    if x is not None:
        return np.searchsorted(edges, _between(x, "x", edges[-1])) - 1
    return np.arange(k) if which is None else _between(which, "which", k).astype(np.int64) - 1


def _between(given: Any, argument: str, limit: int) -> Floats:
    values = numeric_vector(given, argument)
    if not ((values >= 1) & (values <= limit)).all():
        raise StatclustError(f"{argument} must be from 1 to {limit}, counting from the left.")
    return values
