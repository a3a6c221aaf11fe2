"""R's four pictures of a mixture: BIC, classification, uncertainty and density."""

from collections.abc import Callable, Mapping
from itertools import cycle
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.frames import Floats, as_series
from statclust._core.generics import plot
from statclust._core.table_parts import variable_names
from statclust._core.types import Axes, Colours, Counts, Limits, Texts
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError
from statclust.graphics import (
    Entries,
    axes_or_new_page,
    chosen_dimensions,
    colours,
    draw_legend,
    font_size,
    label_contours,
    limits,
    pairs_panels,
    pretty_ticks,
    set_titles,
    symbols as draw_symbols,
)
from statclust.models._mclust.result import BICTable, Mclust

# The colours and symbols that R draws.
_MODEL_STYLES = {
    **dict.fromkeys(("E", "EII"), ("#BEBEBE", 17)),
    **dict.fromkeys(("V", "VII"), ("black", 2)),
    "EEI": ("#218B21", 16),
    "VEI": ("#508476", 13),
    "EVI": ("#41884F", 10),
    "VVI": ("#58819C", 1),
    "EEE": ("#597DC3", 15),
    "VEE": ("#5178EA", 8),
    "EVE": ("#716EE7", 5),
    "VVE": ("#9B60B8", 9),
    "EEV": ("#B2508B", 12),
    "VEV": ("#C03F60", 7),
    "EVV": ("#C82A36", 14),
    "VVV": ("#CC0000", 0),
}
_LEGEND_PLACES = {
    **{"bottomright": "lower right", "bottom": "lower center", "bottomleft": "lower left"},
    **{"topright": "upper right", "top": "upper center", "topleft": "upper left"},
    **{"right": "center right", "center": "center", "left": "center left"},
}
_LEGEND = MappingProxyType({"x": "bottomright", "ncol": 2})
_CLASS_COLOURS = (
    "dodgerblue2 red3 green3 slateblue darkorange skyblue1 violetred4 forestgreen steelblue4 "
    "slategrey brown black darkseagreen darkgoldenrod3 olivedrab royalblue tomato4 cyan2 "
    "springgreen2"
)
_CLASS_SYMBOLS = (16, 0, 17, 3, 15, 4, 1, 8, 2, 7, 5, 9, 6, 10, 11, 18, 12, 13, 14)
_OUTLINE = "#4D4D4D"
_TITLES = {
    "BIC": "Model selection",
    "classification": "Classification",
    "uncertainty": "Uncertainty",
    "density": "Density",
}


@plot.register(BICTable)
def bic_plot(
    table: BICTable,
    xlab: str = "Number of components",
    ylab: str = "BIC",
    main: str | None = None,
    ax: Axes | None = None,
    *,
    g: Counts | None = None,
    model_names: Texts | None = None,
    symbols: Counts | Texts | None = None,
    colors: Colours | None = None,
    legend_args: Mapping[str, Any] | None = _LEGEND,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
) -> Axes:
    """Draw each covariance model's BIC against the number of components.

    Parameters
    ----------
    xlab, ylab : str, default "Number of components" and "BIC"
        The labels of the axes.
    main : str, optional
        The title. By default there is none.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    g : int or list of int, optional
        The numbers of components to draw. By default all are drawn.
    model_names : str or list of str, optional
        The models to draw. By default all are drawn.
    symbols, colors : list, optional
        R's symbol and the colour of each model that is drawn.
    legend_args : dict or None, optional
        The legend's place "x", such as "bottomleft", and its "ncol", "horiz", "cex" and "inset".
        None draws no legend. By default it has two columns at the bottom right.
    xlim, ylim : pair of float, optional
        The ends of the axes. By default everything fits.
    """
    from matplotlib.ticker import MaxNLocator

    values = pd.DataFrame(table)
    values = values.loc[
        _among("g", g, values.index), _among("model_names", model_names, values.columns)
    ]
    usual_inks, usual_shapes = zip(*(_MODEL_STYLES[model] for model in values), strict=True)
    inks = _recycled(colours("colors", list(usual_inks) if colors is None else colors), values)
    shapes = _recycled(as_series(usual_shapes if symbols is None else symbols, "symbols"), values)
    ax = axes_or_new_page(ax)
    for (model, curve), ink, shape in zip(values.items(), inks, shapes, strict=True):
        ax.plot(curve, color=ink, linewidth=0.8, label=model)
        draw_symbols(ax, curve.index, curve, shape, [ink])
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if legend_args is not None:
        _draw_models_legend(ax, list(values), Entries(col=inks, pch=shapes), legend_args)
    ax.set(xlim=limits("xlim", xlim, ax.get_xlim()), ylim=limits("ylim", ylim, ax.get_ylim()))
    set_titles(ax, main, xlab, ylab)
    return ax


