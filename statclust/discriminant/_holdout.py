"""`holdout`: a validation sample, drawn within each group."""

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number
from statclust._core.codes import as_labels
from statclust._core.factors import as_factor
from statclust._core.frames import as_series
from statclust._core.naming import name_items
from statclust._core.types import Vector
from statclust._errors import StatclustError
from statclust.base import own_stream, sample


def holdout(grouping: Vector, share: float = 0.3, seed: int | None = None) -> pd.Series:
    """Draw the same share of every group at random, to keep out of a fit and validate it on.

    Parameters
    ----------
    grouping : vector
        Each case's group. A case with none is never drawn.
    share : float, default 0.3
        The share to draw, above 0 and below 1. In each group it is rounded to the nearest case, and
        must draw one case and leave two at least.
    seed : int, optional
        Gives this call its own random stream. By default it draws from that of `set_seed`.

    Returns
    -------
    Series
        True for each case of the holdout sample.

    See Also
    --------
    classification : The hit ratio in such a sample.

    Notes
    -----
    R has no namesake. The cases are those that R's ``sample`` draws from each group in turn.

    Examples
    --------
    >>> iris = sc.data("iris")
    >>> held = sc.holdout(iris["Species"], 0.3, seed=1)
    >>> fit = sc.lda("Species ~ .", data=iris[~held])
    >>> sc.classification(fit, iris[held]).n.to_dict()
    {'analysis': 105, 'leave-one-out': 105, 'holdout': 45}
    """
    share = finite_number("share", share, above=0, below=1)
    groups = as_series(grouping, "grouping")
    factor = as_factor(as_labels(groups)).remove_unused_categories()
    if not len(factor.categories):
        raise StatclustError("holdout() needs each case's group, and no case has one.")
    sizes = np.bincount(factor.codes[factor.codes >= 0])
    # A half goes up, even where the product falls short of it by rounding.
    drawn = np.floor(share * sizes + 0.5 + 1e-9).astype(int)
    for is_short, fault, remedy in (
        (sizes < 3, "needs three cases in each group, and has fewer in", "Merge or drop groups"),
        (drawn < 1, "takes no case from", "Hold out a larger share"),
        (sizes - drawn < 2, "leaves fewer than two cases to analyse in", "Hold out less"),
    ):
        if is_short.any():
            named = name_items("group", factor.categories.rename("group"), is_short)
            raise StatclustError(
                f"A holdout sample of {share:g} {fault} {named}. "
                f"{remedy}, or rely on leave-one-out classification."
            )
    is_held = np.zeros(len(groups), dtype=bool)
    with own_stream(seed):
        for code, count in enumerate(drawn):
            members = np.flatnonzero(factor.codes == code)
            is_held[members[np.asarray(sample(len(members), int(count))) - 1]] = True
    return pd.Series(is_held, groups.index, name="holdout")
