"""From a maze's settings to its solid: plan it, solve it, inset the cells, raise the walls."""

from functools import partial

import numpy as np

from ...errors import ShapewrightError
from ...geometry.attribute_names import MATERIAL, UV
from ...geometry.intersections import crosses_itself
from ...geometry.mesh import Attribute, Mesh, require_resolved
from ...geometry.polygons import Polygons
from ...geometry.uvs import face_uvs
from ...steps import Steps, stage
from . import animation, ends
from .edges import MazeTopology
from .layout import lay_out
from .mending import mended
from .plan import DEFAULT_THICKNESS, Plan, plan_of
from .search import Route, Search
from .settings import MazeFacts, MazeSettings
from .solid import Sizes, raise_walls
from .solution_mesh import solution_mesh

FLOOR, WALL = range(2)  # material slots
DEFAULT_HEIGHT, DEFAULT_FLOOR = 0.6, 0.15  # of a cell


def build(maze: MazeSettings) -> Steps[Mesh]:
    """The mesh's parts are the meshes of its companions, by their roles."""
    plan = yield from stage(plan_of(maze), 0, 0.25)
    tiling, sizes = plan.tiling, sizes_of(maze, plan)
    search = Search(tiling, plan.passages) if maze.animate else None
    solving = search.solve(plan.journeys, maze.solver) if search else plan.routes(maze.solver)
    routes = yield from stage(solving, 0.25, 0.3)
    facts, parts = _facts(plan, routes[0], sizes), {"solution": solution_mesh(plan, routes, sizes)}
    yield 0.35
    layout = yield from stage(lay_out(tiling, sizes.wall_thickness), 0.35, 0.6)
    if search:
        order, trace = animation.falling_order(plan), search.trace()
        parts["cells"] = yield from stage(animation.tint_mesh(plan, trace, sizes), 0.6, 0.7)
        parts["walls"] = animation.falling_mesh(plan, layout, order, sizes)
        facts["build_steps"], facts["search_steps"] = len(order), trace.steps
    solid = yield from stage(raise_walls(tiling, layout, plan.standing, sizes), 0.7, 1)

    if tiling.is_curved and (yield from crosses_itself(solid.positions, solid.faces.fans()[0])):
        positions, triangles, is_wall = yield from mended(tiling, layout, plan.standing, sizes)
        faces = Polygons.of_block(triangles)
        uvs = partial(
            face_uvs, positions, faces.corner_verts(), faces.face_starts(), 1 / sizes.cell
        )
        layers = {
            UV: Attribute("CORNER", uvs),
            MATERIAL: Attribute.of("FACE", is_wall.astype(np.int32) * WALL),
        }
        return Mesh(positions, faces, layers, facts, smooth=False, solid=True, parts=parts)
    is_numbered = tiling.is_regular and sizes.floor_thickness > 0
    faces = MazeTopology(solid, layout) if is_numbered else solid.faces
    slots = np.full(len(solid.faces), WALL, np.int32)
    slots[: solid.floor_faces] = FLOOR
    layers = {
        UV: Attribute("CORNER", lambda: solid.uvs(1 / sizes.cell)),
        MATERIAL: Attribute.of("FACE", slots),
    }
    return Mesh(solid.positions, faces, layers, facts, smooth=False, solid=True, parts=parts)


def sizes_of(maze: MazeSettings, plan: Plan) -> Sizes:
    cell = plan.cell_size
    given = maze.wall_height, maze.wall_thickness, maze.floor_thickness
    defaults = DEFAULT_HEIGHT, DEFAULT_THICKNESS, DEFAULT_FLOOR
    height, thickness, floor = (
        fraction if metres is None else metres / cell
        for metres, fraction in zip(given, defaults, strict=True)
    )
    if thickness >= 1:
        raise ShapewrightError(f"wall_thickness must be less than the cells' size, {cell:.3g} m.")
    low, size = plan.tiling.box
    reach = (np.abs([low, low + size]).max() + 2) * cell
    narrowest = min(thickness, 1 - thickness) * cell / 4
    require_resolved(narrowest, reach, "The walls or passages are too narrow")
    top = (floor + height) * cell + (reach if plan.tiling.is_curved else 0)
    require_resolved(height * cell, top, "wall_height is too small")
    if floor:
        require_resolved(floor * cell, top, "floor_thickness is too small")
    return Sizes(cell, height, thickness, floor)


def _facts(plan: Plan, route: Route | None, sizes: Sizes) -> MazeFacts:
    tiling, (start, goals) = plan.tiling, plan.journeys[0]
    facts: MazeFacts = {
        "cells": tiling.count,
        "parts": len(plan.journeys),
        "dead_ends": plan.dead_ends(),
        "solution_steps": None if route is None else len(route.walls),
        "wall_height": sizes.wall_height * sizes.cell,
        "wall_thickness": sizes.wall_thickness * sizes.cell,
        "floor_thickness": sizes.floor_thickness * sizes.cell,
        "start": ends.fractions_of(tiling, start),
    }
    if goals:
        facts["goal"] = ends.fractions_of(tiling, goals[0] if route is None else route.cells[-1])
    if tiling.squares is not None:
        facts["rows"], facts["columns"] = tiling.squares.shape
    return facts
