"""From the cells of a text file or a sheet to a frame: its columns, their names and their types."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from statclust._core.frames import Floats, Ints, Mask
from statclust._core.naming import name_list
from statclust._core.work import run_tasks
from statclust._entry.labels import VARIABLE_LABELS, Unit, VariableLabels
from statclust._rformat import display_width
from statclust.io._cells.grid import Grid, lengths, mask, matches
from statclust.io._cells.layout import find_layout, skip_hint
from statclust.io._cells.numbers import (
    AMBIGUOUS,
    MISSING,
    Column,
    Notation,
    look_like_numbers,
    notation_of,
)
from statclust.io._cells.rows import Layout
from statclust.io._cells.summaries import summary_rows
from statclust.io._source import NOTES, TITLE, Loaded, Source
from statclust.io._values import STRINGS, TEXT
from statclust.reporting import Term

_LOGICALS = ("TRUE", "True", "true", "FALSE", "False", "false")
_ISO_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9.]+)?"
_SUMMARY_NAME = re.compile(
    r"((grand )?totals?|mean|average|[合总]\s*计|平?均值?|全\s*国)[:：]?", re.I
)
_MOST_NOTES, _LONGEST_UNIT = 30, 12
_CELLS_FOR_THREADS = 20_000


@dataclass(frozen=True)
class Cells:
    """Where the frame's values stand in the file."""

    grid: Grid
    header: int | None
    #: The row of each case, and the empty rows among them.
    rows: Ints
    empty_rows: Ints
    #: The grid's column for each of the frame's.
    places: dict[str, int]
    notation: Notation

    def column(self, name: str, marks: list[str]) -> Column:
        return _column(self.grid, self.places[name], self.rows, pa.array(marks, TEXT))


def frame_of_cells(grid: Grid, source: Source) -> Loaded:
    layout, loaded = find_layout(grid, source), Loaded(pd.DataFrame())
    places = _name_columns(layout, grid, source, loaded)
    rows = layout.rows
    answers = {word for scale in source.levels for word in scale}
    marks = pa.array([*(MISSING - answers), *source.na_strings], TEXT)

    def read(name: str) -> Column:
        return _column(grid, places[name], rows, marks)

    columns = _for_each(read, list(places), len(rows))
    numeric = [
        name
        for name, column in columns.items()
        if name not in source.text
        and column.is_meant_as_numbers
        and (column.simple is not None or grid.as_written(column.cells).equals(column.cells))
    ]
    notation = notation_of([columns[x] for x in numeric], source.decimal, grid.usual_decimal)
    numbers = _for_each(lambda name: columns[name].numbers(notation), numeric, len(rows))

    is_named = _named_as_summary(columns, set(numeric), len(rows))
    if not source.cases and numeric:
        values = np.array([x for x, _ in numbers.values()]).T
        has_word = np.any([is_faulty for _, is_faulty in numbers.values()], axis=0)
        is_summary = summary_rows(values, np.r_[False, np.diff(rows) > 1] | has_word, is_named)
        loaded.warnings += [_doubted(row, grid) for row in rows[is_named & ~is_summary]]
        if is_summary.any():
            loaded.warnings += _summary_notes(rows[is_summary], grid, source)
            rows = rows[~is_summary]
            columns = _for_each(read, list(places), len(rows))
            numbers = {name: (x[~is_summary], y[~is_summary]) for name, (x, y) in numbers.items()}

    typed: dict[str, Any] = {}
    for name, column in columns.items():
        values, is_faulty = numbers.get(name, (None, None))
        if values is not None and not np.count_nonzero(is_faulty):
            typed[name] = _whole_if_written_so(values, column, notation.decimal)
            continue
        if values is not None:
            row = int(np.argmax(is_faulty))
            problem = column.problem(row, notation.decimal)
            cell = f"{column.cells[row].as_py()!r} on {grid.place(rows[row])}"
            loaded.faults[name] = (
                f"{cell}, in column {name!r}, {problem}. {_remedy(problem, source)}"
            )
        elif name not in source.text:
            typed[name] = _truths_or_dates(column, grid, places[name], rows)
        if typed.get(name) is None:
            typed[name] = _texts(
                name, column, grid, source, loaded, is_first=name == next(iter(places))
            )
    loaded.frame = pd.DataFrame(typed)
    is_empty = (grid.widths > 0) & (grid.n_filled == 0)
    empty = rows[0] + np.flatnonzero(is_empty[rows[0] : rows[-1]])
    _keep_surroundings(loaded, layout, places, grid, source)
    if len(empty):
        lines = name_list(grid.lines[empty], quote=False)
        loaded.notes.append(Term("These rows of the file are empty, and hold no case: {}.", lines))
    loaded.cells = Cells(grid, layout.header, rows, empty, places, notation)
    return loaded


