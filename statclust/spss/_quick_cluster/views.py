"""The report of `quick_cluster`, its plot, and the output of the command QUICK CLUSTER."""

from collections.abc import Set
from functools import partial

import numpy as np
import pandas as pd

from statclust._clustering.document import AS_GIVEN, NOT_CONVERGED, Account, account
from statclust._clustering.plots import plot_partition
from statclust._core.generics import plot
from statclust._core.table_parts import MOST_CASES, nested, texts, too_long, variable_names
from statclust._rformat import axis_labels
from statclust.partition import centre_distances_table, centres_table, sizes_table
from statclust.reporting import SIG, Item, Nameable, Report, Table, Term, spss_number, terms
from statclust.spss._clusters import arranged
from statclust.spss._procedure import as_in_viewer
from statclust.spss._quick_cluster.fit import QuickCluster

# SPSS draws nothing for this procedure, so its plot is that of any partition.
plot.register(QuickCluster, plot_partition)


@account.register
def _account(x: QuickCluster) -> Account:
    iterations = len(x.history)
    if not iterations:
        method = [Term("The cases were assigned to the nearest of the initial centres.")]
    else:
        method = [Term("The cases were partitioned by k-means, as in SPSS's QUICK CLUSTER.")]
    if iterations and x.converged:
        method.append(Term("The centres converged at iteration {}.", iterations))
    if x.missing == "pairwise":
        method.append(Term("An incomplete case was assigned by the variables that it has."))
    if x.weights is not None and x.cases is not None and len(x.centers) > 1:
        method.append(Term("The silhouette counts each case once, whatever its weight."))
    return Account(
        x.cluster,
        method,
        distance="euclidean",
        chosen=AS_GIVEN,
        variables=x.centers.columns,
        kept=x.cases,
        weights=x.weights,
        tables=_tables(x, _membership_item(x)),
        cautions=[NOT_CONVERGED] if iterations and not x.converged else [],
        finish=partial(arranged, x, ["Final Cluster Centers"]),
    )


def viewer_report(x: QuickCluster, asked: Set[str], ids: pd.Series | None = None) -> Report:
    """For the keywords of /PRINT, and the values of its ID."""
    unasked = {title for word in x.keywords.keys() - asked for title in x.keywords[word]}
    listing = _listing(x, ids) if "cluster" in asked else _membership_item(x)
    items = [item for item in _tables(x, listing) if item.title and item.title not in unasked]
    return as_in_viewer(x, Term("Quick Cluster"), items)


def _tables(x: QuickCluster, membership: Item) -> list[Item]:
    names, centres = variable_names(x.centers.columns), x.centers.to_numpy()
    columns = terms("Unweighted", "Weighted") if x.sizes.shape[1] > 1 else [""]
    return [
        centres_table(Term("Initial Cluster Centers"), x.initial.to_numpy(), names, x.decimals),
        *([_history_table(x)] if len(x.history) else []),
        membership,
        centres_table(Term("Final Cluster Centers"), centres, names, x.decimals),
        centre_distances_table(centres),
        _anova_table(x, names),
        sizes_table(x.sizes[:-1], x.sizes[-1], list(columns)),
    ]


def _history_table(x: QuickCluster) -> Table:
    ending = (
        Term("Convergence achieved due to no or small change in cluster centers.")
        if x.converged
        else Term("Iterations stopped because the maximum number of iterations was performed.")
    )
    note = Term(
        "{} The maximum absolute coordinate change for any center is {}. The current iteration is "
        "{}. The minimum distance between initial centers is {}.",
        *(ending, spss_number(x.last_change), len(x.history), spss_number(x.least_distance)),
    )
    return Table(
        Term("Iteration History"),
        x.history,
        columns=[Nameable(j + 1) for j in range(len(x.centers))],
        row_title=Term("Iteration"),
        column_title=Term("Change in Cluster Centers"),
        footnotes=[note],
    )


def _membership_item(x: QuickCluster) -> Item:
    if len(x.saved) > MOST_CASES and not x.asks_for("cluster"):
        return too_long(Term("Cluster Membership"), len(x.saved))
    return _listing(x, None)


def _listing(x: QuickCluster, ids: pd.Series | None) -> Table:
    rows, heading = axis_labels(x.saved.index), (Term("Case"),)
    return Table(
        Term("Cluster Membership"),
        x.saved.assign(QCL_1=x.cluster.array),
        rows if ids is None else zip(rows, texts(ids), strict=True),
        terms("Cluster", "Distance"),
        row_title=heading if ids is None else (*heading, *variable_names([ids.name])),
        decimals=[0, 3],
    )


def _anova_table(x: QuickCluster, names: list[str]) -> Table:
    from scipy.special import fdtrc

    between, df1, within, df2 = x.anova.T
    f = between / np.where(within > 0, within, np.nan)
    return Table(
        Term("ANOVA"),
        np.column_stack([x.anova, f, fdtrc(df1, df2, f)]),
        names,
        [*nested(terms("Cluster", "Error"), terms("Mean Square", "df")), *terms("F", "Sig.")],
        decimals=[3, 0, 3, 0, 3, SIG],
        caption=Term("The clusters were chosen to differ, so these F tests only describe them."),
    )
