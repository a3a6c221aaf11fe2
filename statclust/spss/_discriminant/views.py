"""The report of `discriminant`, and the output of the command DISCRIMINANT."""

from collections.abc import Container, Iterator, Set
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.decompositions import correlation_rank, qr_triangle
from statclust._core.frames import Floats
from statclust._core.generics import report_items
from statclust._core.table_parts import (
    MOST_CASES,
    enough_decimals,
    nested,
    numbered,
    texts,
    too_long,
    variable_names,
)
from statclust._core.types import Axes
from statclust.discriminant import (
    Analysis,
    BoxM,
    Selection,
    Training,
    against_chance,
    box_test,
    box_test_table,
    document,
    equality_table,
    fisher_functions,
    function_tables,
    group_covariances,
    group_statistics_table,
    grouping_name,
    groups_figure,
    log_determinant,
    log_determinants_table,
    priors_table,
    structure_table,
    territorial_map,
    test_tables,
    total_covariances,
    within_correlations,
)
from statclust.graphics import set_titles
from statclust.reporting import (
    Figure,
    Item,
    Note,
    Report,
    Say,
    Table,
    Term,
    sentences as say,
    terms,
)
from statclust.spss._discriminant.casewise_tables import (
    casewise_table,
    classified_table,
    results_table,
)
from statclust.spss._discriminant.fit import Cases, Discriminant
from statclust.spss._discriminant.stepwise_tables import (
    pairwise_table,
    stepwise_outline,
    stepwise_tables,
)
from statclust.spss._procedure import as_in_viewer


@report_items.register
def _items(x: Discriminant) -> list[Item]:
    training, name = x.training, grouping_name(x.training)
    names = variable_names(training.table.columns)
    box, box_tables, box_cautions = _box_test(x.fit.training, name)
    items: list[Item] = [
        *_description_tables(x, x.keywords),
        *box_tables,
        *_entry_tables(x),
        *([pairwise_table(x)] if x.asks_for("fpair") else []),
        *_function_tables(x),
        classified_table(x),
        priors_table(training, x.prior.to_numpy()),
        _fisher_table(x),
        *_separate_tables(x, name),
    ]
    n_rows = len(x.cases.actual)
    is_shown = n_rows <= MOST_CASES or x.asks_for("cases")
    items.append(casewise_table(x) if is_shown else too_long(Term("Casewise Statistics"), n_rows))
    items += [groups_figure(x.fit), *_map_figures(x)]
    counts = x.counts()
    items.append(results_table(counts, training.groups, name))
    record = against_chance({sample: pd.DataFrame(table[:-1]) for sample, table in counts.items()})
    has_holdout = "holdout" in record.samples()
    analysis = Analysis(
        training=x.fit.training,
        offered=names,
        prior=x.prior.to_numpy(),
        is_separate=x.classify == "separate",
        box=box,
        record=record,
        held=x.counts(weighted=False)["holdout"][:-1].sum(axis=1) if has_holdout else None,
        tests=x.functions,
        functions=x.functions,
        stepwise=(
            None if isinstance(x.entry, Selection) else stepwise_outline(x.entry, x.criteria, names)
        ),
        left_out=list(_left_out_sentences(x, has_holdout)),
        cautions=[*box_cautions, *_tolerance_cautions(x, names)],
    )
    return x.narrowed([*document(analysis, items)])


def viewer_report(x: Discriminant, asked: Set[str], most_cases: int | None = None) -> Report:
    """For the keywords of /STATISTICS and /PLOT, with "step" of /HISTORY, and "save"."""
    return as_in_viewer(x, Term("Discriminant Analysis"), _viewer_items(x, asked, most_cases))


