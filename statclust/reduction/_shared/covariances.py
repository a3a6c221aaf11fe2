"""Covariance matrices as `factanal` and `princomp` take them, and `cov2cor`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import whole_number
from statclust._core.dask.table import PartitionedTable
from statclust._core.decompositions import require_variances, unit_diagonal
from statclust._core.extended import column_sums, vector_sum
from statclust._core.frames import Floats, NumericTable, is_dask, matching_columns, square_table
from statclust._core.memory import require_memory
from statclust._core.types import Data
from statclust._core.work import row_blocks
from statclust._errors import StatclustError
from statclust._formula import (
    from_formula,
    from_table,
    partitioned_from_formula,
    partitioned_from_table,
)
from statclust._rformat import mark_matrix
from statclust.base import quick_pearson


@dataclass(frozen=True)
class Covariances:
    matrix: NumericTable
    n_obs: int | None = None
    center: Floats | None = None


def cov2cor(v: Data) -> pd.DataFrame:
    """Turn a covariance matrix into a correlation matrix.

    Parameters
    ----------
    v : DataFrame or array
        A square matrix, with variances above 0 on its diagonal.

    Returns
    -------
    DataFrame
        The correlations, with the same labels.

    Notes
    -----
    In R, this is ``cov2cor``.

    Examples
    --------
    >>> sc.rprint(sc.cov2cor([[4, 3], [3, 9]]))
         [,1] [,2]
    [1,]  1.0  0.5
    [2,]  0.5  1.0
    """
    table = square_table(v, "v")
    require_variances(table.values, table.columns, "cov2cor()")
    return table.matrix(unit_diagonal(table.values))


def is_symmetric(values: Floats) -> bool:
    return len(values) == values.shape[1] and _asymmetric_cell(values) is None


def _asymmetric_cell(values: Floats) -> tuple[int, int] | None:
    if not np.count_nonzero(values != values.T):
        return None
    sizes = np.sqrt(np.abs(np.diag(values)))
    tolerances = 1e-8 * np.nan_to_num(np.outer(sizes, sizes), posinf=0)
    cells = np.argwhere(~np.isclose(values, values.T, 1e-8, tolerances, equal_nan=True))
    return tuple(cells[0]) if len(cells) else None


def symmetric_table(x: Any, argument: str) -> NumericTable:
    table = square_table(x, argument)
    if cell := _asymmetric_cell(table.values):
        i, j = cell
        raise StatclustError(
            f"{argument} is not symmetric: for {table.name_columns([i, j])} it has both "
            f"{table.values[i, j]:g} and {table.values[j, i]:g}. Fill both triangles alike."
        )
    return table


def checked_n_obs(n_obs: Any, argument: str = "n_obs") -> int | None:
    is_absent = n_obs is None or (isinstance(n_obs, float) and np.isnan(n_obs))
    return None if is_absent else whole_number(argument, n_obs, 2)


def given_covariances(covmat: Any, n_obs: Any = None) -> Covariances:
    """A matrix, or a dict like R's covariance list with "cov", "n.obs" and "center"."""
    if not (isinstance(covmat, Mapping) and "cov" in covmat):
        return Covariances(symmetric_table(covmat, "covmat"), checked_n_obs(n_obs))
    matrix, center = symmetric_table(covmat["cov"], "covmat"), covmat.get("center")
    if center is not None:
        center = matching_columns(center, matrix.columns, "center").values[0]
    listed = checked_n_obs(covmat.get("n.obs", covmat.get("n_obs")))
    if None not in (listed, n_obs) and listed != n_obs:
        raise StatclustError(f"covmat says that n_obs is {listed}, not {n_obs}.")
    return Covariances(matrix, listed or checked_n_obs(n_obs), center)


def sample_covariances(table: NumericTable | PartitionedTable, job: str) -> Covariances:
    """With the divisor n - 1."""
    from scipy.linalg.blas import dsyrk

    n, p = table.values.shape
    if n < 2:
        raise StatclustError(f"{job} needs two rows or more.")
    require_room(p, job)
    if isinstance(table, PartitionedTable):
        matrix = NumericTable(quick_pearson(table, False), table.columns, table.columns)
        return Covariances(matrix, n, table.census.means)
    # In the steps of R's cov.wt, because the signs of eigenvectors can hang on the last bit.
    shares = table.values * (1 / n)
    # A constant column's mean can be a bit off its one value, which would leave it a variance.
    center = np.where(table.constant_columns(), table.values[0], column_sums(shares))
    deviations = shares.ravel("K").reshape((n, p), order="F")
    for rows in row_blocks(deviations):
        np.subtract(table.values[rows].T, center[:, None], out=deviations[rows].T)
    deviations *= math.sqrt(1 / n)
    upper = dsyrk(1.0, deviations, trans=True)
    products = upper + upper.T
    np.fill_diagonal(products, upper.diagonal())
    products /= 1 - vector_sum(np.full(n, (1 / n) * (1 / n)))
    matrix = NumericTable(products, table.columns, table.columns)
    return Covariances(matrix, n, center)


def require_room(n_variables: int, job: str) -> None:
    remedy = "Use fewer variables or, if they are the rows, transpose the table."
    require_memory(16 * n_variables**2, f"{job} of {n_variables:,} variables", remedy)


def numeric_model(
    job: str,
    x: Any,
    formula: str | None,
    data: Any,
    subset: Any,
    na_action: Any,
    takes_dask: bool = False,
) -> Any:
    """The cases of a table, or of a formula with no response. They may be the user's own array."""
    if isinstance(x, str):
        x, formula = None, x
    is_partitioned = takes_dask and is_dask(x if data is None else data)
    if formula is None:
        if x is None or data is not None:
            raise StatclustError(f"{job} takes a table as x, or a formula with its data.")
        read_table = partitioned_from_table if is_partitioned else partial(from_table, order="K")
        return read_table(x, None, subset, na_action, job)
    read = partitioned_from_formula if is_partitioned else from_formula
    model = read(formula, x if data is None else data, subset, na_action, job)
    if model.response is not None or not len(model.table.columns):
        raise StatclustError(f'{job} takes a formula with variables right of ~ only: "~ a + b".')
    if model.design and model.design.xlevels:
        raise StatclustError(
            f"{job} needs numbers, and {next(iter(model.design.xlevels))} is text or a factor. "
            "Leave it out."
        )
    return model


def matrix_of(values: Floats, rows: Any, columns: Any) -> pd.DataFrame:
    return mark_matrix(pd.DataFrame(values, rows, columns))


def labelled_square(values: Floats | None, names: Any = None) -> Any:
    return None if values is None else matrix_of(values, names, names)
