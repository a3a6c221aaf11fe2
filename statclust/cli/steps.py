"""The command's own steps, which the script that ``--script`` prints calls by name.

They prepare a table for an analysis, choose a number of clusters, and lay out the results. The
analyses themselves are statclust's ordinary functions.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

import statclust as sc
from statclust._clustering.cases import sampled_rows
from statclust._clustering.document import coordinates_of, refitting
from statclust._core.arguments import whole_number
from statclust._core.codes import as_codes, known_codes, labelled
from statclust._core.frames import Mask, is_numeric, numeric_table
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis
from statclust.partition import best_run, starting_centres
from statclust.reporting import (
    KEY,
    KEY_HEADING,
    Heading,
    Item,
    Note,
    Summary,
    Term,
    appendix,
    terms,
)

#: The most cases of a table in a silhouette, whose time grows with the square of their number.
MOST_IN_SILHOUETTE = 20_000
_LONGEST_WORD = 17
_LLOYD_ROUNDS = 300
_MOST_CELLS = 1_000_000
_ON_SCREEN = ("Cluster Profile", KEY)


def variables(data: pd.DataFrame, names: list[str], id: str | None = None) -> pd.DataFrame:
    """Take the columns that are to be analysed.

    Parameters
    ----------
    data : DataFrame
        The table as it was read.
    names : list of str
        The columns to take.
    id : str, optional
        The column that names the cases. By default the rows keep their labels.

    Returns
    -------
    DataFrame
        A copy of those columns.
    """
    x = data[names].copy()
    if id is not None:
        x.index = data[id].to_numpy()
    return x


def as_numbers(x: pd.DataFrame) -> pd.DataFrame:
    """Replace value labels by their codes, and digits that are stored as text by numbers.

    Parameters
    ----------
    x : DataFrame
        The variables.

    Returns
    -------
    DataFrame
        A copy in which every column is numeric.
    """
    numbers = x.copy()
    for name, column in x.items():
        if is_numeric(column):
            continue
        if is_numeric(as_codes(column)):
            numbers[name] = column.map(known_codes(column)).astype(float)
        elif column.dropna().astype(str).str.fullmatch("[0-9]+").all():
            numbers[name] = column.astype(float)
        else:
            raise StatclustError(
                f"--variables names {name!r}, which does not hold numbers. "
                "If it holds answers in words, give their order with --levels."
            )
    return numbers


def scale_columns(x: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Standardise the measurements in a table that also has categories.

    Parameters
    ----------
    x : DataFrame
        The variables.
    names : list of str
        The columns to standardise.

    Returns
    -------
    DataFrame
        A copy, with the other columns as they were.
    """
    scaled = x.copy()
    if names:
        scaled[names] = np.asarray(sc.scale(x[names]))
    return scaled


def usable_rows(x: pd.DataFrame, complete: bool) -> Mask:
    """Find the rows that have enough values to be analysed.

    Parameters
    ----------
    x : DataFrame
        The variables.
    complete : bool
        Whether a row needs all of its values. Otherwise one is enough.

    Returns
    -------
    array of bool
        True for each row that can be used.
    """
    observed = x.notna().to_numpy()
    return observed.all(axis=1) if complete else observed.any(axis=1)


def numbered(x: pd.DataFrame) -> pd.DataFrame:
    """Number unnamed rows from 1, so that they keep their numbers when dropped or sorted.

    Parameters
    ----------
    x : DataFrame
        The variables.

    Returns
    -------
    DataFrame
        The same table. Rows that had names keep them.
    """
    return x.set_axis(x.index + 1) if is_default_axis(x.index) else x


def beside(x: pd.DataFrame, others: Any, rows: Mask | list[int] | None = None) -> Any:
    """Line up other columns of the data, such as the groups, with the analysed cases.

    Parameters
    ----------
    x : DataFrame
        The analysed cases.
    others : Series or DataFrame
        Columns with a value for every row of the data.
    rows : array of bool, optional
        Which of those rows are in `x`. By default all are.

    Returns
    -------
    Series or DataFrame
        Those rows of `others`, with the labels of `x`.
    """
    return (others if rows is None else others.iloc[rows]).set_axis(x.index)


