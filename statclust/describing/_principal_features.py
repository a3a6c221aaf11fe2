"""`principal_features`, its result, text and report."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.decompositions import SINGULAR, refuse_constant
from statclust._core.frames import Floats, Ints, numeric_table, require_complete
from statclust._core.generics import report_items
from statclust._core.result import Result
from statclust._core.rows import distinct_rows
from statclust._core.table_parts import variable_names
from statclust._core.types import Data
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, r_lines
from statclust.describing._text import counted, wrapped
from statclust.partition import kmeans
from statclust.reduction import prcomp
from statclust.reporting import (
    Heading,
    Item,
    Summary,
    Table,
    Term,
    appendix,
    sentences,
    terms,
)

_ITERATIONS = 100
# Loadings are at most 1 in size, so a smaller difference than this is rounding error.
_TIED = 1e-10
_MOST_NAMED, _MOST_IN_BODY, _LEAST_PERCENT = 15, 40, 50


class PrincipalFeatures(Result):
    """Variables that stand for the rest.

    Attributes
    ----------
    features : list
        The chosen columns, one for each group, so that ``data[fit.features]`` selects them.
    group : Series
        Each variable's group. The groups are numbered from 1 in order of their first variables.
    distance : Series
        The distance of each variable's loadings from the mean of its group.
    rotation : DataFrame
        The loadings on the components that the variables were grouped by.
    explained : float
        The share of the variance that those components hold.
    retained : float
        The share of the variance that regression on `features` recovers.
    """

    features: list[Any]
    group: pd.Series
    distance: pd.Series
    rotation: pd.DataFrame
    explained: float
    retained: float

    report_title = Term("Principal Feature Analysis")


def principal_features(
    data: Data,
    n: int | None = None,
    variance: float = 0.9,
    components: int | None = None,
    scale: bool = True,
    absolute: bool = True,
    nstart: int = 25,
    seed: int | None = None,
) -> PrincipalFeatures:
    """Choose a few variables that stand for the rest, by principal feature analysis.

    K-means groups the variables by their loadings on the leading principal components. From each
    group, the variable nearest to the group's mean is chosen, or the first of them on a tie.

    Parameters
    ----------
    data : DataFrame or array
        The cases in rows, with numeric columns and no missing values. No column may be constant.
    n : int, optional
        The number of variables to choose. By default it is the number of components.
    variance : float, default 0.9
        Enough components are taken to hold this share of the variance, but no more than `n`.
    components : int, optional
        The number of components to take, in place of the rule by `variance`.
    scale : bool, default True
        Whether to standardise the columns first.
    absolute : bool, default True
        Whether to drop the signs of the loadings, as the paper does, so that reversed variables go
        together. That also joins groups whose loadings differ only in sign, which False keeps
        apart.
    nstart : int, default 25
        The number of random starts of k-means.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    PrincipalFeatures
        The chosen `features`, and each variable's `group`.

    Notes
    -----
    R has no namesake.

    References
    ----------
    Lu, Cohen, Zhou and Tian (2007), "Feature selection using principal feature analysis",
    *Proceedings of ACM Multimedia*.

    Examples
    --------
    >>> sc.principal_features(sc.data("USArrests"), seed=1).features
    ['Murder', 'UrbanPop', 'Rape']
    """
    job, scale, absolute = "principal_features()", flag("scale", scale), flag("absolute", absolute)
    nstart = whole_number("nstart", nstart, 1)
    variance = finite_number("variance", variance, above=0, at_most=1)
    table = numeric_table(data, "data")
    require_complete(table, job)
    refuse_constant(table.columns, table.constant_columns(), job)
    if (repeated := table.columns.duplicated()).any():
        raise StatclustError(f"data has {table.name_columns(repeated)} twice. Rename one.")
    if n is not None and (n := whole_number("n", n, 1)) > len(table.columns):
        raise StatclustError(f"n must be at most the {len(table.columns)} columns, not {n}.")

    pca = prcomp(table.matrix(table.values), retx=False, scale_=scale)
    shares = np.cumsum(pca.sdev**2) / (pca.sdev**2).sum()
    rank = int((pca.sdev**2 > SINGULAR * pca.sdev[0] ** 2).sum())
    if components is None:
        components = min(int((shares < variance - _TIED).sum()) + 1, n or rank, rank)
    elif (components := whole_number("components", components, 1)) > rank:
        raise StatclustError(f"components must be at most {rank}, the rank of the data.")
    rotation = pca.rotation.iloc[:, :components]
    points = np.abs(rotation.to_numpy()) if absolute else rotation.to_numpy()
    group = _groups(points, n or components, nstart, seed)
    means = pd.DataFrame(points).groupby(group).transform("mean").to_numpy()
    distance = pd.Series(np.linalg.norm(points - means, axis=1))
    is_nearest = distance <= distance.groupby(group).transform("min") + _TIED
    chosen = is_nearest.groupby(group).idxmax().to_numpy()
    return PrincipalFeatures(
        features=list(table.columns[chosen]),
        group=pd.Series(group, table.columns),
        distance=distance.set_axis(table.columns),
        rotation=rotation,
        explained=float(shares[components - 1]),
        retained=_retained((pca.rotation.to_numpy() * pca.sdev).T, chosen),
    )


def _groups(points: Floats, n: int, nstart: int, seed: int | None) -> Ints:
    if n == len(points):
        return np.arange(1, n + 1)
    if n > (distinct := len(distinct_rows(np.round(points / _TIED)))):
        raise StatclustError(
            f"The variables have only {distinct} different patterns of loadings, so they make no "
            f"{n} groups. Lower n, or try absolute=False."
        )
    fit = kmeans(points, n, _ITERATIONS, nstart, seed=seed)
    # Starts that reach the same groups differ by rounding alone, which must not number them.
    return pd.factorize(fit.cluster)[0] + 1


def _retained(root: Floats, chosen: Ints) -> float:
    """`root` has the same covariances as the data, with no more rows than columns."""
    basis = root[:, chosen] / np.linalg.norm(root[:, chosen], axis=0)
    fitted = basis @ np.linalg.lstsq(basis, root, rcond=SINGULAR**0.5)[0]
    return float((fitted**2).sum() / (root**2).sum())


@r_lines.register
def _features_lines(fit: PrincipalFeatures, options: PrintOptions) -> list[str]:
    names = pd.Series(variable_names(fit.group.index), fit.group.index, dtype=object)
    components = counted(fit.rotation.shape[1], "component")
    lines = [f"Principal features: {len(fit.features)} of {counted(len(names), 'variable')}", ""]
    for number, feature in enumerate(fit.features, 1):
        others = names[(fit.group == number) & ~names.index.isin([feature])]
        rest = f", for {', '.join(others)}" if len(others) else ""
        lines += wrapped(f"{number}: {names.loc[feature]}{rest}", options, "   ")
    return [
        *lines,
        "",
        f"Variance in the {components} used: {100 * fit.explained:.1f}%",
        f"Variance that the features retain: {100 * fit.retained:.1f}%",
    ]


@report_items.register
def _features_items(fit: PrincipalFeatures) -> list[Item]:
    names, is_chosen = variable_names(fit.group.index), fit.group.index.isin(fit.features)
    order = np.lexsort((fit.distance, ~is_chosen, fit.group))
    groups = Table(
        Term("Principal Features"),
        [[Term("Yes") if is_chosen[j] else "", fit.distance.iloc[j]] for j in order],
        [(str(fit.group.iloc[j]), names[j]) for j in order],
        terms("Chosen", "Distance"),
        row_title=(Term("Group"), Term("Variable")),
        decimals=[0, 3],
    )
    n_components, n_features = fit.rotation.shape[1], len(fit.features)
    variance = Table(
        Term("Variance Retained"),
        [[n_components, 100 * fit.explained], [n_features, 100 * fit.retained]],
        terms("Principal Components", "Chosen Variables"),
        terms("Count", "% of Variance"),
        decimals=[0, 1],
    )
    method = Term(
        "Principal feature analysis grouped the variables by their loadings on the leading "
        "principal components ({}, with {} of the variance), and chose the most central variable "
        "of each group.",
        sentences.count(n_components),
        sentences.percent(100 * fit.explained),
    )
    result = Term(
        "The choice of {} of the {:,} variables retains {} of the variance: {}.",
        sentences.count(n_features),
        len(names),
        sentences.percent(100 * fit.retained),
        sentences.listed([names[j] for j in order if is_chosen[j]], _MOST_NAMED),
    )
    cautions = []
    if 100 * fit.retained < _LEAST_PERCENT:
        cautions.append(
            Term("The chosen variables retain under {}% of the variance.", _LEAST_PERCENT)
        )
    return [
        Summary(method=[method], results=[result], cautions=cautions, variables=names),
        Heading(Term("Choice of Variables")),
        variance,
        *([groups] if len(names) <= _MOST_IN_BODY else appendix(groups)),
    ]
