"""Kaufman and Rousseeuw's (1990) BUILD and SWAP, with R's choice among ties.

R sums each possible move's effect over the cases in order, and the last bit of that sum decides
ties. Here a table of all moves is kept roughly, in single precision, and updated only for the cases
that a move affects. The few moves that could be the best are then summed as R sums them.
"""

import numpy as np
from numpy.typing import NDArray

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust._core.work import Progress, row_ranges, run_tasks
from statclust.distance import Dist, row_offset

#: `pam` takes a swap only if it gains more than this share of the cost ("gain" in the reference
#: case cluster/medoid_rules).
ROUNDING = 16 * 2.0**-52
Singles = NDArray[np.float32]
_TILE = 32
_BUILD, _SWAP, _AS_CLARA, _EAGER = range(4)


class Search:
    def __init__(self, d: Dist, k: int, least_gain: float = ROUNDING) -> None:
        self._d = values = np.ascontiguousarray(d.values)
        n, largest = d.size, float(np.maximum.reduce(values))
        self._n, self._k, self._least_gain = n, k, least_gain
        # R's stand-in for the distance to a medoid that does not exist yet. It shows in
        # the last bit of the first medoid's gain ("build" in the same case).
        self._far, self._scale = largest * 1.1 + 1, 1 / (largest or 1)
        self._square, self._runs = np.empty((n, n), dtype=np.float32), row_ranges(n, 2 * n)
        run_tasks(
            "pam",
            lambda rows: fill_square(values, self._scale, *rows, self._square),
            row_ranges(n, 20 * n),
        )

    def start(self, medoids: list[int]) -> None:
        """From these, or with none, from those that BUILD chooses."""
        n, k = self._n, self._k
        self.medoids = np.array(medoids or [-1] * k, dtype=np.int64)
        #: Each medoid's distances to the cases.
        self.rows = np.empty((k, n))
        self._owners, self._limits = np.zeros(n, dtype=np.int64), np.zeros((2, n))
        self._table = np.zeros((k + 1, n))
        total = self._recount(0, k)
        if not medoids:
            with Progress("pam: build", k) as progress:
                for slot in range(k):
                    self.medoids[slot] = self._best(_BUILD, np.inf)[2]
                    total = self._recount(slot, slot + 1)
                    progress.advance()
        self.cost = total

    def _recount(self, first_slot: int, last_slot: int) -> float:
        """After these medoids have changed. It gives the total distance to the nearest."""
        fill_rows(self._d, self.medoids, first_slot, last_slot, self._far, self.rows)
        state = self._square, self.rows, self._owners, self._limits, self._table
        is_whole, total = bool(self.medoids[-1] >= 0), 0.0
        for first, last in self._runs:
            total = count_cases(*state, is_whole, self._far, self._scale, first, last, total)
        return total

    def _best(self, rule: int, bar: float, start: int = 0) -> tuple[float, int, int]:
        """The change in cost, the slot and the case of the best move below `bar`; or slot -1."""
        state = self._d, self.medoids, self.rows, self._limits, self._table, self._far, self._scale
        best = bar, -1, -1
        for first, last in self._runs:
            best = best_move(*state, rule, max(first, start), last, *best)
        return best

    def _take_best(self, rule: int, start: int = 0) -> int:
        """The case that became a medoid, or -1 if no swap is a gain."""
        change, slot, case = self._best(rule, -self._least_gain * abs(self.cost), start)
        if slot >= 0:
            self.cost += change
            self.medoids[slot] = case
            self._recount(slot, slot + 1)
        return case

    def swap(self, as_clara: bool = False) -> None:
        """Make the best swap, until none gains."""
        seen = set()
        with Progress("pam: swap", 2 * self._k) as progress:
            # With no least gain, rounding error can lead in a circle.
            while (medoids := frozenset(self.medoids.tolist())) not in seen and self.cost > 0:
                seen.add(medoids)
                self._take_best(_AS_CLARA if as_clara else _SWAP)
                progress.advance()

    def swap_eagerly(self) -> None:
        """FasterPAM: go round the cases, and make each one's best swap at once if it gains."""
        start = idle = 0
        while idle < 2:
            start = self._take_best(_EAGER, start) + 1
            idle = 0 if start else idle + 1


@kernel(small=40_000)
def fill_square(d: Floats, scale: float, first: int, last: int, square: Singles) -> None:
    """Rows `first` to `last` of the upper triangle, and their mirror image."""
    n = len(square)
    for top in range(first, last, _TILE):
        bottom = min(top + _TILE, last)
        for row in range(top, bottom):
            square[row, row], offset = 0.0, row_offset(n, row)
            source, target = d[offset + row + 1 : offset + n], square[row, row + 1 :]
            for j in range(len(source)):
                target[j] = source[j] * scale
        for column in range(top + 1, n):
            for row in range(top, min(bottom, column)):
                square[column, row] = square[row, column]


