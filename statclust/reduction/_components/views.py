"""The text and pictures of principal components: `screeplot` and `biplot`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.factors import as_factor, lined_up
from statclust._core.frames import Floats, numeric_vector
from statclust._core.generics import plot
from statclust._core.result import Result
from statclust._core.types import Axes, Colours, Counts, Data, Limits, Numbers, Vector
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, r_lines
from statclust.graphics import (
    axes_or_new_page,
    axis_ends,
    chosen_dimensions,
    colour_rows,
    colours,
    font_size,
    given_labels,
    graphical,
    limits,
    set_titles,
    write_titles,
)
from statclust.plotting import barplot
from statclust.reduction._components import biplots
from statclust.reduction._components.fit import ComponentsSummary, Prcomp, Princomp
from statclust.reduction._loadings.plots import draw_values
from statclust.reduction._loadings.text import blanked_lines, session_digits


@r_lines.register
def _prcomp_lines(fit: Prcomp, options: PrintOptions) -> list[str]:
    return [
        f"Standard deviations (1, .., p={len(fit.sdev)}):",
        *r_lines(fit.sdev, options),
        "",
        f"Rotation (n x k) = ({len(fit.rotation)} x {fit.rotation.shape[1]}):",
        *r_lines(fit.rotation, options),
    ]


@r_lines.register
def _princomp_lines(fit: Princomp, options: PrintOptions) -> list[str]:
    return [
        *("Call:", fit.call, "", "Standard deviations:"),
        *r_lines(fit.sdev, options),
        "",
        f" {len(fit.sdev)}  variables and  {fit.n_obs or 'NA'} observations.",
    ]


@r_lines.register
def _components_summary_lines(x: ComponentsSummary, options: PrintOptions) -> list[str]:
    if isinstance(x.fit, Prcomp):
        kept, count = x.fit.rotation.shape[1], len(x.fit.sdev)
        which = "" if kept == count else f"first k={kept} (out of {count}) "
        shorter = replace(options, digits=options.digits_or(max(options.digits - 3, 3)))
        shown = x.importance.iloc[:, :kept]
        return [f"Importance of {which}components:", *r_lines(shown, shorter)]
    lines = ["Importance of components:", *r_lines(x.importance, session_digits(options))]
    if x.print_loadings if options.loadings is None else options.loadings:
        lines += blanked_lines(
            x.fit.loadings, options.digits_or(3), options.cutoff_or(x.cutoff), options
        )
    return lines


@plot.register(Prcomp)
@plot.register(Princomp)
def screeplot(
    x: Prcomp | Princomp,
    npcs: int | None = None,
    type: str = "barplot",
    main: str | None = None,
    *,
    col: Colours | None = None,
    ylim: Limits | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the variances of the first principal components.

    This is also what `plot` draws for the results of `prcomp` and `princomp`.

    Parameters
    ----------
    x : Prcomp or Princomp
        The components.
    npcs : int, optional
        How many components to draw. By default there are ten at most.
    type : {"barplot", "lines"}, default "barplot"
        Whether to draw bars, or points joined by a line.
    main : str, optional
        The title.
    col : colour or list of colours, optional
        The colours of the bars, or that of the line. By default they are grey and black.
    ylim : pair of float, optional
        The ends of the vertical axis.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    See Also
    --------
    scree : A scree plot straight from the data.

    Notes
    -----
    In R, this is ``screeplot``.

    Examples
    --------
    >>> ax = sc.screeplot(sc.prcomp(sc.data("USArrests"), scale_=True), type="lines")
    """
    if not isinstance(x, Prcomp | Princomp):
        raise StatclustError(
            "screeplot() takes a prcomp() or princomp() fit. For data, use scree()."
        )
    kind = match_option("type", type, ["barplot", "lines"])
    variances = np.asarray(x.sdev)[: 10 if npcs is None else whole_number("npcs", npcs, 1)] ** 2
    if kind == "barplot":
        numbers, labels = range(1, len(variances) + 1), {"xlab": "Component", "ylab": "Variances"}
        given: dict[str, Any] = {"ylim": ylim, **labels} | ({} if col is None else {"col": col})
        return barplot(variances, names_arg=numbers, main=main, ax=ax, **given)
    ax, ink = axes_or_new_page(ax), colours("col", "black" if col is None else col)[0]
    draw_values(ax, variances, color=ink, marker="o", mfc="white")
    if ylim is not None:
        ax.set_ylim(*axis_ends(np.array(limits("ylim", ylim, None)), "r", False))
    set_titles(ax, main, "Component", "Variances")
    return ax


