"""Reading the cases and the radii, and giving new cases the cluster of the nearest one."""

import math
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.alignment import refuse_reordered
from statclust._core.arguments import finite_number
from statclust._core.frames import (
    Floats,
    matching_columns,
    numeric_table,
    require_complete,
    require_predictable,
)
from statclust._core.naming import name_items
from statclust._errors import StatclustError
from statclust.distance import (
    Dist,
    Index,
    index_of_distances,
    index_of_points,
    nearest_rows,
)
from statclust.hierarchy import unusable_distances


def indexed_cases(x: Any, job: str, widen: bool = True) -> tuple[Index, pd.Index]:
    """The cases ready for searching, and their labels."""
    if not isinstance(x, Dist):
        table = require_complete(numeric_table(x), job)
        return index_of_points(table.values, widen), table.index
    if not np.isfinite(x.values.max(initial=0.0)):
        raise unusable_distances(x)
    if x.values.min(initial=0.0) < 0:
        rows = name_items("row", x.index, x.pair_at(int(x.values.argmin())))
        raise StatclustError(
            f"{job} cannot use the negative distance between {rows}. If these are similarities, "
            "subtract them from their maximum."
        )
    return index_of_distances(x), x.index


def radius(argument: str, value: object) -> float:
    """A distance, which may be infinite."""
    if isinstance(value, float) and value == math.inf:
        return math.inf
    return finite_number(argument, value, at_least=0)


def nearest_clusters(
    cluster: pd.Series, newdata: Any, data: Any, reach: float | Floats
) -> pd.Series:
    """A new case is noise beyond `reach`, which is one radius or one for each fitted case."""
    if newdata is None:
        return cluster.copy()
    if data is None or isinstance(data, Dist) or isinstance(newdata, Dist):
        raise StatclustError(
            "predict() needs the coordinates of the new cases and of those that were clustered: "
            "predict(fit, newdata, data)."
        )
    old = require_complete(numeric_table(data, "data"), "predict()")
    if len(old.index) != len(cluster):
        raise StatclustError(
            f"data must be the {len(cluster)} rows that were clustered, but has {len(old.index)}."
        )
    refuse_reordered(cluster.index, old.index, "data and the fit")
    new = require_predictable(matching_columns(newdata, old.columns, "newdata"))
    members = np.flatnonzero(cluster)
    if not len(members):
        return pd.Series(0, new.index)
    found, squares = nearest_rows(index_of_points(old.values[members]), new.values)
    nearest = members[found]
    # R squares a common radius and takes roots for the cases' own. The last bit decides ties.
    if isinstance(reach, np.ndarray):
        is_reached = np.sqrt(squares) <= reach[nearest]
    else:
        is_reached = squares <= reach * reach
    return pd.Series(np.where(is_reached, cluster.to_numpy()[nearest], 0), new.index)
