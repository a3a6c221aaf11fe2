"""Covariances in R's 80-bit arithmetic, so that equal correlations tie exactly where R's do."""

import numpy as np

from statclust._core.extended import (
    BLOCK,
    LANES,
    Extended,
    add,
    add_series,
    divide,
    multiply,
    multiply_all,
    square_root,
    subtract,
)
from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust._core.work import thread_count, threaded

_WORTH_THREADS = 400_000


def exact_pearson(x: Floats, y: Floats, pairwise: bool, correlate: bool) -> Floats:
    """Each column of `x` with each of `y`, which may be `x` itself."""
    columns = np.ascontiguousarray(x.T if y is x else np.concatenate([x.T, y.T])).view()
    columns.setflags(write=False)
    p, n = columns.shape
    n_left, first_right = x.shape[1], p - y.shape[1]
    pairs, square = np.empty((p * (p + 1) // 2, 2), np.int64), np.zeros((p + 1, p))
    pairs = pairs[: _list_pairs(p, n_left, first_right, correlate and not pairwise, pairs)]

    def fill(some: Ints) -> None:
        if pairwise:
            _pairwise(columns, some, correlate, square)
        else:
            _covariances(columns, some, square)

    if n * len(pairs) * (5 if pairwise else 1) < _WORTH_THREADS:
        fill(pairs)
    else:
        list(threaded(fill, np.array_split(pairs, thread_count())))
    covariances = square[:n_left, first_right:]
    if pairwise or not correlate:
        return covariances.copy()
    # For one table, R takes the roots after rounding the variances to doubles.
    spreads = np.sqrt(square.diagonal()) if y is x else square[p]
    return covariances / (spreads[:n_left, None] * spreads[first_right:])


def exact_variance(values: Floats) -> float:
    """R's `var` of two values or more, with none missing."""
    column = values.reshape(-1, 1)
    return float(exact_pearson(column, column, False, False)[0, 0])


@kernel(small=100_000)
def _list_pairs(p: int, n_left: int, first_right: int, with_variances: bool, pairs: Ints) -> int:
    """With two tables, the pairs within each are not wanted. Returns the number of pairs."""
    count = 0
    for own in range(p):
        for j in range(own + 1):
            pairs[count, 0], pairs[count, 1] = own, j
            count += (own >= first_right and j < n_left) or (with_variances and j == own)
    return count


@helper
def _clear(totals: Floats) -> None:
    """Unlike `np.zeros`, this takes no time to compile."""
    for k in range(len(totals)):
        totals[k, 0] = totals[k, 1] = 0.0


@helper
def _deviate(values: Floats, others: Floats, mean: Extended, size: int, terms: Floats) -> None:
    """They are 0 where one of the `values` or `others` is missing."""
    highs, lows, is_centred = terms[0], terms[1], mean[0] != 0.0
    for i in range(size):
        is_shared = (values[i] == values[i]) & (others[i] == others[i])
        deviation = subtract((values[i], 0.0), mean) if is_centred else (values[i], 0.0)
        highs[i], lows[i] = deviation if is_shared else (0.0, 0.0)


@kernel(small=900)
def _covariances(columns: Floats, pairs: Ints, square: Floats) -> None:
    """`square` gets the covariances, and in its last row the spreads.

    As in R, two passes find the means, which are then rounded to doubles for the products.
    """
    p, n = columns.shape
    terms, room = np.empty((LANES, 2, BLOCK)), np.empty((2, LANES * (BLOCK + 1)))
    deviations, means = np.empty((p, 2, min(n, BLOCK))), np.empty((p, 2))
    totals = np.empty((max(p, len(pairs)), 2))
    _clear(means)
    for stage in range(3):
        n_series = len(pairs) if stage == 2 else p
        _clear(totals)
        for first in range(0, n, BLOCK):
            size = min(BLOCK, n - first)
            for j in range(p):
                values, mean = columns[j, first:], (means[j, 0], 0.0 if stage == 2 else means[j, 1])
                _deviate(values, values, mean, size, deviations[j])
            for batch in range(0, n_series, LANES):
                count = min(LANES, n_series - batch)
                for lane in range(count if stage == 2 else 0):
                    own, j = pairs[batch + lane, 0], pairs[batch + lane, 1]
                    multiply_all(deviations[own], deviations[j], size, terms[lane])
                series = terms if stage == 2 else deviations[batch:]
                add_series(totals[batch:], series, count, size, room)
        divisor = n - 1.0 if stage == 2 else float(n)
        for k in range(n_series):
            totals[k, 0], totals[k, 1] = divide((totals[k, 0], totals[k, 1]), (divisor, 0.0))
        for j in range(p if stage < 2 else 0):
            means[j, 0], means[j, 1] = add((means[j, 0], means[j, 1]), (totals[j, 0], totals[j, 1]))
    for k in range(len(pairs)):
        own, j = pairs[k, 0], pairs[k, 1]
        square[own, j] = square[j, own] = totals[k, 0]
        if j == own:
            square[p, j] = square_root((totals[k, 0], totals[k, 1]))[0]


@kernel(small=600)
def _pairwise(columns: Floats, pairs: Ints, correlate: bool, square: Floats) -> None:
    """`square` gets the covariances or correlations, from the rows that each pair shares.

    A first pass gives each pair two lanes, for x and y, and a second three, for xy, xx and yy.
    """
    n, at_once = columns.shape[1], LANES // 3
    terms, room = np.empty((LANES, 2, BLOCK)), np.empty((2, LANES * (BLOCK + 1)))
    deviations, totals, means = np.empty(terms.shape), np.empty((LANES, 2)), np.empty((LANES, 2))
    for batch in range(0, len(pairs), at_once):
        some = pairs[batch : batch + at_once]
        _clear(means)
        for width in (2, 3):
            _clear(totals)
            for first in range(0, n, BLOCK):
                size = min(BLOCK, n - first)
                for lane in range(2 * len(some)):
                    own, j = some[lane // 2, lane % 2], some[lane // 2, 1 - lane % 2]
                    mean = means[lane, 0], means[lane, 1]
                    _deviate(columns[own, first:], columns[j, first:], mean, size, deviations[lane])
                for lane in range(3 * len(some) if width == 3 else 0):
                    x, kind = 2 * (lane // 3), lane % 3
                    a, b = deviations[x + (kind == 2)], deviations[x + (kind != 1)]
                    multiply_all(a, b, size, terms[lane])
                add_series(
                    totals, terms if width == 3 else deviations, width * len(some), size, room
                )
            for k in range(len(some)):
                own, j = some[k, 0], some[k, 1]
                shared = _count_shared(columns[own], columns[j])
                if width == 3:
                    square[own, j] = square[j, own] = _from_sums(totals[3 * k :], shared, correlate)
                    continue
                for lane in range(2 * k, 2 * k + 2):
                    total = totals[lane, 0], totals[lane, 1]
                    means[lane, 0], means[lane, 1] = divide(total, (float(shared), 0.0))


@helper
def _count_shared(x: Floats, y: Floats) -> int:
    count = 0
    for i in range(len(x)):
        count += (x[i] == x[i]) & (y[i] == y[i])
    return count


@helper
def _from_sums(sums: Floats, n: int, correlate: bool) -> float:
    """The first rows of `sums` are those of xy, xx and yy, which it overwrites."""
    if n < 2 or (correlate and not (sums[1, 0] > 0 and sums[2, 0] > 0)):
        return np.nan
    for k in range(3):
        moment = divide((sums[k, 0], sums[k, 1]), (n - 1.0, 0.0))
        sums[k, 0], sums[k, 1] = square_root(moment) if k else moment
    if not correlate:
        return float(sums[0, 0])
    spreads = multiply((sums[1, 0], sums[1, 1]), (sums[2, 0], sums[2, 1]))
    return divide((sums[0, 0], sums[0, 1]), spreads)[0]
