"""`nbclust` at sizes that NbClust cannot reach."""

import math
from functools import partial

from harness import best_of, blobs, peak_bytes, seconds

import statclust as sc


def bench_alllong():
    sizes = (1000, 2000, 4000, 8000)
    calls = [partial(sc.nbclust, blobs(n), method="ward.D2", index="alllong") for n in sizes]
    for n, call in zip(sizes, calls, strict=True):
        best = best_of(3, call)
        each = 1e9 * best / (n * n * math.log2(n))
        print(f'nbclust, "alllong", {n:,}: {best:.3f} s, or {each:.2f} ns per n^2 log2 n')


def bench_large_vote():
    ours = partial(sc.nbclust, blobs(50_000), method="kmeans")
    peaks = []
    taken = seconds(lambda: peaks.append(peak_bytes(ours)))
    print(
        "nbclust, k-means, 50,000 rows: "
        f"{taken:.0f} s and {peaks[0] / 2**30:.2f} GiB (target under 2)"
    )
