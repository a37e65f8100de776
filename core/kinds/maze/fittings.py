"""What a maze gets by booleans: cups, trap holes, bridges, a plaque and a lid's lip."""

from collections.abc import Sequence

import numpy as np

from ... import libraries
from ...arrays import Floats, Ints
from ...errors import ShapewrightError
from ...geometry.mesh import Mesh
from ...geometry.polygons import Polygons
from ...geometry.slivers import SLIVER, without_slivers
from ...geometry.topology import Tube
from ...hashing import hashed
from ...libraries import Shell
from . import bridges, carving
from .conditions import is_flat
from .layout import Layout
from .plan import Plan
from .settings import MazeSettings
from .sizing import in_cells, narrowest
from .solid import Sizes, Solid

FLOOR, WALL, LABEL, START_CUP, GOAL_CUP = range(5)  # material slots
SEGMENTS = 32
LIP = 0.6  # of the outer wall's thickness; the lid rests on the remainder
CUP = Tube(5, SEGMENTS)
Fitting = tuple[Shell, int | Ints]  # in cells, with the slot of all of its triangles or of each


def circle(centre: Floats, radius: float) -> Floats:
    # Turned a little, so that no corner lies on a diagonal of the cell's floor.
    angles = (np.arange(SEGMENTS) + 0.37) * (2 * np.pi / SEGMENTS)
    return centre[:2] + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def ball_in_cells(maze: MazeSettings, plan: Plan) -> tuple[float, float]:
    """The ball's diameter, or the largest one's if none is given, and that of a hole for it."""
    opening = narrowest(maze, plan.size)
    if opening <= 0 and (maze.cups or maze.traps):
        raise ShapewrightError("No ball fits between walls this thick. Lower wall_thickness.")
    if plan.tiling.crossings and not maze.ball:
        headroom = bridges.Bridge.of(maze, in_cells(maze, plan.cell_size)).headroom
        opening = min(opening, headroom * plan.cell_size)
    ball = min(maze.ball or max(opening - maze.clearance, opening / 2), opening)
    hole = min(ball + 0.75 * maze.clearance, opening * 0.995)
    return ball / plan.cell_size, hole / plan.cell_size


def trap_cells(maze: MazeSettings, plan: Plan) -> Ints:
    """Dead ends, so no trap ever lies on a route."""
    if not (maze.traps and is_flat(maze)):
        return np.empty(0, int)
    is_free = carving.openings(plan.tiling, plan.carving.broken) < 2
    is_free[[cell for start, goals in plan.journeys for cell in (start, *goals)]] = False
    cells = np.flatnonzero(is_free)
    return cells[np.argsort(hashed(maze.seed, carving.TRAP_ORDER, cells))][: maze.traps]


def plaque_outline(plan: Plan, sizes: Sizes) -> list[Floats]:
    """It ends within the walls round it."""
    offset = libraries.provided().offset
    return offset(plan.plaque.cells, sizes.wall_thickness / 8) if plan.plaque else []


def tiles_outline(plan: Plan, layout: Layout, sizes: Sizes, tiles: Polygons) -> list[Floats]:
    """The contours round some of the layout's tiles, and the plaque."""
    contours = np.split(layout.points[tiles.corners, :2], tiles.starts[1:-1])
    return libraries.provided().offset(contours + plaque_outline(plan, sizes), 0)


def floor_outline(plan: Plan, layout: Layout, sizes: Sizes) -> list[Floats]:
    tiles = Polygons.joined([layout.cells, layout.gates, *layout.posts])
    return tiles_outline(plan, layout, sizes, tiles)


