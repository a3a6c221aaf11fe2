"""Single linkage by a minimum spanning tree, for `hclust`, `hclust_vector` and joining groups.

The tree follows from the order in which Prim's algorithm visits the rows (Müllner, 2011).
It starts at the first row, and on a tie visits the lowest. Each visit joins its row's cluster to
that of the row visited before it, and the joins happen in order of height.
"""

import numpy as np

from statclust._core.frames import Floats, Ints, NumericTable
from statclust._core.instructions import prefetch
from statclust._core.kernels import kernel
from statclust._core.work import Progress, row_ranges
from statclust._errors import StatclustError
from statclust.distance import (
    METHODS,
    SQUARED_EUCLIDEAN,
    Index,
    fill_distances,
    index_of_points,
    row_offset,
    walk,
)

# With more columns than this, a k-d tree rules out too little to repay its cost.
_MOST_COLUMNS = 12
_PACK_EVERY = 256
# Given a code past its last, `fill_distances` adds up powers and takes no root.
_WITHOUT_ROOT = {"euclidean": SQUARED_EUCLIDEAN, "minkowski": SQUARED_EUCLIDEAN + 1}
# The distances to earlier rows lie down a column, each in a cache line of its own.
_PREFETCH_AHEAD = 48


def single_linkage(table: NumericTable, metric: str, power: float) -> tuple[Ints, Floats]:
    """The lowest rows of the two clusters in each merge, and its height."""
    x, is_euclidean = table.values, metric == "euclidean"
    if is_euclidean and x.shape[1] <= _MOST_COLUMNS and table.complete_rows().all():
        index = index_with_wide_leaves(x)
        places, reach = walk(index, np.zeros(len(x)), np.inf, is_mutual=True)
        visits, gaps = index.rows[places], reach[places[1:]]
    else:
        code = _WITHOUT_ROOT.get(metric, METHODS.index(metric))
        visits, gaps = _measure_every_pair(table, code, power)
    # R walks by the sums and sorts by their roots, where two sums can round to one height.
    if metric == "minkowski":
        # NumPy's power is not the C library's on every processor.
        heights = np.array([gap ** (1 / power) for gap in gaps])
    else:
        heights = np.sqrt(gaps) if is_euclidean else gaps
    by_height = np.argsort(heights, kind="stable")
    return _joined_runs(visits, by_height), heights[by_height]


def untied_single_linkage(d: Floats, n: int) -> tuple[Ints, Floats] | None:
    """The same from distances, if they are finite and no heights tie, so that one tree is right."""
    visits, gaps = np.arange(n), np.full(n - 1, np.inf)
    with Progress("hclust", n - 1) as progress:
        for first, last in row_ranges(n - 1, 10 * n):
            if not visit_rows(d, visits, gaps, first, last) or len(np.unique(gaps[:last])) < last:
                return None
            progress.advance(last - first)
    by_height = np.argsort(gaps)
    return _joined_runs(visits, by_height), gaps[by_height]


def _measure_every_pair(table: NumericTable, code: int, power: float) -> tuple[Ints, Floats]:
    """The rows in the order of their visits, and the gap at which each but the first is reached."""
    x, n = table.values, len(table.index)
    is_complete = bool(table.complete_rows().all())
    visits, gaps = np.zeros(n, dtype=np.int64), np.empty(n - 1)
    # `floor` is infinite for a visited row, which keeps it out until the next packing.
    rows, reach, floor = np.arange(1, n), np.full(n - 1, np.inf), np.zeros(n - 1)
    with Progress("hclust_vector", n - 1) as progress:
        for step in range(n - 1):
            if step % _PACK_EVERY == 0:
                rows, reach = rows[floor == 0], reach[floor == 0]
                floor, offers = np.zeros((2, len(rows)))
                by_column = x[np.r_[0, rows]].T.copy()
            by_column[:, 0] = x[visits[step]]
            fill_distances(by_column, code, power, is_complete, 0, 1, offers)
            if step % _PACK_EVERY:
                # A row's distance to itself can be missing, as in Canberra's for a row of zeros.
                offers[np.searchsorted(rows, visits[step])] = np.inf
            np.minimum(reach, np.maximum(offers, floor, out=offers), out=reach)
            nearest = reach.argmin()
            if not reach[nearest] < np.inf:
                raise _unusable(table, [visits[step], rows[nearest]], reach[nearest], code)
            visits[step + 1], gaps[step] = rows[nearest], reach[nearest]
            reach[nearest] = floor[nearest] = np.inf
            progress.advance()
    return visits, gaps


def _unusable(table: NumericTable, pair: list[int], gap: float, code: int) -> StatclustError:
    if np.isinf(gap):
        return StatclustError("The distances are so large that they overflow. Rescale the data.")
    zeros = ", other than columns where both are zero" if code == METHODS.index("canberra") else ""
    return StatclustError(
        f"The distance between {table.name_rows(sorted(pair))} is missing. They have no observed "
        f"column in common{zeros}; drop one, or fill in its values."
    )


def _joined_runs(visits: Ints, by_height: Ints) -> Ints:
    """A cluster is a run of visits. Its two ends each know the other, and its lowest row."""
    other_end, lowest = list(range(len(visits))), visits.tolist()
    pairs: list[int] = []
    for join in by_height.tolist():
        left, right = other_end[join], other_end[join + 1]
        pairs += sorted(lowest[join : join + 2])
        other_end[left], other_end[right] = right, left
        lowest[left] = lowest[right] = pairs[-2]
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def index_with_wide_leaves(points: Floats) -> Index:
    """These searches reach far, and measure a leaf's points faster than they rule out its parts."""
    index = index_of_points(points)
    dropped = min(index.height, 2)
    return index._replace(edges=index.edges[:: 1 << dropped].copy(), height=index.height - dropped)


@kernel(small=12_000)
def visit_rows(d: Floats, visits: Ints, gaps: Floats, first: int, last: int) -> bool:
    """Make the steps `first` to `last`. False if a distance is not finite.

    `visits` has the visited rows and then the others in order. `gaps` has, for all but the first,
    the least distance from the rows visited before.
    """
    n, finite = len(visits), True
    for step in range(first, last):
        own, rows, reach = visits[step], visits[step + 1 :], gaps[step:]
        best, where = np.inf, 0
        for k in range(len(rows)):
            if rows[k] < own:
                ahead = rows[np.uint64(min(k + _PREFETCH_AHEAD, len(rows) - 1))]
                prefetch(d, row_offset(n, min(ahead, own - 1)) + own)
                distance = d[np.uint64(row_offset(n, rows[k]) + own)]
            else:
                distance = d[np.uint64(row_offset(n, own) + rows[k])]
            finite &= abs(distance) < np.inf
            reach[k] = nearest = min(reach[k], distance)
            if nearest < best:
                best, where = nearest, k
        chosen = rows[where]
        for k in range(where, 0, -1):
            to, source = np.uint64(k), np.uint64(k - 1)
            rows[to], reach[to] = rows[source], reach[source]
        rows[0], reach[0] = chosen, best
    return finite
