"""Each case's total distance to each cluster, and the width that follows from those.

The distances are added in the cases' order, as R adds them. The order matters because cases with
equal widths are listed by their last bits.
"""

import math

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import kernel
from statclust.distance import row_offset

_ROWS = 4
_BLOCK = 256


@kernel(small=40_000)
def add_distances(d: Floats, labels: Ints, first: int, last: int, totals: Floats) -> None:
    """Add the distances from rows `first` to `last` to later rows, for the cases at both ends.

    Four rows go together, since each one's sum waits on its last step.
    """
    n, k = len(labels), len(totals)
    sums = np.empty((k, _ROWS))
    for top in range(first, last, _ROWS):
        count = min(_ROWS, last - top)
        shared = top + _ROWS if count == _ROWS else n
        for place in range(count):
            row = top + place
            offset = row_offset(n, row)
            source, target = d[offset + row + 1 : offset + n], totals[labels[row], row + 1 :]
            for j in range(len(source)):
                target[j] += source[j]
            for label in range(k):
                sums[label, place] = totals[label, row]
            for j in range(row + 1, shared):
                sums[labels[j], place] += d[offset + j]
        if shared < n:
            a, b = d[row_offset(n, top) + shared :], d[row_offset(n, top + 1) + shared :]
            c, e = d[row_offset(n, top + 2) + shared :], d[row_offset(n, top + 3) + shared :]
            rest = labels[shared:]
            for j in range(len(rest)):
                own = np.uint64(rest[j])
                sums[own, 0] += a[j]
                sums[own, 1] += b[j]
                sums[own, 2] += c[j]
                sums[own, 3] += e[j]
        for place in range(count):
            for label in range(k):
                totals[label, top + place] = sums[label, place]


@kernel(small=600)
def add_from_coordinates(
    by_column: Floats, labels: Ints, is_euclidean: bool, first: int, last: int, totals: Floats
) -> None:
    """The same sums, in `totals` of these cases alone, with no distance stored."""
    terms = np.empty(_BLOCK)
    for start in range(first, last, _BLOCK):
        stop = min(start + _BLOCK, last)
        for other in range(len(labels)):
            for j in range(stop - start):
                terms[j] = 0.0
            for column in range(len(by_column)):
                own, values = by_column[column, other], by_column[column, start:stop]
                if is_euclidean:
                    for j in range(len(values)):
                        terms[j] += (values[j] - own) * (values[j] - own)
                else:
                    for j in range(len(values)):
                        terms[j] += abs(values[j] - own)
            target = totals[labels[other], start - first : stop - first]
            if is_euclidean:
                for j in range(len(target)):
                    target[j] += math.sqrt(terms[j])
            else:
                for j in range(len(target)):
                    target[j] += terms[j]


@kernel(small=40_000)
def fill_widths(
    totals: Floats, labels: Ints, sizes: Ints, as_fit: bool, neighbours: Ints, widths: Floats
) -> None:
    """R's fits round another way than its `silhouette`, which decides the order of equal widths."""
    for case in range(len(labels)):
        own, between = labels[case], np.inf
        for other in range(len(sizes)):
            mean = totals[other, case] / sizes[other]
            if other != own and mean < between:
                neighbours[case], between = other, mean
        within = totals[own, case] / (sizes[own] - 1) if sizes[own] > 1 else between
        if within == between:
            widths[case] = 0.0
        elif not as_fit:
            widths[case] = (between - within) / max(within, between)
        else:
            widths[case] = between / within - 1 if within > between else 1 - within / between
