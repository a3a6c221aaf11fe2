"""What a statement's code and inputs suggest about a difference in its value."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats
from statclust._core.naming import and_list
from statclust._entry.keywords import bare
from statclust._rformat import axis_labels
from statclust.testing._rows import Row
from statclust.testing._slips import COUNTING
from statclust.testing._standards import Cells

_MOST_COLUMNS = 100
_CONSTANT = re.compile(
    r"""(?:(?<=[(, ])(?P<name>[\w.]+) *= *)?(?:["'](?P<text>[^"'\n]+)["']"""
    r"|(?<![\w.])(?P<number>-?\d*\.?\d+)L?\b|(?<![\w.])(?P<flag>TRUE|FALSE|True|False|T|F)(?![\w.(]))"
)
#: Positions are written otherwise in the two languages.
_SUBSCRIPT = re.compile(r"(?<=[\w)\]])\[[^]]*\]|^[\w.]+ *(<-|=)|#.*|\b1:|[-+] 1\b")
_FIGURE = re.compile(r"(?<![\w.[])-?\d+\.?\d*(?![\w.])")
#: Habits of R that a line of Python lacks: a pattern in each side's code, and the advice.
_HABITS = (
    (
        r"\b(sd|var|scale)\(",
        r"np\.(std|var)\((?!.*ddof)",
        "NumPy divides by n, and R by n - 1. Give ddof=1.",
    ),
    (
        r"\bround\(",
        r"(?<!sc)\.round\(|(?<![\w.])round\(",
        "R rounds a final 5 otherwise than Python does. sc.round does as R.",
    ),
    (
        r"\beigen\(",
        r"\beigh?\(",
        "NumPy's eigenvectors have another order and other signs. sc.eigen has R's.",
    ),
    (
        r"\b(sample|rnorm|runif)\(",
        r"\b(np\.random|rng|random)\.|\.sample\((?=.*(frac|random_state))",
        "NumPy's and pandas' random numbers are not R's. Use sc.sample, sc.rnorm or sc.runif.",
    ),
    (
        r"""== *["']\d""",
        r"""== *["']\d""",
        'R finds a number equal to its text, as in x == "2", and Python never does.',
    ),
    (
        r"\[ *-|, *-\w",
        r"\[ *-|, *-\w",
        "A negative index drops in R, and counts from the end in Python.",
    ),
    (r"\^", r"\^", "A power is ** in Python."),
)


def habits(r_code: str, code: str) -> list[str]:
    return [
        text for in_r, here, text in _HABITS if re.search(in_r, r_code) and re.search(here, code)
    ]


def other_options(r_code: str, code: str) -> Iterator[str]:
    """The numbers, flags and words that only one of the two statements has."""
    rs, ours = (_constants(_SUBSCRIPT.sub("", x)) for x in (r_code, code))
    all_rs, all_ours = _constants(r_code), _constants(code)
    # A column or a data set is in quotes here, and bare in R.
    only_ours = [
        text
        for value, text in ours.items()
        if value not in all_rs and not (isinstance(value, str) and value in r_code)
    ]
    only_rs = [text for value, text in rs.items() if value not in all_ours]
    parts = [
        f"only {side} has {and_list(x)}"
        for side, x in (("R's", only_rs), ("Python's", only_ours))
        if x
    ]
    if parts:
        yield f"Of the two statements, {', and '.join(parts)}."


def _constants(code: str) -> dict[object, str]:
    found: dict[object, str] = {}
    for each in _CONSTANT.finditer(code):
        if each["flag"]:
            found[bare(each["name"] or "")[:3], each["flag"][0]] = each[0]
        else:
            found[float(each["number"]) if each["number"] else each["text"].strip()] = each[0]
    return found


def of_figures(r_text: str, text: str) -> Iterator[str]:
    """What two printed texts show, if they have a figure for each figure."""
    rs, ours = _FIGURE.findall(r_text), _FIGURE.findall(text)
    unequal = [(r, own) for r, own in zip(rs, ours, strict=False) if float(r) != float(own)]
    if len(rs) != len(ours) or not unequal:
        return
    if all(float(r) == -float(own) for r, own in unequal):
        yield "Only the signs of the figures differ."
    elif all(r.isdecimal() and own == str(int(r) - 1) for r, own in unequal):
        yield (
            "Some numbers are off by one. R numbers rows and clusters from 1, and NumPy and pandas "
            "number from 0."
        )
    elif all(_is_rounded(*x) for x in unequal):
        yield "The figures are rounded to other digits."


def _is_rounded(one: str, other: str) -> bool:
    fewer, more = sorted(len(x.partition(".")[2]) for x in (one, other))
    return fewer < more and abs(float(one) - float(other)) <= (10**-fewer + 10**-more) / 2


def picked_off_by_one(row: Row, inputs: Mapping[str, Any], code: str) -> Iterator[str]:
    """Whether Python took the neighbours of the rows or columns that R took from an input."""
    for name, value in inputs.items() if row.cells else ():
        if not hasattr(value, "__array__") or not 0 < np.ndim(value) <= 2:
            continue
        assert row.cells is not None
        for noun, source, ours, rs in _ways_of_picking(Cells.of(value), *row.cells):
            for step, side in ((1, "after"), (-1, "before")):
                if _are_neighbours(source, ours, rs, step):
                    yield (
                        f"The {noun}s are off by one: Python took those of {name} just {side} "
                        f"R's. {COUNTING}"
                    )
                    return
    # Where the labels are R's row numbers, only a position has to be lessened.
    from_1 = any(isinstance(x, pd.DataFrame) and 0 not in x.index for x in inputs.values())
    by_label = "" if from_1 else r"|\.loc\[|index="
    for name, value in inputs.items():
        used = rf"((?<!\.loc)\[(:, *)?|take\({by_label}){re.escape(name)}[\],)]"
        if re.search(used, code) and _are_row_numbers(value):
            yield (
                f"The rows are off by one if {name} holds R's row numbers. Python needs {name} - 1."
            )


def _are_row_numbers(value: Any) -> bool:
    numbers = (
        np.asarray(value)
        if hasattr(value, "__array__") or isinstance(value, int | list)
        else np.zeros(1)
    )
    return numbers.dtype.kind in "iu" and numbers.ndim <= 1 and numbers.min(initial=1) >= 1


def _hashes(cells: Cells) -> Any:
    """A table of numbers that are equal where the cells are."""
    found = pd.util.hash_array(cells.numbers.ravel() + 0.0)
    if cells.texts is not None:
        texts = cells.texts.ravel()
        found = np.where(
            pd.isna(texts), found, pd.util.hash_array(texts.astype(str).astype(object))
        )
    return found.reshape(len(cells.numbers), -1)


def _ways_of_picking(source: Cells, ours: Cells, rs: Cells) -> Iterator[tuple[str, Any, Any, Any]]:
    table, own, other = map(_hashes, (source, ours, rs))
    if table.shape[1] > _MOST_COLUMNS:
        return
    if len(table) == len(own) and table.shape[1] > 1:
        yield "column", table.T, own.T, other.T
    if ours.numbers.ndim == 1:
        if len(own) == table.shape[1]:
            yield "row", table, own.T, other.T
        for column in table.T:
            yield "row", column[:, None], own, other
    elif own.shape[1] == table.shape[1]:
        yield "row", table, own, other
    elif source.labels[-1] is not None and ours.labels[-1] is not None:
        places = {name: j for j, name in enumerate(axis_labels(source.labels[-1]))}
        if set(names := axis_labels(ours.labels[-1])) <= places.keys():
            yield "row", table[:, [places[name] for name in names]], own, other


def _are_neighbours(source: Any, ours: Any, rs: Any, step: int) -> bool:
    """Among few different values, any two are neighbours somewhere, which shows nothing."""
    lines, own, other = (_line_hashes(x) for x in (source, ours, rs))
    differ = own != other
    if not differ.any() or len(lines) < 2 or 2 * len(np.unique(lines)) < len(lines):
        return False
    first, second = (lines[:-1], lines[1:])[::step]
    return bool(np.isin(3 * other[differ] + own[differ], 3 * first + second).mean() > 0.5)


def _line_hashes(table: Any) -> Floats:
    return (table * np.arange(1, 2 * table.shape[1], 2, dtype=np.uint64)).sum(axis=1)
