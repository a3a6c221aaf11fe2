"""The text of `lda` and `qda`, and the text and the report of their predictions."""

from typing import Any

import pandas as pd

from statclust._core.frames import is_dask
from statclust._core.generics import report_items
from statclust._core.table_parts import (
    case_table,
    left_on_workers,
    nested,
    numbered,
    texts,
)
from statclust._rformat import PrintOptions, is_default_axis, label_text, r_lines
from statclust.base import case_lines, round_values
from statclust.discriminant._lda_qda.classifier import Classifier, Prediction
from statclust.discriminant._lda_qda.linear import LDA
from statclust.discriminant._lda_qda.parts import (
    section_lines,
)
from statclust.reporting import Item, Summary, Table, Term, sentences as say


@r_lines.register
def _classifier_lines(fit: Classifier, options: PrintOptions) -> list[str]:
    means = fit.means
    if is_default_axis(means.columns):
        means = means.set_axis(means.columns + 1, axis=1)
    sections = {"Prior probabilities of groups:": fit.prior, "Group means:": means}
    if isinstance(fit, LDA):
        sections["Coefficients of linear discriminants:"] = fit.scaling
        if len(fit.svd) > 1:
            shares = round_values(fit.svd**2 / (fit.svd**2).sum(), 4)
            sections["Proportion of trace:"] = pd.Series(shares, fit.scaling.columns, copy=False)
    return ["Call:", fit.call, *section_lines(sections, options)]


@r_lines.register
def _prediction_lines(x: Prediction, options: PrintOptions) -> list[str]:
    if is_dask(x.class_):
        names = x.r_components
        return [line for name in names for line in (f"${name}", *case_lines(x[name], options), "")]
    parts = {"class": x.class_, "posterior": x.posterior}
    return r_lines(parts if x.x is None else parts | {"x": x.x}, options)


@report_items.register
def _prediction_items(x: Prediction) -> list[Item]:
    if is_dask(x.class_):
        return [left_on_workers(Term("Casewise Statistics"))]
    parts = [x.class_.map(label_text, na_action="ignore"), x.posterior]
    columns: list[Any] = [Term("Predicted Group")]
    columns += nested([Term("Posterior Probability")], texts(x.posterior.columns))
    if x.x is not None:
        parts.append(x.x)
        columns += nested([Term("Discriminant Scores")], numbered(x.x.shape[1]))
    title, counts = Term("Predicted Group Membership"), x.class_.value_counts(sort=False)
    sizes = [Term("{} (n = {})", label_text(name), say.count(n)) for name, n in counts.items()]
    results = [Term("Each case was assigned to its most probable group: {}.", say.listed(sizes))]
    missing = int(x.class_.isna().sum())
    cautions = [Term("Cases that could not be classified: {:,}.", missing)] if missing else []
    return [
        Summary(results=results, cautions=cautions),
        Table(title, counts, texts(counts.index), [Term("Count")], row_title=Term("Group")),
        case_table(Term("Casewise Statistics"), pd.concat(parts, axis=1), columns=columns),
    ]
