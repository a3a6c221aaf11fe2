"""Cases in known groups, which every discriminant function starts from, and their descriptives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.dask.tasks import dask_frame
from statclust._core.decompositions import condensed, qr_triangle
from statclust._core.extended import column_means
from statclust._core.factors import codes_and_levels
from statclust._core.frames import Floats, Ints, NumericTable, is_dask, numeric_vector
from statclust._core.memory import require_memory
from statclust._core.naming import and_list, name_items
from statclust._errors import StatclustError, warn
from statclust._formula import (
    ModelData,
    from_formula,
    from_table,
    partitioned_from_formula,
    partitioned_from_table,
)
from statclust._rformat import is_default_axis, label_text, mark_matrix
from statclust.reporting import Term

# Up to this many cells, group means are R's to the last bit. A first case that equals its group's
# mean then deviates by exactly 0 in both programs, and that deviation's sign decides the axes'.
_EXACT_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Training:
    """The complete cases, and the group of each."""

    data: ModelData
    #: Every level of the grouping, and the positions among them of those that have cases.
    levels: pd.Index
    occupied: Ints
    #: Each case's group, counted from 0 among the occupied ones.
    codes: Ints
    #: How many times each case counts, if not once.
    weights: Floats | None = None

    @property
    def table(self) -> NumericTable:
        return self.data.table

    @property
    def x(self) -> Floats:
        return self.data.table.values

    @cached_property
    def groups(self) -> pd.Index:
        # A name keeps groups 0, 1, 2 from being taken for pandas' unnamed rows.
        is_full = len(self.occupied) == len(self.levels)
        groups = self.levels.view() if is_full else self.levels[self.occupied]
        return groups.rename("group") if is_default_axis(groups) else groups

    @cached_property
    def counts(self) -> Any:
        return np.bincount(self.codes, self.weights)

    @property
    def sizes(self) -> Ints:
        """The counts without weights."""
        return np.bincount(self.codes)

    @property
    def dropped(self) -> Any:
        return self.data.dropped

    @cached_property
    def n(self) -> Any:
        return self.counts.sum().item()

    @property
    def error_df(self) -> Any:
        return self.n - len(self.counts)

    def with_columns(self, columns: Any) -> "Training":
        table = NumericTable(self.x[:, columns], self.table.index, self.table.columns[columns])
        return replace(self, data=replace(self.data, table=table))

    def only(self, group: int) -> "Training":
        members = self.codes == group
        data = replace(self.data, table=self.table.rows(members))
        return Training(data, self.levels, self.occupied[[group]], self.codes[members] - group)

    @cached_property
    def _members(self) -> list[Ints]:
        sizes = self.sizes
        # NumPy sorts narrow integers in linear time.
        order = self.codes.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable")
        return [order[first:last] for first, last in pairwise([0, *accumulate(sizes.tolist())])]

    def _cases(self, rows: Ints) -> Floats:
        """`take` is quick, but would first copy all of a table that is held by columns."""
        return self.x.T.take(rows, 1).T if self.x.flags.f_contiguous else self.x.take(rows, 0)

    def offsets(self, rows: slice, centres: Floats) -> Floats:
        """Of each case from its group's centre, with the cases in columns."""
        offsets = centres.T.take(self.codes[rows], axis=1)
        return np.subtract(self.x[rows].T, offsets, out=offsets)

    def _weighted(self, offsets: Floats, rows: Any) -> Floats:
        """With the cases in rows again, scaled so that their squares count by the weights."""
        return (offsets if self.weights is None else offsets * np.sqrt(self.weights[rows])).T

    @cached_property
    def means(self) -> Floats:
        if self.x.size <= _EXACT_CELLS and self.weights is None:
            return np.array([column_means(self._cases(x), refine=True) for x in self._members])
        # Summing deviations from a member keeps a large common offset from costing digits.
        anchors = self.x[[rows[0] for rows in self._members]]
        sums = np.zeros(anchors.shape)
        for first in range(0, len(self.x), 8192):
            rows = slice(first, first + 8192)
            offsets, codes = self.offsets(rows, anchors), self.codes[rows]
            if self.weights is not None:
                offsets *= self.weights[rows]
            sums += np.array([np.bincount(codes, x, len(sums)) for x in offsets]).T
        return anchors + sums / self.counts[:, None]

    @cached_property
    def within_root(self) -> Floats:
        """Stands in for the deviations from the group means: `condensed`, so W = root' root."""
        root = condensed(
            lambda rows: self._weighted(self.offsets(rows, self.means), rows), self.x.shape
        )
        return np.ascontiguousarray(root)

    @property
    def within(self) -> Floats:
        """Sums of squares and products within the groups."""
        return self.within_root.T @ self.within_root

    @property
    def between(self) -> Floats:
        return self.mean_offsets.T @ (self.mean_offsets * self.counts[:, None])

    @property
    def mean_offsets(self) -> Floats:
        """Of each group's means from the means of all cases."""
        return self.means - self.counts @ self.means / self.n

    def group_root(self, group: int) -> Floats:
        """One group's triangle R, for which R'R is its sums of squares and products."""
        members, mean = self._members[group], self.means[group, :, None]

        def deviations(rows: slice) -> Floats:
            offsets = np.subtract(self._cases(members[rows]).T, mean, order="C")
            return self._weighted(offsets, members[rows])

        return qr_triangle(condensed(deviations, (len(members), len(mean))))

    def by_group(self, values: Floats, columns: Any = None) -> pd.DataFrame:
        columns = self.table.columns if columns is None else columns
        return mark_matrix(pd.DataFrame(values, self.groups, columns))

    def by_variable(self, values: Floats, columns: Any) -> pd.DataFrame:
        return mark_matrix(pd.DataFrame(values, self.table.columns, columns))

    def name_groups(self, which: Any = None) -> str:
        return name_items("group", self.groups, self.counts > 0 if which is None else which)

    def classes(self, codes: Ints) -> pd.Categorical:
        """Codes as a factor with every original level. -1 is missing."""
        if len(self.occupied) < len(self.levels):
            codes = np.append(self.occupied, -1)[codes]
        dtype = pd.CategoricalDtype(self.levels)
        return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)

    def checked_prior(self, prior: Any) -> Floats:
        """One probability for each occupied group; by default, its share of the cases."""
        if prior is None:
            return self.counts / self.n
        given = pd.Series(prior) if isinstance(prior, Mapping) else prior
        values = numeric_vector(given, "prior")
        if len(values) not in (len(self.levels), len(self.groups)):
            raise StatclustError(
                f"prior must have {len(self.groups)} values, for {self.name_groups()}, "
                f"not {len(values)}."
            )
        levels = self.levels if len(values) == len(self.levels) else self.groups
        if isinstance(given, pd.Series) and (
            given is not prior or not is_default_axis(given.index)
        ):
            names = [label_text(name) for name in given.index]
            wanted = [label_text(level) for level in levels]
            if sorted(names) != sorted(wanted):
                raise StatclustError(
                    f"prior names {and_list(names)}, but the groups are {and_list(wanted)}."
                )
            values = values[[names.index(name) for name in wanted]]
        # R allows this much error ("prior" in the case base/thresholds).
        if not (values >= 0).all() or round(values.sum(), 5) != 1:
            raise StatclustError(
                f"prior must be probabilities that sum to 1; these sum to {values.sum():.7g}, and "
                f"the least is {values.min():.7g}."
            )
        return values[self.occupied] if len(values) > len(self.groups) else values


