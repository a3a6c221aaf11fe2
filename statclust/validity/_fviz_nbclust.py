"""factoextra's `fviz_nbclust` and `fviz_gap_stat`: curves for choosing the number of clusters."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.running import ClusterMethod, Runner, in_users_form, runner_for
from statclust._clustering.silhouette.widths import widths_of
from statclust._clustering.themes import finish, themed_axes
from statclust._core.alignment import refuse_reordered
from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.frames import Ints, NumericTable, numeric_table
from statclust._core.types import Axes, Data
from statclust._core.work import Progress
from statclust._entry.keywords import check_keywords, refuse_meant_for
from statclust._errors import StatclustError
from statclust.base import own_stream
from statclust.distance import Dist, as_dist, dist, require_usable, row_offset
from statclust.graphics import colours
from statclust.validity._clus_gap.fit import ClusGap, clus_gap
from statclust.validity._clus_gap.views import draw_gaps
from statclust.validity._nbclust.fit import NbClust
from statclust.validity._panels import draw_curve
from statclust.validity._scatter import Scatter

_K, _TITLE = "Number of clusters k", "Optimal number of clusters"
# Up to here, storing the distances is quicker than working them out again for each k.
_MOST_STORED = 4000


def fviz_nbclust(
    x: Data | NbClust,
    fun_cluster: ClusterMethod | None = None,
    method: str = "silhouette",
    diss: Dist | None = None,
    k_max: int = 10,
    nboot: int = 100,
    verbose: bool = False,
    barfill: str | int = "steelblue",
    barcolor: str | int = "steelblue",
    linecolor: str | int = "steelblue",
    print_summary: bool = True,
    *,
    max_se: Mapping[str, str | float] | None = None,
    seed: int | None = None,
    ax: Axes | None = None,
    **options: object,
) -> Axes:
    """Draw a measure of the clusters against their number, or the votes of `nbclust`.

    Parameters
    ----------
    x : DataFrame, array or NbClust
        The cases in rows, with numeric columns, or a result of `nbclust`.
    fun_cluster : str or function, optional
        The clustering method, such as ``sc.kmeans``, ``sc.pam``, ``sc.hcut`` or a function of your
        own, as for `clus_gap`. It is needed unless `x` is a result of `nbclust`.
    method : {"silhouette", "wss", "gap_stat"}, default "silhouette"
        The measure: the mean silhouette width, the total sum of squares within the clusters, or the
        gap statistic. A dashed line marks the best number by the first and the last.
    diss : Dist, optional
        The distances by which the silhouette and the sum of squares judge the clusters, by default
        Euclidean. They do not reach `fun_cluster`, and the gap statistic ignores them.
    k_max : int, default 10
        The largest number of clusters, at least 2.
    nboot : int, default 100
        The number of reference sets of the gap statistic.
    verbose : bool, default False
        Whether to print a dot for each reference set.
    barfill, barcolor : colour, default "steelblue"
        The colours of the bars of votes, and of their edges.
    linecolor : colour, default "steelblue"
        The colour of the curve.
    print_summary : bool, default True
        Whether to print the votes of a result of `nbclust`.
    max_se : dict, optional
        The rule that picks a number from the gaps, as for `fviz_gap_stat`.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts, exactly as many as R does.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    **options : keyword arguments
        Further arguments of the method, such as ``nstart=25``, or of `clus_gap` for the gap.

    Returns
    -------
    matplotlib Axes
        The plot. The curve's numbers are ``ax.lines[0].get_ydata()``.

    Notes
    -----
    In R, this is ``factoextra::fviz_nbclust``.

    Examples
    --------
    >>> x = sc.scale(sc.data("USArrests"))
    >>> sc.rprint(sc.fviz_nbclust(x, sc.pam, "wss", k_max=3).lines[0].get_ydata())
    [1] 196.00000 102.86240  79.31025
    """
    method = match_option("method", method, ["silhouette", "wss", "gap_stat"])
    ink = colours("linecolor", linecolor)[0]
    if isinstance(x, NbClust):
        check_keywords("fviz_nbclust", options, ["barfill", "barcolor", "print_summary", "ax"])
        return _draw_votes(x, barfill, barcolor, flag("print_summary", print_summary), ax)
    if fun_cluster is None:
        refuse_meant_for(fviz_nbclust, options)
        raise StatclustError("Give the method as fun_cluster, such as sc.kmeans or sc.hcut.")
    if isinstance(x, Dist):
        raise StatclustError("x must be cases by variables. Give their distances as diss.")
    if method == "gap_stat":
        _rule(max_se)
        passed: dict[str, Any] = options
        gap = clus_gap(x, fun_cluster, k_max, nboot, verbose=verbose, seed=seed, **passed)
        return fviz_gap_stat(gap, linecolor, max_se, ax=ax)
    if max_se is not None:
        raise StatclustError('max_se is only for method="gap_stat".')
    runner = runner_for("fviz_nbclust", "fun_cluster", fun_cluster, options)
    with own_stream(seed):
        curve = _curve(x, runner, method == "wss", diss, whole_number("k_max", k_max, 2))
    ax = themed_axes(ax, "classic")
    draw_curve(ax, curve, ink)
    if method == "wss":
        return _finish_curve(ax.lines[-1], None, _TITLE, "Total Within Sum of Square")
    title = f'{_TITLE} (method = "silhouette")'
    return _finish_curve(ax.lines[-1], int(curve.idxmax()), title, "Average silhouette width")


def fviz_gap_stat(
    gap_stat: ClusGap,
    linecolor: str | int = "steelblue",
    max_se: Mapping[str, str | float] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw the gap statistic with its standard errors, and mark the best number of clusters.

    Parameters
    ----------
    gap_stat : ClusGap
        A result of `clus_gap`.
    linecolor : colour, default "steelblue"
        The colour of the curve and the bars.
    max_se : dict, optional
        The "method" and "se_factor" by which `max_se` picks the number. By default they are
        "firstSEmax" and 1. As in R, a dict with no "method" means "firstmax".
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.

    Returns
    -------
    matplotlib Axes
        The plot.

    Notes
    -----
    In R, this is ``factoextra::fviz_gap_stat``.

    Examples
    --------
    >>> gap = sc.clus_gap(sc.scale(sc.data("USArrests")), sc.kmeans, k_max=6, b=10, seed=1)
    >>> ax = sc.fviz_gap_stat(gap, max_se={"method": "globalmax"})
    """
    if not isinstance(gap_stat, ClusGap):
        raise StatclustError(
            f"gap_stat must be a result of clus_gap(), not a {type(gap_stat).__name__}."
        )
    best, ink = gap_stat.best_k(**_rule(max_se)), colours("linecolor", linecolor)[0]
    ax = themed_axes(ax, "classic")
    curve = draw_gaps(ax, gap_stat, ink, {"color": ink, "linewidth": 1, "capsize": 6})
    return _finish_curve(curve, best, f'{_TITLE} (method = "gap_stat")', "Gap statistic (k)")


