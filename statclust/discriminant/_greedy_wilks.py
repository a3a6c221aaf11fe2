"""`greedy_wilks`: choosing variables one at a time by Wilks' lambda."""

from typing import Any, ClassVar

import pandas as pd

from statclust._core.arguments import finite_number
from statclust._core.generics import report_items
from statclust._core.memory import require_memory
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import nested, variable_names
from statclust._core.types import Data, Vector
from statclust._errors import StatclustError, warn
from statclust._formula import quoted_name
from statclust._rformat import PrintOptions, escape, label_text, r_lines
from statclust.discriminant._lda_qda.parts import STEPWISE_CAUTION
from statclust.discriminant._lda_qda.training import Training, training_cases
from statclust.discriminant._selection import Selection, rao_f
from statclust.reporting import SIG, Item, Summary, Table, Term, sentences as say, terms

# A variable with less than this share of its spread left by the chosen ones is their combination.
_LEAST_TOLERANCE = 1e-10
_COLUMNS = (
    *("vars", "Wilks.lambda", "F.statistics.overall", "p.value.overall"),
    *("F.statistics.diff", "p.value.diff"),
)


class GreedyWilks(Result):
    """The variables in the order in which they were chosen, as klaR's ``greedy.wilks`` object.

    Attributes
    ----------
    results : DataFrame
        For each step, the variable, Wilks' lambda, and the F tests of the whole model and of the
        step.
    formula : str
        The chosen model, ready for `lda`. A factor is in it whole if any of its columns was chosen.
    df : pair of int
        The degrees of freedom of the first step's F. The second of them falls by one at each later
        step.
    niveau : float
        The level of significance that a variable had to reach.
    offered : list of str
        The names of all the variables that could be chosen.
    """

    results: pd.DataFrame
    formula: str
    df: tuple[int, int]
    niveau: float
    offered: list[str]

    report_title: ClassVar = Term("Selection of Variables")
    r_class = "greedy.wilks"
    r_components = as_r_lists("results formula")


def greedy_wilks(
    x: str | Data | None = None,
    grouping: Data | None = None,
    niveau: float = 0.2,
    *,
    formula: str | None = None,
    data: Data | None = None,
    subset: str | Vector | None = None,
    na_action: str | None = None,
) -> GreedyWilks:
    """Choose the variables that best separate the groups, one at a time.

    Each step adds the variable that lowers Wilks' lambda most. No variable is ever removed.

    Parameters
    ----------
    x : DataFrame, array or str
        The cases in rows, or a formula such as ``"group ~ a + b"``.
    grouping : vector, optional
        Each row's group, if `x` is a table. After a formula, the data may stand here instead.
    niveau : float, default 0.2
        The level of significance. The selection stops when the best remaining variable's p-value is
        not below it.
    formula : str, optional
        The formula, if it is given by name and not as `x`.
    data : DataFrame, optional
        The table whose columns the formula names. See :doc:`/reference/formulas`.
    subset : vector or str, optional
        The rows to use: True or False for each row, row numbers from 1 (negative ones are left
        out), row labels, or a condition on the columns such as ``"age > 30"``. By default all rows
        are used.
    na_action : {"na.omit", "na.exclude", "na.fail"}, optional
        What to do with rows that have missing values. ``"na.omit"`` drops them. ``"na.exclude"``
        drops them too, but keeps their places, empty, in the results for each case. ``"na.fail"``
        raises an error. By default they are dropped after a formula, and are an error in a table.

    Returns
    -------
    GreedyWilks
        The steps in `results`, and the chosen model as `formula`.

    Notes
    -----
    In R, this is ``klaR::greedy.wilks``. After the first step, klaR's p-values have one more degree
    of freedom in the denominator than their F has. Here they are those of the F test.

    Examples
    --------
    >>> sc.greedy_wilks("Species ~ .", data=sc.data("iris"), niveau=0.01).formula
    'Species ~ Petal.Length + Sepal.Width + Petal.Width'
    """
    niveau = finite_number("niveau", niveau, above=0, at_most=1)
    training = training_cases("greedy_wilks()", x, grouping, formula, data, subset, na_action)
    steps = _forward_steps(training, niveau)
    names, response = _names(training)
    results = pd.DataFrame([(names[j], *figures) for j, *figures in steps], columns=_COLUMNS)
    design, owners = training.data.design, training.data.owners
    chosen = dict.fromkeys(
        design.terms.label(owners[j]) if design else quoted_name(names[j]) for j, *_ in steps
    )
    df = len(training.counts) - 1, training.error_df
    return GreedyWilks(
        results, f"{response} ~ {' + '.join(chosen)}", df, niveau, [*map(str, names)]
    )


