"""Showing variables by their labels, with a key to long ones, and factors or clusters by name."""

from collections import Counter
from collections.abc import Mapping, Sequence

from statclust._errors import StatclustError
from statclust._rformat import display_width
from statclust.reporting._items import Heading, Item, Summary, Table, appendix
from statclust.reporting._terms import Nameable, Naming, Term, VariableName, Worded, pieces, terms

# Widths in terminal cells: of wording that suits a heading or a sentence, and a row's label.
_BRIEF, _LONGEST_IN_A_ROW = 24, 120
KEY, KEY_HEADING = terms("Key to the Variables", "Key")


def named(
    items: list[Item],
    labels: Mapping[str, str],
    names: Sequence[str] | None = None,
    fitted_names: Sequence[str] | None = None,
) -> list[Item]:
    """`labels` are the variables', and `names` those of the factors or clusters, in their order.

    `fitted_names` are the result's own, which `names` replace. The items may show none of them.
    """
    found = [piece for item in items for piece in pieces(item.texts())]
    in_data = [x for item in items if isinstance(item, Summary) for x in item.variables]
    variables = list(dict.fromkeys([*in_data, *(x for x in found if isinstance(x, VariableName))]))
    # Variables with one label between them keep their names beside it.
    uses = Counter(labels.values())
    shown = {name: x if uses[x] == 1 else f"{x} ({name})" for name, x in labels.items()}
    wording = {name: shown.get(name, name) for name in variables}
    widest = max(map(display_width, wording.values()), default=0)
    short = _short_names(variables) if widest > _BRIEF else {}
    for name in short.keys() - in_data if in_data else ():
        # Such as the grouping variable, which no matrix sets beside the others.
        if display_width(wording[name]) <= _BRIEF:
            short[name] = wording[name]
    keyed = [name for name in short if short[name] != wording[name]]
    if widest > _LONGEST_IN_A_ROW:
        in_rows = shown | short
    else:
        in_rows = shown | {name: _worded(short[name], wording[name]) for name in keyed}
    if not (shown or short or names or fitted_names):
        return items
    naming = Naming(in_rows, shown | short, _checked(names, found) or fitted_names or ())
    result = [item.with_naming(naming) for item in items]
    abbreviating = [x for x in items if short and x.abbreviates(naming)]
    if not abbreviating:
        return result
    key = Table(
        KEY,
        [[wording[x]] for x in keyed],
        [short[x] for x in keyed],
        terms("Wording"),
        row_title=Term("Variable"),
    )
    # A table that has each short name beside its wording is a key itself.
    tables = (x for x in result if isinstance(x, Table) and not x.in_appendix)
    worded = ({x.short for x in pieces(table.rows) if isinstance(x, Worded)} for table in tables)
    has_key = any(len(each) == len(keyed) for each in worded)
    is_needed = not has_key and not all(x.in_appendix for x in abbreviating)
    return [*result, Heading(KEY_HEADING), *([key] if is_needed else appendix(key))]


def _worded(short: str, wording: str) -> Worded:
    label = Worded(wording)
    label.short = short
    return label


def _short_names(variables: Sequence[str]) -> dict[str, str]:
    """A name that is itself a long wording gives way to the variable's number."""
    prefix = "V"
    while any(f"{prefix}{j}" in variables for j in range(1, len(variables) + 1)):
        prefix += "V"
    return {
        name: str(name) if display_width(name) <= _BRIEF else f"{prefix}{number}"
        for number, name in enumerate(variables, 1)
    }


def _checked(names: Sequence[str] | None, found: Sequence[object]) -> tuple[str, ...]:
    if names is None:
        return ()
    count = max((x.number for x in found if isinstance(x, Nameable)), default=0)
    if not count:
        raise StatclustError("This report has no factors or clusters to name, so leave out names.")
    return checked_names(names, count)


def checked_names(names: Sequence[str], count: int) -> tuple[str, ...]:
    """One name for each of `count` factors or clusters."""
    given = (names,) if isinstance(names, str) else tuple(names)
    if not all(isinstance(name, str) and name.strip() for name in given):
        raise StatclustError("names must be a list of words, with none empty.")
    if len(given) != count or len(set(given)) != count:
        raise StatclustError(
            f"names must give {count} different names, one for each factor or cluster in the order "
            f"of their numbers, not {len(set(given))}."
        )
    return given
