"""Checking single arguments: options as R matches them, ranges, and numbers of clusters."""

import math
from collections.abc import Sequence
from numbers import Real

import numpy as np

from statclust._core.frames import Ints, counts_up_to
from statclust._entry.keywords import suggestion
from statclust._errors import StatclustError

_CASES = "the number of cases"
# The abstract class is slow to ask, so the usual ones come first.
_REAL = (int, float, Real)


def match_option(argument: str, value: object, choices: Sequence[str]) -> str:
    """The choice that `value` spells out or begins, as R's `match.arg` finds it."""
    if isinstance(value, str) and value:
        if value in choices:
            return value
        begun = [choice for choice in choices if choice.startswith(value)]
        if len(begun) == 1:
            return begun[0]
        if begun:
            raise StatclustError(f"{argument}={value!r} is ambiguous: write {_either(begun)}.")
    raise StatclustError(
        f"{argument}={value!r} is not valid.{suggestion(value, choices)} Use {_either(choices)}."
    )


def _either(choices: Sequence[str]) -> str:
    *others, last = map(repr, choices)
    return f"{', '.join(others)} or {last}" if others else last


def finite_number(
    argument: str,
    value: object,
    *,
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
    below: float | None = None,
) -> float:
    """One number, within whichever bounds are given."""
    if not isinstance(value, _REAL) or isinstance(value, bool) or not math.isfinite(value):
        raise StatclustError(f"{argument} must be one finite number, not {_shown(value)}.")
    number = float(value)
    if not (
        (at_least is None or number >= at_least)
        and (above is None or number > above)
        and (at_most is None or number <= at_most)
        and (below is None or number < below)
    ):
        bounds = {"at least": at_least, "above": above, "at most": at_most, "below": below}
        rule = " and ".join(f"{words} {x:.15g}" for words, x in bounds.items() if x is not None)
        raise StatclustError(f"{argument} must be {rule}, not {number:.15g}.")
    return number


def whole_number(
    argument: str, value: object, minimum: int | None = None, maximum: int | None = None
) -> int:
    number = finite_number(argument, value)
    if not number.is_integer():
        raise StatclustError(f"{argument} must be a whole number, not {number}.")
    return int(finite_number(argument, number, at_least=minimum, at_most=maximum))


def flag(argument: str, value: object) -> bool:
    """A yes-or-no argument. Text is refused because ``"FALSE"`` would count as true."""
    if not isinstance(value, (int, np.bool_, np.integer)):
        raise StatclustError(f"{argument} must be True or False, not {_shown(value)}.")
    return bool(value)


def _shown(value: object) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    is_short = value is None or isinstance(value, str | int | float)
    return repr(value) if is_short else f"a {type(value).__name__}"


def cluster_count(k: object, most: int, limit: str = _CASES, argument: str = "k") -> int:
    """A number of clusters from 1 to `most`. `limit` says what that is."""
    count = finite_number(argument, k)
    if not (count.is_integer() and 1 <= count <= most):
        raise StatclustError(
            f"{argument} must be a whole number from 1 to {most:,}, {limit}, not {count:.15g}."
        )
    return int(count)


def cluster_counts(k: object, most: int, limit: str = _CASES, argument: str = "k") -> Ints:
    """One number of clusters or several, each checked as by `cluster_count`."""
    counts = counts_up_to(k, most, argument).tolist()
    if not counts:
        raise StatclustError(f"{argument} is empty. Give a number of clusters.")
    return np.array([cluster_count(count, most, limit, argument) for count in counts], np.int64)
