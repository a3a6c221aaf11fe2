"""Moving labels apart while a figure is drawn, which is when its size and limits are known.

textalloc finds the free places. Lengths are in points, and a box is left, bottom, right and top.
"""

import re
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation
from textalloc.non_overlapping_boxes import get_non_overlapping_boxes

from statclust._core.frames import Floats
from statclust._page import with_own_set
from statclust.graphics._many_texts import ManyTexts
from statclust.graphics._texts import MOST_ARTISTS

# The least space around a label, and the most between it and its mark without a line.
_MARGIN, _BESIDE = 1.0, 2.5
_DOT = 2.5
# A label that is level with its mark is the easiest to pair with it.
_SIDES = ["east", "west", "north", "south", "northeast", "northwest", "southeast", "southwest"]
# One that must leave its point has the shortest way up or down.
_UPRIGHT_FIRST = _SIDES[2:4] + _SIDES[:2] + _SIDES[4:]
# How far a label may go, and how many places it tries. Those in the eight directions come first.
_STRAIGHT, _NEAR, _FAR = (0, 0), (90, 400), (200, 1200)
# In those directions, textalloc goes up to so many times the least distance.
_RINGS = 9
# With more labels than this, a wider search is slow, and fills the picture with lines.
_MOST_SEARCHED = 100
_MOST_MARKS = 1000
# A larger marker is a centre or the like, which no label may cover.
_LARGEST_CASE = 8


class Group(NamedTuple):
    texts: list[Text]
    centred: bool
    dotted: bool


class LabelLayout(Artist):
    """Draws the lines that lead to an Axes' labels, having moved the labels, which come later."""

    set = with_own_set(Artist)
    zorder = 3.5

    def __init__(self) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.groups: list[Group] = []
        self.leaders = LineCollection([], linewidths=0.55)
        # A line of no length with round ends is a dot.
        self.dots = LineCollection([], linewidths=_DOT, capstyle="round")
        # Saving draws a figure twice.
        self._last: dict[int, tuple[bytes, Floats]] = {}

    @classmethod
    def of(cls, ax: Axes) -> "LabelLayout":
        found = next((x for x in ax.artists if isinstance(x, cls)), None)
        if found is None:
            ax.add_artist(found := cls())
            found.leaders.set_figure(ax.figure)
            found.dots.set_figure(ax.figure)
        return found

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        unit = ax.figure.dpi / 72
        # A user may have removed some.
        groups = [x._replace(texts=[t for t in x.texts if t.axes is ax]) for x in self.groups]
        groups.sort(key=lambda group: len(group.texts))
        anchors = [_anchors(ax, group.texts) / unit for group in groups]
        own = {text for group in groups for text in group.texts}
        # To ask our Axes for their texts would untie the bundles.
        others = [text for text in Axes.texts.__get__(ax) if text not in own and text.get_text()]
        marks = _marks(ax, unit)
        spots = [
            _around(points, _DOT) for x, points in zip(groups, anchors, strict=True) if x.dotted
        ]
        many = [x.boxes(renderer) / unit for x in ax.artists if isinstance(x, ManyTexts)]
        cases = np.vstack([marks, *spots, *many, _boxes(others, renderer) / unit])
        large = marks[marks[:, 2] - marks[:, 0] > _LARGEST_CASE]
        taken = np.vstack([large, _boxes([ax.get_legend()], renderer) / unit])
        view, lines, dots = Bbox(ax.bbox.get_points() / unit), [], []
        for number, (group, points) in enumerate(zip(groups, anchors, strict=True)):
            sizes = _sizes(group.texts, renderer, unit)
            radii = _radii(points, np.vstack([marks, *spots]))
            scene = (points, radii, sizes, cases, taken, view.extents)
            key = np.concatenate(scene, axis=None).tobytes()
            if number not in self._last or self._last[number][0] != key:
                self._last[number] = key, _arranged(*scene[:-1], view, group.centred)
            found = self._last[number][1]
            for text, point, radius, box in zip(group.texts, points, radii, found, strict=True):
                _move(text, (box[:2] + box[2:]) / 2 - point)
                step = point.clip(box[:2], box[2:]) - point
                if (length := np.hypot(*step)) > radius + _BESIDE:
                    lines.append(([point + step * radius / length, point + step], text.get_color()))
                if group.dotted and length != 0 and view.contains(*point):
                    dots.append(([point, point + 0.01], text.get_color()))
            taken = np.vstack([taken, found[~np.isnan(found[:, 0])]])
        for collection, drawn in ((self.leaders, lines), (self.dots, dots)):
            collection.set_segments([ends for ends, _ in drawn])
            collection.set(color=[ink for _, ink in drawn], transform=Affine2D().scale(unit))
            collection.draw(renderer)


