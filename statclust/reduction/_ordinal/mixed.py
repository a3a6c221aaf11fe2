"""`mixed_cor`, with `polyserial` and `biserial`, which relate items to continuous variables."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.decompositions import refuse_constant
from statclust._core.frames import Floats, Ints, NumericTable, as_frame
from statclust._core.naming import name_items
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Counts, Data, Texts
from statclust._errors import StatclustError
from statclust._rformat import mark_matrix
from statclust.base import USES, cor, quick_pearson
from statclust.reduction._ordinal.fit import (
    Polychoric,
    Tetrachoric,
    checked_correction,
    polychoric_thresholds,
    require_same_cases,
    tetrachoric_thresholds,
)
from statclust.reduction._ordinal.items import (
    MOST_CATEGORIES,
    Items,
    densities,
    ordinal_table,
    some_columns,
    thresholds_of,
)
from statclust.reduction._ordinal.pairs import (
    Estimates,
    estimate,
    polychoric_rule,
    polychorics,
    tetrachorics,
)
from statclust.reporting import Term

MIXED = Term("Mixed Correlations")


class MixedCor(Result):
    """The correlations of continuous variables and items, each pair by the method that suits it.

    Attributes
    ----------
    rho : DataFrame
        All the correlations, in the order of the data's columns.
    rx : DataFrame or None
        Those of the continuous variables.
    poly : Polychoric or None
        Those of the items of three categories or more, with their thresholds.
    tetra : Tetrachoric or None
        Those of the items of two categories, with their thresholds.
    rpd : DataFrame or None
        Those between the two kinds of item.
    n_obs : int
        The number of rows, complete or not.
    fixed : int
        The number of pairs whose empty cells were filled.
    smoothed : bool
        Whether `poly` or `tetra` was smoothed. As in psych, `rho` as a whole never is.
    call : str
        The call in R's notation, as it is printed.
    """

    rho: pd.DataFrame
    rx: pd.DataFrame | None
    poly: Polychoric | None
    tetra: Tetrachoric | None
    rpd: pd.DataFrame | None
    n_obs: int
    fixed: int
    smoothed: bool
    call: str = ""

    report_title: ClassVar = MIXED
    r_class = "psych mixed"
    r_components = as_r_lists("rho rx poly tetra rpd Call")


@dataclass(frozen=True)
class Roles:
    """The positions of each kind of variable."""

    continuous: Ints
    polytomous: Ints
    dichotomous: Ints

    @classmethod
    def of(cls, items: Items, most: int) -> "Roles":
        sizes = items.sizes
        kinds = sizes > most, (sizes > 2) & (sizes <= most), sizes <= 2
        return cls(*map(np.flatnonzero, kinds))


def mixed_cor(
    data: Data,
    c: Counts | Texts | None = None,
    p: Counts | Texts | None = None,
    d: Counts | Texts | None = None,
    smooth: bool = True,
    correct: float = 0.5,
    global_: bool = True,
    ncat: int = MOST_CATEGORIES,
    use: str = "pairwise",
    method: str = "pearson",
) -> MixedCor:
    """Correlate a mixture of continuous variables and items.

    Two continuous variables get Pearson's correlation, and two items `polychoric` or `tetrachoric`.
    An item and a continuous variable get `polyserial` or `biserial`.

    Parameters
    ----------
    data : DataFrame or array
        The cases in rows. Items may be codes, value labels or ordered categories.
    c, p, d : list of str or of int, optional
        The continuous, polytomous and dichotomous columns, by name or by number from 1. If any is
        given, the other columns are left out. By default the number of different values decides.
    smooth : bool, default True
        Whether the polychoric and the tetrachoric correlations are each made positive definite.
    correct : float, default 0.5
        The count that is put in empty cells, as in `polychoric` and `tetrachoric`.
    global_ : bool, default True
        Whether the polychoric correlations take an item's thresholds from all of its answers.
    ncat : int, default 8
        A column with more different values than this is continuous.
    use : str, default "pairwise"
        How `cor` treats missing values among the continuous variables. Every other pair uses the
        rows that have both.
    method : {"pearson", "spearman", "kendall"}, default "pearson"
        The correlation of two continuous variables.

    Returns
    -------
    MixedCor
        The correlations `rho`, and their parts.

    See Also
    --------
    fa : With ``cor="mixed"``, it factors these correlations.

    Notes
    -----
    In R, this is ``psych::mixedCor``.

    Examples
    --------
    >>> sc.rprint(sc.mixed_cor(sc.data("mtcars")[["mpg", "cyl", "vs"]]).rho, digits=2)
          mpg   cyl    vs
    mpg  1.00 -0.98  0.82
    cyl -0.98  1.00 -0.94
    vs   0.82 -0.94  1.00
    """
    job, correct = "mixed_cor()", checked_correction(correct)
    use, ncat = match_option("use", use, USES), whole_number("ncat", ncat, 2)
    method = match_option("method", method, ["pearson", "kendall", "spearman"])
    roles = None
    if not (c is None and p is None and d is None):
        data, roles = _chosen(data, {"c": c, "p": p, "d": d})
    table = ordinal_table(data, "data", job)
    if len(table.columns) < 2:
        raise StatclustError(f"{job} needs two variables or more.")
    table.refuse_empty_columns(job)
    table.refuse_extreme(job)
    refuse_constant(table.columns, table.constant_columns(), job)
    items = Items.of(table)
    roles = roles or Roles.of(items, ncat)
    require_roles(items, roles, ncat, job, "Otherwise raise ncat, or list it in c.")
    options = correct, flag("global_", global_), flag("smooth", smooth)
    found, poly, tetra = mixed_estimates(table, items, roles, job, *options)
    if len(own := roles.continuous) > 1 and (method != "pearson" or not use.startswith("pair")):
        found.rho[np.ix_(own, own)] = cor(table.values[:, own], use=use, method=method)
    found.give_warnings(job, table.columns, correct)

    def block(rows: Ints, columns: Ints) -> Any:
        values = found.rho[np.ix_(rows, columns)]
        frame = mark_matrix(pd.DataFrame(values, table.columns[rows], table.columns[columns]))
        return frame if values.size else None

    def part(kind: Any, own: Ints, estimates: Estimates, tau: Any) -> Any:
        counts = len(table.index), estimates.n_corrected, estimates.is_smoothed
        if not len(own):
            return None
        call = f"{kind.__name__.lower()}(x = data)"
        return kind(block(own, own), tau(items.take(own)), None, *counts, call=call)

    everything = np.arange(len(table.columns))
    return MixedCor(
        block(everything, everything),
        block(roles.continuous, roles.continuous),
        part(Polychoric, roles.polytomous, poly, lambda own: polychoric_thresholds(own, ncat)),
        part(Tetrachoric, roles.dichotomous, tetra, tetrachoric_thresholds),
        block(roles.polytomous, roles.dichotomous),
        len(table.index),
        found.n_corrected,
        found.is_smoothed,
    )


def _chosen(data: Any, lists: dict[str, Any]) -> tuple[pd.DataFrame, Roles]:
    frame = as_frame(data, "data")
    places = [_positions(frame.columns, name, given) for name, given in lists.items()]
    used, times = np.unique(np.concatenate(places), return_counts=True)
    if (times > 1).any():
        twice = name_items("column", frame.columns, used[times > 1])
        raise StatclustError(f"c, p and d list {twice} more than once.")
    return frame.iloc[:, used], Roles(*(np.searchsorted(used, own) for own in places))


def _positions(columns: pd.Index, argument: str, given: Any) -> Ints:
    places = []
    for each in [] if given is None else np.ravel(np.asarray(given, dtype=object)):
        if isinstance(each, str) and each in columns:
            places.append(list(columns).index(each))
        elif not isinstance(each, str) and each in range(1, len(columns) + 1):
            places.append(int(each) - 1)
        else:
            raise StatclustError(
                f"{argument} has {each!r}, which is neither the name of a column nor a number from "
                f"1 to {len(columns)}."
            )
    return np.array(places, dtype=np.int64)


def require_roles(items: Items, roles: Roles, most: int, job: str, remedy: str) -> None:
    items.take(roles.polytomous).require_at_most(most, job, remedy)
    items.take(roles.dichotomous).require_two(f"d of {job}", "List such items in p.")


def mixed_estimates(
    table: NumericTable,
    items: Items,
    roles: Roles,
    job: str,
    correct: float,
    is_global: bool = True,
    smooth: bool = True,
) -> tuple[Estimates, Estimates, Estimates]:
    """Those of all pairs, of the polytomous items, and of the dichotomous ones."""
    continuous, many, two = roles.continuous, roles.polytomous, roles.dichotomous
    poly, tetra, found = (Estimates.blank(len(own)) for own in (many, two, table.columns))
    went_local = False
    if len(many) and len(two):
        both = np.concatenate([many, two])
        # For these pairs, psych compares the items' ranges, and not their highest codes.
        is_overall = is_global and len(set(items.take(many).spans)) == 1
        went_local = is_global and not is_overall
        overall = thresholds_of(items.take(both).counts()) if is_overall else None
        across = estimate(items.take(both), polychoric_rule, correct, overall, job, split=len(many))
        _insert(found, both, across)
    if len(many) > 1:
        poly = polychorics(items.take(many), correct, is_global, job)
        _insert(found, many, poly := poly.proper() if smooth else poly)
    if len(two) > 1:
        tetra = tetrachorics(items.take(two), correct, True, job)
        _insert(found, two, tetra := tetra.proper() if smooth else tetra)
    if len(continuous):
        values = table.values[:, continuous]
        found.rho[np.ix_(continuous, continuous)] = quick_pearson(values, correlate=True)
        for own, serial in (many, _polyserials), (two, _biserials):
            if len(own):
                block = serial(values, some_columns(table, own))
                found.rho[np.ix_(own, continuous)] = block
                found.rho[np.ix_(continuous, own)] = block.T
    is_smoothed = poly.is_smoothed or tetra.is_smoothed
    went_local |= poly.went_local
    return replace(found, went_local=went_local, is_smoothed=is_smoothed), poly, tetra


def _insert(whole: Estimates, places: Ints, part: Estimates) -> None:
    block = np.ix_(places, places)
    whole.rho[block] = part.rho
    whole.is_corrected[block], whole.is_unbounded[block] = part.is_corrected, part.is_unbounded


def polyserial(x: Data, y: Data) -> pd.DataFrame:
    """Estimate the correlations of continuous variables with the normal variables behind items.

    It is the quick estimate of Olsson, Drasgow and Dorans (1982), which rescales Pearson's
    correlation by the item's thresholds. An estimate beyond 1 or -1 is cut off there.

    Parameters
    ----------
    x : DataFrame, array or vector
        The continuous variables.
    y : DataFrame, array or vector
        The items, as codes, value labels or ordered categories.

    Returns
    -------
    DataFrame
        A row for each item and a column for each continuous variable.

    See Also
    --------
    mixed_cor : All the correlations of a mixture of variables.

    Notes
    -----
    In R, this is ``psych::polyserial``.

    Examples
    --------
    >>> cars = sc.data("mtcars")
    >>> sc.rprint(sc.polyserial(cars[["mpg", "wt"]], cars[["gear"]]), digits=2)
          mpg    wt
    gear 0.55 -0.66
    """
    measures, items = _read_both(x, y, "polyserial()")
    rho = _polyserials(measures.values, items)
    return mark_matrix(pd.DataFrame(rho, items.columns, measures.columns))


def biserial(x: Data, y: Data) -> pd.DataFrame:
    """Estimate the correlations of continuous variables with those behind two-category items.

    A pair uses the rows that have both. An estimate beyond 1 or -1 is cut off there.

    Parameters
    ----------
    x : DataFrame, array or vector
        The continuous variables.
    y : DataFrame, array or vector
        The items, each with two different values.

    Returns
    -------
    DataFrame
        A row for each item and a column for each continuous variable.

    See Also
    --------
    mixed_cor : All the correlations of a mixture of variables.

    Notes
    -----
    In R, this is ``psych::biserial``.

    Examples
    --------
    >>> cars = sc.data("mtcars")
    >>> sc.rprint(sc.biserial(cars[["mpg", "wt"]], cars[["am"]]), digits=2)
        mpg    wt
    am 0.75 -0.86
    """
    measures, items = _read_both(x, y, "biserial()")
    Items.of(items).require_two("y of biserial()", "Use polyserial().")
    rho = _biserials(measures.values, items)
    return mark_matrix(pd.DataFrame(rho, items.columns, measures.columns))


def _read_both(x: Any, y: Any, job: str) -> tuple[NumericTable, NumericTable]:
    tables = ordinal_table(x, "x", job), ordinal_table(y, "y", job)
    require_same_cases(*tables)
    for table in tables:
        table.refuse_empty_columns(job)
        table.refuse_extreme(job)
        refuse_constant(table.columns, table.constant_columns(), job)
    return tables


def _polyserials(measures: Floats, table: NumericTable) -> Floats:
    """psych takes the item's spread and thresholds from all its answers, and n from all rows."""
    (n, count), items = measures.shape, Items.of(table)
    r = quick_pearson(np.hstack([measures, table.values]), correlate=True)[count:, :count]
    heights = densities(thresholds_of(items.counts()))
    # A step of the codes counts by its size, as it does in the item's spread.
    steps = [row[: len(x) - 1] @ np.diff(x) for row, x in zip(heights, items.levels, strict=True)]
    factors = np.nanstd(table.values, axis=0, ddof=1) * np.sqrt((n - 1) / n) / steps
    return np.asarray(np.clip(r * factors[:, None], -1, 1))


def _biserials(measures: Floats, table: NumericTable) -> Floats:
    """The gap between the two groups' means, in standard deviations, times pq over the density."""
    from scipy.special import ndtri

    count = measures.shape[1]
    r = quick_pearson(np.hstack([measures, table.values]), correlate=True)[count:, :count]
    is_seen = 1.0 - np.isnan(measures)
    n = (1.0 - np.isnan(table.values)).T @ is_seen
    with np.errstate(invalid="ignore", divide="ignore"):
        p = (table.values == np.nanmax(table.values, axis=0)).T.astype(float) @ is_seen / n
        rho = r * np.sqrt(p * (1 - p) * (n - 1) / n) / densities(ndtri(p))
    return np.asarray(np.clip(rho, -1, 1))
