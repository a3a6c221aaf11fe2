"""`kmeans` and its result."""

from collections.abc import Callable, Iterable
from dataclasses import field
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.partition import Partition
from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.dask.table import PartitionedTable, Reader, any_table
from statclust._core.dask.tasks import by_partition
from statclust._core.extended import vector_sum
from statclust._core.frames import (
    Floats,
    Ints,
    NumericTable,
    is_dask,
    refuse_dask,
    require_complete,
    require_predictable,
)
from statclust._core.later import later
from statclust._core.types import Data
from statclust._errors import StatclustError
from statclust._rformat import mark_matrix, mark_not_a_number
from statclust.base import stream_for
from statclust.partition._kmeans.dask import best_partitioned_run, partitioned_starts
from statclust.partition._kmeans.kernels import total_sum_of_squares
from statclust.partition._kmeans.runs import ALGORITHMS, best_run, nearest_labels, warn_of_trouble
from statclust.partition._kmeans.starts import count_or_centres, given_centres, random_starts


class KMeans(Partition):
    """A k-means partition, as R's ``kmeans`` object.

    Attributes
    ----------
    cluster : Series
        Each case's cluster, from 1. It is a lazy Dask Series if the data were Dask's.
    centers : DataFrame
        One row of means for each cluster.
    totss : float
        The total sum of squares about the overall mean.
    withinss : array
        Each cluster's sum of squares about its own mean.
    tot_withinss : float
        The sum of `withinss`.
    betweenss : float
        The sum of squares between the clusters, ``totss - tot_withinss``.
    size : array
        Each cluster's number of cases.
    iter : int
        The iterations taken, or one more than `iter_max` if they ran out.
    ifault : int or None
        R's code for trouble: 2 if the iterations ran out, and 4 if Hartigan-Wong's quick transfers
        did. Otherwise it is 0 for Hartigan-Wong, and None for the other algorithms.
    """

    cluster: pd.Series
    centers: pd.DataFrame
    totss: float
    withinss: Floats
    tot_withinss: float
    betweenss: float
    size: Ints = field()
    iter: int
    ifault: int | None

    r_components: ClassVar = (
        *("cluster", "centers", "totss", "withinss", "tot.withinss", "betweenss"),
        *("size", "iter", "ifault"),
    )
    r_class = "kmeans"

    def fitted(self, method: str = "centers") -> pd.DataFrame | pd.Series:
        """Give each case's cluster centre, or its cluster.

        The rows keep the data's labels, so ``x - fit.fitted()`` gives the residuals.

        Parameters
        ----------
        method : {"centers", "classes"}, default "centers"
            Whether to give the centre of each case's cluster, or the cluster's number.

        Returns
        -------
        DataFrame or Series
            A row of means for each case or, with ``"classes"``, its cluster.
        """
        if match_option("method", method, ["centers", "classes"]) == "classes":
            return self.cluster.copy()
        if is_dask(self.cluster):
            return by_partition(self.cluster, partial(_own_centres, self.centers), self.centers)
        return _own_centres(self.centers, self.cluster)

    def predict(self, newdata: Data | None = None) -> pd.Series:
        """Assign new cases to the cluster with the nearest centre.

        A tie goes to the cluster with the lowest number.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The new cases, scaled as the fitted ones were. Named columns are matched by name. By
            default the answer is for the fitted cases.

        Returns
        -------
        Series
            Each case's cluster, from 1. It is lazy if `newdata` is Dask's.
        """
        if newdata is None:
            return self.cluster.copy()
        table = any_table(newdata, "newdata", self.centers.columns)
        return nearest_clusters(table, np.array(self.centers.to_numpy(), order="C"))


def _own_centres(centers: pd.DataFrame, cluster: pd.Series) -> pd.DataFrame:
    rows = centers.to_numpy().take(cluster.to_numpy() - 1, axis=0)
    return mark_matrix(pd.DataFrame(rows, cluster.index, centers.columns, copy=False))


def nearest_clusters(table: NumericTable | PartitionedTable, centres: Floats) -> pd.Series:
    return labelled_rows(table, partial(nearest_labels, centres=centres))


