"""`set_seed`, `sample`, `runif` and `rnorm`, on one stream that is R's."""

import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.frames import Floats, Ints, as_series, is_vector, numeric_vector, refuse_dask
from statclust._core.memory import fits_in_memory, require_memory
from statclust._core.types import Numbers, Vector
from statclust._errors import StatclustError
from statclust.base._stream import Stream
from statclust.base._weighted import weighted_sample

# R refuses more ("largest" in the reference case base/stream_rules).
_LARGEST_POPULATION = 4.5e15

_shared = Stream(None)
_stand_in: ContextVar[Stream | None] = ContextVar("stand_in", default=None)


def _part_from_parent() -> None:
    """A forked process copies the streams, and would draw the same numbers as its siblings."""
    for stream in (_shared, _stand_in.get()):
        if stream is not None:
            stream.restart_if_unseeded()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_part_from_parent)


def stream_for(seed: int | None) -> Stream:
    """The shared stream, or a call's own if it was given a seed."""
    current = _stand_in.get() or _shared
    return current if seed is None else Stream(_checked_seed(seed), current.sample_kind)


@contextmanager
def own_stream(seed: int | None) -> Iterator[None]:
    """With a seed, a new stream stands in for the shared one, even in a user's function."""
    token = _stand_in.set(_stand_in.get() if seed is None else stream_for(seed))
    try:
        yield
    finally:
        _stand_in.reset(token)


def _checked_seed(seed: object) -> int:
    # R drops a seed's fraction.
    number = int(finite_number("seed", seed))
    if abs(number) >= 2**31:
        raise StatclustError(f"seed must be within R's integers, ±{2**31 - 1}, not {number}.")
    return number


