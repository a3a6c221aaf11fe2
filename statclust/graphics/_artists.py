"""Marks whose shape is fixed on the paper, and so is found as the figure is drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import allow_rasterization
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from statclust._core.frames import Floats
from statclust._page import with_own_set

# Stamping pays with so many symbols in all, and so many at a time.
_MOST_UNSTAMPED, _LEAST_STAMPED = 500, 8
# The last batch is the one that is seen best. Each before it is this much larger.
_LAST_BATCH, _GROWTH = 150, 1.3
_LEAST_PIECE, _MOST_PIECES = 500, 100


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
    #: A stamp stands on a whole pixel, but on a third of one in this direction, as letters must.
    finer = (0, 0)

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: Any) -> None:
        is_picture = isinstance(renderer, RendererAgg) or self.get_rasterized()
        if not (is_picture and self.get_visible() and self._stamp(renderer)):
            super().draw(renderer)

    def _stamp(self, renderer: Any) -> bool:
        """Whether they were for stamping here."""
        paths, count = self.get_paths(), np.shape(self.get_offsets())[0]
        is_restyled = self.get_array() is not None or self.get_path_effects() or self.get_hatch()
        if count <= _MOST_UNSTAMPED or is_restyled or self.get_clip_path() is not None:
            return False
        own = self.get_facecolor(), self.get_edgecolor(), self.get_sizes(), self.get_linewidth()
        looks = [*map(np.asarray, own), pd.factorize(np.array(list(map(id, paths))))[0]]
        if not all(map(len, looks)) or {len(values) for values in looks} - {1} != {count}:
            return False
        places = self.get_offset_transform().transform(self.get_offsets())
        thirds = np.round(2.99 * (places - np.floor(places + 0.5)) @ self.finer)
        table = np.column_stack([thirds, *(values for values in looks if len(values) > 1)])
        # No two different rows have the same sum of these multiples.
        keys = pd.factorize(table @ np.pi ** np.arange(table.shape[1]), use_na_sentinel=False)[0]
        if len(looks[0]) > 1 or len(looks[1]) > 1:
            earliness = np.log1p(np.arange(count)[::-1] * (_GROWTH - 1) / _LAST_BATCH)
            keys -= count * (earliness / np.log(_GROWTH)).astype(np.int64)
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order])) + 1
        if len(starts) * _LEAST_STAMPED > count:
            return False
        pen, unit = renderer.new_gc(), self.figure.dpi / 72
        pen.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        pen.set_antialiased(np.all(self.get_antialiased()))
        pen.set_snap(False)
        pen.set_joinstyle("round")
        pen.set_capstyle("round")
        # Agg stamps at the middle of a pixel. Letters are sharper from its corner.
        corner = np.multiply((-0.5, 0.5), any(self.finer))
        for rows in np.split(order, starts):
            face, edge, area, width, path = (x[rows[0] % len(x)] for x in (*looks[:4], paths))
            pen.set_foreground(tuple(edge), isRGBA=True)
            pen.set_linewidth(width if edge[3] else 0)
            shape = Affine2D(self.get_transform().get_matrix()).scale(unit * area**0.5)
            shape.translate(*np.multiply(self.finer, thirds[rows[0]] / 3) + corner)
            spots = Path(places[rows])
            renderer.draw_markers(pen, path, shape, spots, IdentityTransform(), tuple(face))
        pen.restore()
        self.stale = False
        return True


class LongLine(Line2D):
    """Drawn in pieces, since Agg takes five times as long over a line that often doubles back.

    Matplotlib's ``agg.path.chunksize`` would lose a point at each cut.
    """

    set = with_own_set(Line2D)

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: Any) -> None:
        x, y = map(np.asarray, self.get_data(orig=False))
        # The cuts would show in dashes, or where the colour is translucent.
        is_plain = not self.is_dashed() and to_rgba(self.get_color(), self.get_alpha())[3] == 1
        if len(x) < 4 * _LEAST_PIECE or not is_plain or not isinstance(renderer, RendererAgg):
            super().draw(renderer)
            return
        step, piece = max(_LEAST_PIECE, len(x) // _MOST_PIECES), Line2D([], [], figure=self.figure)
        piece.update_from(self)
        piece.set(antialiased=self.get_antialiased(), snap=bool(self.get_snap()))
        for start in range(0, len(x) - 1, step):
            piece.set_data(x[start : start + step + 1], y[start : start + step + 1])
            piece.draw(renderer)
        self.stale = False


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
