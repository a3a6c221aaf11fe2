"""`sammon`. Sammon (1969), *IEEE Transactions on Computers* C-18, 401-409.

The paper has a fixed step. R's changing one shows in the reference case ``reduction/nonmetric``,
which stops it after each iteration. The comments name its records.
"""

import math
from typing import ClassVar

import numpy as np

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.frames import Floats
from statclust._core.kernels import kernel
from statclust._core.naming import name_items
from statclust._core.rows import distinct_rows
from statclust._core.types import Data
from statclust._core.work import row_ranges
from statclust._errors import StatclustError
from statclust.distance import Dist, row_start
from statclust.reduction._cmdscale import given_distances, pair_name
from statclust.reduction._nonmetric.start import (
    Configuration,
    labelled,
    require_positive,
    starting_points,
)
from statclust.reporting import Term

# The step grows after each success, up to a limit, and shrinks after each failure ("niter").
_GROWTH, _LONGEST_STEP, _SHRINKAGE = 1.5, 0.5, 0.2
# The search gives up rather than shrink the step to this ("magic").
_SHORTEST_STEP = 1e-3
# `tol` is for the gain over so many iterations ("tol").
_ROUND = 10


class Sammon(Configuration):
    """Sammon's mapping, as the result of MASS's ``sammon``.

    Attributes
    ----------
    call : str
        The call in R's notation, as it is printed.
    """

    call: str = ""

    r_components: ClassVar = ("points", "stress", "call")
    report_title: ClassVar = Term("Sammon's Mapping")


def sammon(
    d: Dist | Data,
    y: Data | None = None,
    k: int = 2,
    niter: int = 100,
    trace: bool = True,
    magic: float = 0.2,
    tol: float = 1e-4,
) -> Sammon:
    """Place cases in a few dimensions so as to keep their distances, and above all the small ones.

    This is Sammon's non-linear mapping. See :doc:`/how-to/scaling`.

    Parameters
    ----------
    d : Dist, DataFrame or array
        The distances, from `dist` or as a symmetric matrix. All must be above 0. Missing ones are
        left out of the stress.
    y : DataFrame or array, optional
        The points to start from, with a row for each case and `k` columns. No two may be the same.
        By default they are those of `cmdscale`, which needs every distance.
    k : int, default 2
        The number of dimensions.
    niter : int, default 100
        The most iterations. With 0, the result is the start and its stress.
    trace : bool, default True
        It has no effect, since nothing is printed. The result has `initial_stress` and `converged`.
    magic : float, default 0.2
        The length of the first step, as a share of Newton's. If the points do not move, try a much
        smaller one.
    tol : float, default 1e-4
        The search ends when ten iterations lower the stress by less than this.

    Returns
    -------
    Sammon
        The `points`, and their `stress`: the sum of each squared error over its given distance,
        divided by the sum of the given distances.

    See Also
    --------
    iso_mds : Keep only the order of the distances.

    Notes
    -----
    In R, this is ``MASS::sammon``, whose start and path it follows. Now and then, above all from a
    random start, the steps magnify rounding errors, and the points then differ from R's.

    References
    ----------
    Sammon (1969), *IEEE Transactions on Computers* C-18, 401-409.

    Examples
    --------
    >>> fit = sc.sammon(sc.data("eurodist"))
    >>> round(fit.initial_stress, 5), round(fit.stress, 5)
    (0.01705, 0.00941)
    """
    niter, tol = whole_number("niter", niter, 0), finite_number("tol", tol, at_least=0)
    magic = finite_number("magic", magic, above=0)
    flag("trace", trace)
    given = given_distances(d, "sammon()")
    require_positive(given, "sammon()")
    if len(infinite := np.flatnonzero(np.isinf(given.values))):
        raise StatclustError(
            f"The distance between {pair_name(given, infinite[0])} is infinite. Make it missing, "
            "or drop one."
        )
    start = starting_points(given, y, k, "sammon()")
    if len(distinct := distinct_rows(start)) < given.size:
        repeated = name_items("row", given.index, np.setdiff1d(range(given.size), distinct))
        raise StatclustError(
            f"sammon() cannot part points that start in one place, as those of {repeated} do with "
            "earlier ones. Give other starting points as y."
        )
    return _descend(given, start, niter, magic, tol)


