"""factoextra's `hcut`: a tree that has been cut, and so is a partition too."""

from dataclasses import field, replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.document import Account, account
from statclust._clustering.partition import Partition
from statclust._clustering.silhouette.widths import Silhouette, sorted_widths
from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.frames import Ints, as_frame
from statclust._core.generics import plot, summary
from statclust._core.result import Option
from statclust._core.types import Axes, Data
from statclust._errors import StatclustError
from statclust._rformat import PrintOptions, r_lines
from statclust.base import scale
from statclust.distance import Dist, get_dist
from statclust.hierarchy._agnes_diana.agglomerative import agnes
from statclust.hierarchy._agnes_diana.divisive import diana
from statclust.hierarchy._agnes_diana.result import Agnes, Diana
from statclust.hierarchy._dendrogram.fviz import fviz_dend
from statclust.hierarchy._hclust.cut import cut_labels
from statclust.hierarchy._hclust.fit import hclust
from statclust.hierarchy._hclust.result import HClust, require_tree
from statclust.reporting import Term

_ADDED = ("cluster", "nbclust", "silinfo", "size", "data")


class HCut(Partition):
    """A tree and its clusters, as factoextra's ``hcut`` object.

    It also has every component of its `fit`, such as `merge`, `height` and `order`, and can be
    given wherever a tree or a partition can.

    Attributes
    ----------
    fit : HClust, Agnes or Diana
        The tree, as the function that built it gives it.
    cluster : Series
        Each case's cluster, from 1, under the row labels.
    nbclust : int
        The number of clusters.
    size : array of int
        Each cluster's number of cases.
    data : DataFrame or Dist
        What was clustered, after any standardising.
    widths : Silhouette
        The cases' silhouette widths, by cluster and from the widest.
    stand : bool
        Whether the variables were standardised.
    """

    fit: HClust | Agnes | Diana
    cluster: pd.Series = field()
    nbclust: int
    size: Ints = field()
    data: pd.DataFrame | Dist
    widths: Silhouette
    stand: bool

    @property
    def tree(self) -> HClust:
        """The tree in the form that `hclust` gives."""
        return require_tree(self.fit)

    @property
    def silinfo(self) -> dict[str, Any]:
        """The silhouette, as R's list of "widths", "clus.avg.widths" and "avg.width"."""
        widths = self.widths.to_frame().astype({"cluster": "category", "neighbor": float})
        return self.widths.info() | {"widths": widths.set_axis(self.widths.labels)}

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        return (*self.fit.r_components, *_ADDED)

    @property
    def r_class(self) -> str:  # type: ignore[override]
        return f"{self.fit.r_class} hcut"

    def own_silhouette(self, full: bool) -> Silhouette:
        return self.widths

    def __getitem__(self, name: str) -> Any:
        try:
            return super().__getitem__(name)
        except KeyError:
            return self.fit[name]

    def __getattr__(self, name: str) -> Any:
        # Unpickling asks for special names before there is a fit.
        if name == "fit" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.fit, name)


