"""Rotating loadings towards simple structure: arrays in, arrays out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from statclust._core.decompositions import lapack
from statclust._core.frames import Floats
from statclust._errors import StatclustError

_MOST_ITERATIONS = 1000
Criterion = Callable[[Floats], tuple[float, Floats]]
# The criterion at the allowed axes nearest to a move, those axes, and a way to get the gradient
# along allowed axes, which half the moves never need.
_State = tuple[float, Floats, Callable[[], Floats]]


class UnrotatableError(StatclustError):
    """The rotation has no solution for this many factors."""


@dataclass(frozen=True)
class Turn:
    #: Rotated loadings are the old ones times this.
    matrix: Floats
    oblique: bool = False
    converged: bool = True
    #: As SPSS counts them, for its own methods.
    iterations: int | None = None
    #: What the last of them did to the criterion, in the units of `rconverge`.
    change: float = 0.0

    @property
    def phi(self) -> Floats:
        """The correlations of the rotated factors."""
        inverse = np.linalg.inv(self.matrix)
        return inverse @ inverse.T


def unit_rows(loadings: Floats) -> Floats:
    """Kaiser's normalisation. A variable with no common variance stays at the origin."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    return loadings / np.where(lengths > 0, lengths, 1)


def _nearest_orthogonal(matrix: Floats) -> tuple[Floats, float]:
    left, values, right, failure = lapack().dgesdd(matrix)
    if failure:
        raise np.linalg.LinAlgError("The singular values did not converge.")
    return left.dot(right), float(np.add.reduce(values))


def _column_means(x: Floats) -> Floats:
    """`mean` takes five times as long, and a rotation asks hundreds of times."""
    return np.add.reduce(x) / len(x)


def varimax_turn(loadings: Floats, normalize: bool = True, eps: float = 1e-5) -> Turn:
    """Kaiser's (1958) criterion, on all factors at once (Horst, 1965), with R's stopping rule.

    That rule can stop some thousandths short of the optimum.
    """
    x = unit_rows(loadings) if normalize else loadings
    matrix, level = np.eye(x.shape[1]), 0.0
    for _ in range(_MOST_ITERATIONS):
        rotated, previous = x.dot(matrix), level
        squares = rotated * rotated
        matrix, level = _nearest_orthogonal(x.T.dot(rotated * (squares - _column_means(squares))))
        if level < previous * (1 + eps) or level == 0:
            return Turn(matrix)
    return Turn(matrix, converged=False)


def promax_turn(loadings: Floats, m: float = 4) -> Turn:
    """Hendrickson and White (1964): regress a power of the varimax loadings on them."""
    first = varimax_turn(loadings)
    rotated = loadings @ first.matrix
    return Turn(first.matrix @ towards_power(rotated, rotated, m), True, first.converged)


def cluster_turn(loadings: Floats) -> Turn:
    """Towards a target with one entry in each row: the sign of the largest varimax loading."""
    first = varimax_turn(loadings)
    rotated = loadings @ first.matrix
    is_largest = np.abs(rotated).argmax(axis=1)[:, None] == np.arange(rotated.shape[1])
    if empty := int((~is_largest.any(axis=0)).sum()):
        raise UnrotatableError(
            f"The cluster rotation needs each factor to have some variable's largest loading, and "
            f"{empty} of the {rotated.shape[1]} factors would have none. Use fewer factors."
        )
    target = np.where(is_largest, np.sign(rotated), 0)
    return Turn(first.matrix @ _towards(rotated, target), True, first.converged)


def towards_power(loadings: Floats, base: Floats, power: float) -> Floats:
    return _towards(loadings, base * np.abs(base) ** (power - 1))


def _towards(loadings: Floats, target: Floats) -> Floats:
    """The oblique turn that brings `loadings` closest to multiples of the target's columns."""
    fit = np.linalg.lstsq(loadings, target)[0]
    return np.asarray(fit * np.linalg.norm(np.linalg.inv(fit), axis=1))


def _orthomax(gamma: float, loadings: Floats) -> tuple[float, Floats]:
    """Quartimax at 0, varimax at 1, and equamax at half the number of factors."""
    squares = loadings**2
    excess = squares - gamma * _column_means(squares)
    return -float(np.vdot(squares, excess)) / 4, -loadings * excess


def _oblimin(gam: float, loadings: Floats) -> tuple[float, Floats]:
    squares = loadings**2
    others = squares.sum(axis=1, keepdims=True) - squares
    if gam:
        others -= gam * _column_means(others)
    return float(np.vdot(squares, others)) / 4, np.multiply(loadings, others, out=others)


