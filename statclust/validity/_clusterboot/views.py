"""The text, histograms and report of the clusters' stability."""

from itertools import product

import numpy as np

from statclust._core.arguments import match_option
from statclust._core.frames import Mask, as_series, numeric_vector
from statclust._core.generics import plot, report_items
from statclust._core.table_parts import in_a_sentence, nested
from statclust._core.types import Limits, Vector
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, number_text, r_lines
from statclust.graphics import limits
from statclust.plotting import bin_counts
from statclust.reporting import Heading, Item, Nameable, Summary, Table, Term, sentences, terms
from statclust.validity._clusterboot.fit import ClusterBoot
from statclust.validity._panels import Panels, panel_grid

_TITLES = {
    "boot": Term("Bootstrap"),
    "subset": Term("Subsetting"),
    "noise": Term("Replacement by noise"),
    "jitter": Term("Jittering"),
    "bojit": Term("Bootstrap/jittering"),
}
#: For each of `print`'s statistics, its heading and the ending of its component.
_STATISTICS = {
    "mean": ("mean:", "mean"),
    "dissolution": ("dissolved:", "brd"),
    "recovery": ("recovered:", "recover"),
}
_MOST_PANELS = 100
#: Hennig's (2008) guide to a mean similarity.
_STABLE, _DOUBTFUL = 0.75, 0.6
_RESAMPLING = {
    "boot": Term("bootstrap samples"),
    "subset": Term("random subsets"),
    "noise": Term("samples with added noise"),
    "jitter": Term("jittered samples"),
    "bojit": Term("jittered bootstrap samples"),
}


@r_lines.register
def _clusterboot_lines(x: ClusterBoot, options: PrintOptions) -> list[str]:
    given = list(_STATISTICS) if options.statistics is None else options.statistics
    wanted = [
        match_option("statistics", name, list(_STATISTICS))
        for name in as_series(given, "statistics")
    ]
    lines = [
        "* Cluster stability assessment *",
        f"Cluster method:  {x.clustermethod} ",
        f"Number of resampling runs:  {number_text(x.b)} ",
        "",
        f"Number of clusters found in data:  {x.nc} ",
        "",
    ]
    if x.nccl < x.nc:
        lines += ["The last cluster corresponds to noise/outliers", ""]
    for scheme in x.bootmethod:
        once = " (omitting multiple points)" if scheme == "boot" and not x.multipleboot else ""
        opening = f" Clusterwise Jaccard {_TITLES[scheme].lower()}{once} "
        for name, (heading, ending) in _STATISTICS.items():
            if name in wanted:
                lines += [opening + heading, *r_lines(x[scheme + ending], options)]
                opening = ""
    return lines


@plot.register(ClusterBoot)
def plot_clusterboot(
    x: ClusterBoot,
    xlim: Limits | None = None,
    breaks: Vector | None = None,
    *,
    ax: Panels | None = None,
) -> Panels:
    """Draw histograms of the similarities, one for each cluster and resampling scheme.

    Parameters
    ----------
    xlim : pair of float, optional
        The ends of the horizontal axis. By default it shows 0 to 1.
    breaks : vector, optional
        The edges of the bars, in rising order. By default there are 20 bars from 0 to 1.
    ax : list of Axes, optional
        One Axes for each histogram. By default a new figure is made. An array of them is returned.
    """
    edges = np.linspace(0, 1, 21) if breaks is None else numeric_vector(breaks, "breaks")
    if len(edges) < 2 or not (np.isfinite(edges).all() and (np.diff(edges) > 0).all()):
        raise StatclustError("breaks must be two or more rising numbers, the edges of the bars.")
    count, ends = x.nc * len(x.bootmethod), limits("xlim", xlim, (-0.04, 1.04))
    if count > _MOST_PANELS:
        raise StatclustError(
            f"{count} histograms are too many to draw. The limit is {_MOST_PANELS}."
        )
    panels = panel_grid(ax, count, len(x.bootmethod), (3.4, 1.7))
    for panel, (cluster, scheme) in zip(panels, product(range(x.nc), x.bootmethod), strict=True):
        values = x[f"{scheme}result"][cluster]
        heights = bin_counts(values[~np.isnan(values)], edges)
        panel.bar(edges[:-1], heights, np.diff(edges), align="edge", fc="#D3D3D3", ec="k", lw=0.7)
        panel.set(xlim=ends, xlabel="Jaccard similarity", ylabel="Frequency")
        name = "noise" if cluster == _real_clusters(x) else f"cluster {cluster + 1}"
        panel.set_title(f"{_TITLES[scheme]}, {name}", fontsize=10, fontweight="bold")
        panel.locator_params("y", integer=True, nbins=4)
        panel.spines[["top", "right"]].set_visible(False)
    return panels


