"""Time every function that has a namesake in R, and print the ratios worst first.

    python benchmarks/everyday.py [FUNCTION or FAMILY ...] [--size SIZE ...]

A family is a file in `calls/`, which lists calls under the sizes at which they run. R's side is
written from the declarations, and each answer is compared with R's as `testing.compare` does.
"""

import argparse
import ast
import contextlib
import dataclasses
import io
import math
import tempfile
import tomllib
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from harness import HERE, require_fair_peers, seconds_per_call
from r_session import RSession, in_r
from samples import MADE, SIZES, sample_data

import statclust as sc
from statclust._core import kernels
from statclust.io import parse_file, write_rds
from statclust.testing._comparison.result import comparison
from statclust.testing._declarations import DECLARATIONS
from statclust.testing._saved import saved_value

LONG_SECONDS = 0.01
#: Here one routine of LAPACK does the work, and it must be R's own for the signs to be R's.
ONE_ROUTINE = {("eigen", "broad"), ("cmdscale", "broad"), ("factanal", "broad"), ("prcomp", "wide")}


@dataclass(frozen=True)
class Call:
    family: str
    text: str
    size: str

    @property
    def function(self):
        """Of several statements, the last one's."""
        return ast.parse(self.text).body[-1].value.func.id


@dataclass(frozen=True)
class Timing:
    call: Call
    ours: float
    rs: float
    #: The seconds that pandas takes to build the result's labelled parts, or Matplotlib a page.
    labelling: float
    agrees: bool

    @property
    def ratio(self):
        return self.rs / self.ours

    @property
    def target(self):
        if self.rs <= LONG_SECONDS:
            return self.rs / (self.rs + self.labelling)
        return 1 if (self.call.function, self.call.size) in ONE_ROUTINE else 2

    @property
    def shown_ratio(self):
        """Rounded down, so that a miss never looks like a hit."""
        unit = 0.01 if self.ratio < 1 else 0.1 if self.ratio < 10 else 1
        ratio = f"{math.floor(self.ratio / unit) * unit:.{-round(math.log10(unit))}f}"
        return f"**{ratio}**" if self.ratio < self.target else ratio

    def share_of_target(self):
        return self.ratio / self.target

    def __str__(self):
        cells = (
            f"`{self.call.text}`" + ("" if self.agrees else " DIFFERS FROM R"),
            self.call.size,
            *(f"{1000 * x:.3g}" if x < 0.1 else f"{1000 * x:,.0f}" for x in (self.ours, self.rs)),
            self.shown_ratio,
            f"{self.target:.2g}",
        )
        return f"| {' | '.join(cells)} |"


def listed_calls():
    return [
        Call(file.stem, text, size)
        for file in sorted((HERE / "calls").glob("*.toml"))
        for sizes, texts in tomllib.loads(file.read_text("utf-8")).items()
        for size in sizes.split()
        for text in texts
    ]


class Sides:
    """The same variables here and in R, each made when a call first names it."""

    def __init__(self, size, r, seed):
        self.r, self._data, self._in_r = r, sample_data(size, seed), set()
        self.own = {name: getattr(sc, name) for name in DECLARATIONS} | {"print": sc.rprint}
        self.own |= self._data

    def function(self, text):
        """Our side of a call."""
        statements = [each.value for each in ast.parse(text).body]
        for name in _names(text) - self.own.keys():
            if name == "file":
                self.own["frame"].to_csv("file.csv", index=False)
                self.own[name] = "file.csv"
            else:
                make = self.function(MADE[name])
                sc.set_seed(1)
                self.own[name] = make()
        return eval(f"lambda: [{', '.join(map(ast.unparse, statements))}][-1]", self.own)

    def r_code(self, text):
        for name in _names(text) - self._in_r - DECLARATIONS.keys() - {"print"}:
            if name in MADE:
                self.r.run(f"set.seed(1); {name} <- {self.r_code(MADE[name])}")
            else:
                write_rds(self.own[name], "given.rds")
                self.r.run(f"{name} <- readRDS('given.rds')")
            self._in_r.add(name)
        for name in _names(text) & DECLARATIONS.keys():
            for package in DECLARATIONS[name].needs:
                self.r.run(f"library({package})")
        # Mclust looks for its helpers by name.
        if "mclust" in _names(text):
            self.r.run("library(mclust)")
        return in_r(ast.parse(text))


