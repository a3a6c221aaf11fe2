"""Colours as R writes them: names, numbers in the palette, factors and hexadecimal text."""

from functools import cache
from importlib.resources import files
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, refuse_dask
from statclust._errors import StatclustError

_PALETTE = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")
_LINEAR_RGB = np.array(
    [
        [3.240479, -1.537150, -0.498535],
        [-0.969256, 1.875992, 0.041556],
        [0.055648, -0.204043, 1.057311],
    ]
)


def settings(given: Any) -> Any:
    """One value or several as an array of them. A factor gives its codes, from 1."""
    refuse_dask(given, "A graphical parameter")
    if isinstance(getattr(given, "dtype", None), pd.CategoricalDtype):
        codes = pd.Categorical(given).codes
        return np.where(codes < 0, np.nan, codes + 1.0)
    if isinstance(given, np.ndarray | pd.Series | pd.Index | pd.DataFrame):
        return np.asarray(given).ravel(order="F")
    several = list(given) if pd.api.types.is_list_like(given) else [given]
    return np.fromiter(several, dtype=object, count=len(several))


def recycled(values: Any, count: int, argument: str = "A setting", start: int = 0) -> Any:
    """So many of the rows of an array, which are repeated as often as it takes."""
    if not len(values):
        raise StatclustError(f"{argument} is empty.")
    return values[np.arange(start, start + count) % len(values)]


def distinct_settings(argument: str, given: Any) -> tuple[Any, list[Any]]:
    """The different values, and for each setting its place among them."""
    if given is None or isinstance(given, str | int):
        return np.zeros(1, dtype=np.intp), [np.nan if given is None else given]
    try:
        places, distinct = pd.factorize(settings(given), use_na_sentinel=False)
    except TypeError:
        raise StatclustError(f"{argument} must be one value or a flat list of values.") from None
    if not len(places):
        raise StatclustError(f"{argument} is empty.")
    return places, distinct.tolist()


def colours(argument: str, given: Any) -> list[Any]:
    """One colour or several: R's names, numbers in R's palette, or what Matplotlib knows."""
    places, distinct = _distinct_colours(argument, given)
    return [distinct[place] for place in places]


def colour_rows(argument: str, given: Any) -> Floats:
    """The same in rows of red, green, blue and opacity."""
    from matplotlib.colors import to_rgba

    if isinstance(given, np.ndarray) and given.dtype.kind == "f" and given.shape[1:] == (4,):
        return given
    places, distinct = _distinct_colours(argument, given)
    return np.array([to_rgba(colour) for colour in distinct])[places]


def _distinct_colours(argument: str, given: Any) -> tuple[Any, list[Any]]:
    from matplotlib.colors import is_color_like

    if isinstance(given, tuple) and is_color_like(given) and not isinstance(given[0], str):
        given = [given]
    elif isinstance(given, list | np.ndarray) and len(given) and np.ndim(given[0]) == 1:
        given = [tuple(row) if np.ndim(row) else row for row in given]
    places, distinct = distinct_settings(argument, given)
    found = list(map(_r_colour, distinct))
    for written, colour in zip(distinct, found, strict=True):
        if not is_color_like(colour):
            raise StatclustError(
                f'{argument}={written!r} is not a colour. Try "red", "#DF536B" or 2. To colour '
                "by groups, give their numbers or a pandas Categorical."
            )
    return places, found


def _r_colour(colour: Any) -> Any:
    if isinstance(colour, str) and not colour.isdecimal():
        name = colour.lower().replace(" ", "")
        return "none" if name in ("transparent", "na") else _r_colour_names().get(name, colour)
    if not isinstance(colour, tuple) and pd.isna(colour):
        return "none"
    if isinstance(colour, Real | str) and 0 <= float(colour) < np.inf:
        number = int(float(colour))
        return _PALETTE[(number - 1) % len(_PALETTE)] if number else "none"
    return colour


@cache
def _r_colour_names() -> dict[str, str]:
    """The X11 colours, as R's ``colors()`` lists them. Even "green" differs from Matplotlib's."""
    lines = files(__package__).joinpath("r_colours.csv").read_text("ascii").split()
    return dict(line.split(",") for line in lines)


def hexadecimal(rows: Any) -> list[str]:
    """Rows of red, green, blue and perhaps opacity, from 0 to 1, as R writes colours."""
    levels = (255 * np.asarray(rows, dtype=np.float64) + 0.5).astype(np.uint8)
    if not levels.size:
        return []
    digits = levels.tobytes().hex(",", levels.shape[1]).upper()
    return ("#" + digits.replace(",", ",#")).split(",")


def cluster_colours(count: int) -> Floats:
    """ggplot2's colours, in rows of RGB: evenly spaced hues at chroma 100, lightness 65."""
    return hcl_rows(15 + 360 * np.arange(count) / max(count, 1), 100, 65)


def hcl_rows(hues: Any, chroma: float, lightness: float) -> Floats:
    """CIE LUV colours, with the hues in degrees. They are clipped to what a screen can show."""
    hue, white = np.radians(hues), [[0.1978398], [0.4683363]]
    u, v = chroma * np.array([np.cos(hue), np.sin(hue)]) / (13 * lightness) + white
    xyz = np.array([9 * u, 4 * v, 12 - 3 * u - 20 * v]) / (4 * v) * ((lightness + 16) / 116) ** 3
    linear = np.clip(_LINEAR_RGB @ xyz, 0, 1).T
    return np.where(linear > 0.00304, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


def hue_colours(n: int) -> list[str]:
    """ggplot2's colours for `n` groups, as text."""
    return hexadecimal(cluster_colours(n))