def fitted_out(
    maze: MazeSettings, plan: Plan, layout: Layout, solid: Solid, sizes: Sizes
) -> tuple[Floats, Ints, Ints]:
    """Positions, triangles, and the material slot of each."""
    library, floor, centres = libraries.provided(), sizes.floor_thickness, plan.tiling.centres
    if (maze.cups or maze.traps) and not floor:
        raise ShapewrightError("Cups and traps need a floor_thickness above zero.")
    added: list[Fitting] = []
    removed: list[Fitting] = []

    top = floor + sizes.wall_height
    ball, hole = ball_in_cells(maze, plan)
    if maze.cups:
        starts = {journey.start for journey in plan.journeys}
        goals = {goal for journey in plan.journeys for goal in journey.goals} - starts
        for cells, slot in ((starts, START_CUP), (goals, GOAL_CUP)):
            removed += [(_cup(centres[cell], ball, floor), slot) for cell in sorted(cells)]
    if holes := [circle(centres[cell], hole / 2) for cell in trap_cells(maze, plan)]:
        removed.append((library.extrude(holes, -floor, floor + sizes.wall_height / 2), FLOOR))
    if plan.tiling.crossings:
        added.append(bridges_of(maze, plan, sizes))
    if plan.plaque:
        # Nothing stands above the walls, so a lid lies flat on them.
        depth = min(0.12 * plan.plaque.letter_height, 0.3 * sizes.wall_height)
        is_raised = maze.label_style == "raised"
        face = top - depth * (1 if is_raised else 0.25)
        added.append(
            (library.extrude(plaque_outline(plan, sizes), 0, face), FLOOR if is_raised else WALL)
        )
        letters = library.extrude(plan.plaque.letters, face - depth, top)
        (added if is_raised else removed).append((letters, LABEL))
    if maze.lid:
        edge = floor_outline(plan, layout, sizes)
        # A hair inside the outer wall, since faces that almost coincide leave slivers.
        outer, inner = (library.offset(edge, -each * sizes.wall_thickness) for each in (0.02, LIP))
        lip = [*outer, *(each[::-1] for each in inner)]
        heights = top - sizes.wall_height / 20, top + maze.lid / sizes.cell
        added.append((library.extrude(lip, *heights), WALL))
    slots = np.where(np.arange(len(solid.faces)) < solid.floor_faces, FLOOR, WALL)
    return combined(solid.positions, solid.faces, slots, sizes, added, removed)


def bridges_of(maze: MazeSettings, plan: Plan, sizes: Sizes) -> Fitting:
    shell, is_parapet = bridges.shell(plan.tiling, sizes, bridges.Bridge.of(maze, sizes))
    return shell, np.where(is_parapet, WALL, FLOOR)


def combined(
    positions: Floats,
    faces: Polygons,
    own_slots: Ints,
    sizes: Sizes,
    added: Sequence[Fitting],
    removed: Sequence[Fitting] = (),
) -> tuple[Floats, Ints, Ints]:
    def in_metres(parts: Sequence[Fitting]) -> list[Shell]:
        return [(points * sizes.cell, corners) for (points, corners), _ in parts]

    triangles, owners = faces.fans()
    points, triangles, origins = libraries.provided().combine(
        [(positions, triangles), *in_metres(added)], in_metres(removed)
    )
    slots = [own_slots[owners]]
    slots += [np.full(len(corners), slot) for (_, corners), slot in (*added, *removed)]
    # On a large maze, the ledges that keep parts from coinciding would count as slivers.
    thinnest = min(float(np.abs(points).max()), 8 * sizes.cell) * SLIVER
    positions, triangles, parents = without_slivers(points.astype(np.float32), triangles, thinnest)
    return positions, triangles, np.concatenate(slots)[origins[parents]]


def _cup(centre: Floats, ball: float, floor: float) -> Shell:
    """A spherical cap that the ball sits in, and that ends just above the floor."""
    radius, depth = 0.52 * ball, min(0.15 * ball, 0.6 * floor)
    angles = np.arccos(1 - 1.2 * depth / radius) * np.arange(1, CUP.rings + 1) / CUP.rings
    heights = floor - depth + radius * (1 - np.cos(angles))
    rings = [
        np.column_stack([circle(centre, radius * np.sin(angle)), np.full(SEGMENTS, height)])
        for angle, height in zip(angles, heights, strict=True)
    ]
    poles = [(*centre[:2], floor - depth), (*centre[:2], heights[-1])]
    points = np.concatenate([*rings, poles])
    return points, Mesh(points, CUP).triangles()
