"""The lines of R's `str`. Each count and limit here was found by experiment: see ``base/str``."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from itertools import accumulate, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import is_dask
from statclust._core.result import Result
from statclust._rformat import (
    axis_labels,
    current_options,
    display_width,
    escape,
    format_reals,
    is_default_axis,
    is_matrix,
    label_text,
    label_texts,
    pad,
    r_type,
    scaling_attributes,
)
from statclust.base._counts import CALL, ManyWayTable, OneWayTable, TwoWayTable
from statclust.base._summary import VectorSummary

_TYPES = {"logical": "logi", "integer": "int", "numeric": "num", "character": "chr"}
_LONGEST_TEXT = 128
_CUT = '"| __truncated__'
_ROOM_FOR_LEVELS = 13


@dataclass(frozen=True)
class StrOptions:
    """The arguments of `str`, and where in the object its lines have got to."""

    max_level: int | None = None
    vec_len: int = 4
    digits_d: int = 3
    give_attr: bool = True
    list_len: int = 99
    width: int = 80
    #: Texts fill the line, unless they are inside something or `vec_len` was given.
    fills_line: bool = True
    level: int = 0
    #: The columns of the outermost frame do not repeat its length.
    give_length: bool = True

    def inner(self, give_length: bool = True) -> "StrOptions":
        return replace(self, level=self.level + 1, fills_line=False, give_length=give_length)


@dataclass(frozen=True)
class Verbatim:
    """A component that `str` shows as this text, such as a call."""

    text: str


@singledispatch
def str_lines(x: object, options: StrOptions) -> list[str]:
    """The lines for `x` as they are at the top level. Families register their own kinds."""
    if x is None:
        return [" NULL"]
    if isinstance(x, Verbatim):
        return [x.text]
    if pd.api.types.is_scalar(x):
        return str_lines(pd.Series([x]), options)
    if isinstance(x, pd.Index | pd.api.extensions.ExtensionArray | range):
        return str_lines(pd.Series(x), options)
    if is_dask(x):
        return [f" <Dask {type(x).__name__}>"]
    return ["function (...)  " if callable(x) else f" <{type(x).__name__}>"]


def _nested(lead: str, x: object, options: StrOptions) -> list[str]:
    first, *others = str_lines(x, options)
    return [lead + first, *("  .." + line[1:] for line in others)]


def attribute_lines(attributes: Mapping[str, Any], options: StrOptions) -> list[str]:
    """Those that are None are left out."""
    return [
        line
        for name, value in attributes.items()
        if options.give_attr and value is not None
        for line in _nested(f' - attr(*, "{name}")=', value, options.inner())
    ]


def _item_lines(
    items: Sequence[tuple[str, Any]], options: StrOptions, give_length: bool = True
) -> list[str]:
    if options.max_level is not None and options.level >= options.max_level:
        return []
    width = max((display_width(escape(name)) for name, _ in items), default=0)
    lines = [
        line
        for name, item in items[: options.list_len]
        for line in _nested(
            f" $ {pad(escape(name), width, right=False)}:", item, options.inner(give_length)
        )
    ]
    return [*lines, "  [list output truncated]"] if len(items) > options.list_len else lines


def _list_lines(items: Iterable[tuple[str, Any]], options: StrOptions) -> list[str]:
    listed = list(items)
    return [f"List of {len(listed)}", *_item_lines(listed, options)] if listed else [" list()"]


def _first_numbers(values: pd.Series, options: StrOptions) -> list[str]:
    """Twice as many are shown if they need no rounding."""
    numbers = values.iloc[: round(2.5 * options.vec_len)].to_numpy(np.float64, na_value=np.nan)
    sizes = np.abs(numbers[~np.isnan(numbers) & (numbers != 0)]).tolist()
    if not all(
        1e-10 < size < 1e10
        and math.isclose(size, float(f"{size:.{options.digits_d}g}"), rel_tol=1e-15)
        for size in sizes
    ):
        numbers = numbers[: round(1.25 * options.vec_len)]
    cells = [x.strip() for x in format_reals(numbers, options.digits_d, current_options().scipen)]
    return [_without_noughts(cell) if "." in cell else cell for cell in cells]


def _without_noughts(cell: str) -> str:
    return cell.removesuffix("e+00") if "e" in cell else cell.rstrip("0").rstrip(".")


def _quoted(value: object) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "NA"
    text = escape(label_text(value), quote=True)
    return text[: _LONGEST_TEXT - len(_CUT)] + _CUT if len(text) > _LONGEST_TEXT else text


def _first_texts(values: pd.Series, lead: str, options: StrOptions) -> list[str]:
    if not options.fills_line:
        return [_quoted(value) for value in values.iloc[: options.vec_len]]
    texts = [_quoted(value) for value in values.iloc[: options.width]]
    ends = accumulate(1 + display_width(text) for text in texts)
    room = options.width - len(lead) - len(" ...")
    return texts[: max(sum(end < room for end in ends), 1)]


def _first_whole(values: pd.Series, count: int) -> list[str]:
    return ["NA" if pd.isna(x) else label_text(x) for x in values.iloc[:count]]


def _line(lead: str, cells: list[str], length: int) -> str:
    return f"{lead} {' '.join(cells)}{' ...' if len(cells) < length else ''}"


def _factor_line(x: pd.Series, options: StrOptions) -> str:
    levels = x.cat.categories
    texts = [_quoted(level) for level in levels[:_ROOM_FOR_LEVELS]]
    ends = accumulate(1 + display_width(text) for text in texts)
    shown = texts[: 1 + sum(end <= _ROOM_FOR_LEVELS for end in ends)]
    listed = ("<" if x.cat.ordered else ",").join(
        [*shown, ".."] if len(shown) < len(levels) else shown
    )
    lead = (
        f" {'Ord.factor' if x.cat.ordered else 'Factor'} w/ {len(levels)} "
        f"level{'' if len(levels) == 1 else 's'}{' ' if listed else ''}{listed}:"
    )
    codes = x.cat.codes.iloc[: round(2.5 * options.vec_len)].tolist()
    return _line(lead, ["NA" if code < 0 else str(code + 1) for code in codes], len(x))


def _time_line(x: pd.Series, options: StrOptions) -> str:
    are_days = x.dt.normalize().equals(x)
    texts = x.iloc[: options.width].dt.strftime("%Y-%m-%d" if are_days else "%Y-%m-%d %H:%M:%S")
    extent = f"[1:{len(x)}]" if options.give_length else ""
    cells = _first_texts(texts, "", replace(options, vec_len=max(options.vec_len // 2, 1)))
    return _line(f" {'Date' if are_days else 'POSIXct'}{extent}, format:", cells, len(x))


def values_line(
    values: pd.Series, options: StrOptions, extent: str | None = None, prefix: str = ""
) -> str:
    """The type, the `extent` if it is not a plain vector's, and the first values."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _factor_line(values, options)
    if values.dtype.kind == "M":
        return _time_line(values, options)
    kind = r_type(values)
    lead = f" {prefix}{_TYPES[kind]}"
    if len(values) == 0:
        return f"{lead}{extent or ('(0)' if options.give_length else '')} "
    if extent is not None:
        lead += f" {extent}"
    elif len(values) > 1:
        lead += f" [1:{len(values)}]" if options.give_length else " "
    if kind == "character":
        cells = _first_texts(values, lead, options)
    elif kind == "numeric":
        cells = _first_numbers(values, options)
    else:
        count = round(2.5 * options.vec_len) if kind == "integer" else int(1.5 * options.vec_len)
        cells = _first_whole(values, count)
    return _line(lead, cells, len(values))


