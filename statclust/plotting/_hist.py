"""`hist`, and `pretty`, which chooses its breaks."""

import inspect
import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.frames import Floats, Ints, is_squarable, numeric_vector
from statclust._core.generics import plot, report_items
from statclust._core.result import Option, Result
from statclust._core.types import Axes, Colours, Data, Limits, Numbers, Vector
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, number_text, r_lines
from statclust.base import interval_codes, round_values, signif
from statclust.graphics import (
    FRAME_PARS,
    ON_TOP,
    Fills,
    axes_or_new_page,
    draw_axis,
    graphical,
    plot_range,
    plot_to_add_to,
    pretty_breaks,
    set_window,
    write_text,
    write_titles,
)
from statclust.plotting._coordinates import label_texts, name_of, one_column
from statclust.reporting import Item, Table, Term

_MOST_BINS, _FUZZ = 10**6, 1e-7


class Histogram(Result):
    """The bins of a histogram. `plot` draws them.

    Attributes
    ----------
    breaks : array
        The edges of the bins.
    counts : array
        The number of values in each.
    density : array
        Each bin's share of the values, over its width.
    mids : array
        The middle of each.
    xname : str
        The name of the variable, or "x".
    equidist : bool
        Whether the bins are equally wide.
    """

    breaks: Floats
    counts: Ints
    density: Floats
    mids: Floats
    xname: str
    equidist: bool

    r_class = "histogram"


def pretty(x: Numbers, n: int = 5, min_n: int | None = None) -> Floats:
    """Find about `n` + 1 evenly spaced round numbers that cover some values.

    Parameters
    ----------
    x : vector
        The values. Missing and infinite ones are ignored.
    n : int, default 5
        The number of intervals to aim at. Each is 1, 2 or 5 times a power of 10.
    min_n : int, optional
        The fewest intervals. By default, a third of `n`.

    Returns
    -------
    array
        The numbers, rising.

    Notes
    -----
    In R, this is ``pretty``.

    Examples
    --------
    >>> sc.pretty([3, 97]).tolist()
    [0.0, 20.0, 40.0, 60.0, 80.0, 100.0]
    """
    values, count = _finite_values(x), int(finite_number("n", n, at_least=0, at_most=_MOST_BINS))
    least = (
        count // 3 if min_n is None else finite_number("min_n", min_n, at_least=0, at_most=count)
    )
    return pretty_breaks(values.min(), values.max(), count, int(least)) if len(values) else values


def _finite_values(x: Any) -> Floats:
    values = numeric_vector(one_column(x, "x"), "x")
    if is_squarable(values):
        return values
    if np.abs(values := values[np.isfinite(values)]).max(initial=0) > 1e300:
        raise StatclustError("x has values beyond 1e300. Rescale it.")
    return values


def hist(
    x: Data,
    breaks: str | Numbers | Callable[[Floats], Numbers] = "Sturges",
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    *,
    plot: bool = True,
    nclass: int | None = None,
    **options: Option,
) -> Any:
    """Draw a histogram, with R's bins.

    Parameters
    ----------
    x : vector
        The values. Missing and infinite ones are left out.
    breaks : str, int, vector or function, default "Sturges"
        The edges of the bins, or about how many there should be, or the rule for that number:
        "Sturges", "Scott" or "FD" (Freedman and Diaconis). A function of `x` may give either.
    freq, probability : bool, optional
        Whether the heights are counts, or else densities. By default equal bins show counts.
    include_lowest : bool, default True
        Whether the outermost edge belongs to its bin, although that side is open in the others.
    right : bool, default True
        Whether a bin includes its right edge. Otherwise it includes its left.
    plot : bool, default True
        False draws nothing, and returns the bins.
    nclass : int, optional
        Another way to give a number as `breaks`.
    **options : any
        `col`, `border`, `density`, `angle`, `main`, `sub`, `xlab`, `ylab`, `xlim`, `ylim`, `axes`,
        `labels`, `add` and `ax`, as for the plot of a `Histogram`, and the parameters of axes and
        titles that `par` explains.

    Returns
    -------
    Axes or Histogram
        The Axes that were drawn on or, with ``plot=False``, the bins.

    Notes
    -----
    In R, this is ``hist``, which returns the bins whether it draws or not.

    Examples
    --------
    >>> width = sc.data("iris")["Sepal.Width"]
    >>> ax = sc.hist(width, col="lightblue")
    >>> sc.hist(width, breaks=5, plot=False).counts.tolist()
    [19, 64, 48, 16, 3]
    """
    values = _finite_values(x)
    if not len(values):
        raise StatclustError("x has no finite value to count.")
    edges = _edges(values, breaks if nclass is None else nclass)
    counts = bin_counts(values, edges, flag("right", right), flag("include_lowest", include_lowest))
    widths = np.diff(edges)
    with np.errstate(divide="ignore", invalid="ignore"):
        density = counts / (len(values) * widths)
        is_even = bool(np.ptp(widths) < _FUZZ * np.ptp(edges))
    name = name_of(one_column(x, "x"), "x")
    bins = Histogram(edges, counts, density, 0.5 * (edges[1:] + edges[:-1]), name, is_even)
    if probability is not None:
        if freq is not None and flag("freq", freq) == flag("probability", probability):
            raise StatclustError("probability is the opposite of freq. Give only one of them.")
        freq = not flag("probability", probability)
    if options:
        drawing = list(inspect.signature(plot_bins).parameters)[2:-1]
        check_keywords("hist", options, ["breaks", "freq", "right", "plot", *drawing, *_PARS])
    return plot_bins(bins, freq, **options) if flag("plot", plot) else bins


