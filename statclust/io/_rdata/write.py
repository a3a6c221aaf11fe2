"""Python values as an .rds file, with every bit and label.

The layout is in the R Internals manual, under "Serialization Formats". rdata's writer takes
twenty microseconds for each text.
"""

import datetime
import re
import struct
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from statclust._core.frames import is_numeric
from statclust._errors import StatclustError
from statclust._rformat import (
    axis_labels,
    is_default_axis,
    is_matrix,
    label_text,
    label_texts,
    r_type,
)
from statclust.io._rdata.vectors import DAY, HAS_ATTRIBUTES, seconds_of, zone_name

# The bits by which R tells NA from NaN.
_NA = np.array([0x7FF00000000007A2], dtype=np.uint64).view(np.float64)
_NA_INTEGER = -(2**31)
# The numbers of R's types. A vector's go by NumPy's kind, with the way that its values are stored.
_SYMBOL, _PAIR, _TEXT, _TEXTS, _LIST, _NULL = 1, 2, 9, 16, 19, 254
_VECTORS = {
    "b": (10, ">i4"),
    "i": (13, ">i4"),
    "u": (13, ">i4"),
    "f": (14, ">f8"),
    "c": (15, ">c16"),
}
# What can be added to that number.
_HAS_CLASS, _HAS_NAME, _IS_UTF8, _IS_ASCII = (1 << x for x in (8, 10, 15, 18))
# Format 3, as R 4.2.1 writes it and R 3.5.0 reads it.
_HEADER = b"X\n" + struct.pack(">4i", 3, 0x40201, 0x30500, 5) + b"UTF-8"
_TWO_INTEGERS = struct.Struct(">2i")


@dataclass(frozen=True)
class WithAttributes:
    """`value` is what `write_rds` takes, or a tuple for an R list with no names."""

    value: Any
    attributes: dict[str, Any] = field(default_factory=dict)


class Stored(WithAttributes):
    """Already as R stores it: an array of numbers, a list of texts or a tuple of values."""


def write_rds(value: Any, file: Path) -> None:
    pieces = [_HEADER, *_pieces(value)]
    with Path(file).open("wb") as stream:
        stream.writelines(pieces)


def _pieces(value: Any) -> Iterator[Any]:
    if value is None:
        yield _NULL.to_bytes(4)
        return
    plain = _plain(value)
    content = plain.value
    attributes = {name: item for name, item in plain.attributes.items() if item is not None}
    if isinstance(content, tuple):
        kind, body = _LIST, [piece for item in content for piece in _pieces(item)]
    elif isinstance(content, list):
        stored = {text: _stored_text(text) for text in dict.fromkeys(content)}
        kind, body = _TEXTS, [b"".join(map(stored.__getitem__, content))]
    else:
        kind, layout = _VECTORS[content.dtype.kind]
        body = [np.ma.getdata(content).astype(layout)]
        if layout == ">i4":
            body[0][np.ma.getmaskarray(content)] = _NA_INTEGER
    if attributes:
        kind |= HAS_ATTRIBUTES | (_HAS_CLASS if "class" in attributes else 0)
    yield from (_TWO_INTEGERS.pack(kind, len(content)), *body)
    for name, item in attributes.items():
        yield _TWO_INTEGERS.pack(_PAIR | _HAS_NAME, _SYMBOL) + _stored_text(name)
        yield from _pieces(item)
    if attributes:
        yield _NULL.to_bytes(4)


def _stored_text(text: str | None) -> bytes:
    if text is None:
        return _TWO_INTEGERS.pack(_TEXT, -1)
    if not text.isprintable() and re.search("[\0\ud800-\udfff]", text):
        raise StatclustError(f"R cannot hold the text {text!r}, for a character in it.")
    letters = text.encode()
    kind = _TEXT | (_IS_ASCII if text.isascii() else _IS_UTF8)
    return _TWO_INTEGERS.pack(kind, len(letters)) + letters


def _names(axis: pd.Index) -> list[str] | None:
    return None if is_default_axis(axis) else axis_labels(axis)


def _plain(value: Any) -> WithAttributes:
    """As an array of numbers, a list of texts or a tuple of values, and R's attributes for it."""
    if isinstance(value, Stored):
        return value
    if isinstance(value, WithAttributes):
        inner = (
            WithAttributes(value.value) if isinstance(value.value, tuple) else _plain(value.value)
        )
        return WithAttributes(inner.value, inner.attributes | value.attributes)
    if isinstance(value, Mapping):
        return WithAttributes(tuple(value.values()), {"names": list(map(label_text, value))})
    if isinstance(value, pd.DataFrame):
        return _matrix(value) if is_matrix(value) else data_frame(value)
    if isinstance(value, pd.Series):
        vector = _vector(value)
        return WithAttributes(vector.value, vector.attributes | {"names": _names(value.index)})
    if isinstance(value, np.ndarray) and value.ndim > 2:
        return WithAttributes(
            _vector(pd.Series(value.ravel("F"))).value, {"dim": list(value.shape)}
        )
    if pd.api.types.is_scalar(value):
        return _vector(pd.Series([value]))
    if not pd.api.types.is_list_like(value):
        raise StatclustError(f"R has nothing like a {type(value).__name__}.")
    if getattr(value, "ndim", 1) == 2 or any(map(pd.api.types.is_list_like, value)):
        return _matrix(pd.DataFrame(value))
    return _vector(pd.Series(value))


