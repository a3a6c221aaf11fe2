"""The text and the report of `cluster_stats`."""

import numpy as np

from statclust._core.generics import report_items
from statclust._core.table_parts import cluster_labels, numbered
from statclust._rformat import PrintOptions, r_lines
from statclust.reporting import Item, Summary, Table, Term, appendix, sentences
from statclust.validity._cluster_stats.result import ClusterStats

_INDICES = {
    "average_within": Term("Mean Distance Within Clusters"),
    "average_between": Term("Mean Distance Between Clusters"),
    "wb_ratio": Term("Ratio of Within to Between"),
    "within_cluster_ss": Term("Sum of Squares Within Clusters"),
    "max_diameter": Term("Largest Diameter"),
    "min_separation": Term("Smallest Separation"),
    "widestgap": Term("Widest Gap"),
    "sindex": Term("Separation Index"),
    "avg_silwidth": Term("Mean Silhouette Width"),
    "ch": Term("Calinski-Harabasz Index"),
    "dunn": Term("Dunn Index"),
    "dunn2": Term("Dunn Index of Mean Distances"),
    "pearsongamma": Term("Point-Biserial Correlation"),
    "g2": Term("Goodman-Kruskal Gamma"),
    "g3": Term("C Index"),
    "entropy": Term("Entropy"),
    "corrected_rand": Term("Adjusted Rand Index"),
    "vi": Term("Variation of Information"),
}
_BY_CLUSTER = {
    "cluster_size": Term("N"),
    "diameter": Term("Diameter"),
    "average_distance": Term("Mean Distance Within"),
    "separation": Term("Separation"),
    "average_toother": Term("Mean Distance to Others"),
    "clus_avg_silwidths": Term("Mean Silhouette Width"),
}
_BY_PAIR = {
    "separation_matrix": Term("Smallest Distances Between Clusters"),
    "ave_between_matrix": Term("Mean Distances Between Clusters"),
}


@r_lines.register
def _cluster_stats_lines(x: ClusterStats, options: PrintOptions) -> list[str]:
    return r_lines({name: x[name] for name in x.shown}, options)


@report_items.register
def _cluster_stats_items(x: ClusterStats) -> list[Item]:
    indices = {label: x[name] for name, label in _INDICES.items() if x[name] is not None}
    values = np.array(list(indices.values()))[:, None]
    items: list[Item] = [
        _summary(x),
        Table(Term("Cluster Validation Statistics"), values, list(indices), [Term("Value")]),
    ]
    if x.cluster_size is None:
        return items
    clusters = cluster_labels(numbered(len(x.cluster_size)))
    if x.noisen:
        clusters[-1] = Term("Noise")
    columns = {label: x[name] for name, label in _BY_CLUSTER.items() if x[name] is not None}
    by_cluster = Table(
        Term("Distances by Cluster"),
        np.column_stack(list(columns.values())),
        clusters,
        list(columns),
        row_title=Term("Cluster"),
        decimals=[0, *[3] * (len(columns) - 1)],
    )
    by_pair = [Table(title, x[name], clusters, clusters) for name, title in _BY_PAIR.items()]
    return [*items, by_cluster, *appendix(*by_pair)]


def _summary(x: ClusterStats) -> Summary:
    results = []
    if x.average_within is not None and x.average_between is not None:
        means = map(sentences.number, (x.average_within, x.average_between))
        results.append(
            Term("The mean distance is {} within clusters, and {} between them.", *means)
        )
    if x.corrected_rand is not None:
        index = sentences.coefficient(x.corrected_rand)
        results.append(Term("Against the other clustering, the adjusted Rand index is {}.", index))
    return Summary(results=results)
