"""`pheatmap`: scaling and clustering a table as R does, and reading the arguments."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.membership import cases_frame
from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.extended import column_means
from statclust._core.frames import (
    Floats,
    Ints,
    NumericTable,
    as_frame,
    numeric_table,
    numeric_vector,
)
from statclust._core.result import Result
from statclust._core.types import Axes, Colours, Counts, Data, FilePath, Numbers, Vector
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, label_text, number_text
from statclust.base import cor, exact_variance, interval_codes
from statclust.describing._heat_parts import tree_for
from statclust.describing._pheatmap.annotations import annotation_tracks
from statclust.describing._pheatmap.drawing import ColourBar, Margin, Picture
from statclust.distance import Dist, as_dist, dist
from statclust.graphics import (
    axes_or_new_page,
    axis_ticks,
    colour_ramp,
    colour_rows,
    colours,
    given_labels,
)
from statclust.hierarchy import HClust, cutree, hclust, require_tree
from statclust.partition import kmeans

#: ColorBrewer's RdYlBu of seven steps (Cynthia Brewer, Apache 2.0), from blue.
_DIVERGING = ["#4575B4", "#91BFDB", "#E0F3F8", "#FFFFBF", "#FEE090", "#FC8D59", "#D73027"]
_ANGLES = ("270", "0", "45", "90", "315")
_FILE_TYPES = (".png", ".pdf", ".tiff", ".jpeg", ".jpg", ".svg")
_MOST_NUMBERS = 50_000


def pheatmap(
    mat: Data,
    color: Colours | None = None,
    kmeans_k: int | None = None,
    breaks: Numbers | None = None,
    border_color: Colours | None = "grey60",
    cellwidth: float | None = None,
    cellheight: float | None = None,
    scale: str = "none",
    cluster_rows: bool | Result = True,
    cluster_cols: bool | Result = True,
    clustering_distance_rows: str | Dist = "euclidean",
    clustering_distance_cols: str | Dist = "euclidean",
    clustering_method: str = "complete",
    clustering_callback: Callable[[HClust, pd.DataFrame], Result] | None = None,
    cutree_rows: int | None = None,
    cutree_cols: int | None = None,
    treeheight_row: float = 50,
    treeheight_col: float = 50,
    legend: bool = True,
    legend_breaks: Numbers | None = None,
    legend_labels: Vector | None = None,
    annotation_row: Data | None = None,
    annotation_col: Data | None = None,
    annotation: Data | None = None,
    annotation_colors: Mapping[str, object] | None = None,
    annotation_legend: bool = True,
    annotation_names_row: bool = True,
    annotation_names_col: bool = True,
    drop_levels: bool = True,
    show_rownames: bool = True,
    show_colnames: bool = True,
    main: str | None = None,
    fontsize: float = 10,
    fontsize_row: float | None = None,
    fontsize_col: float | None = None,
    angle_col: int | str = 270,
    display_numbers: bool | Data = False,
    number_format: str = "%.2f",
    number_color: Colours = "grey30",
    fontsize_number: float | None = None,
    gaps_row: Counts | None = None,
    gaps_col: Counts | None = None,
    labels_row: Vector | None = None,
    labels_col: Vector | None = None,
    filename: FilePath | None = None,
    width: float | None = None,
    height: float | None = None,
    silent: bool = False,
    na_col: Colours = "#DDDDDD",
    *,
    seed: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a clustered heat map with a colour bar, and strips that annotate its rows and columns.

    Unlike `heatmap`, it scales the values before it clusters them, leaves the trees in the order of
    `hclust`, and puts the first row at the top. Where R's default is ``NA``, ours is None.

    Parameters
    ----------
    mat : DataFrame or array
        A numeric table.
    color : list of colours, optional
        The colours from low values to high. By default 100 run from blue through yellow to red.
    kmeans_k : int, optional
        If given, the rows are replaced by the centres of so many k-means clusters.
    breaks : vector, optional
        The ends of the colours' intervals: at most one more than there are colours. Values beyond
        them take the end colours. By default they span the values evenly, and are centred on 0 if
        those are scaled.
    border_color : colour or None, default "grey60"
        The colour of the cells' borders. Cells of under 3 points have none.
    cellwidth, cellheight : float, optional
        The size of a cell in points. By default the cells fill the figure.
    scale : {"none", "row", "column"}, default "none"
        What to standardise.
    cluster_rows, cluster_cols : bool or tree, default True
        Whether to cluster the rows and the columns, or else the tree to use.
    clustering_distance_rows, clustering_distance_cols : str or Dist, default "euclidean"
        A measure of `dist`, ``"correlation"`` for 1 minus Pearson's, or the distances themselves.
    clustering_method : str, default "complete"
        The linkage of `hclust`.
    clustering_callback : function, optional
        Given each tree and the table whose rows it joins, it gives the tree to use.
    cutree_rows, cutree_cols : int, optional
        The number of clusters to set apart by gaps.
    treeheight_row, treeheight_col : float, default 50
        The room for each tree, in points. With 0 it is not drawn.
    legend : bool, default True
        Whether to draw the colour bar.
    legend_breaks, legend_labels : vector, optional
        The values to mark on the colour bar, and their texts.
    annotation_row, annotation_col : DataFrame, optional
        A column for each strip, of categories or of numbers. Its row labels are matched to the
        labels of the rows, or the columns, of `mat`. A frame without labels goes by position.
    annotation : DataFrame, optional
        An older name for `annotation_col`.
    annotation_colors : dict, optional
        By a strip's name: a dict with a colour for each category, or a list of colours for numbers
        to run through.
    annotation_legend : bool, default True
        Whether to draw the strips' legends.
    annotation_names_row, annotation_names_col : bool, default True
        Whether to write the strips' names.
    drop_levels : bool, default True
        Whether categories that do not occur are left out of the legends.
    show_rownames, show_colnames : bool, default True
        Whether to write the labels of `mat`, if it has any.
    main : str, optional
        The title.
    fontsize : float, default 10
        The size of text, in points.
    fontsize_row, fontsize_col : float, optional
        The size of the labels. By default it is `fontsize`, or less to fit. Labels that would
        overlap are thinned out.
    angle_col : {270, 0, 45, 90, 315}, default 270
        The angle of the columns' labels.
    display_numbers : bool or table, default False
        Whether to write each value in its cell, or else a table of texts to write.
    number_format : str, default "%.2f"
        The format of those values.
    number_color : colour, default "grey30"
        Their colour.
    fontsize_number : float, optional
        Their size, which by default is 0.8 of `fontsize`.
    gaps_row, gaps_col : int or list of int, optional
        For a side that is not clustered, the numbers of the rows or columns to leave a gap after.
    labels_row, labels_col : vector, optional
        Other labels, in the order of `mat`.
    filename : str or path, optional
        A file to save the picture in, in place of showing it: png, pdf, tiff, jpeg or svg.
    width, height : float, optional
        The size of a new figure, in inches.
    silent : bool, default False
        True keeps a new figure off the screen.
    na_col : colour, default "#DDDDDD"
        The colour of missing values.
    seed : int, optional
        A seed for `kmeans_k` alone. By default it draws from the stream that `set_seed` starts.
    ax : Axes, optional
        The Matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    Axes
        The plot. It has R's components `tree_row`, `tree_col` and `kmeans`, each of which is None
        if it was not made. The first of its ``child_axes`` is the map.

    See Also
    --------
    heatmap : The heat map of base R.

    Notes
    -----
    In R, this is ``pheatmap::pheatmap``.

    Examples
    --------
    >>> cars = sc.data("mtcars")
    >>> ax = sc.pheatmap(cars, scale="column", annotation_row=cars[["am"]].astype("category"))
    >>> sc.cutree(ax.tree_row, k=2).value_counts().tolist()
    [17, 15]
    """
    table = numeric_table(cases_frame(mat, "pheatmap()"), "mat")
    table.refuse_infinite("pheatmap()")
    table.refuse_extreme("pheatmap()")
    scale = match_option("scale", scale, ["none", "row", "column"])
    if scale != "none":
        values = _scaled_rows(table.values) if scale == "row" else _scaled_rows(table.values.T).T
        table = NumericTable(values, table.index, table.columns)
    # R centres the colours on all the scaled values, even if only their means are drawn.
    centres, spanned = None, table.values
    if _is_given(kmeans_k):
        if _is_given(annotation_row):
            raise StatclustError("annotation_row describes the rows, which kmeans_k replaces.")
        k = whole_number("kmeans_k", kmeans_k, 1)
        centres = kmeans(table.matrix(table.values), k, iter_max=100, seed=seed)
        names = [f"Cluster: {number} Size: {size}" for number, size in enumerate(centres.size, 1)]
        table = NumericTable(centres.centers.to_numpy(), pd.Index(names), table.columns)
    if np.isnan(table.values).all():
        raise StatclustError("mat has no value to draw. Scaling leaves a constant part missing.")
    inks = colour_rows("color", colour_ramp("color", _DIVERGING, 100) if color is None else color)
    spanned = table.values if scale == "none" else spanned
    ends = _breaks(breaks, spanned, len(inks), is_centred=scale != "none")
    inks, codes = inks[: len(ends) - 1], _codes(table.values, ends)
    fontsize = finite_number("fontsize", fontsize, above=0)
    annotations = {
        "annotation_row": (_or_none(annotation_row), table.index),
        "annotation_col": (
            _or_none(annotation if annotation_col is None else annotation_col),
            table.columns,
        ),
    }
    tracks = annotation_tracks(
        annotations, _or_none(annotation_colors), flag("drop_levels", drop_levels)
    )

    def tree(cases: NumericTable, given: Any, measure: Any, side: str) -> HClust | None:
        if isinstance(given, Result):
            tree_for(cases.index, given, f"cluster_{side}s")
            return require_tree(given)
        if not flag(f"cluster_{side}s", given):
            return None
        frame = cases.matrix(cases.values)
        found = hclust(_distances(frame, measure, side), clustering_method)
        found = replace(found, call="hclust(d = d, method = method)")
        if clustering_callback is None:
            return found
        changed = clustering_callback(found, frame)
        tree_for(cases.index, changed, "The result of clustering_callback")
        return require_tree(changed)

    tree_row = tree(table, cluster_rows, clustering_distance_rows, "row")
    # R measures the columns with the rows in their new order, which decides the last bits.
    order = np.arange(len(table.index)) if tree_row is None else tree_row.order_index
    turned = NumericTable(table.values[order].T, table.columns, table.index[order])
    tree_col = tree(turned, cluster_cols, clustering_distance_cols, "col")
    rows = Margin(
        *_arrangement("row", table.index, tree_row, treeheight_row, cutree_rows, gaps_row),
        _names("labels_row", labels_row, table.index)
        if flag("show_rownames", show_rownames)
        else [],
        _points("fontsize_row", fontsize_row),
        tracks[0],
        flag("annotation_names_row", annotation_names_row),
        _points("cellheight", cellheight),
    )
    columns = Margin(
        *_arrangement("col", table.columns, tree_col, treeheight_col, cutree_cols, gaps_col),
        _names("labels_col", labels_col, table.columns)
        if flag("show_colnames", show_colnames)
        else [],
        _points("fontsize_col", fontsize_col),
        tracks[1],
        flag("annotation_names_col", annotation_names_col),
        _points("cellwidth", cellwidth),
    )
    picture = Picture(
        codes,
        np.concatenate([inks, colour_rows("na_col", na_col)[:1]]),
        rows,
        columns,
        _colour_bar(ends, inks, legend_breaks, legend_labels) if flag("legend", legend) else None,
        flag("annotation_legend", annotation_legend),
        _cell_texts(display_numbers, table.values, number_format),
        {
            "size": _points("fontsize_number", fontsize_number) or 0.8 * fontsize,
            "color": colours("number_color", number_color)[0],
        },
        "none" if border_color is False else colours("border_color", border_color)[0],
        _or_none(main),
        fontsize,
        int(match_option("angle_col", label_text(angle_col), _ANGLES)),
    )
    inches = _points("width", width), _points("height", height)
    ax = _drawn(picture, ax, inches, _or_none(filename), flag("silent", silent))
    vars(ax).update(tree_row=tree_row, tree_col=tree_col, kmeans=centres)
    return ax