def _anchors(ax: Axes, texts: list[Text]) -> Floats:
    return ax.transData.transform(np.reshape([x.get_unitless_position() for x in texts], (-1, 2)))


def _boxes(artists: list[Any], renderer: Any) -> Floats:
    shown = [x for x in artists if x is not None and x.get_visible()]
    return np.reshape([x.get_window_extent(renderer).extents for x in shown], (-1, 4))


def _move(text: Any, step: Floats) -> None:
    """Its position stays that of its point. A `step` of NaN hides it."""
    text.set_visible(not np.isnan(step).any())
    across, up = np.nan_to_num(step) / 72
    text.set_transform(
        text.axes.transData + ScaledTranslation(across, up, text.figure.dpi_scale_trans)
    )


def _sizes(texts: list[Text], renderer: Any, unit: float) -> Floats:
    """Of very many labels, those that differ only in their digits are measured once."""
    known: dict[Any, Floats] = {}
    found = []
    for text in texts:
        key: Any = text
        if len(texts) > MOST_ARTISTS:
            key = re.sub("[0-9]", "0", text.get_text()), hash(text.get_fontproperties())
        if key not in known:
            known[key] = _size(text, renderer, unit)
        found.append(known[key])
    return np.reshape(found, (-1, 2))


def _size(text: Text, renderer: Any, unit: float) -> Floats:
    text.set_visible(True)
    frame = text.get_bbox_patch()
    pad = 0 if frame is None else getattr(frame.get_boxstyle(), "pad", 0)
    # Two labels in a row must not read as one.
    padding = np.array([2 * pad + 0.25, 2 * pad]) * float(text.get_fontsize())
    return np.array(text.get_window_extent(renderer).size) / unit + padding


