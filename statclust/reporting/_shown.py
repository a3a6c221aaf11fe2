"""The formats in which a report, or one part of it, is shown and saved. Each loads on use."""

import os
from pathlib import Path

from statclust._entry import Public
from statclust.reporting._content import Contents
from statclust.reporting._saving import save
from statclust.reporting._terms import Look


class Shown(Public):
    """The formats that a report, or one part of it, can be shown in."""

    look = Look()

    def _contents(
        self, language: str | None = None, style: str | None = None, full: bool | None = None
    ) -> Contents:
        raise NotImplementedError

    def to_text(
        self,
        language: str | None = None,
        style: str | None = None,
        width: int | None = None,
        *,
        full: bool | None = None,
    ) -> str:
        """Lay it out for a terminal.

        Parameters
        ----------
        language : {"en", "zh"}, optional
            English or Chinese. By default, the report's own.
        style : {"spss", "three-line"}, optional
            SPSS's look, or the three rules that journals ask for. By default, the report's own.
        width : int, default 100
            The characters in a line. A wider table continues below itself.
        full : bool, optional
            Whether to include the appendix. By default, as the report was made.

        Returns
        -------
        str
            The tables as text, with a line in place of each figure.
        """
        from statclust.reporting._text import report_text

        return report_text(self._contents(language, style, full), width)

    def to_html(
        self, language: str | None = None, style: str | None = None, *, full: bool | None = None
    ) -> str:
        """Lay it out as a web page.

        Parameters
        ----------
        language : {"en", "zh"}, optional
            English or Chinese. By default, the report's own.
        style : {"spss", "three-line"}, optional
            SPSS's look, or the three rules that journals ask for. By default, the report's own.
        full : bool, optional
            Whether to include the appendix. By default, as the report was made.

        Returns
        -------
        str
            A whole page, with its styles and figures inside it.
        """
        from statclust.reporting._html import html_page

        return html_page(self._contents(language, style, full))

    def to_markdown(
        self, language: str | None = None, style: str | None = None, *, full: bool | None = None
    ) -> str:
        """Lay it out as Markdown.

        Parameters
        ----------
        language : {"en", "zh"}, optional
            English or Chinese. By default, the report's own.
        style : {"spss", "three-line"}, optional
            SPSS's look, or the three rules that journals ask for. By default, the report's own.
        full : bool, optional
            Whether to include the appendix. By default, as the report was made.

        Returns
        -------
        str
            Pipe tables, with nested headers joined. Only `save` can add the figures.
        """
        from statclust.reporting._markdown import markdown_text

        return markdown_text(self._contents(language, style, full), {})

    def to_latex(
        self, language: str | None = None, style: str | None = None, *, full: bool | None = None
    ) -> str:
        """Lay it out as LaTeX.

        Parameters
        ----------
        language : {"en", "zh"}, optional
            English or Chinese. By default, the report's own.
        style : {"spss", "three-line"}, optional
            SPSS's look, or the three rules that journals ask for. By default, the report's own.
        full : bool, optional
            Whether to include the appendix. By default, as the report was made.

        Returns
        -------
        str
            Tables to paste into a document that loads array, booktabs and longtable.
        """
        from statclust.reporting._latex import latex_body

        return latex_body(self._contents(language, style, full), {})

    def save(
        self,
        path: str | os.PathLike[str],
        language: str | None = None,
        style: str | None = None,
        *,
        full: bool | None = None,
    ) -> Path:
        """Write it to a file.

        An existing file is replaced only once the new one is complete. The figures of .tex and .md
        go into a folder "figures" beside the file.

        Parameters
        ----------
        path : str or Path
            Its suffix chooses the format: .html, .docx, .xlsx, .tex, .md or .txt.
        language : {"en", "zh"}, optional
            English or Chinese. By default, the report's own.
        style : {"spss", "three-line"}, optional
            SPSS's look, or the three rules that journals ask for. By default, the report's own.
        full : bool, optional
            Whether to include the appendix. By default, as the report was made.

        Returns
        -------
        Path
            The file that was written.
        """
        return save(self._contents(language, style, full), path)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from statclust.reporting._html import html_fragment

        return html_fragment(self._contents())
