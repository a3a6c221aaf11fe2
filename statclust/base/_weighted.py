"""Sampling with unequal probabilities.

``?sample`` describes it. What it leaves open is shown by the reference case ``base/stream_rules``,
whose records the comments name.
"""

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import kernel
from statclust._core.work import row_ranges
from statclust.base._stream import Stream
from statclust.base._twister import ROUNDS, next_position, next_uniform


def weighted_sample(stream: Stream, weights: Floats, count: int, replace: bool) -> Ints:
    """`count` positions, chosen in proportion to `weights`."""
    # cumsum adds in order, as R does here; sum would add pairwise ("total").
    probabilities = weights / weights.cumsum()[-1]
    n = len(weights)
    items, drawn = np.arange(n), np.empty(count, np.int64)
    # ?sample's "more than 200 reasonably probable values" are those with over a tenth of an even
    # share ("aliases count" and "aliases share").
    if replace and n > 200 and np.count_nonzero((shares := n * probabilities) > 0.1) > 200:
        queue = np.argsort(shares >= 1, kind="stable")
        n_needy = np.count_nonzero(shares < 1)
        stream.advance(_by_aliases, shares, queue, n_needy, items, drawn, np.empty(256))
        return drawn
    # Only ties need R's own sort, which is five times slower than NumPy's.
    order = np.argsort(-probabilities)
    ordered = probabilities[order]
    if np.count_nonzero(ordered[1:] == ordered[:-1]):
        _sort_largest_first(probabilities, items)
    else:
        probabilities, items = ordered, order
    if replace:
        stream.advance(_by_totals, probabilities, items, drawn)
        return drawn
    uniforms = stream.uniforms(count)
    mass_left = 1.0
    for first, last in row_ranges(count, n):
        mass_left = _draw_to_front(probabilities, items, uniforms, first, last, mass_left)
    return items[:count].copy()


@kernel(small=6_000)
def _sort_largest_first(keys: Floats, items: Ints) -> None:
    """A heapsort leaves equal keys in R's order ("ties")."""
    size, unheaped = len(keys), len(keys) // 2
    while size > 1:
        if unheaped:
            unheaped -= 1
        else:
            size -= 1
            keys[0], keys[size] = keys[size], keys[0]
            items[0], items[size] = items[size], items[0]
        parent, key, item = unheaped, keys[unheaped], items[unheaped]
        while 2 * parent + 1 < size:
            child = 2 * parent + 1
            if child + 1 < size:
                child += keys[child + 1] < keys[child]
            if keys[child] >= key:
                break
            keys[parent], items[parent], parent = keys[child], items[child], child
        keys[parent], items[parent] = key, item


@kernel(small=15_000)
def _by_totals(twister: Ints, totals: Floats, items: Ints, drawn: Ints) -> None:
    """Each draw is the first item at which the running total of the probabilities reaches it."""
    for i in range(1, len(totals)):
        totals[i] += totals[i - 1]
    for i in range(len(drawn)):
        uniform, place, left = next_uniform(twister), 0, len(totals)
        # Arithmetic stands for a branch, which the processor could not foresee.
        while left > 1:
            half = left // 2
            place += half & -int(totals[place + half - 1] < uniform)
            left -= half
        drawn[i] = items[place]


@kernel(small=1_000)
def _draw_to_front(
    probabilities: Floats, items: Ints, uniforms: Floats, first: int, last: int, mass_left: float
) -> float:
    """Each draw moves an item ahead of those that are left, which keep their order."""
    for draw in range(first, last):
        target, place = mass_left * uniforms[draw], draw
        passed = probability = probabilities[draw]
        item = items[draw]
        while passed < target and place + 1 < len(items):
            place += 1
            probability, probabilities[place] = probabilities[place], probability
            item, items[place] = items[place], item
            passed += probability
        items[draw] = item
        mass_left -= probability
    return mass_left


@kernel(small=15_000)
def _by_aliases(
    twister: Ints,
    shares: Floats,
    queue: Ints,
    n_needy: int,
    aliases: Ints,
    drawn: Ints,
    fractions: Floats,
) -> None:
    """Walker's alias method: each item's slot is shared with one likelier item.

    `queue` has the items that are short of a full slot, and then the others. The first that is
    short is topped up by the last that has more than enough ("aliases pairs").
    """
    n = len(shares)
    served, last_donor, first_spent = 0, n - 1, n - 1
    while last_donor >= n_needy and (served < n_needy or first_spent > last_donor):
        # A donor that has fallen short waits behind all that were short before it.
        if served < n_needy:
            item, served = queue[served], served + 1
        else:
            item, first_spent = queue[first_spent], first_spent - 1
        aliases[item] = donor = queue[last_donor]
        shares[donor] += shares[item] - 1
        if shares[donor] < 1:
            last_donor -= 1
    for first in range(0, len(drawn), len(fractions)):
        last = min(first + len(fractions), len(drawn))
        for i in range(first, last):
            # Each slot comes with a uniform fraction of its own ("aliases").
            slot = 0 if twister[ROUNDS] else next_position(twister, n)
            fraction = next_uniform(twister)
            if twister[ROUNDS]:
                slot = int(n * fraction)
                fraction = n * fraction - slot
            drawn[i], fractions[i - first] = slot, fraction
        # Drawing before looking up lets the processor fetch many slots at once.
        for i in range(first, last):
            slot = drawn[i]
            drawn[i] += (aliases[slot] - slot) * int(fractions[i - first] >= shares[slot])
