"""The `Dist` class, and turning it into a square matrix and back."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin

from statclust._core.alignment import refuse_reordered
from statclust._core.arguments import flag
from statclust._core.frames import (
    Floats,
    Ints,
    Mask,
    as_frame,
    is_vector,
    numeric_table,
    numeric_vector,
)
from statclust._core.memory import require_memory
from statclust._core.result import Result
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError, warn
from statclust._rformat import axis_labels, is_default_axis, mark_matrix
from statclust.distance._dist.kernels import row_offset
from statclust.reporting import Term

WITHOUT_DISTANCES = (
    "hclust_vector(x) builds a single, Ward, centroid or median tree without them, and kmeans() "
    "needs none; or cluster a random sample of the rows."
)


class Dist(Result, NDArrayOperatorsMixin):
    """Distances between the rows of a table, as R's ``dist`` object.

    Make one with `dist`, `daisy` or `as_dist`. ``np.asarray(d)`` is R's vector of distances, which
    is also SciPy's condensed form. Arithmetic such as ``d**2`` or ``1 - d`` gives a `Dist` again.

    Attributes
    ----------
    values : array of float
        The distances from row 1 to every later row, then those from row 2, and so on.
    index : Index
        The row labels of the data, with which later results are aligned.
    diag, upper : bool
        Whether printing shows the diagonal, and the upper triangle.
    method : str or None
        The name of the measure, if `dist` computed the distances.
    p : float or None
        The power of a Minkowski distance.
    infinite_in : str or None
        The columns in which the data had infinite values, if any. A method that cannot use the
        distances names them in its error.
    """

    values: Floats
    index: pd.Index
    diag: bool = False
    upper: bool = False
    method: str | None = None
    p: float | None = None
    infinite_in: str | None = None

    ndim: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if np.shape(self.values) != (pair_count(self.size),):
            raise StatclustError(
                f"{self.size} rows have {pair_count(self.size)} distances, not "
                f"{np.size(self.values)}. Make a Dist with dist() or as_dist()."
            )

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.index)

    @property
    def labels(self) -> list[str] | None:
        """The rows' names as text, or None if they have none."""
        return None if is_default_axis(self.index) else axis_labels(self.index)

    def to_frame(self) -> pd.DataFrame:
        """Give the full square matrix of distances.

        Returns
        -------
        DataFrame
            A row and a column for each case, with zeros on the diagonal.
        """
        n = self.size
        require_memory(n * n, f"A square matrix of {n:,} rows", "Use np.asarray(d), the triangle.")
        return pd.DataFrame(self.first_rows(n), self.index, self.index, copy=False)

    def first_rows(self, count: int) -> Floats:
        # The first `count` rows of the square matrix.
        n = self.size
        rows, above = np.zeros((count, n)), above_diagonal(n)[:count]
        rows[above] = given = self.values[: pair_count(n) - pair_count(n - count)]
        corner, within = rows[:, :count], above[:, :count]
        corner.T[within] = given if count == n else corner[within]
        return rows

    def rows(self, positions: Ints, columns: Ints | None = None) -> Floats:
        # These rows of the square matrix, or only these `columns` of them.
        n, others = self.size, np.arange(self.size) if columns is None else columns
        if n == 1:
            return np.zeros((len(positions), len(others)))
        low, high = np.minimum(positions[:, None], others), np.maximum(positions[:, None], others)
        return np.where(low == high, 0.0, self.values[low * (2 * n - low - 3) // 2 - 1 + high])

    def among(self, keep: Vector) -> Self:
        """Keep only the distances between some of the rows.

        Parameters
        ----------
        keep : sequence of bool
            True or False for each row, in the order of the data.

        Returns
        -------
        Dist
            The distances between the rows for which `keep` is true.
        """
        n, kept = self.size, np.asarray(keep, dtype=bool)
        if kept.shape != (n,):
            raise StatclustError(f"keep must be True or False for each of the {n} rows.")
        values, filled = np.empty(math.comb(np.count_nonzero(kept), 2)), 0
        for row in np.flatnonzero(kept).tolist():
            start = row_offset(n, row)
            part = self.values[start + row + 1 : start + n][kept[row + 1 :]]
            values[filled : filled + len(part)], filled = part, filled + len(part)
        return replace(self, values=values, index=self.index[kept])

    def pair_at(self, position: int) -> list[int]:
        # The positions of the two rows whose distance is values[position].
        n = self.size
        rows = np.arange(n - 1)
        row = int(np.searchsorted(rows * (2 * n - rows - 1) // 2, position, side="right")) - 1
        return [row, position - row_offset(n, row)]

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[float]:
        return iter(self.values)

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key) if isinstance(key, str) else self.values[key]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
        # A Dist is frozen, so "d **= 2" makes a new one.
        if any(isinstance(target, Dist) for target in kwargs.get("out", ())):
            del kwargs["out"]
        for item in inputs:
            if isinstance(item, Dist):
                refuse_reordered(self.index, item.index, "The two sets of distances")
        arrays = [item.values if isinstance(item, Dist) else item for item in inputs]
        if ufunc is np.power and method == "__call__" and not kwargs:
            # The operator squares by multiplying, as R does; a library's pow may differ by a bit.
            value = arrays[0] ** arrays[1]
        else:
            value = getattr(ufunc, method)(*arrays, **kwargs)
        same_kind = isinstance(value, np.ndarray) and value.dtype == np.float64
        if method == "__call__" and same_kind and value.shape == self.values.shape:
            return replace(self, values=value)
        return value


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


def above_diagonal(n: int) -> Mask:
    """The cells of a square that hold the distances, in order. Its rows overlap in memory."""
    line = np.zeros(2 * n + 1, dtype=bool)
    line[n + 1 :] = True
    return np.ndarray((n, n), bool, line, n, (-1, 1))


def require_room_for(n: int) -> None:
    require_memory(pair_count(n), f"Storing the distances between {n:,} rows", WITHOUT_DISTANCES)


def as_dist(m: Data | Dist, diag: bool | None = None, upper: bool | None = None) -> Dist:
    """Turn a square matrix, or SciPy's condensed vector, into distances.

    Use it for distances that were measured elsewhere. The example makes distances from
    correlations, which is a way to cluster variables.

    Parameters
    ----------
    m : DataFrame, array or Dist
        A square matrix, of which only the part below the diagonal is read, as in R. Its row labels
        name the cases, or else its column labels do. A vector holds the distances from row 1 to
        every later row, then those from row 2, and so on.
    diag, upper : bool, optional
        Whether printing shows the diagonal, and the upper triangle. By default it does not, unless
        `m` is a `Dist` that already shows them.

    Returns
    -------
    Dist
        The distances, for `hclust`, `pam` and the other methods that take them.

    See Also
    --------
    dist : Measure the distances between the rows of a table.
    as_matrix : Turn distances back into a square matrix.

    Notes
    -----
    In R, this is ``as.dist``.

    Examples
    --------
    >>> sc.as_dist(1 - sc.cor(sc.data("USArrests")))
                Murder   Assault  UrbanPop
    Assault  0.1981267
    UrbanPop 0.9304274 0.7411283
    Rape     0.4364212 0.3347588 0.5886588
    """
    if isinstance(m, Dist):
        return replace(
            m,
            diag=m.diag if diag is None else flag("diag", diag),
            upper=m.upper if upper is None else flag("upper", upper),
        )
    is_condensed = is_vector(m)
    values, index = _from_condensed(numeric_vector(m, "m")) if is_condensed else _from_square(m)
    shown = diag is not None and flag("diag", diag), upper is not None and flag("upper", upper)
    return Dist(values, index, *shown)


def _from_condensed(values: Floats) -> tuple[Floats, pd.Index]:
    n = (1 + math.isqrt(1 + 8 * len(values))) // 2
    if pair_count(n) != len(values):
        raise StatclustError(
            f"m has {len(values)} values, but the distances between n rows number n(n - 1)/2."
        )
    return values, pd.RangeIndex(n)


def _from_square(m: Data) -> tuple[Floats, pd.Index]:
    table = numeric_table(m, "m", "K")
    n, n_columns = table.values.shape
    if n != n_columns:
        raise StatclustError(
            f"m must be square, but has {n} rows and {n_columns} columns. "
            "For distances between the rows of a data table, use dist()."
        )
    require_room_for(n)
    values = table.values.T[above_diagonal(n)]
    if n > 1 and not _has_nonzero(values) and _has_nonzero(table.values[0, 1:]):
        warn(
            Term(
                "as_dist() reads the lower triangle, which is empty here. Pass the transpose, m.T."
            )
        )
    return values, table.columns if is_default_axis(table.index) else table.index


def _has_nonzero(values: Floats) -> bool:
    return bool(abs(values[0]) > 0 or (np.abs(values) > 0).any())


def as_matrix(x: Data | Dist) -> pd.DataFrame:
    """Turn distances into a square matrix, or a table into a matrix.

    The result is an ordinary DataFrame, which `rprint` lays out as R does a matrix.

    Parameters
    ----------
    x : Dist, DataFrame or array
        Distances, or any table. If the table's columns differ in type, they are all converted to
        numbers.

    Returns
    -------
    DataFrame
        For distances, a row and a column for each case. For a table, a copy of it.

    See Also
    --------
    as_dist : Turn a square matrix into distances.

    Notes
    -----
    In R, this is ``as.matrix``. A table that mixes text with numbers is refused, where R makes it
    all text.

    Examples
    --------
    >>> sc.rprint(sc.as_matrix(sc.dist([0, 1, 3])))
      1 2 3
    1 0 1 3
    2 1 0 2
    3 3 2 0
    """
    if isinstance(x, Dist):
        return x.to_frame()
    frame = as_frame(x)
    if frame.dtypes.nunique() == 1:
        return mark_matrix(frame.copy())
    table = numeric_table(frame)
    return table.matrix(table.values.copy())
