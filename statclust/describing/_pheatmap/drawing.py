"""The layout of a `pheatmap`. Its sizes, in points, are those of the tables that R builds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from statclust._core.frames import Floats, Ints
from statclust._core.types import Axes
from statclust._rformat import shortened
from statclust.describing._heat_parts import Labels, Side, draw_cells, draw_tree
from statclust.describing._pheatmap.annotations import Track
from statclust.graphics import Sheet, Stretch, longest_text, size_in_points, text_style, write_each
from statclust.hierarchy import Dendrogram

_GAP, _TRACK_GAP, _TREE_GAP, _AFTER_LABELS, _EDGE = 4, 2, 5, 10, 2
_BAR_WIDTH, _BAR_HEIGHT = 10, 150
_SMALLEST_BORDERED = 3
_LONGEST_LABEL = 60
_PAGE = 7 * 72
#: How a column's label lies at each angle.
_ANCHORS = {
    270: ("left", "center"),
    90: ("right", "center"),
    0: ("center", "top"),
    45: ("right", "top"),
    315: ("left", "top"),
}


@dataclass(frozen=True)
class Margin:
    """All that belongs to the rows, or to the columns."""

    order: Ints
    tree: Dendrogram | None
    tree_points: float
    gaps: Sequence[int]
    #: In the table's order. Empty if they are not shown.
    names: Sequence[str]
    name_points: float | None
    tracks: Sequence[Track]
    names_tracks: bool
    cell_points: float | None

    @property
    def track_names(self) -> list[str]:
        return [track.name for track in self.tracks] if self.names_tracks else []

    def before(self, fontsize: float) -> dict[str, Any]:
        parts: dict[str, Any] = {"edge": _EDGE}
        if self.tree is not None and self.tree_points:
            parts |= {"tree": self.tree_points, "after tree": _TREE_GAP / 2}
        if self.tracks:
            length = len(self.tracks) * (fontsize + _TRACK_GAP) - _TRACK_GAP
            parts |= {"tracks": length, "after tracks": 2 * _TRACK_GAP}
        return parts

    def length(self) -> float | Stretch:
        if self.cell_points is None:
            return Stretch()
        return self.cell_points * len(self.order) + _GAP * len(self.gaps)

    def labels(self, fontsize: float, room: float) -> Labels:
        length = room if self.cell_points is None else self.cell_points * len(self.order)
        names = [self.names[place] for place in self.order] if self.names else []
        return Labels(names, self.name_points, fontsize, length, _LONGEST_LABEL)

    def side(self, length: float, is_reversed: bool) -> tuple[Side, float]:
        """Also the size of a cell."""
        cell = max(length - _GAP * len(self.gaps), length / 2) / len(self.order)
        return Side(len(self.order), self.gaps, _GAP / cell, is_reversed), cell


@dataclass(frozen=True)
class ColourBar:
    breaks: Floats
    inks: Floats
    ticks: Floats
    texts: Sequence[str]


@dataclass(frozen=True)
class Picture:
    #: Each cell's place in `inks`, in the table's order.
    codes: Ints
    inks: Floats
    rows: Margin
    columns: Margin
    bar: ColourBar | None
    shows_keys: bool
    numbers: Any
    number_style: dict[str, Any]
    border: Any
    main: str | None
    fontsize: float
    angle: int

    def page_inches(self) -> tuple[float, float]:
        """R's page, except along a side whose cells have a fixed size."""
        across, down, _, _ = self._layout(_PAGE, _PAGE)
        width, height = (
            _PAGE if isinstance(parts["map"], Stretch) else sum(parts.values()) + 8
            for parts in (across, down)
        )
        return width / 72, height / 72

    def _keys(self, height: float) -> list[list[Track]]:
        """The legends of the annotations, in as many columns as they need."""
        tracks = [*self.rows.tracks, *self.columns.tracks][::-1] if self.shows_keys else []
        most = max(int(height / (1.1 * self.fontsize)) - 2, 4)
        columns: list[list[Track]] = []
        for track in {(x.name, x.key): x for x in tracks if x.key}.values():
            for start in range(0, len(track.key), most):
                part = Track(track.name, track.inks, track.key[start : start + most])
                if not columns or sum(len(x.key) + 2.3 for x in [*columns[-1], part]) > most + 2.3:
                    columns.append([])
                columns[-1].append(part)
        return columns

    def _key_width(self, column: list[Track]) -> float:
        texts = [shortened(text, _LONGEST_LABEL) for track in column for text, _ in track.key]
        titles = longest_text([track.name for track in column], self.fontsize, "bold")
        return max(titles, 1.3 * self.fontsize + longest_text(texts, self.fontsize)) + self.fontsize

    def _layout(self, width: float, height: float) -> tuple[Any, Any, Labels, Labels]:
        size, rows, columns = self.fontsize, self.rows, self.columns
        lines = str(self.main).count("\n") + 1 if self.main else 0
        down = {"title": 1.6 * size * lines + (8 if lines else 0), **columns.before(size)}
        across, room = rows.before(size), height - sum(down.values())
        row_labels = rows.labels(size, 0.88 * room)
        beside = max(row_labels.reach, longest_text(columns.track_names, size, "bold"))
        after = {"labels": beside + _AFTER_LABELS}
        if self.bar is not None:
            after["bar"] = 1.4 * _BAR_WIDTH + longest_text(self.bar.texts, size) + size
        keys = self._keys(room)
        after |= {f"keys {place}": self._key_width(column) for place, column in enumerate(keys)}
        column_labels = columns.labels(size, width - sum([*across.values(), *after.values()]))
        slant = abs(np.sin(np.radians(self.angle)))
        under = longest_text(rows.track_names, size, "bold") * (slant or 1)
        below = max(column_labels.reach * slant + (1 - slant) * size, under) + _AFTER_LABELS
        across |= {"map": columns.length(), **after}
        down |= {"map": rows.length(), "labels": below}
        if not isinstance(down["map"], Stretch):
            # A short map must leave the legends room to hang below it.
            hanging = [sum(len(x.key) + 2.3 for x in column) * 1.1 * size for column in keys]
            down["labels"] = max([below, *(length - down["map"] for length in hanging)])
        return across, down, row_labels, column_labels

    def draw(self, ax: Axes) -> None:
        from matplotlib.colors import ListedColormap

        size, rows, columns = self.fontsize, self.rows, self.columns
        across, down, row_labels, column_labels = self._layout(*size_in_points(ax))
        sheet = Sheet(ax, across, down)
        image = sheet.panel("map", "map")
        width, height = size_in_points(image)
        (up, cell_height), (along, cell_width) = rows.side(height, True), columns.side(width, False)
        border = self.border if min(cell_height, cell_width) >= _SMALLEST_BORDERED else "none"
        shades = {"cmap": ListedColormap(self.inks), "vmin": -0.5, "vmax": len(self.inks) - 0.5}
        cells = np.ix_(rows.order, columns.order)
        draw_cells(image, self.codes[cells], up, along, border, **shades)
        if self.numbers is not None:
            texts = self.numbers[cells]
            style = {"ha": "center", "va": "center", "in_layout": False, **self.number_style}
            style |= text_style(texts.ravel())
            i, j = np.nonzero(texts != "")
            places = np.column_stack([along.places[j], up.places[i]])
            write_each(image, places, texts[i, j], style.pop("color"), style.pop("size"), **style)
        image.yaxis.tick_right()
        row_labels.write(image.yaxis, up)
        column_labels.write(image.xaxis, along, **_slanted(self.angle))
        for margin, side, is_left in ((rows, up, True), (columns, along, False)):
            if margin.tracks:
                self._draw_tracks(sheet, margin, side, is_left, border)
            if margin.tree is not None and margin.tree_points:
                panel = sheet.panel(*(("tree", "map") if is_left else ("map", "tree")))
                draw_tree(panel, margin.tree, side, is_left)
        if self.bar is not None:
            _draw_bar(sheet.panel("bar", "map"), self.bar, size)
        for place in range(sum(name.startswith("keys") for name in across)):
            room = size_in_points(ax)[1] - down["title"] - sum(columns.before(size).values())
            column = self._keys(room)[place]
            _draw_keys(sheet.panel(f"keys {place}", "map"), column, size, self.border)
        if self.main:
            (left, _, wide, _), title = sheet.bounds("map", "map"), str(self.main)
            place_of: dict[str, Any] = {
                "x": left + wide / 2,
                "y": sheet.bounds("map", "title")[1],
                "pad": 8,
            }
            ax.set_title(title, size=1.3 * size, weight="bold", **place_of, **text_style([title]))

    def _draw_tracks(
        self, sheet: Sheet, margin: Margin, side: Side, is_left: bool, border: Any
    ) -> None:
        """The first track is next to the map."""
        count, names = len(margin.tracks), margin.track_names
        strips = Side(count, range(1, count), _TRACK_GAP / self.fontsize, is_reversed=is_left)
        inks = np.stack([track.inks[margin.order] for track in margin.tracks])
        style = {"size": self.fontsize, "weight": "bold", **text_style(names)}
        if is_left:
            panel = sheet.panel("tracks", "map")
            draw_cells(panel, inks.transpose(1, 0, 2), side, strips, border)
            panel.set_xticks(
                strips.places[: len(names)], names, **style, **_slanted(self.angle or 270)
            )
        else:
            panel = sheet.panel("map", "tracks")
            draw_cells(panel, inks, strips, side, border)
            panel.yaxis.tick_right()
            panel.set_yticks(strips.places[: len(names)], names, **style)
        panel.tick_params(length=0)


