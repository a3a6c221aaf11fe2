"""Single draws from R's default generator, for kernels. Each advances a `Stream.twister`.

``?Random`` names the generator, Matsumoto and Nishimura's (1998) Mersenne Twister. It does not say
how a seed becomes a state, or how 32-bit words become draws. The reference case
``base/stream_rules`` shows both: it reads ``.Random.seed``, and writes states that yield chosen
words. The comments name its records.
"""

import math

import numpy as np

from statclust._core.frames import Ints
from statclust._core.kernels import helper

#: A twister holds so many words, then the position of the next, then 1 for the "Rounding" sampler.
WORDS = 624
POSITION, ROUNDS = WORDS, WORDS + 1
_AHEAD = 397
# What R gives for the word 0, since a uniform draw is never 0 ("extreme").
_LEAST_UNIFORM = float.fromhex("0x1.00000000fffffp-33")


@helper
def _next_word(twister: Ints) -> int:
    position = int(twister[POSITION])
    if position >= WORDS:
        for k in range(WORDS):
            following = twister[k + 1 if k + 1 < WORDS else 0]
            ahead = twister[k + _AHEAD if k + _AHEAD < WORDS else k + _AHEAD - WORDS]
            joined = twister[k] & 0x80000000 | following & 0x7FFFFFFF
            twister[k] = ahead ^ joined >> 1 ^ -(joined & 1) & 0x9908B0DF
        position = 0
    twister[POSITION] = position + 1
    word = int(twister[position])
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@helper
def next_uniform(twister: Ints) -> float:
    word = _next_word(twister)
    return word * 2.0**-32 if word else _LEAST_UNIFORM


@helper
def next_position(twister: Ints, n: int) -> int:
    """A position below `n`, as ``sample(n, 1) - 1``."""
    if twister[ROUNDS]:
        fraction = next_uniform(twister)
        # ?sample: two uniforms go into each draw from beyond R's integers ("Rounding").
        if n >= 2**31:
            fraction = (int(fraction * 2.0**25) + next_uniform(twister)) / 2.0**25
        return int(n * fraction)
    mask = int(n) - 1
    for shift in (1, 2, 4, 8, 16, 32):
        mask |= mask >> shift
    # R counts the bits by a logarithm, whose rounding shows from 2^49 + 1 ("just above").
    if n > 2**49:
        mask = (1 << math.ceil(math.log2(n))) - 1
    while True:
        # Each word gives its first half. Bits that fill their halves exactly take one word more,
        # and a candidate that is not below `n` is rejected ("Rejection").
        candidate, wanted = 0, mask + 1
        while wanted:
            candidate = (candidate << 16 | _next_word(twister) >> 16) & mask
            wanted >>= 16
        if candidate < n:
            return candidate


def sample_room(n: int, count: int) -> Ints:
    """The hash table that `draw_distinct` works in. Its size follows `count`, however large `n`."""
    return np.empty((1 << int(min(n - 1, 2 * count)).bit_length(), 2), np.int64)


@helper
def _slot(room: Ints, place: int) -> int:
    """The row that holds `place`, or the free one where it belongs."""
    last = len(room) - 1
    slot = place & last
    while (room[slot, 0] != place) & (room[slot, 0] >= 0):
        slot = (slot + 1) & last
    return slot


@helper
def draw_distinct(twister: Ints, n: int, drawn: Ints, room: Ints) -> None:
    """Fill `drawn` with different positions below `n`, as ``sample(n, len(drawn)) - 1``."""
    for slot in range(len(room)):
        room[slot, 0] = -1
    # ?sample gives this condition for `useHash`, which draws again after a repeat ("repeat").
    draws_again = n > 1e7 and 2 * len(drawn) <= n
    found = 0
    while found < len(drawn):
        first = found
        # Drawing before looking up lets the processor fetch many rows of `room` at once.
        for i in range(first, len(drawn)):
            drawn[i] = next_position(twister, n if draws_again else n - i)
        for i in range(first, len(drawn)):
            place = drawn[i]
            slot = _slot(room, place)
            is_repeat = room[slot, 0] == place
            if draws_again:
                drawn[found] = place
                found += not is_repeat
            else:
                # The last item of the pool fills the place of the one drawn ("pool").
                found += 1
                last = _slot(room, n - found)
                drawn[i] = room[slot, 1] if is_repeat else place
                room[slot, 1] = room[last, 1] if room[last, 0] >= 0 else n - found
            room[slot, 0] = place
