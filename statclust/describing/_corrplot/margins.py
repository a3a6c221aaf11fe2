"""What surrounds `corrplot`'s cells: the names and the colour legend, and the room for them."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from statclust._core.frames import Floats
from statclust._core.types import Axes
from statclust._rformat import shortened
from statclust.base import round_values
from statclust.describing._corrplot.glyphs import draw_polygons, draw_strokes
from statclust.describing._corrplot.matrix import Grid, Scale
from statclust.graphics import (
    LINE,
    POINT_SIZE,
    fitted_size,
    longest_text,
    recycled,
    size_in_cells,
    size_in_points,
    text_style,
    write_each,
    write_in_cells,
)

_LONGEST_NAME, _SMALLEST_NAME, _MOST_FOR_NAMES = 40, 3, 0.35


@dataclass(frozen=True)
class Names:
    """The arguments that begin with ``tl_``."""

    position: str
    cex: float
    inks: Floats
    offset: float
    angle: float
    #: In points: the size beyond which the names would leave too little room for the cells.
    largest: float = math.inf

    def within(self, ax: Axes, grid: Grid) -> "Names":
        longest = [longest_text(names, POINT_SIZE) for names in self.rows_and_columns(grid)]
        shares = np.maximum(longest, 1) / size_in_points(ax)
        return replace(self, largest=POINT_SIZE * _MOST_FOR_NAMES / shares.max())

    def rows_and_columns(self, grid: Grid) -> tuple[list[str], list[str]]:
        rows, columns = (
            [shortened(name, _LONGEST_NAME) for name in names]
            for names in (grid.row_names, grid.column_names)
        )
        if self.position in ("n", "d"):
            return [], []
        return rows, [] if self.position == "l" else columns

    def size(self, cell: float) -> float:
        slant = max(abs(math.sin(math.radians(self.angle))), 0.5)
        size = min(fitted_size(self.cex, 0.9 * cell * slant), self.largest)
        return max(size, min(_SMALLEST_NAME, POINT_SIZE * self.cex))

    def room(self, lengths: Floats, cell: float) -> Floats:
        """In points, on the left, on top and on the right. `lengths` are of names of size 1."""
        size, angle = self.size(cell), math.radians(self.angle)
        across, up = lengths * size
        gap = self.offset * size + 2
        top = up * abs(math.sin(angle)) + size * abs(math.cos(angle)) + gap if up else 0
        return np.array([across + gap if across else 0, top, up * max(math.cos(angle), 0)])

    def write(self, ax: Axes, grid: Grid, cell: float) -> None:
        n, shown = len(grid.shown), grid.shown
        if self.position == "d":
            names = grid.row_names[: min(shown.shape)]
            size = fitted_size(self.cex, max(1.2 * size_in_cells(names, cell, cell), 7))
            diagonal = grid.places(np.eye(*shown.shape, dtype=np.bool_))
            write_in_cells(ax, diagonal, names, self.inks, size)
        rows, columns = self.rows_and_columns(grid)
        size = self.size(cell)
        gap, step = self.offset * size, math.ceil(0.9 * size / cell / max(self.cex, 1))
        style = {"va": "center_baseline", "in_layout": False, **text_style([*rows, *columns])}
        lefts, tops = shown.argmax(axis=1) + 0.5, n + 0.5 - shown.argmax(axis=0)
        kept_rows, kept_columns = (np.flatnonzero(shown.any(axis=axis)) for axis in (1, 0))

        def write(names: Any, kept: Any, x: Any, y: Any, shift: Any, **own: Any) -> None:
            places = np.column_stack(np.broadcast_arrays(x, y))[::step]
            texts, inks = [names[i] for i in kept[::step]], recycled(self.inks, len(kept))[::step]
            write_each(ax, places, texts, inks, size, steps=shift, **style | own)

        if rows and len(kept_rows):
            x = lefts[kept_rows] if self.position == "td" else lefts[kept_rows].min()
            write(rows, kept_rows, x, n - kept_rows, -gap, ha="right")
        if columns and len(kept_columns):
            y = tops[kept_columns] if self.position == "ld" else tops[kept_columns].max()
            turned = {"rotation": self.angle, "rotation_mode": "anchor", "ha": "left"}
            own = {"ha": "center", "va": "bottom"} if self.angle == 0 else turned
            write(columns, kept_columns, kept_columns + 1, y, 1j * gap, **own)


@dataclass(frozen=True)
class Legend:
    """The arguments that begin with ``cl_``."""

    position: str
    scale: Scale
    count: int
    cex: float
    ratio: float
    align: str
    offset: float

    def thickness(self, box: Floats) -> float:
        """In cells, with its numbers."""
        if self.position == "n":
            return 0
        return self.ratio * float(np.ptp(box, axis=0)[0 if self.position == "r" else 1])

    def texts(self) -> list[str]:
        low, high = self.scale.ends
        # R's two decimals would show a narrow range as one number.
        places = max(2, 1 - math.floor(math.log10(high - low)))
        return [f"{x + 0.0:.10g}" for x in round_values(np.linspace(low, high, self.count), places)]

    def draw(self, ax: Axes, box: Floats, cell: float) -> None:
        if self.position == "n":
            return
        (left, bottom), (right, top) = box
        is_upright, thickness, texts = self.position == "r", self.thickness(box), self.texts()
        start, end = (bottom, top) if is_upright else (left, right)

        def at(along: Any, out: Any) -> Floats:
            along, out = np.broadcast_arrays(along, thickness * np.asarray(out))
            return np.stack((right + out, along) if is_upright else (along, bottom - out), axis=-1)

        shades, (low, high) = self.scale.shades, self.scale.sizes(np.array(self.scale.ends))
        edges = np.linspace(shades.low, shades.high, len(shades.rows) + 1)
        edges = start + (end - start) * np.clip((edges - low) / (high - low), 0, 1)
        is_seen, out = np.diff(edges) > 0, [0.1, 0.3, 0.3, 0.1]
        bands = at(np.column_stack([edges[:-1], edges[:-1], edges[1:], edges[1:]]), out)[is_seen]
        draw_polygons(ax, bands, shades.rows[is_seen], "face")
        draw_polygons(ax, [at([start, start, end, end], out)], "none", "black")
        marks = np.linspace(start, end, len(texts))
        draw_strokes(ax, at(marks[:, None], [0.3, 0.35]), "black")
        apart = cell * (end - start) / max(len(texts) - 1, 1)
        size = fitted_size(
            self.cex, max(apart if is_upright else size_in_cells(texts, apart, 99), 5)
        )
        gap = 0.35 * thickness * cell + self.offset * size
        style: dict[str, Any] = {"ha": "center", "va": "top"}
        if is_upright:
            share, side = {"l": (0, "left"), "c": (0.5, "center"), "r": (1, "right")}[self.align]
            gap, style = gap + share * longest_text(texts, size), {"ha": side}
        write_in_cells(
            ax, at(marks, gap / cell / thickness), texts, np.zeros((1, 3)), size, **style
        )


def extent(grid: Grid) -> Floats:
    """The lower left and the upper right corner of the cells that are shown."""
    places = grid.places(grid.shown)
    return np.array([places.min(axis=0) - 0.5, places.max(axis=0) + 0.5])


def make_room(ax: Axes, grid: Grid, names: Names, legend: Legend, mar: Floats) -> None:
    """Set the limits, so that the cells are as large as the names and the legend allow."""
    box, page = extent(grid), size_in_points(ax)
    below, left, above, right = LINE * mar + 6
    letters, thickness = POINT_SIZE * legend.cex, legend.thickness(box)
    if legend.position == "r":
        box[1, 0] += 0.35 * thickness
        right += letters * legend.offset + longest_text(legend.texts(), letters)
    elif legend.position == "b":
        box[0, 1] -= 0.35 * thickness
        below, right = below + letters * (legend.offset + 1), right + letters
    sides = np.ptp(box, axis=0)
    cell = (page / sides).min()
    lengths = np.array([longest_text(each, 1) for each in names.rows_and_columns(grid)])
    for _ in range(4):
        before, top, after = names.room(lengths, cell)
        lows = np.array([left + before, below])
        highs = np.array([max(right, after - cell / 2), above + top])
        cell = (np.maximum(page - lows - highs, 0.25 * page) / sides).min()
    xlim, ylim = np.transpose([box[0] - lows / cell, box[1] + highs / cell])
    ax.set(xlim=xlim, ylim=ylim, aspect="equal")


def cell_size(ax: Axes) -> float:
    """In points."""
    spans = np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)
    return float((size_in_points(ax) / spans).min())
