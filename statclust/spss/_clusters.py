"""What the three cluster procedures share: their names, their kept cases and their report."""

from collections.abc import Sequence
from copy import copy
from functools import wraps
from typing import Any

import pandas as pd

from statclust._clustering.document import cluster_items
from statclust._clustering.partition import Partition
from statclust._core.codes import labelled
from statclust._core.frames import NumericTable
from statclust._core.generics import report_items
from statclust.reporting import Item, Summary, checked_names, in_body
from statclust.spss._procedure import Procedure

#: A fit does not hold on to more values than this, since only its report needs them.
_MOST_KEPT = 1_000_000
_OUTLIER_LABEL = {-1: "Outlier Cluster"}


class ClusterProcedure(Procedure, Partition):
    """The result of one of SPSS's cluster procedures.

    Attributes
    ----------
    cases : DataFrame or None
        The analysed variables, for the report's picture and profile. Over a million values are not
        kept: give them to the report as ``fit.report(data=data)``.
    omissions : tuple of str
        Those of `notes` that only say what was left out.
    given_names : tuple of str or None
        The clusters' names, if they were given any.
    """

    cases: pd.DataFrame | None
    omissions: tuple[str, ...]
    given_names: tuple[str, ...] | None


def is_kept(n_values: int) -> bool:
    return n_values <= _MOST_KEPT


def kept_cases(table: NumericTable) -> pd.DataFrame | None:
    if not is_kept(table.values.size):
        return None
    return pd.DataFrame(table.values, table.index, table.columns, copy=False)


def cluster_names(names: Sequence[str] | None, count: int) -> tuple[str, ...] | None:
    return None if names is None else checked_names(names, count)


def with_names(clusters: pd.Series, names: Sequence[str] | None) -> pd.Series:
    """The numbers stay as the codes of value labels."""
    if names is None:
        return clusters
    labels: dict[Any, str] = _OUTLIER_LABEL | dict(enumerate(names, 1))
    return labelled(clusters.astype(float), labels)


@report_items.register(ClusterProcedure)
@wraps(cluster_items)
def _items(fit: ClusterProcedure, data: Any = None, **options: Any) -> list[Item]:
    return cluster_items(fit, data=fit.cases if data is None else data, **options)


def arranged(fit: ClusterProcedure, centres: Sequence[str], items: list[Item]) -> list[Item]:
    """The last step of a report. Tables titled `centres` stand in for a profile that is lacking."""
    titles = [x.title for x in items]
    if "Cluster Profile" not in titles and "Cluster sizes" in titles:
        after = titles.index("Cluster sizes") + 1
        moved = in_body(*(x for x in items if x.title in centres))
        items = [*items[:after], *moved, *(x for x in items[after:] if x.title not in centres)]
    first, *rest = fit.narrowed(items) or [Summary()]
    if isinstance(first, Summary):
        first = copy(first)
        first.method = [*fit.omissions, *first.method]
        first.cautions = [x for x in first.cautions if x not in fit.omissions]
    return [first, *rest]
