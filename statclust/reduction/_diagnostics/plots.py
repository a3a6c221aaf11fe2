"""`scree`, the picture of a parallel analysis, and the heat map `cor_plot`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.decompositions import eigenvalues
from statclust._core.frames import Floats, as_series, numeric_vector
from statclust._core.generics import plot
from statclust._core.memory import require_memory
from statclust._core.result import Result
from statclust._core.types import Axes, Colours, Data, Limits, Numbers, Vector
from statclust._errors import StatclustError
from statclust._rformat import abbreviated, axis_labels
from statclust.graphics import (
    POINT_SIZE,
    axes_or_new_page,
    font_size,
    given_labels,
    plot_to_add_to,
    set_titles,
    size_in_cells,
    size_in_points,
    write_in_cells,
)
from statclust.reduction._diagnostics import heat_map
from statclust.reduction._diagnostics.parallel import Parallel, factor_values
from statclust.reduction._loadings.plots import draw_values
from statclust.reduction._loadings.result import Loadings, loadings_table
from statclust.reduction._shared.correlations import read_associations


def _subject(factors: bool, components: bool) -> str:
    if factors and components:
        return "factors and components"
    return "factors" if factors else "components"


def scree(
    rx: Data,
    factors: bool = True,
    pc: bool = True,
    main: str | None = "Scree plot",
    hline: float | None = None,
    add: bool = False,
    sqrt: bool = False,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw a scree plot of the data's components and factors.

    The factors' eigenvalues are those of the correlation matrix with the communalities of one
    factor on its diagonal.

    Parameters
    ----------
    rx : DataFrame, array or dict
        The cases in rows, or a matrix of correlations or covariances.
    factors : bool, default True
        Whether to draw the eigenvalues of the factors.
    pc : bool, default True
        Whether to draw the eigenvalues of the components.
    main : str or None, default "Scree plot"
        The title, or None for no title.
    hline : float, optional
        The height of a horizontal line, which is 1 by default. A negative value draws no line.
    add : bool, default False
        Whether to draw on the last plot.
    sqrt : bool, default False
        Whether to draw the square roots of the positive eigenvalues in their place.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    See Also
    --------
    fa_parallel : The same eigenvalues beside those of random data.
    screeplot : The variances of a `prcomp` or `princomp` fit.

    Notes
    -----
    In R, this is ``psych::scree``.

    Examples
    --------
    >>> ax = sc.scree(sc.data("USJudgeRatings"))
    """
    factors, pc = flag("factors", factors), flag("pc", pc)
    if not (factors or pc):
        raise StatclustError("scree() needs factors or pc to be True.")
    level = 1.0 if hline is None else finite_number("hline", hline)
    matrix = read_associations(rx, "rx", None, "scree()").as_correlations().matrix.values
    power = 0.5 if flag("sqrt", sqrt) else 1
    ax = plot_to_add_to(ax, "scree") if flag("add", add) else axes_or_new_page(ax)
    view = ax.get_xlim()

    def draw(values: Floats, label: str, **style: Any) -> None:
        heights = np.where(values > 0, np.abs(values) ** power, values)
        draw_values(ax, heights, label, color="black", marker="o", **style)

    if pc:
        draw(eigenvalues(matrix), "PC")
    if factors:
        draw(factor_values(matrix), "FA", mfc="white", ls=":")
    if level >= 0:
        ax.axhline(level, color="black", linewidth=0.75)
    if add:
        ax.set_xlim(view)
        return ax
    ax.legend(loc="upper right")
    set_titles(ax, main, "factor or component number", f"Eigen values of {_subject(factors, pc)}")
    return ax


