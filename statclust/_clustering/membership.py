"""The one reader of cluster labels.

Clusters are text, or whole numbers from 1. Noise is 0, and a case with no label is unassigned. A
negative number is refused: beside -1, a 0 could be either noise or scikit-learn's first cluster.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.alignment import are_numbers_and_text
from statclust._core.factors import as_factor, lined_up
from statclust._core.frames import Ints, Mask, as_frame, as_series, is_numeric
from statclust._core.labelled import numbered_axis
from statclust._core.result import Result
from statclust._entry.keywords import suggestion
from statclust._errors import StatclustError
from statclust._rformat import label_text
from statclust.distance import Dist

_KEYS = ("cluster", "clustering", "partition")


@dataclass(frozen=True)
class Membership:
    #: Each case's place in `categories`, from 0. An unassigned case has -1.
    codes: Ints
    #: The labels that have cases. Noise is one of them.
    categories: pd.Index
    #: The same, unless the labels were plain numbers from 1.
    _factor: pd.Categorical | None = None

    @cached_property
    def factor(self) -> pd.Categorical:
        """Each case's label as it was given."""
        if self._factor is None:
            return pd.Categorical.from_codes(self.codes, self.categories, validate=False)
        return self._factor

    @cached_property
    def labels(self) -> Ints:
        """Each case's place in `levels`, from 1. Noise is 0, and an unassigned case -1."""
        if self._factor is None:
            return self.codes + 1
        is_cluster = self._are_clusters()
        return np.append(is_cluster.cumsum() * is_cluster, -1)[self.codes]

    @cached_property
    def levels(self) -> pd.Index:
        """The clusters that have cases, as the user names them."""
        if self._factor is None:
            return self.categories
        levels = self.categories[self._are_clusters()]
        return levels.astype(np.int64) if _are_numbers(self.categories) else levels

    def _are_clusters(self) -> Mask:
        if _are_numbers(self.categories):
            return self.categories.to_numpy(np.float64) != 0
        return np.array([label_text(x) != "0" for x in self.categories.tolist()], dtype=bool)


def _are_numbers(levels: pd.Index) -> bool:
    return is_numeric(levels) and levels.inferred_type != "boolean"


def cases_frame(data: Any, job: str) -> pd.DataFrame:
    if isinstance(data, Dist):
        raise StatclustError(f"{job} needs cases by variables, not distances.")
    return as_frame(data, "data")


def column_position(frame: pd.DataFrame, name: Any, argument: str) -> int:
    found = [place for place, column in enumerate(frame.columns) if column == name]
    if len(found) != 1:
        hint = "" if found else suggestion(name, map(str, frame.columns))
        raise StatclustError(
            f"{argument} names {name!r}, but data has {len(found) or 'no'} columns of that "
            f"name.{hint}"
        )
    return found[0]


def split_clusters(frame: pd.DataFrame, clusters: Any) -> tuple[pd.DataFrame, Membership]:
    """The data without the column that holds the clusters, if one does, and the clusters."""
    is_name = pd.api.types.is_scalar(clusters) and clusters is not None
    if is_name:
        clusters = frame.iloc[:, column_position(frame, clusters, "clusters")]
    found = read_clusters(clusters, frame.index)
    if not isinstance(clusters, pd.Series):
        return frame, found
    is_own = [
        name == clusters.name and frame.iloc[:, place].equals(clusters)
        for place, name in enumerate(frame.columns)
    ]
    return frame.loc[:, ~np.array(is_own, dtype=bool)], found


def clusters_of(x: Any) -> Any:
    """A result's `cluster`, a dict's, or else `x` itself."""
    if isinstance(x, (pd.Series, np.ndarray)):
        return x
    if isinstance(x, Mapping):
        return next((x[key] for key in _KEYS if key in x), x)
    if not isinstance(x, Result):
        return x
    if (found := getattr(x, "cluster", None)) is None:
        raise StatclustError(
            f"The {type(x).__name__} has no clusters. Cut a tree first, with cutree(), and an "
            "OPTICS ordering with extract_dbscan() or extract_xi()."
        )
    return found


def read_clusters(
    clusters: Any, index: pd.Index | None, argument: str = "clusters", advice: str = ""
) -> Membership:
    """One label for each row of `index`, or in their own order if that is None."""
    clusters = clusters_of(clusters)
    if found := numbered_from_one(clusters, index):
        return found
    if pd.api.types.is_scalar(clusters):
        raise StatclustError(
            f"{argument} must be a vector or a result with a cluster component, not {clusters!r}."
        )
    values = as_series(clusters, argument) if index is None else lined_up(clusters, index, argument)
    factor = as_factor(values, drop=True)
    if _are_numbers(factor.categories):
        numbers = factor.categories.to_numpy(dtype=np.float64)
        if (wrong := ~np.isfinite(numbers) | (numbers != np.floor(numbers))).any():
            raise StatclustError(
                f"{argument} must be whole numbers or text, but has {numbers[wrong][0]:g}."
            )
        if (numbers < 0).any():
            raise StatclustError(
                f"{argument} has {numbers.min():g}, but clusters run from 1 and noise is 0. "
                f"Add 1 to scikit-learn's labels, or replace SPSS's -1 for outliers by 0.{advice}"
            )
    return Membership(factor.codes.astype(np.int64), factor.categories, factor)


def numbered_from_one(clusters: Any, index: pd.Index | None) -> Membership | None:
    """What nearly every method gives: the numbers 1 to k, all in use, in the rows' own order."""
    if type(clusters) is pd.Series and (
        index is None or are_numbers_and_text(clusters.index, index) or clusters.index.equals(index)
    ):
        clusters = clusters.values
    if type(clusters) is not np.ndarray or clusters.dtype != np.int64 or clusters.ndim != 1:
        return None
    n, codes = len(clusters), clusters - 1
    # Read without a sign, a negative number is huge.
    if not n or (index is not None and n != len(index)) or codes.view(np.uint64).max() >= n:
        return None
    count = len(sizes := np.bincount(codes))
    return Membership(codes, numbered_axis(count)) if np.count_nonzero(sizes) == count else None
