"""R's saved objects as plain Python values. Nothing in a file is ever run."""

import lzma
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats
from statclust._core.memory import require_memory
from statclust._errors import StatclustError
from statclust._rformat import label_text, mark_matrix
from statclust.io._rdata.vectors import (
    CLOCK_PARTS,
    TOO_LARGE,
    DeferredText,
    clock_times,
    dates,
    durations,
    moments,
    numbers_of,
)

#: The atomic types, and how many doubles' room each value takes on its way into a table.
_VECTORS = {"LGL": 3, "INT": 3, "REAL": 3, "CPLX": 6, "RAW": 3, "STR": 12}
# What a file that is not R's, or is damaged or cut short, leads to.
_DAMAGE = (
    *(ArithmeticError, AssertionError, AttributeError, EOFError, IndexError, KeyError),
    *(NameError, OSError, RuntimeError, TypeError, ValueError, lzma.LZMAError, np.ma.MaskError),
    struct.error,
)
# The marks on a string, and where they stand among its flags.
_BYTES, _LATIN1, _UTF8, _MARKS_AT = 2, 4, 8, 12


@contextmanager
def _refusing_damage(file: Path) -> Iterator[None]:
    try:
        yield
    except (StatclustError, PermissionError, _WrongEncoding):
        raise
    except _DAMAGE:
        raise StatclustError(
            f"{file} is not a whole file from R's saveRDS() or save(). "
            "Save it again, with version = 2 if this recurs."
        ) from None


class _WrongEncoding(UnicodeError):
    """Left to the caller, which knows how the user can name another encoding."""


