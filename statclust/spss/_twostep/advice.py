"""Noticing that TwoStep's clusters miss plain structure, and trying what would find it.

SPSS's algorithm can miss it in two ways. A far case takes a cluster, or sets the units. And groups
that lie apart in few variables lose their gaps, because each variable is measured against its
overall variance. Nothing is advised unless a trial on a sample shows that it works.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.pilot import crowding_out, pilot_of
from statclust._core.frames import Ints, NumericTable
from statclust._errors import StatclustError
from statclust.reporting import Term
from statclust.spss._procedure import named_cases
from statclust.spss._twostep.input import Coding
from statclust.spss._twostep.model import OUTLIER, USUAL_NOISE, Fit, Settings, fit
from statclust.spss._twostep.noise import sampled_rows, without_extremes


def advice(frame: pd.DataFrame, coding: Coding, settings: Settings, found: Fit) -> Term | None:
    """What to do, if the clusters miss clearly separate groups or far cases have taken one."""
    if not coding.continuous:
        return None
    rows = _telling_rows(frame, coding, found)
    sample, labels = frame.iloc[rows], _codes(found.labels.iloc[rows])
    x = coding.measurements(sample)
    spreads = without_extremes(coding, sample, True).raw_variances ** 0.5
    raw = NumericTable(x, pd.RangeIndex(len(x)), pd.Index(coding.continuous))
    views = [(cases, pilot_of(cases)) for cases in (replace(raw, values=x / spreads), raw)]
    cases, own = views[0] if np.any(settings.standardize) else views[1]
    pilot = max((seen for _, seen in views), key=lambda seen: seen.count)
    has_far = not settings.noise and bool(own.far.any() or pilot.far.any())
    aside = {"handlenoise": USUAL_NOISE} if has_far else {}

    if pilot.count > 1 and (settings.criterion or settings.wanted == pilot.count):
        if pilot.accepts(labels):
            return None
        for changes in _remedies(settings, aside, pilot.count):
            trial = _trial(sample, coding, settings, changes)
            if trial and pilot.accepts(_codes(trial.labels)):
                return _advice_for_groups(frame, trial, changes, pilot.count)
    if not has_far:
        return None
    # A criterion can give far cases a cluster at no cost to the rest, unless it stops there.
    is_undivided = len(np.unique(labels[~own.far])) == 1
    if (settings.criterion and not is_undivided) or not crowding_out(cases, labels).any():
        return None
    trial = _trial(sample, coding, settings, aside)
    if not trial or not (outliers := _outliers_of(frame, trial)):
        return None
    return Term(
        "Outliers have a cluster to themselves ({}), which can hide groups among the other cases. "
        "Set them aside with handlenoise={}. If you expect groups, give their number too.",
        *(outliers, USUAL_NOISE),
    )


def _telling_rows(frame: pd.DataFrame, coding: Coding, found: Fit) -> Ints:
    """A sample of the complete cases, with the most extreme ones, which it would seldom catch."""
    complete = np.flatnonzero(found.labels.notna())
    rows = complete[sampled_rows(len(complete))]
    if len(rows) < len(complete):
        for name in coding.continuous:
            values = frame[name].iloc[complete].to_numpy(dtype=np.float64)
            rows = np.union1d(rows, complete[[values.argmin(), values.argmax()]])
    return rows


def _codes(labels: pd.Series) -> Ints:
    return np.maximum(labels.to_numpy(dtype=np.int64), 0)


def _remedies(settings: Settings, aside: dict[str, int], count: int) -> Iterator[dict[str, Any]]:
    """Changes to the arguments, the slightest first."""
    if settings.metric.n_categorical:
        # Categories can rightly cut across the groups that the measurements form.
        yield from [aside] if aside else []
        return
    distances: list[dict[str, Any]] = [{}]
    if settings.metric.euclidean:
        distances.append({"distance": "likelihood", "standardize": True})
    if np.any(settings.standardize):
        distances.append({"distance": "euclidean", "standardize": False})
    for number in [{}, {"clusters": count}] if settings.criterion else [{}]:
        yield from filter(None, ({**distance, **aside, **number} for distance in distances))


def _trial(
    sample: pd.DataFrame, coding: Coding, settings: Settings, changes: dict[str, Any]
) -> Fit | None:
    if "distance" in changes:
        metric = settings.metric._replace(euclidean=changes["distance"] == "euclidean")
        settings = replace(settings, metric=metric, standardize=changes["standardize"])
        spreads = (
            coding.raw_variances**0.5 if changes["standardize"] else np.ones(len(coding.means))
        )
        coding = replace(coding, spreads=spreads, variances=coding.raw_variances / spreads**2)
    if "handlenoise" in changes:
        settings = replace(settings, noise=changes["handlenoise"] / 100)
    if "clusters" in changes:
        settings = replace(settings, wanted=changes["clusters"], criterion=None)
    try:
        return fit(sample, coding, settings)
    except StatclustError:
        # Without the outliers, there are fewer different cases than clusters.
        return None


def _outliers_of(frame: pd.DataFrame, trial: Fit) -> str | None:
    is_outlier = trial.model.label(frame)[0].isin([OUTLIER]).to_numpy(dtype=bool)
    return named_cases(frame.index, is_outlier) if is_outlier.any() else None


def _advice_for_groups(
    frame: pd.DataFrame, trial: Fit, changes: dict[str, Any], count: int
) -> Term:
    arguments = ", ".join(f"{name}={x!r}" for name, x in changes.items()).replace("'", '"')
    if "handlenoise" in changes and (outliers := _outliers_of(frame, trial)):
        return Term(
            "Apart from outliers ({}), the cases form {} clearly separate groups, which these "
            "clusters miss. A trial found them with {}.",
            *(outliers, count, arguments),
        )
    return Term(
        "The cases form {} clearly separate groups, which these clusters miss. A trial found them "
        "with {}.",
        *(count, arguments),
    )
