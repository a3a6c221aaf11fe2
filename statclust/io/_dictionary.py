"""Applying a file's dictionary to its codes, and undoing that to save them.

Reading turns labelled codes into categories, and user-missing values into gaps. A gap can carry
nothing, so those codes are kept by row, and rows are known again by their other values.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.codes import Coded, CodedCategorical, as_codes, known_codes, labelled
from statclust._core.dictionary import (
    Code,
    Dictionary,
    MissingCells,
    Variable,
    attach,
    dictionary_of,
)
from statclust._core.frames import Ints, is_numeric
from statclust._entry.labels import VARIABLE_LABELS, VariableLabels
from statclust._errors import warn
from statclust._rformat import label_text
from statclust.io._values import is_too_long
from statclust.reporting import Term

# This many variables on one scale are a questionnaire's items.
_BATTERY = 3
# Variables with fewer codes than this often share them by chance, as sex and marriage do.
_TELLING_SCALE = 4
# A column with more values is no rating, and sorting them all is slow.
_LONGEST_SCALE = 1000


def described(
    columns: dict[str, pd.Series],
    labels: Mapping[str, str | None],
    dictionary: Dictionary,
    value_labels: bool | None,
    convert: Callable[[str, pd.Series], pd.Series] = lambda name, column: column,
) -> pd.DataFrame:
    """The frame for columns of codes. Stata's .a to .z stand among the numbers as that text."""
    columns, gaps = dict(columns), {}
    for name, column in columns.items():
        if dictionary[name].missing and (is_missing := dictionary[name].is_missing(column)).any():
            valid = column.mask(is_missing)
            gaps[name] = column[valid.isna()]
            columns[name] = valid.astype(float) if is_numeric(valid) else valid
    if value_labels is not False:
        items, ratings = _items_and_ratings(columns, dictionary)
        for name, column in columns.items():
            is_code = column.dtype.kind in "iuf" or pd.api.types.infer_dtype(column) == "string"
            if dictionary[name].value_labels and is_code and (value_labels or name not in items):
                columns[name] = labelled(column, dictionary[name].value_labels, name in ratings)
    columns = {name: convert(name, column) for name, column in columns.items()}
    if any(variable.missing for variable in dictionary.variables.values()):
        dictionary = replace(dictionary, missing_cells=remembered(gaps, columns))
    frame = pd.DataFrame(columns, copy=False)
    if given := VariableLabels({name: text for name, text in labels.items() if text}):
        frame.attrs[VARIABLE_LABELS] = given
    if dictionary.variables:
        attach(frame, dictionary)
    return frame


def with_codes_restored(frame: pd.DataFrame, dictionary: Dictionary) -> pd.DataFrame:
    """From a format that keeps only the text of categories."""
    attach(frame, dictionary)
    columns = {name: frame[name] for name in dictionary.variables if name in frame}
    codes = {
        name: coded(x, dictionary[name])
        for name, x in columns.items()
        if x.dtype == "category" and known_codes(x)
    }
    numbers = columns | {name: values for name, (values, _) in codes.items()}
    _, ratings = _items_and_ratings(numbers, dictionary)
    for name, (_, labels) in codes.items():
        known = {text: code for code, text in labels.items()}
        levels = [Coded(x, known.get(x, x), name in ratings) for x in frame[name].cat.categories]
        frame[name] = CodedCategorical.from_codes(
            frame[name].cat.codes, pd.Index(levels, dtype=object), frame[name].cat.ordered
        )
    return frame


def _items_and_ratings(
    columns: Mapping[str, pd.Series], dictionary: Dictionary
) -> tuple[set[str], set[str]]:
    """The variables that share their labels, and all that are ratings by sharing their scale."""
    numeric = {name: x for name, x in columns.items() if x.dtype.kind in "iuf"}
    wordings = {
        name: frozenset((code, " ".join(x.casefold().split())) for code, x in labels.items())
        for name in numeric
        if (labels := dictionary[name].value_labels)
    }
    sharing = Counter(wordings.values())
    items = {name for name, wording in wordings.items() if sharing[wording] >= _BATTERY}
    if len(items) == len(wordings):
        return items, items
    peers: dict[tuple[float, int], list[str]] = {}
    for name, column in numeric.items():
        scale = _scale(column, dictionary[name])
        if scale[1] > 2 or (scale[1] == 2 and name not in items):
            peers.setdefault(scale, []).append(name)
    ratings = set(items)
    for (_, length), names in peers.items():
        if len(names) >= (
            _BATTERY if length >= _TELLING_SCALE else max(_BATTERY, len(numeric) / 2)
        ):
            # SPSS calls every new variable with few values nominal, so only an exception counts.
            nominal = {name for name in names if dictionary[name].measure == "nominal"}
            ratings |= set(names) - nominal if 2 * len(nominal) < len(names) else set(names)
    return items, ratings


