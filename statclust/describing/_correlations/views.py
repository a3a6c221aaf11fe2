"""Tests of correlations as R's text and as SPSS's tables."""

import math
import textwrap
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats
from statclust._core.generics import report_items
from statclust._core.table_parts import nested, variable_names
from statclust._rformat import (
    PrintOptions,
    current_options,
    format_reals,
    p_value_cells,
    r_lines,
)
from statclust.base import round
from statclust.describing._correlations.matrix import CorrelationTests
from statclust.describing._correlations.pair import METHODS, CorrelationTest, NamedNumber
from statclust.reporting import (
    SIG,
    Footnote,
    Item,
    Summary,
    Table,
    Term,
    VariableName,
    appendix,
    sentences,
    terms,
)

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}
_COEFFICIENTS = {
    "pearson": Term("Pearson Correlation"),
    "kendall": Term("Kendall's τ-b"),
    "spearman": Term("Spearman's ρ"),
}
_ADJUSTMENTS = {
    "holm": Term("Holm's method"),
    "hochberg": Term("Hochberg's method"),
    "hommel": Term("Hommel's method"),
    "bonferroni": Term("Bonferroni's method"),
    "BH": Term("Benjamini and Hochberg's method"),
    "fdr": Term("Benjamini and Hochberg's method"),
    "BY": Term("Benjamini and Yekutieli's method"),
}


@r_lines.register
def _number_lines(x: NamedNumber, options: PrintOptions) -> list[str]:
    return r_lines(pd.Series([float(x)], [x.name]), options)


@r_lines.register
def _test_lines(x: CorrelationTest, options: PrintOptions) -> list[str]:
    figures = [
        f"{number.name} = {format_reals([number], max(1, options.digits - 2), options.scipen)[0]}"
        for number in (x.statistic, x.parameter)
        if number is not None
    ]
    figures.append(f"p-value {_p_value_text(x.p_value, options)}")
    lines = [
        *("", f"\t{x.method}", "", f"data:  {x.data_name}"),
        *textwrap.wrap(", ".join(figures), math.ceil(0.9 * options.width) - 1),
        f"alternative hypothesis: true {x.null_value.name} is {_RELATIONS[x.alternative]} 0",
    ]
    if x.conf_int is not None:
        ends = format_reals(x.conf_int, options.digits, options.scipen)
        level = format_reals([100 * x.conf_level], current_options().digits)[0]
        lines += [f"{level} percent confidence interval:", " " + " ".join(ends)]
    return [*lines, "sample estimates:", *r_lines(x.estimate, options), ""]


def _p_value_text(p: float, options: PrintOptions) -> str:
    digits = max(1, options.digits - 3)
    text = p_value_cells([p], digits)[0]
    return text if text.startswith("<") else f"= {format_reals([p], digits, options.scipen)[0]}"


@r_lines.register
def _tests_lines(x: CorrelationTests, options: PrintOptions) -> list[str]:
    """Here `digits` are decimals, and the session's digits still limit what is shown."""
    plain = replace(options, digits=current_options().digits)

    def rounded(values: Any) -> list[str]:
        return r_lines(round(values, options.digits_or(2)), plain)

    lines = [f"Call:{x.call}", "Correlation matrix ", *rounded(x.r)]
    lines += ["Sample Size ", *r_lines(x.n, plain)]
    if x.sym:
        lines += [
            "Probability values (Entries above the diagonal are adjusted for multiple tests.) "
        ]
    elif x.adjust != "none":
        lines += [
            "These are the unadjusted probability values.",
            "  The probability values  adjusted for multiple tests are in the p.adj object. ",
        ]
    lines += [*rounded(x.p), ""]
    if options.short in (None, True):
        hint = " To see confidence intervals of the correlations, print with the short=FALSE option"
        return [*lines, hint]
    lines += [
        " Confidence intervals based upon normal theory.  To get bootstrapped values, try cor.ci"
    ]
    if x.ci is None or x.ci_adj is None:
        return lines + r_lines(pd.DataFrame(), plain)
    wide = {name: x.ci_adj[name].to_numpy() for name in ("lower.adj", "upper.adj")}
    return lines + rounded(x.ci.add_prefix("raw.").assign(**wide))


