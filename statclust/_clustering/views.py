"""The text and report of a `Clustering`. A method registers the tables that are its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, singledispatch
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.document import Account, account
from statclust._clustering.plots import draw, item_name
from statclust._clustering.result import Clustering, from_one
from statclust._core.generics import summary
from statclust._core.table_parts import (
    MOST_CASES,
    case_table,
    distribution_table,
    enough_decimals,
    shown_of,
    variable_names,
)
from statclust._rformat import PrintOptions, axis_labels, escape, label_text, number_text, r_lines
from statclust.reporting import Figure, Table, Term, terms

_MOST_PRINTED, _MOST_SIZES = 20, 100
_LONGEST_LINE = 80
_MOST_TYPICAL = 4
#: The methods whose names are words, as a sentence has them.
_NAMES = {
    "clusterdata": Term("agglomerative hierarchical clustering"),
    "COP-k-means": Term("constrained k-means"),
    "Leader": Term("the leader algorithm"),
    "Optimal partition": Term("Fisher's optimal partition of ordered cases"),
    "Overlapping k-means": Term("overlapping k-means"),
    "Self-organizing map": Term("a self-organizing map"),
    "Spectral clustering": Term("spectral clustering"),
}


@dataclass(frozen=True)
class Listing:
    """A frame that is printed as it is, and reported under other `headings`."""

    title: Term
    frame: pd.DataFrame
    row_title: Any
    #: By default the columns are variables.
    headings: Sequence[Any] | None = None
    is_printed: bool = True

    def lines(self, options: PrintOptions) -> list[str]:
        lines = ["", f"{self.title[0]}{self.title[1:].lower()}:"]
        lines += r_lines(self.frame.head(_MOST_PRINTED), options)
        if len(self.frame) > _MOST_PRINTED:
            lines.append(f" [ and {len(self.frame) - _MOST_PRINTED} more rows ]")
        return lines

    def table(self) -> Table:
        shown, total = self.frame.head(MOST_CASES), len(self.frame)
        decimals = [
            enough_decimals(x) if x.dtype.kind == "f" else np.zeros(len(x), dtype=int)
            for _, x in shown.items()
        ]
        return Table(
            self.title,
            shown,
            None if shown.index.nlevels > 1 else axis_labels(shown.index),
            variable_names(shown.columns) if self.headings is None else self.headings,
            row_title=self.row_title,
            decimals=np.transpose(decimals),
            caption=shown_of(len(shown), total),
        )


@singledispatch
def own_listings(fit: Any) -> list[Listing]:
    return []


def typical_values(shares: pd.DataFrame) -> Listing:
    """For each cluster, the categories or items in which it most exceeds the other clusters."""
    values, rows = np.nan_to_num(shares.to_numpy()), []
    others = (values.sum(axis=0) - values) / max(len(values) - 1, 1)
    for place, cluster in enumerate(shares.index[:MOST_CASES]):
        for item in np.argsort(others[place] - values[place], kind="stable")[:_MOST_TYPICAL]:
            name = item_name(shares.columns[item])
            rows.append((cluster, name, values[place, item], others[place, item]))
    frame = pd.DataFrame(rows, columns=["cluster", "value", "share", "elsewhere"])
    headings = terms("Cluster", "Value", "Share of the Cluster", "Mean Share Elsewhere")
    return Listing(Term("Typical Values"), frame, "", headings)


def _listings(fit: Clustering) -> list[Listing]:
    listings = own_listings(fit)
    if fit.centers is not None:
        listings.insert(0, Listing(Term("Cluster Means"), fit.centers, Term("Cluster")))
    return [listing for listing in listings if listing.frame.size]


def _setting_text(value: object) -> str:
    return number_text(value, 4) if isinstance(value, float) else label_text(value)


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


@r_lines.register
def clustering_lines(fit: Clustering, options: PrintOptions) -> list[str]:
    n, noise = len(fit.cluster), len(fit.cluster) - int(fit.size.sum())
    heading = f"{fit.method}: {_counted(len(fit.size), 'cluster')} of {_counted(n, 'case')}"
    lines = [f"{heading}, with {noise} as noise" if noise > 0 else heading, "Parameters:"]
    for place, (name, value) in enumerate(fit.settings.items(), 1):
        text = f" {name} = {escape(_setting_text(value))}"
        if place < len(fit.settings):
            text += ","
        if len(lines[-1]) + len(text) > _LONGEST_LINE:
            lines.append(" ")
        lines[-1] += text
    if len(fit.size):
        sizes = pd.Series(fit.size, from_one(len(fit.size)))
        lines += ["", "Cluster sizes:", *r_lines(sizes.head(_MOST_SIZES), options)]
        if len(sizes) > _MOST_SIZES:
            lines.append(f" [ and {len(sizes) - _MOST_SIZES} more ]")
    return lines + [line for x in _listings(fit) if x.is_printed for line in x.lines(options)]


@summary.register
def _summarise(fit: Clustering) -> pd.DataFrame:
    """Each cluster's size and, if the cases have coordinates, its means."""
    return pd.concat(
        [pd.DataFrame({"size": fit.size}, from_one(len(fit.size))), fit.centers], axis=1
    )


