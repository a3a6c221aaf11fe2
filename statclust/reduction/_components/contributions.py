"""factoextra's tables of principal components: eigenvalues, coordinates and contributions."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, refuse_dask
from statclust._core.generics import report_items
from statclust._core.labelled import named_axis, numbered_axis
from statclust._core.result import Result
from statclust._core.table_parts import case_table, numbered, variable_names
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, mark_matrix, mark_not_a_number, r_lines
from statclust.reduction._components.fit import Prcomp, Princomp
from statclust.reduction._loadings.result import as_loadings
from statclust.reduction._loadings.tables import PCA
from statclust.reporting import Item, Table, Term


class PcaInd(Result):
    """How the cases lie on the components. Each table has a column for each component.

    Attributes
    ----------
    coord : DataFrame
        The scores.
    cos2 : DataFrame
        The share of the case's squared distance from the origin that lies along the component.
    contrib : DataFrame
        The case's percentage of the component's variance. After `prcomp`, whose variances have the
        divisor n - 1, a column sums to 100 (n - 1) / n, as in R.
    """

    coord: pd.DataFrame
    cos2: pd.DataFrame
    contrib: pd.DataFrame

    report_title: ClassVar = PCA
    r_class = "factoextra pca_ind"


class PcaVar(Result):
    """How the variables lie on the components. Each table has a column for each component.

    Attributes
    ----------
    coord : DataFrame
        The axes, each multiplied by its component's standard deviation.
    cor : DataFrame
        The same again. They are correlations only if the variables were standardised.
    cos2 : DataFrame
        The squares of the coordinates.
    contrib : DataFrame
        The variable's percentage of the component's variance.
    """

    coord: pd.DataFrame
    cor: pd.DataFrame
    cos2: pd.DataFrame
    contrib: pd.DataFrame

    report_title: ClassVar = PCA
    r_class = "factoextra pca_var"


def variances_of(fit: Any) -> Floats:
    if not isinstance(fit, Prcomp | Princomp):
        raise StatclustError(
            f"Give the result of prcomp() or princomp(), not a {type(fit).__name__}."
        )
    return np.asarray(fit.sdev) ** 2


def get_eigenvalue(x: Prcomp | Princomp) -> pd.DataFrame:
    """Tabulate each principal component's variance and its percentage of the total.

    Parameters
    ----------
    x : Prcomp or Princomp
        The components.

    Returns
    -------
    DataFrame
        The columns ``eigenvalue``, ``variance.percent`` and ``cumulative.variance.percent``.

    See Also
    --------
    fviz_eig : A picture of the same numbers.

    Notes
    -----
    In R, this is ``factoextra::get_eigenvalue``, which is also called ``get_eig``.

    Examples
    --------
    >>> sc.rprint(sc.get_eigenvalue(sc.prcomp(sc.data("USArrests"), scale_=True)))
          eigenvalue variance.percent cumulative.variance.percent
    Dim.1  2.4802416        62.006039                    62.00604
    Dim.2  0.9897652        24.744129                    86.75017
    Dim.3  0.3565632         8.914080                    95.66425
    Dim.4  0.1734301         4.335752                   100.00000
    """
    variances = variances_of(x)
    percents = _percents(variances, variances.sum())
    return pd.DataFrame(
        np.array([variances, percents, percents.cumsum()]).T,
        numbered_axis(len(variances), "Dim."),
        named_axis("eigenvalue", "variance.percent", "cumulative.variance.percent"),
    )


def get_pca_var(res_pca: Prcomp | Princomp) -> PcaVar:
    """Find each variable's coordinates on the principal components, and its part in them.

    Parameters
    ----------
    res_pca : Prcomp or Princomp
        The components.

    Returns
    -------
    PcaVar
        The tables `coord`, `cor`, `cos2` and `contrib`.

    See Also
    --------
    fviz_pca_var : A picture of the coordinates.
    fviz_contrib : A picture of the contributions.

    Notes
    -----
    In R, this is ``factoextra::get_pca_var``.

    Examples
    --------
    >>> variables = sc.get_pca_var(sc.prcomp(sc.data("USArrests"), scale_=True))
    >>> sc.rprint(variables.contrib.iloc[:, :2])
                 Dim.1     Dim.2
    Murder   28.718825 17.487524
    Assault  34.010315  3.533859
    UrbanPop  7.739016 76.179065
    Rape     29.531844  2.799553
    """
    variances = variances_of(res_pca)
    axes = res_pca.rotation if isinstance(res_pca, Prcomp) else res_pca.loadings
    coord = axes.to_numpy() * np.sqrt(variances[: axes.shape[1]])
    tables = (coord, coord.copy(), coord**2, _percents(coord**2, (coord**2).sum(axis=0)))
    names = numbered_axis(axes.shape[1], "Dim.")
    # In R they keep the class of princomp's loadings, and print with blanks.
    if isinstance(res_pca, Princomp):
        return PcaVar(*(as_loadings(values, axes.index, names) for values in tables))
    return PcaVar(*(mark_matrix(pd.DataFrame(values, axes.index, names)) for values in tables))


def get_pca_ind(res_pca: Prcomp | Princomp) -> PcaInd:
    """Find each case's coordinates on the principal components, and its part in them.

    Parameters
    ----------
    res_pca : Prcomp or Princomp
        The components, with their scores.

    Returns
    -------
    PcaInd
        The tables `coord`, `cos2` and `contrib`.

    See Also
    --------
    fviz_pca_ind : A picture of the coordinates.

    Notes
    -----
    In R, this is ``factoextra::get_pca_ind``.

    Examples
    --------
    >>> cases = sc.get_pca_ind(sc.prcomp(sc.data("USArrests"), scale_=True))
    >>> cases.contrib["Dim.1"].idxmax()
    'Florida'
    """
    variances = variances_of(res_pca)
    scores = res_pca.x if isinstance(res_pca, Prcomp) else res_pca.scores
    refuse_dask(scores, "The table of scores")
    if scores is None:
        raise StatclustError("This fit has no scores. Fit it to cases, and keep their scores.")
    coord = scores.to_numpy(dtype=np.float64, copy=True)
    squares, count = coord**2, np.count_nonzero(~np.isnan(coord[:, 0]))
    cos2 = _percents(squares, squares.sum(axis=1, keepdims=True)) / 100
    contrib = _percents(squares, count * variances[: coord.shape[1]])
    names = numbered_axis(coord.shape[1], "Dim.")
    return PcaInd(*(pd.DataFrame(x, scores.index, names) for x in (coord, cos2, contrib)))


def on_axes(fit: Prcomp | Princomp, tables: PcaInd | PcaVar, picked: list[int]) -> pd.DataFrame:
    """What the pictures can colour, select or rank by, for some components together."""
    coord, variances = tables.coord.to_numpy()[:, picked], variances_of(fit)[picked]
    shares = _percents(variances, variances.sum()) / 100
    measures = {
        "x": coord[:, 0],
        "y": coord[:, -1],
        "coord": (coord**2).sum(axis=1),
        "cos2": tables.cos2.to_numpy()[:, picked].sum(axis=1),
        "contrib": tables.contrib.to_numpy()[:, picked] @ shares,
    }
    return pd.DataFrame(measures, tables.coord.index)


def _percents(parts: Floats, wholes: Any) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        percents = 100 * parts / wholes
    return np.where(np.isnan(parts), np.nan, mark_not_a_number(percents))


@r_lines.register(PcaInd)
@r_lines.register(PcaVar)
def _contents_lines(x: PcaInd | PcaVar, options: PrintOptions) -> list[str]:
    subject = "variables" if isinstance(x, PcaVar) else "individuals"
    descriptions = {
        "coord": f"Coordinates for the {subject}",
        "cor": "Correlations between variables and dimensions",
        "cos2": f"Cos2 for the {subject}",
        "contrib": f"contributions of the {subject}",
    }
    rows = [(f"${name}", descriptions[name]) for name in x]
    contents = mark_matrix(pd.DataFrame(rows, numbered(len(rows)), ["Name", "Description"]))
    heading = f"Principal Component Analysis Results for {subject}"
    return [heading, " " + "=" * 51, *r_lines(contents, options)]


@report_items.register(PcaInd)
@report_items.register(PcaVar)
def _contribution_items(x: PcaInd | PcaVar) -> list[Item]:
    tables = {
        Term("Coordinates"): x.coord,
        Term("Squared Cosines"): x.cos2,
        Term("Contributions (%)"): x.contrib,
    }
    heads: dict[str, Any] = {
        "columns": numbered(x.coord.shape[1]),
        "column_title": Term("Component"),
    }
    if isinstance(x, PcaInd):
        return [case_table(title, table, **heads) for title, table in tables.items()]
    names = variable_names(x.coord.index)
    return [Table(title, table, names, **heads) for title, table in tables.items()]
