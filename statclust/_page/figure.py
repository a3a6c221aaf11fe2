"""The figure of every plot, which is drawn once when it is saved.

A plain one with a layout engine is drawn twice by its ``savefig``, and three times by pyplot's.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from matplotlib import figure, rcParams
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from statclust._page.axes import of_our_class
from statclust._page.ticks import with_own_set

_FOR_EVERY_FORMAT = ("dpi", "facecolor", "edgecolor", "orientation", "bbox_inches_restore")
# Pillow's usual level takes up to twice as long, for a file that is seldom a third smaller.
_COMPRESSION = 3
# A layout starts a second file to measure with. In PostScript, that would displace the first.
_IN_ONE_PASS = ("png", "jpg", "jpeg", "tif", "tiff", "pdf", "svg")


class Figure(figure.Figure):
    """Without pyplot, it needs no window system and does not stay open."""

    set = with_own_set(figure.Figure)
    _due_layout: Any = None

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        _Canvas(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)  # type: ignore[misc]
        _with_own_canvas(self)

    def add_subplot(self, *args: Any, **options: Any) -> Any:
        return super().add_subplot(*args, **of_our_class(options))

    def add_axes(self, *args: Any, **options: Any) -> Any:
        return super().add_axes(*args, **of_our_class(options))

    def align_xlabels(self, axs: Any = None) -> None:
        """Only an axis that has all its ticks looks to its neighbours."""
        super().align_xlabels(axs)
        for ax in self.axes:
            ax.xaxis.get_major_ticks(2)

    def align_ylabels(self, axs: Any = None) -> None:
        super().align_ylabels(axs)
        for ax in self.axes:
            ax.yaxis.get_major_ticks(2)

    def tight_layout(self, **options: Any) -> None:
        """Matplotlib would warn of a change from a layout that the user never chose."""
        engine = self.get_layout_engine()
        if self.get_constrained_layout() and not all(ax.get_subplotspec() for ax in self.axes):
            # It is as tight already, and the other layout would leave a colour bar behind.
            return
        self.set_layout_engine(None)
        # It measures from where the grid puts each plot.
        self.subplots_adjust()
        super().tight_layout(**options)
        if engine is not None and engine.adjust_compatible:
            self.set_layout_engine(engine)

    def savefig(self, fname: Any, **options: Any) -> None:
        with self._layout_left_to_draw() if self._needs_one_pass(fname, options) else nullcontext():
            super().savefig(fname, **options)
        if isinstance(self.canvas, _Canvas):
            self.canvas.is_just_saved, self.stale = True, False

    def _needs_one_pass(self, file: Any, options: dict[str, Any]) -> bool:
        # Trimming needs the layout beforehand, and these settings would bring another engine.
        settings = ("savefig.bbox", "figure.autolayout", "figure.constrained_layout.use")
        if options.get("bbox_inches") or any(rcParams[name] for name in settings):  # type: ignore[index]
            return False
        suffix = Path(file).suffix[1:] if isinstance(file, str | os.PathLike) else None
        kind = options.get("format") or suffix or rcParams["savefig.format"]
        has_window = self.canvas.required_interactive_framework is not None
        is_usual = isinstance(self.canvas, FigureCanvasAgg) or not has_window
        return is_usual and not options.get("backend") and kind.lower() in _IN_ONE_PASS

    @contextmanager
    def _layout_left_to_draw(self) -> Iterator[None]:
        """``savefig`` rehearses the drawing of a figure that it sees to have a layout engine."""
        self._due_layout = self.get_layout_engine()
        self.set_layout_engine(None)
        try:
            yield
        finally:
            self.set_layout_engine(self._due_layout)
            self._due_layout = None

    def draw(self, renderer: Any) -> None:
        if self._due_layout is not None and self.axes:
            # As in Matplotlib, a page that is too small for its layout is drawn as it is.
            with suppress(ValueError):
                self._due_layout.execute(self)
        super().draw(renderer)


class _Canvas(FigureCanvasAgg):
    is_just_saved = False

    def draw_idle(self, *args: Any, **options: Any) -> None:
        """pyplot asks for this after saving, to refresh a window, and there is none."""
        is_needed = self.figure.stale or not self.is_just_saved
        self.is_just_saved = False
        if is_needed:
            super().draw_idle(*args, **options)

    def print_png(self, filename_or_obj: Any, *, pil_kwargs: Any = None, **others: Any) -> None:
        # Matplotlib sorts out the options only for its own canvases.
        own = {name: x for name, x in others.items() if name not in _FOR_EVERY_FORMAT}
        pil_kwargs = {"compress_level": _COMPRESSION, **(pil_kwargs or {})}
        super().print_png(filename_or_obj, pil_kwargs=pil_kwargs, **own)


def open_page(**options: Any) -> figure.Figure:
    """One that pyplot knows, and so can show."""
    import matplotlib.pyplot as plt

    return _with_own_canvas(plt.figure(FigureClass=Figure, **options))


def _with_own_canvas(page: figure.Figure) -> figure.Figure:
    """A window keeps its own."""
    if type(page.canvas) in (FigureCanvasAgg, FigureCanvasBase):
        manager = page.canvas.manager
        _Canvas(page).manager = manager
        if manager is not None:
            manager.canvas = page.canvas
    return page
