"""A maze round a cylinder, and the sleeve whose pin runs in it to make a puzzle box.

Each is a grid of blocks in cylindrical coordinates, of which the faces between a filled block and
an empty one are the surface. Every post stands, so no two blocks meet along just an edge.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import ShapewrightError
from ...geometry.polygons import Polygons
from .settings import MazeSettings
from .sizing import limit
from .solid import Sizes
from .tiling import Tiling, outline_of, tiling_of

SEGMENTS = 120  # at least, round the cylinder
GRIP, SPACING = 1.0, 0.6  # in cells: the base's height, and the gap between a box's two parts


class BlockSurface(NamedTuple):
    points: Floats
    quads: Ints  # one that touches the axis repeats a vertex
    rings: Ints  # for each, the ring of the block that it bounds


def _base(maze: MazeSettings, sizes: Sizes) -> float:
    return sizes.floor_thickness + GRIP if maze.sleeve else 0


def cylinder_tiling(maze: MazeSettings, sizes: Sizes) -> Tiling:
    """Flat cells that touch the round floor, row by row from the bottom, anticlockwise."""
    columns, rows = maze.columns, maze.rows
    spokes = np.exp(2j * np.pi * np.arange(columns) / columns) / math.cos(math.pi / columns)
    normals = np.tile(np.stack([spokes.real, spokes.imag, 0 * spokes.real], axis=1), (rows + 1, 1))
    points = normals * (columns / math.tau)
    points[:, 2] = np.arange(rows + 1).repeat(columns) + _base(maze, sizes)
    points[:, 2] += sizes.wall_thickness / 2
    here = np.arange(rows * columns).reshape(rows, columns)
    onward = np.roll(here, -1, axis=1)
    block = np.stack([here, onward, onward + columns, here + columns], axis=2).reshape(-1, 4)
    outline, wall_cells = outline_of(points, Polygons.of_block(block), whole_walls=False)
    return tiling_of(
        replace(outline, normals=normals), wall_cells, points[block].mean(axis=1), False
    )


def cylinder_solid(
    maze: MazeSettings, tiling: Tiling, standing: Bools, sizes: Sizes
) -> tuple[Floats, Polygons, Bools]:
    """Positions, faces, and which of those are the walls' or the sleeve's."""
    _require_workable(maze, sizes)
    cell, height, thickness, floor = sizes
    radius, base, play = maze.columns / math.tau, _base(maze, sizes), maze.clearance / cell
    outside = radius + height + play + floor

    # Round each column lie a wall and then the facets of a passage.
    facets = max(-(-SEGMENTS // maze.columns) - 1, 1)
    # Bridges are round, and one flat facet under a thick wall would lie too far below them.
    counts = [math.ceil(thickness * (facets + 1)) if tiling.crossings else 1, facets]
    across = np.interp(np.arange(sum(counts)), np.cumsum([0, *counts]), [0, thickness, 1])
    across -= thickness / 2
    angles = (np.arange(maze.columns)[:, None] + across).ravel() / radius
    levels = (np.arange(maze.rows + 1)[:, None] + np.array([0, thickness])).ravel() + base
    walls = _standing_blocks(maze, tiling, standing).repeat(np.tile(counts, maze.columns), 1)
    filled = np.zeros((4, *walls.shape), bool)
    filled[1], filled[2] = True, walls
    if maze.sleeve:
        levels = np.concatenate([[0, floor], levels])
        filled = np.pad(filled, ((0, 0), (2, 0), (0, 0)), constant_values=True)
        filled[0, 1] = False
    radii = np.array([0, radius - floor, radius, radius + height, outside])
    points, quads, rings = _surface(filled, radii, levels, angles)
    is_wall = rings > 1

    if maze.sleeve:
        sleeve = _sleeve(sizes, radius, play, levels[-1] - base)
        quads = np.concatenate([quads, sleeve.quads + len(points)])
        points = np.concatenate([points, sleeve.points + np.array([2 * outside + SPACING, 0, 0])])
        is_wall = np.concatenate([is_wall, np.ones(len(sleeve.quads), bool)])
    is_new = np.not_equal(quads, np.roll(quads, 1, axis=1))
    faces = Polygons.of_sizes(quads[is_new], is_new.sum(axis=1))
    return (points * cell).astype(np.float32), faces, is_wall


def _require_workable(maze: MazeSettings, sizes: Sizes) -> None:
    cell, height, thickness, floor = sizes
    if not 0 < floor < 0.95 * maze.columns / math.tau:
        most = limit(0.95 * maze.columns / math.tau * cell)
        raise ShapewrightError(f"floor_thickness must be above zero and at most {most} here.")
    # The sleeve can shift by the clearance, and the pin ends that far short of the floor.
    most = min(height / 3, (1 - thickness) / 3) * cell
    if maze.sleeve and not cell * 1e-4 < maze.clearance <= most * (1 + 1e-6):
        raise ShapewrightError(
            f"clearance must be from {limit(cell * 1.1e-4, math.ceil)} to {limit(most)}, for the "
            "sleeve to slide and its pin to stay between these walls."
        )


def _standing_blocks(maze: MazeSettings, tiling: Tiling, standing: Bools) -> Bools:
    """Posts lie at even rows and columns, and cells at odd ones."""
    blocks = np.ones((2 * maze.rows + 1, 2 * maze.columns), bool)
    blocks[1::2, 1::2] = False
    _, *ends = tiling.outline.edges_of(np.flatnonzero(~standing))
    rows, columns = np.divmod(np.stack(ends), maze.columns)
    is_on_seam = np.ptp(columns, axis=0) > 1
    blocks[rows.sum(axis=0), np.where(is_on_seam, -1, columns.sum(axis=0))] = False
    return blocks


def _sleeve(sizes: Sizes, radius: float, play: float, length: float) -> BlockSurface:
    """Standing on its lid, as it prints. With the box shut, its pin is amid the lowest row."""
    _, height, thickness, floor = sizes
    half = (1 - thickness) / 2 - max(play, 0.15 * (1 - thickness))
    mouth = floor + play + length
    pin = mouth - (1 + thickness) / 2
    levels = np.array([0, floor, pin - half, pin + half, mouth])
    radii = np.array([-radius, play, height + play, height + play + floor]) + radius
    edge = half / radius
    facets = math.ceil(2 * edge / math.tau * SEGMENTS)
    angles = np.concatenate(
        [
            np.linspace(-edge, edge, facets, endpoint=False),
            np.linspace(edge, math.tau - edge, SEGMENTS, endpoint=False),
        ]
    )
    filled = np.zeros((3, 4, len(angles)), bool)
    filled[2] = filled[:, 0] = filled[1, 2, :facets] = True
    return _surface(filled, radii, levels, angles)


def _surface(filled: Bools, radii: Floats, levels: Floats, angles: Floats) -> BlockSurface:
    """`filled` is (rings, levels, angles), and the first radius is zero."""
    shape = len(radii), len(levels), len(angles)
    padded = np.pad(filled, ((0, 1), (0, 1), (0, 0)))  # so that rolling brings in an empty layer
    quads, rings = [], []
    for axis, (u, v) in enumerate(((2, 1), (0, 2), (1, 0))):
        corners = np.zeros((4, 3), int)
        corners[1:3, u] = corners[2:, v] = 1
        for side in (0, 1):
            is_face = padded & ~np.roll(padded, 1 - 2 * side, axis)
            if not (axis or side):
                is_face[0] = False
            blocks = np.argwhere(is_face)
            places = blocks[:, None] + corners[:: 2 * side - 1] + side * np.eye(3, dtype=int)[axis]
            ring, level, angle = np.moveaxis(places, 2, 0)
            quads.append(np.ravel_multi_index((ring, level, angle * (ring > 0)), shape, "wrap"))
            rings.append(blocks[:, 0])
    used, numbers = np.unique(np.concatenate(quads), return_inverse=True)
    ring, level, angle = np.unravel_index(used, shape)
    flat = radii[ring] * np.exp(1j * angles[angle])
    points = np.stack([flat.real, flat.imag, levels[level]], axis=1)
    return BlockSurface(points, numbers.reshape(-1, 4), np.concatenate(rings))


def unrolled(points: Floats, columns: int) -> Floats:
    """(..., 2) places on a flat sheet, along which the last axis but one does not jump."""
    angles = np.unwrap(np.arctan2(points[..., 1], points[..., 0]))
    return np.stack([angles * (columns / math.tau), points[..., 2]], axis=-1).round(4)
