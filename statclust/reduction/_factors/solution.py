"""What psych's factor and component solutions have in common, and `fa_sort`."""

from dataclasses import field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.dask.table import PartitionedTable, any_table
from statclust._core.decompositions import (
    dependent_columns,
    name_dependent,
    order_by_largest,
    unit_diagonal,
)
from statclust._core.frames import Floats, Ints, NumericTable
from statclust._core.generics import summary
from statclust._core.labelled import named_axis, numbered_axis
from statclust._core.large_matrices import nonzero_eigen
from statclust._core.result import Result
from statclust._core.types import Data
from statclust._errors import StatclustError, warn
from statclust._rformat import axis_labels, is_default_axis, mark_matrix, mark_not_a_number
from statclust.reduction._loadings.result import (
    PHI,
    Loadings,
    WithLoadings,
    as_loadings,
    variance_table,
)
from statclust.reduction._ordinal.items import numbered
from statclust.reduction._ordinal.latent import Latent
from statclust.reduction._rotation.fit import Arranged
from statclust.reduction._rotation.kernels import Turn
from statclust.reduction._rotation.starts import complexities
from statclust.reduction._shared.correlations import Associations
from statclust.reduction._shared.covariances import labelled_square
from statclust.reduction._shared.extractions import pseudo_inverse, with_diagonal
from statclust.reduction._shared.fit_statistics import fit_indices, fit_statistics
from statclust.reduction._shared.scales import composite_scores
from statclust.reduction._shared.scores import Training
from statclust.reduction._smoothing import is_proper, smoothed
from statclust.reporting import Term

#: What R's `stats` repeats of a fit.
_STATISTICS = (
    "residual dof ENull chi nh rms EPVAL crms EBIC ESABIC fit fit.off sd factors complexity n.obs "
    "objective criteria STATISTIC PVAL null.model null.dof null.chisq TLI CFI RMSEA BIC SABIC "
    "r.scores R2 valid score.cor weights"
)


