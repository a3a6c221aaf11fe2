"""The reports of `cluster` and `proximities`."""

from collections.abc import Collection, Mapping
from functools import partial

import numpy as np
import pandas as pd

from statclust._clustering.document import AS_GIVEN, Account, account
from statclust._core.codes import as_codes
from statclust._core.frames import Ints, Mask
from statclust._core.generics import report_items
from statclust._core.table_parts import MOST_CASES, nested, texts, too_long, variable_names
from statclust._core.types import Counts
from statclust._errors import StatclustError
from statclust._rformat import axis_labels
from statclust.distance import MOST_PAIRED, Dist, proximity_table
from statclust.hierarchy import membership_table, schedule_table
from statclust.reporting import (
    Heading,
    Item,
    Nameable,
    Note,
    Summary,
    Table,
    Term,
    in_body,
    sentences,
    terms,
)
from statclust.spss._cluster.fit import Cluster
from statclust.spss._cluster.measures import is_similarity
from statclust.spss._cluster.plots import MOST_LABELLED, MOST_READABLE, dendrogram, icicle_plot
from statclust.spss._cluster.proximities import Proximities
from statclust.spss._clusters import arranged

_LAST_STAGES, _MOST_LISTED = 10, 8
_TRANSFORMS = {
    "z": Term("standardised to z-scores"),
    "range": Term("divided by its range"),
    "rescale": Term("rescaled to run from 0 to 1"),
    "max": Term("scaled to a maximum of 1"),
    "mean": Term("scaled to a mean of 1"),
    "sd": Term("divided by its standard deviation"),
}
_METHODS = {
    "baverage": Term("Average Linkage (Between Groups)"),
    "waverage": Term("Average Linkage (Within Groups)"),
    "single": Term("Single Linkage"),
    "complete": Term("Complete Linkage"),
    "centroid": Term("Centroid Linkage"),
    "median": Term("Median Linkage"),
    "ward": Term("Ward Linkage"),
}
_MEASURES = {
    "seuclid": Term("Squared Euclidean Distance"),
    "euclid": Term("Euclidean Distance"),
    "block": Term("City Block Distance"),
    "chebychev": Term("Chebychev Distance"),
    "chisq": Term("Chi-square between Sets of Frequencies"),
    "ph2": Term("Phi-square between Sets of Frequencies"),
    "cosine": Term("Cosine of Vectors of Values"),
    "correlation": Term("Correlation between Vectors of Values"),
    "sm": Term("Simple Matching Measure"),
    "jaccard": Term("Jaccard Measure"),
}
_CHANGES = {"absolute": "Absolute {}", "reverse": "Reversed {}", "rescale": "Rescaled {}"}


def _measure_name(x: Cluster | Proximities) -> Term:
    name = _MEASURES.get(x.measure) or Term("Minkowski ({:g}) Distance", x.power)
    if x.complete is None:
        name = Term("Matrix File Input")
    for step in x.transform:
        name = Term(_CHANGES[step], name)
    return name


def _names(x: Cluster | Proximities, index: pd.Index) -> list[str]:
    return axis_labels(index) if x.view == "case" else variable_names(index)


def _noun(x: Cluster | Proximities) -> Term:
    return Term("Case") if x.view == "case" else Term("Variable")


def _first_clusters(x: Cluster) -> Ints | None:
    return None if x.cluster is None else x.cluster.dropna().to_numpy(dtype=np.int64)


@report_items.register
def _proximity_items(x: Proximities) -> list[Item]:
    d, method = x.proximities, _standardising(x)
    objects = Term("cases") if x.view == "case" else Term("variables")
    method.append(
        Term("{:,} {} were compared, with the measure {}.", d.size, objects, _measure_name(x))
    )
    is_shown = d.size <= MOST_PAIRED or x.asks_for("proximities")
    return x.narrowed(
        [Summary(method=method), *_case_summary(x), _matrix(x, d if is_shown else None, d.size)]
    )


@account.register
def _account(x: Cluster, k: Counts | None = None) -> Account:
    if k is not None:
        raise StatclustError("Give the number of clusters to spss.cluster(), as clusters=.")
    n, method, of_cases = len(x.tree.order), _METHODS[x.method], x.view == "case"
    measure, names, clusters = _measure_name(x), _names(x, x.tree.index), _first_clusters(x)
    tables = _tables(x, names)
    if MOST_READABLE < n <= MOST_LABELLED:
        tables.append(dendrogram(Term("Whole Dendrogram"), x.tree, names, method, clusters, n))
    results, cautions = [], []
    if clusters is None:
        results.append(Term("The tree was not cut into one set of clusters."))
    elif not of_cases:
        results += _members(clusters, names)
    if x.has_unsuitable_measure:
        text = 'As SPSS warns, method="{}" is meant for squared Euclidean distances.'
        cautions.append(Term(text, x.method))
    is_listed = of_cases and x.cluster is not None
    return Account(
        x.cluster if of_cases else None,
        _method_sentences(x, method, measure),
        n=n,
        # The method's sentence names the measure. Only a Euclidean one gets a silhouette.
        distance=None if x.measure in ("seuclid", "euclid") and not x.transform else "another",
        chosen=AS_GIVEN,
        variables=None if x.cases is None else x.cases.columns,
        kept=x.transformed() if is_listed else None,
        rescales=x.standardize != "none",
        left_out=0 if is_listed or x.complete is None else int((~x.complete).sum()),
        picture=dendrogram(Term("Dendrogram"), x.tree, names, method, clusters, MOST_READABLE),
        choice=[_last_stages(x)],
        tables=tables,
        results=results,
        cautions=cautions,
        finish=partial(_finished, x),
    )


