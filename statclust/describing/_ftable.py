"""`ftable`, with its text and its table in a report."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statclust._core.generics import report_items
from statclust._core.result import Result
from statclust._core.table_parts import texts
from statclust._core.types import Data, Names, Texts, Vector
from statclust._errors import StatclustError
from statclust._formula import variables_of
from statclust._rformat import (
    PrintOptions,
    display_width,
    escape,
    label_text,
    pad,
    r_lines,
    value_cells,
)
from statclust.base import AnyTable, Cells, as_table, cells_of, table
from statclust.reporting import Item, Table, Term


class FlatTable(Result):
    """A table of several variables laid out in rows and columns, as R's ``ftable``.

    Attributes
    ----------
    values : array
        The counts. In both the rows and the columns, the last variable changes fastest.
    row_vars, col_vars : list of Index
        The levels of each variable of the rows, and of the columns, under its name.
    """

    values: NDArray[Any]
    row_vars: list[pd.Index]
    col_vars: list[pd.Index]

    def to_frame(self) -> pd.DataFrame:
        """Give the counts as they are laid out.

        Returns
        -------
        DataFrame
            Its rows and its columns have a level of labels for each of their variables.
        """
        rows, columns = (
            pd.MultiIndex.from_product(axes) if axes else None
            for axes in (self.row_vars, self.col_vars)
        )
        return pd.DataFrame(self.values, rows, columns, copy=True)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values.ravel("F").tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)


def ftable(
    x: Data | str,
    *variables: Data,
    exclude: Vector | None = np.nan,
    row_vars: Names | None = None,
    col_vars: Names | None = None,
    dnn: Texts | None = None,
    data: Data | None = None,
) -> FlatTable:
    """Lay a table of three variables or more out flat, with nested rows and columns.

    Parameters
    ----------
    x : table, DataFrame, dict, vector or str
        A table, or what `table` can count. Or a formula, with the variables of the columns on its
        left and those of the rows on its right: ``"survived ~ sex + age"``.
    *variables : vectors
        Further variables to count. After a formula, the second argument is `data`.
    exclude : value or list of values, default NaN
        Values to leave out when counting, as in `table`.
    row_vars, col_vars : int, str or list of them, optional
        The variables of the rows and of the columns, by name or by number from 1. If one is given,
        the other has the rest. If both are, the rest are summed over. By default the last variable
        has the columns.
    dnn : list of str, optional
        A name for each variable that is counted, as in `table`.
    data : table, DataFrame or dict, optional
        With a formula, what holds its variables.

    Returns
    -------
    FlatTable
        It prints as in R, and its `to_frame` gives the counts.

    Notes
    -----
    In R, this is ``ftable``.

    Examples
    --------
    >>> sc.ftable("cyl ~ vs + am", data=sc.data("mtcars"))
          cyl  4  6  8
    vs am
    0  0       0  0 12
       1       1  3  2
    1  0       3  4  0
       1       7  0  0
    """
    if isinstance(x, str):
        chosen = [each for each in (row_vars, col_vars, dnn) if each is not None]
        if chosen or len(variables) + (data is not None) > 1:
            raise StatclustError("With a formula, ftable() takes only its data, and exclude.")
        cells, row_vars, col_vars = _by_formula(x, variables[0] if variables else data, exclude)
    elif data is not None:
        raise StatclustError("data needs a formula. Or pass the table as the first argument.")
    else:
        cells = _cells(x, variables, exclude, dnn)
    rows, columns = cells.dimensions(row_vars, "row_vars"), cells.dimensions(col_vars, "col_vars")
    everything = range(len(cells.axes))
    if row_vars is None:
        columns = [everything[-1]] if col_vars is None else columns
        rows = [j for j in everything if j not in columns]
    elif col_vars is None:
        columns = [j for j in everything if j not in rows]
    kept = cells.margin([*rows, *columns])
    shape = kept.values.shape
    flat = kept.values.reshape(math.prod(shape[: len(rows)]), math.prod(shape[len(rows) :]))
    return FlatTable(flat, kept.axes[: len(rows)], kept.axes[len(rows) :])


def _cells(x: Any, variables: tuple[Any, ...], exclude: Any, dnn: Any = None) -> Cells:
    is_counted = isinstance(x, AnyTable | FlatTable) or (isinstance(x, np.ndarray) and x.ndim > 2)
    if not is_counted:
        return cells_of(table(x, *variables, exclude=exclude, dnn=dnn))
    if variables or dnn is not None or exclude is not np.nan:
        raise StatclustError("x is a table already, so give only row_vars= and col_vars= with it.")
    if isinstance(x, FlatTable):
        axes = [*x.row_vars, *x.col_vars]
        return Cells(x.values.reshape([len(axis) for axis in axes]), axes)
    # Levels that have no labels get letters.
    return cells_of(as_table(x))


def _by_formula(formula: str, data: Any, exclude: Any) -> tuple[Cells, Any, Any]:
    """Either side is read as the right side of a formula. A dot has the other variables."""
    if formula.count("~") != 1 or not formula.split("~")[0].strip():
        raise StatclustError('The formula needs two sides: "columns ~ rows".')
    cells = _cells(data, (), exclude) if isinstance(data, AnyTable | FlatTable) else None
    source = data if cells is None else cells.long_frame("Freq").iloc[:, :-1]
    sides = [
        variables_of(f"~ {x}", source, None, "na.pass", "ftable()")[2] for x in formula.split("~")
    ]
    for own, other, text in zip(sides, sides[::-1], formula.split("~"), strict=True):
        for name in list(other) if text.strip() == "." else []:
            own.pop(name, None)
    columns, rows = sides
    return cells or cells_of(table(rows | columns, exclude=exclude)), list(rows), list(columns)


def _nested_labels(axes: list[pd.Index]) -> list[list[str]]:
    """For each variable, its labels, which are blank until they change."""
    sizes, found = [len(axis) for axis in axes], []
    for j, axis in enumerate(axes):
        gap = [""] * (math.prod(sizes[j + 1 :]) - 1)
        levels = ["NA" if pd.isna(x) else escape(label_text(x)) for x in axis]
        found.append([x for level in levels for x in [level, *gap]] * math.prod(sizes[:j]))
    return found


def _names(axes: list[pd.Index]) -> list[str]:
    return ["" if axis.name is None else label_text(axis.name) for axis in axes]


@r_lines.register
def _flat_lines(x: FlatTable, options: PrintOptions) -> list[str]:
    n_rows, n_columns = x.values.shape
    if x.values.size == 0:
        return [f"< table of extent {n_rows} x {n_columns} >"]
    values = pd.Series(x.values.ravel())
    cells = value_cells(values, options)
    if options.zero_print is not None:
        cells = [options.zero_print if n == 0 else c for n, c in zip(values, cells, strict=True)]
    width = max(map(len, cells))
    above = [""] * len(x.col_vars)
    stubs = [
        [*above, escape(name), *labels]
        for name, labels in zip(_names(x.row_vars), _nested_labels(x.row_vars), strict=True)
    ]
    stubs.append([*map(escape, _names(x.col_vars)), *[""] * (1 + n_rows)])
    headings = _nested_labels(x.col_vars)
    body = [
        [
            *(labels[j] for labels in headings),
            "",
            *(c.rjust(width) for c in cells[j::n_columns]),
        ]
        for j in range(n_columns)
    ]
    columns = [_padded(stub, False) for stub in stubs] + [_padded(column, True) for column in body]
    return [" ".join(line) for line in zip(*columns, strict=True)]


def _padded(column: list[str], right: bool) -> list[str]:
    width = max(map(display_width, column))
    return [pad(text, width, right) for text in column]


@report_items.register
def _flat_items(x: FlatTable) -> list[Item]:
    rows, columns = (
        list(product(*map(texts, axes))) if axes else [""] for axes in (x.row_vars, x.col_vars)
    )
    return [
        Table(
            Term("Crosstabulation"),
            x.values,
            rows,
            columns,
            row_title=tuple(_names(x.row_vars)) or "",
            column_title=" / ".join(filter(None, _names(x.col_vars))) or None,
            decimals=0 if (np.nan_to_num(x.values) % 1 == 0).all() else 3,
        )
    ]
