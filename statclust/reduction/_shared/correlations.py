"""What psych's functions take: cases, or a matrix of correlations or covariances."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from statclust._core.alignment import same_labels
from statclust._core.arguments import match_option, whole_number
from statclust._core.dask.table import PartitionedTable, any_table
from statclust._core.decompositions import refuse_constant, require_variances, unit_diagonal
from statclust._core.frames import (
    Floats,
    NumericTable,
    has_missing,
    is_dask,
    numeric_table,
    refuse_unsquarable,
)
from statclust._errors import StatclustError, warn
from statclust._formula import report_dropped
from statclust._rformat import is_default_axis
from statclust.base import USES, cor, quick_pearson, require_pearson
from statclust.reduction._ordinal.fit import checked_correction
from statclust.reduction._ordinal.items import Orders, category_orders, numbered
from statclust.reduction._ordinal.latent import LATENT_TITLES, Latent, latent_correlations
from statclust.reduction._shared.covariances import (
    checked_n_obs,
    given_covariances,
    is_symmetric,
    require_room,
    symmetric_table,
)
from statclust.reduction._shared.scores import moments
from statclust.reporting import Term

_KINDS = ("cor", "cov", "spearman", "kendall", "polychoric", "tetrachoric", "mixed")
_SHORT_KINDS = {"polychoric": "poly", "tetrachoric": "tet"}
#: What a report calls the matrices that are not Pearson's.
ASSOCIATIONS = {
    "spearman": Term("matrix of Spearman's correlations"),
    "kendall": Term("matrix of Kendall's correlations"),
    "poly": Term("matrix of polychoric correlations"),
    "tet": Term("matrix of tetrachoric correlations"),
    "mixed": Term("matrix of mixed correlations"),
}
_OTHER_USES = 'Choose use="pairwise" or use="complete".'


@dataclass(frozen=True)
class Associations:
    matrix: NumericTable
    n_obs: int | None
    #: A numeric or partitioned table, with its missing values; None if a matrix was given.
    cases: Any = None
    #: The same without the rows that were dropped.
    used: Any = None
    is_pairwise_pearson: bool = False
    #: "cor", "cov", "spearman", "kendall", "poly", "tet" or "mixed", for cases.
    kind: str = "cor"
    #: For the last three kinds.
    latent: Latent | None = None

    def covariances(self) -> Floats | None:
        """Those of the cases, pairwise, as `alpha` takes them."""
        if self.used is None:
            return None
        if self.is_pairwise_pearson and self.n_complete == self.n_obs:
            spreads = moments(self.used.values)[1]
            return self.matrix.values * np.outer(spreads, spreads)
        return association_matrix(self.used.values, "cov")

    @property
    def n_complete(self) -> int | None:
        if isinstance(self.cases, PartitionedTable):
            return self.cases.census.n_complete
        return None if self.cases is None else int(self.cases.complete_rows().sum())

    @property
    def pairs(self) -> Floats | None:
        """The number of cases that have both of two variables."""
        if self.used is None:
            return None
        if isinstance(self.used, PartitionedTable):
            return self.used.summed(_pair_counts)
        return _pair_counts(self.used.values)

    def as_correlations(self) -> "Associations":
        return replace(self, matrix=replace(self.matrix, values=unit_diagonal(self.matrix.values)))

    @property
    def is_correlation(self) -> bool:
        return bool(np.abs(self.matrix.values.diagonal() - 1).max() <= 1e-8)


def _pair_counts(values: Floats) -> Floats:
    if not has_missing(values):
        return np.full((values.shape[1],) * 2, float(len(values)))
    observed = 1.0 - np.isnan(values)
    return observed.T @ observed


def read_table_or_matrix(
    x: Any, argument: str, n_obs: Any, job: str
) -> Associations | NumericTable:
    """A symmetric table is a matrix, as in psych. One that only nearly is gets an error."""
    if isinstance(x, Mapping) and "cov" in x:
        given = given_covariances(x, n_obs)
        return _checked_matrix(given.matrix, given.n_obs, job)
    table = numeric_table(x, argument)
    _require_variables(len(table.columns), job)
    is_square = len(table.index) == len(table.columns)
    if is_square and (
        is_symmetric(table.values)
        or (np.diag(table.values) == 1).all()
        or (not is_default_axis(table.columns) and same_labels(table.index, table.columns))
    ):
        return _checked_matrix(symmetric_table(table, argument), checked_n_obs(n_obs), job)
    _check_cases(table, n_obs, job)
    return table


def _require_variables(count: int, job: str) -> None:
    if count < 2:
        raise StatclustError(f"{job} needs two variables or more.")
    require_room(count, job)


def _check_cases(table: NumericTable | PartitionedTable, n_obs: Any, job: str) -> None:
    n = table.values.shape[0]
    if checked_n_obs(n_obs) not in (None, n):
        warn(Term("{} counts the data's {:,} rows, and not {}.", job, n, n_obs))
    refuse_unsquarable(table, job, table.refuse_empty_columns)
    if n < 2:
        raise StatclustError(f"{job} needs two rows or more.")


def _checked_matrix(matrix: NumericTable, n_obs: int | None, job: str) -> Associations:
    require_variances(matrix.values, matrix.columns, job)
    correlations = unit_diagonal(matrix.values)
    if np.abs(correlations).max() > 1 + 1e-8:
        beyond = np.argwhere(np.abs(correlations) > 1 + 1e-8)
        raise StatclustError(
            f"{job} was given a matrix in which {matrix.name_columns(beyond[0])} correlate "
            f"{correlations[*beyond[0]]:.3g}. Look for a typing error."
        )
    return Associations(matrix, n_obs)


def association_kind(cor: object) -> str:
    kind = match_option("cor", cor, _KINDS)
    return _SHORT_KINDS.get(kind, kind)


def read_associations(
    x: Any,
    argument: str,
    n_obs: Any,
    job: str,
    use: str = "pairwise",
    kind: str = "cor",
    correct: float = 0.5,
) -> Associations:
    """A given matrix as it is, or the `kind` of association between the columns of cases."""
    use, kind = match_option("use", use, USES), association_kind(kind)
    correct = checked_correction(correct)
    orders = category_orders(x, argument) if kind in LATENT_TITLES else {}
    given = read_table_or_matrix(numbered(x, orders, argument), argument, n_obs, job)
    if isinstance(given, Associations):
        return given
    if kind in LATENT_TITLES:
        return _latent_associations(given, _used_rows(given, job, use), job, kind, correct, orders)
    return associate(given, job, use, kind)


def matrix_to_factor(
    r: Any, n_obs: Any, job: str, use: str, cor: str, covar: bool, correct: float = 0.5
) -> Associations:
    """For `fa` and `principal`: correlations or, with `covar`, covariances."""
    if covar and association_kind(cor) in LATENT_TITLES:
        raise StatclustError(f"cor={cor!r} gives correlations, so it cannot go with covar=True.")
    read = _partitioned_associations if is_dask(r) else partial(read_associations, correct=correct)
    given = read(r, "r", n_obs, job, use, "cov" if covar and cor == "cor" else cor)
    return given if covar else given.as_correlations()


def _partitioned_associations(
    x: Any, argument: str, n_obs: Any, job: str, use: str, kind: str
) -> Associations:
    """`read_associations` of Dask data, which are always cases."""
    use, kind = match_option("use", use, USES), association_kind(kind)
    if kind in LATENT_TITLES:
        raise StatclustError(f"cor={kind!r} needs data in memory. Call their compute() first.")
    require_pearson(kind, job)
    used = cases = any_table(x, argument)
    _require_variables(len(cases.columns), job)
    _check_cases(cases, n_obs, job)
    n, n_complete = cases.census.n_rows, cases.census.n_complete
    if n == len(cases.columns):
        raise StatclustError(f"{argument} is square. If it is a matrix, call its compute() first.")
    if use in ("everything", "all.obs"):
        cases.refuse_missing(job, _OTHER_USES)
    elif n_complete < n and use.startswith("pairwise"):
        _warn_of_pairs(job, n - n_complete, n, "")
    elif n_complete < n:
        _require_two_complete(n_complete)
        warn(Term("{} dropped {:,} of {:,} rows for missing values.", job, n - n_complete, n))
        used = cases.complete_cases()
    return _associations(cases, used, job, kind)


def associate(cases: NumericTable, job: str, use: str, kind: str) -> Associations:
    return _associations(cases, _used_rows(cases, job, use), job, kind)


def _used_rows(cases: NumericTable, job: str, use: str) -> NumericTable:
    used, complete = cases, cases.complete_rows()
    if use in ("everything", "all.obs"):
        cases.refuse_missing(job, _OTHER_USES)
    elif not complete.all() and use.startswith("pairwise"):
        _warn_of_pairs(
            job, (~complete).sum(), len(complete), Term(" ({})", cases.name_rows(~complete))
        )
    elif not complete.all():
        _require_two_complete(int(complete.sum()))
        report_dropped(job, cases.index, ~complete, Term("missing values"))
        used = cases.rows(complete)
    return used


def _warn_of_pairs(job: str, n_incomplete: Any, n: int, which: str) -> None:
    warn(
        Term(
            "{} uses pairwise deletion: {:,} of {:,} rows have missing values{}, and each pair of "
            "variables uses the rows that have both.",
            job,
            n_incomplete,
            n,
            which,
        )
    )


def _require_two_complete(count: int) -> None:
    if count < 2:
        raise StatclustError('Fewer than two rows are complete. Try use="pairwise".')


def _associations(cases: Any, used: Any, job: str, kind: str) -> Associations:
    refuse_constant(used.columns, used.constant_columns(), job)
    matrix = NumericTable(defined_associations(used, kind, job), cases.columns, cases.columns)
    is_plain = used is cases and kind == "cor"
    return Associations(matrix, used.values.shape[0], cases, used, is_plain, kind)


def _latent_associations(
    cases: NumericTable, used: NumericTable, job: str, kind: str, correct: float, orders: Orders
) -> Associations:
    refuse_constant(used.columns, used.constant_columns(), job)
    latent = latent_correlations(used, kind, correct, job, orders)
    values = _defined(latent.estimates.rho, used, job)
    latent.estimates.give_warnings(job, cases.columns, correct)
    matrix = NumericTable(values, cases.columns, cases.columns)
    return Associations(matrix, len(used.index), cases, used, False, kind, latent)


def defined_associations(cases: NumericTable | PartitionedTable, kind: str, job: str) -> Floats:
    sizes = cases.census.extremes if isinstance(cases, PartitionedTable) else cases.values
    # One value of ordinary size clears a column.
    tiny = ~(np.abs(sizes[0]) >= 1e-70)
    if tiny.any() and (tiny := np.nanmax(np.abs(sizes), axis=0) < 1e-70).any():
        raise StatclustError(f"The values in {cases.name_columns(tiny)} are too small. Rescale.")
    return _defined(association_matrix(cases.values, kind), cases, job)


def _defined(values: Floats, cases: NumericTable | PartitionedTable, job: str) -> Floats:
    if not np.isfinite(values).all():
        undefined = np.argwhere(~np.isfinite(values))
        raise StatclustError(
            f"{job} cannot relate {cases.name_columns(undefined[0])}: too few rows have both, or "
            "one is constant in those rows. Drop one of them."
        )
    return values


def association_matrix(values: Floats, kind: str = "cor") -> Floats:
    """With pairwise deletion."""
    if kind in ("cor", "cov"):
        return quick_pearson(values, correlate=kind == "cor")
    return cor(values, use="pairwise", method=kind).to_numpy()


def checked_count(nfactors: Any, matrix: NumericTable) -> int:
    count, p = whole_number("nfactors", nfactors, 1), len(matrix.columns)
    if count > p:
        raise StatclustError(f"nfactors must be at most the number of variables, {p}, not {count}.")
    return count
