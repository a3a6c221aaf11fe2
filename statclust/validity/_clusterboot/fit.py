"""`clusterboot` and its result."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.categories import is_measured
from statclust._clustering.partition import Partition
from statclust._clustering.running import ClusterMethod, in_users_form
from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.extended import column_means
from statclust._core.frames import (
    Floats,
    Ints,
    NumericTable,
    as_frame,
    as_series,
    numeric_table,
    numeric_vector,
    require_complete,
)
from statclust._core.memory import require_memory
from statclust._core.types import Data, Numbers, Texts
from statclust._core.work import Progress
from statclust._errors import StatclustError
from statclust.base import own_stream
from statclust.distance import Dist, as_dist
from statclust.reporting import Term
from statclust.validity._clusterboot.interfaces import Clustering, clustering_by
from statclust.validity._clusterboot.resampling import SCHEMES, Resample, Resampled, Resampler

_STATISTICS = ("result", "mean", "brd", "recover")


class ClusterBoot(Partition):
    """The stability of each cluster, as fpc's ``clboot`` object.

    Each resampling scheme has four components, which are None if it was not run.

    Attributes
    ----------
    result : dict
        The clustering of the whole data, as fpc's interfaces give it. The method's own fit is under
        "result".
    partition : Series
        Each case's cluster, from 1, with any noise as the last cluster.
    cluster : Series
        The same, with noise as 0.
    nc : int
        The number of clusters, counting noise as one.
    nccl : int
        The same, but not counting noise if `noisemethod` is set.
    clustermethod : str
        The method's name.
    b : int
        The number of runs of each scheme.
    noisemethod : bool
        Whether noise was compared only with noise.
    bootmethod : list of str
        The schemes that were run.
    multipleboot : bool
        Whether a bootstrap sample kept its repeated cases.
    dissolution, recover : float
        The similarity at or below which a cluster has dissolved, and that above which it is
        recovered.
    bootresult, jitterresult, subsetresult, bojitresult, noiseresult : array or None
        The Jaccard similarities, with a row for each cluster and a column for each run.
    bootmean, jittermean, subsetmean, bojitmean, noisemean : array or None
        Each cluster's mean similarity.
    bootbrd, jitterbrd, subsetbrd, bojitbrd, noisebrd : array or None
        The number of runs in which each cluster dissolved.
    bootrecover, jitterrecover, subsetrecover, bojitrecover, noiserecover : array or None
        The number of runs in which each cluster was recovered.
    """

    result: dict[str, Any]
    partition: pd.Series
    cluster: pd.Series
    nc: int
    nccl: int
    clustermethod: str
    b: int
    noisemethod: bool
    bootmethod: list[str]
    multipleboot: bool
    dissolution: float
    recover: float
    bootresult: Floats | None = None
    bootmean: Floats | None = None
    bootbrd: Ints | None = None
    bootrecover: Ints | None = None
    jitterresult: Floats | None = None
    jittermean: Floats | None = None
    jitterbrd: Ints | None = None
    jitterrecover: Ints | None = None
    subsetresult: Floats | None = None
    subsetmean: Floats | None = None
    subsetbrd: Ints | None = None
    subsetrecover: Ints | None = None
    bojitresult: Floats | None = None
    bojitmean: Floats | None = None
    bojitbrd: Ints | None = None
    bojitrecover: Ints | None = None
    noiseresult: Floats | None = None
    noisemean: Floats | None = None
    noisebrd: Ints | None = None
    noiserecover: Ints | None = None

    report_title = Term("Cluster Stability")

    r_components: ClassVar = (
        *("result", "partition", "nc", "nccl", "clustermethod", "B", "noisemethod", "bootmethod"),
        *("multipleboot", "dissolution", "recover"),
        *(scheme + statistic for scheme in SCHEMES for statistic in _STATISTICS),
    )
    r_class = "clboot"


def clusterboot(
    data: Data | Dist,
    b: int = 100,
    distances: bool | None = None,
    bootmethod: Texts = "boot",
    bscompare: bool = True,
    multipleboot: bool = False,
    jittertuning: float = 0.05,
    noisetuning: Numbers = (0.05, 4),
    subtuning: int | None = None,
    clustermethod: ClusterMethod | None = None,
    noisemethod: bool = False,
    count: bool = False,
    *,
    dissolution: float = 0.5,
    recover: float = 0.75,
    seed: int | None = None,
    datatomatrix: bool = True,
    **options: object,
) -> ClusterBoot:
    """Measure how well each cluster survives resampling.

    The data are clustered, and then each of many disturbed copies is clustered in the same way. In
    each run, an original cluster scores its Jaccard similarity to the most similar cluster that was
    found. See :doc:`/how-to/judging`.

    Parameters
    ----------
    data : DataFrame, array or Dist
        The cases in rows or, for a method that takes them, their distances.
    b : int, default 100
        The number of runs of each scheme.
    distances : bool, optional
        True reads a square matrix as distances. By default only a `Dist` is read so.
    bootmethod : str or list of str, default "boot"
        One scheme or several. "boot" draws cases with replacement, and "subset" without. "noise"
        replaces some cases by uniform noise, "jitter" moves every case a little, and "bojit"
        jitters a bootstrap sample. The last three need numeric columns with no missing values.
    bscompare : bool, default True
        Whether a case that a sample holds several times counts each time in the similarities.
    multipleboot : bool, default False
        Whether "boot" keeps the repeats of a case that was drawn several times.
    jittertuning : float, default 0.05
        The size of the jitter. Along each principal axis, its standard deviation is this quantile
        of the gaps between neighbouring cases.
    noisetuning : pair of float, default (0.05, 4)
        The share of the cases that "noise" replaces, and how many standard deviations from the mean
        the noise reaches.
    subtuning : int, optional
        The number of cases in a "subset". By default it is half the rows.
    clustermethod : str or function
        It must be given. It is a clustering method of this package, such as ``sc.pam`` or
        ``"agnes"``; or one of fpc's interfaces, which are "kmeansCBI", "hclustCBI",
        "disthclustCBI", "pamkCBI", "claraCBI" and "dbscanCBI"; or a function of your own, which
        takes the data and returns each case's cluster.
    noisemethod : bool, default False
        Whether noise is compared only with noise. It also makes 0 mean noise in the labels from a
        function of your own.
    count : bool, default False
        Whether to print each run's number.
    dissolution : float, default 0.5
        A cluster has dissolved in a run where its similarity is this or less.
    recover : float, default 0.75
        A cluster is recovered in a run where its similarity is above this.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts. The method draws from the same stream.
    datatomatrix : bool, default True
        Whether to turn the data into numbers. False hands on columns of any type. Our methods for
        categories get their categories either way.
    **options : keyword arguments
        Further arguments of the method. `k` is the number of clusters, whatever the method calls
        it, and a method that finds its own number refuses it. A tree is cut at `k`, and its
        `method` may be written `linkage`. `hclust` also takes `metric` and `p` for its distances,
        and `optics` takes `xi` (by default 0.05) or `eps_cl` to extract its clusters. Arguments
        that describe particular rows, such as weights, are refused where a scheme draws rows.

    Returns
    -------
    ClusterBoot
        The clusters of the whole data, and for each scheme their similarities, such as `bootmean`.

    Notes
    -----
    In R, this is ``fpc::clusterboot``. After `set_seed`, the runs are R's.

    A method's own name means the method itself. That matters for "hclust" and "clara", since
    "hclustCBI" standardises the columns and "claraCBI" runs `pam`.

    References
    ----------
    Hennig (2007), *Computational Statistics and Data Analysis* 52, 258-271.

    Examples
    --------
    >>> x = sc.scale(sc.data("USArrests"))
    >>> sc.clusterboot(x, b=20, clustermethod="kmeansCBI", k=2, seed=1).bootmean.round(2).tolist()
    [0.99, 0.99]
    """
    b, noisemethod = whole_number("b", b, 1), flag("noisemethod", noisemethod)
    dissolution = finite_number("dissolution", dissolution, at_least=0, at_most=1)
    recover = finite_number("recover", recover, at_least=0, at_most=1)
    schemes, count = _schemes(bootmethod), flag("count", count)
    is_dist = isinstance(data, Dist) if distances is None else flag("distances", distances)
    samples = not set(schemes) <= {"jitter", "noise"}
    clustering, method = clustering_by(clustermethod, options, is_dist, noisemethod, samples)
    as_numbers = flag("datatomatrix", datatomatrix)
    if method and "categories" in method.takes and not is_dist:
        as_numbers &= all(is_measured(column) for _, column in as_frame(data, "data").items())
    cases = _cases(data, is_dist, as_numbers, schemes)
    n = len(cases.index)
    resampler = Resampler(
        cases,
        flag("bscompare", bscompare),
        flag("multipleboot", multipleboot),
        finite_number("jittertuning", jittertuning, at_least=0, at_most=1),
        *_noise_tuning(noisetuning),
        n // 2 if subtuning is None else whole_number("subtuning", subtuning, 1, n),
        keeps_order=method is not None and method.needs_order,
    )

    def cluster(some: Resampled) -> Clustering:
        return clustering(in_users_form(some, data) if isinstance(some, NumericTable) else some)

    components: dict[str, Any] = {}
    with own_stream(seed), Progress("clusterboot", b * len(schemes)) as progress:
        original = cluster(cases)
        nc = int(original.partition.max())
        if noisemethod and not original.count:
            raise StatclustError("Every case is noise, so there is no cluster to judge.")
        needed = nc * (b * len(schemes) + n // 8)
        require_memory(needed, f"Judging {nc:,} clusters in {b:,} runs", "Ask for fewer.")
        for scheme in schemes:
            found = np.empty((nc, b))
            for run in range(b):
                if count:
                    print(scheme, run + 1, "")
                resample = resampler.draw(scheme)
                try:
                    again = cluster(resample.data)
                except StatclustError as error:
                    raise StatclustError(f'In run {run + 1} of "{scheme}": {error}') from error
                found[:, run] = _similarities(original, again, resample, noisemethod)
                progress.advance()
            components |= {
                f"{scheme}result": found,
                f"{scheme}mean": column_means(found.T, refine=True),
                f"{scheme}brd": (found <= dissolution).sum(axis=1),
                f"{scheme}recover": (found > recover).sum(axis=1),
            }
    partition = pd.Series(original.partition, cases.index)
    nccl = original.count if noisemethod else nc
    result = {
        "result": original.result,
        "nc": nc,
        "nccl": nccl,
        "clusterlist": [partition.to_numpy() == number + 1 for number in range(nc)],
        "partition": partition,
        "clustermethod": original.name,
    }
    return ClusterBoot(
        result=result | original.extras,
        partition=partition,
        cluster=pd.Series(original.labels, cases.index),
        nc=nc,
        nccl=nccl,
        clustermethod=original.name,
        b=b,
        noisemethod=noisemethod,
        bootmethod=schemes,
        multipleboot=resampler.multipleboot,
        dissolution=dissolution,
        recover=recover,
        **components,
    )


def _similarities(
    original: Clustering, again: Clustering, resample: Resample, noisemethod: bool
) -> Floats:
    """Each original cluster's largest Jaccard similarity, which is 0 if none of it was drawn."""
    before, after = original.partition, again.partition
    best, width = np.zeros(before.max() + 1), after.max() + 1
    before, after = before[resample.origins[resample.compared]], after[resample.compared]
    cells, shared = _counted(before * width + after, len(best) * width)
    rows, columns = np.divmod(cells, width)
    jaccard = shared / (np.bincount(before)[rows] + np.bincount(after)[columns] - shared)
    if noisemethod:
        jaccard[(rows > original.count) != (columns > again.count)] = 0
    np.maximum.at(best, rows, jaccard)
    return best[1:]


