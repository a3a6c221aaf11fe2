"""Many labels as one artist. Each of Matplotlib's texts costs half a millisecond."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import Kerning
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from statclust._core.frames import Floats
from statclust._page import TextBundle, with_own_set
from statclust.graphics._artists import Outline

_SHARES = {"left": 0.0, "center": 0.5, "right": 1.0}


class ManyTexts(TextBundle):
    """In the style of one `model`, which turns about its anchor. In PDF and SVG they are text."""

    set = with_own_set(TextBundle)

    def __init__(self, model: Text, places: Floats, texts: Sequence[str], inks: Floats) -> None:
        super().__init__()
        self.update_from(model)
        self.set(zorder=model.get_zorder(), in_layout=model.get_in_layout())
        self.model, self.places, self.inks = model, places, inks
        numbers: dict[str, int] = {}
        self.kinds = np.array([numbers.setdefault(text, len(numbers)) for text in texts])
        self.distinct = list(numbers)
        letters, kerns = _type_for(self.distinct, model.get_fontproperties())
        share = _SHARES[model.get_horizontalalignment()]
        words = (_word(text, letters, kerns, share) for text in numbers)
        self.outlines, widths = zip(*words, strict=True)
        self.spans = np.outer(widths, (-share, 1 - share))

    @staticmethod
    def can_write(texts: Sequence[str]) -> bool:
        """Whether they are single lines of letters that stand side by side without joining."""
        return all(map(_stands_alone, set("".join(texts))))

    def write_separately(self, ax: Axes) -> list[Text]:
        model, texts = self.model, []
        mode, has_math = model.get_rotation_mode(), model.get_parse_math()
        for (x, y), kind, ink in zip(self.places, self.kinds, self.inks, strict=True):
            text = ax.text(x, y, self.distinct[kind], rotation_mode=mode, parse_math=has_math)
            text.update_from(model)
            text.set(color=tuple(ink), zorder=self.get_zorder(), in_layout=self.get_in_layout())
            texts.append(text)
        return texts

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        if not isinstance(renderer, RendererAgg):
            for place, kind, ink in zip(self.places, self.kinds, self.inks, strict=True):
                self.model.set(position=place, text=self.distinct[kind], color=tuple(ink))
                self.model.draw(renderer)
            return
        letters = PathCollection(
            [self.outlines[kind] for kind in self.kinds],
            offsets=self.get_transform().transform(self.places),
            offset_transform=IdentityTransform(),
            transform=self._to_pixels(self._levels(renderer)[0]),
            facecolors=self.inks,
            edgecolors="none",
            alpha=self.get_alpha(),
            antialiaseds=self.model.get_antialiased(),
            snap=False,
        )
        letters.set(figure=self.figure, clip_box=self.get_clip_box(), clip_on=self.get_clip_on())
        letters.draw(renderer)

    def boxes(self, renderer: Any) -> Floats:
        """Each label's left, bottom, right and top, in pixels."""
        baseline, low, high = self._levels(renderer)
        corners = np.empty((len(self.spans), 4, 2))
        corners[..., 0], corners[..., 1] = np.tile(self.spans, 2), (low, low, high, high)
        corners = self._to_pixels(baseline).transform(corners.reshape(-1, 2)).reshape(-1, 4, 2)
        own = np.hstack([corners.min(axis=1), corners.max(axis=1)])[self.kinds]
        return np.asarray(own + np.tile(self.get_transform().transform(self.places), 2))

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        boxes = self.boxes(renderer)
        return Bbox([np.nanmin(boxes[:, :2], axis=0), np.nanmax(boxes[:, 2:], axis=0)])

    def _levels(self, renderer: Any) -> Floats:
        """In points: the baseline above the anchor, and a line's foot and top above that."""
        line = Text(text="x", fontproperties=self.model.get_fontproperties(), figure=self.figure)
        low, high = line.get_window_extent(renderer).intervaly
        line.set_verticalalignment(self.model.get_verticalalignment())
        baseline = line.get_window_extent(renderer).y0 - low
        return np.array([baseline, low, high]) * 72 / self.model.figure.dpi

    def _to_pixels(self, baseline: float) -> Affine2D:
        turned = Affine2D().translate(0, baseline).rotate_deg(self.model.get_rotation())
        return turned.scale(self.model.figure.dpi / 72)


def summed_widths(texts: Sequence[str], font: FontProperties) -> Floats:
    """In points, of texts that `ManyTexts` can write."""
    letters, kerns = _type_for(texts, font)
    return np.array(
        [sum(letters[x][2] for x in text) + sum(kerns[x] for x in pairwise(text)) for text in texts]
    )


def _type_for(
    texts: Sequence[str], font: FontProperties
) -> tuple[dict[str, Any], dict[Any, float]]:
    """The result of `_letter` for each of their letters, and that of `_kerns`."""
    font, file = font.copy(), findfont(font)
    letters = {x: _letter(x, font, file) for x in set("".join(texts))}
    return letters, _kerns({pair for text in texts for pair in pairwise(text)}, font, file)


def _stands_alone(letter: str) -> bool:
    """Latin, Greek and Cyrillic letters, signs, and East Asian characters, but no accents."""
    is_simple = letter < "\u0590" or "\u2010" <= letter < "\u2400"
    is_wide = unicodedata.east_asian_width(letter) in ("W", "F")
    return (
        (is_simple or is_wide) and letter.isprintable() and unicodedata.category(letter)[0] != "M"
    )


@lru_cache(4096)
def _letter(letter: str, font: FontProperties, file: str) -> tuple[Any, Any, float]:
    """Its outline's corners and codes, and its width. Settings can give a font another `file`."""
    between, bars = (
        text_to_path.get_text_width_height_descent(text, font, False)[0]
        for text in (f"|{letter}|", "||")
    )
    if letter == " ":
        return np.empty((0, 2)), np.empty(0, dtype=np.uint8), between - bars
    outline = TextPath((0, 0), letter, prop=font)
    return outline.vertices, outline.codes, between - bars


def _kerns(pairs: set[tuple[str, str]], font: FontProperties, file: str) -> dict[Any, float]:
    """In points, what the font adds to the step between two letters, such as A and V."""
    face = get_font(file)
    scale = font.get_size_in_points() / face.units_per_EM
    glyphs = {pair: map(face.get_char_index, map(ord, pair)) for pair in pairs}
    return {
        pair: scale * face.get_kerning(first, second, Kerning.UNSCALED)
        for pair, (first, second) in glyphs.items()
    }


def _word(
    text: str, letters: dict[str, Any], kerns: dict[Any, float], share: float
) -> tuple[Path, float]:
    """Its outline, with this `share` of it to the left of 0, and its width."""
    corners, codes, widths = zip(*(letters[x] for x in text), strict=True)
    steps = np.add(widths, (*map(kerns.__getitem__, pairwise(text)), 0))
    edges = np.cumsum((0, *steps))
    points = np.concatenate(corners)
    points[:, 0] += np.repeat(edges[:-1] - share * edges[-1], list(map(len, codes)))
    return Outline(points, np.concatenate(codes)), edges[-1]
