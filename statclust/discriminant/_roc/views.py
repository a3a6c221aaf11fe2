"""An ROC curve as R's text and as SPSS's tables."""

from functools import partial
from typing import Any

import numpy as np

from statclust._core.generics import report_items
from statclust._core.table_parts import MOST_CASES, nested, texts, too_long
from statclust._rformat import PrintOptions, label_text, number_text, r_lines
from statclust.base import signif
from statclust.discriminant._roc.curve import AUC, ROC, AUCInterval, area, interval
from statclust.discriminant._roc.cut_offs import coords
from statclust.graphics import (
    set_titles,
)
from statclust.reporting import (
    SIG,
    Figure,
    Item,
    Say,
    Summary,
    Table,
    Term,
    VariableName,
    appendix,
    sentences,
    terms,
)

# A smaller group makes the normal approximation doubtful.
_FEWEST = 10


def _figure(value: float, curve: ROC, options: PrintOptions) -> str:
    digits = options.digits_or(max(3, options.digits - 3))
    return number_text(signif(value, digits), 15) + ("%" if curve.percent else "")


@r_lines.register
def _area_lines(x: AUC, options: PrintOptions) -> list[str]:
    title = "Area under the curve"
    if x.partial_auc:
        ends = "-".join(number_text(end) + ("%" if x.roc.percent else "") for end in x.partial_auc)
        kind = "Corrected partial" if x.partial_auc_correct else "Partial"
        title = f"{kind} area under the curve ({x.partial_auc_focus} {ends})"
    return [f"{title}: {_figure(float(x), x.roc, options)}"]


@r_lines.register
def _interval_lines(x: AUCInterval, options: PrintOptions) -> list[str]:
    lower, upper = (_figure(end, x.roc, options) for end in (x[0], x[2]))
    return [f"{number_text(100 * x.conf_level)}% CI: {lower}-{upper} (DeLong)"]


@r_lines.register
def _curve_lines(x: ROC, options: PrintOptions) -> list[str]:
    controls, cases, scores = f"{len(x.controls)} controls", f"{len(x.cases)} cases", ""
    if x.names:
        controls += f" ({x.names[0]} {label_text(x.levels[0])})"
        cases += f" ({x.names[0]} {label_text(x.levels[1])})"
        scores = f"{x.names[1]} in "
    return [
        *("", "Call:", x.call, ""),
        f"Data: {scores}{controls} {x.direction} {cases}.",
        *(["Area under the curve not computed."] if x.auc is None else r_lines(x.auc, options)),
        *([] if x.ci is None else r_lines(x.ci, options)),
    ]


@report_items.register
def _area_items(x: AUC) -> list[Item]:
    return _items(x.roc, x, interval(x.roc))


@report_items.register
def _interval_items(x: AUCInterval) -> list[Item]:
    return _items(x.roc, None, x)


@report_items.register
def _curve_items(x: ROC) -> list[Item]:
    return _items(x, x.auc, x.ci or interval(x))


def _items(x: ROC, size: AUC | None, ci: AUCInterval) -> list[Item]:
    lower, whole_area, upper, se = np.array([ci[0], area(x), ci[2], ci.se]) / x._whole
    truth, scores = map(VariableName, x.names or ("", ""))
    control, case = texts(x.levels)
    bounds = nested(
        [Term("Asymptotic {:g}% Confidence Interval", 100 * ci.conf_level)],
        terms("Lower Bound", "Upper Bound"),
    )
    if x.direction == "<":
        side = Term("Larger scores point to the positive class, {}.", case)
    else:
        side = Term("Smaller scores point to the positive class, {}.", case)
    best = coords(x, "best", ignore_partial_auc=True).head(MOST_CASES)
    return [
        _summary(x, side, whole_area, lower, upper, ci),
        Table(
            Term("Case Processing Summary"),
            [[len(x.cases)], [len(x.controls)], [len(x.original_response) - len(x.response)]],
            [Term("Positive ({})", case), Term("Negative ({})", control), Term("Excluded")],
            [Term("N")],
            row_title=truth,
            caption=side,
        ),
        Figure(Term("ROC Curve"), partial(_draw_for_report, x), (4.8, 4.8)),
        Table(
            Term("Area Under the Curve"),
            [[whole_area, se, ci.p_value, lower, upper]],
            [scores],
            [*terms("Area", "Std. Error", "Asymptotic Sig."), *bounds],
            decimals=[3, 3, SIG, 3, 3],
            caption=Term("The standard error is DeLong's. The null hypothesis is an area of 0.5."),
        ),
        *([] if size is None or not size.partial_auc else [_partial_table(size)]),
        _points_table(Term("Cut-off with the Largest Youden Index"), best, x),
        (
            too_long(Term("Coordinates of the Curve"), len(x.response))
            if len(x.thresholds) > MOST_CASES
            else appendix(
                _points_table(
                    Term("Coordinates of the Curve"), coords(x, ignore_partial_auc=True), x
                )
            )[0]
        ),
    ]


def _summary(
    x: ROC, side: str, size: float, lower: float, upper: float, ci: AUCInterval
) -> Summary:
    counts = map(sentences.count, (len(x.cases), len(x.controls)))
    results = [Term("The area under the curve is {}.", sentences.coefficient(size, 3))]
    if ci.se > 0:
        ends = (sentences.coefficient(end, 3) for end in (lower, upper))
        results += [
            Term("Its {:g}% confidence interval is from {} to {}.", 100 * ci.conf_level, *ends)
        ]
    caution = Term("A class has fewer than {} cases, so the interval is rough.", _FEWEST)
    return Summary(
        Term("The data are {} positive and {} negative cases.", *counts),
        [side],
        results,
        [caution] if min(len(x.cases), len(x.controls)) < _FEWEST else [],
    )


def _partial_table(size: AUC) -> Table:
    high, low = size.partial_auc or (0, 0)
    focus = Term("Specificity") if size.partial_auc_focus == "specificity" else Term("Sensitivity")
    return Table(
        Term("Partial Area Under the Curve"),
        np.array([[low, high, float(size)]]) / size.roc._whole,
        [focus],
        [
            *terms("Lower Bound", "Upper Bound"),
            Term("Corrected Area") if size.partial_auc_correct else Term("Area"),
        ],
    )


def _points_table(title: str, points: Any, x: ROC) -> Table:
    cut_offs, rejections, hits = points.to_numpy().T
    if x.direction == "<":
        rule = Term("Positive if Greater Than or Equal To")
    else:
        rule = Term("Positive if Less Than or Equal To")
    return Table(
        title,
        np.column_stack([cut_offs, hits / x._whole, 1 - rejections / x._whole]),
        [str(number + 1) for number in range(len(hits))],
        [rule, *terms("Sensitivity", "1 - Specificity")],
    )


def _draw_for_report(x: ROC, ax: Any, say: Say) -> None:
    ax.plot([0, 1], [0, 1], color="darkgrey", linewidth=1)
    ax.plot(1 - x.specificities / x._whole, x.sensitivities / x._whole, color="#2297E6")
    ax.set_aspect(1)
    set_titles(ax, None, say(Term("1 - Specificity")), say(Term("Sensitivity")))
