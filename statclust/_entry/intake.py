"""Taking in other libraries' data as plain pandas and NumPy, which is all that the rest knows."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from statclust._errors import StatclustError

_SINGLE_VALUES = frozenset({bool, int, float, str, type(None), np.int64, np.float64})
_FOREIGN_TYPES = (pd.ArrowDtype, pd.SparseDtype)
_LONGEST_RANGE = 10**8
#: The frames that a running call was given, by id, with their column types. pandas takes as long to
#: list those as many a fit takes, and no call changes its input. Each call clears this as it ends.
given_frames: dict[int, tuple[pd.DataFrame, list[Any]]] = {}


def column_types(frame: pd.DataFrame) -> list[Any]:
    known = given_frames.get(id(frame))
    return known[1] if known else frame.dtypes.tolist()


def note_frames(arguments: tuple[Any, ...]) -> None:
    for x in arguments:
        if isinstance(x, pd.DataFrame):
            given_frames[id(x)] = x, column_types(x)


def converted(x: Any, argument: str = "x") -> Any:
    """`x` in plain types, or `x` itself if it has them. A list or a dict may hold columns."""
    if type(x) in _SINGLE_VALUES:
        return x
    if isinstance(x, np.ndarray):
        array = np.asarray(x) if isinstance(x, np.matrix) else x
        return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
    if isinstance(x, pd.DataFrame):
        return _plain_frame(x)
    if isinstance(x, pd.Series):
        return _plain_series(x)
    if type(x) in (list, tuple):
        items = _converted_items(x, argument)
        return x if items is None else type(x)(items)
    # A namespace, given as data=globals(), may hold anything, itself included.
    if type(x) is dict and "__builtins__" not in x:
        items = _converted_items(x.values(), argument)
        return x if items is None else dict(zip(x, items, strict=True))
    if str(type(x).__module__).startswith("statclust"):
        return x
    if isinstance(x, pd.Index):
        return _plain_axis(x)
    if isinstance(x, pd.api.extensions.ExtensionArray):
        return _plain_values(x)
    _refuse_unusable(x, argument)
    if hasattr(type(x), "__arrow_c_stream__") or hasattr(type(x), "__arrow_c_array__"):
        return _from_arrow(x, argument)
    return x


def _converted_items(items: Any, argument: str) -> list[Any] | None:
    """None if none changes. Rows of numbers are many, and are passed over by their types alone."""
    kinds = set(map(type, items))
    if kinds <= {list, tuple}:
        kinds = set(map(type, chain.from_iterable(items)))
    if kinds <= _SINGLE_VALUES:
        return None
    plain = [converted(item, argument) for item in items]
    return None if all(new is old for new, old in zip(plain, items, strict=True)) else plain


def _refuse_unusable(x: Any, argument: str) -> None:
    if isinstance(x, range) and x[_LONGEST_RANGE:]:
        raise StatclustError(f"{argument} is {x}, which has too many numbers. Shorten it.")
    module, kind = str(type(x).__module__), type(x).__name__
    if module.startswith("scipy.sparse"):
        raise StatclustError(
            f"{argument} is a SciPy sparse matrix, and statclust takes only dense data. If they "
            "fit in memory, pass its toarray()."
        )
    if module.startswith("polars") and kind == "LazyFrame":
        raise StatclustError(
            f"{argument} is a polars LazyFrame, which holds no data yet. Call its collect() first."
        )
    if module.startswith("polars") and kind == "Expr":
        raise StatclustError(
            f"{argument} is a polars expression, which holds no data. Pass its values, as "
            "data.select(expression).to_series() gives them."
        )


def _from_arrow(x: Any, argument: str) -> pd.DataFrame | pd.Series:
    import pyarrow as pa

    try:
        try:
            table = pa.table(x)
        except pa.ArrowInvalid:
            # The interface is the same for a table and for one column.
            column = pa.chunked_array(x if hasattr(x, "__arrow_c_stream__") else [pa.array(x)])
            values = pd.Series(pd.arrays.ArrowExtensionArray(column))
            plain = _plain_series(values.rename(getattr(x, "name", None) or None))
            return _polars_levels(plain, x.dtype) if _is_polars(x) else plain
        frame = _plain_frame(table.to_pandas(types_mapper=pd.ArrowDtype))
    except pa.ArrowException as error:
        raise StatclustError(
            f"{argument} has a type that pandas cannot hold. Cast it to numbers or text. {error}"
        ) from None
    if _is_polars(x):
        for name in frame.select_dtypes("category"):
            frame[name] = _polars_levels(frame[name], x.schema[name])
    return frame


def _is_polars(x: Any) -> bool:
    return type(x).__module__.startswith("polars")


def _polars_levels(column: pd.Series, kind: Any) -> pd.Series:
    """Arrow hands the levels over as the rows met them and, before polars 2, with no order."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    if type(kind).__name__ == "Enum":
        return column.cat.set_categories(kind.categories.to_list(), ordered=True)
    return column.cat.reorder_categories(column.cat.categories.sort_values())


