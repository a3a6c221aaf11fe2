"""What stands in `corrplot`'s cells. The sizes are those that R draws (the cases "glyphs")."""

from typing import Any

import numpy as np

from statclust._core.frames import Floats, Mask
from statclust._core.types import Axes
from statclust.graphics import line_style

_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
# Three strokes that rise to the right.
_STROKES = np.array([[(-0.5, 0), (0, 0.5)], [(-0.5, -0.5), (0.5, 0.5)], [(0, -0.5), (0.5, 0)]])
_THIN = 0.75
_MOST_CELLS = 900


def draw_polygons(ax: Axes, corners: Any, faces: Any, edges: Any, width: float = _THIN) -> None:
    from matplotlib.collections import PolyCollection

    drawn = PolyCollection(corners, facecolors=faces, edgecolors=edges, linewidths=width)
    ax.add_collection(drawn, autolim=False).set(clip_on=False, in_layout=False)


def draw_strokes(ax: Axes, ends: Any, ink: Any, lty: Any = 1, lwd: Any = 1) -> None:
    from matplotlib.collections import LineCollection

    drawn = LineCollection(ends, colors=ink, zorder=1, **line_style(lty, lwd))
    ax.add_collection(drawn, autolim=False)


def squares(places: Floats, sides: Any = 1) -> Floats:
    return places[:, None] + np.reshape(sides, (-1, 1, 1)) * _SQUARE


def cell_outlines(is_shown: Mask) -> Floats:
    """Of a matrix whose first row is on top. Very many cells are joined in strips, both ways."""
    n = len(is_shown)
    if is_shown.size <= _MOST_CELLS:
        rows, columns = np.nonzero(is_shown)
        return squares(np.column_stack([columns + 1.0, n - rows]))
    corners = np.vstack([_strips(is_shown), _strips(is_shown.T)[..., ::-1]])
    return np.asarray(corners * (1, -1) + (0.5, n + 0.5))


def _strips(is_shown: Mask) -> Floats:
    """The corners of each run along a row, counted across and down."""
    rows, edges = np.nonzero(np.diff(is_shown, prepend=False, append=False))
    top, left, right = rows[::2], edges[::2], edges[1::2]
    return np.array([(left, top), (right, top), (right, top + 1), (left, top + 1)]).transpose(
        2, 0, 1
    )


def _draw_discs(ax: Axes, places: Floats, widths: Floats, faces: Any, edges: Any) -> None:
    from matplotlib.collections import EllipseCollection

    discs = EllipseCollection(
        widths, widths, 0, units="xy", offsets=places, offset_transform=ax.transData
    )
    discs.set(facecolor=faces, edgecolor=edges, linewidth=_THIN, in_layout=False)
    ax.add_collection(discs, autolim=False)


def draw_glyphs(
    ax: Axes, method: str, places: Floats, sizes: Floats, faces: Any, edges: Any, cell: float
) -> None:
    """`sizes` run from -1 to 1, and a `cell` is so many points wide."""
    if method == "circle":
        widths = 0.9 * np.sqrt(np.abs(sizes))
        if edges is faces and len(places) > _MOST_CELLS:
            # A disc that is wider by its rim looks the same, and draws three times faster.
            widths, edges = widths + _THIN / cell, "none"
        _draw_discs(ax, places, widths, faces, edges)
    elif method == "square":
        draw_polygons(ax, squares(places, np.sqrt(np.abs(sizes))), faces, edges)
    elif method == "ellipse":
        # Murdoch and Chow (1996), The American Statistician 50, 178-180.
        turn, slant = np.linspace(0, 2 * np.pi, 60), np.arccos(sizes)[:, None] / 2
        rims = np.stack([np.cos(turn + slant), np.cos(turn - slant)], axis=2)
        draw_polygons(ax, places[:, None] + 0.425 * rims, faces, edges)
    else:
        # From noon, clockwise for a positive value: Friendly (2002), ibid. 56, 316-324.
        turn = 2 * np.pi * sizes[:, None] * np.linspace(0, 1, 60)
        rims = np.stack([np.sin(turn), np.cos(turn)], axis=2)
        slices = np.concatenate([np.zeros((len(places), 1, 2)), rims], axis=1)
        _draw_discs(ax, places, np.full(len(places), 0.85), "none", edges)
        draw_polygons(ax, places[:, None] + 0.425 * slices, faces, "black")


def hatching(places: Floats, sizes: Floats, which: str) -> Floats:
    """Strokes that rise in the positive cells, and fall in the negative ones."""
    chosen = {"negative": sizes < 0, "positive": sizes > 0, "all": sizes != 0}[which]
    mirrors = np.column_stack([np.ones(len(sizes)), np.sign(sizes)])[chosen, None, None]
    return (places[chosen, None, None] + _STROKES * mirrors).reshape(-1, 2, 2)


def draw_interval_bars(
    ax: Axes, places: Floats, lows: Floats, sizes: Floats, highs: Floats, faces: Floats
) -> None:
    """A cell's height runs from -1 to 1."""

    def level(heights: Floats, half: float) -> Floats:
        ends = places[:, None] + np.array([(-half, 0), (half, 0)])
        ends[:, :, 1] += heights[:, None] / 2
        return ends

    bottoms, tops = level(lows, 0.25), level(highs, 0.25)
    draw_polygons(ax, np.concatenate([bottoms, tops[:, ::-1]], axis=1), faces, faces)
    draw_strokes(ax, np.concatenate([level(sizes, 0.25), bottoms, tops]), "black")
    draw_strokes(ax, level(0 * sizes, 0.5), "#B3B3B3", "dotted")


def draw_interval_rings(
    ax: Axes, shape: str, places: Floats, bounds: Floats, inks: Floats, background: Any
) -> None:
    """The bound nearer 0 is a hole in the other, or has its own colour if their signs differ."""
    rows, outer = np.arange(len(places)), np.abs(bounds).argmax(axis=0)
    is_hole = (bounds.prod(axis=0) > 0)[:, None]
    for which, hollow in ((outer, False), (1 - outer, is_hole)):
        sides, ink = np.sqrt(np.abs(bounds[which, rows])), inks[which, rows]
        faces = np.where(hollow, background, ink)
        if shape == "circle":
            _draw_discs(ax, places, 0.95 * sides, faces, ink)
        else:
            draw_polygons(ax, squares(places, sides), faces, ink)
