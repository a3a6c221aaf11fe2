"""The value of an R expression over the columns of a table."""

import inspect
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from statclust._core.alignment import same_labels
from statclust._core.factors import lined_up
from statclust._core.frames import as_frame, as_series, is_vector
from statclust._entry.intake import converted
from statclust._entry.keywords import suggestion
from statclust._errors import StatclustError
from statclust._formula._functions import FUNCTIONS, LEARNERS, cbind
from statclust._formula._syntax import (
    Call,
    Constant,
    Name,
    Node,
    Sum,
    deparse,
    is_reference,
    references_in,
)
from statclust._rformat import is_default_axis, label_text


class Columns:
    """The variables of a DataFrame, or of a dict whose entries may be tables themselves.

    A dict may be a whole namespace, so only the entries that `nodes` refer to are looked at.
    """

    def __init__(self, data: Any, argument: str, nodes: Iterable[Node] = ()) -> None:
        self.argument = argument
        self._is_dict = isinstance(data, Mapping)
        if self._is_dict:
            self._data, self._keys = data, list(data)
            self.names = list(map(label_text, self._keys))
        else:
            frame = as_frame(data, argument)
            self.index, self._keys = frame.index, frame.columns.tolist()
            self._data = _numbered(frame)
            # R names the columns of an unnamed matrix V1, V2 and so on.
            unnamed = is_default_axis(frame.columns)
            self.names = [f"V{key + 1}" if unnamed else label_text(key) for key in self._keys]
        self._places = {name: place for place, name in enumerate(self.names)}
        #: The variable that the rows were taken from, in a dict.
        self._first = argument
        self.take_rows_from(nodes)

    def take_rows_from(self, nodes: Iterable[Node]) -> None:
        """A dict has no rows of its own."""
        if self._is_dict:
            self.index = self._rows_of(nodes)

    def require_only_variables(self) -> None:
        """The dot must not sweep up whatever a namespace holds."""
        for place, name in enumerate(self.names):
            if name.startswith("__") or (self._is_dict and not _is_data(self._entry(place))):
                raise StatclustError(
                    f"The formula's dot stands for all of {self.argument}, but its entry {name!r} "
                    "is no variable. Name the variables, or pass only them as data=."
                )

    def is_truth(self, node: Node) -> bool:
        return isinstance(node, Name) and node.name in ("T", "F") and node.name not in self._places

    def _rows_of(self, nodes: Iterable[Node]) -> pd.Index:
        """The labels of the first variable that has any. Single values are repeated to fit."""
        used = (x for node in nodes for x in references_in(node) if not self.is_truth(x))
        found = {deparse(node): self._variable(node) for node in used}
        rows = {name: _rows(x, name) for name, x in found.items() if not is_scalar(x)}
        if not rows:
            return pd.RangeIndex(1)
        self._first = next(
            (name for name in rows if not is_default_axis(rows[name])), next(iter(rows))
        )
        return rows[self._first]

    def _entry(self, place: int) -> Any:
        key = self._keys[place]
        # pandas finds a name sooner than a position, but may read another key as something else.
        return self._data[key] if self._is_dict or type(key) is str else self._data.iloc[:, place]

    def _place(self, name: str) -> int:
        are_distinct = len(self._places) == len(self.names)
        count = name in self._places if are_distinct else self.names.count(name)
        if count != 1:
            problem = f"{count} columns named" if count else "no column"
            remedy = " Rename them." if count else suggestion(name, self.names)
            raise StatclustError(f"{self.argument} has {problem} {name!r}.{remedy}")
        return self._places[name]

    def _object(self, node: Node) -> Any:
        if isinstance(node, Name):
            return self._entry(self._place(node.name))
        if not isinstance(node, Call) or node.function != "$":
            raise StatclustError(f"$ must follow a name, and not {deparse(node)}.")
        owner, part = node.arguments
        if isinstance(owner, Name) and not self._is_dict:
            raise StatclustError(
                f"{self.argument} is a table, so name its columns alone, without {owner.name}$. Or "
                f'pass a dict: {self.argument}={{"{owner.name}": {owner.name}}}.'
            )
        assert isinstance(part, Name)
        whole = converted(self._object(owner), deparse(owner))
        try:
            return whole[part.name]
        except (LookupError, TypeError):
            raise StatclustError(f"{deparse(owner)} has no part named {part.name!r}.") from None

    def _variable(self, node: Node) -> Any:
        value = self._object(node)
        if not _is_data(value):
            raise StatclustError(
                f"{deparse(node)} in {self.argument} is a {type(value).__name__}, not a variable."
            )
        return value

    def get(self, node: Node) -> pd.Series | pd.DataFrame:
        """The variable, with its rows numbered by position."""
        if not self._is_dict:
            return self._object(node)
        value, name = self._variable(node), deparse(node)
        if is_scalar(value):
            return pd.Series([value] * len(self.index))
        values = as_series(value, name) if is_vector(value) else as_frame(value, name)
        self._require_same_rows(name, values.index)
        if isinstance(value, pd.Series | pd.DataFrame) and not values.index.equals(self.index):
            places = pd.Series(range(len(values)), values.index)
            values = values.iloc[lined_up(places, self.index, name)]
        return _numbered(values)

    def _require_same_rows(self, name: str, index: pd.Index) -> None:
        if len(index) != len(self.index):
            raise StatclustError(
                f"{name} has {len(index):,} values for {len(self.index):,} rows, which "
                f"{self._first} has. If rows were dropped from one, drop them from the other too."
            )
        is_labelled = not (is_default_axis(index) or is_default_axis(self.index))
        if is_labelled and not index.equals(self.index) and not same_labels(index, self.index):
            raise StatclustError(
                f"{name} has other row labels than {self._first}. To pair them by position, pass "
                "the to_numpy() of one."
            )


