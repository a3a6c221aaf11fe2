"""What scripts use between the methods: scaling, tables, correlations and R's random stream."""

from statclust._core.generics import fitted, plot, predict, report, summary
from statclust.base import _print, _tables  # Importing the views registers them.
from statclust.base._aggregate import aggregate, groups_of
from statclust.base._as_table import as_data_frame, as_table
from statclust.base._cor import USES, cor, cor_for_tests, cov, quick_pearson, require_pearson
from statclust.base._cor_exact import exact_variance
from statclust.base._counts import (
    CALL,
    UNTITLED,
    AnyTable,
    Cells,
    ManyWayTable,
    OneWayTable,
    TwoWayTable,
    cells_of,
    cross_tabulate,
)
from statclust.base._intervals import cut, interval_codes
from statclust.base._p_adjust import ADJUSTMENTS, adjusted
from statclust.base._print import case_lines
from statclust.base._random import own_stream, rnorm, sample, set_seed, stream_for, uniform_in_box
from statclust.base._round import round, round_values, signif, zap_small
from statclust.base._scale import scale, scaled_values
from statclust.base._sequences import labels, rev
from statclust.base._stream import Stream
from statclust.base._structure import StrOptions, Verbatim, attribute_lines, str_lines, values_line
from statclust.base._summary import ComponentSummary, VectorSummary
from statclust.base._table import coded_levels, exclusions, table
from statclust.base._unnamed import UnnamedVector
