"""Minimising within bounds along the path that R's ``optim(method="L-BFGS-B")`` takes.

Byrd, Lu, Nocedal and Zhu (1995), *SIAM Journal on Scientific Computing* 16, 1190-1208. SciPy has
the 2011 revision, which steps differently at a bound. That matters, because R stops short of the
minimum, and psych's weighted methods stop wherever their path stalls. Each step of a factor
analysis decomposes a p x p matrix anyway, so the approximate Hessian is simply held in full.

The stopping rules and their defaults are in ``?optim``. The other rules are those under which every
point that we try is one that R tries, in the reference case ``reduction/optim_paths``.
What concerns the bounds is done on lists, which are quicker than short arrays.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from statclust._core.decompositions import lapack
from statclust._core.frames import Floats
from statclust.reduction._shared.line_search import Trial, search_line

Objective = Callable[[Floats], tuple[float, Floats]]
_EPSILON = float(np.finfo(np.float64).eps)
# In multiples of the model's step ("longest step").
_LONGEST_STEP = 1e10


@dataclass(frozen=True)
class Settings:
    """Entries of `optim`'s control list, as `factanal` and psych set them."""

    maxit: int = 100
    factr: float = 1e7
    pgtol: float = 0.0
    lmm: int = 5
    parscale: float = 0.01


@dataclass(frozen=True)
class Minimum:
    point: Floats
    value: float
    evaluations: int
    #: "converged", "stalled" if no step lowered the value, or "iterations" if they ran out.
    ending: str
    #: The largest slope that no bound blocks.
    steepest: float


class _Point(NamedTuple):
    x: Floats
    value: float
    gradient: Floats


class _Update(NamedTuple):
    """A step, and what it taught of the curvature."""

    move: Floats
    #: The term that it adds to the Hessian.
    gain: Floats
    #: The diagonal from which the Hessian starts, while this is the latest step.
    scale: float


class _Problem:
    """The objective and its box, in units of `parscale`."""

    def __init__(self, objective: Objective, lower: float, upper: float, scale: float) -> None:
        self._objective, self._scale = objective, scale
        self.lower, self.upper = lower / scale, upper / scale
        self.evaluations = 0

    def at(self, x: Floats) -> _Point:
        self.evaluations += 1
        value, gradient = self._objective(x * self._scale)
        return _Point(x, value, gradient * self._scale)

    def free_slopes(self, point: _Point) -> Iterator[float]:
        """Their sizes, as far as no bound blocks them."""
        for x, slope in zip(point.x.tolist(), point.gradient.tolist(), strict=True):
            yield abs(min(max(slope, x - self.upper), x - self.lower))

    def reach(self, x: Floats, direction: Floats) -> list[float]:
        """The step at which each coordinate meets its bound."""
        steps = [
            ((self.upper if way > 0 else self.lower) - place) / way if way else math.inf
            for place, way in zip(x.tolist(), direction.tolist(), strict=True)
        ]
        return [0.0 if step < 0 else step for step in steps]

    def bound_towards(self, way: float) -> float:
        return self.upper if way > 0 else self.lower


def minimise(
    objective: Objective, start: Floats, lower: float, upper: float, settings: Settings
) -> Minimum:
    """`objective` gives a value and its gradient."""
    problem = _Problem(objective, lower, upper, settings.parscale)
    point = problem.at((start / settings.parscale).clip(problem.lower, problem.upper))
    memory: deque[_Update] = deque(maxlen=settings.lmm)
    iterations, ending = 0, "converged"
    while any(slope > settings.pgtol for slope in problem.free_slopes(point)):
        target = _model_minimum(problem, point, memory)
        found = _move_towards(problem, point, target, is_first=iterations == 0)
        if found is None:
            if not memory:
                ending = "stalled"
                break
            memory.clear()
            continue
        previous, point, iterations = point, found, iterations + 1
        if iterations > settings.maxit:
            ending = "iterations"
            break
        size = max(abs(previous.value), abs(point.value), 1)
        if previous.value - point.value <= settings.factr * _EPSILON * size:
            break
        move, change = point.x - previous.x, point.gradient - previous.gradient
        # Without upward curvature, the update would leave the model with no minimum.
        if (curvature := move.dot(change)) > _EPSILON * -previous.gradient.dot(move):
            gain = _outer(change, change / curvature)
            memory.append(_Update(move, gain, change.dot(change) / curvature))
    steepest = max(problem.free_slopes(point)) / settings.parscale
    return Minimum(point.x * settings.parscale, point.value, problem.evaluations, ending, steepest)


