"""Writing files of SPSS and Stata, with their dictionary."""

import math
import re
import string
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any
from unicodedata import category

import numpy as np
import pandas as pd

from statclust._core.dictionary import Code, Variable, dictionary_of
from statclust._core.naming import and_list
from statclust._entry.labels import labels_of
from statclust._errors import StatclustError, warn
from statclust._rformat import label_text
from statclust.io._dictionary import coded
from statclust.io._labelled.records import add_notes, complete
from statclust.io._labelled.times import SPSS, STATA
from statclust.io._source import NOTES, TITLE
from statclust.io._values import as_texts, cell_by_cell, is_too_long, plain
from statclust.reporting import Term

SPSS_WORDS = re.compile("all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", re.IGNORECASE)
_STATA_WORDS = re.compile(
    r"byte|double|float|if|in|int|long|strL|str\d+|using|with|_(all|b|coef|cons|n|N|pi|pred|rc|skip)"
)
_TEXT_FORMAT = re.compile(r"A(?:HEX)?(\d+)|%-?\d+s")
# In bytes.
_LONGEST_LABEL, _LONGEST_VALUE_LABEL, _LONGEST_FILE_LABEL, _NOTE_WIDTH = 255, 120, 64, 80
_LONGEST_TEXT, _LONGEST_MISSING_TEXT, _MOST_MISSING_CODES = 32_767, 8, 3
_STATA_LABEL_CHARACTERS, _STATA_WHOLE = 80, 2_147_483_620
# pyreadstat's name for format 118, which Stata 14 and every later edition opens.
_STATA_VERSION = 14


@dataclass
class _Column:
    """Floats or text, as they are stored. A code such as ".a" can stand among the floats."""

    name: str
    values: pd.Series
    is_text: bool
    variable: Variable


def write_labelled(frame: pd.DataFrame, gaps: dict[str, np.ndarray], file: Path) -> None:
    """`gaps` has the user-missing codes that belong in each column's gaps."""
    import pyreadstat

    is_stata = file.suffix.lower() == ".dta"
    if not frame.shape[1]:
        raise StatclustError(f"The data have no columns, which {file.suffix} cannot hold.")
    given, taken = labels_of(frame), {str(name).lower() for name in frame.columns}
    _warn_of_renaming(frame)
    columns, labels, used = {}, {}, set[str]()
    for name, column in frame.items():
        # A name that the program would refuse is mended, and lives on as the label.
        is_own = is_stata and (dictionary_of(frame)[name].format or "").startswith("%")
        legal = name if is_own else _legal_name(name, is_stata, taken, used)
        columns[legal] = _column(column, gaps.get(name), is_stata)
        if label := given.get(name) or (name if legal != name else None):
            labels[legal] = label_text(label)
    try:
        (_write_stata if is_stata else _write_spss)(columns, labels, frame, file)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        if "Unable to write" in str(error):
            raise OSError("The disk is full, or cannot be written to") from None
        raise StatclustError(f"The data cannot be saved as {file.suffix}: {error}") from None


def _warn_of_renaming(frame: pd.DataFrame) -> None:
    """pandas' rename leaves the dictionary as it was."""
    dictionary = dictionary_of(frame)
    pairs = zip(dictionary.variables.items(), frame.columns, strict=False)
    gone = [
        name
        for (name, variable), now in pairs
        if name not in frame
        and now not in dictionary.variables
        and (variable.missing or name == dictionary.weight or variable.value_labels)
    ]
    if gone and frame.shape[1] >= len(dictionary.variables):
        warn(
            Term(
                "The data no longer have {}. If you renamed them, their weight, user-missing "
                "codes and any labels that are not categories are not saved.",
                and_list(gone[:10]),
            )
        )


