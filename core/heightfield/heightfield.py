"""The top of a terrain's mesh as a grid of heights, whatever has been done to the mesh."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import ShapewrightError
from ..geometry.mesh import Facts
from ..steps import chunks
from .grids import voids_filled

# Of a cell. Rounding stays within it, and a sample this far in lies on the top of one block.
NUDGE = 1 / 128


@dataclass(frozen=True, eq=False)
class Heightfield:
    """(rows, columns) float32 heights in the object's own space, south row first."""

    heights: Floats
    south_west: tuple[float, float]
    spacing: tuple[float, float]
    is_grid: bool = True  # whether the mesh's first vertices still lie on these samples


def heightfield_of(positions: Floats, triangles: Callable[[], Ints], facts: Facts) -> Heightfield:
    (columns, rows), south_west, spacing = facts["grid"], facts["south_west"], facts["spacing"]
    x, y = (
        (positions[:, axis] - np.float32(south_west[axis])) / np.float32(spacing[axis])
        for axis in (0, 1)
    )
    slack = (
        NUDGE
        + max(abs(start) / step for start, step in zip(south_west, spacing, strict=True)) / 2**22
    )
    is_grid = len(positions) >= rows * columns and all(
        (np.abs(places[: rows * columns].reshape(rows, columns) - built) < slack).all()
        for places, built in ((x, np.arange(columns)), (y, np.arange(rows)[:, None]))
    )
    if is_grid:
        heights = positions[: rows * columns, 2].reshape(rows, columns).copy()
    else:
        heights = _seen_from_above(x, y, positions[:, 2], triangles(), rows, columns)
    return Heightfield(heights, tuple(south_west), tuple(spacing), is_grid)


def _seen_from_above(
    x: Floats, y: Floats, z: Floats, triangles: Ints, rows: int, columns: int
) -> Floats:
    """The highest face over each sample. `x` and `y` are in cells. Holes are filled."""
    top = np.full(rows * columns, -np.inf, np.float32)
    for part in chunks(len(triangles), 50_000):
        corners = (x[triangles[part]] + 1j * y[triangles[part]]).astype(np.complex128)
        sides = corners[:, 1:] - corners[:, :1]
        area = _cross(sides[:, 0], sides[:, 1])
        face, row, column = _samples_near(corners, np.abs(area) > 1e-9, rows, columns)
        exact = column + 1j * row - corners[face, 0]
        nudge = np.where(column < columns - 1, 1, -1) + 0.7j * np.where(row < rows - 1, 1, -1)
        second, third = _shares(exact + NUDGE * nudge, sides[face], area[face])
        hit = (second >= -1e-9) & (third >= -1e-9) & (second + third <= 1 + 1e-9)
        face = face[hit]
        second, third = _shares(exact[hit], sides[face], area[face])
        first_z, second_z, third_z = z[triangles[part][face]].T
        heights = first_z + (second_z - first_z) * second + (third_z - first_z) * third
        np.maximum.at(top, (row * columns + column)[hit], heights.astype(np.float32))
    if np.isinf(top).all():
        raise ShapewrightError("The terrain's mesh no longer covers any of its ground.")
    return voids_filled(np.where(np.isinf(top), np.float32("nan"), top).reshape(rows, columns))


def _samples_near(corners: Floats, wanted: Floats, rows: int, columns: int) -> tuple[Ints, ...]:
    """Each sample in each wanted triangle's bounding box: the triangle, the row and the column."""
    (south, tall), (west, wide) = (
        _covered(places, count) for places, count in ((corners.imag, rows), (corners.real, columns))
    )
    counts = tall * wide * wanted
    face = np.repeat(np.arange(len(counts)), counts)
    down, across = np.divmod(np.arange(len(face)) - (np.cumsum(counts) - counts)[face], wide[face])
    return face, south[face] + down, west[face] + across


def _covered(places: Floats, count: int) -> tuple[Ints, Ints]:
    first = np.ceil(places.min(axis=1) - 2 * NUDGE).clip(0, count)
    last = np.floor(places.max(axis=1) + 2 * NUDGE).clip(-1, count - 1)
    return first.astype(np.intp), np.maximum(last - first + 1, 0).astype(np.intp)


def _cross(first: Floats, second: Floats) -> Floats:
    return (first.conj() * second).imag


def _shares(points: Floats, sides: Floats, area: Floats) -> tuple[Floats, Floats]:
    """The weights of a triangle's second and third corners, for points given from its first."""
    return _cross(points, sides[:, 1]) / area, _cross(sides[:, 0], points) / area


def ground_corners(ground: Heightfield, matrix: Floats, margin: float = 0) -> Floats:
    """(4, 3): the corners of a ground that has been grown by a share of its size, and placed."""
    extent = np.multiply(ground.spacing, np.subtract(ground.heights.shape[::-1], 1))
    (west, south), (east, north) = ground.south_west + np.outer((-margin, 1 + margin), extent)
    level = ground.heights[0, 0]
    return np.array([(x, y, level, 1) for x in (west, east) for y in (south, north)]) @ matrix[:3].T
