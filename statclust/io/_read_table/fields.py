"""Cutting text into fields as R's `read.table` does.

No library's reader has R's rules: runs of blanks as a separator, two kinds of quotation mark,
comments, and short lines.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from statclust._core.frames import Ints
from statclust._core.kernels import kernel
from statclust._core.memory import require_memory
from statclust._core.work import run_tasks
from statclust._errors import StatclustError
from statclust.io._read_table.numbers import NOT_NEGATIVE

Bytes = NDArray[np.uint8]

_NEWLINE, _BACKSLASH = b"\n\\"
# What a byte can do outside a quotation.
_LETTER, _SEPARATOR, _BLANK, _LINE_END, _COMMENT, _MARK = range(6)
_BYTES_AT_ONCE = 2**20
_FLOATS_FOR_A_FIELD = 10
_NO_LINES = "There are no lines to read."


@dataclass(frozen=True)
class Words:
    """Texts laid end to end in UTF-8, as Arrow holds them."""

    letters: memoryview
    #: Where each starts, and where the last ends.
    bounds: Ints

    def __getitem__(self, place: int) -> str:
        return str(self.letters[self.bounds[place] : self.bounds[place + 1]], "utf-8")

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
    #: An empty word, and then those of the fields, without their quotation marks. Between runs of
    #: lines stand some that belong to no record.
    words: Words
    #: For each record: its first word, how many it has, and the line on which it starts.
    firsts: Ints
    counts: Ints
    lines: Ints
    #: The complaint, if the records stop at a quotation that is not closed.
    unclosed: str | None


@dataclass(frozen=True)
class Syntax:
    #: Empty for runs of blanks.
    sep: str
    quote: str
    comment: str

    def records(self, text: bytes, first_line: int, strip: bool, skip_blanks: bool) -> Records:
        """`text` is UTF-8, and ends with a newline."""
        if not text:
            raise StatclustError(_NO_LINES)
        edges = [0]
        while edges[-1] < len(text):
            edges.append(text.find(b"\n", edges[-1] + _BYTES_AT_ONCE) + 1 or len(text))
        words, (starts, ends), open_mark = self._cut(text, strip, edges)
        offsets, firsts, lines = starts
        counts = ends[1] - firsts
        require_memory(
            _FLOATS_FOR_A_FIELD * int(counts.sum()), "This table", "Convert it to Parquet."
        )
        is_kept = np.ones(len(counts), bool)
        if skip_blanks and np.count_nonzero(is_single := counts <= 1):
            is_kept = counts > 0
            is_single &= is_kept
            is_kept[is_single] = words.lengths(firsts[is_single]) > 0

        kept, unclosed = is_kept.nonzero()[0], None
        if open_mark:
            line = ends[2, -1:].sum() + first_line
            unclosed = (
                f"Line {line} opens a quotation with {chr(open_mark)} that is "
                "not closed, where R would lose the rows after it. If the mark is part of the "
                "text, change quote=."
            )
        if not np.count_nonzero(counts := counts[kept]):
            raise StatclustError(unclosed or _NO_LINES)
        top = text[offsets[kept[0]] : ends[0, kept[0]]]
        names, first = words, int(firsts[kept[0]])
        if self.sep and not strip and (b" " in top or b"\t" in top):
            names, first = self._cut(top, True, [0, len(top)])[0], 1
        heading = [names[first + j] for j in range(counts[0])]
        return Records(heading, words, firsts[kept], counts, lines[kept] + first_line, unclosed)

    def _cut(self, text: bytes, strip: bool, edges: list[int]) -> tuple[Words, list[Ints], int]:
        """The words, where the records start and end, and the mark of an unclosed quotation.

        The runs of lines between `edges` are cut at the same time.
        """
        roles = bytearray(256)
        for role, marks in (
            (_BLANK, " \t" if strip else ""),
            (_SEPARATOR, self.sep or " \t"),
            (_COMMENT, self.comment),
            (_MARK, self.quote),
        ):
            for mark in marks.encode():
                roles[mark] = role
        roles[_NEWLINE] = _LINE_END
        spans, whole = list(pairwise(edges)), memoryview(text)
        # Each run gets room for as many words as it has bytes that could end one.
        enders = ("\n" + (self.sep or " \t" + self.quote)).encode()
        runs = [np.frombuffer(whole[a:b], np.uint8) for a, b in spans]
        found = [[int(np.count_nonzero(run == x)) for x in enders] for run in runs]
        lines = [0, *accumulate(x[0] for x in found)]
        rooms = [1, *(1 + x for x in accumulate(sum(x) + 1 for x in found))]
        letters, bounds = np.empty(len(text), np.uint8), np.empty(rooms[-1], np.int64)
        bounds[0] = 0

        def cut(k: int) -> tuple[Ints, int]:
            starts = np.empty((3, found[k][0] + 1), np.int64)
            starts[:, 0], bounds[rooms[k]] = (edges[k], rooms[k], lines[k]), edges[k]
            rules = bytes(roles), not self.sep
            done, open_mark = _cut_records(text, edges[k + 1], *rules, letters, bounds, starts)
            bounds[starts[1, done] : rooms[k + 1]] = bounds[starts[1, done]]
            return starts[:, : done + 1], open_mark

        parts, open_marks = zip(*run_tasks("Reading", cut, list(range(len(spans)))), strict=True)
        if any(open_marks[:-1]):
            # A quotation goes on into the next run.
            return self._cut(text, strip, [0, len(text)])
        limits = [np.concatenate([x[:, j] for x in parts], 1) for j in (slice(-1), slice(1, None))]
        return Words(letters.data, bounds), limits, open_marks[-1]


@kernel(small=250_000)
def _cut_records(
    text: bytes,
    stop: int,
    roles: bytes,
    by_blanks: bool,
    letters: Bytes,
    bounds: Ints,
    starts: Ints,
) -> tuple[int, int]:
    """Cut records up to byte `stop`. Give their number, and any unclosed mark.

    The rows of `starts` have each record's first byte, first word and first line.
    """
    done, at, word, line = 0, int(starts[0, 0]), int(starts[1, 0]), int(starts[2, 0])
    # Blanks are written up to `out`, but the word ends at `end` unless more follows.
    out = end = int(bounds[word])
    is_begun = False
    while True:
        byte = text[at & NOT_NEGATIVE]
        role = roles[byte]
        at += 1
        # Between blanks, a mark within a word is one of its letters.
        if role > _SEPARATOR and role == _MARK and by_blanks and is_begun:
            role = _LETTER
        if role <= _SEPARATOR:
            # One path serves both, since the processor cannot foresee where a word ends.
            letters[out & NOT_NEGATIVE] = byte
            out = end = end if role else out + 1
            bounds[(word + 1) & NOT_NEGATIVE] = end
            word += role & (is_begun | (not by_blanks))
            is_begun = role == _LETTER
            continue
        if role == _COMMENT:
            while text[at] != _NEWLINE:
                at += 1
            continue
        if role == _MARK:
            # Inside a quotation, its mark is doubled between separators and not between blanks.
            escape = _BACKSLASH if by_blanks else int(byte)
            while True:
                if at + 1 >= stop:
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
        if is_begun if by_blanks else role == _LINE_END:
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
