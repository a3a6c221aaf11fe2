"""Running the method that a user chose, for `clus_gap`, `clusterboot` and `subsample_cluster`.

One of ours is called as the catalogue declares it. Any other function is given k second.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from typing_extensions import TypeAliasType

import statclust
from statclust._clustering.membership import Membership, clusters_of, read_clusters
from statclust._core.alignment import labels_among
from statclust._core.arguments import match_option, whole_number
from statclust._core.frames import Mask, NumericTable, as_frame, is_vector
from statclust._core.result import Result
from statclust._entry.keywords import check_call, check_keywords, require_suitable
from statclust._errors import ArgumentError, StatclustError
from statclust._methods import DEFAULT_XI, METHODS, Method
from statclust._rformat import mark_matrix
from statclust.distance import Dist, dist

#: A clustering method of ours, by function or by name, or a function of the user's.
ClusterMethod = TypeAliasType("ClusterMethod", str | Callable[..., object])
_NAMING_VARIABLES = ("variables", "continuous", "categorical")


@dataclass(frozen=True)
class Runner:
    """A method with options that fit it. It pickles, for Dask's workers, if the function does."""

    function: Callable[..., Any]
    #: None for a function of the user's.
    method: Method | None
    options: dict[str, Any]
    #: The argument that the method was given as, for messages.
    argument: str
    #: Whether a bare label 0 is noise. None where the caller has no use for noise.
    noisemethod: bool | None = None

    @property
    def name(self) -> str:
        return function_name(self.function)

    def run(self, data: Any, k: Any = None) -> tuple[Any, pd.Categorical]:
        result, members = self.clustered(data, k)
        return result, members.factor

    def clustered(self, data: Any, k: Any = None) -> tuple[Any, Membership]:
        """The method's own result, and each case's label."""
        result = self._fit(data, k)
        if self.method and self.method.is_tree:
            return result, self._labels(statclust.cutree(result, whole_number("k", k, 1)), data)
        return result, self._labels(result, data)

    def is_noise(self, result: Any, labels: pd.Categorical | Membership) -> Mask:
        """For each of the labels' categories."""
        has_noise = bool(self.noisemethod) or isinstance(result, Result)
        return np.array([has_noise and x == 0 for x in labels.categories.tolist()], dtype=bool)

    def at_each(self, copy: Callable[[], Any], ks: Iterable[int]) -> Iterator[Membership]:
        """The labels for each k in turn, from one tree where there is one."""
        if self.method and self.method.can_be_cut:
            tree = self._fit(data := copy(), None)
            return (self._labels(statclust.cutree(tree, k), data) for k in ks)
        return (self.clustered(copy(), k)[1] for k in ks)

    def _fit(self, data: Any, k: Any) -> Any:
        method, options = self.method, dict(self.options)
        if method is None:
            return self.function(data, *([] if k is None else [k]), **options)
        added = {name: options.pop(name) for name in _added_options(method) if name in options}
        if method.k and k is not None:
            options[method.k] = k
        if method.takes == ("distances",) and not isinstance(data, Dist):
            data = dist(data, added.get("metric", "euclidean"), p=added.get("p", 2))
        if (
            "variables" in method.parameters
            and options.keys().isdisjoint(_NAMING_VARIABLES)
            and not isinstance(data, Dist)
        ):
            # Left to choose, SPSS would take a column for an ID in one sample and not in another.
            weight = options["weight"] if isinstance(options.get("weight"), str) else None
            options["variables"] = [x for x in as_frame(data) if x != weight]
        if "eps_cl" in added:
            # The ordering must search at least as far as it is to be cut.
            options.setdefault("eps", added["eps_cl"])
        result = self.function(data, **options)
        if not method.is_ordering:
            return result
        if "eps_cl" in added:
            return statclust.extract_dbscan(result, added["eps_cl"])
        found = statclust.extract_xi(result, added.get("xi", DEFAULT_XI))
        if found.cluster is None:
            return found.replace(cluster=pd.Series(0, found.coredist.index))
        return found

    def _labels(self, result: Any, data: Any) -> Membership:
        labels, n = clusters_of(result), data.size if isinstance(data, Dist) else len(data)
        if not is_vector(labels):
            raise StatclustError(
                f"{self.argument} must return each case's cluster, or a result or dict that has "
                f"them as 'cluster', not a {type(result).__name__}."
            )
        if len(labels) != n:
            raise StatclustError(f"{self.argument} returned {len(labels)} labels for {n} cases.")
        if isinstance(labels, pd.Series):
            index = data.index if hasattr(data, "index") else pd.RangeIndex(n)
            is_apart = not index.equals(labels.index) and index.is_unique
            if is_apart and labels_among(index, labels.index).all():
                labels = labels.reindex(index)
        advice = " Then pass noisemethod=True." if self.noisemethod is False else ""
        members = read_clusters(labels, None, f"The result of {self.argument}", advice)
        if missing := np.count_nonzero(members.codes < 0):
            raise StatclustError(f"{self.argument} left {missing} of {n} cases with no cluster.")
        return members

    def require_input(self, is_dist: bool) -> None:
        if self.method is None:
            return
        if is_dist and "distances" not in self.method.takes:
            others = ", ".join(name for name, x in METHODS.items() if "distances" in x.takes)
            raise StatclustError(
                f"{self.name} needs cases by variables, not distances. These take them: {others}."
            )
        if is_dist and self.method.takes == ("distances",) and "metric" in self.options:
            raise StatclustError("data holds distances already, so leave out metric.")
        if not is_dist and self.options.get("diss"):
            raise StatclustError("For a square matrix of distances, also pass distances=True.")

    def refuse_by_row(self, whose: str) -> None:
        """Options that describe the data's own rows would be applied to those of `whose`."""
        for name in self.method.by_row if self.method else ():
            value = self.options.get(name)
            # One number for all, or the name of a column or of a rule, suits any rows.
            parts = value.values() if isinstance(value, Mapping) else [value]
            if not all(map(np.isscalar, (x for x in parts if x is not None))):
                raise StatclustError(
                    f"{name} describes particular rows of the data, so {self.name} cannot use it "
                    f"on {whose}. Leave it out."
                )


