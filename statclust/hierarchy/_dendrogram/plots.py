"""R's plot of a dendrogram."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.frames import Floats, Mask
from statclust._core.generics import plot
from statclust._core.result import Option
from statclust._core.types import Axes, Limits
from statclust._entry.keywords import bare, suggestion
from statclust._errors import StatclustError
from statclust._rformat import label_text
from statclust.graphics import (
    AXIS_PARS,
    POINT_SIZE,
    TITLE_PARS,
    axis_ticks,
    colour_rows,
    draw_axis,
    draw_box,
    font_size,
    font_style,
    graphical,
    limits,
    size_in_points,
    symbols,
    text_style,
    write_titles,
)
from statclust.hierarchy._dendrogram.nodes import Nodes
from statclust.hierarchy._dendrogram.result import Dendrogram
from statclust.hierarchy._hclust.plots import remember_axes
from statclust.hierarchy._tree_drawing import (
    SMALLEST_POINTS,
    Projection,
    Skeleton,
    draw_branches,
    filled,
    fitting_points,
    height_axis,
    height_limits,
    new_page,
    one_line,
    sideways,
    upright,
    with_margins,
    write_leaves,
)

#: How far R's root edge rises, as a share of its height, or of 1 for a leaf (by experiment).
_ROOT_EDGE = 0.0625
_EDGE_PARS = ("col", "lty", "lwd", "p.col", "p.border", "t.col")
_NODE_PARS = ("pch", "cex", "col", "bg", "lab.cex", "lab.col", "lab.font")


@plot.register(Dendrogram)
def plot_branches(
    x: Dendrogram,
    type: str = "rectangle",
    center: bool = False,
    edge_root: bool | None = None,
    node_par: Mapping[str, object] | None = None,
    edge_par: Mapping[str, object] | None = None,
    leaflab: str = "perpendicular",
    d_leaf: float | None = None,
    xlab: str = "",
    ylab: str = "",
    xaxt: str = "n",
    yaxt: str = "s",
    horiz: bool = False,
    frame_plot: bool = False,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    *,
    main: str | None = None,
    sub: str | None = None,
    axes: bool = True,
    cex: float | None = None,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Draw the dendrogram, with its leaves at 1 to n and any colours that it has been given.

    Parameters
    ----------
    type : {"rectangle", "triangle"}, default "rectangle"
        Whether the edges have a corner or are straight.
    center : bool, default False
        Whether each node is over the middle of all its leaves, and not midway between its two
        branches.
    edge_root : bool, optional
        Whether an edge rises from the root. By default it does for a single leaf, or to carry text.
    node_par : dict, optional
        Symbols at the nodes, with the keys "pch", "cex", "col" and "bg", and the labels' "lab.cex",
        "lab.col" and "lab.font". A list of two values gives one to the forks and one to the leaves.
        ``"pch": None`` draws no symbols.
    edge_par : dict, optional
        The edges' "col", "lty" and "lwd", in the same way. Text on an edge has the colour "t.col",
        in a box with the fill "p.col" and the outline "p.border".
    leaflab : {"perpendicular", "textlike", "none"}, default "perpendicular"
        Whether the labels continue their edges, lie level in a box, or are left out.
    d_leaf : float, optional
        The gap between a leaf and its label, in the units of the heights.
    xlab, ylab : str, default ""
        The titles of the axes.
    xaxt, yaxt : {"n", "s"}
        Whether the leaves' places, and the heights, get an axis ("s") or not ("n"). By default only
        the heights do. As in R, these two keep their meaning with `horiz`.
    horiz : bool, default False
        Whether the tree lies on its side, with its root at the left and its first leaf at the foot.
    frame_plot : bool, default False
        Whether to draw a frame around the plot.
    xlim, ylim : pair of float, optional
        The ends of the horizontal and the vertical axis. By default the tree and its labels fit.
    main, sub : str, optional
        The title, and a line of text under the plot.
    axes : bool, default True
        Whether to draw any axis.
    cex : float, optional
        The size of the labels, as a multiple of the usual size. By default they shrink to fit, and
        are left out once they would be smaller than 2.5 points.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    **pars : any
        The parameters of axes and titles that `par` explains, such as `las` and `cex_main`.

    Returns
    -------
    Axes
        The Axes that hold the dendrogram.
    """
    frame = graphical(plot_branches, pars, [*AXIS_PARS, *TITLE_PARS])
    bends, center, horiz = bends_of(type), flag("center", center), flag("horiz", horiz)
    leaflab = match_option("leaflab", leaflab, ["perpendicular", "textlike", "none"])
    has_places, has_heights = (
        match_option(name, value, ["n", "s"]) == "s" and flag("axes", axes)
        for name, value in (("xaxt", xaxt), ("yaxt", yaxt))
    )
    nodes = _styled(x._nodes, "nodePar", "node_par", node_par, _NODE_PARS)
    nodes = _styled(nodes, "edgePar", "edge_par", edge_par, _EDGE_PARS)
    tree, width = nodes.skeleton(center), int(nodes.widths[0])
    if (x.leaf or x["edgetext"] is not None) if edge_root is None else flag("edge_root", edge_root):
        tree.origins[0] = tree.points[0] + [0, _ROOT_EDGE * (1 if x.leaf else x.height)]
    given_places, given_heights = (ylim, xlim) if horiz else (xlim, ylim)
    along, up = ("ylim", "xlim") if horiz else ("xlim", "ylim")
    places = limits(along, given_places, (0, width + 1) if center else (0.5, width + 0.5))
    heights = None if given_heights is None else limits(up, given_heights, None)
    places = with_margins(*places)
    in_view = (tree.tips[:, 0] >= min(places)) & (tree.tips[:, 0] <= max(places))
    in_view &= leaflab != "none"
    # R writes the labels in the margin, so they may use that where nothing else does.
    is_taken = frame_plot or has_places or (not horiz and (xlab or sub))
    may_overhang = ax is None and frame.mfrow == (1, 1) and not is_taken
    ax = new_page(ax, int(in_view.sum()), horiz)
    project = sideways if horiz else upright
    draw_edges(ax, nodes, tree, project, bends=bends)
    if node_par is not None:
        _draw_symbols(ax, nodes, project(tree.points))

    tips = tree.tips - [0, 0 if d_leaf is None else finite_number("d_leaf", d_leaf)]
    spacing = np.diff(tips[:, 0]).min(initial=width)
    fitting = fitting_points(
        size_in_points(ax)[int(horiz)], abs(np.diff(places)[0]) / 1.08 / spacing
    )
    style: dict[str, Any] = _label_style(node_par, leaflab) | ({} if d_leaf is None else {"gap": 0})
    size, side = None if cex is None else font_size(cex), "right" if horiz else "bottom"
    shares = label_leaves(ax, nodes, tips, in_view, size, fitting, side, **style)
    if heights is None:
        shares = shares / 4 if leaflab == "textlike" and not horiz else shares
        shares = np.maximum(shares - _free_margin(ax, horiz), 0) if may_overhang else shares
        low, high = height_limits(tree.top, np.append(tips[:, 1], 0), np.append(shares, 0))
        ends, marked = (high, low) if horiz else (low, high), with_margins(0, tree.top)
    else:
        ends = marked = with_margins(*heights)
    ax.set(**{along: places, up: ends})
    height_axis(ax, axis_ticks(min(marked), max(marked)) if has_heights else None, frame, horiz)
    if has_places:
        draw_axis(ax, 2 if horiz else 1, frame)
    draw_box(ax, "o" if flag("frame_plot", frame_plot) else "n")
    write_titles(ax, frame, main, sub, xlab, ylab)
    if not horiz:
        remember_axes(ax, x.order_index, nodes.heights[~nodes.is_leaf])
    return ax


