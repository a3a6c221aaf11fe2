"""A step that meets the strong Wolfe conditions.

The method is that of Moré and Thuente (1994), *ACM Transactions on Mathematical Software* 20,
286-307. Its constants and safeguards are those under which every point that we try is one that R's
`optim` tries, in the reference case ``reduction/optim_paths``.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

# A step must gain this share of what the first slope promises, and flatten it to this share.
_DECREASE, _CURVATURE = 1e-3, 0.9
_MOST_TRIALS = 20
# Until a minimum is enclosed, each stride is between these multiples of the one before.
_LEAST_GROWTH, _MOST_GROWTH = 1.1, 4.0
# An enclosure is halved unless two trials shrink it to this share.
_SHRINKAGE = 0.66
# The search ends when the enclosure is this narrow, beside its longer step.
_NARROW = 0.1


class Trial(NamedTuple):
    step: float
    value: float
    slope: float

    def tilted(self, slope: float) -> "Trial":
        """The same point on the function less a line through the origin."""
        return Trial(self.step, self.value - self.step * slope, self.slope - slope)


def search_line(
    evaluate: Callable[[float], Trial], start: Trial, find_longest: Callable[[], float]
) -> Trial | None:
    """The accepted trial, which is the last one evaluated; or None if the trials ran out.

    The first is nearly always accepted, so the longest step allowed is found only if it is not.
    """
    required = _DECREASE * start.slope
    # A minimum lies between `best` and `other`, once there is another.
    best, other, step = start, None, 1.0
    widths: list[float] = []
    is_last = False
    for _ in range(_MOST_TRIALS):
        trial = evaluate(step)
        gains_enough = trial.value <= start.value + step * required
        if is_last or (gains_enough and abs(trial.slope) <= -_CURVATURE * start.slope):
            return trial
        if not widths:
            longest = find_longest()
            widths = [math.inf, longest]
        if gains_enough and step == longest and trial.slope < 0:
            return trial
        if trial.value > best.value:
            step, other = _after_rise(best, trial), trial
        elif not gains_enough:
            # Too small a fall is a rise, if measured from the line of enough gain.
            step, other = _after_rise(best.tilted(required), trial.tilted(required)), trial
        elif trial.slope * best.slope < 0:
            step, best, other = _after_turn(best, trial), trial, best
        elif other is None:
            step, best = min(_onward(best, trial), longest), trial
        else:
            step, best = _towards_other(best, trial, other), trial

        if other is not None:
            low, high = sorted((best.step, other.step))
            widths.append(high - low)
            if widths[-1] >= _SHRINKAGE * widths[-3]:
                step = best.step + (other.step - best.step) / 2
            if not low < step < high or high - low <= _NARROW * high:
                step, is_last = best.step, True
    return None


def _after_rise(old: Trial, new: Trial) -> float:
    """The cubic's minimum, drawn halfway back to the parabola's if that is nearer the best step."""
    span = new.step - old.step
    bend = (new.value - old.value) / span - old.slope
    parabola, cubic = old.step - old.slope / bend / 2 * span, _cubic_minimum(old, new)
    return cubic if abs(cubic - old.step) < abs(parabola - old.step) else (cubic + parabola) / 2


def _after_turn(old: Trial, new: Trial) -> float:
    guesses = _cubic_minimum(new, old), _level_step(old, new)
    return max(guesses, key=lambda step: abs(step - new.step))


def _onward(old: Trial, new: Trial) -> float:
    """The function is still falling, and nothing is known of it further on."""
    stride = new.step - old.step
    furthest = new.step + _MOST_GROWTH * stride
    if abs(new.slope) >= abs(old.slope):
        return furthest
    step = min(max(_guesses_beyond(old, new, furthest)), furthest)
    return max(step, new.step + _LEAST_GROWTH * stride)


def _towards_other(old: Trial, new: Trial, other: Trial) -> float:
    """The function is still falling, towards the other end of the enclosure."""
    if abs(new.slope) >= abs(old.slope):
        return _cubic_minimum(new, other)
    furthest = new.step + _SHRINKAGE * (other.step - new.step)
    guesses = (*_guesses_beyond(old, new, furthest), furthest)
    return min(guesses, key=lambda step: abs(step - new.step))


def _guesses_beyond(old: Trial, new: Trial, furthest: float) -> tuple[float, float]:
    """Where a flattening slope could reach 0, by a cubic and by a straight line."""
    cubic = _cubic_minimum(new, old)
    is_beyond = (cubic - new.step) * (new.step - old.step) > 0
    return cubic if is_beyond else furthest, _level_step(old, new)


def _level_step(old: Trial, new: Trial) -> float:
    """Where the slope is 0, if it changes at an even rate."""
    return new.step - new.slope / (new.slope - old.slope) * (new.step - old.step)


def _cubic_minimum(near: Trial, far: Trial) -> float:
    """Of the cubic through both values and slopes; NaN if it has none.

    A tiny stride from `near` cancels to nothing in this form, which ends the search where R's ends.
    """
    span = far.step - near.step
    # How far the two slopes together exceed three times that of the chord.
    excess = 3 * (near.value - far.value) / span + near.slope + far.slope
    discriminant = excess * excess - near.slope * far.slope
    if not discriminant > 0:
        return math.nan
    root = math.copysign(math.sqrt(discriminant), span)
    part, whole = root - near.slope + excess, 2 * root - near.slope + far.slope
    return near.step + part / whole * span if whole else math.nan
