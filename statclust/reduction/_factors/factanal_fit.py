"""`factanal` and its result."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, match_option, whole_number
from statclust._core.decompositions import involved_in, require_variances, unit_diagonal
from statclust._core.frames import Floats, NumericTable, numeric_table
from statclust._core.labelled import named_axis, numbered_axis
from statclust._core.later import later
from statclust._core.result import as_r_lists
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError, warn
from statclust._formula import ModelData
from statclust.base import stream_for
from statclust.reduction._loadings.result import Loadings, WithLoadings, as_loadings
from statclust.reduction._rotation.fit import (
    Arranged,
    arranged,
    check_extras,
    find_turn,
    rotation_name,
)
from statclust.reduction._rotation.kernels import Turn
from statclust.reduction._shared.covariances import (
    given_covariances,
    is_symmetric,
    labelled_square,
    numeric_model,
    sample_covariances,
)
from statclust.reduction._shared.extractions import (
    HEYWOOD_CAUSES,
    LEAST_UNIQUENESS,
    joreskog_start,
    likelihood_criterion,
    likelihood_loadings,
    positive_sums,
)
from statclust.reduction._shared.fit_statistics import (
    bartlett_multiplier,
    degrees_of_freedom,
    most_factors,
    require_positive_definite,
    upper_tail,
)
from statclust.reduction._shared.lbfgsb import Minimum, Settings, minimise
from statclust.reduction._shared.scales import composite_scores
from statclust.reduction._shared.scores import bartlett_weights, standardised
from statclust.reporting import Term

_CONTROLS = ("nstart", "lower", "opt", "rotate")
# A search that finds no lower step on a slope this gentle has met rounding error at the minimum.
_FLAT = 1e-2


class Factanal(WithLoadings):
    """A maximum-likelihood factor analysis, as R's ``factanal`` object.

    Attributes
    ----------
    converged : bool
        Always True, since a fit that does not converge is an error.
    loadings : Loadings
        The rotated loadings. The factors are in order of decreasing variance, and the loadings of
        each have a positive sum.
    unrotated : Loadings
        The same before rotation.
    rotation : str
        The name of the rotation.
    rotation_converged : bool
        False if the rotation ran out of iterations.
    uniquenesses : Series
        The share of each variable's variance that the factors leave.
    correlation : DataFrame
        The correlation matrix that was analysed.
    covariances : DataFrame or None
        The cases' covariances, from which the report has Cronbach's alpha. None for a matrix.
    criteria : Series
        The minimised criterion, and how often it and its gradient were evaluated.
    factors : int
        The number of factors.
    dof : int
        The model's degrees of freedom.
    method : str
        Always ``"mle"``.
    rotmat : DataFrame or None
        The matrix by which `unrotated` is multiplied to give `loadings`, or None if nothing was
        rotated.
    phi : DataFrame or None
        The correlations of the factors in `loadings`, or None if they are uncorrelated.
    scores : DataFrame or None
        Each case's scores, if they were asked for.
    statistic, pval : float or None
        The chi-square and p-value of the likelihood-ratio test that there are enough factors. They
        are None without `n_obs`, or with no degrees of freedom.
    n_obs : int or None
        The number of cases, if it is known.
    na_action : Index or None
        The labels of the rows that were dropped for missing values, or None if there were none.
    call : str
        The call in R's notation, as it is printed.
    """

    converged: bool
    loadings: Loadings
    unrotated: Loadings
    rotation: str
    rotation_converged: bool
    uniquenesses: pd.Series
    correlation: pd.DataFrame
    covariances: pd.DataFrame | None
    criteria: pd.Series
    factors: int
    dof: int
    method: str
    rotmat: pd.DataFrame | None
    phi: pd.DataFrame | None
    scores: pd.DataFrame | None
    statistic: float | None
    pval: float | None
    n_obs: int | None
    na_action: pd.Index | None
    call: str

    report_title: ClassVar = Term("Exploratory Factor Analysis")
    r_class = "factanal"
    r_components = as_r_lists(
        "converged loadings uniquenesses correlation criteria factors dof method rotmat? scores? "
        "na.action? STATISTIC? PVAL? n.obs call"
    )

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
        return composite_scores(self.scores, self.loadings, self.phi, self.rotation_converged)


def factanal(
    x: str | Data | None = None,
    factors: int | None = None,
    data: Data | None = None,
    covmat: Data | None = None,
    n_obs: int | None = None,
    subset: str | Vector | None = None,
    na_action: str | None = None,
    start: Data | None = None,
    scores: str = "none",
    rotation: str = "varimax",
    control: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    **controls: object,
) -> Factanal:
    """Fit a factor analysis by maximum likelihood.

    The result includes a test of whether the factors suffice to explain the correlations. Give
    either the cases as `x`, or a matrix as `covmat`.

    Parameters
    ----------
    x : DataFrame, array or str
        The cases in rows, which may be Dask data, or a formula with no response, such as
        ``"~ a + b + c"``.
    factors : int
        The number of factors. It must be given.
    data : DataFrame, optional
        The table whose columns the formula names. See :doc:`/reference/formulas`.
    covmat : DataFrame, array or dict, optional
        A matrix of covariances or correlations, or a dict with ``"cov"`` and ``"n.obs"``.
    n_obs : int, optional
        The number of cases behind `covmat`. Without it there is no test.
    subset : vector or str, optional
        The rows to use: True or False for each row, row numbers from 1 (negative ones are left
        out), row labels, or a condition on the columns such as ``"age > 30"``. By default all rows
        are used.
    na_action : {"na.omit", "na.exclude", "na.fail"}, optional
        What to do with rows that have missing values. ``"na.omit"`` drops them. ``"na.exclude"``
        drops them too, but keeps their places, empty, in the results for each case. ``"na.fail"``
        raises an error. By default they are dropped after a formula, and are an error in a table.
    start : DataFrame or array, optional
        Starting uniquenesses, with a row for each variable and a column for each start. By default
        the first start is computed from the correlations, and any others are random.
    scores : {"none", "regression", "Bartlett"}, default "none"
        How to estimate each case's factors.
    rotation : str, default "varimax"
        ``"none"``, or any rotation that `fa` takes. Here ``"promax"`` is R's `promax`.
    control : dict, optional
        Settings of the search. ``"lower"`` is the least uniqueness, 0.005 by default. ``"nstart"``
        is the number of starts, 1 by default. ``"rotate"`` is a dict of options for the rotation.
        ``"opt"`` is a dict of the optimiser's ``"maxit"``, ``"factr"``, ``"pgtol"`` and ``"lmm"``.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.
    **controls : optional
        The entries of `control` as keywords, such as ``lower=0.01``.

    Returns
    -------
    Factanal
        The `loadings`, the `uniquenesses`, the test, and any `scores`.

    See Also
    --------
    fa : Other methods of extraction, and more measures of fit.

    Notes
    -----
    In R, this is ``factanal``, as of R 4.5. After an oblique rotation, regression scores and the
    printed sums of squares include the factors' correlations. As in R, ``"promax"`` is the
    exception. ``"Promax"`` is the same rotation with the correlations included.

    Examples
    --------
    >>> fit = sc.factanal(covmat=sc.data("ability.cov"), factors=2)
    >>> sc.rprint([fit.statistic, fit.pval], digits=3)
    [1] 6.107 0.191
    """
    check_extras(factanal, controls, _CONTROLS)
    scores = match_option("scores", scores, ["none", "regression", "Bartlett"])
    rotation, count = rotation_name("rotation", rotation), whole_number("factors", factors, 1)
    settings = _checked_controls(_as_dict("control", control) | controls)
    if covmat is None:
        model = _cases(x, data, subset, na_action, n_obs)
        covariances = sample_covariances(model.table, "factanal()")
    elif scores != "none" or any(given is not None for given in (x, data, subset, na_action)):
        raise StatclustError("With covmat there are no cases to choose or score. Give x or covmat.")
    else:
        model, covariances = None, given_covariances(covmat, n_obs)
    require_variances(covariances.matrix.values, covariances.matrix.columns, "factanal()")
    matrix = replace(covariances.matrix, values=unit_diagonal(covariances.matrix.values))
    names, n = matrix.columns, covariances.n_obs
    _require_identified(len(names), count)
    require_positive_definite(matrix, n, "factanal()")

    starts = _starts(matrix.values, count, start, settings["nstart"], seed)
    best = _best_minimum(matrix, count, starts, settings["lower"], settings["opt"])
    unrotated = unrotated_loadings(matrix.values, count, best.point)
    turn = find_turn(unrotated, rotation, settings["rotate"])
    solution = arranged_as_factanal(unrotated, turn, rotation)
    pattern, phi = solution.loadings, None if rotation == "promax" else solution.phi
    columns = numbered_axis(count, "Factor")
    dof = degrees_of_freedom(len(names), count)
    statistic = bartlett_multiplier(n, len(names), count) * best.value if n and dof else None
    case_scores = None
    if model and scores != "none":
        weights = (
            np.linalg.solve(matrix.values, pattern if phi is None else pattern @ phi)
            if scores == "regression"
            else bartlett_weights(pattern, best.point)
        )
        # The last bits of the means depend on the layout.
        cases = (numeric_table(model.table) if isinstance(model, ModelData) else model.table).values
        case_scores = model.by_case(standardised(cases, cases) @ weights, columns.view())
    return Factanal(
        converged=True,
        loadings=as_loadings(pattern, names, columns, phi),
        unrotated=later(as_loadings, unrotated, names, columns),
        rotation=rotation,
        rotation_converged=turn is None or turn.converged,
        uniquenesses=later(pd.Series, best.point, names),
        correlation=later(labelled_square, matrix.values, names),
        covariances=later(labelled_square, covariances.matrix.values if model else None, names),
        criteria=later(
            pd.Series,
            [best.value, best.evaluations, best.evaluations],
            named_axis("objective", "counts.function", "counts.gradient"),
        ),
        factors=count,
        dof=dof,
        method="mle",
        rotmat=later(_sorted_rotation, unrotated, turn, solution) if turn else None,
        phi=later(labelled_square, solution.phi, columns),
        scores=case_scores,
        statistic=statistic,
        pval=None if statistic is None else upper_tail(statistic, dof),
        n_obs=n,
        na_action=model.dropped if model else None,
        call="",
    )


def unrotated_loadings(matrix: Floats, count: int, uniquenesses: Floats) -> Floats:
    return arranged(likelihood_loadings(matrix, count, uniquenesses)[0], None).loadings


def arranged_as_factanal(unrotated: Floats, turn: Turn | None, rotation: str) -> Arranged:
    """R sorts correlated factors by their shares of variance, but promax's by plain squares."""
    return arranged(unrotated, turn, by_common_variance=rotation != "promax")


