"""`cluster_stats`, from the definitions in its help page in R.

What that leaves open, above all the part that noise has in each statistic, is shown by the
reference case ``judging/cluster_stats``.
"""

from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.extremes import furthest_and_nearest
from statclust._clustering.membership import clusters_of, read_clusters
from statclust._core.arguments import finite_number, flag
from statclust._core.factors import as_factor, lined_up
from statclust._core.frames import Floats, Ints, as_frame, as_series, is_numeric
from statclust._core.memory import require_memory
from statclust._core.naming import name_items
from statclust._core.types import Clusters, Data
from statclust._errors import StatclustError, warn
from statclust._rformat import NOT_A_NUMBER, mark_not_a_number
from statclust.distance import Dist, as_dist, distance_runs
from statclust.hierarchy import hclust, unusable_distances
from statclust.reporting import Term
from statclust.validity._agreement import agreement, entropy
from statclust.validity._cluster_stats.result import AGGREGATE, COMPARISON, EVERY, ClusterStats
from statclust.validity._nbclust.pair_summaries import (
    PairSummary,
    count_comparisons,
    summarise_pairs,
)


def cluster_stats(
    d: Dist | Data | None = None,
    clustering: Clusters | None = None,
    alt_clustering: Clusters | None = None,
    noisecluster: bool = False,
    silhouette: bool = True,
    g2: bool = False,
    g3: bool = False,
    wgap: bool = True,
    sepindex: bool = True,
    sepprob: float = 0.1,
    sepwithnoise: bool = True,
    compareonly: bool = False,
    aggregateonly: bool = False,
) -> ClusterStats:
    """Describe a clustering by the distances within and between its clusters.

    Parameters
    ----------
    d : Dist, DataFrame or array
        The distances, from `dist` or as a square matrix. It is not needed with `compareonly`.
    clustering : vector or result
        Each case's cluster, numbered from 1, or a result that has them as `cluster`. It must be
        given. Other labels are numbered in their order, with a warning, so that 0 is an ordinary
        cluster and the first.
    alt_clustering : vector or result, optional
        Another clustering or known classes, for `corrected_rand` and `vi`.
    noisecluster : bool, default False
        Whether the cluster with the highest number is noise. As in R, noise is left out of most
        indices, but counts as a cluster in `average_within`, `min_separation` and `entropy`, and as
        a neighbour in the silhouettes.
    silhouette : bool, default True
        Whether to give the silhouette widths.
    g2, g3 : bool, default False
        Whether to give these indices, for which all the distances are sorted.
    wgap : bool, default True
        Whether to give the widest gaps within clusters.
    sepindex : bool, default True
        Whether to give the separation index, `sindex`.
    sepprob : float, default 0.1
        The share of the cases that the separation index is about.
    sepwithnoise : bool, default True
        Whether noise counts as a cluster in `sindex`.
    compareonly : bool, default False
        Whether to give only `corrected_rand` and `vi`.
    aggregateonly : bool, default False
        Whether to leave out the figures for each cluster.

    Returns
    -------
    ClusterStats
        Each cluster's size, diameter and separation, and indices such as `avg_silwidth`, `dunn` and
        `ch`.

    See Also
    --------
    nbclust : Such indices for a range of numbers of clusters.
    agreement : More measures of agreement between two clusterings.

    Notes
    -----
    In R, this is ``fpc::cluster.stats``.

    References
    ----------
    Gordon (1999), *Classification*, second edition.

    Meilă (2007), *Journal of Multivariate Analysis* 98, 873-895.

    Examples
    --------
    >>> found = sc.cluster_stats(sc.dist([1, 2, 4, 10, 11, 15]), [1, 1, 1, 2, 2, 2])
    >>> found.diameter.tolist(), found.dunn
    ([3.0, 5.0], 1.2)
    """
    noisecluster, sepwithnoise = (
        flag("noisecluster", noisecluster),
        flag("sepwithnoise", sepwithnoise),
    )
    silhouette, wgap = flag("silhouette", silhouette), flag("wgap", wgap)
    g2, g3, sepindex = flag("g2", g2), flag("g3", g3), flag("sepindex", sepindex)
    sepprob = finite_number("sepprob", sepprob, at_least=0, at_most=1)
    shown = AGGREGATE if flag("aggregateonly", aggregateonly) else EVERY
    if clustering is None:
        raise StatclustError("cluster_stats() needs each case's cluster, as clustering.")
    if flag("compareonly", compareonly):
        if alt_clustering is None:
            raise StatclustError("compareonly=True needs a second clustering, as alt_clustering.")
        clustering = clusters_of(clustering)
        is_labelled = isinstance(clustering, pd.Series)
        rows = clustering.index if is_labelled else as_series(clustering, "clustering").index
        return ClusterStats(
            COMPARISON, **_compared(_numbered(clustering, rows), alt_clustering, rows)
        )
    d = _distances(d)
    labels = _numbered(clustering, d.index)
    count = int(labels.max()) + 1
    proper = count - 1 if noisecluster else count
    if count < 2:
        raise StatclustError(
            "cluster_stats() needs two clusters or more, and all cases are in one."
        )
    require_memory(
        (3 if g2 or g3 else 2) * len(d) + 8 * count * d.size,
        f"cluster_stats() of {d.size:,} cases",
        "Use a sample.",
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        every = _Clustered(d, labels)
        real = (
            _Clustered(d.among(labels < proper), labels[labels < proper]) if noisecluster else every
        )
        found = _by_cluster(every, proper, wgap)
        found |= _indices(found, real, proper)
        if silhouette:
            widths = every.widths()
            means = np.bincount(labels, widths) / every.pairs.sizes
            found["clus_avg_silwidths"] = pd.Series(means, range(1, count + 1))
            found["avg_silwidth"] = widths[labels < proper].mean()
        if sepindex:
            judged = every if sepwithnoise else real
            nearest = np.sort(furthest_and_nearest(judged.d, judged.labels)[1])
            found["sindex"] = nearest[: max(int(len(nearest) * sepprob), 1)].mean()
        if g2 or g3:
            found |= _by_ranks(real, g2, g3)
    if alt_clustering is not None:
        found |= _compared(labels, alt_clustering, d.index)
    wanted = [name.replace(".", "_") for name in shown]
    return ClusterStats(shown, **{name: _plain(name, found.get(name)) for name in wanted})


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, float) and np.isnan(value):
        # R prints a correlation with a constant as NA.
        return np.nan if name == "pearsongamma" else NOT_A_NUMBER
    return value.item() if isinstance(value, np.generic) else value


