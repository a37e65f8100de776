"""A day and night sky, and the clock that turns it."""

from __future__ import annotations

import math
from typing import Any, NotRequired, TypedDict

import numpy as np

from ...clock import DAY, SPEED, Clock, Date, TimeOfDay
from ...hashing import noise
from ...settings.base import Settings, setting
from ...settings.specs import SEED, Choice, Flag, Integer, Number, Option, Spec, fraction, length
from . import almanac
from .ephemeris import SPRING_EQUINOX, Body, DatedBody

MODELS = (
    Option(0, "painted", "Painted", "Rich colours that are alike in every version of Blender"),
    Option(1, "physical", "Physical", "Blender's own scattering model, under one exposure"),
)

NATURAL = {
    "model": "physical",
    "haze": 0.22,
    "cloud_shadows": 0.45,
    "follow_terrain": True,
    "haze_everything": True,
}


def _look(spec: Spec, help: str, section: str = "", **more: Any) -> Any:
    return setting(spec, help, section=section, look=True, **more)


def _is_dated(sky: Any) -> bool:
    return sky.use_date


def _is_undated(sky: Any) -> bool:
    return not sky.use_date


class SkyFacts(TypedDict):
    sunrise: str | None  # hh:mm:ss, or None in a polar day or night
    sunset: str | None
    moon_illumination: NotRequired[float]


class SkySettings(Settings[SkyFacts]):
    kind = "sky"
    kind_label = "Sky"
    icon = "LIGHT_SUN"
    presets = {
        "afternoon": NATURAL,
        "sunrise": {**NATURAL, "start_time": "06:20"},
        "noon": {**NATURAL, "start_time": "12:00"},
        "sunset": {**NATURAL, "start_time": "17:42"},
        "dusk": {**NATURAL, "start_time": "18:25"},
        "moonrise": {**NATURAL, "start_time": "19:10", "clouds": 0.2},
        "midnight": {**NATURAL, "start_time": "00:00", "clouds": 0.2},
        "golden_hour": {**NATURAL, "start_time": "17:20", "haze": 0.34, "clouds": 0.3},
        "misty_morning": {**NATURAL, "start_time": "06:50", "mist": 0.4},
        "overcast": {**NATURAL, "clouds": 1, "cloud_shadows": 1, "haze": 0.4, "wind_speed": 20},
        "storm": {**NATURAL, "clouds": 0.95, "cloud_shadows": 0.6, "haze": 0.4, "wind_speed": 30},
        "time_lapse": {**NATURAL, "start_time": "05:00", "speed": DAY / 10, "wind_speed": 0.5},
        "painted": {},
    }

    start_time: int = _look(TimeOfDay(15 * 3600, 0, DAY - 1), "The time of day at frame 1")
    speed: float = _look(SPEED, "Seconds on the clock for each second of playback")

    latitude: float = _look(Number(40, -90, 90, "°"), "Degrees north of the equator", "Place")
    follow_terrain: bool = _look(
        Flag(False), "Take the place of a terrain from real elevation, until given another", "Place"
    )
    date: str | None = _look(
        Date("2027-06-21"),
        "The day at frame 1, as yyyy-mm-dd. It puts the sun and the moon in their real places",
        "Place",
        unset="solar time, with the same day over and over",
    )
    longitude: float = _look(
        Number(0, -180, 180, "°"), "Degrees east of Greenwich, for a date", "Place", when=_is_dated
    )
    utc_offset: float | None = _look(
        Number(0, -12, 14),
        "Hours by which the clock is ahead of UTC on that date, summer time included",
        "Place",
        label="UTC Offset",
        unset="the whole hour nearest to the longitude",
        when=_is_dated,
    )
    day: int = _look(
        Integer(SPRING_EQUINOX, 1, 366),
        "The day of the year, which sets the season where there is no date",
        "Place",
        when=_is_undated,
    )
    moon_phase: float = _look(
        fraction(0.5),
        "Where there is no date: from new at 0, through full at 0.5, to new again",
        "Place",
        when=_is_undated,
    )

    model: str = _look(
        Choice("painted", MODELS), "How the colours of day and twilight are made", "Look"
    )
    stars: float = _look(Number(1, 0, 10), "How bright the stars are", "Look")
    disc_size: float = _look(
        Number(2.4, 0.1, 20, "°"), "How wide the sun and the moon look; in life, 0.5°", "Look"
    )
    brightness: float = _look(
        Number(1, 0, 1000, slider=(0, 4)), "Scales the light of the sky and of both lamps", "Look"
    )

    clouds: float = _look(fraction(0.4), "How much of the sky is cloud", "Clouds")
    cloud_shadows: float = _look(
        fraction(0), "How much of the sun's light a cloud takes away", "Clouds", label="Shadows"
    )
    wind_speed: float = _look(
        Number(10, 0, 200, "m/s", (0, 40)), "How fast the clouds drift, by the clock", "Clouds"
    )
    wind_direction: float = _look(
        Number(305, -360, 360, "°"),
        "Where they drift to, in degrees anticlockwise from east",
        "Clouds",
    )
    seed: int = _look(SEED, "Each seed gives other clouds", "Clouds")

    haze: float = _look(
        fraction(0),
        "Fades far things: you see 100 km at 0.1, 11 km at 0.3, 1 km at 1",
        "Air",
    )
    haze_height: float = _look(
        length(900, 5000), "The haze thins to 37% in each such rise above the sky's object", "Air"
    )
    mist: float = _look(fraction(0), "Banks of pale mist that lie in the valleys", "Air")
    mist_height: float = _look(
        length(30, 500), "The mist thins to 37% in each such rise above the sky's object", "Air"
    )
    haze_everything: bool = _look(
        Flag(False),
        "Fade your own objects too, by a node group that stays in their materials while this is on",
        "Air",
        label="On Everything",
    )

    @property
    def clock(self) -> Clock:
        return Clock(self.start_time, self.speed)

    def drift_expressions(self) -> list[str]:
        """For drivers: where on the map of clouds the origin is, in kilometres."""
        heading, starts = (
            math.radians(self.wind_direction),
            noise(self.seed, ord("c"), np.arange(2)),
        )
        speeds = (-self.wind_speed * DAY / 1000 * each(heading) for each in (math.cos, math.sin))
        return [
            self.clock.ramp_expression(200 * float(start), speed, 6)
            for start, speed in zip(starts, speeds, strict=True)
        ]

    @property
    def sun(self) -> Body:
        if self.date is None:
            return Body.at(self.latitude, self.day)
        return self._dated(self.date, almanac.sun, almanac.SIDEREAL_YEAR)

    @property
    def moon(self) -> Body:
        if self.date is None:
            return Body.at(self.latitude, self.day, self.moon_phase)
        return self._dated(self.date, almanac.moon, almanac.SIDEREAL_MONTH)

    @property
    def moon_illumination(self) -> float:
        """The fraction of its disc that is lit at frame 1."""
        if self.date is None:
            return (1 - math.cos(math.tau * self.moon_phase)) / 2
        sun, moon = (body.direction(self.start_time) for body in (self.sun, self.moon))
        return (math.dist(sun, moon) / 2) ** 2

    def _dated(self, date: str, orbit: almanac.Orbit, period: float) -> Body:
        hours = round(self.longitude / 15) if self.utc_offset is None else self.utc_offset
        days = almanac.days_at(date, self.start_time - 3600 * hours)
        place = math.radians(self.longitude), math.radians(self.latitude)
        return DatedBody.fitted(orbit, period, place, days, self.start_time)
