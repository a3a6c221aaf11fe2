"""A first look at the cases, from which the methods work out the arguments that were not given.

A default that comes from the spread of all the cases fails in two ways. One far case can be most of
that spread, and so can the gaps between clusters. So far cases are found first, and then the groups
that wide gaps part, if there are any. Nothing here draws from R's stream.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from statclust._clustering.cases import Cases
from statclust._core.frames import Floats, Ints, Mask
from statclust._core.naming import name_items
from statclust._errors import StatclustError, warn
from statclust.distance import Dist
from statclust.reporting import Term

Choice = TypeVar("Choice")

_FEWEST_CASES, _MOST_SAMPLED, _MOST_GROUPS, _FEWEST_IN_GROUP = 20, 600, 30, 4
_MOST_STRAY = 0.05
# With fewer cases, groups that are four deviations apart can pass for one normal cloud.
_FEWEST_FOR_ONE_CLOUD = 100
#: The share of a group that ends the search for a default, and the least that will do.
NEARLY_ALL, _MOST = 0.9, 0.75
# A far case is this many times further from the rest than most cases are from their nearest tenth.
_FAR = 4
# Separation is the distance between two means over the sum of the standard deviations along that
# line. A normal group's halves have 1.32, and an even spread's 1.73. At 2.5, normal groups overlap
# by 0.6%.
_OF_NORMAL_HALVES, _CLEAR = 1.32, 2.5
# Both measures of a group's shape have a standard error of about 1 / sqrt(n).
_STANDARD_ERRORS = 4


@dataclass(frozen=True, eq=False)
class Pilot:
    far: Mask
    #: A sample of the other cases, their coordinates, and their groups from 0. It is all one group
    #: unless wide gaps part it.
    rows: Ints
    points: Floats
    groups: Ints
    #: By group: whether it is like one normal cloud, and so holds no clusters.
    is_plain: Mask
    #: The number of groups or, if there is one and it is not plain, that of its clearest division.
    #: None if the cases are too few to say.
    likeliest: int | None

    @property
    def count(self) -> int:
        return len(self.is_plain)

    @property
    def is_telling(self) -> bool:
        return self.count > 1 or bool(self.is_plain[0])

    @property
    def means(self) -> Floats:
        return np.array([self.points[self.groups == j].mean(axis=0) for j in range(self.count)])

    @property
    def deviations(self) -> Floats:
        """Each column's standard deviation within the groups."""
        return np.asarray((self.points - self.means[self.groups]).std(axis=0))

    def recovered(self, labels: Ints) -> float:
        """The share of the worst served group that has a cluster to itself. Noise is label 0."""
        own = np.unique(np.append(0, labels[self.rows]), return_inverse=True)[1][1:]
        table = np.zeros((self.count, own.max() + 2))
        np.add.at(table, (self.groups, own), 1)
        sizes, table = table.sum(axis=1), table[:, 1:]
        held = table * (table.argmax(axis=0) == np.arange(self.count)[:, None])
        # A sample cannot tell a real cluster from a splinter if it has only a few of its cases.
        unseen = 2 * _FEWEST_IN_GROUP * (1 - len(self.rows) / len(labels))
        if (np.count_nonzero(held > unseen, axis=1) > 1)[self.is_plain].any():
            return 0.0
        # A group of another shape may hold several clusters, and much noise.
        kept = held.max(axis=1)
        shares = np.where(self.is_plain, kept / sizes, kept > 0)
        return float(np.min(shares - (table - held).sum(axis=1) / sizes))

    def accepts(self, labels: ArrayLike, enough: float = NEARLY_ALL) -> bool:
        return not self.is_telling or self.recovered(np.asarray(labels)) >= enough

    def best(
        self, tries: Iterable[tuple[Choice, Ints]], request: str, enough: float = NEARLY_ALL
    ) -> Choice:
        """The first choice whose labels recover `enough` of each group, or else the best."""
        found: list[tuple[float, Choice]] = []
        for choice, labels in tries:
            if not self.is_telling or (share := self.recovered(labels)) >= enough:
                return choice
            if share >= _MOST and (not found or share > found[0][0]):
                found = [(share, choice)]
        if not found:
            groups = f"{self.count} separate groups" if self.count > 1 else "one group"
            raise StatclustError(f"The cases form {groups}, which no default finds. {request}")
        return found[0][1]


