"""Reports as Word documents, with real tables whose headers repeat on each page."""

import io
import math
from itertools import chain
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from docx.shared import Inches

from statclust.reporting._content import (
    BulletText,
    Contents,
    HeadingText,
    Line,
    Picture,
    TableContent,
)
from statclust.reporting._grid import SHORT, Cell, Grid, Layout, note_text
from statclust.reporting._listing import CELL, GAP, Columns, aligned
from statclust.reporting._outline import Number, Outline, typeset_listings, typeset_tables
from statclust.reporting._ruler import EM, MARK_SIZE, TYPE
from statclust.reporting._terms import Look
from statclust.reporting._word_styles import A4, MARGIN, element, new_document, spacing, text_width

_PICTURE_INCHES = (6.69, 8.8)
# The rows that stay together at each end of a long table.
_FEWEST_ROWS = 3
_LOWEST_HEADING = 4
_EMPTY_TABLE = "<w:tbl/>"
_KEEP, _SUPERSCRIPT = "<w:keepNext/>", '<w:vertAlign w:val="superscript"/>'
# Otherwise Word adds room between Chinese and other characters.
_UNSPACED = '<w:autoSpaceDE w:val="0"/><w:autoSpaceDN w:val="0"/>'
# Otherwise LibreOffice takes the spaces after Chinese from its font.
_TYPED = '<w:rFonts w:eastAsia="Courier New"/>'
_BEGIN, _SEPARATE, _END = (
    f'<w:r><w:fldChar w:fldCharType="{part}"/></w:r>' for part in ("begin", "separate", "end")
)


def word_file(report: Contents) -> bytes:
    writer, draft, file = _Writer(report), io.BytesIO(), io.BytesIO()
    writer.written().save(draft)
    with ZipFile(draft) as source, ZipFile(file, "w", ZIP_DEFLATED) as target:
        for part in source.infolist():
            content = source.read(part)
            if part.filename == "word/document.xml":
                between = content.split(_EMPTY_TABLE.encode())
                content = b"".join(chain(*zip(between, [*writer.tables, b""], strict=True)))
            target.writestr(part, content)
    return file.getvalue()


def _run(text: str, style: str = "") -> str:
    if not text:
        return ""
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def _field_start(code: str) -> str:
    return f'{_BEGIN}<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>{_SEPARATE}'


def _field(code: str, shown: str) -> str:
    return _field_start(code) + _run(shown) + _END


