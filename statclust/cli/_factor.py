"""The subcommand factor."""

import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import statclust as sc
from statclust._core.decompositions import eigenvalues, unit_diagonal
from statclust._core.frames import Floats
from statclust._entry.labels import labels_of
from statclust._rformat import display_width
from statclust.base import quick_pearson
from statclust.cli._job import Job, Outcome, given
from statclust.cli._variables import leave_out_rows, scaled
from statclust.reduction import (
    COMPOSITE_LABELS,
    RANKING,
    RELIABILITY,
    WEIGHTS,
    count_by_parallel_analysis,
    is_too_long,
    most_factors,
    read_associations,
)
from statclust.reporting import Summary, Term, checked_names

# On a terminal, longer labels would take several lines for each variable, and then a key.
_LONGEST_PRINTED = 24
# SPSS stops at 25, which many rotations of a long questionnaire exceed.
_ITERATIONS = 250
_MOST_BY_EIGENVALUES = 30
#: The kinds of --correlation that `fa` and `principal` take as `cor`.
_LATENT = {"polychoric": "poly", "tetrachoric": "tet", "mixed": "mixed"}
#: How a caution of the summary opens, how the warning of the same thing does, and what that adds.
_REPEATED: list[tuple[str, str, Callable[..., str] | None]] = [
    ("The communality reaches", "Heywood case", None),
    ("The rotation did not converge", "The {} rotation did not converge", None),
    ("The items' categories differ", "The items do not all have the same", None),
    ("Pairs of items whose tables had empty", "{} put {:g} in the empty cells", None),
    ("The estimated correlations were not", "The correlations were not positive", None),
    ("Among ", "Among {}, empty cells", None),
    (
        "The extraction did not converge",
        "fa() did not converge",
        lambda most, _: Term(
            "The extraction stopped at its limit of {} iterations. Try fewer factors, or another "
            "--extraction.",
            most,
        ),
    ),
    (
        "Some values are missing",
        "{} uses pairwise deletion",
        lambda *fields: Term("The missing values are in {}.", *fields[-1].arguments),
    ),
    (
        "Heywood case",
        "Possible Heywood case",
        lambda columns, causes: Term(
            "The communality that is poorly determined is that of {}. {}", columns, causes
        ),
    ),
]


def factor(job: Job) -> Outcome:
    options, is_spss = job.options, job.options.style == "spss"
    _check_correlation(job)
    if job.matrix is None:
        n, x = leave_out_rows(job, not options.pairwise, drop=not is_spss), scaled(job)
    else:
        job.refuse("for a matrix, which has no cases to score", "composite")
        n, x = options.n_obs, job.x
    if not is_spss:
        job.refuse("in R's style", "iterate")
        return _r_factor(job, x, n)
    if options.factors is None and _is_wide(job, n):
        _pass_over_eigenvalues(job, eigenvalues(_correlations(job)[0]), n, None)
    arguments = given(
        weight=None if job.matrix else job.weight,
        n_obs=options.n_obs,
        extraction={"minres": "uls"}.get(options.extraction, options.extraction),
        factors=options.factors,
        rotation=options.rotation,
        missing="pairwise" if options.pairwise else None,
        iterate=_ITERATIONS if options.iterate is None else options.iterate,
        sort=options.sort or None,
        blank=options.blank,
        statistics=_listed(options.statistics),
        names=_listed(options.names),
        composite=options.composite or None,
    )
    if job.matrix:
        fit = job.call("fit", sc.spss.factor, matrix=x, **arguments)
    else:
        fit = job.call("fit", sc.spss.factor, x, job.attribute(x, "columns"), **arguments)
    return Outcome(
        n,
        "",
        [_said_once(job, job.inline(fit.report))],
        lambda: job.attribute(fit, "saved"),
        procedure=fit,
        labels=COMPOSITE_LABELS,
        screen_parts=_for_screen(job, fit, {}),
    )


def _check_correlation(job: Job) -> None:
    if job.options.correlation not in _LATENT:
        return
    asked = f"--correlation {job.options.correlation}"
    if job.matrix:
        raise sc.StatclustError(
            f"{asked} needs the cases, and the data are a matrix of {job.matrix}."
        )
    if job.options.style == "spss":
        raise sc.StatclustError(
            f"{asked} is for R's style, since SPSS's FACTOR computes only Pearson's correlations. "
            "Leave out --style spss. The report has SPSS's tables in either style."
        )
    job.refuse(f"with {asked}, which takes the items' codes", "scale")


def _said_once(job: Job, report: sc.Report) -> sc.Report:
    """Cut each warning that the report's summary repeats down to what the summary lacks."""
    cautions = [text for x in report if isinstance(x, Summary) for text in (*x.method, *x.cautions)]
    for caution, opening, rest in _REPEATED:
        if any(text.startswith(caution) for text in cautions):
            for warning in job.withdraw(opening):
                if rest:
                    job.note(rest(*warning.arguments))
    return report


def _listed(text: str | None) -> list[str] | None:
    return None if text is None else [part.strip() for part in re.split("[,，]", text)]


def _for_screen(job: Job, fit: Any, layout: dict[str, Any], **changes: Any) -> list[Any] | None:
    """A shorter report to print, if there is need of one."""
    labels = labels_of(fit)
    if any(display_width(labels.get(name, "")) > _LONGEST_PRINTED for name in job.x):
        changes["labels"] = False
    if job.options.full or not changes:
        return None
    return [job.inline(fit.report, **layout, **changes)]


