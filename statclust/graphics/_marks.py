"""Points and lines of each of R's types, segments, rectangles and text, in R's styles."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, starmap
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats
from statclust._errors import StatclustError
from statclust.graphics._colours import colour_rows, recycled, settings
from statclust.graphics._fonts import text_style
from statclust.graphics._pages import magnification
from statclust.graphics._settings import LINE, POINT_SIZE, Pars, font_style
from statclust.graphics._sheet import text_lengths
from statclust.graphics._symbols import line_style, sizes, symbols
from statclust.graphics._texts import MOST_ARTISTS, write_each

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

#: R paints in order. Matplotlib does so among equals, and none of our plots' marks is this high.
ON_TOP = 6
_STEPS: dict[str, Any] = {"l": "default", "o": "default", "s": "steps-post", "S": "steps-pre"}
# A capital's height and a line's, in units of the font's size.
_CAPITAL, _LEADING = 0.73, 1.2
_ALIGNMENTS = {0: "left", 0.5: "center", 1: "right"}


def plot_type(type: Any) -> str:
    if not isinstance(type, str) or type[:1] not in tuple("plbcohsSn"):
        raise StatclustError(
            f'type must be "p", "l", "b", "c", "o", "h", "s", "S" or "n", not {type!r}.'
        )
    return type[0]


def layer(pars: Pars, zorder: float = ON_TOP) -> dict[str, Any]:
    return {"zorder": zorder, "clip_on": not pars.xpd}


def line_styles(pars: Pars, count: int) -> dict[str, Any]:
    """The keywords of a collection of so many lines."""
    kinds, widths = settings(pars.lty), sizes("lwd", pars.lwd)
    needed = 1 if len(kinds) == len(widths) == 1 else max(count, 1)
    pairs = zip(recycled(kinds, needed, "lty"), recycled(widths, needed), strict=True)
    styles = [line_style(*pair) for pair in pairs]
    return {
        "colors": recycled(colour_rows("col", pars.col), max(count, 1)),
        "linestyles": [style["linestyle"] for style in styles],
        "linewidths": [style["linewidth"] for style in styles],
    }


def first_line_style(pars: Pars) -> dict[str, Any]:
    """The keywords of one line, which has the first of each setting."""
    return {name[:-1]: values[0] for name, values in line_styles(pars, 1).items()}


def draw_segments(ax: "Axes", starts: Floats, ends: Floats, pars: Pars, z: float = ON_TOP) -> None:
    from matplotlib.collections import LineCollection

    style = line_styles(pars, len(starts)) | layer(pars, z)
    ax.add_collection(LineCollection(list(np.stack([starts, ends], axis=1)), **style))


def draw_arrows(
    ax: "Axes", starts: Floats, ends: Floats, length: float, angle: float, code: int, pars: Pars
) -> None:
    """`code` puts heads of this `length` in inches at the starts (1), the ends (2) or both (3)."""
    from statclust.graphics._artists import PaperLines, arrow_heads

    draw_segments(ax, starts, ends, pars)
    for codes, shafts in (((1, 3), (ends, starts)), ((2, 3), (starts, ends))):
        if code in codes and length:
            heads = partial(arrow_heads, *shafts, length, angle)
            style = line_styles(pars, len(starts)) | layer(pars)
            ax.add_collection(PaperLines(heads, **style), autolim=False)


def draw_xy(ax: "Axes", x: Floats, y: Floats, type: str, pars: Pars, z: float = ON_TOP) -> None:
    """Missing values have no symbol, and break the lines."""
    from statclust.graphics._artists import LongLine, PaperLines, lines_between

    points, scale = np.column_stack([x, y]), magnification(ax)
    if type in _STEPS:
        ax.add_line(
            LongLine(x, y, drawstyle=_STEPS[type], **first_line_style(pars), **layer(pars, z))
        )
        ax.autoscale(None)  # type: ignore[arg-type]
    elif type in "bc":
        joins = partial(lines_between, points, scale * LINE / 2)
        ax.add_collection(PaperLines(joins, **line_styles(pars, 1), **layer(pars, z)), False)
    elif type == "h":
        floor = min(ax.get_ylim()) if ax.get_yscale() == "log" else 0
        draw_segments(ax, np.column_stack([x, np.full(len(x), floor)]), points, pars, z)
    if type in "pbo":
        cex = scale * sizes("cex", pars.cex)
        symbols(ax, x, y, pars.pch, pars.col, pars.bg, cex, pars.lwd, **layer(pars, z))


def add_shape(ax: "Axes", patch: Any) -> None:
    """A patch with straight sides, of which ``add_patch`` would solve for each one's extremes."""
    ax.add_artist(patch)
    ax.update_datalim(patch.get_path().vertices)


