"""`Comparison`, and `compare`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number
from statclust._core.naming import and_list
from statclust._core.result import PrintsAsR
from statclust._core.types import FilePath
from statclust._errors import StatclustError
from statclust._rformat import rformat
from statclust.io import RObject, existing_file, parse_file, r_version, utf8_lines
from statclust.testing._declaration import WHOLE, Declaration
from statclust.testing._declarations import owner, standards
from statclust.testing._diagnosis import diagnose, diagnose_text, unexplained
from statclust.testing._figures import differ_by_noise
from statclust.testing._listed import TEXT, Listed, listed_in
from statclust.testing._rows import LISTED_DIFFERENCE, Row, component_rows, passed_over
from statclust.testing._saved import saved_value
from statclust.testing._scales import Scale
from statclust.testing._standards import CANCELLING, CLOSE, NEAR, Standard, comparable_lines
from statclust.testing._versions import Versions, unconfirmed_rewordings, without_rewordings

_LOOSEST = 0.001
_NOTHING_SHARED = "The two share no component that holds results, so they are of different kinds."
NOISE_NOTE = "Printed figures that are zero but for rounding were set aside."
#: A printed figure, such as a standard error, can be somewhat larger than the noise behind it.
_NOISE_IN_PRINT = 3


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(PrintsAsR):
    """Our result beside R's. Printing shows a row for each component, and then both texts.

    Attributes
    ----------
    rows : list
        The verdict on each component. `to_frame` gives them as a table.
    diagnosis : list of str
        What kind of mismatch there is, in sentences.
    python, r : any
        Our result, and R's as pandas objects and dicts.
    python_text, r_text : str
        What each side printed. R's is None if it was not compared.
    r_code : str or None
        What `run_both` ran in R.
    notes : list of str
        The reasons for listed differences, R's warnings and R's version.
    saved : bytes
        R's result as it was saved, for a later call of `run_both` to take up.
    inputs : dict
        The files that a classifier was fitted to, which R's ``predict`` looks for again.
    """

    rows: list[Row]
    diagnosis: list[str]
    python: Any
    r: Any
    python_text: str
    r_text: str | None = None
    r_code: str | None = None
    notes: list[str] = field(default_factory=list)
    saved: bytes = b""
    inputs: dict[str, bytes] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        """Whether something was compared, and all of it agrees or is a listed difference."""
        return self.has_evidence and all(row.ok for row in self.rows)

    @property
    def has_evidence(self) -> bool:
        return any(row.is_evidence or row.component == TEXT for row in self.rows)

    def __bool__(self) -> bool:
        return self.ok

    def assert_ok(self) -> None:
        """Raise an AssertionError that shows the comparison, unless it is `ok`."""
        if not self.ok:
            raise AssertionError(repr(self))

    def to_frame(self) -> pd.DataFrame:
        """A row for each component, with both values where they differ most."""
        return pd.DataFrame(
            [(row.r, row.python, row.difference, row.verdict) for row in self.rows],
            [row.component for row in self.rows],
            ["R", "Python", "Largest difference", "Verdict"],
        )


def compare(
    result: object,
    path: FilePath,
    *,
    printed: FilePath | None = None,
    tolerance: float | None = None,
    name: str | None = None,
) -> Comparison:
    """Compare a result with the one that R saved in a file. This needs no R.

    Parameters
    ----------
    result : result, DataFrame, vector or number
        What Python computed.
    path : str or Path
        The file that R wrote with ``saveRDS(fit, path)``, or a workspace from ``save`` or
        ``save.image``.
    printed : str or Path, optional
        The file that R wrote with ``capture.output(fit, file = printed)``, to compare the printed
        text too.
    tolerance : float, optional
        The relative difference to allow. Each component has its own standard, from equality to 1e-4
        for an optimiser's results, and this replaces those that are stricter. A plain table or
        vector is held to 1e-9.
    name : str, optional
        Which variable of a workspace. By default, the only one that is a result of this kind.

    Returns
    -------
    Comparison
        Print it to see each component, or ask for its `ok`.

    Notes
    -----
    R has no namesake.

    Examples
    --------
    >>> cars = sc.data("mtcars")
    >>> _ = sc.write_data(cars, folder / "cars.rds")
    >>> sc.testing.compare(cars, folder / "cars.rds").ok
    True
    """
    file = existing_file(path)
    saved = parse_file(file)
    if saved.kind == "LIST":
        saved = _in_workspace(dict(saved.pairs()), name, result, file)
    elif name is not None:
        raise StatclustError(f"name picks a variable from a workspace, but {file} holds one value.")
    text = None
    if printed is not None:
        text = utf8_lines(existing_file(printed), None, "iconv() in R").decode()
    found = comparison(result, saved_value(saved), None, text, tolerance, {"R": r_version(file)})
    found = replace(found, saved=file.read_bytes())
    if found.has_evidence:
        return found
    kind = " ".join(saved.texts("class")) or ("list" if saved.kind == "VEC" else "plain value")
    return replace(
        found, notes=[f"Python's result is a {type(result).__name__}, and R's a {kind}."]
    )


def _in_workspace(saved: dict[str, RObject], name: str | None, result: Any, file: Path) -> RObject:
    """Without a name, the only variable that has the result's components."""
    names = [x for x in saved if not x.startswith(".")]
    if name is not None:
        found = [x for x in names if x == name] or [x for x in names if x.replace(".", "_") == name]
    elif len(names) > 1 and standards(result) is not None:
        found = [
            x
            for x in names
            if comparison(result, saved_value(saved[x]), None, None, None).has_evidence
        ]
    else:
        found = names
    if len(found) != 1:
        problem = "Pick one with name=." if name is None else f"It has no {name!r}."
        raise StatclustError(f"{file} is a workspace of {', '.join(names) or 'nothing'}. {problem}")
    return saved[found[0]]


