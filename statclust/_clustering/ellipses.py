"""The outlines that factoextra draws around groups of points in a plane."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from statclust._core.arguments import finite_number, match_option
from statclust._core.frames import Floats
from statclust._core.types import Axes
from statclust.graphics import add_shape, convex_hull

ELLIPSE_TYPES = ("convex", "confidence", "t", "norm", "euclid")
_FEWEST_FOR_ELLIPSE = 4
# The defaults that the help page of MASS's cov.trob gives.
_T_DEGREES, _T_STEPS, _T_TOLERANCE = 5, 25, 0.01


def draw_group_ellipses(
    ax: Axes,
    points: ArrayLike,
    groups: ArrayLike,
    kind: str,
    level: float,
    alpha: float,
    colours: Sequence[Any],
) -> None:
    """Add a polygon around each group of `points`, n by 2, filled with opacity `alpha`.

    `groups` has each point's place in `colours`, from 0. A negative place is in no group.
    """
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Polygon

    kind = match_option("ellipse_type", kind, ELLIPSE_TYPES)
    is_share = kind not in ("convex", "euclid")
    level = finite_number("ellipse_level", level, above=0, below=1 if is_share else None)
    alpha = finite_number("ellipse_alpha", alpha, at_least=0, at_most=1)
    places, codes = np.asarray(points, dtype=np.float64), np.asarray(groups)
    for code, rows in sorted(pd.Series(codes).groupby(codes).indices.items()):
        if code >= 0 and (outline := group_outline(places[rows], kind, level)) is not None:
            ink = colours[code]
            add_shape(ax, Polygon(outline, facecolor=to_rgba(ink, alpha), edgecolor=ink, lw=1))
    ax.autoscale_view()


def group_outline(points: Floats, kind: str, level: float) -> Floats | None:
    """The corners that R draws, as experiments show. None if there are too few points."""
    n = len(points)
    if kind == "convex":
        return convex_hull(points)
    if n < (2 if kind == "confidence" else _FEWEST_FOR_ELLIPSE):
        return None
    centre, covariance = points.mean(axis=0), np.cov(points.T)
    if kind == "t":
        centre, covariance = _t_estimates(points)
    spreads = np.sqrt(np.diag(covariance))
    correlation = covariance[0, 1] / spreads.prod() if spreads.all() else 0.0
    slant = np.arccos(np.clip(correlation, -1, 1))
    # With two dimensions, the quantiles of chi-square and F have closed forms.
    if kind == "confidence":
        turn = np.linspace(0, 2 * np.pi, 100) + slant / 2
        radius = np.sqrt(-2 * np.log1p(-level) / n)
    else:
        turn = np.linspace(0, 2 * np.pi, 52)
        if kind == "euclid":
            return centre + level * np.column_stack([np.cos(turn), np.sin(turn)])
        radius = np.sqrt((n - 1) * np.expm1(-2 * np.log1p(-level) / (n - 1)))
    return centre + radius * spreads * np.column_stack([np.cos(turn), np.cos(turn - slant)])


def _t_estimates(points: Floats) -> tuple[Floats, Floats]:
    """The centre and scatter of a bivariate t, by Kent, Tyler and Vardi's (1994) iteration.

    Experiments with ``cov.trob`` show that it stops when no weight moves by the tolerance, and that
    the last weights' scatter is then taken about the centre before the last.
    """
    weights, centre = np.ones(len(points)), points.mean(axis=0)
    for _ in range(_T_STEPS):
        offsets, before = points - centre, weights
        inverse = np.linalg.pinv(offsets.T * weights @ offsets / weights.sum())
        weights = (_T_DEGREES + 2) / (_T_DEGREES + (offsets @ inverse * offsets).sum(axis=1))
        centre = weights @ points / weights.sum()
        if (np.abs(weights - before) < _T_TOLERANCE).all():
            break
    return centre, offsets.T * weights @ offsets / len(points)
