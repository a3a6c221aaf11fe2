"""Sensitivity, specificity and predictive values. Altman and Bland (1994), *BMJ* 308 and 309."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag
from statclust._core.factors import codes_and_levels, lined_up
from statclust._core.frames import Floats, Ints, as_series, is_numeric, is_vector, numeric_table
from statclust._core.naming import name_list
from statclust._core.types import Data, Names, Vector
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, label_text

# A class is one of those that were asked about, or another, or it is missing.
_CHOSEN, _OTHER, _MISSING = range(3)


def sensitivity(
    data: Data, reference: Vector | None = None, positive: Names = None, na_rm: bool = True
) -> float:
    """Compute the share of the truly positive cases that were predicted to be positive.

    Parameters
    ----------
    data : vector or table
        The predicted classes, or a table with those in its rows and the true ones in its columns.
    reference : vector, optional
        The true classes. After a table, this place is that of `positive`, as in R.
    positive : str or list of str, optional
        The positive class. By default it is the first, so with 0 and 1 it is 0. Vectors with more
        than two classes need it.
    na_rm : bool, default True
        Whether cases with a missing prediction are dropped. Otherwise they count as errors.

    Returns
    -------
    float
        The share, which is missing if no case is truly positive.

    See Also
    --------
    roc : The sensitivity at every cut-off of a score.

    Notes
    -----
    In R, this is ``caret::sensitivity``.

    Examples
    --------
    >>> sc.sensitivity(["ill", "well", "well"], ["ill", "ill", "well"], positive="ill")
    0.5
    """
    outcomes = _outcomes(data, reference, positive, "positive")
    return outcomes.hit_rate(_CHOSEN, flag("na_rm", na_rm))


def specificity(
    data: Data, reference: Vector | None = None, negative: Names = None, na_rm: bool = True
) -> float:
    """Compute the share of the truly negative cases that were predicted to be negative.

    Parameters
    ----------
    data : vector or table
        The predicted classes, or a table with those in its rows and the true ones in its columns.
    reference : vector, optional
        The true classes. After a table, this place is that of `negative`, as in R.
    negative : str or list of str, optional
        The negative classes. By default they are all but the first. Vectors with more than two
        classes need it.
    na_rm : bool, default True
        Whether cases with a missing prediction are dropped. Otherwise they count as errors.

    Returns
    -------
    float
        The share, which is missing if no case is truly negative.

    Notes
    -----
    In R, this is ``caret::specificity``.

    Examples
    --------
    >>> sc.specificity(["ill", "well", "well"], ["ill", "ill", "well"], negative="well")
    1.0
    """
    outcomes = _outcomes(data, reference, negative, "negative")
    return outcomes.hit_rate(_CHOSEN, flag("na_rm", na_rm))


def pos_pred_value(
    data: Data,
    reference: Vector | None = None,
    positive: Names = None,
    prevalence: float | None = None,
) -> float:
    """Compute the probability that a case which is predicted to be positive truly is.

    Parameters
    ----------
    data : vector or table
        The predicted classes, or a table with those in its rows and the true ones in its columns.
    reference : vector, optional
        The true classes. After a table, this place is that of `positive`, as in R.
    positive : str or list of str, optional
        The positive class. By default it is the first.
    prevalence : float, optional
        The positive share of the population. By default it is that of the true classes, and so
        is missing if one of them is.

    Returns
    -------
    float
        The positive predictive value.

    Notes
    -----
    In R, this is ``caret::posPredValue``.

    Examples
    --------
    >>> sc.rprint(sc.pos_pred_value([[45, 10], [5, 90]], prevalence=0.1))
    [1] 0.5
    """
    outcomes = _outcomes(data, reference, positive, "positive")
    return outcomes.predictive_value(None if prevalence is None else _share(prevalence))


def neg_pred_value(
    data: Data,
    reference: Vector | None = None,
    negative: Names = None,
    prevalence: float | None = None,
) -> float:
    """Compute the probability that a case which is predicted to be negative truly is.

    Parameters
    ----------
    data : vector or table
        The predicted classes, or a table with those in its rows and the true ones in its columns.
    reference : vector, optional
        The true classes. After a table, this place is that of `negative`, as in R.
    negative : str or list of str, optional
        The negative classes. By default they are all but the first.
    prevalence : float, optional
        The positive share of the population. By default it is that of the true classes, and so
        is missing if one of them is.

    Returns
    -------
    float
        The negative predictive value.

    Notes
    -----
    In R, this is ``caret::negPredValue``.

    Examples
    --------
    >>> sc.rprint(sc.neg_pred_value([[45, 10], [5, 90]]))
    [1] 0.9473684
    """
    outcomes = _outcomes(data, reference, negative, "negative")
    return outcomes.predictive_value(None if prevalence is None else 1 - _share(prevalence))


def _share(prevalence: object) -> float:
    return finite_number("prevalence", prevalence, at_least=0, at_most=1)


class _Outcomes(NamedTuple):
    #: By the kind of the true class, and then by that of the predicted one.
    counts: list[list[float]]

    def hit_rate(self, kind: int, na_rm: bool = True) -> float:
        truly = self.counts[kind]
        total = sum(truly[:_MISSING] if na_rm else truly)
        return truly[kind] / total if total else math.nan

    def predictive_value(self, share: float | None) -> float:
        """By Bayes' rule, where the chosen classes have this `share` of the population."""
        if share is None:
            chosen, others, missing = map(sum, self.counts)
            if missing or not chosen + others:
                return math.nan
            share = chosen / (chosen + others)
        right = self.hit_rate(_CHOSEN) * share
        wrong = (1 - self.hit_rate(_OTHER)) * (1 - share)
        return right / (right + wrong) if right + wrong else math.nan


