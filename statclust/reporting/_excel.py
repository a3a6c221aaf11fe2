"""Reports as workbooks: a sheet for each table, with unrounded numbers under SPSS's formats."""

import gc
import io
import math
import re
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from lxml.etree import SerialisationError
from openpyxl import Workbook
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from statclust._errors import StatclustError
from statclust.reporting._content import SIG, Contents, ListingContent, Picture, TableContent
from statclust.reporting._grid import Cell, Grid, Page, lay_out, note_text, wrap
from statclust.reporting._listing import Columns, in_columns
from statclust.reporting._outline import Outline
from statclust.reporting._ruler import Ruler
from statclust.reporting._terms import Look, Term

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_NAME = 1_048_000, 16_380, 31
_LONGEST_TEXT, _TALLEST_ROW = 32_767, 409
_FIRST_ROW, _PROSE_WIDTH, _LINE_HEIGHT = 2, 100, 17
_RULER, _BOLD = Ruler(mark=" ({})"), Font("Calibri", 11, b=True)
_THICK, _THIN, _FAINT = Side("medium"), Side("thin"), Side("thin", "AEAEAE")
_LABEL_FILL, _LABEL_FONT = PatternFill("solid", "E0E0E0"), Font("Calibri", 11, color="264A60")
_TYPED, _TYPED_BOLD = Font("Courier New", 9), Font("Courier New", 9, b=True)
_MARKED_FILL = PatternFill("solid", "FFE2DC")
_ALIGNMENTS = {
    "heading": Alignment("center", "bottom", wrap_text=True),
    "number": Alignment("right", "top"),
    **dict.fromkeys(("label", "text"), Alignment("left", "top", wrap_text=True)),
}


def excel_file(report: Contents) -> bytes:
    return workbook_bytes(lambda: _workbook(report))


def _workbook(report: Contents) -> Any:
    look = report.look
    book = Workbook()
    book.properties.creator = None
    book.remove(book.active)
    outline = Outline(report)
    if outline.has_summary:
        _write_prose(_new_sheet(book, look.say(Term("Summary"))), report, outline)
    for item in report.items:
        if isinstance(item, TableContent):
            _write_table(_new_sheet(book, look.say(item.title)), item, look)
        elif isinstance(item, ListingContent):
            _write_listing(_new_sheet(book, look.say(item.title)), in_columns(item, look))
        elif isinstance(item, Picture):
            sheet = _new_sheet(book, look.say(item.title))
            _write_text(sheet, 1, 1, look.say(item.title)).font = _BOLD
            picture = Image(io.BytesIO(item.png(look)))
            picture.width, picture.height = (round(96 * inches) for inches in item.size)
            sheet.add_image(picture, f"A{_FIRST_ROW}")
    has_notes = any(map(outline.is_prose, range(len(report.items))))
    if (has_notes and not outline.has_summary) or not book.worksheets:
        _write_prose(_new_sheet(book, look.say(Term("Notes"))), report, outline)
    return book


def _write_prose(sheet: Any, report: Contents, outline: Outline) -> None:
    """The paragraphs, under those headings that lead to any."""
    say = report.look.say
    lines = [(say(report.title), Font("Calibri", 14, b=True))] if report.title else []
    for place, item in enumerate(report.items):
        if outline.is_prose(outline.after_headings(place)):
            text = f"• {say(item)}" if outline.is_bullet(place) else say(item)
            lines.append((text, _BOLD if place in outline.headings else Font("Calibri", 11)))
    sheet.column_dimensions["A"].width = _PROSE_WIDTH
    for row, (text, font) in enumerate(lines, 1):
        cell = _write_text(sheet, row, 1, text)
        cell.font, cell.alignment = font, _ALIGNMENTS["text"]
        height = _LINE_HEIGHT * (len(wrap(text, _PROSE_WIDTH - 5)) + 0.5)
        sheet.row_dimensions[row].height = min(height, _TALLEST_ROW)


def _new_sheet(book: Any, title: str) -> Any:
    """Excel wants short names, different even apart from case, and without certain characters."""
    stem = re.sub(r"[\\/?*:\[\]]", " ", title)[:_LONGEST_NAME].strip(" '") or "Table"
    taken, name, number = {"history", *map(str.lower, book.sheetnames)}, stem, 1
    while name.lower() in taken:
        number += 1
        name = f"{stem[: _LONGEST_NAME - 1 - len(str(number))]} {number}"
    sheet = book.create_sheet(name)
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
    return sheet


def _write_text(sheet: Any, row: int, column: int, text: str) -> Any:
    if len(text) > _LONGEST_TEXT:
        raise StatclustError(f"{text[:20]}... is longer than a cell of Excel. Save another format.")
    cell = sheet.cell(row, column, text or None)
    if text:
        # Otherwise =1+1 would be a formula and #N/A an error, at once or on the next edit.
        cell.data_type, cell.quotePrefix = "s", text[0] in "=+-@#"
    return cell


def _marked(text: str, mark: str) -> str:
    return text + _RULER.ending(mark)


