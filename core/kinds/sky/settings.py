"""A day and night sky, and the clock that turns it."""

from __future__ import annotations

from typing import Any, TypedDict

from ...clock import DAY, SPEED, Clock, TimeOfDay
from ...settings.base import Settings, setting
from ...settings.specs import Integer, Number, Spec, fraction
from .ephemeris import SPRING_EQUINOX, Body


def _look(spec: Spec, help: str, section: str = "", **more: Any) -> Any:
    return setting(spec, help, section=section, look=True, **more)


class SkyFacts(TypedDict):
    sunrise: str | None  # hh:mm:ss, or None in a polar day or night
    sunset: str | None


class SkySettings(Settings[SkyFacts]):
    kind = "sky"
    label = "Sky"
    icon = "LIGHT_SUN"
    presets = {
        "afternoon": {},
        "sunrise": {"start_time": "06:20"},
        "noon": {"start_time": "12:00"},
        "sunset": {"start_time": "17:42"},
        "dusk": {"start_time": "18:25"},
        "moonrise": {"start_time": "19:10", "clouds": 0.2},
        "midnight": {"start_time": "00:00", "clouds": 0.2},
        "time_lapse": {"start_time": "05:00", "speed": DAY / 10},
    }

    start_time: int = _look(TimeOfDay(15 * 3600, 0, DAY - 1), "The time of day at frame 1")
    speed: float = _look(SPEED, "Seconds on the clock for each second of playback")

    latitude: float = _look(Number(40, -90, 90, "°"), "Degrees north of the equator", "Place")
    day: int = _look(
        Integer(SPRING_EQUINOX, 1, 366), "The day of the year, which sets the season", "Place"
    )
    moon_phase: float = _look(
        fraction(0.5), "From new at 0, through full at 0.5, to new again", "Place"
    )

    clouds: float = _look(fraction(0.4), "How much of the sky is cloud", "Look")
    stars: float = _look(Number(1, 0, 10), "How bright the stars are", "Look")
    disc_size: float = _look(
        Number(2.4, 0.1, 20, "°"), "How wide the sun and the moon look; in life, 0.5°", "Look"
    )
    brightness: float = _look(
        Number(1, 0, 1000, slider=(0, 4)), "Scales the light of the sky and of both lamps", "Look"
    )

    @property
    def clock(self) -> Clock:
        return Clock(self.start_time, self.speed)

    @property
    def sun(self) -> Body:
        return Body.at(self.latitude, self.day)

    @property
    def moon(self) -> Body:
        return Body.at(self.latitude, self.day, self.moon_phase)
