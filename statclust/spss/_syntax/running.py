"""`run`, which checks a syntax file as a whole and then carries it out."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from statclust._core.generics import report_items
from statclust._core.result import Result
from statclust._core.types import Data, FilePath
from statclust._errors import warn
from statclust._rformat import PrintOptions, r_lines
from statclust.reporting import Heading, Item, Note, Report, Summary, Term
from statclust.spss._syntax import commands, procedures, transformations  # noqa: F401
from statclust.spss._syntax.folder import sav_name
from statclust.spss._syntax.frames import frame_of
from statclust.spss._syntax.inputs import Inputs
from statclust.spss._syntax.names import program
from statclust.spss._syntax.session import Output, Session
from statclust.spss._syntax.splitting import Statement, statements
from statclust.spss._syntax.workspace import Made


class SyntaxRun(Result):
    """What a syntax file did. Printing it shows its report.

    Attributes
    ----------
    data : DataFrame or None
        The active data at the end, with all their cases, as `read_data` would give them from a
        .sav file. It is None if the syntax ends without data.
    results : tuple
        The result of each procedure in order, as its Python function gives it. Under SPLIT FILE
        there is one for each group.
    skipped : tuple of str
        The commands and keywords that were skipped, each with its line.
    notes : tuple of str
        What else you should know, such as where a file was found.
    sources : tuple of Path
        The syntax and the files that it read.
    files : tuple of Path
        The files that the syntax saved.
    """

    results: tuple[Any, ...]
    skipped: tuple[str, ...]
    notes: tuple[str, ...]
    sources: tuple[Path, ...]
    files: tuple[Path, ...]
    _output: tuple[Output, ...]
    _final: Callable[[], pd.DataFrame] | None

    @cached_property
    def data(self) -> pd.DataFrame | None:
        """The active data at the end."""
        return None if self._final is None else self._final()

    @property
    def variable_labels(self) -> Mapping[str, str]:
        # Each procedure has the labels of its own time, and those of the given data may be stale.
        return {}

    @variable_labels.setter
    def variable_labels(self, labels: Mapping[str, str]) -> None:
        pass

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()


def run(
    path: FilePath, data: Data | FilePath | None = None, *, encoding: str | None = None
) -> SyntaxRun:
    """Run a file of SPSS syntax.

    The whole file is checked before anything runs, and an error gives the line, the command and
    the cause. A command that only prints, and that statclust lacks, is skipped with a warning.
    Files are saved only beside the syntax, and never over one that was read.

    Parameters
    ----------
    path : str or Path
        The syntax file.
    data : DataFrame, str or Path, optional
        A table, or any file that `read_data` reads. It is the active data, or stands in for the
        first file that the syntax reads. By default the syntax reads its own data, and a path from
        another computer is looked for by its file name beside the syntax.
    encoding : str, optional
        The encoding, such as ``"gbk"``, of the syntax and of text data that are not UTF-8. By
        default it is the one that the first line of the syntax names.

    Returns
    -------
    SyntaxRun
        Its `report` method gives the tables, and `data` is the active data at the end.

    Notes
    -----
    R has no namesake. :doc:`/how-to/syntax` lists the commands and their keywords.

    Examples
    --------
    >>> _ = (folder / "tidy.sps").write_text("RENAME VARIABLES (UrbanPop = urban).")
    >>> list(sc.spss.run(folder / "tidy.sps", sc.data("USArrests")).data)
    ['Murder', 'Assault', 'urban', 'Rape']
    """
    inputs = Inputs(path, data, encoding)
    listed = program(statements(inputs.text))
    _carry_out(listed, Session(inputs, is_checking=True))
    session = _carry_out(listed, Session(inputs, is_checking=False))
    sources = tuple(dict.fromkeys(inputs.folder.kept))
    files = tuple(_write(session, made) for made in session.made.values())
    for remark in [*(Term("Skipped: {}", x) for x in session.skipped), *session.notes]:
        warn(remark)
    final = session.permanent or session.active
    return SyntaxRun(
        tuple(session.results),
        tuple(session.skipped),
        tuple(session.notes),
        sources,
        files,
        tuple(session.output),
        None if final is None else partial(inputs.with_row_labels, final),
    )


def _carry_out(listed: Sequence[Statement], session: Session) -> Session:
    for statement in listed:
        session.execute(statement)
    session.settle()
    if session.inputs.has_data and session.given_as is None:
        if session.active is None:
            session.active = session.given()
        else:
            session.note(Term("The data that were given are not used: the syntax has its own."))
    return session


def _write(session: Session, made: Made) -> Path:
    file = session.inputs.folder.write(made.path, frame_of(made.data, value_labels=False))
    name, wanted = file.name, sav_name(made.path)
    if name != wanted:
        session.note(
            Term(
                "{} was saved beside the syntax as {}, so that {} is not written over.",
                made.path,
                name,
                wanted,
            )
        )
    elif name != made.path:
        session.note(Term("{} was saved beside the syntax as {}.", made.path, name))
    return file


def _section(output: Output) -> list[Item]:
    made = output.make()
    if output.split and isinstance(made, Report) and made.title:
        made = Report(made.items, Term("{} ({})", made.title, output.split))
    elif output.split:
        made = Report(made, output.split)
    return Report(made if isinstance(made, list) else [made]).items


def _lowered(items: Sequence[Item], levels: int) -> list[Item]:
    copies = list(map(copy, items))
    for item in copies:
        if isinstance(item, Heading | Summary):
            item.level += levels
    return copies


@report_items.register
def _items(x: SyntaxRun) -> list[Item]:
    items: list[Item] = []
    for heading, lines in ((Term("Skipped Commands"), x.skipped), (Term("Notes"), x.notes)):
        items += [Heading(heading), *map(Note, lines)] if lines else []
    titles: list[int] = []
    for output in x._output:
        if not output.level:
            items += _lowered(_section(output), len(titles))
            continue
        titles = [level for level in titles if level < output.level]
        if text := output.make():
            titles.append(output.level)
            items.append(Heading(text, len(titles), is_title=True))
    if all(output.level for output in x._output):
        items.append(Note(Term("The syntax asks for no tables.")))
    return items


@r_lines.register
def _lines(x: SyntaxRun, options: PrintOptions) -> list[str]:
    return x.report().to_text().split("\n")
