"""Cluster features, and the distances between them.

A feature is one row: the number of cases, each continuous variable's mean, each one's sum of
squared deviations, and the count of each level of each categorical variable. Means and deviations
stay accurate where the sums and sums of squares of Zhang, Ramakrishnan and Livny (1996) would
cancel.
"""

import math
from typing import NamedTuple

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel


class Metric(NamedTuple):
    n_continuous: int
    n_categorical: int
    #: Euclidean distance between the means, and not the loss of log-likelihood.
    euclidean: bool


@helper
def _x_log_x(x: float) -> float:
    return x * math.log(x) if x > 1 else 0.0


@helper
def spread_cost(a: Floats, b: Floats, p: int, with_b: bool) -> float:
    """N/2 times the sum of log(1 + variance), of one feature or of two merged."""
    n_b = b[0] if with_b else 0.0
    n = a[0] + n_b
    weight, logs, product = a[0] * n_b / n, 0.0, 1.0
    for j in range(1, p + 1):
        gap = a[j] - b[j]
        squares = a[p + j] + (b[p + j] + weight * (gap * gap) if with_b else 0.0)
        # One logarithm of a product is much faster than one for each variable.
        product *= 1 + squares / n
        if product > 1e100:
            logs, product = logs + math.log(product), 1.0
    return n * (logs + math.log(product)) / 2


@helper
def distance(a: Floats, b: Floats, own_costs: float, metric: Metric) -> float:
    """`own_costs` is the sum of the two features' `spread_cost`."""
    p = metric.n_continuous
    if metric.euclidean:
        squares = 0.0
        for j in range(1, p + 1):
            squares += (a[j] - b[j]) * (a[j] - b[j])
        return math.sqrt(squares)
    loss = spread_cost(a, b, p, True) - own_costs
    if metric.n_categorical:
        loss += metric.n_categorical * (_x_log_x(a[0] + b[0]) - _x_log_x(a[0]) - _x_log_x(b[0]))
        for j in range(2 * p + 1, len(a)):
            if b[j] > 0 and a[j] > 0:
                loss -= _x_log_x(a[j] + b[j]) - _x_log_x(a[j]) - _x_log_x(b[j])
    return max(loss, 0.0)


@helper
def absorb(a: Floats, b: Floats, p: int) -> None:
    n = a[0] + b[0]
    for j in range(1, p + 1):
        gap = b[j] - a[j]
        a[p + j] += b[p + j] + a[0] * b[0] / n * gap * gap
        a[j] += gap * b[0] / n
    for j in range(2 * p + 1, len(a)):
        a[j] += b[j]
    a[0] = n


@helper
def closest(
    features: Floats, costs: Floats, b: Floats, cost: float, metric: Metric
) -> tuple[int, float]:
    best, least = 0, np.inf
    for row in range(len(features)):
        found = distance(features[row], b, costs[row] + cost, metric)
        if found < least:
            best, least = row, found
    return best, least


@kernel(small=600)
def assign(features: Floats, clusters: Floats, metric: Metric) -> tuple[Ints, Floats]:
    """Each feature's nearest cluster, and its distance."""
    p, costs = metric.n_continuous, np.empty(len(clusters))
    for row in range(len(clusters)):
        costs[row] = spread_cost(clusters[row], clusters[row], p, False)
    labels, distances = np.empty(len(features), dtype=np.int64), np.empty(len(features))
    for row in range(len(features)):
        own = spread_cost(features[row], features[row], p, False)
        labels[row], distances[row] = closest(clusters, costs, features[row], own, metric)
    return labels, distances


@kernel(small=600)
def add_to(totals: Floats, features: Floats, labels: Ints, p: int) -> None:
    for row in range(len(features)):
        absorb(totals[labels[row]], features[row], p)


def merge_features(features: Floats, metric: Metric) -> tuple[Ints, Floats]:
    """Merge the closest two until one is left: the rows merged at each step, and their distance."""
    count = len(features)
    merged, heights = np.zeros((count - 1, 2), dtype=np.int64), np.zeros(count - 1)
    fill_merges(features.copy(), metric, merged, heights)
    return merged, heights


@kernel(small=100)
def fill_merges(features: Floats, metric: Metric, merged: Ints, heights: Floats) -> None:
    """The first turns take in a row each, and the others merge two. Each measures the new row."""
    count, p = len(features), metric.n_continuous
    costs, between = np.empty(count), np.empty((count, count))
    for turn in range(2 * count - 1):
        low = turn
        if turn >= count:
            low, high, least = 0, 0, np.inf
            for row in range(count):
                for other in range(row + 1, count if features[row, 0] > 0 else 0):
                    if between[row, other] < least:
                        low, high, least = row, other, between[row, other]
            step = turn - count
            merged[step, 0], merged[step, 1], heights[step] = low, high, least
            absorb(features[low], features[high], p)
            features[high, 0] = 0.0
            for row in range(high):
                between[row, high] = np.inf
        costs[low] = spread_cost(features[low], features[low], p, False)
        for other in range(min(turn, count)):
            if other != low and features[other, 0] > 0:
                found = distance(features[other], features[low], costs[other] + costs[low], metric)
                between[min(low, other), max(low, other)] = found
