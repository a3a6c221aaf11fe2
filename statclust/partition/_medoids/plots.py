"""`clusplot`, which draws each cluster in an ellipse, and the plot of a fit that uses it."""

import inspect
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.membership import read_clusters
from statclust._clustering.silhouette.plots import plot_silhouette
from statclust._core.arguments import finite_number, flag
from statclust._core.frames import Floats, numeric_table, require_complete
from statclust._core.generics import plot
from statclust._core.table_parts import texts
from statclust._core.types import Axes, Clusters, Colours, Counts, Data, Limits
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError, warn
from statclust._rformat import axis_labels, number_text
from statclust.base import scale
from statclust.distance import Dist, as_dist, checked_table, require_usable
from statclust.graphics import (
    POINT_SIZE,
    add_shape,
    axes_or_new_page,
    chosen_dimensions,
    colour_rows,
    colours,
    font_size,
    framed,
    given_labels,
    limits,
    pages_or_axes,
    place_labels,
    plot_to_add_to,
    point_size,
    set_titles,
    symbols,
)
from statclust.partition._medoids.ellipses import Ellipse, density_classes, ellipse, link
from statclust.partition._medoids.result import MedoidPartition
from statclust.reporting import Term

# R's symbols 1 to 19 come round again.
_SHAPES = 19
# How many lines to the inch each stroke of a Matplotlib hatch draws.
_LINES_IN_A_HATCH = 4.2
# Beyond this, the constant that R adds to the dissimilarities takes minutes to find.
_MOST_WITH_CONSTANT = 500


