"""`cure`: its result, the merging of clusters by their representatives, and its views."""

from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from statclust._clustering.cases import coordinates, sampled_rows
from statclust._clustering.pilot import pilot_of
from statclust._clustering.plots import Plane, mark, overlay
from statclust._clustering.result import Clustering, common_parts, numbers_by_first_case
from statclust._clustering.views import Listing, own_listings
from statclust._core.arguments import cluster_count, finite_number, flag, whole_number
from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust._core.memory import require_memory
from statclust._core.rows import distinct_rows
from statclust._core.types import Axes, Data
from statclust._core.work import Progress
from statclust.distance import nearest_of, squared_distance
from statclust.reporting import Term

# The paper's q: a partition is merged, and first weeded, at a third of its cases.
_REDUCTION = 3
_MOST_IN_WEED, _FEWEST_TO_WEED = 1, 20
# From this many times k clusters, one below this share of the k-th largest counts as outliers.
_LATE, _VERY_SMALL = 3, 0.25
STALE = END = -1


class Cure(Clustering):
    """The result of `cure`.

    `predict` gives a new case the cluster of the nearest representative.

    Attributes
    ----------
    representatives : DataFrame
        The points that stand for the clusters, after they were moved towards the means. Each row is
        labelled with its cluster's number.
    set_aside : Series of bool
        Whether each case was sampled, and then set aside as an outlier while the clusters were
        built.
    """

    representatives: pd.DataFrame
    set_aside: pd.Series

    method: ClassVar = "CURE"

    def _assign(self, x: Floats) -> Ints:
        points = self.representatives
        return np.asarray(points.index[nearest_of(points.to_numpy(), x)])


def cure(
    x: Data,
    k: int,
    representatives: int = 10,
    alpha: float = 0.3,
    sample_size: int = 2500,
    partitions: int = 1,
    outliers: bool = True,
    seed: int | None = None,
) -> Cure:
    """Merge the clusters whose representatives are closest, to find long shapes among outliers.

    CURE describes each cluster by a few well-scattered members, each moved part of the way to the
    cluster's mean. The clusters are built on a sample. The other cases, and any that were set
    aside, then go to the cluster of the nearest representative. The plot marks the representatives.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values.
    k : int
        The number of clusters.
    representatives : int, default 10
        The most points that stand for one cluster.
    alpha : float, default 0.3
        The share of the way, from 0 to 1, by which each representative is moved to its cluster's
        mean. Small values follow long shapes, and large ones resist outliers.
    sample_size : int, default 2500
        The number of random cases on which the clusters are built. If there are no more cases than
        this, all are used.
    partitions : int, default 1
        The number of parts into which the sample is divided. Each part is first merged by itself,
        down to a third of its size, which saves time.
    outliers : bool, default True
        Whether far cases, and clusters that grow slowly, are set aside while the clusters are
        built.
    seed : int, optional
        Gives this call its own random numbers for the sample. By default it draws from the stream
        that `set_seed` starts.

    Returns
    -------
    Cure
        Each case's `cluster`, the clusters' `centers`, and the `representatives`.

    Notes
    -----
    R has no namesake that this function follows. It is written from the paper.

    References
    ----------
    Guha, Rastogi and Shim (1998), *Proceedings of SIGMOD*, 73-84.

    Examples
    --------
    >>> sc.cure([[0, 0], [0, 1], [0, 2], [5, 0], [5, 1], [5, 2]], k=2).cluster.tolist()
    [1, 1, 1, 2, 2, 2]
    """
    table = coordinates(x, "cure()")
    n, p = table.values.shape
    size = min(whole_number("sample_size", sample_size, 1), n)
    k = cluster_count(k, size, "the number of cases" if size == n else "the sample's size")
    cluster_count(k, len(distinct_rows(table.values)), "the number of different cases")
    most = whole_number("representatives", representatives, 1)
    alpha = finite_number("alpha", alpha, at_least=0, at_most=1)
    partitions = cluster_count(partitions, size, "the number of sampled cases", "partitions")
    outliers = flag("outliers", outliers)
    require_memory(size * min(most, size) * p, "cure()", "Lower representatives or sample_size.")
    rows = sampled_rows(n, size, seed)
    built = partial(_built, table.values, k, most, alpha, partitions)
    if outliers:
        pilot = pilot_of(table)
        near = rows[~pilot.far[rows]]
        near = near if len(distinct_rows(table.values[near])) >= k else rows
        labels, points, owners, members = built(near, True)
        # A small, thin cluster grows as slowly as outliers do, and can be weeded out whole.
        if pilot.count == k and not pilot.accepts(labels + 1):
            unweeded = built(near, False)
            if pilot.accepts(unweeded[0] + 1):
                labels, points, owners, members = unweeded
    else:
        labels, points, owners, members = built(rows, False)
    set_aside = np.zeros(n, dtype=bool)
    set_aside[np.setdiff1d(rows, members)] = True
    numbers = numbers_by_first_case(labels, k)
    return Cure(
        *common_parts(
            table,
            numbers[labels],
            representatives=most,
            alpha=alpha,
            sample_size=size,
            partitions=partitions,
            outliers=outliers,
        ),
        pd.DataFrame(points, numbers[owners], table.columns).sort_index(kind="stable"),
        pd.Series(set_aside, table.index),
    )


