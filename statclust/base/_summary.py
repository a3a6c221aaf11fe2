"""`summary` of vectors, data frames, tables and results."""

import math
import re
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import whole_number
from statclust._core.extended import vector_mean
from statclust._core.frames import Floats, as_frame, as_series, is_vector, refuse_dask
from statclust._core.generics import summary
from statclust._core.labelled import named_axis
from statclust._core.result import PrintsAsR, Result
from statclust._core.types import Data
from statclust._errors import StatclustError
from statclust._rformat import (
    NOT_A_NUMBER,
    column_values,
    is_default_axis,
    is_matrix,
    label_texts,
    r_type,
)
from statclust.base._counts import CALL, ManyWayTable, OneWayTable, TwoWayTable, cells_of
from statclust.base._round import signif

MISSING = "NA's"
_FIGURES = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
_SHARES = (0, 0.25, 0.5, 0.75, 1)
_QUANTILE_TYPES = (
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
)


@dataclass(frozen=True, eq=False, repr=False)
class VectorSummary(PrintsAsR):
    """The summary of one variable. ``s["Mean"]`` and ``np.asarray(s)`` give its numbers."""

    #: The figures, under R's labels.
    values: pd.Series
    #: "numeric", "factor", "logical", "character" or "date".
    kind: str

    def __getitem__(self, label: str) -> Any:
        return self.values[label]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.values, dtype)


@dataclass(frozen=True, eq=False, repr=False)
class FrameSummary(PrintsAsR):
    """The summaries of a table's columns. ``s["age"]`` is one of them."""

    names: list[Any]
    columns: list[VectorSummary]
    #: The significant digits to print, if they were chosen.
    digits: int | None

    def __getitem__(self, name: Any) -> VectorSummary:
        return dict(zip(self.names, self.columns, strict=True))[name]


class TableSummary(Result):
    """A table's size and, for two variables or more, Pearson's test of independence."""

    n_vars: int
    n_cases: float
    statistic: float | None = None
    parameter: int | None = None
    approx_ok: bool | None = None
    p_value: float | None = None
    _made_by: str | None = None

    r_class = "summary.table"

    @property
    def call(self) -> str | None:
        """The call of `xtabs`, if that made the table."""
        return self._made_by


@dataclass(frozen=True, eq=False, repr=False)
class ComponentSummary(PrintsAsR):
    """The length, class and mode of each of a result's components, as R lists them."""

    components: pd.DataFrame


@summary.register(list)
@summary.register(tuple)
@summary.register(range)
@summary.register(np.ndarray)
@summary.register(pd.Categorical)
def _summarise_values(
    x: Data, maxsum: int | None = None, digits: int | None = None, quantile_type: int = 7
) -> VectorSummary | FrameSummary:
    """The summary of a list or an array, as that of a vector or a frame.

    Parameters
    ----------
    maxsum : int, optional
        The most categories to list. The rarest are pooled.
    digits : int, optional
        The significant digits to show.
    quantile_type : int, default 7
        Which of R's nine definitions of a quantile to use.
    """
    if is_vector(x):
        return _summarise_vector(
            as_series(x), 100 if maxsum is None else maxsum, digits, quantile_type
        )
    return _summarise_frame(as_frame(x), 7 if maxsum is None else maxsum, digits, quantile_type)


@summary.register(pd.Series)
def _summarise_vector(
    x: pd.Series, maxsum: int = 100, digits: int | None = None, quantile_type: int = 7
) -> VectorSummary:
    """The quartiles and mean of numbers, or the counts of categories.

    Parameters
    ----------
    maxsum : int, default 100
        The most categories to list. The rarest are pooled.
    digits : int, optional
        The significant digits to round to.
    quantile_type : int, default 7
        Which of R's nine definitions of a quantile to use.
    """
    if isinstance(x.dtype, np.dtype) and x.dtype.kind in "iuf":
        return _summarise_numbers(x.to_numpy(), digits, quantile_type)
    if isinstance(x.dtype, pd.CategoricalDtype):
        return _summarise_factor(x.array, whole_number("maxsum", maxsum, 1))
    kind = r_type(x)
    if kind == "character" and x.dtype.kind not in "mM":
        facts = np.array([len(x), "character", "character"], object)
        return VectorSummary(pd.Series(facts, named_axis("Length", "Class", "Mode")), kind)
    is_missing = np.asarray(pd.isna(x.array))
    missing = {MISSING: int(is_missing.sum())} if is_missing.any() else {}
    if x.dtype.kind in "mM":
        return _summarise_times(x, missing)
    if kind == "logical":
        truths = np.bincount(x.to_numpy()[~is_missing].astype(bool), minlength=2).tolist()
        counts = {text: n for text, n in zip(("FALSE", "TRUE"), truths, strict=True) if n}
        return VectorSummary(pd.Series({"Mode": "logical", **counts, **missing}), kind)
    return _summarise_numbers(x.to_numpy(np.float64, na_value=np.nan), digits, quantile_type)


