"""The variables that a formula names, as they are, for the plots that take one."""

from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Ints
from statclust._errors import StatclustError
from statclust._formula._design import picked
from statclust._formula._evaluate import Columns
from statclust._formula._model import _chosen_rows, variables_of


def formula_variables(
    formula: str, data: Any, subset: Any, job: str
) -> tuple[Any, list[pd.Series], Ints, int]:
    """The left side or None, the variables on the right, the rows chosen, and how many there were.

    Each variable is named as the formula writes it. Missing values stay.
    """
    terms, left, right = variables_of(formula, data, None, "na.pass", job)
    named = [values.rename(name) for name, values in right.items()]
    if not terms.used:
        raise StatclustError(f"{job} needs a variable on the right of the formula.")
    rows: Ints | slice = slice(None)
    if subset is not None:
        columns = Columns(data, "data", terms.variables)
        rows = _chosen_rows(subset, columns.index, columns)
    if left is not None:
        left = picked(left.iloc[:, 0] if left.shape[1] == 1 else left, rows)
    n_rows = len(named[0])
    return left, [picked(named[j], rows) for j in terms.used], np.arange(n_rows)[rows], n_rows
