"""`mahalanobis`: distances from a centre, in the units of a covariance matrix."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.alignment import same_labels
from statclust._core.arguments import flag
from statclust._core.decompositions import require_full_rank
from statclust._core.frames import (
    as_frame,
    is_vector,
    matching_columns,
    numeric_table,
    square_table,
)
from statclust._core.types import Data, Numbers
from statclust._core.work import row_blocks
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis


def mahalanobis(
    x: Data, center: Numbers | Mapping[Any, float], cov: Data, inverted: bool = False
) -> pd.Series:
    """Give each row's squared Mahalanobis distance from a centre.

    The distance allows for the variables' variances and correlations.

    Parameters
    ----------
    x : DataFrame, array or vector
        The cases in rows, or one case as a vector.
    center : vector, dict, float or False
        A value for each column, usually its mean, or one value for all. False subtracts nothing.
    cov : DataFrame or array
        The covariance matrix.
    inverted : bool, default False
        Whether `cov` is already the inverse of the covariance matrix.

    Returns
    -------
    Series
        The squared distances. A row with a missing value gets a missing distance.

    Notes
    -----
    In R, this is ``mahalanobis``. Here named columns are matched by name, and not by position.

    Examples
    --------
    >>> x = sc.data("USArrests")
    >>> sc.rprint(sc.mahalanobis(x, x.mean(), sc.cov(x)).head(2))
      Alabama    Alaska
     2.336167 15.168064
    """
    matrix = square_table([[cov]] if pd.api.types.is_scalar(cov) else cov, "cov")
    columns = matrix.columns
    if is_default_axis(columns) and type(x) is not np.ndarray:
        # An unnamed matrix is taken to be in the order of x.
        names = (as_frame(x).T if is_vector(x) and len(columns) > 1 else as_frame(x)).columns
        columns = (
            names if len(names) == len(columns) and not same_labels(names, columns) else columns
        )
    cases = matching_columns(x, columns, "x")
    cases.refuse_infinite("mahalanobis()")
    centre, inverse = 0.0 if center is False else _centre(center, columns), matrix.values
    if not flag("inverted", inverted):
        require_full_rank(matrix.values, columns, "mahalanobis()")
        inverse = np.asarray(np.linalg.inv(matrix.values))
        if not np.isfinite(inverse).all():
            raise StatclustError("cov is so small that its inverse overflows. Rescale the data.")
    distances = np.empty(len(cases.values))
    for rows in row_blocks(cases.values):
        offsets = cases.values[rows] - centre
        np.einsum("ij,ij->i", offsets @ inverse, offsets, out=distances[rows])
    return pd.Series(distances, cases.index, copy=False)


def _centre(center: Any, columns: pd.Index) -> Any:
    center = pd.Series(center) if isinstance(center, Mapping) else center
    if pd.api.types.is_scalar(center):
        center = [center] * len(columns)
    if isinstance(center, pd.Series) and center.index.equals(columns) and center.dtype.kind == "f":
        center = center.to_numpy()
    given = (
        numeric_table(center) if len(columns) == 1 else matching_columns(center, columns, "center")
    )
    if len(given.values) != 1 or not np.isfinite(given.values).all():
        raise StatclustError("center must be one finite number for each column.")
    return given.values[0]
