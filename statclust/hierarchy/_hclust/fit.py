"""`hclust`: checking its arguments, and running the merges."""

from typing import Any

import numpy as np

from statclust._core.arguments import match_option
from statclust._core.frames import SMALLEST_SQUARABLE, Floats, Ints, numeric_vector
from statclust._core.memory import require_memory
from statclust._core.naming import name_items
from statclust._core.types import Vector
from statclust._core.work import Progress, row_ranges, run_tasks
from statclust._errors import StatclustError, warn
from statclust.distance import WITHOUT_DISTANCES, Dist, refuse_vanishing
from statclust.hierarchy._hclust.kernels import MET_TIE, OVERFLOWED, merge_steps
from statclust.hierarchy._hclust.result import HClust, tree_of
from statclust.hierarchy._hclust.state import NEAREST, WATCH, new_agglomeration
from statclust.hierarchy._hclust.sweeps import METHODS, load_rows
from statclust.hierarchy._spanning_tree import untied_single_linkage
from statclust.reporting import Term

_EARLY_SCANS_PER_ROW = 2


def hclust(d: Dist, method: str = "complete", members: Vector | None = None) -> HClust:
    """Build a tree of clusters from distances, by merging the closest two again and again.

    Every case starts as a cluster of its own, and the merging goes on until one cluster is left.
    The linkage says how the distance between two clusters is measured.

    Parameters
    ----------
    d : Dist
        The distances between the cases, from `dist`, `daisy` or `as_dist`. None may be missing or
        infinite.
    method : str, default "complete"
        The linkage. ``"single"``, ``"complete"`` and ``"average"`` use the smallest, the largest
        and the mean distance between the members of two clusters. ``"mcquitty"`` averages the
        distances to the two halves of a cluster, whatever their sizes. ``"ward.D2"`` is Ward's
        criterion on plain distances. ``"ward.D"``, ``"median"`` and ``"centroid"`` update whatever
        they are given, so pass ``d**2`` for their textbook meaning. ``"ward"`` means ``"ward.D"``,
        with a warning.
    members : array or Series, optional
        The number of cases that each row of `d` stands for, to continue a tree from clusters. By
        default each row is one case.

    Returns
    -------
    HClust
        The tree: each `merge`, its `height`, and the `order` of the leaves.

    See Also
    --------
    cutree : Cut the tree into clusters.
    hclust_vector : Build a tree of many cases without storing their distances.
    agnes : The same kind of tree, with more linkages and a coefficient.

    Notes
    -----
    In R, this is ``hclust``. The merges, heights and order are R's, even where distances are tied.

    References
    ----------
    Lance and Williams (1967), *The Computer Journal* 9, 373-380.

    Examples
    --------
    >>> fit = sc.hclust(sc.dist([0, 1, 3, 7]), method="single")
    >>> fit.merge.tolist(), fit.height.tolist()
    ([[-1, -2], [-3, 1], [-4, 2]], [1.0, 2.0, 4.0])
    """
    if isinstance(method, str) and method == "ward":
        warn(Term('method="ward" means "ward.D", as in R. For Ward\'s criterion, use "ward.D2".'))
        method = "ward.D"
    method = match_option("method", method, METHODS)
    if not isinstance(d, Dist):
        raise StatclustError(
            f"d must be distances, not a {type(d).__name__}. Use dist(x) for a table of data, or "
            "as_dist(m) for a square matrix of distances."
        )
    n = d.size
    if n < 2:
        raise StatclustError(f"hclust() needs at least 2 rows, and d has {n}.")
    weights = member_counts(members, n)
    require_memory(len(d), f"A working copy of {n:,} rows' distances", WITHOUT_DISTANCES)
    pairs, height = _agglomerate(d, method, weights)
    return tree_of(pairs, height, d, method, "")


def member_counts(members: Any, n: int) -> Floats:
    if members is None:
        return np.ones(n)
    weights = numeric_vector(members, "members")
    if len(weights) != n:
        raise StatclustError(
            f"members must have one size for each of {n} rows, not {len(weights)}."
        )
    if not (np.isfinite(weights) & (weights > 0)).all():
        raise StatclustError("members must be positive and finite: they are cluster sizes.")
    return weights


def _agglomerate(d: Dist, method: str, weights: Floats) -> tuple[Ints, Floats]:
    source = np.ascontiguousarray(d.values, dtype=np.float64)
    tree = untied_single_linkage(source, d.size) if method == "single" else None
    tree = tree or _merge_rows(d, source, method, weights)
    # No merge scans a row twice, so the last attempt never gambles, and cannot fail.
    tree = tree or _merge_rows(d, source, method, weights, d.size**2)
    assert tree is not None
    return tree


def _merge_rows(
    d: Dist, source: Floats, method: str, weights: Floats, early_scans: int | None = None
) -> tuple[Ints, Floats] | None:
    """None if more than `early_scans` were called for, and leaving one out met a tie."""
    n, square, code = d.size, method == "ward.D2", METHODS.index(method)
    copy, links, measures, _ = state = new_agglomeration(n, weights)
    loaded = run_tasks(
        "hclust: copying",
        lambda rows: load_rows(copy, links, measures, source, square, *rows),
        row_ranges(n, 4 * n),
    )
    if not all(loaded):
        raise unusable_distances(d)
    if early_scans is None:
        has_ties = (measures[NEAREST, : n - 1] == measures[WATCH, : n - 1]).any()
        early_scans = _EARLY_SCANS_PER_ROW * n if has_ties else 0
    merged, heights = np.empty((n - 1, 2), dtype=np.int64), np.empty(n - 1)
    with Progress("hclust", n - 1) as progress:
        for first, last in row_ranges(n - 1, 10 * n):
            early_scans = merge_steps(*state, merged, heights, code, early_scans, first, last)
            if early_scans == OVERFLOWED:
                raise unusable_distances(d)
            if early_scans == MET_TIE:
                return None
            progress.advance(last - first)
    if not square:
        return merged, heights
    if heights.max() < SMALLEST_SQUARABLE:
        refuse_vanishing(source.max())
    return merged, np.sqrt(heights)


def unusable_distances(d: Dist) -> StatclustError:
    """The error for distances that are missing, infinite or too large to work with."""
    unusable = ~np.isfinite(d.values)
    if not unusable.any():
        return StatclustError("The distances are so large that they overflow. Rescale the data.")
    position = int(unusable.argmax())
    if d.infinite_in:
        cause = f"The data have infinite values in {d.infinite_in}; replace them."
    elif np.isinf(d.values[position]):
        cause = "Rescale the data, or replace it with a large finite value."
    elif d.method is None and not hasattr(d, "metric"):
        cause = "If these are correlations, look for missing values or a constant column."
    else:
        zeros = ", other than columns where both are zero" if d.method == "canberra" else ""
        cause = f"They have no observed column in common{zeros}; drop one, or fill in its values."
    others = int(unusable.sum()) - 1
    return StatclustError(
        f"The distance between {name_items('row', d.index, d.pair_at(position))} is "
        f"{'missing' if np.isnan(d.values[position]) else 'infinite'}"
        f"{f' (one of {others + 1:,} unusable distances)' if others else ''}. {cause}"
    )
