"""A table as the cells that every renderer draws, cut into panels that fit a page."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np

from statclust._exports import without_collecting
from statclust._rformat import display_width
from statclust.reporting._content import Label, TableContent, is_number
from statclust.reporting._numbers import spss_number
from statclust.reporting._ruler import EM, TERMINAL, Ruler
from statclust.reporting._terms import Look, Term

# In letters. A label wraps at the first where room is short, and at the second in any case.
_WRAPPED_LABEL, _WIDEST_LABEL, _UNBROKEN_HEADING = 32, 110, 10
_SPREAD_HEADING, _WIDEST_GAP, _NARROWEST_NOTES = 24, 3, 50
# It is compiled on use, since such wide ranges take milliseconds.
_PIECES = r"[\u2e80-\uffef][，。、）：；]?|[^\s\u2e80-\uffef]+|\s+"


class Cell(NamedTuple):
    role: Literal["heading", "label", "number", "text"]
    text: str
    column: int
    width: int = 1
    height: int = 1
    mark: str = ""
    value: Any = None
    decimals: int = 0
    is_bold: bool = False


@dataclass(frozen=True)
class Page:
    """One way to set a table. Widths are in the units of the format's ruler."""

    room: float = math.inf
    #: Between columns.
    gap: int = 2
    points: float = 0
    is_sideways: bool = False


#: A4 with margins of 2 cm, for the ruler of type. A turned page leaves others half empty, so
#: smaller type and closer columns come first.
PAPER = [
    Page((728 if is_sideways else 481) / points * EM, gap, points, is_sideways)
    for points, gap, is_sideways in [
        *[(9, 90, False), (8, 70, False), (7.5, 44, False)],
        *[(9, 90, True), (8, 70, True), (7, 44, True)],
    ]
]
#: The rows of a table that is kept on one page.
SHORT = 20


@dataclass(frozen=True)
class Grid:
    """One panel. A row lists the cells that start in it."""

    header: list[list[Cell]]
    body: list[list[Cell]]
    n_stubs: int
    widths: list[int]
    #: The body rows that begin a new group of nested labels.
    group_starts: frozenset[int]
    #: The room between columns.
    gap: int
    #: By column: the room after its numbers that their marks need, so that the digits line up.
    mark_rooms: list[int]
    #: The columns of labels or of text alone, whose headings stand at the left too.
    text_columns: frozenset[int]
    #: By column: the width at which none of its labels would wrap.
    wishes: list[int]

    @property
    def width(self) -> int:
        return sum(self.widths) + self.gap * len(self.widths)

    def widened(self, room: float) -> "Grid":
        """With the spare room shared among the columns whose labels wrap, the least needy first."""
        widths, spare = list(self.widths), room - self.width
        lacks = sorted((wish - widths[j], j) for j, wish in enumerate(self.wishes))
        for done, (lack, column) in enumerate(lacks):
            extra = int(max(min(lack, spare / (len(lacks) - done)), 0))
            widths[column] += extra
            spare -= extra
        return replace(self, widths=widths)

    def span(self, cell: Cell) -> int:
        return sum(self.widths[cell.column : cell.column + cell.width]) + self.gap * (
            cell.width - 1
        )

    def is_left(self, cell: Cell) -> bool:
        is_spanner = cell.width > 1 and cell.column >= self.n_stubs
        return cell.role == "text" or (cell.column in self.text_columns and not is_spanner)

    def filled(self, rows: list[list[Cell]]) -> Iterator[list[tuple[Cell, int]]]:
        """Each row's cells, those from above included, with how many rows up each started."""
        above: list[tuple[Cell, int]] = []
        for row in rows:
            above = [(cell, up + 1) for cell, up in above if up + 1 < cell.height]
            above = sorted([*above, *((cell, 0) for cell in row)], key=lambda x: x[0].column)
            yield above


@dataclass(frozen=True)
class Layout:
    title: str
    title_mark: str
    panels: list[Grid]
    #: The caption's lines, which have no mark, and then the footnotes.
    notes: list[tuple[str, str]]
    continued: str
    page: Page
    #: From the table's left edge. They run past a narrow table, where they would be hard to read.
    notes_width: float

    def title_ending(self, panel: int) -> str:
        return f" {self.continued}" if panel else ""


def note_text(mark: str, text: str) -> str:
    """SPSS puts a stop after a letter or a star. After an arrow it would look like a slip."""
    if not mark:
        return text
    return f"{mark}. {text}" if mark.isascii() else f"{mark} {text}"


def wrap(text: str, width: int) -> list[str]:
    """Lines that break at spaces and between Chinese characters, or else where they must."""
    if display_width(text) <= width:
        return [text]
    lines = [""]
    for piece in re.findall(_PIECES, text):
        for part in [piece] if display_width(piece) <= width else piece:
            if display_width(lines[-1] + part) > width and lines[-1]:
                lines.append("")
            lines[-1] += part if lines[-1] else part.lstrip()
    return [line.rstrip() for line in lines if line]


