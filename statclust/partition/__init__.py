"""Partitioning into a given number of clusters."""

from statclust.partition._kmeans.fit import KMeans, kmeans, labelled_rows
from statclust.partition._kmeans.kernels import move_to_means, total_sum_of_squares
from statclust.partition._kmeans.runs import (
    ALGORITHMS,
    CELLS_WORTH_THREADS,
    Run,
    best_run,
    nearest_labels,
    warn_of_trouble,
)
from statclust.partition._kmeans.starts import random_starts, require_distinct, starting_centres
from statclust.partition._kmeans.views import centre_distances_table, centres_table, sizes_table
from statclust.partition._medoids.clara import clara
from statclust.partition._medoids.pam import pam