def _free_margin(ax: Axes, horiz: bool) -> float:
    """The room between the labels' side of the Axes and the page's edge, as a share of the Axes."""
    place = ax.get_position()
    room, length = (1 - place.x1, place.width) if horiz else (place.y0, place.height)
    return max(room - 0.015, 0) / length


def bends_of(type: Any) -> int:
    return 1 if match_option("type", type, ["rectangle", "triangle"]) == "rectangle" else 0


def _styled(nodes: Nodes, kind: str, argument: str, given: Any, known: Sequence[str]) -> Nodes:
    """With the settings of `given` on the nodes that have none of their own."""
    if given is None:
        return nodes
    if not isinstance(given, Mapping):
        raise StatclustError(f'{argument} must be a dict, such as {{"col": "blue"}}.')
    extras = dict(nodes.extras)
    for key, value in given.items():
        name = next((x for x in known if bare(x) == bare(str(key))), None)
        if name is None:
            raise StatclustError(
                f"{argument} has no setting {key!r}.{suggestion(key, known)} It takes "
                f"{', '.join(known)}."
            )
        pair = list(value) if np.ndim(value) else [value]
        if not pair:
            raise StatclustError(f"{argument}[{key!r}] is empty.")
        # None is R's NA here, and among the nodes' attributes the lack of a value.
        pair = [np.nan if x is None else x for x in pair]
        values = filled(len(nodes), pair[0])
        values[nodes.leaves] = filled(len(nodes.leaves), pair[1 % len(pair)])
        if kind == "edgePar" and name in ("col", "lty", "lwd"):
            # As in R, the root's own edge stays plain.
            values[0] = None
        extras[f"{kind}.{name}"] = nodes.extra(f"{kind}.{name}", values)
    return replace(nodes, extras=extras)