def _rule(max_se: Any) -> dict[str, Any]:
    if max_se is None:
        return {}
    if not isinstance(max_se, Mapping):
        raise StatclustError('max_se must be a dict, such as {"method": "firstmax"}.')
    check_keywords("max_se", max_se, ["method", "se_factor"])
    return {"method": "firstmax", **max_se}


def _finish_curve(curve: Any, best: int | None, main: str, ylab: str) -> Axes:
    ax = curve.axes
    curve.set(markerfacecolor=curve.get_color(), markersize=4, linewidth=1.1)
    if len(ks := np.asarray(curve.get_xdata())) <= 20:
        ax.set_xticks(ks)
    if best is not None:
        ax.axvline(best, color=curve.get_color(), linestyle=(0, (4, 4)), linewidth=1.1)
    return finish(ax, main, _K, ylab)


def _curve(x: Any, runner: Runner, is_wss: bool, diss: Any, k_max: int) -> pd.Series:
    """The measure at each k from 1."""
    if runner.method and not runner.method.takes_k:
        raise StatclustError(
            f"{runner.name} finds its own number of clusters, so it cannot be asked for each k."
        )
    table = numeric_table(x)
    if k_max >= (n := len(table.index)):
        raise StatclustError(f"k_max must be below the number of rows, {n}, not {k_max}.")
    source = _source(table, diss, is_wss)
    values = [] if is_wss else [0.0]
    with Progress("fviz_nbclust", k_max - len(values)) as progress:
        for labels in _partitions(runner, partial(in_users_form, table, x), n, k_max, is_wss):
            if is_wss:
                values.append(_within_squares(source, labels))
            else:
                widths = widths_of(pd.Series(labels, table.index), source, "silhouette")
                values.append(np.nan if widths is None else widths.avg_width)
            progress.advance()
    return pd.Series(values, range(1, k_max + 1))


