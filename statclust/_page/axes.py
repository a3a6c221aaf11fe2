"""Matplotlib's Axes, with stamped ticks."""

from typing import Any

from matplotlib import axes

from statclust._page.ticks import stamp_ticks, with_own_set


class Axes(axes.Axes):
    set = with_own_set(axes.Axes)
    _is_being_made = False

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

    def inset_axes(self, bounds: Any, **options: Any) -> Any:
        return super().inset_axes(bounds, **of_our_class(options))

    def secondary_xaxis(self, *args: Any, **options: Any) -> Any:
        return stamp_ticks(super().secondary_xaxis(*args, **options))

    def secondary_yaxis(self, *args: Any, **options: Any) -> Any:
        return stamp_ticks(super().secondary_yaxis(*args, **options))


def of_our_class(options: dict[str, Any]) -> dict[str, Any]:
    """The keywords that make Axes, which will be ours unless another kind is asked for."""
    is_other = any(options.get(name) for name in ("projection", "polar", "axes_class"))
    return options if is_other else options | {"axes_class": Axes}
