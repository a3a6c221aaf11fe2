"""The command's own steps, which the script that ``--script`` prints calls by name.

They prepare a table for an analysis, choose a number of clusters, and lay out the results. The
analyses themselves are statclust's ordinary functions.
"""

from statclust.cli.steps.clustering import (
    MOST_IN_SILHOUETTE,
    gower_coordinates,
    kmeans_from_sample,
    mean_widths,
    sampled,
    silhouette,
    stability,
    try_each,
    varying,
)
from statclust.cli.steps.documents import (
    centres_table,
    document,
    for_the_screen,
    members_table,
    opening,
    scales_table,
    split_halves,
)
from statclust.cli.steps.preparing import (
    as_numbers,
    beside,
    numbered,
    samples,
    scale_by,
    scale_columns,
    usable_rows,
    variables,
)
from statclust.cli.steps.saving import for_all_rows, memberships, named, predictions, with_samples
