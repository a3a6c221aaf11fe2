"""`som`: Kohonen's self-organizing map, with its result, training, tables and picture."""

import math
from collections.abc import Hashable, Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.cases import coordinates
from statclust._clustering.pilot import far_cases
from statclust._clustering.plots import add_scale, draw
from statclust._clustering.result import Clustering, common_parts, from_one, numbers_by_first_case
from statclust._clustering.views import Listing, own_listings
from statclust._core.arguments import cluster_count, finite_number, match_option, whole_number
from statclust._core.frames import (
    Floats,
    Ints,
    Mask,
    NumericTable,
    as_series,
    matching_frame,
    numeric_vector,
)
from statclust._core.kernels import kernel
from statclust._core.rows import group_sums
from statclust._core.table_parts import variable_names
from statclust._core.types import Axes, Counts, Data, Numbers
from statclust._core.work import Progress, row_ranges, threaded
from statclust._errors import StatclustError
from statclust._rformat import mark_matrix
from statclust.base import Stream, stream_for
from statclust.distance import distances_to_all, first_minimum, nearest_of
from statclust.graphics import cluster_colours
from statclust.hierarchy import ward_groups
from statclust.reporting import Say, Term, terms

MOST_UNITS = 10_000
_PASSES = 30
_SMALL, _USUAL_STARTS = 9, 10
# Diagonal neighbours of a rectangular map count as adjacent.
_ADJACENT = 1.5
# Hexagonal rows are an irrational distance apart, so adjacent units can measure just over 1.
_ROUNDING = 1 + 1e-12
# R's share of a squared distance ("units" in the case base/thresholds).
_TIED = 1e-4
_MOST_NUMBERED = 225
_SHADINGS = {"distances": ("distance", "Greys"), "counts": ("count", "Blues")}


class SOM(Clustering):
    """The map that `som` fits, and each case's place on it.

    In `predict`, a new case takes the cluster of its nearest unit.

    Attributes
    ----------
    codes : DataFrame
        A row for each unit, with its point in the space of the data, as ``codes`` in R's
        ``batchSOM``.
    units : DataFrame
        A row for each unit: its ``x`` and ``y`` on the map, its ``count`` of cases, its
        ``cluster``, and the mean ``distance`` from its code to the codes of the units beside it.
    unit : Series
        Each case's nearest unit, from 1.
    quantization_error : float
        The mean distance from a case to the code of its unit.
    topographic_error : float
        The share of the cases whose two nearest units are not adjacent on the map.
    """

    codes: pd.DataFrame
    units: pd.DataFrame
    unit: pd.Series
    quantization_error: float
    topographic_error: float

    method: ClassVar = "Self-organizing map"

    def _assign(self, x: Floats) -> Ints:
        return np.asarray(self.units["cluster"].to_numpy()[nearest_of(self.codes.to_numpy(), x)])


