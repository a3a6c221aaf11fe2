"""`xtabs`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag
from statclust._core.frames import numeric_table
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, escape
from statclust.base import CALL, AnyTable, as_data_frame, coded_levels, cross_tabulate, exclusions


def xtabs(
    formula: str | Data = "~ .",
    data: Data | None = None,
    subset: str | Vector | None = None,
    *,
    na_action: str | None = None,
    na_rm: bool = False,
    add_na: bool = False,
    exclude: Vector | None = np.nan,
    drop_unused_levels: bool = False,
) -> Any:
    """Make a table of counts, or of sums, from a formula.

    Parameters
    ----------
    formula : str or DataFrame, default "~ ."
        ``"~ a + b"`` counts the rows by `a` and `b`. ``"n ~ a + b"`` sums `n`, which suits data
        that are counts already. Several columns on the left, as in ``"cbind(yes, no) ~ a"``, become
        a last dimension. A DataFrame alone has its first column summed by the others.
    data : DataFrame, dict or table
        What holds the formula's variables. See :doc:`/reference/formulas`.
    subset : vector or str, optional
        The rows to use: True or False for each row, row numbers from 1 (negative ones are left
        out), row labels, or a condition on the columns such as ``"age > 30"``.
    na_action : {"na.pass", "na.omit", "na.fail"}, optional
        ``"na.omit"`` drops a row in which any of the variables is missing, and ``"na.fail"`` raises
        an error. By default the next two arguments decide.
    na_rm : bool, default False
        Whether missing values on the left count as 0. Otherwise their cell is missing, and blank.
    add_na : bool, default False
        Whether missing values on the right get a level of their own.
    exclude : value or list of values, default NaN
        Levels to leave out. As in R, if you give some and they do not include NaN, missing values
        are counted, unless the variable is a Categorical.
    drop_unused_levels : bool, default False
        Whether to leave out the levels of a Categorical that no row has.

    Returns
    -------
    Series, DataFrame or ManyWayTable
        The table of one, two or more variables, as `table` gives it.

    See Also
    --------
    as_data_frame : List a table's cells, which is the reverse.

    Notes
    -----
    In R, this is ``xtabs``.

    Examples
    --------
    >>> sc.xtabs("~ am + cyl", data=sc.data("mtcars"))
       cyl
    am   4  6  8
      0  3  4 12
      1  8  3  2
    """
    from statclust._formula import quoted_name, variables_of

    if isinstance(formula, pd.DataFrame) and data is None and formula.shape[1] > 1:
        formula, data = f"{quoted_name(axis_labels(formula.columns)[0])} ~ .", formula
    action = "na.pass" if na_action is None else na_action
    terms, left, right = variables_of(formula, long_if_table(data), subset, action, "xtabs()")
    if any(len(term) > 1 for term in terms.terms):
        raise StatclustError('xtabs() takes no interactions. Join the variables with +: "~ a + b".')
    if not right:
        raise StatclustError('The formula needs the variables to count by: "~ a + b".')
    excluded = exclusions(exclude)
    add_na, drop = flag("add_na", add_na), flag("drop_unused_levels", drop_unused_levels)
    coded = [_coded(x, name, excluded, add_na, drop) for name, x in right.items()]
    cells = cross_tabulate(coded, None if left is None else _weights(left, flag("na_rm", na_rm)))
    if left is not None and left.shape[1] > 1:
        cells = replace(cells, axes=[*cells.axes, left.columns.rename(None)])
    call = f"xtabs(formula = {escape(terms.text)}, data = data)"
    return cells.table(**{CALL: [call, *cells.values.shape]})


def long_if_table(data: Any) -> Any:
    """In a formula, a table's variables go by their names, and its counts by ``Freq``."""
    return as_data_frame(data) if isinstance(data, AnyTable) else data


def _weights(left: pd.DataFrame, na_rm: bool) -> Any:
    values = numeric_table(left, "The left side").values
    values = np.where(np.isnan(values), 0.0, values) if na_rm else values
    is_whole = all(dtype.kind in "biu" for dtype in left.dtypes) and not np.isnan(values).any()
    return values.astype(np.int64) if is_whole else values


def _coded(
    values: pd.Series, name: str, excluded: tuple[set[str], bool], add_na: bool, drop: bool
) -> tuple[Any, pd.Index]:
    unwanted, drops_missing = excluded
    drops_missing |= isinstance(values.dtype, pd.CategoricalDtype)
    codes, levels = coded_levels(values, unwanted, "no" if drops_missing else "ifany", drop)
    if add_na and (codes < 0).any():
        # As in R, excluded values are counted here too.
        levels = levels if levels.hasnans else pd.Index([*levels, np.nan], dtype=object)
        codes = np.where(codes < 0, len(levels) - 1, codes)
    levels.name = name
    return codes, levels
