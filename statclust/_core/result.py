"""The base of every result."""

import html
import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import FrozenInstanceError, dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, NoReturn, Self, dataclass_transform

import numpy as np
import pandas as pd
from typing_extensions import TypeAliasType

import statclust
from statclust._core.calls import recorded_call
from statclust._core.later import Component
from statclust._entry import Public
from statclust._entry.keywords import bare, check_keywords
from statclust._rformat import rformat
from statclust.reporting import Report

#: An option that is passed on, so that its type depends on who receives it.
Option = TypeAliasType("Option", Any)


class PrintsAsR(Public):
    """Shows R's text on a terminal and in a notebook."""

    #: Those of the data, where the call that made the result has set them.
    variable_labels: ClassVar[Mapping[str, str]] = {}
    #: The title of its report, and of its section when reports are joined.
    report_title: ClassVar[str | None] = None

    def __repr__(self) -> str:
        return rformat(self)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(rformat(self))}</pre>"

    def report(self, language: str = "en", style: str = "spss", **options: Option) -> Report:
        """Lay its numbers out in SPSS's tables. This is the same as ``sc.report(fit)``.

        Parameters
        ----------
        language : {"en", "zh"}, default "en"
            English or Chinese. Your own names and labels are never translated.
        style : {"spss", "three-line"}, default "spss"
            SPSS's look, or the three rules that journals ask for.
        **options : any
            Those of `report`, such as `title` and `decimals`.

        Returns
        -------
        Report
            The tables and figures. Print it, or save it with its `save` method.
        """
        return statclust.report(self, language, style, **options)


def _refuse_assignment(result: "Result", name: str, value: object) -> NoReturn:
    own = next((own for own in result._replaceable() if bare(own) == bare(str(name))), "name")
    raise FrozenInstanceError(
        f"A result cannot be changed. For an edited copy, write fit = fit.replace({own}=value)."
    )


def _labelled_as(old: object, new: object) -> object:
    """Bare numbers of a labelled component's shape take its labels, which the views need."""
    if not isinstance(new, np.ndarray | list) or not isinstance(old, pd.DataFrame | pd.Series):
        return new
    return type(old)(new, *old.axes).__finalize__(old) if np.shape(new) == old.shape else new


def as_r_lists(names: str) -> Any:
    """The `r_components` of a result. One that is marked ? is left out if it is None or NaN."""

    def is_listed(fit: "Result", name: str) -> bool:
        if not name.endswith("?"):
            return True
        value = fit[name[:-1]]
        return value is not None and not (isinstance(value, float) and np.isnan(value))

    return property(lambda fit: tuple(x.rstrip("?") for x in names.split() if is_listed(fit, x)))


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class Result(PrintsAsR):
    """Each subclass is a frozen dataclass, whose components also answer to R's spelling."""

    #: R's names for the components, in R's order. Without them, the fields' own are shown.
    r_components: ClassVar[tuple[str, ...]] = ()
    #: The classes of R's object, with spaces between.
    r_class: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, eq=False, repr=False)(cls)
        cls.__setattr__ = _refuse_assignment  # type: ignore[assignment]
        for name in inspect.get_annotations(cls).keys() & {x.name for x in fields(cls)}:  # type: ignore[arg-type]
            default = [vars(cls)[name]] if name in vars(cls) else []
            setattr(cls, name, Component(name, default, _share_call))

    __setitem__ = _refuse_assignment

    def __getstate__(self) -> dict[str, Any]:
        """All that it holds, with nothing left for later."""
        return {name: getattr(self, name) for name in list(vars(self))}

    def __iter__(self) -> Iterator[Any]:
        """The components' names."""
        return (each.name for each in fields(self))  # type: ignore[arg-type]

    def __getitem__(self, name: str) -> Any:
        names = list(Result.__iter__(self))
        computed = (
            own
            for kind in type(self).__mro__
            for own, member in vars(kind).items()
            if isinstance(member, property | cached_property) and not own.startswith("_")
        )
        for own in chain(names, computed):
            if bare(own) == bare(str(name)):
                return getattr(self, own)
        raise KeyError(f"No component {name!r}. There are {', '.join(names)}.")

    def replace(self, **components: object) -> Self:
        """Make a copy with some components replaced, where R would assign to them.

        Nothing is fitted again. Only the components that you name change, and any that restate
        them, as `size` does `cluster`.

        Parameters
        ----------
        **components : any
            The new value of each, as in ``fit.replace(rotation=-fit.rotation)``. An array of the
            old value's shape takes its labels.

        Returns
        -------
        result
            The copy. The original stays as it is.
        """
        check_keywords("replace", components, self._replaceable(), type(self))
        components = self._with_dependants(components)
        labelled = {name: _labelled_as(getattr(self, name), x) for name, x in components.items()}
        return replace(self, **labelled)  # type: ignore[type-var]

    def _record_call(self, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        """A fit leaves its `call` empty, as do the results inside it, such as its silhouette."""
        if waiting := _without_call(self):
            call = recorded_call(function, args, kwargs)
            for part in waiting:
                part["call"] = call

    def _replaceable(self) -> list[str]:
        return list(Result.__iter__(self))

    def _with_dependants(self, components: dict[str, Any]) -> dict[str, Any]:
        """Add the components that only restate those that are being replaced."""
        return components

    def summary(self, *args: Option, **options: Option) -> Any:
        """Summarise it as R does. This is the same as ``sc.summary(fit)``.

        Parameters
        ----------
        *args : any
            The options, in their order.
        **options : any
            They depend on the kind of result. See ``help(sc.summary)``.

        Returns
        -------
        result
            The summary, which prints as R's.
        """
        return statclust.summary(self, *args, **options)

    def plot(self, *args: Option, **options: Option) -> Any:
        """Draw it as R does. This is the same as ``sc.plot(fit)``.

        Parameters
        ----------
        *args : any
            The options, in their order.
        **options : any
            They depend on the kind of result. See ``help(sc.plot)``.

        Returns
        -------
        Axes
            The Axes that were drawn on.
        """
        return statclust.plot(self, *args, **options)


def _without_call(x: Result | dict[Any, Any]) -> list[dict[str, Any]]:
    """The components of each result in `x` whose `call` is empty."""
    parts = x if isinstance(x, dict) else vars(x)
    found = [parts] if parts is not x and parts.get("call") == "" else []
    for part in parts.values():
        if isinstance(part, Result) or type(part) is dict:
            found += _without_call(part)
    return found


def _share_call(fit: Result, component: object) -> None:
    """With the results in a component that was computed after the call had ended."""
    if isinstance(component, Result | dict):
        for part in _without_call(component):
            part["call"] = vars(fit).get("call", "")


class LongerPrint(Result):
    """A summary that has the components of its `fit`, and only prints at more length."""

    fit: Any

    r_components = property(lambda x: x.fit.r_components)
    r_class = property(lambda x: f"summary.{x.fit.r_class.split()[0]}")

    def __getitem__(self, name: str) -> Any:
        return self.fit[name]

    def __getattr__(self, name: str) -> Any:
        # Unpickling asks for special names before there is a fit.
        if name == "fit" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.fit, name)
