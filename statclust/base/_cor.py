"""`cor` and `cov`."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.alignment import refuse_reordered
from statclust._core.arguments import match_option
from statclust._core.dask.table import PartitionedTable, any_table
from statclust._core.dask.tasks import dask_frame, side_by_side
from statclust._core.factors import lined_up
from statclust._core.frames import (
    Floats,
    NumericTable,
    has_missing,
    is_dask,
    is_vector,
    numeric_table,
    refuse_unsquarable,
)
from statclust._core.memory import require_memory
from statclust._core.result import Result
from statclust._core.types import Data
from statclust._core.work import Progress
from statclust._errors import StatclustError, warn
from statclust._rformat import mark_matrix
from statclust.base._cor_exact import exact_pearson
from statclust.base._cor_ranks import column_ranks, kendall_of_columns
from statclust.base._cor_sums import (
    from_pair_sums,
    observed_deviations,
    pair_sums,
    partitioned_pearson,
)
from statclust.reporting import Term

USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
# Up to this many products, results are R's to the last bit. Beyond it, matrix products are far
# faster, and agree with R to about 1e-14.
_EXACT_PRODUCTS = 10_000_000
# The same for tests, in which the last bit shows only if a few cases give ties or a perfect fit.
_EXACT_FOR_TESTS = 20_000
# Sums of the squares of larger values can overflow the emulation of R's arithmetic.
_LARGEST_EXACT = 1e140


def cor(x: Data, y: Data | None = None, use: str = "everything", method: str = "pearson") -> Any:
    """Compute the correlations between variables.

    A constant column gives missing values and a warning.

    Parameters
    ----------
    x : DataFrame, array or vector
        The cases in rows. Dask data work with Pearson's method.
    y : DataFrame, array or vector, optional
        More variables of the same cases. If it is given, each column of `x` is paired with each
        column of `y`.
    use : str, default "everything"
        What a missing value does. With "everything", the results for its column are missing.
        "all.obs" refuses it. "complete.obs" drops incomplete rows, and so does "na.or.complete",
        which gives missing results if none is left. "pairwise.complete.obs" uses, for each pair of
        columns, the rows that have both.
    method : {"pearson", "kendall", "spearman"}, default "pearson"
        Whether the values themselves are used, the signs of their differences, or their ranks.

    Returns
    -------
    DataFrame or float
        The matrix, or one number for two vectors.

    Notes
    -----
    In R, this is ``cor``.

    Examples
    --------
    >>> sc.rprint(sc.cor([1, 2, 3, 4], [1, 3, 2, 5]))
    [1] 0.8315218
    """
    return _associate(x, y, use, method, correlate=True)


def cov(x: Data, y: Data | None = None, use: str = "everything", method: str = "pearson") -> Any:
    """Compute the covariances between variables.

    Parameters
    ----------
    x : DataFrame, array or vector
        The cases in rows. Dask data work with Pearson's method.
    y : DataFrame, array or vector, optional
        More variables of the same cases. If it is given, each column of `x` is paired with each
        column of `y`.
    use : str, default "everything"
        What a missing value does. With "everything", the results for its column are missing.
        "all.obs" refuses it. "complete.obs" drops incomplete rows, and so does "na.or.complete",
        which gives missing results if none is left. "pairwise.complete.obs" uses, for each pair of
        columns, the rows that have both.
    method : {"pearson", "kendall", "spearman"}, default "pearson"
        Whether the values themselves are used, the signs of their differences, or their ranks.

    Returns
    -------
    DataFrame or float
        The matrix, or one number for two vectors.

    Notes
    -----
    In R, this is ``cov``.

    Examples
    --------
    >>> sc.cov([1, 2, 3], [2, 4, 9])
    3.5
    """
    return _associate(x, y, use, method, correlate=False)


def cor_for_tests(x: pd.DataFrame, y: pd.DataFrame | None, use: str, method: str) -> Floats:
    """`cor`, with its checks and warnings, but R's last bit only for small tables."""
    return _matrix(x, y, use, method, True, _EXACT_FOR_TESTS)[0]


def quick_pearson(
    values: Floats | PartitionedTable, correlate: bool, weights: Floats | None = None
) -> Floats:
    """Pairwise correlations or covariances, for methods that do not depend on their last bits."""
    with np.errstate(divide="ignore", invalid="ignore"):
        if isinstance(values, PartitionedTable):
            matrix = partitioned_pearson(values, correlate)
        elif weights is None:
            matrix = _by_matrix_products(values, values, bool(np.isnan(values).any()), correlate)
        else:
            matrix = _by_pairwise_products(values, values, correlate, weights)
    if correlate:
        np.fill_diagonal(matrix, 1.0)
    return matrix


def _associate(x: Any, y: Any, use: str, method: str, correlate: bool) -> Any:
    values, left, right = _matrix(x, y, use, method, correlate, _EXACT_PRODUCTS)
    x_is_vector, y_is_vector = is_vector(x), y is not None and is_vector(y)
    if x_is_vector and y_is_vector:
        return float(values[0, 0])
    rows, columns = None if x_is_vector else left.columns, None if y_is_vector else right.columns
    return mark_matrix(pd.DataFrame(values, rows, columns, copy=False))


