"""The density methods against scikit-learn and two packages for HDBSCAN."""

import time
from functools import partial

import numpy as np
from harness import blobs, report

import statclust as sc


def bench_dbscan():
    from sklearn.cluster import DBSCAN

    x = blobs(100_000)[:, :2]
    ours, peer = partial(sc.dbscan, x, 0.1), partial(DBSCAN(0.1, n_jobs=-1).fit_predict, x)
    np.testing.assert_array_equal(ours().cluster, peer() + 1)
    report("`dbscan`, 100,000 x 2, `eps=0.1`", ours, peer, "scikit-learn", 2)


def bench_hdbscan():
    import fast_hdbscan
    import hdbscan
    from sklearn.cluster import HDBSCAN
    from sklearn.metrics import adjusted_rand_score

    x, started = blobs(50_000)[:, :5], time.perf_counter()
    peers = HDBSCAN(min_cluster_size=15, copy=True, n_jobs=-1).fit_predict(x)
    peer, ours = time.perf_counter() - started, partial(sc.hdbscan, x, 15)
    # scikit-learn breaks ties otherwise than R, so a few cases differ.
    assert adjusted_rand_score(peers, ours().cluster) > 0.99
    report("`hdbscan`, 50,000 x 5", ours, peer, "scikit-learn", 2, rounds=2)
    for package in (hdbscan, fast_hdbscan):
        # These two do not count a case among its own neighbours.
        fit = partial(package.HDBSCAN(min_cluster_size=15, min_samples=14).fit_predict, x)
        assert adjusted_rand_score(fit(), ours().cluster) > 0.99
        report("`hdbscan`, 50,000 x 5", ours, fit, package.__name__, rounds=2)
