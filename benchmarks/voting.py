"""`nbclust` against NbClust."""

import math
from functools import partial

import numpy as np
from harness import ask_r, best_of, blobs, peak_bytes, report, seconds

import statclust as sc


def bench_nbclust():
    x = blobs(1000)
    peer, *rs = ask_r("nbclust", x)
    ours = partial(sc.nbclust, x, method="ward.D2")
    nc = ours()
    figures = np.concatenate([nc.best_nc.iloc[0], nc.all_index.to_numpy().ravel("F")])
    np.testing.assert_allclose(figures, rs, rtol=1e-9)
    report("`nbclust`, 1,000", ours, peer, "NbClust", 200)


def bench_alllong():
    sizes = (1000, 2000, 4000, 8000)
    calls = [partial(sc.nbclust, blobs(n), method="ward.D2", index="alllong") for n in sizes]
    for n, call in zip(sizes, calls, strict=True):
        best = best_of(3, call)
        each = 1e9 * best / (n * n * math.log2(n))
        print(f'nbclust, "alllong", {n:,}: {best:.3f} s, or {each:.2f} ns per n^2 log2 n')


def bench_large_vote():
    r_seconds = ask_r("nbclust", blobs(500))[0]
    ours = partial(sc.nbclust, blobs(10_000), method="ward.D2")
    report("`nbclust`, 10,000 against R's 500", ours, r_seconds, "NbClust", 1)
    ours = partial(sc.nbclust, blobs(50_000), method="kmeans")
    peaks = []
    taken = seconds(lambda: peaks.append(peak_bytes(ours)))
    print(
        "nbclust, k-means, 50,000 rows: "
        f"{taken:.0f} s and {peaks[0] / 2**30:.2f} GiB (target under 2)"
    )
