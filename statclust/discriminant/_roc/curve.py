"""An ROC curve, the area under it, and that area's standard error.

Fawcett (2006), *Pattern Recognition Letters* 27; McClish (1989), *Medical Decision Making* 9;
DeLong, DeLong and Clarke-Pearson (1988), *Biometrics* 44.
"""

import math
from statistics import NormalDist
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.extended import vector_sum
from statclust._core.frames import Floats, numeric_vector
from statclust._core.result import PrintsAsR, Result, as_r_lists
from statclust._errors import StatclustError, warn
from statclust.reporting import Term


class AUC(PrintsAsR, float):
    """The area under an ROC curve: a number that prints as R's.

    Attributes
    ----------
    roc : ROC
        The curve.
    partial_auc : pair of float or None
        The upper and the lower bound of a partial area.
    partial_auc_focus : str
        Whether those bounds are of "specificity" or of "sensitivity".
    partial_auc_correct : bool
        Whether a partial area was rescaled to run from 0.5 for chance to 1.
    """

    roc: "ROC"
    partial_auc: tuple[float, float] | None = None
    partial_auc_focus: str = "specificity"
    partial_auc_correct: bool = False

    report_title: ClassVar = Term("ROC Curve")

    def __format__(self, specification: str) -> str:
        return format(float(self), specification)


class AUCInterval(PrintsAsR, tuple[float, float, float]):
    """DeLong's interval: a tuple of the lower bound, the area and the upper bound.

    Attributes
    ----------
    roc : ROC
        The curve.
    conf_level : float
        The confidence level.
    se : float
        The standard error of the area.
    p_value : float
        That of the two-sided test, with this standard error, that the true area is one half.
    """

    roc: "ROC"
    conf_level: float
    se: float
    p_value: float

    report_title: ClassVar = Term("ROC Curve")


class ROC(Result):
    """The sensitivity and specificity of a score at each of its cut-offs.

    Attributes
    ----------
    percent : bool
        Whether rates and areas are out of 100.
    sensitivities, specificities : array
        The share of the cases that are called positive, and of the controls that are not.
    thresholds : array
        The cut-offs, which lie halfway between the scores, with an infinite one at each end.
    direction : str
        "<" if cases have the higher scores, and ">" if they have the lower ones.
    cases, controls : Series
        The scores of the two groups.
    auc : AUC or None
        The area under the curve.
    ci : AUCInterval or None
        Its confidence interval, if ``ci=True`` asked for it.
    response, predictor : Series
        The class and the score of each observation that was used.
    original_response, original_predictor : Series
        The same, before any were dropped.
    levels : list
        The class of the controls, and that of the cases.
    names : pair of str or None
        What the response and the predictor are called, unless the groups were given apart.
    call : str
        The call, as R would show it.
    """

    percent: bool
    sensitivities: Floats
    specificities: Floats
    thresholds: Floats
    direction: str
    cases: pd.Series
    controls: pd.Series
    auc: AUC | None
    ci: AUCInterval | None
    response: pd.Series
    predictor: pd.Series
    original_response: pd.Series
    original_predictor: pd.Series
    levels: list[Any]
    names: tuple[str, str] | None
    call: str = ""

    report_title: ClassVar = Term("ROC Curve")
    r_class = "roc"
    r_components = as_r_lists(
        "percent sensitivities specificities thresholds direction cases controls auc? call "
        "original.predictor original.response predictor response levels ci?"
    )

    @property
    def _whole(self) -> int:
        return 100 if self.percent else 1


def with_area(x: ROC, auc: AUC | None, ci: AUCInterval | None) -> ROC:
    """Unlike `replace`, it leaves for later what has not been read."""
    held: dict[str, Any] = vars(x) | {"auc": auc, "ci": ci}
    return ROC(**{name: held[name] for name in x})


