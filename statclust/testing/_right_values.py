"""What R's figures should be where it has a slip, worked out from the rest of its result."""

from dataclasses import replace
from typing import Any

import numpy as np

from statclust._core.decompositions import unit_diagonal
from statclust._core.frames import Floats
from statclust.density import from_tree
from statclust.reduction import (
    Turn,
    arranged_as_factanal,
    determinacy,
    fit_indices,
    fit_statistics,
    harmonic_mean,
    score_weights,
    unrotated_loadings,
)
from statclust.testing._standards import NOISE


def _solution(rs: Any) -> tuple[Floats, Floats, Floats]:
    """psych's matrix, pattern and factor correlations."""
    residual, loadings = rs["residual"], rs["loadings"]
    # fa.sort reorders the loadings, and not the residuals.
    if set(loadings.index) == set(residual.index) and loadings.index.is_unique:
        loadings = loadings.loc[residual.index]
    pattern = loadings.to_numpy()
    phi = np.eye(pattern.shape[1]) if rs.get("Phi") is None else rs["Phi"].to_numpy()
    return residual.to_numpy() + pattern @ phi @ pattern.T, pattern, phi


def fit_from_residuals(fit: Any, rs: Any) -> dict[str, Any]:
    matrix, pattern, phi = _solution(rs)
    (p, count), counted = pattern.shape, rs["n.obs"].astype(float).iloc[0]
    n = None if np.isnan(counted) else int(counted) - fit.n_dropped
    pairs = None if rs.get("np.obs") is None else rs["np.obs"].to_numpy(float)
    if pairs is not None and fit.n_dropped:
        pairs = np.full((p, p), n, dtype=float)
    nh = float(n or np.nan) if pairs is None else harmonic_mean(pairs)
    found = fit_statistics(matrix, pattern @ phi @ pattern.T, count, n, pairs)
    if hasattr(fit, "rmsea"):
        found |= fit_indices(found, p, count, n, nh, 1 - fit.rmsea["confidence"])
    return found | {"n_obs": n, "np_obs": pairs, "nh": nh}


def r2_from_loadings(fit: Any, rs: Any) -> dict[str, Any]:
    matrix, pattern, phi = _solution(rs)
    return dict.fromkeys(("r2", "r2_scores"), determinacy(pattern, phi, np.diag(matrix)))


def standardised_weights(fit: Any, rs: Any) -> dict[str, Any]:
    matrix, pattern, phi = _solution(rs)
    correlations, pattern = unit_diagonal(matrix), pattern / np.sqrt(np.diag(matrix))[:, None]
    method = getattr(fit, "method", "regression")
    if hasattr(fit, "method") and rs["method"].iloc[0] != method:
        raise LookupError("R's weights are those of another method.")
    return {"weights": score_weights(method, correlations, pattern, phi)}


def harman_with_phi(fit: Any, rs: Any) -> dict[str, Any]:
    present = (name for name in ("weights", "scores") if rs.get(name) is not None)
    return {name: rs[name].to_numpy() @ rs["Phi"].to_numpy() for name in present}


def sorted_factors(fit: Any, rs: Any) -> dict[str, Any]:
    """For `factanal`, whose uniquenesses fix the unrotated loadings, and so the rotation."""
    pattern = rs["loadings"].to_numpy()
    unrotated = unrotated_loadings(
        rs["correlation"].to_numpy(), pattern.shape[1], rs["uniquenesses"].to_numpy()
    )
    turn = Turn(np.linalg.lstsq(unrotated, pattern)[0], oblique=True)
    solution = arranged_as_factanal(unrotated, turn, fit.rotation)
    scores = None if rs.get("scores") is None else rs["scores"].to_numpy()[:, solution.order]
    rotmat = turn.matrix[:, solution.order]
    return {"loadings": solution.loadings, "rotmat": rotmat, "phi": solution.phi, "scores": scores}


def factor_correlations(fit: Any, rs: Any) -> dict[str, Any]:
    return {"phi": sorted_factors(fit, rs)["phi"]}


def scores_with_phi(fit: Any, rs: Any) -> dict[str, Any]:
    found = sorted_factors(fit, rs)
    return {"scores": found["scores"] @ found["phi"]}


def p_values_of_steps(fit: Any, rs: Any) -> dict[str, Any]:
    from scipy.special import fdtrc

    steps, (df1, df2) = rs["results"], fit.df
    p_values = fdtrc(df1, df2 - np.arange(len(steps)), steps["F.statistics.diff"])
    return {"results": steps.assign(**{"p.value.diff": p_values})}


def clusters_of_tree(fit: Any, rs: Any) -> dict[str, Any]:
    hc = replace(
        fit.hc, merge=rs["hc"]["merge"].to_numpy(int), height=rs["hc"]["height"].to_numpy()
    )
    return vars(
        from_tree(hc, rs["coredist"].to_numpy(), fit.min_pts, fit.cluster_selection_epsilon)
    )


def predecessors_past_starts(fit: Any, rs: Any) -> dict[str, Any]:
    """R's result holds no distances, so ours need only be earlier cases that are dense enough."""
    starts = np.flatnonzero(np.isinf(rs["reachdist"])) + 1
    ours, theirs = (x["predecessor"].to_numpy(float, na_value=np.nan) for x in (fit, rs))
    sources, steps = np.nan_to_num(ours, nan=1).astype(int) - 1, np.argsort(rs["order"].to_numpy())
    is_dense = rs["coredist"].to_numpy()[sources] <= rs["reachdist"].to_numpy()
    could_be = np.isin(theirs, starts) & is_dense & (steps[sources] < steps)
    return {"predecessor": np.where(could_be, ours, theirs)}


def residuals_of_vss(fit: Any, rs: Any) -> dict[str, Any]:
    table = rs["vss.stats"]
    return {"vss_stats": table.assign(**{x: table[x] * 2**0.5 for x in ("SRMR", "eCRMS", "eRMS")})}


def fits_exactly(table: Any) -> bool:
    squares = np.asarray(table["Sum Sq"])
    return bool(squares[-1] <= NOISE**2 * squares.sum())


def tests_of_exact_fits(fit: Any, rs: Any) -> dict[str, Any]:
    tests, tables = ["F value", "Pr(>F)"], dict(rs)
    for (name, table), own in zip(rs.items(), fit.tables.values(), strict=True):
        if fits_exactly(table):
            tables[name] = table.assign(**{x: own[x].to_numpy() for x in tests})
    return {"value": tables}


def sizes_of_all_clusters(fit: Any, rs: Any) -> dict[str, Any]:
    return {"size": np.bincount(np.asarray(rs["cluster"], int) - 1, minlength=len(rs["centers"]))}
