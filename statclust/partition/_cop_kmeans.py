"""`cop_kmeans`: its result, its constraints, the search that meets them, and its views.

Must-links join cases into groups. The groups that cannot-links keep apart are given different
clusters by colouring their graph, each as cheaply as the others allow.
"""

import heapq
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from typing_extensions import TypeAliasType

from statclust._clustering.cases import coordinates
from statclust._clustering.pilot import warn_of_crowding_out
from statclust._clustering.plots import Plane, overlay
from statclust._clustering.result import Clustering, common_parts
from statclust._clustering.views import Listing, own_listings, squares_listing
from statclust._core.arguments import whole_number
from statclust._core.frames import Floats, Ints
from statclust._core.memory import require_memory
from statclust._core.naming import and_list
from statclust._core.rows import group_means
from statclust._core.types import Axes, Data
from statclust._core.work import Progress
from statclust._errors import StatclustError, warn
from statclust.partition._kmeans.kernels import within_sums
from statclust.partition._kmeans.runs import nearest_labels
from statclust.partition._kmeans.starts import starting_centres
from statclust.reporting import Term

#: Pairs of row labels: a list of them, or a table with two columns.
Pairs = TypeAliasType("Pairs", Iterable[Sequence[Hashable]] | Data)

# The search for a first assignment is allowed far more dead ends than those that improve on one.
_FIRST_RETREATS, _LATER_RETREATS = 50_000, 200
_MOST_NAMED = 8
_UNPLACED = -1
_MOST_LINKS_DRAWN = 500


class CopKMeans(Clustering):
    """The result of `cop_kmeans`. Its `predict` gives a new case to the nearest centre.

    Attributes
    ----------
    withinss : array
        The sum of squares within each cluster.
    tot_withinss : float
        The sum of `withinss`.
    iter : int
        The iterations taken.
    must_link_index, cannot_link_index : array
        The constrained pairs, one in each row, as positions from 0.
    """

    withinss: Floats
    tot_withinss: float
    iter: int
    must_link_index: Ints
    cannot_link_index: Ints

    method: ClassVar = "COP-k-means"

    def _assign(self, x: Floats) -> Ints:
        return nearest_labels(x, np.array(self.centers, order="C")) + 1


class _Run(NamedTuple):
    withinss: Floats
    labels: Ints
    #: None if it did not converge.
    iterations: int | None


