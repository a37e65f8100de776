"""The real sun and moon, by the low-precision formulae of the Astronomical Almanac.

Angles are radians, and time is in days of Universal Time from noon on 1 January 2000. Places are
geometric: the air's refraction is left out.
"""

import datetime
import math
from collections.abc import Callable
from typing import NamedTuple

J2000 = datetime.datetime(2000, 1, 1, 12)
CENTURY = 36_525  # days
SIDEREAL_YEAR, SIDEREAL_MONTH = 365.256, 27.322  # days

# Periodic terms of the moon: an amplitude, a phase and a rate for each century, all in degrees.
Terms = tuple[tuple[float, float, float], ...]
MOON_LONGITUDE: Terms = (
    (6.29, 135.0, 477_198.87),
    (-1.27, 259.3, -413_335.36),
    (0.66, 235.7, 890_534.22),
    (0.21, 269.9, 954_397.74),
    (-0.19, 357.5, 35_999.05),
    (-0.11, 186.5, 966_404.03),
)
MOON_LATITUDE: Terms = (
    (5.13, 93.3, 483_202.02),
    (0.28, 228.2, 960_400.89),
    (-0.28, 318.3, 6003.15),
    (-0.17, 217.6, -407_332.21),
)
MOON_PARALLAX: Terms = ((0.0518, 225.0, 477_198.87), (0.0095, 349.3, -413_335.36))


class Ecliptic(NamedTuple):
    longitude: float
    latitude: float
    parallax: float  # the Earth's radius over the distance


Orbit = Callable[[float], Ecliptic]


def days_at(date: str, seconds: float) -> float:
    """`seconds` count from the date's midnight in Universal Time."""
    moment = datetime.datetime.fromisoformat(date) + datetime.timedelta(seconds=seconds)
    return (moment - J2000) / datetime.timedelta(days=1)


def sun(days: float) -> Ecliptic:
    anomaly = math.radians(357.528 + 0.9856003 * days)
    centre = 1.915 * math.sin(anomaly) + 0.020 * math.sin(2 * anomaly)
    return Ecliptic(math.radians(280.460 + 0.9856474 * days + centre), 0, math.radians(0.00244))


def moon(days: float) -> Ecliptic:
    centuries = days / CENTURY

    def total(terms: Terms) -> float:
        return sum(a * math.sin(math.radians(phase + rate * centuries)) for a, phase, rate in terms)

    longitude = 218.32 + 481_267.881 * centuries + total(MOON_LONGITUDE)
    degrees = longitude, total(MOON_LATITUDE), 0.9508 + total(MOON_PARALLAX)
    return Ecliptic(*map(math.radians, degrees))


def equatorial(
    orbit: Orbit, days: float, longitude: float, latitude: float | None = None
) -> tuple[float, float]:
    """The hour angle and the declination: geocentric, or topocentric given a latitude."""
    along, aside, parallax = orbit(days)
    obliquity = math.radians(23.439 - 4e-7 * days)
    x, y, z = math.cos(aside) * math.cos(along), math.cos(aside) * math.sin(along), math.sin(aside)
    y, z = (
        y * math.cos(obliquity) - z * math.sin(obliquity),
        y * math.sin(obliquity) + z * math.cos(obliquity),
    )
    sidereal = math.radians(280.46061837 + 360.98564736629 * days) + longitude
    if latitude is not None:
        x -= parallax * math.cos(latitude) * math.cos(sidereal)
        y -= parallax * math.cos(latitude) * math.sin(sidereal)
        z -= parallax * math.sin(latitude)
    return math.remainder(sidereal - math.atan2(y, x), math.tau), math.atan2(z, math.hypot(x, y))
