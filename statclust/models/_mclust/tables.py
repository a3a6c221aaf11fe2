"""Report tables for a mixture."""

from functools import partial

import numpy as np
import pandas as pd

from statclust._clustering.document import AS_GIVEN, Account, account, cluster_items
from statclust._core.generics import report_items
from statclust._core.table_parts import (
    case_table,
    enough_decimals,
    nested,
    numbered,
    texts,
    variable_names,
)
from statclust._core.types import Axes
from statclust.models._mclust.plots import bic_plot
from statclust.models._mclust.result import BICTable, Mclust, MclustPrediction, MclustSummary
from statclust.reporting import Figure, Item, Say, Table, Term, sentences, terms


@report_items.register
def _bic_items(table: BICTable) -> list[Item]:
    return [
        Table(
            Term("Bayesian Information Criterion (BIC)"),
            table.to_numpy().T,
            texts(table.columns),
            texts(table.index),
            row_title=Term("Model"),
            column_title=Term("Number of Clusters"),
            decimals=1,
            caption=Term("Higher is better. A blank is a singular fit."),
        ),
        Figure(Term("BIC for each Model"), partial(_draw_bics, table)),
    ]


def _draw_bics(table: BICTable, ax: Axes, say: Say) -> None:
    bic_plot(table, say(Term("Number of Clusters")), ax=ax)


@account.register
def _mclust_account(fit: Mclust) -> Account:
    figures = terms("Model", "Number of Clusters", "N", "Log-likelihood", "df")
    model = fit.model_name if fit.g else Term("Noise")
    summary = Table(
        Term("Model Summary"),
        [[model], [fit.g], [fit.n], [fit.loglik], [fit.df], [fit.bic], [fit.icl]],
        [*figures, "BIC", "ICL"],
        [""],
        decimals=[[0], [0], [0], [3], [0], [3], [3]],
    )
    bics, curves = _bic_items(fit.bic_table)
    tried = fit.bic_table.index
    tables = [
        bics,
        curves,
        Table(
            Term("Cluster Distribution"),
            np.column_stack([fit.sizes(), 100 * fit.sizes() / fit.n, fit.parameters["pro"]]),
            _clusters(fit.z),
            terms("N", "Percent", "Mixing Proportion"),
            row_title=Term("Cluster"),
            decimals=[0, 1, 3],
        ),
        *(_parameter_tables(fit) if fit.g else []),
        _membership_table(fit.classification, fit.z),
    ]
    method = Term(
        "A Gaussian mixture was fitted with the covariance model {}, and each case was assigned to "
        "its most probable component.",
        model,
    )
    by_bic = Term("by BIC, which was greatest there among k = {} to {}", tried[0], tried[-1])
    fitness = sentences.number(fit.loglik), sentences.number(fit.bic)
    return Account(
        fit.classification,
        [method],
        chosen=by_bic if len(tried) > 1 else AS_GIVEN,
        variables=fit.data.columns,
        kept=fit.data,
        # Only the spherical models depend on the variables' units.
        rescales=not fit.model_name.endswith("II"),
        left_out=len(fit.dropped),
        body=[summary],
        choice=[curves] if len(tried) > 1 else [],
        tables=tables,
        results=[Term("The log-likelihood is {}, and BIC is {}.", *fitness)],
    )


def _clusters(z: pd.DataFrame) -> list[str]:
    return [str(number) if number else Term("Noise") for number in z.columns]


def _parameter_tables(fit: Mclust) -> list[Item]:
    names, clusters = variable_names(fit.data.columns), numbered(fit.g)
    means, covariances = fit.marginal(list(range(fit.d)))
    stacked = np.concatenate(covariances)
    return [
        Table(
            Term("Cluster Means"),
            means.T,
            names,
            clusters,
            column_title=Term("Cluster"),
            decimals=enough_decimals(means.T),
        ),
        Table(
            Term("Covariance Matrices"),
            stacked,
            nested(clusters, names),
            names,
            row_title=Term("Cluster"),
            decimals=enough_decimals(stacked),
        ),
    ]


def _membership_table(classification: pd.Series, z: pd.DataFrame) -> Item:
    return case_table(
        Term("Cluster Membership"),
        pd.DataFrame(np.column_stack([classification, 1 - z.max(axis=1), z]), z.index),
        columns=[*terms("Cluster", "Uncertainty"), *nested([Term("Probability")], _clusters(z))],
        decimals=[0, *[3] * (1 + z.shape[1])],
    )


report_items.register(MclustSummary, cluster_items)


@account.register
def _summary_account(x: MclustSummary) -> Account:
    return _mclust_account(x.fit)


@report_items.register
def _prediction_items(x: MclustPrediction) -> list[Item]:
    return [_membership_table(x.classification, x.z)]
