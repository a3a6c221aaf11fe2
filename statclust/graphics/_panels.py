"""A panel for each pair of dimensions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from statclust._errors import StatclustError
from statclust.graphics._fonts import text_style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PAIRED, _TICK_SIZE = 10, 8


def pairs_panels(
    ax: "Axes",
    names: Sequence[str],
    argument: str,
    most: int = _MOST_PAIRED,
    *,
    gap: float = 1,
    from_top: bool = True,
    has_lower: bool = True,
) -> dict[tuple[int, int], "Axes"]:
    """Divide `ax` as R's `pairs` does. The panels are keyed by their dimensions, across and up.

    Every row and column has numbers once. They stand by the lower panels, if those are to be seen.
    """
    from matplotlib.ticker import NullLocator

    count = len(names)
    if count > most:
        raise StatclustError(
            f"{count} dimensions are too many to draw in pairs. Pick at most {most} with "
            f"{argument}=."
        )
    ax.set_axis_off()
    panels, side = {}, (1 - min(0.05 * gap, 0.9)) / count
    for up, across in np.ndindex(count, count):
        row = up if from_top else count - 1 - up
        panel = ax.inset_axes((across / count, 1 - row / count - side, side, side))
        panel.xaxis.set_major_locator(NullLocator())
        panel.yaxis.set_major_locator(NullLocator())
        panel.set_in_layout(False)
        if up == across:
            panel.text(0.5, 0.5, names[up], ha="center", va="center", **text_style(names))
        else:
            panels[across, up] = panel
    last, (first_side, last_side) = count - 1, ("top", "bottom")[:: 1 if from_top else -1]
    for j in range(last):
        if has_lower:
            _number(panels[j, last], last_side)
            _number(panels[0, j + 1], "left")
        if not has_lower or j == last - 1:
            _number(panels[j + 1, 0], first_side)
        if not has_lower or j == 0:
            _number(panels[last, j], "right")
    return panels


def _number(panel: "Axes", side: str) -> None:
    from statclust.graphics._ticks import InnerTicks

    sides = ("bottom", "top") if side in ("bottom", "top") else ("left", "right")
    axis = panel.xaxis if "top" in sides else panel.yaxis
    axis.set_major_locator(InnerTicks(_TICK_SIZE))
    shown = {prefix + name: name == side for name in sides for prefix in ("", "label")}
    axis.set_tick_params("major", False, labelsize=_TICK_SIZE, length=2, **shown)
    panel.set_in_layout(True)
