"""`cmeans` and its result."""

import math
import sys
from collections.abc import Mapping
from dataclasses import field
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.cases import coordinates
from statclust._clustering.partition import Partition
from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.extended import vector_sum
from statclust._core.factors import lined_up
from statclust._core.frames import (
    Floats,
    Ints,
    matching_columns,
    numeric_vector,
    require_predictable,
)
from statclust._core.memory import require_memory
from statclust._core.types import Data, Numbers
from statclust._core.work import Progress, row_ranges, threaded
from statclust._errors import StatclustError, warn
from statclust._rformat import mark_matrix
from statclust.base import stream_for
from statclust.partition._cmeans.kernels import fill_memberships, pull_centres
from statclust.partition._kmeans.starts import count_or_centres, given_centres, random_starts
from statclust.reporting import Term

_RELTOL = math.sqrt(sys.float_info.epsilon)


class CMeans(Partition):
    """A fuzzy partition, as e1071's ``fclust`` object.

    Attributes
    ----------
    centers : DataFrame
        One row of coordinates for each cluster.
    size : array
        Each cluster's number of cases in `cluster`.
    cluster : Series
        The cluster, from 1, in which each case has its largest membership. A tie goes to the first.
    membership : DataFrame
        Each case's share in each cluster. A row sums to 1.
    iter : int
        The iterations taken. As in R, the one that finds convergence is not counted.
    withinerror : float
        The objective that was minimised, with the cases' weights scaled to sum to 1.
    call : str
        The call, in R's spelling.
    m : float
        The degree of fuzziness.
    dist : str
        The measure of distance, ``"euclidean"`` or ``"manhattan"``.
    """

    centers: pd.DataFrame
    size: Ints = field()
    cluster: pd.Series
    membership: pd.DataFrame
    iter: int
    withinerror: float
    call: str
    m: float
    dist: str

    r_components: ClassVar = (
        *("centers", "size", "cluster", "membership"),
        *("iter", "withinerror", "call"),
    )
    r_class = "fclust"

    def predict(
        self, newdata: Data | None = None, type: str = "cluster"
    ) -> pd.Series | pd.DataFrame:
        """Give the clusters or the memberships of new cases.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The new cases, scaled as the fitted ones were. Named columns are matched by name. By
            default the answer is for the fitted cases.
        type : {"cluster", "membership"}, default "cluster"
            Whether to give each case's closest cluster, or its share in every cluster.

        Returns
        -------
        Series or DataFrame
            Each case's cluster from 1, or its row of memberships.
        """
        type = match_option("type", type, ["cluster", "membership"])
        if newdata is None:
            return self[type].copy()
        table = matching_columns(newdata, self.centers.columns, "newdata")
        require_predictable(table)
        centres, weights = np.array(self.centers, order="C"), np.ones(len(table.index))
        state = _State(table.values.copy(), weights, centres, self.m, self.dist == "manhattan")
        if type == "cluster":
            return pd.Series(state.memberships.argmax(axis=1) + 1, table.index)
        return mark_matrix(pd.DataFrame(state.memberships, table.index, self.centers.index))


class _State:
    """Centres, with the memberships and the objective that they give."""

    def __init__(
        self, x: Floats, weights: Floats, centres: Floats, m: float, manhattan: bool
    ) -> None:
        n, k = len(x), len(centres)
        require_memory(3 * n * k, f"Sharing {n:,} rows among {k:,} clusters", "Ask for fewer.")
        self.x, self.weights, self.centres = x, weights, centres
        self.m, self.manhattan = m, manhattan
        self.memberships, self.pulls = np.empty((n, k)), np.empty((n, k))
        self.blocks = row_ranges(n, k * (2 * x.shape[1] + 40))
        self._sums = np.zeros(centres.shape), np.zeros(k)
        self.update_memberships()

    def update_memberships(self, rate: float = 0.0) -> None:
        model = self.x, self.weights, self.centres, self.m, self.manhattan, rate
        fill = partial(fill_memberships, *model, self.memberships, self.pulls)
        # With a rate, each case waits for the centres that the one before has moved.
        each = map if rate or len(self.blocks) == 1 else threaded
        self.objective = sum(each(lambda rows: fill(*rows), self.blocks))

    def move_to_means(self) -> None:
        for rows in self.blocks:
            pull_centres(self.x, self.pulls, *self._sums, self.centres, *rows)

    def move_to_medians(self) -> None:
        """Where two values split the weight evenly, R takes the lower."""
        for centre, pulls in zip(self.centres, self.pulls.T, strict=True):
            if pulls.any():
                pulls = pulls.copy()
                for column, order in enumerate(self._orders):
                    below = pulls[order].cumsum()
                    centre[column] = self.x[order[below.searchsorted(below[-1] / 2)], column]

    @cached_property
    def _orders(self) -> Ints:
        return np.argsort(self.x.T, kind="stable")


