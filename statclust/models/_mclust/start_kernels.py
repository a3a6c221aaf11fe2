"""Agglomeration by the likelihood of unconstrained Gaussians (Fraley, 1998).

A group of n cases with scatter W scores n log(|W / n| + (tr W + ridge) / n), and a merge costs the
rise in the total score. Each W is held as a triangular root, and updated by Givens rotations.

Three habits of R decide its tree. They were found by measuring its merge costs.

- Only the newest group has its true root. Row m of an older group's root is its first row from
  column m on, which changes the determinant of a merge with three or more older cases.
- A group's score stays as it was when the merge was costed.
- Groups sit in slots, the last moves into any slot that is freed, and the last pair wins a tie.
"""

import math
from typing import NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel

_ROOT_HALF = math.sqrt(0.5)


class Groups(NamedTuple):
    """By slot. `costs` packs each slot's costs with the slots before it."""

    first_case: Ints
    sizes: Ints
    means: Floats
    traces: Floats
    scores: Floats
    first_rows: Floats
    costs: Floats
    nearest: Ints
    #: The newest group's slot, and its root.
    newest: Ints
    newest_root: Floats
    #: Room for a merge's root, the gap between its means, and one row.
    root: Floats
    gap: Floats
    row: Floats
    #: Whether a merge costs only its rise in the sum of squares, as in Ward's method.
    spherical: bool


@helper
def _place(one: int, other: int) -> int:
    low, high = (one, other) if one < other else (other, one)
    return high * (high - 1) // 2 + low


@helper
def _rotate_in(root: Floats, row: Floats, start: int) -> None:
    for j in range(start, len(row)):
        length = math.sqrt(root[j, j] * root[j, j] + row[j] * row[j])
        if length > 0:
            cosine, sine = root[j, j] / length, row[j] / length
            root[j, j] = length
            for k in range(j + 1, len(row)):
                above = root[j, k]
                root[j, k] = cosine * above + sine * row[k]
                row[k] = cosine * row[k] - sine * above


@helper
def _gap(groups: Groups, one: int, other: int) -> float:
    """Put the merge's own contribution to the root in `gap`, and return its sum of squares."""
    a, b = groups.sizes[one], groups.sizes[other]
    weight = _ROOT_HALF if a + b == 2 else math.sqrt(a * b / (a + b))
    squares = 0.0
    for j in range(len(groups.row)):
        gap = groups.gap[j] = (groups.means[one, j] - groups.means[other, j]) * weight
        squares += gap * gap
    return squares


@helper
def _merged_root(groups: Groups, one: int, other: int) -> None:
    """Fill `root`, once `gap` is known."""
    root, row, newest = groups.root, groups.row, groups.newest[0]
    d, has_newest = len(row), newest in (one, other)
    for j in range(d):
        for k in range(j, d):
            root[j, k] = groups.newest_root[j, k] if has_newest else 0.0
    ones = 0 if one == newest else min(groups.sizes[one] - 1, d)
    others = 0 if other == newest else min(groups.sizes[other] - 1, d)
    # The rows of the older groups' roots, and then the gap.
    for turn in range(ones + others + 1):
        slot, start = (one, turn) if turn < ones else (other, turn - ones)
        is_gap = turn == ones + others
        start = 0 if is_gap else start
        for j in range(start, d):
            row[j] = groups.gap[j] if is_gap else groups.first_rows[slot, j]
        _rotate_in(root, row, start)


@helper
def _cost(groups: Groups, one: int, other: int, ridge: float) -> float:
    squares = _gap(groups, one, other)
    if groups.spherical:
        return squares
    d, size = len(groups.row), groups.sizes[one] + groups.sizes[other]
    trace = groups.traces[one] + groups.traces[other] + squares
    score = math.log((trace + ridge) / size)
    if size > d:
        _merged_root(groups, one, other)
        log_determinant = -d * math.log(size)
        for j in range(d):
            pivot = groups.root[j, j]
            log_determinant += 2 * math.log(pivot) if pivot > 0 else -math.inf
        gap = abs(score - log_determinant)
        score = max(score, log_determinant) + math.log1p(math.exp(-gap))
    return size * score - (groups.scores[one] + groups.scores[other])


@helper
def _rescan(costs: Floats, nearest: Ints, slot: int) -> None:
    start, least = _place(0, slot), math.inf
    for other in range(slot):
        if costs[start + other] <= least:
            least = costs[start + other]
            nearest[slot] = other


@helper
def _join(groups: Groups, kept: int, freed: int) -> None:
    a, b = groups.sizes[kept], groups.sizes[freed]
    groups.traces[kept] += groups.traces[freed] + _gap(groups, kept, freed)
    _merged_root(groups, kept, freed)
    groups.scores[kept] += groups.scores[freed] + groups.costs[_place(kept, freed)]
    for j in range(len(groups.row)):
        groups.means[kept, j] += (groups.means[freed, j] - groups.means[kept, j]) * b / (a + b)
        groups.first_rows[kept, j] = groups.root[0, j]
        for k in range(j, len(groups.row)):
            groups.newest_root[j, k] = groups.root[j, k]
    groups.sizes[kept] = a + b
    groups.first_case[kept] = min(groups.first_case[kept], groups.first_case[freed])
    groups.newest[0] = kept


@helper
def _move(groups: Groups, last: int, freed: int) -> None:
    groups.first_case[freed], groups.sizes[freed] = groups.first_case[last], groups.sizes[last]
    groups.traces[freed], groups.scores[freed] = groups.traces[last], groups.scores[last]
    for j in range(len(groups.row)):
        groups.means[freed, j] = groups.means[last, j]
        groups.first_rows[freed, j] = groups.first_rows[last, j]
    for other in range(last):
        if other != freed:
            groups.costs[_place(other, freed)] = groups.costs[_place(other, last)]


@kernel(small=0)
def merge_groups(groups: Groups, ridge: float, pairs: Ints, first: int, last: int) -> None:
    """Steps `first` to `last`. Each writes the two groups' first cases into a column of `pairs`.

    The n steps before step 0 merge nothing. Each costs one case with those before it.
    """
    costs, nearest = groups.costs, groups.nearest
    for step in range(first, last):
        kept = freed = len(nearest) + step
        remaining = kept + 1
        if step >= 0:
            remaining = len(nearest) - step - 1
            freed, least = 1, np.inf
            for slot in range(1, remaining + 1):
                cost = costs[_place(nearest[slot], slot)]
                if cost <= least:
                    freed, least = slot, cost
            kept = nearest[freed]
            pairs[0, step] = min(groups.first_case[kept], groups.first_case[freed])
            pairs[1, step] = max(groups.first_case[kept], groups.first_case[freed])
            _join(groups, kept, freed)
            _move(groups, remaining, freed)
        for slot in range(remaining):
            if slot != kept:
                costs[_place(kept, slot)] = _cost(groups, kept, slot, ridge)
        for slot in range(max(kept, 1), remaining):
            if slot in (kept, freed) or nearest[slot] in (kept, freed):
                _rescan(costs, nearest, slot)
                continue
            for other in (kept, freed):
                if other < slot:
                    new, old = costs[_place(other, slot)], costs[_place(nearest[slot], slot)]
                    if new < old or (new == old and other > nearest[slot]):
                        nearest[slot] = other
