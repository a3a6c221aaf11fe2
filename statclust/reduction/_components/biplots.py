"""The coordinates of a biplot, and the drawing of its cases, its arrows and its two scales."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number
from statclust._core.frames import Floats, numeric_table, refuse_dask
from statclust._core.result import Result
from statclust._core.types import Axes
from statclust._errors import StatclustError
from statclust._rformat import display_width, is_default_axis
from statclust.graphics import (
    MOST_LABELS,
    axis_ticks,
    chosen_dimensions,
    draw_arrows,
    draw_dots,
    graphical,
    limits,
    pairs_panels,
    place_labels,
    size_in_points,
    symbols,
    write_labels,
)
from statclust.reduction._components.fit import Prcomp, Princomp
from statclust.reduction._loadings.plots import write_beside

# The labels of more cases than this show the shape of their cloud, which moving them would spoil.
_MOST_MOVED = 60
# So few labels always find room, and so do all of them on a plot of this many points a side.
_ALWAYS_MOVED, _FULL_SIZE = 20, 300
# R's margin, and one that does not cut long labels off.
_MARGIN, _ROOMY_MARGIN = 0.04, 0.1


def two_dimensions(argument: str, given: Any, count: int) -> list[int]:
    picked = chosen_dimensions(argument, given, count)
    if len(picked) != 2:
        raise StatclustError(f"{argument} must be two numbers, not {len(picked)}.")
    return picked


def scores_and_axes(fit: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    scores = fit.x if isinstance(fit, Prcomp) else getattr(fit, "scores", None)
    # A script may have put the whole result of `factor_scores` there.
    scores = getattr(scores, "scores", None) if isinstance(scores, Result) else scores
    refuse_dask(scores, "The table of scores")
    if not isinstance(scores, pd.DataFrame):
        raise StatclustError("biplot() needs components or factors that were fitted with scores.")
    return scores, fit.rotation if isinstance(fit, Prcomp) else fit.loadings


def gabriel_coordinates(
    fit: Prcomp | Princomp, choices: Any, scale: Any, pc_biplot: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    scores, axes = scores_and_axes(fit)
    picked = two_dimensions("choices", choices, axes.shape[1])
    scale = finite_number("scale", scale, at_least=0, at_most=1)
    root_n = math.sqrt(len(scores.dropna()))
    stretch = (np.asarray(fit.sdev)[picked] * root_n) ** scale / (root_n if pc_biplot else 1)
    if not stretch.all():
        raise StatclustError("One of these components has no variance. Choose others, or scale=0.")
    return scores.iloc[:, picked] / stretch, axes.iloc[:, picked] * stretch


def given_coordinates(x: Any, y: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    if y is None:
        raise StatclustError("biplot() takes a fit, such as prcomp()'s, or two tables of points.")
    frames = []
    for argument, given in (("x", x), ("y", y)):
        table = numeric_table(given, argument)
        table.refuse_infinite("biplot()")
        if len(table.columns) < 2 or np.isnan(table.values[:, :2]).any(axis=1).all():
            raise StatclustError(f"{argument} must have points in its first two columns.")
        names = ["x[,1]", "x[,2]"] if is_default_axis(table.columns) else table.columns[:2]
        frames.append(pd.DataFrame(table.values[:, :2], table.index, names))
    cases, variables = frames
    if is_default_axis(variables.index):
        variables.index = pd.Index([f"Var {row + 1}" for row in range(len(variables))])
    return cases, variables


@dataclass(frozen=True)
class Window:
    """The ends of the cases' axes, in rows, and the variables' units in one of the cases'."""

    ends: Floats
    ratios: Floats
    #: What is added to the variables' coordinates, if the two origins differ.
    shifts: Floats

    def converted(self, places: Floats) -> Floats:
        return places * self.ratios + self.shifts


def _span(values: Floats) -> list[float]:
    """From the least to the greatest value, taking in the origin."""
    low, high = np.nanmin(values), np.nanmax(values)
    return [-abs(low), abs(high)] if low or high else [-1.0, 1.0]


def _padded(ends: Floats, margins: Any) -> Floats:
    return ends + np.reshape(margins, (-1, 1)) * np.diff(ends) * [-1, 1]


def fitted_window(cases: Floats, variables: Floats, xlim: Any, ylim: Any, expand: Any) -> Window:
    """The longest arrow reaches as far as the axes do, as in R (the cases "window")."""
    spans = [_span(column) for column in cases.T]
    if xlim is None and ylim is None:
        spans = [[min(spans[0][0], spans[1][0]), max(spans[0][1], spans[1][1])]] * 2
    ends = np.array([limits("xlim", xlim, spans[0]), limits("ylim", ylim, spans[1])])
    reach = np.array([_span(column) for column in variables.T])
    longest = float(np.divide(reach, ends, out=np.zeros((2, 2)), where=ends != 0).max())
    ratio = longest / finite_number("expand", expand, above=0) if longest > 0 else 1
    margins = [_ROOMY_MARGIN if given is None else _MARGIN for given in (xlim, ylim)]
    return Window(_padded(ends, margins), np.full(2, ratio), np.zeros(2))


def fixed_window(cases: Floats, variables: Floats, given: dict[str, Any]) -> Window:
    """psych's: scores to 3 against loadings to 1. Unless limits are `given`, all is in view."""
    usual = {"xlim_s": (-3, 3), "ylim_s": (-3, 3), "xlim_f": (-1, 1), "ylim_f": (-1, 1)}
    ends, reach = np.reshape([limits(name, given[name], usual[name]) for name in usual], (2, 2, 2))
    ratios = (np.diff(reach) / np.diff(ends)).ravel()
    window = Window(_padded(ends, _MARGIN), ratios, reach[:, 0] - ratios * ends[:, 0])
    if any(value is not None for value in given.values()):
        return window
    widening = max(1, np.nanmax(np.abs(cases)) / 3, 1.05 * np.abs(variables).max())
    return replace(window, ends=window.ends * widening)


