"""The subcommand cluster in R's style: any method of the catalogue, and its number of clusters.

What applies to a method follows from its declaration and its function's signature.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from inspect import Parameter
from typing import Any

import pandas as pd

import statclust as sc
from statclust._clustering.document import AS_GIVEN, BY_ITSELF
from statclust._core.arguments import cluster_count
from statclust._core.frames import is_numeric
from statclust._core.result import Result
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError
from statclust._methods import DEFAULT_XI, METHODS
from statclust._rformat import is_default_axis
from statclust.cli import steps
from statclust.cli._clustering import drawn, spss_cluster, vote
from statclust.cli._findings import Findings, screened
from statclust.cli._job import Job, Outcome, given
from statclust.cli._variables import MIXED, leave_out_rows, scaled
from statclust.distance import MORE_METHODS, NEED_WHOLE_ROWS, match_distance
from statclust.reporting import Term

_MOST_TRIED, _MOST_COMPONENTS, _MIN_PTS = 10, 9, 5
#: The arguments that say how cases become distances, and what to write in their place.
_FOR_CASES = {
    "stand": " Use --scale.",
    "standardize": " Use --scale.",
    "measure": " Use --distance, or --style spss with --distance.",
    "power": " Use --style spss, with a --distance such as 'minkowski(3)'.",
    "variables": " Use --variables.",
    **dict.fromkeys(("diss", "view", "matrix", "keep_data", "baskets"), ""),
}


def cluster(job: Job) -> Outcome:
    if job.options.style == "spss":
        return spss_cluster(job)
    run = _Clustering(job)
    n = run.take_distances() if job.matrix else run.take_cases()
    if run.d is not None:
        run.refuse_arguments_for_cases()
    if job.options.k is not None:
        cluster_count(job.options.k, n)
    with run.naming_options():
        if "min_pts" in run.method.parameters:
            run.by_density()
        else:
            run.by_number()
    return run.findings(n).outcome()


class _Clustering:
    #: The cases as the method is given them, and their distances if it is given those instead.
    cases: pd.DataFrame
    d: sc.Dist | None = None
    fit: Any = None
    clusters: pd.Series
    screening: sc.Screening | None = None
    #: The evidence on the number of clusters, and how it was chosen if not by that.
    choice: Any = None
    reason: str | None = None

    def __init__(self, job: Job) -> None:
        options = job.options
        self.job, self.options = job, options
        self.method = method = METHODS[options.algorithm or "hclust"]
        parameters = method.parameters
        self.distance = match_distance(
            "--distance", options.distance or "euclidean", (*MORE_METHODS, "gower")
        )
        if self.distance in MIXED:
            job.refuse(f"with {self.distance}, which needs no common scale", "scale")
        # A fuzzy method's `method` says how it iterates.
        linkages = [x for x in ("linkage", "method") if x in parameters and not method.is_fuzzy]
        self.linkage = linkages[0] if linkages else None
        self.is_categorical = "categories" in method.takes and "cases" not in method.takes
        can_measure = "distances" in method.takes or "metric" in parameters
        self.has_distance = can_measure and not self.is_categorical
        applies = {
            "distance": self.has_distance,
            "eps": "eps" in parameters,
            **dict.fromkeys(("k", "max_nc", "min_nc"), method.takes_k),
            "method": self.linkage is not None,
            "min_pts": "min_pts" in parameters,
            "scale": not self.is_categorical,
            "xi": method.is_ordering,
        }
        job.refuse(f"with {method.name}", *sorted(x for x in applies if not applies[x]))

        #: The function's arguments that have an option of their own.
        self.owned = {method.k: "--k", self.linkage: "--method", "metric": "--distance"}
        self.owned |= {"eps": "--eps", "min_pts": "--min-pts", "seed": "--seed"}
        self.arguments: dict[str, Any] = {**method.thorough, **dict(options.set or ())}
        check_keywords(method.name, self.arguments, list(parameters)[1:])
        for name in self.arguments:
            if name in self.owned:
                raise StatclustError(f"--set cannot give {name}. Use {self.owned[name]}.")
        if self.linkage:
            self.arguments[self.linkage] = options.method or parameters[self.linkage].default
        if "metric" in parameters and "distances" not in method.takes:
            self.arguments["metric"] = self.distance
        #: Those that the fit was given besides, with which it is made again on samples.
        self.settled: dict[str, Any] = {}

    @contextmanager
    def naming_options(self) -> Iterator[None]:
        """The function checks the linkage and the metric, which the user gave as options."""
        try:
            yield
        except StatclustError as error:
            name, _, rest = str(error).partition("=")
            if name not in (self.linkage, "metric"):
                raise
            advice = " Try pam, which takes any." if name == "metric" else ""
            raise StatclustError(f"{self.owned[name]}={rest}{advice}") from None

    def refuse_arguments_for_cases(self) -> None:
        """The method is about to be given distances, with which it would pass these over."""
        for name in (x for x in self.arguments if x in _FOR_CASES):
            advice = "" if self.job.matrix else _FOR_CASES[name]
            raise StatclustError(
                f"--set {name} has no use here, since {self.method.name} is given the distances "
                f"between the cases.{advice}"
            )

    def take_distances(self) -> int:
        job = self.job
        if "distances" not in self.method.takes:
            raise StatclustError(
                f"{self.method.name} needs cases, and the data are a matrix of {job.matrix}. Try "
                "pam; or, if its rows are cases, give --cases."
            )
        matrix = job.x
        if job.matrix != "distances":
            matrix = job.inline(job.x.rsub, 1)
        self.d = job.call("d", sc.as_dist, matrix)
        return len(matrix)

    def take_cases(self) -> int:
        """Screen them, leave out those that lack values, and find any distances."""
        job, method, distance = self.job, self.method, self.distance
        if not self.is_categorical:
            is_own = distance in ("gower", "seuclidean", "mahalanobis") or self.is_self_scaled
            self.screening = screened(job, self.options.scale or is_own)

        # These would compute all the distances anyway, which allow for missing values.
        needs_d = "distances" in method.takes and (method.can_be_cut or "diss" in method.parameters)
        allows_gaps = needs_d and distance not in NEED_WHOLE_ROWS
        n = leave_out_rows(job, needs_all=not allows_gaps and not self.is_categorical)
        if is_default_axis(job.x.index):
            job.x = job.call("x", steps.numbered, job.x)
        self.cases = scaled(job) if n > 1 else job.x
        if needs_d or ("distances" in method.takes and distance != "euclidean"):
            if distance == "gower":
                self.d = job.call("d", sc.daisy, job.x, "gower", warn_type=False)
            else:
                self.d = job.call("d", sc.dist, self.cases, distance)
        if allows_gaps and job.x.isna().any(axis=None):
            job.note(
                Term(
                    "As in R, the distances and the medians use each incomplete row's observed "
                    "values."
                )
            )
        return n

    @property
    def input(self) -> pd.DataFrame | sc.Dist:
        return self.cases if self.d is None else self.d

    @property
    def is_self_scaled(self) -> bool:
        return bool(self.arguments.get("stand"))

    @property
    def has_categories(self) -> bool:
        return not all(is_numeric(column) for _, column in self.job.x.items())

    def fitted(self, **more: object) -> Any:
        self.settled = more
        return self.job.inline(self.method.function, self.input, **more, **self.arguments)

    def keep(self, fit: Any, k: int | None = None) -> None:
        """`k` is where to cut a tree."""
        job = self.job
        if not isinstance(fit, Result):
            raise StatclustError("The command needs the whole fit, and --set asks for a part.")
        if fit is not self.fit:
            self.fit = job.assign("fit", fit)
        clusters = job.inline(sc.cutree, fit, k) if k else job.attribute(fit, "cluster")
        self.clusters = job.assign("clusters", clusters)

    def by_density(self) -> None:
        job, name, eps = self.job, self.method.name, self.options.eps
        min_pts = _MIN_PTS if self.options.min_pts is None else self.options.min_pts
        radius = self.method.parameters.get("eps")
        if eps is None and radius and radius.default is Parameter.empty:
            raise StatclustError(f"{name} needs its radius, --eps. hdbscan needs none.")
        if not self.method.is_ordering:
            self.keep(self.fitted(**given(eps=eps), min_pts=min_pts))
        elif eps is not None:
            job.refuse("with --eps", "xi")
            self.keep(job.inline(sc.extract_dbscan, self.fitted(min_pts=min_pts), eps))
            self.settled["eps_cl"] = eps
        else:
            xi = DEFAULT_XI if self.options.xi is None else self.options.xi
            fit = job.inline(sc.extract_xi, self.fitted(min_pts=min_pts), xi)
            if fit.cluster is None:
                raise StatclustError(
                    f"optics finds no cluster as steep as xi = {xi:g}. Give a smaller --xi, or cut "
                    "the ordering at a height with --eps."
                )
            self.keep(fit)
            self.settled["xi"] = xi

    def by_number(self) -> None:
        job, method, k = self.job, self.method, self.options.k
        # The indices judge the cuts of hclust's tree, and need numeric cases.
        has_vote = method.name == "hclust" and self.distance not in MIXED and not job.matrix
        if k is not None and not has_vote:
            job.refuse("with --k", "min_nc", "max_nc")
        if method.is_tree:
            self.fit = job.assign("fit", self.fitted())
        if method.name == "mclust":
            self.keep(self.fitted(g=k or self.counts(1, _MOST_COMPONENTS)))
            # The simplest model stands by, since the chosen one can be singular in a sample.
            models = {str(self.fit.model_name), "EII" if self.fit.d > 1 else "E"}
            self.settled = {"g": int(self.fit.g), "model_names": sorted(models)}
            return
        self.reason = None if k is None else job.say(AS_GIVEN)
        if has_vote:
            # The vote leaves out incomplete cases, and then needs a tree of its own.
            is_same = not self.options.set and not self.cases.isna().any(axis=None)
            k, held = vote(job, self.cases, self.fit if is_same else self.fit.method, diss=self.d)
            self.choice = held if held and held.best_k else None
        elif k is None and self.chose_for_itself():
            self.reason = job.say(BY_ITSELF)
            return
        elif k is None:
            k = self.by_silhouette()
            if "seed" in method.parameters:
                job.do(sc.set_seed, self.options.seed)
        if method.k:
            self.keep(self.fitted(**{method.k: k}))
        else:
            self.keep(self.fit, k)
            self.settled = {"k": k}

    def chose_for_itself(self) -> bool:
        """Some methods can only with certain arguments, or only where the groups are clear."""
        options = self.options
        if self.method.needs_k or options.min_nc is not None or options.max_nc is not None:
            return False
        try:
            fit = self.fitted()
        except StatclustError as error:
            if self.method.k and re.search(rf"\b{self.method.k}\b", str(error)):
                return False
            raise
        self.keep(fit)
        return True

    def counts(self, fewest: int, most: int) -> range:
        """The numbers of clusters to try."""
        options, x = self.options, self.job.x
        fewest = fewest if options.min_nc is None else options.min_nc
        # Fuzzy clustering of distances needs over two cases for each cluster.
        room = len(x) // 2 if self.method.is_fuzzy and self.d is not None else len(x)
        usable = min(room - 1, len(x.drop_duplicates()))
        most = min(max(most, fewest), usable) if options.max_nc is None else options.max_nc
        if most < fewest:
            raise StatclustError(
                f"There is no number of clusters to try from {fewest} to {most}. Give --k."
            )
        return range(fewest, most + 1)

    def by_silhouette(self) -> int:
        job, method, counts = self.job, self.method, self.counts(2, _MOST_TRIED)
        if counts.start < 2:
            raise StatclustError("A silhouette needs two clusters, so --min-nc must be 2 or more.")
        cases = drawn(job, self.cases, steps.MOST_IN_SILHOUETTE) if self.is_sampled else self.input
        if method.k:
            seed = given(seed=self.options.seed if "seed" in method.parameters else None)
            more = seed | self.arguments
            tried = job.inline(steps.try_each, method.function, cases, method.k, counts, **more)
        else:
            tried = job.inline(steps.try_each, sc.cutree, self.fit, "k", counts)
        job.assign("tried", tried)
        x, measure = self.space
        if self.is_sampled:
            widths = job.inline(steps.mean_widths, tried, cases, **measure)
        else:
            widths = job.inline(steps.mean_widths, tried, x, **measure, **self.sampling(len(job.x)))
        self.choice = job.assign("widths", widths)
        return int(widths.idxmax())

    @property
    def is_sampled(self) -> bool:
        """Whether the numbers of clusters are tried on just the cases that a silhouette judges."""
        method = self.method
        if self.d is not None or len(self.cases) <= steps.MOST_IN_SILHOUETTE or self.has_categories:
            return False
        # An argument from --set may count cases, or refer to some.
        return bool(method.k) and not (method.needs_order or self.options.set)

    @cached_property
    def space(self) -> tuple[pd.DataFrame | sc.Dist, dict[str, Any]]:
        """What a silhouette is measured in, and by which metric."""
        if self.d is not None:
            return self.d, {}
        if not self.has_categories:
            return self.cases, {"metric": self.distance}
        self.job.note(Term("Silhouettes are by Gower's distance, which allows for categories."))
        return self.job.call("coded", steps.gower_coordinates, self.cases), {"metric": "manhattan"}

    def sampling(self, n: int) -> dict[str, Any]:
        most = steps.MOST_IN_SILHOUETTE
        if self.d is not None or n <= most:
            return {}
        self.job.note(Term("Silhouettes are those of a random sample of {:,} cases.", most))
        return {"seed": self.options.seed}

    @property
    def settings(self) -> str | None:
        """Those that the fit does not tell of itself."""
        chosen, told = dict(self.options.set or ()), getattr(self.fit, "settings", ())
        listed = ", ".join(f"{name} = {x!r}" for name, x in chosen.items() if name not in told)
        return self.job.say(Term("The algorithm was given {}.", listed)) if listed else None

    def findings(self, n: int) -> Findings:
        job, method, clusters = self.job, self.method, self.clusters
        options = given(
            k=self.settled["k"] if method.is_tree else None,
            choice=self.choice,
            reason=self.reason,
            settings=self.settings,
            screening=self.screening,
        )
        if job.matrix:
            options |= given(
                clustered=self.d, distance=None if job.matrix == "distances" else "correlation"
            )
        else:
            options |= given(
                clustered=None if self.is_self_scaled else self.cases,
                distance=self.distance if self.has_distance else None,
            )
        kept = clusters[clusters > 0]
        # A fit that rescaled the cases has its own silhouette, in those units.
        if 1 < kept.nunique() < len(kept) and not self.is_self_scaled:
            x, measure = self.space
            more = measure | self.sampling(len(kept))
            options["silhouette"] = job.call("silhouette", steps.silhouette, clusters, x, **more)
        if kept.empty and "min_pts" in method.parameters:
            job.note(Term("Every case is noise. Raise --eps, or lower --min-pts."))
        elif kept.empty:
            job.note(Term("Every case is noise. Change the algorithm's arguments with --set."))
        arguments = self.arguments | self.settled
        found = Findings(job, n, method, self.fit, clusters, self.input, arguments, options)
        if not (job.matrix or self.distance in MIXED or self.has_categories):
            found.centres.append(("median", Term("Medians"), job.x))
            if self.cases is not job.x:
                found.centres.append(("median", Term("Medians, scaled"), self.cases))
        return found
