"""Pairwise `cor` and `cov` by matrix products, whose sums add up over the partitions of a table."""

from functools import partial
from typing import Any

import numpy as np

from statclust._core.dask.table import PartitionedTable
from statclust._core.frames import Floats

Deviations = tuple[Floats, Floats]


def observed_deviations(values: Floats, centres: Floats | None = None) -> Deviations:
    """Deviations from the columns' means, and ones; both are 0 where a value is missing."""
    missing = np.isnan(values)
    deviations, seen = np.where(missing, 0.0, values), (~missing).astype(np.float64)
    if centres is None:
        centres = deviations.sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
    deviations -= centres
    deviations *= seen
    return deviations, seen


def pair_sums(
    x: Deviations, y: Deviations, correlate: bool, weights: Floats | None = None
) -> Floats:
    """Over the rows that have both of two columns: the count, sums, products and squares."""
    (dx, x_seen), (dy, y_seen) = x, y
    if weights is not None:
        # Frequency weights, which only a table with itself has, count once in each product.
        dy, y_seen = dy * weights[:, None], y_seen * weights[:, None]
    x_sums = dx.T @ y_seen
    sums = [x_seen.T @ y_seen, x_sums, x_sums.T if y is x else x_seen.T @ dy, dx.T @ dy]
    if correlate:
        x_squares = (dx * dx).T @ y_seen
        sums += [x_squares, x_squares.T if y is x else x_seen.T @ (dy * dy)]
    return np.array(sums)


def from_pair_sums(sums: Floats) -> Floats:
    """Correlations if the sums include squares, and else covariances."""
    counts, x_sums, y_sums, products, *squares = sums
    counts = np.where(counts <= 1, np.nan, counts)
    products = products - x_sums * y_sums / counts
    if not squares:
        return products / (counts - 1)
    x_squares = _recentred(squares[0], x_sums, counts)
    y_squares = _recentred(squares[1], y_sums, counts)
    return products / (np.sqrt(x_squares) * np.sqrt(y_squares))


def partitioned_pearson(table: PartitionedTable, correlate: bool) -> Floats:
    sums = table.summed(partial(_sums_about, np.nan_to_num(table.census.means), correlate))
    with np.errstate(divide="ignore", invalid="ignore"):
        return from_pair_sums(sums)


def _sums_about(centres: Floats, correlate: bool, values: Floats) -> Floats:
    deviations = observed_deviations(values, centres)
    return pair_sums(deviations, deviations, correlate)


def _recentred(squares: Floats, sums: Floats, counts: Any) -> Floats:
    """Sums of squares about each pair's own mean; missing where only rounding error is left."""
    centred = squares - sums * sums / counts
    return np.where(centred > 1e-12 * squares, centred, np.nan)
