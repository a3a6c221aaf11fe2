"""Lower bounds of squared distances from one matrix product, which rule most rows out.

The product is in single precision, and each bound is lowered by more than it can be in error.
"""

import numpy as np
from numpy.typing import NDArray

from statclust._core.frames import Floats
from statclust._core.work import row_blocks
from statclust.distance import Index, index_of_points

_ROUNDING = float(np.finfo(np.float32).eps)
# More than can be lost to underflow, in the product or in a distance itself.
_UNDERFLOW, _LEAST_SCALE = 1e-30, 1e-140
# A tree always pays in so few columns. In more, it is worth trying with so many queries a column.
_FEW_COLUMNS, _QUERIES_PER_COLUMN, _TRIALS = 7, 100, 16


class Floors:
    """For each of `queries` and each row of `x`, in multiples of `unit`."""

    def __init__(self, x: Floats, queries: Floats) -> None:
        self._centre = np.einsum("ij->j", x) / len(x)
        largest = max(x.max(), -x.min(), queries.max(initial=0), -queries.min(initial=0))
        self._scale = max(float(largest), _LEAST_SCALE)
        self.unit = self._scale**2
        self._known = self._extended(x, -2)

    def _extended(self, x: Floats, place: int) -> NDArray[np.float32]:
        """Two more columns hold 1 and, in `place`, the squared length less the margin."""
        p = x.shape[1]
        extended = np.ones((len(x), p + 2), np.float32)
        for rows in row_blocks(x):
            offsets = (x[rows] - self._centre) * (1 / self._scale)
            squares = np.einsum("ij,ij->i", offsets, offsets)
            extended[rows, :p] = offsets
            extended[rows, place] = squares * (1 - 2 * (p + 8) * _ROUNDING) - _UNDERFLOW
        return extended

    def of(self, queries: Floats) -> NDArray[np.float32]:
        extended = self._extended(queries, -1)
        extended[:, :-2] *= -2
        return extended @ self._known.T


def tree_or_floors(x: Floats, queries: Floats, k: int) -> Index | Floors:
    """The quicker of the two. In many columns, that hangs on how many leaves a tree rules out."""
    p = x.shape[1]
    if p <= _FEW_COLUMNS:
        return index_of_points(x)
    floors = Floors(x, queries)
    if len(queries) < _QUERIES_PER_COLUMN * p:
        return floors
    index, kth, shares = index_of_points(x), min(k, len(x) - 1), []
    low, high = (corners[1 << index.height :] for corners in (index.low, index.high))
    for point in queries[:: len(queries) // _TRIALS]:
        reach = max(float(np.partition(floors.of(point[None])[0], kth)[kth]), 0) * floors.unit
        shares.append(np.mean(np.square(point.clip(low, high) - point).sum(axis=1) <= reach))
    # A row's floor costs as much as two columns of a row in a leaf.
    return index if np.mean(shares) * p < 2 else floors
