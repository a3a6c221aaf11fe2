"""The rows and columns that a model is fitted to, from a formula or from a table."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from statclust._core.alignment import labels_among
from statclust._core.arguments import match_option
from statclust._core.factors import lined_up
from statclust._core.frames import (
    Floats,
    Ints,
    Mask,
    NumericTable,
    as_frame,
    as_series,
    is_squarable,
    is_vector,
    matching_columns,
    numeric_table,
    refuse_unsquarable,
)
from statclust._core.naming import and_list, name_items
from statclust._errors import StatclustError, warn
from statclust._formula._design import Design, learn_design, picked, variable
from statclust._formula._evaluate import Columns
from statclust._formula._syntax import Call, Name, Node, deparse, names_in, parse
from statclust._formula._terms import Term as ModelTerm, Terms, read_formula
from statclust._rformat import is_default_axis, mark_matrix, r_type
from statclust.reporting import Term

# Up to this many cells, a copy takes less time than asking pandas whether it is needed.
_QUICK_TO_COPY = 100_000


@dataclass(frozen=True, eq=False)
class ModelData:
    """Complete, finite rows."""

    table: NumericTable
    #: The left-hand side or the grouping, for the same rows.
    response: Any
    #: The labels of the rows that `subset` chose, and which of them were complete.
    chosen: pd.Index
    complete: Mask
    #: Whether scores have a row of missing values for each dropped row, as with "na.exclude".
    pads: bool
    design: Design | None = None
    #: The formula's term for each column.
    owners: list[ModelTerm] = field(default_factory=list)

    @property
    def dropped(self) -> pd.Index | None:
        return None if self.complete.all() else self.chosen[~self.complete]

    def by_case(self, values: Any, columns: Any) -> pd.DataFrame:
        """Scores of the training rows."""
        if not self.pads:
            return by_case(values, self.table.index, columns, self.design)
        padded = np.full((len(self.chosen), len(columns)), np.nan)
        padded[self.complete] = values
        return by_case(padded, self.chosen, columns, self.design)


def by_case(values: Any, index: pd.Index, columns: Any, design: Design | None) -> pd.DataFrame:
    """Results for each case. R numbers unnamed rows if they came through a formula."""
    frame = pd.DataFrame(values, index, columns, copy=False)
    return frame if design else mark_matrix(frame)


def _terms_of(formula: str, data: Any, job: str) -> tuple[Terms, Columns]:
    if data is None:
        raise StatclustError(
            f"{job} needs data= with a formula: the table that has its columns. Where R finds the "
            'variables itself, as after attach(d), pass a dict: data={**d, "group": group}, or '
            "data=locals()."
        )
    columns = Columns(data, "data")
    terms = read_formula(formula, columns.names)
    if terms.has_dot:
        columns.require_only_variables()
    return terms, columns


def variables_of(
    formula: Any, data: Any, subset: Any, na_action: Any, job: str
) -> tuple[Terms, Any, dict[str, Any]]:
    """R's model frame: the left side and each variable on the right, as they are, for tabulating.

    A dot on the left stands for the columns that the right does not name. "na.pass" keeps all rows.
    """
    terms, columns = _terms_of(formula, data, job)
    response = terms.response
    if response == Name("."):
        taken = set().union(*map(names_in, terms.variables))
        others = [Name(name) for name in columns.names if name not in taken]
        if not others:
            raise StatclustError("No column is left for the dot on the left of the formula.")
        response = Call("cbind", tuple(others))
    sides = [*terms.variables, *([] if response is None else [response])]
    columns.take_rows_from(sides)
    rows = _chosen_rows(subset, columns.index, columns)
    values = [variable(node, columns, {}) for node in sides]
    names = [node.name if isinstance(node, Name) else deparse(node) for node in sides]
    action = _na_action(na_action, "na.omit", "na.pass")
    if action != "na.pass":
        gaps = {name: _gaps(value)[rows] for name, value in zip(names, values, strict=True)}
        if response != terms.response and gaps.pop(names[-1]).any():
            gaps |= {name: _gaps(column)[rows] for name, column in values[-1].items()}
        rows = _narrowed(rows, _complete_rows(gaps, columns.index[rows], action, job))
    if not isinstance(rows, slice):
        values = [value.take(rows).reset_index(drop=True) for value in values]
    left = None if response is None else values.pop()
    right = dict(zip(names, values, strict=False))
    for name, value in right.items():
        if value.ndim == 2:
            raise StatclustError(f"{job} cannot group by {name}, which has several columns.")
    if left is None:
        return terms, None, right
    if left.ndim == 1:
        return terms, left.to_frame(names[-1]), right
    labels = [""] * left.shape[1] if is_default_axis(left.columns) else left.columns.tolist()
    if not all(labels):
        left = left.set_axis([x or f"V{j}" for j, x in enumerate(labels, 1)], axis=1)
    return terms, left, right


def from_formula(formula: str, data: Any, subset: Any, na_action: Any, job: str) -> ModelData:
    terms, columns = _terms_of(formula, data, job)
    learnt: dict[Node, Any] = {}
    columns.take_rows_from(terms.sides)
    rows = _chosen_rows(subset, columns.index, columns)
    values = [variable(node, columns, learnt) for node in terms.sides]
    chosen = columns.index[rows]
    # As in R, even a variable that the formula subtracts has to be observed.
    gaps = {name: _gaps(value)[rows] for name, value in zip(terms.names, values, strict=True)}
    action = _na_action(na_action, "na.omit")
    complete = _complete_rows(gaps, chosen, action, job)
    kept = _narrowed(rows, complete)
    used = {j: values[j] for j in terms.used}
    design, codes = learn_design(terms, learnt, used, kept)
    index = chosen if kept is rows else columns.index[kept]
    table, owners = design.matrix(used, codes, index, kept, "data")
    refuse_unsquarable(table, job)
    response = None if terms.response is None else picked(values[-1], kept).copy()
    return ModelData(table, response, chosen, complete, action == "na.exclude", design, owners)


def from_table(
    x: Any,
    grouping: Any,
    subset: Any,
    na_action: Any,
    job: str,
    order: Literal["C", "F", "K"] = "C",
) -> ModelData:
    """With `order` "F", a DataFrame's numbers stay in columns, which is quicker.

    With "K", they are the user's own as they lie, which suits a fit that does not keep them.
    """
    x = x if type(x) is np.ndarray else as_frame(x)
    table = numeric_table(x, order="C" if type(x) is np.ndarray and order == "F" else order)
    rows = _chosen_rows(subset, table.index, x)
    response = None if grouping is None else _grouping(grouping, table.index)
    chosen, is_usable = table.index[rows], is_squarable(table.values)
    gaps: dict[str, Any] = {}
    if not is_usable and (missing := np.isnan(table.values)[rows]).any():
        # A column with nothing in it is the cause, whatever else is missing.
        empty = missing.all(axis=0)
        columns = table.name_columns(empty if empty.any() else missing.any(axis=0))
        gaps[columns] = missing.any(axis=1)
    if response is not None:
        gaps["grouping"] = _gaps(response)[rows]
    action = _na_action(na_action, "na.fail")
    complete = _complete_rows(gaps, chosen, action, job)
    kept = _narrowed(rows, complete)
    values = table.values[kept]
    if order != "K" and (values.size < _QUICK_TO_COPY or _may_be_shared(values, x)):
        # Later changes to the user's array must not reach the fit.
        values = values.copy("K")
    table = NumericTable(values, chosen if kept is rows else chosen[complete], table.columns)
    if is_usable:
        table.refuse_underflow(job)
    else:
        refuse_unsquarable(table, job)
    response = None if response is None else picked(response, kept).copy()
    return ModelData(table, response, chosen, complete, action == "na.exclude")


def _may_be_shared(values: Floats, x: Any) -> bool:
    return np.may_share_memory(values, x if type(x) is np.ndarray else x.iloc[:, 0].to_numpy())


def new_cases(newdata: Any, design: Design | None, columns: pd.Index) -> NumericTable:
    """New data in a fit's columns. Missing values stay."""
    if design is None:
        table = matching_columns(newdata, columns, "newdata")
    else:
        table = design.new_matrix(newdata)
        if not table.columns.equals(columns):
            raise StatclustError(f"newdata gives other columns than the fit's {and_list(columns)}.")
    if not is_squarable(table.values):
        table.refuse_infinite("predict()")
        table.refuse_overflow("predict()")
    return table


