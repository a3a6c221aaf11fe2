"""What kernels ask of the processor itself. `inlining.py` compiles each to one instruction."""

from typing import Any


def prefetch(array: Any, position: int) -> None:
    """Hint that ``array[position]`` is needed soon. It has an effect only when compiled."""


def product_error(a: float, b: float, product: float) -> float:
    """What rounding took from ``a * b``: a fused multiply-add, or Dekker's (1971) halves."""
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def _halves(a: float) -> tuple[float, float]:
    spread = a * (2.0**27 + 1.0)
    high = spread - (spread - a)
    return high, a - high
