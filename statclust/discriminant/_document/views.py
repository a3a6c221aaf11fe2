"""The report of `lda` and `qda`."""

from collections.abc import Iterator

import numpy as np

from statclust._core.generics import report_items
from statclust._core.table_parts import dropped_note, left_on_workers, variable_names
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError
from statclust.discriminant._document.analysis import Analysis, Move, Stepwise
from statclust.discriminant._document.body import document, groups_figure
from statclust.discriminant._greedy_wilks import GreedyWilks, entry_rule, steps_table
from statclust.discriminant._lda_qda.box_m import box_m, box_tables
from statclust.discriminant._lda_qda.classification import classification, classification_tables
from statclust.discriminant._lda_qda.classifier import Classifier
from statclust.discriminant._lda_qda.linear import LDA
from statclust.discriminant._lda_qda.partitioned import Summarised
from statclust.discriminant._lda_qda.parts import (
    equality_table,
    group_statistics_table,
    grouping_name,
    priors_table,
)
from statclust.discriminant._lda_qda.wilks import (
    canonical_analysis,
    function_tables,
    test_tables,
    wilks,
)
from statclust.reporting import Item, Term


@report_items.register
def _classifier_items(
    fit: Classifier,
    newdata: Data | None = None,
    grouping: Vector | None = None,
    selection: GreedyWilks | None = None,
) -> list[Item]:
    """A summary, the groups, any functions with their equations, and the classification.

    Parameters
    ----------
    newdata : DataFrame or array, optional
        A holdout sample, which is classified as well as the training cases.
    grouping : vector, optional
        The true groups of `newdata`. After a formula, they are by default its column of that name.
    selection : GreedyWilks, optional
        The result of `greedy_wilks` that chose the fit's variables, whose steps are then reported.
    """
    training, name, prior = fit.training, grouping_name(fit.training), fit.prior.to_numpy()
    listings: list[Item] = [group_statistics_table(training), equality_table(training)]
    cautions: list[str] = []
    box = tests = functions = record = held = None
    # Box's test needs every group's own covariance matrix, which `lda` does not.
    try:
        box = box_m(fit)
        listings += box_tables(box, name)
    except StatclustError:
        cautions.append(Term("A group's covariance matrix is singular, so there is no Box's test."))
    stepwise = None if selection is None else _stepwise(fit, selection)
    if selection is not None:
        listings.append(steps_table(selection))
    if isinstance(fit, LDA):
        is_plain = fit.method == "moment" and np.allclose(fit.prior, fit.counts / fit.n)
        caption = Term("These weight the groups by size. The coefficients below are the fit's own.")
        tests = wilks(fit)
        functions = canonical_analysis(fit, fit.scaling.to_numpy(), fit.svd, prior)
        listings += test_tables(tests, () if is_plain else caption)
        listings += function_tables(functions, name)
        cautions += _linear_cautions(fit, len(tests.eigenvalues))
    listings.append(priors_table(training, prior))
    if isinstance(training, Summarised) and newdata is None and grouping is None:
        cautions.append(left_on_workers(Term("Classification Results")).text)
    else:
        record = classification(fit, newdata, grouping)
        listings += classification_tables(record, name)
        listings += [groups_figure(fit)] if isinstance(fit, LDA) else []
        if newdata is not None:
            held = record.tables["holdout"].to_numpy().sum(axis=1)
    analysis = Analysis(
        training=training,
        offered=variable_names(training.table.columns if selection is None else selection.offered),
        prior=prior,
        is_separate=not isinstance(fit, LDA),
        box=box,
        record=record,
        held=held,
        tests=tests,
        functions=functions,
        stepwise=stepwise,
        left_out=[text for note in dropped_note(fit.na_action) for text in note.texts()],
        cautions=cautions,
    )
    return document(analysis, listings)


def _stepwise(fit: Classifier, selection: GreedyWilks) -> Stepwise:
    if not isinstance(selection, GreedyWilks):
        raise StatclustError(
            f"selection takes the result of greedy_wilks(), not a {type(selection).__name__}."
        )
    names = variable_names(selection.results["vars"])
    if not set(names) <= set(variable_names(fit.training.table.columns)):
        raise StatclustError("selection chose variables that the fit lacks. Fit its formula.")
    figures = selection.results[["Wilks.lambda", "F.statistics.diff", "p.value.diff"]].to_numpy()
    moves = [Move(name, True, *row) for name, row in zip(names, figures, strict=True)]
    return Stepwise(moves, entry_rule(selection))


def _linear_cautions(fit: LDA, n_functions: int) -> Iterator[str]:
    p, rank = fit.sphering.shape
    if rank < p:
        yield Term(
            "The {} variables are collinear, with a rank of {} at the tolerance {:g}, so their "
            "coefficients are not unique.",
            *(p, rank, fit.tol),
        )
    if n_functions > 1 and not np.allclose(fit.prior, fit.counts / fit.n):
        yield Term(
            "The coefficients, equations and centroids weight the groups by their prior "
            "probabilities, but the eigenvalues and tests weight them by size, so the two sets of "
            "functions need not match one for one."
        )
