"""`knn` and `knn_cv`: the class of the nearest neighbours. Ripley (1996), chapter 6."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.alignment import same_labels
from statclust._core.arguments import finite_number, flag
from statclust._core.factors import as_factor, lined_up
from statclust._core.frames import (
    Floats,
    Ints,
    Mask,
    NumericTable,
    as_frame,
    is_vector,
    numeric_table,
    require_complete,
    require_predictable,
)
from statclust._core.generics import report_items
from statclust._core.naming import name_items
from statclust._core.result import PrintsAsR
from statclust._core.table_parts import case_table
from statclust._core.types import Data, Vector
from statclust._core.work import run_tasks
from statclust._entry.blas import blas_threads_for
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, r_lines
from statclust.base import Stream, stream_for, table
from statclust.discriminant._knn.floors import Floors, tree_or_floors
from statclust.discriminant._knn.kernels import elect, votes_by_floors, votes_by_tree
from statclust.distance import search_all
from statclust.reporting import Item, Term

# The cases are taken in batches, whose votes fill no more cells than this.
_MOST_CELLS = 2**21


class Votes(PrintsAsR, pd.Series):
    """The class that each case's neighbours voted for: a categorical Series that prints as R's.

    Attributes
    ----------
    prob : Series or None
        The winner's share of the votes, if ``prob=True`` asked for it. It is R's
        ``attr(x, "prob")``. As in R, a selection of the cases no longer has it.
    """

    _metadata: ClassVar = [*pd.Series._metadata, "prob"]
    prob: pd.Series | None = None

    report_title: ClassVar = Term("Nearest Neighbor Analysis")


def knn(
    train: Data,
    test: Data,
    cl: Vector,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
    *,
    seed: int | None = None,
) -> Votes:
    """Classify cases by a vote among their nearest training cases.

    Distances are Euclidean, so scale variables that have different units. A tied vote is settled
    with R's random numbers.

    Parameters
    ----------
    train : DataFrame or array
        The training cases in rows, with no missing value.
    test : DataFrame, array or vector
        The cases to classify. A vector is one case. Columns pair up by position, as in R, unless
        they have the names of those in `train` in another order.
    cl : vector
        The class of each training case.
    k : int, default 1
        The number of neighbours that vote.
    l : int, default 0
        The fewest votes that decide a case. With fewer, its class is missing.
    prob : bool, default False
        Whether the result has the winner's share of the votes, as `prob`.
    use_all : bool, default True
        Whether all the cases that tie with the `k`-th nearest vote. Otherwise exactly `k` do.
    seed : int, optional
        A stream of random numbers for this call alone. By default it draws from `set_seed`'s.

    Returns
    -------
    Votes
        A categorical Series, with the index of `test`.

    See Also
    --------
    knn_cv : Classify each training case by the others.

    Notes
    -----
    In R, this is ``class::knn``. As there, a squared distance within 0.01% of the `k`-th can count
    as a tie, and the `prob` of an undecided case is the largest share that would not decide it.

    References
    ----------
    Ripley (1996), *Pattern Recognition and Neural Networks*, chapter 6.

    Examples
    --------
    >>> iris = sc.data("iris")
    >>> train, test = iris.iloc[::2], iris.iloc[[1, 83, 133]]
    >>> sc.knn(train.iloc[:, :4], test.iloc[:, :4], train["Species"], k=5, prob=True)
    [1] setosa    virginica virginica
    attr(,"prob")
    [1] 1.0 0.8 0.6
    Levels: setosa versicolor virginica
    """
    known = require_complete(numeric_table(train, "train"), "knn()")
    new = _test_cases(test, known.columns)
    labels = _classes(cl, known, isinstance(train, pd.DataFrame | pd.Series))
    return _classified(known, new, labels, k, l, prob, use_all, seed)


def knn_cv(
    train: Data,
    cl: Vector,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
    *,
    seed: int | None = None,
) -> Votes:
    """Classify each case by a vote among the nearest other cases.

    This is leave-one-out cross-validation of `knn`, which helps to choose `k`.

    Parameters
    ----------
    train : DataFrame or array
        The cases in rows, with no missing value.
    cl : vector
        The class of each case.
    k : int, default 1
        The number of neighbours that vote.
    l : int, default 0
        The fewest votes that decide a case. With fewer, its class is missing.
    prob : bool, default False
        Whether the result has the winner's share of the votes, as `prob`.
    use_all : bool, default True
        Whether all the cases that tie with the `k`-th nearest vote. Otherwise exactly `k` do.
    seed : int, optional
        A stream of random numbers for this call alone. By default it draws from `set_seed`'s.

    Returns
    -------
    Votes
        A categorical Series, with the index of `train`.

    Notes
    -----
    In R, this is ``class::knn.cv``.

    Examples
    --------
    >>> iris = sc.data("iris")
    >>> found = sc.knn_cv(iris.iloc[:, :4], iris["Species"], k=3, seed=1)
    >>> int((found != iris["Species"]).sum())
    6
    """
    known = require_complete(numeric_table(train, "train"), "knn_cv()")
    if len(known.index) < 2:
        raise StatclustError("knn_cv() needs at least 2 cases, since it leaves one out.")
    labels = _classes(cl, known, isinstance(train, pd.DataFrame | pd.Series))
    return _classified(known, None, labels, k, l, prob, use_all, seed)


def _test_cases(test: Any, columns: pd.Index) -> NumericTable:
    if isinstance(test, pd.DataFrame):
        fits = test.columns.equals(columns)
    else:
        fits = type(test) is np.ndarray and test.shape[1:] == (len(columns),)
    cases = numeric_table(test if fits else _test_frame(test, columns), "test")
    return require_predictable(cases, "knn()")


def _test_frame(test: Any, columns: pd.Index) -> pd.DataFrame:
    frame = as_frame(test, "test")
    # One column of a DataFrame is a Series, where R would have kept a matrix or stopped.
    if is_vector(test) and len(columns) > 1:
        frame = frame.T
    if frame.shape[1] != len(columns):
        raise StatclustError(f"train has {len(columns)} columns, but test has {frame.shape[1]}.")
    if not frame.columns.equals(columns) and same_labels(frame.columns, columns):
        frame = frame[list(columns)]
    return frame


def _classes(cl: Any, known: NumericTable, has_labels: bool) -> pd.Categorical:
    if getattr(cl, "shape", ())[1:] == (1,):
        cl = as_frame(cl, "cl").iloc[:, 0]
    if isinstance(cl, pd.Series) and not has_labels and not cl.index.equals(known.index):
        cl = cl.array
    labels = as_factor(lined_up(cl, known.index, "cl"))
    if (missing := labels.codes < 0).any():
        raise StatclustError(
            f"cl is missing in {name_items('row', known.index, missing)}. Drop those cases."
        )
    return labels


def _classified(
    known: NumericTable,
    new: NumericTable | None,
    labels: pd.Categorical,
    k: int,
    fewest: int,
    prob: bool,
    use_all: bool,
    seed: int | None,
) -> Votes:
    """Without `new` cases, each known one is left out in turn."""
    # R drops the fraction of a k such as sqrt(n).
    k, fewest = int(finite_number("k", k, at_least=1)), int(finite_number("l", fewest, at_least=0))
    prob, use_all, stream = flag("prob", prob), flag("use_all", use_all), stream_for(seed)
    n = len(known.index)
    cases, own_rows = (known, np.arange(n)) if new is None else (new, np.full(len(new.index), -1))
    if k > (most := n - 1 if new is None else n):
        warn(Term("k is {:,}, but only {:,} cases can vote, so all of them do.", k, most))
        k = most
    poll = _Poll(known.values, labels.codes.astype(np.int64), len(labels.categories), k, use_all)
    winners, shares = poll.results(cases.values, own_rows, min(fewest, n + 2), stream)
    classes = pd.Categorical.from_codes(winners, dtype=labels.dtype, validate=False)
    result = Votes(classes.as_unordered() if labels.ordered else classes, cases.index, copy=False)
    if prob:
        result.prob = pd.Series(shares, cases.index, copy=False)
    return result


@dataclass(frozen=True)
class _Poll:
    x: Floats
    classes: Ints
    n_classes: int
    k: int
    use_all: bool

    def results(
        self, queries: Floats, own_rows: Ints, fewest: int, stream: Stream
    ) -> tuple[Ints, Floats]:
        finder, by_column = tree_or_floors(self.x, queries, self.k), self.x.T.copy()
        winners, shares = np.empty(len(queries), np.int64), np.empty(len(queries))
        step = max(_MOST_CELLS // self.n_classes, 1)
        for start in range(0, len(queries), step):
            batch = slice(start, start + step)
            cases = queries[batch], own_rows[batch]
            votes, needs_sample = self._count(finder, by_column, *cases)
            done = 0
            while done < len(votes):
                rest = slice(done, None)
                enough = (len(votes) - done) * self.n_classes
                enough += 4 * len(self.x) if needs_sample.any() else 0
                # How many draws are needed depends on their values, so they are taken afterwards.
                decided, used = elect(
                    *(by_column, self.classes, cases[0][rest], cases[1][rest], self.k, fewest),
                    *(votes[rest], needs_sample[rest], stream.upcoming(enough)),
                    *(winners[batch][rest], shares[batch][rest]),
                )
                stream.uniforms(used)
                done += decided
        return winners, shares

    def _count(
        self, finder: Any, by_column: Floats, queries: Floats, own_rows: Ints
    ) -> tuple[Ints, Mask]:
        votes = np.zeros((len(queries), self.n_classes), np.int64)
        needs_sample = np.zeros(len(queries), np.bool_)

        def ballot(run: slice) -> tuple[Any, ...]:
            cases = self.classes, queries[run], own_rows[run]
            return *cases, self.k, self.use_all, votes[run], needs_sample[run]

        def by_tree(first: int, last: int) -> None:
            votes_by_tree(finder, by_column, *ballot(slice(first, last)))

        def by_floors(run: slice) -> None:
            votes_by_floors(finder.of(queries[run]), finder.unit, self.x, *ballot(run))

        if isinstance(finder, Floors):
            step = min(max(_MOST_CELLS // len(self.x), 16), 256)
            runs = [slice(first, first + step) for first in range(0, len(queries), step)]
            # The runs have threads of their own.
            with blas_threads_for(_MOST_CELLS):
                run_tasks("Finding neighbours", by_floors, runs)
        else:
            search_all(finder, by_tree, len(queries), self.k)
        return votes, needs_sample


@r_lines.register
def _votes_lines(x: Votes, options: PrintOptions) -> list[str]:
    lines = r_lines(pd.Series(x.array), options)
    if x.prob is not None:
        lines[-1:-1] = ['attr(,"prob")', *r_lines(x.prob.to_numpy(), options)]
    return lines


@report_items.register
def _votes_items(x: Votes) -> list[Item]:
    columns = {Term("Predicted Group"): x.array}
    if x.prob is not None:
        columns[Term("Share of Votes")] = x.prob.to_numpy()
    cases = pd.DataFrame(columns, x.index)
    counts = report_items(table(x.array))
    return [*counts, case_table(Term("Casewise Statistics"), cases, columns=list(columns))]
