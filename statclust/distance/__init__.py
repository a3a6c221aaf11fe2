"""Distances between rows."""

from statclust.distance._daisy import (
    Dissimilarity,
    closing_lines,
    mad_scaled,
    numeric_dissimilarities,
    scaled_up,
)
from statclust.distance._data_or_dissimilarities import (
    Given,
    checked_table,
    read_given,
    require_usable,
)
from statclust.distance._dist.fit import MORE_METHODS, NEED_WHOLE_ROWS, dist, match_distance
from statclust.distance._dist.kernels import (
    METHODS,
    SQUARED_EUCLIDEAN,
    between,
    fill_distances,
    row_offset,
    row_start,
)
from statclust.distance._dist.measures import chi_squares, cosines, matches, require_binary
from statclust.distance._dist.pairs import (
    distance_runs,
    distances_to_rows,
    each_pair,
    refuse_vanishing,
    refuse_vanishing_gaps,
    table_distances,
)
from statclust.distance._dist.result import WITHOUT_DISTANCES, Dist, as_dist, pair_count
from statclust.distance._dist.views import MOST_PAIRED, proximity_table
from statclust.distance._get_dist import get_dist
from statclust.distance._nearest_centre import distances_to_all, first_minimum, squared_distance
from statclust.distance._neighbours.kernels import (
    ROOT,
    SMALL,
    TERMS_PER_CALL,
    Index,
    box_gap,
    fill_gaps,
    leaf_at,
    leaf_capacity,
    load_point,
    next_node,
)
from statclust.distance._neighbours.ordering import walk
from statclust.distance._neighbours.search import (
    as_distances,
    as_gap,
    by_node,
    by_row,
    index_of_distances,
    index_of_points,
    kth_gaps,
    largest_gap,
    nearest_gaps,
    nearest_of,
    nearest_rows,
    neighbour_graph,
    search_all,
)
