"""`prcomp` and `princomp`, R's own two principal component analyses."""

import math
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, ClassVar, TypeVar, cast

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.dask.table import PartitionedTable
from statclust._core.decompositions import (
    condensed,
    eigen,
    projected,
    refuse_constant,
    require_variances,
    right_singular,
)
from statclust._core.frames import Floats, NumericTable, has_missing, is_dask, matching_columns
from statclust._core.generics import summary
from statclust._core.labelled import named_axis, numbered_axis
from statclust._core.later import later
from statclust._core.memory import require_memory
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Data, Vector
from statclust._entry.keywords import bare
from statclust._errors import StatclustError
from statclust._formula import Design, by_case, new_cases, partitioned_cases
from statclust._rformat import mark_matrix, mark_not_a_number
from statclust.base import round_values, scaled_values
from statclust.reduction._loadings.result import Loadings, WithLoadings, as_loadings
from statclust.reduction._loadings.tables import PCA
from statclust.reduction._shared.covariances import (
    given_covariances,
    matrix_of,
    numeric_model,
    sample_covariances,
)

Function = TypeVar("Function", bound=Callable[..., Any])
_IMPORTANCE = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")


class Components(Result):
    """What the results of `prcomp` and `princomp` share.

    Attributes
    ----------
    center, scale : Series or False
        What was subtracted from each column, and what it was then divided by. False means that this
        step was left out. After `princomp` of a matrix with no means, `center` is None.
    na_action : Index or None
        The labels of the rows that were dropped for missing values, or None if there were none.
    design : object or None
        What `predict` needs to apply the formula to new cases, or None if there was no formula.
    """

    center: Any
    scale: Any
    na_action: pd.Index | None
    design: Design | None

    report_title: ClassVar = PCA

    def _scores(self, newdata: Any, own: pd.DataFrame | None, axes: pd.DataFrame) -> pd.DataFrame:
        if newdata is None:
            if own is None:
                raise StatclustError("This fit has no scores of its own. Give newdata to score.")
            return own.copy()
        if self.center is None:
            raise StatclustError('The means are unknown. Give covmat as a dict with "center".')
        centres, spreads = _numbers(self.center, 0.0), _numbers(self.scale, None)
        if is_dask(newdata):
            score = partial(projected, centres=centres, axes=axes.to_numpy(), spreads=spreads)
            lazy = partitioned_cases(newdata, self.design, axes.index)
            return lazy.mapped(score, axes.columns).lazy_frame(axes.columns)
        cases = new_cases(newdata, self.design, axes.index)
        scores = projected(cases.values, centres, axes.to_numpy(), spreads)
        return by_case(scores, cases.index, axes.columns, self.design)


def _numbers(used: Any, otherwise: float | None) -> Any:
    if used is False:
        return otherwise
    return used.to_numpy() if isinstance(used, pd.Series) else np.asarray(used)


class Prcomp(Components):
    """Principal components by singular value decomposition, as R's ``prcomp`` object.

    Attributes
    ----------
    sdev : array
        The standard deviation of every component, kept or not, with the divisor n - 1.
    rotation : DataFrame
        The axes, with a row for each variable and a column for each component that was kept.
    x : DataFrame or None
        Each case's scores, or None after ``retx=False``.
    """

    sdev: Floats
    rotation: pd.DataFrame
    x: pd.DataFrame | None

    r_class = "prcomp"
    r_components = as_r_lists("sdev rotation center scale x? na.action?")

    def predict(self, newdata: Data | None = None) -> pd.DataFrame:
        """The scores of new cases, centred and scaled as the fitted ones were.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The cases, whose named columns are matched by name. By default the result is a copy of
            the scores that the fit holds.

        Returns
        -------
        DataFrame
            A row for each case and a column for each component. It is lazy for Dask data.
        """
        return self._scores(newdata, self.x, self.rotation)


