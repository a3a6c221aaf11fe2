"""Work that is done in runs of rows, or left until it is read, gives the same answers."""

import importlib

import numpy as np
import pytest

import statclust as sc
from tests.reference import quietly

MODULES = [
    "partition._medoids.search",
    "partition._medoids.clara",
    "partition._medoids.fanny",
    "partition._cmeans.fit",
    "hierarchy._last_pair_engine",
    "_clustering.extremes",
    "_clustering.silhouette.widths",
]
FITS = {
    "pam": lambda x: sc.pam(x, 3, metric="manhattan"),
    "faster": lambda x: sc.pam(x, 4, variant="faster", seed=1),
    "clara": lambda x: sc.clara(x, 3, sampsize=12, samples=2),
    "fanny": lambda x: sc.fanny(x, 4, maxit=3),
    "cmeans": lambda x: sc.cmeans(x, 3, iter_max=3, seed=1),
    "agnes": sc.agnes,
}


def tied():
    return np.random.default_rng(0).integers(3, size=(23, 3)).astype(float)


def text(fit):
    return sc.rformat(fit if isinstance(fit, sc.CMeans) else sc.summary(fit), digits=12)


@pytest.mark.parametrize("name", FITS)
def test_short_runs_of_rows_change_nothing(name, monkeypatch):
    def short_runs(n, cost):
        return [(first, min(first + 5, n)) for first in range(0, n, 5)]

    with quietly():
        whole = text(FITS[name](tied()))
        for module in MODULES:
            monkeypatch.setattr(
                importlib.import_module(f"statclust.{module}"), "row_ranges", short_runs
            )
        assert text(FITS[name](tied())) == whole


@pytest.mark.parametrize("name", ["pam", "clara"])
def test_a_fit_does_not_change_with_its_data(name):
    x = tied()
    fit = FITS[name](x)
    x[:] = 0
    assert text(fit) == text(FITS[name](tied()))


def test_a_silhouette_does_not_change_with_its_clusters():
    labels, d = np.array([1, 1, 2, 2]), sc.dist([0, 1, 5, 7])
    widths = sc.silhouette(labels, d)
    labels[:] = 1
    assert widths.cluster.tolist() == [1, 1, 2, 2]
    assert widths.neighbor.tolist() == [2, 2, 1, 1]
