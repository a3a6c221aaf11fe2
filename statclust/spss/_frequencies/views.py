"""The report of `frequencies`."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.generics import report_items
from statclust._core.table_parts import nested
from statclust.reporting import Figure, Footnote, Item, Note, Table, Term, terms
from statclust.spss._describing import charts
from statclust.spss._describing.groups import quotient
from statclust.spss._describing.parts import HEADINGS, TOTAL, WordedTable, decimals_of, opening
from statclust.spss._frequencies.fit import Frequencies

_MOST_VALUES, _FIRST_VALUES, _MOST_SLICES = 200, 50, 48
_VALID, _MISSING = terms("Valid", "Missing")


@report_items.register
def _items(x: Frequencies) -> list[Item]:
    names, items = list(x.counts), list[Item]([opening(x)])
    for together in [names] if x.order == "analysis" else [[name] for name in names]:
        items.append(_statistics_table(x, together))
        items += [item for name in together for item in _counts_table(x, name)]
        # `plot` asks for the whole report, which has a chart though none was named.
        kinds = x.charts or (["freq"] if x.statistics is None else [])
        items += [item for kind in kinds for name in together for item in _chart(x, name, kind)]
    return items


def _statistics_table(x: Frequencies, names: list[Any]) -> Table:
    words, percents = list(x.table.columns[2:]), x.percentiles.columns
    modes = [j for j, name in enumerate(names) if name in x.multimodal]
    note = Term("Multiple modes exist. The smallest value is shown")
    decimals = [
        decimals_of(x, name, ["count", "count", *words, *["median"] * len(percents)])
        for name in names
    ]
    return Table(
        Term("Statistics"),
        np.hstack([x.table.loc[names], x.percentiles.loc[names]]).T,
        [
            *nested([Term("N")], [_VALID, _MISSING]),
            *(HEADINGS[word] for word in words),
            *nested([Term("Percentiles")], [f"{percent:.10g}" for percent in percents]),
        ],
        [x.displays[name].name for name in names],
        decimals=np.array(decimals).T,
        footnotes=[Footnote(note, [(2 + words.index("mode"), j) for j in modes])] if modes else [],
    )


def _counts_table(x: Frequencies, name: Any) -> list[Item]:
    display, valid, missing = x.displays[name], x.counts[name], x.missing_counts[name]
    if x.limit is not None and (len(valid) > x.limit or not x.limit):
        return []
    is_shortened = x.limit is None and len(valid) > _MOST_VALUES
    shown = valid.iloc[:_FIRST_VALUES] if is_shortened else valid
    counted = [((_VALID, display.text(value)), count) for value, count in shown.items()]
    if is_shortened:
        others = valid.iloc[_FIRST_VALUES:]
        counted.append(((_VALID, Term("{:,} other values", len(others))), others.sum()))
    n_summed = len(counted)
    if len(valid) > 1:
        counted.append(((_VALID, TOTAL), valid.sum()))
    n_valid = len(counted)
    for code, count in missing.items():
        counted.append(((_MISSING, Term("System") if pd.isna(code) else display.text(code)), count))
    if len(missing) > 1:
        counted.append(((_MISSING, TOTAL), missing.sum()))
    rows: list[Any] = [label for label, _ in counted]
    counts = np.array([count for _, count in counted])
    if len(missing) and len(valid):
        rows, counts = [*rows, TOTAL], np.append(counts, x.n_cases)
    cells = np.full((len(rows), 4), np.nan)
    cells[:, 0], cells[:, 1] = counts, 100 * counts / x.n_cases
    cells[:n_valid, 2] = 100 * quotient(counts[:n_valid], valid.sum())
    cells[:n_summed, 3] = cells[:n_summed, 2].cumsum()
    columns = terms("Frequency", "Percent", "Valid Percent", "Cumulative Percent")
    advice = "For every value, give a limit of {:,} or more: /FORMAT=LIMIT() or, in Python, limit=."
    caption = [Term(advice, len(valid))] if is_shortened else []
    return [WordedTable(display.name, cells, rows, columns, decimals=[0, 1, 1, 1], caption=caption)]


def _chart(x: Frequencies, name: Any, kind: str) -> list[Item]:
    display, counts = x.displays[name], x.counts[name].to_numpy()
    is_histogram = kind.endswith("normal")
    if not len(counts) or (is_histogram and name not in x.codes):
        return []
    word = "Histogram" if is_histogram else "Pie Chart" if kind == "pie" else "Bar Chart"
    title = Term("{}: {}", Term(word), display.name)
    if is_histogram:
        draw = partial(charts.draw_histogram, x.codes[name], counts, display.name, kind == "normal")
        return [Figure(title, draw, charts.SIZE)]
    if len(counts) > (_MOST_SLICES if kind == "pie" else charts.MOST_DRAWN):
        return [Note(Term("{} is left out, since there are {:,} categories.", title, len(counts)))]
    labels = display.texts(x.counts[name].index)
    if kind == "pie":
        draw = partial(charts.draw_pie, counts, labels, display.name)
    else:
        heights = 100 * counts / counts.sum() if kind == "percent" else counts
        axis = Term("Percent") if kind == "percent" else Term("Frequency")
        draw = partial(charts.draw_bars, heights[:, None], labels, display.name, axis)
    return [Figure(title, draw, charts.SIZE)]
