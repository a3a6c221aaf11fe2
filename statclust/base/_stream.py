"""R's default stream of random numbers.

The comments name the records of the reference case ``base/stream_rules``.
"""

import math
import os
import threading
from typing import Any, ClassVar

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust.base._twister import (
    POSITION,
    ROUNDS,
    WORDS,
    draw_distinct,
    next_position,
    next_uniform,
    sample_room,
)

# Each word of a fresh state is this multiple of the one before, plus 1. The first comes so many
# steps after the seed ("state").
_MULTIPLIER, _STEPS_TO_STATE = 69069, 52
# After k steps of x -> ax + 1, a seed has become a^k seed + a^(k-1) + ... + a + 1. Unsigned
# products wrap round, which keeps their last 32 bits right.
_POWERS = np.full(_STEPS_TO_STATE + WORDS - 1, _MULTIPLIER, np.uint32).cumprod(dtype=np.uint32)
_SLOPES, _OFFSETS = _POWERS[-WORDS:], (_POWERS.cumsum(dtype=np.uint32) - _POWERS + 1)[-WORDS:]

# The rational functions of Wichura's (1988) AS 241, which ?qnorm names: for each power, from the
# highest, the coefficients above and below the line.
_CENTRE = (
    (2.5090809287301226727e3, 5.2264952788528545610e3),
    (3.3430575583588128105e4, 2.8729085735721942674e4),
    (6.7265770927008700853e4, 3.9307895800092710610e4),
    (4.5921953931549871457e4, 2.1213794301586595867e4),
    (1.3731693765509461125e4, 5.3941960214247511077e3),
    (1.9715909503065514427e3, 6.8718700749205790830e2),
    (1.3314166789178437745e2, 4.2313330701600911252e1),
    (3.3871328727963666080e0, 1.0),
)
_TAIL = (
    (7.7454501427834140764e-4, 1.05075007164441684324e-9),
    (2.27238449892691845833e-2, 5.475938084995344946e-4),
    (2.4178072517745061177e-1, 1.51986665636164571966e-2),
    (1.27045825245236838258e0, 1.4810397642748007459e-1),
    (3.64784832476320460504e0, 6.8976733498510000455e-1),
    (5.7694972214606914055e0, 1.6763848301838038494e0),
    (4.6303378461565452959e0, 2.05319162663775882187e0),
    (1.42343711074968357734e0, 1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.04426310338993978564e-15),
    (2.71155556874348757815e-5, 1.4215117583164458887e-7),
    (1.2426609473880784386e-3, 1.8463183175100546818e-5),
    (2.6532189526576123093e-2, 7.868691311456132591e-4),
    (2.9656057182850489123e-1, 1.48753612908506148525e-2),
    (1.7848265399172913358e0, 1.3692988092273580531e-1),
    (5.4637849111641143699e0, 5.9983220655588793769e-1),
    (6.6579046435011037772e0, 1.0),
)


def _state_from(seed: int) -> Any:
    return _SLOPES * np.uint32(seed % 2**32) + _OFFSETS


class Stream:
    """A sequence of draws equal to R's after ``set.seed(seed)``. No seed gives a fresh one."""

    #: The last that was given a seed, which the comparison of scripts follows.
    latest: "ClassVar[Stream | None]" = None

    def __init__(self, seed: int | None, sample_kind: str = "Rejection") -> None:
        self.sample_kind = sample_kind
        self._is_seeded = seed is not None
        #: What a kernel advances, with the helpers of `_twister.py`.
        self.twister = np.empty(ROUNDS + 1, np.int64)
        self.twister[ROUNDS] = sample_kind == "Rounding"
        self.restart_if_unseeded()
        if seed is not None:
            self.restore(_state_from(seed), WORDS)
            Stream.latest = self

    def state(self) -> dict[str, Any]:
        """With the words and the position of R's ``.Random.seed``."""
        place = {"words": self.twister[:WORDS].tolist(), "position": int(self.twister[POSITION])}
        return place | {"sample_kind": self.sample_kind, "is_seeded": self._is_seeded}

    def restore(self, words: Any, position: int) -> None:
        """Go to a state, given as in R's ``.Random.seed``."""
        self.twister[:WORDS], self.twister[POSITION] = words, position

    def restart_if_unseeded(self) -> None:
        # A forked process must not inherit a lock that another thread held.
        self._lock = threading.Lock()
        if not self._is_seeded:
            self.restore(np.frombuffer(os.urandom(4 * WORDS), np.uint32), WORDS)

    def advance(self, drawing: Any, *args: Any) -> Any:
        """Call a kernel on the twister and `args`, while no other thread draws."""
        with self._lock:
            return drawing(self.twister, *args)

    def uniforms(self, count: int) -> Floats:
        self.advance(_fill_uniforms, drawn := np.empty(count))
        return drawn

    def upcoming(self, count: int) -> Floats:
        """The next uniform draws, which stay in the stream."""
        _fill_uniforms(self.twister.copy(), drawn := np.empty(count))
        return drawn

    def normal_levels(self, count: int) -> Floats:
        """The probabilities that R inverts."""
        self.advance(_fill_normals, drawn := np.empty(count), False)
        return drawn

    def normals(self, count: int) -> Floats:
        self.advance(_fill_normals, drawn := np.empty(count), True)
        return drawn

    def with_replacement(self, n: int, count: int) -> Ints:
        """`count` positions below `n`."""
        self.advance(_fill_positions, int(n), drawn := np.empty(count, np.int64))
        return drawn

    def without_replacement(self, n: int, count: int) -> Ints:
        """`count` different positions below `n`."""
        drawn = np.empty(count, np.int64)
        self.advance(_fill_distinct, int(n), drawn, sample_room(n, count))
        return drawn


@kernel(small=60_000)
def _fill_uniforms(twister: Ints, drawn: Floats) -> None:
    for i in range(len(drawn)):
        drawn[i] = next_uniform(twister)


@kernel(small=20_000)
def _fill_positions(twister: Ints, n: int, drawn: Ints) -> None:
    for i in range(len(drawn)):
        drawn[i] = next_position(twister, n)


@kernel(small=40_000)
def _fill_distinct(twister: Ints, n: int, drawn: Ints, room: Ints) -> None:
    draw_distinct(twister, n, drawn, room)


@helper
def _ratio(coefficients: tuple[tuple[float, float], ...], at: float, times: float) -> float:
    above, below = 0.0, 0.0
    for upper, lower in coefficients:
        above, below = above * at + upper, below * at + lower
    return above * times / below


@kernel(small=20_000)
def _fill_normals(twister: Ints, drawn: Floats, invert: bool) -> None:
    for i in range(len(drawn)):
        # A level has the leading bits of one uniform, and then all of the next ("normal").
        leading = int(next_uniform(twister) * 2.0**27)
        drawn[i] = (leading + next_uniform(twister)) / 2.0**27
    for i in range(len(drawn) if invert else 0):
        level = float(drawn[i])
        offset = level - 0.5
        if abs(offset) <= 0.425:
            drawn[i] = _ratio(_CENTRE, 0.180625 - offset * offset, offset)
            continue
        # NumPy's logarithm differs from the platform's in the last bit.
        depth = math.sqrt(-math.log(min(level, 1.0 - level)))
        sign = math.copysign(1.0, offset)
        if depth <= 5.0:
            drawn[i] = _ratio(_TAIL, depth - 1.6, sign)
        else:
            drawn[i] = _ratio(_FAR_TAIL, depth - 5.0, sign)
