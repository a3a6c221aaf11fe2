"""The silhouette as the cluster package draws it, and as factoextra does."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.palettes import palette_colours
from statclust._clustering.silhouette.widths import Silhouette, silhouette
from statclust._clustering.themes import finish, group_legend, name_ticks, themed_axes
from statclust._core.arguments import flag, whole_number
from statclust._core.frames import Floats, Ints
from statclust._core.generics import plot
from statclust._core.result import Result
from statclust._core.table_parts import texts
from statclust._core.types import Axes, Colours, Limits
from statclust._errors import StatclustError
from statclust._rformat import label_text, number_text, rformat, shortened
from statclust.base import round_values
from statclust.graphics import (
    add_shape,
    axes_or_new_page,
    colour_rows,
    colours,
    font_size,
    label_rows,
    set_titles,
    text_style,
)

# More bars than this would be thinner than a pixel, and more lines of text would overlap.
_MOST_BARS, MOST_DESCRIBED = 2000, 30


@plot.register(Silhouette)
def plot_silhouette(
    x: Silhouette,
    *,
    nmax_lab: int = 40,
    max_strlen: int = 20,
    main: str | None = None,
    sub: str | None = None,
    xlab: str = "Silhouette width",
    col: Colours = "gray",
    do_col_sort: bool = True,
    border: str | int | None = 0,
    cex_names: float | None = None,
    do_n_k: bool = True,
    do_clus_stat: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a bar for each case's width, by cluster and from the widest.

    As in R, the heights count from 0 at the foot. A bar is 1 high, and a gap between clusters 0.5.

    Parameters
    ----------
    nmax_lab : int, default 40
        The cases are named if there are fewer than this.
    max_strlen : int, default 20
        The most characters of a case's name.
    main, sub : str, optional
        The title, and the line under the plot. By default that line gives the average width.
    xlab : str, default "Silhouette width"
        The title of the horizontal axis.
    col : colour or list of colours, default "gray"
        One colour for all the bars, or one for each cluster, or one for each case.
    do_col_sort : bool, default True
        Whether the colours belong to the clusters or the cases. If False, they go to the bars in
        turn, from the foot.
    border : colour, 0 or None, default 0
        The colour of the lines between the bars, for up to 100 cases. 0 is white, and None draws
        none.
    cex_names : float, optional
        The size of the cases' names, where 1 is 12 points. By default they shrink to fit.
    do_n_k : bool, default True
        Whether to write the numbers of cases and clusters.
    do_clus_stat : bool, default True
        Whether to write each cluster's size and mean width, for up to 30 clusters.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    """
    ordered = x if x.ordered else x.sorted()
    widths, n = ordered.sil_width.to_numpy(), len(ordered.labels)
    codes, clusters = pd.factorize(ordered.cluster)
    inks = _bar_colours(x, codes, colour_rows("col", col), flag("do_col_sort", do_col_sort))
    edge = None if border is None else "white" if border == 0 else colours("border", border)[0]
    is_named = n < whole_number("nmax_lab", nmax_lab, 0)
    has_statistics = flag("do_clus_stat", do_clus_stat) and len(clusters) <= MOST_DESCRIBED
    ax = axes_or_new_page(ax, 7, 7, "constrained")
    top = n + 0.5 * (len(clusters) - 1)
    tops = top - np.arange(n) - 0.5 * codes
    for code, rows in _rows_by_cluster(codes):
        edges = tops[rows[0]] - np.arange(len(rows) + 1)
        _draw_bars(ax, widths[rows], edges, inks[rows], n, "horizontal")
        if edge is not None and n <= 100:
            ax.hlines(edges[1:-1], 0, widths[rows[:-1]], color=edge, linewidth=0.8)
        if has_statistics:
            name = shortened(label_text(clusters[code]), 20)
            text = f"{name} :   {len(rows)}  |  {widths[rows].mean():.2f}"
            ax.text(1.02, edges.mean(), text, va="center", **text_style([text]))
    if flag("do_n_k", do_n_k):
        ax.annotate(f"n = {n}", (0, 1), (0, 3), "axes fraction", "offset points")
        heading = f"{len(clusters)} clusters"
        if has_statistics:
            heading += "\nj :  size  |  mean"
        ax.annotate(heading, (1.02, top), (0, 3), "data", "offset points", annotation_clip=False)
    ax.set(xlim=(min(0, widths.min()), 1), ylim=(-0.02 * top, top))
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.tick_params(axis="y", length=0, labelrotation=0)
    label_rows(ax, tops - 0.5, ordered.labels if is_named else [], max_strlen)
    if cex_names is not None:
        ax.tick_params(axis="y", labelsize=font_size(cex_names))
    if main is None:
        main = (
            "Silhouette plot" if x.call.startswith("silhouette") else f"Silhouette plot of {x.call}"
        )
    if sub is None:
        sub = f"Average silhouette width :  {_two_places(x.avg_width)}"
    # The title stands clear of the two lines that head the clusters' statistics.
    set_titles(ax, main, "\n".join(filter(None, [xlab, sub])), None, pad=32 if do_n_k else 10)
    return ax


