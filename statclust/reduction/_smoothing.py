"""Replacing a correlation matrix that is not positive definite by one nearby that is."""

import numpy as np

from statclust._core.decompositions import unit_diagonal
from statclust._core.frames import Floats
from statclust._core.large_matrices import is_positive_definite, nonzero_eigen

# psych's cor.smooth raises eigenvalues below the first number to the second.
SMOOTHED_BELOW, _SMOOTHED_TO = 1e-12, 1e-10


def is_proper(matrix: Floats) -> bool:
    return is_positive_definite(matrix, SMOOTHED_BELOW)


def smoothed(matrix: Floats) -> Floats:
    """The matrix itself if it is positive definite, and otherwise one nearby that is."""
    if is_proper(matrix):
        return matrix
    if found := nonzero_eigen(matrix):
        values, vectors = found
        raised = (vectors * (values - _SMOOTHED_TO)) @ vectors.T
        raised[np.diag_indices(len(raised))] += _SMOOTHED_TO
        return unit_diagonal(raised)
    values, vectors = np.linalg.eigh(matrix)
    values = np.where(values < SMOOTHED_BELOW, _SMOOTHED_TO, values)
    return unit_diagonal((vectors * values) @ vectors.T)