def som(
    x: Data,
    grid: Counts = (8, 6),
    radii: Numbers | None = None,
    init: str | Data | None = None,
    *,
    k: int | None = None,
    topo: str = "rectangular",
    neighborhood: str = "bubble",
    algorithm: str = "batch",
    alpha: float | None = None,
    nstart: int | None = None,
    seed: int | None = None,
) -> SOM:
    """Fit Kohonen's self-organizing map, which lays the cases out on a flat grid.

    The map is a grid of *units*. Each unit has a *code*, which is a point in the space of the data,
    and each case belongs to the unit with the nearest code. Training moves a unit's code towards
    its own cases and those of its neighbours, so that units near each other get similar codes.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values.
    grid : pair of int, default (8, 6)
        The map's width and height, in units. There can be 10,000 units in all.
    radii : float or list of float, optional
        The radius of a unit's neighbourhood in each pass over the data, where adjacent units are 1
        apart. By default there are 30 passes, whose radii fall to 0.
    init : {"pca", "random"}, DataFrame or array, optional
        The starting codes: a sheet along the first two principal components, cases drawn at random,
        or a table with a row for each unit. The default is ``"pca"``, or ``"random"`` if `radii`
        are given.
    k : int, optional
        The number of clusters into which Ward's method groups the units. By default each unit is a
        cluster.
    topo : {"rectangular", "hexagonal"}, default "rectangular"
        How the units are laid out.
    neighborhood : {"bubble", "gaussian"}, default "bubble"
        With ``"bubble"``, a case pulls all the units within the radius equally. With
        ``"gaussian"``, its pull fades as a normal curve whose standard deviation is the radius.
    algorithm : {"batch", "online"}, default "batch"
        Whether the codes move once in each pass, or after each case, taken in a random order.
    alpha : float, optional
        The learning rate at which ``"online"`` starts, above 0 and at most 1. It falls to 0 by the
        last pass. The default is 0.05.
    nstart : int, optional
        The number of starts, of which the map closest to the cases is kept. Those after the first
        are random. The default is 10 for a map of up to 9 units if neither `radii` nor `init` is
        given, and otherwise 1.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    SOM
        Each case's `unit` and `cluster`, the `codes`, and two measures of the map's error.

    Notes
    -----
    In R, this is ``class::batchSOM``, whose codes it gives when `radii` are given. On a hexagonal
    map, R's rounding leaves out some units that are exactly one radius away, and they are included
    here. Unless `radii` or `init` is given, a few far cases take no part in the training.

    ``sc.plot(fit)`` draws the map. Its option `which` says what colours the units: the
    ``"distances"`` between adjacent codes, which is the default, the ``"counts"``, the
    ``"clusters"``, or a variable that you name.

    References
    ----------
    Kohonen (1995), *Self-Organizing Maps*.

    Examples
    --------
    >>> sc.som(sc.data("iris").iloc[:, :4], grid=(5, 3)).codes.shape
    (15, 4)
    """
    from scipy.spatial.distance import cdist

    table, topo = coordinates(x, "som()"), match_option("topo", topo, ("rectangular", "hexagonal"))
    neighborhood = match_option("neighborhood", neighborhood, ("bubble", "gaussian"))
    algorithm = match_option("algorithm", algorithm, ("batch", "online"))
    if alpha is not None and algorithm == "batch":
        raise StatclustError('alpha is the learning rate of algorithm="online".')
    rate = 0.05 if alpha is None else finite_number("alpha", alpha, above=0, at_most=1)
    sides, values, stream = _sides(grid), table.values, stream_for(seed)
    k = None if k is None else cluster_count(k, math.prod(sides), "the number of units")
    places = _places(sides, topo)
    apart, passes = cdist(places, places), _radii(radii, sides, neighborhood)
    is_ours = radii is None and init is None
    # A far case would stretch the starting sheet, and drag its unit's neighbours away.
    near = table.rows(~far_cases(table)) if is_ours else table
    if nstart is None:
        nstart = _USUAL_STARTS if is_ours and len(places) <= min(_SMALL, len(near.index)) else 1
    nstart = whole_number("nstart", nstart, 1)
    if init is None:
        init = "pca" if radii is None else "random"
    maps = []
    with Progress("som", nstart * len(passes)) as progress:
        for start in range(nstart):
            maps.append(codes := _start(near, places, "random" if start else init, stream))
            for done, radius in enumerate(passes):
                progress.advance()
                # Wide passes would bring every start to the same map.
                if start and radii is None and radius > _ADJACENT:
                    continue
                pulls = (apart <= radius * _ROUNDING).astype(np.float64)
                if neighborhood == "gaussian" and radius:
                    pulls = np.exp(-0.5 * np.square(apart / radius))
                if algorithm == "batch":
                    _batch_pass(near.values, pulls, codes, stream)
                else:
                    rates = rate * (1 - np.array([done, done + 1]) / len(passes))
                    _online_pass(near.values, pulls, codes, stream, rates)
    codes = min(maps, key=lambda x: np.square(near.values - x[nearest_of(x, near.values)]).sum())
    unit, count = nearest_of(codes, values), len(codes)
    counts = np.bincount(unit, minlength=count)
    clusters = np.arange(1, count + 1) if k is None else _grouped(codes, counts, unit, k)
    is_beside = (apart > 0) & (apart < 1.01)
    distances = (cdist(codes, codes) * is_beside).sum(axis=1) / np.maximum(is_beside.sum(axis=1), 1)
    units = {
        "x": places[:, 0],
        "y": places[:, 1],
        "count": counts,
        "cluster": clusters,
        "distance": distances,
    }
    settings = {
        "grid": " x ".join(map(str, sides)),
        "topo": topo,
        "neighborhood": neighborhood,
        "algorithm": algorithm,
    }
    return SOM(
        *common_parts(
            table, clusters[unit], k or count, **settings, passes=len(passes), nstart=nstart, k=k
        ),
        codes=mark_matrix(pd.DataFrame(codes, from_one(count), table.columns)),
        units=pd.DataFrame(units, from_one(count)),
        unit=pd.Series(unit + 1, table.index),
        quantization_error=float(np.linalg.norm(values - codes[unit], axis=1).mean()),
        topographic_error=float(np.mean(apart[unit, _runners_up(values, codes, unit)] > _ADJACENT)),
    )


