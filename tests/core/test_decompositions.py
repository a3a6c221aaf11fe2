"""The short cuts of long and narrow matrices give what the plain decompositions give."""

import numpy as np
import pytest

from statclust._core.decompositions import condensed, independent_columns, qr_triangle


@pytest.mark.parametrize("unit", [1, 1e-140, 1e148])
@pytest.mark.parametrize("own_share", [1, 0.1, 1e-6])
def test_a_condensed_matrix_has_the_long_ones_triangle(own_share, unit):
    x = np.random.default_rng(0).normal(size=(40_000, 3))
    x[:, 2] = x[:, 0] + own_share * x[:, 2]
    x *= [1, unit, 1]
    found, wanted = qr_triangle(condensed(x.__getitem__, x.shape)), qr_triangle(x)
    np.testing.assert_allclose(found.diagonal(), wanted.diagonal(), rtol=1e-9)


@pytest.mark.parametrize(("left", "is_kept"), [(1e-6, True), (1.5e-7, True), (5e-8, False)])
def test_a_column_is_kept_if_earlier_ones_leave_enough_of_it(left, is_kept):
    triangle = np.array([[1, 1, 0, 1], [0, left, 0, 0], [0, 0, 1, 1]])
    assert independent_columns(triangle).tolist() == [True, is_kept, True, False]
    assert independent_columns(triangle[:, :3]).tolist() == [True, is_kept, True]