def _matrix(
    x: Any, y: Any, use: str, method: str, correlate: bool, most_exact: int
) -> tuple[Floats, NumericTable, NumericTable]:
    job = "cor()" if correlate else "cov()"
    use = match_option("use", use, USES)
    method = match_option("method", method, ["pearson", "kendall", "spearman"])
    if y is None and is_vector(x):
        raise StatclustError(f"{job} of one vector is undefined. Give y too, or a table as x.")
    if is_dask(x) or is_dask(y):
        values, left, right = _of_partitions(x, y, use, method, correlate, job)
    else:
        values, left, right = _in_memory(x, y, use, method, correlate, job, most_exact)
    if correlate and len(left.index) >= 2:
        _blank_constant_columns(values, left, right)
        values.clip(-1.0, 1.0, out=values)
        if y is None and use != "pairwise.complete.obs":
            np.fill_diagonal(values, 1.0)
    return values, left, right


def _in_memory(
    x: Any, y: Any, use: str, method: str, correlate: bool, job: str, most_exact: int
) -> tuple[Floats, NumericTable, NumericTable]:
    if isinstance(x, Result) and isinstance(y, Result):
        refuse_reordered(x["index"], y["index"], "The two sets of distances")
    left = _numbers(x, "x")
    right = left if y is None else _paired(y, left, isinstance(x, pd.Series | pd.DataFrame))
    shape = len(left.columns), len(right.columns)
    require_memory(4 * math.prod(shape), f"{job} of {max(shape):,} columns", "Use fewer columns.")
    for table in [left] if y is None else [left, right]:
        _refuse_unusable(table, use, method, job)
    if use in ("complete.obs", "na.or.complete"):
        complete = left.complete_rows()
        if y is not None:
            complete &= right.complete_rows()
        _require_complete(count := int(np.count_nonzero(complete)), use)
        if count < len(complete):
            left = left.rows(complete)
            right = left if y is None else right.rows(complete)
    if len(left.index) < 2:
        return np.full(shape, np.nan), left, right
    pairwise = use == "pairwise.complete.obs"
    return (
        _by_method(left.values, right.values, method, pairwise, correlate, most_exact),
        left,
        right,
    )


def _of_partitions(
    x: Any, y: Any, use: str, method: str, correlate: bool, job: str
) -> tuple[Floats, NumericTable, NumericTable]:
    """The columns' extremes stand in for the tables, since they show which are constant."""
    require_pearson(method, job)
    table = any_table(dask_frame(x, "x"))
    sides = [slice(None)]
    if y is not None:
        other, p = any_table(dask_frame(y, "y"), "y"), len(table.columns)
        both = any_table(side_by_side(table.frame, other.frame, "y"))
        table = replace(both, columns=table.columns.append(other.columns))
        sides = [slice(p), slice(p, None)]
    p = len(table.columns)
    require_memory(16 * p * p, f"{job} of {p:,} columns", "Use fewer columns.")
    _refuse_unusable(table, use, method, job)
    n = table.census.n_rows
    if use in ("complete.obs", "na.or.complete") and table.census.n_complete < n:
        n = table.census.n_complete
        _require_complete(n, use)
        table = table.complete_cases() if n else table
    values = partitioned_pearson(table, correlate) if n >= 2 else np.full((p, p), np.nan)
    if use == "everything":
        incomplete = table.census.observed < n
        values[incomplete] = values[:, incomplete] = np.nan
    extremes = table.census.extremes[:n]
    tables = [
        NumericTable(extremes[:, side], pd.RangeIndex(len(extremes)), table.columns[side])
        for side in sides
    ]
    return values[sides[0], sides[-1]], tables[0], tables[-1]


def require_pearson(method: str, job: str) -> None:
    if method in ("kendall", "spearman"):
        raise StatclustError(
            f"{job} cannot rank Dask data for {method!r}. Use Pearson's correlation, or a sample "
            "that fits in memory."
        )


def _refuse_unusable(table: Any, use: str, method: str, job: str) -> None:
    if method == "pearson":
        refuse_unsquarable(table, job)
    if use == "all.obs":
        table.refuse_missing(job, 'Choose another use=, such as "complete.obs".')


def _require_complete(count: int, use: str) -> None:
    if use == "complete.obs" and not count:
        raise StatclustError('No row is complete. Try use="pairwise.complete.obs".')


def _numbers(x: Any, argument: str) -> NumericTable:
    # Distances count as their vector, as in cor(d, cophenetic(tree)).
    x = np.asarray(x) if isinstance(x, Result) else x
    return numeric_table(x, argument, "K")


