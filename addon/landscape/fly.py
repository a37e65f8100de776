"""The Fly button, its keys and its settings, which each scene keeps."""

from contextlib import ExitStack
from typing import Any

import bpy

from ...core.flight import Flight
from ..scene import properties
from ..ui import modal
from ..ui.base import register_classes
from ..ui.bindings import Binding
from ..ui.form import draw_settings
from ..ui.panels import Sidebar

SETTINGS = "shapewright_flight"


class SHAPEWRIGHT_OT_fly(modal.Tool):
    bl_idname = "shapewright.fly"
    bl_label = "Fly"
    bl_description = Flight.__doc__ or ""
    bl_options = {"UNDO", "GRAB_CURSOR", "BLOCKING"}
    navigates = False
    key_map = (
        Binding("forward", "Move", "W"),
        Binding("left", "Move", "A"),
        Binding("back", "Move", "S"),
        Binding("right", "Move", "D"),
        Binding("up", "Up, Down", "E"),
        Binding("down", "Up, Down", "Q"),
        Binding("sprint", "Sprint", "LEFT_SHIFT"),
        Binding("faster", "Speed", "WHEELUPMOUSE"),
        Binding("slower", "Speed", "WHEELDOWNMOUSE"),
        Binding("record", "Record", "R"),
        Binding("land", "Keep", "LEFTMOUSE"),
        modal.KEEP,
        modal.DISCARD,
    )

    def start(self, context: Any, undo: ExitStack) -> modal.Session:
        from .flying import Flying

        return Flying(
            context, undo, Flight(**properties.read(getattr(context.scene, SETTINGS), Flight))
        )


class SHAPEWRIGHT_PT_landscape(Sidebar):
    bl_label = "Fly and Float"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator(SHAPEWRIGHT_OT_fly.bl_idname, icon="VIEW_CAMERA")
        row = layout.row(align=True)
        row.operator("shapewright.float", icon="MOD_OCEAN")
        row.operator("shapewright.stop_floating", text="", icon="X")
        header, body = layout.panel("shapewright_flight", default_closed=True)
        header.label(text="Flight")
        if body is not None:
            draw_settings(body, getattr(context.scene, SETTINGS), Flight)


def attach(undo: ExitStack) -> None:
    members = {"__annotations__": properties.annotations(Flight, lambda *_: None, set())}
    group: Any = type("ShapewrightFlight", (bpy.types.PropertyGroup,), members)
    register_classes(undo, group, SHAPEWRIGHT_OT_fly, SHAPEWRIGHT_PT_landscape)
    setattr(bpy.types.Scene, SETTINGS, bpy.props.PointerProperty(type=group))
    undo.callback(delattr, bpy.types.Scene, SETTINGS)
