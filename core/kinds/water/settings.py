"""A sea of Gerstner waves: long tides, with small waves on top."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypedDict

from ...clock import SPEED, Clock
from ...settings.base import Settings, setting
from ...settings.specs import SEED, Colour, Flag, Integer, Number, Spec, fraction, length
from .jonswap import GRAVITY, SeaState
from .wave_time import WaveTime

SURF = {"shoaling": True}
MIN_SURF_PERIOD = 3  # seconds


def _look(spec: Spec, help: str, section: str, label: str = "", **more: Any) -> Any:
    return setting(spec, help, section=section, label=label, look=True, **more)


def _has_wind(water: Any) -> bool:
    return water.use_wind_speed


def _lacks_wind(water: Any) -> bool:
    return not water.use_wind_speed


def _height(default: float, section: str) -> Any:
    spec = Number(default, 0, 1000, "m", (0, 8 * default))
    return _look(
        spec, "From trough to crest, of the larger ones", section, "Height", when=_lacks_wind
    )


def _length(default: float, section: str) -> Any:
    spec = Number(default, 0.01, 10_000, "m", (0.5, 8 * default))
    return _look(
        spec, "The usual distance from crest to crest", section, "Length", when=_lacks_wind
    )


def _steepness(default: float, section: str) -> Any:
    help = "From round crests at 0 to the sharpest that cannot fold over at 1"
    return _look(fraction(default), help, section, "Steepness", when=_lacks_wind)


def _direction(default: float, section: str) -> Any:
    help = "Where they travel, in degrees anticlockwise from +X"
    return _look(Number(default, -360, 360, "°"), help, section, "Direction", when=_lacks_wind)


class WaveTrain(NamedTuple):
    height: float
    length: float
    steepness: float
    direction: float


class WaterFacts(TypedDict, total=False):
    significant_height: float  # metres
    peak_period: float  # seconds


class WaterSettings(Settings[WaterFacts]):
    kind = "water"
    kind_label = "Water"
    icon = "MOD_OCEAN"
    presets = {
        "ocean": SURF,
        "calm": {**SURF, "tide_height": 0.35, "wave_height": 0.1, "wave_length": 5, "foam": 0.15},
        "storm": {
            **SURF,
            "tide_height": 6,
            "tide_length": 85,
            "wave_height": 1.9,
            "wave_length": 17,
            "tide_steepness": 1,
            "wave_steepness": 1,
            "foam": 0.8,
            "spray": 0.7,
            "deep_colour": (0.002, 0.04, 0.056),
        },
        "glassy": {**SURF, "wind_speed": 1.2, "fetch": 2000},
        "breeze": {**SURF, "wind_speed": 7, "fetch": 30_000, "components": 48},
        "gale": {
            **SURF,
            "wind_speed": 20,
            "fetch": 150_000,
            "components": 64,
            "foam": 0.6,
            "spray": 0.6,
            "deep_colour": (0.002, 0.036, 0.052),
        },
        "surf": {
            **SURF,
            "tide_height": 1.1,
            "tide_length": 55,
            "wave_height": 0.3,
            "wave_length": 7,
            "clarity": 2.6,
            "spray": 0.8,
            "surf_detail": 2,
        },
        "looping_mesh": {"geometry": True, "size": 100, "resolution": 257, "loop": 240},
    }

    size: float = setting(
        Number(600, 0.01, 1e6, "m", (1, 5000)), "The side of the square that has a fine mesh"
    )
    resolution: int = setting(
        Integer(385, 2, 4097, slider=(2, 1025)), "Vertices along each side of that square"
    )
    geometry: bool = setting(
        Flag(False),
        "Move the vertices with Geometry Nodes, for export, and not in the shader",
        label="Real Geometry",
    )
    horizon: bool = setting(
        Flag(True),
        "Carry on past the square to the horizon, with ever larger faces. Real geometry never does",
        label="To the Horizon",
        when=lambda water: not water.geometry,
    )
    follow_terrain: bool = _look(
        Flag(True), "Keep to the terrain's sea level, until moved to another height", ""
    )

    wind_speed: float | None = _look(
        Number(8, 0, 60, "m/s", (0, 30)),
        "Metres a second, 10 m above the sea. It raises all of the waves, from glassy to storm",
        "Wind",
        unset="tides and small waves, each set by hand",
    )
    fetch: float = _look(
        Number(100_000, 1, 1e7, "m", (100, 1e6)),
        "How far the wind has blown over open water. A short fetch gives low, short waves",
        "Wind",
        when=_has_wind,
    )
    wind_direction: float = _look(
        Number(305, -360, 360, "°"),
        "Where the wind blows to, in degrees anticlockwise from +X",
        "Wind",
        "Direction",
        when=_has_wind,
    )
    choppiness: float = _look(
        fraction(0.9),
        "From round crests at 0 to the sharpest that cannot fold over at 1",
        "Wind",
        when=_has_wind,
    )

    tide_height: float = _height(1.6, "Tides")
    tide_length: float = _length(60, "Tides")
    tide_steepness: float = _steepness(0.6, "Tides")
    tide_direction: float = _direction(290, "Tides")

    wave_height: float = _height(0.6, "Small Waves")
    wave_length: float = _length(11, "Small Waves")
    wave_steepness: float = _steepness(0.8, "Small Waves")
    wave_direction: float = _direction(320, "Small Waves")

    seed: int = _look(SEED, "Each seed gives other waves", "Variety")
    components: int = _look(Integer(32, 2, 64), "How many waves are summed", "Variety")
    spread: float = _look(
        fraction(0.5), "How far the waves stray from their direction; at 1, every way", "Variety"
    )

    speed: float | None = _look(
        SPEED,
        "Seconds of wave motion for each second of playback",
        "Time",
        "Own Speed",
        unset="the speed of the sky's clock, or real time without a sky",
    )
    loop: int | None = _look(
        Integer(250, 2, 1_000_000, slider=(24, 1000)),
        "Repeat exactly after this many frames",
        "Time",
        unset="no loop",
    )

    deep_colour: tuple[float, ...] = _look(
        Colour((0.001, 0.036, 0.08)), "Colour of deep water", "Surface", "Deep"
    )
    shallow_colour: tuple[float, ...] = _look(
        Colour((0.03, 0.34, 0.33)), "Colour of shallow water", "Surface", "Shallow"
    )
    clarity: float = _look(
        length(6), "The depth at which a white bed takes the shallow colour", "Surface"
    )
    transparency: float = _look(
        fraction(1), "How much of the real bed shows through. At 0 the water is opaque", "Surface"
    )
    caustics: float = _look(
        fraction(0.6), "The net of light that the waves cast on a shallow bed", "Surface"
    )
    foam: float = _look(fraction(0.4), "How much foam the crests carry", "Surface", "Crest Foam")
    spray: float = _look(
        fraction(0), "Drops thrown from whitecaps and breakers, near the scene's camera", "Surface"
    )

    shoaling: bool = _look(
        Flag(False),
        "Waves slow and turn over a terrain, break, and run up its shore. Sheltered water is calm",
        "Shore",
        "Breaking Waves",
    )
    surf_detail: int = _look(
        Integer(0, 0, 4),
        "Halve the faces this many times where the waves break, for a close view of them",
        "Shore",
        when=lambda water: water.shoaling,
    )
    surf: float = _look(
        Number(4, 0, 1000, "m", (0, 20)),
        "Without breaking waves, lines of foam run in where the water is shallower than this",
        "Shore",
        "Shore Foam",
        when=lambda water: not water.shoaling,
    )

    @property
    def tides(self) -> WaveTrain:
        return WaveTrain(
            self.tide_height, self.tide_length, self.tide_steepness, self.tide_direction
        )

    @property
    def small_waves(self) -> WaveTrain:
        return WaveTrain(
            self.wave_height, self.wave_length, self.wave_steepness, self.wave_direction
        )

    @property
    def sea_state(self) -> SeaState | None:
        """What the wind raises, if there is one."""
        return None if self.wind_speed is None else SeaState.raised_by(self.wind_speed, self.fetch)

    @property
    def peak_period(self) -> float:
        """Seconds from crest to crest, of the highest waves."""
        if self.sea_state:
            return self.sea_state.peak_period
        return math.sqrt(math.tau * max(self.tides, self.small_waves).length / GRAVITY)

    @property
    def surf_period(self) -> float:
        return max(self.peak_period, MIN_SURF_PERIOD)

    @property
    def significant_height(self) -> float:
        state = self.sea_state
        return state.significant_height if state else math.hypot(self.tide_height, self.wave_height)

    @property
    def heading(self) -> float:
        """Where the highest waves travel, in degrees."""
        if self.wind_speed is not None:
            return self.wind_direction
        return max(self.tides, self.small_waves).direction

    @property
    def cell_size(self) -> float:
        return self.size / (self.resolution - 1)

    @property
    def reaches_horizon(self) -> bool:
        return self.horizon and not self.geometry

    def wave_time(self, clock: Clock) -> WaveTime:
        return WaveTime(clock if self.speed is None else Clock(0, self.speed), self.loop)
