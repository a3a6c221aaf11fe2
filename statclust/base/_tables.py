"""Report tables for frames, counts and summaries, and parts that every family's tables share."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.alignment import labels_among
from statclust._core.frames import as_frame
from statclust._core.generics import report_items
from statclust._core.table_parts import nested, texts, variable_names
from statclust._entry.labels import labels_of
from statclust.base._counts import HAS_MARGINS, ManyWayTable, OneWayTable, TwoWayTable
from statclust.base._summary import ComponentSummary, FrameSummary, TableSummary, VectorSummary
from statclust.reporting import SIG, Item, Table, Term, terms


@report_items.register(pd.DataFrame)
@report_items.register(pd.Series)
@report_items.register(np.ndarray)
def _frame_items(x: Any) -> list[Item]:
    frame, known = as_frame(x), pd.Index(list(labels_of(x)))
    rows, columns = (
        variable_names(axis) if labels_among(axis, known).any() else None for axis in frame.axes
    )
    return [Table(Term("Table"), frame, rows, columns, column_title=frame.columns.name)]


def _count_decimals(counts: Any) -> int:
    return 0 if (np.nan_to_num(counts) % 1 == 0).all() else 3


@report_items.register
def _frequency_items(x: OneWayTable) -> list[Item]:
    counts = x.to_numpy(dtype=np.float64)
    if HAS_MARGINS in x.attrs:
        columns, decimals = [Term("Frequency")], _count_decimals(counts)
        title = x.index.name or ""
        return [
            Table(
                Term("Frequencies"), x, texts(x.index), columns, row_title=title, decimals=decimals
            )
        ]
    with np.errstate(invalid="ignore"):
        shares = 100 * counts / counts.sum()
    rows = [
        *zip(counts, shares, shares.cumsum(), strict=True),
        (counts.sum(), shares.sum(), np.nan),
    ]
    columns = terms("Frequency", "Percent", "Cumulative Percent")
    labels = [*texts(x.index), Term("Total")]
    return [
        Table(
            Term("Frequencies"),
            rows,
            labels,
            columns,
            row_title=x.index.name or "",
            decimals=[_count_decimals(counts), 1, 1],
        )
    ]


@report_items.register(TwoWayTable)
@report_items.register(ManyWayTable)
def _crosstab_items(x: TwoWayTable | ManyWayTable) -> list[Item]:
    """Variables after the second are layers, outside the rows."""
    counts = np.moveaxis(np.asarray(x, dtype=np.float64), (0, 1), (-2, -1))
    rows, columns, *layers = x.axes
    decimals = _count_decimals(counts)
    row_labels: list[Any] = texts(rows)
    column_labels: list[Any] = nested(
        [() if columns.name is None else (columns.name,)], texts(columns)
    )
    # Shares of rows or of columns have no totals that mean anything.
    if not decimals and HAS_MARGINS not in x.attrs:
        for axis, labels in ((-1, column_labels), (-2, row_labels)):
            counts = np.concatenate([counts, counts.sum(axis=axis, keepdims=True)], axis=axis)
            labels.append(Term("Total"))
    titles = tuple("" if axis.name is None else axis.name for axis in [*layers, rows])
    if layers:
        row_labels = nested(product(*map(texts, layers)), row_labels)
    return [
        Table(
            Term("Crosstabulation"),
            counts.reshape(len(row_labels), len(column_labels)),
            row_labels,
            column_labels,
            row_title=titles if layers else titles[0],
            decimals=decimals,
        )
    ]


@report_items.register
def _independence_items(x: TableSummary) -> list[Item]:
    rows: dict[str, list[Any]] = {Term("N of Valid Cases"): [x.n_cases, np.nan, np.nan]}
    if x.statistic is not None:
        rows = {Term("Pearson Chi-Square"): [x.statistic, x.parameter, x.p_value], **rows}
    small = [Term("Some cells have an expected count below 5.")] if x.approx_ok is False else []
    decimals = [[3, 0, SIG], [0, 0, 0]][-len(rows) :]
    columns = terms("Value", "df", "Sig.")
    return [
        Table(
            Term("Chi-Square Tests"),
            list(rows.values()),
            rows,
            columns,
            decimals=decimals,
            footnotes=small,
        )
    ]


_FIGURES = dict(
    zip(
        ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NA's"),
        terms("Minimum", "1st Quartile", "Median", "Mean", "3rd Quartile", "Maximum", "Missing"),
        strict=True,
    )
)


def _summary_items(names: list[Any], summaries: list[VectorSummary]) -> list[Item]:
    numeric = [(name, x) for name, x in zip(names, summaries, strict=True) if x.kind == "numeric"]
    items: list[Item] = []
    if numeric:
        rows = [[x.values.get(figure, 0) for figure in _FIGURES] for _, x in numeric]
        labels = [name for name, _ in numeric]
        items.append(
            Table(
                Term("Descriptive Statistics"),
                rows,
                labels,
                _FIGURES.values(),
                decimals=[3] * 6 + [0],
            )
        )
    for name, x in zip(names, summaries, strict=True):
        if x.kind != "numeric":
            items.append(
                Table(
                    name or Term("Frequencies"), x.values, texts(x.values.index), [""], decimals=0
                )
            )
    return items


@report_items.register
def _vector_summary_items(x: VectorSummary) -> list[Item]:
    return _summary_items([""], [x])


@report_items.register
def _frame_summary_items(x: FrameSummary) -> list[Item]:
    return _summary_items(variable_names(x.names), x.columns)


@report_items.register
def _component_summary_items(x: ComponentSummary) -> list[Item]:
    return [Table(Term("Contents"), x.components)]
