"""Where a grid's samples lie on a map."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats

WGS84 = "EPSG:4326"

Box = tuple[float, float, float, float]  # west, south, east, north
Patch = tuple[range, range]  # rows from the south, and columns


@dataclass(frozen=True)
class MapGrid:
    """North up, in the map's own units. Places are those of the samples' centres."""

    crs: str  # the coordinate reference system, as a code or WKT; empty if unknown
    south_west: tuple[float, float]
    cell: tuple[float, float]
    shape: tuple[int, int]  # rows, columns

    @property
    def box(self) -> Box:
        (west, south), (east, north), (rows, columns) = self.south_west, self.cell, self.shape
        return west, south, west + east * (columns - 1), south + north * (rows - 1)

    @property
    def centre(self) -> tuple[float, float]:
        west, south, east, north = self.box
        return (west + east) / 2, (south + north) / 2

    @property
    def whole(self) -> Patch:
        return range(self.shape[0]), range(self.shape[1])

    def patch(self, box: Box, margin: int = 0) -> Patch:
        """Between the samples nearest to the sides of a box, even if off the grid."""
        first, last = np.rint((np.reshape(box, (2, 2)) - self.south_west) / self.cell).tolist()
        rows, columns = (range(int(first[i]) - margin, int(last[i]) + margin + 1) for i in (1, 0))
        return rows, columns

    def clipped(self, patch: Patch) -> Patch:
        rows, columns = (
            range(max(each.start, 0), min(each.stop, count))
            for each, count in zip(patch, self.shape, strict=True)
        )
        return rows, columns

    def within(self, patch: Patch) -> MapGrid:
        (rows, columns), (west, south), (east, north) = patch, self.south_west, self.cell
        corner = west + columns.start * east, south + rows.start * north
        return replace(self, south_west=corner, shape=(len(rows), len(columns)))

    def resampled(self, shape: tuple[int, int]) -> MapGrid:
        """With the corner samples kept in place."""
        east, north = (self.cell[1 - i] * ((self.shape[i] - 1) / (shape[i] - 1)) for i in (1, 0))
        return replace(self, cell=(east, north), shape=shape)

    def averaged(self, shape: tuple[int, int]) -> MapGrid:
        """With the outer edges of the cells kept in place, as when a picture is scaled."""
        cell = np.multiply(self.cell, np.divide(self.shape, shape)[::-1])
        west, south = (self.south_west + (cell - self.cell) / 2).tolist()
        return MapGrid(self.crs, (west, south), (float(cell[0]), float(cell[1])), shape)


def box_around(points: Floats) -> Box:
    (west, south), (east, north) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return west, south, east, north


def round_box(box: Box) -> Floats:
    """(n, 2) points along its sides, close enough to follow them into another projection."""
    west, south, east, north = box
    corners = np.array([(west, south), (east, south), (east, north), (west, north), (west, south)])
    return np.linspace(corners[:-1], corners[1:], 17, axis=1).reshape(-1, 2)


def overlap(one: Box, other: Box, slack: tuple[float, float] = (0, 0)) -> bool:
    return all(
        one[axis] <= other[axis + 2] + slack[axis] and other[axis] <= one[axis + 2] + slack[axis]
        for axis in (0, 1)
    )