def _vector(column: pd.Series) -> WithAttributes:
    column = _with_own_dtype(column)
    gaps, kind = column.isna().to_numpy(), r_type(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = np.ma.array(column.cat.codes.to_numpy(np.int32) + 1, mask=gaps)
        levels = label_texts(column.cat.categories)
        classes = ["ordered", "factor"] if column.cat.ordered else ["factor"]
        return WithAttributes(codes, {"levels": levels, "class": classes})
    if column.dtype.kind in "mM":
        return _times(column)
    if column.dtype.kind == "c":
        return WithAttributes(np.where(gaps, np.repeat(_NA, 2).view(complex), column))
    if pd.api.types.infer_dtype(column) == "time":
        spans = pd.to_timedelta(column.map(_since_midnight, na_action="ignore"))
        return WithAttributes(_times(spans).value, {"class": ["hms", "difftime"], "units": "secs"})
    if column.dtype == object and any(isinstance(x, list | np.ndarray) for x in column):
        return WithAttributes(tuple(column))
    if not is_numeric(column):
        pairs = zip(column.tolist(), gaps.tolist(), strict=True)
        return WithAttributes([None if gap else label_text(x) for x, gap in pairs])
    numbers = column.to_numpy(np.float64, na_value=np.nan)
    if kind == "logical" or (kind == "integer" and not (np.abs(numbers) >= 2**31).any()):
        return WithAttributes(
            np.ma.array(
                np.nan_to_num(numbers).astype(bool if kind == "logical" else np.int32), mask=gaps
            )
        )
    return WithAttributes(np.where(gaps, _NA, numbers))


def _with_own_dtype(column: pd.Series) -> pd.Series:
    """Times and categories that Arrow holds, and times that are objects, in pandas' own dtypes."""
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind not in "biuf":
        column = pa.array(column).to_pandas()
    if column.dtype != object or column.isna().all():
        return column
    present = column.dropna()
    if all(isinstance(x, datetime.timedelta | np.timedelta64) for x in present):
        return column.map(pd.Timedelta, na_action="ignore").astype("timedelta64[us]")
    if not all(isinstance(x, datetime.date | np.datetime64) for x in present):
        return column
    zones = [getattr(x, "tzinfo", None) for x in present]
    if any(zones) and not all(zones):
        return column
    stamps = [None if pd.isna(x) else pd.Timestamp(x).asm8.astype("M8[us]") for x in column]
    times = pd.Series(np.array(stamps, "M8[us]"))
    if zones[0] is None:
        return times
    shared = zones[0] if len(set(map(str, zones))) == 1 else "UTC"
    return times.dt.tz_localize("UTC").dt.tz_convert(shared)


def _since_midnight(time: datetime.time) -> datetime.timedelta:
    return datetime.timedelta(
        hours=time.hour, minutes=time.minute, seconds=time.second, microseconds=time.microsecond
    )


def _times(column: pd.Series) -> WithAttributes:
    seconds = seconds_of(column)
    is_gap = np.isnan(seconds)
    attributes: dict[str, Any]
    if column.dtype.kind == "m":
        numbers, attributes = seconds, {"class": "difftime", "units": "secs"}
    elif column.dt.tz is None and not (seconds[~is_gap] % DAY).any():
        numbers, attributes = seconds / DAY, {"class": "Date"}
    else:
        zone = zone_name(column.dt.tz)
        numbers, attributes = seconds, {"class": ["POSIXct", "POSIXt"], "tzone": zone}
    return WithAttributes(np.where(is_gap, _NA, numbers), attributes)


def _matrix(frame: pd.DataFrame) -> WithAttributes:
    names = (_names(frame.index), _names(frame.columns))
    cells = _vector(pd.Series(frame.to_numpy().ravel("F")).infer_objects()).value
    return WithAttributes(
        cells, {"dim": list(frame.shape), "dimnames": WithAttributes(names) if any(names) else None}
    )


def data_frame(
    frame: pd.DataFrame,
    column_attributes: Mapping[Hashable, Mapping[str, Any]] | None = None,
    attributes: Mapping[str, Any] | None = None,
) -> WithAttributes:
    """For `write_rds`, with further attributes for some columns, by name, and for the frame.

    An attribute is anything that `write_rds` takes, such as a Series for a named vector. It
    replaces ours of the same name, and None removes that.
    """
    rows = _names(frame.index)
    if rows and len(set(rows)) < len(rows):
        raise StatclustError("A data frame in R needs different row labels. Use reset_index().")
    unnamed = pd.Series([None, -len(frame)], dtype="Int32")
    names = _names(frame.columns) or [f"V{j + 1}" for j in range(frame.shape[1])]
    columns = tuple(
        WithAttributes(column.reset_index(drop=True), dict((column_attributes or {}).get(name, {})))
        for name, column in frame.items()
    )
    own = {"names": names, "class": "data.frame", "row.names": rows or unnamed}
    return WithAttributes(columns, own | dict(attributes or {}))
