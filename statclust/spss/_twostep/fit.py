"""`twostep` and its result."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import cluster_count, finite_number, flag, whole_number
from statclust._core.codes import as_codes
from statclust._core.factors import as_factor
from statclust._core.frames import Floats, matching_columns, numeric_table
from statclust._core.memory import require_memory
from statclust._core.types import Data, Names, Texts
from statclust._errors import StatclustError, warn
from statclust._rformat import is_default_axis
from statclust.hierarchy import Metric, twostep_limits
from statclust.spss._clusters import (
    ClusterProcedure,
    cluster_names,
    is_kept,
    with_names,
)
from statclust.spss._input import data_frame, keyword, named_columns
from statclust.spss._procedure import finished, joinable, statistics_asked
from statclust.spss._twostep.advice import advice
from statclust.spss._twostep.choice import importances
from statclust.spss._twostep.evaluation import Field, evaluated, silhouette
from statclust.spss._twostep.input import JOB, Coding, choose_variables, survey
from statclust.spss._twostep.model import OUTLIER, USUAL_NOISE, Model, Settings, fit

# Merging the entries takes time in their cube.
_MOST_ENTRIES = 5000


class TwoStep(ClusterProcedure):
    """A partition by SPSS's TWOSTEP CLUSTER, whose clusters are numbered from the largest.

    An outlier is 0 in `cluster`, like the noise of every other method. In `saved`, whose one column
    is TSC_1, it is -1 as in SPSS. So give `profile` or `silhouette` the result itself or its
    `cluster`, since they refuse negative labels. `size` counts the cases in each cluster, without
    the outliers and the incomplete cases.

    Attributes
    ----------
    n_clusters : int
        The number of clusters, as it was given or chosen.
    importance : Series
        How strongly each variable differs between the clusters, from 0 to 1. It is minus the
        logarithm of the p-value of its F or chi-square test, divided by the largest such figure.
    silhouette : float
        SPSS's measure of cohesion and separation, from -1 to 1, or NaN for a single cluster. It
        compares each case's distances to its own centroid and to the nearest other one, and so
        differs from the width that `statclust.silhouette` gives. Outliers are left out.
    evaluation_importance : Series
        The importance of each evaluation field, on the scale of `importance` and at most 1.
    evaluated : tuple
        Each evaluation field's mean or commonest category in each cluster, for the report.
    criteria : array or None
        The BIC or AIC for 1, 2 and more clusters. It is None if the number of clusters was given.
    ratios : array or None
        The ratio of distance measures for each of those numbers of clusters, or None likewise.
    criterion : str
        The criterion's name: ``"bic"`` or ``"aic"``.
    profiles : array
        A row for each cluster, and a last one for the outliers. It holds the number of cases, each
        continuous variable's mean and then its sum of squared deviations (centred, and standardised
        if the variables were), and the count of each category.
    model : object
        What `predict` needs to assign a case. Its layout may change between versions.
    """

    n_clusters: int
    importance: pd.Series
    silhouette: float
    evaluation_importance: pd.Series
    evaluated: tuple[Field, ...]
    criteria: Floats | None
    ratios: Floats | None
    criterion: str
    profiles: Floats
    model: Model

    keywords: ClassVar = {
        "ic": ("Auto-Clustering",),
        "count": ("Cluster Distribution",),
        "summary": ("Centroids", "Frequencies"),
        "viewmodel": ("Model Summary", "Cluster Quality", "Ratio of Sizes", "Inputs by Cluster"),
        "importance": ("Predictor Importance", "Predictor Importance Chart"),
    }

    @property
    def cluster(self) -> pd.Series:
        """Each case's cluster, from 1. An outlier is 0, and an incomplete case has NaN."""
        numbers = as_codes(self.saved["TSC_1"]).replace(OUTLIER, 0).rename(None)
        return numbers if numbers.hasnans else numbers.astype("int64")

    @property
    def _fitted_count(self) -> int:
        return self.n_clusters

    @property
    def saved_labels(self) -> dict[str, str]:
        """The variable label that SPSS gives to each column of `saved`."""
        return {"TSC_1": "TwoStep Cluster Number"}

    def transformed(self) -> pd.DataFrame | None:
        # The cases as they were clustered, if they are only numbers.
        coding = self.model.coding
        if self.cases is None or coding.levels:
            return None
        return (self.cases - coding.means) / coding.spreads

    def predict(self, newdata: Data | None = None) -> pd.Series:
        """Assign new cases to the nearest cluster.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            New cases, with the variables that were analysed. By default the result is for the
            original cases.

        Returns
        -------
        Series
            Each case's cluster, from 1. An outlier is 0, and an incomplete case has NaN.
        """
        if newdata is None:
            return self.cluster
        frame, coding = data_frame(newdata, "predict()"), self.model.coding
        if is_default_axis(frame.columns) and not coding.levels:
            table = matching_columns(frame, pd.Index(coding.continuous), "newdata")
            frame = table.matrix(table.values).set_axis(coding.continuous, axis=1)
        if absent := [name for name in [*coding.continuous, *coding.levels] if name not in frame]:
            raise StatclustError(f"newdata lacks the column {absent[0]!r}.")
        return joinable(self.model.label(frame, "newdata")[0].replace(OUTLIER, 0), newdata)


