"""R's plotting symbols and line types. Their sizes were measured in a PDF file that R drew."""

import math
import re
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number
from statclust._core.frames import Floats
from statclust._errors import StatclustError
from statclust.graphics._colours import colour_rows, distinct_settings, recycled, settings
from statclust.graphics._fonts import text_style
from statclust.graphics._settings import POINT_SIZE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import PathCollection
    from matplotlib.path import Path

# In points: a line of lwd=1, a circle's radius at cex=1, and half the side of pch=".".
LINE_WIDTH, _RADIUS, _DOT = 0.75, 2.7, 0.5
_MOST_AS_VECTORS = 5000
_DASHES = {
    **{"blank": "", "solid": "", "dashed": "44", "dotted": "13"},
    **{"dotdash": "1343", "longdash": "73", "twodash": "2262"},
}


def line_style(lty: Any = 1, lwd: Any = 1) -> dict[str, Any]:
    """R's line type and width as keywords for a Matplotlib line, patch or collection."""
    width = LINE_WIDTH * finite_number("lwd", lwd)
    if width < 0:
        raise StatclustError(f"lwd must not be negative, as {lwd!r} is.")
    if lty is None or (isinstance(lty, Real) and not float(lty) >= 1):
        lty = "blank"
    elif isinstance(lty, Real) and math.isfinite(lty):
        lty = list(_DASHES)[(int(float(lty)) - 1) % 6 + 1]
    if not isinstance(lty, str) or not (
        lty in _DASHES or re.fullmatch("([1-9A-Fa-f]{2}){1,4}", lty)
    ):
        raise StatclustError(
            f"lty={lty!r} is not a line type. Give a number from 0 to 6, one of "
            f'{", ".join(_DASHES)}, or the lengths of dashes and gaps, such as "44".'
        )
    if lty == "blank" or width == 0:
        return {"linestyle": "solid", "linewidth": 0.0}
    # R rounds the ends of its dashes, which makes its dots bolder than their length says.
    lengths = enumerate(_DASHES.get(lty, lty))
    dashes = tuple(int(digit, 16) + (-0.5 if place % 2 else 0.5) for place, digit in lengths)
    return {"linestyle": (0, dashes) if dashes else "solid", "linewidth": width}


def sizes(argument: str, given: Any) -> Floats:
    """One size or several. What has a missing size is not drawn."""
    if isinstance(given, int | float) and 0 <= given < math.inf:
        return np.array([given], dtype=np.float64)
    try:
        found = settings(given)
        if found.dtype != np.float64:
            found = pd.Series(found).to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError):
        found = np.empty(0)
    if not len(found) or (found < 0).any() or np.isinf(found).any():
        raise StatclustError(f"{argument} must be one or more numbers, none of them negative.")
    return np.nan_to_num(found)


def symbols(
    ax: "Axes",
    x: Any,
    y: Any,
    pch: Any = 1,
    col: Any = "black",
    bg: Any = None,
    cex: Any = 1,
    lwd: Any = 1,
    **style: Any,
) -> list["PathCollection"]:
    """Draw R's symbols at the points, recycling every setting. `bg` fills symbols 21 to 25.

    `style` has further keywords of a Matplotlib collection, such as ``zorder``. Limits that were
    not set grow to hold the points.
    """
    places = np.column_stack([np.asarray(x, dtype=np.float64), np.asarray(y, dtype=np.float64)])
    drawn = symbol_collections(places, pch, col, bg, cex, lwd)
    for collection in drawn:
        collection.set(offset_transform=ax.transData, **{"zorder": 2, **style})
        ax.add_collection(collection, autolim=False)
    ax.update_datalim(places)
    # Unlike autoscale_view, this waits until the limits are needed.
    ax.autoscale(None)  # type: ignore[arg-type]
    return drawn


def draw_dots(ax: "Axes", x: Any, y: Any, area: float, inks: Any, alpha: float) -> None:
    """As ``ax.scatter`` would draw them, but quickly, and as an image in a PDF if they are many."""
    symbols(ax, x, y, 16, inks, cex=area**0.5 / (2 * _RADIUS), lwd=0, alpha=alpha, zorder=1)


