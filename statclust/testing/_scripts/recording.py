"""What one script did, statement by statement, and the file in which R's side is stored.

A record is a zip archive. ``record.json`` holds the format's version, the script and its steps.
Each value is ``N.rds``, as ``record.R`` writes it: its attributes stand in the one attribute
"statclust.attributes", and a long vector is ``N.part``, of little-endian numbers or of texts that
each end in a zero byte. The pictures are PNG files.
"""

import errno
import json
import pickle
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.memory import require_memory
from statclust._errors import StatclustError
from statclust._files import replacing
from statclust.io import RObject, parse_file, r_version
from statclust.testing._scripts.source import Place, R, Source

FORMAT, FORMAT_VERSION = "statclust record", 1
_CONTENTS = "record.json"
_STORED = re.compile(r"\d+\.(rds|part)|picture-[\d-]+\.png")
_R_INTEGER_NA, _TEXT_NA = -(2**31), b"\xff"
#: What a changed byte can raise. An entry can seem encrypted, or to lie before the start.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError),
    *(AttributeError, KeyError, TypeError, ValueError),
)
_R_DATA = ("VEC", "LGL", "INT", "REAL", "CPLX", "STR")
#: Successive steps mostly share their long columns.
_PARTS_KEPT, _LARGEST_KEPT = 32, 2**25


@dataclass(frozen=True)
class Step:
    """One top-level statement."""

    #: Its lines, which are 0 in a workspace.
    first: int = 0
    last: int = 0
    reads: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    #: The variables that count the turns of a `while` loop.
    counters: list[str] = field(default_factory=list)
    #: For each variable that it changed, the number under which the value is saved.
    values: dict[str, int] = field(default_factory=dict)
    #: Those of them that it changed without naming them, as two names for one object allow.
    unnoticed: list[str] = field(default_factory=list)
    #: The types of the values that cannot be saved.
    foreign: dict[str, str] = field(default_factory=dict)
    #: The number of the value that it printed.
    shown: int | None = None
    #: Whether it only assigns, so that any output is a function's talk as it works.
    is_silent: bool = False
    #: Where it left the random stream, if that moved; and the stream of a call with a seed.
    stream: dict[str, Any] | None = None
    own_stream: dict[str, Any] | None = None
    output: str = ""
    pictures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Recording:
    source: Source
    versions: dict[str, str]
    steps: list[Step]
    folder: Path
    #: Gives a value by its number: an `RObject`, or Python's own object.
    load: Callable[[int], Any]
    is_workspace: bool = False

    def place(self, position: int) -> Place:
        return self.source.place(self.steps[position].first, self.steps[position].last)


def r_recording(
    source: Source, versions: dict[str, str], steps: list[Step], folder: Path
) -> Recording:
    kept = lru_cache(_PARTS_KEPT)(_r_part)

    def part(number: int, kind: str) -> Any:
        file = folder / f"{number}.part"
        return (_r_part if file.stat().st_size > _LARGEST_KEPT else kept)(file, kind)

    def load(number: int) -> RObject:
        try:
            return _whole(parse_file(folder / f"{number:d}.rds"), part)
        except (StatclustError, FileNotFoundError) as error:
            raise StatclustError(
                f"A value of {source.name} cannot be read. If it is from a record, that is "
                "damaged: record the script again."
            ) from error

    return Recording(source, versions, steps, folder, load)


def _whole(value: RObject, part: Callable[[int, str], Any]) -> RObject:
    """Put back the attributes and the long vectors."""
    apart = value.attributes()
    if "statclust.part" in apart:
        value.node.value = part(int(apart["statclust.part"].vector()[0]), value.kind)
    value.node.attributes = (
        apart["statclust.attributes"].node if "statclust.attributes" in apart else None
    )
    if "statclust.part" in apart and value.kind == "REAL" and value.attribute("class") is None:
        # As a Series it is taken as it is, and successive steps share its memory.
        value.node.value = pd.Series(value.node.value, copy=False)
    for inner in [*value.attributes().values(), *(value.items() if value.kind == "VEC" else ())]:
        _whole(inner, part)
    return value


