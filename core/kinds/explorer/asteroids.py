"""Asteroids, whose places follow from the time alone. They pass through walls."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...geometry import quaternion
from ...geometry.vectors import cross, lengths, normalized
from ...hashing import noise

SMALLEST, LARGEST = 2.0, 5.5  # radius, in metres
NEAREST = 18.0  # to the origin, so that none ever passes through the start
RATE = 0.1  # radians a second, for all: twice as far from its axis is twice as fast
ORBITS = (35.0, 80.0)  # the radii of those that cross a course, in metres
PACE, SCATTER = 14.0, 2.5  # a pilot's metres a second, and the seconds by which they miss that
SPREAD = 22.0  # metres from the lane, within which they pass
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

    @staticmethod
    def crossing(stops: Floats, count: int) -> Asteroids:
        """Each crosses the course at about the time when a steady pilot comes by."""
        rolls = noise(len(stops), 1, np.arange(11)[:, None], np.arange(3 * count)).astype(float)
        where, lateness, size, orbit, height, angle, tilt, spin = rolls[:8]
        milestones = np.append(0, np.cumsum(lengths(np.diff(stops, axis=0))))
        along = np.interp(where, (-1, 1), (milestones[2], milestones[-1]))
        radii = np.interp(size, (-1, 1), (SMALLEST, LARGEST))
        out = quaternion.on_sphere(height, angle * np.pi)
        on = normalized(cross(out, quaternion.on_sphere(tilt, spin * np.pi)))
        meetings = np.stack([np.interp(along, milestones, axis) for axis in stops.T], axis=1)
        meetings += out * (SPREAD * rolls[8])[:, None]
        out, on = (each * np.interp(orbit, (-1, 1), ORBITS)[:, None] for each in (out, on))
        angles = RATE * (along / PACE + SCATTER * lateness)[:, None]
        cosines, sines, centres = np.cos(angles), np.sin(angles), meetings - out
        # None may ever pass through the start.
        to_start, axes = stops[0] - centres, normalized(cross(out, on))
        aside = lengths(cross(to_start, axes))
        gaps = np.hypot(aside - lengths(out), np.sum(to_start * axes, axis=1))
        kept = np.flatnonzero(gaps >= NEAREST)[:count]
        parts = radii, centres, out * cosines - on * sines, on * cosines + out * sines, rolls[8:].T
        return Asteroids(*(each[kept] for each in parts))

    def positions(self, seconds: float) -> Floats:
        angle = RATE * seconds
        return self.centres + self.outward * np.cos(angle) + self.onward * np.sin(angle)

    def velocities(self, seconds: float) -> Floats:
        angle = RATE * seconds
        return RATE * (self.onward * np.cos(angle) - self.outward * np.sin(angle))