def training_cases(
    job: str, x: Any, grouping: Any, formula: str | None, data: Any, subset: Any, na_action: Any
) -> Training:
    return grouped(training_model(job, x, grouping, formula, data, subset, na_action), job)


def training_model(
    job: str,
    x: Any,
    grouping: Any,
    formula: str | None,
    data: Any,
    subset: Any,
    na_action: Any,
    takes_dask: bool = False,
) -> Any:
    """From a formula and data, or from a table and a grouping."""
    is_partitioned = takes_dask and any(map(is_dask, (x, grouping, data)))
    if isinstance(x, str):
        x, formula = None, x
    if formula is not None:
        tables = [table for table in (x, grouping, data) if table is not None]
        if len(tables) > 1:
            raise StatclustError(f"With a formula, {job} takes its data once, and no grouping.")
        read = partitioned_from_formula if is_partitioned else from_formula
        model = read(formula, next(iter(tables), None), subset, na_action, job)
        if model.response is None or model.response.ndim != 1 or not len(model.table.columns):
            raise StatclustError(
                f'{job} needs the groups left of ~ and variables right of it: "group ~ a + b".'
            )
    elif x is None or grouping is None or data is not None:
        raise StatclustError(f"{job} takes a formula and data, or a table and its grouping.")
    elif is_partitioned:
        model = partitioned_from_table(dask_frame(x, "x"), grouping, subset, na_action, job)
    else:
        model = from_table(x, grouping, subset, na_action, job, "F")
    return model


