"""The double that R makes of a decimal number, which about once in 6,000 is not the nearest.

That last bit can decide a tie in a tree. The reference case ``files/decimal_reading`` shows that
R's result is that of collecting the digits, and then scaling by a power of ten, in 80-bit floats.
`decimal_value` does the same with pairs of doubles, and `r_double`, beyond their range, with whole
numbers. Where the power of ten is below -305, R's last bit is not followed.
"""

import math
import sys
from functools import cache

import numpy as np

from statclust._core.extended import add, divide, exact_product, multiply
from statclust._core.frames import Floats
from statclust._core.kernels import helper

Ratio = tuple[int, int]
_BITS = 64
# Our own limit on the work: 80-bit floats end soon after this power of ten.
_SAFE_EXPONENT = 4000
# So many digits fit in 64 bits.
_EXACT_DIGITS = 19
# Beyond these, the parts of an exact product of doubles can overflow or underflow.
_PAIRED_EXPONENT, _PAIRED_DIGITS = 240, 1e40
PLUS, MINUS, ZERO, NINE, _E = b"+-09e"
#: Setting this bit of an ASCII letter makes it lower case.
LOWER_CASE = 32
#: Told by this mask that a position is not counted from the end, the compiler makes less code.
NOT_NEGATIVE = 2**63 - 1


def _rounded(top: int, bottom: int) -> Ratio:
    """To 64 significant bits, with ties to even."""
    shift = _BITS - top.bit_length() + bottom.bit_length()
    top, bottom = (top << shift, bottom) if shift >= 0 else (top, bottom << -shift)
    if top >= bottom << _BITS:
        bottom, shift = bottom << 1, shift - 1
    whole, rest = divmod(top, bottom)
    whole += 2 * rest > bottom or (2 * rest == bottom and whole & 1)
    return (whole, 1 << shift) if shift >= 0 else (whole << -shift, 1)


def _whole(number: int) -> int:
    if number.bit_length() <= _BITS:
        return number
    top, bottom = _rounded(number, 1)
    return top // bottom


@cache
def _power_of_ten(exponent: int) -> int:
    """By repeated squaring, each product rounded ("rounded powers")."""
    power, square = 1, 10
    while exponent:
        power = _whole(power * square) if exponent & 1 else power
        square, exponent = _whole(square * square), exponent >> 1
    return power


def r_double(text: str) -> float:
    """`text` is a plain decimal number, with a point and perhaps an exponent."""
    nearest = float(text)
    mantissa, _, power = text.lower().lstrip("+-").partition("e")
    before, _, after = mantissa.partition(".")
    digits, exponent = before + after, float(power or 0) - len(after)
    if not 0 < abs(nearest) < sys.float_info.max or abs(exponent) > _SAFE_EXPONENT:
        return nearest
    number = int(digits[:_EXACT_DIGITS])
    for digit in digits[_EXACT_DIGITS:]:
        number = _whole(_whole(10 * number) + int(digit))
    scale = _power_of_ten(int(abs(exponent)))
    top, bottom = _rounded(number, scale) if exponent < 0 else _rounded(number * scale, 1)
    return top / bottom if nearest > 0 else -top / bottom


@cache
def powers_of_ten() -> Floats:
    """R's, from 1 up, each as a double and the rest."""
    powers = map(_power_of_ten, range(_PAIRED_EXPONENT + 1))
    return np.array([(float(x), float(x - int(float(x)))) for x in powers])


@helper
def plain_value(
    letters: memoryview, at: int, end: int, point: int, powers: Floats
) -> tuple[bool, float]:
    """For the usual word, whether it is only digits, and its `decimal_value`. For others, NaN."""
    if not 0 < end - at <= _EXACT_DIGITS:
        return False, math.nan
    whole, places = 0, -1
    for i in range(at, end):
        digit = letters[i & NOT_NEGATIVE] - ZERO
        if digit & NOT_NEGATIVE <= 9:
            whole = 10 * whole + digit
        elif digit == point - ZERO and places < 0 and end - at > 1:
            places = end - i - 1
        else:
            return False, math.nan
    if places < 0:
        return True, float(whole) if end - at < _EXACT_DIGITS else math.nan
    scale = powers[places, 0]
    quotient = float(whole) / scale
    # `decimal_value` says why.
    if places <= 4 and whole < 2**53:
        return False, quotient
    high, low = exact_product(quotient, scale)
    rest = (((float(whole) - high) - low) + float(whole - int(float(whole)))) / scale
    # Rounding to 80 bits first can matter only so near to halfway between two doubles.
    margin = quotient * 2.0**-62
    is_near_halfway = quotient + (rest - margin) != quotient + (rest + margin)
    return False, math.nan if is_near_halfway else quotient + rest


@helper
def decimal_value(
    letters: memoryview, at: int, end: int, point: int, powers: Floats
) -> tuple[bool, bool, float]:
    """Whether a text without its sign is a decimal number, whether only digits, and its value.

    The value is NaN if it takes `r_double` to find it.
    """
    first = collected = at
    whole, places, has_point = 0, 0, False
    while at < end:
        byte = letters[at]
        if ZERO <= byte <= NINE:
            if whole < 10**17:
                whole, collected = 10 * whole + (byte - ZERO), at + 1
            places += has_point
        elif byte == point and not has_point:
            has_point = True
        else:
            break
        at += 1
    if at - first == has_point:
        return False, False, math.nan
    last_digit, power = at, 0
    if at < end:
        digits = at + 1 + (at + 1 < end and (letters[at + 1] == PLUS or letters[at + 1] == MINUS))
        if letters[at] | LOWER_CASE != _E or digits == end:
            return False, False, math.nan
        for i in range(digits, end):
            if not ZERO <= letters[i] <= NINE:
                return False, False, math.nan
            power = min(10 * power + (letters[i] - ZERO), 10**15)
        power = -power if letters[at + 1] == MINUS else power
    exponent, is_digits = power - places, at == end and not has_point
    # A fraction over 10**4 is never nearer to halfway than 5**-4 / 2 of a last place, and 80-bit
    # rounding moves it by 2**-12 at most.
    if whole < 2**53 and -4 <= exponent <= 0:
        return True, is_digits, whole / powers[-exponent, 0]
    number = float(whole), float(whole - int(float(whole)))
    for i in range(collected, last_digit):
        if letters[i] != point:
            number = add(multiply(number, (10.0, 0.0)), (float(letters[i] - ZERO), 0.0))
    if abs(exponent) > _PAIRED_EXPONENT or not number[0] < _PAIRED_DIGITS:
        return True, is_digits, math.nan
    scale = powers[abs(exponent), 0], powers[abs(exponent), 1]
    return True, is_digits, (divide(number, scale) if exponent < 0 else multiply(number, scale))[0]
