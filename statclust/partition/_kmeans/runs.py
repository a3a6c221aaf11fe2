"""One run of each k-means algorithm from given centres, and the best of several runs."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from statclust._core.extended import vector_sum
from statclust._core.frames import Floats, Ints
from statclust._core.naming import and_list
from statclust._core.work import Progress, threaded
from statclust._errors import StatclustError, warn
from statclust.partition._kmeans.kernels import (
    MARGIN,
    NO_RUNNER_UP,
    assign_nearest,
    macqueen_pass,
    move_to_means,
    within_sums,
)
from statclust.partition._kmeans.lloyd import Lloyd
from statclust.partition._kmeans.transfers import (
    OUT_OF_ITERATIONS,
    OUT_OF_QUICK_STEPS,
    QUICK_PASSES,
    RUNNING,
    START,
    new_transfers,
    transfer_passes,
)
from statclust.reporting import Term

_TERMS_IN_A_CALL = 50_000_000
CELLS_WORTH_THREADS = 20_000


@dataclass(frozen=True)
class Run:
    #: Counted from 0.
    labels: Ints
    centres: Floats
    sizes: Ints
    withinss: Floats
    iterations: int
    #: Only Hartigan-Wong reports success with a code.
    ifault: int | None

    @cached_property
    def tot_withinss(self) -> float:
        return vector_sum(self.withinss)


#: Told now and then how many more iterations are done. It may raise to stop the run.
Watcher = Callable[[int], None]


def nearest_labels(x: Floats, centres: Floats, runner_up: Ints = NO_RUNNER_UP) -> Ints:
    # Each label replaces its own row's number, which is not read again.
    labels = np.arange(len(x), dtype=np.int64)
    assign_nearest(x, labels, centres, labels, np.empty(len(x)), runner_up)
    return labels


def lloyd(x: Floats, centres: Floats, iter_max: int, watch: Watcher) -> Run:
    state, sizes = Lloyd(x, centres), np.empty(len(centres), dtype=np.int64)
    iterations, ifault = _until_settled(state.one_pass, iter_max, watch)
    labels = state.labels
    move_to_means(x, labels, centres, sizes)
    return Run(labels, centres, sizes, within_sums(x, labels, centres, False), iterations, ifault)


def macqueen(x: Floats, centres: Floats, iter_max: int, watch: Watcher) -> Run:
    labels, sizes = nearest_labels(x, centres), np.zeros(len(centres), dtype=np.int64)
    move_to_means(x, labels, centres, sizes)
    iterations, ifault = _until_settled(
        lambda: macqueen_pass(x, labels, centres, sizes), iter_max, watch
    )
    return Run(labels, centres, sizes, within_sums(x, labels, centres, False), iterations, ifault)


def _until_settled(
    one_pass: Callable[[], bool], iter_max: int, watch: Watcher
) -> tuple[int, int | None]:
    for iteration in range(1, iter_max + 1):
        if not one_pass():
            return iteration, None
        watch(1)
    return iter_max + 1, OUT_OF_ITERATIONS


def hartigan_wong(
    x: Floats, centres: Floats, iter_max: int, watch: Watcher, trace: bool = False
) -> Run:
    n, k = len(x), len(centres)
    runner_up, sizes = np.empty(n, dtype=np.int64), np.empty(k, dtype=np.int64)
    labels = nearest_labels(x, centres, runner_up)
    move_to_means(x, labels, centres, sizes)
    if np.count_nonzero(sizes) < k:
        raise StatclustError(
            f"No case is nearest to centre {sizes.argmin() + 1}, so its cluster is empty. "
            "Choose centers within the data, or give their number."
        )
    state, position = new_transfers(labels, runner_up, centres, sizes), START
    at_once = 1 if trace else max(_TERMS_IN_A_CALL // (k * x.size), 1)
    ifault, iterations = RUNNING, 0
    while ifault == RUNNING:
        # No run comes near a limit too large for the kernel's integers.
        position = transfer_passes(x, state, position, min(iter_max, 2**62), at_once)
        watch(position[1] - iterations)
        ifault, iterations, quick, idle, quick_idle = position
        if trace and quick == 0:
            print(f"KMNS(*, k={k}): iter={iterations:3d}, indx={idle}")
        elif trace and quick_idle < n:
            print(f" QTRAN(): istep={min(quick * n, QUICK_PASSES * n - 1)}, icoun={quick_idle}")
    # The running means have drifted by rounding.
    move_to_means(x, labels, centres, sizes)
    return Run(labels, centres, sizes, within_sums(x, labels, centres, True), iterations, ifault)


ALGORITHMS: dict[str, Callable[[Floats, Floats, int, Watcher], Run]] = {
    "Hartigan-Wong": hartigan_wong,
    "Lloyd": lloyd,
    "Forgy": lloyd,
    "MacQueen": macqueen,
}


def best_run(
    x: Floats,
    starts: Iterable[Floats],
    nstart: int,
    algorithm: str,
    iter_max: int,
    trace: bool = False,
) -> Run:
    """The first of the runs with the least sum of squares. Starts are drawn in order, here."""
    on_threads = nstart > 1 and not trace and x.size >= CELLS_WORTH_THREADS
    progress, is_over = Progress("kmeans", nstart if nstart > 1 else iter_max), False

    def watch(iterations: int) -> None:
        if is_over:
            raise CancelledError
        if nstart == 1:
            progress.advance(iterations)

    def run_from(centres: Floats) -> Run:
        # Transfers need somewhere to go, so R runs MacQueen for one cluster.
        name = "MacQueen" if len(centres) == 1 else algorithm
        if trace and name == "Hartigan-Wong":
            return hartigan_wong(x, centres, iter_max, watch, trace)
        return ALGORITHMS[name](x, centres, iter_max, watch)

    try:
        with progress:
            runs = threaded(run_from, starts) if on_threads else map(run_from, starts)
            best = next(runs)
            for run in runs:
                progress.advance()
                best = run if _is_better(run, best) else best
            return best
    finally:
        is_over = True


def _is_better(run: Run, best: Run) -> bool:
    """By R's sums of `withinss`, which are needed only if plain sums are close."""
    ours, theirs = run.withinss.tolist(), best.withinss.tolist()
    # With eleven spare bits, R adds numbers of like size exactly, and so in any order.
    is_same = sorted(ours) == sorted(theirs) and sum(ours) < 2**10 * min(ours)
    if is_same or sum(ours) > sum(theirs) * (1 + MARGIN):
        return False
    return run.tot_withinss < best.tot_withinss


def warn_of_trouble(run: Run, iter_max: int) -> None:
    if run.ifault == OUT_OF_ITERATIONS:
        unit = Term("iterations") if iter_max > 1 else Term("iteration")
        warn(Term("kmeans() did not converge in {} {}. Raise iter_max.", iter_max, unit))
    if run.ifault == OUT_OF_QUICK_STEPS:
        warn(
            Term(
                "Quick-transfer steps exceeded their maximum ({}), so kmeans() stopped early, as "
                "R does. Pass the result's centers back in to continue, or use "
                'algorithm="MacQueen".',
                QUICK_PASSES * len(run.labels),
            )
        )
    if not run.sizes.all():
        empty = np.flatnonzero(run.sizes == 0) + 1
        warn(
            Term(
                "There is an empty cluster at centre {}, whose mean is NaN. Try other centers.",
                and_list(empty.tolist()),
            )
        )
