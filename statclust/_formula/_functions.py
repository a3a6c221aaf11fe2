"""The operators and functions that an expression may use, with R's meanings."""

import operator
from collections.abc import Callable
from functools import reduce, wraps
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statclust._core.factors import as_factor, codes_and_levels
from statclust._core.frames import Floats, Mask, as_series, has_missing, holds_numbers, is_numeric
from statclust._core.labelled import named_axis
from statclust._rformat import axis_labels, is_default_axis, label_text, r_type
from statclust.base import round_values


def _numbers(x: Any) -> Any:
    if isinstance(x, pd.DataFrame):
        return x if all(dtype == np.float64 for dtype in x.dtypes.values) else x.apply(_numbers)
    if isinstance(x, pd.Series) and is_numeric(x):
        return pd.Series(x.to_numpy(dtype=np.float64, na_value=np.nan))
    if isinstance(x, int | float):
        return np.float64(x)
    if isinstance(x, list) and all(isinstance(item, int | float) for item in x):
        return np.array(x, dtype=np.float64)
    raise TypeError("it needs numbers, not text or categories")


def _numeric(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def on_numbers(*values: Any, **named: Any) -> Any:
        numbers = [_numbers(value) for value in values]
        if len({x.ndim for x in numbers} - {0}) > 1:
            raise ValueError("it mixes a matrix with a column; write out each column")
        return function(*numbers, **{name: _numbers(value) for name, value in named.items()})

    return on_numbers


def _column(x: Any) -> pd.Series:
    if not isinstance(x, pd.Series):
        raise TypeError("it needs a column of the data")
    return x


def _is_factor(x: Any) -> bool:
    return isinstance(x, pd.Series) and isinstance(x.dtype, pd.CategoricalDtype)


def _is_text(x: pd.Series) -> bool:
    return r_type(x) == "character"


def _texts(x: pd.Series) -> NDArray[Any]:
    codes, levels = codes_and_levels(x)
    return np.array([*map(label_text, levels.tolist()), None], dtype=object)[codes]


def _floats(x: pd.Series) -> Floats:
    """Of numbers, or of a factor whose levels are numbers."""
    plain = x if holds_numbers(x.dtype) else x.astype("Float64").astype(np.float64)
    return np.asarray(plain.values, np.float64)


def _alike(left: pd.Series, right: pd.Series) -> tuple[NDArray[Any], NDArray[Any]]:
    """As R coerces them: to text if either holds text, and otherwise to numbers."""
    if any(_is_text(x) and not is_numeric(codes_and_levels(x)[1]) for x in (left, right)):
        return _texts(left), _texts(right)
    return _floats(left), _floats(right)


def _truths(values: Mask, missing: Mask) -> pd.Series:
    return pd.Series(pd.arrays.BooleanArray(values, missing), copy=False)


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def compared(a: Any, b: Any) -> pd.Series:
        sides = [as_series(x) for x in (a, b)]
        length = len(_column(a if isinstance(a, pd.Series) else b))
        if any(len(x) not in (1, length) for x in sides):
            raise ValueError("it compares with several values; use %in%")
        orders = [x.dtype for x in sides if getattr(x.dtype, "ordered", False)]
        if orders:
            levels = pd.Index(map(label_text, orders[0].categories))
            sides = [
                pd.Series(levels.get_indexer(_texts(x))).where(lambda c: c >= 0) for x in sides
            ]
        elif compare not in (operator.eq, operator.ne) and any(map(_is_text, sides)):
            raise ValueError("text and unordered factors can only be compared with == and !=")
        left, right = _alike(*sides)
        return _truths(compare(left, right), pd.isna(left) | pd.isna(right))

    return compared


def _logical(x: Any) -> Any:
    if isinstance(x, pd.Series) and isinstance(x.dtype, pd.BooleanDtype):
        return pd.Series(x.array, copy=False)
    numbers = pd.Series(_numbers(x)).to_numpy()
    truths = _truths(numbers != 0, np.isnan(numbers))
    return truths if isinstance(x, pd.Series) else truths[0]


def _is_in(x: Any, values: Any) -> pd.Series:
    found, wanted = _alike(_column(x), as_series(values))
    name = None if found.dtype == object else x.name
    return pd.Series(found, dtype=found.dtype, name=name).isin(wanted)


def _factor(x: Any, levels: Any = None, labels: Any = None, ordered: Any = None) -> pd.Series:
    factor = as_factor(as_series(x), drop=True)
    if levels is not None:
        names = [label_text(level) for level in as_series(levels)]
        factor = factor.rename_categories(label_text).set_categories(names)
    if labels is not None:
        factor = factor.rename_categories(list(as_series(labels)))
    return pd.Series(factor if ordered is None else factor.set_ordered(bool(ordered)))


def _as_numeric(x: Any) -> Any:
    if _is_factor(x):
        return (x.cat.codes + 1.0).mask(x.isna())
    is_text = isinstance(x, pd.Series) and r_type(x) == "character"
    return _numbers(pd.to_numeric(x) if is_text else x)


def _ifelse(test: Any, yes: Any, no: Any) -> pd.Series:
    test = _logical(_column(test))
    # R takes a factor's codes here, and not its labels.
    yes, no = (_as_numeric(x) if _is_factor(x) else x for x in (yes, no))
    chosen = np.where(test.to_numpy(dtype=bool, na_value=False), yes, no)
    return pd.Series(chosen).mask(test.isna())


def cbind(parts: list[tuple[str, Any]]) -> pd.DataFrame:
    names: list[Any] = []
    blocks = []
    for name, x in parts:
        is_matrix = isinstance(x, pd.DataFrame)
        names += x.columns.tolist() if is_matrix else [name]
        blocks.append(_numbers(x).to_numpy().T if is_matrix else _bound(name, x))
    values = np.vstack(blocks).T
    is_whole = all(x.ndim == 1 and (x.dtype.kind in "biu" or _is_factor(x)) for _, x in parts)
    if is_whole and not has_missing(values):
        values = values.astype(np.int64)
    labels = named_axis(*names) if set(map(type, names)) == {str} else pd.Index(names)
    is_named = any(name != "" for name in names)
    return pd.DataFrame(values, columns=labels if is_named else None, copy=False)


def _bound(name: str, x: Any) -> Floats:
    if holds_numbers(_column(x).dtype):
        return _floats(x)
    try:
        return _as_numeric(x).to_numpy()
    except ValueError:
        raise ValueError(f"{name or 'a column'} holds text; leave it out") from None


def _picked_columns(x: Any, picks: Any) -> Any:
    """R's ``x[, picks]``: names, numbers from 1, or negative numbers to leave out."""
    if not isinstance(x, pd.DataFrame):
        raise TypeError("it needs a table or a matrix")
    wanted, names = as_series(picks).tolist(), axis_labels(x.columns)
    numbers = [names.index(pick) + 1 if pick in names else pick for pick in wanted]
    everything = range(1, len(names) + 1)
    if all(isinstance(n, int | float) and -n in everything for n in numbers):
        numbers = [n for n in everything if -n not in numbers]
    if not all(n in everything for n in numbers):
        raise ValueError(f"the columns go by their names, or by numbers from 1 to {len(names)}")
    places = [int(n) - 1 for n in numbers]
    picked = x.iloc[:, places[0] if len(places) == 1 else places]
    if picked.ndim == 2 and is_default_axis(x.columns):
        return picked.set_axis(range(len(places)), axis=1)
    return picked


def _scale(learnt: dict[str, Any], x: Any, center: Any = True, scale: Any = True) -> Any:
    x = _numbers(x if isinstance(x, pd.DataFrame) else _column(x))
    x = x - learnt.setdefault("center", x.mean() if center is True else float(center))
    spread = np.sqrt((x**2).sum() / (x.count() - 1)) if scale is True else float(scale) or 1.0
    return x / learnt.setdefault("scale", spread)


def _poly(learnt: dict[str, Any], x: Any, degree: float = 1, raw: bool = False) -> pd.DataFrame:
    values = _numbers(_column(x)).to_numpy()
    if not learnt and not (np.isfinite(values).all() and 1 <= degree < len(np.unique(values))):
        raise ValueError("it needs complete data, with more distinct values than the degree")
    learnt.setdefault("steps", [])
    powers = np.arange(1, int(degree) + 1)
    basis = values[:, None] ** powers if raw else polynomials(values, powers[-1], learnt["steps"])
    return pd.DataFrame(basis, columns=powers)


def polynomials(x: Floats, degree: int, steps: list[tuple[float, float]]) -> Floats:
    """Orthonormal polynomials by the three-term recurrence. Empty `steps` are filled in."""
    older, last, norm = np.zeros(len(x)), np.ones(len(x)), 0.0
    if not steps:
        steps.append((0.0, float(np.sqrt(len(x)))))
    last /= steps[0][1]
    basis = []
    for order in range(1, degree + 1):
        if len(steps) == order:
            shift = float(x @ last**2)
            steps.append((shift, float(np.linalg.norm((x - shift) * last - norm * older))))
        shift, next_norm = steps[order]
        older, last, norm = last, ((x - shift) * last - norm * older) / next_norm, next_norm
        basis.append(last)
    return np.column_stack(basis)


def matrix_labels(name: str, matrix: pd.DataFrame) -> list[str]:
    """R's labels for the columns of a matrix variable."""
    return [name + x for x in axis_labels(matrix.columns)] if matrix.shape[1] > 1 else [name]


def _of_one(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """NumPy would take a second argument for the place to write to."""
    return lambda x: function(x)


_NUMPY_NAMES = "exp sqrt abs log2 log10 log1p sin cos tan asin acos atan floor"
_ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "+": lambda a, b=0.0: a + b,
    "-": lambda a, b=None: -a if b is None else a - b,
    **{"*": operator.mul, "/": operator.truediv, "^": operator.pow},
    **{"%%": operator.mod, "%/%": operator.floordiv},
    **{name: _of_one(getattr(np, name)) for name in _NUMPY_NAMES.split()},
    "ceiling": _of_one(np.ceil),
    "log": lambda x, base=None: np.log(x) if base is None else np.log(x) / np.log(base),
    "round": lambda x, digits=0: pd.Series(round_values(np.asarray(x), int(digits))),
    "pmin": lambda *values: reduce(np.minimum, values),
    "pmax": lambda *values: reduce(np.maximum, values),
}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", ">": "gt", "<=": "le", ">=": "ge"}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _numeric(function) for name, function in _ELEMENTWISE.items()},
    **{mark: _comparison(getattr(operator, name)) for mark, name in _COMPARISONS.items()},
    **dict.fromkeys(("(", "I"), lambda x: x),
    "!": lambda x: ~_logical(x),
    "&": lambda a, b: _logical(a) & _logical(b),
    "|": lambda a, b: _logical(a) | _logical(b),
    "%in%": _is_in,
    "[": _picked_columns,
    "as.matrix": _numbers,
    ":": lambda first, last: np.linspace(first, last, int(abs(last - first)) + 1).tolist(),
    "c": lambda *values: [item for value in values for item in as_series(value)],
    "is.na": pd.isna,
    "ifelse": _ifelse,
    "factor": _factor,
    "as.factor": lambda x: pd.Series(as_factor(as_series(x))),
    "ordered": lambda x, levels=None, labels=None: _factor(x, levels, labels, True),
    "as.numeric": _as_numeric,
    "as.integer": lambda x: np.trunc(_as_numeric(x)),
}
LEARNERS: dict[str, Callable[..., Any]] = {"scale": _scale, "poly": _poly}
