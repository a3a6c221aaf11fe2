"""`manova`, its four tests and each response's analysis of variance."""

from collections import Counter
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.decompositions import (
    condensed,
    independent_columns,
    involved_in,
    name_dependent,
    qr_triangle,
)
from statclust._core.frames import Floats, Ints, NumericTable, numeric_table, require_complete
from statclust._core.generics import summary
from statclust._core.labelled import named_axis
from statclust._core.later import later
from statclust._core.naming import name_items
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError
from statclust._formula import ModelData, from_formula
from statclust._rformat import (
    mark_matrix,
)
from statclust.discriminant._selection import rao_f
from statclust.reporting import Term

INTERCEPT, RESIDUALS = "(Intercept)", "Residuals"
TESTS = {
    "Pillai": Term("Pillai's Trace"),
    "Wilks": Term("Wilks' Lambda"),
    "Hotelling-Lawley": Term("Hotelling's Trace"),
    "Roy": Term("Roy's Largest Root"),
}


class ManovaSummary(Result):
    """One multivariate test of each term.

    Attributes
    ----------
    stats : DataFrame
        For each term, its degrees of freedom, the statistic, the approximate F with both its
        degrees of freedom, and the p-value.
    ss : dict of DataFrames
        Each term's sums of squares and products, and those of the residuals.
    eigenvalues : DataFrame
        For each term, the eigenvalues of its matrix times the inverse of the residuals' matrix.
    """

    stats: pd.DataFrame
    ss: dict[str, pd.DataFrame]
    eigenvalues: pd.DataFrame

    r_components: ClassVar = ("row.names", "SS", "Eigenvalues", "stats")
    report_title: ClassVar = Term("Multivariate Analysis of Variance")
    r_class = "summary.manova"

    @property
    def row_names(self) -> list[str]:
        """The names of the terms, and last that of the residuals."""
        return list(self.stats.index)

    def to_frame(self) -> pd.DataFrame:
        """The tests as one table.

        Returns
        -------
        DataFrame
            A copy of `stats`.
        """
        return self.stats.copy()


class AovSummary(Result):
    """An analysis of variance for each response. ``s["hp"]`` or ``s[0]`` is one of its `tables`."""

    tables: dict[str, pd.DataFrame]
    has_intercept: bool
    na_action: pd.Index | None

    report_title: ClassVar = Term("Analysis of Variance of Each Response")

    def __getitem__(self, name: str | int) -> Any:
        if isinstance(name, int):
            return list(self.tables.values())[name]
        # R calls them " Response hp" and so on.
        response = name.removeprefix(" Response ")
        return self.tables[response] if response in self.tables else super().__getitem__(name)


