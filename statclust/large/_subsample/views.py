"""The text, plot and report of `subsample_cluster`."""

import numpy as np

from statclust._clustering.document import Account, Stability, account
from statclust._core.generics import plot
from statclust._core.table_parts import case_table, variable_names
from statclust._core.types import Axes
from statclust._rformat import PrintOptions, escape, r_lines
from statclust.base import round as r_round
from statclust.graphics import axes_or_new_page, set_titles
from statclust.large._subsample.fit import DISSOLUTION, RECOVERY, SubsampleCluster
from statclust.partition import centre_distances_table, centres_table
from statclust.reporting import Term


@r_lines.register
def _subsample_lines(fit: SubsampleCluster, options: PrintOptions) -> list[str]:
    count, noise = len(fit.jaccard), fit.n - fit.size.sum()
    return [
        f"Clustering of {fit.n} cases by {escape(fit.method)}, from {count} "
        f"{'samples' if count > 1 else 'sample'} of {fit.sample_size}",
        f"Each case follows the nearest {'center' if fit.exemplars is None else 'exemplar'}.",
        *([f"{noise} cases are noise."] if noise else []),
        "",
        "Cluster centers:",
        *r_lines(fit.centers, options),
        "",
        "Stability (mean Jaccard similarity to the samples' clusters):",
        *r_lines(fit.to_frame().assign(stability=r_round(fit.stability, 3)), options),
    ]


@plot.register(SubsampleCluster)
def plot_subsample_cluster(
    x: SubsampleCluster, main: str | None = "Cluster stability", *, ax: Axes | None = None
) -> Axes:
    """Draw a bar for each cluster's stability, and a dot for each sample.

    The dashed lines are the limits for dissolved and recovered clusters.

    Parameters
    ----------
    main : str or None, default "Cluster stability"
        The title.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    """
    from matplotlib.ticker import MaxNLocator

    ax, (count, k) = axes_or_new_page(ax, 7, 5), x.jaccard.shape
    places = np.arange(1, k + 1)
    ax.bar(places, x.stability, 0.7, fc="#D3D3D3", ec="k", lw=0.7)
    offsets = 0.6 * ((np.arange(count) + 0.5) / count - 0.5)
    ax.plot((places + offsets[:, None]).ravel(), np.ravel(x.jaccard), "o", ms=3, color="k")
    for limit in (DISSOLUTION, RECOVERY):
        ax.axhline(limit, color="#666666", ls="--", lw=0.8)
    ax.set(xlim=(0.4, k + 0.6), ylim=(0, 1.04))
    ax.xaxis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    set_titles(ax, main, "Cluster", "Jaccard similarity")
    return ax


@account.register
def _subsample_account(fit: SubsampleCluster) -> Account:
    centres, runs = fit.centers.to_numpy(), len(fit.jaccard)
    method = Term(
        "Random samples of {:,} cases were clustered by {}, their clusters were merged, and every "
        "case was assigned to the nearest.",
        fit.sample_size,
        fit.method,
    )
    names = variable_names(fit.centers.columns)
    return Account(
        fit.cluster,
        [method],
        n=fit.n,
        variables=fit.centers.columns,
        stability=Stability(fit.to_frame(), runs, "subset", DISSOLUTION, RECOVERY),
        tables=[
            centres_table(Term("Final Cluster Centers"), centres, names),
            centre_distances_table(centres),
            case_table(Term("Cluster Membership"), fit.cluster, columns=[Term("Cluster")]),
        ],
    )
