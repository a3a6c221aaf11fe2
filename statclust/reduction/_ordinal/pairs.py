"""Estimates for pairs of items, with psych's treatment of thresholds and of empty cells.

Its rules were found by experiment, and reference_outputs/reduction/ordinal holds a case of each.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, Ints, Mask
from statclust._core.naming import name_items
from statclust._core.work import row_ranges, run_tasks
from statclust._errors import warn
from statclust.reduction._ordinal.items import Items, thresholds_of
from statclust.reduction._ordinal.likelihood import best_correlations, is_unbounded
from statclust.reduction._smoothing import is_proper, smoothed
from statclust.reporting import Term

_NANOSECONDS_PER_CELL = 1000


@dataclass(frozen=True)
class Prepared:
    """A stack of tables as shares of their cases, with the thresholds of their rows and columns."""

    shares: Floats
    rows: Floats
    columns: Floats
    is_corrected: Mask


#: It takes the counts, the correction, and the items' own thresholds if those are to be used.
Rule = Callable[[Floats, float, tuple[Floats, Floats] | None], Prepared]


def polychoric_rule(
    counts: Floats, correct: float, overall: tuple[Floats, Floats] | None, keep_empty: bool = False
) -> Prepared:
    """Empty cells are filled only if the thresholds are the table's own.

    Unless `keep_empty`, a category that no case of the table has is left out.
    """
    totals = counts.sum(axis=(1, 2), keepdims=True)
    if overall is not None:
        return Prepared(counts / totals, *overall, np.zeros(len(counts), bool))
    is_empty = counts == 0
    if not keep_empty:
        is_empty &= counts.any(axis=2, keepdims=True) & counts.any(axis=1, keepdims=True)
    shares = np.where(is_empty, correct, counts) / totals
    margins = shares.sum(axis=2), shares.sum(axis=1)
    rows, columns = map(_thresholds_from_below, margins)
    # psych stops where the added cases leave no room for the last category.
    is_full = np.isnan(rows).any(axis=1) | np.isnan(columns).any(axis=1)
    rows[is_full], columns[is_full] = (thresholds_of(each[is_full]) for each in margins)
    return Prepared(shares, rows, columns, is_empty.any(axis=(1, 2)) & (correct > 0))


def _thresholds_from_below(shares: Floats) -> Floats:
    """psych does not rescale shares that its correction has taken past a total of 1."""
    from scipy.special import ndtri

    running = shares.cumsum(axis=1)
    below, is_last = running[:, :-1], running[:, :-1] == running[:, -1:]
    return np.where(is_last, np.inf, np.where(below < 1 - 1e-12, ndtri(below), np.nan))


def tetrachoric_rule(
    counts: Floats, correct: float, overall: tuple[Floats, Floats] | None
) -> Prepared:
    """Empty cells are always filled, and the table's own thresholds count what was added."""
    filled = np.where(counts == 0, correct, counts)
    own = thresholds_of(filled.sum(axis=2)), thresholds_of(filled.sum(axis=1))
    shares = filled / filled.sum(axis=(1, 2), keepdims=True)
    return Prepared(shares, *(overall or own), (filled != counts).any(axis=(1, 2)))


