"""Telling known groups apart: discriminant functions, and tests of group differences."""

from statclust.discriminant._document import Analysis, Move, Stepwise, document, groups_figure
from statclust.discriminant._lda_qda.box_m import (
    BoxM,
    box_test,
    box_test_table,
    log_determinants_table,
)
from statclust.discriminant._lda_qda.classification import (
    against_chance,
    cross_counts,
    results_table,
)
from statclust.discriminant._lda_qda.classifier import (
    Classifier,
    cases_to_predict,
    most_probable,
    posteriors,
)
from statclust.discriminant._lda_qda.linear import LDA, fit_lda
from statclust.discriminant._lda_qda.parts import (
    equality_table,
    group_statistics_table,
    grouping_name,
    priors_table,
)
from statclust.discriminant._lda_qda.plots import territorial_map
from statclust.discriminant._lda_qda.quadratic import log_determinant
from statclust.discriminant._lda_qda.training import (
    Training,
    fisher_functions,
    group_covariances,
    grouped,
    total_covariances,
)
from statclust.discriminant._lda_qda.wilks import (
    Wilks,
    canonical_analysis,
    function_tables,
    structure_table,
    test_tables,
    within_correlations,
)
from statclust.discriminant._manova.fit import AovSummary
from statclust.discriminant._selection import Selection, rao_f
