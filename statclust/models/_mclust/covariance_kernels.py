"""The M-steps that have no closed form. Each fails once a volume or a shape falls to `floor`.

Starts and stopping rules are R's. Decompositions stay outside the kernels, where they would take
most of the time to compile.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from statclust._core.decompositions import lapack
from statclust._core.frames import Floats
from statclust._core.kernels import helper, kernel

_START, _HALF_WAY, _END = range(3)
_MOST_FOR_SCIPY = 8


def least(values: np.ndarray) -> float:
    """The minimum, NaN included. On a few numbers, this takes a third of the time of ``min``."""
    return values.item(values.argmin())


def _svd_for(d: int) -> Callable[[Floats], Any]:
    """SciPy's call of LAPACK costs less than NumPy's, but keeps other threads waiting."""
    return np.linalg.svd if d > _MOST_FOR_SCIPY else lapack().dgesdd


@helper
def _normalise(values: Floats) -> float:
    """Divide by the geometric mean, and return it. It is 0 if a value is not positive."""
    logs = 0.0
    for value in values:
        if not value > 0:
            return 0.0
        logs += math.log(value)
    mean = math.exp(logs / len(values))
    for j in range(len(values)):
        values[j] /= mean
    return mean


@helper
def _smallest(values: Floats) -> float:
    smallest = math.inf
    for value in values:
        smallest = min(smallest, value)
    return smallest


@helper
def _multiply(left: Floats, right: Floats, product: Floats) -> None:
    """Four sums go together, since each waits on its last step."""
    d = len(left)
    for i in range(d):
        for j in range(0, d, 4):
            j1, j2, j3 = min(j + 1, d - 1), min(j + 2, d - 1), min(j + 3, d - 1)
            a = b = c = e = 0.0
            for m in range(d):
                weight = left[i, m]
                a += weight * right[m, j]
                b += weight * right[m, j1]
                c += weight * right[m, j2]
                e += weight * right[m, j3]
            product[i, j], product[i, j1], product[i, j2], product[i, j3] = a, b, c, e


@kernel(small=0)
def common_shape(
    spreads: Floats,
    divisors: Floats,
    tol: float,
    most: int,
    floor: float,
    scale: Floats,
    shape: Floats,
) -> bool:
    """Volumes and one shape in turn, from each component's sums of squares along its axes."""
    g, d = spreads.shape
    fresh = np.empty(d)
    for _ in range(most):
        change = 0.0
        for j in range(d):
            fresh[j] = 0.0
        for k in range(g):
            volume = 0.0
            for j in range(d):
                volume += spreads[k, j] / shape[j] / divisors[k]
            if not volume > floor:
                return False
            change = max(change, abs(volume - scale[k]) / (1 + volume))
            scale[k] = volume
            for j in range(d):
                fresh[j] += spreads[k, j] / volume
        if _normalise(fresh) == 0 or _smallest(fresh) <= floor:
            return False
        for j in range(d):
            change = max(change, abs(fresh[j] - shape[j]) / (1 + fresh[j]))
            shape[j] = fresh[j]
        if change <= tol:
            break
    return True


def common_shape_and_axes(
    scatter: Floats, counts: Floats, tol: float, most: int, floor: float
) -> tuple[Floats, Floats, Floats] | None:
    """The volumes, shape and axes of covariances in proportion (Celeux and Govaert, 1995)."""
    g, d = scatter.shape[:2]
    flat, divisors = scatter.reshape(g, -1), d * counts
    svd, scale, previous = _svd_for(d), np.ones(g), math.inf
    for _ in range(most):
        axes, shape, *_ = svd((1 / scale).dot(flat).reshape(d, d))
        if not shape[-1] > 0:
            return None
        shape /= math.exp(sum(map(math.log, shape.tolist())) / d)
        if shape[-1] <= floor:
            return None
        scale = flat.dot((axes / shape).dot(axes.T).ravel()) / divisors
        if not least(scale) > floor:
            return None
        objective = divisors.dot(1 + np.log(scale))
        if abs(objective - previous) <= tol * (1 + abs(objective)):
            break
        previous = objective
    return scale, shape, axes


def common_axes(
    scatter: Floats,
    largest: Floats,
    tol: float,
    most: int,
    floor: float,
    shapes: Floats,
    axes: Floats,
) -> tuple[Floats, Floats, Floats] | None:
    """One orientation, by Browne and McNicholas's (2014) two majorisations in turn.

    `largest` is each scatter's first eigenvalue. The volumes are not divided by the counts.
    """
    volumes, slope, previous = np.empty(len(shapes)), np.empty_like(axes), math.inf
    svd, state = _svd_for(len(axes)), (scatter, largest, floor, volumes, shapes, slope)
    _next_slope(axes, _START, *state)
    for _ in range(most):
        # With every shape a sphere, any axes are as good as these.
        may_turn = least(shapes) < 1
        for stage in (_HALF_WAY, _END):
            if may_turn:
                factors = svd(slope)
                axes = factors[0].dot(factors[2])
            objective = _next_slope(axes, stage, *state)
        if not objective >= 0:
            return None
        if abs(objective - previous) <= tol * (1 + objective):
            break
        previous = objective
    return volumes, shapes, axes


@kernel(small=0)
def _next_slope(
    axes: Floats,
    stage: int,
    scatter: Floats,
    largest: Floats,
    floor: float,
    volumes: Floats,
    shapes: Floats,
    slope: Floats,
) -> float:
    """Write the matrix whose nearest rotation is the next axes.

    At the end of a round it first renews the volumes and shapes, and returns the objective, or -1.
    """
    g, d = shapes.shape
    turned, objective = np.empty((d, d)), 0.0
    for k in range(g):
        _multiply(scatter[k], axes, turned)
        shape = shapes[k]
        if stage == _END:
            for j in range(d):
                total = 0.0
                for i in range(d):
                    total += axes[i, j] * turned[i, j]
                shape[j] = total
            volumes[k] = _normalise(shape)
            objective += d * volumes[k]
        smallest = _smallest(shape)
        if stage == _END and (volumes[k] == 0 or smallest <= floor):
            return -1.0
        for j in range(d):
            weight = 1 / smallest - 1 / shape[j]
            for i in range(d):
                if stage == _HALF_WAY:
                    term = turned[i, j] * weight
                else:
                    term = (largest[k] * axes[i, j] - turned[i, j]) / shape[j]
                slope[i, j] = term + (slope[i, j] if k else 0.0)
    return objective
