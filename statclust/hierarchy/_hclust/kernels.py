"""Agglomeration by the Lance-Williams updates, with R's choice among tied distances.

R's choice depends on history, and follows from four rules:

1. A cluster lives in the row of its lowest member and remembers its nearest later row. In a
   scan, the first minimum wins.
2. The lowest row with the smallest remembered distance merges next.
3. An earlier row switches to the merged cluster only if that is strictly closer.
4. The merged row, and rows that pointed at either half, are scanned again.

The scans of rule 4 are what make R slow, so we put them off. Such a row goes *stale*: it keeps
only a lower bound, and is scanned when that bound is the smallest of all. A late scan finds the
same neighbour as a prompt one, unless a merged cluster has meanwhile moved into a tie with that
neighbour. Where a merge could do that, the row is scanned at once.

With many columns, a central cluster can call for such a scan of most rows at most merges, which
takes cubic time. So they are rationed. Past the ration we gamble that the late scan will find no
tie, and the caller starts again if it does. Distances that show no ties at first get no ration.
"""

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import helper, kernel
from statclust.hierarchy._hclust.state import (
    AFFECTED,
    GAMBLED,
    HIGH_CELL,
    LOW_CELL,
    NEAREST,
    PREVIOUS,
    ROW,
    STALE,
    WATCH,
    WEIGHT,
    WITNESS,
)
from statclust.hierarchy._hclust.sweeps import scan_row, update_row

_PACK_EVERY = 64
OVERFLOWED, MET_TIE = -1, -2


@kernel(small=12_000)
def merge_steps(
    d: Floats,
    links: Ints,
    measures: Floats,
    tournament: Ints,
    merged: Ints,
    heights: Floats,
    method: int,
    early_scans: int,
    first: int,
    last: int,
) -> int:
    """Make merges `first` to `last`, noting the two rows `merged` and their distance.

    Returns how many of the `early_scans` are left, or else OVERFLOWED or MET_TIE.
    """
    nearest, met_tie = measures[NEAREST], False
    for step in range(first, last):
        n_places = len(heights) + 1 - step + step % _PACK_EVERY
        if step % _PACK_EVERY == 0:
            _pack(links, measures, n_places + _PACK_EVERY if step else n_places)
            for node in range(len(nearest) - 1, 0, -1):
                left, right = tournament[2 * node], tournament[2 * node + 1]
                tournament[node] = right if nearest[right] < nearest[left] else left
        low = tournament[1]
        while nearest[low] < np.inf and links[STALE, low]:
            met_tie |= scan_row(d, links, measures, low, n_places)
            _replay(tournament, nearest, low)
            low = tournament[1]
        if not abs(nearest[low]) < np.inf:
            return OVERFLOWED
        high = links[WITNESS, low]
        merged[step, 0], merged[step, 1] = links[ROW, low], links[ROW, high]
        heights[step] = nearest[low]

        # One change at a time, since a replay takes the rest of the tournament to be right.
        count = update_row(d, links, measures, method, low, high, n_places)
        _replay(tournament, nearest, low)
        for entry in range(count):
            place = links[AFFECTED, entry]
            cell, previous = links[LOW_CELL, place], measures[PREVIOUS, entry]
            # A row between the two gets no new distance of its own. It can only lose a neighbour.
            witness, updated = (low, d[cell]) if place < low else (place, np.inf)
            if (
                links[STALE, place]
                and nearest[place] <= updated < previous
                and updated <= min(d[links[HIGH_CELL, place]], measures[WATCH, place])
            ):
                # It could tie with the row's true neighbour, so find that as it stood before.
                if early_scans:
                    early_scans, d[cell] = early_scans - 1, previous
                    met_tie |= scan_row(d, links, measures, place, n_places)
                    d[cell] = updated
                else:
                    links[GAMBLED, place] = 1
            _revise(links, measures, place, witness, high, updated)
            _replay(tournament, nearest, place)
        # Only now, because a scan above has to see the row as it stood before the merge.
        measures[WEIGHT, low] += measures[WEIGHT, high]
        measures[WEIGHT, high], nearest[high] = 0.0, np.inf
        _replay(tournament, nearest, high)
    return MET_TIE if met_tie else early_scans


@helper
def _revise(links: Ints, measures: Floats, place: int, low: int, high: int, updated: float) -> None:
    """Rules 3 and 4 for a row whose distance to the merged cluster, at `low`, is `updated`."""
    is_stale, witness, watch = links[STALE, place], links[WITNESS, place], measures[WATCH, place]
    lost_neighbour = (is_stale == 0) & ((witness == low) | (witness == high))
    to_beat = watch if lost_neighbour else measures[NEAREST, place]
    if updated < to_beat:
        links[STALE, place], links[WITNESS, place] = 0, low
        measures[NEAREST, place], measures[WATCH, place] = updated, to_beat
    elif lost_neighbour or is_stale == 1:
        links[STALE, place], links[WITNESS, place] = 1, low
        measures[NEAREST, place], measures[WATCH, place] = to_beat, updated
    elif updated < watch:
        measures[WATCH, place] = updated


@helper
def _pack(links: Ints, measures: Floats, n_places: int) -> None:
    """Close the gaps that merged rows have left."""
    kept = 0
    for place in range(n_places):
        links[AFFECTED, place] = kept
        kept += measures[WEIGHT, place] > 0.0
    for place in range(n_places):
        new = links[AFFECTED, place]
        if measures[WEIGHT, place] > 0.0:
            links[WITNESS, place] = links[AFFECTED, links[WITNESS, place]]
            for field in range(LOW_CELL):
                links[field, new] = links[field, place]
            for field in range(PREVIOUS):
                measures[field, new] = measures[field, place]
        if place >= kept:
            measures[NEAREST, place] = np.inf


@helper
def _replay(tournament: Ints, nearest: Floats, place: int) -> None:
    node = (len(nearest) + place) // 2
    while node:
        left, right = tournament[2 * node], tournament[2 * node + 1]
        winner = right if nearest[right] < nearest[left] else left
        if winner == tournament[node] != place:
            return
        tournament[node] = winner
        node //= 2
