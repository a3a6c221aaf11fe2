"""Reading an R expression into a tree, and writing it back as R labels it.

Python's parser cannot stand in: R's ``^``, ``:`` and ``!`` bind differently, and its names hold
dots. Nothing here is ever passed to `eval`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

from statclust._errors import StatclustError
from statclust._rformat import escape, label_text

# The ranges hold accents, and the vowel signs of Indian scripts and Thai, which \w lacks.
_NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.\u0300-\u036f\u0900-\u0eff]*"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?)
    |(?P<name>{_NAME}) |`(?P<quoted>[^`]+)` |(?P<text>"[^"]*"|'[^']*')
    |(?P<mark>%in%|%%|%/%|\*\*|[<>=!]=|\S))""",
    re.VERBOSE,
)
_BINARY = {
    **{"~": 1, "|": 2, "&": 3, "==": 5, "!=": 5, "<": 5, ">": 5, "<=": 5, ">=": 5},
    **{"+": 6, "-": 6, "*": 7, "/": 7, "%in%": 8, "%%": 8, "%/%": 8, ":": 9, "^": 11},
}
_UNARY = {"~": 1, "!": 4, "-": 10, "+": 10}
_UNSPACED = ("/", "^", ":", "%%", "%/%")
_MOST_NESTED = 100


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Constant:
    value: float | str | bool


@dataclass(frozen=True)
class Call:
    """A function, an operator, or "(" for parentheses."""

    function: str
    arguments: tuple["Node", ...]
    #: For a function, each argument's name, or "" if it has none.
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sum:
    """A chain of + and -. It is kept flat, so that thousands of terms need no recursion."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


Node = Name | Constant | Call | Sum


@lru_cache(256)
def parse(source: str) -> Node:
    return _Parser(source).whole()


class _Parser:
    """Precedence climbing, with the table in R's ``?Syntax``."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._tokens = [
            (str(found.lastgroup), "^" if found["mark"] == "**" else found[str(found.lastgroup)])
            for found in _TOKEN.finditer(source)
        ]
        self._tokens += [("end", "")] * 2
        self._place = 0
        self._in_brackets = False

    def whole(self) -> Node:
        node = self._expression(0, 0)
        if self._tokens[self._place][0] != "end":
            self._fail()
        return node

    def _mark(self, ahead: int = 0) -> str:
        kind, text = self._tokens[self._place + ahead]
        return text if kind == "mark" else ""

    def _take(self, mark: str = "") -> str:
        if mark and self._mark() != mark:
            self._fail()
        self._place += 1
        return self._tokens[self._place - 1][1]

    def _fail(self) -> NoReturn:
        kind, text = self._tokens[self._place]
        remedy = "Put a name with spaces or symbols in `backticks`."
        if text in ("[", "]") or self._in_brackets:
            remedy = "Brackets can pick only columns, as in x[, 1:4]. Pick rows with subset=."
        elif text in ("and", "or", "not", "&", "|", "="):
            remedy = "R's conditions are written with &, |, ! and ==."
        elif kind == "mark" and not text.isascii():
            remedy = "Operators and brackets must be the plain ASCII ones. " + remedy
        problem = "it ends too soon" if kind == "end" else f"{text!r} is unexpected"
        raise StatclustError(f"Cannot read {self._source!r}: {problem}. {remedy}")

    def _expression(self, weakest: int, depth: int) -> Node:
        node = self._operand(depth)
        while (strength := _BINARY.get(self._mark(), 0)) > weakest:
            depth += 1
            if self._mark() in ("+", "-"):
                rest = []
                while self._mark() in ("+", "-"):
                    rest.append((self._take(), self._expression(strength, depth)))
                node = Sum(node, tuple(rest))
            else:
                operator = self._take()
                # Only ^ groups from the right.
                right = self._expression(strength - 1 if operator == "^" else strength, depth)
                node = Call(operator, (node, right))
        return node

    def _operand(self, depth: int) -> Node:
        if depth > _MOST_NESTED:
            raise StatclustError(f"An expression may nest at most {_MOST_NESTED} operations.")
        kind, text = self._tokens[self._place]
        if self._mark() not in (*_UNARY, "(") and kind in ("mark", "end"):
            self._fail()
        self._take()
        if kind == "number":
            return Constant(float(text.removesuffix("L")))
        if kind == "text":
            return Constant(text[1:-1])
        if kind == "name" and text in ("TRUE", "FALSE"):
            return Constant(text == "TRUE")
        if kind != "mark":
            node = self._call(text, depth + 1) if self._mark() == "(" else Name(text)
            return self._extracted(node, depth)
        inner = self._expression(_UNARY.get(text, 0), depth + 1)
        if text == "(":
            self._take(")")
        return Call(text, (inner,))

    def _extracted(self, node: Node, depth: int) -> Node:
        """With any ``$name`` and ``[, columns]`` that follow."""
        while self._mark() in ("$", "["):
            depth += 1
            if self._take() == "$":
                if self._tokens[self._place][0] not in ("name", "quoted") or depth > _MOST_NESTED:
                    self._fail()
                node = Call("$", (node, Name(self._take())))
            else:
                self._in_brackets = True
                self._take(",")
                node = Call("[", (node, self._expression(0, depth)))
                self._take("]")
                self._in_brackets = False
        return node

    def _call(self, function: str, depth: int) -> Call:
        arguments: list[Node] = []
        keywords: list[str] = []
        self._take("(")
        while self._mark() != ")":
            if arguments:
                self._take(",")
            keywords.append(self._take() if self._mark(1) == "=" else "")
            if keywords[-1]:
                self._take("=")
            arguments.append(self._expression(0, depth))
        self._take()
        return Call(function, tuple(arguments), tuple(keywords))


def quoted_name(name: str) -> str:
    """A name as it must be written in a formula."""
    return name if re.fullmatch(_NAME, name) else f"`{name}`"


def deparse(node: Node) -> str:
    """R's own spacing, which is what its column labels show: ``I(a/b + 1)``."""
    if isinstance(node, Name):
        return quoted_name(node.name)
    if isinstance(node, Constant):
        return escape(node.value, True) if isinstance(node.value, str) else label_text(node.value)
    if isinstance(node, Sum):
        return deparse(node.first) + "".join(f" {sign} {deparse(x)}" for sign, x in node.rest)
    parts = [deparse(argument) for argument in node.arguments]
    if node.function in ("$", "["):
        return ("{}${}" if node.function == "$" else "{}[, {}]").format(*parts)
    if node.function in _BINARY and len(parts) == 2:
        return (node.function if node.function in _UNSPACED else f" {node.function} ").join(parts)
    if node.function in _UNARY:
        return node.function + parts[0]
    for place, keyword in enumerate(node.keywords):
        parts[place] = f"{quoted_name(keyword)} = {parts[place]}" if keyword else parts[place]
    return f"{node.function.removeprefix('(')}({', '.join(parts)})"


def _parts(node: Node) -> Sequence[Node]:
    if isinstance(node, Sum):
        return [node.first, *(x for _, x in node.rest)]
    return node.arguments if isinstance(node, Call) else []


def names_in(node: Node) -> set[str]:
    return {node.name} if isinstance(node, Name) else set().union(*map(names_in, _parts(node)))


def is_reference(node: Node) -> bool:
    """True for ``x`` and ``fit$x``, which stand for something in the data as it is."""
    return isinstance(node, Name) or (isinstance(node, Call) and node.function == "$")


def references_in(node: Node) -> list[Node]:
    return (
        [node] if is_reference(node) else [x for part in _parts(node) for x in references_in(part)]
    )
