"""The sky's part of the sidebar: the clock as hh:mm:ss, and the switch between worlds."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.clock import DAY, shown
from ....core.errors import ShapewrightError
from ....core.kinds.sky.kind import Sky
from ...bpy_types import Object
from ...environment import clock
from ...live import events, stored
from ...live.events import register_classes
from ...live.live_object import LiveObject
from ...ui.base import Action, LiveAction
from . import haze, hazing, world
from .lamps import WORLD

TYPED_TIME, HOUR = "shapewright_time", "shapewright_hour"


class SHAPEWRIGHT_OT_switch_world(LiveAction):
    """Switch between this sky, with its lamps, and the world that the scene had before"""

    bl_idname = "shapewright.switch_world"
    bl_label = "Switch World"

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        has_world = context.active_object and context.active_object.get(WORLD)
        return super().poll_reason(context) or ("" if has_world else "Select a sky first")

    def act(self, context: Any) -> None:
        obj, scene = context.active_object, context.scene
        if world.is_shown(obj, scene):
            world.put_away(scene)
        else:
            world.use(obj, scene)
        clock.broadcast(scene)
        hazing.keep_up(bpy.data.materials)


class SHAPEWRIGHT_OT_add_haze(Action):
    """Let the sky's haze and mist fade the selected objects, by a node group in their materials"""

    bl_idname = "shapewright.add_haze"
    bl_label = "Add Haze to Selected"

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        if not _without_haze(context):
            return "Select objects that have materials without haze"
        return super().poll_reason(context)

    def act(self, context: Any) -> None:
        for material in _without_haze(context):
            hazing.add(material)


def _without_haze(context: Any) -> list[Any]:
    slots = (slot for obj in context.selected_objects for slot in obj.material_slots)
    return hazing.lacking(slot.material for slot in slots)


def draw_tools(layout: Any, context: Any, obj: Object) -> None:
    scene = context.scene
    now = clock.scene_clock(scene).seconds(scene.frame_float, clock.frame_rate(scene))
    layout.label(text=f"{shown(now)} at frame {scene.frame_current}", icon="TIME")
    text = "Use My Own World" if world.is_shown(obj, scene) else "Use This Sky"
    layout.operator(SHAPEWRIGHT_OT_switch_world.bl_idname, text=text, icon="WORLD")
    if haze.is_on(obj.get(WORLD)):
        layout.operator(SHAPEWRIGHT_OT_add_haze.bl_idname, icon="OUTLINER_DATA_VOLUME")


def draw_start_time(layout: Any, obj: Object) -> None:
    column = layout.column(align=True)
    column.prop(obj, TYPED_TIME)
    column.prop(obj, HOUR, slider=True)


def _start_time(obj: Object) -> int:
    live = LiveObject.find_kind(obj, Sky)
    return live.properties.start_time if live else 0


def _set_start_time(obj: Object, time: str | int) -> None:
    if LiveObject.find_kind(obj, Sky):
        try:
            stored.group(obj).start_time = Sky.declared["start_time"].check("start_time", time)
        except ShapewrightError as error:
            obj.shapewright.problem = str(error)


def register(cleanup: ExitStack) -> None:
    register_classes(cleanup, SHAPEWRIGHT_OT_switch_world, SHAPEWRIGHT_OT_add_haze)
    field = bpy.props.StringProperty(
        name="Start Time",
        description="The time of day at frame 1, as hh:mm:ss",
        get=lambda obj: shown(_start_time(obj)),
        # In a field that shows hours, a bare 18 means six in the evening.
        set=lambda obj, text: _set_start_time(obj, text if ":" in text else f"{text.strip()}:00"),
    )
    slider = bpy.props.FloatProperty(
        name="Hour",
        description="Drag through the day, a minute at a time",
        min=0,
        max=24,
        options=set(),
        get=lambda obj: _start_time(obj) / 3600,
        set=lambda obj, hour: _set_start_time(obj, min(60 * round(60 * hour), DAY - 1)),
    )
    events.define(cleanup, bpy.types.Object, **{TYPED_TIME: field, HOUR: slider})
