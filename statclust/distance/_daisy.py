"""`daisy` with its result and text, and the dissimilarities that `pam` and its kin start from."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.extended import column_means
from statclust._core.factors import as_factor
from statclust._core.frames import (
    Floats,
    Mask,
    NumericTable,
    as_frame,
    has_missing,
    is_numeric,
    is_vector,
    numeric_table,
)
from statclust._core.generics import summary
from statclust._core.naming import name_items
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Data, Names
from statclust._entry.intake import column_types
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, current_options, r_lines, r_type
from statclust.base import StrOptions, attribute_lines, str_lines, values_line
from statclust.distance._dist.measures import Weights, variable_weights
from statclust.distance._dist.pairs import distance_values, refuse_vanishing_gaps
from statclust.distance._dist.result import Dist
from statclust.distance._dist.views import dist_lines
from statclust.distance._dist.weighted import gower_values, scaled_up_values
from statclust.reporting import Term

_TYPES = {
    **{"asymm": "A", "symm": "S", "factor": "N", "ordered": "O", "ordratio": "T"},
    **{"logratio": "L", "numeric": "I", "integer": "I"},
}


class Dissimilarity(Dist):
    """The result of `daisy`: a `Dist` that prints as R's ``dissimilarity``.

    Attributes
    ----------
    metric : str
        ``"euclidean"``, ``"manhattan"``, ``"mixed"`` for Gower's coefficient, or ``"unspecified"``.
    types : tuple of str
        For Gower's coefficient, a letter for each variable's type: ``"I"`` for interval, ``"N"``
        for nominal, ``"O"`` for ordinal, ``"T"`` for a ratio treated as ordinal, and ``"S"`` and
        ``"A"`` for symmetric and asymmetric binary.
    """

    metric: str = "unspecified"
    types: tuple[str, ...] = ()


def daisy(
    x: Data,
    metric: str = "euclidean",
    stand: bool = False,
    type: Mapping[str, Names] | None = None,
    weights: Weights | None = None,
    warn_bin: bool | None = None,
    warn_asym: bool | None = None,
    warn_const: bool | None = None,
    warn_type: bool = True,
) -> Dissimilarity:
    """Measure the dissimilarity between every two rows of a table whose columns may differ in type.

    If any column is not a plain number, the measure is Gower's coefficient. That is the mean, over
    the variables, of a difference from 0 to 1. For a number, it is the absolute difference divided
    by the variable's range. For a nominal variable, it is 0 if the two values are equal and
    otherwise 1. An asymmetric binary variable is left out of a pair in which both values are 0.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows. Numbers and dates are interval scaled, text and Categoricals are nominal,
        ordered Categoricals are ordinal, and True and False are asymmetric binary. A variable that
        is missing in either row is left out of that pair.
    metric : {"euclidean", "manhattan", "gower"}, default "euclidean"
        The measure to use if every column is interval scaled. Otherwise Gower's is used, whatever
        this says.
    stand : bool, default False
        Whether each column is first divided by its mean absolute deviation. It has no effect on
        Gower's coefficient.
    type : dict, optional
        Other types for some columns, as in ``{"asymm": ["smoker"], "logratio": 3}``. Each value is
        one column or a list, by name or by number from 1. The keys are ``"asymm"`` and ``"symm"``
        for binary variables, ``"factor"`` for nominal ones, ``"ordered"`` for ordinal ones,
        ``"ordratio"`` for numbers to be treated as ordinal, ``"logratio"`` for numbers whose
        logarithm is to be used, and ``"numeric"`` or ``"integer"`` for interval scaled ones.
    weights : sequence, Series or dict, optional
        For Gower's coefficient only, a weight for each column, in order or by name. By default each
        has weight 1.
    warn_bin : bool, optional
        Whether to warn that a numeric column has only two values, and so may be meant as binary.
    warn_asym : bool, optional
        Whether to warn that a column of True and False counts as asymmetric binary.
    warn_const : bool, optional
        Whether to warn that a binary column does not have two different values.
    warn_type : bool, default True
        The default for the three arguments before it. False silences all of those warnings.

    Returns
    -------
    Dissimilarity
        The dissimilarities, which any method that takes a `Dist` accepts.

    See Also
    --------
    dist : More measures for numeric columns.

    Notes
    -----
    In R, this is ``cluster::daisy``.

    References
    ----------
    Gower (1971), *Biometrics* 27, 857-874.

    Examples
    --------
    >>> sc.daisy({"age": [20, 30, 60], "sex": ["f", "m", "f"]})
    Dissimilarities :
          1     2
    2 0.625
    3 0.500 0.875
    <BLANKLINE>
    Metric :  mixed ;  Types = I, N
    Number of objects : 3
    """
    metric = match_option("metric", metric, ["euclidean", "manhattan", "gower"])
    frame = as_frame(x)
    remarks = [
        flag("warn_type", warn_type if w is None else w) for w in (warn_bin, warn_asym, warn_const)
    ]
    table, kinds = _coded_table(frame, _named_kinds(frame, type or {}), *remarks[1:])
    table.refuse_infinite("daisy()")
    types = tuple("I" if kind == "L" else kind for kind in kinds)
    is_binary = _has_two_values(table.values) & [kind == "I" for kind in types]
    if remarks[0] and is_binary.any():
        warn(
            Term(
                "With two values only, {} may be binary. Unless named in type, numbers count as "
                "interval scaled.",
                table.name_columns(is_binary),
            )
        )
    if metric != "gower" and set(types) == {"I"}:
        if weights is not None:
            raise StatclustError('weights are for metric="gower". For other measures, use dist().')
        return numeric_dissimilarities(mad_scaled(table) if flag("stand", stand) else table, metric)
    values = _gower(table, types, variable_weights(weights, table.columns))
    return Dissimilarity(values, table.index, metric="mixed", types=types)


def _named_kinds(frame: pd.DataFrame, given: Mapping[str, Any]) -> dict[int, str]:
    if not isinstance(given, Mapping):
        raise StatclustError('type must be a dict, such as {"asymm": ["smoker"]}.')
    named = {}
    for key, columns in given.items():
        for column in columns if is_vector(columns) else [columns]:
            is_name = isinstance(column, str) and column in frame.columns
            if not is_name and column not in range(1, frame.shape[1] + 1):
                raise StatclustError(
                    f"type has {column!r}, which is no column's name or number from 1."
                )
            place = list(frame.columns).index(column) if is_name else int(column) - 1
            named[place] = _TYPES[match_option("A key of type", key, list(_TYPES))]
    return named


def _coded_table(
    frame: pd.DataFrame, named: dict[int, str], warn_asym: bool, warn_const: bool
) -> tuple[NumericTable, list[str]]:
    """The columns as numbers, and the kind of each."""
    kinds = ["I"] * frame.shape[1]
    is_plain = (isinstance(x, np.dtype) and x.kind in "iuf" for x in column_types(frame))
    if not named and all(is_plain):
        return numeric_table(frame), kinds
    columns = [column for _, column in frame.items()]
    for j, column in enumerate(columns):
        kinds[j] = named.get(j) or _usual_kind(column)
        if warn_asym and kinds[j] == "A" and j not in named:
            name = name_items("column", frame.columns, [j])
            warn(Term("The truth values in {} count as asymmetric binary.", name))
    coded = [_coded(x, kinds[j], frame.columns, j, warn_const) for j, x in enumerate(columns)]
    values = numeric_table(np.array(coded).T).values
    return NumericTable(values, frame.index.view(), frame.columns.view()), kinds


def _usual_kind(column: pd.Series) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "O" if column.dtype.ordered else "N"
    if r_type(column) == "logical" and column.notna().any():
        return "A"
    return "I" if is_numeric(column) or column.dtype.kind in "mM" else "N"


def _has_two_values(x: Floats) -> Mask:
    low, high = np.fmin.reduce(x), np.fmax.reduce(x)
    return (low < high) & ~((x > low) & (x < high)).any(axis=0)


def _coded(column: pd.Series, kind: str, names: pd.Index, j: int, remarks: bool) -> Floats:
    if column.dtype.kind in "mM":
        column = (column - column.min()).dt.total_seconds() / 86_400
    if is_numeric(column) and kind != "T":
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    else:
        codes = as_factor(column).codes
        values = np.where(codes < 0, np.nan, codes + 1.0)
    if kind not in "LAS":
        return values
    seen, name = np.unique(values[~np.isnan(values)]), name_items("column", names, [j])
    if kind == "L":
        if (seen <= 0).any():
            raise StatclustError(f"The logarithm of {name} needs positive values.")
        # NumPy's own logarithm differs from the C library's, and so from R's, in the last bit.
        return np.array(list(map(math.log10, values)))
    values = values if is_numeric(column) else values - 1
    if len(seen) > 2 or not np.isin(values[~np.isnan(values)], (0, 1)).all():
        raise StatclustError(f"To be binary, {name} must hold only 0 and 1, or have two levels.")
    if len(seen) < 2 and remarks:
        warn(Term("The binary {} does not have two different values.", name))
    return values


def _gower(table: NumericTable, types: tuple[str, ...], weights: Floats) -> Floats:
    low = np.fmin.reduce(table.values)
    ranges = np.fmax.reduce(table.values) - low
    is_binary = [kind in "AS" for kind in types]
    scaled = np.where(
        is_binary, table.values, (table.values - low) / np.where(ranges > 0, ranges, 1)
    )
    return gower_values(scaled, types, weights)


def mad_scaled(table: NumericTable) -> NumericTable:
    """Centred, over the mean absolute deviation. A constant column is left at 0."""
    centred = table.values - column_means(table.values)
    spreads, constant = column_means(np.abs(centred)), table.constant_columns()
    if constant.any():
        warn(Term("The constant {} is left at 0. Drop it.", table.name_columns(constant)))
    # Multiplying keeps its missing values.
    centred[:, constant] *= 0
    return NumericTable(centred / np.where(spreads > 0, spreads, 1), table.index, table.columns)


def scaled_up(own: Floats, others: Floats, metric: str) -> Floats:
    """One row's distance to others, allowing for missing values as the cluster package does."""
    total, counts = np.zeros((2, len(others)))
    for value, column in zip(own, others.T, strict=True):
        gaps = np.abs(column - value)
        total += np.nan_to_num(gaps if metric == "manhattan" else gaps * gaps)
        counts += gaps == gaps
    total *= len(own) / np.where(counts > 0, counts, np.nan)
    return np.sqrt(total) if metric == "euclidean" else total


