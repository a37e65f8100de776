"""The Fly button, its keys and its settings, which each scene keeps."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.tools.flight import Flight
from ...environment.colliders import ProvidesCollider
from ...environment.ground import ProvidesGround
from ...environment.scene import live_objects, surrounds
from ...environment.sea import ProvidesSea
from ...live import events, properties
from ...live.adapter import capability
from ...live.events import register_classes
from ...live.live_object import LiveObject
from ...ui import entries
from ...ui.base import shown_object
from ...ui.form import draw_settings
from ...ui.panels import Sidebar
from .. import modal
from ..bindings import Binding
from .session import Flying

SETTINGS = "shapewright_flight"
PLACES = (ProvidesGround, ProvidesSea, ProvidesCollider)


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

    def start(self, context: Any, cleanup: ExitStack) -> modal.Session:
        return Flying(
            context, cleanup, Flight(**properties.read(getattr(context.scene, SETTINGS), Flight))
        )


class SHAPEWRIGHT_PT_landscape(Sidebar):
    bl_label = "Fly and Float"

    @classmethod
    def poll(cls, context: Any) -> bool:
        """For a place to fly through, and for the user's own objects where there is one."""
        obj = shown_object(context)
        near = [obj] if LiveObject.find(obj) else live_objects(context.scene)
        return any(surrounds(each) or any(capability(each, one) for one in PLACES) for each in near)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator(SHAPEWRIGHT_OT_fly.bl_idname, icon="VIEW_CAMERA")
        for draw in entries.TOOLS:
            draw(layout)
        header, body = layout.panel("shapewright_flight", default_closed=True)
        header.label(text="Flight")
        if body is not None:
            draw_settings(body, getattr(context.scene, SETTINGS), Flight)


def register(cleanup: ExitStack) -> None:
    members = properties.annotations(Flight, lambda *_: None, set())
    group = properties.property_group("ShapewrightFlight", **members)
    register_classes(cleanup, group, SHAPEWRIGHT_PT_landscape)
    modal.register_tools(cleanup, SHAPEWRIGHT_OT_fly)
    events.define(cleanup, bpy.types.Scene, **{SETTINGS: bpy.props.PointerProperty(type=group)})
