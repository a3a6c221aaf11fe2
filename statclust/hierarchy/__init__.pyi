from ._cluster_feature_tree.features import (
    Metric as Metric,
    add_to as add_to,
    assign as assign,
    merge_features as merge_features,
)
from ._cluster_feature_tree.insertion import Limits as Limits
from ._cluster_feature_tree.tree import FeatureTree as FeatureTree, twostep_limits as twostep_limits
from ._dendrogram.editing import reorder as reorder
from ._dendrogram.result import Dendrogram as Dendrogram, dendrogram_of as dendrogram_of
from ._group_joining import (
    joined_at_narrowest_gaps as joined_at_narrowest_gaps,
    ward_groups as ward_groups,
)
from ._hclust.cut import cut_labels as cut_labels, cutree as cutree
from ._hclust.fit import hclust as hclust, unusable_distances as unusable_distances
from ._hclust.picture import dendrogram_figure as dendrogram_figure
from ._hclust.result import (
    HClust as HClust,
    node_numbers as node_numbers,
    node_sizes as node_sizes,
    node_starts as node_starts,
    require_tree as require_tree,
    tree_of as tree_of,
)
from ._hclust.sweeps import METHODS as METHODS
from ._hclust.views import membership_table as membership_table, schedule_table as schedule_table
from ._last_pair_engine import (
    WITHIN_GROUPS as WITHIN_GROUPS,
    Rule as Rule,
    agglomerate as agglomerate,
)
from ._tree_drawing import (
    Skeleton as Skeleton,
    draw_branches as draw_branches,
    sideways as sideways,
    upright as upright,
)
