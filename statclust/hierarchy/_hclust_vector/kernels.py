"""Merging clusters by their centres: the generic algorithm of Müllner (2011), and its variant.

Each cluster waits in a queue with a neighbour and a lower bound on the cost of reaching it, and is
searched from again only if that neighbour has merged when it comes to the front. Ward's method
looks among the later clusters, and a merged cluster keeps the later half's number. The other two
look among the earlier clusters, and a merged cluster gets a new number, so that no other needs to
hear of it. Of the forms that the paper leaves open, these are the ones that give R's ties.
"""

from typing import NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust.distance import TERMS_PER_CALL, leaf_capacity
from statclust.hierarchy._hclust_vector.search import (
    GONE,
    Centres,
    find_attracted,
    find_neighbour,
    note_centre,
    note_nearest,
    ward_cost,
)

_SMALL = 700


class Queue(NamedTuple):
    """A binary heap of clusters, by the distance to their neighbours.

    Its layout decides which of two tied pairs merges first. It is the textbook's: an entry moves
    only past a strictly larger or smaller one, and the left child wins a tie. That gives R's
    choices.
    """

    #: The clusters, with the next to merge first. Slot i has the children 2i + 1 and 2i + 2.
    entries: Ints
    #: By cluster: its slot, and its distance.
    slot: Ints
    nearest: Floats


