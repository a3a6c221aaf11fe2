"""The text and the report of a silhouette."""

from functools import partial

import numpy as np
import pandas as pd

from statclust._clustering.silhouette.plots import MOST_DESCRIBED, plot_silhouette
from statclust._clustering.silhouette.widths import Silhouette, SilhouetteSummary
from statclust._core.factors import as_factor
from statclust._core.generics import report_items
from statclust._core.table_parts import case_table, cluster_labels, in_a_sentence
from statclust._core.types import Axes
from statclust._rformat import PrintOptions, label_text, r_lines
from statclust.base import StrOptions, Verbatim, attribute_lines, str_lines
from statclust.reporting import (
    Figure,
    Heading,
    Item,
    Nameable,
    Say,
    Summary,
    Table,
    Term,
    appendix,
    sentences,
    terms,
)

#: Kaufman and Rousseeuw's (1990) reading of a mean width above each limit.
_WEAK = 0.25
_STRUCTURES = {
    0.7: Term("a strong structure (above .70)"),
    0.5: Term("a reasonable structure (.51 to .70)"),
    _WEAK: Term("a weak structure (.26 to .50)"),
    -np.inf: Term("no substantial structure (.25 or less)"),
}


@r_lines.register
def _silhouette_lines(x: Silhouette, options: PrintOptions) -> list[str]:
    codes = ['attr(,"codes")', *r_lines(x.codes, options)] if x.codes else []
    ordered = ['attr(,"Ordered")', *r_lines(x.ordered, options)]
    origin = ['attr(,"call")', x.call, 'attr(,"class")', '[1] "silhouette"']
    order = [] if x.i_ord is None else ['attr(,"iOrd")', *r_lines(x.i_ord, options)]
    # R lists "Ordered" last where sorting has changed it.
    was_sorted = order and x.call.startswith("silhouette")
    attributes = [*origin, *order, *ordered] if was_sorted else [*ordered, *origin, *order]
    return [*r_lines(x.matrix(), options), *codes, *attributes]


@str_lines.register
def _silhouette_structure(x: Silhouette, options: StrOptions) -> list[str]:
    first, *names = str_lines(x.matrix(), options)
    call = Verbatim(f" language {x.call}")
    attributes = {"codes": x.codes, "Ordered": x.ordered, "call": call, "iOrd": x.i_ord}
    return [f" 'silhouette'{first}", *names, *attribute_lines(attributes, options)]


@r_lines.register
def _silhouette_summary_lines(x: SilhouetteSummary, options: PrintOptions) -> list[str]:
    ids = f", ids = ({', '.join(map(label_text, x.codes))})," if x.codes else ""
    return [
        f"Silhouette of {x.clus_sizes.sum()} units in {len(x.clus_sizes)} clusters from {x.call} :",
        f" Cluster sizes{ids} and average silhouette widths:",
        *r_lines(x.clus_avg_widths.set_axis(x.clus_sizes.map(str)), options),
        "Individual silhouette widths:",
        *r_lines(x.si_summary, options),
    ]


def _draw_figure(x: Silhouette, ax: Axes, say: Say) -> None:
    clusters = as_factor(x.cluster).remove_unused_categories()
    names = [say(label) for label in cluster_labels(clusters.categories)]
    named = x.replace(cluster=pd.Series(clusters.rename_categories(names), x.cluster.index))
    xlab = say(Term("Silhouette Width"))
    plot_silhouette(named, main="", sub="", xlab=xlab, do_n_k=False, ax=ax)


def _summary(means: pd.Series, overall: float) -> Summary:
    """`means` are the clusters' mean widths, under their labels."""
    structure = next(text for limit, text in _STRUCTURES.items() if round(overall, 2) > limit)
    result = Term(
        "The mean silhouette width is {}, which by Kaufman and Rousseeuw's guide indicates {}.",
        sentences.coefficient(overall),
        structure,
    )
    weak = [
        Term("{} ({})", in_a_sentence(label), sentences.coefficient(mean))
        for label, mean in zip(cluster_labels(means.index), means, strict=True)
        if round(mean, 2) <= _WEAK and isinstance(label, Nameable)
    ]
    cautions = []
    if round(overall, 2) <= _WEAK:
        cautions.append(
            Term("The clusters are poorly separated: their mean silhouette width is .25 or less.")
        )
    elif weak:
        text = "A cluster with a mean silhouette width of .25 or less is poorly separated: {}."
        cautions.append(Term(text, sentences.listed(weak)))
    return Summary(results=[result], cautions=cautions)


def silhouette_items(x: Silhouette) -> list[Item]:
    """The table by cluster, and the plot."""
    widths = pd.Series(x.sil_width.to_numpy())
    groups = widths.groupby(x.cluster.reset_index(drop=True), observed=True)
    labels = cluster_labels(groups.size().index)
    parts = [*(part for _, part in groups), widths]
    return [
        Table(
            Term("Silhouette Widths"),
            [[len(part), part.mean(), part.min(), part.max(), (part < 0).sum()] for part in parts],
            [*labels, Term("Total")],
            terms("N", "Mean", "Minimum", "Maximum", "Negative Widths"),
            row_title=Term("Cluster"),
            decimals=[0, 3, 3, 3, 0],
            caption=Term(
                "A case with a negative width is nearer to another cluster than to its own."
            ),
        ),
        Figure(Term("Silhouette Plot"), partial(_draw_figure, x), (6.4, 4.2), labels),
    ]


@report_items.register
def _silhouette_items(x: Silhouette) -> list[Item]:
    columns = terms("Cluster", "Neighbor", "Silhouette Width")
    table, figure = silhouette_items(x)
    means = x.summary().clus_avg_widths
    return [
        _summary(means, x.avg_width),
        Heading(Term("Separation of the Clusters by Silhouette")),
        *([table] if len(means) <= MOST_DESCRIBED else appendix(table)),
        figure,
        case_table(Term("Casewise Statistics"), x.to_frame(), columns=columns),
    ]


@report_items.register
def _silhouette_summary_items(x: SilhouetteSummary) -> list[Item]:
    rows = [*zip(x.clus_sizes, x.clus_avg_widths, strict=True), (x.clus_sizes.sum(), x.avg_width)]
    labels, columns = (
        [*cluster_labels(x.clus_sizes.index), Term("Total")],
        terms("N", "Silhouette Width"),
    )
    return [
        _summary(x.clus_avg_widths, x.avg_width),
        Table(
            Term("Silhouette Widths"),
            rows,
            labels,
            columns,
            row_title=Term("Cluster"),
            decimals=[0, 3],
        ),
    ]