def _slanted(angle: int) -> dict[str, Any]:
    ha, va = _ANCHORS[angle]
    return {"rotation": angle, "ha": ha, "va": va, "rotation_mode": "anchor"}


def _from_corner(panel: Axes) -> Any:
    """Points to the right of the panel's top left corner, and below it."""
    from matplotlib.transforms import Affine2D, ScaledTranslation

    inches = Affine2D().scale(1 / 72, -1 / 72) + panel.figure.dpi_scale_trans
    return inches + ScaledTranslation(0, 1, panel.transAxes)  # type: ignore[arg-type]


def _draw_boxes(panel: Axes, width: float, spans: Any, inks: Any, border: Any) -> None:
    from matplotlib.collections import PolyCollection

    boxes = [[(0, a), (width, a), (width, b), (0, b)] for a, b in spans]
    style: dict[str, Any] = {"clip_on": False, "in_layout": False, "transform": _from_corner(panel)}
    patches = PolyCollection(boxes, facecolors=inks, edgecolors=border, linewidths=0.75, **style)
    panel.add_collection(patches, autolim=False)


def _write(panel: Axes, x: float, y: float, text: str, size: float, **style: Any) -> None:
    style |= {"transform": _from_corner(panel), "in_layout": False, **text_style([text])}
    panel.text(x, y, text, size=size, va="center_baseline", **style)


def _draw_bar(panel: Axes, bar: ColourBar, size: float) -> None:
    height = min(_BAR_HEIGHT, size_in_points(panel)[1])
    low, high = bar.breaks[[0, -1]]
    edges, ticks = (height * (high - values) / (high - low) for values in (bar.breaks, bar.ticks))
    _draw_boxes(panel, _BAR_WIDTH, pairwise(edges), bar.inks, "face")
    for place, text in zip(ticks, bar.texts, strict=True):
        _write(panel, 1.4 * _BAR_WIDTH, place, text, size)


def _draw_keys(panel: Axes, tracks: list[Track], size: float, border: Any) -> None:
    line, top = 1.1 * size, 0.0
    for track in tracks:
        _write(panel, 0, top + line / 2, track.name, size, weight="bold")
        starts = top + line * (1.3 + np.arange(len(track.key)))
        _draw_boxes(
            panel, line, zip(starts, starts + line, strict=True), [x for _, x in track.key], border
        )
        for start, (text, _) in zip(starts, track.key, strict=True):
            _write(panel, 1.35 * size, start + line / 2, shortened(text, _LONGEST_LABEL), size)
        top = starts[-1] + 2 * line