class Fills:
    """How rectangles are painted: in `col`, or with `density` lines to the inch at an `angle`.

    A `border` of True is black, or has the colour of those lines.
    """

    def __init__(self, col: Any, border: Any, density: Any, angle: Any, pars: Pars) -> None:
        self.faces, self.pars = colour_rows("col", col), pars
        self.borders = None if border is True else colour_rows("border", border)
        self.kinds, self.widths = settings(pars.lty), sizes("lwd", pars.lwd)
        try:
            self.densities, self.angles = (
                pd.Series(settings(x)).to_numpy(float, na_value=np.nan) for x in (density, angle)
            )
        except (TypeError, ValueError):
            raise StatclustError("density and angle must be numbers.") from None
        if (self.densities > 1000).any() or np.isinf(self.angles).any():
            raise StatclustError("density must be at most 1000, and angle must be finite.")

    def artists(self, number: int, corner: Any, width: float, height: float) -> list[Any]:
        """The rectangle of this `number`, and any lines that shade it."""
        from matplotlib.patches import Rectangle

        from statclust.graphics._artists import PaperLines, shading

        def own(values: Any) -> Any:
            return recycled(values, 1, "density", number)[0]

        face, density = own(self.faces), own(self.densities)
        is_shaded = density >= 0
        ink = face if face[3] else "black"
        edge = own(self.borders) if self.borders is not None else ink if is_shaded else "black"
        style = line_style(own(self.kinds), own(self.widths))
        box = Rectangle(corner, width, height, fc="none" if is_shaded else face, ec=edge, **style)
        if not density > 0:
            return [box]
        return [
            box,
            PaperLines(partial(shading, box, density, own(self.angles)), color=ink, **style),
        ]

    def draw(self, ax: "Axes", boxes: Floats, z: float, numbers: Any = None) -> None:
        """Each row of `boxes` is a left, bottom, right and top."""
        numbers = range(len(boxes)) if numbers is None else numbers
        # An axis that is made logarithmic starts at the least positive of these.
        ax.update_datalim(np.reshape(boxes, (-1, 2)))
        if len(boxes) > MOST_ARTISTS and not (self.densities >= 0).any():
            is_finite = np.isfinite(boxes).all(axis=1)
            self._draw_together(ax, boxes[is_finite], z, np.asarray(numbers)[is_finite])
            return
        for number, (left, bottom, right, top) in zip(numbers, boxes, strict=True):
            if np.isfinite([left, bottom, right, top]).all():
                box, *lines = self.artists(number, (left, bottom), right - left, top - bottom)
                # add_patch would spend most of its time on the limits of the data.
                for artist in (box, *lines):
                    artist.set(**layer(self.pars, z))
                    ax.add_artist(artist)

    def _draw_together(self, ax: "Axes", boxes: Floats, z: float, numbers: Any) -> None:
        from matplotlib.collections import PolyCollection

        def own(values: Any) -> Any:
            return values if len(values) == 1 else recycled(values, numbers.max() + 1)[numbers]

        if not len(boxes):
            return
        styles = list(starmap(line_style, np.broadcast(own(self.kinds), own(self.widths))))
        corners: Any = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
        drawn = PolyCollection(
            corners,
            facecolors=own(self.faces),
            edgecolors="black" if self.borders is None else own(self.borders),
            linestyles=[style["linestyle"] for style in styles],
            linewidths=[style["linewidth"] for style in styles],
            joinstyle="miter",
            **layer(self.pars, z),
        )
        ax.add_collection(drawn, autolim=False)


def write_text(
    ax: "Axes",
    points: Floats,
    labels: Sequence[str | None],
    pars: Pars,
    adj: Floats,
    shifts: Floats,
    srt: float = 0,
    transform: Any = None,
) -> list["Artist"]:
    """Each row of `adj` is the place in a label, from 0 to 1, that stands on its point.

    The label is then moved by its row of `shifts`, in points.
    """
    count, turn = len(labels), np.exp(1j * np.radians(srt))
    heights = recycled(sizes("cex", pars.cex), count) * POINT_SIZE * magnification(ax)
    inks, fonts = recycled(colour_rows("col", pars.col), count), settings(pars.font)
    common = {"va": "baseline", "rotation": srt, "rotation_mode": "anchor", **layer(pars)}
    common |= text_style(labels) | {"transform": transform}
    adj, shifts, fonts = (recycled(values, count, "font") for values in (adj, shifts, fonts))
    words = np.array([label or "" for label in labels], dtype=object)
    is_shown = (words != "") & (heights > 0) & np.isfinite(points).all(axis=1)
    sides = np.array([_ALIGNMENTS.get(across, "") for across in adj[:, 0].tolist()], dtype=object)
    breaks = np.array([word.count("\n") for word in words])
    steps = -1j * adj[:, 1] * heights * (_CAPITAL + _LEADING * breaks)
    shown, written = np.flatnonzero(is_shown).tolist(), []
    if len(shown) > MOST_ARTISTS:
        shown.sort(key=lambda row: str(fonts[row]))
    for face, alike in groupby(shown, fonts.__getitem__):
        style, rows = common | font_style(face), np.array(list(alike))
        if len(odd := rows[sides[rows] == ""]):
            widths = text_lengths(words[odd], POINT_SIZE, style["fontweight"]) / POINT_SIZE
            steps[odd] -= adj[odd, 0] * heights[odd] * widths
            sides[odd] = "left"
        style |= {"ha": sides[rows], "steps": steps[rows] * turn + shifts[rows] @ [1, 1j]}
        written += write_each(ax, points[rows], words[rows], inks[rows], heights[rows], **style)
    return written
