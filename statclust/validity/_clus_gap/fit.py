"""`clus_gap`, its result, and the kernel that sums a cluster's distances."""

import math
import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.cases import coordinates
from statclust._clustering.running import (
    ClusterMethod,
    Runner,
    declared,
    function_name,
    in_users_form,
    runner_for,
)
from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.decompositions import right_singular
from statclust._core.extended import column_means
from statclust._core.frames import Floats, Ints, NumericTable
from statclust._core.kernels import kernel
from statclust._core.memory import require_memory
from statclust._core.result import Result
from statclust._core.types import Data
from statclust._core.work import Progress, row_ranges, threaded
from statclust._errors import StatclustError
from statclust._methods import METHODS
from statclust._rformat import mark_matrix, mark_not_a_number
from statclust.base import own_stream, stream_for, uniform_in_box
from statclust.partition import (
    ALGORITHMS,
    CELLS_WORTH_THREADS,
    Run,
    best_run,
    random_starts,
    warn_of_trouble,
)
from statclust.reporting import Term
from statclust.validity._clus_gap.peaks import max_se
from statclust.validity._scatter import Scatter

#: Labels from 0, or the k-means that will find them without drawing any more random numbers.
Labelling = Ints | Callable[[], Run]

_DOTS_IN_A_LINE = 50
# With fewer, handing a task to a thread takes longer than doing it.
_CELLS_FOR_THREADS = 3000
_KMEANS_DEFAULTS: dict[str, Any] = {"iter_max": 10, "nstart": 1, "algorithm": "Hartigan-Wong"}


class ClusGap(Result):
    """The gap statistic at each number of clusters, as cluster's ``clusGap`` object.

    Attributes
    ----------
    tab : DataFrame
        A row for each number of clusters from 1. The columns are "logW", the logarithm of the
        spread within clusters; "E.logW", its mean over the reference sets; "gap", the second less
        the first; and "SE.sim", the standard error.
    call : str
        The call, as it is printed.
    space_h0 : str
        The box that the reference sets were drawn in: "scaledPCA" or "original".
    n : int
        The number of cases.
    b : int
        The number of reference sets.
    fun_cluster : function
        The clustering function. If it cannot be pickled, a pickled result keeps only its name.
    """

    tab: pd.DataFrame
    call: str
    space_h0: str
    n: int
    b: int
    fun_cluster: Any

    report_title = Term("Gap Statistic")

    r_components: ClassVar = ("Tab", "call", "spaceH0", "n", "B", "FUNcluster")
    r_class = "clusGap"

    def best_k(self, method: str = "firstSEmax", se_factor: float = 1) -> int:
        """The number of clusters that a rule picks from the gaps.

        Parameters
        ----------
        method : {"firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax"}
            The rule, which `max_se` explains. The default is "firstSEmax".
        se_factor : float, default 1
            How many standard errors the rule allows.

        Returns
        -------
        int
            The number of clusters.
        """
        return max_se(self.tab["gap"], self.tab["SE.sim"], method, se_factor)

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        try:
            pickle.dumps(self.fun_cluster)
        except (pickle.PicklingError, AttributeError, TypeError):
            state["fun_cluster"] = function_name(self.fun_cluster)
        return state