def grouped(model: ModelData, job: str, weights: Floats | None = None) -> Training:
    codes, levels = codes_and_levels(model.response)
    is_occupied = np.bincount(codes, minlength=len(levels)) > 0
    shape = model.table.values.shape
    total = shape[0] if weights is None else weights.sum()
    occupied = occupied_groups(levels, is_occupied, shape, total, job)
    if len(occupied) < len(levels):
        codes = (is_occupied.cumsum() - 1)[codes]
    return Training(model, levels, occupied, codes, weights)


def occupied_groups(
    levels: pd.Index, is_occupied: Any, shape: tuple[int, ...], total_weight: float, job: str
) -> Ints:
    (n, p), occupied = shape, is_occupied.nonzero()[0]
    if len(occupied) < 2:
        only = label_text(levels[is_occupied][0])
        raise StatclustError(f"{job} needs two groups or more, and every case is in {only!r}.")
    if len(occupied) >= total_weight:
        raise StatclustError(
            f"Each of the {n:,} cases is a group of its own, so {job} has no spread within groups "
            "to work with. Check that the grouping is not a measurement or an ID."
        )
    require_memory(6 * p * min(n, p), f"{job} of {p:,} variables", "Use fewer variables.")
    if len(occupied) < len(levels):
        empty = name_items("group", levels.rename("group"), ~is_occupied)
        warn(Term("{} has no cases in {}, and fits the other groups.", job, empty))
    return occupied


def group_covariances(training: Training) -> list[Floats]:
    """Missing for a group of one."""
    roots = map(training.group_root, range(len(training.counts)))
    return [
        root.T @ root / (size - 1 if size > 1 else math.nan)
        for root, size in zip(roots, training.counts, strict=True)
    ]


def total_covariances(training: Training) -> Floats:
    return (training.within + training.between) / (training.n - 1)


def standard_deviations(training: Training) -> list[Floats]:
    """In each group, where a group of one has none, and last in all cases."""
    roots = map(training.group_root, range(len(training.counts)))
    variances = [
        np.square(root).sum(axis=0) / (size - 1 if size > 1 else math.nan)
        for root, size in zip(roots, training.counts, strict=True)
    ]
    within, between = _sums_of_squares(training)
    return list(np.sqrt([*variances, (within + between) / (training.n - 1)]))


def _sums_of_squares(training: Training) -> tuple[Floats, Floats]:
    """Within and between groups, without the products, which wide data have no room for."""
    within = np.square(training.within_root).sum(axis=0)
    return within, training.counts @ np.square(training.mean_offsets)


def univariate_tests(training: Training) -> Floats:
    """For each variable: Wilks' lambda, F, both degrees of freedom and p."""
    from scipy.special import fdtrc

    within, between = _sums_of_squares(training)
    df1, df2 = len(training.counts) - 1, training.error_df
    with np.errstate(divide="ignore", invalid="ignore"):
        within = np.where(within > 0, within, np.nan)
        f = between / df1 / (within / df2)
        tests = np.broadcast_arrays(within / (within + between), f, df1, df2, fdtrc(df1, df2, f))
    return np.column_stack(tests)


def fisher_functions(training: Training, sphering: Floats, prior: Floats) -> Floats:
    """A column for each group: each variable's coefficient, and last the constant."""
    sphered = training.means @ sphering
    with np.errstate(divide="ignore"):
        constants = np.log(prior) - (sphered**2).sum(axis=1) / 2
    return np.vstack([sphering @ sphered.T, constants])
