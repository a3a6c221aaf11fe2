"""HDBSCAN's text, summary and report, and the picture of its condensed tree."""

import math
from functools import partial

import numpy as np

from statclust._clustering.document import BY_ITSELF, Account, account
from statclust._core.arguments import finite_number, flag
from statclust._core.frames import Floats
from statclust._core.generics import plot, summary
from statclust._core.table_parts import distribution_table, numbered
from statclust._core.types import Axes, Colours
from statclust._rformat import PrintOptions, r_lines
from statclust.base import ComponentSummary
from statclust.density._hdbscan.condensed import CondensedTree
from statclust.density._hdbscan.fit import HDBSCAN
from statclust.density._view_parts import (
    cases_table,
    field_lines,
    parameters_line,
    parameters_table,
    size_lines,
    summary_with,
)
from statclust.graphics import (
    axes_or_new_page,
    colours,
    framed,
    free_standing_y_axis,
    place_labels,
    pretty_ticks,
    set_titles,
)
from statclust.reporting import Figure, Say, Term

_MOST_NUMBERED = 100


@r_lines.register
def _hdbscan_lines(fit: HDBSCAN, options: PrintOptions) -> list[str]:
    return [
        f"HDBSCAN clustering for {len(fit.cluster)} objects.",
        parameters_line(minPts=fit.min_pts),
        *size_lines(fit.cluster, options),
        *field_lines(fit, options),
    ]


@summary.register
def _summarise_hdbscan(fit: HDBSCAN) -> ComponentSummary:
    return summary_with(fit, hc=(len(fit.hc.r_components), "hclust", "list"))


@account.register
def _hdbscan_account(fit: HDBSCAN) -> Account:
    columns = {
        Term("Cluster"): fit.cluster,
        Term("Membership Probability"): fit.membership_prob,
        Term("Outlier Score"): fit.outlier_scores,
        Term("Core Distance"): fit.coredist,
    }
    tables = [
        parameters_table(
            fit.min_pts, [], cluster_selection_epsilon=fit.cluster_selection_epsilon or math.nan
        ),
        distribution_table(fit.cluster, fit.cluster_scores),
        cases_table(Term("Cluster Membership"), columns),
        Figure(Term("Condensed Tree"), partial(_draw_figure, fit)),
    ]
    method = Term(
        "The cases were clustered by their density at all radii (HDBSCAN), with minPts = {}.",
        fit.min_pts,
    )
    return Account(fit.cluster, [method], chosen=BY_ITSELF, tables=tables)


def _draw_figure(fit: HDBSCAN, ax: Axes, say: Say) -> None:
    plot_condensed_tree(fit, show_flat=True, main=None, ylab=say(Term("Distance")), ax=ax)