def cmeans(
    x: Data,
    centers: int | Data,
    iter_max: int = 100,
    verbose: bool = False,
    dist: str = "euclidean",
    method: str = "cmeans",
    m: float = 2,
    rate_par: float | None = None,
    weights: Numbers = 1,
    control: Mapping[str, float] | None = None,
    seed: int | None = None,
) -> CMeans:
    """Give each case a share in every cluster, by fuzzy c-means.

    A case's membership of a cluster is larger the nearer it is to that cluster's centre. After
    `set_seed`, the start and every step are those of R's e1071 package. The result's `plot` shows
    every case's memberships, and its `predict` places new cases.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns and no missing values.
    centers : int, DataFrame or array
        The number of clusters, or a table of distinct starting centres with one row for each.
    iter_max : int, default 100
        The most iterations.
    verbose : bool, default False
        Whether to print the objective at each iteration.
    dist : {"euclidean", "manhattan"}, default "euclidean"
        The measure of distance. The centres are weighted means under the first, and weighted
        medians under the second.
    method : {"cmeans", "ufcl"}, default "cmeans"
        The first moves the centres after each pass over the cases. The second, unsupervised fuzzy
        competitive learning, moves them after each case.
    m : float, default 2
        The degree of fuzziness, which must be above 1. A larger value makes the memberships more
        even.
    rate_par : float, optional
        For ``"ufcl"`` only, the rate at which the centres move at first, by default 0.3. It falls
        to nothing at `iter_max`.
    weights : float or array, default 1
        The cases' weights, which must not be negative. Too few are recycled, as in R.
    control : dict, optional
        Its one setting is ``"reltol"``. The search stops when the objective changes by less than
        this share, by default about 1.5e-8.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    CMeans
        The `centers`, each case's `membership`, and its closest `cluster`.

    See Also
    --------
    fanny : Fuzzy clustering of dissimilarities.

    Notes
    -----
    In R, this is ``e1071::cmeans``. Here, a cluster that is no case's closest has a size of 0,
    where R leaves it out of `size`.

    References
    ----------
    Bezdek (1981), *Pattern Recognition with Fuzzy Objective Function Algorithms*.

    Chung and Lee (1992), *Neural Networks* 7, 539-551.

    Examples
    --------
    >>> fit = sc.cmeans(sc.data("iris").iloc[:, :4], 3, seed=1)
    >>> fit.size.tolist(), fit.membership.iloc[0].round(3).tolist()
    ([60, 40, 50], [0.002, 0.001, 0.997])
    """
    dist = match_option("dist", dist, ["euclidean", "manhattan"])
    method = match_option("method", method, ["cmeans", "ufcl"])
    iter_max, verbose = whole_number("iter_max", iter_max, 1), flag("verbose", verbose)
    if finite_number("m", m) <= 1:
        raise StatclustError(f"m must be above 1, not {m}. For hard clusters, use kmeans().")
    if rate_par is not None and method != "ufcl":
        raise StatclustError('rate_par is only for method="ufcl". Add that, or leave rate_par out.')
    rate = 0.3 if rate_par is None else finite_number("rate_par", rate_par, at_least=0)
    reltol, table = _tolerance(control), coordinates(x, "cmeans()")
    shares, stream = _weight_shares(weights, table.index), stream_for(seed)
    centers = count_or_centres(centers)
    if pd.api.types.is_scalar(centers):
        centres = next(random_starts(table.values, whole_number("centers", centers, 1), 1, stream))
    else:
        centres = given_centres(centers, table)
    # R shuffles the cases for both methods, though only "ufcl" depends on their order.
    order = stream.without_replacement(len(shares), len(shares))
    shuffled = table.values.take(order, axis=0)
    state = _State(shuffled, shares[order], centres, float(m), dist == "manhattan")
    iterations = _iterate(state, rate if method == "ufcl" else None, iter_max, reltol, verbose)

    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    memberships = state.memberships.take(places, axis=0)
    labels, clusters = memberships.argmax(axis=1), pd.RangeIndex(1, len(centres) + 1)
    return CMeans(
        centers=mark_matrix(pd.DataFrame(centres, clusters, table.columns)),
        size=np.bincount(labels, minlength=len(centres)),
        cluster=pd.Series(labels + 1, table.index, copy=False),
        membership=mark_matrix(pd.DataFrame(memberships, table.index, clusters, copy=False)),
        iter=iterations,
        withinerror=float(state.objective),
        call="",
        m=float(m),
        dist=dist,
    )


def _tolerance(control: Any) -> float:
    control = {} if control is None else control
    if not isinstance(control, Mapping) or set(control) - {"reltol"}:
        raise StatclustError('control must be a dict, whose only setting is "reltol".')
    return finite_number("reltol", control.get("reltol", _RELTOL), above=0)


def _weight_shares(weights: Any, index: pd.Index) -> Floats:
    given = numeric_vector(weights, "weights")
    if len(given) >= len(index):
        given = numeric_vector(lined_up(weights, index, "weights"), "weights")
    if not (np.isfinite(given) & (given >= 0)).all() or not given.any():
        raise StatclustError("weights must be finite and not negative, and some must be positive.")
    if len(index) % len(given):
        warn(
            Term(
                "The {} weights are recycled unevenly over {} rows, as in R.",
                len(given),
                len(index),
            )
        )
    recycled = np.tile(given, -(-len(index) // len(given)))[: len(index)]
    return recycled / vector_sum(recycled)


def _iterate(state: _State, rate: float | None, iter_max: int, reltol: float, verbose: bool) -> int:
    with Progress("cmeans", iter_max) as progress:
        for iteration in range(1, iter_max + 1):
            before = state.objective
            if rate is None:
                (state.move_to_medians if state.manhattan else state.move_to_means)()
            state.update_memberships((rate or 0.0) * (1 - iteration / iter_max))
            if not math.isfinite(state.objective):
                raise StatclustError("The centres ran away from the data. Lower rate_par.")
            converged = abs(before - state.objective) < reltol * (before + reltol)
            if verbose:
                ending = " converged" if converged else ""
                print(f"Iteration: {iteration:3d}{ending}, Error: {state.objective:13.10f}")
            if converged:
                return iteration - 1
            progress.advance()
    # The rate of "ufcl" is planned to run out with the iterations.
    if rate is None:
        warn(Term("cmeans() did not converge within iter_max={}. Raise it.", iter_max))
    return iter_max