def symbol_collections(
    places: Floats, pch: Any, col: Any, bg: Any, cex: Any, lwd: Any
) -> list["PathCollection"]:
    """One collection, or none if there is nothing to draw."""
    from matplotlib.transforms import IdentityTransform

    from statclust.graphics._artists import Symbols

    kinds, distinct = distinct_settings("pch", pch)
    shapes = [_symbol(value) for value in distinct]
    looks = (
        kinds,
        colour_rows("col", col),
        colour_rows("bg", bg),
        sizes("cex", cex),
        sizes("lwd", lwd),
    )
    count = 1 if all(len(values) == 1 for values in looks) else len(places)
    kinds, ink, fill, scales, widths = (recycled(values, count) for values in looks)
    paint = np.array([paint for _, paint in shapes])
    is_open, is_filled, is_flat = ((paint == x)[kinds, None] for x in ("open", "bg", "flat"))
    faces, edges = np.where(is_filled, fill, ink * ~is_open), ink * ~is_flat
    is_drawn = np.isfinite(places[:, 0]) & np.isfinite(places[:, 1])
    is_drawn &= (scales > 0) & (paint != "absent")[kinds]
    if not is_drawn.any():
        return []
    rows = slice(None) if is_drawn.all() else is_drawn

    def own(values: Any) -> Any:
        return values if count == 1 else _once_if_same(values[rows])

    drawn = Symbols(
        [shapes[kind][0] for kind in own(kinds).tolist()],
        own(scales) ** 2,
        offsets=places[rows],
        facecolors=own(faces),
        edgecolors=own(edges),
        linewidths=LINE_WIDTH * own(widths),
        transform=IdentityTransform(),
        joinstyle="round",
        capstyle="round",
        rasterized=bool(is_drawn.sum() > _MOST_AS_VECTORS),
        snap=False,
    )
    return [drawn]


def _once_if_same(values: Any) -> Any:
    return values[:1] if (values == values[0]).all() else values


def _symbol(pch: Any) -> tuple["Path", str]:
    """Its outline in points, and how it is painted."""
    if pd.isna(pch) is True or pch in ("", " ", 32):
        return _shapes()[1], "absent"
    if isinstance(pch, Real) and 0 <= float(pch) < 26:
        number = int(float(pch))
        paints = ((15, "open"), (19, "flat"), (21, "solid"), (26, "bg"))
        return _shapes()[number], next(paint for end, paint in paints if number < end)
    if isinstance(pch, Real) and 32 < float(pch) < 128:
        pch = chr(int(float(pch)))
    if not isinstance(pch, str):
        raise StatclustError(
            f"pch={pch!r} is not a symbol. Give a number from 0 to 25, or a character."
        )
    return _letter(pch[0]), "flat"


def _letter(character: str) -> "Path":
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import TextPath

    from statclust.graphics._artists import Outline

    if character == ".":
        return Path(np.multiply(_shapes()[0].vertices, _DOT / _RADIUS), closed=True)
    font = FontProperties(family=text_style([character]).get("fontfamily"))
    outline = TextPath((0, 0), character, size=POINT_SIZE, prop=font)
    middle = Outline(outline.vertices, outline.codes).get_extents().get_points().mean(axis=0)
    return Outline(outline.vertices - middle, outline.codes)


@cache
def _shapes() -> list["Path"]:
    from matplotlib.path import Path

    from statclust.graphics._artists import Outline

    def polygon(*corners: tuple[float, float], size: float = 1) -> Path:
        return Path(_RADIUS * size * np.array([*corners, corners[0]]), closed=True)

    def strokes(across: float, up: float) -> Path:
        ends = _RADIUS * np.array([(across, up), (-across, -up), (-up, across), (up, -across)])
        return Path(ends, [Path.MOVETO, Path.LINETO] * 2)

    # The triangles, and symbols 22 and 23, have the circle's area.
    tip, root = math.sqrt(4 * math.pi / 27**0.5), math.sqrt(2)
    half = tip * 3**0.5 / 2
    box, kite = ((-1, -1), (1, -1), (1, 1), (-1, 1)), ((-1, 0), (0, 1), (1, 0), (0, -1))
    square, circle, diamond = polygon(*box), Path.circle(radius=_RADIUS), polygon(*kite, size=root)
    up, down = (polygon((0, s * tip), (half, -s * tip / 2), (-half, -s * tip / 2)) for s in (1, -1))
    star = [
        polygon((0, s * tip), (half, -s * tip * 0.75), (-half, -s * tip * 0.75)) for s in (1, -1)
    ]
    plus, small_plus, cross = strokes(root, 0), strokes(1, 0), strokes(1, 1)
    both = Path.make_compound_path
    shapes = [
        *(square, circle, up, plus, cross, diamond, down, both(square, cross), both(plus, cross)),
        *(both(diamond, plus), both(circle, small_plus), both(*star), both(square, small_plus)),
        *(both(circle, cross), both(square, polygon((0, 1), (1, -1), (-1, -1)))),
        *(square, circle, up, polygon(*kite), circle, Path.circle(radius=_RADIUS * 2 / 3), circle),
        *(polygon(*box, size=math.sqrt(math.pi / 4)), polygon(*kite, size=math.sqrt(math.pi / 2))),
        *(up, down),
    ]
    return [Outline(shape.vertices, shape.codes) for shape in shapes]
