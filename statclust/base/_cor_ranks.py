"""The ranks behind Spearman's and Kendall's correlations."""

import math
from collections.abc import Callable

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.kernels import kernel


def column_ranks(values: Floats) -> Floats:
    """Ties share their mean rank, and missing values stay missing."""
    return _ranked(values)[0].T


def _ranked(values: Floats) -> tuple[Floats, Ints]:
    """A row of ranks for each column, and a row of positions from its least value."""
    ranks = np.array(values.T, order="C")
    orders = ranks.argsort()
    _replace_by_ranks(ranks, orders)
    return ranks, orders


@kernel(small=100_000)
def _replace_by_ranks(rows: Floats, orders: Ints) -> None:
    for j in range(len(rows)):
        row, order, first = rows[j], orders[j], 0
        while first < len(row) and not math.isnan(row[order[first]]):
            value, last = row[order[first]], first + 1
            while last < len(row) and row[order[last]] == value:
                last += 1
            for place in range(first, last):
                row[order[place]] = (first + last + 1) / 2
            first = last


def kendall_of_columns(
    x: Floats, y: Floats, pairwise: bool, correlate: bool
) -> Callable[[int, int], float]:
    """From whole counts of ordered pairs, as R computes it, but in n log n time."""
    x_ranks, orders = _ranked(x)
    y_ranks = x_ranks if y is x else _ranked(y)[0]

    def kendall(i: int, j: int) -> float:
        room = np.zeros((2, len(x) + 1), np.int64)
        n, agreement, x_untied, y_untied = _count_pairs(x_ranks[i], orders[i], y_ranks[j], room)
        if n < (2 if pairwise else len(x)):
            return math.nan
        if not correlate:
            return 2.0 * agreement
        scale = math.sqrt(2 * x_untied) * math.sqrt(2 * y_untied)
        return 2.0 * agreement / scale if scale else math.nan

    return kendall


@kernel(small=20_000)
def _count_pairs(x: Floats, order: Ints, y: Floats, room: Ints) -> tuple[int, int, int, int]:
    """The shared cases, the concordant less the discordant pairs, and those untied in x and in y.

    The cases are met in the order of x, and Fenwick's (1994) tree counts their ranks in y.
    """
    tree, at_rank = room[0], room[1]
    met = agreement = x_untied = y_untied = first = 0
    while first < len(x) and not math.isnan(x[order[first]]):
        last = first
        while last < len(x) and x[order[last]] == x[order[first]]:
            if not math.isnan(y[order[last]]):
                rank = int(y[order[last]])
                below, node = 0, rank - 1
                while node:
                    below += tree[node]
                    node &= node - 1
                agreement += 2 * below + at_rank[rank] - met
                x_untied += met
            last += 1
        for place in range(first, last):
            if not math.isnan(y[order[place]]):
                node = int(y[order[place]])
                y_untied += met - at_rank[node]
                at_rank[node] += 1
                met += 1
                while node < len(tree):
                    tree[node] += 1
                    node += node & -node
        first = last
    return met, agreement, x_untied, y_untied
