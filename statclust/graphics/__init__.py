"""The canvas, fonts and marks that every plot draws through. Matplotlib loads on first use."""

from statclust.graphics._canvas import (
    MOST_LABELS,
    axes_or_new_page,
    chosen_dimensions,
    font_size,
    free_standing_y_axis,
    given_labels,
    label_rows,
    limits,
    make_room_for_labels,
    minimal_theme,
    pages_or_axes,
    set_titles,
    write_labels,
)
from statclust.graphics._colours import (
    cluster_colours,
    colour_rows,
    colours,
    hexadecimal,
    hue_colours,
    recycled,
    settings,
)
from statclust.graphics._contours import label_contours
from statclust.graphics._fonts import text_style
from statclust.graphics._frame import (
    SIDES,
    draw_axis,
    draw_box,
    log_axes,
    plot_range,
    set_window,
    title_style,
    title_text,
    write_titles,
)
from statclust.graphics._hulls import (
    MOST_IN_LEGEND,
    add_legend,
    cluster_style,
    cluster_titles,
    convex_hull,
    draw_clusters,
    draw_points,
    point_size,
)
from statclust.graphics._labels import framed, place_labels, wrapped
from statclust.graphics._legends import AUTOMATIC, Entries, draw_legend
from statclust.graphics._marks import (
    ON_TOP,
    Fills,
    add_shape,
    draw_arrows,
    draw_segments,
    draw_xy,
    first_line_style,
    layer,
    line_styles,
    plot_type,
    write_text,
)
from statclust.graphics._pages import (
    drawing_on,
    inner_region,
    is_open,
    magnification,
    make_current,
    open_plot,
    plot_to_add_to,
    start_new_page,
)
from statclust.graphics._panels import pairs_panels
from statclust.graphics._ramps import colour_ramp, hcl_colours
from statclust.graphics._scales import axis_ends, axis_ticks, pretty_breaks, pretty_ticks
from statclust.graphics._settings import (
    AXIS_PARS,
    DEFAULTS,
    FRAME_PARS,
    LINE,
    LINE_PARS,
    MARK_PARS,
    POINT_SIZE,
    SESSION,
    TITLE_PARS,
    Pars,
    checked_pars,
    font_style,
    graphical,
)
from statclust.graphics._shades import (
    DIVERGING,
    SEQUENTIAL,
    Shades,
    blended,
    brewer_rows,
    fitted_size,
    size_in_cells,
    write_in_cells,
)
from statclust.graphics._sheet import Sheet, Stretch, longest_text, size_in_points, text_lengths
from statclust.graphics._symbols import draw_dots, line_style, sizes, symbol_collections, symbols
from statclust.graphics._texts import write_each
