"""Weights that estimate factors from standardised variables. Grice (2001) compares them."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.dask.table import PartitionedTable, each_row
from statclust._core.decompositions import dependent_columns, projected, symmetric_power
from statclust._core.frames import Floats, has_missing
from statclust._errors import StatclustError
from statclust.reduction._shared.extractions import pseudo_inverse, with_diagonal

SCORINGS = ("regression", "Thurstone", "tenBerge", "Anderson", "Bartlett", "Harman")


def regression_weights(matrix: Floats, structure: Floats) -> Floats:
    if dependent_columns(matrix).any():
        return pseudo_inverse(matrix) @ structure
    return np.asarray(np.linalg.solve(matrix, structure))


def bartlett_weights(pattern: Floats, uniquenesses: Floats) -> Floats:
    weighted = pattern / uniquenesses[:, None]
    return weighted @ np.linalg.pinv(pattern.T @ weighted, hermitian=True)


def score_weights(method: str, matrix: Floats, pattern: Floats, phi: Floats) -> Floats:
    structure = pattern @ phi
    if method in ("regression", "Thurstone"):
        return regression_weights(matrix, structure)
    if method == "Harman":
        return regression_weights(with_diagonal(structure @ pattern.T, 1.0), structure)
    if method == "tenBerge":
        root = symmetric_power(phi, 0.5)
        weights = regression_weights(matrix, pattern @ root)
        return weights @ symmetric_power(root @ pattern.T @ weights, -0.5) @ root
    uniquenesses = 1 - (pattern * structure).sum(axis=1)
    if not uniquenesses.all():
        raise StatclustError(f"{method} scores divide by the uniquenesses, and one is 0.")
    if method == "Bartlett":
        return bartlett_weights(pattern, uniquenesses)
    weighted = pattern / uniquenesses[:, None]
    return weighted @ symmetric_power(weighted.T @ matrix @ weighted, -0.5)


def squared_validities(matrix: Floats, structure: Floats) -> Floats:
    """Each factor's R² with the variables, from their observed correlations (Grice, 2001)."""
    return np.minimum((structure * regression_weights(matrix, structure)).sum(axis=0), 1)


def determinacy(pattern: Floats, phi: Floats, variances: Floats) -> Floats:
    """Each factor's R² with its scores, by the method that psych 2.6 credits to Nicewander (2020).

    Its output shows that it divides the structure by uniquenesses from the pattern alone.
    """
    pattern = pattern / np.sqrt(variances)[:, None]
    uniquenesses = np.maximum(1 - (pattern**2).sum(axis=1), np.finfo(np.float64).eps)
    weighted = pattern @ phi / np.sqrt(uniquenesses)[:, None]
    _, values, vectors = np.linalg.svd(weighted, full_matrices=False)
    return np.asarray((vectors.T**2) @ (values**2 / (1 + values**2)))


def moments(values: Any) -> tuple[Floats, Floats]:
    """Means and standard deviations of an array or a `PartitionedTable`, missing values aside."""
    if isinstance(values, PartitionedTable):
        counts, means = values.census.observed, values.census.means
        squares = values.census.squares_about(means)
    else:
        gaps = np.isnan(values) if has_missing(values) else None
        counts = np.full(values.shape[1], len(values)) if gaps is None else (~gaps).sum(axis=0)
        means = np.einsum("ij->j", values if gaps is None else np.where(gaps, 0.0, values)) / counts
        deviations = values - means
        if gaps is not None:
            deviations[gaps] = 0.0
        squares = np.einsum("ij,ij->j", deviations, deviations)
    return means, np.sqrt(squares / (counts - 1))


def standardised(values: Any, like: Any) -> Any:
    return each_row(values, partial(in_units, *moments(like)))


def in_units(centres: Any, spreads: Any, values: Floats) -> Floats:
    return (values - centres) / spreads


def fill_values(values: Any, statistic: str) -> Floats:
    """Each column's mean or, for any other `statistic`, its median."""
    if not isinstance(values, PartitionedTable):
        return np.asarray((np.nanmean if statistic == "mean" else np.nanmedian)(values, axis=0))
    if statistic == "mean":
        return values.census.means
    if values.census.n_complete < values.census.n_rows:
        raise StatclustError('Dask data cannot be filled in with medians. Pass impute="mean".')
    # The medians are unknown, so the gaps of new cases stay.
    return np.full(len(values.columns), np.nan)


def filled(values: Any, fill: Floats | None) -> Any:
    return values if fill is None else each_row(values, partial(_filled, fill))


def _filled(centres: Floats, values: Floats) -> Floats:
    return np.where(np.isnan(values), centres, values)


@dataclass(frozen=True, eq=False)
class Training:
    """What a fit learnt from its cases in order to score them, and so to score others alike."""

    #: What stands for a missing value, if anything does.
    fill: Floats | None
    means: Floats
    deviations: Floats
    #: The means and deviations of the raw scores, where rows are scored from the answers they have.
    score_moments: tuple[Floats, Floats] | None = None

    @classmethod
    def of(cls, values: Any, fill: Floats | None) -> "Training":
        return cls(fill, *moments(filled(values, fill)))

    def from_answers(self, values: Any, weights: Floats) -> "Training":
        count = weights.shape[1]
        raw = replace(self, score_moments=(np.zeros(count), np.ones(count)))
        return replace(self, score_moments=moments(raw.scores(values, weights)))

    def scores(self, values: Any, weights: Floats) -> Any:
        score = partial(self._score_rows, weights)
        if isinstance(values, PartitionedTable):
            return values.mapped(score, pd.RangeIndex(weights.shape[1]))
        return score(values)

    def _score_rows(self, weights: Floats, values: Floats) -> Floats:
        values = filled(values, self.fill)
        if self.score_moments is None:
            return projected(values, self.means, weights, self.deviations)
        standard = in_units(self.means, self.deviations, values)
        return in_units(*self.score_moments, _mean_over_answered(weights, standard))


def _mean_over_answered(weights: Floats, standard: Floats) -> Floats:
    answered = (~np.isnan(standard)).sum(axis=1, keepdims=True)
    return np.nan_to_num(standard) @ weights / np.where(answered > 0, answered, np.nan)
