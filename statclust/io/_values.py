"""A frame's columns as the few kinds of value that files hold."""

import datetime
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from statclust._core.frames import Floats
from statclust._rformat import label_text

_NUMBERS = ("floating", "mixed-integer-float", "integer-na", "decimal")


#: What pandas keeps its text in, so that a column becomes one without a copy.
TEXT = pa.large_string()
STRINGS = pd.StringDtype(na_value=np.nan)


def text(value: str) -> pa.Scalar:
    return pa.scalar(value, TEXT)


def plain(column: pd.Series) -> pd.Series:
    """Objects that are all numbers, truth values or times get the dtype for those."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.astype("string")
    if column.dtype != object:
        return column
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind in _NUMBERS or kind == "integer":
        given = column.dropna()
        if any(abs(x) > 2**53 for x in given if not isinstance(x, float | np.floating)):
            return column.map(str, na_action="ignore").astype("string")
        numbers = pd.Series(column.to_numpy(float, na_value=np.nan), column.index, name=column.name)
        return numbers.astype("Int64") if kind == "integer" else numbers
    if kind == "boolean":
        return column.astype("boolean")
    if kind in ("date", "datetime", "datetime64"):
        zones = {getattr(x, "tzinfo", None) for x in column.dropna()}
        if len(zones) > 1:
            return column.map(wall_clock, na_action="ignore").astype("datetime64[us]")
        zone = zones.pop()
        return column.astype(pd.DatetimeTZDtype("us", zone) if zone else "datetime64[us]")
    return column.astype("timedelta64[us]") if kind.startswith("timedelta") else column


def is_too_long(column: pd.Series) -> bool:
    """Whether it has whole numbers, such as IDs, that a double would change. They go as text."""
    if column.dtype.kind not in "iu":
        return False
    whole = column.to_numpy(f"{column.dtype.kind}8", na_value=0)
    return max(int(whole.max(initial=0)), -int(whole.min(initial=0))) > 2**53


def wall_clock(moment: datetime.date) -> datetime.date:
    return moment.replace(tzinfo=None) if isinstance(moment, datetime.datetime) else moment


def local_times(column: pd.Series) -> np.ndarray:
    """As the clock showed them in their own zone, for the formats that have no zones."""
    return (column.dt.tz_localize(None) if column.dt.tz else column).to_numpy()


def cell_by_cell(column: pd.Series, render: Callable[[pd.Series], pa.Array]) -> pa.Array:
    """`render` gets values of one dtype at a time, and no gaps. A gap becomes empty text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = cell_by_cell(pd.Series(column.cat.categories), render)
        return pa.concat_arrays([pa.array([""], TEXT), levels]).take(
            column.cat.codes.to_numpy(np.int64) + 1
        )
    column = plain(column)
    is_given = ~np.asarray(column.array.isna())
    if column.dtype != object and np.count_nonzero(is_given) == len(column) > 0:
        return render(column)
    kinds = is_given.astype(np.int64) - 1
    if column.dtype == object:
        kinds[is_given] = pd.factorize(np.array([type(x) for x in column.array[is_given]]))[0]
    cells = pa.repeat(text(""), len(column))
    for kind in range(kinds.max(initial=-1) + 1):
        if (is_own := kinds == kind).all():
            return render(column)
        cells = pc.replace_with_mask(cells, is_own, render(plain(column[is_own])))
    return cells


def number_texts(numbers: Floats) -> pa.Array:
    """The fewest digits that give each number back, and a whole one in full."""
    texts = pa.array(numbers).cast(TEXT)
    if not np.count_nonzero(is_long := np.abs(numbers) >= 1e10):
        return texts
    is_long &= np.abs(numbers) < 1e18
    is_long[is_long] = numbers[is_long] % 1 == 0
    return pc.replace_with_mask(
        texts, is_long, pa.array(numbers[is_long].astype(np.int64)).cast(TEXT)
    )


def as_texts(column: pd.Series) -> pa.Array:
    """Values of one dtype, with no gaps, as a text file shows them."""
    kind = column.dtype.kind
    if kind == "b":
        return pc.if_else(column.to_numpy(bool), text("TRUE"), text("FALSE"))
    if kind in "iu":
        return pa.array(column.to_numpy(f"{kind}8")).cast(TEXT)
    if column.dtype != np.float64 and str(column.dtype).lower() == "float32":
        return pa.array(column.to_numpy(np.float32)).cast(TEXT)
    if kind == "f":
        return number_texts(column.to_numpy(np.float64))
    if kind in "mM":
        return pa.array(column.astype(str).tolist(), TEXT)
    if isinstance(column.dtype, pd.StringDtype):
        return _strings(column)
    return pa.array([str(x) if isinstance(x, tuple) else label_text(x) for x in column], TEXT)


def _strings(column: pd.Series) -> pa.Array:
    found = pa.array(column)
    return (found.combine_chunks() if isinstance(found, pa.ChunkedArray) else found).cast(TEXT)
