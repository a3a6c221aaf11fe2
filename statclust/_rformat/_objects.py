"""Which R object a Python value stands for, and that object's printed lines."""

import re
from dataclasses import fields, replace
from functools import singledispatch
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError
from statclust._rformat._attributes import is_matrix, joint_columns, scaling_attributes
from statclust._rformat._cells import (
    axis_labels,
    column_values,
    is_default_axis,
    is_text,
    label_text,
    r_type,
    value_cells,
)
from statclust._rformat._layout import (
    matrix_lines,
    named_vector_lines,
    omitted_lines,
    rows_shown,
    vector_lines,
)
from statclust._rformat._options import PrintOptions, current_options
from statclust._rformat._text import display_width, escape, padded


def rformat(x: object, **options: object) -> str:
    """Give the text that R prints for something.

    Parameters
    ----------
    x : result, DataFrame, Series, array, list or number
        What to print.
    **options : any
        The arguments of R's ``print``. `digits`, `width`, `scipen` and `max` replace the settings
        of `options` for this call. `quote` puts text in quotation marks, `right` aligns it to the
        right, and `na_print` is shown for missing values. Some apply to one kind of object:

        - A data frame takes ``row_names=False``, to hide them.
        - A table takes `zero_print`, which is shown for a count of 0.
        - Distances take `diag` and `upper`, to show the diagonal and the upper triangle.
        - Loadings and factor analyses take `sort`, and `cutoff`, below which a loading is left
          blank. psych calls that `cut`, which also works.
        - The summary of `princomp` takes ``loadings=True``, to show them.
        - `corr_test` takes ``short=False``, to show the intervals, and `describe` takes `signif`.
        - `clus_gap` takes `method` and `se_factor`, as `max_se` does.
        - `clusterboot` takes `statistics`: any of "mean", "dissolution" and "recovery".

    Returns
    -------
    str
        The lines, with no line break at the end.

    Notes
    -----
    In R, this is ``capture.output(print(x))``, with the lines joined.

    Examples
    --------
    >>> sc.rformat([1.5, None, 1000])
    '[1]    1.5     NA 1000.0'
    """
    if not options:
        return "\n".join(r_lines(x, current_options()))
    known = [field.name for field in fields(PrintOptions) if field.repr]
    check_keywords("rprint", options, known, type(x))
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    settings = replace(current_options(), **given, digits_chosen="digits" in given)
    return "\n".join(r_lines(x, settings))


def rprint(x: object, **options: object) -> None:
    """Print something as R does.

    Results print so anyway. Use this for frames, vectors and numbers, and to give options.

    Parameters
    ----------
    x : result, DataFrame, Series, array, list or number
        What to print.
    **options : any
        The arguments of R's ``print``. `digits`, `width`, `scipen` and `max` replace the settings
        of `options` for this call. `quote` puts text in quotation marks, `right` aligns it to the
        right, and `na_print` is shown for missing values. Some apply to one kind of object:

        - A data frame takes ``row_names=False``, to hide them.
        - A table takes `zero_print`, which is shown for a count of 0.
        - Distances take `diag` and `upper`, to show the diagonal and the upper triangle.
        - Loadings and factor analyses take `sort`, and `cutoff`, below which a loading is left
          blank. psych calls that `cut`, which also works.
        - The summary of `princomp` takes ``loadings=True``, to show them.
        - `corr_test` takes ``short=False``, to show the intervals, and `describe` takes `signif`.
        - `clus_gap` takes `method` and `se_factor`, as `max_se` does.
        - `clusterboot` takes `statistics`: any of "mean", "dissolution" and "recovery".

    Notes
    -----
    In R, this is ``print``.

    Examples
    --------
    >>> sc.rprint(sc.data("USArrests").head(2))
            Murder Assault UrbanPop Rape
    Alabama   13.2     236       58 21.2
    Alaska    10.0     263       48 44.5
    """
    print(rformat(x, **options))


