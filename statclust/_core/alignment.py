"""Whether two sets of labels are the same, and in the same order."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statclust._errors import StatclustError


def labels_among(labels: pd.Index, others: pd.Index) -> NDArray[np.bool_]:
    """Like `isin`, which fails if the two are not nested alike."""
    if labels.nlevels != others.nlevels:
        labels, others = (axis.to_flat_index().astype(object) for axis in (labels, others))
    return labels.isin(others)


def same_labels(first: pd.Index, second: pd.Index) -> bool:
    """True if each label of one is once in the other, in whatever order."""
    if len(first) != len(second) or not first.is_unique:
        return False
    return bool(first.equals(second) or labels_among(first, second).all())


def refuse_reordered(first: pd.Index, second: pd.Index, what: str) -> None:
    """For things that can only pair up by position."""
    if not first.equals(second) and len(first) == len(second) and labels_among(first, second).all():
        raise StatclustError(f"{what} have the same rows in different orders. Sort them alike.")


def are_numbers_and_text(first: pd.Index, second: pd.Index) -> bool:
    """Such labels have none in common, which pandas would find out one label at a time."""
    return any(
        one.dtype.kind in "iu" and isinstance(other.dtype, pd.StringDtype)
        for one, other in ((first, second), (second, first))
    )