def _viewer_items(x: Discriminant, asked: Set[str], most_cases: int | None) -> Iterator[Item]:
    name = grouping_name(x.training)
    yield from _description_tables(x, asked)
    if "boxm" in asked:
        box, tables, cautions = _box_test(x.fit.training, name)
        yield from [*tables, *map(Note, [] if box else cautions)]
    if tables := _entry_tables(x):
        moves, *steps = tables
        # SPSS has the lambda of each step last.
        yield from [moves, *steps[1:], *steps[:1]] if "step" in asked or not steps else []
    if "fpair" in asked:
        yield pairwise_table(x)
    unasked = () if "raw" in asked else x.keywords["raw"]
    yield from (table for table in _function_tables(x) if table.title not in unasked)
    if not asked & {"coeff", "table", "crossvalid", "cases", "combined", "separate", "map", "save"}:
        return
    yield from _separate_tables(x, name)
    yield classified_table(x)
    yield priors_table(x.training, x.prior.to_numpy())
    if "coeff" in asked:
        yield _fisher_table(x)
    if "map" in asked:
        yield from _map_figures(x)
    if "cases" in asked:
        yield casewise_table(x, most_cases)
    if "separate" in asked:
        yield from _separate_figures(x)
    if "combined" in asked:
        yield groups_figure(x.fit)
    if asked & {"table", "crossvalid"}:
        yield results_table(x.counts(), x.training.groups, name)


def _description_tables(x: Discriminant, asked: Container[str]) -> Iterator[Table]:
    training = x.described
    yield _processing_table(x.cases)
    whole = group_statistics_table(training)
    kept = np.flatnonzero(["mean" in asked, "stddev" in asked, True, True])
    yield Table(
        whole.title,
        whole.cells[:, kept].astype(float),
        whole.rows,
        [whole.columns[j] for j in kept],
        row_title=whole.row_title,
        decimals=whole.decimals[:, kept],
    )
    if "univf" in asked:
        yield equality_table(training)
    yield from _matrix_tables(training, asked)


def _entry_tables(x: Discriminant) -> list[Table]:
    names = variable_names(x.training.table.columns)
    if isinstance(x.entry, Selection):
        return _tolerance_tables(x.entry, names, x.training.error_df, x.criteria.tolerance)
    return stepwise_tables(x.entry, x.criteria, names, x.training)


def _function_tables(x: Discriminant) -> list[Item]:
    training = x.training
    names, entered = (
        variable_names(training.table.columns),
        training.table.columns.isin(x.variables),
    )
    scaling = np.zeros((len(names), len(x.fit.svd)))
    scaling[entered] = x.fit.scaling
    structure = structure_table(within_correlations(training, scaling), names, ~entered)
    used = variable_names(x.fit.training.table.columns)
    return [
        *test_tables(x.functions),
        *function_tables(x.functions, grouping_name(training), structure, used),
    ]


def _fisher_table(x: Discriminant) -> Table:
    fisher = fisher_functions(x.fit.training, x.fit.sphering, x.prior.to_numpy())
    return Table(
        Term("Classification Function Coefficients"),
        fisher,
        [*variable_names(x.fit.training.table.columns), Term("(Constant)")],
        texts(x.training.groups),
        column_title=grouping_name(x.training),
        decimals=enough_decimals(fisher),
        caption=Term("Fisher's linear discriminant functions"),
    )


def _left_out_sentences(x: Discriminant, has_holdout: bool) -> Iterator[str]:
    cases = x.cases
    counted = cases.weights > 0
    lacking = counted & cases.selected & ~cases.analysed
    if lacking.sum() == 1:
        yield Term("One other case lacked a value or a group, and was left out.")
    elif lacking.any():
        yield Term(
            "Another {:,} cases lacked a value or a group, and were left out.", int(lacking.sum())
        )
    is_classified = x.saved["Dis_1"].notna().to_numpy() & (cases.actual >= 0)
    if x.meansub and not cases.table.complete_rows().all():
        yield Term("Incomplete cases were still classified, with means in their gaps.")
    elif (lacking & is_classified).any():
        yield Term(
            "Cases that lacked only variables outside the model still count in the original "
            "classification."
        )
    unselected = counted & ~cases.selected
    if has_holdout:
        unselected &= ~is_classified
    if unselected.any():
        yield Term(
            "The unselected cases with a missing value or no known group ({:,}) were not counted.",
            int(unselected.sum()),
        )


