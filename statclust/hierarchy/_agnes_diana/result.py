"""The results of `agnes` and `diana`, and the parts that both build in the same way."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, Ints
from statclust._core.result import LongerPrint, Result
from statclust._rformat import NOT_A_NUMBER, axis_labels
from statclust.distance import Dissimilarity, Given
from statclust.hierarchy._hclust.result import HClust, Tree, case_index, require_tree
from statclust.reporting import Term

METRICS = ("euclidean", "manhattan")


class Twins(Result):
    """What the results of `agnes` and `diana` share.

    They can be given to `cutree`, `cophenetic` and `rect_hclust`, like the result of `hclust`.

    Attributes
    ----------
    order : array of int
        The cases from left to right in the dendrogram, counted from 1.
    order_lab : list of str or None
        The cases' names in that order, or None if they have none.
    height : array of float
        The height at which each case in `order` is joined to the next. The banner shows these.
    merge : array of int
        One row for each merge, with the two things that it joins. A negative number -j is case j,
        and a positive number j is the cluster made by merge j. Both count from 1.
    diss : Dissimilarity or None
        The dissimilarities between the cases, if they were kept.
    data : DataFrame or None
        The data as they were analysed, after any standardising, if they were given and kept.
    call : str
        The call, as it is printed.
    index : Index
        The row labels of the data.
    """

    order: Ints
    order_lab: list[str] | None
    height: Floats
    merge: Ints
    diss: Dissimilarity | None
    data: pd.DataFrame | None
    call: str
    index: pd.Index

    report_title = Term("Cluster Analysis")

    @cached_property
    def tree(self) -> HClust:
        """The same tree in the form that `hclust` gives."""
        labels = None if self.order_lab is None else axis_labels(self.index)
        method, height = getattr(self, "method", "NA"), np.sort(self.height)
        metric = None if self.diss is None else self.diss.metric
        return HClust(self.merge, height, self.order, labels, method, self.call, metric, self.index)

    def _with_dependants(self, components: dict[str, Any]) -> dict[str, Any]:
        if components.get("order_lab") is not None:
            in_order = case_index(components["order_lab"], len(self.order), "order_lab")
            index = in_order[np.argsort(self.order)]
            return {"index": index} | components | {"order_lab": in_order.tolist()}
        return components

    def _components(self, coefficient: str, *more: str) -> tuple[str, ...]:
        optional = ["order.lab"] if self.order_lab else []
        if self.data is not None:
            optional.append("data")
        return ("order", "height", coefficient, "merge", "diss", "call", *more, *optional)


class Agnes(Twins):
    """An agglomerative tree, as R's ``agnes`` object.

    Attributes
    ----------
    ac : float
        The agglomerative coefficient. For each case, take the height of its first merge as a share
        of the greatest height; the coefficient is 1 minus the mean of those shares. A value near 1
        suggests clear clusters.
    method : str
        The linkage.
    """

    ac: float
    method: str

    r_class = "agnes twins"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        return self._components("ac", "method")


class Diana(Twins):
    """A divisive tree, as R's ``diana`` object.

    Each height is the diameter of the cluster that was split: its largest dissimilarity.

    Attributes
    ----------
    dc : float
        The divisive coefficient. For each case, take the diameter of the last cluster that held it
        with others, as a share of the diameter of all the cases; the coefficient is 1 minus the
        mean of those shares. A value near 1 suggests clear clusters.
    """

    dc: float

    r_class = "diana twins"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        return self._components("dc")


class TwinsSummary(LongerPrint):
    """The result of `agnes` or `diana`, printed at more length."""

    fit: Twins


def as_hclust(x: Tree) -> HClust:
    """Convert a dendrogram, or the tree of `agnes` or `diana`, to the form of `hclust`.

    The heights are put in the order of the merges, where `agnes` and `diana` keep them in the order
    of the banner.

    Parameters
    ----------
    x : Agnes, Diana, HCut, ClusterData, Dendrogram or HClust
        The result that holds the tree. An `HClust` is returned as it is.

    Returns
    -------
    HClust
        The same tree.

    Notes
    -----
    In R, this is ``as.hclust``.

    Examples
    --------
    >>> sc.as_hclust(sc.agnes([0, 1, 3, 7])).height.tolist()
    [1.0, 2.5, 5.666666666666666]
    """
    return require_tree(x, "x")


def banner_coefficient(banner: Floats) -> float:
    """One minus the mean height at which a case first joins others, over the greatest."""
    padded = np.concatenate([[np.inf], banner, [np.inf]])
    first = np.minimum(padded[:-1], padded[1:])
    return float(1 - first.mean() / banner.max()) if banner.any() else NOT_A_NUMBER


def shared_parts(
    given: Given, order: Ints, banner: Floats, keep_diss: Any, keep_data: Any
) -> dict[str, Any]:
    labels = given.d.labels
    return {
        "order": order.astype(np.int64) + 1,
        "order_lab": None if labels is None else [labels[case] for case in order.tolist()],
        "height": banner,
        "diss": given.kept_diss(keep_diss, of_data_only=False),
        "data": given.kept_data(keep_data),
        "index": given.d.index,
    }
