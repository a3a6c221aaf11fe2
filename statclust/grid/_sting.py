"""`sting`: its hierarchy of cells, their statistics, and the queries that they answer."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from statclust._clustering.cases import coordinates
from statclust._clustering.pilot import pilot_of
from statclust._clustering.result import common_parts
from statclust._clustering.views import Listing, own_listings
from statclust._core.alignment import refuse_reordered
from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.frames import Floats, Ints, NumericTable, as_frame, numeric_vector
from statclust._core.types import Data
from statclust._entry.keywords import suggestion
from statclust._errors import StatclustError
from statclust.grid._cells import OUTSIDE, Grid, extremes, places_of, require_few_cells, strides
from statclust.grid._defaults import grid_for_groups, least_cases, usual_grid, usual_threshold
from statclust.grid._regions import Regions, looked_up, numbered_regions, regions_listing
from statclust.reporting import Term, terms

_MOST_LEVELS = 24
DISTRIBUTIONS = ("none", "normal", "uniform")
_NONE, _NORMAL, _UNIFORM = range(3)
_BINS, _FEWEST_TESTED, _SIGNIFICANCE = 5, 20, 0.05
# The paper's limit on the share of cases that may conflict with their parent's distribution.
_MOST_CONFLICTING = 0.05


class Sting(Regions):
    """The regions that `sting` or a query finds, and the hierarchy of cells behind them.

    Its `grid` is that of the bottom level, which has the smallest cells.

    Attributes
    ----------
    hierarchy : list of DataFrame
        A table for each level, from the single cell at the top. It has a row for each cell that
        holds cases. The columns give the cell's number of cases ``n`` and its ``parent``, and each
        attribute's ``mean``, ``sd``, ``min``, ``max`` and ``distribution``, which is ``"normal"``,
        ``"uniform"`` or ``"none"``.
    examined : int
        How many cells the query looked at.
    """

    hierarchy: list[pd.DataFrame]
    examined: int

    method: ClassVar = "STING"

    def query(
        self,
        density: float | None = None,
        where: Mapping[Any, Sequence[float | None]] | None = None,
        share: float = 0.5,
        min_area: float = 0,
        confidence: float = 0.9,
    ) -> "Sting":
        """Find the regions that are dense enough, and whose attributes lie in given ranges.

        The answer comes from the cells' statistics, not from the cases' own attributes. The search
        goes down the hierarchy, and skips all that lies under a cell which cannot qualify.

        Parameters
        ----------
        density : float, optional
            The least number of cases per unit of area or volume that a cell must have. By default
            it is the fit's own.
        where : dict, optional
            A low and a high end for some of the attributes, such as ``{"price": (400, None)}``,
            where None leaves that end open. With it, cells that only touch a region do not join it.
            By default the attributes play no part.
        share : float, default 0.5
            The least share of a cell's cases, above 0 and at most 1, that must lie in each range.
        min_area : float, default 0
            Regions with a smaller area or volume than this are dropped.
        confidence : float, default 0.9
            The level of the confidence interval for a cell's share. A cell is kept if the upper
            limit reaches `share`, so a higher level keeps more of the doubtful cells.

        Returns
        -------
        Sting
            A new result, whose clusters are the regions that qualify. All other cases are noise.
        """
        settings = {
            name: self.settings[name] for name in ("levels", "density", "min_cases", "border")
        }
        if density is not None:
            settings["density"] = finite_number("density", density, at_least=0)
        ranges = _ranges(where, self.hierarchy[0])
        share = finite_number("share", share, above=0, at_most=1)
        confidence = finite_number("confidence", confidence, above=0, below=1)
        if ranges:
            text = ", ".join(
                f"{name} from {low:g} to {high:g}" for name, (low, high) in ranges.items()
            )
            settings |= {"where": text, "share": share, "confidence": confidence}
        if finite_number("min_area", min_area, at_least=0):
            settings["min_area"] = min_area
        data = coordinates(self.data, "query()")
        return _answer(data, self.grid, self.hierarchy, ranges, settings)


def sting(
    x: Data,
    levels: int | None = None,
    density: float | None = None,
    attributes: Data | None = None,
    min_cases: int | None = None,
    border: bool = True,
) -> Sting:
    """Find dense regions from a hierarchy of grid cells that summarise the cases (STING).

    The top of the hierarchy is one cell that holds all the cases, and each level below halves the
    cells along every axis. A cluster is a region of dense cells that touch at the bottom level.
    Cases outside the clusters are noise, which is cluster 0. For two columns, the plot shades the
    regions.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values. These are the coordinates
        that the grid divides.
    levels : int, optional
        The number of levels below the top, so that the bottom has ``2 ** levels`` cells along each
        axis. By default the cells are as small as they can be while a typical case's cell is still
        well filled.
    density : float, optional
        The least number of cases per unit of area or volume that makes a cell dense. By default it
        is about the average.
    attributes : DataFrame or array, optional
        Other numeric measurements of the same cases, which each cell summarises for `Sting.query`.
        By default the coordinates are summarised.
    min_cases : int, optional
        A region with fewer cases than this is noise. By default it is 2% of the number of cases or
        the square root of that number, whichever is less, and at least 2.
    border : bool, default True
        Whether the cases in a sparse cell that touches a cluster join it. With ``False`` they are
        noise.

    Returns
    -------
    Sting
        Each case's `cluster`, the `regions` and the `hierarchy`. Its `query` method finds other
        regions.

    See Also
    --------
    wavecluster : Dense regions of a smoothed grid.
    clique : Dense regions in subsets of many columns.

    Notes
    -----
    R has no namesake. If you give neither `levels` nor `density`, and wide gaps part the cases into
    groups, the two are chosen to find those groups, and some columns may be left uncut. If no
    choice finds them, an error asks for `levels` and `density`. See :doc:`/how-to/classical`.

    References
    ----------
    Wang, Yang and Muntz (1997), *Proceedings of VLDB*, 186-195.

    Examples
    --------
    >>> x = sc.rnorm(1000, [0, 0, 10, 10], seed=1).reshape(-1, 2)
    >>> fit = sc.sting(x)
    >>> len(fit.size), len(fit.query(where={0: (5, None)}).size)
    (2, 1)
    """
    table = coordinates(x, "sting()")
    values, ends, n = table.values, extremes(table.values), len(table.index)
    measured = table if attributes is None else _attributes(attributes, table.index)
    min_cases = least_cases(n, min_cases)
    border = flag("border", border)
    density = None if density is None else finite_number("density", density, at_least=0)
    if levels is None:
        ends, sides = usual_grid(values, min_cases)
    else:
        sides = np.array(2 ** min(whole_number("levels", levels, 1), _MOST_LEVELS + 1))
        require_few_cells(ends, int(sides), "Lower levels, or use fewer columns.")
    fit = _fitted(table, measured, Grid.over(ends, sides), density, min_cases, border)
    if levels is None and density is None and not (pilot := pilot_of(table)).accepts(fit.cluster):
        request = "Give sting() levels and density, or fewer columns."
        ends, sides, count = grid_for_groups(
            values, pilot, sides, partial(_counted, values), request
        )
        grid = Grid.over(ends, sides)
        return _fitted(table, measured, grid, count / _volume(grid), min_cases, border)
    return fit


def _counted(x: Floats, ends: Floats, sides: Ints) -> tuple[Grid, Ints, pd.Series]:
    own = (grid := Grid.over(ends, sides)).cells(x)
    return grid, own, pd.Series(own[own != OUTSIDE]).value_counts().sort_index()


def _volume(grid: Grid) -> float:
    if not 1e-300 < grid.volume < 1e300:
        raise StatclustError("The cells' volume is too large or too small to compute. Rescale x.")
    return grid.volume


def _fitted(
    table: NumericTable,
    measured: NumericTable,
    grid: Grid,
    density: float | None,
    min_cases: int,
    border: bool,
) -> Sting:
    levels, volume = max((max(grid.shape) - 1).bit_length(), 1), _volume(grid)
    is_inside = (own := grid.cells(table.values)) != OUTSIDE
    measured, (owners, cells) = measured.rows(is_inside), pd.factorize(own[is_inside], sort=True)
    if density is None:
        at_cases = np.bincount(owners)[owners].astype(np.float64)
        density = max(usual_threshold(at_cases, math.prod(grid.shape)), min(len(own), 2)) / volume
    settings = {"levels": levels, "density": density, "min_cases": min_cases, "border": border}
    return _answer(
        table, grid, _hierarchy(measured, owners, cells, grid.shape, levels), {}, settings
    )


def _attributes(given: Any, index: pd.Index) -> NumericTable:
    table = coordinates(as_frame(given, "attributes"), "sting()")
    if len(table.index) != len(index):
        raise StatclustError(f"attributes has {len(table.index)} rows, and x has {len(index)}.")
    refuse_reordered(table.index, index, "x and attributes")
    return table


def _hierarchy(
    measured: NumericTable, owners: Ints, cells: Ints, shape: tuple[int, ...], levels: int
) -> list[pd.DataFrame]:
    counts, frames = np.bincount(owners), []
    summaries = [of_cases(np.ascontiguousarray(column), owners) for column in measured.values.T]
    for _ in range(levels + 1):
        coarser = tuple((side + 1) // 2 for side in shape)
        parents = places_of(cells, shape) // 2 @ strides(coarser)
        columns: dict[tuple[Any, str], Any] = {("cell", "n"): counts, ("cell", "parent"): parents}
        for name, summary in zip(measured.columns, summaries, strict=True):
            columns |= {(name, field): x for field, x in zip(Summary._fields, summary, strict=True)}
            columns[name, "distribution"] = pd.Categorical.from_codes(
                summary.distribution, DISTRIBUTIONS
            )
        frames.append(pd.DataFrame(columns, cells))
        owners, cells = pd.factorize(parents, sort=True)
        summaries = [of_children(summary, counts, owners) for summary in summaries]
        counts, shape = np.bincount(owners, counts).astype(np.int64), coarser
    return frames[::-1]


def _ranges(where: Any, top: pd.DataFrame) -> dict[Any, tuple[float, float]]:
    if where is None:
        return {}
    if not isinstance(where, Mapping):
        raise StatclustError('where must be a dict of ranges, such as {"price": (400, None)}.')
    names, ranges = [name for name, field in top.columns if field == "mean"], {}
    for name, given in where.items():
        if name not in names:
            close = suggestion(name, map(str, names))
            raise StatclustError(f"where names {name!r}, which is not an attribute.{close}")
        ends = numeric_vector(given, f"The range of {name}")
        if len(ends) != 2 or ends[0] > ends[1]:
            raise StatclustError(f"The range of {name} must be its low and its high end, or None.")
        low, high = np.where(np.isnan(ends), [-np.inf, np.inf], ends).tolist()
        ranges[name] = (low, high)
    return ranges


def _answer(
    table: NumericTable,
    grid: Grid,
    hierarchy: list[pd.DataFrame],
    ranges: dict[Any, tuple[float, float]],
    settings: dict[str, Any],
) -> Sting:
    # The density may have come from a whole count, which rounding must not put out of reach.
    needed, share = settings["density"] * grid.volume * (1 - 1e-12), settings.get("share", 1)
    relevant, examined = hierarchy[0], 0
    for level in hierarchy:
        cells = level[level["cell", "parent"].isin(relevant.index)]
        counts, examined = cells["cell", "n"].to_numpy(), examined + len(cells)
        is_relevant = counts >= needed
        for name, (low, high) in ranges.items():
            shares = largest_share(cells[name], counts, low, high, settings["confidence"])
            # Above the bottom, it is enough that one cell's worth of the cases could be in range.
            least = share * (counts if level is hierarchy[-1] else max(needed, 1))
            is_relevant &= shares * counts >= least
        relevant = cells[is_relevant]
    own, min_cells = grid.cells(table.values), settings.get("min_area", 0) / grid.volume
    # A cell beside the region has not been shown to meet a condition on its attributes.
    border = settings["border"] and not ranges
    lookup = numbered_regions(
        relevant["cell", "n"], own, grid.shape, border, settings["min_cases"], min_cells
    )
    return Sting(
        *common_parts(table, looked_up(lookup, own), **settings), grid, lookup, hierarchy, examined
    )


class Summary(NamedTuple):
    """By cell. `sd` has the divisor n, as in the paper."""

    mean: Floats
    sd: Floats
    min: Floats
    max: Floats
    distribution: Ints


def pooled(parts: Summary, counts: Ints, owners: Ints) -> Summary:
    """The cells that own these `parts`, from the parts' summaries alone."""
    totals = np.bincount(owners, counts)
    low, high = np.full(len(totals), np.inf), np.full(len(totals), -np.inf)
    np.minimum.at(low, owners, parts.min)
    np.maximum.at(high, owners, parts.max)
    mean = low + np.bincount(owners, counts * (parts.mean - low[owners])) / totals
    gaps = parts.mean - mean[owners]
    sd = np.sqrt(np.bincount(owners, counts * (parts.sd**2 + gaps**2)) / totals)
    return Summary(mean, sd, low, high, np.full(len(totals), _NONE))