def _among(argument: str, given: Any, fitted: pd.Index) -> list[Any]:
    chosen = list(fitted if given is None else as_series(given, argument))
    if not chosen or not set(chosen) <= set(fitted):
        raise StatclustError(f"{argument} must be among those fitted: {fitted.tolist()}.")
    return list(dict.fromkeys(chosen))


def _recycled(settings: Any, groups: Any) -> list[Any]:
    if not len(settings):
        raise StatclustError("symbols is empty.")
    return [setting for setting, _ in zip(cycle(settings), groups)]


def _draw_models_legend(ax: Axes, models: list[str], entries: Entries, given: Any) -> None:
    if not isinstance(given, Mapping):
        raise StatclustError('legend_args must be None or a dict, such as {"x": "topleft"}.')
    check_keywords("legend_args", given, ["x", "ncol", "cex", "inset", "horiz"])
    own = {**_LEGEND, "cex": 0.8, "inset": 0.01, "horiz": False, **given}
    place = _LEGEND_PLACES[match_option("x", own["x"], list(_LEGEND_PLACES))]
    columns = len(models) if flag("horiz", own["horiz"]) else whole_number("ncol", own["ncol"], 1)
    inset = finite_number("inset", own["inset"], below=0.5)
    box = (inset, inset, 1 - 2 * inset, 1 - 2 * inset)
    size = font_size(own["cex"])
    draw_legend(ax, models, entries, size, loc=place, ncols=columns, bbox_to_anchor=box)


@plot.register(Mclust)
def plot_mclust(
    fit: Mclust,
    what: str = "BIC",
    dimens: Counts | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    add_ellipses: bool = True,
    main: str | bool | None = False,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    ax: Axes | None = None,
    *,
    symbols: Counts | Texts | None = None,
    colors: Colours | None = None,
    legend_args: Mapping[str, Any] | None = _LEGEND,
) -> Axes:
    """Draw a mixture's BIC values, its classification, its uncertainty or its density.

    Parameters
    ----------
    what : {"BIC", "classification", "uncertainty", "density"}, default "BIC"
        Which picture to draw: the BIC of every model that was tried, the cases marked by their
        component, the cases drawn larger the less certain their component is, or the fitted
        density.
    dimens : int or list of int, optional
        The variables to draw, by their numbers from 1. By default all are drawn, and more than two
        give a panel for each pair. The plot of the BIC ignores this.
    xlab, ylab : str, optional
        The labels of the axes of a single panel. By default they name what is drawn.
    add_ellipses : bool, default True
        Whether the classification and the uncertainty show an ellipse for each component, one
        standard deviation from its mean.
    main : str or bool, default False
        The title. ``True`` gives the name of the picture, and ``False`` no title.
    xlim, ylim : pair of float, optional
        The two ends of each axis of a single panel. By default they fit what is drawn.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    symbols, colors : list, optional
        R's symbol and the colour of each component or, in the plot of the BIC, of each model. The
        uncertainty has colours alone, and the density neither.
    legend_args : dict or None, optional
        The legend of the BIC: its place "x", such as "bottomleft", and its "ncol", "horiz", "cex"
        and "inset". None draws no legend.
    """
    what = match_option("what", what, list(_TITLES))
    title = _TITLES[what] if main is True else main or None
    contours = None
    if what == "BIC":
        xlab, ylab = xlab or "Number of components", ylab or "BIC"
        own: Any = {"symbols": symbols, "colors": colors, "legend_args": legend_args}
        ax = bic_plot(fit.bic_table, xlab, ylab, title, ax, **own)
    else:
        dimensions = chosen_dimensions("dimens", dimens, fit.d)
        if len(set(dimensions)) < len(dimensions):
            raise StatclustError(f"dimens must not repeat a variable, as {dimens!r} does.")
        ellipses, ax = flag("add_ellipses", add_ellipses), axes_or_new_page(ax)
        names = [variable_names(fit.data.columns)[j] for j in dimensions]
        marks = _marks(fit, colors, symbols)
        if len(dimensions) == 1:
            _ON_A_LINE[what](ax, fit, dimensions[0], marks.inks)
            set_titles(ax, title, xlab or names[0], ylab or _TITLES[what])
        elif len(dimensions) == 2:
            contours = _draw_plane(ax, fit, what, dimensions, marks, ellipses, 1.0)
            set_titles(ax, title, xlab or names[0], ylab or names[1])
        else:
            for (across, up), panel in pairs_panels(ax, names, "dimens").items():
                pair = [dimensions[across], dimensions[up]]
                _draw_plane(panel, fit, what, pair, marks, ellipses, 1.5 / len(dimensions))
            set_titles(ax, title, None, None)
    if ax.child_axes and not (xlim is None and ylim is None):
        raise StatclustError("xlim and ylim are for one panel. Pick two variables with dimens.")
    ax.set(xlim=limits("xlim", xlim, ax.get_xlim()), ylim=limits("ylim", ylim, ax.get_ylim()))
    if contours is not None:
        label_contours(ax, contours, 7)
    return ax