def _real_clusters(x: ClusterBoot) -> int:
    """Without `noisemethod`, R counts the noise as a last cluster."""
    return min(x.nccl, int(x.cluster.max()))


def _summary(x: ClusterBoot, clusters: list[Nameable]) -> Summary:
    schemes = sentences.listed([_RESAMPLING[scheme] for scheme in x.bootmethod])
    method = Term(
        "Stability was assessed by clustering {} anew ({:,} runs), and matching each cluster by "
        "its Jaccard similarity.",
        schemes,
        x.b,
    )
    # With several schemes, a cluster is as stable as it is under the hardest.
    means = np.fmin.reduce([x[f"{scheme}mean"][: len(clusters)] for scheme in x.bootmethod])

    def having(chosen: Mask) -> str:
        return sentences.listed(
            [
                Term("{} ({})", in_a_sentence(clusters[j]), sentences.coefficient(means[j]))
                for j in np.flatnonzero(chosen)
            ]
        )

    stable, unstable = means >= _STABLE, means < _DOUBTFUL
    doubtful = (means >= _DOUBTFUL) & (means < _STABLE)
    results, cautions = [], []
    if stable.any() and stable.all():
        text = "Every cluster is stable, with a mean Jaccard similarity of at least .75: {}."
        results.append(Term(text, having(stable)))
    elif stable.any():
        text = (
            "A mean Jaccard similarity of at least .75, which marks a stable cluster, is reached "
            "by {}."
        )
        results.append(Term(text, having(stable)))
    else:
        results.append(
            Term("No cluster reaches the mean Jaccard similarity of .75 that marks a stable one.")
        )
    if len(x.bootmethod) > 1:
        results.append(
            Term("Each cluster is judged by its lowest mean over the kinds of resampling.")
        )
    if doubtful.any():
        text = (
            "With a mean Jaccard similarity from .60 to below .75, a cluster's membership is "
            "uncertain: {}."
        )
        cautions.append(Term(text, having(doubtful)))
    if unstable.any():
        text = (
            "With a mean Jaccard similarity below .60, a cluster is unstable and should not be "
            "trusted: {}."
        )
        cautions.append(Term(text, having(unstable)))
    return Summary(method=[method], results=results, cautions=cautions)


@report_items.register
def _clusterboot_items(x: ClusterBoot) -> list[Item]:
    sizes = np.bincount(x.partition - 1, minlength=x.nc)
    values = [
        np.column_stack([sizes, *(x[scheme + ending] for _, ending in _STATISTICS.values())])
        for scheme in x.bootmethod
    ]
    real = [Nameable(number + 1) for number in range(_real_clusters(x))]
    clusters = [*real, *[Term("Noise")] * (x.nc - len(real))]
    caption = Term(
        "Of {:,} runs. Clusters dissolve at a similarity up to {:g}, and recover above {:g}.",
        *(x.b, x.dissolution, x.recover),
    )
    return [
        _summary(x, real),
        Heading(Term("Stability of the Clusters")),
        Table(
            Term("Cluster Stability"),
            np.vstack(values),
            nested([_TITLES[scheme] for scheme in x.bootmethod], clusters),
            terms("N", "Mean Jaccard Similarity", "Dissolved", "Recovered"),
            row_title=(Term("Resampling"), Term("Cluster")),
            decimals=[0, 3, 0, 0],
            caption=caption,
        ),
    ]
