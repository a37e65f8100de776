"""A maze's buttons."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ....core.maze import Maze
from ....core.maze.surface import EMPTY, MOST_FACES
from ...scene import jobs, stored, viewport
from ...ui import modal
from ...ui.base import Action, LiveAction
from ...ui.bindings import Binding


def _maze_obstacle(context: Any) -> str:
    obj = context.active_object
    is_maze = obj is not None and stored.is_live(obj) and obj.shapewright.kind == Maze.kind
    return LiveAction.obstacle(context) if is_maze else "Select a maze first"


class MazeAction(LiveAction):
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Any) -> str:
        return _maze_obstacle(context)


class SHAPEWRIGHT_OT_animate_maze(MazeAction):
    """Make the maze build and solve itself along the timeline, and play that from the start"""

    bl_idname = "shapewright.animate_maze"
    bl_label = "Animate Maze"

    def act(self, context: Any) -> None:
        from ...scene import live
        from . import staging

        obj, scene = context.active_object, context.scene
        live.update(obj, {"animate": True})
        staging.make_room(obj, scene)
        scene.frame_set(scene.frame_start)
        if not bpy.app.background and not context.screen.is_animation_playing:
            bpy.ops.screen.animation_play()


class SHAPEWRIGHT_OT_flatten_maze(MazeAction):
    """Forget the mesh that this maze lies on, and use a flat grid"""

    bl_idname = "shapewright.flatten_maze"
    bl_label = "Use a Flat Grid"

    def act(self, context: Any) -> None:
        stored.group(context.active_object).surface = EMPTY
        jobs.request(context.active_object, reveal=True)


class SHAPEWRIGHT_OT_add_maze_on_mesh(Action):
    """Make a maze whose cells are the faces of the active mesh, and hide that mesh"""

    bl_idname = "shapewright.add_maze_on_mesh"
    bl_label = "Add Maze on Mesh"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Any) -> str:
        is_mesh = context.active_object is not None and context.active_object.type == "MESH"
        return super().obstacle(context) if is_mesh else "Select a mesh first"

    def act(self, context: Any) -> None:
        from ...scene import live

        picked = context.active_object
        evaluated = picked.evaluated_get(context.evaluated_depsgraph_get())
        location, rotation, _ = evaluated.matrix_world.decompose()
        # The scale goes into the points, so that walls are equally thick in every direction.
        stretch = rotation.to_matrix().transposed() @ evaluated.matrix_world.to_3x3()
        stretch *= stored.scene_unit()
        if not 0 < len(faces := evaluated.data.polygons) <= MOST_FACES:
            raise ShapewrightError(
                f"{picked.name} has {len(faces):,} faces; a maze takes 1 to {MOST_FACES:,}."
            )
        winding = -1 if stretch.is_negative else 1
        surface: Any = {
            "points": [stretch @ vertex.co for vertex in evaluated.data.vertices],
            "faces": [face.vertices[:][::winding] for face in faces],
        }
        obj = live.add(Maze(surface=surface), f"{picked.name} Maze", location)
        obj.rotation_euler = rotation.to_euler()
        picked.hide_set(True)
        if picked.library is None:
            picked.hide_render = True
        viewport.reveal(obj, frame=False)


class SHAPEWRIGHT_OT_solve_maze(modal.Tool):
    """Watch the maze being solved. Click to move its start and its goal"""

    bl_idname = "shapewright.solve_maze"
    bl_label = "Solve Maze"
    key_map = (
        Binding("start", "Start", "LEFTMOUSE"),
        Binding("goal", "Goal", "RIGHTMOUSE"),
        Binding("pause", "Pause", "SPACE"),
        Binding("back", "Step", "LEFT_ARROW", repeats=True),
        Binding("step", "Step", "RIGHT_ARROW", repeats=True),
        Binding("faster", "Speed", "UP_ARROW"),
        Binding("slower", "Speed", "DOWN_ARROW"),
        Binding("solver", "Solver", "S"),
        Binding("restart", "Restart", "R"),
        modal.KEEP,
        modal.DISCARD,
    )

    @classmethod
    def obstacle(cls, context: Any) -> str:
        return _maze_obstacle(context) or super().obstacle(context)

    def start(self, context: Any, undo: ExitStack) -> modal.Session:
        from .solving import Solving

        return Solving(context, undo)


CLASSES = (
    SHAPEWRIGHT_OT_animate_maze,
    SHAPEWRIGHT_OT_flatten_maze,
    SHAPEWRIGHT_OT_add_maze_on_mesh,
    SHAPEWRIGHT_OT_solve_maze,
)
