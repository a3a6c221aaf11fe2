"""Reading users' tables as numbers, and refusing those that a method cannot use."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from statclust._core.alignment import labels_among, same_labels
from statclust._core.codes import as_codes
from statclust._core.labelled import named_axis
from statclust._core.naming import name_items
from statclust._entry.intake import column_types, converted
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, mark_matrix

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
AnyTable = TypeVar("AnyTable", bound=Any)

# Sums of squares of anything between these stay well inside the range of a double.
SMALLEST_SQUARABLE, LARGEST_SQUARABLE = 1e-150, 1e150
_FIRST_ROWS, _ROWS_AT_ONCE = 32, 8192

_NUMERIC_CONTENT = {
    "boolean",
    "decimal",
    "empty",
    "floating",
    "integer",
    "integer-na",
    "mixed-integer-float",
}


@dataclass(frozen=True)
class NumericTable:
    """Numbers in row order with their labels. `values` may be the user's own array."""

    values: Floats
    index: pd.Index
    columns: pd.Index

    def name_columns(self, which: ArrayLike, noun: str = "column") -> str:
        return name_items(noun, self.columns, which)

    def name_rows(self, which: ArrayLike, noun: str = "row") -> str:
        return name_items(noun, self.index, which)

    def matrix(self, values: Floats) -> pd.DataFrame:
        """New numbers under these labels."""
        return mark_matrix(pd.DataFrame(values, self.index, self.columns, copy=False))

    def rows(self, keep: Mask) -> "NumericTable":
        return NumericTable(self.values[keep], self.index[keep], self.columns)

    def complete_rows(self) -> Mask:
        if not has_missing(self.values):
            return np.ones(len(self.values), dtype=bool)
        return np.asarray(~np.isnan(self.values).any(axis=1))

    def constant_columns(self) -> Mask:
        """Columns with one value only, missing cells aside."""
        # Two different values clear a column, and the first rows nearly always have them.
        first = self.values[:_FIRST_ROWS]
        constant = ~(np.fmin.reduce(first) < np.fmax.reduce(first))
        if np.count_nonzero(constant):
            suspects = self.values[:, constant]
            constant[constant] = np.fmin.reduce(suspects) == np.fmax.reduce(suspects)
        return constant

    def refuse_infinite(self, job: str) -> None:
        self._refuse(np.isinf(self.values), "infinite", job, "Replace them, or drop those rows.")

    def refuse_missing(self, job: str, remedy: str = "Drop those rows with dropna().") -> None:
        if has_missing(self.values) or not len(self.values):
            self.refuse_empty_columns(job)
            self._refuse(np.isnan(self.values), "missing", job, remedy)

    def refuse_overflow(self, job: str) -> None:
        x = self.values
        if x.size and max(np.fmax.reduce(x, None), -np.fmin.reduce(x, None)) > LARGEST_SQUARABLE:
            huge = np.abs(x) > LARGEST_SQUARABLE
            self._refuse(huge, "huge", job, "Their squares overflow; rescale.")

    def refuse_underflow(self, job: str) -> None:
        """Columns whose cases would all look alike once their differences were squared."""
        # One value of ordinary size clears a column, and the first rows nearly always have one.
        is_ordinary = np.abs(self.values[:_FIRST_ROWS]) > 1e-100
        if np.count_nonzero(is_ordinary) == is_ordinary.size:
            return
        suspects = np.flatnonzero(~is_ordinary.any(axis=0))
        ranges = column_ranges(self.values[:, suspects])
        if len(tiny := suspects[(ranges > 0) & (ranges < SMALLEST_SQUARABLE)]):
            raise StatclustError(
                f"{job} cannot use the tiny values in {self.name_columns(tiny)}. "
                "Their squares underflow; rescale."
            )

    def refuse_extreme(self, job: str) -> None:
        self.refuse_overflow(job)
        self.refuse_underflow(job)

    def refuse_empty_columns(self, job: str) -> None:
        if len(self.values) and not has_missing(self.values[0]):
            return
        empty = np.isnan(self.values).all(axis=0)
        if empty.any():
            raise StatclustError(
                f"{job} cannot use {self.name_columns(empty)}: every value is missing, as "
                "happens when a constant column is scaled. Drop it."
            )

    def _refuse(self, cells: Mask, kind: str, job: str, remedy: str) -> None:
        if np.count_nonzero(cells):
            raise StatclustError(
                f"{job} cannot use the {kind} values in {self.name_columns(cells.any(axis=0))} "
                f"({self.name_rows(cells.any(axis=1))}). {remedy}"
            )


