"""What every partition has, whatever R calls its components. Its default plot is in `plots`."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.membership import read_clusters
from statclust._core.frames import Ints, is_dask
from statclust._core.result import Result
from statclust.reporting import Term


class Partition(Result):
    """A result that gives each case a cluster.

    Every partition has `cluster`, which holds each case's cluster from 1, with 0 for noise. It also
    has `size`, `plot` and `report`.
    """

    #: The component that holds the clusters, under R's name for it.
    _cluster_component: ClassVar[str] = "cluster"

    report_title = Term("Cluster Analysis")

    # A subclass has `cluster` as a component or a property. One that stores its sizes declares
    # ``size: Ints = field()``, since the property here would otherwise count as a default.
    if TYPE_CHECKING:

        @property
        def cluster(self) -> pd.Series: ...

    @cached_property
    def size(self) -> Ints:
        """Each cluster's number of cases, from cluster 1 on. Noise is not counted."""
        return self._sizes(self.cluster)

    @property
    def _fitted_count(self) -> int:
        """The number of clusters that `size` lists at least, although the last may be empty."""
        centers = getattr(self, "centers", None)
        return 0 if centers is None else len(centers)

    def _sizes(self, cluster: object) -> Ints:
        if cluster is None:
            return np.zeros(0, dtype=np.int64)
        return np.bincount(cluster_numbers(cluster) + 1, minlength=self._fitted_count + 2)[2:]

    def _replaceable(self) -> list[str]:
        names = super()._replaceable()
        return (
            list(dict.fromkeys([*names, "cluster"])) if self._cluster_component in names else names
        )

    def _with_dependants(self, components: dict[str, Any]) -> dict[str, Any]:
        if "cluster" not in components:
            return components
        cluster = components[self._cluster_component] = components.pop("cluster")
        if cluster is not None and not is_dask(cluster) and "size" in Result.__iter__(self):
            components.setdefault("size", self._sizes(cluster))
        return components


def cluster_numbers(cluster: object) -> Ints:
    """Each case's place in `size`, from 1. Noise is 0, and a case with no cluster -1."""
    found = read_clusters(cluster, None, "cluster")
    if found.levels.dtype.kind != "i":
        return found.labels
    return np.array([0, *found.levels.tolist(), -1])[found.labels]
