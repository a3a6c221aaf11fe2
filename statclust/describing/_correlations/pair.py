"""`cor_test`: the test of one correlation. Hollander and Wolfe (1973), chapter 8."""

import math
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.factors import lined_up
from statclust._core.frames import (
    SMALLEST_SQUARABLE,
    Floats,
    as_frame,
    as_series,
    has_missing,
    holds_numbers,
    is_squarable,
    numeric_table,
)
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError, warn
from statclust._formula import variables_of
from statclust._rformat import label_text
from statclust.base import cor_for_tests
from statclust.describing._correlations.p_values import (
    Tails,
    kendall_deviate,
    kendall_tails,
    normal_tails,
    spearman_tails,
    t_tails,
)
from statclust.reporting import Term

#: Each method's title, and the name of its coefficient.
METHODS = {
    "pearson": ("Pearson's product-moment correlation", "cor"),
    "kendall": ("Kendall's rank correlation tau", "tau"),
    "spearman": ("Spearman's rank correlation rho", "rho"),
}
# ?cor.test gives the first two. R still uses the series at 1,290 ("series" in describing/cor_test).
_KENDALL_EXACT_BELOW, _MOST_FOR_SERIES = 50, 1290
# Kendall's exact distribution takes cubic time, which is some seconds here.
_MOST_FOR_KENDALL = 1500


class NamedNumber(float):
    """A number that R prints under its name."""

    name: str

    def __new__(cls, value: float, name: str = "") -> Self:
        number = super().__new__(cls, value)
        number.name = name
        return number


class CorrelationTest(Result):
    """The test that two variables are uncorrelated.

    Attributes
    ----------
    statistic : float
        Pearson's t; Kendall's number of concordant pairs T, or its normal deviate z; or Spearman's
        sum of squared rank differences S.
    parameter : float or None
        The degrees of freedom of t.
    p_value : float
        The p-value.
    estimate : float
        The correlation.
    null_value : float
        The correlation under the null hypothesis, which is 0.
    alternative : str
        "two.sided", "less" or "greater".
    method : str
        The title of the test.
    data_name : str
        What the two variables are called.
    conf_int : array or None
        The confidence interval of Pearson's correlation, which needs four pairs.
    conf_level : float
        Its confidence level.
    n : int
        The number of complete pairs.
    names : pair of str
        The name of each variable.
    """

    statistic: NamedNumber
    parameter: NamedNumber | None
    p_value: float
    estimate: NamedNumber
    null_value: NamedNumber
    alternative: str
    method: str
    data_name: str
    conf_int: Floats | None
    conf_level: float
    n: int
    names: tuple[str, str]

    report_title: ClassVar = Term("Correlations")
    r_class = "htest"
    r_components = as_r_lists(
        "statistic parameter p.value estimate null.value alternative method data.name conf.int?"
    )


