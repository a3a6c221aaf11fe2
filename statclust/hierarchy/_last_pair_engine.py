"""Agglomeration in which the last of tied pairs merges, for `agnes` and SPSS's CLUSTER.

That rule needs another search than `hclust`'s.

In SPSS's scan of the lower triangle, a pair takes the lead if it is within rounding error of the
leader, so the lead can creep upwards. Whatever led before, a row that takes the lead ends with the
same pair. Each row therefore keeps that pair, and is rescanned only when its lower bound could win,
as in Müllner (2011), "Modern hierarchical, agglomerative clustering algorithms".
"""

import math
from typing import NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust._core.work import Progress, row_ranges
from statclust.distance import Dist, row_offset
from statclust.hierarchy._hclust.fit import unusable_distances
from statclust.hierarchy._hclust.sweeps import lance_williams

#: In place of one of `hclust`'s linkages: the mean distance within the merged cluster; Lance and
#: Williams's formula, with constant alphas or with alphas by size; and Ward's on plain distances.
WITHIN_GROUPS, FLEXIBLE, BY_SIZE, ROOTED_WARD = range(-1, -5, -1)
_STALE = -1
_TILE = 32


class Rule(NamedTuple):
    linkage: int
    #: The relative difference within which two distances tie.
    tie: float
    #: Whether the last pair is that of the upper triangle, whose earlier row counts first.
    is_upper: bool
    coefficients: tuple[float, float, float, float] = (1.0, 1.0, 0.0, 0.0)


class Triangle(NamedTuple):
    rule: Rule
    #: The distance from row i to an earlier row j is at ``i * (i - 1) // 2 + j``.
    distances: Floats
    #: By row: its cluster's size, which is 0 once it has been merged into an earlier row.
    sizes: Floats
    #: By row: the sum of the distances within its cluster.
    inner: Floats
    #: By row: its least distance to an earlier row, and the row that leads after its scan; or a
    #: lower bound, and _STALE.
    least: Floats
    nearest: Ints
    #: By row: no distance above this has any part in its scan's outcome.
    reach: Floats
    #: By step: the two rows merged, and their distance.
    merged: Ints
    heights: Floats


def agglomerate(d: Dist, rule: Rule, sign: float = 1.0) -> tuple[Ints, Floats]:
    """The two rows merged at each step, and their distance. A `sign` of -1 suits similarities."""
    n = d.size
    values = np.ascontiguousarray(d.values)
    if not -1e290 < values.min() <= values.max() < 1e290:
        raise unusable_distances(d)
    state = new_triangle(n, rule)
    for first, last in row_ranges(n, 4 * n):
        fill_triangle(values, n, float(sign), first, last, state.distances)
    with Progress("merging", n - 1) as progress:
        for first, last in row_ranges(n - 1, 40 * n):
            merge_last_pairs(state, first, last)
            progress.advance(last - first)
    return state.merged, state.heights


