"""Where the sun, the moon and the stars stand. East is +X and north is +Y; angles are radians.

The clock tells solar time, so the sun is highest at 12:00. The date and the moon's phase stay as
they are set, and so each day is like the last.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...clock import DAY
from ...fields.formula import NUMPY, Maths, Value

AXIAL_TILT = math.radians(23.44)
SPRING_EQUINOX, YEAR = 80, 365.25  # days


def direction(m: Maths, latitude: Value, declination: Value, hour_angle: Value) -> Value:
    """The unit vector to a body that is `hour_angle` past its highest point."""
    to_pole, to_equator = m.sin(declination), m.cos(declination)
    high = to_equator * m.cos(hour_angle)
    return m.vector(
        -to_equator * m.sin(hour_angle),
        to_pole * m.cos(latitude) - high * m.sin(latitude),
        to_pole * m.sin(latitude) + high * m.cos(latitude),
    )


@dataclass(frozen=True)
class Body:
    latitude: float  # of the watcher
    declination: float
    highest_at: float  # a fraction of the day

    @staticmethod
    def at(latitude: float, day: int, lag: float = 0) -> Body:
        """The sun or, `lag` of a turn behind it on the ecliptic, the moon."""
        longitude = math.tau * ((day - SPRING_EQUINOX) / YEAR + lag)
        declination = math.asin(math.sin(AXIAL_TILT) * math.sin(longitude))
        return Body(math.radians(latitude), declination, 0.5 + lag)

    def direction(self, seconds: float) -> tuple[float, ...]:
        hour_angle = math.tau * (seconds / DAY - self.highest_at)
        return tuple(direction(NUMPY, self.latitude, self.declination, hour_angle).ravel().tolist())

    def height_range(self) -> tuple[float, float]:
        """The sine of its elevation is the first plus the second times the hour angle's cosine."""
        return (
            math.sin(self.latitude) * math.sin(self.declination),
            math.cos(self.latitude) * math.cos(self.declination),
        )

    def rises_and_sets(self) -> tuple[float, float] | None:
        """The seconds at which its centre crosses the horizon, if it does."""
        middle, swing = self.height_range()
        if abs(middle) >= swing:
            return None
        half_day = math.acos(-middle / swing) / math.tau
        return (self.highest_at - half_day) % 1 * DAY, (self.highest_at + half_day) % 1 * DAY
