"""A comparison of scripts as a report: the proof for a colleague."""

import hashlib
import io
from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

import statclust
from statclust._core.generics import report_items
from statclust._rformat import shortened
from statclust.reporting import (
    Figure,
    Heading,
    Item,
    Line,
    Listing,
    Note,
    Say,
    Summary,
    Table,
    Term,
    appendix,
    excerpt,
    sentences,
    terms,
)
from statclust.testing._rows import LISTED_DIFFERENCE
from statclust.testing._scripts.findings import (
    STREAM,
    TEXT,
    Check,
    Difference,
    Plot,
    PrintedLine,
    ScriptComparison,
)
from statclust.testing._scripts.source import Place, Source
from statclust.testing._scripts.views import both_values

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: What the body holds. The appendix has the rest.
_MOST_DIFFERENCES, _MOST_LINES, _WIDEST_LINE, _MOST_PICTURES = 10, 240, 400, 24
_MOST_CONSEQUENCES, _MOST_CODE_LINES = 30, 12
_SIDES = ("R", "Python")
_NAMES = {STREAM: Term("The random stream"), TEXT: Term("The printed text")}
_VERDICTS = {
    "equal": Term("equal"),
    "differs": Term("differs"),
    LISTED_DIFFERENCE: Term("listed difference"),
}


@report_items.register
def _items(x: ScriptComparison) -> list[Item]:
    differences = [list(_difference(x, each)) for each in x.differences]
    pictures = list(_pictures(x))
    return [
        Summary(_verdict(x), results=_what_was_compared(x), cautions=_what_was_not(x)),
        Heading(Term("Differences")),
        *(item for own in differences[:_MOST_DIFFERENCES] for item in own),
        *appendix(*(item for own in differences[_MOST_DIFFERENCES:] for item in own)),
        Heading(Term("Scripts and Versions")),
        *_provenance(x),
        Heading(Term("Variables")),
        *_variables(x),
        Heading(Term("Printed Output")),
        *_output(x),
        Heading(Term("Pictures")),
        *(
            [
                Note(
                    Term(
                        "The pictures are shown in the order in which they were drawn. They "
                        "were not compared, and two that stand together need not be the same "
                        "plot."
                    )
                )
            ]
            if pictures
            else []
        ),
        *pictures[:_MOST_PICTURES],
        *appendix(*pictures[_MOST_PICTURES:]),
        *appendix(*(_script(own) for own in (x.r_source, x.python_source) if own.code.strip())),
    ]


def _verdict(x: ScriptComparison) -> Term:
    names = x.python_source.name, x.r_source.name
    if x.differences:
        first = x.differences[0]
        return Term(
            "{} does not agree with {}. The first difference: {}.", *names, _located(x, first)
        )
    if not x.ok:
        return Term("Nothing was compared, so {} is not shown to agree with {}.", *names)
    if not x.checks:
        return Term("{} prints the same text as {}, but no variable was compared.", *names)
    if any(check.verdict == LISTED_DIFFERENCE for check in x.checks):
        return Term(
            "{} agrees with {} in all that was compared, apart from listed differences from R.",
            *names,
        )
    return Term("{} agrees with {} in all that was compared.", *names)


def _was_text_compared(x: ScriptComparison) -> bool:
    return bool(x.n_lines) or any(line.differs for line in x.printed)


def _what_was_compared(x: ScriptComparison) -> Iterator[Term]:
    if x.checks:
        agreeing = sum(check.ok for check in x.checks)
        yield Term("Assignments that agree: {:,} of {:,}.", agreeing, len(x.checks))
    if _was_text_compared(x):
        yield Term("Printed lines that are equal: {:,} of {:,}.", x.n_lines, len(x.printed))
    if x.n_draws:
        yield Term("Statements after which the random streams were in step: {:,}.", x.n_draws)
    if len(x.differences) > 1:
        yield Term("There are {:,} separate differences.", len(x.differences))


