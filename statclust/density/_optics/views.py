"""The text, summary, report and reachability plot of an OPTICS ordering."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.document import BY_ITSELF, Account, account
from statclust._core.arguments import flag
from statclust._core.frames import Floats
from statclust._core.generics import plot, summary
from statclust._core.table_parts import distribution_table, texts
from statclust._core.types import Axes, Limits
from statclust._rformat import PrintOptions, r_lines
from statclust.base import ComponentSummary
from statclust.density._optics.fit import OPTICS
from statclust.density._view_parts import (
    cases_table,
    contents_line,
    field_lines,
    parameters_line,
    parameters_table,
    size_lines,
    summary_with,
)
from statclust.graphics import (
    axes_or_new_page,
    colours,
    limits,
    place_labels,
    pretty_ticks,
    set_titles,
)
from statclust.reporting import Figure, Item, Say, Table, Term, terms


@r_lines.register
def _optics_lines(fit: OPTICS, options: PrintOptions) -> list[str]:
    lines = [
        f"OPTICS ordering/clustering for {len(fit.order)} objects.",
        parameters_line(minPts=fit.min_pts, eps=fit.eps, eps_cl=fit.eps_cl, xi=fit.xi),
    ]
    if fit.clusters_xi is not None:
        lines += [contents_line(len(fit.clusters_xi), fit.cluster), ""]
    elif fit.cluster is not None:
        lines += size_lines(fit.cluster, options)
    return [*lines, *field_lines(fit, options)]


@summary.register
def _summarise_optics(fit: OPTICS) -> ComponentSummary:
    n = len(fit.order)
    rows = {"predecessor": (n, "-none-", "numeric")}
    if fit.clusters_xi is not None:
        rows |= {"clusters_xi": (3, "data.frame", "list"), "cluster": (n, "numeric", "numeric")}
    return summary_with(fit, **rows)


@account.register
def _optics_account(fit: OPTICS) -> Account:
    items: list[Item] = [
        parameters_table(fit.min_pts, [], eps=fit.eps, eps_cl=fit.eps_cl, xi=fit.xi)
    ]
    columns = {
        Term("Position"): pd.Series(np.argsort(fit.order) + 1, fit.reachdist.index),
        Term("Reachability Distance"): fit.reachdist,
        Term("Core Distance"): fit.coredist,
    }
    if fit.cluster is not None:
        items.append(distribution_table(fit.cluster))
        columns[Term("Cluster")] = fit.cluster
    if (spans := fit.clusters_xi) is not None:
        items.append(
            Table(
                Term("Nested Clusters"),
                spans[["start", "end"]].assign(size=spans["end"] - spans["start"] + 1),
                texts(spans["cluster_id"]),
                terms("First Position", "Last Position", "N"),
                row_title=Term("Cluster"),
            )
        )
    in_order = {name: column.iloc[fit.order_index] for name, column in columns.items()}
    tables = [
        *items,
        cases_table(Term("Cluster Ordering"), in_order),
        Figure(Term("Reachability Plot"), partial(_draw_figure, fit)),
    ]
    method = [Term("The cases were ordered by density (OPTICS), with minPts = {}.", fit.min_pts)]
    if not np.isnan(fit.xi):
        method.append(Term("Clusters were bounded by a steepness of xi = {:g}.", fit.xi))
    elif not np.isnan(fit.eps_cl):
        method.append(Term("The ordering was cut at a radius of eps = {:g}.", fit.eps_cl))
    return Account(fit.cluster, method, n=len(fit.order), chosen=BY_ITSELF, tables=tables)


def _draw_figure(fit: OPTICS, ax: Axes, say: Say) -> None:
    xlab, ylab = map(say, terms("Position", "Reachability Distance"))
    plot_reachability(fit, main=None, xlab=xlab, ylab=ylab, ax=ax)


@plot.register(OPTICS)
def plot_reachability(
    x: OPTICS,
    cluster: bool = True,
    main: str | None = "Reachability Plot",
    xlab: str | None = "Order",
    ylab: str | None = "Reachability dist.",
    ax: Axes | None = None,
    *,
    order_labels: bool = False,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
) -> Axes:
    """Draw the reachability plot, whose valleys are clusters.

    There is a bar for each case's `reachdist`, in the `order` of the visits. It is dotted where the
    distance is infinite.

    Parameters
    ----------
    cluster : bool, default True
        Whether to show the clusters, if any were extracted. The bars are coloured, with noise in
        black. A dashed line marks `eps_cl`, or a line under the bars spans each of the clusters
        from `extract_xi`.
    main : str or None, default "Reachability Plot"
        The title.
    xlab, ylab : str or None, default "Order" and "Reachability dist."
        The labels of the axes.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    order_labels : bool, default False
        Whether to write each case's row number, from 1, at the top of its bar.
    xlim, ylim : pair of float, optional
        The ends of the axes. By default everything fits.
    """
    from matplotlib.collections import LineCollection

    labels = x.cluster if flag("cluster", cluster) else None
    reach, steps = x.reachdist.to_numpy()[x.order_index], np.arange(1, len(x.order) + 1)
    is_finite, has_numbers = np.isfinite(reach), flag("order_labels", order_labels)
    inks = _inks(0 * steps if labels is None else labels.to_numpy()[x.order_index])
    ax = axes_or_new_page(ax)
    # vlines takes four times as long, with a masked array for each.
    bars: Any = np.column_stack([steps, 0 * steps, steps, reach])[is_finite].reshape(-1, 2, 2)
    ax.add_collection(LineCollection(bars, colors=inks[is_finite], linewidth=0.9))
    top = np.nanmax([*reach[is_finite], 0, np.nan if labels is None else x.eps_cl]) * 1.04 or 1.0
    ax.vlines(steps[~is_finite], 0, top, "black", "dotted", linewidth=0.75)
    bottom = 0.0
    if labels is not None and x.clusters_xi is not None:
        spans = x.clusters_xi
        tiers = _tiers(spans)
        spacing = top * min(0.025, 0.25 / tiers.max())
        ends = spans["start"], spans["end"]
        ax.hlines(-spacing * tiers, *ends, _inks(spans["cluster_id"]), linewidth=2)
        bottom = -spacing * (tiers.max() + 1)
    elif labels is not None:
        ax.axhline(x.eps_cl, color="black", linestyle="dashed", linewidth=0.75)
    if has_numbers:
        heights = np.where(is_finite, reach, top)
        place_labels(ax, np.column_stack([steps, heights]), texts(x.order), 9)
    low, high = limits("ylim", ylim, (bottom, 1.05 * top if has_numbers else top))
    ticks = pretty_ticks(max(min(low, high), 0), max(low, high))
    ax.set(yticks=ticks, xlim=limits("xlim", xlim, ax.get_xlim()))
    ax.set_ylim(low, high)
    ax.locator_params(axis="x", integer=True)
    set_titles(ax, main, xlab, ylab)
    return ax


def _inks(clusters: Any) -> Any:
    """R's palette, but with black kept for noise."""
    from matplotlib.colors import to_rgba_array

    palette, numbers = to_rgba_array(colours("col", range(1, 9))), np.asarray(clusters)
    return palette[np.where(numbers > 0, (numbers - 1) % 7 + 1, 0)]


def _tiers(spans: pd.DataFrame) -> Floats:
    """A line from 1 for each span, so that it is below those that it contains."""
    tiers, depths = np.zeros(len(spans)), np.zeros(spans["end"].max() + 1)
    starts, ends = spans["start"].to_numpy(), spans["end"].to_numpy()
    for span in np.argsort(ends - starts, kind="stable"):
        covered = depths[starts[span] : ends[span] + 1]
        covered[:] = tiers[span] = covered.max() + 1
    return tiers
