"""The default plots of partitions: their sizes, or the cases in a plane with what a method adds."""

import inspect
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.membership import cases_frame, clusters_of
from statclust._clustering.partition import Partition, cluster_numbers
from statclust._clustering.result import Clustering
from statclust._core.alignment import refuse_reordered
from statclust._core.frames import Floats, is_dask, numeric_table, require_complete
from statclust._core.generics import plot
from statclust._core.table_parts import variable_names
from statclust._core.types import Axes, Data
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError
from statclust._rformat import display_width, is_default_axis, label_text, shortened
from statclust.graphics import (
    MOST_IN_LEGEND,
    add_legend,
    axes_or_new_page,
    cluster_titles,
    draw_points,
    point_size,
    set_titles,
    text_style,
    wrapped,
)
from statclust.reporting import Nameable, Say, Term

_MOST_DRAWN, _MOST_SHARES, _LONGEST_NAME = 50_000, 30, 28
# In the width of a Latin letter.
_LINE_AT_TICK, _CELLS_ACROSS = 14, 56


@dataclass(frozen=True)
class Plane:
    """The first two variables or, if there are more, the first two principal components."""

    origin: Floats
    axes: Floats
    names: list[str]

    @classmethod
    def of(cls, data: pd.DataFrame) -> "Plane":
        if (p := data.shape[1]) > 2:
            return cls.of_components(data)
        return cls(np.zeros(p), np.eye(p, 2), [*variable_names(data.columns), ""][:2])

    @classmethod
    def of_components(cls, data: pd.DataFrame) -> "Plane":
        x = data.to_numpy()
        origin = x.mean(axis=0)
        axes = np.linalg.svd(x[evenly(len(x))] - origin, full_matrices=False)[2][:2].T
        names: list[str] = [Term("PC{}", number) for number in (1, 2)]
        return cls(origin, np.pad(axes, ((0, 0), (0, 2 - axes.shape[1]))), names)

    @property
    def is_the_data(self) -> bool:
        return len(self.origin) == 2

    def __call__(self, x: Any) -> Floats:
        return (np.asarray(x, dtype=np.float64) - self.origin) @ self.axes


def evenly(n: int) -> Any:
    """The rows to draw. More would only cover each other."""
    if n <= _MOST_DRAWN:
        return slice(None)
    return np.random.default_rng(0).choice(n, _MOST_DRAWN, replace=False)


