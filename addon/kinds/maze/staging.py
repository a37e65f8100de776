"""The objects that go with a maze: its solution and, when animated, its falling walls and tints.

The maze's own mesh is always the finished solid, so an export is the same at any frame.
"""

import math
from contextlib import ExitStack, suppress
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ....core.maze import Maze
from ....core.maze.build import WALL
from ....core.maze.timeline import Timeline
from ....core.mesh import Mesh
from ...nodes import TAG, groups, ownership
from ...scene import companions, materials, stored
from ...scene.record import Record
from . import nodes, paints

PAINTS = {"solution": paints.SOLUTION, "walls": [paints.WALL], "cells": paints.CELLS}
SHOWN, SHARED = "shapewright_shown", "shapewright_shared_material"
LAST_FRAME = 1_048_574  # of any scene


def dress(obj: Any, maze: Maze, mesh: Mesh | None) -> None:
    children = {child[companions.ROLE]: child for child in companions.of(obj)}
    roles = list(PAINTS) if maze.animate else ["solution"]
    if mesh is None and any(role not in children for role in roles):
        # A copy made without its children. An edit of looks must work even if the source has gone.
        with suppress(ShapewrightError):
            mesh = maze.mesh()
    for role in PAINTS:
        if role not in roles and role in children:
            companions.dismiss(children.pop(role))
        elif role in roles and mesh is not None:
            children[role] = companions.write(obj, role, mesh.parts[role], PAINTS[role])

        elif role in children:
            materials.assign(children[role], PAINTS[role], Record.of(children[role].data))
    if solution := children.get("solution"):
        # Only when the setting changes, so that hiding it by hand lasts through other edits.
        if solution.get(SHOWN) != maze.show_solution:
            solution[SHOWN] = maze.show_solution
            solution.hide_viewport = solution.hide_render = not maze.show_solution
        if not maze.animate:
            groups.remove_modifier(solution, nodes.MODIFIERS["solution"][0])
    if maze.animate:
        times = Timeline.of(maze, mesh.facts if mesh else Record.of(obj.data).facts)
        for role in children.keys() & PAINTS.keys():
            # A click on them selects the maze.
            ownership.put(children[role], hide_select=role != "solution")
            nodes.play(children[role], role, times)
        if "walls" in children and len(obj.data.materials) > WALL:
            _share_material(children["walls"], obj.data.materials[WALL])


def _share_material(walls: Any, material: Any) -> None:
    """The falling walls look like the standing ones, until given a material of their own."""
    now = walls.active_material
    if now is None or TAG in now or now.name == walls.get(SHARED):
        walls.active_material, walls[SHARED] = material, material.name if material else ""


def make_room(obj: Any, scene: Any) -> int:
    """Lengthen the scene to hold all of the animation. Gives the frame on which it is over."""
    maze: Any = stored.read(obj)
    times = Timeline.of(maze, Record.of(obj.data).facts)
    frame = min(math.ceil(times.end * scene.render.fps / scene.render.fps_base) + 1, LAST_FRAME)
    scene.frame_end = max(scene.frame_end, frame)
    return frame


def show_the_end(obj: Any, undo: ExitStack) -> None:
    """A still picture of an animated maze shows it built and solved."""
    if stored.group(obj).animate:
        scene: Any = bpy.context.scene
        undo.callback(setattr, scene, "frame_end", scene.frame_end)
        undo.callback(scene.frame_set, scene.frame_current)
        scene.frame_set(max(make_room(obj, scene), scene.frame_current))
