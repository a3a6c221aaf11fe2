"""The cells of a text file or a sheet, before anything is known of what they mean."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from statclust._core.frames import Floats, Ints, Mask
from statclust.io._values import text

#: Text that a spreadsheet would run is saved in quotes, behind an apostrophe. Its own apostrophes
#: count, so that exactly one comes off again. Python and Arrow both understand the pattern.
FORMULA_START = r"'*(?:[\t\r]|\s*[-=+@＝＋－＠])"


@dataclass(frozen=True)
class Grid:
    """Rows are counted from 0, and include empty ones. A cell that a row lacks is empty."""

    columns: list[pa.Array]
    #: For each row: how many cells it has, and the number by which its user knows it.
    widths: Ints
    lines: Ints
    #: "line" or "row".
    noun: str
    #: The first row that the user has not asked to skip.
    start: int
    #: Whether a row has a number that is neither quoted nor stored as text.
    has_bare_number: Callable[[int], bool]
    #: The decimal mark to assume where no cell settles it, if any.
    usual_decimal: str | None

    def stored_numbers(self, column: int) -> Floats | None:
        """NaN but where a workbook holds a number, whose text needs no reading."""
        return None

    def stored_dates(self, column: int) -> Mask | None:
        return None

    def as_written(self, texts: pa.Array) -> pa.Array:
        """A column of text, without any marks that were added to save it."""
        return texts

    @cached_property
    def trimmed(self) -> list[pa.Array]:
        return [_trimmed(column) for column in self.columns]

    @cached_property
    def n_filled(self) -> Ints:
        """For each row."""
        counts = np.zeros(len(self.lines), dtype=np.int64)
        for column in self.trimmed:
            counts += lengths(column) > 0
        return counts

    def texts(self, rows: Any) -> Any:
        """Some rows as an array of strings."""
        places = pa.array(rows, pa.int64())
        found = pa.concat_arrays([column.take(places) for column in self.trimmed])
        return found.to_numpy(zero_copy_only=False).reshape(len(self.columns), -1).T

    def place(self, row: int) -> str:
        return f"{self.noun} {self.lines[row]}"


@dataclass(frozen=True)
class TextGrid(Grid):
    #: The file as UTF-8, with its byte-order mark and its line ends.
    exact: bytes
    sep: str
    #: Whether an apostrophe before = or the like can be the guard that `write_data` adds.
    is_guarded: bool

    def as_written(self, texts: pa.Array) -> pa.Array:
        if not self.is_guarded:
            return texts
        return pc.replace_substring_regex(texts, f"^'({FORMULA_START})", r"\1")


@dataclass(frozen=True)
class SheetGrid(Grid):
    sheet: str
    #: For each column: its cells as Python's values, and the numbers among them.
    values: list[list[Any]]
    numbers: list[Floats]

    def stored_numbers(self, column: int) -> Floats:
        return self.numbers[column]

    def stored_dates(self, column: int) -> Mask:
        return np.array([isinstance(x, datetime.date) for x in self.values[column]])


def joined(*parts: pa.Array | str, sep: str = "") -> pa.Array:
    """Cell by cell."""
    return pc.binary_join_element_wise(
        *(text(x) if isinstance(x, str) else x for x in (*parts, sep))
    )


def offsets(cells: pa.Array) -> Ints:
    return np.frombuffer(cells.buffers()[1], np.int64, len(cells) + 1, 8 * cells.offset)


def lengths(cells: pa.Array) -> Ints:
    """In bytes."""
    bounds = offsets(cells)
    return bounds[1:] - bounds[:-1]


def content(cells: pa.Array) -> bytes:
    """All the cells' bytes, in which a character is found far faster than cell by cell."""
    bounds = offsets(cells)
    first, last = int(bounds[0]), int(bounds[-1])
    return cells.buffers()[2][first:last].to_pybytes() if last > first else b""


def matches(cells: pa.Array, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def mask(truths: pa.Array) -> Mask:
    known = truths.fill_null(False) if truths.null_count else truths
    return known.to_numpy(zero_copy_only=False)


def _trimmed(cells: pa.Array) -> pa.Array:
    found = content(cells)
    has_blanks = not found.isascii() or any(map(found.__contains__, b" \t\r\n"))
    return pc.utf8_trim_whitespace(cells) if has_blanks else cells
