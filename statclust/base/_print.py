"""R's text for tables and summaries."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import is_dask
from statclust._rformat import (
    PrintOptions,
    current_options,
    display_width,
    escape,
    format_reals,
    label_text,
    label_texts,
    matrix_lines,
    named_vector_lines,
    omitted_lines,
    padded,
    r_lines,
    rows_shown,
    telling_numbers,
    value_cells,
)
from statclust.base._counts import UNTITLED, ManyWayTable, OneWayTable, TwoWayTable
from statclust.base._round import zap_small
from statclust.base._summary import (
    MISSING,
    ComponentSummary,
    FrameSummary,
    TableSummary,
    VectorSummary,
)


def case_lines(values: Any, options: PrintOptions) -> list[str]:
    """A component with a row for each case, which is not computed if it is Dask's."""
    if is_dask(values):
        return [f"<Dask {type(values).__name__}: compute() collects it>"]
    return r_lines(values, options)


def _table_cells(values: Any, options: PrintOptions) -> list[str]:
    """A table's cells share one notation, and missing ones are blank."""
    cells = value_cells(values, options)
    # Truth values are a plain matrix in R, whose columns have their own widths.
    width = 0 if values.dtype == bool else max(map(len, cells), default=0)
    cells = [cell.rjust(width) for cell in cells]
    if options.zero_print is not None:
        for place in np.flatnonzero((pd.Series(values) == 0).fillna(False)).tolist():
            cells[place] = options.zero_print
    for place in np.asarray(pd.isna(values)).nonzero()[0].tolist():
        cells[place] = options.na_print or ""
    return cells


def _first_cells(values: Any, count: int, options: PrintOptions) -> list[str]:
    """R lays out the cells that it omits too, and their extremes decide the width."""
    if count < len(values):
        extremes = telling_numbers(values[count:]) if values.dtype.kind in "iuf" else []
        values = np.append(values[:count], np.array(extremes, values.dtype))
    return _table_cells(values, options)[:count]


def _title(axis: pd.Index) -> str:
    return "" if axis.name is None else label_text(axis.name)


@r_lines.register
def _one_way_lines(x: OneWayTable, options: PrintOptions) -> list[str]:
    if len(x) == 0:
        return ["< table of extent 0 >"]
    shown = x if len(x) <= options.max else x.iloc[: options.max]
    cells = _table_cells(shown.to_numpy() if isinstance(x.dtype, np.dtype) else shown, options)
    lines = named_vector_lines(label_texts(shown.index), cells, options.width)
    title = [] if _is_untitled(x) else [_title(x.index)]
    return [*title, *lines, *omitted_lines(len(x) - len(shown), "entry", "entries")]


def _is_untitled(x: Any) -> bool:
    return UNTITLED in x.attrs and all(axis.name is None for axis in x.axes)


