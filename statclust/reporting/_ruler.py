"""How wide text is: on a terminal, and in type."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from statclust._rformat import display_width

#: Type is measured in hundredths of its size.
EM = 100
#: How much of its measured width a raised mark takes.
MARK_SIZE = 0.55
# The most that each character takes in Arial, in Times New Roman, and in the two DejaVu fonts
# that stand in for them where they are missing. So no word breaks, whichever the reader has.
_CHARACTERS = {
    32: " ,.ijl",
    37: "'-/:;\\|",
    41: "!()I[]ft",
    50: '"*J`r',
    57: "?_csz",
    62: "aekovxy",
    64: "$0123456789{}",
    66: "bdghnpqu",
    70: "FLPSTZ",
    75: "ABEKVXY",
    81: "CDGR",
    89: "#+<=>HNOQU^w~",
    103: "%&@MWm",
}
_WIDTHS = {character: width for width, group in _CHARACTERS.items() for character in group}
_OTHER, _BOLDER = 85, 1.16
# Word, LibreOffice and LaTeX set up to a quarter of an em between Chinese and other characters.
_BETWEEN_SCRIPTS = 25


@lru_cache(4096)
def type_width(text: str) -> int:
    widths = [_WIDTHS.get(x) or min(EM, _OTHER * display_width(x)) for x in text]
    changes = sum((a == EM) != (b == EM) for a, b in pairwise(widths))
    return sum(widths) + _BETWEEN_SCRIPTS * changes


@dataclass(frozen=True)
class Ruler:
    """How a format measures. By default in terminal cells, of which Chinese takes two each."""

    measure: Callable[[str], int] = display_width
    #: The width of an average letter.
    letter: int = 1
    #: How much wider bold text is.
    bolder: float = 1
    #: What follows a cell's text for a footnote's mark, and in place of bold.
    mark: str = "{}"
    star: str = ""
    #: In letters: a longer word of a heading is broken.
    longest_word: int = 24
    #: Whether room to spare goes to headings and to the gaps, and not only to labels.
    spreads: bool = False

    def ending(self, mark: str, is_bold: bool = False) -> str:
        return (self.star if is_bold else "") + (self.mark.format(mark) if mark else "")


TERMINAL = Ruler()
TYPE = Ruler(type_width, 55, _BOLDER, longest_word=48, spreads=True)
