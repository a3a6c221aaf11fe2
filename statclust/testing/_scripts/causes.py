"""The likely causes of a variable's difference, the likeliest first."""

from collections.abc import Iterator

import pandas as pd

from statclust._core.naming import and_list
from statclust._core.result import Result
from statclust.testing._scripts.hints import habits, other_options, picked_off_by_one
from statclust.testing._scripts.stream import Parting
from statclust.testing._scripts.values import OTHER_KIND, Verdict
from statclust.testing._scripts.variables import Pair, Variables

_MOST_CAUSES, _MOST_OF_THE_VALUES = 3, 2
_READING = {
    *("read.csv", "read.csv2", "read.delim", "read.spss", "read.table", "readRDS", "load", "fread"),
    *("read_csv", "read_data", "read_excel", "read_sav", "read_table"),
}


def causes(
    variables: Variables, pair: Pair, verdict: Verdict, parting: Parting | None
) -> list[str]:
    """Never none. `parting` is that of the random stream, if the pair was drawn after it."""
    r_place, place = variables.places(pair.r.position, pair.python.position)
    assert r_place and place
    first_failed = next(row for row in verdict.rows if not row.ok)
    inputs = {x.name: variables.value(x.number) for x in pair.python.inputs}
    found = [
        *_of_history(variables, pair),
        *_of_stream(variables, pair, parting),
        *variables.listed_sources(pair.r.position),
        *picked_off_by_one(first_failed, inputs, place.code),
        *verdict.diagnosis[:_MOST_OF_THE_VALUES],
        *habits(r_place.code, place.code),
    ]
    found = list(dict.fromkeys(found))[:_MOST_CAUSES]
    value = variables.value(pair.python.number)
    options = (
        other_options(r_place.code, place.code) if isinstance(value, Result) or not found else ()
    )
    unchecked = [x.name for x in pair.python.inputs if x not in variables.agreeing]
    if type(value) is pd.DataFrame and _READING & {*pair.r.step.calls, *pair.python.step.calls}:
        found.append(
            "The data already differ as they are read. See the file, and the options for "
            "reading it."
        )
    elif first_failed.verdict == OTHER_KIND:
        found.append(
            "The two are different kinds of thing. If they only share a name, set it aside "
            "with --ignore."
        )
    elif unchecked:
        found.append(
            f"The data may already differ: it is made from {and_list(unchecked)}, which could "
            "not be compared. Name a partner with --pair."
        )
    elif not found:
        known = f"What goes into it agrees ({', '.join(inputs)}), so the" if inputs else "The"
        found.append(
            f"{known} two statements compute different things. Compare their arguments, and "
            "the defaults that they leave."
        )
    return [*found, *options]


def _of_history(variables: Variables, pair: Pair) -> Iterator[str]:
    name = pair.python.name
    if name in pair.python.step.unnoticed:
        yield (
            f"Python changed {name} in place here, where R changed only a copy. In Python, a "
            "= b makes two names for one object, and a = b.copy() makes a second."
        )
    elif pair.python in variables.agreeing:
        yield "It agreed until R assigned it again here. Python has no such step."
    elif pair.r in variables.agreeing:
        yield "It agreed until Python assigned it again here. R has no such step."


def _of_stream(variables: Variables, pair: Pair, parting: Parting | None) -> Iterator[str]:
    if parting:
        is_here = parting.r in (pair.r.position, None) and parting.python in (
            pair.python.position,
            None,
        )
        yield f"The random stream parted {'at' if is_here else 'before'} this line. {parting.cause}"
        return
    sources = variables.sources(pair.r.position, None)
    if any(x.step.stream and not x.step.stream["is_seeded"] for x in (pair.r, *sources)):
        yield (
            "R draws random numbers without a seed, and so gives another result each time. Set "
            "one in both scripts."
        )