def _descend(d: Dist, points: Floats, niter: int, step: float, tol: float) -> Sammon:
    total = float(np.nansum(d.values))
    if total == 0:
        raise StatclustError("sammon() has nothing to fit, since every distance is missing.")
    stress, direction = _stress_and_direction(d, points, total)
    initial = checked = stress
    for iteration in range(1, niter + 1):
        while True:
            trial = points + step * direction
            lower, onward = _stress_and_direction(d, trial, total)
            if lower <= stress:
                break
            if (step := step * _SHRINKAGE) <= _SHORTEST_STEP:
                return Sammon(labelled(points, d), stress, initial, True)
        points, stress, direction = trial - trial.mean(axis=0), lower, onward
        step = min(step * _GROWTH, _LONGEST_STEP)
        if iteration % _ROUND == 0:
            if checked - stress < tol:
                return Sammon(labelled(points, d), stress, initial, True)
            checked = stress
    return Sammon(labelled(points, d), stress, initial, False)


def _stress_and_direction(d: Dist, points: Floats, total: float) -> tuple[float, Floats]:
    """The direction is Newton's step in each coordinate by itself, made to point downhill."""
    columns, given = points.T.copy(), d.values.view()
    given.flags.writeable = False
    slopes, bends = np.zeros_like(columns), np.zeros_like(columns)
    misfit = sum(
        add_pairs(given, columns, *rows, slopes, bends)
        for rows in row_ranges(d.size, 3 * columns.size)
    )
    # A case whose distances are all missing has no bend, and stays where it is.
    direction = np.divide(slopes, np.abs(bends), out=np.zeros_like(slopes), where=bends != 0)
    return float(misfit) / total, direction.T


@kernel(small=300)
def add_pairs(
    given: Floats, columns: Floats, first: int, last: int, slopes: Floats, bends: Floats
) -> float:
    """The misfit of rows `first` to `last` with all later rows. Their derivatives are added up.

    `slopes` and `bends` are minus the first and second derivatives, but for a common factor.
    """
    k, n = columns.shape
    misfit = 0.0
    pull_room, reach_room = np.empty(n), np.empty(n)
    for row in range(first, last):
        count = n - row - 1
        wanted = given[row_start(n, row) : row_start(n, row) + count]
        pulls, reach = pull_room[:count], reach_room[:count]
        # It holds the squared distances between the points, and then the distances' inverses.
        reach[:] = 0.0
        for axis in range(k):
            own, later = columns[axis, row], columns[axis, row + 1 :]
            for j in range(count):
                reach[j] += (own - later[j]) * (own - later[j])
        for j in range(count):
            distance = np.sqrt(reach[j])
            is_missing = math.isnan(wanted[j])
            error, inverse = wanted[j] - distance, 1.0 / (wanted[j] * distance)
            misfit += 0.0 if is_missing else error * error * (inverse * distance)
            pulls[j] = 0.0 if is_missing else error * inverse
            reach[j] = 0.0 if is_missing else wanted[j] * inverse
        for axis in range(k):
            own, later = columns[axis, row], columns[axis, row + 1 :]
            later_slopes, later_bends = slopes[axis, row + 1 :], bends[axis, row + 1 :]
            own_slope = own_bend = 0.0
            for j in range(count):
                gap = own - later[j]
                cosine = gap * reach[j]
                slope, bend = pulls[j] * gap, pulls[j] - cosine * cosine * reach[j]
                own_slope, own_bend = own_slope + slope, own_bend + bend
                later_slopes[j] -= slope
                later_bends[j] += bend
            slopes[axis, row] += own_slope
            bends[axis, row] += own_bend
    return misfit
