"""What a formula's operators mean: which variables and interactions enter, and in what order.

Chambers and Hastie (1992), *Statistical Models in S*, chapter 2, and R's ``?formula``.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from statclust._errors import StatclustError
from statclust._formula._syntax import Call, Constant, Name, Node, Sum, deparse, names_in, parse

_MOST_TERMS = 20_000
# The positions of the variables that a term multiplies.
Term = frozenset[int]


@dataclass(frozen=True)
class Terms:
    text: str
    response: Node | None
    #: Every variable on the right, in order of appearance, even one that is then subtracted.
    variables: tuple[Node, ...]
    terms: tuple[Term, ...]
    intercept: bool
    has_dot: bool

    @cached_property
    def sides(self) -> tuple[Node, ...]:
        """The variables, and last the response if there is one."""
        return self.variables if self.response is None else (*self.variables, self.response)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of the `sides`."""
        return tuple(map(deparse, self.sides))

    @cached_property
    def used(self) -> tuple[int, ...]:
        """The positions of the variables that are in some term."""
        return tuple(sorted(frozenset().union(*self.terms)))

    def label(self, term: Term) -> str:
        return ":".join(self.names[position] for position in sorted(term))


def read_formula(formula: str, columns: Sequence[str]) -> Terms:
    """`columns` are the data's, for the dot."""
    if not isinstance(formula, str):
        raise StatclustError(f"formula must be text, not {type(formula).__name__}.")
    return _expanded(formula, tuple(columns) if "." in formula else ())


# A loop fits the same formula again and again.
@lru_cache(32)
def _expanded(formula: str, columns: tuple[str, ...]) -> Terms:
    tree = parse(formula)
    if not (isinstance(tree, Call) and tree.function == "~"):
        raise StatclustError(f'{formula!r} is not a formula. Write it as "group ~ a + b".')
    response = tree.arguments[0] if len(tree.arguments) == 2 else None
    taken = set() if response is None else names_in(response)
    expansion = _Expansion([name for name in columns if name not in taken])
    terms = expansion.expand(tree.arguments[-1])
    if response in expansion.variables:
        raise StatclustError(f"{deparse(response)} is on both sides of the formula.")
    return Terms(
        deparse(tree),
        response,
        tuple(expansion.variables),
        tuple(sorted(terms, key=len)),
        expansion.intercept,
        "." in names_in(tree),
    )


class _Expansion:
    def __init__(self, dot: Sequence[str]) -> None:
        self._dot = dot
        self.variables: dict[Node, int] = {}
        self.intercept = True
        self._subtracting = False

    def expand(self, node: Node) -> list[Term]:
        if isinstance(node, Sum):
            return self._sum([("+", node.first), *node.rest])
        if isinstance(node, Constant):
            return self._sum([("+", node)])
        if node == Name("."):
            return [self._variable(Name(name)) for name in self._dot]
        if isinstance(node, Call) and node.function in ("(", "+", "-"):
            return self._sum([(node.function, node.arguments[0])])
        if isinstance(node, Call) and node.function == "^":
            return self._power(*node.arguments)
        if isinstance(node, Call) and node.function in (":", "*", "/", "%in%"):
            return _combine(node.function, *map(self.expand, node.arguments))
        return [self._variable(node)]

    def _variable(self, node: Node) -> Term:
        return frozenset([self.variables.setdefault(node, len(self.variables))])

    def _sum(self, parts: list[tuple[str, Node]]) -> list[Term]:
        terms: dict[Term, None] = {}
        for sign, node in parts:
            if isinstance(node, Constant):
                if node.value not in (0, 1):
                    raise StatclustError(
                        f"{deparse(node)} cannot be a term. Put arithmetic inside I(), and a "
                        "column's name in `backticks`."
                    )
                self.intercept = (node.value == 1) != ((sign == "-") != self._subtracting)
            elif sign == "-":
                self._subtracting = not self._subtracting
                for term in self.expand(node):
                    terms.pop(term, None)
                self._subtracting = not self._subtracting
            else:
                terms |= dict.fromkeys(self.expand(node))
        return list(terms)

    def _power(self, base: Node, exponent: Node) -> list[Term]:
        if not (isinstance(exponent, Constant) and exponent.value in range(2, 100)):
            raise StatclustError(
                "In a formula, ^ gives interactions up to a whole order of 2 or more. For a power, "
                f"write I({deparse(base)}^{deparse(exponent)})."
            )
        terms = single = self.expand(base)
        for _ in range(int(exponent.value) - 1):
            terms = _combine(":", single, terms)
        return terms


def _combine(operator: str, left: list[Term], right: list[Term]) -> list[Term]:
    if len(left) * len(right) > _MOST_TERMS:
        raise StatclustError(f"The formula crosses more than {_MOST_TERMS:,} pairs of terms.")
    if operator == "%in%":
        terms = [term.union(*right) for term in left]
    elif operator == "/":
        terms = left + [term.union(*left) for term in right]
    else:
        crossed = [first | second for first in left for second in right]
        terms = crossed if operator == ":" else left + right + crossed
    return list(dict.fromkeys(terms))
