"""One run of the command: its options, data and notes, and the script of the calls that it made."""

import argparse
import ast
import inspect
import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

import pandas as pd

from statclust._core.frames import Floats, Mask
from statclust._errors import StatclustError, StatclustWarning
from statclust.reporting import Look, Term

P = ParamSpec("P")
T = TypeVar("T")

_MOST_LISTED = 300
#: The only modules besides `steps` whose functions a script may call, and how it names them.
_PREFIXES = {"builtins": "", "statclust": "sc.", "statclust.spss": "sc.spss."}


class Script:
    """Makes calls and writes each one down, so that --script prints what really ran.

    An argument is written as the name or the expression that gave it, and otherwise as a literal.
    """

    def __init__(self) -> None:
        self._lines: list[str] = []
        # By identity. Holding on to each value keeps another from getting its id.
        self._known: dict[int, tuple[object, str]] = {}

    def call(self, name: str, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """``name = function(...)``"""
        return self.assign(name, self.inline(function, *args, **kwargs))

    def do(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> None:
        """``function(...)``, on a line of its own."""
        function(*args, **kwargs)
        self.record(function, *args, **kwargs)

    def record(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> None:
        """The same line, without making the call."""
        self._lines.append(self.written(function, *args, **kwargs))

    def inline(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """``function(...)``, to be written where its result is used."""
        return self.known(function(*args, **kwargs), self.written(function, *args, **kwargs))

    def attribute(self, owner: object, name: str) -> Any:
        return self.known(getattr(owner, name), f"{self._source(owner)}.{name}")

    def item(self, owner: Any, key: object) -> Any:
        return self.known(owner[key], f"{self._source(owner)}[{self._source(key)}]")

    def assign(self, name: str, value: T) -> T:
        if isinstance(value, list):
            source = "".join(["[\n", *(f"    {self._source(x)},\n" for x in value), "]"])
        else:
            source = self._source(value)
        self._lines.append(f"{name} = {source}")
        self._known = {key: x for key, x in self._known.items() if x[1] != name}
        return self.known(value, name)

    def known(self, value: T, source: str) -> T:
        self._known[id(value)] = value, source
        return value

    def written(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> str:
        named = (f"{name}={self._source(x)}" for name, x in kwargs.items())
        return f"{self._source(function)}({', '.join([*map(self._source, args), *named])})"

    def _source(self, x: Any) -> str:
        if id(x) in self._known:
            return self._known[id(x)][1]
        if inspect.ismethod(x):
            return f"{self._source(x.__self__)}.{x.__name__}"
        if callable(x):
            is_step = x.__module__.startswith("statclust.cli.steps.")
            return ("steps." if is_step else _PREFIXES[x.__module__]) + x.__name__
        if isinstance(x, list):
            return f"[{', '.join(map(self._source, x))}]"
        if isinstance(x, dict):
            return f"{{{', '.join(f'{key!r}: {self._source(y)}' for key, y in x.items())}}}"
        if isinstance(x, float) and not math.isfinite(x):
            return f"float('{x}')"
        if not isinstance(x, range):
            # Fails for a value that no recorded call gave, and that a script so could not have.
            ast.literal_eval(repr(x))
        return repr(x)

    def __str__(self) -> str:
        imports = ["import statclust as sc", "from statclust.cli import steps"]
        return "\n".join([*imports, "", *self._lines])


class Job(Script):
    #: The table as it was read, and the part of it that is analysed.
    data: pd.DataFrame
    x: pd.DataFrame

    def __init__(self, options: argparse.Namespace, caught: list[warnings.WarningMessage]) -> None:
        super().__init__()
        self.options, self._caught = options, caught
        #: What the data hold, if they are a matrix and not cases.
        self.matrix: str | None = None
        #: Which rows of `data` those of `x` are, if they are not simply all.
        self.rows: Mask | list[int] | None = None
        self.weight: Floats | None = None
        #: The column that names the cases.
        self.id: str | None = None
        self._notes: list[str] = []

    @property
    def is_too_wide(self) -> bool:
        """Whether what has a line for each variable is to be held back for --full."""
        return self.x.shape[1] > _MOST_LISTED and not self.options.full

    def say(self, text: str) -> str:
        return Look(self.options.language).label(text)

    def note(self, text: str) -> None:
        self._notes.append(self.say(text))

    @property
    def notes(self) -> list[str]:
        """What was left out, and the warnings so far."""
        ours = (x.message for x in self._caught if isinstance(x.message, StatclustWarning))
        return list(dict.fromkeys([*self._notes, *(self.say(x.args[0]) for x in ours)]))

    def withdraw(self, opening: str) -> list[Term]:
        """Take the warnings whose templates open so out of the notes."""
        found = [
            x
            for x in self._caught
            if isinstance(x.message, StatclustWarning)
            and getattr(x.message.args[0], "template", "").startswith(opening)
        ]
        self._caught[:] = [x for x in self._caught if x not in found]
        return [x.message.args[0] for x in found if isinstance(x.message, Warning)]

    def refuse(self, reason: str, *names: str) -> None:
        """Options that would have no effect."""
        for name in names:
            if (value := getattr(self.options, name)) is not None and value is not False:
                raise StatclustError(f"--{name.replace('_', '-')} has no use {reason}.")


@dataclass
class Outcome:
    """What a subcommand hands over for printing and saving."""

    n_cases: int
    #: A sentence on how the analysis was made, if the parts' own summaries leave that unsaid.
    method: str
    #: The parts of the report.
    parts: Iterable[Any]
    #: Makes the columns that --save adds, with a row for each of `x`.
    added: Callable[[], pd.DataFrame]
    #: Results to print as R prints them, each under its heading, if it has one.
    r_output: Sequence[tuple[str, object]] = ()
    #: Whether those hold all that the report does, which is then printed only in Chinese.
    r_output_is_whole: bool = False
    #: The result of an SPSS procedure, which has its own notes and labels its own columns.
    procedure: Any = None
    #: Shorter parts to print in place of `parts`, and the options with which R's text is printed.
    screen_parts: Sequence[Any] | None = None
    r_options: Mapping[str, Any] = field(default_factory=dict)
    #: Labels for some of the columns that --save adds, in place of the usual ones.
    labels: Mapping[str, str] = field(default_factory=dict)


def given(**arguments: object) -> dict[str, Any]:
    """Those that are not None, so that the function's own defaults hold for the rest."""
    return {name: x for name, x in arguments.items() if x is not None}
