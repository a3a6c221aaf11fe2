"""Labels, notes and lists of cases that the report tables of every family share."""

import itertools
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import is_dask
from statclust._rformat import axis_labels, is_default_axis, label_text, label_texts
from statclust.reporting import Item, Nameable, Note, Table, Term, VariableName, appendix, terms

#: Tables with a row for each case are left out beyond this many, unless they are asked for.
MOST_CASES = 1000


def numbered(count: int) -> list[str]:
    return [str(number + 1) for number in range(count)]


def texts(labels: Any) -> list[str]:
    return label_texts(labels) if isinstance(labels, pd.Index) else list(map(label_text, labels))


def cluster_labels(levels: Any) -> list[Any]:
    """`Nameable`s in the clusters' order. Noise keeps its 0, and takes no name."""
    numbers = itertools.count(1)
    return [x if x == "0" else Nameable(next(numbers), x) for x in texts(levels)]


def in_a_sentence(cluster: Nameable) -> Nameable:
    """Such as "Cluster 2", for the label "2" that stands under a table's heading "Cluster"."""
    return Nameable(cluster.number, Term("Cluster {}", cluster.usual))


def nested(outer: Any, inner: Any) -> list[tuple[Any, ...]]:
    """Each inner label under each outer one."""
    return [(*_parts(first), *_parts(second)) for first in outer for second in inner]


def _parts(label: Any) -> tuple[Any, ...]:
    return label if isinstance(label, tuple) else (label,)


def enough_decimals(values: Any) -> Any:
    """Three, but more for a number that its units would leave as .000."""
    sizes = np.abs(np.asarray(values, dtype=np.float64))
    is_small = (sizes < 0.0005) & (sizes > 1e-12)
    return np.where(is_small, 2 - np.floor(np.log10(np.where(is_small, sizes, 1))), 3).astype(int)


def too_long(title: str, count: int) -> Item:
    return appendix(Note(Term("{} is left out, since there are {:,} cases.", title, count)))[0]


def left_on_workers(title: str) -> Note:
    return Note(Term("{} is left out, since the cases are Dask data.", title))


def case_table(title: str, values: pd.DataFrame | pd.Series, **options: Any) -> Item:
    """For the appendix: a table with a row for each case, or a note that it would be too long."""
    if is_dask(values):
        return left_on_workers(title)
    if len(values) > MOST_CASES:
        return too_long(title, len(values))
    table = Table(title, values, axis_labels(values.index), row_title=Term("Case"), **options)
    return appendix(table)[0]


def distribution_table(cluster: pd.Series, stability: pd.Series | None = None) -> Table:
    every = cluster[cluster > 0].value_counts().sort_index()
    counts = every.head(MOST_CASES)
    sizes = np.array([*counts, len(cluster) - every.sum(), len(cluster)])
    columns = {Term("N"): sizes, Term("% of Total"): 100 * sizes / len(cluster)}
    if stability is not None:
        columns[Term("Stability")] = np.array([*stability.head(MOST_CASES), np.nan, np.nan])
    return Table(
        Term("Cluster Distribution"),
        np.column_stack(list(columns.values())),
        [*nested([Term("Cluster")], texts(counts.index)), *terms("Noise", "Total")],
        list(columns),
        decimals=[0, 1, 3][: len(columns)],
        caption=shown_of(len(counts), len(every)),
    )


def shown_of(shown: int, total: int) -> list[Term]:
    return [Term("{:,} of {:,} are shown.", shown, total)] if total > shown else []


def dropped_note(dropped: pd.Index | None) -> list[Item]:
    if is_dask(dropped):
        return [Note(Term("Cases with missing values were left out."))]
    if dropped is None or not len(dropped):
        return []
    return [Note(Term("Cases left out for missing values: {:,}.", len(dropped)))]


def variable_names(columns: Any) -> list[str]:
    """Unnamed columns are V1, V2 and so on, as in R."""
    is_unnamed = isinstance(columns, pd.Index) and is_default_axis(columns)
    names = [f"V{label}" for label in axis_labels(columns)] if is_unnamed else texts(columns)
    return [VariableName(name) for name in names]