class Manova(Result):
    """A multivariate analysis of variance, with sequential sums of squares as in R.

    Attributes
    ----------
    coefficients : DataFrame
        A row for each column of the model and a column for each response. A row is missing if
        earlier columns of the model determine that one.
    residuals, fitted_values : DataFrame
        A row for each case and a column for each response.
    ss : dict of DataFrames
        Each term's sums of squares and products, given the terms before it, and last those of the
        residuals.
    df : Series
        The degrees of freedom of each entry of `ss`.
    rank : int
        The number of independent columns in the model.
    df_residual : int
        The residual degrees of freedom.
    balanced : bool
        Whether the model's columns are orthogonal.
    na_action : Index or None
        The labels of the rows that were dropped for missing values, or None if there were none.
    call : str
        The call in R's notation, as it is printed.
    terms : str
        The formula, with any dot written out.
    assign : array
        The number of the term that each row of `coefficients` belongs to. The intercept's is 0.
    xlevels : dict
        The levels of each factor.
    contrasts : dict or None
        How each factor is coded: "contr.poly" if it is ordered, and otherwise "contr.treatment".
    """

    coefficients: pd.DataFrame
    residuals: pd.DataFrame
    fitted_values: pd.DataFrame
    ss: dict[str, pd.DataFrame]
    df: pd.Series
    rank: int
    df_residual: int
    balanced: bool
    na_action: pd.Index | None
    call: str
    terms: str
    assign: Ints
    xlevels: dict[str, list[str]]
    contrasts: dict[str, str] | None

    report_title: ClassVar = Term("Multivariate Analysis of Variance")
    r_class = "manova maov aov mlm lm"
    r_components = as_r_lists(
        "coefficients residuals rank fitted.values assign df.residual na.action? contrasts? "
        "xlevels call terms"
    )

    def fitted(self) -> pd.DataFrame:
        """The fitted values.

        Returns
        -------
        DataFrame
            A copy of `fitted_values`.
        """
        return self.fitted_values.copy()

    def tested_terms(self, intercept: bool = False) -> list[str]:
        # The names of the terms that have degrees of freedom.
        return [name for name in list(self.ss)[:-1] if intercept or name != INTERCEPT]

    def summary(
        self, test: str = "Pillai", intercept: bool = False, tol: float = 1e-7
    ) -> ManovaSummary:
        """Test each term on all the responses together.

        Parameters
        ----------
        test : {"Pillai", "Wilks", "Hotelling-Lawley", "Roy"}, default "Pillai"
            The statistic. Roy's F is an upper bound, so its p-value is a lower bound.
        intercept : bool, default False
            Whether to test the intercept too.
        tol : float, default 1e-7
            The responses count as dependent, which is an error, if an eigenvalue of their residual
            correlations is below this.

        Returns
        -------
        ManovaSummary
            The table of tests in `stats`.
        """
        test = match_option("test", test, list(TESTS))
        terms = self.tested_terms(flag("intercept", intercept))
        if not terms:
            raise StatclustError("The model has no term to test. Add one, or pass intercept=True.")
        ss = {name: matrix.to_numpy() for name, matrix in self.ss.items()}
        sphering = self._residual_sphering(ss, finite_number("tol", tol))
        eigenvalues = np.linalg.eigvalsh([sphering.T @ ss[t] @ sphering for t in terms])[:, ::-1]
        rows = [
            [df, *_test(test, values, df, self.df_residual)]
            for df, values in zip(self._freedoms(terms), eigenvalues.tolist(), strict=True)
        ]
        stats = pd.DataFrame(
            np.array([*rows, [self.df_residual, *[np.nan] * 5]]),
            named_axis(*terms, RESIDUALS),
            named_axis("Df", test, "approx F", "num Df", "den Df", "Pr(>F)"),
            copy=False,
        )
        own = {name: ss[name].copy() for name in (*terms, RESIDUALS)}
        return ManovaSummary(
            mark_matrix(stats),
            later(_square_frames, own, self.ss[RESIDUALS].columns.view()),
            later(_labelled, eigenvalues, terms, None),
        )

    def _freedoms(self, terms: list[str]) -> list[int]:
        df = dict(zip(self.ss, self.df.tolist(), strict=True))
        return [df[term] for term in terms]

    def _residual_sphering(self, ss: dict[str, Floats], tol: float) -> Floats:
        error, responses = ss[RESIDUALS], self.ss[RESIDUALS].columns
        if self.df_residual < len(error):
            raise StatclustError(
                f"A test of {len(error)} responses needs as many residual degrees of freedom, and "
                f"there are {self.df_residual}. Use fewer responses or terms."
            )
        total = sum(matrix.diagonal() for matrix in ss.values())
        if np.count_nonzero(exact := error.diagonal() <= 1e-26 * total):
            raise StatclustError(
                f"The model fits {name_items('response', responses, exact)} exactly, which leaves "
                "nothing to test against. Leave out what is constant within groups."
            )
        spreads = np.sqrt(error.diagonal())
        values, vectors = np.linalg.eigh(error / (spreads[:, None] * spreads))
        if values[0] < tol:
            dependent = involved_in(vectors[:, values < tol], 1e-3)
            raise StatclustError(
                f"The {name_dependent(responses, dependent, 'response')}. Drop one of them."
            )
        return vectors / np.sqrt(values) / spreads[:, None]


summary.register(Manova, Manova.summary)


def _square_frames(matrices: dict[str, Floats], labels: pd.Index) -> dict[str, pd.DataFrame]:
    return {
        name: mark_matrix(pd.DataFrame(matrix, labels, labels, copy=False))
        for name, matrix in matrices.items()
    }


def _labelled(values: Floats, rows: list[str], columns: pd.Index | None) -> pd.DataFrame:
    return mark_matrix(pd.DataFrame(values, named_axis(*rows), columns))