def cor_test(
    x: Vector | str | None = None,
    y: Vector | Data | None = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    formula: str | None = None,
    data: Data | None = None,
    subset: Vector | str | None = None,
) -> CorrelationTest:
    """Test whether two variables are correlated.

    Incomplete pairs are dropped.

    Parameters
    ----------
    x : vector or formula
        One variable, or a formula such as ``"~ height + weight"``.
    y : vector
        The other variable. After a formula, this place is that of `data`.
    alternative : {"two.sided", "less", "greater"}, default "two.sided"
        The sign that the correlation has if it is not 0.
    method : {"pearson", "kendall", "spearman"}, default "pearson"
        Whether the values themselves are used, the signs of their differences, or their ranks.
    exact : bool, optional
        Whether a rank test has an exact p-value, which ties rule out. By default Kendall's is exact
        below 50 pairs. Spearman's is exact up to 9, and from a close series up to 1,290.
    conf_level : float, default 0.95
        The confidence level of the interval of Pearson's correlation.
    continuity : bool, default False
        Whether a rank test that is not exact has a continuity correction.
    formula : str, optional
        The formula, if it is given by name.
    data : DataFrame or dict, optional
        The columns that a formula names.
    subset : vector or str, optional
        With a formula, the rows to use.

    Returns
    -------
    CorrelationTest
        The correlation, its test and its interval.

    See Also
    --------
    corr_test : Test every pair of a table's columns.

    Notes
    -----
    In R, this is ``cor.test``. The printed text calls the data by the names of their Series.

    References
    ----------
    Best and Roberts (1975), *Applied Statistics* 24, 377-379.

    Hollander and Wolfe (1973), *Nonparametric Statistical Methods*, chapter 8.

    Examples
    --------
    >>> sc.cor_test("~ mpg + qsec", sc.data("mtcars"))
    <BLANKLINE>
        Pearson's product-moment correlation
    <BLANKLINE>
    data:  mpg and qsec
    t = 2.5252, df = 30, p-value = 0.01708
    alternative hypothesis: true correlation is not equal to 0
    95 percent confidence interval:
     0.08195487 0.66961864
    sample estimates:
         cor
    0.418684
    <BLANKLINE>
    """
    alternative = match_option("alternative", alternative, ["two.sided", "less", "greater"])
    method = match_option("method", method, list(METHODS))
    exact = None if exact is None else flag("exact", exact)
    conf_level = finite_number("conf_level", conf_level, at_least=0, at_most=1)
    continuity = flag("continuity", continuity)
    pair, names = _two_variables(x, y, formula, data, subset)
    values = _numbers(pair, names)
    complete: Any = slice(None)
    if has_missing(values):
        complete = ~np.isnan(values).any(axis=1)
        values = values[complete]
    n, fewest = len(values), 3 if method == "pearson" else 2
    if n < fewest:
        raise StatclustError(f"cor_test() needs at least {fewest} complete pairs, not {n}.")
    sides: Any = values[:, :1], values[:, 1:]
    if not _is_ordinary(values):
        # A warning or an error may have to name the rows and the columns.
        frame = pd.DataFrame(values, pair[0].index[complete], list(names))
        sides = frame.iloc[:, :1], frame.iloc[:, 1:]
    r = float(cor_for_tests(sides[0], sides[1], "everything", method)[0, 0])
    if method == "pearson":
        statistic = NamedNumber(_t_of(r, n), "t")
        less, greater = t_tails(statistic, n - 2)
    else:
        first, second = values.T
        statistic, (less, greater) = rank_test(method, r, first, second, exact, continuity)
    p_values = {"less": less, "greater": greater, "two.sided": min(2 * min(less, greater), 1.0)}
    title, symbol = METHODS[method]
    has_interval = method == "pearson" and n > 3
    return CorrelationTest(
        statistic=statistic,
        parameter=NamedNumber(n - 2, "df") if method == "pearson" else None,
        p_value=p_values[alternative],
        estimate=NamedNumber(r, symbol),
        null_value=NamedNumber(0, "correlation" if method == "pearson" else symbol),
        alternative=alternative,
        method=title,
        data_name=" and ".join(names),
        conf_int=_fisher_interval(r, n, alternative, conf_level) if has_interval else None,
        conf_level=conf_level,
        n=n,
        names=names,
    )


def _two_variables(
    x: Any, y: Any, formula: Any, data: Any, subset: Any
) -> tuple[list[pd.Series], tuple[str, str]]:
    if isinstance(x, str) and formula is None:
        formula, x = x, y
    if formula is not None:
        data = x if data is None else data
        _, left, right = variables_of(formula, data, subset, "na.pass", "cor_test()")
        pair, names = list(right.values()), list(right)
        if left is not None or len(pair) != 2:
            raise StatclustError('cor_test() needs a formula such as "~ a + b".')
    elif x is None or y is None:
        raise StatclustError("cor_test() needs x and y. To test a whole table, use corr_test().")
    elif data is not None or subset is not None:
        raise StatclustError('data and subset go with a formula, such as "~ a + b".')
    else:
        pair = [_vector(x, "x"), _vector(y, "y")]
        names = [values.name for values in pair]
        has_labels = all(isinstance(each, pd.Series | pd.DataFrame) for each in (x, y))
        if has_labels or len(pair[0]) != len(pair[1]):
            pair[1] = lined_up(pair[1], pair[0].index, "y")
    first, second = (
        own if name is None else label_text(name) for name, own in zip(names, "xy", strict=True)
    )
    return pair, (first, second)


