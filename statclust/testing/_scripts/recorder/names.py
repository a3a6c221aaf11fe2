"""What a statement reads, writes and calls."""

import ast

PRINTING = ("print", "rprint", "display")
#: These change their object, although their value is used.
_TAKING = ("pop", "popitem", "setdefault")


class Names(ast.NodeVisitor):
    """What a statement reads, writes and calls."""

    def __init__(self, statement: ast.AST) -> None:
        self.reads: dict[str, None] = {}
        self.writes: dict[str, None] = {}
        self.calls: set[str] = set()
        self.loops: set[str] = set()
        self.counters: set[str] = set()
        #: Whether it may change an object in place, and so under other names too.
        self.mutates = False
        #: The variables whose own methods it calls.
        self.asked: set[str] = set()
        self._is_local = False
        self.visit(statement)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self.reads[node.id] = None
        elif not self._is_local:
            self.writes[node.id] = None

    def _visit_part(self, node: ast.Attribute | ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.mutates = True
            if not self._is_local and (root := _root(node)):
                self.writes[root] = None
        self.generic_visit(node)

    visit_Attribute = visit_Subscript = _visit_part

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.mutates = True
        self.reads[_root(node.target)] = None
        self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> None:
        self.mutates |= isinstance(node.value, ast.Call) and callee(node.value) not in PRINTING
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        self.calls.add(callee(node))
        self.mutates |= callee(node) in _TAKING
        if isinstance(node.func, ast.Attribute):
            self.asked.add(_root(node.func))
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        self.loops |= {x.id for x in ast.walk(node.target) if isinstance(x, ast.Name)}
        self.generic_visit(node)

    def visit_While(self, node: ast.While) -> None:
        tested = {x.id for x in ast.walk(node.test) if isinstance(x, ast.Name)}
        self.counters |= tested & set(map(_stepped, ast.walk(node)))
        self.generic_visit(node)

    def _visit_scope(self, node: ast.AST) -> None:
        was_local, self._is_local, before = self._is_local, True, set(self.reads)
        self.generic_visit(node)
        self._is_local = was_local
        for inner in ast.walk(node):
            is_stored = isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)
            if is_stored or isinstance(inner, ast.arg):
                name = inner.id if isinstance(inner, ast.Name) else inner.arg  # type: ignore[attr-defined]
                if name not in before:
                    self.reads.pop(name, None)

    visit_FunctionDef = visit_ClassDef = visit_Lambda = _visit_scope
    visit_ListComp = visit_DictComp = visit_SetComp = visit_GeneratorExp = _visit_scope


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return getattr(node, "id", "")


def callee(call: ast.Call) -> str:
    return getattr(call.func, "id", getattr(call.func, "attr", ""))


def _stepped(node: ast.AST) -> str:
    """The name that a statement such as ``i += 1`` counts with."""
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant()):
            return name
        case ast.Assign(
            [ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add() | ast.Sub(), ast.Constant())
        ):
            return name if name == same else ""
    return ""
