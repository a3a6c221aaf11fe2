"""The text, picture and report of a fuzzy c-means partition."""

from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd

from statclust._clustering.document import AS_GIVEN, Account, account
from statclust._core.frames import Floats, Ints
from statclust._core.generics import plot
from statclust._core.table_parts import case_table, nested, numbered, variable_names
from statclust._core.types import Axes, Colours
from statclust._rformat import PrintOptions, axis_labels, r_lines, shortened
from statclust.graphics import axes_or_new_page, colours, set_titles, text_style
from statclust.partition._cmeans.fit import CMeans
from statclust.partition._kmeans.views import centres_table, sizes_table
from statclust.reporting import Figure, Nameable, Say, Table, Term, terms

_MOST_NAMED, _MOST_BARS = 50, 2000


@r_lines.register
def _cmeans_lines(fit: CMeans, options: PrintOptions) -> list[str]:
    return [
        f"Fuzzy c-means clustering with {len(fit.size)} clusters",
        "",
        "Cluster centers:",
        *r_lines(fit.centers, options),
        "",
        "Memberships:",
        *r_lines(fit.membership, options),
        "",
        "Closest hard clustering:",
        *r_lines(fit.cluster, options),
        "",
        "Available components:",
        *r_lines(pd.Series(fit.r_components), options),
    ]


@plot.register(CMeans)
def plot_cmeans(
    x: CMeans,
    *,
    col: Colours | None = None,
    main: str | None = None,
    xlab: str = "Cases, by cluster",
    ylab: str = "Membership",
    ax: Axes | None = None,
) -> Axes:
    """Draw a bar of memberships for each case, with each cluster's firmest cases first.

    Parameters
    ----------
    col : colour or list of colours, optional
        The clusters' colours, which are recycled. By default they are R's colours 2 to 8.
    main : str, optional
        The title. By default there is none.
    xlab, ylab : str
        The titles of the two axes.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    """
    shares, (n, k) = x.membership.to_numpy(), x.membership.shape
    fills = colours("col", range(2, 9) if col is None else col)
    order = np.lexsort((-shares.max(axis=1), x.cluster.to_numpy()))
    # More bars than this would be thinner than a pixel.
    edges = np.linspace(0, n, min(n, _MOST_BARS) + 1).astype(int)
    tops = shares[order[edges[:-1]]].cumsum(axis=1).T
    ax = axes_or_new_page(ax, 8, 5, "constrained")
    for name, top, bottom, fill in zip(numbered(k), tops, [0, *tops], cycle(fills), strict=False):
        ax.stairs(top, edges, baseline=bottom, fill=True, color=fill, label=name)
    ax.vlines(x.size.cumsum()[:-1], 0, 1, color="black", linewidth=0.9)
    ax.set(xlim=(0, n), ylim=(0, 1))
    if n <= _MOST_NAMED:
        labels = axis_labels(x.cluster.index)
        names = [shortened(labels[case], 20) for case in order]
        ax.set_xticks(np.arange(n) + 0.5, names, rotation=90, fontsize=8, **text_style(names))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, ncols=(k + 14) // 15)
    set_titles(ax, main, xlab, ylab)
    return ax


def _draw_figure(fit: CMeans, ax: Axes, say: Say) -> None:
    plot_cmeans(fit, xlab=say(Term("Cases, by cluster")), ylab=say(Term("Membership")), ax=ax)
    for number, text in enumerate(ax.get_legend().get_texts(), 1):  # type: ignore[union-attr]
        name = say(Nameable(number))
        text.set(text=name, **text_style([name]))


@account.register
def _cmeans_account(fit: CMeans) -> Account:
    names, clusters = variable_names(fit.centers.columns), numbered(len(fit.size))
    tables = [
        Table(
            Term("Model Summary"),
            [[fit.m, fit.iter, fit.withinerror]],
            [""],
            terms("Fuzziness", "Iterations", "Objective"),
            decimals=[2, 0, 3],
        ),
        centres_table(Term("Final Cluster Centers"), fit.centers.to_numpy(), names),
        sizes_table(fit.size[:, None].astype(np.float64), [0], [""]),
        case_table(
            Term("Cluster Membership"),
            pd.concat([fit.cluster, fit.membership], axis=1),
            columns=[Term("Cluster"), *nested([Term("Membership")], clusters)],
        ),
        Figure(Term("Memberships of the Cases"), partial(_draw_figure, fit), (6.4, 4)),
    ]
    method = Term(
        "The cases were clustered by fuzzy c-means with a fuzziness of {:g}, and each was assigned "
        "to the cluster of its largest membership.",
        fit.m,
    )
    return Account(
        fit.cluster,
        [method],
        distance=fit.dist,
        chosen=AS_GIVEN,
        variables=fit.centers.columns,
        recognises=partial(_has_centres, fit),
        tables=tables,
    )


def _has_centres(fit: CMeans, x: Floats, labels: Ints) -> bool:
    """The centres are the weighted means, as nearly as the iterations came to them."""
    if x.shape[1] != fit.centers.shape[1]:
        return False
    shares = fit.membership.to_numpy() ** fit.m
    means = shares.T @ x / shares.sum(axis=0)[:, None]
    return bool((np.abs(means - fit.centers.to_numpy()) <= 0.01 * x.std(axis=0)).all())