def _r_part(file: Path, kind: str) -> Any:
    if kind == "STR":
        texts = file.read_bytes().split(b"\0")[:-1]
        return pd.Series(
            [None if x == _TEXT_NA else x.decode(errors="replace") for x in texts], dtype="str"
        )
    if kind == "REAL":
        doubles = np.fromfile(file, "<f8")
        # R's NA is a signalling NaN, which NumPy would warn of.
        doubles[np.isnan(doubles)] = np.nan
        return doubles
    numbers = np.fromfile(file, "<i4")
    return np.ma.array(
        numbers.astype(bool) if kind == "LGL" else numbers, mask=numbers == _R_INTEGER_NA
    )


def python_recording(
    source: Source, versions: dict[str, str], steps: list[Step], folder: Path
) -> Recording:
    def load(number: int) -> Any:
        with (folder / f"{number}.pickle").open("rb") as file:
            return _Unpickler(file, column).load()

    column = lru_cache(_PARTS_KEPT)(load)
    return Recording(source, versions, steps, folder, load)


class _Unpickler(pickle.Unpickler):
    """Only for what ``record.py`` has just written. A record never holds a pickle."""

    def __init__(self, file: Any, column: Callable[[int], Any]) -> None:
        super().__init__(file)
        self._column = column

    def find_class(self, module: str, name: str) -> Any:
        is_stand_in = module == "statclust_recorder.store"
        return self._stood_for if is_stand_in else super().find_class(module, name)

    def _stood_for(self, *stand_in: Any) -> pd.DataFrame | None:
        if not stand_in:
            return None
        numbers, index, columns, attrs = stand_in
        frame = pd.DataFrame(dict(enumerate(map(self._column, numbers))), copy=False)
        frame.index, frame.columns, frame.attrs = index, columns, attrs
        return frame


def workspace(file: Path) -> Recording:
    saved = parse_file(file)
    if saved.kind != "LIST":
        raise StatclustError(f"{file} is no workspace. In R, write one with save.image().")
    pairs = [
        (x, value) for x, value in saved.pairs() if value.kind in _R_DATA and not x.startswith(".")
    ]
    steps = [Step(values={name: number for number, (name, _) in enumerate(pairs)})]
    versions = {"R": r_version(file)}
    return Recording(
        Source(file.name, R, ""), versions, steps, file.parent, lambda n: pairs[n][1], True
    )


def write_record(recording: Recording, file: Path) -> None:
    contents = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "source": asdict(recording.source),
        "versions": recording.versions,
        "steps": [vars(step) for step in recording.steps],
    }
    with replacing(file) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_CONTENTS, json.dumps(contents))
        for each in sorted(recording.folder.iterdir()):
            if _STORED.fullmatch(each.name):
                # Measurements hardly shrink, and would take longer to pack than to compute.
                packing = zipfile.ZIP_DEFLATED if each.suffix == ".rds" else zipfile.ZIP_STORED
                archive.writestr(each.name, each.read_bytes(), packing)


def read_record(file: Path, folder: Path) -> Recording:
    opened = file.open("rb")
    try:
        with opened, zipfile.ZipFile(opened) as archive:
            size = sum(each.file_size for each in archive.infolist())
            require_memory(size // 8, f"Reading {file}", "Record the script on fewer rows.")
            contents = json.loads(archive.read(_CONTENTS))
            if contents["format"] == FORMAT and contents["version"] > FORMAT_VERSION:
                raise StatclustError(
                    f"{file} is a record of version {contents['version']}, and this statclust "
                    "reads "
                    f"up to version {FORMAT_VERSION}. Upgrade statclust, or record the script "
                    "again."
                )
            archive.extractall(folder, [x for x in archive.namelist() if _STORED.fullmatch(x)])
        steps = [Step(**step) for step in contents["steps"]]
        numbers = [
            x for step in steps for x in (*step.values.values(), step.shown) if x is not None
        ]
        needed = {*(f"{x:d}.rds" for x in numbers), *(x for step in steps for x in step.pictures)}
        if contents["format"] != FORMAT or not needed <= {x.name for x in folder.iterdir()}:
            raise KeyError
        return r_recording(Source(**contents["source"]), contents["versions"], steps, folder)
    except StatclustError:
        raise
    except _DAMAGE as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise StatclustError(
            f"{file} is neither a script, a workspace nor a whole record. R's side is a file that "
            "ends in .R, .Rmd, .qmd, .ipynb or .RData, or one that --record wrote."
        ) from None


def is_record(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return _CONTENTS in archive.namelist()
