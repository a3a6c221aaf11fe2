"""`pairs`."""

import inspect
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from statclust._clustering.membership import column_position, split_clusters
from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.factors import as_factor
from statclust._core.frames import Floats, Ints, as_frame, is_vector, numeric_table
from statclust._core.result import Option
from statclust._core.table_parts import texts
from statclust._core.types import (
    Axes,
    Clusters,
    Colours,
    Counts,
    Data,
    Limits,
    Names,
    Numbers,
    Vector,
)
from statclust._errors import StatclustError
from statclust._rformat import display_width
from statclust.describing._cluster_plots import shown_names
from statclust.graphics import (
    LINE,
    MARK_PARS,
    POINT_SIZE,
    TITLE_PARS,
    Pars,
    add_legend,
    axes_or_new_page,
    axis_ends,
    chosen_dimensions,
    colour_rows,
    draw_points,
    draw_xy,
    drawing_on,
    font_style,
    given_labels,
    graphical,
    log_axes,
    pairs_panels,
    plot_range,
    point_size,
    recycled,
    settings,
    sizes,
    wrapped,
    write_titles,
)
from statclust.plotting import formula_frame

#: What is drawn in a panel.
Panel = Callable[..., object] | str | None
_MOST_PAIRED, _LINE_IN_PANEL = 16, 14
# Past this many points, a panel draws just one of each kind in each cell of a fine grid.
_MOST_IN_PANEL, _GRID = 20_000, 400
# The width in points of R's circle.
_SYMBOL = 5.4
# R draws everything in the panels at this share of its usual size.
_CEX = 0.66


