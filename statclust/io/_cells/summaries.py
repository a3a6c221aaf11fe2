"""Finding the rows that hold totals, means or the like, from their values alone.

A row is a summary if it equals a statistic of the other rows to its last shown digit, and a case
would hardly do so by chance. A rating of 3 beside a mean of 3.04 is thus no evidence, and 2.875 or
a total of 1,286 is a good deal.
"""

import math
import warnings

import numpy as np

from statclust._core.frames import Floats, Mask

_CHANCE, _CHANCE_IF_APART, _SAMPLE = 1e-4, 2e-3, 200
_DEVIATION = 2
_LARGEST = np.finfo(np.float64).max
_FEWEST_CASES, _MOST_AT_AN_END, _MOST_IN_A_GROUP = 3, 10, 5000
_POWERS = np.array([10.0**digits for digits in range(13)])
_HALF_UNITS = np.array([0.5 * 10.0**-digits for digits in range(13)])


def summary_rows(values: Floats, is_set_apart: Mask, is_named: Mask) -> Mask:
    """A row that is set apart needs less evidence, and one named as a total need only match."""
    found = np.zeros(len(values), dtype=bool)
    if len(values) <= _FEWEST_CASES or not values.size:
        return found
    limits = np.select([is_named, is_set_apart], [np.inf, _CHANCE_IF_APART], _CHANCE)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        # Of empty or infinite columns, whose statistics then match nothing.
        warnings.simplefilter("ignore", RuntimeWarning)
        moments = _Moments(values)
        closing = _closing_rows(values, moments, limits)
        if len(closing):
            found[-len(closing) :] = closing
            values, limits = values[: -len(closing)], limits[: -len(closing)]
            moments = _Moments(values)
        opening = _closing_rows(
            values[::-1], moments, np.where(is_named, np.inf, _CHANCE)[: len(values)][::-1]
        )
        if len(opening) and opening.all():
            found[: len(opening)] = True
        else:
            found[_sorted_in(values, moments)] = True
        found[: len(values)] |= _subtotals(values) | _subtotals(values[::-1])[::-1]
    return found


