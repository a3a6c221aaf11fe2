from ._kmeans.fit import KMeans as KMeans, kmeans as kmeans, labelled_rows as labelled_rows
from ._kmeans.kernels import (
    move_to_means as move_to_means,
    total_sum_of_squares as total_sum_of_squares,
)
from ._kmeans.runs import (
    ALGORITHMS as ALGORITHMS,
    CELLS_WORTH_THREADS as CELLS_WORTH_THREADS,
    Run as Run,
    best_run as best_run,
    nearest_labels as nearest_labels,
    warn_of_trouble as warn_of_trouble,
)
from ._kmeans.starts import (
    random_starts as random_starts,
    require_distinct as require_distinct,
    starting_centres as starting_centres,
)
from ._kmeans.views import (
    centre_distances_table as centre_distances_table,
    centres_table as centres_table,
    sizes_table as sizes_table,
)
from ._medoids.clara import clara as clara
from ._medoids.pam import pam as pam
