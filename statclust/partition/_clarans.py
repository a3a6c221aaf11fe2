"""`clarans`: its result, its randomised search for medoids, and its views."""

import math
from collections.abc import Callable, Iterator
from typing import ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.cases import coordinates_or_distances
from statclust._clustering.pilot import warn_of_crowding_out
from statclust._clustering.plots import Plane, mark, overlay
from statclust._clustering.result import Clustering, common_parts, from_one, numbers_by_first_case
from statclust._clustering.views import Listing, chosen_cases, own_listings
from statclust._core.arguments import cluster_count, match_option, whole_number
from statclust._core.frames import Floats, Ints
from statclust._core.memory import require_memory
from statclust._core.rows import distinct_rows
from statclust._core.types import Axes, Data
from statclust._core.work import Progress
from statclust._errors import StatclustError
from statclust.base import Stream, stream_for
from statclust.distance import Dist, distances_to_rows
from statclust.reporting import Term, terms

# The paper's default: this share of all swaps, and at least this many.
_SHARE_TRIED, _FEWEST_TRIED = 0.0125, 250
_METRICS = ("euclidean", "manhattan", "maximum")
_DRAWN_AT_ONCE = 256


class Clarans(Clustering):
    """The result of `clarans`. Its `predict` gives a new case to the nearest medoid.

    Attributes
    ----------
    medoids : DataFrame or None
        The medoids' rows of the data. It is None for a fit to distances.
    id_med : array
        The medoids' row numbers, from 1.
    objective : float
        The mean distance from a case to its medoid.
    local_minima : Series
        The same mean at the end of each search.
    """

    medoids: pd.DataFrame | None
    id_med: Ints
    objective: float
    local_minima: pd.Series

    method: ClassVar = "CLARANS"

    def _assign(self, x: Floats) -> Ints:
        measure = distances_to_rows(x, self.settings["metric"])
        return np.argmin([*map(measure, np.asarray(self.medoids))], axis=0) + 1


def clarans(
    x: Data | Dist,
    k: int,
    numlocal: int = 2,
    maxneighbor: int | None = None,
    metric: str | None = None,
    seed: int | None = None,
) -> Clarans:
    """Find clusters around medoids by a randomised search, which stores no distances.

    A search starts from random medoids, and tries swapping a random medoid for a random other case.
    It keeps the swap if that lowers the total distance from the cases to their nearest medoids. The
    result's plot rings the medoids.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns and no missing values, or their distances.
    k : int
        The number of clusters.
    numlocal : int, default 2
        The number of searches, of which the best is returned.
    maxneighbor : int, optional
        A search ends after this many failed swaps in a row. By default it is 1.25% of all possible
        swaps, and at least 250.
    metric : {"euclidean", "manhattan", "maximum"}, optional
        The distance between the rows of a table, by default Euclidean. It cannot be given with a
        `Dist`.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    Clarans
        Each case's `cluster`, and the `medoids`.

    See Also
    --------
    pam : Tries every swap, and stores all the distances.

    Notes
    -----
    R has no namesake. See :doc:`/how-to/classical`.

    References
    ----------
    Ng and Han (2002), *IEEE Transactions on Knowledge and Data Engineering* 14, 1003-1016.

    Examples
    --------
    >>> sc.clarans([1, 2, 3, 10, 11, 12], k=2, seed=1).id_med.tolist()
    [2, 5]
    """
    cases = coordinates_or_distances(x, "clarans()")
    n, numlocal = len(cases.index), whole_number("numlocal", numlocal, 1)
    if isinstance(cases, Dist):
        if metric is not None:
            raise StatclustError("x holds distances already, so metric cannot be given.")
        distinct = np.arange(n)
    else:
        metric = match_option("metric", metric or "euclidean", _METRICS)
        distinct, measure = distinct_rows(cases.values), distances_to_rows(cases.values, metric)
    k = cluster_count(k, len(distinct), "the number of different cases")
    require_memory(3 * n * k, f"Searching for {k:,} medoids", "Lower k.")
    if maxneighbor is None:
        maxneighbor = max(math.ceil(_SHARE_TRIED * k * (n - k)), _FEWEST_TRIED)
    maxneighbor = whole_number("maxneighbor", maxneighbor, 1)

    def distances_from(row: int) -> Floats:
        if isinstance(cases, Dist):
            return np.asarray(cases.rows(np.array([row]))[0])
        return measure(cases.values[row])

    stream, searches = stream_for(seed), []
    with Progress("clarans", numlocal) as progress:
        for _ in range(numlocal):
            searches.append(_search(distances_from, distinct, k, maxneighbor, stream))
            progress.advance()
    medoids, cost = min(searches, key=lambda search: search[1])
    labels = np.argmin([*map(distances_from, medoids)], axis=0)
    labels[medoids] = np.arange(k)
    warn_of_crowding_out(cases, labels, "clarans()")
    numbers = numbers_by_first_case(labels, k)
    medoids = medoids[np.argsort(numbers[:-1])]
    return Clarans(
        *common_parts(
            cases, numbers[labels], numlocal=numlocal, maxneighbor=maxneighbor, metric=metric
        ),
        medoids=None
        if isinstance(cases, Dist)
        else cases.matrix(cases.values).iloc[medoids].copy(),
        id_med=medoids + 1,
        objective=cost / n,
        local_minima=pd.Series([cost / n for _, cost in searches], from_one(numlocal)),
    )


def _search(
    distances_from: Callable[[int], Floats], distinct: Ints, k: int, most: int, stream: Stream
) -> tuple[Ints, float]:
    """A local minimum's medoids, and its total distance."""
    order = distinct[stream.without_replacement(len(distinct), len(distinct))]
    medoids, others = order[:k], order[k:]
    to_medoids = np.array([*map(distances_from, medoids), np.full_like(distances_from(0), np.inf)])
    while True:
        nearest, second = np.partition(to_medoids, 1, axis=0)[:2]
        cost = nearest.sum()
        for swap in _swaps(k * len(others), most, stream):
            entering, leaving = divmod(swap, k)
            offered = distances_from(others[entering])
            without = np.where(to_medoids[leaving] == nearest, second, nearest)
            if np.minimum(without, offered).sum() < cost:
                medoids[leaving], others[entering] = others[entering], medoids[leaving]
                to_medoids[leaving] = offered
                break
        else:
            return medoids, float(cost)


def _swaps(count: int, most: int, stream: Stream) -> Iterator[int]:
    """If all of them may be tried, each is tried once, so that the minimum is a true one."""
    if most >= count:
        yield from stream.without_replacement(count, count).tolist()
        return
    for first in range(0, most, _DRAWN_AT_ONCE):
        yield from stream.with_replacement(count, min(_DRAWN_AT_ONCE, most - first)).tolist()


@own_listings.register
def _clarans_listings(fit: Clarans) -> list[Listing]:
    minima, headings = fit.local_minima.to_frame("mean_distance"), terms("Mean Distance to Medoid")
    return [
        chosen_cases(Term("Medoids"), fit, fit.id_med, fit.medoids),
        Listing(Term("Local Minima"), minima, Term("Search"), headings),
    ]


@overlay.register
def _clarans_overlay(fit: Clarans, ax: Axes, plane: Plane) -> None:
    mark(ax, plane(fit.medoids), size=11)
