"""The report of `means`."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.generics import report_items
from statclust._core.table_parts import nested
from statclust.reporting import Item, Note, Table, Term, terms
from statclust.spss._describing.parts import (
    ANOVA_COLUMNS,
    ANOVA_DECIMALS,
    HEADINGS,
    TOTAL,
    case_summary,
    crossed,
    decimals_of,
    f_tests,
    opening,
    oversized,
)
from statclust.spss._means.fit import Means

_BETWEEN = Term("Between Groups")
_SOURCES = {
    "between": (_BETWEEN, Term("(Combined)")),
    "linearity": (_BETWEEN, Term("Linearity")),
    "deviation": (_BETWEEN, Term("Deviation from Linearity")),
    "within": (Term("Within Groups"),),
    "total": (TOTAL,),
}
_ASSOCIATION = dict(
    zip(
        ["r", "r_squared", "eta", "eta_squared"],
        terms("R", "R Squared", "Eta", "Eta Squared"),
        strict=True,
    )
)


@report_items.register
def _items(x: Means) -> list[Item]:
    used = {(name, *by): n for by, counts in x.n_included.items() for name, n in counts.items()}
    rows = [_crossed(x, names) for names in used]
    items: list[Item] = [case_summary(x, rows, list(used.values()), terms("Included", "Excluded"))]
    for by, table in x.tables.items():
        title = Term("Report")
        if len(x.tables) > 1:
            title = Term("{}: {}", title, _crossed(x, by))
        items += _means_table(x, by, table, title)
    if x.anova is None or x.association is None:
        return [opening(x), *items]
    tested = [
        (x.displays[name].name, x.displays[by].name, anova.droplevel([0, 1]))
        for (name, by), anova in x.anova.groupby(level=[0, 1], sort=False)
    ]
    anova = Table(
        Term("ANOVA Table"),
        x.anova,
        [(_crossed(x, pair), *_SOURCES[source]) for *pair, source in x.anova.index],
        ANOVA_COLUMNS,
        row_title="",
        decimals=ANOVA_DECIMALS,
    )
    kinds = [kind for kind in _ASSOCIATION if kind in x.association]
    association = Table(
        Term("Measures of Association"),
        x.association[kinds].to_numpy(),
        [_crossed(x, pair) for pair in x.association.index],
        [_ASSOCIATION[kind] for kind in kinds],
    )
    return [opening(x, f_tests(tested)), *items, anova, association]


def _crossed(x: Means, names: Any) -> str:
    return crossed([x.displays[name].name for name in names])


def _means_table(x: Means, by: tuple[Any, ...], table: pd.DataFrame, title: str) -> list[Item]:
    names, cells = (list(table.columns.unique(level)) for level in (0, 1))
    if table.empty:
        return [Note(Term("{} has no valid cases.", title))]
    if note := oversized(title, len(table), len(table.columns)):
        return note
    displays, words = [x.displays[name] for name in by], [HEADINGS[cell] for cell in cells]
    groups = [
        tuple(
            value if isinstance(value, Term) else display.text(value)
            for display, value in zip(displays, key if len(by) > 1 else [key], strict=False)
        )
        for key in table.index
    ]
    heads, variables = tuple(d.name for d in displays), [x.displays[name].name for name in names]
    decimals = np.array([decimals_of(x, name, cells) for name in names])
    if len(names) == 1 and by:
        options: dict[str, Any] = {"row_title": heads, "column_title": variables[0]}
        return [Table(title, table.to_numpy(), groups, words, decimals=decimals, **options)]
    values = table.to_numpy().reshape(len(table), len(names), len(cells)).transpose(0, 2, 1)
    return [
        Table(
            title,
            values.reshape(-1, len(names)),
            nested(groups, words),
            variables,
            row_title=(*heads, ""),
            decimals=np.tile(decimals.T, (len(table), 1)),
        )
    ]
