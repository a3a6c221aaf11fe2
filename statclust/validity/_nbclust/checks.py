"""Checking what `nbclust` is given, before any of the work."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.alignment import refuse_reordered
from statclust._core.arguments import whole_number
from statclust._core.frames import Mask, NumericTable, numeric_table
from statclust._core.memory import require_memory
from statclust._core.rows import distinct_rows
from statclust._errors import StatclustError
from statclust.distance import Dist, pair_count
from statclust.reporting import Term
from statclust.validity._nbclust.candidates import Candidates
from statclust.validity._nbclust.indices import (
    FROM_DISTANCES,
    NEED_DISTINCT_ROWS,
    NEED_NEIGHBOURS,
    NEED_VARIATION,
)

# Beyond this ratio of standard deviations, R cannot invert the scatter matrix.
_LOPSIDED = 1e7


def checked_candidates(
    data: Any, measure: Any, method: str, min_nc: int, max_nc: int, names: list[str]
) -> tuple[Candidates, pd.Index, list[Term]]:
    """The candidates, the labels of the rows that were dropped, and notes for the user."""
    if data is None:
        _require_distances_suffice(measure, method, names)
        ks = _checked_range(min_nc, max_nc, measure.size, names)
        return Candidates(None, measure, method, ks), pd.Index([]), []
    if isinstance(data, Dist):
        raise StatclustError("data must be a table. Pass distances as diss=.")

    whole = numeric_table(data, "data")
    whole.refuse_infinite("nbclust()")
    whole.refuse_empty_columns("nbclust()")
    complete = whole.complete_rows()
    table = whole if complete.all() else whole.rows(complete)
    notes = []
    if not complete.all():
        notes.append(
            Term("Left out {} for missing values, as NbClust does.", whole.name_rows(~complete))
        )
    ks = _checked_range(min_nc, max_nc, len(table.index), names, dropped=int((~complete).sum()))
    table.refuse_extreme("nbclust()")
    _require_room(len(table.index), measure, method, names)
    _require_variety(table, method, ks, names)
    if isinstance(measure, Dist):
        measure = _for_complete_rows(measure, whole, complete)
    return Candidates(table, measure, method, ks), whole.index[~complete], notes + _cautions(table)


def _require_distances_suffice(measure: Dist | str, method: str, names: list[str]) -> None:
    if not isinstance(measure, Dist):
        raise StatclustError("Give data, a table of numbers, or diss, the distances between rows.")
    if method == "kmeans":
        raise StatclustError('method="kmeans" needs data; distances alone are not enough.')
    if not set(names) <= set(FROM_DISTANCES):
        raise StatclustError(
            f"That index needs data. From diss alone, choose one of {', '.join(FROM_DISTANCES)}."
        )


def _checked_range(min_nc: int, max_nc: int, n: int, names: list[str], dropped: int = 0) -> range:
    min_nc, max_nc = whole_number("min_nc", min_nc, 1), whole_number("max_nc", max_nc)
    span = 2 if set(names) & set(NEED_NEIGHBOURS) else 0
    if max_nc < min_nc + span:
        raise StatclustError(
            Term(
                "max_nc ({}) must be at least 2 above min_nc ({}), for indices that compare each "
                "k with its neighbours.",
                max_nc,
                min_nc,
            )
            if span
            else Term("max_nc ({}) must not be below min_nc ({}).", max_nc, min_nc)
        )
    # Indices look one k ahead, and some of them need a cluster with two cases there.
    usable = n - 2 if len(names) > 1 else n - 1
    rows = Term("{} complete rows", n) if dropped else Term("{} rows", n)
    if usable < min_nc + span:
        needed = n + min_nc + span - usable
        raise StatclustError(
            Term("{} are too few: from min_nc={}, it takes {}.", rows, min_nc, needed)
        )
    if max_nc > usable:
        raise StatclustError(
            Term("With {}, the largest usable max_nc is {}, not {}.", rows, usable, max_nc)
        )
    return range(min_nc, max_nc + 1)


def _require_room(n: int, measure: Dist | str, method: str, names: list[str]) -> None:
    """The distances, and the copies that a tree or a ranking works on, must fit together."""
    is_tree, ranks = method != "kmeans", bool({"gamma", "gplus", "tau"} & set(names))
    if is_tree or ranks:
        copies = 2 if ranks or "gap" in names else 1
        if isinstance(measure, str):
            copies += 1
        require_memory(
            copies * pair_count(n),
            f"Working with the distances between {n:,} rows",
            'method="kmeans" with index="all" stores no distances and would fit; or use a sample.',
        )


def _require_variety(table: NumericTable, method: str, ks: range, names: list[str]) -> None:
    constant = table.constant_columns()
    if constant.all() or (constant.any() and set(names) & set(NEED_VARIATION)):
        raise StatclustError(
            Term(
                "nbclust() cannot use the constant {}: indices divide by each column's variance. "
                "Drop it.",
                table.name_columns(constant),
            )
        )
    if method == "kmeans" or set(names) & set(NEED_DISTINCT_ROWS):
        distinct = len(distinct_rows(table.values))
        if distinct <= ks[-1]:
            remedy = Term(" Use max_nc={} or less.", distinct - 1) if distinct > ks[0] + 2 else ""
            raise StatclustError(
                Term(
                    "data has {} distinct rows, but max_nc + 1 = {} clusters are needed, because "
                    "indices look one k ahead.{}",
                    distinct,
                    ks[-1] + 1,
                    remedy,
                )
            )


def _for_complete_rows(diss: Dist, whole: NumericTable, complete: Mask) -> Dist:
    if diss.size == len(complete) and not complete.all():
        diss = diss.among(complete)
    rows = whole.index[complete]
    if diss.size != len(rows):
        raise StatclustError(f"diss is between {diss.size} rows, but data has {len(complete)}.")
    refuse_reordered(diss.index, rows, "diss and data")
    return diss


def _cautions(table: NumericTable) -> list[Term]:
    if len(table.columns) == 1:
        return [
            Term(
                "With one variable R differs: NbClust measures from each cluster's first member "
                "and misaligns its table of votes. These results use the clusters' means."
            )
        ]
    spreads = np.where(table.constant_columns(), np.nan, table.values.std(axis=0))
    widest, narrowest = np.nanargmax(spreads), np.nanargmin(spreads)
    ratio = spreads[widest] / spreads[narrowest]
    if ratio <= _LOPSIDED:
        return []
    return [
        Term(
            "The scale of {} is {:.0e} times that of {}, which then has no say in the clusters. "
            "Standardise the data with scale().",
            table.name_columns([widest]),
            ratio,
            table.name_columns([narrowest]),
        )
    ]
