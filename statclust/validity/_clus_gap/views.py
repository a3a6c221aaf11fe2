"""The text, picture and report of the gap statistic."""

import textwrap
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.generics import plot, report_items
from statclust._core.table_parts import numbered, texts
from statclust._core.types import Axes, Colours, Limits
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, r_lines
from statclust.graphics import axes_or_new_page, colours, limits, line_style, set_titles, symbols
from statclust.reporting import (
    Figure,
    Heading,
    Item,
    Say,
    Summary,
    Table,
    Term,
    appendix,
    sentences,
    terms,
)
from statclust.validity._clus_gap.fit import ClusGap
from statclust.validity._clus_gap.peaks import METHODS, peak
from statclust.validity._panels import draw_curve


def _choice(x: ClusGap, method: str, se_factor: float) -> int | None:
    return peak(x.tab["gap"].to_numpy(), x.tab["SE.sim"].to_numpy(), method, se_factor)


@r_lines.register
def _gap_lines(x: ClusGap, options: PrintOptions) -> list[str]:
    method = match_option("method", options.method or METHODS[0], METHODS)
    best = _choice(x, method, options.se_factor)
    factor = f", SE.factor={options.se_factor:g}" if "SE" in method else ""
    return [
        'Clustering Gap statistic ["clusGap"] from call:',
        x.call,
        f'B={x.b} simulated reference sets, k = 1..{len(x.tab)}; spaceH0="{x.space_h0}"',
        f" --> Number of clusters (method '{method}'{factor}): {best or 'NA'}",
        *r_lines(x.tab, options),
    ]


@plot.register(ClusGap)
def plot_clus_gap(
    x: ClusGap,
    *,
    type: str = "b",
    xlab: str = "k",
    ylab: str = "Gap",
    main: str | None = None,
    do_arrows: bool = True,
    arrow_args: Mapping[str, Any] | None = None,
    col: Colours = "black",
    pch: int | str | None = None,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    frame_plot: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the gap statistic against the number of clusters.

    Parameters
    ----------
    type : {"b", "o", "l", "p"}, default "b"
        Whether to draw both points and lines ("b" or "o"), lines, or points.
    xlab, ylab : str
        The titles of the horizontal and the vertical axis.
    main : str, optional
        The title. By default it is the call.
    do_arrows : bool, default True
        Whether to draw bars of one standard error on each side.
    arrow_args : dict, optional
        The bars' "col" and "lwd", and the "length" of their ends in inches. By default they are
        "red3", 1 and 1/16.
    col : colour, default "black"
        The colour of the curve.
    pch : int or str, optional
        R's symbol for the points. By default they are open circles.
    xlim, ylim : pair of float, optional
        The ends of the axes. By default everything fits.
    frame_plot : bool, default True
        Whether to draw a box around the plot.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    """
    type, bars = match_option("type", type, ["b", "o", "l", "p"]), _bar_style(arrow_args or {})
    ax = axes_or_new_page(ax)
    curve = draw_gaps(ax, x, colours("col", col)[0], bars if flag("do_arrows", do_arrows) else None)
    if type == "p":
        curve.set_linestyle("none")
    if type == "l" or pch is not None:
        curve.set_marker("none")
    if type != "l" and pch is not None:
        symbols(ax, curve.get_xdata(), curve.get_ydata(), pch, col)
    ax.set(xlim=limits("xlim", xlim, ax.get_xlim()), ylim=limits("ylim", ylim, ax.get_ylim()))
    if not flag("frame_plot", frame_plot):
        ax.spines[["top", "right"]].set_visible(False)
    set_titles(ax, textwrap.fill(x.call, 45) if main is None else main, xlab, ylab)
    return ax


def _bar_style(given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise StatclustError('arrow_args must be a dict, such as {"col": "blue"}.')
    check_keywords("arrow_args", given, ["col", "lwd", "length"])
    return {
        "color": colours("col", given.get("col", "red3"))[0],
        "linewidth": line_style(1, given.get("lwd", 1))["linewidth"],
        "capsize": 72 * finite_number("length", given.get("length", 1 / 16), at_least=0),
    }


def draw_gaps(ax: Axes, x: ClusGap, ink: Any, bars: dict[str, Any] | None) -> Any:
    """The curve, which is returned, and bars of one standard error in the style of `bars`."""
    gap = x.tab["gap"].set_axis(range(1, len(x.tab) + 1))
    draw_curve(ax, gap, ink)
    curve = ax.lines[-1]
    if bars is not None:
        finite = gap.where(np.isfinite(gap))
        ax.errorbar(gap.index, finite, x.tab["SE.sim"], fmt="none", zorder=1.9, **bars)
    return curve


def _draw_figure(x: ClusGap, ax: Axes, say: Say) -> None:
    xlab, ylab = map(say, terms("Number of Clusters", "Gap"))
    plot_clus_gap(x, main="", xlab=xlab, ylab=ylab, ax=ax)


def _summary(x: ClusGap, se_factor: float) -> Summary:
    method = Term(
        "The gap statistic compared solutions of up to {} clusters with {:,} uniform reference "
        "sets.",
        len(x.tab),
        x.b,
    )
    best = _choice(x, METHODS[0], se_factor)
    if best is None or not np.isfinite(x.tab.iloc[best - 1]).all():
        caution = Term("The gap statistic is not finite, so it chooses no number of clusters.")
        return Summary(method=[method], cautions=[caution])
    gap, error = (sentences.number(value) for value in x.tab[["gap", "SE.sim"]].iloc[best - 1])
    result = Term(
        "The gap statistic favours k = {} (gap = {}, SE = {}), the fewest clusters whose gap is "
        "within {:g} SE of the first peak.",
        best,
        gap,
        error,
        se_factor,
    )
    cautions = []
    if best == 1:
        cautions.append(Term("The gap statistic finds no evidence of more than one cluster."))
    elif best == len(x.tab):
        cautions.append(Term("The gap still rises at k = {}, the most that was tried.", best))
    if others := sorted({_choice(x, rule, se_factor) or best for rule in METHODS} - {best}):
        text = "Other rules for reading the gap statistic choose k = {}."
        cautions.append(Term(text, sentences.listed(texts(others))))
    return Summary(method=[method], results=[result], cautions=cautions)


@report_items.register
def _gap_items(x: ClusGap, se_factor: float = 1) -> list[Item]:
    """The gaps, the number of clusters that each rule picks, and the plot.

    Parameters
    ----------
    se_factor : float, default 1
        How many standard errors the rules allow.
    """
    tables = [
        Table(
            Term("Gap Statistic"),
            x.tab,
            numbered(len(x.tab)),
            terms("Log W", "Expected Log W", "Gap", "Std. Error"),
            row_title=Term("Number of Clusters"),
            caption=Term("Reference sets: {:,}.", x.b),
        ),
        Table(
            Term("Best Number of Clusters"),
            [[_choice(x, method, se_factor)] for method in METHODS],
            METHODS,
            [Term("Number of Clusters")],
            row_title=Term("Rule"),
            decimals=0,
        ),
    ]
    figure = Figure(Term("Gap for each Number of Clusters"), partial(_draw_figure, x), (6.4, 3.2))
    return [_summary(x, se_factor), Heading(Term("Number of Clusters")), figure, *appendix(*tables)]
