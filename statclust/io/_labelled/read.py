"""Reading files of SPSS, Stata and SAS, with their dictionary."""

from typing import Any, NamedTuple

import pandas as pd

from statclust._core.dictionary import Code, Dictionary, Variable
from statclust._core.memory import require_memory
from statclust._errors import StatclustError
from statclust.io._dictionary import described
from statclust.io._labelled.cases import read_cases
from statclust.io._labelled.records import read_extras, weight_column
from statclust.io._labelled.times import SAS, SPSS, STATA
from statclust.io._source import NOTES, TITLE, Loaded, Source

#: For each suffix: the program, pyreadstat's reader, and the program's dates.
KINDS = {
    ".sav": ("SPSS", "read_sav", SPSS),
    ".zsav": ("SPSS", "read_sav", SPSS),
    ".por": ("SPSS", "read_por", SPSS),
    ".dta": ("Stata", "read_dta", STATA),
    ".sas7bdat": ("SAS", "read_sas7bdat", SAS),
}
# SPSS's compression keeps a value in a byte, and zlib can shrink that a thousandfold.
_MOST_CELLS_PER_BYTE = {".zsav": 1000}
_MANY_CASES = 500


class Codes(NamedTuple):
    """A file's values as it stores them, with user-missing codes, and dates as numbers."""

    columns: dict[str, pd.Series]
    labels: dict[str, str | None]
    formats: dict[str, str]
    dictionary: Dictionary
    attrs: dict[str, str]


def read_labelled(source: Source) -> Loaded:
    """User-missing values, and Stata's .a to .z, become missing."""
    codes, calendar = read_codes(source), KINDS[source.suffix][2]
    frame = described(
        codes.columns,
        codes.labels,
        codes.dictionary,
        source.value_labels,
        lambda name, column: calendar.times(column, codes.formats[name]),
    )
    frame.attrs |= codes.attrs
    return Loaded(frame)


def read_codes(source: Source) -> Codes:
    raw, about = _read(source)
    program, columns, variables = KINDS[source.suffix][0], {}, {}
    for name, column in raw.items():
        is_text = about.readstat_variable_types[name] == "string"
        variables[name] = _variable(name, about, is_text, program)
        if is_text:
            # None of the programs has another way to leave text empty.
            columns[name] = column.mask(column.str.strip() == "") if len(column) else column
        elif name in about.missing_user_values:
            columns[name] = column.astype(object).map(_code, na_action="ignore")
        else:
            columns[name] = column if column.dtype.kind in "if" else column.astype(float)
    dictionary = Dictionary(variables)
    if source.suffix in (".sav", ".zsav"):
        weight, extras = weight_column(source.path, about), read_extras(source.path, about)
        dictionary = Dictionary(variables, weight, extras=extras)
    notes = "\n".join(about.notes or ())
    attrs = {key: x for key, x in ((TITLE, about.file_label), (NOTES, notes)) if x}
    labels, formats = about.column_names_to_labels, about.original_variable_types
    return Codes(columns, labels, formats, dictionary, attrs)


def _read(source: Source) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    program, reader, _ = KINDS[source.suffix]
    read, options = getattr(pyreadstat, reader), {}
    if source.suffix != ".por":
        options = {"encoding": source.encoding, "user_missing": True}
    try:
        # Opened here, since the library cannot open a Chinese path on Windows.
        with source.path.open("rb") as file:
            about = read(file, metadataonly=True, **options)[1]
            _require_room(about, source)
            is_long = source.suffix == ".sav" and (about.number_rows or 0) >= _MANY_CASES
            if (
                is_long
                and not source.encoding
                and (raw := read_cases(source.path, about)) is not None
            ):
                return raw, about
            file.seek(0)
            return read(file, disable_datetime_conversion=True, **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        advice = (
            f"If it is an old one, name its encoding with {source.option('encoding')}, such as gbk."
        )
        raise StatclustError(
            f"{source.path} cannot be read as a file of {program}: {error}. "
            f"{advice if options else 'Save it from SPSS as .sav.'}"
        ) from None


def _require_room(about: Any, source: Source) -> None:
    per_row = sum(3 + width // 32 for width in about.variable_storage_width.values())
    n_rows = about.number_rows
    if n_rows is None or n_rows < 0:
        most = source.path.stat().st_size * _MOST_CELLS_PER_BYTE.get(source.suffix, 1)
        n_rows = most // max(about.number_columns, 1)
    require_memory(n_rows * per_row, f"Reading {source.path}", "Save fewer variables.")


def _code(value: Any) -> Code:
    return f".{value.lower()}" if isinstance(value, str) else float(value)


def _variable(name: str, about: Any, is_text: bool, program: str) -> Variable:
    labels = {
        code if is_text else _code(code): label
        for code, label in about.variable_value_labels.get(name, {}).items()
        if code == code
    }
    missing = [(x["lo"], x["hi"]) for x in about.missing_ranges.get(name, ())]
    missing += [(_code(x), _code(x)) for x in about.missing_user_values.get(name, ())]
    measure = about.variable_measure.get(name)
    return Variable(
        labels,
        tuple(missing),
        None if measure == "unknown" else measure,
        None if program == "SAS" else about.original_variable_types[name],
        about.variable_display_width.get(name) if program == "SPSS" else None,
    )
