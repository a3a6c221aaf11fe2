"""R's text for a dendrogram, the outline that `str` gives of it, and its report."""

from dataclasses import replace
from typing import Any

from statclust._clustering.document import Account, account, cluster_items
from statclust._core.generics import report_items
from statclust._core.types import Counts
from statclust._rformat import PrintOptions, label_text, number_text, r_lines
from statclust.base import StrOptions, str_lines
from statclust.hierarchy._dendrogram.editing import WEIGHT_NAME, DendrogramCut
from statclust.hierarchy._dendrogram.nodes import Nodes
from statclust.hierarchy._dendrogram.result import Dendrogram
from statclust.hierarchy._hclust.views import tree_account
from statclust.reporting import Item, Table, Term


@r_lines.register
def _lines(x: Dendrogram, options: PrintOptions) -> list[str]:
    what = f"leaf '{x.label}'" if x.leaf else f"with 2 branches and {x.members} members total"
    return [f"'dendrogram' {what}, at height {number_text(x.height, options.digits)} "]


@r_lines.register
def _cut_lines(x: DendrogramCut, options: PrintOptions) -> list[str]:
    return r_lines({"upper": x.upper, "lower": x.lower}, options)


@str_lines.register
def _outline(x: Dendrogram, options: StrOptions) -> list[str]:
    nodes, digits = x._nodes, options.digits_d
    deepest = len(nodes) if options.max_level is None else options.max_level
    is_last = (nodes.parents + 1 != range(len(nodes))).tolist()
    lines: list[str] = []
    # For each level down to the current node, what its own branches are indented by.
    indents: list[str] = []
    for node, depth in enumerate(nodes.depths().tolist()):
        if depth > deepest:
            continue
        del indents[depth:]
        stem = "".join(indents) + ("`" if is_last[node] else "|") if depth else ""
        indents.append("  " if not depth else "   " if is_last[node] else "|  ")
        if nodes.members[node] == 1:
            lines.append(f"{stem}--leaf {_leaf_text(nodes, node, digits)}")
            continue
        height = number_text(nodes.heights[node], digits)
        fork = f"[dendrogram w/ 2 branches and {nodes.members[node]} members at h = {height}]"
        lines.append(f"{stem}--{fork}{' ..' if depth == deepest else ''}")
    return lines


def _leaf_text(nodes: Nodes, node: int, digits: int) -> str:
    def shown(value: Any) -> str:
        return number_text(value, digits) if isinstance(value, float) else label_text(value)

    own = {"midpoint": nodes.midpoints[node]} if nodes.widths[node] > 1 else {}
    own |= {name: x[node] for name, x in nodes.extras.items() if x[node] is not None}
    if (name := own.pop(WEIGHT_NAME, None)) is not None and list(own) == ["value"]:
        own = {f"value.{name}": own["value"]}
    label, height = nodes.labels[node], nodes.heights[node]
    text = f'"{label}" ' if isinstance(label, str) else f"{label} "
    attributes = ", ".join(f"{name} = {shown(value)}" for name, value in own.items())
    if not (height or own):
        return text
    return f"{text}({f'h= {shown(height)}' if height else ''} {attributes} )"


report_items.register(Dendrogram, cluster_items)


@account.register
def _account(x: Dendrogram, k: Counts | None = None) -> Account:
    told = tree_account(replace(x.tree, dist_method=None), k)
    return replace(told, method=[Term("The cases were joined by hierarchical clustering.")])


@report_items.register
def _cut_items(x: DendrogramCut) -> list[Item]:
    rows = [[branch.members, branch.height] for branch in x.lower]
    names = [str(number) for number in range(1, len(rows) + 1)]
    columns = [Term("N"), Term("Height")]
    return [
        Table(Term("Branches"), rows, names, columns, row_title=Term("Branch"), decimals=[0, 3])
    ]
