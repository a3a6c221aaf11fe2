"""The subcommands kmeans and twostep, SPSS's style of cluster, and the vote that they share."""

from __future__ import annotations

from typing import Any

import pandas as pd

import statclust as sc
from statclust._core.arguments import cluster_count
from statclust._errors import StatclustError
from statclust._methods import METHODS
from statclust.cli import steps
from statclust.cli._findings import Findings, cluster_names, screened
from statclust.cli._input import columns
from statclust.cli._job import Job, Outcome, given
from statclust.cli._variables import leave_out_rows, scaled
from statclust.reporting import Term

# The vote takes every pair of its cases, and each start of k-means passes over its cases often.
_MOST_IN_VOTE, _MOST_IN_STARTS = 10_000, 100_000
_STARTS_IN_VOTE, _FEWEST_VOTES = 3, 3


def vote(job: Job, x: pd.DataFrame, method: str | sc.HClust, **more: Any) -> tuple[int, Any]:
    """The number of clusters, and the vote, if the data allow for one."""
    options, complete, held = job.options, x.dropna(), None
    fewest = 2 if options.min_nc is None else options.min_nc
    usable = min(15, len(complete) - 2, len(complete.drop_duplicates()) - 1)
    most = max(usable, fewest + 2) if options.max_nc is None else options.max_nc
    try:
        arguments = given(**more, method=method, min_nc=fewest, max_nc=most)
        held = job.call("vote", sc.nbclust, x, **arguments)
    except StatclustError as error:
        if options.max_nc is not None:
            raise
        if options.k is None:
            raise StatclustError(f"{error} To do without a vote, give --k.") from None
        job.note(Term("The data do not allow for a vote. {}", error.args[0]))
    if not (k := options.k or (held and held.best_k)):
        raise StatclustError("No index could vote. Give the number of clusters with --k.")
    return int(k), held


def _kmeans_vote(job: Job, x: pd.DataFrame) -> tuple[int, Any, pd.DataFrame | None, Term | None]:
    """The number of clusters, the vote, any sample that it was held on, and any other reason."""
    if len(x) <= _MOST_IN_VOTE:
        return *vote(job, x, "kmeans"), None, None
    sample = drawn(job, x, _MOST_IN_VOTE)
    k, held = vote(job, job.inline(steps.varying, sample), "kmeans", nstart=_STARTS_IN_VOTE)
    job.note(
        Term(
            "Above {:,} cases the vote differs from NbClust's. It judges the best of {} "
            "well-spread starts at each k. A larger k than its winner is taken if it has {} votes "
            "or more and a greater mean silhouette width.",
            *(_MOST_IN_VOTE, _STARTS_IN_VOTE, _FEWEST_VOTES),
        )
    )
    k, reason = _after_runoff(held, k)
    return k, held, sample, reason


def _after_runoff(held: sc.NbClust, k: int) -> tuple[int, Term | None]:
    """The number of clusters, and the reason if it is not the winner `k`.

    Many indices look for the largest gain, and so lean to two or three whatever the data.
    """
    widths = held.unrounded_index["Silhouette"]
    rivals = [j for j, count in held.votes.items() if j > k and count >= _FEWEST_VOTES]
    if (best := max([k, *rivals], key=widths.get)) == k:
        return k, None
    return int(best), Term(
        "which some of NbClust's indices chose, and whose mean silhouette width exceeds that of "
        "the vote's winner, {}",
        k,
    )


def drawn(job: Job, x: pd.DataFrame, size: int) -> pd.DataFrame:
    """The sample on which the number of clusters is chosen."""
    job.note(
        Term(
            "The number of clusters was chosen on a random sample of {:,} of the {:,} cases (seed "
            "{}), and then fitted to them all.",
            *(size, len(x), job.options.seed),
        )
    )
    return job.call("sample", steps.sampled, x, size, seed=job.options.seed)


