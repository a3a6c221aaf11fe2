"""`cut`: numbers into intervals, and the generic that dendrograms extend."""

import math
from functools import singledispatch
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.frames import Floats, Ints, numeric_vector
from statclust._core.memory import require_memory
from statclust._core.result import Option, Result
from statclust._core.types import Numbers, Vector
from statclust._entry.keywords import check_call
from statclust._errors import StatclustError
from statclust._rformat import label_text
from statclust.base._counts import items_of

_MOST_DIGITS = 12
_MOST_COMPARED = 40


@singledispatch
def cut(x: object, *args: Option, **options: Option) -> Any:
    """Cut numbers into intervals, or a dendrogram into branches.

    Parameters
    ----------
    x : vector or Dendrogram
        What to cut.
    *args : any
        The options, in their order.
    **options : any
        A dendrogram takes `h`, the height to cut at. Numbers take these:

        - `breaks`: the ends of the intervals, or how many intervals of equal length to make.
        - `labels`: a name for each interval, or False for their numbers from 1. By default they
          are written as ``(0,10]``.
        - `include_lowest`, default False: whether the first interval holds its lower end, or with
          ``right=False`` the last its upper end.
        - `right`, default True: whether each interval holds its upper end, or else its lower.
        - `dig_lab`, default 3: the fewest significant digits in the labels.
        - `ordered_result`, default False: whether the categories are ordered.

    Returns
    -------
    Series or DendrogramCut
        For numbers, each one's interval as a category, which is missing if it lies in none. For a
        dendrogram, the part above the cut as `upper`, and a list of the branches as `lower`.

    See Also
    --------
    cutree : Give each case's cluster in a tree.

    Notes
    -----
    In R, this is ``cut``.

    Examples
    --------
    >>> sc.rprint(sc.cut([1, 5, 10], 3))
    [1] (0.991,4] (4,7]     (7,10]
    Levels: (0.991,4] (4,7] (7,10]
    >>> dend = sc.as_dendrogram(sc.hclust(sc.dist(sc.data("USArrests"))))
    >>> [branch.members for branch in sc.cut(dend, h=150).lower]
    [16, 14, 20]
    """
    if isinstance(x, Result):
        raise StatclustError(
            f"cut() takes numbers or a dendrogram, not a {type(x).__name__}. For a tree's clusters "
            "use cutree(), and for its branches cut(as_dendrogram(tree), h)."
        )
    try:
        return _cut_numbers(x, *args, **options)
    except TypeError:
        check_call(_cut_numbers, (x, *args), options)
        raise


def _cut_numbers(
    x: Any,
    breaks: Numbers,
    labels: Vector | bool | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> pd.Series:
    values, given = numeric_vector(x, "x"), numeric_vector(breaks, "breaks")
    right, include_lowest = flag("right", right), flag("include_lowest", include_lowest)
    ends = _even_ends(values, given[0]) if len(given) == 1 else np.sort(given[~np.isnan(given)])
    if len(ends) < 2 or (ends[1:] == ends[:-1]).any():
        raise StatclustError("breaks must be two or more numbers, all different.")
    codes = interval_codes(values, ends, right, include_lowest)
    index, name = (x.index, x.name) if isinstance(x, pd.Series) else (None, None)
    if labels is False:
        numbers = pd.Series(codes + 1, index, name=name)
        return numbers.astype("Int64").mask(codes < 0) if (codes < 0).any() else numbers
    if labels is None:
        names = _interval_names(ends, right, include_lowest, whole_number("dig_lab", dig_lab, 1))
    else:
        names = list(map(label_text, items_of(labels, "labels")))
    if len(names) != len(ends) - 1:
        raise StatclustError(f"labels has {len(names)} names for {len(ends) - 1} intervals.")
    # Intervals of one name are one category.
    place_of = {text: place for place, text in enumerate(dict.fromkeys(names))}
    if len(place_of) < len(names):
        codes = np.array([*map(place_of.get, names), -1])[codes]
    kind = pd.CategoricalDtype(pd.Index(list(place_of)), flag("ordered_result", ordered_result))
    factor = pd.Categorical.from_codes(codes, dtype=kind, validate=False)
    return pd.Series(factor, index, name=name, copy=False)


# Errors in a call name the function that the user called.
_cut_numbers.__name__ = "cut"


def _even_ends(values: Floats, count: float) -> Floats:
    count = int(finite_number("breaks", count, at_least=2))
    require_memory(20 * count, f"Making {count:,} intervals", "Use fewer breaks.")
    low = float(np.fmin.reduce(values, initial=np.inf))
    high = float(np.fmax.reduce(values, initial=-np.inf))
    if math.isinf(low) or math.isinf(high):
        raise StatclustError("Intervals of equal length need finite values. Give their ends.")
    # The outer ends move out by a thousandth of the range, or else of the one value.
    spare = ((high - low) or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - spare, high + spare, count + 1)
    ends = np.arange(count + 1) * ((high - low) / count) + low
    ends[0], ends[-1] = low - spare, high + spare
    return ends


def interval_codes(values: Floats, ends: Floats, right: bool, is_closed: bool) -> Ints:
    """Each value's interval from 0, or -1. If `is_closed`, both outer ends are inside."""
    if len(values) > 300 * len(ends) and len(ends) <= _MOST_COMPARED:
        # A search mispredicts its branches, so comparing with each of a few ends is quicker.
        passed = np.zeros(len(values), np.int8)
        for end in ends:
            passed += (values > end if right else values >= end).view(np.int8)
        codes = passed.astype(np.int64)
    else:
        codes = ends.searchsorted(values, "left" if right else "right")
    codes -= 1
    if is_closed:
        codes[values == ends[0]], codes[values == ends[-1]] = 0, len(ends) - 2
    codes[codes == len(ends) - 1] = -1
    return codes


def _interval_names(ends: Floats, right: bool, is_closed: bool, fewest: int) -> list[str]:
    for digits in range(fewest, max(fewest, _MOST_DIGITS) + 1):
        texts = [f"{end + 0.0:.{digits}g}".replace("inf", "Inf") for end in ends.tolist()]
        if all(a != b for a, b in pairwise(texts)):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(ends))]
    if ends[0] == -np.inf and ends[-1] == np.inf:
        # R writes both infinities at one width.
        texts[-1] = " Inf"
    names = [f"({a},{b}]" if right else f"[{a},{b})" for a, b in pairwise(texts)]
    if is_closed:
        place = 0 if right else -1
        names[place] = f"[{names[place][1:-1]}]"
    return names
