"""The centroids of a partition and the spread about them, which several methods judge it by."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.rows import group_sums


@dataclass(frozen=True)
class Scatter:
    """The centroids of a partition, and the spread about them. Labels count from 0."""

    x: Floats
    labels: Ints

    def cluster_totals(self, values: Floats) -> Floats:
        return group_sums(values, self.labels)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @cached_property
    def centroids(self) -> Floats:
        # Measured from a member, the mean of equal values is exact, so their scatter is exactly 0.
        member = np.empty(len(self.sizes), dtype=np.int64)
        member[self.labels] = np.arange(len(self.labels))
        origins = self.x[member]
        return origins + self.cluster_totals(self.x - origins[self.labels]) / self.sizes[:, None]

    def deviations(self) -> Floats:
        return self.x - self.centroids[self.labels]

    @cached_property
    def squares(self) -> Floats:
        """Sums of squares by cluster and column."""
        return self.cluster_totals(self.deviations() ** 2)

    @cached_property
    def withinss(self) -> Floats:
        return self.squares.sum(axis=1)

    @cached_property
    def trace(self) -> np.float64:
        """The trace of W: the pooled within-cluster sum of squares."""
        return self.withinss.sum()

    @cached_property
    def matrix(self) -> Floats:
        """W, the within-cluster sums of squares and products."""
        deviations = self.deviations()
        return deviations.T @ deviations

    @cached_property
    def separations(self) -> Floats:
        """Euclidean distances between the centroids."""
        return np.array([np.linalg.norm(self.centroids - own, axis=1) for own in self.centroids])

    @cached_property
    def variance_norms(self) -> Floats:
        """By cluster: the length of its vector of population variances."""
        return np.linalg.norm(self.squares / self.sizes[:, None], axis=1)