def clusplot(
    x: MedoidPartition | Data | Dist,
    clus: Clusters | None = None,
    diss: bool | None = None,
    *,
    s_x_2d: Mapping[str, Any] | None = None,
    stand: bool = False,
    lines: int = 2,
    shade: bool = False,
    color: bool = False,
    labels: int = 0,
    plotchar: bool = True,
    col_p: Colours = "darkgreen",
    col_txt: Colours | None = None,
    col_clus: Colours | None = None,
    cex: float | None = None,
    cex_txt: float | None = None,
    span: bool = True,
    add: bool = False,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    main: str | None = None,
    sub: str | None = None,
    xlab: str = "Component 1",
    ylab: str = "Component 2",
    dist: Dist | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the clusters on two principal components, with an ellipse around each.

    Dissimilarities are placed in the plane by classical multidimensional scaling.

    Parameters
    ----------
    x : PAM, Clara, Fanny, DataFrame, array or Dist
        A fit that has kept its data or dissimilarities, or else the data or dissimilarities
        themselves.
    clus : Series, array or result, optional
        Each case's cluster, or a result that has them. It is needed unless `x` is a fit. Noise (0)
        is drawn like any cluster, and negative numbers are refused.
    diss : bool, optional
        Pass True if `x` is a square matrix of dissimilarities. By default only a `Dist` is taken as
        dissimilarities.
    s_x_2d : dict, optional
        Coordinates of your own to draw: "x" has a row of two for each case. The optional "labs" are
        the cases' names, and "var_dec" is the share of the variance for the line under the plot.
    stand : bool, default False
        Whether to give both components a standard deviation of 1.
    lines : {0, 1, 2}, default 2
        1 joins the ellipses' centres, 2 joins their edges, and 0 draws no lines. Ellipses that
        overlap are not joined.
    shade : bool, default False
        Whether to hatch the ellipses, more closely the more cases they hold for their area.
    color : bool, default False
        Whether to colour the ellipses by that density, in up to four classes.
    labels : {0, 1, 2, 3, 4, 5}, default 0
        1 and 2 name both the cases and the clusters, 3 names the cases, 4 and 5 name the clusters,
        and 0 names nothing. Names avoid each other and the points. One that finds no room is left
        out, and at most 300 cases are named.
    plotchar : bool, default True
        Whether each cluster's cases have a symbol of their own.
    col_p : colour or list of colours, default "darkgreen"
        The colour of all the cases, or of each.
    col_txt : colour or list of colours, optional
        The colour of the cases' names, by default `col_p`.
    col_clus : colour or list of colours, optional
        The colours of the ellipses: with `color`, from the sparsest to the densest, and otherwise
        in the clusters' order.
    cex, cex_txt : float, optional
        The sizes of the symbols and of the cases' names, where 1 is R's usual size. By default the
        symbols shrink as they grow in number, and the names have `cex` or else 0.7.
    span : bool, default True
        Whether each ellipse is the smallest that holds its cluster. If False, it is centred on the
        cluster's mean and has the shape of its covariance.
    add : bool, default False
        Whether to draw on the last plot, whose limits and titles stay as they are.
    xlim, ylim : pair of float, optional
        The ends of the axes. By default everything fits.
    main, sub : str, optional
        The title, and the line under the plot. By default that line gives the share of the variance
        that the two components hold.
    xlab, ylab : str
        The titles of the two axes.
    dist : Dist, optional
        For a fit that has not kept them, its dissimilarities.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib Axes
        The plot.

    Notes
    -----
    In R, this is ``cluster::clusplot``. Here the dissimilarities of more than 500 cases are scaled
    without R's additive constant.

    References
    ----------
    Pison, Struyf and Rousseeuw (1999), *Computational Statistics & Data Analysis* 30, 381-392.

    Examples
    --------
    >>> sc.clusplot(sc.pam(sc.data("USArrests"), 3)).get_xlabel().splitlines()[1]
    'These two components explain 86.75 % of the point variability.'
    """
    if lines not in range(3) or labels not in range(6):
        raise StatclustError("lines must be 0, 1 or 2, and labels from 0 to 5.")
    if isinstance(x, MedoidPartition):
        main = f"clusplot({x.call})" if main is None else main
        x, clus = _kept_cases(x) if dist is None else as_dist(dist), x if clus is None else clus
        if x is None and s_x_2d is None:
            raise StatclustError("The fit holds no data to draw. Give them too: clusplot(x, fit).")
    elif dist is not None:
        raise StatclustError("dist is only for a fit. Give the dissimilarities themselves as x.")
    if clus is None:
        raise StatclustError(
            "Give the clusters as clus, or a fit of pam(), clara() or fanny() as x."
        )
    if s_x_2d is None:
        points, index, share = _plane(as_dist(x) if diss else x)
        names, clusters = axis_labels(index), read_clusters(clus, index, "clus").factor
    else:
        clusters = read_clusters(clus, None, "clus").factor
        points, names, share = _given_plane(s_x_2d, len(clusters))
    if flag("stand", stand):
        points = (points - points.mean(axis=0)) / _or_one(points.std(axis=0, ddof=1))
    groups = [points[clusters.codes == code] for code in range(len(clusters.categories))]
    ranges = _or_one(np.ptp(points, axis=0))
    ellipses = [ellipse(members, flag("span", span), ranges) for members in groups]
    densities = np.array([len(own) / x.area for own, x in zip(groups, ellipses, strict=True)])
    edges = _edge_colours(col_clus, flag("color", color), densities)
    # The help page's formula, in lines to the inch.
    hatching = 3 + 37 * densities / densities.sum() if flag("shade", shade) else 0 * densities
    is_added = flag("add", add)
    ax = plot_to_add_to(ax, "clusplot") if is_added else axes_or_new_page(ax, 7, 7, "constrained")
    _draw_ellipses(ax, ellipses, edges, hatching, lines)
    shapes = 1 + clusters.codes % _SHAPES if flag("plotchar", plotchar) else 1
    inks = colour_rows("col_p", col_p)
    symbols(ax, points[:, 0], points[:, 1], shapes, inks, cex=_symbol_size(cex, len(points)))
    if labels in (1, 2, 3):
        shades = inks if col_txt is None else colour_rows("col_txt", col_txt)
        size = font_size(next(x for x in (cex_txt, cex, 0.7) if x is not None))
        place_labels(ax, points, names, size, shades[np.arange(len(points)) % len(shades)])
    if labels in (1, 2, 4, 5):
        centres, numbers = [x.centre for x in ellipses], texts(clusters.categories)
        style = {"centred": True, **framed()}
        place_labels(ax, centres, numbers, 1.1 * POINT_SIZE, 0.75 * edges[:, :3], **style)
    if is_added:
        return ax
    ax.margins(*((0.08, 0.05) if labels in (1, 2, 3) else (0.04, 0.04)))
    if not np.ptp(points[:, 1]):
        ax.set_ylim(points[0, 1] - 1, points[0, 1] + 1)
    ax.set(xlim=limits("xlim", xlim, ax.get_xlim()), ylim=limits("ylim", ylim, ax.get_ylim()))
    if sub is None:
        percent = "NA" if np.isnan(share) else number_text(round(100 * share, 2), 7)
        sub = f"These two components explain {percent} % of the point variability."
    set_titles(ax, "CLUSPLOT" if main is None else main, "\n".join(filter(None, [xlab, sub])), ylab)
    return ax


def _or_one(spreads: Floats) -> Floats:
    return np.where(spreads > 0, spreads, 1.0)


def _symbol_size(cex: Any, n: int) -> Any:
    return point_size(n, 5) / 5 if cex is None else finite_number("cex", cex, at_least=0)


def _edge_colours(given: Any, by_density: bool, densities: Floats) -> Floats:
    usual = [2, 4, 6, 3] if by_density else 5
    palette = colour_rows("col_clus", usual if given is None else given)
    places = density_classes(densities) if by_density else np.arange(len(densities))
    return palette[places % len(palette)]


def _draw_ellipses(
    ax: Axes, ellipses: list[Ellipse], edges: Floats, hatching: Floats, lines: int
) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Polygon

    for each, edge, density in zip(ellipses, edges, hatching, strict=True):
        hatch = "/" * round(density / _LINES_IN_A_HATCH)
        add_shape(ax, Polygon(each.outline(), fill=False, color=tuple(edge), hatch=hatch, lw=0.9))
    links = [link(*pair, lines == 2) for pair in combinations(ellipses, 2)] if lines else []
    if segments := [ends for ends in links if ends is not None]:
        ax.add_collection(LineCollection(segments, colors=colours("col", 6), lw=0.8), False)


def _kept_cases(fit: MedoidPartition) -> Any:
    # As in R, dissimilarities are a better guide than data with gaps.
    has_gaps = fit.data is not None and fit.data.isna().any(axis=None)
    for kept in (*([fit.diss] if has_gaps else []), fit.data, fit.diss, fit.given_diss):
        if kept is not None and len(kept.index) == len(fit.clustering):
            return kept
    return None


def _given_plane(given: Any, n: int) -> tuple[Floats, list[str], float]:
    if not isinstance(given, Mapping) or "x" not in given:
        raise StatclustError('s_x_2d must be a dict of "x" and, optionally, "labs" and "var_dec".')
    given = {str(name).replace(".", "_"): x for name, x in given.items()}
    check_keywords("s_x_2d", given, ["x", "labs", "var_dec"])
    table = require_complete(numeric_table(given["x"], "s_x_2d"), "clusplot()")
    if table.values.shape != (n, 2):
        raise StatclustError(f'The "x" of s_x_2d must have {n} rows and 2 columns.')
    share = given.get("var_dec")
    share = np.nan if pd.isna(share) is True else finite_number("var_dec", share)
    return table.values, given_labels("labs", given.get("labs"), table.index), share


def _plane(x: Any) -> tuple[Floats, pd.Index, float]:
    """The cases' two coordinates, their labels, and the share of the variance that these hold."""
    from statclust.reduction import cmdscale, princomp

    if isinstance(x, Dist):
        require_usable(x)
        scaling = cmdscale(x, min(2, x.size - 1), eig=True, add=2 < x.size <= _MOST_WITH_CONSTANT)
        points, index, share = scaling.points.to_numpy(), x.index, scaling.gof[1]
    else:
        table = checked_table(x, "clusplot()")
        values, index = table.values[:, ~table.constant_columns()], table.index
        if not values.size:
            return np.zeros((len(index), 2)), index, 1.0
        if np.isnan(values).any():
            warn(
                Term("To draw them, missing values are replaced by their column's median, as in R.")
            )
            values = np.where(np.isnan(values), np.nanmedian(values, axis=0), values)
        if table.values.shape[1] == 1:
            points = values
        elif len(values) > values.shape[1]:
            points = np.asarray(princomp(values, cor=values.shape[1] > 2).scores)
        else:
            left, lengths, _ = np.linalg.svd(scale(values).to_numpy(), full_matrices=False)
            points = left * lengths
        points, share = points[:, :2], (points[:, :2] ** 2).sum() / (points**2).sum()
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1]))), index, float(share)