def _scale(column: pd.Series, variable: Variable) -> tuple[float, int]:
    """The start and the length of the longest run of whole codes. Others mean "don't know"."""
    if len(column) > _LONGEST_SCALE and column.head(2 * _LONGEST_SCALE).nunique() > _LONGEST_SCALE:
        return 0, 0
    values = np.asarray(column if column.dtype == np.float64 else column.dropna())
    known = np.array([x for x in variable.value_labels if not isinstance(x, str)], float)
    if variable.missing:
        known = known[~variable.is_missing(pd.Series(known))]
    codes = np.union1d(known, pd.unique(values[~np.isnan(values)]))
    bounds = np.concatenate([[0], np.flatnonzero(np.diff(codes) != 1) + 1, [len(codes)]])
    lengths = np.diff(bounds)
    return (float(codes[bounds[lengths.argmax()]]), int(lengths.max())) if len(codes) else (0, 0)


def coded(column: pd.Series, variable: Variable) -> tuple[pd.Series, dict[Code, str]]:
    """A column's codes, and their labels. Categories that have no code get one."""
    codes, labels = known_codes(column), dict(variable.value_labels)
    if not codes and not isinstance(column.dtype, pd.CategoricalDtype):
        return column, labels
    if column.dtype == object and (numbers := as_codes(column)) is not column:
        # From `concat`, perhaps with a file in which some codes had no label.
        pairs = {code: text for text, code in codes.items()}
        if len(pairs) == len(codes):
            return numbers, labels | pairs
    factor = pd.Categorical(column)
    levels = list(factor.categories)
    if (
        not codes
        and is_numeric(factor.categories)
        and not is_too_long(pd.Series(factor.categories))
    ):
        own: list[Code] = [float(x) for x in levels]
        labels = labels or {code: label_text(x) for code, x in zip(own, levels, strict=True)}
    else:
        texts = [str(label_text(x)) for x in levels]
        own = _with_new_codes(texts, codes, variable)
        if labels and not codes:
            warn(
                Term(
                    "The categories of {!r} are no longer the file's value labels, so they are "
                    "saved with the codes 1, 2, 3 in their order.",
                    column.name,
                )
            )
            labels = {}
        labels |= {code: x for code, x in zip(own, texts, strict=True) if code != x}
    is_text = any(isinstance(code, str) for code in own)
    values = np.array([*own, np.nan], dtype=object if is_text else float)[factor.codes]
    return pd.Series(values, column.index, name=column.name), labels


def _with_new_codes(texts: list[str], codes: Mapping[str, Code], variable: Variable) -> list[Code]:
    is_text = any(isinstance(code, str) for code in codes.values())
    taken: set[Any] = {*codes.values(), *variable.value_labels} if codes else set()
    highest = 0 if is_text else int(max(codes.values(), default=0))
    spare = (float(x) for x in count(highest + 1) if x not in taken)
    chosen: dict[Code, None] = {}
    for text in texts:
        code = codes.get(text)
        # Two files can have given one code different labels.
        if code is None or code in chosen or is_text != isinstance(code, str):
            code = text if is_text else next(spare)
        chosen[code] = None
    return list(chosen)


# Enough that recoding a column or two leaves one as it was.
_WITNESSES = 3


def remembered(gaps: Mapping[str, pd.Series], columns: Mapping[str, pd.Series]) -> MissingCells:
    variety = {name: column.head(100).nunique() for name, column in columns.items() if gaps}
    witnesses = sorted(variety, key=variety.__getitem__, reverse=True)[:_WITNESSES]
    n_rows = max(map(len, columns.values()))
    return MissingCells(gaps, n_rows, {name: _hashes(columns[name]) for name in witnesses})


def _hashes(column: pd.Series) -> pd.Index:
    return pd.Index(pd.util.hash_pandas_object(column, index=False))


def missing_codes(frame: pd.DataFrame, index: pd.Index) -> dict[str, np.ndarray]:
    """For the columns that had user-missing values, the code behind each of today's gaps.

    `index` is the one that the frame had before its names became a column.
    """
    dictionary = dictionary_of(frame)
    if (cells := dictionary.missing_cells) is None:
        return {}
    rows, found, lost = _rows_in_file(frame, index, cells), {}, []
    for name, column in frame.items():
        # Further rows may come from another file, whose codes are not known.
        is_concerned = name in cells.codes or (
            dictionary[name].missing and len(frame) > cells.n_rows
        )
        if not is_concerned or not column.hasnans:
            continue
        codes = cells.codes.get(name, pd.Series())
        if rows is not None and np.array_equal(np.isin(rows, codes.index), column.isna()):
            found[name] = codes.reindex(rows).to_numpy()
        else:
            lost.append(name)
    if lost:
        warn(
            Term(
                "The gaps in {} are no longer those of the file that was read, so their "
                "user-missing codes are saved as system-missing.",
                ", ".join(lost),
            )
        )
    return found


def _rows_in_file(frame: pd.DataFrame, index: pd.Index, cells: MissingCells) -> Ints | None:
    numbered = None
    if index.dtype.kind in "iu" and index.is_unique and index.isin(range(cells.n_rows)).all():
        numbered = index.to_numpy()
    witnesses = {name: hashes for name, hashes in cells.witnesses.items() if name in frame}
    for name, hashes in witnesses.items():
        own = _hashes(frame[name])
        if (
            hashes.is_unique
            and own.is_unique
            and (rows := hashes.get_indexer(own)).min(initial=0) >= 0
        ):
            return rows
        if numbered is not None and own.equals(hashes[numbered]) and name not in cells.codes:
            return numbered
    return None if witnesses.keys() - cells.codes.keys() else numbered