class _Side(NamedTuple):
    """The true or the predicted class of each case, or of each cell of a table. -1 is missing."""

    codes: Ints
    names: list[str]

    def kinds(self, chosen: set[str], step: int) -> Ints:
        kinds = [step * (_CHOSEN if name in chosen else _OTHER) for name in self.names]
        return np.array([*kinds, step * _MISSING]).take(self.codes)


def _outcomes(data: Any, reference: Any, wanted: Any, argument: str) -> _Outcomes:
    if is_vector(data):
        (levels, predicted, true), weights = _from_vectors(data, reference), None
        if len(levels) != 2 and wanted is None:
            raise StatclustError(
                f"There must be two classes, but there are {name_list(levels)}. "
                f"Choose among them with {argument}=."
            )
    else:
        if reference is not None and wanted is not None:
            raise StatclustError("A table holds the true classes too, so leave reference out.")
        wanted = reference if wanted is None else wanted
        levels, cells = _from_table(data)
        predicted, true = (_Side(x.ravel(), levels) for x in np.indices(cells.shape))
        weights = cells.ravel()
    if wanted is None:
        names = levels[:1] if argument == "positive" else levels[1:]
    else:
        names = [wanted] if isinstance(wanted, str) else _texts(as_series(wanted, argument))
        if not names or not set(names) <= set(levels):
            raise StatclustError(
                f"{argument} must be among the classes {name_list(levels)}, not {name_list(names)}."
            )
    chosen = set(names)
    counts = np.bincount(true.kinds(chosen, 3) + predicted.kinds(chosen, 1), weights, 9)
    return _Outcomes(counts.astype(np.float64).reshape(3, 3).tolist())


def _texts(labels: Any) -> list[str]:
    """Classes are matched as text, since a prediction's 1 may be the data's 1.0 or "1"."""
    return [label_text(int(x) if isinstance(x, float) and x.is_integer() else x) for x in labels]


def _from_vectors(data: Any, reference: Any) -> tuple[list[str], _Side, _Side]:
    if reference is None:
        raise StatclustError("Give the true classes as reference, or give a table of both.")
    predicted = as_series(data, "data")
    if not isinstance(data, pd.Series):
        reference = as_series(reference, "reference").array
    truth = lined_up(reference, predicted.index, "reference")
    (true, classes), (found, predictions) = codes_and_levels(truth), codes_and_levels(predicted)
    names = [_texts(classes.tolist()), _texts(predictions.tolist())]
    levels = list(dict.fromkeys(names[0] + names[1]))
    if len(names[0]) == 1 and not isinstance(truth.dtype, pd.CategoricalDtype):
        # A class that no case truly has keeps its place in the order.
        is_all_there = len(names[1]) == len(levels)
        levels = names[1] if is_all_there else _texts(codes_and_levels(pd.Series(levels))[1])
    if len(levels) > len(names[0]) > 1 and len(levels) > len(names[1]):
        remedy = " For scores, use roc()." if is_numeric(predictions) else ""
        raise StatclustError(
            f"data has the classes {name_list(names[1], most=5)}, but reference has "
            f"{name_list(names[0], most=5)}. Name them alike.{remedy}"
        )
    return levels, _Side(found, names[1]), _Side(true, names[0])


def _from_table(data: Any) -> tuple[list[str], Floats]:
    table = numeric_table(data, "data")
    rows, columns = (
        axis_labels(axis) if isinstance(axis, pd.RangeIndex) else _texts(axis.tolist())
        for axis in (table.index, table.columns)
    )
    if not 2 <= len(set(rows)) == len(rows) or sorted(rows) != sorted(columns):
        raise StatclustError(
            "The table must have the same two or more classes in its rows and columns, not "
            f"{name_list(rows, most=5)} and {name_list(columns, most=5)}. Give the two vectors "
            "instead, or make them categoricals with the same categories."
        )
    if not (np.isfinite(table.values) & (table.values >= 0)).all():
        raise StatclustError("The table must hold counts, with none missing or negative.")
    return rows, table.values[:, [columns.index(name) for name in rows]]
