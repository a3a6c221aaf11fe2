"""What surrounds a plot of R's: its limits, axes, box and titles."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from statclust._core.arguments import finite_number
from statclust._core.frames import Floats, numeric_vector
from statclust._errors import StatclustError
from statclust.graphics._fonts import text_style
from statclust.graphics._pages import magnification
from statclust.graphics._scales import axis_ends, axis_ticks
from statclust.graphics._settings import LINE, POINT_SIZE, Pars, font_style
from statclust.graphics._symbols import LINE_WIDTH

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIDES = ("bottom", "left", "top", "right")
_BOXES = {
    "o": "1234",
    "l": "12",
    "7": "34",
    "c": "123",
    "[": "123",
    "]": "134",
    "u": "124",
    "n": "",
}
_TICK = LINE / 2
# Names shrink to this share of their size before any is left out.
_SMALLEST_NAMES = 0.65


def log_axes(log: Any) -> str:
    if log not in ("", "x", "y", "xy", "yx"):
        raise StatclustError(f'log must be "", "x", "y" or "xy", not {log!r}.')
    return str(log)


def plot_range(argument: str, given: Any, values: Any, is_log: bool = False) -> Floats:
    """The user's limits, or those of the `values` that can be drawn."""
    if given is None:
        values = np.ravel(values)
        usable = values[np.isfinite(values) & (values > (0 if is_log else -np.inf))]
        if not len(usable):
            kind = "positive" if is_log else "finite"
            raise StatclustError(f"There is no {kind} value to draw, so {argument} is needed.")
        return np.array([usable.min(), usable.max()])
    ends = numeric_vector(given, argument)
    if len(ends) != 2 or not np.isfinite(ends).all():
        raise StatclustError(f"{argument} must be two finite numbers.")
    if is_log and ends.min() <= 0:
        raise StatclustError(f"{argument} must be above 0 on a logarithmic axis.")
    return ends


def set_window(
    ax: "Axes", xlim: Floats, ylim: Floats, pars: Pars, log: str = "", asp: float | None = None
) -> None:
    """Give `ax` R's user coordinates for these ranges, and as yet no axes and no box."""
    if asp is not None and not log:
        ax.apply_aspect()
        spans = np.abs([xlim[1] - xlim[0], ylim[1] - ylim[0]])
        room = np.array(ax.bbox.size) / (1, finite_number("asp", asp, above=0))
        extra = (room * (spans / room).max() - spans) / 2
        xlim, ylim = (
            ends + more * np.array([1, -1] if ends[0] > ends[1] else [-1, 1])
            for ends, more in zip((xlim, ylim), extra, strict=True)
        )
        if spans.any():
            ax.set_aspect(asp, adjustable="box")
    if "x" in log:
        ax.set_xscale("log", nonpositive="mask")
    if "y" in log:
        ax.set_yscale("log", nonpositive="mask")
    ax.set_xlim(*axis_ends(xlim, pars.xaxs, "x" in log))
    ax.set_ylim(*axis_ends(ylim, pars.yaxs, "y" in log))
    ax.minorticks_off()
    ax.set(xticks=[], yticks=[], facecolor="none")
    ax.spines[:].set(visible=False, linewidth=LINE_WIDTH)


def draw_box(ax: "Axes", bty: str, **style: Any) -> None:
    for side in _BOXES[bty.lower()]:
        # The spine of an axis without a box ends at its outer ticks.
        ax.spines[SIDES[int(side) - 1]].set(visible=True, **style)
        ax.spines[SIDES[int(side) - 1]]._bounds = None  # type: ignore[attr-defined]


