"""The Float buttons."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ...bpy_types import Object
from ...environment.scene import surrounds
from ...live.events import register_classes
from ...ui import entries
from ...ui.base import Action
from . import floating, handlers


def _floatable(context: Any) -> list[Object]:
    """The selected objects that may float. A child goes along with its parent."""
    chosen = [obj for obj in context.selected_objects if not surrounds(obj)]
    carried = {child for obj in chosen for child in obj.children_recursive}
    return [obj for obj in chosen if obj not in carried]


class SHAPEWRIGHT_OT_float(Action):
    """Make the selected objects ride the waves. They can still be moved and animated"""

    bl_idname = "shapewright.float"
    bl_label = "Float"

    draft: bpy.props.FloatProperty(
        name="Draft",
        description="The fraction of each object's height that lies under water",
        default=0.3,
        min=0,
        max=1,
        subtype="FACTOR",
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        if not handlers.waters(context.scene):
            return "Add water first"
        return (
            super().poll_reason(context) if _floatable(context) else "Select the objects to float"
        )

    def act(self, context: Any) -> None:
        chosen, waters = _floatable(context), handlers.waters(context.scene)
        waters = [each for each in waters if each.select_get()] or waters
        for obj in chosen:
            if obj.library:
                raise ShapewrightError(f"{obj.name} is linked from another file. Make it local.")
            if any(water in obj.children_recursive for water in waters):
                raise ShapewrightError(f"{obj.name} is the water's parent, so it cannot ride it.")
        for obj in chosen:
            place = obj.matrix_world.translation
            nearest = min(waters, key=lambda each: (each.matrix_world.translation - place).length)
            floating.start_floating(obj, nearest, self.draft)
        handlers.follow_hulls(context.scene)
        handlers.follow_at_next_frame()


class SHAPEWRIGHT_OT_stop_floating(Action):
    """Put the selected objects back where they were before they floated"""

    bl_idname = "shapewright.stop_floating"
    bl_label = "Stop Floating"

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        floats = any(floating.BUOY in obj for obj in context.selected_objects)
        return super().poll_reason(context) if floats else "Select an object that floats"

    def act(self, context: Any) -> None:
        for obj in context.selected_objects:
            if floating.BUOY in obj and obj.library is None:
                floating.stop_floating(obj)
        handlers.follow_hulls(context.scene)


def draw_buttons(layout: Any) -> None:
    """Only those that the selection can use."""
    row = layout.row(align=True)
    if SHAPEWRIGHT_OT_float.poll(bpy.context):
        row.operator(SHAPEWRIGHT_OT_float.bl_idname, icon="MOD_OCEAN")
    if SHAPEWRIGHT_OT_stop_floating.poll(bpy.context):
        row.operator(SHAPEWRIGHT_OT_stop_floating.bl_idname, icon="X")


def register(cleanup: ExitStack) -> None:
    register_classes(cleanup, SHAPEWRIGHT_OT_float, SHAPEWRIGHT_OT_stop_floating)
    entries.extend(cleanup, entries.TOOLS, draw_buttons)