def _legal_name(name: str, is_stata: bool, taken: set[str], used: set[str]) -> str:
    """`taken` has the frame's names, and `used` those given so far, as SPSS compares them."""
    marks = "_" if is_stata else "_.@#$"
    # Outside ASCII, SPSS takes signs such as € too. Letters include the vowel marks of Thai.
    kinds = "LMN" if is_stata else "LMNS"
    mended = "".join(
        x if x in marks or (x.isalnum() if x.isascii() else category(x)[0] in kinds) else "_"
        for x in name
    )
    mended = re.sub(r"\.$", "_", mended)
    if not (mended[:1].isalpha() or re.match("_" if is_stata else "@.", mended)):
        mended = f"v{mended}"
    if (_STATA_WORDS if is_stata else SPSS_WORDS).fullmatch(mended):
        mended += "_"
    for number in count(1):
        ending = f"_{number}" if number > 1 else ""
        legal = _cut(mended, (32 if is_stata else 64) - len(ending)) + ending
        key = legal if is_stata else legal.lower()
        if key not in used and (legal == name or legal.lower() not in taken):
            used.add(key)
            return legal
    raise AssertionError


def _cut(text: str, n_bytes: int) -> str:
    return text.encode()[:n_bytes].decode(errors="ignore")


def _column(given: pd.Series, gaps: np.ndarray | None, is_stata: bool) -> _Column:
    variable, name = dictionary_of(given)[given.name], str(given.name)
    column, labels = coded(given, variable)
    if is_stata and column is not given and column.dtype.kind != "f":
        # Stata has no labels for text, so the text is what the frame shows.
        column = given
    column, format = plain(column), variable.format
    if format and format.startswith("%") != is_stata:
        format = None
    if times := (STATA if is_stata else SPSS).numbers(column, format):
        column, format = times
    is_text = column.dtype.kind not in "biuf" or is_too_long(column)
    if is_text:
        values = pd.Series(cell_by_cell(column, as_texts).to_pylist(), dtype=object)
    else:
        values = pd.Series(column.to_numpy(np.float64, na_value=np.nan))

    def suits(code: Code) -> bool:
        return is_text == isinstance(code, str) or _is_tag(code)

    # The column may have been given other values since the dictionary described it.
    variable = replace(
        variable,
        value_labels={code: text for code, text in labels.items() if suits(code)},
        missing=tuple(pair for pair in variable.missing if suits(pair[0])),
        format=format if format and bool(_TEXT_FORMAT.fullmatch(format)) == is_text else None,
    )
    if variable.missing and variable.is_missing(values[column.notna().to_numpy()]).any():
        variable = replace(variable, missing=())
    if gaps is not None and variable.missing and not (is_stata and is_text):
        values = values.astype(gaps.dtype).mask(pd.notna(gaps), gaps)
    if variable.measure is None and variable.format is None:
        is_category = is_text or (column is not given and given.dtype.kind in "Ob")
        is_ordered = getattr(given.dtype, "ordered", False)
        measure = "ordinal" if is_ordered else "nominal" if is_category else "scale"
        variable = replace(variable, measure=measure)
    return _Column(name, values, is_text, variable)


def _is_tag(code: Any) -> bool:
    return isinstance(code, str) and bool(re.fullmatch(r"\.[a-z_]", code))


def _recoded(
    column: _Column, codes: dict[Any, Any], missing: tuple[tuple[Any, Any], ...]
) -> _Column:
    """With one program's missing values as the other's. Each keeps its old code as its label."""
    labels = {codes[old]: label_text(old) for old in codes if old != f".{codes[old]}"}
    labels |= {codes.get(code, code): text for code, text in column.variable.value_labels.items()}
    values = column.values.astype(object).map(lambda x: codes.get(x, x)) if codes else column.values
    variable = replace(column.variable, value_labels=labels, missing=missing)
    return replace(column, values=values, variable=variable)


