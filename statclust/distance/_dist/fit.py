"""`dist`: R's six measures, and those of SPSS's PROXIMITIES."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.decompositions import require_full_rank
from statclust._core.frames import (
    Floats,
    NumericTable,
    as_frame,
    is_numeric,
    is_squarable,
    numeric_table,
)
from statclust._core.types import Data
from statclust._errors import StatclustError, warn
from statclust.distance._dist.kernels import METHODS
from statclust.distance._dist.measures import (
    Weights,
    chi_squares,
    cosines,
    matches,
    require_binary,
    variable_weights,
)
from statclust.distance._dist.pairs import distance_values, each_pair, table_distances
from statclust.distance._dist.result import Dist, require_room_for
from statclust.reporting import Term

#: The measures that R's `dist` lacks.
MORE_METHODS = (
    *("sqeuclidean", "seuclidean", "mahalanobis", "cosine", "correlation"),
    *("hamming", "jaccard", "matching", "chisquare"),
)
_COUNTING = ("hamming", "jaccard", "matching")
NEED_WHOLE_ROWS = ("mahalanobis", "cosine", "correlation", "chisquare")
_POWERS = {"euclidean": 2, "sqeuclidean": 2, "seuclidean": 2, "manhattan": 1, "maximum": 1}


def match_distance(argument: str, method: object, more: tuple[str, ...] = ()) -> str:
    """Whatever abbreviates one of R's measures means that one, and none of `more`."""
    # R accepts this misspelling, and teaching scripts are full of it.
    if method in ("euclidi", "euclidia", "euclidian"):
        return "euclidean"
    is_rs = isinstance(method, str) and any(name.startswith(method) for name in METHODS)
    return match_option(argument, method, METHODS if is_rs else (*METHODS, *more))


def dist(
    x: Data,
    method: str = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
    *,
    weights: Weights | None = None,
) -> Dist:
    """Measure the distance between every two rows of a table.

    A column that is missing in either row is left out of that pair, and the sum is scaled up to the
    full number of columns. A pair with no column in common has a missing distance.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns. ``"hamming"`` also takes text and categories. The
        Mahalanobis, cosine, correlation and chi-square measures allow no missing values.
    method : str, default "euclidean"
        The measure. These six are R's:

        - ``"euclidean"``: the square root of the sum of squared differences.
        - ``"maximum"``: the largest absolute difference.
        - ``"manhattan"``: the sum of absolute differences.
        - ``"canberra"``: the sum of ``|a - b| / (|a| + |b|)`` over the columns.
        - ``"binary"``: of the columns where either row is not zero, the share where only one is.
        - ``"minkowski"``: the sum of absolute differences to the power `p`, to the power 1 / `p`.

        There are nine more:

        - ``"sqeuclidean"``: the squared Euclidean distance.
        - ``"seuclidean"``: the Euclidean distance after each column is standardised.
        - ``"mahalanobis"``: the same, allowing also for the columns' correlations.
        - ``"cosine"``: 1 minus the cosine of the angle between the rows.
        - ``"correlation"``: 1 minus the correlation of the rows.
        - ``"hamming"``: the share of the columns in which the rows differ.
        - ``"matching"``: the same, for data that must be 0 or 1.
        - ``"jaccard"``: as ``"matching"``, without the columns where both rows are 0.
        - ``"chisquare"``: the square root of Pearson's statistic for two rows of counts.
    diag, upper : bool, default False
        Whether printing shows the diagonal, and the upper triangle. They change no number.
    p : float, default 2
        The power of the Minkowski distance, above 0. The other measures ignore it.
    weights : sequence, Series or dict, optional
        A weight for each column, which multiplies that column's term. Give them in order or by
        name; a column that is not named has weight 1. The Mahalanobis and chi-square measures take
        none.

    Returns
    -------
    Dist
        The distances, which print as a lower triangle.

    See Also
    --------
    daisy : Dissimilarities for columns of mixed types.
    as_dist : Distances from a square matrix.

    Notes
    -----
    In R, this is ``dist``. R's six measures equal R's bit for bit. R has neither the other nine nor
    `weights`.

    Examples
    --------
    >>> sc.dist([[1, 0], [1, 1], [3, 2]], method="manhattan")
      1 2
    2 1
    3 4 3
    """
    method = match_distance("method", method, MORE_METHODS)
    diag, upper = flag("diag", diag), flag("upper", upper)
    power = finite_number("p", p, above=0) if method == "minkowski" else None
    table = numeric_table(_coded(as_frame(x)) if method == "hamming" else x)
    if weights is None and method in METHODS:
        values = distance_values(table, method, power or 2.0)
    else:
        require_room_for(len(table.index))
        values = _beyond_r(table, method, power, weights).values
    infinite_in = None if is_squarable(table.values) else _warn_of_gaps(table, method)
    return Dist(values, table.index, diag, upper, method, power, infinite_in)