def _is_given(value: Any) -> bool:
    """A port may keep R's NA as NaN."""
    return not (pd.api.types.is_scalar(value) and pd.isna(value))


def _or_none(value: Any) -> Any:
    return value if _is_given(value) else None


def _points(argument: str, value: Any) -> float | None:
    return finite_number(argument, value, above=0) if _is_given(value) else None


def _scaled_rows(values: Floats) -> Floats:
    """With the last bits of R's `mean` and `sd`, since those decide ties in the trees."""
    means, spreads = column_means(values.T, refine=True), np.full(len(values), np.nan)
    for place, row in enumerate(values):
        if len(seen := row[~np.isnan(row)]) > 1:
            spreads[place] = np.sqrt(exact_variance(seen)) or np.nan
    return (values - means[:, None]) / spreads[:, None]


def _distances(frame: pd.DataFrame, measure: Any, side: str) -> Dist:
    argument, noun = f"clustering_distance_{side}s", "rows" if side == "row" else "columns"
    if len(frame) < 2:
        raise StatclustError(f"Clustering needs two {noun} or more. Pass cluster_{side}s=False.")
    if isinstance(measure, Dist):
        if measure.size != len(frame):
            raise StatclustError(f"{argument} is of {measure.size} cases, for {len(frame)} {noun}.")
        return measure
    if not isinstance(measure, str):
        raise StatclustError(f"{argument} must be the name of a measure, or a Dist.")
    if len(empty := frame.index[frame.isna().all(axis=1)]):
        raise StatclustError(
            f"{len(empty)} of the {noun} cannot be clustered, such as {empty[0]!r}: they are "
            "missing, or constant and so cannot be scaled. Leave them out."
        )
    return as_dist(1 - cor(frame.T)) if measure == "correlation" else dist(frame, measure)


