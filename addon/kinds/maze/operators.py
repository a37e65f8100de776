"""A maze's buttons."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.kinds.maze.kind import Maze
from ....core.kinds.maze.surface import EMPTY
from ...live import editing, inputs, jobs, links, stored
from ...live.live_object import LiveObject
from ...preview import viewport
from ...tools import modal
from ...tools.bindings import Binding
from ...ui.base import Action, LiveAction, not_editable
from . import bake, children
from .solving import Solving
from .source_mesh import surface_of


class MazeAction(LiveAction):
    bl_options = {"UNDO"}
    kind = Maze


class SHAPEWRIGHT_OT_animate_maze(MazeAction):
    """Make the maze build and solve itself along the timeline, and play that from the start"""

    bl_idname = "shapewright.animate_maze"
    bl_label = "Animate Maze"

    def act(self, context: Any) -> None:
        obj, scene = context.active_object, context.scene
        editing.update(obj, {"animate": True})
        children.extend_scene(obj, scene)
        scene.frame_set(scene.frame_start)
        if not bpy.app.background and not context.screen.is_animation_playing:
            bpy.ops.screen.animation_play()


class SHAPEWRIGHT_OT_bake_maze(MazeAction):
    """Join the animation's parts into one mesh, for Blender's own Alembic and USD exporters"""

    bl_idname = "shapewright.bake_maze"
    bl_label = "Bake Maze"

    def act(self, context: Any) -> None:
        editing.update(context.active_object, {"animate": True})
        children.extend_scene(context.active_object, context.scene)
        bake.bake(context.active_object)


class SHAPEWRIGHT_OT_free_maze_bake(MazeAction):
    """Part the maze from its falling walls, colours and route again"""

    bl_idname = "shapewright.free_maze_bake"
    bl_label = "Free Maze Bake"

    def act(self, context: Any) -> None:
        live = LiveObject.of_kind(context.active_object, Maze)
        bake.free(live.obj)
        children.sync_to_scene(live, live.built, None)


class SHAPEWRIGHT_OT_flatten_maze(MazeAction):
    """Forget the mesh that this maze lies on, and use a flat grid"""

    bl_idname = "shapewright.flatten_maze"
    bl_label = "Use a Flat Grid"

    def act(self, context: Any) -> None:
        links.drop(context.active_object, "surface")
        stored.group(context.active_object).surface = EMPTY
        jobs.request(context.active_object, viewport.reveal)


class SHAPEWRIGHT_OT_add_maze_on_mesh(Action):
    """Make a maze whose cells are the faces of the active mesh, which it hides and follows"""

    bl_idname = "shapewright.add_maze_on_mesh"
    bl_label = "Add Maze on Mesh"
    bl_options = {"UNDO"}

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        is_mesh = context.active_object is not None and context.active_object.type == "MESH"
        return super().poll_reason(context) if is_mesh else "Select a mesh first"

    def act(self, context: Any) -> None:
        picked = context.active_object
        graph = context.evaluated_depsgraph_get()
        surface: Any = surface_of(picked, graph, stored.scene_unit())
        location, rotation, _ = picked.matrix_world.decompose()
        obj = editing.add(Maze(surface=surface), f"{picked.name} Maze", location)
        inputs.link(obj, "surface", picked)
        obj.rotation_euler = rotation.to_euler()
        picked.hide_set(True)
        if picked.library is None:
            picked.hide_render = True
        viewport.reveal(obj, frame=False)


class SHAPEWRIGHT_OT_solve_maze(modal.Tool):
    bl_idname = "shapewright.solve_maze"
    bl_label = "Solve Maze"
    key_map = (
        Binding("start", "Start", "LEFTMOUSE"),
        Binding("goal", "Goal", "RIGHTMOUSE"),
        Binding("pause", "Pause/Play", "SPACE"),
        Binding("back", "Step", "LEFT_ARROW", repeats=True),
        Binding("step", "Step", "RIGHT_ARROW", repeats=True),
        Binding("faster", "Speed", "UP_ARROW"),
        Binding("slower", "Speed", "DOWN_ARROW"),
        Binding("solver", "Solver", "S"),
        Binding("race", "Race", "V"),
        Binding("rival", "Rival", "S", shift=True),
        Binding("restart", "Restart", "R"),
        modal.KEEP,
        modal.DISCARD,
    )

    race: bpy.props.BoolProperty(
        name="Race", description="Run two solvers side by side", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.race:
            return "Race two solvers side by side on this maze, each with its queue or stack"
        return "Watch the maze being solved. Click to move its start and its goal"

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return not_editable(context.active_object, Maze) or super().poll_reason(context)

    def start(self, context: Any, cleanup: ExitStack) -> modal.Session:
        return Solving(context, cleanup, self.race)


CLASSES = (
    SHAPEWRIGHT_OT_animate_maze,
    SHAPEWRIGHT_OT_bake_maze,
    SHAPEWRIGHT_OT_free_maze_bake,
    SHAPEWRIGHT_OT_flatten_maze,
    SHAPEWRIGHT_OT_add_maze_on_mesh,
    SHAPEWRIGHT_OT_solve_maze,
)
