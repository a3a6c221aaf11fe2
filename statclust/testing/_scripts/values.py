"""Holding one of Python's values against R's. The same thing can have another form on each side."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import holds_numbers
from statclust._core.result import Result
from statclust._entry.intake import converted
from statclust._entry.keywords import bare
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, is_default_axis, is_matrix, label_text
from statclust.io import RObject, make_names
from statclust.testing._comparison.result import judged
from statclust.testing._declaration import WHOLE
from statclust.testing._declarations import standards
from statclust.testing._diagnosis import diagnose
from statclust.testing._rows import Row, component_rows
from statclust.testing._saved import saved_value
from statclust.testing._scales import Scale
from statclust.testing._standards import CANCELLING, EQUAL, NEAR, Standard
from statclust.testing._versions import Versions

OTHER_KIND = "other kind"
_MANY_CELLS = 100_000
#: R's names for columns that were given none, or an expression for one.
_NAMED_BY_R = re.compile(r"(V|X|Var|Group\.)\d+|x|Freq|")


@dataclass
class Verdict:
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    diagnosis: list[str] = field(default_factory=list)

    @property
    def is_evidence(self) -> bool:
        return any(row.is_evidence or not row.ok for row in self.rows)

    @property
    def ok(self) -> bool:
        return self.is_evidence and all(row.ok for row in self.rows)


@dataclass(frozen=True)
class Leeway:
    """What the way to a value allows for."""

    #: An optimiser's result went into it.
    is_approximate: bool = False
    #: What the cells of a plain value are measured against.
    scale: Scale | None = None
    tolerance: float | None = None
    versions: Versions = field(default_factory=dict)

    def standard(self, usual: Standard) -> Standard:
        """A script's own arithmetic, such as a logarithm, can change the data's last bits."""
        if self.is_approximate:
            return NEAR
        least = CANCELLING
        if self.tolerance is not None:
            least = replace(least, name=f"{self.tolerance:g}", tolerance=self.tolerance)
        return usual if usual.tolerance >= least.tolerance else least


def r_value(saved: RObject) -> Any:
    value = saved_value(saved)
    if "formula" in saved.texts("class"):
        return Formula(value.iloc[0])
    return value


class Formula(str):
    """R's, as text."""


def verdict(ours: Any, rs: Any, leeway: Leeway, explains: bool) -> Verdict:
    """Only if it `explains` are there a diagnosis and the values' own places, which take time."""
    found = Verdict()
    for name, our_part, r_part in _parts("", ours, rs):
        rows, notes = _rows(our_part, r_part, leeway, explains)
        if explains:
            found.diagnosis += [_about(name, x) for x in diagnose(our_part, rows, leeway.versions)]
        found.rows += [replace(row, component=_joined(name, row.component)) for row in rows]
        found.notes += notes
    return found


def _about(name: str, sentence: str) -> str:
    rest = sentence.removeprefix(f"In {WHOLE}, ")
    return f"In {name}: {rest}" if name else rest[0].upper() + rest[1:]


def _joined(outer: str, inner: str) -> str:
    return inner if not outer else outer if inner == WHOLE else f"{outer}${inner}"


def _parts(name: str, ours: Any, rs: Any) -> Iterator[tuple[str, Any, Any]]:
    """Lists are compared item by item, since they can hold fits."""
    if isinstance(rs, pd.DataFrame) and type(ours) is dict and len(ours) == rs.shape[1]:
        rs = dict(rs.items())
    if (
        isinstance(rs, dict | list)
        and isinstance(ours, pd.Series | pd.DataFrame)
        and standards(ours) is None
    ):
        ours = dict(ours.items())
    if not (isinstance(rs, dict | list) and type(ours) in (dict, list, tuple)) or len(ours) != len(
        rs
    ):
        yield name, ours, rs
        return
    items = list(ours.values() if isinstance(ours, dict) else ours)
    if isinstance(rs, dict) and isinstance(ours, dict):
        by_key = {bare(label_text(key)): item for key, item in ours.items()}
        keys = [bare(label_text(key)) for key in rs]
        if len(by_key) == len(rs) and set(keys) == set(by_key):
            items = [by_key[key] for key in keys]
        elif all(isinstance(key, str) for key in rs) and not is_default_axis(pd.Index(list(ours))):
            yield (
                f"names({name})" if name else "names",
                list(map(label_text, ours)),
                pd.Series(list(rs)),
            )
    labelled = rs.items() if isinstance(rs, dict) else enumerate(rs)
    for item, (key, r_item) in zip(items, labelled, strict=True):
        yield from _parts(
            f"{name}${key}".lstrip("$") if isinstance(key, str) else f"{name}[[{key + 1}]]",
            item,
            r_item,
        )


def _rows(ours: Any, rs: Any, leeway: Leeway, explains: bool) -> tuple[list[Row], list[str]]:
    if isinstance(rs, Formula):
        ours, rs = ("".join(x.split()) if isinstance(x, str) else x for x in (ours, rs))
        rs = pd.Series([rs])
    if _is_empty(ours) and _is_empty(rs):
        return [], []
    wanted, scale = standards(ours), None
    if wanted is None and isinstance(ours, Result):
        return [], []
    if wanted is None:
        try:
            ours = _in_rs_form(converted(ours), rs)
        except StatclustError:
            return [], []
        if ours is None or rs is None or isinstance(rs, dict | list) or not _is_plain(ours):
            return [_other_kinds(ours, rs)], []
        if not explains:
            ours, rs = _unequal_part(ours, rs)
        wanted, scale = {WHOLE: leeway.standard(CANCELLING)}, leeway.scale
    else:
        wanted = {name: leeway.standard(x) for name, x in wanted.items()}
        if not wanted:
            return [], []
    rows, notes, _ = judged(ours, rs, wanted, leeway.versions, scale=scale)
    if not any(row.is_evidence or not row.ok for row in rows):
        return [_other_kinds(ours, rs)], []
    return rows, notes


