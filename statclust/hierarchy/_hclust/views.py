"""R's text for a tree, and its report: the schedule, the memberships and the dendrogram."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.document import (
    AS_GIVEN,
    Account,
    account,
    cluster_items,
    distance_name,
    linkage_name,
)
from statclust._core.arguments import cluster_counts
from statclust._core.frames import Floats, Ints, Mask
from statclust._core.generics import report_items
from statclust._core.table_parts import MOST_CASES, nested, too_long
from statclust._core.types import Counts
from statclust._rformat import PrintOptions, axis_labels, is_default_axis, r_lines
from statclust.hierarchy._hclust.cut import cut_labels
from statclust.hierarchy._hclust.picture import dendrogram_figure
from statclust.hierarchy._hclust.result import HClust, node_numbers
from statclust.reporting import Item, Table, Term, terms


@r_lines.register
def _tree_lines(tree: HClust, options: PrintOptions) -> list[str]:
    return [
        "",
        "Call:",
        tree.call or "hclust(d = d, method = method)",
        "",
        f"Cluster method   : {tree.method} ",
        *([f"Distance         : {tree.dist_method} "] if tree.dist_method else []),
        f"Number of objects: {len(tree.order)} ",
        "",
    ]


def schedule_table(
    tree: HClust, coefficients: Floats, caption: list[Term], kept: Mask | None = None
) -> Table:
    """A cluster goes by its first case's row number. The tree holds the rows that were `kept`."""
    nodes, n = node_numbers(tree.merge), len(tree.order)
    first_case = (1 + (np.arange(n) if kept is None else np.flatnonzero(kept))).tolist()
    for left, right in nodes.tolist():
        first_case.append(min(first_case[left], first_case[right]))
    names = np.array(first_case)[nodes]
    in_order = np.argsort(names, axis=1)
    appears = np.take_along_axis(np.maximum(tree.merge, 0), in_order, 1)
    following = np.zeros(n, dtype=np.int64)
    following[appears] = np.arange(1, n)[:, None]
    numbering = Term("A cluster has the position of its first case in the data, counted from 1.")
    pair = [Term("Cluster {}", number) for number in (1, 2)]
    return Table(
        Term("Agglomeration Schedule"),
        pd.DataFrame(dict(enumerate([*np.sort(names).T, coefficients, *appears.T, following[1:]]))),
        columns=[
            *nested([Term("Cluster Combined")], pair),
            Term("Coefficients"),
            *nested([Term("Stage Cluster First Appears")], pair),
            Term("Next Stage"),
        ],
        row_title=Term("Stage"),
        caption=caption if is_default_axis(tree.index) else [*caption, numbering],
    )


def membership_table(names: list[str], counts: Any, labels: Any, row_title: Any) -> Table:
    columns = [Term("{} Clusters", count) for count in counts]
    return Table(Term("Cluster Membership"), labels, names, columns, row_title=row_title)


report_items.register(HClust, cluster_items)


@account.register
def tree_account(tree: HClust, k: Counts | None = None) -> Account:
    linkage, distance = terms("Linkage", "Distance")
    caption = [] if tree.method == "NA" else [Term("{}: {}.", linkage, linkage_name(tree.method))]
    measure = distance_name(tree.dist_method)
    caption += [Term("{}: {}.", distance, measure)] if measure else []
    tables: list[Item] = [schedule_table(tree, tree.height, caption)]
    n, cluster = len(tree.order), None
    if k is not None:
        counts = cluster_counts(k, n)
        labels = cut_labels(tree, counts).T
        cluster = pd.Series(labels[:, 0], tree.index) if len(counts) == 1 else None
        if n <= MOST_CASES:
            tables.append(membership_table(axis_labels(tree.index), counts, labels, Term("Case")))
        else:
            tables.append(too_long(Term("Cluster Membership"), n))
    method = Term(
        "The cases were joined by agglomerative hierarchical clustering with {}.",
        linkage_name(tree.method),
    )
    return Account(
        cluster,
        [method],
        n=n,
        distance=tree.dist_method,
        chosen=AS_GIVEN,
        recognises=partial(_has_first_merges, tree),
        picture=dendrogram_figure(tree, None if cluster is None else int(cluster.max())),
        tables=tables,
        results=[Term("The tree was not cut into one set of clusters.")] if cluster is None else [],
    )


def _has_first_merges(tree: HClust, x: Floats, labels: Ints) -> bool:
    """Under every usual linkage, two single cases merge at the distance between them."""
    steps = (tree.merge < 0).all(axis=1)
    first, second = (-tree.merge[steps] - 1).T
    gaps = np.linalg.norm(x[first] - x[second], 1 if tree.dist_method == "manhattan" else 2, axis=1)
    return bool(np.allclose(gaps, tree.height[steps]))
