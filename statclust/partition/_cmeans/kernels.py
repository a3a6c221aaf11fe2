"""Fuzzy c-means' passes over the cases. A distance is a sum of squares or of absolute values."""

import numpy as np

from statclust._core.frames import Floats
from statclust._core.kernels import helper, kernel
from statclust.distance import distances_to_all

_SMALL = 2_000


@helper
def _power(base: float, exponent: float) -> float:
    """The default m needs only these two exponents, and `pow` is slow."""
    if exponent == 1.0:
        return base
    return base * base if exponent == 2.0 else base**exponent


@helper
def _measure(case: Floats, centres: Floats, manhattan: bool, distances: Floats) -> None:
    if not manhattan:
        distances_to_all(case, centres, distances)
        return
    for centre in range(len(centres)):
        total = 0.0
        for column in range(len(case)):
            total += abs(case[column] - centres[centre, column])
        distances[centre] = total


@helper
def _share_out(distances: Floats, m: float, shares: Floats) -> None:
    """R's order of operations decides ties. A case on a centre belongs to it alone."""
    exponent, least, total = 1.0 / (m - 1.0), np.inf, 0.0
    for distance in distances:
        least = min(least, distance)
    # With m near 1, the powers are in range only as ratios to the least.
    unit = 1.0 if 1e-280 < _power(least, exponent) < 1e280 else least
    for centre, distance in enumerate(distances):
        ratio = distance if unit == 1.0 else distance / unit
        shares[centre] = 1.0 if distance == 0.0 else 1.0 / _power(ratio, exponent)
        total += shares[centre]
    for centre in range(len(shares)):
        shares[centre] /= total


@kernel(small=_SMALL)
def fill_memberships(
    x: Floats,
    weights: Floats,
    centres: Floats,
    m: float,
    manhattan: bool,
    rate: float,
    memberships: Floats,
    pulls: Floats,
    first: int,
    last: int,
) -> float:
    """Return the objective. A case's pull on a centre is its weight times its membership ** m.

    With a `rate`, each case moves the centres towards itself before the next is measured.
    """
    distances, objective = np.empty(len(centres)), 0.0
    for i in range(first, last):
        _measure(x[i], centres, manhattan, distances)
        _share_out(distances, m, memberships[i])
        for centre in range(len(centres)):
            pulls[i, centre] = weights[i] * _power(memberships[i, centre], m)
            objective += pulls[i, centre] * distances[centre]
            if rate:
                step = rate * weights[i] * _power(memberships[i, centre], m)
                for column in range(x.shape[1]):
                    way = x[i, column] - centres[centre, column]
                    centres[centre, column] += step * (np.sign(way) if manhattan else way)
    return objective


@kernel(small=_SMALL)
def pull_centres(
    x: Floats, pulls: Floats, sums: Floats, totals: Floats, centres: Floats, first: int, last: int
) -> None:
    """Add cases to the weighted sums. After the last, move the centres there and clear the sums."""
    for i in range(first, last):
        case = x[i]
        for centre in range(len(sums)):
            pull, target = pulls[i, centre], sums[centre]
            totals[centre] += pull
            for column in range(len(case)):
                target[column] += pull * case[column]
    if last < len(x):
        return
    for centre in range(len(sums)):
        for column in range(x.shape[1]):
            # A centre that no case pulls on stays where it is.
            if totals[centre] > 0:
                centres[centre, column] = sums[centre, column] / totals[centre]
            sums[centre, column] = 0.0
        totals[centre] = 0.0
