"""Long work in short steps, so that it can use every core, show progress and stop on Ctrl-C."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, Self, TypeVar

from statclust._core.frames import Floats
from statclust._errors import StatclustError

Task = TypeVar("Task")
Value = TypeVar("Value")

QUIET_SECONDS = 2.0
_BLOCK_CELLS, _FEWEST_BLOCK_ROWS = 50_000, 500
_WORKER = "statclust worker"


class Progress:
    """A bar that appears on a terminal once the work has taken long enough to wonder about."""

    def __init__(self, label: str, total: int) -> None:
        self._label = label
        self._total = total
        self._done = 0
        self._started = time.monotonic()
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        if self._bar is not None:
            self._bar.update(steps)
        elif self._on_terminal and time.monotonic() - self._started > QUIET_SECONDS:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self._label,
                total=self._total,
                initial=self._done,
                leave=False,
                bar_format="{l_bar}{bar}| {remaining} left",
            )


def thread_count() -> int:
    """`STATCLUST_NUM_THREADS`, or every core that this process may use."""
    setting = os.environ.get("STATCLUST_NUM_THREADS")
    if setting:
        if not setting.isdecimal() or int(setting) < 1:
            raise StatclustError(f"STATCLUST_NUM_THREADS must be 1 or more, not {setting!r}.")
        return int(setting)
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """It is kept, since threads are slow to start. A forked process needs its own."""
    return ThreadPoolExecutor(threads, _WORKER)


def threaded(work: Callable[[Task], Value], tasks: Iterable[Task]) -> Iterator[Value]:
    """Each task's value, in order. Only a few tasks are started ahead, so stopping is prompt."""
    threads = thread_count()
    # A task that waited for others in its own pool could wait for ever.
    if threads == 1 or threading.current_thread().name.startswith(_WORKER):
        yield from map(work, tasks)
        return
    pool = _pool(threads, os.getpid())
    pending: deque[Future[Value]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def run_tasks(label: str, work: Callable[[Task], Value], tasks: list[Task]) -> list[Value]:
    """Each task's value, computed on threads under a progress bar."""
    if len(tasks) == 1:
        return [work(tasks[0])]
    values = []
    with Progress(label, len(tasks)) as progress:
        for value in threaded(work, tasks):
            values.append(value)
            progress.advance()
    return values


def row_ranges(n_rows: int, cost_per_row: float) -> list[tuple[int, int]]:
    """Runs of rows that each take some tens of milliseconds, at a nanosecond a unit of cost."""
    step = max(int(2e7 / max(cost_per_row, 1)), 1)
    return [(first, min(first + step, n_rows)) for first in range(0, n_rows, step)]


def row_blocks(x: Floats) -> Iterator[slice]:
    """Runs of rows that stay in the processor's cache."""
    step = max(_BLOCK_CELLS // x.shape[1], _FEWEST_BLOCK_ROWS)
    return (slice(first, first + step) for first in range(0, len(x), step))
