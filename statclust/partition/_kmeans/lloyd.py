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
from statclust._core.kernels import kernel
from statclust._core.work import row_ranges, thread_count, threaded
from statclust.distance import squared_distance
from statclust.partition._kmeans.kernels import (
    MARGIN,
    NO_RUNNER_UP,
    SMALL,
    UNDERFLOW,
    assign_nearest,
    move_to_means,
)

_CELLS_WORTH_A_THREAD = 200_000


class Lloyd:
    """The state between passes."""

    def __init__(self, x: Floats, centres: Floats) -> None:
        n, k = len(x), len(centres)
        self._x, self._parts = x, _parts(x, k)
        #: By case: its cluster, the one in whose sum it is, and its lead.
        self.labels, self._summed_in = np.zeros(n, dtype=np.int64), np.full(n, -1, dtype=np.int64)
        self._leads, self._doubtful = np.zeros(n), np.empty(n, dtype=np.int64)
        #: The centres for the next pass, and those to which the leads refer.
        self._means, self._centres = centres, centres.copy()
        self._sums, self._sizes = np.zeros(centres.shape), np.zeros(k, dtype=np.int64)
        self._roundings, self._losses = np.zeros(k), np.zeros(k)
        #: What one rounding can do to a sum of one case, as a distance.
        self._rounding = sys.float_info.epsilon * max(x.max(), -x.min()) * math.sqrt(x.shape[1])
        #: With no more lead than this, a case may be nearer to another of R's centres.
        self._doubt = 0.0

    def one_pass(self) -> bool:
        """True if any case moved."""
        if self._assign() <= self._doubt and self._doubt:
            move_to_means(self._x, self._summed_in, self._means, self._sizes)
            self._assign()
        roundings = follow_moves(
            self._x,
            self.labels,
            self._summed_in,
            self._sums,
            self._sizes,
            self._roundings,
            self._means,
        )
        self._doubt = 2 * roundings * self._rounding + UNDERFLOW
        return roundings > 0

    def _assign(self) -> float:
        """Give each case the nearest of the means, and return the least lead that was measured."""
        move_centres(self._centres, self._means, self._losses)
        if len(self._parts) == 1:
            return self._assign_part(0, len(self._x))
        return min(threaded(lambda part: self._assign_part(*part), self._parts))

    def _assign_part(self, first: int, last: int) -> float:
        labels, leads, rows = self.labels, self._leads, self._doubtful
        end = list_doubtful(labels, leads, self._losses, self._doubt, first, last, rows)
        return assign_nearest(self._x, rows[first:end], self._centres, labels, leads, NO_RUNNER_UP)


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
    """
    longest = second = 0.0
    for cluster in range(len(centres)):
        squared = squared_distance(centres[cluster], means[cluster])
        # An empty cluster's centre is NaN, and is nearest to no case.
        move = math.sqrt(squared) if squared > 0.0 else 0.0
        losses[cluster] = move
        second, longest = max(second, min(move, longest)), max(longest, move)
        for column in range(centres.shape[1]):
            centres[cluster, column] = means[cluster, column]
    for cluster in range(len(centres)):
        other = second if losses[cluster] == longest else longest
        losses[cluster] = (losses[cluster] + other) * (1 + MARGIN) + UNDERFLOW


@kernel(small=SMALL)
def list_doubtful(
    labels: Ints, leads: Floats, losses: Floats, doubt: float, first: int, last: int, rows: Ints
) -> int:
    """Take the losses off these cases' leads. Those left in doubt go in `rows`, from `first` on.

    Returns the end of that list.
    """
    end = first
    for i in range(first, last):
        lead = leads[np.uint64(i)] - losses[np.uint64(labels[np.uint64(i)])]
        leads[np.uint64(i)], rows[np.uint64(end)] = lead, i
        end += not lead > doubt
    return end


@kernel(small=SMALL)
def follow_moves(
    x: Floats,
    labels: Ints,
    summed_in: Ints,
    sums: Floats,
    sizes: Ints,
    roundings: Floats,
    means: Floats,
) -> float:
    """Bring the sums and means up to date with the labels.

    Returns by how many roundings a mean can differ from R's, or 0 if no case moved. To round a sum
    of m cases counts as m roundings.
    """
    moved = False
    for i in range(len(x)):
        if labels[i] != summed_in[i]:
            old, new = summed_in[i], labels[i]
            moved, summed_in[i] = True, new
            if old >= 0:
                roundings[old] += sizes[old]
                sizes[old] -= 1
                for column in range(x.shape[1]):
                    sums[old, column] -= x[i, column]
            sizes[new] += 1
            roundings[new] += sizes[new]
            for column in range(x.shape[1]):
                sums[new, column] += x[i, column]
    most = 0.0
    for cluster in range(len(sums)):
        size = sizes[cluster]
        for column in range(x.shape[1]):
            means[cluster, column] = sums[cluster, column] / size if size else np.nan
        if size and moved:
            # Ours, those of R's sum, and the two divisions.
            most = max(most, roundings[cluster] / size + size + 2)
    return most
