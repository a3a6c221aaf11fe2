"""Numbers as shades of colour, and matrices as cells that are filled or written in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from statclust._core.frames import Floats
from statclust._rformat import display_width
from statclust.graphics._canvas import font_size
from statclust.graphics._colours import colour_rows, recycled
from statclust.graphics._fonts import text_style
from statclust.graphics._texts import write_each

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.image import AxesImage

#: ColorBrewer's sets, which Matplotlib has. They were designed with 11 and with 9 colours.
DIVERGING = ("RdBu", "BrBG", "PiYG", "PRGn", "PuOr", "RdYlBu", "RdYlGn", "RdGy", "Spectral")
SEQUENTIAL = (
    *("Oranges", "Purples", "Reds", "Blues", "Greens", "Greys", "OrRd", "YlOrRd", "YlOrBr", "YlGn"),
    *("BuGn", "BuPu", "GnBu", "PuBu", "PuBuGn", "PuRd", "RdPu", "YlGnBu"),
)
# From linear sRGB to CIE XYZ, as shares of the white of daylight.
_TO_XYZ = np.array(
    [
        [0.4124564, 0.3575761, 0.1804375],
        [0.2126729, 0.7151522, 0.072175],
        [0.0193339, 0.119192, 0.9503041],
    ]
) / np.array([[0.95047], [1], [1.08883]])
_KNEE = 6 / 29


def brewer_rows(name: str) -> Floats:
    from matplotlib import colormaps

    count = 11 if name in DIVERGING else 9
    return np.round(255 * colormaps[name].resampled(count)(np.arange(count))) / 255


def blended(argument: str, stops: Any, shares: Floats, in_lab: bool = False) -> Floats:
    """Rows of RGBA at `shares` of the way through some colours, or through a ColorBrewer set.

    ggplot2 mixes colours `in_lab`, the CIE's space, and R's base graphics do not.
    """
    is_named = isinstance(stops, str) and stops in DIVERGING + SEQUENTIAL
    rows = brewer_rows(stops) if is_named else colour_rows(argument, stops)
    if in_lab:
        rows[:, :3] = _evened(rows[:, :3])
    places = np.linspace(0, 1, len(rows))
    mixed = np.column_stack([np.interp(shares, places, channel) for channel in rows.T])
    if in_lab:
        mixed[:, :3] = _from_evened(mixed[:, :3])
    return mixed


def _evened(rgb: Floats) -> Floats:
    """The roots of XYZ. Lab is linear in them, so they mix as it does."""
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = linear @ _TO_XYZ.T
    return np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29)


def _from_evened(roots: Floats) -> Floats:
    xyz = np.where(roots > _KNEE, roots**3, 3 * _KNEE**2 * (roots - 4 / 29))
    linear = np.clip(xyz @ np.linalg.inv(_TO_XYZ).T, 0, 1)
    return np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


@dataclass(frozen=True)
class Shades:
    """Rows of RGBA, each for an equal part of the range from `low` to `high`."""

    rows: Floats
    low: float
    high: float

    def of(self, values: Floats) -> Floats:
        steps = np.floor((values - self.low) / (self.high - self.low) * len(self.rows))
        return self.rows[np.clip(steps, 0, len(self.rows) - 1).astype(np.int64)]

    def fill(self, ax: "Axes", values: Floats, extent: Any, **options: Any) -> "AxesImage":
        """A cell for each value, with the first row on top. Missing values leave holes."""
        from matplotlib.colors import ListedColormap

        return ax.imshow(
            values,
            ListedColormap(self.rows),
            vmin=self.low,
            vmax=self.high,
            extent=tuple(extent),
            origin="upper",
            aspect=ax.get_aspect(),
            interpolation="nearest",
            **options,
        )


def fitted_size(cex: Any, room: float) -> float:
    """The size that `cex` asks for, unless letters of size `room` are all that fit."""
    return min(font_size(cex), room * max(float(cex), 1))


def size_in_cells(texts: Sequence[str], width: float, height: float) -> float:
    """The largest letters that fit cells of this many points."""
    return min(width / (0.62 * max([1, *map(display_width, texts)])), 0.9 * height)


def write_in_cells(
    ax: "Axes", places: Floats, texts: Sequence[str], inks: Floats, sizes: Any, **style: Any
) -> None:
    """`inks` has a row of RGBA for each text, or is recycled."""
    style = {
        "ha": "center",
        "va": "center_baseline",
        "in_layout": False,
        **text_style(texts),
        **style,
    }
    if len(texts):
        write_each(ax, places, texts, recycled(inks, len(texts)), sizes, **style)