def _edges(values: Floats, breaks: Any) -> Floats:
    if callable(breaks):
        breaks = breaks(values.copy())
    if isinstance(breaks, str):
        rule = match_option(
            "breaks", breaks.lower(), ["sturges", "scott", "fd", "freedman-diaconis"]
        )
        breaks = _RULES.get(rule, _freedman_diaconis)(values)
    edges = np.sort(numeric_vector(breaks, "breaks"))
    if len(edges) > 1 and not np.isnan(edges).any():
        return edges
    if len(edges) != 1 or not 1 <= edges[0] < np.inf:
        raise StatclustError("breaks must be a number of bins from 1, their edges, or a rule.")
    if edges[0] > _MOST_BINS:
        warn(Term("hist() uses about {:,} bins, and not {:.3g}.", _MOST_BINS, edges[0]))
    return pretty_breaks(values.min(), values.max(), int(min(edges[0], _MOST_BINS)), 1)


def _sturges(values: Floats) -> int:
    return math.ceil(math.log2(len(values)) + 1)


def _bins_of_width(values: Floats, width: float) -> int:
    return max(math.ceil(np.ptp(values) / width), 1) if width > 0 else 1


def _scott(values: Floats) -> int:
    """Scott (1979)."""
    spread = float(values.std(ddof=1)) if len(values) > 1 else 0.0
    return _bins_of_width(values, 3.5 * spread * len(values) ** (-1 / 3))


def _freedman_diaconis(values: Floats) -> int:
    """Freedman and Diaconis (1981). `?nclass.FD` gives the rounding, and the wider quantiles."""
    ordered = np.sort(values)

    def quantile(share: float) -> float:
        place = share * (len(ordered) - 1)
        low, high = (signif(float(ordered[j]), 5) for j in (math.floor(place), math.ceil(place)))
        return low if low == high else (1 - place % 1) * low + place % 1 * high

    for tail in 0.5 ** np.arange(2, 10):
        if spread := (quantile(1 - tail) - quantile(tail)) / (1 - 2 * tail):
            return _bins_of_width(values, spread * len(values) ** (-1 / 3))
    return _scott(values)


_RULES = {"sturges": _sturges, "scott": _scott}


def bin_counts(
    values: Floats, edges: Floats, right: bool = True, include_lowest: bool = True
) -> Ints:
    """A value that misses an edge by a rounding error counts as on it."""
    widths = np.diff(edges)
    if len(edges) > 5:
        scale = np.median(widths)
    else:
        scale = (
            np.ptp(values)
            if len(edges) <= 3 and len(values)
            else widths[widths > 0].min(initial=np.inf)
        )
    shifts = np.full(len(edges), _FUZZ * scale if right else -_FUZZ * scale)
    if include_lowest:
        shifts[0 if right else -1] *= -1
    fuzzy = edges + np.nan_to_num(shifts, posinf=0, neginf=0)
    bins = interval_codes(values, fuzzy, right, is_closed=False)
    if include_lowest:
        bins[values == fuzzy[0 if right else -1]] = 0 if right else len(widths) - 1
    if bins.min(initial=0) < 0:
        raise StatclustError(
            f"breaks must cover x, which runs from {values.min():g} to {values.max():g}."
        )
    return np.bincount(bins, minlength=len(widths))