def cop_kmeans(
    x: Data,
    k: int | Data,
    must_link: Pairs | None = None,
    cannot_link: Pairs | None = None,
    nstart: int = 10,
    iter_max: int = 100,
    seed: int | None = None,
) -> CopKMeans:
    """Run k-means in which some pairs of cases must share a cluster, and others cannot.

    Every constraint is met, or an error names the cases that prevent it. The result's plot joins
    must-links by solid lines, and cannot-links by dashed ones.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values.
    k : int, DataFrame or array
        The number of clusters, or a table of distinct starting centres with one row for each.
    must_link, cannot_link : list of pairs, optional
        The pairs of cases that must share a cluster, and those that cannot, by their row labels. An
        array's rows count from 0. By default there are none.
    nstart : int, default 10
        The number of random starts, of which the best is kept. It is not used if `k` is a table.
    iter_max : int, default 100
        The most iterations for one start. A warning says if they ran out.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    CopKMeans
        Each case's `cluster`, the `centers`, and the sums of squares.

    Notes
    -----
    R has no namesake. See :doc:`/how-to/classical`.

    References
    ----------
    Wagstaff, Cardie, Rogers and Schroedl (2001), *Proceedings of ICML*, 577-584.

    Examples
    --------
    >>> fit = sc.cop_kmeans([0, 1, 4, 9, 10], [[0], [10]], cannot_link=[(1, 2)])
    >>> fit.cluster.tolist()
    [1, 1, 2, 2, 2]
    """
    table = coordinates(x, "cop_kmeans()")
    nstart, iter_max = whole_number("nstart", nstart, 1), whole_number("iter_max", iter_max, 1)
    constraints = _read_constraints(must_link, cannot_link, table.index)
    starts = starting_centres(table, k, nstart, seed)
    count, n_groups = len(starts[0]), int(constraints.group.max()) + 1
    if count > n_groups:
        raise StatclustError(f"must_link leaves {n_groups} groups of cases, too few for k={count}.")
    require_memory(3 * n_groups * count, "cop_kmeans()", "Lower k.")
    assigner, runs = _Assigner(table.values, constraints), []
    with Progress("cop_kmeans", len(starts)) as progress:
        for centres in starts:
            runs.append(_run(table.values, assigner, centres, iter_max))
            progress.advance()
    if not any(runs):
        raise StatclustError(
            f"No way was found to meet the cannot-links among {assigner.hardest} with {count} "
            "clusters. There may be none. Raise k or nstart, or drop some of them."
        )
    best = min(filter(None, runs), key=lambda run: run.withinss.sum())
    if best.iterations is None:
        warn(Term("cop_kmeans() did not converge in {} iterations. Raise iter_max.", iter_max))
    warn_of_crowding_out(table, best.labels, "cop_kmeans()")
    counts = {"must_link": len(constraints.must), "cannot_link": len(constraints.cannot)}
    return CopKMeans(
        *common_parts(table, best.labels + 1, count, **counts, nstart=len(starts)),
        withinss=best.withinss,
        tot_withinss=float(best.withinss.sum()),
        iter=best.iterations or iter_max,
        must_link_index=constraints.must,
        cannot_link_index=constraints.cannot,
    )


@dataclass(frozen=True)
class _Constraints:
    index: pd.Index
    #: The pairs, as positions.
    must: Ints
    cannot: Ints
    #: Each case's group: the cases that chains of must-links join.
    group: Ints
    #: The pairs of groups that cannot share a cluster.
    apart: Ints

    def name_groups(self, groups: Any) -> str:
        """By the cases that their cannot-links name."""
        ends = np.unique(self.cannot[np.isin(self.group[self.cannot], groups).all(axis=1)])
        return and_list(_names(self.index, ends))


def _names(index: pd.Index, rows: Any) -> list[str]:
    names = [repr(label) for label in index[rows[:_MOST_NAMED]].tolist()]
    return (
        [*names[:-1], f"{len(rows) - _MOST_NAMED + 1:,} more"] if len(rows) > _MOST_NAMED else names
    )


def _graph_of(pairs: Ints, n: int) -> Any:
    from scipy.sparse import csr_array

    ends = np.vstack([pairs, pairs[:, ::-1]]).T
    return csr_array((np.ones(ends.shape[1]), tuple(ends)), (n, n))


def _read_constraints(must_link: Any, cannot_link: Any, index: pd.Index) -> _Constraints:
    from scipy.sparse.csgraph import connected_components

    must, cannot = _pairs("must_link", must_link, index), _pairs("cannot_link", cannot_link, index)
    linked = _graph_of(must, len(index))
    group = connected_components(linked, directed=False)[1].astype(np.int64)
    apart = group[cannot]
    if (clashes := np.flatnonzero(apart[:, 0] == apart[:, 1])).size:
        raise _contradiction(linked, index, cannot[clashes[0]], len(clashes) - 1)
    return _Constraints(index, must, cannot, group, np.unique(np.sort(apart), axis=0))