def pairs(
    x: Data | str | None = None,
    clusters: Clusters | Hashable | None = None,
    *,
    data: Data | None = None,
    subset: Vector | str | None = None,
    columns: Names | None = None,
    labels: Vector | None = None,
    panel: Panel = "points",
    lower_panel: Panel = "panel",
    upper_panel: Panel = "panel",
    diag_panel: Callable[..., object] | None = None,
    text_panel: Callable[..., object] | bool | None = True,
    label_pos: float | None = None,
    line_main: float = 3,
    cex_labels: float | None = None,
    font_labels: int = 1,
    row1attop: bool = True,
    gap: float = 1,
    log: str | Counts = "",
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    main: str | None = None,
    col: Colours | None = None,
    cex: Numbers | None = None,
    ax: Axes | None = None,
    **pars: Option,
) -> Axes:
    """Draw a scatter plot of every two columns, coloured by cluster if you wish.

    Parameters
    ----------
    x : DataFrame, array or formula
        The cases in rows, or a formula such as "~ a + b + c". Categories are drawn as their
        numbers, from 1.
    clusters : vector, result or column name, optional
        Each case's cluster, a result that has them as `cluster`, or the name of the column that
        holds them. They choose the points' colours and shapes, and get a legend.
    data : DataFrame or dict, optional
        The variables of a formula. Without one, the cases.
    subset : vector or str, optional
        The rows of a formula's data to draw.
    columns : list of column names, optional
        The columns to draw, from 2 to 16 of them. By default all are drawn.
    labels : vector, optional
        The names to write on the diagonal, in place of the columns' own.
    panel, lower_panel, upper_panel : function or None, optional
        What draws the panels: all of them, or those below or above the diagonal. None leaves them
        out. A function is called with the arrays x and y while its panel is the current plot, so it
        can use `points`, `text` and their like. If it takes ``**pars``, it gets those given here.
    diag_panel : function, optional
        It draws on the diagonal in the same way, and is called with one array.
    text_panel : function or None, optional
        None leaves the names out. A function writes each, given x and y from 0 to 1, and the name.
    label_pos : float, optional
        The height of the names in their panels, from 0 to 1.
    line_main : float, default 3
        How high the title stands, in lines.
    cex_labels : float, optional
        The size of the names. By default they shrink to fit.
    font_labels : {1, 2, 3, 4}, default 1
        Plain, bold, italic or both.
    row1attop : bool, default True
        Whether the first row is at the top, as in a matrix, or at the foot.
    gap : float, default 1
        The room between the panels.
    log : {"", "x", "y", "xy"} or list of int, default ""
        The axes of each panel that are logarithmic, or the columns that are, counting from 1.
    xlim, ylim : pair of float, optional
        One range for those axes in all the panels.
    main : str, optional
        The title.
    col, cex : colour, float or vector, optional
        The colours and sizes of the points.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.
    **pars : any
        `pch`, `bg` and `lwd` for the points, and `cex_main` and its like. See `par`.

    Returns
    -------
    Axes
        The whole plot. The panels are its ``child_axes``.

    Notes
    -----
    In R, this is ``pairs``, which has no `clusters` or `columns`.

    Examples
    --------
    >>> iris = sc.data("iris")
    >>> len(sc.pairs(iris, "Species").child_axes)
    16
    >>> ax = sc.pairs(iris.iloc[:, :4], pch=21, bg=iris["Species"], lower_panel=None)
    """
    pars |= {name: value for name, value in (("col", col), ("cex", cex)) if value is not None}
    if isinstance(x, str) and data is None:
        data, clusters = clusters, None
    style = graphical(pairs, pars, (*MARK_PARS, *TITLE_PARS))
    frame, members = _cases(x, data, subset, pars), None
    # A subset has picked from the settings of the points.
    vars(style).update(
        {name: value for name, value in pars.items() if is_vector(value) and name in MARK_PARS}
    )
    if clusters is not None:
        if clash := pars.keys() & {"col", "pch", "bg"}:
            raise StatclustError(f"clusters choose the points' look, so leave out {min(clash)}.")
        frame, members = split_clusters(frame, clusters)
    if columns is not None:
        wanted: Any = columns if pd.api.types.is_list_like(columns) else [columns]
        frame = frame.iloc[:, [column_position(frame, name, "columns") for name in wanted]]
    if frame.shape[1] < 2:
        raise StatclustError(f"pairs() needs at least 2 columns, not {frame.shape[1]}.")
    names = shown_names(frame) if labels is None else given_labels("labels", labels, frame.columns)
    values = numeric_table(_with_codes(frame), "data").values
    panel = _painter("panel", panel, "points")
    lower, upper = (
        _painter("lower_panel", lower_panel, panel),
        _painter("upper_panel", upper_panel, panel),
    )
    in_logs = _logarithmic(log, len(names))
    ends = [_ends(values, "xlim", xlim, in_logs[0]), _ends(values, "ylim", ylim, in_logs[1])]

    def window(across: int, up: int) -> _Window:
        return _Window(ends[0][across], ends[1][up], in_logs[0][across], in_logs[1][up])

    gap, from_top = finite_number("gap", gap, at_least=0), flag("row1attop", row1attop)

    side = min(max(7, 1.2 * len(names)), 12)
    ax = axes_or_new_page(ax, side if members is None else side + 1, side, "constrained")
    panels = pairs_panels(
        ax, names, "columns", _MOST_PAIRED, gap=gap, from_top=from_top, has_lower=lower is not None
    )
    height = (0.5 if diag_panel is None else 5 / 6) if label_pos is None else label_pos
    _write_names(ax, names, finite_number("label_pos", height), cex_labels, font_labels)
    cloud = _Cloud(len(values), members, style, "cex" in pars)
    for (across, up), own in panels.items():
        window(across, up).apply(own)
        painter = lower if up > across else upper
        own.set_visible(painter is not None)
        if painter == "points":
            cloud.draw(own, values[:, [across, up]])
        elif painter is not None:
            _call(painter, own, window(across, up), values.T[[across, up]], pars)
    diagonal: Any = ax.child_axes[:: len(names) + 1]
    for j, own in enumerate(diagonal):
        if diag_panel is not None:
            _call(_painter("diag_panel", diag_panel, None), own, window(j, j), values.T[[j]], pars)
        if callable(text_panel):
            _call(text_panel, own, _Window((0, 1), (0, 1)), (0.5, height, names[j]), {})
        own.texts[0].set_visible(bool(text_panel) and not callable(text_panel))
    if members is not None:
        add_legend(ax, members.labels, texts(members.levels))
    lift = _CEX * LINE * (finite_number("line_main", line_main) - 3)
    write_titles(ax, style, main, pad=max(lift + (24 if lower is None or not from_top else 16), 0))
    return ax


def _cases(x: Any, data: Any, subset: Any, pars: dict[str, Any]) -> pd.DataFrame:
    if isinstance(x, str):
        return formula_frame(x, data, subset, "pairs()", pars)
    if subset is not None or (x is None) == (data is None):
        raise StatclustError("pairs() takes one table, or a formula with data= and subset=.")
    return as_frame(data if x is None else x, "data")


def _painter(argument: str, given: Any, usual: Any) -> Any:
    if given is None or callable(given):
        return given
    if not isinstance(given, str):
        raise StatclustError(f"{argument} must be a function or None.")
    return usual if match_option(argument, given, ["panel", "points"]) == "panel" else "points"


def _with_codes(frame: pd.DataFrame) -> pd.DataFrame:
    coded = frame.copy(deep=False)
    for place, (_, column) in enumerate(frame.items()):
        if pd.api.types.infer_dtype(column, skipna=True) in ("categorical", "string"):
            coded.isetitem(place, settings(as_factor(column)))
    return coded


def _logarithmic(log: Any, count: int) -> list[list[bool]]:
    """Whether each column is, across and then up."""
    if isinstance(log, str):
        return [[axis in log_axes(log)] * count for axis in "xy"]
    chosen = chosen_dimensions("log", log, count)
    return [[column in chosen for column in range(count)]] * 2


