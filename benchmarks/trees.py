"""Distances and trees against SciPy and fastcluster, with each tree checked against R."""

import io
import math
from functools import partial

import fastcluster
import numpy as np
from harness import ask_r, blobs, likert, peak_bytes, process_cost, report_range, seconds
from scipy.spatial.distance import pdist

import statclust as sc

VECTOR_METHODS = ("single", "ward", "centroid", "median")
# Each linkage's name in fastcluster, and whether R's version wants squared distances.
LINKAGES = {
    "single": ("single", False),
    "complete": ("complete", False),
    "average": ("average", False),
    "mcquitty": ("weighted", False),
    "ward.D2": ("ward", False),
    "centroid": ("centroid", True),
    "median": ("median", True),
}


def rs_trees(job, x, methods):
    trees = ask_r(job, x, *methods, script="trees.R").reshape(len(methods), 3, len(x) - 1)
    return dict(zip(methods, trees, strict=True))


def check(fit, rs):
    assert np.array_equal([*fit.merge.T, fit.height], rs), f"{fit.method} is not R's tree"


def normal(n):
    return np.random.default_rng(0).normal(size=(n, 10))


def linkage_calls(d, method):
    peers_name, squared = LINKAGES[method]
    ours = partial(sc.hclust, d**2 if squared else d, method)
    return ours, partial(fastcluster.linkage, d.values, peers_name)


def checked_distances(make, checked_size):
    """Those of 10,000 rows, once the trees of fewer rows are R's. R can take cubic time."""
    few = make(checked_size)
    for method, rs in rs_trees("hclust", few, list(LINKAGES)).items():
        check(linkage_calls(sc.dist(few), method)[0](), rs)
    return sc.dist(make(10_000))


def bench_dist():
    tables = [make(10_000) for make in (blobs, normal, likert)]
    np.testing.assert_allclose(sc.dist(tables[0]), pdist(tables[0]), rtol=1e-14)
    cases = [(partial(sc.dist, x), partial(pdist, x)) for x in tables]
    report_range("`dist`, 10,000", cases, "SciPy", 2)


def bench_hclust():
    distances = [checked_distances(make, 3_000) for make in (blobs, normal, likert)]
    for method in LINKAGES:
        cases = (linkage_calls(d, method) for d in distances)
        target = 1 if method == "single" else 3
        report_range(f"`hclust`, 10,000, {method}", cases, "fastcluster", target, rounds=2)


def bench_memory():
    sc.hclust(sc.dist(blobs(500)))
    peak = peak_bytes(lambda: sc.hclust(sc.dist(blobs(10_000)), "ward.D2"))
    distances = 8 * math.comb(10_000, 2)
    print(f"hclust(dist(x)), 10,000: peak memory is {peak / distances:.3f}x the distances")


def bench_vector():
    few, x = blobs(5_000), blobs(30_000)
    for method, rs in rs_trees("vector", few, VECTOR_METHODS).items():
        check(sc.hclust_vector(few, method), rs)
    cases = [
        (partial(sc.hclust_vector, x, method), partial(fastcluster.linkage_vector, x, method))
        for method in VECTOR_METHODS
    ]
    report_range("`hclust_vector`, 30,000, every linkage", cases, "fastcluster", 2, rounds=1)


def bench_vector_memory():
    for method in VECTOR_METHODS:
        taken, mebibytes = process_cost("x = blobs(200_000)", f"sc.hclust_vector(x, {method!r})")
        print(
            f"hclust_vector, 200,000 x 10, {method}: {taken:.1f} s and {mebibytes:.0f} MiB"
            f" (target under 1 GiB: {'met' if mebibytes < 1024 else 'MISSED'})",
            flush=True,
        )


def central_last(n):
    """With 200 columns, the few most central rows are the nearest neighbours of all the rest."""
    x = np.random.default_rng(0).normal(size=(n, 200))
    return x[np.argsort(-np.square(x).sum(axis=1))]


def sorted_column(n):
    return np.sort(np.random.default_rng(0).normal(size=(n, 1)), axis=0)


def duplicates(n):
    rng = np.random.default_rng(0)
    return rng.normal(size=(20, 10))[rng.integers(20, size=n)]


def bench_hard_trees():
    for make in (central_last, sorted_column, duplicates):
        d = checked_distances(make, 1_500)
        cases = (linkage_calls(d, method) for method in LINKAGES)
        job = f"`hclust`, 10,000 {make.__name__.replace('_', ' ')}, every linkage"
        report_range(job, cases, "fastcluster", 1, rounds=1)


def bench_deep_tree():
    from matplotlib.figure import Figure

    tree = sc.hclust_vector(np.arange(20_000.0) ** 2)

    def draw():
        figure = Figure()
        sc.rect_hclust(tree, 5, ax=sc.plot(tree, ax=figure.subplots()))
        figure.savefig(io.BytesIO(), format="png")

    jobs = {
        "plot and rect_hclust": draw,
        "cutree": partial(sc.cutree, tree, 5),
        "cophenetic": partial(sc.cophenetic, tree),
        "report": lambda: str(tree.report(k=5)),
    }
    for name, job in jobs.items():
        print(f"a chain of 20,000 leaves, {name}: {seconds(job):.2f} s", flush=True)
