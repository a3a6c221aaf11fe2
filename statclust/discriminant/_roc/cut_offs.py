"""`coords`: the points of an ROC curve. Perkins and Schisterman (2006) weight the best one."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, match_option
from statclust._core.frames import Floats, Ints, as_series, numeric_vector
from statclust._core.labelled import named_axis
from statclust._core.types import Numbers, Texts
from statclust._errors import StatclustError, warn
from statclust._rformat import mark_not_a_number
from statclust.discriminant._roc.curve import AUC, ROC
from statclust.reporting import Term

_USUAL = ("threshold", "specificity", "sensitivity")
_MEASURES = (
    *(*_USUAL, "accuracy", "tn", "tp", "fn", "fp", "npv", "ppv", "fdr", "fpr", "tpr", "tnr", "fnr"),
    *("1-specificity", "1-sensitivity", "1-accuracy", "1-npv", "1-ppv", "precision", "recall"),
    *("lr_pos", "lr_neg", "youden", "closest.topleft"),
)
_SYNONYMS = {"t": "threshold", "npe": "1-npv", "ppe": "1-ppv", "topleft": "closest.topleft"}
# Each of these measures restates one of the two rates.
_OF_SPECIFICITY = ("specificity", "tnr", "tn", "fp", "fpr", "1-specificity")
_OF_SENSITIVITY = ("sensitivity", "tpr", "recall", "tp", "fn", "fnr", "1-sensitivity")


def coords(
    roc: ROC | AUC,
    x: str | Numbers | None = None,
    input: str = "threshold",
    ret: Texts = _USUAL,
    ignore_partial_auc: bool = False,
    *,
    best_method: str = "youden",
    best_weights: Numbers = (1, 0.5),
    transpose: bool = False,
) -> pd.DataFrame:
    """Find the best cut-off of an ROC curve, or the rates at any of its points.

    Parameters
    ----------
    roc : ROC or AUC
        The curve.
    x : {"all", "best", "local maximas"} or numbers, default "all"
        Which points: every one, those that are best, the upper corners, or those with these values.
    input : str, default "threshold"
        What the numbers in `x` are, such as "specificity" or "sensitivity". Between two points of
        the curve, the rates are interpolated and the threshold is missing.
    ret : str or list of str, default ("threshold", "specificity", "sensitivity")
        The columns, or "all". The others are "accuracy", "tn", "tp", "fn", "fp", "npv", "ppv",
        "fdr", "fpr", "tpr", "tnr", "fnr", "precision", "recall", "lr_pos", "lr_neg", "youden",
        "closest.topleft", and complements such as "1-specificity".
    ignore_partial_auc : bool, default False
        Whether to look beyond the bounds of the curve's partial area.
    best_method : {"youden", "closest.topleft"}, default "youden"
        The best point has the largest sum of the two rates, or is nearest to the perfect corner.
    best_weights : pair of float, default (1, 0.5)
        The cost of a missed case relative to a false alarm, and the prevalence.
    transpose : {False}, default False
        Older scripts give it. For the points in columns, use the result's ``.T``.

    Returns
    -------
    DataFrame
        A row for each point. Several can be best.

    Notes
    -----
    In R, this is ``pROC::coords``. As there, "youden" is the sum of the rates, which is Youden's
    index plus 1.

    Examples
    --------
    >>> sc.rprint(sc.coords(sc.roc("am ~ wt", sc.data("mtcars")), "best"))
      threshold specificity sensitivity
    1      3.18   0.8947368   0.9230769
    """
    if not isinstance(roc, ROC | AUC):
        raise StatclustError(f"coords() needs the result of roc(), not a {type(roc).__name__}.")
    if flag("transpose", transpose):
        raise StatclustError("transpose=True is not offered. Use the result's .T.")
    curve, size = (roc, roc.auc) if isinstance(roc, ROC) else (roc.roc, roc)
    asked = _listed(ret)
    columns = list(_MEASURES) if asked == ["all"] else [_measure("ret", name) for name in asked]
    weight = _weight(best_weights)
    if x is None or isinstance(x, str):
        limits = None if flag("ignore_partial_auc", ignore_partial_auc) else size
        chosen = _chosen_points(curve, "all" if x is None else x, limits, best_method, weight)
        points = curve.thresholds[chosen], curve.specificities[chosen], curve.sensitivities[chosen]
    else:
        points = _points_at(curve, numeric_vector(x, "x"), _measure("input", input))
    is_usual = set(columns) <= set(_USUAL)
    found = (
        dict(zip(_USUAL, points, strict=True)) if is_usual else _measures(curve, *points, weight)
    )
    values = np.array([found[name] for name in columns]).T
    # R names a lone row if it has more than the usual columns ("coords_more" in discriminant/roc).
    index = named_axis("threshold") if len(values) == 1 and not is_usual else None
    return pd.DataFrame(values, index, named_axis(*columns), copy=False)


def _listed(ret: Any) -> list[Any]:
    is_plain = type(ret) in (list, tuple) and all(type(name) is str for name in ret)
    return list(ret) if is_plain else as_series(ret, "ret").tolist()


def _measure(argument: str, name: Any) -> str:
    return match_option(argument, _SYNONYMS.get(name, name), _MEASURES)


def _weight(best_weights: Any) -> float:
    """That of the specificity, where the sensitivity has 1."""
    given = numeric_vector(
        [*best_weights] if type(best_weights) is tuple else best_weights, "best_weights"
    )
    if len(given) != 2 or not (0 < given[0] < np.inf and 0 < given[1] < 1):
        raise StatclustError("best_weights must be a cost above 0 and a prevalence within 0 to 1.")
    return float((1 - given[1]) / (given[0] * given[1]))


def _chosen_points(curve: ROC, which: str, size: AUC | None, method: str, weight: float) -> Ints:
    which = match_option("x", which, ["all", "local maximas", "best"])
    hits, rejections, whole = curve.sensitivities, curve.specificities, curve._whole
    kept = np.arange(len(hits))
    if size is not None and size.partial_auc:
        along = rejections if size.partial_auc_focus == "specificity" else hits
        kept = np.flatnonzero((along <= size.partial_auc[0]) & (along >= size.partial_auc[1]))
        hits, rejections = hits[kept], rejections[kept]
    if not len(kept):
        warn(Term("No point of the curve lies within the bounds of its partial area."))
    if which == "all" or not len(kept):
        return kept
    if which == "local maximas":
        return kept[(np.diff(hits, append=-1) < 0) & (np.diff(rejections, prepend=-1) > 0)]
    if match_option("best_method", method, ["youden", "closest.topleft", "topleft"]) == "youden":
        merit = hits + weight * rejections
    else:
        merit = -((whole - hits) ** 2 + weight * (whole - rejections) ** 2)
    return kept[merit == merit.max()]


def _points_at(curve: ROC, values: Floats, measure: str) -> tuple[Floats, Floats, Floats]:
    if np.isnan(values).any():
        raise StatclustError("x has missing values.")
    if measure == "threshold":
        sign = 1.0 if curve.direction == "<" else -1.0
        controls, cases = (np.sort(sign * x.to_numpy()) for x in (curve.controls, curve.cases))
        rejections = controls.searchsorted(sign * values) / len(controls)
        hits = (len(cases) - cases.searchsorted(sign * values)) / len(cases)
        return values, rejections * curve._whole, hits * curve._whole
    if measure not in (*_OF_SPECIFICITY, *_OF_SENSITIVITY):
        raise StatclustError(f"input={measure!r} does not rise or fall steadily along the curve.")
    # Of the points that share a value, the first in this order is the upper left one.
    order = slice(None, None, 1 if measure in _OF_SPECIFICITY else -1)
    points = curve.thresholds[order], curve.specificities[order], curve.sensitivities[order]
    along = _measures(curve, *points, 1.0)[measure]
    if values.min(initial=np.inf) < along.min() or values.max(initial=-np.inf) > along.max():
        raise StatclustError(f"x must be from 0 to {along.max():g} for input={measure!r}.")
    if along[0] > along[-1]:
        along, values = -along, -values
    at = along.searchsorted(values)
    is_point = along[at] == values
    rejections, hits = (np.where(is_point, x[at], np.interp(values, along, x)) for x in points[1:])
    return np.where(is_point, points[0][at], np.nan), rejections, hits


def _measures(
    curve: ROC, thresholds: Floats, sp: Floats, se: Floats, weight: float
) -> dict[str, Floats]:
    whole, n_cases, n_controls = curve._whole, len(curve.cases), len(curve.controls)
    tp, tn = _as_counts(se * n_cases / whole), _as_counts(sp * n_controls / whole)
    fn, fp = n_cases - tp, n_controls - tn
    with np.errstate(divide="ignore", invalid="ignore"):
        rates = {
            "specificity": sp,
            "sensitivity": se,
            "accuracy": whole * (tp + tn) / (n_cases + n_controls),
            "npv": whole * tn / (tn + fn),
            "ppv": whole * tp / (tp + fp),
        }
        rates |= {f"1-{name}": whole - rate for name, rate in rates.items()}
        rates |= {"lr_pos": se / (whole - sp), "lr_neg": (whole - se) / sp}
    rates |= {"tnr": sp, "tpr": se, "recall": se, "fpr": whole - sp, "fnr": whole - se}
    rates |= {"precision": rates["ppv"], "fdr": rates["1-ppv"], "youden": se + weight * sp}
    rates["closest.topleft"] = ((whole - se) ** 2 + weight * (whole - sp) ** 2) / whole
    counts = {"threshold": thresholds, "tp": tp, "tn": tn, "fn": fn, "fp": fp}
    return counts | {name: mark_not_a_number(rate) for name, rate in rates.items()}


def _as_counts(values: Floats) -> Floats:
    """A rate times its total is a whole number but for rounding, unless it was interpolated."""
    return np.where(np.abs(values - values.round()) < 1e-7, values.round(), values)
