"""`kmo` and `cortest_bartlett`: whether a correlation matrix is worth factoring."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import flag
from statclust._core.decompositions import unit_diagonal
from statclust._core.frames import Floats, numeric_table
from statclust._core.generics import report_items
from statclust._core.later import later
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import nested, variable_names
from statclust._core.types import Data
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, mark_not_a_number, r_lines
from statclust.reduction._loadings.text import PsychWriter, rounded_lines
from statclust.reduction._shared.correlations import Associations, read_associations
from statclust.reduction._shared.covariances import checked_n_obs, is_symmetric, labelled_square
from statclust.reduction._shared.extractions import with_diagonal
from statclust.reduction._shared.fit_statistics import (
    bartlett_multiplier,
    require_invertible,
    require_positive_definite,
    upper_tail,
)
from statclust.reporting import SIG, Item, Summary, Table, Term, sentences, terms


class KMO(Result):
    """Kaiser, Meyer and Olkin's measure of sampling adequacy.

    Attributes
    ----------
    msa : float
        The measure for all the variables together.
    msai : Series
        The measure for each variable.
    image : DataFrame
        The anti-image correlations.
    call : str
        The call in R's notation, as it is printed.
    """

    msa: float
    msai: pd.Series
    image: pd.DataFrame
    call: str = ""

    report_title: ClassVar = Term("Sampling Adequacy")
    r_class = "psych KMO"
    r_components = as_r_lists("MSA MSAi Image ImCov Call")

    @property
    def im_cov(self) -> pd.DataFrame:
        """The same as `image`, as in psych, although the name suggests covariances."""
        return self.image


class BartlettTest(Result):
    """Bartlett's test of sphericity.

    Attributes
    ----------
    chisq : float
        The chi-square statistic.
    p_value : float
        The probability of so large a statistic if the variables were uncorrelated.
    df : int
        The degrees of freedom, which are the number of pairs of variables.
    """

    chisq: float
    p_value: float
    df: int


def _require_correlations(given: Associations, job: str, remedy: str = "") -> None:
    if not given.is_correlation:
        raise StatclustError(
            f"{job} was given a matrix whose diagonal is not 1. If these are covariances, convert "
            f"them to correlations with cov2cor().{remedy}"
        )


def kmo(r: Data) -> KMO:
    """Measure how well variables suit a factor analysis, by the Kaiser-Meyer-Olkin index.

    The index is near 1 when the partial correlations are small beside the plain ones, as they are
    when the variables share factors.

    Parameters
    ----------
    r : DataFrame, array or dict
        The cases in rows, or their correlation matrix. If values are missing, each pair of
        variables uses the rows that have both.

    Returns
    -------
    KMO
        The overall measure `msa`, and each variable's in `msai`.

    See Also
    --------
    cortest_bartlett : A test that the variables are uncorrelated.

    Notes
    -----
    In R, this is ``psych::KMO``. A covariance matrix is an error here, where psych takes it for
    cases. Convert it with `cov2cor`.

    Examples
    --------
    >>> sc.rprint(sc.kmo(sc.data("USArrests")).msa)
    [1] 0.653815
    """
    given = read_associations(r, "r", None, "kmo()")
    _require_correlations(given, "kmo()")
    require_invertible(given.matrix, given.n_obs, "kmo()")
    inverse, names = np.asarray(np.linalg.inv(given.matrix.values)), given.matrix.columns
    if (np.diag(inverse) <= 0).any():
        require_positive_definite(given.matrix, given.n_obs, "kmo()")
    image = unit_diagonal(inverse)
    plain, partial = (
        (with_diagonal(x, 0.0) ** 2).sum(axis=0) for x in (given.matrix.values, image)
    )
    with np.errstate(invalid="ignore"):
        each, overall = plain / (plain + partial), plain.sum() / (plain + partial).sum()
    return KMO(
        msa=float(mark_not_a_number(overall)),
        msai=pd.Series(mark_not_a_number(each), names),
        image=later(labelled_square, image, names),
    )


def cortest_bartlett(r: Data, n: int | None = None, diag: bool | None = None) -> BartlettTest:
    """Test whether the variables are uncorrelated, by Bartlett's test of sphericity.

    A small p-value says that there are correlations for a factor analysis to explain.

    Parameters
    ----------
    r : DataFrame, array or dict
        The cases in rows, their correlation matrix, or the `residual` of a fit. If values are
        missing, each pair of variables uses the rows that have both.
    n : int, optional
        The number of cases behind a matrix. It is not needed for cases.
    diag : bool, optional
        Whether to put ones on the diagonal of a matrix of residual correlations before testing it.
        By default that is done for a fit's `residual` alone, so that covariances are not taken for
        residuals.

    Returns
    -------
    BartlettTest
        The statistic `chisq`, its `df` and its `p_value`.

    See Also
    --------
    kmo : The Kaiser-Meyer-Olkin measure of sampling adequacy.

    Notes
    -----
    In R, this is ``psych::cortest.bartlett``. A matrix without `n` is an error here, where psych
    assumes 100 cases.

    Examples
    --------
    >>> sc.rprint(sc.cortest_bartlett(sc.data("USArrests")).chisq)
    [1] 88.28815
    """
    job, n = "cortest_bartlett()", checked_n_obs(n, "n")
    is_residual = isinstance(r, pd.DataFrame) and bool(r.attrs.get("residual"))
    if is_residual if diag is None else flag("diag", diag):
        r = _with_unit_diagonal(r)
    given = read_associations(r, "r", n, job)
    _require_correlations(given, job, " If they are residuals, pass diag=True.")
    if given.n_obs is None:
        raise StatclustError(f"{job} of a matrix needs n, the number of cases behind it.")
    require_positive_definite(given.matrix, given.n_obs, job)
    return sphericity(given.matrix.values, given.n_obs)


def _with_unit_diagonal(r: Any) -> Any:
    """Cases, and covariances with a variance above 1, cannot be residuals and stay as they are."""
    if isinstance(r, Mapping) and "cov" in r:
        return r
    table = numeric_table(r, "r")
    is_square = len(table.index) == len(table.columns)
    if not (is_square and is_symmetric(table.values)) or np.diag(table.values).max() > 1:
        return r
    return labelled_square(with_diagonal(table.values, 1.0), table.columns)


def sphericity(correlations: Floats, n: float) -> BartlettTest:
    p = len(correlations)
    chisq = float(-np.linalg.slogdet(correlations)[1] * bartlett_multiplier(n, p, 0))
    df = p * (p - 1) // 2
    return BartlettTest(chisq, upper_tail(chisq, df), df)


@r_lines.register
def _kmo_lines(x: KMO, options: PrintOptions) -> list[str]:
    return [
        "Kaiser-Meyer-Olkin factor adequacy",
        f"Call: {x.call}",
        f"Overall MSA =  {PsychWriter(options).rounded(x.msa)}",
        "MSA for each item = ",
        *rounded_lines(x.msai, options),
    ]


@r_lines.register
def _bartlett_lines(x: BartlettTest, options: PrintOptions) -> list[str]:
    return r_lines({"chisq": x.chisq, "p.value": x.p_value, "df": x.df}, options)


def adequacy_table(msa: float | None, test: BartlettTest | None) -> Table:
    rows: list[Any] = (
        [] if msa is None else [(Term("Kaiser-Meyer-Olkin Measure of Sampling Adequacy"), msa, 3)]
    )
    if test is not None:
        labels = nested(
            [Term("Bartlett's Test of Sphericity")], terms("Approx. Chi-Square", "df", "Sig.")
        )
        rows += zip(labels, (test.chisq, test.df, test.p_value), (3, 0, SIG), strict=True)
    labels, values, decimals = map(list, zip(*rows, strict=True))
    return Table(Term("KMO and Bartlett's Test"), values, labels, [""], decimals=np.c_[decimals])


def adequacy_sentences(adequacy: KMO | None, test: BartlettTest | None) -> Iterator[str]:
    if adequacy is not None and np.isfinite(adequacy.msa):
        yield Term(
            "The Kaiser-Meyer-Olkin measure of sampling adequacy is KMO = {}.",
            sentences.coefficient(adequacy.msa, 3),
        )
    if test is not None:
        figures = sentences.significance_test("χ²", [test.df], test.chisq, test.p_value)
        if test.p_value < 0.05:
            yield Term("Bartlett's test of sphericity is significant, {}.", figures)
        else:
            yield Term("Bartlett's test of sphericity is not significant, {}.", figures)


def adequacy_cautions(
    adequacy: KMO | None, test: BartlettTest | None, names: Sequence[str]
) -> Iterator[str]:
    if adequacy is None:
        yield Term("The matrix is not positive definite, so there is no KMO or Bartlett's test.")
        return
    if adequacy.msa < 0.6:
        yield Term("KMO is below .60, so the variables are poorly suited to a factor analysis.")
    # That of two variables is .50 exactly, but for rounding.
    if low := [names[i] for i in np.flatnonzero(adequacy.msai < 0.5 - 1e-12).tolist()]:
        yield Term("The sampling adequacy (MSA) is below .50 for {}.", sentences.listed(low))
    if test is not None and test.p_value >= 0.05:
        yield Term(
            "Bartlett's test is not significant at .05, so the variables may be uncorrelated."
        )


@report_items.register
def _kmo_items(x: KMO) -> list[Item]:
    names = variable_names(x.msai.index)
    results = list(adequacy_sentences(x, None))
    if x.msai.notna().any():
        low, high = (sentences.coefficient(value, 3) for value in (x.msai.min(), x.msai.max()))
        results.append(Term("The variables' own measures run from {} to {}.", low, high))
    return [
        Summary("", (), results, adequacy_cautions(x, None, names), names),
        adequacy_table(x.msa, None),
        Table(Term("Measures of Sampling Adequacy (MSA)"), x.msai, names, ["MSA"]),
    ]


@report_items.register
def _bartlett_items(x: BartlettTest) -> list[Item]:
    return [adequacy_table(None, x)]