def _paragraph(style: str, runs: str, layout: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{layout}</w:pPr>{runs}</w:p>'


def _bookmark(place: int) -> str:
    return f"_Toc{place + 1:09}"


def _numbered(number: Number | None) -> str:
    """As Word's own captions are, so that it can renumber them and refer to them."""
    if number is None:
        return ""
    anew = " \\r 1" if number.prefix and number.count == 1 else ""
    count = _field(f"SEQ {number.word} \\* ARABIC{anew}", str(number.count))
    return _run(f"{number.word} {number.prefix}") + count + _run(number.stop)


class _Writer:
    """It writes XML, since python-docx has no fields, and is slow to fill a large table."""

    def __init__(self, report: Contents) -> None:
        self._report, self._look, self._outline = report, report.look, Outline(report)
        self._document = new_document(report.look)
        self._end = self._document.element.body.sectPr
        self._footer = ""
        #: What takes the place of each empty table once the document is saved. As elements, a
        #: large table's cells would take several times the memory and the time.
        self.tables: list[bytes] = []

    def written(self) -> Any:
        report, outline = self._report, self._outline
        layouts, listings = typeset_tables(report), typeset_listings(report)
        sideways = outline.sideways(layouts, listings)
        if report.is_document:
            self._add_footer()
        if report.title:
            self._document.core_properties.title = self._look.say(report.title)[:255]
            self._add(_paragraph("Title", _run(self._look.say(report.title))))
        is_sideways = 0 in sideways
        for place, item in enumerate(report.items):
            if place == outline.opening and outline.depth:
                self._add_contents()
            turns = is_sideways != (place in sideways)
            if turns:
                self._end_section(is_sideways)
                is_sideways = not is_sideways
            if isinstance(item, TableContent):
                self._add_table(layouts[place], outline.numbers.get(place))
            elif place in listings:
                self._add_listing(listings[place])
            elif isinstance(item, Picture):
                self._add_picture(item, outline.numbers.get(place))
            elif isinstance(item, HeadingText):
                self._add_heading(item, place, place == outline.appendix and not turns)
            elif isinstance(item, str):
                self._add_text(item, place)
        self._document.element.body.replace(self._end, element(self._section(is_sideways)))
        return self._document

    def _add(self, xml: str) -> None:
        self._end.addprevious(element(xml))

    def _keep_place(self, table: str) -> None:
        self._add(_EMPTY_TABLE)
        self.tables.append(table.encode())

    def _add_footer(self) -> None:
        (empty,) = self._document.sections[0].footer.paragraphs
        empty._p.getparent().replace(empty._p, element(_paragraph("Footer", _field("PAGE", "1"))))
        (reference,) = self._end.footerReference_lst
        self._footer = f'<w:footerReference w:type="default" r:id="{reference.rId}"/>'

    def _section(self, is_sideways: bool) -> str:
        width, height = reversed(A4) if is_sideways else A4
        turned = ' w:orient="landscape"' if is_sideways else ""
        margins = "".join(f' w:{side}="{MARGIN}"' for side in ("top", "right", "bottom", "left"))
        return (
            f'<w:sectPr>{self._footer}<w:pgSz w:w="{width}" w:h="{height}"{turned}/>'
            f'<w:pgMar{margins} w:header="567" w:footer="567" w:gutter="0"/></w:sectPr>'
        )

    def _end_section(self, is_sideways: bool) -> None:
        # As low as can be, so that it does not spill onto a page of its own.
        self._add(_paragraph("Normal", "", spacing(0, 0, 1) + self._section(is_sideways)))

    def _add_contents(self) -> None:
        """Only Word knows the pages, so the entries are links alone until it updates the field."""
        outline = self._outline
        entries = [(i, x) for i, x in outline.headings.items() if x.level <= outline.depth]
        paragraphs = [_paragraph("TOCHeading", _run(outline.contents_title))]
        for count, (place, heading) in enumerate(entries, 1):
            runs = _run(self._look.say(heading))
            runs = f'<w:hyperlink w:anchor="{_bookmark(place)}">{runs}</w:hyperlink>'
            if count == 1:
                runs = _field_start(f'TOC \\o "1-{outline.depth}" \\h \\z') + runs
            is_last = count == len(entries)
            paragraphs.append(_paragraph(f"TOC{heading.level}", runs + (_END if is_last else "")))
        # In this frame, Word offers its button "Update Table".
        self._add(
            '<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/>'
            "<w:docPartUnique/></w:docPartObj></w:sdtPr>"
            f"<w:sdtContent>{''.join(paragraphs)}</w:sdtContent></w:sdt>"
        )

    def _add_heading(self, heading: HeadingText, place: int, starts_page: bool) -> None:
        runs = (
            f'<w:bookmarkStart w:id="{place}" w:name="{_bookmark(place)}"/>'
            f'{_run(self._look.say(heading))}<w:bookmarkEnd w:id="{place}"/>'
        )
        style = f"Heading{min(heading.level, _LOWEST_HEADING)}"
        self._add(_paragraph(style, runs, "<w:pageBreakBefore/>" if starts_page else ""))

    def _add_text(self, text: str, place: int) -> None:
        runs = self._outline.prose(place, _run, lambda symbol: _run(symbol, "<w:i/>"))
        self._add(_paragraph("ListBullet" if isinstance(text, BulletText) else "BodyText", runs))

    def _add_picture(self, picture: Picture, number: Number | None) -> None:
        title = self._look.say(picture.title)
        fit = min(1, *(x / size for x, size in zip(_PICTURE_INCHES, picture.size, strict=True)))
        run = self._document.add_paragraph(style="Figure").add_run()
        shape = run.add_picture(io.BytesIO(picture.png(self._look)), Inches(fit * picture.size[0]))
        shape._inline.docPr.set("descr", title)
        self._add(_paragraph("Caption", _numbered(number) + _run(title), spacing(2, 6, 13)))

    def _add_listing(self, listing: Columns) -> None:
        self._add(_paragraph("Caption", _run(listing.title), _KEEP + '<w:jc w:val="left"/>'))
        if listing.caption:
            self._add(_paragraph("TableNote", _run(listing.caption), _KEEP + spacing(0, 3, 10.5)))
        self._keep_place(_listing(listing))

    def _add_table(self, layout: Layout, number: Number | None) -> None:
        for count, grid in enumerate(layout.panels):
            # A later panel repeats the number, and does not take the next.
            label = _run(str(number or "")) if count else _numbered(number)
            title = _run(layout.title + layout.title_ending(count))
            mark = _run(layout.title_mark, _SUPERSCRIPT)
            self._add(_paragraph("Caption", label + title + mark, _KEEP))
            panel = _Panel(grid, self._look, layout.page.points)
            self._keep_place(panel.xml(bool(layout.notes) and grid is layout.panels[-1]))
        room, width = text_width(layout.page.is_sideways), panel.twips(grid.width)
        left = max(room - width, 0) // 2
        right = max(room - left - panel.twips(layout.notes_width), 0)
        indents = f'<w:ind w:left="{left}" w:right="{right}"/>'
        for count, (mark, text) in enumerate(layout.notes, 1):
            keep = _KEEP if count < len(layout.notes) else ""
            runs = _run(note_text(mark, text))
            self._add(_paragraph("TableNote", runs, keep + indents))


def _border(side: str, eighths: int, colour: str = "000000") -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="{colour}"/>'


def _listing(listing: Columns) -> str:
    points = listing.page.points
    cell = 20 * points * CELL / EM
    # A column is indented by one character, and has another to spare for rounding.
    widths = [
        round(cell * x) for x in (listing.margin + 0.5, *(x + GAP - 1 for x in listing.widths))
    ]
    size = f'<w:sz w:val="{round(2 * points)}"/>'
    stretched = f'<w:spacing w:val="{round(2 * cell - 20 * points)}"/>{size}'

    def row(line: Line, is_heading: bool, stays_with_next: bool) -> str:
        bold = "<w:b/>" if is_heading else ""
        frame = f"<w:tcBorders>{_border('bottom', 4)}</w:tcBorders>" if is_heading else ""
        frame += '<w:shd w:val="clear" w:color="auto" w:fill="FFE2DC"/>' if line.is_marked else ""
        cells = []
        for column, text in enumerate((line.margin, *line.texts)):
            runs = aligned(
                text, lambda x: _run(x, _TYPED + bold + size), lambda x: _run(x, bold + stretched)
            )
            layout = (_KEEP if stays_with_next else "") + _UNSPACED + spacing(0, 0, points + 2)
            layout += f'<w:ind w:left="{round(cell)}"/>' if column else '<w:jc w:val="right"/>'
            cells.append(
                f'<w:tc><w:tcPr><w:tcW w:w="{widths[column]}" w:type="dxa"/>{frame}</w:tcPr>'
                f"{_paragraph('Listing', runs, layout)}</w:tc>"
            )
        repeats = "<w:tblHeader/>" if is_heading else ""
        return f"<w:tr><w:trPr><w:cantSplit/>{repeats}</w:trPr>{''.join(cells)}</w:tr>"

    borders = _border("top", 6) + _border("bottom", 6) + _border("insideV", 4, "AEAEAE")
    margins = "".join(f'<w:{side} w:w="0" w:type="dxa"/>' for side in ("left", "right"))
    columns = "".join(f'<w:gridCol w:w="{x}"/>' for x in widths)
    held = min(len(listing.body) - 1, _FEWEST_ROWS)
    rows = [row(x, True, True) for x in listing.header]
    rows += [row(x, False, count < held) for count, x in enumerate(listing.body)]
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f"<w:tblGrid>{columns}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


class _Panel:
    def __init__(self, grid: Grid, look: Look, points: float) -> None:
        self._grid, self._is_plain, self._points = grid, look.is_three_line, points
        self._spacing = spacing(1, 1, points + 2)

    def twips(self, width: float) -> int:
        return math.ceil(20 * self._points * width / EM)

    def xml(self, has_notes: bool) -> str:
        grid = self._grid
        borders = _border("top", 12) + _border("bottom", 12)
        if not self._is_plain:
            borders = _border("bottom", 8, "152935") + _border("insideV", 4, "E0E0E0")
        # A little under half the gap, which leaves room for the rules and for rounding.
        margin = self.twips(grid.gap / 2) - 8
        margins = "".join(f'<w:{side} w:w="{margin}" w:type="dxa"/>' for side in ("left", "right"))
        columns = "".join(f'<w:gridCol w:w="{self.twips(x + grid.gap)}"/>' for x in grid.widths)
        return (
            f'<w:tbl><w:tblPr><w:tblW w:w="{self.twips(grid.width)}" w:type="dxa"/>'
            f'<w:jc w:val="center"/><w:tblBorders>{borders}</w:tblBorders>'
            f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
            f"<w:tblGrid>{columns}</w:tblGrid>"
            f"{self._rows(grid.header, True)}{self._rows(grid.body, has_notes)}</w:tbl>"
        )

    def _rows(self, rows: list[list[Cell]], is_followed: bool) -> str:
        parts, repeats = [], "<w:tblHeader/>" if rows is self._grid.header else ""
        for number, row in enumerate(self._grid.filled(rows)):
            after = len(rows) - 1 - number
            is_near_an_end = min(number + 1, after) < _FEWEST_ROWS
            stays_with_next = (len(rows) <= SHORT or is_near_an_end) if after else is_followed
            parts.append(f"<w:tr><w:trPr><w:cantSplit/>{repeats}</w:trPr>")
            for cell, up in row:
                is_lowest = number - up + cell.height == len(rows)
                parts.append(
                    f"<w:tc><w:tcPr>{self._frame(cell, up, is_lowest)}</w:tcPr>"
                    f"{self._paragraph(cell, up == 0, stays_with_next)}</w:tc>"
                )
            parts.append("</w:tr>")
        return "".join(parts)

    def _frame(self, cell: Cell, up: int, is_lowest: bool) -> str:
        xml = f'<w:tcW w:w="{self.twips(self._grid.span(cell) + self._grid.gap)}" w:type="dxa"/>'
        if cell.width > 1:
            xml += f'<w:gridSpan w:val="{cell.width}"/>'
        if cell.height > 1:
            xml += "<w:vMerge/>" if up else '<w:vMerge w:val="restart"/>'
        if cell.role == "heading":
            rule = f"<w:tcBorders>{_border('bottom', 6)}</w:tcBorders>" if is_lowest else ""
            return f'{xml}{rule}<w:vAlign w:val="bottom"/>'
        if self._is_plain:
            return xml
        rule = "" if is_lowest else f"<w:tcBorders>{_border('bottom', 4, 'AEAEAE')}</w:tcBorders>"
        fill = "E0E0E0" if cell.role == "label" else "F9F9FB"
        return f'{xml}{rule}<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>'

    def _paragraph(self, cell: Cell, is_shown: bool, stays_with_next: bool) -> str:
        side = "left" if self._grid.is_left(cell) else "center"
        style = f'<w:sz w:val="{round(2 * self._points)}"/>'
        if not self._is_plain and cell.role in ("heading", "label"):
            style = f'<w:color w:val="264A60"/>{style}'
        layout = (_KEEP if stays_with_next else "") + self._spacing
        # With no rules between columns, a heading must stand over its numbers.
        if side == "center" and self._is_plain and cell.width == 1:
            side = "right"
        if cell.role == "number":
            side = "right"
            # The digits line up, whichever of them have marks.
            if lack := self._grid.mark_rooms[cell.column] - TYPE.measure(cell.mark):
                layout += f'<w:ind w:right="{self.twips(MARK_SIZE * lack)}"/>'
        runs = _run(cell.text, f"<w:b/>{style}" if cell.is_bold else style)
        runs += _run(cell.mark, style + _SUPERSCRIPT)
        layout += f'<w:jc w:val="{side}"/><w:rPr>{style}</w:rPr>'
        return _paragraph("TableText", runs if is_shown else "", layout)
