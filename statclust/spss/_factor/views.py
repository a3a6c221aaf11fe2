"""The report of `factor`, and the output of the command FACTOR."""

from collections.abc import Iterator, Set
from dataclasses import replace

from statclust._core.arguments import flag
from statclust._core.generics import report_items
from statclust._core.table_parts import variable_names
from statclust.reduction import (
    ROTATION_NAMES,
    SALIENT,
    Analysis,
    FactorTables,
    ModelFit,
    adequacy_table,
    bartlett_multiplier,
    degrees_of_freedom,
    document,
    fit_test_table,
    loading_figure,
    ranking,
    scree_figure,
    upper_tail,
)
from statclust.reporting import Item, Note, Report, Summary, Term, appendix, in_body, sentences
from statclust.spss._factor import tables as parts
from statclust.spss._factor.fit import Factor
from statclust.spss._procedure import as_in_viewer

_EXTRACTIONS = {
    "pc": Term("Principal Component Analysis"),
    "paf": Term("Principal Axis Factoring"),
    "ml": Term("Maximum Likelihood"),
    "uls": Term("Unweighted Least Squares"),
    "gls": Term("Generalized Least Squares"),
    "alpha": Term("Alpha Factoring"),
    "image": Term("Image Factoring"),
}
_NOT_ROTATED = Term("Only one factor was extracted. The solution cannot be rotated.")
#: The tables that SPSS always prints are in the appendix, until one of these keywords is given.
_ASKED_BY = {
    "initial": ("Communalities", "Total Variance Explained"),
    "extraction": ("Communalities", "Total Variance Explained", "{} Matrix"),
    "rotation": (
        "Rotated {} Matrix",
        "Pattern Matrix",
        "Structure Matrix",
        "{} Transformation Matrix",
    ),
}


@report_items.register
def _items(
    x: Factor,
    *,
    sort: bool | None = None,
    blank: float | None = None,
    salient: float = SALIENT,
    composite: bool | None = None,
) -> list[Item]:
    """A summary, the tests of adequacy, the eigenvalues, and the loadings with their reliability.

    Parameters
    ----------
    sort : bool, optional
        Whether the appendix's tables of loadings group the variables by factor, as the main one
        always does. By default, as in the analysis.
    blank : float, optional
        Every table of loadings hides those whose absolute value is below this. By default, as in
        the analysis.
    salient : float, default 0.4
        The absolute value from which a loading is bold, and its variable counts towards the factor.
    composite : bool, optional
        Whether to add the cases' composite scores and ranks. By default, as in the analysis.
    """
    given, count = x.given, x.unrotated.shape[1]
    analysis = _analysis(x, x.sort if sort is None else sort, x.blank if blank is None else blank)
    is_ranked = x.has_composite if composite is None else flag("composite", composite)
    ranks = ranking(x.saved.iloc[:, :count], x.composite()) if is_ranked else None
    analysis, tables = replace(analysis, salient=salient, ranking=ranks), analysis.tables
    whole = document(analysis, _fit_tests(analysis), _details(x, analysis))
    items = x.narrowed(_with_asked(x, tables, whole))
    for summary in (item for item in items if isinstance(item, Summary)):
        # The notes on the cases belong to the method, and a failure comes before all else.
        notes = [note for note in x.notes if note not in given.treatment]
        summary.cautions = notes + [text for text in summary.cautions if text not in x.notes]
    if x.given_names:
        # Names need their factors, which `statistics` or a failed rotation may have left out.
        factors = sentences.listed(tables.factors(count), count)
        items += appendix(Note(Term("In the order of these tables, the factors are {}.", factors)))
    return items


def _rotation_name(x: Factor) -> Term:
    if x.kaiser:
        return Term("{} with Kaiser Normalization", ROTATION_NAMES[x.rotation])
    return Term("{} without Kaiser Normalization", ROTATION_NAMES[x.rotation])


