"""The text and report of a screening."""

import numpy as np
import pandas as pd

from statclust._core.generics import report_items
from statclust._core.table_parts import enough_decimals
from statclust._rformat import PrintOptions, matrix_lines, r_lines, value_cells
from statclust.describing._screen.findings import Finding, findings
from statclust.describing._screen.fit import Screening
from statclust.describing._screen.summary import screening_summary
from statclust.describing._text import brief, counted, wrapped
from statclust.reporting import Heading, Item, Table, Term, appendix

_MOST_PRINTED = 10


@r_lines.register
def _screening_lines(found: Screening, options: PrintOptions) -> list[str]:
    options, checks = brief(options), findings(found, _MOST_PRINTED)
    size = counted(len(found.index), "row"), counted(len(found.columns), "column")
    lines = [f"Screening of {' and '.join(size)}"]
    for check in checks:
        if check.advice is None:
            continue
        lines += ["", f"{check.title}: {f'{check.count:,}' if check.count else 'not checked'}"]
        if check.columns:
            cells = [value_cells(pd.Series(x), options) for x in check.columns.values()]
            n_shown = len(cells[0])
            if len(cells) == 1:
                lines += wrapped("  " + ", ".join(*check.columns.values()), options, "  ")
            else:
                lines += matrix_lines(cells, [" "] * n_shown, list(check.columns), options.width)
            if check.count > n_shown:
                lines.append(f"  ... and {check.count - n_shown:,} more")
        lines += wrapped(check.advice, options)
    if clear := [check.title for check in checks if check.advice is None]:
        named = (x if x.startswith("Mahalanobis") else x[0].lower() + x[1:] for x in clear)
        lines += ["", *wrapped(f"None found: {'; '.join(named)}.", options)]
    return lines


_MOST_REPORTED = 20


def _decimals(heading: str, cell: object) -> int:
    if not isinstance(cell, float):
        return 0
    return 1 if heading == "Percent" else int(enough_decimals(cell))


def _finding_table(finding: Finding) -> Table:
    (heading, labels), *rest = finding.columns.items()
    n_shown = len(labels)
    caption = [finding.advice] if finding.advice else []
    if finding.count > n_shown:
        caption.insert(0, Term("{:,} of {:,} are shown.", n_shown, finding.count))
    columns = dict(rest) or finding.columns
    cells = [list(row) for row in zip(*columns.values(), strict=True)]
    decimals = [[_decimals(*cell) for cell in zip(columns, row, strict=True)] for row in cells]
    return Table(
        finding.title,
        cells,
        labels if rest else None,
        columns,
        row_title=heading if rest else "",
        decimals=decimals,
        caption=caption,
    )


@report_items.register
def _screening_items(found: Screening) -> list[Item]:
    checks = findings(found, _MOST_REPORTED)
    unmade = [check for check in checks if check.advice and not check.count]
    summary = screening_summary(found, [check.title for check in unmade])
    positive = [check for check in checks if check.count]
    if not positive:
        return [summary]
    size = Term("Rows: {:,}. Columns: {:,}.", len(found.index), len(found.columns))

    def counts(title: Term, shown: list[Finding], caption: list[Term]) -> Table:
        cells = [[np.nan if check in unmade else check.count] for check in shown]
        rows = [check.title for check in shown]
        return Table(title, cells, rows, [Term("Count")], decimals=0, caption=caption)

    reasons = [Term("{}: {}", check.title, check.advice) for check in unmade]
    return [
        summary,
        Heading(Term("Screening of the Data")),
        counts(Term("Screening Findings"), positive, [size]),
        *appendix(
            counts(Term("Data Screening"), checks, [size, *reasons]), *map(_finding_table, positive)
        ),
    ]