def twostep(
    data: Data,
    variables: Names | None = None,
    *,
    continuous: Names | None = None,
    categorical: Names | None = None,
    evaluation: Names | None = None,
    clusters: int | str = "auto",
    maxclusters: int = 15,
    criterion: str = "bic",
    distance: str = "likelihood",
    handlenoise: float = 0,
    standardize: bool = True,
    nostandardize: Names | None = None,
    initthreshold: float = 0,
    mxbranch: int = 8,
    mxlevel: int = 3,
    statistics: Texts | None = None,
    names: Sequence[str] | None = None,
    advise: bool = True,
) -> TwoStep:
    """Cluster many cases on continuous and categorical variables, as SPSS does.

    The first step passes once over the complete cases, and sums them up in a tree whose entries are
    small groups of similar cases. The second step merges those entries into clusters. As in SPSS,
    the order of the cases can change the result. If the clusters miss clearly separate groups, a
    warning names the arguments that find them.

    Parameters
    ----------
    data : DataFrame or array
        The cases in rows. Those with a missing value are left out.
    variables : str or list of str, optional
        The columns to analyse. Numeric ones are continuous and the others categorical, unless
        `continuous` or `categorical` names them. If none of the three is given, every suitable
        column is analysed, and the report names the rest.
    continuous : str or list of str, optional
        Columns to analyse as measurements.
    categorical : str or list of str, optional
        Columns to analyse as categories, even if they hold numbers.
    evaluation : str or list of str, optional
        Columns that describe the clusters, and have no part in finding them. The report has each
        cluster's mean of a numeric one, and its commonest category of any other.
    clusters : int or "auto", default "auto"
        The number of clusters, or ``"auto"`` to choose it by `criterion` and by the jumps in the
        distances of the merges.
    maxclusters : int, default 15
        The most clusters that ``"auto"`` may choose.
    criterion : {"bic", "aic"}, default "bic"
        The information criterion for ``"auto"``.
    distance : {"likelihood", "euclidean"}, default "likelihood"
        The distance between clusters: the fall in log-likelihood if they merge, or the Euclidean
        distance between their means. The latter needs every variable to be continuous.
    handlenoise : float, default 0
        A percentage from 0 to 100, for which SPSS suggests 25, as True also gives. When the tree
        fills, entries below that share of the average size are set aside. Cases far from every
        cluster become outliers, and have no part in the standardisation. With 0 every case is
        clustered, as in SPSS.
    standardize : bool, default True
        Whether the continuous variables are turned into z-scores. Only Euclidean distance can do
        without that.
    nostandardize : str or list of str, optional
        Continuous variables that keep their units while the others are standardised. Under the
        log-likelihood distance, that only adds a constant to every BIC or AIC.
    initthreshold : float, default 0
        At first, a case joins an entry of the tree only within this distance. The threshold grows
        whenever the tree fills.
    mxbranch : int, default 8
        The most branches of one node of the tree.
    mxlevel : int, default 3
        The most levels of the tree. `mxbranch` to this power is the most entries, and may not
        exceed 5,000.
    statistics : str or list of str, optional
        Chooses what the body of the report holds, out of all that applies. Titles of tables give
        just those tables. SPSS's keywords give the tables that SPSS always prints, and the ones
        that they ask for. The keywords are ``"ic"``, ``"count"``, ``"summary"``, ``"importance"``,
        ``"viewmodel"``, and ``"all"``.
    names : list of str, optional
        A name for each cluster, in the order of their numbers. The report shows them, and they are
        the value labels of the memberships in `saved`.
    advise : bool, default True
        Whether to look for groups that the clusters miss, and warn of them. False saves time in a
        loop, and gives the same clusters.

    Returns
    -------
    TwoStep
        Each case's `cluster`, the number `n_clusters`, the `silhouette`, and each variable's
        `importance`.

    See Also
    --------
    quick_cluster : SPSS's k-means.
    statclust.birch : The tree of the first step, as a method of its own.

    Notes
    -----
    In SPSS, this is ``TWOSTEP CLUSTER``. The rules by which the threshold grows and outliers are
    marked are our own, so the partition can differ from SPSS's once the tree fills, which takes a
    few hundred distinct cases. :doc:`/how-to/spss` says what each option was checked against.

    References
    ----------
    Chiu, Fang, Chen, Wang and Jeris (2001), for the choice of the number of clusters.

    Examples
    --------
    >>> sc.spss.twostep(sc.data("iris")).n_clusters
    3
    """
    frame, criterion = data_frame(data, JOB), keyword("criterion", criterion, ["bic", "aic"])
    euclidean = keyword("distance", distance, ["likelihood", "euclidean"]) == "euclidean"
    is_auto = isinstance(clusters, str) and bool(keyword("clusters", clusters, ["auto"]))
    if is_auto:
        wanted = whole_number("maxclusters", maxclusters, 1)
    else:
        wanted = cluster_count(clusters, len(frame), argument="clusters")
    percentage = USUAL_NOISE if handlenoise is True else handlenoise or 0
    noise = finite_number("handlenoise", percentage, at_least=0, at_most=100) / 100
    finite_number("initthreshold", initthreshold, at_least=0)
    branches, levels = whole_number("mxbranch", mxbranch, 2), whole_number("mxlevel", mxlevel, 1)
    if levels * math.log(branches) > math.log(_MOST_ENTRIES):
        raise StatclustError(f"mxbranch to the power mxlevel may be at most {_MOST_ENTRIES:,}.")
    fields = [] if evaluation is None else named_columns(frame, evaluation, "evaluation")
    continuous, categorical, notes = choose_variables(
        frame, variables, continuous, categorical, fields
    )
    unscaled = [] if nostandardize is None else named_columns(frame, nostandardize, "nostandardize")
    if strangers := [name for name in unscaled if name not in continuous]:
        raise StatclustError(f"nostandardize names {strangers[0]!r}, which is not continuous.")
    keeps_units = np.array([name in unscaled for name in continuous], dtype=bool)
    if euclidean and categorical:
        raise StatclustError(
            f"Euclidean distance needs continuous variables, unlike {categorical[0]!r}."
        )
    if not (flag("standardize", standardize) or euclidean):
        raise StatclustError(
            "The likelihood does not depend on units, so only Euclidean distance can do without "
            "standardize."
        )
    scaled = ~keeps_units if unscaled and standardize and euclidean else standardize
    coding = survey(frame, continuous, categorical, scaled)
    require_memory(6 * branches**levels * coding.width, "The tree", "Use fewer categories.")

    metric = Metric(len(continuous), len(categorical), euclidean)
    settings = Settings(
        metric=metric,
        limits=twostep_limits(branches, levels),
        threshold=initthreshold,
        standardize=scaled,
        noise=noise,
        wanted=wanted,
        criterion=criterion if is_auto else None,
    )
    found = fit(frame, coding, settings)
    labels, profiles = found.labels, found.profiles
    given_names, omissions = cluster_names(names, len(found.model.clusters)), notes
    if flag("advise", advise) and (caution := advice(frame, coding, settings, found)):
        warn(caution)
        notes += (caution,)
    described = [evaluated(frame[name], labels, len(profiles) - 1) for name in fields]
    shares = importances(
        profiles[:-1],
        len(continuous),
        list(coding.level_columns().values()),
        [p_value for _, p_value in described],
    )
    inputs, criteria = [*continuous, *categorical], found.criteria
    if criteria is not None and not euclidean:
        logs = np.log(found.model.coding.raw_variances[keeps_units])
        criteria = criteria + found.model.clusters[:, 0].sum() * logs.sum()
    result = TwoStep(
        saved=with_names(labels, given_names).to_frame("TSC_1"),
        statistics=statistics_asked(statistics),
        notes=notes,
        cases=_kept_cases(frame, coding),
        omissions=omissions,
        given_names=given_names,
        n_clusters=len(found.model.clusters),
        importance=pd.Series(shares[: len(inputs)], inputs),
        silhouette=silhouette(frame, found.model.coding, labels, profiles[:-1]),
        evaluation_importance=pd.Series(shares[len(inputs) :], fields, dtype=float),
        evaluated=tuple(field for field, _ in described),
        criteria=criteria,
        ratios=found.ratios,
        criterion=criterion,
        profiles=profiles,
        model=found.model,
    )
    return finished(result, data)


def _kept_cases(frame: pd.DataFrame, coding: Coding) -> pd.DataFrame | None:
    """Each variable in the role that it had, whatever its type."""
    if not is_kept(len(frame) * (len(coding.continuous) + len(coding.levels))):
        return None
    columns = {name: as_factor(frame[name]) for name in coding.levels}
    if coding.continuous:
        numbers = numeric_table(frame[coding.continuous], "continuous").values
        columns = dict(zip(coding.continuous, numbers.T, strict=True)) | columns
    return pd.DataFrame(columns, frame.index)
