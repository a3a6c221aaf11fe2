"""The lines of R's text, the summary and the report tables that the density methods share."""

import math
import textwrap
from typing import Any

import pandas as pd

from statclust._core.generics import summary
from statclust._core.result import Result
from statclust._core.table_parts import case_table, enough_decimals
from statclust._rformat import PrintOptions, number_text, r_lines
from statclust.base import ComponentSummary, table
from statclust.reporting import Item, Table, Term

_FIELDS = "Available fields: "


def parameters_line(**values: float) -> str:
    shown = (f"{name} = {number_text(value, 15)}" for name, value in values.items())
    return f"Parameters: {', '.join(shown)}"


def contents_line(n_clusters: int, cluster: pd.Series) -> str:
    return (
        f"The clustering contains {n_clusters} cluster(s) and {(cluster == 0).sum()} noise points."
    )


def size_lines(cluster: pd.Series, options: PrintOptions) -> list[str]:
    return [contents_line(cluster.max(), cluster), *r_lines(table(cluster), options), ""]


def field_lines(fit: Result, options: PrintOptions) -> list[str]:
    return textwrap.wrap(
        _FIELDS + ", ".join(fit.r_components),
        # ?strwrap's default width.
        math.ceil(0.9 * options.width) - 1,
        subsequent_indent=" " * len(_FIELDS),
        break_long_words=False,
    )


def summary_with(fit: Result, **rows: tuple[int, str, str]) -> ComponentSummary:
    """`rows` has the length, class and mode of the components that are not plain vectors."""
    found = summary.dispatch(Result)(fit)
    for name, row in rows.items():
        found.components.loc[name] = row
    return found


def parameters_table(min_pts: int, caption: list[Term], **radii: float) -> Table:
    given = {name: value for name, value in radii.items() if not math.isnan(value)}
    return Table(
        Term("Parameters"),
        [[min_pts, *given.values()]],
        [Term("Value")],
        ["min_pts", *given],
        decimals=[0, *enough_decimals(list(given.values())).tolist()],
        caption=caption,
    )


def cases_table(title: str, columns: dict[Term, Any]) -> Item:
    index = next(iter(columns.values())).index
    values = pd.DataFrame(dict(enumerate(x.to_numpy() for x in columns.values())), index)
    caption = [Term("Noise is cluster 0.")] if Term("Cluster") in columns else []
    return case_table(title, values, columns=list(columns), caption=caption)
