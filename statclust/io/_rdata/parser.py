"""rdata's parser, reading from a stream, and with its gaps filled.

This leans on rdata's private names, and so pyproject.toml caps its version. The layout of each type
is in the R Internals manual, under "Serialization Formats".
"""

import io
import lzma
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from rdata.parser import RObject, RObjectType
from rdata.parser._ascii import ParserASCII
from rdata.parser._binary import ParserBinary
from rdata.parser._parser import BYTECODE_SPECIAL_SET, Parser, get_altrep_name, parse_r_object_info
from rdata.parser._xdr import ParserXDR

from statclust._core.memory import require_memory
from statclust._errors import StatclustError
from statclust.io._rdata.vectors import HAS_ATTRIBUTES, TOO_LARGE, DeferredText, Text

_CODECS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\x28\xb5\x2f\xfd": "zstd"}
_XZ = b"\xfd7zXZ"
# Types that rdata lacks, each with one that is laid out in the same way: the unbound value, the
# base namespace, a package's environment, and an object that was saved by its name.
_LOOKALIKES = {252: 251, 250: 241, 248: 249, 247: 249}
_BYTECODE_TYPES = {kind.value for kind in BYTECODE_SPECIAL_SET}
_TYPE_MASK = 0xFF
_BYTES_FOR_A_NODE = 400
_BYTES_BETWEEN_CHECKS = 2**25


