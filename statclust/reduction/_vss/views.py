"""The text, picture and report of `vss`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from statclust._core.generics import plot, report_items
from statclust._core.types import Axes
from statclust._rformat import PrintOptions, escape, r_lines
from statclust.graphics import axes_or_new_page, set_titles
from statclust.reduction._loadings.tables import FactorTables
from statclust.reduction._loadings.text import PsychWriter
from statclust.reduction._vss.fit import STATISTICS, TITLE, VSS, VSSSummary
from statclust.reporting import SIG, Figure, Item, Say, Summary, Table, Term, terms

_CRITERIA = {
    "vss1": Term("VSS of complexity {}", 1),
    "vss2": Term("VSS of complexity {}", 2),
    "map": Term("Velicer's MAP"),
    "BIC": "BIC",
    "SABIC": Term("Sample-size adjusted BIC"),
}
_MOST_COMPLEXITIES_DRAWN = 4


def _heading(x: VSS) -> list[str]:
    return ["", TITLE if x.title == TITLE else f"{TITLE} of  {escape(x.title)} "]


def _extreme(x: VSS, criterion: str, options: PrintOptions) -> str:
    best, count = x.suggested.loc[criterion]
    if np.isnan(count):
        return "Inf  with    factors"
    return f"{PsychWriter(options).rounded(best)}  with  {count:.0f}  factors"


def _complexity_lines(x: VSS, options: PrintOptions) -> list[str]:
    # The spelling is psych's.
    return [
        f"VSS complexity {j} achieves a maximimum of {_extreme(x, f'vss{j}', options)}"
        for j in (1, 2)
    ]


@r_lines.register
def _vss_lines(x: VSS, options: PrintOptions) -> list[str]:
    table = x.vss_stats.assign(vss1=x.cfit_1, vss2=x.cfit_2, map=x.map)
    shown = table[["vss1", "vss2", "map", *STATISTICS]]
    return [
        *_heading(x),
        f"Call: {x.call}",
        *_complexity_lines(x, options),
        "",
        f"The Velicer MAP achieves a minimum of {_extreme(x, 'map', options)} ",
        f"BIC achieves a minimum of  {_extreme(x, 'BIC', options)}",
        f"Sample Size adjusted BIC achieves a minimum of  {_extreme(x, 'SABIC', options)}",
        "",
        "Statistics by number of factors ",
        *r_lines(shown, replace(options, digits=options.digits_or(2))),
    ]


@r_lines.register
def _summary_lines(summary: VSSSummary, options: PrintOptions) -> list[str]:
    x = summary.fit
    last = f"The Velicer MAP criterion achieves a minimum of {_extreme(x, 'map', options)}"
    return [*_heading(x), *_complexity_lines(x, options), "", last, " "]


@plot.register(VSS)
def plot_vss(x: VSS, title: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The VSS fit against the number of factors, with a line for each complexity up to 4.

    Each point is marked with its complexity. The highest point of a line is its suggestion.

    Parameters
    ----------
    title : str, optional
        The title. By default it is the one that `vss` was given.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    """
    ax = axes_or_new_page(ax)
    _draw_fits(x.vss_stats, ax)
    main = x.title if title is None else title
    set_titles(ax, main, "Number of Factors", "Very Simple Structure Fit")
    return ax


def _draw_fits(statistics: pd.DataFrame, ax: Axes) -> None:
    from matplotlib.ticker import MaxNLocator

    n, lowest = len(statistics), 0.0
    for complexity in range(1, min(n, _MOST_COMPLEXITIES_DRAWN) + 1):
        fits = statistics[f"cfit.{complexity}"].iloc[complexity - 1 :]
        ax.plot(fits.index, fits.to_numpy(), color="black", linewidth=0.75)
        # White discs break the lines, and lie under every digit so as to hide none.
        ax.scatter(fits.index, fits.to_numpy(), 150, "white", linewidths=0, zorder=2.2)
        for count, fit in fits.dropna().items():
            ax.text(count, fit, str(complexity), ha="center", va="center_baseline")
            lowest = min(lowest, fit)
    ax.set_xlim(1 - 0.04 * (n - 1), n + 0.04 * (n - 1))
    ax.set_ylim(lowest - 0.04 * (1 - lowest), 1 + 0.04 * (1 - lowest))
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))


def _figure(statistics: pd.DataFrame, ax: Axes, say: Say) -> None:
    _draw_fits(statistics, ax)
    set_titles(ax, None, say(Term("Factors Extracted")), say(Term("VSS Fit")))


def _has_tests(x: VSS) -> bool:
    return x.n_obs is not None and bool(x.vss_stats["BIC"].notna().any())


def _suggestions(x: VSS) -> pd.DataFrame:
    """Without those that rest on an assumed number of cases."""
    suggested = x.suggested if _has_tests(x) else x.suggested.drop(["BIC", "SABIC"])
    return suggested.dropna()


def _opening(x: VSS) -> Summary:
    words, n = FactorTables([], x.fm == "pc", ""), len(x.map)
    counts = _suggestions(x)["factors"].astype(int)
    method = Term(
        "For {} variables, solutions of up to {} were compared.", x.nvar, words.counted(n)
    )
    results = [
        Term("{} suggests {}.", _CRITERIA[str(name)], words.counted(count))
        for name, count in counts.items()
    ]
    return Summary("", [method], results, list(_cautions(x, counts)))


def _cautions(x: VSS, counts: pd.Series) -> Iterator[str]:
    if counts.nunique() > 1:
        yield Term("The criteria disagree, so compare the solutions by what they mean.")
    if counts.max() == len(x.map) < x.nvar:
        yield Term("A criterion is best at the largest number that was tried. Try a larger n.")
    if x.ignores_phi:
        yield Term("The factors are correlated, and the VSS fits leave their correlations out.")
    if x.n_obs is None and x.fm != "pc":
        yield Term("The number of cases is unknown, so the tests and the BICs are left out.")


def _suggestion_table(x: VSS) -> Table:
    suggested = _suggestions(x)
    return Table(
        Term("Suggested Number of Factors"),
        suggested[["factors", "best"]].to_numpy(),
        [_CRITERIA[name] for name in suggested.index],
        terms("Factors Extracted", "Best Value"),
        decimals=[0, 3],
    )


@report_items.register
def _vss_items(x: VSS) -> list[Item]:
    stats, second = x.vss_stats, np.append(np.nan, x.cfit_2[1:])
    columns = {"VSS 1": (x.cfit_1, 3), "VSS 2": (second, 3), "MAP": (x.map, 4)}
    if _has_tests(x):
        columns |= {
            Term("Chi-Square"): (stats["chisq"].where(stats["dof"] > 0), 3),
            Term("df"): (stats["dof"], 0),
            Term("Sig."): (stats["prob"], SIG),
            **{name: (stats[name], 3) for name in ("RMSEA", "BIC", "SABIC")},
        }
    values, decimals = zip(*columns.values(), strict=True)
    by_count = Table(
        Term("Fit by Number of Factors"),
        np.column_stack(values),
        [str(count) for count in stats.index],
        list(columns),
        decimals=list(decimals),
        row_title=Term("Factors Extracted"),
    )
    picture = Figure(Term("VSS Fit for Each Complexity"), partial(_figure, stats))
    return [_opening(x), _suggestion_table(x), by_count, picture]


@report_items.register
def _summary_items(summary: VSSSummary) -> list[Item]:
    return [_suggestion_table(summary.fit)]