class Merging(NamedTuple):
    """A cluster lives in the row of its lowest member. A *gap* is a squared distance."""

    points: Floats
    #: By cluster: its representatives, and how many of them there are.
    representatives: Floats
    used: Ints
    size: Ints
    #: By case: the next member of its cluster, or END. By cluster: its last member.
    following: Ints
    last: Ints
    #: By cluster: the nearest other, or STALE; and the gap to it, or a lower bound if it is stale.
    neighbour: Ints
    nearest: Floats


def _built(
    x: Floats, k: int, most: int, alpha: float, partitions: int, rows: Ints, is_weeded: bool
) -> tuple[Ints, Floats, Ints, list[int]]:
    """Each case's cluster, the representatives, their clusters, and the rows that built them."""
    state = _single_cases(x[rows], min(most, len(rows)))
    live = _clusters(state, k, alpha, partitions, is_weeded)
    owners = np.repeat(np.arange(k), state.used[live])
    points = np.vstack([state.representatives[own, : state.used[own]] for own in live])
    labels, members = owners[nearest_of(points, x)], []
    for label, member in enumerate(live.tolist()):
        while member != END:
            labels[rows[member]] = label
            members.append(rows[member])
            member = state.following[member]
    return labels, points, owners, members


def _single_cases(points: Floats, most: int) -> Merging:
    n = len(points)
    return Merging(
        points=points,
        representatives=np.repeat(points[:, None], most, axis=1),
        used=np.ones(n, dtype=np.int64),
        size=np.ones(n, dtype=np.int64),
        following=np.full(n, END),
        last=np.arange(n),
        neighbour=np.full(n, STALE),
        nearest=np.zeros(n),
    )


