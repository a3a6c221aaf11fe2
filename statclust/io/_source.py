"""What every reader is given, and what it returns."""

import gzip
import os
import zlib
from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from statclust._core.memory import require_memory
from statclust._entry.keywords import suggestion
from statclust._errors import StatclustError
from statclust.reporting import Term

if TYPE_CHECKING:
    from statclust.io._cells.frame import Cells

#: The heading of unnamed row labels, in the formats that need one.
UNNAMED_INDEX = "case_name"
#: The keys in `attrs` of the text above a table or a file's label, and of its other text.
TITLE, NOTES = "title", "notes"
# Text is held as bytes, as a string, as cells and as their values.
_FLOATS_PER_BYTE = 2
_BYTES_AT_ONCE = 2**24


@dataclass(frozen=True)
class Source:
    path: Path
    sheet: str | int | None = None
    name: str | None = None
    encoding: str | None = None
    sep: str | None = None
    decimal: str | None = None
    skip: int | None = None
    header: bool = True
    cases: bool = False
    na_strings: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    #: For each scale of answers, the code of each word.
    levels: tuple[Mapping[str, float], ...] = ()
    value_labels: bool | None = None
    #: Whether messages write an option as the command's flag, and not as an argument.
    is_command: bool = False

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def option(self, name: str) -> str:
        if name == "header":
            return "--no-header" if self.is_command else "header=False"
        if name == "cases":
            return "--cases" if self.is_command else "cases=True"
        return f"--{name.replace('_', '-')}" if self.is_command else f"{name}="


@dataclass
class Loaded:
    frame: pd.DataFrame
    #: For each column that is meant as numbers but could not be read, and is still text: why.
    faults: dict[str, str] = field(default_factory=dict)
    #: For each column that has no name of its own, and was given one: why.
    misnamed: dict[str, str] = field(default_factory=dict)
    #: For each column of text in which a word such as NA was taken as missing, that word.
    masked: dict[str, str] = field(default_factory=dict)
    #: What was passed over, which no one need be warned of; and what they should be.
    notes: list[Term] = field(default_factory=list)
    warnings: list[Term] = field(default_factory=list)
    #: Of a text file or a sheet: its cells, and where the cases stand among them.
    cells: "Cells | None" = None
    #: The table before `levels` and `index` were applied.
    original: pd.DataFrame | None = None

    def place(self, case: int) -> str:
        """Where a case stands in the file."""
        if self.cells is None:
            return f"row {case + 1}"
        return self.cells.grid.place(self.cells.rows[case])


def existing_file(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise StatclustError(f"The file must be given as a path, not a {type(path).__name__}.")
    file = Path(path).expanduser()
    if file.is_dir() or not file.exists():
        others = (
            [x.name for x in file.parent.iterdir() if x != file] if file.parent.is_dir() else []
        )
        raise StatclustError(f"There is no file {file}.{suggestion(file.name, others)}")
    return file


def utf8_content(file: Path, encoding: str | None, option: str) -> bytes:
    """The file's text as UTF-8, with its own line ends and any byte-order mark."""
    advice = (
        f"Name its encoding with {option}: gbk for Excel in Chinese, cp1252 for Western Europe, "
        "utf-16 for Excel's Unicode Text. Or save it as CSV UTF-8."
    )
    content = _content(file)
    try:
        if encoding:
            content = content.decode(encoding).encode()
        elif not content.isascii():
            # Checking in place is several times as fast as decoding.
            buffers = map(pa.py_buffer, (np.array([0, len(content)], np.int64), content))
            pa.LargeStringArray.from_buffers(1, *buffers).validate(full=True)
    except LookupError:
        raise StatclustError(f"The encoding {encoding!r} is unknown. {advice}") from None
    except (UnicodeError, pa.ArrowInvalid):
        is_text = False
    else:
        is_text = b"\0" not in content
    if not is_text:
        raise StatclustError(f"{file} is not {encoding or 'UTF-8'} text. {advice}")
    return content


def utf8_lines(file: Path, encoding: str | None, option: str) -> bytes:
    """Without a byte-order mark, and with every kind of line end as a newline."""
    content = utf8_content(file, encoding, option).removeprefix(BOM_UTF8)
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content


def _content(file: Path) -> bytes:
    def require_room(size: int) -> None:
        require_memory(_FLOATS_PER_BYTE * size, f"Reading {file}", "Save fewer rows or columns.")

    require_room(file.stat().st_size)
    content = file.read_bytes()
    if file.suffix.lower() != ".gz":
        return content
    try:
        # The declared size covers only the last member, and wraps at 4 GiB, so the bytes are
        # counted first. None are kept until all are known to fit.
        with gzip.open(file) as stream:
            while stream.read(_BYTES_AT_ONCE):
                require_room(stream.tell())
        return gzip.decompress(content)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise StatclustError(f"{file} cannot be read as a whole gzip file: {error}") from None


def as_list(given: Any) -> list[Any]:
    return list(given) if pd.api.types.is_list_like(given) else [] if given is None else [given]
