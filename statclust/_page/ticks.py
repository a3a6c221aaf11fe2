"""Axes that draw all their ticks with one, as with a stamp.

Matplotlib makes five artists for each tick, and moves and measures them a dozen times for one
picture. Here they are made only if someone asks for them, and from then on Matplotlib draws them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.axis import Axis, Tick, XAxis, YAxis
from matplotlib.text import Text
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Bbox

_SLACK = 1e-10
_Marks = tuple[Any, list[str]]


def with_own_set(parent: Any) -> Any:
    """For a subclass. Without it, Matplotlib spends milliseconds on the docstring of ``set``."""
    return wraps(parent.set, updated=())(lambda self, **settings: parent.set(self, **settings))


class _StampedAxis(Axis):
    set = with_own_set(Axis)
    #: 0 for x and 1 for y.
    along: int
    sides: tuple[str, str]
    _is_label_placed = _is_styling = False
    _measured: Any = None
    #: How many ticks a plain axis would have made by now.
    _owed = 0

    @property
    def majorTicks(self) -> list[Tick]:
        if self._owed > 1 and not self._is_styling:
            self.get_major_ticks(self._owed)
        return self.made_ticks()

    @majorTicks.setter
    def majorTicks(self, ticks: list[Tick]) -> None:
        vars(self)["majorTicks"] = ticks

    @majorTicks.deleter
    def majorTicks(self) -> None:
        vars(self).pop("majorTicks", None)
        self._owed = 0

    def made_ticks(self) -> list[Tick]:
        ticks: list[Tick] | None = vars(self).get("majorTicks")
        return super().majorTicks if ticks is None else ticks

    def reset_ticks(self) -> None:
        if getattr(self.axes, "_is_being_made", False):
            self.majorTicks, self.minorTicks = [], []
        else:
            super().reset_ticks()

    def get_major_ticks(self, numticks: int | None = None) -> list[Tick]:
        if numticks == 0:
            return []
        numticks = len(self.get_majorticklocs()) if numticks is None else numticks
        count, wanted = len(self.made_ticks()), max(numticks, self._owed)
        if self._is_styling and count == 1:
            self._owed = wanted
            return self.made_ticks()[:1]
        self._owed = 0
        ticks = super().get_major_ticks(wanted)
        # Matplotlib gives new ticks the rest of the first one's style.
        for tick in ticks[count:]:
            for new, model in ((tick.label1, ticks[0].label1), (tick.label2, ticks[0].label2)):
                new.set_position(model.get_position())
                new.set_parse_math(model.get_parse_math())
                new.set_rotation_mode(model.get_rotation_mode())
                if (frame := model.get_bbox_patch()) is not None:
                    new.set_bbox({"boxstyle": frame.get_boxstyle()})
                    new.get_bbox_patch().update_from(frame)  # type: ignore[union-attr]
        if len(ticks) > count == 1:
            # This puts them in their places.
            self.get_majorticklabels()
        return ticks[:numticks]

    def set_tick_params(self, *args: Any, **options: Any) -> None:
        with self._styling():
            super().set_tick_params(*args, **options)

    def get_ticks_position(self) -> Any:
        with self._styling():
            return super().get_ticks_position()  # type: ignore[misc]

    def set_ticks(self, ticks: Any, labels: Any = None, **options: Any) -> Any:
        if options.get("minor"):
            return super().set_ticks(ticks, labels, **options)
        with self._styling():
            super().set_ticks(ticks, labels, **options)
        return _TicksOnDemand(self)

    @contextmanager
    def _styling(self) -> Iterator[None]:
        """Meanwhile, one tick stands for all."""
        before, self._is_styling = self._is_styling, True
        try:
            yield
        finally:
            self._is_styling = before

    def set_label_coords(self, *args: Any, **options: Any) -> None:
        self._is_label_placed = True
        super().set_label_coords(*args, **options)

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        if (marks := self._marks()) is None:
            self._clip_grid([*self.majorTicks, *self.minorTicks])
            super().draw(renderer)
            return
        renderer.open_group("matplotlib.axis", gid=self.get_gid())
        if self.label.get_text() or len(marks[0]):
            self._lay_out(marks, renderer)
        places, texts = marks
        if len(places) and (tick := self.made_ticks()[0]).get_visible():
            self._clip_grid([tick])
            for place in places if tick.gridline.get_visible() else ():
                tick.update_position(place)
                tick.gridline.draw(renderer)
            for end, line in enumerate((tick.tick1line, tick.tick2line)):
                if line.get_visible() and line.get_markersize():
                    before = line.get_data()
                    line.set_data(*self._points(places, end).T)
                    line.draw(renderer)
                    line.set_data(*before)
            for label in (tick.label1, tick.label2):
                for place, text in zip(places, texts, strict=True) if label.get_visible() else ():
                    self._write(label, place, text).draw(renderer)
        self.label.draw(renderer)
        renderer.close_group("matplotlib.axis")
        self.stale = False

    def _clip_grid(self, ticks: list[Tick]) -> None:
        for tick in ticks:
            if tick.gridline.get_clip_box() is None:
                tick.gridline.set_clip_box(self.axes.bbox)

    def get_tightbbox(self, renderer: Any = None, *, for_layout_only: bool = False) -> Any:
        """With the tick marks, which Matplotlib leaves to the spines."""
        if not self.get_visible() or (for_layout_only and not self.get_in_layout()):
            return None
        spines = [self.axes.spines[side] for side in self.sides]
        has_lines = [spine.get_visible() and self.axes.get_frame_on() for spine in spines]
        if (marks := self._marks()) is None:
            whole = super().get_tightbbox(renderer, for_layout_only=for_layout_only)
            boxes: list[Any] = [] if whole is None else [whole.extents]
            lines = [spine.get_window_extent(renderer).extents for spine in spines]
        else:
            boxes, lines = self._lay_out(marks, renderer)
            if self.label.get_visible() and self.label.get_text():
                boxes.append(box := np.array(self.label.get_window_extent(renderer).extents))
                if for_layout_only:
                    # No margin can make room for a title that is longer than its axis.
                    box[self.along :: 2] = box[self.along :: 2].mean() + np.array([-0.5, 0.5])
        boxes += [line for line, is_seen in zip(lines, has_lines, strict=True) if is_seen]
        return Bbox(_around(np.array(boxes)).reshape(2, 2)) if boxes else None

    def _marks(self) -> _Marks | None:
        """The places and texts in view, or None if the axis needs more than one tick can do."""
        if len(vars(self).get("majorTicks", ())) > 1 or self._is_label_placed:
            return None
        if not isinstance(self.get_minor_locator(), NullLocator):
            return None
        places, formatter = np.asarray(self.get_majorticklocs()), self.get_major_formatter()
        if not len(places):
            return places, []
        tick, texts = self.made_ticks()[0], [""] * len(places)
        self._owed = max(self._owed, len(places))
        if any(text.get_visible() for text in (tick.label1, tick.label2, self.offsetText)):
            texts = formatter.format_ticks(places)  # type: ignore[arg-type]
            if formatter.get_offset():
                return None
        scaled = self.get_transform().transform(np.append(places, self.get_view_interval()))
        low, high = sorted(scaled[-2:])
        slack = _SLACK * (high - low)
        seen = np.flatnonzero((scaled[:-2] >= low - slack) & (scaled[:-2] <= high + slack))
        return places[seen], ["" if texts[i] is None else str(texts[i]) for i in seen]

    def _lay_out(self, marks: _Marks, renderer: Any) -> tuple[list[Any], list[Any]]:
        """Place the axis' title. Returns the boxes of the labels, and those of the two spines."""
        across, pixels = 1 - self.along, self.axes.figure.dpi / 72
        frame, boxes, lines = self.axes.bbox.extents, [], []
        for end, side in enumerate(self.sides):
            edge, spine, own = np.array(frame), self.axes.spines[side], []
            outer, outwards = across + 2 * end, 2 * end - 1
            edge[across::2] = frame[outer]
            if spine.get_position() != ("outward", 0):
                start = self._points(self.get_view_interval()[:1], end)
                edge[across::2] = spine.get_transform().transform(start)[0, across]
            if len(marks[0]):
                tick = self.made_ticks()[0]
                line, label = ((tick.tick1line, tick.label1), (tick.tick2line, tick.label2))[end]
                if line.get_visible():
                    edge[outer] += outwards * tick.get_tick_padding() * pixels
                if any(marks[1]) and label.get_visible() and label.get_in_layout():
                    own = [self._label_box(label, end, marks, renderer)]
            lines.append(edge)
            boxes += own
            if self.get_label_position() == side:
                reach = _around(np.array([edge, *own]))[outer] + outwards * self.labelpad * pixels
                (self.label.set_x, self.label.set_y)[across](reach)
        return boxes, lines

    def _label_box(self, label: Text, end: int, marks: _Marks, renderer: Any) -> Any:
        """Around all the labels of one side. Each text is measured once, wherever it then moves."""
        style = (
            *(end, type(renderer), self.axes.figure.dpi, hash(label.get_fontproperties())),
            *(label.get_rotation(), label.get_rotation_mode(), label.get_linespacing()),
            *(label.get_horizontalalignment(), label.get_verticalalignment()),
            *(label.get_parse_math(), label.get_usetex()),
        )
        if self._measured is None or len(self._measured) > 4:
            self._measured = {}
        known, (places, texts) = self._measured.setdefault(style, {}), marks
        points = self._points(places, label.get_position()[1 - self.along])
        anchors, boxes = np.tile(label.get_transform().transform(points), 2), []
        for place, text, anchor in zip(places, texts, anchors, strict=True):
            if text:
                if text not in known:
                    box = self._write(label, place, text).get_window_extent(renderer)
                    known[text] = box.extents - anchor
                boxes.append(known[text] + anchor)
        return _around(np.array(boxes))

    def _points(self, places: Any, across: float) -> Any:
        points = np.full((len(places), 2), float(across))
        points[:, self.along] = places
        return points

    def _write(self, label: Text, place: float, text: str) -> Text:
        (label.set_x, label.set_y)[self.along](place)
        label.set_text(text)
        return label

    def __getstate__(self) -> dict[str, Any]:
        """The hash of a font holds for one process."""
        return super().__getstate__() | {"_measured": None}  # type: ignore[operator]


class _XAxis(_StampedAxis, XAxis):
    along, sides = 0, ("bottom", "top")


class _YAxis(_StampedAxis, YAxis):
    along, sides = 1, ("left", "right")


class _TicksOnDemand(Sequence[Tick]):
    def __init__(self, axis: Axis) -> None:
        self.axis = axis

    def __len__(self) -> int:
        return len(self.axis.get_majorticklocs())

    def __getitem__(self, place: Any) -> Any:
        return self.axis.get_major_ticks()[place]


def _around(boxes: Any) -> Any:
    """Each row is a left, bottom, right and top."""
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def stamp_ticks(ax: Any) -> Any:
    # Matplotlib has no public way to choose the class of an axis.
    ax.xaxis.__class__, ax.yaxis.__class__ = _XAxis, _YAxis
    for side in (*_XAxis.sides, *_YAxis.sides):
        # To measure itself, a spine asks for every tick.
        ax.spines[side].set_in_layout(False)
    return ax


def model_ticks(axis: Axis) -> list[Tick]:
    """Those to style, for all to have the style."""
    return axis.made_ticks() if isinstance(axis, _StampedAxis) else axis.get_major_ticks()