def _names(text):
    return {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}


def drawn(draw):
    """A picture is timed to a saved file, since both programs put off work until then."""
    draw()
    plt.savefig("ours.png")
    plt.close("all")


def labelling_seconds(result):
    parts = vars(result).values() if dataclasses.is_dataclass(result) else [result]
    builders = [
        partial(pd.DataFrame if x.ndim == 2 else pd.Series, x.to_numpy(), *x.axes)
        for x in parts
        if isinstance(x, pd.DataFrame | pd.Series)
    ]
    return seconds_per_call(lambda: [build() for build in builders], batch_seconds=0.002)


def agrees_with_r(result, call, r):
    if DECLARATIONS.get(call.function) is None or DECLARATIONS[call.function].only_draws:
        return True
    r.run("saveRDS(result, 'result.rds', compress = FALSE)")
    rs = saved_value(parse_file(Path("result.rds")))
    found = comparison(result, rs, DECLARATIONS[call.function], None, None)
    return all(row.ok for row in found.rows)


def r_seconds(call, sides):
    """It leaves R's answer in `result`."""
    code = f"{{ {sides.r_code(call.text)} }}"
    code = f"drawn({code})" if call.family == "plots" else code
    first = sides.r.number(f"set.seed(1); system.time(result <- {code}, FALSE)[['elapsed']]")
    # A first call also loads its package, unless it is so long that this does not matter.
    return first if first > 5 else sides.r.number(f"seconds_per_call(function() {code})")


def timed(call, sides):
    ours = sides.function(call.text)
    if call.family == "plots":
        ours = partial(drawn, ours)
    rs = r_seconds(call, sides)
    sc.set_seed(1)
    result = ours()
    if call.family == "plots":
        labelling = seconds_per_call(partial(drawn, plt.axes)) if rs <= LONG_SECONDS else 0
        return Timing(call, seconds_per_call(ours), rs, labelling, True)
    labelling = labelling_seconds(result)
    agrees = agrees_with_r(result, call, sides.r)
    return Timing(call, seconds_per_call(ours), rs, labelling, agrees)


def timings(calls, seed=0):
    # As in a loop that has run for a moment. starting.py times the way there.
    kernels.INTERPRETER_SECONDS = 0
    plt.switch_backend("agg")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for size in dict.fromkeys(call.size for call in calls):
            with contextlib.closing(RSession(folder)) as r:
                sides = Sides(size, r, seed)
                for call in (x for x in calls if x.size == size):
                    with contextlib.redirect_stdout(io.StringIO()):
                        timing = timed(call, sides)
                    yield timing


def print_table(found):
    print("| Call | Size | Milliseconds | R's | Ratio | Target |\n|---|--:|--:|--:|--:|--:|")
    print(*sorted(found, key=Timing.share_of_target), sep="\n")
    print(f"\n{sum(x.ratio >= x.target for x in found)} of {len(found)} calls meet their target.")


def print_manuals_rows(found):
    """For each function and size, the call that is furthest from its target."""
    worst = {}
    for timing in sorted(found, key=Timing.share_of_target):
        worst.setdefault(timing.call.function, {}).setdefault(timing.call.size, timing)
    for function, by_size in worst.items():
        cells = [by_size[size].shown_ratio if size in by_size else "" for size in SIZES]
        print(f"| `{function.replace('print', 'rprint')}` | R | {' | '.join(cells)} | |")


def chosen_calls(names, sizes):
    return [
        call
        for call in listed_calls()
        if call.size in sizes and (not names or {call.family, call.function} & set(names))
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("names", nargs="*", help="functions or families; by default, all")
    parser.add_argument("--size", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--seed", type=int, default=0, help="of the data")
    parser.add_argument("--manual", action="store_true", help="add the rows of the speed page")
    options = parser.parse_args()
    require_fair_peers()
    found = list(timings(chosen_calls(options.names, options.size), options.seed))
    print_table(found)
    if options.manual:
        print_manuals_rows(found)
