"""The statistics of one variable within groups. A weight counts as so many copies of its case."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, Ints
from statclust.describing import moments


def quotient(above: Any, below: Any) -> Any:
    """Missing unless the divisor is positive."""
    return above / np.where(below > 0, below, np.nan)


def summed(places: Ints, weights: Floats, count: int = 0) -> Floats:
    """The weight in each of at least `count` places."""
    return np.asarray(np.bincount(places, weights, count), np.float64)


def midranks(counts: Floats) -> Floats:
    """Of ascending values that occur so many times each."""
    return counts.cumsum() - (counts - 1) / 2


def pearson(x: Floats, y: Floats, weights: Floats) -> float:
    dx, dy = (values - np.average(values, weights=weights) for values in (x, y))
    r = quotient(weights @ (dx * dy), np.sqrt((weights @ dx**2) * (weights @ dy**2)))
    return float(np.clip(r, -1, 1))


def correlation_p(r: Any, n: Any) -> Any:
    """Two-tailed, by the t test."""
    from scipy.special import betaincc

    return betaincc(0.5, np.where(n > 2, n - 2, np.nan) / 2, r * r)


@dataclass(frozen=True)
class Tally:
    """The distinct values in ascending order, and the weight of each."""

    values: Floats
    counts: Floats

    def percentiles(self, percents: Any) -> Floats:
        """SPSS's weighted average at (N + 1)p, which is R's type 6."""
        if not len(self.values):
            return np.full(np.shape(percents), np.nan)
        below = np.append(0, self.counts.cumsum())
        places = (below[-1] + 1) * np.asarray(percents) / 100
        passed = below.searchsorted(places * (1 + 1e-13), "right") - 1
        lower, upper = (self.values.take(j, mode="clip") for j in (passed - 1, passed))
        return np.asarray(lower + np.clip(places - below[passed], 0, 1) * (upper - lower))

    def modes(self) -> Floats:
        return self.values[self.counts >= self.counts.max(initial=0) * (1 - 1e-12)]

    def trimmed_mean(self) -> float:
        """Without exactly 5% of the weight at each end, so that a case may count in part."""
        below = np.append(0, self.counts.cumsum())
        kept = np.diff(below.clip(0.05 * below[-1], 0.95 * below[-1]))
        return float(quotient(kept @ self.values, kept.sum()))


class Groups:
    """Each statistic is named by SPSS's keyword, and has a value for each of `k` groups."""

    def __init__(
        self, values: Floats, weights: Floats, places: Ints | None = None, k: int = 1
    ) -> None:
        places = np.zeros(len(values), np.intp) if places is None else places
        if not (used := ~np.isnan(values) & (places >= 0)).all():
            values, weights, places = values[used], weights[used], places[used]
        self.values, self.weights, self.places, self.k = values, weights, places, k
        found = moments(pd.DataFrame(values), places, None if (weights == 1).all() else weights)
        count, self.mean, spread = map(self._for_every_group, found)
        self.count = np.nan_to_num(count)
        #: About the group's own mean.
        self.squares = np.nan_to_num(spread * count)
        # Weights that add up to 1 may do so only within rounding.
        self.df = np.where(self.count > 1 + 1e-12, self.count - 1, np.nan)
        self.variance = self.squares / self.df
        self.stddev = np.sqrt(self.variance)
        self.semean = quotient(self.stddev, np.sqrt(self.count))

    def table(self, statistics: Iterable[str], index: Any = None) -> pd.DataFrame:
        columns = {word: getattr(self, word) for word in statistics}
        return pd.DataFrame(columns, range(self.k) if index is None else index)

    def _summed(self, values: Floats) -> Floats:
        sums = summed(self.places, self.weights * values, self.k)
        return np.where(self.count > 0, sums, np.nan)

    def _for_every_group(self, found: pd.DataFrame | pd.Series) -> Floats:
        every = np.full(self.k, np.nan)
        every[found.index] = found.to_numpy().ravel()
        return every

    def _each(self, reduction: str) -> Floats:
        return self._for_every_group(pd.Series(self.values).groupby(self.places).agg(reduction))

    def _extreme(self, choose: np.ufunc) -> Floats:
        found = np.full(self.k, np.nan)
        choose.at(found, self.places, self.values)
        return found

    def _count_above(self, least: int) -> Floats:
        return np.where(self.count > least + 1e-9, self.count, np.nan)

    @cached_property
    def _z(self) -> Floats:
        return np.asarray(quotient(self.values - self.mean[self.places], self.stddev[self.places]))

    @cached_property
    def tallies(self) -> list[Tally]:
        codes, values = pd.factorize(self.values, sort=True)
        cells, inverse = np.unique(self.places * len(values) + codes, return_inverse=True)
        groups, codes = np.divmod(cells, max(len(values), 1))
        counts, starts = summed(inverse, self.weights), groups.searchsorted(range(1, self.k))
        return list(map(Tally, np.split(values[codes], starts), np.split(counts, starts)))

    @cached_property
    def minimum(self) -> Floats:
        return self._extreme(np.fmin)

    @cached_property
    def maximum(self) -> Floats:
        return self._extreme(np.fmax)

    @property
    def range(self) -> Floats:
        return self.maximum - self.minimum

    @property
    def first(self) -> Floats:
        return self._each("first")

    @property
    def last(self) -> Floats:
        return self._each("last")

    @property
    def sum(self) -> Floats:
        return self._summed(self.values)

    @property
    def median(self) -> Floats:
        return np.array([tally.percentiles(50) for tally in self.tallies])

    @property
    def harmonic(self) -> Floats:
        return np.asarray(self.count / self._summed(quotient(1, self.values)))

    @property
    def geometric(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.exp(self._summed(np.log(self.values)) / self.count)

    @property
    def skewness(self) -> Floats:
        n = self._count_above(2)
        return n * self._summed(self._z**2 * self._z) / ((n - 1) * (n - 2))

    @property
    def seskewness(self) -> Floats:
        n = self._count_above(2)
        return np.sqrt(6 * n * (n - 1) / ((n - 2) * (n + 1) * (n + 3)))

    @property
    def kurtosis(self) -> Floats:
        n, fourth = self._count_above(3), self._summed((self._z**2) ** 2)
        return (n * (n + 1) * fourth / (n - 1) - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3))

    @property
    def sekurtosis(self) -> Floats:
        n = self._count_above(3)
        return 2 * self.seskewness * np.sqrt((n * n - 1) / ((n - 3) * (n + 5)))

    def anova(self, scores: Floats | None = None) -> pd.DataFrame:
        """With the groups' `scores`, the part between them is split into a line and the rest."""
        from scipy.special import fdtrc

        seen = self.count > 0
        counts, n, k = self.count[seen], self.count.sum(), int(seen.sum())
        gaps = self.mean[seen] - quotient(counts @ self.mean[seen], n)
        if (self.values == self.values[:1]).all():
            # Rounding must not let the means of a constant differ.
            gaps = np.zeros(k)
        between, within = counts @ gaps**2, self.squares.sum()
        sources = {"between": (between, k - 1)}
        if scores is not None and k > 2:
            x = scores[seen] - counts @ scores[seen] / n
            linear = min((counts @ (x * gaps)) ** 2 / (counts @ x**2), between)
            sources |= {"linearity": (linear, 1), "deviation": (between - linear, k - 2)}
        sources |= {"within": (within, n - k), "total": (between + within, n - 1)}
        squares, df = np.array(list(sources.values())).T * (1 if k > 1 else np.nan)
        mean_squares = np.append(quotient(squares[:-1], df[:-1].round(9)), np.nan)
        f = np.append(quotient(mean_squares[:-2], mean_squares[-2]), [np.nan, np.nan])
        return pd.DataFrame(
            np.column_stack([squares, df, mean_squares, f, fdtrc(df, df[-2], f)]),
            pd.Index(list(sources), name="source"),
            ["sum_of_squares", "df", "mean_square", "f", "p_value"],
        )
