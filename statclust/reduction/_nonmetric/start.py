"""What both methods start from and what they give: distances, and a configuration of points."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.alignment import same_labels
from statclust._core.arguments import cluster_count
from statclust._core.frames import Floats, NumericTable, numeric_table, require_complete
from statclust._core.result import Result
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, mark_matrix
from statclust.distance import Dist
from statclust.reduction._cmdscale import cmdscale, pair_name


class Configuration(Result):
    """Points that were moved until their stress stopped falling.

    Attributes
    ----------
    points : DataFrame
        The coordinates, with a row for each case.
    stress : float
        How badly the points' distances fit the given ones.
    initial_stress : float
        The stress of the points at the start.
    converged : bool
        False if the limit on iterations ended the search.
    """

    points: pd.DataFrame
    stress: float
    initial_stress: float
    converged: bool


def require_positive(d: Dist, job: str) -> None:
    if len(unusable := np.flatnonzero(d.values <= 0)):
        raise StatclustError(
            f"{job} needs distances above 0, but that between {pair_name(d, unusable[0])} is "
            f"{d.values[unusable[0]]:g}. Drop repeated cases first, with drop_duplicates()."
        )


def starting_points(d: Dist, y: Any, k: Any, job: str) -> Floats:
    k = cluster_count(k, d.size - 1, "one less than the cases")
    if y is None:
        if len(unusable := np.flatnonzero(~np.isfinite(d.values))):
            raise StatclustError(
                f"The distance between {pair_name(d, unusable[0])} is missing or infinite, so "
                f"{job} needs starting points as y."
            )
        points = cmdscale(d, k).to_numpy()
        if points.shape[1] < k:
            raise StatclustError(
                f"Classical scaling gives {job} no start in {k} dimensions. Use "
                f"k={points.shape[1]}, or give starting points as y."
            )
        return np.asarray(points)
    points = case_points(d, y, "y", job)
    if points.shape[1] != k:
        raise StatclustError(
            f"y has {points.shape[1]} columns, and k is {k}. Give k={points.shape[1]} too."
        )
    if (points == points[0]).all():
        raise StatclustError(f"The points of y are all the same, so {job} cannot start from them.")
    return points


def case_points(d: Dist, x: Any, argument: str, job: str) -> Floats:
    """A row for each case: by position, unless both have the same names in another order."""
    table: NumericTable = require_complete(numeric_table(x, argument), job)
    if len(table.index) != d.size:
        raise StatclustError(
            f"{argument} must have a row for each of the {d.size:,} cases, not "
            f"{len(table.index):,}."
        )
    if not is_default_axis(table.index) and same_labels(table.index, d.index):
        return table.values[table.index.get_indexer(d.index)]
    return table.values


def labelled(points: Floats, d: Dist) -> pd.DataFrame:
    return mark_matrix(pd.DataFrame(points, d.index, copy=True))
