"""`pam` and `silhouette` against kmedoids and scikit-learn."""

from functools import partial

import numpy as np
from harness import blobs, report

import statclust as sc


def bench_pam():
    import kmedoids

    d = sc.dist(blobs(3_000))
    square = sc.as_matrix(d).to_numpy()
    ours, peer = partial(sc.pam, d, 8), partial(kmedoids.fastpam1, square, 8, init="build")
    assert set(ours().id_med - 1) == set(peer().medoids)
    report("`pam`, 3,000, k = 8", ours, peer, "kmedoids", 2, rounds=5)


def bench_silhouette():
    from sklearn.metrics import silhouette_samples

    x = blobs(30_000)
    clusters = sc.kmeans(x, 8, seed=1).cluster
    ours, peer = partial(sc.silhouette, clusters, data=x), partial(silhouette_samples, x, clusters)
    np.testing.assert_allclose(ours().sil_width, peer(), atol=1e-7)
    report("`silhouette` of data, 30,000", ours, peer, "scikit-learn", 2, rounds=2)