class _MendedParser(Parser):
    def __init__(self, stream: io.BufferedReader) -> None:
        super().__init__(stream.peek(4)[:4], expand_altrep=True, altrep_constructor_dict={})
        self.file: Any = stream
        self._read_ahead: list[int] = []
        self._bytes_declared = self._bytes_checked = 0

    def _declare(self, n_bytes: int) -> None:
        """Every length comes before its contents, so a file is refused before it is inflated."""
        if n_bytes < 0:
            raise ValueError("a negative length")
        self._bytes_declared += n_bytes
        if self._bytes_declared > self._bytes_checked + _BYTES_BETWEEN_CHECKS:
            require_memory(2 * self._bytes_declared // 8, *TOO_LARGE)
            self._bytes_checked = self._bytes_declared

    def _length(self, bytes_each: int) -> int:
        length = self.parse_int()
        if length == -1:
            length = (self.parse_int() << 32) + self.parse_int() % 2**32
        self._declare(length * bytes_each)
        return length

    def _raw_bytes(self, length: int) -> bytes:
        return self.file.read(length)

    def parse_int(self) -> int:
        return self._read_ahead.pop() if self._read_ahead else super().parse_int()

    def parse_string(self, length: int) -> bytes:
        self._declare(length)
        return _whole(super().parse_string(length), length)

    def _parse_array(self, dtype: Any) -> Any:
        length = self._length(np.dtype(dtype).itemsize)
        return _whole(self._parse_array_values(dtype, length), length)

    def _parse_vector_value(self, references: Any, repeats: Any = None) -> list[Any]:
        return [self.parse_R_object(references) for _ in range(self._length(_BYTES_FOR_A_NODE))]

    def _parse_bytecode(self, references: Any, repeats: Any = None) -> Any:
        if repeats is None:
            self._read_ahead.append(self._length(8))
        return super()._parse_bytecode(references, repeats)

    def parse_R_object(
        self, references: Any = None, repeats: Any = None, info_int: int | None = None
    ) -> Any:
        references = [] if references is None else references
        if info_int in _BYTECODE_TYPES:
            return super().parse_R_object(references, repeats, info_int)
        flags = self.parse_int()
        if flags & _TYPE_MASK == RObjectType.STR.value:
            return self._attributed(flags, self._texts(references), references)
        if flags & _TYPE_MASK == RObjectType.RAW.value:
            return self._raw(flags, references)
        if flags & _TYPE_MASK == RObjectType.LIST.value:
            return self._pairlist(flags, references)
        if flags & _TYPE_MASK == RObjectType.WEAKREF.value:
            references.append(self._attributed(flags, None, references))
            return references[-1]
        self._read_ahead.append(_LOOKALIKES.get(flags, flags))
        # Without `repeats`: a function among compiled code's constants has a table of its own.
        return super().parse_R_object(references)

    def _attributed(self, flags: int, value: Any, references: Any) -> Any:
        info = parse_r_object_info(flags)
        return RObject(info, value, self.parse_R_object(references) if info.attributes else None)

    def _texts(self, references: Any) -> list[Text]:
        """rdata would make a node of each, which takes ten microseconds."""
        texts: list[Text] = []
        kind, read = RObjectType.CHAR.value, super().parse_string
        for _ in range(self._length(_BYTES_FOR_A_NODE)):
            flags, length = self._two_integers()
            if flags & _TYPE_MASK != kind:
                raise ValueError("no text")
            # The room that was declared for a node holds a short text too.
            if not 0 <= length < _BYTES_FOR_A_NODE // 2:
                texts.append((flags, None if length == -1 else self.parse_string(length)))
            elif len(letters := read(length)) == length:
                texts.append((flags, letters))
            else:
                raise EOFError
            if flags & HAS_ATTRIBUTES:
                self.parse_R_object(references)
        return texts

    def _two_integers(self) -> tuple[int, ...]:
        return self.parse_int(), self.parse_int()

    def _raw(self, flags: int, references: Any) -> Any:
        length = self._length(1)
        content = _whole(self._raw_bytes(length), length)
        return self._attributed(flags, np.frombuffer(content, np.uint8), references)

    def _pairlist(self, flags: int, references: Any) -> Any:
        """In a loop. rdata recurses, and so fails on a workspace of some hundreds of objects."""
        links = []
        while flags & _TYPE_MASK == RObjectType.LIST.value:
            self._declare(2 * _BYTES_FOR_A_NODE)
            link = self._attributed(flags, None, references)
            link.tag = self.parse_R_object(references) if link.info.tag else None
            links.append((link, self.parse_R_object(references)))
            flags = self.parse_int()
        self._read_ahead.append(flags)
        rest = self.parse_R_object(references)
        for link, item in reversed(links):
            link.value, rest = (item, rest), link
        return rest

    def expand_altrep_to_object(self, info: Any, state: Any) -> tuple[Any, Any]:
        """A compact vector stays compact until it is used, when its length can be judged."""
        name = get_altrep_name(info).decode("ascii", "replace")
        if name in ("compact_intseq", "compact_realseq"):
            length, first, step = map(int, state.value)
            kind = RObjectType.INT if name == "compact_intseq" else RObjectType.REAL
            value: Any = range(first, first + length * step, step)
        elif name == "deferred_string":
            kind, value = RObjectType.STR, DeferredText(*state.value)
        elif name.startswith("wrap_"):
            kind, value = state.value[0].info.type, state.value[0].value
        else:
            raise StatclustError(
                f"The file has a vector of the class {name!r}, which only its package can read. "
                "Save it again in R, with version = 2."
            )
        return parse_r_object_info(kind.value), value


class _XdrParser(_MendedParser, ParserXDR):
    def _two_integers(self) -> tuple[int, ...]:
        return struct.unpack(">2i", self.file.read(8))


class _NativeParser(_MendedParser, ParserBinary):
    pass


class _TextParser(_MendedParser, ParserASCII):
    def __init__(self, stream: io.BufferedReader) -> None:
        super().__init__(stream)
        self.file = io.TextIOWrapper(stream, encoding="ascii")

    def _raw_bytes(self, length: int) -> bytes:
        return bytes(int(self.file.readline(), 16) for _ in range(length))


_PARSERS = {b"X": _XdrParser, b"B": _NativeParser, b"A": _TextParser}


@dataclass(frozen=True)
class Parsed:
    node: Any
    #: That of the R session, if the file says.
    encoding: str | None


def parse(file: Path) -> Parsed:
    """Raises whatever the parser or the decompressor does, if the file is not whole."""
    with file.open("rb") as stored, _inflated(stored) as stream:
        parser = _parser(stream)
        parsed = parser.parse_all()
        parser.check_complete()
    return Parsed(parsed.object, parsed.extra.encoding)


def writer_version(file: Path) -> int:
    with file.open("rb") as stored, _inflated(stored) as stream:
        return _parser(stream).parse_versions().serialized


def _parser(stream: io.BufferedReader) -> _MendedParser:
    heading = stream.readline(8)
    if re.fullmatch(rb"RD[XAB][23]\r?\n", heading):
        heading = stream.readline(8)
    return _PARSERS[heading.rstrip()](stream)


def _inflated(stored: io.BufferedReader) -> io.BufferedReader:
    start = stored.peek(8)
    if start.startswith(_XZ):
        return io.BufferedReader(lzma.LZMAFile(stored))
    for magic, codec in _CODECS.items():
        if start.startswith(magic):
            return io.BufferedReader(pa.CompressedInputStream(stored, codec))
    return stored


def _whole(content: Any, length: int) -> Any:
    if len(content) != length:
        raise EOFError
    return content
