"""Variable labels: from a frame's `attrs` to the results made of it, and to their reports."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import chain
from typing import Any

import pandas as pd

#: The keys, in `attrs`, of the labels and of the rest of a file's dictionary.
VARIABLE_LABELS, DICTIONARY = "variable_labels", "statclust:dictionary"
_PANDAS = (pd.DataFrame, pd.Series)


class VariableLabels(dict[str, str]):
    """``{column: label}``, which pandas' deep copy for each column need not walk through."""

    #: In a frame that was derived from the user's, such as a scaled one, the `attrs` of that.
    origin: dict[Any, Any] | None = None

    def __deepcopy__(self, memo: object) -> "VariableLabels":
        copy = VariableLabels(self)
        copy.origin = self.origin
        return copy


class Unit(str):
    """A label such as "kg", which goes with its variable's name and cannot stand for it."""


def labels_of(x: Any, names: Iterable[Any] | None = None) -> dict[str, str]:
    """A frame's may include those of columns that it has lost, unless `names` narrows them."""
    if not isinstance(x, _PANDAS):
        return getattr(x, VARIABLE_LABELS, {})
    labels = x.attrs.get(VARIABLE_LABELS)
    if not labels:
        return {}
    found = labels if names is None else {name: labels[name] for name in names if name in labels}
    return {
        name: f"{name} ({label.strip('()（）[]')})" if isinstance(label, Unit) else label
        for name, label in found.items()
    }


def own_attrs(x: Any) -> dict[Any, Any]:
    """Those of the user's frame. New columns that have them leave them in place in a join."""
    if not isinstance(x, _PANDAS):
        return {}
    origin = getattr(x.attrs.get(VARIABLE_LABELS), "origin", None)
    if origin is not None:
        return origin
    return deepcopy(x.attrs)


def hand_on_labels(given: Sequence[Any], result: Any) -> None:
    """Give a call's result the variable labels of its arguments, unless it has its own."""
    if not any(map(_is_annotated, given)):
        return
    is_ours, is_pandas = hasattr(type(result), VARIABLE_LABELS), isinstance(result, _PANDAS)
    # A fit's plain output, such as scores, has new columns that merely may be named like old ones.
    is_derived = is_pandas and bool(given) and isinstance(given[0], _PANDAS)
    if not (is_ours or is_derived) or any(result is x for x in given):
        return
    labels = VariableLabels(pair for x in given for pair in labels_of(x, _variables(x)).items())
    if not is_pandas:
        if labels:
            object.__setattr__(result, VARIABLE_LABELS, labels)
    elif given and result.attrs.keys().isdisjoint((VARIABLE_LABELS, DICTIONARY)):
        labels.origin = own_attrs(given[0])
        if labels or DICTIONARY in labels.origin:
            result.attrs[VARIABLE_LABELS] = labels


def _is_annotated(x: Any) -> bool:
    if isinstance(x, _PANDAS):
        return VARIABLE_LABELS in x.attrs or DICTIONARY in x.attrs
    return hasattr(type(x), VARIABLE_LABELS) and bool(labels_of(x))


def _variables(x: Any) -> Iterable[Any]:
    """A table of loadings has them in its rows."""
    if isinstance(x, pd.DataFrame):
        return x.columns if type(x) is pd.DataFrame else chain(x.columns, x.index)
    return [x.name] if isinstance(x, pd.Series) else ()
