"""A row may be ruled out by its floor only if no distance is ever below that."""

import numpy as np
import pytest

from statclust.discriminant._knn.floors import Floors, tree_or_floors


@pytest.mark.parametrize("unit", [1e-160, 1e-149, 1e-30, 1, 1e135])
@pytest.mark.parametrize("offset", [0, 1e12])
@pytest.mark.parametrize("outlier", [1, 1e14])
def test_no_distance_is_below_its_floor(unit, offset, outlier):
    x = np.random.default_rng(0).normal(size=(60, 40)).round(1)
    x[0] *= outlier
    x = (x + offset) * unit
    floors, gaps = Floors(x, x), np.square(x[:, None] - x).sum(axis=2)
    least = floors.of(x).astype(np.float64) * floors.unit
    assert (least <= gaps).all()
    if outlier == 1 and unit > 1e-100:
        assert (least > 0.99 * gaps)[gaps > 0].all()


@pytest.mark.slow
def test_a_tree_serves_where_it_rules_out_most_rows():
    noise = np.random.default_rng(0).normal(size=(1500, 12))
    unscaled = noise * [1e4, *[1] * 11]
    assert not isinstance(tree_or_floors(unscaled, unscaled, 5), Floors)
    assert isinstance(tree_or_floors(unscaled, unscaled[:10], 5), Floors)
    assert isinstance(tree_or_floors(noise, noise, 5), Floors)
