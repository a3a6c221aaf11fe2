"""The page that is being filled, and the current plot, to which `points` and the like add."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from statclust._errors import StatclustError
from statclust.graphics._settings import DEFAULTS, LINE, SESSION, is_for_report

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# In inches: the room that each of several plots would like, and the longest side of their page.
_CELL, _LONGEST_SIDE = (5, 4.5), 12
# Our letters are wider than R's, so the left margin is too.
_MARGINS = (1.02, 0.9, 0.82, 0.42)


class _Device:
    """Nothing here keeps a figure alive."""

    current: "weakref.ref[Axes] | None" = None
    #: Whether pyplot had the current plot's figure, and so can say if it was closed.
    had_window = False
    page: "weakref.ref[Figure] | None" = None
    filled = 0
    by_column = False
    cex = 1.0


def start_new_page(by_column: bool | None = None) -> None:
    """The next plot will not go on the page that is being filled."""
    _Device.page = None
    if by_column is not None:
        _Device.by_column = by_column


def make_current(ax: "Axes") -> "Axes":
    if not is_for_report():
        _Device.current, _Device.had_window = weakref.ref(ax), _has_window(ax.figure)
    return ax


@contextmanager
def drawing_on(ax: "Axes", cex: float) -> Iterator[None]:
    """`ax` is the current plot for a while, and what is drawn is `cex` times its usual size."""
    before = _Device.current, _Device.had_window
    make_current(ax)
    outer_cex, _Device.cex = _Device.cex, cex
    try:
        yield
    finally:
        _Device.current, _Device.had_window = before
        _Device.cex = outer_cex


def given_axes(ax: Any) -> "Axes":
    from matplotlib.axes import Axes

    if not isinstance(ax, Axes):
        raise StatclustError(f"ax must be one Matplotlib Axes, not a {type(ax).__name__}.")
    return ax


def open_plot() -> "Axes | None":
    """The current plot, unless its figure has been closed or cleared."""
    ax = _Device.current() if _Device.current else None
    return ax if ax is not None and is_open(ax, _Device.had_window) else None


def is_open(ax: "Axes", had_window: bool) -> bool:
    """Whether the Axes are still in their figure, and that in its window if it had one."""
    if ax.axes is None or ax.figure is None or (had_window and not _has_window(ax.figure)):
        return False
    return _is_among(ax, ax.figure.axes)


def plot_to_add_to(ax: "Axes | None", job: str) -> "Axes":
    """The user's Axes or the current plot. Its limits will stay as they are."""
    found = open_plot() if ax is None else given_axes(ax)
    if found is None and _Device.current is None:
        raise StatclustError(f"{job}() adds to a plot, and none has been drawn. Call plot() first.")
    if found is None:
        raise StatclustError(
            f"{job}() adds to the last plot, whose figure has been closed. show() closes figures, "
            "and so does the end of a notebook's cell. Draw the plot again just before this call."
        )
    is_stretched = found.get_adjustable() == "datalim" and found.get_aspect() != "auto"
    may_move = is_stretched or found.get_autoscalex_on() or found.get_autoscaley_on()
    # Empty Axes of the user's own have no limits to keep, unless they were set.
    if may_move and (found.has_data() or found.artists or found.texts):
        if is_stretched:
            found.apply_aspect()
            found.set_adjustable("box")
        found.set(xlim=found.get_xlim(), ylim=found.get_ylim())
    return found


def _has_window(figure: Any) -> bool:
    from matplotlib._pylab_helpers import Gcf

    manager = figure.canvas.manager
    # A closed figure's number is given to the next one.
    return manager is not None and Gcf.figs.get(getattr(manager, "num", 0)) is manager


def _is_among(ax: "Axes", others: Any) -> bool:
    return any(ax is other or _is_among(ax, other.child_axes) for other in others)


def magnification(ax: "Axes") -> float:
    """What is left of ``par(cex=)`` after the scale that the page was given when it was begun."""
    if is_for_report():
        return 1.0
    of_page = getattr(ax.figure.canvas.figure.get_layout_engine(), "cex", 1)
    return float(_Device.cex * SESSION["cex"] / of_page)


