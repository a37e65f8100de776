"""Waves and distance fields as obstacles, and the fence round the ground.

Each takes the 4×4 matrix from its own space to the world.
"""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from ..arrays import Floats
from ..fields import primitives
from ..fields.formula import NUMPY
from ..geometry.vectors import transformed
from ..heightfield.heightfield import Heightfield, ground_corners
from .sphere_cast import UP, Contact

HEADROOM = 1.25  # radii: this far above a wave, a sphere clears a slope of 37°
CRESTS_AHEAD = 16  # points of the path
OFFSETS = np.array(primitives.GRADIENT_OFFSETS, float)


class SeaSurface(Protocol):
    """Waves at one moment, in their own space."""

    @property
    def highest(self) -> float: ...

    def rises(self, places: Floats, tolerance: float, /) -> Floats:
        """The heights over (2, n) places."""
        ...


class Placed:
    def __init__(self, matrix: Floats) -> None:
        self.matrix, self.inverse = matrix, np.linalg.inv(matrix)

    def local(self, points: Floats) -> Floats:
        return transformed(points, self.inverse)


class SeaCollider(Placed):
    """A sea that reaches `half_width` from its origin. Whoever owns `sea` moves it on in time."""

    def __init__(self, sea: SeaSurface, half_width: float, matrix: Floats) -> None:
        super().__init__(matrix)
        self.sea, self.half_width = sea, half_width
        self.shrinks = np.linalg.norm(self.inverse[:3, :3], axis=1).tolist()
        self.tallness = math.hypot(*matrix[:3, 2])
        self.upward = matrix[:3, 2] / self.tallness

    def first_contact(self, points: Floats, radius: float) -> Contact | None:
        local, headroom = self.local(points), radius * self.shrinks[2] * HEADROOM
        if local[:, 2].min() > self.sea.highest + headroom:
            return None
        places = local[:, :2].T
        lowest = self.sea.rises(places, radius * min(self.shrinks) / 5) + headroom
        lowest[np.abs(places).max(axis=0) > self.half_width] = -np.inf
        touches = local[:, 2] < lowest
        first = int(touches.argmax())
        if not touches[first]:
            return None
        # Over the crests just ahead, and straight up, or waves would wash a resting camera along.
        depth = lowest[first : first + CRESTS_AHEAD].max() - local[first, 2]
        return Contact(first, depth * self.tallness, self.upward)


class FieldCollider(Placed):
    """Where a distance function is negative. It may understate a distance, never overstate."""

    def __init__(self, field: Callable[[Floats], Floats], matrix: Floats) -> None:
        super().__init__(matrix)
        self.field = field
        self.least_scale = float(np.linalg.svd(matrix[:3, :3], compute_uv=False)[-1])

    def _distances(self, points: Floats) -> Floats:
        return np.asarray(self.field(self.local(points)), float) * self.least_scale

    def first_contact(self, points: Floats, radius: float) -> Contact | None:
        gaps = self._distances(points)
        first = int((gaps < radius).argmax())
        if not gaps[first] < radius:
            return None
        probe = radius / 16
        samples = self._distances(points[first] + probe * OFFSETS)
        gradient = primitives.gradient(NUMPY, samples / probe)[:, 0]
        steepness = math.hypot(*gradient)
        normal = gradient / steepness if steepness > 1e-6 else UP
        # Where the function understates, it also grows slowly, and the way out is longer.
        return Contact(first, (radius - gaps[first]) / min(max(steepness, 0.5), 1), normal)


class Fence(Placed):
    """Upright sides round all of the grounds, square to the first, and a radius inside them."""

    def __init__(self, grounds: Sequence[tuple[Heightfield, Floats]], radius: float) -> None:
        super().__init__(grounds[0][1])
        corners = np.concatenate([self.local(ground_corners(*placed)) for placed in grounds])[:, :2]
        low, high = corners.min(axis=0), corners.max(axis=0)
        inset = np.minimum(radius * np.linalg.norm(self.inverse[:2, :3], axis=1), (high - low) / 2)
        self.limits = np.stack([low + inset, high - inset], axis=1).tolist()
        self.rows = self.inverse[:2].tolist()

    def __call__(self, point: Floats) -> Floats:
        # For a single point, plain numbers are several times faster than arrays.
        x, y, z = point.tolist()
        for axis, ((a, b, c, d), (low, high)) in enumerate(
            zip(self.rows, self.limits, strict=True)
        ):
            place = a * x + b * y + c * z + d
            if not low <= place <= high:
                point = point + self.matrix[:3, axis] * (min(max(place, low), high) - place)
        return point
