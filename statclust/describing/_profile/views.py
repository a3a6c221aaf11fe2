"""The report of a profile, and its sentences."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from statclust._core.generics import report_items
from statclust._core.table_parts import cluster_labels, in_a_sentence, variable_names
from statclust.describing._profile import tables
from statclust.describing._profile.fit import Profile
from statclust.describing._profile.plots import draw_profile, page_size
from statclust.reporting import (
    Figure,
    Heading,
    Item,
    Summary,
    Table,
    Term,
    VariableName,
    appendix,
    sentences,
)

_MOST_DESCRIBED, _MOST_SIZES = 8, 30
_MOST_LINES, _MOST_PLOTTED = 6, 15
_SMALL_PERCENT = 5
_OF_NUMBERS = (
    "{} is higher than the rest in {}, and lower in {}.",
    "{} is higher than the rest in {}.",
    "{} is lower than the rest in {}.",
)
_OF_CATEGORIES = (
    "{} has a larger share of {}, and a smaller share of {}.",
    "{} has a larger share of {}.",
    "{} has a smaller share of {}.",
)


@report_items.register
def _profile_items(fit: Profile) -> list[Item]:
    sizes = tables.sizes_table(fit)
    items: list[Item] = [_summary(fit, sizes), Heading(Term("Sizes and Profile of the Clusters"))]
    items += [sizes] if len(fit.size) <= _MOST_SIZES else appendix(sizes)
    if len(fit.marks):
        items.append(tables.profile_table(fit))
    items += appendix(*tables.centre_tables(fit), tables.separation_table(fit))
    if fit.standardized.notna().any(axis=None):
        mentions = [*variable_names(fit.separation.index), *cluster_labels(fit.size.index)]
        figure = Figure(Term("Profile Plot"), partial(draw_profile, fit), page_size(fit), mentions)
        is_readable = 1 < len(fit.size) <= _MOST_LINES and 1 < len(fit.marks) <= _MOST_PLOTTED
        items += [figure] if is_readable else appendix(figure)
    return items


def _summary(fit: Profile, sizes: Table) -> Summary:
    variables = variable_names(list(fit.marks.index.unique(0)))
    # Weighted, if there are weights.
    counts, percents = sizes.cells[: len(fit.size), :2].astype(float).T
    names = list(map(in_a_sentence, cluster_labels(fit.size.index)))
    results, shown = [], tables.shown_rows(fit)
    for j in tables.largest(fit, _MOST_DESCRIBED):
        size = "{} (n = {}, {})" if fit.weighted_size is None else "{} (weighted n = {}, {})"
        subject = Term(size, names[j], sentences.count(counts[j]), sentences.percent(percents[j]))
        results += _described(fit, j, subject, shown)
    if len(names) > _MOST_DESCRIBED:
        results.append(
            Term("These are the {} largest of {:,} clusters.", _MOST_DESCRIBED, len(names))
        )
    cautions = []
    if small := [names[j] for j in np.flatnonzero(percents < _SMALL_PERCENT)]:
        text = "A cluster with under {}% of the cases may be too small to interpret: {}."
        cautions.append(Term(text, _SMALL_PERCENT, sentences.listed(small)))
    if fit.weight and fit.weighted_size is None:
        text = "The file is weighted by {}, but the profile lacks that column and is unweighted."
        cautions.append(Term(text, fit.weight))
    n = fit.size.sum() + fit.noise + fit.unassigned
    cases = sentences.cases_sentence(n, variables) if variables else ""
    return Summary(cases, _method(fit), results, cautions, variables)


def _method(fit: Profile) -> Iterator[Term]:
    if fit.weighted_size is not None and fit.weight:
        yield Term("The profile is weighted by {}.", fit.weight)
    elif fit.weighted_size is not None:
        yield Term("The cases are weighted.")
    if len(fit.size) > 1:
        yield tables.mark_rule(fit)
        yield from tables.profile_notes(fit)


def _described(fit: Profile, cluster: int, subject: Term, shown: np.ndarray) -> list[Term]:
    """A sentence on the numeric variables, and one on the categories."""
    if len(fit.size) == 1:
        return [Term("{} is the only cluster.", subject)]
    is_numeric = fit.marks.index.get_level_values(0).isin(fit.overall.index)
    told: list[Term] = []
    for is_of_kind, (both, only_higher, only_lower) in (
        (is_numeric, _OF_NUMBERS),
        (~is_numeric, _OF_CATEGORIES),
    ):
        higher, lower = (_standing_out(fit, cluster, sign, is_of_kind, shown) for sign in (1, -1))
        who = Term("This cluster") if told else subject
        if higher and lower:
            told.append(Term(both, who, higher, lower))
        elif higher or lower:
            told.append(Term(only_higher if higher else only_lower, who, higher or lower))
    return told or [Term("{} does not stand out in any variable.", subject)]


def _standing_out(
    fit: Profile, cluster: int, sign: int, is_of_kind: np.ndarray, shown: np.ndarray
) -> str:
    """The profile table's few widest gaps in that direction, with the cluster's own values."""
    gaps, names = fit.gaps.to_numpy()[:, cluster], fit.marks.index.get_level_values(0)
    marks = fit.marks.to_numpy()[:, cluster]
    is_marked = is_of_kind & (marks == sign)
    if sign < 0:
        # That other categories are rare says nothing more than that one is common.
        is_marked &= ~names.isin(names[marks > 0])
    rows = np.flatnonzero(is_marked)
    rows = rows[np.argsort(-np.abs(gaps[rows]), kind="stable")]
    rows = rows[~names[rows].duplicated()]
    quoted = rows[np.isin(rows, shown)][: 3 if len(fit.size) <= 4 else 2]
    if not len(quoted):
        return ""
    values, decimals = tables.profile_cells(fit)[cluster].to_numpy(), tables.profile_decimals(fit)
    parts = []
    for i in quoted:
        name, category = VariableName(names[i]), fit.marks.index[i][1]
        if name in fit.overall:
            symbol = "M" if fit.statistic == "mean" else "Mdn"
            parts.append(
                Term("{} ({} = {})", name, symbol, sentences.number(values[i], int(decimals[i])))
            )
        else:
            parts.append(Term("“{}” in {} ({})", category, name, sentences.percent(values[i])))
    if len(rows) > len(quoted):
        parts.append(Term("{:,} more", len(rows) - len(quoted)))
    return sentences.listed(parts)
