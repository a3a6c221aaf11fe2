"""Columns of ordered categories: reading them, their thresholds, and their tables of counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statclust._core.codes import as_codes
from statclust._core.frames import Floats, Ints, NumericTable, as_frame, is_numeric, numeric_table
from statclust._core.memory import require_memory
from statclust._core.naming import name_items
from statclust._errors import StatclustError

#: psych's default for the most categories of an item.
MOST_CATEGORIES = 8
#: For each column of categories that have no codes, its categories from the lowest.
Orders = Mapping[Any, Sequence[Any]]
_CELLS_AT_ONCE = 2**20


def category_orders(x: Any, argument: str) -> Orders:
    if isinstance(x, Mapping) and "cov" in x:
        return {}
    orders = {}
    for j, (name, column) in enumerate((frame := as_frame(x, argument)).items()):
        if not isinstance(column.dtype, pd.CategoricalDtype) or is_numeric(as_codes(column)):
            continue
        levels = column.cat.categories
        has_numbers = is_numeric(levels.to_series())
        if not (column.cat.ordered or has_numbers or len(levels) <= 2):
            raise StatclustError(
                f"The categories of {name_items('column', frame.columns, [j])} have no order. "
                "Give them one with pd.Categorical(column, categories, ordered=True)."
            )
        orders[name] = list(levels if column.cat.ordered or not has_numbers else sorted(levels))
    return orders


def numbered(x: Any, orders: Orders, argument: str) -> Any:
    """With categories counted from 1, unless they are rising numbers already."""
    if not orders:
        return x
    frame = as_frame(x, argument).copy(deep=False)
    for j, (name, column) in enumerate(list(frame.items())):
        if name not in orders:
            continue
        levels = pd.Index(orders[name])
        places = levels.get_indexer(column.astype(object))
        if (is_unknown := (places < 0) & column.notna().to_numpy()).any():
            raise StatclustError(
                f"{argument} has {column[is_unknown].iloc[0]!r} in column {name!r}, which is not "
                "one of the fitted categories."
            )
        are_codes = is_numeric(levels.to_series()) and levels.is_monotonic_increasing
        codes = levels.to_numpy(float) if are_codes else np.arange(1.0, len(levels) + 1)
        frame.isetitem(j, np.append(codes, np.nan)[places])
    return frame


def ordinal_table(x: Any, argument: str, job: str) -> NumericTable:
    table = numeric_table(numbered(x, category_orders(x, argument), argument), argument)
    table.refuse_infinite(job)
    return table


def some_columns(table: NumericTable, which: Any) -> NumericTable:
    return NumericTable(table.values[:, which], table.index, table.columns[which])


def thresholds_of(counts: Floats) -> Floats:
    """Those between the categories along the last axis."""
    from scipy.special import ndtri

    running = counts.cumsum(axis=-1)
    with np.errstate(invalid="ignore"):
        return np.asarray(ndtri(running[..., :-1] / running[..., -1:]))


def densities(thresholds: Floats) -> Floats:
    return np.asarray(np.exp(-(thresholds**2) / 2) / np.sqrt(2 * np.pi))


@dataclass(frozen=True)
class Items:
    #: A row for each item: each case's place among the item's `levels`, or -1 if it is missing.
    places: NDArray[np.int32]
    #: The codes that occur in each item, from the lowest.
    levels: list[Floats]
    columns: pd.Index

    @classmethod
    def of(cls, table: NumericTable) -> "Items":
        places, levels = np.empty(table.values.shape[::-1], np.int32), []
        for j, column in enumerate(table.values.T):
            places[j], codes = pd.factorize(column, sort=True)
            levels.append(codes)
        return cls(places, levels, table.columns)

    def take(self, which: Ints) -> "Items":
        return Items(self.places[which], [self.levels[j] for j in which], self.columns[which])

    @property
    def sizes(self) -> Ints:
        return np.array([len(codes) for codes in self.levels], dtype=np.int64)

    @property
    def width(self) -> int:
        return int(self.sizes.max(initial=2))

    @property
    def spans(self) -> Floats:
        """The number of categories of each item, with the whole numbers that it skips."""
        return np.array([np.ptp(x) + 1 if _are_whole(x) else len(x) for x in self.levels])

    @property
    def end_alike(self) -> bool:
        """psych takes items to have the same categories if their highest codes are equal."""
        return len({codes[-1] for codes in self.levels if len(codes)}) <= 1

    def counts(self, weights: Floats | None = None) -> Floats:
        width = self.width + 1
        return np.array([np.bincount(row + 1, weights, width)[1:] for row in self.places], float)

    def counts_by_code(self, most: int) -> Floats:
        """With a column for each whole number from the lowest code of all, if they are few."""
        counts, codes = self.counts(), np.concatenate(self.levels)
        if not _are_whole(codes) or np.ptp(codes) >= most:
            return counts
        spread = np.zeros((len(counts), max(int(np.ptp(codes)) + 1, 2)))
        for row, own, seen in zip(spread, counts, self.levels, strict=True):
            row[(seen - codes.min()).astype(int)] = own[: len(seen)]
        return spread

    def cross_counts(self, weights: Floats | None, job: str) -> Floats:
        """The table of items i and j is ``[i, :, j]``. One matrix product counts them all."""
        (p, n), width = self.places.shape, self.width
        require_memory(2 * (p * width) ** 2, f"{job} of {p:,} items", "Use fewer items.")
        counts, step = np.zeros((p * width, p * width)), max(_CELLS_AT_ONCE // (p * width), 2048)
        for first in range(0, n, step):
            is_chosen = self.places[:, None, first : first + step] == np.arange(width)[:, None]
            # Single precision is twice as fast, and counts so few cases exactly.
            marks = is_chosen.reshape(p * width, -1).astype(np.float32)
            counts += (
                marks if weights is None else marks * weights[first : first + step]
            ) @ marks.T
        return counts.reshape(p, width, p, width)

    def information(self) -> Floats:
        """The share of each item's normal variable's variance that lies between its categories."""
        counts = self.counts()
        heights = np.diff(densities(thresholds_of(counts)), prepend=0, append=0)
        shares = counts / counts.sum(axis=1, keepdims=True)
        return np.asarray((heights**2 / np.where(shares > 0, shares, 1)).sum(axis=1))

    def require_at_most(self, most: int, job: str, remedy: str) -> None:
        if (is_long := self.spans > most).any():
            codes = self.levels[int(is_long.argmax())]
            raise StatclustError(
                f"{job} takes items of up to {most} categories, and there are more in "
                f"{name_items('column', self.columns, is_long)}: the codes run from "
                f"{codes[0]:g} to {codes[-1]:g}. Look for a code that means missing. {remedy}"
            )

    def require_two(self, job: str, remedy: str) -> None:
        if (is_long := self.sizes > 2).any():
            raise StatclustError(
                f"{job} takes items of two categories, and there are more in "
                f"{name_items('column', self.columns, is_long)}. {remedy}"
            )


def _are_whole(codes: Floats) -> bool:
    return len(codes) > 0 and bool((codes == np.round(codes)).all())