def _sides(grid: Any) -> list[int]:
    sides = [whole_number("grid", side, 1) for side in as_series(grid, "grid")]
    if len(sides) != 2:
        raise StatclustError("grid must be the map's width and height, such as (8, 6).")
    if math.prod(sides) > MOST_UNITS:
        raise StatclustError(
            f"A grid of {sides[0]:,} x {sides[1]:,} has too many units: "
            f"the limit is {MOST_UNITS:,}."
        )
    return sides


def _places(sides: list[int], topo: str) -> Floats:
    """As R's ``somgrid``: row by row from the bottom, with odd hexagonal rows moved right."""
    up, across = np.indices(sides[::-1], dtype=np.float64).reshape(2, -1) + 1
    if topo == "hexagonal":
        across, up = across + 0.5 * (up % 2), math.sqrt(3) / 2 * up
    return np.column_stack([across, up])


def _radii(given: Any, sides: list[int], neighborhood: str) -> Floats:
    if given is None:
        # Wide passes untwist the map, and the last ones are k-means.
        widest = max(sides) * (0.7 if neighborhood == "bubble" else 0.5)
        return widest * np.maximum(np.linspace(1, -0.15, _PASSES), 0) ** 1.5
    radii = numeric_vector(given, "radii")
    if not len(radii) or not (np.isfinite(radii) & (radii >= 0)).all():
        raise StatclustError("radii must be one or more finite numbers, none of them negative.")
    return radii


