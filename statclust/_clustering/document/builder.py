"""Putting the report of a clustering together."""

import inspect
from collections.abc import Iterable

import pandas as pd

from statclust._clustering.document import sections
from statclust._clustering.document.evidence import Evidence
from statclust._clustering.document.names import nameable
from statclust._clustering.document.parts import account
from statclust._clustering.document.picture import cluster_map
from statclust._clustering.partition import Partition
from statclust._clustering.result import Clustering
from statclust._clustering.silhouette.widths import Silhouette
from statclust._core.generics import report_items
from statclust._core.result import Result
from statclust._core.table_parts import variable_names
from statclust._core.types import Counts, Data, Names, Vector
from statclust._errors import StatclustError
from statclust.distance import Dist
from statclust.reporting import Figure, Heading, Item, Summary, Term, appendix, in_body, sentences


@report_items.register(Partition)
def cluster_items(
    fit: Result,
    k: Counts | None = None,
    data: Data | None = None,
    passive: Names | Data | None = None,
    weights: str | Vector | bool | None = None,
    choice: Result | pd.Series | None = None,
    stability: Result | None = None,
    reason: str | None = None,
    settings: str | None = None,
    clustered: Data | Dist | None = None,
    distance: str | None = None,
    silhouette: Silhouette | None = None,
    screening: Result | None = None,
    frequencies: bool = False,
) -> list[Item]:
    """Report the clusters: their picture, sizes and profile, and the evidence for them.

    The method's own tables, and the lists of cases, are in the appendix.

    Parameters
    ----------
    k : int or sequence of int, optional
        Only for a tree: where to cut it. Several numbers only add a table of each case's clusters.
    data : DataFrame or array, optional
        The cases in their original units, for the map and the profile. By default they are those
        that the fit kept, if any.
    passive : column name, list of names or table, optional
        Variables that describe the clusters but were not clustered, as in `profile`.
    weights : column name, vector or False, optional
        The cases' weights, for the sizes and the profile. By default they are the weight variable
        of the SPSS file, if `data` has that. False switches it off.
    choice : NbClust, ClusGap or Series, optional
        The evidence on the number of clusters. A Series holds the mean silhouette width for each
        number that was tried. If it favours the fit's number, it is said to have chosen that.
    stability : ClusterBoot, optional
        The result of `clusterboot` for the same cases and method. Its first scheme is reported.
    reason : str, optional
        Your own words for the end of the sentence "The number of clusters was k = 3, ...".
    settings : str, optional
        A sentence of your own, on settings that the fit does not record.
    clustered : DataFrame, array or Dist, optional
        What the method was given, for the map and the silhouette. It is needed only if the fit
        neither kept that, nor can tell it to be `data` or ``scale(data)``.
    distance : str, optional
        The measure of distance, as `dist` names it, if the fit does not know it.
    silhouette : Silhouette, optional
        By default it is the fit's own, or that of up to 5,000 of the cases that are not noise.
    screening : Screening, optional
        The result of `screen`, whose findings end the body.
    frequencies : bool, default False
        Whether the profile's tests count the weights as numbers of cases, as in `profile`. By
        default they rest on Kish's effective sample size.
    """
    is_tree = "k" in inspect.signature(account.dispatch(type(fit))).parameters
    if k is not None and not is_tree:
        raise StatclustError("k is where to cut a tree, and this result has its clusters already.")
    if silhouette is not None and not isinstance(silhouette, Silhouette):
        raise StatclustError("silhouette must be the result of silhouette().")
    told = account(fit, k) if is_tree else account(fit)
    found = Evidence(fit, told, data, clustered, passive, weights, frequencies)
    measure = distance or told.distance or getattr(found.space, "method", None)
    measure = measure if isinstance(measure, str) else None

    opening = sections.preparation(found, measure, screening is not None)
    weighting, screened = sections.weighting(found), sections.screening(screening)
    sizes, noise, profile = sections.sizes(found), sections.noise(found), sections.profile(found)
    chosen = sections.choice(found, choice, reason)
    widths = sections.separation(found, silhouette or told.widths or found.silhouette(measure))
    stable = sections.stability(told.stability if stability is None else found.stability(stability))
    parts = [opening, sizes, noise, chosen, widths, stable, screened]
    variables = _variables(found)
    summary = Summary(
        sentences.cases_sentence(found.n, variables)
        if variables
        else Term("The data are {} objects.", sentences.count(found.n)),
        [*opening.method, *told.method, *([settings] if settings else [])]
        + [text for part in (chosen, weighting, profile) for text in part.method],
        [*(profile.results or sizes.results), *noise.results, *told.results]
        + [text for part in (chosen, widths, stable, screened) for text in part.results],
        [*told.cautions, *(text for part in parts for text in part.cautions)],
        variables,
    )

    own = appendix(*(sections.marked_unweighted(found, x) for x in told.tables))
    picture = [told.picture] if told.picture else cluster_map(found)
    picture = picture or in_body(*(x for x in own if isinstance(x, Figure)))[:1]
    # Where two tables have one title, the method's own is the one that is kept.
    taken = {x.title for x in (*own, *told.body) if x.title}
    if data is not None and isinstance(fit, Clustering):
        # These fits' means are the profile's, but in the units in which they were clustered.
        taken.discard("Cluster Means")
    items = [
        Heading(Term("The Clusters")),
        *picture,
        *sizes.items,
        *(x for x in profile.items if x.title not in taken),
        *told.body,
        Heading(Term("Number of Clusters")),
        *chosen.items,
        Heading(Term("Stability")),
        *stable.items,
        Heading(Term("Screening of the Data")),
        *screened.items,
        *widths.items,
        *own,
    ]
    return told.finish([summary, *(nameable(x, len(found.sizes)) for x in _once(items))])


def _variables(found: Evidence) -> list[str]:
    if found.active is not None:
        return variable_names(found.active.columns)
    return [] if found.told.variables is None else variable_names(found.told.variables)


def _once(items: Iterable[Item]) -> list[Item]:
    """The first with each title."""
    kept: dict[object, Item] = {}
    for item in items:
        kept.setdefault(item.title or id(item), item)
    return list(kept.values())
