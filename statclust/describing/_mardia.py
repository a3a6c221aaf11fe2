"""`mardia`: multivariate skewness and kurtosis. Mardia (1970), *Biometrika* 57, 519-530."""

import math
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import flag
from statclust._core.decompositions import refuse_constant, require_full_rank
from statclust._core.frames import Floats, numeric_table, require_complete
from statclust._core.generics import plot as draw, report_items
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import case_table
from statclust._core.types import Axes, Data
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, current_options, number_text, r_lines
from statclust.base import round_values, signif
from statclust.graphics import (
    axes_or_new_page,
    draw_axis,
    draw_box,
    draw_xy,
    graphical,
    line_style,
    set_window,
    write_titles,
)
from statclust.reporting import SIG, Figure, Item, Say, Summary, Table, Term, sentences, terms


class Mardia(Result):
    """Mardia's two tests of multivariate normality.

    Attributes
    ----------
    n_obs, n_var : int
        The numbers of complete cases and of variables.
    b1p, b2p : float
        The multivariate skewness and kurtosis. Normal data have about 0 and p(p + 2).
    skew, small_skew : float
        The chi-squared statistic of the skewness, and that with a correction for small samples.
    p_skew, p_small : float
        Their p-values.
    kurtosis : float
        The normal deviate of the kurtosis.
    p_kurt : float
        Its two-sided p-value.
    d : Series
        Each case's Mahalanobis distance from the mean, not squared.
    df : int
        The degrees of freedom of the test of skewness.
    call : str
        The call, as R would show it.
    """

    n_obs: int
    n_var: int
    b1p: float
    b2p: float
    skew: float
    small_skew: float
    p_skew: float
    p_small: float
    kurtosis: float
    p_kurt: float
    d: pd.Series
    df: int
    call: str = ""

    report_title: ClassVar = Term("Multivariate Normality")
    r_class = "psych mardia"
    r_components = as_r_lists(
        "n.obs n.var b1p b2p skew small.skew p.skew p.small kurtosis p.kurt d Call"
    )


def mardia(x: Data, na_rm: bool = True, plot: bool = False) -> Mardia:
    """Test whether the skewness and kurtosis of several variables are those of normal data.

    Parameters
    ----------
    x : DataFrame, array or vector
        The cases in rows. Before a discriminant analysis, test each group by itself.
    na_rm : bool, default True
        Whether incomplete rows are dropped. Otherwise they are refused.
    plot : bool, default False
        Whether to draw the Q-Q plot of the distances at once, as R does by default.
        ``sc.plot(result)`` draws it too.

    Returns
    -------
    Mardia
        The two tests, and each case's distance from the mean.

    Notes
    -----
    In R, this is ``psych::mardia``. As there, the covariances have the divisor n - 1, where Mardia
    has n. The memory needed grows with the cases, and not with their square.

    References
    ----------
    Mardia (1970), *Biometrika* 57, 519-530, and (1974), *Sankhya B* 36, 115-128.

    Examples
    --------
    >>> test = sc.mardia(sc.data("iris").iloc[:50, :4])
    >>> sc.rprint([test.p_skew, test.p_kurt], digits=3)
    [1] 0.236 0.448
    """
    from scipy.special import chdtrc, ndtr

    table, plot = numeric_table(x), flag("plot", plot)
    table.refuse_empty_columns("mardia()")
    if flag("na_rm", na_rm):
        table = table.rows(table.complete_rows())
    n, p = table.values.shape
    if n <= p:
        raise StatclustError(f"mardia() needs more complete cases than the {p} variables, not {n}.")
    require_complete(table, "mardia()")
    refuse_constant(table.columns, table.constant_columns(), "mardia()")
    centred = table.values - table.values.mean(axis=0)
    require_full_rank(centred.T @ centred, table.columns, "mardia()")
    # Products of these rows are those of the cases under the inverse covariance matrix.
    sphered = np.linalg.qr(centred)[0] * math.sqrt(n - 1)
    squares = np.einsum("ij,ij->i", sphered, sphered)
    b1p, b2p = _sum_of_cubed_products(sphered) / n**2, float(squares @ squares) / n
    df, skew, small_divisor = p * (p + 1) * (p + 2) // 6, n * b1p / 6, (n + 1) * (p + 1) - 6
    small = b1p * (p + 1) * (n + 1) * (n + 3) / (6 * small_divisor) if small_divisor else math.nan
    kurtosis = (b2p - p * (p + 2)) / math.sqrt(8 * p * (p + 2) / n)
    result = Mardia(
        n_obs=n,
        n_var=p,
        b1p=b1p,
        b2p=b2p,
        skew=skew,
        small_skew=small,
        p_skew=float(chdtrc(df, skew)),
        p_small=float(chdtrc(df, small)),
        kurtosis=kurtosis,
        # Taken from 1, a p-value below 1e-16 is 0, which is what R prints.
        p_kurt=2 * float(1 - ndtr(abs(kurtosis))),
        d=pd.Series(np.sqrt(squares), table.index),
        df=df,
    )
    if plot:
        draw(result)
    return result