def _sorted_rotation(unrotated: Floats, turn: Turn, solution: Arranged) -> pd.DataFrame:
    matrix = turn.matrix[:, solution.order]
    return labelled_square(matrix * positive_sums(unrotated @ matrix))


def _cases(x: Any, data: Any, subset: Any, na_action: Any, n_obs: Any) -> ModelData:
    model = numeric_model("factanal()", x, None, data, subset, na_action, takes_dask=True)
    n, p = model.table.values.shape
    if isinstance(model, ModelData) and p > 1 and is_symmetric(model.table.values):
        raise StatclustError(
            "x is a symmetric matrix and not cases. Pass it as covmat=, with n_obs."
        )
    if n_obs not in (None, n):
        raise StatclustError(f"n_obs is for covmat. The data have {n:,} rows.")
    return model


def _as_dict(argument: str, given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        hint = " The rotation's name goes in rotation=." if argument == "rotate" else ""
        raise StatclustError(f"{argument} must be a dict of options.{hint}")
    return dict(given or {})


def _checked_controls(given: dict[str, Any]) -> dict[str, Any]:
    for name in given:
        if name not in _CONTROLS:
            raise StatclustError(f"control has no entry {name!r}. It takes {', '.join(_CONTROLS)}.")
    # R gives up after 100 iterations, and no fit that it finishes is changed by allowing more.
    optimiser: dict[str, Any] = {"maxit": 2000}
    for name, value in _as_dict("opt", given.get("opt")).items():
        name = match_option("opt", name, ["maxit", "factr", "pgtol", "lmm"])
        is_count = name in ("maxit", "lmm")
        optimiser[name] = whole_number(name, value, 1) if is_count else finite_number(name, value)
    return {
        "lower": finite_number("lower", given.get("lower", LEAST_UNIQUENESS), above=0, below=1),
        "nstart": whole_number("nstart", given.get("nstart", 1), 1),
        "opt": Settings(**optimiser),
        "rotate": _as_dict("rotate", given.get("rotate")),
    }


def _require_identified(p: int, count: int) -> None:
    if p < 3:
        raise StatclustError(f"factanal() needs three variables or more, not {p}.")
    if count > most_factors(p):
        raise StatclustError(
            f"{count} factors are too many for {p} variables: the maximum is {most_factors(p)}."
        )


def _starts(matrix: Floats, count: int, start: Any, nstart: int, seed: int | None) -> Floats:
    """One row for each start. The first is Jöreskog's (1963), and the others are flat."""
    p = len(matrix)
    if start is None:
        first = joreskog_start(matrix, count)
        return np.vstack([first, stream_for(seed).uniforms(nstart - 1)[:, None] * np.ones(p)])
    given = numeric_table(start, "start").values
    if len(given) != p or not np.isfinite(given).all():
        raise StatclustError(f"start must have {p} rows of finite numbers, one for each variable.")
    return given.T


def _best_minimum(
    matrix: NumericTable, count: int, starts: Floats, lower: float, settings: Settings
) -> Minimum:
    criterion = likelihood_criterion(matrix.values, count)
    found = [minimise(criterion, start, lower, 1.0, settings) for start in starts]
    usable = [
        minimum
        for minimum in found
        if minimum.ending == "converged"
        or (minimum.ending == "stalled" and minimum.steepest < _FLAT)
    ]
    if not usable:
        values, vectors = np.linalg.eigh(matrix.values)
        close = involved_in(vectors[:, values < 1e-3], 0.05)
        cause = f" {matrix.name_columns(close)} are nearly dependent." if close.any() else ""
        raise StatclustError(
            f"factanal() did not converge.{cause} Try a larger lower, such as {2 * lower:g}, more "
            "starts with nstart, or a larger maxit in opt."
        )
    best = min(usable, key=lambda minimum: minimum.value)
    if (bounded := best.point <= lower * (1 + 1e-8)).any():
        warn(
            Term(
                "Heywood case: the uniqueness of {} is at its lower bound, {:g}. {}",
                matrix.name_columns(bounded),
                lower,
                HEYWOOD_CAUSES,
            )
        )
    return best
