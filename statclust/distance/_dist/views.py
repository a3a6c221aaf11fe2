"""R's text for distances, their summary, and their table in a report."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.generics import report_items, summary
from statclust._core.table_parts import too_long
from statclust._rformat import (
    PrintOptions,
    axis_labels,
    display_width,
    escape,
    matrix_lines,
    omitted_lines,
    r_lines,
    rows_shown,
    telling_numbers,
    value_cells,
)
from statclust.base import StrOptions, attribute_lines, str_lines, values_line
from statclust.distance._dist.result import Dist
from statclust.reporting import Item, Table, Term

_RUN = 1_000_000
#: A table of every pair is left out beyond this many cases, unless it is asked for.
MOST_PAIRED = 200


@r_lines.register
def dist_lines(d: Dist, options: PrintOptions) -> list[str]:
    if len(d) == 0:
        return ["dist(0)"]
    diag = d.diag if options.diag is None else options.diag
    upper = d.upper if options.upper is None else options.upper
    # A bare lower triangle has nothing in its first row or last column.
    skipped = 0 if diag or upper else 1
    side = d.size - skipped
    shown = rows_shown(side, side, options.max)
    rows = d.first_rows(skipped + shown)
    # R lays out the rows that it omits too, and their extremes decide the digits.
    sizes = (d.values[start : start + _RUN] for start in range(0, len(d), _RUN) if shown < side)
    extremes = [value for run in sizes for value in telling_numbers(run)]
    cells = value_cells(
        pd.Series(np.append(rows, extremes)), replace(options, na_print="NA"), shown=rows.size
    )
    blank = " " * max(map(len, cells), default=0) if shown < side else ""
    columns = [
        [
            cells[i * d.size + j] if i > j or (diag if i == j else upper) else blank
            for i in range(skipped, skipped + shown)
        ]
        for j in range(side)
    ]
    labels = axis_labels(d.index)
    lines = matrix_lines(
        columns,
        labels[skipped : skipped + shown],
        labels[:side],
        options.width,
        right=options.right is not False,
        margin=max(display_width(escape(label)) for label in labels[skipped:]),
    )
    return lines + omitted_lines(side - shown)


@str_lines.register
def _dist_structure(d: Dist, options: StrOptions) -> list[str]:
    attributes = {"Size": d.size, "Labels": d.labels, "Diag": d.diag, "Upper": d.upper}
    return [
        values_line(pd.Series(d.values, copy=False), options, prefix="'dist' "),
        *attribute_lines({**attributes, "method": d.method, "p": d.p}, options),
    ]


@summary.register
def _dist_summary(
    d: Dist, maxsum: int | None = None, digits: int | None = None, quantile_type: int = 7
) -> Any:
    """Give the least and greatest distance, the quartiles and the mean.

    Parameters
    ----------
    maxsum : int, optional
        It has no effect on distances, and is accepted as it is for any vector.
    digits : int, optional
        The significant digits to show.
    quantile_type : int, default 7
        Which of R's nine definitions of a quantile to use.
    """
    return summary(d.values, maxsum, digits, quantile_type)


def proximity_table(
    d: Dist, measure: Any, diagonal: float = 0.0, labels: Any = None, **options: Any
) -> Table:
    """A `diagonal` of 1 marks similarities."""
    matrix, labels = d.to_frame().to_numpy(copy=True), labels or axis_labels(d.index)
    np.fill_diagonal(matrix, diagonal)
    caption = (
        Term("This is a similarity matrix") if diagonal else Term("This is a dissimilarity matrix")
    )
    return Table(
        Term("Proximity Matrix"),
        matrix,
        labels,
        labels,
        column_title=measure,
        caption=caption,
        **options,
    )


@report_items.register
def _dist_items(d: Dist) -> list[Item]:
    if d.size > MOST_PAIRED:
        return [too_long(Term("Proximity Matrix"), d.size)]
    return [proximity_table(d, d.method)]
