"""The body of a factor analysis's report, with its other tables in the appendix."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from statclust._core.decompositions import order_by_largest
from statclust._core.frames import Ints
from statclust._core.table_parts import nested, shown_of
from statclust._rformat import axis_labels
from statclust.reduction._diagnostics.adequacy import adequacy_table
from statclust.reduction._document.analysis import Analysis
from statclust.reduction._document.figures import loading_figure, scree_figure
from statclust.reduction._document.summary import opening, salient_text, turned_sentences
from statclust.reduction._loadings.tables import cases_table, eigenvalue_table
from statclust.reporting import Heading, Item, Note, Table, Term, appendix, sentences, terms

RELIABILITY = Term("Reliability and Convergent Validity")
WEIGHTS = Term("Weights of the Composite Score")
RANKING = Term("Composite Scores and Ranks")
_WHOLE_RANKING, _TOP = 40, 20
_LONGEST_FORMULA = 12
# Beyond these, the body has only an excerpt of the loadings, with so many rows and factors.
_MOST_VARIABLES, _MOST_LOADINGS = 300, 10_000
_EXCERPT_ROWS, _EXCERPT_FACTORS = 50, 10


def is_too_long(variables: int, factors: int) -> bool:
    """Whether nobody would read through a table of all the loadings."""
    return variables > _MOST_VARIABLES or variables * factors > _MOST_LOADINGS


def document(x: Analysis, fit_tables: Sequence[Item], details: Sequence[Item]) -> list[Item]:
    """`details` are the front end's other tables, from which the factors' correlations move up."""
    tables = x.tables
    body: list[Item] = [opening(x), Heading(Term("Suitability of the Data"))]
    if x.adequacy is not None:
        body.append(_with_kind(x, adequacy_table(x.adequacy.msa, x.bartlett)))
    suggested = x.parallel.count(x.values) if x.parallel else 0
    leading, is_long = max(x.count, suggested) + 1, is_too_long(len(x.matrix), x.count)
    leading = min(leading, _EXCERPT_ROWS) if is_long else leading
    # Among hundreds of points, the elbow would be lost at the left edge.
    plotted = x.values[: max(_EXCERPT_ROWS, 2 * x.count, 2 * suggested)] if is_long else x.values
    body += [
        Heading(
            Term("Number of Components") if tables.are_components else Term("Number of Factors")
        ),
        _with_kind(x, eigenvalue_table(x.values, leading, x.parallel)),
        scree_figure(plotted, tables.are_components, x.parallel),
    ]
    if len(plotted) < len(x.values):
        text = "The plot shows the first {} of {} eigenvalues."
        body.append(Note(Term(text, len(plotted), len(x.values))))
    rest = [*cases_table(x.n_cases, x.n if x.is_weighted else None), *details]
    if x.pattern is not None:
        title = tables.worded("{} Correlation Matrix")
        main, between = _with_kind(x, _main_table(x)), [y for y in rest if y.title == title]
        body.append(Heading(tables.worded("{} Structure")))
        body += [_with_kind(x, _excerpt(x)), *appendix(main)] if is_long else [main]
        body += appendix(*between) if is_long and x.count > _EXCERPT_FACTORS else between
        body += loading_figure(x)
        rest = [*(item for item in rest if item.title != title), _reliability_table(x)]
    if fit_tables:
        body += [Heading(Term("Model Fit")), *(_with_kind(x, table) for table in fit_tables)]
        if np.isfinite(x.fit.p) and not x.has_likelihood:
            text = (
                "The matrix is not positive definite, so of these figures only RMSR can be "
                "interpreted."
            )
            body.append(Note(Term(text)))
    return [*body, *_ranking_items(x), *appendix(*rest)]


def _with_kind(x: Analysis, table: Item) -> Item:
    if x.latent:
        table.title = Term("{} ({})", table.title, x.latent.title)
    return table


def _factor_rows(x: Analysis) -> dict[str, tuple[object, int]]:
    """Each figure's values for the factors, and its decimals."""
    alpha, composite, extracted = x.reliability
    alphas: dict[str, tuple[object, int]] = {}
    if x.covariances is not None:
        alphas[Term("Cronbach's Alpha")] = (alpha, 3)
    if x.covariances is None or x.has_uneven_items:
        alphas[Term("Standardized Alpha")] = (x.standardised_alphas, 3)
    if x.latent:
        alphas[Term("Ordinal Alpha")] = (x.analysed_alphas, 3)
    return {
        Term("Sum of Squared Loadings"): (x.sizes, 3),
        Term("% of Variance"): (x.shares, 2),
        Term("Cumulative %"): (x.shares.cumsum(), 2),
        Term("N of Items"): ([len(rows) for rows in x.members], 0),
        **alphas,
        Term("Composite Reliability (CR)"): (composite, 3),
        Term("Average Variance Extracted (AVE)"): (extracted, 3),
    }


def _scale_notes(x: Analysis) -> Iterator[str]:
    yield Term(
        "Alpha, CR and AVE are of the items that load most on the {}, and at {} or more. They "
        "need two items or more. Items that load against the majority are reversed.",
        *(x.tables.noun, salient_text(x)),
    )
    if x.latent:
        yield Term(
            "Cronbach's alpha is of the items' codes. Ordinal alpha, CR and AVE are of the "
            "variables behind the items, and so overstate the reliability of a sum of codes."
        )


def _main_table(x: Analysis) -> Table:
    title = x.tables.worded("{} Loadings and Reliability")
    return _loadings_table(x, title, order_by_largest(x.loadings), x.count)


