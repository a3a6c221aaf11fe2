"""Many labels as one artist. Each of Matplotlib's texts costs half a millisecond."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import Kerning
from matplotlib.text import Text
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, ScaledTranslation

from statclust._core.frames import Floats, Ints
from statclust._page import TextBundle, with_own_set
from statclust.graphics._artists import Outline, Symbols

_SHARES = {"left": 0.0, "center": 0.5, "right": 1.0}
# The letters of a slanting line would not stay in line as stamps.
_DIRECTIONS = {0.0: (1, 0), 90.0: (0, 1)}


class Labels(NamedTuple):
    """What each of several labels has of its own."""

    places: Floats
    texts: Any
    inks: Floats
    sizes: Floats
    sides: Any
    steps: Any

    def settings(self, transform: Any, figure: Any) -> Iterator[dict[str, Any]]:
        """The properties of each one's ``Text``, whose place is in the coordinates `transform`."""
        moved = {0: transform}
        for (x, y), text, ink, size, side, step in zip(*self, strict=True):
            if step not in moved:
                shift = ScaledTranslation(step.real / 72, step.imag / 72, figure.dpi_scale_trans)
                moved[step] = transform + shift
            look = {"color": tuple(ink), "size": size, "horizontalalignment": str(side)}
            yield {"x": x, "y": y, "text": text, "transform": moved[step], **look}


class ManyTexts(TextBundle):
    """In the style of one `model`, which turns about its anchor. In PDF and SVG they are text."""

    set = with_own_set(TextBundle)

    def __init__(self, model: Text, labels: Labels) -> None:
        super().__init__()
        self.update_from(model)
        self.set(zorder=model.get_zorder(), in_layout=model.get_in_layout())
        self.model, self.labels = model, labels
        self.type = set_in_type(labels.texts, model.get_fontproperties())
        shares = np.array([_SHARES[side] for side in labels.sides])
        self.lefts = -shares * self.type.widths

    @staticmethod
    def can_write(texts: Sequence[str]) -> bool:
        """Whether they are single lines of letters that stand side by side without joining."""
        return all(map(_stands_alone, set("".join(texts))))

    def write_separately(self, ax: Axes) -> list[Text]:
        model, texts = self.model, []
        mode, has_math = model.get_rotation_mode(), model.get_parse_math()
        for own in self.labels.settings(self.get_transform(), ax.figure):
            text = ax.text(0, 0, own["text"], rotation_mode=mode, parse_math=has_math)
            text.update_from(model)
            text.set(zorder=self.get_zorder(), in_layout=self.get_in_layout(), **own)
            texts.append(text)
        return texts

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        if not isinstance(renderer, RendererAgg):
            for own in self.labels.settings(self.get_transform(), self.figure):
                self.model.update(own)
                self.model.draw(renderer)
            return
        rows, sizes, inks = self.type.owners, self.labels.sizes, self.labels.inks
        starts = self.lefts[rows] + self.type.starts + 1j * self._levels(renderer)[0]
        corners = self._in_pixels(starts, rows)
        direction = _DIRECTIONS.get(self.model.get_rotation() % 180)
        letters = (PathCollection if direction is None else Symbols)(
            self.type.outlines,
            sizes[:1] ** 2 if (sizes == sizes[0]).all() else sizes[rows] ** 2,
            offsets=np.column_stack([corners.real, corners.imag]),
            offset_transform=IdentityTransform(),
            transform=Affine2D().rotate_deg(self.model.get_rotation()),
            facecolors=inks[:1] if (inks == inks[0]).all() else inks[rows],
            edgecolors=[(0, 0, 0, 0)],
            linewidths=0,
            alpha=self.get_alpha(),
            antialiaseds=self.model.get_antialiased(),
            snap=False,
        )
        letters.set(figure=self.figure, clip_box=self.get_clip_box(), clip_on=self.get_clip_on())
        letters.finer = direction  # type: ignore[attr-defined]
        letters.draw(renderer)

    def boxes(self, renderer: Any) -> Floats:
        """Each label's left, bottom, right and top, in pixels."""
        _, low, high = self._levels(renderer)
        ends = self.lefts, self.lefts + self.type.widths
        corners = np.array([end + 1j * level for end in ends for level in (low, high)])
        corners = self._in_pixels(corners, slice(None))
        both = np.array([corners.real, corners.imag])
        return np.vstack([both.min(axis=1), both.max(axis=1)]).T

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        boxes = self.boxes(renderer)
        return Bbox([np.nanmin(boxes[:, :2], axis=0), np.nanmax(boxes[:, 2:], axis=0)])

    def _levels(self, renderer: Any) -> Floats:
        """The heights of the baseline, foot and top above the anchor, in units of the size."""
        line = Text(text="x", fontproperties=self.model.get_fontproperties(), figure=self.figure)
        line.set_fontsize(size := float(np.median(self.labels.sizes)))
        foot = line.get_window_extent(renderer).y0
        line.set_verticalalignment(self.model.get_verticalalignment())
        low, high = line.get_window_extent(renderer).intervaly
        return np.array([low - foot, low, high]) * 72 / self.model.figure.dpi / size

    def _in_pixels(self, points: Any, rows: Any) -> Any:
        """From the labels' anchors and in units of their sizes, both as complex numbers."""
        labels, turn = self.labels, np.exp(1j * np.radians(self.model.get_rotation()))
        across, up = self.get_transform().transform(labels.places).T
        steps = points * turn * labels.sizes[rows] + labels.steps[rows]
        return (across + 1j * up)[rows] + steps * self.model.figure.dpi / 72


