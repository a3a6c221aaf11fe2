"""What linear and quadratic fits share, and the way from log densities to a `Prediction`."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import match_option
from statclust._core.frames import Floats, Ints, NumericTable
from statclust._core.later import later
from statclust._core.result import Result, as_r_lists
from statclust._errors import StatclustError, warn
from statclust._formula import by_case, new_cases
from statclust.base import UnnamedVector, stream_for
from statclust.discriminant._lda_qda.training import Training
from statclust.reporting import Term

METHODS = ("moment", "mle", "t")


class Classifier(Result):
    """A rule that assigns cases to groups.

    Attributes
    ----------
    prior : Series
        Each group's prior probability.
    counts : Series
        Each group's number of cases.
    means : DataFrame
        The means, with a row for each group and a column for each variable.
    lev : list
        The levels of the grouping, including any that have no cases.
    n : int
        The number of cases used.
    na_action : Index or None
        The labels of the rows that were dropped for missing values, or None if there were none.
    terms : str or None
        The formula, if there was one.
    xlevels : dict or None
        The levels of each factor in the formula, if there was one.
    method : str
        How the covariances were estimated: ``"moment"``, ``"mle"`` or ``"t"``.
    call : str
        The call in R's notation, as it is printed.
    training : object
        The cases and their groups, which `predict`, the plots and the tests use.
    """

    prior: pd.Series
    counts: pd.Series
    means: pd.DataFrame
    lev: list[Any]
    n: int
    na_action: pd.Index | None
    terms: str | None
    xlevels: dict[str, list[str]] | None
    method: str
    call: str
    training: Training

    report_title: ClassVar = Term("Discriminant Analysis")

    def _formula_components(self) -> tuple[str, ...]:
        return ("terms", "xlevels") if self.terms else ()

    def checked_prior(self, prior: Any) -> Floats:
        return self.prior.to_numpy() if prior is None else self.training.checked_prior(prior)

    def log_densities(self, x: Floats) -> Floats:
        # Each group's plug-in log density for each row, up to a constant for the row.
        raise NotImplementedError

    def left_out_log_densities(self) -> Floats:
        # The same for each training case, from a fit to the other cases.
        raise NotImplementedError


def checked_method(method: Any, cv: bool, job: str) -> str:
    if isinstance(method, str) and method in ("mv", "mve"):
        raise StatclustError(f'{job} has no method="mve". For robust estimates, use method="t".')
    method = match_option("method", method, METHODS)
    if cv and method == "t":
        raise StatclustError(
            f'As in R, {job} has no leave-one-out with method="t". Predict a holdout sample.'
        )
    return method


def shared_components(
    training: Training, means: Floats, prior: Floats, method: str
) -> dict[str, Any]:
    design = training.data.design
    return {
        "prior": later(pd.Series, prior, training.groups),
        "counts": later(pd.Series, training.counts, training.groups),
        "means": later(training.by_group, means),
        "lev": later(training.levels.tolist),
        "n": training.n,
        "na_action": training.dropped,
        "terms": design and design.terms.text,
        "xlevels": design and design.xlevels,
        "method": method,
        "call": "",
        "training": training,
    }


# Posteriors this close are equal but for rounding.
_TIE = 1e-12
# R's max.col counts values within this share of the row's largest as tied.
_R_TIE = 1e-5


class Prediction(Result):
    """Each case's most probable group.

    Attributes
    ----------
    class_ : Series
        The group, as a categorical. An exact tie goes to the first of the tied levels. It has the
        cases' labels, which `rprint` leaves out as R does.
    posterior : DataFrame
        The probabilities, with a row for each case and a column for each group.
    x : DataFrame or None
        The scores on the discriminant functions. `qda` and leave-one-out have none.
    """

    class_: pd.Series
    posterior: pd.DataFrame
    x: pd.DataFrame | None = None

    report_title: ClassVar = Term("Classification of Cases")
    r_components = as_r_lists("class posterior x?")


def cases_to_predict(training: Training, newdata: Any) -> NumericTable:
    if newdata is None:
        return training.table
    return new_cases(newdata, training.data.design, training.table.columns)


def posteriors(log_densities: Floats, prior: Floats) -> Floats:
    """They are held by columns, since NumPy is slow along short rows."""
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = np.add(log_densities, np.log(prior), order="F")
        weights -= weights.max(axis=1, keepdims=True)
        np.exp(weights, out=weights)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def most_probable(posterior: Floats) -> Ints:
    """Each row's group from 0, or -1 where the probabilities are missing."""
    # `argmax` is slow along short rows, so the first of the best is found by a falling rank.
    count = posterior.shape[1]
    is_best = posterior >= posterior.max(axis=1, keepdims=True) - _TIE
    ranks = (is_best * np.arange(count, 0, -1, dtype=np.min_scalar_type(count))).max(axis=1)
    return np.array([-1, *range(count - 1, -1, -1)]).take(ranks)


def left_out_prediction(fit: Classifier, prior: Floats) -> Prediction:
    posterior = posteriors(fit.left_out_log_densities(), prior)
    return prediction(fit.training, posterior, fit.training.table.index)


def prediction(
    training: Training, posterior: Floats, index: pd.Index, scores: pd.DataFrame | None = None
) -> Prediction:
    if draws := _draws_that_r_makes(posterior):
        stream_for(None).uniforms(draws)
    classes = UnnamedVector(training.classes(most_probable(posterior)), index, copy=False)
    table = by_case(posterior, index, training.groups, training.data.design)
    return Prediction(classes, table, scores)


def _draws_that_r_makes(posterior: Floats) -> int:
    """R draws at each tie with the best group so far, even between two hopeless groups.

    That is most predictions, so a script's later samples are R's only if the stream keeps step.
    The draw may move R's best so far by less than the tolerance, which is ignored here.
    """
    tolerance = _R_TIE * posterior.max(axis=1)
    best, draws = posterior[:, 0], 0
    for column in posterior.T[1:]:
        draws += int(np.count_nonzero(np.abs(column - best) <= tolerance))
        best = np.maximum(best, column * (column > best + tolerance))
    return draws


def without_undefined(training: Training, log_densities: Floats, remaining: Floats) -> Floats:
    """Blank the cases whose removal leaves a group empty or a covariance matrix singular.

    `remaining` is the share of the determinant that is left without each case.
    """
    undefined = ~(remaining > 1e-10)
    if np.count_nonzero(undefined):
        warn(
            Term(
                "Leave-one-out cannot classify {}: without that case, a group is empty or a "
                "covariance matrix is singular.",
                training.table.name_rows(undefined),
            )
        )
        log_densities[undefined] = np.nan
    return log_densities
