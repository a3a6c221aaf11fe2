"""Grouping variables: their levels, and how they line up with the rows that they group."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statclust._core.alignment import are_numbers_and_text, labels_among
from statclust._core.frames import Floats, Ints, Mask, as_series, is_numeric
from statclust._core.naming import name_items
from statclust._errors import StatclustError
from statclust._rformat import is_default_axis, label_text

_STRINGS, _FEW = pd.StringDtype(na_value=np.nan), 20
_MARKS = "\t\n\r _-,、;:!?.。'\"()[]{}@*/\\&#%`^+<=>|~$"


def as_factor(values: pd.Series, drop: bool = False) -> pd.Categorical:
    """The values with R's levels: a Categorical's own, else sorted. `drop` omits unused ones."""
    is_factor = isinstance(values.dtype, pd.CategoricalDtype)
    if is_factor and not drop:
        return values.array
    codes, levels = codes_and_levels(values, drop)
    dtype = pd.CategoricalDtype(levels, is_factor and values.dtype.ordered)
    kind = type(values.array) if is_factor else pd.Categorical
    return kind.from_codes(codes, dtype=dtype, validate=False)


def codes_and_levels(values: pd.Series, drop: bool = False) -> tuple[Ints, pd.Index]:
    """The parts of `as_factor`, both new. A missing value has the code -1."""
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes, levels = values.array.codes.astype(np.int64), dtype.categories
        return _used(codes, levels.view()) if drop else (codes, levels.view())
    is_plain = isinstance(dtype, np.dtype)
    if is_plain and dtype.kind in "biu":
        numbers = values.to_numpy()
        if dtype == np.int64 and len(numbers):
            low, high = int(np.minimum.reduce(numbers)), int(np.maximum.reduce(numbers))
            # Clusters and ratings are nearly their own codes.
            if high - low < _FEW:
                return _used(numbers - low, pd.Index(np.arange(high - low + 1) + low, copy=False))
        return _in_order(*pd.factorize(numbers))
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if kind in ("floating", "mixed-integer-float"):
        codes, seen = pd.factorize(values.to_numpy() if is_plain else values.array)
        # R compares numbers as their 15-digit text, so 0.1 + 0.2 and 0.3 are one level.
        notation = ".7g" if dtype == np.float32 or isinstance(dtype, pd.Float32Dtype) else ".15g"
        return _in_order(codes, _as_printed(np.asarray(seen, np.float64), notation))
    if kind.startswith("mixed"):
        values = values.map(label_text, na_action="ignore")
    if kind == "string" or kind.startswith("mixed"):
        codes, seen = values.array.factorize()
        order = _dictionary_order(seen.tolist())
        levels = seen.take(order) if seen.dtype == _STRINGS and len(seen) else seen[order].tolist()
        return _recoded(codes, order.argsort()), pd.Index(levels, copy=False)
    factor = pd.Categorical(values)
    return factor.codes.astype(np.int64), factor.categories


def with_levels(codes: Ints, levels: pd.Index, is_kept: Mask) -> tuple[Ints, pd.Index]:
    """The values of the other levels become missing."""
    return _recoded(codes, np.where(is_kept, is_kept.cumsum() - 1, -1)), levels[is_kept]


def _used(codes: Ints, levels: pd.Index) -> tuple[Ints, pd.Index]:
    is_used = np.zeros(len(levels) + 1, bool)
    is_used[codes] = True
    if np.count_nonzero(is_used[:-1]) < len(levels):
        return with_levels(codes, levels, is_used[:-1])
    return codes, levels


def _as_printed(numbers: Floats, notation: str) -> Floats:
    """Those with a few decimals, as most data have, are their own 15-digit text."""
    printed, is_long = numbers.copy(), np.ones(len(numbers), bool)
    if notation == ".15g" and len(numbers) > _FEW:
        small = np.where(np.abs(numbers) < 1e8, numbers, 0)
        is_long = np.rint(small * 1e6) / 1e6 != numbers
    printed[is_long] = [float(format(x, notation)) for x in numbers[is_long].tolist()]
    return printed


def _in_order(codes: Ints, numbers: NDArray[Any]) -> tuple[Ints, pd.Index]:
    order = numbers.argsort()
    ordered, places = numbers[order], np.empty(len(order) + 1, np.int64)
    is_new = np.ones(len(order), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    places[order], places[-1] = is_new.cumsum() - 1, -1
    return places.take(codes), pd.Index(ordered[is_new], copy=False)


def _recoded(codes: Ints, places: Any) -> Ints:
    table = np.empty(len(places) + 1, np.int64)
    table[:-1], table[-1] = places, -1
    return table.take(codes)


def codes_among(values: pd.Series, levels: Iterable[Any], owner: str, noun: str) -> Ints:
    """Each value's position among a fit's `levels`, matched as text, or -1 if it is missing."""
    codes, own = codes_and_levels(values, drop=True)
    found, fitted = ([label_text(name) for name in names] for names in (own.tolist(), levels))
    place_of = {text: place for place, text in enumerate(fitted)}
    places = [place_of.get(text, -1) for text in found]
    if -1 in places and is_numeric(own):
        # As text, the integer 100000 and the float 1e+05 would differ.
        numbers = pd.to_numeric(pd.Index(fitted), errors="coerce").to_numpy()
        places = [
            place if place >= 0 else next(iter(np.flatnonzero(numbers == level).tolist()), -1)
            for place, level in zip(places, own, strict=True)
        ]
    if -1 in places:
        raise StatclustError(
            f"{owner} has {name_items(noun, pd.Index(found), np.less(places, 0))}, but the "
            f"training data had only {name_items(noun, pd.Index(fitted), np.arange(len(fitted)))}."
        )
    return _recoded(codes, places)


def _dictionary_order(texts: list[str]) -> Ints:
    """Unicode's default collation, which R uses in English: letters, then accents, then case."""
    is_ascii = "".join(texts).isascii()
    accented = [unicodedata.normalize("NFKD", text).casefold() for text in texts]
    keys: list[Any] = [
        # Translating bytes takes a tenth of the time.
        text.encode().translate(_ASCII_RANKS) if is_ascii else text.translate(_RANKS)
        for text in accented
    ]
    if len(set(keys)) < len(keys):
        keys = list(zip(keys, accented, map(str.swapcase, texts), strict=True))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


