"""Sums of terms over the variables that a pair can use, as in the cluster package."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import kernel
from statclust.distance._dist.kernels import BLOCK, row_offset
from statclust.distance._dist.pairs import all_pairs
from statclust.distance._dist.result import require_room_for

_GAP, _SQUARED_GAP, _MISMATCH, _GAP_IF_PRESENT = range(4)
_MEAN, _SCALED_SUM, _ROOT, _REST = range(4)


def gower_values(scaled: Floats, types: Sequence[str], weights: Floats) -> Floats:
    terms = [{"N": _MISMATCH, "A": _GAP_IF_PRESENT}.get(kind, _GAP) for kind in types]
    return _values(scaled, terms, weights, _MEAN)


def scaled_up_values(x: Floats, metric: str) -> Floats:
    """Euclidean, squared or Manhattan distances, whose last bit is not that of `dist`."""
    terms = [_GAP if metric == "manhattan" else _SQUARED_GAP] * x.shape[1]
    return _values(x, terms, np.ones(len(terms)), _ROOT if metric == "euclidean" else _SCALED_SUM)


def matching_values(x: Floats, weights: Floats, count_absences: bool, differing: bool) -> Floats:
    """The share of the values that differ, or that agree. Only binary data have absences."""
    p, ending = len(weights), _MEAN if differing else _REST
    values = _values(x, [_MISMATCH if count_absences else _GAP_IF_PRESENT] * p, weights, ending)
    if not count_absences and (is_empty := np.isnan(values)).any():
        # Two rows with nothing present are alike, as in R's "binary" distance.
        np.copyto(values, _values(x, [_MISMATCH] * p, weights, ending), where=is_empty)
    return values


def _values(x: Floats, terms: list[int], weights: Floats, ending: int) -> Floats:
    require_room_for(len(x))
    fill = partial(fill_weighted, x.T.copy(), np.array(terms, np.int64), weights, ending)
    return all_pairs(len(x), fill, 0.4 * len(terms) + 2)


@kernel(small=6_000)
def fill_weighted(
    by_column: Floats, terms: Ints, weights: Floats, ending: int, first: int, last: int, out: Floats
) -> None:
    """As `fill_distances`, with a kind of term and a weight for each column."""
    n_columns, n = by_column.shape
    totals, shares = np.empty(BLOCK), np.empty(BLOCK)
    for stop in range(n, first + 1, -BLOCK):
        for row in range(first, min(last, stop - 1)):
            begin = max(stop - BLOCK, row + 1)
            for j in range(stop - begin):
                totals[j] = shares[j] = 0.0
            for column in range(n_columns):
                own, term, weight = by_column[column, row], terms[column], weights[column]
                # Two absences of an asymmetric variable do not count.
                ignored = 0.0 if term == _GAP_IF_PRESENT and own == 0.0 else np.nan
                for j in range(stop - begin):
                    other = by_column[column, np.uint64(begin + j)]
                    gap = abs(other - own)
                    counts = (gap == gap) & (other != ignored)
                    value = gap * (gap if term == _SQUARED_GAP else weight)
                    value = weight if (term == _MISMATCH) & (gap > 0.0) else value
                    totals[j] += value if counts else 0.0
                    shares[j] += weight if counts else 0.0
            offset = row_offset(n, row) - row_offset(n, first) - first - 1 + begin
            for j in range(stop - begin):
                share = shares[j] if shares[j] > 0.0 else np.nan
                total = share - totals[j] if ending == _REST else totals[j]
                is_mean = (ending == _MEAN) | (ending == _REST)
                total = total / share if is_mean else total * (n_columns / share)
                out[np.uint64(offset + j)] = math.sqrt(total) if ending == _ROOT else total
