"""Naming rows, columns and other items in messages."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from statclust._rformat import is_default_axis, label_text
from statclust.reporting import Term, sentences


def name_items(noun: str, axis: pd.Index, which: ArrayLike, most: int = 6) -> Term:
    """For instance "rows 1 and 3" or "column 'age'". `which` is a mask or positions.

    Errors are not translated, so only the nouns that warnings use have Chinese lines.
    """
    positions = np.arange(len(axis))[np.asarray(which)]
    if is_default_axis(axis):
        names = [str(position + 1) for position in positions[:most]]
    else:
        names = [repr(label_text(axis[position])) for position in positions[:most]]
    if len(positions) > most:
        shown: str = Term(
            "{} and {:,} more", sentences.in_a_row(names[:-1]), len(positions) - most + 1
        )
    else:
        shown = and_list(names)
    return Term(noun + ("s {}" if len(positions) > 1 else " {}"), shown)


def and_list(items: Sequence[object]) -> str:
    return sentences.listed([x if isinstance(x, Term) else str(x) for x in items], len(items))


def name_list(labels: Any, quote: bool = True, most: int = 30) -> str:
    """For a note, in any language: the first of them between commas, and "…" for the rest."""
    texts = [repr(str(label_text(x))) if quote else label_text(x) for x in labels[:most]]
    return ", ".join([*texts, "…"] if len(labels) > most else texts)
