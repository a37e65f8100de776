"""A regular grid of heights, with named fields on the same samples."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Ints
from .grids import sampled


@dataclass(frozen=True, eq=False)
class Heightfield:
    """(rows, columns) float32 grids, south row first. They may be shared: change none in place."""

    heights: Floats
    south_west: tuple[float, float] = (0, 0)
    spacing: tuple[float, float] = (1, 1)  # east, north
    fields: Mapping[str, Floats] = field(default_factory=dict)
    world_extent: tuple[float, float] = (0, 0)  # for a stage: that of the whole, about the origin

    @property
    def x(self) -> Floats:
        """(columns,) float64."""
        return self.south_west[0] + self.spacing[0] * np.arange(self.heights.shape[1], dtype=float)

    @property
    def y(self) -> Floats:
        """(rows, 1) float64."""
        rows = np.arange(len(self.heights), dtype=float)[:, None]
        return self.south_west[1] + self.spacing[1] * rows

    def changed(self, heights: Floats, **fields: Floats) -> Heightfield:
        """With other heights, and these fields added or replaced."""
        heights = heights.astype(np.float32, copy=False)
        fields = {name: grid.astype(np.float32, copy=False) for name, grid in fields.items()}
        return replace(self, heights=heights, fields={**self.fields, **fields})

    def inset(self, cells: int) -> Heightfield:
        """Without this many cells all round."""
        return self.within(np.s_[cells : -cells or None, cells : -cells or None])

    def at(self, points: Floats) -> Floats:
        """The heights under (n, 2 or more) points, bilinear. Past the edge, those of the edge."""
        last = np.subtract(self.heights.shape[::-1], 1)
        columns, rows = ((points[:, :2] - self.south_west) / self.spacing).clip(0, last).T
        return sampled(self.heights, rows.astype(np.float32), columns.astype(np.float32))

    def cells_at(self, points: Floats) -> Ints:
        """The flat index of the nearest sample, for each of (n, 2 or more) points on the land."""
        places = np.rint((points[:, :2] - self.south_west) / self.spacing).astype(np.intp)
        columns, rows = places[((places >= 0) & (places < self.heights.shape[::-1])).all(axis=1)].T
        return rows * self.heights.shape[1] + columns

    def patch(self, points: Floats, reach: float) -> tuple[slice, slice]:
        """The rows and columns within reach of the bounding box of (n, 2 or more) points."""
        x, y = points.T[:2].tolist()
        return self._lines(y, reach, 1), self._lines(x, reach, 0)

    def _lines(self, places: list[float], reach: float, axis: int) -> slice:
        start, step = self.south_west[axis], self.spacing[axis]
        first, last = (min(places) - reach - start) / step, (max(places) + reach - start) / step
        return slice(max(math.ceil(first), 0), max(math.floor(last) + 1, 0))

    def within(self, patch: tuple[slice, slice]) -> Heightfield:
        (west, south), (east, north) = self.south_west, self.spacing
        fields = {name: grid[patch] for name, grid in self.fields.items()}
        corner = west + patch[1].start * east, south + patch[0].start * north
        return Heightfield(self.heights[patch], corner, self.spacing, fields)


def ground_corners(ground: Heightfield, matrix: Floats, margin: float = 0) -> Floats:
    """(4, 3): the corners of a ground, grown by a fraction of its size, and placed."""
    extent = np.multiply(ground.spacing, np.subtract(ground.heights.shape[::-1], 1))
    (west, south), (east, north) = ground.south_west + np.outer((-margin, 1 + margin), extent)
    level = ground.heights[0, 0]
    return np.array([(x, y, level, 1) for x in (west, east) for y in (south, north)]) @ matrix[:3].T