@dataclass(frozen=True)
class Estimates:
    """A matrix of correlations, and which of its pairs need the reader's attention."""

    rho: Floats
    is_corrected: Mask
    is_unbounded: Mask
    #: Whether items with different categories overruled the wish for global thresholds.
    went_local: bool = False
    is_smoothed: bool = False

    @classmethod
    def blank(cls, p: int) -> "Estimates":
        return cls(np.eye(p), np.zeros((p, p), bool), np.zeros((p, p), bool))

    @property
    def n_corrected(self) -> int:
        return int(np.tril(self.is_corrected).sum())

    def proper(self) -> "Estimates":
        if np.isnan(self.rho).any() or is_proper(self.rho):
            return self
        rho = smoothed(self.rho)
        return replace(self, rho=(rho + rho.T) / 2, is_smoothed=True)

    def give_warnings(self, job: str, columns: pd.Index, correct: float) -> None:
        if self.went_local:
            warn(
                Term(
                    "The items do not all have the same categories, so {} takes thresholds "
                    "from each pair's own table.",
                    job,
                )
            )
        if self.n_corrected:
            warn(
                Term(
                    "{} put {:g} in the empty cells of the tables of some pairs of items ({:,} in "
                    "all). That can move a correlation far, so compare correct=0.",
                    *(job, correct, self.n_corrected),
                )
            )
        if self.is_unbounded.any():
            warn(
                Term(
                    "Among {}, empty cells let a perfect correlation fit a pair as well as any "
                    "other. Its estimate shows only the direction.",
                    name_items("column", columns, self.is_unbounded.any(axis=0)),
                )
            )
        if self.is_smoothed:
            warn(Term("The correlations were not positive definite, so {} smoothed them.", job))
        if len(undefined := np.argwhere(np.isnan(self.rho))):
            warn(
                Term(
                    "{} cannot relate {}: too few rows have both, or one is constant in those "
                    "rows. Such correlations are missing, and nothing is smoothed.",
                    *(job, name_items("column", columns, undefined[0])),
                )
            )


def estimate(
    items: Items,
    rule: Rule,
    correct: float,
    overall: Floats | None,
    job: str,
    weights: Floats | None = None,
    split: int | None = None,
    progress: bool = True,
) -> Estimates:
    """Of all pairs or, with `split`, of each item before that place with each from there on.

    `overall` has each item's thresholds. Without it, each table has its own.
    """
    p = len(items.columns)
    later, earlier = np.tril_indices(p, -1)
    if split is not None:
        is_across = (earlier < split) & (later >= split)
        later, earlier = later[is_across], earlier[is_across]
    counts, found = items.cross_counts(weights, job), Estimates.blank(p)
    batches = row_ranges(len(later), _NANOSECONDS_PER_CELL * items.width**2)
    tasks = [(later[first:last], earlier[first:last]) for first, last in batches]
    work = partial(_fill_in, found, counts, items.sizes > 1, rule, correct, overall)
    if progress:
        run_tasks(job.removesuffix("()"), work, tasks)
    else:
        for task in tasks:
            work(task)
    return found


def _fill_in(
    found: Estimates,
    counts: Floats,
    varies: Mask,
    rule: Rule,
    correct: float,
    overall: Floats | None,
    pairs: tuple[Ints, Ints],
) -> None:
    i, j = pairs
    found.rho[i, j] = found.rho[j, i] = np.nan
    has_cases = counts[i, :, j].any(axis=(1, 2)) & varies[i] & varies[j]
    i, j = i[has_cases], j[has_cases]
    tables = rule(counts[i, :, j], correct, None if overall is None else (overall[i], overall[j]))
    rho, _ = best_correlations(tables.shares, tables.rows, tables.columns)
    is_defined = np.isfinite(tables.rows).any(axis=1) & np.isfinite(tables.columns).any(axis=1)
    is_open = is_defined & is_unbounded(tables.shares, rho, tables.rows, tables.columns)
    found.rho[i, j] = found.rho[j, i] = np.where(is_defined, rho, np.nan)
    found.is_corrected[i, j] = found.is_corrected[j, i] = tables.is_corrected
    found.is_unbounded[i, j] = found.is_unbounded[j, i] = is_open


def polychorics(
    items: Items,
    correct: float,
    is_global: bool,
    job: str,
    weights: Floats | None = None,
    split: int | None = None,
    progress: bool = True,
) -> Estimates:
    """psych's global thresholds ignore the weights, and only items before `split` must agree."""
    are_alike = items.take(np.arange(len(items.columns))[:split]).end_alike
    overall = thresholds_of(items.counts()) if is_global and are_alike else None
    found = estimate(items, polychoric_rule, correct, overall, job, weights, split, progress)
    return replace(found, went_local=is_global and overall is None)


def tetrachorics(
    items: Items,
    correct: float,
    is_global: bool,
    job: str,
    weights: Floats | None = None,
    split: int | None = None,
) -> Estimates:
    overall = thresholds_of(items.counts(weights)) if is_global else None
    return estimate(items, tetrachoric_rule, correct, overall, job, weights, split)
