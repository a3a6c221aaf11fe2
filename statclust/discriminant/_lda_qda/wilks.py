"""`wilks`: the canonical analysis behind a linear discriminant fit."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.decompositions import order_by_largest
from statclust._core.frames import Floats, Mask
from statclust._core.generics import report_items
from statclust._core.result import Result
from statclust._core.table_parts import enough_decimals, numbered, texts, variable_names
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, r_lines
from statclust.discriminant._lda_qda.linear import LDA, discriminant_axes, fit_lda
from statclust.discriminant._lda_qda.parts import LEVEL, section_lines, with_p_values
from statclust.discriminant._lda_qda.training import Training
from statclust.reporting import SIG, Footnote, Item, Summary, Table, Term, sentences as say, terms

#: The most functions that a summary describes, and that the body of a document shows.
LEADING = 3
#: The least structure coefficient that is interpreted.
SALIENT = 0.3
_MOST_CORRELATES = 3


class Wilks(Result):
    """Tests of the discriminant functions, and the tables that help to read them.

    Attributes
    ----------
    lambda_ : Series
        Wilks' lambda for functions 1 through k, 2 through k, and so on.
    chisq : Series
        Bartlett's approximation for each lambda, ``-(n - 1 - (p + groups) / 2) * log(lambda)``.
    df, p_value : Series
        The degrees of freedom and the p-value of each chi-square.
    eigenvalues : Series
        Each function's ratio of sums of squares between and within groups.
    canonical_correlations : Series
        Each function's correlation with group membership.
    coefficients : DataFrame
        The coefficients, which give scores whose pooled variance within groups is 1.
    constants : Series
        What each function adds to the cases times its coefficients.
    standardized : DataFrame
        The coefficients times the variables' pooled standard deviations within groups.
    structure : DataFrame
        The pooled correlations, within groups, between the variables and the functions.
    centroids : DataFrame
        Each group's mean scores.
    """

    lambda_: pd.Series
    chisq: pd.Series
    df: pd.Series
    p_value: pd.Series
    eigenvalues: pd.Series
    canonical_correlations: pd.Series
    coefficients: pd.DataFrame
    constants: pd.Series
    standardized: pd.DataFrame
    structure: pd.DataFrame
    centroids: pd.DataFrame

    report_title: ClassVar = Term("The Discriminant Functions")

    def percentages(self) -> pd.Series:
        # Of the variance between the groups.
        return 100 * self.eigenvalues / self.eigenvalues.sum()

    def significant(self) -> int:
        # The tests are made in turn, and stop at the first that fails.
        return int(np.argmin([*(self.p_value < LEVEL), False]))

    def to_frame(self) -> pd.DataFrame:
        """The tests as one table.

        Returns
        -------
        DataFrame
            Lambda, chi-square, degrees of freedom and p, with a row for each test.
        """
        tests = {"lambda": self.lambda_, "chisq": self.chisq, "df": self.df, "p": self.p_value}
        return pd.DataFrame(tests)


def wilks(fit: LDA) -> Wilks:
    """Test the functions of an `lda` fit by Wilks' lambda, and give their canonical tables.

    The figures describe the sample. So the groups count by their sizes, and covariances have the
    divisor n less the number of groups, whatever the fit's `prior` and `method`. If the fit used
    the defaults, the functions are its own, signs included.

    Parameters
    ----------
    fit : LDA
        The result of `lda`.

    Returns
    -------
    Wilks
        The tests, the eigenvalues, the raw and standardised coefficients, the structure matrix and
        the centroids.

    Notes
    -----
    R has no namesake. The figures are those that SPSS's ``DISCRIMINANT`` prints.

    Examples
    --------
    >>> tests = sc.wilks(sc.lda("Species ~ .", data=sc.data("iris")))
    >>> sc.rprint(tests.to_frame(), digits=4)
                 lambda  chisq df          p
    1 through 2 0.02344 546.12  8 8.871e-113
    2           0.77797  36.53  3  5.786e-08
    """
    if not isinstance(fit, LDA):
        raise StatclustError(
            f"wilks() takes the result of lda() without cv=True, not a {type(fit).__name__}."
        )
    training = fit.training
    if fit.method == "t":
        # The tests rest on the ordinary means and sums of squares.
        fit = fit_lda(training, None, fit.tol, "moment")
    n_groups, shares = len(fit.counts), training.counts / fit.n
    sphering = fit.sphering * np.sqrt(training.error_df / fit.n if fit.method == "mle" else 1)
    scaling, svd = discriminant_axes(training.means, fit.n, sphering, shares, n_groups - 1, fit.tol)
    return canonical_analysis(fit, scaling, svd, shares)


def within_correlations(training: Training, scaling: Floats) -> Floats:
    """Of each variable with each function, pooled within groups. A constant variable has none."""
    root = training.within_root
    scores = root @ scaling
    with np.errstate(invalid="ignore"):
        return (
            root.T @ scores / np.outer(np.linalg.norm(root, axis=0), np.linalg.norm(scores, axis=0))
        )


def canonical_analysis(fit: LDA, scaling: Floats, svd: Floats, shares: Floats) -> Wilks:
    """For these functions, whose origin is the groups' mean when weighted by `shares`."""
    from scipy.special import chdtrc

    training, freedom, means = fit.training, fit.training.error_df, fit.means.to_numpy()
    n, n_groups, rank = fit.n, len(fit.counts), fit.sphering.shape[1]
    eigenvalues = svd**2 * (n_groups - 1) / freedom
    count = len(eigenvalues)
    log_lambdas = -np.log1p(eigenvalues)[::-1].cumsum()[::-1]
    chisq = -(n - 1 - (rank + n_groups) / 2) * log_lambdas
    df = (rank - np.arange(count)) * (n_groups - 1 - np.arange(count))
    tests = [*(f"{first} through {count}" for first in range(1, count)), str(count)]
    functions = [f"LD{number + 1}" for number in range(count)]
    spreads = np.linalg.norm(training.within_root, axis=0)[:, None] / np.sqrt(freedom)
    return Wilks(
        lambda_=pd.Series(np.exp(log_lambdas), tests),
        chisq=pd.Series(chisq, tests),
        df=pd.Series(df, tests),
        p_value=pd.Series(chdtrc(df, chisq), tests),
        eigenvalues=pd.Series(eigenvalues, functions),
        canonical_correlations=pd.Series(np.sqrt(eigenvalues / (1 + eigenvalues)), functions),
        coefficients=training.by_variable(scaling, functions),
        constants=pd.Series(-shares @ means @ scaling, functions),
        standardized=training.by_variable(scaling * spreads, functions),
        structure=training.by_variable(within_correlations(training, scaling), functions),
        centroids=training.by_group((means - shares @ means) @ scaling, functions),
    )


