"""The pictures of any result with loadings, `factor_plot` and `fa_diagram`, and a scree line."""

from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.decompositions import order_by_largest
from statclust._core.factors import as_factor, lined_up
from statclust._core.frames import Floats, Ints, NumericTable, as_frame, square_table
from statclust._core.generics import plot
from statclust._core.result import Result
from statclust._core.types import Axes, Counts, Data, Limits, Vector
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, display_width, number_text
from statclust.base import round as r_round, stream_for
from statclust.graphics import (
    POINT_SIZE,
    axes_or_new_page,
    axis_ends,
    chosen_dimensions,
    colours,
    font_size,
    given_labels,
    limits,
    make_room_for_labels,
    pairs_panels,
    place_labels,
    set_titles,
    size_in_points,
    symbols,
    text_style,
    write_each,
)
from statclust.reduction._loadings.result import WithLoadings, loadings_table

if TYPE_CHECKING:
    from matplotlib.text import Text

_WIDEST_IN_PAIRS, _LAST_SYMBOL = 4, 25
_SIDES = (
    ((0, -1), "center", "top"),
    ((-1, 0), "right", "center"),
    ((0, 1), "center", "bottom"),
    ((1, 0), "left", "center"),
)
_FACTOR_COLOURS = ("black", "blue", "red", "darkgreen", "darkorange", "purple", "brown", "cyan4")


