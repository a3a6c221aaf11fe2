"""`Report` and its parts, as users hold, join, show and save them."""

import difflib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from statclust._entry import Public
from statclust._errors import StatclustError
from statclust.reporting._content import (
    BulletText,
    Contents,
    HeadingText,
    Label,
    ListingContent,
    Picture,
    TableContent,
    cell_decimals,
)
from statclust.reporting._html import html_fragment, html_page
from statclust.reporting._markdown import markdown_text
from statclust.reporting._saving import save
from statclust.reporting._terms import Look, Naming, Say, Term, VariableName, pieces
from statclust.reporting._text import report_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
_FEW_HEADINGS, _LONGEST_HEADING = 6, 40


class Shown(Public):
    """The formats that a report, or one part of it, can be shown in."""

    look = Look()

    def _as_report(self) -> "Report":
        raise NotImplementedError

    def _contents(
        self, language: str | None = None, style: str | None = None, full: bool | None = None
    ) -> Contents:
        report, look = self._as_report(), self.look.but(language, style)
        blocks = _blocks(report.items, look, report.full if full is None else full)
        return Contents(report.title, blocks, look, is_document=report is self)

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

    def __add__(self, other: object) -> "Report":
        if not isinstance(other, Shown | str):
            return NotImplemented
        own, look = self._as_report(), self.look
        full = own.full or (isinstance(other, Report) and other.full)
        if isinstance(other, Report) and other.title:
            return Report([own, other], None, look.language, look.style, full=full)
        return Report([*own.items, other], own.title, look.language, look.style, full=full)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return html_fragment(self._contents())


class Item(Shown):
    title: str = ""
    in_appendix = False

    def _as_report(self) -> "Report":
        return Report(in_body(self), language=self.look.language, style=self.look.style)

    def with_look(self, look: Look) -> Self:
        item = copy(self)
        item.look = look
        return item

    def texts(self) -> list[Any]:
        return []

    def abbreviates(self, naming: Naming) -> bool:
        # Whether it has variables' short names, so that the reader needs a key.
        return _has_variables(self.texts())

    def with_naming(self, naming: Naming) -> Self:
        return self


def _has_variables(texts: Any) -> bool:
    return any(isinstance(piece, VariableName) for piece in pieces(texts))


def appendix(*items: Item) -> list[Item]:
    """Copies that are written only in a full report."""
    return _placed(items, in_appendix=True)


def in_body(*items: Item) -> list[Item]:
    """Copies that are always written, since they were asked for."""
    return _placed(items, in_appendix=False)


def _placed(items: Iterable[Item], in_appendix: bool) -> list[Item]:
    copies = list(map(copy, items))
    for item in copies:
        item.in_appendix = in_appendix
    return copies


class Note(Item):
    """A paragraph."""

    def __init__(self, text: str) -> None:
        self.text = text

    def texts(self) -> list[Any]:
        return [self.text]

    def with_naming(self, naming: Naming) -> Self:
        note = copy(self)
        note.text = naming.shown(self.text)
        return note


class Heading(Note):
    """The start of a section. One with nothing under it in the body is not written."""

    def __init__(self, text: str, level: int = 1, is_title: bool = False) -> None:
        #: `is_title` marks the title of a report that was joined to others.
        self.text, self.level, self.is_title = text, level, is_title


class Summary(Item):
    """The findings in sentences, which open a report.

    `cases` is the one sentence on the size of the data, and `variables` are in the data's order.
    """

    level = 1

    def __init__(
        self,
        cases: str = "",
        method: Iterable[str] = (),
        results: Iterable[str] = (),
        cautions: Iterable[str] = (),
        variables: Iterable[str] = (),
    ) -> None:
        self.cases, self.variables = cases, list(variables)
        self.method, self.results, self.cautions = list(method), list(results), list(cautions)

    def merged(self, other: "Summary") -> "Summary":
        return Summary(
            self.cases or other.cases,
            self.method + other.method,
            self.results + other.results,
            self.cautions + other.cautions,
            self.variables or other.variables,
        )

    def texts(self) -> list[Any]:
        return [self.cases, *self.method, *self.results, *self.cautions]

    def with_naming(self, naming: Naming) -> Self:
        summary = copy(self)
        summary.cases = naming.shown(self.cases)
        summary.method, summary.results, summary.cautions = (
            list(map(naming.shown, x)) for x in (self.method, self.results, self.cautions)
        )
        return summary


