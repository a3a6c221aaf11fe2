"""Marks whose shape is fixed on the paper, and so is found as the figure is drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import allow_rasterization
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from statclust._core.frames import Floats
from statclust._page import with_own_set

_MOST_IN_ORDER, _BATCHES, _LEAST_STAMPED = 500, 20, 8


class Outline(Path):
    """A symbol or a word. Each drawing asks for its extent, which is slow to find from curves."""

    def get_extents(self, transform: Any = None, **unused: Any) -> Bbox:
        corners: Any = self.vertices
        if self.codes is not None:
            corners = corners[np.not_equal(self.codes, Path.CLOSEPOLY)]
        if not len(corners):
            return Bbox.null()
        corners = corners if transform is None else transform.transform(corners)
        return Bbox([corners.min(axis=0), corners.max(axis=0)])


class Symbols(PathCollection):
    """Matplotlib stamps symbols that are all alike, which is ten times faster than drawing each.

    Many symbols of a few styles are stamped here. They go in batches, so that later ones still
    cover earlier ones and no style hides another.
    """

    set = with_own_set(PathCollection)

    @allow_rasterization
    def draw(self, renderer: Any) -> None:
        is_picture = isinstance(renderer, RendererAgg) or self.get_rasterized()
        styles = self._styles() if is_picture and self.get_visible() else None
        if styles is None:
            super().draw(renderer)
            return
        paths, (faces, edges, areas, widths) = self.get_paths(), self._looks()
        places = self.get_offset_transform().transform(self.get_offsets())
        pen, as_they_are = renderer.new_gc(), IdentityTransform()
        pen.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        pen.set_snap(self.get_snap())
        pen.set_joinstyle("round")
        pen.set_capstyle("round")
        keys = np.arange(len(places)) * _BATCHES // len(places) * len(places) + styles
        order = np.argsort(keys, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            path, face, edge, area, width = (
                values[rows[0] % len(values)] for values in (paths, faces, edges, areas, widths)
            )
            pen.set_foreground(tuple(edge), isRGBA=True)
            pen.set_linewidth(width if edge[3] else 0)
            size = Affine2D().scale(area**0.5 * self.figure.dpi / 72)  # type: ignore[union-attr]
            renderer.draw_markers(pen, path, size, Path(places[rows]), as_they_are, tuple(face))
        pen.restore()
        self.stale = False

    def _looks(self) -> list[Any]:
        found = self.get_facecolor(), self.get_edgecolor(), self.get_sizes(), self.get_linewidth()
        return [np.asarray(values) for values in found]

    def _styles(self) -> Any:
        """A number for each symbol's style, or None if they are not for stamping here."""
        count, looks = len(self.get_offsets()), self._looks()  # type: ignore[arg-type]
        is_restyled = self.get_array() is not None or self.get_path_effects() or self.get_hatch()
        if count <= _MOST_IN_ORDER or is_restyled or self.get_clip_path() is not None:
            return None
        looks.append(pd.factorize(np.array(list(map(id, self.get_paths()))))[0])
        varied = [values for values in looks if len(values) != 1]
        if not varied or any(len(values) != count for values in varied):
            return None
        table = np.column_stack(varied)
        # No two different rows have the same sum of these multiples.
        styles, distinct = pd.factorize(table @ np.pi ** np.arange(table.shape[1]))
        return styles if len(distinct) * _BATCHES * _LEAST_STAMPED <= count else None


class PaperLines(LineCollection):
    """`segments`, given the collection, returns the corners of its lines in pixels."""

    set = with_own_set(LineCollection)

    def __init__(self, segments: Callable[["PaperLines"], Floats], **style: Any) -> None:
        super().__init__([], transform=IdentityTransform(), **style)
        self.segments = segments
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        self.set_segments(list(self.segments(self)))
        super().draw(renderer)


def _steps(lines: Any, starts: Floats, ends: Floats) -> tuple[Any, Any, Any]:
    """The two ends in pixels, and the unit step from one to the other, as complex numbers."""
    first, last = (lines.axes.transData.transform(points) @ [1, 1j] for points in (starts, ends))
    length = np.abs(last - first)
    return first, last, (last - first) / np.where(length > 1e-3, length, np.inf)


def _corners(points: Any) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def arrow_heads(starts: Floats, tips: Floats, inches: float, angle: float, lines: Any) -> Floats:
    _, tip, step = _steps(lines, starts, tips)
    back, turn = -step * inches * lines.figure.dpi, np.exp(1j * np.radians(angle))
    return _corners(np.column_stack([tip + back * turn, tip, tip + back / turn]))


def lines_between(points: Floats, gap: float, lines: Any) -> Floats:
    """Each stops `gap` points short of the two points that it joins."""
    first, last, step = _steps(lines, points[:-1], points[1:])
    gap *= lines.figure.dpi / 72
    ends = np.column_stack([first + gap * step, last - gap * step])
    return _corners(ends[np.abs(last - first) > 2 * gap])


def shading(box: Patch, density: float, angle: float, lines: Any) -> Floats:
    """Lines across a rectangle, `density` to the inch."""
    corners = box.get_window_extent().get_points()
    if lines.axes is not None and box.get_clip_on() and box.get_clip_box() is not None:
        corners = corners.clip(*lines.axes.bbox.get_points())
    low, high = corners.min(axis=0), corners.max(axis=0)
    along = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))]) + 1e-12
    across, gap = along[::-1] * (-1, 1), lines.figure.dpi / density
    reach = np.sort([low * across, high * across], axis=0).sum(axis=1) / gap
    if not np.isfinite(reach).all():
        return np.empty((0, 2, 2))
    through = gap * np.arange(np.ceil(reach[0]), reach[1])[:, None] * across
    # How far along each line it meets each side.
    meets = np.sort([(low - through) / along, (high - through) / along], axis=0)
    spans = np.column_stack([meets[0].max(axis=1), meets[1].min(axis=1)])
    return through[:, None] + spans[:, :, None] * along


class Key:
    """The mark before one entry of a legend, which is its own handler."""

    def __init__(self, artists: Callable[[float, float, Any], list[Any]]) -> None:
        self.artists = artists

    def legend_artist(self, legend: Any, handle: Any, fontsize: float, box: Any) -> Any:
        drawn = self.artists(box.width, box.height, box.get_transform())
        for artist in drawn:
            box.add_artist(artist)
        return drawn[0]
