"""Where EM starts: the rows that `initialization` picks, and their first groups.

The groups are cuts of a model-based tree, or quantiles if there is one variable.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import match_option
from statclust._core.decompositions import eigen, right_singular
from statclust._core.extended import column_means, column_sums
from statclust._core.frames import Floats, Ints, Mask, as_series, numeric_table, numeric_vector
from statclust._core.memory import require_memory
from statclust._core.work import Progress, row_ranges
from statclust._errors import StatclustError
from statclust.base import Stream
from statclust.models._mclust.settings import entries
from statclust.models._mclust.start_kernels import Groups, merge_groups

#: With more rows than this, the start is from a random sample of as many.
LARGEST_START = 2000
TRANSFORMATIONS = ["VARS", "STD", "SPH", "PCS", "PCR", "SVD"]
_EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Initialization:
    """Rows are positions among the complete ones."""

    use: str
    pairs: Ints | None
    #: The rows that are grouped, in order.
    rows: Ints
    is_subset: bool
    noise: Ints | None

    def partitions(self, x: Floats, counts: list[int], verbose: bool) -> dict[int, Ints]:
        """The group of each of `rows`, for each count that there are enough of them for."""
        counts = [g for g in counts if 0 < g <= len(self.rows)]
        pairs, is_wide, x = self.pairs, x.shape[0] <= x.shape[1], x[self.rows]
        if counts in ([], [1]):
            return {g: np.zeros(len(x), dtype=np.int64) for g in counts}
        if pairs is None and x.shape[1] == 1:
            return {g: quantile_classes(x[:, 0], g) for g in counts}
        if pairs is None:
            pairs = merge_pairs(transformed(x, self.use), is_wide, verbose)
        return {g: cut(pairs, g) for g in counts}


def checked_initialization(given: Any, complete: Mask, stream: Stream) -> Initialization:
    found = entries("initialization", given, ["hc_pairs", "subset", "noise", "hc_use"])
    use = match_option("hc_use", found.get("hc_use", "SVD"), TRANSFORMATIONS)
    n = int(complete.sum())
    noise = _rows("noise", found["noise"], complete) if "noise" in found else None
    subset = None
    if "subset" in found and "hc_pairs" not in found:
        subset = _rows("subset", found["subset"], complete)
    elif n > LARGEST_START and "hc_pairs" not in found:
        subset = stream.without_replacement(n, LARGEST_START)
    rows = np.arange(n) if subset is None else subset
    if noise is not None:
        rows = rows[~np.isin(rows, noise)]
    if len(rows) == 0:
        raise StatclustError("initialization leaves no row outside the noise to start from.")
    pairs = _pairs(found["hc_pairs"], len(rows)) if "hc_pairs" in found else None
    return Initialization(use, pairs, rows, subset is not None, noise)


def _rows(name: str, given: Any, complete: Mask) -> Ints:
    """True and False for each row of the data, or row numbers from 1."""
    values, n = numeric_vector(given, name), len(complete)
    if pd.api.types.infer_dtype(as_series(given)) == "boolean":
        if len(values) != n:
            raise StatclustError(f"{name} must have True or False for each of {n:,} rows.")
        values = np.arange(1.0, n + 1, dtype=np.float64)[values == 1]
    if len(values) == 0 or not np.isin(values, np.arange(1, n + 1)).all():
        raise StatclustError(f"{name} must pick at least one row, by numbers from 1 to {n:,}.")
    positions = values.astype(np.int64) - 1
    return (np.cumsum(complete) - 1)[positions[complete[positions]]]


def _pairs(given: Any, n: int) -> Ints:
    pairs = np.sort(numeric_table(given, "hc_pairs").values, axis=0)
    if pairs.shape == (2, n - 1):
        # Each row but the first is absorbed once, by an earlier row that is still there.
        absorbed_at = dict(zip(pairs[1], range(n - 1), strict=True)) | {1: n}
        leaders_remain = all(absorbed_at.get(row, 0) > step for step, row in enumerate(pairs[0]))
        if leaders_remain and sorted(pairs[1]) == list(range(2, n + 1)):
            return pairs.astype(np.int64)
    raise StatclustError(
        f"hc_pairs must have 2 rows and {n - 1:,} columns, as from R's hc(): for each merge, the "
        "first row of each group, counted from 1."
    )


def hypervolume(x: Floats) -> float:
    """R's ``hypvol``: the smaller of the boxes along the variables and the principal axes."""
    scores = x @ eigen(np.atleast_2d(np.cov(x, rowvar=False)))[1]
    with np.errstate(over="ignore"):
        volume = float(min(np.ptp(x, axis=0).prod(), np.ptp(scores, axis=0).prod()))
    if not 1e-300 < volume < 1e300:
        raise StatclustError(
            f"The noise cannot be spread over data whose volume is {volume:g}. Drop constant "
            "columns, and scale the others."
        )
    return volume


