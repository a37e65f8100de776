"""How near a piece is to its template."""

import numpy as np

from ...arrays import Floats
from .settings import MIN_RADIUS, LatheSettings
from .templates import target

CUTOFF = 0.08  # a ripple is shorter than this fraction of the length
HALVING_ROUGHNESS = 0.05  # the fraction of the radius at which it halves the score


class Goal:
    """For each ring: the most that is `left` to remove, and the most that is `lost`."""

    def __init__(self, lathe: LatheSettings, radii: Floats) -> None:
        self.target, self.radii = target(lathe), radii
        self.profile = self.target.max(axis=1)
        self.left, self.lost, self._errors, self._runout, self._means = np.empty(
            (5, lathe.rings), np.float32
        )
        self._own_ripples = _ripples(self.target.mean(axis=1))
        self._tolerance = HALVING_ROUGHNESS * lathe.radius
        waste = lathe.radius - float(self.target.mean(dtype=np.float64))
        self._waste = max(waste, MIN_RADIUS * lathe.radius)
        self.measure(slice(0, lathe.rings))

    @staticmethod
    def of(lathe: LatheSettings, radii: Floats) -> "Goal | None":
        return None if lathe.template == "blank" else Goal(lathe, radii)

    def measure(self, rows: slice) -> None:
        proud = self.radii[rows] - self.target[rows]
        self.left[rows], self.lost[rows] = proud.max(axis=1, initial=0), -proud.min(1, initial=0)
        self._means[rows] = self.radii[rows].mean(axis=1)
        self._runout[rows] = np.abs(proud - proud.mean(axis=1, keepdims=True)).mean(axis=1)
        self._errors[rows] = np.abs(proud, out=proud).mean(axis=1)

    @property
    def roughness(self) -> float:
        """The mean height of what is out of round, and of ripples beyond the template's own."""
        ripples = np.maximum(_ripples(self._means) - self._own_ripples, 0).mean()
        return float(self._runout.mean(dtype=np.float64) + ripples)

    @property
    def match(self) -> float:
        """1 less the mean error in radius as a fraction of the block's, lowered by roughness."""
        accuracy = max(1 - float(self._errors.mean(dtype=np.float64)) / self._waste, 0)
        return round(accuracy / (1 + self.roughness / self._tolerance), 4)


def _ripples(profile: Floats) -> Floats:
    """How far a profile is from a blurred copy of itself. The mean of that is the roughness Ra."""
    reach = min(max(round(CUTOFF * len(profile) / 2), 1), len(profile) - 1)
    window = np.hanning(2 * reach + 3)[1:-1]
    padded = np.pad(profile.astype(np.float64), reach, "reflect", reflect_type="odd")
    return np.abs(profile - np.convolve(padded, window / window.sum(), "valid"))
