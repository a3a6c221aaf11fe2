"""SPSS's CORRELATIONS and NONPAR CORR."""

import itertools
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag
from statclust._core.frames import Floats, Ints
from statclust._core.generics import report_items
from statclust._core.memory import require_memory
from statclust._core.table_parts import nested
from statclust._core.types import Data, Names, Texts
from statclust._errors import StatclustError
from statclust.base import quick_pearson
from statclust.describing import correlation_flags
from statclust.reporting import SIG, Footnote, Item, Table, Term, spss_number, terms
from statclust.spss._describing.cases import Cases, DescriptiveProcedure, keywords
from statclust.spss._describing.groups import (
    Groups,
    correlation_p,
    midranks,
    pearson,
    quotient,
    summed,
)
from statclust.spss._describing.parts import HEADINGS, decimals_of, opening
from statclust.spss._input import Column, keyword

_JOB = "correlations()"
_RANK_METHODS = {"spearman": Term("Spearman's rho"), "kendall": Term("Kendall's tau_b")}


class Correlations(DescriptiveProcedure):
    """The coefficients of SPSS's CORRELATIONS or NONPAR CORR.

    Attributes
    ----------
    r : DataFrame
        The correlations. One is NaN if a variable is constant among the pair's cases.
    p_value : DataFrame
        The significance of each.
    n : DataFrame
        The weighted number of cases behind each.
    covariance : DataFrame or None
        The covariances of the same cases, if "xprod" is among the statistics.
    descriptives : DataFrame or None
        Each variable's "mean", "stddev" and "count", if they are among the statistics.
    intervals : DataFrame or None
        The "lower" and "upper" confidence limits for each pair, if `cilevel` was given.
    method, missing, layout : str
        As they were given.
    tails : int
        1 or 2.
    flags : bool
        Whether the report stars the significant correlations.
    cilevel : float or None
        The confidence level, in percent.
    """

    r: pd.DataFrame
    p_value: pd.DataFrame
    n: pd.DataFrame
    covariance: pd.DataFrame | None
    descriptives: pd.DataFrame | None
    intervals: pd.DataFrame | None
    method: str
    missing: str
    layout: str
    tails: int
    flags: bool
    cilevel: float | None

    report_title = Term("Correlations")


