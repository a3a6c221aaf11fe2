"""`subsample_cluster` and its result."""

from dataclasses import field, replace
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.partition import Partition
from statclust._clustering.running import ClusterMethod, declared, runner_for
from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.dask.table import PartitionedTable, any_table
from statclust._core.frames import Floats, Ints, require_complete, require_numeric
from statclust._core.memory import require_memory
from statclust._core.naming import and_list
from statclust._core.rows import group_means
from statclust._core.types import Data
from statclust._errors import StatclustError, warn
from statclust._methods import METHODS
from statclust._rformat import mark_matrix
from statclust.base import stream_for
from statclust.distance import Dist
from statclust.large._subsample.consensus import (
    InMemory,
    Landmarks,
    OnWorkers,
    ballot,
    clustered_sample,
    merged_ballots,
    merged_centres,
    outline,
    similarities,
)
from statclust.partition import labelled_rows
from statclust.reporting import Term

DEFAULT_SIZE = 1000
_MOST_EXEMPLARS, _ROUND_ENOUGH = 5000, 0.9
#: `clusterboot`'s limits for a cluster that has dissolved, and for one that is recovered.
DISSOLUTION, RECOVERY = 0.5, 0.75


class SubsampleCluster(Partition):
    """A partition of every row, merged from the clusters of random samples.

    Attributes
    ----------
    cluster : Series
        Each case's cluster, from 1, or 0 for noise. It is lazy if the data were Dask's.
    centers : DataFrame
        The mean of each cluster's members in the samples, or among the exemplars if there are any.
    size : array
        Each cluster's number of cases, in the whole data.
    stability : Series
        Each cluster's mean of `jaccard` over the samples.
    jaccard : DataFrame
        A row for each sample, and a column for each final cluster. A cell is the Jaccard
        similarity, over that sample's cases, between the final cluster and the one that the method
        found there.
    method : str
        The method's name.
    sample_size : int
        The number of cases in each sample.
    exemplars : DataFrame or None
        The sampled cases whose nearest gives any case its cluster. It is None if the centres do
        that.
    exemplar_cluster : array or None
        Each exemplar's cluster.
    n : int
        The number of cases, noise included.
    """

    cluster: pd.Series
    centers: pd.DataFrame
    size: Ints = field()
    stability: pd.Series
    jaccard: pd.DataFrame
    method: str
    sample_size: int
    exemplars: pd.DataFrame | None
    exemplar_cluster: Ints | None
    n: int

    def predict(self, newdata: Data | None = None) -> pd.Series:
        """Give new cases the cluster of the nearest centre or exemplar.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The new cases, in memory or Dask's. Named columns are matched by name. By default the
            fitted cases' clusters are returned.

        Returns
        -------
        Series
            Each case's cluster, or 0 for noise. Dask data give a lazy Series.
        """
        if newdata is None:
            return self.cluster.copy()
        table = any_table(newdata, "newdata", self.centers.columns)
        points = np.array(self.centers if self.exemplars is None else self.exemplars, order="C")
        labels = None if self.exemplar_cluster is None else self.exemplar_cluster - 1
        return labelled_rows(table, Landmarks(points, labels))

    def to_frame(self) -> pd.DataFrame:
        """Sum up each cluster's stability.

        Returns
        -------
        DataFrame
            A row for each cluster, with its size and stability, and the numbers of samples in which
            it dissolved (a similarity of 0.5 or less) and was recovered (above 0.75).
        """
        return pd.DataFrame(
            {
                "size": self.size,
                "stability": self.stability,
                "dissolved": (self.jaccard <= DISSOLUTION).sum(),
                "recovered": (self.jaccard > RECOVERY).sum(),
            }
        )


