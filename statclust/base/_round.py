"""R's rounding, which is neither Python's nor NumPy's.

``?Round`` says that R measures the distance to both neighbouring decimals, and goes to the even
one on a tie. It leaves the arithmetic open. Each choice here is the one that gives R's bits in the
reference case ``base/rounding_rules``, whose records the comments name.
"""

import builtins
import math
import sys
from dataclasses import is_dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number
from statclust._core.frames import Floats, as_frame, as_series, is_numeric, is_vector
from statclust._core.kernels import kernel
from statclust._core.naming import name_items
from statclust._core.result import Result
from statclust._core.types import Data
from statclust._entry.intake import column_types
from statclust._errors import StatclustError
from statclust.base._counts import OneWayTable, TwoWayTable

_GREATEST_POWER = sys.float_info.max_10_exp


def round(x: Data | Result, digits: float = 0) -> Any:
    """Round numbers as R does, which is not always as Python or NumPy does.

    Of the two candidates, it takes the one that is closer as a stored number, and on a tie the
    even one.

    Parameters
    ----------
    x : number, list, array, Series, DataFrame, table or Dist
        What to round.
    digits : int, default 0
        The number of decimals. A negative number rounds to tens, hundreds and so on.

    Returns
    -------
    same kind as `x`
        The rounded numbers under the same labels. A list gives an array.

    Notes
    -----
    In R, this is ``round``, from version 4.0.

    Examples
    --------
    >>> sc.round([0.15, 0.25, 0.35, 2.675], 1).tolist()
    [0.1, 0.2, 0.3, 2.7]
    """
    places = _whole_places(finite_number("digits", digits))
    if isinstance(x, pd.DataFrame):
        return _round_frame(x, places)
    if isinstance(x, pd.Series):
        return _round_column(x, places)
    if type(x) is np.ndarray and x.dtype == np.float64:
        return round_values(x.ravel(), places).reshape(x.shape)
    if isinstance(x, float):
        return float(round_values(np.array([x]), places)[0])
    if is_dataclass(x) and isinstance(getattr(x, "values", None), np.ndarray | pd.Series):
        return replace(x, values=round(x.values, places))  # type: ignore[type-var, union-attr]
    if pd.api.types.is_scalar(x):
        return _round_column(as_series(x), places).tolist()[0]
    if isinstance(x, np.ndarray) and not np.ma.isMaskedArray(x):
        return _round_column(pd.Series(x.ravel()), places).to_numpy(copy=True).reshape(x.shape)
    return round(as_series(x) if is_vector(x) else as_frame(x), places).to_numpy(copy=True)


def _round_frame(x: pd.DataFrame, places: int) -> pd.DataFrame:
    dtypes = column_types(x)
    is_float = np.array([dtype == np.float64 for dtype in dtypes], bool)
    others = np.flatnonzero(~is_float).tolist()
    if type(x) in (pd.DataFrame, TwoWayTable) and dtypes and not others:
        columns = x.to_numpy().T
        values = round_values(columns.ravel(), places).reshape(columns.shape).T
        return type(x)(values, x.index.view(), x.columns.view(), copy=False).__finalize__(x)
    if places >= 0:
        others = [j for j in others if dtypes[j].kind not in "iu"]
    if text := [j for j in others if not is_numeric(x.iloc[:, j])]:
        raise StatclustError(
            f"round() needs numbers; leave out {name_items('column', x.columns, text)}."
        )
    rounded = x.copy()
    if is_float.any():
        floats = x.iloc[:, is_float].to_numpy(dtype=np.float64)
        rounded.iloc[:, is_float] = round_values(floats.ravel(), places).reshape(floats.shape)
    for position in others:
        rounded.isetitem(position, _round_column(x.iloc[:, position], places).array)
    return rounded


