"""The steps that make a table ready for an analysis."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

import statclust as sc
from statclust._core.codes import as_codes, known_codes
from statclust._core.frames import Mask, is_numeric
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis


def variables(data: pd.DataFrame, names: list[str], id: str | None = None) -> pd.DataFrame:
    """Take the columns that are to be analysed.

    Parameters
    ----------
    data : DataFrame
        The table as it was read.
    names : list of str
        The columns to take.
    id : str, optional
        The column that names the cases. By default the rows keep their labels.

    Returns
    -------
    DataFrame
        A copy of those columns.
    """
    x = data[names].copy()
    if id is not None:
        x.index = data[id].to_numpy()
    return x


def as_numbers(x: pd.DataFrame) -> pd.DataFrame:
    """Replace value labels by their codes, and digits that are stored as text by numbers.

    Parameters
    ----------
    x : DataFrame
        The variables.

    Returns
    -------
    DataFrame
        A copy in which every column is numeric.
    """
    numbers = x.copy()
    for name, column in x.items():
        if is_numeric(column):
            continue
        if is_numeric(as_codes(column)):
            numbers[name] = column.map(known_codes(column)).astype(float)
        elif column.dropna().astype(str).str.fullmatch("[0-9]+").all():
            numbers[name] = column.astype(float)
        else:
            raise StatclustError(
                f"--variables names {name!r}, which does not hold numbers. "
                "If it holds answers in words, give their order with --levels."
            )
    return numbers


def scale_columns(x: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Standardise the measurements in a table that also has categories.

    Parameters
    ----------
    x : DataFrame
        The variables.
    names : list of str
        The columns to standardise.

    Returns
    -------
    DataFrame
        A copy, with the other columns as they were.
    """
    scaled = x.copy()
    if names:
        scaled[names] = np.asarray(sc.scale(x[names]))
    return scaled


def usable_rows(x: pd.DataFrame, complete: bool) -> Mask:
    """Find the rows that have enough values to be analysed.

    Parameters
    ----------
    x : DataFrame
        The variables.
    complete : bool
        Whether a row needs all of its values. Otherwise one is enough.

    Returns
    -------
    array of bool
        True for each row that can be used.
    """
    observed = x.notna().to_numpy()
    return observed.all(axis=1) if complete else observed.any(axis=1)


def numbered(x: pd.DataFrame) -> pd.DataFrame:
    """Number unnamed rows from 1, so that they keep their numbers when dropped or sorted.

    Parameters
    ----------
    x : DataFrame
        The variables.

    Returns
    -------
    DataFrame
        The same table. Rows that had names keep them.
    """
    return x.set_axis(x.index + 1) if is_default_axis(x.index) else x


def beside(x: pd.DataFrame, others: Any, rows: Mask | list[int] | None = None) -> Any:
    """Line up other columns of the data, such as the groups, with the analysed cases.

    Parameters
    ----------
    x : DataFrame
        The analysed cases.
    others : Series or DataFrame
        Columns with a value for every row of the data.
    rows : array of bool, optional
        Which of those rows are in `x`. By default all are.

    Returns
    -------
    Series or DataFrame
        Those rows of `others`, with the labels of `x`.
    """
    return (others if rows is None else others.iloc[rows]).set_axis(x.index)


def samples(x: pd.DataFrame, groups: pd.Series, share: float, weight: Any = None) -> pd.Series:
    """Split the cases that a discriminant analysis can use into two samples, by `holdout`.

    Parameters
    ----------
    x : DataFrame
        The variables.
    groups : Series
        Each case's group.
    share : float
        The share of each group to hold out.
    weight : array, optional
        Frequency weights. A case is drawn whole, whatever its weight.

    Returns
    -------
    Series
        ``"analysis"`` or ``"holdout"``. It is missing for a case that lacks a value, a group or a
        positive weight.
    """
    usable = usable_rows(x, complete=True) & groups.notna().to_numpy()
    if weight is not None:
        usable &= pd.Series(weight).astype(float).gt(0).to_numpy()
    held = sc.holdout(groups.where(usable), share)
    return pd.Series(np.where(held, "holdout", "analysis"), x.index, name="sample").where(usable)


def scale_by(x: pd.DataFrame, rows: Mask) -> pd.DataFrame:
    """Standardise every case by the means and standard deviations of some of them.

    Parameters
    ----------
    x : DataFrame
        The variables.
    rows : array of bool
        The cases that set the scale.

    Returns
    -------
    DataFrame
        The scaled values. A variable that is constant in those cases is only centred.
    """
    return sc.scale(x, x[rows].mean().to_numpy(), x[rows].std().replace(0, 1).to_numpy())