@helper
def settle(queue: Queue, size: int, cluster: int, slot: int) -> None:
    """Put `cluster` at `slot`, or as far above or below it as its distance calls for."""
    while slot and queue.nearest[cluster] < queue.nearest[queue.entries[(slot - 1) // 2]]:
        _put(queue, queue.entries[(slot - 1) // 2], slot)
        slot = (slot - 1) // 2
    sink(queue, size, cluster, slot)


@helper
def sink(queue: Queue, size: int, cluster: int, slot: int) -> None:
    entries, nearest = queue.entries, queue.nearest
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        if child + 1 < size and nearest[entries[child + 1]] < nearest[entries[child]]:
            child += 1
        if not nearest[entries[child]] < nearest[cluster]:
            break
        _put(queue, entries[child], slot)
        slot = child
    _put(queue, cluster, slot)


@helper
def remove(queue: Queue, size: int, cluster: int) -> None:
    """Leave `size` - 1 entries."""
    if queue.slot[cluster] < size - 1:
        settle(queue, size - 1, queue.entries[size - 1], queue.slot[cluster])


@helper
def _put(queue: Queue, cluster: int, slot: int) -> None:
    queue.entries[slot], queue.slot[cluster] = cluster, slot


class Merging(NamedTuple):
    """The state between merges. Every cluster is in the queue but the one with no candidates."""

    queue: Queue
    #: By cluster: its neighbour, its place among the centres or GONE, and its lowest row.
    neighbour: Ints
    place: Ints
    first_row: Ints
    #: By cluster, for Ward's method: the steps made when it last merged, and chose its neighbour.
    merged_at: Ints
    chose_at: Ints
    #: By step: the lowest rows of the two clusters merged, and the cost.
    merged: Ints
    costs: Floats
    #: One entry: the lowest number that is still a cluster.
    oldest: Ints
    #: Scratch for a list of clusters.
    found: Ints


@kernel(small=_SMALL)
def find_neighbours(centres: Centres, state: Merging, first: int, last: int) -> None:
    """Search from the places `first` to `last`."""
    point, costs = np.empty(len(centres.tree.by_column)), np.empty(leaf_capacity(centres.tree))
    for place in range(first, last):
        cluster = centres.cluster[place]
        cost, neighbour, _ = find_neighbour(centres, place, point, costs)
        state.queue.nearest[cluster], state.neighbour[cluster] = cost, neighbour


@kernel(small=20_000)
def order_queue(queue: Queue) -> None:
    for slot in range(len(queue.entries) - 1, -1, -1):
        sink(queue, len(queue.entries), queue.entries[slot], slot)


@kernel(small=_SMALL)
def merge_by_ward(centres: Centres, state: Merging, step: int, last: int) -> int:
    """Make some of the merges from `step` to `last`, and return the next step."""
    point, costs = np.empty(len(centres.tree.by_column)), np.empty(leaf_capacity(centres.tree))
    queue, n, n_searched = state.queue, len(state.costs) + 1, 0
    while step < last and n_searched * (len(point) + 4) < TERMS_PER_CALL:
        size, cluster = n - 1 - step, queue.entries[0]
        partner = state.neighbour[cluster]
        if state.merged_at[partner] <= state.chose_at[cluster]:
            remove(queue, size, cluster)
            _merge(centres, state, step, cluster, partner, partner, False)
            step, size = step + 1, size - 1
            state.merged_at[cluster] = state.merged_at[partner] = step
            n_found, n_gaps = find_attracted(
                centres, queue.nearest, state.place[partner], cluster, point, costs, state.found
            )
            n_searched += n_gaps
            # The order of these moves shapes the queue.
            _sort(state.found, n_found)
            for other in state.found[:n_found]:
                queue.nearest[other] = _cost_between(centres, state, other, partner)
                state.neighbour[other], state.chose_at[other] = partner, step
                settle(queue, size, other, queue.slot[other])
            cluster = partner
        if cluster < n - 1:
            n_searched += _search_again(centres, state, size, cluster, point, costs)
            state.chose_at[cluster] = step
            note_nearest(centres, state.place[cluster], queue.nearest[cluster])
    return step


@kernel(small=_SMALL)
def merge_by_distance(
    centres: Centres, state: Merging, is_median: bool, step: int, last: int
) -> int:
    """Make some of the merges from `step` to `last`, and return the next step."""
    point, costs = np.empty(len(centres.tree.by_column)), np.empty(leaf_capacity(centres.tree))
    queue, n, n_searched = state.queue, len(state.costs) + 1, 0
    while step < last and n_searched * (len(point) + 4) < TERMS_PER_CALL:
        size, cluster = n - 1 - step, queue.entries[0]
        partner = state.neighbour[cluster]
        if state.place[partner] != GONE:
            new, was_oldest = n + step, partner == state.oldest[0]
            _merge(centres, state, step, cluster, partner, new, is_median)
            step += 1
            if size == 1:
                break
            while state.place[state.oldest[0]] == GONE:
                state.oldest[0] += 1
            remove(queue, size, state.oldest[0] if was_oldest else partner)
            queue.slot[new] = queue.slot[cluster]
            size, cluster = size - 1, new
        n_searched += _search_again(centres, state, size, cluster, point, costs)
    return step


@helper
def _sort(values: Ints, count: int) -> None:
    """Shell's sort of the first `count`. Numba's own takes long to compile."""
    gap = count
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for i in range(gap, count):
            value, place = values[i], i
            while place >= gap and values[place - gap] > value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value


@helper
def _search_again(
    centres: Centres, state: Merging, size: int, cluster: int, point: Floats, costs: Floats
) -> int:
    cost, neighbour, n_searched = find_neighbour(centres, state.place[cluster], point, costs)
    state.queue.nearest[cluster], state.neighbour[cluster] = cost, neighbour
    settle(state.queue, size, cluster, state.queue.slot[cluster])
    return n_searched


@helper
def _merge(
    centres: Centres, state: Merging, step: int, one: int, other: int, new: int, is_median: bool
) -> None:
    rows = state.first_row[one], state.first_row[other]
    state.merged[step, 0], state.merged[step, 1] = min(rows), max(rows)
    state.costs[step], state.first_row[new] = state.queue.nearest[one], min(rows)
    # The heavier half's place is the nearer to the new centre, so its boxes stretch less.
    kept, freed, weight = state.place[one], state.place[other], centres.weight
    if weight[kept] < weight[freed]:
        kept, freed = freed, kept
    total = weight[kept] + weight[freed]
    for column in range(len(centres.tree.by_column)):
        values = centres.tree.by_column[column]
        if is_median:
            values[kept] = (values[kept] + values[freed]) / 2
        else:
            values[kept] = (values[kept] * weight[kept] + values[freed] * weight[freed]) / total
    state.place[one] = state.place[other] = centres.cluster[freed] = GONE
    state.place[new], centres.cluster[kept], weight[kept] = kept, new, total
    note_centre(centres, kept)


@helper
def _cost_between(centres: Centres, state: Merging, earlier: int, later: int) -> float:
    by_column, one, other = centres.tree.by_column, state.place[earlier], state.place[later]
    gap = 0.0
    for column in range(len(by_column)):
        difference = by_column[column, one] - by_column[column, other]
        gap += difference * difference
    return ward_cost(gap, centres.weight[one], centres.weight[other])
