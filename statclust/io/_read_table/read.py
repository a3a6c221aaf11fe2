"""`read_table` and `read_csv`, with R's arguments, column names and types."""

import inspect
import re
import sys
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import cycle, islice
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.factors import as_factor
from statclust._core.memory import require_memory
from statclust._core.types import FilePath, Names, Numbers, Texts, Vector
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError
from statclust._rformat import label_text
from statclust.io._read_table.columns import Columns, WrongType
from statclust.io._read_table.fields import Records, Syntax
from statclust.io._source import as_list, existing_file, utf8_lines

_RESERVED = re.compile(
    "if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN"
    "|NA(_(integer|real|character|complex)_)?"
)
_CLASSES = ("character", "numeric", "double", "integer", "logical", "factor", "Date", "NULL")
# R takes the number of columns from this many lines.
_LINES_COUNTED = 5


class _Unset(Enum):
    """R treats an argument that is missing differently from one that is NULL."""

    MISSING = "missing"

    def __repr__(self) -> str:
        return "missing"


def read_table(
    file: FilePath | None = None,
    header: bool | None = None,
    sep: str = "",
    quote: str = "\"'",
    dec: str = ".",
    *,
    row_names: str | int | Vector | _Unset | None = _Unset.MISSING,
    col_names: Texts | Vector | None = None,
    as_is: bool | Names | None = None,
    na_strings: Texts | Numbers | None = "NA",
    col_classes: str | Sequence[str | None] | Mapping[str, str] | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    flush: bool = False,
    strings_as_factors: bool = False,
    file_encoding: str = "",
    encoding: str = "unknown",
    text: Texts | None = None,
) -> pd.DataFrame:
    """Read a text file as R does, with R's column names and types.

    This is for ported scripts, and each number has R's value to the last bit. As in R, nothing is
    recognised by itself, column numbers count from 1, and a word among numbers makes the column
    text.

    Parameters
    ----------
    file : str or Path, optional
        The file, which may be compressed as .gz. Give either this or `text`.
    header : bool, optional
        Whether the first line names the columns. By default it does only if it is one field short,
        and the first column then holds the row names.
    sep : str, default ""
        The ASCII character between fields. With ``""``, any run of spaces and tabs parts them.
    quote : str, default both quotation marks
        The characters that can enclose a field. With ``""`` none does.
    dec : str, default "."
        The decimal mark.
    row_names : str, int, list or None, optional
        The column that becomes the index, by its name or number, or a list with a name for each
        row. By default it is the first column if the header is one field short. With None, no
        column becomes the index even then.
    col_names : list of str, optional
        Names for the columns. By default they are the header's, or else V1, V2 and so on.
    as_is : bool, str, int or list, optional
        The columns whose text stays text, and does not become a Categorical: their names or
        numbers, or True or False for each. By default `strings_as_factors` decides for all.
    na_strings : str or list of str, default "NA"
        The marks for missing values. An empty field is missing too, except in a column of text.
    col_classes : str, list or dict, optional
        The columns' types: one for all, a list in their order, or a dict by their names. Each is
        ``"character"``, ``"numeric"``, ``"integer"``, ``"logical"``, ``"factor"``, ``"Date"``, or
        ``"NULL"`` to drop the column. By default, or for None, the values decide.
    nrows : int, default -1
        The most rows to read, after the header. A number below 1 reads them all.
    skip : int, default 0
        The number of lines to pass over at the top.
    check_names : bool, default True
        Whether the names are mended so that each is different and valid in R, as ``per-head``
        becomes ``per.head``.
    fill : bool, optional
        Whether a line with too few fields is completed with empty ones, where it would be an error.
        By default it is only if `blank_lines_skip` is False.
    strip_white : bool, default False
        Whether blanks are taken off both ends of text that is not in quotes. It matters only with a
        `sep`.
    blank_lines_skip : bool, default True
        Whether empty lines are passed over.
    comment_char : str, default "#"
        The character from which the rest of a line is ignored, or ``""`` for none.
    flush : bool, default False
        Whether fields after the last column are dropped, where they would be an error.
    strings_as_factors : bool, default False
        Whether columns of text become Categoricals.
    file_encoding : str, default ""
        The file's encoding, such as ``"gbk"``. With ``""``, `encoding` decides.
    encoding : str, default "unknown"
        The encoding if `file_encoding` is not given. ``"unknown"`` is read as UTF-8.
    text : str or list of str, optional
        The table itself, as one string or as its lines, in place of a file.

    Returns
    -------
    DataFrame
        The table, with any row names as its index.

    See Also
    --------
    read_csv : The same, with defaults for commas.
    read_data : For files as people save them, with errors that point at the cell.

    Notes
    -----
    In R, this is ``read.table``. A quotation that is not closed, and a line that is too long after
    the first five, are errors here, where R loses rows or wraps the line. It lacks R's
    ``numerals``, ``allowEscapes`` and ``skipNul``, and reads no URL or clipboard.

    Examples
    --------
    >>> sc.rprint(sc.read_table(text="city 2020 per-head\\nXi'an 1 2.5", header=True, row_names=1))
          X2020 per.head
    Xi'an     1      2.5
    """
    _check_marks(sep, quote or "", dec, comment_char)
    content = _content(file, text, file_encoding or {"unknown": None}.get(encoding, encoding))
    syntax = Syntax(sep, quote or "", comment_char)
    header = None if header is None else flag("header", header)
    skips_blanks = flag("blank_lines_skip", blank_lines_skip)
    records = syntax.records(
        b"".join(content.split(b"\n", whole_number("skip", skip, 0))[skip:]),
        skip + 1,
        flag("strip_white", strip_white),
        skips_blanks,
    )

    limit = nrows if whole_number("nrows", nrows) > 0 else sys.maxsize
    widest = np.argmax(records.counts[: min(_LINES_COUNTED, limit + 1 if header else limit)])
    width = int(records.counts[widest])
    has_row_names = len(records.heading) == width - 1
    header = has_row_names if header is None else header
    has_row_names = has_row_names and header
    rows = slice(1, limit + 1) if header else slice(0, limit)
    if records.unclosed and len(records.counts) < rows.stop:
        raise StatclustError(records.unclosed)
    names = records.heading if header else [f"V{j + 1}" for j in range(width)]
    names = names if col_names is None else [label_text(x) for x in as_list(col_names)]
    fill = not skips_blanks if fill is None else flag("fill", fill)
    n_named = len(names) + 1 if has_row_names else len(names)
    if n_named < width or (len(names) > width and not fill):
        raise StatclustError(
            f"Line {records.lines[widest]} has {width} fields, "
            f"but there are {len(names)} column names."
        )
    if flag("check_names", check_names):
        names = make_names(names)
    if has_row_names:
        names = ["row.names", *names]
    if not names:
        raise StatclustError(f"Line {records.lines[0]} has no column names.")
    _refuse_ragged(records, rows, names, fill, flag("flush", flush))

    firsts, counts = records.firsts[rows], records.counts[rows]
    if np.count_nonzero(counts < len(names)):
        job = "Filling the short lines"
        require_memory(3 * len(firsts) * len(names), job, "Check sep and quote.")
    classes = _classes(col_classes, names, has_row_names)
    kept_as_text = _kept_as_text(
        not flag("strings_as_factors", strings_as_factors) if as_is is None else as_is, names
    )
    missing = [label_text(x) for x in as_list(na_strings)]
    table = Columns(records.words, firsts, counts, len(names), missing, dec)
    columns = {}
    for j, kind in enumerate(classes):
        try:
            if kind != "NULL":
                columns[j] = _column(table, j, kind, kept_as_text[j])
        except WrongType as wrong:
            word = records.words[table.places(j)[wrong.row]].strip()
            raise StatclustError(
                f"{word!r} on line {records.lines[rows][wrong.row]}, in column {names[j]!r}, "
                f"is not {kind}."
            ) from None
    frame = table.frame(columns)
    frame.columns = pd.Index([names[j] for j in columns])
    return _with_row_names(
        frame, (1 if has_row_names else None) if row_names is _Unset.MISSING else row_names
    )