def biplot(
    x: Result | Data,
    choices: Counts | Data | None = None,
    scale: float = 1,
    pc_biplot: bool = False,
    *,
    y: Data | None = None,
    var_axes: bool = True,
    col: Colours = (1, 2),
    cex: Numbers = 0.8,
    xlabs: Vector | None = None,
    ylabs: Vector | None = None,
    expand: float = 1,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    arrow_len: float = 0.1,
    main: str | None = None,
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    labels: Vector | None = None,
    hist_col: Colours = "cyan",
    xlim_s: Limits | None = None,
    ylim_s: Limits | None = None,
    xlim_f: Limits | None = None,
    ylim_f: Limits | None = None,
    pos: Counts | None = None,
    pch: Vector | int | str | None = None,
    choose: Counts | None = None,
    cuts: float = 1,
    cutl: float = 0,
    group: Vector | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the cases and the variables together on two components.

    The bottom and left axes are those of the cases, and the top and right axes are those of the
    variables. As in R, whatever is added to the plot is placed by the variables' axes.

    Each case is drawn as its label or, if there are over 1,000, as a dot. A variable's name that
    would cover another steps aside and leaves a dot in its place, and so do the labels of up to 60
    cases if there is room. A factor analysis shows its scores and loadings as they are, with a dot
    for each case unless there are `labels`, and a panel for each pair of more than two factors.

    Parameters
    ----------
    x : result, DataFrame or array
        The result of `prcomp`, `princomp`, `principal`, `fa` or `factanal`, with scores. Or the
        cases' coordinates, in two columns, followed by the variables'.
    choices : pair of int, optional
        The two components to draw, numbered from 1. By default they are the first two.
    scale : float, default 1
        A power from 0 to 1. The variables are multiplied by the singular values to this power, and
        the cases are divided by the same.
    pc_biplot : bool, default False
        Whether also to divide the variables by the square root of the number of cases, and to
        multiply the cases by it.
    y : DataFrame or array, optional
        The variables' coordinates, if `x` has the cases' and they are given by name.
    var_axes : bool, default True
        Whether to draw an arrow towards each variable.
    col : colour or pair of colours, default (1, 2)
        The colour of the cases and that of the variables, or one for both.
    cex : float or pair of float, default 0.8
        The relative size of the cases' labels and that of the variables', or one for both.
    xlabs : vector, optional
        Labels for the cases, in place of their own.
    ylabs : vector, optional
        Labels for the variables, in place of their names.
    expand : float, default 1
        Lengthens the arrows by this factor against the spread of the cases.
    xlim, ylim : pair of float, optional
        The ends of the cases' axes. By default they take in every case.
    arrow_len : float, default 0.1
        The length of the arrows' heads, in inches.
    main, sub : str, optional
        The title and the subtitle. That of a factor analysis is "Biplot from fa" by default.
    xlab, ylab : str, optional
        The labels of the axes. By default they are the components' names.
    labels : vector, optional
        The same as `xlabs`, under psych's name.
    hist_col : colour, default "cyan"
        The colour of the scores' histograms, which stand between the panels of several factors.
    xlim_s, ylim_s, xlim_f, ylim_f : pair of float, optional
        For a factor analysis, the ends of the scores' and of the loadings' axes. By default they
        reach 3 and 1, or further in that proportion if a case or a variable would be out of view.
    pos : int, optional
        Draws each case as a symbol, with its label below (1), left (2), above (3) or right (4).
    pch : int, str or vector, optional
        Draws each case as this symbol, or as its own.
    choose : list of int, optional
        The same as `choices`, under psych's name. A factor analysis takes more than two.
    cuts : float, default 1
        With `pos`, only the cases that are further than this from the origin are labelled.
    cutl : float, default 0
        Variables are not labelled if they are nearer than this to the origin.
    group : vector, optional
        Each case's group, which picks its colour from `col`, or else from R's palette.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``biplot``, with psych's method for factors, and the coordinates are R's.

    References
    ----------
    Gabriel (1971), *Biometrika* 58, 453-467.

    Examples
    --------
    >>> ax = sc.biplot(sc.prcomp(sc.data("USArrests"), scale_=True))
    """
    is_factors = isinstance(x, Result) and not isinstance(x, Prcomp | Princomp)
    cases, variables = _coordinates(x, choices if choose is None else choose, y, scale, pc_biplot)
    places, tips = cases.to_numpy(), variables.to_numpy()
    ends = {"xlim_s": xlim_s, "ylim_s": ylim_s, "xlim_f": xlim_f, "ylim_f": ylim_f}
    is_fitted = xlim is not None or ylim is not None or expand != 1 or not is_factors
    if not is_fitted:
        window = biplots.fixed_window(places, tips, ends)
    elif any(given is not None for given in ends.values()):
        raise StatclustError("xlim_s and the like are for a factor analysis, without xlim or ylim.")
    else:
        window = biplots.fitted_window(places[:, :2], tips[:, :2], xlim, ylim, expand)
    inks = colour_rows("col", list(col) if isinstance(col, tuple) else col)
    case_size, variable_size = map(font_size, np.resize(numeric_vector(cex, "cex"), 2))
    given = ("xlabs", xlabs) if labels is None else ("labels", labels)
    if pch is None and (pos is not None or (is_factors and given[1] is None)):
        pch = 16
    elif given[1] is not None and pos is None:
        pch = None
    case_names = given_labels(*given, cases.index)
    of_cases = biplots.Marks(
        case_names if pos is None else _beyond(case_names, places, finite_number("cuts", cuts)),
        _case_inks(inks, group, cases.index),
        case_size,
        pch,
        pos,
    )
    names = _beyond(
        given_labels("ylabs", ylabs, variables.index), tips, finite_number("cutl", cutl)
    )
    ink = inks[1 % len(inks)]
    of_variables = biplots.Marks(names, np.tile(ink, (len(tips), 1)), variable_size)
    head = finite_number("arrow_len", arrow_len, at_least=0) if flag("var_axes", var_axes) else None

    ax, main = axes_or_new_page(ax), "Biplot from fa" if is_factors and main is None else main
    if places.shape[1] > 2:
        bars = colours("hist_col", hist_col)[0]
        biplots.draw_pairs(ax, cases, tips, window, (of_cases, of_variables), head, bars)
        first = second = None
    else:
        biplots.draw_scales(ax, window, tuple(ink))
        biplots.draw_cases(ax, window.converted(places), of_cases)
        biplots.draw_variables(ax, tips, of_variables, head)
        first, second = cases.columns
    set_titles(ax, main, first if xlab is None else xlab, second if ylab is None else ylab)
    write_titles(ax, graphical(), sub=sub)
    return ax


def _coordinates(
    x: Any, choices: Any, y: Any, scale: Any, pc_biplot: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    if not isinstance(x, Result):
        return biplots.given_coordinates(x, choices if y is None else y)
    if y is not None:
        raise StatclustError("biplot() takes y only after a table. A fit has its own variables.")
    if isinstance(x, Prcomp | Princomp):
        choices = (1, 2) if choices is None else choices
        return biplots.gabriel_coordinates(x, choices, scale, flag("pc_biplot", pc_biplot))
    scores, loadings = biplots.scores_and_axes(x)
    picked = chosen_dimensions("choose", choices, loadings.shape[1])
    if len(picked) < 2:
        raise StatclustError("biplot() needs two factors or more. For one, use factor_plot().")
    return scores.iloc[:, picked], loadings.iloc[:, picked]


def _beyond(names: list[str], places: Floats, distance: float) -> list[str]:
    is_near = np.linalg.norm(places, axis=1) < distance
    return ["" if near else name for name, near in zip(names, is_near, strict=True)]


def _case_inks(inks: Floats, group: Any, index: pd.Index) -> Floats:
    if group is None:
        return np.tile(inks[0], (len(index), 1))
    groups = as_factor(lined_up(group, index, "group"))
    count = len(groups.categories)
    rows = inks if len(inks) >= count else colour_rows("col", range(1, count + 1))
    return np.vstack([rows, colour_rows("col", "grey")])[groups.codes]
