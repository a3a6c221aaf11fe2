"""The call that a result shows in its ``Call:`` block, in R's spelling."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.later import later
from statclust._entry.keywords import in_r
from statclust._rformat import escape, label_text

_MOST_WRITTEN_OUT = 10
# R's methods for these show their first argument without its name.
_FIRST_UNNAMED = ("lda", "qda", "manova")
# Their methods for formulas take these arguments, in this order. The dots stand for all others.
_WITH_FORMULA = {
    **dict.fromkeys(("lda", "qda"), ("formula", "data", "...", "subset", "na_action")),
    **dict.fromkeys(("prcomp", "princomp"), ("formula", "data", "subset", "na_action", "...")),
    "roc": ("formula", "data", "..."),
}
# What is quoted or has an exponent; an operator after an operand; a comma.
_SPACING = re.compile(
    r"""(`[^`]*`|"[^"]*"|'[^']*'|\b[\d.]+e[-+]\d)|(?<=[\w.)\]`"'])\s*([-~+*&|]|[<>=!]=?)\s*|,\s*"""
)
_signature = cache(inspect.signature)


def recorded_call(function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
    """For a result, which writes it out when it is read."""
    options = {name: _without_data(x) for name, x in kwargs.items()}
    return later(given_call, function, list(map(_without_data, args)), options)


def _without_data(value: Any) -> Any:
    """No more than the call shows, so that it neither holds the data nor changes with them."""
    if isinstance(value, list | tuple | np.ndarray):
        is_short = getattr(value, "ndim", 1) == 1 and len(value) <= _MOST_WRITTEN_OUT
        return list(value) if is_short and all(map(pd.api.types.is_scalar, value)) else ...
    is_shown = pd.api.types.is_scalar(value) or isinstance(value, range) or callable(value)
    return value if is_shown else ...


def given_call(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
    """The arguments that were given, and no others. Data stand as their argument's name."""
    signature = _signature(function)
    given: dict[str, Any] = {}
    order = _WITH_FORMULA.get(function.__name__, ())
    if order and len(args) == 2 and _is_formula(args[0]):
        # After a formula the data come second, in another argument's place.
        args, kwargs = args[:1], {"data": args[1], **kwargs}
    for name, value in signature.bind(*args, **kwargs).arguments.items():
        parameter = signature.parameters[name]
        if parameter.kind is parameter.VAR_KEYWORD:
            given |= value
        else:
            is_flag = isinstance(parameter.default, bool) and isinstance(value, int)
            given[name] = bool(value) if is_flag else value
    given.pop("seed", None)
    first = next(iter(signature.parameters))
    if has_formula := _is_formula(given.get(first)) or _is_formula(given.get("formula")):
        first, given = _by_formula(first, given, order, kwargs)
    r_function, r_names = in_r(function.__name__, given)
    if function.__name__ == "roc":
        r_function += ".formula" if has_formula else ".default"
    shown = []
    for (name, value), r_name in zip(given.items(), r_names, strict=True):
        # In R these are a formula, a condition and a function, and so have no quotes.
        is_code = name in ("subset", "na_action") or (name == first and has_formula)
        text = _spaced(value) if is_code and isinstance(value, str) else _deparsed(name, value)
        is_unnamed = name == first and function.__name__ in _FIRST_UNNAMED
        shown.append(text if is_unnamed else f"{r_name} = {text}")
    return f"{r_function}({', '.join(shown)})"


def _by_formula(
    first: str, given: dict[str, Any], order: Sequence[str], written: Collection[str]
) -> tuple[str, dict[str, Any]]:
    """The formula's name, and the arguments as R's method for formulas names and orders them."""
    formula = given.pop("formula", None) or given.pop(first)
    if not order:
        return first, {first: formula} | given
    given["formula"] = formula
    # What goes to the dots stays in the order in which it was written.
    names = [*(x for x in given if x not in written), *(x for x in written if x in given)]
    names.sort(key=lambda name: order.index(name if name in order else "..."))
    return "formula", {name: given[name] for name in names}


def _spaced(code: str) -> str:
    """With R's spaces round operators and after commas."""
    return _SPACING.sub(lambda found: found[1] or (f" {found[2]} " if found[2] else ", "), code)


def _is_formula(value: object) -> bool:
    return isinstance(value, str) and "~" in value


def _deparsed(name: str, value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return escape(value, quote=True)
    if pd.api.types.is_scalar(value):
        return label_text(value)
    if isinstance(value, range) and value and abs(value.step) == 1:
        return f"{value[0]}:{value[-1]}"
    if inspect.isroutine(value) and getattr(value, "__name__", "").isidentifier():
        return in_r(value.__name__, ())[0]
    if isinstance(value, list):
        return f"c({', '.join(_deparsed(name, x) for x in value)})"
    return name