def draw_edges(
    ax: Axes, nodes: Nodes, tree: Skeleton, project: Projection, lwd: float = 1, bends: int = 1
) -> None:
    """In the styles that the nodes have, and with any text that they carry."""
    inks = nodes.extra("edgePar.col", "black")
    widths, types = nodes.extra("edgePar.lwd", lwd), nodes.extra("edgePar.lty", 1)
    draw_branches(ax, tree, project, inks, widths, types, bends=bends)
    if "edgetext" not in nodes.extras:
        return
    texts = nodes.extra("edgetext")
    chosen = np.not_equal(texts, None) & ~np.isnan(tree.origins[:, 1])  # type: ignore[call-overload]
    middles = (tree.points + tree.origins) / 2
    if bends:
        middles[:, 0] = tree.points[:, 0]
    shades = [
        nodes.extra(f"edgePar.{name}", default)
        for name, default in (("t.col", inks), ("p.border", inks), ("p.col", "white"))
    ]
    for node in np.flatnonzero(chosen):
        text = label_text(texts[node])
        ink, border, fill = map(tuple, colour_rows("edge_par", [x[node] for x in shades]))
        box = {"boxstyle": "round,pad=0.25", "fc": fill, "ec": border, "linewidth": 0.75}
        style = {"ha": "center", "va": "center", "clip_on": True, **text_style([text])}
        x, y = project(middles[node])
        ax.text(x, y, text, color=ink, size=POINT_SIZE, bbox=box, **style)


def _draw_symbols(ax: Axes, nodes: Nodes, places: Floats) -> None:
    usual = {"pch": np.where(nodes.is_leaf, 2, 1).astype(object), "col": 1, "bg": "none", "cex": 1}
    settings = {name: nodes.extra(f"nodePar.{name}", value) for name, value in usual.items()}
    symbols(ax, places[:, 0], places[:, 1], **settings, zorder=3)


def label_leaves(
    ax: Axes,
    nodes: Nodes,
    tips: Floats,
    chosen: Mask,
    size: float | None,
    fitting: float,
    side: str,
    fixed: bool = False,
    **style: Any,
) -> Floats:
    """Label the `chosen` leaves, and give each one's share of the Axes.

    Without a `size` they take the `fitting` one, or less if they are long and that is not `fixed`.
    """
    shares, leaves = np.zeros(len(tips)), nodes.leaves[chosen]
    if "nodePar.lab.cex" in nodes.extras:
        own = nodes.extra("nodePar.lab.cex", (size or fitting) / POINT_SIZE)[leaves]
        points: Any = np.array([font_size(cex) for cex in own])
    else:
        points = size or fitting
    is_chosen = size is not None or "nodePar.lab.cex" in nodes.extras
    if len(leaves) and (is_chosen or fitting >= SMALLEST_POINTS):
        texts = one_line(list(map(label_text, nodes.labels[leaves])))
        inks = nodes.extra("nodePar.lab.col", "black")[leaves]
        shares[chosen] = write_leaves(
            ax,
            tips[chosen],
            texts,
            points,
            inks,
            side,
            may_shrink=not (is_chosen or fixed),
            **style,
        )
    return shares


def _label_style(node_par: Any, leaflab: str) -> dict[str, Any]:
    fonts = [x for key, x in (node_par or {}).items() if bare(str(key)) == "labfont"]
    style = font_style(np.ravel(fonts or 1).tolist()[-1])
    if leaflab == "textlike":
        box = {"boxstyle": "square,pad=0.15", "fc": "white", "linewidth": 0.75}
        style |= {"rotation": 0, "bbox": box, "gap": 0}
    return style
