"""`profile` and its result."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.membership import cases_frame, column_position, split_clusters
from statclust._core.arguments import match_option
from statclust._core.dictionary import dictionary_of
from statclust._core.factors import as_factor, lined_up
from statclust._core.frames import Floats, Ints, as_frame, is_numeric, numeric_table
from statclust._core.memory import require_memory
from statclust._core.naming import name_items
from statclust._core.result import Result
from statclust._core.table_parts import texts, variable_names
from statclust._core.types import Clusters, Data, Names, Vector
from statclust._core.weights import case_weights
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis
from statclust.describing._profile import differences
from statclust.reporting import Term

# Text with more values than this names the cases or is free text, unless it is a Categorical.
_MOST_CATEGORIES = 50


class Profile(Result):
    """What the clusters are like. Noise and unassigned cases are only counted.

    Attributes
    ----------
    size : Series
        Each cluster's number of cases, in which each counts once whatever its weight.
    weighted_size : Series or None
        Each cluster's sum of weights, if there are weights.
    effective_size : float or None
        Kish's effective sample size of the cases in clusters, on which the tests and marks rest.
        It is None if there are no weights, or if they are frequencies.
    noise, unassigned : int
        The numbers of cases whose cluster is 0, and whose cluster is missing.
    weighted_left_out : pair of float
        The sums of the weights of those two kinds of case.
    weightless : int
        The number of cases that were left out for having no positive weight.
    weight : str or None
        The name of the column of weights. If there is no `weighted_size`, it is the weight
        variable of the file, which was not among the columns.
    statistic : str
        "mean" or "median".
    centers : DataFrame
        That statistic, with a row for each cluster and a column for each numeric variable.
    overall : Series
        The same, for all the clusters together.
    shares : DataFrame
        A row for each category of each variable, with its share of each cluster's observed cases.
    overall_shares : Series
        The same, for all the clusters together.
    standardized : DataFrame
        What the plot draws: each centre and share, less the overall one, in standard deviations.
    gaps : DataFrame
        In the same rows, how far each cluster's mean, mean rank or share lies from that of the
        other clusters together, in standard deviations of all the cases.
    gap_p_values : DataFrame
        The two-sided p-value of each gap, with no correction for their number.
    marks : DataFrame
        1 or -1 where a cluster lies above or below the others, and otherwise 0. That takes a gap
        of 0.2, and a p-value below .05 after Bonferroni's correction for the number of clusters.
    separation : DataFrame
        A row for each variable, the largest "effect" first, with its "role" and its test.
        "approx_ok" is False where a chi-squared test has an expected count below 5.
    passive : list of str
        The variables that were kept out of the clustering.
    skipped : list of str
        The columns that are neither numbers nor categories: dates, names and free text.
    """

    size: pd.Series
    weighted_size: pd.Series | None
    effective_size: float | None
    noise: int
    unassigned: int
    weighted_left_out: tuple[float, float]
    weightless: int
    weight: str | None
    statistic: str
    centers: pd.DataFrame
    overall: pd.Series
    shares: pd.DataFrame
    overall_shares: pd.Series
    standardized: pd.DataFrame
    gaps: pd.DataFrame
    gap_p_values: pd.DataFrame
    marks: pd.DataFrame
    separation: pd.DataFrame
    passive: list[str]
    skipped: list[str]

    report_title = Term("Profile of the Clusters")

    def _basis_of_tests(self) -> list[Term]:
        """What the tests make of the weights, which the report of a clustering says too."""
        if self.effective_size is not None:
            text = (
                "The tests and marks of the profile use the weights rescaled to Kish's effective "
                "sample size, which is {:,.1f}."
            )
            return [Term(text, self.effective_size)]
        if self.weighted_size is None:
            return []
        return [Term("The tests and marks of the profile count the weights as numbers of cases.")]


def profile(
    data: Data,
    clusters: Clusters | Hashable,
    passive: Names | Data | None = None,
    statistic: str = "mean",
    weights: Vector | Hashable | None = None,
    frequencies: bool = False,
) -> Profile:
    """Describe the clusters, and rank the variables by how far they separate them.

    It gives each cluster's size, its centre on the numeric variables, and its shares of the
    categories. Each variable also gets an effect size from 0 to 1 and a test, from its observed
    values. Categories get Cramér's V squared and Pearson's test.

    Parameters
    ----------
    data : DataFrame or array
        The cases in rows, with columns of numbers or categories. Values may be missing.
    clusters : vector, result or column name
        Each case's cluster, a result that has them as `cluster`, or the name of the column of
        `data` that holds them. Noise is 0.
    passive : column name, list of names or table, optional
        The variables that were kept out of the clustering, as names of columns or as a second
        table. Only their p-values can be read as tests, since the clusters were chosen to differ in
        the other variables. By default there are none.
    statistic : {"mean", "median"}, default "mean"
        The centre of a numeric variable. With "mean", it gets eta squared and an F test. With
        "median", it gets epsilon squared and the Kruskal-Wallis test.
    weights : column name, vector or False, optional
        Case weights, for the sizes, centres, shares and effect sizes. For the tests, see below.
        A case whose weight is missing, zero or negative is left out. By default they are the weight
        variable of the SPSS file, if its weight is on and `data` has that column. False switches
        that off. The column of weights is not described.
    frequencies : bool, default False
        By default the weights are survey weights: the tests and marks rescale them to Kish's
        effective sample size, ``sum(w)**2 / sum(w**2)``, so multiplying them by a constant changes
        no test. True says that a weight of 2 stands for two observed cases, as in aggregated data,
        and gives the tests of the repeated rows, as SPSS does. Whole numbers can be either kind.

    Returns
    -------
    Profile
        The `centers` and `shares`, and the ranking of the variables as `separation`.

    Notes
    -----
    R has no namesake for clusters. The tests are those of R's ``aov``, ``kruskal.test`` and
    ``chisq.test`` with no continuity correction. A cluster is compared with the others by
    ``t.test`` with equal variances, by ``wilcox.test`` with the normal approximation, or by its
    adjusted residual.

    Examples
    --------
    >>> iris = sc.data("iris")
    >>> fit = sc.kmeans(iris.iloc[:, :4], 3, nstart=10, seed=1)
    >>> sc.profile(iris, fit, passive="Species").separation["effect"].round(2).head(3).to_dict()
    {'Petal.Length': 0.94, 'Petal.Width': 0.9, 'Species': 0.75}
    """
    statistic = match_option("statistic", statistic, ["mean", "median"])
    frame = cases_frame(data, "profile()")
    is_unnamed = is_default_axis(frame.columns)
    frame, every_weight, weight = _split_weights(frame, weights)
    frame, members = split_clusters(frame, clusters)
    frame, passive = _with_passive(frame, passive, is_unnamed)
    if not len(members.levels):
        raise StatclustError("No case is in a cluster: all are noise (0) or missing.")
    counted = np.ones(len(frame)) if every_weight is None else every_weight
    kept, levels = (members.labels > 0) & (counted > 0), members.levels
    if not kept.any():
        raise StatclustError("No case in a cluster has a positive weight.")
    labels, numbers = members.labels[kept], range(1, len(levels) + 1)
    used = None if every_weight is None else every_weight[kept]
    effective_size = None
    if used is not None and not frequencies:
        used = differences.at_effective_size(used)
        effective_size = float(used.sum())
    numeric, factors, skipped = _by_kind(frame)
    require_memory(5 * len(frame) * len(numeric), "profile()", "Use fewer columns at a time.")
    values = _numbers(frame[numeric])[kept]
    centres, overall, spreads = _centres(values, labels, used, statistic)
    centres = centres.reindex(numbers).set_axis(levels)
    counts = {name: _counts(x[kept], labels, used, levels, name) for name, x in factors.items()}
    shares, overall_shares = _shares(counts, levels)

    tests, contrasts = [], list(map(differences.by_category, counts.values()))
    if numeric:
        test, *contrast = differences.by_numbers(values, labels, used, statistic == "median")
        tests.append(test)
        contrasts.insert(0, (contrast[0].reindex(numbers), contrast[1].reindex(numbers)))
    if counts:
        rows = list(map(differences.by_counts, counts.values()))
        tests.append(pd.DataFrame(rows, list(counts), differences.COLUMNS))
    separation = pd.concat(tests).sort_values("effect", ascending=False, kind="stable")
    separation.insert(0, "role", np.where(separation.index.isin(passive), "passive", "active"))

    by_number = ((centres - overall) / spreads.where(values.min() < values.max())).T
    by_number.index = pd.MultiIndex.from_product([numeric, [""]], names=shares.index.names)
    by_category = shares.sub(overall_shares, axis=0).div(
        np.sqrt(overall_shares * (1 - overall_shares)), axis=0
    )
    standardized = pd.concat([by_number, by_category])
    gaps, p_values = (
        pd.DataFrame(np.hstack(blocks).T, standardized.index, levels, dtype=float)
        for blocks in zip(*contrasts, strict=True)
    )
    # The unassigned, then noise, then the clusters.
    tally = np.bincount(members.labels[counted > 0] + 1, minlength=len(levels) + 2)
    sums = np.bincount(members.labels + 1, counted)
    return Profile(
        size=pd.Series(tally[2:], levels),
        weighted_size=None if used is None else pd.Series(sums[2:], levels),
        effective_size=effective_size,
        noise=int(tally[1]),
        unassigned=int(tally[0]),
        weighted_left_out=(float(sums[1]), float(sums[0])),
        weightless=int((counted == 0).sum()),
        weight=weight,
        statistic=statistic,
        centers=centres,
        overall=overall,
        shares=shares,
        overall_shares=overall_shares,
        standardized=standardized,
        gaps=gaps,
        gap_p_values=p_values,
        marks=differences.marks(gaps, p_values),
        separation=separation,
        passive=passive,
        skipped=skipped,
    )


def _split_weights(
    frame: pd.DataFrame, weights: Any
) -> tuple[pd.DataFrame, Floats | None, str | None]:
    """The data without the columns of weights, the weights, and their name."""
    in_file = dictionary_of(frame).weight
    if weights is None and in_file not in frame.columns:
        return frame, None, in_file
    others = frame.drop(columns=[in_file], errors="ignore") if in_file else frame
    if weights is False:
        return others, None, None
    weights = in_file if weights is None else weights
    if pd.api.types.is_scalar(weights):
        column, name = frame.iloc[:, column_position(frame, weights, "weights")], weights
    else:
        column = lined_up(weights, frame.index, "weights").set_axis(frame.index)
        is_own = column.name in frame.columns and frame[column.name].equals(column)
        name = column.name if is_own else None
    if name is None:
        return others, case_weights(column, "weights"), None
    return others.drop(columns=[name], errors="ignore"), case_weights(column, "weights"), str(name)


def _centres(
    values: pd.DataFrame, labels: Ints, weights: Floats | None, statistic: str
) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """Those of the clusters, those of all the cases, and the standard deviations."""
    if weights is None or values.empty:
        return values.groupby(labels).agg(statistic), values.agg(statistic), values.std()
    n, mean, variance = (
        x.iloc[0].rename(None) for x in differences.moments(values, np.ones_like(labels), weights)
    )
    spreads = np.sqrt(variance * n / (n - 1).where(n > 1))
    if statistic == "mean":
        return differences.moments(values, labels, weights)[1], mean, spreads
    medians = {
        label: values.iloc[rows].apply(differences.weighted_median, weights=weights[rows])
        for label, rows in values.groupby(labels).indices.items()
    }
    overall = values.apply(differences.weighted_median, weights=weights)
    return pd.DataFrame(medians).T, overall, spreads


def _with_passive(
    frame: pd.DataFrame, passive: Any, is_unnamed: bool
) -> tuple[pd.DataFrame, list[str]]:
    """One table with text for names, and which of its columns are passive."""
    names = [f"V{place + 1}" for place in frame.columns] if is_unnamed else texts(frame.columns)
    is_array = isinstance(passive, np.ndarray) and (passive.ndim == 2 or len(passive) == len(frame))
    if is_array or isinstance(passive, pd.DataFrame | pd.Series | pd.Categorical | Mapping):
        more = as_frame(passive, "passive")
        rows = lined_up(pd.Series(range(len(more)), more.index), frame.index, "passive")
        prefix = "passive." if is_default_axis(more.columns) else ""
        chosen = [prefix + name for name in variable_names(more.columns)]
        more = more.iloc[rows.to_numpy()].set_axis(chosen, axis=1).reset_index(drop=True)
        own = frame.set_axis(names, axis=1).reset_index(drop=True)
        frame = pd.concat([own, more], axis=1).set_axis(frame.index)
    else:
        given = [] if passive is None else passive
        wanted = given if pd.api.types.is_list_like(given) else [given]
        chosen = [names[column_position(frame, name, "passive")] for name in wanted]
        frame = frame.set_axis(names, axis=1)
    if (repeated := frame.columns.duplicated()).any():
        raise StatclustError(
            f"profile() was given {name_items('column', frame.columns, repeated)} twice. Rename "
            "one or, for a passive variable that is in data, pass just its name."
        )
    return frame, list(map(str, chosen))


def _by_kind(frame: pd.DataFrame) -> tuple[list[str], dict[str, pd.Categorical], list[str]]:
    numeric, factors, skipped = [], {}, []
    for name, column in frame.items():
        kind = pd.api.types.infer_dtype(column, skipna=True)
        if kind in ("categorical", "boolean") or _is_coded_text(column, kind):
            factors[name] = as_factor(column)
        elif is_numeric(column):
            numeric.append(name)
        else:
            skipped.append(name)
    if not numeric and not factors:
        raise StatclustError("data has no column of numbers or categories to describe clusters by.")
    return numeric, factors, skipped


def _is_coded_text(column: pd.Series, kind: str) -> bool:
    if kind != "string" and not (kind.startswith("mixed") and not is_numeric(column)):
        return False
    if kind != "string" and not column.map(pd.api.types.is_scalar).all():
        return False
    return bool(column.nunique() <= min(_MOST_CATEGORIES, column.count() - 1))


def _numbers(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty:
        return pd.DataFrame(np.empty(frame.shape), columns=frame.columns)
    table = numeric_table(frame, "data")
    table.refuse_infinite("profile()")
    table.refuse_extreme("profile()")
    return pd.DataFrame(table.values, columns=table.columns, copy=False)


def _counts(
    factor: pd.Categorical, labels: Ints, weights: Floats | None, levels: pd.Index, name: str
) -> pd.DataFrame:
    """A row for each category that occurs, and a column for each cluster."""
    factor, k = factor.remove_unused_categories(), len(levels)
    n_cells = len(factor.categories) * k
    require_memory(8 * n_cells, f"Counting the categories of {name!r}", "Leave it out.")
    cells = (factor.codes.astype(np.int64) * k + labels - 1)[factor.codes >= 0]
    observed = None if weights is None else weights[factor.codes >= 0]
    counts = np.bincount(cells, observed, n_cells).reshape(-1, k)
    return pd.DataFrame(counts, texts(factor.categories), levels)


def _shares(counts: dict[str, pd.DataFrame], levels: pd.Index) -> tuple[pd.DataFrame, pd.Series]:
    rows = [(name, category) for name, table in counts.items() for category in table.index]
    index = pd.MultiIndex.from_tuples(rows, names=["variable", "category"])
    blocks = [np.empty((0, len(levels) + 1))]
    for table in counts.values():
        cells = np.column_stack([table, table.sum(axis=1)])
        with np.errstate(invalid="ignore"):
            blocks.append(cells / cells.sum(axis=0))
    shares = np.vstack(blocks)
    return pd.DataFrame(shares[:, :-1], index, levels), pd.Series(shares[:, -1], index)