def _r_factor(job: Job, x: pd.DataFrame, n: int) -> Outcome:
    options = job.options
    fit, names = _r_fit(job, x, _count(job, n)), _listed(options.names)
    if names is not None:
        checked_names(names, fit.factors)
    layout = given(
        sort=options.sort or None,
        blank=options.blank,
        composite=options.composite or None,
        chosen_by={None: "eigenvalues", "parallel": "parallel"}.get(options.factors),
        statistics=_listed(options.statistics),
        names=names,
    )
    labels = {
        name: f"{name}: REGR factor score {j:3} for analysis 1"
        for j, name in enumerate(names or (), 1)
    }
    shorter = {}
    r_output: list[tuple[str, object]] = [("", fit)]
    if is_too_long(*fit.loadings.shape) and not options.full:
        r_output = [("--full also prints: the fit.", None)]
    elif options.language == "en" and not options.statistics and fit.rotation_converged:
        # R's text has the loadings and the fit, so only what it lacks is printed above it.
        titles = [RELIABILITY, WEIGHTS, RANKING] if options.composite else [RELIABILITY]
        shorter["statistics"] = list(map(str, titles))
    return Outcome(
        n,
        "",
        [_said_once(job, job.inline(fit.report, **layout))],
        lambda: _scores(job, fit, names),
        r_output,
        screen_parts=_for_screen(job, fit, layout, **shorter),
        r_options=given(sort=options.sort or None, cutoff=options.blank),
        labels=labels | COMPOSITE_LABELS,
    )


def _scores(job: Job, fit: Any, names: list[str] | None) -> pd.DataFrame:
    if not fit.rotation_converged:
        raise sc.StatclustError("The rotation did not converge, so there are no scores to save.")
    scores = job.attribute(fit, "scores")
    if names:
        scores = job.inline(scores.set_axis, names, axis=1)
    if job.options.composite:
        totals = job.call("totals", fit.composite)
        columns = {name: job.inline(job.item(totals, name).to_numpy) for name in totals}
        scores = job.inline(scores.assign, **columns)
    return scores


def _count(job: Job, n: int) -> int:
    options = job.options
    if isinstance(options.factors, int):
        return options.factors
    matrix, information = _correlations(job)
    values = eigenvalues(matrix)
    if options.factors is None and _is_wide(job, n):
        _pass_over_eigenvalues(job, values, n, information)
    count = options.factors or int((values > 1).sum())
    if count == "parallel":
        count = count_by_parallel_analysis(values, n, information)
    return max(count if options.extraction == "pc" else min(count, most_factors(len(values))), 1)


def _is_wide(job: Job, n: int) -> bool:
    return _MOST_BY_EIGENVALUES < n <= job.x.shape[1]


def _pass_over_eigenvalues(
    job: Job, values: Floats, n: int, information: tuple[float, ...] | None
) -> None:
    """Sets the option --factors, if that rule would give more than anyone can interpret.

    With fewer cases than variables, even the eigenvalues of noise that are not 0 average over 1.
    """
    if (count := int((values > 1).sum())) <= _MOST_BY_EIGENVALUES:
        return
    try:
        count_by_parallel_analysis(values, n, information)
        job.options.factors = "parallel"
        outcome = Term("A parallel analysis chose the number instead.")
    except sc.StatclustError:
        job.options.factors = 1
        outcome = Term("A parallel analysis finds no factor at all, so only one was extracted.")
    job.note(
        Term(
            "The rule of eigenvalues above 1 would give {0} factors, but with no more cases than "
            "variables it counts noise too. {1} To have them all, give --factors {0}.",
            count,
            outcome,
        )
    )


def _correlations(job: Job) -> tuple[Floats, tuple[float, ...] | None]:
    """Those that will be factored, and the items' information if they are not Pearson's."""
    if kind := _LATENT.get(job.options.correlation):
        with warnings.catch_warnings():
            # The fit gives the same warnings.
            warnings.simplefilter("ignore", sc.StatclustWarning)
            found = read_associations(job.x, "x", None, "The analysis", kind=kind)
        return found.matrix.values, found.latent.information if found.latent else None
    values = job.x.astype(float).to_numpy()
    matrix = values if job.options.n_obs else quick_pearson(values, correlate=True)
    return unit_diagonal(np.where(np.isfinite(matrix), matrix, 0)), None


def _r_fit(job: Job, x: pd.DataFrame, count: int) -> Any:
    options, extraction = job.options, job.options.extraction or "minres"
    n_obs, rotation, cor = options.n_obs, options.rotation, _LATENT.get(options.correlation)
    if extraction == "ml" and not options.pairwise and not cor:
        source = given(covmat=x, n_obs=n_obs) if n_obs else given(x=x)
        scores = "regression" if options.save or options.composite else None
        more = given(factors=count, rotation=rotation, scores=scores)
        return job.call("fit", sc.factanal, **source, **more)
    more = given(n_obs=n_obs, rotate=rotation, cor=cor)
    if extraction == "pc":
        return job.call("fit", sc.principal, x, count, **more)
    return job.call("fit", sc.fa, x, count, **more, fm="pa" if extraction == "paf" else extraction)
