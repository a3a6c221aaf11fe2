"""Which of a script's values are data, which are tools, and which are neither."""

import os
import types
from collections.abc import Iterator
from itertools import islice
from typing import Any

DATA_LIBRARIES = ("builtins", "datetime", "numpy", "pandas", "polars", "pyarrow", "statclust")
_NO_RESULTS = (types.ModuleType, type, os.PathLike, Iterator, BaseException)
_ITEMS_LOOKED_AT = 100
#: These hold no values of their own, or none in an order.
_NOT_COMPARABLE = ("GroupBy", "LazyFrame", "Styler", "set", "bytes")
_TOOLS = ("Expr", "Generator", "RandomState", "Namespace")


def library_of(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def first_items(value: Any) -> Iterator[Any]:
    """What a value holds, or else itself. There is a limit, since a list can hold itself."""
    found = [value]
    for each in islice(found, _ITEMS_LOOKED_AT):
        if isinstance(each, dict | list | tuple):
            found += islice(each.values() if isinstance(each, dict) else each, _ITEMS_LOOKED_AT)
        elif type(each).__name__ == "ndarray" and each.dtype.kind == "O":
            found += each.flat[:1].tolist()
        else:
            yield each


def is_data(value: object) -> bool:
    return all(
        library_of(x) in DATA_LIBRARIES
        and not (type(x).__name__.endswith(_NOT_COMPARABLE) or is_tool(x))
        for x in first_items(value)
    )


def is_tool(value: object) -> bool:
    """Whether it is no result at all, and so is not even listed."""
    return (
        callable(value)
        or isinstance(value, _NO_RESULTS)
        or type(value).__name__ in _TOOLS
        or library_of(value) in ("matplotlib", "__future__", "logging", "multiprocessing")
    )
