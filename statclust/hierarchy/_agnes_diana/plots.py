"""The plots of `agnes` and `diana`: the banner, and the dendrogram."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from statclust._core.arguments import flag, whole_number
from statclust._core.generics import plot
from statclust._core.types import Axes, Colours, Counts, Vector
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError
from statclust._rformat import number_text
from statclust.graphics import (
    axes_or_new_page,
    colours,
    given_labels,
    label_rows,
    pages_or_axes,
    pretty_ticks,
    set_titles,
)
from statclust.hierarchy._agnes_diana.result import Agnes, Twins
from statclust.hierarchy._hclust.plots import TREE_PARS, plot_dendrogram
from statclust.hierarchy._tree_drawing import page_width


def _coefficient_text(x: Twins) -> str:
    kind, value = ("Agglomerative", x.ac) if isinstance(x, Agnes) else ("Divisive", x["dc"])
    return f"{kind} Coefficient =  {number_text(round(value, 2), 7)}"


def _require_twins(x: object) -> Twins:
    if not isinstance(x, Twins):
        raise StatclustError(f"x must come from agnes() or diana(), not be a {type(x).__name__}.")
    return x


def bannerplot(
    x: Twins,
    *,
    from_left: bool | None = None,
    main: str | None = None,
    sub: str | None = None,
    xlab: str = "Height",
    col: Colours = 2,
    labels: Vector | None = None,
    nmax_lab: int = 35,
    max_strlen: int = 20,
    border: Colours = 0,
    axes: bool = True,
    frame_plot: bool | None = None,
    yax_right: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the banner of `agnes` or `diana`.

    The cases run down the plot in the order of the tree. Between each two neighbours is a bar,
    which reaches from the height at which they are joined to the greatest height. A cluster shows
    as a block of long bars.

    Parameters
    ----------
    x : Agnes or Diana
        The tree.
    from_left : bool, optional
        Whether the heights grow from left to right. By default they do for `agnes`, and they fall
        for `diana`.
    main, sub : str, optional
        The title, and a line of text under the plot. By default there are none.
    xlab : str, default "Height"
        The title of the axis of heights.
    col : colour or list of colours, default 2
        The colour of the bars, by name or by R's number, in which 2 is red. A second colour is for
        the background. A 0 in a list, which is R's number for the paper, is skipped.
    labels : sequence or Series, optional
        Labels in place of the cases' names, in the order of the data.
    nmax_lab : int, default 35
        The cases are labelled only if there are at most this many.
    max_strlen : int, default 20
        The most characters in a label. Longer ones are cut short.
    border : colour, default 0
        The colour of the lines between the bars, where 0 is the paper's.
    axes : bool, default True
        Whether to draw the axis of heights and the labels.
    frame_plot : bool, optional
        Whether to draw a frame. By default there is one if there are axes.
    yax_right : bool, optional
        Whether the labels are on the right. By default they are where the bars end.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that hold the banner. As in R, the last case is at y = 0, and x is counted from
        the left edge even where the heights fall.

    See Also
    --------
    pltree : Draw the dendrogram of the same tree.

    Notes
    -----
    In R, this is ``cluster::bannerplot``.

    Examples
    --------
    >>> sc.bannerplot(sc.agnes(sc.data("USArrests"))).get_xlabel()
    'Height'
    """
    n, top = len(_require_twins(x).order), float(x.height.max()) or 1.0
    from_left = isinstance(x, Agnes) if from_left is None else flag("from_left", from_left)
    names = given_labels("labels", labels, x.index)
    # R's pair of colours has 0 for the paper, in either place.
    fill, *behind = colours(
        "col", [one for one in col if one != 0] if isinstance(col, list) else col
    )
    named = flag("axes", axes) and n <= whole_number("nmax_lab", nmax_lab, 0)
    ax = axes_or_new_page(ax, 7, 7, "constrained")
    ax.set_facecolor(behind[0] if behind else "none")

    def across(heights: Any) -> Any:
        return heights if from_left else top - heights

    edges = np.arange(n)[::-1]
    bars: dict[str, Any] = {"orientation": "horizontal", "fill": True, "color": fill}
    ax.stairs(across(x.height), edges, baseline=across(top), **bars)
    line = colours("border", border)[0]
    if n <= 100:
        ax.hlines(edges[1:-1], 0, top, color="white" if line == "none" else line, linewidth=0.8)
    ticks = pretty_ticks(0, top, 7)
    ticks = np.append(ticks[ticks < 0.93 * top], top) if axes else ticks[:0]
    ax.set_xticks(across(ticks), [number_text(float(f"{tick:.3g}"), 7) for tick in ticks])
    ax.set(xlim=(0, top), ylim=(0, n - 1))
    label_rows(ax, edges, [names[case - 1] for case in x.order] if named else [], max_strlen)
    on_right = from_left if yax_right is None else flag("yax_right", yax_right)
    ax.yaxis.set_ticks_position("right" if on_right else "left")
    ax.spines[:].set_visible(axes if frame_plot is None else flag("frame_plot", frame_plot))
    set_titles(ax, main, "\n".join(filter(None, [xlab, sub])), None)
    return ax


