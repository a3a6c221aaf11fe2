"""`describe`: psych's table of descriptive statistics. Joanes and Gill (1998) define the shapes."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.codes import as_codes
from statclust._core.extended import vector_mean
from statclust._core.factors import as_factor
from statclust._core.frames import Floats, as_frame, is_numeric, is_vector, numeric_vector
from statclust._core.generics import report_items
from statclust._core.labelled import named_axis
from statclust._core.ordered import sorted_median
from statclust._core.result import PrintsAsR, Result
from statclust._core.table_parts import enough_decimals, nested, texts
from statclust._core.types import Data, Numbers
from statclust._errors import StatclustError
from statclust._formula import variables_of
from statclust._rformat import (
    NOT_A_NUMBER,
    PrintOptions,
    column_values,
    current_options,
    is_default_axis,
    label_text,
    r_lines,
    r_type,
)
from statclust.base import groups_of, round_values
from statclust.reporting import Footnote, Item, Table, Term, VariableName

# ?describe: a table with more cells than this is described as with fast=TRUE.
_FAST_FROM = 10**7
# ?mad: this makes the deviation estimate a normal variable's standard deviation.
_MAD_SCALE = 1.4826
_HEADINGS = {
    "n": Term("N"),
    "range": Term("Range"),
    "min": Term("Minimum"),
    "max": Term("Maximum"),
    "mean": Term("Mean"),
    "se": Term("Std. Error"),
    "sd": Term("Std. Deviation"),
    "median": Term("Median"),
    "trimmed": Term("Trimmed Mean"),
    "mad": Term("MAD"),
    "IQR": Term("Interquartile Range"),
    "skew": Term("Skewness"),
    "kurtosis": Term("Kurtosis"),
}


class Description(PrintsAsR, pd.DataFrame):
    """Statistics of each variable: a DataFrame that prints to two decimals, as psych's does.

    Take a column as ``d["mean"]``, since ``d.mean`` is pandas' method.
    """

    report_title: ClassVar = Term("Descriptives")

    @property
    def _constructor(self) -> type["Description"]:
        return Description


class GroupDescriptions(Result):
    """A `Description` of each group, which ``x[label]`` finds.

    Attributes
    ----------
    groups : dict
        By the group's label, or by a tuple of labels if several variables make the groups.
    by : list of str
        The names of those variables.
    """

    groups: dict[Any, Description]
    by: list[str]

    report_title: ClassVar = Term("Descriptives")
    r_class = "psych describeBy"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(map(label_text, self.groups))

    def __getitem__(self, name: Any) -> Any:
        found = [x for label, x in self.groups.items() if label_text(label) == label_text(name)]
        return found[0] if found else super().__getitem__(name)


def describe(
    x: Data | str,
    na_rm: bool = True,
    interp: bool = False,
    skew: bool = True,
    ranges: bool = True,
    trim: float = 0.1,
    type: int = 3,
    check: bool = True,
    fast: bool | None = None,
    quant: Numbers | None = None,
    iqr: bool = False,
    omit: bool = False,
    data: Data | None = None,
) -> Any:
    """Give each variable's centre, spread, range and shape.

    Parameters
    ----------
    x : DataFrame, array, vector or formula
        The cases in rows. A formula such as ``"a + b ~ group"`` describes each group, and
        ``". ~ group"`` does so for every column.
    na_rm : bool, default True
        Whether each variable uses all of its own values. Otherwise incomplete rows are dropped.
    interp : bool, default False
        Whether the median is interpolated, as if each value stood for a class of width 1.
    skew : bool, default True
        Whether to give the skewness and the excess kurtosis. Without them, the trimmed mean and
        the median absolute deviation are left out too.
    ranges : bool, default True
        Whether to give the median, the trimmed mean, that deviation, the extremes and the range.
    trim : float, default 0.1
        The share of the values that the trimmed mean drops from each end.
    type : {1, 2, 3}, default 3
        The estimates of skewness and kurtosis, as Joanes and Gill number them. 2 is SPSS's.
    check : bool, default True
        Whether categories and text are described by their numbers from 1, and truth values as 0
        and 1. The names of such variables get a star.
    fast : bool, optional
        Whether to leave out the trimmed mean, the median absolute deviation and `check`. By
        default they are left out beyond ten million cells.
    quant : float or list of float, optional
        Quantiles to add, from 0 to 1.
    iqr : bool, default False
        Whether to add the interquartile range.
    omit : bool, default False
        Whether to leave out the variables that `check` would star.
    data : DataFrame or dict, optional
        The columns that a formula names.

    Returns
    -------
    Description
        A DataFrame with a row for each variable. A formula gives `GroupDescriptions`.

    Notes
    -----
    In R, this is ``psych::describe``. ``sc.rprint(d, digits=3)`` shows three decimals.

    References
    ----------
    Joanes and Gill (1998), *The Statistician* 47, 183-189.

    Examples
    --------
    >>> sc.describe(sc.data("iris").iloc[:, 3:], ranges=False)
                vars   n mean   sd skew kurtosis   se
    Petal.Width    1 150  1.2 0.76 -0.1    -1.36 0.06
    Species*       2 150  2.0 0.82  0.0    -1.52 0.07
    """
    shares = np.empty(0) if quant is None else numeric_vector(quant, "quant")
    if not ((shares >= 0) & (shares <= 1)).all():
        raise StatclustError("quant must be shares from 0 to 1, such as [0.25, 0.75].")
    plan = _Plan(
        na_rm=flag("na_rm", na_rm),
        interp=flag("interp", interp),
        skew=flag("skew", skew),
        ranges=flag("ranges", ranges),
        trim=finite_number("trim", trim, at_least=0),
        type=whole_number("type", type, 1, 3),
        check=flag("check", check),
        fast=None if fast is None else flag("fast", fast),
        quant=shares,
        iqr=flag("iqr", iqr),
        omit=flag("omit", omit),
    )
    if isinstance(x, str):
        return _by_group(x, data, plan)
    if data is not None:
        raise StatclustError('data goes with a formula, such as "a + b ~ group".')
    frame = as_frame(x)
    if not frame.shape[1]:
        raise StatclustError("x has no columns.")
    is_one_vector = is_vector(x)
    if is_one_vector or is_default_axis(frame.columns):
        frame = frame.set_axis([f"X{j + 1}" for j in range(frame.shape[1])], axis=1)
    return _described(frame, plan, is_one_vector)


@dataclass(frozen=True)
class _Plan:
    na_rm: bool
    interp: bool
    skew: bool
    ranges: bool
    trim: float
    type: int
    check: bool
    fast: bool | None
    quant: Floats
    iqr: bool
    omit: bool

    @cached_property
    def columns(self) -> list[str]:
        robust = ["trimmed", "mad"] if self.skew and not self.fast else []
        return [
            *("mean", "sd"),
            *(["median", *robust, "min", "max", "range"] if self.ranges else []),
            *(["skew", "kurtosis"] if self.skew else []),
            "se",
            *(["IQR"] if self.iqr else []),
            *(f"Q{label_text(share)}" for share in self.quant),
        ]


def _described(frame: pd.DataFrame, plan: _Plan, is_one_vector: bool = False) -> Description:
    if plan.fast is None:
        plan = replace(plan, fast=frame.size > _FAST_FROM)
    columns: list[Any] = [
        x if isinstance(x, np.ndarray) else as_codes(x)
        for x in column_values(frame if plan.na_rm else frame.dropna())
    ]
    kinds = [_kind(column) for column in columns]
    converts = is_one_vector or (plan.check and not plan.fast)
    # Which names get a star is as the reference case describing/describe shows.
    if is_one_vector:
        starred = [kinds[0] == "text"]
    elif converts:
        starred = [kind in ("text", "logical") for kind in kinds]
    else:
        starred = ["text" in kinds and not plan.fast] * len(kinds)
    kept = [j for j in range(len(kinds)) if not (plan.omit and converts and starred[j])]
    if not kept:
        raise StatclustError("omit=True leaves nothing, since x has no numeric column.")
    wanted, found, counts = plan.columns, [], []
    with np.errstate(all="ignore"):
        for j in kept:
            ordered = _numbers(columns[j], kinds[j], converts, plan)
            found.append(_statistics(ordered, plan))
            counts.append(len(ordered) if kinds[j] == "number" else int(columns[j].count()))
    names = texts(frame.columns)
    figures = np.array([[row.get(name, math.nan) for row in found] for name in wanted])
    table = Description(
        dict(enumerate([np.add(kept, 1), np.array(counts), *figures])),
        pd.Index([f"{names[j]}*" if starred[j] else names[j] for j in kept]),
    )
    table.columns = named_axis("vars", "n", *wanted)
    return table


def _kind(column: Any) -> str:
    if column.dtype.kind in "iuf":
        return "number"
    if column.dtype.kind in "mM" or pd.api.types.infer_dtype(column) in ("date", "datetime"):
        return "date"
    if not is_numeric(column):
        return "text"
    return "logical" if r_type(column) == "logical" and column.count() else "number"


def _numbers(column: Any, kind: str, converts: bool, plan: _Plan) -> Floats:
    """The values that are there, in order."""
    if kind == "text" and converts:
        codes = as_factor(column).codes
        return np.sort(codes[codes >= 0] + 1.0)
    if kind == "date" or (kind == "text" and plan.fast):
        return np.empty(0)
    if kind == "text":
        column = pd.to_numeric(column.astype(object), errors="coerce")
    if not isinstance(column.dtype, np.dtype) or column.dtype == object:
        column = column.to_numpy(dtype=np.float64, na_value=np.nan)
    ordered = np.sort(np.asarray(column, np.float64))
    return ordered[: ordered.searchsorted(np.nan)]


def _statistics(ordered: Floats, plan: _Plan) -> dict[str, float]:
    """What is left out prints as NA, and what is 0/0 as NaN."""
    n = len(ordered)
    if n == 0:
        nothing = {"mean": NOT_A_NUMBER, "trimmed": NOT_A_NUMBER}
        return nothing | {"min": math.inf, "max": -math.inf, "range": -math.inf}
    mean, median = _mean(ordered), _quantile(ordered, 0.5)
    found = {"mean": mean, "median": median, "min": ordered[0], "max": ordered[-1]}
    found["range"] = ordered[-1] - ordered[0]
    found["IQR"] = _quantile(ordered, 0.75) - _quantile(ordered, 0.25)
    found |= {f"Q{label_text(share)}": _quantile(ordered, share) for share in plan.quant}
    if "mad" in plan.columns:
        cut = math.floor(n * plan.trim)
        found["trimmed"] = median if plan.trim >= 0.5 else _mean(ordered[cut : n - cut])
        found["mad"] = _MAD_SCALE * sorted_median(np.sort(np.abs(ordered - median)))
    if plan.interp:
        below, up_to = (ordered.searchsorted(median, side) for side in ("left", "right"))
        if up_to - below > 1:
            found["median"] = median - 0.5 + (n / 2 - below) / (up_to - below)
    if n > 1 or plan.type == 1:
        found |= _moments(ordered - mean, plan)
    return {name: NOT_A_NUMBER if math.isnan(x) else x for name, x in found.items()}


def _mean(values: Floats) -> float:
    """R's to the last bit, since the mean of a few round numbers is often a tie for rounding."""
    return vector_mean(values) if len(values) <= 100_000 else float(values.mean())


