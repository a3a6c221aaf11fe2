"""Axes that look like those of R's base graphics. Matplotlib is imported on first use."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, whole_number
from statclust._core.frames import Floats, as_series, numeric_vector
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, display_width, label_text, shortened
from statclust.graphics._fonts import text_style
from statclust.graphics._frame import write_titles
from statclust.graphics._pages import given_axes, make_current, new_axes
from statclust.graphics._settings import POINT_SIZE, graphical
from statclust.graphics._texts import write_each

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# More cases than this are drawn as dots and not as their labels.
MOST_LABELS = 1000


def axes_or_new_page(
    ax: "Axes | None", width: float = 7, height: float = 7, layout: str | None = None
) -> "Axes":
    """The user's Axes, the next cell of ``par(mfrow=)``, or a new figure of this size in inches.

    A figure has R's margins, or a `layout`. The Axes become the current plot.
    """
    return make_current(new_axes(width, height, layout) if ax is None else given_axes(ax))


def pages_or_axes(plots: Sequence[Callable[[Any], "Axes"]], which_plots: Any, ax: Any) -> Any:
    """Those of a result's plots that were asked for, each on a page or Axes of its own."""
    chosen = chosen_dimensions("which_plots", which_plots, len(plots))
    places = [None] * len(chosen) if ax is None else list(np.ravel(ax))
    if len(places) != len(chosen):
        raise StatclustError(
            f"There are {len(chosen)} plots. Pick one with which_plots, or give an ax for each."
        )
    drawn = [plots[number](place) for number, place in zip(chosen, places, strict=True)]
    return drawn[0] if len(drawn) == 1 else drawn


def label_rows(ax: "Axes", places: Any, names: Sequence[str], longest: int) -> None:
    """Name the rows of horizontal bars, if there are `names`, in a size that fits."""
    names = [shortened(name, whole_number("max_strlen", longest, 1)) for name in names]
    room = 0.8 * ax.bbox.height * 72 / ax.figure.dpi / max(len(names), 1)
    ax.set_yticks(places[: len(names)], names, size=min(10, room), **text_style(names))


def set_titles(
    ax: "Axes", main: str | None, xlab: str | None, ylab: str | None, *, pad: float = 16
) -> None:
    main, xlab, ylab = ("" if title is None else title for title in (main, xlab, ylab))
    write_titles(ax, graphical(), main, None, xlab, ylab, pad)


def free_standing_y_axis(ax: "Axes", ticks: Floats) -> None:
    """No frame: only a line on the left, from the first tick in view to the last."""
    low, high = ax.get_ylim()
    ticks = ticks[(ticks >= low) & (ticks <= high)]
    ax.set_yticks(ticks)
    ax.spines[["top", "right", "bottom"]].set_visible(False)
    ax.spines["left"].set_bounds(*(ticks[[0, -1]] if len(ticks) else (low, low)))
    ax.tick_params(axis="y", length=7, labelsize=POINT_SIZE)
    ax.tick_params(axis="x", length=0, labelsize=POINT_SIZE)


def limits(argument: str, given: Any, default: Any) -> tuple[float, float]:
    ends = numeric_vector(default if given is None else given, argument)
    if len(ends) != 2 or not np.isfinite(ends).all() or ends[0] == ends[1]:
        raise StatclustError(f"{argument} must be two different numbers.")
    return float(ends[0]), float(ends[1])


def font_size(cex: Any) -> float:
    return finite_number("cex", cex, above=0) * POINT_SIZE


def given_labels(argument: str, given: Any, axis: pd.Index) -> list[str]:
    """The user's labels for an axis, or its own."""
    if given is None:
        return axis_labels(axis)
    labels = as_series(given, argument)
    if len(labels) != len(axis):
        raise StatclustError(f"{argument} must have {len(axis)} labels, not {len(labels)}.")
    return [label_text(label) for label in labels]


def chosen_dimensions(argument: str, given: Any, count: int) -> list[int]:
    """Numbers from 1 as positions; all of them by default."""
    numbers = np.arange(1, count + 1) if given is None else numeric_vector(given, argument)
    if len(numbers) == 0 or not np.isin(numbers, range(1, count + 1)).all():
        raise StatclustError(f"{argument} must be among the numbers 1 to {count}, not {given!r}.")
    return [int(number) - 1 for number in numbers]


def write_labels(
    ax: "Axes",
    x: Floats,
    y: Floats,
    labels: Sequence[str],
    size: float,
    inks: Any,
    below: bool = False,
) -> None:
    """Text at each point, or just `below` it, with the view widened to hold it.

    For cases that are drawn as their labels. `place_labels` keeps labels apart.
    """
    style = {"ha": "center", "va": "center", "clip_on": True, **text_style(labels)}
    write_each(ax, np.column_stack([x, y]), labels, inks, size, steps=-0.8j * size * below, **style)
    make_room_for_labels(ax, x, y, labels, size)


def make_room_for_labels(
    ax: "Axes", x: Floats, y: Floats, labels: Sequence[str], size: float
) -> None:
    ax.update_datalim(np.column_stack([x, y]))
    # Half the widest label, as a share of the Axes, at about 0.6 em for each cell of its width.
    overhang = 0.3 * size * max(map(display_width, labels)) / (ax.bbox.width * 72 / ax.figure.dpi)
    drop = 1.5 * size / (ax.bbox.height * 72 / ax.figure.dpi)
    ax.margins(0.04 + min(1.2 * overhang, 0.3), 0.04 + min(drop, 0.3))
    ax.autoscale_view()


def minimal_theme(ax: "Axes") -> None:
    """The look of ggplot2's ``theme_minimal``: a pale grid, grey numbers, no frame and no ticks."""
    from statclust._page import model_ticks

    ax.spines[:].set_visible(False)
    ax.set_axisbelow(True)
    ax.grid(color="#EBEBEB", linewidth=1)
    ax.tick_params(which="both", length=0, labelsize=0.8 * POINT_SIZE, labelcolor="#4D4D4D")
    ax.tick_params(axis="y", labelrotation=0)
    for tick in model_ticks(ax.yaxis):
        tick.label1.set_verticalalignment("center_baseline")
