"""`classification`: how well a discriminant fit classifies, and whether that beats chance."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.factors import codes_among, lined_up
from statclust._core.frames import Floats, Ints
from statclust._core.generics import report_items
from statclust._core.result import Result
from statclust._core.table_parts import nested, texts
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError
from statclust._formula import report_dropped
from statclust._rformat import PrintOptions, r_lines
from statclust.base import TwoWayTable, round as r_round
from statclust.discriminant._lda_qda.classifier import (
    Classifier,
    cases_to_predict,
    most_probable,
    posteriors,
)
from statclust.discriminant._lda_qda.parts import section_lines, with_p_values
from statclust.reporting import SIG, Item, Summary, Table, Term, appendix, sentences as say, terms

SAMPLES = {
    "analysis": Term("Original"),
    "leave-one-out": Term("Cross-validated"),
    "holdout": Term("Holdout"),
}
_WHERE = {
    "analysis": Term("in the analysis sample"),
    "leave-one-out": Term("under cross-validation"),
    "holdout": Term("in the holdout sample"),
}
_RATIOS = {
    "analysis": "{} in the analysis sample",
    "leave-one-out": "{} under cross-validation",
    "holdout": "{} in the holdout sample",
}
# By a common rule of thumb, a hit ratio should beat chance by a quarter.
_MARGIN = 1.25
# In percentage points.
_LARGE_DROP = 10


class Classification(Result):
    """How well a discriminant fit classifies each sample.

    The samples are ``"analysis"``, ``"leave-one-out"`` and, if one was given, ``"holdout"``. Each
    Series has an entry for each.

    Attributes
    ----------
    tables : dict of DataFrames
        For each sample, the counts of cases by actual group, in rows, and predicted group, in
        columns.
    n, hits : Series
        The number of cases classified, and how many of them correctly.
    hit_ratio : Series
        The share of cases classified correctly.
    proportional_chance : Series
        The hit ratio of guessing in proportion to the sample's groups, which is the sum of their
        squared shares.
    maximum_chance : Series
        The hit ratio of always guessing the sample's largest group.
    press_q : Series
        Press's Q, ``(n - hits * groups)^2 / (n * (groups - 1))``. It is a chi-square with one
        degree of freedom.
    p_value : Series
        The p-value of Q. It is two-sided, since Q is also large for a hit ratio far below 1 /
        groups.
    """

    tables: dict[str, pd.DataFrame]
    n: pd.Series
    hits: pd.Series
    hit_ratio: pd.Series
    proportional_chance: pd.Series
    maximum_chance: pd.Series
    press_q: pd.Series
    p_value: pd.Series

    report_title: ClassVar = Term("Classification of Cases")

    def samples(self) -> list[str]:
        # Those in which any case was classified.
        return [name for name in self.tables if self.n[name] > 0]

    def strictest(self) -> str:
        return self.samples()[-1]

    def hit_ratios_by_group(self, sample: str) -> Floats:
        counts = self.tables[sample].to_numpy()
        with np.errstate(invalid="ignore"):
            return np.diag(counts) / counts.sum(axis=1)

    def to_frame(self) -> pd.DataFrame:
        """The figures as one table.

        Returns
        -------
        DataFrame
            A row for each sample, and a column for each attribute but `tables`.
        """
        return pd.DataFrame({name: self[name] for name in self if name != "tables"})


def classification(
    fit: Classifier, newdata: Data | None = None, grouping: Vector | None = None
) -> Classification:
    """Count how many cases a discriminant fit classifies correctly, and compare with chance.

    The training cases are classified twice: by the fit itself, which flatters it, and each by a fit
    to all the other cases. A fit with ``method="t"`` has only the first.

    Parameters
    ----------
    fit : LDA or QDA
        The result of `lda` or `qda`.
    newdata : DataFrame or array, optional
        A holdout sample, which is classified as well as the training cases.
    grouping : vector, optional
        The true groups of `newdata`. After a formula, they are by default its column of that name.

    Returns
    -------
    Classification
        For each sample, the table of actual by predicted groups, the hit ratio, the two chance
        criteria and Press's Q.

    Notes
    -----
    R has no namesake. The counts are those of SPSS's table "Classification Results".

    Examples
    --------
    >>> record = sc.classification(sc.lda("Species ~ .", data=sc.data("iris")))
    >>> record.hit_ratio.to_dict()
    {'analysis': 0.98, 'leave-one-out': 0.98}
    """
    if not isinstance(fit, Classifier):
        raise StatclustError(
            "classification() takes the result of lda() or qda() without cv=True, not a "
            f"{type(fit).__name__}."
        )
    codes = fit.training.codes
    tables = {"analysis": _counts(fit, codes, fit.log_densities(fit.training.x))}
    if fit.method != "t":
        tables["leave-one-out"] = _counts(fit, codes, fit.left_out_log_densities())
    if newdata is not None:
        tables["holdout"] = _counts(fit, *_holdout(fit, newdata, grouping))
    elif grouping is not None:
        raise StatclustError("grouping gives the true groups of newdata, so it needs newdata too.")
    return against_chance(tables)


def against_chance(tables: dict[str, pd.DataFrame]) -> Classification:
    """The counts may be weighted."""
    from scipy.special import chdtrc

    sizes = pd.DataFrame({name: table.to_numpy().sum(axis=1) for name, table in tables.items()})
    n, n_groups = sizes.sum(), len(sizes)
    hits = pd.Series({name: np.trace(table) for name, table in tables.items()})
    press_q = (n - hits * n_groups) ** 2 / (n * (n_groups - 1))
    return Classification(
        tables=tables,
        n=n,
        hits=hits,
        hit_ratio=hits / n,
        proportional_chance=((sizes / n) ** 2).sum(),
        maximum_chance=sizes.max() / n,
        press_q=press_q,
        p_value=pd.Series(chdtrc(1, press_q.to_numpy()), n.index),
    )


def cross_counts(
    actual: Ints, predicted: Ints, n_groups: int, weights: Floats | None = None
) -> Any:
    """Classified cases: a row for each actual group, and a last one for those with none."""
    classified = predicted >= 0
    cells = (actual % (n_groups + 1) * n_groups + predicted)[classified]
    counts = np.bincount(
        cells, None if weights is None else weights[classified], (n_groups + 1) * n_groups
    )
    return counts.reshape(-1, n_groups)


def _counts(fit: Classifier, actual: Ints, log_densities: Floats) -> TwoWayTable:
    predicted = most_probable(posteriors(log_densities, fit.prior.to_numpy()))
    groups = fit.training.groups
    counts = cross_counts(actual, predicted, len(groups))[:-1]
    return TwoWayTable(counts, groups.rename("actual"), groups.rename("predicted"))


def _holdout(fit: Classifier, newdata: Any, grouping: Any) -> tuple[Ints, Floats]:
    training, design = fit.training, fit.training.data.design
    cases = cases_to_predict(training, newdata)
    if grouping is not None:
        grouping = lined_up(grouping, cases.index, "grouping")
    elif design is not None:
        grouping = design.new_response(newdata)
    else:
        raise StatclustError("Give the true groups of newdata as grouping=.")
    actual = codes_among(grouping, training.groups, "newdata", "group")
    usable = cases.complete_rows() & (actual >= 0)
    if not usable.any():
        raise StatclustError("newdata has no complete row with a known group.")
    if not usable.all():
        report_dropped("classification()", cases.index, ~usable, Term("missing values in newdata"))
    return actual[usable], fit.log_densities(cases.values[usable])


@r_lines.register
def _classification_lines(x: Classification, options: PrintOptions) -> list[str]:
    sections = {f"Classification matrix, {name}:": table for name, table in x.tables.items()}
    figures = r_round(x.to_frame(), 4).assign(p_value=x.p_value)
    figures = with_p_values(figures, "p_value").set_axis(
        ["n", "hits", "hit ratio", "proportional", "maximum", "Press's Q", "p"], axis=1
    )
    return section_lines(sections | {"Hit ratios, and the two chance criteria:": figures}, options)[
        1:
    ]


def results_table(samples: Mapping[tuple[Any, ...], Any], groups: Any, row_title: Any) -> Table:
    """Each sample has a row of counts for each group and, perhaps, one more for ungrouped cases."""
    names, rows, blocks, decimals, notes = texts(groups), [], [], [], []
    for sample, table in samples.items():
        counts = np.asarray(table, dtype=np.float64)
        counts = np.column_stack([counts, counts.sum(axis=1)])
        with np.errstate(invalid="ignore"):
            blocks += [counts, np.nan_to_num(100 * counts / counts[:, -1:])]
            correct = 100 * np.trace(counts[: len(names)]) / counts[: len(names), -1].sum()
        actual = [*names, Term("Ungrouped cases")][: len(counts)]
        rows += nested(nested([sample], terms("Count", "%")), actual)
        decimals += [[0 if (counts % 1 == 0).all() else 3]] * len(counts) + [[1]] * len(counts)
        if not np.isnan(correct):
            cases = sample[0] if len(sample) == 1 else Term("{}, {}", *sample)
            notes.append(Term("{}: {:.1f}% of grouped cases correctly classified.", cases, correct))
    return Table(
        Term("Classification Results"),
        np.vstack(blocks),
        rows,
        [*nested([Term("Predicted Group Membership")], names), Term("Total")],
        row_title=(*[""] * (len(rows[0]) - 1), row_title),
        decimals=decimals,
        footnotes=notes,
    )


@report_items.register
def _classification_items(x: Classification) -> list[Item]:
    counts, ratios = classification_tables(x, "")
    summary = Summary(results=hit_sentences(x), cautions=hit_cautions(x))
    return [summary, counts, hits_table(x), *appendix(ratios)]


def classification_tables(x: Classification, row_title: Any) -> list[Item]:
    samples = {(SAMPLES[name],): table for name, table in x.tables.items()}
    headings = terms(
        "N", "Correct", "Hit Ratio", "Proportional Chance", "Maximum Chance", "Press's Q", "Sig."
    )
    decimals = [0, 0, 3, 3, 3, 3, SIG]
    return [
        results_table(samples, x.tables["analysis"].index, row_title),
        Table(Term("Classification Accuracy"), x.to_frame(), samples, headings, decimals=decimals),
    ]


def hits_table(x: Classification, is_weighted: bool = False) -> Table:
    shares = 100 * np.column_stack([x.hit_ratio, x.proportional_chance, x.maximum_chance])
    values = pd.DataFrame(np.column_stack([x.n, shares, x.press_q, x.p_value]), x.n.index)
    return Table(
        Term("Hit Ratios Against Chance"),
        values.loc[x.samples()],
        [SAMPLES[name] for name in x.samples()],
        [
            Term("Weighted N") if is_weighted else Term("N"),
            Term("% Correct"),
            *nested([Term("Chance Criterion (%)")], terms("Proportional", "Maximum")),
            *terms("Press's Q", "Sig."),
        ],
        decimals=[1 if is_weighted else 0, 1, 1, 1, 2, SIG],
        caption=Term(
            "The proportional criterion is the sum of the groups' squared shares, and the maximum "
            "criterion is the largest group's share. Press's Q tests against equal chances for "
            "all groups, as chi-square with 1 degree of freedom."
        ),
    )


def hit_sentences(x: Classification) -> Iterator[str]:
    ratios = [Term(_RATIOS[name], say.percent(100 * x.hit_ratio[name])) for name in x.samples()]
    yield Term("The share of cases classified correctly (hit ratio) was {}.", say.listed(ratios))
    sample = x.strictest()
    yield Term(
        "For the hit ratio {}, the proportional chance criterion was {} and the maximum chance "
        "criterion {}; Press's Q = {}, {}.",
        _WHERE[sample],
        say.percent(100 * x.proportional_chance[sample]),
        say.percent(100 * x.maximum_chance[sample]),
        say.number(x.press_q[sample]),
        say.p_value(x.p_value[sample]),
    )


def hit_cautions(x: Classification) -> Iterator[str]:
    sample = x.strictest()
    ratio, original, proportional, maximum = (
        say.percent(100 * share)
        for share in (
            *x.hit_ratio[[sample, "analysis"]],
            x.proportional_chance[sample],
            x.maximum_chance[sample],
        )
    )
    criteria = [
        (proportional, Term("the proportional chance criterion ({})", proportional)),
        (maximum, Term("the maximum chance criterion ({})", maximum)),
    ]
    # Where one group has most of the cases, no rule could beat a criterion by a quarter.
    if unmet := [name for chance, name in criteria if ratio.value < _MARGIN * chance.value <= 100]:
        yield Term(
            "The hit ratio {} ({}) misses the usual standard of a quarter above {}.",
            *(_WHERE[sample], ratio, say.listed(unmet)),
        )
    if ratio.value <= maximum.value:
        yield Term(
            "The hit ratio {} ({}) is no better than that of assigning every case to the largest "
            "group ({}).",
            *(_WHERE[sample], ratio, maximum),
        )
    if sample == "analysis":
        yield Term(
            "The hit ratio is optimistic, since it is that of the cases that built the model. It "
            "was not checked by cross-validation or on a holdout sample."
        )
    validated = {name: say.percent(100 * x.hit_ratio[name]) for name in x.samples()}
    if fallen := [
        Term(_RATIOS[name], lower)
        for name, lower in validated.items()
        if original.value - lower.value > _LARGE_DROP
    ]:
        yield Term(
            "The hit ratio falls by over {} percentage points, from {} to {}, which suggests "
            "overfitting.",
            *(_LARGE_DROP, original, say.listed(fallen)),
        )
