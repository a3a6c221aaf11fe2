"""The 80-bit arithmetic in which R accumulates sums, emulated with pairs of doubles.

The last bit of a mean decides ties in a tree, and `np.longdouble` is a plain double on Windows
and Apple silicon. A pair ``(high, low)`` holds a number with a 64-bit significand: `high` is that
number rounded to a double, and `low` is the rest. The exact sums are Knuth's, and the leading
power of two is from Rump, Ogita and Oishi (2008).
"""

import math

import numpy as np

from statclust._core.frames import Floats
from statclust._core.instructions import product_error
from statclust._core.kernels import helper, kernel
from statclust._core.work import thread_count, threaded

Extended = tuple[float, float]

#: So many terms are prepared at a time, which keeps them in the processor's nearest cache, and so
#: many sums run side by side, so that one instruction serves several.
BLOCK, LANES = 128, 16

_JUST_BELOW_ONE = 1.0 - 2.0**-53
# Adding this multiple of a number's leading power pushes every bit below its 64th out of a double.
_SIEVE = 1.5 * 2.0**-11
# What is summed of a column: its values, their 80-bit deviations, or their deviations' squares.
_VALUES, _DEVIATIONS, _SQUARES = range(3)
_WORTH_THREADS = 400_000


@helper
def _exact_sum(a: float, b: float) -> Extended:
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


@helper
def exact_product(a: float, b: float) -> Extended:
    product = a * b
    return product, product_error(a, b, product)


@helper
def _leading_power(magnitude: float) -> float:
    shifted = magnitude * (2.0**52 + 1.0)
    return shifted - shifted * _JUST_BELOW_ONE


@helper
def _rounded(first: float, second: float, third: float) -> Extended:
    """The sum of three terms of falling size, rounded to 64 bits with ties to even."""
    high, low = _exact_sum(first, second)
    low, rest = _exact_sum(low, third)
    # Just under a power of two, the last place is half as large.
    magnitude = abs(high) * (_JUST_BELOW_ONE if (low < 0) != (high < 0) else 1.0)
    leading_power = _leading_power(magnitude)
    sieve = leading_power * _SIEVE
    kept = (low + sieve) - sieve
    dropped = low - kept
    is_halfway = abs(dropped) == leading_power * 2.0**-64
    past_halfway = is_halfway & (rest != 0) & ((rest > 0) == (dropped > 0))
    kept += 2.0 * dropped if past_halfway else 0.0
    total = high + kept
    return total, kept - (total - high)


@helper
def add(a: Extended, b: Extended) -> Extended:
    high, carry = _exact_sum(a[0], b[0])
    low, low_rest = _exact_sum(a[1], b[1])
    low, rest = _exact_sum(carry, low)
    return _rounded(high, low, rest + low_rest)


@helper
def _quick_add(total: Extended, term: Extended) -> tuple[float, float, bool]:
    """`add` for a running total, and whether that is what it gave, as it nearly always is.

    The high part runs on as a plain sum, and the low part gathers its errors.
    """
    high, carry = _exact_sum(total[0], term[0])
    carry += term[1]
    size, slack = abs(high), abs(total[1]) + abs(carry)
    power, smaller = _leading_power(size * (1.0 + 2.0**-20)), min(abs(total[0]), abs(term[0]))
    # The low parts must not take the sum across a power of two, and must add without rounding.
    is_exact = (slack * 2.0**21 <= size - power) & ((slack * 2.0**13 <= smaller) | (smaller == 0.0))
    sieve = power * _SIEVE
    return high, ((total[1] + carry) + sieve) - sieve, is_exact


@helper
def add_series(totals: Floats, terms: Floats, count: int, size: int, room: Floats) -> None:
    """`add` each of `size` terms in turn, to the pair that starts each of `count` rows of `totals`.

    Each of the `terms` has a row of highs and a row of lows. `room` has two of LANES * (BLOCK + 1).
    """
    done = 0
    if 2 * count > LANES:
        # The series are interleaved, and each term gives way to the total that ends with it.
        for half in range(2):
            cells = room[half]
            for lane in range(LANES):
                cells[lane] = totals[min(lane, count - 1), half]
            for i in range(size):
                for lane in range(LANES):
                    cells[LANES * (i + 1) + lane] = terms[lane, half, i] if lane < count else 0.0
        highs, lows, first_wrong = room[0], room[1], LANES * size
        for k in range(LANES * size):
            term = highs[k + LANES], lows[k + LANES]
            highs[k + LANES], lows[k + LANES], is_exact = _quick_add((highs[k], lows[k]), term)
            first_wrong = min(first_wrong, LANES * size if is_exact else k)
        done = first_wrong // LANES
        for lane in range(count):
            totals[lane, 0], totals[lane, 1] = highs[LANES * done + lane], lows[LANES * done + lane]
    for lane in range(count):
        total = totals[lane, 0], totals[lane, 1]
        totals[lane, 0], totals[lane, 1] = _add_in_turn(total, terms[lane], done, size)


