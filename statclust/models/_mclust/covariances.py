"""The covariance models, and the M-step of each (Celeux and Govaert, 1995).

A model's three letters say whether volume, shape and orientation are Equal, Variable or the
Identity, and X stands for either of the first two in a single component. The tests of singularity
are R's. They differ from model to model, and decide which entries of the BIC table are missing.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from statclust._core.frames import Floats
from statclust.models._mclust.covariance_kernels import (
    common_axes,
    common_shape,
    common_shape_and_axes,
    least,
)
from statclust.models._mclust.moments import Moments

DESCRIPTIONS = {
    "E": "univariate, equal variance",
    "V": "univariate, unequal variance",
    "EII": "spherical, equal volume",
    "VII": "spherical, varying volume",
    "EEI": "diagonal, equal volume and shape",
    "VEI": "diagonal, equal shape",
    "EVI": "diagonal, equal volume, varying shape",
    "VVI": "diagonal, varying volume and shape",
    "EEE": "ellipsoidal, equal volume, shape and orientation",
    "VEE": "ellipsoidal, equal shape and orientation",
    "EVE": "ellipsoidal, equal volume and orientation",
    "VVE": "ellipsoidal, equal orientation",
    "EEV": "ellipsoidal, equal volume and shape",
    "VEV": "ellipsoidal, equal shape",
    "EVV": "ellipsoidal, equal volume",
    "VVV": "ellipsoidal, varying volume, shape, and orientation",
    "X": "univariate normal",
    "XII": "spherical multivariate normal",
    "XXI": "diagonal multivariate normal",
    "XXX": "ellipsoidal multivariate normal",
}
UNIVARIATE = ["E", "V"]
MULTIVARIATE = [name for name in DESCRIPTIONS if len(name) == 3 and "X" not in name]
WITHOUT_PRIOR = ["VEE", "EVE", "VVE", "EVV"]


def is_diagonal(model: str) -> bool:
    return len(model) == 1 or model[2] == "I"


def with_one_component(model: str) -> str:
    return model.replace("E", "X").replace("V", "X")


def parameter_count(model: str, d: int, g: int, equal_pro: bool, has_noise: bool) -> int:
    """As in R, noise counts for its proportion and its volume."""
    if g == 0:
        return 1
    copies = {"I": 0, "E": 1, "X": 1, "V": g}
    sizes = (1, d - 1, d * (d - 1) // 2)
    covariances = sum(copies[letter] * size for letter, size in zip(model, sizes, strict=False))
    return g * d + covariances + (0 if equal_pro else g - 1) + (2 if has_noise else 0)


class SingularError(ArithmeticError):
    """A component has collapsed or emptied."""


@dataclass(frozen=True)
class Control:
    """R's ``emControl``."""

    eps: float = 2.0**-52
    tol: float = 1e-5
    inner_tol: float = 2.0**-26
    itmax: int = 2**31 - 1
    inner_itmax: int = 2**31 - 1
    equal_pro: bool = False


@dataclass(frozen=True)
class Axes:
    """Covariances as volume, shape and orientation. Each has a row for each component, or one."""

    scale: Floats
    shape: Floats
    orientation: Floats | None = None

    def whiteners(self) -> Floats:
        inverses = 1 / np.sqrt(self.scale[:, None] * self.shape)[:, None]
        return inverses if self.orientation is None else self.orientation * inverses

    def log_determinants(self) -> Floats:
        return self.shape.shape[1] * np.log(self.scale)

    def matrices(self) -> Floats:
        axes = np.eye(self.shape.shape[1]) if self.orientation is None else self.orientation
        return (axes * (self.scale[:, None] * self.shape)[:, None]) @ axes.swapaxes(-1, -2)


