"""Following a difference back to the statement, and the part of it, that made it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from statclust._core.naming import and_list
from statclust.testing._rows import OTHER_NAMES
from statclust.testing._scripts.hints import habits, of_figures, other_options, picked_off_by_one
from statclust.testing._scripts.pairing import Version
from statclust.testing._scripts.text import Stretch
from statclust.testing._scripts.values import verdict
from statclust.testing._scripts.variables import Pair, Variables

_OF_FIGURES = re.compile(r"\bsigns\b|off by one|rounded")


def _draft_behind(variables: Variables, version: Version) -> Version | None:
    """The version that this one was made from, if that was not compared."""
    before = next((x for x in version.inputs if x.name == version.name and x.is_draft), None)
    return None if any(before in (x.r, x.python) for x in variables.pairs) else before


def traced_back(variables: Variables, pair: Pair) -> Pair:
    """An edit that only names or adds to a table is not to blame for the columns that it found."""
    while before := _draft_behind(variables, pair.python):
        old, new = variables.value(before.number), variables.value(pair.python.number)
        rs = variables.r_value(pair.r.number)
        if not all(isinstance(x, pd.DataFrame) for x in (old, new, rs)):
            break
        found, r_found = new.iloc[:, : old.shape[1]], rs.iloc[:, : old.shape[1]]
        if found.shape != old.shape or not old.set_axis(found.index).set_axis(
            found.columns, axis=1
        ).equals(found):
            break
        leeway = variables.leeway(pair.r.position, before.position)
        if all(
            x.ok or x.verdict == OTHER_NAMES for x in verdict(found, r_found, leeway, False).rows
        ):
            break
        pair = replace(pair, python=before)
    return pair


def further_causes(variables: Variables, pair: Pair) -> Iterator[str]:
    is_table = type(variables.value(pair.python.number)) is pd.DataFrame
    if is_table and "data" in pair.python.step.calls and not pair.python.inputs:
        yield "The data already differ here, where they are loaded. See which set, and which part."
    before = _draft_behind(variables, pair.r)
    if before and before.is_edit and not _draft_behind(variables, pair.python):
        yield (
            f"R also changes it at {variables.r.place(before.position).name}, and Python has no "
            "such step of its own."
        )


def with_hints(variables: Variables, stretch: Stretch, causes: list[str]) -> list[str]:
    """The causes of a difference in text, with what the figures and the statements suggest."""
    r_position, position = stretch.r_position, stretch.position
    if r_position is None or position is None:
        return causes
    r_step, step = variables.r.steps[r_position], variables.python.steps[position]
    codes = variables.r.place(r_position).code, variables.python.place(position).code
    found = []
    if r_step.shown is not None and step.shown is not None:
        values = variables.value(step.shown), variables.r_value(r_step.shown)
        rows = verdict(*values, variables.leeway(r_position, position), explains=True).rows
        inputs = {x.name: variables.value(x.number) for x in variables.history.inputs[position]}
        for row in [x for x in rows if not x.ok][:1]:
            found += [*picked_off_by_one(row, inputs, codes[1]), *habits(*codes)]
    if not _OF_FIGURES.search(" ".join([*found, *causes])):
        found[:0] = of_figures(
            *("\n".join(x.text for x in own) for own in (stretch.rs, stretch.ours))
        )
    options = list(other_options(*codes)) or list(_other_settings(variables, r_position, position))
    # Another argument is likelier than a listed difference that nothing confirms.
    last = [x for x in causes if options and x.startswith("A listed difference from R may")]
    return [
        *found,
        *(x for x in causes if x not in last),
        *options,
        *_unchecked(variables, position),
        *last,
    ]


def _other_settings(variables: Variables, r_position: int, position: int) -> Iterator[str]:
    r_place, place = (
        next((side.place(j) for j in range(end, -1, -1) if "options" in side.steps[j].calls), None)
        for side, end in ((variables.r, r_position), (variables.python, position))
    )
    if r_place and place and any(other_options(r_place.code, place.code)):
        yield f"The options at {r_place.name} are not those at {place.name}."
    elif r_place and not place and re.search("digits|scipen|width", r_place.code):
        yield f"R sets options at {r_place.name}, and Python does not. Write sc.options()."


def _unchecked(variables: Variables, position: int) -> Iterator[str]:
    if names := [x.name for x in variables.history.inputs[position] if x not in variables.agreeing]:
        yield f"It is made from {and_list(names)}, which could not be compared."