def _write_spss(
    columns: dict[str, _Column], labels: dict[str, str], frame: pd.DataFrame, file: Path
) -> None:
    import pyreadstat

    dictionary = dictionary_of(frame)
    weight = next((x for x, c in columns.items() if c.name == dictionary.weight), None)
    weight = None if weight is None or columns[weight].is_text else weight
    # pyreadstat refuses the names that SPSS makes of numbered questions, such as @1.
    stand_ins = {
        name: f"at_{j}_{len(columns)}_" for j, name in enumerate(columns) if name[0] == "@"
    }
    labels = {stand_ins.get(name, name): text for name, text in labels.items()}
    columns = {stand_ins.get(name, name): _for_spss(x) for name, x in columns.items()}
    variables = {name: x.variable for name, x in columns.items()}
    title, notes = (str(frame.attrs.get(key, "")) for key in (TITLE, NOTES))
    if len(title.encode()) > _LONGEST_FILE_LABEL:
        notes = f"{title}\n{notes}"
    pyreadstat.write_sav(
        pd.DataFrame({name: x.values for name, x in columns.items()}),
        file,
        file_label=_cut(title, _LONGEST_FILE_LABEL),
        column_labels=_shortened(labels, _LONGEST_LABEL, "SPSS", Term("variable labels")),
        row_compress=True,
        note=_note_lines(notes),
        variable_value_labels={
            name: _shortened(
                x.variable.value_labels,
                _LONGEST_VALUE_LABEL,
                "SPSS",
                Term("value labels of {!r}", x.name),
            )
            for name, x in columns.items()
        },
        missing_ranges={
            name: [{"lo": low, "hi": high} for low, high in x.missing]
            for name, x in variables.items()
        },
        variable_display_width={name: x.display_width for name, x in variables.items()},
        variable_measure={name: x.measure for name, x in variables.items()},
        variable_format={name: x.format for name, x in variables.items()},
    )
    with file.open("rb") as stream:
        about = pyreadstat.read_sav(stream, metadataonly=True)[1]
    complete(file, about, weight, {x: name for name, x in stand_ins.items()}, dictionary.extras)


def spss_column(given: pd.Series, gaps: np.ndarray | None) -> _Column:
    return _for_spss(_column(given, gaps, is_stata=False))


def _for_spss(column: _Column) -> _Column:
    variable = column.variable
    if column.is_text:
        texts = {*column.values.tolist(), *variable.value_labels}
        width = max([1, *(len(str(x).encode()) for x in texts)])
        if width > _LONGEST_TEXT:
            raise StatclustError(
                f"Column {column.name!r} has text of {width:,} bytes, and SPSS holds at most "
                f"{_LONGEST_TEXT:,}. Save another format."
            )
        if variable.format and variable.format[1].isdecimal():
            width = max(width, int(variable.format[1:]))
        # A code that fitted in an older encoding can be too long in UTF-8.
        long = [x for x, _ in variable.missing if len(x.encode()) > _LONGEST_MISSING_TEXT]
        if long:
            warn(
                Term(
                    "The user-missing code {!r} of {!r} is too long for SPSS in UTF-8, so its "
                    "cells are saved as blanks.",
                    long[0],
                    column.name,
                )
            )
            variable = replace(
                variable, missing=tuple(x for x in variable.missing if x[0] not in long)
            )
        values = column.values.mask(column.values.isin(long), "")
        # pyreadstat takes the width from the longest value. SPSS pads every one with blanks.
        values[:1] = [x + " " * (width - len(x.encode())) for x in values[:1]]
        return replace(column, values=values, variable=replace(variable, format=None))
    numbers = pd.to_numeric(column.values, errors="coerce")
    if tags := sorted(filter(_is_tag, {*variable.value_labels, *(x for x, _ in variable.missing)})):
        first = 9 * 10.0 ** max(len(f"{np.nan_to_num(numbers.abs().max()):.0f}"), 2) + 1
        codes = {tag: first + j for j, tag in enumerate(tags)}
        column = _recoded(column, codes, ((first, codes[tags[-1]]),))
        numbers, variable = column.values.astype(float), column.variable
    missing = tuple((float(low), float(high)) for low, high in variable.missing)
    if len(missing) > _MOST_MISSING_CODES:
        numbers, missing = numbers.mask(variable.is_missing(numbers)), ()
    format = variable.format or _showing_format(numbers.to_numpy())
    return replace(
        column, values=numbers, variable=replace(variable, format=format, missing=missing)
    )


def _showing_format(numbers: np.ndarray) -> str:
    """All the decimals that the numbers have, up to five or as many as small ones need."""
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    if not len(sizes):
        return "F8.0"
    most = max(5, 2 - math.floor(math.log10(np.quantile(sizes, 0.25))))
    if most > 16 or sizes.max() >= 1e20:
        return "E12.4"
    decimals = next((x for x in range(max(most, 9)) if (sizes.round(x) == sizes).all()), most)
    return f"F{max(8, len(f'{-sizes.max():.{decimals}f}'))}.{decimals}"


