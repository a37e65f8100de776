"""Asteroids, whose places follow from the time alone. They pass through the sponge."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...geometry import quaternion
from ...hashing import noise

SMALLEST, LARGEST = 2.0, 5.5  # radius, in metres
NEAREST = 18.0  # to the origin, so that none ever passes through the start
RATE = 0.1  # radians a second, for all: twice as far from its axis is twice as fast
ORBIT_AXES = np.array([(0.0, 0.0, 1.0), (1.0, 0.0, 0.0)])


@dataclass(frozen=True, eq=False)
class Asteroids:
    """Each circles its `centre`. It starts at `outward` from there, on its way to `onward`."""

    radii: Floats
    centres: Floats
    outward: Floats
    onward: Floats
    tumbles: Floats  # radians a second about X, Y and Z

    @staticmethod
    def scattered(seed: int, count: int, reach: float) -> Asteroids:
        rolls = noise(seed, 0, np.arange(9)[:, None], np.arange(count)).astype(float)
        height, angle, distance, size, axis, way = rolls[:6]
        distances = np.sqrt(np.interp(distance, (-1, 1), (NEAREST**2, reach**2)))
        starts = quaternion.on_sphere(height, angle * np.pi) * distances[:, None]
        axes = ORBIT_AXES[(axis < 0).astype(int)] * np.where(way < 0, -1, 1)[:, None]
        centres = starts * np.abs(axes)
        radii = np.interp(size, (-1, 1), (SMALLEST, LARGEST))
        return Asteroids(radii, centres, starts - centres, np.cross(axes, starts), rolls[6:].T)

    def positions(self, seconds: float) -> Floats:
        angle = RATE * seconds
        return self.centres + self.outward * np.cos(angle) + self.onward * np.sin(angle)

    def velocities(self, seconds: float) -> Floats:
        angle = RATE * seconds
        return RATE * (self.onward * np.cos(angle) - self.outward * np.sin(angle))