def _write_table(sheet: Any, table: TableContent, look: Look) -> None:
    if len(table.rows) > _MOST_ROWS or len(table.columns) > _MOST_COLUMNS:
        raise StatclustError(f"{table.title} is larger than a sheet of Excel. Save another format.")
    layout = lay_out(table, look, [Page()], _RULER)
    (grid,) = layout.panels
    _write_text(sheet, 1, 1, _marked(layout.title, layout.title_mark)).font = _BOLD
    for row, cells in enumerate(grid.header + grid.body, _FIRST_ROW):
        for cell in cells:
            _write_cell(sheet, row, cell, look)
        # Excel does not fit a row's height to merged cells.
        lines = max((len(wrap(x.text, grid.span(x))) / x.height for x in cells), default=1)
        if lines > 1:
            sheet.row_dimensions[row].height = min(_LINE_HEIGHT * math.ceil(lines), _TALLEST_ROW)
    last = _draw_rules(sheet, grid, look)
    for row, (mark, text) in enumerate(layout.notes, last + 1):
        _write_text(sheet, row, 1, note_text(mark, text))
    for column, width in enumerate(grid.widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = max(1.1 * width + 2, 7)
    if len(grid.body) > 30 or grid.width > 150:
        sheet.freeze_panes = f"{get_column_letter(grid.n_stubs + 1)}{_FIRST_ROW + len(grid.header)}"
        sheet.print_title_rows = f"1:{len(grid.header) + 1}"
        sheet.print_title_cols = f"A:{get_column_letter(grid.n_stubs)}"
    if grid.width > 80:
        sheet.page_setup.orientation = "landscape"
        sheet.page_setup.fitToWidth = math.ceil(grid.width / 150)


def _write_listing(sheet: Any, listing: Columns) -> None:
    if len(listing.body) > _MOST_ROWS:
        raise StatclustError(
            f"{listing.title} is larger than a sheet of Excel. Save another format."
        )
    _write_text(sheet, 1, 1, listing.title).font = _BOLD
    _write_text(sheet, 2, 1, listing.caption)
    for count, line in enumerate(listing.header + listing.body):
        for column, text in enumerate((line.margin, *line.texts), 1):
            cell = _write_text(sheet, count + 3, column, text)
            cell.font = _TYPED_BOLD if count < len(listing.header) else _TYPED
            if line.is_marked:
                cell.fill = _MARKED_FILL
    for column, width in enumerate((listing.margin, *listing.widths), 1):
        sheet.column_dimensions[get_column_letter(column)].width = 1.05 * width + 2
    if listing.page.is_sideways:
        sheet.page_setup.orientation = "landscape"


def _write_cell(sheet: Any, row: int, cell: Cell, look: Look) -> None:
    column = cell.column + 1
    if cell.role == "number" and math.isfinite(cell.value):
        target = sheet.cell(row, column, float(cell.value))
        mark = '" ({})"'.format(cell.mark.replace('"', "").replace(";", "")) if cell.mark else ""
        target.number_format = ";".join(
            part + mark for part in excel_format(cell.decimals).split(";")
        )
    else:
        target = _write_text(sheet, row, column, _marked(cell.text, cell.mark))
    target.alignment = _ALIGNMENTS[cell.role]
    if cell.is_bold:
        target.font = _BOLD
    if cell.role in ("heading", "label") and not look.is_three_line:
        target.font = _LABEL_FONT
        if cell.role == "label":
            target.fill = _LABEL_FILL
    if cell.width > 1 or cell.height > 1:
        # `merge_cells` would compare it with every earlier range.
        merged = CellRange(None, column, row, column + cell.width - 1, row + cell.height - 1)
        sheet.merged_cells.ranges.add(merged)


def _draw_rules(sheet: Any, grid: Grid, look: Look) -> int:
    """Returns the table's last row."""
    under_header = _FIRST_ROW + len(grid.header) - 1
    last = under_header + len(grid.body)
    rules = {} if look.is_three_line else {under_header + row: _FAINT for row in grid.group_starts}
    outer = _THICK if look.is_three_line else _THIN
    for row, side in (rules | {under_header: _THIN, _FIRST_ROW - 1: outer, last: outer}).items():
        border = Border(bottom=side)
        for column in range(1, len(grid.widths) + 1):
            sheet.cell(row, column).border = border
    return last


def workbook_bytes(build: Callable[[], Any]) -> bytes:
    """The file of the workbook that `build` makes. A full disk gives one OSError."""
    usual_hook = sys.unraisablehook
    try:
        return _saved(build())
    except (OSError, SerialisationError):
        # The half-written sheet fails again when it is collected, and would print a traceback.
        sys.unraisablehook = lambda _: None
    try:
        gc.collect()
    finally:
        sys.unraisablehook = usual_hook
    raise OSError(f"No space for its sheets in the temporary folder {tempfile.gettempdir()}")


def _saved(book: Any) -> bytes:
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def excel_format(decimals: int) -> str:
    if decimals == SIG:
        return '[<0.001]"<.001";#.000'
    return "#." + "0" * decimals if decimals else "0"
