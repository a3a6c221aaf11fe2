"""`quick_cluster`, its result, and the passes that must take the cases in order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.pilot import crowding_out
from statclust._core.arguments import cluster_count, finite_number, flag, whole_number
from statclust._core.frames import Floats, Ints, Mask, NumericTable, matching_columns
from statclust._core.kernels import helper, kernel
from statclust._core.memory import require_memory
from statclust._core.rows import distinct_rows
from statclust._core.types import Data, Names, Texts
from statclust._core.weights import require_weight
from statclust._core.work import Progress
from statclust._errors import StatclustError, warn
from statclust.distance import first_minimum
from statclust.partition import nearest_labels, require_distinct
from statclust.reporting import Term
from statclust.spss._clusters import (
    ClusterProcedure,
    cluster_names,
    kept_cases,
    with_names,
)
from statclust.spss._input import (
    Column,
    analysis_variables,
    data_frame,
    frequency_weights,
    keyword,
    memberships,
    weight_notes,
)
from statclust.spss._procedure import (
    advice_to_drop,
    finished,
    joinable,
    statistics_asked,
    tiny_size,
)

_JOB = "quick_cluster()"


class QuickCluster(ClusterProcedure):
    """A k-means partition by SPSS's QUICK CLUSTER.

    `saved` has each case's cluster as QCL_1, and its distance from that cluster's centre as QCL_2.
    `size` counts the cases in each cluster, and each case counts once whatever its weight. The sums
    of the weights are in `sizes`.

    Attributes
    ----------
    cluster : Series
        Each case's cluster, from 1. A case that was left out, for missing values or for its weight,
        has NaN.
    initial : DataFrame
        The starting centres, with one row for each cluster.
    centers : DataFrame
        The final centres, which are the means of each cluster's cases.
    classification_centers : DataFrame
        The centres that the cases were last assigned to. They equal `centers` once nothing moves.
    outliers : Index
        The cases that have a tiny cluster to themselves and, if there are any, other far cases.
    history : array
        How far each centre moved, with a row for each iteration.
    converged : bool
        Whether the centres settled before the iterations ran out.
    last_change : float
        The largest change of any coordinate in the last iteration.
    least_distance : float
        The least distance between two initial centres.
    anova : array
        A row for each variable: the mean square between clusters and its degrees of freedom, and
        then the same within clusters.
    sizes : array
        A row for each cluster, and a last one for the cases left out for missing values. The first
        column counts the cases. If there are weights, a second has their sums.
    weights : Series or None
        Each case's weight, if there are weights.
    missing : str
        The treatment of missing values: ``"listwise"`` or ``"pairwise"``.
    decimals : int
        The number of decimals with which the report shows the centres.
    """

    cluster: pd.Series
    initial: pd.DataFrame
    centers: pd.DataFrame
    classification_centers: pd.DataFrame
    outliers: pd.Index
    history: Floats
    converged: bool
    last_change: float
    least_distance: float
    anova: Floats
    sizes: Floats
    weights: pd.Series | None
    missing: str
    decimals: int

    keywords: ClassVar = {
        "initial": ("Initial Cluster Centers",),
        "cluster": ("Cluster Membership",),
        "distance": ("Distances between Final Cluster Centers",),
        "anova": ("ANOVA",),
    }

    @property
    def saved_labels(self) -> dict[str, str]:
        """The variable label that SPSS gives to each column of `saved`."""
        return {
            "QCL_1": "Cluster Number of Case",
            "QCL_2": "Distance of Case from its Classification Cluster Center",
        }

    def predict(self, newdata: Data | None = None) -> pd.Series:
        """Assign new cases to the nearest of the classification centres.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            New cases, with the variables that were analysed. By default the result is for the
            original cases.

        Returns
        -------
        Series
            Each case's cluster, from 1, or NaN if missing values leave it out.
        """
        if newdata is None:
            return self.cluster.copy()
        table = matching_columns(newdata, self.centers.columns, "newdata")
        table.refuse_infinite("predict()")
        table.refuse_overflow("predict()")
        labels = _nearest(table.values, np.array(self.classification_centers, order="C"))
        return joinable(
            memberships(labels + 1, table.index, ~_usable(table, self.missing)), newdata
        )


def quick_cluster(
    data: Data,
    variables: Names | None = None,
    *,
    clusters: int | None = None,
    mxiter: int = 10,
    converge: float = 0,
    initial: Data | str | None = None,
    update: bool = False,
    missing: str = "listwise",
    weight: Column | None = None,
    statistics: Texts | None = None,
    names: Sequence[str] | None = None,
) -> QuickCluster:
    """Divide the cases into clusters around their means, as SPSS does.

    This is k-means from well separated cases, with no randomness. The order of the cases can change
    the starting centres, and so the result. If outliers take a cluster for themselves, a warning
    names them, and so does the result's `outliers`.

    Parameters
    ----------
    data : DataFrame or array
        The cases in rows. The variables are not standardised.
    variables : str or list of str, optional
        The columns to analyse. By default they are all the numeric columns and questionnaire items
        that have no other role, except columns that number the cases and the file's weight
        variable. The report names those that were left out.
    clusters : int, optional
        The number of clusters. By default it is 2, or the number of centres in `initial`.
    mxiter : int, default 10
        The most passes over the data. A warning says if they ran out. With 0 the cases are only
        assigned to the initial centres.
    converge : float, default 0
        A share from 0 to 1. Iteration stops when no centre moves by more than this share of the
        least distance between two initial centres.
    initial : DataFrame, array or str, optional
        The starting centres, one in each row, or ``"first"`` for the first complete cases. By
        default, or with ``"select"``, one pass chooses cases that lie far apart.
    update : bool, default False
        Whether a centre moves after each case that joins it (running means), and not only after
        each pass.
    missing : {"listwise", "pairwise"}, default "listwise"
        Whether an incomplete case is left out, or is assigned by the variables that it has.
    weight : str or array, optional
        Frequency weights: the name of a column, or one number for each row. A case whose weight is
        missing or not positive is left out. By default every case counts once.
    statistics : str or list of str, optional
        Chooses what the body of the report holds, out of all that applies. Titles of tables give
        just those tables. SPSS's keywords give the tables that SPSS always prints, and the ones
        that they ask for. The keywords are ``"initial"``, ``"cluster"``, ``"distance"``,
        ``"anova"``, and ``"all"``. A keyword also brings back a part that was left out for its
        length.
    names : list of str, optional
        A name for each cluster, in the order of their numbers. The report shows them, and they are
        the value labels of the memberships in `saved`.

    Returns
    -------
    QuickCluster
        Each case's `cluster`, the `centers`, and the history of the iterations.

    See Also
    --------
    statclust.kmeans : R's k-means, from random starts.
    twostep : For categorical variables too, or to choose the number of clusters.

    Notes
    -----
    In SPSS, this is ``QUICK CLUSTER``, which its menus call K-Means Cluster. R's ``kmeans`` has
    other starts and, by default, another algorithm. :doc:`/how-to/spss` says what each option was
    checked against.

    Examples
    --------
    >>> result = sc.spss.quick_cluster(sc.data("iris"), clusters=3, mxiter=20)
    >>> result.saved["QCL_1"].value_counts().sort_index().tolist()
    [38, 50, 62]
    """
    frame, missing = data_frame(data, _JOB), keyword("missing", missing, ["listwise", "pairwise"])
    mxiter, update = whole_number("mxiter", mxiter, 0), flag("update", update)
    converge = finite_number("converge", converge, at_least=0, at_most=1)
    table, notes = analysis_variables(frame, variables, _JOB, [weight])
    given = frequency_weights(frame, weight)
    every_weight = np.ones(len(frame)) if given is None else given
    usable = _usable(table, missing)
    used = usable & (every_weight > 0)
    if not used.any():
        raise StatclustError(f'{_JOB} has no complete case. Try missing="pairwise", with initial.')
    cases, weights = table if used.all() else table.rows(used), every_weight[used]

    start = _initial_centres(cases, clusters, initial)
    given_names = cluster_names(names, len(start))
    if given is not None:
        require_weight(weights.sum(), len(start), "the analysed cases")
    least = min(
        (float(np.linalg.norm(start[:j] - start[j], axis=1).min()) for j in range(1, len(start))),
        default=0.0,
    )
    centres, history, change, converged = _iterate(
        cases.values, weights, start, mxiter, converge * least, update
    )
    every_label = _nearest(table.values, centres)
    labels, k = every_label[used], len(centres)
    means, counts = _means(cases.values, weights, labels, k)
    if mxiter and not converged:
        warn(Term("{} did not converge in {} iterations. Raise mxiter.", _JOB, mxiter))
    if not (sizes := np.bincount(labels, minlength=k)).all():
        warn(Term("No case is nearest to centre {}, so its cluster is empty.", sizes.argmin() + 1))
    distances = np.sqrt(np.nansum((table.values - centres[every_label]) ** 2, axis=1))
    membership = memberships(every_label + 1, table.index, ~used)
    is_outlier = np.zeros(len(used), dtype=bool)
    if mxiter:
        is_outlier[used] = _outliers(cases, weights, labels, centres)
    left_out = ~usable & (every_weight > 0)
    tallies = [[*sizes, left_out.sum()]]
    if given is not None:
        tallies.append([*np.bincount(labels, weights, k), every_weight[left_out].sum()])
    by_cluster = [
        pd.DataFrame(x, pd.RangeIndex(1, k + 1), table.columns) for x in (start, means, centres)
    ]
    result = QuickCluster(
        saved=pd.DataFrame(
            {
                "QCL_1": with_names(membership, given_names).array,
                "QCL_2": np.where(used, distances, np.nan),
            },
            table.index,
        ),
        statistics=statistics_asked(statistics),
        notes=notes + weight_notes(given) + advice_to_drop(table.index, is_outlier),
        cases=kept_cases(table),
        omissions=notes + weight_notes(given),
        given_names=given_names,
        cluster=membership,
        initial=by_cluster[0],
        centers=by_cluster[1],
        classification_centers=by_cluster[2],
        outliers=table.index[is_outlier],
        history=history,
        converged=converged,
        last_change=change,
        least_distance=least,
        anova=_mean_squares(cases.values, weights, labels, means, counts),
        sizes=np.array(tallies, dtype=np.float64).T,
        weights=None
        if given is None
        else pd.Series(given, table.index, name=weight if isinstance(weight, str) else None),
        missing=missing,
        decimals=_shown_decimals(cases.values),
    )
    return finished(result, data)


def _usable(table: NumericTable, missing: str) -> Mask:
    if missing == "listwise":
        return table.complete_rows()
    return np.asarray(~np.isnan(table.values).all(axis=1))


def _initial_centres(cases: NumericTable, clusters: Any, initial: Any) -> Floats:
    if initial is not None and not isinstance(initial, str):
        given = matching_columns(initial, cases.columns, "initial")
        given.refuse_infinite("initial")
        given.refuse_missing("initial", "Give every coordinate.")
        given.refuse_overflow("initial")
        if clusters not in (None, len(given.index)):
            raise StatclustError(
                f"initial has {len(given.index)} centres, one in each row, but clusters is "
                f"{clusters}."
            )
        return given.values.copy()
    wanted = 2 if clusters is None else clusters
    k = cluster_count(wanted, len(cases.index), "the number of analysed cases", "clusters")
    complete = cases.values[cases.complete_rows()]
    if len(distinct_rows(complete[: 20 * k])) < k:
        require_distinct(k, len(distinct_rows(complete)))
    require_memory(2 * k * k, f"Choosing {k:,} centres", "Ask for fewer clusters.")
    centres = complete[:k].copy()
    if keyword("initial", initial or "select", ["select", "first"]) == "select" and k > 1:
        spread_centres(complete[k:], centres)
    return centres


def _nearest(x: Floats, centres: Floats) -> Ints:
    labels = nearest_labels(x, centres)
    incomplete = np.isnan(x).any(axis=1)
    if incomplete.any():
        rows = x[incomplete]
        labels[incomplete] = np.argmin(
            [np.nansum((rows - centre) ** 2, axis=1) for centre in centres], axis=0
        )
    return labels


def _means(x: Floats, weights: Floats, labels: Ints, k: int) -> tuple[Floats, Floats]:
    """For each cluster and variable, the mean and the weight behind it."""
    sums, counts = np.empty((2, k, x.shape[1]))
    for j, column in enumerate(x.T):
        counted = np.where(np.isnan(column), 0.0, weights)
        sums[:, j], counts[:, j] = (
            np.bincount(labels, each, k) for each in (np.nan_to_num(column) * counted, counted)
        )
    return sums / np.where(counts > 0, counts, np.nan), counts


def _iterate(
    x: Floats, weights: Floats, start: Floats, most: int, limit: float, update: bool
) -> tuple[Floats, Floats, float, bool]:
    """The centres, every shift, a coordinate's last largest change, and whether they settled."""
    centres, change, converged = start, np.nan, False
    history: list[Floats] = []
    with Progress("quick_cluster", most) as progress:
        while len(history) < most and not converged:
            moved = centres.copy()
            if update:
                run_means(x, weights, moved)
            else:
                means, _ = _means(x, weights, _nearest(x, centres), len(centres))
                # A centre with no cases stays where it is.
                moved = np.where(np.isnan(means), centres, means)
            history.append(np.linalg.norm(moved - centres, axis=1))
            change, centres = float(np.abs(moved - centres).max()), moved
            # Running means only approach their limit, so what rounding leaves counts as none.
            rounding = 1e-13 * np.abs(centres).max() if update else 0.0
            converged = bool(history[-1].max() <= max(limit, rounding))
            progress.advance()
    return centres, np.array(history).reshape(-1, len(start)), change, converged


