"""Measuring, padding and escaping text by the cells it takes on a terminal."""

import unicodedata
from collections.abc import Sequence

_NAMED_ESCAPES = dict(zip("\\\a\b\f\n\r\t\v", "\\abfnrtv", strict=True))


def display_width(text: str) -> int:
    """Terminal cells that `text` takes: two for a Chinese character, none for an accent."""
    return len(text if text.isascii() else text.translate(_CELLS))


class _Cells(dict[int, str]):
    """A blank for each cell of a character."""

    def __missing__(self, code: int) -> str:
        from wcwidth import wcwidth

        return self.setdefault(code, " " * wcwidth(chr(code)))


_CELLS = _Cells()


def pad(text: str, width: int, right: bool = True) -> str:
    """`text` filled out to `width` cells, against the right or the left edge."""
    fill = " " * (width - display_width(text))
    return fill + text if right else text + fill


def widest(texts: Sequence[str]) -> int:
    if "".join(texts).isascii():
        return max(map(len, texts), default=0)
    return max(map(display_width, set(texts)))


def padded(texts: Sequence[str], width: int | None = None, right: bool = True) -> list[str]:
    """Each filled out to `width` cells, or else to those of the widest."""
    width = widest(texts) if width is None else width
    if not "".join(texts).isascii():
        filled = {text: pad(text, width, right) for text in set(texts)}
        return [filled[text] for text in texts]
    return [x.rjust(width) for x in texts] if right else [x.ljust(width) for x in texts]


def escaped(texts: Sequence[str]) -> Sequence[str]:
    """`escape` of each."""
    joined = "".join(texts)
    return texts if escape(joined) is joined else [escape(text) for text in texts]


def escape(text: str, quote: bool = False) -> str:
    """`text` as R's `print` shows it, so that no label can break a line or a terminal."""
    if "\\" in text or not text.isprintable():
        text = "".join(map(_escape_character, text))
    return '"' + text.replace('"', '\\"') + '"' if quote else text


def _escape_character(character: str) -> str:
    if character in _NAMED_ESCAPES:
        return "\\" + _NAMED_ESCAPES[character]
    if unicodedata.category(character) not in ("Cc", "Cs", "Zl", "Zp"):
        return character
    code = ord(character)
    return f"\\{code:03o}" if code < 128 else f"\\u{code:04x}"


def shortened(text: str, width: int) -> str:
    """For a picture. The middle goes, since names that are alike often differ at their ends."""
    if display_width(text) <= width:
        return text
    kept = max((width - 1) * len(text) // display_width(text), 2)
    return f"{text[: kept - kept // 2]}…{text[-(kept // 2) :]}"