def _narrowed(rows: Ints | slice, complete: Mask) -> Ints | slice:
    if complete.all():
        return rows
    return np.flatnonzero(complete) if isinstance(rows, slice) else rows[complete]


def _grouping(grouping: Any, index: pd.Index) -> pd.Series:
    if not is_vector(grouping) and getattr(grouping, "shape", ())[1:] == (1,):
        grouping = as_frame(grouping).iloc[:, 0]
    return lined_up(grouping, index, "grouping")


def _gaps(value: Any) -> Mask:
    if value.ndim == 2:
        return pd.isna(value.to_numpy()).any(axis=1)
    values = value.values
    return np.isnan(values) if values.dtype == np.float64 else np.asarray(pd.isna(values))


def _na_action(given: Any, default: str, *further: str) -> str:
    if isinstance(given, str):
        given = "na." + given.removeprefix("na.").removeprefix("na_")
    choices = ["na.omit", "na.exclude", "na.fail", *further]
    return match_option("na_action", default if given is None else given, choices)


def _complete_rows(gaps: dict[str, Mask], chosen: pd.Index, action: str, job: str) -> Mask:
    names = [name for name, missing in gaps.items() if np.count_nonzero(missing)]
    if not names and len(chosen):
        return np.ones(len(chosen), dtype=bool)
    incomplete = np.zeros(len(chosen), dtype=bool)
    for name in names:
        incomplete |= gaps[name]
    where = and_list([*names[:5], Term("others")] if len(names) > 6 else names or [""])
    if incomplete.all():
        empty = [name for name in names if gaps[name].all()]
        raise StatclustError(
            f"{job} has no complete row to use."
            + (f" Values are missing in {and_list(empty) if empty else where}." if names else "")
        )
    if action == "na.fail":
        raise StatclustError(
            f"{job} cannot use the missing values in {where} "
            f"({name_items('row', chosen, incomplete)}). To drop those rows, pass "
            'na_action="na.omit".'
        )
    report_dropped(job, chosen, incomplete, Term("missing values in {}", where))
    return ~incomplete


