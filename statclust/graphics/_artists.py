"""Marks whose shape is fixed on the paper, and so is found as the figure is drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform

from statclust._core.frames import Floats
from statclust._page import with_own_set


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
