"""Colour land by height and slope: sea, then sand, grass, rock and snow.

Both are cut into steps and the colours worked out once for each pair, so that a vertex costs one
look-up however the bands blend.
"""

import numpy as np

from ..mesh import Floats
from . import Terrain

HEIGHT_STEPS, SLOPE_STEPS = 1536, 48


def _ramp(values: Floats, middle: Floats | float, half_width: float) -> Floats:
    share = np.clip((values - middle) / (2 * half_width) + 0.5, 0, 1)
    return (share * share * (3 - 2 * share))[..., None]


def _mix(under: Floats, over: Floats, share: Floats | float) -> Floats:
    return under + (over - under) * share


class Palette:
    def __init__(self, terrain: Terrain, lowest: float, highest: float, sea_level: float) -> None:
        relief = max(highest - lowest, 1e-6)
        # Sculpting may carry vertices past the range that was built.
        self.lowest = lowest - relief / 4
        top = lowest + 1.25 * relief
        self.scale = (HEIGHT_STEPS - 1) / (top - self.lowest)
        metres = np.linspace(self.lowest, top, HEIGHT_STEPS)[:, None]
        angle = np.degrees(np.arcsin(np.linspace(0, 1, SLOPE_STEPS)))[None, :]
        foot = min(max(sea_level, lowest), highest)
        land = max(highest - foot, relief / 100)
        up, above_sea = (metres - foot) / land, (metres - sea_level) / land

        sea, sand, grass, rock, snow = (
            np.array(getattr(terrain, f"{name}_colour"))
            for name in ("sea", "sand", "grass", "rock", "snow")
        )
        # Slope bends every band, so that none follows a contour line.
        lean = (angle - terrain.cliff_angle / 2) / terrain.cliff_angle
        meadow = _mix(grass, sand, 0.16)
        colour = _mix(meadow, grass * 0.62, _ramp(lean + 0.6 * up, 0.05, 0.45))
        colour = _mix(
            colour, _mix(grass, sand, 0.2) * 0.8, _ramp(up, _line(terrain.rock_line) - 0.1, 0.14)
        )
        colour = _mix(
            sand, colour, _ramp(above_sea, terrain.shore * (1 - lean), terrain.shore / 2 + 1e-3)
        )
        bare = np.maximum(
            _ramp(angle + 0 * up, terrain.cliff_angle, 7),
            _ramp(up + 0.3 * lean, _line(terrain.rock_line), 0.1),
        )
        colour = _mix(colour, _mix(rock * 1.2, rock * 0.7, _ramp(lean, 0.4, 0.5)), bare)
        clings = 1 - _ramp(angle, terrain.cliff_angle + 8, 6)
        colour = _mix(colour, snow, _ramp(up - 0.2 * lean, _line(terrain.snow_line), 0.04) * clings)
        shallows = _mix(sea * (2, 3.6, 2), sand, 0.12)
        water = _mix(sea, shallows, np.exp(np.minimum(above_sea, 0) / 0.1)[..., None])
        colour = _mix(water, colour, _ramp(above_sea, -0.004, 0.004))
        self.sea_level, self.sea = sea_level, sea

        table = np.ones((HEIGHT_STEPS, SLOPE_STEPS, 4), np.float32)
        table[..., :3] = colour.clip(0, 1)
        self.table = table.reshape(-1, 4)

    def paint(self, heights: Floats, steepness: Floats, out: Floats) -> None:
        """Fill (n, 4) `out`. `steepness` is the sine of the slope's angle."""
        step = (heights - np.float32(self.lowest)) * np.float32(self.scale) + np.float32(0.5)
        index = step.clip(0, HEIGHT_STEPS - 1).astype(np.int32) * np.int32(SLOPE_STEPS)
        index += (steepness * np.float32(SLOPE_STEPS - 1) + np.float32(0.5)).astype(np.int32)
        self.table.take(index.ravel(), axis=0, out=out, mode="clip")
        if self.sea_level < self.lowest:
            out[heights.ravel() < self.sea_level, :3] = self.sea


def _line(share: float) -> float:
    """A band set to the very top is meant to be absent, blend and all."""
    return share + 0.5 * share**16
