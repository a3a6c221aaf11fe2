"""Turning a column of values, or an axis of labels, into R's strings."""

import math
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statclust._entry.intake import column_types
from statclust._rformat._complex import complex_cells
from statclust._rformat._numbers import format_reals, number_text
from statclust._rformat._options import PrintOptions
from statclust._rformat._text import escape, escaped

RType = Literal["logical", "integer", "numeric", "character"]

_REAL, _MANY_COLUMNS = np.dtype(np.float64), 30

_R_TYPES: dict[str, RType] = {
    "boolean": "logical",
    "empty": "logical",
    "integer": "integer",
    "floating": "numeric",
    "integer-na": "numeric",
    "mixed-integer-float": "numeric",
    "decimal": "numeric",
}


def r_type(values: pd.Series) -> RType:
    """The R vector type that would hold these values."""
    return _R_TYPES.get(pd.api.types.infer_dtype(values, skipna=True), "character")


def is_text(values: pd.Series) -> bool:
    """Whether it prints as text. Complex numbers print as numbers, though no method takes them."""
    return values.dtype.kind not in "cfiu" and r_type(values) == "character"


def column_values(frame: pd.DataFrame) -> list[Any]:
    """Each column as a Series, or as an array of numbers where that is cheaper to get."""
    dtypes = column_types(frame)
    if dtypes and _is_number(dtypes[0]) and all(dtype is dtypes[0] for dtype in dtypes):
        return list(frame.to_numpy().T)
    # Without its attrs, which pandas would copy for each column.
    frame = pd.DataFrame(frame) if frame.attrs else frame
    is_real = [dtype is _REAL for dtype in dtypes]
    if sum(is_real) < _MANY_COLUMNS:
        return [column for _, column in frame.items()]
    reals, others = (
        iter(frame.iloc[:, is_real].to_numpy().T),
        frame.iloc[:, ~np.array(is_real)].items(),
    )
    return [next(reals) if real else next(others)[1] for real in is_real]


def _is_number(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def value_cells(
    values: pd.Series | NDArray[Any],
    options: PrintOptions,
    quote: bool = False,
    shown: int | None = None,
) -> list[str]:
    """One string for each of the first `shown` values, in a notation that suits them all."""
    na_print = "NA" if options.na_print is None else options.na_print
    if _is_number(values.dtype):
        numbers = values if isinstance(values, np.ndarray) else values.to_numpy()
        if numbers.dtype.kind == "f":
            return _real_cells(numbers, options, na_print, shown)
        return list(map(str, numbers[:shown].tolist()))
    column = pd.Series(values) if isinstance(values, np.ndarray) else values
    kind = r_type(column)
    if kind == "numeric":
        return _real_cells(column.to_numpy(np.float64, na_value=np.nan), options, na_print, shown)
    head = column if shown is None else column.iloc[:shown]
    if head.dtype.kind == "c":
        return complex_cells(head.to_numpy(), options, na_print)
    if options.na_print is None and kind == "character" and not quote:
        na_print = "<NA>"
    if isinstance(head.dtype, pd.CategoricalDtype):
        codes = head.array.codes
        used = np.unique(codes[codes >= 0])
        levels = [escape(text, quote) for text in label_texts(head.dtype.categories.take(used))]
        text_of = dict(zip(used.tolist(), levels, strict=True)) | {-1: na_print}
        return [text_of[code] for code in codes.tolist()]
    items = (head.astype(str).fillna("") if head.dtype.kind == "M" else head).tolist()
    texts = list(map(label_text, items))
    is_quoted = quote and kind == "character"
    cells = [escape(text, True) for text in texts] if is_quoted else list(escaped(texts))
    for place in np.flatnonzero(pd.isna(head.array)).tolist():
        cells[place] = na_print
    return cells


def _real_cells(
    numbers: NDArray[Any], options: PrintOptions, na_print: str, shown: int | None
) -> list[str]:
    head = numbers[:shown]
    is_whole = len(head) == len(numbers)
    hidden = () if is_whole else telling_numbers(numbers[len(head) :].astype(np.float64))
    return format_reals(head, options.digits, options.scipen, na_print, hidden)


def telling_numbers(numbers: NDArray[Any]) -> list[float]:
    """The few numbers that settle width and decimals, so that a huge column prints quickly."""
    usable = numbers[np.isfinite(numbers) & (numbers != 0)]
    if usable.size <= 1000:
        return usable.tolist()
    smallest = usable[np.argpartition(np.abs(usable), 100)[:100]]
    return [usable.min(), usable.max(), *smallest]


def label_text(label: object) -> str:
    """One label as R's `as.character` writes it: 2.0 is "2", and True is "TRUE"."""
    if isinstance(label, str):
        return label
    if type(label) is int or type(label) is np.int64:
        return str(label)
    if isinstance(label, float | np.floating):
        return "<NA>" if math.isnan(label) else number_text(float(label), 15)
    if isinstance(label, tuple):
        return ".".join(filter(None, map(label_text, label)))
    if isinstance(label, bool | np.bool_):
        return "TRUE" if label else "FALSE"
    if pd.api.types.is_scalar(label) and pd.isna(label):
        return "<NA>"
    if isinstance(label, pd.Timestamp) and label == label.normalize():
        return str(label.date())
    return str(label)


def is_default_axis(axis: pd.Index) -> bool:
    """True for pandas' own 0, 1, 2, ..., which stands for R's absence of names."""
    if axis.name is not None or axis.dtype.kind not in "iu":
        return False
    if isinstance(axis, pd.RangeIndex):
        return range(axis.start, axis.stop, axis.step) == range(len(axis))
    if isinstance(axis.dtype, np.dtype) and len(axis) and axis.to_numpy()[-1] != len(axis) - 1:
        return False
    return bool(axis.equals(pd.RangeIndex(len(axis))))


def label_texts(labels: pd.Index) -> list[str]:
    """`label_text` of each."""
    dtype = labels.dtype
    is_arrow = isinstance(dtype, pd.StringDtype) and dtype.storage == "pyarrow"
    if is_arrow and not (texts := labels.array.__arrow_array__()).null_count:
        # This takes a quarter of the time of tolist.
        return list(texts.to_pylist())
    is_whole = isinstance(dtype, np.dtype) and dtype.kind in "iu"
    return list(map(str if is_whole else label_text, labels.tolist()))


def axis_labels(axis: pd.Index) -> list[str]:
    """The labels of an axis as text. An axis without labels is numbered from 1, as in R."""
    return list(map(str, range(1, len(axis) + 1))) if is_default_axis(axis) else label_texts(axis)
