"""Telling numbers from text in a column of cells, without guessing."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from statclust._core.frames import Floats, Mask
from statclust.io._cells.grid import content, lengths, mask, matches, offsets
from statclust.io._values import TEXT

MISSING = frozenset(
    ("", "NA", "N/A", "#N/A", "NaN", "nan", "n/a", "NULL", "null", ".", "#NULL!", "<NA>")
)
AMBIGUOUS = "could have a decimal or a thousands mark"
# What Chinese keyboards and typesetting make of digits and signs.
_SIGNS = dict(
    zip("０１２３４５６７８９．－＋−％￥\xa0\u202f\u2009’", "0123456789.-+-%¥   '", strict=True)
)
_TO_PLAIN = str.maketrans(_SIGNS)

# Python and Arrow both understand these patterns.
_PLAIN = {
    mark: rf"[-+]?(?:(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?|[iI]nf)"
    for mark in ".,"
}
_GROUPED = {
    mark: "[-+]?[1-9][0-9]{0,2}(?:"
    + "|".join(f"(?:[{x}][0-9]{{3}})+" for x in (other, " ", "'"))
    + f")(?:[{mark}][0-9]+)?"
    for mark, other in (".,", ",.")
}
_UNDER = {mark: f"{_PLAIN[mark]}|{_GROUPED[mark]}" for mark in ".,"}
_NUMBER = f"{_UNDER['.']}|{_UNDER[',']}"
_UNITS = "%$€£¥₹₩₽₺元円"
_DRESSED = rf"[-+(]? ?[$€£¥₹₩₽₺]? ?\(?(?:{_NUMBER}) ?[{_UNITS}]?\)?"
_IS_NUMBER = re.compile(_NUMBER)
# One "1,234" among decimal points may be a slip. These can only be thousands.
_SURELY_GROUPED = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}[.,][0-9]+"
_SAMPLE, _LARGE_SAMPLE = 50, 500


def is_number(cell: str) -> bool:
    return bool(_IS_NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_TO_PLAIN)))


def numbers_among(words: Iterable[str]) -> list[float]:
    return [float(word) for word in words if re.fullmatch(_PLAIN["."], word)]


def look_like_numbers(cells: pa.Array) -> Mask:
    """With any decimal mark, thousands marks, currency or per cent sign."""
    return matches(_with_plain_signs(cells), _DRESSED)


def _with_plain_signs(cells: pa.Array) -> pa.Array:
    found = content(cells)
    for sign in () if found.isascii() else _SIGNS:
        if sign.encode() in found:
            cells = pc.replace_substring(cells, sign, _SIGNS[sign])
    return cells


def _are_among(cells: pa.Array, marks: pa.Array) -> Mask:
    """It is quick to see that every cell ends in a digit, and so is no mark that has none."""
    is_long = len(cells) > _LARGE_SAMPLE
    if is_long and lengths(cells).all() and not re.search(b"[0-9]", content(marks)):
        endings = np.frombuffer(cells.buffers()[2], np.uint8).take(offsets(cells)[1:] - 1)
        if endings.min() >= ord("0") and endings.max() <= ord("9"):
            return np.zeros(len(cells), bool)
    return mask(pc.is_in(cells, marks))


@dataclass(frozen=True)
class Notation:
    """How one file writes its numbers."""

    #: None if nothing settles it.
    decimal: str | None
    has_thousands: bool


@dataclass(frozen=True)
class Column:
    cells: pa.Array
    is_missing: Mask
    #: In a sheet: NaN but for the cells that are stored as numbers.
    stored: Floats | None
    #: The cells that remain to be read, among nulls.
    words: pa.Array
    #: Their bytes.
    letters: bytes
    #: The usual case, which needs no pattern: every word as a number. A comma counts as a point.
    simple: Floats | None

    @classmethod
    def of(cls, cells: pa.Array, marks: pa.Array, stored: Floats | None) -> "Column":
        is_missing = _are_among(cells, marks)
        is_settled = is_missing if stored is None else is_missing | ~np.isnan(stored)
        words = cells
        if np.count_nonzero(is_settled):
            words = pc.if_else(is_settled, pa.scalar(None, TEXT), cells)
        letters, simple = content(words.drop_null() if words.null_count else words), None
        with suppress(pa.ArrowInvalid):
            # Arrow tries every cell even after a failure, so a few go first.
            for part in (words[:_SAMPLE], words) if len(words) > _LARGE_SAMPLE else (words,):
                pointed = pc.replace_substring(part, ",", ".") if b"," in letters else part
                values = pointed.cast(pa.float64())
            simple = values.to_numpy(zero_copy_only=False)
        return cls(cells, is_missing, stored, words, letters, simple)

    @cached_property
    def is_meant_as_numbers(self) -> bool:
        """If at least half of the values are, the rest are taken for mistakes."""
        if self._has_codes():
            return False
        if self.simple is not None:
            return True
        words = self.words.drop_null()
        n_needed = len(words) - (~self.is_missing).sum() / 2
        if len(words) > _LARGE_SAMPLE and 3 * n_needed > len(words):
            # If a third were numbers, so few would come up less than once in 10**20 draws.
            drawn = np.random.default_rng(0).integers(len(words), size=_LARGE_SAMPLE)
            if look_like_numbers(words.take(drawn)).mean() < 0.1:
                return False
        return bool(look_like_numbers(words).sum() >= n_needed)

    def _has_codes(self) -> bool:
        """Read as a number, 007 would lose its zeros, and a long ID its last digits."""
        if not self.letters or b"." in self.letters or b"," in self.letters:
            return False
        if b"0" not in self.letters and lengths(self.cells).max() <= 15:
            return False
        words = self.words.drop_null()
        sizes, starts = lengths(words), offsets(words)
        firsts = np.frombuffer(self.letters, np.uint8).take(starts[:-1] - starts[0], mode="clip")
        suspects = words.filter((sizes > 15) | ((sizes > 1) & (firsts == ord("0"))))
        if not len(suspects):
            return False
        if matches(suspects, "0[0-9]{2,}|[1-9][0-9]{15,}[Xx]?").any():
            return True
        return bool(matches(suspects, "0[0-9]").any()) and self.are_all_different()

    def are_all_different(self) -> bool:
        return all(len(x.unique()) == len(x) for x in (self.cells[:_SAMPLE], self.cells))

    @cached_property
    def _bare(self) -> pa.Array:
        """The words without a currency, a per cent sign or an accountant's brackets."""
        if self.simple is not None:
            return self.words
        bare = pc.replace_substring_regex(_with_plain_signs(self.words), f" ?[{_UNITS}] ?", "")
        return pc.replace_substring_regex(bare, r"^\( ?(.*)\)$", r"-\1")

    def proves_decimal(self, mark: str) -> bool:
        """Whether some cell is a number only if this is the decimal mark."""
        if mark.encode() not in self.letters and (self.simple is not None or not self.letters):
            return False
        own, other = _UNDER[mark], _UNDER["," if mark == "." else "."]
        parts = (self._bare[:_SAMPLE], self._bare)
        return any((matches(x, own) & ~matches(x, other)).any() for x in parts)

    def proves_thousands(self) -> bool:
        return self.simple is None and bool(matches(self._bare, _SURELY_GROUPED).any())

    def _is_formatted_with_thousands(self, decimal: str) -> bool:
        """As a spreadsheet shows a whole column: 987 beside 1,234, and no 1234; or as money."""
        if any(sign.encode() in self.letters for sign in "$£¥￥₹₩") and decimal == ".":
            return True
        is_grouped, is_short = (
            matches(self._bare, x) for x in (_GROUPED[decimal], "[-+]?(?:0|[1-9][0-9]{0,2})")
        )
        n_words = len(self.words) - self.words.null_count
        is_whole = (is_grouped | is_short).sum() == n_words
        return bool(is_whole and is_short.any() and (is_grouped & ~is_short).sum() > 1)

    def numbers(self, notation: Notation) -> tuple[Floats, Mask]:
        """The values, and which cells could not be read."""
        strange = [x.encode() for x in ".," if x != notation.decimal]
        if self.simple is not None and not any(x in self.letters for x in strange):
            values, is_faulty = self.simple, np.zeros(len(self.cells), dtype=bool)
        else:
            values = self._judged_numbers(notation)
            is_faulty = np.isnan(values) & mask(self.words.is_valid())
        if self.stored is not None:
            values = np.where(np.isnan(self.stored) | self.is_missing, values, self.stored)
        return values, is_faulty

    def _judged_numbers(self, notation: Notation) -> Floats:
        mark = notation.decimal or "."
        other = "," if mark == "." else "."
        is_read = matches(self._bare, _UNDER[mark])
        if notation.decimal is None:
            is_read &= ~matches(self._bare, ".*[.,].*")
        elif not (notation.has_thousands or self._is_formatted_with_thousands(mark)):
            is_read &= ~mask(pc.match_substring(self._bare, other))
        digits = pc.replace_substring_regex(self._bare, f"[{other} ']", "")
        digits = pc.replace_substring(digits, ",", ".")

        signed = _with_plain_signs(self.words)
        counts = {x: content(signed).count(x.encode()) for x in _UNITS}
        unit = max(counts, key=counts.__getitem__)
        for sign in (x for x in _UNITS if counts[x] and x != unit):
            is_read &= ~mask(pc.match_substring(signed, sign))
        if counts["%"] and unit == "%":
            is_share = mask(pc.ends_with(signed, "%")) & ~matches(digits, ".*[a-zA-Z].*")
            # A bare 12 beside 12% could mean either. The fewer kind is the mistake.
            is_zero = matches(digits, "0")
            if 2 * is_share.sum() <= (is_read & (is_share | ~is_zero)).sum():
                is_read &= ~mask(pc.match_substring(signed, "%"))
            else:
                is_read &= is_share | is_zero
                # Dividing afterwards would round twice.
                digits = pc.replace_substring_regex(digits, r"([0-9.])$", r"\1e-2")
        readable = pc.if_else(is_read, digits, pa.scalar(None, TEXT))
        return readable.cast(pa.float64()).to_numpy(zero_copy_only=False)

    def is_written_whole(self, decimal: str | None) -> bool:
        """Whether no cell shows that it is meant as a fraction, as 1.0 does."""
        return not any(x.encode() in self.letters for x in f"{decimal or '.,'}eE%")

    def problem(self, row: int, decimal: str | None) -> str:
        """What is wrong with a cell that `numbers` could not read."""
        cell = self._bare[row].as_py()
        marks = [mark for mark in ".," if re.fullmatch(_UNDER[mark], cell)]
        if marks and decimal not in (None, *marks):
            return f"has {marks[0]!r}, but the decimal mark is {decimal!r}"
        if len(marks) == 2 and re.search("[.,]", cell):
            return AMBIGUOUS
        return "is not written as the other numbers are" if marks else "is not a plain number"

    def is_spelled_as_numbers(self, values: Floats) -> bool:
        """Whether the values say all that the cells do, unlike 01, +86, 1E5, or 1.10 beside 1.1."""
        if matches(
            self.words, r"\+.*|-?0[0-9].*|[0-9]+[eE][0-9]+|-?[1-9](?:[.,]?[0-9]){17,}"
        ).any():
            return False
        is_fraction = matches(self.words, "-?[0-9]+[.,][0-9]+") & ~np.isnan(values)
        return len(self.words.filter(is_fraction).unique()) == len(np.unique(values[is_fraction]))


def notation_of(columns: list[Column], given: str | None, usual: str | None) -> Notation:
    """One decimal mark holds for the whole file."""
    if given:
        return Notation(given, True)
    certain = [mark for mark in ".," if any(column.proves_decimal(mark) for column in columns)]
    decimal = usual
    if len(certain) == 1:
        decimal = certain[0]
    elif certain:
        decimal = usual or ","
    elif any("€".encode() in column.letters for column in columns):
        # 1.200 € is far more often twelve hundred.
        decimal = None
    return Notation(decimal, any(column.proves_thousands() for column in columns))