def numeric_dissimilarities(table: NumericTable, metric: str) -> Dissimilarity:
    method = {"SqEuclidean": "seuclid"}.get(metric, metric)
    if has_missing(table.values):
        refuse_vanishing_gaps(table, method, 2.0)
        values = scaled_up_values(table.values, metric)
    else:
        values = distance_values(table, method)
    return Dissimilarity(values, table.index, metric=metric)


class DissimilaritySummary(Result):
    """The quartiles and mean, `summ`, of the dissimilarities `d`."""

    summ: Any
    d: Dissimilarity

    r_class = "summary.dissimilarity"
    r_components = as_r_lists("summ n Size Metric Types?")

    @property
    def n(self) -> int:
        """The number of dissimilarities."""
        return len(self.d)

    @property
    def size(self) -> int:
        """The number of cases."""
        return self.d.size

    @property
    def metric(self) -> str:
        """The measure."""
        return self.d.metric

    @property
    def types(self) -> tuple[str, ...] | None:
        """Each variable's type, for Gower's coefficient."""
        return self.d.types or None


@summary.register
def _summarise(d: Dissimilarity, digits: int | None = None) -> DissimilaritySummary:
    """The quartiles and the mean of the dissimilarities, with their metric.

    Parameters
    ----------
    digits : int, optional
        The significant digits to round to. By default they are two fewer than those of `options`,
        and at least 3.
    """
    usual = max(current_options().digits - 2, 3)
    kept = usual if digits is None else whole_number("digits", digits, 1)
    return DissimilaritySummary(summary(d.values, digits=kept), d)