@helper
def _add_in_turn(total: Extended, terms: Floats, first: int, last: int) -> Extended:
    """Between the same two powers of two, the low part stays shifted by a sieve that rounds it."""
    high, shifted = total
    lower = upper = power = sieve = 0.0
    highs, lows = terms[0, first:], terms[1, first:]
    for i in range(last - first):
        term = highs[i], lows[i]
        following = high + term[0]
        if lower < following < upper and (term[1] == 0.0 or abs(term[0]) > power * 2.0**-40):
            high, shifted = following, shifted + ((term[0] - (following - high)) + term[1])
            continue
        total = high, shifted - sieve
        high, low, is_exact = _quick_add(total, term)
        if not is_exact:
            high, low = add(settled(total), term)
        power = _leading_power(abs(high))
        middle, reach = math.copysign(1.5 * power, high), (0.5 - 2.0**-20) * power
        lower, upper, sieve = middle - reach, middle + reach, power * _SIEVE
        if not lower < high < upper:
            lower = upper = sieve = 0.0
        shifted = low + sieve
    return settled((high, shifted - sieve))


@helper
def settled(total: Extended) -> Extended:
    return _exact_sum(total[0], total[1])


@helper
def subtract(a: Extended, b: Extended) -> Extended:
    return add(a, (-b[0], -b[1]))


@helper
def _product_terms(a: Extended, b: Extended) -> tuple[float, float, float]:
    high, carry = exact_product(a[0], b[0])
    left, left_rest = exact_product(a[0], b[1])
    right, right_rest = exact_product(a[1], b[0])
    cross, cross_rest = _exact_sum(left, right)
    low, rest = _exact_sum(carry, cross)
    return high, low, (rest + cross_rest) + (left_rest + right_rest) + a[1] * b[1]


@helper
def multiply(a: Extended, b: Extended) -> Extended:
    high, low, rest = _product_terms(a, b)
    return _rounded(high, low, rest)


@helper
def multiply_all(a: Floats, b: Floats, size: int, products: Floats) -> None:
    """`multiply` for each of `size` columns. Each array has a row of highs and a row of lows.

    The small terms are summed in doubles, which nearly always settles the 64th bit.
    """
    is_unsettled = False
    for i in range(size):
        high, low = exact_product(a[0, i], b[0, i])
        left, right = a[0, i] * b[1, i], a[1, i] * b[0, i]
        low, error = low + (left + right), (abs(left) + abs(right)) * 2.0**-38
        total = high + low
        low, power = low - (total - high), _leading_power(abs(total))
        sieve = power * _SIEVE
        least, most = (low - error) + sieve, (low + error) + sieve
        products[0, i], products[1, i] = total, least - sieve
        # Just under a power of two, the last place is half as large.
        is_unsettled |= (least < most) | ((abs(total) == power) & (low != 0.0))
    if is_unsettled:
        for i in range(size):
            products[0, i], products[1, i] = multiply((a[0, i], a[1, i]), (b[0, i], b[1, i]))


@helper
def _remainder(a: Extended, b: Extended, c: Extended) -> float:
    """a - b * c, where the two nearly cancel."""
    high, low, rest = _product_terms(b, c)
    lows, lows_rest = _exact_sum(a[1], -low)
    return ((a[0] - high) + lows) + (lows_rest - rest)


@helper
def divide(a: Extended, b: Extended) -> Extended:
    """By long division. The third term only ever decides a near-tie."""
    first = a[0] / b[0]
    second = _remainder(a, b, (first, 0.0)) / b[0]
    return _rounded(first, second, _remainder(a, b, (first, second)) / b[0])


@helper
def square_root(a: Extended) -> Extended:
    if a[0] == 0.0:
        return 0.0, 0.0
    first = math.sqrt(a[0])
    second = _remainder(a, (first, 0.0), (first, 0.0)) / (2.0 * first)
    return _rounded(first, second, _remainder(a, (first, second), (first, second)) / (2.0 * first))