@dataclass(frozen=True)
class Roots:
    """Covariances as upper Cholesky factors."""

    roots: Floats

    def whiteners(self) -> Floats:
        return np.asarray(np.linalg.inv(self.roots), np.float64)

    def log_determinants(self) -> Floats:
        return 2 * np.log(np.abs(self.roots.diagonal(0, 1, 2))).sum(axis=1)

    def matrices(self) -> Floats:
        return self.roots.swapaxes(1, 2) @ self.roots


Covariances = Axes | Roots


@dataclass(frozen=True)
class Step:
    """What an M-step works from."""

    moments: Moments
    control: Control
    #: The last step's answer, which some inner iterations go on from.
    previous: Covariances | None = None
    #: What a prior adds to each divisor.
    extra: float = 0.0

    @property
    def d(self) -> int:
        return self.moments.means.shape[1]

    @property
    def own_divisors(self) -> Floats:
        return self.moments.counts + self.extra

    @property
    def pooled_divisor(self) -> float:
        return float(self.moments.counts.sum()) + self.extra


def _require(condition: object) -> None:
    if not condition:
        raise SingularError


def _found(parts: tuple[Floats, ...] | None) -> tuple[Floats, ...]:
    if parts is None:
        raise SingularError
    return parts


def _split(spreads: Floats, divisors: Floats | float, floor: float, pooled: bool = False) -> Axes:
    """Sums of squares along the axes, as volumes and shapes."""
    _require(least(spreads) > 0)
    volumes = np.exp(np.log(spreads).sum(axis=1) / spreads.shape[1])
    scale = (volumes.sum(keepdims=True) if pooled else volumes) / divisors
    shape = spreads / volumes[:, None]
    _require(min(least(scale), least(shape)) > floor)
    return Axes(scale, shape)


def _spheres(step: Step, squares: Floats, counts: Floats) -> Axes:
    variances = squares / (step.d * counts + step.extra)
    _require(least(variances) > step.control.eps)
    return Axes(variances, np.ones((1, step.d)))


def _eii(step: Step) -> Axes:
    squares, counts = step.moments.squares.sum(axis=1), step.moments.counts
    return _spheres(step, squares.sum(keepdims=True), counts.sum(keepdims=True))


def _vii(step: Step) -> Axes:
    return _spheres(step, step.moments.squares.sum(axis=1), step.moments.counts)


def _eei(step: Step) -> Axes:
    squares = step.moments.squares.sum(axis=0, keepdims=True)
    return _split(squares, step.pooled_divisor, step.control.eps)


def _evi(step: Step) -> Axes:
    return _split(step.moments.squares, step.pooled_divisor, step.control.eps, pooled=True)


def _vvi(step: Step) -> Axes:
    return _split(step.moments.squares, step.own_divisors, step.control.eps)


def _one_shape(step: Step, spreads: Floats, start: Floats, most: int) -> tuple[Floats, Floats]:
    scale, control = np.zeros(len(spreads)), step.control
    shape = start.copy()
    if isinstance(step.previous, Axes):
        scale, shape = step.previous.scale.copy(), step.previous.shape[0].copy()
    divisors = step.d * step.moments.counts + step.extra
    spreads = np.ascontiguousarray(spreads)
    _require(common_shape(spreads, divisors, control.inner_tol, most, control.eps, scale, shape))
    return scale, shape[None]


def _vei(step: Step) -> Axes:
    most = step.control.inner_itmax + 1
    return Axes(*_one_shape(step, step.moments.squares, np.ones(step.d), most))


def _triangles(roots: Floats, control: Control) -> Roots:
    pivots = np.abs(roots.diagonal(0, 1, 2))
    _require(least(pivots.min(axis=1) / (1 + pivots.max(axis=1))) > math.sqrt(control.eps))
    return Roots(roots)


def _eee(step: Step) -> Roots:
    root = step.moments.pooled_root() / math.sqrt(step.pooled_divisor)
    return _triangles(root[None], step.control)


def _vvv(step: Step) -> Roots:
    roots = step.moments.roots() / np.sqrt(step.own_divisors)[:, None, None]
    return _triangles(roots, step.control)


