"""`as_table` and `as_data_frame`, which turn a matrix into a table and a table into a list."""

from string import ascii_uppercase
from typing import Any

import pandas as pd

from statclust._core.arguments import flag
from statclust._core.frames import as_frame, is_vector
from statclust._core.types import Data
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, label_text
from statclust.base._counts import AnyTable, Cells, cells_of


def as_table(x: Data) -> Any:
    """Turn a vector, a matrix or an array of numbers into a table.

    Use it for counts that were tabulated elsewhere, or to list a matrix's cells with
    `as_data_frame`.

    Parameters
    ----------
    x : Series, DataFrame or array
        The numbers. Levels that have no labels are called A, B, C and so on.

    Returns
    -------
    table
        The same numbers, as `table` would hold them.

    Notes
    -----
    In R, this is ``as.table``.

    Examples
    --------
    >>> sc.as_table([[12, 3], [5, 20]])
       A  B
    A 12  3
    B  5 20
    """
    if isinstance(x, AnyTable):
        return x
    cells = cells_of(x)
    axes = [_letters(len(axis)) if is_default_axis(axis) else axis for axis in cells.axes]
    return Cells(cells.values.copy(), axes, cells.untitled).table()


def _letters(count: int) -> pd.Index:
    """After Z come A1, B1 and so on."""
    places = (divmod(position, len(ascii_uppercase)) for position in range(count))
    return pd.Index([f"{ascii_uppercase[letter]}{lap or ''}" for lap, letter in places])


def as_data_frame(
    x: Data, *, response_name: str = "Freq", strings_as_factors: bool = True
) -> pd.DataFrame:
    """List the cells of a table, one in each row. This is the reverse of `xtabs`.

    Parameters
    ----------
    x : table, DataFrame or array
        A table. A matrix stays as it is laid out, so pass it through `as_table` to list its cells.
    response_name : str, default "Freq"
        The name of the column of counts.
    strings_as_factors : bool, default True
        Whether the table's variables become Categoricals, and not text.

    Returns
    -------
    DataFrame
        A column for each variable, called Var1, Var2 and so on if it has no name, and then the
        counts. The first variable changes fastest.

    Notes
    -----
    In R, this is ``as.data.frame``.

    Examples
    --------
    >>> r = sc.cor(sc.data("USArrests").iloc[:, :2])
    >>> sc.rprint(sc.as_data_frame(sc.as_table(r), response_name="r"))
         Var1    Var2         r
    1  Murder  Murder 1.0000000
    2 Assault  Murder 0.8018733
    3  Murder Assault 0.8018733
    4 Assault Assault 1.0000000
    """
    if not isinstance(response_name, str):
        raise StatclustError(f"response_name must be text, not {response_name!r}.")
    if not isinstance(x, AnyTable):
        frame = pd.DataFrame(named_columns(x), copy=True)
        frame.attrs = {key: kept for key, kept in as_frame(x).attrs.items() if key != "r_class"}
        return frame
    frame = cells_of(x).long_frame(response_name)
    if not flag("strings_as_factors", strings_as_factors):
        for j in range(frame.shape[1] - 1):
            frame.isetitem(j, frame.iloc[:, j].astype(object).map(label_text, na_action="ignore"))
    return frame


def named_columns(x: Any) -> pd.DataFrame:
    """As a frame, with R's names for columns that have none."""
    frame = as_frame(x)
    if is_vector(x):
        return frame.set_axis(["x"], axis=1)
    if is_default_axis(frame.columns):
        return frame.set_axis([f"V{position + 1}" for position in frame.columns], axis=1)
    return frame
