"""How near a piece is to its template."""

import numpy as np

from ...arrays import Floats
from .settings import MIN_RADIUS, LatheSettings
from .templates import target


class Goal:
    """For each ring: the most that is `left` to remove, and the most that is `lost`."""

    def __init__(self, lathe: LatheSettings, radii: Floats) -> None:
        self.target, self.radii = target(lathe), radii
        self.profile = self.target.max(axis=1)
        self.left, self.lost, self._errors = np.empty((3, lathe.rings), np.float32)
        waste = lathe.radius - float(self.target.mean(dtype=np.float64))
        self._waste = max(waste, MIN_RADIUS * lathe.radius)
        self.measure(slice(0, lathe.rings))

    @staticmethod
    def of(lathe: LatheSettings, radii: Floats) -> "Goal | None":
        return None if lathe.template == "blank" else Goal(lathe, radii)

    def measure(self, rows: slice) -> None:
        proud = self.radii[rows] - self.target[rows]
        self.left[rows], self.lost[rows] = proud.max(axis=1, initial=0), -proud.min(1, initial=0)
        self._errors[rows] = np.abs(proud, out=proud).mean(axis=1)

    @property
    def match(self) -> float:
        """1 less the mean error in radius as a fraction of the uncut block's, and at least 0."""
        return round(max(1 - float(self._errors.mean(dtype=np.float64)) / self._waste, 0), 4)
