"""The parts of the report. Each gives its sentences, and the tables that bear them out."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.document.evidence import Evidence
from statclust._clustering.document.parts import Stability
from statclust._clustering.document.wording import AS_GIVEN, distance_name
from statclust._clustering.silhouette.views import silhouette_items
from statclust._clustering.silhouette.widths import Silhouette
from statclust._core.generics import report_items
from statclust._core.table_parts import nested, texts, variable_names
from statclust._errors import StatclustError
from statclust.reporting import (
    Item,
    Nameable,
    Summary,
    Table,
    Term,
    VariableName,
    appendix,
    sentences as say,
    terms,
)

#: The most clusters that get a sentence each, and a row each in the body.
_MOST_TOLD, _MOST_IN_ROWS = 8, 20
#: Per cents of the cases.
_TINY, _MUCH_NOISE = 5, 20
#: Kaufman and Rousseeuw's bounds on the mean silhouette width, and Hennig's on Jaccard's index.
_NO_STRUCTURE, _WEAK, _DOUBTFUL = 0.25, 0.5, 0.6
_UNLIKE_SCALES = 5
_LIKE_THE_PROFILE = ("Cluster Distribution", "Centroids", "Frequencies")
_SELF_SCALING = ("gower", "mixed", "seuclidean", "mahalanobis", "hamming", "canberra")


@dataclass
class Section:
    items: list[Item] = field(default_factory=list)
    method: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)


def _name(number: int) -> Nameable:
    return Nameable(int(number), Term("Cluster {}", int(number)))


def _listed(numbers: Iterable[int]) -> str:
    return say.listed([_name(number) for number in numbers], 5)


def _if_short(table: Table) -> list[Item]:
    return [table] if len(table.rows) <= _MOST_IN_ROWS else appendix(table)


def preparation(found: Evidence, measure: str | None, is_screened: bool) -> Section:
    """The cases that were left out, the scales and the distance. A screening judges the scales."""
    part, spreads = Section(), found.spreads[found.spreads > 0]
    if found.left_out:
        part.method.append(Term("Cases left out of the clustering: {:,}.", found.left_out))
    is_own = found.told.rescales or spreads.empty
    if not is_own and found.is_standardised:
        part.method.append(_standardised(found))
    elif not is_own and measure not in _SELF_SCALING:
        part.method.append(Term("The variables were clustered in the units given."))
        if not is_screened and spreads.max() > _UNLIKE_SCALES * spreads.min():
            names = variable_names(spreads.index)
            part.cautions.append(
                Term(
                    "The scales are unlike: the standard deviations of {} and {} differ {}-"
                    "fold (more than {}-fold), so the first dominates the distances. Standardise "
                    "the variables unless that is meant.",
                    names[spreads.argmax()],
                    names[spreads.argmin()],
                    say.ratio(spreads.max() / spreads.min()),
                    _UNLIKE_SCALES,
                )
            )
    if name := distance_name(measure):
        part.method.append(Term("Dissimilarity was measured by {}.", name))
    return part


def _standardised(found: Evidence) -> Term:
    if found.active is None or np.allclose(found.active.select_dtypes("number").std(), 1):
        return Term("The variables were standardised to z-scores.")
    return Term(
        "The variables were standardised to z-scores for the clustering, and are described in "
        "their original units."
    )


def weighting(found: Evidence) -> Section:
    if found.weighted_sizes is None or found.case_weights is None:
        return Section()
    name = found.case_weights.name
    by = VariableName(name) if isinstance(name, str) else Term("the case weights")
    if found.told.weights is not None:
        text = Term("The clustering, the sizes and the profile are all weighted by {}.", by)
    else:
        text = Term(
            "The sizes and the profile are weighted by {}, but the clustering itself did not use "
            "the weights.",
            by,
        )
    return Section(method=[text])


def marked_unweighted(found: Evidence, item: Item) -> Item:
    """A method's own summary of its clusters, told apart from the weighted ones of the profile."""
    is_unlike = found.weighted_sizes is not None and found.told.weights is None
    if is_unlike and isinstance(item, Table) and item.title in _LIKE_THE_PROFILE:
        item = copy(item)
        item.caption = (*item.caption, Term("The cases are not weighted."))
    return item