def _ends(values: Floats, argument: str, given: Any, in_logs: list[bool]) -> list[Floats]:
    """Of each column's axis."""
    columns = (x if np.isfinite(x).any() else np.ones(1) for x in values.T)
    both = zip(columns, in_logs, strict=True)
    return [axis_ends(plot_range(argument, given, x, is_log), "r", is_log) for x, is_log in both]


class _Window(NamedTuple):
    xlim: Any
    ylim: Any
    is_log_x: bool = False
    is_log_y: bool = False

    def apply(self, panel: Axes) -> None:
        from matplotlib.ticker import FuncFormatter

        for axis, is_log in ((panel.xaxis, self.is_log_x), (panel.yaxis, self.is_log_y)):
            if is_log:
                ticks = axis.get_major_locator()
                rescale = panel.set_xscale if axis is panel.xaxis else panel.set_yscale
                rescale("log", nonpositive="mask")
                axis.set(major_locator=ticks, major_formatter=FuncFormatter(lambda x, _: f"{x:g}"))
                panel.minorticks_off()
        panel.set_xlim(*self.xlim)
        panel.set_ylim(*self.ylim)


def _call(painter: Any, panel: Axes, window: _Window, values: Any, pars: Any) -> None:
    """On Axes of its own, so that ``par(usr=)`` leaves the panel's numbers as they are."""
    sheet = panel.inset_axes((0, 0, 1, 1), zorder=1)
    window.apply(sheet)
    sheet.set_axis_off()
    parameters = inspect.signature(painter).parameters
    takes_all = any(x.kind == x.VAR_KEYWORD for x in parameters.values())
    passed = {k: x for k, x in pars.items() if k in MARK_PARS and (takes_all or k in parameters)}
    with drawing_on(sheet, _CEX):
        painter(*values, **passed)


def _write_names(ax: Axes, names: list[str], height: float, cex: Any, font: Any) -> None:
    """Wrap and shrink the names on the diagonal until they fit their panels."""
    names = [wrapped(name, _LINE_IN_PANEL) for name in names]
    widest = max(display_width(line) for name in names for line in name.split("\n"))
    room = 0.85 * ax.bbox.width * 72 / ax.figure.dpi / len(names)
    size = min(POINT_SIZE, room / (0.6 * max(widest, 1)))
    if cex is not None:
        size = _CEX * POINT_SIZE * finite_number("cex_labels", cex, above=0)
    for panel, name in zip(ax.child_axes[:: len(names) + 1], names, strict=True):
        panel.texts[0].set(text=name, fontsize=size, y=height, **font_style(font))


class _Cloud:
    """The look of each case's point, which is the same in every panel."""

    def __init__(self, count: int, members: Any, style: Pars, is_sized: bool) -> None:
        self.members = members
        self.size = _CEX * _SYMBOL if is_sized else point_size(count, 4)
        looks = {name: colour_rows(name, getattr(style, name)) for name in ("col", "bg")}
        looks |= {"pch": settings(style.pch), "lwd": sizes("lwd", style.lwd)}
        looks["cex"] = sizes("cex", style.cex) * self.size / _SYMBOL
        self.looks = {name: recycled(x, count, name) for name, x in looks.items() if len(x) != 1}
        self.common = vars(style) | looks
        self.kinds = np.zeros(count, dtype=np.int64) if members is None else members.labels
        if members is None and self.looks and count > _MOST_IN_PANEL:
            table = pd.concat(map(pd.DataFrame, self.looks.values()), axis=1, ignore_index=True)
            self.kinds = table.groupby(list(table), sort=False, dropna=False).ngroup().to_numpy()

    def draw(self, panel: Axes, points: Floats) -> None:
        rows = np.flatnonzero(np.isfinite(points[:, 0]) & np.isfinite(points[:, 1]))
        if len(rows) > _MOST_IN_PANEL:
            rows = rows[_uncovered(panel.transScale.transform(points[rows]), self.kinds[rows])]
        if self.members is not None:
            size = _SYMBOL * self.common["cex"][0]
            draw_points(panel, points[rows], self.kinds[rows], len(self.members.levels), size)
        elif len(rows):
            own = Pars(**self.common | {name: x[rows] for name, x in self.looks.items()})
            draw_xy(panel, points[rows, 0], points[rows, 1], "p", own, z=2)


def _uncovered(points: Floats, kinds: Ints) -> Ints:
    cells = kinds
    for values in np.nan_to_num(points, neginf=0).T:
        steps = (values - values.min()) * (_GRID / (np.ptp(values) or 1.0))
        cells = cells * (_GRID + 1) + steps.astype(np.int64)
    return np.flatnonzero(~pd.Index(cells).duplicated())