def clus_gap(
    x: Data,
    fun_cluster: ClusterMethod,
    k_max: int,
    b: int = 100,
    d_power: float = 1,
    space_h0: str = "scaledPCA",
    verbose: bool = False,
    seed: int | None = None,
    **options: object,
) -> ClusGap:
    """Compute the gap statistic, which helps to choose the number of clusters.

    For each number of clusters, the spread within the clusters of `x` is compared with that in
    reference sets, which are drawn uniformly in a box around `x`. A large gap means that the data
    cluster more tightly than data without clusters would.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values.
    fun_cluster : str or function
        A clustering method of this package, such as ``sc.kmeans`` or ``"agnes"``. It must take a
        number of clusters and work on measurements. A tree is built once for each data set, and
        cut. A function of your own is called as ``fun_cluster(x, k, **options)``, and returns each
        case's cluster, or a result or dict that has them as `cluster`.
    k_max : int
        The largest number of clusters to try, at least 2 and fewer than the rows.
    b : int, default 100
        The number of reference sets.
    d_power : float, default 1
        The power that distances are raised to. The paper's statistic has 2.
    space_h0 : {"scaledPCA", "original"}, default "scaledPCA"
        Whether the box lies along the principal components, or along the variables.
    verbose : bool, default False
        Whether to print a dot for each reference set.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts. The method draws from the same stream.
    **options : keyword arguments
        Further arguments of the method, such as ``nstart=25``. A tree's `method` may be written
        `linkage`, and `hclust` also takes `metric` and `p` for its distances. Arguments that
        describe particular rows, such as weights, are refused.

    Returns
    -------
    ClusGap
        The gaps and their standard errors in `tab`. Its `best_k` picks a number of clusters, and
        ``sc.rprint(gap, method="Tibs2001SEmax", se_factor=1)`` prints another rule's choice.

    See Also
    --------
    nbclust : Lets many indices vote on the number of clusters.

    Notes
    -----
    In R, this is ``cluster::clusGap``. After `set_seed`, the numbers are R's. R
    takes only a function of the data and k. Cases that a method calls noise count as one more
    cluster.

    References
    ----------
    Tibshirani, Walther and Hastie (2001), *Journal of the Royal Statistical Society B* 63, 411-423.

    Examples
    --------
    >>> x = sc.scale(sc.data("USArrests"))
    >>> sc.clus_gap(x, sc.kmeans, k_max=6, b=10, nstart=5, seed=1).best_k("globalmax")
    4
    """
    runner = _runner(fun_cluster, options)
    k_max, b = whole_number("k_max", k_max, 2), whole_number("b", b, 1)
    verbose, d_power = flag("verbose", verbose), finite_number("d_power", d_power, above=0)
    space_h0 = match_option("space_h0", space_h0, ["scaledPCA", "original"])
    table = coordinates(x, "clus_gap()")
    n = len(table.index)
    if k_max >= n:
        raise StatclustError(f"k_max must be below the number of rows, {n}, not {k_max}.")
    require_memory(b * k_max, f"Judging {b:,} reference sets", "Lower b.")
    ks, settings = range(2, k_max + 1), _KMEANS_DEFAULTS | runner.options
    is_plain_kmeans = runner.method is METHODS["kmeans"] and len(settings) == len(_KMEANS_DEFAULTS)

    def labellings() -> Iterator[tuple[Floats, Labelling]]:
        """Whatever draws random numbers happens here, in R's order."""
        for data in _data_and_references(table, space_h0, b):
            yield data.values, np.zeros(n, dtype=np.int64)
            # kmeans checks its options on the data, and has its own threads for large ones.
            if is_plain_kmeans and data is not table and data.values.size < CELLS_WORTH_THREADS:
                for k in ks:
                    yield data.values, _started_kmeans(data.values, k, **settings)
            else:
                for labels in runner.at_each(partial(in_users_form, data, x), ks):
                    yield data.values, labels.codes

    def judge(task: tuple[Floats, Labelling]) -> tuple[float, Run | None]:
        values, labelling = task
        if not callable(labelling):
            return _dispersion(values, labelling, d_power), None
        run = labelling()
        return _dispersion(values, run.labels, d_power), run

    sums = np.empty((b + 1, k_max))
    with own_stream(seed), Progress("clus_gap", b + 1) as progress:
        judged = (threaded if table.values.size >= _CELLS_FOR_THREADS else map)(judge, labellings())
        for done in range(b + 1):
            for place, (dispersion, run) in enumerate(islice(judged, k_max)):
                sums[done, place] = dispersion
                if run is not None:
                    warn_of_trouble(run, settings["iter_max"])
            progress.advance()
            if verbose:
                _say_done(done, k_max, b)
    function = fun_cluster if callable(fun_cluster) else runner.function
    return ClusGap(_gap_table(sums), "", space_h0, n, b, function)


def _runner(fun_cluster: ClusterMethod, options: dict[str, object]) -> Runner:
    method = declared(fun_cluster, "fun_cluster")
    if method and not method.takes_k:
        raise StatclustError(
            f"{method.name} finds its own number of clusters, so clus_gap() cannot ask it for each "
            "k. Judge its clusters with clusterboot()."
        )
    if method and "categories" in method.takes and "cases" not in method.takes:
        raise StatclustError(
            f"{method.name} clusters categories, but the reference sets of clus_gap() are uniform "
            "measurements. Judge its clusters with clusterboot()."
        )
    runner = runner_for("clus_gap", "fun_cluster", fun_cluster, options)
    runner.refuse_by_row("the reference sets")
    return runner


