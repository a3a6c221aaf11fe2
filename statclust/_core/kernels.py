"""Running loops: as plain Python while that is cheaper than machine code, then compiled.

Starting Numba takes a tenth of a second, loading a kernel from its cache some milliseconds, and
compiling one up to seconds, where a textbook example needs milliseconds in the interpreter. Both
ways run the same source with IEEE arithmetic (never ``fastmath``, so nothing is fused or
reordered), and give the same bits.
"""

import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from statclust._errors import warn
from statclust._exports import without_collecting
from statclust.reporting import Term

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])

# What all kernels together may spend in the interpreter before Numba is started.
INTERPRETER_SECONDS = 0.08
# A kernel that is not in the cache is compiled when it alone has spent this multiple of that.
_PATIENCE = 3.0
# A loop calls many kernels. At the usual patience, each could cost its share in every later run.
_CALLS_OF_A_LOOP, _PATIENCE_IN_A_LOOP = 100, 0.25

# A thread's own time does not grow with the load on the machine. Not every platform keeps it.
_clock = getattr(time, "thread_time", time.perf_counter)
_helpers: set[Callable[..., Any]] = set()
_compiler_lock = threading.Lock()


def helper(function: Function) -> Function:
    """Mark a plain function that kernels call. It may not allocate or return arrays."""
    _helpers.add(function)
    return function


class Kernel(Generic[Arguments, Value]):
    """A loop over arrays. It holds no lock on the interpreter once compiled."""

    _seconds_of_all = 0.0

    def __init__(self, source: Callable[Arguments, Value], small: int) -> None:
        self._source = source
        self._small = small
        self._seconds_interpreted = 0.0
        self._calls_interpreted = 0
        self._was_sought = False
        self._compiled: Any = None

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        if self._compiled is None:
            with _compiler_lock:
                self._compiled = self._compiled or self._machine_code(args)
            if self._compiled is None:
                return self._interpret(*args, **kwargs)
        return self._compiled(*args, **kwargs)

    def _machine_code(self, args: tuple[Any, ...]) -> Any:
        """The compiled kernel, or None while it is cheaper to do without."""
        is_in_a_loop = self._was_sought and self._calls_interpreted >= _CALLS_OF_A_LOOP
        patience = _PATIENCE_IN_A_LOOP if is_in_a_loop else _PATIENCE
        if (
            self._seconds_interpreted >= patience * INTERPRETER_SECONDS
            or _largest_array(args) > self._small
        ):
            return _compile(self._source) if _can_compile() else None
        if self._was_sought or not _is_worth_starting():
            return None
        self._was_sought = True
        compiled = _compile(self._source)
        from statclust._core.compiling import load

        return compiled if load(compiled, args) else None

    def _interpret(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        started = _clock()
        with np.errstate(all="ignore"):
            value = self._source(*args, **kwargs)
        seconds = _clock() - started
        self._seconds_interpreted += seconds
        self._calls_interpreted += 1
        Kernel._seconds_of_all += seconds
        return value


def _is_worth_starting() -> bool:
    return (
        "numba" in sys.modules or Kernel._seconds_of_all >= INTERPRETER_SECONDS
    ) and _has_numba()


@cache
def _has_numba() -> bool:
    return find_spec("numba") is not None


@cache
def _can_compile() -> bool:
    if not _has_numba():
        warn(
            Term(
                "Numba is not installed, so large analyses give the same results hundreds of "
                "times more slowly. On an Intel Mac, it installs with statclust up to Python 3.13."
            )
        )
        return False
    return True


def _largest_array(value: object) -> int:
    if isinstance(value, tuple):
        return max(map(_largest_array, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0


def kernel(small: int) -> Callable[[Callable[Arguments, Value]], Kernel[Arguments, Value]]:
    """Make a `Kernel`. `small` is the largest array that it can interpret in about 0.1 s."""
    return lambda source: Kernel(source, small)


def _compile(source: Callable[..., Any]) -> Any:
    with without_collecting():
        from statclust._core.compiling import dispatcher

    return dispatcher(source, _helpers)