def _marks(ax: Axes, unit: float) -> Floats:
    """The boxes of all the markers. Of very many, one stands for those that it nearly covers."""
    found = [np.empty((0, 3))]
    for line in ax.lines:
        if line.get_marker() not in ("None", "none", "", " "):
            places = line.get_transform().transform(line.get_xydata()) / unit
            # A diamond is a square on its corner.
            width = line.get_markersize() * (2**0.5 if line.get_marker() == "D" else 1)
            found.append(np.column_stack([places, np.full(len(places), width)]))
    for dots in ax.collections:
        if isinstance(dots, PathCollection) and len(dots.get_paths()):
            places = dots.get_offset_transform().transform(dots.get_offsets()) / unit
            widths = dots.get_paths()[0].get_extents().width * np.sqrt(dots.get_sizes())
            found.append(np.column_stack([places, np.resize(widths, len(places))]))
    marks = np.vstack(found)
    marks = marks[np.isfinite(marks).all(axis=1)]
    if len(marks) > _MOST_MARKS:
        marks = marks[np.argsort(-marks[:, 2], kind="stable")]
        cells = (marks[:, :2] // 6) @ [1, 1j]
        marks = marks[np.unique(cells, return_index=True)[1]]
    return _around(marks[:, :2], marks[:, 2:])


def _around(centres: Floats, sizes: Floats | float) -> Floats:
    return np.hstack([centres - sizes / 2, centres + sizes / 2])


def _radii(points: Floats, marks: Floats) -> Floats:
    """Half the width of the largest marker at each point."""
    centres, halves = (marks[:, :2] + marks[:, 2:]) / 2, (marks[:, 2] - marks[:, 0]) / 2
    across, up = (np.abs(points[:, [j]] - centres[:, j]) < 0.5 for j in (0, 1))
    is_there = across & up
    return np.where(is_there, halves, 0).max(axis=1, initial=0)


def _arranged(
    points: Floats,
    radii: Floats,
    sizes: Floats,
    cases: Floats,
    taken: Floats,
    view: Bbox,
    centred: bool,
) -> Floats:
    """Each label's box, which is NaN if it has no room or its point is out of view."""
    found, own = np.full((len(points), 4), np.nan), _around(points, 2 * radii[:, None])
    low, high = view.get_points()
    is_seen = ((points >= low - 0.01) & (points <= high + 0.01)).all(axis=1)
    for row, box in enumerate(_around(points, sizes)) if centred else ():
        is_its_dot = np.isclose(cases, _around(points[[row]], _DOT)).all(axis=1)
        rivals = np.vstack([cases[~is_its_dot], taken, found])
        meets = (rivals[:, :2] < box[2:] + _MARGIN) & (rivals[:, 2:] > box[:2] - _MARGIN)
        if view.contains(*box[:2]) and view.contains(*box[2:]) and not meets.all(axis=1).any():
            found[row] = box
    tries = [(_STRAIGHT, cases, False)]
    if len(points) <= _MOST_SEARCHED:
        # At first no line may cross a label. In the end, a label may cover some of a cloud.
        search = _FAR if len(cases) <= 2 * _MOST_SEARCHED else _NEAR
        tries = [(_NEAR, cases, True), (search, cases, False)]
        tries += [(_NEAR, own, False), (_FAR, own, False)]
    # The most crowded points have the least choice, so they choose first.
    crowding = (np.abs(points[:, None] - points) < sizes[:, None] + 10).all(axis=2).sum(axis=1)
    order = np.argsort(-crowding, kind="stable")
    for (reach, count), avoided, minds_lines in tries:
        rows = order[(is_seen & np.isnan(found[:, 0]))[order]]
        # Every place is tried against every box, so labels that can go alone meet only the near.
        for batch in [rows] if minds_lines and len(rows) else rows[:, None]:
            boxes = np.vstack([avoided, own, taken, found])
            span = sizes[batch] + reach + _RINGS * (radii[batch, None] + 2 * _MARGIN)
            left, bottom = (points[batch] - span).min(axis=0)
            right, top = (points[batch] + span).max(axis=0)
            is_near = (boxes[:, 0] < right) & (boxes[:, 2] > left)
            is_near &= (boxes[:, 1] < top) & (boxes[:, 3] > bottom)
            placed, _ = get_non_overlapping_boxes(
                [(*points[row].tolist(), *sizes[row].tolist(), "") for row in batch],
                xlims=view.intervalx,
                ylims=view.intervaly,
                aspect_ratio=view.width / view.height,
                margin=_MARGIN / view.width,
                min_distance=1.5 * _MARGIN / view.width,
                max_distance=reach / view.width,
                verbose=False,
                nbr_candidates=count,
                draw_all=False,
                scatter_xy=None,
                lines_xyxy=None,
                scatter_sizes=None,
                scatter_plot_bbs=np.asfortranarray(boxes[is_near]),
                text_scatter_sizes=radii[batch].tolist(),
                direction=_UPRIGHT_FIRST if centred else _SIDES,
                draw_lines=minds_lines,
                avoid_label_lines_overlap=minds_lines,
                avoid_crossing_label_lines=False,
                priority_strategy=None,
            )
            for left, bottom, width, height, _, place in placed:
                found[batch[place]] = left, bottom, left + width, bottom + height
    return found
