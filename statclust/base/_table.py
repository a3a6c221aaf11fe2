"""`table` and `prop_table`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import match_option
from statclust._core.factors import codes_and_levels, lined_up, with_levels
from statclust._core.frames import Ints, as_series, is_vector
from statclust._core.types import Data, Names, Texts, Vector
from statclust._entry.keywords import refuse_keyword
from statclust._errors import StatclustError
from statclust._rformat import label_text, label_texts, mark_not_a_number
from statclust.base._counts import (
    ManyWayTable,
    OneWayTable as OneWayTable,
    TwoWayTable as TwoWayTable,
    cells_of,
    cross_tabulate,
    items_of,
)


def table(
    *variables: Data,
    exclude: Vector | None = np.nan,
    use_na: str | None = None,
    dnn: Texts | None = None,
    **named: Vector,
) -> Any:
    """Count the values of one variable, or cross several variables.

    Parameters
    ----------
    *variables : vectors, DataFrame or dict
        The variables. A frame's columns and a dict's keys name the dimensions. A Series' own name
        does not, just as ``table(df$x)`` shows none in R.
    exclude : value or list of values, default NaN
        Values to leave out. As in R, if you give some and they do not include NaN, missing values
        are counted.
    use_na : {"no", "ifany", "always"}, optional
        Whether missing values get a count of their own: never, if there are any, or always.
    dnn : list of str, optional
        A name for each dimension.
    **named : vectors
        Variables whose keywords name the dimensions.

    Returns
    -------
    Series, DataFrame or ManyWayTable
        The counts of one, two or more variables, which print as R's table. With two or more,
        `summary` tests their independence.

    See Also
    --------
    xtabs : Make a table from a formula, or from counts.
    addmargins : Add the totals.

    Notes
    -----
    In R, this is ``table``.

    Examples
    --------
    >>> sc.table(cluster=[1, 1, 2], kind=["a", "b", "b"])
           kind
    cluster a b
          1 1 1
          2 0 1
    """
    names, columns = _variables(variables, named)
    if dnn is not None:
        names = items_of(dnn, "dnn")
        if len(names) != len(columns):
            raise StatclustError(f"dnn must give {len(columns)} names, not {len(names)}.")
    unwanted, drops_missing = exclusions(exclude)
    if use_na is None:
        use_na = "no" if drops_missing else "ifany"
    use_na = match_option("use_na", use_na, ["no", "ifany", "always"])

    first = as_series(columns[0], "The variable")
    series = [first]
    for place, column in enumerate(columns[1:], 2):
        rows = first.index if isinstance(columns[0], pd.Series) else pd.RangeIndex(len(first))
        # Labels can only be matched with those of the first variable.
        values = column if isinstance(columns[0], pd.Series) else _unlabelled(column)
        argument = "The second variable" if place == 2 else f"Variable {place}"
        series.append(lined_up(values, rows, argument))
    coded = [coded_levels(values, unwanted, use_na) for values in series]
    for (_, levels), name in zip(coded, names, strict=True):
        levels.name = name
    return cross_tabulate(coded).table()


def _unlabelled(column: Any) -> Any:
    return column.array if isinstance(column, pd.Series) else column


def _variables(variables: tuple[Any, ...], named: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    pairs: list[tuple[Any, Any]] = []
    for variable in variables:
        if isinstance(variable, pd.DataFrame | Mapping):
            pairs += variable.items()
        else:
            pairs.append((None, variable.ravel() if isinstance(variable, np.ndarray) else variable))
    for name, variable in named.items():
        if not is_vector(variable):
            refuse_keyword(
                name,
                f"{name}={variable!r} is neither a variable to count nor one of table()'s options: "
                "exclude, use_na and dnn.",
            )
        pairs.append((name, variable))
    if not pairs:
        raise StatclustError("table() needs at least one variable to count.")
    return [name for name, _ in pairs], [variable for _, variable in pairs]


def exclusions(exclude: Any) -> tuple[set[str], bool]:
    """The text of each value to leave out, and whether the missing value is to be left out too."""
    if exclude is None or exclude is np.nan:
        return set(), exclude is not None
    values = as_series(exclude, "exclude")
    return set(map(label_text, values.dropna())), values.hasnans


def coded_levels(
    values: pd.Series, unwanted: set[str], use_na: str, drop: bool = False
) -> tuple[Ints, pd.Index]:
    """Each value's level, -1 for one that is not counted, and the levels, in a new Index."""
    own_codes, levels = codes_and_levels(values, drop)
    codes = own_codes
    if unwanted:
        is_kept = np.array([text not in unwanted for text in label_texts(levels)], bool)
        codes, levels = with_levels(codes, levels, is_kept)
    if use_na == "always" or (use_na == "ifany" and (own_codes < 0).any()):
        codes[own_codes < 0] = len(levels)
        levels = pd.Index([*levels, np.nan], dtype=object)
    return codes, levels


def prop_table(x: Data, margin: Names | None = None) -> Any:
    """Turn counts into shares.

    Parameters
    ----------
    x : table, vector, matrix or array
        The counts.
    margin : int, str or list of them, optional
        The variables, by name or by number from 1, within whose levels the shares add up to 1. With
        1 each row does, and with 2 each column. By default the whole table does.

    Returns
    -------
    same kind as `x`
        The shares, under the same labels.

    Notes
    -----
    In R, this is ``prop.table``, which is also called ``proportions``.

    Examples
    --------
    >>> sc.prop_table(sc.table(["a", "b", "b", "b"]))
    <BLANKLINE>
       a    b
    0.25 0.75
    """
    cells = cells_of(x)
    kept = cells.dimensions(margin, "margin")
    summed_over = tuple(j for j in range(len(cells.axes)) if j not in kept)
    totals = cells.values.sum(axis=summed_over, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = cells.values / totals
    if np.count_nonzero(totals) < totals.size:
        shares = np.where(totals == 0, mark_not_a_number(shares), shares)
    if isinstance(x, ManyWayTable):
        return replace(x, values=shares)
    if isinstance(x, pd.DataFrame | pd.Series):
        return type(x)(shares, *x.axes).__finalize__(x)
    return shares
