"""The values of R's atomic vectors: their compact forms, and dates, times and durations."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from statclust._core.frames import Floats
from statclust._errors import StatclustError, warn
from statclust._rformat import format_reals
from statclust.reporting import Term

#: The job and the remedy, for `require_memory`.
TOO_LARGE = ("Reading this file of R's", "If it is not damaged, save a part of it in R.")
#: An item of a character vector: its flags, and its bytes unless it is NA.
Text = tuple[int, bytes | None]
#: Among an object's flags.
HAS_ATTRIBUTES = 1 << 9
# R's NA is the NaN that has this in its lower 32 bits.
_NA_PAYLOAD = 1954


def numbers_of(node: Any) -> np.ma.MaskedArray[Any, Any]:
    """With NA masked, unless they are doubles."""
    values = node.value
    if isinstance(values, range):
        values = np.arange(values.start, values.stop, values.step, dtype=np.int64)
        return np.ma.asarray(values.astype(float) if node.info.type.name == "REAL" else values)
    return np.ma.asarray(values)


@dataclass(frozen=True)
class DeferredText:
    """What `as.character` made of numbers, of which R saves only the numbers and its settings."""

    numbers: Any
    scipen: Any

    def __len__(self) -> int:
        return len(self.numbers.value)

    def texts(self, decimal_mark: str) -> list[str | None]:
        numbers = numbers_of(self.numbers)
        if numbers.dtype.kind != "f":
            return [None if x is None else str(x) for x in numbers.tolist()]
        doubles, scipen = np.ma.getdata(numbers), int(self.scipen.value[0])
        codes, different = pd.factorize(doubles)
        texts = [format_reals([x], 15, scipen)[0].replace(".", decimal_mark) for x in different]
        # factorize gives every NaN the code -1.
        codes[(codes < 0) & (doubles.view(np.uint64) % 2**32 == _NA_PAYLOAD)] = -2
        return np.array([*texts, None, "NaN"], object)[codes].tolist()


DAY = 86_400
_SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}
#: The parts of a POSIXlt that fix its time.
CLOCK_PARTS = ("year", "mon", "mday", "hour", "min", "sec", "isdst")
# As in POSIX, the offset counts westwards: "GMT+8" is eight hours behind Greenwich.
_FIXED_ZONE = re.compile(r"(?:[A-Za-z]{3,}|<[^>]+>)([-+]?)([01]?\d|2[0-3])(?::(\d\d))?(?::(\d\d))?")
# Microseconds in 64 bits reach a little further.
_FURTHEST_SECONDS = 9e12


def dates(days: Floats) -> pd.Series:
    """R shows the day in which a fraction falls."""
    return pd.Series((_spans(np.floor(days) * DAY) + np.datetime64(0, "s")).astype("M8[s]"))


def moments(seconds: Floats, zone_name: str) -> pd.Series:
    universal = pd.Series(_spans(seconds) + np.datetime64(0, "s"))
    return universal.dt.tz_localize("UTC").dt.tz_convert(_zone(zone_name))


def durations(numbers: Floats, units: str) -> pd.Series:
    return pd.Series(_spans(numbers * _SECONDS_IN[units]))


def clock_times(parts: Mapping[str, Floats], zone_name: str) -> pd.Series:
    """A POSIXlt. A short part is recycled, and one that is out of range carries into the next."""
    n = max(map(len, parts.values()))
    year, month, day, hour, minute, second, summer = (
        parts[name][np.arange(n) % max(len(parts[name]), 1)] for name in CLOCK_PARTS
    )
    months = (year - 70) * 12 + month
    first_days = np.nan_to_num(months).astype(np.int64).astype("M8[M]").astype("M8[D]")
    days = np.where(np.isnan(months), np.nan, first_days.astype(np.int64) + day - 1)
    on_the_clock = _spans(days * DAY + hour * 3600 + minute * 60) + _spans(second)
    return pd.Series(on_the_clock + np.datetime64(0, "s")).dt.tz_localize(
        _zone(zone_name), ambiguous=summer > 0, nonexistent=timedelta(hours=1)
    )


def _spans(seconds: Floats) -> Any:
    """To the microsecond, which is about all that a double holds of a time. Infinity is missing."""
    is_finite = np.isfinite(seconds)
    fraction, whole = np.modf(np.where(is_finite, seconds, 0))
    if (np.abs(whole) > _FURTHEST_SECONDS).any():
        raise StatclustError(
            "The file has a date or duration of over 285,000 years, which pandas cannot hold. "
            "Correct it in R, or make it a number with unclass()."
        )
    spans = (whole.astype(np.int64) * 10**6 + np.rint(fraction * 1e6).astype(np.int64)).view(
        "m8[us]"
    )
    return np.where(is_finite, spans, np.timedelta64("NaT", "us"))


def _zone(name: str) -> Any:
    """The zone in which R shows a time. With no name, that is this computer's."""
    name = name or os.environ.get("TZ") or str(Path("/etc/localtime").resolve())
    if name.endswith("localtime"):
        return "tzlocal()"
    if fixed := _FIXED_ZONE.fullmatch(name):
        sign, hours, minutes, seconds = fixed.groups("0")
        offset = timedelta(hours=int(hours), minutes=int(minutes), seconds=int(seconds))
        return timezone(offset if sign == "-" else -offset)
    try:
        return ZoneInfo(name.rpartition("zoneinfo/")[2].removeprefix(":"))
    except (LookupError, ValueError, OSError):
        # R too takes an unknown name for UTC, but it follows rules such as "CET-1CEST".
        if re.search(r"\d", name):
            warn(Term("The time zone {!r} is unknown here, so its times are given in UTC.", name))
        return UTC


def zone_name(zone: tzinfo | None) -> str:
    """The name under which R shows the same clock as pandas. Failing that, it shows UTC's."""
    if zone is None:
        return "UTC"
    # The zones of zoneinfo and pytz have a name, and those of dateutil a file.
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return name
    if re.fullmatch(r"tzlocal\(\)|tzfile\('/etc/localtime'\)", str(zone)):
        return ""
    if file := re.fullmatch(r"tzfile\('(?:.*zoneinfo/)?(.*)'\)", str(zone)):
        return file[1]
    if not (offset := zone.utcoffset(None)):
        return "UTC"
    east, west = "+-" if offset > timedelta(0) else "-+"
    minutes, seconds = divmod(abs(offset).seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"<{east}{hours:02}{minutes:02}>{west}{hours:02}:{minutes:02}:{seconds:02}"


def seconds_of(values: pd.Series) -> Floats:
    """Of durations, or of times since 1970 began."""
    if values.dtype.kind == "m":
        spans = values.to_numpy()
    else:
        universal = values.dt.tz_convert(None) if values.dt.tz else values
        spans = universal.to_numpy() - np.datetime64(0, "s")
    # A count of microseconds can be too long for a double, so the whole seconds go apart.
    whole, second = spans.astype("m8[s]"), np.timedelta64(1, "s")
    return whole / second + (spans - whole) / second
