"""`vss` and its result."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.decompositions import unit_diagonal
from statclust._core.frames import Floats, refuse_dask
from statclust._core.generics import plot as draw, summary
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Data
from statclust._errors import warn
from statclust.reduction._factors.solution import warn_if_improper
from statclust.reduction._rotation.fit import (
    OPTIONS,
    arranged,
    check_extras,
    find_turn,
    rotation_name,
)
from statclust.reduction._rotation.kernels import UnrotatableError, varimax_turn
from statclust.reduction._rotation.starts import complexities
from statclust.reduction._shared.correlations import matrix_to_factor
from statclust.reduction._shared.extractions import (
    METHODS,
    extract,
    positive_sums,
    principal_axes,
    with_diagonal,
)
from statclust.reduction._shared.fit_statistics import (
    fit_indices,
    fit_statistics,
    require_positive_definite,
)
from statclust.reporting import Term, sentences

TITLE = "Very Simple Structure"
#: What psych documents that it takes for a matrix without `n_obs`.
ASSUMED_CASES = 1000
#: psych's columns, and the statistics of `fa` that they hold.
_FROM_FA = {
    "chisq": "statistic",
    "prob": "pval",
    "BIC": "bic",
    "SABIC": "sabic",
    "eChisq": "chi",
    "SRMR": "rms",
    "eCRMS": "crms",
    "eBIC": "ebic",
}
#: The columns of `vss_stats` that are printed, in order.
STATISTICS = [
    *("dof", "chisq", "prob", "sqresid", "fit", "RMSEA", "BIC", "SABIC", "complex"),
    *("eChisq", "SRMR", "eCRMS", "eBIC"),
]
# A variable with less variance left than this has no partial correlations.
_NOTHING_LEFT = 1e-12


class VSS(Result):
    """How well one factor, two factors and so on fit, as psych's ``vss`` object.

    Each array has an entry for each number of factors, from 1.

    Attributes
    ----------
    title : str
        The title that is printed and drawn.
    map : array
        Velicer's mean squared partial correlation, once that many principal components are taken
        out. The least is best. It is NaN where a variable has no variance left.
    cfit_1, cfit_2 : array
        The share of the squared correlations that is reproduced by each variable's largest loading
        alone, and by its two largest. The greatest is best.
    vss_stats : DataFrame
        A row for each number of factors, under psych's labels: the tests and indices of `fa`, and
        for each complexity, the fit ``"cfit.1"`` and the squared residuals ``"cresidual.1"``. These
        two are 0 where the complexity exceeds the number of factors.
    n_obs : int or None
        The number of cases. If it is None, the tests take it to be 1,000.
    nvar : int
        The number of variables.
    fm, rotation : str
        The method of extraction, and the name of the rotation.
    ignores_phi : bool
        Whether the factors are correlated, which the VSS fits leave out of account.
    call : str
        The call in R's notation, as it is printed.
    """

    title: str
    map: Floats
    cfit_1: Floats
    cfit_2: Floats
    vss_stats: pd.DataFrame
    n_obs: int | None
    nvar: int
    fm: str
    rotation: str
    ignores_phi: bool
    call: str = ""

    report_title: ClassVar = Term("Very Simple Structure")
    r_class = "psych vss"
    r_components = as_r_lists("title map cfit.1 cfit.2 vss.stats call")

    @property
    def suggested(self) -> pd.DataFrame:
        """Each criterion's ``best`` value and the number of ``factors`` that has it, or NaN."""
        bic, sabic = (self.vss_stats[name].to_numpy() for name in ("BIC", "SABIC"))
        rows = {
            "vss1": _best(self.cfit_1, np.nanargmax),
            "vss2": _best(self.cfit_2, np.nanargmax),
            "map": _best(self.map, np.nanargmin),
            "BIC": _best(bic, np.nanargmin),
            "SABIC": _best(sabic, np.nanargmin),
        }
        return pd.DataFrame(rows.values(), list(rows), ["best", "factors"])


def _best(values: Floats, choose: Any) -> tuple[float, float]:
    if np.isnan(values).all():
        return np.nan, np.nan
    return values[choose(values)], choose(values) + 1


class VSSSummary(Result):
    """The numbers of factors that VSS and MAP suggest, without the table of fits.

    Attributes
    ----------
    fit : VSS
        The whole result.
    """

    fit: VSS