def _source(table: NumericTable, diss: Any, is_wss: bool) -> Dist | NumericTable:
    n = len(table.index)
    if diss is not None:
        d = as_dist(diss)
        if d.size != n:
            raise StatclustError(f"diss has {d.size} cases, but x has {n}.")
        refuse_reordered(table.index, d.index, "x and diss")
    elif table.complete_rows().all() and (is_wss or n > _MOST_STORED):
        return table
    else:
        d = dist(table.matrix(table.values))
    require_usable(d)
    return d


def _partitions(runner: Runner, copy: Any, n: int, k_max: int, from_one: bool) -> Iterator[Ints]:
    if from_one:
        # R asks even for one cluster, for which k-means draws a start. Some methods refuse that.
        whole = np.zeros(n, dtype=np.int64)
        if not (runner.method and runner.method.can_be_cut):
            with suppress(StatclustError):
                whole = runner.run(copy(), 1)[1].codes.astype(np.int64)
        yield whole
    for labels in runner.at_each(copy, range(2, k_max + 1)):
        yield labels.codes.astype(np.int64)


def _within_squares(source: Dist | NumericTable, labels: Ints) -> float:
    """Each cluster's squared distances between two cases, over its size."""
    if not isinstance(source, Dist):
        return float(Scatter(source.values, labels).trace)
    n, sizes, total = source.size, np.bincount(labels), 0.0
    for row in range(n - 1):
        later = source.values[row_offset(n, row) + row + 1 : row_offset(n, row) + n]
        own = later[labels[row + 1 :] == labels[row]]
        total += own @ own / sizes[labels[row]]
    return total


def _draw_votes(x: NbClust, fill: Any, edge: Any, prints: bool, ax: Axes | None) -> Axes:
    if x.index not in ("all", "alllong") or x.best_nc is None or x.best_k is None:
        raise StatclustError('There are no votes to draw. Run nbclust() with index="all".')
    # As in R, the indices that are read from a plot count as votes for 0.
    choices = pd.Series(x.best_nc.iloc[0], dtype=np.float64)
    votes = choices[np.isfinite(choices)].astype(int).value_counts().sort_index()
    style: Any = {"color": colours("barfill", fill), "edgecolor": colours("barcolor", edge)}
    ax, places = themed_axes(ax, "classic"), np.arange(1, len(votes) + 1)
    ax.bar(places, votes, 0.7, tick_label=votes.index.astype(str), **style)
    ax.locator_params(axis="y", integer=True)
    if prints:
        print("Among all indices: \n===================")
        for k, count in votes.items():
            print(f"* {count} proposed  {k} as the best number of clusters")
        print("\nConclusion\n=========================")
        print(f"* According to the majority rule, the best number of clusters is  {x.best_k} .\n")
    return finish(ax, f"{_TITLE} - k = {x.best_k}", _K, "Frequency among all indices")
