"""`fanny`, its result, and Kaufman and Rousseeuw's (1990, chapter 4) iteration for memberships.

It stops on a change of 1e-15, so the number of iterations depends on the order of every operation.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from statclust._clustering.silhouette.widths import sorted_widths
from statclust._core.arguments import cluster_count, finite_number, flag, match_option, whole_number
from statclust._core.frames import Floats, numeric_table
from statclust._core.kernels import helper, kernel
from statclust._core.labelled import named_axis
from statclust._core.later import later
from statclust._core.types import Data
from statclust._core.work import Progress, row_ranges
from statclust._errors import StatclustError, warn
from statclust._rformat import mark_matrix
from statclust.distance import Dist, read_given
from statclust.partition._medoids.result import MedoidPartition
from statclust.partition._medoids.search import fill_row
from statclust.reporting import Term


class Fanny(MedoidPartition):
    """A fuzzy partition, as R's ``fanny`` object.

    Its `clustering` puts each case in the cluster where its membership is largest.

    Attributes
    ----------
    membership : DataFrame
        Each case's share in each cluster. A row sums to 1.
    coeff : Series
        Dunn's coefficient, which runs from 1/k for complete fuzziness to 1 for none, and the same
        rescaled to run from 0 to 1.
    memb_exp : float
        The membership exponent.
    k_crisp : int
        The number of clusters in `clustering`, which can be less than `k`.
    objective : Series
        The objective that was minimised, and the tolerance.
    convergence : Series
        The iterations taken (-1 if they ran out), whether the search converged (1 or 0), and
        `maxit`.
    """

    membership: pd.DataFrame
    coeff: pd.Series
    memb_exp: float
    k_crisp: int
    objective: pd.Series
    convergence: pd.Series

    r_class = "fanny partition"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        names = "membership coeff memb.exp clustering k.crisp objective convergence diss call"
        return self._components(names, "silinfo", "data")

    @property
    def _fitted_count(self) -> int:
        return len(self.membership.columns)


def fanny(
    x: Data | Dist,
    k: int,
    diss: bool | None = None,
    memb_exp: float = 2,
    metric: str = "euclidean",
    stand: bool = False,
    ini_mem_p: Data | None = None,
    cluster_only: bool = False,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    maxit: int = 500,
    tol: float = 1e-15,
) -> Fanny:
    """Give each case a share in every cluster, from data or dissimilarities.

    The memberships minimise the dissimilarities within the clusters, with each pair weighted by
    both cases' memberships. No centres are needed, and missing values are allowed.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns, or their dissimilarities.
    k : int
        The number of clusters, at most ``n // 2 - 1`` for n cases.
    diss : bool, optional
        Pass True if `x` is a square matrix of dissimilarities. By default only a `Dist` is taken as
        dissimilarities.
    memb_exp : float, default 2
        The membership exponent, which must be above 1. The nearer it is to 1, the crisper the
        clusters.
    metric : {"euclidean", "manhattan", "SqEuclidean"}, default "euclidean"
        How dissimilarities are computed from data. Squared Euclidean distances give fuzzy c-means.
    stand : bool, default False
        Whether to centre each column of the data, and divide it by its mean absolute deviation.
    ini_mem_p : DataFrame or array, optional
        The memberships to start from, with a column for each cluster and rows that sum to 1. By
        default equal runs of consecutive cases lean towards each cluster.
    cluster_only : bool, default False
        Whether to skip the silhouette, and by default to keep neither data nor dissimilarities.
    keep_diss : bool, optional
        Whether the result holds the dissimilarities. By default it does if they were computed from
        the data of fewer than 100 cases.
    keep_data : bool, optional
        Whether the result holds the data, which `clusplot` draws. By default it does.
    maxit : int, default 500
        The most iterations. A warning says if they ran out.
    tol : float, default 1e-15
        The search stops when the objective changes by less than this share.

    Returns
    -------
    Fanny
        Each case's `membership`, and its closest `cluster`.

    See Also
    --------
    cmeans : Fuzzy clustering around means, which stores no dissimilarities.

    Notes
    -----
    In R, this is ``cluster::fanny``. Where the memberships are not defined, as when all the cases
    are the same, this raises an error.

    References
    ----------
    Kaufman and Rousseeuw (1990), *Finding Groups in Data*, chapter 4.

    Examples
    --------
    >>> sc.rprint(sc.fanny(sc.data("USArrests"), 2).coeff, digits=3)
    dunn_coeff normalized
         0.708      0.416
    """
    metric = match_option("metric", metric, ["euclidean", "manhattan", "SqEuclidean"])
    finite_number("memb_exp", memb_exp, above=1)
    maxit, tol = whole_number("maxit", maxit, 1), finite_number("tol", tol)
    given = read_given(x, diss, metric, stand, "fanny()", 0)
    d, n = given.d, given.d.size
    k = cluster_count(k, n // 2 - 1, "one less than half the number of cases")
    memberships, cost, iterations = _iterate(
        d, _start(ini_mem_p, n, k), float(memb_exp), maxit, tol
    )
    labels, seen = pd.factorize(memberships.argmax(axis=1))
    dunn = float((memberships * memberships).cumsum()[-1] / n)
    memberships = memberships[:, list(dict.fromkeys([*seen.tolist(), *range(k)]))]
    normalised = (k * dunn - 1) / (k - 1) if k > 1 else np.nan
    if iterations < 0:
        warn(Term("fanny() did not converge in {} iterations. Raise maxit.", maxit))
    # R's bound ("fanny" in the case base/thresholds).
    if abs(normalised) < 1e-7:
        warn(Term("The memberships are all very close to 1/k. Lower memb_exp."))
    clustering, only = pd.Series(labels + 1, d.index), flag("cluster_only", cluster_only)
    return Fanny(
        clustering=clustering,
        diss=None if only and not keep_diss else given.kept_diss(keep_diss, of_data_only=True),
        data=None if only and not keep_data else given.kept_data(keep_data),
        call="",
        given_diss=given.for_plots,
        widths=None if only else sorted_widths(labels.astype(np.int64), d),
        membership=mark_matrix(pd.DataFrame(memberships, d.index)),
        coeff=later(_named, dunn_coeff=dunn, normalized=normalised),
        memb_exp=float(memb_exp),
        k_crisp=len(seen),
        objective=later(_named, objective=cost, tolerance=tol),
        convergence=later(
            _named, iterations=iterations, converged=int(iterations > 0), maxit=maxit
        ),
    )


def _named(**values: float) -> pd.Series:
    return pd.Series(list(values.values()), named_axis(*values))


def _start(given: Any, n: int, k: int) -> Floats:
    if given is None:
        # The cases lean to the clusters in runs of equal length.
        runs = np.minimum(np.arange(n) // (n // k), k - 1)
        # Only these shares give R's counts of iterations, in the case cluster/partitions.
        return np.where(runs[:, None] == np.arange(k), 0.9, 0.1 / max(k - 1, 1))
    values = numeric_table(given, "ini_mem_p").values.copy()
    if values.shape != (n, k) or not (values >= 0).all() or not np.allclose(values.sum(axis=1), 1):
        raise StatclustError(
            f"ini_mem_p must be {n} by {k}, not negative, with rows that add up to 1."
        )
    return values


def _iterate(
    d: Dist, start: Floats, exponent: float, most: int, tol: float
) -> tuple[Floats, float, int]:
    """The memberships, their cost, and the iterations, which are -1 if they ran out."""
    (n, k), values = start.shape, np.ascontiguousarray(d.values)
    sums = Sums(start.T.copy(), np.zeros((k, n)), np.zeros(k), np.zeros(k))
    runs = row_ranges(n, n * (5 + k))
    for rows in runs:
        cost = start_sums(values, sums, exponent, *rows)
    with Progress("fanny", most) as progress:
        iterations = -1
        for iteration in range(1, most + 1):
            previous = cost
            for rows in runs:
                cost = update_cases(values, sums, exponent, *rows)
            if not math.isfinite(cost):
                raise StatclustError(
                    "The memberships are not defined: there are too few different cases for k, or "
                    "memb_exp is too extreme for these dissimilarities."
                )
            if abs(cost - previous) < tol * cost:
                iterations = iteration
                break
            progress.advance()
    return sums.powers.T.copy() ** (1 / exponent), float(cost), iterations


class Sums(NamedTuple):
    #: By cluster and case: the membership to the power r, and its dissimilarities under those.
    powers: Floats
    to_cases: Floats
    #: By cluster: the sum of the powers, and of all dissimilarities under both cases' powers.
    sizes: Floats
    spreads: Floats


@helper
def _cost(sums: Sums) -> float:
    total = 0.0
    for v in range(len(sums.sizes)):
        total += sums.spreads[v] / (sums.sizes[v] * 2)
    return total


@kernel(small=20_000)
def start_sums(d: Floats, sums: Sums, exponent: float, first: int, last: int) -> float:
    """It gives the cost so far."""
    powers, (k, n) = sums.powers, sums.powers.shape
    row = np.empty(n)
    for v in range(k if first == 0 else 0):
        for case in range(n):
            powers[v, case] = math.pow(powers[v, case], exponent)
            sums.sizes[v] += powers[v, case]
    for case in range(first, last):
        fill_row(d, case, row)
        for v in range(k):
            total, spread = 0.0, sums.spreads[v]
            for other in range(n):
                total += powers[v, other] * row[other]
                spread += powers[v, other] * powers[v, case] * row[other]
            sums.to_cases[v, case], sums.spreads[v] = total, spread
    return _cost(sums)


@helper
def _add_to_spreads(powers: Floats, changes: Floats, row: Floats, spreads: Floats) -> None:
    """Three clusters at a time, since each sum waits on its last term."""
    for a in range(0, len(spreads), 3):
        b, c = min(a + 1, len(spreads) - 1), min(a + 2, len(spreads) - 1)
        of_a, of_b, of_c = powers[a], powers[b], powers[c]
        by_a, by_b, by_c = changes[a], changes[b], changes[c]
        to_a, to_b, to_c = spreads[a], spreads[b], spreads[c]
        for other in range(len(row)):
            to_a += of_a[other] * 2 * (by_a * row[other])
            to_b += of_b[other] * 2 * (by_b * row[other])
            to_c += of_c[other] * 2 * (by_c * row[other])
        spreads[a], spreads[b], spreads[c] = to_a, to_b, to_c


@kernel(small=5_000)
def update_cases(d: Floats, sums: Sums, exponent: float, first: int, last: int) -> float:
    """Give each case in turn its best memberships, given all the others'.

    It gives the cost, which is NaN from the first case that is left with no share in any cluster.
    """
    powers, to_cases, sizes, spreads = sums
    k, n = powers.shape
    shares, changes, row, root = np.empty(k), np.empty(k), np.empty(n), 1 / (exponent - 1)
    for case in range(first, last):
        total = negative = largest = 0.0
        for v in range(k):
            pull = sizes[v] / (to_cases[v, case] - spreads[v] / (2 * sizes[v]))
            # Dissimilarities that are not Euclidean can make it negative, with no real root.
            has_root = pull >= 0 or root == math.floor(root)
            shares[v] = pull**root if has_root else -((-pull) ** root)
            total += shares[v]
        for v in range(k):
            shares[v] /= total
            negative += min(shares[v], 0.0)
        fill_row(d, case, row)
        for v in range(k):
            power = (shares[v] / (1 - negative)) ** exponent if shares[v] > 0 else 0.0
            changes[v] = change = power - powers[v, case]
            sizes[v] += change
            powers[v, case], largest, target = power, max(largest, power), to_cases[v]
            for other in range(n):
                target[other] += change * row[other]
        _add_to_spreads(powers, changes, row, spreads)
        if largest == 0:
            spreads[0] = np.nan
    return _cost(sums)