class _Marks(NamedTuple):
    """By cluster number, so the noise's come first."""

    inks: list[Any]
    shapes: list[Any]


def _marks(fit: Mclust, colors: Any, symbols: Any) -> _Marks:
    inks = colours("colors", _CLASS_COLOURS.split() if colors is None else colors)
    shapes = as_series(_CLASS_SYMBOLS if symbols is None else symbols, "symbols")
    components = range(fit.g)
    return _Marks(["#333333", *_recycled(inks, components)], [20, *_recycled(shapes, components)])


def _draw_plane(
    ax: Axes, fit: Mclust, what: str, pair: list[int], marks: _Marks, ellipses: bool, zoom: float
) -> Any:
    """The contours, if any were drawn."""
    points = fit.data.to_numpy()[:, pair]
    if what == "density":
        return _draw_contours(ax, fit, pair, points)
    doubt = fit.uncertainty.to_numpy() / max(fit.uncertainty.max(), 1e-12)
    for cluster, (ink, shape) in enumerate(zip(*marks, strict=True)):
        own = fit.classification.to_numpy() == cluster
        if what == "uncertainty" and own.any():
            sizes, opacity = zoom * (2 + 10 * doubt[own]) ** 2, 0.4 + 0.5 * doubt[own]
            across, up = points[own].T
            ax.scatter(across, up, sizes, color=ink, alpha=opacity, lw=0)
        elif own.any():
            size = zoom**0.5 if cluster else 0.5 * zoom**0.5
            draw_symbols(ax, points[own, 0], points[own, 1], shape, [ink], cex=size)
    if ellipses:
        _draw_ellipses(ax, *fit.marginal(pair))
    return None


def _draw_ellipses(ax: Axes, means: Floats, covariances: Floats) -> None:
    """One standard deviation out, with their axes. A missing point parts one from the next."""
    variances, directions = np.linalg.eigh(covariances)
    axes = directions.transpose(0, 2, 1) * np.sqrt(variances.clip(0))[:, :, None]
    angles, gap = np.append(np.linspace(0, 2 * np.pi, 101), np.nan), (np.nan, np.nan)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    cross = np.array([(-1, 0), (1, 0), gap, (0, -1), (0, 1), gap])
    for shape, dashes in ((circle, "-"), (cross, "--")):
        points = (means[:, None] + shape @ axes).reshape(-1, 2)
        ax.plot(*points.T, dashes, color=_OUTLINE, linewidth=0.8)
    ax.plot(*means.T, ls="", marker=(8, 2), color=_OUTLINE, markersize=6, markeredgewidth=0.7)


def _draw_contours(ax: Axes, fit: Mclust, pair: list[int], points: Floats) -> Any:
    low, high = _extent(points, 0.04)
    across, up = np.meshgrid(*np.linspace(low, high, 100).T)
    heights = fit.marginal_density(pair, np.column_stack([across.ravel(), up.ravel()]))
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    if not heights.any():
        return None
    levels = pretty_ticks(0, heights.max(), 11)[1:]
    return ax.contour(
        across, up, heights.reshape(up.shape), levels, colors=_OUTLINE, linewidths=0.7
    )


def _extent(points: Floats, margin: float) -> tuple[Floats, Floats]:
    room = margin * np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    return points.min(axis=0) - room, points.max(axis=0) + room


def _draw_strips(ax: Axes, fit: Mclust, dimension: int, inks: list[Any]) -> None:
    """All the cases at the foot, and above them a strip for each cluster."""
    values, clusters = fit.data.to_numpy()[:, dimension], fit.classification.to_numpy()
    strips = [(values[clusters == k], inks[k]) for k in fit.z.columns]
    for height, (own, ink) in enumerate([(values, "black"), *strips]):
        ax.plot(own, np.full(len(own), height), "|", color=ink, markersize=14)
    ax.set_yticks(range(1, len(strips) + 1), [str(k) for k in fit.z.columns])
    ax.margins(y=0.1)


def _draw_spikes(ax: Axes, fit: Mclust, dimension: int, inks: list[Any]) -> None:
    values = fit.data.to_numpy()[:, dimension]
    ax.vlines(values, 0, fit.uncertainty, [inks[k] for k in fit.classification], linewidth=0.8)
    ax.plot(values, np.full(fit.n, -0.025), "|", color="black", markersize=8)
    ax.set_ylim(-0.04, 1.04)


def _draw_curve(ax: Axes, fit: Mclust, dimension: int, inks: list[Any]) -> None:
    grid = np.linspace(*_extent(fit.data.to_numpy()[:, [dimension]], 0.1), 1000)
    ax.plot(grid, fit.marginal_density([dimension], grid), color="black", linewidth=1)


_ON_A_LINE: dict[str, Callable[[Axes, Mclust, int, list[Any]], None]] = {
    "classification": _draw_strips,
    "uncertainty": _draw_spikes,
    "density": _draw_curve,
}
