"""`cmdscale`: classical multidimensional scaling. Gower (1966), *Biometrika* 53, 325-338."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.alignment import same_labels
from statclust._core.arguments import cluster_count, flag
from statclust._core.decompositions import eigen
from statclust._core.frames import Floats, NumericTable, as_frame, numeric_table
from statclust._core.generics import report_items
from statclust._core.memory import require_memory
from statclust._core.naming import name_items
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import case_table, nested, numbered
from statclust._core.types import Data
from statclust._errors import StatclustError, warn
from statclust._rformat import (
    PrintOptions,
    is_default_axis,
    mark_matrix,
    mark_not_a_number,
    r_lines,
)
from statclust.distance import Dist, as_dist
from statclust.reduction._shared.covariances import symmetric_table
from statclust.reporting import Item, Table, Term, terms


class Scaling(Result):
    """Points whose distances come close to the given ones.

    Attributes
    ----------
    points : DataFrame
        The coordinates, with a row for each case.
    eig : array or None
        All the eigenvalues, one for each case, if ``eig=True`` asked for them.
    x : DataFrame or None
        The doubly centred squared distances, if ``x_ret=True`` asked for them.
    ac : float
        The constant that ``add=True`` added to each distance, and otherwise 0.
    gof : array
        Two measures of fit: the sum of the first `k` eigenvalues as a share of the sum of all the
        absolute eigenvalues, and as a share of the sum of the positive ones.
    """

    points: pd.DataFrame
    eig: Floats | None
    x: pd.DataFrame | None
    ac: float
    gof: Floats

    report_title: ClassVar = Term("Classical Multidimensional Scaling")
    r_components = as_r_lists("points eig x ac GOF")


def cmdscale(
    d: Dist | Data,
    k: int = 2,
    eig: bool = False,
    add: bool = False,
    x_ret: bool = False,
    list_: bool | None = None,
) -> Any:
    """Place cases in a few dimensions so as to keep their distances.

    This is classical multidimensional scaling, which is also called principal coordinates analysis.
    See :doc:`/how-to/scaling`.

    Parameters
    ----------
    d : Dist, DataFrame or array
        The distances, from `dist` or as a symmetric matrix. None may be missing.
    k : int, default 2
        The number of dimensions, which must be less than the number of cases. If fewer eigenvalues
        are above 0, there are fewer columns, with a warning.
    eig : bool, default False
        Whether the result holds the eigenvalues.
    add : bool, default False
        Whether to add to every distance the least constant that makes the distances Euclidean.
    x_ret : bool, default False
        Whether the result holds the doubly centred squared distances.
    list_ : bool, optional
        Whether the result is a `Scaling`. By default it is one if `eig`, `add` or `x_ret` is set.

    Returns
    -------
    DataFrame or Scaling
        The coordinates of each case, or a `Scaling` that holds them as `points`.

    See Also
    --------
    iso_mds, sammon : Move these points so as to fit the distances better.

    Notes
    -----
    In R, this is ``cmdscale``. The sign of an axis is arbitrary, and is now and then the opposite
    of R's.

    References
    ----------
    Gower (1966), *Biometrika* 53, 325-338.

    Cailliez (1983), for the added constant.

    Examples
    --------
    >>> sc.rprint(sc.cmdscale(sc.dist(sc.data("USArrests").head(3))))
                  [,1]       [,2]
    Alabama  28.657730  11.265043
    Alaska    5.517506 -17.832380
    Arizona -34.175236   6.567337
    """
    eig, add, x_ret = flag("eig", eig), flag("add", add), flag("x_ret", x_ret)
    n = d.size if isinstance(d, Dist) else len(as_frame(d, "d"))
    k = cluster_count(k, n - 1, "one less than the cases")
    require_memory(
        (16 if add else 5) * n * n, f"cmdscale() of {n:,} cases", "Use a sample, or prcomp()."
    )
    table = _distance_matrix(d)
    distances = table.values
    constant = _additive_constant(distances) if add else 0.0
    centred = _doubly_centred((distances + constant * (1 - np.eye(n)) if add else distances) ** 2)
    values, vectors = eigen(-centred / 2)
    kept = int((values[:k] > 0).sum())
    if kept < k:
        warn(
            Term(
                "Only {} of the first {} eigenvalues are above 0, so there are {} columns.",
                kept,
                k,
                kept,
            )
        )
    points = mark_matrix(pd.DataFrame(vectors[:, :kept] * np.sqrt(values[:kept]), table.index))
    if not (eig or add or x_ret if list_ is None else flag("list_", list_)):
        return points
    with np.errstate(invalid="ignore"):
        gof = values[:kept].sum() / np.array([np.abs(values).sum(), np.maximum(values, 0).sum()])
    x = mark_matrix(pd.DataFrame(centred)) if x_ret else None
    return Scaling(points, values if eig else None, x, constant, mark_not_a_number(gof))


def given_distances(d: Any, job: str) -> Dist:
    """A `Dist`, or a symmetric matrix as one. Some distances may be missing or infinite."""
    if isinstance(d, Dist):
        return d
    frame = as_frame(d, "d")
    if frame.shape[0] != frame.shape[1]:
        raise StatclustError(f"{job} takes distances, not cases. Pass sc.dist(x).")
    table = numeric_table(frame, "d")
    if same_labels(table.index, table.columns):
        table = NumericTable(
            table.values[table.index.get_indexer(table.columns)], table.columns, table.columns
        )
    # The gaps must mirror each other too.
    symmetric_table(table.matrix(np.where(np.isfinite(table.values), table.values, 0)), "d")
    return as_dist(table.matrix(table.values))


def pair_name(d: Dist, position: int) -> str:
    return name_items("row", d.index, d.pair_at(position))


def _distance_matrix(d: Any) -> NumericTable:
    if isinstance(d, Dist):
        if len(unusable := np.flatnonzero(~np.isfinite(d.values))):
            rows = pair_name(d, unusable[0])
            raise StatclustError(f"The distance between {rows} is missing or infinite. Drop one.")
        table = NumericTable(d.first_rows(d.size), d.index, d.index)
    else:
        frame = as_frame(d, "d")
        if frame.shape[0] != frame.shape[1]:
            raise StatclustError("cmdscale() takes distances, not cases. Pass sc.dist(x).")
        table = symmetric_table(frame, "d")
        is_aligned = is_default_axis(frame.index) or same_labels(frame.index, frame.columns)
        index = table.index if is_aligned else frame.index
        table = NumericTable(table.values, index, index)
    table.refuse_extreme("cmdscale()")
    return table


def _doubly_centred(symmetric: Floats) -> Floats:
    centred = symmetric - symmetric.mean(axis=0)[:, None]
    centred -= centred.mean(axis=0)
    return centred


def _additive_constant(distances: Floats) -> float:
    identity = np.eye(len(distances))
    companion = np.block(
        [
            [0 * identity, -_doubly_centred(distances**2)],
            [-identity, _doubly_centred(2 * distances)],
        ]
    )
    return float(np.linalg.eigvals(companion).real.max())


@r_lines.register
def _scaling_lines(x: Scaling, options: PrintOptions) -> list[str]:
    return r_lines({"points": x.points, "eig": x.eig, "x": x.x, "ac": x.ac, "GOF": x.gof}, options)


@report_items.register
def _scaling_items(x: Scaling) -> list[Item]:
    numbers = numbered(x.points.shape[1])
    shares = nested([Term("Share of Eigenvalues")], terms("Absolute", "Positive"))
    return [
        case_table(Term("Coordinates"), x.points, columns=numbers, column_title=Term("Dimension")),
        Table(Term("Fit Indices"), [x.gof], [""], shares),
    ]