class Princomp(Components, WithLoadings):
    """Principal components by eigenvectors, as R's ``princomp`` object.

    Attributes
    ----------
    sdev : Series
        The standard deviation of every component, with the divisor n.
    loadings : Loadings
        The eigenvectors, with a row for each variable and a column for each component.
    n_obs : int or None
        The number of cases, or None if a matrix was given without it.
    scores : DataFrame or None
        Each case's scores, or None if there were no cases or ``scores=False``.
    call : str
        The call in R's notation, as it is printed.
    """

    sdev: pd.Series
    loadings: Loadings
    n_obs: int | None
    scores: pd.DataFrame | None
    call: str

    r_class = "princomp"
    r_components = as_r_lists("sdev loadings center scale n.obs scores call na.action?")

    def predict(self, newdata: Data | None = None) -> pd.DataFrame:
        """The scores of new cases, centred and scaled as the fitted ones were.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The cases, whose named columns are matched by name. By default the result is a copy of
            the scores that the fit holds.

        Returns
        -------
        DataFrame
            A row for each case and a column for each component. It is lazy for Dask data.
        """
        return self._scores(newdata, self.scores, self.loadings)


class ComponentsSummary(Result):
    """Each component's standard deviation and share of the variance."""

    #: For `prcomp` its shares have five decimals, and it has even the components that were dropped.
    importance: pd.DataFrame
    fit: Prcomp | Princomp
    #: Whether printing shows `princomp`'s loadings, and from which size on.
    print_loadings: bool = False
    cutoff: float = 0.1

    @property
    def r_class(self) -> str:  # type: ignore[override]
        return f"summary.{self.fit.r_class}"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        own = ("importance",) if isinstance(self.fit, Prcomp) else ("cutoff", "print.loadings")
        return (*self.fit.r_components, *own)

    def __getitem__(self, name: str) -> Any:
        """As in R, the summary also holds the fit's components."""
        is_own = bare(str(name)) in map(bare, self)
        return super().__getitem__(name) if is_own else self.fit[name]

    def __getattr__(self, name: str) -> Any:
        # Unpickling asks for special names before there is a fit.
        if name == "fit" or name.startswith("_") or name not in list(self.fit):
            raise AttributeError(f"The summary has no component {name!r}.")
        return getattr(self.fit, name)


