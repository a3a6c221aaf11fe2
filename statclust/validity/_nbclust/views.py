"""The text, plots and report of `nbclust`'s vote."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import match_option
from statclust._core.generics import plot, report_items
from statclust._core.table_parts import texts
from statclust._core.types import Axes
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, r_lines
from statclust.graphics import axes_or_new_page, set_titles, text_style
from statclust.plotting import barplot
from statclust.reporting import (
    Figure,
    Heading,
    Item,
    Say,
    Summary,
    Table,
    Term,
    appendix,
    sentences,
    terms,
)
from statclust.validity._nbclust.fit import NbClust
from statclust.validity._nbclust.voting import second_differences
from statclust.validity._panels import Panels, draw_curve, panel_grid

_RULE = "*" * 67 + " "
_NARROW = 2


@r_lines.register
def _nbclust_lines(nc: NbClust, options: PrintOptions) -> list[str]:
    if nc.index not in ("all", "alllong"):
        # One index holds no vote, so R shows only the components.
        return r_lines({name: nc[name] for name in nc.r_components}, options)
    return [
        _RULE,
        "* Among all indices:".ljust(len(_RULE)),
        *(
            f"* {count} proposed {k} as the best number of clusters "
            for k, count in nc.votes.items()
        ),
        "",
        "                   ***** Conclusion *****".ljust(len(_RULE) + 1),
        " ",
        f"* According to the majority rule, the best number of clusters is  {nc.best_k} ",
        " ",
        " ",
        _RULE,
    ]


_K = "Number of clusters"


@plot.register(NbClust)
def plot_nbclust(
    x: NbClust,
    which: str | None = None,
    *,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    ax: Panels | None = None,
) -> Panels:
    """Draw the bar chart of the votes, or the indices against the number of clusters.

    Parameters
    ----------
    which : str, optional
        "votes" for the bar chart, "indices" for every index with its choice marked, or one index's
        name in lower case. By default it is the bar chart or, if only one index was computed, that
        index.
    main, xlab, ylab : str, optional
        The title, and those of the horizontal and the vertical axis. By default they suit the plot.
    ax : Axes or list of Axes, optional
        Where to draw. By default a new figure is made. "indices", "hubert" and "dindex" have
        several panels, so they take a list of Axes and return an array of them. Given one Axes, the
        last two draw their first panel alone.
    """
    values = pd.DataFrame(x.unrounded_index)
    labels = {label.lower(): label for label in values.columns}
    default = "votes" if len(labels) > 1 else x.index
    which = match_option("which", which or default, ["votes", "indices", *labels])
    given: Any = ax
    if which == "votes":
        if x.votes.empty:
            raise StatclustError('No index voted, so there is no chart. Try which="indices".')
        return barplot(
            x.votes,
            main=f"Number of Clusters Chosen by {len(labels)} Criteria" if main is None else main,
            xlab="Number of Clusters" if xlab is None else xlab,
            ylab="Number of Criteria" if ylab is None else ylab,
            ax=given,
        )
    choices = (
        {}
        if x.best_nc is None
        else dict(zip(values, np.atleast_1d(x.best_nc.iloc[0]), strict=True))
    )
    if which == "indices":
        return _every_index(values, choices, main, xlab, ylab, ax)
    curve = values[labels[which]]
    if which in ("hubert", "dindex") and (ax is None or np.ndim(given)):
        return _curve_and_knees(curve, main, xlab, ylab, ax)
    ax = axes_or_new_page(given)
    draw_curve(ax, curve, "black", choices.get(curve.name))
    set_titles(ax, main, _K if xlab is None else xlab, curve.name if ylab is None else ylab)
    return ax


def _every_index(
    values: pd.DataFrame,
    choices: dict[str, float],
    main: str | None,
    xlab: str | None,
    ylab: str | None,
    given: Any,
) -> Any:
    count = values.shape[1]
    panels = panel_grid(given, count, min(count, 5), (2.6, 1.9))
    for ax, (label, curve) in zip(panels, values.items(), strict=True):
        draw_curve(ax, curve, "black", choices.get(label))
        ax.set_title(label)
    figure = panels[0].figure
    below = (
        (f"{_K} (a red point is the index's vote)" if given is None else None)
        if xlab is None
        else xlab
    )
    for write, text in (
        (figure.suptitle, main),
        (figure.supxlabel, below),
        (figure.supylabel, ylab),
    ):
        if text:
            write(text, **text_style([text]))
    return panels


def _curve_and_knees(
    curve: pd.Series, main: str | None, xlab: str | None, ylab: str | None, given: Any
) -> Any:
    """NbClust's pair of panels, in which a peak on the right marks a knee on the left."""
    if curve.name == "Hubert":
        # These are the points that NbClust draws, though it calls them second differences.
        knees, knee_label = curve.diff().abs().iloc[:-1], "Hubert statistic, change from k - 1"
    else:
        knees = pd.Series(second_differences(curve.to_numpy()), curve.index)
        knee_label = "Dindex second differences"
    left, right = panels = panel_grid(given, 2, 2, (4.2, 5))
    draw_curve(left, curve, "red")
    draw_curve(right, knees.reindex(curve.index), "blue")
    xlab = _K if xlab is None else xlab
    set_titles(left, main, xlab, f"{curve.name} values" if ylab is None else ylab)
    set_titles(right, None, xlab, knee_label)
    return panels


