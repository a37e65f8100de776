"""Colour land by height, slope and flow: sea, then sand, grass, rock and snow.

All three are cut into steps and the colours worked out once for each combination, so that a
vertex costs one look-up however the bands blend.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, ramp
from .facts import TerrainFacts
from .settings import TerrainSettings

HEIGHT_STEPS, SLOPE_STEPS, FLOW_STEPS = 900, 32, 6
# The table's heights, as fractions of the land from its foot. Sculpting may pass either end.
BOTTOM, TOP = -0.6, 1.2
FAR_FROM_SEA = 0.3


class Bands(NamedTuple):
    shore: float
    rock_line: float
    snow_line: float
    cliff_angle: float
    strata: float
    above_sea: float  # the land's foot, as a fraction of the land
    has_flow: bool


def _mix(under: Floats, over: Floats, t: Floats | float) -> Floats:
    return under + (over - under) * t


def _axes(bands: Bands) -> tuple[Floats, Floats, Floats, Floats]:
    """Height, slope in degrees, slope from -1/2 on the flat to 1/2 at a cliff, and wetness."""
    up = np.linspace(BOTTOM, TOP, HEIGHT_STEPS, dtype=np.float32)[:, None, None]
    angle = np.degrees(np.arcsin(np.linspace(0, 1, SLOPE_STEPS, dtype=np.float32)))[:, None]
    wet = np.linspace(0, 1, FLOW_STEPS) if bands.has_flow else [0.25]
    return (
        up,
        angle,
        angle / bands.cliff_angle - 0.5,
        np.array(wet, np.float32)[:, None, None, None],
    )


@lru_cache(maxsize=2)
def _cover(bands: Bands) -> Floats:
    """The weights of sand, grass, rock and snow. Slope bends each band, so none is a contour."""
    up, angle, lean, wet = _axes(bands)
    inland = ramp(up + bands.above_sea, bands.shore * (0.6 - lean), bands.shore / 2 + 1e-3)
    rock = np.maximum(
        ramp(angle - 16 * (wet - 0.25), bands.cliff_angle, 7),
        ramp(up + 0.3 * lean - 0.3 * (wet - 0.25), band_line(bands.rock_line), 0.1),
    )
    clings = 1 - ramp(angle - 22 * (wet - 0.25), bands.cliff_angle + 7, 6)
    couloir = 0.2 * (wet - 0.25) * (lean + 0.3).clip(0, 1)
    snow = ramp(up - 0.06 * lean + couloir, band_line(bands.snow_line), 0.04) * clings
    soil = (1 - rock) * (1 - snow)
    return np.concatenate([soil * (1 - inland), soil * inland, rock * (1 - snow), snow], axis=-1)


@lru_cache(maxsize=2)
def _colours(bands: Bands, *colours: tuple[float, ...]) -> Floats:
    up, _, lean, wet = _axes(bands)
    sand, grass, rock, snow = np.array(colours[1:], np.float32)
    # Meadow on the flats, darker woods on the slopes and by water, and dry turf higher up.
    wooded = ramp(lean + 1.3 * np.minimum(up, 0.35) + 0.4 * wet, 0.1, 0.4)
    green = _mix(_mix(grass, sand, 0.13), grass * 0.5, wooded)
    dry = ramp(up - 0.5 * wet, band_line(bands.rock_line) - 0.2, 0.16)
    green = _mix(green, _mix(grass, sand, 0.2) * 0.75, dry)
    layers = np.sin(up * 61) * np.sin(up * 23 + 1) + 0.4 * np.sin(up * 173)
    stone = _mix(rock * 1.3, rock * 0.62, ramp(lean + 0.5 * wet, 0.55, 0.5))
    stone = _mix(stone, sand, 0.45 * bands.strata * layers.clip(-0.25, 1))
    weights = np.split(_cover(bands), 4, axis=-1)
    land = weights[0] * sand + weights[1] * green + weights[2] * stone + weights[3] * snow

    depth = -np.minimum(up + bands.above_sea, 0)
    water = sea_colours(colours[0], colours[1], depth)
    colour = _mix(water, land, ramp(up + bands.above_sea, -0.002, 0.002)).clip(0, 1)
    return np.concatenate([colour, np.ones_like(weights[0])], axis=-1, dtype=np.float32)


def sea_colours(sea: tuple[float, ...], sand: tuple[float, ...], depth: Floats) -> Floats:
    """Water as it is painted on the sea floor. The depth is a fraction of the land."""
    deep, floor = np.array([sea, sand], np.float32)
    shallow = _mix(deep * np.array([2, 4, 2.2], np.float32), floor, 0.1)
    return _mix(deep, shallow, np.exp(-depth / 0.045))


def band_line(t: float) -> float:
    """A band set to the very top is meant to be absent, blend and all."""
    return t + 0.6 * t**16


def foot_and_relief(facts: TerrainFacts) -> tuple[float, float]:
    """The height at which dry land starts, and how far it rises from there."""
    lowest, highest = facts["span"]
    foot = max(facts["sea_level"], lowest)
    return float(foot), float(max(highest - foot, (highest - lowest) / 100, 1e-6))


class Palette:
    """Takes arrays of one shape: metres, the sine of the slope, and the `flow` field or None."""

    def __init__(self, terrain: TerrainSettings, facts: TerrainFacts, has_flow: bool) -> None:
        sea_level, (self.foot, self.land) = facts["sea_level"], foot_and_relief(facts)
        above_sea = min((self.foot - sea_level) / self.land, FAR_FROM_SEA)
        lines = terrain.shore, terrain.rock_line, terrain.snow_line, terrain.cliff_angle
        self.bands = Bands(*lines, terrain.strata, above_sea, has_flow)
        self.sea_level, self.terrain = sea_level, terrain
        self.slope_gain, self.flow_gain = np.array(facts.get("cover_gains", (1, 1)), np.float32)

    def colours(self, heights: Floats, slopes: Floats, flow: Floats | None) -> Floats:
        """Linear RGBA."""
        names = ("sea", "sand", "grass", "rock", "snow")
        table = _colours(self.bands, *(getattr(self.terrain, f"{name}_colour") for name in names))
        return table.reshape(-1, 4).take(self._places(heights, slopes, flow), axis=0)

    def cover(self, heights: Floats, slopes: Floats, flow: Floats | None) -> Floats:
        """The weights of sand, grass, rock and snow, which add up to one."""
        return _cover(self.bands).reshape(-1, 4).take(self._places(heights, slopes, flow), axis=0)

    def _places(self, heights: Floats, slopes: Floats, flow: Floats | None) -> Ints:
        steps = (HEIGHT_STEPS - 1) / (TOP - BOTTOM)
        step = (heights - np.float32(self.foot)) * np.float32(steps / self.land)
        if self.bands.above_sea == FAR_FROM_SEA:  # the table holds the sea nearer than it is
            dry = np.maximum(step, np.float32(-0.1 * steps))
            step = np.where(heights < self.sea_level, np.float32(-HEIGHT_STEPS), dry)
        step += np.float32(0.5 - BOTTOM * steps)
        index = step.clip(0, HEIGHT_STEPS - 1).astype(np.int32) * np.int32(SLOPE_STEPS)
        if self.slope_gain != 1:  # it scales the tangent
            slopes = (
                slopes * self.slope_gain / np.sqrt(1 + slopes * slopes * (self.slope_gain**2 - 1))
            )
        index += (slopes * np.float32(SLOPE_STEPS - 1) + np.float32(0.5)).astype(np.int32)
        if flow is not None:
            wet = ((flow * self.flow_gain - np.float32(0.07)) * np.float32(2.4 * FLOW_STEPS)).clip(
                0, FLOW_STEPS - 1
            )
            index += wet.astype(np.int32) * np.int32(HEIGHT_STEPS * SLOPE_STEPS)
        return index


def paint_roads(terrain: TerrainSettings, colours: Floats, road: Floats | None) -> Floats:
    """Lay the road's colour over (..., 4) colours, in place, by the `road` field."""
    if road is not None:
        paved = road > 0
        over = np.array([*terrain.road_colour, 1], np.float32)
        colours[paved] = _mix(colours[paved], over, np.minimum(road[paved], 1)[:, None])
    return colours