def _test(test: str, eigenvalues: list[float], q: int, error_df: int) -> list[float]:
    """The statistic, its F, both degrees of freedom and p."""
    from scipy.special import fdtrc

    p, s, r = len(eigenvalues), min(len(eigenvalues), q), max(len(eigenvalues), q)
    roots = np.maximum(eigenvalues[:s], 0)
    df2: float
    if test == "Pillai":
        value, df1, df2 = (roots / (1 + roots)).sum(), p * q, s * (error_df - p + s)
        # The divisor is s less the statistic, which would lose the digits of separate groups.
        f = df2 / df1 * value / (1 / (1 + roots)).sum()
    elif test == "Wilks":
        value = np.exp(-np.log1p(roots).sum())
        f, df1, df2 = rao_f(value, p, q, error_df)
    elif test == "Roy":
        value, df1, df2 = roots[0], r, error_df - r + q
        f = df2 / df1 * value
    else:
        # Pillai and Samson's approximation, as in R, and not McKeon's.
        value, df1, df2 = roots.sum(), p * q, s * (error_df - p - 1) + 2
        f = value * df2 / (s * df1)
    return [value, f, df1, df2, float(fdtrc(df1, df2, f))]


def manova(
    formula: str,
    data: Data | None = None,
    subset: str | Vector | None = None,
    na_action: str | None = None,
) -> Manova:
    """Fit a multivariate analysis of variance.

    ``sc.summary(fit, test=...)`` then tests each term, given the terms before it, on all the
    responses together.

    Parameters
    ----------
    formula : str
        The model, with two responses or more, such as ``"cbind(a, b) ~ group"``. As in R, a
        grouping that is coded in numbers must be written as ``factor(group)``.
    data : DataFrame
        The table whose columns the formula names. See :doc:`/reference/formulas`.
    subset : vector or str, optional
        The rows to use: True or False for each row, row numbers from 1 (negative ones are left
        out), row labels, or a condition on the columns such as ``"age > 30"``. By default all rows
        are used.
    na_action : {"na.omit", "na.exclude", "na.fail"}, optional
        What to do with rows that have missing values. ``"na.omit"`` drops them. ``"na.exclude"``
        drops them too, but keeps their places, empty, in the results for each case. ``"na.fail"``
        raises an error. By default they are dropped.

    Returns
    -------
    Manova
        The `coefficients`, the `residuals`, and each term's sums of squares and products.

    See Also
    --------
    summary_aov : The analysis of variance of each response on its own.

    Notes
    -----
    In R, this is ``manova``. ``Error()`` strata are not available.

    Examples
    --------
    >>> fit = sc.manova("cbind(mpg, hp) ~ factor(cyl)", data=sc.data("mtcars"))
    >>> sc.rprint(sc.summary(fit, test="Wilks").stats.iloc[:1], digits=4)
                Df  Wilks approx F num Df den Df   Pr(>F)
    factor(cyl)  2 0.1771    19.26      4     56 5.16e-10
    """
    model = from_formula(formula, data, subset, na_action, "manova()")
    if model.response is None or model.response.ndim != 2 or model.response.shape[1] < 2:
        raise StatclustError('manova() needs two responses or more: "cbind(a, b) ~ group".')
    y, labels = _responses(model)
    names, owners = _model_columns(model)
    if RESIDUALS in owners:
        raise StatclustError(f"{RESIDUALS} names a row of the tables. Rename that column.")
    kept, triangle = _triangle(model.table.values, y, len(names))
    rank = len(kept)
    factor, effects = triangle[:rank, :rank], triangle[:, rank:]
    coefficients = np.full((len(names), y.shape[1]), np.nan)
    coefficients[kept] = np.linalg.solve(factor, effects[:rank])
    # A term's columns stand together.
    df, ss, first = Counter(owners[j] for j in kept), {}, 0
    df[RESIDUALS] = len(y) - rank
    for name, count in df.items():
        block, first = effects[first : first + count], first + count
        ss[name] = block.T @ block
    design, sizes = model.design, np.abs(factor)
    assert design is not None
    numbers = {name: j for j, name in enumerate(dict.fromkeys([INTERCEPT, *owners]))}
    return Manova(
        coefficients=later(_labelled, coefficients, names, labels),
        residuals=later(_residuals, model, y, coefficients, labels),
        fitted_values=later(_fitted_values, model, coefficients, labels),
        ss=later(_square_frames, ss, labels),
        df=pd.Series(np.array(list(df.values())), named_axis(*df), copy=False),
        rank=rank,
        df_residual=len(y) - rank,
        # R's bound ("balanced" in the case base/thresholds).
        balanced=bool(sizes.sum() - sizes.trace() <= 1.5e-8 * sizes.trace()),
        na_action=model.dropped,
        call="",
        terms=design.terms.text,
        assign=np.array([numbers[name] for name in owners], np.int64),
        xlevels=design.xlevels,
        contrasts=design.contrasts or None,
    )