def _finished(x: Cluster, items: list[Item]) -> list[Item]:
    if x.view == "variable" and x.complete is not None:
        names = variable_names(x.tree.index)
        own = Summary(sentences.cases_sentence(x.complete.sum(), names), variables=names)
        items = [own.merged(item) if isinstance(item, Summary) else item for item in items]
    return arranged(x, (), items)


def _method_sentences(x: Cluster, method: str, measure: str) -> list[str]:
    objects = Term("cases") if x.view == "case" else Term("variables")
    if x.complete is None:
        text = "The objects were clustered hierarchically from the given proximities, by {}."
        return [Term(text, method)]
    text = "The {} were clustered hierarchically by {}, with the measure {}."
    return [*_standardising(x), Term(text, objects, method, measure)]


def _standardising(x: Cluster | Proximities) -> list[str]:
    if x.standardize == "none":
        return []
    *by_case, transform = x.standardize.split()
    return [
        Term("Each case was {}." if by_case else "Each variable was {}.", _TRANSFORMS[transform])
    ]


def _members(clusters: Ints, names: list[str]) -> list[Term]:
    """The variables of each cluster."""
    return [
        Term(
            "{} consists of {}.",
            Nameable(number, Term("Cluster {}", number)),
            sentences.listed([names[j] for j in np.flatnonzero(clusters == number)], 15),
        )
        for number in range(1, min(int(clusters.max()), _MOST_LISTED) + 1)
    ]


def _last_stages(x: Cluster) -> Table:
    last = x.coefficients[::-1][:_LAST_STAGES]
    chosen = np.isin(np.arange(1, len(last) + 1), x.counts[:1])
    return Table(
        Term("Last Stages of the Agglomeration"),
        np.column_stack([last, np.append(np.nan, -np.diff(last))]),
        texts(range(1, len(last) + 1)),
        terms("Coefficients", "Change at the Next Stage"),
        row_title=Term("Number of Clusters"),
        caption=Term("A large change means that the next stage joins unlike clusters."),
        bold=np.column_stack([chosen, chosen]),
        bold_note=Term("the solution that is described"),
    )


def _case_summary(x: Cluster | Proximities, *notes: str) -> list[Item]:
    if x.complete is None:
        return []
    counts = np.array([x.complete.sum(), (~x.complete).sum(), len(x.complete)])
    table = Table(
        Term("Case Processing Summary"),
        [np.column_stack([counts, 100 * counts / counts[-1]]).ravel()],
        [""],
        nested(terms("Valid", "Missing", "Total"), terms("N", "Percent")),
        column_title=Term("Cases"),
        decimals=[0, 1] * 3,
        footnotes=[Term("{} used", _measure_name(x)), *notes],
    )
    return [table]


def _matrix(x: Cluster | Proximities, d: Dist | None, n: int) -> Item:
    if d is None:
        return too_long(Term("Proximity Matrix"), n)
    diagonal = 0.0
    if is_similarity(x.measure, x.transform):
        # A distance that was only negated is not 1 between a case and itself.
        is_negated = x.transform[-1:] == ("reverse",)
        diagonal = np.nan if is_negated else 1.0
    return proximity_table(d, _measure_name(x), diagonal, _names(x, d.index), row_title=_noun(x))


def _schedule(x: Cluster) -> Table:
    kept: Mask | None = x.complete if x.view == "case" else None
    if x._numbers is not None:
        numbers = x._numbers if kept is None else x._numbers[kept]
        kept = np.isin(np.arange(1, numbers.max() + 1), numbers)
    return schedule_table(x.tree, x.coefficients, [_METHODS[x.method]], kept)


def _membership(x: Cluster, names: list[str]) -> Table:
    labels = x.saved.apply(as_codes).dropna().to_numpy(dtype=np.int64)
    return membership_table(names, x.counts, labels, _noun(x))


def _tables(x: Cluster, names: list[str]) -> list[Item]:
    n = len(names)
    items = [*_case_summary(x, _METHODS[x.method]), _matrix(x, x.proximities, n), _schedule(x)]
    if len(x.counts) and (n <= MOST_CASES or x.asks_for("cluster")):
        items.append(_membership(x, names))
    elif len(x.counts):
        items.append(too_long(Term("Cluster Membership"), n))
    if n <= MOST_PAIRED or x.asks_for("vicicle"):
        return [*items, icicle_plot(x.tree, names)]
    return [*items, too_long(Term("Icicle Plot"), n)]


def asked_items(
    x: Cluster, asked: Collection[str], icicles: Mapping[str, tuple[int, int] | None]
) -> list[Item]:
    """Just what these keywords of syntax ask for, in SPSS's order. "cases" is the case summary."""
    names, method = _names(x, x.tree.index), _METHODS[x.method]
    items: list[Item] = _case_summary(x, method) if "cases" in asked else []
    if "distance" in asked:
        items.append(_matrix(x, x.proximities, len(names)))
    items += [Heading(method), *map(Note, x.notes)]
    if "schedule" in asked:
        items.append(_schedule(x))
    if "cluster" in asked:
        items.append(_membership(x, names))
    for keyword, levels in icicles.items():
        is_legible = len(names) <= MOST_CASES
        items.append(
            icicle_plot(x.tree, names, keyword == "hicicle", levels)
            if is_legible
            else in_body(too_long(Term("Icicle Plot"), len(names)))[0]
        )
    if "dendrogram" in asked:
        clusters = _first_clusters(x) if len(x.counts) == 1 else None
        items.append(dendrogram(Term("Dendrogram"), x.tree, names, method, clusters, MOST_LABELLED))
    return items
