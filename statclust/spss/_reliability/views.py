"""The report of `reliability`."""

from typing import Any

import numpy as np

from statclust._core.frames import Floats
from statclust._core.generics import report_items
from statclust._core.table_parts import nested, variable_names
from statclust.reduction import item_cautions
from statclust.reporting import (
    SIG,
    Footnote,
    Heading,
    Item,
    Summary,
    Table,
    Term,
    appendix,
    sentences,
    terms,
)
from statclust.spss._reliability.figures import spread_of
from statclust.spss._reliability.fit import Reliability

_MOST_DECIMALS = 8
#: What SPSS calls a scale that was given no name.
_UNNAMED = ("ALL", "ALL VARIABLES")
_STATISTICS, _COUNT = terms("Reliability Statistics", "N of Items")
_PARTS = terms("Part 1", "Part 2", "Both Parts")
_NEGATIVE = Term(
    "The value is negative due to a negative average covariance among items. This violates "
    "reliability model assumptions. You may want to check item codings."
)
_SUMMARY_ROWS = {
    "means": Term("Item Means"),
    "variance": Term("Item Variances"),
    "cov": Term("Inter-Item Covariances"),
    "corr": Term("Inter-Item Correlations"),
}


@report_items.register
def _items(x: Reliability) -> list[Item]:
    names = variable_names(x.item_total.index)
    matrices = [
        Table(Term("Inter-Item Correlation Matrix"), x.correlations, names, names),
        Table(Term("Inter-Item Covariance Matrix"), x.covariances, names, names),
    ]
    summaries = [_item_summary(x, names)] if _SUMMARY_ROWS.keys() & x.summarised else []
    items = [
        _opening(x, names),
        *([Heading(Term("Scale: {}", x.scale))] if x.scale else []),
        _case_summary(x),
        _alpha_table(x) if x.split_half is None else _split_table(x, names),
        _item_table(x, names),
        *appendix(*matrices),
        *(appendix(*summaries) if x.statistics is None else summaries),
        *([_item_total_table(x, names)] if "total" in x.summarised else []),
        _scale_table(x, names),
        *appendix(_anova_table(x)),
    ]
    return x.narrowed(items)


def _opening(x: Reliability, names: list[str]) -> Summary:
    method: list[str] = []
    if x.n_excluded:
        text = "Cases left out for missing values: {}."
        if x.weight is not None:
            text = "The cases that were left out for missing values have a total weight of {}."
        method.append(Term(text, sentences.count(x.n_excluded)))
    if len(x.reversed):
        text = "The scoring of {} was reversed, by taking each answer from {:g}."
        method.append(Term(text, sentences.listed(variable_names(x.reversed)), x.reversed_from))
    if x.split_half is None:
        alpha = sentences.coefficient(x.alpha, 3)
        results: list[str] = [Term("Cronbach's alpha of the {} items is {}.", len(names), alpha)]
    else:
        shown = x.split_half[["correlation", "unequal_length", "guttman"]]
        text = (
            "The two parts correlate at {}. The Spearman-Brown coefficient is {}, and Guttman's "
            "split-half coefficient is {}."
        )
        results = [Term(text, *(sentences.coefficient(value, 3) for value in shown))]
    cautions: list[str] = [
        *item_cautions(names, x.alpha, x.item_total["correlation"], x.item_total["alpha"])
    ]
    cautions[:0] = _reversal_cautions(x)
    if x.shows_standardized and x.item_total["smc"].isna().all():
        cautions.append(
            Term(
                "The covariance matrix is singular, so there are no squared multiple correlations."
            )
        )
    if x.scale and x.scale not in _UNNAMED:
        # The summaries of several scales can be merged.
        method, results, cautions = (
            list[str](Term("{}: {}", x.scale, text) for text in group)
            for group in (method, results, cautions)
        )
    cases = sentences.cases_sentence(x.n, names, Term("items"))
    return Summary(cases, method, results, cautions, names)


