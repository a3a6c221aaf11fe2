"""How well a factor model reproduces a correlation matrix, by psych's definitions."""

import math
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.decompositions import (
    involved_in,
    is_clearly_positive,
    require_full_rank,
    unit_diagonal,
)
from statclust._core.frames import Floats, NumericTable
from statclust._core.labelled import named_axis
from statclust._errors import StatclustError
from statclust._rformat import NOT_A_NUMBER, mark_not_a_number
from statclust.reduction._shared.extractions import with_diagonal
from statclust.reduction._smoothing import SMOOTHED_BELOW, is_proper, smoothed

_EPSILON = float(np.finfo(np.float64).eps)


def degrees_of_freedom(p: int, factors: int) -> int:
    return ((p - factors) ** 2 - p - factors) // 2


def most_factors(p: int) -> int:
    """Ledermann's bound: the most that leave no negative degrees of freedom."""
    return math.floor((2 * p + 1 - math.sqrt(8 * p + 1)) / 2)


def bartlett_multiplier(n: float, p: int, factors: int) -> float:
    return n - 1 - (2 * p + 5) / 6 - 2 * factors / 3


def upper_tail(chisq: float, dof: int) -> float:
    from scipy.special import chdtrc

    if dof <= 0:
        return math.nan
    return chisq if math.isnan(chisq) else float(chdtrc(dof, max(chisq, 0)))


def require_positive_definite(matrix: NumericTable, n_obs: int | None, job: str) -> None:
    if (n_obs is None or n_obs > len(matrix.columns)) and is_clearly_positive(matrix.values):
        return
    require_invertible(matrix, n_obs, job)
    values, vectors = np.linalg.eigh(unit_diagonal(matrix.values))
    if values[0] < 0:
        columns = matrix.name_columns(involved_in(vectors[:, :1], 0.3))
        raise StatclustError(
            f"{job} needs a positive definite matrix, and this one has the eigenvalue "
            f"{values[0]:.3g}, chiefly from {columns}. "
            "Rounding, a typing error or pairwise deletion can cause that."
        )


def require_invertible(matrix: NumericTable, n_obs: int | None, job: str) -> None:
    p = len(matrix.columns)
    if n_obs is not None and n_obs <= p:
        raise StatclustError(f"{job} needs more cases than the {p} variables, and has {n_obs}.")
    require_full_rank(matrix.values, matrix.columns, job)


def _discrepancy(model: Floats, observed: Floats) -> float:
    """The likelihood's criterion. A Heywood case can leave the model with none."""
    if not is_proper(model):
        if abs(np.linalg.eigvalsh(model)[0]) < SMOOTHED_BELOW:
            # It reproduces a singular matrix, and is smoothed as that was.
            model = smoothed(model)
        if np.linalg.slogdet(model)[0] <= 0:
            return NOT_A_NUMBER
    return _from_identity(np.asarray(np.linalg.solve(model, observed)))


def _from_identity(ratio: Floats) -> float:
    return float(np.trace(ratio) - np.linalg.slogdet(ratio)[1] - len(ratio))


def harmonic_mean(counts: Floats) -> float:
    return float(1 / (1 / counts).mean())


def fit_statistics(
    matrix: Floats, model: Floats, factors: int, n_obs: int | None, pairs: Floats | None
) -> dict[str, Any]:
    """The statistics that `fa` and `principal` share. `pairs` counts the cases of each pair.

    The tests are of correlations, since a chi-square has no units.
    """
    p, n = len(matrix), np.float64(n_obs or math.nan)
    dof, below = degrees_of_freedom(p, factors), np.tril_indices(p, -1)
    residual, spreads = matrix - model, np.sqrt(np.diag(matrix))
    units, squares = np.outer(spreads, spreads), residual[below] ** 2
    proper = smoothed(unit_diagonal(matrix))
    objective = _discrepancy(with_diagonal(model / units, 1.0), proper)
    statistic = max(bartlett_multiplier(n, p, factors) * objective, 0)
    chi = float((squares / units[below] ** 2 * (n if pairs is None else pairs[below])).sum())
    weights = 1.0 if pairs is None else pairs[below] / harmonic_mean(pairs)
    left, off_diagonal = (weights * squares).sum(), (weights * matrix[below] ** 2).sum()
    with np.errstate(invalid="ignore", divide="ignore"):
        fit_off = mark_not_a_number(1 - left / off_diagonal)
    return {
        "dof": dof,
        "objective": objective,
        "statistic": float(statistic),
        "pval": upper_tail(statistic, dof),
        "chi": chi,
        "epval": upper_tail(chi, dof),
        "rms": math.sqrt(left / len(squares)),
        "fit": float(1 - (residual**2).sum() / (matrix**2).sum()),
        "fit_off": float(fit_off),
        "null_dof": len(squares),
        "null_model": _from_identity(proper),
    }


def fit_indices(
    shared: dict[str, Any], p: int, factors: int, n_obs: int | None, nh: float, alpha: float
) -> dict[str, Any]:
    """The indices that `fa` adds. Each is NaN where it needs `n_obs` or degrees of freedom."""
    n, dof, statistic = np.float64(n_obs or math.nan), shared["dof"], shared["statistic"]
    null_dof, null_chisq = shared["null_dof"], shared["null_model"] * bartlett_multiplier(n, p, 0)
    positive_dof = dof if dof > 0 else math.nan
    with np.errstate(divide="ignore", invalid="ignore"):
        null_ratio = shared["null_model"] / null_dof
        gain = null_ratio - np.float64(max(shared["objective"], _EPSILON)) / dof
        tli = gain / (null_ratio - 1 / bartlett_multiplier(n, p, factors))
        # If even uncorrelated variables would fit, there is no misfit to compare with.
        null_misfit = null_chisq - null_dof if null_chisq > null_dof else math.nan
        cfi = np.minimum(1 - (statistic - dof) / null_misfit, 1)
    rmsea = np.sqrt(np.maximum(statistic / (positive_dof * n) - 1 / (n - 1), 0))
    limits = [
        math.sqrt(_noncentrality(statistic, positive_dof, level) / ((n - 1) * positive_dof))
        for level in (1 - alpha / 2, alpha / 2)
    ]
    return {
        "null_chisq": float(null_chisq),
        "crms": shared["rms"] * math.sqrt(null_dof / positive_dof),
        "tli": float(tli),
        "cfi": float(cfi),
        "rmsea": pd.Series(
            [rmsea, *limits, 1 - alpha], named_axis("RMSEA", "lower", "upper", "confidence")
        ),
        "bic": statistic - positive_dof * math.log(n),
        "sabic": statistic - positive_dof * math.log((n + 2) / 24),
        "ebic": shared["chi"] - positive_dof * math.log(nh),
        "esabic": shared["chi"] - positive_dof * math.log((nh + 2) / 24),
    }


def _noncentrality(chisq: float, dof: float, level: float) -> float:
    """That for which `chisq` is the `level` quantile, or 0 if even the central one is too large."""
    from scipy.special import chdtr, chndtrinc

    return 0.0 if chdtr(dof, chisq) <= level else float(chndtrinc(chisq, dof, level))
