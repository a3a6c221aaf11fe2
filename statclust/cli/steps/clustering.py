"""The steps that choose a number of clusters, and judge the clusters."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

import statclust as sc
from statclust._clustering.cases import sampled_rows
from statclust._clustering.document import coordinates_of, refitting
from statclust._core.arguments import whole_number
from statclust._core.frames import numeric_table
from statclust._errors import StatclustError
from statclust.partition import best_run, starting_centres

#: The most cases of a table in a silhouette, whose time grows with the square of their number.
MOST_IN_SILHOUETTE = 20_000
_LLOYD_ROUNDS = 300


def gower_coordinates(x: pd.DataFrame) -> pd.DataFrame:
    """Recode a table with categories as numbers, so that a silhouette can judge its clusters.

    Parameters
    ----------
    x : DataFrame
        Measurements, categories or both.

    Returns
    -------
    DataFrame
        Numbers whose Manhattan distances are in proportion to Gower's. A measurement counts by
        its range, a different category as 1, and a missing category as half of that.
    """
    return coordinates_of(x)


def sampled(x: pd.DataFrame, size: int, seed: int = 1) -> pd.DataFrame:
    """Draw a random sample of the cases, on which to choose a number of clusters.

    Parameters
    ----------
    x : DataFrame
        The cases.
    size : int
        How many to draw.
    seed : int, default 1
        Starts a stream of random numbers that nothing else draws from.

    Returns
    -------
    DataFrame
        Those rows, in the order of the data. If there are no more than `size`, they are all.
    """
    return x.iloc[sampled_rows(len(x), size, seed)]


def varying(x: pd.DataFrame) -> pd.DataFrame:
    """Leave out the variables that are constant in a sample, which the indices cannot use.

    Parameters
    ----------
    x : DataFrame
        The sample.

    Returns
    -------
    DataFrame
        Its other columns.
    """
    return x.loc[:, (x.max() > x.min()).to_numpy()]


def kmeans_from_sample(
    x: pd.DataFrame, sample: pd.DataFrame, centers: int, iter_max: int, nstart: int, seed: int = 1
) -> sc.KMeans:
    """Cluster very many cases by k-means, from the centres that do best in a sample of them.

    Parameters
    ----------
    x, sample : DataFrame
        All the cases, and the result of `sampled`.
    centers, iter_max
        As for `kmeans`.
    nstart : int
        The number of well-spread starts (k-means++) that are tried on the sample.
    seed : int, default 1
        For those starts.

    Returns
    -------
    KMeans
        The clusters of all the cases.
    """
    table, nstart = numeric_table(sample), whole_number("nstart", nstart, 1)
    starts = starting_centres(table, centers, nstart, seed)
    best = best_run(table.values, starts, nstart, "Hartigan-Wong", iter_max)
    # Among so many cases, Hartigan and Wong's method gives up unless it starts near its end.
    near = best_run(numeric_table(x).values, [best.centres], 1, "Lloyd", _LLOYD_ROUNDS)
    return sc.kmeans(x, near.centres if near.sizes.all() else best.centres, iter_max)


def try_each(
    function: Callable[..., Any], x: object, name: str, counts: range, seed: int = 1, **options: Any
) -> dict[int, pd.Series]:
    """Cluster the same cases into each of several numbers of clusters.

    Parameters
    ----------
    function : callable
        A clustering method, or `cutree`.
    x : DataFrame, Dist or tree
        Its first argument.
    name : str
        The name of its argument for the number of clusters.
    counts : range
        The numbers to try.
    seed : int, default 1
        Given to `set_seed` before each fit, so that the best can be made again alone.
    **options
        Its other arguments.

    Returns
    -------
    dict
        For each number, every case's cluster.
    """
    tried = {}
    for k in counts:
        sc.set_seed(seed)
        fit = function(x, **{name: k}, **options)
        tried[k] = fit if isinstance(fit, pd.Series) else fit.cluster
    return tried


def silhouette(
    clusters: pd.Series, x: pd.DataFrame | sc.Dist, metric: str = "euclidean", seed: int = 1
) -> sc.Silhouette:
    """Find the silhouette of the cases that are not noise.

    Parameters
    ----------
    clusters : Series
        Each case's cluster, or 0 for noise.
    x : DataFrame or Dist
        The cases, or their distances. Of a table, a random 20,000 are used if there are more.
    metric : str, default "euclidean"
        The measure of distance between the rows of a table.
    seed : int, default 1
        For the random sample.

    Returns
    -------
    Silhouette
        The widths of those cases.
    """
    rows = np.flatnonzero(clusters > 0)
    if isinstance(x, sc.Dist):
        among = x if len(rows) == len(clusters) else x.among(clusters > 0)
        return sc.silhouette(clusters.iloc[rows], among)
    if len(rows) > MOST_IN_SILHOUETTE:
        rows = rows[np.sort(sc.sample(len(rows), MOST_IN_SILHOUETTE, seed=seed)) - 1]
    return sc.silhouette(clusters.iloc[rows], data=x.iloc[rows], metric=metric)


def mean_widths(
    tried: Mapping[int, pd.Series],
    x: pd.DataFrame | sc.Dist,
    metric: str = "euclidean",
    seed: int = 1,
) -> pd.Series:
    """Judge each number of clusters by its mean silhouette width. The largest is the best.

    Parameters
    ----------
    tried : dict
        The result of `try_each`.
    x, metric, seed
        As in `silhouette`.

    Returns
    -------
    Series
        The mean width for each number that gave two clusters or more.
    """
    widths = {
        k: silhouette(found, x, metric, seed).avg_width
        for k, found in tried.items()
        if found[found > 0].nunique() > 1
    }
    if not widths:
        raise StatclustError("Every fit puts all the cases in one cluster. Try another algorithm.")
    return pd.Series(widths)


def stability(
    clusters: pd.Series,
    x: pd.DataFrame | sc.Dist,
    method: str,
    arguments: Mapping[str, Any],
    runs: int = 20,
    subset: int | None = None,
    seed: int = 1,
) -> sc.ClusterBoot:
    """Judge with `clusterboot` how stable some clusters are that have been found already.

    Parameters
    ----------
    clusters : Series
        Each case's cluster, with 0 for noise and NaN for a case that was left out.
    x : DataFrame or Dist
        What the method was given.
    method : str
        Its name, as for ``--algorithm``.
    arguments : dict
        Its other arguments, as `clusterboot` takes them.
    runs : int, default 20
        How often it is run again.
    subset : int, optional
        The number of cases in each run. By default each run has a bootstrap sample.
    seed : int, default 1
        Starts a stream of random numbers that nothing else draws from.

    Returns
    -------
    ClusterBoot
        The similarities of the given clusters to those of each run.
    """
    cases, again = refitting(clusters, x, method, arguments)
    scheme = "boot" if subset is None else "subset"
    options: dict[str, Any] = {"noisemethod": True, "datatomatrix": False, "seed": seed}
    found = sc.clusterboot(
        cases, runs, bootmethod=scheme, subtuning=subset, clustermethod=again, **options
    )
    return found.replace(clustermethod=method)