@r_lines.register
def _wilks_lines(x: Wilks, options: PrintOptions) -> list[str]:
    shares = x.eigenvalues / x.eigenvalues.sum()
    functions = {"eigenvalue": x.eigenvalues, "proportion": shares, "cumulative": shares.cumsum()}
    sections = {
        "Wilks' lambda:": with_p_values(x.to_frame(), "p"),
        "Eigenvalues:": pd.DataFrame(functions | {"canonical r": x.canonical_correlations}),
        "Standardized coefficients:": x.standardized,
        "Structure coefficients:": x.structure,
        "Group centroids:": x.centroids,
    }
    return section_lines(sections, options)[1:]


def test_tables(tests: Wilks, caption: Any = ()) -> list[Table]:
    count, shares = len(tests.eigenvalues), tests.percentages()
    used = Term("First {} canonical discriminant functions were used in the analysis.", count)
    return [
        Table(
            Term("Eigenvalues"),
            np.column_stack(
                [tests.eigenvalues, shares, shares.cumsum(), tests.canonical_correlations]
            ),
            columns=terms("Eigenvalue", "% of Variance", "Cumulative %", "Canonical Correlation"),
            row_title=Term("Function"),
            decimals=[3, 1, 1, 3],
            footnotes=[Footnote(used, [(row, 0) for row in range(count)])],
            caption=caption,
        ),
        Table(
            Term("Wilks' Lambda"),
            tests.to_frame(),
            [*(Term("{} through {}", first, count) for first in range(1, count)), str(count)],
            terms("Wilks' Lambda", "Chi-square", "df", "Sig."),
            row_title=Term("Test of Function(s)"),
            decimals=[3, 3, 0, SIG],
        ),
    ]


def _by_function(title: str, values: Any, rows: list[Any], **options: Any) -> Table:
    values = np.asarray(values)
    return Table(
        title, values, rows, numbered(values.shape[1]), column_title=Term("Function"), **options
    )