def has_missing(values: Floats) -> bool:
    return math.isnan(np.maximum.reduce(values, None, initial=0.0))


def is_squarable(values: Floats) -> bool:
    """True if there are values, and none is missing, infinite or too large to be squared."""
    return bool(
        values.size
        and np.maximum.reduce(values, None) <= LARGEST_SQUARABLE
        and np.minimum.reduce(values, None) >= -LARGEST_SQUARABLE
    )


def column_ranges(values: Floats) -> Floats:
    """Missing cells aside."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.fmax.reduce(values) - np.fmin.reduce(values))


def is_dask(x: Any) -> bool:
    """Whether `x` is a Dask collection, or wraps one as xarray may. It never imports Dask."""
    if not hasattr(type(x), "__dask_graph__"):
        return False
    return type(x).__module__.startswith("dask") or x.__dask_graph__() is not None


def refuse_dask(x: Any, argument: str) -> None:
    """NumPy and pandas would collect it without a word, even from a list or a dict of columns."""
    items = (
        x.values() if isinstance(x, Mapping) else x[:1000] if isinstance(x, list | tuple) else ()
    )
    if is_dask(x) or any(map(is_dask, items)):
        raise StatclustError(
            f"{argument} is Dask data, which would have to be collected into memory here. If it "
            "fits, call its compute() first. Dask data work in scale, cor, cov, Lloyd's kmeans, "
            "lda, prcomp, factanal, fa, principal and subsample_cluster, and their predict."
        )


def as_frame(x: Any, argument: str = "x") -> pd.DataFrame:
    """Any table or vector as a DataFrame. A vector becomes one column."""
    # A DataFrame was made plain on its way into the package, and checking again is slow.
    if isinstance(x, pd.DataFrame) or isinstance(x := converted(x, argument), pd.DataFrame):
        return x
    refuse_dask(x, argument)
    if hasattr(x, "to_frame"):
        return x.to_frame()
    if isinstance(x, str | bytes | set) or not (hasattr(x, "__array__") or hasattr(x, "__len__")):
        raise StatclustError(
            f"{argument} must be a DataFrame, an array or a list of rows, not {type(x).__name__}."
        )
    if isinstance(x, list | tuple):
        lengths = [len(row) if pd.api.types.is_list_like(row) else None for row in x]
        for position, length in enumerate(lengths):
            if length != lengths[0]:
                raise StatclustError(
                    f"Row {position + 1} of {argument} is not as long as row 1. "
                    "Fill the gaps with None."
                )
    elif not isinstance(x, Mapping | np.ndarray | pd.Categorical):
        x = np.asarray(x)
    try:
        return pd.DataFrame(x, copy=False)
    except (ValueError, TypeError) as error:
        raise StatclustError(f"{argument} is not a table of rows and columns: {error}") from None


def is_vector(x: Any) -> bool:
    """True for what R would hold as a vector and not as a matrix or data frame."""
    if isinstance(x, list | tuple):
        return not any(map(pd.api.types.is_list_like, x))
    if isinstance(x, (pd.Series, pd.DataFrame)):
        return x.ndim == 1
    return isinstance(x, range) or getattr(converted(x), "ndim", None) == 1


def as_series(x: Any, argument: str = "x") -> pd.Series:
    """A vector, or a single value, as a Series."""
    x = converted(x, argument)
    if isinstance(x, pd.Series):
        return x
    refuse_dask(x, argument)
    if pd.api.types.is_scalar(x) and x is not None:
        return pd.Series([x])
    if not is_vector(x):
        raise StatclustError(f"{argument} must be one column of values, not {type(x).__name__}.")
    return pd.Series(x if isinstance(x, Sequence | np.ndarray | pd.Categorical) else np.asarray(x))


def is_numeric(column: pd.Series) -> bool:
    return (
        holds_numbers(column.dtype)
        or pd.api.types.infer_dtype(column, skipna=True) in _NUMERIC_CONTENT
    )


def holds_numbers(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def _default_axis(length: int) -> pd.Index:
    return pd.RangeIndex.from_range(range(length))


def _column_named(name: Any) -> pd.Index:
    if name is None:
        return _default_axis(1)
    return named_axis(name) if type(name) is str else pd.Index([name])


def numeric_table(x: Any, argument: str = "x", order: Literal["C", "F", "K"] = "C") -> NumericTable:
    """`x` as floats, with NaN for missing. Value labels give their codes; other text is refused.

    A DataFrame holds its numbers column by column, so `order` "F" saves a copy of one. "K" keeps
    either layout.
    """
    if isinstance(x, NumericTable):
        values, index, columns = x.values, x.index, x.columns
    elif type(x) is np.ndarray and x.ndim in (1, 2) and x.size and holds_numbers(x.dtype):
        values = x.reshape(len(x), -1)
        index, columns = map(_default_axis, values.shape)
    elif isinstance(x, pd.Series) and len(x) and holds_numbers(x.dtype):
        values, index = x.to_numpy()[:, None], x.index.view()
        columns = _column_named(x.name)
    else:
        frame = as_frame(x, argument)
        values, index, columns = _floats(frame, argument), frame.index.view(), frame.columns.view()
    values = np.asarray(values, np.float64, order).view()
    # One memory layout and one flag mean that each kernel compiles once.
    values.setflags(write=False)
    return NumericTable(values, index, columns)


def _floats(frame: pd.DataFrame, argument: str) -> Floats:
    if 0 in frame.shape:
        raise StatclustError(f"{argument} has no {'columns' if len(frame) else 'rows'}.")
    if all(map(holds_numbers, column_types(frame))):
        return frame.to_numpy(dtype=np.float64)
    frame = converted(frame, argument)
    require_numeric(frame, argument)
    columns = [as_codes(x).to_numpy(dtype=np.float64, na_value=np.nan) for _, x in frame.items()]
    return np.array(columns).T


def own_table(frame: pd.DataFrame, argument: str) -> NumericTable:
    """As `numeric_table`, in an array that may be changed. A long table is copied only once."""
    if len(frame) <= _ROWS_AT_ONCE or not all(x == np.float64 for x in column_types(frame)):
        table = numeric_table(frame, argument)
        return NumericTable(table.values.copy(), table.index, table.columns)
    values = np.empty(frame.shape)
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        values[rows] = frame.iloc[rows].to_numpy()
    return NumericTable(values, frame.index.copy(), frame.columns.copy())


def refuse_unsquarable(
    table: Any, job: str, refuse_gaps: Callable[[str], None] | None = None
) -> None:
    """Infinite, huge and tiny values, in memory or partitioned. Missing ones pass by default."""
    if isinstance(table, NumericTable) and is_squarable(table.values):
        table.refuse_underflow(job)
        return
    table.refuse_infinite(job)
    if refuse_gaps:
        refuse_gaps(job)
    table.refuse_extreme(job)


def require_complete(table: AnyTable, job: str) -> AnyTable:
    """The same table, in memory or partitioned, if its squares can be summed."""
    refuse_unsquarable(table, job, table.refuse_missing)
    return table


def require_predictable(table: NumericTable, job: str = "predict()") -> NumericTable:
    """New cases are measured against a fit, so they may lie as close together as they like."""
    if not is_squarable(table.values):
        table.refuse_infinite(job)
        table.refuse_missing(job)
        table.refuse_overflow(job)
    return table


def square_table(x: Any, argument: str) -> NumericTable:
    """A complete matrix whose rows and columns are the same variables, such as covariances."""
    table = numeric_table(x, argument)
    n_rows, n_columns = table.values.shape
    if n_rows != n_columns:
        raise StatclustError(f"{argument} must be square, not {n_rows} by {n_columns}.")
    if not is_squarable(table.values):
        table.refuse_infinite(argument)
        table.refuse_missing(argument, "Fill in the whole matrix, both triangles included.")
    names = table.index if is_default_axis(table.columns) else table.columns
    if not table.index.equals(names) and same_labels(table.index, names):
        return NumericTable(table.values[table.index.get_indexer(names)], names, names)
    return NumericTable(table.values, names, names)


def require_numeric(frame: pd.DataFrame, argument: str = "x") -> None:
    wrong = [j for j, (_, column) in enumerate(frame.items()) if not is_numeric(as_codes(column))]
    if not wrong:
        return
    first = frame.iloc[:, wrong[0]]
    words = first.notna() & pd.to_numeric(first.astype(str), errors="coerce").isna()
    if not words.any():
        remedy = "If it holds numbers, convert it with astype(float)."
    elif words.sum() < first.notna().sum() / 2:
        row = int(np.argmax(words))
        remedy = f"Correct {first.iloc[row]!r} in {name_items('row', frame.index, [row])}."
    else:
        remedy = "Leave it out or, if it names the cases, make it the index with set_index()."
    raise StatclustError(
        f"{argument} must be numeric, but has text, categories or dates in "
        f"{name_items('column', frame.columns, wrong)}. {remedy}"
    )


def numeric_vector(x: Any, argument: str) -> Floats:
    """A number or a vector of numbers, as floats."""
    if type(x) in (int, float) or (type(x) in (list, tuple) and set(map(type, x)) <= {int, float}):
        return np.array(x, np.float64, ndmin=1)
    if type(x) in (np.ndarray, pd.Series) and x.ndim == 1 and holds_numbers(x.dtype):
        return np.array(x if type(x) is np.ndarray else x.to_numpy(), np.float64)
    column = as_series(x, argument)
    if not is_numeric(column):
        raise StatclustError(f"{argument} must hold numbers only.")
    return np.array(column.to_numpy(dtype=np.float64, na_value=np.nan))


def counts_up_to(x: Any, most: int, argument: str) -> Floats:
    """Numbers of clusters. Of a long range, only enough to show that it goes beyond `most`."""
    if isinstance(x, range) and len(x) > most + 2:
        x = (x if x.step > 0 else x[::-1])[: most + 2]
    return numeric_vector(x, argument)


def matching_columns(x: Any, columns: pd.Index, argument: str) -> NumericTable:
    if type(x) is np.ndarray and x.ndim in (1, 2) and x.shape[-1] == len(columns):
        return numeric_table(x.reshape(-1, len(columns)), argument)
    return numeric_table(matching_frame(x, columns, argument), argument)


def matching_frame(x: Any, columns: pd.Index, argument: str) -> pd.DataFrame:
    """The fitted `columns` of new data: by name where both have names, else by position."""
    if isinstance(x, pd.DataFrame) and x.columns.equals(columns):
        return x
    if isinstance(x, Mapping) and all(map(pd.api.types.is_scalar, x.values())):
        x = pd.DataFrame([x])
    frame = as_frame(x, argument)
    if is_vector(x) and len(columns) > 1:
        frame = frame.T
    # Even pandas' 0, 1, 2 are names if the other side has the same ones in another order.
    is_shuffled = isinstance(x, pd.DataFrame | pd.Series) and same_labels(frame.columns, columns)
    by_name = is_shuffled or not (is_default_axis(columns) or is_default_axis(frame.columns))
    if by_name and not frame.columns.equals(columns):
        frame = _named_columns(frame, columns, argument)
    if frame.shape[1] != len(columns):
        raise StatclustError(f"{argument} must have {len(columns)} columns, not {frame.shape[1]}.")
    return frame


def _named_columns(frame: pd.DataFrame, columns: pd.Index, argument: str) -> pd.DataFrame:
    # pandas takes ten times as long as a dict to look up a few names.
    place_of = {name: j for j, name in enumerate(frame.columns.tolist())}
    places = [place_of.get(name) for name in columns.tolist()]
    if len(place_of) == frame.shape[1] and None not in places:
        return frame.take(places, axis=1)
    if (absent := ~labels_among(columns, frame.columns)).any():
        raise StatclustError(f"{argument} lacks {name_items('column', columns, absent)}.")
    return frame[list(columns)]
