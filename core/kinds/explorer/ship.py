"""How the ship flies. To the walls it is a sphere, which slides along them and bounces a little."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...collision.obstacles import FieldCollider
from ...collision.sphere_cast import Space
from ...geometry import quaternion

STEP = 1 / 60  # seconds
RADIUS = 1.8  # metres
# Metres a second. Only a knock reaches the last.
CRUISE, BOOST, REVERSE, FASTEST = 20.0, 40.0, 9.0, 46.0
WALL_SPEED = 4.0  # at most, in a world that changes shape
DRAG = 1.8  # a second
TORQUE, STEADYING, LEVELLING = 7.5, 5.0, 3.5  # over the moment of inertia
BOUNCE, MIN_REBOUND = 0.4, 0.6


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
        self._space = Space(RADIUS, [FieldCollider(lambda at: self.field(at), np.identity(4))])
        self._leeway = 0.0  # how far it may go before it need look for walls again

    @property
    def speed(self) -> float:
        return math.hypot(*self.velocity)

    def step(self, sticks: Sticks, is_boosting: bool = False) -> float:
        """Fly for one STEP. Returns the speed at which it met a wall, or zero."""
        axes = quaternion.to_matrix(self.turn)
        torque = np.array([TORQUE * sticks.pitch, LEVELLING * axes[2, 0], -TORQUE * sticks.yaw])
        self.spin += (torque - STEADYING * self.spin) * STEP
        self.turn = quaternion.multiply(
            self.turn, quaternion.from_rotvec(*(self.spin * STEP).tolist())
        )

        wanted = sticks.thrust * (CRUISE if sticks.thrust > 0 else REVERSE)
        self.velocity += (axes[:, 1] * (BOOST if is_boosting else wanted) - self.velocity) * (
            DRAG * STEP
        )
        if (speed := self.speed) > FASTEST:
            self.velocity *= FASTEST / speed
        return self._move(self.velocity * STEP)

    def rebound(self, normal: Floats, least: float, surface_speed: float = 0) -> float:
        """The impulse of a surface that faces along `normal`. Returns the speed of the impact."""
        closing = surface_speed - float(self.velocity @ normal)
        self.velocity += normal * max(closing + max(BOUNCE * closing, least), 0)
        return max(closing, 0)

    def _move(self, step: Floats) -> float:
        ahead, closing = self.position + step, math.hypot(*step) + WALL_SPEED * STEP
        if self._leeway < closing:
            # Half, since some fields overstate.
            self._leeway = (float(self.field(self.position)) - RADIUS) / 2
        self._leeway -= closing
        self.position = ahead if self._leeway >= 0 else self._space.slide(self.position, step)
        pushed = math.dist(self.position, ahead)
        return self.rebound((self.position - ahead) / pushed, MIN_REBOUND) if pushed > 1e-9 else 0
