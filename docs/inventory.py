"""Everything that the reference documents. The tests of the docstrings read it too."""

import inspect
from collections.abc import Callable, Iterator
from functools import cached_property

import statclust as sc
from statclust._core.generics import plot, report_items, summary

EXPORTS = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (sc, sc.spss, sc.testing)
    for name in dir(package)
}
FUNCTIONS = {name: x for name, x in EXPORTS.items() if inspect.isfunction(x)}
CLASSES = {name: x for name, x in EXPORTS.items() if inspect.isclass(x)}
#: Read only now that every method is loaded, and has registered its views.
VIEWS = {"plot": plot, "summary": summary, "report": report_items}


def own_bases(kind: type) -> list[type]:
    return [base for base in kind.__mro__ if base.__module__.startswith("statclust")]


def _members(kind: type) -> Iterator[tuple[str, object]]:
    """Those with a docstring. The others are for our own use."""
    found = {}
    for base in reversed(own_bases(kind)):
        found |= vars(base)
    return ((name, x) for name, x in found.items() if not name.startswith("_") and x.__doc__)


def methods(kind: type) -> dict[str, Callable]:
    return {name: x for name, x in _members(kind) if inspect.isfunction(x)}


def properties(kind: type) -> dict[str, object]:
    return {name: x for name, x in _members(kind) if isinstance(x, property | cached_property)}


def view(generic: str, kind: type) -> Callable | None:
    """What `plot`, `summary` or `report` runs for this class."""
    found = VIEWS[generic].dispatch(kind)
    return None if found is VIEWS[generic].dispatch(object) else found


def options(function: Callable) -> list[inspect.Parameter]:
    """The parameters of a method or a view, after the result itself."""
    return list(inspect.signature(function).parameters.values())[1:]
