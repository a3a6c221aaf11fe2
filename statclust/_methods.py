"""The catalogue: each clustering method, declared once.

The command, `clus_gap`, `clusterboot` and `subsample_cluster` read it. The command's help does too,
so importing it loads no method and no third-party package.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from typing import Any, Literal

import statclust

Input = Literal["cases", "distances", "categories"]
#: The steepness that bounds a cluster of an ordering, unless another is asked for.
DEFAULT_XI = 0.05
_signature = cache(inspect.signature)


@dataclass(frozen=True)
class Method:
    #: Its function's name below `statclust`.
    path: str
    #: The argument that takes the number of clusters. None for a tree, which is cut afterwards,
    #: and for a method that can only find its own number.
    k: str | None = "k"
    #: What its first argument may hold: numeric cases, a `Dist`, or columns of categories.
    takes: tuple[Input, ...] = ("cases",)
    is_tree: bool = False
    is_fuzzy: bool = False
    #: Whether its result holds a tree, and has clusters only if it was given k.
    holds_tree: bool = False
    #: Whether it orders the cases, and leaves the clusters to `extract_xi` or `extract_dbscan`.
    is_ordering: bool = False
    #: Whether its clusters are runs of consecutive rows.
    needs_order: bool = False
    #: Arguments that describe particular rows, and so do not carry over to a sample of them.
    by_row: tuple[str, ...] = ()
    #: Limits under which it converges more often than under R's defaults, for the command.
    thorough: Mapping[str, int] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.path.split(".")[-1]

    @property
    def function(self) -> Callable[..., Any]:
        return attrgetter(self.path)(statclust)

    @property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return _signature(self.function).parameters

    @property
    def takes_k(self) -> bool:
        return self.is_tree or self.k is not None

    @property
    def can_be_cut(self) -> bool:
        """Whether one run gives `cutree` the clusters for every k."""
        return self.is_tree or self.holds_tree

    @property
    def needs_k(self) -> bool:
        """False if it can choose the number of clusters itself."""
        if self.k is None or self.holds_tree:
            return self.can_be_cut
        return self.parameters[self.k].default is inspect.Parameter.empty


_EITHER: tuple[Input, ...] = ("cases", "distances")

METHODS = {
    method.name: method
    for method in (
        Method("hclust", None, ("distances",), is_tree=True, by_row=("members",)),
        Method("hclust_vector", None, is_tree=True, by_row=("members",)),
        Method("agnes", None, _EITHER, is_tree=True),
        Method("diana", None, _EITHER, is_tree=True),
        Method("clusterdata", "maxclust"),
        Method("birch"),
        Method("cure"),
        Method("rock", takes=("categories", "distances")),
        Method("chameleon", takes=_EITHER),
        Method("kmeans", "centers", thorough={"iter_max": 100, "nstart": 25}),
        Method("pam", takes=_EITHER, by_row=("medoids",)),
        Method("clara"),
        Method(
            "fanny", "k", _EITHER, is_fuzzy=True, by_row=("ini_mem_p",), thorough={"maxit": 5000}
        ),
        Method(
            "cmeans", "centers", is_fuzzy=True, by_row=("weights",), thorough={"iter_max": 1000}
        ),
        Method("clarans", takes=_EITHER),
        Method("cop_kmeans", by_row=("must_link", "cannot_link")),
        Method("leader", None, _EITHER),
        Method("okm"),
        Method("ordered_cluster", needs_order=True),
        Method("specc", "centers", _EITHER),
        Method("dbscan", None, _EITHER, by_row=("weights",)),
        Method("optics", None, _EITHER, is_ordering=True),
        Method("hdbscan", None, _EITHER),
        Method("sting", None, by_row=("attributes",)),
        Method("wavecluster", None),
        Method("clique", None),
        Method("mclust", "g", by_row=("initialization",)),
        Method("som"),
        Method("cobweb", takes=("categories",)),
        Method("classit"),
        Method("spss.cluster", "clusters", _EITHER, holds_tree=True, by_row=("matrix",)),
        Method("spss.quick_cluster", "clusters", by_row=("weight",), thorough={"mxiter": 100}),
        Method("spss.twostep", "clusters", ("cases", "categories")),
    )
}
