"""From keys, a mouse or tracked hands to the sticks. Places are in the ship's space, in metres."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...tools.controls import Controls
from .ship import Sticks

STICK_BASES = ((-0.33, 0.37, -0.53), (0.33, 0.37, -0.53))  # left, right
STICK_LENGTH = 0.2  # to the middle of the handle
FULL_TILT = math.radians(28)
BOOST_TILT = math.radians(42)  # of the right hand, forward
GRAB_REACH = 0.14
SQUEEZED, LET_GO = 0.55, 0.35  # apart, so that a trembling finger keeps its hold
SLACK = 0.08  # the share of the tilt that does nothing
MOUSE_TRAVEL, MOUSE_RETURN = 160.0, 0.25  # pixels to a full tilt, and seconds to spring back


class Desk:
    """Keys push the sticks all the way. The mouse pushes them against a spring."""

    def __init__(self) -> None:
        self._pushed = [0.0, 0.0]

    def sticks(self, controls: Controls, seconds: float) -> Sticks:
        if seconds > 0:
            kept = math.exp(-seconds / MOUSE_RETURN)
            for axis, pixels in enumerate(controls.motion):
                balance = pixels / seconds * MOUSE_RETURN / MOUSE_TRAVEL
                self._pushed[axis] = _limited(balance + (self._pushed[axis] - balance) * kept)
        right, up = self._pushed
        yaw = controls.axis("right", "left") + controls.axis("also_right", "also_left")
        return Sticks(
            _limited(controls.axis("up", "down") + up),
            _limited(yaw + right),
            controls.axis("forward", "back"),
        )


class Hand(NamedTuple):
    position: Sequence[float]
    trigger: float  # from 0 to 1


class Hands:
    """Each stick answers to the hand on its own side, and to no other."""

    def __init__(self) -> None:
        self.is_holding, self.is_boosting = [False, False], False

    def sticks(self, left: Hand, right: Hand) -> Sticks:
        (_, left_forward), (sideways, forward) = self._tilt(0, left), self._tilt(1, right)
        self.is_boosting = forward >= BOOST_TILT
        return Sticks(*map(_share_of_tilt, (-left_forward, sideways, forward)))

    def _tilt(self, side: int, hand: Hand) -> tuple[float, float]:
        """Radians to the right and forward."""
        x, y, z = (at - base for at, base in zip(hand.position, STICK_BASES[side], strict=True))
        if self.is_holding[side]:
            self.is_holding[side] = hand.trigger > LET_GO
        else:
            is_near = math.hypot(x, y, z - STICK_LENGTH) <= GRAB_REACH
            self.is_holding[side] = is_near and hand.trigger >= SQUEEZED
        if not self.is_holding[side]:
            return 0, 0
        # A hand that sinks to the base would otherwise swing from one extreme to the other.
        z = max(z, STICK_LENGTH / 3)
        return math.atan2(x, z), math.atan2(y, z)


def stick_angles(sticks: Sticks) -> list[tuple[float, float, float]]:
    """The left and the right stick's rotations about X, Y and Z."""
    return [
        (sticks.pitch * FULL_TILT, 0, 0),
        (-sticks.thrust * FULL_TILT, sticks.yaw * FULL_TILT, 0),
    ]


def _share_of_tilt(angle: float) -> float:
    return math.copysign(min(max(abs(angle) / FULL_TILT - SLACK, 0) / (1 - SLACK), 1), angle)


def _limited(value: float) -> float:
    return min(max(value, -1), 1)
