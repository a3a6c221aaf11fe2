"""`knn_dist` and its plot, which help to choose DBSCAN's `eps`."""

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, whole_number
from statclust._core.frames import as_series
from statclust._core.labelled import numbered_axis
from statclust._core.types import Axes, Counts, Data, Limits
from statclust._errors import StatclustError
from statclust._rformat import mark_matrix
from statclust.density._cases import indexed_cases
from statclust.distance import (
    Dist,
    as_distances,
    by_row,
    kth_gaps,
    nearest_gaps,
)
from statclust.graphics import axes_or_new_page, colours, limits, set_titles


def knn_dist(x: Data | Dist, k: int, all: bool = False) -> pd.Series | pd.DataFrame:
    """Find each case's distance to its k-th nearest neighbour.

    A case is not its own neighbour. The distance is small where the cases are dense.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns, between which Euclidean distances are taken. For
        any other measure, give a `Dist`. Missing and infinite values are refused.
    k : int
        Which neighbour to measure to, where 1 is the nearest. It must be below the number of cases.
    all : bool, default False
        Whether to give the distances to all of the `k` nearest neighbours.

    Returns
    -------
    Series or DataFrame
        One distance for each case or, with `all`, a row for each case and columns from 1 to `k`.

    See Also
    --------
    knn_distplot : These distances, sorted and drawn.

    Notes
    -----
    In R, this is ``dbscan::kNNdist``. The options of its search are not provided.

    Examples
    --------
    >>> sc.knn_dist([0, 1, 3, 7], k=2).tolist()
    [3.0, 2.0, 3.0, 6.0]
    """
    k, all = whole_number("k", k, 1), flag("all", all)
    index, labels = indexed_cases(x, "knn_dist()")
    if k >= len(labels):
        raise StatclustError(f"k must be below the number of rows, {len(labels)}, not {k}.")
    gaps = nearest_gaps(index, k) if all else kth_gaps(index, k)
    distances = by_row(index, as_distances(index, gaps))
    if all:
        return mark_matrix(pd.DataFrame(distances, labels, numbered_axis(k), copy=False))
    return pd.Series(distances, labels, copy=False)


def knn_distplot(
    x: Data | Dist,
    k: Counts | None = None,
    min_pts: Counts | None = None,
    main: str | None = None,
    ax: Axes | None = None,
    *,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
) -> Axes:
    """Draw the sorted distances to the k-th nearest neighbour, to choose DBSCAN's radius.

    The line rises slowly through the cases in clusters, and then steeply through the outliers. The
    height of the bend between the two is a good `eps` for `dbscan`.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns, between which Euclidean distances are taken. For
        any other measure, give a `Dist`. Missing and infinite values are refused.
    k : int or list of int, optional
        Which neighbour to measure to. Several values draw a line each. Give either this or
        `min_pts`.
    min_pts : int or list of int, optional
        The `min_pts` that you mean to give `dbscan`. It counts the case itself, so it is ``k + 1``.
    main : str, optional
        The title. By default there is none.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    xlim, ylim : pair of float, optional
        The ends of the axes, for a closer look at the bend. By default everything fits.

    Returns
    -------
    matplotlib Axes
        The plot.

    See Also
    --------
    knn_dist : The distances themselves.

    Notes
    -----
    In R, this is ``dbscan::kNNdistplot``.

    Examples
    --------
    >>> sc.knn_distplot(sc.data("iris").iloc[:, :4], min_pts=5).get_ylabel()
    '4-NN distance'
    """
    if (k is None) == (min_pts is None):
        raise StatclustError("knn_distplot() needs either k or min_pts.")
    name, given, own = ("k", k, 0) if min_pts is None else ("min_pts", min_pts, 1)
    ks = [whole_number(name, each, 1 + own) - own for each in as_series(given, name)]
    if not ks:
        raise StatclustError(f"{name} is empty.")
    distances = knn_dist(x, max(ks), all=len(ks) > 1)
    lines = np.sort(distances[ks] if len(ks) > 1 else distances.to_frame(), axis=0)
    ax = axes_or_new_page(ax)
    for each, line, ink in zip(ks, lines.T, colours("col", range(1, len(ks) + 1)), strict=True):
        ax.plot(np.arange(1, len(line) + 1), line, color=ink, linewidth=0.9, label=f"k = {each}")
    ax.set(xlim=limits("xlim", xlim, ax.get_xlim()), ylim=limits("ylim", ylim, ax.get_ylim()))
    ylab = f"{ks[0] if len(ks) == 1 else 'k'}-NN distance"
    set_titles(ax, main, "Points sorted by distance", ylab)
    return ax