# Each cell is an object, over which the collector would pass again and again.
@without_collecting()
def lay_out(
    table: TableContent, look: Look, pages: Sequence[Page], ruler: Ruler = TERMINAL
) -> Layout:
    """On the first of `pages` that holds it whole, or else in panels on the last."""
    builder = _Builder(table, look, ruler, min(page.gap for page in pages))
    whole = builder.grid(range(len(table.columns)))
    page = _chosen(pages, whole)
    panels = [replace(whole, gap=page.gap)]
    if panels[0].width > page.room:
        cut = _even_runs if ruler.spreads else _runs
        panels = [builder.grid(run) for run in cut(table.columns, panels[0], page.room)]
    panels = [replace(grid, gap=page.gap).widened(page.room) for grid in panels]
    if ruler.spreads:
        panels = [_spread(grid, page.room, ruler) for grid in panels]
    notes = [("", look.say(line)) for line in table.caption]
    if table.bold_note and any(cell.is_bold for row in whole.body for cell in row):
        bold, starred = Term("In bold: {}.", table.bold_note), Term("Starred: {}.", table.bold_note)
        notes.append(("", look.say(starred if ruler.star else bold)))
    notes += [(str(note.mark), look.say(note.text)) for note in table.footnotes]
    marks = ",".join(str(note.mark) for note in table.footnotes if note.is_on_title)
    continued = look.say(Term("(continued)"))
    width = panels[-1].width
    notes_width = max(width, min(_NARROWEST_NOTES * ruler.letter, (page.room + width) / 2))
    return Layout(look.say(table.title), marks, panels, notes, continued, page, notes_width)


def _chosen(pages: Sequence[Page], whole: Grid) -> Page:
    for page in pages:
        grid = replace(whole, gap=page.gap)
        # The largest type is not worth labels of three lines.
        widths = zip(grid.wishes, grid.widened(page.room).widths, strict=True)
        is_cramped = page is pages[0] and any(wish > 2 * width for wish, width in widths)
        if grid.width <= page.room and not (is_cramped and page.points):
            return page
    return pages[-1]


