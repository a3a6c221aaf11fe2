"""One sheet of a workbook."""

from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from statclust._core.frames import Floats
from statclust._entry.keywords import suggestion
from statclust._errors import StatclustError
from statclust.io._cells.frame import frame_of_cells
from statclust.io._cells.grid import SheetGrid
from statclust.io._cells.sheet_size import OversizedSheetError, require_cells, require_room
from statclust.io._source import Loaded, Source
from statclust.io._values import TEXT, number_texts
from statclust.reporting import Term


def read_excel(source: Source) -> Loaded:
    try:
        require_room(source.path, None)
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            name, sheet, others = chosen_sheet(book, source)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            merged = sheet.merged_cell_ranges if _has_merged_cells(source) else []
    except CalamineError as error:
        raise StatclustError(
            f"{source.path} cannot be read as a workbook: {error}. Open it in Excel, and save it "
            "again with no password."
        ) from None
    if not rows:
        raise StatclustError(f"{source.path} needs a header and rows of data below it.")
    values = [list(column) for column in zip(*rows, strict=True)]
    # A group's name, or a tall heading, is often in one cell merged down several rows.
    for (top, left), (bottom, right) in merged:
        if left == right < len(values) and top < len(rows):
            height = min(bottom + 1, len(rows)) - top
            values[left][top : top + height] = [values[left][top]] * height
    texts, numbers = zip(*map(_texts_and_numbers, values), strict=True)
    grid = SheetGrid(
        list(texts),
        np.full(len(rows), len(values)),
        np.arange(len(rows)) + 1,
        "row",
        source.skip or 0,
        lambda row: not all(np.isnan(column[row]) for column in numbers),
        ".",
        name,
        values,
        list(numbers),
    )
    loaded = frame_of_cells(grid, source)
    if others:
        listed, option = ", ".join(map(repr, others)), source.option("sheet")
        loaded.warnings.insert(
            0, Term("Sheet {!r} was read. For {}, give {}.", name, listed, option)
        )
    return loaded


def _has_merged_cells(source: Source) -> bool:
    """The library cannot read those of OpenDocument."""
    return source.suffix != ".ods"


def _texts_and_numbers(cells: list[Any]) -> tuple[pa.Array, Floats]:
    is_number = [type(x) in (float, int) for x in cells]
    is_text = np.logical_not(is_number)
    numbers = np.full(len(cells), np.nan)
    numbers[~is_text] = list(compress(cells, is_number))
    words = [str(x).upper() if type(x) is bool else str(x) for x in compress(cells, is_text)]
    return pc.replace_with_mask(number_texts(numbers), is_text, pa.array(words, TEXT)), numbers


def chosen_sheet(book: Any, source: Source) -> tuple[str, Any, list[str]]:
    """Its name, its cells, and the other sheets with a table if none was asked for."""
    names, wanted = book.sheet_names, source.sheet

    def load(name: str) -> Any:
        require_room(source.path, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=_has_merged_cells(source))
        require_cells((sheet.total_height + 1) * (sheet.total_width + 1), name)
        return sheet

    if wanted is not None:
        if wanted not in names and str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
            wanted = names[int(wanted) - 1]
        if wanted not in names:
            raise StatclustError(
                f"{source.path} has no sheet {wanted!r}.{suggestion(str(wanted), names)} Its "
                f"sheets, numbered from 1, are: {', '.join(names)}."
            )
        return str(wanted), load(str(wanted)), []

    tables: list[str] = []
    first, lists = None, []
    for name in (x.name for x in book.sheets_metadata if x.visible == SheetVisibleEnum.Visible):
        try:
            sheet = load(name)
        except OversizedSheetError:
            if not tables:
                raise
            tables.append(name)
            continue
        # A cover sheet has a few lines of text, in one column.
        if min(sheet.width, sheet.height) > 1:
            tables.append(name)
            first = first or sheet
        elif sheet.height:
            lists.append(name)
    name, *others = tables or lists or names[:1]
    return name, first or load(name), others