@plot.register(MedoidPartition)
def plot_medoids(
    x: MedoidPartition,
    which_plots: Counts | None = None,
    *,
    data: Data | None = None,
    dist: Dist | None = None,
    main: str | None = None,
    nmax_lab: int = 40,
    max_strlen: int = 20,
    ax: Axes | Sequence[Axes] | None = None,
    **options: object,
) -> Axes | list[Axes]:
    """Draw the clusters in their ellipses, as `clusplot` does, and the silhouette.

    Parameters
    ----------
    which_plots : int or list of int, optional
        1 for the ellipses, and 2 for the silhouette. By default both are drawn, and a list of two
        Axes is returned. Without the cases, or with one cluster, the default is the one plot that
        can be drawn.
    data : DataFrame or array, optional
        The cases, if the fit has not kept them.
    dist : Dist, optional
        Their dissimilarities, in place of `data`.
    main : str, optional
        The title. By default it shows the call.
    nmax_lab : int, default 40
        The silhouette names its cases if there are fewer than this.
    max_strlen : int, default 20
        The most characters of a case's name in the silhouette.
    ax : matplotlib Axes or list of Axes, optional
        Where to draw, with one Axes for each plot. By default each gets a new figure.
    **options : keywords
        Further arguments of `clusplot` or, if only the silhouette is drawn, of its plot.
    """
    cases = next((given for given in (data, dist, _kept_cases(x)) if given is not None), None)
    if which_plots is None and (x.widths is None or cases is None):
        which_plots = 1 if x.widths is None else 2
    # `options` go to one of the two plots, without the arguments that are supplied here.
    is_bars_only = list(chosen_dimensions("which_plots", which_plots, 2)) == [1]
    theirs = inspect.signature(plot_silhouette if is_bars_only else clusplot).parameters
    known = ["which_plots", "data", "dist", "nmax_lab", "max_strlen", *theirs]
    known = [name for name in dict.fromkeys(known) if name not in ("x", "clus")]
    check_keywords("plot", options, known, type(x))
    passed: dict[str, Any] = options

    def ellipses(page: Axes | None) -> Axes:
        title = f"clusplot({x.call})" if main is None else main
        return clusplot(x if cases is None else cases, x, main=title, ax=page, **passed)

    def bars(page: Axes | None) -> Axes:
        own: Any = {"nmax_lab": nmax_lab, "max_strlen": max_strlen} | (
            passed if is_bars_only else {}
        )
        return plot_silhouette(x.own_silhouette(False), main=main, ax=page, **own)

    return pages_or_axes([ellipses, bars], which_plots, ax)
