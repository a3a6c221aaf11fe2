"""`margin_table` and `addmargins`."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag
from statclust._core.frames import is_vector
from statclust._core.types import Data, Names
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis
from statclust.base._counts import HAS_MARGINS, AnyTable, Cells, cells_of
from statclust.base._group_statistics import Groups, statistics_of

Statistic = str | Callable[..., Any]


def margin_table(x: Data, margin: Names | None = None) -> Any:
    """Sum a table over some of its variables.

    Parameters
    ----------
    x : table, matrix or array
        The counts.
    margin : int, str or list of them, optional
        The variables to keep, by name or by number from 1. With 1 it gives the total of each row,
        and with 2 that of each column. By default it gives the grand total.

    Returns
    -------
    table or number
        The sums, by the variables of `margin` in that order.

    See Also
    --------
    addmargins : Add the totals to the table.

    Notes
    -----
    In R, this is ``margin.table``, which is also called ``marginSums``.

    Examples
    --------
    >>> sc.margin_table(sc.table(cluster=[1, 1, 2], kind=["a", "b", "b"]), "kind")
    kind
    a b
    1 2
    """
    cells = cells_of(x)
    kept = cells.dimensions(margin, "margin")
    return cells.margin(kept).like(x) if kept else cells.values.sum().item()


def addmargins(
    a: Data,
    margin: Names | None = None,
    fun: Statistic | Sequence[Any] | Mapping[str, Any] | None = None,
    quiet: bool = False,
) -> Any:
    """Add totals, or other statistics, to a table as further rows and columns.

    Parameters
    ----------
    a : table, matrix or array
        The counts.
    margin : int, str or list of them, optional
        The variables that get a further level, by name or by number from 1. With 1 a row is added,
        and with 2 a column. By default every variable gets one. They are added in this order.
    fun : str, function, list or dict, optional
        The statistic: a name that `aggregate` knows, such as "mean", or your own function of a
        Series. By default it is the sum, labelled ``Sum``. A dict labels it, as in
        ``{"Total": "sum"}``. A list or dict has one entry for all margins, or one for each. An
        entry that is itself a list or dict adds several levels: ``[["min", "max"]]``.
    quiet : bool, default False
        It has no effect, since R's note on the order of the margins is never printed.

    Returns
    -------
    same kind as `a`
        The table with its margins.

    See Also
    --------
    margin_table : Give the totals alone.

    Notes
    -----
    In R, this is ``addmargins``.

    Examples
    --------
    >>> sc.addmargins(sc.table(cluster=[1, 1, 2], kind=["a", "b", "b"]))
           kind
    cluster a b Sum
        1   1 1   2
        2   0 1   1
        Sum 1 2   3
    """
    flag("quiet", quiet)
    if not isinstance(a, AnyTable | pd.Series) and is_vector(a):
        raise StatclustError("a must be a table or a matrix. To count values, use table() first.")
    cells = cells_of(a, "a")
    margins = range(len(cells.axes)) if margin is None else cells.dimensions(margin, "margin")
    entries = _entries({"Sum": "sum"} if fun is None else fun)
    if len(entries) not in (1, len(margins)):
        raise StatclustError(
            f"fun has {len(entries)} entries for {len(margins)} margins. To add several statistics "
            "to one margin, put them in a list or dict of their own: fun=[[...]]."
        )
    if not isinstance(a, AnyTable):
        blank = [pd.Index([""] * len(x)) if is_default_axis(x) else x for x in cells.axes]
        cells = replace(cells, axes=blank)
    for place, dimension in enumerate(margins):
        label, entry = entries[place % len(entries)]
        statistics = _entries(entry) if _is_several(entry) else [(label, entry)]
        cells = _with_margin(cells, dimension, statistics)
    return cells.like(a, **{HAS_MARGINS: True})


def _is_several(fun: Any) -> bool:
    return isinstance(fun, Mapping | list | tuple)


def _entries(fun: Any) -> list[tuple[str, Any]]:
    if isinstance(fun, Mapping):
        return list(fun.items())
    listed = fun if _is_several(fun) else [fun]
    return [(x if isinstance(x, str) else getattr(x, "__name__", "Margin"), x) for x in listed]


def _with_margin(cells: Cells, dimension: int, statistics: list[tuple[str, Any]]) -> Cells:
    added = [_along(cells.values, dimension, fun) for _, fun in statistics]
    axes, axis = list(cells.axes), cells.axes[dimension]
    labels = [*axis.tolist(), *(label for label, _ in statistics)]
    axes[dimension] = pd.Index(labels, dtype=object, name=axis.name, tupleize_cols=False)
    return Cells(np.concatenate([cells.values, *added], dimension), axes, cells.untitled)


def _along(values: Any, dimension: int, fun: Any) -> Any:
    if isinstance(fun, str) and fun == "sum":
        return values.sum(axis=dimension, keepdims=True)
    lines = np.moveaxis(values, dimension, -1)
    count = math.prod(lines.shape[:-1])
    groups = Groups(np.arange(lines.size), np.full(count, lines.shape[-1]))
    (found,) = statistics_of(pd.DataFrame(lines.ravel()), groups, fun, of_empty=True)
    if not all(isinstance(x, int | float | np.number | np.bool_) for x in found):
        raise StatclustError("fun must give one number for each row or column of the table.")
    return np.expand_dims(np.reshape(found, lines.shape[:-1]), dimension)