def _excerpt(x: Analysis) -> Table:
    """The first rows of each of the first factors in the main table."""
    order, count = order_by_largest(x.loadings), min(x.count, _EXCERPT_FACTORS)
    largest = np.abs(x.loadings).argmax(axis=1)[order]
    rows = np.concatenate([order[largest == j][: _EXCERPT_ROWS // count] for j in range(count)])
    table = _loadings_table(x, x.tables.worded("Largest {} Loadings"), rows, count)
    text = "These are {:,} of the {:,} variables. The appendix has them all."
    notes = [Term(text, len(rows), len(order))]
    if count < x.count:
        notes.append(Term("These are the first {} of {}.", count, x.tables.counted(x.count)))
    table.caption = (*notes, *table.caption)
    return table


def _loadings_table(x: Analysis, title: str, order: Ints, count: int) -> Table:
    """Of the variables in `order`, on the first `count` factors."""
    tables, below, loadings = x.tables, _factor_rows(x), x.loadings[:, :count]
    shown = np.where(np.abs(loadings) < tables.blank, np.nan, loadings)
    figures = [[*np.asarray(row)[:count], np.nan] for row, _ in below.values()]
    values = np.vstack([np.column_stack([shown, x.communalities])[order], figures])
    bold = np.zeros(values.shape, dtype=bool)
    bold[: len(order), :-1] = (x.is_salient[:, :count] & ~np.isnan(shown))[order]
    caption = tables.caption(True)
    if tables.blank:
        caption.append(Term("Loadings below {:g} in absolute value are blank.", tables.blank))
    if x.phi is not None:
        caption.append(
            Term(
                "The loadings are the pattern matrix. Variance that correlated {} share is divided "
                "among them, so that the sums add up to the total.",
                tables.plural,
            )
        )
    if not x.is_of_correlations:
        caption.append(
            Term("The loadings and communalities are standardized; the sums of squares are not.")
        )
    caption += _scale_notes(x)
    if tables.are_components:
        caption.append(Term("Components tend to give higher CR and AVE than common factors do."))
    return Table(
        title,
        values,
        [*(tables.names[row] for row in order), *below],
        [*nested([tables.worded("{}")], tables.numbers(count)), Term("Communality")],
        decimals=np.c_[[3] * len(order) + [decimals for _, decimals in below.values()]],
        caption=caption,
        bold=bold,
        bold_note=Term("loadings of {} or more in absolute value", salient_text(x)),
    )


def _reliability_table(x: Analysis) -> Table:
    """The foot of the main table with a row for each factor, and the range of its loadings."""
    sizes = [np.abs(x.own_loadings[rows]) if len(rows) else [np.nan] for rows in x.members]
    figures = dict(list(_factor_rows(x).items())[3:])
    figures[Term("Smallest Loading")] = [min(each) for each in sizes], 3
    figures[Term("Largest Loading")] = [max(each) for each in sizes], 3
    return Table(
        RELIABILITY,
        np.column_stack([np.asarray(values) for values, _ in figures.values()]),
        x.tables.numbers(x.count),
        figures,
        row_title=x.tables.worded("{}"),
        decimals=[decimals for _, decimals in figures.values()],
        caption=list(_scale_notes(x)),
    )


def ranking(scores: pd.DataFrame, composite: pd.DataFrame) -> pd.DataFrame:
    """The cases that have scores, under their labels, from the highest down."""
    values = np.column_stack([scores, composite])
    table = pd.DataFrame(values, axis_labels(scores.index)).dropna()
    return table.sort_values(table.columns[-1], kind="stable")


def _ranking_items(x: Analysis) -> list[Item]:
    if x.ranking is None:
        return []
    tables, score = x.tables, Term("Composite Score")
    columns = [
        *nested([tables.worded("{} Scores")], tables.numbers(x.count)),
        *(score, Term("Ranking")),
    ]
    decimals = [3] * (x.count + 1) + [0]
    top = x.ranking if len(x.ranking) <= _WHOLE_RANKING else x.ranking.head(_TOP)
    direction = Term(
        "A high score means high values of the variables that load positively. Check that this is "
        "the better end of each {} before reading the ranks as merit.",
        tables.noun,
    )
    if (x.signs < 0).any():
        direction = Term(
            "A high composite score means high values of the variables that load positively, or "
            "negatively where the {} is subtracted. Check that this is the better end of each "
            "before reading the ranks as merit.",
            tables.noun,
        )
    items: list[Item] = [
        Heading(Term("Composite Scores")),
        Table(
            WEIGHTS,
            np.column_stack([x.shares, x.weights]),
            tables.numbers(x.count),
            terms("% of Variance", "Weight in the Score"),
            row_title=tables.worded("{}"),
            caption=[
                Term("Each weight is a % of variance divided by their sum."),
                *turned_sentences(x),
                *_formula(x),
            ],
        ),
        Table(
            RANKING,
            top,
            columns=columns,
            row_title=Term("Case"),
            decimals=decimals,
            caption=[*shown_of(len(top), len(x.ranking)), direction],
        ),
    ]
    if len(top) < len(x.ranking):
        title = Term("Composite Scores of All Cases")
        items += appendix(
            Table(title, x.ranking, None, columns, row_title=Term("Case"), decimals=decimals)
        )
    return items


def _formula(x: Analysis) -> list[str]:
    if x.count > _LONGEST_FORMULA:
        return []
    total, *others = (
        Term("{} × {}", sentences.number(weight, 3), factor)
        for weight, factor in zip(x.weights, x.tables.factors(x.count), strict=True)
    )
    if x.signs[0] < 0:
        total = Term("−{}", total)
    for sign, product in zip(x.signs[1:], others, strict=True):
        total = Term("{} − {}", total, product) if sign < 0 else Term("{} + {}", total, product)
    return [Term("{} = {}", Term("Composite Score"), total)]
