"""From `data` to `x`: the variables and the cases that are analysed, with notes on the rest."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

import statclust as sc
from statclust._core.codes import as_codes
from statclust._core.frames import is_numeric, numeric_table
from statclust._core.naming import name_list
from statclust._core.roles import is_continuous, is_id, is_measurement, is_suitable
from statclust._errors import StatclustError
from statclust._methods import METHODS
from statclust._rformat import display_width, is_default_axis, label_text
from statclust.cli import steps
from statclust.cli._doubts import refuse_odd_codes, refuse_two_spellings
from statclust.cli._input import columns, scales
from statclust.cli._job import Job, given
from statclust.io import Loaded
from statclust.reporting import Term, sentences

#: The measures that take categories too.
MIXED = ("gower", "hamming")
_MOST_ANSWERS = 11
# The notes stand in the document's summary, so they name only so much.
_MOST_ROWS, _MOST_COLUMNS, _MOST_WITH_GAPS, _WIDEST_NAME = 10, 6, 3, 24
_LEVELS_HINT = "If they hold answers in words, give their order with --levels."


def choose_variables(job: Job, loaded: Loaded) -> None:
    """Sets `job.x`, with the cases' names as its index."""
    options, data = job.options, job.data
    takes = _kinds_taken(job)
    wanted, names, groups, categorical, passive, weight = (
        columns(job, x) for x in ("variables", "id", "groups", "categorical", "passive", "weight")
    )
    wanted = list(dict.fromkeys([*wanted, *chain(*scales(job).values())]))
    if clashes := [name for name in wanted if name in groups]:
        raise StatclustError(f"{clashes[0]!r} holds the groups, so it cannot be among --variables.")
    if clashes := [name for name in wanted if name in passive]:
        raise StatclustError(f"{clashes[0]!r} cannot be both --passive and among --variables.")
    free = data.drop(columns=list({*wanted, *names, *groups, *categorical, *passive, *weight}))
    if not names and is_default_axis(data.index):
        names = _case_names(job, free, loaded)
        free = free.drop(columns=names)
    if wanted:
        _note_columns(job, Term("not among the chosen variables"), list(free))
    else:
        wanted = _usable(job, free, loaded, takes)
    wanted = list(dict.fromkeys([*wanted, *categorical]))
    for name in wanted + groups + passive:
        if name in loaded.misnamed or (name in loaded.faults and name not in categorical):
            raise StatclustError((loaded.faults | loaded.misnamed)[name])

    job.id = names[0] if names else None
    job.x = job.call("x", steps.variables, data, wanted, **given(id=job.id))
    if "categories" not in takes:
        _make_numeric(job)
    _refuse_constant(job.x, "")
    used = {name: data[name] for name in groups + passive} | dict(job.x.items())
    if not options.as_is:
        refuse_odd_codes({name: used[name] for name in wanted + groups if name not in categorical})
        refuse_two_spellings(used)
    for name in (x for x in used if x in loaded.masked and not is_numeric(used[x])):
        job.note(
            Term(
                "In column {!r}, {!r} was taken as missing. To keep it as a value, give --text {}.",
                name,
                loaded.masked[name],
                name,
            )
        )
    if "cases" not in takes:
        job.x = job.call("x", job.x.astype, "category")


def _kinds_taken(job: Job) -> tuple[str, ...]:
    """Whether the analysis takes numeric "cases", "categories" or both."""
    options = job.options
    if options.command == "twostep":
        return METHODS["twostep"].takes
    if options.command != "cluster" or options.style != "r":
        return ("cases",)
    takes = METHODS[options.algorithm or "hclust"].takes
    if "categories" in takes:
        return takes
    is_mixed = options.distance and any(x.startswith(options.distance) for x in MIXED)
    return ("cases", "categories") if is_mixed else ("cases",)


def _case_names(job: Job, free: pd.DataFrame, loaded: Loaded) -> list[str]:
    """The first column that holds an ID, or text that differs in every row; if there is one."""
    for name, column in free.items():
        is_text = not is_numeric(column) and name not in loaded.faults and column.is_unique
        if is_text or (is_id(column, job.data.columns) and column.notna().any()):
            job.note(
                Term("Column {!r} names the cases, and is not analysed.", name)
                if name
                else Term("The column with no heading names the cases.")
            )
            return [name]
    return []


def _usable(job: Job, free: pd.DataFrame, loaded: Loaded, takes: tuple[str, ...]) -> list[str]:
    takes_text = "categories" in takes
    usable: list[str] = []
    left_out: dict[str, list[str]] = {}
    in_words = Term("not numeric. To analyse answers in words, give their order with --levels")
    numbering = Term("it seems to number the cases. To analyse it, list it in --variables")
    for name, column in free.items():
        if column.isna().all():
            reason = Term("empty")
        elif is_id(column, job.data.columns):
            reason = numbering
        elif "cases" not in takes and is_numeric(column) and not _holds_codes(column):
            reason = Term("measurements, not categories")
        elif name in loaded.faults or (is_suitable if takes_text else is_measurement)(column):
            usable.append(name)
            continue
        elif is_numeric(as_codes(column)):
            reason = Term("it holds categories. To analyse their codes, list it in --variables")
        elif takes_text:
            reason = Term("neither numbers nor categories")
        elif (
            column.dtype.kind not in "mM"
            and is_suitable(column)
            and column.nunique() <= _MOST_ANSWERS
        ):
            reason = in_words
        else:
            reason = Term("not numeric")
        left_out.setdefault(reason, []).append(name)
    fewest = 2 if job.options.command in ("factor", "reliability") else 1
    if len(usable) + len(columns(job, "categorical")) < fewest:
        count = "only one" if usable else "no"
        hint = f" {_LEVELS_HINT}" if in_words in left_out else ""
        if numbering in left_out:
            hint += " To analyse those that seem to number the cases, list them in --variables."
        listed = name_list(job.data.columns)
        kind = "numeric" if "cases" in takes else "categorical"
        raise StatclustError(f"There is {count} {kind} column to analyse among {listed}.{hint}")
    for why, names in left_out.items():
        _note_columns(job, why, names)
    return usable


