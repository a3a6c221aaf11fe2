"""The emulated 80-bit arithmetic, against the hardware where there is any, and exact fractions."""

from fractions import Fraction
from functools import reduce

import numpy as np
import pytest

from statclust._core import extended

needs_x87 = pytest.mark.skipif(
    np.finfo(np.longdouble).nmant != 63, reason="long double is not 80 bits here"
)


def awkward_doubles(rng, count):
    """Sparse significands make ties and cancellation common."""
    bits = rng.integers(0, 53, (3, count))
    sparse = 1 + (rng.integers(-1, 2, (3, count)) * 2.0**-bits).sum(axis=0) / 4
    values = np.where(rng.random(count) < 0.5, sparse, rng.normal(size=count))
    return (
        values
        * rng.choice([-1, 1], count)
        * 2.0 ** rng.choice([0, 0, 1, -11, -12, -53, -64], count)
    )


def pair(value):
    return float(value), float(value - np.longdouble(float(value)))


@needs_x87
def test_each_operation_matches_the_hardware():
    rng = np.random.default_rng(1)
    a, b = (
        awkward_doubles(rng, 6000).astype(np.longdouble) + awkward_doubles(rng, 6000) for _ in "ab"
    )
    for x, y in zip(a, b, strict=True):
        assert extended.add(pair(x), pair(y)) == pair(x + y)
        assert extended.subtract(pair(x), pair(y)) == pair(x - y)
        assert extended.multiply(pair(x), pair(y)) == pair(x * y)
        assert extended.square_root(pair(abs(x))) == pair(np.sqrt(abs(x)))
        if y:
            assert extended.divide(pair(x), pair(y)) == pair(x / y)
        left, right, product = np.array([pair(x), pair(y), (0, 0)])[:, :, None]
        extended.multiply_all(left, right, 1, product)
        assert extended.settled(product[:, 0]) == pair(x * y)


@needs_x87
@pytest.mark.parametrize("n", [1, 7, 5000])
def test_column_means_match_the_hardware(n):
    rng = np.random.default_rng(n)
    x = np.hstack([awkward_doubles(rng, 20 * n).reshape(n, 20), rng.integers(1, 99, (n, 20)) / 10])
    sums = np.cumsum(x.astype(np.longdouble), axis=0)[-1]
    assert np.array_equal(extended.column_sums(x), sums.astype(float))
    assert np.array_equal(extended.column_means(x), (sums / n).astype(float))


def totals_of(start, terms):
    """`terms` has a row of highs and a row of lows for each series."""
    totals = np.tile([start, 0.0], (len(terms), 1))
    room = np.empty((2, extended.LANES * (extended.BLOCK + 1)))
    extended.add_series(totals, terms, len(terms), terms.shape[2], room)
    return list(map(tuple, totals))


@pytest.mark.parametrize("count", [1, 11, extended.LANES])
@pytest.mark.parametrize("start", [0.0, 1.0, 1.5, -2.0, 3e4, -1e15])
def test_a_running_total_is_that_of_adding_each(start, count):
    for draws in awkward_doubles(np.random.default_rng(3), 120 * count).reshape(3, count, 20, 2):
        series = [[extended.add((a, 0.0), (b, 0.0)) for a, b in row] for row in draws]
        expected = [reduce(extended.add, terms, (start, 0.0)) for terms in series]
        assert totals_of(start, np.transpose(series, (0, 2, 1))) == expected


@needs_x87
@pytest.mark.parametrize("count", [2, extended.LANES])
@pytest.mark.parametrize("drift", [0, 0.1, 3])
def test_totals_that_wander_over_powers_of_two_match_the_hardware(drift, count):
    rng = np.random.default_rng(4)
    for scale in (1, 2.0**-45):
        terms = (rng.normal(size=(count, extended.BLOCK)) + drift).astype(np.longdouble) / 3
        terms[:, 1::2] *= scale
        highs = terms.astype(float)
        found = totals_of(0.0, np.stack([highs, (terms - highs).astype(float)], axis=1))
        assert found == list(map(pair, np.cumsum(terms, axis=1)[:, -1]))


def to_64_bits(exact):
    if exact == 0:
        return exact
    power = Fraction(2) ** (abs(exact.numerator).bit_length() - exact.denominator.bit_length())
    unit = (power if abs(exact) >= power else power / 2) / 2**63
    return round(exact / unit) * unit


def test_running_sums_match_exact_fractions_on_every_platform():
    total, exact = (0.0, 0.0), Fraction(0)
    for value in awkward_doubles(np.random.default_rng(2), 3000).tolist():
        total, exact = extended.add(total, (value, 0.0)), to_64_bits(exact + Fraction(value))
        assert Fraction(total[0]) + Fraction(total[1]) == exact


def test_values_beyond_the_emulation_still_get_a_mean():
    x = np.array([[1e308, np.inf, np.nan], [1e308, 1, np.nan]])
    np.testing.assert_array_equal(extended.column_means(x), [1e308, np.inf, np.nan])