def _names(training: Training) -> tuple[list[str], str]:
    columns, design = training.table.columns, training.data.design
    names = variable_names(columns)
    if design:
        return names, design.terms.text.partition(" ~ ")[0]
    name = training.data.response.name
    return names, "grouping" if name is None else quoted_name(label_text(name))


def _forward_steps(training: Training, niveau: float) -> list[tuple[Any, ...]]:
    from scipy.special import fdtrc

    n_groups, p = training.means.shape
    require_memory(4 * p * p, f"greedy_wilks() of {p:,} variables", "Use fewer variables.")
    selection = Selection.empty(training.within, training.between)
    if (constant := selection.spreads == 0).any():
        warn(
            Term(
                "greedy_wilks() passes over {}: there is no variance within groups.",
                training.table.name_columns(constant),
            )
        )
    steps: list[tuple[Any, ...]] = []
    p_step = 1.0
    while len(steps) < training.error_df:
        usable = ~selection.is_chosen & (selection.tolerances > _LEAST_TOLERANCE)
        if not usable.any():
            break
        best = selection.best_to_enter(usable)
        f_step, freedom = (x[best] for x in selection.f_values(training.error_df, n_groups - 1))
        p_step = float(fdtrc(n_groups - 1, freedom, f_step))
        if p_step >= niveau:
            break
        selection = selection.toggled(best)
        f, df1, df2 = rao_f(selection.wilks, len(steps) + 1, n_groups - 1, training.error_df)
        steps.append((best, selection.wilks, f, float(fdtrc(df1, df2, f)), f_step, p_step))
    if not steps:
        raise StatclustError(
            f"No variable separates the groups at niveau={niveau:g}: the best has p = {p_step:.3g}."
        )
    return steps


def _formula_lines(formula: str) -> list[str]:
    """R starts a new line at the first plus sign after 60 bytes."""
    first, *terms = formula.split(" + ")
    lines = [first]
    for term in terms:
        lines[-1] += " + "
        # The limit is observed ("formula" in the case base/thresholds).
        if len(lines[-1].encode()) > 60:
            lines.append("    ")
        lines[-1] += term
    return lines


@r_lines.register
def _greedy_lines(x: GreedyWilks, options: PrintOptions) -> list[str]:
    return [
        *("Formula containing included variables: ", "", *_formula_lines(escape(x.formula))),
        *("", "", "Values calculated in each step of the selection procedure: ", ""),
        *r_lines(x.results, options),
    ]


def entry_rule(x: GreedyWilks) -> Term:
    return Term("forward only, with entry at p < {}", f"{x.niveau:g}".removeprefix("0"))


@report_items.register
def _stepwise_items(x: GreedyWilks) -> list[Item]:
    names = variable_names(x.results["vars"])
    kept = Term(
        "Stepwise selection by Wilks' lambda ({}) kept {} of the {} variables: {}.",
        *(entry_rule(x), len(names), len(x.offered), say.listed(names)),
    )
    wilks = say.coefficient(x.results["Wilks.lambda"].iloc[-1], 3)
    p = say.p_value(x.results["p.value.overall"].iloc[-1])
    results = [kept, Term("The final model had Wilks' Λ = {}, {}.", wilks, p)]
    summary = Summary("", (), results, [STEPWISE_CAUTION], variable_names(x.offered))
    return [summary, steps_table(x)]


def steps_table(x: GreedyWilks) -> Table:
    columns = [
        *terms("Entered", "Wilks' Lambda"),
        *nested(terms("Model", "Step"), terms("F", "Sig.")),
    ]
    names, figures = variable_names(x.results["vars"]), x.results.iloc[:, 1:].to_numpy()
    rows = [[name, *row] for name, row in zip(names, figures, strict=True)]
    title, decimals = Term("Variables Entered/Removed"), [0, 3, 3, SIG, 3, SIG]
    return Table(title, rows, columns=columns, row_title=Term("Step"), decimals=decimals)
