"""The report of `crosstabs`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from statclust._core.generics import report_items
from statclust._core.table_parts import nested
from statclust.reporting import (
    SIG,
    Figure,
    Footnote,
    Heading,
    Item,
    Note,
    Table,
    Term,
    sentences,
    spss_number,
    terms,
)
from statclust.spss._crosstabs.fit import Crosstabs, Subtable
from statclust.spss._crosstabs.measures import expected_counts
from statclust.spss._describing import charts
from statclust.spss._describing.parts import (
    TOTAL,
    WordedTable,
    case_summary,
    crossed,
    opening,
    oversized,
)

_TESTS = {
    "pearson": (Term("Pearson Chi-Square"),),
    "continuity": (Term("Continuity Correction"),),
    "likelihood_ratio": (Term("Likelihood Ratio"),),
    "fisher": (Term("Fisher's Exact Test"),),
    "linear": (Term("Linear-by-Linear Association"),),
}
_NOMINAL, _ORDINAL = terms("Nominal by Nominal", "Ordinal by Ordinal")
_MEASURES = {
    "phi": (_NOMINAL, Term("Phi")),
    "cramers_v": (_NOMINAL, Term("Cramer's V")),
    "cc": (_NOMINAL, Term("Contingency Coefficient")),
    "btau": (_ORDINAL, Term("Kendall's tau-b")),
    "ctau": (_ORDINAL, Term("Kendall's tau-c")),
    "gamma": (_ORDINAL, Term("Gamma")),
    "spearman": (_ORDINAL, Term("Spearman Correlation")),
    "pearson": (Term("Interval by Interval"), Term("Pearson's R")),
    "kappa": (Term("Measure of Agreement"), Term("Kappa")),
}
_VALID_CASES = Term("N of Valid Cases")
_MOST_CLUSTERED = 32


@report_items.register
def _items(x: Crosstabs) -> list[Item]:
    tables = {names: [s for s in x.subtables if s.variables == names] for names in x.n_valid}
    titles = [crossed(_names(x, names)) for names in tables]
    # The last subtable is the total over the layers.
    totals = [each[-1].counts.to_numpy().sum() if each else 0 for each in tables.values()]
    valid = np.array(list(x.n_valid.values()))
    rounded = [(i, 0) for i in np.flatnonzero(~np.isclose(valid, totals, 1e-12, 1e-6)).tolist()]
    note = Term("The table's total differs from this, because its counts have been rounded.")
    findings = [_finding(x, each[-1]) for each in tables.values() if each and each[-1].tests]
    items: list[Item] = [
        opening(x, findings),
        case_summary(
            x,
            titles,
            valid,
            terms("Valid", "Missing"),
            footnotes=[Footnote(note, rounded)] if rounded else [],
        ),
    ]
    asked = set(x.statistics or ())
    for title, each in zip(titles, tables.values(), strict=True):
        items += [Heading(title)] if len(tables) > 1 and asked else []
        if not each:
            items.append(Note(Term("{} has no valid cases.", title)))
            continue
        items += _crosstabulation(x, each, Term("{} Crosstabulation", title)) if x.cells else []
        items += [_tests_table(x, each)] if "chisq" in asked else []
        items += [_measures_table(x, each)] if asked - {"chisq"} else []
        # `plot` asks for the whole report, which has the charts though they were not named.
        if x.barchart or x.statistics is None:
            items += [_bar_chart(x, s) for s in each if None not in s.layer]
    return items


def _names(x: Crosstabs, names: Any) -> list[str]:
    return [x.displays[name].name for name in names]


def _layer(x: Crosstabs, s: Subtable) -> tuple[str, ...]:
    pairs = zip(s.variables[:1:-1], s.layer, strict=True)
    return tuple(TOTAL if value is None else x.displays[name].text(value) for name, value in pairs)


def _row_title(x: Crosstabs, s: Subtable, rows: list[Any], last: str = "") -> tuple[str, ...]:
    layers = _names(x, s.variables[:1:-1])
    return *layers, *[""] * (max(map(len, rows)) - len(layers) - 1), last


def _finding(x: Crosstabs, s: Subtable) -> Term:
    value, df, p = s.tests["pearson"][:3]
    test = sentences.significance_test("χ²", [df], value, p)
    return Term("{} by {}: {}.", *_names(x, s.variables[:2]), test)


def _crosstabulation(x: Crosstabs, each: list[Subtable], title: str) -> list[Item]:
    down, across = (x.displays[name] for name in each[0].variables[:2])
    n_rows = sum(len(s.counts) + 1 for s in each) * len(x.cells)
    if note := oversized(title, n_rows, len(each[0].counts.columns) + 1):
        return note
    words = {
        "count": Term("Count"),
        "expected": Term("Expected Count"),
        "row": Term("% within {}", down.name),
        "column": Term("% within {}", across.name),
        "total": Term("% of Total"),
        "resid": Term("Residual"),
        "sresid": Term("Standardized Residual"),
        "asresid": Term("Adjusted Residual"),
    }
    is_single, rows, cells, decimals = len(x.cells) == 1, [], [], []
    for s in each:
        blocks = {kind: s.cells(kind) for kind in x.cells}
        labels = [(down.name, down.text(value)) for value in s.counts.index]
        for i, label in enumerate([*labels, (TOTAL,) if is_single else (TOTAL, "")]):
            for kind, block in blocks.items():
                if i < len(labels) or not kind.endswith("resid"):
                    rows.append((*_layer(x, s), *label, *([] if is_single else [words[kind]])))
                    cells.append(block[i])
                    decimals.append([0 if kind == "count" else 1])
    columns = [*nested([across.name], across.texts(each[0].counts.columns)), TOTAL]
    row_title = _row_title(x, each[0], rows, words[x.cells[0]] if is_single else "")
    return [
        WordedTable(title, np.array(cells), rows, columns, row_title=row_title, decimals=decimals)
    ]


def _statistic_rows(
    x: Crosstabs, each: list[Subtable], part: str, words: Mapping[str, tuple[str, ...]], width: int
) -> tuple[dict[str, Any], list[tuple[Subtable, str]]]:
    """The arguments of a table, and what each of its rows is of."""
    rows, cells, keys = [], [], []
    for s in each:
        found = getattr(s, part)
        lines = {k: (words[k], row) for k, row in found.items()}
        if min(s.occupied.shape) < 2:
            first = words["pearson"] if part == "tests" else (Term("Measures of Association"),)
            lines["constant"] = first, []
        lines["n"] = (_VALID_CASES,), [s.occupied.sum()]
        for key, (label, row) in lines.items():
            rows.append((*_layer(x, s), *label))
            cells.append([*row, *[np.nan] * width][:width])
            keys.append((s, key))
    notes = [
        Footnote(
            Term(
                "No statistics are computed because {} is a constant.",
                x.displays[s.variables[0 if len(s.occupied) < 2 else 1]].name,
            ),
            [(i, 0)],
        )
        for i, (s, key) in enumerate(keys)
        if key == "constant"
    ]
    arguments = {"values": np.array(cells), "rows": rows, "footnotes": notes}
    return arguments | {"row_title": _row_title(x, each[0], rows)}, keys


def _tests_table(x: Crosstabs, each: list[Subtable]) -> Table:
    columns = terms("Value", "df", "Asymptotic Significance (2-sided)")
    if any("fisher" in s.tests for s in each):
        columns += terms("Exact Sig. (2-sided)", "Exact Sig. (1-sided)")
    table, keys = _statistic_rows(x, each, "tests", _TESTS, len(columns))
    table["footnotes"][:0] = [
        Footnote(_small_cells(s), [(i, 0)]) for i, (s, key) in enumerate(keys) if key == "pearson"
    ]
    if corrected := [i for i, (_, key) in enumerate(keys) if key == "continuity"]:
        table["footnotes"].append(Footnote(Term("Computed only for a 2x2 table"), rows=corrected))
    decimals = [[0 if key == "n" else 3, 0, SIG, SIG, SIG][: len(columns)] for _, key in keys]
    return Table(Term("Chi-Square Tests"), columns=columns, decimals=decimals, **table)


def _small_cells(s: Subtable) -> Term:
    expected = expected_counts(s.occupied)
    is_small = expected < 5 - 1e-12
    return Term(
        "{} cells ({}) have expected count less than 5. The minimum expected count is {}.",
        *(int(is_small.sum()), sentences.percent(100 * is_small.mean())),
        spss_number(expected.min(), 2),
    )


def _measures_table(x: Crosstabs, each: list[Subtable]) -> Table:
    table, keys = _statistic_rows(x, each, "measures", _MEASURES, 4)
    columns = terms("Value", "Asymptotic Standard Error", "Approximate T")
    columns.append(Term("Approximate Significance"))
    kept = [0, 3] if np.isnan(table["values"][:, 1]).all() else [0, 1, 2, 3]
    if len(kept) == 4:
        tested = Term("Using the asymptotic standard error assuming the null hypothesis.")
        table["footnotes"][:0] = [
            Footnote(Term("Not assuming the null hypothesis."), columns=[1]),
            Footnote(tested, columns=[2]),
        ]
    if normal := [(i, 3) for i, (_, key) in enumerate(keys) if key in ("pearson", "spearman")]:
        table["footnotes"].append(Footnote(Term("Based on normal approximation."), normal))
    table["values"] = table["values"][:, kept]
    decimals = np.array([[0 if key == "n" else 3, 3, 3, SIG] for _, key in keys])[:, kept]
    shown = [columns[j] for j in kept]
    return Table(Term("Symmetric Measures"), columns=shown, decimals=decimals, **table)


def _bar_chart(x: Crosstabs, s: Subtable) -> Item:
    down, across = (x.displays[name] for name in s.variables[:2])
    title = Term("{}: {}", Term("Bar Chart"), crossed([down.name, across.name]))
    for name, value in zip(_names(x, s.variables[:1:-1]), _layer(x, s), strict=True):
        title = Term("{} ({})", title, Term("{} = {}", name, value))
    if s.counts.size > 2 * charts.MOST_DRAWN or len(s.counts.columns) > _MOST_CLUSTERED:
        return Note(Term("{} is left out, since there are {:,} categories.", title, s.counts.size))
    draw = partial(
        charts.draw_bars,
        *(s.counts.to_numpy(), down.texts(s.counts.index), down.name, Term("Count")),
        clusters=across.texts(s.counts.columns),
        clustered_by=across.name,
    )
    return Figure(title, draw, charts.SIZE)