def gower_coordinates(x: pd.DataFrame) -> pd.DataFrame:
    """Recode a table with categories as numbers, so that a silhouette can judge its clusters.

    Parameters
    ----------
    x : DataFrame
        Measurements, categories or both.

    Returns
    -------
    DataFrame
        Numbers whose Manhattan distances are in proportion to Gower's. A measurement counts by
        its range, a different category as 1, and a missing category as half of that.
    """
    return coordinates_of(x)


def sampled(x: pd.DataFrame, size: int, seed: int = 1) -> pd.DataFrame:
    """Draw a random sample of the cases, on which to choose a number of clusters.

    Parameters
    ----------
    x : DataFrame
        The cases.
    size : int
        How many to draw.
    seed : int, default 1
        Starts a stream of random numbers that nothing else draws from.

    Returns
    -------
    DataFrame
        Those rows, in the order of the data. If there are no more than `size`, they are all.
    """
    return x.iloc[sampled_rows(len(x), size, seed)]


def varying(x: pd.DataFrame) -> pd.DataFrame:
    """Leave out the variables that are constant in a sample, which the indices cannot use.

    Parameters
    ----------
    x : DataFrame
        The sample.

    Returns
    -------
    DataFrame
        Its other columns.
    """
    return x.loc[:, (x.max() > x.min()).to_numpy()]


def kmeans_from_sample(
    x: pd.DataFrame, sample: pd.DataFrame, centers: int, iter_max: int, nstart: int, seed: int = 1
) -> sc.KMeans:
    """Cluster very many cases by k-means, from the centres that do best in a sample of them.

    Parameters
    ----------
    x, sample : DataFrame
        All the cases, and the result of `sampled`.
    centers, iter_max
        As for `kmeans`.
    nstart : int
        The number of well-spread starts (k-means++) that are tried on the sample.
    seed : int, default 1
        For those starts.

    Returns
    -------
    KMeans
        The clusters of all the cases.
    """
    table, nstart = numeric_table(sample), whole_number("nstart", nstart, 1)
    starts = starting_centres(table, centers, nstart, seed)
    best = best_run(table.values, starts, nstart, "Hartigan-Wong", iter_max)
    # Among so many cases, Hartigan and Wong's method gives up unless it starts near its end.
    near = best_run(numeric_table(x).values, [best.centres], 1, "Lloyd", _LLOYD_ROUNDS)
    return sc.kmeans(x, near.centres if near.sizes.all() else best.centres, iter_max)


def try_each(
    function: Callable[..., Any], x: object, name: str, counts: range, seed: int = 1, **options: Any
) -> dict[int, pd.Series]:
    """Cluster the same cases into each of several numbers of clusters.

    Parameters
    ----------
    function : callable
        A clustering method, or `cutree`.
    x : DataFrame, Dist or tree
        Its first argument.
    name : str
        The name of its argument for the number of clusters.
    counts : range
        The numbers to try.
    seed : int, default 1
        Given to `set_seed` before each fit, so that the best can be made again alone.
    **options
        Its other arguments.

    Returns
    -------
    dict
        For each number, every case's cluster.
    """
    tried = {}
    for k in counts:
        sc.set_seed(seed)
        fit = function(x, **{name: k}, **options)
        tried[k] = fit if isinstance(fit, pd.Series) else fit.cluster
    return tried


def silhouette(
    clusters: pd.Series, x: pd.DataFrame | sc.Dist, metric: str = "euclidean", seed: int = 1
) -> sc.Silhouette:
    """Find the silhouette of the cases that are not noise.

    Parameters
    ----------
    clusters : Series
        Each case's cluster, or 0 for noise.
    x : DataFrame or Dist
        The cases, or their distances. Of a table, a random 20,000 are used if there are more.
    metric : str, default "euclidean"
        The measure of distance between the rows of a table.
    seed : int, default 1
        For the random sample.

    Returns
    -------
    Silhouette
        The widths of those cases.
    """
    rows = np.flatnonzero(clusters > 0)
    if isinstance(x, sc.Dist):
        among = x if len(rows) == len(clusters) else x.among(clusters > 0)
        return sc.silhouette(clusters.iloc[rows], among)
    if len(rows) > MOST_IN_SILHOUETTE:
        rows = rows[np.sort(sc.sample(len(rows), MOST_IN_SILHOUETTE, seed=seed)) - 1]
    return sc.silhouette(clusters.iloc[rows], data=x.iloc[rows], metric=metric)


