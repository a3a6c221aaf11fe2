"""`corrplot`: a correlation matrix as a grid of glyphs."""

from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.frames import Floats, Mask, numeric_table, numeric_vector
from statclust._core.memory import require_memory
from statclust._core.types import Axes, Colours, Data, Limits, Numbers
from statclust._errors import StatclustError
from statclust.base import round_values
from statclust.describing._corrplot import glyphs
from statclust.describing._corrplot.margins import Legend, Names, cell_size, extent, make_room
from statclust.describing._corrplot.matrix import Grid, arranged, scale_of
from statclust.graphics import (
    Shades,
    axes_or_new_page,
    colour_rows,
    fitted_size,
    font_style,
    line_style,
    plot_to_add_to,
    set_titles,
    size_in_cells,
    symbols,
    write_in_cells,
)
from statclust.hierarchy import HClust, cutree

_METHODS = ("circle", "square", "ellipse", "number", "shade", "color", "pie")
_NAME_POSITIONS = {"full": "lt", "lower": "ld", "upper": "td"}
# What Matplotlib holds for a cell's glyph, and for its text.
_FLOATS_PER_GLYPH, _FLOATS_PER_TEXT = 500, 1500


def corrplot(
    corr: Data,
    method: str = "circle",
    type: str = "full",
    col: Colours | None = None,
    col_lim: Limits | None = None,
    is_corr: bool = True,
    bg: Colours = "white",
    title: str = "",
    add: bool = False,
    diag: bool = True,
    outline: bool | str = False,
    mar: Numbers = (0, 0, 0, 0),
    addgrid_col: Colours | None = None,
    add_coef_col: Colours | None = None,
    add_coefas_percent: bool = False,
    order: str = "original",
    hclust_method: str = "complete",
    addrect: int | None = None,
    rect_col: Colours = "black",
    rect_lwd: float = 2,
    tl_pos: str | bool | None = None,
    tl_cex: float = 1,
    tl_col: Colours = "red",
    tl_offset: float = 0.4,
    tl_srt: float = 90,
    cl_pos: str | bool | None = None,
    cl_length: int | None = None,
    cl_cex: float = 0.8,
    cl_ratio: float = 0.15,
    cl_align_text: str = "c",
    cl_offset: float = 0.5,
    number_cex: float = 1,
    number_font: int = 2,
    number_digits: int | None = None,
    addshade: str = "negative",
    shade_lwd: float = 1,
    shade_col: Colours | None = "white",
    *,
    p_mat: Data | None = None,
    sig_level: Numbers = 0.05,
    insig: str = "pch",
    pch: int | str = 4,
    pch_col: Colours = "black",
    pch_cex: float = 3,
    plot_ci: str = "n",
    low_ci_mat: Data | None = None,
    upp_ci_mat: Data | None = None,
    na_label: str = "?",
    na_label_col: Colours = "black",
    main: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a correlation matrix as a grid of circles, squares, ellipses or numbers.

    Of n rows, row i and column j stand at x = j and y = n + 1 - i. Names, numbers and marks shrink
    if they would not fit their cells.

    Parameters
    ----------
    corr : DataFrame or array
        The correlations, such as ``cor(data)``. The matrix need not be square.
    method : {"circle", "square", "ellipse", "number", "shade", "color", "pie"}, default "circle"
        What stands in each cell. A circle's or a square's area shows the correlation's size.
    type : {"full", "lower", "upper"}, default "full"
        The whole matrix, or one of its triangles.
    col : colour or list of colours, optional
        The colours, from the lowest value to the highest. By default they are ``col2("RdBu")``, or
        ``col1("YlOrBr")`` for values of one sign that are not correlations.
    col_lim : pair of float, optional
        The ends of the legend, which must cover the values. Unless the values are correlations,
        they also set the colours and the sizes.
    is_corr : bool, default True
        Whether the values are correlations. If not, they may have any range.
    bg : colour, default "white"
        The background of the cells.
    title : str, default ""
        The title.
    add : bool, default False
        Whether to draw on the last plot, as when its other triangle is empty.
    diag : bool, default True
        Whether to draw the diagonal.
    outline : bool or colour, default False
        Whether the glyphs have a black outline, or else its colour.
    mar : four floats, default (0, 0, 0, 0)
        Further lines of margin below, left, above and right.
    addgrid_col : colour, optional
        The colour of the grid. By default it is grey, and absent for "color" and "shade".
    add_coef_col : colour, optional
        If it is given, the values are written over the glyphs in this colour.
    add_coefas_percent : bool, default False
        Whether the values are written as percentages.
    order : {"original", "AOE", "FPC", "hclust", "alphabet"}, default "original"
        The order of the variables: as given, by their angles on the first two eigenvectors, by the
        first eigenvector, as in a tree of 1 - r, or by name.
    hclust_method : str, default "complete"
        The `method` of `hclust` for that tree.
    addrect : int, optional
        With ``order="hclust"`` and ``type="full"``, the number of clusters to draw boxes around.
    rect_col : colour, default "black"
        The colour of those boxes.
    rect_lwd : float, default 2
        The width of their lines.
    tl_pos : {"lt", "ld", "td", "l", "d", "n"}, optional
        Where the names stand: left and on top, left and along the diagonal, on top and along the
        diagonal, left alone, in the diagonal's cells, or nowhere. By default it suits `type`.
    tl_cex : float, default 1
        The relative size of the names.
    tl_col : colour or list of colours, default "red"
        Their colour.
    tl_offset : float, default 0.4
        Their distance from the cells, in letters.
    tl_srt : float, default 90
        The angle of the columns' names, in degrees.
    cl_pos : {"r", "b", "n"}, optional
        Whether the legend is on the right, below or absent. By default it is below a lower
        triangle, and otherwise on the right.
    cl_length : int, optional
        How many numbers the legend has. By default there are 11, or one for each edge of up to 20
        colours.
    cl_cex : float, default 0.8
        The relative size of those numbers.
    cl_ratio : float, default 0.15
        Sets the thickness of the legend.
    cl_align_text : {"c", "l", "r"}, default "c"
        Whether its numbers line up by their centres, on the left or on the right.
    cl_offset : float, default 0.5
        Their distance from the colours, in letters.
    number_cex : float, default 1
        The relative size of the values in the cells.
    number_font : int, default 2
        Their face: 1 is plain, 2 bold, 3 italic and 4 both.
    number_digits : int, optional
        Their decimals, which are 2 by default, and 0 for percentages.
    addshade : {"negative", "positive", "all"}, default "negative"
        The cells that ``method="shade"`` hatches.
    shade_lwd : float, default 1
        The width of the hatching.
    shade_col : colour or None, default "white"
        Its colour, or None for no hatching.
    p_mat : DataFrame or array, optional
        A p-value for each cell, such as ``cor_mtest(data).p``.
    sig_level : float or list of float, default 0.05
        A cell whose p-value is above this is not significant. ``"label_sig"`` takes several.
    insig : {"pch", "p-value", "blank", "n", "label_sig"}, default "pch"
        A cell that is not significant is crossed out, shows its p-value, is blank, or stays as it
        is. ``"label_sig"`` gives the other cells a star for each level that they reach.
    pch : int or str, default 4
        The symbol that crosses a cell out, or the text that takes the place of a star.
    pch_col : colour, default "black"
        The colour of those marks and of the p-values.
    pch_cex : float, default 3
        The relative size of those marks.
    plot_ci : {"n", "square", "circle", "rect"}, default "n"
        Draws confidence intervals in place of the glyphs, as a shape within a shape or as a bar.
    low_ci_mat, upp_ci_mat : DataFrame or array, optional
        The ends of those intervals, such as `cor_mtest` gives.
    na_label : str, default "?"
        The text for a missing value, or ``"square"`` to fill its cell.
    na_label_col : colour, default "black"
        Its colour.
    main : str, optional
        The title, in place of `title`.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    See Also
    --------
    cor_plot : A plain heat map, straight from cases or from loadings.
    cor_mtest : The p-values and the intervals.

    Notes
    -----
    In R, this is ``corrplot::corrplot``.

    References
    ----------
    Friendly (2002), *The American Statistician* 56, 316-324.

    Examples
    --------
    >>> ax = sc.corrplot(sc.cor(sc.data("mtcars")), order="hclust", addrect=2)
    """
    method, kind = (
        match_option("method", method, _METHODS),
        match_option("type", type, [*_NAME_POSITIONS]),
    )
    insig = match_option("insig", insig, ["pch", "p-value", "blank", "n", "label_sig"])
    plot_ci = match_option("plot_ci", plot_ci, ["n", "square", "circle", "rect"])
    table = numeric_table(corr, "corr")
    table.refuse_infinite("corrplot()")
    has_numbers = method == "number" or add_coef_col is not None
    each = _FLOATS_PER_TEXT if has_numbers else _FLOATS_PER_GLYPH
    require_memory(
        each * table.values.size, "corrplot()", "Draw fewer variables, or use cor_plot()."
    )
    grid, tree = arranged(table, kind, flag("diag", diag), order, hclust_method)
    values = grid.values
    scale = scale_of(values, flag("is_corr", is_corr), col, col_lim)
    names = Names(
        _position("tl_pos", tl_pos, _NAME_POSITIONS[kind], ["lt", "ld", "td", "tp", "l", "d", "n"]),
        finite_number("tl_cex", tl_cex, above=0),
        colour_rows("tl_col", tl_col),
        finite_number("tl_offset", tl_offset),
        finite_number("tl_srt", tl_srt),
    )
    usual_length = len(scale.shades.rows) + 1 if len(scale.shades.rows) <= 20 else 11
    legend = Legend(
        _position("cl_pos", cl_pos, "b" if kind == "lower" else "r", ["r", "b", "n"]),
        scale,
        whole_number("cl_length", usual_length if cl_length is None else cl_length, 2, 201),
        finite_number("cl_cex", cl_cex, above=0),
        finite_number("cl_ratio", cl_ratio, above=0),
        match_option("cl_align_text", cl_align_text, ["c", "l", "r"]),
        finite_number("cl_offset", cl_offset),
    )
    margins, levels = numeric_vector(mar, "mar"), numeric_vector(sig_level, "sig_level")
    if len(margins) != 4 or not (margins >= 0).all():
        raise StatclustError("mar must be four numbers, none of them negative.")
    if len(levels) != 1 and (insig != "label_sig" or not len(levels)):
        raise StatclustError('sig_level must be one number, or several with insig="label_sig".')
    p_values = np.full(values.shape, np.nan) if p_mat is None else grid.beside(p_mat, "p_mat")
    is_in_use = (
        grid.shown & ~np.eye(*values.shape, dtype=np.bool_) if names.position == "d" else grid.shown
    )
    drawn, is_weak = is_in_use & ~np.isnan(values), p_values > levels[0]
    if insig == "blank":
        drawn &= ~is_weak
    bounds = None if plot_ci == "n" else _bounds(grid, low_ci_mat, upp_ci_mat, drawn)
    in_percent = flag("add_coefas_percent", add_coefas_percent)
    usual_digits = 0 if in_percent else 2
    digits = (
        usual_digits
        if number_digits is None
        else whole_number("number_digits", number_digits, 0, 15)
    )

    ax = plot_to_add_to(ax, "corrplot") if flag("add", add) else _blank_page(ax)
    if heading := (title if main is None else main):
        set_titles(ax, heading, None, None, pad=6)
    names = names.within(ax, grid)
    if not add:
        make_room(ax, grid, names, legend, margins)
    view, cell = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}, cell_size(ax)
    ax.set(**view)
    cells, background = glyphs.cell_outlines(grid.shown), colour_rows("bg", bg)[0]
    glyphs.draw_polygons(ax, cells, [background], "none")
    ax.collections[-1].set_zorder(0.9)
    places, sizes = grid.places(drawn), scale.sizes(values[drawn])
    inks = scale.shades.of(sizes)
    edges = _outlines(outline, inks)
    if bounds is not None:
        _draw_intervals(ax, plot_ci, places, sizes, scale.sizes(bounds), scale.shades, background)
    elif method in ("color", "shade"):
        n, m = values.shape
        scale.shades.fill(
            ax, np.where(drawn, scale.sizes(values), np.nan), (0.5, m + 0.5, 0.5, n + 0.5), zorder=1
        )
        if outline:
            glyphs.draw_polygons(ax, glyphs.squares(places), "none", edges)
        if method == "shade":
            which = match_option("addshade", addshade, ["negative", "positive", "all"])
            hatching = glyphs.hatching(places, sizes, which)
            glyphs.draw_strokes(ax, hatching, colour_rows("shade_col", shade_col), 1, shade_lwd)
    elif method != "number":
        glyphs.draw_glyphs(ax, method, places, sizes, inks, edges, cell)
    missing, na_ink = (
        grid.places(is_in_use & np.isnan(values)),
        colour_rows("na_label_col", na_label_col),
    )
    if na_label == "square":
        glyphs.draw_polygons(ax, glyphs.squares(missing), na_ink, "none")
    else:
        _write(ax, missing, [str(na_label)] * len(missing), na_ink, number_cex, number_font)
    if addgrid_col is not None or method not in ("color", "shade"):
        grid_ink = colour_rows("addgrid_col", "grey" if addgrid_col is None else addgrid_col)
        glyphs.draw_polygons(ax, cells, "none", grid_ink, min(0.75, cell / 12))
        ax.collections[-1].set_zorder(1 if bounds is None else 0.95)
    if has_numbers:
        rounded = round_values(values[drawn] * (100 if in_percent else 1), digits) + 0.0
        inks = inks if method == "number" else colour_rows("add_coef_col", add_coef_col)
        _write(ax, places, [f"{x:.{digits}f}" for x in rounded], inks, number_cex, number_font)
    mark_ink, weak = colour_rows("pch_col", pch_col), drawn & is_weak
    if insig == "pch":
        size = fitted_size(pch_cex / 3, cell / 2) / 4
        across, up = grid.places(weak).T
        symbols(ax, across, up, pch, mark_ink, None, size, min(2, cell / 10))
    elif insig == "p-value":
        texts = [f"{p:g}" for p in round_values(p_values[weak], digits)]
        _write(ax, grid.places(weak), texts, mark_ink, number_cex, 1)
    elif insig == "label_sig":
        counts = np.where(drawn, (p_values[:, :, None] < levels).sum(axis=2), 0)
        stars = [(pch if isinstance(pch, str) else "*") * count for count in counts[counts > 0]]
        size = min(
            12 * finite_number("pch_cex", pch_cex, above=0), size_in_cells(stars, cell, cell)
        )
        write_in_cells(ax, grid.places(counts > 0), stars, mark_ink, size, va="center_baseline")
    if tree is not None and addrect is not None and kind == "full":
        _draw_boxes(ax, grid, tree, addrect, colour_rows("rect_col", rect_col), rect_lwd)
    legend.draw(ax, extent(grid), cell)
    names.write(ax, grid, cell)
    ax.set(**view)
    return ax


def _position(argument: str, given: Any, usual: str, choices: list[str]) -> str:
    if given is None or isinstance(given, bool):
        return "n" if given is False else usual
    return match_option(argument, given, choices)


def _blank_page(given: Any) -> Axes:
    ax = axes_or_new_page(given, layout="constrained")
    ax.set_axis_off()
    # The names are fitted to the room that the Axes will have.
    if given is None and (layout := ax.figure.canvas.figure.get_layout_engine()):
        layout.execute(ax.figure.canvas.figure)
    return ax


def _outlines(outline: Any, inks: Floats) -> Any:
    if isinstance(outline, str):
        return colour_rows("outline", outline)
    return "black" if flag("outline", outline) else inks


def _write(ax: Axes, places: Floats, texts: list[str], inks: Floats, cex: Any, font: Any) -> None:
    cell, face = cell_size(ax), font_style(whole_number("number_font", font, 1, 4))
    size = fitted_size(
        finite_number("number_cex", cex, above=0), size_in_cells(texts, 0.95 * cell, cell)
    )
    write_in_cells(ax, places, texts, inks, size, **face)


def _bounds(grid: Grid, low: Any, upp: Any, drawn: Mask) -> Floats:
    if low is None or upp is None:
        raise StatclustError("plot_ci needs low_ci_mat and upp_ci_mat, such as cor_mtest() gives.")
    return np.array([grid.beside(low, "low_ci_mat")[drawn], grid.beside(upp, "upp_ci_mat")[drawn]])


def _draw_intervals(
    ax: Axes, shape: str, places: Floats, sizes: Floats, bounds: Floats, shades: Shades, bg: Any
) -> None:
    known = ~np.isnan(bounds).any(axis=0)
    places, sizes, bounds = places[known], sizes[known], bounds[:, known]
    if shape == "rect":
        glyphs.draw_interval_bars(ax, places, bounds[0], sizes, bounds[1], shades.of(sizes))
    else:
        glyphs.draw_interval_rings(ax, shape, places, bounds, shades.of(bounds), bg)


def _draw_boxes(ax: Axes, grid: Grid, tree: HClust, count: Any, inks: Floats, lwd: Any) -> None:
    n = len(grid.row_order)
    clusters = np.asarray(cutree(tree, whole_number("addrect", count, 1, n)))[grid.row_order]
    edges = np.array([0, *np.flatnonzero(np.diff(clusters)) + 1, n])
    middles = (edges[:-1] + edges[1:]) / 2
    boxes = glyphs.squares(np.column_stack([middles + 0.5, n + 0.5 - middles]), np.diff(edges))
    glyphs.draw_polygons(ax, boxes, "none", inks, line_style(1, lwd)["linewidth"])
