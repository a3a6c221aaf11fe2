"""The five ways in which `clusterboot` disturbs the data (Hennig 2007), on R's random stream."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from statclust._core.decompositions import eigen
from statclust._core.extended import column_means
from statclust._core.frames import Floats, Ints, NumericTable
from statclust._core.kernels import kernel
from statclust._core.memory import require_memory
from statclust.base import cov, rnorm, stream_for, uniform_in_box
from statclust.distance import Dist, pair_count, row_offset

#: In the order of the result's components.
SCHEMES = ("boot", "jitter", "subset", "bojit", "noise")
Resampled: TypeAlias = NumericTable | Dist | pd.DataFrame


@dataclass(frozen=True)
class Resample:
    data: Resampled
    #: For each of its rows, the original's position.
    origins: Ints
    #: The positions of its rows that are compared with the original's.
    compared: Ints | slice


@dataclass(frozen=True)
class Resampler:
    data: Any
    bscompare: bool
    multipleboot: bool
    jitter_quantile: float
    noise_share: float
    noise_reach: float
    subset_size: int
    #: For a method whose clusters are runs of rows.
    keeps_order: bool

    def draw(self, scheme: str) -> Resample:
        n, stream = len(self.data.index), stream_for(None)
        if scheme == "noise":
            return self._with_noise()
        if scheme == "jitter":
            origins = np.arange(n)
        elif scheme == "subset":
            origins = stream.without_replacement(n, self.subset_size)
        else:
            origins = stream.with_replacement(n, n)
        if scheme == "boot" and not self.multipleboot:
            origins = pd.unique(origins)
        if self.keeps_order:
            origins = np.sort(origins)
        data = _rows(self.data, origins)
        if scheme in ("jitter", "bojit"):
            data = self._jittered(data)
        if self.bscompare:
            return Resample(data, origins, slice(None))
        return Resample(data, origins, np.unique(origins, return_index=True)[1])

    @cached_property
    def _principal(self) -> tuple[Floats, Floats]:
        """The standard deviations along the principal axes, and the axes in columns."""
        variances, axes = eigen(np.array(cov(self.data.values)))
        return np.sqrt(np.maximum(variances, 0)), axes

    @cached_property
    def _jitter_sizes(self) -> Floats:
        """Along each axis, a quantile of the gaps between neighbours that differ."""
        # Term by term, so that identical rows get identical scores.
        scores = sum(map(np.multiply.outer, self._principal[1], self.data.values.T))
        gaps = [row[row > 0] for row in np.diff(np.sort(scores))]
        return np.array([np.quantile(x, self.jitter_quantile) if len(x) else 0.0 for x in gaps])

    def _jittered(self, table: NumericTable) -> NumericTable:
        n, p = table.values.shape
        shifts = rnorm(n * p, sd=self._jitter_sizes.repeat(n)).reshape(p, n).T
        values = table.values + shifts @ self._principal[1].T
        return NumericTable(values, table.index, table.columns)

    def _with_noise(self) -> Resample:
        table, share = self.data, self.noise_share
        n, values = len(table.index), table.values.copy()
        replaced = np.zeros(n, dtype=bool)
        if share:
            # R's binomial draws invert the distribution of the rarer outcome.
            uniforms = stream_for(None).uniforms(n)
            replaced = uniforms < share if share > 0.5 else uniforms >= 1 - share
        spreads, axes = self._principal
        reach = self.noise_reach * spreads
        noise = uniform_in_box(int(replaced.sum()), -reach, reach)
        values[replaced] = noise @ axes.T + self._means
        noisy = NumericTable(values, table.index, table.columns)
        return Resample(noisy, np.arange(n), np.flatnonzero(~replaced))

    @cached_property
    def _means(self) -> Floats:
        return column_means(self.data.values)


def _rows(data: Resampled, rows: Ints) -> Any:
    if isinstance(data, NumericTable):
        return NumericTable(data.values.take(rows, axis=0), data.index[rows], data.columns)
    if not isinstance(data, Dist):
        return data.iloc[rows]
    count = pair_count(len(rows))
    require_memory(count, f"Resampling {len(rows):,} rows' distances", "Use a smaller subset.")
    values = np.empty(count)
    _pick_distances(data.values, data.size, rows, values)
    return Dist(values, data.index[rows], method=data.method, p=data.p)


@kernel(small=12_000)
def _pick_distances(distances: Floats, n: int, rows: Ints, out: Floats) -> None:
    place = 0
    for i in range(len(rows)):
        for j in range(i + 1, len(rows)):
            low, high = min(rows[i], rows[j]), max(rows[i], rows[j])
            out[place] = distances[row_offset(n, low) + high] if low < high else 0.0
            place += 1