_ARGUMENTS = list(inspect.signature(read_table).parameters)


def read_csv(
    file: FilePath | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **options: object,
) -> pd.DataFrame:
    """Read a comma-separated file as R does, with R's column names and types.

    This is `read_table` with other defaults.

    Parameters
    ----------
    file : str or Path, optional
        The file, which may be compressed as .gz. Give either this or ``text=``.
    header : bool, default True
        Whether the first line names the columns.
    sep : str, default ","
        The ASCII character between fields.
    quote : str, default the double quotation mark
        The characters that can enclose a field. With ``""`` none does.
    dec : str, default "."
        The decimal mark.
    fill : bool, default True
        Whether a line with too few fields is completed with empty ones, where it would be an error.
    comment_char : str, default ""
        The character from which the rest of a line is ignored, or ``""`` for none.
    **options : any
        Any other arguments of `read_table`, such as `row_names`, `na_strings` or `text`.

    Returns
    -------
    DataFrame
        The table, with any row names as its index.

    See Also
    --------
    read_table : All the arguments, and what differs from R.
    read_data : For files as people save them, with errors that point at the cell.

    Notes
    -----
    In R, this is ``read.csv``. For R's ``read.csv2``, give ``sep=";"`` and ``dec=","``. For
    ``read.delim``, give ``sep="\\t"``.

    Examples
    --------
    >>> sc.read_csv(text="身高(cm),a b,a b\\n170,1,2").columns.tolist()
    ['身高.cm.', 'a.b', 'a.b.1']
    """
    check_keywords("read_csv", options, _ARGUMENTS)
    named: dict[str, Any] = {"fill": fill, "comment_char": comment_char, **options}
    return read_table(file, header, sep, quote, dec, **named)


