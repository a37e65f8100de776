"""Where the sun, the moon and the stars stand. East is +X and north is +Y; angles are radians.

Without a date the clock tells solar time, so the sun is highest at 12:00 and each day is like the
last. With one, each body starts from its place in the almanac and moves on at the almanac's rates,
in formulas that are short enough for a driver.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...clock import DAY, Clock
from ...fields.formula import NUMPY, Maths, Value
from . import almanac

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
    """A sun or a moon that takes the same path every day."""

    latitude: float  # of the observer
    declination: float
    highest_at: float  # a fraction of the day

    @staticmethod
    def at(latitude: float, day: int, lag: float = 0) -> Body:
        """The sun or, `lag` of a turn behind it on the ecliptic, the moon."""
        longitude = math.tau * ((day - SPRING_EQUINOX) / YEAR + lag)
        declination = math.asin(math.sin(AXIAL_TILT) * math.sin(longitude))
        return Body(math.radians(latitude), declination, 0.5 + lag)

    def angles(self, seconds: float) -> tuple[float, float]:
        """The declination and the hour angle, so long after the first midnight."""
        return self.declination, math.tau * (seconds / DAY - self.highest_at)

    def direction(self, seconds: float) -> tuple[float, ...]:
        return tuple(direction(NUMPY, self.latitude, *self.angles(seconds)).ravel().tolist())

    def height_range(self, declination: float) -> tuple[float, float]:
        """The sine of its elevation is the first plus the second times the hour angle's cosine."""
        return (
            math.sin(self.latitude) * math.sin(declination),
            math.cos(self.latitude) * math.cos(declination),
        )

    def rises_and_sets(self) -> tuple[float, float] | None:
        """The seconds at which its centre crosses the horizon, if it does."""
        crossings = []
        for side in (-1, 1):
            seconds = self.highest_at % 1 * DAY
            for _ in range(3):  # the declination is that at the crossing itself
                declination, hour_angle = self.angles(seconds)
                middle, swing = self.height_range(declination)
                if abs(middle) >= swing:
                    return None
                wanted = side * math.acos(-middle / swing)
                seconds += math.remainder(wanted - hour_angle, math.tau) / math.tau * DAY
            crossings.append(seconds % DAY)
        return crossings[0], crossings[1]

    # For drivers.

    def hour_angle_expression(self, clock: Clock) -> str:
        return f"2 * pi * ({clock.fraction_expression(DAY)} - {self.highest_at:.6f})"

    def declination_expression(self, clock: Clock, sign: int = 1) -> str | float:
        """A number if it never changes."""
        return sign * self.declination

    def height_expression(self, clock: Clock, is_rough: bool = False) -> str:
        """The sine of its elevation. A rough one is shorter, and keeps the first declination."""
        middle, swing = self.height_range(self.declination)
        return f"({middle:.4f} + {swing:.4f} * cos({self.hour_angle_expression(clock)}))"

    def azimuth_expression(self, clock: Clock) -> str:
        """Clockwise from north."""
        hour, slope = self.hour_angle_expression(clock), self.declination_expression(clock)
        north = (
            f"{math.cos(self.latitude):.4f}*tan({slope})-{math.sin(self.latitude):.4f}*cos({hour})"
        )
        return f"atan2(-sin({hour}),{north})".replace(" ", "")


@dataclass(frozen=True)
class DatedBody(Body):
    """The hour angle grows evenly, and the sine of the declination is a harmonic in time."""

    start: float  # the seconds at which it has its `declination`
    spin: float  # of the hour angle, for each day
    amplitude: float
    phase: float  # at the start
    orbit_rate: float  # of that phase, for each day

    @staticmethod
    def fitted(
        orbit: almanac.Orbit, period: float, place: tuple[float, float], days: float, start: float
    ) -> DatedBody:
        """`place` is a longitude and a latitude, and the clock shows `start` at `days`."""
        hour_angle, declination = almanac.equatorial(orbit, days, *place)
        before, after = (almanac.equatorial(orbit, days + half, place[0]) for half in (-0.5, 0.5))
        spin = math.tau + math.remainder(after[0] - before[0], math.tau)
        rate = math.tau / period
        sine, cosine = math.sin(declination), (math.sin(after[1]) - math.sin(before[1])) / rate
        highest_at = start / DAY - hour_angle / spin
        harmonic = math.hypot(sine, cosine), math.atan2(sine, cosine), rate
        return DatedBody(place[1], declination, highest_at, start, spin, *harmonic)

    def angles(self, seconds: float) -> tuple[float, float]:
        phase = self.phase + self.orbit_rate * (seconds - self.start) / DAY
        hour_angle = self.spin * (seconds / DAY - self.highest_at)
        return math.asin(self.amplitude * math.sin(phase)), hour_angle

    def hour_angle_expression(self, clock: Clock) -> str:
        return f"fmod({clock.ramp_expression(self.angles(self.start)[1], self.spin)}, 2 * pi)"

    def declination_expression(self, clock: Clock, sign: int = 1) -> str:
        phase = clock.ramp_expression(self.phase, self.orbit_rate)
        return f"asin({sign * self.amplitude:.7g} * sin{phase})"

    def height_expression(self, clock: Clock, is_rough: bool = False) -> str:
        middle, swing = self.height_range(self.declination)
        daily = f"{swing:.4f}*cos{clock.ramp_expression(self.angles(self.start)[1], self.spin, 5)}"
        if is_rough:
            return f"({middle:.3f}+{daily})"
        phase = clock.ramp_expression(self.phase, self.orbit_rate, 4)
        return f"({math.sin(self.latitude) * self.amplitude:.4f}*sin{phase}+{daily})"
