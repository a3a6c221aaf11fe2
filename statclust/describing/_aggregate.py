"""`aggregate`, by a list of groupings or by a formula."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from statclust import base
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError
from statclust.describing._xtabs import long_if_table


def aggregate(
    x: Data | str,
    by: Sequence[Vector] | Mapping[str, Vector] | Data | str | None = None,
    fun: str | Callable[..., Any] | None = None,
    *args: object,
    data: Data | None = None,
    subset: str | Vector | None = None,
    na_action: str | None = None,
    simplify: bool = True,
    drop: bool = True,
    **kwargs: object,
) -> pd.DataFrame:
    """Compute a statistic of each column within groups.

    Parameters
    ----------
    x : DataFrame, array, vector or str
        The columns to summarise. Or a formula with those on its left and the groups on its right:
        ``"y ~ g"``, ``"cbind(a, b) ~ g + h"``, ``". ~ g"`` or ``"y ~ ."``.
    by : list or dict of vectors, or str
        The grouping variables. A list's are called Group.1, Group.2 and so on, and a dict's keys
        name them. The first varies fastest, and rows with a missing group are left out. It may also
        be a formula over the columns of `x`. After a formula, the second argument is `data`.
    fun : str or function
        One of "mean", "median", "sum", "sd", "var", "min", "max", "range" and "quantile", which
        take ``na_rm=True``; "length" or "summary"; or your own function of a Series.
    *args : any
        Further arguments for `fun`.
    data : DataFrame, dict or table, optional
        With a formula, what holds its variables. See :doc:`/reference/formulas`.
    subset : vector or str, optional
        With a formula, the rows to use: True or False for each row, row numbers from 1 (negative
        ones are left out), row labels, or a condition on the columns such as ``"age > 30"``.
    na_action : {"na.omit", "na.pass", "na.fail"}, optional
        With a formula, what to do with a row in which any of its variables is missing. By default
        the row is dropped for all columns, with a warning. ``"na.pass"`` hands the missing values
        to `fun`, and ``"na.fail"`` raises an error.
    simplify : bool, default True
        Whether a statistic with several values, such as a range, becomes several columns.
    drop : bool, default True
        Whether combinations of groups that have no rows are left out.
    **kwargs : any
        Further named arguments for `fun`.

    Returns
    -------
    DataFrame
        A row for each group, with the grouping variables and then the statistics.

    Notes
    -----
    In R, this is ``aggregate``.

    Examples
    --------
    >>> sc.rprint(sc.aggregate([1, 2, 6], by={"cluster": [1, 1, 2]}, fun="mean"))
      cluster   x
    1       1 1.5
    2       2 6.0
    >>> sc.rprint(sc.aggregate("cbind(mpg, hp) ~ am", data=sc.data("mtcars"), fun="median"))
      am  mpg  hp
    1  0 17.3 175
    2  1 22.8 109
    """
    if not isinstance(x, str) and not (isinstance(by, str) and "~" in by):
        if subset is not None or na_action is not None:
            raise StatclustError(
                "subset and na_action need a formula. Or pick the rows of x first."
            )
        further = kwargs if data is None else {**kwargs, "data": data}
        return base.aggregate(x, by, _required(fun), args, further, simplify, drop)
    from statclust._formula import variables_of

    formula, second = (x, by) if isinstance(x, str) else (by, x)
    if data is not None and second is not None:
        # In R, the next free place after data= is that of the function.
        if fun is not None or not isinstance(x, str):
            raise StatclustError("With a formula, give the data once: second, or as data=.")
        fun = second  # type: ignore[assignment]
    table = long_if_table(second if data is None else data)
    _, left, right = variables_of(str(formula), table, subset, na_action, "aggregate()")
    if left is None:
        raise StatclustError('The formula needs the columns to summarise on its left: "y ~ group".')
    groups = right or [np.zeros(len(left))]
    result = base.aggregate(left, groups, _required(fun), args, kwargs, simplify, drop)
    return result if right else result.iloc[:, 1:]


def _required(fun: Any) -> Any:
    if fun is None:
        raise StatclustError('aggregate() needs the statistic to compute, such as fun="mean".')
    return fun
