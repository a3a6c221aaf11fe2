"""A comparison of scripts on a terminal."""

import re
from collections.abc import Iterator

from statclust._core.naming import and_list
from statclust._rformat import PrintOptions, escape, r_lines, shortened
from statclust.reporting import Look, Term
from statclust.testing._scripts.findings import Difference, ScriptComparison, Unpaired
from statclust.testing._scripts.source import Place, Source

_MOST_SHOWN, _MOST_CONSEQUENCES, _WIDEST = 10, 12, 160
#: A difference's `part`, such as "centers: differs in 3 of 12, such as [2, 1]".
_PART = re.compile(r"(?:(.*): )?differs(?: in ([\d,]+) of ([\d,]+), such as (\[[\d, ]+\]))?")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def both_values(x: Difference) -> Term:
    """Of a variable that differs. The place in it is written as R would index it."""
    values = [shortened(escape(each), _WIDEST) for each in (x.r_value, x.python_value)]
    found = _PART.fullmatch(x.part)
    if not found:
        return Term("R has {} and Python has {} ({}).", *values, x.part)
    component, count, size, index = found.groups("")
    name = x.name + (f"${component}" if component else "").replace("$[[", "[[", 1) + index
    if count:
        return Term(
            "R has {} and Python has {} in {}. Values that differ: {} of {}.",
            *values,
            name,
            count,
            size,
        )
    return Term("R has {} and Python has {} in {}.", *values, name)


def _where(x: Difference) -> str:
    return " and ".join(place.name for place in (x.r, x.python) if place)


def _opening(place: Place) -> str:
    first, *rest = place.code.split("\n")
    return shortened(first, _WIDEST) + (" ..." if rest else "")


def _difference_lines(x: Difference) -> Iterator[str]:
    yield f"{x.name} differs, at {_where(x)}."
    if x.part:
        yield f"  {both_values(x)}"
    elif x.r_value:
        yield f"  R prints:       {shortened(x.r_value, _WIDEST)}"
        yield f"  Python prints:  {shortened(x.python_value, _WIDEST)}"
    yield f"  Likely cause: {x.causes[0]}"
    yield from (f"  {cause}" for cause in x.causes[1:])
    for side, place in (("R:     ", x.r), ("Python:", x.python)):
        if place and place.code:
            yield f"    {side}  {_opening(place)}"
    if x.consequences:
        yield "  These differ too, and may only follow from it:"
        yield from (
            f"    {each.name}, at {_where(each)}" for each in x.consequences[:_MOST_CONSEQUENCES]
        )
        if len(x.consequences) > _MOST_CONSEQUENCES:
            yield f"    and {len(x.consequences) - _MOST_CONSEQUENCES} more"


def _agreement(x: ScriptComparison) -> str:
    agreeing = [check for check in x.checks if check.ok]
    parts = []
    if agreeing:
        count = _counted(len(x.checks), "assignment")
        names = _counted(len({check.name for check in x.checks}), "variable")
        parts.append(
            f"{count} of {names}"
            if len(agreeing) == len(x.checks)
            else f"{len(agreeing):,} of {count}"
        )
    if x.n_draws:
        parts.append(f"the random stream after {_counted(x.n_draws, 'statement')}")
    if x.n_lines:
        parts.append(_counted(x.n_lines, "printed line"))
    return and_list(parts) if parts else ""


def _with_details(x: Unpaired, source: Source) -> str:
    details = ", ".join(
        filter(None, [source.line_name(x.place.line) if x.place.line else "", x.reason])
    )
    return f"{x.name} ({details})" if details else x.name


def _unpaired_lines(x: ScriptComparison) -> Iterator[str]:
    for language, source in (("R", x.r_source), ("Python", x.python_source)):
        own = [each for each in x.unpaired if each.language == language]
        for heading, has_reason in (
            (f"Only in {language}, and so not compared", False),
            (f"Not compared in {language}", True),
        ):
            names = [_with_details(each, source) for each in own if bool(each.reason) == has_reason]
            if names:
                yield f"{heading}: {', '.join(names)}."


@r_lines.register
def _lines(x: ScriptComparison, options: PrintOptions) -> list[str]:
    blocks = [list(_difference_lines(each)) for each in x.differences[:_MOST_SHOWN]]
    if len(x.differences) > _MOST_SHOWN:
        blocks.append([f"There are {len(x.differences) - _MOST_SHOWN} more differences."])
    if x.ok:
        blocks.append([f"{x.python_source.name} agrees with {x.r_source.name} in {_agreement(x)}."])
    elif not x.differences:
        blocks.append(
            [
                "Nothing was compared: no variable has a partner of the same name, and no "
                "text is shared.",
                "Only variables at the top level count, and not those inside a function. "
                "--pair R=PYTHON pairs other names.",
            ]
        )
    elif agreed := _agreement(x):
        blocks.append([f"What agrees: {agreed}."])
    blocks += [list(_unpaired_lines(x)), x.notes]
    lines = [line for block in blocks if block for line in ["", *block]][1:]
    # What a script printed must not steer the terminal.
    return [Look().say(line.expandtabs()) for line in lines]
