"""The passes of Hartigan and Wong's (1979) algorithm. A *step* is the visit to one case.

The quick stage visits every case up to 50 times, and few of them move. So each case keeps bounds
on its distances to its two centres, and is measured only if those centres have gone far enough
since for a move to pay. How far a centre has gone is reckoned in straight lines between its
*anchors*, the places where it stood at the start of each pass.
"""

import math
from typing import NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust.distance import distances_to_all, squared_distance
from statclust.partition._kmeans.kernels import MARGIN, SMALL, UNDERFLOW

# R's `ifault` codes, and ours for a run that is not over.
CONVERGED, OUT_OF_ITERATIONS, OUT_OF_QUICK_STEPS, RUNNING = 0, 2, 4, -1
# R's warning gives this limit, in steps for each case (the case kmeans/views).
QUICK_PASSES = 50

# The columns of `counts`: the step of a cluster's last change (in the quick stage, that step plus
# n); the step of the optimal stage until which it is in the paper's "live set"; and whether it
# changed in the quick stage.
_CHANGED_AT, _LIVE_UNTIL, _CHANGED_QUICKLY = range(3)
# The columns of `measures`: what turns a squared distance into the saving of leaving, or the cost
# of joining; their roots; and the way that the centre has gone as far as its anchor, plus and minus
# its distance from there.
_LEAVE, _JOIN, _ROOT_LEAVE, _ROOT_JOIN, _WAY_PLUS, _WAY_MINUS, _WAY = range(7)


class Transfers(NamedTuple):
    """The state between passes."""

    #: By case: its cluster, and the cluster it would best move to.
    labels: Ints
    runner_up: Ints
    #: By case: its distance to the first is at most `near` plus that centre's _WAY_PLUS, and to the
    #: second at least `far` minus that centre's.
    near: Floats
    far: Floats
    #: By cluster.
    centres: Floats
    sizes: Ints
    anchors: Floats
    counts: Ints
    measures: Floats
    #: Scratch, by cluster.
    distances: Floats


def new_transfers(labels: Ints, runner_up: Ints, centres: Floats, sizes: Ints) -> Transfers:
    n, k = len(labels), len(centres)
    by_cluster = centres.copy(), np.zeros((k, 3), dtype=np.int64), np.zeros((k, 7)), np.empty(k)
    return Transfers(labels, runner_up, np.zeros(n), np.zeros(n), centres, sizes, *by_cluster)


#: The `ifault`, the iterations begun, the quick passes made in this one (or -1 before its optimal
#: pass), and the steps since the last move in the optimal and in the quick stage.
Position = tuple[int, int, int, int, int]
START: Position = (RUNNING, 0, -1, 0, 0)


@kernel(small=SMALL)
def transfer_passes(
    x: Floats, state: Transfers, position: Position, iter_max: int, passes: int
) -> Position:
    """Go on from `position` for so many `passes`, or until the run is over."""
    n, k, counts = len(x), len(state.centres), state.counts
    ifault, iteration, quick, idle, quick_idle = position
    while passes and ifault == RUNNING:
        passes -= 1
        for cluster in range(k):
            state.measures[cluster, _WAY] = state.measures[cluster, _WAY_PLUS]
            for column in range(x.shape[1]):
                state.anchors[cluster, column] = state.centres[cluster, column]
            _measure(state, cluster)
            if quick < 0:
                is_live = iteration == 0 or counts[cluster, _CHANGED_QUICKLY] == 1
                counts[cluster, _LIVE_UNTIL] = (
                    n + 1 if is_live else counts[cluster, _LIVE_UNTIL] - n
                )
                counts[cluster, _CHANGED_AT] = counts[cluster, _CHANGED_QUICKLY] = 0
        if quick < 0:
            idle = _optimal_pass(x, state, idle)
            iteration, quick, quick_idle = iteration + 1, 0, 0
            ifault = CONVERGED if idle == n else RUNNING
            continue
        # R gives up just before the very last step.
        steps = n - 1 if quick == QUICK_PASSES - 1 else n
        quick_idle, moved = _quick_pass(x, state, quick * n, steps, quick_idle)
        quick, idle = quick + 1, 0 if moved else idle
        if quick_idle < n:
            ifault = OUT_OF_QUICK_STEPS if quick == QUICK_PASSES else RUNNING
        elif k == 2:
            # The quick stage has tried every possible move.
            ifault = CONVERGED
        elif iteration == iter_max:
            ifault, iteration = OUT_OF_ITERATIONS, iteration + 1
        else:
            quick = -1
    return ifault, iteration, quick, idle, quick_idle


