"""Distances between rows.

Each pair's terms are added one at a time in column order, since the last bit decides ties. The
speed comes from working on a block of pairs at once.
"""

import math
import sys

import numpy as np

from statclust._core.frames import Floats
from statclust._core.kernels import helper, kernel

METHODS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_EUCLIDEAN, _MAXIMUM, _MANHATTAN, _CANBERRA, _BINARY, _MINKOWSKI, SQUARED_EUCLIDEAN = range(7)

BLOCK = 512
# The system clears fresh memory as it is reached. So few rows are written while it is in the cache.
_ROWS_AT_ONCE = 16
_TINY = sys.float_info.min


@helper
def row_offset(n: int, row: int) -> int:
    """The distance from `row` to a later row j is at ``row_offset(n, row) + j``."""
    return row * (2 * n - row - 3) // 2 - 1


@helper
def row_start(n: int, row: int) -> int:
    return row_offset(n, row) + row + 1


@helper
def between(d: Floats, n: int, a: int, b: int) -> float:
    return 0.0 if a == b else d[row_offset(n, min(a, b)) + max(a, b)]


def fill_distances(
    by_column: Floats, method: int, power: float, finite: bool, first: int, last: int, out: Floats
) -> None:
    """Write the distances from rows `first` to `last` to all later rows, from the start of `out`.

    `by_column` is the transposed data, and `finite` promises that none of it is NaN or infinite.
    """
    if finite and method in (_EUCLIDEAN, SQUARED_EUCLIDEAN):
        fill_euclidean(by_column, method == _EUCLIDEAN, first, last, out, np.zeros(BLOCK))
    else:
        fill_any(by_column, method, power, finite, first, last, out)


@kernel(small=12_000)
def fill_euclidean(
    by_column: Floats, root: bool, first: int, last: int, out: Floats, totals: Floats
) -> None:
    """The usual case is quick to compile alone, and can take four columns at a time."""
    n_columns, n = by_column.shape
    in_fours = n_columns - n_columns % 4
    for top in range(first, last, _ROWS_AT_ONCE):
        for stop in range(n, top + 1, -BLOCK):
            for row in range(top, min(top + _ROWS_AT_ONCE, last, stop - 1)):
                begin = max(stop - BLOCK, row + 1)
                for column in range(0, in_fours, 4):
                    a, b = by_column[column, row], by_column[column + 1, row]
                    c, d = by_column[column + 2, row], by_column[column + 3, row]
                    for j in range(stop - begin):
                        # Unsigned, it spares Numba the check for a negative position.
                        other = np.uint64(begin + j)
                        e, f = a - by_column[column, other], b - by_column[column + 1, other]
                        g, h = c - by_column[column + 2, other], d - by_column[column + 3, other]
                        totals[j] = totals[j] + e * e + f * f + g * g + h * h
                for column in range(in_fours, n_columns):
                    a = by_column[column, row]
                    for j in range(stop - begin):
                        e = a - by_column[column, np.uint64(begin + j)]
                        totals[j] += e * e
                offset = row_offset(n, row) - row_offset(n, first) - first - 1 + begin
                for j in range(stop - begin):
                    out[np.uint64(offset + j)] = math.sqrt(totals[j]) if root else totals[j]
                    totals[j] = 0.0


@kernel(small=12_000)
def fill_any(
    by_column: Floats, method: int, power: float, finite: bool, first: int, last: int, out: Floats
) -> None:
    n_columns, n = by_column.shape
    all_totals, all_counts = np.empty(BLOCK), np.empty(BLOCK)
    counts_vary = not finite or method in (_CANBERRA, _BINARY)
    for start in range(first + 1, n, BLOCK):
        stop = min(start + BLOCK, n)
        for row in range(first, min(last, stop - 1)):
            begin = max(start, row + 1)
            totals, counts = all_totals[: stop - begin], all_counts[: stop - begin]
            for j in range(stop - begin):
                totals[j] = 0.0
                counts[j] = 0.0 if counts_vary else n_columns
            for column in range(n_columns):
                own, others = by_column[column, row], by_column[column, begin:stop]
                if method == _CANBERRA:
                    _add_canberra_terms(own, others, totals, counts)
                elif method == _BINARY:
                    _add_binary_terms(own, others, totals, counts)
                else:
                    _add_differences(method, power, own, others, totals)
                    if counts_vary:
                        for j in range(stop - begin):
                            counts[j] += not math.isnan(own - others[j])
            offset = row_offset(n, row) - row_start(n, first)
            target = out[offset + begin : offset + stop]
            if counts_vary:
                _allow_for_missing(method, n_columns, totals, counts)
            _take_roots(method, power, totals, target)


@helper
def _add_differences(method: int, power: float, own: float, others: Floats, totals: Floats) -> None:
    # "term if term > 0 else 0" drops the NaN of a missing value without a branch.
    if method in (_EUCLIDEAN, SQUARED_EUCLIDEAN) or (method == _MINKOWSKI and power == 2.0):
        for j in range(len(others)):
            difference = own - others[j]
            term = difference * difference
            totals[j] += term if term > 0.0 else 0.0
    elif method == _MANHATTAN:
        for j in range(len(others)):
            term = abs(own - others[j])
            totals[j] += term if term > 0.0 else 0.0
    elif method == _MAXIMUM:
        for j in range(len(others)):
            term = abs(own - others[j])
            totals[j] = term if term > totals[j] else totals[j]
    else:
        for j in range(len(others)):
            term = abs(own - others[j]) ** power
            totals[j] += term if term > 0.0 else 0.0


@helper
def _add_canberra_terms(own: float, others: Floats, totals: Floats, counts: Floats) -> None:
    for j in range(len(others)):
        difference, size = abs(own - others[j]), abs(own) + abs(others[j])
        term = 1.0 if difference == np.inf else difference / size
        # R counts a term of 0/0 as missing.
        usable = (size > _TINY) & (term == term)
        totals[j] += term if usable else 0.0
        counts[j] += usable


@helper
def _add_binary_terms(own: float, others: Floats, totals: Floats, counts: Floats) -> None:
    """Count the columns that differ and, in `counts`, those where either row is "on".

    A column that is off in both adds a trace too small to change a count, which tells a pair with
    nothing on (distance 0) from a pair with nothing observed (missing).
    """
    if abs(own) < np.inf:
        for j in range(len(others)):
            usable = abs(others[j]) < np.inf
            own_on, other_on = own != 0.0, others[j] != 0.0
            totals[j] += usable & (own_on != other_on)
            counts[j] += (1.0 if own_on | other_on else 1e-100) if usable else 0.0


@helper
def _allow_for_missing(method: int, n_columns: int, totals: Floats, counts: Floats) -> None:
    """Scale sums up to the full number of columns. A pair with no usable column is missing."""
    for j in range(len(totals)):
        if counts[j] == 0.0:
            totals[j] = np.nan
        elif method == _BINARY:
            totals[j] /= counts[j]
        elif method != _MAXIMUM:
            totals[j] /= counts[j] / n_columns


@helper
def _take_roots(method: int, power: float, totals: Floats, target: Floats) -> None:
    if method == _EUCLIDEAN:
        for j in range(len(totals)):
            target[j] = math.sqrt(totals[j])
    elif method == _MINKOWSKI:
        for j in range(len(totals)):
            target[j] = totals[j] * totals[j] if power == 0.5 else totals[j] ** (1.0 / power)
    else:
        for j in range(len(totals)):
            target[j] = totals[j]
