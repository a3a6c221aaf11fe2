"""The reports of `factanal`, `fa` and `principal`, each with its own numbers."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from statclust._core.arguments import flag, match_option
from statclust._core.generics import report_items
from statclust._core.table_parts import variable_names
from statclust._core.types import Texts
from statclust._errors import StatclustError
from statclust._rformat import axis_labels
from statclust.reduction._document.analysis import Analysis, ModelFit
from statclust.reduction._document.layout import document, ranking
from statclust.reduction._document.summary import dropped_sentences
from statclust.reduction._factors.fa_fit import FA
from statclust.reduction._factors.factanal_fit import Factanal
from statclust.reduction._factors.solution import Solution, SolutionSummary, in_order_of
from statclust.reduction._loadings.result import PHI
from statclust.reduction._loadings.tables import PCA, ROTATION_NAMES, FactorTables
from statclust.reduction._ordinal.tables import matrix_table
from statclust.reduction._shared.correlations import ASSOCIATIONS
from statclust.reduction._shared.extractions import explained_variances
from statclust.reduction._shared.scales import SALIENT, factor_variances
from statclust.reporting import (
    SIG,
    Item,
    Nameable,
    Note,
    Report,
    Summary,
    Table,
    Term,
    in_body,
    sentences,
    terms,
)

_EXTRACTIONS = {
    "minres": Term("Minimum Residual"),
    "uls": Term("Unweighted Least Squares"),
    "pa": Term("Principal Axis Factoring"),
    "ml": Term("Maximum Likelihood"),
    "wls": Term("Weighted Least Squares"),
    "gls": Term("Generalized Least Squares"),
}
_CRITERIA: dict[str, str | float] = {"eigenvalues": 1.0, "parallel": "parallel"}


@report_items.register(Factanal)
@report_items.register(Solution)
def _items(
    fit: Factanal | Solution,
    *,
    sort: bool = False,
    blank: float | None = None,
    salient: float = SALIENT,
    composite: bool = False,
    chosen_by: str | None = None,
    statistics: Texts | None = None,
) -> list[Item]:
    """A summary, the tests of adequacy, the eigenvalues, and the loadings with their reliability.

    Parameters
    ----------
    sort : bool, default False
        Whether the appendix's tables of loadings group the variables by factor, as the main one
        always does.
    blank : float, optional
        Every table of loadings hides those whose absolute value is below this.
    salient : float, default 0.4
        The absolute value from which a loading is bold, and its variable counts towards the factor.
    composite : bool, default False
        Whether to add the cases' composite scores and ranks, as the fit's `composite` gives them.
    chosen_by : {"eigenvalues", "parallel"}, optional
        For the summary, the rule by which you chose the number of factors: the eigenvalues above 1,
        or the report's parallel analysis.
    statistics : str or list of str, optional
        The titles of the only tables and figures to show after the summary, or ``"all"`` to bring
        the appendix into the body.
    """
    matrix, turn = (
        (fit.r, fit.rot_mat) if isinstance(fit, Solution) else (fit.correlation, fit.rotmat)
    )
    extraction = PCA if fit.are_components else _EXTRACTIONS[getattr(fit, "fm", "ml")]
    rotation = None if turn is None else ROTATION_NAMES[fit.rotation.lower()]
    names = variable_names(matrix.columns)
    tables = FactorTables(names, fit.are_components, extraction, rotation, sort, blank or 0)
    if chosen_by is not None:
        chosen_by = match_option("chosen_by", chosen_by, list(_CRITERIA))
    totals = fit.composite() if flag("composite", composite) else None
    analysis = Analysis(
        tables,
        matrix.to_numpy(),
        None if fit.covariances is None else fit.covariances.to_numpy(),
        n_cases=fit.n_obs,
        n=fit.n_obs,
        unrotated=fit.unrotated.to_numpy(),
        pattern=in_order_of(matrix, fit.loadings) if fit.rotation_converged else None,
        phi=None if fit.phi is None else fit.phi.to_numpy(),
        salient=salient,
        criterion=_CRITERIA[chosen_by] if chosen_by else None,
        association=ASSOCIATIONS.get(getattr(fit, "cor", "")),
        latent=getattr(fit, "latent", None),
        treatment=list(_treatment(fit)),
        troubles=list(_troubles(fit)),
        fit=_model_fit(fit),
        ranking=None if totals is None else ranking(fit.scores, totals),
    )
    tests = _fit_items(SolutionSummary(fit)) if isinstance(fit, FA) else []
    if isinstance(fit, Factanal) and fit.statistic is not None and fit.pval is not None:
        tests = [fit_test_table(fit.statistic, fit.dof, fit.pval)]
    return _narrowed(document(analysis, tests, _details(fit, analysis)), statistics)


def _treatment(fit: Factanal | Solution) -> Iterator[str]:
    if isinstance(fit, Factanal):
        yield from dropped_sentences(fit.na_action)
    elif fit.n_dropped:
        yield Term("Cases left out for missing values: {:,}.", fit.n_dropped)
    elif fit.n_incomplete:
        yield Term("Cases whose missing values were excluded pairwise: {:,}.", fit.n_incomplete)


def _troubles(fit: Factanal | Solution) -> Iterator[str]:
    if not fit.rotation_converged:
        yield Term(
            "The rotation did not converge, so there is no solution to interpret. The appendix "
            "has only its last step. Try fewer factors, or another rotation."
        )
    if isinstance(fit, FA) and not fit.converged:
        yield Term("The extraction did not converge, so every loading and score is provisional.")
    if fit.dof <= 0 and not fit.are_components:
        yield Term(
            "The number of degrees of freedom ({}) is not positive. Factor analysis may not be "
            "appropriate.",
            fit.dof,
        )
    if isinstance(fit, Solution) and fit.n_incomplete:
        yield Term("Some values are missing, but the tests count all {:,} cases.", fit.n_obs)


def _model_fit(fit: Factanal | Solution) -> ModelFit:
    if isinstance(fit, FA) and fit.latent and fit.latent.estimates.is_smoothed:
        # The likelihood of such a matrix depends on how it was smoothed.
        return ModelFit(rmsr=fit.rms)
    if isinstance(fit, FA):
        rmsea = fit.rmsea["RMSEA"]
        # With no degrees of freedom, the indices that compare models mean nothing.
        indices = (fit.tli, fit.cfi, rmsea) if fit.dof > 0 else ()
        return ModelFit(fit.statistic, fit.dof, fit.pval, fit.rms, *indices)
    if isinstance(fit, Factanal) and fit.statistic is not None and fit.pval is not None:
        return ModelFit(fit.statistic, fit.dof, fit.pval)
    return ModelFit()


def _details(fit: Factanal | Solution, x: Analysis) -> list[Item]:
    tables, pattern = x.tables, fit.loadings.to_numpy()
    as_sorted = replace(tables, names=variable_names(fit.loadings.index))
    initial = np.diag(x.matrix) if tables.are_components else explained_variances(x.matrix)
    # As in R's text, correlated factors share out their variance, except factanal's by promax.
    adds_up = x.phi is None or isinstance(fit, Solution) or PHI in fit.loadings.attrs
    items: list[Item] = [tables.communalities(initial, (x.unrotated**2).sum(axis=1))]
    title = tables.worded("{} Matrix")
    if tables.rotation:
        sizes = factor_variances(pattern, x.phi if adds_up else None)
        notes = [] if fit.rotation_converged else [Term("The rotation did not converge.")]
        items += [
            tables.variance(x.values, x.unrotated, sizes, not adds_up),
            tables.loadings(title, x.unrotated, False),
            *as_sorted.rotated(pattern, x.phi, notes),
        ]
    else:
        items.append(tables.variance(x.values, pattern, None, False))
        items.append(as_sorted.loadings(title, pattern, False))
    if isinstance(fit, Solution):
        title = tables.worded("{} Score Coefficient Matrix")
        order = [Nameable(j, name) for j, name in enumerate(axis_labels(fit.loadings.columns), 1)]
        text = Term(
            "In the order of these tables, the factors are {}.", sentences.listed(order, 20)
        )
        items = [Note(text), *items, tables.by_variable(title, fit.weights.to_numpy(), True)]
        if fit.latent:
            items += [Note(_scores_sentence(fit)), matrix_table(fit.latent.title, fit.r)]
    return items


def _scores_sentence(fit: Solution) -> str:
    if fit.are_components:
        return Term(
            "The scores are weighted sums of the items' standardized codes, and so only "
            "approximate the components of the variables behind the items."
        )
    return Term(
        "The scores are weighted sums of the items' standardized codes. Their weights come from "
        "these loadings and the codes' Pearson correlations."
    )


def _narrowed(items: list[Item], statistics: Texts | None) -> list[Item]:
    if statistics is None:
        return items
    asked = [str(x) for x in np.ravel(np.asarray(statistics, dtype=object))]
    if "all" in map(str.lower, asked):
        return in_body(*items)
    parts = [x for x in items if x.title]
    by_title = {
        title.lower(): part
        for language in ("en", "zh")
        for title, part in zip(Report(parts, language=language).titles, parts, strict=True)
    }
    # A title that names the kind of correlation is also found without that.
    by_title |= {
        title.removesuffix(ending): part
        for title, part in by_title.items()
        for ending in re.findall(r" \(\w+ correlations\)$|（[^（]+相关系数）$", title)
    }
    if unknown := [x for x in asked if x.lower() not in by_title]:
        raise StatclustError(
            f"statistics has {unknown[0]!r}. SPSS's keywords are for SPSS's style. Here, use all "
            f"or the report's titles: {'; '.join(x.title for x in parts)}."
        )
    summary = [x for x in items if isinstance(x, Summary)]
    return [*summary, *in_body(*dict.fromkeys(by_title[x.lower()] for x in asked))]


@report_items.register
def _fit_items(summary: SolutionSummary) -> list[Item]:
    fit = summary.solution
    indices = {"RMSR": fit.rms}
    if isinstance(fit, FA):
        indices |= {"TLI": fit.tli, "CFI": fit.cfi, "RMSEA": fit.rmsea["RMSEA"], "BIC": fit.bic}
    known = {name: value for name, value in indices.items() if np.isfinite(value)}
    tests = [fit_test_table(fit.statistic, fit.dof, fit.pval)] if np.isfinite(fit.pval) else []
    return [*tests, Table(Term("Fit Indices"), [list(known.values())], [""], known)]


def fit_test_table(chisq: float, df: int, p: float) -> Table:
    title, columns = Term("Goodness-of-fit Test"), terms("Chi-Square", "df", "Sig.")
    return Table(title, [[chisq, df, p]], [""], columns, decimals=[3, 0, SIG])
