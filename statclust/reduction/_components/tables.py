"""The report of `prcomp` and `princomp`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from statclust._core.frames import Floats
from statclust._core.generics import report_items
from statclust._core.table_parts import variable_names
from statclust.reduction._components.fit import ComponentsSummary, Prcomp, Princomp
from statclust.reduction._document.figures import scree_figure
from statclust.reduction._document.summary import dropped_sentences, size_sentence
from statclust.reduction._loadings.tables import PCA, FactorTables, cases_table, eigenvalue_table
from statclust.reduction._shared.horn import MOST_VARIABLES, Horn, horn
from statclust.reporting import Heading, Item, Summary, Term, appendix, sentences

_MOST_LEADING, _MOST_EIGENVALUES = 6, 15
_ENOUGH_PERCENT, _UNEVEN_SPREADS = 80, 3


@report_items.register(Prcomp)
@report_items.register(Princomp)
def _components_items(
    fit: Prcomp | Princomp, *, sort: bool = False, blank: float | None = None
) -> list[Item]:
    """A summary, the eigenvalues, and the loadings of the leading components.

    Parameters
    ----------
    sort : bool, default False
        Whether the tables of loadings group the variables by component.
    blank : float, optional
        Those tables hide the loadings whose absolute value is below this.
    """
    axes, sdev = fit.rotation if isinstance(fit, Prcomp) else fit.loadings, np.asarray(fit.sdev)
    names, vectors, values, n = variable_names(axes.index), axes.to_numpy(), sdev**2, _cases(fit)
    loadings = vectors * sdev[: vectors.shape[1]]
    is_scaled = fit.scale is not False and bool(np.isclose(values.sum(), len(names)))
    is_standard = is_scaled and fit.center is not False
    parallel = horn(n, len(names)) if n and is_standard and len(names) <= MOST_VARIABLES else None
    large = int((values > values.sum() / len(names)).sum())
    # Those that the user kept or, if that is all of them, those above the average.
    count = vectors.shape[1] if vectors.shape[1] < len(values) else max(large, 2)
    count = min(count, vectors.shape[1], _MOST_LEADING)
    tables = FactorTables(names, True, PCA, None, sort, blank or 0, count)
    summary = Summary(
        size_sentence(n, names) if n else "",
        [*dropped_sentences(fit.na_action), _method(fit, is_scaled)],
        _results(tables, values, count, parallel),
        [] if is_scaled else _scale_cautions(names, loadings, values),
        names,
    )
    return [
        summary,
        Heading(Term("Number of Components")),
        eigenvalue_table(values, min(max(large, count) + 2, _MOST_EIGENVALUES), parallel),
        scree_figure(values, True, parallel),
        Heading(Term("Loadings")),
        tables.loadings(Term("Loadings of the Leading Components"), loadings[:, :count], False),
        *appendix(
            *cases_table(n),
            tables.variance(values, loadings, None, False),
            tables.by_variable(Term("Eigenvectors"), vectors, False),
            tables.loadings(tables.worded("{} Matrix"), loadings, False),
        ),
    ]


@report_items.register
def _components_summary_items(x: ComponentsSummary) -> list[Item]:
    return _components_items(x.fit)


def _cases(fit: Prcomp | Princomp) -> int | None:
    if isinstance(fit, Princomp):
        return fit.n_obs
    return int(fit.x.iloc[:, 0].count()) if isinstance(fit.x, pd.DataFrame) else None


def _method(fit: Prcomp | Princomp, is_scaled: bool) -> str:
    matrix = Term("correlation matrix") if is_scaled else Term("covariance matrix")
    if fit.center is False:
        matrix = Term("matrix of uncentred cross-products")
    return Term("Unrotated principal components were extracted from the {}.", matrix)


def _results(
    tables: FactorTables, values: Floats, count: int, parallel: Horn | None
) -> Iterator[str]:
    if not values.any():
        return
    shares = 100 * values / values.sum()
    each = [
        Term("{} ({})", factor, sentences.percent(share))
        for factor, share in zip(tables.factors(count), shares, strict=False)
    ]
    total = sentences.percent(shares.cumsum()[count - 1])
    yield Term("{} of the total variance is explained by {}.", total, sentences.listed(each))
    enough = int((shares.cumsum() < _ENOUGH_PERCENT).sum()) + 1
    yield Term("It takes {} to reach {}%.", tables.counted(enough), _ENOUGH_PERCENT)
    if parallel:
        yield Term("The parallel analysis suggests {}.", tables.counted(parallel.count(values)))


def _scale_cautions(names: list[str], loadings: Floats, values: Floats) -> Iterator[str]:
    variances = (loadings**2).sum(axis=1)
    # Only all the components together give the variables' own variances.
    is_whole = np.isclose(variances.sum(), values.sum(), atol=0)
    if is_whole and variances.max() > _UNEVEN_SPREADS**2 * variances.min():
        yield Term(
            "The variables were not standardized, and the spread of {} is more than {} times that "
            "of {}. The variables with the largest spreads dominate the components.",
            *(names[variances.argmax()], _UNEVEN_SPREADS, names[variances.argmin()]),
        )
