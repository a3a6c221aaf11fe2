"""Saving a script's values, and noticing that one has changed."""

import pickle
import sys
import types
import zlib
from pathlib import Path
from typing import Any, BinaryIO

from .kinds import DATA_LIBRARIES, library_of

#: A longer column has a file of its own, so that an edit of one column writes that column alone.
_LONG = 10_000


def stand_in(*parts: Any) -> None:
    """Never called: the reader puts its own in this one's place."""


class _Checksummed:
    def __init__(self, file: BinaryIO | None) -> None:
        self.file, self.size, self.checksum = file, 0, 0

    def write(self, data: Any) -> None:
        view = pickle.PickleBuffer(data).raw()
        self.size += view.nbytes
        self.checksum = zlib.crc32(view, self.checksum)
        if self.file:
            self.file.write(view)


class Store:
    """Values as pickles. They are read back by the same Python, and are never kept."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._count = folder, 0
        #: For each variable, its long columns and their files' numbers. pandas copies a column
        #: before changing it while we hold one, so that the same memory means the same values.
        self._columns: dict[str, list[tuple[Any, int]]] = {}

    def new_file(self) -> tuple[int, BinaryIO]:
        self._count += 1
        return self._count, (self._folder / f"{self._count}.pickle").open("wb")

    def forget(self, name: str) -> None:
        self._columns.pop(name, None)

    def dump(self, name: str, value: object, file: BinaryIO | None) -> tuple[int, int]:
        """Its size and checksum."""
        columns: list[tuple[Any, int]] = []
        sink = _Checksummed(file)
        own = {"reducer_override": lambda _, x: self._reduced(x, columns)}
        type("Pickler", (pickle.Pickler,), own)(sink, protocol=5).dump(value)
        self._columns[name] = columns
        return sink.size, sink.checksum

    def _reduced(self, value: Any, columns: list[tuple[Any, int]]) -> Any:
        if isinstance(value, types.FunctionType | type) and value is not stand_in:
            # The reader cannot import the script, nor the modules beside it.
            library = (value.__module__ or "").partition(".")[0]
            is_known = library in (*DATA_LIBRARIES, *sys.stdlib_module_names, "dateutil", "pytz")
            if isinstance(value, type) and not is_known:
                raise pickle.PicklingError
            if not is_known or "<" in value.__qualname__:
                return stand_in, ()
        pandas = sys.modules.get("pandas")
        if pandas and type(value) is pandas.DataFrame and len(value) > _LONG > value.shape[1]:
            numbers = [self._column(x, columns) for _, x in value.items()]
            return stand_in, (numbers, value.index, value.columns, value.attrs)
        return NotImplemented

    def _column(self, column: Any, columns: list[tuple[Any, int]]) -> int:
        known = (x for kept in (columns, *self._columns.values()) for x in kept)
        number = next((number for other, number in known if _is_same(column, other)), None)
        if number is None:
            number, file = self.new_file()
            with file:
                pickle.dump(column.array, file, protocol=5)
        columns.append((column, number))
        return number


def _is_same(column: Any, other: Any) -> bool:
    if column.name != other.name or len(column) != len(other) or column.dtype != other.dtype:
        return False
    if library_of(column.dtype) == "numpy":
        return column.to_numpy().__array_interface__ == other.to_numpy().__array_interface__
    return column.array.equals(other.array)
