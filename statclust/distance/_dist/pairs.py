"""Measuring every pair of a table's rows, either into a `Dist` or a run at a time."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from statclust._core.frames import SMALLEST_SQUARABLE, Floats, NumericTable, column_ranges
from statclust._core.work import row_ranges, run_tasks, threaded
from statclust._errors import StatclustError
from statclust.distance._dist.kernels import (
    METHODS,
    SQUARED_EUCLIDEAN,
    fill_distances,
    row_offset,
    row_start,
)
from statclust.distance._dist.result import Dist, pair_count, require_room_for

#: It writes the distances from some rows, given by the first and the last, to all later rows.
Filler = Callable[[int, int, Floats], None]


def refuse_vanishing(largest: float, power: float = 2.0) -> None:
    """`largest` is the greatest of some differences that are to be raised to `power`."""
    if 0 < largest < SMALLEST_SQUARABLE ** (2 / power):
        raise StatclustError("The distances are so small that they underflow. Rescale the data.")


def refuse_vanishing_gaps(table: NumericTable, method: str, power: float) -> None:
    """One tiny column does no harm beside others: it adds nothing either way."""
    if method in ("euclidean", "seuclid", "minkowski"):
        x, power = table.values, power if method == "minkowski" else 2.0
        # One difference of ordinary size clears the table, and this one nearly always is.
        if not abs(x.item(0) - x.item(-x.shape[1])) >= SMALLEST_SQUARABLE ** (2 / power):
            refuse_vanishing(np.fmax.reduce(column_ranges(x)), power)


def _filler(table: NumericTable, method: str, power: float) -> Filler:
    refuse_vanishing_gaps(table, method, power)
    by_column = table.values.T.copy()
    code = SQUARED_EUCLIDEAN if method == "seuclid" else METHODS.index(method)
    return partial(fill_distances, by_column, code, power, bool(np.isfinite(by_column).all()))


def table_distances(table: NumericTable, method: str, power: float = 2.0) -> Dist:
    values = distance_values(table, method, power)
    return Dist(values, table.index, method=method, p=power if method == "minkowski" else None)


def distance_values(table: NumericTable, method: str, power: float = 2.0) -> Floats:
    n, n_columns = table.values.shape
    require_room_for(n)
    cost_per_pair = n_columns * (20 if method == "minkowski" else 0.3) + 2
    return all_pairs(n, _filler(table, method, power), cost_per_pair)


def all_pairs(n: int, fill: Filler, cost_per_pair: float) -> Floats:
    out = np.empty(pair_count(n))
    run_tasks(
        "dist",
        lambda rows: fill(*rows, out[row_start(n, rows[0]) :]),
        row_ranges(n, n * cost_per_pair),
    )
    return out


def distances_to_rows(x: Floats, method: str) -> Callable[[Floats], Floats]:
    """A function from a point to its distances to all the finite rows `x`. Not for threads."""
    by_column = np.vstack([x[:1], x]).T.copy()

    def measure(point: Floats) -> Floats:
        by_column[:, 0] = point
        fill_distances(by_column, METHODS.index(method), 2.0, True, 0, 1, out := np.empty(len(x)))
        return out

    return measure


def distance_runs(source: Dist | NumericTable, method: str) -> Iterator[tuple[int, int, Floats]]:
    """Runs of rows, with their distances to all later rows. A table's are not stored."""
    n = len(source.index)
    runs = row_ranges(n, 20 * n)
    if isinstance(source, Dist):
        return ((a, b, source.values[row_start(n, a) : row_start(n, b)]) for a, b in runs)
    fill = _filler(source, method, 2.0)

    def computed(rows: tuple[int, int]) -> tuple[int, int, Floats]:
        fill(*rows, out := np.empty(row_start(n, rows[1]) - row_start(n, rows[0])))
        return *rows, out

    return threaded(computed, runs)


def each_pair(
    table: NumericTable, values: Floats, measure: Callable[[Floats, Floats], Floats]
) -> Dist:
    """`measure` gives one row's proximity to each of some others."""
    n, p = values.shape
    require_room_for(n)
    out = np.empty(pair_count(n))

    def fill(rows: tuple[int, int]) -> None:
        for row in range(*rows):
            offset = row_offset(n, row)
            out[offset + row + 1 : offset + n] = measure(values[row], values[row + 1 :])

    run_tasks("proximities", fill, row_ranges(n, 5 * n * p))
    return Dist(out, table.index)