def pilot_of(cases: Cases) -> Pilot:
    return _pilot(cases, *_far_and_remote(cases))


def _pilot(cases: Cases, far: Mask, is_remote: Mask) -> Pilot:
    # A small remote cluster could slip through an even sample.
    rows = np.union1d(
        _sampled(np.flatnonzero(~is_remote), _MOST_SAMPLED),
        _sampled(np.flatnonzero(is_remote & ~far), _MOST_SAMPLED // 10),
    )
    points = _scaling_of(cases, rows) if isinstance(cases, Dist) else cases.values[rows]
    groups = np.zeros(len(rows), dtype=np.int64)
    if not np.ptp(points, axis=0).any():
        return Pilot(far, rows, points, groups, np.array([False]), 1)
    centred = points - points.mean(axis=0)
    unit = np.abs(centred).max()
    centred, steps = centred / unit, _rounding_steps(cases, rows) / unit
    cuts = _cuts(centred, steps, _MOST_GROUPS)
    clear = [cut for separation, cut in cuts if separation >= _CLEAR]
    if len(far) < _FEWEST_CASES:
        count = int(np.max(clear)) + 1 if clear else None
        return Pilot(far, rows, points, groups, np.array([False]), count)
    if not clear:
        is_cloud = (
            len(far) >= _FEWEST_FOR_ONE_CLOUD
            and _is_plain(centred, steps)
            and not _is_flat(centred)
        )
        if is_cloud and not isinstance(cases, Dist):
            is_cloud = _has_normal_columns(cases.values[_sampled(np.flatnonzero(~far), 20_000)])
        count = 1 if is_cloud else _clearest_count(cuts)
        return Pilot(far, rows, points, groups, np.array([is_cloud]), count)
    groups = max(clear, key=np.max)
    count = int(groups.max()) + 1
    is_plain = np.array(
        [_is_plain(_untied(centred[groups == j], steps), steps) for j in range(count)]
    )
    # Where groups are not plain there may be noise, and a small group may be only a patch of it.
    sizes = np.bincount(groups + 1)[1:]
    is_sure = is_plain.all() | (sizes >= sizes.max() / 4)
    kept = np.append(is_sure, False)[groups]
    groups = (is_sure.cumsum() - 1)[groups[kept]]
    return Pilot(far, rows[kept], points[kept], groups, is_plain[is_sure], count)


def far_cases(cases: Cases) -> Mask:
    """Those that are far from all but a few others."""
    return _far_and_remote(cases)[0]


def crowding_out(cases: Cases, labels: Ints) -> Mask:
    """The far cases, if they have taken a cluster that the others need. Otherwise none."""
    sizes, n = np.bincount(labels), len(labels)
    k = np.count_nonzero(sizes)
    if sizes[sizes > 0].min() <= math.sqrt(n) and k * _FEWEST_IN_GROUP <= n:
        far, is_remote = _far_and_remote(cases)
        left = len(np.unique(labels[~far]))
        has_enough = left == k or 1 < _pilot(cases, far, is_remote).count <= left
        if not has_enough:
            return far
    return np.zeros(n, dtype=bool)


def warn_of_crowding_out(cases: Cases, labels: Ints, job: str, argument: str = "k") -> None:
    """For a method whose criterion is really at its best when far cases have their own cluster."""
    if (far := crowding_out(cases, labels)).any():
        warn(
            Term(
                "{} has spent a cluster on cases far from the rest: {}. Drop them, or raise {}.",
                job,
                name_items("row", cases.index, far),
                argument,
            )
        )


def cases_among(cases: Cases, keep: Mask) -> Cases:
    if keep.all():
        return cases
    return cases.among(keep) if isinstance(cases, Dist) else cases.rows(keep)


def stand_ins(cases: Cases, far: Mask) -> Ints:
    """Each case's place among those that are not far. A far one takes its nearest's."""
    places, near = np.cumsum(~far) - 1, np.flatnonzero(~far)
    places[far] = [distances_between(cases, x, near).argmin() for x in np.argwhere(far)]
    return places


def distances_between(cases: Cases, rows: Ints, others: Ints) -> Floats:
    from scipy.spatial.distance import cdist

    if isinstance(cases, Dist):
        return cases.rows(rows, others)
    return np.asarray(cdist(cases.values[rows], cases.values[others]))


def _sampled(rows: Ints, size: int) -> Ints:
    if len(rows) <= size:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, size, replace=False))


