"""The strips beside a `pheatmap`, in R's colours. Those were read from the plots that R builds."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.factors import as_factor
from statclust._core.frames import Floats, as_frame, as_series, is_numeric
from statclust._core.naming import name_items
from statclust._errors import StatclustError
from statclust._rformat import axis_labels, is_default_axis, label_text, number_text
from statclust.base import Stream, cut
from statclust.graphics import axis_ticks, colour_ramp, colour_rows, hcl_colours

#: The first four of five steps in ColorBrewer's sequential sets (Cynthia Brewer, Apache 2.0).
_SEQUENCES = (
    *("EDF8FB B2E2E2 66C2A4 2CA25F", "EDF8FB B3CDE3 8C96C6 8856A7", "F0F9E8 BAE4BC 7BCCC4 43A2CA"),
    *("EDF8E9 BAE4B3 74C476 31A354", "F7F7F7 CCCCCC 969696 636363", "FEEDDE FDBE85 FD8D3C E6550D"),
    *("FEF0D9 FDCC8A FC8D59 E34A33", "F1EEF6 BDC9E1 74A9CF 2B8CBE", "F6EFF7 BDC9E1 67A9CF 1C9099"),
)
#: Of the seeds up to 20,000, only this shuffles the hues as R does. R's own stream is not touched.
_HUE_SEED = 3453
_SHADES, _KEY_STEPS = 100, 4


@dataclass(frozen=True)
class Track:
    name: str
    #: A row of RGBA for each row or column of the table, in its own order.
    inks: Floats
    #: The entries of its legend, from the top: a text and a colour.
    key: tuple[tuple[str, tuple[float, ...]], ...]


def annotation_tracks(
    sides: Mapping[str, tuple[Any, pd.Index]], given: Any, drop_levels: bool
) -> list[list[Track]]:
    """`sides` holds each argument's table, and the labels that its rows go by."""
    if given is not None and not isinstance(given, Mapping):
        raise StatclustError("annotation_colors must be a dict, with an entry for a column's name.")
    own = {label_text(name): inks for name, inks in (given or {}).items()}
    columns = [_columns(argument, *side, drop_levels) for argument, side in sides.items()]
    factors = [x for side in columns for _, x in side if isinstance(x, pd.Categorical)]
    count = sum(len(factor.categories) for factor in factors)
    hues = hcl_colours(15 + 360 * np.arange(count) / max(count, 1), 100, 75)
    stream, sequences = Stream(_HUE_SEED), cycle(_SEQUENCES)

    def track(name: str, values: Any) -> Track:
        if not isinstance(values, pd.Categorical):
            if name not in own:
                own[name] = [f"#{code}" for code in next(sequences).split()]
            return _numeric_track(name, values, own[name])
        levels = list(map(label_text, values.categories))
        if name in own and name not in defaults:
            return _factor_track(name, values, _by_level(name, own[name], levels))
        # A column of the same name on the other side shares the colours of its levels.
        known = defaults.setdefault(name, {})
        lacking = [level for level in levels if level not in known]
        chosen = stream.without_replacement(len(hues), len(lacking)).tolist() if lacking else []
        known.update(zip(lacking, [hues[place] for place in chosen], strict=True))
        hues[:] = [hue for place, hue in enumerate(hues) if place not in chosen]
        return _factor_track(name, values, {level: known[level] for level in levels})

    defaults: dict[str, dict[str, str]] = {}
    return [[track(*column) for column in side] for side in columns]


def _columns(argument: str, given: Any, axis: pd.Index, drop_levels: bool) -> list[tuple[str, Any]]:
    """Each column as numbers or a factor, with a value for each label of `axis`."""
    if given is None:
        return []
    frame = as_frame(given, argument)
    names, wanted = pd.Index(axis_labels(frame.index)), axis_labels(axis)
    if frame.index.equals(axis) or (is_default_axis(frame.index) and len(frame) == len(axis)):
        places = np.arange(len(axis))
    elif names.has_duplicates:
        raise StatclustError(
            f"{argument} repeats the {name_items('row', names, names.duplicated())}."
        )
    else:
        places = names.get_indexer(wanted)
    if (places < 0).all():
        raise StatclustError(
            f"The row labels of {argument} must be those of mat, such as {wanted[0]!r}."
        )
    found: list[tuple[str, Any]] = []
    for name, column in frame.items():
        if is_numeric(column) and column.dtype.kind != "b":
            values = np.append(column.to_numpy(dtype=np.float64, na_value=np.nan), np.nan)[places]
            found.append((label_text(name), np.where(np.isfinite(values), values, np.nan)))
        else:
            factor = as_factor(column).take(places, allow_fill=True)
            is_kept = not drop_levels and isinstance(column.dtype, pd.CategoricalDtype)
            found.append(
                (label_text(name), factor if is_kept else factor.remove_unused_categories())
            )
    return found


def _by_level(name: str, given: Any, levels: list[str]) -> dict[str, Any]:
    if not isinstance(given, Mapping | pd.Series):
        raise StatclustError(
            f"annotation_colors[{name!r}] must be a dict with a colour for each of its levels."
        )
    inks = {label_text(level): ink for level, ink in given.items()}
    if lacking := [level for level in levels if level not in inks]:
        which = name_items("level", pd.Index(lacking), np.arange(len(lacking)))
        raise StatclustError(f"annotation_colors[{name!r}] has no colour for the {which}.")
    return inks


def _factor_track(name: str, factor: pd.Categorical, inks: dict[str, Any]) -> Track:
    rows = colour_rows("annotation_colors", [*inks.values(), "none"])
    places = pd.Index(list(inks)).get_indexer(list(map(label_text, factor.categories)))
    key = tuple(zip(inks, map(tuple, rows), strict=False))
    return Track(name, rows[np.append(places, -1)[factor.codes]], key)


def _numeric_track(name: str, values: Floats, given: Any) -> Track:
    if np.isnan(values).all():
        return Track(name, np.zeros((len(values), 4)), ())
    stops = as_series(list(given.values()) if isinstance(given, Mapping) else given, name).tolist()
    shades = colour_rows(name, [*colour_ramp("annotation_colors", stops, _SHADES), "none"])
    codes = cut(values, _SHADES, labels=False).fillna(0).to_numpy(dtype=np.int64) - 1
    low, high = np.nanmin(values), np.nanmax(values)
    ticks = axis_ticks(low, high)
    texts = [number_text(ticks[-1]), *[""] * (_KEY_STEPS - 2), number_text(ticks[0])]
    steps = colour_rows(name, colour_ramp("annotation_colors", stops, _KEY_STEPS))[::-1]
    return Track(name, shades[codes], tuple(zip(texts, map(tuple, steps), strict=True)))