def draw_axis(
    ax: "Axes",
    side: int,
    pars: Pars,
    at: Floats | None = None,
    labels: Sequence[str] | None = None,
    has_labels: bool = True,
    *,
    tick: bool = True,
    position: tuple[str, float] | None = None,
    line: dict[str, Any] | None = None,
) -> None:
    """R's ticks and numbers on one `side`, or these `labels` `at` these places.

    `position` is that of a Matplotlib spine, and `line` has its style.
    """
    from matplotlib.ticker import FixedLocator

    from statclust._page import model_ticks
    from statclust.graphics._ticks import RLabels, RTicks, fitting_size

    is_across, name = side % 2 == 1, SIDES[side - 1]
    if (pars.xaxt if is_across else pars.yaxt) == "n":
        return
    own = ax.xaxis if is_across else ax.yaxis
    low, high = sorted(own.get_view_interval())
    host: Any = ax
    if side > 2 or position or len(own.get_majorticklocs()) or not ax.axison:
        host = ax.secondary_xaxis(name) if is_across else ax.secondary_yaxis(name)  # type: ignore[arg-type]
        host.minorticks_off()
        host.spines[name].set_visible(False)
    axis, spine = host.xaxis if is_across else host.yaxis, host.spines[name]
    if position and position[0] == "data":
        host.set_location(position[1], ax.transData)
    elif position:
        spine.set_position(position)
    places = axis_ticks(low, high, own.get_scale() == "log") if at is None else at
    is_seen = (places >= low - 1e-10 * (high - low)) & (places <= high + 1e-10 * (high - low))
    is_along = pars.las in ((0, 1) if is_across else (0, 3))
    size = POINT_SIZE * pars.cex_axis * magnification(ax)
    names = None if labels is None else dict(zip(places.tolist(), labels, strict=True))
    if names:
        size = max(min(size, fitting_size(own, names, is_along)), _SMALLEST_NAMES * size)
    axis.set_major_locator(RTicks() if at is None else FixedLocator(places[is_seen].tolist()))
    axis.set_major_formatter(RLabels(names))
    style = {"color": "black", "linewidth": LINE_WIDTH, **(line or {})}
    length = _TICK if tick else 0
    axis.set_tick_params(
        **{f"label{name}": has_labels},
        length=length,
        pad=LINE * (pars.mgp[1] + (0.1 if is_along else 0)) - length,
        width=style["linewidth"],
        color=style["color"],
        labelsize=size,
        labelcolor=pars.col_axis,
        labelrotation=0 if is_along == is_across else 90,
    )
    for text in (x for each in model_ticks(axis) for x in (each.label1, each.label2)):
        # Matplotlib's own numbers may be formulas, if the user asks for them.
        text.set(**font_style(pars.font_axis), **(text_style(labels) if labels else {}))
        if not is_across and is_along:
            text.set_verticalalignment("center")
    if tick and is_seen.any() and not spine.get_visible():
        spine.set(visible=True, **style)
        spine.set_bounds(max(np.nanmin(places), low), min(np.nanmax(places), high))
        ax.callbacks.connect(
            "xlim_changed" if is_across else "ylim_changed", partial(_refit, spine)
        )


def _refit(spine: Any, ax: "Axes") -> None:
    """When the user changes the limits, the line of an axis runs between the ticks in view."""
    if spine.get_bounds() is not None:
        low, high = sorted(
            (ax.xaxis if spine.axis.axis_name == "x" else ax.yaxis).get_view_interval()
        )
        ticks = np.clip(spine.axis.get_majorticklocs(), low, high)
        spine.set_bounds(ticks.min(initial=high), ticks.max(initial=low))


def title_style(ax: "Axes", pars: Pars, kind: str, text: str) -> dict[str, Any]:
    """`kind` is "main", "sub" or "lab"."""
    cex, col, font = (getattr(pars, f"{name}_{kind}") for name in ("cex", "col", "font"))
    size = cex * POINT_SIZE * magnification(ax)
    return {"fontsize": size, "color": col, **font_style(font), **text_style([text])}


def write_titles(
    ax: "Axes",
    pars: Pars,
    main: Any = None,
    sub: Any = None,
    xlab: Any = None,
    ylab: Any = None,
    pad: float = 16,
) -> None:
    """Those that are None stay as they were."""
    gap = 10 + LINE * (pars.mgp[0] - pars.mgp[1] - 2)
    if main is not None:
        ax.set_title(title_text(main), pad=pad, **title_style(ax, pars, "main", title_text(main)))
    for write, given in ((ax.set_xlabel, xlab), (ax.set_ylabel, ylab)):
        if given is not None:
            text = title_text(given)
            write(text, labelpad=gap, **title_style(ax, pars, "lab", text))
    if sub is not None and (text := title_text(sub)):
        below: dict[str, Any] = {
            "xycoords": ax.xaxis.label,
            "textcoords": "offset points",
            "va": "top",
        }
        drop = 3 if ax.get_xlabel() else LINE
        style = title_style(ax, pars, "sub", text)
        ax.annotate(text, (0.5, 0), (0, -drop), ha="center", **below, **style)


def title_text(title: Any) -> str:
    """Several strings are the lines of one title."""
    return "\n".join(map(str, title)) if isinstance(title, list | tuple) else str(title)
