"""Lloyd's passes, which look only at the cases that may have to move.

Bounds on the distances rule most cases out (Hamerly, 2010). R sums every cluster afresh in each
pass, and the last bit of its means can decide a label. We keep running sums, which only the moved
cases change, with a bound on how far their means can be from R's. R's own are worked out when a
case is too near a tie for that bound.
"""

import math
import sys

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.instructions import prefetch
from statclust._core.kernels import kernel
from statclust._core.work import row_ranges, thread_count, threaded
from statclust.distance import squared_distance
from statclust.partition._kmeans.kernels import (
    MARGIN,
    NO_RUNNER_UP,
    ROWS_AHEAD,
    SMALL,
    UNDERFLOW,
    assign_nearest,
    move_to_means,
)

_CELLS_WORTH_A_THREAD = 200_000
_EPSILON = sys.float_info.epsilon
# A tally has a row for each cluster, and these columns before the sums of the cases: the number of
# cases, and how many have come or gone; how many roundings the sums have had, where rounding a sum
# of m cases counts as m; and the largest absolute sum of one case's values.
_SIZE, _MOVES, _ROUNDINGS, _LARGEST, _SUMS = range(5)


class Lloyd:
    """The state between passes."""

    def __init__(self, x: Floats, centres: Floats) -> None:
        n, k = len(x), len(centres)
        self._x, self._parts = x, _parts(x, k)
        # One large piece of memory comes sooner than several small ones.
        by_case = np.zeros((4, n), dtype=np.int64)
        #: By case: its cluster, now and before this pass, and its lead.
        self.labels, self._before, self._leads = by_case[0], by_case[1], by_case[2].view(np.float64)
        self._doubtful, self.labels[:] = by_case[3], -1
        #: The centres for the next pass, and those to which the leads refer.
        self._means, self._centres = centres, centres.copy()
        self._tally, self._losses = np.zeros((k, _SUMS + x.shape[1])), np.zeros(k + 1)
        #: With no more lead than this, a case may be nearer to another of R's centres.
        self._doubt = 0.0

    def one_pass(self) -> bool:
        """True if any case moved."""
        doubt = self._doubt
        least_lead, moves = self._assign()
        if least_lead > doubt or not doubt:
            return moves > 0
        before, self._doubt = self._before.copy(), doubt
        move_to_means(self._x, before, self._means, np.empty(len(self._means), dtype=np.int64))
        self._assign()
        return not np.array_equal(self.labels, before)

    def _assign(self) -> tuple[float, float]:
        """Give each case the nearest of the means. Returns the least new lead, and the moves."""
        move_centres(self._centres, self._means, self._losses)
        least_lead, moves, doubt = np.inf, 0.0, 0.0
        parts = (threaded if len(self._parts) > 1 else map)(self._assign_part, self._parts)
        for lead, changes in parts:
            count, doubt = add_changes(self._tally, changes, self._means)
            least_lead, moves = min(least_lead, lead), moves + count
        self._doubt = doubt
        return least_lead, moves

    def _assign_part(self, part: tuple[int, int]) -> tuple[float, Floats]:
        labels, before, leads, rows = self.labels, self._before, self._leads, self._doubtful
        end = list_doubtful(labels, before, leads, self._losses, self._doubt, *part, rows)
        rows, changes = rows[part[0] : end], np.zeros(self._tally.shape)
        lead = assign_nearest(self._x, rows, self._centres, labels, leads, NO_RUNNER_UP)
        tally_moves(self._x, rows, before, labels, changes)
        return lead, changes


