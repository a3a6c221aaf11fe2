"""`polychoric` and `tetrachoric`, and their results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.alignment import refuse_reordered
from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.frames import (
    Floats,
    NumericTable,
    is_vector,
    numeric_table,
    numeric_vector,
    refuse_dask,
)
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError, warn
from statclust._rformat import axis_labels, is_default_axis, mark_matrix
from statclust.base import TwoWayTable
from statclust.reduction._ordinal.items import (
    MOST_CATEGORIES,
    Items,
    ordinal_table,
    some_columns,
    thresholds_of,
)
from statclust.reduction._ordinal.likelihood import best_correlations, is_unbounded
from statclust.reduction._ordinal.pairs import (
    Estimates,
    Prepared,
    polychoric_rule,
    polychorics,
    tetrachoric_rule,
    tetrachorics,
)
from statclust.reporting import Term

POLYCHORIC, TETRACHORIC = Term("Polychoric Correlations"), Term("Tetrachoric Correlations")


class Polychoric(Result):
    """The polychoric correlations of some items.

    Attributes
    ----------
    rho : DataFrame
        The correlations. If `y` was given, its items are the rows and those of `x` the columns.
    tau : DataFrame
        Each item's thresholds, which are the normal quantiles of its cumulative shares. Column 1
        is above the lowest code of any item. A threshold with no case beyond it is infinite.
    tauy : DataFrame or None
        The same for the items of `y`.
    n_obs : int
        The number of rows, complete or not.
    fixed : int
        The number of pairs whose empty cells were filled.
    smoothed : bool
        Whether `rho` was not positive definite, and has been replaced by a matrix that is.
    call : str
        The call in R's notation, as it is printed.
    """

    rho: pd.DataFrame
    tau: pd.DataFrame
    tauy: pd.DataFrame | None
    n_obs: int
    fixed: int
    smoothed: bool
    call: str = ""

    report_title: ClassVar = POLYCHORIC
    r_class = "psych poly"
    r_components = as_r_lists("rho tau tauy n.obs Call")


class PolychoricTable(Result):
    """The polychoric correlation of one table of counts.

    Attributes
    ----------
    rho : float
        The correlation.
    objective : float
        Minus the log-likelihood, divided by the number of cases.
    tau_row, tau_col : Series
        The thresholds of the rows and of the columns, each named by the category below it.
    fixed : int
        1 if empty cells were filled, and otherwise 0.
    """

    rho: float
    objective: float
    tau_row: pd.Series
    tau_col: pd.Series
    fixed: int

    report_title: ClassVar = POLYCHORIC
    r_components = as_r_lists("rho objective tau.row tau.col")


class Tetrachoric(Result):
    """The tetrachoric correlations of some items, or that of one table of counts.

    Attributes
    ----------
    rho : DataFrame or float
        The correlations. If `y` was given, its items are the rows and those of `x` the columns.
    tau : Series
        Each item's threshold, which is the normal quantile of the share of its lower category. A
        table has that of its rows, and then that of its columns.
    tauy : Series or None
        The same for the items of `y`.
    n_obs : int or None
        The number of rows, complete or not. It is None for a table.
    fixed : int
        The number of pairs whose empty cells were filled.
    smoothed : bool
        Whether `rho` was not positive definite, and has been replaced by a matrix that is.
    objective : float or None
        For a table, minus the log-likelihood, divided by the number of cases.
    call : str
        The call in R's notation, as it is printed.
    """

    rho: Any
    tau: pd.Series
    tauy: pd.Series | None
    n_obs: int | None
    fixed: int
    smoothed: bool
    objective: float | None = None
    call: str = ""

    report_title: ClassVar = TETRACHORIC
    r_class = "psych tetra"
    r_components = as_r_lists("rho tau tauy? n.obs? objective? Call")


def polychoric(
    x: Data,
    y: Data | None = None,
    smooth: bool = True,
    global_: bool = True,
    *,
    weight: Vector | None = None,
    correct: float = 0.5,
    progress: bool = True,
    na_rm: bool = True,
    delete: bool = True,
    max_cat: int = MOST_CATEGORIES,
) -> Polychoric | PolychoricTable:
    """Estimate the correlations of the normal variables behind ordered categories.

    Each item is taken to be a normal variable that was cut at some thresholds. The thresholds come
    from the shares of the categories, and each correlation then maximises the likelihood of its
    pair's table. A pair uses the rows that have both items. See :doc:`/how-to/factor`.

    Parameters
    ----------
    x : DataFrame, array or table
        The cases in rows, as codes, value labels or ordered categories. The result of `table` or
        of ``pd.crosstab`` is one table of counts, and so is anything with two rows and two columns.
    y : DataFrame or array, optional
        Further items. Then only the correlations between `x` and `y` are found.
    smooth : bool, default True
        Whether a matrix that is not positive definite is replaced by one nearby that is.
    global_ : bool, default True
        Whether an item's thresholds come from all of its answers, and not from each pair's own
        table. It counts as False, with a warning, if the items' highest codes differ.
    weight : vector, optional
        A weight for each case. As in psych, global thresholds and `tau` ignore the weights, so
        use ``global_=False`` to have them count as frequencies.
    correct : float, default 0.5
        The count that is put in each empty cell, where the thresholds are the table's own. With
        global thresholds, no cell is filled.
    progress : bool, default True
        Whether long work may show a progress bar on a terminal.
    na_rm : bool, default True
        If False, `delete` also leaves out every item that has a missing value.
    delete : bool, default True
        Whether constant items are left out, with a warning. Otherwise their correlations are NaN.
    max_cat : int, default 8
        The most categories that an item may have, counting any whole numbers that its codes skip.

    Returns
    -------
    Polychoric or PolychoricTable
        The correlations `rho` and the thresholds `tau`. A table of counts gives the second kind.

    See Also
    --------
    tetrachoric : For items of two categories.
    mixed_cor : For items beside continuous variables.
    fa : With ``cor="poly"``, it factors these correlations.

    Notes
    -----
    In R, this is ``psych::polychoric``. :doc:`/reference/differences` lists where the results
    differ from psych's.

    References
    ----------
    Olsson (1979).

    Examples
    --------
    >>> found = sc.polychoric(sc.data("bfi")[["N1", "N2"]].dropna())
    >>> sc.rprint(found.rho, digits=2)
         N1   N2
    N1 1.00 0.76
    N2 0.76 1.00
    """
    job, correct = "polychoric()", checked_correction(correct)
    smooth, is_global = flag("smooth", smooth), flag("global_", global_)
    progress, max_cat = flag("progress", progress), whole_number("max_cat", max_cat, 2)
    if y is None and _is_table(x):
        table = _counts(x, weight, job)
        rule = partial(polychoric_rule, keep_empty=True)
        rho, objective, found = _of_table(table.values, rule, correct, job)
        names = [_below(axis) for axis in (table.index, table.columns)]
        rows, columns = map(pd.Series, (found.rows[0], found.columns[0]), names)
        return PolychoricTable(rho, objective, rows, columns, int(found.is_corrected[0]))
    given = _read(x, y, weight, flag("na_rm", na_rm), flag("delete", delete), job)
    items, split = given.items, given.split
    items.require_at_most(max_cat, job, "Otherwise raise max_cat, or use mixed_cor().")
    estimates = polychorics(items, correct, is_global, job, given.weights, split, progress)
    tau = partial(polychoric_thresholds, most=max_cat)
    return Polychoric(**given.components(estimates, tau, smooth, correct, job))


def tetrachoric(
    x: Data | Vector,
    y: Data | None = None,
    correct: float = 0.5,
    smooth: bool = True,
    global_: bool = True,
    weight: Vector | None = None,
    na_rm: bool = True,
    delete: bool = True,
) -> Tetrachoric:
    """Estimate the correlations of the normal variables behind items of two categories.

    It is `polychoric` for two categories, except that an empty cell is always filled.

    Parameters
    ----------
    x : DataFrame, array, table or vector
        The cases in rows, or a two-by-two table of counts or shares. Four numbers are such a table,
        column by column. Three are the shares that have the first trait, the second, and both.
    y : DataFrame or array, optional
        Further items. Then only the correlations between `x` and `y` are found.
    correct : float, default 0.5
        The count that is put in an empty cell. A table of shares is never corrected.
    smooth : bool, default True
        Whether a matrix that is not positive definite is replaced by one nearby that is.
    global_ : bool, default True
        Whether an item's threshold comes from all of its answers, and not from each pair's own
        table.
    weight : vector, optional
        A weight for each case.
    na_rm : bool, default True
        If False, `delete` also leaves out every item that has a missing value.
    delete : bool, default True
        Whether constant items are left out, with a warning. Otherwise their correlations are NaN.

    Returns
    -------
    Tetrachoric
        The correlations `rho` and the thresholds `tau`.

    See Also
    --------
    polychoric : For items of more categories.
    fa : With ``cor="tet"``, it factors these correlations.

    Notes
    -----
    In R, this is ``psych::tetrachoric``. :doc:`/reference/differences` lists where the results
    differ from psych's.

    Examples
    --------
    >>> sc.rprint(sc.tetrachoric([[40, 10], [15, 35]]).rho, digits=2)
    [1] 0.71
    """
    job, correct = "tetrachoric()", checked_correction(correct)
    smooth, is_global = flag("smooth", smooth), flag("global_", global_)
    if y is None and (is_vector(x) or _is_table(x)):
        table = _counts(_fourfold(x) if is_vector(x) else x, weight, job)
        if table.values.shape != (2, 2):
            raise StatclustError(f"{job} takes a table of two rows and columns. Use polychoric().")
        rho, objective, found = _of_table(table.values, tetrachoric_rule, correct, job)
        names = [_below(axis) for axis in (table.index, table.columns)]
        labels = None if names[0] is None or names[1] is None else names[0] + names[1]
        tau = pd.Series([found.rows[0, 0], found.columns[0, 0]], labels)
        return Tetrachoric(rho, tau, None, None, int(found.is_corrected[0]), False, objective)
    given = _read(x, y, weight, flag("na_rm", na_rm), flag("delete", delete), job)
    given.items.require_two(job, "Use polychoric().")
    estimates = tetrachorics(given.items, correct, is_global, job, given.weights, given.split)
    tau = partial(tetrachoric_thresholds, weights=given.weights)
    return Tetrachoric(**given.components(estimates, tau, smooth, correct, job))


def checked_correction(correct: Any) -> float:
    """Scripts write TRUE and FALSE, which R takes for 1 and 0."""
    is_flag = isinstance(correct, bool | np.bool_)
    return float(correct) if is_flag else finite_number("correct", correct, at_least=0)


def polychoric_thresholds(items: Items, most: int) -> pd.DataFrame:
    tau = thresholds_of(items.counts_by_code(most))
    names = [str(k + 1) for k in range(tau.shape[1])]
    return mark_matrix(pd.DataFrame(tau, items.columns, names))


def tetrachoric_thresholds(items: Items, weights: Floats | None = None) -> pd.Series:
    return pd.Series(thresholds_of(items.counts(weights))[:, 0], items.columns)


@dataclass(frozen=True)
class _Given:
    """The items of `x`, and after them those of `y`."""

    items: Items
    x_names: pd.Index
    y_names: pd.Index | None
    weights: Floats | None

    @property
    def split(self) -> int | None:
        return None if self.y_names is None else len(self.x_names)

    def components(
        self, found: Estimates, tau: Callable[[Items], Any], smooth: bool, correct: float, job: str
    ) -> dict[str, Any]:
        split, names, places = self.split, self.x_names, np.arange(len(self.items.columns))
        if smooth and split is None:
            found = found.proper()
        found.give_warnings(job, self.items.columns, correct)
        rows = names if self.y_names is None else self.y_names
        return {
            "rho": mark_matrix(pd.DataFrame(found.rho[split:, :split], rows, names)),
            "tau": tau(self.items.take(places[:split])).set_axis(names),
            "tauy": None if split is None else tau(self.items.take(places[split:])).set_axis(rows),
            "n_obs": self.items.places.shape[1],
            "fixed": found.n_corrected,
            "smoothed": found.is_smoothed,
        }


def _read(x: Any, y: Any, weight: Any, na_rm: bool, delete: bool, job: str) -> _Given:
    table = _usable(ordinal_table(x, "x", job), na_rm, delete, job)
    weights = None if weight is None else _weights(weight, table.index)
    if y is None:
        if len(table.columns) < 2:
            raise StatclustError(f"{job} needs two items or more that vary.")
        return _Given(Items.of(table), table.columns, None, weights)
    other = _usable(ordinal_table(y, "y", job), na_rm, delete, job)
    require_same_cases(table, other)
    values, names = np.hstack([table.values, other.values]), [*table.columns, *other.columns]
    items = Items.of(NumericTable(values, table.index, pd.Index(names, tupleize_cols=False)))
    return _Given(items, table.columns, other.columns, weights)


def require_same_cases(x: NumericTable, y: NumericTable) -> None:
    if len(x.index) != len(y.index):
        raise StatclustError(f"x has {len(x.index):,} rows, and y has {len(y.index):,}.")
    refuse_reordered(x.index, y.index, "x and y")


def _usable(table: NumericTable, na_rm: bool, delete: bool, job: str) -> NumericTable:
    if not delete:
        return table
    is_missing = np.isnan(table.values)
    is_constant = table.constant_columns() | is_missing.all(axis=0)
    is_incomplete = is_missing.any(axis=0) & ~is_constant & (not na_rm)
    if (is_constant | is_incomplete).all():
        raise StatclustError(f"{job} has no item that varies{'' if na_rm else ' and is complete'}.")
    if is_constant.any():
        warn(Term("{} left out {}, for lack of variance.", job, table.name_columns(is_constant)))
    if is_incomplete.any():
        warn(Term("{} left out {}, for missing values.", job, table.name_columns(is_incomplete)))
    is_kept = ~is_constant & ~is_incomplete
    return table if is_kept.all() else some_columns(table, is_kept)


def _weights(weight: Any, cases: pd.Index) -> Floats:
    weights = numeric_vector(weight, "weight")
    if len(weights) != len(cases):
        raise StatclustError(f"weight has {len(weights):,} values, for {len(cases):,} rows.")
    if isinstance(weight, pd.Series):
        refuse_reordered(cases, weight.index, "x and weight")
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise StatclustError("weight must hold numbers from 0 up, and some above 0.")
    return weights


def _is_table(x: Any) -> bool:
    refuse_dask(x, "x")
    if isinstance(x, TwoWayTable):
        return True
    if isinstance(x, pd.DataFrame):
        # A crosstab names both axes. So does a pivot of cases, but its cells are codes.
        is_crosstab = None not in (x.index.name, x.columns.name) and max(x.shape) <= MOST_CATEGORIES
        return is_crosstab or x.shape == (2, 2)
    if isinstance(x, list | tuple):
        return len(x) == 2 and all(np.shape(row) == (2,) for row in x)
    return getattr(x, "shape", None) == (2, 2)


def _fourfold(x: Any) -> Floats:
    numbers = numeric_vector(x, "x")
    if len(numbers) == 4:
        return numbers.reshape(2, 2).T
    if len(numbers) != 3:
        raise StatclustError("A vector x must hold four counts, or three shares. Or give y too.")
    first, second, both = numbers
    cells = np.array([[both, second - both], [first - both, 1 - first - second + both]])
    if not (cells > -1e-12).all():
        raise StatclustError(
            f"No table has the shares {first:g} and {second:g} with {both:g} in common."
        )
    return np.maximum(cells, 0)


def _counts(x: Any, weight: Any, job: str) -> NumericTable:
    if weight is not None:
        raise StatclustError("weight is for cases, and x is a table of counts.")
    table = numeric_table(x, "x")
    if not (np.isfinite(table.values) & (table.values >= 0)).all():
        raise StatclustError(f"{job} takes x for a table, whose counts must be numbers from 0 up.")
    if min(table.values.any(axis=0).sum(), table.values.any(axis=1).sum()) < 2:
        raise StatclustError(f"{job} needs a table with cases in two rows and two columns or more.")
    return table


def _of_table(
    counts: Floats, rule: Callable[..., Prepared], correct: float, job: str
) -> tuple[float, float, Prepared]:
    are_shares = counts.sum() <= 1 + 1e-8
    table = rule(counts[None], 0 if are_shares else correct, None)
    rho, objective = best_correlations(table.shares, table.rows, table.columns)
    if table.is_corrected[0]:
        warn(Term("{} put {:g} in the table's empty cells. Compare correct=0.", job, correct))
    if is_unbounded(table.shares, rho, table.rows, table.columns)[0]:
        warn(
            Term(
                "Empty cells let a perfect correlation fit the table as well as any other. The "
                "estimate shows only the direction."
            )
        )
    return float(rho[0]), float(objective[0]), table


def _below(categories: pd.Index) -> list[str] | None:
    return None if is_default_axis(categories) else axis_labels(categories)[:-1]
