"""Proximities beyond those of R's `dist`: for profiles, for counts and for binary data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from typing_extensions import TypeAliasType

from statclust._core.frames import Floats, NumericTable, numeric_vector
from statclust._core.types import Numbers
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis
from statclust.distance._dist.pairs import each_pair
from statclust.distance._dist.result import Dist
from statclust.distance._dist.weighted import matching_values

#: A weight for each column, in order or under the columns' names.
Weights = TypeAliasType("Weights", Numbers | Mapping[Any, float])


def cosines(
    table: NumericTable, centred: bool = False, noun: str = "row", weights: Floats | None = None
) -> Dist:
    """Or, if the rows are `centred` first, their correlations."""
    values = table.values - (np.average(table.values, 1, weights, keepdims=True) if centred else 0)
    values = values if weights is None else values * np.sqrt(weights)
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    flat = np.ptp(table.values, axis=1) == 0 if centred else lengths[:, 0] == 0
    if flat.any():
        what = "correlation, being constant" if centred else "cosine, being all zero"
        raise StatclustError(f"There is no {what}, for {table.name_rows(flat, noun)}.")
    d = each_pair(table, values / lengths, lambda own, others: others @ own)
    np.clip(d.values, -1, 1, out=d.values)
    return d


def chi_squares(table: NumericTable, per_count: bool = False, noun: str = "row") -> Dist:
    """The root of Pearson's statistic for two rows of counts; `per_count` gives phi."""
    unusable = (table.values < 0).any(axis=1) | (table.values.sum(axis=1) == 0)
    if unusable.any():
        raise StatclustError(
            f"Chi-square needs counts that are not negative, and not all zero, unlike those of "
            f"{table.name_rows(unusable, noun)}."
        )

    def measure(own: Floats, others: Floats) -> Floats:
        total, totals, both = own.sum(), others.sum(axis=1), own + others
        gaps = (own * totals[:, None] - others * total) ** 2
        chisq = (gaps / np.where(both > 0, both, 1)).sum(axis=1) / (total * totals)
        return np.sqrt(chisq / (total + totals) if per_count else chisq)

    return each_pair(table, table.values, measure)


def require_binary(table: NumericTable, noun: str = "column") -> None:
    is_usable = np.isin(table.values, (0, 1)) | np.isnan(table.values)
    if (other := ~is_usable.all(axis=0)).any():
        raise StatclustError(
            f"Binary measures need 0 for absent and 1 for present, but there are other values in "
            f"{table.name_columns(other, noun)}. Recode them."
        )


def matches(
    table: NumericTable,
    count_absences: bool,
    weights: Floats | None = None,
    differing: bool = False,
) -> Dist:
    """The share of values that agree: simple matching or, without absences, Jaccard's.

    Or the share `differing`. A pair's missing values do not count.
    """
    shares = np.ones(table.values.shape[1]) if weights is None else weights
    return Dist(matching_values(table.values, shares, count_absences, differing), table.index)


def variable_weights(given: Any, columns: pd.Index) -> Floats:
    """One for each column, in order or by name; by default 1."""
    if given is None:
        return np.ones(len(columns))
    if isinstance(given, Mapping) or (
        isinstance(given, pd.Series) and not is_default_axis(given.index)
    ):
        if unknown := [name for name in given.keys() if name not in columns]:  # noqa: SIM118
            raise StatclustError(f"weights names {unknown[0]!r}, which is not a column.")
        given = [given.get(name, 1) for name in columns]
    weights = numeric_vector(given, "weights")
    weights = np.repeat(weights, len(columns)) if len(weights) == 1 else weights
    if (
        len(weights) != len(columns)
        or not (np.isfinite(weights) & (weights >= 0)).all()
        or not weights.any()
    ):
        raise StatclustError(
            f"weights must be {len(columns)} finite numbers, not negative, and not all 0."
        )
    return weights
