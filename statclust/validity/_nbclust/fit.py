"""`nbclust` and its result."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.partition import Partition
from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.naming import and_list
from statclust._core.result import as_r_lists
from statclust._core.types import Data
from statclust._core.work import Progress
from statclust._errors import StatclustError, warn
from statclust._rformat import mark_matrix, mark_not_a_number
from statclust.base import OneWayTable, round, set_seed, stream_for
from statclust.distance import Dist, match_distance
from statclust.hierarchy import METHODS as LINKAGES, HClust
from statclust.partition import random_starts
from statclust.reporting import Term
from statclust.validity._nbclust.candidates import Candidates
from statclust.validity._nbclust.checks import checked_candidates
from statclust.validity._nbclust.indices import INDICES, ONLY_IN_ALLLONG, Ballot, Index, cast_ballot


class _Default(str):
    """A default that can be told from the same word typed by the user."""


_EUCLIDEAN = _Default("euclidean")


class NbClust(Partition):
    """The indices and their vote, as the result of R's ``NbClust``.

    With one index, the tables are Series, as R's are vectors.

    Attributes
    ----------
    all_index : DataFrame or Series
        Each index at each number of clusters, rounded to four decimals as in R.
    all_critical_values : DataFrame, Series or None
        The critical values of the indices that are tests, or None if none is.
    best_nc : DataFrame, Series or None
        Each index's choice, and the value behind it. Hubert and Dindex show 0, since they are read
        from their plots.
    best_partition : Series or None
        Each case's cluster at `best_k`, or None if there is no such number.
    best_k : int or None
        The number of clusters with most votes, or the smallest of those that tie. It is None if no
        index voted.
    votes : OneWayTable
        How many indices chose each number from `min_nc` to `max_nc`. Numbers that none chose are
        left out.
    tied : tuple of int
        The numbers that share the most votes. It is empty if one leads.
    abstained : dict
        For each index that did not vote, the reason.
    notes : tuple of str
        Everything that was warned of.
    dropped_rows : Index
        The labels of the rows that were left out for missing values.
    unrounded_index, unrounded_critical_values, unrounded_best_nc : DataFrame, Series or None
        `all_index`, `all_critical_values` and `best_nc` before rounding.
    index, definitions : str
        The arguments of those names, spelt in full.
    """

    all_index: Any
    all_critical_values: Any
    best_nc: Any
    best_partition: pd.Series | None
    best_k: int | None
    votes: OneWayTable
    tied: tuple[int, ...]
    abstained: dict[str, str]
    notes: tuple[Term, ...]
    dropped_rows: pd.Index
    unrounded_index: Any
    unrounded_critical_values: Any
    unrounded_best_nc: Any
    index: str
    definitions: str

    report_title = Term("Choice of the Number of Clusters")

    _cluster_component = "best_partition"
    r_components = as_r_lists("All.index All.CriticalValues? Best.nc? Best.partition?")

    @property
    def cluster(self) -> pd.Series | None:
        """`best_partition`, under the name that every partition has."""
        return self.best_partition


def nbclust(
    data: Data | None = None,
    diss: Dist | None = None,
    distance: str | None = _EUCLIDEAN,
    min_nc: int = 2,
    max_nc: int = 15,
    method: str | HClust | None = None,
    index: str = "all",
    alpha_beale: float = 0.1,
    definitions: str = "nbclust",
    reset_seed: bool = False,
    nstart: int | None = None,
) -> NbClust:
    """Let up to 30 indices vote on the number of clusters.

    The data are clustered for each number from `min_nc` to `max_nc`. Each index picks the number
    that it finds best, and the number with most votes wins. See :doc:`/how-to/nbclust`.

    Parameters
    ----------
    data : DataFrame or array, optional
        The cases in rows, with numeric columns. Incomplete rows are left out, with a warning. It
        may be omitted if `diss` is given and the index needs only distances.
    diss : Dist, optional
        Your own distances between the cases, in place of `distance`.
    distance : str, default "euclidean"
        The measure of distance, as `dist` names it.
    min_nc : int, default 2
        The smallest number of clusters to try.
    max_nc : int, default 15
        The largest number of clusters to try.
    method : str or HClust
        It must be given. It is a linkage of `hclust`, such as "ward.D2" or "average", or "kmeans".
        In place of a linkage, the tree of these cases and distances saves building that again.
    index : str, default "all"
        One index's name in lower case, such as "silhouette"; or "all" for 26 of them; or "alllong",
        which adds the slower "gap", "gamma", "gplus" and "tau".
    alpha_beale : float, default 0.1
        The significance level of Beale's test, between 0 and 1.
    definitions : {"nbclust", "published"}, default "nbclust"
        Whether the indices are computed as in R's package, or as in their papers.
    reset_seed : bool, default False
        Whether to leave the stream of random numbers where R's package leaves it. With k-means or
        the gap statistic, that package sets the seed to 1, whatever it was. Use this to get R's
        results from the random functions that follow in a script, such as `kmeans`.
    nstart : int, optional
        With k-means, the indices judge the best of this many well-spread starts (k-means++) at each
        number. By default they judge one random start, as in R, which often misses clear groups.

    Returns
    -------
    NbClust
        The winning number as `best_k`, its clusters, the `votes`, and the value of every index.

    See Also
    --------
    clus_gap : The gap statistic, for any method.

    Notes
    -----
    In R, this is ``NbClust::NbClust``. Sixteen of its indices depart from their
    papers. Among other things, CCC, Scott, Friedman and Rubin depend on the origin, so adding a
    constant to the data changes them. ``definitions="published"`` follows the papers.

    K-means and the gap statistic use their own random numbers, from seed 1, and leave your stream
    alone unless `reset_seed` is set.

    References
    ----------
    Charrad, Ghazzali, Boiteau and Niknafs (2014), *Journal of Statistical Software* 61(6).

    Examples
    --------
    >>> nc = sc.nbclust(sc.scale(sc.data("USArrests")), method="ward.D2", max_nc=8)
    >>> nc.best_k
    2
    """
    if method is None:
        raise StatclustError('Give method: a linkage such as "ward.D2" or "average", or "kmeans".')
    tree, method = (method, method.method) if isinstance(method, HClust) else (None, method)
    method = match_option("method", method, [*LINKAGES, "kmeans"])
    index = match_option("index", index, [*(each.name for each in INDICES), "all", "alllong"])
    definitions = match_option("definitions", definitions, ["nbclust", "published"])
    alpha_beale = finite_number("alpha_beale", alpha_beale, above=0, below=1)
    reset_seed = flag("reset_seed", reset_seed)
    if nstart is not None and method != "kmeans":
        raise StatclustError('nstart is for method="kmeans", since a tree has no starts.')
    if diss is not None and distance is not None and distance is not _EUCLIDEAN:
        raise StatclustError("Give either diss or distance, not both.")
    if not isinstance(diss, Dist | None):
        raise StatclustError(
            f"diss must be distances, not a {type(diss).__name__}. Use dist(x) or as_dist(m), or "
            "name a measure with distance=."
        )
    measure = match_distance("distance", distance) if diss is None else diss
    chosen = _chosen_indices(index)
    candidates, dropped, notes = checked_candidates(
        data, measure, method, min_nc, max_nc, [each.name for each in chosen]
    )
    if tree is not None and len(tree.order) != candidates.n:
        raise StatclustError(
            f"method is a tree of {len(tree.order)} cases, but {candidates.n} are judged. Give its "
            "linkage instead."
        )
    candidates.tree = tree
    candidates.nstart = None if nstart is None else whole_number("nstart", nstart, 1)
    ballots = []
    with Progress("nbclust", len(chosen)) as progress:
        for each in chosen:
            ballots.append(cast_ballot(each, candidates, definitions == "published", alpha_beale))
            progress.advance()
    result = _count(ballots, candidates, dropped, notes, index, definitions)
    for note in result.notes:
        warn(note)
    if reset_seed:
        _leave_stream_as_in_r(candidates, result.best_k, chosen)
    return result


def _leave_stream_as_in_r(c: Candidates, best_k: int | None, chosen: list[Index]) -> None:
    """Repeat the draws that follow NbClust's last ``set.seed(1)`` (the case ``nbclust/stream``)."""
    if c.method == "kmeans":
        set_seed(1)
        # It ends by fitting the best k again. Without one, its last fit is that below `max_nc`.
        list(random_starts(c.x, best_k or c.ks[-1] - 1, 1, stream_for(None)))
    elif any(each.name == "gap" for each in chosen):
        set_seed(1)
        stream_for(None).uniforms(c.n)


