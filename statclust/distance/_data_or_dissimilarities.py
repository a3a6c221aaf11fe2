"""Reading the first argument of `pam`, `fanny`, `agnes` or `diana`: data or dissimilarities."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag
from statclust._core.codes import as_codes
from statclust._core.frames import (
    LARGEST_SQUARABLE,
    NumericTable,
    as_frame,
    numeric_table,
    refuse_unsquarable,
    require_numeric,
)
from statclust._core.memory import require_memory
from statclust._core.naming import name_items
from statclust._errors import StatclustError, warn
from statclust.distance._daisy import Dissimilarity, mad_scaled, numeric_dissimilarities
from statclust.distance._dist.pairs import refuse_vanishing
from statclust.distance._dist.result import Dist, as_dist, pair_count
from statclust.reporting import Term

# R keeps the dissimilarities of fewer cases than this in its result.
_KEPT_BELOW, _MOST_FOR_PLOTS = 100, 2000


@dataclass(frozen=True)
class Given:
    d: Dissimilarity
    #: The data as they came, and as they were analysed; None if dissimilarities came.
    table: NumericTable | None
    analysed: NumericTable | None

    def kept_diss(self, keep: bool | None, of_data_only: bool) -> Dissimilarity | None:
        usual = self.d.size < _KEPT_BELOW and not (of_data_only and self.table is None)
        return self.d if (usual if keep is None else flag("keep_diss", keep)) else None

    @property
    def for_plots(self) -> Dist | None:
        """R looks up the caller's dissimilarities again. We keep them, unless they are large."""
        return self.d if self.table is None and self.d.size <= _MOST_FOR_PLOTS else None

    def kept_data(self, keep: bool | None) -> pd.DataFrame | None:
        if self.analysed is None or not (keep is None or flag("keep_data", keep)):
            return None
        return self.analysed.matrix(self.analysed.values.copy())


def checked_table(x: Any, job: str) -> NumericTable:
    try:
        table = numeric_table(x)
    except StatclustError:
        table = None
    table = table or _with_categories_as_numbers(as_frame(x))
    refuse_unsquarable(table, job)
    table.refuse_empty_columns(job)
    return table


def _with_categories_as_numbers(frame: pd.DataFrame) -> NumericTable:
    if any(dtype == "category" for dtype in frame.dtypes):
        frame = frame.apply(as_codes)
    if any(coded := [isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes]):
        warn(
            Term(
                "As in R, the categories of {} count as the numbers 1, 2, 3. daisy() treats them "
                "as categories.",
                name_items("column", frame.columns, coded),
            )
        )
        frame = frame.apply(
            lambda x: (x.cat.codes + 1).where(x.notna()) if x.dtype == "category" else x
        )
    try:
        require_numeric(frame)
    except StatclustError as error:
        raise StatclustError(
            f"{error} For mixed types, give the dissimilarities of daisy()."
        ) from None
    return numeric_table(frame)


def read_given(x: Any, diss: bool | None, metric: str, stand: bool, job: str, copies: int) -> Given:
    """`copies` is how much more the method needs, counted in sets of dissimilarities."""
    table = analysed = None
    if diss not in (None, True, False):
        raise StatclustError(
            f"diss must be True or False, not {diss!r}. "
            "To get k clusters from a tree, use cutree()."
        )
    if isinstance(x, Dist) and diss is not None and not diss:
        raise StatclustError("x holds dissimilarities, so diss cannot be False.")
    if isinstance(x, Dist) or diss:
        d = as_dist(x)
        _require_room(d.size, copies, job)
        found = (
            d
            if isinstance(d, Dissimilarity)
            else Dissimilarity(d.values, d.index, infinite_in=d.infinite_in)
        )
    else:
        table = checked_table(x, job)
        values = table.values
        if (
            len(values) == values.shape[1] > 2
            and not values.diagonal().any()
            and (values == values.T).all()
        ):
            warn(
                Term(
                    "x looks like a matrix of distances, but is taken as data, as in R. If so, "
                    "pass diss=True."
                )
            )
        _require_room(len(values), copies + 1, job)
        analysed = mad_scaled(table) if flag("stand", stand) else table
        found = numeric_dissimilarities(analysed, metric)
    require_usable(found)
    return Given(found, table, analysed)


def _require_room(n: int, copies: int, job: str) -> None:
    if n < 2:
        raise StatclustError(f"{job} needs at least 2 rows, and x has {n}.")
    remedy = "clara() and kmeans() need no distances, and would fit."
    require_memory(copies * pair_count(n), f"{job} of {n:,} rows", remedy)


def require_usable(d: Dist) -> None:
    if not len(d):
        return
    largest = d.values.max()
    refuse_vanishing(largest)
    if not 0 <= d.values.min() <= largest < LARGEST_SQUARABLE:
        position = int(np.argmin((d.values >= 0) & (d.values < LARGEST_SQUARABLE)))
        value, rows = d.values[position], name_items("row", d.index, d.pair_at(position))
        if np.isnan(value):
            problem = (
                "is missing. If they have no observed column in common, drop one, or fill it in"
            )
        else:
            problem = f"is {value:g}. It must be finite, not huge, and not negative"
        raise StatclustError(f"The dissimilarity between {rows} {problem}.")
