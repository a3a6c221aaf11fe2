"""The base of these methods' results."""

from dataclasses import field
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.cases import Cases
from statclust._clustering.partition import Partition
from statclust._core.frames import Floats, Ints, NumericTable, matching_columns, require_predictable
from statclust._core.rows import group_means
from statclust._core.types import Data
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, mark_matrix
from statclust.distance import Dist

Parts = tuple[pd.Series, Ints, pd.DataFrame | None, pd.DataFrame | None, dict[str, Any]]


class Clustering(Partition):
    """The components and methods that the classical methods' results share.

    Attributes
    ----------
    cluster : Series
        Each case's cluster, from 1. Noise is 0.
    size : array
        Each cluster's number of cases. Noise is not counted.
    centers : DataFrame or None
        Each cluster's mean. It is None for a fit to distances or categories.
    data : DataFrame or None
        The cases themselves. It is None for a fit to distances or categories.
    settings : dict
        The arguments as they were used, with the defaults worked out.
    """

    cluster: pd.Series
    size: Ints = field()
    centers: pd.DataFrame | None
    data: pd.DataFrame | None
    settings: dict[str, Any]

    method: ClassVar[str]

    def predict(self, newdata: Data | None = None) -> pd.Series:
        """Assign new cases to the clusters, by the method's own rule.

        A method that has no such rule raises an error, and so does a fit to distances.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The new cases, scaled as the fitted ones were. Named columns are matched by name. By
            default the answer is for the fitted cases.

        Returns
        -------
        Series
            Each case's cluster, from 1. Noise is 0.
        """
        if newdata is None:
            return self.cluster.copy()
        table = self._new_cases(newdata)
        return pd.Series(self._assign(table.values), table.index)

    def _new_cases(self, newdata: Any) -> NumericTable:
        if self.data is None:
            raise StatclustError(
                "New cases cannot be placed in a fit that was made from distances."
            )
        return require_predictable(matching_columns(newdata, self.data.columns, "newdata"))

    def _with_cases(self, newdata: Any) -> pd.DataFrame:
        table = self._new_cases(newdata)
        return appended(pd.DataFrame(self.data), table.matrix(table.values))

    def _assign(self, x: Floats) -> Ints:
        raise StatclustError(
            f"{self.method} has no rule for new cases. Cluster them together with the others, or "
            "train lda() or qda() on the clusters."
        )


def common_parts(
    cases: Cases | pd.Index, labels: Ints, count: int | None = None, /, **settings: Any
) -> Parts:
    """The fields of `Clustering`, for `labels` from 1 to `count`. Settings of None are dropped."""
    settings = {name: value for name, value in settings.items() if value is not None}
    sizes = np.bincount(labels, minlength=(count or 0) + 1)[1:]
    if isinstance(cases, pd.Index | Dist):
        index = cases.index if isinstance(cases, Dist) else cases
        return pd.Series(labels, index), sizes, None, None, settings
    means = group_means(cases.values, labels, len(sizes) + 1)[1:]
    centers = mark_matrix(pd.DataFrame(means, from_one(len(sizes)), cases.columns))
    data = pd.DataFrame(cases.values, cases.index, cases.columns, copy=True)
    return pd.Series(labels, cases.index), sizes, centers, data, settings


def appended(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """Unnamed rows go on counting."""
    are_unnamed = is_default_axis(old.index) and is_default_axis(new.index)
    return pd.concat([old, new.set_axis(old.columns, axis=1)], ignore_index=are_unnamed)


def from_one(count: int) -> pd.RangeIndex:
    return pd.RangeIndex(1, count + 1)


def numbers_by_first_case(labels: Ints, count: int) -> Ints:
    """For groups 0 to `count` - 1, their numbers from 1 in order of appearance, or 0 if absent.

    A last entry of 0 is added, so that a label of -1 looks up noise.
    """
    numbers, present = np.zeros(count + 1, dtype=np.int64), pd.unique(labels[labels >= 0])
    numbers[present] = np.arange(1, len(present) + 1)
    return numbers


def by_first_case(labels: Ints) -> Ints:
    """Labels from 0, with -1 for noise, as clusters from 1 in order of their first case."""
    return numbers_by_first_case(labels, int(labels.max()) + 1)[labels]
