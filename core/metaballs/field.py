"""The field Σ radius / distance, where radius = mass / threshold, so that the surface is at 1."""

import numpy as np

from ..mesh import Bools, Floats
from ..steps import Steps, chunks


class InverseField:
    def __init__(self, centres: Floats, radii: Floats) -> None:
        self.centres, self.radii = centres, radii
        self.batch = int(np.clip(40_000 // len(radii), 32, 1024))
        # Keeps a sample that lies exactly on a ball finite.
        self.core = float(np.abs(radii).min()) * 1e-6

    def may_cross(self, centres: Floats, half_side: float) -> Bools:
        nearest, farthest = np.zeros((2, len(centres), len(self.radii)))
        for axis in range(3):
            gap = np.abs(centres[:, axis, None] - self.centres[:, axis])
            nearest += np.maximum(gap - half_side, 0) ** 2
            farthest += (gap + half_side) ** 2
        strongest, weakest = 1 / np.sqrt(nearest + self.core**2), 1 / np.sqrt(farthest)
        pull, push = np.maximum(self.radii, 0), np.minimum(self.radii, 0)
        # The margin covers the rounding of `sample`, which works in float32.
        highest = strongest @ pull * 1.001 + weakest @ push * 0.999
        lowest = weakest @ pull * 0.999 + strongest @ push * 1.001
        return (lowest <= 1) & (highest >= 1)

    def sample(self, x: Floats, y: Floats, z: Floats) -> Floats:
        total = np.zeros(np.broadcast_shapes(x.shape, y.shape, z.shape), np.float32)
        term = np.empty_like(total)
        for (at_x, at_y, at_z), radius in zip(self.centres, self.radii, strict=True):
            level = _squared(x - at_x, radius) + _squared(y - at_y, radius) + np.float32(1e-12)
            np.add(level, _squared(z - at_z, radius), out=term)
            total += np.divide(np.float32(np.sign(radius)), np.sqrt(term, out=term), out=term)
        # The reciprocal is linear in the distance from a lone ball, so it interpolates exactly.
        return np.float32(1) / np.maximum(total, np.float32(0.25)) - np.float32(1)

    def bounds(self) -> tuple[Floats, Floats]:
        """Farther than all the radii together from every ball, the field is below 1."""
        pulling = self.radii > 0
        margin = self.radii[pulling].sum()
        centres = self.centres[pulling]
        return centres.min(axis=0) - margin, centres.max(axis=0) + margin

    def blob_radii(self) -> Steps[tuple[Floats, Floats]]:
        """Each positive ball's own radius, and about that of the blob it forms with the others."""
        centres, own = self.centres[self.radii > 0], self.radii[self.radii > 0]
        low, high = own.copy(), np.full(len(own), own.sum())
        for part in chunks(len(own), 100_000 // len(own)):
            apart = np.sqrt(sum((centres[part, k, None] - centres[:, k]) ** 2 for k in range(3)))
            for _ in range(8):
                middle = np.sqrt(low[part] * high[part])
                inside = (1 / np.maximum(apart, middle[:, None])) @ own > 1
                low[part] = np.where(inside, middle, low[part])
                high[part] = np.where(inside, high[part], middle)
            yield part.stop / len(own)
        return own, low


def _squared(gap: Floats, radius: float) -> Floats:
    return np.square(np.clip(gap / radius, -1e15, 1e15).astype(np.float32))
