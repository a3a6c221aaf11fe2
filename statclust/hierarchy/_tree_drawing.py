"""The branches, labels and axis of every picture of a tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, Ints
from statclust._core.types import Axes
from statclust.graphics import (
    POINT_SIZE,
    Pars,
    axes_or_new_page,
    colour_rows,
    draw_axis,
    line_style,
    size_in_points,
    text_lengths,
    text_style,
    write_each,
)

SMALLEST_POINTS = 2.5
#: R leaves 4% of a range free at both ends.
MARGIN = 0.04
_WIDEST_PAGE = 16
_LABEL_GAP_POINTS = 7
_LONGEST_LABEL = 60
_MOST_SHARE = 0.75
_TURNED = {"rotation": 90, "rotation_mode": "anchor"}
# One path for many edges draws several times faster, but Matplotlib sharpens only short paths.
_EDGES_PER_PATH = 200

#: From the last axis of an array, which holds a place along the leaves and a height, to x and y.
Projection = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Skeleton:
    """Where the nodes are. The first leaf is at 1, as in R."""

    #: For each node, its place along the leaves and its height.
    points: Floats
    #: The same for the node that its edge comes from, or NaN if it has no edge.
    origins: Floats
    #: The nodes that are leaves, from the left.
    leaves: Ints

    @property
    def tips(self) -> Floats:
        return self.points[self.leaves]

    @property
    def top(self) -> float:
        return float(np.nanmax([self.points[:, 1], self.origins[:, 1]]))

    def placed(self, places: Floats) -> "Skeleton":
        """With the leaves moved to `places`, and the other nodes in proportion."""
        points, origins = self.points.copy(), self.origins.copy()
        for moved in (points, origins):
            moved[:, 0] = np.interp(moved[:, 0], self.tips[:, 0], places)
        return Skeleton(points, origins, self.leaves)


def upright(points: Floats) -> Floats:
    return points


def sideways(points: Floats) -> Floats:
    return points[..., ::-1]


def page_width(n_leaves: int) -> float:
    """R's seven inches, widened so that more leaves keep readable labels."""
    return min(max(7, 1.3 + n_leaves / 7), _WIDEST_PAGE)


def with_margins(low: float, high: float) -> tuple[float, float]:
    return low - MARGIN * (high - low), high + MARGIN * (high - low)


def draw_branches(
    ax: Axes,
    tree: Skeleton,
    project: Projection = upright,
    col: Any = "black",
    lwd: Any = 1,
    lty: Any = 1,
    *,
    bends: int = 1,
) -> None:
    """Each style is one value, or an array with one for the edge that leads to each node.

    An edge goes across in so many `bends`, and then down. With none it is straight.
    """
    from matplotlib.collections import LineCollection

    count = len(tree.points)
    corners = np.repeat(tree.origins[:, None], bends + 3, axis=1)
    corners[:, : bends + 1, 0] = np.linspace(tree.origins[:, 0], tree.points[:, 0], bends + 1).T
    corners[:, -2], corners[:, -1] = tree.points, np.nan
    corners = project(corners)
    settings = [x if isinstance(x, np.ndarray) else filled(count, x) for x in (col, lwd, lty)]
    kinds = np.zeros(count, dtype=np.int64)
    for setting in settings:
        kinds = count * kinds + pd.factorize(setting, use_na_sentinel=False)[0]
    order = np.flatnonzero(~np.isnan(tree.origins[:, 0]))
    order = order[np.argsort(kinds[order], kind="stable")]
    groups = [
        alike[start : start + _EDGES_PER_PATH]
        for alike in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1)
        for start in range(0, len(alike), _EDGES_PER_PATH)
    ]
    if not groups:
        return
    inks, widths, types = (setting[[group[0] for group in groups]] for setting in settings)
    styles = list(map(line_style, types, widths))
    lines = LineCollection(
        [corners[group].reshape(-1, 2) for group in groups],
        colors=colour_rows("col", inks),
        linewidths=[style["linewidth"] for style in styles],
        linestyles=[style["linestyle"] for style in styles],
        joinstyle="round",
        capstyle="round",
    )
    ax.add_collection(lines, autolim=False)


def filled(count: int, value: Any) -> Any:
    """An array of objects, in which even a tuple is one value."""
    values = np.empty(count, dtype=object)
    values.fill(value)
    return values


def fitting_points(length: float, leaves: float, largest: float = POINT_SIZE) -> float:
    """The size of labels that stand side by side along `length` points."""
    return min(largest, 0.88 * length / ((1 + 2 * MARGIN) * leaves))


def one_line(texts: Sequence[str]) -> list[str]:
    lines = (text.replace("\n", " ") for text in texts)
    return [x if len(x) <= _LONGEST_LABEL else x[: _LONGEST_LABEL - 1] + "…" for x in lines]


def write_leaves(
    ax: Axes,
    tips: Floats,
    texts: Sequence[str],
    points: Any,
    inks: Any = "black",
    side: str = "bottom",
    *,
    may_shrink: bool = False,
    gap: float = _LABEL_GAP_POINTS,
    **style: Any,
) -> Floats:
    """Write the labels on that `side` of their tips, and return each one's share of the Axes."""
    if not len(texts):
        return np.zeros(len(tips))
    texts, is_upright = one_line(texts), side == "bottom"
    room = size_in_points(ax)[1 if is_upright else 0]
    sizes = np.broadcast_to(np.asarray(points, dtype=np.float64), len(texts))
    lengths = (
        text_lengths(texts, POINT_SIZE, style.get("fontweight", "normal")) * sizes / POINT_SIZE
    )
    # Unless their size was chosen, labels leave the tree nearly half of the room.
    shrink = min(1.0, 0.5 * room / max(lengths.max(), 1.0)) if may_shrink else 1.0
    gap = min(gap, 0.05 * room)
    layouts: dict[str, dict[str, Any]] = {
        "bottom": {"steps": -1j * gap, **_TURNED, "ha": "right", "va": "center"},
        "right": {"steps": gap, "ha": "left", "va": "center_baseline"},
        "left": {"steps": -gap, "ha": "right", "va": "center_baseline"},
    }
    style = {**layouts[side], **text_style(texts), **style}
    places = tips if is_upright else sideways(tips)
    written = write_each(ax, places, texts, colour_rows("col", inks), sizes * shrink, **style)
    shares = (1.05 * lengths * shrink + gap) / room
    if len(written) == len(texts):
        # A layout need measure only those that may stand out furthest.
        is_outer = shares > _MOST_SHARE
        is_outer[[0, -1, lengths.argmax(), tips[:, 1].argmin()]] = True
        for label in compress(written, ~is_outer):
            label.set_in_layout(False)
    return np.minimum(shares, _MOST_SHARE)


def height_limits(highest: float, leaf_ends: Floats, shares: Floats) -> tuple[float, float]:
    """Limits that leave each label its share of the Axes, and R's margin at both ends."""
    margin = MARGIN / (1 + 2 * MARGIN)
    extent = ((highest - leaf_ends) / (1 - 2 * margin - shares)).max() or 1.0
    top = highest + margin * extent
    return top - extent, top


def height_axis(ax: Axes, ticks: Floats | None, pars: Pars, horiz: bool = False) -> None:
    """No frame, and only this axis, unless there are no `ticks`."""
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    if ticks is not None:
        draw_axis(ax, 1 if horiz else 2, pars, ticks)


def new_page(ax: Axes | None, labels: int, horiz: bool, layout: str | None = None) -> Axes:
    length = page_width(labels)
    width, height = (7.0, length) if horiz else (length, 7.0)
    return axes_or_new_page(ax, width, height, layout)