def _pairs(argument: str, given: Any, index: pd.Index) -> Ints:
    if given is None:
        return np.empty((0, 2), dtype=np.int64)
    is_list = pd.api.types.is_list_like
    pairs = given.to_numpy(dtype=object) if isinstance(given, pd.DataFrame) else given
    pairs = list(pairs) if is_list(pairs) else [pairs]
    if not all(is_list(pair) and len(pair) == 2 for pair in pairs):
        raise StatclustError(f"{argument} must be a list of pairs of row labels, such as [(0, 1)].")
    labels = pd.Index([end for pair in pairs for end in pair], dtype=object, tupleize_cols=False)
    is_unique = ~index.duplicated(keep=False)
    places = index[is_unique].get_indexer(labels) if len(labels) else np.empty(0, dtype=np.int64)
    if (places < 0).any():
        label = labels[places.argmin()]
        label = label.item() if isinstance(label, np.generic) else label
        problem = "several rows have" if label in index else "no row has"
        raise StatclustError(
            f"{argument} names {label!r}, a label that {problem}. Pairs are labels of x's index, "
            f"such as {index[:1].tolist()[0]!r}. For positions, write x.index[i]."
        )
    return np.flatnonzero(is_unique)[places].reshape(-1, 2)


def _contradiction(linked: Any, index: pd.Index, pair: Ints, others: int) -> StatclustError:
    from scipy.sparse.csgraph import breadth_first_order

    first, second = _names(index, pair)
    previous, chain = breadth_first_order(linked, pair[1])[1], [pair[0]]
    while chain[-1] != pair[1]:
        chain.append(previous[chain[-1]])
    through = f" through {and_list(_names(index, chain[1:-1]))}" if len(chain) > 2 else ""
    cause = "they are the same case" if len(chain) == 1 else f"must_link joins them{through}"
    more = f" The same goes for {others:,} more of its pairs." if others else ""
    return StatclustError(
        f"The constraints contradict each other: cannot_link parts {first} and {second}, but "
        f"{cause}.{more}"
    )


class _Assigner:
    """It places whole groups, so that a group's first case cannot drag the others astray."""

    def __init__(self, x: Floats, constraints: _Constraints) -> None:
        from scipy.sparse.csgraph import connected_components

        self.constraints, self._sizes = constraints, np.bincount(constraints.group)
        self._means = group_means(x, constraints.group, len(self._sizes))
        self._graph = _graph_of(constraints.apart, len(self._sizes))
        self._component = connected_components(self._graph, directed=False)[1]
        self._members = pd.Series(self._component).groupby(self._component).indices
        self._links: dict[int, list[list[int]]] = {}
        self.hardest = ""

    def __call__(self, centres: Floats, before: Ints | None) -> Ints | None:
        """Each group's cluster, at no more cost than `before`. None if no way was found."""
        from scipy.spatial.distance import cdist

        costs = cdist(self._means, centres, "sqeuclidean") * self._sizes[:, None]
        labels, (first, second) = costs.argmin(axis=1), self.constraints.apart.T
        for component in np.unique(self._component[first[labels[first] == labels[second]]]):
            groups = self._members[component]
            found = self._placed(
                component, costs[groups], None if before is None else before[groups]
            )
            if found is None:
                self.hardest = self.constraints.name_groups(groups)
                return None
            labels[groups] = found
        for empty in np.flatnonzero(np.bincount(labels, minlength=len(centres)) == 0):
            may_leave = np.bincount(labels)[labels] > 1
            labels[np.where(may_leave, costs[np.arange(len(costs)), labels], -1).argmax()] = empty
        return np.asarray(labels)

    def _placed(self, component: int, costs: Floats, before: Ints | None) -> Ints | None:
        groups, graph = self._members[component], self._graph
        if component not in self._links:
            others = (graph.indices[graph.indptr[x] : graph.indptr[x + 1]] for x in groups)
            self._links[component] = [np.searchsorted(groups, x).tolist() for x in others]
        apart = self._links[component]
        try:
            found = _coloured(apart, costs, _FIRST_RETREATS if before is None else _LATER_RETREATS)
        except _Impossible:
            raise StatclustError(
                f"The constraints contradict k={costs.shape[1]}: the cannot-links among "
                f"{self.constraints.name_groups(groups)} need more clusters than that."
            ) from None
        offers = [_improved(apart, costs, x) for x in (before, found) if x is not None]
        return min(offers, key=lambda x: costs[np.arange(len(x)), x].sum(), default=None)


