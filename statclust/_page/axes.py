"""Matplotlib's Axes, with stamped ticks, and labels that are made when they are asked for."""

from typing import Any

import numpy as np
from matplotlib import axes, rcParams
from matplotlib.artist import Artist
from matplotlib.text import Text

from statclust._page.ticks import stamp_ticks, with_own_set

# Matplotlib's own pair of functions that change nothing cannot be pickled.
_SAME = (np.positive, np.positive)


class TextBundle(Artist):
    """Labels that are drawn together, until someone asks our Axes for their texts."""

    set = with_own_set(Artist)

    def write_separately(self, ax: axes.Axes) -> list[Text]:
        raise NotImplementedError


class Axes(axes.Axes):
    set = with_own_set(axes.Axes)
    _is_being_made = False
    _children: list[Artist]

    def __init__(self, *args: Any, **options: Any) -> None:
        self._is_being_made = True
        super().__init__(*args, **options)
        for spine in self.spines.values():
            # A spine discards the ticks when it is first asked for its place.
            spine.get_position()
        self._is_being_made = False
        for axis in (self.xaxis, self.yaxis):
            del axis.majorTicks, axis.minorTicks

    def clear(self) -> None:
        """Matplotlib calls this as soon as there is an axis, and then styles its ticks 8 times."""
        if self._is_being_made:
            stamp_ticks(self)
        super().clear()

    @property
    def texts(self) -> Any:
        self._untie_bundles()
        return super().texts

    def findobj(self, *args: Any, **options: Any) -> Any:
        self._untie_bundles()
        return super().findobj(*args, **options)

    def legend(self, *args: Any, **options: Any) -> Any:
        """The best place for a legend is clear of the texts."""
        if isinstance(place := options.get("loc", rcParams["legend.loc"]), str) and place == "best":
            self._untie_bundles()
        return super().legend(*args, **options)

    def _untie_bundles(self) -> None:
        for bundle in [x for x in self.artists if isinstance(x, TextBundle)]:
            texts = bundle.write_separately(self)
            # Among equals, what comes first is painted over. Matplotlib can only add to the end.
            del self._children[-len(texts) :]
            place = self._children.index(bundle)
            self._children[place:place] = texts
            bundle.remove()

    def set_xscale(self, value: Any, **options: Any) -> None:
        super().set_xscale(value, **options)
        self._leave_out_zero(self.xaxis)

    def set_yscale(self, value: Any, **options: Any) -> None:
        super().set_yscale(value, **options)
        self._leave_out_zero(self.yaxis)

    def _leave_out_zero(self, axis: Any) -> None:
        """Our limits are fixed, as R's are, and our bars may stand out beyond them."""
        if axis.get_scale() == "log" and min(axis.get_view_interval()) <= 0:
            self.autoscale(axis=axis.axis_name)
            for bar in (*self.patches, *self.collections):
                bar.set_clip_on(True)

    def inset_axes(self, bounds: Any, **options: Any) -> Any:
        return super().inset_axes(bounds, **of_our_class(options))

    def secondary_xaxis(self, location: Any, functions: Any = None, **options: Any) -> Any:
        return stamp_ticks(super().secondary_xaxis(location, functions or _SAME, **options))

    def secondary_yaxis(self, location: Any, functions: Any = None, **options: Any) -> Any:
        return stamp_ticks(super().secondary_yaxis(location, functions or _SAME, **options))


def of_our_class(options: dict[str, Any]) -> dict[str, Any]:
    """The keywords that make Axes, which will be ours unless another kind is asked for."""
    is_other = any(options.get(name) for name in ("projection", "polar", "axes_class"))
    return options if is_other else options | {"axes_class": Axes}
