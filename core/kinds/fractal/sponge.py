"""The Menger sponge exactly: one square for each side of a cell that faces a hole.

Cells lie on a whole-number lattice, so shared corners are found by counting, never by distance.
No two cells of the sponge touch only along an edge or at a corner, so the surface is a manifold.
"""

import numpy as np

from ...arrays import Bools, Ints
from ...steps import Steps

MAX_LEVELS = 5


def face_count(levels: int) -> int:
    return 2 * 20**levels + 4 * 8**levels


def carved_at(levels: int) -> Ints:
    """For each cell, the level that removed it, or `levels` + 1 if it stays.

    A border of cells, removed at level 0, surrounds the cube.
    """
    side = 3**levels
    carved = np.full((side,) * 3, levels + 1, np.uint8)
    for level in range(levels, 0, -1):
        middle = (np.arange(side) // 3 ** (levels - level) % 3 == 1).astype(np.uint8)
        carved[middle[:, None, None] + middle[:, None] + middle > 1] = level
    return np.pad(carved, 1)


def squares(levels: int) -> Steps[tuple[Ints, Ints, Ints]]:
    """(vertices, 3) lattice points, (faces, 4) corners, and the level that bared each face."""
    carved = carved_at(levels)
    solid, width = carved > levels, len(carved)
    strides = np.array([width * width, width, 1], np.int32)
    # A lattice point shares its number with the cell that has it as its highest corner.
    used = np.zeros(solid.size, bool)
    corners, bared_by = [], []
    for axis in range(3):
        across, up = strides[axis - 2], strides[axis - 1]
        loop = np.array([-across - up, -up, 0, -across], np.int32)
        for outward in (True, False):
            cells = _cells_before_faces(solid.ravel(), int(strides[axis]), outward)
            corners.append(cells[:, None] + (loop if outward else loop[::-1]))
            used[corners[-1]] = True
            bared_by.append(carved.ravel()[cells + strides[axis] * outward])
            yield 0.8 * len(corners) / 6
    points = np.flatnonzero(used).astype(np.int32)
    numbers = np.empty(solid.size, np.int32)
    numbers[points] = np.arange(len(points), dtype=np.int32)
    yield 0.85
    faces = np.concatenate([numbers[block] for block in corners])
    yield 0.95
    return points[:, None] // strides % np.int32(width), faces, np.concatenate(bared_by)


def _cells_before_faces(solid: Bools, stride: int, outward: bool) -> Ints:
    here, beyond = solid[:-stride], solid[stride:]
    return np.flatnonzero(here > beyond if outward else here < beyond).astype(np.int32)
