"""Means and scatter by maximum likelihood, for groups with multivariate t distributions.

This is the EM algorithm of Lange, Little and Taylor (1989), *JASA* 84, 881-896. Its start and its
stopping rule are those that give R's numbers in the reference case ``discriminant/robust``.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from statclust._core.decompositions import right_singular
from statclust._core.frames import Floats
from statclust._errors import StatclustError
from statclust.discriminant._lda_qda.training import Training

_SETTLED = 0.01
_MOST_STEPS = 1000


def t_estimates(
    training: Training, nu: float, root_of: Callable[[Training], Floats], job: str
) -> tuple[Floats, Floats]:
    """The groups' means, and a matrix R whose R'R is the scatter matrix that the groups share.

    `root_of` gives such a matrix for the weighted sums of squares and products.
    """
    n, p = training.x.shape
    weights, is_settled = np.ones(n), False
    for _ in range(_MOST_STEPS):
        weighted = replace(training, weights=weights)
        root = root_of(weighted) * math.sqrt((1 + p / nu) / n)
        if is_settled:
            return weighted.means, root
        sphered = (training.x - weighted.means[training.codes]) @ _sphering(root)
        before, weights = weights, 1 / (1 + np.einsum("ij,ij->i", sphered, sphered) / nu)
        is_settled = bool(np.abs(weights - before).max() < _SETTLED)
    raise StatclustError(f'The weights of {job} with method="t" did not settle. Use a larger nu.')


def _sphering(root: Floats) -> Floats:
    """Whatever the units. Directions with no variance count for nothing."""
    spreads = np.linalg.norm(root, axis=0)
    values, vectors = right_singular(root / spreads)
    kept = values > 1e-7 * values[0]
    return vectors[:, kept] / values[kept] / spreads[:, None]