def _chosen_indices(index: str) -> list[Index]:
    if index == "all":
        return [each for each in INDICES if each.name not in ONLY_IN_ALLLONG]
    return [each for each in INDICES if index in (each.name, "alllong")]


def _count(
    ballots: list[Ballot],
    c: Candidates,
    dropped: pd.Index,
    notes: list[Term],
    index: str,
    definitions: str,
) -> NbClust:
    cast = [int(ballot.k) for ballot in ballots if c.ks[0] <= ballot.k <= c.ks[-1]]
    ks, counts = np.unique(np.array(cast, dtype=np.int64), return_counts=True)
    leaders = tuple(ks[counts == counts.max(initial=0)].tolist())
    # On its own, Frey's index may choose the k below the range.
    best_k = leaders[0] if leaders else int(ballots[0].k) if ballots[0].k >= 1 else None
    rows = c.distances.index if c.table is None else c.table.index
    values, critical, best = _tables(ballots, c.ks)
    notes = [*notes, *_gaps_in_values(ballots)]
    if c.unconverged:
        notes.append(
            Term(
                "K-means did not converge at k = {}. Like NbClust, this uses one start and ten "
                "iterations.",
                and_list(c.unconverged),
            )
        )
    if len(leaders) > 1:
        notes.append(
            Term(
                "The vote is tied: k = {} have {} votes each. Like NbClust, this takes the "
                "smallest, {}.",
                and_list(leaders),
                counts.max(),
                best_k,
            )
        )
    abstained = {b.index.label: _abstention(b, c.ks) for b in ballots if np.isnan(b.k)}
    if best_k is None and abstained and not ballots[0].is_undefined:
        notes.append(Term("There is no best k: {}.", abstained[ballots[0].index.label]))
    return NbClust(
        all_index=_rounded(values),
        all_critical_values=_rounded(critical),
        best_nc=_rounded(best),
        best_partition=None if best_k is None else pd.Series(c.partitions[best_k] + 1, rows),
        best_k=best_k,
        votes=OneWayTable(counts.astype(np.int64), ks),
        tied=leaders if len(leaders) > 1 else (),
        abstained=abstained,
        notes=tuple(notes),
        dropped_rows=dropped,
        unrounded_index=values,
        unrounded_critical_values=critical,
        unrounded_best_nc=best,
        index=index,
        definitions=definitions,
    )