def structure_table(structure: Floats, names: list[str], unused: Mask) -> Table:
    # A constant variable has no correlations, and goes last.
    order = order_by_largest(np.nan_to_num(structure))
    order = order[np.argsort(np.isnan(structure[order, 0]), kind="stable")]
    notes = []
    if structure.shape[1] > 1:
        known = structure[order][~np.isnan(structure[order, 0])]
        largest = list(enumerate(np.abs(known).argmax(axis=1)))
        text = Term(
            "Largest absolute correlation between each variable and any discriminant function"
        )
        notes.append(Footnote(text, largest, mark="*"))
    if unused.any():
        rows = np.flatnonzero(unused[order]).tolist()
        notes.append(Footnote(Term("This variable not used in the analysis."), rows=rows))
    caption = Term("Pooled within-groups correlations between the variables and the functions")
    labels = [names[row] for row in order]
    return _by_function(
        Term("Structure Matrix"), structure[order], labels, caption=caption, footnotes=notes
    )


def function_tables(
    functions: Wilks,
    row_title: Any = "",
    structure: Table | None = None,
    names: list[str] | None = None,
) -> list[Table]:
    names = names or variable_names(functions.coefficients.index)
    unused = np.zeros(len(names), dtype=bool)
    raw = np.vstack([functions.coefficients, functions.constants])
    return [
        _by_function(
            Term("Standardized Canonical Discriminant Function Coefficients"),
            functions.standardized,
            names,
        ),
        structure or structure_table(functions.structure.to_numpy(), names, unused),
        _by_function(
            Term("Canonical Discriminant Function Coefficients"),
            raw,
            [*names, Term("(Constant)")],
            decimals=enough_decimals(raw),
            caption=Term("Unstandardized coefficients"),
        ),
        _by_function(
            Term("Functions at Group Centroids"),
            functions.centroids,
            texts(functions.centroids.index),
            row_title=row_title,
        ),
    ]


def function_sentences(tests: Wilks, functions: Wilks) -> Iterator[str]:
    total, significant = len(tests.eigenvalues), tests.significant()
    if significant == total > 1:
        every = Term("Both") if total == 2 else Term("All {}", total)
        yield Term("{} discriminant functions were significant at the .05 level.", every)
    elif 0 < significant < total:
        yield Term(
            "At the .05 level, {} of the {} functions reached significance.", significant, total
        )
    for j in range(min(total, LEADING)):
        test = Term(
            "Wilks' Λ = {}, {}",
            say.coefficient(tests.lambda_.iloc[j], 3),
            say.significance_test(
                "χ²", [tests.df.iloc[j]], tests.chisq.iloc[j], tests.p_value.iloc[j]
            ),
        )
        r = say.coefficient(tests.canonical_correlations.iloc[j])
        if total == 1:
            verdict = Term("was significant") if significant else Term("was not significant")
            yield Term(
                "The one discriminant function {} at the .05 level, {}, with a canonical "
                "correlation of {}.",
                *(verdict, test, r),
            )
        else:
            tested = Term("functions {} through {}", j + 1, total)
            yield Term(
                "Function {} accounted for {} of the between-groups variance, with a canonical "
                "correlation of {} (test of {}: {}).",
                *(j + 1, say.percent(tests.percentages().iloc[j]), r),
                *(tested if j + 1 < total else Term("function {} alone", total), test),
            )
        if j < min(significant, functions.structure.shape[1]) and len(functions.structure) > 1:
            yield _correlates_sentence(functions, j)
    if total > LEADING:
        yield Term("Only the first {} functions are described here.", LEADING)


def _correlates_sentence(functions: Wilks, j: int) -> Term:
    names, r = variable_names(functions.structure.index), functions.structure.to_numpy()[:, j]
    order = np.argsort(-np.abs(r), kind="stable")[:_MOST_CORRELATES]
    named = [Term("{} (r = {})", names[i], say.coefficient(r[i])) for i in order]
    if salient := int((np.abs(r) >= SALIENT).sum()):
        return Term("It correlated most with {}.", say.listed(named[:salient]))
    return Term("No variable's correlation with it reached .30; the closest was {}.", named[0])


def function_cautions(tests: Wilks) -> Iterator[str]:
    total, significant = len(tests.eigenvalues), tests.significant()
    if not significant:
        yield Term(
            "No function is significant at the .05 level, so the data do not show that the groups "
            "differ, and the coefficients should not be interpreted."
        )
    elif significant + 1 == total:
        yield Term(
            "Function {} is not significant at the .05 level, and should not be interpreted.", total
        )
    elif significant < total:
        yield Term(
            "Functions {} through {} are not significant at the .05 level, and should not be "
            "interpreted.",
            *(significant + 1, total),
        )


@report_items.register
def _wilks_items(x: Wilks) -> list[Item]:
    summary = Summary(
        results=function_sentences(x, x),
        cautions=function_cautions(x),
        variables=variable_names(x.structure.index),
    )
    return [summary, *test_tables(x), *function_tables(x)]
