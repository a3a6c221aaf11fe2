"""The arithmetic of a scale that adds up its items, for `alpha` and for SPSS's RELIABILITY."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from statclust._core.frames import Floats, Mask
from statclust.reduction._shared.extractions import positive_sums, principal_axes
from statclust.reporting import Term, sentences


class ItemTotals(NamedTuple):
    """For each item, of the sum of the others: its variance, correlation with it, and alpha."""

    variance: Floats
    correlation: Floats
    alpha: Floats


def _alpha(count: int, item_variances: Any, sum_variance: Any) -> Any:
    factor = count / (count - 1) if count > 1 else np.nan
    with np.errstate(divide="ignore", invalid="ignore"):
        return factor * (1 - item_variances / sum_variance)


def cronbach(covariances: Floats) -> float:
    """Raw alpha or, from correlations, the standardised one."""
    return float(_alpha(len(covariances), np.trace(covariances), covariances.sum()))


def item_totals(covariances: Floats) -> ItemTotals:
    variances, with_total = np.diag(covariances), covariances.sum(axis=0)
    rest = covariances.sum() - 2 * with_total + variances
    with np.errstate(divide="ignore", invalid="ignore"):
        correlation = (with_total - variances) / np.sqrt(variances * rest)
    return ItemTotals(rest, correlation, _alpha(len(rest) - 1, variances.sum() - variances, rest))


def first_loadings(correlations: Floats) -> Floats:
    """Those of the first principal component, turned so that their sum is positive."""
    loadings = principal_axes(correlations, 1)
    return np.asarray(loadings[:, 0] * positive_sums(loadings))


def mirrored(answers: Floats, is_reversed: Mask, scale: Floats) -> tuple[Floats, float]:
    """Reversed within the range of `scale`, and the number that such an answer is taken from."""
    ends = float(np.nanmax(scale) + np.nanmin(scale))
    return np.where(is_reversed, ends - answers, answers), ends


def item_cautions(names: Sequence[str], alpha: float, correlations: Any, without: Any) -> list[str]:
    """`correlations` are the corrected item-total ones, and `without` is alpha without each."""

    def among(which: Any) -> str:
        return sentences.listed([names[i] for i in np.flatnonzero(which).tolist()])

    cautions: list[str] = []
    if alpha < 0.7:
        cautions.append(Term("Alpha is below .70."))
    if (is_weak := correlations < 0.3).any():
        cautions.append(
            Term("The corrected item-total correlation is below .30 for {}.", among(is_weak))
        )
    if len(names) > 2 and (is_harmful := without > alpha + 0.01).any():
        cautions.append(
            Term("Deleting one item raises alpha by more than .01 for {}.", among(is_harmful))
        )
    return cautions