@summary.register
def _summarise_vss(x: VSS) -> VSSSummary:
    """The numbers of factors that VSS and MAP suggest. The whole result is its `fit`."""
    return VSSSummary(x)


def vss(
    x: Data,
    n: int = 8,
    rotate: str = "varimax",
    diagonal: bool = False,
    fm: str = "minres",
    n_obs: int | None = None,
    plot: bool = False,
    title: str = TITLE,
    use: str = "pairwise",
    cor: str = "cor",
    **rotation_options: object,
) -> VSS:
    """Suggest the number of factors, by Very Simple Structure, Velicer's MAP and the BIC.

    Solutions of one to `n` factors are fitted and rotated. Very Simple Structure (VSS) asks how
    well each reproduces the correlations when all but each variable's largest loadings are set to
    0. The number of loadings that a variable keeps is the complexity. The minimum average partial
    (MAP) asks after how many principal components the partial correlations are smallest. See
    :doc:`/how-to/rotations`.

    Parameters
    ----------
    x : DataFrame, array or dict
        The cases in rows, which may be Dask data, or a matrix of correlations or covariances.
        Covariances are converted to correlations.
    n : int, default 8
        The most factors to try, which should be more than you expect. It is at least 2, and is
        lowered to the number of variables.
    rotate : str, default "varimax"
        ``"none"``, or any rotation that `fa` takes. As in psych, the VSS fits of correlated factors
        leave out their correlations, except with ``fm="pc"``.
    diagonal : bool, default False
        If True, the VSS fits are of the correlations off the diagonal alone. If False, the diagonal
        counts too. That is how psych behaves, although the name suggests the reverse.
    fm : {"minres", "uls", "pa", "ml", "wls", "gls", "pc"}, default "minres"
        A method of extraction of `fa`, or ``"pc"`` for principal components, which have no tests.
    n_obs : int, optional
        The number of cases behind a matrix. Without it, the tests and the BICs are for 1,000 cases,
        and a warning says so. VSS and MAP do not depend on it.
    plot : bool, default False
        Whether to draw the VSS fits at once, as psych does by default. ``sc.plot(result)`` draws
        them later.
    title : str, default "Very Simple Structure"
        The title that is printed and drawn.
    use : str, default "pairwise"
        What to do with missing values, as in `fa`.
    cor : str, default "cor"
        The correlations to compute from cases, as in `fa`, such as ``"poly"`` for ordinal items.
    **rotation_options : optional
        Options of the rotation. `kaiser` explains them.

    Returns
    -------
    VSS
        The criteria for each number of factors, and in `suggested`, the number that each prefers.

    See Also
    --------
    fa_parallel : The number of factors by comparison with random data.

    Notes
    -----
    In R, this is ``psych::vss``, also spelt ``VSS``. It draws no random numbers.
    :doc:`/reference/differences` lists where the results differ from psych's.

    References
    ----------
    Revelle and Rocklin (1979), *Multivariate Behavioral Research* 14, 403-414.

    Velicer (1976), *Psychometrika* 41, 321-327.

    Examples
    --------
    >>> sc.rprint(sc.vss(sc.data("Harman74.cor"), 6).suggested, digits=2)
              best factors
    vss1     0.796       1
    vss2     0.846       2
    map      0.017       4
    BIC   -731.360       3
    SABIC -112.003       5
    """
    check_extras(vss, rotation_options, OPTIONS)
    fm = match_option("fm", "ml" if fm in ("mle", "ML", "MLE") else fm, [*METHODS, "pc"])
    rotate, n = rotation_name("rotate", rotate), whole_number("n", n, 2)
    diagonal, plot = flag("diagonal", diagonal), flag("plot", plot)
    refuse_dask(x, "x")
    given = matrix_to_factor(x, n_obs, "vss()", use, cor, False)
    matrix = given.matrix.values
    if fm == "ml":
        require_positive_definite(given.matrix, given.n_obs, 'vss(fm="ml")')
    warn_if_improper(given, "vss()")
    if given.n_obs is None and fm != "pc":
        warn(Term("Without n_obs, the tests and BICs of vss() are for 1,000 cases, as in psych."))

    n = min(n, len(matrix))
    rows, residuals, is_oblique, unrotatable = [], np.zeros((n, n)), False, []
    for count in range(1, n + 1):
        loadings, row = _extracted(matrix, count, fm, given.n_obs or ASSUMED_CASES)
        try:
            pattern, phi = _rotated(loadings, fm, rotate, rotation_options)
        except UnrotatableError:
            pattern, phi = loadings * np.nan, None
            unrotatable.append(str(count))
        is_oblique |= phi is not None
        residuals[count - 1, :count] = _simplified_residuals(
            matrix, pattern, phi if fm == "pc" else None, diagonal
        )
        rows.append(row if fm == "pc" else row | {"complex": complexities(pattern).mean()})
    if unrotatable:
        warn(
            Term(
                "The {} rotation is not possible with {} factors, so their VSS fits are missing.",
                *(rotate, sentences.listed(unrotatable)),
            )
        )
    with np.errstate(invalid="ignore", divide="ignore"):
        fits = np.tril(1 - residuals / _squares(matrix, diagonal))
    result = VSS(
        title=str(title),
        map=average_partials(matrix, n),
        cfit_1=fits[:, 0],
        cfit_2=fits[:, 1],
        vss_stats=_statistics_table(rows, fits, residuals, fm),
        n_obs=given.n_obs,
        nvar=len(matrix),
        fm=fm,
        rotation=rotate,
        ignores_phi=is_oblique and fm != "pc",
    )
    if plot:
        draw(result)
    return result