def fviz_silhouette(
    sil_obj: Silhouette | Result,
    label: bool = False,
    print_summary: bool = True,
    *,
    palette: Colours | None = None,
    ggtheme: str = "grey",
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = "Silhouette width Si",
    ylim: Limits | None = None,
    legend: str = "right",
    legend_title: str = "cluster",
    ax: Axes | None = None,
) -> Axes:
    """Draw the silhouette as upright bars in the clusters' colours, with a line at their mean.

    Parameters
    ----------
    sil_obj : Silhouette or result
        A result of `silhouette`, or a fit of `pam`, `clara`, `fanny` or `hcut`.
    label : bool, default False
        Whether to name the cases under their bars.
    print_summary : bool, default True
        Whether to print each cluster's size and mean width, as R does. ``sc.summary`` of the
        silhouette holds those numbers.
    palette : str or list of colours, optional
        The clusters' colours, as for `fviz_cluster`.
    ggtheme : {"grey", "minimal", "bw", "light", "classic", "void"}, default "grey"
        The name of ggplot2's theme, with or without ``theme_``.
    main, xlab, ylab : str, optional
        The title, which by default gives the mean width, and the titles of the axes.
    ylim : pair of float, optional
        The ends of the vertical axis.
    legend : {"right", "top", "bottom", "none"}, default "right"
        Where the legend goes. More than 20 clusters get none.
    legend_title : str, default "cluster"
        The legend's heading.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib Axes
        The plot. The bars stand at 1, 2 and so on.

    Notes
    -----
    In R, this is ``factoextra::fviz_silhouette``.

    Examples
    --------
    >>> ax = sc.fviz_silhouette(sc.pam(sc.scale(sc.data("USArrests")), 3))
      cluster size ave.sil.width
    1       1   19          0.28
    2       2   21          0.28
    3       3   10          0.46
    """
    from matplotlib.patches import Patch

    if not isinstance(sil_obj, Silhouette) and not hasattr(sil_obj, "own_silhouette"):
        raise StatclustError(
            "sil_obj must be a silhouette, or a fit of pam(), clara(), fanny() or hcut(). For "
            "another fit, pass silhouette(fit, dist(x))."
        )
    x = (sil_obj if isinstance(sil_obj, Silhouette) else silhouette(sil_obj)).sorted()
    widths, n = x.sil_width.to_numpy(), len(x.labels)
    codes, clusters = pd.factorize(x.cluster)
    names, fills = texts(clusters), palette_colours(palette, len(clusters))
    inks = colour_rows("palette", fills)[codes]
    ax = themed_axes(ax, ggtheme)
    for _, rows in _rows_by_cluster(codes):
        edges = rows[0] + 0.5 + np.arange(len(rows) + 1)
        _draw_bars(ax, widths[rows], edges, inks[rows], n, "vertical")
    ax.axhline(x.avg_width, color="red", linestyle=(0, (4, 4)), linewidth=1)
    low = min(0, widths.min())
    ax.set(xlim=(0.4, n + 0.6), ylim=(low - 0.05 * (1 - low), 1 + 0.05 * (1 - low)), xticks=[])
    if flag("label", label):
        name_ticks(ax.xaxis, x.labels, None, rotation=60, ha="right", rotation_mode="anchor")
    group_legend(ax, [Patch(color=fill) for fill in fills], names, legend, legend_title)
    if main is None:
        main = f"Clusters silhouette plot \n Average silhouette width: {_two_places(x.avg_width)}"
    finish(ax, main, xlab, ylab, None, ylim)
    if flag("print_summary", print_summary):
        print(_summary_text(x, names))
    return ax


def _summary_text(x: Silhouette, names: list[str]) -> str:
    found = x.summary()
    means = round_values(found.clus_avg_widths.to_numpy(), 2)
    columns = {"cluster": names, "size": found.clus_sizes.to_numpy(), "ave.sil.width": means}
    return rformat(pd.DataFrame(columns, names))


def _two_places(width: float) -> str:
    return number_text(round(width, 2), 7)


def _rows_by_cluster(codes: Ints) -> list[tuple[int, Ints]]:
    return list(enumerate(np.split(np.arange(len(codes)), np.flatnonzero(np.diff(codes)) + 1)))


def _bar_colours(x: Silhouette, codes: Ints, given: Floats, is_sorted: bool) -> Floats:
    bars = np.arange(len(codes))
    if not is_sorted:
        return given[bars[::-1] % len(given)]
    if len(given) == len(codes):
        return given[x.sorting()]
    return given[codes] if len(given) == codes.max() + 1 else given[bars % len(given)]


def _draw_bars(
    ax: Axes, widths: Floats, edges: Floats, inks: Floats, n: int, orientation: Any
) -> None:
    """One cluster's bars, which are merged if the `n` of all the clusters are too many."""
    from matplotlib.patches import StepPatch

    count = min(len(widths), 1 + len(widths) * _MOST_BARS // n)
    ends = np.linspace(0, len(widths), count + 1).astype(int)
    bars, edges, inks = widths[ends[:-1]], edges[ends], inks[ends[:-1]]
    if (inks == inks[0]).all():
        add_shape(ax, StepPatch(bars, edges, orientation=orientation, color=inks[0], linewidth=0))
    else:
        ax.barh(edges[:-1], bars, np.diff(edges), align="edge", color=inks)
