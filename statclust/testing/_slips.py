"""The slips of a port that show in two tables or vectors: shifts, turns, signs and labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats
from statclust._core.naming import and_list
from statclust._rformat import axis_labels
from statclust.testing._standards import CANCELLING, EQUAL, Cells, Standard

_MOST_COLUMNS, _MOST_LISTED, _MOST_DECIMALS = 200, 12, 7
COUNTING = "R counts from 1 and includes the end of a range, and Python does neither."


def slip(ours: Cells, rs: Cells, standard: Standard, may_be_labels: bool) -> str | None:
    """The end of a sentence on how two values differ, if it is in a way that porters meet."""
    close = standard if standard.tolerance >= CANCELLING.tolerance else CANCELLING
    if ours.numbers.ndim > 2 or rs.numbers.ndim > 2 or not (ours.numbers.size and rs.numbers.size):
        return None
    if ours.numbers.shape != rs.numbers.shape:
        return next(_of_other_shapes(ours, rs, close), None)
    return next(_of_one_shape(ours, rs, close, may_be_labels), None)


def _same(ours: Floats, rs: Floats, standard: Standard) -> bool:
    if ours.shape != rs.shape or np.isnan(rs).all():
        return False
    return not standard.misses(ours, rs).any()


def as_numbers(ours: Cells, rs: Cells) -> list[Floats]:
    """With a code for each text, the same on both sides."""
    texts = [
        np.full(x.numbers.size, None) if x.texts is None else x.texts.ravel() for x in (ours, rs)
    ]
    codes = np.split(pd.factorize(np.concatenate(texts))[0], [ours.numbers.size])
    shaped = (own.reshape(x.numbers.shape) for own, x in zip(codes, (ours, rs), strict=True))
    return [np.where(own < 0, x.numbers, own) for own, x in zip(shaped, (ours, rs), strict=True)]


def _of_other_shapes(our_cells: Cells, r_cells: Cells, standard: Standard) -> Iterator[str]:
    ours, rs = as_numbers(our_cells, r_cells)
    if _same(ours.T, rs, standard):
        yield "Python's table is R's, transposed."
    if ours.ndim == 2 and ours.shape[::-1] == rs.shape:
        yield "Python's table has the shape of R's, transposed."
    if ours.size == rs.size and any(_same(ours.ravel(x), rs.ravel("F"), standard) for x in "CF"):  # type: ignore[arg-type]
        yield "the values are the same, in another shape."
    if ours.ndim != rs.ndim:
        return
    for axis, noun in enumerate(("row", "column")[: ours.ndim]):
        our_lines, r_lines = np.moveaxis(ours, axis, 0), np.moveaxis(rs, axis, 0)
        for longer, shorter, verb in (
            (r_lines, our_lines, "lacks R's"),
            (our_lines, r_lines, "has an extra"),
        ):
            for end, kept in (("first", longer[1:]), ("last", longer[:-1])):
                if _same(kept, shorter, standard):
                    yield f"the {noun}s are off by one: Python {verb} {end} {noun}. {COUNTING}"
    our_names, r_names = our_cells.labels[-1], r_cells.labels[-1]
    if ours.ndim == 2 and len(ours) == len(rs) and our_names is not None and r_names is not None:
        names = dict.fromkeys(axis_labels(our_names)), dict.fromkeys(axis_labels(r_names))
        only = [
            [x for x in own if x not in other][:_MOST_LISTED] for own, other in (names, names[::-1])
        ]
        parts = [
            f"only {side} has {and_list(x)}"
            for side, x in zip(("Python", "R"), only, strict=True)
            if x
        ]
        if parts:
            yield f"the columns differ: {'; '.join(parts)}."
    if ours.ndim and ours.shape[1:] == rs.shape[1:]:
        noun = "row" if ours.ndim == 2 else "value"
        yield (
            f"Python has {len(ours):,} {noun if len(ours) == 1 else noun + 's'}, and R "
            f"{len(rs):,}. See how they are chosen, "
            "and what becomes of missing values."
        )


def _of_one_shape(
    our_cells: Cells, r_cells: Cells, standard: Standard, may_be_labels: bool
) -> Iterator[str]:
    ours, rs = as_numbers(our_cells, r_cells)
    are_numbers = our_cells.texts is None and r_cells.texts is None
    if _same(ours, rs, standard):
        standard = EQUAL
    are_whole = not np.nan_to_num(rs % 1).any()
    for step, side in ((1, "less"), (-1, "more")):
        if are_numbers and are_whole and _same(ours + step, rs, standard):
            yield (
                f"the numbers are off by one: each of Python's is 1 {side} than R's. R numbers "
                "rows and clusters from 1, and NumPy and pandas number from 0."
            )
    if may_be_labels and (pairs := _relabelling(our_cells, r_cells, ours, rs)):
        yield f"only the labels are permuted: {pairs}."
    if ours.ndim == 2 and ours.shape[1] <= _MOST_COLUMNS:
        yield from _of_columns(our_cells, r_cells, standard.misses(ours, rs).any(axis=0), standard)
    if _same(ours.T, rs, standard):
        yield "Python's table is R's, transposed."
    if are_numbers:
        yield from _signs_and_order(ours.reshape(len(rs), -1), rs.reshape(len(rs), -1), standard)
    for axis, noun in enumerate(("row", "column")[: ours.ndim]):
        our_lines, r_lines = np.moveaxis(ours, axis, 0), np.moveaxis(rs, axis, 0)
        for first, second, sides in (
            (our_lines, r_lines, "Python's first is R's"),
            (r_lines, our_lines, "R's first is Python's"),
        ):
            if len(first) > 1 and _same(first[:-1], second[1:], standard):
                yield f"the {noun}s are off by one: {sides} second. {COUNTING}"
    if ours.ndim == 2 and _same(ours.reshape(ours.shape[::-1]).T, rs, standard):
        yield 'the table is filled row by row, and R fills columns. NumPy does with order="F".'
    if ours.size > 1 and _same(np.sort(ours, axis=0), np.sort(rs, axis=0), standard):
        yield (
            "the values are the same, in another order. R sorts groups by their levels, and text "
            "by the rules of its language, and it keeps ties as they stand."
        )
    if r_cells.texts is not None and (np.isnan(ours) & (r_cells.texts == "")).any():
        yield (
            "R has an empty text where Python has a missing value. read.csv keeps one unless it "
            'is given na.strings = "", and pandas only with keep_default_na=False.'
        )
    elif (np.isnan(ours) & ~np.isnan(rs)).any():
        yield (
            "Python has missing values where R has none. pandas aligns by labels and leaves a gap "
            "where they differ, while R goes by position, and recycles."
        )
    if (np.isnan(rs) & ~np.isnan(ours)).any():
        yield (
            "R has missing values where Python has none. pandas skips them by default, and R "
            "does not."
        )
    if are_numbers or np.array_equal(our_cells.texts, r_cells.texts):
        yield from _by_arithmetic(ours, rs, standard)


def _of_columns(ours: Cells, rs: Cells, differ: Any, standard: Standard) -> Iterator[str]:
    """A table's one column that differs can show what the whole does not, and so can labels."""
    found = []
    for j in np.flatnonzero(differ)[:_MOST_LISTED]:
        own, other = (_column(x, j) for x in (ours, rs))
        name = j + 1 if rs.labels[1] is None else axis_labels(rs.labels[1])[j]
        said = next(_of_one_shape(own, other, standard, True), "")
        is_shown = "permuted" in said or (differ.sum() == 1 and "sign" not in said)
        found.append(f"in column {name}, {said}" if said and is_shown else None)
    if found and all(found):
        yield str(found[0])