def _outer(left: Floats, right: Floats) -> Floats:
    """The same bits as `np.outer`, in less time."""
    return left[:, None].dot(right[None])


def _hessian(size: int, memory: deque[_Update]) -> Floats:
    hessian = np.zeros((size, size))
    hessian.flat[:: size + 1] = memory[-1].scale if memory else 1.0
    for move, gain, _ in memory:
        image = hessian.dot(move)
        hessian += gain
        hessian -= _outer(image, image / move.dot(image))
    return hessian


def _model_minimum(problem: _Problem, point: _Point, memory: deque[_Update]) -> Floats:
    """From the Cauchy point, a Newton step in the free coordinates, up to the first bound."""
    hessian = _hessian(len(point.x), memory)
    x, free = _cauchy_point(problem, point, hessian)
    if memory and any(free):
        downhill = -(point.gradient + hessian.dot(x - point.x))
        if all(free):
            newton = _solved(hessian, downhill)
        else:
            newton, which = np.zeros(len(x)), np.array(free)
            newton[which] = _solved(hessian.compress(which, 0).compress(which, 1), downhill[which])
        reach = problem.reach(x, newton)
        if (room := min(reach)) >= 1:
            return x + newton
        x, blocker = x + room * newton, reach.index(room)
        # Rounding may have left it just off the bound.
        x[blocker] = problem.bound_towards(newton[blocker])
    return x


def _solved(matrix: Floats, right: Floats) -> Floats:
    *_, solution, failure = lapack().dgesv(matrix, right)
    if failure:
        raise np.linalg.LinAlgError("Singular matrix")
    return solution


def _cauchy_point(problem: _Problem, point: _Point, hessian: Floats) -> tuple[Floats, list[bool]]:
    """The model's first minimum along steepest descent, which bends at each bound it meets."""
    x, direction, elapsed = point.x, -point.gradient, 0.0
    reach = problem.reach(x, direction)
    # A coordinate with no slope stays on its bound ("no slope").
    free = [
        step > 0 and (step < math.inf or problem.lower < place < problem.upper)
        for step, place in zip(reach, x.tolist(), strict=True)
    ]
    if not all(free):
        direction = np.where(free, direction, 0.0)
    for j in sorted(range(len(x)), key=reach.__getitem__):
        if direction[j] == 0:
            continue
        image, slope = hessian.dot(direction), point.gradient.dot(direction)
        if elapsed:
            slope += (x - point.x).dot(image)
        if (best := -slope / direction.dot(image)) < reach[j] - elapsed:
            return x + max(best, 0.0) * direction, free
        x = x + (reach[j] - elapsed) * direction
        x[j] = problem.bound_towards(direction[j])
        direction[j], free[j], elapsed = 0.0, False, reach[j]
    return x, free


def _move_towards(
    problem: _Problem, start: _Point, target: Floats, is_first: bool
) -> _Point | None:
    direction = target - start.x
    slope = float(start.gradient.dot(direction))
    if not slope < 0:
        return None
    latest = start

    def evaluate(step: float) -> Trial:
        nonlocal latest
        latest = problem.at(target if step == 1 else start.x + step * direction)
        return Trial(step, latest.value, float(latest.gradient.dot(direction)))

    def longest() -> float:
        # The target is within the box, so only rounding can put a bound nearer than 1.
        room = 1.0 if is_first else min(problem.reach(start.x, direction))
        return min(max(room, 1.0), _LONGEST_STEP)

    accepted = search_line(evaluate, Trial(0.0, start.value, slope), longest)
    return None if accepted is None else latest
