"""A table of numbers whose rows stay on Dask's workers."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from statclust._core.dask.census import Census, take_census
from statclust._core.dask.tasks import by_partition, dask_frame, later, made_up_rows, merged
from statclust._core.decompositions import condensed, qr_triangle
from statclust._core.frames import (
    LARGEST_SQUARABLE,
    Floats,
    Ints,
    Mask,
    NumericTable,
    is_dask,
    matching_columns,
    numeric_table,
)
from statclust._core.naming import name_items
from statclust._errors import StatclustError

Reader = Callable[[pd.DataFrame], NumericTable]


@dataclass(frozen=True, eq=False)
class PartitionedTable:
    """Stands in for a `NumericTable` and for its `values`, so that methods need few branches."""

    #: A Dask DataFrame, and what makes numbers of one of its partitions.
    frame: Any
    read: Reader
    columns: pd.Index

    @cached_property
    def parts(self) -> list[Any]:
        return list(self.frame.to_delayed())

    def summed(
        self, summary: Callable[[Floats], Any], merge: Callable[[Any, Any], Any] = operator.add
    ) -> Any:
        """One pass over the data: each partition's summary, merged in order."""
        return self.summed_frames(partial(_of_values, self.read, summary), merge)

    def summed_frames(
        self, summary: Callable[[pd.DataFrame], Any], merge: Callable[[Any, Any], Any]
    ) -> Any:
        total = merged([later(partial(_if_any, summary), part) for part in self.parts], merge)
        if total is None:
            raise StatclustError("The Dask data have no rows.")
        return total

    @cached_property
    def _survey(self) -> tuple[Census, list[int]]:
        summaries = [later(partial(_surveyed, self.read), part) for part in self.parts]
        census, lengths = merged(summaries, _both_surveys)
        if census is None:
            raise StatclustError("The Dask data have no rows.")
        return census, lengths

    @property
    def census(self) -> Census:
        return self._survey[0]

    @property
    def offsets(self) -> Ints:
        """The position of each partition's first row, and then the number of rows."""
        return np.cumsum([0, *self._survey[1]])

    @property
    def shape(self) -> tuple[int, int]:
        return self.census.n_rows, len(self.columns)

    @property
    def values(self) -> Any:
        return self

    def mapped(
        self, function: Callable[[Floats], Floats], columns: pd.Index | None = None
    ) -> "PartitionedTable":
        """With a function of single rows applied, once the rows are read."""
        columns = self.columns if columns is None else columns
        return PartitionedTable(self.frame, partial(_mapped, self.read, function, columns), columns)

    def __matmul__(self, weights: Floats) -> "PartitionedTable":
        return self.mapped(partial(_times, weights), pd.RangeIndex(weights.shape[1]))

    def complete_cases(self) -> "PartitionedTable":
        keep = partial(_complete_cases, self.read)
        return replace(self, frame=by_partition(self.frame, keep, made_up_rows(self.frame)))

    def lazy_frame(self, columns: Any) -> Any:
        """These numbers as a Dask DataFrame."""
        example = pd.DataFrame(columns=columns, dtype=np.float64)
        return by_partition(self.frame, partial(_framed, self.read, example.columns), example)

    def rows_at(self, positions: Ints) -> Any:
        """A task whose value is these rows. Only the partitions that hold them are read."""
        order = np.argsort(positions, kind="stable")
        runs = np.split(positions[order], np.searchsorted(positions[order], self.offsets[1:-1]))
        pieces = [
            later(partial(_of_values, self.read, operator.itemgetter(run - first)), part)
            for part, run, first in zip(self.parts, runs, self.offsets, strict=False)
            if len(run)
        ]
        return later(partial(_in_order, np.argsort(order)), *pieces)

    def condensed(self) -> Floats:
        return self.summed(shortened, stacked)

    def name_columns(self, which: ArrayLike, noun: str = "column") -> str:
        return name_items(noun, self.columns, which)

    def constant_columns(self) -> Mask:
        return np.asarray(self.census.extremes[0] == self.census.extremes[1])

    def refuse_infinite(self, job: str) -> None:
        remedy = "Replace them, or drop those rows."
        self._refuse(np.isinf(self.census.largest), "infinite", job, remedy)

    def refuse_missing(self, job: str, remedy: str = "Drop those rows with dropna().") -> None:
        self.refuse_empty_columns(job)
        self._refuse(self.census.observed < self.census.n_rows, "missing", job, remedy)

    def refuse_underflow(self, job: str) -> None:
        self._extremes().refuse_underflow(job)

    def refuse_extreme(self, job: str) -> None:
        remedy = "Their squares overflow; rescale."
        self._refuse(self.census.largest > LARGEST_SQUARABLE, "huge", job, remedy)
        self.refuse_underflow(job)

    def refuse_empty_columns(self, job: str) -> None:
        self._extremes().refuse_empty_columns(job)

    def _extremes(self) -> NumericTable:
        return NumericTable(self.census.extremes, pd.RangeIndex(2), self.columns)

    def _refuse(self, columns: Mask, kind: str, job: str, remedy: str) -> None:
        if columns.any():
            raise StatclustError(
                f"{job} cannot use the {kind} values in {self.name_columns(columns)}. {remedy}"
            )


def any_table(x: Any, argument: str = "x", columns: pd.Index | None = None) -> Any:
    """`numeric_table` or, with `columns`, `matching_columns`, for the methods that take Dask."""
    read: Reader = partial(numeric_table, argument=argument)
    if columns is not None:
        read = partial(matching_columns, columns=columns, argument=argument)
    if not is_dask(x):
        return read(x)
    frame = dask_frame(x, argument)
    return PartitionedTable(frame, read, read(made_up_rows(frame)).columns)


def each_row(values: Any, function: Callable[[Floats], Floats]) -> Any:
    """A function of single rows, applied now to an array, or later to a `PartitionedTable`."""
    return values.mapped(function) if isinstance(values, PartitionedTable) else function(values)


def shortened(rows: Floats) -> Floats:
    """`condensed` to twice as many rows as columns at most. The first p are still the table's."""
    rows, p = condensed(rows.__getitem__, rows.shape), rows.shape[1]
    return rows if len(rows) <= 2 * p else np.vstack([rows[:p], qr_triangle(rows[p:])])


def stacked(upper: Floats, lower: Floats) -> Floats:
    return shortened(np.vstack([upper, lower]))


def _if_any(summary: Callable[[pd.DataFrame], Any], part: pd.DataFrame) -> Any:
    return summary(part) if len(part) else None


def _of_values(read: Reader, summary: Callable[[Floats], Any], part: pd.DataFrame) -> Any:
    return summary(read(part).values)


def _surveyed(read: Reader, part: pd.DataFrame) -> tuple[Census | None, list[int]]:
    return take_census(read(part).values) if len(part) else None, [len(part)]


def _both_surveys(first: Any, second: Any) -> Any:
    census = first[0] + second[0] if first[0] and second[0] else first[0] or second[0]
    return census, first[1] + second[1]


def _mapped(
    read: Reader, function: Callable[[Floats], Floats], columns: pd.Index, part: pd.DataFrame
) -> NumericTable:
    return NumericTable(function(read(part).values), part.index, columns)


def _times(weights: Floats, values: Floats) -> Floats:
    return values @ weights


def _complete_cases(read: Reader, part: pd.DataFrame) -> pd.DataFrame:
    return part[read(part).complete_rows()]


def _framed(read: Reader, columns: pd.Index, part: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(read(part).values, part.index, columns)


def _in_order(order: Ints, *pieces: Floats) -> Floats:
    return np.vstack(pieces)[order]
