"""The different rows of a table of numbers, and their sums by group."""

import numpy as np

from statclust._core.frames import Floats, Ints


def distinct_rows(values: Floats) -> Ints:
    """The position of each different row's first appearance."""
    # Rows are compared as bytes, so -0 becomes 0, and all missing values alike.
    plain = np.add(values, 0.0, order="C")
    plain[np.isnan(plain)] = np.nan
    rows = plain.view(f"V{plain.itemsize * plain.shape[1]}").ravel().tolist()
    earliest = dict(zip(reversed(rows), range(len(rows) - 1, -1, -1), strict=True))
    if len(earliest) == len(rows):
        return np.arange(len(rows))
    return np.sort(np.fromiter(earliest.values(), np.int64))


def group_sums(x: Floats, labels: Ints, count: int = 0) -> Floats:
    """A row for each label from 0, and at least `count` rows."""
    return np.column_stack([np.bincount(labels, column, count) for column in x.T])


def group_means(x: Floats, labels: Ints, count: int) -> Floats:
    """NaN for a group with no case."""
    with np.errstate(invalid="ignore"):
        return group_sums(x, labels, count) / np.bincount(labels, minlength=count)[:, None]
