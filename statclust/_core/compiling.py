"""Numba's side of a kernel: its options and its cache. Importing this module loads Numba."""

import contextlib
import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys

from statclust._core.inlining import compile_as_helper, compile_instructions
from statclust._exports import without_collecting
from statclust.reporting import Term

Source = Callable[..., Any]

# Nothing calls a kernel through a C pointer, and that wrapper takes time to compile.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def dispatcher(source: Source, helpers: set[Source]) -> Any:
    """What runs `source` as machine code, which it loads or compiles when it is first called."""

    def pipeline(*args: Any) -> Compiler:
        # Numba asks for one only when its cache lacks the kernel.
        _announce()
        compile_instructions()
        for helper in list(helpers):
            compile_as_helper(helper)
        return _Compiler(*args)

    compiled = numba.njit(source, pipeline_class=pipeline, **_OPTIONS)
    # It fails if neither the package's folder nor the user's cache folder can be written.
    with contextlib.suppress(RuntimeError, OSError):
        compiled._cache = _Cache(source, _helpers_called(source, helpers))
    return compiled


def load(compiled: Any, args: tuple[Any, ...]) -> bool:
    """Give a dispatcher the code for these arguments, and say whether the cache had it."""
    if numba.config.DISABLE_JIT:
        return False
    signature = tuple(map(numba.typeof, args))
    found = compiled._cache.load_overload(signature, compiled.targetctx)
    if found is not None:
        compiled.add_overload(found)
    return found is not None


def _helpers_called(source: Source, helpers: set[Source]) -> list[Source]:
    reached = [source]
    for function in reached:
        for name in function.__code__.co_names:
            value = function.__globals__.get(name)
            if inspect.isfunction(value) and value in helpers and value not in reached:
                reached.append(value)
    return reached[1:]


class _Compiler(Compiler):
    def compile_extra(self, function: Source) -> Any:
        with without_collecting():
            return super().compile_extra(function)


@cache
def _announce() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        notice = Term("Compiling for this computer. Later runs start sooner.")
        print(f"statclust: {notice}", file=sys.stderr, flush=True)


class _Cache(FunctionCache):
    """Numba's cache, quick to read, mended if damaged, and aware of what other files add."""

    def __init__(self, source: Source, helpers: list[Source]) -> None:
        super().__init__(source)
        files = sorted({inspect.getfile(helper) for helper in helpers})
        values = (f.__globals__.get(x) for f in (source, *helpers) for x in f.__code__.co_names)
        constants = repr([x for x in values if isinstance(x, int | float)]).encode()
        texts = (Path(file).read_bytes() for file in files)
        self._digest = hashlib.sha256(b"".join([constants, *texts])).digest()

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), self._digest

    def load_overload(self, signature: Any, context: Any) -> Any:
        # A refresh imports all that Numba can compile, SciPy's linear algebra included, which is
        # two thirds of its start. Finished code needs only the memory manager.
        context = context.subtarget(refresh=partial(rtsys.initialize, context))
        try:
            with without_collecting():
                return super().load_overload(signature, context)
        except (EOFError, pickle.UnpicklingError, ImportError, AttributeError, OSError):
            # A crash cut a file short, or an earlier version named a class that has moved.
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, result)
