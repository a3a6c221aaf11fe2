"""Turning a formula's variables into columns of numbers, as R's `model.matrix` does."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.factors import codes_among, codes_and_levels
from statclust._core.frames import Floats, Ints, NumericTable, numeric_table
from statclust._core.labelled import named_axis
from statclust._core.memory import require_memory
from statclust._errors import StatclustError
from statclust._formula._evaluate import Columns, evaluate
from statclust._formula._functions import matrix_labels, polynomials
from statclust._formula._syntax import Node, deparse
from statclust._formula._terms import Term, Terms
from statclust._rformat import label_text, r_type

_POLYNOMIAL_SUFFIXES = {1: ".L", 2: ".Q", 3: ".C"}
_GAP_MARKS = ("", "?", ".", "-", "NA", "N/A", "n/a")


@dataclass(frozen=True, eq=False)
class Design:
    """What a fit remembers of its formula, so that new cases get the same columns."""

    terms: Terms
    #: What `scale` and `poly` took from the training data.
    learnt: dict[Node, Any]
    #: The levels of each variable that is a factor, by its position.
    levels: dict[int, list[str]]
    ordered: frozenset[int]

    @property
    def xlevels(self) -> dict[str, list[str]]:
        return {self.terms.names[j]: levels for j, levels in self.levels.items()}

    @property
    def contrasts(self) -> dict[str, str]:
        return {
            name: "contr.poly" if j in self.ordered else "contr.treatment"
            for name, j in zip(self.xlevels, self.levels, strict=True)
        }

    def new_matrix(self, newdata: Any) -> NumericTable:
        nodes = {j: self.terms.variables[j] for j in self.terms.used}
        columns = Columns(as_rows(newdata), "newdata", nodes.values())
        values = {j: variable(node, columns, self.learnt) for j, node in nodes.items()}
        if len(columns.index) == 0:
            raise StatclustError("newdata has no rows.")
        codes = {
            j: codes_among(values[j], levels, self.terms.names[j], "level")
            for j, levels in self.levels.items()
        }
        return self.matrix(values, codes, columns.index.view(), slice(None), "newdata")[0]

    def new_response(self, newdata: Any) -> Any:
        assert self.terms.response is not None
        nodes = [*(self.terms.variables[j] for j in self.terms.used), self.terms.response]
        return variable(nodes[-1], Columns(as_rows(newdata), "newdata", nodes), self.learnt)

    def matrix(
        self,
        values: dict[int, Any],
        codes: dict[int, Ints],
        index: pd.Index,
        rows: Ints | slice,
        argument: str,
    ) -> tuple[NumericTable, list[Term]]:
        """The columns without the intercept, and the term that each belongs to.

        `rows` are picked one term at a time, so that they never cost a second copy of the data.
        The factors' `codes` and the `index` are those of these rows.
        """
        codings = list(self._codings())
        suffixes = [
            [self._labels(j, values[j], in_full) for j, in_full in coding.items()]
            for coding in codings
        ]
        width = sum(math.prod(map(len, labels)) for labels in suffixes)
        require_memory(
            2 * width * len(index),
            f"The formula's matrix of {width:,} columns",
            "Leave out factors with many levels, or their interactions.",
        )
        matrix, owners = np.empty((len(index), width), order="F"), []
        labels: list[str] = []
        for term, coding, names in zip(self.terms.terms, codings, suffixes, strict=True):
            blocks = [
                self._dummies(j, codes[j], in_full)
                if j in codes
                else self._numbers(j, values[j], argument)[rows]
                for j, in_full in coding.items()
            ]
            own = reduce(_crossed_labels, names)
            matrix[:, len(labels) : len(labels) + len(own)] = reduce(_crossed, blocks)
            labels += own
            owners += [term] * len(own)
        return NumericTable(matrix, index, named_axis(*labels)), owners

    def _codings(self) -> Iterator[dict[int, bool]]:
        """For each term, whether each factor gets a column for every level or only contrasts.

        Contrasts do if the term without that factor is already in the model.
        """
        has_constant = self.terms.intercept
        for place, term in enumerate(self.terms.terms):
            coding = dict.fromkeys(sorted(term), False)
            for j in sorted(term & self.levels.keys()):
                rest = term - {j}
                is_spanned = not rest or any(rest <= other for other in self.terms.terms[:place])
                coding[j], has_constant = not (is_spanned and has_constant), True
            yield coding

    def _labels(self, j: int, value: Any, in_full: bool) -> list[str]:
        name = self.terms.names[j]
        if j not in self.levels:
            return matrix_labels(name, value) if value.ndim == 2 else [name]
        if j in self.ordered and not in_full:
            orders = range(1, len(self.levels[j]))
            return [name + _POLYNOMIAL_SUFFIXES.get(order, f"^{order}") for order in orders]
        return [name + level for level in self.levels[j][0 if in_full else 1 :]]

    def _numbers(self, j: int, value: Any, argument: str) -> Floats:
        if value.ndim == 2:
            return numeric_table(value, argument).values
        if isinstance(value.dtype, np.dtype) and value.dtype.kind in "iuf":
            return np.asarray(value.values, np.float64)[:, None]
        return numeric_table(value.rename(self.terms.names[j]), argument).values

    def _dummies(self, j: int, codes: Any, in_full: bool) -> Floats:
        count = len(self.levels[j])
        if j in self.ordered and not in_full:
            dummies = polynomials(np.arange(count, dtype=np.float64), count - 1, [])[codes]
        else:
            dummies = (codes[:, None] == np.arange(0 if in_full else 1, count)).astype(np.float64)
        dummies[codes < 0] = np.nan
        return dummies


def _crossed(first: Floats, second: Floats) -> Floats:
    """Each column times each. Those of `first` change fastest."""
    return (first[:, None, :] * second[:, :, None]).reshape(len(first), -1)


def _crossed_labels(first: list[str], second: list[str]) -> list[str]:
    return [f"{one}:{other}" for other in second for one in first]


def as_rows(newdata: Any) -> Any:
    """One case may come as a Series."""
    return newdata.to_frame().T.infer_objects() if isinstance(newdata, pd.Series) else newdata


def picked(value: Any, rows: Ints | slice) -> Any:
    """These rows of a Series or DataFrame. A slice stands for all of them."""
    return value if isinstance(rows, slice) else value.take(rows)


def variable(node: Node, columns: Columns, learnt: dict[Node, Any]) -> Any:
    value = evaluate(node, columns, learnt)
    if not isinstance(value, pd.Series | pd.DataFrame) or len(value) != len(columns.index):
        raise StatclustError(f"{deparse(node)} does not give a value for each row of the data.")
    return value


def learn_design(
    terms: Terms, learnt: dict[Node, Any], values: dict[int, Any], rows: Ints | slice
) -> tuple[Design, dict[int, Ints]]:
    """Find the factors among the training rows, which are complete, with their levels and codes."""
    levels, codes, ordered = {}, {}, set()
    for j, value in values.items():
        if value.ndim == 2 or r_type(value) in ("integer", "numeric") or value.dtype.kind in "mM":
            continue
        if r_type(value) == "logical":
            levels[j], codes[j] = ["FALSE", "TRUE"], picked(value, rows).to_numpy(np.int64)
            continue
        value = picked(value, rows)
        codes[j], found = codes_and_levels(value, drop=True)
        levels[j] = list(map(label_text, found.tolist()))
        _require_a_real_factor(terms.names[j], value, levels[j])
        if getattr(value.dtype, "ordered", False):
            ordered.add(j)
    return Design(terms, learnt, levels, frozenset(ordered)), codes


def _require_a_real_factor(name: str, value: pd.Series, levels: list[str]) -> None:
    n_levels = len(levels)
    if n_levels < 2:
        raise StatclustError(f"{name} has only one level in these rows. Leave it out: - {name}.")
    if not isinstance(value.dtype, pd.CategoricalDtype) and (
        n_levels > 10 or any(level.strip() in _GAP_MARKS for level in levels)
    ):
        texts = pd.Series(levels)
        is_number = pd.to_numeric(texts.str.replace(",", "."), errors="coerce").notna()
        if is_number.mean() > 0.5:
            stray = "" if is_number.all() else f", such as {texts[~is_number].iloc[0]!r}"
            raise StatclustError(
                f"{name} looks numeric but holds text{stray}, and would become a factor of "
                f"{n_levels:,} levels. Convert it to numbers, or write factor({name})."
            )
    if n_levels == len(value):
        raise StatclustError(
            f"{name} has another value in every row, so it names the cases. Make it the index with "
            f"set_index(), or leave it out: - {name}."
        )