def spss_cluster(job: Job) -> Outcome:
    options = job.options
    job.refuse("in SPSS's style, which holds no vote", "min_nc", "max_nc")
    job.refuse("in SPSS's style", "algorithm", "eps", "min_pts", "xi", "set")
    if options.k is None:
        if options.save:
            raise StatclustError(
                "To save the memberships in SPSS's style, give their number with --k."
            )
        job.refuse("without --k", "passive", "names")
    screening = None if job.matrix else screened(job, options.scale)
    n = leave_out_rows(job, needs_all=True, drop=False)
    arguments = given(
        method=options.method,
        measure=options.distance if job.matrix in (None, "distances") else "correlation",
        standardize="z" if options.scale else None,
        clusters=options.k,
    )
    names = given(names=cluster_names(job))
    x: pd.DataFrame | sc.Dist = job.x
    if job.matrix:
        fit = job.call("fit", sc.spss.cluster, matrix=job.x, **arguments, **names)
        x = job.inline(sc.as_dist, job.x)
    else:
        arguments["variables"] = job.attribute(job.x, "columns")
        fit = job.call("fit", sc.spss.cluster, job.x, **arguments, **names)
    clusters = None if options.k is None else job.attribute(fit, "cluster")
    more = given(screening=screening)
    return Findings(job, n, METHODS["cluster"], fit, clusters, x, arguments, more, True).outcome()


def kmeans(job: Job) -> Outcome:
    options, is_spss = job.options, job.options.style == "spss"
    if is_spss:
        job.refuse("in SPSS's style, which has no random starts", "nstart")
    screening = screened(job, options.scale)
    n = leave_out_rows(job, needs_all=True, drop=not is_spss)
    x, held, how, sample, reason = scaled(job), None, None, None, None
    if options.k is not None:
        job.refuse("with --k", "min_nc", "max_nc")
        k = cluster_count(options.k, n)
    else:
        k, held, sample, reason = _kmeans_vote(job, job.inline(x.dropna) if is_spss else x)
    method = METHODS["quick_cluster" if is_spss else "kmeans"]
    if is_spss:
        variables = job.attribute(job.x, "columns")
        arguments = given(variables=variables, weight=job.weight, clusters=k, **method.thorough)
        names = given(names=cluster_names(job))
        fit: Any = job.call("fit", sc.spss.quick_cluster, x, **arguments, **names)
    else:
        arguments = {"centers": k, **method.thorough, **given(nstart=options.nstart)}
        if sample is None or n <= _MOST_IN_STARTS:
            fit = job.call("fit", sc.kmeans, x, **arguments)
            text = "The best of {} random starts, from seed {}, was kept."
            how = Term(text, arguments["nstart"], options.seed)
        else:
            seed = options.seed
            fit = job.call("fit", steps.kmeans_from_sample, x, sample, **arguments, seed=seed)
            text = "The fit began at the best of {} starts on a sample of {:,} cases, from seed {}."
            how = Term(text, arguments["nstart"], len(sample), seed)
    more = given(clustered=x, choice=held, settings=how and job.say(how), screening=screening)
    more |= given(reason=reason and job.say(reason))
    found = Findings(
        job, n, method, fit, job.attribute(fit, "cluster"), x, arguments, more, is_spss
    )
    if options.scale:
        found.centres.append(("mean", Term("Means, in the original units"), job.x))
    return found.outcome()


def twostep(job: Job) -> Outcome:
    options = job.options
    if options.style == "r":
        job.note(Term("R has no TwoStep, so the style is SPSS's."))
    categorical = columns(job, "categorical")
    screening = screened(job, options.scale or not options.no_standardize, categorical)
    n = leave_out_rows(job, needs_all=True, drop=False)
    x = scaled(job)
    arguments = given(
        variables=job.attribute(x, "columns"),
        categorical=categorical or None,
        clusters=options.k,
        distance=options.distance,
        standardize=False if options.no_standardize else None,
        handlenoise=options.handlenoise,
    )
    fit = job.call("fit", sc.spss.twostep, x, **arguments, **given(names=cluster_names(job)))
    arguments["clusters"] = int(fit.n_clusters)
    clusters, more = job.attribute(fit, "cluster"), given(screening=screening)
    found = Findings(job, n, METHODS["twostep"], fit, clusters, x, arguments, more, True)
    if categorical:
        found.data = job.call("described", job.x.astype, dict.fromkeys(categorical, "category"))
    return found.outcome()