@plot.register(Parallel)
def plot_parallel(
    x: Parallel,
    *,
    main: str | None = "Parallel Analysis Scree Plots",
    error_bars: bool = False,
    se_bars: bool = False,
    ylabel: str | None = None,
    show_legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """A scree plot of the data's eigenvalues, with the means of the random data's.

    The suggested counts come from a quantile and not from the means, so they can be lower than the
    lines suggest.

    Parameters
    ----------
    main : str or None, default "Parallel Analysis Scree Plots"
        The title, or None for no title.
    error_bars : bool, default False
        Whether to add bars of one standard deviation of the random eigenvalues.
    se_bars : bool, default False
        Whether those bars show standard errors instead.
    ylabel : str, optional
        The label of the vertical axis.
    show_legend : bool, default True
        Whether to add a legend.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    """
    error_bars, se_bars = flag("error_bars", error_bars), flag("se_bars", se_bars)
    ax = axes_or_new_page(ax)
    for kind, marker, count in (("pc", "x", x.ncomp), ("fa", "^", x.nfact)):
        if count is None:
            continue
        label, values = kind.upper(), x[f"{kind}_values"]
        draw_values(ax, values, f"{label} Actual Data", color="blue", marker=marker, mfc="white")
        for source, name, dashes in (("sim", "Simulated", ":"), ("simr", "Resampled", "--")):
            if (draws := x.draws.get(f"{kind}_{source}")) is None:
                continue
            means = x[f"{kind}_{source}"]
            # Both pairs of lines are red in psych, and cannot be told apart in the legend.
            colour = "red" if kind == "pc" or x.ncomp is None else "darkorange"
            draw_values(ax, means, f"{label} {name} Data", color=colour, linestyle=dashes)
            if error_bars and len(draws) > 1:
                spread = draws.std(axis=0, ddof=1) / (np.sqrt(len(draws)) if se_bars else 1)
                ax.errorbar(np.arange(1, len(means) + 1), means, spread, fmt="none", ecolor=colour)
    ax.axhline(1, color="black", linewidth=0.75)
    if flag("show_legend", show_legend):
        ax.legend(loc="upper right")
    default = f"Eigenvalues of {_subject(x.nfact is not None, x.ncomp is not None)}"
    set_titles(ax, main, "Factor/Component Number", default if ylabel is None else ylabel)
    return ax


# Beyond this, numbers in the cells are too small to read.
_MOST_NUMBERED = 30


def cor_plot(
    r: Data | Result,
    numbers: bool | None = None,
    colors: bool = True,
    n: int = 51,
    main: str | None = None,
    zlim: Limits | None = (-1, 1),
    show_legend: bool = True,
    labels: Vector | None = None,
    n_legend: int = 10,
    *,
    select: Vector | None = None,
    pval: Data | None = None,
    digits: int = 2,
    trailing: bool = True,
    cuts: Numbers = (0.001, 0.01),
    scale: bool | None = None,
    cex: float | None = None,
    upper: bool = True,
    diag: bool = True,
    symmetric: bool = True,
    stars: bool = False,
    adjust: str = "holm",
    xaxis: int = 1,
    xlas: int | None = None,
    ylas: int = 2,
    ysrt: float = 0,
    xsrt: float = 0,
    gr: Colours | Callable[[int], Colours] | None = None,
    alpha: float = 0.75,
    min_length: int | None = None,
    n_obs: int | None = None,
    cex_axis: float = 1,
    ax: Axes | None = None,
) -> Axes:
    """Draw a heat map of correlations or loadings, red for negative and blue for positive.

    As in R, the middles of the cells run from 0 to 1 along each axis, with the first row on top.

    Parameters
    ----------
    r : DataFrame, array, dict or result
        Cases, whose correlations are drawn; loadings, or a result that has them; or a symmetric
        matrix. A matrix, of residuals for instance, is drawn as it is, unless entries beyond 1 show
        it to hold covariances, which are turned into correlations.
    numbers : bool, optional
        Whether to write the values in the cells. By default they are written for up to 30
        variables.
    colors : bool, default True
        Whether to use colours, and not shades of grey.
    n : int, default 51
        The number of shades.
    main : str, optional
        The title. By default it is "Correlation plot" or "Loadings".
    zlim : pair of float or None, default (-1, 1)
        The values at the two ends of the colour scale, or None for the least and the greatest.
    show_legend : bool, default True
        Whether to draw the colour scale.
    labels : vector, optional
        Labels for the variables, in place of their names.
    n_legend : int, default 10
        The number of steps between the numbers of the colour scale.
    select : list of int or str, optional
        The variables to draw, by name or numbered from 1. By default all are drawn.
    pval : DataFrame or array, optional
        A p-value for each cell, such as ``corr_test(data).p``. By default they come from the cases.
    digits : int, default 2
        The decimals of the values in the cells.
    trailing : bool, default True
        Whether the values keep their trailing zeros.
    cuts : list of float, default (0.001, 0.01)
        With `scale`, a value is written smaller for each of these that its p-value is above.
    scale : bool, optional
        Whether the size of a value follows its p-value. By default it does if `pval` is given.
    cex : float, optional
        The relative size of the values. By default they are made to fit the cells.
    upper : bool, default True
        Whether to draw the cells above the diagonal of a matrix.
    diag : bool, default True
        Whether to draw the diagonal of a matrix.
    symmetric : bool, default True
        If False, any table is drawn as it is, and is not taken for cases.
    stars : bool, default False
        Whether values get one, two or three stars for p-values below 0.05, 0.01 and 0.001.
    adjust : {"holm", "bonferroni", "none"}, default "holm"
        How the p-values above the diagonal allow for the number of tests, unless `pval` is given.
    xaxis : {1, 3}, default 1
        Whether the columns' names stand below or above.
    xlas, ylas : {0, 1, 2, 3}, default None and 2
        Whether the names lie along their axis, level, across their axis, or upright. By default
        the columns' names are level if they fit.
    ysrt, xsrt : float, default 0
        Angles for the names, in degrees, in place of `ylas` and `xlas`.
    gr : list of colours or callable, optional
        The colours that the shades run through, or a function that gives `n` of them.
    alpha : float, default 0.75
        The opacity of the shades.
    min_length : int, optional
        Shortens the names to so many letters.
    n_obs : int, optional
        The number of cases behind a correlation matrix, for its p-values.
    cex_axis : float, default 1
        The relative size of the names.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    See Also
    --------
    corrplot : Correlations as circles or other glyphs, in an order that shows their pattern.

    Notes
    -----
    In R, this is ``psych::cor.plot``, or ``corPlot``. There `scale` is on for cases too.

    Examples
    --------
    >>> ax = sc.cor_plot(sc.data("mtcars"), upper=False)
    """
    shows_loadings = isinstance(r, Loadings | Result)
    if shows_loadings:
        table, counts = loadings_table(r, "cor_plot()"), None
    else:
        table, counts = heat_map.read_matrix(r, flag("symmetric", symmetric), n_obs)
    is_square = symmetric and not shows_loadings
    is_scaled = pval is not None if scale is None else flag("scale", scale)
    p_values = np.zeros(table.values.shape)
    if flag("stars", stars) or (is_scaled and not (pval is None and counts is None)):
        p_values = heat_map.p_values(table, pval, counts, adjust)
    kept = heat_map.selected(table.index, select)
    cells = np.ix_(kept, kept if is_square else np.arange(len(table.columns)))
    values, p_values = table.values[cells], p_values[cells]
    if labels is not None and len(as_series(labels, "labels")) == len(kept):
        rows = given_labels("labels", labels, table.index[kept])
    else:
        rows = np.array(given_labels("labels", labels, table.index), dtype=object)[kept].tolist()
    columns = rows if is_square else axis_labels(table.columns)
    if min_length is not None:
        letters = whole_number("min_length", min_length, 1)
        rows, columns = abbreviated(rows, letters), abbreviated(columns, letters)
    if not shows_loadings:
        above = np.arange(len(columns)) - np.arange(len(rows))[:, None]
        values[(above > 0) & (not flag("upper", upper))] = np.nan
        values[(above == 0) & (not flag("diag", diag))] = np.nan
    shades = heat_map.shades_for(values, zlim, flag("colors", colors), gr, n, alpha)
    digits = whole_number("digits", digits, 0)

    ax = axes_or_new_page(ax, layout="constrained")
    (across, xlim), (up, ylim) = heat_map.spaced(len(columns)), heat_map.spaced(len(rows))
    image = shades.fill(ax, values, (*xlim, *ylim))
    if flag("show_legend", show_legend):
        marks = np.linspace(shades.low, shades.high, whole_number("n_legend", n_legend, 1, 100) + 1)
        bar = ax.inset_axes((1.02, 0, 0.04, 1))
        ax.figure.colorbar(image, bar, ticks=marks, format=lambda x, _: f"{round(x, 2) + 0.0:g}")
    width, height = 0.8 * size_in_points(ax) / values.shape[::-1]
    size = finite_number("cex_axis", cex_axis, above=0) * (POINT_SIZE - 1)
    ax.xaxis.set_ticks_position("top" if heat_map.is_on_top(xaxis) else "bottom")
    heat_map.write_names(ax.yaxis, up[::-1], rows, size, height, ylas, ysrt)
    heat_map.write_names(ax.xaxis, across, columns, size, width, xlas, xsrt)
    if len(rows) <= _MOST_NUMBERED if numbers is None else flag("numbers", numbers):
        require_memory(1500 * values.size, "cor_plot()", "Pass numbers=False.")
        is_shown = ~np.isnan(values)
        shown, p_values = values[is_shown], p_values[is_shown]
        texts = heat_map.cell_texts(
            shown, digits, flag("trailing", trailing), p_values if stars else None
        )
        size = (
            min(POINT_SIZE, size_in_cells(texts, width, height)) if cex is None else font_size(cex)
        )
        steps = (p_values[:, None] > numeric_vector(cuts, "cuts")).sum(axis=1) if is_scaled else 0
        places = np.stack(np.meshgrid(across, up[::-1]), axis=2)[is_shown]
        write_in_cells(
            ax, places, texts, heat_map.legible_inks(shades.of(shown)), size * 0.78**steps
        )
    default = "Loadings" if shows_loadings else "Correlation plot"
    set_titles(ax, default if main is None else main, None, None)
    return ax
