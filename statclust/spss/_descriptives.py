"""SPSS's DESCRIPTIVES, with its z-scores."""

import itertools
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import flag
from statclust._core.generics import report_items
from statclust._core.types import Data, Names, Texts
from statclust._errors import StatclustError
from statclust.reporting import Item, Table, Term
from statclust.spss._describing.cases import Cases, DescriptiveProcedure, keywords
from statclust.spss._describing.groups import Groups, quotient
from statclust.spss._describing.parts import HEADINGS, decimals_of, opening
from statclust.spss._input import Column, keyword
from statclust.spss._procedure import joinable

_JOB = "descriptives()"
#: In the order of SPSS's columns.
_STATISTICS = [
    *["range", "minimum", "maximum", "sum", "mean", "semean", "stddev", "variance"],
    *["skewness", "seskewness", "kurtosis", "sekurtosis"],
]
_DEFAULT = ["minimum", "maximum", "mean", "stddev"]
_ERRORS = {"semean": "mean", "seskewness": "skewness", "sekurtosis": "kurtosis"}
_SPARE_NAMES = [
    *(f"ZSC{j:03}" for j in range(1, 100)),
    *(f"{stem}{j:02}" for stem in ("STDZ", "ZZZZ", "ZQZQ") for j in range(1, 10)),
]


class Descriptives(DescriptiveProcedure):
    """The statistics of SPSS's DESCRIPTIVES. `saved` has the z-scores that were asked for.

    Attributes
    ----------
    table : DataFrame
        A row for each variable. The columns are "count" and SPSS's keywords for the statistics.
    n_listwise : float
        The number of cases that have every variable.
    sources : dict
        For each column of `saved`, the variable that it standardises.
    """

    table: pd.DataFrame
    n_listwise: float
    sources: dict[str, Any]

    report_title = Term("Descriptives")

    @property
    def saved_labels(self) -> dict[str, str]:
        """The variable label that SPSS gives to each column of `saved`."""
        labels = {}
        for new, source in self.sources.items():
            name, label = self.displays[source].name, self.variable_labels.get(source, "")
            is_plain = label and new == f"Z{name}"
            labels[new] = f"Zscore:  {label}" if is_plain else f"Zscore({name}) {label}".strip()
        return labels


