"""The statistics of groups of rows, which `aggregate` and `addmargins` compute."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, match_option
from statclust._core.extended import column_means, column_sums
from statclust._core.frames import Floats, Ints, has_missing, numeric_table, require_numeric
from statclust._core.generics import summary
from statclust._entry.intake import column_types
from statclust._entry.keywords import require_suitable
from statclust._errors import StatclustError
from statclust._rformat import NOT_A_NUMBER
from statclust.base._summary import quartiles

_PERCENTS = ("0%", "25%", "50%", "75%", "100%")


@dataclass(frozen=True)
class Groups:
    #: The rows of the first group, then those of the second, and so on.
    rows: Ints
    sizes: Ints

    def by_size(self) -> Iterator[tuple[Ints, Ints]]:
        """The groups of each size but 0, with a line of rows for each.

        However many groups there are, they have few sizes, so NumPy is called few times.
        """
        starts = self.sizes.cumsum() - self.sizes
        for size in set(self.sizes.tolist()) - {0}:
            chosen = (self.sizes == size).nonzero()[0]
            yield chosen, self.rows[starts[chosen, None] + np.arange(size)]


def _medians(lines: Floats, counts: Ints) -> Floats:
    lines.sort()
    each = np.arange(len(lines))
    low, high = lines[each, (counts - 1) // 2], lines[each, counts // 2]
    return np.where(counts % 2, low, (low + high) / 2)


def _variances(lines: Floats, counts: Ints) -> Floats:
    is_missing = np.isnan(lines)
    lines -= column_means(lines.T, refine=True)[:, None]
    lines *= lines
    lines[is_missing] = 0
    return np.where(counts > 1, _exact_sums(lines) / (counts - 1), np.nan)


def _exact_sums(squares: Floats) -> Floats:
    """`math.fsum` of each line, by the splitting of Rump, Ogita and Oishi (2008)."""
    bound = 2 * squares.sum(axis=1, keepdims=True)
    parts = squares + bound
    parts -= bound
    # These are multiples of the last place of the bound, so that their sum is exact.
    high = parts.sum(axis=1)
    low = np.subtract(squares, parts, out=parts).sum(axis=1)
    error = bound[:, 0] * (squares.shape[1] ** 2 * 2.0**-102)
    sums = high + (low - error)
    doubtful = (sums != high + (low + error)).nonzero()[0]
    sums[doubtful] = [math.fsum(line) for line in squares[doubtful].tolist()]
    return sums


def _of_each_line(statistic: Callable[[Floats], Any]) -> Callable[[Floats, Ints], Any]:
    """For a statistic of sorted values that has several parts."""

    def of_lines(lines: Floats, counts: Ints) -> Any:
        lines.sort()
        found = (statistic(x[:n]) if n else np.nan for x, n in zip(lines, counts, strict=True))
        return np.fromiter(found, object, len(lines))

    return of_lines


def _quantiles(ordered: Floats) -> dict[str, float]:
    return dict(zip(_PERCENTS, quartiles(ordered), strict=True))


# Each statistic, and its value for no cases. It is given lines of values, which it may overwrite,
# and how many of each line are not missing.
_STATISTICS: dict[str, tuple[Callable[[Floats, Ints], Any], float]] = {
    "mean": (lambda lines, _: column_means(lines.T, refine=True), NOT_A_NUMBER),
    "median": (_medians, np.nan),
    "sum": (lambda lines, _: column_sums(lines.T), 0.0),
    "var": (_variances, np.nan),
    "sd": (lambda lines, counts: np.sqrt(_variances(lines, counts)), np.nan),
    "min": (lambda lines, _: np.fmin.reduce(lines, axis=1), np.inf),
    "max": (lambda lines, _: np.fmax.reduce(lines, axis=1), -np.inf),
    "range": (_of_each_line(lambda ordered: [ordered[0], ordered[-1]]), np.nan),
    "quantile": (_of_each_line(_quantiles), np.nan),
}
_OF_ANY_COLUMN: dict[str, Callable[..., Any]] = {"length": len, "summary": summary}
# These disagree with R about missing values when given a Series, and agree in everything else.
_R_NAMESAKES: dict[Any, str] = {
    np.mean: "mean",
    np.median: "median",
    np.sum: "sum",
    np.min: "min",
    np.max: "max",
    sum: "sum",
    min: "min",
    max: "max",
}


def statistics_of(
    frame: pd.DataFrame,
    groups: Groups,
    fun: Any,
    args: tuple[Any, ...] = (),
    kwargs: Mapping[str, Any] = {},
    of_empty: bool = False,
) -> list[Any]:
    """For each column, an array of numbers or else a list, with an item for each group.

    That of a group without rows is missing, unless `of_empty`.
    """
    has_own_arguments = bool(args or set(kwargs) - {"na_rm"})
    if callable(fun) and not has_own_arguments:
        fun = _R_NAMESAKES.get(fun, fun)
    if callable(fun):
        require_suitable("fun", fun, [None, *args], kwargs)
        if fun is len and groups.sizes.all() and len(groups.sizes):
            return [groups.sizes.copy() for _ in frame.columns]
        bounds = list(pairwise(accumulate(groups.sizes.tolist(), initial=0)))
        return [
            [fun(x.iloc[a:b], *args, **kwargs) if a < b or of_empty else np.nan for a, b in bounds]
            for _, x in frame.take(groups.rows).items()
        ]
    name = match_option("fun", fun, [*_STATISTICS, *_OF_ANY_COLUMN])
    if name == "length" and (args or kwargs):
        raise StatclustError(f"fun='length' takes no further arguments, not {[*args, *kwargs]}.")
    if name in _OF_ANY_COLUMN:
        return statistics_of(frame, groups, _OF_ANY_COLUMN[name], args, kwargs, of_empty)
    if has_own_arguments:
        raise StatclustError(
            f"fun={name!r} takes only na_rm=, not {[*args, *kwargs]}. For anything else, pass a "
            "function of a Series."
        )
    return _r_statistics(frame, groups, name, flag("na_rm", kwargs.get("na_rm", False)), of_empty)


def _r_statistics(
    frame: pd.DataFrame, groups: Groups, name: str, na_rm: bool, of_empty: bool
) -> list[Any]:
    if frame.empty:
        require_numeric(frame)
    columns = (
        np.empty(frame.shape[::-1]) if frame.empty else numeric_table(frame, order="F").values.T
    )
    statistic, of_nothing = _STATISTICS[name]
    has_parts, has_gaps = name in ("range", "quantile"), has_missing(columns)
    counts = groups.sizes[None].repeat(len(columns), axis=0)
    found = np.empty(counts.shape, object if has_parts else np.float64)
    with np.errstate(all="ignore"):
        for chosen, rows in groups.by_size():
            block = columns.take(rows, axis=1)
            if has_gaps:
                counts[:, chosen] -= np.isnan(block).sum(axis=2)
            lines = block.reshape(-1, rows.shape[1])
            found[:, chosen] = statistic(lines, counts[:, chosen].ravel()).reshape(block.shape[:2])
    is_absent = counts == 0
    found[is_absent] = of_nothing
    if has_gaps and not na_rm:
        is_absent |= counts < groups.sizes
        found[counts < groups.sizes] = np.nan
    if not of_empty:
        found[:, groups.sizes == 0] = np.nan
    if has_parts:
        return found.tolist()
    results = list(found)
    if name in ("sum", "min", "max", "median") and found.size:
        # The type shows in print: the integer 100000 is the double 1e+05.
        is_real = is_absent | (counts % 2 == 0) if name == "median" else is_absent
        for j, dtype in enumerate(column_types(frame)):
            if dtype.kind not in "biu":
                continue
            if not is_real[j].any() and np.abs(found[j]).max() < 2**63:
                results[j] = found[j].astype(np.int64)
            else:
                pairs = zip(found[j].tolist(), is_real[j].tolist(), strict=True)
                results[j] = [x if real else int(x) for x, real in pairs]
    return results
