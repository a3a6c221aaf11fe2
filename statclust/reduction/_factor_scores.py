"""`factor_scores`, with its text and report."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, match_option
from statclust._core.decompositions import refuse_constant, unit_diagonal
from statclust._core.frames import Floats, NumericTable, as_frame, is_numeric, matching_columns
from statclust._core.generics import report_items
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import variable_names
from statclust._core.types import Data
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, mark_matrix, r_lines
from statclust.reduction._factors.factanal_fit import Factanal
from statclust.reduction._factors.solution import Solution
from statclust.reduction._loadings.result import loadings_table
from statclust.reduction._loadings.tables import FactorTables
from statclust.reduction._shared.correlations import Associations, associate, read_table_or_matrix
from statclust.reduction._shared.covariances import labelled_square, symmetric_table
from statclust.reduction._shared.scores import (
    SCORINGS,
    Training,
    determinacy,
    fill_values,
    filled,
    score_weights,
    squared_validities,
)
from statclust.reporting import Item, Summary, Table, Term, sentences

_JOB = "factor_scores()"


class FactorScores(Result):
    """Estimates of the factors, and the weights that give them.

    Attributes
    ----------
    scores : DataFrame or None
        Each case's scores, or None for a matrix.
    weights : DataFrame
        The matrix by which standardised cases are multiplied to give their scores. For
        ``"components"``, it multiplies the cases as they are.
    r_scores : DataFrame
        The correlations that the weights imply between scores of standardised cases.
    missing : bool or None
        The argument `missing`, as in psych. It is None for a matrix.
    r2 : Series
        Each factor's squared multiple correlation with the variables, as in `fa`. It is the same
        for every method.
    method : str
        The kind of scores.
    """

    scores: pd.DataFrame | None
    weights: pd.DataFrame
    r_scores: pd.DataFrame
    missing: bool | None
    r2: pd.Series
    method: str

    report_title: ClassVar = Term("Factor Scores")
    r_components = as_r_lists("scores weights r.scores missing R2")


def factor_scores(
    x: Data,
    f: Result | Data,
    phi: Data | None = None,
    method: str = "tenBerge",
    rho: Data | None = None,
    missing: bool = False,
    impute: str = "none",
    grice: bool = False,
) -> FactorScores:
    """Estimate each case's factors from a fit, or from a table of loadings.

    The cases need not be those that were fitted. They are standardised by their own means and
    deviations, and the weights come from their own correlations. To score new cases on the fitted
    ones' scale, use `predict`. See :doc:`/how-to/rotations`.

    Parameters
    ----------
    x : DataFrame, array or dict
        The cases in rows or, for the weights alone, a matrix of correlations or covariances. Named
        columns are matched by name with the rows of the loadings.
    f : result, DataFrame or array
        A factor analysis or a rotation, or a pattern matrix with a row for each variable.
    phi : DataFrame or array, optional
        The correlations of the factors. By default they are the fit's, and bare loadings are taken
        to be of uncorrelated factors. As in psych, so are those of `factanal`, with a warning.
    method : {"tenBerge", "Thurstone", "Anderson", "Bartlett", "Harman", "components"}
        ``"tenBerge"``, the default, gives scores that correlate as the factors do. ``"Thurstone"``
        (or ``"regression"``) gives those that correlate most with the factors, ``"Anderson"``
        uncorrelated ones, and ``"Bartlett"`` unbiased ones. ``"Harman"`` is regression in the
        matrix that the model implies. ``"components"`` multiplies the cases, which are not
        standardised, by the loadings.
    rho : DataFrame or array, optional
        The correlations to take the weights from, such as polychoric ones. By default they are the
        Pearson correlations of `x`, with pairwise deletion.
    missing : bool, default False
        Whether missing values are filled in as `impute` says.
    impute : {"none", "median", "mean"}, default "none"
        With ``"none"``, an incomplete row has no scores. Otherwise it is filled in with that figure
        of each variable or, without `missing`, scored from the answers that it has. The scores are
        then standardised.
    grice : bool, default False
        Whether `r2` comes from the observed correlations, as in psych before 2.6.

    Returns
    -------
    FactorScores
        The `scores`, their `weights`, and their correlations `r_scores`.

    See Also
    --------
    fa : Scores of the fitted cases, by the same methods.

    Notes
    -----
    In R, this is ``psych::factor.scores``. :doc:`/reference/differences` lists where the results
    differ from psych's.

    References
    ----------
    Grice (2001), *Psychological Methods* 6, 430-450.

    Examples
    --------
    >>> cases = sc.data("USJudgeRatings").iloc[:, :6]
    >>> found = sc.factor_scores(cases, sc.principal(cases, 2))
    >>> found.scores.shape
    (43, 2)
    """
    method = match_option("method", method, [*SCORINGS, "components"])
    impute = match_option("impute", impute, ["none", "median", "mean"])
    missing, grice = flag("missing", missing), flag("grice", grice)
    loadings = loadings_table(f, _JOB)
    names, factors, pattern = loadings.index, loadings.columns, loadings.values
    if isinstance(f, Solution):
        # Those of covariances have the variables' units.
        pattern = pattern / np.sqrt(f.communality + f.uniquenesses).to_numpy()[:, None]
    correlations = _factor_correlations(f, phi, factors)
    cases, matrix = _cases_and_correlations(x, rho, names)
    if method == "components":
        weights = loadings.values.copy()
    else:
        weights = score_weights(method, matrix, pattern, correlations)
    scores = None
    if cases is not None:
        values = _scores(cases.values, weights, method, missing, impute)
        scores = mark_matrix(pd.DataFrame(values, cases.index, factors))
    with np.errstate(invalid="ignore", divide="ignore"):
        r_scores = unit_diagonal(weights.T @ matrix @ weights)
    if grice:
        r2 = squared_validities(matrix, pattern @ correlations)
    else:
        r2 = determinacy(pattern, correlations, np.ones(len(pattern)))
    return FactorScores(
        scores=scores,
        weights=mark_matrix(pd.DataFrame(weights, names, factors)),
        r_scores=labelled_square(r_scores, factors),
        missing=None if cases is None else missing,
        r2=pd.Series(r2, factors),
        method=method,
    )


def _factor_correlations(f: Any, phi: Any, factors: pd.Index) -> Floats:
    if phi is None:
        own = getattr(f, "phi", None) if isinstance(f, Result) else None
        if own is not None and isinstance(f, Factanal):
            warn(
                Term(
                    "As in psych, the scores take factanal's factors to be uncorrelated. Pass "
                    "phi=fit.phi to use their correlations."
                )
            )
            own = None
        return np.eye(len(factors)) if own is None else np.asarray(own)
    values = _in_order(symmetric_table(phi, "phi"), factors, "phi")
    if not np.allclose(np.diag(values), 1) or np.linalg.eigvalsh(values)[0] <= 0:
        raise StatclustError("phi must be a positive definite matrix of correlations.")
    return values


def _in_order(matrix: NumericTable, names: pd.Index, argument: str) -> Floats:
    square = pd.DataFrame(matrix.values, matrix.columns, matrix.columns)
    narrowed = matching_columns(square, names, argument).values
    return matching_columns(
        pd.DataFrame(narrowed.T, columns=matrix.columns), names, argument
    ).values


def _given_matrix(x: Any, argument: str) -> NumericTable | None:
    """None for cases, which may have further columns of any kind."""
    if not (isinstance(x, Mapping) and "cov" in x):
        frame = as_frame(x, argument)
        if len(frame) != frame.shape[1] or not all(is_numeric(v) for _, v in frame.items()):
            return None
    given = read_table_or_matrix(x, argument, None, _JOB)
    return given.as_correlations().matrix if isinstance(given, Associations) else None


def _cases_and_correlations(
    x: Any, rho: Any, names: pd.Index
) -> tuple[NumericTable | None, Floats]:
    cases, matrix, argument = None, _given_matrix(x, "x"), "x"
    if matrix is None:
        cases = matching_columns(x, names, "x")
        if len(cases.index) < 2:
            raise StatclustError(f"{_JOB} needs two rows or more. To score one, use predict().")
        cases.refuse_infinite(_JOB)
        cases.refuse_empty_columns(_JOB)
        cases.refuse_extreme(_JOB)
        refuse_constant(cases.columns, cases.constant_columns(), _JOB)
        if rho is None:
            return cases, associate(cases, _JOB, "pairwise", "cor").matrix.values
    if rho is not None:
        matrix, argument = _given_matrix(rho, "rho"), "rho"
    if matrix is None:
        raise StatclustError("rho must be a matrix of correlations, such as polychoric(x).rho.")
    return cases, _in_order(matrix, names, argument)


def _scores(cases: Floats, weights: Floats, method: str, missing: bool, impute: str) -> Floats:
    fill = fill_values(cases, impute) if missing and impute != "none" else None
    if method == "components":
        return np.asarray(filled(cases, fill) @ weights)
    training = Training.of(cases, fill)
    if impute != "none":
        training = training.from_answers(cases, weights)
    return np.asarray(training.scores(cases, weights))


@r_lines.register
def _factor_scores_lines(x: FactorScores, options: PrintOptions) -> list[str]:
    parts = {"scores": x.scores, "weights": x.weights, "r.scores": x.r_scores}
    flagged = {} if x.missing is None else {"missing": x.missing}
    return r_lines(parts | flagged | {"R2": x.r2}, options)


@report_items.register
def _factor_scores_items(x: FactorScores) -> list[Item]:
    names = variable_names(x.weights.index)
    tables = FactorTables(names, False, "")
    factors, option = tables.factors(len(x.r2)), f'method="{x.method}"'
    method = [Term("The scores of {} were computed with {}.", tables.counted(len(x.r2)), option)]
    if x.scores is not None:
        scored = int(x.scores.notna().all(axis=1).sum())
        method.append(Term("Of {:,} cases, {:,} have scores.", len(x.scores), scored))
    results = [
        Term("The R² of {} with the variables is {}.", factor, sentences.coefficient(r2, 3))
        for factor, r2 in zip(factors, x.r2, strict=True)
    ]
    cautions = []
    if weak := [factor for factor, r2 in zip(factors, x.r2, strict=True) if r2 < 0.5]:
        cautions.append(
            Term(
                "R² is below .50 for {}, so that equally valid scores could be uncorrelated.",
                sentences.listed(weak),
            )
        )
    weights = tables.worded("{} Score Coefficient Matrix")
    return [
        Summary("", method, results, cautions, names),
        tables.by_variable(weights, x.weights.to_numpy(), True),
        tables.by_factor("{} Score Correlation Matrix", x.r_scores.to_numpy()),
        Table(Term("Factor Determinacy"), x.r2.to_numpy(), tables.numbers(len(x.r2)), ["R²"]),
    ]