def labelled_rows(
    table: NumericTable | PartitionedTable, label: Callable[[Floats], Ints]
) -> pd.Series:
    """Each row's `label`, plus 1. For a partitioned table, the Series is Dask's."""
    if isinstance(table, PartitionedTable):
        assign = partial(_labelled_partition, table.read, label)
        return by_partition(table.frame, assign, pd.Series(dtype=np.int64))
    require_predictable(table)
    return pd.Series(label(table.values) + 1, table.index, copy=False)


def _labelled_partition(
    read: Reader, label: Callable[[Floats], Ints], part: pd.DataFrame
) -> pd.Series:
    return labelled_rows(read(part), label)


def kmeans(
    x: Data,
    centers: int | Data,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
    trace: bool = False,
    seed: int | None = None,
) -> KMeans:
    """Divide the cases into clusters around their means.

    The search looks for the clusters with the least sum of squared distances from the cases to
    their cluster's mean. It can stop at a local minimum, so it is wise to try several starts. After
    `set_seed`, the starts, the labels and `iter` are R's.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values. Dask data need
        ``algorithm="Lloyd"``.
    centers : int, DataFrame or array
        The number of clusters, or a table of distinct starting centres with one row for each.
    iter_max : int, default 10
        The most iterations for one start. A warning says if they ran out.
    nstart : int, default 1
        The number of random starts, of which the best is kept. It is not used if `centers` is a
        table.
    algorithm : {"Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"}, default "Hartigan-Wong"
        Hartigan-Wong moves a case whenever that lowers the sum of squares. Lloyd, also called
        Forgy, assigns all cases to their nearest centres and then recomputes the means. MacQueen
        recomputes the means after each case that moves.
    trace : bool, default False
        Whether to print Hartigan-Wong's progress.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    KMeans
        Each case's `cluster`, the `centers`, and the sums of squares.

    See Also
    --------
    pam : Clusters around actual cases, which outliers disturb less.
    cmeans : Gives each case a share in every cluster.

    Notes
    -----
    In R, this is ``kmeans``. Here, named columns of `centers` are matched by name, and a warning
    that the search did not converge concerns only the start that is returned.

    References
    ----------
    Hartigan and Wong (1979), *Applied Statistics* 28, 100-108.

    Examples
    --------
    >>> sc.set_seed(1)
    >>> sc.kmeans(sc.data("iris").iloc[:, :4], 3, nstart=10).size.tolist()
    [62, 38, 50]
    """
    algorithm = match_option("algorithm", algorithm, list(ALGORITHMS))
    iter_max, nstart = whole_number("iter_max", iter_max, 1), whole_number("nstart", nstart, 1)
    if is_dask(x) and algorithm not in ("Lloyd", "Forgy"):
        raise StatclustError(
            f"{algorithm} moves one case at a time, so kmeans() cannot run it on Dask data. Pass "
            'algorithm="Lloyd", or use subsample_cluster().'
        )
    table, trace = any_table(x), flag("trace", trace)
    require_complete(table, "kmeans()")
    refuse_dask(centers, "centers")
    centers = count_or_centres(centers)
    starts: Iterable[Floats]
    if pd.api.types.is_scalar(centers):
        k = whole_number("centers", centers, 1)
        draw = partitioned_starts if is_dask(x) else random_starts
        starts = draw(table.values, k, nstart, stream_for(seed))
    else:
        starts, nstart = [given_centres(centers, table)], 1
    if is_dask(x):
        run, assigning = best_partitioned_run(table, starts, nstart, iter_max)
        cluster = nearest_clusters(table, assigning)
        totss = vector_sum(table.census.squares_about(table.census.means))
    else:
        run = best_run(table.values, starts, nstart, algorithm, iter_max, trace)
        cluster, totss = (
            pd.Series(run.labels + 1, table.index, copy=False),
            total_sum_of_squares(table.values),
        )
    warn_of_trouble(run, iter_max)
    return KMeans(
        cluster=cluster,
        centers=later(_labelled_centres, run.centres, table.columns),
        totss=totss,
        withinss=run.withinss,
        tot_withinss=run.tot_withinss,
        betweenss=totss - run.tot_withinss,
        size=run.sizes,
        iter=run.iterations,
        ifault=run.ifault,
    )


def _labelled_centres(centres: Floats, columns: pd.Index) -> pd.DataFrame:
    clusters = pd.RangeIndex(1, len(centres) + 1)
    return mark_matrix(pd.DataFrame(mark_not_a_number(centres), clusters, columns))