def _parts(x: Floats, k: int) -> list[tuple[int, int]]:
    """Equal runs of rows, as many for each thread."""
    n = len(x)
    if x.size < 2 * _CELLS_WORTH_A_THREAD and k * x.size < 1e8:
        return [(0, n)]
    threads = min(thread_count(), max(x.size // _CELLS_WORTH_A_THREAD, 2))
    count = threads * math.ceil(len(row_ranges(n, 0.2 * k * x.shape[1] + 10)) / threads)
    return [(n * part // count, n * (part + 1) // count) for part in range(count)]


@kernel(small=SMALL)
def move_centres(centres: Floats, means: Floats, losses: Floats) -> None:
    """Put the centres at the means, and say by cluster how much lead that can have cost.

    A centre can have moved away by its own move, and another nearer by the longest other one.
    The first of the `losses` is for cases that have no cluster yet.
    """
    longest = second = 0.0
    for cluster in range(len(centres)):
        squared = squared_distance(centres[cluster], means[cluster])
        # An empty cluster's centre is NaN, and is nearest to no case.
        move = math.sqrt(squared) if squared > 0.0 else 0.0
        losses[cluster + 1] = move
        second, longest = max(second, min(move, longest)), max(longest, move)
        for column in range(centres.shape[1]):
            centres[cluster, column] = means[cluster, column]
    for place in range(1, len(losses)):
        other = second if losses[place] == longest else longest
        losses[place] = (losses[place] + other) * (1 + MARGIN) + UNDERFLOW


@kernel(small=SMALL)
def list_doubtful(
    labels: Ints,
    before: Ints,
    leads: Floats,
    losses: Floats,
    doubt: float,
    first: int,
    last: int,
    rows: Ints,
) -> int:
    """Take the losses off these cases' leads, and copy their labels to `before`.

    The cases left in doubt go in `rows`, from `first` on. Returns the end of that list.
    """
    end = first
    for case in range(first, last):
        i = np.uint64(case)
        before[i] = label = labels[i]
        leads[i] = lead = leads[i] - losses[np.uint64(label + 1)]
        rows[np.uint64(end)] = case
        end += not lead > doubt
    return end


@kernel(small=SMALL)
def tally_moves(x: Floats, rows: Ints, before: Ints, labels: Ints, changes: Floats) -> None:
    """Of the cases in `rows`, which it overwrites."""
    count = 0
    for place in range(len(rows)):
        rows[np.uint64(count)] = row = rows[place]
        count += labels[np.uint64(row)] != before[np.uint64(row)]
    for place in range(count):
        ahead = x[np.uint64(rows[np.uint64(min(place + ROWS_AHEAD, count - 1))])]
        prefetch(ahead, 0)
        prefetch(ahead, len(ahead) - 1)
        i = np.uint64(rows[place])
        old, new, size = before[i], np.uint64(labels[i]), 0.0
        for column in range(x.shape[1]):
            changes[new, _SUMS + column] += x[i, column]
            size += abs(x[i, column])
        changes[new, _SIZE] += 1.0
        changes[new, _MOVES] += 1.0
        changes[new, _LARGEST] = max(changes[new, _LARGEST], size)
        if old >= 0:
            for column in range(x.shape[1]):
                changes[old, _SUMS + column] -= x[i, column]
            changes[old, _SIZE] -= 1.0
            changes[old, _MOVES] += 1.0


@kernel(small=SMALL)
def add_changes(tally: Floats, changes: Floats, means: Floats) -> tuple[float, float]:
    """Bring the means up to date. Returns the moves, and twice how far one can be from R's."""
    moves = error = 0.0
    for cluster in range(len(tally)):
        count = changes[cluster, _MOVES]
        moves += count
        size = tally[cluster, _SIZE] = tally[cluster, _SIZE] + changes[cluster, _SIZE]
        tally[cluster, _ROUNDINGS] += count * count + (size if count else 0.0)
        tally[cluster, _LARGEST] = max(tally[cluster, _LARGEST], changes[cluster, _LARGEST])
        for column in range(means.shape[1]):
            tally[cluster, _SUMS + column] += changes[cluster, _SUMS + column]
            means[cluster, column] = tally[cluster, _SUMS + column] / size if size else np.nan
        if size:
            # Ours, those of R's sum, and the two divisions.
            roundings = tally[cluster, _ROUNDINGS] / size + size + 2
            error = max(error, roundings * _EPSILON * tally[cluster, _LARGEST])
    return moves, 2 * error + UNDERFLOW
