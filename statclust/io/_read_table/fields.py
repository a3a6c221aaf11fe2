"""Cutting text into fields as R's `read.table` does.

No library's reader has R's rules: runs of blanks as a separator, two kinds of quotation mark,
comments, and short lines.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from statclust._core.frames import Ints
from statclust._core.kernels import kernel
from statclust._core.memory import require_memory
from statclust._core.work import Progress
from statclust._errors import StatclustError

Bytes = NDArray[np.uint8]

_NEWLINE, _BACKSLASH = b"\n\\"
# What a byte can do outside a quotation.
_LETTER, _BLANK, _SEPARATOR, _COMMENT, _MARK = range(5)
_BYTES_AT_ONCE = 2**24
_FLOATS_FOR_A_FIELD = 10


@dataclass(frozen=True)
class Words:
    """Texts laid end to end in UTF-8, as Arrow holds them."""

    letters: bytes
    #: Where each starts, and where the last ends.
    bounds: Ints

    def __getitem__(self, place: int) -> str:
        return self.letters[self.bounds[place] : self.bounds[place + 1]].decode()

    def lengths(self, places: Ints) -> Ints:
        return self.bounds[places + 1] - self.bounds[places]

    def as_arrow(self) -> pa.Array:
        buffers = map(pa.py_buffer, (self.bounds, self.letters))
        return pa.LargeStringArray.from_buffers(len(self.bounds) - 1, *buffers)


@dataclass(frozen=True)
class Records:
    """The lines of a table, of which a quotation can join several into one."""

    #: The first record as names, which R always strips of blanks.
    heading: list[str]
    #: An empty word, and then that of each field, without its quotation marks.
    words: Words
    #: For each record: its first word, how many it has, and the line on which it starts.
    firsts: Ints
    counts: Ints
    lines: Ints
    #: The complaint, if the records stop at a quotation that is not closed.
    unclosed: str | None

    def cells(self, rows: slice, width: int) -> Ints:
        """For each column, its words' places. Long records are cut, and short ones filled."""
        firsts, counts, columns = self.firsts[rows], self.counts[rows], np.arange(width)[:, None]
        if not np.count_nonzero(counts < width):
            return firsts + columns
        require_memory(3 * len(firsts) * width, "Filling the short lines", "Check sep and quote.")
        return np.where(columns < counts, firsts + columns, 0)


@dataclass(frozen=True)
class Syntax:
    #: Empty for runs of blanks.
    sep: str
    quote: str
    comment: str

    def records(self, text: bytes, first_line: int, strip: bool, skip_blanks: bool) -> Records:
        """`text` is UTF-8, and ends with a newline."""
        words, starts, open_mark = self._cut(text, strip)
        require_memory(
            _FLOATS_FOR_A_FIELD * len(words.bounds), "This table", "Convert it to Parquet."
        )
        offsets, firsts, lines = starts
        counts = firsts[1:] - firsts[:-1]
        is_kept = np.ones(len(counts), bool)
        if skip_blanks and np.count_nonzero(is_single := counts <= 1):
            is_kept = counts > 0
            is_single &= is_kept
            is_kept[is_single] = words.lengths(firsts[:-1][is_single]) > 0

        kept, unclosed = is_kept.nonzero()[0], None
        if open_mark:
            unclosed = (
                f"Line {lines[-1] + first_line} opens a quotation with {chr(open_mark)} that is "
                "not closed, where R would lose the rows after it. If the mark is part of the "
                "text, change quote=."
            )
        if not np.count_nonzero(counts := counts[kept]):
            raise StatclustError(unclosed or "There are no lines to read.")
        names = self._cut(text[offsets[kept[0]] : offsets[kept[0] + 1]], True)[0]
        heading = [names[j + 1] for j in range(counts[0])]
        return Records(heading, words, firsts[kept], counts, lines[kept] + first_line, unclosed)

    def _cut(self, text: bytes, strip: bool) -> tuple[Words, Ints, int]:
        """The words, where the records start, and the mark of a quotation that is not closed."""
        roles = bytearray(256)
        for role, marks in (
            (_BLANK, " \t" if strip or not self.sep else ""),
            (_SEPARATOR, self.sep),
            (_COMMENT, self.comment),
            (_MARK, self.quote),
        ):
            for mark in marks.encode():
                roles[mark] = role
        roles[_NEWLINE] = _SEPARATOR
        letters, bounds = np.empty(len(text), np.uint8), np.empty(len(text) + 2, np.int64)
        starts = np.empty((3, text.count(b"\n") + 1), np.int64)
        bounds[:2], starts[:, 0] = 0, (0, 1, 0)
        done, open_mark = 0, 0
        with Progress("Reading", len(text) // _BYTES_AT_ONCE + 1) as progress:
            while not open_mark and starts[0, done] < len(text):
                stop = min(int(starts[0, done]) + _BYTES_AT_ONCE, len(text))
                done, open_mark = _cut_records(
                    text, stop, bytes(roles), not self.sep, letters, bounds, starts, done
                )
                progress.advance()
        bounds = bounds[: starts[1, done] + 1]
        return Words(letters[: bounds[-1]].tobytes(), bounds), starts[:, : done + 1], open_mark


@kernel(small=250_000)
def _cut_records(
    text: bytes,
    stop: int,
    roles: bytes,
    by_blanks: bool,
    letters: Bytes,
    bounds: Ints,
    starts: Ints,
    done: int,
) -> tuple[int, int]:
    """Add records to those `done`, up to byte `stop`. Give their number, and any unclosed mark.

    The rows of `starts` have each record's first byte, first word and first line.
    """
    at, word, line = int(starts[0, done]), int(starts[1, done]), int(starts[2, done])
    # Blanks are written up to `out`, but the word ends at `end` unless more follows.
    out = end = int(bounds[word])
    is_begun = False
    while True:
        byte = text[at]
        role = roles[byte]
        at += 1
        # Between blanks, a mark within a word is one of its letters.
        if role == _LETTER or (role == _MARK and by_blanks and is_begun):
            letters[out] = byte
            out = end = out + 1
            is_begun = True
            continue
        if role == _COMMENT:
            while text[at] != _NEWLINE:
                at += 1
            continue
        if role == _MARK:
            # Inside a quotation, its mark is doubled between separators and not between blanks.
            escape = _BACKSLASH if by_blanks else int(byte)
            while True:
                if at + 1 >= len(text):
                    return done, int(byte)
                if text[at] == escape and text[at + 1] == byte:
                    at += 1
                elif text[at] == byte:
                    break
                elif text[at] == escape:
                    letters[out] = escape
                    out, at = out + 1, at + 1
                letters[out] = text[at]
                line += text[at] == _NEWLINE
                out, at = out + 1, at + 1
            at, end, is_begun = at + 1, out, True
        # Between blanks, a closing mark ends its field, whatever follows.
        if is_begun if by_blanks else role == _SEPARATOR:
            word += 1
            bounds[word] = out = end
            is_begun = False
        elif role == _BLANK and is_begun:
            letters[out] = byte
            out += 1
        if byte == _NEWLINE:
            done, line = done + 1, line + 1
            starts[0, done], starts[1, done], starts[2, done] = at, word, line
            if at >= stop:
                return done, 0
