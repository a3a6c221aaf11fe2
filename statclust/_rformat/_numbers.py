"""R's choice of one common notation for a set of real numbers."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike, NDArray

# R tells a missing value (NA) from the result of 0/0 (NaN); NumPy has one NaN, and users mean
# "missing" by it. Our own 0/0 results carry a payload, which is all that printing needs.
_PAYLOAD = 0x7FF8_0000_004E_614E
NOT_A_NUMBER: float = np.array(_PAYLOAD, dtype=np.uint64).view(np.float64).item()

# So few numbers are quicker to look at one by one than to sift.
_FEW = 40
# Up to so many digits, a number times a power of ten is right to 0.001 in a double.
_MOST_SURE_DIGITS = 12


def mark_not_a_number(values: ArrayLike) -> NDArray[np.float64]:
    """`values` with every NaN set to print as ``NaN`` and not as ``NA``."""
    return np.where(np.isnan(values), NOT_A_NUMBER, values)


def format_reals(
    values: ArrayLike,
    digits: int = 7,
    scipen: int = 0,
    na_print: str = "NA",
    alongside: ArrayLike = (),
) -> list[str]:
    """The numbers in one notation and one width, as R's `format` gives them.

    The notation has the fewest digits that show every number to `digits` significant places. It
    is fixed unless that is wider than scientific. `alongside` are further numbers that it must fit.
    """
    numbers = np.asarray(values, dtype=np.float64).ravel()
    further = np.asarray(alongside, dtype=np.float64)
    voters = np.concatenate([numbers, further]) if further.size else numbers
    notation, width = _notation(_deciding(voters, digits), digits, scipen)
    # Adding zero drops the sign of -0.0, which R does not show.
    listed = [number + 0.0 for number in numbers.tolist()]
    # One operation formats them all in half the time of one for each.
    text = f"%{width}{notation}," * len(listed) % tuple(listed)
    cells = text.split(",")[:-1]
    if "n" in text:
        for place in np.flatnonzero(~np.isfinite(numbers)).tolist():
            cells[place] = _special(numbers[place], na_print)
    elif len(text) == (width + 1) * len(cells):
        return cells
    width = max(width, *map(len, cells))
    return [cell.rjust(width) for cell in cells]


def number_text(number: float, digits: int = 7) -> str:
    """One number as R's `cat` writes it."""
    number = math.nan if number is None else float(number)
    if not math.isfinite(number):
        return _special(number, "NA")
    notation, width = _notation([number], digits, 0)
    return format(number + 0.0, notation).rjust(width)


def _special(number: float, na_print: str) -> str:
    if math.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    return "NaN" if int(np.float64(number).view(np.uint64)) % 2**63 == _PAYLOAD else na_print


def _deciding(numbers: NDArray[np.float64], digits: int) -> Collection[float]:
    """Finite numbers that need the same notation as all of them do."""
    if len(numbers) <= _FEW or digits > _MOST_SURE_DIGITS:
        return set(filter(math.isfinite, numbers.tolist()))
    finite = numbers[np.isfinite(numbers)]
    nonzero = finite[finite != 0]
    if not nonzero.size:
        return finite[:1].tolist()
    sizes = np.abs(nonzero)
    powers = np.floor(np.log10(sizes))
    with np.errstate(all="ignore"):
        scaled = sizes * 10.0 ** (digits - 1 - powers)
        rounded = np.rint(scaled)
        # Only the exact decimal expansion can say which way a near tie goes.
        is_sure = np.abs(scaled - rounded) < 0.499
        shifted = rounded / 10.0 ** np.arange(1, digits + 1)[:, None]
    zeros = np.where(is_sure, (shifted == np.rint(shifted)).sum(axis=0), np.inf)
    chosen = nonzero[[zeros.argmin(), (zeros + powers).argmin(), sizes.argmin()]]
    return {float(finite.min()), float(finite.max()), *chosen.tolist(), *nonzero[~is_sure].tolist()}


def _notation(finite: Collection[float], digits: int, scipen: int) -> tuple[str, int]:
    """A Python format specification for the numbers, and the width to give it."""
    if not finite:
        return "f", 0
    decimals = whole_width = mantissa_decimals = 0
    long_exponent = False
    low, high, scientific = min(finite), max(finite), f".{digits - 1}e"
    for number in finite:
        mantissa, _, power = format(abs(number), scientific).partition("e")
        places, exponent = len(mantissa[2:].rstrip("0")), int(power)
        if places - exponent > decimals:
            decimals = places - exponent
        if places > mantissa_decimals:
            mantissa_decimals = places
        if not -100 < exponent < 100:
            long_exponent = True
        if number in (low, high):
            whole_digits = exponent + 1 - _rounding_adds_a_digit(abs(number), exponent, digits)
            whole_width = max(whole_width, (number < 0) + max(whole_digits, 1))
    fixed_width = whole_width + (decimals + 1 if decimals else 0)
    mantissa_width = (low < 0) + 1 + (mantissa_decimals + 1 if mantissa_decimals else 0)
    scientific_width = mantissa_width + len("e+00") + long_exponent
    if fixed_width <= scientific_width + scipen:
        return f".{decimals}f", fixed_width
    return f".{mantissa_decimals}e", scientific_width


def _rounding_adds_a_digit(magnitude: float, exponent: int, digits: int) -> bool:
    """True for 9996 at three digits: it is 1e+04 in one notation and four wide in the other.

    R leaves room for the digit anyway above 1e27 ("carry" in the case ``rformat/number_rules``).
    """
    return 0 < exponent <= 27 and magnitude < 10.0**exponent - 0.5 / 10 ** max(digits - exponent, 0)


# The reference case rformat/number_rules shows how R writes p-values and their stars.
LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_SMALLEST = float(np.finfo(np.float64).eps)


def p_value_cells(p_values: ArrayLike, digits: int) -> list[str]:
    """R's `format.pval`: large and small values each share a notation. NaN is blank."""
    values = np.asarray(p_values, dtype=np.float64)
    cells = np.full(len(values), "", dtype=object)
    is_large = values >= (1e-4 if digits > 1 else 1e-3)
    for group in (is_large, (values >= _SMALLEST) & ~is_large):
        cells[group] = format_reals(values[group], digits)
    cells[values < _SMALLEST] = _bound_text(digits - 2, max(map(len, cells), default=0))
    return list(cells)


def _bound_text(digits: int, room: int) -> str:
    """It loses digits, and then its blank, to fit the widest of the other cells, if any."""
    if 0 < room < digits + len("<.e-16"):
        digits = room - len("< .e-16")
    text = f"< {number_text(_SMALLEST, max(digits, 1))}"
    return text.replace(" ", "") if digits <= 1 and len(text) > room else text


def stars(p_values: ArrayLike) -> list[str]:
    marks = [next((mark for limit, mark in _STARS if p <= limit), "") for p in np.asarray(p_values)]
    return [mark.ljust(max(map(len, marks))) for mark in marks]
