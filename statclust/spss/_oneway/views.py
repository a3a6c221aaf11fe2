"""The report of `oneway`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.generics import report_items
from statclust._core.table_parts import nested
from statclust.reporting import (
    SIG,
    Figure,
    Footnote,
    Heading,
    Item,
    Note,
    Table,
    Term,
    spss_number,
    terms,
)
from statclust.spss._describing import charts
from statclust.spss._describing.parts import (
    ANOVA_COLUMNS,
    ANOVA_DECIMALS,
    TOTAL,
    WordedTable,
    decimals_of,
    f_tests,
    opening,
    oversized,
)
from statclust.spss._oneway.fit import Oneway

_WORDS = {
    "between": Term("Between Groups"),
    "within": Term("Within Groups"),
    "total": TOTAL,
    "mean": Term("Based on Mean"),
    "median": Term("Based on Median"),
    "adjusted": Term("Based on Median and with adjusted df"),
    "trimmed": Term("Based on trimmed mean"),
    "welch": Term("Welch"),
    "brownforsythe": Term("Brown-Forsythe"),
    "eta": Term("Eta-squared"),
    "epsilon": Term("Epsilon-squared"),
    "omega_fixed": Term("Omega-squared Fixed-effect"),
    "omega_random": Term("Omega-squared Random-effect"),
}
_METHODS: Mapping[str, str] = {
    "tukey": Term("Tukey HSD"),
    "scheffe": Term("Scheffe"),
    "lsd": Term("LSD"),
    "bonferroni": Term("Bonferroni"),
    "sidak": Term("Sidak"),
    "t2": Term("Tamhane"),
    "gh": Term("Games-Howell"),
    "snk": Term("Student-Newman-Keuls"),
    "duncan": Term("Duncan"),
}
_BOUNDS = terms("Lower Bound", "Upper Bound")


@report_items.register
def _items(x: Oneway) -> list[Item]:
    names, factor = list(x.anova.index.unique(0)), x.displays[x.by].name
    tested = ((x.displays[name].name, factor, x.anova.xs(name)) for name in names)
    items: list[Item] = [opening(x, f_tests(tested))]
    items += _descriptives(x) if "descriptives" in (x.statistics or ()) else []
    items += [] if x.homogeneity is None else [_homogeneity(x, x.homogeneity)]
    items.append(_by_variable(x, Term("ANOVA"), x.anova, ANOVA_COLUMNS, decimals=ANOVA_DECIMALS))
    items += [] if x.effect_sizes is None else [_effect_sizes(x, x.effect_sizes)]
    items += [] if x.robust is None else [_robust(x, x.robust)]
    if x.comparisons is not None:
        items += [Heading(Term("Post Hoc Tests")), *_comparisons(x, x.comparisons)]
    if subdivided := list(dict.fromkeys(name for name, _ in x.subsets)):
        items += [Heading(Term("Homogeneous Subsets")), *(_subsets(x, n) for n in subdivided)]
    # `plot` asks for the whole report, which has the plots though they were not named.
    if x.has_plot or x.statistics is None:
        items += [Heading(Term("Means Plots")), *(_means_plot(x, name) for name in names)]
    return items


def _by_variable(x: Oneway, title: str, table: pd.DataFrame, columns: Any, **options: Any) -> Table:
    rows = [(x.displays[name].name, _WORDS[kind]) for name, kind in table.index]
    return Table(title, table.to_numpy(), rows, columns, **options)


def _descriptives(x: Oneway) -> list[Item]:
    title, table, factor = Term("Descriptives"), x.descriptives, x.displays[x.by]
    if note := oversized(title, *table.shape):
        return note
    rows = [
        (x.displays[name].name, TOTAL if isinstance(value, Term) else factor.text(value))
        for name, value in table.index
    ]
    columns = [
        *terms("N", "Mean", "Std. Deviation", "Std. Error"),
        *nested([Term("{:g}% Confidence Interval for Mean", 100 * x.cilevel)], _BOUNDS),
        *terms("Minimum", "Maximum"),
    ]
    like = ["mean" if word in ("lower", "upper") else word for word in table]
    decimals = [decimals_of(x, name, like) for name, _ in table.index]
    return [Table(title, table.to_numpy(), rows, columns, decimals=decimals)]


def _homogeneity(x: Oneway, table: pd.DataFrame) -> Table:
    note = Term("Groups with only one case are ignored.")
    return _by_variable(
        x,
        Term("Tests of Homogeneity of Variances"),
        table,
        terms("Levene Statistic", "df1", "df2", "Sig."),
        decimals=[[3, 0, 3 if kind == "adjusted" else 0, SIG] for _, kind in table.index],
        footnotes=[note] if (x.descriptives["count"] <= 1).any() else [],
    )


def _effect_sizes(x: Oneway, table: pd.DataFrame) -> Table:
    notes = terms("Eta-squared and Epsilon-squared are estimated based on the fixed-effect model.")
    if (table < 0).any(axis=None):
        notes += terms("Negative but less biased estimates are retained, not rounded to zero.")
    level = Term("{:g}% Confidence Interval", 100 * x.cilevel)
    columns = [Term("Point Estimate"), *nested([level], terms("Lower", "Upper"))]
    return _by_variable(x, Term("ANOVA Effect Sizes"), table, columns, footnotes=notes)


def _robust(x: Oneway, table: pd.DataFrame) -> Table:
    notes = [Footnote(Term("Asymptotically F distributed."), columns=[0])]
    if undefined := [(i, 0) for i in np.flatnonzero(table["statistic"].isna()).tolist()]:
        text = Term("The test needs two groups or more, and variation within each.")
        notes.append(Footnote(text, undefined))
    return _by_variable(
        x,
        Term("Robust Tests of Equality of Means"),
        table,
        terms("Statistic", "df1", "df2", "Sig."),
        decimals=[3, 0, 3, SIG],
        footnotes=notes,
    )


def _comparisons(x: Oneway, table: pd.DataFrame) -> list[Item]:
    title, factor = Term("Multiple Comparisons"), x.displays[x.by]
    if note := oversized(title, *table.shape):
        return note
    rows = [
        (x.displays[name].name, _METHODS[method], factor.text(i), factor.text(j))
        for name, method, i, j in table.index
    ]
    heads = Term("Dependent Variable"), "", *(Term(s, factor.name) for s in ("(I) {}", "(J) {}"))
    options: dict[str, Any] = {"rows": rows, "row_title": heads}
    if len(table.index.unique(0)) == 1:
        options = {"rows": [row[1:] for row in rows], "row_title": heads[1:]}
        options["caption"] = Term("{}: {}", heads[0], rows[0][0])
    level = Term("{:g}% Confidence Interval", 100 * (1 - x.alpha))
    decimals = np.array(
        [
            decimals_of(x, key[0], ["stddev", "stddev", "count", "mean", "mean"])
            for key in table.index
        ]
    )
    decimals[:, 2] = SIG
    starred = [(i, 0) for i in np.flatnonzero(table["p_value"] < x.alpha).tolist()]
    text = Term("The mean difference is significant at the {:g} level.", x.alpha)
    columns = [*terms("Mean Difference (I-J)", "Std. Error", "Sig."), *nested([level], _BOUNDS)]
    notes = [Footnote(text, starred, mark="*")] if starred else []
    return [
        Table(
            title, table.to_numpy(), columns=columns, decimals=decimals, footnotes=notes, **options
        )
    ]


def _subsets(x: Oneway, name: Any) -> Table:
    found = {method: each for (own, method), each in x.subsets.items() if own == name}
    factor, width = x.displays[x.by], max(len(p) for _, p in found.values())
    described = x.descriptives.xs(name)["count"].iloc[:-1]
    places = [0, *decimals_of(x, name, ["mean"] * width)]
    rows, blocks, decimals = [], [], []
    for method, (means, p_values) in found.items():
        block = np.full((len(means) + 1, width + 1), np.nan)
        block[:-1, 0] = described.loc[list(means.index)]
        block[:, 1 : len(p_values) + 1] = np.vstack([means, p_values])
        blocks.append(block)
        rows += nested([_METHODS[method]], [*factor.texts(means.index), Term("Sig.")])
        decimals += [*[places] * len(means), [SIG] * (width + 1)]
    notes = [Term("Uses Harmonic Mean Sample Size = {}.", spss_number(1 / np.mean(1 / described)))]
    if described.nunique() > 1:
        notes.append(Term("The group sizes are unequal. Type I error levels are not guaranteed."))
    numbers = [str(j + 1) for j in range(width)]
    return WordedTable(
        x.displays[name].name,
        np.vstack(blocks),
        rows,
        [Term("N"), *nested([Term("Subset for alpha = {:g}", x.alpha)], numbers)],
        row_title=("", factor.name),
        decimals=decimals,
        caption=Term("Means for groups in homogeneous subsets are displayed."),
        footnotes=notes,
    )


def _means_plot(x: Oneway, name: Any) -> Item:
    means, factor = x.descriptives.xs(name)["mean"].iloc[:-1], x.displays[x.by]
    title = Term("Mean of {}", x.displays[name].name)
    if not 0 < len(means) <= charts.MOST_DRAWN:
        return Note(Term("{} is left out, since there are {:,} categories.", title, len(means)))
    shown = means.to_numpy(), factor.texts(means.index), x.displays[name].name, factor.name
    return Figure(title, partial(charts.draw_means, *shown), charts.SIZE)
