"""Where the table stands among a file's cells: its header, its rows, and the text around it."""

from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from statclust._core.frames import Ints
from statclust._errors import StatclustError
from statclust._rformat import display_width
from statclust.io._cells.grid import Grid, lengths
from statclust.io._cells.header import headed, header_row
from statclust.io._cells.numbers import is_number, look_like_numbers
from statclust.io._cells.rows import Layout, Rows, Shape, is_label
from statclust.io._source import Source

# In characters, and in cells.
_LONGEST_NAME, _LONGEST_NOTE = 60, 8
# The rows that are looked at: at the top, at the end, and after gaps.
_HEAD, _FEWEST_IN_HEAD, _CELLS_IN_HEAD, _TAIL, _MOST_BREAKS = 200, 30, 100_000, 50, 200


def find_layout(grid: Grid, source: Source) -> Layout:
    filled = grid.start + np.flatnonzero(grid.n_filled[grid.start :])
    if len(filled) < 1 + source.header:
        raise StatclustError(f"{source.path} needs a header and rows of data below it.")
    n_head = max(_FEWEST_IN_HEAD, min(_HEAD, _CELLS_IN_HEAD // len(grid.columns)))
    head = Rows.of(grid, filled[:n_head], source)
    shape = Shape.of(head)
    has_values = shape.have_values(head)
    empty = [""] * len(grid.columns)
    if not source.header or (has_values[0] and _is_triangle(grid.widths[filled])):
        first = 0
        while source.skip is None and first < len(has_values) - 1 and _is_title(head, first, shape):
            first += 1
        layout = Layout(None, empty, empty, filled[first:])
        layout.title = " ".join(map(head.line, range(first)))
    else:
        row = header_row(head, shape, grid, source) if source.skip is None else 0
        layout = headed(head, row, shape, filled, source)
    if not source.cases:
        _cut_other_tables(layout, shape, grid, source)
        _cut_notes(layout, shape, grid, source)
    if not len(layout.rows):
        raise StatclustError(f"{source.path} needs a header and rows of data below it.")
    _align_header(layout, shape, grid, source)
    return layout


def _is_triangle(widths: Ints) -> bool:
    return len(widths) > 2 and widths[0] <= 2 and bool((np.diff(widths) == 1).all())


def _is_title(head: Rows, row: int, shape: Shape) -> bool:
    is_sparse = 2 * head.is_filled[row].sum() <= shape.is_dense.sum()
    # A name alone, just above other names, is a case with no values.
    is_apart = head.places[row + 1] > head.places[row] + 1 or shape.misfits(head)[row].any()
    is_short = head.widths[row] != shape.width or (is_sparse and is_apart)
    return bool(is_short and not head.is_number[row].any())


def _cut_other_tables(layout: Layout, shape: Shape, grid: Grid, source: Source) -> None:
    """Another header, after an empty row or a title, opens another table."""
    rows = layout.rows
    is_break = (np.diff(rows) > 1) | (grid.n_filled[rows[:-1]] == 1)
    is_break &= grid.n_filled[rows[1:]] > 1
    breaks = (1 + np.flatnonzero(is_break[:-1]))[:_MOST_BREAKS]
    if not len(breaks):
        return
    opening, following = (Rows.of(grid, rows[x], source) for x in (breaks, breaks + 1))
    # A case may have one mark such as ".." throughout, but a header has different words.
    words = map(compress, opening.texts, shape.misfits(opening))
    n_labels = np.array([len({*filter(is_label, x)}) for x in words])
    is_alone = (shape.misfits(opening).sum(axis=1) == 1) & (opening.is_word.sum(axis=1) > 2)
    is_worded = (n_labels > 1) | ((n_labels == 1) & is_alone)
    is_header = is_worded & ~shape.have_values(opening) & following.is_number.any(axis=1)
    if layout.header is not None:
        is_same = opening.texts == layout.names
        is_name = is_same | opening.is_year | ~shape.values(opening)
        is_header |= (opening.is_word & is_same).any(axis=1) & is_name.all(axis=1)
    if is_header.any():
        end = int(breaks[np.argmax(is_header)])
        layout.next_table = int(rows[end])
        # Its title goes with it.
        while end > 1 and grid.n_filled[rows[end - 1]] == 1:
            end -= 1
        layout.rows = rows[:end]


def _cut_notes(layout: Layout, shape: Shape, grid: Grid, source: Source) -> None:
    """Closing rows of words that are set apart, or are unlike the cases above them."""
    if len(layout.rows) < 2 or shape.is_dense.sum() < 2:
        return
    last = layout.rows[-1]
    is_regular = grid.widths[last] == shape.width and grid.n_filled[last] > _LONGEST_NOTE
    if is_regular or _is_triangle(grid.widths[layout.rows]):
        return
    tail = Rows.of(grid, layout.rows[-_TAIL:], source)
    n_filled, is_ragged = tail.is_filled.sum(axis=1), tail.widths != shape.width
    follows_gap = np.r_[False, np.diff(tail.places) > 1]
    is_below_gap = np.maximum.accumulate(follows_gap)
    first = int(np.argmax(shape.is_dense))
    has_room = (n_filled == 1) | ((n_filled == 2) & (shape.is_dense.sum() > 3))
    has_words = np.asarray(shape.misfits(tail).any(axis=1))
    is_sourced = np.array([_has_own_mark(x, tail.texts[:1, first]) for x in tail.texts[:, first]])
    could_be = tail.is_word.any(axis=1) & (
        ((has_room | is_ragged | (is_below_gap & has_words)) & ~shape.have_values(tail))
        | (is_ragged & is_below_gap & ~tail.is_number[:, 0])
        | (is_sourced & (has_room | is_ragged))
    )
    if not could_be[-1]:
        return
    # A case may have one mark such as ".." throughout.
    could_be &= [any(map(is_label, x)) and not _is_marked_case(x) for x in tail.texts]
    start = len(could_be) - int(np.argmin(np.r_[could_be[::-1], False]))
    names = tail.texts[:start, first].tolist()
    for row in range(max(start, 1), len(could_be)):
        is_apart = is_ragged[row] or follows_gap[row] or has_words[row]
        cell = tail.texts[row, first]
        if is_apart or _has_own_mark(cell, names) or display_width(cell) > _LONGEST_NAME:
            layout.notes += map(tail.line, range(row, len(could_be)))
            layout.rows = layout.rows[: len(layout.rows) - len(could_be) + row]
            return


def _has_own_mark(cell: str, others: Any) -> bool:
    """Whether it is a remark among names, and so not the name of a case with no values."""
    return any(mark in cell and mark not in "".join(others) for mark in ":：*。")


def _is_marked_case(cells: Any) -> bool:
    filled = [x for x in cells if x]
    return len(filled) > 2 and len(set(filled[1:])) == 1


def _align_header(layout: Layout, shape: Shape, grid: Grid, source: Source) -> None:
    """Refuse a row whose cells do not line up with the names."""
    widths = grid.widths[layout.rows]
    if layout.header is None:
        width = int(widths.max()) if _is_triangle(widths) else shape.width
        layout.names = [f"V{j + 1}" if j < width else "" for j in range(len(layout.names))]
    else:
        width = int(grid.widths[layout.header])
        if (widths == width + 1).all() or (_is_triangle(widths) and widths[-1] == width + 1):
            first, last = (grid.trimmed[j].take(layout.rows) for j in (0, width))
            if lengths(last).any() and _are_row_names(first):
                layout.names, layout.labels = (["", *x[:-1]] for x in (layout.names, layout.labels))
                width += 1
    if _is_triangle(widths) and widths[-1] == width:
        return
    n_named = max(j + 1 for j, name in enumerate(layout.names) if name)
    is_wrong = widths < n_named
    if width < len(grid.columns):
        # Text further off is a note beside the table.
        is_wrong |= lengths(grid.trimmed[width])[layout.rows] > 0
    if is_wrong.any():
        row = int(layout.rows[np.argmax(is_wrong)])
        _refuse_ragged(row, layout, width, grid, source)


def _are_row_names(cells: pa.Array) -> bool:
    """All different, and not measurements."""
    are_measured = not pc.all(pc.ascii_is_decimal(cells)).as_py() and (
        is_number(cells[0].as_py()) and look_like_numbers(cells).all()
    )
    return not are_measured and len(cells.unique()) == len(cells)


def _refuse_ragged(row: int, layout: Layout, width: int, grid: Grid, source: Source) -> None:
    count = int(grid.widths[row])
    if count < width:
        where = f"It ends before column {layout.names[count]!r}."
    else:
        where = f"It goes on after column {layout.names[width - 1]!r}."
    if row == layout.rows[0]:
        where += f" {skip_hint(source)}"
    usual = "the other rows have" if layout.header is None else "the header has"
    raise StatclustError(
        f"{grid.place(row).capitalize()} of {source.path} has {count} cells, but {usual} {width}. "
        f"{where}"
    )


def skip_hint(source: Source) -> str:
    option = source.option("skip")
    return f"If a title was taken for the header, give the number of lines above it as {option}."