def comparison(
    result: Any,
    rs: Any,
    function: Declaration | None,
    r_text: str | None,
    tolerance: float | None,
    versions: Versions | None = None,
) -> Comparison:
    wanted, text = _wanted(result, function, tolerance), rformat(result)
    printed = None if r_text is None else (text + "\n", r_text)
    rows, notes, diagnosis = judged(result, rs, wanted, versions or {}, printed)
    diagnosis = diagnose(result, rows, versions) + diagnosis
    if not diagnosis and not all(row.ok for row in rows):
        diagnosis = [unexplained(rows)]
    found = Comparison(rows, diagnosis, result, rs, text, r_text, notes=notes)
    return found if diagnosis or found.ok else replace(found, diagnosis=[_NOTHING_SHARED])


def judged(
    result: Any,
    rs: Any,
    wanted: Mapping[str, Standard],
    versions: Versions,
    printed: tuple[str, str] | None = None,
    scale: Scale | None = None,
) -> tuple[list[Row], list[str], list[str]]:
    """The rows, the notes, and what is known of a difference in our text and R's."""
    explained: dict[Listed, list[str]] = {}
    possible, rows = listed_in(versions), []
    for name, standard in wanted.items():
        own = list(component_rows(result, rs, {name: standard}, scale))
        rows += _verified(result, rs, {name: standard}, own, possible, explained)
    diagnosis: list[str] = []
    texts, notes = list(printed or ()), []
    if rows and (absent := passed_over(result, rs, wanted)):
        notes.append(f"Not in R's object, and so not compared: {', '.join(absent)}.")
    if texts and (found := owner(result)) and found[0].uncompared_text:
        pattern, reason = found[0].uncompared_text
        kept = [re.sub(pattern, "", x) for x in texts]
        if kept != texts:
            notes.append(
                f"{'Some' if any(kept) else 'The'} printed text was not compared. {reason}"
            )
        texts = kept
    if any(texts):
        ours, theirs = map(comparable_lines, texts)
        r_size, size = (f"{len(x) - 1} lines" for x in (theirs, ours))
        row = Row(TEXT, r_size, size, np.nan, "equal", True)
        if ours != theirs:
            row = replace(row, verdict="differs", ok=False)
            ours, theirs = _without_listed(
                result, rs, ours, theirs, [*rows, row], possible, explained
            )
            if all(x.ok for x in rows):
                noise = _NOISE_IN_PRINT * max((x.noise for x in rows), default=0)
                reasons, diagnosis = text_excuses(ours, theirs, versions, noise, bool(rows))
                if reasons is not None:
                    is_noise = reasons == [NOISE_NOTE] and not explained
                    verdict = "equal but for noise" if is_noise else LISTED_DIFFERENCE
                    row = replace(row, verdict=verdict, ok=True)
                    notes += reasons
            elif ours == theirs:
                row = replace(row, verdict=LISTED_DIFFERENCE, ok=True)
        rows.append(row)
    notes += [_reason(listed, names, versions) for listed, names in explained.items()]
    return rows, notes, diagnosis