def _texts(axis: pd.Index) -> pd.Series:
    return pd.Series([None if x == "<NA>" else x for x in label_texts(axis)], dtype="string")


@str_lines.register
def _vector_lines(x: pd.Series, options: StrOptions, prefix: str = "") -> list[str]:
    if is_default_axis(x.index) or len(x) == 0:
        return [values_line(x, options)]
    names = attribute_lines({"names": _texts(x.index)}, options)
    return [values_line(x, options, prefix=prefix + "Named "), *names]


@str_lines.register
def _summary_lines(x: VectorSummary, options: StrOptions) -> list[str]:
    return _vector_lines(x.values, options, "" if x.kind == "factor" else "'summaryDefault' ")


def _extent(shape: Sequence[int]) -> str:
    if len(shape) == 1:
        return f"[{'1:' if shape[0] > 1 else ''}{shape[0]}(1d)]"
    return f"[{', '.join({0: '0 ', 1: '1'}.get(n, f'1:{n}') for n in shape)}]"


@dataclass(frozen=True)
class _Items:
    """A list whose names may be blank or repeated."""

    items: list[tuple[str, Any]]


@str_lines.register
def _named_item_lines(x: _Items, options: StrOptions) -> list[str]:
    return _list_lines(x.items, options)


@str_lines.register(np.ndarray)
def _array_lines(x: Any, options: StrOptions) -> list[str]:
    extent = _extent(x.shape) if x.ndim > 1 else None
    return [values_line(pd.Series(x.ravel("F")), options, extent)]


