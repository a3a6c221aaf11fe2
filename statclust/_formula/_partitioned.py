"""The rows and columns that a model is fitted to, when the data are Dask's."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.dask.table import PartitionedTable, Reader, any_table
from statclust._core.dask.tasks import (
    by_partition,
    dask_frame,
    later,
    made_up_rows,
    merged,
    no_rows,
    side_by_side,
)
from statclust._core.frames import NumericTable, numeric_table
from statclust._core.naming import and_list
from statclust._errors import StatclustError, warn
from statclust._formula._design import Design
from statclust._formula._evaluate import Columns
from statclust._formula._model import ModelData, _na_action, new_cases
from statclust._formula._syntax import Name, deparse
from statclust._formula._terms import read_formula
from statclust.reporting import Term


@dataclass(frozen=True, eq=False)
class PartitionedModel:
    """Stands in for `ModelData`."""

    #: The complete rows.
    table: PartitionedTable
    #: The same model of no rows, which has its columns, formula and type of response.
    outline: ModelData
    #: The position of the response among the columns of the table's frame.
    response_column: int | None
    #: The labels of the incomplete rows, as a Dask Index.
    dropped: Any
    #: With "na.exclude", every row, the incomplete ones blank.
    padded: PartitionedTable | None

    @property
    def design(self) -> Design | None:
        return self.outline.design

    @property
    def response(self) -> Any:
        return self.outline.response

    def by_case(self, values: PartitionedTable, columns: Any) -> Any:
        """Scores of the training rows. `values` must have been derived from `table`."""
        return replace(values, frame=(self.padded or self.table).frame).lazy_frame(columns)


def partitioned_from_table(x: Any, grouping: Any, subset: Any, na_action: Any, job: str) -> Any:
    table, response = any_table(x), None
    names = [table.name_columns([j]) for j in range(len(table.columns))]
    if grouping is not None:
        groups, response = dask_frame(grouping, "grouping"), len(names)
        if len(groups.columns) != 1:
            raise StatclustError("grouping must be one column of values.")
        frame = side_by_side(table.frame, groups, "grouping")
        table = PartitionedTable(frame, partial(_without_last, table.columns), table.columns)
        names.append("grouping")
    action = _na_action(na_action, "na.fail")
    model = _model(table, dict(enumerate(names)), response, None, subset, action, job)
    if grouping is None:
        return model
    named = model.outline.response.rename(grouping.name if hasattr(grouping, "index") else None)
    return replace(model, outline=replace(model.outline, response=named))


def partitioned_from_formula(formula: str, data: Any, subset: Any, na_action: Any, job: str) -> Any:
    frame = dask_frame(data, "data")
    columns = Columns(made_up_rows(frame), "data")
    terms = read_formula(formula, columns.names)
    places = []
    for j, node in enumerate(terms.sides):
        is_used = j in terms.used
        if not isinstance(node, Name) or (columns.get(node).dtype.kind not in "iuf" and is_used):
            raise StatclustError(
                f"With Dask data, the variables of a formula must be plain columns of numbers, and "
                f"{deparse(node)} is not. Leave it out, or add it to the data as numbers."
            )
        places.append(columns.names.index(node.name))
    design = Design(terms, {}, {}, frozenset())
    table = PartitionedTable(
        frame, design.new_matrix, design.new_matrix(made_up_rows(frame)).columns
    )
    needed = {place: columns.names[place] for place in places}
    response = None if terms.response is None else places[-1]
    return _model(table, needed, response, design, subset, _na_action(na_action, "na.omit"), job)


def partitioned_cases(newdata: Any, design: Design | None, columns: pd.Index) -> PartitionedTable:
    """`new_cases` of Dask data. Wrong columns are refused now, and wrong values when computed."""
    frame = dask_frame(newdata, "newdata")
    # A made-up row would not have the levels of a factor.
    if design is None or not design.levels:
        new_cases(made_up_rows(frame), design, columns)
    return PartitionedTable(frame, partial(new_cases, design=design, columns=columns), columns)


def _model(
    table: PartitionedTable,
    needed: dict[int, str],
    response: int | None,
    design: Design | None,
    subset: Any,
    action: str,
    job: str,
) -> PartitionedModel:
    """`needed` names the columns in which a row must be observed, by their positions."""
    if subset is not None:
        raise StatclustError(f"{job} takes no subset of Dask data. Filter the rows first.")
    places, frame, dropped, padded = list(needed), table.frame, None, None
    counts = merged([later(partial(_gap_counts, places), x) for x in table.parts], np.add)
    n, n_incomplete, *gaps = counts.tolist()
    names = [name for name, count in zip(needed.values(), gaps, strict=True) if count]
    where = and_list([*names[:5], Term("others")] if len(names) > 6 else names or [""])
    if n_incomplete == n:
        cause = f" Values are missing in {where}." if names else ""
        raise StatclustError(f"{job} has no complete row to use.{cause}")
    if n_incomplete:
        if action == "na.fail":
            raise StatclustError(
                f"{job} cannot use the missing values in {where} ({n_incomplete:,} of {n:,} rows). "
                'To drop those rows, pass na_action="na.omit".'
            )
        warn(
            Term(
                "{} dropped {:,} of {:,} rows for missing values in {}.",
                job,
                n_incomplete,
                n,
                where,
            )
        )
        dropped, kept = (
            by_partition(frame, partial(_rows_with, places, has_gap), no_rows(frame))
            for has_gap in (True, False)
        )
        if action == "na.exclude":
            padded = table
        dropped = dropped.index
        table = PartitionedTable(kept, partial(_blanked, table.read, places), table.columns)
    if len(table.columns):
        table.refuse_infinite(job)
        table.refuse_extreme(job)
    empty = no_rows(frame)
    outline = ModelData(
        table=NumericTable(np.empty((0, len(table.columns))), empty.index, table.columns),
        response=None if response is None else empty.iloc[:, response],
        chosen=empty.index,
        complete=np.empty(0, dtype=bool),
        pads=False,
        design=design,
    )
    return PartitionedModel(table, outline, response, dropped, padded)


def _without_last(columns: pd.Index, part: pd.DataFrame) -> NumericTable:
    return numeric_table(part.iloc[:, :-1].set_axis(columns, axis=1))


def _gaps(places: list[int], part: pd.DataFrame) -> Any:
    return part.iloc[:, places].isna().to_numpy(dtype=bool)


def _gap_counts(places: list[int], part: pd.DataFrame) -> Any:
    gaps = _gaps(places, part)
    return np.array([len(part), gaps.any(axis=1).sum(), *gaps.sum(axis=0)])


def _rows_with(places: list[int], has_gap: bool, part: pd.DataFrame) -> pd.DataFrame:
    return part[_gaps(places, part).any(axis=1) == has_gap]


def _blanked(read: Reader, places: list[int], part: pd.DataFrame) -> NumericTable:
    """So that a row has no scores even if its gap is in a variable that the formula subtracts."""
    table, incomplete = read(part), _gaps(places, part).any(axis=1, keepdims=True)
    return replace(table, values=np.where(incomplete, np.nan, table.values))
