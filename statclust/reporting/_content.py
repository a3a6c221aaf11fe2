"""What a report holds, as the renderers see it: tables, pictures, listings and paragraphs."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from statclust._entry import Public
from statclust._errors import StatclustError
from statclust._rformat import axis_labels
from statclust.reporting._terms import Look

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Label = tuple[Any, ...]
#: In place of a number of decimals: a p-value.
SIG = -1
_MOST_DECIMALS = 16
_DPI = 192


@dataclass(frozen=True)
class Footnote(Public):
    """A note under a table, with a mark that points to it.

    The mark goes at the positions given here, which count from 0. With none, it goes on the title.

    Parameters
    ----------
    text : str
        The note.
    cells : list of pairs of int, optional
        The row and the column of each cell to mark.
    rows, columns : list of int, optional
        The rows and the columns whose labels are marked.
    mark : str, optional
        By default, the next letter of the alphabet.
    """

    text: str
    cells: Sequence[tuple[int, int]] = ()
    rows: Sequence[int] = ()
    columns: Sequence[int] = ()
    mark: str | None = None

    @property
    def is_on_title(self) -> bool:
        return not (len(self.cells) or len(self.rows) or len(self.columns))


class Picture:
    """What the renderers need of a figure."""

    title: str
    #: In inches.
    size: tuple[float, float]

    def _draw(self, ax: "Axes", look: Look) -> None:
        raise NotImplementedError

    def png(self, look: Look) -> bytes:
        from statclust._page import Figure as Canvas

        canvas, picture = Canvas(figsize=self.size, layout="constrained"), io.BytesIO()
        self._draw(canvas.add_subplot(), look)
        canvas.savefig(picture, format="png", dpi=_DPI)
        return picture.getvalue()


class TableContent(Public):
    """A table's cells, labels and notes, checked. `Table` adds the ways to show them."""

    def __init__(
        self,
        title: str,
        values: pd.DataFrame | ArrayLike,
        rows: Iterable[Any] | None = None,
        columns: Iterable[Any] | None = None,
        *,
        row_title: str | Label | None = None,
        column_title: str | None = None,
        decimals: int | str | Sequence[Any] | ArrayLike | None = None,
        footnotes: Footnote | Iterable[str | Footnote] = (),
        caption: str | Iterable[str] = (),
        bold: ArrayLike | None = None,
        bold_note: str | None = None,
    ) -> None:
        try:
            frame = pd.DataFrame(values, dtype=object if isinstance(values, list) else None)
        except (ValueError, TypeError) as error:
            raise StatclustError(f"The values of {title} are not a table: {error}") from None
        self.title = title
        self._values = frame.copy()
        self.rows = _labels(title, "rows", frame.index, rows)
        self.columns = _labels(title, "columns", frame.columns, columns)
        if row_title is None:
            row_title = tuple("" if name is None else name for name in frame.index.names)
        self.row_title: Label = row_title if isinstance(row_title, tuple) else (row_title,)
        is_own = column_title is None and columns is None
        self.column_title = frame.columns.name if is_own else column_title
        self.decimals = cell_decimals(title, frame, decimals)
        self.footnotes = _marked(
            [footnotes] if isinstance(footnotes, str | Footnote) else footnotes
        )
        for note in self.footnotes:
            if not all(np.shape(cell) == (2,) for cell in note.cells):
                raise StatclustError("A footnote's cells are a list of pairs, such as [(0, 1)].")
            places = [*note.cells, *((i, 0) for i in note.rows), *((0, j) for j in note.columns)]
            if not all(
                i in range(len(self.rows)) and j in range(len(self.columns)) for i, j in places
            ):
                raise StatclustError(f"Footnote {note.mark} is outside {title}. Count from 0.")
        self.caption = (caption,) if isinstance(caption, str) else tuple(caption)
        self.bold = None if bold is None else np.asarray(bold, dtype=bool)
        if self.bold is not None and self.bold.shape != frame.shape:
            raise StatclustError(f"bold must be True or False for each cell of {title}.")
        self.bold_note = bold_note

    @cached_property
    def cells(self) -> Any:
        # Made on first use, so that a table too large for a report is left out at little cost.
        return self._values.to_numpy(dtype=object, na_value=np.nan, copy=True)


