"""Case weights as SPSS has them: each says how many cases its row stands for."""

import numpy as np
import pandas as pd

from statclust._core.codes import as_codes
from statclust._core.frames import Floats, numeric_vector
from statclust._core.naming import name_items
from statclust._errors import StatclustError


def case_weights(column: pd.Series, argument: str) -> Floats:
    """A weight that is missing or not positive is 0, and its case is left out."""
    weights = numeric_vector(as_codes(column), argument)
    if np.isinf(weights).any():
        raise StatclustError(
            f"{argument} is infinite in {name_items('row', column.index, np.isinf(weights))}."
        )
    if not (weights > 0).any():
        raise StatclustError("No case has a positive weight.")
    weights = np.where(weights > 0, weights, 0.0)
    require_weight(weights.sum(), 2, "the cases")
    return weights


def require_weight(total: float, least: float, whose: str) -> None:
    if total < least:
        raise StatclustError(
            f"Weights are frequencies, and those of {whose} add up to only {total:.3g}. "
            "Rescale them so that they add up to the number of cases."
        )