class Solution(WithLoadings):
    """What the results of `fa` and `principal` share.

    A figure that needs the number of cases is NaN if that is unknown.

    Attributes
    ----------
    loadings : Loadings
        The pattern matrix. Its columns are sorted by variance, and keep the numbers that they had
        before sorting.
    unrotated : Loadings
        The loadings as they were extracted.
    structure : Loadings
        The correlations of the variables with the factors.
    phi : DataFrame or None
        The correlations of the factors, or None if they are uncorrelated.
    rot_mat : DataFrame or None
        The rotation matrix as psych stores it, which is before the factors are sorted and their
        signs chosen. It is None if nothing was rotated.
    rotation : str
        The name of the rotation.
    rotation_converged : bool
        False if the rotation ran out of iterations.
    factors : int
        The number of factors or components.
    communality, uniquenesses : Series
        The part of each variable's variance that the factors explain, and the part that they leave.
    complexity : Series
        Hofmann's index, which says about how many factors each variable loads on.
    values : array
        The eigenvalues. For `principal` they are those of the matrix, and for `fa` those of the
        matrix with the communalities on its diagonal.
    vaccounted : DataFrame
        The variance that each factor accounts for, and its shares.
    r, residual : DataFrame
        The matrix that was analysed, and what the solution leaves of it.
    cor : str
        The kind of association between the cases' variables, such as ``"cor"`` or ``"poly"``.
    latent : object or None
        What the report and `predict` need to know of polychoric, tetrachoric or mixed correlations.
    covariances : DataFrame or None
        The cases' covariances, from which the report has Cronbach's alpha. None for a matrix.
    weights : DataFrame
        The matrix by which standardised cases are multiplied to give their scores.
    scores : DataFrame or None
        Each case's scores. They are None for a matrix, or if they were not wanted.
    training : object or None
        The means, standard deviations and imputed values by which `predict` scores new cases. It is
        None for a matrix.
    r_scores : DataFrame
        The correlations of the regression scores, which are not those of the factors.
    n_obs : int or None
        The number of cases that were analysed.
    n_dropped : int
        The number of cases that were dropped for missing values.
    n_incomplete : int
        The number of cases that were analysed although they have missing values.
    dof : int
        The model's degrees of freedom.
    objective, statistic, pval : float
        The likelihood's criterion, its chi-square, and the p-value of that.
    chi, epval : float
        The empirical chi-square, from the squared residual correlations, and its p-value.
    rms : float
        The root mean square of the residuals off the diagonal, in their own units. Here and in
        `fit_off`, `fa` weighs each pair of variables by its number of cases.
    fit, fit_off : float
        The share of the squared correlations that is reproduced: of all of them, and of those off
        the diagonal.
    null_dof : int
        The degrees of freedom of a model with no factors.
    null_model : float
        The likelihood's criterion for that model.
    call : str
        The call in R's notation, as it is printed.
    order : array or None
        After `fa_sort`, the number that each variable had before, counted from 1.
    """

    loadings: Loadings
    unrotated: Loadings
    structure: Loadings
    phi: pd.DataFrame | None
    rot_mat: pd.DataFrame | None
    rotation: str
    rotation_converged: bool
    factors: int
    communality: pd.Series
    uniquenesses: pd.Series
    complexity: pd.Series
    values: Floats
    vaccounted: pd.DataFrame
    r: pd.DataFrame
    residual: pd.DataFrame
    cor: str
    latent: Latent | None
    covariances: pd.DataFrame | None
    weights: pd.DataFrame
    scores: pd.DataFrame | None
    training: Training | None
    r_scores: pd.DataFrame
    n_obs: int | None
    n_dropped: int
    n_incomplete: int
    dof: int
    objective: float
    statistic: float
    pval: float
    chi: float
    epval: float
    rms: float
    fit: float
    fit_off: float
    null_dof: int
    null_model: float
    call: str
    order: Ints | None = field(default=None, kw_only=True)

    report_title: ClassVar = Term("Exploratory Factor Analysis")

    @property
    def fn(self) -> str:
        """The name of the function that made it."""
        return "principal" if self.are_components else "fa"

    @property
    def criteria(self) -> pd.Series:
        """The `objective`, where `factanal` has it. psych leaves the other two places missing."""
        return pd.Series([self.objective, np.nan, np.nan], ["objective", "", ""])

    @property
    def sd(self) -> float:
        """The standard deviation of the residuals, with zeros on their diagonal."""
        return float(with_diagonal(self.residual.to_numpy(), 0.0).std(ddof=1))

    @property
    def e_null(self) -> float:
        """The empirical chi-square of a model with no factors."""
        r = unit_diagonal(self.r.to_numpy())
        return float((self.n_obs or np.nan) * (np.tril(r, -1) ** 2).sum())

    @cached_property
    def valid(self) -> Floats:
        """Each factor's correlation with the plain sum of the variables that go most with it.

        A variable is subtracted if its `structure` is negative. A factor with none has NaN.
        """
        (keys, structure), r = self._keys(), self.r.to_numpy()
        with np.errstate(invalid="ignore"):
            return np.asarray(np.diag(keys.T @ structure) / np.sqrt(np.diag(keys.T @ r @ keys)))

    @cached_property
    def score_cor(self) -> pd.DataFrame | None:
        """The correlations of those sums, or None if there is only one."""
        keys, _ = self._keys()
        sums = keys.T @ self.r.to_numpy() @ keys
        with np.errstate(invalid="ignore"):
            sums /= np.sqrt(np.outer(np.diag(sums), np.diag(sums)))
        return labelled_square(sums) if len(sums) > 1 else None

    @cached_property
    def stats(self) -> dict[str, Any]:
        """The measures of fit under R's names. For `principal`, they include those of `fa`."""
        own = {}
        if self.are_components:
            nh = float(self.n_obs or np.nan)
            own = fit_indices(vars(self), len(self.r), self.factors, self.n_obs, nh, 0.1)
            own["nh"] = nh
        keys = {name: name.lower().replace(".", "_") for name in _STATISTICS.split()}
        return {name: own[key] if key in own else self[name] for name, key in keys.items()}

    def _keys(self) -> tuple[Floats, Floats]:
        """The sign with which each variable enters each factor's sum, and the structure."""
        pattern = in_order_of(self.r, self.loadings)
        structure = pattern if self.phi is None else pattern @ self.phi.to_numpy()
        is_largest = np.abs(structure).argmax(axis=1)[:, None] == np.arange(self.factors)
        return np.where(is_largest, np.sign(structure), 0), structure

    def composite(self) -> pd.DataFrame:
        """Give each case one overall score, and its rank.

        The score is the sum of the case's factor scores, each weighted by its factor's share of the
        explained variance. The weights add up to 1. A factor is subtracted if its loadings of .40
        or more in absolute value (or, with none, all its loadings) have a negative sum.

        Returns
        -------
        DataFrame
            The columns ``composite`` and ``composite_rank``, with a row for each case. The highest
            score has rank 1, equal scores share a rank, and a case without scores has neither.
        """
        variances = self.communality.to_numpy() + self.uniquenesses.to_numpy()
        return composite_scores(
            self.scores, self.loadings, self.phi, self.rotation_converged, variances
        )

    def predict(self, data: Data | None = None, old_data: Data | None = None) -> pd.DataFrame:
        """Score new cases, which are standardised and filled in as the fitted ones were.

        Parameters
        ----------
        data : DataFrame or array, optional
            The cases, whose named columns are matched by name. By default the result is a copy of
            the scores that the fit holds.
        old_data : DataFrame or array, optional
            Other cases, by whose means and standard deviations `data` is standardised. A fit of a
            matrix needs them. Incomplete rows then have no scores. ``old_data=data`` gives what
            psych does by default.

        Returns
        -------
        DataFrame
            A row for each case and a column for each factor. It is lazy for Dask data.
        """
        if data is None:
            if self.scores is None:
                raise StatclustError("This fit has no scores of its own. Give data to score.")
            return self.scores.copy()
        if self.latent is not None:
            data = numbered(data, self.latent.orders, "data")
            if old_data is not None:
                old_data = numbered(old_data, self.latent.orders, "old_data")
        cases = any_table(data, "data", self.weights.index)
        cases.refuse_infinite("predict()")
        training = self.training if old_data is None else _training_of(old_data, cases.columns)
        if training is None:
            raise StatclustError(
                "This fit is of a matrix, so its cases' means and deviations are unknown. Pass "
                "those cases as old_data or, to standardise the new cases by their own, pass them."
            )
        scores = training.scores(cases.values, self.weights.to_numpy())
        return _by_case(scores, cases, self.weights.columns)


