"""Move a sphere as far as it can go, sliding along what it meets.

The way is tested at points half a radius apart, all at once. The spheres at those points overlap,
so nothing, however thin, can lie between two of them unnoticed.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats
from ..steps import chunks

STRIDE, SKIN = 0.5, 0.002  # of the radius
MAX_SLIDES = 4
MAX_STRIDES = 1 << 14  # a longer move stops short, rather than stall the window
BATCH = 128
GLANCE = 0.06  # a fast slide leaves the surface at this slope, and so clears the next few bumps
UP = np.array([0.0, 0.0, 1.0])


class Contact(NamedTuple):
    point: int
    depth: float  # how far along the normal the sphere must go to be free
    normal: Floats


class Obstacle(Protocol):
    def first_contact(self, points: Floats, radius: float) -> Contact | None:
        """Of the spheres round (n, 3) points, the first that touches or is inside."""
        ...


@dataclass
class Space:
    """`fence` gives the nearest point of the convex region that the sphere's centre stays in."""

    radius: float
    obstacles: Sequence[Obstacle] = ()
    fence: Callable[[Floats], Floats] = lambda point: point

    def slide(self, start: Floats, step: Floats) -> Floats:
        """Where the sphere ends up. That is a free place even if `start` no longer is."""
        position = start = self.fence(start)
        wanted, free, previous = self.fence(start + step), None, None
        if not self.obstacles:
            return wanted
        end = wanted
        for _ in range(MAX_SLIDES):
            path = self._path(position, end)
            contact = self._first_contact(path)
            if contact is None:
                return path[-1]
            index, depth, normal = contact
            if index:
                free = path[index - 1]
            out, previous = _way_out(normal, previous), normal
            position = self.fence(path[index] + out * (depth + SKIN * self.radius))
            step = path[-1] - path[index]
            step -= out * min(step @ normal, 0)
            end = self.fence(
                position + step + out * GLANCE * max(math.hypot(*step) - self.radius, 0)
            )
        if self._first_contact(position[None]) is None:
            return position
        return self._rise(start, wanted) if free is None else free

    def _path(self, start: Floats, end: Floats) -> Floats:
        step = end - start
        strides = math.ceil(math.hypot(*step) / (STRIDE * self.radius))
        counts = np.arange(min(strides, MAX_STRIDES) + 1, dtype=float)
        return start + counts[:, None] * (step / (strides or 1))

    def _first_contact(self, path: Floats) -> Contact | None:
        for batch in chunks(len(path), BATCH):
            points, first = path[batch], None
            for obstacle in self.obstacles:
                if len(points) and (contact := obstacle.first_contact(points, self.radius)):
                    points, first = points[: contact.point], contact
            if first:
                return first._replace(point=batch.start + first.point)
        return None

    def _rise(self, start: Floats, wanted: Floats) -> Floats:
        """The way out for a sphere that is buried, or caught between a wave and the shore."""
        for doubling in range(80):
            lifted = self.fence(start + UP * self.radius * 2 ** (doubling / 2 - 4))
            if self._first_contact(lifted[None]) is None:
                return lifted
        return wanted


def _way_out(normal: Floats, previous: Floats | None) -> Floats:
    """The move that gains a metre on a surface, and in a crease loses none on the one before."""
    if previous is None or (opposed := normal @ previous) >= 0:
        return normal
    return (normal - previous * opposed) / max(1 - opposed**2, 0.2)
