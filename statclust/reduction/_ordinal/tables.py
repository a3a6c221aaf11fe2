"""The reports of the correlations of items, and the sentences that a factor analysis borrows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats
from statclust._core.generics import report_items
from statclust._core.table_parts import variable_names
from statclust.reduction._ordinal.fit import (
    POLYCHORIC,
    TETRACHORIC,
    Polychoric,
    PolychoricTable,
    Tetrachoric,
)
from statclust.reduction._ordinal.mixed import MIXED, MixedCor
from statclust.reporting import Item, Summary, Table, Term, appendix, sentences, terms

_THRESHOLDS = Term("Thresholds")
# A wider matrix does not fit across a page.
_MOST_IN_BODY = 12
ASSUMPTION = Term(
    "Each item is taken to be a normal variable that was cut at some thresholds, and the "
    "correlations are estimates for those variables."
)


def mixture_sentence(continuous: int, polytomous: int, dichotomous: int) -> Term:
    return Term(
        "Of the variables, {} were taken as continuous, {} as having three or more ordered "
        "categories, and {} as having two. Each pair has Pearson's, the polychoric, tetrachoric, "
        "polyserial or biserial correlation, as suits it.",
        *(continuous, polytomous, dichotomous),
    )


def estimation_cautions(n_corrected: int, is_smoothed: bool) -> Iterator[str]:
    if n_corrected:
        yield Term(
            "Pairs of items whose tables had empty cells, which were filled with a small count: "
            "{:,}. That can weaken their correlations.",
            n_corrected,
        )
    if is_smoothed:
        yield Term("The estimated correlations were not positive definite, and were smoothed.")


def matrix_table(title: str, rho: pd.DataFrame) -> Table:
    return Table(title, rho.to_numpy(), variable_names(rho.index), variable_names(rho.columns))


def _padded(rows: list[Floats]) -> Floats:
    values = np.full((len(rows), max(1, *map(len, rows))), np.nan)
    for padded, row in zip(values, rows, strict=True):
        padded[: len(row)] = row
    return values


def _threshold_table(parts: list[Any]) -> list[Item]:
    frames = [pd.DataFrame(tau) for tau in parts if tau is not None]
    if not frames:
        return []
    rows = [row[np.isfinite(row)] for frame in frames for row in frame.to_numpy()]
    values = _padded([np.unique(row) for row in rows])
    names = [name for frame in frames for name in variable_names(frame.index)]
    columns = [str(k + 1) for k in range(values.shape[1])]
    caption = Term("The thresholds lie between the categories that occur, from the lowest up.")
    return [Table(_THRESHOLDS, values, names, columns, caption=caption)]


def _document(
    x: Polychoric | Tetrachoric | MixedCor, title: str, method: list[str], thresholds: list[Any]
) -> list[Item]:
    rho, names = x.rho.to_numpy(), variable_names(x.rho.columns)
    if getattr(x, "tauy", None) is None:
        pairs = rho[np.tril_indices(len(rho), -1)]
    else:
        pairs, names = rho.ravel(), names + variable_names(x.rho.index)
    results = []
    if len(known := pairs[~np.isnan(pairs)]) == 1:
        results.append(_one_sentence(known[0]))
    elif len(known):
        low, high = (sentences.coefficient(value, 3) for value in (known.min(), known.max()))
        results.append(Term("The correlations run from {} to {}.", low, high))
    cautions = estimation_cautions(x.fixed, x.smoothed)
    cases = sentences.cases_sentence(x.n_obs or 0, names)
    matrix: list[Item] = [matrix_table(title, x.rho)]
    if rho.shape[1] > _MOST_IN_BODY:
        matrix = appendix(*matrix)
    summary = Summary(cases, [*method, ASSUMPTION], results, cautions, names)
    return [summary, *matrix, *_threshold_table(thresholds)]


def _one_sentence(rho: float) -> str:
    return Term("The correlation is {}.", sentences.coefficient(rho, 3))


def _of_table(title: str, rho: float, rows: Any, columns: Any, fixed: int) -> list[Item]:
    values = _padded([np.ravel(rows), np.ravel(columns)])
    numbers = [str(k + 1) for k in range(values.shape[1])]
    return [
        Summary("", [ASSUMPTION], [_one_sentence(rho)], estimation_cautions(fixed, False)),
        Table(title, [[rho]], [""], terms("Correlation")),
        Table(_THRESHOLDS, values, terms("Rows of the table", "Columns of the table"), numbers),
    ]


@report_items.register
def _polychoric_items(x: Polychoric) -> list[Item]:
    return _document(x, POLYCHORIC, [], [x.tau, x.tauy])


@report_items.register
def _tetrachoric_items(x: Tetrachoric) -> list[Item]:
    if x.n_obs is None:
        return _of_table(TETRACHORIC, x.rho, x.tau.iloc[0], x.tau.iloc[1], x.fixed)
    return _document(x, TETRACHORIC, [], [x.tau, x.tauy])


@report_items.register
def _table_items(x: PolychoricTable) -> list[Item]:
    return _of_table(POLYCHORIC, x.rho, x.tau_row, x.tau_col, x.fixed)


@report_items.register
def _mixed_items(x: MixedCor) -> list[Item]:
    many, two = (0 if part is None else len(part.tau) for part in (x.poly, x.tetra))
    method = mixture_sentence(len(x.rho) - many - two, many, two)
    thresholds = [part.tau for part in (x.poly, x.tetra) if part is not None]
    return _document(x, MIXED, [method], thresholds)
