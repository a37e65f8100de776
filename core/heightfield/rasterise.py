"""Meshes as heightfields: a depth buffer of their triangles, seen from above."""

import numpy as np

from ..arrays import Bools, Complexes, Floats, Ints, ragged_ranges
from ..steps import chunks
from .heightfield import Heightfield

# Of a cell. Rounding stays within it, and a sample this far in lies on the top of one block.
NUDGE = 1 / 128


def lies_on(positions: Floats, grid: Heightfield) -> bool:
    """Whether the first vertices are over the grid's samples, in order."""
    shape, count = grid.heights.shape, grid.heights.size
    slack = NUDGE + np.abs(np.divide(grid.south_west, grid.spacing)).max() / 2**22
    built = np.arange(shape[1]), np.arange(shape[0])[:, None]
    return len(positions) >= count and all(
        (np.abs(places.reshape(shape) - lines) < slack).all()
        for places, lines in zip(_in_cells(positions[:count], grid), built, strict=True)
    )


def _in_cells(positions: Floats, grid: Heightfield) -> list[Floats]:
    return [
        (positions[:, axis] - np.float32(grid.south_west[axis])) / np.float32(grid.spacing[axis])
        for axis in (0, 1)
    ]


def top_heights(positions: Floats, triangles: Ints, grid: Heightfield) -> Floats:
    """The height of the highest face over each of the grid's samples; NaN where there is none."""
    (x, y), z, (rows, columns) = _in_cells(positions, grid), positions[:, 2], grid.heights.shape
    top = np.full(rows * columns, -np.inf, np.float32)
    for part in chunks(len(triangles), 50_000):
        corners = (x[triangles[part]] + 1j * y[triangles[part]]).astype(np.complex128)
        sides = corners[:, 1:] - corners[:, :1]
        area = _cross(sides[:, 0], sides[:, 1])
        face, row, column = _samples_near(corners, np.abs(area) > 1e-9, rows, columns)
        exact = column + 1j * row - corners[face, 0]
        nudge = np.where(column < columns - 1, 1, -1) + 0.7j * np.where(row < rows - 1, 1, -1)
        second, third = _barycentric(exact + NUDGE * nudge, sides[face], area[face])
        hit = (second >= -1e-9) & (third >= -1e-9) & (second + third <= 1 + 1e-9)
        face = face[hit]
        second, third = _barycentric(exact[hit], sides[face], area[face])
        first_z, second_z, third_z = z[triangles[part][face]].T
        heights = first_z + (second_z - first_z) * second + (third_z - first_z) * third
        np.maximum.at(top, (row * columns + column)[hit], heights.astype(np.float32))
    return np.where(np.isinf(top), np.float32("nan"), top).reshape(rows, columns)


def _samples_near(corners: Complexes, wanted: Bools, rows: int, columns: int) -> tuple[Ints, ...]:
    """Each sample in each wanted triangle's bounding box: the triangle, the row and the column."""
    (south, tall), (west, wide) = (
        _covered(places, count) for places, count in ((corners.imag, rows), (corners.real, columns))
    )
    face, place = ragged_ranges(tall * wide * wanted)
    down, across = np.divmod(place, wide[face])
    return face, south[face] + down, west[face] + across


def _covered(places: Floats, count: int) -> tuple[Ints, Ints]:
    first = np.ceil(places.min(axis=1) - 2 * NUDGE).clip(0, count)
    last = np.floor(places.max(axis=1) + 2 * NUDGE).clip(-1, count - 1)
    return first.astype(np.intp), np.maximum(last - first + 1, 0).astype(np.intp)


def _cross(first: Complexes, second: Complexes) -> Floats:
    return (first.conj() * second).imag


def _barycentric(points: Complexes, sides: Complexes, area: Floats) -> tuple[Floats, Floats]:
    """The weights of a triangle's second and third corners, for points given from its first."""
    return _cross(points, sides[:, 1]) / area, _cross(sides[:, 0], points) / area