@plot.register(WithLoadings)
def factor_plot(
    ic_results: Result | Data,
    cluster: Vector | None = None,
    cut: float = 0,
    labels: Vector | None = None,
    title: str | None = None,
    jiggle: bool = False,
    amount: float = 0.02,
    pch: int = 18,
    pos: Counts | None = None,
    show_points: bool = True,
    choose: Counts | None = None,
    main: str | None = None,
    *,
    cex: float = 0.8,
    xlim: Limits | None = None,
    ylim: Limits | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    seed: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each variable at its loadings, in the colour of the factor that it loads on most.

    This is also what `plot` draws for a factor analysis or a rotation. More than two factors get a
    panel for each pair, and there variables with long names are numbered instead.

    Parameters
    ----------
    ic_results : result or DataFrame
        Any result that has loadings, or a table of loadings.
    cluster : vector, optional
        Each variable's group, which sets its colour and its symbol in place of its largest loading.
    cut : float, default 0
        Variables are grey if they have no loading whose absolute value is above this.
    labels : vector, optional
        Labels for the variables, in place of their names.
    title : str, optional
        The title. By default it names the kind of analysis.
    jiggle : bool, default False
        Whether to move each point at random, so that equal loadings show apart.
    amount : float, default 0.02
        The furthest that it moves along each axis.
    pch : int, default 18
        The first factor's variables have R's symbol ``pch + 1``, the second's the next, and so on.
    pos : int or list of int, optional
        Whether each label stands below (1), left of (2), above (3) or right of (4) its point. By
        default it finds a free place.
    show_points : bool, default True
        Whether to draw a point beside each label.
    choose : int or list of int, optional
        The factors to draw, numbered from 1. By default all are drawn.
    main : str, optional
        The title, in place of `title`.
    cex : float, default 0.8
        The relative size of the labels and points.
    xlim, ylim : pair of float, optional
        The ends of the axes.
    xlab, ylab : str, optional
        The labels of the axes, for one factor or two. By default they are the factors' names.
    seed : int, optional
        Gives `jiggle` its own stream. By default it draws from the one that `set_seed` starts.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that were drawn on. Any panels are in its ``child_axes``.

    See Also
    --------
    fa_diagram : The same loadings as a path diagram.

    Notes
    -----
    In R, this is ``psych::factor.plot``, or ``fa.plot``. Here the variables are shown by name.

    Examples
    --------
    >>> ax = sc.factor_plot(sc.fa(sc.data("ability.cov"), 2))
    """
    table = loadings_table(ic_results, "factor_plot()")
    picked = chosen_dimensions("choose", choose, len(table.columns))
    values, factors = table.values[:, picked], [axis_labels(table.columns)[j] for j in picked]
    names = given_labels("labels", labels, table.index)
    if labels is None and len(picked) > 2 and max(map(display_width, names)) > _WIDEST_IN_PAIRS:
        names = [str(number + 1) for number in range(len(names))]
    codes, palette = _groups(table, cluster, cut), colours("col", _FACTOR_COLOURS)
    inks = [palette[code % len(palette)] if code >= 0 else "gray" for code in codes]
    first = whole_number("pch", pch, -1, _LAST_SYMBOL - 1) + 1
    marks = first + np.maximum(codes, 0) % (_LAST_SYMBOL + 1 - first)
    if flag("jiggle", jiggle):
        draws = stream_for(seed).uniforms(values.size).reshape(values.shape, order="F")
        values = values + finite_number("amount", amount, at_least=0) * (2 * draws - 1)
    if len(factors) == 1:
        values = np.column_stack([np.arange(1, len(names) + 1), values])
        factors = ["Variable", *factors]
    ax, show_points = axes_or_new_page(ax), flag("show_points", show_points)
    panels = {(0, 1): ax} if len(factors) == 2 else pairs_panels(ax, factors, "choose")
    size = font_size(cex) * min(1, 2.4 / len(factors)) ** 0.6
    for (across, up), panel in panels.items():
        panel.axhline(0, color="gray", linewidth=0.6)
        if len(picked) > 1:
            panel.axvline(0, color="gray", linewidth=0.6)
        else:
            panel.locator_params("x", integer=True)
        places = values[:, [across, up]]
        if show_points:
            symbols(panel, places[:, 0], places[:, 1], marks, inks, inks, size / POINT_SIZE)
        panel.margins(0.12)
        if pos is None:
            place_labels(panel, places, names, size, inks, centred=not show_points)
        else:
            write_beside(panel, places, names, size, inks, pos)
        for argument, given in (("xlim", xlim), ("ylim", ylim)):
            if given is not None:
                ends = axis_ends(np.array(limits(argument, given, None)), "r", False)
                panel.set(**{argument: ends})
    are_components = getattr(ic_results, "are_components", False)
    default = "Principal Component Analysis" if are_components else "Factor Analysis"
    title = main if main is not None else default if title is None else title
    across_name, up_name = factors if len(factors) == 2 else (None, None)
    set_titles(ax, title, across_name if xlab is None else xlab, up_name if ylab is None else ylab)
    return ax


def _groups(table: NumericTable, cluster: Any, cut: Any) -> Ints:
    """Each variable's, from 0, or -1 if it has none."""
    if cluster is not None:
        return as_factor(lined_up(cluster, table.index, "cluster")).codes.astype(np.int64)
    sizes = np.abs(table.values)
    return np.where(sizes.max(axis=1) > finite_number("cut", cut), sizes.argmax(axis=1), -1)


def write_beside(
    ax: Axes, places: Floats, names: list[str], size: float, inks: Any, pos: Any
) -> None:
    """Labels on the sides that R's `pos` numbers, with the view widened for them."""
    from matplotlib.colors import to_rgba_array

    sides = np.resize(chosen_dimensions("pos", pos, 4), len(names))
    if not names:
        return
    words, shades = np.array(names, dtype=object), to_rgba_array(inks)
    style = {"clip_on": True, "in_layout": False, **text_style(names)}
    for side in np.unique(sides):
        (step, ha, va), rows = _SIDES[side], sides == side
        style |= {"steps": 0.4 * size * complex(*step), "ha": ha, "va": va}
        write_each(ax, places[rows], words[rows], shades[rows], size, **style)
    make_room_for_labels(ax, places[:, 0], places[:, 1], names, size)


def draw_values(ax: Axes, values: Floats, label: str | None = None, **style: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    ax.plot(np.arange(1, len(values) + 1), values, label=label, linewidth=0.9, **style)
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))
    ax.set_xlim(0.96 - 0.04 * len(values), 1.04 * len(values) + 0.04)


def add_key(ax: Axes, *entries: Any, **options: Any) -> None:
    """A legend, in a font that has its characters."""
    legend = ax.legend(*entries, fontsize=9, title_fontsize=9, **options)
    for text in (legend.get_title(), *legend.get_texts()):
        text.set(**text_style([text.get_text()]))


_MOST_VARIABLES = 300
# The shares of the picture's width that the variables' boxes may take.
_LEAST_FOR_NAMES, _MOST_FOR_NAMES = 0.06, 0.5