def subsample_cluster(
    x: Data,
    k: int,
    method: ClusterMethod = "kmeans",
    size: int | None = None,
    samples: int = 20,
    seed: int | None = None,
    *,
    assign: str = "auto",
    noisemethod: bool = False,
    **options: object,
) -> SubsampleCluster:
    """Cluster random samples, merge their clusters, and assign every row.

    This lets any method work on more rows than it could take at once. Each sample keeps its `k`
    largest clusters. Whatever the method, the rows are then assigned by Euclidean distance, so
    scale unlike columns first. See :doc:`/how-to/large`.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, in memory or Dask's, with numeric columns and no missing values. For a
        method of categories, give each category a column of 0 and 1.
    k : int
        The number of merged clusters. A method that takes a number of clusters is given it too.
    method : str or function, default "kmeans"
        Any clustering method of this package, such as ``sc.pam`` or ``"agnes"``, or a function of
        your own, which takes a DataFrame and `k` and returns each case's cluster or a result.
        K-means has ``iter_max=100`` and ``nstart=10`` unless you give others.
    size : int, optional
        The number of rows in each sample, above `k`. By default it is 1,000, or half the rows if
        that is fewer.
    samples : int, default 20
        The number of samples.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.
    assign : {"auto", "centers", "neighbors"}, default "auto"
        With "centers", a row goes to the nearest merged centre. With "neighbors", which keeps
        shapes and noise, the samples vote on up to 5,000 sampled rows, the exemplars, and a row
        follows the nearest of them. "auto" takes centres where they reproduce the method's clusters
        in the samples.
    noisemethod : bool, default False
        Whether the label 0 from a function of your own is noise, as in `clusterboot`. Otherwise it
        is a cluster, since many Python libraries count from 0. Our methods' 0 is always noise.
    **options : keyword arguments
        Further arguments of the method. A tree's own `method` is written `linkage`. `hclust` also
        takes `metric` and `p` for its distances, and `optics` takes `xi` (by default 0.05) or
        `eps_cl` to extract its clusters. Arguments that describe particular rows, such as weights,
        are refused.

    Returns
    -------
    SubsampleCluster
        Each case's `cluster`, the `centers`, and each cluster's `stability` over the samples.

    See Also
    --------
    clara : Medoids found on samples.

    Notes
    -----
    R has no namesake.

    Examples
    --------
    >>> fit = sc.subsample_cluster(sc.data("iris").iloc[:, :4], 3, method="pam", seed=1)
    >>> sorted(fit.size.tolist())
    [42, 50, 58]
    """
    job = "subsample_cluster()"
    k, samples = whole_number("k", k, 1), whole_number("samples", samples, 1)
    size = None if size is None else whole_number("size", size, 1)
    assign = match_option("assign", assign, ("auto", "centers", "neighbors"))
    # A partial of kmeans says for itself what it wants.
    if declared(method, "method") is METHODS["kmeans"] and not isinstance(method, partial):
        options = {"iter_max": 100, "nstart": 10, **options}
    runner = runner_for("subsample_cluster", "method", method, options)
    runner = replace(runner, noisemethod=flag("noisemethod", noisemethod))
    runner.refuse_by_row("a sample of them")
    if isinstance(x, Dist):
        raise StatclustError(f"{job} needs cases by variables, not distances.")
    if runner.method and "categories" in runner.method.takes:
        _require_numbers(x, runner.name)
    table, stream = any_table(x), stream_for(seed)
    require_complete(table, job)
    n, p = table.values.shape
    size = min(DEFAULT_SIZE, (n + 1) // 2) if size is None else size
    if not k < size <= n:
        raise StatclustError(f"size must be above k={k} and at most the {n:,} rows, not {size:,}.")
    require_memory(samples * size * (p + 6), job, "Lower size or samples.")

    positions = np.array([np.sort(stream.without_replacement(n, size)) for _ in range(samples)])
    fits = [
        partial(clustered_sample, runner, k, table.columns, stream.sample_kind, own_seed)
        for own_seed in stream.with_replacement(2**31 - 1, samples).tolist()
    ]
    draw = OnWorkers if isinstance(table, PartitionedTable) else InMemory
    landmarks, centres, jaccard = _merged(draw(table.values, positions, fits), k, assign)
    cluster = labelled_rows(table, landmarks)
    if isinstance(table, PartitionedTable):
        sizes = table.summed(partial(_sizes, landmarks, k))
    else:
        sizes = np.bincount(cluster, minlength=k + 1)[1:]
    clusters = pd.RangeIndex(1, k + 1)
    if not sizes.all():
        warn(
            Term(
                "No case was assigned to cluster {}. Lower k.",
                and_list(clusters[sizes == 0].tolist()),
            )
        )
    voted = landmarks.labels
    by_sample = pd.DataFrame(jaccard, pd.RangeIndex(1, samples + 1), clusters)
    return SubsampleCluster(
        cluster=cluster,
        centers=mark_matrix(pd.DataFrame(centres, clusters, table.columns)),
        size=sizes,
        stability=by_sample.mean(),
        jaccard=by_sample,
        method=runner.name,
        sample_size=size,
        exemplars=None if voted is None else pd.DataFrame(landmarks.points, columns=table.columns),
        exemplar_cluster=None if voted is None else voted + 1,
        n=n,
    )


def _require_numbers(x: Any, name: str) -> None:
    if not isinstance(x, pd.DataFrame):
        return
    try:
        require_numeric(x, "x")
    except StatclustError as error:
        raise StatclustError(
            f"{name} can cluster categories, but subsample_cluster() assigns the other rows by "
            "Euclidean distance, which needs numbers. Give each category a column of 0 and 1, "
            f"with pd.get_dummies(x), or run {name} on all the rows."
        ) from error


def _merged(
    drawn: InMemory | OnWorkers, k: int, assign: str
) -> tuple[Landmarks, Floats, list[Floats]]:
    outlines = drawn.each(repeat(outline))
    is_round = np.median([sample.roundness for sample in outlines]) >= _ROUND_ENOUGH
    if assign == "centers" or (assign == "auto" and is_round):
        centres, matches = merged_centres(outlines, k)
        landmarks = Landmarks(centres)
    else:
        exemplars = drawn.first_rows(_MOST_EXEMPLARS)
        ballots = drawn.each(repeat(partial(ballot, exemplars)))
        labels, matches = merged_ballots(ballots, outlines, k)
        centres = group_means(exemplars, labels + 1, k + 1)[1:]
        landmarks = Landmarks(exemplars, labels)
    return landmarks, centres, drawn.each(partial(similarities, landmarks, k, x) for x in matches)


def _sizes(landmarks: Landmarks, k: int, x: Floats) -> Ints:
    return np.bincount(landmarks(x) + 1, minlength=k + 1)[1:]