def runner_for(job: str, argument: str, given: Any, options: Mapping[str, Any]) -> Runner:
    """For a function of ours, named `job`, that will choose k itself."""
    if (method := declared(given, argument)) is None:
        require_suitable(function_name(given), given, [None, 1], options)
        return Runner(given, None, dict(options), argument)
    options = {**getattr(given, "keywords", {}), **options}
    if "k" in options or method.k in options:
        raise ArgumentError(
            f"The options do not suit {method.name}: {job}() sets {method.k or 'k'} itself."
        )
    return _checked(argument, method, options, has_k=True)


def runner_and_k(argument: str, given: Any, options: Mapping[str, Any]) -> tuple[Runner, Any]:
    """For one that takes k among the options, if the method needs it."""
    method, options = declared(given, argument), dict(options)
    if method is None:
        k = None if "k" not in options or _names_k(given) else options.pop("k")
        first = [None] if k is None else [None, k]
        require_suitable(function_name(given), given, first, options)
        return Runner(given, None, options, argument), k
    options = {**getattr(given, "keywords", {}), **options}
    k = options.pop("k", None)
    if k is not None and not method.takes_k:
        takes = ", ".join([*method.parameters, *_added_options(method)][1:])
        raise ArgumentError(
            f"{method.name} finds its own number of clusters, so leave out k. It takes {takes}."
        )
    if k is not None and method.k in options:
        raise ArgumentError(f"Give k or {method.k}, not both.")
    runner = _checked(argument, method, options, has_k=method.k not in options)
    if k is None and method.needs_k and method.k not in options:
        raise ArgumentError(f"{method.name} needs k, the number of clusters.")
    return runner, k


def declared(given: Any, argument: str) -> Method | None:
    """The catalogue's entry for a name, a function or a partial of one. None for the user's own."""
    if not callable(given):
        return METHODS[match_option(argument, given, list(METHODS))]
    if isinstance(given, partial) and not given.args:
        given = given.func
    method = METHODS.get(getattr(given, "__name__", ""))
    # A user's wrapper may have taken the name of one of ours.
    is_ours = method and given in (method.function, inspect.unwrap(method.function))
    return method if is_ours else None


def _added_options(method: Method) -> tuple[str, ...]:
    """Those of the step before the method, or after it."""
    if method.is_ordering:
        return ("xi", "eps_cl")
    return ("metric", "p") if method.takes == ("distances",) else ()


def _checked(argument: str, method: Method, options: dict[str, Any], has_k: bool) -> Runner:
    added = _added_options(method)
    has_linkage = method.can_be_cut and "method" in method.parameters
    known = [*method.parameters, *added, *(["linkage"] if has_linkage else [])]
    check_keywords(method.name, options, known)
    for first, second in (("linkage", "method"), ("xi", "eps_cl")):
        if first in options and second in options:
            raise ArgumentError(f"Give {first} or {second}, not both.")
    if has_linkage and "linkage" in options:
        options["method"] = options.pop("linkage")
    own = {name: x for name, x in options.items() if name not in added}
    check_call(method.function, [None], own | {method.k: 1} if method.k and has_k else own)
    return Runner(method.function, method, options, argument)


def _names_k(function: Callable[..., Any]) -> bool:
    """Otherwise k goes second, whatever the function calls it, as with fpc's interfaces."""
    parameters = inspect.signature(function).parameters
    positional = [x for x in parameters.values() if x.kind <= x.VAR_POSITIONAL]
    return "k" in parameters or len(positional) < 2


def in_users_form(table: NumericTable, original: Any) -> Any:
    """A copy for a user's function: a DataFrame if they gave pandas' data, or else an array."""
    if not isinstance(original, pd.DataFrame | pd.Series):
        return table.values.copy()
    return mark_matrix(pd.DataFrame(table.values, table.index, table.columns, copy=True))


def function_name(function: Any) -> str:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    return "function" if name == "<lambda>" else name
