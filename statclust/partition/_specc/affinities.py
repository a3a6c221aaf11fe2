"""kernlab's kernels as the affinities of spectral clustering, and the choice of their width."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from statclust._clustering.cases import Cases, sampled_rows, without_repeats
from statclust._clustering.pilot import distances_between
from statclust._core.arguments import finite_number, match_option, whole_number
from statclust._core.frames import Floats
from statclust._core.naming import and_list
from statclust._errors import StatclustError
from statclust.distance import Index, as_distances, by_row, kth_gaps
from statclust.partition._specc.embedding import (
    dense_embedding,
    distortion,
    tightest_run,
    without_self,
)

#: Each kernel's parameters, with their defaults.
KERNELS: dict[str, dict[str, float]] = {
    "rbfdot": {"sigma": 1},
    "laplacedot": {"sigma": 1},
    "polydot": {"degree": 1, "scale": 1, "offset": 1},
    "vanilladot": {},
    "tanhdot": {"scale": 1, "offset": 1},
}
BY_DISTANCE = ("rbfdot", "laplacedot")
# Zelnik-Manor and Perona (2004) scale each case by its distance to this neighbour.
_LOCAL_NEIGHBOUR = 7
_MOST_SAMPLED, _MOST_CHECKED, _WIDTHS = 600, 2000, 16
_NARROWER = np.array([1, 0.7, 0.5, 0.35])
# A cluster below this share of the average size is a few outliers that have been cut off.
_TINY = 0.05


@dataclass(frozen=True)
class Kernel:
    #: One of KERNELS, "function" or "matrix".
    name: str
    parameters: dict[str, Any]
    function: Callable[..., float] | None = None

    def of_distances(self, distances: Floats) -> Floats:
        powers = distances * distances if self.name == "rbfdot" else distances.copy()
        powers *= -self.parameters["sigma"]
        return np.exp(powers, out=powers)

    def between(self, x: Floats, y: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        given = self.parameters
        if self.function is not None:
            return np.asarray(cdist(x, y, self.function, **given))
        if self.name in BY_DISTANCE:
            return self.of_distances(cdist(x, y))
        products = given.get("scale", 1) * (x @ y.T) + given.get("offset", 0)
        with np.errstate(over="ignore"):
            return (
                np.tanh(products) if self.name == "tanhdot" else products ** given.get("degree", 1)
            )


def read_kernel(kernel: Any, kpar: Any) -> tuple[Kernel, str | None]:
    """Also "automatic" or "local", if the Gaussian's width is still to be found."""
    rule = None if isinstance(kpar, Mapping) else match_option("kpar", kpar, ("automatic", "local"))
    given = {} if rule else dict(kpar)
    name = "function" if callable(kernel) else match_option("kernel", kernel, [*KERNELS, "matrix"])
    if name != "rbfdot" and (rule == "local" or (rule and KERNELS.get(name))):
        # kernlab would use the Gaussian kernel without a word.
        raise StatclustError(
            f'kpar="{rule}" finds a width for rbfdot only. Give {name}\'s parameters as a dict.'
        )
    if callable(kernel):
        return Kernel(name, given, kernel), None
    defaults = KERNELS.get(name, {})
    if unknown := [key for key in given if key not in defaults]:
        known = and_list(list(defaults) or ["none"])
        raise StatclustError(f"{name} has no parameter {unknown[0]!r}. It has {known}.")
    parameters = {key: _checked(key, value) for key, value in (defaults | given).items()}
    return Kernel(name, parameters), rule if name == "rbfdot" else None


def _checked(name: str, value: object) -> float:
    if name == "sigma":
        return finite_number(name, value, above=0)
    return whole_number(name, value, 1) if name == "degree" else finite_number(name, value)


def local_scales(index: Index) -> Floats:
    """By row, for an index of cases without repeats."""
    gaps = kth_gaps(index, min(_LOCAL_NEIGHBOUR, max(len(index.rows) // 4, 1)))
    scales = as_distances(index, by_row(index, gaps))
    return np.maximum(scales, scales[scales > 0].min(initial=scales.max() or 1))


def best_sigma(cases: Cases, k: int, mod_sample: float) -> float:
    """Ng, Jordan and Weiss's search for the width that gives the tightest clusters."""
    distinct = without_repeats(cases)[0]
    n = len(distinct.index)
    rows = sampled_rows(n, max(min(int(mod_sample * n), _MOST_SAMPLED), 20 * k), None)
    distances = distances_between(distinct, rows, rows)
    if len(rows) <= k or not distances.any():
        return float(distances.max() or 1) ** -2
    nearest = np.where(distances > 0, distances, np.inf).min(axis=1)
    widths = np.geomspace(np.median(distances[distances > 0]), np.median(nearest) / 2, _WIDTHS)
    width = _tightest(distances, widths, k)
    if len(rows) < n <= _MOST_CHECKED:
        # The cases left out fill the sample's gaps, so a narrower kernel may do better on all.
        everyone = np.arange(n)
        width = _tightest(distances_between(distinct, everyone, everyone), width * _NARROWER, k)
    return 0.5 / width**2


def _tightest(distances: Floats, widths: Floats, k: int) -> float:
    """Of falling `widths` that are all but equally good, the first."""
    best, least, n = widths[0], np.inf, len(distances)
    for width in widths:
        embedding = dense_embedding(without_self(np.exp(-0.5 * (distances / width) ** 2)), k, 1)
        if embedding.eigenvalues[k] > 1 - 1e-10:
            # The cases have fallen into more than k pieces, and any k of them look tight.
            break
        run = tightest_run(embedding.points, None, 100)
        score = distortion(run) / n
        if run.sizes.min() < _TINY * n / k:
            score += 1
        if score < least - 1e-4:
            best, least = width, score
        if least < 1e-4:
            break
    return float(best)
