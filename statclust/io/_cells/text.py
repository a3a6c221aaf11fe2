"""Text files, whose cells are separated by commas, semicolons, tabs, bars or blanks.

In those that we write, no text of ours is something that a spreadsheet would run.
"""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from statclust._core.frames import Floats, Ints
from statclust._core.memory import require_memory
from statclust._errors import StatclustError
from statclust.io._cells.frame import frame_of_cells
from statclust.io._cells.grid import FORMULA_START, TextGrid, content, joined
from statclust.io._cells.numbers import is_number
from statclust.io._source import Loaded, Source, utf8_content
from statclust.io._values import TEXT, as_texts, cell_by_cell, text

# In order of preference.
_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 60
LINE = re.compile(rb"([^\r\n]*)(\r\n|\r|\n|\Z)")
EXCELS_HINT = re.compile(r'"?sep=(.)"?[;,\t]*')
_NUMBER_LIST = re.compile(r" *(?:[-+.\d]+ +){3}[-+.\d]")
_QUOTED = re.compile(r'(?<![^\n\t;,| ])"(?:[^"\\]++|""|\\"(?![\t\n;,|])|\\)*+"')


def read_text(source: Source) -> Loaded:
    return frame_of_cells(_grid(source), source)


def _grid(source: Source) -> TextGrid:
    exact = utf8_content(source.path, source.encoding, source.option("encoding"))
    start = len(BOM_UTF8) if exact.startswith(BOM_UTF8) else 0
    hint = EXCELS_HINT.fullmatch(next(LINE.finditer(exact, start))[1].decode())
    lines = LINE.finditer(exact, start)
    skipped = list(islice(lines, max(source.skip or 0, 1 if hint else 0)))
    sample = list(islice(filter(str.strip, (line[1].decode() for line in lines)), _SAMPLE_LINES))
    if not sample:
        raise StatclustError(f"{source.path} needs a header and rows of data below it.")
    bare = _QUOTED.sub("x", "\n".join(sample)).split("\n")
    sep = source.sep or (hint[1] if hint else _separator(bare))
    width = Counter(len(_split(line, sep)) for line in reversed(bare)).most_common(1)[0][0]

    body = exact[skipped[-1].end() if skipped else start :]
    # A separator that Arrow cannot take, such as the Chinese comma, is swapped for one that it can.
    mark = sep if sep.isascii() else "\x1f"
    data = _regular(body if sep == mark else body.replace(sep.encode(), mark.encode()), mark)
    columns, widths, numbers, starts = _records(data, mark, width, len(skipped), source)
    first_end = starts[numbers[1]]
    if len(numbers) < len(starts) - 1 and b"\r" in data[max(first_end - 2, 0) : first_end]:
        # Where the file's lines end so, the line breaks within cells do too.
        columns = [pc.replace_substring_regex(x, r"\r\n?", "\n") for x in columns]
    if sep != mark:
        columns = [pc.replace_substring(x, mark, sep) for x in columns]
    if skipped:
        above = [pa.array([x[1].decode() for x in skipped], TEXT)]
        above += [pa.repeat(text(""), len(skipped))] * (len(columns) - 1)
        columns = [pa.concat_arrays(pair) for pair in zip(above, columns, strict=True)]

    def has_bare_number(row: int) -> bool:
        first, last = starts[numbers[row - len(skipped) :][:2]]
        record = _QUOTED.sub("x", data[first:last].decode())
        return any(is_number(cell.strip()) for cell in _split(record, mark))

    return TextGrid(
        columns,
        np.r_[np.ones(len(skipped), np.int64), widths],
        np.r_[np.arange(len(skipped)), numbers + len(skipped)] + 1,
        "line",
        len(skipped),
        has_bare_number,
        # Semicolons are what spreadsheets write where the comma is the decimal mark.
        None if sep == ";" else ".",
        exact,
        sep,
        _is_guarded(body, sep),
    )