@plot.register(Partition)
def plot_partition(
    fit: Partition, data: Data | None = None, *, main: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the sizes of the clusters or, given the data, the cases marked by their cluster.

    Parameters
    ----------
    data : DataFrame or array, optional
        The cases that were clustered, in the same order. If the fit has centres, only their
        variables are used. Two variables are drawn as they are, and more on their first two
        principal components. By default the plot is a bar chart of the clusters' sizes, with a
        separate bar for any noise.
    main : str, optional
        The title. By default there is none.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    """
    clusters_of(fit)
    shown = None if data is None else _given_cases(fit, data)
    ax = axes_or_new_page(ax, 7, 5.5, "constrained")
    names = getattr(fit, "given_names", None)

    def say(text: Any) -> str:
        return names[text.number - 1] if names and isinstance(text, Nameable) else label_text(text)

    if shown is None:
        _draw_sizes(fit, ax, say)
    else:
        _draw_in_plane(fit, ax, say, shown)
    set_titles(ax, main, ax.get_xlabel(), ax.get_ylabel())
    return ax


@plot.register(Clustering)
def plot_clustering(
    x: Clustering, main: str | None = None, *, ax: Axes | None = None, **options: object
) -> Axes:
    """Draw the picture that suits the method: for most, the cases marked by their cluster.

    More than two variables are drawn on their first two principal components.

    Parameters
    ----------
    main : str, optional
        The title. By default it is the method's name.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure is made.
    **options : keywords
        Most methods take `data`, the coordinates at which to draw the cases. Without them, a fit
        that was made from distances draws the sizes of its clusters. A method that has several
        pictures takes `which`, as its own page says.
    """
    own = list(inspect.signature(draw.dispatch(type(x))).parameters)[3:]
    check_keywords("plot", options, ["main", "ax", *own], type(x))
    ax = axes_or_new_page(ax, 7, 5.5, "constrained")
    draw(x, ax, label_text, **options)
    set_titles(ax, x.method if main is None else main, ax.get_xlabel(), ax.get_ylabel())
    return ax


@singledispatch
def draw(fit: Any, ax: Axes, say: Say, data: Any = None) -> None:
    draw_cases(fit, ax, say, data)


@singledispatch
def overlay(fit: Any, ax: Axes, plane: Plane) -> None:
    """What the method has built, over its cases."""


def draw_cases(fit: Clustering, ax: Axes, say: Say, data: Any = None) -> None:
    if data is not None:
        _draw_in_plane(fit, ax, say, _given_cases(fit, data))
    elif fit.data is not None:
        overlay(fit, ax, _draw_in_plane(fit, ax, say, fit.data))
    else:
        _draw_sizes(fit, ax, say)


def _draw_sizes(fit: Partition, ax: Axes, say: Say) -> None:
    count = len(fit.size)
    ax.bar(np.arange(1, count + 1), fit.size, 0.7, fc="#D3D3D3", ec="k", lw=0.7)
    ax.locator_params(integer=True, min_n_ticks=1)
    ticks = _cluster_ticks(ax, count)
    # Lazy labels are those of k-means, which has no noise.
    if not is_dask(fit.cluster) and (noise := np.count_nonzero(cluster_numbers(fit.cluster) == 0)):
        place = count + 1 + max(0.5, count / 10)
        ax.bar(place, noise, max(0.7, count / 30), fc="white", ec="k", lw=0.7, hatch="//")
        ticks[place] = Term("Noise")
    _name_ticks(ax, ticks, say)
    set_titles(ax, None, say(Term("Cluster")), say(Term("N")))


def _cluster_ticks(ax: Axes, count: int) -> dict[float, str]:
    """Every cluster or, of many, those at the axis' own ticks."""
    numbers = range(1, count + 1) if count <= MOST_IN_LEGEND else ax.get_xticks()
    return {x: Nameable(int(x)) for x in numbers if 1 <= x <= count}


def _name_ticks(ax: Axes, ticks: dict[float, str], say: Say) -> None:
    """Names that are too long to stand side by side are slanted."""
    names = [wrapped(say(name), _LINE_AT_TICK) for name in ticks.values()]
    widest = max((display_width(line) for name in names for line in name.split("\n")), default=0)
    style = text_style(names)
    if widest > len("Noise") and widest * len(names) > _CELLS_ACROSS:
        names = [shortened(say(name), _LONGEST_NAME) for name in ticks.values()]
        style |= {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(list(ticks), names, **style)


def _draw_in_plane(fit: Partition, ax: Axes, say: Say, cases: pd.DataFrame) -> Plane:
    count, labels = len(fit.size), cluster_numbers(fit.cluster)
    labels = labels[labels >= 0]
    plane, rows = Plane.of(cases), evenly(len(labels))
    points = plane(cases.to_numpy()[rows])
    draw_points(ax, points, labels[rows], count, point_size(len(points)))
    add_legend(ax, labels, cluster_titles(count), Term("Cluster"), say=say)
    set_titles(ax, None, *map(say, plane.names))
    return plane


def _given_cases(fit: Partition, data: Any) -> pd.DataFrame:
    """The rows that have a cluster. The others may have missing values."""
    if is_dask(fit.cluster):
        raise StatclustError(
            "The cases of Dask data are too many to draw. Leave out data to draw the sizes, or "
            "draw a sample with clusplot(sample, fit.predict(sample))."
        )
    frame, labels = cases_frame(data, "plot()"), cluster_numbers(fit.cluster)
    if len(frame) != len(labels):
        raise StatclustError(f"data has {len(frame)} rows for {len(labels)} cases.")
    refuse_reordered(frame.index, pd.Series(fit.cluster).index, "data and the clusters")
    fitted = getattr(getattr(fit, "centers", None), "columns", None)
    if fitted is not None and not is_default_axis(fitted) and fitted.isin(frame.columns).all():
        frame = frame[fitted.unique()]
    table = require_complete(numeric_table(frame[labels >= 0], "data"), "plot()")
    return table.matrix(table.values)


def mark(ax: Axes, points: Floats, marker: str = "o", size: float = 6) -> None:
    """Hollow, so that the cases show through."""
    ax.plot(*points.T, marker, color="black", mfc="none", ms=size, mew=0.9, ls="none", zorder=4)


def item_name(item: Any) -> str:
    if not isinstance(item, tuple):
        return label_text(item)
    return " = ".join(map(label_text, item))


def draw_shares(ax: Axes, shares: pd.DataFrame, say: Say) -> None:
    """A cell for each cluster and category, for the categories that differ most."""
    spreads = np.nan_to_num((shares.max() - shares.min()).to_numpy())
    shown = shares.iloc[:, np.sort(np.argsort(-spreads, kind="stable")[:_MOST_SHARES])]
    names = [shortened(item_name(x), _LONGEST_NAME) for x in shown.columns]
    span = (0.5, len(shown) + 0.5, len(names) - 0.5, -0.5)
    image = ax.imshow(shown.T, "Blues", vmin=0, vmax=1, aspect="auto", extent=span)
    ax.set_yticks(range(len(names)), names, size=8, **text_style(names))
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    _name_ticks(ax, _cluster_ticks(ax, len(shown)), say)
    add_scale(ax, image, say(Term("Share of the Cluster")))
    set_titles(ax, None, say(Term("Cluster")), None)


def add_scale(ax: Axes, coloured: Any, title: str) -> None:
    ax.figure.colorbar(coloured, ax=ax, shrink=0.8).set_label(title, **text_style([title]))
