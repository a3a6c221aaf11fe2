"""K-means against R and scikit-learn."""

from functools import partial

import numpy as np
from harness import ask_r, blobs, report, report_range

import statclust as sc


def lloyd_tables(n):
    """Blobs that overlap much, a little or not at all, and data without clusters."""
    for seed, deviation in enumerate((1, 2, 2, 2, 5, 20)):
        rng = np.random.default_rng(seed)
        centres = deviation * rng.normal(size=(10, 10))
        yield centres[rng.integers(10, size=n)] + rng.normal(size=(n, 10))
    yield rng.random((n, 10))
    yield rng.integers(1, 6, (n, 10)).astype(float)


def bench_lloyd():
    from sklearn.cluster import KMeans

    tables = list(lloyd_tables(200_000))
    for x in (tables[1], tables[-1]):
        fit = sc.kmeans(x, x[:10], iter_max=300, algorithm="Lloyd")
        np.testing.assert_array_equal(fit.cluster, ask_r("Lloyd", x, script="centres.R")[1:])
    for most in (10, 300):
        cases = [
            (
                partial(sc.kmeans, x, x[:10], iter_max=most, algorithm="Lloyd"),
                partial(KMeans(10, init=x[:10], n_init=1, max_iter=most, tol=0).fit, x),
            )
            for x in tables
        ]
        report_range(f"Lloyd, 200,000, k = 10, `iter_max={most}`", cases, "scikit-learn", 2)


def bench_hartigan():
    x = blobs(50_000)
    for starts, target in ((1, 2), (25, 2)):
        r_seconds, *clusters = ask_r(str(starts), x, script="centres.R")
        ours = partial(sc.kmeans, x, 10, iter_max=100, nstart=starts, seed=1)
        np.testing.assert_array_equal(ours().cluster, clusters)
        report(f"Hartigan-Wong, 50,000, `nstart={starts}`", ours, r_seconds, "R", target)
