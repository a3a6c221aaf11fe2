"""Each case's extreme distances, from which the clusters' diameters and separations follow."""

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import kernel
from statclust._core.work import row_ranges
from statclust.distance import Dist, row_offset


def furthest_and_nearest(d: Dist, labels: Ints) -> tuple[Floats, Floats]:
    """For each case: the furthest in its cluster, and the nearest outside."""
    n, values = d.size, np.ascontiguousarray(d.values)
    within, between = np.zeros(n), np.full(n, np.inf)
    for first, last in row_ranges(n, 2 * n):
        extremes(values, labels, first, last, within, between)
    return within, between


@kernel(small=40_000)
def extremes(
    d: Floats, labels: Ints, first: int, last: int, within: Floats, between: Floats
) -> None:
    n = len(labels)
    for row in range(first, last):
        source, own = d[row_offset(n, row) + row + 1 : row_offset(n, row) + n], labels[row]
        others, inside, outside = labels[row + 1 :], within[row + 1 :], between[row + 1 :]
        for j in range(len(source)):
            inside[j] = max(inside[j], source[j] if others[j] == own else 0.0)
            outside[j] = min(outside[j], np.inf if others[j] == own else source[j])
        furthest, nearest = within[row], between[row]
        for j in range(len(source)):
            furthest = max(furthest, source[j] if others[j] == own else 0.0)
            nearest = min(nearest, np.inf if others[j] == own else source[j])
        within[row], between[row] = furthest, nearest