def _quantile(ordered: Floats, share: float) -> float:
    """Type 7 of Hyndman and Fan (1996), which is R's default."""
    place = 1 + (len(ordered) - 1) * share
    low, high, part = ordered[math.floor(place) - 1], ordered[math.ceil(place) - 1], place % 1
    return float(low if low == high else (1 - part) * low + part * high)


def _moments(deviations: Floats, plan: _Plan) -> dict[str, float]:
    n, squares = np.float64(len(deviations)), deviations * deviations
    variance = squares.sum() / n
    sd = np.sqrt(squares.sum() / (n - 1))
    found = {"sd": sd, "se": sd / np.sqrt(n)} if n > 1 else {}
    if not plan.skew:
        return found
    skew = (squares * deviations).sum() / n / variance**1.5
    kurtosis = (squares * squares).sum() / n / variance**2
    if plan.type == 1:
        kurtosis -= 3
    elif plan.type == 2:
        skew = skew * np.sqrt(n * (n - 1)) / (n - 2) if n > 2 else math.nan
        excess = (n + 1) * (kurtosis - 3) + 6
        kurtosis = (n - 1) * excess / ((n - 2) * (n - 3)) if n > 3 else math.nan
    else:
        skew, kurtosis = skew * ((n - 1) / n) ** 1.5, kurtosis * ((n - 1) / n) ** 2 - 3
    return found | {"skew": skew, "kurtosis": kurtosis}


