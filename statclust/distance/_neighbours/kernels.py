"""A k-d tree (Friedman, Bentley and Finkel, 1977), and the steps that every search of it shares.

A search compares *gaps*: distances or, where the index says so, their squares. The terms of a gap
are added in column order, as in `dist`, and so are those of the gap to a box. Rounding therefore
never puts a box further away than a point inside it, and searches are exact on ties.

Stored distances make a tree of one leaf, so the same searches serve them.
"""

import math
from typing import NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust.distance._dist.kernels import row_offset

SMALL = 1300
ROOT = 1
#: A search that cannot be split up beforehand returns after about this many terms of gaps.
TERMS_PER_CALL = 30_000_000


class Index(NamedTuple):
    """Points sorted into *places*, leaf by leaf. Node i has the children 2i and 2i + 1."""

    #: The transposed data by place. It has no rows if the distances are stored.
    by_column: Floats
    #: The stored distances, or none.
    stored: Floats
    #: The row of the data at each place.
    rows: Ints
    #: Each leaf's first place, and then the number of places.
    edges: Ints
    #: The corners of each node's box.
    low: Floats
    high: Floats
    #: The number of steps from the root down to a leaf.
    height: int
    #: Whether gaps are squared distances.
    squared: bool


@helper
def places_under(index: Index, node: int, height: int) -> tuple[int, int]:
    n_leaves = 1 << index.height
    return index.edges[(node << height) - n_leaves], index.edges[((node + 1) << height) - n_leaves]


@helper
def leaf_at(index: Index, place: int) -> int:
    n_leaves = 1 << index.height
    return n_leaves + ((place + 1) * n_leaves - 1) // len(index.rows)


@helper
def load_point(by_column: Floats, place: int, point: Floats) -> None:
    for column in range(len(point)):
        point[column] = by_column[column, place]


@helper
def next_node(node: int, height: int, home: int, enter: bool) -> tuple[int, int]:
    """The next node and its height, depth first from the leaf `home` outward. Node 0 is the end."""
    if enter and height > 0:
        return 2 * node + ((home >> (height - 1)) & 1), height - 1
    while node > ROOT and (node ^ (home >> height)) & 1:
        node, height = node >> 1, height + 1
    return node ^ 1, height


@helper
def box_gap(index: Index, point: Floats, node: int) -> float:
    """No point under `node` has a smaller gap to `point`."""
    total, box = 0.0, np.uint64(node)
    for column in range(len(point)):
        inside = min(max(point[column], index.low[box, column]), index.high[box, column])
        difference = point[column] - inside
        total += difference * difference
    return total if index.squared else math.sqrt(total)


@helper
def fill_gaps(index: Index, point: Floats, place: int, leaf: int, gaps: Floats) -> tuple[int, int]:
    """Write the gaps to a leaf's points at the start of `gaps`, and return their range of places.

    They are measured from `point` or, if the distances are stored, from `place`.
    """
    start, stop = places_under(index, leaf, 0)
    if len(point) == 0:
        for other in range(place):
            gaps[other] = index.stored[row_offset(stop, other) + place]
        gaps[place] = 0.0
        for other in range(place + 1, stop):
            gaps[other] = index.stored[row_offset(stop, place) + other]
        return start, stop
    for column in range(len(point)):
        own = point[column]
        for j in range(stop - start):
            difference = own - index.by_column[column, np.uint64(start + j)]
            gaps[j] = (gaps[j] if column else 0.0) + difference * difference
    if not index.squared:
        for j in range(stop - start):
            gaps[j] = math.sqrt(gaps[j])
    return start, stop


@helper
def leaf_capacity(index: Index) -> int:
    return (len(index.rows) >> index.height) + 1


@kernel(small=SMALL)
def split_nodes(index: Index, height: int, first: int, last: int) -> None:
    """Box the nodes from `first` to `last` and, above the leaves, halve each on its widest side."""
    for node in range(first, last):
        start, stop = places_under(index, node, height)
        widest, most = 0, -1.0
        for column in range(len(index.by_column)):
            values = index.by_column[column, start:stop]
            low = high = values[0]
            for j in range(len(values)):
                low, high = min(low, values[j]), max(high, values[j])
            index.low[node, column], index.high[node, column] = low, high
            if high - low > most:
                widest, most = column, high - low
        if height > 0:
            _select(index, widest, start, stop - 1, places_under(index, 2 * node, height - 1)[1])