def correlations(
    data: Data,
    variables: Names | None = None,
    with_: Names | None = None,
    *,
    method: str = "pearson",
    missing: str = "pairwise",
    onetail: bool = False,
    flags: bool = True,
    layout: str = "full",
    statistics: Texts | None = None,
    cilevel: float | None = None,
    weight: Column | None = None,
) -> Correlations:
    """Correlate variables and test each correlation, as SPSS does.

    Parameters
    ----------
    data : DataFrame or array
        The cases in rows.
    variables : str or list of str, optional
        The columns to correlate. By default they are all the numeric columns and questionnaire
        items that have no other role, except columns that number the cases.
    with_ : str or list of str, optional
        Other columns, with each of which the `variables` are correlated. By default the `variables`
        are correlated with one another.
    method : {"pearson", "spearman", "kendall"}, default "pearson"
        The coefficient. Pearson's and Spearman's are tested by t. Kendall's tau-b is tested by the
        normal approximation, with allowance for ties.
    missing : {"pairwise", "listwise"}, default "pairwise"
        Whether a pair uses the cases that have both variables, or only those that have all.
    onetail : bool, default False
        Whether each test is one-tailed, in the direction of its correlation.
    flags : bool, default True
        Whether the report stars the correlations that are significant at .05 and .01. In syntax,
        ``/PRINT=NOSIG`` asks for the stars.
    layout : {"full", "lower", "lnodiag", "nomatrix"}, default "full"
        Whether the report shows the whole matrix, its lower triangle with or without the diagonal,
        or none of it.
    statistics : str or list of str, optional
        "descriptives" adds means and standard deviations, and "xprod" adds cross-products and
        covariances to Pearson's correlations. "all" adds both.
    cilevel : float, optional
        A percentage such as 95, for confidence intervals of Pearson's correlations by Fisher's z.
    weight : str or array, optional
        Frequency weights: the name of a column, or one number for each row. A case whose weight is
        missing or not positive is left out. For ranks, each weight is rounded to a whole number, as
        in SPSS. By default every case counts once.

    Returns
    -------
    Correlations
        The matrices `r`, `p_value` and `n`.

    See Also
    --------
    statclust.cor : R's correlations, as a plain matrix.

    Notes
    -----
    In SPSS, this is ``CORRELATIONS``, or ``NONPAR CORR`` for ranks. Pearson's correlations are
    checked against PSPP. Those of ranks, and the intervals, are checked against R's ``cor.test``.

    Examples
    --------
    >>> result = sc.spss.correlations(sc.data("mtcars"), ["wt", "hp"], "mpg")
    >>> result.r["mpg"].round(3).tolist()
    [-0.868, -0.776]
    """
    cases = Cases(data, weight, _JOB)
    others = [] if with_ is None else cases.named(with_, "with_")
    rows = cases.variables(variables, others)
    columns, names = others or rows, list(dict.fromkeys([*rows, *others]))
    method = keyword("method", method, ["pearson", *_RANK_METHODS])
    missing = keyword("missing", missing, ["pairwise", "listwise"])
    asked = keywords("statistics", statistics, ["descriptives", "xprod"])
    tails = 1 if flag("onetail", onetail) else 2
    if cilevel is not None:
        cilevel = finite_number("cilevel", cilevel, at_least=1, below=100)
    if method != "pearson" and (cilevel or "xprod" in asked):
        raise StatclustError('Only method="pearson" has cross-products and confidence intervals.')
    require_memory((8 * len(cases.frame) + 12 * len(names)) * len(names), _JOB, "Use fewer.")
    values, weights = np.array([cases.numbers(name) for name in names]).T, cases.weights
    if method != "pearson" and (weights % 1).any():
        weights = np.floor(weights + 0.5)
        cases.note(Term("For correlations of ranks, each weight was rounded to a whole number."))
    used = (weights > 0) & (cases.complete(names) if missing == "listwise" else True)
    if not used.all():
        values, weights = values[used], weights[used]
    seen = (~np.isnan(values)).astype(np.float64)
    n = seen.T @ (seen * weights[:, None])
    left, right = (pd.Index(names).get_indexer(x) for x in (rows, columns))

    def framed(matrix: Floats) -> pd.DataFrame:
        return pd.DataFrame(matrix[np.ix_(left, right)], rows, columns)

    if method == "pearson":
        r = _pearson_matrix(values, weights, n, correlate=True).clip(-1, 1)
        p = correlation_p(r, n)
    else:
        r, p = _by_ranks(values, weights, method, left, right)
    np.fill_diagonal(p, np.nan)
    described = None
    if "descriptives" in asked:
        tables = [Groups(x, weights).table(["mean", "stddev", "count"]) for x in values.T]
        described = pd.concat(tables).set_axis(names)
    return Correlations(
        **cases.components(asked),
        r=framed(r),
        p_value=framed(p * tails / 2),
        n=framed(n),
        covariance=framed(_pearson_matrix(values, weights, n, False)) if "xprod" in asked else None,
        descriptives=described,
        intervals=_intervals(framed(r), framed(n), cilevel) if cilevel else None,
        method=method,
        missing=missing,
        layout=keyword("layout", layout, ["full", "lower", "lnodiag", "nomatrix"]),
        tails=tails,
        flags=flag("flags", flags),
        cilevel=cilevel,
    )


def _pearson_matrix(values: Floats, weights: Floats, n: Floats, correlate: bool) -> Floats:
    if not len(values):
        return np.full(n.shape, np.nan)
    # Less its least value a constant is exactly 0, where its mean could leave rounding error.
    values = values - np.fmin.reduce(values)
    matrix = quick_pearson(values, correlate, None if (weights == 1).all() else weights)
    varies = (np.fmax.reduce(values) > 0) | (not correlate)
    return np.where(np.outer(varies, varies) & (n > 1), matrix, np.nan)


def _by_ranks(
    values: Floats, weights: Floats, method: str, left: Ints, right: Ints
) -> tuple[Floats, Floats]:
    r, p = np.full((2, values.shape[1], values.shape[1]), np.nan)
    codes = [pd.factorize(column, sort=True)[0] for column in values.T]
    for i, j in {(min(pair), max(pair)) for pair in itertools.product(left, right)}:
        both = (codes[i] >= 0) & (codes[j] >= 0)
        x, y, counts = codes[i][both], codes[j][both], weights[both]
        if len(x) and np.ptp(x) and np.ptp(y):
            found = (1.0, np.nan) if i == j else _rank_test(x, y, counts, method)
            r[i, j], p[i, j] = r[j, i], p[j, i] = found
    return r, p


def _rank_test(x: Ints, y: Ints, weights: Floats, method: str) -> tuple[float, float]:
    if method == "spearman":
        first, second = (midranks(summed(codes, weights))[codes] for codes in (x, y))
        r = pearson(first, second, weights)
        return r, correlation_p(r, weights.sum())
    from scipy.stats import kendalltau

    require_memory(int(8 * weights.sum()), "Kendall's tau", "Rescale the weights to the sample.")
    x, y = (codes.repeat(weights.astype(np.intp)) for codes in (x, y))
    if len(x) == 2:
        return float(np.sign(np.diff(x) * np.diff(y))[0]), np.nan
    test = kendalltau(x, y, method="asymptotic")
    return test.statistic, test.pvalue