def _far_and_remote(cases: Cases) -> tuple[Mask, Mask]:
    """Remote cases are out of the bulk's reach. They are far unless they have company."""
    n = len(cases.index)
    far, is_remote, left = np.zeros(n, dtype=bool), np.zeros(n, dtype=bool), np.arange(n)
    sample = _sampled(left, _MOST_SAMPLED // 2)
    apart = np.sort(distances_between(cases, sample, sample))
    if n < _FEWEST_CASES or not apart.any():
        return far, is_remote
    # Where many cases are equal, the step to the next value stands in.
    steps = np.where(apart > 0, apart, np.inf).min(axis=1)
    radii = np.maximum(apart[:, max(len(sample) // 10, _FEWEST_IN_GROUP - 1)], steps)
    usual = np.quantile(radii, 0.8, method="lower")
    bulk = sample[radii <= usual]
    # The first few of the bulk reach most cases, so the others need not be measured against those.
    for some in np.split(np.random.default_rng(0).permutation(bulk), 2 ** np.arange(9)):
        if len(some) and len(left):
            left = left[distances_between(cases, some, left).min(axis=0) > _FAR * usual]
    is_remote[left], few = True, max(_FEWEST_IN_GROUP - 1, math.sqrt(n) / 4)
    others = _sampled(left, _MOST_SAMPLED)
    for rows in np.split(left, range(10_000, len(left), 10_000)) if len(left) else []:
        company = np.count_nonzero(distances_between(cases, rows, others) <= _FAR * usual, axis=1)
        far[rows] = company * len(left) / len(others) <= few
    return far, is_remote


def _scaling_of(cases: Dist, rows: Ints) -> Floats:
    """Points with about these distances, by classical scaling."""
    squares = np.square(cases.rows(rows, rows))
    squares -= squares.mean(axis=0)
    values, vectors = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
    kept = values >= 1e-10 * values[-1]
    return np.asarray(vectors[:, kept] * np.sqrt(np.abs(values[kept])))


def _rounding_steps(cases: Cases, rows: Ints) -> Floats:
    """Each column's usual step between values. Distances show one only where cases are equal."""
    if isinstance(cases, Dist):
        apart = cases.rows(rows, rows)
        steps = np.where(apart > 0, apart, apart.max()).min(axis=1)
        return np.array([np.median(steps * (np.count_nonzero(apart == 0, axis=1) > 1))])
    gaps = [np.sort(np.diff(np.unique(column))) for column in cases.values[rows].T]
    return np.array([own[(len(own) - 1) // 2] if len(own) else 0.0 for own in gaps])


def _clearest_count(cuts: list[tuple[float, Ints]]) -> int | None:
    if not cuts:
        return None
    separation, groups = max(cuts, key=lambda cut: cut[0])
    return int(groups.max()) + 1 if separation else 1


def _cuts(x: Floats, steps: Floats, most: int) -> list[tuple[float, Ints]]:
    """Ward's divisions, coarsest first, each with its least separation. Stray cases are -1."""
    from scipy.cluster.hierarchy import leaves_list, ward

    tree, n, cuts = ward(x), len(x), []
    order, sizes = leaves_list(tree), np.append(np.ones(n), tree[:, 3]).astype(np.int64)
    labels, starts = np.zeros(n, dtype=np.int64), {2 * n - 2: 0}
    for label in range(1, min(most, n)):
        left, right, height, _ = tree[-label]
        starts[int(left)] = starts[2 * n - 1 - label]
        starts[int(right)] = first = starts[int(left)] + sizes[int(left)]
        labels[order[first : first + sizes[int(right)]]] = label
        is_group = np.bincount(labels) >= _FEWEST_IN_GROUP
        groups = np.where(is_group, is_group.cumsum() - 1, -1)[labels]
        if height < 1e-12 or np.mean(groups < 0) > _MOST_STRAY:
            break
        if groups.max() > 0:
            cuts.append((_separation(x[groups >= 0], steps, groups[groups >= 0]), groups))
    return cuts


def _separation(x: Floats, steps: Floats, groups: Ints) -> float:
    """Of the least separate two groups."""
    n, sizes = len(x), np.bincount(groups)
    weights = (groups == np.arange(len(sizes))[:, None]) / sizes[:, None]
    means = weights @ x
    residuals, gaps = x - means[groups], means[:, None] - means
    squares = np.square(gaps).sum(axis=2) + np.diag(np.full(len(sizes), np.inf))
    along = residuals @ means.T
    variances = weights @ np.square(along - along[np.arange(n), groups, None]) / squares
    # A few cases can lie close by chance, so no group counts as tighter than the average.
    products = along.T @ along / (n - len(sizes))
    pooled = (np.diag(products)[:, None] + np.diag(products) - 2 * products) / squares
    # Nor as tighter than half a step of rounding, or each point of a rating scale would be a group.
    rounding = np.square(gaps * steps / 2).sum(axis=2) / squares
    deviations = np.sqrt(np.maximum.reduce([variances, pooled, rounding]))
    # In many columns, chance alone parts the means of chosen groups. The most that it can do
    # follows from the largest eigenvalue of noise (Marchenko and Pastur, 1967).
    crossed = np.square((residuals * np.roll(residuals, n // 2, axis=0)).sum(axis=1)).mean()
    chance = (np.square(residuals).sum() / (n - len(sizes)) + 2 * np.sqrt(n * crossed)) / sizes
    distances = np.sqrt(np.maximum(squares - chance - chance[:, None], 0))
    return float(np.min(distances / np.maximum(deviations + deviations.T, 1e-12)))


def _untied(x: Floats, steps: Floats) -> Floats:
    """Equal cases have no entropy, so they are spread over the step that they were rounded to."""
    if len(np.unique(x, axis=0)) == len(x):
        return x
    shifts = np.random.default_rng(0).uniform(-0.5, 0.5, x.shape)
    return np.asarray(x + shifts * steps * (np.ptp(x, axis=0) > 0))


def _is_plain(x: Floats, steps: Floats) -> bool:
    """Its halves are no further apart than a normal cloud's, and its entropy is no lower."""
    allowed = _STANDARD_ERRORS / math.sqrt(len(x))
    if not np.ptp(x, axis=0).any():
        return True
    if any(separation > _OF_NORMAL_HALVES + allowed for separation, _ in _cuts(x, steps, 2)):
        return False
    rank = int(np.linalg.matrix_rank(x - x.mean(axis=0), rtol=1e-6))
    normal = np.random.default_rng(0).normal(size=(len(x), rank))
    # The entropy's error grows with the columns.
    return _entropy(normal, rank) - _entropy(x, rank) <= allowed * rank**0.25


def _is_flat(centred: Floats) -> bool:
    """Groups lower Mardia's kurtosis along the first one or two principal components.

    The limit is two standard errors at the fewest cases, where the other tests see little.
    """
    scores, lengths, _ = np.linalg.svd(centred, full_matrices=False)
    squares = len(centred) * np.square(scores[:, lengths > 1e-6 * lengths[0]][:, :2]).cumsum(axis=1)
    normal = np.array([3, 8])[: squares.shape[1]]
    least = normal - 2 * np.sqrt(8 * normal / _FEWEST_FOR_ONE_CLOUD)
    return bool((np.square(squares).mean(axis=0) < least).any())


def _has_normal_columns(x: Floats) -> bool:
    """Lilliefors's test, at about 1 in 10,000. It sees clusters that lie in few of many columns."""
    from scipy.special import ndtr

    n, varying = len(x), np.sort(x[:, np.ptp(x, axis=0) > 0], axis=0)
    expected = ndtr((varying - varying.mean(axis=0)) / varying.std(axis=0))
    return bool(np.abs(expected.T - (np.arange(n) + 0.5) / n).max() <= 1.35 / math.sqrt(n))


def _entropy(x: Floats, rank: int) -> float:
    """Kozachenko and Leonenko's estimate, but for a constant, once the covariance is taken out."""
    from scipy.spatial import KDTree

    white = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)[0][:, :rank]
    distances = KDTree(white).query(white, [_FEWEST_IN_GROUP])[0]
    return rank * float(np.log(np.maximum(distances, 1e-12)).mean())