def _reversal_cautions(x: Reliability) -> list[str]:
    was_reversed = x.likely_reversed.isin(x.reversed)
    doubts = {
        "These items may need reversing, since they load below -.30 on the first principal "
        "component: {}.": x.likely_reversed[~was_reversed],
        "Perhaps these items should not have been reversed, since they then load below -.30 on "
        "the first principal component: {}.": x.likely_reversed[was_reversed],
    }
    return [
        Term(text, sentences.listed(variable_names(own)))
        for text, own in doubts.items()
        if len(own)
    ]


def _count_decimals(x: Reliability) -> int:
    return 0 if x.n.is_integer() and x.n_excluded.is_integer() else 2


def _case_summary(x: Reliability) -> Table:
    counts = np.array([x.n, x.n_excluded, x.n + x.n_excluded])
    listwise = Term("Listwise deletion based on all variables in the procedure.")
    return Table(
        Term("Case Processing Summary"),
        np.column_stack([counts, 100 * counts / counts[-1]]),
        nested(terms("Cases"), terms("Valid", "Excluded", "Total")),
        terms("N", "%"),
        decimals=[_count_decimals(x), 1],
        footnotes=[Footnote(listwise, rows=[1])],
        caption=[Term("Weighted by variable {}", x.weight.strip())] if x.weight else [],
    )


def _alpha_table(x: Reliability) -> Table:
    alphas = {Term("Cronbach's Alpha"): x.alpha}
    if x.shows_standardized:
        alphas[Term("Cronbach's Alpha Based on Standardized Items")] = x.standardized_alpha
    negative = [j for j, alpha in enumerate(alphas.values()) if alpha < 0]
    return Table(
        _STATISTICS,
        [[*alphas.values(), len(x.item_total)]],
        [""],
        [*alphas, _COUNT],
        decimals=[3] * len(alphas) + [0],
        footnotes=[Footnote(_NEGATIVE, columns=negative)] if negative else [],
    )


def _parts(x: Reliability) -> list[slice]:
    """The items of each part of a split scale, and then all."""
    split = [] if x.n_first is None else [slice(x.n_first), slice(x.n_first, None)]
    return [*split, slice(None)]


def _members(x: Reliability, names: list[str], cells: list[list[Any]]) -> list[Footnote]:
    """For each part of a split scale, a note at its `cells` that lists its items."""
    return [
        Footnote(Term("The items are: {}.", sentences.in_a_row(names[part])), own)
        for part, own in zip(_parts(x)[:-1], cells, strict=False)
    ]


def _split_table(x: Reliability, names: list[str]) -> Table:
    assert x.split_half is not None
    first, second, *between = x.split_half
    n_first, n_second, n_items = (len(names[part]) for part in _parts(x))
    alpha = terms("Cronbach's Alpha")
    notes = _members(x, names, [[(1, 0)], [(3, 0)]])
    if negative := [(row, 0) for row, value in ((0, first), (2, second)) if value < 0]:
        notes.insert(0, Footnote(_NEGATIVE, negative))
    if between[0] < 0:
        text = "The parts correlate negatively, so these are no estimates of reliability."
        notes.append(Footnote(Term(text), [(6, 0), (7, 0)]))
    return Table(
        _STATISTICS,
        [[value] for value in (first, n_first, second, n_second, n_items, *between)],
        [
            *nested(alpha, nested(_PARTS[:2], [Term("Value"), _COUNT])),
            *nested(alpha, terms("Total N of Items")),
            Term("Correlation Between Forms"),
            *nested(terms("Spearman-Brown Coefficient"), terms("Equal Length", "Unequal Length")),
            Term("Guttman Split-Half Coefficient"),
        ],
        [""],
        decimals=[[places] for places in (3, 0, 3, 0, 0, 3, 3, 3, 3)],
        footnotes=notes,
    )


