"""Curves against k and grids of panels, which the plots of several methods share."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from typing_extensions import TypeAliasType

from statclust._core.types import Axes
from statclust._errors import StatclustError
from statclust.graphics import make_current, start_new_page

#: One Axes, or one for each panel of a plot.
Panels = TypeAliasType("Panels", Axes | Sequence[Axes] | np.ndarray)


def draw_curve(ax: Axes, curve: pd.Series, colour: str, chosen: float | None = None) -> None:
    from matplotlib.ticker import MaxNLocator

    ax.plot(
        curve.index, curve.to_numpy(), "o-", color=colour, markerfacecolor="white", linewidth=0.9
    )
    if chosen is not None and chosen in curve.index:
        ax.plot(chosen, curve.loc[chosen], "o", color="#DF536B", markersize=8)
    ax.set_xlim(curve.index[0] - 0.5, curve.index[-1] + 0.5)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if not np.isfinite(curve).any():
        ax.text(0.5, 0.5, "undefined", transform=ax.transAxes, ha="center", va="center")
        ax.set_yticks([])


def panel_grid(given: Any, count: int, columns: int, size: tuple[float, float]) -> Any:
    """`count` Axes: the user's, or a new grid whose panels have this size in inches."""
    if given is not None:
        panels = np.ravel(np.asarray(given, dtype=object))
        if len(panels) < count:
            raise StatclustError(f"This plot has {count} panels, so ax must hold {count} Axes.")
        make_current(panels[count - 1])
        return panels[:count]
    from statclust._page import open_page

    rows = math.ceil(count / columns)
    figure = open_page(figsize=(size[0] * columns, size[1] * rows + 0.5), layout="constrained")
    panels = np.array([figure.add_subplot(rows, columns, place + 1) for place in range(count)])
    start_new_page()
    make_current(panels[-1])
    return panels
