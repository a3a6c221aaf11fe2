"""factoextra's `fviz_cluster`: the cases in a plane, with an outline around each cluster."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering import draw_group_ellipses, palette_colours
from statclust._clustering.membership import cases_frame, column_position, read_clusters
from statclust._clustering.result import Clustering
from statclust._clustering.themes import finish, group_legend, themed_axes
from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.frames import Floats, as_series, is_numeric, numeric_table, require_complete
from statclust._core.result import Result
from statclust._core.table_parts import texts, variable_names
from statclust._core.types import Axes, Clusters, Colours, Counts, Data, Limits, Names, Texts
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, display_width, number_text, shortened
from statclust.base import scale
from statclust.distance import Dist
from statclust.graphics import (
    MOST_IN_LEGEND,
    MOST_LABELS,
    chosen_dimensions,
    colour_rows,
    framed,
    place_labels,
    symbols,
    text_style,
    write_each,
)
from statclust.reduction import prcomp

# R's symbols for up to six clusters. More are numbered from 1.
_SHAPES, _LAST_SHAPE = (16, 17, 15, 3, 7, 8), 25
_POINTS_IN_MM, _LONGEST_NAME = 72.27 / 25.4, 24


def fviz_cluster(
    object: Clusters | Mapping[str, Any],
    data: Data | Dist | None = None,
    choose_vars: Names | None = None,
    stand: bool = True,
    axes: Counts = (1, 2),
    geom: Texts = ("point", "text"),
    repel: bool = False,
    show_clust_cent: bool = True,
    ellipse: bool = True,
    ellipse_type: str = "convex",
    ellipse_level: float = 0.95,
    ellipse_alpha: float = 0.2,
    shape: int | str | None = None,
    pointsize: float = 1.5,
    labelsize: float = 12,
    main: str | None = "Cluster plot",
    xlab: str | bool | None = None,
    ylab: str | bool | None = None,
    outlier_color: str | int = "black",
    outlier_shape: int | str = 19,
    outlier_pointsize: float | None = None,
    outlier_labelsize: float | None = None,
    ggtheme: str = "grey",
    *,
    palette: Colours | None = None,
    star_plot: bool = False,
    legend: str = "right",
    legend_title: str = "cluster",
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the cases on two principal components, with an outline around each cluster.

    Two variables are drawn as they are, after any standardising.

    Parameters
    ----------
    object : result, dict or vector
        A partition, such as that of `kmeans`, `pam`, `hcut`, `dbscan` or `mclust`; a dict with the
        entries "data" and "cluster"; or each case's cluster.
    data : DataFrame, array or Dist, optional
        The cases that were clustered, with no missing values. As in R, it is ignored if the cases
        are held by a dict, or by a fit of `pam`, `clara`, `fanny`, `hcut` or `mclust`. The rows of
        a `Dist`'s square matrix are taken as cases.
    choose_vars : list of str or int, optional
        The variables to use, by name or by number from 1. By default all are used.
    stand : bool, default True
        Whether to standardise the variables. If False, they are not centred either, as in R.
    axes : pair of int, default (1, 2)
        The components to draw across and up.
    geom : {"point", "text"} or both, default both
        Whether a case is drawn as a symbol, as its name, or as both. More than 1,000 cases are
        drawn as symbols alone.
    repel : bool, default False
        Whether the names move clear of each other. One that finds no room is left out.
    show_clust_cent : bool, default True
        Whether to mark each cluster's mean with a larger symbol.
    ellipse : bool, default True
        Whether to draw the outlines.
    ellipse_type : {"convex", "confidence", "t", "norm", "euclid"}, default "convex"
        The convex hull; a confidence ellipse for the mean; an ellipse that holds the share
        `ellipse_level` of a fitted t or normal distribution; or a circle whose radius is
        `ellipse_level`. The last three need 4 cases in the cluster.
    ellipse_level : float, default 0.95
        The level, share or radius.
    ellipse_alpha : float, default 0.2
        The opacity of the outlines' fill, from 0 to 1.
    shape : int or str, optional
        One of R's symbols for all the clusters. By default each has its own.
    pointsize, labelsize : float, default 1.5 and 12
        The sizes of the symbols and of the names.
    main : str or None, default "Cluster plot"
        The title.
    xlab, ylab : str or False, optional
        The titles of the axes, which False hides. By default they name the variables, or the
        components with their shares of the variance.
    outlier_color, outlier_shape : str or int, default "black" and 19
        The colour and symbol of a fit's noise. In a dict or a vector, 0 is a cluster like another.
    outlier_pointsize, outlier_labelsize : float, optional
        The sizes for the noise. By default they are those of the other cases.
    ggtheme : {"grey", "minimal", "bw", "light", "classic", "void"}, default "grey"
        The name of ggplot2's theme, with or without ``theme_``.
    palette : str or list of colours, optional
        The clusters' colours, or the name of a set: "jco", "npg", "aaas", "lancet", "nejm", "jama",
        "uchicago", "d3", "grey", or a qualitative set of ColorBrewer's, such as "Set2" or "Dark2".
    star_plot : bool, default False
        Whether to join each case to its cluster's mean.
    legend : {"right", "top", "bottom", "none"}, default "right"
        Where the legend goes. More than 20 clusters are named at their means.
    legend_title : str, default "cluster"
        The legend's heading.
    xlim, ylim : pair of float, optional
        The ends of the axes. By default everything fits.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib Axes
        The plot.

    See Also
    --------
    clusplot : The picture of the cluster package.

    Notes
    -----
    In R, this is ``factoextra::fviz_cluster``. It uses no random numbers, even with `repel`.

    Examples
    --------
    >>> x = sc.scale(sc.data("USArrests"))
    >>> sc.fviz_cluster(sc.kmeans(x, 4, seed=1), x, palette="jco").get_xlabel()
    'Dim1 (62%)'
    """
    from matplotlib.collections import LineCollection

    cases = _cases(object, data, choose_vars)
    found = read_clusters(object, cases.index, "object")
    codes, levels = found.factor.codes.astype(np.int64), found.factor.categories
    if isinstance(object, Result):
        codes, levels = found.labels - 1, found.levels
    is_assigned = found.labels >= 0
    cases, codes = cases[is_assigned], codes[is_assigned]
    points, titles = _plane(cases, flag("stand", stand), axes)
    geoms = [match_option("geom", x, ["point", "text"]) for x in as_series(geom, "geom")]
    has_names = "text" in geoms and len(points) <= MOST_LABELS
    has_symbols = "point" in geoms or not has_names
    # The last entry of each of these is the noise's, whose code is -1.
    count = len(levels)
    shapes = [*_shapes(shape, count), outlier_shape]
    inks = np.vstack(
        [colour_rows("palette", x) for x in palette_colours(palette, count)]
        + [colour_rows("outlier_color", outlier_color)[:1]]
    )
    dots = _sizes("pointsize", pointsize, outlier_pointsize, count)
    letters = _sizes("labelsize", labelsize, outlier_labelsize, count) / 3 * _POINTS_IN_MM
    means = pd.DataFrame(points).groupby(codes).mean().reindex(range(count)).to_numpy()

    ax = themed_axes(ax, ggtheme, 7.5, 6.5)
    if flag("ellipse", ellipse):
        fills = [tuple(ink) for ink in inks]
        draw_group_ellipses(ax, points, codes, ellipse_type, ellipse_level, ellipse_alpha, fills)
    if flag("star_plot", star_plot):
        own = codes[codes >= 0]
        rays: Any = np.stack([means[own], points[codes >= 0]], axis=1)
        ax.add_collection(LineCollection(rays, colors=inks[own], linewidths=0.8))
    if has_symbols:
        pch = np.array(shapes, dtype="O")[codes]
        symbols(ax, points[:, 0], points[:, 1], pch, inks[codes], "white", _cex(dots[codes]))
    if flag("show_clust_cent", show_clust_cent) and count:
        across, up = means.T
        symbols(ax, across, up, shapes[:-1], inks[:-1], "white", _cex(2 * dots[0]), zorder=3)
    if flag("repel", repel) and has_names:
        _repel_names(ax, points, _names(cases), letters[codes], inks[codes], not has_symbols)
    elif has_names:
        _write_names(ax, points, _names(cases), letters[codes], inks[codes])
    if count > MOST_IN_LEGEND:
        place_labels(ax, means, texts(levels), 8, centred=True, **framed())
    keys = [_key(ax, shapes[code], inks[code]) for code in range(min(count, MOST_IN_LEGEND))]
    group_legend(ax, keys, texts(levels), legend, legend_title)
    xlab, ylab = titles[0] if xlab is None else xlab, titles[1] if ylab is None else ylab
    return finish(ax, main, xlab, ylab, xlim, ylim)


