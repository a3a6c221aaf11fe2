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
) -> dict[tuple[int, int], "Axes"]:
    """Divide `ax` as R's `pairs` does. The panels are keyed by their dimensions, across and up."""
    from statclust.graphics._ticks import InnerTicks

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
        panel.set_in_layout(bool({up, across} & {0, count - 1}))
        # Every row and column needs numbers once, and the diagonal has none to show.
        is_corner = (up, across) == (0, count - 1)
        panel.tick_params(
            labelsize=_TICK_SIZE,
            length=2,
            labelleft=across == 0,
            labelright=is_corner,
            labelbottom=up == count - 1 if from_top else is_corner,
            labeltop=is_corner if from_top else up == count - 1,
        )
        if up == across:
            panel.set(xticks=[], yticks=[])
            panel.text(0.5, 0.5, names[up], ha="center", va="center", **text_style(names))
        else:
            panel.xaxis.set_major_locator(InnerTicks(_TICK_SIZE))
            panel.yaxis.set_major_locator(InnerTicks(_TICK_SIZE))
            panels[across, up] = panel
    return panels
