"""The partitions that `nbclust` chooses among, and the statistics that its indices share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from statclust._core.decompositions import SINGULAR, dependent_columns
from statclust._core.frames import Floats, Ints, NumericTable
from statclust._core.memory import require_memory
from statclust._core.work import Progress
from statclust.base import stream_for
from statclust.distance import Dist, distance_runs, table_distances
from statclust.hierarchy import HClust, cut_labels, hclust, unusable_distances
from statclust.partition import best_run, random_starts, starting_centres
from statclust.reporting import Term
from statclust.validity._nbclust.pair_summaries import (
    PairSummary,
    count_comparisons,
    summarise_pairs,
)
from statclust.validity._scatter import Scatter


class Undefined(Exception):
    """An index has no value at this k. The message says why."""


@dataclass
class Candidates:
    """One partition for each k around `ks`. Everything is computed on first use, and once."""

    table: NumericTable | None
    #: The distances, or the name of the measure that gives them.
    measure: Dist | str
    method: str
    ks: range
    iter_max: int = 10
    #: The number of well-spread starts of k-means, or None for NbClust's one random start.
    nstart: int | None = None
    #: The tree of `method`, if the user has it already.
    tree: HClust | None = None
    #: The values of k at which NbClust's one start of k-means stopped before it converged.
    unconverged: list[int] = field(default_factory=list)
    #: For results that one index computes at every k at once.
    memo: dict[str, Floats] = field(default_factory=dict)
    _scatters: dict[int, Scatter] = field(default_factory=dict)
    _comparisons: dict[int, tuple[np.float64, np.float64]] = field(default_factory=dict)

    @property
    def data(self) -> NumericTable:
        assert self.table is not None, "nbclust() lets only distance indices run without data"
        return self.table

    @property
    def x(self) -> Floats:
        return self.data.values

    @property
    def n(self) -> int:
        return self.distances.size if self.table is None else len(self.x)

    @property
    def p(self) -> int:
        return self.x.shape[1]

    @cached_property
    def distances(self) -> Dist:
        d = (
            self.measure
            if isinstance(self.measure, Dist)
            else table_distances(self.data, self.measure)
        )
        if not np.isfinite(d.values.sum()):
            raise unusable_distances(d)
        return d

    @cached_property
    def partitions(self) -> dict[int, Ints]:
        """Labels from 0, from one below the first k to one above the last: indices look there."""
        ks = range(max(self.ks[0] - 1, 1), self.ks[-1] + 2)
        if self.method == "kmeans":
            return dict(zip(ks, self._kmeans_labels(ks), strict=True))
        tree = hclust(self.distances, self.method) if self.tree is None else self.tree
        return dict(zip(ks, cut_labels(tree, np.array(ks)) - 1, strict=True))

    def _kmeans_labels(self, ks: range) -> Iterable[Ints]:
        with Progress("nbclust: k-means", len(ks)) as progress:
            for k in ks:
                # NbClust starts every k from seed 1.
                starts = (
                    starting_centres(self.data, k, self.nstart, 1)
                    if self.nstart
                    else random_starts(self.x, k, 1, stream_for(1))
                )
                run = best_run(self.x, starts, self.nstart or 1, "Hartigan-Wong", self.iter_max)
                if run.ifault and not self.nstart:
                    self.unconverged.append(k)
                progress.advance()
                yield run.labels

    def on_other_data(self, values: Floats, measure: str) -> "Candidates":
        """The same clustering of reference data, for the gap statistic."""
        values.flags.writeable = False
        table = NumericTable(values, pd.RangeIndex(len(values)), self.data.columns)
        return Candidates(table, measure, self.method, self.ks, 100, self.nstart)

    def scatter(self, k: int) -> Scatter:
        if k not in self._scatters:
            labels = self.partitions[k] if k > 1 else np.zeros(self.n, dtype=np.int64)
            self._scatters[k] = Scatter(self.x, labels)
        return self._scatters[k]

    @property
    def total(self) -> Scatter:
        return self.scatter(1)

    @cached_property
    def uncentred_total(self) -> Floats:
        """X'X, which NbClust uses where the papers use the scatter about the mean."""
        return self.x.T @ self.x

    @cached_property
    def column_norms(self) -> Floats:
        return np.sqrt(self.total.squares[0])

    def unitless(self, matrix: Floats) -> Floats:
        """A scatter matrix as if the columns were standardised, so that units cannot upset it."""
        return matrix / np.outer(self.column_norms, self.column_norms)

    def invertible_within(self, k: int) -> Floats:
        """`unitless` W, if it has full rank."""
        self.require_full_rank()
        within = self.unitless(self.scatter(k).matrix)
        eigenvalues = np.linalg.eigvalsh(within)
        if eigenvalues[0] <= SINGULAR * eigenvalues[-1]:
            raise Undefined(Term("the within-cluster scatter matrix is singular"))
        return within

    def require_full_rank(self) -> None:
        if self._rank_deficiency:
            raise Undefined(self._rank_deficiency)

    @cached_property
    def _rank_deficiency(self) -> str | None:
        if self.p >= self.n:
            if self.p == self.n:
                return Term("there are as many variables as rows ({} and {})", self.p, self.n)
            return Term("there are more variables than rows ({} and {})", self.p, self.n)
        involved = dependent_columns(self.total.matrix)
        if involved.any():
            return Term(
                "{} are linearly dependent; drop one of them", self.data.name_columns(involved)
            )
        return None

    @cached_property
    def _pair_summaries(self) -> dict[int, PairSummary]:
        return summarise_pairs(self._distance_runs, self.partitions)

    def _distance_runs(self) -> Iterator[tuple[int, int, Floats]]:
        """K-means needs no stored distances, so they are computed again in each pass."""
        if self.method != "kmeans" or isinstance(self.measure, Dist):
            yield from distance_runs(self.distances, "")
            return
        for run in distance_runs(self.data, self.measure):
            if self.measure == "canberra" and np.isnan(run[2].sum()):
                raise unusable_distances(self.distances)
            yield run

    def pairs(self, k: int) -> PairSummary:
        return self._pair_summaries[k]

    @cached_property
    def sorted_distances(self) -> Floats:
        require_memory(
            2 * len(self.distances),
            f"Ranking the distances between {self.n:,} rows",
            'index="all" with the default definitions ranks none, and would fit.',
        )
        return np.sort(self.distances.values)

    def comparisons(self, k: int) -> tuple[np.float64, np.float64]:
        """How often a within-cluster distance is below a between-cluster one, and above it."""
        if k not in self._comparisons:
            self._comparisons[k] = count_comparisons(
                self.distances.values, self.sorted_distances, self.partitions[k], self.pairs(k)
            )
        return self._comparisons[k]