def _warn_of_gaps(table: NumericTable, method: str) -> str | None:
    """Of empty columns, and of those with infinite values, whose names it returns."""
    empty = np.isnan(table.values).all(axis=0)
    if empty.any() and len(table.index) > 1 and method not in _COUNTING:
        warn(
            Term(
                "Every value of {} is missing, as happens when a constant column is scaled. Like "
                "R, dist() inflates the distances to make up for it; drop the column to avoid "
                "that.",
                table.name_columns(empty),
            )
        )
    infinite = np.isinf(table.values).any(axis=0)
    infinite_in = table.name_columns(infinite) if infinite.any() else None
    if infinite_in:
        effect = (
            Term("count as missing")
            if method == "binary"
            else Term("dominate their rows' distances")
        )
        warn(Term("The infinite values in {} {}, as in R.", infinite_in, effect))
    return infinite_in


def _coded(frame: pd.DataFrame) -> pd.DataFrame:
    """Equal texts and categories as equal numbers."""
    columns = [
        x.to_numpy(np.float64, na_value=np.nan)
        if is_numeric(x)
        else np.where(x.isna(), np.nan, pd.factorize(x)[0])
        for _, x in frame.items()
    ]
    return pd.DataFrame(dict(enumerate(columns)), frame.index).set_axis(frame.columns, axis=1)


def _beyond_r(table: NumericTable, method: str, power: float | None, given: Any) -> Dist:
    job = f'dist(method="{method}")'
    if given is not None and method in ("mahalanobis", "chisquare"):
        raise StatclustError(f"{job} weighs the columns itself, and takes no weights.")
    weights = variable_weights(given, table.columns)
    used = weights > 0
    table = NumericTable(table.values[:, used], table.index, table.columns[used])
    weights = weights[used]
    table.refuse_infinite(job)
    table.refuse_extreme(job)
    if method in NEED_WHOLE_ROWS:
        table.refuse_missing(job)
    if method == "binary":
        table = replace(table, values=np.abs(np.sign(table.values)))
    if method in ("binary", *_COUNTING):
        if method != "hamming":
            require_binary(table)
        return matches(table, method in ("hamming", "matching"), weights, differing=True)
    if method in ("cosine", "correlation"):
        d = cosines(table, method == "correlation", weights=weights)
        np.subtract(1, d.values, out=d.values)
        return d
    if method == "chisquare":
        return chi_squares(table)
    if method in ("seuclidean", "mahalanobis"):
        table = _standardised(table, job, decorrelated=method == "mahalanobis")
    return _weighted(table, method, power or _POWERS.get(method, 2), weights)


def _standardised(table: NumericTable, job: str, decorrelated: bool) -> NumericTable:
    table.refuse_empty_columns(job)
    if (constant := table.constant_columns()).any():
        raise StatclustError(
            f"{job} cannot standardise the constant {table.name_columns(constant)}."
        )
    centred = table.values - np.nanmean(table.values, axis=0)
    z = centred / np.nanstd(centred, axis=0, ddof=1)
    if decorrelated:
        correlations = z.T @ z / (len(z) - 1)
        require_full_rank(correlations, table.columns, job)
        z = z @ np.linalg.inv(np.linalg.cholesky(correlations)).T
    return replace(table, values=z)


def _weighted(table: NumericTable, method: str, power: float, weights: Floats) -> Dist:
    is_even = (weights == 1).all()
    if method == "maximum" or (method != "canberra" and (is_even or table.complete_rows().all())):
        scaled = replace(table, values=table.values * weights ** (1 / power))
        plain = {"sqeuclidean": "seuclid"}.get(method, method if method in METHODS else "euclidean")
        return table_distances(scaled, plain, power)

    def measure(own: Floats, others: Floats) -> Floats:
        gaps = np.abs(others - own)
        with np.errstate(invalid="ignore"):
            terms = gaps / (np.abs(others) + np.abs(own)) if method == "canberra" else gaps**power
            total = np.nan_to_num(terms) @ weights * weights.sum() / (~np.isnan(terms) @ weights)
        return total if method in ("canberra", "sqeuclidean") else total ** (1 / power)

    return each_pair(table, table.values, measure)