def sizes(found: Evidence) -> Section:
    k, has_noise = len(found.sizes), found.noise > 0
    if found.told.cluster is None:
        return Section()
    rows: list[Any] = [*nested([Term("Cluster")], [Nameable(j + 1) for j in range(k)])]
    rows += terms("Noise", "Total") if has_noise else terms("Total")

    def column(clusters: Any, noise: float) -> Any:
        return np.array([*clusters, *([noise] if has_noise else []), sum(clusters) + noise])

    counts = shown = column(found.sizes, found.noise)
    if (weighted := found.weighted_sizes) is not None:
        shown = column(weighted[1:], weighted[0])
    percents = 100 * shown / shown[-1]
    values, headings = [counts, percents], terms("N", "Percent")
    if weighted is not None:
        values = [shown, percents, counts, 100 * counts / counts[-1]]
        headings = nested(terms("Weighted", "Unweighted"), headings)  # type: ignore[assignment]
    decimals = [0, 1] if weighted is None else [1 if (shown % 1).any() else 0, 1, 0, 1]
    table = Table(Term("Cluster sizes"), np.column_stack(values), rows, headings, decimals=decimals)
    part = Section(_if_short(table))

    present = np.flatnonzero(found.sizes)
    if 1 < len(present) <= _MOST_TOLD:
        for j in present.tolist():
            share: str = say.percent(percents[j])
            share = share if weighted is None else Term("{} weighted", share)
            part.results.append(
                Term("{} has n = {} ({}).", _name(j + 1), say.count(counts[j]), share)
            )
    elif len(present) > 1:
        ends = (say.count(int(pick(found.sizes[present]))) for pick in (np.min, np.max))
        part.results.append(Term("The {:,} clusters have from {} to {} cases.", k, *ends))
    elif len(present):
        part.cautions.append(Term("There is only one cluster, so no groups are told apart."))
    else:
        part.cautions.append(Term("No cluster was found: all the cases are noise."))
    if len(tiny := present[percents[present] < _TINY] + 1):
        part.cautions.append(
            Term(
                "Too small to generalise from, with under {}% of the cases: {}.",
                _TINY,
                _listed(tiny),
            )
        )
    if len(empty := np.flatnonzero(found.sizes == 0) + 1):
        part.cautions.append(Term("No case belongs to {}.", _listed(empty)))
    return part


def noise(found: Evidence) -> Section:
    if not 0 < found.noise < found.n:
        return Section()
    weighted = found.weighted_sizes
    percent = 100 * (found.noise / found.n if weighted is None else weighted[0] / weighted.sum())
    share: str = say.percent(percent)
    share = share if weighted is None else Term("{} weighted", share)
    text = Term("Noise, which is in no cluster, has n = {} ({}).", say.count(found.noise), share)
    much = Term("More than {}% of the cases are noise, and so undescribed.", _MUCH_NOISE)
    return Section(results=[text], cautions=[much] if percent > _MUCH_NOISE else [])


def profile(found: Evidence) -> Section:
    if found.profile is None:
        return Section()
    summary, *items = report_items(found.profile)
    part = Section(
        [x if x.title == "Cluster Profile" else appendix(x)[0] for x in items if x.title]
    )
    if not found.sizes.all():
        # The profile counts only the clusters that have cases, and would misplace their names.
        part.items = [x for x in part.items if isinstance(x, Table)]
    elif len(found.sizes) > 1 and isinstance(summary, Summary):
        part.results = summary.results
    if np.count_nonzero(found.sizes) > 1:
        part.method.append(
            Term(
                "The clusters were formed to differ on the clustered variables, so tests of those "
                "variables only describe."
            )
        )
        part.method += found.profile._basis_of_tests()
    return part


def choice(found: Evidence, given: Any, reason: str | None) -> Section:
    k = len(found.sizes)
    if given is None:
        part, how = Section(list(found.told.choice)), found.told.chosen
    else:
        part, best, how = _judged(given)
        part.items += appendix(*found.told.choice)
        if k and best != k:
            if best and k not in getattr(given, "tied", ()):
                text = Term("The evidence on the number of clusters favours {}, not {}.", best, k)
                part.cautions.append(text)
            how = AS_GIVEN
    if k and (how := reason or how):
        part.method.append(Term("The number of clusters was k = {}, {}.", k, how))
    return part


