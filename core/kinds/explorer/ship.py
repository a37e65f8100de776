"""How the ship flies, and how the walls stop it.

It moves in fixed steps, each shorter than the clearance that its centre is made to keep. The field
never overstates a distance, so no step can cross a wall, however thin.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...geometry import quaternion

STEP = 1 / 60  # seconds
RADIUS = 1.8  # metres
CORE = 0.7  # the least clearance round the centre, where an edge pokes in between the feelers
CRUISE, REVERSE, FASTEST = 20.0, 9.0, 32.0  # metres a second; only a knock reaches the last
DRAG = 1.8  # a second
TORQUE, STEADYING, LEVELLING = 7.5, 5.0, 3.5  # over the moment of inertia
BOUNCE, MIN_REBOUND = 0.4, 0.6

_ORDER = np.arange(64)
# A Fibonacci spiral. It does not turn with the ship, so that turning is never blocked.
FEELERS = quaternion.on_sphere((2 * _ORDER + 1) / len(_ORDER) - 1, _ORDER * math.pi * (3 - 5**0.5))
_PROBES = np.vstack([np.zeros(3), FEELERS * RADIUS])


class Sticks(NamedTuple):
    """Each from -1 to 1. The left stick pitches; the right one yaws and thrusts."""

    pitch: float = 0  # nose up
    yaw: float = 0  # to the right
    thrust: float = 0


class Ship:
    def __init__(
        self, field: Callable[[Floats], Floats], position: Floats, turn: quaternion.Quat
    ) -> None:
        self.field, self.position, self.turn = field, position.copy(), turn
        self.velocity = np.zeros(3)
        self.spin = np.zeros(3)  # radians a second about its own axes
        self._clearance = 0.0  # round the centre, at least

    def step(self, sticks: Sticks) -> float:
        """Fly for one STEP. Returns the speed at which it met a wall, or zero."""
        axes = quaternion.to_matrix(self.turn)
        torque = np.array([TORQUE * sticks.pitch, LEVELLING * axes[2, 0], -TORQUE * sticks.yaw])
        self.spin += (torque - STEADYING * self.spin) * STEP
        self.turn = quaternion.multiply(
            self.turn, quaternion.from_rotvec(*(self.spin * STEP).tolist())
        )

        wanted = axes[:, 1] * (sticks.thrust * (CRUISE if sticks.thrust > 0 else REVERSE))
        self.velocity += (wanted - self.velocity) * (DRAG * STEP)
        speed = math.hypot(*self.velocity)
        if speed > FASTEST:
            self.velocity *= FASTEST / speed
        self._clearance -= speed * STEP
        ahead = self.position + self.velocity * STEP
        if self._clearance >= RADIUS:
            self.position = ahead
            return 0
        return self._feel_way_to(ahead)

    def rebound(self, normal: Floats, least: float, surface_speed: float = 0) -> float:
        """The impulse of a surface that faces along `normal`. Returns the speed of the impact."""
        closing = surface_speed - float(self.velocity @ normal)
        self.velocity += normal * max(closing + max(BOUNCE * closing, least), 0)
        return max(closing, 0)

    def _feel_way_to(self, ahead: Floats) -> float:
        distances = self.field(ahead + _PROBES)
        self._clearance, depths = float(distances[0]), np.maximum(-distances[1:], 0)
        if self._clearance >= CORE and not depths.any():
            self.position = ahead
            return 0
        away, depth = -depths @ FEELERS, float(depths.max())
        if self._clearance < CORE:
            away = self.field(ahead + FEELERS * (CORE / 4)) @ FEELERS  # the field's slope
            depth = max(depth, 1.1 * (CORE - self._clearance))
        length = math.hypot(*away)
        if length < 1e-9:  # squeezed evenly from both sides
            away, length = -self.velocity, math.hypot(*self.velocity) or 1
        normal = away / length
        freed = ahead + normal * min(depth, CORE)
        self._clearance = float(self.field(freed))
        impact = self.rebound(normal, MIN_REBOUND)
        if self._clearance >= CORE:
            self.position = freed
        else:  # the end of a crack: it stays where it was, and loses the speed that led there
            self._clearance = 0
            self.velocity *= BOUNCE
        return impact