def _by_group(formula: str, data: Any, plan: _Plan) -> GroupDescriptions:
    sides = formula.split("~")
    if len(sides) != 2 or not all(map(str.strip, sides)):
        raise StatclustError('x must be data, or a formula such as "a + b ~ group".')
    described, by = (_listed(side, data) for side in sides)
    if not (described and by):
        raise StatclustError("The formula needs a variable on each side.")
    # Text is numbered once, so that a number means the same in every group.
    frame = pd.DataFrame(
        {x.name: as_factor(x) if _kind(as_codes(x)) == "text" else x.array for x in described}
    )
    factors = [as_factor(x) for x in by]
    for x, factor in zip(by, factors, strict=True):
        # R numbers a grouping variable that is also described, and gives it no star.
        if x.name in frame and _kind(as_codes(x)) == "text":
            frame[x.name] = factor.codes + 1
    # The first variable changes fastest, as in R.
    keys, members = groups_of([(x.codes.astype(np.int64), x.categories) for x in factors])
    groups = {}
    for number, rows in enumerate(np.split(members.rows, members.sizes.cumsum())[:-1]):
        labels = tuple(x.categories[key[number]] for x, key in zip(factors, keys, strict=True))
        groups[labels if len(by) > 1 else labels[0]] = _described(frame.iloc[rows], plan)
    if not groups:
        raise StatclustError("describe() has no group, since every case's group is missing.")
    # R does not name the one variable that splits a whole table ("every_column").
    is_named = sides[0].strip() != "." or len(by) > 1
    return GroupDescriptions(groups, [str(x.name) for x in by] if is_named else ["group"])