def _outliers(cases: NumericTable, weights: Floats, labels: Ints, centres: Floats) -> Mask:
    if (is_missing := np.isnan(cases.values)).any():
        cases = replace(cases, values=np.where(is_missing, centres[labels], cases.values))
    # A far row that stands for many cases is a group.
    is_light = weights <= max(tiny_size(weights.sum(), len(centres)), weights.min())
    return np.asarray(crowding_out(cases, labels) & is_light)


def _mean_squares(
    x: Floats, weights: Floats, labels: Ints, means: Floats, counts: Floats
) -> Floats:
    n, occupied = counts.sum(axis=0), (counts > 0).sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        overall = np.nansum(counts * means, axis=0) / n
        between = np.nansum(counts * (means - overall) ** 2, axis=0) / np.where(
            occupied > 1, occupied - 1, np.nan
        )
        within = (
            weights
            @ np.nan_to_num(x - means[labels]) ** 2
            / np.where(n > occupied, n - occupied, np.nan)
        )
    return np.column_stack([between, occupied - 1, within, n - occupied])


def _shown_decimals(x: Floats) -> int:
    """SPSS follows the variables' formats. Small values get more, so as not to show as 0."""
    sample = np.nan_to_num(x[:1000])
    if np.allclose(sample, sample.round(1), 0, 1e-9) and sample.any():
        return 1 if (sample != sample.round()).any() else 2
    smallest_scale = np.abs(sample).max(axis=0).min()
    return int(np.clip(2 - np.floor(np.log10(smallest_scale or 1)), 2, 8))


