"""Lloyd's k-means on Dask data: R's starts, and a pass over the partitions for each iteration."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.dask.table import PartitionedTable, Reader
from statclust._core.dask.tasks import Task, computed, later, merged
from statclust._core.extended import vector_sum
from statclust._core.frames import Floats, Ints
from statclust._core.rows import distinct_rows, group_sums
from statclust._core.work import Progress
from statclust.base import Stream
from statclust.partition._kmeans.kernels import within_sums
from statclust.partition._kmeans.runs import Run, nearest_labels
from statclust.partition._kmeans.starts import require_distinct
from statclust.partition._kmeans.transfers import OUT_OF_ITERATIONS


def best_partitioned_run(
    table: PartitionedTable, starts: Iterable[Floats], nstart: int, iter_max: int
) -> tuple[Run, Floats]:
    """The best run, which has no labels, and the centres that its cases are nearest to."""
    with Progress("kmeans", nstart * iter_max) as progress:
        runs = (_lloyd(table, centres, iter_max, progress) for centres in starts)
        return min(runs, key=lambda run: vector_sum(run[0].withinss))


def _lloyd(
    table: PartitionedTable, centres: Floats, iter_max: int, progress: Progress
) -> tuple[Run, Floats]:
    iterations, ifault, earlier = iter_max + 1, OUT_OF_ITERATIONS, np.empty(0)
    for iteration in range(1, iter_max + 1):
        assigning = centres
        totals = table.summed(partial(_sizes_and_sums, assigning))
        with np.errstate(invalid="ignore"):
            centres = totals[:, 1:] / totals[:, :1]
        # No labels are kept between passes. The same labels give the same totals to the last bit.
        if np.array_equal(totals, earlier) or len(centres) == 1:
            iterations, ifault = iteration, 0
            break
        earlier = totals
        progress.advance()
    withinss = table.summed(partial(_within, assigning, centres))
    sizes, no_labels = totals[:, 0].astype(np.int64), np.empty(0, dtype=np.int64)
    return Run(no_labels, centres, sizes, withinss, iterations, ifault or None), assigning


def _sizes_and_sums(centres: Floats, x: Floats) -> Floats:
    """Sums and not means, because those of whole numbers are exact, and ties then fall alike."""
    labels, k = nearest_labels(x, centres), len(centres)
    return np.column_stack([np.bincount(labels, minlength=k), group_sums(x, labels, k)])


def _within(assigning: Floats, centres: Floats, x: Floats) -> Floats:
    return within_sums(x, nearest_labels(x, assigning), centres, False)


class DistinctRows:
    """The first appearance of each different row, found by shuffling 64-bit hashes of the rows."""

    def __init__(self, table: PartitionedTable) -> None:
        import dask.dataframe as dd

        keys = [
            later(partial(_keys, table.read, number, first), part)
            for number, (part, first) in enumerate(zip(table.parts, table.offsets, strict=False))
        ]
        empty = _keys(table.read, 0, 0, pd.DataFrame())
        by_hash = dd.from_delayed(keys, meta=empty).shuffle("hash")
        firsts = by_hash.map_partitions(Task(_first_appearances), meta=empty)
        self._firsts = firsts.shuffle("part").persist().to_delayed()
        tally = partial(_tally, len(keys))
        counts = merged([later(tally, x) for x in self._firsts], np.add)
        self._offsets = np.cumsum([0, *counts])

    def __len__(self) -> int:
        return int(self._offsets[-1])

    def __getitem__(self, ranks: Ints) -> Ints:
        """The positions in the table of the distinct rows with these numbers."""
        parts = np.searchsorted(self._offsets, ranks, side="right") - 1
        find = partial(_positions, parts, ranks - self._offsets[parts])
        return merged([later(find, x) for x in self._firsts], np.add)


def _keys(read: Reader, number: int, first: int, part: pd.DataFrame) -> pd.DataFrame:
    hashes = np.empty(0, dtype=np.uint64)
    if len(part):
        # Adding 0 turns -0 into 0.
        rows = pd.DataFrame(read(part).values + 0.0, copy=False)
        hashes = pd.util.hash_pandas_object(rows, index=False).to_numpy()
    return pd.DataFrame({"hash": hashes, "part": number, "position": first + np.arange(len(part))})


def _first_appearances(keys: pd.DataFrame) -> pd.DataFrame:
    return keys.sort_values("position").drop_duplicates("hash")


def _tally(n_parts: int, firsts: pd.DataFrame) -> Any:
    return np.bincount(firsts["part"], minlength=n_parts)


def _positions(parts: Ints, ranks: Ints, firsts: pd.DataFrame) -> Ints:
    """0 for the rows of partitions that were shuffled elsewhere."""
    found = np.zeros(len(parts), dtype=np.int64)
    for part in np.intersect1d(parts, firsts["part"].unique()):
        positions = np.sort(firsts["position"][firsts["part"] == part])
        found[parts == part] = positions[ranks[parts == part]]
    return found


def partitioned_starts(x: Any, k: int, nstart: int, stream: Stream) -> Iterator[Floats]:
    """The same draws as `random_starts`, with all the starts fetched in one pass."""
    if nstart == 1 and k <= x.shape[0]:
        [centres] = computed([x.rows_at(stream.without_replacement(x.shape[0], k))])
        if len(distinct_rows(centres)) == k:
            return iter([centres])
    distinct = DistinctRows(x)
    require_distinct(k, len(distinct))
    ranks = np.concatenate([stream.without_replacement(len(distinct), k) for _ in range(nstart)])
    return iter(np.split(computed([x.rows_at(distinct[ranks])])[0], nstart))