class Figure(Item, Picture):
    """A picture in a report, which is drawn when it is shown or saved.

    Parameters
    ----------
    title : str
        The caption, by which a report finds it.
    draw : function
        ``draw(ax, say)`` draws on Matplotlib's Axes `ax`. ``say(text)`` gives one of statclust's
        own words in the report's language, and leaves any other text as it is.
    size : pair of float, default (6.4, 4.8)
        The width and the height, in inches.
    mentions : list of str, optional
        For statclust's own figures: the variables that they name, which may need a key.
    """

    def __init__(
        self,
        title: str,
        draw: Callable[["Axes", Say], object],
        size: tuple[float, float] = (6.4, 4.8),
        mentions: Iterable[str] = (),
    ) -> None:
        self.title, self.draw, self.size = title, draw, size
        #: What it passes through `say` that a label or a name can replace.
        self._mentions, self._naming = list(mentions), Naming()

    def texts(self) -> list[Any]:
        return [self.title, self._mentions]

    def with_naming(self, naming: Naming) -> Self:
        figure = copy(self)
        figure._naming, figure.title = naming, naming.shown(self.title)
        return figure

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw it.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw. By default, on a new figure.

        Returns
        -------
        Axes
            The Axes that were drawn on.
        """
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.figure(figsize=self.size, layout="constrained").add_subplot()
        self._draw(ax, self.look)
        return ax

    def _draw(self, ax: "Axes", look: Look) -> None:
        self.draw(ax, lambda text: look.say(self._naming.shown(text)))


class Listing(ListingContent, Item):
    """Text in a fixed-width font with its spacing kept, in one column or in several."""


class Table(TableContent, Item):
    """A table in a report: numbers or text under nested labels.

    Parameters
    ----------
    title : str
        The caption, by which a report finds it.
    values : DataFrame, array or list of rows
        The cells. A frame's MultiIndexes give nested headers.
    rows, columns : list, optional
        The labels, in place of the frame's own. A tuple is a nested label.
    row_title : str or tuple of str, optional
        The heading above the row labels, or one for each of their levels.
    column_title : str, optional
        A heading that spans all the columns.
    decimals : int, "sig", list or array, optional
        One number of decimals for all cells, one for each column, or one for each cell.
        ``"sig"`` writes a p-value. By default whole-number columns have none, and others three.
    footnotes : str, Footnote or list of them, optional
        Lettered notes below the table.
    caption : str or list of str, optional
        Lines below the table that have no letter.
    bold : array of bool, optional
        Which cells are set in bold. Plain text marks them with a star.
    bold_note : str, optional
        What those cells are, such as "loadings of .40 or more", for a line below the table.

    Examples
    --------
    >>> sc.Table("Fit", [[0.8234, 0.0001]], ["Model"], ["R", "Sig."], decimals=[3, "sig"])
    Fit
    ====================
          |    R |  Sig.
    ------+------+------
    Model | .823 | <.001
    ====================
    """

    def texts(self) -> list[Any]:
        text_cells = self._values.select_dtypes(exclude=["number", "bool"]).to_numpy().ravel()
        return [self.rows, self.columns, self._prose(), *text_cells]

    def _prose(self) -> tuple[Any, ...]:
        return (self.title, self.caption, tuple(note.text for note in self.footnotes))

    def _is_headed_briefly(self, naming: Naming) -> bool:
        # A few headings can wrap, but those of a matrix cannot.
        heads = {x for x in pieces(self.columns) if isinstance(x, VariableName)}
        is_wordy = any(len(naming.labels.get(x, x)) > _LONGEST_HEADING for x in heads)
        return bool(heads) and (is_wordy or len(heads) > _FEW_HEADINGS or _has_variables(self.rows))

    def abbreviates(self, naming: Naming) -> bool:
        if naming.labels == naming.short:
            return super().abbreviates(naming)
        return self._is_headed_briefly(naming) or _has_variables(self._prose())

    def with_naming(self, naming: Naming) -> Self:
        table, shown = copy(self), partial(naming.shown, is_brief=self._is_headed_briefly(naming))
        table.rows, table.columns = list(map(shown, self.rows)), list(map(shown, self.columns))
        table.row_title, table.column_title = shown((self.row_title, self.column_title))
        table.title, table.caption = naming.shown((self.title, self.caption))
        table.footnotes = [replace(x, text=naming.shown(x.text)) for x in self.footnotes]
        if any(isinstance(x, str) for x in self.texts()[3:]):
            table.cells = np.frompyfunc(shown, 1, 1)(self.cells)
        return table

    def with_decimals(self, decimals: int) -> Self:
        table, wanted = copy(self), cell_decimals(self.title, pd.DataFrame([[0]]), decimals)
        # Counts and p-values stay as they are.
        table.decimals = np.where(self.decimals > 0, wanted, self.decimals)
        return table

    def to_frame(self) -> pd.DataFrame:
        """The unrounded numbers under the printed labels. Blank cells are NaN."""
        cells = [
            [self.look.label(x) if isinstance(x, str) else x for x in row] for row in self.cells
        ]
        frame = pd.DataFrame(cells, self._axis(self.rows), self._axis(self.columns))
        if len(self.row_title) == frame.index.nlevels:
            frame.index.names = [self.look.label(name) or None for name in self.row_title]
        if self.column_title and frame.columns.nlevels == 1:
            frame.columns.name = self.look.label(self.column_title)
        return frame

    def _axis(self, labels: Sequence[Label]) -> pd.Index:
        depth = max(map(len, labels), default=1)
        texts = [(*map(self.look.label, label), *[""] * (depth - len(label))) for label in labels]
        return pd.MultiIndex.from_tuples(texts) if depth > 1 else pd.Index([x[0] for x in texts])


class Report(Shown):
    """Tables, figures and notes in order, ready to print or to save.

    ``report["Eigenvalues"]`` finds the first part with that title, in either language. A list of
    titles gives a shorter report, and reports join with ``+``, each under its own title. Long
    tables are always found by their titles, but are written only in the appendix of a full report.

    Parameters
    ----------
    items : Table, Figure, str, Report or list of them, optional
        The parts. A plain string becomes a paragraph.
    title : str, optional
        The heading of the whole report.
    language : {"en", "zh"}, default "en"
        English or Chinese. Your own names and labels are never translated.
    style : {"spss", "three-line"}, default "spss"
        SPSS's look, or the three rules that journals ask for.
    full : bool, default False
        Whether printing and saving include the appendix.

    Examples
    --------
    >>> report = sc.lda("Species ~ .", data=sc.data("iris")).report()
    >>> report["Eigenvalues"].to_frame()["Eigenvalue"].round(3).tolist()
    [32.192, 0.285]
    """

    def __init__(
        self,
        items: Shown | str | Iterable[Shown | str] = (),
        title: str | None = None,
        language: str = "en",
        style: str = "spss",
        *,
        full: bool = False,
    ) -> None:
        self.title, self.look, self.full = title, Look(language, style), full
        self.items: list[Item] = []
        for given in [items] if isinstance(items, str | Shown) else items:
            item = Note(given) if isinstance(given, str) else given
            if not isinstance(item, Item | Report):
                raise StatclustError(
                    "A report holds tables, figures, text and reports, not a "
                    f"{type(item).__name__}."
                )
            parts = item._as_section() if isinstance(item, Report) else [item]
            self.items += [part.with_look(self.look) for part in parts]

    def _as_section(self) -> list[Item]:
        if not self.title:
            return self.items
        parts = list(map(copy, self.items))
        for part in parts:
            if isinstance(part, Heading | Summary):
                part.level += 1
        return [Heading(self.title, is_title=True), *parts]

    @property
    def summary(self) -> str:
        """The opening sentences as plain text, to paste into a paper."""
        summaries = [item for item in self.items if isinstance(item, Summary)]
        blocks = (x for each in summaries for x in _summary_blocks(each, self.look))
        return "\n\n".join(x for x in blocks if not isinstance(x, HeadingText))

    @property
    def tables(self) -> list[Table]:
        """The tables, in order."""
        return [item for item in self.items if isinstance(item, Table)]

    @property
    def figures(self) -> list[Figure]:
        """The figures, in order."""
        return [item for item in self.items if isinstance(item, Figure)]

    @property
    def titles(self) -> list[str]:
        """The titles of the tables and figures, in the report's language."""
        return [self.look.label(item.title) for item in self.items if item.title]

    def _as_report(self) -> "Report":
        return self

    def _find(self, title: object) -> Item | None:
        chinese = Look("zh")
        matches = (x for x in self.items if x.title and title in (x.title, chinese.label(x.title)))
        return next(matches, None)

    def __getitem__(self, title: Any) -> Any:
        if isinstance(title, list | slice):
            parts = self.items[title] if isinstance(title, slice) else [self[x] for x in title]
            return Report(in_body(*parts), self.title, self.look.language, self.look.style)
        found = self.items[int(title)] if isinstance(title, Integral) else self._find(title)
        if found is None:
            close = difflib.get_close_matches(str(title), self.titles, 1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise KeyError(f"No table {title!r}.{hint} There are: {'; '.join(self.titles)}.")
        return found

    def __contains__(self, title: object) -> bool:
        return self._find(title) is not None

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


def _heading(text: str, level: int, look: Look) -> HeadingText:
    heading = HeadingText(look.say(text))
    heading.level = level
    return heading


def _summary_blocks(summary: Summary, look: Look) -> list[str]:
    def said(sentences: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(look.say(x) for x in sentences if x))

    space, cautions = "" if look.language == "zh" else " ", said(summary.cautions)
    method = [x for x in said([summary.cases, *summary.method]) if x not in cautions]
    paragraphs = [space.join(x) for x in (method, said(summary.results)) if x]
    blocks = [_heading(Term("Summary"), summary.level, look), *paragraphs]
    if cautions:
        blocks += [
            _heading(Term("Cautions and Notes"), summary.level + 1, look),
            *map(BulletText, cautions),
        ]
    return blocks


def _section_blocks(items: Iterable[Item], look: Look, indent: int = 0) -> list[Any]:
    """Without the headings that have nothing under them."""
    blocks: list[Any] = []
    waiting: list[Heading] = []
    for item in items:
        if isinstance(item, Heading):
            waiting = [*(x for x in waiting if x.level < item.level), item]
            continue
        blocks += [_heading(x.text, x.level + indent, look) for x in waiting]
        waiting = []
        if isinstance(item, Summary):
            blocks += _summary_blocks(item, look)
        else:
            blocks.append(item.text if isinstance(item, Note) else item)
    return blocks


def _blocks(items: list[Item], look: Look, full: bool) -> list[Any]:
    """The body, and then the appendix or a sentence on what it holds."""
    # A report whose every table is long, such as that of distances, has no appendix.
    if all(x.in_appendix for x in items if x.title) and any(x.title for x in items):
        items = in_body(*items)
    blocks = _section_blocks((x for x in items if not x.in_appendix), look)
    heading = _heading(Term("Appendix"), 1, look)
    heading.starts_appendix = True
    held = list(dict.fromkeys(x.title for x in items if x.in_appendix and x.title))
    if full and any(x.in_appendix for x in items):
        later = (x for x in items if x.in_appendix or (isinstance(x, Heading) and x.is_title))
        return [*blocks, heading, *_section_blocks(later, look, indent=1)]
    if held:
        titles = ("；" if look.language == "zh" else "; ").join(map(look.say, held))
        text = Term("In the full report (full=True, or --full), the appendix holds: {}.", titles)
        blocks += [heading, text]
    return blocks
