"""Components of a result that are seldom read, and so are computed on first use."""

from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar, cast

import pandas as pd

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Pending(partial[Any]):
    """What a component holds until it is read."""


def later(
    compute: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """Give this to a `Result` in place of ``compute(*args, **kwargs)``.

    The answer must be the same whenever it is asked for. So `compute` may not raise, warn or draw
    random numbers, and no argument may be the user's own array, which they could change meanwhile.
    """
    # An axis may be named meanwhile, which would make labels of 0, 1, 2. A view has its own name.
    held = [x.view() if isinstance(x, pd.Index) else x for x in args]
    return cast(Value, Pending(compute, *held, **kwargs))


class Component:
    """A field of a result. `settled` is told of each value that was put off, once it is there."""

    def __init__(self, name: str, default: list[Any], settled: Callable[[Any, Any], None]) -> None:
        self._name, self._default, self._settled = name, default, settled

    def __get__(self, result: Any, kind: type | None = None) -> Any:
        if result is None and self._default:
            return self._default[0]
        try:
            value = result.__dict__[self._name]
        except KeyError:
            raise AttributeError(self._name) from None
        if type(value) is Pending:
            value = result.__dict__[self._name] = value()
            self._settled(result, value)
        return value

    def __set__(self, result: Any, value: Any) -> None:
        result.__dict__[self._name] = value