@singledispatch
def r_lines(x: object, options: PrintOptions) -> list[str]:
    """The printed lines of `x`. Each family registers its results here."""
    if x is None:
        return ["NULL"]
    if pd.api.types.is_scalar(x):
        return r_lines(pd.Series([x]), options)
    if isinstance(x, pd.Index | pd.api.extensions.ExtensionArray | range):
        return r_lines(pd.Series(x), options)
    if type(x).__module__.startswith("dask"):
        raise StatclustError("Dask data are not collected for printing. Print their head().")
    raise StatclustError(f"R has no way to print a {type(x).__name__}.")


@r_lines.register(pd.Series)
def _vector_lines(x: pd.Series, options: PrintOptions) -> list[str]:
    is_factor = isinstance(x.dtype, pd.CategoricalDtype)
    if len(x) == 0:
        return ["factor()", _levels_line(x, options)] if is_factor else [f"{r_type(x)}(0)"]
    # One entry too many takes less room than the line that would report it.
    shown = len(x) if len(x) <= options.max + 1 else options.max
    quote = not is_factor if options.quote is None else options.quote
    head = x if shown == len(x) else x.iloc[:shown]
    cells = value_cells(head, options, quote)
    if is_default_axis(x.index):
        right = bool(options.right) or not is_text(x)
        lines = vector_lines(cells, options.width, right)
    else:
        lines = named_vector_lines(axis_labels(head.index), cells, options.width)
    lines += omitted_lines(len(x) - shown, "entry", "entries")
    return [*lines, _levels_line(x, options)] if is_factor else lines


def _levels_line(x: pd.Series, options: PrintOptions) -> str:
    levels = [
        escape(label_text(level), bool(options.quote)) for level in x.dtype.categories.tolist()
    ]
    separator = " < " if x.dtype.ordered else " "
    room = options.width - len("00 Levels: ... ")
    ends = accumulate(display_width(level) + len(separator) for level in levels)
    fitting = max(sum(end <= room for end in ends), 1)
    if fitting >= len(levels):
        return "Levels: " + separator.join(levels)
    kept = [*levels[: max(fitting - 1, 1)], "...", *(levels[-1:] if fitting > 1 else [])]
    return f"{len(levels)} Levels: " + separator.join(kept)


@r_lines.register(pd.DataFrame)
def _frame_lines(x: pd.DataFrame, options: PrintOptions) -> list[str]:
    if is_matrix(x):
        return _matrix_lines(x, options) + _scaling_lines(x, options)
    n_rows, n_columns = x.shape
    if n_columns == 0:
        return [f"data frame with 0 columns and {n_rows} row{'' if n_rows == 1 else 's'}"]
    if n_rows == 0:
        names = [escape(name) for name in axis_labels(x.columns)]
        return [*vector_lines(names, options.width, False), "<0 rows> (or 0-length row.names)"]
    shown = rows_shown(n_rows, n_columns, options.max)
    head = x if shown == n_rows else x.iloc[:shown]
    lines = matrix_lines(
        _column_cells(head, options),
        axis_labels(head.index) if options.row_names else [""] * len(head),
        axis_labels(x.columns),
        options.width,
        right=options.right is not False,
    )
    if omitted := n_rows - len(head):
        lines.append(f" [ reached 'max' / getOption(\"max.print\") -- omitted {omitted} rows ]")
    return lines


def _column_cells(x: pd.DataFrame, options: PrintOptions) -> list[list[str]]:
    values = column_values(x)
    columns = [value_cells(column, options, bool(options.quote)) for column in values]
    if options.quote:
        # R turns a frame into text before it prints, so numbers are quoted too.
        columns = [
            cells if is_text(column) else [f'"{cell}"' for cell in padded(cells)]
            for cells, column in zip(columns, values, strict=True)
        ]
    for positions in joint_columns(x):
        cells = value_cells(pd.Series(x.iloc[:, positions].to_numpy().ravel()), options)
        for offset, position in enumerate(positions):
            columns[position] = cells[offset :: len(positions)]
    return columns


