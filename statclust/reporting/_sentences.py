"""The pieces of a summary's sentences: statistics in APA's form, and lists."""

from collections.abc import Sequence
from typing import Any, Self

from statclust.reporting._numbers import spss_number
from statclust.reporting._terms import Term


class Stat(str):
    """A figure in a sentence. It keeps its value, so that a test can find that in a table."""

    value: float

    def __new__(cls, value: float, text: str) -> Self:
        stat = super().__new__(cls, text)
        stat.value = float(value)
        return stat

    def __reduce__(self) -> tuple[Any, ...]:
        return Stat, (self.value, str(self))


def count(value: float) -> Stat:
    """A number of cases, which weights can make fractional, or of degrees of freedom."""
    is_whole = float(value).is_integer()
    return Stat(value, f"{value:,.0f}" if is_whole else f"{float(spss_number(value, 1)):,.1f}")


def number(value: float, decimals: int = 2) -> Stat:
    """A statistic that can exceed 1, and so keeps the zero before its point."""
    return Stat(value, f"{float(spss_number(value, decimals) or 'nan'):,.{decimals}f}")


def coefficient(value: float, decimals: int = 2) -> Stat:
    """A correlation, a loading or the like, which has no zero before its point."""
    return Stat(value, spss_number(value, decimals))


def percent(value: float) -> Stat:
    """`value` is out of 100, as the tables hold it."""
    return Stat(value, f"{number(value, 1)}%")


def ratio(value: float) -> str:
    """How many times one spread is another, which is not worth more than three digits."""
    return f"{value:.3g}" if value < 999.5 else "1,000" if value <= 1000 else Term("over 1,000")


def p_value(p: float) -> Stat:
    if p < 0.001:
        return Stat(p, "p < .001")
    return Stat(p, "p > .999" if p > 0.999 else f"p = {spss_number(p)}")


def significance_test(symbol: str, df: Sequence[float], value: float, p: float) -> Term:
    """Such as "F(2, 147) = 119.26, p < .001". A comma parts the df, so none marks thousands."""
    freedom = [Stat(x, count(x).replace(",", "")) for x in df]
    if len(freedom) == 1:
        return Term("{}({}) = {}, {}", symbol, *freedom, number(value), p_value(p))
    return Term("{}({}, {}) = {}, {}", symbol, *freedom, number(value), p_value(p))


def listed(items: Sequence[Any], most: int = 8) -> str:
    """Such as "a, b and c". Beyond `most`, the rest are only counted."""
    *others, last = items
    if len(items) > most:
        return Term("{} and {:,} more", in_a_row(items[:most]), len(items) - most)
    return Term("{} and {}", in_a_row(others), last) if others else last


def in_a_row(items: Sequence[Any]) -> str:
    """Between commas. Halving keeps the terms of a long list from nesting too deeply."""
    half = len(items) // 2
    return Term("{0}, {1}", in_a_row(items[:half]), in_a_row(items[half:])) if half else items[0]


def cases_sentence(n: float, variables: Sequence[str], noun: str = Term("variables")) -> Term:
    """How a summary begins. `variables` are `VariableName`s, which are named if they are few."""
    if len(variables) == 1:
        return Term("The data are {} cases and 1 variable: {}.", count(n), *variables)
    if len(variables) > 12:
        return Term("The data are {} cases and {} {}.", count(n), len(variables), noun)
    names = in_a_row(variables)
    return Term("The data are {} cases and {} {}: {}.", count(n), len(variables), noun, names)
