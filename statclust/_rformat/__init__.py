"""R's printing of numbers, vectors, matrices, data frames and lists."""

from statclust._rformat._abbreviations import abbreviated
from statclust._rformat._attributes import (
    NamedNumbers,
    is_matrix,
    mark_joint_columns,
    mark_matrix,
    mark_scaling,
    scaling_attributes,
)
from statclust._rformat._cells import (
    axis_labels,
    column_values,
    is_default_axis,
    label_text,
    label_texts,
    r_type,
    telling_numbers,
    value_cells,
)
from statclust._rformat._layout import matrix_lines, named_vector_lines, omitted_lines, rows_shown
from statclust._rformat._numbers import (
    LEGEND,
    NOT_A_NUMBER,
    format_reals,
    mark_not_a_number,
    number_text,
    p_value_cells,
    stars,
)
from statclust._rformat._objects import r_lines, rformat
from statclust._rformat._options import PrintOptions, current_options
from statclust._rformat._text import display_width, escape, pad, padded, shortened