def _mean_decimals(x: Reliability) -> Any:
    """Two more than each item's format has. Its standard deviation gets three more."""
    return np.minimum(x.item_statistics["decimals"].to_numpy() + 2, _MOST_DECIMALS)


def _item_table(x: Reliability, names: list[str]) -> Table:
    return Table(
        Term("Item Statistics"),
        x.item_statistics[["mean", "sd"]].assign(n=x.n),
        names,
        terms("Mean", "Std. Deviation", "N"),
        decimals=[[own, own + 1, _count_decimals(x)] for own in _mean_decimals(x)],
    )


def _summarised(x: Reliability, keyword: str, part: slice) -> Floats:
    if keyword == "means":
        return x.item_statistics["mean"].to_numpy()[part]
    matrix = (x.correlations if keyword == "corr" else x.covariances).to_numpy()[part, part]
    # SPSS counts each pair of items twice, which matters to the variance.
    return np.diag(matrix) if keyword == "variance" else matrix[~np.eye(len(matrix), dtype=bool)]


def _item_summary(x: Reliability, names: list[str]) -> Table:
    words, parts = [word for word in x.summarised if word in _SUMMARY_ROWS], _parts(x)
    rows = [_SUMMARY_ROWS[word] for word in words]
    return Table(
        Term("Summary Item Statistics"),
        [
            [*spread_of(_summarised(x, word, part)), len(names[part])]
            for word in words
            for part in parts
        ],
        rows if x.n_first is None else nested(rows, _PARTS),
        [*terms("Mean", "Minimum", "Maximum", "Range", "Maximum / Minimum", "Variance"), _COUNT],
        decimals=[3] * 6 + [0],
        footnotes=_members(x, names, [[(3 * i + j, 6) for i in range(len(rows))] for j in (0, 1)]),
    )


def _item_total_table(x: Reliability, names: list[str]) -> Table:
    columns = {
        "mean": Term("Scale Mean if Item Deleted"),
        "variance": Term("Scale Variance if Item Deleted"),
        "correlation": Term("Corrected Item-Total Correlation"),
        "smc": Term("Squared Multiple Correlation"),
        "alpha": Term("Cronbach's Alpha if Item Deleted"),
    }
    if not x.shows_standardized:
        del columns["smc"]
    last = len(columns) - 1
    negative = [(int(row), last) for row in np.flatnonzero(x.item_total["alpha"] < 0)]
    return Table(
        Term("Item-Total Statistics"),
        x.item_total[list(columns)],
        names,
        columns.values(),
        decimals=[[own] + [3] * last for own in _mean_decimals(x)],
        footnotes=[Footnote(_NEGATIVE, negative)] if negative else [],
    )


def _scale_table(x: Reliability, names: list[str]) -> Table:
    means, covariances = x.item_statistics["mean"].to_numpy(), x.covariances.to_numpy()
    values = []
    for part in _parts(x):
        variance = covariances[part, part].sum()
        values.append([means[part].sum(), variance, np.sqrt(variance), len(names[part])])
    places = _mean_decimals(x).max()
    return Table(
        Term("Scale Statistics"),
        values,
        [""] if x.n_first is None else _PARTS,
        [*terms("Mean", "Variance", "Std. Deviation"), _COUNT],
        decimals=[places, 3, places + 1, 0],
        footnotes=_members(x, names, [[(0, 3)], [(1, 3)]]),
    )


def _anova_table(x: Reliability) -> Table:
    within = nested(terms("Within People"), terms("Between Items", "Residual", "Total"))
    mean = sentences.number(x.item_statistics["mean"].mean(), int(_mean_decimals(x).max()))
    return Table(
        Term("ANOVA"),
        x.anova,
        [Term("Between People"), *within, Term("Total")],
        terms("Sum of Squares", "df", "Mean Square", "F", "Sig."),
        decimals=[3, _count_decimals(x), 3, 3, SIG],
        caption=Term("Grand Mean = {}", str(mean)),
    )
