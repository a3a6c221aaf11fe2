"""Watching a script's statements, and recording each as a step."""

import ast
import json
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from .kinds import first_items, is_data, is_tool
from .names import PRINTING, Names, callee
from .store import Store

#: A larger value is looked at again only where a statement names it, and at the end.
_LARGE_BYTES = 2**20
AFTER, SHOWN, DISPLAY = "__after_statement__", "__shown__", "__display__"
_MANY_CELLS = 10**6


class Recorder:
    def __init__(self, folder: Path, job: dict[str, Any]) -> None:
        self.folder, self.job = folder, job
        self.statements: list[tuple[ast.stmt, Names]] = []
        self.steps: list[dict[str, Any]] = []
        self.globals: dict[str, Any] = {}
        #: Those of the function `main`, which count as the script's own.
        self.locals: dict[str, Any] = {}
        #: The statements that have run, and are not yet recorded.
        self.joined: list[ast.stmt] = []
        self.store = Store(folder)
        #: Each variable's object, with its size and checksum when it was last saved.
        self.known: dict[str, tuple[object, tuple[int, int] | None]] = {}
        self.functions: dict[str, Names] = {}
        self.shown: int | None = None
        self.streams: list[Any] = [None, None]
        self.figures: dict[Any, int] = {}
        self.output = os.dup(1)

    def instrumented(self, block: list[ast.stmt]) -> list[ast.stmt]:
        """With a call of `after` behind each statement, also within an `if` and `main`."""
        new: list[ast.stmt] = []
        for statement in block:
            new.append(statement)
            if isinstance(statement, ast.If | ast.With | ast.Try):
                for part in ("body", "orelse", "finalbody"):
                    setattr(statement, part, self.instrumented(getattr(statement, part, [])))
                continue
            if isinstance(statement, ast.FunctionDef) and statement.name == "main":
                statement.body = self.instrumented(statement.body)
                continue
            is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if (is_text and len(new) == 1) or getattr(statement, "module", "") == "__future__":
                continue
            self.statements.append((statement, Names(statement)))
            if isinstance(statement, ast.Expr):
                self._watch_printing(statement)
            after = _call(AFTER, ast.Constant(len(self.statements) - 1))
            new.append(ast.copy_location(ast.Expr(after), statement))
        return new

    def _watch_printing(self, statement: ast.Expr) -> None:
        value = statement.value
        if isinstance(value, ast.Call) and callee(value) in PRINTING:
            if len(value.args) == 1 and not isinstance(value.args[0], ast.Starred):
                value.args[0] = _call(SHOWN, value.args[0])
        elif statement.end_lineno in self.job["displayed"]:
            statement.value = _call(DISPLAY, _call(SHOWN, value))

    def keep_shown(self, value: object) -> object:
        if is_data(value) and value is not None:
            self.shown = self._save("", value)
        return value

    def display(self, *values: object) -> None:
        """What a notebook shows is compared in R's layout, since nobody chose its own."""
        import statclust

        for value in values:
            if value is not None and is_data(value):
                try:
                    statclust.rprint(value)
                except statclust.StatclustError:
                    print(repr(value))

    def _save(self, name: str, value: object) -> int | None:
        number, file = self.store.new_file()
        with file:
            try:
                self.known[name] = value, self.store.dump(name, value, file)
            except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
                self.known[name] = value, None
                return None
        return number

    def _has_changed(self, name: str, value: object, said: Names | None) -> bool:
        """`said` is None at the end of the script."""
        if name not in self.known or self.known[name][0] is not value:
            return True
        if said and name in said.writes:
            return True
        mark = self.known[name][1]
        if mark is None or isinstance(value, str | int | float):
            return False
        if said:
            is_small, is_read = mark[0] <= _LARGE_BYTES, name in said.reads
            is_handed_on = is_read and not self.functions.keys().isdisjoint(said.calls)
            if sum((is_small, is_read, said.mutates or is_handed_on)) < 2:
                return False
        return self.store.dump(name, value, None) != mark

    def _is_joined_to_next(self, number: int, variables: dict[str, Any]) -> bool:
        """A large array would be written whole for each cell, so a run of edits is one step."""
        (statement, said), (following, _) = (self.statements[number:] * 2)[:2]
        match following:
            case ast.Assign([ast.Subscript(ast.Name(name))]) if following is not statement:
                value = variables.get(name)
                is_large = type(value).__name__ == "ndarray" and value.size > _MANY_CELLS  # type: ignore[union-attr]
                return is_large and list(said.writes) == [name]
        return False

    def after(self, number: int | None) -> None:
        statement, said = self.statements[-1 if number is None else number]
        caller = sys._getframe(1)
        if caller.f_code.co_name == "main":
            self.locals = dict(caller.f_locals)
        else:
            self.locals = {x: own for x, own in self.locals.items() if x not in said.writes}
        variables = self.globals | self.locals
        if number is not None:
            self.joined.append(statement)
            if self._is_joined_to_next(number, variables):
                return
        first = (self.joined or [statement])[0].lineno
        if len(self.joined) > 1:
            said = Names(ast.Module(self.joined, []))
        self.joined = []
        if isinstance(statement, ast.FunctionDef):
            self.functions[statement.name] = said
        step: dict[str, Any] = {"values": {}, "foreign": {}, "unnoticed": []}
        for name in self.known.keys() - variables.keys() - {""}:
            del self.known[name]
            self.store.forget(name)
        for name in [*said.writes, *(x for x in variables if x not in said.writes)]:
            value = variables.get(name)
            if name not in variables or name.startswith("_"):
                continue
            if not self._has_changed(name, value, None if number is None else said):
                continue
            is_same_object = name in self.known and self.known[name][0] is value
            if is_same_object and name not in (*said.writes, *said.asked):
                step["unnoticed"].append(name)
            self.known[name] = value, None
            if name in said.loops:
                continue
            if is_data(value) and (saved := self._save(name, value)):
                step["values"][name] = saved
            elif not any(map(is_tool, first_items(value))):
                step["foreign"][name] = type(value).__name__
        if number is None and not step["values"]:
            return
        reads, calls = self._with_own_functions(said)
        step |= {
            "first": first,
            "last": statement.end_lineno,
            "reads": [] if isinstance(statement, ast.FunctionDef) else reads,
            "calls": [] if isinstance(statement, ast.FunctionDef) else calls,
            "counters": sorted(said.counters),
            "shown": self.shown,
            **self._streams(),
        }
        self.steps.append(step)
        self.shown = None
        self.known.pop("", None)
        self.store.forget("")
        self._watch_figures()
        if not sys.stdout.closed:
            sys.stdout.flush()
        os.write(self.output, b"\x1estatclust %d\x1e" % len(self.steps))

    def _with_own_functions(self, said: Names) -> tuple[list[str], list[str]]:
        reads, calls = list(said.reads), set(said.calls)
        for name in reads:
            if own := self.functions.get(name):
                reads += [x for x in own.reads if x not in reads]
                calls |= own.calls
        return reads, sorted(calls)

    def _streams(self) -> dict[str, Any]:
        """The shared stream, and that of the last call with a seed, if they have moved."""
        random = sys.modules.get("statclust.base._random")
        if random is None:
            return {}
        shared, own = random.stream_for(None), random.Stream.latest
        states = [shared.state(), self.streams[1] if own in (shared, None) else own.state()]
        moved = {
            role: now
            for role, now, before in zip(
                ("stream", "own_stream"), states, self.streams, strict=True
            )
            if now != before
        }
        self.streams = states
        return moved

    def _watch_figures(self) -> None:
        """Keep each figure, even if it is closed. Showing closes them all, as on a screen."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot is None or hasattr(pyplot.FigureManagerBase, "is_watched"):
            return
        manager, start = pyplot.FigureManagerBase, pyplot.FigureManagerBase.__init__

        def keep(figure: Any, step: int) -> None:
            if self.job["keeps_pictures"]:
                self.figures[figure] = step

        def started(own: Any, canvas: Any, number: int) -> None:
            start(own, canvas, number)
            keep(canvas.figure, len(self.steps))

        manager.__init__, manager.is_watched = started, True
        manager.pyplot_show = classmethod(lambda _, block=None: pyplot.close("all"))
        for each in pyplot._pylab_helpers.Gcf.get_all_fig_managers():
            keep(each.canvas.figure, len(self.steps) - 1)

    def finish(self) -> None:
        if self.steps:
            self.after(None)
        for number, (figure, step) in enumerate(self.figures.items()):
            if figure.axes and step < len(self.steps):
                figure.savefig(self.folder / f"picture-{number}.png", dpi=90)
                self.steps[step].setdefault("pictures", []).append(f"picture-{number}.png")
        loaded = {x: sys.modules.get(x) for x in ("statclust", "numpy", "pandas", "scipy")}
        versions = {name: module.__version__ for name, module in loaded.items() if module}
        about = {"versions": {"Python": sys.version.split()[0]} | versions, "steps": self.steps}
        (self.folder / "steps.json").write_text(json.dumps(about), "ascii")


def _call(name: str, argument: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), [argument], [])