def of_cases(values: Floats, owners: Ints) -> Summary:
    """A cell's distribution is the likelier by a chi-square test, unless that rejects both."""
    from scipy.special import chdtrc, ndtr

    cells = pooled(
        Summary(values, np.zeros(1), values, values, owners),
        np.ones(len(values), dtype=np.int64),
        owners,
    )
    counts, is_varied = np.bincount(owners), cells.sd > 0
    spreads, spans = (np.where(is_varied, x, 1)[owners] for x in (cells.sd, cells.max - cells.min))
    fits = [np.full(len(counts), _SIGNIFICANCE)]
    # A mean and an sd cost two degrees of freedom. The extremes are known too closely to cost any.
    for levels, freedom in (
        (ndtr((values - cells.mean[owners]) / spreads), _BINS - 3),
        ((values - cells.min[owners]) / spans, _BINS - 1),
    ):
        bins = owners * _BINS + np.minimum((levels * _BINS).astype(np.int64), _BINS - 1)
        observed = np.bincount(bins, minlength=len(counts) * _BINS).reshape(-1, _BINS)
        chisq = (observed**2).sum(axis=1) * _BINS / counts - counts
        fits.append(chdtrc(freedom, np.maximum(chisq, 0)) * is_varied * (counts >= _FEWEST_TESTED))
    return cells._replace(distribution=np.argmax(fits, axis=0))