class Type(NamedTuple):
    """The letters of some texts, one after another. Lengths are in units of the font's size."""

    outlines: list[Outline]
    #: The text that each letter is in, and how far along.
    owners: Ints
    starts: Floats
    #: Of the texts.
    widths: Floats


def set_in_type(texts: Sequence[str], font: FontProperties) -> Type:
    """For texts that `ManyTexts` can write."""
    font = font.copy()
    font.set_size(1)
    face = get_font(file := findfont(font))
    codes, kinds = np.unique(np.frombuffer("".join(texts).encode("utf-32-le"), "<u4"), False, True)
    letters = [_letter(chr(code), font, file) for code in codes.tolist()]
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    owners = np.repeat(np.arange(len(texts)), lengths)
    steps = np.array([width for _, width in letters])[kinds]
    # The font adds to the step between two letters, such as A and V.
    joined = np.flatnonzero(owners[:-1] == owners[1:])
    pairs, places = np.unique(kinds[joined] * len(codes) + kinds[joined + 1], return_inverse=True)
    glyphs = list(map(face.get_char_index, codes.tolist()))
    kerns = [
        face.get_kerning(glyphs[pair // len(codes)], glyphs[pair % len(codes)], Kerning.UNSCALED)
        for pair in pairs.tolist()
    ]
    steps[joined] += np.array(kerns)[places] / face.units_per_EM
    edges, ends = np.append(0, steps.cumsum()), lengths.cumsum()
    firsts = edges[ends - lengths]
    outlines = [letters[kind][0] for kind in kinds.tolist()]
    return Type(outlines, owners, edges[:-1] - firsts[owners], edges[ends] - firsts)


def _stands_alone(letter: str) -> bool:
    """Latin, Greek and Cyrillic letters, signs, and East Asian characters, but no accents."""
    is_simple = letter < "\u0590" or "\u2010" <= letter < "\u2400"
    is_wide = unicodedata.east_asian_width(letter) in ("W", "F")
    return (
        (is_simple or is_wide) and letter.isprintable() and unicodedata.category(letter)[0] != "M"
    )


@lru_cache(4096)
def _letter(letter: str, font: FontProperties, file: str) -> tuple[Outline, float]:
    """Its outline and its width. Settings can give a font another `file`."""
    between, bars = (
        text_to_path.get_text_width_height_descent(text, font, False)[0]
        for text in (f"|{letter}|", "||")
    )
    if letter == " ":
        return Outline(np.empty((0, 2))), between - bars
    outline = TextPath((0, 0), letter, prop=font)
    return Outline(outline.vertices, outline.codes), between - bars
