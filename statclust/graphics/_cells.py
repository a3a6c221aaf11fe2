"""A page of cells, as ``par(mfrow=)`` makes. Each plot is fitted to its own as it is drawn."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from statclust._core.frames import Floats
from statclust._errors import StatclustError

# In inches.
_CLEARANCE, _OUTER_TITLE = 0.08, 0.4
_LEAST_SHARE, _SMALLEST_TITLE = 0.3, 7


class Cells(LayoutEngine):
    """Margins are in inches, in R's order: below, left, above and right."""

    _adjust_compatible, _colorbar_gridspec = True, False

    def __init__(self, shape: tuple[int, int], outer: Floats, cex: float) -> None:
        super().__init__()
        self.shape, self.outer, self.cex = shape, outer, cex
        self._plots: list[tuple[Axes, tuple[int, int], Floats, bool]] = []
        self._placed: dict[Axes, Floats] = {}
        self._full_sizes: dict[Text, tuple[float, float]] = {}

    def add(self, figure: Figure, place: tuple[int, int], margins: Floats, may_grow: bool) -> Axes:
        """If the margins `may_grow`, they will hold whatever is written in them."""
        cell = self._cell(figure, place)
        if not may_grow and (margins[[1, 0]] + margins[[3, 2]] >= cell[2:] - cell[:2]).any():
            raise StatclustError("The margins leave no room for the plot. Make mar or oma smaller.")
        # The place in a grid is for ``tight_layout`` and ``subplots_adjust``.
        ax = figure.add_subplot(*self.shape, place[0] * self.shape[1] + place[1] + 1)
        self._plots.append((ax, place, margins, may_grow))
        self._place(ax, cell, margins, may_grow)
        return ax

    def make_room_for_title(self, side: int) -> None:
        self.outer[side - 1] = self.outer[side - 1] or _OUTER_TITLE

    def execute(self, fig: Any) -> None:
        for ax, place, margins, may_grow in self._plots:
            # The user may have removed it, or moved it as a colour bar does.
            if ax not in fig.axes or not np.allclose(self._placed[ax], _position(ax)):
                continue
            cell = self._cell(fig, place)
            if may_grow and not ax.axison:
                # A picture of several panels has its own margins.
                margins = np.full(4, 2 * _CLEARANCE)
            self._place(ax, cell, margins, may_grow)
            with_twins = [
                x for x in fig.axes if x.get_visible() and x.bbox.bounds == ax.bbox.bounds
            ]
            for _ in range(2 if may_grow and with_twins else 0):
                tight = Bbox.union([x.get_tightbbox(for_layout_only=True) for x in with_twins])
                over = (tight.extents / fig.dpi - cell) * (-1, -1, 1, 1) + _CLEARANCE
                if not over.max() > 0.01:
                    break
                margins = margins + np.maximum(over, 0)[[1, 0, 3, 2]]
                self._place(ax, cell, margins, may_grow)
            middle = (ax.bbox.x0 + ax.bbox.x1) / 2 / fig.dpi
            room = 2 * min(middle - cell[0], cell[2] - middle) - 3 * _CLEARANCE
            for title in (ax.title, ax.xaxis.label):
                self._shrink(title, room * fig.dpi)

    def _cell(self, figure: Figure, place: tuple[int, int]) -> Floats:
        """Its left, bottom, right and top."""
        below, left, above, right = self.outer
        width, height = figure.get_size_inches() - (left + right, below + above)
        size = np.array([width / self.shape[1], height / self.shape[0]])
        corner = size * (place[1], self.shape[0] - 1 - place[0]) + (left, below)
        return np.concatenate([corner, corner + size])

    def _place(self, ax: Axes, cell: Floats, margins: Floats, may_grow: bool) -> None:
        size, before, after = cell[2:] - cell[:2], margins[[1, 0]], margins[[3, 2]]
        most = size * (1 - _LEAST_SHARE if may_grow else 0.99)
        share = most / np.maximum(before + after, most)
        page = np.array(ax.figure.bbox.size) / ax.figure.dpi
        corner, sides = cell[:2] + share * before, size - share * (before + after)
        ax.set_position((*(corner / page), *(sides / page)))
        ax.set_in_layout(True)
        self._placed[ax] = _position(ax)

    def _shrink(self, title: Text, room: float) -> None:
        """A title must not run into the next cell."""
        now = float(title.get_fontsize())
        full, shrunk = self._full_sizes.get(title, (now, now))
        if title.get_text():
            full = full if now == shrunk else now
            fitting = now * room / max(title.get_window_extent().width, 1)
            title.set_fontsize(min(full, max(fitting, _SMALLEST_TITLE)))
            self._full_sizes[title] = full, float(title.get_fontsize())


def _position(ax: Axes) -> Floats:
    return np.array(ax.get_position(original=True).extents)
