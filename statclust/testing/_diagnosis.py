"""Saying what kind of mismatch a comparison found."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from statclust._core.frames import Floats
from statclust._core.naming import and_list
from statclust.base import OneWayTable
from statclust.testing._declaration import WHOLE
from statclust.testing._listed import TEXT, Listed, listed_in
from statclust.testing._rows import OTHER_LEVELS, OTHER_NAMES, Row
from statclust.testing._scales import Origin
from statclust.testing._slips import slip
from statclust.testing._standards import CANCELLING, CLOSE, EQUAL, LAST_BITS, NOISE
from statclust.testing._versions import Versions

NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")
_MOST_LISTED = 12
_LABELS = ("cluster", "clustering", "classification", "Best.partition", "class", WHOLE)


def diagnose(result: Any, rows: list[Row], versions: Versions | None = None) -> list[str]:
    versions = versions or {}
    failed = [row for row in rows if not row.ok]
    found = [text for row in failed for text in _of_row(row, rows, result)]
    causes = [[x for x in listed_in(versions) if _may_explain(x, result, row)] for row in failed]
    is_all_listed = all(x for x, row in zip(causes, failed, strict=True) if row.component != TEXT)
    # Beside a real mismatch, one that has failed its check is no more than a consequence.
    found += [
        f"A listed difference from R may apply. {listed.said(versions)}"
        for listed in chain.from_iterable(causes)
        if is_all_listed or not (listed.right or listed.printed)
    ]
    return list(dict.fromkeys(found))


def _may_explain(listed: Listed, result: Any, row: Row) -> bool:
    """A version is not blamed for what is left once its change has been allowed for."""
    is_cleared = listed.text in row.refuted or (row.component == TEXT and listed.printed)
    return listed.explains(result, row) and not (listed.span and is_cleared)


def unexplained(rows: list[Row]) -> str:
    """For a mismatch of no known kind."""
    failed = and_list([row.component for row in rows if not row.ok][:_MOST_LISTED])
    return (
        f"The differences in {failed} follow no pattern that is known here, so the two sides "
        "probably had other data or other arguments."
    )


def _of_row(row: Row, rows: list[Row], result: Any) -> Iterator[str]:
    if row.verdict == OTHER_NAMES:
        yield (
            f"In {row.component}, the numbers agree and only names differ: R has {row.r}, and "
            f"Python {row.python}. read_table() mends names as R does, and fitted() keeps the "
            "rows' labels, where R gives their clusters."
        )
        return
    if (sides := row.cells or row.unlike) is None:
        return
    ours, rs = sides
    are_numbers = row.cells and ours.texts is None and rs.texts is None
    if row.verdict == OTHER_LEVELS:
        yield (
            f"In {row.component}, the values agree, but the factor's levels or their order differ. "
            "That changes tables, priors and signs. pd.Categorical(x, categories=[...]) sets them."
        )
    elif row.component in ("method", "dist.method"):
        yield f"The {row.component} is {row.r} in R, and {row.python} in Python."
    elif row.cells and row.component == "merge":
        yield _first_merge(ours.numbers.reshape(-1, 2), rs.numbers.reshape(-1, 2), rows)
    elif (
        are_numbers
        and row.standard in (EQUAL, LAST_BITS)
        and not CANCELLING.misses(ours.numbers, rs.numbers, Origin().scale(ours, rs)).any()
    ):
        yield (
            "Some numbers differ only in their last bits, a listed difference from R on Apple "
            "silicon, or from data read by another reader. To accept that, pass tolerance=1e-9."
        )
    else:
        are_labels = row.component in _LABELS and not isinstance(result, OneWayTable)
        if are_numbers and not rs.is_frame and _differ_where_tiny(ours.numbers, rs.numbers):
            yield (
                f"In {row.component}, only values that are tiny beside the rest differ. They "
                "count, as they may be p-values or have another unit. If they are zero but for "
                "rounding, round both sides."
            )
        elif found := slip(ours, rs, row.standard or CANCELLING, are_labels):
            yield f"In {row.component}, {found}"


def _differ_where_tiny(ours: Floats, rs: Floats) -> bool:
    sizes = np.fmax(np.abs(ours), np.abs(rs))[CLOSE.misses(ours, rs)]
    largest = np.abs(rs[np.isfinite(rs)]).max(initial=0)
    return bool(sizes.size and (sizes <= NOISE * largest).all())


def _first_merge(ours: Floats, rs: Floats, rows: list[Row]) -> str:
    step = int(np.argmax((ours != rs).any(axis=1)))
    our_pair, r_pair = (
        " and ".join(
            f"case {-x:.0f}" if x < 0 else f"the cluster of step {x:.0f}" for x in pair[step]
        )
        for pair in (ours, rs)
    )
    text = (
        f"The first merge that differs is step {step + 1}: R joins {r_pair}, and Python {our_pair}."
    )
    for heights in (row.cells for row in rows if row.component == "height" and row.cells):
        our_height, r_height = (x.numbers[step] for x in heights)
        if np.isclose(our_height, r_height, 1e-9, 0):
            cause = "which the rows' order or the data's last bits decide"
            return f"{text} Both are at {r_height:.7g}: a tie, {cause}."
        return f"{text} They are at {r_height:.7g} and {our_height:.7g}."
    return text


def diagnose_text(ours: list[str], rs: list[str]) -> list[str]:
    """For when every number agrees, and the text does not."""
    skeletons = [NUMBER.sub("#", " ".join(lines)).split() for lines in (ours, rs)]
    if skeletons[0] != skeletons[1]:
        return []
    return [
        "Only printed figures differ. A listed difference from R may apply: one that lies exactly "
        "between two can round either way. Rows "
        "without names print pandas' numbers, once some are dropped; data.index += 1 gives R's."
    ]
