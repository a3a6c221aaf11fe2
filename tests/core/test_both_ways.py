"""A kernel is interpreted or compiled as time dictates, so the two must give the same bits."""

import copy
import importlib
import pkgutil

import numpy as np
import pytest

import statclust as sc
from statclust._core.kernels import Kernel, _compile
from tests.properties.methods import METHODS, Data
from tests.reference import numbers, quietly

pytest.importorskip("numba")
pytestmark = pytest.mark.slow

KERNELS = {
    f"{module.name}.{name}": value
    for module in pkgutil.walk_packages(sc.__path__, "statclust.")
    if module.name != "statclust.__main__"
    for name, value in vars(importlib.import_module(module.name)).items()
    if isinstance(value, Kernel) and value._source.__module__ == module.name
}
# Of each kernel in each analysis, this many calls are run both ways.
CALLS = 12


def analyses():
    for sampler in ("Rounding", "Rejection"):
        sc.set_seed(1, sample_kind=sampler)
        yield sc.runif(700), sc.rnorm(700), sc.sample(700), sc.sample(2**50 + 1, 9)
        yield sc.sample(70_000, 9, True), sc.sample(9, prob=np.arange(9) % 4 + 1)
        yield sc.sample(5, 99, True, [1, 3, 3, 0, 2])
        yield sc.sample(300, 99, True, np.arange(300) % 9 + 1)
    sc.set_seed(1)
    gaps, flowers = numbers("animals"), numbers("iris").iloc[::4]
    for x in (flowers, numbers("bfi").iloc[:36, :3]):
        for method in METHODS.values():
            yield method(Data(x, np.arange(len(x)) % 3 + 1))
        yield [sc.hclust(sc.dist(x), name) for name in ("si", "co", "ward.D", "mc", "me", "ce")]
        yield [sc.hclust_vector(x, name) for name in ("single", "centroid", "median")]
        yield sc.clusterboot(sc.dist(x), 2, clustermethod="disthclustCBI", k=2, method="average")
        yield sc.spss.quick_cluster(x, clusters=3, update=True)
        yield sc.som(x, (2, 2), algorithm="online", nstart=1)
        yield sc.classit(x).predict(x)
        for algorithm in ("Lloyd", "MacQueen"):
            yield sc.kmeans(x, 4, 50, algorithm=algorithm)
        yield sc.nbclust(x, method="average", index="alllong", max_nc=4)
        for model in ("EII", "VEI", "VEE", "VEV", "EVE", "VVE", "VVV"):
            yield sc.mclust(x, [1, 2], ["EEI", model], verbose=False)
    fields = [
        "1.25",
        "-0.12345678901234567",
        "-3e-7",
        "0." + "7" * 25,
        "1e300",
        "7\u3000",
        "NA",
        "T",
        "Inf",
        '"a ""b"" c"',
    ]
    yield [sc.read_table(text=(sep or " ").join(fields) + " #", sep=sep) for sep in (",", "")]
    yield sc.sammon(sc.dist(flowers[:12]), niter=3)
    yield sc.knn_cv(flowers.round(), np.arange(len(flowers)) % 3, 3, use_all=False)
    yield [sc.knn_cv(x, np.arange(len(x)) % 3) for x in (flowers, np.tile(flowers, 2))]
    yield sc.clara(gaps, 2), sc.clara(flowers, 3, "manhattan"), sc.pam(flowers, 3, variant="faster")
    yield sc.cor(gaps, use="pairwise"), sc.cor(gaps, use="pairwise", method="kendall")
    yield sc.round(sc.cor(flowers), 2)
    yield sc.daisy(gaps), sc.daisy(gaps, "gower"), sc.cutree(sc.hclust(sc.dist(flowers)), [2, 5])
    for measure in ("maximum", "manhattan", "canberra", "binary", "euclidean", "minkowski"):
        yield sc.dist(gaps, measure, p=3)


def flattened(value):
    if isinstance(value, tuple | list):
        return [part for item in value for part in flattened(item)]
    return [np.asarray(value)]


def same_bits(ours, theirs):
    """Which NaN an operation gives is left to the processor."""
    pairs = zip(flattened(ours), flattened(theirs), strict=True)
    return all(np.array_equal(a, b, equal_nan=a.dtype.kind == "f") for a, b in pairs)


@pytest.fixture(scope="module")
def verdicts():
    """For each kernel, whether each call left the same value and the same arrays both ways."""
    found, left = {kernel: [] for kernel in KERNELS.values()}, {}

    def both_ways(kernel, *args):
        kernel._compiled = kernel._compiled or _compile(kernel._source)
        left[kernel] = left.get(kernel, CALLS) - 1
        if left[kernel] < 0:
            return kernel._compiled(*args)
        # A view of memory cannot be copied, but the bytes that it shows can.
        shown = tuple(bytes(x) if isinstance(x, memoryview) else x for x in args)
        twins = copy.deepcopy(shown)
        with np.errstate(all="ignore"):
            interpreted = kernel._source(*twins)
        compiled = kernel._compiled(*args)
        found[kernel].append(same_bits((interpreted, twins), (compiled, shown)))
        return compiled

    with pytest.MonkeyPatch.context() as patch, quietly():
        patch.setattr(Kernel, "__call__", both_ways)
        # Another thread could write to an array between its copy and its comparison.
        patch.setenv("STATCLUST_NUM_THREADS", "1")
        for _ in analyses():
            left.clear()
    return found


@pytest.mark.parametrize("name", KERNELS)
def test_interpreted_and_compiled_give_the_same_bits(name, verdicts):
    assert verdicts[KERNELS[name]], "No analysis in this file reaches the kernel."
    assert all(verdicts[KERNELS[name]])