def _summarise_numbers(x: Any, digits: int | None, quantile_type: int) -> VectorSummary:
    values = np.asarray(x, np.float64)
    ordered = np.sort(values)
    observed = int(ordered.searchsorted(np.nan))
    low, first, median, third, high = quartiles(ordered[:observed], quantile_type)
    mean = vector_mean(values)
    figures = [low, first, median, NOT_A_NUMBER if math.isnan(mean) else mean, third, high]
    if digits is not None:
        digits = whole_number("digits", digits, 1)
        figures = [signif(figure, digits) for figure in figures]
    if observed < len(values):
        figures.append(len(values) - observed)
    labels = named_axis(*(*_FIGURES, MISSING)[: len(figures)])
    return VectorSummary(pd.Series(np.array(figures), labels, copy=False), "numeric")


def _summarise_times(x: pd.Series, missing: dict[str, int]) -> VectorSummary:
    """To the day if the data are whole days, and otherwise to the second."""
    figures = pd.Series(
        [x.min(), x.quantile(0.25), x.median(), x.mean(), x.quantile(0.75), x.max()], dtype=x.dtype
    )
    figures = figures.dt.floor("D" if x.dt.floor("D").equals(x) else "s")
    return VectorSummary(pd.Series(dict(zip(_FIGURES, figures, strict=True)) | missing), "date")


def _summarise_factor(x: pd.Categorical, maxsum: int) -> VectorSummary:
    levels = x.categories
    sizes = np.bincount(x.codes.astype(np.intp) + 1, minlength=len(levels) + 1)
    missing, sizes = [(MISSING, int(sizes[0]))] if sizes[0] else [], sizes[1:]
    room, rest = maxsum - len(missing), []
    if len(levels) > room:
        order, listed = (-sizes).argsort(kind="stable"), max(room - 1, 0)
        rest = [("(Other)", int(sizes[order[listed:]].sum()))]
        levels, sizes = levels[order[:listed]], sizes[order[:listed]]
    elif len(levels) and not missing and levels.dtype == "str":
        return VectorSummary(pd.Series(sizes, levels.rename(None), copy=False), "factor")
    counts = [*zip(label_texts(levels), sizes.tolist(), strict=True), *rest]
    found = dict(counts + missing)
    sizes = np.array(list(found.values()), np.int64)
    return VectorSummary(pd.Series(sizes, pd.Index(list(found)) if found else None), "factor")


def quartiles(ordered: Floats, quantile_type: int = 7) -> list[float]:
    """Of sorted values, with the least and the greatest."""
    quantile_type, last = whole_number("quantile_type", quantile_type, 1, 9), len(ordered) - 1
    if last < 0:
        return [math.nan] * 5
    # NumPy interpolates an infinity to NaN, so a huge number stands in for it.
    huge = 1e307
    if quantile_type == 7 and -huge < ordered[0] and ordered[-1] < huge:
        return [_interpolated(ordered, last * share) for share in _SHARES]
    found = np.quantile(
        np.clip(ordered, -huge, huge),
        _SHARES,
        method=_QUANTILE_TYPES[quantile_type - 1],  # type: ignore[call-overload]
    )
    infinite = (np.abs(found) > huge / 100) & np.isinf(ordered).any()
    return np.where(infinite, np.copysign(np.inf, found), found).tolist()


