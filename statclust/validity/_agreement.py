"""`agreement`, its result, text and report: how closely clusters follow known classes."""

import math
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.membership import clusters_of, read_clusters
from statclust._core.factors import as_factor, lined_up
from statclust._core.frames import Ints, as_series, is_vector, numeric_table
from statclust._core.generics import report_items
from statclust._core.memory import require_memory
from statclust._core.result import Result
from statclust._core.table_parts import cluster_labels
from statclust._core.types import Clusters, Data
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, axis_labels, r_lines
from statclust.base import TwoWayTable, table
from statclust.reporting import (
    Heading,
    Item,
    Summary,
    Table,
    Term,
    appendix,
    sentences,
    terms,
)

MEASURES = ("purity", "rand", "adjusted_rand", "precision", "recall", "f", "nmi")


class Agreement(Result):
    """Seven measures of agreement, each 1 where the clusters are the classes.

    Attributes
    ----------
    purity : float
        The share of cases that are of their cluster's commonest class.
    rand : float
        The share of pairs of cases that are together in both, or apart in both.
    adjusted_rand : float
        Hubert and Arabie's correction of `rand`, which is 0 for agreement by chance.
    precision : float
        Of the pairs that share a cluster, the share that also share a class. It is NaN if no pair
        shares a cluster.
    recall : float
        Of the pairs that share a class, the share that also share a cluster. It is NaN if no pair
        shares a class.
    f : float
        The harmonic mean of `precision` and `recall`.
    nmi : float
        The mutual information, divided by the mean of the two entropies.
    cases : DataFrame
        The cases that were counted, with the columns "cluster" and "class". Those of a table of
        counts are listed cell by cell.
    dropped : Index
        The labels of the cases that lacked a cluster or a class.
    """

    purity: float
    rand: float
    adjusted_rand: float
    precision: float
    recall: float
    f: float
    nmi: float
    cases: pd.DataFrame
    dropped: pd.Index

    report_title = Term("Agreement with the Classes")

    @property
    def table(self) -> TwoWayTable:
        """The contingency table, with a row for each cluster."""
        return table(self.cases)

    def to_frame(self) -> pd.DataFrame:
        """The measures as one row, so that `pd.concat` sets clusterings side by side.

        Returns
        -------
        DataFrame
            One row, with a column for each of the seven measures.
        """
        return pd.DataFrame({name: [getattr(self, name)] for name in MEASURES})


