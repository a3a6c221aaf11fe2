"""Each component's weighted count, mean and scatter."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from statclust._core.decompositions import qr_triangle
from statclust._core.frames import Floats
from statclust._core.work import row_ranges
from statclust.models._mclust.em_kernels import add_moments

# A Cholesky pivot that keeps less than this share of its column has lost too many digits.
_SOUND_PIVOT = 1e-3
#: Each iteration of EM asks for the same ones.
case_ranges = lru_cache(64)(row_ranges)


@dataclass(frozen=True)
class Moments:
    counts: Floats
    means: Floats
    #: For each component a matrix, or one row that holds its diagonal.
    scatter: Floats
    #: The variables and weights in rows. None once a prior has added to the scatter.
    source: tuple[Floats, Floats] | None

    @property
    def squares(self) -> Floats:
        return self.scatter[:, 0]

    def roots(self) -> Floats:
        """Upper triangles. Cross-products cannot tell singular from nearly so; the cases can."""
        roots = _sound_roots(self.scatter)
        if roots is None:
            return np.array([self._root(k) for k in range(len(self.counts))])
        return roots

    def pooled_root(self) -> Floats:
        root = _sound_roots(self.scatter.sum(axis=0))
        return qr_triangle(np.concatenate(self.roots())) if root is None else root

    def _root(self, k: int) -> Floats:
        if (root := _sound_roots(self.scatter[k])) is not None:
            return root
        if self.source is None:
            values, vectors = np.linalg.eigh(self.scatter[k])
            return qr_triangle((vectors * np.sqrt(values.clip(0))).T)
        x, z = self.source
        members = z[k] > 0
        rows = (x[:, members].T - self.means[k]) * np.sqrt(z[k, members, None])
        triangle, root = qr_triangle(rows), np.zeros_like(self.scatter[k])
        root[: len(triangle)] = triangle
        return root


def _sound_roots(scatter: Floats) -> Floats | None:
    try:
        lower = np.asarray(np.linalg.cholesky(scatter), np.float64)
    except np.linalg.LinAlgError:
        return None
    pivots, lengths = lower.diagonal(0, -1, -2), np.sqrt(scatter.diagonal(0, -1, -2))
    return lower.swapaxes(-1, -2) if (pivots > _SOUND_PIVOT * lengths).all() else None


def moments(x: Floats, z: Floats, counts: Floats, only_squares: bool) -> Moments:
    g, (d, n) = len(z), x.shape
    # Measured from a member, a variable that is constant in a component has exactly no variance.
    members = x.T[z.argmax(axis=1)]
    totals, scatter = np.zeros((g, 1, d)), np.zeros((g, 1 if only_squares else d, d))
    ranges = case_ranges(n, scatter.size)
    for first, last in ranges:
        add_moments(x, z, members, 1, totals, first, last)
    means = members + totals[:, 0] / counts[:, None]
    for first, last in ranges:
        add_moments(x, z, means, 2, scatter, first, last)
    return Moments(counts, means, scatter, (x, z))