def fa_diagram(
    fa_results: Result | Data,
    phi: Data | None = None,
    *,
    sort: bool = True,
    labels: Vector | None = None,
    cut: float = 0.3,
    simple: bool = True,
    errors: bool = False,
    digits: int = 1,
    e_size: float = 0.05,
    rsize: float = 0.15,
    main: str | None = None,
    cex: float | None = None,
    l_cex: float | None = None,
    adj: int | None = None,
    dictionary: Data | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a factor solution as a path diagram.

    Arrows point from factors to variables, but from variables to components. Curves join correlated
    factors. Negative values are red and dashed.

    As in R, the boxes of the p variables end at x = 0 and stand at the heights p down to 1. The
    factors stand at x = (p + 1) / 2, or at 3 if that is more.

    Parameters
    ----------
    fa_results : result or DataFrame
        Any result that has loadings, or a table of loadings, with 300 variables at most.
    phi : DataFrame or array, optional
        The correlations of the factors. By default they are the result's own, if it has any.
    sort : bool, default True
        Whether to group the variables by the factor on which each loads most.
    labels : vector, optional
        Labels for the variables, in place of their names.
    cut : float, default 0.3
        Loadings and correlations are drawn only if their absolute value is above this.
    simple : bool, default True
        Whether each variable keeps only its largest loading.
    errors : bool, default False
        Whether a loop beside each variable stands for its unique part.
    digits : int, default 1
        The decimals of the values on the lines.
    e_size : float, default 0.05
        Sets the room around a factor's name in its ellipse.
    rsize : float, default 0.15
        The least room for the variables' boxes, left of x = 0.
    main : str, optional
        The title. By default it names the kind of analysis.
    cex : float, optional
        The relative size of the text. By default it is made to fit.
    l_cex : float, optional
        The relative size of the values. By default it follows `cex`.
    adj : int, optional
        The number of different places that the values take along the arrows, so that they do not
        overlap. By default there is one if `simple`, and otherwise one for each factor.
    dictionary : DataFrame, optional
        A row for each variable, by name. Its column ``Content``, ``Item`` or ``item`` has the text
        to show.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The Axes that were drawn on.

    Notes
    -----
    In R, this is ``psych::fa.diagram``.

    Examples
    --------
    >>> ax = sc.fa_diagram(sc.fa(sc.data("Harman74.cor"), 4))
    """
    table = loadings_table(fa_results, "fa_diagram()")
    (p, count), cut = table.values.shape, finite_number("cut", cut)
    if p > _MOST_VARIABLES:
        raise StatclustError(f"fa_diagram() draws at most {_MOST_VARIABLES} variables, not {p:,}.")
    phi = getattr(fa_results, "phi", None) if phi is None else phi
    correlations = np.eye(count) if phi is None else square_table(phi, "phi").values
    if len(correlations) != count:
        raise StatclustError(f"phi must have a row for each of the {count} factors.")
    order = order_by_largest(table.values) if flag("sort", sort) else np.arange(p)
    names = np.array(_described(given_labels("labels", labels, table.index), dictionary))[order]
    values, factors = table.values[order], axis_labels(table.columns)
    shown = np.abs(values) > cut
    if flag("simple", simple):
        shown &= np.arange(count) == np.abs(values).argmax(axis=1)[:, None]
    are_components = getattr(fa_results, "are_components", False)
    digits = whole_number("digits", digits, 0)

    ax = axes_or_new_page(ax, height=max(7, 1.84 + 0.21 * p))
    ax.set_axis_off()
    width, height = size_in_points(ax)
    # A name takes about 0.58 em for each cell, and may reach a tenth into the left margin.
    length = 0.58 * max(1, *map(display_width, names)) / width
    fitting = min(POINT_SIZE - 1, height / (p + 1) / 1.75, (_MOST_FOR_NAMES + 0.08) / length)
    size = fitting if cex is None else font_size(cex)
    value_size = 0.9 * size if l_cex is None else font_size(l_cex)
    share, right = np.clip(length * size - 0.08, _LEAST_FOR_NAMES, _MOST_FOR_NAMES), max(p + 1, 6)
    left = max(right * share / (1 - share), finite_number("rsize", rsize, at_least=0))
    ax.set(xlim=(-left, right), ylim=(0, p + 1))
    # The boxes' padding reaches x = 0.
    boxes_end, factors_at = -0.2 * size * (left + right) / width, right / 2
    style = {"fontsize": size, "va": "center", **text_style([*names, *factors])}
    rows, levels = range(p, 0, -1), (p + 1) * np.arange(count, 0, -1) / (count + 1)
    boxes = [
        ax.text(boxes_end, row, name, ha="right", bbox=_frame("square,pad=0.2"), **style)
        for name, row in zip(names, rows, strict=True)
    ]
    pad = 8 * finite_number("e_size", e_size, at_least=0)
    shape = _frame(f"square,pad={pad + 0.1}" if are_components else f"ellipse,pad={pad}")
    nodes = [
        ax.text(factors_at, level, name, ha="center", bbox=shape, zorder=4, **style)
        for name, level in zip(factors, levels, strict=True)
    ]
    places = (1 if simple else count) if adj is None else whole_number("adj", adj, 1)
    for row, factor in np.argwhere(shown):
        ends = np.array([[factors_at, levels[factor]], [0, rows[row]]])
        _connect(ax, ends, values[row, factor], "<|-" if are_components else "-|>", nodes[factor])
        # Near the variables the lines are furthest apart; a place for each factor parts the rest.
        along = 0.75 if places == 1 else 0.85 - 0.45 * (factor % places) / (places - 1)
        place = ends[0] + along * (ends[1] - ends[0])
        _write_value(ax, place, values[row, factor], digits, value_size)
    for box in boxes if flag("errors", errors) else ():
        loop = {"arrowstyle": "<->", "connectionstyle": "arc3,rad=1.8", "mutation_scale": size / 2}
        loop |= {"shrinkA": 0, "shrinkB": 0, **_line_style(1)}
        ax.annotate("", (0, 0), (0, 1), box, arrowprops=loop, zorder=5)
    for first, second in combinations(range(count), 2):
        if abs(r := correlations[first, second]) > cut:
            bulge = right * (0.1 + 0.3 * (second - first) / max(count - 1, 1))
            turn = np.linspace(0, np.pi, 61)
            middle = (levels[first] + levels[second]) / 2
            half = (levels[first] - levels[second]) / 2
            ax.plot(
                factors_at + bulge * np.sin(turn), middle + half * np.cos(turn), **_line_style(r)
            )
            _write_value(ax, np.array([factors_at + bulge, middle]), r, digits, value_size)
    default = "Components Analysis" if are_components else "Factor Analysis"
    set_titles(ax, default if main is None else main, None, None)
    return ax


def _described(names: list[str], dictionary: Any) -> list[str]:
    if dictionary is None:
        return names
    entries = as_frame(dictionary, "dictionary")
    column = next((name for name in ("Content", "Item", "item") if name in entries), None)
    if column is None:
        raise StatclustError("dictionary must have a column named Content, Item or item.")
    known = entries[column].dropna()
    texts = dict(zip(axis_labels(known.index), map(str, known), strict=True))
    return [texts.get(name, name) for name in names]


def _frame(shape: str) -> dict[str, Any]:
    return {"boxstyle": shape, "facecolor": "white", "edgecolor": "black", "linewidth": 0.75}


def _line_style(value: float) -> dict[str, Any]:
    colour, dashes = ("black", "-") if value > 0 else ("red", "--")
    return {"color": colour, "linestyle": dashes, "linewidth": 0.75}


def _connect(ax: Axes, ends: Floats, value: float, heads: str, node: "Text") -> None:
    arrow = {"arrowstyle": heads, "patchA": node.get_bbox_patch(), "shrinkA": 0, "shrinkB": 0}
    # Drawn after the node, whose outline is not known until then.
    ax.annotate("", tuple(ends[1]), tuple(ends[0]), arrowprops=arrow | _line_style(value), zorder=5)


def _write_value(ax: Axes, place: Floats, value: float, digits: int, size: float) -> None:
    blank = {"boxstyle": "square,pad=0.1", "facecolor": "white", "linewidth": 0}
    text = number_text(r_round(value, digits))
    x, y = place
    ax.text(x, y, text, fontsize=size, ha="center", va="center", bbox=blank, zorder=6)
