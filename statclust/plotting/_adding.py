"""Points, lines and shapes that are added to the current plot."""

from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, whole_number
from statclust._core.frames import Floats, is_vector
from statclust._core.generics import plot
from statclust._core.result import Option, Result
from statclust._core.types import Axes, Colours, Data, Numbers, Vector
from statclust._errors import StatclustError, warn
from statclust.graphics import (
    LINE_PARS,
    MARK_PARS,
    ON_TOP,
    Fills,
    draw_arrows,
    draw_segments,
    draw_xy,
    graphical,
    layer,
    line_styles,
    plot_to_add_to,
    plot_type,
)
from statclust.plotting._coordinates import plot_values, read_points, recycled_together
from statclust.plotting._hist import Histogram, plot_bins
from statclust.reporting import Term


def points(
    x: Data | str,
    y: Data | None = None,
    type: str = "p",
    *,
    data: Data | None = None,
    subset: Vector | str | None = None,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Add points to the last plot.

    Parameters
    ----------
    x, y : vector, table or formula
        The coordinates, in any of the ways that `plot` takes them. `y` is optional.
    type : str, default "p"
        Points, lines or both, as in `plot`.
    data : DataFrame or dict, optional
        The variables of a formula.
    subset : vector or str, optional
        The rows of `data` to draw.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `pch`, `col`, `bg`, `cex`, `lty`, `lwd` and `xpd`, which `par` explains.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``points``.

    Examples
    --------
    >>> x = sc.data("iris").iloc[:, 2:4]
    >>> fit = sc.kmeans(x, 3)
    >>> ax = sc.plot(x, col=fit.cluster)
    >>> ax = sc.points(fit.centers, col=[1, 2, 3], pch=8, cex=2)
    """
    return _add_xy(points, x, y, type, data, subset, ax, pars)


def lines(
    x: Data | Result | str,
    y: Data | None = None,
    type: str = "l",
    *,
    data: Data | None = None,
    subset: Vector | str | None = None,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Add a line through some points to the last plot. A missing value breaks it.

    Parameters
    ----------
    x, y : vector, table or formula
        The coordinates, in any of the ways that `plot` takes them. `y` is optional. `x` may also be
        the result of `hist` or of `roc`.
    type : str, default "l"
        Points, lines or both, as in `plot`.
    data : DataFrame or dict, optional
        The variables of a formula.
    subset : vector or str, optional
        The rows of `data` to draw.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `col`, `lty`, `lwd`, `pch`, `bg`, `cex` and `xpd`, which `par` explains.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``lines``.

    Examples
    --------
    >>> ax = sc.plot([9, 4, 2, 1], type="b")
    >>> ax = sc.lines([5, 4, 3, 2], lty=2, col="red")
    """
    if isinstance(x, Histogram):
        pars.setdefault("col", None)
        return plot_bins(x, add=True, ax=ax, **pars)
    if isinstance(x, Result) and x.r_class == "roc":
        return plot(x, add=True, type=type, ax=ax, **pars)
    return _add_xy(lines, x, y, type, data, subset, ax, pars)


def _add_xy(
    function: Any, x: Any, y: Any, type: str, data: Any, subset: Any, ax: Any, pars: dict[str, Any]
) -> Axes:
    across, up = read_points(x, y, data, subset, f"{function.__name__}()", pars).values()
    style, kind = graphical(function, pars, MARK_PARS), plot_type(type)
    found = plot_to_add_to(ax, function.__name__)
    draw_xy(found, across, up, kind, style)
    return found


def abline(
    a: Numbers | object = None,
    b: float | None = None,
    h: Numbers | None = None,
    v: Numbers | None = None,
    reg: object = None,
    coef: Numbers | None = None,
    *,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Add straight lines across the last plot.

    Parameters
    ----------
    a, b : float, optional
        An intercept and a slope. `a` alone may be what `reg` or `coef` takes. On a logarithmic
        axis they refer to the logarithms to base 10.
    h, v : float or vector, optional
        The heights of horizontal lines, and the places of vertical ones.
    reg : fitted line, optional
        A regression from statsmodels, or from SciPy's ``linregress``. One with a single
        coefficient goes through the origin.
    coef : pair of float, optional
        The intercept and then the slope. NumPy's ``polyfit`` gives them in the other order.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `col`, `lty`, `lwd` and `xpd`, which `par` explains. Each line may have its own.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``abline``.

    Examples
    --------
    >>> ax = sc.plot(sc.hclust(sc.dist(sc.scale(sc.data("USArrests")))))
    >>> ax = sc.abline(h=3.5, lty=2)
    """
    style, sloping = graphical(abline, pars, LINE_PARS), _intercept_and_slope(a, b, reg, coef)
    ax = plot_to_add_to(ax, "abline")
    places = [(False, y) for y in ([] if h is None else plot_values(h, "h"))]
    places += [(True, x) for x in ([] if v is None else plot_values(v, "v"))]
    count = len(places) + (sloping is not None)
    styles = line_styles(style, count)
    each = (
        {name[:-1]: values[line % len(values)] for name, values in styles.items()} | layer(style)
        for line in range(count)
    )
    if sloping is not None:
        _draw_sloping(ax, *sloping, next(each))
    for (is_upright, place), own in zip(places, each, strict=True):
        if np.isfinite(place):
            (ax.axvline if is_upright else ax.axhline)(place, **own)
    return ax


def _intercept_and_slope(a: Any, b: Any, reg: Any, coef: Any) -> tuple[float, float] | None:
    if b is not None:
        a, b = (x if np.ndim(x) == 0 or len(x) != 1 else plot_values(x, "a")[0] for x in (a, b))
        return finite_number("a", a), finite_number("b", b)
    given = next((x for x in (reg, coef, a) if x is not None), None)
    if given is None:
        return None
    if hasattr(given, "slope"):
        return float(given.intercept), float(given.slope)
    is_fit = not is_vector(given) and hasattr(given, "params")
    values = plot_values(given.params if is_fit else given, "coef")
    if is_fit and len(values) == 1:
        return 0.0, float(values[0])
    if len(values) < 2 or not np.isfinite(values[:2]).all():
        raise StatclustError("abline() needs both an intercept a and a slope b, or else h or v.")
    if len(values) > 2:
        warn(Term("abline() uses only the first two of the {} coefficients.", len(values)))
    return float(values[0]), float(values[1])


def _draw_sloping(ax: Axes, intercept: float, slope: float, style: dict[str, Any]) -> None:
    x = np.array(ax.get_xlim())
    y = intercept + slope * (np.log10(x) if ax.get_xscale() == "log" else x)
    y = 10**y if ax.get_yscale() == "log" else y
    ax.axline((x[0], y[0]), (x[1], y[1]), **style)


def segments(
    x0: Numbers,
    y0: Numbers,
    x1: Numbers | None = None,
    y1: Numbers | None = None,
    *,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Add straight lines between pairs of points to the last plot.

    Parameters
    ----------
    x0, y0 : float or vector
        Where they start.
    x1, y1 : float or vector, optional
        Where they end. One of the two may be left out, and is then that of the start.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `col`, `lty`, `lwd` and `xpd`, which `par` explains. Each line may have its own.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``segments``.

    Examples
    --------
    >>> ax = sc.plot([3, 1, 2], ylim=(0, 3))
    >>> ax = sc.segments([1, 2, 3], 0, y1=[3, 1, 2], col="gray")
    """
    style, ends = graphical(segments, pars, LINE_PARS), _ends(x0, y0, x1, y1)
    ax = plot_to_add_to(ax, "segments")
    draw_segments(ax, *ends, style)
    return ax


def arrows(
    x0: Numbers,
    y0: Numbers,
    x1: Numbers | None = None,
    y1: Numbers | None = None,
    length: float = 0.25,
    angle: float = 30,
    code: int = 2,
    *,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Add arrows to the last plot.

    Parameters
    ----------
    x0, y0 : float or vector
        Where they start.
    x1, y1 : float or vector, optional
        Where they end. One of the two may be left out, and is then that of the start.
    length : float, default 0.25
        The length of a head's edges, in inches.
    angle : float, default 30
        The angle between the shaft and each edge, in degrees. Error bars have 90.
    code : {0, 1, 2, 3}, default 2
        Whether there are heads at neither end, at the start, at the end or at both.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `col`, `lty`, `lwd` and `xpd`, which `par` explains. Each arrow may have its own.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``arrows``.

    Examples
    --------
    >>> loadings = sc.prcomp(sc.data("USArrests"), scale_=True).rotation
    >>> ax = sc.plot(loadings, type="n", xlim=(-1, 1), ylim=(-1, 1), asp=1)
    >>> ax = sc.arrows(0, 0, loadings["PC1"], loadings["PC2"], length=0.1)
    """
    style, ends = graphical(arrows, pars, LINE_PARS), _ends(x0, y0, x1, y1)
    length, angle = finite_number("length", length, at_least=0), finite_number("angle", angle)
    ax = plot_to_add_to(ax, "arrows")
    draw_arrows(ax, *ends, length, angle, whole_number("code", code, 0, 3), style)
    return ax


def _ends(x0: Any, y0: Any, x1: Any, y1: Any) -> tuple[Floats, Floats]:
    if x1 is None and y1 is None:
        raise StatclustError("Give x1, y1 or both, to say where the lines end.")
    x1, y1 = x0 if x1 is None else x1, y0 if y1 is None else y1
    both = np.column_stack(recycled_together(x0=x0, y0=y0, x1=x1, y1=y1))
    return both[:, :2], both[:, 2:]


def rect(
    xleft: Numbers,
    ybottom: Numbers,
    xright: Numbers,
    ytop: Numbers,
    density: Numbers | None = None,
    angle: Numbers = 45,
    col: Colours | None = None,
    border: Colours | bool | None = True,
    *,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Add rectangles to the last plot.

    Parameters
    ----------
    xleft, ybottom, xright, ytop : float or vector
        Their sides.
    density, angle : float or vector, optional
        Shade them with so many lines to the inch, at this angle in degrees.
    col, border : colour or list of colours, optional
        The colours inside and around them, where None is none. By default they are empty, and
        outlined in black or in the colour of their shading.
    ax : Axes, optional
        Where to draw. By default, on the last plot.
    **pars : any
        `lty`, `lwd` and `xpd`, which `par` explains.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``rect``.

    Examples
    --------
    >>> ax = sc.plot(sc.data("iris").iloc[:, 2:4])
    >>> ax = sc.rect(0.9, 0.05, 2, 0.7, border="red")
    """
    fills = Fills(col, border, density, angle, graphical(rect, pars, LINE_PARS[1:]))
    sides = recycled_together(xleft=xleft, ybottom=ybottom, xright=xright, ytop=ytop)
    ax = plot_to_add_to(ax, "rect")
    fills.draw(ax, np.column_stack(sides), ON_TOP)
    return ax
