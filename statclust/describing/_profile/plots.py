"""The profile plot."""

import numpy as np
import pandas as pd

from statclust._core.arguments import whole_number
from statclust._core.generics import plot
from statclust._core.table_parts import cluster_labels
from statclust._core.types import Axes
from statclust._errors import StatclustError
from statclust._rformat import shortened
from statclust.describing._profile.fit import Profile
from statclust.graphics import (
    MOST_IN_LEGEND,
    add_legend,
    axes_or_new_page,
    cluster_colours,
    cluster_style,
    set_titles,
    text_style,
)
from statclust.reporting import Say, Term, VariableName

_MOST_ROWS = 30
_LONGEST_NAME = 30


@plot.register(Profile)
def plot_profile(
    x: Profile,
    most: int = _MOST_ROWS,
    main: str | None = "Cluster profiles",
    ax: Axes | None = None,
) -> Axes:
    """Draw a line for each cluster through its standardised centres and shares.

    The variables that separate the clusters best are at the top, and the passive variables are
    below a dashed line.

    Parameters
    ----------
    most : int, default 30
        The most variables and categories to show.
    main : str or None, default "Cluster profiles"
        The title.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    """
    most = whole_number("most", most, 1)
    if x.standardized.isna().all(axis=None):
        raise StatclustError("Every variable is constant, so there is no profile to draw.")
    ax = axes_or_new_page(ax, *page_size(x, most), layout="constrained")
    labels = x.variable_labels
    draw_profile(
        x, ax, lambda text: labels.get(text, text) if isinstance(text, VariableName) else text, most
    )
    set_titles(ax, main, ax.get_xlabel(), None)
    return ax


def _rows(fit: Profile, most: int) -> pd.DataFrame:
    rows = fit.standardized.dropna(how="all")
    ranks = fit.separation.index.get_indexer(rows.index.get_level_values(0))
    rows = rows.iloc[np.argsort(ranks, kind="stable")[:most]]
    return rows.iloc[np.argsort(rows.index.isin(fit.passive, level=0), kind="stable")]


def page_size(fit: Profile, most: int = _MOST_ROWS) -> tuple[float, float]:
    n_lines = max(len(_rows(fit, most)), min(len(fit.size), MOST_IN_LEGEND))
    return 7, min(max(3.5, 1.6 + 0.25 * n_lines), 30)


def draw_profile(fit: Profile, ax: Axes, say: Say, most: int = _MOST_ROWS) -> None:
    rows, k = _rows(fit, most), len(fit.size)
    places, inks = np.arange(len(rows)), cluster_colours(k)
    n_active = int((~rows.index.isin(fit.passive, level=0)).sum())
    ax.axvline(0, color="#9E9E9E", linewidth=0.8)
    for label, values in enumerate(rows.to_numpy().T, 1):
        style = cluster_style(label, inks)
        style.update(linestyle="-", linewidth=1.2)
        # A gap parts the active variables from the passive ones.
        ax.plot(np.insert(values, n_active, np.nan), np.insert(places, n_active, 0), **style)
    if n_active < len(rows):
        ax.axhline(n_active - 0.5, color="black", linewidth=0.8, linestyle="--")
        word = say(Term("Passive"))
        beside = {"transform": ax.get_yaxis_transform(), **text_style([word])}
        ax.text(0.99, n_active - 0.45, word, ha="right", va="top", fontsize=9, **beside)
    names = [
        ": ".join(shortened(say(x), _LONGEST_NAME) for x in (VariableName(name), category) if x)
        for name, category in rows.index
    ]
    ax.set_yticks(places, names, rotation=0, **text_style(names))
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.grid(axis="y", color="#EBEBEB")
    xlab = say(Term("Standard deviations from the overall value"))
    ax.set_xlabel(xlab, **text_style([xlab]))
    clusters = [say(x) for x in cluster_labels(fit.size.index)]
    add_legend(ax, np.arange(1, k + 1), clusters, say(Term("Cluster")))
