"""The parts of a report: its tables, figures, headings and sentences."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

import statclust
from statclust.reporting._content import (
    Contents,
    Label,
    ListingContent,
    Picture,
    TableContent,
    cell_decimals,
)
from statclust.reporting._shown import Shown
from statclust.reporting._terms import Look, Naming, Say, VariableName, pieces

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FEW_HEADINGS, _LONGEST_HEADING = 6, 40


class Item(Shown):
    title: str = ""
    in_appendix = False

    def _as_report(self) -> "statclust.Report":
        return statclust.Report(in_body(self), language=self.look.language, style=self.look.style)

    def _contents(
        self, language: str | None = None, style: str | None = None, full: bool | None = None
    ) -> Contents:
        return replace(self._as_report()._contents(language, style, full), is_document=False)

    def __add__(self, other: object) -> "statclust.Report":
        return self._as_report().__add__(other)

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
