"""What the results of `pam`, `clara` and `fanny` share."""

from typing import Any

import pandas as pd

from statclust._clustering.partition import Partition
from statclust._clustering.silhouette.widths import Silhouette
from statclust._core.generics import summary
from statclust._core.result import LongerPrint
from statclust._errors import StatclustError
from statclust.distance import Dissimilarity, Dist


class MedoidPartition(Partition):
    """The components that the results of `pam`, `clara` and `fanny` share.

    Attributes
    ----------
    clustering : Series
        Each case's cluster, numbered from 1 in order of first appearance.
    diss : Dissimilarity or None
        The dissimilarities that were analysed, if they were kept.
    data : DataFrame or None
        The data as they were analysed, after any standardising, if they were kept.
    call : str
        The call, in R's spelling.
    widths : Silhouette or None
        The silhouette, sorted by cluster and width. It is None for one cluster.
    given_diss : Dist or None
        The dissimilarities that were given as `x`, which `clusplot` draws. They are kept for up to
        2,000 cases.
    """

    clustering: pd.Series
    diss: Dissimilarity | None
    data: pd.DataFrame | None
    call: str
    widths: Silhouette | None
    given_diss: Dist | None

    _cluster_component = "clustering"

    @property
    def cluster(self) -> pd.Series:
        """Each case's cluster, the same as `clustering`."""
        return self.clustering

    @property
    def silinfo(self) -> dict[str, Any] | None:
        """The silhouette, as R's list of "widths", "clus.avg.widths" and "avg.width"."""
        return None if self.widths is None else self.widths.info()

    def _components(self, names: str, *optional: str) -> tuple[str, ...]:
        """R's components: the `names`, and then those of the `optional` that the fit has."""
        return (*names.split(), *(name for name in optional if self[name] is not None))

    def own_silhouette(self, full: bool) -> Silhouette:
        if self.widths is None:
            raise StatclustError("The fit has no silhouette, which needs two clusters or more.")
        return self.widths


class PartitionSummary(LongerPrint):
    """A fit of `pam`, `clara` or `fanny` that prints its clusters and silhouette too."""

    fit: MedoidPartition


@summary.register
def _summarise(fit: MedoidPartition) -> PartitionSummary:
    return PartitionSummary(fit)
