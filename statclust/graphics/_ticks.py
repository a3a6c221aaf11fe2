"""Ticks and their labels, which are chosen as the figure is drawn."""

from functools import partialmethod
from typing import Any

import numpy as np
from matplotlib.ticker import AutoLocator, Formatter, Locator, ScalarFormatter

from statclust._core.frames import Floats
from statclust._page import model_ticks
from statclust._rformat import display_width, format_reals, number_text
from statclust.graphics._scales import axis_ticks, pretty_ticks

_DIGIT_WIDTH, _ENOUGH = 0.64, 3


class RTicks(Locator):
    """R's ticks, which follow the view if the user changes it."""

    def __call__(self) -> Any:
        axis: Any = self.axis
        low, high = sorted(axis.get_view_interval())
        return axis_ticks(low, high, axis.get_scale() in ("log", "functionlog"))

    def set_params(self, **options: Any) -> None:
        """``locator_params`` has the options of Matplotlib's ticks, which therefore take over."""
        axis: Any = self.axis
        axis.set_major_locator(AutoLocator())
        axis.get_major_locator().set_params(**options)


class InnerTicks(RTicks):
    """Round numbers whose labels, `size` points high, meet neither each other nor a panel's end."""

    def __init__(self, size: float) -> None:
        self.size = size

    def __call__(self) -> Any:
        axis: Any = self.axis
        low, high = sorted(axis.get_view_interval())
        if axis.get_scale() == "log":
            return axis_ticks(low, high, is_log=True)
        is_across, panel = axis.axis_name == "x", axis.axes
        length = (panel.bbox.width if is_across else panel.bbox.height) * 72 / panel.figure.dpi
        choices: list[Any] = [[]]
        for count in (2, 4, 7):
            ticks = pretty_ticks(low, high, count)
            digits = max(len(f"{tick:g}") for tick in ticks)
            room = self.size * (_DIGIT_WIDTH * digits if is_across else 1) * (high - low) / length
            inner = ticks[(ticks >= low + room / 2) & (ticks <= high - room / 2)]
            if len(inner) < 2 or inner[1] - inner[0] > 1.25 * room:
                if len(inner) >= _ENOUGH:
                    return inner
                choices.append(inner)
        return max(choices, key=len)


class RLabels(Formatter):
    """R's numbers, or the `names` of some places. As in R, one that has no room is left out."""

    def __init__(self, names: dict[float, str] | None = None) -> None:
        self.names = names

    def __call__(self, x: float, pos: int | None = None) -> str:
        return number_text(x, 7) if self.names is None else self.names.get(x, "")

    def _give_way(self, setter: str, value: Any) -> None:
        """To Matplotlib's numbers, whose options ``ticklabel_format`` sets."""
        axis: Any = self.axis
        if self.names is None:
            axis.set_major_formatter(ScalarFormatter())
            getattr(axis.get_major_formatter(), setter)(value)

    set_scientific = partialmethod(_give_way, "set_scientific")
    set_powerlimits = partialmethod(_give_way, "set_powerlimits")
    set_useOffset = partialmethod(_give_way, "set_useOffset")
    set_useLocale = partialmethod(_give_way, "set_useLocale")
    set_useMathText = partialmethod(_give_way, "set_useMathText")

    def format_ticks(self, values: Any) -> list[str]:
        axis: Any = self.axis
        if not len(values):
            return []
        if self.names is None:
            texts = [text.strip() for text in format_reals(values)]
        else:
            texts = list(map(self, values))
        places = places_in_points(axis, values)
        model, reached = (model_ticks(axis) or axis.majorTicks)[0].label1, -np.inf
        is_along = model.get_rotation() == (0 if axis.axis_name == "x" else 90)
        for tick in np.argsort(places):
            half = float(model.get_fontsize()) * label_length(texts[tick], is_along) / 2
            if places[tick] - half < reached:
                texts[tick] = ""
            elif texts[tick]:
                reached = places[tick] + half
        return texts


def places_in_points(axis: Any, values: Any) -> Floats:
    """How far along an axis these values are."""
    ax, scale = axis.axes, axis.get_transform()
    first, last = scale.transform(np.array(axis.get_view_interval()))
    length = (ax.bbox.width if axis.axis_name == "x" else ax.bbox.height) * 72 / ax.figure.dpi
    return (scale.transform(np.asarray(values, dtype=np.float64)) - first) * length / (last - first)


def label_length(text: str, is_along: bool) -> float:
    """About the room that a label needs along its axis, in units of its font's size."""
    lines = text.split("\n")
    if not is_along:
        return 1.05 * len(lines)
    narrow = [sum(map(line.count, " .,:-()fijlrtI")) for line in lines]
    return 0.4 + max(0.64 * display_width(x) - 0.3 * n for x, n in zip(lines, narrow, strict=True))


def fitting_size(axis: Any, names: dict[float, str], is_along: bool) -> float:
    places = sorted(place for place in names if np.isfinite(place))
    lengths = np.array([label_length(names[place], is_along) for place in places])
    gaps = np.abs(np.diff(places_in_points(axis, places)))
    return 0.98 * float((2 * gaps / (lengths[1:] + lengths[:-1])).min(initial=np.inf))