def _analysis(x: Factor, sort: bool, blank: float) -> Analysis:
    given, units = x.given, x.units()[:, None]
    tables = FactorTables(
        variable_names(x.unrotated.index),
        x.extraction == "pc",
        _EXTRACTIONS[x.extraction],
        _rotation_name(x) if x.turn else None,
        sort,
        blank,
    )
    return Analysis(
        parts.CovarianceTables.like(tables, x.units()) if x.method == "covariance" else tables,
        given.matrix.values * units * units.T,
        given.covariances,
        n_cases=given.n_cases or given.n,
        n=given.n,
        unrotated=x.unrotated.to_numpy() * units,
        pattern=None if x.loadings is None else x.loadings.to_numpy() * units,
        phi=None if x.phi is None else x.phi.to_numpy(),
        criterion=x.criterion,
        is_weighted=given.is_weighted,
        treatment=given.treatment,
        troubles=list(_troubles(x)),
        fit=_model_fit(x),
    )


def _troubles(x: Factor) -> Iterator[str]:
    # From this size on, the summary names the variable by itself.
    if x.extracted.is_heywood and x.communalities.max() < 0.995:
        yield parts.HEYWOOD
    if x.rotation != "none" and not x.turn:
        yield _NOT_ROTATED


def _with_asked(x: Factor, tables: FactorTables, items: list[Item]) -> list[Item]:
    named = {entry.lower() for entry in x.statistics or ()}
    titles = {
        template.format(tables.worded("{}"))
        for keyword, templates in _ASKED_BY.items()
        if named & {keyword, "default"}
        for template in templates
    }
    return [in_body(item)[0] if item.title in titles else item for item in items]


def _details(x: Factor, analysis: Analysis) -> list[Item]:
    tables, asked = analysis.tables, set(x.keywords)
    if x.method != "covariance" and not x.asks_for("covariance"):
        asked.remove("covariance")
    return [
        *parts.descriptive_items(x, tables.names, asked),
        *parts.anti_image_items(analysis),
        parts.communalities_table(x, tables, asked),
        parts.variance_table(x, tables, asked),
        parts.unrotated_table(x, tables),
        parts.reproduced_table(x, analysis),
        *parts.rotation_items(x, tables),
        *parts.score_items(x, tables),
    ]


def viewer_report(x: Factor, asked: Set[str]) -> Report:
    """For the keywords of /PRINT, with "eigen" and "space" for the two of /PLOT."""
    return as_in_viewer(x, Term("Factor Analysis"), _viewer_items(x, asked))


def _viewer_items(x: Factor, asked: Set[str]) -> Iterator[Item]:
    analysis = _analysis(x, x.sort, x.blank)
    tables = analysis.tables
    yield from parts.descriptive_items(x, tables.names, asked)
    if "kmo" in asked and analysis.adequacy is not None:
        yield adequacy_table(analysis.adequacy.msa, analysis.bartlett)
    if "aic" in asked:
        yield from parts.anti_image_items(analysis)
    if asked & {"initial", "extraction"}:
        yield parts.communalities_table(x, tables, asked)
    if asked & {"initial", "extraction"} or ("rotation" in asked and x.turn and x.turn.converged):
        yield parts.variance_table(x, tables, asked)
    if "eigen" in asked:
        yield scree_figure(x.eigenvalues, tables.are_components, None)
    if "extraction" in asked:
        yield parts.unrotated_table(x, tables)
    else:
        yield from parts.only_footnotes(tables.worded("{} Matrix"), [parts.extraction_note(x)])
    yield from _fit_tests(analysis)
    if "repr" in asked:
        yield parts.reproduced_table(x, analysis)
    if x.rotation != "none" and not x.turn:
        yield Note(_NOT_ROTATED)
    if "rotation" in asked:
        yield from parts.rotation_items(x, tables)
    if "space" in asked and x.loadings is not None:
        yield from loading_figure(analysis)
    if "fscore" in asked:
        yield from parts.score_items(x, tables)


def _fit_tests(x: Analysis) -> list[Item]:
    return [fit_test_table(x.fit.chisq, x.fit.df, x.fit.p)] if x.fit.df else []


def _model_fit(x: Factor) -> ModelFit:
    (p, count), n, objective = x.unrotated.shape, x.given.n, x.extracted.objective
    if objective is None or not n or (df := degrees_of_freedom(p, count)) <= 0:
        return ModelFit()
    chisq = bartlett_multiplier(n, p, count) * objective
    return ModelFit(chisq, df, upper_tail(chisq, df))
