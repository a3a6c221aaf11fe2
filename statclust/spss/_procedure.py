"""What the procedures share: a report that `statistics` can narrow, and advice on outliers."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd

from statclust._core.frames import Mask
from statclust._core.generics import plot, report_items, summary
from statclust._core.result import Result
from statclust._core.types import Axes
from statclust._entry.labels import labels_of, own_attrs
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, is_default_axis, label_text, r_lines
from statclust.reporting import Item, Note, Report, Summary, Term, in_body, named

AnyProcedure = TypeVar("AnyProcedure", bound="Procedure")
Columns = TypeVar("Columns", bound=Any)


class Procedure(Result):
    """The result of an SPSS procedure. Printing it shows its report.

    Attributes
    ----------
    saved : DataFrame
        The columns that SPSS would add to the data, row for row, under SPSS's names.
    statistics : tuple of str or None
        The keywords or titles that narrow the report, or None if it is whole.
    notes : tuple of str
        The notes that open the report: what was left out of the analysis, and any cautions.
    """

    saved: pd.DataFrame
    statistics: tuple[str, ...] | None
    notes: tuple[str, ...]

    #: For each of SPSS's keywords, the titles of the optional parts that it asks for.
    keywords: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    @property
    def saved_labels(self) -> dict[str, str]:
        """The variable label that SPSS gives to each column of `saved`."""
        raise NotImplementedError

    @property
    def saved_like(self) -> dict[str, str]:
        # For a column of `saved` that has the codes of one of the data's, the name of that.
        return {}

    def asks_for(self, keyword: str) -> bool:
        # Tables that are too long for the default appear only if `statistics` names them.
        given = {entry.lower() for entry in self.statistics or ()}
        return bool(given & {"all", keyword, *map(str.lower, self.keywords[keyword])})

    def narrowed(self, items: list[Item]) -> list[Item]:
        # Keywords add parts to those that SPSS always prints, and titles alone give just those.
        # Whatever is asked for stands in the body.
        own = [x for x in items if isinstance(x, Summary)] or [Summary()]
        opening = own[0].merged(Summary(cautions=self.notes))
        items = [x for x in items if not isinstance(x, Summary)]
        if self.statistics is None:
            return [opening, *items]
        if "all" in map(str.lower, self.statistics):
            return [opening, *in_body(*items)]
        given = {entry.lower() for entry in self.statistics}
        titles = {item.title.lower() for item in items if item.title}
        optional = {title.lower() for group in self.keywords.values() for title in group}
        if unknown := [
            x for x in self.statistics if x.lower() not in {*titles, *optional, *self.keywords}
        ]:
            raise StatclustError(
                f"statistics has {unknown[0]!r}. Use a title of the report, or one of "
                f"{', '.join(self.keywords)} and all."
            )
        keywords = given & self.keywords.keys()
        kept = given | {title.lower() for word in keywords for title in self.keywords[word]}
        if given and not keywords:
            return [
                *map(Note, self.notes),
                *in_body(*(x for x in items if x.title.lower() in kept)),
            ]
        usual = [x for x in items if x.title.lower() in kept or x.title.lower() not in optional]
        return [opening, *(in_body(x)[0] if x.title.lower() in kept else x for x in usual)]

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()


def statistics_asked(statistics: Any) -> tuple[str, ...] | None:
    if statistics is None:
        return None
    entries = tuple(statistics) if pd.api.types.is_list_like(statistics) else (statistics,)
    if not all(isinstance(entry, str) for entry in entries):
        raise StatclustError("statistics must list SPSS's keywords, or titles of the report.")
    return entries


def joinable(columns: Columns, data: Any) -> Columns:
    """With the data's `attrs`, without which pandas would drop the data's labels in a join."""
    columns.attrs = own_attrs(data)
    return columns


def as_in_viewer(x: Procedure, title: str, items: Iterable[Item]) -> Report:
    """The notes and then just these parts, as a command of the syntax shows them."""
    return Report(named(in_body(*map(Note, x.notes), *items), labels_of(x)), title)


def finished(result: AnyProcedure, data: Any) -> AnyProcedure:
    joinable(result.saved, data)
    # A misspelt entry of `statistics` is an error now, and not when the result is printed.
    if {x.lower() for x in result.statistics or ()} - {"all", *result.keywords}:
        report_items(result)
    return result


@r_lines.register
def _procedure_lines(x: Procedure, options: PrintOptions) -> list[str]:
    return x.report().to_text().split("\n")


@summary.register
def _summarise_procedure(x: Procedure) -> Report:
    """The summary of an SPSS procedure is its report."""
    return x.report()


@plot.register
def _plot_procedure(x: Procedure, which: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw one of the figures of an SPSS procedure's report.

    Parameters
    ----------
    which : str, optional
        The figure's title in the report, such as ``"Scree Plot"`` or ``"Dendrogram"``. By default
        it is the first. If `statistics` has left the report no figure, those of the whole report
        are used.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    """
    from statclust.graphics import axes_or_new_page

    figures = Report(x.report().figures or x.replace(statistics=None).report().figures)
    if not figures.titles:
        raise StatclustError("This result has no figure to plot. Its report() has its tables.")
    if which is not None and not (isinstance(which, str) and which in figures):
        raise StatclustError(f"which must be a figure's title: {'; '.join(figures.titles)}.")
    figure = figures[0 if which is None else which]
    width, height = figure.size
    return figure.plot(axes_or_new_page(ax, width, height, "constrained"))


_MOST_NAMED = 10


def tiny_size(n: float, count: int) -> float:
    """The most cases that a cluster of outliers has, among `count` clusters of `n` cases."""
    return min(math.sqrt(n) / 2, n / count / 10)


def named_cases(index: pd.Index, which: Mask) -> str:
    """For instance "case 151". Unnamed cases have their numbers from 1."""
    places = np.flatnonzero(which)
    first = places[:_MOST_NAMED]
    listed = ", ".join(map(label_text, first + 1 if is_default_axis(index) else index[first]))
    if len(places) > _MOST_NAMED:
        listed = Term("{} and {:,} more", listed, len(places) - _MOST_NAMED)
    return Term("case {}", listed) if len(places) == 1 else Term("cases {}", listed)


def advice_to_drop(index: pd.Index, which: Mask) -> tuple[str, ...]:
    """Warns of these outliers, if there are any, and gives the same as a note for the report."""
    if not which.any():
        return ()
    note = Term(
        "Outliers have a cluster to themselves ({}), which can hide groups among the other cases. "
        "Correct them or leave them out, and run the analysis again. In Python, "
        "data.drop(index=result.outliers) leaves them out.",
        named_cases(index, which),
    )
    warn(note)
    return (note,)
