"""Raise the standing walls, and every post that touches one, into a solid.

A point of the layout has up to three vertices: on the floor, on top of the walls and underneath.
Since no wall meets another but through a raised post, the solid has no pinched corners.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import ShapewrightError
from ..mesh import Bools, Floats, Ints
from ..steps import Steps, chunks
from ..uvs import face_uvs
from .layout import Layout
from .polygons import Polygons
from .tiling import Tiling

CHUNK = 1 << 14


class Sizes(NamedTuple):
    """In cells, but for `cell`, which is the metres in one."""

    cell: float
    wall_height: float
    wall_thickness: float
    floor_thickness: float

    def floor_level(self, tiling: Tiling) -> float:
        """A flat maze rests on z = 0. On a surface, the surface is the top of the floor."""
        return 0 if tiling.is_curved else self.floor_thickness


@dataclass(frozen=True, eq=False)
class Solid:
    """The floor's faces come first. `upright` and `downward` are runs of corners."""

    positions: Floats
    faces: Polygons
    floor_faces: int
    upright: list[slice]
    downward: slice
    is_curved: bool

    def uvs(self, scale: float) -> Floats:
        if self.is_curved:
            return face_uvs(self.positions, self.faces.corners, self.faces.face_starts(), scale)
        # The same, but several times faster for knowing which way each face looks.
        scaled = self.positions * np.float32(scale)
        plan = np.ascontiguousarray(scaled[:, :2]).view(np.complex64).ravel()
        uvs = np.empty(len(self.faces.corners), np.complex64)
        for part in chunks(len(uvs), 4 * CHUNK):
            uvs[part] = plan.take(self.faces.corners[part])
        uvs.real[self.downward] *= -1
        for run in self.upright:
            quads, corners = uvs[run].reshape(-1, 4), self.faces.corners[run].reshape(-1, 4)
            if len(quads):
                foot, head = (complex(0, z) for z in scaled[corners[0, 1:3], 2])
                for part in chunks(len(quads), CHUNK):
                    _stand_up(quads[part], foot, head)
        return uvs.view(np.float32).reshape(-1, 2)


def _stand_up(quads: np.ndarray, foot: complex, head: complex) -> None:
    """Turn upright quads' places on the plan into their distances along and up the wall."""
    along = quads[:, 1] - quads[:, 0]
    width = np.abs(along)
    left = (quads[:, 0] * along.conj()).real / width
    right = left + width
    for corner, (across, up) in enumerate(
        ((left, foot), (right, foot), (right, head), (left, head))
    ):
        quads.real[:, corner], quads.imag[:, corner] = across, up.imag


def lifted(tiling: Tiling, points: Floats, origins: Ints, height: float, cell: float) -> Floats:
    """Points of the layout or the outline, raised off it and put into metres."""
    if tiling.is_curved:
        points = points + tiling.outline.normals_at(origins) * height
    placed = np.multiply(points, np.float32(cell), dtype=np.float32)
    if not tiling.is_curved:
        placed[:, 2] = height * cell
    return placed


def raised_posts(layout: Layout, standing_gates: Ints, count: int) -> Bools:
    """For each point of the layout, whether a wall touches its post."""
    touched = np.zeros(count, bool)
    for end in (0, 1):
        touched[layout.origins.take(standing_gates[:, end])] = True
    return touched.take(layout.origins)


