"""`barplot`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag
from statclust._core.factors import as_factor
from statclust._core.frames import Floats, as_series, is_vector, numeric_table, numeric_vector
from statclust._core.generics import plot
from statclust._core.result import Option
from statclust._core.types import Axes, Colours, Data, Limits, Numbers, Vector
from statclust._entry.keywords import require_suitable
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, mark_matrix
from statclust.base import OneWayTable, TwoWayTable
from statclust.graphics import (
    AUTOMATIC,
    FRAME_PARS,
    ON_TOP,
    Fills,
    Pars,
    axes_or_new_page,
    axis_ticks,
    draw_axis,
    graphical,
    line_style,
    log_axes,
    plot_range,
    plot_to_add_to,
    recycled,
    set_window,
    write_titles,
)
from statclust.plotting._coordinates import label_texts, name_of, read_formula, refuse_data
from statclust.plotting._legend import legend
from statclust.plotting._palettes import gray_colors


class _Bars(NamedTuple):
    """Each array has a row for each row of the table, and a column for each of its columns."""

    middles: Floats
    widths: Floats
    floors: Floats
    starts: Floats
    ends: Floats


@plot.register(TwoWayTable)
def barplot(
    height: Data | str,
    width: Numbers = 1,
    space: Numbers | None = None,
    names_arg: Vector | None = None,
    legend_text: bool | Vector | None = None,
    beside: bool = False,
    horiz: bool = False,
    density: Numbers | None = None,
    angle: Numbers = 45,
    col: Colours | None = None,
    border: Colours | bool | None = "black",
    main: str | None = None,
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    xpd: bool = True,
    log: str = "",
    axes: bool = True,
    axisnames: bool = True,
    *,
    cex_names: float | None = None,
    plot: bool = True,
    axis_lty: int | str = 0,
    offset: Numbers = 0,
    add: bool = False,
    args_legend: Mapping[str, object] | None = None,
    data: Data | None = None,
    subset: Vector | str | None = None,
    ax: Axes | None = None,
    **pars: Option,
) -> Any:
    """Draw a bar chart of a vector or a table.

    Parameters
    ----------
    height : vector, table or formula
        The bars' heights. A two-way table gives a bar for each column, and a legend for its rows.
        A formula is "y ~ a", "y ~ a + b" or "cbind(y1, y2) ~ a", with one row for each bar.
    width : float or vector, default 1
        The bars' widths.
    space : float or vector, optional
        The gap before each bar, as a share of the mean width. By default 0.2. With `beside`, two
        numbers are the gaps within and between the groups, by default 0 and 1.
    names_arg : list of str, optional
        The labels of the bars or of the groups. By default, those of `height`.
    legend_text : bool or list of str, optional
        Whether there is a legend, or its entries. By default a table with named rows has one,
        until you add your own with `legend`.
    beside : bool, default False
        Whether a table's rows stand side by side. Otherwise they are stacked.
    horiz : bool, default False
        Whether the bars lie flat, with the first at the foot.
    density, angle : float or vector, optional
        Shade the bars with so many lines to the inch, at this angle in degrees.
    col : colour or list of colours, optional
        The colours of a vector's bars, or of a table's rows. By default, greys.
    border : colour or list of colours, default "black"
        The bars' outlines. None leaves them out, and True gives them the colour of the shading.
    main, sub, xlab, ylab : str, optional
        The title, the subtitle, and the labels of the axes.
    xlim, ylim : pair of float, optional
        The ends of the axes.
    xpd : bool, default True
        Whether bars may run outside those ends.
    log : {"", "x", "y", "xy"}, default ""
        The axes that are logarithmic.
    axes, axisnames : bool, default True
        Whether to draw the axis of numbers, and the bars' labels.
    cex_names : float, optional
        The size of those labels. They shrink to fit, and any that still has no room is left out.
    plot : bool, default True
        False draws nothing, and returns the bars' midpoints.
    axis_lty : int or str, default 0
        The type of a line along the labels. By default there is none.
    offset : float or vector, default 0
        The value at which each bar starts.
    add : bool, default False
        Whether to draw on the last plot.
    args_legend : dict, optional
        Arguments for `legend`, such as ``{"x": "topleft"}``.
    data : DataFrame or dict, optional
        The variables of a formula.
    subset : vector or str, optional
        The rows of `data` to draw.
    ax : Axes, optional
        Where to draw. By default, on a new figure.
    **pars : any
        The parameters of axes and titles that `par` explains, such as `las` and `cex_axis`.

    Returns
    -------
    Axes or array
        The Axes that were drawn on or, with ``plot=False``, the midpoints. With `beside` those
        have the table's shape.

    Notes
    -----
    In R, this is ``barplot``, which returns the midpoints whether it draws or not.

    Examples
    --------
    >>> counts = sc.table(sc.data("mtcars")["cyl"])
    >>> ax = sc.barplot(counts, xlab="Cylinders", ylim=(0, 16))
    >>> ax = sc.text(sc.barplot(counts, plot=False), counts, counts, pos=3)
    """
    style = graphical(barplot, pars, (*FRAME_PARS, "lty", "lwd"))
    beside, horiz, add = flag("beside", beside), flag("horiz", horiz), flag("add", add)
    style.xpd, log = flag("xpd", xpd), log_axes(log)
    titles = [None, None]
    if isinstance(height, str):
        if data is None and not is_vector(width) and not np.isscalar(width):
            data, width = width, 1
        height, titles = _from_formula(height, data, subset)
    else:
        refuse_data(data, subset)
        height = as_series(height) if np.isscalar(height) else height
    table, is_flat = numeric_table(height, "height"), is_vector(height)
    table.refuse_infinite("barplot()")
    heights = table.values.T if is_flat else table.values
    is_grouped, is_log = beside and not is_flat, ("x" if horiz else "y") in log
    bars = _lay_out(heights, width, space, offset, is_grouped, is_stacked=not (is_flat or beside))
    if not flag("plot", plot):
        return bars.middles if is_grouped else bars.middles[0]

    is_table = isinstance(height, OneWayTable | TwoWayTable)
    places, names = _names(bars, table.index if is_flat else table.columns, is_table, names_arg)
    if col is None:
        is_shaded = density is not None
        col = "black" if is_shaded else "gray" if is_flat else gray_colors(len(heights))
    fills = Fills(col, border, density, angle, style)
    along, across = (ylim, xlim) if horiz else (xlim, ylim)
    bars, extent = _with_extent(bars, "xlim" if horiz else "ylim", across, is_log)
    sides = np.array([bars.middles - bars.widths / 2, bars.middles + bars.widths / 2])
    ranges = plot_range("ylim" if horiz else "xlim", along, sides), extent
    if add:
        ax = plot_to_add_to(ax, "barplot")
    else:
        ax, exact = axes_or_new_page(ax, layout="fitted"), "xaxs" if horiz else "yaxs"
        setattr(style, exact, pars.get(exact, "i"))
        set_window(ax, *(ranges[::-1] if horiz else ranges), style, log)
    boxes = np.stack([sides[0], bars.starts, sides[1], bars.ends], axis=-1).reshape(-1, 4)
    # Colours run along the bars, except that each layer of a stack has one.
    numbers = np.arange(heights.size).reshape(heights.shape, order="F")
    numbers = numbers if is_flat or beside else numbers % len(heights)
    fills.draw(
        ax, boxes[:, [1, 0, 3, 2]] if horiz else boxes, ON_TOP if add else 1, numbers.ravel()
    )
    if flag("axes", axes):
        _draw_scale(ax, 1 if horiz else 2, style, are_counts=not is_log and _are_whole(bars))
    if flag("axisnames", axisnames) and names:
        size = (
            style.cex_axis if cex_names is None else finite_number("cex_names", cex_names, above=0)
        )
        line = line_style(axis_lty)
        own = Pars(**vars(style) | {"cex_axis": size})
        draw_axis(ax, 2 if horiz else 1, own, places, names, tick=line["linewidth"] > 0, line=line)
    if style.ann and (not add or "ann" in pars):
        usual = titles[::-1] if horiz else titles
        xlab, ylab = (x if x is not None else y for x, y in zip((xlab, ylab), usual, strict=True))
        write_titles(ax, style, main, sub, xlab, ylab)
    rows = table.index if not is_flat and (is_table or not is_default_axis(table.index)) else None
    _add_legend(ax, legend_text, rows, fills, is_reversed=beside == horiz, given=args_legend)
    return ax


def _from_formula(formula: str, data: Any, subset: Any) -> tuple[Any, list[Any]]:
    """The heights, and the titles of the axis of names and of the axis of numbers."""
    left, right = read_formula(formula, data, subset, "barplot()", {})
    if left is None or len(right) + left.ndim > 3:
        raise StatclustError('The formula must be "y ~ a", "y ~ a + b" or "cbind(y1, y2) ~ a".')
    groups = pd.MultiIndex.from_arrays([as_factor(x) for x in right])
    values = pd.DataFrame(numeric_table(left, "The left side").values, groups)
    values = values[(np.array(groups.codes) >= 0).all(axis=0)]
    if values.index.has_duplicates:
        raise StatclustError(
            "Several rows have the same categories, and a bar can show only one. Reduce them to "
            "their sums or means with aggregate() first."
        )
    levels = [as_factor(x).categories for x in right]
    values = values.reindex(pd.MultiIndex.from_product(levels)).to_numpy()
    names = label_texts(levels[-1], "height")
    if left.ndim == 2:
        return mark_matrix(pd.DataFrame(values.T, left.columns, names)), [right[0].name, None]
    titles = [name_of(right[-1]), name_of(left)]
    if len(right) == 1:
        return pd.Series(values[:, 0], names), titles
    rows = label_texts(levels[0], "height")
    return pd.DataFrame(values.reshape(len(rows), -1), rows, names), titles


def _lay_out(
    heights: Floats, width: Any, space: Any, offset: Any, is_grouped: bool, is_stacked: bool
) -> _Bars:
    rows, columns = heights.shape
    if space is None:
        space = (0, 1) if is_grouped else 0.2
    widths, gaps, floors = (
        _finite(name, x) for name, x in (("width", width), ("space", space), ("offset", offset))
    )
    gaps = gaps * widths.mean()
    if is_grouped and len(gaps) == 2:
        gaps = np.append(gaps[1], np.full(rows - 1, gaps[0]))
    shape = (rows, columns) if is_grouped else (1, columns)
    # By experiment: side by side, the widths and offsets are those of the rows.
    widths, floors = (recycled(x, rows if is_grouped else columns) for x in (widths, floors))
    widths, floors, gaps = (recycled(x, shape[0] * columns) for x in (widths, floors, gaps))
    middles = np.cumsum(gaps + widths) - widths / 2
    middles, widths, floors = (
        np.broadcast_to(x.reshape(shape, order="F"), heights.shape)
        for x in (middles, widths, floors)
    )
    if not is_stacked:
        return _Bars(middles.copy(), widths, floors, floors, floors + heights)
    # A missing layer has no bar, and those above it stand on the ones below.
    tops = floors + np.nancumsum(heights, axis=0)
    return _Bars(middles.copy(), widths, floors, tops - heights, tops)


def _finite(argument: str, given: Any) -> Floats:
    values = numeric_vector(given, argument)
    if not len(values) or not np.isfinite(values).all():
        raise StatclustError(f"{argument} must be one or more finite numbers.")
    return values


def _with_extent(bars: _Bars, argument: str, given: Any, is_log: bool) -> tuple[_Bars, Floats]:
    """The bars, and the ends of their axis. R's leave 1% of each bar's length below its foot."""
    if not is_log:
        feet = bars.floors - 0.01 * (bars.ends - bars.floors)
        ends = plot_range(argument, given, np.append([feet, bars.ends], bars.starts))
        return bars, ends if ends[0] != ends[1] else ends[0] + np.array([0.0, 1.0])
    if (bars.ends <= 0).any():
        raise StatclustError("On a logarithmic axis, every bar must end above 0.")
    ends = plot_range(argument, given, [bars.ends, 0.9 * bars.ends], is_log=True)
    return bars._replace(starts=np.where(bars.starts <= 0, ends.min(), bars.starts)), ends


def _are_whole(bars: _Bars) -> bool:
    ends = bars.ends[np.isfinite(bars.ends)]
    return bool((np.abs(ends - np.rint(ends)) == 0).all() and np.abs(ends).max(initial=0) > 1)


def _draw_scale(ax: Axes, side: int, style: Pars, are_counts: bool) -> None:
    """Unlike R's, the axis of a few counts has no fractions."""
    low, high = sorted(ax.get_xlim() if side == 1 else ax.get_ylim())
    ticks = axis_ticks(low, high)
    whole = ticks[ticks == np.rint(ticks)]
    draw_axis(ax, side, style, whole if are_counts and 1 < len(whole) < len(ticks) else None)