@helper
def _select(index: Index, column: int, left: int, right: int, middle: int) -> None:
    """Hoare's FIND: leave no larger value before `middle`, and no smaller one after it."""
    values, scramble = index.by_column[column], 1
    while left < right:
        # Pivots from scattered places keep sorted and periodic data from taking quadratic time.
        scramble = scramble * 48271 % 2147483647
        pivot = values[left + scramble % (right - left + 1)]
        up, down = left, right
        while up <= down:
            while values[np.uint64(up)] < pivot:
                up += 1
            while values[np.uint64(down)] > pivot:
                down -= 1
            if up <= down:
                a, b, moved = np.uint64(up), np.uint64(down), index.by_column
                index.rows[a], index.rows[b] = index.rows[b], index.rows[a]
                for each in range(len(moved)):
                    moved[each, a], moved[each, b] = moved[each, b], moved[each, a]
                up, down = up + 1, down - 1
        if down < middle:
            left = up
        if middle < up:
            right = down


@kernel(small=SMALL)
def fill_smallest_gaps(index: Index, count: int, first: int, last: int, out: Floats) -> None:
    """Give each place's row of `out` its `count` smallest gaps, its own 0 included.

    The largest comes first, and `out` may have room for that one alone.
    """
    point, gaps = np.empty(len(index.by_column)), np.empty(leaf_capacity(index))
    heap = np.empty(count)
    for place in range(first, last):
        load_point(index.by_column, place, point)
        heap.fill(np.inf)
        node, height, home = ROOT, index.height, leaf_at(index, place)
        while node:
            is_near = box_gap(index, point, node) < heap[0]
            if is_near and height == 0:
                start, stop = fill_gaps(index, point, place, node, gaps)
                for j in range(stop - start):
                    if gaps[j] < heap[0]:
                        _replace_largest(heap, gaps[j])
            node, height = next_node(node, height, home, is_near)
        for j in range(out.shape[1]):
            out[place, j] = heap[j]


@helper
def _replace_largest(heap: Floats, gap: float) -> None:
    hole, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= gap:
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    heap[hole] = gap


@kernel(small=SMALL)
def fill_nearest(
    index: Index,
    lowest_row: Ints,
    queries: Floats,
    first: int,
    last: int,
    nearest: Ints,
    nearest_gap: Floats,
) -> None:
    """Find the row nearest to each of the transposed `queries`; the lowest, on a tie."""
    point, gaps = np.empty(len(queries)), np.empty(leaf_capacity(index))
    for query in range(first, last):
        load_point(queries, query, point)
        home = ROOT
        for _ in range(index.height):
            home = 2 * home + (
                box_gap(index, point, 2 * home + 1) < box_gap(index, point, 2 * home)
            )
        best = (np.inf, len(index.rows))
        node, height = ROOT, index.height
        while node:
            is_near = (box_gap(index, point, node), lowest_row[node]) < best
            if is_near and height == 0:
                start, stop = fill_gaps(index, point, 0, node, gaps)
                for other in range(start, stop):
                    if (gaps[other - start], index.rows[other]) < best:
                        best = (gaps[other - start], index.rows[other])
            node, height = next_node(node, height, home, is_near)
        nearest_gap[query], nearest[query] = best


@kernel(small=SMALL)
def fill_neighbours(
    index: Index, lowest_row: Ints, first: int, last: int, rows: Ints, found: Floats
) -> None:
    """By row, the nearest other rows in order and their gaps. The lowest wins a tie."""
    point, gaps = np.empty(len(index.by_column)), np.empty(leaf_capacity(index))
    for place in range(first, last):
        load_point(index.by_column, place, point)
        nearest, least = rows[index.rows[place]], found[index.rows[place]]
        least.fill(np.inf)
        node, height, home = ROOT, index.height, leaf_at(index, place)
        while node:
            is_near = (box_gap(index, point, node), lowest_row[node]) < (least[-1], nearest[-1])
            if is_near and height == 0:
                start, stop = fill_gaps(index, point, place, node, gaps)
                for other in range(start, stop):
                    gap, row, slot = gaps[other - start], index.rows[other], len(least) - 1
                    if other != place and (gap, row) < (least[slot], nearest[slot]):
                        while slot and (gap, row) < (least[slot - 1], nearest[slot - 1]):
                            least[slot], nearest[slot] = least[slot - 1], nearest[slot - 1]
                            slot -= 1
                        least[slot], nearest[slot] = gap, row
            node, height = next_node(node, height, home, is_near)
