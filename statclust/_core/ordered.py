"""Statistics of values that are already sorted."""

import math

from statclust._core.frames import Floats


def sorted_median(ordered: Floats) -> float:
    """NaN if any value is."""
    middle = ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1].tolist()
    return math.nan if math.isnan(ordered[-1]) else float(sum(middle) / len(middle))