def hcut(
    x: Data | Dist,
    k: int = 2,
    isdiss: bool | None = None,
    hc_func: str = "hclust",
    hc_method: str = "ward.D2",
    hc_metric: str = "euclidean",
    stand: bool = False,
    graph: bool = False,
) -> HCut:
    """Build a tree of clusters and cut it, in one call.

    Since it takes the data first and `k` second, it can be the function of `clus_gap` or
    `fviz_nbclust`.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, or the distances between them.
    k : int, default 2
        The number of clusters, from 2 to one less than the number of cases.
    isdiss : bool, optional
        Whether `x` holds distances, which it does if it is a `Dist`.
    hc_func : {"hclust", "agnes", "diana"}, default "hclust"
        The function that builds the tree.
    hc_method : str, default "ward.D2"
        The linkage of `hclust` or `agnes`. For `agnes`, ``"ward.D"`` and ``"ward.D2"`` both mean
        its ``"ward"``.
    hc_metric : str, default "euclidean"
        The measure of distance: any of `dist`, or ``"pearson"``, ``"spearman"`` or ``"kendall"``
        for 1 minus the correlation of two cases.
    stand : bool, default False
        Whether to standardise the variables first, with `scale`. Distances stay as they are.
    graph : bool, default False
        Whether to draw the result too, with `fviz_dend`.

    Returns
    -------
    HCut
        The tree, with each case's `cluster`, the clusters' `size`, and the silhouette as `silinfo`.

    See Also
    --------
    fviz_dend : Draw the tree with its clusters in colour.

    Notes
    -----
    In R, this is ``factoextra::hcut``.

    Examples
    --------
    >>> sc.hcut(sc.data("USArrests"), k=4, stand=True).size.tolist()
    [7, 12, 19, 12]
    """
    hc_func = match_option("hc_func", hc_func, ["hclust", "agnes", "diana"])
    is_dist = isinstance(x, Dist)
    if isdiss is not None and flag("isdiss", isdiss) != is_dist:
        raise StatclustError(
            "x is a Dist, so isdiss cannot be False. To cluster its rows, pass as_matrix(x)."
            if is_dist
            else "With isdiss=True, x must be a Dist. Make one of a square matrix with as_dist()."
        )
    stand = flag("stand", stand) and not is_dist
    data = x if isinstance(x, Dist) else scale(x) if stand else as_frame(x, "x").copy()
    d = data if isinstance(data, Dist) else get_dist(data, hc_metric)
    k = whole_number("k", k, 2, d.size - 1)
    fit = _tree(d, hc_func, hc_method)
    tree = require_tree(fit)
    labels = cut_labels(tree, np.array([k]))[0].astype(np.int64) - 1
    widths: Any = sorted_widths(labels, d, "silhouette.default(x = cluster, dist = diss)")
    cluster = pd.Series(labels + 1, tree.index, copy=False)
    result = HCut(fit, cluster, k, np.bincount(labels), data, widths, stand)
    if flag("graph", graph):
        fviz_dend(result)
    return result


def _tree(d: Dist, function: str, method: Any) -> HClust | Agnes | Diana:
    """The calls are those that R prints, whatever `hcut` was given."""
    if function == "hclust":
        return replace(hclust(d, method), call="stats::hclust(d = x, method = hc_method)")
    if function == "diana":
        return replace(diana(d), call="cluster::diana(x = x)")
    linkage = "ward" if isinstance(method, str) and method in ("ward.D", "ward.D2") else method
    return replace(agnes(d, method=linkage), call="cluster::agnes(x = x, method = hc_method)")


def _with_all_components(lines: list[str], x: HCut, options: PrintOptions) -> list[str]:
    if "Available components:" not in lines:
        return lines
    end = lines.index("Available components:") + 1
    return [*lines[:end], *r_lines(pd.Series(x.r_components), options)]


@r_lines.register
def _lines(x: HCut, options: PrintOptions) -> list[str]:
    return _with_all_components(r_lines(x.fit, options), x, options)


@summary.register
def _summarise(x: HCut) -> Any:
    """The summary of the tree, if `agnes` or `diana` built it."""
    return summary(x.fit)


@plot.register
def _plot(x: HCut, *args: Option, **options: Option) -> Axes | list[Axes]:
    """Draw the tree, as for the result of `hclust`, `agnes` or `diana`.

    Parameters
    ----------
    *args : any
        The options, in their order.
    **options : any
        Those that `plot` takes for the `fit`.

    Returns
    -------
    Axes or list of Axes
        The Axes of the one plot, or a list of both.
    """
    return plot(x.fit, *args, **options)


@account.register
def _account(x: HCut) -> Account:
    told = account(x.fit, x.nbclust)
    scaling = [Term("The variables were standardised to z-scores.")] if x.stand else []
    return replace(
        told,
        method=[*scaling, *told.method],
        variables=None if isinstance(x.data, Dist) else x.data.columns,
        kept=x.data,
        rescales=x.stand,
        widths=x.widths,
    )
