"""From a maze's settings to its solid: carve or read the plan, solve it, raise the walls."""

import numpy as np

from ..layer_names import MATERIAL, UV
from ..mesh import Bools, Floats, Ints, Layer, Mesh, require_resolved
from ..steps import Steps, stage
from ..topology import Faces, Grid
from ..uvs import box_uvs
from . import Maze
from .plan import Plan, carve
from .solid import raise_tiles
from .solve import solve
from .text import read_maze

FLOOR, WALL, ROUTE = range(3)  # material slots


def build(maze: Maze) -> Steps[Mesh]:
    if maze.source:
        plan = read_maze(maze.source)
    else:
        plan = yield from stage(carve(maze.columns, maze.rows, maze.seed), 0, 0.2)
    thickness = maze.wall_thickness or maze.cell_size / 5
    xs, ys = (_lines(cells, maze.cell_size, thickness) for cells in (plan.columns, plan.rows))
    top = maze.floor_thickness + maze.wall_height
    narrowest = min(thickness, maze.cell_size - thickness)
    require_resolved(narrowest, max(xs[-1], ys[-1]), "The walls or passages are too narrow")
    require_resolved(maze.wall_height, top, "wall_height is too small")
    route = yield from stage(solve(plan, maze.solver), 0.2, 0.4)

    grid = Grid(len(xs) - 1, len(ys) - 1)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    tiles, tile_edges = grid.corner_verts().reshape(-1, 4), grid.corner_edges().reshape(-1, 4)
    raised = _with_posts(plan.blocks).ravel()
    solid = yield from stage(
        raise_tiles(points, tiles, tile_edges, raised, maze.floor_thickness, top), 0.4, 1
    )

    faces = Faces(solid.quads, solid.underside)
    slots = np.full(faces.face_count, FLOOR, np.int32)
    slots[: len(raised)][raised] = slots[len(raised) :][: solid.wall_sides] = WALL
    if route is not None:
        slots[_route_blocks(plan, route)] = ROUTE
    layers = {
        UV: Layer("CORNER", lambda: box_uvs(solid.positions, faces.blocks, 1 / maze.cell_size)),
        MATERIAL: Layer.of("FACE", slots),
    }
    facts = {
        "columns": plan.columns,
        "rows": plan.rows,
        "wall_thickness": thickness,
        "solution_steps": None if route is None else len(route) - 1,
    }
    return Mesh(solid.positions, faces, layers, facts, smooth=False, solid=True)


def _lines(cells: int, cell_size: float, thickness: float) -> Floats:
    """Where the two faces of each wall lie along one axis, about the middle of the maze."""
    middles = (np.arange(cells + 1) - cells / 2) * cell_size
    return (middles[:, None] + np.array([-0.5, 0.5]) * thickness).ravel()


def _with_posts(blocks: Bools) -> Bools:
    """Raise every post that a wall touches, so that walls never meet at a corner alone."""
    raised = blocks.copy()
    along_x = np.pad(blocks[::2, 1::2], ((0, 0), (1, 1)))
    along_y = np.pad(blocks[1::2, ::2], ((1, 1), (0, 0)))
    raised[::2, ::2] = along_x[:, :-1] | along_x[:, 1:] | along_y[:-1] | along_y[1:]
    return raised


def _route_blocks(plan: Plan, route: Ints) -> Ints:
    """The route's cells, the gaps between them, and any door at either end."""
    cells = plan.block_of(route)
    behind, doors = plan.doors()
    between = (cells[:-1] + cells[1:]) // 2
    return np.concatenate([cells, between, doors[np.isin(behind, route[[0, -1]])]])
