"""Work that is shared among threads gives what one thread gives."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import statclust as sc
from statclust._core import extended
from statclust.base import _cor_exact


@pytest.mark.parametrize("use", ["everything", "pairwise"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_sums_and_correlations(use, order, monkeypatch):
    x = np.asarray(np.random.default_rng(0).normal(size=(9, 5)), order=order)

    def results():
        return extended.column_sums(x), sc.cor(x, use=use), sc.cov(x[:, :2], x[:, 1:], use=use)

    alone = results()
    monkeypatch.setenv("STATCLUST_NUM_THREADS", "3")
    for module in (extended, _cor_exact):
        monkeypatch.setattr(module, "_WORTH_THREADS", 0)
    assert all(map(np.array_equal, results(), alone))


def test_threads_that_share_the_stream_get_each_draw_once():
    sc.set_seed(1)
    with ThreadPoolExecutor(4) as pool:
        drawn = np.concatenate(list(pool.map(sc.runif, [500] * 8)))
    assert np.array_equal(np.sort(drawn), np.sort(sc.runif(4000, seed=1)))
