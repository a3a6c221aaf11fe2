"""`specc`: its result, the choice among its embeddings, and its views."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.cases import (
    Cases,
    coordinates_or_distances,
    index_of,
    sampled_rows,
    without_repeats,
)
from statclust._clustering.pilot import cases_among, crowding_out, distances_between, stand_ins
from statclust._clustering.plots import draw, draw_cases
from statclust._clustering.result import Clustering, common_parts, from_one
from statclust._clustering.views import Listing, clustering_lines, own_listings, squares_listing
from statclust._core.arguments import cluster_count, finite_number, flag, whole_number
from statclust._core.frames import Floats, NumericTable, square_table
from statclust._core.memory import require_memory
from statclust._core.naming import name_items
from statclust._core.rows import distinct_rows
from statclust._core.types import Axes, Data
from statclust._errors import StatclustError, warn
from statclust._formula import from_formula, from_table
from statclust._rformat import PrintOptions, number_text, r_lines
from statclust.base import UnnamedVector, own_stream, stream_for
from statclust.distance import Dist, nearest_of, neighbour_graph
from statclust.hierarchy import joined_at_narrowest_gaps
from statclust.partition._kmeans.kernels import within_sums
from statclust.partition._kmeans.starts import given_centres
from statclust.partition._specc.affinities import (
    BY_DISTANCE,
    Kernel,
    best_sigma,
    local_scales,
    read_kernel,
)
from statclust.partition._specc.embedding import (
    Embedding,
    dense_embedding,
    nystrom_embedding,
    run_from,
    sparse_embedding,
    tightest_run,
    without_self,
)
from statclust.reporting import Say, Term, terms

_MOST_DENSE, _USUAL_NEIGHBOURS = 2000, 15
_FAINTEST = 1e-12
# Where the embedding is kernlab's, so is the one random start, unless it has plainly failed.
_CLEARLY_TIGHTER = 10
_KERNEL_TITLES = {
    "rbfdot": "Gaussian Radial Basis kernel function.",
    "laplacedot": "Laplace kernel function.",
    "polydot": "Polynomial kernel function.",
    "vanilladot": "Linear (vanilla) kernel function.",
    "tanhdot": "Hyperbolic Tangent kernel function.",
}


class Specc(Clustering):
    """The result of `specc`, with the slots of kernlab's object.

    Attributes
    ----------
    withinss : array or None
        The sum of squares within each cluster, in the data's own variables. It is None for a fit to
        distances or affinities.
    kernelf : str
        The kernel's name, or ``"local"`` if each case had a width of its own.
    kpar : dict
        The kernel's parameters.
    embedding : DataFrame
        The leading eigenvectors, with each case's row scaled to length 1.
    eigenvalues : array
        Their eigenvalues.
    """

    withinss: Floats | None
    kernelf: str
    kpar: dict[str, Any]
    embedding: pd.DataFrame
    eigenvalues: Floats

    method: ClassVar = "Spectral clustering"


def specc(
    x: str | Data | Dist,
    centers: int | Data,
    kernel: str | Callable[..., float] = "rbfdot",
    kpar: str | Mapping[str, float] = "automatic",
    nystrom_red: bool = False,
    nystrom_sample: float | None = None,
    iterations: int = 200,
    mod_sample: float = 0.75,
    na_action: str = "na.omit",
    *,
    data: Data | None = None,
    neighbors: int | None = None,
    seed: int | None = None,
) -> Specc:
    """Find clusters of any shape by spectral clustering.

    A kernel gives each pair of cases an affinity, which is high if they are alike. K-means then
    clusters the cases on the leading eigenvectors of the normalised affinities. Under
    ``kpar="automatic"`` or ``"local"``, a few far cases go with their nearest neighbours if they
    would otherwise take a cluster that the rest need.

    Parameters
    ----------
    x : DataFrame, array, Dist or str
        The cases in rows, their distances, or a formula such as ``"~ a + b"`` along with `data`.
        With ``kernel="matrix"``, it is the symmetric matrix of affinities.
    centers : int, DataFrame or array
        The number of clusters, or a table of points near which they start.
    kernel : str or callable, default "rbfdot"
        ``"rbfdot"`` (Gaussian), ``"laplacedot"``, ``"polydot"``, ``"vanilladot"`` (linear),
        ``"tanhdot"``, a function of two rows, or ``"matrix"``. Distances need one of the first two.
    kpar : dict, "automatic" or "local", default "automatic"
        The kernel's parameters: ``sigma`` for the first two kernels, ``degree``, ``scale`` and
        ``offset`` for ``"polydot"``, and the last two of those for ``"tanhdot"``. For ``"rbfdot"``,
        ``"automatic"`` searches for the width that gives the tightest clusters, and ``"local"``
        gives each case a width of its own.
    nystrom_red : bool, default False
        Whether to approximate all the affinities from those to a sample, by Nyström's method.
    nystrom_sample : int, optional
        The number of cases in that sample, by default a sixth of them.
    iterations : int, default 200
        The most iterations of k-means.
    mod_sample : float, default 0.75
        The share of the cases, 600 at most, on which ``"automatic"`` searches for the width.
    na_action : {"na.omit", "na.fail"}, default "na.omit"
        Whether rows with missing values are left out, or raise an error.
    data : DataFrame, optional
        The table that holds a formula's variables.
    neighbors : int, optional
        If given, a case has an affinity only to this many nearest cases, and ``"automatic"`` acts
        as ``"local"``. By default it is 15 beyond 2,000 cases, and otherwise 0, which keeps all
        pairs. It needs one of the first two kernels, without `nystrom_red`.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    Specc
        Each case's `cluster`, and the `embedding` that k-means clustered.

    Notes
    -----
    In R, this is ``kernlab::specc``. The automatic and local widths and Nyström's method follow the
    papers, so their results differ from kernlab's. See :doc:`/reference/differences`.

    References
    ----------
    Ng, Jordan and Weiss (2001), *Advances in Neural Information Processing Systems* 14.

    Examples
    --------
    >>> sc.specc([0, 1, 2, 10, 11, 12], 2, kpar={"sigma": 0.5}, seed=1).cluster.tolist()
    [1, 1, 1, 2, 2, 2]
    """
    function, rule = read_kernel(kernel, kpar)
    iterations = whole_number("iterations", iterations, 1)
    mod_sample = finite_number("mod_sample", mod_sample, above=0, at_most=1)
    cases = _read_cases(x, data, na_action, function)
    n, has_points = len(cases.index), isinstance(cases, NumericTable) and function.name != "matrix"
    start_rows = None
    if centers is not None and not pd.api.types.is_scalar(centers):
        if isinstance(cases, Dist) or not has_points:
            raise StatclustError("Without coordinates, centers must be the number of clusters.")
        start_rows = nearest_of(cases.values, given_centres(centers, cases))
    different = len(distinct_rows(cases.values)) if has_points else n
    k = cluster_count(
        centers if start_rows is None else len(start_rows),
        different,
        "the number of different cases",
        "centers",
    )
    size = _nystrom_size(flag("nystrom_red", nystrom_red), nystrom_sample, k, n)
    neighbors = _neighbour_count(neighbors, function, bool(size), n)
    with own_stream(seed):
        if different == 1:
            embedding = Embedding(np.ones((n, 1)), np.ones(1))
        else:
            rule = "local" if rule and neighbors else rule
            embedding, function = _embedded(cases, function, rule, neighbors, size, k, mod_sample)
        if start_rows is None:
            is_kernlabs = not (rule or neighbors or size)
            start = stream_for(None).without_replacement(n, k)
            margin = _CLEARLY_TIGHTER if is_kernlabs else 1
            run = tightest_run(embedding.points, embedding.points[start], iterations, margin)
            if rule and (far := crowding_out(cases, run.labels)).any():
                near = cases_among(cases, ~far)
                embedding, function = _embedded(
                    near, function, rule, neighbors, size, k, mod_sample
                )
                embedding = embedding._replace(points=embedding.points[stand_ins(cases, far)])
                run = tightest_run(embedding.points, embedding.points[start], iterations)
        else:
            run = run_from(embedding.points, embedding.points[start_rows], iterations)
    if not run.sizes.all():
        raise StatclustError(
            f"The affinities do not part the cases into {k} clusters from these centers. "
            "Change centers or kpar."
        )
    if run.iterations > iterations:
        warn(Term("specc() did not converge in {} iterations. Raise iterations.", iterations))
    name, parameters = ("local", {}) if rule == "local" else (function.name, function.parameters)
    settings = {
        **parameters,
        "kernel": name,
        "neighbors": neighbors or None,
        "nystrom_sample": size,
    }
    parts = common_parts(cases if has_points else cases.index, run.labels + 1, **settings)
    means = np.array(parts[2], order="C")
    return Specc(
        UnnamedVector(parts[0]),
        *parts[1:],
        withinss=within_sums(cases.values, run.labels, means, False) if has_points else None,
        kernelf=name,
        kpar=parameters,
        embedding=pd.DataFrame(embedding.points, cases.index, from_one(k)),
        eigenvalues=embedding.eigenvalues,
    )


def _read_cases(x: Any, data: Any, na_action: str, kernel: Kernel) -> Cases:
    if data is not None and not isinstance(x, str):
        raise StatclustError("data goes with a formula, such as '~ a + b'.")
    if isinstance(x, Dist):
        if kernel.name not in BY_DISTANCE:
            raise StatclustError("Distances need the kernel rbfdot or laplacedot.")
        return coordinates_or_distances(x, "specc()")
    if kernel.name == "matrix":
        table = square_table(x, "x")
        if not np.allclose(table.values, table.values.T):
            raise StatclustError('With kernel="matrix", x must be symmetric.')
        return table
    read = from_formula if isinstance(x, str) else from_table
    model = read(x, data, None, na_action, "specc()")
    if model.response is not None or model.pads:
        raise StatclustError('specc() takes no left-hand side in a formula, and no "na.exclude".')
    return model.table


def _nystrom_size(is_wanted: bool, given: float | None, k: int, n: int) -> int | None:
    if not is_wanted:
        if given is not None:
            raise StatclustError("nystrom_sample needs nystrom_red=True.")
        return None
    size = max(n // 6, k) if given is None else int(finite_number("nystrom_sample", given))
    return whole_number("nystrom_sample", size, k, n)


def _neighbour_count(given: int | None, kernel: Kernel, is_nystrom: bool, n: int) -> int:
    is_possible = kernel.name in BY_DISTANCE and not is_nystrom
    if given is None:
        return _USUAL_NEIGHBOURS if is_possible and n > _MOST_DENSE else 0
    if whole_number("neighbors", given, 0) and not is_possible:
        raise StatclustError(
            "neighbors needs the kernel rbfdot or laplacedot, without nystrom_red."
        )
    return int(given)


def _embedded(
    cases: Cases,
    kernel: Kernel,
    rule: str | None,
    neighbors: int,
    size: int | None,
    k: int,
    mod_sample: float,
) -> tuple[Embedding, Kernel]:
    if neighbors:
        return _by_neighbours(cases, kernel, bool(rule), neighbors, k), kernel
    if rule == "automatic":
        kernel = Kernel("rbfdot", {"sigma": best_sigma(cases, k, mod_sample)})
    return _by_all_pairs(cases, kernel, rule == "local", size, k), kernel


def _by_all_pairs(
    cases: Cases, kernel: Kernel, is_local: bool, size: int | None, k: int
) -> Embedding:
    n = len(cases.index)
    require_memory(4 * n * (size or n), f"The affinities of {n:,} cases", "Give neighbors.")
    rows, sample = np.arange(n), sampled_rows(n, size or n, None)
    if is_local:
        distinct, kinds = without_repeats(cases)
        scales = local_scales(index_of(distinct))[kinds]
        affinities = np.exp(
            -(distances_between(cases, rows, sample) ** 2) / np.outer(scales, scales[sample])
        )
    elif kernel.name in BY_DISTANCE:
        affinities = kernel.of_distances(distances_between(cases, rows, sample))
    elif kernel.name == "matrix":
        affinities = cases.values[:, sample]
    else:
        affinities = kernel.between(cases.values, cases.values[sample])
    # A case's affinity to itself is left out, as in the paper, only where kernlab leaves it out.
    if kernel.name == "rbfdot" and not size:
        without_self(affinities)
    totals = affinities.sum(axis=1)
    if (unusable := ~(np.isfinite(totals) & (totals > 0))).any():
        raise StatclustError(
            f"The affinities of {name_items('row', cases.index, unusable)} have no positive, "
            "finite sum. Change the kernel or its parameters."
        )
    return nystrom_embedding(affinities, sample, k) if size else dense_embedding(affinities, k)


def _by_neighbours(cases: Cases, kernel: Kernel, is_local: bool, count: int, k: int) -> Embedding:
    from scipy.sparse.csgraph import connected_components

    distinct, kinds = without_repeats(cases)
    index = index_of(distinct)
    graph = neighbour_graph(index, min(count, len(distinct.index) - 1)).tocoo()
    if is_local:
        scales = local_scales(index)
        graph.data = np.exp(-(graph.data / scales[graph.row]) * (graph.data / scales[graph.col]))
    else:
        graph.data = kernel.of_distances(graph.data)
    # A far case keeps a faint tie to its neighbours, and a repeated one counts for all its copies.
    copies = np.bincount(kinds)
    graph.data = np.maximum(graph.data, _FAINTEST) * copies[graph.row] * copies[graph.col]
    components = joined_at_narrowest_gaps(distinct, connected_components(graph)[1], k)
    points, eigenvalues = sparse_embedding(graph.tocsr(), components, k)
    return Embedding(points[kinds], eigenvalues)


@own_listings.register
def _specc_listings(fit: Specc) -> list[Listing]:
    values = pd.DataFrame({"eigenvalue": fit.eigenvalues}, fit.embedding.columns)
    listings = [Listing(Term("Eigenvalues"), values, Term("Dimension"), terms("Eigenvalue"))]
    return listings if fit.withinss is None else [squares_listing(fit.withinss), *listings]


@draw.register
def _draw_specc(fit: Specc, ax: Axes, say: Say, data: Any = None) -> None:
    draw_cases(
        fit, ax, say, fit.embedding.add_prefix("E") if data is None and fit.data is None else data
    )


@r_lines.register
def _specc_lines(fit: Specc, options: PrintOptions) -> list[str]:
    """kernlab's text, where it has one for the kernel."""
    if fit.kernelf not in _KERNEL_TITLES or fit.centers is None:
        return clustering_lines(fit, options)
    values = "".join(f" {name} =  {number_text(x, 15)} " for name, x in fit.kpar.items())
    noun = "Hyperparameters" if len(fit.kpar) > 1 else "Hyperparameter"
    shown = " ".join(map(str, fit.cluster.head(options.max)))
    return [
        'Spectral Clustering object of class "specc"',
        "",
        " Cluster memberships:",
        "",
        f"{shown} ..." if len(fit.cluster) > options.max else shown,
        "",
        _KERNEL_TITLES[fit.kernelf],
        *([f" {noun} :{values}".rstrip()] if values else []),
        "",
        "Centers:",
        *r_lines(fit.centers.to_numpy(), options),
        "",
        "Cluster size:",
        *r_lines(fit.size, options),
        "",
        "Within-cluster sum of squares:",
        *r_lines(fit.withinss, options),
        "",
    ]
