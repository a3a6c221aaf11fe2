"""The one way into every public function and method.

It turns other libraries' data into plain pandas and NumPy, explains a call that does not fit,
limits the threads of its linear algebra, and hands the call and the data's variable labels on to
the result.
"""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache, wraps
from itertools import chain, repeat
from typing import Any

from statclust._entry.blas import blas_threads_for, cost_of_products
from statclust._entry.intake import converted, given_frames, note_frames
from statclust._entry.keywords import (
    check_call,
    passes_options_on,
    refuse_meant_for,
    refuse_r_spellings,
)
from statclust._entry.labels import hand_on_labels
from statclust._errors import ArgumentError

# Their options are those of the result that they are given.
_FORWARDING = ("fitted", "predict", "report", "rformat", "rprint")
_UNNAMED = repeat("An argument")


def entry(function: Callable[..., Any], is_method: bool = False) -> Callable[..., Any]:
    code = inspect.unwrap(function).__code__
    names = code.co_varnames[: code.co_argcount]
    is_generic = is_method or hasattr(function, "dispatch") or function.__name__ in _FORWARDING
    has_options = not is_generic and passes_options_on(function)

    @wraps(function)
    def entered(*args: Any, **kwargs: Any) -> Any:
        if kwargs and has_options:
            refuse_r_spellings(function, kwargs)
        try:
            note_frames((*args, *kwargs.values()))
            args = tuple(map(converted, args, chain(names, _UNNAMED)))
            if kwargs:
                kwargs = {name: converted(x, name) for name, x in kwargs.items()}
            given = (*args, *kwargs.values())
            with blas_threads_for(cost_of_products(given)):
                result = function(*args, **kwargs)
        except TypeError as error:
            # Only a call that failed is examined, so that a good one costs nothing.
            if has_options and isinstance(error, ArgumentError) and error.keyword in kwargs:
                refuse_meant_for(function, [error.keyword])
            check_call(function, args, kwargs, is_method)
            raise
        finally:
            given_frames.clear()
        if isinstance(result, Public) and not is_method:
            result._record_call(function, args, kwargs)
        hand_on_labels(given, result)
        return result

    return entered


@cache
def exported(function: Callable[..., Any], package: str) -> Callable[..., Any]:
    """Always the same object, since a function pickles only as the one that its package holds."""
    entered = entry(function)
    entered.__module__ = package
    return entered


class Public:
    """The base of the classes that users hold. Their public methods are behind `entry`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and (name == "__init__" or not name.startswith("_")):
                setattr(cls, name, entry(member, is_method=True))
        cls.__module__ = _public_module(cls)

    def _record_call(self, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        """It is told of each public call that returns it."""


def _public_module(kind: type) -> str:
    """The package that exports a class, under which it is shown and pickled, or else its own."""
    parts = kind.__module__.split(".")
    if parts[0] == "statclust":
        for package in ("statclust", ".".join(parts[:2])):
            module = sys.modules[package]
            # Only a package with a stub has `__dir__`. The others' names are for our own use.
            if "__dir__" in vars(module) and kind.__name__ in module.__all__:
                return package
    return kind.__module__
