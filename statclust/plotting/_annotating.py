"""Text, titles, axes and a box that are added to the current plot."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.frames import Floats, is_vector, numeric_vector
from statclust._core.result import Option
from statclust._core.types import Axes, Data, Numbers, Texts, Vector
from statclust._errors import StatclustError
from statclust.graphics import (
    AXIS_PARS,
    LINE,
    TITLE_PARS,
    Pars,
    draw_axis,
    draw_box,
    first_line_style,
    graphical,
    inner_region,
    magnification,
    plot_to_add_to,
    recycled,
    title_text,
    write_text,
    write_titles,
)
from statclust.plotting._coordinates import (
    is_factor,
    label_texts,
    one_column,
    plot_values,
    read_points,
    recycled_together,
)

_TEXT_PARS = ("col", "cex", "font", "xpd")
# For each side, from 1: the way out, and the place in a label that faces its point.
_OUTWARDS = np.array([(0, -1), (-1, 0), (0, 1), (1, 0)])
_FACING = np.array([(0.5, 0.9), (1, 0.4), (0.5, 0), (0, 0.4)])
_TITLE_SIDES = {"main": 3, "sub": 1, "xlab": 1, "ylab": 2}


def text(
    x: Data | str,
    y: Data | None = None,
    labels: Vector | str | None = None,
    adj: Numbers | None = None,
    pos: Numbers | None = None,
    offset: float = 0.5,
    *,
    srt: float = 0,
    data: Data | None = None,
    subset: Vector | str | None = None,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Write labels at some points of the last plot.

    Parameters
    ----------
    x, y : vector, table or formula
        The coordinates, in any of the ways that `plot` takes them. `y` is optional.
    labels : vector or str, optional
        The text, or numbers to write as R does. By default the points are numbered from 1.
    adj : float or pair of float, optional
        The place in each label that stands on its point: from 0, the left, to 1, the right, and
        then from the foot to the top. By default, the middle.
    pos : {1, 2, 3, 4} or vector, optional
        Write below the point, to its left, above it or to its right. This overrides `adj`.
    offset : float, default 0.5
        How far from the point `pos` puts a label, in lines of text.
    srt : float, default 0
        The angle of the text, in degrees.
    data : DataFrame or dict, optional
        The variables of a formula.
    subset : vector or str, optional
        The rows of `data` to draw.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `col`, `cex`, `font` and `xpd`, which `par` explains. Each label may have its own.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``text``.

    Examples
    --------
    >>> scores = sc.prcomp(sc.data("USArrests"), scale_=True).x
    >>> ax = sc.plot(scores, type="n")
    >>> ax = sc.text(scores, labels=scores.index, cex=0.7)
    """
    if labels is None and y is not None and not isinstance(x, str) and _are_labels(x, y):
        y, labels = None, y
    if y is not None and not isinstance(x, str):
        x, y = recycled_together(x=x, y=y)
    pars["labels"], pars["pos"] = labels, pos
    places = np.column_stack(read_points(x, y, data, subset, "text()", pars).values())
    labels, pos = pars.pop("labels"), pars.pop("pos")
    style, ax = graphical(text, pars, _TEXT_PARS), plot_to_add_to(ax, "text")
    if not len(places):
        return ax
    texts = label_texts(range(1, len(places) + 1) if labels is None else labels, "labels")
    count = max(len(places), len(texts))
    texts = recycled(np.array(texts, dtype=object), count, "labels").tolist()
    if pos is None:
        facing, shifts = _adjustment(adj), np.zeros((1, 2))
    else:
        sides = _sides("pos", pos) - 1
        distance = finite_number("offset", offset) * LINE * magnification(ax)
        facing, shifts = _FACING[sides], distance * _OUTWARDS[sides]
    write_text(ax, recycled(places, count), texts, style, facing, shifts, finite_number("srt", srt))
    return ax


def _are_labels(x: Any, y: Any) -> bool:
    """Whether the second argument is the labels, since the first has both coordinates."""
    if is_vector(x) or pd.api.types.is_scalar(x):
        return is_factor(one_column(y, "y"))
    return len(one_column(x, "x")) != len(one_column(y, "y"))


