"""Covariances in R's 80-bit arithmetic, so that equal correlations tie exactly where R's do."""

import numpy as np

from statclust._core.extended import (
    BLOCK,
    Extended,
    add_all,
    column_means,
    divide,
    multiply,
    multiply_all,
    square_root,
    subtract,
)
from statclust._core.frames import Floats
from statclust._core.kernels import helper, kernel
from statclust._core.work import thread_count, threaded

_WORTH_THREADS = 200_000


def exact_pearson(x: Floats, y: Floats, pairwise: bool, correlate: bool) -> Floats:
    """Each column of `x` with each of `y`, which may be `x` itself."""
    columns = np.ascontiguousarray(x.T if y is x else np.concatenate([x.T, y.T])).view()
    columns.setflags(write=False)
    p, n = columns.shape
    # With two tables, the pairs within each are not wanted.
    n_left, first_right = x.shape[1], p - y.shape[1]
    square = np.zeros((2, p, p))
    means = None if pairwise else column_means(columns.T, refine=True)
    parts = 1 if n * n_left * (p - first_right) < _WORTH_THREADS else thread_count()

    def fill(part: int) -> None:
        task = columns, n_left, first_right, part, parts, correlate, square
        if means is None:
            _pairwise(*task, np.empty((3, 2, min(n, BLOCK))), np.empty((5, 2)), np.zeros((3, n)))
        else:
            _covariances(*task, np.empty((p + 1, 2, min(n, BLOCK))), means)

    if parts > 1:
        list(threaded(fill, range(parts)))
    else:
        fill(0)
    covariances = square[0, :n_left, first_right:]
    if pairwise or not correlate:
        return covariances.copy()
    # For one table, R takes the roots after rounding the variances to doubles.
    spreads = np.sqrt(square[0].diagonal()) if y is x else square[1].diagonal()
    return covariances / (spreads[:n_left, None] * spreads[first_right:])


def exact_variance(values: Floats) -> float:
    """R's `var` of two values or more, with none missing."""
    column = values.reshape(-1, 1)
    return float(exact_pearson(column, column, False, False)[0, 0])


@helper
def _deviate(values: Floats, mean: Extended, size: int, pairs: Floats) -> None:
    highs, lows = pairs[0], pairs[1]
    for i in range(size):
        highs[i], lows[i] = subtract((values[i], 0.0), mean)


@helper
def _add_products(total: Extended, a: Floats, b: Floats, size: int, room: Floats) -> Extended:
    """`a`, `b` and `room` each have a row of high parts and one of low parts."""
    multiply_all(a, b, size, room)
    return add_all(total, room[0], room[1], size)


@kernel(small=2_000)
def _covariances(
    columns: Floats,
    n_left: int,
    first_right: int,
    part: int,
    parts: int,
    correlate: bool,
    square: Floats,
    room: Floats,
    means: Floats,
) -> None:
    """``square[0]`` gets the covariances, and the diagonal of ``square[1]`` the spreads."""
    p, n = columns.shape
    for first in range(0, n, BLOCK):
        size = min(BLOCK, n - first)
        for j in range(p):
            _deviate(columns[j, first:], (means[j], 0.0), size, room[j])
        for own in range(part, p, parts):
            for j in range(own + 1):
                if (own >= first_right and j < n_left) or (correlate and j == own):
                    total = square[0, own, j], square[1, own, j]
                    total = _add_products(total, room[own], room[j], size, room[p])
                    if first + size == n:
                        total = divide(total, (n - 1.0, 0.0))
                        square[0, j, own] = total[0]
                        if j == own:
                            total = total[0], square_root(total)[0]
                    square[0, own, j], square[1, own, j] = total


@kernel(small=600)
def _pairwise(
    columns: Floats,
    n_left: int,
    first_right: int,
    part: int,
    parts: int,
    correlate: bool,
    square: Floats,
    room: Floats,
    sums: Floats,
    shared: Floats,
) -> None:
    """``square[0]`` gets the covariances or correlations, from the rows that each pair shares."""
    p, n = columns.shape
    for own in range(first_right + part, p, parts):
        for j in range(min(own + 1, n_left)):
            count = 0
            for i in range(n):
                shared[0, count], shared[1, count] = x, y = columns[own, i], columns[j, i]
                count += (x == x) & (y == y)
            value = np.nan
            if count > 1:
                value = _of_shared_rows(shared, count, correlate, sums, room)
            square[0, own, j] = square[0, j, own] = value


@helper
def _of_shared_rows(shared: Floats, n: int, correlate: bool, sums: Floats, room: Floats) -> float:
    """`shared` has x, y and zeros. `sums` gets pairs: both means, and the sums of xy, xx and yy."""
    for k in range(5):
        sums[k, 0] = sums[k, 1] = 0.0
    for k in range(2):
        total = 0.0, 0.0
        for first in range(0, n, BLOCK):
            total = add_all(total, shared[k, first:], shared[2], min(BLOCK, n - first))
        sums[k, 0], sums[k, 1] = divide(total, (float(n), 0.0))
    n_sums = 5 if correlate else 3
    for first in range(0, n, BLOCK):
        size = min(BLOCK, n - first)
        for k in range(2):
            _deviate(shared[k, first:], (sums[k, 0], sums[k, 1]), size, room[k])
        for k in range(2, n_sums):
            a, b = room[1 if k == 4 else 0], room[0 if k == 3 else 1]
            sums[k, 0], sums[k, 1] = _add_products((sums[k, 0], sums[k, 1]), a, b, size, room[2])
    if correlate and not (sums[3, 0] > 0 and sums[4, 0] > 0):
        return np.nan
    for k in range(2, n_sums):
        moment = divide((sums[k, 0], sums[k, 1]), (n - 1.0, 0.0))
        sums[k, 0], sums[k, 1] = square_root(moment) if k > 2 else moment
    if not correlate:
        return float(sums[2, 0])
    spreads = multiply((sums[3, 0], sums[3, 1]), (sums[4, 0], sums[4, 1]))
    return divide((sums[2, 0], sums[2, 1]), spreads)[0]