def inner_region(ax: "Axes", side: int) -> Any:
    """The box within the page's outer margins, which are given room for text on this `side`."""
    from matplotlib.transforms import Bbox

    from statclust.graphics._cells import Cells

    figure = ax.figure.canvas.figure
    cells, margins = figure.get_layout_engine(), np.full(4, 0.4)
    if isinstance(cells, Cells):
        cells.make_room_for_title(side)
        margins = cells.outer
    size = figure.get_size_inches()
    return Bbox([margins[[1, 0]] / size, 1 - margins[[3, 2]] / size])


def new_axes(width: float, height: float, layout: str | None) -> "Axes":
    """The next cell of the page, or a new page. The `layout` "fitted" has R's margins or wider."""
    from statclust._page import open_page
    from statclust.graphics._cells import Cells
    from statclust.graphics._ticks import RLabels, RTicks

    pars = DEFAULTS if is_for_report() else SESSION
    under = open_plot() if pars["new"] else None
    if pars["new"]:
        pars["new"] = False
    if under is not None:
        return _turned_numbers(_laid_over(under))
    is_plain = all(pars[name] == DEFAULTS[name] for name in ("mfrow", "mar", "oma", "cex", "bg"))
    if is_plain and layout != "fitted":
        figure = open_page(figsize=(width, height), layout=layout or "none")
        ax = figure.add_subplot() if layout else _add_r_axes(figure)
    else:
        figure, place = _next_cell(pars, width, height)
        cells = figure.get_layout_engine()
        assert isinstance(cells, Cells)
        if pars["mar"] != DEFAULTS["mar"]:
            ax = cells.add(figure, place, np.multiply(pars["mar"], LINE / 72), may_grow=False)
        else:
            ax = cells.add(figure, place, np.array(_MARGINS), may_grow=True)
        if layout != "constrained":
            # Matplotlib's own ticks leave no room for numbers that are turned, in a small cell.
            ax.yaxis.set(major_locator=RTicks(), major_formatter=RLabels())
            _turned_numbers(ax)
    if pars["pty"] == "s":
        ax.set_box_aspect(1)
    return ax


def _next_cell(pars: Any, width: float, height: float) -> tuple["Figure", tuple[int, int]]:
    import matplotlib.pyplot as plt

    from statclust._page import open_page
    from statclust.graphics._cells import Cells

    (rows, columns), cex = pars["mfrow"], pars["cex"]
    figure = _Device.page() if _Device.page and rows * columns > 1 else None
    if (
        figure is None
        or _Device.filled >= rows * columns
        or not (_has_window(figure) and figure.axes)
        or not isinstance(figure.get_layout_engine(), Cells)
    ):
        size = np.array([width, height]) / cex
        if rows * columns > 1:
            size = np.clip(np.multiply(_CELL, (columns, rows)), (7, 5.5), _LONGEST_SIDE / cex)
        # A larger page at fewer dots to the inch has smaller letters, whichever plot writes them.
        figure = open_page(
            figsize=tuple(size),
            dpi=plt.rcParams["figure.dpi"] * cex,
            facecolor=pars["bg"],
            layout=Cells((rows, columns), np.multiply(pars["oma"], LINE / 72), cex),
        )
        if rows * columns == 1:
            return figure, (0, 0)
        _Device.page, _Device.filled = weakref.ref(figure), 0
    else:
        plt.figure(figure)
    number, _Device.filled = _Device.filled, _Device.filled + 1
    return figure, divmod(number, rows)[::-1] if _Device.by_column else divmod(number, columns)


def _laid_over(under: "Axes") -> "Axes":
    return under.inset_axes((0, 0, 1, 1), facecolor="none", zorder=10)


def _add_r_axes(figure: "Figure") -> "Axes":
    width, height = figure.get_size_inches()
    bottom, left, top, right = np.divide(_MARGINS, (height, width, height, width))
    figure.subplots_adjust(left, bottom, 1 - right, 1 - top)
    return _turned_numbers(figure.add_subplot())


def _turned_numbers(ax: "Axes") -> "Axes":
    """Along the axis, as in R, numbers of any length stay within the margin."""
    from statclust._page import model_ticks

    if is_for_report() or SESSION["las"] in (0, 3):
        ax.tick_params(axis="y", labelrotation=90)
        for tick in model_ticks(ax.yaxis):
            tick.label1.set_verticalalignment("center")
    return ax
