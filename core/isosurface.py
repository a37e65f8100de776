"""The surface where a field is zero, as a watertight, manifold triangle mesh.

An octree discards the space that the surface cannot cross, so time and memory follow the surface
and not its bounding box. Marching cubes then meshes the small blocks that are left. The lattice
is fixed to the origin, so a part of the surface that has not moved keeps its vertices.
"""

from typing import Protocol

import numpy as np

from .cube_cases import triangle_table
from .errors import ShapewrightError
from .mesh import Bools, Floats, Ints, require_resolved
from .steps import Steps, chunks, stage

BLOCK = 4  # cells a side
MOST_BLOCKS = 1_000_000
# Vertices stay this share of a cell off the lattice points, so that no two of them can meet.
CLEARANCE = 1 / 64
CORNERS = np.array([(k & 1, k >> 1 & 1, k >> 2 & 1) for k in range(8)])


class Field(Protocol):
    batch: int  # how many boxes or blocks to give it at a time

    def may_cross(self, centres: Floats, half_side: float) -> Bools:
        """For (n, 3) cubes, false only where the field surely keeps one sign throughout."""
        ...

    def sample(self, x: Floats, y: Floats, z: Floats) -> Floats:
        """Values, negative inside, at points whose coordinates broadcast together.

        A point must get the very same value in every call, or blocks would not join up.
        """
        ...


def isosurface(field: Field, low: Floats, high: Floats, cell: float) -> Steps[tuple[Floats, Ints]]:
    """(vertices, 3) positions and (triangles, 3) for a surface within the box `low` to `high`."""
    reach = float(np.abs([low, high]).max())
    require_resolved(cell * CLEARANCE, reach, "cell_size is too small")
    origin = np.floor(low / cell).astype(np.int64) - 1
    span = int((np.ceil(high / cell) - origin).max()) + 2
    side = BLOCK << (span // BLOCK).bit_length()
    blocks = yield from stage(_blocks_near_surface(field, origin, side, cell), 0, 0.25)

    # An edge of the lattice is known by one number: 3 · its lower point + its axis.
    strides = np.array([1, side + 1, (side + 1) ** 2])
    edges, shares, triangles = [np.empty(0, np.int64)], [np.empty(0)], [np.empty((0, 3), np.int64)]
    for part in chunks(len(blocks), field.batch):
        steps = (blocks[part] + origin).T[:, None] + np.arange(BLOCK + 1)[:, None]
        x, y, z = steps * cell
        values = field.sample(x[:, None, None], y[None, :, None], z[None, None, :])
        first_points = blocks[part] @ strides
        for axis in range(3):
            crossed, share = _crossings(values, axis, first_points, strides)
            edges.append(crossed)
            shares.append(share)
        triangles.append(_triangles(values < 0, first_points, strides))
        yield 0.25 + 0.7 * part.stop / len(blocks)

    edge = np.concatenate(edges)
    order = np.argsort(edge)
    edge, share = edge[order], np.concatenate(shares)[order]
    points = (edge[:, None] // 3 // strides % (side + 1) + origin).astype(np.float64)
    points[np.arange(len(edge)), edge % 3] += share
    yield 0.97
    return (points * cell).astype(np.float32), np.searchsorted(edge, np.concatenate(triangles))


def _blocks_near_surface(field: Field, origin: Ints, side: int, cell: float) -> Steps[Ints]:
    """The lowest lattice point, counted from `origin`, of each block that may hold surface."""
    boxes = np.zeros((1, 3), np.int64)
    levels = (side // BLOCK).bit_length() - 1
    for level in range(levels):
        side //= 2
        boxes = (boxes[:, None] + CORNERS * side).reshape(-1, 3)
        keep = np.zeros(len(boxes), bool)
        for part in chunks(len(boxes), field.batch):
            keep[part] = field.may_cross((boxes[part] + origin + side / 2) * cell, side / 2 * cell)
            yield level / levels
        boxes = boxes[keep]
        if len(boxes) > MOST_BLOCKS:
            raise ShapewrightError("cell_size is too small: the surface would need too many cells.")
    return boxes


def _crossings(values: Floats, axis: int, first_points: Ints, strides: Ints) -> tuple[Ints, Floats]:
    """The edges along one axis where the sign changes, and how far along each it does.

    Each block answers for the edges that start at the lowest corners of its own cells.
    """
    ahead = tuple(slice(1, None) if k == axis else slice(BLOCK) for k in range(3))
    start, end = values[:BLOCK, :BLOCK, :BLOCK], values[ahead]
    found = np.nonzero((start < 0) != (end < 0))
    share = start[found] / (start[found] - end[found])
    return 3 * _points(found, first_points, strides) + axis, share.clip(CLEARANCE, 1 - CLEARANCE)


def _triangles(inside: Bools, first_points: Ints, strides: Ints) -> Ints:
    """(triangles, 3) edges of the lattice."""
    cases = inside.view(np.uint8)
    cases = cases[:-1] | cases[1:] << np.uint8(1)
    cases = cases[:, :-1] | cases[:, 1:] << np.uint8(2)
    cases = cases[:, :, :-1] | cases[:, :, 1:] << np.uint8(4)
    found = np.nonzero((cases != 0) & (cases != 255))
    listed = triangle_table()[cases[found]]
    cell, slot = np.nonzero(listed[:, :, 0] >= 0)
    edge_offsets = (3 * (CORNERS @ strides)[:, None] + np.arange(3)).ravel()
    return 3 * _points(found, first_points, strides)[cell, None] + edge_offsets[listed[cell, slot]]


def _points(found: tuple[Ints, ...], first_points: Ints, strides: Ints) -> Ints:
    x, y, z, block = found
    return first_points[block] + x + y * strides[1] + z * strides[2]