@str_lines.register(OneWayTable)
@str_lines.register(TwoWayTable)
@str_lines.register(ManyWayTable)
def _table_lines(x: Any, options: StrOptions) -> list[str]:
    cells = pd.Series(np.asarray(x).ravel("F"))
    names = [("" if axis.name is None else label_text(axis.name), _texts(axis)) for axis in x.axes]
    call = Verbatim(f" language {x.attrs[CALL][0]}") if CALL in x.attrs else None
    return [
        values_line(cells, options, _extent(x.shape), "'xtabs' " if call else "'table' "),
        *attribute_lines({"dimnames": _Items(names), "call": call}, options),
    ]


def _matrix_lines(x: pd.DataFrame, options: StrOptions) -> list[str]:
    names = [("", None if is_default_axis(axis) else _texts(axis)) for axis in x.axes]
    dimnames = _Items(names) if any(texts is not None for _, texts in names) else None
    return [
        *_array_lines(x.to_numpy(), options),
        *attribute_lines({"dimnames": dimnames, **scaling_attributes(x)}, options),
    ]


@str_lines.register
def _frame_lines(x: pd.DataFrame, options: StrOptions) -> list[str]:
    if is_matrix(x):
        return _matrix_lines(x, options)
    n_rows, n_columns = x.shape
    ending = {0: "s", 1: ":"}.get(n_columns, "s:")
    listed = x.iloc[:, : options.list_len] if n_columns > options.list_len else x
    columns = [column for _, column in listed.reset_index(drop=True).items()]
    items = list(zip_longest(axis_labels(x.columns), columns))
    return [
        f"'data.frame':\t{n_rows} obs. of  {n_columns} variable{ending}",
        *_item_lines(items, options, give_length=options.level > 0),
    ]


@str_lines.register(list)
@str_lines.register(tuple)
def _sequence_lines(x: Any, options: StrOptions) -> list[str]:
    """A flat list is a vector, as it is in printing."""
    if x and all(map(pd.api.types.is_scalar, x)) and any(item is not None for item in x):
        return str_lines(pd.Series(x, dtype=object), options)
    return _list_lines((("", item) for item in x), options)


@str_lines.register(Mapping)
def _mapping_lines(x: Mapping[Any, Any], options: StrOptions) -> list[str]:
    if not x:
        return [" Named list()"]
    return _list_lines(((label_text(name), item) for name, item in x.items()), options)


def component_names(fit: Result) -> Sequence[str]:
    own = (name.rstrip("_").replace("_", ".") for name in Result.__iter__(fit) if name[0] != "_")
    return fit.r_components or tuple(own)


def _component(fit: Result, name: str) -> Any:
    value = fit[name]
    if name in ("call", "Call") and isinstance(value, str):
        return Verbatim(f" language {value}")
    if name == "terms":
        return Verbatim(f"Classes 'terms', 'formula'  language {value}")
    return value


@str_lines.register
def _result_lines(x: Result, options: StrOptions) -> list[str]:
    classes = x.r_class.split() or None
    return [
        *_list_lines(((name, _component(x, name)) for name in component_names(x)), options),
        *attribute_lines({"class": classes}, options),
    ]
