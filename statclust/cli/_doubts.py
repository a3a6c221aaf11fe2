"""Values that can be read, but would very likely give a wrong analysis."""

import unicodedata
from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, Mask, is_numeric
from statclust._errors import StatclustError

# The codes that surveys give to "skipped", "refused" and "don't know".
_BESIDE_A_SCALE = (*range(-9, 0), 8, 9, 66, 77, 88, 96, 97, 98, 99)
_BESIDE_ANYTHING = (-99_999, -9999, -999, -99, 999, 9999, 99_999)
_TOP_OF_SCALES, _BATTERY = 10, 3


def refuse_odd_codes(variables: Mapping[str, pd.Series]) -> None:
    """Such as -3 or 99 among ratings from 1 to 5, or -999 among incomes."""
    values = {name: _distinct(column) for name, column in variables.items() if is_numeric(column)}
    odd = {name: _far_codes(seen) for name, seen in values.items()}
    scales = {name: run for name, seen in values.items() if len(run := _scale(seen)) > 1}
    tops = Counter(run[-1] for run in scales.values() if _is_rating_scale(run))
    top = max(tops, default=0)
    two_sided = [values[name] for name, run in scales.items() if _is_two_sided(values[name], run)]
    has_nine = any(9 in values[name] and run[-1] < 8 for name, run in scales.items())
    for name, run in scales.items():
        seen = values[name]
        # Counts reach 8 or 9 too, but several of them do not end at one lower number.
        is_item = _is_rating_scale(run) and tops[top] >= _BATTERY
        odd[name] |= seen > (top + 1 if is_item and has_nine else 4 * run[-1] + 20)
        if not any(x is seen or (x[0] <= seen[0] and run[-1] <= 1 - x[0]) for x in two_sided):
            odd[name] |= seen < (0 if run[0] > 0 or is_item else -run[-1] - 1)
    codes = {code for name, seen in values.items() for code in seen[odd[name]]}
    for name, seen in values.items():
        if odd[name].any():
            low, high = seen[~odd[name]][[0, -1]]
            raise StatclustError(
                f"Column {name!r} has {seen[odd[name]][0]:g} among values from {low:g} to "
                f"{high:g}, which looks like a code for no answer. If it is one, give "
                f"--na-strings={','.join(f'{x:g}' for x in sorted(codes))}; if it is a true value, "
                "give --as-is."
            )


def _distinct(column: pd.Series) -> Floats:
    seen = np.unique(column.to_numpy(dtype=float, na_value=np.nan))
    return seen[~np.isnan(seen)]


def _far_codes(seen: Floats) -> Mask:
    """These can be true values too, unless they lie far from all the others."""
    is_code = np.isin(seen, _BESIDE_ANYTHING)
    rest = seen[~is_code]
    if len(rest) < 2:
        return np.zeros(len(seen), dtype=bool)
    return is_code & ((np.abs(seen) > 5 * np.abs(rest).max()) | ((seen < 0) & (rest[0] >= 0)))


def _scale(seen: Floats) -> Floats:
    """The points of a short scale, if all the other values are usual codes; else none."""
    if len(seen) > _TOP_OF_SCALES + 1 + len(_BESIDE_A_SCALE) + len(_BESIDE_ANYTHING):
        return seen[:0]
    points = seen[np.isin(seen, range(_TOP_OF_SCALES + 1))]
    # A small sample can miss a low point.
    is_gap = np.diff(points) > np.where(points[1:] < 8, 3, 1)
    run = np.split(points, np.flatnonzero(is_gap) + 1)[0]
    return run if np.isin(seen, [*run, *_BESIDE_A_SCALE, *_BESIDE_ANYTHING]).all() else run[:0]


def _is_rating_scale(run: Floats) -> bool:
    return bool(run[0] <= 3 and run[-1] > 1 and len(run) >= max(min(3, run[-1]), run[-1] - 2))


def _is_two_sided(seen: Floats, run: Floats) -> bool:
    """A scale can run through 0, or from -3 to 3 without it."""
    below = seen[(seen < 0) & (seen > -_TOP_OF_SCALES)]
    if not len(below) or below[-1] < -2:
        return False
    return bool(run[0] == 0 or (below[0] == -run[-1] and (len(below) > 1 or below[-1] == -1)))


def refuse_two_spellings(variables: Mapping[str, pd.Series]) -> None:
    """Setosa beside setosa would be a group of its own."""
    for name, column in variables.items():
        if pd.api.types.infer_dtype(column) != "string":
            continue
        spellings: dict[str, str] = {}
        for word in column.dropna().unique():
            bare = "".join(unicodedata.normalize("NFKC", word).casefold().split()).rstrip(".。")
            if spellings.setdefault(bare, word) != word:
                first, second = sorted((spellings[bare], word))
                raise StatclustError(
                    f"Column {name!r} has both {first!r} and {second!r}. Spell them alike or, if "
                    "they are different values, give --as-is."
                )
