"""Raise the standing walls, and every post that touches one, into a solid.

A point of the layout has up to three vertices: on the floor, on top of the walls and underneath.
Since no wall meets another but through a raised post, the solid has no pinched corners.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import CHUNK, Bools, Floats, Ints, gathered
from ...errors import ShapewrightError
from ...geometry.polygons import Polygons
from ...geometry.uvs import face_uvs
from ...steps import Steps, chunks
from .layout import Layout
from .tiling import Tiling

Runs = dict[str, Sequence[Polygons | Ints]]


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
    """`runs` has the corners of each kind of face, by name. The floor's faces come first.

    The vertices are the layout's points, then those of them that are `raised`, then the underside.
    """

    positions: Floats
    faces: Polygons
    runs: dict[str, slice]
    floor_faces: int
    raised: Ints
    is_curved: bool

    def uvs(self, scale: float) -> Floats:
        corners = self.faces.corners
        if self.is_curved:
            return face_uvs(self.positions, corners, self.faces.face_starts(), scale)
        # The same, but several times faster for knowing which way each face looks.
        plan = self.positions[:, :2].view(np.complex64)[:, 0] * np.float32(scale)
        uvs = gathered(plan, corners)
        uvs.real[self.runs["underside"]] *= -1
        for run in (self.runs.get(name, slice(0)) for name in ("rim", "wall sides", "post sides")):
            quads = uvs[run].reshape(-1, 4)
            for part in chunks(len(quads), CHUNK // 4):
                _stand_up(quads[part], self.positions[corners[run][:4], 2] * np.float32(scale))
        return uvs.view(np.float32).reshape(-1, 2)


def _stand_up(quads: np.ndarray, heights: Floats) -> None:
    """Turn upright quads' places on the plan into their distances along and up the wall."""
    along = quads[:, 1] - quads[:, 0]
    width = np.sqrt(along.real**2 + along.imag**2)
    left = (quads[:, 0] * along.conj()).real / width
    right = left + width
    for corner, across in enumerate((left, right, right, left)):
        quads.real[:, corner], quads.imag[:, corner] = across, heights[corner]


class VertexLayer(NamedTuple):
    """Points of the layout or the outline, the outline's point for each, and a height above it."""

    points: Floats
    origins: Ints
    height: float


def lifted(tiling: Tiling, cell: float, *levels: VertexLayer) -> Floats:
    """The vertices of these levels, one after another, in metres."""
    ends = np.cumsum([len(level.points) for level in levels])
    vertices = np.empty((ends[-1], 3), np.float32)
    for (points, origins, height), out in zip(levels, np.split(vertices, ends[:-1]), strict=True):
        if tiling.is_curved:
            out[:] = (points + tiling.outline.normals_at(origins) * height) * cell
        else:
            np.multiply(points, np.float32(cell), out=out)
            out[:, 2] = height * cell
    return vertices


def raised_posts(layout: Layout, standing_gates: Ints, count: int) -> Bools:
    """For each point of the layout, whether a wall touches its post."""
    touched = np.zeros(count, bool)
    for end in (0, 1):
        touched[gathered(layout.origins, standing_gates[:, end])] = True
    return gathered(touched, layout.origins)


