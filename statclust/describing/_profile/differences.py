"""How far a variable separates the clusters, and which of them stand out in it.

Every effect size is a share from 0 to 1, and all three agree on a variable with two values, so
that one ranking can hold numbers and categories. A weight counts as so many copies of its row.
"""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, Ints
from statclust._core.generics import summary
from statclust.base import TwoWayTable

COLUMNS = ["effect", "measure", "test", "statistic", "df1", "df2", "p_value", "n", "approx_ok"]
#: A mark needs this level, and Cohen's small difference, since many cases make any one significant.
LEVEL, LEAST_GAP = 0.05, 0.2


def at_effective_size(weights: Floats) -> Floats:
    """The weights, rescaled to add up to Kish's effective sample size."""
    relative = weights / weights.max()
    return relative * (relative.sum() / (relative**2).sum())


def moments(values: pd.DataFrame, labels: Ints, weights: Floats | None) -> tuple[pd.DataFrame, ...]:
    """Each cluster's number of observed cases, its mean, and its variance with that divisor."""
    grouped = values.groupby(labels)
    if weights is None:
        return grouped.count(), grouped.mean(), grouped.var(ddof=0)
    counts = values.notna().mul(weights, axis=0).groupby(labels).sum()
    means = values.mul(weights, axis=0).groupby(labels).sum() / counts
    # Rounding must not give a constant a variance.
    means = means.clip(grouped.min(), grouped.max())
    squares = (values - means.loc[labels].to_numpy()) ** 2
    return counts, means, squares.mul(weights, axis=0).groupby(labels).sum() / counts


def weighted_median(column: pd.Series, weights: Floats) -> float:
    """The value at half of the weight, or midway between two if half falls between them."""
    totals = pd.Series(weights).groupby(column.to_numpy()).sum().cumsum()
    if totals.empty:
        return np.nan
    halves = totals.iloc[-1] / 2 * np.array([1 - 1e-12, 1 + 1e-12])
    return float(totals.index.to_numpy()[totals.searchsorted(halves)].mean())


def ranks(values: pd.DataFrame, weights: Floats | None) -> pd.DataFrame:
    if weights is None:
        return values.rank()

    def midranks(column: pd.Series) -> pd.Series:
        ties = pd.Series(weights).groupby(column.to_numpy()).sum()
        return column.map(ties.cumsum() - (ties - 1) / 2).astype(float)

    return values.apply(midranks)


def by_numbers(
    values: pd.DataFrame, labels: Ints, weights: Floats | None, by_rank: bool
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The tests of all clusters; and the gap and p-value of each cluster against the others.

    Means get eta squared and the tests of R's `aov` and `t.test` with equal variances. Ranks get
    their own eta squared, called epsilon squared, and those of `kruskal.test` and `wilcox.test`.
    """
    from scipy.special import chdtrc, fdtrc

    values = ranks(values, weights) if by_rank else values
    counts, means, variances = moments(values - values.mean(), labels, weights)
    n, k = counts.sum(), (counts > 0).sum()
    deviations = means - (counts * means).sum() / n
    can_differ = (values.min() < values.max()) & (k > 1)
    between = (counts * deviations**2).sum().where(can_differ)
    within = (counts * variances).sum()
    effect, df1 = between / (between + within), (k - 1).where(can_differ)
    gaps, shares = _against_the_rest(deviations / np.sqrt((between + within) / n), counts, n)
    if by_rank:
        h = (n - 1).where(n > 1) * effect
        test = "epsilon^2", "Kruskal-Wallis", h, df1, np.nan, chdtrc(df1, h)
        p_values = chdtrc(1, shares * (n - 1))
    else:
        df2 = (n - k).where(can_differ & (n >= k))
        f = (between / df1) / (within / df2)
        test = "eta^2", "F", f, df1, df2, fdtrc(df1, df2, f)
        p_values = fdtrc(1, (n - 2).to_numpy(), shares / (1 - shares) * (n - 2))
    return pd.DataFrame(dict(zip(COLUMNS, (effect, *test, n, True), strict=True))), gaps, p_values


def _against_the_rest(z: pd.DataFrame, counts: Any, n: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """From standardised means: each cluster's gap to the rest, and the variance it explains."""
    share = counts / n
    gaps = z / (1 - share).where(share < 1)
    return gaps, (gaps**2 * share * (1 - share)).clip(upper=1)


def by_counts(counts: pd.DataFrame) -> list[object]:
    """Cramér's V squared, and Pearson's test with no continuity correction."""
    counts = counts.loc[:, counts.any()]
    n, sides = counts.to_numpy().sum().item(), min(counts.shape) - 1
    if sides < 1:
        return [np.nan, "V^2", "Chi-squared", np.nan, np.nan, np.nan, np.nan, n, True]
    test = summary(TwoWayTable(counts))
    figures = [test.statistic, float(test.parameter), np.nan, test.p_value, n, test.approx_ok]
    return [test.statistic / (n * sides), "V^2", "Chi-squared", *figures]


def by_category(counts: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each cluster and category, the gap to the others, and its adjusted residual's p-value."""
    from scipy.special import chdtrc

    sizes, n = counts.sum(), counts.to_numpy().sum()
    overall = counts.sum(axis=1) / n
    z = ((counts / sizes).T - overall) / np.sqrt(overall * (1 - overall))
    gaps, shares = _against_the_rest(z, sizes.to_numpy()[:, None] + 0 * z, n)
    return gaps, chdtrc(1, n * shares)


def marks(gaps: pd.DataFrame, p_values: pd.DataFrame) -> pd.DataFrame:
    """1 above the other clusters, -1 below them, and otherwise 0. Clusters are in the columns."""
    # Two clusters make the same comparison twice.
    n_tests = gaps.shape[1] if gaps.shape[1] > 2 else 1
    stands_out = (p_values < LEVEL / n_tests) & (gaps.abs() >= LEAST_GAP)
    return np.sign(gaps).where(stands_out, 0).astype(np.int64)
