"""The steps that make the columns which ``--save`` adds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

import statclust as sc
from statclust._core.codes import labelled
from statclust._core.frames import Mask

_LONGEST_WORD = 17


def named(clusters: pd.Series, names: list[str], noise: str = "0") -> pd.Series:
    """Put names on the clusters' numbers, as value labels.

    Parameters
    ----------
    clusters : Series
        Each case's cluster.
    names : list of str
        A name for each, in the order of their numbers.
    noise : str, default "0"
        The name of cluster 0. Under the default, `profile` still knows it for noise.

    Returns
    -------
    Series
        Categories, which SPSS's and Stata's files hold as labelled numbers, and others as text.
    """
    return labelled(clusters, dict(enumerate([noise, *names])))


def memberships(clusters: pd.Series, shares: Any = None, names: Sequence[str] = ()) -> pd.DataFrame:
    """Make the columns that save a clustering.

    Parameters
    ----------
    clusters : Series
        Each case's cluster.
    shares : DataFrame or array, optional
        Each case's degree of membership in each cluster, if the method gives those.
    names : list of str, optional
        The clusters' names, which take the place of their numbers in the names of the shares.

    Returns
    -------
    DataFrame
        Any shares as ``membership_1``, ``membership_2`` and so on, and then ``cluster``.
    """
    columns = [] if shares is None else list(np.asarray(shares, dtype=float).T)
    # SPSS and Stata allow neither spaces nor punctuation in a name, and Stata only 32 characters.
    words = [re.sub(r"\W+", "_", name).strip("_")[:_LONGEST_WORD] for name in names]
    if not all(words) or len({word.lower() for word in words}) < len(words):
        words = []
    endings = [*words, *range(len(words) + 1, len(columns) + 1)]
    added = {f"membership_{x}": column for x, column in zip(endings, columns, strict=False)}
    return pd.DataFrame({**added, "cluster": clusters.array}, clusters.index)


def with_samples(added: pd.DataFrame, sample: pd.Series) -> pd.DataFrame:
    """Add the column that says which sample each case was in.

    Parameters
    ----------
    added : DataFrame
        The columns that save a discriminant analysis.
    sample : Series
        The result of `samples`.

    Returns
    -------
    DataFrame
        Those columns, and then ``sample``.
    """
    return added.assign(sample=sample.to_numpy())


def predictions(fit: sc.LDA, x: pd.DataFrame) -> pd.DataFrame:
    """Make the columns that save a discriminant analysis.

    Parameters
    ----------
    fit : LDA
        The result of `lda`.
    x : DataFrame
        The cases to classify.

    Returns
    -------
    DataFrame
        Each case's predicted group, discriminant scores and posterior probabilities.
    """
    found = fit.predict(x)
    parts = [found.class_.rename("predicted"), found.x, found.posterior.add_prefix("posterior_")]
    return pd.concat(parts, axis=1)


def for_all_rows(
    data: pd.DataFrame, added: Any, rows: Mask | Sequence[int] | None = None
) -> pd.DataFrame:
    """Line up new columns with the data, leaving blanks in the rows that were not analysed.

    Parameters
    ----------
    data : DataFrame
        The table as it was read.
    added : DataFrame
        The new columns, with a row for each analysed case.
    rows : array of bool or list of int, optional
        Which rows of `data` those are, or their positions from 0. By default they are all.

    Returns
    -------
    DataFrame
        The new columns, with the rows of `data`.
    """
    added, places = pd.DataFrame(added), np.arange(len(data))
    if rows is not None:
        added = added.set_axis(places[rows]).reindex(places)
    return added.set_axis(data.index)