def set_seed(
    seed: int | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Start the random numbers where R's start for the same seed.

    Every random function then draws what its namesake in R would draw.

    Parameters
    ----------
    seed : int or None
        The seed. None starts the stream afresh, unpredictably.
    kind : str, optional
        The generator. It can only name R's default, "Mersenne-Twister".
    normal_kind : str, optional
        The way to draw normal numbers. It can only name R's default, "Inversion".
    sample_kind : {"Rejection", "Rounding"}, optional
        "Rounding" is the sampler of R before version 3.6, which older books used, and "Rejection"
        is today's. As in R, the choice holds until it is changed.

    Notes
    -----
    In R, this is ``set.seed``.

    Without a seed, every worker process draws numbers of its own. After `set_seed`, a forked worker
    carries on from where its parent was, so all such workers draw the same numbers, and a spawned
    worker has no seed. For results that differ and can be repeated, give each task its own seed.

    Examples
    --------
    >>> sc.set_seed(123)
    >>> sc.sample(150, 5).tolist()
    [14, 50, 118, 43, 150]
    """
    global _shared
    if kind is not None:
        match_option("kind", kind, ["Mersenne-Twister", "default"])
    if normal_kind is not None:
        match_option("normal_kind", normal_kind, ["Inversion", "default"])
    sampler = stream_for(None).sample_kind
    if sample_kind is not None:
        sampler = match_option("sample_kind", sample_kind, ["Rejection", "Rounding", "default"])
    stream = Stream(
        None if seed is None else _checked_seed(seed), sampler.replace("default", "Rejection")
    )
    if _stand_in.get():
        _stand_in.set(stream)
    else:
        _shared = stream


def sample(
    x: int | Vector,
    size: int | None = None,
    replace: bool = False,
    prob: Vector | None = None,
    seed: int | None = None,
) -> Any:
    """Draw a random sample, or shuffle a vector.

    Parameters
    ----------
    x : int or vector
        The items to draw from. A single number n stands for 1 to n, so write
        ``data.iloc[sc.sample(n, size) - 1]`` for random rows.
    size : int, optional
        How many to draw. By default, as many as there are.
    replace : bool, default False
        Whether an item can be drawn more than once.
    prob : vector, optional
        A weight for each item. By default all are equally likely.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    array or Series
        The items that were drawn. It is a Series, with their labels, if `x` is one.

    Notes
    -----
    In R, this is ``sample``.

    Examples
    --------
    >>> sc.sample(["a", "b", "c"], seed=4).tolist()
    ['c', 'a', 'b']
    """
    n, items = _population(x)
    if n > _LARGEST_POPULATION:
        raise StatclustError(f"x must be at most 4.5e15, as in R, not {n:g}.")
    size = n if size is None else draw_count("size", size)
    if not fits_in_memory(12 * size):
        require_memory(12 * size, f"A sample of {size:,}", "Draw fewer.")
    positions = _positions(stream_for(seed), n, size, flag("replace", replace), prob)
    if items is None:
        positions += 1
        return positions
    return items.take(positions)


def _population(x: Any) -> tuple[int, Any]:
    """The number of items, and the items unless they are 1 to that number."""
    if type(x) is int and 1 <= x <= _LARGEST_POPULATION:
        return x, None
    if type(x) is np.ndarray and x.ndim == 1 and len(x) > 1 and x.dtype.kind in "biuf":
        return len(x), x
    if type(x) is list and set(map(type, x)) == {str}:
        return len(x), np.array(x, object)
    if isinstance(x, pd.DataFrame):
        raise StatclustError("To sample rows, write x.iloc[sc.sample(len(x), size) - 1].")
    items = as_series(x)
    only = items.iloc[0] if len(items) == 1 else None
    if isinstance(only, Real) and not isinstance(only, bool) and 1 <= float(only) < np.inf:
        return int(items.iloc[0]), None
    return len(items), items if isinstance(x, pd.Series) else items.to_numpy()


def _positions(stream: Stream, n: int, size: int, replace: bool, prob: Any) -> Ints:
    if size > n and not (replace and n):
        remedy = "Draw fewer, or pass replace=True." if n else "x is empty."
        raise StatclustError(f"Cannot draw size={size} from {n} items. {remedy}")
    if prob is None:
        return stream.with_replacement(n, size) if replace else stream.without_replacement(n, size)
    weights = numeric_vector(prob, "prob")
    if len(weights) != n:
        raise StatclustError(
            f"prob must have one weight for each of {n} items, not {len(weights)}."
        )
    if np.count_nonzero(np.isfinite(weights) & (weights >= 0)) < n:
        raise StatclustError("prob must be finite and not negative, with none missing.")
    positive = np.count_nonzero(weights)
    if positive < (1 if replace else max(size, 1)):
        raise StatclustError(f"prob has {positive} positive weights, too few for size={size}.")
    return weighted_sample(stream, weights, size, replace)


def draw_count(argument: str, value: object) -> int:
    """A number of draws. R drops the fraction, and scripts such as ``0.7 * n`` rely on it."""
    if type(value) is int and 0 <= value <= _LARGEST_POPULATION:
        return value
    return whole_number(argument, int(finite_number(argument, value)), minimum=0)


def _count_of(n: Any) -> int:
    """The number of draws, which a vector gives by its length."""
    if type(n) is not int:
        refuse_dask(n, "n")
        n = len(n) if is_vector(n) else n
    count = draw_count("n", n)
    if not fits_in_memory(12 * count):
        require_memory(12 * count, f"Drawing {count:,} numbers", "Draw fewer.")
    return count


def _recycled(argument: str, value: Any, count: int) -> Any:
    """One number as a float, and more as a vector repeated to the number of draws."""
    if count and isinstance(value, (int, float)) and math.isfinite(value):
        return float(value)
    vector = numeric_vector(value, argument)
    if len(vector) == 0 or not np.isfinite(vector).all():
        raise StatclustError(f"{argument} must be finite, with none missing.")
    return np.tile(vector, count // len(vector) + 1)[:count]


def _stretched(draw: Callable[[int], Floats], count: int, origin: Any, width: Any) -> Floats:
    """``origin + width * draw(count)``. Where the answer is certain, R draws nothing."""
    if type(width) is not float or width == 0:
        values, widths = np.full(count, origin), np.full(count, width)
        varies = widths > 0
        values[varies] += widths[varies] * draw(int(np.count_nonzero(varies)))
        return values
    values = draw(count)
    if width != 1 or type(origin) is not float or origin != 0:
        values *= width
        values += origin
    return values


def _is_negative(width: Any) -> bool:
    return bool(width < 0 if type(width) is float else (width < 0).any())


def runif(n: int | Vector, min: Numbers = 0, max: Numbers = 1, seed: int | None = None) -> Floats:
    """Draw numbers from a uniform distribution.

    Parameters
    ----------
    n : int or vector
        How many to draw. A longer vector stands for its length.
    min, max : float or vector, default 0 and 1
        The ends of the range. A vector is repeated until it has `n` values.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    array
        The numbers, equal to R's after the same seed.

    Notes
    -----
    In R, this is ``runif``.

    Examples
    --------
    >>> sc.rprint(sc.runif(2, seed=1))
    [1] 0.2655087 0.3721239
    """
    count = _count_of(n)
    low = _recycled("min", min, count)
    width = _recycled("max", max, count) - low
    if _is_negative(width):
        raise StatclustError("min must not be above max.")
    return _stretched(stream_for(seed).uniforms, count, low, width)


def uniform_in_box(n: int, low: Floats, high: Floats) -> Floats:
    """`n` points, drawn a column at a time."""
    return np.column_stack([runif(n, *ends) for ends in zip(low, high, strict=True)])


def rnorm(n: int | Vector, mean: Numbers = 0, sd: Numbers = 1, seed: int | None = None) -> Floats:
    """Draw numbers from a normal distribution.

    Parameters
    ----------
    n : int or vector
        How many to draw. A longer vector stands for its length.
    mean, sd : float or vector, default 0 and 1
        The mean and the standard deviation. A vector is repeated until it has `n` values.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    array
        The numbers, equal to R's after the same seed.

    Notes
    -----
    In R, this is ``rnorm``.

    Examples
    --------
    >>> sc.rprint(sc.rnorm(2, seed=1))
    [1] -0.6264538  0.1836433
    """
    count = _count_of(n)
    centre, spread = _recycled("mean", mean, count), _recycled("sd", sd, count)
    if _is_negative(spread):
        raise StatclustError("sd must not be negative.")
    return _stretched(stream_for(seed).normals, count, centre, spread)
