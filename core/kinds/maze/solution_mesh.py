"""The solution as a mesh: a tube along each route, and a ball on each start and goal."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.attribute_names import MATERIAL
from ...geometry.mesh import Attribute, Mesh
from ...geometry.polygons import Polygons
from ...geometry.primitives import joined_indices, sphere_rings
from ...geometry.topology import Tube
from ...geometry.vectors import normalized
from .bridges import Bridge, lifts
from .plan import Plan
from .search import Route
from .settings import MazeSettings
from .solid import Sizes
from .timeline import DRAWN

ROUTE, START, GOAL = range(3)  # material slots
PORCH = 0.45  # how far a tube runs on outside a door, in cells
# The longest routes that get so many rings at each turn, and so many sides.
DETAIL = ((2_000, 5, 8), (30_000, 2, 6), (np.inf, 1, 4))
BALL = Tube(7, 16)
# Vertices, faces, material, and when each face is drawn.
MeshPart = tuple[Floats, Polygons, int, Floats]


def waypoints(
    plan: Plan, routes: Sequence[Route], heights: Floats | None = None
) -> list[tuple[Floats, Floats]]:
    """For each route: the gaps and centres that it passes in turn, and the way up at each.

    It begins and ends with a gap: a place outside a door, or else the cell's centre once more.
    `heights` raise the cells of bridges.
    """
    tiling = plan.tiling
    gaps, ups = tiling.outline.middles(np.concatenate([plan.doors, *(r.walls for r in routes)]))
    behind, done, found = plan.behind(plan.doors), len(plan.doors), []
    for cells, walls in routes:
        places = np.zeros((2 * len(cells) + 1, 2, 3))
        places[1::2, 0] = tiling.centres[cells]
        places[2:-1:2, 0], places[2:-1:2, 1] = (e[done : done + len(walls)] for e in (gaps, ups))
        done += len(walls)
        places[1::2, 1] = tiling.normals_of(cells)
        if heights is not None:
            own = heights[cells, None]
            lower, higher = np.sort([own[:-1], own[1:]], axis=0)
            places[1::2, 0] += places[1::2, 1] * own
            places[2:-1:2, 0] += places[2:-1:2, 1] * higher * (lower > 0)
        places[0], places[-1] = places[1], places[-2]
        ways_out = [np.flatnonzero(behind == cells[end]) for end in (0, -1)]
        for end, doors in zip((0, -1), ways_out, strict=True):
            if len(doors) > (end < 0 and len(cells) == 1):
                door = gaps[doors[end]]
                places[end, 0] = door + normalized(door - places[end, 0]) * PORCH
        # Each end's centre counts as a gap too, so that the tube goes right through its ball.
        repeats = np.ones(len(places), int)
        repeats[[1, -2]] = 3
        places = places.repeat(repeats, axis=0)
        found.append((places[:, 0], places[:, 1]))
    return found


def rounded(places: Floats, rings: int) -> Floats:
    """A parabola from each gap to the next, about the centre between them."""
    fraction = (np.arange(rings) / rings)[:, None]
    before, centre, after = (each[:, None] for each in (places[:-1:2], places[1::2], places[2::2]))
    bends = (
        (1 - fraction) ** 2 * before + 2 * fraction * (1 - fraction) * centre + fraction**2 * after
    )
    return np.concatenate([bends.reshape(-1, places.shape[1]), places[-1:]])


def solution_mesh(
    maze: MazeSettings, plan: Plan, routes: Sequence[Route | None], sizes: Sizes
) -> Mesh:
    tiling, found = plan.tiling, [route for route in routes if route is not None]
    passage = 1 - min(sizes.wall_thickness, 0.9)
    radius = min(0.13 * passage, 0.5 * sizes.wall_height)
    # High enough to be seen over the walls, yet between them.
    height = sizes.floor_level(tiling) + max(0.6 * sizes.wall_height, radius)
    heights = None
    if tiling.crossings:
        bridge = Bridge.of(maze, sizes)
        radius, heights = min(radius, bridge.headroom / 3), lifts(tiling, bridge)
        height = min(height, sizes.floor_level(tiling) + 0.6 * bridge.headroom)
    total = sum(len(route.cells) for route in found)
    rings, segments = next(detail for most, *detail in DETAIL if total <= most)

    pieces: list[MeshPart] = []
    for places, ups in waypoints(plan, found, heights):
        spine = rounded(places + ups * height, int(rings))
        is_new = np.append(True, np.abs(np.diff(spine, axis=0)).max(axis=1) > 1e-6)
        if is_new.sum() > 1:
            up = rounded(ups, int(rings))[is_new]
            pieces.append(_tube(spine[is_new], up, radius, int(segments)))
    starts = [journey.start for journey in plan.journeys]
    goals = [goal for journey in plan.journeys for goal in journey.goals]
    for cells, material in ((starts, START), (sorted(set(goals) - set(starts)), GOAL)):
        centres = tiling.centres[cells] + tiling.normals_of(np.array(cells, int)) * height
        pieces.append(_balls(centres, 0.36 * passage, material))

    vertices, faces, materials, drawn = zip(*pieces, strict=True)
    corners = joined_indices(vertices, [each.corners for each in faces])
    moved = [Polygons(new, old.starts) for new, old in zip(corners, faces, strict=True)]
    layers = {
        MATERIAL: Attribute.of(
            "FACE", np.repeat(np.int32(materials), [len(each) for each in faces])
        ),
        DRAWN: Attribute.of("FACE", np.concatenate(drawn, dtype=np.float32)),
    }
    positions = (np.concatenate(vertices) * sizes.cell).astype(np.float32)
    return Mesh(positions, Polygons.joined(moved), layers)


def _polygons(tube: Tube) -> Polygons:
    corners = tube.corner_verts()
    return Polygons(corners, np.concatenate([tube.face_starts(), [len(corners)]]))


def _tube(spine: Floats, up: Floats, radius: float, segments: int) -> MeshPart:
    ahead = normalized(np.gradient(spine, axis=0))
    left = normalized(np.cross(up, ahead))
    angles = np.linspace(0, 2 * np.pi, segments, endpoint=False)[:, None]
    spokes = np.cos(angles) * left[:, None] + np.sin(angles) * np.cross(ahead, left)[:, None]
    tips = spine[[0, -1]] + ahead[[0, -1]] * [[-radius], [radius]] * 0.6
    vertices = np.concatenate([(spine[:, None] + radius * spokes).reshape(-1, 3), tips])
    bands = np.arange(1, len(spine)) / (len(spine) - 1)
    drawn = np.concatenate([bands, [bands[0], 1]]).repeat(segments)
    return vertices, _polygons(Tube(len(spine), segments)), ROUTE, drawn


@cache
def _unit_ball() -> tuple[Floats, Polygons]:
    rings = sphere_rings(BALL.rings, BALL.segments)
    return np.concatenate([rings.reshape(-1, 3), [(0, 0, -1), (0, 0, 1)]]), _polygons(BALL)


def _balls(centres: Floats, radius: float, material: int) -> MeshPart:
    ball, one = _unit_ball()
    corners: Ints = one.corners + len(ball) * np.arange(len(centres))[:, None]
    faces = Polygons.of_sizes(corners.ravel(), np.tile(one.sizes, len(centres)))
    return (centres[:, None] + ball * radius).reshape(-1, 3), faces, material, np.zeros(len(faces))
