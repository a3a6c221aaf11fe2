"""`mvrnorm` and `rmvnorm`: independent normal numbers, times a root of the covariance matrix.

Which root each takes, and the order in which it lays out its draws, show in the reference case
``base/matrices``, where the same seed also gives ``rnorm``'s numbers.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.decompositions import eigen, lapack, right_singular
from statclust._core.frames import Floats, as_frame, as_series, numeric_vector
from statclust._core.memory import require_memory
from statclust._core.types import Data, Numbers
from statclust._errors import StatclustError, warn
from statclust._rformat import is_default_axis, mark_matrix
from statclust.base._eigen import is_symmetric, square_matrix
from statclust.base._random import draw_count, stream_for
from statclust.reporting import Term

# How far `rmvnorm` lets sigma be from symmetric, or an eigenvalue below 0 ("tolerance").
_TOLERANCE = math.sqrt(np.finfo(np.float64).eps)


def mvrnorm(
    n: int = 1,
    mu: Numbers | None = None,
    sigma: Data | float | None = None,
    tol: float = 1e-6,
    empirical: bool = False,
    seed: int | None = None,
) -> Any:
    """Draw cases from a multivariate normal distribution, as MASS does.

    Parameters
    ----------
    n : int, default 1
        How many cases to draw.
    mu : vector
        The means. It must be given. The labels of a Series name the variables.
    sigma : DataFrame or array
        The covariance matrix. It must be given. Its row labels name the variables if `mu` does not.
    tol : float, default 1e-6
        How far below 0 an eigenvalue of `sigma` may be, as a share of the largest.
    empirical : bool, default False
        Whether the sample itself has exactly these means and covariances. It then needs more cases
        than variables.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    DataFrame or Series
        A row for each case, equal to R's after the same seed. A single case is a Series.

    See Also
    --------
    rmvnorm : The same distribution, with the numbers of R's mvtnorm package.

    Notes
    -----
    In R, this is ``MASS::mvrnorm``.

    Examples
    --------
    >>> sc.rprint(sc.mvrnorm(2, [0, 10], [[2, 1], [1, 2]], seed=1))
               [,1]      [,2]
    [1,] -0.1763674  8.641875
    [2,] -0.9031177 11.352950
    """
    if mu is None or sigma is None:
        raise StatclustError("mvrnorm() needs both the means, mu, and the covariances, sigma.")
    count, tol = draw_count("n", n), finite_number("tol", tol, at_least=0)
    empirical, matrix = flag("empirical", empirical), square_matrix(sigma, "sigma", "mvrnorm()")
    means, p = _means(mu, "mu", len(matrix)), len(matrix)
    if not is_symmetric(matrix, _TOLERANCE):
        warn(Term("sigma is not symmetric. As in R, only its lower triangle is used."))
    values, vectors = eigen(matrix)
    if values[-1] < -tol * abs(values[0]):
        raise _indefinite(values)
    if empirical and count <= p:
        raise StatclustError(
            f"empirical=True needs more cases than the {p} variables, not {count}."
        )
    draws = _normals(count, p, seed, by_case=False)
    if empirical:
        draws = draws - draws.mean(axis=0)
        draws = draws @ right_singular(draws)[1]
        draws /= draws.std(axis=0, ddof=1)
    cases = draws @ (vectors * np.sqrt(np.maximum(values, 0.0))).T
    cases += means
    names = _names(mu)
    if names is None and not (np.isscalar(sigma) or type(sigma) is np.ndarray):
        names = as_frame(sigma).index
    return pd.Series(cases[0], names) if count == 1 else _as_matrix(cases, names)


def rmvnorm(
    n: int,
    mean: Numbers | None = None,
    sigma: Data | None = None,
    method: str = "eigen",
    pre0_9_9994: bool = False,
    check_symmetry: bool = True,
    seed: int | None = None,
) -> pd.DataFrame:
    """Draw cases from a multivariate normal distribution, as R's mvtnorm package does.

    Parameters
    ----------
    n : int
        How many cases to draw.
    mean : vector, optional
        The means, which are 0 by default. The labels of a Series name the variables.
    sigma : DataFrame or array, optional
        The covariance matrix. By default the variables are independent, with variance 1. Give
        `mean`, `sigma` or both.
    method : {"eigen", "svd", "chol"}, default "eigen"
        The decomposition that gives a root of `sigma`. The first two give the same numbers.
    pre0_9_9994 : bool, default False
        Whether to draw a variable at a time, as mvtnorm did before version 0.9-9994. By default a
        case is drawn at a time, so that a larger sample starts with the cases of a smaller one.
    check_symmetry : bool, default True
        Whether an asymmetric `sigma` is an error.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    DataFrame
        A row for each case, equal to R's after the same seed.

    See Also
    --------
    mvrnorm : The same distribution, with the numbers of R's MASS package.

    Notes
    -----
    In R, this is ``mvtnorm::rmvnorm``.

    Examples
    --------
    >>> sc.rprint(sc.rmvnorm(2, [0, 10], [[2, 1], [1, 2]], seed=1))
               [,1]     [,2]
    [1,] -0.7885337 10.02156
    [2,] -0.5575766 11.87333
    """
    if mean is None and sigma is None:
        raise StatclustError("rmvnorm() needs mean or sigma, to know the number of variables.")
    count, method = draw_count("n", n), match_option("method", method, ["eigen", "svd", "chol"])
    by_case = not flag("pre0_9_9994", pre0_9_9994)
    if sigma is None:
        p = len(numeric_vector(mean, "mean"))
        require_memory(6 * p * p, f"rmvnorm() of {p:,} variables", "Use rnorm().")
        sigma = np.eye(p)
    matrix = square_matrix(sigma, "sigma", "rmvnorm()")
    means = np.zeros(len(matrix)) if mean is None else _means(mean, "mean", len(matrix))
    if flag("check_symmetry", check_symmetry) and not is_symmetric(matrix, _TOLERANCE):
        raise StatclustError("sigma is not symmetric. Fill both triangles alike.")
    root = _root(matrix, method)
    cases = _normals(count, len(means), seed, by_case) @ root
    cases += means
    return _as_matrix(cases, _names(mean))


def _root(sigma: Floats, method: str) -> Floats:
    """A matrix R whose R'R is `sigma`."""
    # Like R's `chol`, Cholesky's method reads the upper triangle.
    values, vectors = eigen(sigma.T if method == "chol" else sigma)
    if values[-1] < -_TOLERANCE * abs(values[0]):
        if method == "chol":
            raise _indefinite(values)
        warn(Term("sigma has an eigenvalue below 0, so the cases have other covariances."))
    if method == "eigen":
        return (vectors * np.sqrt(np.maximum(values, 0.0))) @ vectors.T
    if method == "svd":
        left, values, right = np.linalg.svd(sigma)
        return np.asarray((left * np.sqrt(values)) @ right)
    triangle, pivots, rank, _ = lapack().dpstrf(sigma)
    # LAPACK leaves the rows beyond the rank unfinished, and R uses them as they are.
    triangle[rank:] = 0
    return np.asarray(np.triu(triangle)[:, np.argsort(pivots)])


def _indefinite(values: Floats) -> StatclustError:
    return StatclustError(
        f"sigma is no covariance matrix, since it has the eigenvalue {values[-1]:.3g}, below 0. "
        "Check that its correlations can all hold at once."
    )


def _means(given: Any, argument: str, p: int) -> Floats:
    means = numeric_vector(given, argument)
    if len(means) != p:
        raise StatclustError(
            f"sigma has {p} rows, so {argument} needs {p} values, not {len(means)}."
        )
    if not np.isfinite(means).all():
        raise StatclustError(f"{argument} must be finite, with none missing.")
    return means


def _names(means: Any) -> pd.Index | None:
    if means is None or type(means) in (list, np.ndarray):
        return None
    names = as_series(means).index
    return None if is_default_axis(names) else names


def _normals(n: int, p: int, seed: int | None, by_case: bool) -> Floats:
    require_memory(12 * n * p, f"Drawing {n:,} cases", "Draw fewer.")
    return stream_for(seed).normals(n * p).reshape((n, p), order="C" if by_case else "F")


def _as_matrix(cases: Floats, names: pd.Index | None) -> pd.DataFrame:
    return mark_matrix(pd.DataFrame(cases, columns=names, copy=False))
