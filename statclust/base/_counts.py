"""The classes of tables, of any number of ways, and the cells that they all come apart into."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from statclust._core.extended import vector_sum
from statclust._core.frames import as_frame, as_series, is_vector, numeric_table
from statclust._core.memory import require_memory
from statclust._core.naming import and_list
from statclust._core.result import PrintsAsR, Result
from statclust._errors import StatclustError
from statclust._rformat import column_values, is_default_axis, label_text, mark_matrix, r_type

# The keys of a table's `attrs`.
#: R prints no line for the dimensions' names if there are none, but a blank one if they are "".
UNTITLED = "r_untitled"
#: The call of `xtabs`.
CALL = "r_call"
#: It has margins already, so a report must add no totals.
HAS_MARGINS = "r_margins"


class OneWayTable(PrintsAsR, pd.Series):
    """Counts by level: a Series that prints as R's table."""

    @property
    def _constructor(self) -> type["OneWayTable"]:
        return OneWayTable


class TwoWayTable(PrintsAsR, pd.DataFrame):
    """Counts by two levels: a DataFrame that prints as R's table."""

    @property
    def _constructor(self) -> type["TwoWayTable"]:
        return TwoWayTable

    def __iter__(self) -> Iterator[Any]:
        """The cells, so that a ported ``sum(t)`` or ``max(t)`` is not about the column labels."""
        # pandas' own methods iterate over a frame for its labels, and must still get them.
        if sys._getframe(1).f_globals.get("__name__", "").startswith("pandas."):
            return super().__iter__()
        return iter(self.to_numpy().ravel("F").tolist())


