"""Arranging finished cells into lines that wrap at the page width."""

from collections.abc import Sequence

from statclust._rformat._text import display_width, escape, escaped, padded, widest


def vector_lines(cells: Sequence[str], width: int, right: bool = True) -> list[str]:
    """Cells in rows, each row led by the position of its first cell: ``[1] 4 7 1``."""
    cell_width = widest(cells)
    margin = len(str(len(cells))) + 2
    per_line = max((width - margin) // (cell_width + 1), 1)
    cells = padded(cells, cell_width, right)
    return [
        f"[{start + 1}] ".rjust(margin + 1) + " ".join(cells[start : start + per_line])
        for start in range(0, len(cells), per_line)
    ]


def named_vector_lines(names: Sequence[str], cells: Sequence[str], width: int) -> list[str]:
    """Alternating rows of names and cells."""
    names = escaped(names)
    cell_width = max(widest(names), widest(cells))
    per_line = max(width // (cell_width + 1), 1)
    rows = padded(names, cell_width), padded(cells, cell_width)
    return [
        " ".join(texts[start : start + per_line]) + " "
        for start in range(0, len(cells), per_line)
        for texts in rows
    ]


def matrix_lines(
    columns: Sequence[Sequence[str]],
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    width: int,
    right: bool = True,
    titles: tuple[str, str] | None = None,
    margin: int = 0,
) -> list[str]:
    """Columns under their labels, in as many blocks as the width needs.

    `titles` name the two dimensions, as a table's do. `margin` is the least width of row labels.
    """
    row_labels = escaped(row_labels)
    margin = max(margin, widest(row_labels))
    corner, above = "", []
    if titles is not None:
        corner = escape(titles[0])
        indent = max(display_width(corner) - margin, 2)
        row_labels = [" " * indent + label for label in row_labels]
        margin += indent
        above = [" " * margin + escape(titles[1])]
    stubs = padded([corner, *row_labels], margin, right=False)
    headed = [[label, *cells] for label, cells in zip(escaped(column_labels), columns, strict=True)]
    is_ascii = "".join(map("".join, headed)).isascii()
    widths = [max(map(len, x)) for x in headed] if is_ascii else list(map(widest, headed))
    lines = []
    for block in _blocks(widths, width - margin):
        parts = [headed[j] if is_ascii else padded(headed[j], widths[j], right) for j in block]
        # One operation pads a whole line, where each character takes one cell.
        field = f" %{'' if right else '-'}{{}}s"
        pattern = "%s" + "".join([field.format(widths[j] if is_ascii else 0) for j in block])
        lines += above
        lines += map(pattern.__mod__, zip(stubs, *parts, strict=True))
    return lines


def _blocks(widths: Sequence[int], room: int) -> list[list[int]]:
    """Column positions in runs that fit. R leaves the last cell of a matrix's line unused."""
    blocks: list[list[int]] = [[]]
    used = 0
    for position, width in enumerate(widths):
        if blocks[-1] and used + width + 1 >= room:
            blocks.append([])
            used = 0
        blocks[-1].append(position)
        used += width + 1
    return blocks


def rows_shown(n_rows: int, n_columns: int, max_cells: int) -> int:
    """How many rows fit within R's `max.print`."""
    return min(n_rows, max_cells // max(n_columns, 1))


def omitted_lines(count: int, one: str = "row", many: str = "rows") -> list[str]:
    """R's closing line when printing was cut short."""
    if count == 0:
        return []
    return [f' [ reached getOption("max.print") -- omitted {count} {one if count == 1 else many} ]']