def _start(table: NumericTable, places: Floats, init: Any, stream: Stream) -> Floats:
    x, count = table.values, len(places)
    if not isinstance(init, str):
        codes = coordinates(matching_frame(init, table.columns, "init"), "init").values
        if len(codes) != count:
            raise StatclustError(
                f"init must have a row for each of {count} units, not {len(codes)}."
            )
        return codes.copy()
    if match_option("init", init, ("pca", "random")) == "random":
        if count > len(x):
            raise StatclustError(
                f'{len(x)} cases cannot start {count} units. Use init="pca", or a smaller grid.'
            )
        return x[stream.without_replacement(len(x), count)]
    _, sizes, axes = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    # A component's sign is LAPACK's whim, and would mirror the map.
    axes = (axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None])[:2]
    spreads = places.std(axis=0)
    sheet = (places - places.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    sheet = sheet[:, np.argsort(-spreads, kind="stable")]
    return np.asarray(x.mean(axis=0) + sheet[:, : len(axes)] * sizes[:2] / math.sqrt(len(x)) @ axes)


def _squared_distances(x: Floats, codes: Floats) -> Iterator[tuple[slice, Floats]]:
    from scipy.spatial.distance import cdist

    runs = [slice(*rows) for rows in row_ranges(len(x), len(codes) * (x.shape[1] + 20))]
    measure = threaded if len(runs) > 1 else map
    return zip(runs, measure(lambda rows: cdist(x[rows], codes, "sqeuclidean"), runs), strict=True)


def _batch_pass(x: Floats, pulls: Floats, codes: Floats, stream: Stream) -> None:
    units = np.concatenate([_winners(gaps, stream) for _, gaps in _squared_distances(x, codes)])
    sums = group_sums(x, units, len(codes))
    weights = pulls @ np.bincount(units, minlength=len(codes))
    codes[weights > 0] = (pulls @ sums)[weights > 0] / weights[weights > 0, None]


def _online_pass(x: Floats, pulls: Floats, codes: Floats, stream: Stream, ends: Floats) -> None:
    rates = np.linspace(ends[0], ends[1], len(x), endpoint=False)
    rows = stream.without_replacement(len(x), len(x))
    for first, last in row_ranges(len(x), 2 * codes.size):
        present_cases(x, rows[first:last], rates[first:last], pulls, codes)


def _winners(gaps: Floats, stream: Stream) -> Ints:
    """The j-th of a case's tied units takes it from those before, with a chance of 1 in j."""
    cases, units = np.nonzero(tied_units(gaps))
    firsts = np.searchsorted(cases, np.arange(len(gaps) + 1))
    ranks, is_tied = np.arange(len(cases)) - firsts[cases] + 1, np.diff(firsts) > 1
    # On a tie, R first spends a draw on each unit between the lowest and the first tied one.
    spent = np.cumsum(np.maximum(units[firsts[:-1]] - 1, 0) * is_tied)
    takes = ranks == 1
    draws = stream.uniforms(len(cases) - len(gaps) + int(spent[-1]))
    takes[~takes] = (
        ranks[~takes] * draws[spent[cases[~takes]] + np.arange(len(cases) - len(gaps))] < 1
    )
    winners = np.zeros(len(gaps), dtype=np.int64)
    np.maximum.at(winners, cases[takes], units[takes])
    return winners


def _runners_up(x: Floats, codes: Floats, unit: Ints) -> Ints:
    found = np.empty(len(x), dtype=np.int64)
    for rows, gaps in _squared_distances(x, codes):
        gaps[np.arange(len(gaps)), unit[rows]] = np.inf
        found[rows] = gaps.argmin(axis=1)
    return found


def _grouped(codes: Floats, counts: Ints, unit: Ints, k: int) -> Ints:
    """Units weigh as much as their cases. An empty one goes with the nearest that has some."""
    used = np.flatnonzero(counts)
    cluster_count(k, len(used), "the number of units that have cases")
    groups = ward_groups(codes[used], counts[used].astype(np.float64), k)
    groups = groups[nearest_of(codes[used], codes)]
    return numbers_by_first_case(groups[unit], k)[groups]


@kernel(small=20_000)
def tied_units(gaps: Floats) -> Mask:
    """By case, the nearest units. As in R, one is tied if it is all but as near as the last was."""
    is_tied = np.zeros(gaps.shape, dtype=np.bool_)
    for case in range(len(gaps)):
        least, first = np.inf, 0
        for unit in range(gaps.shape[1]):
            if gaps[case, unit] <= least * (1 + _TIED):
                if gaps[case, unit] < least * (1 - _TIED):
                    is_tied[case, first:unit], first = False, unit
                is_tied[case, unit], least = True, gaps[case, unit]
    return is_tied


@kernel(small=200)
def present_cases(x: Floats, rows: Ints, rates: Floats, pulls: Floats, codes: Floats) -> None:
    """Each case draws its nearest unit's neighbours towards it, by their `pulls` and its rate."""
    distances = np.empty(len(codes))
    for step in range(len(rows)):
        case = x[rows[step]]
        distances_to_all(case, codes, distances)
        own_pulls = pulls[first_minimum(distances)]
        for unit in range(len(codes)):
            for column in range(len(case) if own_pulls[unit] else 0):
                gap = case[column] - codes[unit, column]
                codes[unit, column] += rates[step] * own_pulls[unit] * gap


@own_listings.register
def _som_listings(fit: SOM) -> list[Listing]:
    errors = pd.DataFrame(
        {"quantization": fit.quantization_error, "topographic": fit.topographic_error}, [""]
    )
    headings = ["x", "y", *terms("N", "Cluster", "Distance to Neighbors")]
    return [
        Listing(Term("Errors of the Map"), errors, "", terms("Quantization", "Topographic")),
        Listing(Term("Units"), fit.units, Term("Unit"), headings, False),
        Listing(Term("Codes"), fit.codes, Term("Unit"), None, False),
    ]


@draw.register
def _draw_map(fit: SOM, ax: Axes, say: Say, which: Hashable = "distances") -> None:
    """Draw the map, with each unit's number of cases, and heavy lines between the `k` clusters.

    Parameters
    ----------
    which : {"distances", "counts", "clusters"} or a column's name, default "distances"
        What colours a unit: the mean distance to the adjacent codes, its number of cases, its
        cluster, or its code's value of that variable.
    """
    from matplotlib.collections import LineCollection, PolyCollection

    places, clusters = fit.units[["x", "y"]].to_numpy(), fit.units["cluster"].to_numpy()
    corners = 6 if fit.settings["topo"] == "hexagonal" else 4
    angles, reach = np.pi * (2 * np.arange(corners) + 1) / corners, 0.5 / np.cos(np.pi / corners)
    outline = reach * np.column_stack([np.cos(angles), np.sin(angles)])
    cells = PolyCollection(places[:, None] + outline, edgecolors="#BBBBBB", lw=0.8)
    ax.add_collection(cells)
    if which in fit.codes.columns:
        column = fit.codes.columns.get_indexer_for([which])[0]
        cells.set(array=fit.codes.iloc[:, column], cmap="viridis")
        add_scale(ax, cells, say(variable_names(fit.codes.columns)[column]))
    elif (which := match_option("which", which, [*_SHADINGS, "clusters"])) == "clusters":
        cells.set_facecolor(cluster_colours(len(fit.size))[clusters - 1].tolist())
    else:
        cells.set(array=fit.units[_SHADINGS[which][0]], cmap=_SHADINGS[which][1])
        add_scale(ax, cells, say(Term("N" if which == "counts" else "Distance to Neighbors")))
    if "k" in fit.settings:
        borders = _borders(places, clusters, reach)
        ax.add_collection(LineCollection(borders, colors="#D55E00", lw=2.5, capstyle="round"))
    if len(places) <= _MOST_NUMBERED:
        cells.update_scalarmappable()
        lightness = np.asarray(cells.get_facecolor())[:, :3] @ [0.3, 0.6, 0.1]
        for (across, up), count, light in zip(places, fit.units["count"], lightness, strict=True):
            ink = "k" if light > 0.5 else "w"
            ax.text(across, up, count or "", ha="center", va="center", size=8, color=ink)
    ax.set(aspect="equal", xticks=[], yticks=[], frame_on=False)
    ax.margins(0.01)
    ax.autoscale_view()


def _borders(places: Any, clusters: Any, reach: float) -> list[Any]:
    from scipy.spatial import KDTree

    pairs = KDTree(places).query_pairs(1.01, output_type="ndarray")
    first, second = places[pairs[clusters[pairs[:, 0]] != clusters[pairs[:, 1]]].T]
    half = (second - first)[:, ::-1] * [-1, 1] * np.sqrt(reach**2 - 0.25)
    return list(np.stack([(first + second) / 2 - half, (first + second) / 2 + half], axis=1))