def _clusters(state: Merging, k: int, alpha: float, partitions: int, outliers: bool) -> Ints:
    n, (_, most, p) = len(state.points), state.representatives.shape
    progress = Progress("cure", n - k)

    def merged(live: Ints, target: int) -> Ints:
        live, steps = live.copy(), max(20_000_000 // (n * most * p), 1)
        state.neighbour[live], state.nearest[live] = STALE, 0
        while len(live) > target:
            count = merge_closest(state, live, target, alpha, steps)
            progress.advance(len(live) - count)
            live = live[:count]
        return live

    def weeded(live: Ints, least_size: float) -> Ints:
        kept = live[state.size[live] >= least_size]
        return kept if len(kept) >= k else live

    with progress:
        # Every so-many-th case, since data are often sorted by their groups.
        parts = [np.arange(first, n, partitions) for first in range(partitions)]
        live = np.sort(np.hstack([merged(x, max(len(x) // _REDUCTION, k)) for x in parts]))
        if outliers and n >= _FEWEST_TO_WEED * k:
            live = merged(weeded(live, _MOST_IN_WEED + 1), _LATE * k)
            while len(live) > k:
                live = weeded(live, _VERY_SMALL * np.sort(state.size[live])[-k])
                live = merged(live, max(len(live) - 1, k))
        return merged(live, k)


@helper
def _cluster_gap(state: Merging, a: int, b: int) -> float:
    least = np.inf
    for i in range(state.used[a]):
        for j in range(state.used[b]):
            least = min(
                least, squared_distance(state.representatives[a, i], state.representatives[b, j])
            )
    return least


@helper
def _find_neighbour(state: Merging, live: Ints, own: int, absorbed: int) -> None:
    """After a merge, the other clusters also learn of the one that has changed."""
    neighbour, nearest = state.neighbour, state.nearest
    bound, nearest[own] = nearest[own], np.inf
    for other in live:
        if other == own:
            continue
        gap = _cluster_gap(state, own, other)
        if gap < nearest[own]:
            neighbour[own], nearest[own] = other, gap
        if absorbed == END:
            if gap <= bound:
                return
        elif gap < nearest[other]:
            neighbour[other], nearest[other] = own, gap
        elif neighbour[other] == own or neighbour[other] == absorbed:
            neighbour[other] = own if gap == nearest[other] else STALE


@helper
def _choose_representatives(
    state: Merging, own: int, alpha: float, mean: Floats, apart: Floats
) -> None:
    """Each is the member furthest from those chosen before, or the first from the mean."""
    points, chosen = state.points, state.representatives[own]
    mean.fill(0.0)
    member = own
    while member != END:
        for column in range(len(mean)):
            mean[column] += points[member, column]
        member = state.following[member]
    for column in range(len(mean)):
        mean[column] /= state.size[own]
    latest, count = own, 0
    while count < len(chosen):
        member, furthest, most = own, own, -1.0
        while member != END:
            gap = (
                squared_distance(points[member], points[latest])
                if count
                else squared_distance(points[member], mean)
            )
            apart[member] = gap if count < 2 else min(apart[member], gap)
            if apart[member] > most:
                furthest, most = member, apart[member]
            member = state.following[member]
        if count and most == 0.0:
            break
        for column in range(len(mean)):
            value = points[furthest, column]
            chosen[count, column] = value + alpha * (mean[column] - value)
        latest, count = furthest, count + 1
    state.used[own] = count


@kernel(small=1500)
def merge_closest(state: Merging, live: Ints, target: int, alpha: float, steps: int) -> int:
    """Merge the `live` clusters towards `target`, keeping them packed, and count the rest."""
    count = len(live)
    mean, apart = np.empty(state.points.shape[1]), np.empty(len(state.points))
    for _ in range(steps):
        if count <= target:
            break
        own = live[0]
        for other in live[:count]:
            if state.nearest[other] < state.nearest[own]:
                own = other
        if state.neighbour[own] == STALE:
            _find_neighbour(state, live[:count], own, END)
            continue
        low, high = min(own, state.neighbour[own]), max(own, state.neighbour[own])
        state.following[state.last[low]], state.last[low] = high, state.last[high]
        state.size[low] += state.size[high]
        _choose_representatives(state, low, alpha, mean, apart)
        count -= 1
        for place in range(np.searchsorted(live[: count + 1], high), count):
            live[place] = live[place + 1]
        _find_neighbour(state, live[:count], low, high)
    return count


@own_listings.register
def _cure_listings(fit: Cure) -> list[Listing]:
    return [Listing(Term("Representatives"), fit.representatives, Term("Cluster"), None, False)]


@overlay.register
def _cure_overlay(fit: Cure, ax: Axes, plane: Plane) -> None:
    mark(ax, plane(fit.representatives), size=8)