def _holds_codes(column: pd.Series) -> bool:
    return column.nunique() <= _MOST_ANSWERS and not (column.dropna().astype(float) % 1).any()


def _make_numeric(job: Job) -> None:
    others = {name: column for name, column in job.x.items() if not is_numeric(column)}
    if others:
        job.x = job.call("x", steps.as_numbers, job.x)
    if by_codes := [name for name, column in others.items() if is_numeric(as_codes(column))]:
        job.note(
            Term("These labelled columns are analysed by their codes: {}.", _few(job, by_codes))
        )


def _refuse_constant(x: pd.DataFrame, cause: str) -> None:
    numbers = x.loc[:, [is_numeric(column) for _, column in x.items()]]
    if numbers.size:
        checked = numeric_table(numbers, "The data")
        checked.refuse_infinite("The analysis")
        if len(numbers) > 1 and (constant := checked.constant_columns()).any():
            raise StatclustError(
                f"The analysis cannot use the constant {checked.name_columns(constant)}.{cause} "
                "Choose the other columns with --variables."
            )


def _first(items: Sequence[str], most: int) -> str:
    return sentences.listed(items, most) if len(items) > most else sentences.in_a_row(items)


def _few(job: Job, names: Sequence[str], most: int = _MOST_COLUMNS) -> str:
    """The first columns. Long wording is cut short, so its place in the file tells which it is."""
    return _first([_brief(job, name) for name in names], most)


def _brief(job: Job, name: str) -> str:
    if display_width(name) <= _WIDEST_NAME:
        return repr(str(name))
    start = name[:_WIDEST_NAME]
    while display_width(start) > _WIDEST_NAME - 4:
        start = start[:-1]
    place = list(job.data.columns).index(name) + 1
    return Term("{} (column {})", repr(f"{start.rstrip()}…"), place)


def _note_columns(job: Job, reason: str, names: list[str]) -> None:
    if len(names) == 1:
        job.note(Term("Left out column {}: {}.", _few(job, names), reason))
    elif names:
        job.note(Term("Left out {:,} columns ({}): {}.", len(names), _few(job, names), reason))


def note_rows(job: Job, rows: np.ndarray, reason: str, is_counted: bool = False) -> None:
    """`is_counted` says that the analysis's own summary gives their number."""
    places = np.flatnonzero(rows)
    if not len(places):
        return
    names = _row_names(job, places)
    if len(places) == 1:
        job.note(Term("Left out row {}: {}.", names, reason))
    elif is_counted:
        job.note(Term("Left out rows {}: {}.", names, reason))
    else:
        job.note(Term("Left out {:,} rows ({}): {}.", len(places), names, reason))


def _row_names(job: Job, places: np.ndarray) -> str:
    index = job.x.index
    if is_default_axis(index):
        return _first([str(place + 1) for place in places], _MOST_ROWS)
    labels = [str(label_text(x)) for x in index[places]]
    if not is_numeric(index.to_series()):
        return _first([repr(label) for label in labels], _MOST_ROWS)
    # IDs could be taken for the rows' positions.
    names = _first(labels, _MOST_ROWS)
    return Term("with {} {}", _brief(job, job.id), names) if job.id else names


def leave_out_rows(job: Job, needs_all: bool, drop: bool = True) -> int:
    """Note the rows that lack values, and count the rest. SPSS's procedures drop their own."""
    lacking = ~steps.usable_rows(job.x, needs_all)
    if lacking.all():
        raise StatclustError(
            "Every row has missing values. Choose fuller columns with --variables."
        )
    if not needs_all:
        note_rows(job, lacking, Term("no values"), is_counted=not drop)
    elif lacking.any():
        gaps = job.x.isna().sum().sort_values(ascending=False, kind="stable")
        where = _few(job, list(gaps.index[gaps > 0]), _MOST_WITH_GAPS)
        note_rows(job, lacking, Term("missing values in {}", where), is_counted=not drop)
        _refuse_constant(
            job.x[~lacking],
            f" It became constant when {lacking.sum():,} incomplete rows were dropped, for their "
            f"missing values in {where}.",
        )
    if drop and lacking.any():
        job.rows = job.call("used", steps.usable_rows, job.x, complete=needs_all)
        job.x = job.assign("x", job.item(job.call("x", steps.numbered, job.x), job.rows))
    return int((~lacking).sum())


def beside(job: Job, name: str, wanted: str | list[str]) -> Any:
    """Other columns of the data, for the cases that are analysed."""
    return job.call(name, steps.beside, job.x, job.item(job.data, wanted), **given(rows=job.rows))


def scaled(job: Job) -> pd.DataFrame:
    """What is to be analysed."""
    if not job.options.scale:
        return job.x
    if "categories" not in _kinds_taken(job):
        return job.call("scaled", sc.scale, job.x)
    categorical = columns(job, "categorical")
    measured = [name for name, x in job.x.items() if is_continuous(x) and name not in categorical]
    return job.call("scaled", steps.scale_columns, job.x, measured)