def text_excuses(
    ours: list[str], rs: list[str], versions: Versions, noise: float, are_values_equal: bool
) -> tuple[list[str] | None, list[str]]:
    """Either notes on why the texts differ no more than they may, or None and a diagnosis."""
    if ours == rs:
        return [], []
    if differ_by_noise(ours, rs, noise, are_values_equal):
        return [NOISE_NOTE], []
    own, other, reasons = without_rewordings(ours, rs, versions)
    notes = [f"A listed difference from R, in the {TEXT}: {x} The rest agrees." for x in reasons]
    if own == other:
        return notes, []
    if reasons and differ_by_noise(own, other, noise, are_values_equal):
        return [*notes, NOISE_NOTE], []
    return None, unconfirmed_rewordings(rs, versions) or diagnose_text(own, other)


def _verified(
    result: Any,
    rs: Any,
    wanted: Mapping[str, Standard],
    rows: list[Row],
    possible: list[Listed],
    explained: dict[Listed, list[str]],
) -> list[Row]:
    """Of one component. Where R is known to be wrong, ours must be what R should have given."""
    [name] = wanted
    failed = [replace(row, component=name) for row in rows if not row.ok]
    for listed in possible:
        if not (listed.right and any(listed.explains(result, row) for row in failed)):
            continue
        # R's object may be a part of a result, or of another shape, and then verifies nothing.
        with suppress(LookupError, AttributeError, ValueError):
            right = listed.right(result, rs)[name.lower().replace(".", "_")]
            checks = list(component_rows(result, right if name == WHOLE else {name: right}, wanted))
            if checks and all(row.ok for row in checks):
                explained.setdefault(listed, []).append(name)
                return [x if x.ok else replace(x, verdict=LISTED_DIFFERENCE, ok=True) for x in rows]
            rows = [replace(x, refuted=(*x.refuted, listed.text)) for x in rows]
    return rows


def _confirms(listed: Listed, result: Any, rs: Any) -> bool:
    """Whether figures that R only prints follow, in our result, from the rest of R's."""
    with suppress(LookupError, AttributeError, ValueError):
        right = listed.right(result, rs) if listed.right and listed.components == TEXT else {}
        return all(row.ok for row in component_rows(result, right, dict.fromkeys(right, NEAR)))
    return False


def _without_listed(
    result: Any,
    rs: Any,
    ours: list[str],
    theirs: list[str],
    rows: list[Row],
    possible: list[Listed],
    explained: dict[Listed, list[str]],
) -> tuple[list[str], list[str]]:
    """Both texts, less the figures of the components that were explained or are only printed."""
    fit, texts = getattr(result, "solution", result), ["\n".join(ours), "\n".join(theirs)]
    compared = {row.component for row in rows}
    for listed in possible:
        is_only_printed = compared.isdisjoint(listed.components.split())
        if listed.printed and (
            listed in explained
            or (is_only_printed and listed.concerns(fit, rows[-1]) and _confirms(listed, fit, rs))
        ):
            pattern = re.compile(listed.printed, re.MULTILINE)
            our_part, r_part = ([x[0] for x in pattern.finditer(text)] for text in texts)
            if our_part != r_part:
                explained.setdefault(listed, []).append(f"the {TEXT}")
                texts = [pattern.sub("", text) for text in texts]
    return texts[0].split("\n"), texts[1].split("\n")


def _reason(listed: Listed, names: list[str], versions: Versions) -> str:
    is_verified = names != [f"the {TEXT}"]
    outcome = (
        "Python agrees with what follows from the rest of R's result."
        if is_verified
        else "Those figures were not compared."
    )
    return f"A listed difference from R, in {and_list(names)}: {listed.said(versions)} {outcome}"


def checked_tolerance(tolerance: float | None) -> float | None:
    if tolerance is not None and not 0 < finite_number("tolerance", tolerance) <= _LOOSEST:
        raise StatclustError(f"tolerance must be above 0 and at most {_LOOSEST}, not {tolerance}.")
    return tolerance


def _wanted(
    result: Any, function: Declaration | None, tolerance: float | None
) -> dict[str, Standard]:
    wanted = standards(result)
    if wanted is None:
        if isinstance(result, PrintsAsR) and not isinstance(result, pd.DataFrame | pd.Series):
            raise StatclustError(
                f"A {type(result).__name__} has no counterpart in R to compare with."
            )
        wanted = {WHOLE: CLOSE if function is None else function.standard}
    if (tolerance := checked_tolerance(tolerance)) is None:
        return wanted
    loose = Standard(f"{tolerance:g}", tolerance, share=CANCELLING.share)
    return {name: loose if x.tolerance <= tolerance else x for name, x in wanted.items()}
