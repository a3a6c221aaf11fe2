"""`Report`, as users hold, join and search it."""

import difflib
from collections.abc import Iterable, Iterator
from copy import copy
from numbers import Integral
from typing import Any

from statclust._errors import StatclustError
from statclust.reporting._blocks import blocks_of, summary_blocks
from statclust.reporting._content import Contents, HeadingText
from statclust.reporting._items import Figure, Heading, Item, Note, Summary, Table, in_body
from statclust.reporting._shown import Shown
from statclust.reporting._terms import Look


class Report(Shown):
    """Tables, figures and notes in order, ready to print or to save.

    ``report["Eigenvalues"]`` finds the first part with that title, in either language. A list of
    titles gives a shorter report, and reports join with ``+``, each under its own title. Long
    tables are always found by their titles, but are written only in the appendix of a full report.

    Parameters
    ----------
    items : Table, Figure, str, Report or list of them, optional
        The parts. A plain string becomes a paragraph.
    title : str, optional
        The heading of the whole report.
    language : {"en", "zh"}, default "en"
        English or Chinese. Your own names and labels are never translated.
    style : {"spss", "three-line"}, default "spss"
        SPSS's look, or the three rules that journals ask for.
    full : bool, default False
        Whether printing and saving include the appendix.

    Examples
    --------
    >>> report = sc.lda("Species ~ .", data=sc.data("iris")).report()
    >>> report["Eigenvalues"].to_frame()["Eigenvalue"].round(3).tolist()
    [32.192, 0.285]
    """

    def __init__(
        self,
        items: Shown | str | Iterable[Shown | str] = (),
        title: str | None = None,
        language: str = "en",
        style: str = "spss",
        *,
        full: bool = False,
    ) -> None:
        self.title, self.look, self.full = title, Look(language, style), full
        self.items: list[Item] = []
        for given in [items] if isinstance(items, str | Shown) else items:
            item = Note(given) if isinstance(given, str) else given
            if not isinstance(item, Item | Report):
                raise StatclustError(
                    "A report holds tables, figures, text and reports, not a "
                    f"{type(item).__name__}."
                )
            parts = item._as_section() if isinstance(item, Report) else [item]
            self.items += [part.with_look(self.look) for part in parts]

    def _as_section(self) -> list[Item]:
        if not self.title:
            return self.items
        parts = list(map(copy, self.items))
        for part in parts:
            if isinstance(part, Heading | Summary):
                part.level += 1
        return [Heading(self.title, is_title=True), *parts]

    @property
    def summary(self) -> str:
        """The opening sentences as plain text, to paste into a paper."""
        summaries = [item for item in self.items if isinstance(item, Summary)]
        blocks = (x for each in summaries for x in summary_blocks(each, self.look))
        return "\n\n".join(x for x in blocks if not isinstance(x, HeadingText))

    @property
    def tables(self) -> list[Table]:
        """The tables, in order."""
        return [item for item in self.items if isinstance(item, Table)]

    @property
    def figures(self) -> list[Figure]:
        """The figures, in order."""
        return [item for item in self.items if isinstance(item, Figure)]

    @property
    def titles(self) -> list[str]:
        """The titles of the tables and figures, in the report's language."""
        return [self.look.label(item.title) for item in self.items if item.title]

    def _contents(
        self, language: str | None = None, style: str | None = None, full: bool | None = None
    ) -> Contents:
        look = self.look.but(language, style)
        blocks = blocks_of(self.items, look, self.full if full is None else full)
        return Contents(self.title, blocks, look, is_document=True)

    def __add__(self, other: object) -> "Report":
        if not isinstance(other, Shown | str):
            return NotImplemented
        look = self.look
        full = self.full or (isinstance(other, Report) and other.full)
        if isinstance(other, Report) and other.title:
            return Report([self, other], None, look.language, look.style, full=full)
        return Report([*self.items, other], self.title, look.language, look.style, full=full)

    def _find(self, title: object) -> Item | None:
        chinese = Look("zh")
        matches = (x for x in self.items if x.title and title in (x.title, chinese.label(x.title)))
        return next(matches, None)

    def __getitem__(self, title: Any) -> Any:
        if isinstance(title, list | slice):
            parts = self.items[title] if isinstance(title, slice) else [self[x] for x in title]
            return Report(in_body(*parts), self.title, self.look.language, self.look.style)
        found = self.items[int(title)] if isinstance(title, Integral) else self._find(title)
        if found is None:
            close = difflib.get_close_matches(str(title), self.titles, 1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise KeyError(f"No table {title!r}.{hint} There are: {'; '.join(self.titles)}.")
        return found

    def __contains__(self, title: object) -> bool:
        return self._find(title) is not None

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)
