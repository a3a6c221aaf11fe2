"""The text and the tables of a `manova` fit and of its tests."""

import numpy as np
import pandas as pd

from statclust._core.generics import report_items
from statclust._core.table_parts import dropped_note, nested, variable_names
from statclust._rformat import (
    LEGEND,
    PrintOptions,
    axis_labels,
    escape,
    format_reals,
    is_default_axis,
    matrix_lines,
    p_value_cells,
    r_lines,
    stars,
)
from statclust.base import round_values, zap_small
from statclust.discriminant._lda_qda.parts import LEVEL
from statclust.discriminant._manova.fit import (
    INTERCEPT,
    RESIDUALS,
    TESTS,
    AovSummary,
    Manova,
    ManovaSummary,
    summary_aov,
)
from statclust.reporting import SIG, Footnote, Item, Summary, Table, Term, sentences as say, terms


def _dropped_lines(dropped: pd.Index | None) -> list[str]:
    if dropped is None:
        return []
    noun = "observations" if len(dropped) > 1 else "observation"
    return [f"{len(dropped)} {noun} deleted due to missingness"]


@r_lines.register
def _manova_lines(fit: Manova, options: PrintOptions) -> list[str]:
    names = [*fit.tested_terms(), RESIDUALS] if fit.df_residual > 0 else fit.tested_terms()
    responses = fit.coefficients.columns
    labels = axis_labels(responses)
    if is_default_axis(responses):
        labels = [f"resp {label}" for label in labels]
    squares = np.array([np.diag(fit.ss[name]) for name in names]).reshape(len(names), -1).T
    has_terms = len(fit.tested_terms()) > 0
    shown = (
        zap_small(squares.ravel(), options.digits).reshape(squares.shape) if has_terms else squares
    )
    rows = [format_reals(row, options.digits, options.scipen) for row in shown]
    columns = [[*(row[j] for row in rows), str(fit.df[name])] for j, name in enumerate(names)]
    lines = ["Call:", "   " + fit.call, "", "Terms:"]
    lines += [*matrix_lines(columns, [*labels, "Deg. of Freedom"], names, options.width), ""]
    if fit.df_residual:
        errors = np.sqrt(squares[:, -1] / fit.df_residual)
        cells = [format_reals([error], options.digits, options.scipen)[0] for error in errors]
        lines.append("Residual standard errors: " + " ".join(cells))
    if aliased := len(fit.coefficients) - fit.rank:
        lines.append(f"{aliased} out of {len(fit.coefficients)} effects not estimable")
    if has_terms:
        lines.append(f"Estimated effects {'are balanced' if fit.balanced else 'may be unbalanced'}")
    return lines + _dropped_lines(fit.na_action)


def _anova_lines(table: pd.DataFrame, options: PrintOptions, margin: int = 0) -> list[str]:
    """A table whose last column holds p-values, and whose last row is the residuals'."""
    digits = options.digits_or(max(options.digits - 2, 3))
    # F keeps five decimals at most ("anova" in the case base/thresholds).
    test_digits = max(min(digits - 1, 5), 1)
    *others, p_values = table.to_numpy().T
    columns = []
    for place, values in enumerate(others):
        if table.columns[place] == "F value":
            values = round_values(values, test_digits)
        elif place < 3:
            values = zap_small(values, digits)
        columns.append([cell.strip() for cell in format_reals(values, digits, options.scipen, "")])
    columns.append(p_value_cells(p_values, test_digits))
    headings, legend = list(table.columns), []
    if (p_values < 0.1).any():
        columns, headings, legend = [*columns, stars(p_values)], [*headings, ""], ["---", LEGEND]
    return matrix_lines(columns, list(table.index), headings, options.width, margin=margin) + legend


@r_lines.register
def _manova_summary_lines(x: ManovaSummary, options: PrintOptions) -> list[str]:
    return _anova_lines(x.stats, options)