def transformed(x: Floats, use: str) -> Floats:
    """Scrucca and Raftery (2015). Constant columns are left out, since they cannot be scaled."""
    if use == "VARS":
        return x
    varies = np.ptp(x, axis=0) > 1e-150
    if not varies.any():
        return x
    z = x[:, varies] - column_means(x[:, varies])
    if use != "PCS":
        z /= np.sqrt(column_sums(z * z) / (len(z) - 1))
    if use == "STD":
        return z
    if use == "SPH":
        values, vectors = right_singular(z.T @ z / len(z))
    else:
        values, vectors = right_singular(z)
    scores = z @ vectors
    if use in ("PCS", "PCR"):
        return scores
    return scores * (1 / np.sqrt(np.where(values > 0, values, np.inf)))


def merge_pairs(x: Floats, spherical: bool, verbose: bool) -> Ints:
    """R's ``hc``, "EII" or "VVV": a column for each merge, with each group's first row, from 1."""
    n, d = x.shape
    require_memory(
        n * n // 2 + 2 * d * d,
        f"The hierarchical start for {n:,} rows and {d:,} columns",
        'Give a smaller initialization={"subset": ...}.',
    )
    ridge = max(float(np.square(x - x.mean(axis=0)).mean()), _EPSILON)
    groups = Groups(
        first_case=np.arange(1, n + 1),
        sizes=np.ones(n, dtype=np.int64),
        means=np.array(x, order="C"),
        traces=np.zeros(n),
        scores=np.full(n, math.log(ridge)),
        first_rows=np.zeros((n, d)),
        costs=np.empty(n * (n - 1) // 2),
        nearest=np.zeros(n, dtype=np.int64),
        newest=np.array([-1]),
        newest_root=np.zeros((d, d)),
        root=np.zeros((d, d)),
        gap=np.zeros(d),
        row=np.zeros(d),
        spherical=spherical,
    )
    pairs = np.empty((2, n - 1), dtype=np.int64)
    with Progress("mclust's start", n - 1) as progress:
        for first, last in row_ranges(n, n * (d + 20)):
            merge_groups(groups, ridge, pairs, first - n, last - n)
        for first, last in row_ranges(n - 1, n * (4 * d * d + 100)):
            merge_groups(groups, ridge, pairs, first, last)
            if verbose:
                progress.advance(last - first)
    return pairs


def cut(pairs: Ints, g: int) -> Ints:
    """Each row's group from 0, in order of appearance, when `g` are left."""
    n = pairs.shape[1] + 1
    leader = np.arange(n)
    for first, second in (pairs[:, : n - g].T[::-1] - 1).tolist():
        leader[second] = leader[first]
    return np.unique(leader, return_inverse=True)[1]


def quantile_classes(x: Floats, g: int) -> Ints:
    """`g` intervals between quantiles. With ties, R takes more quantiles and drops close ones."""
    ordered = np.sort(x)
    if len(distinct := np.unique(ordered)) < g:
        return np.searchsorted(distinct, x)
    count = g + 1
    while len(bounds := np.unique(_quantiles(ordered, count))) <= g:
        count += 1
    closest = np.argsort(np.diff(bounds), kind="stable")[: len(bounds) - g - 1]
    return np.searchsorted(np.delete(bounds, closest)[1:-1], x, side="right")


def _quantiles(ordered: Floats, count: int) -> Floats:
    """Evenly spaced, in R's arithmetic, since a case may lie exactly on one."""
    places = 1 + (len(ordered) - 1) * np.linspace(0, 1, count)
    below, above = (ordered[end(places).astype(int) - 1] for end in (np.floor, np.ceil))
    share = places - np.floor(places)
    return np.where(below == above, below, (1 - share) * below + share * above)
