"""`scale`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.dask.table import PartitionedTable, any_table, each_row
from statclust._core.extended import column_means, column_squares
from statclust._core.frames import Floats, Mask, NumericTable, matching_columns, numeric_table
from statclust._core.types import Data, Numbers
from statclust._errors import StatclustError, warn
from statclust._rformat import NOT_A_NUMBER, NamedNumbers, is_default_axis, mark_scaling
from statclust.reporting import Term


def scale(x: Data, center: bool | Numbers = True, scale: bool | Numbers = True) -> pd.DataFrame:
    """Centre each column and divide it by its standard deviation.

    Missing values stay missing, and are left out of the means. A constant column becomes NaN, as in
    R, with a warning.

    Parameters
    ----------
    x : DataFrame, array or vector
        The cases in rows. Dask data give a lazy Dask DataFrame.
    center : bool or vector, default True
        Whether to subtract each column's mean, or else one number to subtract from each column.
        Numbers that have names are matched to the columns by name.
    scale : bool or vector, default True
        Whether to divide by each column's standard deviation, or else one divisor for each column.
        Without centring, the root mean square takes the place of the standard deviation.

    Returns
    -------
    DataFrame
        The scaled values. ``attrs["scaled:center"]`` and ``attrs["scaled:scale"]`` hold the numbers
        that were used, as lists that also answer to column names. Pass them back in as `center` and
        `scale` to treat new cases alike.

    Notes
    -----
    In R, this is ``scale``. The results are equal bit for bit, on every platform.

    Examples
    --------
    >>> sc.scale([1, 2, 3]).attrs["scaled:center"]
    [2.0]
    """
    table = numeric_table(x, order="F") if isinstance(x, pd.DataFrame) else any_table(x)
    center, scale = _with_names(center), _with_names(scale)
    values, centers, spreads = scaled_values(table, center, scale)
    names = [] if is_default_axis(table.columns) else table.columns.tolist()
    used = {
        # R keeps a given vector as it came, with or without names.
        key: NamedNumbers(numbers.tolist(), names if _is_true(given) or _is_named(given) else ())
        for key, numbers, given in (
            ("scaled:center", centers, center),
            ("scaled:scale", spreads, scale),
        )
        if numbers is not None
    }
    if isinstance(table, PartitionedTable):
        lazy = values.lazy_frame(table.columns)
        # Dask has no attrs of its own, and plain assignment would overwrite a column of that name.
        vars(lazy)["attrs"] = used
        return lazy
    scaled = mark_scaling(table.matrix(values), None, None)
    scaled.attrs.update(used)
    return scaled


def scaled_values(table: Any, center: Any, scale: Any) -> tuple[Any, Floats | None, Floats | None]:
    """A numeric or partitioned table's scaled values, with the centres and spreads used."""
    center, scale = _with_names(center), _with_names(scale)
    if _is_true(center) or _is_true(scale):
        table.refuse_infinite("scale()")
    if _is_true(scale):
        table.refuse_underflow("scale()")
    centers = _means(table) if _is_true(center) else _given(center, table, "center")
    values = each_row(table.values, partial(_centred, centers))
    if _is_true(scale):
        squares, observed = _squares(table, centers)
        spreads = np.sqrt(squares / np.maximum(observed - 1, 1))
        flat = (spreads == 0) & (observed > 0)
    elif (given := _given(scale, table, "scale")) is None:
        return values, centers, None
    else:
        spreads, flat = given, given == 0
    if np.count_nonzero(np.isinf(spreads)):
        raise StatclustError(
            f"The squares of {table.name_columns(np.isinf(spreads))} overflow. "
            "Divide by a power of ten first."
        )
    if _is_true(center) and _is_true(scale):
        # In a long column, rounding can leave the mean a bit off the one value.
        flat |= table.constant_columns()
    if np.count_nonzero(flat):
        warn(
            Term(
                "scale() cannot standardise the constant {}, and gives NaN there, as R does. Drop "
                "it.",
                table.name_columns(flat),
            )
        )
    return each_row(values, partial(_divided, spreads, flat)), centers, spreads


def _means(table: Any) -> Floats:
    return table.census.means if isinstance(table, PartitionedTable) else column_means(table.values)


def _squares(table: Any, centers: Floats | None) -> tuple[Floats, Any]:
    """Each column's sum of squares about its centre, and the number of its terms."""
    about = np.zeros(len(table.columns)) if centers is None else centers
    if isinstance(table, PartitionedTable):
        return table.census.squares_about(about), table.census.observed
    return column_squares(table.values, about)


def _centred(centers: Floats | None, values: Floats) -> Floats:
    return values - (0.0 if centers is None else centers)


def _divided(spreads: Floats, flat: Mask, centred: Floats) -> Floats:
    """In place, since `_centred` has made a copy."""
    undefined = flat & ~np.isnan(centred) if np.count_nonzero(flat) else None
    centred /= np.where(spreads == 0, 1.0, spreads)
    if undefined is not None:
        centred[undefined] = NOT_A_NUMBER
    return centred


def _is_named(argument: object) -> bool:
    return isinstance(argument, pd.Series) and not is_default_axis(argument.index)


def _with_names(argument: Any) -> Any:
    if isinstance(argument, NamedNumbers):
        return argument.to_series()
    return pd.Series(argument) if isinstance(argument, Mapping) else argument


def _is_true(argument: object) -> bool:
    return isinstance(argument, bool | np.bool_) and bool(argument)


def _given(argument: Any, table: NumericTable, name: str) -> Floats | None:
    if isinstance(argument, bool | np.bool_):
        return None
    if np.isscalar(argument):
        argument = [argument]
    if isinstance(argument, pd.Series) and len(table.columns) == 1:
        argument = argument.to_frame().T
    given = matching_columns(argument, table.columns, name).values
    if len(given) != 1:
        raise StatclustError(f"{name} must be True, False or one number for each column.")
    unusable = ~np.isfinite(given[0]) | ((given[0] == 0) & (name == "scale"))
    if unusable.any():
        raise StatclustError(
            f"{name} is {given[0][unusable][0]:g} for {table.name_columns(unusable)}, which leaves "
            "nothing to compute. Drop the column, or give another value."
        )
    return given[0]