def descriptives(
    data: Data,
    variables: Names | None = None,
    *,
    statistics: Texts | None = None,
    save: bool | Mapping[Hashable, str] = False,
    sort: str | None = None,
    descending: bool = False,
    missing: str = "variable",
    weight: Column | None = None,
) -> Descriptives:
    """Summarise numeric variables, and standardise them, as SPSS does.

    Parameters
    ----------
    data : DataFrame or array
        The cases in rows.
    variables : str or list of str, optional
        The columns to describe. By default they are all the numeric columns and questionnaire
        items, except the weights and columns that number the cases.
    statistics : str or list of str, optional
        Any of "mean", "semean", "stddev", "variance", "skewness", "kurtosis", "range", "minimum",
        "maximum" and "sum", or "all". Skewness and kurtosis come with their standard errors. By
        default they are the minimum, the maximum, the mean and the standard deviation.
    save : bool or dict, default False
        True puts each variable's z-scores into the result's `saved`. Those of ``age`` are named
        ``Zage`` or, if `data` has such a column, ``ZSC001`` and so on. A dict gives the variables
        to standardise, each with a name of your own.
    sort : str, optional
        A statistic by which to sort the variables, or "name". By default they keep their order.
    descending : bool, default False
        Whether `sort` puts the largest first.
    missing : {"variable", "listwise"}, default "variable"
        Whether each variable uses the cases that have it, or only those that have every variable.
    weight : str or array, optional
        Frequency weights: the name of a column, or one number for each row. A case whose weight is
        missing or not positive is left out. By default every case counts once.

    Returns
    -------
    Descriptives
        The statistics as `table`, and the z-scores as `saved`.

    See Also
    --------
    frequencies : For medians, percentiles and the count of each value.

    Notes
    -----
    In SPSS, this is ``DESCRIPTIVES``. The statistics and z-scores are checked against PSPP.

    Examples
    --------
    >>> result = sc.spss.descriptives(sc.data("USArrests"), ["Murder", "Rape"], save=True)
    >>> result.table["mean"].round(3).tolist()
    [7.788, 21.232]
    >>> list(result.saved)
    ['ZMurder', 'ZRape']
    """
    cases = Cases(data, weight, _JOB)
    names = cases.variables(variables)
    asked = keywords("statistics", statistics, _STATISTICS, _DEFAULT)
    asked += [_ERRORS[word] for word in asked if word in _ERRORS and word != "semean"]
    asked += [f"se{word}" for word in asked if f"se{word}" in _ERRORS and word != "mean"]
    shown = [word for word in _STATISTICS if word in asked]
    key = None if sort is None else keyword("sort", sort, [*_STATISTICS, "name"])
    descending = flag("descending", descending)
    is_listwise = keyword("missing", missing, ["variable", "listwise"]) == "listwise"
    if isinstance(save, Mapping):
        if others := [name for name in save if name not in names]:
            raise StatclustError(f"save names {others[0]!r}, which is not among the variables.")
        wanted: dict[Any, str | None] = dict(save)
    else:
        wanted = dict.fromkeys(names if flag("save", save) else [])
    new_names = score_names(wanted, cases.frame.columns)

    complete, rows, scores = cases.complete(names), [], {}
    computed = dict.fromkeys(["count", *shown, *([key] if key in _STATISTICS else [])])
    for name in names:
        values = cases.numbers(name)
        values = np.where(complete, values, np.nan) if is_listwise else values
        sample = Groups(values, cases.weights)
        rows.append(sample.table(computed))
        if name in new_names:
            scores[new_names[name]] = quotient(values - sample.mean, sample.stddev)
    table = pd.concat(rows).set_axis(pd.Index(names))
    if key:
        by = table.index.to_series().map(lambda x: str(x).lower()) if key == "name" else table[key]
        table = table.loc[by.sort_values(ascending=not descending, kind="stable").index]
    saved = joinable(pd.DataFrame(scores, cases.frame.index, copy=False), data)
    return Descriptives(
        **cases.components(shown) | {"saved": saved},
        table=table[["count", *shown]],
        n_listwise=float(cases.weights[complete].sum()),
        sources={new: name for name, new in new_names.items()},
    )


def score_names(wanted: Mapping[Any, str | None], existing: Iterable[Any]) -> dict[Any, str]:
    """The name of each variable's z-scores: the one that is given, or else SPSS's."""
    taken, names = {str(name).upper() for name in existing}, {}
    for own in (x for x in wanted.values() if x is not None):
        if not isinstance(own, str) or not own or own.upper() in taken:
            raise StatclustError(f"The z-scores need a new name, which {own!r} is not.")
        taken.add(own.upper())
    for name, given in wanted.items():
        usual = f"Z{f'V{name + 1}' if isinstance(name, int) else name}"[:64]
        free = (x for x in itertools.chain([usual], _SPARE_NAMES) if x.upper() not in taken)
        if (new := given or next(free, None)) is None:
            raise StatclustError(f"SPSS's names for z-scores are used up. Name those of {name}.")
        names[name] = new
        taken.add(new.upper())
    return names


@report_items.register
def _items(x: Descriptives) -> list[Item]:
    words = list(x.table.columns)
    columns: list[Any] = [HEADINGS[word] for word in words]
    if _ERRORS.keys() & words:
        columns = [
            (HEADINGS[_ERRORS.get(s, s)], Term("Std. Error" if s in _ERRORS else "Statistic"))
            for s in words
        ]
    table = Table(
        Term("Descriptive Statistics"),
        np.vstack([x.table, [x.n_listwise, *[np.nan] * (len(words) - 1)]]),
        [*(x.displays[name].name for name in x.table.index), Term("Valid N (listwise)")],
        columns,
        decimals=[*(decimals_of(x, name, words) for name in x.table.index), [0] * len(words)],
    )
    return [opening(x), table]
