"""The time of day: seconds since midnight, which run on from a start at frame 1.

Each quantity comes as a number and as a driver's expression. Drivers work in double precision and
wrap the time before any node sees it, since a float32 counts late seconds in steps of 8 ms.
"""

import datetime
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .settings.specs import Integer, Number, Text

DAY = 86_400
FIRST_YEAR, LAST_YEAR = 1900, 2100
# Not the scene's start frame, which a render farm changes for each part of the work.
FIRST_FRAME = 1
FRAME_SECONDS = "base / fps"  # the variables of a driver: the two halves of the scene's frame rate
ELAPSED = f"(frame - {FIRST_FRAME}) * {FRAME_SECONDS}"
TYPED_TIME = re.compile(r"(\d{1,2}):([0-5]\d)(?::([0-5]\d))?")


def shown(seconds: float) -> str:
    minutes, second = divmod(math.floor(seconds) % DAY, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def duration_text(seconds: float, decimals: int = 0) -> str:
    """As minutes and seconds, such as 2:05."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    return f"{minutes:.0f}:{rest:0{2 + decimals + bool(decimals)}.{decimals}f}"


class TimeOfDay(Integer):
    """Seconds since midnight, which may also be given as hh:mm, hh:mm:ss or a TOML time."""

    def check(self, value: Any) -> int:
        if isinstance(value, datetime.time):
            value = value.strftime("%H:%M:%S")
        if isinstance(value, str) and (typed := TYPED_TIME.fullmatch(value.strip())):
            hour, minute, second = (int(part or 0) for part in typed.groups())
            if hour < 24:
                value = 3600 * hour + 60 * minute + second
        return super().check(value)

    def describe(self) -> str:
        return f"a time from 00:00:00 to {shown(self.high)}, or 0 to {self.high:,} whole seconds"


class Date(Text):
    """A day of the Gregorian calendar as yyyy-mm-dd, which may also be given as a TOML date."""

    def check(self, value: Any) -> str:
        with suppress(ValueError):
            day = datetime.date.fromisoformat(str(value).strip())
            if FIRST_YEAR <= day.year <= LAST_YEAR:
                return day.isoformat()
        raise ValueError(f"must be {self.describe()}, not {str(value)!r}")

    def describe(self) -> str:
        return f"a date from {FIRST_YEAR} to {LAST_YEAR}, such as 2027-06-21"


@dataclass(frozen=True)
class Clock:
    start: float = 0
    speed: float = 1

    def seconds(self, frame: float, fps: float) -> float:
        """Not wrapped at midnight."""
        return self.start + self.speed * (frame - FIRST_FRAME) / fps

    def fraction(self, period: float, frame: float, fps: float) -> float:
        """How far through a repeating period the clock is."""
        return math.fmod(self.seconds(frame, fps) / period, 1)

    def fraction_expression(self, period: float) -> str:
        return f"fmod(({self.start!r} + {self.speed!r} * {ELAPSED}) / {period!r}, 1)"

    def ramp_expression(self, start: float, per_day: float, digits: int = 9) -> str:
        """A value that is `start` at frame 1, and gains so much for each day on the clock."""
        rate = per_day * self.speed / DAY
        return f"({start:.{digits}g}{rate:+.{digits}g}*{ELAPSED})".replace(" ", "")


SPEED = Number(1, 0, 1e6, slider=(0, 10_000))