@plot.register(HDBSCAN)
def plot_condensed_tree(
    x: HDBSCAN,
    scale: float | str = "suggest",
    gradient: Colours = ("yellow", "red"),
    show_flat: bool = False,
    main: str | None = "HDBSCAN*",
    ylab: str | None = "eps value",
    ax: Axes | None = None,
) -> Axes:
    """Draw the condensed tree, whose branches narrow as a shrinking radius loses cases.

    Parameters
    ----------
    scale : float or "suggest", default "suggest"
        The number of cases that make a branch as wide as the space between two leaves, so a larger
        value makes the branches narrower. By default it is chosen to keep them apart.
    gradient : colour or list of colours, default ("yellow", "red")
        The colours of the branches, from the smallest to the largest.
    show_flat : bool, default False
        Whether to draw a box around each cluster. The boxes are numbered if there are at most 100.
    main : str or None, default "HDBSCAN*"
        The title.
    ylab : str or None, default "eps value"
        The label of the vertical axis, which shows the radius.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    """
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.colors import LinearSegmentedColormap

    tree, n, show_flat = x.condensed, len(x.cluster), flag("show_flat", show_flat)
    inks = colours("gradient", list(gradient) if isinstance(gradient, tuple) else gradient)
    shades = LinearSegmentedColormap.from_list("gradient", inks * 2 if len(inks) == 1 else inks)
    across, splits = _branch_places(tree), tree.splits()
    if scale == "suggest":
        # The most crowded split then has more space than ink between its sides.
        sizes = tree.size
        crowding = [(sizes[a] + sizes[b]) / (across[b] - across[a]) for _, a, b in splits]
        scale = 1.2 * max(crowding, default=n)
    half_width = 0.5 / finite_number("scale", scale, above=0)
    # Far outliers would otherwise leave the page to the root.
    top = 1.1 * (tree.death[0] if tree.left[0] else tree.birth[0]) or 1.0
    outlines = [
        np.column_stack([place + half_width * np.r_[-held, held[::-1]], np.r_[radii, radii[::-1]]])
        for place, (held, radii) in zip(across, _branch_profiles(tree, top), strict=True)
    ]
    ax = axes_or_new_page(ax)
    ax.add_collection(PolyCollection(outlines, color=shades(tree.size / n), linewidths=0.5))
    links = [[(across[side], tree.death[parent]) for side in sides] for parent, *sides in splits]
    ax.add_collection(LineCollection(links, colors="black", linewidths=0.75))
    if show_flat:
        _box_clusters(
            ax, [outlines[branch] for branch in x.branches], (0.01 * across.max(), 0.008 * top)
        )
    ax.autoscale_view()
    ax.set(xticks=[], ylim=(-0.04 * top, top))
    free_standing_y_axis(ax, pretty_ticks(0, top))
    set_titles(ax, main, None, ylab)
    return ax


def _box_clusters(ax: Axes, outlines: list[Floats], margin: tuple[float, float]) -> None:
    from matplotlib.collections import PolyCollection

    boxes = []
    for outline in outlines:
        (left, low), (right, high) = outline.min(0) - margin, outline.max(0) + margin
        boxes.append([(left, low), (left, high), (right, high), (right, low)])
    if 0 < len(boxes) <= _MOST_NUMBERED:
        numbers, size = numbered(len(boxes)), 10 if len(boxes) <= 20 else 7
        place_labels(ax, np.mean(boxes, axis=1), numbers, size, centred=True, **framed())
    ax.add_collection(PolyCollection(boxes, facecolors="none", edgecolors="red", linewidths=0.75))


def _branch_places(tree: CondensedTree) -> Floats:
    """The leaves are at 1, 2 and so on, and each other branch is midway between its sides."""
    splits, n_leaves, places = tree.splits(), np.ones(len(tree.left)), np.ones(len(tree.left))
    for branch, left, right in reversed(splits):
        n_leaves[branch] = n_leaves[left] + n_leaves[right]
    for branch, left, right in splits:
        places[left], places[right] = places[branch], places[branch] + n_leaves[left]
    for branch, left, right in reversed(splits):
        places[branch] = (places[left] + places[right]) / 2
    return places


def _branch_profiles(tree: CondensedTree, top: float) -> list[tuple[Floats, Floats]]:
    """For each branch, the corners of a staircase: the cases that it holds, and the radius."""
    in_order = np.lexsort((-tree.case_radius, tree.case_branch))
    ends = np.cumsum(np.bincount(tree.case_branch, minlength=len(tree.left)))
    # The root holds every case at any larger radius. Without that, it often has no height.
    profiles, births = [], np.r_[max(tree.birth[0], top), tree.birth[1:]]
    for branch, leaving in enumerate(np.split(tree.case_radius[in_order], ends[:-1])):
        radii = np.maximum(np.r_[births[branch], leaving, 0], tree.death[branch])
        held = tree.size[branch] - np.arange(len(leaving) + 1.0)
        held, radii = np.repeat(held, 2), np.repeat(radii, 2)[1:-1]
        profiles.append((held[held > 0], radii[held > 0]))
    return profiles
