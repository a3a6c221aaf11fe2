"""Discriminant scores with their centroids, and the territorial map."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from statclust._core.arguments import flag, whole_number
from statclust._core.frames import Floats
from statclust._core.generics import plot
from statclust._core.types import Axes, Colours, Limits, Vector
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError
from statclust._rformat import abbreviated, display_width, label_text, shortened
from statclust.discriminant._lda_qda.linear import LDA, linear_scores
from statclust.discriminant._ldahist import ldahist
from statclust.graphics import (
    MOST_LABELS,
    axes_or_new_page,
    colours,
    draw_dots,
    drawing_on,
    font_size,
    framed,
    limits,
    pairs_panels,
    place_labels,
    set_titles,
    text_style,
    wrapped,
    write_labels,
)
from statclust.reporting import Figure, Say, Term

_HISTOGRAM_OPTIONS = ("nbins", "h", "x0", "breaks", "ymax", "width", "type", "sep")
# In the width of a Latin letter.
_LONGEST_NAME, _LEGEND_WIDTH = 24, 72


def _colours(fit: LDA, col: Any) -> tuple[Any, Any]:
    """A row of RGBA for each group, and for each case. `col` may be for either."""
    from matplotlib import colormaps
    from matplotlib.colors import to_rgba_array

    count, codes = len(fit.counts), fit.training.codes
    if col is not None:
        palette = to_rgba_array(colours("col", col))
    elif count <= 20:
        palette = to_rgba_array(colormaps["tab10" if count <= 10 else "tab20"](range(count)))
    else:
        palette = to_rgba_array(colormaps["turbo"](np.linspace(0, 1, count)))
    if len(palette) == len(codes):
        return palette[np.unique(codes, return_index=True)[1]], palette
    by_group = palette[np.arange(count) % len(palette)]
    return by_group, by_group[codes]


def _mark_centroids(ax: Axes, x: Floats, y: Floats, fills: Any, names: list[str]) -> None:
    """Without `names`, the marks alone."""
    ax.scatter(x, y, 90 if names else 45, fills, marker="D", edgecolors="black", zorder=4)
    if names:
        texts = [wrapped(name, _LONGEST_NAME, 2) for name in names]
        place_labels(ax, np.column_stack([x, y]), texts, 10, **framed())


def _add_legend(ax: Axes, fills: Any, names: list[str]) -> None:
    from matplotlib.lines import Line2D

    marks = [Line2D([], [], marker="D", linestyle="", color=fill, mec="black") for fill in fills]
    names = [shortened(name, _LONGEST_NAME) for name in names]
    legend = ax.legend(
        *(marks, names),
        loc="upper center",
        bbox_to_anchor=(0.5, -0.05),
        ncols=min(len(names), 6, _LEGEND_WIDTH // (max(map(display_width, names)) + 4)),
        frameon=False,
        columnspacing=0.8,
        handletextpad=0.1,
    )
    for text in legend.get_texts():
        text.set(**text_style(names))


@plot.register(LDA)
def plot_lda(
    x: LDA,
    panel: Callable[..., object] | None = None,
    *,
    dimen: int | None = None,
    cex: float = 0.7,
    abbrev: bool | int = False,
    col: Colours | None = None,
    centroids: bool = True,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    ax: Axes | None = None,
    **histogram_options: object,
) -> Axes:
    """The training cases' scores on the discriminant functions, with the groups' centroids.

    One function gives a histogram for each group, as `ldahist` does. Two give each case as its
    group's name, or as a dot if there are over 1,000. More give a panel for each pair, and the
    panels are in the result's ``child_axes``.

    As in R, the origin is the plain mean of the groups' means. That of `predict` weights them by
    the priors, so its scores are shifted against these unless the priors are equal.

    Parameters
    ----------
    panel : callable, optional
        Draws the cases of each panel, given their two scores. `points` and `text` in it draw there,
        as in ``lambda x, y: sc.points(x, y, pch=19)``.
    dimen : int, optional
        Draws only this many of the first functions. By default all are drawn.
    cex : float, default 0.7
        The relative size of the names or dots.
    abbrev : bool or int, default False
        Shortens the groups' names to so many letters, or to the fewest that tell them apart.
    col : colour or list of colours, optional
        A colour for each group, or one for each case. By default each group has its own.
    centroids : bool, default True
        Whether to mark each group's mean scores.
    main : str, optional
        The title.
    xlab, ylab : str, optional
        The labels of the axes, for one function or two. By default they name the functions.
    xlim, ylim : pair of float, optional
        The ends of the axes. For one function, `ymax` takes the place of `ylim`.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    **histogram_options : optional
        For one function, the options `nbins`, `h`, `x0`, `breaks`, `ymax`, `width`, `type` and
        `sep` of `ldahist`.
    """
    _, *own, _ = inspect.signature(plot_lda).parameters
    check_keywords("plot", histogram_options, [*own, *_HISTOGRAM_OPTIONS], LDA)
    count = len(x.svd) if dimen is None else min(whole_number("dimen", dimen, 1), len(x.svd))
    training, functions = x.training, list(x.scaling.columns[:count])
    evenly = np.full(len(x.counts), 1 / len(x.counts))
    scores, centres = x.scores(training.x, evenly), x.centroids(evenly)
    centroids = flag("centroids", centroids)
    if count == 1:
        if ylim is not None:
            raise StatclustError("plot() has no ylim for one function. Give ymax.")
        label = functions[0] if xlab is None else xlab
        looks = {"xlab": label, "xlim": xlim, "col": col, "main": main, **histogram_options}
        return _draw_histograms(x, scores, centres if centroids else None, ax=ax, **looks)
    if histogram_options:
        raise StatclustError(
            f"plot() has no {next(iter(histogram_options))} for two functions or more."
        )
    if panel is not None and not callable(panel):
        raise StatclustError("panel must be a function of two scores. Give other options by name.")
    names, (fills, inks) = [label_text(group) for group in training.groups], _colours(x, col)
    letters = int(abbrev) if isinstance(abbrev, bool) else whole_number("abbrev", abbrev, 0)
    names, size = abbreviated(names, letters) if letters else names, font_size(cex)
    ax = axes_or_new_page(ax)
    panels = {(0, 1): ax} if count == 2 else pairs_panels(ax, functions, "dimen")
    for pair, each in panels.items():
        across, up = scores[:, pair].T
        if panel is not None:
            each.update_datalim(scores[:, pair])
            each.autoscale_view()
        elif count == 2 and len(scores) <= MOST_LABELS:
            write_labels(each, across, up, [names[code] for code in training.codes], size, inks)
        else:
            dots = (size / (2 if len(scores) <= MOST_LABELS else 5)) ** 2
            draw_dots(each, across, up, dots, inks, 0.7)
        if centroids:
            _mark_centroids(
                each, centres[:, pair[0]], centres[:, pair[1]], fills, names if count == 2 else []
            )
        each.set(
            xlim=limits("xlim", xlim, each.get_xlim()), ylim=limits("ylim", ylim, each.get_ylim())
        )
        if count == 2:
            _equalise_scales(ax)
        if panel is not None:
            with drawing_on(each, 1):
                panel(across, up)
    if count > 2:
        _add_legend(ax, fills, names)
        set_titles(ax, main, None, None)
        return ax
    set_titles(ax, main, "LD1" if xlab is None else xlab, "LD2" if ylab is None else ylab)
    return ax


def _equalise_scales(ax: Axes) -> None:
    """Widen one axis now, since what is added to a plot keeps the limits that it finds."""
    ends = np.array([ax.get_xlim(), ax.get_ylim()])
    units = np.ptp(ends, axis=1) / ax.bbox.size
    middles = ends.mean(axis=1, keepdims=True)
    xlim, ylim = middles + (ends - middles) * (units.max() / units)[:, None]
    ax.set(xlim=xlim, ylim=ylim, aspect="equal")


def _draw_histograms(fit: LDA, scores: Floats, centres: Floats | None, **options: Any) -> Axes:
    groups = fit.training.classes(fit.training.codes)
    ax = ldahist(scores[:, 0], groups, **options)
    if centres is not None:
        # Groups that share one panel have a legend; otherwise each has a band, from the top.
        borders = np.linspace(*ax.get_ylim()[::-1], len(centres) + 1)
        bottoms, tops = ax.get_ylim() if ax.get_legend() else (borders[1:], borders[:-1])
        ax.vlines(centres[:, 0], bottoms, tops, colors="black", linestyles="dotted")
    return ax


def territorial_map(
    fit: LDA,
    *,
    prior: Vector | Mapping[Any, float] | None = None,
    points: bool = True,
    col: Colours | None = None,
    main: str | None = "Territorial Map",
    ax: Axes | None = None,
) -> Axes:
    """Draw the region of the first two functions that an `lda` fit assigns to each group.

    Further functions are held at 0, as in SPSS, so a case can lie in another group's region and
    still be classified correctly. With one function the regions are bands, and the cases stand in a
    row for each group.

    Parameters
    ----------
    fit : LDA
        The result of `lda`.
    prior : list, Series or dict, optional
        Each group's prior probability, in the order of the levels or by name. They must sum to 1.
        They move the borders, and by default they are the fit's.
    points : bool, default True
        Whether to draw the training cases.
    col : colour or list of colours, optional
        A colour for each group, or one for each case. By default each group has its own.
    main : str or None, default "Territorial Map"
        The title, or None for no title.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In SPSS, this is ``DISCRIMINANT /PLOT=MAP``. R has no namesake.

    Examples
    --------
    >>> ax = sc.territorial_map(sc.lda("Species ~ .", data=sc.data("iris")))
    """
    if not isinstance(fit, LDA):
        raise StatclustError(f"territorial_map() takes an lda() fit, not a {type(fit).__name__}.")
    training, centres = fit.training, fit.centroids()
    with np.errstate(divide="ignore"):
        offsets = linear_scores(0 * centres[:1], centres)[0] + np.log(fit.checked_prior(prior))
    cases, marks, slopes = fit.scores(training.x)[:, :2], centres[:, :2], centres[:, :2]
    is_line = len(fit.svd) == 1
    if is_line:
        rows = -np.arange(len(centres), dtype=np.float64)
        cases = np.column_stack([cases, rows[training.codes]])
        marks, slopes = np.column_stack([marks, rows]), np.column_stack([slopes, 0 * rows])
    low, high = cases.min(axis=0), cases.max(axis=0)
    margin = np.maximum(0.08 * (high - low), 0.6)
    (left, bottom), (right, top) = low - margin, high + margin

    ax, (fills, inks) = axes_or_new_page(ax), _colours(fit, col)
    for group in np.flatnonzero(np.isfinite(offsets)):
        region = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        for rival in np.flatnonzero(np.isfinite(offsets)):
            normal = slopes[group] - slopes[rival]
            region = _clipped(region, normal, offsets[group] - offsets[rival])
        if len(region):
            tint = (*fills[group][:3], 0.18)
            ax.fill(*region.T, facecolor=tint, edgecolor="black", linewidth=0.9)
    if flag("points", points):
        size = 16 if len(cases) <= MOST_LABELS else 3
        ax.scatter(cases[:, 0], cases[:, 1], size, inks, linewidths=0, zorder=3)
    _mark_centroids(ax, marks[:, 0], marks[:, 1], fills, [label_text(g) for g in training.groups])
    ax.set(xlim=(left, right), ylim=(bottom, top))
    if is_line:
        ax.set_yticks([])
    set_titles(ax, main, "LD1", None if is_line else "LD2")
    return ax


def _clipped(polygon: Floats, normal: Floats, offset: float) -> Floats:
    """The part of a convex polygon where ``point @ normal + offset`` is not negative."""
    heights, corners = polygon @ normal + offset, []
    for end in range(len(polygon)):
        before, after = heights[end - 1], heights[end]
        if before * after < 0:
            share = before / (before - after)
            corners.append(polygon[end - 1] + share * (polygon[end] - polygon[end - 1]))
        if after >= 0:
            corners.append(polygon[end])
    return np.array(corners).reshape(-1, 2)


def scores_figure(fit: LDA) -> Figure:
    """SPSS's plot of the first two functions, or of the only one."""
    return Figure(Term("Canonical Discriminant Functions"), partial(_draw_scores, fit), (6.4, 5.4))


def _draw_scores(fit: LDA, ax: Any, say: Say) -> None:
    xlab, ylab = (say(Term("Function {}", number)) for number in (1, 2))
    scores, centres = fit.scores(fit.training.x), fit.centroids()
    if len(fit.svd) == 1:
        _draw_histograms(fit, scores, centres, xlab=xlab, ax=ax)
        set_titles(ax, None, xlab, say(Term("Density")))
        for text in ax.texts:
            text.set_text(text.get_text().removeprefix("group "))
        return
    (fills, inks), names = _colours(fit, None), [*map(label_text, fit.training.groups)]
    dots = 20 if len(scores) <= MOST_LABELS else 3
    draw_dots(ax, scores[:, 0], scores[:, 1], dots, inks, 0.7)
    _mark_centroids(ax, centres[:, 0], centres[:, 1], fills, names)
    ax.set_aspect("equal", "datalim")
    set_titles(ax, None, xlab, ylab)
