"""Turning a column of values, or an axis of labels, into R's strings."""

import math
from typing import Any, Literal

import numpy as np
import pandas as pd

from statclust._rformat._complex import complex_cells
from statclust._rformat._numbers import format_reals, number_text
from statclust._rformat._options import PrintOptions
from statclust._rformat._text import escape

RType = Literal["logical", "integer", "numeric", "character"]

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
    return values.dtype.kind != "c" and r_type(values) == "character"


def value_cells(
    values: pd.Series, options: PrintOptions, quote: bool = False, shown: int | None = None
) -> list[str]:
    """One string for each of the first `shown` values, in a notation that suits them all."""
    kind = r_type(values)
    head = values.iloc[:shown]
    na_print = options.na_print
    if na_print is None:
        na_print = "<NA>" if is_text(values) and not quote else "NA"
    if values.dtype.kind == "c":
        return complex_cells(head.to_numpy(), options, na_print)
    if kind == "numeric":
        numbers = _as_floats(values)
        hidden = telling_numbers(numbers[len(head) :])
        return format_reals(numbers[: len(head)], options.digits, options.scipen, na_print, hidden)
    if isinstance(head.dtype, pd.CategoricalDtype):
        texts = [label_text(value) for value in head.astype(object)]
    elif head.dtype.kind == "M":
        texts = list(head.astype(str))
    else:
        texts = [label_text(value) for value in head]
    return [
        na_print if missing else escape(text, quote and kind == "character")
        for text, missing in zip(texts, head.isna(), strict=True)
    ]


def _as_floats(values: pd.Series) -> np.ndarray[Any, Any]:
    if values.dtype == np.float64:
        return values.to_numpy()
    return values.to_numpy(dtype=np.float64, na_value=np.nan)


def telling_numbers(numbers: np.ndarray[Any, Any]) -> list[float]:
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
    is_whole = isinstance(dtype, np.dtype) and dtype.kind in "iu"
    return list(map(str if is_whole else label_text, labels.tolist()))


def axis_labels(axis: pd.Index) -> list[str]:
    """The labels of an axis as text. An axis without labels is numbered from 1, as in R."""
    return list(map(str, range(1, len(axis) + 1))) if is_default_axis(axis) else label_texts(axis)