def _importance(sdev: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        shares = sdev**2 / (sdev**2).sum()
    return mark_not_a_number(np.array([sdev, shares, shares.cumsum()]))


@summary.register
def _summarise_prcomp(fit: Prcomp) -> ComponentsSummary:
    """Each component's standard deviation and share of the variance, as `importance`."""
    figures = _importance(fit.sdev)
    figures[1:] = round_values(figures[1:].ravel(), 5).reshape(2, -1)
    axes = named_axis(*_IMPORTANCE), numbered_axis(len(fit.sdev), "PC")
    return ComponentsSummary(mark_matrix(pd.DataFrame(figures, *axes, copy=False)), fit)


@summary.register
def _summarise_princomp(
    fit: Princomp, loadings: bool = False, cutoff: float = 0.1
) -> ComponentsSummary:
    """Each component's standard deviation and share of the variance, as `importance`.

    Parameters
    ----------
    loadings : bool, default False
        Whether the loadings are printed too.
    cutoff : float, default 0.1
        Printed loadings are blank if their absolute value is below this.
    """
    figures = _importance(fit.sdev.to_numpy())
    table = mark_matrix(pd.DataFrame(figures, named_axis(*_IMPORTANCE), fit.sdev.index))
    return ComponentsSummary(
        table, fit, flag("loadings", loadings), finite_number("cutoff", cutoff)
    )


def _data_second(function: Function) -> Function:
    """After a formula, R's second argument is the data.

    No signature can say so: in ``princomp(formula, table, cor=True)``, Python would bind both the
    table and True to `cor`, and fail before the function's first line.
    """

    @wraps(function)
    def dispatch(*arguments: Any, **options: Any) -> Any:
        if len(arguments) == 2 and isinstance(arguments[0], str):
            return function(arguments[0], data=arguments[1], **options)
        return function(*arguments, **options)

    return cast(Function, dispatch)


@_data_second
def prcomp(
    x: str | Data | None = None,
    retx: bool = True,
    center: bool | Vector = True,
    scale_: bool | Vector = False,
    tol: float | None = None,
    rank_: int | None = None,
    *,
    formula: str | None = None,
    data: Data | None = None,
    subset: str | Vector | None = None,
    na_action: str | None = None,
) -> Prcomp:
    """Find principal components by a singular value decomposition of the cases.

    The components are the uncorrelated combinations of the variables that have the most variance.
    There may be more variables than cases, and the cases may be Dask data.

    Parameters
    ----------
    x : DataFrame, array or str
        The cases in rows, or a formula with no response, such as ``"~ a + b"``. After a formula,
        the second argument may be the data, as in R.
    retx : bool, default True
        Whether to compute the cases' scores.
    center : bool or vector, default True
        Whether to subtract each column's mean, or else a value to subtract from each column, as in
        `scale`.
    scale_ : bool or vector, default False
        Whether to divide each column by its standard deviation, so that correlations are analysed,
        or else a value to divide each column by, as in `scale`.
    tol : float, optional
        Keeps only the components whose standard deviation is above this share of the first's.
    rank_ : int, optional
        The most components to keep. By default all are kept.
    formula : str, optional
        The formula, if it is given by name and not as `x`.
    data : DataFrame, optional
        The table whose columns the formula names. See :doc:`/reference/formulas`.
    subset : vector or str, optional
        The rows to use: True or False for each row, row numbers from 1 (negative ones are left
        out), row labels, or a condition on the columns such as ``"age > 30"``. By default all rows
        are used.
    na_action : {"na.omit", "na.exclude", "na.fail"}, optional
        What to do with rows that have missing values. ``"na.omit"`` drops them. ``"na.exclude"``
        drops them too, but keeps their places, empty, in the results for each case. ``"na.fail"``
        raises an error. By default they are dropped after a formula, and are an error in a table.

    Returns
    -------
    Prcomp
        The standard deviations `sdev`, the axes `rotation`, and the scores `x`.

    See Also
    --------
    princomp : The same from a covariance matrix, with the divisor n.
    principal : Components that are scaled as loadings, and rotated.
    biplot : A picture of the cases and the variables.

    Notes
    -----
    In R, this is ``prcomp``, and the axes have R's signs. Where a script turns them round by
    assignment, write ``fit = fit.replace(rotation=-fit.rotation, x=-fit.x)``.

    Examples
    --------
    >>> sc.summary(sc.prcomp(sc.data("USArrests"), scale_=True))
    Importance of components:
                              PC1    PC2     PC3     PC4
    Standard deviation     1.5749 0.9949 0.59713 0.41645
    Proportion of Variance 0.6201 0.2474 0.08914 0.04336
    Cumulative Proportion  0.6201 0.8675 0.95664 1.00000
    """
    model = numeric_model("prcomp()", x, formula, data, subset, na_action, takes_dask=True)
    table, (n, p) = model.table, model.table.values.shape
    is_partitioned = isinstance(table, PartitionedTable)
    held = min(n, 2 * p) if is_partitioned else n
    require_memory(4 * held * p + 8 * min(n, p) ** 2, "prcomp()", "Use a sample of the rows.")
    center, scale_ = (bool(x) if isinstance(x, np.bool_) else x for x in (center, scale_))
    if scale_ is True:
        sizes = table.census.extremes if is_partitioned else table.values
        is_flat = table.constant_columns() if center is True else ~sizes.any(axis=0)
        refuse_constant(table.columns, is_flat, "prcomp()")
    values, *used = scaled_values(table, center, scale_)
    if is_partitioned:
        short = values.condensed()
        if not np.isfinite(short).all():
            raise StatclustError("prcomp() cannot use the scaled values. Rescale the columns.")
    else:
        short = condensed(values.__getitem__, (n, p))
        if has_missing(short):
            NumericTable(values, table.index, table.columns).refuse_missing(
                "prcomp()", "Rescale them."
            )
    singular, axes = right_singular(short)
    sdev = singular / math.sqrt(max(n - 1, 1))
    kept = len(sdev) if rank_ is None else min(whole_number("rank_", rank_, 1), len(sdev))
    if tol is not None:
        kept = min(kept, int((sdev > sdev[0] * finite_number("tol", tol)).sum()))
    if kept == 0:
        raise StatclustError(f"No component is above tol={tol:g} times the first. Use less than 1.")
    names = numbered_axis(kept, "PC")
    centres, spreads = (
        False if x is None else later(pd.Series, x.copy(), table.columns) for x in used
    )
    return Prcomp(
        center=centres,
        scale=spreads,
        na_action=model.dropped,
        design=model.design,
        sdev=sdev,
        rotation=later(matrix_of, axes[:, :kept], table.columns, names),
        x=model.by_case(values @ axes[:, :kept], names) if flag("retx", retx) else None,
    )


@_data_second
def princomp(
    x: str | Data | None = None,
    cor: bool = False,
    scores: bool = True,
    covmat: Data | None = None,
    subset: str | Vector | None = None,
    fix_sign: bool = True,
    *,
    formula: str | None = None,
    data: Data | None = None,
    na_action: str | None = None,
) -> Princomp:
    """Find principal components from the eigenvectors of covariances or correlations.

    Variances have the divisor n. There must be at least as many cases as variables.

    Parameters
    ----------
    x : DataFrame, array or str
        The cases in rows, or a formula with no response, such as ``"~ a + b"``. After a formula,
        the second argument may be the data, as in R. It may be left out if `covmat` is given.
    cor : bool, default False
        Whether to analyse correlations, and not covariances.
    scores : bool, default True
        Whether to compute the cases' scores.
    covmat : DataFrame, array or dict, optional
        A covariance matrix to use in place of that of `x`, or a dict with ``"cov"``, ``"n.obs"``
        and ``"center"``. The cases of `x` are scored only if it has a centre.
    subset : vector or str, optional
        The rows to use: True or False for each row, row numbers from 1 (negative ones are left
        out), row labels, or a condition on the columns such as ``"age > 30"``. By default all rows
        are used.
    fix_sign : bool, default True
        Whether to turn each component so that its first loading is positive.
    formula : str, optional
        The formula, if it is given by name and not as `x`.
    data : DataFrame, optional
        The table whose columns the formula names. See :doc:`/reference/formulas`.
    na_action : {"na.omit", "na.exclude", "na.fail"}, optional
        What to do with rows that have missing values. ``"na.omit"`` drops them. ``"na.exclude"``
        drops them too, but keeps their places, empty, in the results for each case. ``"na.fail"``
        raises an error. By default they are dropped after a formula, and are an error in a table.

    Returns
    -------
    Princomp
        The standard deviations `sdev`, the `loadings` and the `scores`.

    See Also
    --------
    prcomp : The same by singular value decomposition, with the divisor n - 1.

    Notes
    -----
    In R, this is ``princomp``. With ``fix_sign=False``, a sign is now and then the opposite of R's.

    Examples
    --------
    >>> sc.rprint(sc.princomp(sc.data("USArrests"), cor=True).sdev)
       Comp.1    Comp.2    Comp.3    Comp.4
    1.5748783 0.9948694 0.5971291 0.4164494
    """
    cor, model = flag("cor", cor), None
    if covmat is None or any(given is not None for given in (x, formula, data, subset)):
        model = numeric_model("princomp()", x, formula, data, subset, na_action)
    if model and covmat is None:
        n, p = model.table.values.shape
        if n < p:
            raise StatclustError(f"princomp() needs as many rows as its {p} columns. Use prcomp().")
        given = sample_covariances(model.table, "princomp()")
        matrix = given.matrix.values * (1 - 1 / n)
    else:
        given = given_covariances(covmat)
        matrix = given.matrix.values
    if cor:
        require_variances(given.matrix.values, given.matrix.columns, "princomp(cor=True)")
    spreads = np.sqrt(np.diag(matrix)) if cor else np.ones(len(matrix))
    values, axes = eigen(matrix / np.outer(spreads, spreads))
    if values[-1] < -1e-10 * values[0]:
        raise StatclustError(
            f"covmat is no covariance matrix: it has the eigenvalue {values[-1]:.3g}. Rounding, a "
            "typing error or pairwise deletion can cause that."
        )
    axes = axes * np.where((axes[0] < 0) & flag("fix_sign", fix_sign), -1.0, 1.0)
    variables, names = given.matrix.columns, numbered_axis(len(values), "Comp.")
    case_scores = None
    if model and flag("scores", scores) and given.center is not None:
        cases = model.table
        if covmat is not None:
            cases = matching_columns(cases.matrix(cases.values), variables, "x")
        case_scores = model.by_case(
            projected(cases.values, given.center, axes, spreads if cor else None), names.view()
        )
    return Princomp(
        center=None if given.center is None else later(pd.Series, given.center.copy(), variables),
        scale=later(pd.Series, spreads, variables),
        na_action=model.dropped if model else None,
        design=model.design if model else None,
        sdev=pd.Series(np.sqrt(np.maximum(values, 0)), names),
        loadings=as_loadings(axes, variables, names.view()),
        n_obs=given.n_obs,
        scores=case_scores,
        call="",
    )
