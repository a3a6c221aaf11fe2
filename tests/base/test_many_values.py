"""What is worked out for many values at once is what each value, or each group, gives alone."""

import math

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust._rformat import _numbers, column_values, format_reals
from statclust.base import interval_codes
from statclust.base._group_statistics import _exact_sums
from statclust.base._summary import quartiles


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_excluding_a_level_keeps_the_order_of_the_others():
    factor = pd.Categorical(["z", "y", "x"], ["z", "y", "x"])
    assert list(sc.table(factor, exclude="y").index) == ["z", "x"]
    counts = sc.xtabs("~ v", {"v": ["b", "B", "a", "A"]}, exclude="a")
    assert list(counts.index) == ["A", "b", "B"]


def test_naming_a_dimension_leaves_the_categories_unnamed():
    values = pd.Series(["a", "b"], dtype="category")
    assert sc.table(kind=values).index.name == "kind"
    assert values.cat.categories.name is None


@pytest.mark.parametrize("fun", ["median", "sum", "var", "min", "max"])
def test_groups_of_many_sizes(fun, rng):
    x = pd.Series(rng.normal(size=300)).mask(rng.random(300) < 0.2)
    by = [rng.integers(levels, size=300) for levels in (9, 2, 20)]
    found = sc.aggregate(x, by, fun, na_rm=True)["x"].replace([np.inf, -np.inf], np.nan)
    np.testing.assert_allclose(found, x.groupby(by[::-1]).agg(fun))


def test_sums_of_squares_are_rounded_once(rng):
    squares = np.vstack([rng.normal(size=(200, 3)) ** 2, [1, 2.0**-53, 2.0**-120], [0, 0, 0]])
    assert _exact_sums(squares).tolist() == [math.fsum(line) for line in squares]


def test_quartiles_are_numpys(rng):
    for n in range(1, 40):
        ordered = np.sort(rng.normal(size=n))
        assert quartiles(ordered) == np.quantile(ordered, [0, 0.25, 0.5, 0.75, 1]).tolist()


@pytest.mark.parametrize("right", [True, False])
def test_intervals_of_a_long_vector(right):
    values, ends = np.array([-np.inf, 0, 0.5, 1, 2, 3, np.nan]), np.array([0.0, 1, 2])
    each = interval_codes(values, ends, right, False).tolist()
    assert interval_codes(np.tile(values, 200), ends, right, False).tolist() == each * 200


@pytest.mark.parametrize("digits", [1, 3, 7, 12])
def test_sifting_numbers_keeps_their_notation(digits, rng, monkeypatch):
    odd = [0, 0.15, 0.25, 9996, 99999.5, 1e-5, 1e15, 5e-324, 1e300, np.nan, -np.inf]
    vectors = [[*rng.normal(size=3).round(places), x] for x in odd for places in (0, 2, 15)]
    one_by_one = [format_reals(x, digits) for x in vectors]
    monkeypatch.setattr(_numbers, "_FEW", 0)
    assert [format_reals(x, digits) for x in vectors] == one_by_one


def test_a_wide_frame_of_mixed_columns_keeps_them_in_order(rng):
    frame = pd.DataFrame(rng.normal(size=(5, 40))).add_prefix("x")
    frame.insert(7, "word", list("abcde"))
    frame.insert(20, "count", range(5))
    for found, (_, column) in zip(column_values(frame), frame.items(), strict=True):
        assert list(found) == list(column)