def _principal_axes(step: Step) -> tuple[Floats, Floats]:
    _, lengths, axes = np.linalg.svd(step.moments.roots())
    return lengths**2, axes.swapaxes(1, 2)


def _eev(step: Step) -> Axes:
    spreads, axes = _principal_axes(step)
    found = _split(spreads.sum(axis=0, keepdims=True), step.pooled_divisor, step.control.eps)
    _require(found.scale[0] * least(found.shape) > step.control.eps)
    return Axes(found.scale, found.shape, axes)


def _vev(step: Step) -> Axes:
    spreads, axes = _principal_axes(step)
    start = _split(spreads.sum(axis=0, keepdims=True), 1, 0).shape[0]
    return Axes(*_one_shape(step, spreads, start, step.control.inner_itmax), axes)


def _evv(step: Step) -> Axes:
    spreads, axes = _principal_axes(step)
    found = _split(spreads, step.pooled_divisor, math.sqrt(step.control.eps), pooled=True)
    return Axes(found.scale, found.shape, axes)


def _require_independent(roots: Floats) -> None:
    """No column may be determined by those before it, whatever the units."""
    lengths = np.linalg.norm(roots, axis=1)
    _require((np.abs(roots.diagonal(0, 1, 2)) > math.sqrt(Control.eps) * lengths).all())


def _inner_settings(control: Control) -> tuple[float, int, float]:
    return control.inner_tol, control.inner_itmax, math.sqrt(control.eps)


def _vee(step: Step) -> Axes:
    # The pooled shape would bear one singular scatter, but R gives no fit then.
    _require_independent(step.moments.roots())
    scatter, counts = step.moments.scatter, step.moments.counts
    scale, shape, axes = _found(
        common_shape_and_axes(scatter, counts, *_inner_settings(step.control))
    )
    return Axes(scale, shape[None], axes[None])


def _one_orientation(step: Step) -> Axes:
    """The volumes are not yet divided by the counts."""
    spreads = np.linalg.eigvalsh(step.moments.scatter)
    _require(least(spreads) > math.sqrt(step.control.eps))
    shapes, axes = np.ones(spreads.shape), np.eye(step.d)
    if isinstance(step.previous, Axes) and step.previous.orientation is not None:
        shapes, axes = step.previous.shape.copy(), step.previous.orientation[0].copy()
    largest, settings = spreads[:, -1].astype(np.float64), _inner_settings(step.control)
    volumes, shapes, axes = _found(
        common_axes(step.moments.scatter, largest, *settings, shapes, axes)
    )
    return Axes(volumes, shapes, axes[None])


def _eve(step: Step) -> Axes:
    found = _one_orientation(step)
    scale = found.scale.sum(keepdims=True) / step.pooled_divisor
    return Axes(scale, found.shape, found.orientation)


def _vve(step: Step) -> Axes:
    """As in R, the axes are EVE's: their search does not weight the components by volume."""
    found = _one_orientation(step)
    scale = found.scale / step.own_divisors
    _require(least(scale) > math.sqrt(step.control.eps))
    return Axes(scale, found.shape, found.orientation)


def _xxx(step: Step) -> Roots:
    roots = step.moments.roots()
    _require_independent(roots)
    return Roots(roots / math.sqrt(step.pooled_divisor))


M_STEPS: dict[str, Callable[[Step], Covariances]] = {
    **dict.fromkeys(("E", "X", "EII", "XII"), _eii),
    **dict.fromkeys(("V", "VII"), _vii),
    **dict.fromkeys(("EEI", "XXI"), _eei),
    "VEI": _vei,
    "EVI": _evi,
    "VVI": _vvi,
    "EEE": _eee,
    "VEE": _vee,
    "EVE": _eve,
    "VVE": _vve,
    "EEV": _eev,
    "VEV": _vev,
    "EVV": _evv,
    "VVV": _vvv,
    "XXX": _xxx,
}