def _slice_writer(x: Any, options: PrintOptions) -> Callable[[list[str]], list[str]]:
    """What makes lines of the cells of a slice's first rows, which it is given row by row."""
    rows, columns = map(label_texts, x.axes[:2])
    titles = None if _is_untitled(x) else (_title(x.axes[0]), _title(x.axes[1]))
    return lambda cells: matrix_lines(
        [cells[j :: len(columns)] for j in range(len(columns))],
        rows[: len(cells) // len(columns)],
        columns,
        options.width,
        titles=titles,
    )


def _empty_lines(x: Any) -> list[str]:
    return [f"< table of extent {' x '.join(map(str, x.shape))} >"]


@r_lines.register
def _two_way_lines(x: TwoWayTable, options: PrintOptions) -> list[str]:
    if x.size == 0:
        return _empty_lines(x)
    shown = rows_shown(len(x), x.shape[1], options.max)
    cells = _first_cells(x.to_numpy().ravel(), shown * x.shape[1], options)
    return _slice_writer(x, options)(cells) + omitted_lines(len(x) - shown)


@r_lines.register
def _many_way_lines(x: ManyWayTable, options: PrintOptions) -> list[str]:
    if x.values.size == 0:
        return _empty_lines(x)
    n_rows, n_columns = x.shape[:2]
    all_rows, per_slice = x.values.size // n_columns, n_rows * n_columns
    shown = rows_shown(all_rows, n_columns, options.max)
    cells = _first_cells(x.values.swapaxes(0, 1).ravel("F"), shown * n_columns, options)
    captions = [
        [
            ("" if _is_untitled(x) else f"{_title(axis)} = ")
            + ("NA" if pd.isna(level) else label_text(level))
            for level in axis.tolist()
        ]
        for axis in x.axes[2:]
    ]
    lines, lay_out = [], _slice_writer(x, options)
    for start, levels in zip(
        range(0, len(cells), per_slice), product(*captions[::-1]), strict=False
    ):
        lines += [", , " + escape(", ".join(levels[::-1])), ""]
        lines += [*lay_out(cells[start : start + per_slice]), ""]
    slices, rows = divmod(all_rows - shown, n_rows)
    omitted = [f"{n} {what}(s)" for n, what in ((rows, "row"), (slices, "matrix slice")) if n]
    if omitted:
        lines.append(f' [ reached getOption("max.print") -- omitted {" and ".join(omitted)} ]')
    return lines


def _summary_digits(options: PrintOptions) -> int:
    """Summaries show three digits fewer than the session's, unless this call chose a number."""
    return options.digits_or(max(options.digits - 3, 3))


def _summary_cells(x: VectorSummary, digits: int, options: PrintOptions) -> list[str]:
    if x.kind != "numeric":
        return [label_text(value) for value in x.values.tolist()]
    # R lets the count of missing values be the largest figure too.
    figures = zap_small(x.values.to_numpy(), current_options().digits)[:6]
    counts = [str(int(x[MISSING]))] if MISSING in x.values else []
    return format_reals(figures, digits, options.scipen) + counts


@r_lines.register
def _vector_summary_lines(x: VectorSummary, options: PrintOptions) -> list[str]:
    cells = _summary_cells(x, _summary_digits(options), options)
    if x.kind == "date":
        cells = [escape(cell, quote=True) for cell in cells]
    return named_vector_lines(x.values.index.tolist(), cells, options.width) or ["integer(0)"]


@r_lines.register
def _frame_summary_lines(x: FrameSummary, options: PrintOptions) -> list[str]:
    if not x.columns:
        return ["< table of extent 0 x 0 >"]
    digits = x.digits or _summary_digits(options)
    n_rows = max(len(column.values) for column in x.columns)
    headings, columns = [], []
    for name, column in zip(map(label_text, x.names), x.columns, strict=True):
        labels = padded(column.values.index.tolist(), right=False)
        cells = padded(_summary_cells(column, digits, options), right=column.kind == "factor")
        rows = [f"{label}:{cell}  " for label, cell in zip(labels, cells, strict=True)]
        columns.append([*map(escape, rows), *[""] * (n_rows - len(rows))])
        # The heading is centred over the colons.
        colon = display_width(labels[0]) if labels else 0
        headings.append(" " * math.floor(colon - display_width(name) / 2) + name)
    return matrix_lines(columns, [""] * n_rows, headings, options.width, right=False)


@r_lines.register
def _table_summary_lines(x: TableSummary, options: PrintOptions) -> list[str]:
    cases = value_cells(pd.Series([x.n_cases]), options)[0]
    lines = [f"Call: {x.call}"] if x.call else []
    lines += [f"Number of cases in table: {cases} ", f"Number of factors: {x.n_vars} "]
    if x.statistic is None or x.p_value is None:
        return lines
    digits = max(options.digits - 3, 1)
    statistic = zap_small(np.array([x.statistic]), digits)
    chisq = format_reals(statistic, options.digits, options.scipen, "NaN")[0]
    return [
        *lines,
        "Test for independence of all factors:",
        f"\tChisq = {chisq}, df = {x.parameter}, "
        f"p-value = {format_reals([x.p_value], digits, options.scipen)[0]}",
        *([] if x.approx_ok else ["\tChi-squared approximation may be incorrect"]),
    ]


@r_lines.register
def _component_lines(x: ComponentSummary, options: PrintOptions) -> list[str]:
    columns = [
        padded([str(value) for value in column], right=name == "Length")
        for name, column in x.components.items()
    ]
    rows, headings = list(x.components.index), list(x.components.columns)
    return matrix_lines(columns, rows, headings, options.width, right=False)