@singledispatch
def own_picture(fit: Any) -> Figure | None:
    """What opens the report in place of the map of the cases."""
    return None


def _method_sentence(fit: Clustering) -> Term:
    name = _NAMES.get(fit.method, fit.method)
    settings = [f"{name} = {_setting_text(x)}" for name, x in fit.settings.items() if name != "k"]
    if not settings:
        return Term("The cases were clustered by {}.", name)
    return Term("The cases were clustered by {} ({}).", name, ", ".join(settings))


@account.register
def _clustering_account(fit: Clustering) -> Account:
    values = list(fit.settings.values())
    decimals = [[int(enough_decimals(x)) if isinstance(x, float) else 0] for x in values]
    caption = [Term("Noise is cluster 0.")] if (fit.cluster == 0).any() else []
    tables = [
        Table(
            Term("Parameters"),
            [[fit.method], *([_setting_text(x) if isinstance(x, bool) else x] for x in values)],
            [Term("Method"), *fit.settings],
            [Term("Value")],
            decimals=[[0], *decimals],
        ),
        distribution_table(fit.cluster),
        *(listing.table() for listing in _listings(fit)),
        case_table(
            Term("Cluster Membership"), fit.cluster, columns=[Term("Cluster")], caption=caption
        ),
        Figure(Term("{} Plot", fit.method), partial(draw, fit)),
    ]
    return Account(
        fit.cluster,
        [_method_sentence(fit)],
        distance=getattr(getattr(fit, "tree", None), "dist_method", None)
        or fit.settings.get("metric"),
        variables=None if fit.data is None else fit.data.columns,
        kept=fit.data,
        picture=own_picture(fit),
        tables=tables,
    )


def chosen_cases(title: Term, fit: Any, rows: Any, points: pd.DataFrame | None) -> Listing:
    frame = pd.DataFrame({"case": axis_labels(fit.cluster.index[rows - 1])}, from_one(len(rows)))
    if isinstance(fit.cluster.index, pd.RangeIndex) and fit.cluster.index.start == 0:
        frame["case"] = rows
    names: list[str] = [Term("Case")]
    if points is not None:
        variables = variable_names(points.columns)
        frame = pd.concat([frame, pd.DataFrame(points.to_numpy(), frame.index, variables)], axis=1)
        names += variables
    return Listing(title, frame, Term("Cluster"), names)


def squares_listing(withinss: Any) -> Listing:
    frame = pd.DataFrame({"withinss": withinss}, from_one(len(withinss)))
    return Listing(Term("Sums of Squares"), frame, Term("Cluster"), terms("Within Clusters"))