class _Ranks(dict[int, str]):
    """Blanks and punctuation come first, then digits, then letters. Accents do not count."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _MARKS:
            rank = "0" + chr(_MARKS.index(character))
        else:
            rank = ("2" if character.isalnum() else "1") + character
        return self.setdefault(code, "" if unicodedata.combining(character) else rank)


_RANKS = _Ranks()
_ASCII_RANKS = bytes.maketrans(bytes(sorted(range(128), key=_RANKS.__getitem__)), bytes(range(128)))


def lined_up(x: Any, index: pd.Index, argument: str) -> pd.Series:
    """`x` as one value for each row of `index`.

    Values pair up by position, as in R, unless both sides carry the same labels in another order.
    """
    values = as_series(x, argument)
    if len(values) != len(index):
        raise StatclustError(
            f"{argument} has {len(values)} values for {len(index)} rows. If incomplete rows were "
            "dropped from one side, drop them from the other too."
        )
    is_shuffled = (
        isinstance(x, pd.Series)
        and not are_numbers_and_text(x.index, index)
        and not x.index.equals(index)
        and x.index.is_unique
        and index.is_unique
        and labels_among(x.index, index).all()
    )
    if not is_shuffled:
        return values
    if is_default_axis(index) or is_default_axis(x.index):
        raise StatclustError(
            f"{argument} has the same row numbers as the data beside it, in another order. To pair "
            "by position, which is right if one side came from an array, pass to_numpy(). If both "
            "came from one DataFrame that was reordered since, call sort_index() on both."
        )
    return values.reindex(index)
