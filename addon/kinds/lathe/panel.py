"""The lathe's part of the sidebar."""

from typing import Any

from ....core.kinds.lathe.kind import Lathe
from ....core.kinds.lathe.strokes import ToolSettings
from ...bpy_types import Object
from ...live import stored
from ...live.live_object import LiveObject
from ...ui.form import draw_input, draw_settings
from . import results


def draw_tools(layout: Any, context: Any, obj: Object) -> None:
    knife = context.window_manager.shapewright_knife
    buttons = layout.row(align=True)
    buttons.scale_y, buttons.operator_context = 1.5, "INVOKE_REGION_WIN"
    buttons.operator("shapewright.carve", text="New Block", icon="MESH_CYLINDER").new_block = True
    buttons.operator("shapewright.carve", icon="SCULPTMODE_HLT")
    if best := results.best(context.scene, obj):
        layout.label(text=f"Best: {best}", icon="SOLO_ON")
    header, body = layout.panel("shapewright_lathe_knife", default_closed=True)
    header.label(text="Knife")
    if body is not None:
        draw_settings(body, knife, ToolSettings)


def draw_setting(layout: Any, live: LiveObject[Lathe], name: str) -> bool:
    obj, lathe = live.obj, stored.group(live.obj)
    is_refused = (name == "lid" and lathe.lid) or (name == "drain" and lathe.use_drain)
    if Lathe.declared[name].section == "Hollow" and live.facts().get("undercut") and not is_refused:
        if name == "hollow":
            layout.label(text="Draw the inside, or turn Undercuts off")
        return True
    if name == "template":
        row = layout.row(align=True)
        row.prop(lathe, name)
        row.menu("SHAPEWRIGHT_MT_curves", text="", icon="CURVE_DATA")
    elif Lathe.declared[name].scene_input:
        draw_input(layout, obj, name)
    elif name == "strokes" and lathe.strokes != "[]":
        layout.operator("shapewright.clear_strokes", icon="TRASH")
    elif name == "hollow":
        layout.prop(lathe, name)  # it shows the value used, and a click sets it
    else:
        return Lathe.declared[name].section == "Hollow" and not lathe.hollow
    return True