class _Moments:
    """Sums over all rows, from which those without a few rows follow at no cost."""

    def __init__(self, values: Floats) -> None:
        self.origin = np.nan_to_num(values[len(values) // 2])
        # A block at a time stays in the processor's cache.
        step = 1 + 2**15 // values.shape[1]
        self.sums = sum(self._sums(values[j : j + step]) for j in range(0, len(values), step))

    def _sums(self, rows: Floats) -> Floats:
        shifted = rows - self.origin
        is_gap = np.isnan(shifted)
        shifted[is_gap] = 0
        squares = np.einsum("ij,ij->j", shifted, shifted)
        return np.array([len(rows) - is_gap.sum(axis=0), shifted.sum(axis=0), squares])

    def without(self, rows: Floats) -> Floats:
        """The sum, the mean, and then the measures of spread."""
        n, total, squares = self.sums - self._sums(rows)
        variance = (squares - total**2 / n) / (n - 1)
        spreads = np.sqrt([variance, variance * (n - 1) / n, variance / n])
        return np.array([total + n * self.origin, total / n + self.origin, *spreads, variance])


def _closing_rows(values: Floats, moments: _Moments, limits: Floats) -> Mask:
    """For the last rows, from the first that sums up those above it: which are no cases."""
    most = min(_MOST_AT_AN_END, len(values) - _FEWEST_CASES)
    tolerances, found = _tolerance(values[-_MOST_AT_AN_END:]), np.zeros(0, dtype=bool)
    finest = np.fmin.reduce(_tolerance(values[:_MOST_AT_AN_END]))
    for size in range(1, most + 1):
        rows, cases, tolerance = values[-size:], values[:-size], tolerances[-size:]
        statistics = moments.without(rows)
        # A mean of z-scores shows as 0, and yet is exact to the cases' own last digit.
        noise = 1e-9 * np.fmin(np.fmax(statistics[_DEVIATION], 0.0), _LARGEST)
        errors = np.abs(rows[:, None] - statistics)
        is_exact = (errors <= finest + noise).any(axis=1)
        tolerance = np.where(is_exact, np.minimum(tolerance, finest), tolerance) + noise
        # Weeds out nearly every row without a look at the cases.
        is_near = errors <= tolerance[:, None]
        is_total = (errors[:, 0] <= 3 * tolerance).any(axis=1)
        is_likely = is_total | (2 * is_near.sum(axis=2).max(axis=1) > (~np.isnan(rows)).sum(axis=1))
        is_sure = np.zeros(size, dtype=bool)
        for j in np.flatnonzero(is_likely):
            is_sure[j] = _is_sure(rows[j], tolerance[j], statistics, cases, limits[-size:][j])
        is_marked = limits[-size] > _CHANCE
        if is_sure[0]:
            # What follows is skewness, shares or the like, unless a case could have it.
            is_within = (np.fmin.reduce(cases) <= rows) & (rows <= np.fmax.reduce(cases))
            found = is_sure | _are_order_statistics(rows, cases) | ~is_within.all(axis=1)
        elif is_sure.any():
            # One case at the top of every scale can pass for a row of maxima.
            is_apart = not len(found) or size > len(found) + 1 or is_marked
            if is_apart and (is_sure | _are_order_statistics(rows, cases)).all():
                found = np.ones(size, dtype=bool)
        elif _are_telling_order_statistics(rows, cases, is_marked):
            found = np.ones(size, dtype=bool)
    return found


def _are_telling_order_statistics(rows: Floats, cases: Floats, is_marked: bool) -> bool:
    """Such as minima and maxima with no mean beside them, in columns with few ties."""
    is_filled = ~np.isnan(rows).all(axis=0)
    rows, sample = rows[:, is_filled], cases[:: 1 + len(cases) // _SAMPLE, is_filled]
    if len(cases) < 10 or is_filled.sum() < 3:
        return False
    # Unless they are marked, they must be counts, or both extremes.
    has_low, has_high = (
        beyond(rows, end.reduce(sample)).all(axis=1).any()
        for beyond, end in ((np.less_equal, np.fmin), (np.greater_equal, np.fmax))
    )
    if not (is_marked or (has_low and has_high) or (rows == len(cases)).all()):
        return False
    is_varied = (np.diff(np.sort(sample, axis=0), axis=0) > 0).mean(axis=0) > 0.5
    is_rare = ((sample == rows[:, None]).mean(axis=1) < 0.1).all(axis=0)
    if (is_varied & is_rare).sum() < 3:
        return False
    return bool(_are_order_statistics(rows, cases[:, is_filled]).all())


def _are_order_statistics(rows: Floats, cases: Floats) -> Mask:
    """Cases often equal these, so they count only beside other evidence."""
    low, *quartiles, high = np.nanquantile(cases, [0, 0.25, 0.5, 0.75, 1], axis=0)
    statistics = np.array([low, *quartiles, high, high - low, (~np.isnan(cases)).sum(axis=0)])
    is_near = np.abs(rows[:, None] - statistics) <= _tolerance(rows)[:, None]
    is_equal = (is_near | np.isnan(rows)[:, None]).all(axis=2).any(axis=1)
    return np.asarray(is_equal & ((~np.isnan(rows)).sum(axis=1) > 1))


def _is_sure(
    row: Floats, tolerance: Floats, statistics: Floats, cases: Floats, limit: float
) -> bool:
    """Whether the row is one of `statistics` beyond chance. Totals may stand beside means."""
    n_filled = int((~np.isnan(row)).sum())
    is_near = np.abs(row - statistics) <= tolerance
    # A total of rounded figures can be off in its last digit.
    is_near[0] = np.abs(row - statistics[0]) <= np.where(row % 1 == 0, 1, 3) * tolerance
    is_total = np.zeros(len(row), dtype=bool)
    for j in np.flatnonzero(is_near[0]):
        is_total[j] = abs(row[j]) > np.nanmax(np.abs(cases[:, j])) * (1.5 if len(cases) < 5 else 1)
    # A tenth of the cases, at the most, lie so far out.
    of_totals = np.where(is_total, 0.1 * 2 * tolerance / np.abs(row), 1)
    is_fine = 4 * tolerance < statistics[_DEVIATION]
    for place, is_equal in enumerate(is_near[1:]):
        has_totals = place == 0 and bool(is_total.any())
        n_equal = int((is_equal | is_total).sum() if has_totals else is_equal.sum())
        # Rates beside totals are weighted means. Otherwise, one cell may be an ID.
        if not has_totals and n_equal < max(
            min(0.75 * n_filled, n_filled - 1), min(n_filled, 2), 1
        ):
            continue
        chances = of_totals.copy() if has_totals else np.ones(len(row))
        if 2 * n_equal > n_filled:
            for j in np.flatnonzero(is_equal & ~is_total & is_fine):
                chances[j] = _chance_of_case(row[j], tolerance[j], cases[:, j])
        choices = math.log(math.comb(n_filled, n_equal))
        if np.log(chances).sum() + choices < math.log(limit):
            return limit > 1 or not (cases == row).all(axis=1).any()
    return False


def _chance_of_case(value: float, tolerance: float, column: Floats) -> float:
    """That a case of this column has the value; 1 where that is common."""
    seen, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    if len(seen) < 2:
        return 1
    step = 2 * tolerance
    if _tolerance(seen[:100]).min() <= tolerance * 1.001:
        # It has no more digits than the cases, and so lies on their own steps.
        step = max(step, float(np.diff(seen).min()))
    else:
        # A case would seldom be the only one with so many digits.
        step /= min(len(column), 10)
    share = counts[np.abs(seen - value) < tolerance].sum() / counts.sum()
    chance = max(step / np.nanstd(column), 4 * share)
    return chance if chance < 0.5 else 1


def _tolerance(values: Floats) -> Floats:
    """Half a unit in each number's last digit."""
    sizes, spread = np.abs(values), values[..., None]
    is_rounded = np.abs(spread - np.rint(spread * _POWERS) / _POWERS) <= 1e-15 * sizes[..., None]
    return (is_rounded * _HALF_UNITS).max(axis=-1) + 1e-11 * sizes


def _sorted_in(values: Floats, moments: _Moments) -> list[int]:
    """Sorting a sheet takes its row of totals or of means along."""
    if len(values) <= _FEWEST_CASES:
        return []
    total, mean, spread = moments.without(values[:0])[:3]
    suspects = {}
    # A row of totals holds half of each column's sum, and a row of means the mean of all rows.
    largest = np.fmax.reduce(values, axis=0)
    if (is_half := np.abs(2 * largest - total) <= 3 * _tolerance(largest)).any():
        suspects[int(np.bincount(np.nanargmax(values[:, is_half], axis=0)).argmax())] = _CHANCE
    for j in np.flatnonzero(spread > 0)[:4]:
        row = int(np.nanargmin(np.abs(values[:, j] - mean[j])))
        if (np.abs(values[row] - mean) <= _tolerance(values[row])).sum() > 1:
            # Of so many rows, one is near the means by chance.
            suspects.setdefault(row, _CHANCE / len(values))
    for row, limit in suspects.items():
        own, tolerance = values[row], _tolerance(values[row])
        if (4 * tolerance < spread).any():
            statistics, others = moments.without(values[[row]]), np.delete(values, row, axis=0)
            if _is_sure(own, tolerance, statistics, others, limit):
                return [row]
    return []


def _subtotals(values: Floats) -> Mask:
    """Rows that each sum up those since the last one, all the way down; and a total of them."""
    found, start = np.zeros(len(values), dtype=bool), 0
    while len(values) - start > 2:
        end = _end_of_group(values[start : start + _MOST_IN_A_GROUP])
        if end is None:
            break
        start += end + 1
        found[start - 1] = True
    if found.sum() < 2 or found.sum() * values.shape[1] < 4:
        return np.zeros_like(found)
    if start == len(values) - 1:
        found[-1] = (
            2 * np.isclose(values[-1], values[found].sum(axis=0)).sum()
            > np.isfinite(values[-1]).sum()
        )
    return found if found[-1] else np.zeros_like(found)


def _end_of_group(rows: Floats) -> int | None:
    """The first row that holds the sums or the means of those above it."""
    above, own = rows[:-1], rows[1:]
    sums, needed = np.nancumsum(above, axis=0), (~np.isnan(own)).sum(axis=1) / 2
    is_sum = np.isclose(own, sums, rtol=1e-9, atol=0)
    is_sum &= np.abs(sums) > np.fmax.accumulate(np.abs(above))
    ends = np.flatnonzero(is_sum.sum(axis=1) > needed)[:1].tolist()
    # A mean tells only by having more digits than the cases, and so at least two decimals here.
    errors = np.abs(own - sums / np.cumsum(~np.isnan(above), axis=0))
    is_near = (errors <= 0.0051) & (own.round(1) != own)
    for j in np.flatnonzero(is_near.sum(axis=1) > np.maximum(needed, 1))[:_MOST_AT_AN_END]:
        tolerance = _tolerance(own[j])
        is_finer = tolerance < np.fmin.reduce(_tolerance(above[: j + 1][:_MOST_AT_AN_END])) / 2
        if (is_finer & (errors[j] <= tolerance)).sum() > needed[j]:
            ends.append(int(j))
    return min(ends) + 1 if ends else None