def _abstention(ballot: Ballot, ks: range) -> str:
    if ballot.is_undefined and ballot.reason:
        return ballot.reason
    return Term("no k up to {} passes the {} test; try a larger max_nc", ks[-1], ballot.index.label)


def _gaps_in_values(ballots: list[Ballot]) -> list[Term]:
    """One sentence for each set of indices that lack values for the same reason."""
    affected = defaultdict(list)
    for ballot in ballots:
        if ballot.reason:
            outcome = Term("abstained")
            if not ballot.is_undefined:
                outcome = Term("had to skip k = {}", and_list(ballot.skipped))
            affected[outcome, ballot.reason].append(ballot.index.label)
    return [
        Term("{} {}: {}.", and_list(labels), what, why) for (what, why), labels in affected.items()
    ]


def _tables(ballots: list[Ballot], ks: range) -> tuple[Any, Any, Any]:
    values = pd.DataFrame({b.index.label: _as_in_r(b.values, ks) for b in ballots}, ks)
    if "Cindex" in values:
        # Of this index alone, R prints 0/0 as NA.
        values["Cindex"] = values["Cindex"].where(values["Cindex"].notna(), np.nan)
    critical = pd.DataFrame(
        {
            b.index.critical_label: _as_in_r(b.critical, ks)
            for b in ballots
            if b.index.critical_label
        },
        ks,
    )
    best = pd.DataFrame(
        {b.index.vote_label: [b.k, b.figure] for b in ballots},
        ["Number_clusters", "Value_Index"],
        dtype=np.float64,
    )
    if len(ballots) > 1:
        return mark_matrix(values), mark_matrix(critical), mark_matrix(best)
    return (
        values.iloc[:, 0],
        None if critical.empty else critical.iloc[:, 0],
        None if ballots[0].index.rule is None else best.iloc[:, 0],
    )


def _as_in_r(figures: Any, ks: range) -> Any:
    """A failed computation prints as NaN, and an index that was not tried at k = 1 as NA."""
    return np.where(np.array(ks) == 1, figures, mark_not_a_number(figures))


def _rounded(figures: Any) -> Any:
    return None if figures is None else round(figures, 4)
