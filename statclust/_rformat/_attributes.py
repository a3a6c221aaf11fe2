"""What R keeps in an object's attributes, kept in a DataFrame's `attrs`.

pandas copies `attrs` to every derived frame, compares them in `concat` and saves them as JSON. So
they hold only lists and text, and each is checked against the frame before it is believed.
A list is shared and not copied, or taking each of a wide frame's columns would take quadratic time.
"""

from collections.abc import Iterable
from typing import Any, Self

import pandas as pd

from statclust._entry.intake import column_types
from statclust._rformat._cells import is_default_axis, label_text

_SCALING = ("scaled:center", "scaled:scale")


class SharedList(list[Any]):
    """A list that every frame derived from its own refers to."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class NamedNumbers(SharedList):
    """A list whose items also answer to their columns' names, if it has any."""

    def __init__(self, numbers: Iterable[float] = (), names: Iterable[Any] = ()) -> None:
        super().__init__(numbers)
        self.names = list(names)

    def __getitem__(self, key: Any) -> Any:
        return self.to_series()[key] if isinstance(key, str) else super().__getitem__(key)

    def to_series(self) -> pd.Series:
        return pd.Series(list(self), self.names or None)


def mark_matrix(frame: pd.DataFrame) -> pd.DataFrame:
    """Note that R holds this frame as a matrix, whose unnamed rows print as ``[1,]``."""
    frame.attrs["r_class"] = "matrix"
    return frame


def is_matrix(frame: pd.DataFrame) -> bool:
    is_marked = frame.attrs.get("r_class") == "matrix"
    return is_marked and len({dtype.kind for dtype in column_types(frame)}) <= 1


def mark_scaling(
    frame: pd.DataFrame, center: pd.Series | None, scale: pd.Series | None
) -> pd.DataFrame:
    """Attach what `scale` used."""
    frame.attrs["scaled:layout"] = _layout(frame)
    for name, values in zip(_SCALING, (center, scale), strict=True):
        if values is not None:
            names = () if is_default_axis(values.index) else values.index
            frame.attrs[name] = NamedNumbers(values.tolist(), names)
    return mark_matrix(frame)


def scaling_attributes(frame: pd.DataFrame) -> dict[str, pd.Series]:
    """What `scale` used, unless rows or columns have been picked since, which drops it in R."""
    if "scaled:layout" not in frame.attrs or frame.attrs["scaled:layout"] != _layout(frame):
        return {}
    found = {name: frame.attrs.get(name) for name in _SCALING}
    return {
        name: kept.to_series() for name, kept in found.items() if isinstance(kept, NamedNumbers)
    }


def _layout(frame: pd.DataFrame) -> str:
    return ",".join(map(label_text, [len(frame), *frame.index[:5], *frame.columns]))


def mark_joint_columns(frame: pd.DataFrame, groups: list[list[Any]]) -> pd.DataFrame:
    """Note that R holds each group of columns as one matrix, which prints in one notation."""
    if groups:
        frame.attrs["r_matrix_columns"] = SharedList(groups)
    return frame


def joint_columns(frame: pd.DataFrame) -> list[list[int]]:
    groups = frame.attrs.get("r_matrix_columns")
    if not groups:
        return []
    group_of = {name: number for number, group in enumerate(groups) for name in group}
    positions: list[list[int]] = [[] for _ in groups]
    for j, (name, dtype) in enumerate(frame.dtypes.items()):
        if name in group_of and dtype.kind == "f":
            positions[group_of[name]].append(j)
    return positions