def raise_walls(tiling: Tiling, layout: Layout, standing: Bools, sizes: Sizes) -> Steps[Solid]:
    is_wall = gathered(standing, tiling.outline.walls)
    walls, gaps = (layout.gates.compress(each, axis=0) for each in (is_wall, ~is_wall))
    yield 0.1
    is_raised = raised_posts(layout, walls, len(tiling.outline.points))
    raised = np.flatnonzero(is_raised)
    has_floor, level = sizes.floor_thickness > 0, sizes.floor_level(tiling)
    if not (has_floor or len(raised)):
        raise ShapewrightError("This maze has no walls, so it needs a floor_thickness above zero.")
    yield 0.2

    heads = layout.points, layout.origins
    if len(raised) < len(is_raised):
        heads = layout.points.take(raised, axis=0), layout.origins.take(raised)
    feet = (layout.points, layout.origins) if has_floor else heads
    levels = [VertexLayer(*feet, level), VertexLayer(*heads, level + sizes.wall_height)]
    high = np.cumsum(is_raised, dtype=np.int32)
    low = None if has_floor else high - np.int32(1)
    high += np.int32(len(levels[0].points) - 1)
    yield 0.4

    def sides(edges: Ints, tops: Ints) -> Ints:
        """Each of the edges has something raised on its left, and the floor on its right."""
        quads = np.empty((len(edges), 4), np.int32)
        for part in chunks(len(edges), CHUNK):
            feet = edges[part] if low is None else low.take(edges[part])
            for corner in (0, 1):
                quads[part, corner], quads[part, 3 - corner] = feet[:, corner], tops[part, corner]
        return quads

    ups = [gathered(is_raised, block[:, 0]) for block in layout.posts]
    posts = [block.compress(up, axis=0) for block, up in zip(layout.posts, ups, strict=True)]
    bare = post_edges(gaps, layout.creases)
    bare = bare.compress(gathered(is_raised, bare[:, 0]), axis=0)
    yield 0.5
    wall_tops = gathered(high, walls)
    above: Runs = {
        "wall tops": [wall_tops],
        "post tops": [gathered(high, block) for block in posts],
        "wall sides": [sides(walls.reshape(-1, 2), wall_tops.reshape(-1, 2))],
        "post sides": [sides(bare, gathered(high, bare))],
    }
    yield 0.7

    below: Runs = {"underside": []}
    if low is not None:
        turned = (np.roll(block[:, ::-1], 1, axis=1) for block in (walls, *posts))
        below = {"underside": [gathered(low, block) for block in turned]}
    else:
        level_posts = [block[~up] for block, up in zip(layout.posts, ups, strict=True)]
        below |= {"cells": [layout.cells], "gaps": [gaps], "level posts": level_posts}
        if len(layout.beyond):  # a closed surface is solid all through
            under, rim, underside = _underside(tiling, layout, len(is_raised) + len(raised), sizes)
            levels += under
            below |= {"rim": [rim], "underside": underside}
    positions = lifted(tiling, sizes.cell, *levels)
    yield 0.8
    runs = below | above
    faces = Polygons.joined([part for run in runs.values() for part in run])
    bounds = np.cumsum([0, *(sum(map(len, run)) for run in runs.values())])
    corners = faces.starts[bounds].tolist()
    named = dict(zip(runs, map(slice, corners, corners[1:]), strict=True))
    floor_faces = int(bounds[len(below)]) if has_floor else 0
    return Solid(positions, faces, named, floor_faces, raised, tiling.is_curved)


def post_edges(gaps: Ints, creases: Ints) -> Ints:
    """(edges, 2) points, anticlockwise round their posts, wherever no wall meets a post."""
    edges = np.empty((2 * len(gaps) + len(creases), 2), np.int32)
    ends = edges[: 2 * len(gaps)].reshape(-1, 4)
    for part in chunks(len(gaps), CHUNK):
        for column, corner in enumerate((2, 1, 0, 3)):
            ends[part, column] = gaps[part, corner]
    edges[2 * len(gaps) :] = creases[:, None] + [1, 0]
    return edges


def _underside(
    tiling: Tiling, layout: Layout, first: int, sizes: Sizes
) -> tuple[list[VertexLayer], Ints, list[Polygons | Ints]]:
    """Its vertices, which are numbered from `first`; the sides of the floor; and its faces."""
    outline, depth = tiling.outline, sizes.floor_level(tiling) - sizes.floor_thickness
    here, onward = np.arange(layout.inner_count, len(layout.points)), layout.beyond
    under, next_under = (each + (first - layout.inner_count) for each in (here, onward))
    edge = VertexLayer(layout.points[here], layout.origins[here], depth)
    rim = np.stack([next_under, under, here, onward], axis=1)
    first += len(here)
    if tiling.is_convex:
        fan = np.stack([np.full_like(under, first), under, next_under], axis=1)
        return [edge, VertexLayer(np.zeros((1, 3)), here[:0], depth)], rim, [fan]

    # The cells as they were before the inset, and a border from them out to the rim.
    middle = VertexLayer(outline.points, np.arange(len(outline.points)), depth)
    hub, next_hub = layout.origins[here] + first, layout.origins[onward] + first
    border = np.stack([hub, under, next_under, next_hub], axis=1)
    cells = Polygons(outline.cells.corners + np.int32(first), outline.cells.starts).flipped()
    levels, borders = [edge, middle], [border[hub != next_hub], border[hub == next_hub, :3]]
    if not tiling.is_curved:
        return levels, rim, [cells, *borders]

    # Two faces of a mesh may share two edges, and an exporter would cut both along one diagonal.
    sunk = outline.points + outline.normals_at(middle.origins) * depth
    centres = outline.cells.sums(sunk[outline.cells.corners]) / cells.sizes[:, None]
    hubs = first + len(sunk) + cells.owners
    fans = np.stack([hubs, cells.corners, cells.next_vertices()], axis=1)
    return [*levels, VertexLayer(centres, np.zeros(1, int), 0)], rim, [fans, *borders]
