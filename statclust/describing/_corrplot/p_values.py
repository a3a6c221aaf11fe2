"""`cor_mtest`: the p-values and the intervals that `corrplot` marks."""

from itertools import combinations
from typing import ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, match_option
from statclust._core.frames import Floats, NumericTable, numeric_table
from statclust._core.generics import report_items
from statclust._core.memory import require_memory
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import variable_names
from statclust._core.types import Data
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, axis_labels, mark_matrix, r_lines
from statclust.base import cor
from statclust.describing._correlations.pair import cor_test
from statclust.reporting import Item, Table, Term


class CorMtest(Result):
    """A test of each pair of variables. Each table has a row and a column for each variable.

    Attributes
    ----------
    p : DataFrame
        The two-sided p-values, which are not adjusted for the number of tests. The diagonal is 0.
    low_ci, upp_ci : DataFrame
        The ends of the confidence intervals, which only Pearson's correlations have.
    """

    p: pd.DataFrame
    low_ci: pd.DataFrame
    upp_ci: pd.DataFrame

    report_title: ClassVar = Term("Correlations")
    r_components = as_r_lists("p lowCI uppCI")


def cor_mtest(
    mat: Data, *, method: str = "pearson", exact: bool | None = None, conf_level: float = 0.95
) -> CorMtest:
    """Test the correlation of every pair of variables, on the cases that have both.

    Parameters
    ----------
    mat : DataFrame or array
        The cases in rows. A correlation matrix would be taken for cases too.
    method : {"pearson", "kendall", "spearman"}, default "pearson"
        The kind of correlation.
    exact : bool, optional
        Whether the p-values of rank correlations are exact, as in `cor_test`.
    conf_level : float, default 0.95
        The confidence level of the intervals.

    Returns
    -------
    CorMtest
        The matrices `p`, `low_ci` and `upp_ci`.

    See Also
    --------
    corrplot : The picture that takes them.
    corr_test : The same tests, with an adjustment for their number.

    Notes
    -----
    In R, this is ``corrplot::cor.mtest``.

    Examples
    --------
    >>> sc.rprint(sc.round(sc.cor_mtest(sc.data("USArrests").iloc[:, :3]).p, 3))
             Murder Assault UrbanPop
    Murder    0.000   0.000    0.631
    Assault   0.000   0.000    0.069
    UrbanPop  0.631   0.069    0.000
    """
    method = match_option("method", method, ["pearson", "kendall", "spearman"])
    level = finite_number("conf_level", conf_level, above=0, at_most=1)
    table = numeric_table(mat, "mat")
    table.refuse_infinite("cor_mtest()")
    count = len(table.columns)
    require_memory(10 * count**2, "cor_mtest()", "Use fewer variables.")
    if method == "pearson":
        matrices = _pearson_tests(table, level)
    else:
        matrices = np.full((3, count, count), np.nan)
        for i, j in combinations(range(count), 2):
            test = cor_test(table.values[:, i], table.values[:, j], method=method, exact=exact)
            matrices[0, i, j] = matrices[0, j, i] = test.p_value
    matrices[:, range(count), range(count)] = [[0], [1], [1]]
    return CorMtest(*(mark_matrix(pd.DataFrame(x, table.columns, table.columns)) for x in matrices))


def _pearson_tests(table: NumericTable, level: float) -> Floats:
    from scipy.special import ndtri, stdtr

    is_present = (~np.isnan(table.values)).astype(np.float64)
    n = is_present.T @ is_present
    if n.min() < 3:
        pair = (axis_labels(table.columns)[j] for j in np.argwhere(n < 3)[0])
        raise StatclustError("cor_mtest() needs 3 cases that have both {} and {}.".format(*pair))
    r = np.asarray(cor(table.matrix(table.values), use="pairwise"))
    with np.errstate(divide="ignore", invalid="ignore"):
        p = 2 * stdtr(n - 2, -np.abs(np.sqrt(n - 2) * r / np.sqrt(1 - r * r)))
        margin = np.where(n > 3, ndtri((1 + level) / 2) / np.sqrt(n - 3), np.nan)
        return np.array([p, np.tanh(np.arctanh(r) - margin), np.tanh(np.arctanh(r) + margin)])


@r_lines.register
def _tests_lines(x: CorMtest, options: PrintOptions) -> list[str]:
    return r_lines({"p": x.p, "lowCI": x.low_ci, "uppCI": x.upp_ci}, options)


@report_items.register
def _tests_items(x: CorMtest) -> list[Item]:
    names, is_diagonal = variable_names(x.p.columns), np.eye(len(x.p), dtype=np.bool_)
    tables = {Term("Sig. (2-tailed)"): x.p}
    if x.low_ci.mask(is_diagonal).notna().any(axis=None):
        tables |= {Term("Lower Bound"): x.low_ci, Term("Upper Bound"): x.upp_ci}
    return [Table(title, table.mask(is_diagonal), names, names) for title, table in tables.items()]
