"""`plot` of plain data: vectors, factors, tables and formulas."""

from collections.abc import Mapping
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

import statclust
from statclust._core.arguments import flag
from statclust._core.factors import as_factor
from statclust._core.frames import Floats, as_frame, is_vector, refuse_dask
from statclust._core.generics import plot as generic_plot
from statclust._core.result import Option
from statclust._core.types import Axes, Data, Limits, Vector
from statclust._errors import StatclustError, warn
from statclust._rformat import is_matrix, label_text
from statclust.base import OneWayTable
from statclust.graphics import (
    FRAME_PARS,
    MARK_PARS,
    Pars,
    axes_or_new_page,
    draw_axis,
    draw_box,
    draw_xy,
    graphical,
    log_axes,
    plot_range,
    plot_type,
    set_window,
    text_style,
    write_titles,
)
from statclust.plotting._barplot import barplot
from statclust.plotting._boxplot import boxplot
from statclust.plotting._coordinates import (
    XY,
    has_x_and_y,
    is_dates,
    is_factor,
    label_texts,
    name_of,
    one_column,
    read_formula,
    read_xy,
    refuse_data,
)
from statclust.reporting import Term

_PLAIN = (list, tuple, range, Mapping, np.ndarray, pd.Series, pd.DataFrame, pd.Index, int, float)


@wraps(generic_plot)
def plot(x: object, *args: Option, **options: Option) -> Any:
    # Scripts write plot(x=a, y=b), and the generic takes x only by its position.
    return generic_plot(x, *args, **options)


@generic_plot.register(object)
def plot_data(
    x: Any,
    y: Data | None = None,
    type: str | None = None,
    *,
    data: Data | None = None,
    subset: Vector | str | None = None,
    **options: Option,
) -> Any:
    """Choose the picture as R does: by the shape of the data, and by which of them are factors.

    Parameters
    ----------
    y : vector, optional
        The heights, if `x` is a vector. After a formula, the data.
    type : str, optional
        Points, lines or both, such as "p", "l" or "b".
    data : DataFrame or dict, optional
        The variables of a formula.
    subset : vector or str, optional
        The rows of `data` to draw.
    **options : any
        Those that ``help(sc.plot)`` lists for this kind of data.
    """
    if type is not None:
        options["type"] = type
    if isinstance(x, str):
        return _plot_formula(x, y if data is None else data, subset, options)
    refuse_dask(x, "x")
    if not (isinstance(x, (*_PLAIN, np.number)) or is_vector(x) or has_x_and_y(x)):
        raise StatclustError(f"plot() has no method for a {x.__class__.__name__}.")
    refuse_data(data, subset)
    if y is None and _is_wide_frame(x):
        return statclust.pairs(x, **options)
    if y is None and is_vector(x) and is_factor(values := one_column(x, "x")):
        return barplot(pd.Series(as_factor(values)).value_counts(sort=False), **options)
    return _plot_pair(read_xy(x, y), options)


@generic_plot.register(OneWayTable)
@wraps(barplot)
def _plot_counts(x: OneWayTable, *args: Any, type: str | None = None, **options: Any) -> Any:
    """Bars, unless `type` asks for R's spikes, points or lines over the table's values."""
    if type is None:
        return barplot(x, *args, **options)
    usual: dict[str, Any] = {"type": type, "ylim": (0, x.max()), "lwd": 2, "xlab": ""}
    ax = plot_data(x, *args, **(usual | options))
    if options.get("axes", True) and options.get("xaxt") != "n":
        names = label_texts(x.index, "x")
        ax.set_xticks(read_xy(x, None).x, names, **text_style(names))
    return ax


def _is_wide_frame(x: Any) -> bool:
    """Of a matrix, R draws the first two columns."""
    is_frame = not is_matrix(x) if isinstance(x, pd.DataFrame) else isinstance(x, Mapping)
    return is_frame and not (isinstance(x, Mapping) and has_x_and_y(x)) and as_frame(x).shape[1] > 2


def _plot_formula(formula: str, data: Any, subset: Any, options: dict[str, Any]) -> Any:
    left, right = read_formula(formula, data, subset, "plot()", options)
    if left is None:
        return plot_data(right[0] if len(right) == 1 else pd.concat(right, axis=1), **options)
    if len(right) > 1 and options.get("ax") is not None:
        raise StatclustError(f"This formula gives {len(right)} plots, so it cannot take one ax.")
    drawn = [_plot_pair(read_xy(x, left), options) for x in right]
    return drawn[0] if len(drawn) == 1 else drawn


def _plot_pair(xy: XY, options: dict[str, Any]) -> Any:
    if not is_factor(xy.x):
        return plot_points(xy, **options)
    options = {"xlab": name_of(xy.x), "ylab": name_of(xy.y), **options}
    groups = as_factor(xy.x)
    if is_factor(xy.y):
        return _plot_shares(groups, as_factor(xy.y), options)
    values = xy.y.to_numpy()
    samples = {label_text(x): values[groups.codes == j] for j, x in enumerate(groups.categories)}
    return boxplot(samples, **options)


def _plot_shares(x: pd.Categorical, y: pd.Categorical, options: dict[str, Any]) -> Any:
    """A spine plot: a bar for each level of `x`, as wide as its share and divided among `y`'s."""
    counts = pd.crosstab(y, x).iloc[::-1]
    if counts.empty:
        raise StatclustError("No case has both x and y.")
    widths = counts.sum() / counts.to_numpy().sum()
    space = np.append(0, np.full(len(widths) - 1, 0.02 * len(widths)))
    return barplot(counts / counts.sum(), widths, space, **options)


def plot_points(
    xy: XY,
    /,
    type: str = "p",
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    log: str = "",
    main: str | None = None,
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    axes: bool = True,
    frame_plot: bool | None = None,
    asp: float | None = None,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    style = graphical(plot_points, pars, (*MARK_PARS, *FRAME_PARS, "font"))
    kind, log, axes = plot_type(type), log_axes(log), flag("axes", axes)
    has_frame = axes if frame_plot is None else flag("frame_plot", frame_plot)
    x, y = (_drawable(values, name, log) for values, name in zip(xy.values(), "xy", strict=True))
    ranges = plot_range("xlim", xlim, x, "x" in log), plot_range("ylim", ylim, y, "y" in log)
    ax = axes_or_new_page(ax, layout="fitted")
    set_window(ax, *ranges, style, log, None if pd.isna(asp) else asp)
    draw_xy(ax, x, y, kind, style, z=2)
    if has_frame:
        draw_box(ax, style.bty)
    for side, values in enumerate(xy, 1) if axes else ():
        draw_axis(ax, side, style)
        if is_dates(values):
            _mark_dates(ax, side, style)
    if style.ann:
        across = name_of(xy.x) if xlab is None else xlab
        write_titles(ax, style, main, sub, across, name_of(xy.y) if ylab is None else ylab)
    return ax


def _drawable(values: Floats, name: str, log: str) -> Floats:
    if name in log and (count := int((values <= 0).sum())):
        warn(
            Term("The logarithmic {} axis leaves out {} values that are not above 0.", name, count)
        )
        return np.where(values > 0, values, np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def _mark_dates(ax: Axes, side: int, style: Pars) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    axis, is_drawn = (ax.xaxis, style.xaxt) if side == 1 else (ax.yaxis, style.yaxt)
    if is_drawn != "n":
        axis.set_major_locator(ticks := AutoDateLocator(minticks=3, maxticks=7))
        axis.set_major_formatter(ConciseDateFormatter(ticks))
