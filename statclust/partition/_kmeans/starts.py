"""Starting centres: the user's, R's random ones, and spread-out ones for k-means' variants."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import cluster_count
from statclust._core.frames import Floats, NumericTable, is_squarable, is_vector, matching_columns
from statclust._core.rows import distinct_rows
from statclust._errors import StatclustError
from statclust.base import Stream, stream_for
from statclust.distance import distances_to_rows


def count_or_centres(centers: Any) -> Any:
    """As in R, a vector of one number is that number."""
    return next(iter(centers)) if is_vector(centers) and len(centers) == 1 else centers


def require_distinct(k: int, distinct: int) -> None:
    if k > distinct:
        raise StatclustError(
            f"There are more cluster centers ({k}) than distinct data points ({distinct}). "
            f"Ask for at most {distinct}."
        )


def random_starts(x: Floats, k: int, nstart: int, stream: Stream) -> Iterator[Floats]:
    """Starting centres in R's order. A single start first tries its luck among all the rows."""
    if nstart == 1 and k <= len(x):
        centres = x[stream.without_replacement(len(x), k)]
        if len(distinct_rows(centres)) == k:
            yield centres
            return
    distinct = distinct_rows(x)
    require_distinct(k, len(distinct))
    for _ in range(nstart):
        yield x[distinct[stream.without_replacement(len(distinct), k)]]


def given_centres(centers: Any, table: NumericTable) -> Floats:
    if is_vector(centers) and len(table.columns) > 1:
        raise StatclustError(
            f"centers must be one number, or a table with {len(table.columns)} columns and a row "
            "for each cluster."
        )
    given = matching_columns(
        list(centers) if is_vector(centers) else centers, table.columns, "centers"
    )
    if not is_squarable(given.values):
        given.refuse_infinite("centers")
        given.refuse_missing("centers", "Give every coordinate.")
        given.refuse_overflow("centers")
    if len(distinct := distinct_rows(given.values)) < len(given.index):
        repeated = np.setdiff1d(np.arange(len(given.index)), distinct)
        raise StatclustError(
            f"The initial centers are not distinct: centre {repeated[0] + 1} is a repeat."
        )
    if len(given.index) > (n := table.values.shape[0]):
        raise StatclustError(
            f"There are more cluster centers ({len(given.index)}) than rows ({n})."
        )
    return given.values.copy()


def starting_centres(table: NumericTable, k: Any, nstart: int, seed: int | None) -> list[Floats]:
    """The table that the user gave as `k`, or else `nstart` random sets."""
    if k is not None and not pd.api.types.is_scalar(k):
        return [given_centres(k, table)]
    distinct = table.values[distinct_rows(table.values)]
    count = cluster_count(k, len(distinct), "the number of different cases")
    stream = stream_for(seed)
    return [np.array([*_spread_out(distinct, count, stream)]) for _ in range(nstart)]


def _spread_out(x: Floats, k: int, stream: Stream) -> Iterator[Floats]:
    """The greedy k-means++ of Arthur and Vassilvitskii (2007): far cases are likelier."""
    measure, tries = distances_to_rows(x, "euclidean"), 2 + int(np.log(k))
    yield (first := x[stream.with_replacement(len(x), 1)[0]])
    gaps = measure(first) ** 2
    for _ in range(k - 1):
        totals = gaps.cumsum()
        rows = np.searchsorted(totals, stream.uniforms(tries) * totals[-1])
        offers = np.minimum(gaps, [measure(x[row]) ** 2 for row in rows])
        best = offers.sum(axis=1).argmin()
        gaps = offers[best]
        yield x[rows[best]]