def _draw_votes(x: NbClust, ax: Axes, say: Say) -> None:
    xlab, ylab = map(say, terms("Number of Clusters", "Number of Criteria"))
    plot_nbclust(x, "votes", main="", xlab=xlab, ylab=ylab, ax=ax)


def _vote_items(x: NbClust) -> list[Item]:
    if x.best_k is None:
        return []
    rows = texts(x.votes.index)
    caption = Term("By the majority rule, the best number of clusters is {}.", x.best_k)
    return [
        Table(
            Term("Votes"),
            pd.Series(x.votes),
            rows,
            [Term("Number of Criteria")],
            row_title=Term("Number of Clusters"),
            caption=caption,
        ),
        *appendix(
            Figure(Term("Votes for each Number of Clusters"), partial(_draw_votes, x), (6.4, 4))
        ),
    ]


def _summary(x: NbClust) -> Summary:
    values = pd.DataFrame(x.unrounded_index)
    low, high = values.index[[0, -1]]
    if values.shape[1] == 1:
        method = Term(
            "Solutions with {} to {} clusters were compared by the {} index.",
            low,
            high,
            values.columns[0],
        )
        results = (
            [Term("The {} index favours k = {}.", values.columns[0], x.best_k)] if x.best_k else []
        )
        return Summary(method=[method], results=results, cautions=x.notes)
    method = Term(
        "Solutions with {} to {} clusters were compared by {} indices, each of which may vote "
        "for one.",
        low,
        high,
        values.shape[1],
    )
    if x.best_k is None:
        return Summary(method=[method], results=[Term("No index voted.")], cautions=x.notes)
    votes = pd.Series(x.votes).sort_values(ascending=False, kind="stable")
    lead = x.best_k, sentences.count(votes.iloc[0]), int(votes.sum())
    cautions = list(x.notes)
    if x.tied:
        # The notes have the caution.
        text = "The vote is tied between k = {}, each with {} of {} votes."
        result = Term(text, sentences.listed(texts(x.tied)), *lead[1:])
    elif len(votes) == 1:
        result = Term("Every index that voted chose k = {}.", x.best_k)
    else:
        text = "The vote favours k = {} ({} of {} votes), ahead of k = {} ({})."
        result = Term(text, *lead, votes.index[1], sentences.count(votes.iloc[1]))
        if votes.iloc[0] - votes.iloc[1] <= _NARROW:
            text = "The vote is narrow: k = {} leads k = {} by no more than {} votes."
            cautions.append(Term(text, x.best_k, votes.index[1], _NARROW))
    return Summary(method=[method], results=[result], cautions=cautions)


@report_items.register
def _nbclust_items(x: NbClust) -> list[Item]:
    values, items = pd.DataFrame(x.unrounded_index), []
    if x.unrounded_best_nc is not None:
        best = pd.DataFrame(x.unrounded_best_nc).T
        columns = terms("Number of Clusters", "Value")
        items.append(
            Table(
                Term("Best Number of Clusters"),
                best,
                texts(values.columns),
                columns,
                row_title=Term("Index"),
                decimals=[0, 4],
            )
        )
    table = Table(
        Term("Index Values"),
        values.T,
        columns=texts(values.index),
        row_title=Term("Index"),
        column_title=Term("Number of Clusters"),
        decimals=4,
    )
    # With one index, its values are all that there is to show.
    tables = (
        [*appendix(*_vote_items(x), *items), table]
        if values.shape[1] == 1
        else [*_vote_items(x), *appendix(*items, table)]
    )
    return [_summary(x), Heading(Term("Number of Clusters")), *tables]
