"""Warning of asteroids that are about to come through a wall, or from behind one."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.vectors import dot, lengths
from .asteroids import Asteroids
from .ship import RADIUS, Ship

LOOK_AHEAD = 3.0  # seconds
MARGIN = 9.0  # metres: a pass this near counts, since the pilot may yet turn
LINGER = 1.0  # seconds for which a mark outlasts its cause
FAIR_NOTICE = 1.0  # seconds of warning, before which an asteroid does no damage
SAMPLES = np.linspace(0, 1, 32)[:, None, None]


class Radar:
    def __init__(self, asteroids: Asteroids) -> None:
        self.asteroids = asteroids
        # By the level's time: when each one's warning began, and when it was last renewed.
        self._first, self._last = np.full((2, len(asteroids.radii)), -np.inf)

    def scan(self, ship: Ship, field: Callable[[Floats], Floats], seconds: float) -> bool:
        """Mark the hidden asteroids that will pass near. Returns whether any is new."""
        offsets = self.asteroids.positions(seconds) - ship.position
        motions = self.asteroids.velocities(seconds) - ship.velocity
        wait = np.clip(-dot(offsets, motions) / (dot(motions, motions) + 1e-9), 0, LOOK_AHEAD)
        gaps = lengths(offsets + motions * wait[:, None]) - self.asteroids.radii - RADIUS
        near = np.flatnonzero(gaps < MARGIN)
        if not len(near):
            return False
        hidden = near[field(ship.position + SAMPLES * offsets[near]).min(axis=0) < 0.2]
        new = hidden[seconds - self._last[hidden] > LINGER]
        self._first[new], self._last[hidden] = seconds, seconds
        return bool(len(new))

    def marked(self, seconds: float) -> Ints:
        return np.flatnonzero(seconds - self._last <= LINGER)

    def has_given_notice(self, asteroids: Ints, seconds: float) -> bool:
        """Whether any of these has been in the open, or marked, for long enough to be avoided."""
        return bool((seconds - self._first[asteroids] >= FAIR_NOTICE).any())