@r_lines.register
def _aov_lines(x: AovSummary, options: PrintOptions) -> list[str]:
    # R pads the labels before it drops the intercept's row.
    lines, margin = [], len(INTERCEPT) if x.has_intercept else 0
    for response, table in x.tables.items():
        lines += [f" Response {escape(response)} :", *_anova_lines(table, options, margin), ""]
    return lines + _dropped_lines(x.na_action)


def _multivariate_table(summaries: list[ManovaSummary]) -> Table:
    effects, tests = summaries[0].stats.index[:-1], [TESTS[x.stats.columns[1]] for x in summaries]
    values = [x.stats.iloc[row, 1:].tolist() for row in range(len(effects)) for x in summaries]
    rows = nested(effects, tests)
    bounds = [(row, 1) for row, (_, test) in enumerate(rows) if test == TESTS["Roy"]]
    bound = Term(
        "The statistic is an upper bound on F that yields a lower bound on the significance level."
    )
    return Table(
        Term("Multivariate Tests"),
        values,
        rows,
        terms("Value", "F", "Hypothesis df", "Error df", "Sig."),
        row_title=Term("Effect"),
        decimals=[3, 3, 3, 3, SIG],
        caption=Term("Each effect is tested given those before it (Type I sums of squares)."),
        footnotes=[Footnote(bound, bounds)] if bounds else [],
    )


def _multivariate_summary(x: ManovaSummary) -> Summary:
    test, results = TESTS[x.stats.columns[1]], []
    for effect, (_, value, f, df1, df2, p) in x.stats.iloc[:-1].iterrows():
        verdict = Term("was significant") if p < LEVEL else Term("was not significant")
        results.append(
            Term(
                "The multivariate effect of {} {} at the .05 level, {} = {}, {}.",
                *(effect, verdict, test, say.number(value, 3)),
                say.significance_test("F", [df1, df2], f, p),
            )
        )
    order = Term("Each effect is tested given those before it (Type I sums of squares).")
    return Summary(method=[order] if len(results) > 1 else [], results=results)


def _univariate_summary(x: AovSummary) -> Summary:
    names, tables, results = variable_names(x.tables), list(x.tables.values()), []
    for effect in tables[0].index[:-1]:
        p_values = [table.loc[effect, "Pr(>F)"] for table in tables]
        if found := [name for name, p in zip(names, p_values, strict=True) if p < LEVEL]:
            results.append(
                Term(
                    "Tested on each response, {} was significant at the .05 level for {}.",
                    effect,
                    say.listed(found),
                )
            )
        else:
            results.append(
                Term("Tested on each response, {} was never significant at the .05 level.", effect)
            )
    caution = Term("The tests of single responses are not adjusted for their number.")
    left_out = [text for note in dropped_note(x.na_action) for text in note.texts()]
    return Summary("", left_out, results, [caution] if results and names[1:] else [], names)


@report_items.register
def _manova_items(fit: Manova) -> list[Item]:
    tests, each = [fit.summary(test) for test in TESTS], summary_aov(fit)
    opening = _multivariate_summary(tests[0]).merged(_univariate_summary(each))
    return [opening, _multivariate_table(tests), _aov_table(each)]


@report_items.register
def _manova_summary_items(x: ManovaSummary) -> list[Item]:
    return [_multivariate_summary(x), _multivariate_table([x])]


@report_items.register
def _aov_items(x: AovSummary) -> list[Item]:
    return [_univariate_summary(x), _aov_table(x)]


def _aov_table(x: AovSummary) -> Table:
    sources = axis_labels(next(iter(x.tables.values())).index)
    values = [
        t.iloc[row, [1, 0, 2, 3, 4]].tolist()
        for row in range(len(sources))
        for t in x.tables.values()
    ]
    return Table(
        Term("Tests of Between-Subjects Effects"),
        values,
        nested([*sources[:-1], Term("Error")], variable_names(x.tables)),
        terms("Type I Sum of Squares", "df", "Mean Square", "F", "Sig."),
        row_title=tuple(terms("Source", "Dependent Variable")),
        decimals=[3, 0, 3, 3, SIG],
    )