def _paired(y: Any, left: NumericTable, left_has_labels: bool) -> NumericTable:
    right = _numbers(y, "y")
    if len(right.index) != len(left.index):
        raise StatclustError(f"x has {len(left.index)} rows, but y has {len(right.index)}.")
    is_labelled = left_has_labels and isinstance(y, pd.Series | pd.DataFrame)
    if not is_labelled or right.index.equals(left.index):
        return right
    rows = lined_up(pd.Series(range(len(y)), y.index), left.index, "y").to_numpy()
    return NumericTable(right.values[rows], left.index, right.columns)


def _blank_constant_columns(values: Floats, left: NumericTable, right: NumericTable) -> None:
    for table in [left] if right is left else [left, right]:
        if np.count_nonzero(constant := table.constant_columns()):
            if table is left:
                values[constant] = np.nan
            if table is right:
                values[:, constant] = np.nan
            warn(
                Term(
                    "The standard deviation is zero in the constant {}, so its correlations are "
                    "missing, as in R. Drop it.",
                    table.name_columns(constant),
                )
            )


def _by_method(
    x: Floats, y: Floats, method: str, pairwise: bool, correlate: bool, most_exact: int
) -> Floats:
    if method == "pearson":
        return _pearson(x, y, pairwise, correlate, most_exact)
    if method == "kendall":
        return _each_pair(x, y, kendall_of_columns(x, y, pairwise, correlate))
    is_small = _products(x, y) <= most_exact
    if pairwise and (is_small or has_missing(x) or has_missing(y)):
        return _each_pair(x, y, partial(_spearman, x, y, correlate, most_exact if is_small else 0))
    x_ranks = column_ranks(x)
    return _pearson(x_ranks, x_ranks if y is x else column_ranks(y), False, correlate, most_exact)


def _spearman(x: Floats, y: Floats, correlate: bool, most_exact: int, i: int, j: int) -> float:
    """Two columns are ranked within the rows that they share."""
    both = ~(np.isnan(x[:, i]) | np.isnan(y[:, j]))
    ranks = column_ranks(np.array([x[:, i][both], y[:, j][both]]).T)
    if len(ranks) < 2:
        return math.nan
    return float(_pearson(ranks[:, :1], ranks[:, 1:], False, correlate, most_exact)[0, 0])


def _each_pair(x: Floats, y: Floats, measure: Callable[[int, int], float]) -> Floats:
    values = np.empty((x.shape[1], y.shape[1]))
    with Progress("cor", values.size) as progress:
        for i, j in product(*map(range, values.shape)):
            values[i, j] = values[j, i] if y is x and j < i else measure(i, j)
            progress.advance()
    return values


def _products(x: Floats, y: Floats) -> int:
    n_columns = x.shape[1] if y is x else x.shape[1] + y.shape[1]
    return len(x) * n_columns * (n_columns + 1) // 2


def _pearson(x: Floats, y: Floats, pairwise: bool, correlate: bool, most_exact: int) -> Floats:
    measure = _of_small_tables if _products(x, y) <= most_exact else _of_large_tables
    with np.errstate(divide="ignore", invalid="ignore"):
        if pairwise or not (has_missing(x) or (y is not x and has_missing(y))):
            return measure(x, y, pairwise, correlate)
        # A column with a missing value has no results.
        rows, columns = (~np.isnan(table).any(axis=0) for table in (x, y))
        values, left = np.full((x.shape[1], y.shape[1]), np.nan), x[:, rows]
        if rows.any() and columns.any():
            right = left if y is x else y[:, columns]
            values[np.ix_(rows, columns)] = measure(left, right, False, correlate)
        return values


def _of_small_tables(x: Floats, y: Floats, pairwise: bool, correlate: bool) -> Floats:
    values = exact_pearson(x, y, pairwise, correlate)
    if has_missing(values) and any((np.abs(table) > _LARGEST_EXACT).any() for table in (x, y)):
        return _of_large_tables(x, y, pairwise, correlate)
    return values


def _of_large_tables(x: Floats, y: Floats, pairwise: bool, correlate: bool) -> Floats:
    # One layout gives an array and a DataFrame the same last bits.
    left = np.ascontiguousarray(x)
    return _by_matrix_products(
        left, left if y is x else np.ascontiguousarray(y), pairwise, correlate
    )


def _by_matrix_products(x: Floats, y: Floats, pairwise: bool, correlate: bool) -> Floats:
    if pairwise:
        return _by_pairwise_products(x, y, correlate)
    dx = x - x.mean(axis=0)
    dy = dx if y is x else y - y.mean(axis=0)
    if not correlate:
        return dx.T @ dy / (len(x) - 1)
    x_norms = np.sqrt(np.einsum("ij,ij->j", dx, dx))
    y_norms = x_norms if y is x else np.sqrt(np.einsum("ij,ij->j", dy, dy))
    return dx.T @ dy / np.outer(x_norms, y_norms)


def _by_pairwise_products(
    x: Floats, y: Floats, correlate: bool, weights: Floats | None = None
) -> Floats:
    left = observed_deviations(x)
    right = left if y is x else observed_deviations(y)
    return from_pair_sums(pair_sums(left, right, correlate, weights))
