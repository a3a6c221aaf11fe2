"""Putting features into a bounded tree, in one pass (Zhang, Ramakrishnan and Livny, 1996)."""

import math
from typing import NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust.hierarchy._cluster_feature_tree.features import (
    Metric,
    absorb,
    closest,
    distance,
    spread_cost,
)

ROOT, DEPTH, NODES, ROOM = range(4)
LEAF = -1


class Nodes(NamedTuple):
    """Each node has room for one entry too many, which it holds only until it is split."""

    #: By node and entry: the feature, its `spread_cost`, and the node below it or LEAF.
    features: Floats
    costs: Floats
    children: Ints
    #: By node: how many entries it has.
    used: Ints
    #: The root, the number of levels and of nodes, and how many more entries the leaves may take.
    shape: Ints
    #: Scratch, by level: the node and the entry on the way down.
    path: Ints


class Limits(NamedTuple):
    branches: int
    levels: int
    nodes: int
    entries: int
    #: Whether the threshold is on the radius after joining, and not on the distance before.
    by_radius: bool


def new_nodes(width: int, limits: Limits) -> Nodes:
    branches, levels, count = limits.branches, limits.levels, limits.nodes
    return Nodes(
        np.zeros((count, branches + 1, width)),
        np.zeros((count, branches + 1)),
        np.full((count, branches + 1), LEAF, dtype=np.int64),
        np.zeros(count, dtype=np.int64),
        np.array([0, 1, 1, limits.entries], dtype=np.int64),
        np.zeros((levels, 2), dtype=np.int64),
    )


@helper
def _add(tree: Nodes, node: int, entry: int, feature: Floats, p: int) -> None:
    target = tree.features[node, entry]
    absorb(target, feature, p)
    tree.costs[node, entry] = spread_cost(target, target, p, False)


@helper
def _put(tree: Nodes, node: int, entry: int, feature: Floats, cost: float, child: int) -> None:
    for j in range(len(feature)):
        tree.features[node, entry, j] = feature[j]
    tree.costs[node, entry], tree.children[node, entry] = cost, child


@helper
def _summarise(tree: Nodes, parent: int, entry: int, child: int, p: int) -> None:
    _put(tree, parent, entry, tree.features[child, 0], tree.costs[child, 0], child)
    for below in range(1, tree.used[child]):
        _add(tree, parent, entry, tree.features[child, below], p)


@helper
def _split(tree: Nodes, node: int, between: Floats, metric: Metric) -> int:
    """Part the entries around the two furthest apart, and return the new node."""
    count, features, costs = tree.used[node], tree.features[node], tree.costs[node]
    stays, leaves, furthest = 0, 1, -1.0
    for i in range(count):
        between[i, i] = 0.0
        for j in range(i):
            between[i, j] = between[j, i] = distance(
                features[j], features[i], costs[i] + costs[j], metric
            )
            if between[i, j] > furthest:
                stays, leaves, furthest = j, i, between[i, j]
    sibling = tree.shape[NODES]
    tree.shape[NODES] += 1
    tree.used[node] = 0
    for i in range(count):
        moves = i == leaves or (i != stays and between[i, leaves] < between[i, stays])
        home = sibling if moves else node
        _put(tree, home, tree.used[home], features[i], costs[i], tree.children[node, i])
        tree.used[home] += 1
    return sibling


@helper
def _split_upwards(tree: Nodes, between: Floats, metric: Metric) -> None:
    branches, p = len(between) - 1, metric.n_continuous
    for level in range(tree.shape[DEPTH] - 1, -1, -1):
        node = tree.path[level, 0]
        if tree.used[node] <= branches:
            return
        sibling = _split(tree, node, between, metric)
        if level:
            parent, entry = tree.path[level - 1, 0], tree.path[level - 1, 1]
        else:
            parent, entry = tree.shape[NODES], 0
            tree.shape[ROOT], tree.used[parent] = parent, 1
            tree.shape[NODES] += 1
            tree.shape[DEPTH] += 1
        for half in range(2):
            # A helper is compiled anew at each place that calls it.
            _summarise(
                tree, parent, tree.used[parent] if half else entry, sibling if half else node, p
            )
        tree.used[parent] += 1


@helper
def _joint_radius(a: Floats, b: Floats, apart: float, p: int) -> float:
    squares = a[0] * b[0] / (a[0] + b[0]) * apart * apart
    for j in range(p + 1, 2 * p + 1):
        squares += a[j] + b[j]
    return math.sqrt(squares / (a[0] + b[0]))


@kernel(small=300)
def insert(
    tree: Nodes, features: Floats, threshold: float, by_radius: bool, may_grow: bool, metric: Metric
) -> int:
    """How many features went in before one did not: the tree was full, or was not to grow."""
    p, branches = metric.n_continuous, tree.costs.shape[1] - 1
    between = np.empty((branches + 1, branches + 1))
    for row in range(len(features)):
        feature, node, depth = features[row], tree.shape[ROOT], tree.shape[DEPTH]
        cost, least, splits = spread_cost(feature, feature, p, False), np.inf, 0
        for level in range(depth):
            count = tree.used[node]
            entry, least = closest(
                tree.features[node, :count], tree.costs[node], feature, cost, metric
            )
            tree.path[level, 0], tree.path[level, 1] = node, entry
            if by_radius and count and level == depth - 1:
                least = _joint_radius(tree.features[node, entry], feature, least, p)
            splits, node = splits + 1 if count == branches else 0, tree.children[node, entry]
        joins, deepens = least <= threshold, splits == depth
        is_full = (
            (deepens and depth == len(tree.path))
            or tree.shape[NODES] + splits + deepens > len(tree.used)
            or tree.shape[ROOM] == 0
        )
        if not joins and (is_full or not may_grow):
            return row
        for level in range(depth if joins else depth - 1):
            _add(tree, tree.path[level, 0], tree.path[level, 1], feature, p)
        if not joins:
            leaf = tree.path[depth - 1, 0]
            _put(tree, leaf, tree.used[leaf], feature, cost, LEAF)
            tree.used[leaf] += 1
            tree.shape[ROOM] -= 1
            _split_upwards(tree, between, metric)
    return len(features)