@dataclass(frozen=True)
class Marks:
    """How one of the two sets is drawn. An empty name is not written."""

    names: list[str]
    #: A row of RGBA for each.
    inks: Floats
    size: float
    #: R's symbols, or None if the names stand in their place.
    pch: Any = None
    #: The side of its symbol on which a name stands.
    pos: Any = None


def draw_cases(ax: Axes, places: Floats, marks: Marks) -> None:
    is_placed = np.isfinite(places).all(axis=1)
    rows = np.flatnonzero(is_placed & np.array(list(map(bool, marks.names))))
    names, inks = [marks.names[row] for row in rows], marks.inks[rows]
    if marks.pch is not None:
        symbols(ax, places[:, 0], places[:, 1], marks.pch, marks.inks, marks.inks, marks.size / 12)
        if marks.pos is not None and len(rows) <= MOST_LABELS:
            write_beside(ax, places[rows], names, marks.size, inks, marks.pos)
    elif len(rows) > MOST_LABELS:
        draw_dots(ax, places[rows, 0], places[rows, 1], 4, inks, 0.6)
    elif len(rows) > _MOST_MOVED or _is_crowded(ax, places[rows], names, marks.size):
        write_labels(ax, places[rows, 0], places[rows, 1], names, marks.size, inks)
    elif len(rows):
        place_labels(ax, places[rows], names, marks.size, inks, centred=True, dotted=True)


def _is_crowded(ax: Axes, places: Floats, names: list[str], size: float) -> bool:
    """Whether the labels need more room than the bulk of their cloud has, and so would go far."""
    spans = np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)
    if len(names) <= _ALWAYS_MOVED or size_in_points(ax).min() >= _FULL_SIZE:
        return False
    bulk = (
        np.ptp(np.quantile(places, [0.1, 0.9], axis=0), axis=0) / spans * size_in_points(ax).min()
    )
    return bool(0.6 * size**2 * sum(map(display_width, names)) > bulk.prod())


def draw_variables(ax: Axes, tips: Floats, marks: Marks, arrow_len: float | None) -> None:
    rows = np.flatnonzero(list(map(bool, marks.names)))
    if len(rows):
        names = [marks.names[row] for row in rows]
        place_labels(ax, tips[rows], names, marks.size, marks.inks[rows], centred=True, dotted=True)
    if arrow_len is not None:
        draw_rays(ax, 0.8 * tips, marks.inks, 1, arrow_len)


def draw_rays(ax: Axes, tips: Floats, inks: Floats, lwd: float, head: float) -> None:
    """Arrows from the origin, with heads of this length in inches."""
    pars = graphical(draw_rays, {"col": inks, "lwd": lwd}, ("col", "lwd"))
    draw_arrows(ax, np.zeros_like(tips), tips, head, 30, 2, pars)


def draw_scales(ax: Axes, window: Window, ink: Any) -> None:
    """As in R, the coordinates that remain are the variables', so the cases' are only written."""
    from statclust._page import model_ticks

    xlim, ylim = window.converted(window.ends.T).T
    for axis, ends, ratio, shift in zip(
        (ax.xaxis, ax.yaxis), window.ends, window.ratios, window.shifts, strict=True
    ):
        ticks = axis_ticks(*sorted(ends))
        axis.set_ticks(
            ticks * ratio + shift, [f"{x + 0.0:g}".replace("-", "\N{MINUS SIGN}") for x in ticks]
        )
    ax.set(xlim=xlim, ylim=ylim, box_aspect=1)
    top, right = ax.secondary_xaxis("top"), ax.secondary_yaxis("right")
    top.set_ticks(axis_ticks(*sorted(xlim)))
    right.set_ticks(axis_ticks(*sorted(ylim)))
    top.tick_params(colors=ink)
    right.tick_params(colors=ink, labelrotation=90)
    for tick in model_ticks(right.yaxis):
        tick.label2.set_verticalalignment("center")


def draw_pairs(
    ax: Axes,
    scores: pd.DataFrame,
    loadings: Floats,
    window: Window,
    marks: tuple[Marks, Marks],
    arrow_len: float | None,
    bar_colour: Any,
) -> None:
    """A biplot for each pair of factors, in the scores' units, with histograms between them."""
    cases, before = scores.to_numpy(), len(ax.child_axes)
    panels = pairs_panels(ax, [str(name) for name in scores.columns], "choose")
    shrink = (2 / cases.shape[1]) ** 0.6
    of_cases, of_variables = (replace(each, size=each.size * shrink) for each in marks)
    of_cases = replace(of_cases, size=0.6 * of_cases.size) if of_cases.pch is not None else of_cases
    for pair, panel in panels.items():
        panel.set(xlim=window.ends[0], ylim=window.ends[1])
        draw_cases(panel, cases[:, pair], of_cases)
        tips = (loadings[:, pair] - window.shifts) / window.ratios
        draw_variables(panel, tips, of_variables, arrow_len and arrow_len * shrink / 2)
    diagonal: list[Any] = [
        child for child in ax.child_axes[before:] if child not in panels.values()
    ]
    for panel, values in zip(diagonal, cases.T, strict=True):
        heights, edges = np.histogram(values[~np.isnan(values)], "sturges")
        bars = 0.75 * heights / heights.max()
        panel.bar(
            edges[:-1], bars, np.diff(edges), align="edge", color=bar_colour, ec="black", lw=0.5
        )
        panel.set(xlim=window.ends[0], ylim=(0, 1))
        panel.texts[0].set(transform=panel.transAxes, y=0.88)
