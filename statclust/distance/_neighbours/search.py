"""Exact searches for neighbours, in memory that grows only with the number of rows.

A method with a search of its own writes a kernel from the helpers in `kernels`, and
runs it with `search_all`.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from statclust._core.frames import Floats, Ints
from statclust._core.memory import require_memory
from statclust._core.work import row_ranges, run_tasks
from statclust.distance._dist.result import Dist
from statclust.distance._neighbours.kernels import (
    Index,
    fill_nearest,
    fill_neighbours,
    fill_smallest_gaps,
    split_nodes,
)

_MOST_IN_LEAF, _MOST_IN_WIDE_LEAF = 32, 128


def index_of_points(x: Floats, widen: bool = False) -> Index:
    """For Euclidean distances between finite rows. Its gaps are squared.

    In many columns a box rules out little, and `widen` then makes the leaves larger.
    """
    n, n_columns = x.shape
    most_in_leaf = max(_MOST_IN_LEAF, min(10 * n_columns, _MOST_IN_WIDE_LEAF) if widen else 0)
    require_memory(n * (2 * n_columns + 2), f"Indexing {n:,} rows", "Cluster a sample of them.")
    height = ((n - 1) // most_in_leaf).bit_length()
    index = _unsorted_index(x.T.copy(), np.empty(0), height)
    for level in range(height + 1):
        n_nodes = 1 << level
        # A level takes only milliseconds, so the tasks are short, to give every core one.
        cost = 10 * n / n_nodes * (20 + 4 * n_columns)
        run_tasks(
            "Indexing",
            lambda task: split_nodes(index, *task),
            [
                (height - level, n_nodes + first, n_nodes + last)
                for first, last in row_ranges(n_nodes, cost)
            ],
        )
    return index


def index_of_distances(d: Dist) -> Index:
    """For distances that are neither missing nor negative. Its gaps are those distances."""
    return _unsorted_index(np.empty((0, d.size)), np.ascontiguousarray(d.values, np.float64), 0)


def _unsorted_index(by_column: Floats, stored: Floats, height: int) -> Index:
    (n_columns, n), n_leaves = by_column.shape, 1 << height
    stored = stored.view()
    # One flag for both kinds of index means that each kernel compiles once.
    stored.flags.writeable = False
    edges = np.arange(n_leaves + 1) * n // n_leaves
    low, high = np.zeros((2, 2 * n_leaves, n_columns))
    return Index(by_column, stored, np.arange(n), edges, low, high, height, n_columns > 0)


def as_gap(index: Index, distance: float) -> float:
    return distance * distance if index.squared else distance


def largest_gap(index: Index, distance: float) -> float:
    """The largest whose distance, as `dist` rounds it, is within `distance`."""
    gap = as_gap(index, distance)
    while index.squared and gap < math.inf and math.sqrt(math.nextafter(gap, math.inf)) <= distance:
        gap = math.nextafter(gap, math.inf)
    return gap


def as_distances(index: Index, gaps: Floats) -> Floats:
    return np.sqrt(gaps) if index.squared else gaps


def by_row(index: Index, by_place: NDArray[Any]) -> NDArray[Any]:
    values = np.empty_like(by_place)
    values[index.rows] = by_place
    return values


def by_node(index: Index, combine: np.ufunc, by_place: NDArray[Any]) -> NDArray[Any]:
    """For instance the sum or the minimum of the values under each node."""
    levels = [combine.reduceat(by_place, index.edges[:-1])]
    while len(levels[-1]) > 1:
        levels.append(combine(levels[-1][::2], levels[-1][1::2]))
    return np.concatenate([levels[-1], *reversed(levels)])


def search_all(
    index: Index, search: Callable[[int, int], None], n_queries: int, n_neighbours: int
) -> None:
    """Call ``search(first, last)`` on threads, for short runs of the queries."""
    n_columns, n = index.by_column.shape
    # Each further column about doubles the points that a search has to look at.
    looked_at = min(n, (n_neighbours + _MOST_IN_LEAF) << n_columns) if n_columns else n
    run_tasks(
        "Finding neighbours",
        lambda queries: search(*queries),
        row_ranges(n_queries, looked_at * (n_columns + 4)),
    )


def kth_gaps(index: Index, k: int) -> Floats:
    """By place, the gap to the `k`-th nearest other point. It is infinite if there is none."""
    n = len(index.rows)
    return _smallest_gaps(index, k, 1)[:, 0] if k < n else np.full(n, np.inf)


def nearest_gaps(index: Index, k: int) -> Floats:
    """By place, the gaps to the `k` nearest other points, in order."""
    n = len(index.rows)
    require_memory(3 * n * k, f"Storing {k:,} distances for each of {n:,} rows", "Lower k.")
    gaps = _smallest_gaps(index, k, k + 1)
    gaps.sort(axis=1)
    return gaps[:, 1:]


def _smallest_gaps(index: Index, k: int, n_kept: int) -> Floats:
    gaps = np.empty((len(index.rows), n_kept))
    search_all(
        index, lambda first, last: fill_smallest_gaps(index, k + 1, first, last, gaps), len(gaps), k
    )
    return gaps


def nearest_rows(index: Index, queries: Floats) -> tuple[Ints, Floats]:
    """For each new point, the nearest indexed row (the lowest, on a tie) and the gap to it."""
    rows, gaps = np.empty(len(queries), dtype=np.int64), np.empty(len(queries))
    lowest_row, by_column = by_node(index, np.minimum, index.rows), queries.T.copy()
    search_all(
        index,
        lambda first, last: fill_nearest(index, lowest_row, by_column, first, last, rows, gaps),
        len(queries),
        1,
    )
    return rows, gaps


def nearest_of(points: Floats, queries: Floats) -> Ints:
    return nearest_rows(index_of_points(points), queries)[0]


def neighbour_graph(index: Index, k: int) -> Any:
    """A sparse symmetric table of distances, where either row is among the other's `k` nearest."""
    from scipy.sparse import csr_array

    n = len(index.rows)
    require_memory(12 * n * k, f"Linking {n:,} rows to {k:,} neighbours", "Lower neighbors.")
    rows, gaps = np.zeros((n, k), dtype=np.int64), np.empty((n, k))
    lowest_row = by_node(index, np.minimum, index.rows)
    search_all(
        index,
        lambda first, last: fill_neighbours(index, lowest_row, first, last, rows, gaps),
        n if k else 0,
        k,
    )
    # A sparse table would lose a distance of zero.
    distances = np.maximum(as_distances(index, gaps), np.finfo(float).tiny)
    graph = csr_array((distances.ravel(), (np.repeat(np.arange(n), k), rows.ravel())), (n, n))
    return graph.maximum(graph.T)
