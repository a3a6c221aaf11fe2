"""The work of `aggregate`: finding the groups, and laying their statistics out in columns."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like, is_scalar

from statclust._core.arguments import flag
from statclust._core.factors import codes_and_levels, lined_up
from statclust._core.frames import Ints, is_vector
from statclust._core.memory import require_memory
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, label_text, label_texts, mark_joint_columns
from statclust.base._as_table import named_columns
from statclust.base._counts import frame_of
from statclust.base._group_statistics import Groups, statistics_of
from statclust.base._summary import VectorSummary

# NumPy knows what kind of column these make, as pandas does.
_NUMBERS = {int, float, np.int64, np.float64}


def aggregate(
    x: Any,
    by: Any,
    fun: Any,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    simplify: bool,
    drop: bool,
) -> pd.DataFrame:
    """The public function's work, once any formula has been read."""
    frame = named_columns(x)
    if len(frame) == 0:
        raise StatclustError("x has no rows to aggregate.")
    has_labels = isinstance(x, pd.DataFrame | pd.Series)
    groupings = _groupings(by, frame.index if has_labels else len(frame))
    if not groupings:
        raise StatclustError("by must hold at least one grouping vector.")
    coded = [codes_and_levels(values) for values in groupings.values()]
    keys, groups = groups_of(coded, flag("drop", drop))
    simplify = flag("simplify", simplify)
    names, joint = list(groupings), []
    columns = [
        _key_column(key, levels, values.dtype)
        for key, (_, levels), values in zip(keys, coded, groupings.values(), strict=True)
    ]
    found = statistics_of(frame, groups, fun, args, kwargs)
    for name, results in zip(frame.columns.tolist(), found, strict=True):
        labels, parts = _result_columns(results, simplify)
        own = [name] if labels is None else [f"{label_text(name)}.{label_text(x)}" for x in labels]
        names += own
        columns += parts
        joint += [own] if len(own) > 1 else []
    return mark_joint_columns(frame_of(names, columns), joint)


def _groupings(by: Any, rows: pd.Index | int) -> dict[Any, pd.Series]:
    if isinstance(by, list | tuple) and all(map(is_vector, by)):
        by = {f"Group.{position}": values for position, values in enumerate(by, 1)}
    if not isinstance(by, Mapping | pd.DataFrame):
        raise StatclustError(
            "by must be a list or dict of grouping vectors, such as by=[clusters] or "
            'by={"cluster": clusters}.'
        )
    if isinstance(rows, int):
        # Without labels on both sides, values pair up by position.
        by = {
            name: x.reset_index(drop=True) if isinstance(x, pd.Series) else x
            for name, x in by.items()
        }
        rows = pd.RangeIndex(rows)
    return {name: lined_up(values, rows, f"by ({name})") for name, values in by.items()}


def groups_of(coded: list[tuple[Ints, pd.Index]], drop: bool = True) -> tuple[list[Ints], Groups]:
    """Each factor's codes for the groups, with the first varying fastest, and the groups' rows."""
    shape = [len(levels) for _, levels in coded]
    if not drop:
        cells = math.prod(shape)
        require_memory(50 * cells, f"Listing {cells:,} combinations", "Leave drop=True.")
    flat, count = coded[-1][0], shape[-1]
    for codes, levels in coded[-2::-1]:
        flat = np.where(codes < 0, -1, np.maximum(flat * len(levels) + codes, -1))
        count *= len(levels)
        if drop and count > len(flat):
            # Only the combinations that occur are numbered, so that the numbers stay small.
            seen, places = np.unique(flat, return_inverse=True)
            flat, count = np.where(flat < 0, -1, places), len(seen)
    # Rows without a group come first. NumPy sorts short integers in linear time.
    shifted = flat + 1
    sizes = np.bincount(shifted, minlength=count + 1)
    rows = shifted.astype(np.min_scalar_type(count)).argsort(kind="stable")[sizes[0] :]
    if not drop:
        return list(np.indices(shape[::-1]).reshape(len(shape), count)[::-1]), Groups(
            rows, sizes[1:]
        )
    sizes = sizes[1:][sizes[1:] > 0]
    last_rows = rows[sizes.cumsum() - 1]
    return [codes[last_rows] for codes, _ in coded], Groups(rows, sizes)


def _key_column(codes: Ints, levels: pd.Index, dtype: Any) -> Any:
    """Categories stay so, and other values take the type that pandas infers."""
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)
    if len(codes) and levels.dtype == "str":
        return levels.array.take(codes)
    values = np.asarray(levels)[codes]
    return pd.Series(values) if values.dtype == object else values


def _result_columns(results: Any, simplify: bool) -> tuple[Any, list[Any]]:
    """The labels of a statistic's parts if it has several, and a column for each part."""
    if not simplify:
        return None, [pd.Series(results, dtype=object)]
    if isinstance(results, np.ndarray) or set(map(type, results)) <= _NUMBERS:
        return None, [np.asarray(results)]
    results = [result.values if isinstance(result, VectorSummary) else result for result in results]
    sizes = {
        len(result) if is_list_like(result) else 1 for result in results if not _is_absent(result)
    }
    if len(sizes) > 1:
        return None, [pd.Series(results, dtype=object)]
    if sizes <= {1}:
        return None, [pd.Series([pd.Series(x).iloc[0] if is_list_like(x) else x for x in results])]
    labels, rows = zip(*map(_parts, results), strict=True)
    if labels.count(labels[0]) == len(labels):
        return labels[0], list(np.array(rows).T.copy())
    wide = pd.DataFrame(list(map(_as_row, results)))
    return _part_labels(wide.columns), list(wide.to_numpy().T.copy())


def _parts(result: Any) -> tuple[list[Any], Any]:
    """The labels and the numbers of one group's result."""
    if type(result) in (list, tuple, dict):
        is_dict = type(result) is dict
        numbers = list(result.values()) if is_dict else result
        if set(map(type, numbers)) <= _NUMBERS and (not is_dict or set(map(type, result)) == {str}):
            return list(result if is_dict else range(1, len(result) + 1)), np.array(numbers, float)
    row = _as_row(result)
    return _part_labels(row.index), row.to_numpy()


def _as_row(result: Any) -> pd.Series:
    """Numbers or, as in a matrix of R's that has any words, text."""
    if isinstance(result, pd.Series) and result.dtype == np.float64:
        return result
    with suppress(TypeError, ValueError):
        return pd.Series(None if _is_absent(result) else result, dtype=float)
    # float() refuses pd.NA.
    row = pd.Series(result, dtype=object).fillna(np.nan)
    try:
        return row.astype(float)
    except ValueError:
        return row.map(label_text, na_action="ignore")


def _part_labels(axis: pd.Index) -> list[Any]:
    if is_default_axis(axis):
        return list(range(1, len(axis) + 1))
    return label_texts(axis) if isinstance(axis.dtype, pd.StringDtype) else axis.tolist()


def _is_absent(result: Any) -> bool:
    return is_scalar(result) and pd.isna(result)