def in_order_of(matrix: pd.DataFrame, loadings: pd.DataFrame) -> Floats:
    """`fa_sort` may have reordered the loadings, and not the matrix."""
    own, wanted = (np.argsort(axis_labels(x.index), kind="stable") for x in (loadings, matrix))
    return np.asarray(loadings.to_numpy()[own[wanted.argsort()]])


def _training_of(old_data: Any, columns: pd.Index) -> Training:
    cases = any_table(old_data, "old_data", columns)
    cases.refuse_infinite("predict()")
    cases.refuse_empty_columns("predict()")
    if (constant := cases.constant_columns()).any():
        raise StatclustError(
            f"old_data cannot standardise, with no variance in {cases.name_columns(constant)}. "
            "Pass the fitted cases."
        )
    return Training.of(cases.values, None)


def _by_case(scores: Any, cases: Any, columns: pd.Index) -> pd.DataFrame:
    if isinstance(scores, PartitionedTable):
        return scores.lazy_frame(columns)
    return mark_matrix(pd.DataFrame(scores, cases.index, columns))


class SolutionSummary(Result):
    """A solution's fit, without its loadings."""

    solution: Solution


@summary.register
def _summarise_solution(fit: Solution) -> SolutionSummary:
    """The tests and indices of fit, without the loadings. The fit itself is its `solution`."""
    return SolutionSummary(fit)


def warn_if_improper(given: Associations, job: str) -> None:
    matrix = given.matrix
    if is_proper(unit_diagonal(matrix.values)):
        return
    dependent = dependent_columns(matrix.values)
    if given.n_obs is not None and given.n_obs <= len(dependent):
        cause = Term("there are no more cases than variables")
    elif dependent.any():
        cause = name_dependent(matrix.columns, dependent)
    else:
        cause = Term("rounding, a typing error or pairwise deletion can cause that")
    warn(
        Term(
            "The matrix is not positive definite: {}. As in psych, {} smooths it for the fit "
            "statistics, which then mean little.",
            cause,
            job,
        )
    )


def enlarged(loadings: Floats, matrix: NumericTable) -> Floats:
    """For rotating: gradient projection stops at once on the loadings of tiny covariances."""
    return np.asarray(loadings / min(np.sqrt(np.diag(matrix.values).mean()), 1))