def of_children(children: Summary, counts: Ints, owners: Ints) -> Summary:
    """The commonest distribution, unless the children's differ from it or from each other."""
    cells, totals = pooled(children, counts, owners), np.bincount(owners, counts)
    votes = np.bincount(owners * 3 + children.distribution, counts, 3 * len(totals))
    commonest, sd = votes.reshape(-1, 3).argmax(axis=1), cells.sd[owners]
    allowed = sd * (0.1 + 3 / np.sqrt(counts))
    is_alike = (np.abs(children.mean - cells.mean[owners]) <= allowed) & (
        np.abs(children.sd - sd) <= allowed
    )
    conflicts = np.where(
        is_alike, counts * (children.distribution != commonest[owners]), totals[owners]
    )
    is_mixed = np.bincount(owners, conflicts) > _MOST_CONFLICTING * totals
    return cells._replace(distribution=np.where(is_mixed, _NONE, commonest))


def largest_share(
    cells: pd.DataFrame, counts: Ints, low: float, high: float, confidence: float
) -> Floats:
    """An upper confidence limit on the share of each cell's cases from `low` to `high`."""
    from scipy.special import ndtr, ndtri

    mean, sd, least, most = (cells[name].to_numpy() for name in Summary._fields[:4])
    kind = cells["distribution"].cat.codes.to_numpy()
    with np.errstate(all="ignore"):
        normal = ndtr((high - mean) / sd) - ndtr((low - mean) / sd)
        uniform = (np.minimum(high, most) - np.maximum(low, least)) / (most - least)
        share = np.clip(np.where(kind == _NORMAL, normal, uniform), 0, 1)
        # Wilson's limit, which stays above a share of zero.
        z = ndtri((1 + confidence) / 2) / np.sqrt(counts)
        limit = (share + z * z / 2 + z * np.sqrt(share * (1 - share) + z * z / 4)) / (1 + z * z)
        # With no known distribution, Cantelli's inequality bounds the share beyond a gap.
        gaps = np.maximum(np.maximum(low - mean, mean - high), 0)
        limit = np.where(kind == _NONE, 1 / (1 + (gaps / sd) ** 2), limit)
    return np.select(
        [(low <= least) & (most <= high), (most < low) | (high < least)], [1, 0], limit
    )


@own_listings.register
def _sting_listings(fit: Sting) -> list[Listing]:
    rows = [(len(level), level["cell", "n"].max()) for level in fit.hierarchy]
    levels = pd.DataFrame(rows, [*map(str, range(len(rows)))], ["occupied", "fullest"])
    headings = terms("Occupied Cells", "Most Cases in a Cell")
    return [regions_listing(fit), Listing(Term("Hierarchy"), levels, Term("Level"), headings)]