def _distances(d: Any) -> Dist:
    if d is None:
        raise StatclustError("cluster_stats() needs the distances, d, unless compareonly=True.")
    if not isinstance(d, Dist):
        frame = as_frame(d, "d")
        if frame.shape[0] != frame.shape[1]:
            raise StatclustError("cluster_stats() takes distances, not cases. Pass sc.dist(x).")
        d = as_dist(frame)
    if not np.isfinite(d.values.sum()):
        raise unusable_distances(d)
    return d


def _numbered(clustering: Any, rows: pd.Index) -> Ints:
    """From 0, in the order of the labels."""
    members = read_clusters(clustering, rows, "clustering")
    _require_labels(members.codes, rows, "clustering")
    levels = members.categories
    if is_numeric(levels) and levels.tolist() != list(range(1, len(levels) + 1)):
        warn(
            Term(
                "The clusters are not numbered 1 to {}, so they were renumbered in order, as in R.",
                len(levels),
            )
        )
    return members.codes


def _require_labels(codes: Ints, rows: pd.Index, argument: str) -> None:
    if (missing := codes < 0).any():
        raise StatclustError(f"{argument} has no cluster for {name_items('row', rows, missing)}.")


def _compared(labels: Ints, alt_clustering: Any, rows: pd.Index) -> dict[str, Any]:
    other = as_factor(lined_up(clusters_of(alt_clustering), rows, "alt_clustering"))
    _require_labels(other.codes, rows, "alt_clustering")
    cells = labels * len(other.categories) + other.codes
    both, first, second = (
        entropy(np.sort(np.unique(codes, return_counts=True)[1]))
        for codes in (cells, labels, other.codes)
    )
    return {
        "corrected_rand": agreement(labels + 1, other.codes).adjusted_rand,
        "vi": max((both - first) + (both - second), 0.0),
    }


