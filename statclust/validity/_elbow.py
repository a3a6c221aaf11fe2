"""`elbow_plot`: the sums of squares of k-means against k."""

from typing import Any

import pandas as pd

from statclust._clustering.cases import coordinates
from statclust._core.arguments import whole_number
from statclust._core.extended import vector_sum
from statclust._core.rows import distinct_rows
from statclust._core.types import Axes, Data
from statclust._core.work import Progress
from statclust.base import stream_for
from statclust.graphics import axes_or_new_page, set_titles
from statclust.partition import (
    best_run,
    random_starts,
    require_distinct,
    total_sum_of_squares,
    warn_of_trouble,
)
from statclust.validity._panels import draw_curve


def _within_sums(
    x: Any, max_nc: int | None, nstart: int, iter_max: int, seed: int | None
) -> pd.Series:
    """K-means' within-cluster sum of squares at each k from 1, on one continuing stream."""
    nstart, iter_max = whole_number("nstart", nstart, 1), whole_number("iter_max", iter_max, 1)
    values = coordinates(x, "elbow_plot()").values
    distinct = len(distinct_rows(values))
    max_nc = min(15, distinct) if max_nc is None else whole_number("max_nc", max_nc, 2)
    require_distinct(max_nc, distinct)
    stream = stream_for(seed)
    sums = {1: total_sum_of_squares(values)}
    with Progress("elbow_plot", max_nc - 1) as progress:
        for k in range(2, max_nc + 1):
            starts = random_starts(values, k, nstart, stream)
            run = best_run(values, starts, nstart, "Hartigan-Wong", iter_max)
            warn_of_trouble(run, iter_max)
            sums[k] = vector_sum(run.withinss)
            progress.advance()
    return pd.Series(sums)


def elbow_plot(
    x: Data,
    max_nc: int | None = None,
    nstart: int = 10,
    iter_max: int = 10,
    seed: int | None = None,
    *,
    main: str | None = None,
    xlab: str = "Number of Clusters",
    ylab: str = "Within groups sum of squares",
    ax: Axes | None = None,
) -> Axes:
    """Draw the within-cluster sum of squares of k-means against the number of clusters.

    The sum always falls as clusters are added. A bend, after which it falls slowly, suggests a
    number of clusters.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values.
    max_nc : int, optional
        The largest number of clusters, at least 2. By default it is 15, or the number of distinct
        rows if that is fewer.
    nstart : int, default 10
        The number of random starts for each number of clusters. The best is drawn.
    iter_max : int, default 10
        The most iterations for one start.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.
    main : str, optional
        The title. By default there is none.
    xlab, ylab : str
        The titles of the horizontal and the vertical axis.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The plot.

    See Also
    --------
    clus_gap : Compares the curve with that of data without clusters.

    Notes
    -----
    R has no namesake. The points are those of R's ``kmeans(x, k, iter.max, nstart)$tot.withinss``
    in a loop over k from 2, after the total sum of squares for one cluster.

    Examples
    --------
    >>> ax = sc.elbow_plot(sc.scale(sc.data("USArrests")), max_nc=6, seed=1)
    """
    sums = _within_sums(x, max_nc, nstart, iter_max, seed)
    ax = axes_or_new_page(ax)
    draw_curve(ax, sums, "black")
    set_titles(ax, main, xlab, ylab)
    return ax
