"""Waves and distance fields as obstacles, and the fence round the ground.

Each takes the 4×4 matrix from its own space to the world.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..mesh import Floats
from ..terrain.ground import Ground
from ..water.depths import ground_corners
from ..water.gerstner import Sea
from .sweep import UP, Contact

TETRAHEDRON = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)], float)


class Placed:
    def __init__(self, matrix: Floats) -> None:
        self.matrix, self.inverse = matrix, np.linalg.inv(matrix)

    def local(self, points: Floats) -> Floats:
        return points @ self.inverse[:3, :3].T + self.inverse[:3, 3]


class Swell(Placed):
    """A sea that reaches `half_width` from its origin. Whoever owns `sea` moves it on in time."""

    def __init__(self, sea: Sea, half_width: float, matrix: Floats) -> None:
        super().__init__(matrix)
        self.sea, self.half_width = sea, half_width
        self.shrinks = np.linalg.norm(self.inverse[:3, :3], axis=1)

    def first_contact(self, points: Floats, radius: float) -> Contact | None:
        local = self.local(points)
        is_near = local[:, 2] < self.sea.highest + radius * self.shrinks[2]
        if not is_near.any():
            return None
        near = np.flatnonzero(is_near & (np.abs(local[:, :2]).max(axis=1) <= self.half_width))
        if not len(near):
            return None
        places = local[near].T
        drops, normals = self.sea.over(places[:2], radius * self.shrinks.min() / 8)
        # The distance to the plane that touches the wave below.
        in_world = self.inverse[:3, :3].T @ normals
        lengths = np.sqrt((in_world * in_world).sum(axis=0))
        gaps = ((places - drops) * normals).sum(axis=0) / lengths
        first = int((gaps < radius).argmax())
        if gaps[first] >= radius:
            return None
        normal = in_world[:, first] / lengths[first]
        # Straight up, or else the waves would wash a resting camera along.
        upward = self.matrix[:3, 2] / math.hypot(*self.matrix[:3, 2])
        return Contact(int(near[first]), (radius - gaps[first]) / (normal @ upward), upward)


class Solid(Placed):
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
        gradient = self._distances(points[first] + probe * TETRAHEDRON) @ TETRAHEDRON / (4 * probe)
        steepness = math.hypot(*gradient)
        normal = gradient / steepness if steepness > 1e-6 else UP
        # Where the function understates, it also grows slowly, and the way out is longer.
        return Contact(first, (radius - gaps[first]) / min(max(steepness, 0.5), 1), normal)


class Fence(Placed):
    """Upright sides round all of the grounds, square to the first, and a radius inside them."""

    def __init__(self, grounds: Sequence[tuple[Ground, Floats]], radius: float) -> None:
        super().__init__(grounds[0][1])
        corners = np.concatenate([self.local(ground_corners(*placed)) for placed in grounds])[:, :2]
        low, high = corners.min(axis=0), corners.max(axis=0)
        inset = np.minimum(radius * np.linalg.norm(self.inverse[:2, :3], axis=1), (high - low) / 2)
        self.low, self.high = low + inset, high - inset

    def __call__(self, point: Floats) -> Floats:
        place = self.local(point)[:2]
        return point + self.matrix[:3, :2] @ (
            np.minimum(np.maximum(place, self.low), self.high) - place
        )
