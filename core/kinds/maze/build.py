"""From a maze's settings to its solid: plan it, solve it, inset the cells, raise the walls."""

import math
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...errors import ShapewrightError
from ...geometry.attribute_names import MATERIAL, UV
from ...geometry.intersections import crosses_itself
from ...geometry.mesh import Attribute, Mesh, require_resolved
from ...geometry.polygons import Polygons
from ...geometry.uvs import face_uvs
from ...steps import Steps, stage
from . import animation, difficulty, ends
from .bridges import Bridge
from .conditions import has_fittings, is_cylinder
from .cylinder import cylinder_solid
from .edges import MazeTopology
from .fittings import FLOOR, WALL, bridges_of, combined, fitted_out, trap_cells
from .layout import Layout, lay_out
from .mending import mended
from .plan import Plan, plan_of
from .search import Route, Search
from .settings import MazeFacts, MazeSettings
from .sizing import in_cells, least_height, limit, narrowest, narrowest_on_mesh, require_ball_fits
from .solid import Sizes, raise_walls
from .solution_mesh import solution_mesh

MAX_MEASURED = 2500  # cells, beyond which difficulty is reported only if it was set


def build(maze: MazeSettings) -> Steps[Mesh]:
    """The mesh's parts are the meshes of its companions, by their roles."""
    plan = yield from stage(plan_of(maze, is_solid=True), 0, 0.25)
    tiling, sizes = plan.tiling, sizes_of(maze, plan)
    search = Search(tiling, plan.passages) if maze.animate else None
    solving = search.solve(plan.journeys, maze.solver) if search else plan.routes(maze.solver)
    routes = yield from stage(solving, 0.25, 0.3)
    parts = {"solution": solution_mesh(maze, plan, routes, sizes)}
    yield 0.35
    layout = yield from stage(lay_out(tiling, sizes.wall_thickness), 0.35, 0.6)
    facts = _facts(maze, plan, layout, routes[0], sizes)
    if (route := routes[0]) and (maze.difficulty is not None or tiling.count <= MAX_MEASURED):
        measuring = difficulty.measured(tiling, route)
        facts["difficulty"] = yield from stage(measuring, 0.6, 0.6)
    if search:
        order, trace = animation.falling_order(plan), search.trace()
        parts["cells"] = yield from stage(animation.tint_mesh(maze, plan, trace, sizes), 0.6, 0.7)
        parts["walls"] = animation.falling_mesh(plan, layout, order, sizes)
        facts["build_steps"], facts["search_steps"] = len(order), trace.steps

    def finished(positions: Floats, faces: Polygons, slots: Ints) -> Mesh:
        uvs = partial(face_uvs, positions, faces.corners, faces.face_starts(), 1 / sizes.cell)
        layers = {
            UV: Attribute("CORNER", uvs),
            MATERIAL: Attribute.of("FACE", slots.astype(np.int32)),
        }
        return Mesh(positions, faces, layers, facts, smooth=False, solid=True, parts=parts)

    if is_cylinder(maze):
        positions, faces, is_wall = cylinder_solid(maze, tiling, plan.standing, sizes)
        if not tiling.crossings:
            return finished(positions, faces, is_wall * WALL)
        added = [bridges_of(maze, plan, sizes)]
        positions, triangles, slots = combined(positions, faces, is_wall * WALL, sizes, added)
        return finished(positions, Polygons.of_block(triangles), slots)
    solid = yield from stage(raise_walls(tiling, layout, plan.standing, sizes), 0.7, 1)

    if tiling.is_curved and (yield from crosses_itself(solid.positions, solid.faces.fans()[0])):
        positions, triangles, is_wall = yield from mended(tiling, layout, plan.standing, sizes)
        return finished(positions, Polygons.of_block(triangles), is_wall * WALL)
    if has_fittings(maze) or tiling.crossings:
        positions, triangles, slots = fitted_out(maze, plan, layout, solid, sizes)
        return finished(positions, Polygons.of_block(triangles), slots)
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
    cell, height, thickness, floor = sizes = in_cells(maze, plan.cell_size)
    if thickness >= 1:
        raise ShapewrightError(f"wall_thickness must be less than the cells' size, {cell:.3g} m.")
    if (least := least_height(maze)) > height * cell * (1 + 1e-6):
        raise ShapewrightError(
            "The ball cannot roll under the lid. "
            f"A wall_height of {limit(least, math.ceil)} would do."
        )
    low, size = plan.tiling.box
    reach = (np.abs([low, low + size]).max() + 2) * cell
    finest = min(thickness, 1 - thickness) * cell / 4
    require_resolved(finest, reach, "The walls or passages are too narrow")
    top = (floor + height) * cell + (reach if plan.tiling.is_curved else 0)
    require_resolved(height * cell, top, "wall_height is too small")
    if floor:
        require_resolved(floor * cell, top, "floor_thickness is too small")
    return sizes


def _facts(
    maze: MazeSettings, plan: Plan, layout: Layout, route: Route | None, sizes: Sizes
) -> MazeFacts:
    tiling, (start, goals) = plan.tiling, plan.journeys[0]
    if maze.surface:
        opening = narrowest_on_mesh(tiling, layout, sizes.cell)
        require_ball_fits(maze, opening, "scale the mesh up, or thin the walls")
    else:
        opening = narrowest(maze, plan.size)
    if tiling.crossings:
        opening = min(opening, Bridge.of(maze, sizes).headroom * sizes.cell)
    if maze.lid:
        opening = min(opening, sizes.wall_height * sizes.cell)
    facts: MazeFacts = {
        "cells": tiling.count,
        "parts": len(plan.journeys),
        "dead_ends": plan.dead_ends(),
        "solution_steps": None if route is None else len(route.walls),
        "false_turns": 0 if route is None else plan.false_turns(route),
        "cell_size": sizes.cell,
        "largest_ball": max(opening - maze.clearance, 0),
        "wall_height": sizes.wall_height * sizes.cell,
        "wall_thickness": sizes.wall_thickness * sizes.cell,
        "floor_thickness": sizes.floor_thickness * sizes.cell,
        "start": ends.fractions_of(tiling, start),
    }
    if goals:
        facts["goal"] = ends.fractions_of(tiling, goals[0] if route is None else route.cells[-1])
    if not tiling.is_curved:
        rim = layout.points[layout.inner_count :, :2]
        facts["plate"] = float(np.ptp(rim, axis=0).max()) * sizes.cell
        if maze.traps:
            facts["trap_count"] = len(trap_cells(maze, plan))
    if tiling.crossings:
        facts["bridges"] = len(tiling.crossings.lines)
    if plan.plaque:
        facts["label_size"] = plan.plaque.letter_height * sizes.cell
    if tiling.squares is not None:
        facts["rows"], facts["columns"] = tiling.squares.shape
    return facts
