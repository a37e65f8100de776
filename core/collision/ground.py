"""The ground as an obstacle: the true distance to the few triangles round each point.

Blender may split a quad along either diagonal, so this takes the higher of the two roofs. A grid
much finer than the sphere is first replaced by a coarser one that covers it.
"""

import math

import numpy as np

from ..arrays import Floats
from ..heightfield.heightfield import Heightfield
from .sphere_cast import Contact

# A cell's corners are numbered 0 1 along its south side and 2 3 along its north side.
TRIANGLES = np.array([[[0, 1, 3], [0, 3, 2]], [[0, 1, 2], [1, 3, 2]]])


class GroundCollider:
    """`matrix` takes the ground's own space to the world."""

    def __init__(self, ground: Heightfield, matrix: Floats, radius: float) -> None:
        cells = np.diag([*ground.spacing, 1.0, 1.0])
        cells[:2, 3] = ground.south_west
        reach = radius * np.linalg.norm(np.linalg.inv(matrix @ cells)[:3, :3], axis=1)
        self.last = np.subtract(ground.heights.shape[::-1], 1)
        across, up = np.clip(np.ceil(reach[:2]), 1, self.last).astype(int).tolist()
        self.heights = _covering(ground.heights, across, up)
        # Grid space: x and y count cells, and z is the ground's own.
        self.to_world = matrix @ cells @ np.diag([across, up, 1.0, 1.0])
        self.to_grid = np.linalg.inv(self.to_world)
        self.reach = reach / (across, up, 1)
        self.edge = self.last / (across, up)
        self.last = np.subtract(self.heights.shape[::-1], 1)
        self.highest = float(self.heights.max())
        self.upward = self.to_world[:3, 2]
        self.window = np.arange(-1, 3)
        first = (np.arange(3)[:, None] * 4 + np.arange(3)).ravel()
        self.cell_corners = first[:, None] + (0, 1, 4, 5)
        self.triangles = self.cell_corners[:, TRIANGLES]

    def first_contact(self, points: Floats, radius: float) -> Contact | None:
        local = points @ self.to_grid[:3, :3].T + self.to_grid[:3, 3]
        bottoms = local[:, 2] - self.reach[2]
        if bottoms.min() > self.highest:
            return None
        # The sphere is no wider than two cells, so 4 × 4 vertices surround it.
        lines = np.floor(local[:, :2, None]).astype(np.intp) + self.window
        lines = np.minimum(np.maximum(lines, 0), self.last[:, None])
        heights = self.heights[lines[:, 1, :, None], lines[:, 0, None, :]].reshape(-1, 16)
        near = np.flatnonzero(bottoms <= heights.max(axis=1))
        if not len(near):
            return None
        local, lines, heights = local[near], lines[near], heights[near]
        buried = self._buried(local, heights)
        # Nothing past the first buried point matters.
        count = next((index for index, depth in enumerate(buried.tolist()) if depth > 0), len(near))
        if count and (
            contact := self._touching(local[:count], lines[:count], heights[:count], radius)
        ):
            return contact._replace(point=int(near[contact.point]))
        if count == len(near):
            return None
        scale = math.hypot(*self.upward)
        return Contact(int(near[count]), buried[count] * scale + radius, self.upward / scale)

    def _buried(self, local: Floats, heights: Floats) -> Floats:
        """How far under the roof of its own cell each point is; below zero for one that is not."""
        place = local[:, :2]
        across, up = (place - np.floor(place)).T
        south_west, south_east, north_west, north_east = heights[:, (5, 6, 9, 10)].T
        twist = south_west + north_east - south_east - north_west
        roof = south_west + across * (south_east - south_west) + up * (north_west - south_west)
        roof += np.maximum(twist * np.minimum(across, up), twist * np.maximum(across + up - 1, 0))
        is_over = ((place >= 0) & (place <= self.edge)).all(axis=1)
        return np.where(is_over, roof - local[:, 2], -1)

    def _touching(
        self, local: Floats, lines: Floats, heights: Floats, radius: float
    ) -> Contact | None:
        count = len(local)
        around = np.empty((3, count, 4, 4))
        around[0], around[1] = lines[:, 0, None, :], lines[:, 1, :, None]
        around[2] = heights.reshape(-1, 4, 4)
        around -= local.T[:, :, None, None]
        vertices = self.to_world[:3, :3] @ around.reshape(3, -1)

        corners = heights[:, self.cell_corners]
        is_saddle = corners[..., 0] + corners[..., 3] < corners[..., 1] + corners[..., 2]
        chosen = np.where(is_saddle[..., None, None], self.triangles[:, 1], self.triangles[:, 0])
        chosen += 16 * np.arange(count)[:, None, None, None]
        nearest = _nearest(vertices[:, chosen.reshape(-1, 3).T]).reshape(3, 4, count, -1)

        squares = np.einsum("i...,i...", nearest, nearest)
        touches = squares.min(axis=(0, 2)) < radius**2
        if not touches.any():
            return None
        first = int(touches.argmax())
        away = -nearest[:, :, first].reshape(3, -1)[:, squares[:, first].argmin()]
        distance = math.hypot(*away)
        normal = away / distance if distance else self.upward / math.hypot(*self.upward)
        return Contact(first, radius - distance, normal)


def _nearest(corners: Floats) -> Floats:
    """For (3 axes, 3 corners, n) triangles, four points of each: one is its nearest to the origin.

    They are the nearest point of each edge, and the foot of the perpendicular, held to the face.
    """
    edges = corners[:, (1, 2, 0)] - corners
    squares = np.einsum("i...,i...", edges, edges) + 1e-30
    leads = -np.einsum("i...,i...", corners, edges)
    found = np.empty((3, 4, corners.shape[2]))
    found[:, :3] = corners + edges * np.minimum(np.maximum(leads / squares, 0), 1)

    origin, first, second = corners[:, 0], edges[:, 0], -edges[:, 2]
    shared, lead = np.einsum("i...,i...", first, second), -np.einsum("i...,i...", origin, second)
    area = np.maximum(squares[0] * squares[2] - shared**2, 1e-30)
    along_first = np.minimum(np.maximum((leads[0] * squares[2] - lead * shared) / area, 0), 1)
    along_second = np.maximum((lead * squares[0] - leads[0] * shared) / area, 0)
    found[:, 3] = origin + first * along_first + second * np.minimum(along_second, 1 - along_first)
    return found


def _covering(heights: Floats, across: int, up: int) -> Floats:
    """Every so many heights, each raised just enough that their surface covers all the rest."""
    if across == up == 1:
        return heights
    rows, columns = heights.shape
    row_lines = np.minimum(np.arange(0, rows + up, up), rows - 1)
    column_lines = np.minimum(np.arange(0, columns + across, across), columns - 1)
    coarse = heights[np.ix_(row_lines, column_lines)]
    cell, part = np.divmod(np.arange(columns), across)
    t = (part / across).astype(np.float32)
    spread = coarse[:, cell] * (1 - t) + coarse[:, cell + 1] * t
    rise = np.diff(spread, axis=0)
    excess = np.zeros_like(rise)
    for offset in range(up):
        fine = heights[offset::up]
        between = spread[: len(fine)] + rise[: len(fine)] * np.float32(offset / up)
        np.maximum(excess[: len(fine)], fine - between, out=excess[: len(fine)])
    by_cell = np.pad(np.maximum.reduceat(excess, np.arange(0, columns, across), axis=1), 1)
    by_row = np.maximum(by_cell[1:], by_cell[:-1])
    return coarse + np.maximum(by_row[:, 1:], by_row[:, :-1])