def _what_was_not(x: ScriptComparison) -> Iterator[str]:
    for language in _SIDES:
        if names := list(dict.fromkeys(own.name for own in x.unpaired if own.language == language)):
            yield Term(
                "Assignments in {} that were not compared, and do not count as agreement: {}.",
                language,
                sentences.listed(names),
            )
    if _was_text_compared(x) and (count := sum(map(_is_set_aside, x.printed))):
        yield Term("Printed lines that are not equal, and were set aside: {:,}.", count)
    # The diagnoses are in English in either language.
    yield from x.notes
    yield Term(
        "Only variables at the top level of a script are compared, and not those inside a "
        "function. Pictures are not compared."
    )


def _line(source: Source, place: Place) -> str:
    """A number, or in a notebook the cell's and the line's. A workspace has none."""
    if not place.line:
        return ""
    return ":".join(x.split()[1] for x in source.line_name(place.line).split(", "))


def _place(source: Source, place: Place) -> str:
    if not place.line:
        return source.name
    if source.cells:
        return Term("{} cell {}, line {}", source.name, *_line(source, place).split(":"))
    return Term("{} line {}", source.name, place.line)


def _sides(x: ScriptComparison, each: Difference) -> list[tuple[Source, Place]]:
    both = ((x.r_source, each.r), (x.python_source, each.python))
    return [(source, place) for source, place in both if place]


def _located(x: ScriptComparison, each: Difference) -> Term:
    places = sentences.listed([_place(*side) for side in _sides(x, each)])
    return Term("{}, at {}", _NAMES.get(each.name, each.name), places)


def _difference(x: ScriptComparison, each: Difference) -> Iterator[Item]:
    yield Heading(_located(x, each), 2)
    if each.part:
        yield Note(both_values(each))
    yield Note(Term("Likely cause: {}", each.causes[0]))
    yield from map(Note, each.causes[1:])
    if each.consequences:
        later = [
            Term(
                "{} ({})",
                _NAMES.get(own.name, own.name),
                sentences.in_a_row([_place(*side) for side in _sides(x, own)]),
            )
            for own in each.consequences
        ]
        yield Note(
            Term(
                "These differ too, and may only follow from it: {}.",
                sentences.listed(later, _MOST_CONSEQUENCES),
            )
        )
    if each.r_value and not each.part:
        both = zip(_SIDES, (each.r_value, each.python_value), strict=True)
        lines = [Line([shortened(text, _WIDEST_LINE)], f"{side}:") for side, text in both]
        yield Listing(Term("The First Line That Differs"), lines)
    if code := [line for side in _sides(x, each) for line in _statement(*side)]:
        yield Listing(Term("Code: {}", _NAMES.get(each.name, each.name)), code)


def _statement(source: Source, place: Place) -> list[Line]:
    lines = [
        Line([shortened(text, _WIDEST_LINE)], "" if count else f"{source.language}:")
        for count, text in enumerate(place.code.split("\n"))
    ]
    return excerpt(lines, _MOST_CODE_LINES) if place.code else []


def _provenance(x: ScriptComparison) -> Iterator[Item]:
    versions = x.versions | {"statclust": x.versions.get("statclust", statclust.__version__)}
    names = [Term("R's platform") if name == "platform" else name for name in versions]
    yield Table(
        Term("Versions"),
        [[version] for version in versions.values()],
        names,
        terms("Version"),
        caption=Term("This report was written on {}.", date.today().isoformat()),
    )
    digests = [
        Line([hashlib.sha256(own.code.encode()).hexdigest(), own.name])
        for own in (x.r_source, x.python_source)
        if own.code
    ]
    if digests:
        yield Listing(
            Term("SHA-256 of the Scripts"),
            digests,
            caption=Term(
                "Of the code that ran, in UTF-8 with Unix line endings, and without a "
                "document's prose."
            ),
        )


def _closeness(check: Check) -> list[str]:
    largest = "" if check.difference != check.difference else f"{check.difference:.2g}"
    if check.verdict.startswith("within "):
        return [largest, check.standard, Term("within {}", check.verdict.removeprefix("within "))]
    return [largest, check.standard, _VERDICTS.get(check.verdict, check.verdict)]


