"""A comparison on a terminal, and as a report."""

from difflib import SequenceMatcher
from itertools import zip_longest

import pandas as pd

from statclust._core.generics import report_items
from statclust._rformat import PrintOptions, display_width, pad, r_lines
from statclust.reporting import Item, Line, Listing, Note, Table, Term, terms
from statclust.testing._comparison.result import Comparison
from statclust.testing._rows import LISTED_DIFFERENCE
from statclust.testing._standards import comparable_lines

_MOST_LINES = 150


def _headline(x: Comparison) -> str:
    if not x.has_evidence:
        return Term("There was nothing to compare.")
    failed = sum(not row.ok for row in x.rows)
    if failed:
        return Term("Python differs from R in {} of {} components.", failed, len(x.rows))
    if any(row.verdict == LISTED_DIFFERENCE for row in x.rows):
        return Term("Python agrees with R, apart from listed differences.")
    return Term("Python agrees with R in every component compared.")


def _table(x: Comparison) -> Table:
    values = [
        [
            row.r,
            row.python,
            "" if row.difference != row.difference else f"{row.difference:.2g}",
            row.verdict,
        ]
        for row in x.rows
    ]
    columns = ["R", "Python", *terms("Largest difference", "Verdict")]
    return Table(
        Term("Comparison with R"),
        pd.DataFrame(values, columns=range(4)),
        [row.component for row in x.rows],
        columns,
    )


def _paired(rs: list[str], ours: list[str]) -> list[Line]:
    """Lines that differ are marked. A long text is shown from just before the first of them."""
    first = next((j for j, (a, b) in enumerate(zip_longest(rs, ours)) if a != b), 0)
    start = max(first - 3, 0) if first > _MOST_LINES // 2 else 0
    is_cut = max(len(rs), len(ours)) > start + _MOST_LINES
    rs, ours = (x[start : start + _MOST_LINES] for x in (rs, ours))
    gap = Line(("...", "..."))
    pairs = [gap] if start else []
    for kind, a, b, c, d in SequenceMatcher(None, rs, ours, autojunk=False).get_opcodes():
        pairs += [
            Line(x) if kind == "equal" else Line(x, ">", is_marked=True)
            for x in zip_longest(rs[a:b], ours[c:d], fillvalue="")
        ]
    return [*pairs, gap] if is_cut else pairs


def side_by_side(rs: list[str], ours: list[str]) -> list[str]:
    pairs = [Line(("R", "Python")), *_paired(rs, ours)]
    width = max(display_width(line.texts[0]) for line in pairs)
    return [
        f"{mark:1} {pad(left, width, right=False)} | {right}".rstrip()
        for (left, right), mark, _ in pairs
    ]


@r_lines.register
def _comparison_lines(x: Comparison, options: PrintOptions) -> list[str]:
    blocks = [
        [_headline(x)],
        _table(x).to_text(style="three-line", width=200).split("\n")[1:] if x.rows else [],
        x.diagnosis + x.notes,
    ]
    if x.r_text is not None:
        blocks.append(
            side_by_side(
                *(comparable_lines(text)[:-1] for text in (x.r_text, x.python_text + "\n"))
            )
        )
    if x.r_code:
        blocks.append(["R ran:", *x.r_code.split("\n")])
    return [line for block in blocks if block for line in ["", *block]][1:]


@report_items.register
def _comparison_items(x: Comparison) -> list[Item]:
    items: list[Item] = [Note(_headline(x)), _table(x), *map(Note, x.diagnosis + x.notes)]
    if x.r_text is not None:
        texts = (comparable_lines(text)[:-1] for text in (x.r_text, x.python_text + "\n"))
        if lines := _paired(*texts):
            caption = Term("> marks a line that differs, and + the rest of a long line.")
            items.append(Listing(Term("Printed Output"), lines, ["R", "Python"], caption))
    if x.r_code:
        items.append(Listing(Term("R Code"), [Line([line]) for line in x.r_code.split("\n")]))
    return items