def _cases(fit: Any, given: Any, chosen: Any) -> pd.DataFrame:
    held = None
    if isinstance(fit, Mapping):
        if "cluster" not in fit:
            raise StatclustError('As a dict, object needs the entries "data" and "cluster".')
        held = fit.get("data")
    elif isinstance(fit, Result) and not isinstance(kept := getattr(fit, "data", None), Dist):
        held = None if isinstance(fit, Clustering) and given is not None else kept
    data = given if held is None else held
    if data is None:
        raise StatclustError("object holds no cases to draw. Give them as data.")
    frame = cases_frame(data.to_frame() if isinstance(data, Dist) else data, "fviz_cluster()")
    if chosen is None:
        return frame
    names = as_series(chosen, "choose_vars")
    if is_numeric(names):
        return frame.iloc[:, chosen_dimensions("choose_vars", names, frame.shape[1])]
    return frame.iloc[:, [column_position(frame, name, "choose_vars") for name in names]]


def _plane(cases: pd.DataFrame, stand: bool, axes: Any) -> tuple[Floats, list[str]]:
    """The points, and the titles of their axes."""
    table = require_complete(numeric_table(cases, "data"), "fviz_cluster()")
    if min(table.values.shape) < 2:
        raise StatclustError("fviz_cluster() needs at least 2 variables and 2 cases.")
    if stand and (constant := table.constant_columns()).any():
        raise StatclustError(
            f"fviz_cluster() cannot standardise the constant {table.name_columns(constant)}. Drop "
            "it, or pass stand=False."
        )
    values = scale(table.values).to_numpy() if stand else table.values
    pair = chosen_dimensions("axes", axes, min(values.shape))
    if len(pair) != 2:
        raise StatclustError(f"axes must be two numbers, not {axes!r}.")
    if values.shape[1] == 2:
        return values, variable_names(table.columns)
    components = prcomp(values, center=False)
    variances = np.asarray(components.sdev) ** 2
    shares = 100 * variances / (variances.sum() or 1)
    titles = [f"Dim{j + 1} ({number_text(round(shares[j], 1), 7)}%)" for j in pair]
    return np.asarray(components.x)[:, pair], titles