def _judged(given: Any) -> tuple[Section, int | None, str]:
    """The evidence on the number of clusters, the number that it favours, and how it does so."""
    if hasattr(given, "votes"):
        tried = pd.DataFrame(given.unrounded_index).index
        how = Term("by the vote of NbClust's indices on k = {} to {}", tried[0], tried[-1])
        return _of_report(given), given.best_k, how
    if hasattr(given, "space_h0"):
        return _of_report(given), given.best_k(), Term("by the gap statistic")
    widths = pd.Series(given).dropna() if isinstance(given, pd.Series | dict) else pd.Series()
    if widths.empty or widths.index.dtype.kind != "i" or widths.dtype.kind != "f":
        raise StatclustError(
            "choice must be the result of nbclust() or clus_gap(), or the mean silhouette width "
            "for each number of clusters."
        )
    table = Table(
        Term("Mean silhouette width for each number of clusters"),
        widths,
        texts(widths.index),
        terms("Silhouette Width"),
        row_title=Term("Number of Clusters"),
        bold=(widths == widths.max()).to_numpy()[:, None],
        bold_note=Term("the greatest mean width"),
    )
    ends = widths.index.min(), widths.index.max()
    how = Term("by the mean silhouette width, which was greatest there among k = {} to {}", *ends)
    return (
        Section(_if_short(table)),
        widths.idxmax(),
        how,
    )


def _of_report(result: Any) -> Section:
    """What another result's own report finds. Its sentences on the method are the caller's."""
    items = report_items(result)
    part = Section([x for x in items if x.title])
    for summary in (x for x in items if isinstance(x, Summary)):
        part.results += summary.results
        part.cautions += summary.cautions
    return part


def separation(found: Evidence, widths: Silhouette | None) -> Section:
    if widths is None:
        return Section()
    mean, n = say.coefficient(widths.avg_width), len(widths.labels)
    part = Section(appendix(*silhouette_items(widths)))
    if n < found.sizes.sum():
        part.results.append(Term("The mean silhouette width is {}, among {:,} cases.", mean, n))
    else:
        part.results.append(Term("The mean silhouette width is {}.", mean))
    if widths.avg_width <= _NO_STRUCTURE:
        part.cautions.append(
            Term(
                "The mean silhouette width is {} or less, so the clusters overlap and may only "
                "divide a continuum.",
                str(say.coefficient(_NO_STRUCTURE)),
            )
        )
    elif widths.avg_width <= _WEAK:
        part.cautions.append(
            Term(
                "The mean silhouette width is {} or less, so the clusters are weakly separated.",
                str(say.coefficient(_WEAK)),
            )
        )
    return part


def stability(judged: Stability | None) -> Section:
    if judged is None or judged.figures.empty:
        return Section()
    table = Table(
        Term("Cluster Stability"),
        judged.figures.to_numpy(),
        [Nameable(int(number)) for number in judged.figures.index],
        terms("N", "Mean Jaccard Similarity", "Dissolved", "Recovered"),
        row_title=Term("Cluster"),
        decimals=[0, 3, 0, 0],
        caption=Term(
            "Of {:,} runs. Clusters dissolve at a similarity up to {:g}, and recover above {:g}.",
            *(judged.runs, judged.dissolution, judged.recovery),
        ),
    )
    part = Section(_if_short(table))
    samples = {"boot": Term("bootstrap samples"), "subset": Term("random subsets of the cases")}
    runs = judged.runs, samples.get(judged.scheme, Term("perturbed copies of the data"))
    means = judged.figures.iloc[:, 1]
    least, most = say.coefficient(means.min()), say.coefficient(means.max())
    span = least if least == most else Term("from {} to {}", least, most)
    part.results.append(
        Term("Over {:,} {}, the clusters' mean Jaccard similarity is {}.", *runs, span)
    )
    if len(unstable := means.index[means < _DOUBTFUL]):
        part.cautions.append(
            Term(
                "Unstable, with a mean Jaccard similarity below {}: {}.",
                str(say.coefficient(_DOUBTFUL)),
                _listed(unstable),
            )
        )
    if len(unsure := means.index[(means >= _DOUBTFUL) & (means <= judged.recovery)]):
        part.cautions.append(
            Term(
                "Of doubtful stability, with a mean Jaccard similarity of {} or less: {}.",
                str(say.coefficient(judged.recovery)),
                _listed(unsure),
            )
        )
    if not judged.is_exact:
        part.cautions.append(
            Term(
                "The stability is that of a fit whose clusters differ from these. Each cluster has "
                "the figures of the one that shares most cases with it."
            )
        )
    return part


def screening(found: Any) -> Section:
    if found is None:
        return Section()
    if not hasattr(found, "mahalanobis_outliers"):
        raise StatclustError("screening must be the result of screen().")
    return _of_report(found)