def _listed(side: str, data: Any) -> list[pd.Series]:
    """On either side of this formula, a plus sign only parts the variables."""
    terms, _, found = variables_of(f"~ {side}", data, None, "na.pass", "describe()")
    used = set().union(*terms.terms)
    return [x.rename(name) for j, (name, x) in enumerate(found.items()) if j in used]


@r_lines.register
def _description_lines(x: Description, options: PrintOptions) -> list[str]:
    """Here `digits` are decimals, and the session's digits still limit what is shown."""
    columns = column_values(x)
    for j in np.flatnonzero(x.dtypes == np.float64):
        values = np.asarray(columns[j])
        if options.signif is not None:
            values = _to_digits(values, whole_number("signif", options.signif, 1))
        columns[j] = round_values(values, options.digits_or(2))
    shown = pd.DataFrame(dict(enumerate(columns)), x.index, copy=False).set_axis(x.columns, axis=1)
    return r_lines(shown, replace(options, digits=current_options().digits))


def _to_digits(values: Floats, digits: int) -> Floats:
    """psych gives a number below 1 one digit fewer ("signif" in describing/describe)."""
    sizes = np.where(np.isfinite(values) & (values != 0), np.abs(values), 1)
    units = 10 ** np.trunc(np.log10(sizes))
    return round_values(values / units, digits - 1) * units


@r_lines.register
def _groups_lines(x: GroupDescriptions, options: PrintOptions) -> list[str]:
    lines = ["", " Descriptive statistics by group "]
    for number, (label, table) in enumerate(x.groups.items()):
        labels = texts(label if len(x.by) > 1 else [label])
        lines += ["-" * int(0.75 * options.width) + " "] if number else []
        lines += [f"{name}: {level}" for name, level in zip(x.by, labels, strict=True)]
        lines += r_lines(table, options)
    return lines


@report_items.register
def _description_items(x: Description) -> list[Item]:
    if "n" not in x.columns or not all(is_numeric(column) for _, column in x.items()):
        return report_items(pd.DataFrame(x))
    return [_table(x, _variables(x))]


@report_items.register
def _groups_items(x: GroupDescriptions) -> list[Item]:
    rows = [
        nested([tuple(texts(label if len(x.by) > 1 else [label]))], _variables(table))
        for label, table in x.groups.items()
    ]
    titles = (*map(VariableName, x.by), "")
    return [_table(pd.concat(x.groups.values()), itertools.chain(*rows), row_title=titles)]


def _variables(x: pd.DataFrame) -> list[str]:
    return [VariableName(name.removesuffix("*")) for name in texts(x.index)]


def _table(x: pd.DataFrame, rows: Any, **options: Any) -> Table:
    others = [name for name in x.columns if name not in _HEADINGS and name != "vars"]
    names = [*(name for name in _HEADINGS if name in x.columns), *others]
    values = x[names].to_numpy(dtype=np.float64)
    values = np.where(np.isfinite(values), values, np.nan)
    decimals = enough_decimals(values)
    decimals[:, 0] = 0
    starred = [row for row, name in enumerate(texts(x.index)) if name.endswith("*")]
    note = Footnote(Term("Its categories were replaced by numbers."), rows=starred)
    return Table(
        Term("Descriptive Statistics"),
        values,
        rows,
        [_HEADINGS.get(name, name) for name in x[names].columns],
        decimals=decimals,
        footnotes=[note] if starred else [],
        **options,
    )