def _adjustment(adj: Any) -> Floats:
    given = numeric_vector(0.5 if adj is None else adj, "adj")
    if len(given) not in (1, 2) or np.isinf(given).any():
        raise StatclustError("adj must be one number or two.")
    return np.nan_to_num(np.append(given, 0.5)[None, :2], nan=0.5)


def _sides(argument: str, given: Any) -> Any:
    sides = plot_values(given, argument)
    if not len(sides) or not np.isin(sides, (1, 2, 3, 4)).all():
        raise StatclustError(f"{argument} must be 1 (below), 2 (left), 3 (above) or 4 (right).")
    return sides.astype(np.int64)


def mtext(
    text: Texts | Vector,
    side: int = 3,
    line: Numbers = 0,
    outer: bool = False,
    at: Numbers | None = None,
    adj: float | None = None,
    *,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Write in a margin of the last plot, or of its page.

    Parameters
    ----------
    text : str or vector
        What to write.
    side : {1, 2, 3, 4}, default 3
        Below, left, above or right.
    line : float or vector, default 0
        How many lines out from the plot.
    outer : bool, default False
        Whether to write in the page's outer margin, which ``par(oma=)`` sets.
    at : float or vector, optional
        Where along the axis, in its units. In an outer margin, from 0 to 1.
    adj : float, optional
        From 0, flush left or at the foot, to 1. By default the text is centred.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `col`, `cex`, `font` and `las`, which `par` explains.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``mtext``.

    Examples
    --------
    >>> ax = sc.plot([9, 4, 2, 1], type="b")
    >>> ax = sc.mtext("Standardised data", line=0.3)
    """
    style, side = graphical(mtext, pars, (*_TEXT_PARS, "las")), whole_number("side", side, 1, 4)
    ax = plot_to_add_to(ax, "mtext")
    _write_in_margin(
        ax, label_texts(text, "text"), side, line, flag("outer", outer), at, adj, style
    )
    return ax


def _write_in_margin(
    ax: Axes, texts: list[str], side: int, line: Any, outer: bool, at: Any, adj: Any, style: Pars
) -> None:
    from matplotlib.transforms import BboxTransformTo, blended_transform_factory

    is_across, is_far = side % 2 == 1, side > 2
    is_along = style.las in ((0, 1) if is_across else (0, 3))
    adj = None if adj is None else finite_number("adj", adj)
    middle = 0.5 if adj is None or not is_along else adj
    along, lines, _ = recycled_together(
        at=middle if at is None else at, line=line, text=range(len(texts))
    )
    region: Any = ax.transAxes
    if outer:
        region = BboxTransformTo(inner_region(ax, side)) + ax.figure.transFigure
    elif at is not None:
        region = blended_transform_factory(*[ax.transData, region][:: 1 if is_across else -1])
    places = np.column_stack([along, np.full(len(along), float(is_far))])
    facing: tuple[float, float]
    if is_along:
        facing = (middle, 0 if side in (2, 3) else 1)
        lines = lines + (0.2 if side in (2, 3) else 0.25)
    else:
        facing = ((0 if is_far else 1) if adj is None else adj, 0.5)
    shifts = LINE * magnification(ax) * lines[:, None] * _OUTWARDS[side - 1]
    texts = recycled(np.array(texts, dtype=object), len(places), "text").tolist()
    style.xpd = True
    places, srt = places if is_across else places[:, ::-1], 0 if is_along == is_across else 90
    for written in write_text(ax, places, texts, style, np.array([facing]), shifts, srt, region):
        # What belongs to the page must not widen one plot's margins.
        written.set_in_layout(not outer or ax.figure.get_layout_engine() is None)


def title(
    main: Texts | None = None,
    sub: Texts | None = None,
    xlab: Texts | None = None,
    ylab: Texts | None = None,
    line: float | None = None,
    outer: bool = False,
    *,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Give the last plot its titles. Each replaces the one that was there.

    Parameters
    ----------
    main, sub, xlab, ylab : str, optional
        The title, the subtitle at the foot, and the labels of the axes.
    line : float, optional
        How many lines out from the plot to write, if not in the usual place.
    outer : bool, default False
        Whether they are the titles of the whole page.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `cex_main`, `col_main` and `font_main`, the same for `sub` and `lab`, and `mgp`. See `par`.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``title``.

    Examples
    --------
    >>> ax = sc.plot([9, 4, 2, 1], type="b")
    >>> sc.title("Scree plot").get_title()
    'Scree plot'
    """
    style, outer = graphical(title, pars, (*TITLE_PARS, "mgp")), flag("outer", outer)
    ax = plot_to_add_to(ax, "title")
    if line is None and not outer:
        write_titles(ax, style, main, sub, xlab, ylab)
        return ax
    for (name, side), given in zip(_TITLE_SIDES.items(), (main, sub, xlab, ylab), strict=True):
        if given is not None:
            own, kind = graphical(), name.lstrip("xy")
            for setting in ("cex", "col", "font"):
                setattr(own, setting, getattr(style, f"{setting}_{kind}"))
            own.las, place = 0, 0.2 if line is None else finite_number("line", line)
            _write_in_margin(ax, [title_text(given)], side, place, outer, None, None, own)
    return ax


def axis(
    side: int,
    at: Numbers | None = None,
    labels: bool | Vector | str = True,
    tick: bool = True,
    line: float | None = None,
    pos: float | None = None,
    *,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Add an axis to the last plot, usually one drawn with ``xaxt="n"`` or ``axes=False``.

    Parameters
    ----------
    side : {1, 2, 3, 4}
        Below, left, above or right.
    at : vector, optional
        The places of the ticks. By default, round numbers.
    labels : bool or vector, default True
        Whether to number the ticks, or a label for each. Labels shrink to fit, and one that still
        has no room is left out.
    tick : bool, default True
        Whether to draw the line and its ticks.
    line : float, optional
        How many lines out from the plot the axis stands.
    pos : float, optional
        The value on the other axis at which it stands.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `las`, `cex_axis`, `col_axis`, `font_axis` and `mgp` for the labels, and `col`, `lty` and
        `lwd` for the line. See `par`.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``axis``, which returns the places of the ticks.

    Examples
    --------
    >>> means = sc.data("USArrests").mean()
    >>> ax = sc.plot(means, type="b", xaxt="n", xlab="")
    >>> ax = sc.axis(1, at=[1, 2, 3, 4], labels=means.index)
    """
    style = graphical(axis, {"col": "black", "lty": 1} | pars, (*AXIS_PARS, "col", "lty", "lwd"))
    style.xaxt = style.yaxt = "s"
    places = None if at is None else plot_values(at, "at")
    texts = None
    if not isinstance(labels, bool | np.bool_) and labels is not None:
        texts = label_texts(labels, "labels")
        if places is None or len(places) != len(texts):
            raise StatclustError(f"at must give a place for each of the {len(texts)} labels.")
    ax, position = plot_to_add_to(ax, "axis"), None
    if pos is not None:
        position = ("data", finite_number("pos", pos))
    elif line is not None:
        position = ("outward", LINE * finite_number("line", line))
    options: dict[str, Any] = {
        "tick": flag("tick", tick),
        "position": position,
        "line": first_line_style(style),
    }
    has_labels = texts is not None or bool(labels)
    draw_axis(ax, whole_number("side", side, 1, 4), style, places, texts, has_labels, **options)
    return ax


def box(*, ax: Axes | None = None, **pars: Option) -> Axes:
    """Draw a box around the last plot.

    Parameters
    ----------
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `bty`, `col`, `lty` and `lwd`, which `par` explains.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``box``.

    Examples
    --------
    >>> ax = sc.hist(sc.data("iris")["Sepal.Width"])
    >>> ax = sc.box()
    """
    style, ax = graphical(box, pars, ("bty", "col", "lty", "lwd")), plot_to_add_to(ax, "box")
    draw_box(ax, style.bty, **first_line_style(style))
    return ax
