"""Preformatted text in columns, such as code or two programs' output, folded to fit a page."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from statclust._rformat import display_width, pad
from statclust.reporting._content import Line, ListingContent
from statclust.reporting._grid import PAPER, Page
from statclust.reporting._terms import Look

#: Of a character in Courier New and its stand-ins, in hundredths of the size of the type.
CELL = 60.3
#: In characters, between two columns.
GAP = 3
#: In the margin of the rest of a folded line.
_FOLDED = "+"
#: These would reverse the text that follows them, in the next column too.
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_WIDE = "([\u2e80-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]+)"


@dataclass(frozen=True)
class Columns:
    """A listing in one language, with every line printable and no wider than its column."""

    title: str
    caption: str
    header: list[Line]
    body: list[Line]
    #: In characters.
    margin: int
    widths: list[int]
    page: Page

    @property
    def width(self) -> int:
        return self.margin + 1 + sum(self.widths) + GAP * (len(self.widths) - 1)

    def plain(self) -> list[str]:
        """For a format that has nothing but a fixed-width font."""
        rules = ["-" * self.width] if self.header else []
        return [*map(self._joined, self.header), *rules, *map(self._joined, self.body)]

    def _joined(self, line: Line) -> str:
        texts = (pad(*each, right=False) for each in zip(line.texts, self.widths, strict=True))
        return f"{pad(line.margin, self.margin)} {' | '.join(texts)}".rstrip()


def in_columns(
    listing: ListingContent,
    look: Look,
    pages: Sequence[Page] = PAPER,
    spelt: Callable[[str], str] = str,
) -> Columns:
    """On the first of `pages` that holds it, or else folded on the last.

    `spelt` replaces the characters that a format cannot show.
    """

    def printable(line: Line) -> Line:
        texts = (_DIRECTIONS.sub(" ", look.label(x)).expandtabs() for x in line.texts)
        return line._replace(texts=[spelt(look.say(x)).rstrip() for x in texts])

    header = [printable(Line(listing.headings))] if listing.headings else []
    body = list(map(printable, listing.lines))
    columns = zip(*(line.texts for line in header + body), strict=True)
    widths = [max(1, *map(display_width, texts)) for texts in columns] or [1]
    margin = max([len(_FOLDED), *(len(line.margin) for line in body)])
    # One column loses little by being folded, and is not worth a turned page.
    for page in (x for x in pages if len(widths) > 1 or not x.is_sideways):
        room = int(page.room / CELL) - margin - 1 - GAP * (len(widths) - 1)
        if sum(widths) <= room:
            break
    else:
        widths = [min(x, max(room // len(widths), room - sum(widths) + x)) for x in widths]
    header, body = ([x for line in own for x in _folded(line, widths)] for own in (header, body))
    title, caption = look.say(listing.title), look.say(listing.caption)
    return Columns(title, caption, header, body, margin, widths, page)


def _folded(line: Line, widths: Sequence[int]) -> Iterator[Line]:
    rows = zip_longest(*map(_pieces, line.texts, widths), fillvalue="")
    for count, texts in enumerate(rows):
        yield Line(texts, _FOLDED if count else line.margin, line.is_marked)


def _pieces(text: str, width: int) -> list[str]:
    """Cut after a space if one is near the column's end, so that a number stays whole."""
    if display_width(text) <= width:
        return [text]
    pieces, used = [""], 0
    for character in text:
        used += display_width(character)
        if used > width:
            word = pieces[-1].rpartition(" ")[2]
            word = word if display_width(word) <= width // 3 else ""
            pieces[-1:] = pieces[-1].removesuffix(word), word
            used = display_width(word + character)
        pieces[-1] += character
    return pieces


def aligned(text: str, narrow: Callable[[str], str], wide: Callable[[str], str]) -> str:
    """In a format's markup. No font gives Chinese exactly two cells, so `wide` must stretch it."""
    return "".join(wide(x) if j % 2 else narrow(x) for j, x in enumerate(re.split(_WIDE, text)))
