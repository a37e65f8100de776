"""A maze in Blender: its materials, its solution and animation, its files and its tools."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from ....core.geometry.mesh import Mesh
from ....core.io.export_item import SceneFormat
from ....core.kinds.maze.conditions import (
    fills_plate,
    has_fittings,
    has_lettering,
    has_picture,
    has_surface,
)
from ....core.kinds.maze.kind import Maze
from ...bpy_types import Object, current_scene
from ...io.animation import CACHES
from ...io.custom import CustomExport, Motion, Moves
from ...live import companions, stored
from ...live.adapter import KindAdapter
from ...live.links import ReadsInputs
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec
from ...preview.studio import CustomStudio, Studio
from ...tools import modal
from ...ui import entries
from ...ui.form import CustomPanel, draw_input
from . import bake, children, operators
from .materials import FITTINGS, FLOOR_MATERIAL, WALL_MATERIAL
from .source_mesh import surface_of

# What these mean when a ball and a plate decide the number of cells.
PROPORTIONS = {"columns": "Plate Ratio X", "rows": "Y"}


class MazeAdapter(
    KindAdapter[Maze],
    ReadsInputs[Maze],
    CustomExport[Maze],
    Moves[Maze],
    CustomStudio[Maze],
    CustomPanel[Maze],
):
    kind = Maze

    def material_specs(self, settings: Maze) -> list[MaterialSpec]:
        return [FLOOR_MATERIAL, WALL_MATERIAL, *(FITTINGS if has_fittings(settings) else ())]

    def sync_to_scene(self, live: LiveObject[Maze], settings: Maze, mesh: Mesh | None) -> None:
        children.sync_to_scene(live, settings, mesh)

    def register(self, cleanup: ExitStack) -> None:
        modal.register_tools(cleanup, *operators.CLASSES)
        entries.extend(cleanup, entries.AFTER[Maze.kind], _draw_add)

    def read_input(
        self, live: LiveObject[Maze], name: str, source: Object, graph: Any
    ) -> dict[str, Any]:
        return {name: surface_of(source, graph, stored.unit(live.obj))}

    def stand_in(
        self, live: LiveObject[Maze], scene_format: SceneFormat, cleanup: ExitStack
    ) -> Object | None:
        return None if scene_format in CACHES else bake.unbaked(live.obj, cleanup)

    def motion(self, live: LiveObject[Maze]) -> Motion | None:
        if not live.built.animate:
            return None
        shown = tuple(child for child in companions.of(live.obj) if not child.hide_render)
        return Motion(children.last_frame(live.obj, current_scene()), parts=shown)

    def setup_preview(self, live: LiveObject[Maze], studio: Studio) -> None:
        children.show_the_end(live.obj, studio.cleanup)

    def draw_tools(self, layout: Any, context: Any, live: LiveObject[Maze]) -> None:
        row = layout.row(align=True)
        row.operator("shapewright.solve_maze", text="Solve", icon="TRACKING")
        row.operator("shapewright.solve_maze", text="Race", icon="SORTTIME").race = True
        row.operator("shapewright.animate_maze", text="Animate", icon="PLAY")
        if bake.modifier_of(live.obj):
            layout.operator("shapewright.free_maze_bake", text="Free Bake", icon="X")
        elif live.properties.animate:
            layout.operator("shapewright.bake_maze", text="Bake to One Mesh", icon="MESH_DATA")

    def draw_setting(self, layout: Any, live: LiveObject[Maze], name: str) -> bool:
        maze = live.properties
        if name in PROPORTIONS and fills_plate(maze) and not has_lettering(maze):
            if maze.grid != "polar" and not has_picture(maze):
                layout.prop(maze, name, text=PROPORTIONS[name])
            return True
        if name == "surface" and has_surface(maze):
            draw_input(layout, live.obj, name)
            layout.operator("shapewright.flatten_maze", icon="MESH_GRID")
        return False


def _draw_add(layout: Any) -> None:
    layout.operator("shapewright.add_maze_on_mesh", text="Maze on Mesh", icon="MESH_UVSPHERE")
