"""`agnes`, and its linkages as rules for the last-pair engine."""

from typing import Any

import numpy as np

from statclust._core.arguments import match_option
from statclust._core.frames import Ints, numeric_vector
from statclust._core.types import Data, Numbers
from statclust._errors import StatclustError
from statclust.distance import Dist, read_given
from statclust.hierarchy._agnes_diana.result import METRICS, Agnes, banner_coefficient, shared_parts
from statclust.hierarchy._hclust.sweeps import METHODS
from statclust.hierarchy._last_pair_engine import BY_SIZE, FLEXIBLE, ROOTED_WARD, Rule, agglomerate

_METHODS = ("average", "single", "complete", "ward", "weighted", "flexible", "gaverage")


def agnes(
    x: Data | Dist,
    diss: bool | None = None,
    metric: str = "euclidean",
    stand: bool = False,
    method: str = "average",
    par_method: Numbers | None = None,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
) -> Agnes:
    """Build a tree of clusters from data or dissimilarities, by merging the closest two in turn.

    Beside the tree, it gives the agglomerative coefficient, which measures how clear the clusters
    are. Its plot is a banner and a dendrogram.

    Parameters
    ----------
    x : DataFrame, array or Dist
        The cases in rows, with numeric columns, or the dissimilarities between them from `dist` or
        `daisy`. The data may have missing values, as long as every two cases share a column.
    diss : bool, optional
        Whether `x` holds dissimilarities. By default it does only if it is a `Dist`. Pass True for
        a square matrix of them.
    metric : {"euclidean", "manhattan"}, default "euclidean"
        The distance between two cases. It is ignored if `x` holds dissimilarities.
    stand : bool, default False
        Whether each column is first centred and divided by its mean absolute deviation. It is
        ignored if `x` holds dissimilarities.
    method : str, default "average"
        The linkage: ``"average"``, ``"single"``, ``"complete"``, ``"ward"``, ``"weighted"``,
        ``"flexible"`` or ``"gaverage"``. ``"ward"`` is the ``"ward.D2"`` of `hclust`, and
        ``"weighted"`` is its ``"mcquitty"``. The last two use Lance and Williams's formula with the
        coefficients in `par_method`, and ``"gaverage"`` also weighs its alphas by the sizes of the
        clusters.
    par_method : float or sequence of float, optional
        For ``"flexible"`` and ``"gaverage"`` only. Three or four numbers are the two alphas, beta,
        and gamma, which is otherwise 0. For ``"flexible"``, which has no default, one number is
        both alphas, and beta is 1 minus twice that. For ``"gaverage"``, one number is beta, by
        default -0.1, and both alphas are 1 minus that.
    keep_diss : bool, optional
        Whether the result keeps the dissimilarities. By default it does for fewer than 100 cases.
    keep_data : bool, optional
        Whether the result keeps the data. By default it does, unless `x` holds dissimilarities.

    Returns
    -------
    Agnes
        The tree, and the agglomerative coefficient `ac`.

    See Also
    --------
    cutree : Cut the tree into clusters.
    diana : Build a tree by splitting.
    hclust : Build a tree from distances.

    Notes
    -----
    In R, this is ``cluster::agnes``. As in R, tied dissimilarities are settled by another rule than
    in `hclust`, so the two can give different trees.

    References
    ----------
    Kaufman and Rousseeuw (1990), *Finding Groups in Data*, chapter 5.

    Examples
    --------
    >>> sc.rprint(sc.agnes(sc.data("USArrests"), method="ward").ac)
    [1] 0.979154
    """
    method = match_option("method", method, _METHODS)
    metric = match_option("metric", metric, METRICS)
    rule = _rule(method, par_method)
    given = read_given(x, diss, metric, stand, "agnes()", 1)
    pairs, heights = agglomerate(given.d, rule)
    if not (np.isfinite(heights) & (heights >= 0)).all():
        raise StatclustError(
            "This par_method makes some dissimilarities negative or infinite. Choose another."
        )
    merge, order, steps = _laid_out(pairs)
    banner = heights[steps]
    parts = shared_parts(given, order, banner, keep_diss, keep_data)
    return Agnes(**parts, merge=merge, call="", ac=banner_coefficient(banner), method=method)


def _laid_out(pairs: Ints) -> tuple[Ints, Ints, Ints]:
    """R's merges, the cases in order, and the step that joined each to the one before it.

    A cluster is known by its lowest row, which is also its first in the order.
    """
    n = len(pairs) + 1
    node, last, following, joined = list(range(-1, -n - 1, -1)), list(range(n)), [0] * n, [0] * n
    merge: list[int] = []
    for step, (low, high) in enumerate(pairs.tolist()):
        merge += node[low], node[high]
        following[last[low]] = high
        node[low], last[low], joined[high] = step + 1, last[high], step
    case = 0
    order = np.array([0, *(case := following[case] for _ in range(n - 1))])
    return np.array(merge).reshape(-1, 2), order, np.array(joined)[order[1:]]


def _rule(method: str, given: Any) -> Rule:
    if method not in ("flexible", "gaverage"):
        if given is not None:
            raise StatclustError('par_method is only for the methods "flexible" and "gaverage".')
        codes = {"average": BY_SIZE, "ward": ROOTED_WARD, "weighted": METHODS.index("mcquitty")}
        return Rule(codes[method] if method in codes else METHODS.index(method), 0.0, True)
    if given is None and method == "flexible":
        raise StatclustError('method="flexible" needs par_method, such as 0.625.')
    values = numeric_vector(-0.1 if given is None else given, "par_method").tolist()
    if len(values) not in (1, 3, 4) or not np.isfinite(values).all():
        raise StatclustError("par_method must be 1, 3 or 4 finite numbers.")
    if len(values) == 1:
        (one,) = values
        values = [one, one, 1 - 2 * one] if method == "flexible" else [1 - one, 1 - one, one]
    first, second, beta, gamma = [*values, 0.0][:4]
    return Rule(
        FLEXIBLE if method == "flexible" else BY_SIZE, 0.0, True, (first, second, beta, gamma)
    )