def pltree(x: Twins, *, main: str | None = None, **options: object) -> Axes:
    """Draw the dendrogram of `agnes` or `diana`.

    It is the second of the two plots that `plot` draws for these results.

    Parameters
    ----------
    x : Agnes or Diana
        The tree.
    main : str, optional
        The title. By default it shows the call that made the tree.
    **options : keyword arguments
        Any option that `plot` takes for an `HClust`, such as `labels`, `hang`, `cex` or `ax`.

    Returns
    -------
    Axes
        The Axes that hold the dendrogram.

    See Also
    --------
    bannerplot : Draw the banner of the same tree.

    Notes
    -----
    In R, this is ``cluster::pltree``.

    Examples
    --------
    >>> sc.pltree(sc.diana([0, 1, 3, 7]), hang=-1).get_title()
    'Dendrogram of  diana(x = c(0, 1, 3, 7))'
    """
    title = f"Dendrogram of  {_require_twins(x).call}" if main is None else main
    check_keywords("pltree", options, _options_of(plot_dendrogram))
    passed: dict[str, Any] = {"xlab": "x", "sub": "", **options}
    return plot_dendrogram(x.tree, main=title, **passed)


def _options_of(drawing: Callable[..., object]) -> list[str]:
    own = list(inspect.signature(drawing).parameters)[1:]
    return [*own[:-1], *TREE_PARS] if drawing is plot_dendrogram else own


@plot.register(Twins)
def plot_twins(
    x: Twins,
    which_plots: Counts | None = None,
    *,
    ask: bool = False,
    main: str | None = None,
    sub: str | None = None,
    nmax_lab: int = 35,
    max_strlen: int = 20,
    ax: Axes | Sequence[Axes] | None = None,
    **options: object,
) -> Axes | list[Axes]:
    """Draw the banner and the dendrogram, each on a figure of its own.

    Parameters
    ----------
    which_plots : int or sequence of int, optional
        1 for the banner, and 2 for the dendrogram. By default both are drawn.
    ask : bool, default False
        R's switch for a menu of the plots. Only False is accepted.
    main : str, optional
        The title. By default it shows the call that made the tree.
    sub : str, optional
        A line of text under the plot. By default it gives the agglomerative or divisive
        coefficient.
    nmax_lab : int, default 35
        The banner labels the cases only if there are at most this many.
    max_strlen : int, default 20
        The most characters in a label of the banner.
    ax : Axes or sequence of Axes, optional
        One Matplotlib Axes for each plot. By default new figures are made.
    **options : keyword arguments
        Further options for the dendrogram, as in `pltree`. If only the banner is drawn, they are
        those of `bannerplot`. Both plots take `labels`.

    Returns
    -------
    Axes or list of Axes
        The Axes of the one plot, or a list of both.
    """
    if flag("ask", ask):
        raise StatclustError("ask=True is not provided. Pick the plots with which_plots.")
    is_banner_alone = np.ravel(np.asarray(which_plots)).tolist() == [1]
    known = _options_of(plot_twins)[:-1] + _options_of(
        bannerplot if is_banner_alone else plot_dendrogram
    )
    check_keywords("plot", options, list(dict.fromkeys(known)), type(x))
    sub = _coefficient_text(x) if sub is None else sub

    def banner(page: Axes | None) -> Axes:
        title = f"Banner of  {x.call}" if main is None else main
        labels = options.get("labels")
        shared = {} if isinstance(labels, bool) else {"labels": labels}
        own: dict[str, Any] = options if is_banner_alone else shared
        return bannerplot(
            x, main=title, sub=sub, nmax_lab=nmax_lab, max_strlen=max_strlen, ax=page, **own
        )

    def tree(page: Axes | None) -> Axes:
        page = axes_or_new_page(page, page_width(len(x.order)))
        return pltree(x, main=main, sub=sub, ax=page, **options)

    return pages_or_axes([banner, tree], which_plots, ax)
