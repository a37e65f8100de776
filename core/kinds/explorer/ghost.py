"""A run as it was flown, to race against."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...geometry import quaternion
from .ship import STEP

STEPS_A_POSE = 6
INTERVAL = STEPS_A_POSE * STEP
MAX_POSES = 36_000  # an hour


@dataclass(frozen=True, eq=False)
class Ghost:
    poses: Floats  # (n, 7): a position and a quaternion, INTERVAL apart from the start

    def pose(self, seconds: float) -> tuple[Floats, quaternion.Quat] | None:
        """None once it has left through the portal."""
        index, t = divmod(seconds / INTERVAL, 1)
        if index + 1 >= len(self.poses):
            return None
        before, after = self.poses[int(index) :][:2].astype(float)
        turn = quaternion.slerp(tuple(before[3:]), tuple(after[3:]), t)
        return before[:3] + (after[:3] - before[:3]) * t, turn

    def to_bytes(self) -> bytes:
        return self.poses.astype("<f4").tobytes()

    @staticmethod
    def from_bytes(data: bytes) -> Ghost | None:
        """None if the data is damaged."""
        if not data or len(data) % 28:
            return None
        poses = np.frombuffer(data, "<f4").reshape(-1, 7)
        if not (np.abs(poses) < 1e6).all():
            return None
        return Ghost(poses) if np.allclose(np.linalg.norm(poses[:, 3:], axis=1), 1, 1e-3) else None
