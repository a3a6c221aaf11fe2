"""R's model formulas, and the choice of the rows that a model is fitted to."""

from statclust._formula._design import Design
from statclust._formula._model import (
    ModelData,
    by_case,
    from_formula,
    from_table,
    new_cases,
    report_dropped,
    variables_of,
)
from statclust._formula._partitioned import (
    PartitionedModel,
    partitioned_cases,
    partitioned_from_formula,
    partitioned_from_table,
)
from statclust._formula._syntax import quoted_name
from statclust._formula._variables import formula_variables
