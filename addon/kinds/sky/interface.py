"""The sky's part of the sidebar: the clock as hh:mm:ss, and the switch between worlds."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.clock import shown
from ....core.errors import ShapewrightError
from ....core.kinds.sky.kind import Sky
from ...bpy_types import Object
from ...environment import clock
from ...live import events, stored
from ...live.events import register_classes
from ...ui.base import LiveAction
from . import world
from .lamps import WORLD

TYPED_TIME = "shapewright_time"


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


def draw_tools(layout: Any, context: Any, obj: Object) -> None:
    scene = context.scene
    now = clock.scene_clock(scene).seconds(scene.frame_float, clock.frame_rate(scene))
    layout.label(text=f"{shown(now)} at frame {scene.frame_current}", icon="TIME")
    text = "Use My Own World" if world.is_shown(obj, scene) else "Use This Sky"
    layout.operator(SHAPEWRIGHT_OT_switch_world.bl_idname, text=text, icon="WORLD")


def draw_start_time(layout: Any, obj: Object) -> None:
    column = layout.column(align=True)
    column.prop(obj, TYPED_TIME)
    column.prop(stored.group(obj), "start_time", text="Seconds", slider=True)


def _typed(obj: Object, text: str) -> None:
    if not stored.is_live(obj) or stored.kind_of(obj) is not Sky:
        return
    try:
        # In a field that shows hours, a bare 18 means six in the evening.
        time = text if ":" in text else f"{text.strip()}:00"
        stored.group(obj).start_time = Sky.declared["start_time"].check("start_time", time)
    except ShapewrightError as error:
        obj.shapewright.problem = str(error)


def register(cleanup: ExitStack) -> None:
    register_classes(cleanup, SHAPEWRIGHT_OT_switch_world)
    field = bpy.props.StringProperty(
        name="Start Time",
        description="The time of day at frame 1, as hh:mm:ss",
        get=lambda obj: shown(stored.group(obj).start_time) if stored.is_live(obj) else "",
        set=_typed,
    )
    events.define(cleanup, bpy.types.Object, **{TYPED_TIME: field})
