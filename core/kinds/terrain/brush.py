"""The brush that paints a mask on the land, and where a line of sight meets that land."""

import math

import numpy as np

from ...arrays import Floats, smoothstep
from ...heightfield.distances import to_segment
from ...heightfield.grids import resampled
from ...heightfield.heightfield import Heightfield
from .layers import Paint

SIDE = 513
LEVELS = 127  # on each side of 0. Few levels compress well


class Canvas:
    """A mask that is being painted. Going over a place twice in one stroke adds nothing."""

    def __init__(self, paint: Paint, size: float) -> None:
        side = max(SIDE, *paint.values.shape)
        cell = size / (side - 1)
        values = resampled(paint.values, side, side)
        self.grid = Heightfield(values, (-size / 2, -size / 2), (cell, cell))
        self._before: list[Floats] = []  # each stroke's
        self._covered, self._target = np.zeros_like(values), 0.0
        self._last: Floats | None = None

    def begin(self, target: float) -> None:
        """Start a stroke that takes the paint towards 1, 0 or -1."""
        self._before.append(self.grid.heights.copy())
        self._covered[:], self._target = 0, target
        self.lift()

    def lift(self) -> None:
        self._last = None

    def drag_to(self, place: Floats, radius: float, strength: float) -> None:
        segment = np.array([place if self._last is None else self._last, place], float)
        self._last, radius = place, max(radius, 1.5 * self.grid.spacing[0])
        rows, columns = patch = self.grid.patch(segment, radius)
        away, _ = to_segment(self.grid.x[columns], self.grid.y[rows], *segment)
        covered, before = self._covered[patch], self._before[-1][patch]
        np.maximum(covered, smoothstep(2 - away * (2 / radius)) * strength, out=covered)
        self.grid.heights[patch] = before + (self._target - before) * covered

    def undo(self) -> None:
        if self._before:
            self.grid.heights[:] = self._before.pop()

    def paint(self) -> Paint:
        return Paint.of(np.rint(self.grid.heights * LEVELS) / LEVELS, 1)


def first_hit(land: Heightfield, origin: Floats, direction: Floats) -> Floats | None:
    """Where a ray first passes below the land, by marching at half a cell."""
    heights, pad = land.heights, min(land.spacing)
    low = np.array([*land.south_west, heights.min() - pad])
    high = np.array([land.x[-1], land.y[-1, 0], heights.max() + pad])
    ends = (np.array([low, high]) - origin) / np.where(abs(direction) < 1e-30, 1e-30, direction)
    near, far = max(ends.min(axis=0).max(), 0), ends.max(axis=0).min()
    if near >= far:
        return None
    steps = math.ceil(2 * (far - near) * np.hypot(*(direction[:2] / land.spacing))) + 2
    points = origin + np.linspace(near, far, steps)[:, None] * direction
    above = points[:, 2] - land.at(points)
    if not len(crossings := np.flatnonzero((above[:-1] > 0) & (above[1:] <= 0))):
        return None
    at = crossings[0]
    return points[at] + (points[at + 1] - points[at]) * above[at] / (above[at] - above[at + 1])
