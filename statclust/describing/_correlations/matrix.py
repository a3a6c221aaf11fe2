"""`corr_test`: psych's tests and intervals for a matrix of correlations."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.factors import lined_up
from statclust._core.frames import Floats, Ints, NumericTable, is_vector, numeric_table
from statclust._core.later import later
from statclust._core.memory import require_memory
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import texts
from statclust._core.types import Data
from statclust._errors import StatclustError, warn
from statclust._rformat import NOT_A_NUMBER, abbreviated, is_default_axis, label_text, mark_matrix
from statclust.base import ADJUSTMENTS, USES, adjusted, cor_for_tests, round_values
from statclust.describing._correlations.pair import METHODS, rank_test
from statclust.reporting import Term


class CorrelationTests(Result):
    """Correlations, with a test and an interval for each.

    The matrices are DataFrames, or single numbers if `x` and `y` were both vectors.

    Attributes
    ----------
    r : DataFrame
        The correlations.
    n : int or DataFrame
        The number of cases, or that of each pair if they differ.
    t : DataFrame
        The t statistics, with n - 2 degrees of freedom.
    p : DataFrame
        The two-sided p-values. Without `y`, those above the diagonal are adjusted.
    p_adj : array or DataFrame
        The adjusted p-values: those above the diagonal, column by column, or with `y` a matrix.
    se : DataFrame
        The standard errors of the correlations.
    sef : float, array, DataFrame or None
        The standard errors of their Fisher transforms.
    adjust : str
        The method of adjustment.
    sym : bool
        Whether the variables were correlated with each other, and not with `y`.
    ci, ci2 : DataFrame or None
        A row for each pair: its interval, correlation and p-value. `ci2` adds the adjusted p-value.
    ci_adj : DataFrame or None
        The intervals widened for the number of pairs: by Holm's rule if that is the adjustment,
        and otherwise by Bonferroni's.
    stars : DataFrame
        Each correlation as text, with a star for each of .05, .01 and .001 that `p` reaches.
    method : str
        The kind of correlation.
    alpha : float
        One minus the confidence level.
    call : str
        The call, as R would show it.
    """

    r: Any
    n: Any
    t: Any
    p: Any
    p_adj: Any
    se: Any
    sef: Any
    adjust: str
    sym: bool
    ci: pd.DataFrame | None
    ci2: pd.DataFrame | None
    ci_adj: pd.DataFrame | None
    stars: pd.DataFrame
    method: str
    alpha: float
    call: str = ""

    report_title: ClassVar = Term("Correlations")
    r_class = "psych corr.test"
    r_components = as_r_lists("r n t p p.adj se sef adjust sym ci ci2 ci.adj stars Call")


def corr_test(
    x: Data,
    y: Data | None = None,
    use: str = "pairwise",
    method: str = "pearson",
    adjust: str = "holm",
    alpha: float = 0.05,
    ci: bool = True,
    minlength: int = 5,
    normal: bool = True,
) -> CorrelationTests:
    """Test each of the correlations between variables, allowing for the number of tests.

    Parameters
    ----------
    x : DataFrame, array or vector
        The cases in rows.
    y : DataFrame, array or vector, optional
        More variables of the same cases. If it is given, each column of `x` is paired with each
        column of `y`.
    use : str, default "pairwise"
        Each pair uses the rows that have both values. "complete" drops incomplete rows. The other
        choices are those of `cor`.
    method : {"pearson", "kendall", "spearman"}, default "pearson"
        The kind of correlation.
    adjust : str, default "holm"
        The correction of the p-values: "holm", "hochberg", "hommel", "bonferroni", "BH" or its
        synonym "fdr", "BY", or "none".
    alpha : float, default 0.05
        One minus the confidence level of the intervals.
    ci : bool, default True
        Whether to compute the intervals.
    minlength : int, default 5
        The letters to which names are shortened in the table of intervals.
    normal : bool, default True
        Whether every p-value comes from the t statistic of Pearson's correlation. That is too
        cautious for Kendall's, so pass False to get those of ``cor_test(exact=False)``.

    Returns
    -------
    CorrelationTests
        The correlations, sample sizes, p-values and intervals.

    See Also
    --------
    cor_test : Test one correlation, exactly if it is of ranks.

    Notes
    -----
    In R, this is ``psych::corr.test``, or ``corTest``. ``sc.rprint(result, short=False)`` adds the
    intervals to the printed text.

    Examples
    --------
    >>> tests = sc.corr_test(sc.data("USArrests").iloc[:, :3])
    >>> sc.rprint(tests.ci, digits=2)
                 lower    r upper       p
    Murdr-Asslt  0.674 0.80  0.88 2.6e-12
    Murdr-UrbnP -0.213 0.07  0.34 6.3e-01
    Asslt-UrbnP -0.021 0.26  0.50 6.9e-02
    """
    from scipy.special import stdtr

    use, method = match_option("use", use, USES), match_option("method", method, list(METHODS))
    adjust, normal = match_option("adjust", adjust, ADJUSTMENTS), flag("normal", normal)
    alpha, ci = finite_number("alpha", alpha, above=0, below=1), flag("ci", ci)
    minlength = whole_number("minlength", minlength, 1)
    left, right = _tables(x, y, use)
    others = None if y is None else right.matrix(right.values)
    r = cor_for_tests(left.matrix(left.values), others, use, method)
    if y is None:
        # Rounding can leave a 1 just short, which would give it a finite t.
        np.fill_diagonal(r, np.diag(r).round())
    n = (~np.isnan(left.values)).T.astype(np.float64) @ ~np.isnan(right.values)
    if n.min() < 4:
        warn(Term("A pair has fewer than 4 cases, which are too few for a confidence interval."))
    with np.errstate(divide="ignore", invalid="ignore"):
        t = _undefined(r * np.sqrt(n - 2) / np.sqrt(1 - r * r), r)
        se = _undefined(np.sqrt((1 - r * r) / (n - 2)), r)
    p = _undefined(2 * stdtr(n - 2, -np.abs(t)), r)
    if method == "kendall" and not normal:
        p = _kendall_p_values(r, left.values, right.values)
    # The pairs run down the columns, and without y they lie below the diagonal.
    columns, rows = (
        np.triu_indices(len(r), 1) if y is None else np.indices(r.T.shape).reshape(2, -1)
    )
    raw, corrected = p[rows, columns], adjusted(p[rows, columns], adjust)
    p_adj = p.copy()
    if y is None:
        p[columns, rows] = corrected
    else:
        p_adj[rows, columns] = corrected

    axes = [None if is_vector(v) else table.columns for v, table in ((x, left), (y, right))]

    def labelled(values: Any) -> Any:
        if axes[0] is axes[1] is None:
            return values[0, 0].item()
        return mark_matrix(pd.DataFrame(values, *axes))

    # With normal=FALSE, R keeps the matrix of sizes even if they are equal ("tests-whole").
    has_one_size = n.min() == n.max() and normal
    sizes = n[0, 0] if has_one_size else n[rows, columns]
    with np.errstate(divide="ignore", invalid="ignore"):
        sef = 1 / np.sqrt(sizes - 3)
    names = [None if axis is None else axis.view() for axis in axes]
    pairs = _Pairs(rows, columns, names, minlength, r[rows, columns], sef.copy(), raw, corrected)
    is_symmetric = y is None
    if y is not None and sef.ndim:
        sef = labelled(sef.reshape(r.T.shape).T)
    is_listed = y is None and adjust != "none"
    return CorrelationTests(
        r=labelled(r),
        n=int(n[0, 0]) if has_one_size else labelled(n.astype(np.int64)),
        t=labelled(t),
        p=labelled(p),
        p_adj=p.T[np.tril_indices(len(p), -1)] if is_listed else labelled(p_adj),
        se=labelled(se),
        sef=sef if ci else None,
        adjust=adjust,
        sym=is_symmetric,
        ci=later(pairs.intervals, alpha, is_symmetric) if ci else None,
        ci2=later(pairs.with_adjusted_p, alpha, is_symmetric) if ci else None,
        ci_adj=later(pairs.widened, alpha, adjust, is_symmetric) if ci else None,
        stars=later(_starred, r, p, *axes),
        method=method,
        alpha=alpha,
    )


def _tables(x: Any, y: Any, use: str) -> tuple[NumericTable, NumericTable]:
    left = right = numeric_table(x, "x")
    if y is not None:
        right = numeric_table(y, "y")
        places = pd.Series(range(len(right.index)), right.index)
        has_labels = all(isinstance(each, pd.Series | pd.DataFrame) for each in (x, y))
        order = lined_up(places if has_labels else places.array, left.index, "y").to_numpy()
        right = NumericTable(right.values[order], left.index, right.columns)
    elif len(left.columns) < 2:
        raise StatclustError("corr_test() needs two variables. Give y too, or a table as x.")
    p, q = len(left.columns), len(right.columns)
    require_memory(40 * p * q, f"corr_test() of {max(p, q):,} columns", "Use fewer columns.")
    if use not in ("complete.obs", "na.or.complete"):
        return left, right
    if (complete := left.complete_rows() & right.complete_rows()).all():
        return left, right
    if not complete.any():
        raise StatclustError('No row is complete. Try use="pairwise".')
    left = left.rows(complete)
    return left, left if y is None else right.rows(complete)


def _undefined(values: Floats, r: Floats) -> Floats:
    """R prints NA where the correlation is missing, and NaN for any other failure."""
    return np.where(np.isnan(r), np.nan, np.where(np.isnan(values), NOT_A_NUMBER, values))


def _kendall_p_values(r: Floats, x: Floats, y: Floats) -> Floats:
    p = np.zeros(r.shape)
    for i, j in np.ndindex(r.shape):
        both = ~(np.isnan(x[:, i]) | np.isnan(y[:, j]))
        if y is x and j <= i:
            p[i, j] = np.nan if np.isnan(r[i, j]) else p[j, i]
        else:
            p[i, j] = 2 * min(
                rank_test("kendall", float(r[i, j]), x[both, i], y[both, j], False, False)[1]
            )
    return p


def _short_names(axis: pd.Index | None, length: int) -> Any:
    """R has NA for a missing name, and stops if two pairs are then called alike."""
    if axis is None or is_default_axis(axis):
        count = 1 if axis is None else len(axis)
        return np.array(["NA"] if count == 1 else [f"V{j + 1}" for j in range(count)], object)
    return np.array(abbreviated(texts(axis), length), object)


@dataclass(frozen=True)
class _Pairs:
    """What `ci`, `ci2` and `ci_adj` are made of. Each has the labels that R gives it."""

    rows: Ints
    columns: Ints
    #: The names of the variables on each side, or None for a vector.
    axes: list[pd.Index | None]
    minlength: int
    r: Floats
    sef: Any
    p: Floats
    p_adj: Floats

    def intervals(self, alpha: float, is_symmetric: bool) -> pd.DataFrame:
        first, second = (_short_names(axis, self.minlength) for axis in self.axes)
        before, after = (self.columns, self.rows) if is_symmetric else (self.rows, self.columns)
        lower, upper = self._bounds(alpha)
        figures = {"lower": lower, "r": self.r, "upper": upper, "p": self.p}
        return pd.DataFrame(figures, first[before] + "-" + second[after])

    def with_adjusted_p(self, alpha: float, is_symmetric: bool) -> pd.DataFrame:
        ci = self.intervals(alpha, is_symmetric)
        if is_symmetric:
            return ci.reset_index(drop=True).assign(**{"p.adj": self.p_adj})
        return ci.assign(pa=self.p_adj)

    def widened(self, alpha: float, adjust: str, is_symmetric: bool) -> pd.DataFrame:
        # Holm's rule asks more of each larger correlation.
        ranks = np.argsort(np.argsort(np.abs(self.r), kind="stable")) + 1
        lower, upper = self._bounds(alpha / (ranks if adjust == "holm" else len(self.r)))
        wide = pd.DataFrame({"lower.adj": lower, "r": self.r, "upper.adj": upper})
        return wide.drop(columns="r") if is_symmetric else wide

    def _bounds(self, level: Any) -> list[Floats]:
        from scipy.special import ndtri

        with np.errstate(all="ignore"):
            centre, margin = np.arctanh(self.r), -ndtri(level / 2) * self.sef
            return [_undefined(np.tanh(centre + side), self.r) for side in (-margin, margin)]


def _starred(r: Floats, p: Floats, *axes: pd.Index | None) -> pd.DataFrame:
    numbers, places = np.unique(round_values(r.ravel(), 2), return_inverse=True)
    shown = np.array(["NA" if np.isnan(x) else label_text(x) for x in numbers], object)
    marks = np.array(["***", "**", "*", " ", "?"], object)
    levels = np.searchsorted([0.001, 0.01, 0.05, 1.0], p.ravel())
    return mark_matrix(pd.DataFrame((shown[places] + marks[levels]).reshape(r.shape), *axes))
