"""The map of the cases in a plane, which opens the report of a clustering that has no tree."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import statclust
from statclust._clustering.cases import sampled_rows
from statclust._clustering.document.evidence import Evidence, coordinates_of
from statclust._clustering.plots import Plane
from statclust._core.codes import as_codes, is_rating
from statclust._core.frames import Floats, Ints, is_numeric
from statclust._core.table_parts import variable_names
from statclust._core.types import Axes
from statclust._errors import StatclustWarning
from statclust._rformat import axis_labels, is_default_axis
from statclust.distance import Dist
from statclust.graphics import cluster_titles, draw_clusters, set_titles
from statclust.reporting import Figure, Item, Note, Say, Term

# More points would only cover each other, and scaling distances takes the cube of their number.
_MOST_POINTS, _MOST_SCALED, _MOST_NAMED = 3000, 600, 30
_MOST_CATEGORIES, _MOST_OUTLINED = 50, 8


def cluster_map(found: Evidence) -> list[Item]:
    """Nothing, if there are neither cases nor distances to draw."""
    space = found.active if found.space is None else found.space
    if space is None or found.labels is None or found.n < 3:
        return []
    rows = np.flatnonzero(found.labels >= 0)
    rows = rows[sampled_rows(found.n, _MOST_SCALED if isinstance(space, Dist) else _MOST_POINTS, 1)]
    is_named = found.n <= _MOST_NAMED and not is_default_axis(space.index)
    names = axis_labels(space.index[rows]) if is_named else None
    shown: pd.DataFrame | Dist
    if isinstance(space, Dist):
        shown, mentions = space.among(np.isin(np.arange(space.size), rows)), []
        if not np.isfinite(shown.values).all() or not shown.values.any():
            return []
    else:
        shown = _numbers(space.iloc[rows], is_as_clustered=found.space is not None)
        if not shown.size:
            return []
        mentions = variable_names(shown.columns) if shown.shape[1] <= 2 else []
    draw = partial(_draw, shown, found.labels[rows], len(found.sizes), names)
    figure = Figure(Term("Map of the Clusters"), draw, (6.4, 4.2), mentions)
    if len(rows) == found.n:
        return [figure]
    return [figure, Note(Term("The map shows a random sample of {:,} cases.", len(rows)))]


def _numbers(cases: pd.DataFrame, is_as_clustered: bool) -> pd.DataFrame:
    """A missing value is drawn at its variable's mean."""
    if is_as_clustered and (cases.dtypes == np.float64).all() and np.isfinite(cases).all(axis=None):
        return cases
    x = cases.apply(lambda column: as_codes(column) if is_rating(column) else column)
    x = x.loc[:, [is_numeric(each) or each.nunique() <= _MOST_CATEGORIES for _, each in x.items()]]
    if not all(is_numeric(column) for _, column in x.items()):
        # The last columns keep a few indicators from being drawn as if they were variables.
        x = coordinates_of(x).assign(first=0, second=0)
    elif not is_as_clustered and x.shape[1] > 2:
        x = x.astype(float) / x.astype(float).std()
    x = x.astype(float).replace([np.inf, -np.inf], np.nan)
    return x.fillna(x.mean()).fillna(0)


def _plane(shown: pd.DataFrame | Dist, labels: Ints) -> tuple[Floats, list[Any]]:
    if isinstance(shown, Dist):
        # Distances that lie on a line have no second coordinate, of which cmdscale warns.
        with warnings.catch_warnings(action="ignore", category=StatclustWarning):
            points = np.asarray(statclust.cmdscale(shown, 2))
        titles = [Term("Principal coordinate {}", j) for j in (1, 2)]
        return np.pad(points, ((0, 0), (0, 2 - points.shape[1]))), titles
    if shown.shape[1] == 1:
        points = np.column_stack([shown, labels])
        return points, [*variable_names(shown.columns), Term("Cluster")]
    plane = Plane.of(shown)
    points = plane(shown)
    if plane.is_the_data:
        return points, plane.names
    shares = 100 * points.var(axis=0) / (shown.var(ddof=0).sum() or 1)
    return points, [
        Term("Principal component {} ({:.1f}%)", j, share) for j, share in enumerate(shares, 1)
    ]


def _draw(
    shown: pd.DataFrame | Dist, labels: Ints, k: int, names: list[str] | None, ax: Axes, say: Say
) -> None:
    points, axes = _plane(shown, labels)
    # An outline would hide the shape of a cluster that was found by its density.
    hulls = k <= _MOST_OUTLINED and bool(labels.all())
    draw_clusters(ax, points, labels, names, hulls, titles=cluster_titles(k), say=say)
    set_titles(ax, None, *map(say, axes))