def _arrangement(
    side: str, axis: pd.Index, tree: HClust | None, points: Any, k: Any, gaps: Any
) -> tuple[Ints, Any, float, list[int]]:
    """The order, the dendrogram, its room and the gaps."""
    points = finite_number(f"treeheight_{side}", points, at_least=0)
    if tree is None:
        after = numeric_vector(gaps, f"gaps_{side}").tolist() if _is_given(gaps) else []
        chosen = [whole_number(f"gaps_{side}", place, 0, len(axis)) for place in after]
        return np.arange(len(axis)), None, points, sorted(x for x in chosen if 0 < x < len(axis))
    dend = tree_for(axis, tree, f"cluster_{side}s")
    k = whole_number(f"cutree_{side}s", k, 1, len(axis)) if _is_given(k) else 1
    clusters = cutree(tree, k).to_numpy()[dend.order_index]
    return dend.order_index, dend, points, (np.flatnonzero(np.diff(clusters)) + 1).tolist()


def _names(argument: str, given: Any, axis: pd.Index) -> list[str]:
    return [] if given is None and is_default_axis(axis) else given_labels(argument, given, axis)


def _breaks(given: Any, values: Floats, colours: int, is_centred: bool) -> Floats:
    if _is_given(given):
        ends = np.sort(numeric_vector(given, "breaks"))
        if len(ends) < 2 or not np.isfinite(ends).all() or not np.diff(ends).all():
            raise StatclustError("breaks must be two or more finite numbers, all different.")
        if len(ends) > colours + 1:
            raise StatclustError(f"{len(ends)} breaks need {len(ends) - 1} colours, not {colours}.")
        return ends
    low, high = np.nanmin(values), np.nanmax(values)
    if is_centred:
        low, high = -max(-low, high), max(-low, high)
    spare = 0 if low < high else abs(low) / 2 or 1
    return np.linspace(low - spare, high + spare, colours + 1)