def _run(x: Floats, assigner: _Assigner, centres: Floats, iter_max: int) -> _Run | None:
    before, iterations = None, None
    for iteration in range(1, iter_max + 1):
        if (by_group := assigner(centres, before)) is None:
            return None
        labels = by_group[assigner.constraints.group]
        centres = group_means(x, labels, len(centres))
        if before is not None and np.array_equal(before, by_group):
            iterations = iteration
            break
        before = by_group
    return _Run(within_sums(x, labels, centres, False), labels, iterations)


class _Impossible(Exception):
    """Every assignment has been ruled out."""


def _coloured(apart: list[list[int]], costs: Floats, most_retreats: int) -> Ints | None:
    """A cluster for each of some connected groups, or None if the search was given up.

    The group with the fewest clusters left to it goes next (Brélaz, 1979), and then the one with
    most to lose. It takes its cheapest, as in COP-k-means. At a dead end, the search retreats.
    """
    n, k = costs.shape
    preferences, ranked = np.argsort(costs, kind="stable").tolist(), np.sort(costs)
    regrets = (ranked[:, 0] - ranked[:, min(1, k - 1)]).tolist()
    labels, uses = [_UNPLACED] * n, [0] * k
    bans, n_banned = [[0] * k for _ in range(n)], [0] * n
    queue = sorted((0, regrets[group], group) for group in range(n))
    trail: list[tuple[int, list[int]]] = []

    def mark(group: int, cluster: int, step: int) -> None:
        labels[group] = cluster if step > 0 else _UNPLACED
        uses[cluster] += step
        for other in apart[group]:
            bans[other][cluster] += step
            if bans[other][cluster] == (1 if step > 0 else 0):
                n_banned[other] += step
                if labels[other] == _UNPLACED:
                    heapq.heappush(queue, (-n_banned[other], regrets[other], other))

    while len(trail) < n:
        banned, _, group = heapq.heappop(queue)
        if labels[group] != _UNPLACED or -banned != n_banned[group]:
            continue
        allowed = [cluster for cluster in preferences[group] if not bans[group][cluster]]
        # If one unused cluster leads to a dead end, so does every other.
        unused = [cluster for cluster in allowed if not uses[cluster]][1:]
        choices = [cluster for cluster in allowed if cluster not in unused]
        while not choices:
            if not trail:
                raise _Impossible
            if (most_retreats := most_retreats - 1) < 0:
                return None
            heapq.heappush(queue, (-n_banned[group], regrets[group], group))
            group, choices = trail.pop()
            mark(group, labels[group], -1)
        mark(group, choices[0], 1)
        trail.append((group, choices[1:]))
    return np.array(labels)


def _improved(apart: list[list[int]], costs: Floats, labels: Ints) -> Ints:
    """Rename the clusters as is cheapest, then move each group that is free to do better."""
    from scipy.optimize import linear_sum_assignment

    totals = np.zeros((costs.shape[1],) * 2)
    np.add.at(totals, labels, costs)
    labels = linear_sum_assignment(totals)[1][labels]
    for group in np.flatnonzero(labels != costs.argmin(axis=1)).tolist():
        offers = costs[group].copy()
        offers[labels[apart[group]]] = np.inf
        labels[group] = offers.argmin()
    return labels


@own_listings.register
def _cop_listings(fit: CopKMeans) -> list[Listing]:
    return [squares_listing(fit.withinss)]


@overlay.register
def _cop_overlay(fit: CopKMeans, ax: Axes, plane: Plane) -> None:
    from matplotlib.collections import LineCollection

    points = plane(fit.data)
    for pairs, style in ((fit.must_link_index, "solid"), (fit.cannot_link_index, "dashed")):
        ax.add_collection(
            LineCollection(
                list(points[pairs[:_MOST_LINKS_DRAWN]]), colors="#444444", lw=0.7, ls=style
            )
        )