@report_items.register
def _test_items(x: CorrelationTest) -> list[Item]:
    method = next(name for name, (title, _) in METHODS.items() if title == x.method)
    sides = 2 if x.alternative == "two.sided" else 1
    names = [VariableName(name) for name in x.names]
    columns: list[Any] = [_COEFFICIENTS[method], x.statistic.name, _significance(sides), Term("N")]
    values = [float(x.estimate), float(x.statistic), x.p_value, x.n]
    if x.conf_int is not None:
        columns += _bounds(Term("{:g}% Confidence Interval", 100 * x.conf_level))
        values += list(x.conf_int)
    figures = sentences.coefficient(x.estimate), sentences.p_value(x.p_value)
    result = Term("The correlation of {} with {} is {}, {}.", *names, *figures)
    return [
        Summary(
            sentences.cases_sentence(x.n, names), results=[] if math.isnan(x.p_value) else [result]
        ),
        Table(
            Term("Correlations"),
            [values],
            [tuple(names)],
            columns,
            decimals=[3, 3, SIG, 0, 3, 3][: len(values)],
            footnotes=correlation_flags(np.array([[x.p_value]]), sides, step=1),
        ),
    ]


def _significance(sides: int) -> Term:
    return Term("Sig. (2-tailed)") if sides == 2 else Term("Sig. (1-tailed)")


def _bounds(title: str) -> list[Any]:
    return nested([title], terms("Lower Bound", "Upper Bound"))


def correlation_flags(p: Floats, sides: int, step: int) -> list[Footnote]:
    """SPSS's stars, on the first of each variable's `step` rows."""
    return [
        Footnote(
            Term("Correlation is significant at the {:g} level (2-tailed).", level)
            if sides == 2
            else Term("Correlation is significant at the {:g} level (1-tailed).", level),
            [(step * i, j) for i, j in np.argwhere(cells).tolist()],
            mark=mark,
        )
        for level, mark, cells in ((0.01, "**", p < 0.01), (0.05, "*", (p >= 0.01) & (p < 0.05)))
        if cells.any()
    ]


@report_items.register
def _tests_items(x: CorrelationTests) -> list[Item]:
    r, p = np.atleast_2d(x.r), np.array(x.p, ndmin=2)
    n = np.broadcast_to(x.n, r.shape)
    rows, columns = map(variable_names, x.stars.axes)
    if x.sym:
        above = np.triu(np.ones(r.shape, bool), 1)
        p, p_adj = np.where(above, p.T, p), np.where(above, p, p.T)
        np.fill_diagonal(p, np.nan)
        np.fill_diagonal(p_adj, np.nan)
        first, second = np.nonzero(above)
    else:
        p_adj = np.atleast_2d(x.p_adj)
        second, first = np.indices(r.T.shape).reshape(2, -1)
    parts = {_COEFFICIENTS[x.method]: (r, 3), _significance(2): (p, SIG)}
    method = []
    if x.adjust != "none":
        parts[Term("Adjusted Sig.")] = p_adj, SIG
        method = [Term("The adjustment for many tests is by {}.", _ADJUSTMENTS[x.adjust])]
    parts[Term("N")] = n, 0
    counts = len(first), int((p_adj[first, second] < 0.05).sum())
    items: list[Item] = [
        Summary(
            Term("A pair of variables has up to {} cases.", sentences.count(n.max())),
            method,
            [
                Term(
                    "Correlations tested: {:,}. With p below .05 after any adjustment: {:,}.",
                    *counts,
                )
            ],
        ),
        Table(
            Term("Correlations"),
            np.stack([values for values, _ in parts.values()], axis=1).reshape(-1, len(columns)),
            nested(rows, parts),
            columns,
            decimals=[[places] for _, places in parts.values()] * len(rows),
            footnotes=correlation_flags(p, 2, len(parts)),
        ),
    ]
    if x.ci is None or x.ci_adj is None:
        return items
    intervals = Table(
        Term("Confidence Intervals"),
        np.column_stack([x.ci[["r", "lower", "upper"]], x.ci_adj[["lower.adj", "upper.adj"]]]),
        [(rows[i], columns[j]) for i, j in zip(first, second, strict=True)],
        [
            _COEFFICIENTS[x.method],
            *_bounds(Term("{:g}% Confidence Interval", 100 * (1 - x.alpha))),
            *_bounds(Term("Adjusted Interval")),
        ],
    )
    return items + appendix(intervals)