def _tolerance_cautions(x: Discriminant, names: list[str]) -> Iterator[str]:
    least = x.criteria.tolerance
    if isinstance(x.entry, Selection):
        failing = ~x.entry.is_chosen
    else:
        failing = ~(x.entry[-1].least_tolerances >= least)
        failing[list(x.entry[-1].chosen)] = False
    if failing.any():
        yield Term(
            "Left out for a tolerance below {}, as constant within groups or nearly a combination "
            "of other variables: {}.",
            f"{least:g}".removeprefix("0"),
            say.listed([names[j] for j in np.flatnonzero(failing)]),
        )


def _processing_table(cases: Cases) -> Table:
    counted = cases.weights > 0
    no_group, incomplete = cases.actual < 0, ~cases.table.complete_rows()
    reasons = {
        Term("Missing or out-of-range group codes"): cases.selected & no_group & ~incomplete,
        Term("At least one missing discriminating variable"): cases.selected
        & ~no_group
        & incomplete,
        Term("Both of these"): cases.selected & no_group & incomplete,
        **({} if cases.selected.all() else {Term("Unselected"): ~cases.selected}),
        Term("Total"): ~cases.analysed,
    }
    counts = np.array(
        [(rows & counted).sum() for rows in (cases.analysed, *reasons.values(), counted)]
    )
    return Table(
        Term("Analysis Case Processing Summary"),
        np.column_stack([counts, 100 * counts / counts[-1]]),
        [Term("Valid"), *nested([Term("Excluded")], reasons), Term("Total")],
        terms("N", "Percent"),
        row_title=Term("Unweighted Cases"),
        decimals=[0, 1],
    )


def _matrix_tables(training: Training, asked: Container[str]) -> Iterator[Table]:
    names, pooled = variable_names(training.table.columns), training.within / training.error_df
    blocks = {Term("Covariance"): pooled} if "cov" in asked else {}
    if "corr" in asked:
        with np.errstate(invalid="ignore"):
            blocks[Term("Correlation")] = pooled / np.outer(*[np.sqrt(np.diag(pooled))] * 2)
    freedom = Term("The covariance matrix has {:g} degrees of freedom.", training.error_df)
    if blocks:
        yield Table(
            Term("Pooled Within-Groups Matrices"),
            np.vstack(list(blocks.values())),
            nested(blocks, names),
            names,
            footnotes=[freedom] if "cov" in asked else [],
        )
    labels, matrices = [], []
    if "gcov" in asked:
        labels, matrices = texts(training.groups), [*group_covariances(training)]
    if "tcov" in asked:
        labels, matrices = [*labels, Term("Total")], [*matrices, total_covariances(training)]
    if labels:
        title, rows = Term("Covariance Matrices"), nested(labels, names)
        yield Table(title, np.vstack(matrices), rows, names, row_title=grouping_name(training))


def _box_test(training: Training, group_name: Any) -> tuple[BoxM | None, list[Table], list[Term]]:
    """With its tables and cautions. As in SPSS, it leaves out groups with a singular matrix."""
    p, freedoms = training.x.shape[1], training.counts - 1.0
    roots = [training.group_root(group) for group in range(len(freedoms))]
    ranks = np.array([correlation_rank(root.T @ root) for root in roots])
    full = (ranks == p) & (freedoms >= p)
    tested = [roots[group] / np.sqrt(freedoms[group]) for group in np.flatnonzero(full)]
    logs = np.full(len(roots) + 1, np.nan)
    logs[np.flatnonzero(full)] = [log_determinant(root) for root in tested]
    logs[-1] = log_determinant(qr_triangle(training.within_root) / np.sqrt(training.error_df))
    labels = [*texts(training.groups), Term("Pooled within-groups")]
    table = log_determinants_table(Term("Log Determinants"), labels, [*ranks, p], logs, group_name)
    if len(tested) < 2:
        text = Term("Box's test needs two groups whose covariance matrices are not singular.")
        return None, [table], [text]
    test = box_test(tested, freedoms[full], training.groups[full], training.table.columns)
    note = Term("Groups with a singular covariance matrix are left out of the test.")
    caution = Term("Box's test leaves out the groups whose covariance matrices are singular.")
    notes, cautions = ([], []) if full.all() else ([note], [caution])
    return test, [table, box_test_table(Term("Test Results"), test, notes)], cautions


