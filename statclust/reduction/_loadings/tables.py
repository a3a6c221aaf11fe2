"""SPSS's factor tables, which the procedure and the R fits' reports share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, flag
from statclust._core.decompositions import order_by_largest
from statclust._core.frames import Floats
from statclust._core.generics import report_items
from statclust._core.table_parts import enough_decimals, nested, numbered, texts, variable_names
from statclust.reduction._loadings.result import Loadings
from statclust.reduction._shared.horn import Horn
from statclust.reporting import Footnote, Item, Nameable, Table, Term, sentences, terms

PCA = Term("Principal Component Analysis")
ROTATION_NAMES = {
    name.lower(): name
    for name in terms("Varimax", "Quartimax", "Equamax", "Promax", "Oblimin", "Quartimin")
} | {
    "cluster": Term("Cluster Target"),
    "bifactor": Term("Bifactor"),
    "biquartimin": Term("Biquartimin"),
    "geomint": Term("Geomin"),
    "geominq": Term("Geomin"),
}


def cases_table(n: float | None, weighted: float | None = None) -> list[Item]:
    counts = {Term("Cases Used in Analysis"): n, Term("Weighted"): weighted}
    known = {name: x for name, x in counts.items() if x}
    decimals = np.c_[[0 if float(x).is_integer() else 1 for x in known.values()]]
    if not known:
        return []
    title = Term("Case Processing Summary")
    return [Table(title, np.c_[list(known.values())], known, terms("N"), decimals=decimals)]


def eigenvalue_table(values: Floats, shown: int, parallel: Horn | None) -> Table:
    shares = 100 * values / values.sum()
    figures = [values, shares, shares.cumsum()]
    columns = nested(terms("Initial Eigenvalues"), terms("Total", "% of Variance", "Cumulative %"))
    caption = []
    if shown < len(values):
        caption.append(Term("These are the first {} of {} eigenvalues.", shown, len(values)))
    if parallel:
        figures += [parallel.means[: len(values)], parallel.limits[: len(values)]]
        columns += nested(terms("Parallel Analysis"), terms("Mean", "95th Percentile"))
        caption.append(
            Term(
                "The parallel analysis gives the eigenvalues of {:,} correlation matrices of "
                "random normal data of the same size.",
                parallel.rounds,
            )
        )
    table = np.column_stack(figures)[:shown]
    return Table(
        Term("Leading Eigenvalues"),
        table,
        columns=columns,
        decimals=enough_decimals(table),
        caption=caption,
    )


@dataclass(frozen=True)
class FactorTables:
    """The tables of one solution."""

    names: list[str]
    are_components: bool
    extraction: str
    #: None if the factors were not rotated.
    rotation: str | None = None
    sort: bool = False
    blank: float = 0.0
    #: How many of the first factors can be given names. By default all can.
    nameable: int | None = None

    def __post_init__(self) -> None:
        flag("sort", self.sort)
        finite_number("blank", self.blank)

    @property
    def noun(self) -> Term:
        return Term("component") if self.are_components else Term("factor")

    @property
    def plural(self) -> Term:
        return Term("components") if self.are_components else Term("factors")

    def counted(self, count: int) -> Term:
        return Term("{0:d} {1}", count, self.noun if count == 1 else self.plural)

    def numbers(self, count: int) -> list[str]:
        """The final factors, as a table heads them."""
        last = count if self.nameable is None else self.nameable
        return [Nameable(j) if j <= last else str(j) for j in range(1, count + 1)]

    def factors(self, count: int) -> list[str]:
        """The same, as a sentence or a picture calls them."""
        return [
            Nameable(j, Term("Component {}", j) if self.are_components else Term("Factor {}", j))
            for j in range(1, count + 1)
        ]

    def worded(self, template: str) -> Term:
        """A title that speaks of components or of factors."""
        return Term(template, Term("Component") if self.are_components else Term("Factor"))

    def caption(self, rotated: bool) -> list[str]:
        lines: list[str] = []
        if self.extraction:
            lines.append(Term("Extraction Method: {}.", self.extraction))
        if rotated and self.rotation:
            lines.append(Term("Rotation Method: {}.", self.rotation))
        return lines

    def communalities(
        self, initial: Floats, extracted: Floats, footnotes: Sequence[str] = ()
    ) -> Table:
        values, columns = np.column_stack([initial, extracted]), terms("Initial", "Extraction")
        title, caption = Term("Communalities"), self.caption(False)
        return Table(title, values, self.names, columns, caption=caption, footnotes=footnotes)

    def variance(
        self, values: Floats, unrotated: Floats, rotated: Floats | None, oblique: bool
    ) -> Table:
        """`rotated` has each rotated factor's sum of squares, which do not add if `oblique`."""

        def shares(sizes: Floats) -> Floats:
            block = np.full((len(values), 3), np.nan)
            block[: len(sizes)] = np.column_stack(
                [sizes, *(100 * x / values.sum() for x in (sizes, sizes.cumsum()))]
            )
            return block

        blocks = [shares(values), shares((unrotated**2).sum(axis=0))]
        figures = terms("Total", "% of Variance", "Cumulative %")
        columns = nested(
            terms("Initial Eigenvalues", "Extraction Sums of Squared Loadings"), figures
        )
        if rotated is not None:
            count = 1 if oblique else 3
            blocks.append(shares(rotated)[:, :count])
            columns += nested([Term("Rotation Sums of Squared Loadings")], figures[:count])
        note = Term(
            "When factors are correlated, sums of squared loadings cannot be added to obtain a "
            "total variance."
        )
        count, caption = unrotated.shape[1], self.caption(False)
        rows = [*self.numbers(count), *numbered(len(values))[count:]]
        if self.rotation:
            # A name belongs to a rotated factor, and not to the eigenvalue in its row.
            rows = numbered(len(values))
        if rotated is not None:
            factors = sentences.listed(self.factors(count), 20)
            caption.append(Term("The rotation sums are those of {}.", factors))
        return Table(
            Term("Total Variance Explained"),
            np.hstack(blocks),
            rows,
            columns=columns,
            decimals=enough_decimals(np.hstack(blocks)),
            row_title=self.worded("{}"),
            caption=caption,
            footnotes=[Footnote(note, columns=[6])] if oblique else [],
        )

    def by_variable(
        self,
        title: str,
        values: Floats,
        rotated: bool,
        footnotes: Sequence[str] = (),
        order: Any = None,
    ) -> Table:
        rows = self.names if order is None else [self.names[row] for row in order]
        return Table(
            title,
            values if order is None else values[order],
            rows,
            (numbered if self.rotation and not rotated else self.numbers)(values.shape[1]),
            column_title=self.worded("{}"),
            caption=self.caption(rotated),
            footnotes=footnotes,
        )

    def loadings(
        self, title: str, values: Floats, rotated: bool, footnotes: Sequence[str] = ()
    ) -> Table:
        shown = np.where(np.abs(values) < self.blank, np.nan, values)
        return self.by_variable(
            title, shown, rotated, footnotes, order_by_largest(values) if self.sort else None
        )

    def by_factor(self, template: str, values: Floats, final_rows: bool = True) -> Table:
        numbers = self.numbers(len(values))
        return Table(
            self.worded(template),
            values,
            numbers if final_rows else numbered(len(values)),
            numbers,
            row_title=self.worded("{}"),
            caption=self.caption(True),
        )

    def rotated(
        self, pattern: Floats, phi: Floats | None, footnotes: Sequence[str] = ()
    ) -> list[Item]:
        if phi is None:
            return [self.loadings(self.worded("Rotated {} Matrix"), pattern, True, footnotes)]
        return [
            self.loadings(Term("Pattern Matrix"), pattern, True, footnotes),
            self.loadings(Term("Structure Matrix"), pattern @ phi, True),
            self.by_factor("{} Correlation Matrix", phi),
        ]


@report_items.register
def _loadings_items(x: Loadings) -> list[Item]:
    return [Table(Term("Loadings"), x.to_numpy(), variable_names(x.index), texts(x.columns))]