def _round_column(x: pd.Series, places: int) -> pd.Series:
    if not is_numeric(x):
        raise StatclustError("round() needs numbers, and x holds something else.")
    is_integer = x.dtype.kind in "iu"
    if is_integer and places >= 0:
        return x.copy()
    values = round_values(
        x.to_numpy(dtype=np.float64, na_value=np.nan) if x.dtype != float else x.to_numpy(), places
    )
    rounded = type(x)(values, index=x.index, name=x.name, copy=False)
    if isinstance(x, OneWayTable):
        rounded.attrs = x.attrs
    return rounded.astype(x.dtype) if is_integer else rounded


def round_values(values: Floats, places: int) -> Floats:
    """Each value of a vector, to `places` decimals."""
    if places == 0:
        # Unlike other places, this rounds values of 16 digits too ("16 digits").
        return np.rint(values)
    if places < -_GREATEST_POWER:
        # The unit is above every double ("huge unit" and "sign of zero").
        return np.where(np.isfinite(values) & (values != 0), 0.0, values)
    # A double is good for 15 digits. From the power of two that is nearest to that many units,
    # R returns a value as it is ("16 digits").
    exponent = builtins.round((sys.float_info.dig - places) * math.log2(10))
    too_large = math.inf if exponent >= sys.float_info.max_exp else math.ldexp(1.0, exponent)
    rounded = np.array(values, np.float64, order="C")
    _to_nearer_decimals(rounded.ravel(), *_powers_of_ten(places), too_large)
    return rounded


@kernel(small=30_000)
def _to_nearer_decimals(values: Floats, power: float, further: float, too_large: float) -> None:
    for i in range(len(values)):
        value = values[i]
        size = abs(value)
        units = size * power * further
        below = np.floor(units)
        lower, upper = below / power / further, np.ceil(units) / power / further
        lean = (size - lower) - (upper - size)
        is_odd = below / 2 != np.floor(below / 2)
        nearer = upper if (lean > 0) | ((lean == 0) & is_odd) else lower
        values[i] = math.copysign(nearer, value) if size < too_large else value


def signif(number: float, digits: int) -> float:
    """To `digits` significant digits.

    Whatever ``?Round`` says, R does not measure here: it rounds the scaled number, so 0.15 goes to
    0.2 at one digit ("signif"). R's last bit is not followed below 1e-305 or above 1e305.
    """
    # ?Round recognises up to 22 digits.
    if number == 0 or not math.isfinite(number) or digits > 22:
        return number
    places = digits - 1 - math.floor(math.log10(abs(number)))
    if places >= 0:
        power, further = _powers_of_ten(places)
        return float(np.rint(number * power * further) / power / further)
    unit = _power_of_ten(-places)
    rounded = float(np.rint(number / unit)) * unit
    return rounded if math.isfinite(rounded) else number


def zap_small(figures: Floats, digits: int) -> Floats:
    """R's `zapsmall`: 1e-17 beside a largest value of 2 is rounding error, and becomes 0.

    The largest finite figure keeps about `digits` digits, and at least its whole part ("zapsmall").
    """
    largest = np.abs(figures[np.isfinite(figures)]).max(initial=0)
    if largest == 0:
        return figures
    return round_values(figures, max(_whole_places(digits - math.log10(largest)), 0))


def _whole_places(digits: float) -> int:
    """Halves go up ("fractional digits")."""
    return math.floor(digits + 0.5)


def _powers_of_ten(places: int) -> tuple[float, float]:
    """Ten to the `places` as two factors, since that power may be no double ("tiny unit")."""
    first = min(places, _GREATEST_POWER)
    return _power_of_ten(first), _power_of_ten(places - first)


@cache
def _power_of_ten(exponent: int) -> float:
    """A product of 10, 10², 10⁴ and so on, which is not always the nearest double ("powers")."""
    if exponent < 0:
        return 1 / _power_of_ten(-exponent)
    power, square = 1.0, 10.0
    for bit in reversed(f"{exponent:b}"):
        if bit == "1":
            power *= square
        square *= square
    return power