_PARS = (*FRAME_PARS, "lty", "lwd", "xpd")


@plot.register(Histogram)
def plot_bins(
    x: Histogram,
    freq: bool | None = None,
    density: Numbers | None = None,
    angle: Numbers = 45,
    col: Colours | None = "lightgray",
    border: Colours | bool | None = True,
    main: str | None = None,
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    axes: bool = True,
    labels: bool | Vector = False,
    add: bool = False,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Draw the bins.

    Parameters
    ----------
    freq : bool, optional
        Whether the heights are counts, or else densities. By default equal bins show counts.
    density, angle : float or vector, optional
        Shade the bars with so many lines to the inch, at this angle in degrees.
    col, border : colour or list of colours, optional
        The colours inside and around the bars. By default, light grey and black. None is none.
    main, sub, xlab, ylab : str, optional
        The title, the subtitle, and the labels of the axes. "" leaves one out.
    xlim, ylim : pair of float, optional
        The ranges of the axes.
    axes : bool, default True
        Whether to draw the axes.
    labels : bool or vector, default False
        Whether to write each bar's height above it, or what to write.
    add : bool, default False
        Whether to draw on the last plot.
    ax : Axes, optional
        Where to draw. By default, on a new figure.
    **pars : any
        The parameters of axes and titles that `par` explains, such as `las`.

    Returns
    -------
    Axes
        The Axes that were drawn on.
    """
    style, add = graphical(plot_bins, pars, _PARS), flag("add", add)
    freq = x.equidist if freq is None else flag("freq", freq)
    if freq and not x.equidist:
        warn(Term("The bins differ in width, so their areas mislead. Use freq=False."))
    heights = x.counts if freq else x.density
    fills = Fills(col, border, density, angle, style)
    ranges = plot_range("xlim", xlim, x.breaks), plot_range("ylim", ylim, np.append(heights, 0))
    if add:
        ax = plot_to_add_to(ax, "hist")
    else:
        ax = axes_or_new_page(ax, layout="fitted")
        set_window(ax, *ranges, style)
        for side in (1, 2) if flag("axes", axes) else ():
            draw_axis(ax, side, style)
    boxes = np.column_stack([x.breaks[:-1], np.zeros(len(heights)), x.breaks[1:], heights])
    # An empty bin is a line along the foot, and one rectangle draws a whole run of those.
    is_first = (heights != 0) | np.append(True, heights[:-1] != 0)
    boxes[is_first, 2] = np.append(boxes[is_first, 0][1:], x.breaks[-1])
    fills.draw(ax, boxes[is_first], ON_TOP if add else 1, np.flatnonzero(is_first))
    if style.ann and not add:
        usual = (f"Histogram of {x.xname}", x.xname, "Frequency" if freq else "Density")
        main, xlab, ylab = (
            b if a is None else a for a, b in zip((main, xlab, ylab), usual, strict=True)
        )
        write_titles(ax, style, main, sub, xlab, ylab)
    if labels is not False:
        shown = round_values(heights.astype(np.float64), 3) if labels is True else labels
        texts = np.resize(np.array(label_texts(shown, "labels"), dtype=object), len(heights))
        style.xpd, above = True, np.array([[0.5, -0.5]])
        write_text(ax, np.column_stack([x.mids, heights]), texts.tolist(), style, above, 0 * above)
    return ax


@r_lines.register
def _lines(x: Histogram, options: PrintOptions) -> list[str]:
    parts = r_lines({name: x[name] for name in x}, options)
    return [*parts, 'attr(,"class")', '[1] "histogram"']


@report_items.register
def _tables(x: Histogram) -> list[Item]:
    ends = [number_text(edge, 7) for edge in x.breaks]
    columns = {
        Term("Frequency"): x.counts,
        Term("Percent"): 100 * x.counts / x.counts.sum(),
        Term("Density"): x.density,
    }
    rows = [f"{low} \N{EN DASH} {high}" for low, high in pairwise(ends)]
    values = np.column_stack(list(columns.values()))
    return [
        Table(Term("Histogram"), values, rows, list(columns), row_title=x.xname, decimals=[0, 1, 3])
    ]
