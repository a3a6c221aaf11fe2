"""`hopkins`: whether data cluster at all."""

import math

import numpy as np

from statclust._clustering.cases import coordinates
from statclust._core.arguments import finite_number, whole_number
from statclust._core.frames import Floats
from statclust._core.rows import distinct_rows
from statclust._core.types import Data
from statclust._core.work import row_ranges, run_tasks
from statclust._errors import StatclustError
from statclust.base import own_stream, stream_for, uniform_in_box


def hopkins(
    x: Data, n: int | None = None, d: float | None = None, seed: int | None = None
) -> float:
    """Measure whether the data cluster at all, by the Hopkins statistic.

    It is ``sum(u**d) / (sum(u**d) + sum(w**d))``. The u are the distances to the nearest case from
    `n` points drawn uniformly within the variables' ranges. The w are the distances from `n` cases,
    drawn with replacement, to the nearest case that differs from them.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values.
    n : int, optional
        How many points and cases to draw, which must be fewer than the rows. By default it is a
        tenth of the rows, rounded up.
    d : float, optional
        The power of the distances, above 0. By default it is the number of variables that vary.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    float
        About 0.5 for uniform data, and near 1 for clustered data.

    Notes
    -----
    R has no namesake that this follows. After `set_seed`, the draws are those of
    ``get_clust_tendency`` in factoextra 2.0. See :doc:`/how-to/judging`.

    References
    ----------
    Hopkins and Skellam (1954), *Annals of Botany* 18, 213-227. The power is from Cross and Jain
    (1982).

    Examples
    --------
    >>> round(sc.hopkins(sc.scale(sc.data("iris").iloc[:, :4]), 50, seed=1), 3)
    0.998
    """
    from scipy.spatial import KDTree

    values = coordinates(x, "hopkins()").values
    distinct = values[distinct_rows(values)]
    if len(distinct) < 2:
        raise StatclustError("hopkins() needs at least 2 different rows.")
    n = math.ceil(len(values) / 10) if n is None else whole_number("n", n, 1)
    if n >= len(values):
        raise StatclustError(f"n must be below the number of rows, {len(values)}, not {n}.")
    low, high = values.min(axis=0), values.max(axis=0)
    power = np.count_nonzero(low < high) if d is None else finite_number("d", d, above=0)
    with own_stream(seed):
        points = uniform_in_box(n, low, high)
        cases = values[stream_for(None).with_replacement(len(values), n)]
    tree = KDTree(distinct)

    def nearest(rows: tuple[int, int]) -> Floats:
        # A case's first neighbour is itself.
        some = slice(*rows)
        return np.hstack([tree.query(points[some], [1])[0], tree.query(cases[some], [2])[0]])

    distances = np.vstack(run_tasks("hopkins", nearest, row_ranges(n, distinct.size / 10)))
    # As shares of the largest, high powers neither overflow nor all vanish.
    from_points, from_cases = ((distances / distances.max()) ** power).sum(axis=0)
    return float(from_points / (from_points + from_cases))
