"""Categorical columns as numbered items: one for each value of each variable."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.factors import as_factor
from statclust._core.frames import Ints, as_frame, is_numeric, matching_frame
from statclust._core.naming import name_items
from statclust._errors import StatclustError
from statclust._rformat import label_text
from statclust.distance import Dist

MISSING, UNSEEN = -1, -2


def records(x: Any, job: str) -> pd.DataFrame:
    if isinstance(x, Dist):
        raise StatclustError(f"{job} needs cases by variables, not distances.")
    frame = as_frame(x)
    if 0 in frame.shape:
        raise StatclustError(f"x has no {'columns' if len(frame) else 'rows'}.")
    if (empty := frame.isna().all().to_numpy()).any():
        raise StatclustError(
            f"{job} cannot use {name_items('column', frame.columns, empty)}: every value is "
            "missing. Drop it."
        )
    return frame


def is_measured(column: pd.Series) -> bool:
    """Numbers that are neither categories nor truth values."""
    return is_numeric(column) and pd.api.types.infer_dtype(column, skipna=True) != "boolean"


def refuse_fractions(frame: pd.DataFrame, job: str, remedy: str) -> None:
    """Whole numbers may be codes, but measurements would each be a category of their own."""
    with np.errstate(invalid="ignore"):
        wrong = [
            is_measured(x) and not (x.dropna().to_numpy(np.float64) % 1 == 0).all()
            for _, x in frame.items()
        ]
    if any(wrong):
        raise StatclustError(
            f"{job} needs categories, but there are measurements in "
            f"{name_items('column', frame.columns, wrong)}. {remedy}"
        )


@dataclass(frozen=True)
class Coding:
    columns: pd.Index
    levels: list[pd.Index]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Coding":
        factors = (as_factor(x).remove_unused_categories() for _, x in frame.items())
        return cls(frame.columns.copy(), [factor.categories for factor in factors])

    @property
    def starts(self) -> Ints:
        """Each variable's first item, and then the number of items."""
        return np.cumsum([0, *map(len, self.levels)])

    @property
    def items(self) -> pd.MultiIndex:
        pairs = [
            (name, label_text(level))
            for name, levels in zip(self.columns, self.levels, strict=True)
            for level in levels
        ]
        return pd.MultiIndex.from_tuples(pairs, names=["variable", "value"])

    def codes(self, x: Any) -> Ints:
        """Each cell's item, or MISSING or UNSEEN."""
        frame = matching_frame(x, self.columns, "newdata")
        codes = np.empty(frame.shape, dtype=np.int64)
        for j, (levels, start) in enumerate(zip(self.levels, self.starts, strict=False)):
            own = as_factor(frame.iloc[:, j])
            # As text, 1 and 1.0 are one value, and so is "1" in a column of mixed types.
            known = {label_text(level): start + place for place, level in enumerate(levels)}
            items = [known.get(label_text(level), UNSEEN) for level in own.categories]
            codes[:, j] = np.array([*items, MISSING])[own.codes]
        return codes