def _interpolated(ordered: Floats, place: float) -> float:
    """From the nearer neighbour, as `np.quantile` does at twenty times the cost."""
    low, high, part = ordered.item(int(place)), ordered.item(math.ceil(place)), place % 1
    return float(low + (high - low) * part if part < 0.5 else high - (high - low) * (1 - part))


@summary.register(pd.DataFrame)
def _summarise_frame(
    x: pd.DataFrame, maxsum: int = 7, digits: int | None = None, quantile_type: int = 7
) -> FrameSummary:
    """The summary of each column.

    Parameters
    ----------
    maxsum : int, default 7
        The most categories to list. The rarest are pooled.
    digits : int, optional
        The significant digits to show.
    quantile_type : int, default 7
        Which of R's nine definitions of a quantile to use.
    """
    names = [f"V{j + 1}" for j in x.columns] if is_default_axis(x.columns) else x.columns.tolist()
    # Twelve digits remove rounding error, which could tip the printed fourth.
    # R does the same ("summary" in the case base/thresholds).
    columns = [
        _summarise_numbers(column, 12, quantile_type)
        if isinstance(column, np.ndarray)
        else _summarise_vector(column, maxsum, 12, quantile_type)
        for column in column_values(x)
    ]
    return FrameSummary(
        names, columns, None if digits is None else whole_number("digits", digits, 1)
    )


@summary.register
def _summarise_counts(x: OneWayTable) -> TableSummary:
    return TableSummary(1, x.sum())


@summary.register(TwoWayTable)
@summary.register(ManyWayTable)
def _summarise_crossed_counts(x: TwoWayTable | ManyWayTable) -> TableSummary:
    from scipy.special import chdtrc

    cells = cells_of(x)
    counts, total = cells.values.astype(np.float64), cells.values.sum()
    first, *others = (cells.margin([j]).values.astype(np.float64) for j in range(x.ndim))
    with np.errstate(invalid="ignore", divide="ignore"):
        expected = reduce(lambda a, b: np.multiply.outer(a, b) / total, others, first)
        statistic = float(((counts - expected) ** 2 / expected).sum())
    freedom = counts.size - 1 - sum(levels - 1 for levels in x.shape)
    p_value = float(chdtrc(freedom, statistic)) if freedom or math.isnan(statistic) else 1.0
    # A part of the table has lost the call, as it has in R.
    call, *shape = x.attrs.get(CALL, [None])
    is_large = bool((expected >= 5).all())
    made_by = call if tuple(shape) == x.shape else None
    return TableSummary(x.ndim, total, statistic, freedom, is_large, p_value, made_by)


@summary.register
def _summarise_components(x: Result) -> ComponentSummary:
    # psych has summaries of its own, and none of them lists the components.
    if not x.r_components or "psych" in x.r_class:
        raise StatclustError(f"summary() has no method for a {type(x).__name__}.")
    rows = {name: _length_and_mode(name, x[name]) for name in x.r_components}
    components = pd.DataFrame.from_dict(rows, orient="index", columns=["Length", "Mode"])
    components.insert(1, "Class", [_class_of(name, x[name]) for name in rows])
    return ComponentSummary(components)


def _class_of(name: str, value: Any) -> str:
    if name in ("terms", "loadings"):
        return name
    return "data.frame" if isinstance(value, pd.DataFrame) and not is_matrix(value) else "-none-"


def _length_and_mode(name: str, value: Any) -> tuple[int, str]:
    if value is None:
        return 0, "NULL"
    if name == "call":
        # The function counts too. The first argument may have no name.
        has_unnamed = not re.match(r"[^(]*\([\w.]+ = ", value)
        return value.count(" = ") + (2 if has_unnamed else 1), "call"
    if name == "terms":
        return 3, "call"
    if isinstance(value, dict):
        return len(value), "list"
    if _class_of(name, value) == "data.frame":
        return value.shape[1], "list"
    if name == "FUNcluster":
        return 1, "function"
    if isinstance(value, bool):
        return 1, "logical"
    refuse_dask(value, name)
    values = np.asarray(value)
    is_numeric = values.dtype.kind in "iuf" and name != "lev"
    return values.size, "numeric" if is_numeric else "character"