def new_triangle(n: int, rule: Rule) -> Triangle:
    least = np.full(n, -np.inf)
    least[0] = np.inf
    nearest, merged = np.full(n, _STALE, dtype=np.int64), np.zeros((n - 1, 2), dtype=np.int64)
    distances, sizes = np.empty(n * (n - 1) // 2), np.ones(n)
    return Triangle(
        rule, distances, sizes, np.zeros(n), least, nearest, np.zeros(n), merged, np.zeros(n - 1)
    )


@kernel(small=100_000)
def fill_triangle(d: Floats, n: int, sign: float, first: int, last: int, out: Floats) -> None:
    """The distances from rows `first` to `last` to later rows, a strip at a time for the cache."""
    for top in range(first, last, _TILE):
        for later in range(top + 1, n):
            start = later * (later - 1) // 2
            for row in range(top, min(top + _TILE, last, later)):
                out[np.uint64(start + row)] = sign * d[np.uint64(row_offset(n, row) + later)]


@helper
def _cell(first: int, second: int) -> int:
    later = max(first, second)
    return later * (later - 1) // 2 + min(first, second)


@helper
def _tied_up_to(state: Triangle, distance: float) -> float:
    return distance + state.rule.tie * abs(distance)


@helper
def _rescan(state: Triangle, row: int) -> None:
    least, limit, reach, nearest, start = np.inf, np.inf, np.inf, 0, row * (row - 1) // 2
    for other in range(row):
        distance = state.distances[start + other]
        if distance <= limit:
            nearest, limit = other, _tied_up_to(state, distance)
            reach = limit if distance <= least else max(reach, limit)
            least = min(least, distance)
    state.least[row], state.nearest[row], state.reach[row] = least, nearest, reach


@helper
def _last_row_with_least(state: Triangle) -> int:
    least, nearest = state.least, state.nearest
    best, smallest = 0, np.inf
    for row in range(len(least)):
        if nearest[row] != _STALE and least[row] <= smallest:
            best, smallest = row, least[row]
    for row in range(len(least) - 1, 0, -1):
        if nearest[row] == _STALE and (least[row], -row) < (smallest, -best):
            _rescan(state, row)
            if (least[row], -row) < (smallest, -best):
                best, smallest = row, least[row]
    return best


@helper
def _last_closest_pair(state: Triangle) -> tuple[int, int]:
    # The least distance always takes the lead, so the scan can start from its row.
    low, high, limit = 0, 0, np.inf
    best = _last_row_with_least(state)
    if state.rule.is_upper:
        # An earlier row can only win by a later partner, which lies before it.
        low, high = state.nearest[best], best
        for row in range(best - 1, 0, -1):
            if row > low + 1 and state.least[row] <= state.least[best]:
                if state.nearest[row] == _STALE:
                    _rescan(state, row)
                if state.least[row] == state.least[best] and state.nearest[row] > low:
                    low, high = state.nearest[row], row
        return low, high
    for row in range(best, len(state.least)):
        if state.nearest[row] == _STALE and state.least[row] <= limit:
            _rescan(state, row)
        if state.least[row] <= limit:
            low, high = state.nearest[row], row
            limit = _tied_up_to(state, state.distances[_cell(low, high)])
    return low, high


@helper
def _pairs(size: float) -> float:
    return size * (size - 1) / 2


@helper
def _updated(
    rule: Rule, a: float, b: float, size: float, pair: tuple[float, float, float]
) -> float:
    (n_low, n_high, height), (first, second, beta, gamma) = pair, rule.coefficients
    if rule.linkage == ROOTED_WARD:
        total = n_low + n_high + size
        sides = (n_low + size) / total * a * a + (n_high + size) / total * b * b
        return math.sqrt(max(sides - size / total * height * height, 0.0))
    if rule.linkage == BY_SIZE:
        first, second = first * n_low / (n_low + n_high), second * n_high / (n_low + n_high)
    elif rule.linkage != FLEXIBLE:
        return lance_williams(rule.linkage, a, b, size, pair)
    return first * a + second * b + beta * height + gamma * abs(a - b)


@helper
def _merge(state: Triangle, low: int, high: int) -> float:
    distances, sizes, inner = state.distances, state.sizes, state.inner
    least, nearest, reach = state.least, state.nearest, state.reach
    n_low, n_high, height = sizes[low], sizes[high], distances[_cell(low, high)]
    joined = height * _pairs(n_low + n_high)
    for row in range(len(sizes)):
        if sizes[row] > 0 and row != low and row != high:
            a, b, size = distances[_cell(row, low)], distances[_cell(row, high)], sizes[row]
            if state.rule.linkage == WITHIN_GROUPS:
                total = (
                    a * _pairs(n_low + size) - inner[low] + b * _pairs(n_high + size) - inner[high]
                )
                distance = (total - inner[row] + joined) / _pairs(n_low + n_high + size)
            else:
                distance = _updated(state.rule, a, b, size, (n_low, n_high, height))
            distances[_cell(row, low)], distances[_cell(row, high)] = distance, np.inf
            if row < low:
                continue
            if _tied_up_to(state, distance) < least[row]:
                least[row], nearest[row], reach[row] = distance, low, _tied_up_to(state, distance)
            elif (distance != a and min(a, distance) <= reach[row]) or (
                row > high and b <= reach[row]
            ):
                least[row], nearest[row] = min(least[row], distance), _STALE
    sizes[low], sizes[high], inner[low] = n_low + n_high, 0.0, joined
    least[high], nearest[high] = np.inf, 0
    _rescan(state, low)
    return height


@kernel(small=2_000)
def merge_last_pairs(state: Triangle, first: int, last: int) -> None:
    """Take steps `first` to `last`."""
    for step in range(first, last):
        low, high = _last_closest_pair(state)
        state.merged[step, 0], state.merged[step, 1] = low, high
        state.heights[step] = _merge(state, low, high)
