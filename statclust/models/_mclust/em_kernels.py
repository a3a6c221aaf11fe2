"""EM's passes over the cases. `x` has a row for each variable, and `z` one for each component.

Cases go in blocks that stay in the cache, and loops run along a block so that they vectorise.
"""

import math

import numpy as np

from statclust._core.frames import Floats
from statclust._core.kernels import helper, kernel

_BLOCK = 256
# Below this, exp gives denormal numbers, which are slow and count for nothing.
_LEAST_LOG = -708.0


@helper
def _dot(a: Floats, b: Floats) -> float:
    """In four strands, so that no addition waits for the one before."""
    first = second = third = fourth = 0.0
    whole = len(a) // 4
    for i in range(whole):
        first += a[4 * i] * b[4 * i]
        second += a[4 * i + 1] * b[4 * i + 1]
        third += a[4 * i + 2] * b[4 * i + 2]
        fourth += a[4 * i + 3] * b[4 * i + 3]
    for i in range(4 * whole, len(a)):
        first += a[i] * b[i]
    return (first + second) + (third + fourth)


@helper
def _centre(x: Floats, centre: Floats, start: int, size: int, deviations: Floats) -> None:
    for j in range(len(x)):
        values, target, middle = x[j, start : start + size], deviations[j], centre[j]
        for i in range(size):
            target[i] = values[i] - middle


@kernel(small=0)
def add_moments(
    x: Floats, z: Floats, centres: Floats, order: int, totals: Floats, first: int, last: int
) -> None:
    """Add the weighted deviations from each centre, or if `order` is 2 their cross-products.

    `totals` has a matrix for each centre, or one row. Of cross-products, a row takes the squares.
    """
    deviations, room = np.empty((len(x), _BLOCK)), np.empty(_BLOCK)
    is_full = totals.shape[1] > 1
    for start in range(first, last, _BLOCK):
        size = min(_BLOCK, last - start)
        for k in range(len(centres)):
            _centre(x, centres[k], start, size, deviations)
            weights = z[k, start : start + size]
            weighted = room[:size] if order == 2 else weights
            for j in range(len(x)):
                own = deviations[j]
                for i in range(size if order == 2 else 0):
                    room[i] = weights[i] * own[i]
                for other in range(0 if is_full else j, j + 1):
                    row = j if is_full else 0
                    totals[k, row, other] += _dot(weighted, deviations[other])
                    if is_full:
                        totals[k, other, j] = totals[k, j, other]


@helper
def _subtract_half_squares(
    logs: Floats, deviations: Floats, whitener: Floats, room: Floats
) -> None:
    size = len(logs)
    for axis in range(len(deviations)):
        is_diagonal = len(whitener) == 1
        for i in range(size):
            room[i] = 0.0
        for j in range(axis if is_diagonal else 0, axis + 1 if is_diagonal else len(deviations)):
            weight, own = whitener[0 if is_diagonal else j, axis], deviations[j]
            if weight != 0:
                for i in range(size):
                    room[i] += weight * own[i]
        for i in range(size):
            logs[i] -= 0.5 * room[i] * room[i]


@kernel(small=0)
def fill_posteriors(
    x: Floats, means: Floats, whiteners: Floats, offsets: Floats, z: Floats, first: int, last: int
) -> float:
    """Write the membership probabilities, and return the log-likelihood.

    `offsets` are the logs of each component's peak density times its proportion. One more than
    there are means is the noise. A lone whitener serves all, and one with one row is a diagonal.
    """
    deviations, room = np.empty((len(x), _BLOCK)), np.empty(_BLOCK)
    loglik = 0.0
    for start in range(first, last, _BLOCK):
        size = min(_BLOCK, last - start)
        for k in range(len(offsets)):
            logs = z[k, start : start + size]
            for i in range(size):
                logs[i] = offsets[k]
            if k < len(means):
                _centre(x, means[k], start, size, deviations)
                _subtract_half_squares(logs, deviations, whiteners[k % len(whiteners)], room)
        for i in range(start, start + size):
            largest, total = -math.inf, 0.0
            for k in range(len(offsets)):
                largest = max(largest, z[k, i])
            for k in range(len(offsets)):
                below = z[k, i] - largest
                z[k, i] = math.exp(below) if below > _LEAST_LOG else 0.0
                total += z[k, i]
            for k in range(len(offsets)):
                z[k, i] /= total
            loglik += largest + math.log(total)
    return loglik