def _codes(values: Floats, ends: Floats) -> Ints:
    """Each value's interval. That of a missing value comes after the last."""
    codes = interval_codes(np.clip(values, ends[0], ends[-1]), ends, right=True, is_closed=True)
    return np.where(codes < 0, len(ends) - 1, codes)


def _colour_bar(ends: Floats, inks: Floats, marked: Any, texts: Any) -> ColourBar:
    if _is_given(marked):
        ticks = numeric_vector(marked, "legend_breaks")
    else:
        ticks, texts = axis_ticks(ends[0], ends[-1]), None
    if _is_given(texts):
        texts = given_labels("legend_labels", texts, pd.Index(ticks))
    else:
        texts = [number_text(tick + 0.0) for tick in ticks]
    spare = 1e-10 * (ends[-1] - ends[0])
    shown = np.flatnonzero((ticks >= ends[0] - spare) & (ticks <= ends[-1] + spare))
    return ColourBar(ends, inks, ticks[shown], [texts[place] for place in shown])


def _cell_texts(given: Any, values: Floats, pattern: Any) -> Any:
    if pd.api.types.is_scalar(given):
        if not flag("display_numbers", given):
            return None
        _require_readable(values.size)
        try:
            written = ["NA" if x != x else pattern % x for x in values.ravel().tolist()]
            texts = np.array(written, dtype=object).reshape(values.shape)
        except (TypeError, ValueError):
            raise StatclustError(
                f'number_format={pattern!r} is not a format like "%.2f".'
            ) from None
    else:
        texts = as_frame(given, "display_numbers").astype(object).map(label_text).to_numpy(object)
        if texts.shape != values.shape:
            raise StatclustError(
                f"display_numbers is {texts.shape}, but the map is {values.shape}."
            )
        _require_readable(int((texts != "").sum()))
    return texts


def _require_readable(count: int) -> None:
    if count > _MOST_NUMBERS:
        raise StatclustError(f"{count:,} numbers could not be read. Leave out display_numbers.")


def _drawn(picture: Picture, ax: Axes | None, inches: Any, filename: Any, silent: bool) -> Axes:
    from statclust._page import Figure

    if filename is not None and Path(filename).suffix.lower() not in _FILE_TYPES:
        raise StatclustError(f"filename must end in one of {', '.join(_FILE_TYPES)}.")
    if filename is not None and not Path(filename).expanduser().parent.is_dir():
        raise StatclustError(f"The folder of {str(filename)!r} does not exist.")
    width, height = (
        given or usual for given, usual in zip(inches, picture.page_inches(), strict=True)
    )
    if ax is None and (silent or filename is not None):
        # A figure that pyplot does not know is never shown.
        ax = Figure((width, height), layout="constrained").add_subplot()
    else:
        ax = axes_or_new_page(ax, width, height, "constrained")
    picture.draw(ax)
    if filename is not None:
        figure: Any = ax.figure.figure
        figure.savefig(Path(filename).expanduser(), dpi=300)
    return ax