def _is_plain(dtype: Any) -> bool:
    if isinstance(dtype, np.dtype):
        return dtype.isnative
    if isinstance(dtype, pd.CategoricalDtype):
        return _is_plain(dtype.categories.dtype)
    return not isinstance(dtype, _FOREIGN_TYPES)


def _plain_frame(x: pd.DataFrame) -> pd.DataFrame:
    index, columns = _plain_axis(x.index), _plain_axis(x.columns)
    if index is x.index and columns is x.columns and all(map(_is_plain, column_types(x))):
        return x
    # Without its attrs, which pandas would copy for each column.
    values = [_plain_values(column.array) for _, column in pd.DataFrame(x).items()]
    frame = pd.DataFrame(dict(enumerate(values)), index)
    frame.columns = columns
    return frame.__finalize__(x)


def _plain_series(x: pd.Series) -> pd.Series:
    index = _plain_axis(x.index)
    if index is x.index and _is_plain(x.dtype):
        return x
    return pd.Series(_plain_values(x.array), index).__finalize__(x)


def _plain_axis(axis: pd.Index) -> pd.Index:
    if not isinstance(axis, pd.MultiIndex):
        return (
            axis if _is_plain(axis.dtype) else pd.Index(_plain_values(axis.array), name=axis.name)
        )
    if all(_is_plain(level.dtype) for level in axis.levels):
        return axis
    return axis.set_levels(list(map(_plain_axis, axis.levels)))


def _plain_values(values: Any) -> Any:
    if isinstance(values, pd.arrays.ArrowExtensionArray) and not _is_plain(values.dtype):
        return _arrow_values(values.__arrow_array__())
    if isinstance(values, pd.arrays.NumpyExtensionArray | pd.arrays.SparseArray):
        return converted(np.asarray(values)) if values.dtype.kind != "O" else values
    if not _is_plain(values.dtype):
        return values.rename_categories(_plain_axis(values.categories))
    return values


def _arrow_values(column: Any) -> Any:
    """As pandas holds them by default: whole numbers with gaps are floats, and days datetimes."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_run_end_encoded(column.type):
        column = pc.run_end_decode(column)
    if pa.types.is_nested(column.type):
        return pd.Series(column.to_pylist(), dtype=object).array
    if pa.types.is_dictionary(column.type):
        return _categorical(column.combine_chunks())
    if pa.types.is_integer(column.type) and column.null_count:
        exact = pd.array(column.fill_null(0).to_numpy())
        if exact.max() > 2**53 or exact.min() < -(2**53):
            # Floats would change long numbers, such as IDs.
            exact[column.is_null().to_numpy()] = pd.NA
            return exact
    values = column.to_pandas(date_as_object=False)
    if pa.types.is_decimal(column.type):
        floats = values.astype(np.float64)
        if not (floats.abs() > 2**53).any():
            return floats.array
    return values.array


def _categorical(column: Any) -> pd.Categorical:
    """pyarrow's own conversion fails on polars' unsigned codes, and on a level that is null."""
    levels = pd.Index(column.dictionary.to_pandas(date_as_object=False))
    kept = levels.dropna().unique()
    positions = column.indices.cast("int64").fill_null(-1).to_numpy()
    codes = np.append(kept.get_indexer(levels), -1)[positions]
    return pd.Categorical.from_codes(codes, kept, ordered=column.type.ordered)
