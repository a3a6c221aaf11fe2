"""Matplotlib's figure and axes, made cheaper to draw and save. Importing this loads Matplotlib."""

from statclust._page.axes import Axes, TextBundle
from statclust._page.figure import Figure, open_page
from statclust._page.ticks import model_ticks, with_own_set
