"""What is computed about any clustering for its report, from the fit and the user's data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import statclust
from statclust._clustering.cases import sampled_rows
from statclust._clustering.document.parts import Account, Stability
from statclust._clustering.membership import cases_frame, column_position
from statclust._clustering.partition import cluster_numbers
from statclust._clustering.silhouette.widths import Silhouette
from statclust._core.alignment import labels_among, refuse_reordered
from statclust._core.codes import as_codes, is_rating
from statclust._core.dictionary import dictionary_of
from statclust._core.factors import lined_up
from statclust._core.frames import Floats, Ints, as_frame, is_dask, is_numeric
from statclust._core.weights import case_weights
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis
from statclust.distance import Dist

#: A silhouette's time grows with the square of the number of cases.
_MOST_IN_SILHOUETTE = 5000
#: A profile of more clusters than this is no description.
_MOST_PROFILED = 200


@dataclass(frozen=True)
class Evidence:
    """The fields after `told` are the options of `cluster_items`, as the user gave them."""

    fit: Any
    told: Account
    data: Any
    clustered: Any
    passive: Any
    weights: Any
    frequencies: bool = False

    @cached_property
    def labels(self) -> Ints | None:
        """From 1, with 0 for noise and -1 for a case that was left out."""
        cluster = self.told.cluster
        return None if cluster is None or is_dask(cluster) else cluster_numbers(cluster)

    @cached_property
    def sizes(self) -> Ints:
        if hasattr(self.fit, "size"):
            return np.asarray(self.fit.size)
        return np.zeros(0, np.int64) if self.labels is None else np.bincount(self.labels + 1)[2:]

    @property
    def n(self) -> int:
        return int(self.told.n or 0) if self.labels is None else int((self.labels >= 0).sum())

    @property
    def noise(self) -> int:
        return 0 if self.told.cluster is None else self.n - int(self.sizes.sum())

    @property
    def left_out(self) -> int:
        return self.told.left_out + (0 if self.labels is None else len(self.labels) - self.n)

    def _of_the_cases(self, given: Any, argument: str) -> pd.DataFrame:
        frame = cases_frame(given, "report()")
        if is_dask(self.told.cluster):
            raise StatclustError(
                f"The cases of Dask data cannot be described. Leave out {argument}."
            )
        if self.told.cluster is None:
            return frame
        index = pd.Series(self.told.cluster).index
        if len(frame) == len(index):
            refuse_reordered(frame.index, index, f"{argument} and the clusters")
            return frame
        # The fit may have left incomplete rows out. Bare positions would match any longer table.
        is_named = self.told.left_out or not is_default_axis(index)
        if is_named and frame.index.is_unique and labels_among(index, frame.index).all():
            return frame.loc[index]
        raise StatclustError(f"{argument} has {len(frame)} rows for {len(index)} cases.")

    @cached_property
    def _table(self) -> pd.DataFrame | None:
        if self.data is not None:
            return self._of_the_cases(self.data, "data")
        if self.passive is not None and not isinstance(self.told.kept, pd.DataFrame):
            raise StatclustError("passive needs data, the cases that were clustered.")
        return self.told.kept if isinstance(self.told.kept, pd.DataFrame) else None

    def _columns(self, given: Any, argument: str) -> list[int]:
        """The places of the columns of `data` that an option names, if it holds names."""
        names = [given] if isinstance(given, str) else given
        if not (isinstance(names, list | tuple) and all(isinstance(x, str) for x in names)):
            return []
        if self._table is None:
            raise StatclustError(f"{argument} names a column, so give data too.")
        return [column_position(self._table, name, argument) for name in names]

    @cached_property
    def active(self) -> pd.DataFrame | None:
        """The variables that were clustered, in the units of `data`."""
        table, known = self._table, self.told.variables
        if table is None:
            return None
        if known is not None and not is_default_axis(known) and known.isin(table.columns).all():
            return table[known.unique()]
        others = self._columns(self.passive, "passive") + self._columns(self.weights, "weights")
        table = table.iloc[:, [j for j in range(table.shape[1]) if j not in others]]
        return table.drop(columns=[dictionary_of(table).weight], errors="ignore")

    @cached_property
    def case_weights(self) -> pd.Series | None:
        given, table = self.told.weights if self.weights is None else self.weights, self._table
        if given is None and table is not None and dictionary_of(table).weight in table.columns:
            given = dictionary_of(table).weight
        if given is None or given is False or self.labels is None:
            return None
        if (places := self._columns(given, "weights")) and table is not None:
            given = table.iloc[:, places[0]]
        column = lined_up(given, pd.Series(self.told.cluster).index, "weights")
        return pd.Series(case_weights(column, "weights"), name=getattr(given, "name", None))

    @cached_property
    def weighted_sizes(self) -> Floats | None:
        """Noise first, and then each cluster."""
        if self.case_weights is None or self.labels is None:
            return None
        sums = np.bincount(self.labels + 1, self.case_weights, len(self.sizes) + 2)
        return sums[1:].astype(np.float64)

    @cached_property
    def profile(self) -> Any:
        if self.active is None or self.labels is None:
            return None
        if not 0 < np.count_nonzero(self.sizes) <= _MOST_PROFILED:
            return None
        passive = self.passive
        if self._table is not None and (places := self._columns(passive, "passive")):
            passive = self._table.iloc[:, places]
        # So that the profile's per cents are of the cases that were clustered, as those here are.
        rows = self.labels >= 0
        if passive is not None:
            passive = as_frame(passive, "passive")
            order = pd.Series(range(len(passive)), passive.index)
            lined = lined_up(order, self.active.index, "passive").to_numpy()
            passive = passive.iloc[lined[rows]].set_axis(self.active.index[rows])
        weights = False if self.case_weights is None else self.case_weights.to_numpy()[rows]
        return statclust.profile(
            self.active[rows],
            self.labels[rows],
            passive,
            weights=weights,
            frequencies=self.frequencies,
        )

    @cached_property
    def space(self) -> pd.DataFrame | Dist | None:
        """The cases or the distances as they were clustered, if those are known for certain."""
        if isinstance(self.clustered, Dist):
            if self.labels is not None and self.clustered.size != len(self.labels):
                raise StatclustError(
                    f"clustered has {self.clustered.size} objects for {len(self.labels)} cases."
                )
            return self.clustered
        if self.clustered is not None:
            return self._of_the_cases(self.clustered, "clustered")
        if self.told.kept is not None:
            return self.told.kept
        if self.active is None or self.told.recognises is None or self.labels is None:
            return None
        x = self.active.apply(as_codes)
        if not all(is_numeric(column) for _, column in x.items()):
            return None
        rows, x = self.labels >= 0, x.astype(float)
        for candidate in (x, (x - x.mean()) / x.std()):
            if self.told.recognises(candidate.to_numpy()[rows], self.labels[rows]):
                return candidate
        return None

    @cached_property
    def spreads(self) -> pd.Series:
        """The standard deviations of the measurements, as they were clustered."""
        if not isinstance(self.space, pd.DataFrame):
            return pd.Series(dtype=float)
        return self.space.select_dtypes("number").std().astype(float)

    @property
    def is_standardised(self) -> bool:
        return len(self.spreads) > 0 and bool(np.allclose(self.spreads, 1, 0, 1e-6))

    def silhouette(self, measure: str | None) -> Silhouette | None:
        """Without the noise, and of a sample if the cases are many."""
        space, labels = self.space, self.labels
        if space is None or labels is None:
            return None
        is_used = labels > 0
        if isinstance(space, pd.DataFrame):
            is_numbers = all(is_numeric(column) for _, column in space.items())
            if not is_numbers or measure not in (None, "euclidean", "manhattan"):
                return None
            is_used &= space.notna().all(axis=1).to_numpy()
        rows = np.flatnonzero(is_used)
        rows = rows[sampled_rows(len(rows), _MOST_IN_SILHOUETTE, 1)]
        if not 1 < len(np.unique(labels[rows])) < len(rows):
            return None
        if isinstance(space, Dist):
            among = space.among(np.isin(np.arange(len(labels)), rows))
            return statclust.silhouette(labels[rows], among)
        return statclust.silhouette(labels[rows], data=space.to_numpy(float)[rows], metric=measure)

    def stability(self, boot: Any) -> Stability:
        """A result of `clusterboot`, whose clusters may be numbered in another way."""
        if not hasattr(boot, "bootmethod"):
            raise StatclustError("stability must be the result of clusterboot().")
        if self.labels is None:
            raise StatclustError("stability needs clusters. For a tree, give k.")
        own, theirs = self.labels[self.labels >= 0], boot.cluster.to_numpy()
        if len(own) != len(theirs):
            raise StatclustError(f"stability is of {len(theirs)} cases, not of these {len(own)}.")
        pairs = pd.DataFrame({"own": own, "theirs": theirs}).value_counts().reset_index()
        nearest = pairs[(pairs["own"] > 0) & (pairs["theirs"] > 0)].drop_duplicates("own")
        nearest, scheme = nearest.sort_values("own"), boot.bootmethod[0]
        numbers, places = nearest["own"].to_numpy(), nearest["theirs"].to_numpy() - 1
        figures = pd.DataFrame({"size": self.sizes[numbers - 1]}, numbers)
        for name in ("mean", "brd", "recover"):
            figures[name] = boot[scheme + name][places]
        is_exact = pairs["own"].is_unique and pairs["theirs"].is_unique
        return Stability(figures, boot.b, scheme, boot.dissolution, boot.recover, is_exact)


def has_means(centres: Any, x: Floats, labels: Ints) -> bool:
    """Whether `centres` are the means of the clusters of `x`."""
    means = pd.DataFrame(x).groupby(labels).mean().to_numpy()
    return means.shape == np.shape(centres) and bool(np.allclose(means, centres))


def coordinates_of(cases: Any) -> pd.DataFrame:
    """Numbers whose Manhattan distances are in proportion to Gower's."""
    frame = as_frame(cases)
    columns = (as_codes(column) if is_rating(column) else column for _, column in frame.items())
    parts = [
        (column - column.min()) / ((column.max() - column.min()) or 1)
        if is_numeric(column) and column.dtype.kind != "b"
        else pd.get_dummies(column) / 2
        for column in columns
    ]
    return pd.DataFrame(np.column_stack(parts).astype(float), frame.index)
