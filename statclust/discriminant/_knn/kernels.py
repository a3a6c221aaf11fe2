"""Who votes for a case, and who wins.

``?knn`` says only that ties at the k-th distance all vote, and that ties are broken at random.
The rest comes from experiments, which the reference case ``discriminant/knn`` repeats:

1. A squared distance up to 1.0001 times the k-th is a near tie, and votes if there is room.
2. There is room for 2k - 1 voters. The training rows are met in order, and the room grows by one
   whenever a row that ties exactly with the k-th so far would not fit ("near").
3. The classes are met in order. The j-th to tie with the leader takes over with probability 1/j,
   which uses one draw even if a later class has more votes ("votes").
4. Without `use_all`, the ties are sampled as they are met, with one draw to accept and one to find
   a place. The places are counted past the nearer voters, so some are never given up ("sampled").
"""

import numpy as np
from numpy.typing import NDArray

from statclust._core.frames import Floats, Ints, Mask
from statclust._core.kernels import helper, kernel
from statclust.distance import (
    ROOT,
    SMALL,
    TERMS_PER_CALL,
    Index,
    box_gap,
    fill_gaps,
    leaf_capacity,
    next_node,
    squared_distance,
)

_NEARLY = 1e-4
_BLOCK = 256


@helper
def _insert(gaps: Floats, rows: Ints, size: int, gap: float, row: int) -> None:
    """Into the sorted first `size` entries, after its equals."""
    while size and gap < gaps[size - 1]:
        gaps[size], rows[size] = gaps[size - 1], rows[size - 1]
        size -= 1
    gaps[size], rows[size] = gap, row


@helper
def _within_reach(gaps: Floats, size: int, k: int) -> int:
    while size > k and gaps[size - 1] > gaps[k - 1] * (1 + _NEARLY):
        size -= 1
    return size


@helper
def _search_tree(
    index: Index, point: Floats, own: int, k: int, block: Floats, gaps: Floats, rows: Ints
) -> int:
    """List the k nearest rows but `own`, with all their near ties, and return how many they are."""
    home = ROOT
    for _ in range(index.height):
        home = 2 * home + int(box_gap(index, point, 2 * home + 1) < box_gap(index, point, 2 * home))
    size, reach = 0, np.inf
    node, height = ROOT, index.height
    while node:
        is_near = box_gap(index, point, node) <= reach
        if is_near and height == 0:
            start, stop = fill_gaps(index, point, 0, node, block)
            for j in range(stop - start):
                if block[j] <= reach and index.rows[start + j] != own:
                    _insert(gaps, rows, size, block[j], index.rows[start + j])
                    size = _within_reach(gaps, size + 1, k)
                    if size >= k:
                        reach = gaps[k - 1] * (1 + _NEARLY)
        node, height = next_node(node, height, home, is_near)
    return size


@helper
def _admit(
    gaps: Floats, rows: Ints, size: int, room: int, k: int, gap: float, row: int
) -> tuple[int, int, float]:
    """Rule 2 for one row within reach. Returns the size of the list, its room, and the reach."""
    _insert(gaps, rows, size, gap, row)
    if size == room and gaps[size] == gaps[k - 1]:
        room += 1
    size = min(size + 1, room)
    return size, room, gaps[k - 1] * (1 + _NEARLY) if size >= k else np.inf


@helper
def _search_in_order(
    by_column: Floats, point: Floats, own: int, k: int, block: Floats, gaps: Floats, rows: Ints
) -> int:
    """The same, but with only those near ties that rule 2 has room for."""
    size, room, reach = 0, 2 * k - 1, np.inf
    for start in range(0, by_column.shape[1], _BLOCK):
        count = min(_BLOCK, by_column.shape[1] - start)
        for j in range(count):
            block[j] = 0.0
        for column in range(len(point)):
            value, others = point[column], by_column[column, start : start + count]
            for j in range(count):
                difference = value - others[j]
                block[j] += difference * difference
        for j in range(count):
            if block[j] <= reach and start + j != own:
                size, room, reach = _admit(gaps, rows, size, room, k, block[j], start + j)
    return _within_reach(gaps, size, k)


@helper
def _clearly_nearer(gaps: Floats, k: int) -> int:
    count = 0
    while gaps[count] < gaps[k - 1] * (1 - _NEARLY):
        count += 1
    return count


@helper
def _needs_sample(gaps: Floats, size: int, k: int, use_all: bool) -> bool:
    return not use_all and size > k and _clearly_nearer(gaps, k) < k - 1


