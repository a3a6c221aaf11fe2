"""factoextra's `get_dist`: the measures of `dist`, and one minus the correlation of two cases."""

from dataclasses import replace

import numpy as np

from statclust._core.arguments import flag
from statclust._core.frames import Floats, NumericTable, numeric_table
from statclust._core.memory import require_memory
from statclust._core.types import Data
from statclust._errors import StatclustError, warn
from statclust.base import cor, scale
from statclust.distance._dist.fit import MORE_METHODS, dist, match_distance
from statclust.distance._dist.result import WITHOUT_DISTANCES, Dist, above_diagonal
from statclust.reporting import Term

_CORRELATIONS = ("pearson", "spearman", "kendall")


def get_dist(
    x: Data,
    method: str = "euclidean",
    stand: bool = False,
    *,
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
) -> Dist:
    """Compute the distances between rows, by a measure of `dist` or by their correlation.

    Parameters
    ----------
    x : DataFrame or array
        The cases in rows, with numeric columns.
    method : str, default "euclidean"
        A measure of `dist`, or ``"pearson"``, ``"spearman"`` or ``"kendall"``. Those three give 1
        minus the correlation of two rows, which runs from 0 to 2. It is missing for a row that is
        constant or has a missing value.
    stand : bool, default False
        Whether to standardise the columns first, with `scale`.
    diag, upper : bool, default False
        Whether printing shows the diagonal, and the upper triangle.
    p : float, default 2
        The power of the Minkowski distance.

    Returns
    -------
    Dist
        The distances, under the row labels.

    See Also
    --------
    fviz_dist : Draw the distances.

    Notes
    -----
    In R, this is ``factoextra::get_dist``.

    Examples
    --------
    >>> sc.get_dist([[1, 2, 3], [1, 3, 2], [3, 2, 1]], method="spearman")
        1   2
    2 0.5
    3 2.0 1.5
    """
    method = match_distance("method", method, (*_CORRELATIONS, *MORE_METHODS))
    cases = scale(x) if flag("stand", stand) else x
    if method not in _CORRELATIONS:
        return dist(cases, method, diag, upper, p)
    d = _correlation_distances(numeric_table(cases), method)
    return replace(d, diag=flag("diag", diag), upper=flag("upper", upper))


def _correlation_distances(table: NumericTable, method: str) -> Dist:
    (n, count), job = table.values.shape, f'get_dist(method="{method}")'
    if count < 2:
        raise StatclustError(f"{job} correlates rows, so it needs at least 2 columns.")
    table.refuse_infinite(job)
    require_memory(4 * n * n, f"{job} of {n:,} rows", WITHOUT_DISTANCES)
    is_usable = np.ptp(table.values, axis=1) > 0
    rows = table.values[is_usable]
    r = np.empty((0, 0))
    if len(rows):
        r = _kendall(rows) if method == "kendall" else cor(rows.T, method=method).to_numpy()
    if not is_usable.all():
        warn(
            Term(
                "A constant or incomplete row has no correlation, so distances are missing for {}.",
                table.name_rows(~is_usable),
            )
        )
        known, r = r, np.full((n, n), np.nan)
        r[np.outer(is_usable, is_usable)] = known.ravel()
    return Dist(1 - r[above_diagonal(n)], table.index)


def _kendall(rows: Floats) -> Floats:
    """Tau-b of all pairs at once, from products of signs. `cor` suits few, long vectors."""
    agreements = np.zeros((len(rows), len(rows)))
    for column in range(rows.shape[1] - 1):
        signs = np.sign(rows[:, column + 1 :] - rows[:, [column]])
        # R counts each pair of columns in both orders, which decides the last bit.
        agreements += 2 * signs @ signs.T
    lengths = np.sqrt(np.diag(agreements))
    return np.clip(agreements / np.outer(lengths, lengths), -1, 1)
