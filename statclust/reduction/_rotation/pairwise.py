"""Rotating two factors at a time, with SPSS's stopping rules.

The optimum is that of the methods in `kernels`, but SPSS stops short of it, and counts
its cycles in a footnote. Each row of the loadings counts by its entry in `sizes`, and without
those all rows get the same length, which is Kaiser's normalisation.
"""

import math
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
from numpy.polynomial.polynomial import polyroots, polyval

from statclust._core.frames import Floats
from statclust.reduction._rotation.kernels import Turn, towards_power, unit_rows
from statclust.reduction._shared.extractions import positive_sums


def _weighed(loadings: Floats, sizes: Floats | None) -> Floats:
    return unit_rows(loadings) if sizes is None else loadings * sizes[:, None]


def orthomax_cycles(
    loadings: Floats, gamma: float, criterion: float, most: int, sizes: Floats | None = None
) -> Turn:
    """Kaiser's (1958) planar rotations. The factors end sorted by size, with positive sums."""
    x, (p, count) = _weighed(loadings, sizes), loadings.shape
    matrix, cycles, converged = np.eye(count), 0, False

    def level() -> float:
        # Quartimax alone is judged by the plain sum of fourth powers.
        return float((p if gamma else 1) * (x**4).sum() - gamma * ((x**2).sum(axis=0) ** 2).sum())

    # SPSS counts the test before the first cycle as an iteration too.
    change = level()
    while not converged and cycles + 1 < most:
        before = level()
        for pair in map(list, combinations(range(count), 2)):
            squares = (x[:, pair[0]] + 1j * x[:, pair[1]]) ** 2
            angle = np.angle((squares**2).sum() - gamma / p * squares.sum() ** 2) / 4
            plane = np.array(
                [[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]
            )
            x[:, pair], matrix[:, pair] = x[:, pair] @ plane, matrix[:, pair] @ plane
        cycles, change = cycles + 1, level() - before
        converged = change <= criterion
    rotated = loadings @ matrix
    order = np.argsort(-(rotated**2).sum(axis=0), kind="stable")
    return Turn((matrix * positive_sums(rotated))[:, order], False, converged, cycles + 1, change)


def promax_cycles(
    loadings: Floats, kappa: float, criterion: float, most: int, sizes: Floats | None = None
) -> Turn:
    """Unlike R's, the target is a power of the normalised varimax loadings."""
    first = orthomax_cycles(loadings, 1, criterion, most, sizes)
    rotated = loadings @ first.matrix
    base = _weighed(rotated, sizes)
    matrix = first.matrix @ towards_power(rotated if sizes is None else base, base, kappa)
    return replace(first, matrix=matrix, oblique=True)


def oblimin_cycles(
    loadings: Floats, delta: float, criterion: float, most: int, sizes: Floats | None = None
) -> Turn:
    """Jennrich and Sampson (1966), *Psychometrika* 31, 313-323. Nothing is sorted or reflected."""
    x, count = _weighed(loadings, sizes), loadings.shape[1]
    matrix, phi = np.eye(count), np.eye(count)

    def overlap(first: Floats, second: Floats) -> Floats:
        """The criterion's term for each column of squares in `first` with each in `second`."""
        return first.T @ second - delta / len(x) * np.outer(first.sum(axis=0), second.sum(axis=0))

    def level() -> float:
        terms = overlap(x**2, x**2)
        return float(terms.sum() - np.trace(terms))

    start = current = level()
    for cycle in range(1, most + 1):
        for moved, towards in permutations(range(count), 2):
            # A step of one factor towards another makes both columns' squares quadratics in it.
            own, other, r = x[:, moved], x[:, towards], phi[moved, towards]
            stretched = np.outer(own**2, [1, 2 * r, 1])
            reduced = np.column_stack([other**2, -2 * own * other, own**2])
            rest = (np.delete(x, [moved, towards], axis=1) ** 2).sum(axis=1, keepdims=True)
            quartic = np.zeros(5)
            quartic[:3] = overlap(stretched + reduced, rest)[:, 0]
            for power, terms in enumerate(overlap(stretched, reduced)):
                quartic[power : power + 3] += terms
            step = _lowest_point(quartic)
            length = math.sqrt(1 + 2 * r * step + step * step)
            for columns in (x, matrix):
                columns[:, towards] -= step * columns[:, moved]
                columns[:, moved] *= length
            phi[moved] = phi[:, moved] = (phi[moved] + step * phi[towards]) / length
            phi[moved, moved] = 1.0
        previous, current = current, level()
        if abs(previous - current) <= criterion * abs(start):
            return Turn(matrix, True, True, cycle)
    return Turn(matrix, True, False, most, abs(previous - current) / (abs(start) or 1))


def _lowest_point(quartic: Floats) -> float:
    places = np.array([*polyroots(quartic[1:] * [1, 2, 3, 4]).real, 0.0])
    return float(places[polyval(places, quartic).argmin()])