def _for_each(work: Any, names: list[str], n_rows: int) -> dict[str, Any]:
    if n_rows < _CELLS_FOR_THREADS or not names:
        return {name: work(name) for name in names}
    return dict(zip(names, run_tasks("reading", work, names), strict=True))


def _column(grid: Grid, place: int, rows: Ints, marks: pa.Array) -> Column:
    cells, stored = grid.trimmed[place], grid.stored_numbers(place)
    is_unbroken = rows[-1] - rows[0] + 1 == len(rows)
    own = cells[rows[0] : rows[-1] + 1] if is_unbroken else cells.take(rows)
    return Column.of(own, marks, None if stored is None else stored[rows])


def _place(row: int, grid: Grid) -> Term:
    number = int(grid.lines[row])
    return Term("Line {}", number) if grid.noun == "line" else Term("Row {}", number)


def _summary_notes(rows: Ints, grid: Grid, source: Source) -> list[Term]:
    note = Term(
        "{} seems to hold a summary of the other rows, and was left out. To keep it, give {}.",
        _place(rows[0], grid),
        source.option("cases"),
    )
    if len(rows) == 1:
        return [note]
    return [
        Term("{} The same holds for these: {}.", note, name_list(grid.lines[rows[1:]], quote=False))
    ]


def _named_as_summary(columns: dict[str, Column], numeric: set[str], n_rows: int) -> Mask:
    """Rows near either end with a name of their own such as Total. That is only a hint."""
    is_named = np.zeros(n_rows, dtype=bool)
    ends = np.unique(np.clip(np.r_[:2, n_rows - 6 : n_rows], 0, n_rows - 1))
    for column in [x for name, x in columns.items() if name not in numeric][:3]:
        for end, name in zip(ends, column.cells.take(ends).to_pylist(), strict=True):
            if _SUMMARY_NAME.fullmatch(name):
                is_named[end] |= pc.sum(pc.equal(column.cells, name)).as_py() == 1
    return is_named


def _doubted(row: int, grid: Grid) -> Term:
    """A nation's rates are no plain mean of its regions', so only their name gives a hint."""
    return Term(
        "{} seems to hold a summary, by its name. But its values are no sums or means of the "
        "other rows, so it was kept as a case. If it is none, delete it.",
        _place(row, grid),
    )


def _name_columns(layout: Layout, grid: Grid, source: Source, loaded: Loaded) -> dict[str, int]:
    """The table's columns. Notes beside it go to `layout`, and so do the rows that have no more."""
    names = grid.as_written(pa.array(layout.names, TEXT)).to_pylist()
    named = [j for j, name in enumerate(names) if name]
    n_filled, kept, is_apart = grid.n_filled[layout.rows], [], False
    for j, name in enumerate(names):
        if name and layout.header is not None:
            kept.append(j)
            continue
        is_filled = lengths(grid.trimmed[j])[layout.rows] > 0
        if not is_filled.any():
            is_apart |= j > named[-1]
            continue
        cells = grid.trimmed[j].take(layout.rows[is_filled])
        is_remark = 2 * len(cells) < len(layout.rows) and not look_like_numbers(cells).any()
        if not name and j > named[0] and (is_apart or is_remark):
            layout.notes += cells.to_pylist()
            n_filled = n_filled - is_filled
        else:
            kept.append(j)
    if n_filled.any():
        layout.rows = layout.rows[n_filled > 0]

    header = "" if layout.header is None else f" on {grid.place(layout.header)} of {source.path}"
    uses, places = Counter(names), {}
    for j in kept:
        name, fault = names[j], None
        if not name and j != kept[0]:
            name, fault = f"V{j + 1}", f"Column {j + 1} has no name{header}. {skip_hint(source)}"
        elif name and uses[name] > 1:
            fault = f"There are two columns named {name!r}{header}. Rename one."
        own = name
        if name in places or (name != names[j] and name in uses):
            spare = (f"{name}.{number}" for number in count(1))
            own = next(x for x in spare if x not in places and x not in uses)
        places[own] = j
        if fault and own not in source.text:
            loaded.misnamed[own] = fault
    return places


