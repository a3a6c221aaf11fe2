"""The arrays that `hclust`'s kernels work on.

A cluster lives in the row of its lowest member. A *place* is a row's position among the rows that
are still clusters, or that have been merged away but not yet packed out.
"""

import math
from typing import NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints

# A merge reads two rows and two columns of the triangle, and waits on memory more than on anything
# else. So the working copy is cut into tiles, and a tile into cache lines, each of which
# interleaves two rows. A band of tiles starts two tiles further right than the one above.
TILE_ROWS, TILE_COLUMNS = 8, 4
TILE = TILE_ROWS * TILE_COLUMNS
PREFETCH_AHEAD = 160

# The rows of `links`, which are by place:
#: The row's number.
ROW = 0
#: The distance from a place to a later one is at ACROSS of the first plus DOWN of the second.
ACROSS, DOWN = 1, 2
#: The place whose merging needs attention. It is the nearest later one, unless the row is STALE.
WITNESS, STALE = 3, 4
#: Whether the row has gone without an early scan.
GAMBLED = 5
#: Scratch: where the distances to the two merging rows are kept, and the places to revise.
LOW_CELL, HIGH_CELL, AFFECTED = 6, 7, 8

# The rows of `measures`, which are by place:
#: The cluster's size, or 0 if it has been merged away.
WEIGHT = 0
#: The distance to the nearest later row. For a stale row, a lower bound.
NEAREST = 1
#: A lower bound on the row's other distances. For a stale row, its distance to the witness, which
#: bounds its smallest from above. A larger new distance changes nothing.
WATCH = 2
#: Scratch: an affected row's distance to the lower of the merging rows, before the merge.
PREVIOUS = 3


class Agglomeration(NamedTuple):
    """The state between merges. Few arrays make for kernels that are quick to compile."""

    distances: Floats
    links: Ints
    measures: Floats
    #: A tournament over NEAREST: node 1 holds the winning place, and the leaves come last.
    tournament: Ints


def new_agglomeration(n: int, weights: Floats) -> Agglomeration:
    bands, tiles_across = math.ceil(n / TILE_ROWS), math.ceil(n / TILE_COLUMNS)
    storage = np.empty(TILE * (bands * (tiles_across - bands + 1) + 1))
    aligned = storage[-(storage.ctypes.data // storage.itemsize) % TILE :]
    links = np.zeros((AFFECTED + 1, n + PREFETCH_AHEAD), dtype=np.int64)
    leaves = 1 << (n - 1).bit_length()
    measures = np.full((PREVIOUS + 1, leaves), np.inf)
    measures[WEIGHT, :n] = weights
    return Agglomeration(aligned, links, measures, np.arange(-leaves, leaves, dtype=np.int64))
