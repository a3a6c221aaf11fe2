"""The axes that results have again and again. pandas takes longer to make one than many a fit."""

from functools import lru_cache

import numpy as np
import pandas as pd

_MOST_KEPT = 1000


def named_axis(*names: str) -> pd.Index:
    """For a few headings, such as "mean" and "sd"."""
    # A view has a name of its own, which the user may set.
    return _named(names).view()


def numbered_axis(count: int, prefix: str | None = None) -> pd.Index:
    """1, 2, 3 as integers, or as text after a prefix: PC1, PC2, PC3."""
    make = _numbered if count <= _MOST_KEPT else _numbered.__wrapped__
    return make(count, prefix).view()


@lru_cache(256)
def _named(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names, dtype="str")


@lru_cache(256)
def _numbered(count: int, prefix: str | None) -> pd.Index:
    if prefix is None:
        return pd.Index(np.arange(1, count + 1))
    return pd.Index([f"{prefix}{j}" for j in range(1, count + 1)], dtype="str")