def _tolerance_tables(
    entry: Selection, names: list[str], error_df: float, least: float
) -> list[Table]:
    failing = np.flatnonzero(~entry.is_chosen)
    figures = np.column_stack([entry.spreads / error_df, entry.tolerances, entry.least_tolerances])
    table = Table(
        Term("Variables Failing Tolerance Test"),
        figures[failing],
        [names[j] for j in failing],
        terms("Within-Groups Variance", "Tolerance", "Minimum Tolerance"),
        caption=Term("All variables passing the tolerance criteria are entered simultaneously."),
        footnotes=[Term("Minimum tolerance level is {:g}.", least)],
    )
    return [table] if len(failing) else []


def _separate_tables(x: Discriminant, group_name: Any) -> list[Table]:
    if x.classify != "separate":
        return []
    roots, groups, functions = x.score_roots(), texts(x.training.groups), numbered(len(x.fit.svd))
    test = box_test(roots, x.training.counts - 1.0, groups, functions)
    return [
        Table(
            Term("Group Covariances of Canonical Discriminant Functions"),
            np.vstack([root.T @ root for root in roots]),
            nested(groups, functions),
            functions,
            row_title=(group_name, Term("Function")),
        ),
        log_determinants_table(
            Term("Log Determinants (functions)"),
            [*groups, Term("(identity matrix)")],
            len(functions),
            test.log_det.to_numpy(),
            group_name,
        ),
        box_test_table(Term("Test Results (functions)"), test),
    ]


def _map_figures(x: Discriminant) -> list[Figure]:
    figure = Figure(Term("Territorial Map"), partial(_draw_map, x), (6.4, 5.4))
    return [figure] if x.classify == "pooled" else []


def _separate_figures(x: Discriminant) -> Iterator[Figure]:
    scores, training = x.fit.scores(x.fit.training.x)[:, :2], x.training
    for group, label in enumerate(texts(training.groups)):
        title = Term("{} ({})", Term("Canonical Discriminant Functions"), label)
        own, centre = scores[training.codes == group], x.fit.centroids()[group, :2]
        yield Figure(title, partial(_draw_group, own, centre, scores), (5, 3.8))


def _draw_group(own: Floats, centre: Floats, every: Floats, ax: Axes, say: Say) -> None:
    """On the axes of all the groups, so that their plots can be compared."""
    if len(centre) == 1:
        bins = np.histogram_bin_edges(every, "sturges").tolist()
        ax.hist(own[:, 0], bins, color="#1192E8", edgecolor="white")
        up = Term("Frequency")
    else:
        ax.scatter(
            own[:, 0], own[:, 1], s=20 if len(every) <= MOST_CASES else 3, c="#1192E8", linewidths=0
        )
        ax.plot(*centre, "s", color="black")
        ax.update_datalim([every.min(axis=0), every.max(axis=0)])
        ax.autoscale_view()
        up = Term("Function {}", 2)
    set_titles(ax, None, say(Term("Function {}", 1)), say(up))


def _draw_map(x: Discriminant, ax: Axes, say: Say) -> None:
    territorial_map(x.fit, prior=x.prior.to_numpy(), ax=ax)
    across, up = (say(Term("Function {}", number)) for number in (1, 2))
    set_titles(ax, None, across, up if len(x.fit.svd) > 1 else None)