def raise_walls(tiling: Tiling, layout: Layout, standing: Bools, sizes: Sizes) -> Steps[Solid]:
    is_wall = standing.take(tiling.outline.walls)
    walls, gaps = (layout.gates.take(np.flatnonzero(each), axis=0) for each in (is_wall, ~is_wall))
    is_raised = raised_posts(layout, walls, len(tiling.outline.points))
    raised = np.flatnonzero(is_raised)
    has_floor, level = sizes.floor_thickness > 0, sizes.floor_level(tiling)
    if not (has_floor or len(raised)):
        raise ShapewrightError("This maze has no walls, so it needs a floor_thickness above zero.")
    yield 0.2

    points, origins = layout.points.take(raised, axis=0), layout.origins.take(raised)
    feet = (layout.points, layout.origins) if has_floor else (points, origins)
    vertices = [
        lifted(tiling, *feet, level, sizes.cell),
        lifted(tiling, points, origins, level + sizes.wall_height, sizes.cell),
    ]
    high = np.cumsum(is_raised, dtype=np.int32)
    low = None if has_floor else high - np.int32(1)
    high += np.int32(len(vertices[0]) - 1)
    yield 0.4

    posts = [(block, is_raised.take(block[:, 0])) for block in layout.posts]
    tops = [walls, *(block.take(np.flatnonzero(up), axis=0) for block, up in posts)]
    # Each of these edges has something raised on its left, and the floor on its right.
    gap_ends = gaps[:, [2, 1, 0, 3]].reshape(-1, 2)
    bare = np.concatenate([gap_ends, np.stack([layout.creases + 1, layout.creases], axis=1)])
    edges = np.concatenate(
        [walls.reshape(-1, 2), bare.take(np.flatnonzero(is_raised.take(bare[:, 0])), axis=0)]
    )
    sides = np.empty((len(edges), 4), np.int32)
    sides[:, :2] = edges if low is None else low.take(edges)
    sides[:, 2], sides[:, 3] = high.take(edges[:, 1]), high.take(edges[:, 0])
    yield 0.6

    floor: list[Polygons | Ints] = []
    rim, below = sides[:0], []
    if low is not None:
        below = [low.take(block[:, ::-1]) for block in tops]
    else:
        floor = [layout.cells, gaps, *(block[~up] for block, up in posts)]
        if len(layout.beyond):  # a closed surface is solid all through
            under, rim, below = _underside(tiling, layout, sum(map(len, vertices)), sizes)
            vertices += under
    yield 0.8
    runs = [floor, [rim], below, [high.take(block) for block in tops], [sides]]
    faces = Polygons.joined([part for run in runs for part in run])
    ends = np.cumsum([sum(len(part) for part in run) for run in runs])
    _, rim_run, downward, _, side_run = map(slice, faces.starts[[0, *ends]], faces.starts[ends])
    floor_faces = int(ends[2]) if has_floor else 0
    positions = np.concatenate(vertices)
    return Solid(positions, faces, floor_faces, [rim_run, side_run], downward, tiling.is_curved)


def _underside(
    tiling: Tiling, layout: Layout, first: int, sizes: Sizes
) -> tuple[list[Floats], Ints, list[Polygons | Ints]]:
    """Its vertices, which are numbered from `first`; the sides of the floor; and its faces."""
    outline, depth = tiling.outline, sizes.floor_level(tiling) - sizes.floor_thickness
    here, onward = np.arange(layout.inner_count, len(layout.points)), layout.beyond
    under, next_under = (each + (first - layout.inner_count) for each in (here, onward))
    vertices = [lifted(tiling, layout.points[here], layout.origins[here], depth, sizes.cell)]
    rim = np.stack([next_under, under, here, onward], axis=1)
    first += len(here)
    if tiling.is_convex:
        fan = np.stack([np.full_like(under, first), under, next_under], axis=1)
        return [*vertices, np.zeros((1, 3), np.float32)], rim, [fan]

    # The cells as they were before the inset, and a border from them out to the rim.
    vertices.append(
        lifted(tiling, outline.points, np.arange(len(outline.points)), depth, sizes.cell)
    )
    hub, next_hub = layout.origins[here] + first, layout.origins[onward] + first
    border = np.stack([hub, under, next_under, next_hub], axis=1)
    cells = Polygons(outline.cells.corners + np.int32(first), outline.cells.starts).flipped()
    return vertices, rim, [cells, border[hub != next_hub], border[hub == next_hub, :3]]