def _numbers(pair: list[pd.Series], names: tuple[str, str]) -> Floats:
    if len(pair[0]) and all(holds_numbers(x.dtype) for x in pair):
        return np.array([x.to_numpy() for x in pair], np.float64).T
    frame = pd.DataFrame({0: pair[0].array, 1: pair[1].array}, pair[0].index)
    return numeric_table(frame.set_axis(list(names), axis=1), "The data").values


def _is_ordinary(values: Floats) -> bool:
    """Whether both columns clearly vary, and can be squared."""
    head = values[:20].T.tolist()
    return is_squarable(values) and all(max(x) - min(x) > SMALLEST_SQUARABLE for x in head)


def _vector(x: Any, argument: str) -> pd.Series:
    if isinstance(x, Result):
        # Distances count as their vector.
        return pd.Series(np.asarray(x))
    if getattr(x, "shape", ())[1:] == (1,):
        return as_frame(x).iloc[:, 0] if isinstance(x, pd.DataFrame) else pd.Series(x[:, 0])
    return as_series(x, argument)


def _t_of(r: float, n: int) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(math.sqrt(n - 2) * r / np.sqrt(1 - r * r))


def _fisher_interval(r: float, n: int, alternative: str, level: float) -> Floats:
    from scipy.special import ndtri

    margin = ndtri((1 + level) / 2 if alternative == "two.sided" else level) / math.sqrt(n - 3)
    with np.errstate(divide="ignore", invalid="ignore"):
        lower, upper = np.tanh(np.arctanh(r) + np.array([-margin, margin]))
    return np.array(
        [-1.0 if alternative == "less" else lower, 1.0 if alternative == "greater" else upper]
    )


def rank_test(
    method: str, r: float, x: Floats, y: Floats, exact: bool | None, continuity: bool
) -> tuple[NamedNumber, Tails]:
    n, symbol = len(x), "T" if method == "kendall" else "S"
    if math.isnan(r):
        return NamedNumber(math.nan, symbol), (math.nan, math.nan)
    if exact is None:
        exact = method == "spearman" or n < _KENDALL_EXACT_BELOW
    if exact and min(len(np.unique(x)), len(np.unique(y))) < n:
        warn(
            Term("There are ties, so the p-value is not exact. To ask for that, pass exact=False.")
        )
        exact = False
    if method == "spearman":
        squares, mean = (n**3 - n) * (1 - r) / 6, (n**3 - n) / 6
        if exact and n <= _MOST_FOR_SERIES:
            return NamedNumber(squares, symbol), spearman_tails(round(squares), n)
        # The correction is as the case describing/cor_test shows.
        shown = 1 - squares / (mean + 1 if continuity else mean)
        return NamedNumber(squares, symbol), t_tails(_t_of(shown, n), n - 2)
    if not exact:
        z = kendall_deviate(r, x, y, continuity)
        return NamedNumber(z, "z"), normal_tails(z)
    if n > _MOST_FOR_KENDALL:
        raise StatclustError(
            f"Kendall's exact p-value is limited to {_MOST_FOR_KENDALL:,} pairs. Pass exact=False."
        )
    concordant = round((r + 1) * n * (n - 1) / 4)
    return NamedNumber(concordant, symbol), kendall_tails(concordant, n)