def curve_points(controls: Floats, cases: Floats, direction: str) -> tuple[Floats, Floats, Floats]:
    """The thresholds, sensitivities and specificities, from where everyone is positive.

    The scores of each group are in rising order.
    """
    sign = 1.0 if direction == "<" else -1.0
    if sign < 0:
        controls, cases = -controls[::-1], -cases[::-1]
    scores = np.unique(np.concatenate([controls, cases]))
    middles = scores[:-1] / 2 + scores[1:] / 2
    # No number lies between two neighbouring doubles, and the cut-off itself counts as positive.
    middles = np.where(middles > scores[:-1], middles, scores[1:])
    thresholds = np.concatenate([[-np.inf], middles, [np.inf]])
    sensitivities = (len(cases) - cases.searchsorted(thresholds)) / len(cases)
    return sign * thresholds + 0.0, sensitivities, controls.searchsorted(thresholds) / len(controls)


def area(x: ROC, bounds: Any = False, focus: str = "specificity", correct: bool = False) -> AUC:
    focus = match_option("partial_auc_focus", focus, ["specificity", "sensitivity"])
    correct, ends = flag("partial_auc_correct", correct), _checked_bounds(bounds, x._whole)
    high, low = ends or (x._whole, 0)
    along, heights = outline(x, focus if ends else "specificity", low, high)
    # Summed as R does, since a small sample's area is often a tie for rounding.
    size = vector_sum((along[1:] - along[:-1]) * (heights[1:] + heights[:-1])) / 2 / x._whole
    if ends and correct:
        chance = (high - low) * (1 - (high + low) / 2 / x._whole)
        if size < chance:
            warn(Term("The curve lies below the diagonal, so its corrected area is missing."))
            size = math.nan
        size = x._whole * (1 + (size - chance) / (high - low - chance)) / 2
    found = AUC(size)
    found.roc, found.partial_auc = with_area(x, None, None), ends
    found.partial_auc_focus, found.partial_auc_correct = focus, correct
    return found


def _checked_bounds(bounds: Any, whole: int) -> tuple[float, float] | None:
    if bounds is False or bounds is None:
        return None
    ends = np.sort(numeric_vector(bounds, "partial_auc"))
    if len(ends) != 2 or not 0 <= ends[0] < ends[1] <= whole:
        raise StatclustError(f"partial_auc must be two different numbers from 0 to {whole}.")
    return float(ends[1]), float(ends[0])


def outline(x: ROC, focus: str, low: float, high: float) -> tuple[Floats, Floats]:
    """The curve where the `focus` is between two bounds: its rising values, and the other rate."""
    along, heights = x.specificities, x.sensitivities
    if focus == "sensitivity":
        along, heights = heights[::-1], along[::-1]
    if along[0] == low and along[-1] == high:
        return along, heights
    inside = (along >= low) & (along <= high)
    first, last = ([] if end in along else [end] for end in (low, high))
    return np.concatenate([first, along[inside], last]), np.concatenate(
        [np.interp(first, along, heights), heights[inside], np.interp(last, along, heights)]
    )


def interval(x: ROC, conf_level: float = 0.95) -> AUCInterval:
    """For the whole area."""
    conf_level = finite_number("conf_level", conf_level, at_least=0, below=1)
    controls, cases = np.sort(x.controls.to_numpy()), np.sort(x.cases.to_numpy())
    variance = _placement_variance(cases, controls) + _placement_variance(controls, cases)
    whole_area, se = area(x), math.sqrt(variance) * x._whole
    size, margin = float(whole_area), NormalDist().inv_cdf((1 + conf_level) / 2) * se
    lower, upper = (min(max(end, 0.0), float(x._whole)) for end in (size - margin, size + margin))
    found = AUCInterval((lower, math.nan if math.isnan(se) else size, upper))
    found.roc, found.conf_level, found.se = whole_area.roc, conf_level, se
    found.p_value = math.erfc(abs(size - x._whole / 2) / se / math.sqrt(2)) if se else math.nan
    return found


def _placement_variance(own: Floats, others: Floats) -> float:
    if len(own) < 2:
        return math.nan
    below = others.searchsorted(own, "left") + others.searchsorted(own, "right")
    return float(np.var(below / (2 * len(others)), ddof=1)) / len(own)