def _rows(x: Any, name: str) -> pd.Index:
    # What a namespace holds was not made plain on its way into the package.
    x = converted(x, name)
    return x.index if isinstance(x, pd.Series) else as_frame(x, name).index


def _numbered(x: Any) -> Any:
    is_numbered = isinstance(x.index, pd.RangeIndex) and is_default_axis(x.index)
    return x if is_numbered else x.reset_index(drop=True)


def _is_data(x: Any) -> bool:
    is_array = hasattr(type(x), "__array__") or hasattr(type(x), "__arrow_c_stream__")
    return is_array or is_scalar(x) or isinstance(x, list | tuple | range | dict)


def evaluate(node: Node, columns: Columns, learnt: dict[Node, Any]) -> Any:
    """A Series, a DataFrame for a matrix, a list for ``c()``, or one value.

    `learnt` keeps what `scale` and `poly` took from the training data, for new cases.
    """
    if is_reference(node):
        return node == Name("T") if columns.is_truth(node) else columns.get(node)
    if isinstance(node, Constant):
        return node.value
    try:
        with np.errstate(all="ignore"):
            if isinstance(node, Call):
                return _call(node, columns, learnt)
            assert isinstance(node, Sum)
            return _sum(node, columns, learnt)
    except StatclustError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise StatclustError(f"Cannot compute {deparse(node)}: {str(error).rstrip('.')}.") from None


def _sum(node: Sum, columns: Columns, learnt: dict[Node, Any]) -> Any:
    total = evaluate(node.first, columns, learnt)
    for sign, part in node.rest:
        total = FUNCTIONS[sign](total, evaluate(part, columns, learnt))
    return total


def _call(node: Call, columns: Columns, learnt: dict[Node, Any]) -> Any:
    if node.function not in FUNCTIONS and node.function not in (*LEARNERS, "cbind"):
        known = sorted(name for name in (*FUNCTIONS, *LEARNERS, "cbind") if name[0].isalpha())
        raise StatclustError(
            f"Formulas have no {node.function}(). Add the result to the data as a column, or use "
            f"one of {', '.join(known)}."
        )
    values = [evaluate(argument, columns, learnt) for argument in node.arguments]
    keywords = node.keywords or [""] * len(values)
    if node.function == "cbind":
        names = [
            keyword or (x.name if isinstance(x, Name) else "")
            for keyword, x in zip(keywords, node.arguments, strict=True)
        ]
        return cbind(list(zip(names, values, strict=True)))
    named = {keyword: value for keyword, value in zip(keywords, values, strict=True) if keyword}
    unnamed = [value for keyword, value in zip(keywords, values, strict=True) if not keyword]
    if node.function in LEARNERS:
        unnamed.insert(0, learnt.setdefault(node, {}))
    function = FUNCTIONS.get(node.function) or LEARNERS[node.function]
    # Binding first gives a message about the arguments, without the function's Python name.
    _signature(function).bind(*unnamed, **named)
    return function(*unnamed, **named)


_signature = cache(inspect.signature)