def _whole_if_written_so(values: Floats, column: Column, decimal: str | None) -> Any:
    if column.is_written_whole(decimal) and -(2**53) < values.min() <= values.max() < 2**53:
        whole = values.astype(np.int64)
        if (whole == values).all():
            return whole
    return values


def _remedy(problem: str, source: Source) -> str:
    if problem == AMBIGUOUS:
        return f"Say which mark is the decimal one with {source.option('decimal')}."
    return (
        f"Correct it; or name it in {source.option('na_strings')} if it stands for a missing "
        f"value, or the column in {source.option('text')} if that holds text."
    )


def _truths_or_dates(column: Column, grid: Grid, place: int, rows: Ints) -> Any:
    """None for any other text."""
    cells, is_missing = column.cells, column.is_missing
    first = cells[int(np.argmin(is_missing))].as_py()
    if first in _LOGICALS and (mask(pc.is_in(cells, pa.array(_LOGICALS, TEXT))) | is_missing).all():
        truths = mask(pc.is_in(cells, pa.array(_LOGICALS[:3], TEXT))).copy()
        return pd.arrays.BooleanArray(truths, is_missing.copy()) if is_missing.any() else truths
    if not first[:1].isdecimal() or (stored_dates := grid.stored_dates(place)) is None:
        return None
    # A workbook has no dates before 1900, so those are text in it.
    is_early = matches(cells, _ISO_DATE) & mask(pc.less(cells, "1900-03"))
    if not (stored_dates[rows] | is_early | is_missing).all():
        return None
    dates = pd.to_datetime(_series(cells, is_missing), format="ISO8601", errors="coerce")
    return dates.array if dates.isna().sum() == is_missing.sum() else None


def _texts(
    name: str, column: Column, grid: Grid, source: Source, loaded: Loaded, is_first: bool
) -> Any:
    cells, is_missing = column.cells, column.is_missing
    if is_missing.any():
        is_meant = mask(pc.is_in(cells, pa.array(["", *source.na_strings], TEXT)))
        # Among names, NA is Namibia.
        if name in source.text or (is_first and column.are_all_different()):
            is_missing = is_meant
        elif (is_missing & ~is_meant).any():
            loaded.masked[name] = cells[int(np.argmax(is_missing & ~is_meant))].as_py()
    return _series(grid.as_written(cells), is_missing).array


def _series(cells: pa.Array, is_missing: Mask) -> pd.Series:
    if is_missing.any():
        cells = pc.if_else(is_missing, pa.scalar(None, TEXT), cells)
    return pd.Series(pd.array(cells, STRINGS), copy=False)


def _keep_surroundings(
    loaded: Loaded, layout: Layout, places: dict[str, int], grid: Grid, source: Source
) -> None:
    attrs = loaded.frame.attrs
    if labels := {name: layout.labels[j] for name, j in places.items() if layout.labels[j]}:
        if max(map(display_width, labels.values())) <= _LONGEST_UNIT:
            labels = {name: Unit(label) for name, label in labels.items()}
        attrs[VARIABLE_LABELS] = VariableLabels(labels)
        loaded.notes.append(Term("The words under the header were taken as variable labels."))
    if layout.title:
        attrs[TITLE] = layout.title
        loaded.notes.append(
            Term("The text above the header was taken as a title: {}", layout.title)
        )
    if layout.notes:
        attrs[NOTES] = "\n".join(layout.notes)
        shown = " ".join(layout.notes[:_MOST_NOTES])
        loaded.notes.append(
            Term("The text below or beside the table was taken as notes: {}", shown)
        )
    if layout.next_table is not None:
        line = int(grid.lines[layout.next_table])
        loaded.warnings.append(
            Term(
                "Another table has its header on row {} of the file, and was left out. To read "
                "that one, give {} as {}.",
                line,
                source.option("skip"),
                line - 1,
            )
        )