def _check_marks(sep: Any, quote: Any, dec: Any, comment_char: Any) -> None:
    for name, value in (("sep", sep), ("dec", dec), ("comment_char", comment_char)):
        is_short = isinstance(value, str) and len(value.encode()) <= 1
        if not is_short or (name == "dec" and not value):
            raise StatclustError(f"{name} must be one ASCII character, not {value!r}.")
    if not isinstance(quote, str) or not quote.isascii():
        raise StatclustError(f"quote must be a string of ASCII characters, not {quote!r}.")


def _content(file: Any, text: Any, encoding: str | None) -> bytes:
    """As UTF-8, with a newline at the end of every line."""
    if (file is None) == (text is None):
        raise StatclustError("Give a file, or text=, but not both.")
    if text is not None:
        lines = re.sub(r"\r\n?", "\n", "\n".join(as_list(text)) + "\n").encode()
    else:
        encoding = encoding and encoding.removesuffix("-BOM")
        lines = utf8_lines(existing_file(file), encoding, "file_encoding=")
    return lines if lines.endswith(b"\n") else lines + b"\n"


def make_names(names: list[str]) -> list[str]:
    """R's syntactic names, each different. One that needed no change keeps its spelling."""
    made = [_syntactic(name) for name in names]
    taken, last_numbers = set(made), dict[str, int]()
    for j in sorted(range(len(made)), key=lambda j: made[j] != names[j]):
        stem = made[j]
        while stem in last_numbers and made[j] in taken:
            last_numbers[stem] += 1
            made[j] = f"{stem}.{last_numbers[stem]}"
        last_numbers.setdefault(stem, 0)
        taken.add(made[j])
    return made


def _syntactic(name: str) -> str:
    text = "".join(x if x.isalpha() or x.isdecimal() or x in "._" else "." for x in name)
    if not (name[:1].isalpha() or re.match(r"\.(?![0-9])", name)):
        return "X" + text
    return text + "." if _RESERVED.fullmatch(text) else text