def report_dropped(job: str, index: pd.Index, dropped: Mask, reason: str) -> None:
    warn(
        Term(
            "{} dropped {:,} of {:,} rows for {}: {}.",
            job,
            dropped.sum(),
            len(index),
            reason,
            name_items("row", index, dropped),
        )
    )


def _chosen_rows(subset: Any, index: pd.Index, data: Any) -> Ints | slice:
    """R's indexing: truth values, row numbers from 1, negative ones to leave out, or labels."""
    if subset is None:
        return slice(None)
    if isinstance(subset, str):
        columns = data if isinstance(data, Columns) else Columns(data, "data")
        subset = as_series(variable(parse(subset), columns, {}), "subset").array
        if isinstance(subset, pd.arrays.BooleanArray):
            subset = subset.to_numpy(np.bool_, na_value=False)
    if type(subset) is np.ndarray and subset.dtype == np.bool_ and subset.shape == index.shape:
        rows = np.flatnonzero(subset)
    else:
        rows = _positions(subset, index)
    if len(rows) == 0:
        raise StatclustError("subset chooses no row.")
    return rows


def _positions(subset: Any, index: pd.Index) -> Ints:
    items = as_series(subset.to_numpy() if isinstance(subset, pd.Index) else subset, "subset")
    if len(items) == 0:
        return np.empty(0, dtype=np.int64)
    if isinstance(subset, pd.Index) or r_type(items) == "character":
        if (absent := ~labels_among(pd.Index(items), index)).any():
            raise StatclustError(f"subset names {items[absent].tolist()[0]!r}, which no row has.")
        if (shared := items.isin(index[index.duplicated()]).to_numpy()).any():
            raise StatclustError(
                f"subset names {items[shared].tolist()[0]!r}, which several rows have. Choose with "
                "True and False, or give the data a new index with reset_index()."
            )
        return np.asarray(index.get_indexer_for(items))
    if r_type(items) == "logical":
        truths = lined_up(items if isinstance(subset, pd.Series) else items.array, index, "subset")
        is_plain = truths.dtype == np.bool_
        return np.flatnonzero(truths.values if is_plain else truths.astype("boolean").fillna(False))
    numbers = items.to_numpy(dtype=np.float64, na_value=np.nan)
    sizes = np.abs(numbers)
    is_row = (sizes >= 1) & (sizes <= len(index)) & (sizes % 1 == 0)
    if not is_row.all() or numbers.min() < 0 < numbers.max():
        raise StatclustError(
            f"As in R, the numbers in subset count rows from 1 to {len(index):,}, or are all "
            "negative to leave rows out. For pandas' labels, pass an Index; or pass True and False."
        )
    positions = sizes.astype(np.int64) - 1
    return positions if numbers[0] > 0 else np.delete(np.arange(len(index)), positions)
