"""`cancor`: canonical correlations, by Björck and Golub (1973), *Math. Comp.* 27, 579-594."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.alignment import refuse_reordered, same_labels
from statclust._core.decompositions import independent_qr
from statclust._core.extended import column_means
from statclust._core.frames import (
    Floats,
    NumericTable,
    is_vector,
    numeric_table,
    numeric_vector,
    require_complete,
)
from statclust._core.generics import report_items
from statclust._core.later import later
from statclust._core.memory import require_memory
from statclust._core.result import Result
from statclust._core.table_parts import enough_decimals, numbered, variable_names
from statclust._core.types import Data, Numbers
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, is_default_axis, r_lines
from statclust.reduction._shared.covariances import matrix_of
from statclust.reporting import Item, Summary, Table, Term, sentences, terms


class Cancor(Result):
    """Canonical correlations, and the combinations of variables that have them.

    Attributes
    ----------
    cor : array
        The correlations, from the largest.
    xcoef, ycoef : DataFrame
        The coefficients, with a row for each variable that was used and a column for each
        combination. They turn the centred cases into scores whose squares sum to 1. Multiply them
        by the square root of n - 1 for scores with variance 1.
    xcenter, ycenter : Series
        What was subtracted from each column.
    """

    cor: Floats
    xcoef: pd.DataFrame
    ycoef: pd.DataFrame
    xcenter: pd.Series
    ycenter: pd.Series

    report_title: ClassVar = Term("Canonical Correlations")


def cancor(
    x: Data, y: Data, xcenter: bool | Numbers = True, ycenter: bool | Numbers = True
) -> Cancor:
    """Find the combinations of two sets of variables that correlate most.

    Parameters
    ----------
    x, y : DataFrame, array or vector
        The two sets, with the same cases in rows. None may be missing. A column that is constant,
        or that earlier ones determine, is left out with a warning.
    xcenter, ycenter : bool or vector, default True
        Whether to subtract the columns' means, or else the numbers to subtract.

    Returns
    -------
    Cancor
        The correlations `cor`, and the coefficients `xcoef` and `ycoef`.

    Notes
    -----
    In R, this is ``cancor``, whose signs and scaling it has.

    References
    ----------
    Hotelling (1936), *Biometrika* 28, 321-377.

    Examples
    --------
    >>> iris = sc.data("iris")
    >>> sc.rprint(sc.cancor(iris.iloc[:, :2], iris.iloc[:, 2:4]).cor)
    [1] 0.9409690 0.1239369
    """
    first, second = _cases(x, "x"), _cases(y, "y")
    n = len(first.index)
    if len(second.index) != n:
        raise StatclustError(
            f"x and y must have the same cases, but have {n:,} and {len(second.index):,} rows."
        )
    if isinstance(x, pd.DataFrame | pd.Series) and isinstance(y, pd.DataFrame | pd.Series):
        refuse_reordered(first.index, second.index, "x and y")
    require_memory(4 * (first.values.size + second.values.size), "cancor()", "Use a sample.")
    x_centre, x_labels = _centre(first, xcenter, "xcenter")
    y_centre, y_labels = _centre(second, ycenter, "ycenter")
    x_basis, x_triangle, x_names = _basis(first, x_centre, "x")
    y_basis, y_triangle, y_names = _basis(second, y_centre, "y")
    left, cor, right = np.linalg.svd(x_basis.T @ y_basis)
    return Cancor(
        cor,
        later(_coefficients, x_triangle, left, x_names),
        later(_coefficients, y_triangle, right.T, y_names),
        later(pd.Series, x_centre, x_labels),
        later(pd.Series, y_centre, y_labels),
    )


def _coefficients(triangle: Floats, axes: Floats, names: Any) -> pd.DataFrame:
    # OpenBLAS's triangular solver waits for its threads even when the matrix is tiny.
    return matrix_of(np.asarray(np.linalg.solve(triangle, axes)), names, None)


def _cases(x: Any, argument: str) -> NumericTable:
    table = require_complete(numeric_table(x, argument, "K"), "cancor()")
    # R's vectors have no name for their column.
    return NumericTable(table.values, table.index, pd.RangeIndex(1)) if is_vector(x) else table


def _centre(table: NumericTable, given: Any, argument: str) -> tuple[Floats, pd.Index | None]:
    """The numbers, and their names if R gives them any."""
    p = len(table.columns)
    if isinstance(given, bool | np.bool_):
        return (column_means(table.values), table.columns) if given else (np.zeros(p), None)
    if isinstance(given, pd.Series) and same_labels(given.index, table.columns):
        given = given[table.columns]
    centre = numeric_vector(given, argument)
    if len(centre) not in (1, p) or not np.isfinite(centre).all():
        raise StatclustError(f"{argument} must be True, False, or {p} finite numbers.")
    return np.resize(centre, p), None


def _basis(table: NumericTable, centre: Floats, argument: str) -> tuple[Floats, Floats, Any]:
    basis, triangle, kept = independent_qr(np.subtract(table.values, centre, order="F"))
    if not kept.any():
        raise StatclustError(f"cancor() cannot use {argument}: every column is constant.")
    if not kept.all():
        warn(
            Term(
                "cancor() leaves out {} of {}, as constant or determined by earlier columns.",
                table.name_columns(~kept),
                argument,
            )
        )
    names = table.columns if kept.all() else table.columns[kept]
    return basis, triangle, None if is_default_axis(table.columns) else names


@r_lines.register
def _cancor_lines(x: Cancor, options: PrintOptions) -> list[str]:
    return r_lines({name: x[name] for name in x}, options)


@report_items.register
def _cancor_items(x: Cancor) -> list[Item]:
    numbers = numbered(len(x.cor))
    result = Term("The largest canonical correlation is {}.", sentences.coefficient(x.cor[0]))
    caption = Term("They give scores whose squares sum to 1.")
    return [
        Summary(results=[result]),
        Table(
            Term("Canonical Correlations"),
            np.column_stack([x.cor, x.cor**2]),
            numbers,
            terms("Correlation", "Squared Correlation"),
        ),
        *(
            Table(
                Term("Set {} Canonical Coefficients", number),
                shown := coefficients.to_numpy()[:, : len(numbers)],
                variable_names(coefficients.index),
                numbers,
                decimals=enough_decimals(shown),
                caption=caption,
            )
            for number, coefficients in enumerate([x.xcoef, x.ycoef], 1)
        ),
    ]
