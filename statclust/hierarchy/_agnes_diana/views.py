"""R's text for the results of `agnes` and `diana`, their summary and their report."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from statclust._clustering.document import BY_DEVIATIONS, Account, account, cluster_items
from statclust._core.generics import report_items, summary
from statclust._core.types import Axes, Counts
from statclust._rformat import PrintOptions, number_text, r_lines
from statclust.distance import closing_lines
from statclust.hierarchy._agnes_diana.plots import bannerplot
from statclust.hierarchy._agnes_diana.result import Agnes, Diana, Twins, TwinsSummary
from statclust.hierarchy._hclust.views import tree_account
from statclust.reporting import Figure, Say, Table, Term, sentences


def _order_lines(fit: Twins, options: PrintOptions) -> list[str]:
    order = fit.order if fit.order_lab is None else pd.Series(fit.order_lab)
    return ["Order of objects:", *r_lines(order, replace(options, quote=False))]


def _agnes_opening(fit: Agnes, options: PrintOptions) -> list[str]:
    return [
        f"Agglomerative coefficient:  {number_text(fit.ac, options.digits)}",
        *_order_lines(fit, options),
    ]


def _diana_opening(fit: Diana, options: PrintOptions) -> list[str]:
    return [
        *("Merge:", *r_lines(fit.merge, options), *_order_lines(fit, options)),
        *("Height:", *r_lines(fit.height, options)),
        *("Divisive coefficient:", *r_lines(fit.dc, options)),
    ]


@r_lines.register
def _agnes_lines(fit: Agnes, options: PrintOptions) -> list[str]:
    heights = ["Height (summary):", *r_lines(summary(fit.height), options)]
    return [
        f"Call:\t {fit.call}",
        *_agnes_opening(fit, options),
        *heights,
        *closing_lines(fit, None, options),
    ]


@r_lines.register
def _diana_lines(fit: Diana, options: PrintOptions) -> list[str]:
    return _diana_opening(fit, options) + closing_lines(fit, None, options)


@summary.register
def _summarise(fit: Twins) -> TwinsSummary:
    """The same components, printed with every merge and height, and the dissimilarities' range."""
    return TwinsSummary(fit)


@r_lines.register
def _summary_lines(x: TwinsSummary, options: PrintOptions) -> list[str]:
    fit: Any = x.fit
    if isinstance(fit, Diana):
        return _diana_opening(fit, options) + closing_lines(fit, fit.diss, options)
    return [
        *("Object of class 'agnes' from call:", f" {fit.call}", *_agnes_opening(fit, options)),
        *("Merge:", *r_lines(fit.merge, options), "Height:", *r_lines(fit.height, options)),
        *closing_lines(fit, fit.diss, options),
    ]


report_items.register(Twins, cluster_items)
report_items.register(TwinsSummary, cluster_items)


@account.register(Twins)
@account.register(TwinsSummary)
def _twins_account(x: Twins | TwinsSummary, k: Counts | None = None) -> Account:
    fit = x.fit if isinstance(x, TwinsSummary) else x
    told, rescales = tree_account(fit.tree, k), "stand = TRUE" in fit.call
    if isinstance(fit, Agnes):
        name, value, method = Term("Agglomerative Coefficient"), fit.ac, told.method
        result = Term("The agglomerative coefficient is {}.", sentences.coefficient(value))
    else:
        name, value = Term("Divisive Coefficient"), fit["dc"]
        method = [Term("The cases were split by divisive hierarchical clustering (DIANA).")]
        result = Term("The divisive coefficient is {}.", sentences.coefficient(value))
    columns = [Term("N"), name]
    model = Table(Term("Model Summary"), [[len(fit.order), value]], [""], columns, decimals=[0, 3])
    banner = Figure(Term("Banner"), partial(_draw_banner, fit), (6.4, 6))
    return replace(
        told,
        method=[*([BY_DEVIATIONS] if rescales else []), *method],
        variables=None if fit.data is None else fit.data.columns,
        kept=fit.data,
        rescales=rescales,
        tables=[model, *told.tables, banner],
        results=[*told.results, *([] if pd.isna(value) else [result])],
    )


def _draw_banner(fit: Twins, ax: Axes, say: Say) -> None:
    bannerplot(fit, xlab=say(Term("Height")), ax=ax)