def _shapes(shape: Any, count: int) -> list[Any]:
    if shape is not None:
        if not np.isscalar(shape):
            raise StatclustError("shape must be one symbol, which all the clusters then have.")
        return [shape] * count
    if count <= len(_SHAPES):
        return list(_SHAPES[:count])
    return [1 + code % _LAST_SHAPE for code in range(count)]


def _sizes(argument: str, usual: Any, of_noise: Any, count: int) -> Floats:
    size = finite_number(argument, usual, at_least=0)
    last = size if of_noise is None else finite_number(f"outlier_{argument}", of_noise, at_least=0)
    return np.append(np.full(count, size), last)


def _cex(size: Any) -> Any:
    """ggplot2's size is in millimetres, to which the outline adds a little."""
    return np.where(size > 0, (size * _POINTS_IN_MM + 1) / 7.2, 0)


def _key(ax: Axes, shape: Any, ink: Floats) -> Any:
    """A symbol for the legend. It is made where it cannot widen the axes."""
    (drawn,) = symbols(ax, [ax.dataLim.x0], [ax.dataLim.y0], shape, [ink], "white")
    drawn.remove()
    return drawn


def _names(cases: pd.DataFrame) -> Any:
    return np.array([shortened(x, _LONGEST_NAME) for x in axis_labels(cases.index)], dtype="O")


def _repel_names(
    ax: Axes, points: Floats, names: Any, sizes: Floats, inks: Floats, centred: bool
) -> None:
    ax.margins(0.08)
    for size in np.unique(sizes[sizes > 0]):
        own = sizes == size
        place_labels(ax, points[own], names[own], size, inks[own], centred=centred)


def _write_names(ax: Axes, points: Floats, names: Any, sizes: Floats, inks: Floats) -> None:
    """Just above the points, whatever else is there."""
    style = {"ha": "center", "va": "bottom", "clip_on": True, "in_layout": False}
    rows = sizes > 0
    write_each(
        ax,
        points[rows],
        names[rows],
        inks[rows],
        sizes[rows],
        steps=3j,
        **style,
        **text_style(names),
    )
    ax.update_datalim(points)
    # Half the widest name, at about 0.55 em for each cell of its width.
    overhang = 0.275 * sizes.max() * max(map(display_width, names)) * ax.figure.dpi / 72
    ax.margins(min(max(0.05, overhang / ax.bbox.width), 0.3), 0.06)
