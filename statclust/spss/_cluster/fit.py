"""`cluster` and its result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.pilot import crowding_out
from statclust._core.arguments import cluster_counts, flag
from statclust._core.frames import Floats, Ints, Mask
from statclust._core.types import Counts, Data, Names, Texts
from statclust._errors import StatclustError, warn
from statclust.distance import METHODS as DISTANCES, MOST_PAIRED, Dist
from statclust.hierarchy import (
    METHODS,
    WITHIN_GROUPS,
    HClust,
    Rule,
    agglomerate,
    cut_labels,
    tree_of,
)
from statclust.reporting import Term
from statclust.spss._cluster.measures import rescaled
from statclust.spss._cluster.proximities import Proximities, measured
from statclust.spss._clusters import ClusterProcedure, cluster_names, with_names
from statclust.spss._input import keyword, memberships
from statclust.spss._procedure import advice_to_drop, finished, statistics_asked

_JOB = "cluster()"
# This width reproduces SPSS's schedules on tied data; half of it, or 1e-14, does not.
_TIE = 2.0**-47
_LINKAGES = {
    "baverage": METHODS.index("average"),
    "waverage": WITHIN_GROUPS,
    **{name: METHODS.index(name) for name in ("single", "complete", "centroid", "median")},
    "ward": METHODS.index("ward.D"),
}
SAVED_AS = {
    "baverage": "Average Linkage (Between Groups)",
    "waverage": "Average Linkage (Within Group)",
    **{name: f"{name.title()} Linkage" for name in ("single", "complete")},
    **{name: f"{name.title()} Method" for name in ("centroid", "median", "ward")},
}


class Cluster(ClusterProcedure):
    """A hierarchical cluster analysis by SPSS's CLUSTER.

    `saved` has the memberships as CLU4_1, CLU3_1 and so on, where 4 and 3 are the numbers of
    clusters. `size` counts the cases in each group of `cluster`, or the variables if those were
    clustered. It is empty if no `clusters` were asked for.

    Attributes
    ----------
    tree : HClust
        The merges of the complete cases, for `cutree` and `plot`. Its heights are the coefficients.
        Those of a similarity are negated, so that they rise.
    coefficients : array
        The coefficient of each stage of the agglomeration schedule.
    cluster : Series or None
        Each case's cluster, from 1, for the first number in `counts`. An incomplete case has NaN.
        It is None if no `clusters` were asked for.
    counts : array of int
        The numbers of clusters that were asked for, in the order of the columns of `saved`.
    outliers : Index
        The cases that have a tiny cluster to themselves, or would have once those were left out.
    proximities : Dist or None
        The distances or similarities that were clustered. They are not kept if there are too many
        to report, unless `statistics` asks for them.
    method, measure, view : str
        The keywords that were used, in full.
    standardize : str
        The transformation, such as "z" or "case z", or "none".
    has_unsuitable_measure : bool
        Whether the method is meant for squared Euclidean distances, and was given another measure.
    power : float
        Minkowski's power. It is 2 for the other measures, which make no use of it.
    complete : array of bool or None
        Which rows of the data had no missing value. It is None if a matrix was given.
    transform : tuple of str
        What `proximities` did to the measure, such as "rescale".
    """

    tree: HClust
    coefficients: Floats
    cluster: pd.Series | None
    counts: Ints
    outliers: pd.Index
    proximities: Dist | None
    method: str
    measure: str
    standardize: str
    has_unsuitable_measure: bool
    power: float
    view: str
    complete: Mask | None
    transform: tuple[str, ...] = ()
    _numbers: Ints | None = None

    keywords: ClassVar = {
        "distance": ("Proximity Matrix",),
        "schedule": ("Agglomeration Schedule",),
        "cluster": ("Cluster Membership",),
        "vicicle": ("Icicle Plot",),
        "dendrogram": ("Dendrogram",),
    }

    @property
    def saved_labels(self) -> dict[str, str]:
        """The variable label that SPSS gives to each column of `saved`."""
        return dict.fromkeys(self.saved, SAVED_AS[self.method])

    def transformed(self) -> pd.DataFrame | None:
        # The cases as they were clustered, with gaps for the incomplete ones.
        if self.cases is None:
            return None
        values = np.full(self.cases.shape, np.nan)
        values[self.complete] = rescaled(self.cases.to_numpy()[self.complete], self.standardize)
        return pd.DataFrame(values, self.cases.index, self.cases.columns)


def cluster(
    data: Data | Dist | Proximities | None = None,
    variables: Names | None = None,
    *,
    matrix: Data | Dist | Proximities | None = None,
    method: str = "baverage",
    measure: str = "seuclid",
    power: float | None = None,
    standardize: Texts | bool | None = None,
    view: str = "case",
    clusters: Counts | None = None,
    statistics: Texts | None = None,
    names: Sequence[str] | None = None,
    advise: bool = True,
) -> Cluster:
    """Cluster the cases or the variables hierarchically, as SPSS does.

    At each stage the two nearest clusters merge, until one is left. Cases with a missing value are
    left out. The report has the dendrogram and the clusters' profile, and its appendix has the
    agglomeration schedule and the icicle plot.

    Parameters
    ----------
    data : DataFrame or array, optional
        The cases in rows. Give either this or `matrix`. A `Dist`, or a matrix file of SPSS as
        `read_data` gives it, is taken as `matrix`.
    variables : str or list of str, optional
        The columns to analyse. By default they are all the numeric columns and questionnaire items
        that have no other role, except columns that number the cases and the file's weight
        variable. The report names those that were left out.
    matrix : DataFrame, array, Dist or Proximities, optional
        Proximities to cluster in place of the data. One triangle is enough. `measure` then says
        only whether they are distances or similarities. The result of `proximities` brings its own
        measure and view, and the memberships line up with its data.
    method : str, default "baverage"
        How the distance between two clusters is found: ``"baverage"`` or ``"waverage"`` (average
        linkage between or within groups), ``"single"``, ``"complete"``, ``"centroid"``,
        ``"median"`` or ``"ward"``. The last three are meant for squared Euclidean distances, and
        warn of any other measure.
    measure : str, default "seuclid"
        For measurements, ``"seuclid"`` (squared Euclidean), ``"euclid"``, ``"block"``,
        ``"chebychev"`` or ``"minkowski"``, or the similarities ``"cosine"`` and ``"correlation"``.
        For counts, ``"chisq"`` or ``"ph2"``. For data of 0 and 1, the similarities ``"sm"`` (simple
        matching) and ``"jaccard"``.
    power : float, optional
        The power of Minkowski's distance, which is 2 by default. It may also be written in
        `measure`, as in ``"minkowski(3)"``.
    standardize : str or bool, optional
        How each variable is transformed first: ``"z"`` or True (z-scores), ``"range"`` (divided by
        its range), ``"rescale"`` (from 0 to 1), or ``"max"``, ``"mean"`` or ``"sd"`` (so that its
        maximum, mean or standard deviation is 1). Write ``"case z"`` and the like to transform each
        case instead. By default the values stay as they are.
    view : {"case", "variable"}, default "case"
        Whether the cases or the variables are clustered.
    clusters : int, list of int or tuple, optional
        The numbers of clusters for which memberships are saved: one number, a list of them, or a
        tuple ``(fewest, most)`` for a range. By default none are saved. If outliers take up some
        clusters of the smallest solution, a warning names them, and so does the result's
        `outliers`.
    statistics : str or list of str, optional
        Chooses what the body of the report holds, out of all that applies. Titles of tables give
        just those tables. SPSS's keywords give the tables that SPSS always prints, and the ones
        that they ask for. The keywords are ``"distance"``, ``"schedule"``, ``"cluster"``,
        ``"vicicle"``, ``"dendrogram"``, and ``"all"``. A keyword also brings back a part that was
        left out for its length.
    names : list of str, optional
        A name for each cluster, in the order of their numbers. The report shows them, and they are
        the value labels of the memberships in `saved`.
        With several numbers in `clusters`, they name the clusters of the first column.
    advise : bool, default True
        Whether to look for `outliers`, and warn of them. False saves time in a loop, and gives the
        same clusters.

    Returns
    -------
    Cluster
        The `tree`, the schedule's `coefficients`, and the memberships in `saved`.

    See Also
    --------
    statclust.hclust : R's hierarchical clustering.
    quick_cluster, twostep : For more cases than a matrix of distances can hold.

    Notes
    -----
    In SPSS, this is ``CLUSTER``, with ``PROXIMITIES`` for standardising. It differs from R's
    ``hclust`` in its defaults, in which of several tied pairs merges first, and in Ward's
    coefficient, which is the cumulative sum of squares within clusters. :doc:`/how-to/spss` says
    what each option was checked against.

    Examples
    --------
    >>> result = sc.spss.cluster(sc.data("USArrests"), method="ward", standardize="z", clusters=4)
    >>> result.saved["CLU4_1"].value_counts(sort=False).tolist()
    [7, 12, 19, 12]
    """
    # R's name for it is nearer in spelling to the other kind of average.
    method = keyword("method", "baverage" if method == "average" else method, list(_LINKAGES))
    given = measured(_JOB, data, variables, matrix, measure, power, standardize, view)
    d, measure, view, complete = given.proximities, given.measure, given.view, given.complete
    # Whatever `measure` says, a Dist of R's measures holds plain distances.
    is_plain = any(isinstance(x, Dist) and x.method in DISTANCES for x in (data, matrix))
    is_unsuitable = method in ("centroid", "median", "ward") and (
        measure != "seuclid" or is_plain or given.is_similarity
    )
    if is_unsuitable:
        warn(Term('As SPSS warns, method="{}" is meant for squared Euclidean distances.', method))
    counts = _counts(clusters, d.size)
    if names is not None and not len(counts):
        raise StatclustError("To name the clusters, give their number as clusters=.")
    given_names = cluster_names(names, int(counts[0])) if len(counts) else None

    sign = -1.0 if given.is_similarity else 1.0
    pairs, heights = agglomerate(d, Rule(_LINKAGES[method], _TIE, False), sign)
    # Ward's coefficient is the sum of squares within clusters, which each merge adds to.
    heights = np.cumsum(heights / 2) if method == "ward" else heights
    tree = tree_of(pairs, heights, d, method, f'cluster(method = "{method}")')
    kept = complete if complete is not None and view == "case" else np.ones(d.size, dtype=bool)
    index = given.saved.index
    labels = np.zeros((len(counts), len(kept)), dtype=np.int64)
    labels[:, kept] = cut_labels(tree, counts) if len(counts) else 0
    columns = {
        f"CLU{count}_1": memberships(row, index, ~kept).array
        for count, row in zip(counts, labels, strict=True)
    }
    saved = pd.DataFrame(columns, index)
    first = saved.iloc[:, 0].rename(None) if len(counts) else None
    if given_names:
        saved[saved.columns[0]] = with_names(first, given_names).array
    is_outlier = np.zeros(len(kept), dtype=bool)
    if flag("advise", advise) and len(counts) and view == "case":
        cases = given._compared or _lengths(given, is_plain)
        is_outlier[kept] = crowding_out(cases, labels[counts.argmin(), kept])
    result = Cluster(
        saved=saved,
        statistics=statistics_asked(statistics),
        notes=given.notes + advice_to_drop(index, is_outlier),
        cases=given.cases,
        omissions=given.notes,
        given_names=given_names,
        tree=tree,
        coefficients=sign * heights + 0.0,
        cluster=first,
        counts=counts,
        outliers=index[is_outlier],
        proximities=d,
        method=method,
        measure=measure,
        standardize=given.standardize,
        has_unsuitable_measure=is_unsuitable,
        power=given.power,
        view=view,
        complete=complete,
        transform=given.transform,
        _numbers=given._numbers,
    )
    if clusters is None and "cluster" in map(str.lower, result.statistics or ()):
        raise StatclustError("For the memberships, give the number of clusters as clusters=.")
    is_reported = d.size <= MOST_PAIRED or result.asks_for("distance")
    return finished(result if is_reported else replace(result, proximities=None), data)


def _lengths(given: Proximities, is_plain: bool) -> Dist:
    """Given proximities as plain distances, since squares would make ordinary cases seem far."""
    d = given.proximities
    if given.is_similarity:
        return replace(d, values=np.sqrt(d.values.max(initial=0) - d.values))
    if given.measure == "seuclid" and not is_plain:
        return replace(d, values=np.sqrt(np.abs(d.values)))
    return replace(d, values=d.values - d.values.min()) if d.values.min() < 0 else d


def _counts(clusters: Any, n: int) -> Ints:
    if clusters is None:
        return np.empty(0, dtype=np.int64)
    counts = cluster_counts(clusters, n, argument="clusters")
    if isinstance(clusters, tuple) and len(counts) == 2:
        return np.arange(counts.max(), counts.min() - 1, -1)
    return pd.unique(counts)