class ManyWayTable(Result, NDArrayOperatorsMixin):
    """Counts by three variables or more, which print slice by slice as in R.

    Make one with `table`, `xtabs` or `as_table`. In ``t[:, :, "Male"]``, text picks a level by its
    label, a whole number picks one by its position from 0, and a list or a slice picks several. A
    dimension that is reduced to one level is dropped. Arithmetic such as ``100 * t`` gives a table
    again, ``sum(t)`` is the total, and ``np.asarray(t)`` is the array.

    Attributes
    ----------
    values : array
        The counts, with one dimension for each variable.
    axes : list of Index
        Each variable's levels, under its name.
    attrs : dict
        What R keeps in the table's other attributes.
    """

    values: NDArray[Any]
    axes: list[pd.Index]
    attrs: dict[Any, Any] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of levels of each variable."""
        return self.values.shape

    @property
    def ndim(self) -> int:
        """The number of variables."""
        return self.values.ndim

    def to_frame(self) -> pd.DataFrame:
        """List the cells, as `as_data_frame` does.

        Returns
        -------
        DataFrame
            A row for each cell, with its levels and its count, ``Freq``.
        """
        return cells_of(self).long_frame("Freq")

    def to_numpy(self) -> NDArray[Any]:
        """Give the counts as an array.

        Returns
        -------
        array
            A copy of `values`.
        """
        return self.values.copy()

    def sum(self, axis: None = None, dtype: None = None, out: None = None) -> Any:
        # The total, for `np.sum` too.
        if axis is not None:
            raise StatclustError("To sum over some of a table's variables, use margin_table().")
        return self.values.sum()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values.ravel("F").tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
        # A table is frozen, so "t *= 2" makes a new one.
        if any(isinstance(target, ManyWayTable) for target in kwargs.get("out", ())):
            del kwargs["out"]
        tables = [x for x in inputs if isinstance(x, ManyWayTable)]
        if any(list(map(list, x.axes)) != list(map(list, self.axes)) for x in tables[1:]):
            raise StatclustError("The tables have different levels, so their cells do not pair up.")
        arrays = [x.values if isinstance(x, ManyWayTable) else x for x in inputs]
        value = getattr(ufunc, method)(*arrays, **kwargs)
        is_cellwise = method == "__call__" and getattr(value, "shape", None) == self.shape
        return replace(self, values=value) if is_cellwise else value

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, ManyWayTable) and key.values.dtype == bool and key.shape == self.shape:
            return self.values.ravel("F")[key.values.ravel("F")]
        if not isinstance(key, tuple) or len(key) != self.ndim:
            raise StatclustError(
                f"The table has {self.ndim} variables, so pick from each, as in "
                f"t[{':, ' * (self.ndim - 1)}0]."
            )
        places = [_places(pick, axis) for pick, axis in zip(key, self.axes, strict=True)]
        values = self.values[np.ix_(*places)].squeeze()
        axes = [axis[at] for axis, at in zip(self.axes, places, strict=True) if len(at) != 1]
        if len(axes) > 1:
            return Cells(values, axes, untitled=UNTITLED in self.attrs).table()
        return pd.Series(values, axes[0].astype(object)) if axes else values.item()


def _places(pick: Any, axis: pd.Index) -> NDArray[np.int64]:
    positions, labels = np.arange(len(axis)), list(map(label_text, axis))
    picks = pick if isinstance(pick, slice) else as_series(pick, "An index").tolist()
    try:
        if isinstance(picks, list) and all(isinstance(item, str) for item in picks):
            return np.array([labels.index(item) for item in picks], dtype=np.int64)
        return positions[picks]
    except (ValueError, IndexError, TypeError):
        raise StatclustError(
            f"Cannot pick {pick!r} from {axis.name or 'the variable'}. Give its levels as text, "
            f"{and_list(list(map(repr, labels[:10])))}, or positions from 0 to {len(axis) - 1}."
        ) from None


AnyTable = OneWayTable | TwoWayTable | ManyWayTable


@dataclass(frozen=True)
class Cells:
    """The numbers and labels of a table, a vector, a matrix or an array."""

    values: NDArray[Any]
    axes: list[pd.Index]
    untitled: bool = False

    def table(self, **attrs: Any) -> Any:
        # Levels 0, 1, 2 must not pass for pandas' absence of labels when a row is taken.
        axes = [axis.astype(object) if is_default_axis(axis) else axis for axis in self.axes]
        kind = {1: OneWayTable, 2: TwoWayTable}.get(len(axes))
        made: Any = ManyWayTable(self.values, axes) if kind is None else kind(self.values, *axes)
        made.attrs.update(attrs | ({UNTITLED: True} if self.untitled else {}))
        return made

    def like(self, x: Any, **attrs: Any) -> Any:
        """As a table if `x` is one, and otherwise as a plain vector, matrix or array."""
        if isinstance(x, AnyTable):
            return self.table(**attrs)
        if len(self.axes) > 2 or all(map(is_default_axis, self.axes)):
            return self.values
        if len(self.axes) == 1:
            return pd.Series(self.values, self.axes[0])
        return mark_matrix(pd.DataFrame(self.values, *self.axes))

    def dimensions(self, chosen: Any, argument: str) -> list[int]:
        """The positions of variables that are given by name, or by number from 1."""
        names, count = [axis.name for axis in self.axes], len(self.axes)
        found = []
        for item in [] if chosen is None else items_of(chosen, argument):
            if item in (names if isinstance(item, str) else range(1, count + 1)):
                found.append(names.index(item) if isinstance(item, str) else int(item) - 1)
                continue
            numbers = {1: "1", 2: "1 for rows or 2 for columns"}.get(count, f"from 1 to {count}")
            named = [repr(name) for name in names if name is not None]
            also = f", or among {and_list(named)}" if named else ""
            raise StatclustError(f"{argument} must be {numbers}{also}, not {chosen!r}.")
        return found

    def margin(self, kept: Sequence[int]) -> "Cells":
        """Summed over the other variables, with those that are `kept` in that order."""
        if len(set(kept)) < len(kept):
            raise StatclustError("The same variable is asked for twice.")
        others = [j for j in range(len(self.axes)) if j not in kept]
        summed = tuple(range(len(kept), len(self.axes)))
        values = self.values.transpose([*kept, *others]).sum(axis=summed)
        return Cells(values, [self.axes[j] for j in kept], self.untitled)

    def long_frame(self, response_name: str) -> pd.DataFrame:
        """A row for each cell. The first variable changes fastest."""
        shape, cells, names, columns = self.values.shape, self.values.size, [], []
        require_memory(2 * cells, f"Listing {cells:,} cells", "Use fewer levels.")
        for j, axis in enumerate(self.axes):
            codes, levels = _categories(axis)
            spread = np.empty((math.prod(shape[j + 1 :]), shape[j], math.prod(shape[:j])), np.int32)
            spread[:] = codes[:, None]
            dtype = pd.CategoricalDtype(levels)
            columns.append(pd.Categorical.from_codes(spread.ravel(), dtype=dtype, validate=False))
            names.append(f"Var{j + 1}" if axis.name in (None, "") else axis.name)
        return frame_of([*names, response_name], [*columns, self.values.flatten("F")])


def _categories(axis: pd.Index) -> tuple[NDArray[np.int64], Any]:
    """The code of each label, and the different labels."""
    is_plain = type(axis) is pd.Index and (axis.dtype == np.int64 or axis.dtype == "str")
    if is_plain and len(axis) and axis.is_unique and not axis.hasnans:
        return np.arange(len(axis)), axis.rename(None)
    codes, levels = axis.to_flat_index().infer_objects().factorize()
    return codes, list(levels)


def items_of(x: Any, argument: str) -> list[Any]:
    """A vector, or a single value, as a list."""
    items = x if type(x) is list else [x]
    return items if set(map(type, items)) <= {int, str} else as_series(x, argument).tolist()


def frame_of(names: list[Any], columns: list[Any]) -> pd.DataFrame:
    """The names may repeat. The arrays are not copied."""
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    frame.columns = pd.Index(names)
    return frame


def cells_of(x: Any, argument: str = "x") -> Cells:
    """Whole numbers stay whole. The array may be that of `x`."""
    if isinstance(x, ManyWayTable):
        return Cells(x.values, x.axes, UNTITLED in x.attrs)
    if isinstance(x, AnyTable):
        return Cells(x.to_numpy(), x.axes, UNTITLED in x.attrs)
    if isinstance(x, np.ndarray) and x.ndim > 2:
        flat = cells_of(x.ravel(), argument).values
        return Cells(flat.reshape(x.shape), [pd.RangeIndex(n) for n in x.shape], untitled=True)
    frame = as_frame(x, argument)
    values = numeric_table(frame, argument).values
    if (
        values[0, 0].is_integer()
        and all(r_type(column) == "integer" for column in column_values(frame))
        and not np.isnan(values).any()
    ):
        values = frame.to_numpy(dtype=np.int64)
    if is_vector(x):
        return Cells(values[:, 0], [frame.index], frame.index.name is None)
    return Cells(values, frame.axes, all(axis.name is None for axis in frame.axes))


def _sums(flat: NDArray[np.int64], values: NDArray[Any], cells: int) -> NDArray[Any]:
    sums = np.zeros(cells, dtype=values.dtype)
    with np.errstate(invalid="ignore"):
        np.add.at(sums, flat, values)
    if values.dtype.kind == "f" and (values < 0).any():
        # Where the values cancel, what is left depends on R's 80-bit sums, and sets the notation.
        cancels = np.abs(sums) < 1e-6 * np.bincount(flat, np.abs(values), cells)
        rows = np.flatnonzero(cancels[flat])
        for cell, places in pd.Series(rows).groupby(flat[rows]).indices.items():
            sums[cell] = vector_sum(values[rows[places]])
    return sums


def cross_tabulate(
    coded: Sequence[tuple[NDArray[np.int64], pd.Index]], weights: NDArray[Any] | None = None
) -> Cells:
    """Count the rows, or sum each column of `weights`, by each variable's codes and levels.

    A row with a code of -1 is left out. Several columns of weights make a last dimension, whose
    labels are left to the caller.
    """
    shape = [len(levels) for _, levels in coded]
    cells = math.prod(shape)
    in_all = cells * (1 if weights is None else weights.shape[1])
    require_memory(in_all, f"A table of {in_all:,} cells", "Group the values into fewer levels.")
    flat = signs = coded[0][0]
    for codes, levels in coded[1:]:
        flat, signs = flat * len(levels) + codes, signs | codes
    counted = signs >= 0 if np.minimum.reduce(signs, initial=0) < 0 else slice(None)
    flat, axes = flat[counted], [levels for _, levels in coded]
    if weights is None:
        return Cells(np.bincount(flat, minlength=cells).reshape(shape), axes)
    sums = np.array([_sums(flat, column[counted], cells) for column in weights.T])
    return Cells(sums.T.reshape(shape if len(sums) == 1 else [*shape, len(sums)]), axes)