def mean_widths(
    tried: Mapping[int, pd.Series],
    x: pd.DataFrame | sc.Dist,
    metric: str = "euclidean",
    seed: int = 1,
) -> pd.Series:
    """Judge each number of clusters by its mean silhouette width. The largest is the best.

    Parameters
    ----------
    tried : dict
        The result of `try_each`.
    x, metric, seed
        As in `silhouette`.

    Returns
    -------
    Series
        The mean width for each number that gave two clusters or more.
    """
    widths = {
        k: silhouette(found, x, metric, seed).avg_width
        for k, found in tried.items()
        if found[found > 0].nunique() > 1
    }
    if not widths:
        raise StatclustError("Every fit puts all the cases in one cluster. Try another algorithm.")
    return pd.Series(widths)


def stability(
    clusters: pd.Series,
    x: pd.DataFrame | sc.Dist,
    method: str,
    arguments: Mapping[str, Any],
    runs: int = 20,
    subset: int | None = None,
    seed: int = 1,
) -> sc.ClusterBoot:
    """Judge with `clusterboot` how stable some clusters are that have been found already.

    Parameters
    ----------
    clusters : Series
        Each case's cluster, with 0 for noise and NaN for a case that was left out.
    x : DataFrame or Dist
        What the method was given.
    method : str
        Its name, as for ``--algorithm``.
    arguments : dict
        Its other arguments, as `clusterboot` takes them.
    runs : int, default 20
        How often it is run again.
    subset : int, optional
        The number of cases in each run. By default each run has a bootstrap sample.
    seed : int, default 1
        Starts a stream of random numbers that nothing else draws from.

    Returns
    -------
    ClusterBoot
        The similarities of the given clusters to those of each run.
    """
    cases, again = refitting(clusters, x, method, arguments)
    scheme = "boot" if subset is None else "subset"
    options: dict[str, Any] = {"noisemethod": True, "datatomatrix": False, "seed": seed}
    found = sc.clusterboot(
        cases, runs, bootmethod=scheme, subtuning=subset, clustermethod=again, **options
    )
    return found.replace(clustermethod=method)


def named(clusters: pd.Series, names: list[str], noise: str = "0") -> pd.Series:
    """Put names on the clusters' numbers, as value labels.

    Parameters
    ----------
    clusters : Series
        Each case's cluster.
    names : list of str
        A name for each, in the order of their numbers.
    noise : str, default "0"
        The name of cluster 0. Under the default, `profile` still knows it for noise.

    Returns
    -------
    Series
        Categories, which SPSS's and Stata's files hold as labelled numbers, and others as text.
    """
    return labelled(clusters, dict(enumerate([noise, *names])))


def for_the_screen(report: sc.Report, most: int = 20) -> sc.Report:
    """Shorten a report for a terminal, or one of very many variables for any reader.

    Parameters
    ----------
    report : Report
        The whole report.
    most : int, default 20
        The most rows of a table that stays in the body.

    Returns
    -------
    Report
        The same, but with the long tables other than the profile in its appendix.
    """
    return sc.Report(
        appendix(x)[0]
        if isinstance(x, sc.Table) and len(x.rows) > most and x.title not in _ON_SCREEN
        else x
        for x in report
    )


def centres_table(centres: pd.DataFrame, title: str) -> sc.Report:
    """Lay out the clusters' means or medians for a report's appendix.

    Parameters
    ----------
    centres : DataFrame
        The result of `aggregate`, whose first column holds the clusters.
    title : str
        The table's title.

    Returns
    -------
    Report
        One table, with a row for each cluster.
    """
    by_cluster = centres.iloc[:, 1:].set_axis(centres.iloc[:, 0].tolist())
    return sc.Report(appendix(*sc.report(by_cluster, title=title)))