@kernel(small=50_000)
def _add_columns(
    cells: Floats, n_rows: int, down: int, across: int, kind: int, totals: Floats, terms: Floats
) -> None:
    """Each row of `totals` gets a column's sum, as a pair, and its count. Then comes its centre.

    The steps `down` and `across` let one compiled kernel read both layouts of a table.
    """
    highs, lows = terms[0], terms[1]
    for first in range(0, n_rows, BLOCK):
        for j in range(len(totals)):
            column, size = cells[first * down + j * across :: down], min(BLOCK, n_rows - first)
            total, centre, missing = (totals[j, 0], totals[j, 1]), (totals[j, 3], totals[j, 4]), 0
            # In loops of their own, the terms are computed several at a time.
            for i in range(size):
                highs[i] = value = column[i]
                missing += value != value
            if kind == _DEVIATIONS:
                for i in range(size):
                    highs[i], lows[i] = subtract((highs[i], 0.0), centre)
            elif kind == _SQUARES:
                for i in range(size):
                    highs[i] = (highs[i] - centre[0]) * (highs[i] - centre[0])
            if missing:
                for i in range(size):
                    if column[i] != column[i]:
                        highs[i] = lows[i] = 0.0
            totals[j, 0], totals[j, 1] = _add_in_turn(total, terms, 0, size)
            totals[j, 2] += size - missing


@kernel(small=10_000)
def _move_centres(totals: Floats) -> None:
    """Add each sum's mean to its centre, and clear the sum."""
    for j in range(len(totals)):
        step = divide((totals[j, 0], totals[j, 1]), (totals[j, 2], 0.0))
        totals[j, 3], totals[j, 4] = add((totals[j, 3], totals[j, 4]), step)
        totals[j, 0] = totals[j, 1] = totals[j, 2] = 0.0


def _add_up(values: Floats, kind: int, totals: Floats) -> None:
    n_rows, n_columns = values.shape
    values = np.asarray(values, np.float64)
    order, down, across = ("F", 1, n_rows) if values.flags.f_contiguous else ("C", n_columns, 1)
    cells = values.ravel(order)  # type: ignore[arg-type]
    cells.setflags(write=False)

    def add_part(columns: tuple[int, int]) -> None:
        first, last = columns
        terms = np.zeros((2, BLOCK))
        _add_columns(cells[first * across :], n_rows, down, across, kind, totals[first:last], terms)

    if values.size < _WORTH_THREADS:
        add_part((0, n_columns))
    else:
        step = -(-n_columns // thread_count())
        list(threaded(add_part, [(first, first + step) for first in range(0, n_columns, step)]))


def _beyond_range(found: Floats) -> list[int]:
    """Infinities, empty columns and sums beyond 1e290 are outside the emulation's range."""
    return (
        [] if math.isfinite(sum(found.tolist())) else np.flatnonzero(~np.isfinite(found)).tolist()
    )


def column_sums(values: Floats) -> Floats:
    """R's ``colSums(values, na.rm=TRUE)``."""
    _add_up(values, _VALUES, totals := np.zeros((values.shape[1], 5)))
    sums = totals[:, 0].copy()
    for j in _beyond_range(sums):
        with np.errstate(all="ignore"):
            sums[j] = np.nansum(values[:, j], dtype=np.float64)
    return sums


def column_squares(values: Floats, centres: Floats) -> tuple[Floats, Floats]:
    """R's ``colSums(sweep(values, 2, centres)^2, na.rm=TRUE)``, and the number of terms in each."""
    totals = np.zeros((values.shape[1], 5))
    totals[:, 3] = centres
    _add_up(values, _SQUARES, totals)
    sums = totals[:, 0].copy()
    for j in _beyond_range(sums):
        with np.errstate(all="ignore"):
            sums[j] = np.nansum((values[:, j] - centres[j]) ** 2)
    return sums, totals[:, 2]


def column_means(values: Floats, refine: bool = False) -> Floats:
    """R's ``colMeans(values, na.rm=TRUE)``. With `refine`, the two-pass mean of R's `mean`."""
    totals = np.zeros((values.shape[1], 5))
    for kind in (_VALUES, _DEVIATIONS) if refine else (_VALUES,):
        _add_up(values, kind, totals)
        _move_centres(totals)
    means = totals[:, 3].copy()
    for j in _beyond_range(means):
        column = np.asarray(values[:, j], np.float64)
        with np.errstate(all="ignore"):
            count = np.count_nonzero(column == column)
            means[j] = np.nansum(column / count) if count else np.nan
    return means


def vector_sum(values: Floats) -> float:
    """R's ``sum(values, na.rm=TRUE)``."""
    return float(column_sums(values.reshape(-1, 1))[0])


def vector_mean(values: Floats) -> float:
    """R's ``mean(values, na.rm=TRUE)``."""
    return float(column_means(values.reshape(-1, 1), refine=True)[0])
