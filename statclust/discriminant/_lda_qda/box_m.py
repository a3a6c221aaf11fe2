"""`box_m`: whether groups share one covariance matrix."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.decompositions import qr_triangle
from statclust._core.frames import Floats
from statclust._core.generics import report_items
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import nested, texts
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, mark_matrix, number_text, p_value_cells, r_lines
from statclust.discriminant._lda_qda.classifier import Classifier
from statclust.discriminant._lda_qda.quadratic import covariance_roots, log_determinant
from statclust.discriminant._lda_qda.training import training_cases
from statclust.reporting import SIG, Footnote, Item, Summary, Table, Term, sentences as say, terms

#: The test is so sensitive that it is usually judged at this level.
BOX_LEVEL = 0.001


class BoxM(Result):
    """Box's test of equal covariance matrices, with both of his approximations.

    Attributes
    ----------
    m : float
        Box's M.
    statistic, p_value : float
        The chi-square approximation, which R's packages report, and its p-value.
    parameter : int
        The degrees of freedom of the chi-square, which are also the first of the F.
    f, df2, f_p_value : float
        The F approximation, which SPSS reports, its second degrees of freedom, and its p-value.
    log_det : Series
        The log determinant of each group's covariance matrix and, last, of the pooled one.
    pooled : DataFrame
        The pooled covariance matrix within the groups.
    """

    m: float
    statistic: float
    parameter: int
    p_value: float
    f: float
    df2: float
    f_p_value: float
    log_det: pd.Series
    pooled: pd.DataFrame

    report_title: ClassVar = Term("Box's Test of Equality of Covariance Matrices")
    r_components = as_r_lists("statistic p.value parameter")


def box_m(
    x: str | Data | Classifier | None = None,
    grouping: Data | None = None,
    *,
    formula: str | None = None,
    data: Data | None = None,
    subset: str | Vector | None = None,
    na_action: str | None = None,
) -> BoxM:
    """Test whether every group has the same covariance matrix, as `lda` assumes.

    This is Box's M test. It is sensitive to departures from normality too. Every group needs more
    cases than there are variables.

    Parameters
    ----------
    x : DataFrame, array, str, LDA or QDA
        The cases in rows, a formula such as ``"group ~ a + b"``, or a fit, whose own cases are
        tested. A fit takes no other argument.
    grouping : vector, optional
        Each row's group, if `x` is a table. After a formula, the data may stand here instead.
    formula : str, optional
        The formula, if it is given by name and not as `x`.
    data : DataFrame, optional
        The table whose columns the formula names. See :doc:`/reference/formulas`.
    subset : vector or str, optional
        The rows to use: True or False for each row, row numbers from 1 (negative ones are left
        out), row labels, or a condition on the columns such as ``"age > 30"``. By default all rows
        are used.
    na_action : {"na.omit", "na.exclude", "na.fail"}, optional
        What to do with rows that have missing values. ``"na.omit"`` drops them. ``"na.exclude"``
        drops them too, but keeps their places, empty, in the results for each case. ``"na.fail"``
        raises an error. By default they are dropped after a formula, and are an error in a table.

    Returns
    -------
    BoxM
        The statistic `m`, with its chi-square and F approximations.

    Notes
    -----
    In R, this is ``rstatix::box_m``, which gives the chi-square approximation. The F approximation
    is SPSS's.

    References
    ----------
    Box (1949), *Biometrika* 36, 317-346.

    Examples
    --------
    >>> test = sc.box_m("Species ~ .", data=sc.data("iris"))
    >>> sc.rprint([test.m, test.statistic, test.f], digits=5)
    [1] 146.6632 140.9430   7.0453
    """
    if isinstance(x, Classifier):
        if any(given is not None for given in (grouping, formula, data, subset, na_action)):
            raise StatclustError("box_m() of a fit tests the fit's own cases, and takes no more.")
        training = x.training
    else:
        training = training_cases("box_m()", x, grouping, formula, data, subset, na_action)
    roots = covariance_roots(training, "box_m()")
    return box_test(roots, training.counts - 1.0, training.groups, training.table.columns)


def box_test(roots: Floats | list[Floats], freedoms: Floats, groups: Any, columns: Any) -> BoxM:
    """Each root R is invertible, and R'R is a group's covariance matrix."""
    from scipy.special import chdtrc, fdtrc

    n_groups, p, total = len(roots), len(roots[0]), freedoms.sum()
    weighted = [
        root * math.sqrt(freedom / total) for root, freedom in zip(roots, freedoms, strict=True)
    ]
    pooled_root = qr_triangle(np.vstack(weighted))
    own, pooled = log_determinant(np.asarray(roots)), float(log_determinant(pooled_root))
    m = max(float(freedoms @ (pooled - own)), 0.0)
    df1 = (n_groups - 1) * p * (p + 1) // 2
    first = ((1 / freedoms).sum() - 1 / total) * (2 * p * p + 3 * p - 1) / (6 * (p + 1))
    second = ((1 / freedoms**2).sum() - 1 / total**2) * (p - 1) * (p + 2) / 6
    first, second = float(first / (n_groups - 1)), float(second / (n_groups - 1))
    f, df2 = _f_approximation(m, df1, first, second)
    return BoxM(
        m=m,
        statistic=m * (1 - first),
        parameter=df1,
        p_value=float(chdtrc(df1, m * (1 - first))),
        f=f,
        df2=df2,
        f_p_value=float(fdtrc(df1, df2, f)),
        log_det=pd.Series([*own, pooled], [*groups, "pooled"]),
        pooled=mark_matrix(pd.DataFrame(pooled_root.T @ pooled_root, columns, columns)),
    )


def _f_approximation(m: float, df1: int, first: float, second: float) -> tuple[float, float]:
    df2 = (df1 + 2) / abs(second - first**2)
    if second > first**2:
        return m * (1 - first - df1 / df2) / df1, df2
    limit = df2 / (1 - first + 2 / df2)
    return (df2 * m / (df1 * (limit - m)) if m < limit else math.inf), df2


@r_lines.register
def _box_lines(x: BoxM, options: PrintOptions) -> list[str]:
    def p_value(p: float) -> str:
        (cell,) = p_value_cells([p], max(options.digits - 3, 1))
        return f"p-value {cell}" if cell.startswith("<") else f"p-value = {cell}"

    digits = max(options.digits - 2, 1)
    m, chisq, f, df2 = (number_text(value, digits) for value in (x.m, x.statistic, x.f, x.df2))
    return [
        *("", "\tBox's M-test for Homogeneity of Covariance Matrices", ""),
        f"M = {m}",
        f"Chi-Sq (approx.) = {chisq}, df = {x.parameter}, {p_value(x.p_value)}",
        f"F (approx.) = {f}, df1 = {x.parameter}, df2 = {df2}, {p_value(x.f_p_value)}",
        "",
    ]


def log_determinants_table(
    title: str, labels: list[Any], ranks: Any, logs: Any, row_title: Any
) -> Table:
    singular = [(row, 1) for row in np.flatnonzero(np.isnan(logs)).tolist()]
    return Table(
        title,
        np.column_stack(np.broadcast_arrays(ranks, logs)),
        labels,
        terms("Rank", "Log Determinant"),
        row_title=row_title,
        decimals=[0, 3],
        footnotes=[Footnote(Term("Singular"), singular)] if singular else [],
    )


def box_test_table(title: str, test: BoxM, footnotes: Sequence[str] = ()) -> Table:
    return Table(
        title,
        [test.m, test.f, test.parameter, test.df2, test.f_p_value],
        [Term("Box's M"), *nested([Term("F")], terms("Approx.", "df1", "df2", "Sig."))],
        [""],
        decimals=[[3], [3], [0], [3], [SIG]],
        caption=Term("Tests null hypothesis of equal population covariance matrices."),
        footnotes=footnotes,
    )


def box_tables(test: BoxM, row_title: Any = "") -> list[Table]:
    labels = [*texts(test.log_det.index[:-1]), Term("Pooled within-groups")]
    return [
        log_determinants_table(
            Term("Log Determinants"), labels, len(test.pooled), test.log_det.to_numpy(), row_title
        ),
        box_test_table(Term("Test Results"), test),
    ]


def box_sentence(x: BoxM) -> Term:
    test = say.significance_test("F", [x.parameter, x.df2], x.f, x.f_p_value)
    return Term(
        "Box's test of equal covariance matrices {} at the .001 level, M = {}, {}.",
        Term("was significant") if x.f_p_value < BOX_LEVEL else Term("was not significant"),
        say.number(x.m),
        test,
    )


@report_items.register
def _box_items(x: BoxM) -> list[Item]:
    caution = Term(
        "The test also reacts to non-normal data, and in a large sample to small differences."
    )
    cautions = [caution] if x.f_p_value < BOX_LEVEL else []
    return [Summary(results=[box_sentence(x)], cautions=cautions), *box_tables(x)]