def members_table(clusters: pd.Series, title: str, heading: str) -> sc.Report:
    """List the cases for a report's appendix, cluster by cluster.

    Parameters
    ----------
    clusters : Series
        Each case's cluster.
    title, heading : str
        The table's title, and the heading of its column.

    Returns
    -------
    Report
        One table, with a row for each case.
    """
    members = clusters.sort_values(kind="stable").rename(heading)
    return sc.Report(appendix(*sc.report(members, title=title)))


def memberships(clusters: pd.Series, shares: Any = None, names: Sequence[str] = ()) -> pd.DataFrame:
    """Make the columns that save a clustering.

    Parameters
    ----------
    clusters : Series
        Each case's cluster.
    shares : DataFrame or array, optional
        Each case's degree of membership in each cluster, if the method gives those.
    names : list of str, optional
        The clusters' names, which take the place of their numbers in the names of the shares.

    Returns
    -------
    DataFrame
        Any shares as ``membership_1``, ``membership_2`` and so on, and then ``cluster``.
    """
    columns = [] if shares is None else list(np.asarray(shares, dtype=float).T)
    # SPSS and Stata allow neither spaces nor punctuation in a name, and Stata only 32 characters.
    words = [re.sub(r"\W+", "_", name).strip("_")[:_LONGEST_WORD] for name in names]
    if not all(words) or len({word.lower() for word in words}) < len(words):
        words = []
    endings = [*words, *range(len(words) + 1, len(columns) + 1)]
    added = {f"membership_{x}": column for x, column in zip(endings, columns, strict=False)}
    return pd.DataFrame({**added, "cluster": clusters.array}, clusters.index)


def samples(x: pd.DataFrame, groups: pd.Series, share: float, weight: Any = None) -> pd.Series:
    """Split the cases that a discriminant analysis can use into two samples, by `holdout`.

    Parameters
    ----------
    x : DataFrame
        The variables.
    groups : Series
        Each case's group.
    share : float
        The share of each group to hold out.
    weight : array, optional
        Frequency weights. A case is drawn whole, whatever its weight.

    Returns
    -------
    Series
        ``"analysis"`` or ``"holdout"``. It is missing for a case that lacks a value, a group or a
        positive weight.
    """
    usable = usable_rows(x, complete=True) & groups.notna().to_numpy()
    if weight is not None:
        usable &= pd.Series(weight).astype(float).gt(0).to_numpy()
    held = sc.holdout(groups.where(usable), share)
    return pd.Series(np.where(held, "holdout", "analysis"), x.index, name="sample").where(usable)


def scale_by(x: pd.DataFrame, rows: Mask) -> pd.DataFrame:
    """Standardise every case by the means and standard deviations of some of them.

    Parameters
    ----------
    x : DataFrame
        The variables.
    rows : array of bool
        The cases that set the scale.

    Returns
    -------
    DataFrame
        The scaled values. A variable that is constant in those cases is only centred.
    """
    return sc.scale(x, x[rows].mean().to_numpy(), x[rows].std().replace(0, 1).to_numpy())


def with_samples(added: pd.DataFrame, sample: pd.Series) -> pd.DataFrame:
    """Add the column that says which sample each case was in.

    Parameters
    ----------
    added : DataFrame
        The columns that save a discriminant analysis.
    sample : Series
        The result of `samples`.

    Returns
    -------
    DataFrame
        Those columns, and then ``sample``.
    """
    return added.assign(sample=sample.to_numpy())


def predictions(fit: sc.LDA, x: pd.DataFrame) -> pd.DataFrame:
    """Make the columns that save a discriminant analysis.

    Parameters
    ----------
    fit : LDA
        The result of `lda`.
    x : DataFrame
        The cases to classify.

    Returns
    -------
    DataFrame
        Each case's predicted group, discriminant scores and posterior probabilities.
    """
    found = fit.predict(x)
    parts = [found.class_.rename("predicted"), found.x, found.posterior.add_prefix("posterior_")]
    return pd.concat(parts, axis=1)


