"""The passes along a row of distances, where `hclust` spends its time.

They wait on memory, so whatever else is done for each distance is done in the same loop. Hot loops
index with `np.uint64`, which spares Numba its check for negative positions.
"""

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.instructions import prefetch
from statclust._core.kernels import helper, kernel
from statclust.distance import row_offset
from statclust.hierarchy._hclust.state import (
    ACROSS,
    AFFECTED,
    DOWN,
    GAMBLED,
    HIGH_CELL,
    LOW_CELL,
    NEAREST,
    PREFETCH_AHEAD,
    PREVIOUS,
    ROW,
    STALE,
    TILE,
    TILE_COLUMNS,
    TILE_ROWS,
    WATCH,
    WEIGHT,
    WITNESS,
)

METHODS = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
_WARD, _WARD_SQUARED, _SINGLE, _COMPLETE, _AVERAGE, _MCQUITTY, _MEDIAN, _CENTROID = range(8)


@kernel(small=12_000)
def load_rows(
    d: Floats, links: Ints, measures: Floats, source: Floats, square: bool, first: int, last: int
) -> bool:
    """Copy these rows into `d`, and find their neighbours. False if a distance is not finite."""
    n, finite = links.shape[1] - PREFETCH_AHEAD, True
    tiles_across = (n + TILE_COLUMNS - 1) // TILE_COLUMNS
    for row in range(first, last):
        band, within = row // TILE_ROWS, row % TILE_ROWS
        across = TILE * band * (tiles_across - band - 1) + within // 2 * 2 * TILE_COLUMNS + row % 2
        links[ROW, row], links[ACROSS, row], links[DOWN, row] = row, across, _down(row)
        offset = row_offset(n, row)
        best, second, where = np.inf, np.inf, row
        for other in range(row + 1, n):
            distance = source[np.uint64(offset + other)]
            distance = distance * distance if square else distance
            d[np.uint64(across + _down(other))] = distance
            if not second <= distance < np.inf:
                finite &= abs(distance) < np.inf
                if distance < best:
                    best, second, where = distance, best, other
                else:
                    second = distance
        measures[NEAREST, row], measures[WATCH, row], links[WITNESS, row] = best, second, where
    return finite


@helper
def _down(column: int) -> int:
    within = column & (TILE_COLUMNS - 1)
    return (column - within) * TILE_ROWS + 2 * within


@helper
def scan_row(d: Floats, links: Ints, measures: Floats, place: int, n_places: int) -> bool:
    """Find the neighbour of the stale row at `place`. True if it had gambled, and has a tie."""
    across, gambled = links[ACROSS, place], links[GAMBLED, place] == 1
    best, second, where = np.inf, np.inf, place
    for other in range(place + 1, n_places):
        prefetch(d, across + links[DOWN, np.uint64(other + PREFETCH_AHEAD)])
        distance = d[np.uint64(across + links[DOWN, np.uint64(other)])]
        if distance < second and measures[WEIGHT, other] > 0.0:
            if distance >= best:
                second = distance
                continue
            best, second, where = distance, best, other
            # Nothing can be below the row's bound.
            if best <= measures[NEAREST, place] and not gambled:
                second = best
                break
    measures[NEAREST, place], measures[WATCH, place] = best, second
    links[WITNESS, place], links[STALE, place], links[GAMBLED, place] = where, 0, 0
    return gambled and best == second < np.inf


@helper
def update_row(
    d: Floats, links: Ints, measures: Floats, method: int, low: int, high: int, n_places: int
) -> int:
    """Give the lower row the merged cluster's distances, and its nearest later row.

    Returns the number of rows that are AFFECTED.
    """
    for place, cells in ((low, LOW_CELL), (high, HIGH_CELL)):
        across, down = links[ACROSS, place], links[DOWN, place]
        for other in range(place):
            links[cells, other] = links[ACROSS, other] + down
        for other in range(place, n_places):
            links[cells, np.uint64(other)] = across + links[DOWN, np.uint64(other)]
        for other in range(PREFETCH_AHEAD):
            prefetch(d, links[cells, other])
    pair = (measures[WEIGHT, low], measures[WEIGHT, high], measures[NEAREST, low])
    best, second, where, count = np.inf, np.inf, low, 0
    for place in range(n_places):
        prefetch(d, links[LOW_CELL, np.uint64(place + PREFETCH_AHEAD)])
        prefetch(d, links[HIGH_CELL, np.uint64(place + PREFETCH_AHEAD)])
        cell, weight = np.uint64(links[LOW_CELL, place]), measures[WEIGHT, place]
        previous, to_high = d[cell], d[np.uint64(links[HIGH_CELL, place])]
        d[cell] = distance = lance_williams(method, previous, to_high, weight, pair)
        witness = links[WITNESS, place]
        if place < low:
            if distance > measures[WATCH, place] and witness != low and witness != high:
                continue
        else:
            if distance < second and weight > 0.0 and place != low and place != high:
                if distance < best:
                    best, second, where = distance, best, place
                else:
                    second = distance
            if witness != high:
                continue
        if weight > 0.0 and place != low and place != high:
            links[AFFECTED, count], measures[PREVIOUS, count] = place, previous
            count += 1
    measures[NEAREST, low], measures[WATCH, low], links[WITNESS, low] = best, second, where
    return count


@helper
def lance_williams(
    method: int, a: float, b: float, nk: float, pair: tuple[float, float, float]
) -> float:
    """Row k's distance to a merged pair, from its distances a and b to the halves.

    Equivalent algebra rounds differently and changes trees, so the order of operations matters.
    """
    ni, nj, c = pair
    if method == _AVERAGE:
        return (ni * a + nj * b) / (ni + nj)
    if method == _COMPLETE:
        return max(a, b)
    if method == _SINGLE:
        return min(a, b)
    if method == _MCQUITTY:
        return (a + b) / 2
    if method == _MEDIAN:
        return ((a + b) - c / 2) / 2
    if method == _CENTROID:
        return (ni * a + nj * b - ni * nj * c / (ni + nj)) / (ni + nj)
    return ((ni + nk) * a + (nj + nk) * b - nk * c) / (ni + nj + nk)