def _distinct_pairs(r: pd.DataFrame) -> tuple[Ints, ...]:
    if r.index.equals(r.columns):
        return np.triu_indices(len(r), 1)
    return np.nonzero(np.not_equal.outer(r.index.to_numpy(object), r.columns.to_numpy(object)))


def _intervals(r: pd.DataFrame, n: pd.DataFrame, level: float) -> pd.DataFrame:
    from scipy.special import ndtri

    i, j = _distinct_pairs(r)
    half = ndtri(0.5 + level / 200) * np.sqrt(quotient(1, n.to_numpy()[i, j] - 3))
    with np.errstate(divide="ignore"):
        z = np.arctanh(r.to_numpy()[i, j])
    index = pd.MultiIndex.from_arrays([r.index[i], r.columns[j]])
    return pd.DataFrame({"lower": np.tanh(z - half), "upper": np.tanh(z + half)}, index)


@report_items.register
def _items(x: Correlations) -> list[Item]:
    p = x.p_value.to_numpy()[_distinct_pairs(x.r)]
    counts = int(np.isfinite(p).sum()), int((p < 0.05).sum())
    items: list[Item] = [
        opening(x, [Term("Correlations tested: {:,}. With p below .05: {:,}.", *counts)])
    ]
    if (table := x.descriptives) is not None:
        items.append(
            Table(
                Term("Descriptive Statistics"),
                table,
                _names(x, table.index),
                [HEADINGS[word] for word in table],
                decimals=[decimals_of(x, name, table) for name in table.index],
            )
        )
    if x.layout != "nomatrix":
        items.append(_matrix_table(x))
    if x.intervals is not None and len(x.intervals):
        items.append(_intervals_table(x, x.intervals))
    return items


def _names(x: Correlations, names: Any) -> list[str]:
    return [x.displays[name].name for name in names]


def _significance(x: Correlations) -> Term:
    return Term("Sig. (2-tailed)" if x.tails == 2 else "Sig. (1-tailed)")


def _matrix_table(x: Correlations) -> Table:
    is_pearson, is_shown = x.method == "pearson", np.ones(x.r.shape, bool)
    if x.layout != "full" and x.r.index.equals(x.r.columns):
        is_shown = np.tril(is_shown, 0 if x.layout == "lower" else -1)
    is_own = np.equal.outer(x.r.index.to_numpy(object), x.r.columns.to_numpy(object))
    word = Term("Pearson Correlation" if is_pearson else "Correlation Coefficient")
    parts: dict[str, tuple[Any, Any]] = {
        word: (x.r, np.where(is_own & is_pearson, 0, 3)),
        _significance(x): (x.p_value, SIG),
    }
    if x.covariance is not None:
        parts[Term("Sum of Squares and Cross-products")] = x.covariance * (x.n - 1), 3
        parts[Term("Covariance")] = x.covariance, 3
    if x.missing == "pairwise":
        parts[Term("N")] = x.n, 0
    step, width = len(parts), len(x.r.columns)
    cells = [np.where(is_shown, values, np.nan) for values, _ in parts.values()]
    decimals = [np.broadcast_to(places, x.r.shape) for _, places in parts.values()]
    notes = correlation_flags(cells[1], x.tails, step) if x.flags else []
    if undefined := [(step * i, j) for i, j in np.argwhere(is_shown & np.isnan(cells[0])).tolist()]:
        text = Term("Cannot be computed because at least one of the variables is constant.")
        notes.append(Footnote(text, undefined))
    if x.missing == "listwise":
        notes.append(Footnote(Term("Listwise N = {}", spss_number(x.n.iloc[0, 0], 0))))
    rows = nested(_names(x, x.r.index), parts)
    return Table(
        Term("Correlations"),
        np.stack(cells, axis=1).reshape(-1, width),
        rows if is_pearson else nested([_RANK_METHODS[x.method]], rows),
        _names(x, x.r.columns),
        decimals=np.stack(decimals, axis=1).reshape(-1, width),
        footnotes=notes,
    )


def _intervals_table(x: Correlations, intervals: pd.DataFrame) -> Table:
    pairs = _distinct_pairs(x.r)
    level = Term("{:g}% Confidence Intervals (2-tailed)", x.cilevel)
    return Table(
        Term("Confidence Intervals"),
        np.column_stack([x.r.to_numpy()[pairs], x.p_value.to_numpy()[pairs], intervals]),
        [Term("{} - {}", *_names(x, pair)) for pair in intervals.index],
        [Term("Pearson Correlation"), _significance(x), *nested([level], terms("Lower", "Upper"))],
        decimals=[3, SIG, 3, 3],
        caption=Term("Estimation is based on Fisher's r-to-z transformation."),
    )