@dataclass(frozen=True)
class RObject:
    """A node of rdata's parse tree. Its own converter drops attributes, and fails on many fits."""

    node: Any
    #: Of text that R did not mark as UTF-8 or Latin-1.
    encoding: str
    file: Path

    def _child(self, node: Any) -> "RObject":
        return RObject(node.referenced_object or node, self.encoding, self.file)

    @property
    def kind(self) -> str:
        return self.node.info.type.name

    def pairs(self) -> Iterator[tuple[str, "RObject"]]:
        """The items of a pairlist, such as the objects of a workspace."""
        node = self.node
        with _refusing_damage(self.file):
            while node.info.type.name == "LIST":
                tag = node.tag and self._child(node.tag).node.value
                name = self._text(tag.info.gp, tag.value) if tag else ""
                yield str(name), self._child(node.value[0])
                node = node.value[1]

    def attributes(self) -> dict[str, "RObject"]:
        listed = self.node.attributes
        return {} if listed is None else dict(self._child(listed).pairs())

    def attribute(self, name: str) -> "RObject | None":
        return self.attributes().get(name)

    def texts(self, name: str) -> list[Any]:
        """An attribute's values; none, if it is absent or no vector."""
        found = self.attribute(name)
        return found.vector().tolist() if found and found.kind in _VECTORS else []

    def items(self) -> list["RObject"]:
        return [self._child(node) for node in self.node.value]

    def vector(self) -> pd.Series:
        with _refusing_damage(self.file):
            require_memory(self._floats_needed(), *TOO_LARGE)
            return self._vector()

    def value(self) -> Any:
        """A Series, DataFrame, array, dict or list; None for NULL, and for code or environments."""
        with _refusing_damage(self.file):
            require_memory(self._floats_needed(), *TOO_LARGE)
            return self._value()

    def _floats_needed(self) -> int:
        if self.kind == "VEC":
            return sum(item._floats_needed() for item in self.items())
        return _VECTORS[self.kind] * len(self.node.value) if self.kind in _VECTORS else 0

    def _text(self, marks: int, letters: bytes | None) -> str | None:
        if letters is None:
            return None
        if marks & (_BYTES | _LATIN1):
            # R prints in this way the bytes that stand for no character.
            return letters.decode("cp1252" if marks & _LATIN1 else "ascii", "backslashreplace")
        try:
            return letters.decode("utf-8" if marks & _UTF8 else self.encoding)
        except UnicodeError as error:
            raise _WrongEncoding(error) from None

    def _vector(self) -> pd.Series:
        values, classes = self.node.value, self.texts("class")
        if isinstance(values, pd.Series):
            return values
        if isinstance(values, DeferredText):
            mark = self._child(values.scipen).texts("OutDec") or ["."]
            return pd.Series(values.texts(mark[0]))
        if self.kind == "STR":
            texts = {x: self._text(x[0] >> _MARKS_AT, x[1]) for x in dict.fromkeys(values)}
            return pd.Series(list(map(texts.__getitem__, values)))
        if "Date" in classes:
            return dates(self._floats())
        if "POSIXct" in classes:
            return moments(self._floats(), self._zone_name())
        if "difftime" in classes:
            return durations(self._floats(), self.texts("units")[0])

        numbers = numbers_of(self.node)
        plain, gaps = np.ma.getdata(numbers), np.ma.getmaskarray(numbers)
        if "factor" in classes:
            named = pd.Series(self.texts("levels"))
            levels = pd.Categorical(named, named.dropna().unique())
            codes = np.append(levels.codes, -1)[np.where(gaps, 0, plain) - 1]
            return pd.Series(
                pd.Categorical.from_codes(codes, levels.categories, "ordered" in classes)
            )
        if self.kind == "LGL":
            return pd.Series(pd.arrays.BooleanArray(plain, gaps) if gaps.any() else plain)
        if "integer64" in classes:
            whole = plain.view(np.int64)
            gaps = whole == np.iinfo(np.int64).min
            return pd.Series(pd.arrays.IntegerArray(whole, gaps) if gaps.any() else whole)
        if plain.dtype.kind in "iu" and not gaps.any():
            return pd.Series(plain, dtype=np.int64)
        return pd.Series(self._floats())

    def _floats(self) -> Floats:
        numbers = numbers_of(self.node)
        plain = np.ma.getdata(numbers)
        # R's NA is a signalling NaN, which NumPy would warn of in every later sum.
        return np.where(np.ma.getmaskarray(numbers) | np.isnan(plain), np.nan, plain)

    def _zone_name(self) -> str:
        return next((name for name in self.texts("tzone")[:1] if isinstance(name, str)), "")

    def _value(self) -> Any:
        if self.kind == "VEC":
            return self._list()
        if self.kind not in _VECTORS:
            return None
        values, shape = self._vector(), self.texts("dim")
        if len(shape) > 2:
            return values.to_numpy().reshape(shape, order="F")
        given = self.attribute("dimnames")
        names = [x.value() for x in given.items()] if given else [None] * 2
        if len(shape) < 2:
            if "dist" in self.texts("class"):
                values.attrs["Labels"] = self.texts("Labels")
            labels = self.texts("names") if names[0] is None else names[0].tolist()
            return values.set_axis(labels) if labels else values
        matrix = (
            values.to_numpy(float, na_value=np.nan)
            if values.dtype == "boolean"
            else values.to_numpy()
        )
        return mark_matrix(pd.DataFrame(matrix.reshape(shape, order="F"), *names))

    def _list(self) -> Any:
        names, classes = self.texts("names"), self.texts("class")
        if "data.frame" in classes:
            return self._frame()
        if "POSIXlt" in classes:
            parts = dict(zip(names, self.items(), strict=True))
            return clock_times({x: parts[x]._floats() for x in CLOCK_PARTS}, self._zone_name())
        items = [item._value() for item in self.items()]
        if not names:
            return items
        return {name or j: x for j, (name, x) in enumerate(zip(names, items, strict=True))}

    def _frame(self) -> pd.DataFrame:
        rows = pd.Index(self.texts("row.names"))
        # R stores 1 to n as NA and n.
        is_compact = len(rows) == 2 and rows.dtype.kind == "f" and rows.hasnans
        n_rows = int(abs(rows[1])) if is_compact else len(rows)
        names = ["NA" if pd.isna(name) else name for name in self.texts("names")]
        names = names or [f"V{j + 1}" for j in range(len(self.node.value))]
        parts = [x._columns(name) for name, x in zip(names, self.items(), strict=True)]
        # A frame that was put together by hand may have no row names.
        n_rows = n_rows or (len(parts[0]) if parts else 0)
        for name, part in zip(names, parts, strict=True):
            if len(part) != n_rows:
                raise StatclustError(
                    f"Column {name!r} in {self.file} has {len(part)} values for {n_rows} rows. "
                    "Make it a plain vector in R, or drop it."
                )
        frame = pd.concat(parts, axis=1) if parts else pd.DataFrame(index=range(n_rows))
        if len(rows) != n_rows or rows.hasnans or rows.equals(pd.RangeIndex(1, n_rows + 1)):
            return frame
        return frame.set_axis(rows)

    def _columns(self, name: str) -> pd.DataFrame:
        """What this makes in a data frame, where a matrix or another frame is several columns."""
        if self.kind == "VEC" and not {"data.frame", "POSIXlt"} & set(self.texts("class")):
            return pd.Series([_cell(x._value()) for x in self.items()], dtype=object).to_frame(name)
        column = self._value()
        if isinstance(column, np.ndarray):
            column = pd.DataFrame(column.reshape(len(column), -1, order="F"))
        if not isinstance(column, pd.DataFrame):
            return pd.Series(column).reset_index(drop=True).to_frame(name)
        # As R prints it: scale() leaves a column as a matrix of one.
        inner = [f"{name}.{label_text(x + 1 if isinstance(x, int) else x)}" for x in column]
        column = column.set_axis([name] if len(inner) == 1 else inner, axis=1)
        return pd.DataFrame(column).reset_index(drop=True)


def _cell(value: Any) -> Any:
    """An item of a list column. R has no scalars, so a vector of one is taken for one."""
    if not isinstance(value, pd.Series):
        return value
    return value.tolist()[0] if len(value) == 1 else value.tolist()


def parse_file(file: Path, encoding: str | None = None) -> RObject:
    # rdata is slow to import.
    from statclust.io._rdata.parser import parse

    with _refusing_damage(file), warnings.catch_warnings():
        # It warns of a flag that means nothing for its type, and reads on.
        warnings.simplefilter("ignore", UserWarning)
        parsed = parse(file)
    return RObject(parsed.node, encoding or parsed.encoding or "utf-8", file)


def r_version(file: Path) -> str:
    """That of the R that wrote the file, which its header holds in three bytes."""
    from statclust.io._rdata.parser import writer_version

    with _refusing_damage(file):
        return ".".join(map(str, int(writer_version(file)).to_bytes(3)))
