"""A maze in Blender: its materials, its solution and animation, its files and its tools."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from ....core.maze import Maze, has_surface
from .. import Extras, Paint
from .paints import FLOOR, WALL

if TYPE_CHECKING:
    from ....core.mesh import Mesh
    from ...headless.formats import Format, Request
    from ...headless.studio import Studio


def _writer(function: str, **options: Any) -> Callable[[Request], None]:
    def write(request: Request) -> None:
        from ....core.maze import writing

        request.subjects[0].require_sources_unchanged()
        text = getattr(writing, function)(request.subjects[0].settings, **options)
        with open(request.path, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)

    return write


class MazeExtras(Extras):
    def paints(self, settings: Maze) -> list[Paint]:
        return [FLOOR, WALL]

    def dress(self, obj: Any, settings: Maze, mesh: Mesh | None) -> None:
        from . import staging

        staging.dress(obj, settings, mesh)

    def formats(self) -> dict[str, Format]:
        from ...headless.formats import Format

        return {
            ".txt": Format("Micromouse Text", _writer("micromouse_text")),
            ".blocks.txt": Format("Block Text", _writer("block_text")),
            ".solved.txt": Format("Block Text, Solved", _writer("block_text", with_route=True)),
            ".svg": Format("Drawing", _writer("svg")),
            ".solved.svg": Format("Drawing, Solved", _writer("svg", with_route=True)),
            ".graph.json": Format("Cell Graph", _writer("graph_json")),
        }

    def stage(self, obj: Any, studio: Studio) -> None:
        from . import staging

        staging.show_the_end(obj, studio.undo)

    def attach(self, undo: ExitStack) -> None:
        from ...ui.base import register_classes
        from . import operators

        register_classes(undo, *operators.CLASSES)

    def draw_add(self, layout: Any) -> None:
        layout.operator("shapewright.add_maze_on_mesh", text="Maze on Mesh", icon="MESH_UVSPHERE")

    def draw_tools(self, layout: Any, context: Any, obj: Any) -> None:
        row = layout.row(align=True)
        row.operator("shapewright.solve_maze", text="Solve", icon="TRACKING")
        row.operator("shapewright.animate_maze", text="Animate", icon="PLAY")

    def draw_setting(self, layout: Any, obj: Any, name: str) -> bool:
        if name == "surface" and has_surface(obj.shapewright.maze):
            layout.operator("shapewright.flatten_maze", icon="MESH_GRID")
        return False


EXTRAS = MazeExtras()
