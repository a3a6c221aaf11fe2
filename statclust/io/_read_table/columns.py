"""Giving a column of words its type, as R's `read.table` does."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from statclust._core.frames import Floats, Ints, Mask
from statclust._core.kernels import helper, kernel
from statclust._core.work import run_tasks
from statclust._rformat import NOT_A_NUMBER
from statclust.io._read_table.fields import Words
from statclust.io._read_table.numbers import (
    LOWER_CASE,
    MINUS,
    NOT_NEGATIVE,
    PLUS,
    decimal_value,
    plain_value,
    powers_of_ten,
    r_double,
)
from statclust.io._values import STRINGS

#: For each cell, column by column: a bit for each type that it can have, and its value.
Meanings = tuple[NDArray[np.uint8], Floats]
#: Words end to end, their bounds, and their values: logical or, if NaN, missing.
Known = tuple[bytes, Ints, Floats]

_LOGICAL, _INTEGER, _NUMERIC, _LISTED_AS_MISSING = 1, 2, 4, 8
_ANY_TYPE = _LOGICAL | _INTEGER | _NUMERIC
# The kernel leaves these words to Python: decimals of extreme size, and perhaps other numbers.
_EXTREME, _UNUSUAL = 16, 32
# In the order in which R tries them.
_TYPE_BITS = {"logical": _LOGICAL, "integer": _INTEGER, "numeric": _NUMERIC}
_OTHER_NUMBER = r"^[-+]?(?:(?i:inf|infinity|0x[0-9a-f]+(?:\.[0-9a-f]*)?(?:p[-+]?[0-9]+)?)|NaN|nan)$"
_SPACES = " \t\n\v\f\r\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u205f\u3000"
_INF, _NAN, _HEX = (int.from_bytes(start) for start in (b"inf", b"nan", b"0x"))
_CELLS_AT_ONCE = 2**16


class WrongType(Exception):
    """A cell is not of the class that was stated for its column."""

    def __init__(self, is_wrong: Mask) -> None:
        self.row = int(np.argmax(is_wrong))


@dataclass(frozen=True)
class Columns:
    """The words of a table, in `width` columns. Long records are cut, and short ones filled."""

    words: Words
    #: For each row: its first word, and how many it has.
    firsts: Ints
    counts: Ints
    width: int
    missing: list[str]
    dec: str

    def places(self, column: Any, rows: Any = slice(None)) -> Ints:
        """Of the cells' words."""
        return np.where(column < self.counts[rows], self.firsts[rows] + column, 0)

    def guessed(self, column: int) -> Any:
        """As the first of logical, integer and numeric that every cell is, or else None."""
        kind = self._guessed_kinds[column]
        return None if kind is None else _as_type(self._guessed_meanings[1][column], kind)

    def stated(self, column: int, kind: str) -> Any:
        if kind == "Date":
            return self._dates(column)
        types, numbers = self._stated_meanings
        if (is_wrong := types[column] & _TYPE_BITS[kind] == 0).any():
            raise WrongType(is_wrong)
        return _as_type(numbers[column], kind)

    def text(self, column: int) -> Any:
        is_missing = self._guessed_meanings[0][column] & _LISTED_AS_MISSING != 0
        gaps = is_missing if np.count_nonzero(is_missing) else None
        return pd.array(self._texts.take(pa.array(self.places(column), mask=gaps)), STRINGS)

    def frame(self, columns: dict[int, Any]) -> pd.DataFrame:
        """A table of nothing but real numbers needs no copy."""
        first = next(iter(columns.values()), None)
        numbers = first.base if isinstance(first, np.ndarray) else None
        n_within = sum(getattr(x, "base", None) is numbers for x in columns.values())
        if numbers is not None and n_within == self.width:
            return pd.DataFrame(numbers.T, copy=False)
        return pd.DataFrame(columns)

    def _dates(self, column: int) -> Any:
        cells = pd.Series(self.text(column)).str.strip().replace(["", *self.missing], None)
        dates = pd.to_datetime(cells.str.replace("/", "-"), format="%Y-%m-%d", errors="coerce")
        if (is_wrong := dates.isna() & cells.notna()).any():
            raise WrongType(is_wrong.to_numpy())
        return dates.array

    @cached_property
    def _texts(self) -> pa.Array:
        return self.words.as_arrow()

    @cached_property
    def _guessed_kinds(self) -> list[str | None]:
        return [
            next((kind for kind, bit in _TYPE_BITS.items() if shared & bit), None)
            for shared in np.bitwise_and.reduce(self._guessed_meanings[0], axis=1).tolist()
        ]

    @cached_property
    def _guessed_meanings(self) -> Meanings:
        return self._meanings(["T", "TRUE"], ["F", "FALSE"], trim=False)

    @cached_property
    def _stated_meanings(self) -> Meanings:
        """R is less strict about a column whose class it is told."""
        true, false = ["T", "TRUE", "True", "true"], ["F", "FALSE", "False", "false"]
        return self._meanings(true, false, trim=True)

    def _meanings(self, true: list[str], false: list[str], trim: bool) -> Meanings:
        listed = [word.encode() for word in (*self.missing, *true, *false)]
        known = (
            b"".join(listed),
            np.array([0, *accumulate(map(len, listed))]),
            np.array([math.nan] * len(self.missing) + [1.0] * len(true) + [0.0] * len(false)),
        )
        words, shape = self.words, (self.width, len(self.firsts))
        types, numbers = np.empty(shape, np.uint8), np.empty(shape)
        # A bit for the length of each listed word that could pass for a number, such as -99.
        lengths = sum({1 << min(len(x), 62) for x in self.missing if re.search("[0-9]", x)})
        rules = ord(self.dec), trim, powers_of_ten(), known, lengths, types, numbers
        step = _CELLS_AT_ONCE // self.width + 1

        def read(top: int) -> None:
            bottom = min(top + step, shape[1])
            _read_words(words.letters, words.bounds, self.firsts, self.counts, top, bottom, *rules)

        run_tasks("Converting", read, list(range(0, shape[1], step)))
        if types.max(initial=0) >= _EXTREME:
            left = (types >= _EXTREME).nonzero()
            types[left], numbers[left] = self._rare_meanings(
                self.places(*left), types[left] == _EXTREME
            )
        return types, numbers

    def _rare_meanings(self, places: Ints, is_extreme: Mask) -> Meanings:
        bare = pc.utf8_trim(self._texts.take(places), _SPACES)
        if self.dec != ".":
            bare = pc.replace_substring(pc.replace_substring(bare, ".", "?"), self.dec, ".")
        is_other = np.asarray(pc.match_substring_regex(bare, _OTHER_NUMBER))
        numbers = np.full(len(places), np.nan)
        for is_read, read in ((is_extreme, r_double), (is_other, _other_number)):
            different = bare.filter(is_read).dictionary_encode()
            values = np.array([*map(read, different.dictionary.to_pylist())])
            numbers[is_read] = values[np.asarray(different.indices)]
        return np.where(is_extreme | is_other, _NUMERIC, 0).astype(np.uint8), numbers