def _is_empty(value: Any) -> bool:
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Index):
        return value.size == 0
    return value is None or (isinstance(value, list | tuple | dict) and not value)


def _is_plain(value: Any) -> bool:
    return pd.api.types.is_scalar(value) or hasattr(value, "__array__")


def _kind(value: Any) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, dict | list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, pd.Series | pd.DataFrame | np.ndarray) and standards(value) is None:
        return f"{' x '.join(map(str, value.shape)) or 1} values"
    return f"a {type(value).__name__}"


def _other_kinds(ours: Any, rs: Any) -> Row:
    return Row(WHOLE, _kind(rs), _kind(ours), np.nan, OTHER_KIND, False)


def _in_rs_form(ours: Any, rs: Any) -> Any:
    if isinstance(ours, Mapping) and all(map(pd.api.types.is_scalar, ours.values())):
        ours = pd.Series(dict(ours))
    elif isinstance(ours, list | tuple | range):
        if all(map(pd.api.types.is_scalar, ours)):
            ours = pd.Series(list(ours))
        elif all(map(pd.api.types.is_list_like, ours)):
            ours = pd.DataFrame(list(ours))
    elif pd.api.types.is_scalar(ours) and ours is not None:
        ours = pd.Series([ours])
    if (
        isinstance(ours, pd.Series | pd.DataFrame)
        and isinstance(rs, pd.DataFrame)
        and not is_matrix(rs)
    ):
        # groupby puts the groups into the index, and aggregate into columns.
        width = ours.shape[1] if ours.ndim == 2 else 1
        if all(ours.index.names) and width + ours.index.nlevels == rs.shape[1]:
            ours = pd.DataFrame(ours).reset_index(allow_duplicates=True)
    if isinstance(ours, pd.DataFrame) and isinstance(rs, pd.DataFrame) and ours.shape == rs.shape:
        ours = _with_rs_spelling(ours, rs)
    return ours


def _with_rs_spelling(ours: pd.DataFrame, rs: pd.DataFrame) -> pd.DataFrame:
    """R mends a column's name, or makes one up."""
    if (
        is_default_axis(ours.columns)
        or is_default_axis(rs.columns)
        or ours.columns.equals(rs.columns)
    ):
        return ours
    names, r_names = axis_labels(ours.columns), axis_labels(rs.columns)
    spelt = [
        r_name
        if _NAMED_BY_R.fullmatch(r_name) or mended.replace("_", ".") == r_name.replace("_", ".")
        else name
        for name, mended, r_name in zip(names, make_names(names), r_names, strict=True)
    ]
    return ours.set_axis(spelt, axis=1)


def _unequal_part(ours: Any, rs: Any) -> tuple[Any, Any]:
    """Of two large tables, the columns that are not plainly the same, or else the first."""
    are_tables = isinstance(rs, pd.DataFrame) and np.ndim(ours) == 2
    if not are_tables or rs.size < _MANY_CELLS or ours.shape != rs.shape:
        return ours, rs
    frame = pd.DataFrame(ours, copy=False)
    has_names = not (is_default_axis(frame.columns) or is_default_axis(rs.columns))
    unequal = [
        j
        for j, ((name, own), (r_name, other)) in enumerate(
            zip(frame.items(), rs.items(), strict=True)
        )
        if (has_names and name != r_name) or not _are_equal(own, other)
    ]
    if not unequal and frame.index.equals(rs.index):
        return frame.iloc[:2, :2], rs.iloc[:2, :2]
    return frame.iloc[:, unequal or [0]], rs.iloc[:, unequal or [0]]


def _are_equal(ours: pd.Series, rs: pd.Series) -> bool:
    if holds_numbers(ours.dtype) and holds_numbers(rs.dtype):
        own, other = ours.to_numpy(), rs.to_numpy()
        unequal = own != other
        return bool(pd.isna(own[unequal]).all() and pd.isna(other[unequal]).all())
    return _same_kind(ours.dtype, rs.dtype) and ours.array.equals(rs.array)


def _same_kind(ours: Any, rs: Any) -> bool:
    """pandas takes no heed of the order of a factor's levels."""
    return ours == rs and (ours != "category" or ours.categories.equals(rs.categories))


def taken_from(fits: tuple[Any, Any], ours: Any, rs: Any, leeway: Leeway) -> Verdict | None:
    """If both values are one component of two fits, the verdict on that component."""
    fit, r_fit = fits
    for name, standard in (standards(fit) or {}).items():
        if not isinstance(r_fit, dict) or r_fit.get(name) is None or name == WHOLE:
            continue
        if _is_copy(rs, r_fit[name]) and _is_copy(ours, fit[name]):
            wanted = {name: leeway.standard(standard)}
            rows, notes, _ = judged(fit, r_fit, wanted, leeway.versions)
            return Verdict([replace(row, component=WHOLE) for row in rows], notes)
    return None


def _is_copy(value: Any, component: Any) -> bool:
    if not all(_is_plain(x) and x is not None for x in (value, component)):
        return False
    rows = list(component_rows(value, component, {WHOLE: EQUAL}))
    return bool(rows) and all(row.ok for row in rows)