def _is_guarded(body: bytes, sep: str) -> bool:
    """We quote every cell that we guard, so an apostrophe that opens a bare cell is the user's."""
    if not _has_pair(body, b"\"'"):
        return False
    bare = _QUOTED.sub("x", body.decode())
    return not re.search(f"(?:^|[\r\n{re.escape(sep)}])'{FORMULA_START}", bare)


def _has_pair(data: bytes, pair: bytes) -> bool:
    """Among digits, `pair in data` takes ten times as long."""
    if pair[:1] not in data or pair[1:] not in data:
        return False
    (number,) = np.frombuffer(pair, np.uint16)
    pairs = (np.frombuffer(data, np.uint16, (len(data) - j) // 2, j) for j in (0, 1))
    return any((x == number).any() for x in pairs)


def _split(line: str, sep: str) -> list[str]:
    return line.split(None if sep == " " else sep)


def _separator(sample: list[str]) -> str:
    """The one on whose number of cells most lines agree. Quoted text is gone from `sample`."""

    whole = "\n".join(sample)

    def agreement(sep: str) -> int:
        if sep != " " and sep not in whole:
            return 0
        widths = Counter([len(_split(line, sep)) for line in sample])
        return max((count for width, count in widths.items() if width > 1), default=0)

    # Commas that all stand between digits are decimal marks, since a header would have others.
    # But a header of years has not, and nor has a file with no header.
    has_commas = re.search(r"(?<!\d),|,(?!\d)|\A-?[\d.]+(,-?[\d.]+)+$|,[\d.]+,", whole, re.M)
    marks = _SEPARATORS if has_commas else _SEPARATORS.replace(",", "")
    best = max(marks, key=agreement)
    agreeing, with_blanks = agreement(best), agreement(" ")
    if best == "\t" and 0 < agreeing < with_blanks == len(sample):
        # Tabs and blanks are mixed, unless all that disagrees is a title over a header with tabs.
        table = sample[next(j for j, line in enumerate(sample) if "\t" in line) :]
        has_title = agreeing == len(table) and not any(map(is_number, table[0].split()))
        return best if has_title else " "
    # Numbers between blanks, and a tab before a name.
    has_lists = best == "\t" and with_blanks == len(sample) and _NUMBER_LIST.match(sample[-1])
    if 2 * agreeing >= len(sample) and not has_lists:
        return best
    # Blanks also stand in names and titles, so they come last.
    has_numbers = any(is_number(word) for line in sample for word in line.split())
    steps = np.diff([len(line.split()) for line in sample[-3:]]).tolist()
    is_triangle = steps in ([1, 1], [-1, -1])
    needed = (len(sample) + 1) // 2 if has_numbers else len(sample)
    return " " if with_blanks >= needed or (has_numbers and is_triangle) else best


def _regular(body: bytes, sep: str) -> bytes:
    """The same lines and cells, as Arrow reads them, and then one empty line."""
    mark = re.escape(sep.encode())
    if sep in " \t" and b"\\" in body and body.startswith(b'"'):
        # As R's write.table, which quotes its header, writes a quote inside text. Before a tab, it
        # ends a path.
        body = re.sub(rb'\\"(?=[^"\t\r\n]|"[%b\r\n])' % mark, b'""', body)
    if sep != " " and _has_pair(body, b' "'):
        body = re.sub(rb'(?<![^\r\n%b]) +"(?![",;\t\r\n])' % mark, b'"', body)
    data = body + (b"\n" if body.endswith(b"\n") else b"\n\n")
    return _single_blanks(data) if sep == " " else data


def _single_blanks(data: bytes) -> bytes:
    """One blank between cells, and none before or after them. Quoted text stays as it is."""
    pairs = (b"  ", b"\n ", b"\r ", b" \n", b" \r")
    if not (data.startswith(b" ") or b"\t" in data or any(_has_pair(data, x) for x in pairs)):
        return data
    codes = np.frombuffer(data, np.uint8).copy()
    is_end = (codes == ord("\n")) | (codes == ord("\r"))
    is_blank = (codes == ord(" ")) | (codes == ord("\t"))
    is_gap = is_blank | is_end
    quotes = np.flatnonzero(codes == ord('"'))
    quotes = quotes[is_gap[quotes - 1] | is_gap[quotes + 1]]
    is_quoted = np.repeat(np.r_[False, ~is_gap[quotes + 1]], np.diff(np.r_[0, quotes, len(codes)]))
    is_blank &= ~is_quoted
    codes[is_blank] = ord(" ")
    # Of each run of blanks the last one stays, if there are cells on both sides.
    edges = np.flatnonzero(np.diff(is_blank, prepend=False))
    firsts, ends = edges[::2], edges[1::2]
    is_blank[ends[~is_end[firsts - 1] & ~is_end[ends]] - 1] = False
    return codes[~is_blank].tobytes()


def _records(
    data: bytes, sep: str, width: int, n_skipped: int, source: Source
) -> tuple[list[pa.Array], Ints, Ints, Ints]:
    """The columns; each record's number of cells and first line; and where each line starts."""
    codes = np.frombuffer(data, np.uint8)
    is_end = codes == ord("\n")
    if b"\r" in data:
        is_end[:-1] |= (codes[:-1] == ord("\r")) & ~is_end[1:]
    starts = np.r_[0, np.flatnonzero(is_end) + 1]
    job, remedy = f"Reading {source.path}", "Look for a line with far more cells than the others."
    require_memory(3 * len(starts) * width, job, remedy)

    ragged: list[Any] = []
    columns = _parse(data, sep, width, ragged)
    widths = np.full(len(columns[0]) + len(ragged), width)
    places = np.array([row.number - 1 for row in ragged], dtype=np.int64)
    widths[places] = [row.actual_columns for row in ragged]
    # The empty line at the end is swallowed only by a quotation that is never closed.
    is_open = bool(ragged) and places[-1] == len(widths) - 1
    is_open = is_open or any(x[-1].as_py() for x in columns if len(x))
    if ragged:
        most = max(int(widths.max()), width)
        require_memory(3 * len(widths) * most, job, remedy)
        texts = [row.text + sep * (most - row.actual_columns) for row in ragged]
        if is_open and places[-1] == len(widths) - 1:
            texts[-1] = sep * (most - 1)
        columns += [pa.repeat(text(""), len(columns[0]))] * (most - width)
        others = _parse("\n".join([*texts, ""]).encode(), sep, most, [])
        order = np.argsort(np.r_[np.delete(np.arange(len(widths)), places), places], kind="stable")
        columns = [pa.concat_arrays(pair).take(order) for pair in zip(columns, others, strict=True)]

    heights = np.ones(len(widths), dtype=np.int64)
    if len(widths) < len(starts) - 1:
        for column in columns:
            if b"\n" in (found := content(column)) or b"\r" in found:
                heights += pc.count_substring_regex(column, r"\r\n|\r|\n").to_numpy()
    numbers = np.r_[0, np.cumsum(heights)[:-1]]
    if is_open:
        raise StatclustError(
            f"Line {numbers[-1] + n_skipped + 1} of {source.path} opens a quotation that is not "
            "closed."
        )
    for row in np.flatnonzero(heights > 1)[:1000]:
        record = data[starts[numbers[row]] : starts[numbers[row] + heights[row]]].decode()
        if _holds_rows(record, sep, int(widths[row])):
            raise StatclustError(
                f"Line {numbers[row] + n_skipped + 1} of {source.path} opens a quotation that "
                f"swallows the rows up to line {numbers[row] + heights[row] + n_skipped}. If the "
                'mark " is a part of the text, delete it, or save the file from a spreadsheet.'
            )
    widths[np.isin(codes[starts[numbers]], list(b"\r\n"))] = 0
    return columns, widths, numbers, starts


def _holds_rows(record: str, sep: str, width: int) -> bool:
    """Whether the lines that a quotation joins are each a row, with its numbers in one place."""
    lines = [_split(line, sep) for line in record.splitlines() if line]
    rows = [cells for cells in lines if len(cells) == width]
    if width < 2 or len(rows) < 2 or 2 * len(rows) <= len(lines):
        return False
    return any(sum(map(is_number, cells)) > len(rows) / 2 for cells in zip(*rows, strict=True))


def _parse(data: bytes, sep: str, width: int, ragged: list[Any]) -> list[pa.Array]:
    """The records that have `width` cells, or none. The others are added to `ragged`."""

    def set_aside(row: Any) -> str:
        ragged.append(row)
        return "skip"

    names = [str(j) for j in range(width)]
    table = csv.read_csv(
        pa.py_buffer(data),
        csv.ReadOptions(
            use_threads=False, block_size=min(len(data) + 1, 2**30), column_names=names
        ),
        csv.ParseOptions(
            delimiter=sep,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, TEXT)),
    )
    return [x.chunk(0) if x.num_chunks == 1 else x.combine_chunks() for x in table.columns]


SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
# Any of these could be taken for the file's separator.
_SPECIAL = '",;|\t\r\n'


def write_text(frame: pd.DataFrame, file: Path) -> None:
    sep = SEPARATORS[file.suffix.lower()]
    # A lone column shows no separator, so that blanks could pass for one.
    special = _SPECIAL if frame.shape[1] > 1 else f"{_SPECIAL} "
    header = name_cells(list(frame.columns), special).to_pylist()
    columns = [text_cells(x, sep, special=special) for _, x in frame.items()]
    save_text(f"{sep.join(header)}\n{lines_of(columns, sep)}", file)


def save_text(whole: str, file: Path) -> None:
    """Without the mark, Excel would not take the file for UTF-8."""
    file.write_bytes(whole.encode("utf-8" if whole.isascii() else "utf-8-sig"))


def lines_of(columns: Sequence[pa.Array], sep: str) -> str:
    return content(joined(joined(*columns, sep=sep), "\n")).decode() if columns else ""


def name_cells(names: list[str], special: str = _SPECIAL) -> pa.Array:
    """A number is quoted, which shows that it is a name."""
    cells = pa.array(names, TEXT)
    is_numeric = pc.match_substring_regex(cells, r"^[^\pL]*\pN[^\pL]*$")
    return _guarded(cells, special, is_numeric)


def text_cells(
    column: pd.Series,
    sep: str,
    decimal: str = ".",
    special: str = _SPECIAL,
    bare_zero: bool = False,
) -> pa.Array:
    """With `bare_zero`, a whole float is written as a sheet shows it: 2 and not 2.0."""
    return cell_by_cell(column, partial(_cells, sep, decimal, special + sep, bare_zero))


def _cells(sep: str, decimal: str, special: str, bare_zero: bool, values: pd.Series) -> pa.Array:
    cells, kind = as_texts(values), values.dtype.kind
    if kind not in "biuf":
        return _guarded(cells, special)
    if kind == "f" and not bare_zero and _has_whole(values.to_numpy(np.float64)):
        is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(cells, "-"))
        cells = pc.if_else(is_whole, joined(cells, ".0"), cells)
    return cells if decimal == "." else quoted(pc.replace_substring(cells, ".", decimal), sep)


def _has_whole(numbers: Floats) -> bool:
    return bool(np.count_nonzero(numbers == np.rint(numbers)))


def _guarded(cells: pa.Array, special: str, also: pa.Array | None = None) -> pa.Array:
    is_formula = pc.match_substring_regex(cells, f"^{FORMULA_START}")
    cells = pc.if_else(is_formula, joined("'", cells), cells)
    return quoted(cells, special, is_formula if also is None else pc.or_(is_formula, also))


def quoted(cells: pa.Array, special: str, also: pa.Array | None = None) -> pa.Array:
    """Those that hold a quote, a line end or one of `special`, and those that `also` marks."""
    is_needed = pc.match_substring_regex(cells, f'["\r\n{special}]')
    if also is not None:
        is_needed = pc.or_(is_needed, also)
    if not pc.any(is_needed).as_py():
        return cells
    return pc.if_else(is_needed, joined('"', pc.replace_substring(cells, '"', '""'), '"'), cells)