def _biquartimin(loadings: Floats) -> tuple[float, Floats]:
    """Jennrich and Bentler (2011, 2012): quartimin of all factors but the first, the general one.

    It is not quartered as `_oblimin` is, which matters to the length of the steps.
    """
    value, slopes = _oblimin(0, loadings[:, 1:])
    return 4 * value, np.column_stack([np.zeros(len(loadings)), 4 * slopes])


def _geomin(delta: float, loadings: Floats) -> tuple[float, Floats]:
    """Yates's (1987) sum of the rows' geometric mean squares, with Browne's (2001) `delta`."""
    squares, count = loadings**2 + delta, loadings.shape[1]
    means = np.exp(np.log(squares).sum(axis=1, keepdims=True) / count)
    return float(means.sum()), 2 / count * loadings / squares * means


def _orthogonal_state(loadings: Floats, criterion: Criterion, moved: Floats) -> _State:
    axes, _ = _nearest_orthogonal(moved)
    value, slopes = criterion(loadings @ axes)

    def projected_gradient() -> Floats:
        gradient = loadings.T @ slopes
        inner = axes.T @ gradient
        return gradient - axes @ (inner + inner.T) / 2

    return value, axes, projected_gradient


def _oblique_state(loadings: Floats, criterion: Criterion, moved: Floats) -> _State:
    axes = moved / np.hypot.reduce(moved)
    inverse = np.linalg.inv(axes)
    rotated = loadings @ inverse.T
    value, slopes = criterion(rotated)

    def projected_gradient() -> Floats:
        gradient = -(rotated.T @ slopes @ inverse).T
        return gradient - axes * (axes * gradient).sum(axis=0)

    return value, axes, projected_gradient


def _gradient_projection(
    loadings: Floats, criterion: Criterion, oblique: bool, normalize: bool, eps: float, maxit: int
) -> Turn:
    """Jennrich (2001, 2002), *Psychometrika* 66, 289-306 and 67, 7-20, from the unrotated axes."""
    x = unit_rows(loadings) if normalize else loadings
    state = partial(_oblique_state if oblique else _orthogonal_state, x, criterion)
    value, axes, find_gradient = state(np.eye(x.shape[1]))
    step = 1.0
    for _ in range(maxit + 1):
        gradient = find_gradient()
        steepness = float(np.vdot(gradient, gradient))
        if converged := steepness < eps**2:
            break
        step *= 2
        # As many tries as R makes ("halvings" in the case base/thresholds).
        for _ in range(11):
            trial = state(axes - step * gradient)
            if value - trial[0] > steepness * step / 2:
                break
            step /= 2
        value, axes, find_gradient = trial
    return Turn(np.asarray(np.linalg.inv(axes)).T if oblique else axes, oblique, converged)


def orthomax_turn(
    gamma: float | None,
    loadings: Floats,
    normalize: bool = False,
    eps: float = 1e-5,
    maxit: int = _MOST_ITERATIONS,
) -> Turn:
    """A `gamma` of None is equamax's."""
    criterion = partial(_orthomax, loadings.shape[1] / 2 if gamma is None else gamma)
    return _gradient_projection(loadings, criterion, False, normalize, eps, maxit)


def oblimin_turn(
    loadings: Floats,
    gam: float = 0,
    normalize: bool = False,
    eps: float = 1e-5,
    maxit: int = _MOST_ITERATIONS,
) -> Turn:
    return _gradient_projection(loadings, partial(_oblimin, gam), True, normalize, eps, maxit)


def bifactor_turn(
    oblique: bool,
    loadings: Floats,
    normalize: bool = False,
    eps: float = 1e-5,
    maxit: int = _MOST_ITERATIONS,
) -> Turn:
    if loadings.shape[1] < 3:
        raise UnrotatableError(
            "A bifactor rotation needs three factors or more: a general one, and two group factors "
            "to tell apart."
        )
    return _gradient_projection(loadings, _biquartimin, oblique, normalize, eps, maxit)


def geomin_turn(
    oblique: bool,
    loadings: Floats,
    delta: float = 0.01,
    normalize: bool = False,
    eps: float = 1e-5,
    maxit: int = _MOST_ITERATIONS,
) -> Turn:
    return _gradient_projection(loadings, partial(_geomin, delta), oblique, normalize, eps, maxit)