def _note_lines(notes: str) -> list[str]:
    lines = []
    for line in notes.splitlines():
        while len(part := _cut(line, _NOTE_WIDTH)) < len(line):
            lines.append(part)
            line = line[len(part) :]
        lines.append(line)
    return lines


def _shortened(labels: Any, n_bytes: int, program: str, what: str) -> dict[Any, str]:
    """Cut in the middle, as labels often differ at the end; and numbered if two are still one."""
    fitted = {key: str(text) for key, text in labels.items()}
    is_stata = program == "Stata"
    long = [
        key
        for key, text in fitted.items()
        if len(text.encode()) > n_bytes or (is_stata and len(text) > _STATA_LABEL_CHARACTERS)
    ]
    for key in long:
        head, tail = _cut(fitted[key], n_bytes // 2), _cut(fitted[key][::-1], n_bytes // 2 - 20)
        fitted[key] = f"{head[:40]}…{tail[:25][::-1]}" if is_stata else f"{head}…{tail[::-1]}"
    uses = Counter(fitted.values())
    for number, key in enumerate(long, 1):
        if uses[fitted[key]] > 1:
            fitted[key] += f" ({number})"
    if long:
        listed = and_list([*map(label_text, long[:5]), *([Term("others")] if long[5:] else [])])
        warn(
            Term(
                "Some {} are too long for {}, and were shortened: those of {}.",
                what,
                program,
                listed,
            )
        )
    return fitted


def _write_stata(
    columns: dict[str, _Column], labels: dict[str, str], frame: pd.DataFrame, file: Path
) -> None:
    import pyreadstat

    columns = {name: _for_stata(x) for name, x in columns.items()}
    title = str(frame.attrs.get(TITLE, ""))
    pyreadstat.write_dta(
        pd.DataFrame({name: x.values for name, x in columns.items()}),
        file,
        file_label=_cut(title[:_STATA_LABEL_CHARACTERS], _LONGEST_LABEL),
        column_labels=_shortened(labels, _LONGEST_LABEL, "Stata", Term("variable labels")),
        version=_STATA_VERSION,
        variable_value_labels={name: x.variable.value_labels for name, x in columns.items()},
        missing_user_values={
            name: [tag for tag, _ in x.variable.missing] for name, x in columns.items()
        },
        variable_format={name: x.variable.format for name, x in columns.items()},
    )
    if notes := str(frame.attrs.get(NOTES, "")).splitlines():
        add_notes(file, notes)


def _for_stata(column: _Column) -> _Column:
    variable = column.variable
    if column.is_text:
        return replace(column, variable=Variable(format=variable.format))
    if np.isinf(pd.to_numeric(column.values.to_numpy(), errors="coerce")).any():
        raise StatclustError(
            f"Column {column.name!r} has an infinite value, which Stata cannot hold. Save another "
            "format."
        )
    missing: list[Any] = sorted(filter(_is_tag, variable.value_labels))
    if variable.missing or column.values.dtype == object:
        every = pd.Series([*column.values.dropna().unique(), *variable.value_labels])
        is_missing = variable.is_missing(every) | every.map(_is_tag).astype(bool)
        missing = sorted(every[is_missing].drop_duplicates())
    # Stata has 26 kinds of missing value beside the plain one, which any others become.
    letters = dict(zip(missing, string.ascii_lowercase, strict=False))
    letters |= {x: x[1] for x in missing if _is_tag(x) and x != "._"}
    codes = dict.fromkeys(missing, np.nan) | letters
    column = _recoded(column, codes, tuple((x, x) for x in set(letters.values())))
    labels: dict[Code, str] = {}
    lost = []
    for code, text in column.variable.value_labels.items():
        if isinstance(code, str) or (code % 1 == 0 and abs(code) <= _STATA_WHOLE):
            labels[code if isinstance(code, str) else int(code)] = str(text)
        else:
            lost.append(Term("{!r} of {:g}", text, code))
    if lost:
        warn(
            Term(
                "Stata labels only whole numbers, so {!r} lost the label {}.",
                column.name,
                and_list(lost),
            )
        )
    return replace(column, variable=replace(column.variable, value_labels=labels))
