"""An ROC curve as R draws it."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.frames import Floats, numeric_vector
from statclust._core.generics import plot
from statclust._core.result import Option
from statclust._core.types import Axes, Colours, Limits, Numbers
from statclust._errors import StatclustError
from statclust._rformat import format_reals
from statclust.discriminant._roc.curve import AUC, ROC, area, outline
from statclust.discriminant._roc.cut_offs import coords
from statclust.graphics import (
    FRAME_PARS,
    ON_TOP,
    Pars,
    axes_or_new_page,
    colours,
    draw_axis,
    draw_box,
    draw_xy,
    graphical,
    limits,
    line_style,
    plot_to_add_to,
    plot_type,
    pretty_ticks,
    set_window,
    write_text,
    write_titles,
)


@plot.register
def _plot_curve(
    x: ROC,
    add: bool = False,
    *,
    axes: bool = True,
    legacy_axes: bool = False,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    asp: float | None = 1,
    col: Colours = "black",
    lty: int | str = 1,
    lwd: float = 2,
    type: str = "l",
    identity: bool | None = None,
    identity_col: Colours = "darkgrey",
    identity_lty: int | str = 1,
    identity_lwd: float = 1,
    print_thres: bool | str | Numbers = False,
    print_thres_pch: int | str = 20,
    print_thres_adj: Limits = (-0.05, 1.25),
    print_thres_col: Colours = "black",
    print_thres_pattern: str | None = None,
    print_thres_cex: float = 1,
    print_thres_best_method: str = "youden",
    print_thres_best_weights: Numbers = (1, 0.5),
    print_auc: bool = False,
    print_auc_pattern: str | None = None,
    print_auc_x: float | None = None,
    print_auc_y: float | None = None,
    print_auc_adj: Limits = (0, 1),
    print_auc_col: Colours | None = None,
    print_auc_cex: float = 1,
    grid: bool | Numbers = False,
    grid_col: Colours = "#DDDDDD",
    auc_polygon: bool = False,
    auc_polygon_col: Colours = "gainsboro",
    max_auc_polygon: bool = False,
    max_auc_polygon_col: Colours = "#EEEEEE",
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """The sensitivity against the specificity, which falls from left to right.

    Parameters
    ----------
    add : bool, default False
        Whether to add the curve to the current plot, or to that in `ax`.
    axes : bool, default True
        Whether to draw the axes and the box.
    legacy_axes : bool, default False
        Whether the axis is labelled with 1 - specificity. The coordinates stay as they are.
    xlim, ylim : pair of float, optional
        The ends of the axes.
    main, xlab, ylab : str, optional
        The titles.
    asp : float or None, default 1
        The length of a unit upwards, relative to one across.
    col : colour, default "black"
        The curve's colour.
    lty : int or str, default 1
        Its type of line.
    lwd : float, default 2
        Its width.
    type : str, default "l"
        A line, or another of R's types such as "p" for points.
    identity : bool, optional
        Whether to draw the diagonal of chance. By default a new plot has it.
    identity_col : colour, default "darkgrey"
        The diagonal's colour.
    identity_lty : int or str, default 1
        Its type of line.
    identity_lwd : float, default 1
        Its width.
    print_thres : bool, str or numbers, default False
        The cut-offs to mark: True or "best", "all", "local maximas", or their values.
    print_thres_pch : int or str, default 20
        Their symbol.
    print_thres_adj : pair of float, default (-0.05, 1.25)
        Where the point is along and up its text, from 0 to 1.
    print_thres_col : colour, default "black"
        Their colour.
    print_thres_pattern : str, optional
        A format such as "%.2f" for the cut-off and, if it has room, specificity and sensitivity.
    print_thres_cex : float, default 1
        Their size.
    print_thres_best_method : {"youden", "closest.topleft"}, default "youden"
        Which is best, as in `coords`.
    print_thres_best_weights : pair of float, default (1, 0.5)
        The cost and the prevalence, as in `coords`.
    print_auc : bool, default False
        Whether to write the area, with its interval if the curve has one.
    print_auc_pattern : str, optional
        A format such as "AUC = %.2f" for the area and, if it has room, the interval's two ends.
    print_auc_x, print_auc_y : float, optional
        Where it is written. By default that is the middle.
    print_auc_adj : pair of float, default (0, 1)
        Where that place is along and up the text, from 0 to 1.
    print_auc_col : colour, optional
        Its colour, which by default is the curve's.
    print_auc_cex : float, default 1
        Its size.
    grid : bool or numbers, default False
        Whether there is a grid, or the steps between its upright and its level lines.
    grid_col : colours, default "#DDDDDD"
        Their colours.
    auc_polygon : bool, default False
        Whether to shade the area.
    auc_polygon_col : colour, default "gainsboro"
        Its colour.
    max_auc_polygon : bool, default False
        Whether to shade the largest area that is possible.
    max_auc_polygon_col : colour, default "#EEEEEE"
        Its colour.
    ax : Axes, optional
        Where to draw. By default a new figure is made.
    **pars : any
        Graphical parameters of the axes and titles, such as `las` and `cex_lab`.
    """
    whole, size = x._whole, area(x) if x.auc is None else x.auc
    style = graphical(_plot_curve, pars, (*FRAME_PARS, "pch", "bg", "cex"))
    if flag("add", add):
        ax = plot_to_add_to(ax, "plot")
    else:
        ax = axes_or_new_page(ax, layout="fitted")
        ranges = np.array([limits("xlim", xlim, (whole, 0)), limits("ylim", ylim, (0, whole))])
        set_window(ax, ranges[0], ranges[1], style, asp=None if pd.isna(asp) else asp)
        if flag("axes", axes):
            _draw_axes(ax, ranges[0], whole, flag("legacy_axes", legacy_axes), style)
        across = f"{whole} - Specificity" if legacy_axes else "Specificity"
        unit = " (%)" if x.percent else ""
        xlab = f"{across}{unit}" if xlab is None else xlab
        write_titles(ax, style, main, None, xlab, f"Sensitivity{unit}" if ylab is None else ylab)
    _grid(ax, grid, colours("grid_col", grid_col), whole)
    if flag("max_auc_polygon", max_auc_polygon):
        _shade(ax, size, colours("max_auc_polygon_col", max_auc_polygon_col)[0], is_largest=True)
    if flag("auc_polygon", auc_polygon):
        _shade(ax, size, colours("auc_polygon_col", auc_polygon_col)[0], is_largest=False)
    if not add if identity is None else flag("identity", identity):
        chance = colours("identity_col", identity_col)[0]
        ax.axline((whole, 0), (0, whole), color=chance, **line_style(identity_lty, identity_lwd))
    line = _changed(style, col=col, lty=lty, lwd=lwd)
    draw_xy(ax, x.specificities, x.sensitivities, plot_type(type), line)
    if (which := _marked(print_thres)) is not None:
        points = coords(
            x, which, best_method=print_thres_best_method, best_weights=print_thres_best_weights
        ).to_numpy()
        marks = _changed(style, pch=print_thres_pch, col=print_thres_col, cex=print_thres_cex)
        draw_xy(ax, points[:, 1], points[:, 2], "p", marks, ON_TOP)
        usual = "%.1f (%.1f%%, %.1f%%)" if x.percent else "%.3f (%.3f, %.3f)"
        texts = [_filled(print_thres_pattern or usual, point) for point in points]
        _write(ax, texts, points[:, 1:], print_thres_adj, marks)
    if flag("print_auc", print_auc):
        figures = [float(size)] if x.ci is None else [float(size), x.ci[0], x.ci[2]]
        place = [
            whole / 2 if at is None else finite_number(name, at)
            for name, at in (("print_auc_x", print_auc_x), ("print_auc_y", print_auc_y))
        ]
        text = _filled(print_auc_pattern or _area_pattern(x, size), figures)
        ink = col if print_auc_col is None else print_auc_col
        _write(ax, [text], place, print_auc_adj, _changed(style, col=ink, cex=print_auc_cex))
    return ax


def _changed(style: Pars, **changes: Any) -> Pars:
    return Pars(**(vars(style) | changes))


def _draw_axes(ax: Any, xlim: Floats, whole: int, is_legacy: bool, style: Pars) -> None:
    # The page is seldom square, and R's ticks then run on to rates below 0 and above 1.
    ticks = pretty_ticks(xlim.min(), xlim.max())
    shown = format_reals((whole - ticks if is_legacy else ticks).round(9))
    draw_axis(ax, 1, style, ticks, [text.strip() for text in shown])
    draw_axis(ax, 2, style)
    draw_box(ax, style.bty)


def _grid(ax: Any, grid: Any, inks: list[Any], whole: int) -> None:
    if np.asarray(grid).dtype.kind == "b":
        steps = np.where(np.resize(grid, 2), whole / 10, np.inf)
    else:
        steps = np.resize(numeric_vector(grid, "grid"), 2)
    if not (steps >= whole / 1000).all():
        raise StatclustError(f"grid must be True, False or steps of at least {whole / 1000:g}.")
    for draw, step, ink in zip((ax.axvline, ax.axhline), steps, (inks * 2)[:2], strict=True):
        for place in np.arange(0, whole * (1 + 1e-9), step) if step < np.inf else ():
            draw(place, color=ink, zorder=0.5, **line_style(3, 1))


def _shade(ax: Any, size: AUC, fill: Any, is_largest: bool) -> None:
    whole = size.roc._whole
    high, low = size.partial_auc or (whole, 0)
    focus = size.partial_auc_focus if size.partial_auc else "specificity"
    along, heights = (
        ([low, high], [whole] * 2) if is_largest else outline(size.roc, focus, low, high)
    )
    corners = [low, *along, high], [0, *heights, 0]
    if focus == "sensitivity":
        corners = corners[1], corners[0]
    ax.fill(*corners, facecolor=fill, edgecolor="black", **line_style(1, 1))


def _marked(print_thres: Any) -> Any:
    if print_thres is None or isinstance(print_thres, bool | np.bool_):
        return "best" if print_thres else None
    if not isinstance(print_thres, str):
        return numeric_vector(print_thres, "print_thres")
    which = match_option("print_thres", print_thres, ["no", "best", "all", "local maximas"])
    return None if which == "no" else which


def _area_pattern(x: ROC, size: AUC) -> str:
    number, name = "%.1f%%" if x.percent else "%.3f", "AUC"
    if size.partial_auc:
        name = "Corrected partial AUC" if size.partial_auc_correct else "Partial AUC"
    return f"{name}: {number}" + ("" if x.ci is None else f" ({number}–{number})")


def _filled(pattern: str, numbers: Floats | list[float]) -> str:
    """As R's `sprintf`, which passes over numbers that the pattern has no place for."""
    places = str(pattern).replace("%%", "").count("%")
    try:
        text = pattern % tuple(map(float, numbers[:places]))
    except (TypeError, ValueError):
        raise StatclustError(
            f"The pattern {pattern!r} must have places such as %.2f for {len(numbers)} numbers "
            "at most. Write a per cent sign as %%."
        ) from None
    return text.replace("inf", "Inf", 1) if np.isinf(numbers[0]) else text


def _write(ax: Any, texts: list[str], places: Any, adj: Any, style: Pars) -> None:
    shares = np.append(numeric_vector(adj, "adj"), 0.5)[None, :2]
    write_text(ax, np.atleast_2d(places), texts, style, shares, np.zeros((1, 2)))