def _extracted(matrix: Floats, count: int, fm: str, n_obs: int) -> tuple[Floats, dict[str, float]]:
    """The loadings, and the statistics that no rotation changes."""
    if fm == "pc":
        return principal_axes(matrix, count), {"dof": 0}
    loadings = extract(matrix, count, fm).loadings
    found = fit_statistics(matrix, loadings @ loadings.T, count, n_obs, None)
    found |= fit_indices(found, len(matrix), count, n_obs, n_obs, 0.1)
    row = {label: found[name] for label, name in _FROM_FA.items()}
    return loadings, row | {"dof": found["dof"], "RMSEA": found["rmsea"].iloc[0]}


def _rotated(
    loadings: Floats, fm: str, rotate: str, options: Mapping[str, Any]
) -> tuple[Floats, Floats | None]:
    loadings = loadings * positive_sums(loadings)
    if fm == "pc" and rotate != "none" and loadings.shape[1] > 1:
        # psych's numbers are those of rotating components that varimax has rotated already.
        loadings = arranged(loadings, varimax_turn(loadings)).loadings
    turn = find_turn(loadings, rotate, options, weigh_rows=rotate == "promax" and fm != "pc")
    solution = arranged(loadings, turn)
    return solution.loadings, solution.phi


def _squares(matrix: Floats, off_diagonal: bool) -> float:
    return float(((with_diagonal(matrix, 0.0) if off_diagonal else matrix) ** 2).sum())


def _simplified_residuals(
    matrix: Floats, pattern: Floats, phi: Floats | None, off_diagonal: bool
) -> list[float]:
    """The squared residuals when each variable keeps its largest loading, its two largest, ..."""
    places = np.argsort(-np.abs(pattern), axis=1, kind="stable").argsort(axis=1)
    sums = []
    for complexity in range(1, pattern.shape[1] + 1):
        simple = np.where(places < complexity, pattern, 0.0)
        structure = simple if phi is None else simple @ phi
        sums.append(_squares(matrix - structure @ simple.T, off_diagonal))
    return sums


def average_partials(matrix: Floats, most: int) -> Floats:
    """Velicer (1976): the mean squared partial correlation given 1, 2, ... components."""
    left, means, below = matrix.copy(), np.full(most, np.nan), np.tril_indices(len(matrix), -1)
    for count, axis in enumerate(principal_axes(matrix, most, signed=False).T):
        left -= np.outer(axis, axis)
        if np.diag(left).min() > _NOTHING_LEFT:
            means[count] = (unit_diagonal(left)[below] ** 2).mean()
    return means


def _statistics_table(
    rows: list[dict[str, float]], fits: Floats, residuals: Floats, fm: str
) -> pd.DataFrame:
    table = pd.DataFrame(rows).assign(sqresid=np.diag(residuals), fit=np.diag(fits))
    columns = dict(table.reindex(columns=STATISTICS).astype(float).items())
    if fm != "pc":
        columns["eRMS"] = columns["SRMR"]
    for name, values in (("cfit", fits), ("cresidual", residuals)):
        columns |= {f"{name}.{j}": pd.Series(column) for j, column in enumerate(values.T, 1)}
    return pd.DataFrame(columns).set_axis(pd.RangeIndex(1, len(rows) + 1))
