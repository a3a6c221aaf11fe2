"""Keeping linear algebra to one thread where more would slow it.

NumPy and SciPy each bring their own OpenBLAS, whose idle threads spin for a while. A fit that goes
back and forth between them, or between them and our kernels, then waits for a core at each step.
On two cores, that made `fa` of 150 variables six times slower.
"""

import sys
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

# In multiplications. Below the first OpenBLAS starts no threads, and above the second they pay.
_FEW, _MANY = 50_000, 1_000_000_000
_TABLES = (np.ndarray, pd.DataFrame)
_AS_IT_IS = nullcontext()


class _OneThread:
    """The setting is the whole process's, so the last of several calls at once puts it back."""

    def __init__(self) -> None:
        self._lock, self._calls = threading.Lock(), 0
        self._usual: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._calls:
                libraries = _libraries("scipy.linalg" in sys.modules)
                self._usual = [(library, library.num_threads) for library in libraries]
                for library in libraries:
                    library.set_num_threads(1)
            self._calls += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._calls -= 1
            if not self._calls:
                for library, threads in self._usual:
                    library.set_num_threads(threads)


_ONE_THREAD = _OneThread()


@cache
def _libraries(has_scipy: bool) -> list[Any]:
    """The search takes milliseconds, so it is repeated only once SciPy has loaded its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


def blas_threads_for(multiplications: int) -> AbstractContextManager[None]:
    return _ONE_THREAD if _FEW <= multiplications < _MANY else _AS_IT_IS


def cost_of_products(arguments: Iterable[Any]) -> int:
    """That of the cross-products of the costliest table, as a measure of a call's work."""
    most = 0
    for x in arguments:
        if isinstance(x, _TABLES) and x.ndim == 2:
            n_rows, n_columns = x.shape
            most = max(most, n_rows * n_columns * n_columns)
    return most