def _responses(model: ModelData) -> tuple[Floats, pd.Index]:
    table = numeric_table(model.response, "The response", "F")
    table = NumericTable(table.values, model.table.index, table.columns)
    return require_complete(table, "manova()").values, table.columns


def _model_columns(model: ModelData) -> tuple[list[str], list[str]]:
    """The label and the term of each, the intercept included."""
    assert model.design is not None
    terms = model.design.terms
    first = [INTERCEPT] if terms.intercept else []
    return [*first, *model.table.columns.tolist()], [*first, *map(terms.label, model.owners)]


def _with_intercept(n_columns: int, x: Floats, *further: Floats) -> Floats:
    """`x` lacks it if the model has more columns."""
    return np.concatenate(
        [np.ones((n_columns - x.shape[1], len(x))), x.T, *(y.T for y in further)]
    ).T


def _triangle(x: Floats, y: Floats, n_columns: int) -> tuple[list[int], Floats]:
    """The model's columns that earlier ones do not determine, and the R of those and `y`."""
    shape = len(y), n_columns + y.shape[1]
    triangle = qr_triangle(
        condensed(lambda rows: _with_intercept(n_columns, x[rows], y[rows]), shape)
    )
    own = triangle[:, :n_columns]
    kept = independent_columns(own).nonzero()[0].tolist()
    if len(kept) == n_columns:
        return kept, triangle
    return kept, qr_triangle(np.hstack([own[:, kept], triangle[:, n_columns:]]))


def _fitted(model: ModelData, coefficients: Floats) -> Floats:
    return _with_intercept(len(coefficients), model.table.values) @ np.nan_to_num(coefficients)


def _fitted_values(model: ModelData, coefficients: Floats, labels: pd.Index) -> pd.DataFrame:
    return model.by_case(_fitted(model, coefficients), labels)


def _residuals(model: ModelData, y: Floats, coefficients: Floats, labels: pd.Index) -> pd.DataFrame:
    return model.by_case(y - _fitted(model, coefficients), labels)


def summary_aov(fit: Manova, intercept: bool = False) -> AovSummary:
    """Give the analysis of variance of each response of a `manova` fit.

    Parameters
    ----------
    fit : Manova
        The result of `manova`.
    intercept : bool, default False
        Whether to test the intercept too.

    Returns
    -------
    AovSummary
        A result that prints as in R. Its `tables` is a dict with a DataFrame for each response,
        which holds each term's degrees of freedom, sum of squares, mean square, F and p-value.

    Notes
    -----
    In R, this is ``summary.aov``.

    Examples
    --------
    >>> fit = sc.manova("cbind(mpg, hp) ~ factor(cyl)", data=sc.data("mtcars"))
    >>> sc.rprint(sc.summary_aov(fit).tables["hp"]["F value"].iloc[0])
    [1] 36.17687
    """
    from scipy.special import fdtrc

    if not isinstance(fit, Manova):
        raise StatclustError(f"summary_aov() takes a manova() fit, not a {type(fit).__name__}.")
    if fit.df_residual == 0:
        raise StatclustError("The model fits every case exactly, so there is nothing to test.")
    names = [*fit.tested_terms(flag("intercept", intercept)), RESIDUALS]
    df = np.array(fit._freedoms(names), np.float64)
    squares = np.array([fit.ss[name].to_numpy().diagonal() for name in names]).T
    cells = np.empty((len(squares), 5, len(names)))
    with np.errstate(all="ignore"):
        cells[:, 0], cells[:, 1], cells[:, 2] = df, squares, squares / df
        cells[:, 3] = cells[:, 2] / cells[:, 2, -1:]
    cells[:, 3, -1] = np.nan
    cells[:, 4] = fdtrc(df, fit.df_residual, cells[:, 3])
    tables, headings = {}, ("Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)")
    for position, response in enumerate(fit.ss[RESIDUALS].columns.tolist()):
        label = response if isinstance(response, str) and response else str(position + 1)
        label = f"{label}.{position + 1}" if label in tables else label
        axes = named_axis(*names), named_axis(*headings)
        tables[label] = pd.DataFrame(cells[position].T, *axes, copy=False)
    return AovSummary(tables, INTERCEPT in fit.ss, fit.na_action)
