"""The passes over the data that the k-means algorithms share, and MacQueen's.

Squared distances are summed in column order, and the first of equally near centres wins, since
R's labels depend on both. Hot loops index with `np.uint64`, which spares Numba its check for
negative positions.
"""

import math

import numpy as np

from statclust._core.extended import exact_product, settled
from statclust._core.frames import Floats, Ints
from statclust._core.instructions import prefetch
from statclust._core.kernels import kernel
from statclust.distance import distances_to_all, first_minimum

SMALL = 2_000
#: Bounds on distances give this share and this amount away. That is far more than rounding and
#: underflow can take, so they never settle a tie.
MARGIN, UNDERFLOW = 1e-9, 1e-150

ROWS_AHEAD = 32
_BLOCK, _LINE, _MANY_COLUMNS = 256, 8, 250
# The rows of a block. Its cases' columns come last.
_TOTAL, _LEAST, _SECOND, _NEAREST, _RUNNER_UP = range(5)
_COLUMNS = 5
NO_RUNNER_UP = np.empty(0, dtype=np.int64)


def assign_nearest(
    x: Floats, rows: Ints, centres: Floats, labels: Ints, leads: Floats, runner_up: Ints
) -> float:
    """Label these `rows` with their nearest centres, and return the least of their `leads`.

    A case's lead is a lower bound on how much nearer its centre is than any other. If `runner_up`
    is not empty, it gets the second nearest.
    """
    # A block should stay in the cache, where rows of a power of two in length would compete.
    most = _BLOCK if x.shape[1] < _MANY_COLUMNS else _BLOCK // 8
    width = min(len(rows) // _LINE * _LINE + _LINE, most) + _LINE
    room = np.empty((_COLUMNS + x.shape[1] + 4) * width)
    # Long work is faster if each row starts a cache line.
    start = -(room.ctypes.data // 8) % _LINE if len(rows) > most else 0
    block = room[start : start + len(room) - width].reshape(-1, width)
    return assign_in_blocks(x, rows, centres, labels, leads, runner_up, block)


@kernel(small=SMALL)
def assign_in_blocks(
    x: Floats,
    rows: Ints,
    centres: Floats,
    labels: Ints,
    leads: Floats,
    runner_up: Ints,
    block: Floats,
) -> float:
    """Cases are turned into the columns of `block`, so that one instruction serves several."""
    n_columns, at_once, least_lead = x.shape[1], block.shape[1] - _LINE, np.inf
    for column in range(n_columns, n_columns + 3):
        for j in range(block.shape[1]):
            block[_COLUMNS + column, j] = 0.0
    for first in range(0, len(rows), at_once):
        count = min(at_once, len(rows) - first)
        for j in range(count):
            ahead = x[np.uint64(rows[np.uint64(min(first + j + ROWS_AHEAD, len(rows) - 1))])]
            prefetch(ahead, 0)
            prefetch(ahead, n_columns - 1)
            i = np.uint64(rows[np.uint64(first + j)])
            for column in range(n_columns):
                block[np.uint64(_COLUMNS + column), j] = x[i, column]
        for j in range(count):
            block[_LEAST, j] = block[_SECOND, j] = np.inf
            block[_TOTAL, j] = block[_NEAREST, j] = block[_RUNNER_UP, j] = 0.0
        for centre in range(len(centres)):
            # Four columns at a time. Those past the last add zeros.
            for column in range(0, n_columns, 4):
                a = centres[centre, column]
                b = centres[centre, column + 1] if column + 1 < n_columns else 0.0
                c = centres[centre, column + 2] if column + 2 < n_columns else 0.0
                d = centres[centre, column + 3] if column + 3 < n_columns else 0.0
                top = _COLUMNS + column
                for j in range(count):
                    to_a, to_b = block[top, j] - a, block[top + 1, j] - b
                    to_c, to_d = block[top + 2, j] - c, block[top + 3, j] - d
                    block[_TOTAL, j] = (
                        block[_TOTAL, j] + to_a * to_a + to_b * to_b + to_c * to_c + to_d * to_d
                    )
            for j in range(count):
                # An empty cluster's centre is NaN, which fails every comparison.
                found, least, second = block[_TOTAL, j], block[_LEAST, j], block[_SECOND, j]
                nearest, other = block[_NEAREST, j], block[_RUNNER_UP, j]
                other = float(centre) if found < second else other
                second = found if found < second else second
                block[_RUNNER_UP, j] = nearest if found < least else other
                block[_SECOND, j] = least if found < least else second
                block[_NEAREST, j] = float(centre) if found < least else nearest
                block[_LEAST, j] = found if found < least else least
                block[_TOTAL, j] = 0.0
        for j in range(count):
            near, far = math.sqrt(block[_LEAST, j]), math.sqrt(block[_SECOND, j])
            block[_TOTAL, j] = far * (1 - MARGIN) - near * (1 + MARGIN) - UNDERFLOW
        for j in range(count):
            i = np.uint64(rows[np.uint64(first + j)])
            labels[i], leads[i] = int(block[_NEAREST, j]), block[_TOTAL, j]
            least_lead = min(least_lead, block[_TOTAL, j])
            if len(runner_up):
                runner_up[i] = int(block[_RUNNER_UP, j])
    return least_lead


@kernel(small=SMALL)
def move_to_means(x: Floats, labels: Ints, centres: Floats, sizes: Ints) -> None:
    """Make each centre its cluster's mean, which is NaN for an empty cluster."""
    for cluster in range(len(centres)):
        sizes[cluster] = 0
        for column in range(x.shape[1]):
            centres[cluster, column] = 0.0
    for i in range(len(x)):
        own = np.uint64(labels[i])
        sizes[own] += 1
        for column in range(x.shape[1]):
            centres[own, column] += x[i, column]
    for cluster in range(len(centres)):
        for column in range(x.shape[1]):
            centres[cluster, column] /= sizes[cluster]


def within_sums(x: Floats, labels: Ints, centres: Floats, by_column: bool) -> Floats:
    """Each cluster's sum of squares, with its terms in the order that R's algorithm adds them.

    The last bit chooses among starts that reach one partition under different labels.
    """
    sums = np.zeros(len(centres))
    add_squares(x, labels, centres, 1 if by_column else x.shape[1], sums)
    return sums


@kernel(small=SMALL)
def add_squares(x: Floats, labels: Ints, centres: Floats, width: int, sums: Floats) -> None:
    """Go through the cases once for every `width` columns."""
    for first in range(0, x.shape[1], width):
        for i in range(len(x)):
            own = np.uint64(labels[i])
            total = sums[own]
            for column in range(first, first + width):
                difference = x[i, np.uint64(column)] - centres[own, np.uint64(column)]
                total += difference * difference
            sums[own] = total


def total_sum_of_squares(x: Floats) -> float:
    """About the means. Pairs of doubles nearly always give the last bit of R's 80-bit sums."""
    n, n_columns = x.shape
    rows_at_once = max(min(_BLOCK // n_columns, n // 16), 1)
    cells = x.ravel()
    cells.flags.writeable = False
    return float(squares_about_means(cells, n_columns, np.zeros((3, rows_at_once * n_columns))))


@kernel(small=SMALL)
def squares_about_means(cells: Floats, n_columns: int, room: Floats) -> float:
    """`room` is a whole number of rows wide, and has a centre and a running pair for each cell."""
    width, n, high, low = room.shape[1], len(cells) // n_columns, 0.0, 0.0
    for groups, are_squares in ((n_columns, False), (1, True)):
        for first in range(0, len(cells), width):
            for j in range(min(width, len(cells) - first)):
                term = cells[np.uint64(first + j)] - room[0, j]
                room[1, j], error = settled((room[1, j], term * term if are_squares else term))
                room[2, j] += error
        for group in range(groups):
            high = low = 0.0
            for j in range(group, width, groups):
                high, error = settled((high, room[1, j]))
                low += error + room[2, j]
            product, error = exact_product(high / n, float(n))
            mean = high / n + ((high - product) - error + low) / n
            for j in range(group, width, groups):
                room[0, j], room[1, j], room[2, j] = mean, 0.0, 0.0
    return high + low if high < np.inf else np.inf


@kernel(small=25_000)
def macqueen_pass(x: Floats, labels: Ints, centres: Floats, sizes: Ints) -> bool:
    """Move each case to its nearest centre, updating both means at once. True if any moved."""
    distances = np.empty(len(centres))
    changed = False
    for i in range(len(x)):
        distances_to_all(x[i], centres, distances)
        old, new = labels[i], first_minimum(distances)
        if new != old:
            changed, labels[i] = True, new
            sizes[old] -= 1
            sizes[new] += 1
            for column in range(x.shape[1]):
                centres[old, column] += (centres[old, column] - x[i, column]) / sizes[old]
                centres[new, column] += (x[i, column] - centres[new, column]) / sizes[new]
    return changed
