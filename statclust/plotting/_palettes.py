"""Colours from numbers, and R's usual runs of colours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, flag, whole_number
from statclust._core.frames import Floats, numeric_vector, refuse_dask
from statclust._core.types import Colours, Numbers
from statclust._errors import StatclustError
from statclust.graphics import colour_ramp, colours, hexadecimal

_MOST = 10**6
_GREYS = np.array(["#" + f"{level:02X}" * 3 for level in range(256)], object)
# For each sixth of the circle, which of the four levels of `_of_hues` red, green and blue have.
_LEVELS_BY_SIXTH = np.array([[0, 3, 2], [1, 0, 2], [2, 0, 3], [2, 1, 0], [3, 2, 0], [0, 2, 1]])


def _channel(name: str, x: Any, most: float = 1) -> Floats:
    values = numeric_vector(x, name)
    if most != 1:
        # On the scale of 255, R drops any fraction.
        values = (np.trunc(values) if most == 255 else values) / most
    if len(values) and not (np.minimum.reduce(values) >= 0 and np.maximum.reduce(values) <= 1):
        raise StatclustError(f"{name} must be from 0 to {most:g}.")
    return values


def _texts(channels: list[Floats], alpha: Any, most: float = 1) -> list[str]:
    """The channels are recycled."""
    if alpha is not None:
        channels = [*channels, _channel("alpha", alpha, most)]
    count = max(map(len, channels)) if all(map(len, channels)) else 0
    rows = np.empty((count, len(channels)))
    for j, values in enumerate(channels):
        rows[:, j] = values if len(values) in (1, count) else np.resize(values, count)
    return hexadecimal(rows)


def _of_hues(hues: Floats, saturations: Any, value: float, alpha: Any, rev: bool) -> list[str]:
    """The hexcone of Smith (1978)."""
    sixths = (6 * hues).astype(np.intp)
    onward, fading = 6 * hues - sixths, np.zeros((4, len(hues)))
    fading[1], fading[2], fading[3] = onward, 1, 1 - onward
    levels = value * (1 - saturations * fading)
    channels = levels[_LEVELS_BY_SIXTH[sixths % 6].T, np.arange(len(hues))]
    return _texts(list(channels), alpha)[:: -1 if flag("rev", rev) else 1]


def _share(argument: str, value: Any) -> float:
    return finite_number(argument, value, at_least=0, at_most=1)


def rgb(
    red: Numbers,
    green: Numbers | None = None,
    blue: Numbers | None = None,
    alpha: Numbers | None = None,
    *,
    max_color_value: float = 1,
) -> str | list[str]:
    """Mix colours from red, green and blue.

    Parameters
    ----------
    red, green, blue : float or vector
        The intensities. `red` alone may be a table with a column for each of the three.
    alpha : float or vector, optional
        The opacity.
    max_color_value : float, default 1
        The full intensity, such as 255.

    Returns
    -------
    str or list of str
        One colour for single numbers, and otherwise a list.

    Notes
    -----
    In R, this is ``rgb``.

    Examples
    --------
    >>> sc.rgb(1, 0, 0, 0.5)
    '#FF000080'
    """
    most = finite_number("max_color_value", max_color_value, above=0)
    refuse_dask(red, "red")
    if green is None and blue is None and np.asarray(red).shape[1:] == (3,):
        red, green, blue = np.asarray(red).T
    if green is None or blue is None:
        raise StatclustError("Give green and blue too, or else red as a table of three columns.")
    given = {"red": red, "green": green, "blue": blue}
    found = _texts([_channel(name, x, most) for name, x in given.items()], alpha, most)
    is_one = all(x is None or np.isscalar(x) for x in (red, green, blue, alpha))
    return found[0] if is_one else found


def gray(level: Numbers, alpha: float | None = None) -> str | list[str]:
    """Make greys.

    Parameters
    ----------
    level : float or vector
        From 0, black, to 1, white.
    alpha : float, optional
        The opacity, from 0 to 1.

    Returns
    -------
    str or list of str
        One colour for a single number, and otherwise a list.

    Notes
    -----
    In R, this is ``gray``, or ``grey``.

    Examples
    --------
    >>> sc.gray([0, 0.5])
    ['#000000', '#808080']
    """
    levels = _channel("level", level)
    if alpha is None:
        found = _GREYS.take((255 * levels + 0.5).astype(np.uint8)).tolist()
    else:
        found = _texts([levels] * 3, alpha)
    return found[0] if np.isscalar(level) else found


def gray_colors(
    n: int,
    start: float = 0.3,
    end: float = 0.9,
    gamma: float = 2.2,
    alpha: float | None = None,
    rev: bool = False,
) -> list[str]:
    """Make a run of greys from dark to light.

    Parameters
    ----------
    n : int
        How many.
    start, end : float, default 0.3 and 0.9
        The first and the last, from 0, black, to 1, white.
    gamma : float, default 2.2
        The power of the levels that is evenly spaced.
    alpha : float, optional
        The opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse the order.

    Returns
    -------
    list of str
        The colours, as "#RRGGBB" or, with an opacity, "#RRGGBBAA".

    Notes
    -----
    In R, this is ``gray.colors``, or ``grey.colors``.

    Examples
    --------
    >>> sc.gray_colors(3)
    ['#4D4D4D', '#AEAEAE', '#E6E6E6']
    """
    gamma = finite_number("gamma", gamma, above=0)
    ends = _share("start", start) ** gamma, _share("end", end) ** gamma
    levels = np.linspace(*ends, whole_number("n", n, 0, _MOST)) ** (1 / gamma)
    return list(gray(levels, alpha))[:: -1 if flag("rev", rev) else 1]


def rainbow(
    n: int,
    s: float = 1,
    v: float = 1,
    start: float = 0,
    end: float | None = None,
    alpha: float | None = None,
    rev: bool = False,
) -> list[str]:
    """Make a run of evenly spaced hues.

    Parameters
    ----------
    n : int
        How many.
    s, v : float, default 1
        Their saturation and brightness, from 0 to 1.
    start, end : float, optional
        The first hue and the last, where red is 0, green 1/3 and blue 2/3. By default they go once
        round the circle from red.
    alpha : float, optional
        The opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse the order.

    Returns
    -------
    list of str
        The colours, as "#RRGGBB" or, with an opacity, "#RRGGBBAA".

    Notes
    -----
    In R, this is ``rainbow``.

    Examples
    --------
    >>> sc.rainbow(3)
    ['#FF0000', '#00FF00', '#0000FF']
    """
    n, start = whole_number("n", n, 0, _MOST), _share("start", start)
    end = max(1, n - 1) / max(n, 1) if end is None else _share("end", end)
    hues = np.linspace(start, end + 1 if start > end else end, n) % 1
    return _of_hues(hues, _share("s", s), _share("v", v), alpha, rev)


def heat_colors(n: int, alpha: float | None = None, rev: bool = False) -> list[str]:
    """Make a run of colours from red through yellow to nearly white.

    Parameters
    ----------
    n : int
        How many.
    alpha : float, optional
        The opacity, from 0 to 1.
    rev : bool, default False
        Whether to reverse the order.

    Returns
    -------
    list of str
        The colours, as "#RRGGBB" or, with an opacity, "#RRGGBBAA".

    Notes
    -----
    In R, this is ``heat.colors``.

    Examples
    --------
    >>> sc.heat_colors(3)
    ['#FF0000', '#FF8000', '#FFFF00']
    """
    # As R's output shows, the last quarter are yellows that fade.
    pale = whole_number("n", n, 0, _MOST) // 4
    hues = np.append(np.linspace(0, 1 / 6, int(n) - pale), np.full(pale, 1 / 6))
    fading: Any = np.linspace(1 - 1 / (2 * pale), 1 / (2 * pale), pale) if pale else []
    return _of_hues(hues, np.append(np.ones(int(n) - pale), fading), 1, alpha, rev)


def color_ramp_palette(colors: Colours) -> Callable[[int], list[str]]:
    """Make a function that blends some colours into a run of any length.

    Parameters
    ----------
    colors : list of colours
        The colours that the run passes through, at even steps.

    Returns
    -------
    function
        Given a number, it returns so many colours.

    Notes
    -----
    In R, this is ``colorRampPalette``.

    Examples
    --------
    >>> sc.color_ramp_palette(["red", "white", "blue"])(5)
    ['#FF0000', '#FF7F7F', '#FFFFFF', '#7F7FFF', '#0000FF']
    """
    return partial(_blend, colours("colors", colors))


def _blend(stops: list[Any], n: int) -> list[str]:
    return colour_ramp("colors", stops, whole_number("n", n, 0, _MOST))
