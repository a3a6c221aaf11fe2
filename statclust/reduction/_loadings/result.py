"""`Loadings`, the table that prints with its small entries blank, and the results that have one."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.frames import NumericTable, is_squarable, numeric_table
from statclust._core.labelled import named_axis
from statclust._core.result import PrintsAsR, Result
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, mark_matrix
from statclust.reduction._shared.scales import factor_variances

#: In `attrs`, the correlations of `factanal`'s factors, which only the printed sums of squares use.
PHI = "phi"


class Loadings(PrintsAsR, pd.DataFrame):
    """A DataFrame of variables by factors that prints as R's ``loadings``.

    What is derived from it, such as ``fit.loadings.iloc[:, :2]``, is a plain matrix, as in R.
    """

    def copy(self, deep: bool = True) -> "Loadings":
        return Loadings(super().copy(deep)).__finalize__(self)


class WithLoadings(Result):
    """A result that has `loadings`."""

    # Whether psych's pictures speak of components, and not of factors.
    are_components: ClassVar[bool] = False

    def __post_init__(self) -> None:
        # `replace` may be given a plain table, such as -fit.loadings, which in R keeps its class.
        if not isinstance(given := vars(self)["loadings"], Loadings):
            table, phi = numeric_table(given, "loadings"), getattr(given, "attrs", {}).get(PHI)
            marked = as_loadings(table.values, table.index, table.columns, phi)
            object.__setattr__(self, "loadings", marked)


def as_loadings(values: Any, index: Any, columns: Any, phi: Any = None) -> Loadings:
    table = mark_matrix(Loadings(values, index, columns))
    if phi is not None:
        # pandas compares `attrs` with ==, which an array would not answer.
        table.attrs[PHI] = np.asarray(phi).tolist()
    return table


def loadings_table(x: Any, job: str) -> NumericTable:
    """A fit's loadings, or a table of them."""
    if isinstance(x, Result) and not hasattr(x, "loadings"):
        raise StatclustError(f"{job} takes a fit or its loadings, not a {type(x).__name__}.")
    table = numeric_table(x["loadings"] if isinstance(x, Result) else x)
    if not is_squarable(table.values):
        table.refuse_infinite(job)
        table.refuse_missing(job, "Give every loading, the small ones too.")
    return table


def loadings(
    x: Result | Loadings,
    digits: int | None = None,
    cutoff: float | None = None,
    sort: bool | None = None,
) -> Loadings:
    """Take the loadings of a fit, and choose how they print.

    The options change only the printing, and not the numbers. They can also be given to `rprint`.

    Parameters
    ----------
    x : result or Loadings
        A factor analysis, the result of `princomp` or of a rotation, or the loadings of one.
    digits : int, optional
        The decimals to print, 3 by default.
    cutoff : float, optional
        Loadings are blank if their absolute value is below this, which is 0.1 by default.
    sort : bool, optional
        Whether to group the variables by the factor on which they load above 0.5. By default they
        keep their order.

    Returns
    -------
    Loadings
        A DataFrame with a row for each variable and a column for each factor, which prints as in R.

    Notes
    -----
    In R, this is ``loadings``.

    Examples
    --------
    >>> fit = sc.factanal(covmat=sc.data("ability.cov"), factors=2)
    >>> print(sc.loadings(fit, digits=2, cutoff=0.4, sort=True))
    <BLANKLINE>
    Loadings:
            Factor1 Factor2
    reading 0.96
    vocab   0.78
    general 0.50    0.54
    picture         0.62
    blocks          0.86
    maze            0.47
    <BLANKLINE>
                   Factor1 Factor2
    SS loadings       1.86    1.72
    Proportion Var    0.31    0.29
    Cumulative Var    0.31    0.60
    """
    table = x if isinstance(x, Loadings) else getattr(x, "loadings", None)
    if not isinstance(table, Loadings):
        hint = ""
        if hasattr(x, "loadings"):
            hint = " Its rotation did not converge; raise iterate."
        elif hasattr(x, "rotation"):
            hint = " Those of prcomp() are called rotation."
        raise StatclustError(f"A {type(x).__name__} has no loadings.{hint}")
    options: dict[str, Any] = {"digits": digits, "cutoff": cutoff, "sort": sort}
    given = {name: value for name, value in options.items() if value is not None}
    if given:
        PrintOptions(**given)
    chosen = Loadings(table.to_numpy(), table.index.view(), table.columns.view())
    chosen.attrs = table.attrs | {"r_print": given}
    return chosen


def common_variances(pattern: pd.DataFrame, phi: pd.DataFrame | None) -> pd.Series:
    values = pattern.to_numpy()
    structure = values if phi is None else values @ phi.to_numpy()
    return pd.Series((structure * values).sum(axis=1), pattern.index)


def variance_table(pattern: pd.DataFrame, phi: pd.DataFrame | None, total: float) -> pd.DataFrame:
    sizes = factor_variances(pattern.to_numpy(), None if phi is None else phi.to_numpy())
    rows = {"SS loadings": sizes, "Proportion Var": sizes / total}
    if len(sizes) > 1:
        rows["Cumulative Var"] = sizes.cumsum() / total
        with np.errstate(invalid="ignore"):
            rows["Proportion Explained"] = sizes / sizes.sum()
        rows["Cumulative Proportion"] = rows["Proportion Explained"].cumsum()
    return mark_matrix(pd.DataFrame(np.array([*rows.values()]), named_axis(*rows), pattern.columns))
