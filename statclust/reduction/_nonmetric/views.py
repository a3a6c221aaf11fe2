"""The text and the reports of `iso_mds`, `sammon` and `shepard`."""

import numpy as np

from statclust._core.generics import report_items
from statclust._core.table_parts import MOST_CASES, case_table, numbered, shown_of
from statclust._rformat import PrintOptions, r_lines
from statclust.reduction._nonmetric.kruskal import IsoMDS, Shepard
from statclust.reduction._nonmetric.mapping import Sammon
from statclust.reduction._nonmetric.start import Configuration
from statclust.reporting import Item, Summary, Table, Term, sentences, terms


@r_lines.register
def _configuration_lines(x: Configuration, options: PrintOptions) -> list[str]:
    lines = r_lines({"points": x.points, "stress": x.stress}, options)
    return [*lines, "$call", x.call, ""] if isinstance(x, Sammon) else lines


@r_lines.register
def _shepard_lines(x: Shepard, options: PrintOptions) -> list[str]:
    return r_lines({name: x[name] for name in x}, options)


@report_items.register
def _configuration_items(x: Configuration) -> list[Item]:
    n, k = x.points.shape
    if isinstance(x, IsoMDS):
        measure, decimals = Term("Kruskal's Stress (%)"), 3
        result = Term("Kruskal's stress is {}.", sentences.percent(x.stress))
    else:
        measure, decimals = Term("Sammon's Stress"), 5
        result = Term("Sammon's stress is {}.", sentences.number(x.stress, decimals))
    cautions = []
    if not x.converged:
        cautions.append(Term("The limit on iterations ended the search, so the stress may fall."))
    elif x.stress > 0.999 * x.initial_stress > 1e-6:
        cautions.append(
            Term("The search lowered the stress by less than 0.1%, so the points are the start's.")
        )
    cases = Term("The distances between {:,} cases were scaled with k = {}.", n, k)
    stresses = [[x.initial_stress, x.stress]]
    return [
        Summary(cases=cases, results=[result], cautions=cautions),
        Table(Term("Stress"), stresses, [measure], terms("Initial", "Final"), decimals=decimals),
        case_table(
            Term("Coordinates"), x.points, columns=numbered(k), column_title=Term("Dimension")
        ),
    ]


@report_items.register
def _shepard_items(x: Shepard) -> list[Item]:
    values = np.column_stack([x.x[:MOST_CASES], x.y[:MOST_CASES], x.yf[:MOST_CASES]])
    return [
        Table(
            Term("Shepard Diagram"),
            values,
            numbered(len(values)),
            terms("Given Distance", "Distance of the Points", "Monotone Regression"),
            caption=shown_of(len(values), len(x.x)),
        )
    ]