def _refuse_ragged(
    records: Records, rows: slice, names: list[str], fill: bool, flush: bool
) -> None:
    counts, lines = records.counts[rows], records.lines[rows]
    if not fill and (is_short := counts < len(names)).any():
        row = np.argmax(is_short)
        raise StatclustError(
            f"Line {lines[row]} has {counts[row]} of {len(names)} fields, and ends before column "
            f"{names[counts[row]]!r}. Check sep, quote and comment_char, or pass fill=True."
        )
    # One empty field too many is only a separator at the end of the line.
    if flush or not len(long := (counts > len(names)).nonzero()[0]):
        return
    surplus = records.words.lengths(records.firsts[rows][long] + len(names))
    if len(long := long[(counts[long] > len(names) + 1) | (surplus > 0)]):
        raise StatclustError(
            f"Line {lines[long[0]]} has {counts[long[0]]} fields, and goes on after the last "
            f"column, {names[-1]!r}. Correct it, or pass flush=True to drop the rest."
        )


def _classes(given: Any, names: list[str], has_row_names: bool) -> list[str | None]:
    if isinstance(given, Mapping):
        if unknown := given.keys() - set(names):
            raise StatclustError(f"col_classes names {unknown.pop()!r}, which is not a column.")
        listed = [given.get(name) for name in names]
    else:
        listed = list(islice(cycle(as_list(given) or [None]), len(names)))
    classes = [None if pd.isna(x) else match_option("col_classes", x, _CLASSES) for x in listed]
    return ["character", *classes[1:]] if has_row_names and classes[0] is None else classes


def _kept_as_text(as_is: Any, names: list[str]) -> list[bool]:
    given = as_list(as_is)
    if given and all(isinstance(x, bool | np.bool_) for x in given):
        return list(islice(cycle(given), len(names)))
    chosen = set(given)
    if unknown := chosen - {*names, *range(1, len(names) + 1)}:
        raise StatclustError(f"as_is names {unknown.pop()!r}, which is not a column.")
    return [name in chosen or j + 1 in chosen for j, name in enumerate(names)]


def _column(table: Columns, column: int, kind: str | None, as_is: bool) -> Any:
    if kind is None:
        if (values := table.guessed(column)) is not None:
            return values
        kind = "character" if as_is else "factor"
    if kind == "character":
        return table.text(column)
    if kind == "factor":
        return as_factor(pd.Series(table.text(column)))
    return table.stated(column, "numeric" if kind == "double" else kind)


def _with_row_names(frame: pd.DataFrame, given: Any) -> pd.DataFrame:
    if given is None:
        return frame
    if pd.api.types.is_list_like(given):
        labels = pd.Index(given)
        if len(labels) != len(frame):
            raise StatclustError(f"row_names has {len(labels)} names for {len(frame)} rows.")
    else:
        names = list(frame.columns)
        if given not in names and given not in range(1, len(names) + 1):
            raise StatclustError(
                f"row_names is {given!r}, which is no column's name or number from 1."
            )
        place = names.index(given) if given in names else int(given) - 1
        column = frame.iloc[:, place]
        labels = pd.Index(column.array if column.dtype == "str" else np.asarray(column))
        frame = frame.iloc[:, np.arange(len(names)) != place]
    # With text, has_duplicates would first make a Python string of each name.
    if labels.hasnans or len(labels.array.unique()) < len(labels):
        wrong = label_text(labels[labels.duplicated() | labels.isna()][0])
        raise StatclustError(
            f"Row names must all differ, and none be missing, unlike {wrong!r}. "
            "Pass row_names=None."
        )
    # 0, 1, 2 would stand for no names, and print from 1.
    is_text = labels.dtype.kind == "f" or (
        labels.dtype != "str" and labels.equals(pd.RangeIndex(len(labels)))
    )
    return frame.set_axis(labels.map(label_text) if is_text else labels)