@helper
def _squared_distance(case: Floats, centre: Floats) -> float:
    """On the variables that the case has."""
    total = 0.0
    for j in range(len(case)):
        term = (case[j] - centre[j]) ** 2
        total += term if term > 0.0 else 0.0
    return total


@helper
def _measure_from(centres: Floats, moved: int, pairs: Floats) -> None:
    """`pairs` is the matrix of the centres' distances, row after row."""
    k = len(centres)
    for other in range(k):
        found = np.inf if other == moved else _squared_distance(centres[moved], centres[other])
        pairs[moved * k + other] = pairs[other * k + moved] = found


@kernel(small=3_000)
def spread_centres(x: Floats, centres: Floats) -> None:
    """Let each case replace a centre if that spreads the centres further apart."""
    k = len(centres)
    pairs, distances = np.empty(k * k), np.empty(k)
    for centre in range(k):
        _measure_from(centres, centre, pairs)
    closest = first_minimum(pairs)
    for i in range(len(x)):
        for centre in range(k):
            distances[centre] = _squared_distance(x[i], centres[centre])
        replaced = first_minimum(distances)
        if distances[replaced] > pairs[closest]:
            first, second = closest // k, closest % k
            replaced = first if distances[first] < distances[second] else second
        else:
            distances[replaced] = np.inf
            own = pairs[replaced * k : (replaced + 1) * k]
            if not distances[first_minimum(distances)] > own[first_minimum(own)]:
                continue
        for j in range(x.shape[1]):
            centres[replaced, j] = x[i, j]
        _measure_from(centres, replaced, pairs)
        closest = first_minimum(pairs)


@kernel(small=3_000)
def run_means(x: Floats, weights: Floats, centres: Floats) -> None:
    """Move the nearest centre after each case. Its old place counts as one case of its mean."""
    counts, distances = np.ones(centres.shape), np.empty(len(centres))
    for i in range(len(x)):
        for centre in range(len(centres)):
            distances[centre] = _squared_distance(x[i], centres[centre])
        nearest = first_minimum(distances)
        for j in range(x.shape[1]):
            if x[i, j] == x[i, j]:
                counts[nearest, j] += weights[i]
                centres[nearest, j] += (
                    (x[i, j] - centres[nearest, j]) * weights[i] / counts[nearest, j]
                )