def scales_table(fits: Sequence[sc.spss.Reliability]) -> sc.Table:
    """Set several scales side by side.

    Parameters
    ----------
    fits : list of Reliability
        The result for each scale.

    Returns
    -------
    Table
        A row for each, with its alpha and its numbers of items and of cases.
    """
    return sc.Table(
        Term("Reliability of the Scales"),
        [[fit.alpha, len(fit.item_total), fit.n] for fit in fits],
        [fit.scale for fit in fits],
        terms("Cronbach's Alpha", "N of Items", "N"),
        decimals=[3, 0, 0 if all(fit.n.is_integer() for fit in fits) else 2],
    )


def split_halves(fit: sc.spss.Reliability) -> sc.Report:
    """Take what the report of a split scale adds to that of its alpha.

    Parameters
    ----------
    fit : Reliability
        A result for ``model="split"``.

    Returns
    -------
    Report
        Its sentence on the two parts, and its table of coefficients.
    """
    report = fit.report()
    table = report["Reliability Statistics"]
    table.title = Term("Split-Half Reliability")
    results = [text for x in report if isinstance(x, Summary) for text in x.results]
    return sc.Report([Summary(results=results), table])


def for_all_rows(
    data: pd.DataFrame, added: Any, rows: Mask | Sequence[int] | None = None
) -> pd.DataFrame:
    """Line up new columns with the data, leaving blanks in the rows that were not analysed.

    Parameters
    ----------
    data : DataFrame
        The table as it was read.
    added : DataFrame
        The new columns, with a row for each analysed case.
    rows : array of bool or list of int, optional
        Which rows of `data` those are, or their positions from 0. By default they are all.

    Returns
    -------
    DataFrame
        The new columns, with the rows of `data`.
    """
    added, places = pd.DataFrame(added), np.arange(len(data))
    if rows is not None:
        added = added.set_axis(places[rows]).reindex(places)
    return added.set_axis(data.index)


def document(
    title: str,
    method: Sequence[str],
    parts: Sequence[Any],
    notes: Sequence[str] = (),
    language: str = "en",
    style: str = "spss",
    full: bool = False,
) -> sc.Report:
    """Make one document of several reports, with their summaries merged at its head.

    Parameters
    ----------
    title : str
        The document's title.
    method : list of str
        The sentence on the size of the data, and any on how they were analysed.
    parts : list of Report, Table or Figure
        What the document holds, in order.
    notes : list of str, optional
        What was left out, and the warnings that the analysis gave.
    language, style, full
        As for `Report`.

    Returns
    -------
    Report
        The document.
    """
    items = [x for part in parts for x in (part if isinstance(part, sc.Report) else [part])]
    summary = Summary(method[0], method[1:])
    for each in (x for x in items if isinstance(x, Summary)):
        summary = summary.merged(each)
    summary.cautions += notes
    keys = [x for x in items if isinstance(x, sc.Table) and x.title == KEY]
    key = sorted(keys, key=lambda x: (x.in_appendix, -len(x.rows)))[:1]
    others = [
        _if_writable(x)
        for x in items
        if not isinstance(x, Summary)
        and x.title != KEY
        and not (isinstance(x, Heading) and x.text == KEY_HEADING)
    ]
    return sc.Report(
        [summary, *others, Heading(KEY_HEADING), *key], title, language, style, full=full
    )


def _if_writable(item: Item) -> Item:
    """A matrix of all pairs of many variables would fill thousands of pages."""
    cells = len(item.rows) * len(item.columns) if isinstance(item, sc.Table) else 0
    if cells <= _MOST_CELLS or not item.in_appendix:
        return item
    text = "{} is left out, since it has {:,} cells. In Python, the result has its numbers."
    return appendix(Note(Term(text, item.title, cells)))[0]


def opening(method: Sequence[str], parts: Sequence[Any]) -> sc.Report:
    """Make the summary alone, to print above R's own text.

    Parameters
    ----------
    method, parts
        As for `document`.

    Returns
    -------
    Report
        The document's first part.
    """
    return document("", method, parts)[:1]