def _matrix_lines(x: pd.DataFrame, options: PrintOptions) -> list[str]:
    n_rows, n_columns = x.shape
    if n_rows == n_columns == 0:
        return ["<0 x 0 matrix>"]
    shown = rows_shown(n_rows, n_columns, options.max)
    row_labels = axis_labels(x.index if shown == n_rows else x.index[:shown])
    column_labels = axis_labels(x.columns)
    margin = 0
    if is_default_axis(x.index):
        # R sizes this margin for one row more than there is.
        margin = len(str(n_rows + 1)) + len("[,]")
        row_labels = [f"[{label},]".rjust(margin) for label in row_labels]
    if is_default_axis(x.columns):
        column_labels = [f"[,{label}]" for label in column_labels]
    if n_columns == 0:
        return ["", *row_labels]
    columns = column_values(x)
    has_text = any(map(is_text, columns))
    lines = matrix_lines(
        [value_cells(column, options, options.quote is not False, shown) for column in columns],
        row_labels,
        column_labels,
        options.width,
        right=bool(options.right) or not has_text,
        margin=margin,
    )
    return lines + omitted_lines(n_rows - shown)


def _scaling_lines(x: pd.DataFrame, options: PrintOptions) -> list[str]:
    return [
        line
        for name, values in scaling_attributes(x).items()
        for line in [f'attr(,"{name}")', *r_lines(values, options)]
    ]


@r_lines.register(np.ndarray)
def _array_lines(x: NDArray[Any], options: PrintOptions) -> list[str]:
    if x.ndim <= 1:
        return r_lines(pd.Series(np.atleast_1d(x)), options)
    if x.ndim == 2:
        return _matrix_lines(pd.DataFrame(x), options)
    lines = []
    for reversed_position in np.ndindex(x.shape[:1:-1]):
        position = reversed_position[::-1]
        title = ", , " + ", ".join(str(place + 1) for place in position)
        lines += [title, "", *r_lines(x[(..., *position)], options), ""]
    return lines


@r_lines.register(list)
@r_lines.register(tuple)
@r_lines.register(dict)
def _collection_lines(x: Any, options: PrintOptions, path: str = "") -> list[str]:
    """A flat list is a vector and a list of equal rows a matrix. Anything else is R's list."""
    if isinstance(x, dict):
        items = [("$" + _backticked(label_text(name)), item) for name, item in x.items()]
    elif x and _is_flat(x):
        return r_lines(pd.Series(x, dtype=object), options)
    elif x and all(_is_flat(row) and len(row) == len(x[0]) for row in x):
        return _matrix_lines(_uniform_frame(x), options)
    else:
        items = [(f"[[{position}]]", item) for position, item in enumerate(x, 1)]
    lines = []
    for tag, item in items:
        if isinstance(item, list | tuple | dict):
            lines += [path + tag, *_collection_lines(item, options, path + tag), ""]
        else:
            lines += [path + tag, *r_lines(item, options), ""]
    return lines or ["list()"]


def _is_flat(x: object) -> bool:
    return isinstance(x, list | tuple) and all(pd.api.types.is_scalar(item) for item in x)


def _uniform_frame(rows: Any) -> pd.DataFrame:
    """The rows as a frame of one type, since a matrix has only one."""
    frame = pd.DataFrame(rows, dtype=object)
    kind = r_type(pd.Series(frame.to_numpy().ravel()))
    if kind == "character":
        return frame.map(label_text, na_action="ignore")
    return frame.astype("Float64") if kind == "numeric" else frame


def _backticked(name: str) -> str:
    is_syntactic = re.fullmatch(r"(?:[^\W\d_]|\.(?!\d))[\w.]*", name)
    return name if is_syntactic else f"`{escape(name)}`"
