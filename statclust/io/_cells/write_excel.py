"""Writing a workbook, and adding columns to one while all else in it stays as it is.

openpyxl would round numbers to 16 digits, and drop the values of formulas and much else from a
workbook that it opens. It also takes many times as long.
"""

import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from statclust._core.frames import Ints
from statclust.io._cells.grid import content, joined
from statclust.io._cells.sheet_xml import column_letters, column_number, row_cells, sheet_part
from statclust.io._values import TEXT

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_KINDS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_LINKS = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": f'{_LINKS}<Relationship Id="rId1" Type="{_KINDS}/officeDocument" '
    'Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_KINDS}"><sheets>'
    '<sheet name="Data" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'{_LINKS}<Relationship Id="rId1" Type="{_KINDS}/worksheet" '
    f'Target="worksheets/sheet1.xml"/><Relationship Id="rId2" Type="{_KINDS}/styles" '
    'Target="styles.xml"/></Relationships>',
    # Style 1 is for days, and style 2 for times.
    "xl/styles.xml": f'<styleSheet {_MAIN}><numFmts count="2">'
    '<numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>'
    '<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>'
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="3"><xf xfId="0"/>'
    '<xf numFmtId="164" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="165" xfId="0" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>",
}
_CELLS_AT_ONCE = 1_000_000
_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_NUMBER = re.compile(r""" r=["']([A-Z]*)(\d+)["']""")
_FILLED_CELL = re.compile(r""" r=["']([A-Z]+)\d+["'][^<>/]*>\s*<(?!/)""")
_MERGED = re.compile(r'mergeCell ref="[A-Z]+(\d+):([A-Z]+)(\d+)"')
_STYLE_ONLY = re.compile(r"<(?:\w+:)?c\b[^<>]*?(?:/>|>\s*</(?:\w+:)?c>)\s*\Z")


def write_excel(columns: list[pd.Series], file: Path, has_header: bool = True) -> None:
    """With `has_header`, the columns' names come first."""
    n_rows = len(columns[0]) if columns else 0
    first = 2 if has_header else 1
    step = max(_CELLS_AT_ONCE // max(len(columns), 1), 1)
    last = f"{column_letters(max(len(columns) - 1, 0))}{max(first + n_rows - 1, 1)}"
    # Excel shows #### for a date that its column is too narrow for.
    widths = "".join(
        f'<col min="{j}" max="{j}" width="19" customWidth="1"/>'
        for j, column in enumerate(columns, 1)
        if column.dtype.kind in "MO" and not isinstance(column.dtype, pd.StringDtype)
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, xml in _PARTS.items():
            book.writestr(name, _DECLARATION + xml)
        is_large = n_rows * len(columns) > 10 * _CELLS_AT_ONCE
        with book.open("xl/worksheets/sheet1.xml", "w", force_zip64=is_large) as sheet:
            opening = f'{_DECLARATION}<worksheet {_MAIN}><dimension ref="A1:{last}"/>'
            sheet.write(f"{opening}{widths and f'<cols>{widths}</cols>'}<sheetData>".encode())
            if has_header:
                sheet.write(_rows(_names(columns), np.array([1])))
            for start in range(0, n_rows, step):
                part = [column.iloc[start : start + step] for column in columns]
                sheet.write(_rows(part, first + start + np.arange(len(part[0]))))
            sheet.write(b"</sheetData></worksheet>")


def _names(columns: list[pd.Series]) -> list[pd.Series]:
    return [pd.Series([x.name or None], name=x.name, dtype="string") for x in columns]


def _rows(columns: list[pd.Series], rows: Ints) -> bytes:
    cells = row_cells(columns, rows, 0, has_date_styles=True)
    return content(joined('<row r="', pa.array(rows).cast(TEXT), '">', cells, "</row>"))


def extend_workbook(
    original: Path,
    sheet: str,
    header: int | None,
    added: pd.DataFrame,
    file: Path,
) -> None:
    """Add columns after the last. `header` and the index of `added` count rows from 1."""
    columns, rows = [x for _, x in added.items()], added.index.to_numpy()
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        part = sheet_part(old, sheet)
        xml = old.read(part).decode()
        first = _first_free_column(xml, range(header or rows[0], rows[-1] + 1))
        cells = row_cells(columns, rows, first, False).to_pylist()
        new = dict(zip(rows.tolist(), cells, strict=True))
        if header is not None:
            new[header] = row_cells(_names(columns), np.array([header]), first, False)[0].as_py()
        xml = _extended(xml, new, range(first, first + len(columns)))
        for name in old.namelist():
            book.writestr(name, xml if name == part else old.read(name), compresslevel=1)


def _first_free_column(xml: str, rows: range) -> int:
    """Beyond every value and formula, and every merged cell that reaches into these rows."""
    used = set(_FILLED_CELL.findall(xml))
    for top, right, bottom in _MERGED.findall(xml):
        if int(top) < rows.stop and int(bottom) >= rows.start:
            used.add(right)
    if not used:
        # A cell's address may be left out.
        return max(len(re.findall(r"<(?:\w+:)?c\b", row[3] or "")) for row in _ROW.finditer(xml))
    return max(map(column_number, used)) + 1


def _extended(xml: str, new: dict[int, str], places: range) -> str:
    number = 0

    def extend(row: re.Match[str]) -> str:
        nonlocal number
        prefix, attributes, cells = row[1], row[2], row[3] or ""
        number = int(given[2]) if (given := _NUMBER.search(attributes)) else number + 1
        if not (own := new.get(number)):
            return row[0]
        # Cells stand in order, and empty ones with a style may lie at or beyond the new ones.
        beyond = ""
        while empty := _STYLE_ONLY.match(cells, max(cells.rfind(f"<{prefix}c "), 0)):
            address = _NUMBER.search(empty[0])
            if not address or column_number(address[1]) < places.start:
                break
            cells = cells[: empty.start()]
            if column_number(address[1]) >= places.stop:
                beyond = empty[0] + beyond
        if prefix:
            own = re.sub("<(/?)", rf"<\1{prefix}", own)
        attributes = re.sub(r' spans="[^"]*"', "", attributes)
        return f"<{prefix}row{attributes}>{cells}{own}{beyond}</{prefix}row>"

    def widen(size: re.Match[str]) -> str:
        return size[1] + column_letters(max(column_number(size[2]), places.stop - 1))

    return _ROW.sub(extend, re.sub(r'(dimension ref="[A-Z]+\d+:)([A-Z]+)', widen, xml, count=1))