@helper
def fill_row(d: Floats, case: int, row: Floats) -> None:
    """With the distances from `case` to all."""
    n, place = len(row), case - 1
    for j in range(case):
        row[j] = d[np.uint64(place)]
        place += n - j - 2
    row[case] = 0.0
    source, target = d[row_offset(n, case) + case + 1 :], row[case + 1 :]
    for j in range(len(target)):
        target[j] = source[j]


@kernel(small=200_000)
def fill_rows(d: Floats, medoids: Ints, first: int, last: int, far: float, rows: Floats) -> None:
    for slot in range(first, last):
        if medoids[slot] >= 0:
            fill_row(d, medoids[slot], rows[slot])
        else:
            for j in range(rows.shape[1]):
                rows[slot, j] = far


@helper
def _add_losses(row: Singles, nearest: float, second: float, sign: float, losses: Floats) -> None:
    if second > nearest:
        for h in range(len(row)):
            losses[h] += sign * (min(max(np.float64(row[h]), nearest), second) - nearest)


@kernel(small=10_000)
def count_cases(
    square: Singles,
    rows: Floats,
    owners: Ints,
    limits: Floats,
    table: Floats,
    is_whole: bool,
    far: float,
    scale: float,
    first: int,
    last: int,
    total: float,
) -> float:
    """Bring up to date what these cases contribute to every swap (Schubert and Rousseeuw, 2021).

    `limits` holds each one's distances to its two nearest medoids. The last row of `table` is the
    change in cost from adding a candidate, and the others what removing each medoid then adds.
    """
    gains = table[len(rows)]
    for case in range(first, last):
        owner, nearest, second = 0, far, far
        for slot in range(len(rows)):
            distance = rows[slot, case]
            if distance < nearest:
                owner, nearest, second = slot, distance, nearest
            elif distance < second:
                second = distance
        if not is_whole:
            second = nearest
        total += nearest
        if owner == owners[case] and nearest == limits[0, case] and second == limits[1, case]:
            continue
        row, old, new = square[case], limits[0, case] * scale, nearest * scale
        if old != new:
            for h in range(len(row)):
                distance = np.float64(row[h])
                gains[h] += min(distance - new, 0.0) - min(distance - old, 0.0)
        _add_losses(row, old, limits[1, case] * scale, -1.0, table[owners[case]])
        _add_losses(row, new, second * scale, 1.0, table[owner])
        owners[case], limits[0, case], limits[1, case] = owner, nearest, second
    return total


@helper
def _change(row: Floats, removed: Floats, limits: Floats, as_clara: bool) -> float:
    """Of the cost, if a medoid gave way to a case. Each is given by its distances."""
    total = 0.0
    for j in range(len(row)):
        nearest, second = limits[0, j], limits[1, j]
        # By a slip (?clara), a removed medoid's cases go to the new one, however far.
        orphan = (row[j] if second > nearest else second) if as_clara else min(row[j], second)
        total += (orphan if removed[j] == nearest else min(row[j], nearest)) - nearest
    return total


@kernel(small=10_000)
def best_move(
    d: Floats,
    medoids: Ints,
    rows: Floats,
    limits: Floats,
    table: Floats,
    far: float,
    scale: float,
    rule: int,
    first: int,
    last: int,
    best: float,
    best_slot: int,
    best_case: int,
) -> tuple[float, int, int]:
    """The best so far, or a better move to one of the cases `first` to `last`.

    Of equal swaps it is that to the first case, and then from the first medoid. BUILD is a swap
    from a medoid that does not exist yet, and of equals takes the last case.
    """
    k, n = rows.shape
    row, gains, count = np.empty(n), np.empty(n), 0
    # More than the table can be off by.
    margin = 1e-12 * far * n
    for case in range(n):
        gains[case] = table[k, case]
        margin += 1e-6 * limits[1, case]
    while count < k and medoids[count] >= 0:
        gains[medoids[count]] = np.inf
        count += 1
    slots = range(count, count + 1) if rule == _BUILD else range(k)
    # The slip of clara only adds to a change, so its best swap may be far from the table's.
    least = np.inf
    if rule <= _SWAP:
        for slot in slots:
            for case in range(n):
                least = min(least, gains[case] + table[slot, case])
    for case in range(first, last):
        if rule == _EAGER and best_slot >= 0:
            break
        is_read = False
        for slot in slots:
            if gains[case] + table[slot, case] > min(least, best * scale) + margin * scale:
                continue
            if not is_read:
                fill_row(d, case, row)
                is_read = True
            change = _change(row, rows[slot], limits, rule == _AS_CLARA)
            wins_tie = rule == _BUILD or (case == best_case and medoids[slot] < medoids[best_slot])
            if change < best or (change == best and wins_tie):
                best, best_slot, best_case = change, slot, case
    return best, best_slot, best_case
