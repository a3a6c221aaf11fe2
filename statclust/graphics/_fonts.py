"""Drawing users' text as text, in a font that has its characters."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from statclust._errors import warn
from statclust.reporting import Term

# Tried before all other installed fonts, so that Chinese gets Chinese letter forms.
_PREFERRED = (
    *("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Heiti SC"),
    *("Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei", "Noto Sans CJK JP"),
)
_PLACEHOLDER_FONTS = ("Last Resort", "LastResort", ".LastResort")


def text_style(texts: Iterable[str | None]) -> dict[str, Any]:
    """Keywords for Matplotlib's text calls. A dollar sign in a label does not start a formula."""
    from matplotlib import rcParams

    style: dict[str, Any] = {"parse_math": False, "usetex": False}
    letters = set("".join(filter(None, texts)))
    if unusual := {c for c in letters if not c.isascii() and c.isprintable()}:
        style["fontfamily"] = [*rcParams["font.family"], *_fallbacks(frozenset(map(ord, unusual)))]
    return style


def _fallbacks(needed: frozenset[int]) -> list[str]:
    from matplotlib.font_manager import FontProperties, findfont, fontManager

    needed -= _characters(findfont(FontProperties()))
    ranks = {name: rank for rank, name in enumerate(_PREFERRED)}
    paths = {font.name: font.fname for font in fontManager.ttflist}
    placeholders = [name for name in paths if name.startswith(_PLACEHOLDER_FONTS)]
    families = []
    for name in sorted(paths.keys() - placeholders, key=lambda n: (ranks.get(n, len(ranks)), n)):
        if not needed:
            break
        if found := needed & _characters(paths[name]):
            families.append(name)
            needed -= found
    if needed and _add_new_fonts():
        return families + _fallbacks(needed)
    if needed:
        _warn_of_missing_font()
        # Naming the font of boxes spares the user Matplotlib's warning for every character.
        families += placeholders
    return families


def _add_new_fonts() -> bool:
    """Whether any were installed since Matplotlib made its list, which it never renews."""
    from matplotlib.font_manager import fontManager

    count = len(fontManager.ttflist)
    for path in sorted(_installed_fonts() - {font.fname for font in fontManager.ttflist}):
        if _characters(path):
            # Matplotlib cannot use a font of bitmaps, as those for emoji are.
            with suppress(NotImplementedError):
                fontManager.addfont(path)
    return len(fontManager.ttflist) > count


@cache
def _installed_fonts() -> frozenset[str]:
    from matplotlib.font_manager import findSystemFonts

    return frozenset(findSystemFonts())


@cache
def _characters(path: str) -> frozenset[int]:
    from matplotlib.font_manager import get_font

    try:
        return frozenset(get_font(path).get_charmap())
    except (OSError, RuntimeError):
        # Matplotlib's list of fonts outlives the fonts.
        return frozenset()


@cache
def _warn_of_missing_font() -> None:
    warn(
        Term(
            "No installed font has all the characters in these labels, so some will show as "
            "boxes. Install one that does (for Chinese, Noto Sans CJK: fonts-noto-cjk on Debian "
            "and Ubuntu), and restart Python."
        )
    )