def shared_components(
    given: Associations,
    unrotated: Floats,
    solution: Arranged,
    turn: Turn | None,
    prefix: str,
    pairs: Floats | None,
) -> dict[str, Any]:
    """All that follows from the loadings alone."""
    matrix, names, pattern = given.matrix.values, given.matrix.columns, solution.loadings
    in_order = numbered_axis(pattern.shape[1], prefix)
    columns = named_axis(*(f"{prefix}{j + 1}" for j in solution.order))
    loadings = as_loadings(pattern, names, columns)
    phi = labelled_square(solution.phi, columns.view())
    structure = pattern if solution.phi is None else pattern @ solution.phi
    model = structure @ pattern.T
    correlations = unit_diagonal(matrix)
    # Where smoothing only raises zeros, it adds nothing that the pseudo-inverse would keep.
    proper = correlations if nonzero_eigen(correlations) else smoothed(correlations)
    weights = pseudo_inverse(proper) @ (structure / np.sqrt(np.diag(matrix))[:, None])
    residual = labelled_square(matrix - model, names)
    # Nothing else would tell it from a covariance matrix.
    residual.attrs["residual"] = True
    with np.errstate(invalid="ignore", divide="ignore"):
        r_scores = unit_diagonal(weights.T @ proper @ weights)
    return {
        "loadings": loadings,
        "unrotated": as_loadings(unrotated, names, in_order),
        "structure": as_loadings(structure.copy(), names, columns.view()),
        "phi": phi,
        "rot_mat": labelled_square(turn.matrix if turn else None),
        "rotation_converged": turn is None or turn.converged,
        "factors": len(columns),
        "communality": pd.Series(np.diag(model).copy(), names),
        "uniquenesses": pd.Series(np.diag(matrix - model).copy(), names),
        "complexity": pd.Series(mark_not_a_number(complexities(pattern)), names),
        "vaccounted": variance_table(loadings, phi, np.trace(matrix)),
        "r": labelled_square(matrix.copy(), names),
        "residual": residual,
        "cor": given.kind,
        "latent": given.latent,
        "covariances": labelled_square(given.covariances(), names),
        "r_scores": labelled_square(r_scores, columns.view()),
        "n_obs": given.n_obs,
        "n_dropped": given.cases.values.shape[0] - given.n_obs if given.cases else 0,
        "n_incomplete": (given.n_obs or 0) - (given.n_complete or 0) if given.cases else 0,
        **fit_statistics(matrix, model, len(columns), given.n_obs, pairs),
    }


def score_components(
    given: Associations, columns: pd.Index, weights: Floats, training: Training | None, wanted: bool
) -> dict[str, Any]:
    scores = None
    if training and wanted:
        scores = _by_case(training.scores(given.cases.values, weights), given.cases, columns)
    labelled = mark_matrix(pd.DataFrame(weights, given.matrix.columns, columns))
    return {"weights": labelled, "scores": scores, "training": training}


def fa_sort(fa_results: Solution | Loadings) -> Any:
    """Group the variables of a solution by the factor on which each loads most.

    Within each group, the largest loading comes first.

    Parameters
    ----------
    fa_results : FA, Principal or Loadings
        The result of `fa` or `principal`, or a fit's loadings.

    Returns
    -------
    FA, Principal or Loadings
        A copy of the same kind, whose loadings, communalities, uniquenesses and complexities are in
        the new order.

    Notes
    -----
    In R, this is ``psych::fa.sort``.

    Examples
    --------
    >>> fit = sc.principal(sc.data("USArrests"), 2)
    >>> sc.fa_sort(fit).loadings.index.tolist()
    ['Murder', 'Assault', 'Rape', 'UrbanPop']
    """
    if isinstance(fa_results, Loadings):
        return _sorted_rows(fa_results, order_by_largest(fa_results.to_numpy()))
    if not isinstance(fa_results, Solution):
        raise StatclustError(
            f"fa_sort() takes the result of fa() or principal(), not a {type(fa_results).__name__}."
        )
    order = order_by_largest(fa_results.loadings.to_numpy())
    by_variable = ["loadings", "communality", "uniquenesses", "complexity"]
    # psych leaves the structure matrix of components in the variables' order.
    if not fa_results.are_components:
        by_variable.append("structure")
    changed = {name: _sorted_rows(fa_results[name], order) for name in by_variable}
    return replace(fa_results, order=order + 1, **changed)


def _sorted_rows(x: Any, order: Ints) -> Any:
    names = (pd.Index(axis_labels(x.index)) if is_default_axis(x.index) else x.index)[order]
    if isinstance(x, Loadings):
        return as_loadings(x.to_numpy()[order], names, x.columns, x.attrs.get(PHI))
    return x.iloc[order].set_axis(names)