class _Clustered:
    """Cases, with or without the noise, and the summary of their distances."""

    def __init__(self, d: Dist, labels: Ints) -> None:
        self.d, self.labels = d, labels
        count = int(labels.max()) + 1
        summaries = summarise_pairs(lambda: distance_runs(d, ""), {count: labels}, "cluster_stats")
        self.pairs: PairSummary = summaries[count]

    def widths(self) -> Floats:
        has_company = self.pairs.sizes[self.labels] > 1
        return np.where(has_company, np.nan_to_num(self.pairs.silhouette_ratios), 0.0)


def _by_cluster(x: _Clustered, proper: int, wgap: bool) -> dict[str, Any]:
    """Noise has its place in these, but for the gaps. It is the cluster after the `proper` ones."""
    sizes, sums, n = x.pairs.sizes, x.pairs.sums, x.d.size
    diameters, medians = np.full((2, len(sizes)), np.nan)
    squares, gaps = np.zeros((2, len(sizes)))
    for cluster in np.flatnonzero(sizes > 1):
        within = x.d.among(x.labels == cluster)
        diameters[cluster], medians[cluster] = within.values.max(), np.median(within.values)
        squares[cluster] = within.values @ within.values / sizes[cluster]
        if wgap and cluster < proper:
            gaps[cluster] = hclust(within, "single").height.max()
    is_own = np.eye(len(sizes), dtype=bool)
    between = np.where(is_own, 0.0, sums)
    return {
        "n": n,
        "cluster_number": len(sizes),
        "cluster_size": sizes,
        "min_cluster_size": sizes[:proper].min(),
        "noisen": sizes[proper:].sum(),
        "diameter": diameters,
        "average_distance": mark_not_a_number(sums.diagonal() / (sizes * (sizes - 1))),
        "median_distance": medians,
        "separation": np.where(is_own, np.inf, x.pairs.smallest).min(axis=1),
        "average_toother": between.sum(axis=1) / (sizes * (n - sizes)),
        "separation_matrix": np.where(is_own, 0.0, x.pairs.smallest),
        "ave_between_matrix": between / np.outer(sizes, sizes),
        "within_cluster_ss": squares[:proper].sum(),
        "entropy": entropy(sizes),
        "cwidegap": gaps[:proper] if wgap else None,
        "widestgap": gaps.max() if wgap else None,
    }


def _indices(found: dict[str, Any], x: _Clustered, k: int) -> dict[str, Any]:
    """`x` holds the `k` clusters that are not noise."""
    pairs, n, within_ss = x.pairs, x.d.size, found["within_cluster_ss"]
    means, sizes = found["average_distance"], found["cluster_size"]
    # Noise has a part in these two.
    average_within = means[sizes > 1] @ sizes[sizes > 1] / sizes[sizes > 1].sum()
    separation = found["separation"].min()
    diameter = np.fmax.reduce(found["diameter"][:k])
    nearest = found["ave_between_matrix"][np.triu_indices(k, 1)].min(initial=np.inf)
    total_ss = pairs.case_squares.sum() / 2 / n
    return {
        "average_between": pairs.mean_between,
        "average_within": average_within,
        "n_between": int(pairs.n_between),
        "n_within": int(pairs.n_within),
        "max_diameter": diameter,
        "min_separation": separation,
        "ave_within_cluster_ss": within_ss / n,
        "pearsongamma": pairs.point_biserial,
        "dunn": separation / diameter,
        "dunn2": nearest / np.fmax.reduce(means[:k]),
        "wb_ratio": average_within / pairs.mean_between,
        "ch": (total_ss - within_ss) * (n - k) / (within_ss * (k - 1)) if k > 1 else np.nan,
    }


def _by_ranks(x: _Clustered, g2: bool, g3: bool) -> dict[str, Any]:
    in_order, found = np.sort(x.d.values), {}
    if g2:
        below, above = count_comparisons(x.d.values, in_order, x.labels, x.pairs)
        found["g2"] = (below - above) / (below + above)
    if g3:
        count = int(x.pairs.n_within)
        low, high = in_order[:count].sum(), in_order[len(in_order) - count :].sum()
        # Summed in another order, the very same distances would leave a rounding error.
        is_least = x.pairs.largest_within <= x.pairs.smallest_between
        found["g3"] = (0.0 if is_least else np.trace(x.pairs.sums) / 2 - low) / (high - low)
    return found
