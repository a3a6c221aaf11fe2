"""The steps that lay the results out as one document."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

import statclust as sc
from statclust.reporting import (
    KEY,
    KEY_HEADING,
    Heading,
    Item,
    Note,
    Summary,
    Term,
    appendix,
    terms,
)

_MOST_CELLS = 1_000_000
_ON_SCREEN = ("Cluster Profile", KEY)


def for_the_screen(report: sc.Report, most: int = 20) -> sc.Report:
    """Shorten a report for a terminal, or one of very many variables for any reader.

    Parameters
    ----------
    report : Report
        The whole report.
    most : int, default 20
        The most rows of a table that stays in the body.

    Returns
    -------
    Report
        The same, but with the long tables other than the profile in its appendix.
    """
    return sc.Report(
        appendix(x)[0]
        if isinstance(x, sc.Table) and len(x.rows) > most and x.title not in _ON_SCREEN
        else x
        for x in report
    )


def centres_table(centres: pd.DataFrame, title: str) -> sc.Report:
    """Lay out the clusters' means or medians for a report's appendix.

    Parameters
    ----------
    centres : DataFrame
        The result of `aggregate`, whose first column holds the clusters.
    title : str
        The table's title.

    Returns
    -------
    Report
        One table, with a row for each cluster.
    """
    by_cluster = centres.iloc[:, 1:].set_axis(centres.iloc[:, 0].tolist())
    return sc.Report(appendix(*sc.report(by_cluster, title=title)))


def members_table(clusters: pd.Series, title: str, heading: str) -> sc.Report:
    """List the cases for a report's appendix, cluster by cluster.

    Parameters
    ----------
    clusters : Series
        Each case's cluster.
    title, heading : str
        The table's title, and the heading of its column.

    Returns
    -------
    Report
        One table, with a row for each case.
    """
    members = clusters.sort_values(kind="stable").rename(heading)
    return sc.Report(appendix(*sc.report(members, title=title)))


def scales_table(fits: Sequence[sc.spss.Reliability]) -> sc.Table:
    """Set several scales side by side.

    Parameters
    ----------
    fits : list of Reliability
        The result for each scale.

    Returns
    -------
    Table
        A row for each, with its alpha and its numbers of items and of cases.
    """
    return sc.Table(
        Term("Reliability of the Scales"),
        [[fit.alpha, len(fit.item_total), fit.n] for fit in fits],
        [fit.scale for fit in fits],
        terms("Cronbach's Alpha", "N of Items", "N"),
        decimals=[3, 0, 0 if all(fit.n.is_integer() for fit in fits) else 2],
    )


def split_halves(fit: sc.spss.Reliability) -> sc.Report:
    """Take what the report of a split scale adds to that of its alpha.

    Parameters
    ----------
    fit : Reliability
        A result for ``model="split"``.

    Returns
    -------
    Report
        Its sentence on the two parts, and its table of coefficients.
    """
    report = fit.report()
    table = report["Reliability Statistics"]
    table.title = Term("Split-Half Reliability")
    results = [text for x in report if isinstance(x, Summary) for text in x.results]
    return sc.Report([Summary(results=results), table])


def document(
    title: str,
    method: Sequence[str],
    parts: Sequence[Any],
    notes: Sequence[str] = (),
    language: str = "en",
    style: str = "spss",
    full: bool = False,
) -> sc.Report:
    """Make one document of several reports, with their summaries merged at its head.

    Parameters
    ----------
    title : str
        The document's title.
    method : list of str
        The sentence on the size of the data, and any on how they were analysed.
    parts : list of Report, Table or Figure
        What the document holds, in order.
    notes : list of str, optional
        What was left out, and the warnings that the analysis gave.
    language, style, full
        As for `Report`.

    Returns
    -------
    Report
        The document.
    """
    items = [x for part in parts for x in (part if isinstance(part, sc.Report) else [part])]
    summary = Summary(method[0], method[1:])
    for each in (x for x in items if isinstance(x, Summary)):
        summary = summary.merged(each)
    summary.cautions += notes
    keys = [x for x in items if isinstance(x, sc.Table) and x.title == KEY]
    key = sorted(keys, key=lambda x: (x.in_appendix, -len(x.rows)))[:1]
    others = [
        _if_writable(x)
        for x in items
        if not isinstance(x, Summary)
        and x.title != KEY
        and not (isinstance(x, Heading) and x.text == KEY_HEADING)
    ]
    return sc.Report(
        [summary, *others, Heading(KEY_HEADING), *key], title, language, style, full=full
    )


def _if_writable(item: Item) -> Item:
    """A matrix of all pairs of many variables would fill thousands of pages."""
    cells = len(item.rows) * len(item.columns) if isinstance(item, sc.Table) else 0
    if cells <= _MOST_CELLS or not item.in_appendix:
        return item
    text = "{} is left out, since it has {:,} cells. In Python, the result has its numbers."
    return appendix(Note(Term(text, item.title, cells)))[0]


def opening(method: Sequence[str], parts: Sequence[Any]) -> sc.Report:
    """Make the summary alone, to print above R's own text.

    Parameters
    ----------
    method, parts
        As for `document`.

    Returns
    -------
    Report
        The document's first part.
    """
    return document("", method, parts)[:1]