def _started_kmeans(x: Floats, k: int, iter_max: int, nstart: int, algorithm: str) -> Labelling:
    starts = list(random_starts(x, k, int(nstart), stream_for(None)))
    algorithm = match_option("algorithm", algorithm, list(ALGORITHMS))
    return partial(best_run, x, starts, len(starts), algorithm, int(iter_max))


def _data_and_references(table: NumericTable, space_h0: str, b: int) -> Iterator[NumericTable]:
    yield table
    means = column_means(table.values)
    centred = table.values - means
    axes = right_singular(centred)[1] if space_h0 == "scaledPCA" else None
    scores = centred if axes is None else centred @ axes
    low, high, n = scores.min(axis=0), scores.max(axis=0), len(scores)
    for _ in range(b):
        drawn = uniform_in_box(n, low, high)
        values = np.ascontiguousarray((drawn if axes is None else drawn @ axes.T) + means)
        values.flags.writeable = False
        yield replace(table, values=values, index=pd.RangeIndex(n))


def _dispersion(x: Floats, labels: Ints, power: float) -> float:
    """W: half the total, over the clusters, of the distances between two cases over the size."""
    if power == 2:
        # An empty cluster of Lloyd's would have no centroid.
        return float(Scatter(x, np.unique(labels, return_inverse=True)[1]).trace) / 2
    by_column = x.take(labels.argsort(kind="stable"), axis=0).T.copy()
    total, top = 0.0, 0
    for size in np.bincount(labels).tolist():
        for first, last in row_ranges(size, size * (x.shape[1] + (2 if power == 1 else 20))):
            total += sum_of_distances(by_column, power, top + first, top + last, top + size) / size
        top += size
    return total / 2


def _gap_table(sums: Floats) -> pd.DataFrame:
    if np.isinf(sums).any():
        raise StatclustError("The distances overflow at this d_power. Lower it, or rescale x.")
    b = len(sums) - 1
    # Clusters of identical cases have no spread, so their logarithm is minus infinity.
    with np.errstate(divide="ignore", invalid="ignore"):
        observed, simulated = np.log(sums[0]), np.log(sums[1:])
        expected = simulated.mean(axis=0)
        columns = {
            "logW": observed,
            "E.logW": expected,
            "gap": mark_not_a_number(expected - observed),
            "SE.sim": np.sqrt((1 + 1 / b) * simulated.var(axis=0, ddof=1)) if b > 1 else np.nan,
        }
    return mark_matrix(pd.DataFrame(columns))


def _say_done(done: int, k_max: int, b: int) -> None:
    if done == 0:
        print(f"Clustering k = 1,2,..., K.max (= {k_max}): .. done")
        print(f'Bootstrapping, b = 1,2,..., B (= {b})  [one "." per sample]:')
    else:
        ends_line = done % _DOTS_IN_A_LINE == 0 or done == b
        print(".", end=f" {done} \n" if ends_line else "", flush=True)


_BLOCK = 512


@kernel(small=300)
def sum_of_distances(by_column: Floats, power: float, first: int, last: int, n: int) -> float:
    """Of the distances from rows `first` to `last` to later rows before `n`, raised to `power`."""
    # A sum for each place in a block lets the roots be taken side by side.
    all_squares, sums = np.empty(_BLOCK), np.zeros(min(_BLOCK, n - first))
    for row in range(first, last):
        for start in range(row + 1, n, _BLOCK):
            squares = all_squares[: min(_BLOCK, n - start)]
            for j in range(len(squares)):
                squares[j] = 0.0
            for column in range(len(by_column)):
                own, others = by_column[column, row], by_column[column, start:]
                for j in range(len(squares)):
                    squares[j] += (own - others[j]) * (own - others[j])
            if power == 1.0:
                for j in range(len(squares)):
                    sums[j] += math.sqrt(squares[j])
            else:
                for j in range(len(squares)):
                    sums[j] += squares[j] ** (power / 2)
    total = 0.0
    for part in sums:
        total += part
    return total
