"""The objects that go with a maze: its solution and, when animated, its falling walls and tints.

The maze's own mesh is always the finished solid, so an export is the same at any frame.
"""

import math
from contextlib import ExitStack, suppress
from typing import Any, cast

from ....core.errors import ShapewrightError
from ....core.geometry.mesh import Mesh
from ....core.kinds.maze.fittings import WALL
from ....core.kinds.maze.kind import Maze
from ....core.kinds.maze.settings import MazeFacts
from ....core.kinds.maze.timeline import Timeline
from ...bpy_types import Object, current_scene
from ...live import companions, materials, stored
from ...live.live_object import LiveObject
from ...live.record import Record
from ...nodes import modifiers, ownership
from ...nodes.tree import TAG
from . import bake, nodes
from .materials import CELLS, SOLUTION, WALL_MATERIAL

MATERIALS = {"solution": SOLUTION, "walls": [WALL_MATERIAL], "cells": CELLS}
SHOWN, SHARED = "shapewright_shown", "shapewright_shared_material"
LAST_FRAME = 1_048_574  # of any scene


def sync_to_scene(live: LiveObject[Maze], maze: Maze, mesh: Mesh | None) -> None:
    obj = live.obj
    if bake.modifier_of(obj):
        if mesh is None and bake.is_current(obj):
            return
        bake.free(obj)
    children = {child[companions.ROLE]: child for child in companions.of(obj)}
    roles = list(MATERIALS) if maze.animate else ["solution"]
    if mesh is None and any(role not in children for role in roles):
        # A copy made without its children. An edit of looks must work even if the source has gone.
        with suppress(ShapewrightError):
            mesh = maze.mesh()
    for role in MATERIALS:
        if role not in roles and role in children:
            companions.dismiss(children.pop(role))
        elif role in roles and mesh is not None:
            children[role] = companions.write(obj, role, mesh.parts[role], MATERIALS[role])
        elif role in children:
            materials.assign(children[role], MATERIALS[role], Record.of(children[role].data))
    if solution := children.get("solution"):
        # Only when the setting changes, so that hiding it by hand lasts through other edits.
        if solution.get(SHOWN) != maze.show_solution:
            solution[SHOWN] = maze.show_solution
            solution.hide_viewport = solution.hide_render = not maze.show_solution
        if not maze.animate:
            modifiers.remove(solution, nodes.MODIFIERS["solution"][0])
    if maze.animate:
        times = Timeline.of(maze, cast(MazeFacts, mesh.facts) if mesh else live.facts())
        for role in children.keys() & MATERIALS.keys():
            # A click on them selects the maze.
            ownership.put(children[role], hide_select=role != "solution")
            nodes.play(children[role], role, times)
        if "walls" in children and len(obj.data.materials) > WALL:
            _share_material(children["walls"], obj.data.materials[WALL])


def _share_material(walls: Object, material: Any) -> None:
    """The falling walls look like the standing ones, until given a material of their own."""
    now = walls.active_material
    if now is None or TAG in now or now.name == walls.get(SHARED):
        walls.active_material, walls[SHARED] = material, material.name if material else ""


def last_frame(obj: Object, scene: Any) -> int:
    """The frame on which the animation is over."""
    live = LiveObject.of_kind(obj, Maze)
    times = Timeline.of(live.settings, live.facts())
    return min(math.ceil(times.end * scene.render.fps / scene.render.fps_base) + 1, LAST_FRAME)


def extend_scene(obj: Object, scene: Any) -> int:
    """Lengthen the scene to hold all of the animation. Gives the frame on which it is over."""
    frame = last_frame(obj, scene)
    scene.frame_end = max(scene.frame_end, frame)
    return frame


def show_the_end(obj: Object, cleanup: ExitStack) -> None:
    """A still picture of an animated maze shows it built and solved."""
    if stored.group(obj).animate:
        scene = current_scene()
        cleanup.callback(setattr, scene, "frame_end", scene.frame_end)
        cleanup.callback(scene.frame_set, scene.frame_current)
        scene.frame_set(max(extend_scene(obj, scene), scene.frame_current))