def _column(cells: Cells, j: int) -> Cells:
    texts = None if cells.texts is None or pd.isna(cells.texts[:, j]).all() else cells.texts[:, j]
    return Cells(cells.numbers[:, j], texts, (None,))


def _by_arithmetic(ours: Floats, rs: Floats, standard: Standard) -> Iterator[str]:
    for decimals in range(_MOST_DECIMALS):
        for rounded, other, side in ((ours, rs, "Python"), (rs, ours, "R")):
            if np.nan_to_num(rounded).any() and _same(rounded, other.round(decimals), standard):
                yield f"{side}'s values are the other's, rounded to {decimals} decimals."
    place = np.unravel_index(np.argmax(np.where(np.isfinite(rs), np.abs(rs), 0)), rs.shape)
    if not (rs[place] and ours[place] and np.isfinite(ours[place])):
        return
    ratio, shift = ours[place] / rs[place], ours[place] - rs[place]
    if _same(ours / ratio, rs, standard):
        for power in (1, -1, 2, -2):
            n = 1 / (1 - ratio**power) if 0 < ratio**power < 1 else 0
            # For a smaller n, the ratio is an everyday one, such as 2 to 3.
            if n > 5.5 and abs(n - round(n)) < 1e-6:
                yield (
                    f"one side divides by n = {n:.0f} and the other by n - 1. R uses n - 1, "
                    "as pandas "
                    "does, and NumPy does with ddof=1."
                )
        if rs.size > 1:
            yield f"Python's values are R's times {ratio:.7g}."
    if rs.size > 1 and _same(ours - shift, rs, standard):
        yield f"Python's values are R's plus {shift:.7g}."


def _relabelling(our_cells: Cells, r_cells: Cells, ours: Floats, rs: Floats) -> str | None:
    if ours.ndim != 1 or np.nan_to_num(ours % 1).any() or np.nan_to_num(rs % 1).any():
        return None
    pairs = pd.DataFrame({"r": rs, "ours": ours}).drop_duplicates()
    if not (pairs["r"].is_unique and pairs["ours"].is_unique and 1 < len(pairs) < len(ours)):
        return None
    texts = sorted((r_cells.text(j), our_cells.text(j)) for j in pairs.index[:_MOST_COLUMNS])
    moved = [f"R's {r} is Python's {python}" for r, python in texts if r != python]
    return ", ".join(moved[:_MOST_LISTED])


def _signs_and_order(ours: Floats, rs: Floats, standard: Standard) -> Iterator[str]:
    if ours.shape[1] > _MOST_COLUMNS:
        return
    unused = list(range(ours.shape[1]))
    order, flipped = [], []
    for column in rs.T:
        matches = (
            (j, sign)
            for j in unused
            for sign in (1, -1)
            if not standard.misses(sign * ours[:, j], column).any()
        )
        if (match := next(matches, None)) is None:
            if _same(np.abs(ours), np.abs(rs), standard):
                yield "only the signs differ."
            return
        unused.remove(match[0])
        order.append(match[0] + 1)
        if match[1] < 0:
            flipped.append(len(order))
    kinds, details = [], []
    if order != sorted(order):
        kinds.append("the column order")
        details.append(f"R's columns are Python's {', '.join(map(str, order))}")
    if flipped:
        kinds.insert(0, "the signs")
        details.append(f"the sign is reversed in R's column {and_list(flipped)}")
    if kinds:
        verb = "differ" if flipped else "differs"
        yield f"only {' and '.join(kinds)} {verb}: {'; '.join(details)}."
