"""`boxplot`: Tukey's hinges and whiskers, and the notches of McGill, Tukey and Larsen (1978)."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag
from statclust._core.factors import as_factor
from statclust._core.frames import Floats, as_frame, is_vector, numeric_vector
from statclust._core.generics import report_items
from statclust._core.result import Option, Result
from statclust._core.types import Axes, Colours, Data, Limits, Numbers, Vector
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, axis_labels, column_values, label_text, r_lines
from statclust.graphics import (
    FRAME_PARS,
    ON_TOP,
    Pars,
    add_shape,
    axes_or_new_page,
    colour_rows,
    draw_axis,
    draw_box,
    draw_xy,
    graphical,
    layer,
    line_style,
    log_axes,
    plot_range,
    plot_to_add_to,
    recycled,
    set_window,
    settings,
    write_titles,
)
from statclust.plotting._coordinates import (
    label_texts,
    name_of,
    plot_values,
    read_formula,
    refuse_data,
)
from statclust.reporting import Item, Table, Term

_NOTCH = 1.58


class Boxplot(Result):
    """The numbers behind box plots.

    Attributes
    ----------
    stats : array
        A column for each group: its lower whisker, lower hinge, median, upper hinge and upper
        whisker.
    n : array
        The number of values in each group.
    conf : array
        The lower and upper ends of each group's notch.
    out : array
        The values beyond the whiskers.
    group : array
        The group of each of those, from 1.
    names : list of str
        The groups' names.
    """

    stats: Floats
    n: Floats
    conf: Floats
    out: Floats
    group: Floats
    names: list[str]


def boxplot(
    x: Data | str,
    *more: Data,
    data: Data | None = None,
    subset: Vector | str | None = None,
    drop: bool = False,
    sep: str = ".",
    lex_order: bool = False,
    range: float = 1.5,
    width: Numbers | None = None,
    varwidth: bool = False,
    notch: bool = False,
    outline: bool = True,
    names: Vector | None = None,
    plot: bool = True,
    border: Colours = "black",
    col: Colours | None = "lightgray",
    log: str = "",
    boxwex: Numbers = 0.8,
    staplewex: float = 0.5,
    horizontal: bool = False,
    add: bool = False,
    at: Numbers | None = None,
    main: str | None = None,
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    axes: bool = True,
    frame_plot: bool | None = None,
    ax: Axes | None = None,
    **pars: Option,
) -> Any:
    """Draw a box and whiskers for each of some groups of values.

    Parameters
    ----------
    x : vector, table, list or dict of vectors, or formula
        The values. Each column of a table is a group. A formula, "y ~ a" or "y ~ a * b", has a
        group for each combination of its factors. Missing values are left out.
    *more : vector
        Further groups or, after a formula, its data.
    data : DataFrame or dict, optional
        The variables of a formula.
    subset : vector or str, optional
        The rows of `data` to draw.
    drop : bool, default False
        Whether to leave out a formula's empty groups.
    sep : str, default "."
        What joins the levels in their names.
    lex_order : bool, default False
        Whether the last factor changes fastest. By default the first does.
    range : float, default 1.5
        A whisker reaches the furthest value within so many box lengths. 0 takes in all values.
    width : vector, optional
        The boxes' relative widths.
    varwidth : bool, default False
        Whether the widths follow the square roots of the groups' sizes.
    notch : bool, default False
        Whether to notch the boxes. Medians whose notches do not overlap probably differ.
    outline : bool, default True
        Whether to draw the values beyond the whiskers.
    names : list of str, optional
        The groups' labels.
    plot : bool, default True
        False draws nothing, and returns the numbers.
    border, col : colour or list of colours, optional
        The colours of each group's lines, and inside its box. By default, black and light grey.
    log : {"", "x", "y", "xy"}, default ""
        The axes that are logarithmic.
    boxwex, staplewex : float, default 0.8 and 0.5
        The width of a box, and that of a whisker's end as a share of it.
    horizontal : bool, default False
        Whether the boxes lie flat.
    add : bool, default False
        Whether to draw on the last plot.
    at : vector, optional
        The boxes' places. By default 1, 2 and so on.
    main, sub, xlab, ylab : str, optional
        The title, the subtitle, and the labels of the axes.
    xlim, ylim : pair of float, optional
        The ranges of the places and of the values, whichever way the boxes lie.
    axes, frame_plot : bool, optional
        Whether to draw the axes, and a box around the plot. By default both are drawn.
    ax : Axes, optional
        Where to draw. By default, on a new figure.
    **pars : any
        `pch`, `cex` and `bg` for the outlying values, `lty` and `lwd`, and the parameters of axes
        and titles. See `par`.

    Returns
    -------
    Axes or Boxplot
        The Axes that were drawn on or, with ``plot=False``, the numbers.

    Notes
    -----
    In R, this is ``boxplot``, which returns the numbers whether it draws or not.

    Examples
    --------
    >>> iris = sc.data("iris")
    >>> ax = sc.boxplot("Sepal.Width ~ Species", data=iris, col=[2, 3, 4])
    >>> sc.boxplot(iris["Sepal.Width"], plot=False).out.tolist()
    [4.4, 4.1, 4.2, 2.0]
    """
    style = graphical(boxplot, pars, (*FRAME_PARS, "pch", "cex", "bg", "lty", "lwd", "xpd"))
    horizontal, add, log = flag("horizontal", horizontal), flag("add", add), log_axes(log)
    titles: list[Any] = [None, None]
    if isinstance(x, str):
        data = more[0] if data is None and len(more) == 1 else data
        groups, titles = _split(
            x, data, subset, flag("drop", drop), sep, flag("lex_order", lex_order)
        )
    else:
        refuse_data(data, subset)
        groups = _groups(x, more)
    labels = [name for name, _ in groups] if names is None else label_texts(names, "names")
    if not groups or len(labels) != len(groups):
        raise StatclustError(f"There are {len(groups)} groups, and {len(labels)} names for them.")
    fit = _measure([y for _, y in groups], labels, finite_number("range", range, at_least=0))
    if not flag("plot", plot):
        return fit

    places = np.arange(1.0, len(groups) + 1) if at is None else _one_each("at", at, fit)
    notch, outline = flag("notch", notch), flag("outline", outline)
    if add:
        ax = plot_to_add_to(ax, "boxplot")
    else:
        values: list[Any] = [
            fit.stats.ravel(),
            fit.out if outline else [],
            fit.conf.ravel() if notch else [],
        ]
        ranges = (
            plot_range("xlim", xlim, [places - 0.5, places + 0.5], "xy"[horizontal] in log),
            plot_range("ylim", ylim, np.concatenate(values), "yx"[horizontal] in log),
        )
        ax = axes_or_new_page(ax, layout="fitted")
        set_window(ax, *(ranges[::-1] if horizontal else ranges), style, log)
    halves = _widths(fit, width, flag("varwidth", varwidth), boxwex) / 2
    inks, fills = (
        recycled(colour_rows(name, y), len(groups))
        for name, y in (("border", border), ("col", col))
    )
    if notch and ((fit.conf[0] < fit.stats[1]) | (fit.conf[1] > fit.stats[3])).any():
        warn(Term("Some notches reach beyond their boxes. Consider notch=False."))
    painter = _Painter(ax, style, horizontal, ON_TOP if add else 2, pars.get("lty"))
    may_overlap = (np.diff(np.sort(places)) < 2 * halves.max()).any()
    for j in np.flatnonzero(fit.n):
        waist = fit.conf[:, j] if notch else None
        staple = finite_number("staplewex", staplewex) * halves[j]
        painter.draw(places[j], halves[j], staple, fit.stats[:, j], waist, inks[j], fills[j])
        if may_overlap:
            painter.draw_lines()
    painter.draw_lines()
    if outline and len(fit.out):
        owners = fit.group.astype(np.int64) - 1
        painter.mark(places[owners], fit.out, inks[owners], owners)
    if flag("axes", axes):
        draw_axis(ax, 1 if horizontal else 2, style)
        if len(groups) > 1:
            draw_axis(ax, 2 if horizontal else 1, style, places, labels)
    if axes if frame_plot is None else flag("frame_plot", frame_plot):
        draw_box(ax, style.bty)
    if style.ann and (not add or "ann" in pars):
        usual = titles[::-1] if horizontal else titles
        xlab, ylab = (b if a is None else a for a, b in zip((xlab, ylab), usual, strict=True))
        write_titles(ax, style, main, sub, xlab, ylab)
    return ax


def _groups(x: Any, more: tuple[Any, ...]) -> list[tuple[str, Floats]]:
    if isinstance(x, Mapping) and not more:
        named = [(label_text(name), y) for name, y in x.items()]
    elif isinstance(x, pd.DataFrame) and not more:
        named = list(zip(axis_labels(x.columns), column_values(x), strict=True))
    elif more or is_vector(x) or np.isscalar(x) or isinstance(x, list | tuple):
        several = [x, *more] if more or is_vector(x) or np.isscalar(x) else x
        named = [(str(number), y) for number, y in enumerate(several, 1)]
    else:
        return _groups(as_frame(x), ())
    return [(name, y if _is_ready(y) else plot_values(y, f"Group {name}")) for name, y in named]


def _is_ready(y: Any) -> bool:
    return type(y) is np.ndarray and y.ndim == 1 and y.dtype == np.float64


def _split(
    formula: str, data: Any, subset: Any, drop: bool, sep: str, lex_order: bool
) -> tuple[list[tuple[str, Floats]], list[Any]]:
    """The groups, and the titles of the axis of names and of the axis of values."""
    left, right = read_formula(formula, data, subset, "boxplot()", {})
    if left is None or left.ndim != 1:
        raise StatclustError('The formula needs one variable on its left, as in "y ~ group".')
    step = 1 if lex_order else -1
    factors = [as_factor(x) for x in right][::step]
    shape = [len(factor.categories) for factor in factors]
    if np.prod(shape, dtype=np.float64) > 10**5:
        raise StatclustError("The formula gives over 100,000 groups. Its right side takes factors.")
    codes = np.array([factor.codes for factor in factors])
    is_known = (codes >= 0).all(axis=0)
    cells = np.ravel_multi_index(tuple(codes[:, is_known]), shape)
    found = dict(list(pd.Series(plot_values(left, name_of(left))[is_known]).groupby(cells)))
    levels = product(*(map(label_text, factor.categories) for factor in factors))
    groups = [
        (str(sep).join(names[::step]), np.asarray(found.get(cell, ()), dtype=np.float64))
        for cell, names in enumerate(levels)
        if cell in found or not drop
    ]
    return groups, [" : ".join(map(name_of, right)), name_of(left)]


def _measure(groups: list[Floats], names: list[str], reach: float) -> Boxplot:
    groups = [values[~np.isnan(values)] for values in groups]
    stats, outliers = np.full((5, len(groups)), np.nan), []
    n = np.array(list(map(len, groups)), dtype=np.float64)
    with np.errstate(invalid="ignore"):
        for number, values in enumerate(groups):
            is_out = np.zeros(len(values), dtype=bool)
            if len(values):
                stats[:, number] = _five_numbers(np.sort(values))
                low, high = stats[[1, 3], number]
                fence = reach * (high - low)
                if reach:
                    is_beyond = (values < low - fence) | (values > high + fence)
                    is_out = np.isinf(values) if np.isnan(fence) else is_beyond
                if is_out.any() and not is_out.all():
                    stats[[0, 4], number] = values[~is_out].min(), values[~is_out].max()
            outliers.append(values[is_out])
        lengths, roots = stats[3] - stats[1], np.sqrt(n)
        conf = stats[2] + np.array([[-_NOTCH], [_NOTCH]]) * lengths / roots
    owners = np.repeat(np.arange(1.0, len(groups) + 1), list(map(len, outliers)))
    return Boxplot(stats, n, conf, np.concatenate(outliers), owners, names)


def _five_numbers(ordered: Floats) -> Floats:
    """A hinge is the median of one half, which has the middle value if there is one."""
    last = len(ordered) - 1
    hinge = last // 2 / 2
    places = np.array([0, hinge, last / 2, last - hinge, last])
    return 0.5 * (ordered[np.floor(places).astype(int)] + ordered[np.ceil(places).astype(int)])


def _one_each(argument: str, given: Any, fit: Boxplot) -> Floats:
    values = numeric_vector(given, argument)
    if len(values) != len(fit.n) or not np.isfinite(values).all():
        raise StatclustError(f"{argument} must have a number for each of the {len(fit.n)} groups.")
    return values


def _widths(fit: Boxplot, width: Any, varwidth: bool, boxwex: Any) -> Floats:
    if width is not None:
        shares = _one_each("width", width, fit)
    else:
        shares = np.sqrt(fit.n) if varwidth else np.ones(len(fit.n))
    lone = 0.5 if len(fit.n) == 1 and width is None and not varwidth else 1
    scale = recycled(numeric_vector(boxwex, "boxwex"), len(shares), "boxwex")
    return np.asarray(lone * scale * shares / (shares.max() or 1))


class _Painter:
    def __init__(self, ax: Axes, style: Pars, horizontal: bool, z: float, lty: Any) -> None:
        self.ax, self.style, self.z, self.lty = ax, style, z, lty
        self.step = -1 if horizontal else 1
        self.plain = line_style(lty or 1, style.lwd) | layer(style, z)
        #: For each colour, the points of its boxes' whiskers, staples and medians.
        self.strokes: dict[tuple[float, ...], list[Floats]] = {}

    def draw(
        self, at: float, half: float, staple: float, stats: Floats, waist: Any, ink: Any, fill: Any
    ) -> None:
        from matplotlib.patches import Polygon

        least, low, median, high, most = stats
        inner = half if waist is None else half / 2
        side = [(half, low), (half, high)]
        if waist is not None:
            side[1:1] = [(half, waist[0]), (inner, median), (half, waist[1])]
        outline = np.array([*((at + x, y) for x, y in side), *((at - x, y) for x, y in side[::-1])])
        add_shape(self.ax, Polygon(outline[:, :: self.step], fc=fill, ec=ink, **self.plain))
        gap = np.nan
        strokes = np.array([
            [[0, 0, gap, 0, 0, gap], [least, low, gap, high, most, gap]],
            [[-staple, staple, gap, -staple, staple, gap], [least, least, gap, most, most, gap]],
            [[-inner, inner, *[gap] * 4], [median] * 6],
        ])  # fmt: skip
        strokes[:, 0] += at
        self.strokes.setdefault(tuple(ink), []).append(strokes)

    def draw_lines(self) -> None:
        plain: dict[str, Any] = self.plain | {"solid_capstyle": "butt", "snap": True}
        styles = line_style(self.lty or 2, self.style.lwd), plain, line_style(1, 3 * self.style.lwd)
        for ink, strokes in self.strokes.items():
            for points, style in zip(np.concatenate(strokes, axis=2), styles, strict=True):
                self.ax.plot(*points[:: self.step], color=ink, **plain | style)
        self.strokes.clear()

    def mark(self, at: Floats, values: Floats, inks: Floats, owners: Any) -> None:
        """Each setting of the symbols has a value for each group."""
        own = {
            name: recycled(colour_rows(name, x) if name == "bg" else settings(x), owners.max() + 1)[
                owners
            ]
            for name, x in vars(self.style).items()
            if name in ("pch", "cex", "bg")
        }
        x, y = (at, values)[:: self.step]
        draw_xy(self.ax, x, y, "p", Pars(**vars(self.style) | own | {"col": inks}), self.z)


@r_lines.register
def _lines(x: Boxplot, options: PrintOptions) -> list[str]:
    return r_lines({name: x[name] for name in x}, options)


@report_items.register
def _tables(x: Boxplot) -> list[Item]:
    parts = (
        *(Term("Lower Whisker"), Term("Lower Hinge"), Term("Median")),
        *(Term("Upper Hinge"), Term("Upper Whisker")),
    )
    outliers = np.bincount(x.group.astype(np.int64), minlength=len(x.n) + 1)[1:]
    columns, values = [Term("N"), *parts, Term("Outliers")], np.vstack([x.n, x.stats, outliers]).T
    return [Table(Term("Box Plots"), values, x.names, columns, decimals=[0, 3, 3, 3, 3, 3, 0])]