def agreement(clusters: Clusters | Data, classes: Clusters | None = None) -> Agreement:
    """Compare clusters with known classes, or with another clustering.

    Noise counts as one more cluster. Cases that lack either label are left out, with a warning.

    Parameters
    ----------
    clusters : vector, result or table
        Each case's cluster, or a result that has them as `cluster`. Clusters are text or whole
        numbers from 1, and noise is 0. Negative numbers are refused. Without `classes`, it is a
        table of counts with the clusters in rows: from `table` or ``pd.crosstab``, or a matrix.
    classes : vector or result, optional
        Each case's known class, with labels of any kind, or another result that has `cluster`.

    Returns
    -------
    Agreement
        The purity, the Rand index and five other measures, with the contingency `table`.

    Notes
    -----
    R has no namesake. Its mclust package gives the adjusted Rand index as ``adjustedRandIndex``,
    and its flexclust package as ``randIndex``.

    References
    ----------
    Hubert and Arabie (1985), *Journal of Classification* 2, 193-218.

    Manning, Raghavan and Schütze (2008), *Introduction to Information Retrieval*, section 16.3.

    Examples
    --------
    >>> found = sc.agreement([1, 1, 1, 2, 2, 2], ["a", "a", "b", "b", "b", "b"])
    >>> round(found.purity, 3), round(found.adjusted_rand, 3)
    (0.833, 0.324)
    >>> round(sc.agreement([[2, 1], [0, 3]]).adjusted_rand, 3)
    0.324
    """
    if classes is None:
        cases, dropped = _counted(clusters), pd.RangeIndex(0)
    else:
        cases, dropped = _paired(clusters_of(clusters), clusters_of(classes))
    rows, columns = (column.cat.codes.to_numpy(np.int64) for _, column in cases.items())
    # Only the occupied cells are counted, since the whole table can have n * n.
    n_classes = columns.max() + 1
    cell_of_case, cells = pd.factorize(rows * n_classes + columns)
    counts, cluster_sizes, class_sizes = map(np.bincount, (cell_of_case, rows, columns))
    commonest = np.zeros(len(cluster_sizes), dtype=np.int64)
    np.maximum.at(commonest, cells // n_classes, counts)

    both, by_cluster, by_class = map(_pairs_within, (counts, cluster_sizes, class_sizes))
    pairs, either = math.comb(len(cases), 2), by_cluster + by_class
    chance = by_cluster * by_class
    entropies = entropy(cluster_sizes) + entropy(class_sizes)
    is_perfect = len(counts) == len(cluster_sizes) == len(class_sizes)
    return Agreement(
        purity=int(commonest.sum()) / len(cases),
        rand=(pairs - either + 2 * both) / pairs,
        adjusted_rand=_ratio(2 * (both * pairs - chance), either * pairs - 2 * chance, 1.0),
        precision=_ratio(both, by_cluster),
        recall=_ratio(both, by_class),
        f=_ratio(2 * both, either),
        nmi=1.0 if is_perfect else max(2 * (entropies - entropy(counts)) / entropies, 0.0),
        cases=cases,
        dropped=dropped,
    )


def _paired(clusters: Any, classes: Any) -> tuple[pd.DataFrame, pd.Index]:
    first = as_series(clusters, "clusters")
    rows = first.index if isinstance(clusters, pd.Series) else pd.Index([None] * len(first))
    second = lined_up(classes, rows, "classes")
    factors = {"cluster": read_clusters(first, None).factor, "class": as_factor(second)}
    complete = (factors["cluster"].codes >= 0) & (factors["class"].codes >= 0)
    if complete.sum() < 2:
        raise StatclustError("agreement() needs at least 2 cases with both a cluster and a class.")
    dropped = first.index[~complete]
    if len(dropped):
        warn(Term("Cases that lack a cluster or a class are left out: {:,}.", len(dropped)))
    kept = {name: x[complete].remove_unused_categories() for name, x in factors.items()}
    return pd.DataFrame(kept, first.index[complete]), dropped


def _counted(x: Any) -> pd.DataFrame:
    """The cases that a contingency table counts."""
    if isinstance(x, Result) or is_vector(x):
        raise StatclustError(
            "agreement() takes clusters and classes, or one table of their counts."
        )
    crossed = numeric_table(x, "The table of counts")
    counts = crossed.values
    if not (np.isfinite(counts) & (counts >= 0) & (counts == np.floor(counts))).all():
        raise StatclustError(
            "Without classes, agreement() takes a table of counts: whole numbers from 0."
        )
    if {crossed.index[-1], crossed.columns[-1]} & {"All", "Sum"} and (
        (2 * counts[-1] == counts.sum(axis=0)).all()
        or (2 * counts[:, -1] == counts.sum(axis=1)).all()
    ):
        raise StatclustError("The table of counts ends in totals. Give it without its margins.")
    if counts.sum() < 2:
        raise StatclustError("agreement() needs a table that counts at least 2 cases.")
    require_memory(8 * int(counts.sum()), f"A table of {counts.sum():,.0f} cases", "Use a sample.")
    cells = np.nonzero(counts)
    factors = [
        pd.Categorical.from_codes(np.repeat(codes, counts[cells].astype(np.int64)), _levels(axis))
        for codes, axis in zip(cells, (crossed.index, crossed.columns), strict=True)
    ]
    clusters, classes = (factor.remove_unused_categories() for factor in factors)
    return pd.DataFrame({"cluster": clusters, "class": classes})


def _levels(axis: pd.Index) -> pd.Index:
    labels = pd.Index(axis_labels(axis))
    return labels if labels.is_unique else pd.RangeIndex(1, len(axis) + 1)


def _pairs_within(sizes: Ints) -> int:
    """As Python's integer, since products of these counts overflow 64 bits."""
    return int((sizes * (sizes - 1) // 2).sum())


def entropy(sizes: Ints) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _ratio(part: int, whole: int, of_nothing: float = math.nan) -> float:
    return part / whole if whole else of_nothing


_MOST_CELLS = 2500
_MOST_ROWS_IN_BODY, _MOST_COLUMNS_IN_BODY = 30, 10
#: Steinley's (2004) reading of an adjusted Rand index above each limit.
_RECOVERY = {
    0.9: Term("excellent (above .90)"),
    0.8: Term("good (above .80)"),
    0.65: Term("moderate (above .65)"),
    -math.inf: Term("poor (.65 or less)"),
}


def _has_small_table(x: Agreement) -> bool:
    return math.prod(x.cases.nunique().tolist()) <= _MOST_CELLS


@r_lines.register
def _agreement_lines(x: Agreement, options: PrintOptions) -> list[str]:
    clusters, classes = x.cases.nunique()
    return [
        f"Agreement over {len(x.cases)} cases (clusters: {clusters}, classes: {classes})",
        "",
        *([*r_lines(x.table, options), ""] if _has_small_table(x) else []),
        *r_lines(x.to_frame().iloc[0], options),
    ]


@report_items.register
def _agreement_items(x: Agreement) -> list[Item]:
    rows = terms(
        *("Purity", "Rand Index", "Adjusted Rand Index"),
        *("Pairwise Precision", "Pairwise Recall", "Pairwise F", "Normalized Mutual Information"),
    )
    items: list[Item] = [
        _summary(x),
        Heading(Term("Clusters and Classes")),
        Table(Term("Agreement with the Classes"), x.to_frame().T, rows, [Term("Value")]),
    ]
    if not _has_small_table(x):
        return items
    counts = x.table
    counts = counts.set_axis(pd.Index(cluster_labels(counts.index), dtype=object))
    crossed = report_items(counts.rename_axis(index=Term("Cluster"), columns=Term("Class")))
    fits = len(counts) <= _MOST_ROWS_IN_BODY and counts.shape[1] <= _MOST_COLUMNS_IN_BODY
    return items + (crossed if fits else appendix(*crossed))


def _summary(x: Agreement) -> Summary:
    recovery = next(text for limit, text in _RECOVERY.items() if round(x.adjusted_rand, 2) > limit)
    result = Term(
        "The agreement of the clusters with the classes has an adjusted Rand index of {}, which by "
        "Steinley's guide is {}. Purity is {}, and the normalized mutual information is {}.",
        sentences.coefficient(x.adjusted_rand),
        recovery,
        *map(sentences.coefficient, (x.purity, x.nmi)),
    )
    method = []
    if len(x.dropped):
        method.append(Term("Cases left out for missing values: {:,}.", len(x.dropped)))
    return Summary(method=method, results=[result])