@str_lines.register
def _dissimilarity_structure(d: Dissimilarity, options: StrOptions) -> list[str]:
    attributes = {"Labels": d.labels, "Size": d.size, "Metric": d.metric, "Types": d.types or None}
    return [
        values_line(pd.Series(d.values, copy=False), options, prefix="'dissimilarity' "),
        *attribute_lines(attributes, options),
    ]


def _metric_lines(d: Dissimilarity) -> list[str]:
    types = f" ;  Types = {', '.join(d.types)}" if d.types else ""
    return [f"Metric :  {d.metric}{types}", f"Number of objects : {d.size}"]


@r_lines.register
def _dissimilarity_lines(d: Dissimilarity, options: PrintOptions) -> list[str]:
    return ["Dissimilarities :", *dist_lines(d, options), "", *_metric_lines(d)]


@r_lines.register
def _dissimilarity_summary_lines(x: DissimilaritySummary, options: PrintOptions) -> list[str]:
    figures = r_lines(x.summ, options)
    return [f"{len(x.d)} dissimilarities, summarized :", *figures, *_metric_lines(x.d)]


def closing_lines(fit: Result, d: Dissimilarity | None, options: PrintOptions) -> list[str]:
    """How every result of R's cluster package ends."""
    lines = [] if d is None else ["", *r_lines(summary(d), options)]
    return [*lines, "", "Available components:", *r_lines(pd.Series(fit.r_components), options)]