@helper
def _is_space(byte: int) -> bool:
    return byte == 32 or 9 <= byte <= 13


@helper
def _three_bytes(letters: memoryview, at: int) -> int:
    return (letters[at] * 256 + letters[at + 1]) * 256 + letters[at + 2]


@helper
def _meaning(
    letters: memoryview,
    start: int,
    stop: int,
    point: int,
    trim: bool,
    powers: Floats,
    listed: Known,
) -> tuple[int, float]:
    known, known_bounds, known_values = listed
    first, last = start, stop
    while first < last and _is_space(letters[first]):
        first += 1
    while first < last and _is_space(letters[last - 1]):
        last -= 1
    if trim:
        start, stop = first, last
    # R passes over Unicode's wide spaces after a number, but not before one.
    while last - first >= 3 and letters[last - 1] >= 128:
        ending = _three_bytes(letters, last - 3)
        is_quad = 0xE28080 <= ending <= 0xE2808A and ending != 0xE28087
        if not (is_quad or ending == 0xE2819F or ending == 0xE38080):
            break
        last -= 3
        while first < last and _is_space(letters[last - 1]):
            last -= 1

    kind, value = _ANY_TYPE, math.nan
    if first < last:
        is_negative = letters[first] == MINUS
        first += is_negative or letters[first] == PLUS
        is_decimal, is_digits, value = decimal_value(letters, first, last, point, powers)
        kind = 0
        if is_decimal:
            is_integer = is_digits and last == stop and value < 2**31
            kind = _EXTREME if math.isnan(value) else _NUMERIC + _INTEGER * is_integer
            value = -value if is_negative else value
        elif last - first >= 3:
            opening = _three_bytes(letters, first) | LOWER_CASE * 0x010101
            if opening in (_INF, _NAN) or opening >> 8 == _HEX:
                kind = _UNUSUAL

    for k in range(len(known_values)):
        if known_bounds[k + 1] - known_bounds[k] == stop - start:
            at = start
            while at < stop and letters[at] == known[known_bounds[k] + at - start]:
                at += 1
            if at == stop:
                value = known_values[k]
                kind = _ANY_TYPE | _LISTED_AS_MISSING if math.isnan(value) else _LOGICAL
                break
    return kind, value


@kernel(small=20_000)
def _read_words(
    letters: memoryview,
    bounds: Ints,
    firsts: Ints,
    counts: Ints,
    top: int,
    bottom: int,
    point: int,
    trim: bool,
    powers: Floats,
    known: Known,
    listed_lengths: int,
    types: NDArray[np.uint8],
    numbers: Floats,
) -> None:
    """Fill `types` and `numbers` for the rows from `top` to `bottom`."""
    for column in range(len(types)):
        own_types, own_numbers = types[column], numbers[column]
        for row in range(top & NOT_NEGATIVE, bottom):
            word = (firsts[row] + column) & NOT_NEGATIVE if column < counts[row] else 0
            start, stop = int(bounds[word]) & NOT_NEGATIVE, int(bounds[word + 1])
            is_negative = start < stop and letters[start] == MINUS
            is_digits, value = plain_value(letters, start + is_negative, stop, point, powers)
            if math.isnan(value) or listed_lengths >> (stop - start) & 1:
                kind, value = _meaning(letters, start, stop, point, trim, powers, known)
            else:
                kind = _NUMERIC + _INTEGER * (is_digits and value < 2**31)
                value *= 1 - 2 * is_negative
            own_types[row], own_numbers[row] = kind, value


def _other_number(word: str) -> float:
    if "nan" in word.lower():
        return NOT_A_NUMBER
    try:
        return float.fromhex(word)
    except OverflowError:
        return -np.inf if word.startswith("-") else np.inf


def _as_type(numbers: Floats, kind: str) -> Any:
    if kind == "numeric":
        return numbers
    is_gap = np.isnan(numbers)
    if has_gaps := np.count_nonzero(is_gap):
        numbers[is_gap] = 0
    if kind == "logical":
        values, with_gaps = numbers.astype(bool), pd.arrays.BooleanArray
    else:
        values, with_gaps = numbers.astype(np.int64), pd.arrays.IntegerArray
    return with_gaps(values, is_gap) if has_gaps else values