def _counted(cells: Ints, possible: int) -> tuple[Ints, Ints]:
    """Those that occur, and how often. With very many clusters, a table of all would not fit."""
    if possible > 10 * len(cells):
        return np.unique(cells, return_counts=True)
    counts = np.bincount(cells)
    return (found := counts.nonzero()[0]), counts[found]


def _schemes(bootmethod: Any) -> list[str]:
    schemes = [match_option("bootmethod", x, SCHEMES) for x in as_series(bootmethod, "bootmethod")]
    if not schemes or len(set(schemes)) < len(schemes):
        raise StatclustError("bootmethod must name one scheme or more, and each only once.")
    return schemes


def _cases(data: Any, is_dist: bool, as_numbers: bool, schemes: list[str]) -> Resampled:
    if isinstance(data, Dist) and not is_dist:
        raise StatclustError("data holds distances, so distances cannot be False.")
    cases: Resampled
    if is_dist:
        cases = as_dist(data)
    else:
        cases = numeric_table(data, "data") if as_numbers else as_frame(data, "data")
    if len(cases.index) < 2:
        raise StatclustError(f"clusterboot() needs at least 2 rows, not {len(cases.index)}.")
    for scheme in (x for x in schemes if x not in ("boot", "subset")):
        job = f'bootmethod="{scheme}"'
        if not isinstance(cases, NumericTable):
            raise StatclustError(
                f"{job} moves the cases, so it needs numeric coordinates. With distances, "
                'categories or datatomatrix=False, use "boot" or "subset".'
            )
        require_complete(cases, job)
    return cases


def _noise_tuning(noisetuning: Any) -> tuple[float, float]:
    given = numeric_vector(noisetuning, "noisetuning")
    if len(given) != 2 or not (0 <= given[0] < 1 and 0 < given[1] < np.inf):
        raise StatclustError(
            "noisetuning must be the share of cases to replace, from 0 to below 1, and the noise's "
            "reach in standard deviations, above 0."
        )
    return float(given[0]), float(given[1])