def _sum_of_cubed_products(z: Floats) -> float:
    """Over all pairs of rows. It is also the sum of the squared third moments of the columns."""
    n, p = z.shape
    total = 0.0
    if p * p > 3 * n:
        for start in range(0, n, 64):
            products = z[start : start + 64] @ z.T
            total += np.vdot(products * products, products)
        return float(total)
    columns = np.ascontiguousarray(z.T)
    for j in range(p):
        # A moment whose first column is j stands for each order of its three columns.
        moments = ((columns[j:] * columns[j]) @ columns[j:].T) ** 2
        total += moments[0, 0] + 3 * moments[0, 1:].sum() + 3 * moments[1:, 1:].sum()
    return float(total)


@r_lines.register
def _mardia_lines(x: Mardia, options: PrintOptions) -> list[str]:
    digits, shown = options.digits_or(2), current_options().digits
    b1p, skew, small, b2p, kurtosis = (
        number_text(value, shown)
        for value in round_values(
            np.array([x.b1p, x.skew, x.small_skew, x.b2p, x.kurtosis]), digits
        )
    )
    p_skew, p_small, p_kurt = (
        number_text(signif(p, digits), shown) for p in (x.p_skew, x.p_small, x.p_kurt)
    )
    return [
        f"Call: {x.call}",
        "",
        "Mardia tests of multivariate skew and kurtosis",
        "Use describe(x) the to get univariate tests",
        f"n.obs = {x.n_obs}   num.vars =  {x.n_var} ",
        f"b1p =  {b1p}   skew =  {skew}  with probability  <=  {p_skew}",
        f" small sample skew =  {small}  with probability <=  {p_small}",
        f"b2p =  {b2p}   kurtosis =  {kurtosis}  with probability <=  {p_kurt}",
    ]


@draw.register
def _plot_distances(
    x: Mardia,
    *,
    main: str | None = "Normal Q-Q Plot",
    xlab: str = "Theoretical Quantiles",
    ylab: str = "Sample Quantiles",
    ax: Axes | None = None,
) -> Axes:
    """The cases' distances against normal quantiles, with a line through the quartiles.

    Parameters
    ----------
    main, xlab, ylab : str, optional
        The titles.
    ax : Axes, optional
        Where to draw. By default a new figure is made.
    """
    from scipy.special import ndtri

    ax, distances = axes_or_new_page(ax, layout="fitted"), np.sort(x.d.to_numpy())
    # ?ppoints gives these plotting positions.
    offset = 3 / 8 if x.n_obs <= 10 else 1 / 2
    expected = ndtri((np.arange(1, x.n_obs + 1) - offset) / (x.n_obs + 1 - 2 * offset))
    style = graphical()
    set_window(ax, expected[[0, -1]], distances[[0, -1]], style)
    draw_xy(ax, expected, distances, "p", style)
    for side in (1, 2):
        draw_axis(ax, side, style)
    draw_box(ax, style.bty)
    quartiles = zip(ndtri([0.25, 0.75]), np.quantile(distances, [0.25, 0.75]), strict=True)
    ax.axline(*quartiles, color="black", **line_style(1, 1))
    write_titles(ax, style, main, None, xlab, ylab)
    return ax


def _draw_for_report(x: Mardia, ax: Any, say: Say) -> None:
    across, up = say(Term("Expected Normal Value")), say(Term("Mahalanobis Distance"))
    _plot_distances(x, main=None, xlab=across, ylab=up, ax=ax)


@report_items.register
def _mardia_items(x: Mardia) -> list[Item]:
    skew = sentences.significance_test("χ²", [x.df], x.skew, x.p_skew)
    kurtosis = sentences.number(x.kurtosis), sentences.p_value(x.p_kurt)
    caution = Term("A test has p below .05, so the data are unlikely to be multivariate normal.")
    return [
        Summary(
            Term("The data are {} complete cases.", sentences.count(x.n_obs)),
            results=[
                Term("The test of multivariate skewness gives {}.", skew),
                Term("The test of multivariate kurtosis gives z = {}, {}.", *kurtosis),
            ],
            cautions=[caution] if min(x.p_skew, x.p_kurt) < 0.05 else [],
        ),
        Table(
            Term("Mardia's Tests"),
            [
                [x.n_obs, x.b1p, x.skew, x.df, x.p_skew],
                [x.n_obs, x.b1p, x.small_skew, x.df, x.p_small],
                [x.n_obs, x.b2p, x.kurtosis, np.nan, x.p_kurt],
            ],
            terms("Skewness", "Skewness, Small Sample", "Kurtosis"),
            terms("N", "Coefficient", "Statistic", "df", "Sig."),
            decimals=[0, 3, 3, 0, SIG],
            caption=Term("The statistic is χ² for skewness, and z for kurtosis."),
        ),
        Figure(Term("Normal Q-Q Plot"), partial(_draw_for_report, x), (4.8, 4.8)),
        case_table(Term("Casewise Statistics"), x.d, columns=[Term("Mahalanobis Distance")]),
    ]
