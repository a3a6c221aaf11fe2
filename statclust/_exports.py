"""The public names of a package, which its ``__init__.pyi`` lists and which load on first use."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType

import lazy_loader

# `from statclust import *` leaves out the subpackages, and must not hide Python's own `str`.
_NOT_STARRED = ("spss", "testing", "str")
_MANY_OBJECTS = 5000


@contextmanager
def without_collecting() -> Iterator[None]:
    """Pause the garbage collector, whose passes over new modules are a fifth of their loading."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # This counts the new objects as old without a pass, unless it would thaw the user's.
            if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def attach(
    package: str, file: str
) -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    """The package's ``__getattr__``, ``__dir__`` and ``__all__``.

    Users get each function behind `entry`. Our own modules import it bare, and pay nothing.
    """
    load, listing, names = lazy_loader.attach_stub(package, file)

    def export(name: str) -> object:
        with without_collecting():
            value = load(name)
            if isinstance(value, FunctionType):
                from statclust._entry import exported

                value = exported(value, package)
        setattr(sys.modules[package], name, value)
        return value

    # Where EAGER_IMPORT is set, lazy_loader has already stored the bare functions.
    for name in vars(sys.modules[package]).keys() & set(names):
        export(name)
    return export, listing, [name for name in names if name not in _NOT_STARRED]