def _spread(grid: Grid, room: float, ruler: Ruler) -> Grid:
    """With as many short headings on one line as there is room for, and then wider gaps."""
    for cell in (cell for row in reversed(grid.header) for cell in row):
        length = ruler.measure(cell.text + cell.mark)
        if length <= _SPREAD_HEADING * ruler.letter:
            widths = _meeting({(cell.width, cell.column, length)}, grid.widths, grid.gap)
            wider = replace(grid, widths=widths)
            grid = wider if wider.width <= room else grid
    gap = min(grid.gap + (room - grid.width) // len(grid.widths), _WIDEST_GAP * ruler.letter)
    return replace(grid, gap=max(grid.gap, int(gap)))


def _meeting(needs: set[tuple[int, int, int]], least: list[int], gap: int) -> list[int]:
    """The columns' widths. A need is a count of columns, the first of them, and a width."""
    widths = list(least)
    for count, column, need in sorted(needs):
        spanned = sum(widths[column : column + count]) + gap * (count - 1)
        for extra in range(need - spanned):
            widths[column + count - 1 - extra % count] += 1
    return widths


def _even_runs(columns: Sequence[Label], whole: Grid, room: float) -> list[list[int]]:
    """As few as can be, but without a stray column or two in the last."""
    runs = _runs(columns, whole, room)
    for percent in range(50, 100, 5):
        narrower = _runs(columns, whole, room * percent / 100)
        if len(narrower) <= len(runs):
            return narrower
    return runs


def _runs(columns: Sequence[Label], whole: Grid, room: float) -> list[list[int]]:
    """Columns that fit beside the labels. Those under one heading stay together if they can."""
    sizes = [width + whole.gap for width in whole.widths]
    room, sizes = room - sum(sizes[: whole.n_stubs]), sizes[whole.n_stubs :]
    runs: list[list[int]] = [[]]
    for _, members in groupby(range(len(columns)), lambda j: columns[j][0]):
        group = list(members)
        for unit in [group] if sum(sizes[j] for j in group) <= room else [[j] for j in group]:
            if runs[-1] and sum(sizes[j] for j in runs[-1] + unit) > room:
                runs.append([])
            runs[-1] += unit
    return runs


def _nested(labels: Sequence[Label]) -> Iterator[tuple[int, int, int, bool]]:
    """For each label to draw: its level, first position and count, and whether it is innermost."""
    for level in range(max(map(len, labels), default=0)):
        first = 0
        for _, run in groupby(
            range(len(labels)),
            lambda j: labels[j][: level + 1] if len(labels[j]) > level + 1 else j,  # noqa: B023
        ):
            count = len(list(run))
            if len(labels[first]) > level:
                yield level, first, count, len(labels[first]) == level + 1
            first += count


class _Builder:
    def __init__(self, table: TableContent, look: Look, ruler: Ruler, gap: int) -> None:
        self._gap = gap
        self._table, self._say, self._ruler = table, look.say, ruler
        self._n_stubs = max(map(len, table.rows), default=1)
        self._marks: dict[Any, list[str]] = defaultdict(list)
        for note in table.footnotes:
            places = [*map(tuple, note.cells), *((i, None) for i in note.rows)]
            for place in [*places, *((None, j) for j in note.columns)]:
                self._marks[place].append(str(note.mark))

    def _mark(self, row: int | None, column: int | None) -> str:
        return ",".join(self._marks.get((row, column), ()))

    def grid(self, chosen: Sequence[int]) -> Grid:
        header, (body, starts) = self._header(chosen), self._body(chosen)
        cells = [cell for row in header + body for cell in row]
        rooms = [0] * (self._n_stubs + len(chosen))
        for cell in (c for c in cells if c.role == "number" and (c.mark or c.is_bold)):
            rooms[cell.column] = max(rooms[cell.column], self._mark_room(cell))
        needs = {(c.width, c.column, self._need(c, rooms, _WRAPPED_LABEL)) for c in cells}
        widths = _meeting(needs, [1] * len(rooms), self._gap)
        wordy = (c for c in cells if c.role in ("label", "text"))
        wishes = {(c.width, c.column, self._need(c, rooms, _WIDEST_LABEL)) for c in wordy}
        texts = frozenset(range(len(widths))) - {c.column for c in cells if c.role == "number"}
        wished = _meeting(wishes, widths, self._gap)
        return Grid(header, body, self._n_stubs, widths, starts, self._gap, rooms, texts, wished)

    def _mark_room(self, cell: Cell) -> int:
        return self._ruler.measure(self._ruler.ending(cell.mark, cell.is_bold))

    def _need(self, cell: Cell, mark_rooms: list[int], widest_label: int) -> int:
        ruler = self._ruler
        length = math.ceil(ruler.measure(cell.text) * (ruler.bolder if cell.is_bold else 1))
        if cell.role == "number":
            return length + mark_rooms[cell.column]
        if cell.role != "heading":
            return min(length, widest_label * ruler.letter) + self._mark_room(cell)
        word = max(map(ruler.measure, re.findall(_PIECES, cell.text)), default=0)
        return self._mark_room(cell) + max(
            min(word, ruler.longest_word * ruler.letter),
            min(length, _UNBROKEN_HEADING * ruler.letter),
            -(-length // 3),
        )

    def _header(self, chosen: Sequence[int]) -> list[list[Cell]]:
        table, stubs = self._table, self._n_stubs
        labels = [table.columns[j] for j in chosen]
        titles = [self._say(title) for title in table.row_title]
        if not (table.column_title or any(titles) or any(x != ("",) for x in labels)):
            return []
        top, depth = int(bool(table.column_title)), max(map(len, labels), default=1)
        rows: list[list[Cell]] = [[] for _ in range(top + depth)]
        if len(titles) == stubs:
            rows[0] += [Cell("heading", x, j, 1, len(rows)) for j, x in enumerate(titles)]
        else:
            rows[0].append(Cell("heading", " ".join(filter(None, titles)), 0, stubs, len(rows)))
        if top and labels:
            rows[0].append(Cell("heading", self._say(table.column_title), stubs, len(labels)))
        for level, first, count, is_last in _nested(labels):
            height, mark = (depth - level, self._mark(None, chosen[first])) if is_last else (1, "")
            text = self._say(labels[first][level])
            rows[top + level].append(Cell("heading", text, stubs + first, count, height, mark))
        return rows

    def _body(self, chosen: Sequence[int]) -> tuple[list[list[Cell]], frozenset[int]]:
        table, stubs = self._table, self._n_stubs
        rows: list[list[Cell]] = [[] for _ in table.rows]
        starts = set()
        for level, first, count, is_last in _nested(table.rows):
            width, mark = (stubs - level, self._mark(first, None)) if is_last else (1, "")
            text = self._say(table.rows[first][level])
            rows[first].append(Cell("label", text, level, width, count, mark))
            if level == 0 and not is_last:
                starts |= {first, first + count}
        for i, (row, written) in enumerate(zip(rows, self._written, strict=True)):
            for column, j in enumerate(chosen, stubs):
                role, text, value, decimals, is_bold = written[j]
                mark = self._mark(i, j) if self._marks else ""
                row.append(Cell(role, text, column, 1, 1, mark, value, decimals, is_bold))
        return rows, frozenset(starts - {0, len(rows)})

    @cached_property
    def _written(self) -> list[list[tuple[Any, ...]]]:
        """What each value's cell holds, in whichever panel it stands."""
        table = self._table
        bold = np.zeros(table.cells.shape, dtype=bool) if table.bold is None else table.bold
        rows = zip(table.cells.tolist(), table.decimals.tolist(), bold.tolist(), strict=True)
        return [list(map(self._write, *row)) for row in rows]

    def _write(self, value: Any, decimals: int, is_bold: bool) -> tuple[Any, ...]:
        if not is_number(value):
            text = self._say(value)
            return "text", text, None, 0, is_bold and bool(text)
        text = spss_number(float(value), decimals)
        return "number", text, value, decimals, is_bold and bool(text)
