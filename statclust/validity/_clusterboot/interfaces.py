"""fpc's interfaces to the clustering methods, and any other method in their form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from statclust._clustering.cases import coordinates
from statclust._clustering.running import Runner, runner_and_k
from statclust._clustering.silhouette.widths import silhouette
from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.frames import Ints, as_series
from statclust._entry.keywords import require_suitable
from statclust._errors import StatclustError
from statclust._methods import METHODS, Method
from statclust.base import scale
from statclust.density import dbscan
from statclust.distance import Dist, dist
from statclust.hierarchy import cutree, hclust
from statclust.partition import KMeans, clara, kmeans, pam, total_sum_of_squares
from statclust.validity._scatter import Scatter


@dataclass(frozen=True)
class Clustering:
    result: Any
    #: From 1 without gaps, and 0 for noise.
    labels: Ints
    name: str
    #: What else fpc's interface returns.
    extras: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def count(self) -> int:
        """The number of clusters, apart from noise."""
        return int(self.labels.max())

    @cached_property
    def partition(self) -> Ints:
        """With noise as the last cluster."""
        return np.where(self.labels == 0, self.count + 1, self.labels)


def clustering_by(
    clustermethod: Any, options: dict[str, Any], is_dist: bool, noisemethod: bool, samples: bool
) -> tuple[Callable[[Any], Clustering], Method | None]:
    """What clusters some data, and its entry in the catalogue. `samples` have other rows."""
    if not callable(clustermethod):
        clustermethod = match_option("clustermethod", clustermethod, [*METHODS, *INTERFACES])
        if interface := INTERFACES.get(clustermethod):
            require_suitable(clustermethod, interface, [None], options)
            return partial(interface, **options), None
    runner, k = runner_and_k("clustermethod", clustermethod, options)
    runner.require_input(is_dist)
    if samples:
        runner.refuse_by_row("a sample of them")
    return partial(_by_runner, replace(runner, noisemethod=noisemethod), k), runner.method


def _by_runner(runner: Runner, k: Any, data: Any) -> Clustering:
    result, members = runner.clustered(data, k)
    levels, name = members.categories, runner.name
    if isinstance(result, Mapping) and "clusterlist" in result:
        if (np.sum(result["clusterlist"], axis=0) != 1).any():
            raise StatclustError("The clusterlist must have each case in exactly one cluster.")
        is_noise = levels > result.get("nccl", np.inf)
        name, result = result.get("clustermethod", name), result.get("result")
    else:
        is_noise = runner.is_noise(result, members)
    return Clustering(result, _renumbered(members.codes, is_noise), name)


def _renumbered(codes: Any, is_noise: Any) -> Ints:
    return np.where(is_noise, 0, np.cumsum(~is_noise))[codes]


def _coordinates(data: Any, scaling: Any, name: str) -> Any:
    if isinstance(data, Dist):
        raise StatclustError(
            f'{name} needs cases by variables. For distances, use "disthclustCBI" or "pamkCBI".'
        )
    return data if scaling is False else scale(data, scale=scaling)


def _numbers_to_try(k: Any, krange: Any) -> list[int]:
    if k is not None:
        return [whole_number("k", k, 1)]
    given = [] if krange is None else as_series(krange, "krange")
    if not len(given):
        raise StatclustError("Give the number of clusters as k, or several to try as krange.")
    return [whole_number("krange", each, 1 if len(given) == 1 else 2) for each in given]


def _kmeans(
    data: Any,
    krange: Any = None,
    k: int | None = None,
    scaling: Any = False,
    runs: int = 1,
    criterion: str = "ch",
    iter_max: int = 100,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
) -> Clustering:
    x, runs = _coordinates(data, scaling, "kmeansCBI"), whole_number("runs", runs, 1)

    def best_of_runs(k: int) -> KMeans:
        fits = (kmeans(x, k, iter_max, nstart, algorithm) for _ in range(runs))
        return next(fits) if runs == 1 else min(fits, key=lambda fit: fit.tot_withinss)

    fit = _best_by(criterion, x, best_of_runs, _numbers_to_try(k, krange))
    return Clustering(fit, fit.cluster.to_numpy(), "kmeans")


def _best_by(criterion: str, x: Any, fit_for: Callable[[int], Any], numbers: list[int]) -> Any:
    """The first fit with the best average silhouette width, or Calinski-Harabasz index."""
    by_width = match_option("criterion", criterion, ["asw", "ch"]) == "asw"
    if len(numbers) == 1:
        return fit_for(numbers[0])
    if isinstance(x, Dist) and not by_width:
        raise StatclustError('criterion="ch" needs cases by variables. For distances, use "asw".')

    def merit(fit: Any) -> float:
        if by_width:
            source = {"data": x} if isinstance(fit, KMeans) else {}
            return float(np.mean(silhouette(fit, **source).sil_width))
        values, labels = coordinates(x, 'criterion="ch"').values, fit.cluster.to_numpy() - 1
        within, k = Scatter(values, labels).trace, labels.max() + 1
        with np.errstate(divide="ignore", invalid="ignore"):
            return float((total_sum_of_squares(values) / within - 1) * (len(labels) - k) / (k - 1))

    return max(map(fit_for, numbers), key=merit)


def _pamk(
    data: Any,
    krange: Any = range(2, 11),
    k: int | None = None,
    criterion: str = "asw",
    usepam: bool = True,
    scaling: Any = False,
    diss: bool = False,
) -> Clustering:
    x = data if scaling is False else _coordinates(data, scaling, "scaling")
    medoids = partial(_medoids, x, usepam=usepam, diss=diss)
    fit = _best_by(criterion, x, medoids, _numbers_to_try(k, krange))
    result = {"pamobject": fit, "nc": int(fit.cluster.max())}
    return Clustering(result, fit.cluster.to_numpy(), "pam/estimated k", {"criterion": criterion})


def _clara(data: Any, k: int, usepam: bool = True, diss: bool = False) -> Clustering:
    fit = _medoids(data, k, usepam, diss)
    return Clustering(fit, fit.cluster.to_numpy(), "clara/pam")


def _require_distances(data: Any, diss: bool) -> None:
    if flag("diss", diss) and not isinstance(data, Dist):
        raise StatclustError("For a square matrix of distances, also pass distances=True.")


def _medoids(data: Any, k: int, usepam: bool, diss: bool) -> Any:
    _require_distances(data, diss)
    return pam(data, k) if flag("usepam", usepam) else clara(data, k)


def _hclust(
    data: Any, k: float, method: str, cut: str = "number", scaling: Any = True, noisecut: int = 0
) -> Clustering:
    d = dist(_coordinates(data, scaling, "hclustCBI"))
    return _cut_tree(d, k, method, cut, noisecut, "hclust/cutree")


def _disthclust(
    data: Any, k: float, method: str, cut: str = "number", noisecut: int = 0
) -> Clustering:
    if not isinstance(data, Dist):
        raise StatclustError(
            "disthclustCBI needs distances: pass dist(x), or a square matrix with distances=True."
        )
    return _cut_tree(data, k, method, cut, noisecut, "hclust")


def _cut_tree(d: Dist, k: float, method: str, cut: str, noisecut: int, name: str) -> Clustering:
    tree = hclust(d, method)
    if match_option("cut", cut, ["number", "level"]) == "number":
        clusters = cutree(tree, k=whole_number("k", k, 1))
    else:
        clusters = cutree(tree, h=finite_number("k", k))
    codes = clusters.to_numpy() - 1
    is_noise = np.bincount(codes) <= finite_number("noisecut", noisecut)
    return Clustering(tree, _renumbered(codes, is_noise), name, {"noise": bool(is_noise.any())})


def _dbscan(data: Any, eps: float, min_pts: int, diss: bool = False) -> Clustering:
    _require_distances(data, diss)
    fit = dbscan(data, eps, min_pts)
    return Clustering(fit, fit.cluster.to_numpy(), "dbscan")


INTERFACES: dict[str, Callable[..., Clustering]] = {
    "kmeansCBI": _kmeans,
    "hclustCBI": _hclust,
    "disthclustCBI": _disthclust,
    "pamkCBI": _pamk,
    "claraCBI": _clara,
    "dbscanCBI": _dbscan,
}