def _variables(x: ScriptComparison) -> Iterator[Table]:
    sources = {own.language: own for own in (x.r_source, x.python_source)}
    in_cells = (
        [Term("In a notebook, 3:2 is line 2 of cell 3.")]
        if x.r_source.cells or x.python_source.cells
        else []
    )
    if x.checks:
        yield Table(
            Term("Assignments Compared"),
            [
                [
                    own.python_name,
                    _line(x.r_source, own.r),
                    _line(x.python_source, own.python),
                    *_closeness(own),
                ]
                for own in x.checks
            ],
            [own.name for own in x.checks],
            terms(
                "In Python",
                "R's line",
                "Python's line",
                "Largest difference",
                "Standard",
                "Verdict",
            ),
            row_title=Term("In R"),
            caption=[
                Term(
                    "The largest difference is absolute, and a standard such as 1e-9 is "
                    "relative to R's values. What comes from an optimiser is held to 1e-4. "
                    "Whole numbers and text must be equal."
                ),
                *in_cells,
            ],
        )
    if x.unpaired:
        yield Table(
            Term("Assignments Not Compared"),
            [
                [
                    own.language,
                    _line(sources[own.language], own.place),
                    own.reason or Term("no partner"),
                ]
                for own in x.unpaired
            ],
            [own.name for own in x.unpaired],
            terms("Script", "Line", "Reason"),
            row_title=Term("Variable"),
            caption=in_cells,
        )


def _is_set_aside(line: PrintedLine) -> bool:
    return line.r != line.python and not line.differs


def _output(x: ScriptComparison) -> Iterator[Item]:
    is_compared = _was_text_compared(x)
    lines = []
    for own in x.printed:
        mark = ">" if own.differs else "~" if is_compared and _is_set_aside(own) else ""
        lines.append(Line((own.r or "", own.python or ""), mark, own.differs))
    caption = (
        Term(
            "> marks a line that differs, ~ one that was set aside, and + the rest of a long "
            "line. Blank lines and calls are left out."
        )
        if is_compared
        else Term("These texts were not compared. + marks the rest of a long line.")
    )
    shown = [
        line._replace(texts=tuple(shortened(text, _WIDEST_LINE) for text in line.texts))
        for line in excerpt(lines, _MOST_LINES)
    ]
    headings = x.r_source.name, x.python_source.name
    if shown != lines:
        yield Listing(Term("Part of Both Outputs"), shown, headings, caption)
        yield from appendix(Listing(Term("Both Outputs"), lines, headings, caption))
    elif lines:
        yield Listing(Term("Both Outputs"), lines, headings, caption)


def _pictures(x: ScriptComparison) -> Iterator[Figure]:
    for both in zip_longest(x.r_plots, x.python_plots):
        places = [
            _place(source, plot.place) if plot else Term("no picture")
            for source, plot in zip((x.r_source, x.python_source), both, strict=True)
        ]
        yield Figure(Term("Left: {}. Right: {}", *places), partial(_draw_both, both), (9, 4.6))


def _draw_both(plots: tuple[Plot | None, Plot | None], ax: "Axes", say: Say) -> None:
    from matplotlib.image import imread

    ax.set_axis_off()
    for left, side, plot in zip((0, 0.505), _SIDES, plots, strict=True):
        half = ax.inset_axes((left, 0, 0.495, 0.94), xticks=[], yticks=[], anchor="N")
        half.set_title(side)
        half.spines[:].set_color("0.8")
        if plot:
            half.imshow(imread(io.BytesIO(plot.png)), interpolation="lanczos")


def _script(source: Source) -> Listing:
    """A document's prose is blank, and is passed over."""
    lines = [
        Line([text], _line(source, Place(number, "", "")))
        for number, text in enumerate(source.code.split("\n"), 1)
        if text.strip()
    ]
    return Listing(Term("Code: {}", source.name), lines)
