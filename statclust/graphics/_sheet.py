"""Panels in a grid over one Axes, for pictures of several parts, and the room that text needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from statclust._core.frames import Floats
from statclust._rformat import display_width
from statclust.graphics._fonts import text_style
from statclust.graphics._texts import MOST_UNBUNDLED

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The share of a side that its fixed parts may take from those that stretch.
_MOST_FIXED = 0.75
_MOST_MEASURED = 8


@dataclass(frozen=True)
class Stretch:
    """A row or column that takes this share of the room that the others leave."""

    weight: float = 1


def size_in_points(ax: "Axes") -> Floats:
    return np.array(ax.bbox.size) * 72 / ax.figure.dpi


def text_lengths(texts: Sequence[str], size: float, weight: str = "normal") -> Floats:
    """In points."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    from statclust.graphics._many_texts import ManyTexts, set_in_type

    font = FontProperties(family=text_style(texts).get("fontfamily"), size=size, weight=weight)
    if len(texts) > MOST_UNBUNDLED and ManyTexts.can_write(texts):
        return size * set_in_type(texts, font).widths
    measure = text_to_path.get_text_width_height_descent
    return np.array([max(measure(x, font, False)[0] for x in text.split("\n")) for text in texts])


def longest_text(texts: Sequence[str], size: float, weight: str = "normal") -> float:
    """Measuring is slow, so only those with the most characters are tried."""
    likely = sorted(texts, key=display_width)[-_MOST_MEASURED:]
    return float(text_lengths(likely, size, weight).max(initial=0))


def track_edges(tracks: Sequence[float | Stretch], length: float) -> Floats:
    """Where each row or column begins, and the last ends. If none stretches, they are centred."""
    weights = np.array([x.weight if isinstance(x, Stretch) else 0.0 for x in tracks])
    sizes = np.array([0.0 if isinstance(x, Stretch) else x for x in tracks])
    sizes *= min(1.0, length * (_MOST_FIXED if weights.any() else 1) / (sizes.sum() or 1))
    if weights.any():
        sizes += (length - sizes.sum()) * weights / weights.sum()
    return (length - sizes.sum()) / 2 + np.concatenate([[0], sizes.cumsum()])


class Sheet:
    """Named columns from the left and rows from the top, which keep their points on resizing."""

    def __init__(
        self, ax: "Axes", columns: dict[str, float | Stretch], rows: dict[str, float | Stretch]
    ) -> None:
        ax.set_axis_off()
        self.ax, self.columns, self.rows = ax, columns, rows

    def bounds(self, column: str, row: str) -> tuple[float, float, float, float]:
        """Left, bottom, width and height, as shares of the Axes."""
        width, height = size_in_points(self.ax)
        across = track_edges(list(self.columns.values()), width) / width
        down = track_edges(list(self.rows.values()), height) / height
        i, j = list(self.rows).index(row), list(self.columns).index(column)
        return across[j], 1 - down[i + 1], across[j + 1] - across[j], down[i + 1] - down[i]

    def panel(self, column: str, row: str) -> "Axes":
        """Without frame or ticks."""
        panel = self.ax.inset_axes(self.bounds(column, row), xticks=[], yticks=[], facecolor="none")
        panel.set_axes_locator(_Place(self, column, row))
        panel.spines[:].set_visible(False)
        panel.apply_aspect(panel.get_axes_locator()(panel, None))  # type: ignore[arg-type]
        return panel


@dataclass(frozen=True)
class _Place:
    sheet: Sheet
    column: str
    row: str

    def __call__(self, panel: Any, renderer: Any) -> Any:
        from matplotlib.transforms import Bbox

        ax = self.sheet.ax
        box = Bbox.from_bounds(*self.sheet.bounds(self.column, self.row))
        return box.transformed(ax.transAxes - ax.figure.transSubfigure)
