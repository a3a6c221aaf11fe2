"""`roc`, `auc` and `ci_auc`, and the forms in which their data can be given."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag, match_option
from statclust._core.codes import as_codes
from statclust._core.factors import codes_and_levels, lined_up
from statclust._core.frames import Floats, Mask, as_frame, as_series, is_numeric
from statclust._core.generics import plot as draw
from statclust._core.later import later
from statclust._core.naming import name_list
from statclust._core.ordered import sorted_median
from statclust._core.result import Option
from statclust._core.types import Data, Limits, Vector
from statclust._entry.keywords import refuse_keyword
from statclust._errors import StatclustError, warn
from statclust._formula import variables_of
from statclust._rformat import label_text
from statclust.discriminant._roc.curve import AUC, ROC, area, curve_points, interval, with_area
from statclust.reporting import Term


def roc(
    response: Vector | Data | str | None = None,
    predictor: Vector | Data | str | None = None,
    controls: Vector | str | None = None,
    cases: Vector | None = None,
    *,
    formula: str | None = None,
    data: Data | None = None,
    subset: Vector | str | None = None,
    levels: Vector | None = None,
    percent: bool = False,
    na_rm: bool = True,
    direction: str = "auto",
    quiet: bool = False,
    auc: bool = True,
    ci: bool = False,
    plot: bool = False,
    conf_level: float = 0.95,
    partial_auc: Limits | bool = False,
    partial_auc_focus: str = "specificity",
    partial_auc_correct: bool = False,
    **options: Option,
) -> Any:
    """Find how well a score tells two classes apart, at each of its cut-offs.

    The data can be given in four ways: ``roc(truth, score)``, ``roc("truth ~ score", frame)``,
    ``roc(frame, "truth", "score")`` and ``roc(controls=low, cases=high)``.

    Parameters
    ----------
    response : vector, formula or DataFrame
        The true class of each observation.
    predictor : vector
        Its score: a number, such as a posterior probability, or an ordered category.
    controls, cases : vector, optional
        The scores of the two groups, in place of `response` and `predictor`.
    formula : str, optional
        Such as ``"truth ~ score"``. Several scores on the right give a curve for each.
    data : DataFrame or dict, optional
        The columns that a formula, or `response` and `predictor`, name.
    subset : vector or str, optional
        With a formula, the rows to use.
    levels : pair, optional
        The class of the controls and that of the cases. By default they are the first two levels.
        Other classes are dropped.
    percent : bool, default False
        Whether rates and areas are out of 100.
    na_rm : bool, default True
        Whether incomplete observations are dropped. Otherwise one makes the result NaN.
    direction : {"auto", "<", ">"}, default "auto"
        "<" says that the cases have the higher scores. "auto" goes by the medians, and so flatters
        a score that is worthless.
    quiet : bool, default False
        It has no effect. R's messages name the levels and the direction, which the result prints.
    auc : bool, default True
        Whether to compute the area under the curve.
    ci : bool, default False
        Whether to compute DeLong's confidence interval of the area.
    plot : bool, default False
        Whether to draw the curve at once.
    conf_level : float, default 0.95
        The confidence level.
    partial_auc : pair of float, optional
        The bounds of a partial area.
    partial_auc_focus : {"specificity", "sensitivity"}, default "specificity"
        What those are bounds of.
    partial_auc_correct : bool, default False
        Whether a partial area is rescaled, so that chance gives 0.5 and a perfect score 1.
    **options : any
        With ``plot=True``, those of the curve's `plot`, such as `print_auc`.

    Returns
    -------
    ROC
        The curve, or a dict of curves if a formula has several scores. As in R, an infinite score
        gives NaN and a warning.

    See Also
    --------
    coords : The best cut-off, and the rates at any other.

    Notes
    -----
    In R, this is ``pROC::roc``. The printed text calls the data by the names of their Series.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988), *Biometrics* 44, 837-845.

    Robin and others (2011), *BMC Bioinformatics* 12, 77.

    Examples
    --------
    >>> curve = sc.roc("am ~ mpg", sc.data("mtcars"), ci=True)
    >>> curve.auc
    Area under the curve: 0.83
    >>> curve.ci
    95% CI: 0.6783-0.9816 (DeLong)
    """
    direction = match_option("direction", direction, ["auto", "<", ">"])
    percent, na_rm, auc = flag("percent", percent), flag("na_rm", na_rm), flag("auc", auc)
    ci, plot, quiet = flag("ci", ci), flag("plot", plot), flag("quiet", quiet)
    if options and not plot:
        extra = next(iter(options))
        refuse_keyword(
            extra, f"roc() has no argument {extra!r}. Its plot's options need plot=True."
        )

    def finished(truth: pd.Series, scores: pd.Series, is_named: bool = True) -> Any:
        curve = _curve(truth, scores, levels if is_named else None, direction, percent, na_rm)
        if curve is None:
            return math.nan
        curve = curve if is_named else replace(curve, names=None)
        size = area(curve, partial_auc, partial_auc_focus, partial_auc_correct) if auc else None
        bounds = ci_auc(curve if size is None else size, conf_level=conf_level) if ci else None
        curve = with_area(curve, size, bounds)
        if plot:
            draw(curve, **options)
        return curve

    if formula is None and isinstance(response, str) and "~" in response:
        formula, data = response, predictor if data is None else data
    if formula is not None:
        left, right = _from_formula(formula, response if data is None else data, subset)
        # ?roc: a formula always drops incomplete observations.
        na_rm = True
        curves = {scores.name: finished(left, scores) for scores in right}
        return curves if len(curves) > 1 else curves[right[0].name]
    if subset is not None:
        raise StatclustError("subset works only with a formula. Select the rows beforehand.")
    if isinstance(response, pd.DataFrame) and isinstance(controls, str):
        data, response, predictor = response, predictor, controls
    if response is not None and predictor is not None:
        return finished(*_paired(response, predictor, data))
    if controls is None or cases is None:
        raise StatclustError("roc() needs response and predictor, or controls and cases.")
    groups = [_scores(_column(controls, "controls")), _scores(_column(cases, "cases"))]
    truth = pd.Categorical(np.repeat([0, 1], list(map(len, groups))), [0, 1])
    return finished(pd.Series(truth), pd.Series(np.concatenate(groups)), is_named=False)


def auc(
    roc: ROC | Vector | str,
    predictor: Vector | Data | None = None,
    *,
    partial_auc: Limits | bool = False,
    partial_auc_focus: str = "specificity",
    partial_auc_correct: bool = False,
    **options: Option,
) -> Any:
    """Compute the area under an ROC curve.

    It is the probability that a random case outscores a random control, with ties counted as half.

    Parameters
    ----------
    roc : ROC, vector or formula
        The curve, or the first argument of `roc`.
    predictor : vector or DataFrame, optional
        The second argument of `roc`.
    partial_auc : pair of float, optional
        The bounds of a partial area.
    partial_auc_focus : {"specificity", "sensitivity"}, default "specificity"
        What those are bounds of.
    partial_auc_correct : bool, default False
        Whether a partial area is rescaled, so that chance gives 0.5 and a perfect score 1.
    **options : any
        Further arguments of `roc`, such as `levels` and `direction`.

    Returns
    -------
    AUC
        A number, which prints as R's.

    Notes
    -----
    In R, this is ``pROC::auc``.

    Examples
    --------
    >>> sc.auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    Area under the curve: 0.75
    """
    curve = _given_curve(roc, predictor, options)
    if not isinstance(curve, ROC):
        return math.nan
    return area(curve, partial_auc, partial_auc_focus, partial_auc_correct)


def ci_auc(
    roc: ROC | AUC | Vector | str,
    predictor: Vector | Data | None = None,
    *,
    conf_level: float = 0.95,
    method: str = "delong",
    **options: Option,
) -> Any:
    """Compute the confidence interval of the area under an ROC curve.

    Parameters
    ----------
    roc : ROC, AUC, vector or formula
        The curve or its area, or the first argument of `roc`.
    predictor : vector or DataFrame, optional
        The second argument of `roc`.
    conf_level : float, default 0.95
        The confidence level.
    method : {"delong"}, default "delong"
        The normal approximation of DeLong and others (1988). R's bootstrap is not offered.
    **options : any
        Further arguments of `roc`, such as `levels` and `direction`.

    Returns
    -------
    AUCInterval
        A tuple of the lower bound, the area and the upper bound, which prints as R's.

    Notes
    -----
    In R, this is ``pROC::ci.auc``.

    Examples
    --------
    >>> sc.ci_auc("am ~ mpg", sc.data("mtcars"), conf_level=0.9)
    90% CI: 0.7027-0.9572 (DeLong)
    """
    match_option("method", method, ["delong"])
    if isinstance(roc, ROC) and isinstance(predictor, float):
        conf_level, predictor = predictor, None
    curve = _given_curve(roc, predictor, options)
    if not isinstance(curve, ROC):
        return math.nan
    if getattr(roc if isinstance(roc, AUC) else curve.auc, "partial_auc", None):
        raise StatclustError("DeLong's interval is for the whole area. Leave partial_auc out.")
    found = interval(curve, conf_level)
    if found.se == 0 and found[1] == curve._whole:
        warn(Term("The score separates the groups, so the interval has no width and misleads."))
    return found


def _given_curve(first: Any, second: Any, options: dict[str, Any]) -> Any:
    if not isinstance(first, ROC | AUC):
        curve = roc(first, second, **options)
        if isinstance(curve, dict):
            raise StatclustError("The formula has several scores. Give one at a time.")
        return curve
    advice = "Give the data's options to roc()."
    if second is not None:
        raise StatclustError(f"With a curve there is no second argument. {advice}")
    for extra in options:
        refuse_keyword(extra, f"With a curve there is no argument {extra!r}. {advice}")
    return first if isinstance(first, ROC) else first.roc


def _from_formula(formula: str, data: Any, subset: Any) -> tuple[pd.Series, list[pd.Series]]:
    terms, left, right = variables_of(formula, data, subset, "na.pass", "roc()")
    if left is None or left.shape[1] != 1 or not terms.terms or max(map(len, terms.terms)) > 1:
        raise StatclustError('roc() needs a formula such as "truth ~ score".')
    index = data.index if isinstance(data, pd.DataFrame) and subset is None else left.index
    scores = [values.rename(name).set_axis(index) for name, values in right.items()]
    return left.iloc[:, 0].set_axis(index), [scores[min(term)] for term in terms.terms]


def _column(x: Any, argument: str, data: Any = None) -> pd.Series:
    if isinstance(x, str):
        frame = pd.DataFrame() if data is None else as_frame(data, "data")
        if x not in frame:
            raise StatclustError(f"{argument}={x!r} must be the name of a column in data.")
        x = frame[x]
    if getattr(x, "ndim", 1) == 2:
        if x.shape[1] != 1:
            raise StatclustError(
                f"{argument} has {x.shape[1]} columns. Give one, such as posterior.iloc[:, 1]."
            )
        x = x.iloc[:, 0] if isinstance(x, pd.DataFrame) else x[:, 0]
    return as_series(x, argument)


def _paired(response: Any, predictor: Any, data: Any) -> tuple[pd.Series, pd.Series]:
    truth, scores = _column(response, "response", data), _column(predictor, "predictor", data)
    labelled = [isinstance(x, pd.Series | pd.DataFrame | str) for x in (response, predictor)]
    paired = lined_up(scores if all(labelled) else scores.array, truth.index, "predictor")
    paired = paired.copy()
    paired.index, paired.name = truth.index.view(), scores.name
    return truth.copy(), paired


def _scores(predictor: pd.Series) -> Floats:
    if isinstance(predictor.dtype, pd.CategoricalDtype) and predictor.cat.ordered:
        numbers = pd.to_numeric(predictor.cat.categories, errors="coerce").to_numpy(np.float64)
        if not (np.diff(numbers) > 0).all():
            numbers = np.arange(1.0, len(numbers) + 1)
        values = np.append(numbers, np.nan)[predictor.cat.codes]
    elif is_numeric(coded := as_codes(predictor)):
        values = coded.to_numpy(dtype=np.float64, na_value=np.nan)
    else:
        raise StatclustError(
            "The predictor must hold numbers or ordered categories. For a classifier, give a "
            "column of its posterior probabilities, or number its classes with .cat.codes."
        )
    return np.array(values)


def _scores_of(rows: Mask, scores: Floats, index: pd.Index, name: Any) -> pd.Series:
    return pd.Series(scores[rows], index[rows], name=name, copy=False)


def _two_classes(classes: pd.Index, levels: Any) -> list[int]:
    """The positions of the controls' class and of the cases'."""
    if levels is None:
        if len(classes) < 2:
            raise StatclustError(f"The response needs two classes, but has {len(classes)}.")
        if len(classes) > 2:
            warn(
                Term(
                    "The response has {:,} classes, of which only the first two are compared. "
                    "Choose them with levels=.",
                    len(classes),
                )
            )
        return [0, 1]
    names, wanted = [label_text(x) for x in classes], as_series(levels, "levels").tolist()
    places = [
        next((j for j, name in enumerate(names) if name == label_text(x) or classes[j] == x), -1)
        for x in wanted
    ]
    if len(places) != 2 or -1 in places or places[0] == places[1]:
        raise StatclustError(
            f"levels must be two of the classes {name_list(names)}, not {name_list(wanted)}."
        )
    return places


def _curve(
    truth: pd.Series, given: pd.Series, levels: Any, direction: str, percent: bool, na_rm: bool
) -> ROC | None:
    (codes, found), scores = codes_and_levels(truth), _scores(given)
    places = _two_classes(found, levels)
    is_scored = ~np.isnan(scores)
    if not na_rm and not (is_scored.all() and (codes >= 0).all()):
        return None
    is_control, is_case = (is_scored & (codes == place) for place in places)
    every_class = found.tolist()
    classes = [every_class[place] for place in places]
    for name, members in zip(classes, (is_control, is_case), strict=True):
        if not members.any():
            raise StatclustError(
                f"No observation of the class {label_text(name)!r} has a score. If the class is "
                "an unused category, choose the two classes with levels=."
            )
    used, controls, cases = is_control | is_case, scores[is_control], scores[is_case]
    if np.isinf(scores[used]).any():
        warn(Term("The predictor has infinite values, so there is no curve. Replace them."))
        return None
    controls.sort()
    cases.sort()
    if direction == "auto":
        direction = "<" if sorted_median(controls) <= sorted_median(cases) else ">"
    thresholds, hits, rejections = curve_points(controls, cases, direction)
    labelled = scores, given.index, given.name
    whole = 100 if percent else 1
    return ROC(
        percent=percent,
        sensitivities=hits * whole,
        specificities=rejections * whole,
        thresholds=thresholds,
        direction=direction,
        cases=later(_scores_of, is_case, *labelled),
        controls=later(_scores_of, is_control, *labelled),
        auc=None,
        ci=None,
        response=later(truth.copy().__getitem__, used),
        predictor=later(_scores_of, used, *labelled),
        original_response=truth,
        original_predictor=given,
        levels=classes,
        names=(
            "response" if truth.name is None else label_text(truth.name),
            "predictor" if given.name is None else label_text(given.name),
        ),
    )
