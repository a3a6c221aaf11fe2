"""A table's cases as rows in the layout of a concept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.categories import Coding
from statclust._clustering.pilot import far_cases
from statclust._core.alignment import labels_among
from statclust._core.arguments import finite_number
from statclust._core.frames import Floats, Ints, Mask, NumericTable, as_series, numeric_table
from statclust._core.naming import name_items
from statclust._errors import StatclustError
from statclust.models._cobweb.kernels import Variables

MOST_ITEMS = 2000
_USUAL_ACUITY = 0.25


@dataclass(frozen=True, eq=False)
class ConceptCoding:
    is_numeric: Mask
    categories: Coding
    variables: Variables

    @classmethod
    def of(cls, frame: pd.DataFrame, is_numeric: Mask, acuity: Any, job: str) -> "ConceptCoding":
        categories = Coding.of(frame.loc[:, ~is_numeric])
        if categories.starts[-1] > MOST_ITEMS:
            counts = np.diff(categories.starts)
            widest = name_items(
                "column", frame.columns, np.flatnonzero(~is_numeric)[[counts.argmax()]]
            )
            raise StatclustError(
                f"{job} takes {MOST_ITEMS:,} categories in all, and {widest} has {counts.max():,}. "
                "If it names the cases, make it the index with set_index()."
            )
        numbers = frame.loc[:, is_numeric]
        table = NumericTable(_numbers(numbers, job), numbers.index, numbers.columns)
        table.refuse_underflow(job)
        acuities = _acuities(acuity, table.values, table.columns)
        return cls(
            is_numeric, categories, Variables(acuities, 1 + 3 * len(acuities) + categories.starts)
        )

    def read(self, frame: pd.DataFrame, job: str) -> tuple[Floats, Ints]:
        """The numbers and the items."""
        numbers = _numbers(frame.loc[:, self.is_numeric], job)
        return numbers, self.categories.codes(frame.loc[:, ~self.is_numeric])

    def rows(self, numbers: Floats, items: Ints) -> Floats:
        first_item, width = self.variables.starts[[0, -1]]
        rows = np.zeros((len(items), width))
        rows[:, 0] = 1
        rows[:, 1:first_item:3] = ~np.isnan(numbers)
        rows[:, 2:first_item:3] = np.nan_to_num(numbers)
        rows[np.nonzero(items >= 0)[0], first_item + items[items >= 0]] = 1
        return rows

    def floored(self, concepts: Floats) -> Floats:
        """With no standard deviation below its acuity."""
        concepts, end = concepts.copy(), self.variables.starts[0]
        least = (concepts[:, 1:end:3] - 1) * self.variables.acuity**2
        concepts[:, 3:end:3] = np.maximum(concepts[:, 3:end:3], least)
        return concepts

    def described(self, concepts: Floats, index: pd.Index, columns: pd.Index) -> pd.DataFrame:
        """Each numeric variable's mean and standard deviation, and each item's probability."""
        starts, parts = self.variables.starts, {}
        with np.errstate(invalid="ignore", divide="ignore"):
            for j, name in enumerate(columns[self.is_numeric]):
                count, mean, squares = concepts[:, 3 * j + 1 : 3 * j + 4].T
                parts[name, "mean"] = np.where(count > 0, mean, np.nan)
                parts[name, "sd"] = np.where(count > 1, np.sqrt(squares / (count - 1)), np.nan)
            numeric = pd.DataFrame(parts, index)
            if len(starts) == 1:
                return numeric
            counts = concepts[:, starts[0] :]
            totals = np.add.reduceat(counts, starts[:-1] - starts[0], axis=1)
            shares = pd.DataFrame(
                counts / totals.repeat(np.diff(starts), axis=1), index, self.categories.items
            )
        return pd.concat([numeric, shares], axis=1) if parts else shares


def _numbers(frame: pd.DataFrame, job: str) -> Floats:
    if not frame.shape[1]:
        return np.empty(frame.shape)
    table = numeric_table(frame)
    table.refuse_infinite(job)
    table.refuse_overflow(job)
    return table.values


def filled(numbers: Floats, like: Floats | None = None) -> NumericTable:
    """With each gap at its column's median, or that of `like`, where no case can look far."""
    medians = np.nanmedian(numbers if like is None else like, axis=0)
    return numeric_table(np.where(np.isnan(numbers), medians, numbers))


def _acuities(given: Any, numbers: Floats, columns: pd.Index) -> Floats:
    """One number for all, one for each in order, or some by name."""
    # One for all the columns. A finer one for a column of mere noise would reward splitting it.
    near = numbers[~far_cases(filled(numbers))] if len(columns) else numbers
    spread = np.sqrt(pd.DataFrame(near).var(ddof=0).sum() / max(len(columns), 1))
    usual = np.full(len(columns), _USUAL_ACUITY * spread or 1.0)
    if isinstance(given, Mapping) or (
        isinstance(given, pd.Series) and labels_among(given.index, columns).all()
    ):
        if unknown := [name for name in given.keys() if name not in columns]:  # noqa: SIM118
            raise StatclustError(f"acuity names {unknown[0]!r}, which is not a numeric column.")
        given = [given.get(name, own) for name, own in zip(columns, usual, strict=True)]
    if given is None:
        return usual
    values = [finite_number("acuity", x, above=0) for x in as_series(given, "acuity")]
    if len(values) not in (1, len(columns)):
        raise StatclustError(
            f"acuity must be one number, or one for each of {len(columns)} numeric columns."
        )
    return np.resize(values, len(columns))
