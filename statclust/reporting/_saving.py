"""Writing a report to a file, in the format of its suffix."""

import hashlib
import os
from pathlib import Path

from statclust._files import destination, replacing
from statclust.reporting._content import Contents, Picture

SUFFIXES = (".html", ".htm", ".docx", ".xlsx", ".tex", ".md", ".txt")
_FIGURES = "figures"


def save(contents: Contents, path: str | os.PathLike[str]) -> Path:
    file = destination(path, SUFFIXES)
    suffix, pictures, links = file.suffix.lower(), {}, {}
    if suffix in (".tex", ".md"):
        for figure in (x for x in contents.items if isinstance(x, Picture)):
            png = figure.png(contents.look)
            # Named by content, so that no other report's figure is ever overwritten.
            links[figure] = f"{_FIGURES}/{hashlib.sha256(png).hexdigest()[:16]}.png"
            pictures[links[figure]] = png
    with replacing(file) as draft:
        content = _render(contents, suffix, links)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        for link, png in pictures.items():
            (file.parent / _FIGURES).mkdir(exist_ok=True)
            with replacing(file.parent / link) as picture:
                picture.write_bytes(png)
    return file


def _render(contents: Contents, suffix: str, links: dict[Picture, str]) -> str | bytes:
    """Each renderer loads on use."""
    if suffix == ".docx":
        from statclust.reporting._word import word_file

        return word_file(contents)
    if suffix == ".xlsx":
        from statclust.reporting._excel import excel_file

        return excel_file(contents)
    if suffix == ".tex":
        from statclust.reporting._latex import latex_document

        return latex_document(contents, links)
    if suffix == ".md":
        from statclust.reporting._markdown import markdown_text

        return markdown_text(contents, links)
    if suffix == ".txt":
        from statclust.reporting._text import report_text

        return report_text(contents, None) + "\n"
    from statclust.reporting._html import html_page

    return html_page(contents) + "\n"