class Line(NamedTuple):
    #: One for each column.
    texts: Sequence[str]
    #: Such as its number, or a sign that it differs.
    margin: str = ""
    is_marked: bool = False


def excerpt(lines: Sequence[Line], most: int, around: int = 3) -> list[Line]:
    """At most `most` lines: those around the marked ones, and then the opening ones."""
    near = (
        j
        for place, line in enumerate(lines)
        if line.is_marked
        for j in range(max(place - around, 0), min(place + around + 1, len(lines)))
    )
    kept = set(list(dict.fromkeys([*near, *range(len(lines))]))[:most])
    shown: list[Line] = []
    for is_kept, run in groupby(range(len(lines)), kept.__contains__):
        shown += (lines[j] for j in run) if is_kept else [Line(["..."] * len(lines[0].texts))]
    return shown


class ListingContent:
    """What the renderers need of a listing."""

    def __init__(
        self, title: str, lines: Iterable[Line], headings: Sequence[str] = (), caption: str = ""
    ) -> None:
        self.title, self.lines, self.headings, self.caption = title, list(lines), headings, caption


class HeadingText(str):
    """A heading, in the report's language."""

    #: From 1. The report's own title is above them all.
    level = 1
    #: Whether it is the heading "Appendix", after which tables and figures are numbered anew.
    starts_appendix = False


class BulletText(str):
    """An entry of a list, in the report's language."""


@dataclass(frozen=True)
class Contents:
    """What a renderer is given. A plain string is a paragraph."""

    title: str | None
    items: list[TableContent | Picture | ListingContent | HeadingText | BulletText | str]
    look: Look
    #: False for one table or figure by itself, which needs no number, contents or page numbers.
    is_document: bool


def is_number(cell: object) -> bool:
    return isinstance(cell, (float, Real)) and not isinstance(cell, bool)


def _labels(title: str, argument: str, axis: pd.Index, given: Any) -> list[Label]:
    if given is None:
        given = axis_labels(axis) if isinstance(axis, pd.RangeIndex) else list(axis)
    labels = [label if isinstance(label, tuple) else (label,) for label in given]
    if len(labels) != len(axis):
        raise StatclustError(
            f"{title} has {len(axis)} {argument}, and {len(labels)} labels for them."
        )
    # pandas pads a short nested label with empty text, where we let it span.
    while any(len(label) > 1 and label[-1] == "" for label in labels):
        labels = [label[:-1] if len(label) > 1 and label[-1] == "" else label for label in labels]
    return labels


def cell_decimals(title: str, frame: pd.DataFrame, given: Any) -> Any:
    if given is None:
        is_whole = (pd.api.types.infer_dtype(x) == "integer" for _, x in frame.items())
        given = [0 if whole else 3 for whole in is_whole]
    places = given if isinstance(given, np.ndarray) else np.asarray(given, dtype=object)
    if places.dtype.kind != "i":
        places = np.where(places == "sig", SIG, places.astype(object))
    allowed = range(SIG, _MOST_DECIMALS + 1)
    fits = places.ndim <= 2 and all(
        size in (1, wanted)
        for size, wanted in zip(places.shape[::-1], frame.shape[::-1], strict=False)
    )
    if not fits or not np.isin(places, allowed).all():
        raise StatclustError(
            f'The decimals of {title} must be 0 to {_MOST_DECIMALS} or "sig": '
            "one for all cells, or for each column or cell."
        )
    return np.broadcast_to(places.astype(np.int64), frame.shape)


def _marked(footnotes: Iterable[str | Footnote]) -> list[Footnote]:
    notes, lettered = [], 0
    for given in footnotes:
        note = given if isinstance(given, Footnote) else Footnote(given)
        if note.mark is None:
            note = replace(note, mark=chr(ord("a") + lettered % 26) * (lettered // 26 + 1))
            lettered += 1
        notes.append(note)
    return notes
