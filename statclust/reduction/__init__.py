"""Factors, principal components, scaling and reliability."""

from statclust.reduction._cmdscale import cmdscale
from statclust.reduction._components.fit import prcomp, princomp
from statclust.reduction._diagnostics.adequacy import adequacy_table
from statclust.reduction._document.analysis import Analysis, ModelFit
from statclust.reduction._document.figures import loading_figure, scree_figure
from statclust.reduction._document.layout import (
    RANKING,
    RELIABILITY,
    WEIGHTS,
    document,
    is_too_long,
    ranking,
)
from statclust.reduction._factors.factanal_fit import arranged_as_factanal, unrotated_loadings
from statclust.reduction._factors.solution import Solution
from statclust.reduction._factors.tables import fit_test_table
from statclust.reduction._loadings.result import PHI, Loadings
from statclust.reduction._loadings.tables import ROTATION_NAMES, FactorTables
from statclust.reduction._rotation.fit import usable_turn
from statclust.reduction._rotation.kernels import Turn
from statclust.reduction._rotation.pairwise import oblimin_cycles, orthomax_cycles, promax_cycles
from statclust.reduction._shared import extractions
from statclust.reduction._shared.correlations import (
    Associations,
    read_associations,
    read_table_or_matrix,
)
from statclust.reduction._shared.covariances import require_room, symmetric_table
from statclust.reduction._shared.extractions import HEYWOOD_CAUSES, positive_sums, with_diagonal
from statclust.reduction._shared.fit_statistics import (
    bartlett_multiplier,
    degrees_of_freedom,
    fit_indices,
    fit_statistics,
    harmonic_mean,
    most_factors,
    require_positive_definite,
    upper_tail,
)
from statclust.reduction._shared.horn import count_by_parallel_analysis
from statclust.reduction._shared.items import (
    cronbach,
    first_loadings,
    item_cautions,
    item_totals,
    mirrored,
)
from statclust.reduction._shared.scales import COMPOSITE_LABELS, SALIENT, composite_scores
from statclust.reduction._shared.scores import determinacy, score_weights
from statclust.reduction._smoothing import is_proper