def _names(bars: _Bars, axis: pd.Index, is_table: bool, given: Any) -> tuple[Floats, list[str]]:
    places = bars.middles.mean(axis=0)
    if given is None:
        is_named = is_table or not is_default_axis(axis)
        return places, label_texts(axis.to_flat_index(), "height") if is_named else []
    names, every = label_texts(given, "names_arg"), np.unique(bars.middles)
    if len(names) not in (len(places), len(every)):
        raise StatclustError(f"names_arg must name {len(places)} bars, not {len(names)}.")
    return places if len(names) == len(places) else every, names


def _add_legend(
    ax: Axes, text: Any, rows: pd.Index | None, fills: Fills, is_reversed: bool, given: Any
) -> None:
    """The entries run in the order in which the bars or the layers are seen."""
    entries = text
    if text is None or isinstance(text, bool | np.bool_):
        entries = None if text is not None and not text else rows
    if entries is None:
        return
    labels = label_texts(entries, "legend_text")
    order = np.arange(len(labels))[:: -1 if is_reversed else 1]
    options: dict[str, Any] = {"x": "topright", "inset": 0.02, "legend": [labels[j] for j in order]}
    shading = {"fill": fills.faces, "density": fills.densities, "angle": fills.angles}
    options |= {name: recycled(values, len(labels))[order] for name, values in shading.items()}
    if not isinstance(given, Mapping | None):
        raise StatclustError('args_legend must be a dict, such as {"x": "topleft"}.')
    options |= {**(given or {}), "ax": ax}
    require_suitable("legend", legend, (), options)
    drawn: Any = legend(**options).get_legend()
    if text is None and given is None:
        drawn.set(gid=AUTOMATIC, loc="best", bbox_to_anchor=None)
