"""A number as SPSS writes it."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from statclust.reporting._content import SIG

_SCIENTIFIC_FROM = 1e12
_CONTEXT = Context(prec=40, rounding=ROUND_HALF_UP)


def spss_number(value: float, decimals: int = 3) -> str:
    """With no zero before the point, and halves rounded away from zero. Missing is blank."""
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    if decimals == SIG:
        return "<.001" if value < 0.001 else spss_number(value)
    if abs(value) >= _SCIENTIFIC_FROM:
        return f"{value:.3E}"
    size = abs(value) * 10.0**decimals
    if size < 1e9 and abs(size % 1 - 0.5) > 1e-4:
        digits = f"{abs(value):.{decimals}f}"
    else:
        # From its 15 reliable digits, so that 2.675 counts as the half that it looks like.
        rounded = _CONTEXT.quantize(Decimal(f"{abs(value):.15g}"), Decimal(1).scaleb(-decimals))
        digits = f"{rounded:f}"
    sign = "-" if value < 0 and digits.strip("0.") else ""
    return sign + (digits.removeprefix("0") if decimals else digits)
