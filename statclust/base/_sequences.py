"""`labels` and `rev`, which are generics because dendrograms extend them."""

from collections.abc import Mapping
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import as_series, is_vector, refuse_dask
from statclust._core.result import Result
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, is_default_axis, label_text, label_texts
from statclust.base._structure import component_names


def names(x: object) -> list[str] | None:
    """Give the names of a result's components, a table's columns or a vector's values.

    Parameters
    ----------
    x : result, DataFrame, Series or dict
        What to name the parts of.

    Returns
    -------
    list of str or None
        A result's are in R's spelling, which ``fit["tot.withinss"]`` takes. None if there are none.

    Notes
    -----
    In R, this is ``names``.

    Examples
    --------
    >>> sc.names(sc.prcomp(sc.data("USArrests")))
    ['sdev', 'rotation', 'center', 'scale', 'x']
    """
    refuse_dask(x, "x")
    if isinstance(x, Result):
        return list(component_names(x))
    if isinstance(x, pd.DataFrame | pd.Series):
        axis = x.axes[-1]
        return None if is_default_axis(axis) else label_texts(axis)
    return list(map(label_text, x)) if isinstance(x, Mapping) else None


@singledispatch
def labels(object: object) -> list[Any] | None:
    """Give the labels of a dendrogram's leaves, or of the cases of distances.

    Parameters
    ----------
    object : Dendrogram, tree, Dist, vector or DataFrame
        What has the labels.

    Returns
    -------
    list or None
        For a dendrogram or a tree, the leaves' labels from the left, which are their cases' numbers
        if they have no names. For distances, the cases' names, or None. For a vector, its names,
        and for a DataFrame a list of the rows' names and a list of the columns'.

    See Also
    --------
    order_dendrogram : Give the leaves' positions in the data.

    Notes
    -----
    In R, this is ``labels``. For the result of `hclust`, it follows the dendextend package.

    Examples
    --------
    >>> d = sc.dist(sc.data("USArrests")[:3])
    >>> sc.labels(d)
    ['Alabama', 'Alaska', 'Arizona']
    >>> sc.labels(sc.as_dendrogram(sc.hclust(d)))
    ['Arizona', 'Alabama', 'Alaska']
    """
    if isinstance(object, pd.DataFrame):
        return [axis_labels(axis) for axis in object.axes]
    found: Any = getattr(object, "tree", object)
    if hasattr(found, "merge") and hasattr(found, "order"):
        return [found.labels[case - 1] if found.labels else case for case in found.order.tolist()]
    if hasattr(found, "labels"):
        return None if found.labels is None else list(found.labels)
    if not is_vector(object):
        raise StatclustError(f"labels() has no method for a {type(object).__name__}.")
    return axis_labels(as_series(object, "object").index)


@singledispatch
def rev(x: object) -> Any:
    """Reverse a dendrogram or a vector.

    Parameters
    ----------
    x : Dendrogram, vector or DataFrame
        What to reverse. As in R, a DataFrame has its columns reversed.

    Returns
    -------
    Dendrogram, vector or DataFrame
        A copy of the same kind. A Series keeps its names, unless they only count its rows.

    See Also
    --------
    reorder : Order a dendrogram by weights.

    Notes
    -----
    In R, this is ``rev``.

    Examples
    --------
    >>> sc.labels(sc.rev(sc.as_dendrogram(sc.hclust(sc.dist([0, 1, 3, 7])))))
    [2, 1, 3, 4]
    """
    if isinstance(x, pd.DataFrame):
        return x.iloc[:, ::-1].copy()
    if isinstance(x, pd.Series):
        return x.iloc[::-1].reset_index(drop=True) if is_default_axis(x.index) else x[::-1].copy()
    if isinstance(x, np.ndarray):
        return x.ravel(order="F")[::-1].copy()
    if isinstance(x, list | tuple | range | pd.Index | pd.Categorical):
        return x[::-1]
    raise StatclustError(
        f"rev() has no method for a {type(x).__name__}. For a tree, use as_dendrogram() first."
    )
