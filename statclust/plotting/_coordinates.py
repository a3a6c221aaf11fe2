"""The ways in which R's plots are given their x and y."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from statclust._core.factors import as_factor
from statclust._core.frames import Floats, as_frame, as_series, is_numeric, is_vector
from statclust._core.result import Result
from statclust._errors import StatclustError
from statclust._rformat import label_text
from statclust.base import OneWayTable
from statclust.graphics import settings


class XY(NamedTuple):
    x: pd.Series
    y: pd.Series

    def values(self) -> tuple[Floats, Floats]:
        return plot_values(self.x, "x"), plot_values(self.y, "y")


def is_factor(values: pd.Series) -> bool:
    return pd.api.types.infer_dtype(values, skipna=True) in ("categorical", "string")


def is_dates(values: pd.Series) -> bool:
    return pd.api.types.infer_dtype(values, skipna=True) in ("datetime64", "datetime", "date")


def plot_values(given: Any, argument: str) -> Floats:
    """Numbers as they are, factors as their codes from 1, and dates as days since 1970."""
    kind: Any = getattr(given, "dtype", None)
    is_plain = type(given) in (np.ndarray, pd.Series) and isinstance(kind, np.dtype)
    if isinstance(given, float) or (is_plain and kind.kind in "fiu" and given.ndim == 1):
        return np.array(given, dtype=np.float64, ndmin=1)
    values = one_column(given, argument)
    if is_factor(values):
        return np.asarray(settings(as_factor(values)))
    if is_dates(values):
        days = (pd.to_datetime(values, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
        return days.to_numpy(dtype=np.float64)
    if not (is_numeric(values) or values.isna().all()):
        raise StatclustError(f"{argument} must hold numbers, categories or dates.")
    return np.array(values.to_numpy(dtype=np.float64, na_value=np.nan))


def one_column(given: Any, argument: str) -> pd.Series:
    """A vector, or a matrix read down its columns."""
    if is_vector(given) or given is None or pd.api.types.is_scalar(given):
        return as_series(given, argument)
    frame = as_frame(given, argument)
    return frame.iloc[:, 0] if frame.shape[1] == 1 else pd.Series(frame.to_numpy().ravel("F"))


def name_of(values: pd.Series, default: str = "") -> str:
    """A number is the position of an unnamed column, and no name."""
    return values.name if isinstance(values.name, str) else default


def has_x_and_y(x: Any) -> bool:
    return isinstance(x, Mapping | Result) and {"x", "y"} <= set(x)


def read_xy(x: Any, y: Any) -> XY:
    """Two vectors, a table's first two columns, or one vector against its positions from 1."""
    if y is not None:
        found = XY(one_column(x, "x"), one_column(y, "y"))
    elif has_x_and_y(x):
        found = XY(*(one_column(x[name], name).rename(name) for name in "xy"))
    elif isinstance(x, OneWayTable):
        places = pd.to_numeric(pd.Series(list(map(label_text, x.index))), errors="coerce")
        found = XY(places if places.notna().all() else _positions(len(x)), pd.Series(x.to_numpy()))
    elif is_vector(x) and pd.api.types.infer_dtype(x) == "complex":
        found = XY(pd.Series(np.real(x)), pd.Series(np.imag(x)))
    elif is_vector(x) or pd.api.types.is_scalar(x) or as_frame(x).shape[1] < 2:
        values = one_column(x, "x")
        found = XY(_positions(len(values)), values)
    else:
        found = XY(as_frame(x).iloc[:, 0], as_frame(x).iloc[:, 1])
    if len(found.x) != len(found.y):
        raise StatclustError(f"x has {len(found.x)} values, but y has {len(found.y)}.")
    return found


def _positions(count: int) -> pd.Series:
    return pd.Series(np.arange(1, count + 1), name="Index")


def read_formula(
    formula: str, data: Any, subset: Any, job: str, pars: dict[str, Any]
) -> tuple[Any, list[pd.Series]]:
    """Its two sides. As in R, `subset` also picks from those `pars` that have a value a row."""
    from statclust._formula import formula_variables

    left, right, rows, count = formula_variables(formula, data, subset, job)
    for name, value in pars.items():
        if subset is not None and is_vector(value) and len(value) == count:
            pars[name] = as_series(value).iloc[rows]
    return left, right


def formula_frame(
    formula: str, data: Any, subset: Any, job: str, pars: dict[str, Any]
) -> pd.DataFrame:
    """All its variables, the left side first."""
    left, right = read_formula(formula, data, subset, job, pars)
    return pd.concat(right if left is None else [left, *right], axis=1)


def read_points(x: Any, y: Any, data: Any, subset: Any, job: str, pars: dict[str, Any]) -> XY:
    """As `read_xy`, or from a formula, whose data may stand in the place of `y`."""
    if not isinstance(x, str):
        refuse_data(data, subset)
        return read_xy(x, y)
    left, right = read_formula(x, y if data is None else data, subset, job, pars)
    if len(right) + (left is not None) != 2:
        raise StatclustError(f'{job} needs a formula of two variables, such as "y ~ x".')
    return read_xy(right[0], right[1] if left is None else left)


def refuse_data(data: Any, subset: Any) -> None:
    if data is not None or subset is not None:
        raise StatclustError('data and subset are only for a formula, such as "y ~ x".')


def label_texts(labels: Any, argument: str) -> list[str]:
    """As R writes them. One that is missing is empty."""
    return ["" if pd.isna(x) is True else label_text(x) for x in one_column(labels, argument)]


def recycled_together(**given: Any) -> list[Floats]:
    """Coordinates, each repeated to the length of the longest."""
    values = [plot_values(x, name) for name, x in given.items()]
    lengths = list(map(len, values))
    if max(lengths) and not min(lengths):
        raise StatclustError(f"{list(given)[lengths.index(0)]} is empty, but the others are not.")
    return [np.resize(x, max(lengths)) for x in values]