@helper
def _optimal_pass(x: Floats, state: Transfers, idle: int) -> int:
    """Move each case to whichever cluster lowers the sum of squares most.

    Returns the steps since the last move, stopping when they reach n, which is convergence.
    """
    n, counts, measures, distances = len(x), state.counts, state.measures, state.distances
    for i in range(n):
        step, own = i + 1, np.uint64(state.labels[i])
        idle += 1
        if state.sizes[own] > 1:
            distances_to_all(x[i], state.centres, distances)
            first_choice = best = state.runner_up[i]
            cost = distances[best] * measures[best, _JOIN]
            for other in range(len(distances)):
                # The first test only spares most clusters the division. Two clusters that have not
                # changed since this case's last visit need no second look.
                if (
                    (distances[other] * measures[other, _JOIN] <= cost * (1 + MARGIN))
                    & (other != state.labels[i])
                    & (other != first_choice)
                    and distances[other] < cost / measures[other, _JOIN]
                    and step < max(counts[own, _LIVE_UNTIL], counts[other, _LIVE_UNTIL])
                ):
                    best, cost = other, distances[other] * measures[other, _JOIN]
            state.runner_up[i] = best
            if cost >= distances[own] * measures[own, _LEAVE]:
                _set_bounds(state, i, distances[own], distances[best])
            else:
                idle = 0
                counts[own, _LIVE_UNTIL] = counts[best, _LIVE_UNTIL] = n + step
                _transfer(x, state, i, step)
        if idle == n:
            break
    return idle


@helper
def _quick_pass(x: Floats, state: Transfers, done: int, steps: int, idle: int) -> tuple[int, bool]:
    """Swap cases between their two nearest clusters, after `done` steps of this stage.

    Returns the steps since the last move, stopping when they reach n, and whether any case moved.
    """
    n, centres, counts, measures = len(x), state.centres, state.counts, state.measures
    moved = False
    for i in range(steps):
        idle += 1
        own, other = np.uint64(state.labels[i]), np.uint64(state.runner_up[i])
        near = (state.near[i] + measures[own, _WAY_PLUS]) * measures[own, _ROOT_LEAVE]
        far = (state.far[i] - measures[other, _WAY_PLUS]) * measures[other, _ROOT_JOIN]
        step = done + i + 1
        if (
            not far > near
            and state.sizes[own] > 1
            and step < max(counts[own, _CHANGED_AT], counts[other, _CHANGED_AT])
        ):
            to_own = to_other = 0.0
            for column in range(x.shape[1]):
                a, b = x[i, column] - centres[own, column], x[i, column] - centres[other, column]
                to_own, to_other = to_own + a * a, to_other + b * b
            if to_other < to_own * measures[own, _LEAVE] / measures[other, _JOIN]:
                idle, moved = 0, True
                counts[own, _CHANGED_QUICKLY] = counts[other, _CHANGED_QUICKLY] = 1
                _transfer(x, state, i, step + n)
            else:
                _set_bounds(state, i, to_own, to_other)
        if idle == n:
            break
    return idle, moved


@helper
def _set_bounds(state: Transfers, i: int, to_own: float, to_other: float) -> None:
    own, other = np.uint64(state.labels[i]), np.uint64(state.runner_up[i])
    state.near[i] = math.sqrt(to_own) * (1 + MARGIN) - state.measures[own, _WAY_MINUS]
    state.far[i] = math.sqrt(to_other) * (1 - MARGIN) + state.measures[other, _WAY_MINUS]


@helper
def _transfer(x: Floats, state: Transfers, i: int, changed_at: int) -> None:
    """Move a case to its runner-up."""
    source, target = state.labels[i], state.runner_up[i]
    state.labels[i], state.runner_up[i], state.far[i] = target, source, -np.inf
    for cluster, change in ((source, -1), (target, 1)):
        size = state.sizes[cluster]
        for column in range(x.shape[1]):
            total = state.centres[cluster, column] * size + change * x[i, column]
            state.centres[cluster, column] = total / (size + change)
        state.sizes[cluster], state.counts[cluster, _CHANGED_AT] = size + change, changed_at
        _measure(state, cluster)


@helper
def _measure(state: Transfers, cluster: int) -> None:
    size, measures = state.sizes[cluster], state.measures[cluster]
    measures[_LEAVE] = size / (size - 1.0) if size > 1 else np.inf
    measures[_JOIN] = size / (size + 1.0)
    measures[_ROOT_LEAVE] = math.sqrt(measures[_LEAVE])
    measures[_ROOT_JOIN] = math.sqrt(measures[_JOIN])
    strayed = math.sqrt(squared_distance(state.centres[cluster], state.anchors[cluster]))
    strayed += (strayed + measures[_WAY]) * MARGIN + UNDERFLOW
    measures[_WAY_PLUS], measures[_WAY_MINUS] = measures[_WAY] + strayed, measures[_WAY] - strayed
