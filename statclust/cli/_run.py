"""A whole run: reading, the subcommand's analysis, and then the report and the files."""

import argparse
import re
import sys
import warnings
from pathlib import Path

import statclust as sc
from statclust._core.table_parts import variable_names
from statclust._errors import StatclustError, StatclustWarning
from statclust._files import destination, is_same_file
from statclust._rformat import escape
from statclust.cli import _algorithms, _clustering, _discriminant, _factor, _reliability, steps
from statclust.cli._input import Input, read, take_matrix
from statclust.cli._job import Job, Outcome, given
from statclust.cli._variables import choose_variables
from statclust.io import SUFFIXES as DATA_SUFFIXES, save_with_columns
from statclust.reporting import SUFFIXES, Term, sentences

_ANALYSES = {
    "cluster": (_algorithms.cluster, Term("Cluster analysis")),
    "kmeans": (_clustering.kmeans, Term("K-means clustering")),
    "twostep": (_clustering.twostep, Term("TwoStep clustering")),
    "discriminant": (_discriminant.discriminant, Term("Discriminant analysis")),
    "factor": (_factor.factor, Term("Factor analysis")),
    "reliability": (_reliability.reliability, Term("Reliability analysis")),
}
#: A note's last sentence, if it names an option.
_ADVICE = re.compile(r"(?:(?<=\.) |(?<=。))[^.。']*--[a-z][^.。']*[.。]$")
_MOST_LISTED, _LONGEST_LISTED, _MOST_ROWS = 12, 24, 100
#: SPSS's labels, for the columns that R's style adds. Any others are factor scores.
_LABELS = {
    "cluster": "Cluster Number of Case",
    "membership_(.*)": r"Membership in Cluster \1",
    "predicted": "Predicted Group for Analysis 1",
    "sample": "Analysis or Holdout Sample",
    "LD(.*)": r"Discriminant Scores from Function \1 for Analysis 1",
    "posterior_(.*)": r"Probabilities of Membership in Group \1 for Analysis 1",
}


def run(options: argparse.Namespace) -> None:
    _check_destinations(options)
    analyse, title = _ANALYSES[options.command]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", StatclustWarning)
        job = Job(options, caught)
        source = read(job)
        take_matrix(job)
        if job.matrix is None:
            choose_variables(job, source.loaded)
        job.do(sc.set_seed, options.seed)
        outcome = analyse(job)
        if job.is_too_wide and options.command in ("discriminant", "reliability"):
            _shorten(job, outcome)
        report, printed = _document(job, outcome, title)
        has_notes = options.language != "en" or not outcome.r_output_is_whole
        on_screen = job.notes if has_notes and not options.script else []
        if options.save:
            _save(job, outcome, source)
        if options.out:
            job.do(report.save, str(options.out))
        show = job.record if options.script else job.do
        show(print, printed)
        if options.language == "en":
            for heading, result in outcome.r_output:
                show(print, f"\n{heading}".rstrip(" "))
                if result is not None:
                    show(sc.rprint, result, **outcome.r_options)
    if options.script:
        print(job)
    for note in job.notes:
        if note not in on_screen:
            print(job.say(Term("Note: {}", note)), file=sys.stderr)
    for file in filter(None, (options.out, options.save)):
        wrote = job.say(Term("Wrote {}", escape(file.as_posix())))
        print(f"\n{wrote}", file=sys.stderr if options.script else sys.stdout)


def _check_destinations(options: argparse.Namespace) -> None:
    taken = {"the input file": Path(options.data).expanduser()}
    for name, suffixes in (("out", SUFFIXES), ("save", DATA_SUFFIXES)):
        if (path := getattr(options, name)) is None:
            continue
        file = destination(path, suffixes, f"--{name}")
        for role, other in taken.items():
            if is_same_file(file, other):
                raise StatclustError(f"--{name} is {role}. Choose another name.")
        taken[f"the same file as --{name}"] = file


def _shorten(job: Job, outcome: Outcome) -> None:
    """The other subcommands' reports have their own ways with very many variables."""
    outcome.parts = [
        job.inline(steps.for_the_screen, x, _MOST_ROWS) if isinstance(x, sc.Report) else x
        for x in outcome.parts
    ]
    outcome.screen_parts, outcome.r_output_is_whole = None, False
    outcome.r_output = [("--full also prints: the fit.", None)] if outcome.r_output else []


def _document(job: Job, outcome: Outcome, title: str) -> tuple[sc.Report, sc.Report]:
    """The report, and as much of it as is printed before any of R's own text."""
    options, names = job.options, variable_names(job.x.columns)
    parts = job.assign("parts", list(outcome.parts))
    noun = Term("scaled variables") if options.scale else Term("variables")
    cases = sentences.cases_sentence(outcome.n_cases, names, noun)
    if job.matrix and options.command == "cluster":
        cases = Term("The data are a matrix of {:,} objects.", len(names))
        if len(names) <= _MOST_LISTED:
            cases = Term("The data are a matrix of {} objects: {}.", len(names), ", ".join(names))
    elif max(map(len, names)) > _LONGEST_LISTED:
        cases = Term("The data are {} cases and {} {}.", f"{outcome.n_cases:,}", len(names), noun)
    arguments = given(
        language=None if options.language == "en" else options.language,
        style="three-line" if options.three_line else None,
        full=options.full or None,
    )
    heading = job.say(Term("{} of {}", title, Path(options.data).name))
    method = job.assign("method", [job.say(x) for x in (cases, outcome.method) if x])
    # Advice on the command's options is for the screen, and not for the report's reader.
    notes = [_ADVICE.sub("", note) for note in job.notes]
    report = job.call(
        "report", steps.document, heading, method, parts, **given(notes=notes or None), **arguments
    )
    if options.language == "en" and outcome.r_output_is_whole:
        return report, job.inline(steps.opening, method, parts)
    if outcome.screen_parts is not None:
        parts = job.assign("shorter", list(outcome.screen_parts))
    elif notes == job.notes:
        return report, report
    arguments |= given(notes=job.notes or None)
    return report, job.inline(steps.document, heading, method, parts, **arguments)


def _save(job: Job, outcome: Outcome, source: Input) -> None:
    """Write the user's own file, with the memberships or the scores added."""
    options, path = job.options, str(job.options.save)
    added = job.call("added", steps.for_all_rows, job.data, outcome.added(), **given(rows=job.rows))
    labels = {name: _label(name, j) for j, name in enumerate(added, 1)}
    if outcome.procedure:
        labels |= outcome.procedure.saved_labels
    labels |= {name: job.say(x) for name, x in outcome.labels.items() if name in added}
    like = {added.columns[0]: options.groups} if options.command == "discriminant" else {}
    numbers = [x for x in [*job.x, *like.values()] if source.loaded.cells and x in job.data]
    details = given(labels=labels, like=like or None)
    if source.source is None:
        job.record(sc.add_columns, job.data, added, path, **details)
    else:
        details |= given(numbers=numbers or None, index=False, **source.arguments)
        job.record(sc.add_columns, options.data, added, path, **details)
    # The same as the recorded line, without reading the file a second time.
    file = options.save.expanduser()
    save_with_columns(source.loaded, source.source, added, file, labels, like, numbers)


def _label(name: str, number: int) -> str:
    for pattern, label in _LABELS.items():
        if found := re.fullmatch(pattern, name, re.DOTALL):
            return found.expand(label)
    return f"REGR factor score {number:3} for analysis 1"