@kernel(small=SMALL)
def votes_by_tree(
    index: Index,
    by_column: Floats,
    classes: Ints,
    queries: Floats,
    own_rows: Ints,
    k: int,
    use_all: bool,
    votes: Ints,
    needs_sample: Mask,
) -> None:
    """Fill in each query's votes, or mark it if its voters have to be drawn."""
    block = np.empty(max(_BLOCK, leaf_capacity(index)))
    gaps, rows = np.empty(len(classes) + 1), np.empty(len(classes) + 1, np.int64)
    for query in range(len(queries)):
        point, own = queries[query], own_rows[query]
        size = _search_tree(index, point, own, k, block, gaps, rows)
        needs_sample[query] = _needs_sample(gaps, size, k, use_all)
        if needs_sample[query]:
            continue
        is_order_needed = size >= 2 * k and gaps[size - 1] > gaps[k - 1] if use_all else size > k
        if is_order_needed:
            size = _search_in_order(by_column, point, own, k, block, gaps, rows)
        for j in range(size if use_all else k):
            votes[query, classes[rows[j]]] += 1


@kernel(small=10_000)
def votes_by_floors(
    floors: NDArray[np.float32],
    unit: float,
    x: Floats,
    classes: Ints,
    queries: Floats,
    own_rows: Ints,
    k: int,
    use_all: bool,
    votes: Ints,
    needs_sample: Mask,
) -> None:
    """The same, measuring only rows whose floor is within reach. No gap is below its floor."""
    gaps, rows = np.empty(len(x) + 1), np.empty(len(x) + 1, np.int64)
    for query in range(len(queries)):
        size, room, reach, least = 0, 2 * k - 1, np.inf, floors[query]
        for row in range(len(x)):
            if float(least[row]) * unit <= reach and row != own_rows[query]:
                gap = squared_distance(queries[query], x[row])
                if gap <= reach:
                    size, room, reach = _admit(gaps, rows, size, room, k, gap, row)
        size = _within_reach(gaps, size, k)
        needs_sample[query] = _needs_sample(gaps, size, k, use_all)
        if not needs_sample[query]:
            for j in range(size if use_all else k):
                votes[query, classes[rows[j]]] += 1


@helper
def _sample_ties(gaps: Floats, rows: Ints, size: int, k: int, draws: Floats, used: int) -> int:
    """Leave the voters in the first k of `rows`, by rule 4. Returns the draws used so far."""
    nearer = _clearly_nearer(gaps, k)
    for j in range(k, size):
        is_accepted = (j - nearer + 1) * draws[used] < k - nearer
        used += 1
        if is_accepted:
            place = 2 * nearer + int(draws[used] * (k - nearer))
            used += 1
            if place < k:
                rows[place] = rows[j]
    return used


@kernel(small=SMALL)
def elect(
    by_column: Floats,
    classes: Ints,
    queries: Floats,
    own_rows: Ints,
    k: int,
    fewest: int,
    votes: Ints,
    needs_sample: Mask,
    draws: Floats,
    winners: Ints,
    shares: Floats,
) -> tuple[int, int]:
    """Decide queries in order, while time and `draws` last. Returns how many of each were used.

    The winner is -1 where no class has the `fewest` votes, which rise with each tie beyond k.
    """
    block = np.empty(_BLOCK)
    gaps, rows = np.empty(len(classes) + 1), np.empty(len(classes) + 1, np.int64)
    used, terms = 0, 0
    for query in range(len(queries)):
        if terms > TERMS_PER_CALL or used + votes.shape[1] > len(draws):
            return query, used
        if needs_sample[query]:
            size = _search_in_order(
                by_column, queries[query], own_rows[query], k, block, gaps, rows
            )
            if used + 2 * size + votes.shape[1] > len(draws):
                return query, used
            terms += by_column.size
            used = _sample_ties(gaps, rows, size, k, draws, used)
            for j in range(k):
                votes[query, classes[rows[j]]] += 1
        total = 0
        for each in range(votes.shape[1]):
            total += votes[query, each]
        winner, tied = -1, 1
        most = fewest - 1 + total - k if fewest else 0
        for each in range(votes.shape[1]):
            if votes[query, each] > most:
                winner, tied, most = each, 1, votes[query, each]
            elif votes[query, each] == most and most >= fewest:
                tied += 1
                if tied * draws[used] < 1:
                    winner = each
                used += 1
        winners[query], shares[query] = winner, most / total
    return len(queries), used
