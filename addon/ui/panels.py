"""The sidebar tab and the Add menu."""

import textwrap
from typing import Any

import bpy

from ...core.io.formats import formats_for
from ..bpy_types import Object
from ..live import jobs, stored
from ..live.adapter import capability
from ..live.live_object import LiveObject
from ..live.record import Record
from . import add_menu
from .adding import preset_items
from .base import LiveAction
from .form import CustomPanel, draw_settings
from .operators import NOTES

CHARACTER_WIDTH = 6.4  # pixels, about, at an interface scale of 1


def draw_text(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    width = context.region.width / (context.preferences.system.ui_scale or 1) - 85
    column = layout.column(align=True)
    for index, line in enumerate(textwrap.wrap(text, max(int(width / CHARACTER_WIDTH), 12))):
        column.label(
            text=line, icon="BLANK1" if index and icon != "NONE" else icon, translate=False
        )


class SHAPEWRIGHT_MT_presets(bpy.types.Menu):
    """Replace the settings with a named look"""

    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name, label, _ in preset_items(stored.kind_of(context.active_object)):
            layout.operator("shapewright.apply_preset", text=label).preset = name


class SHAPEWRIGHT_MT_export(bpy.types.Menu):
    """Write the selected objects to a file"""

    bl_label = "Export"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        for suffix, output in formats_for(stored.kind_of(context.active_object)).items():
            layout.operator("shapewright.export", text=f"{output.label} ({suffix})").suffix = suffix


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Shapewright"


class SHAPEWRIGHT_PT_add(Sidebar):
    bl_label = "Add"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        add_menu.draw_groups(layout)
        layout.operator("shapewright.save_recipe", icon="FILE_TEXT")


class SHAPEWRIGHT_PT_object(Sidebar):
    bl_label = "Settings"
    bl_order = 1  # last, since it is long

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        obj = context.active_object
        if obj and not stored.is_live(obj) and obj.parent and stored.is_live(obj.parent):
            obj = obj.parent  # a handle or a companion shows the settings of its owner
            layout.context_pointer_set("active_object", obj)
        with context.temp_override(active_object=obj):
            poll_reason = LiveAction.poll_reason(context)
        if poll_reason:
            draw_text(layout, context, poll_reason, "INFO")
        if obj is None or not stored.is_live(obj) or not stored.is_readable(obj):
            return
        kind, record = stored.kind_of(obj), Record.of(obj.data)

        tools = layout.row(align=True)
        tools.menu(SHAPEWRIGHT_MT_presets.__name__)
        if obj == context.active_object:
            tools.menu(SHAPEWRIGHT_MT_export.__name__)
        tools.operator("shapewright.reveal", text="", icon="VIEWZOOM")
        tools.operator("shapewright.rebuild", text="", icon="FILE_REFRESH")
        tools.operator("shapewright.detach", text="", icon="UNLINKED")
        _draw_size_or_progress(layout, context, obj, record)
        _draw_problem(layout, context, obj, record)
        if note := NOTES.get(obj.session_uid):
            draw_text(layout.box(), context, note, "INFO")

        layout.enabled = not poll_reason
        if custom := capability(obj, CustomPanel):
            custom.draw_tools(layout, context, LiveObject.of(obj))
        draw_settings(layout, stored.group(obj), kind, obj)


def _draw_size_or_progress(layout: Any, context: Any, obj: Object, record: Record) -> None:
    """Progress takes the first line's place, so that the slider being dragged does not jump."""
    column = layout.column(align=True)
    if job := jobs.running.get(obj.session_uid):
        column.progress(factor=job.work.progress, text="Building… Esc cancels")
    else:
        column.label(text=f"{len(obj.data.polygons):,} faces")
    if record.solid:
        column.label(text=printed_size(obj, context.scene))
    for line in stored.kind_of(obj).summary(record.facts) if record.facts else ():
        draw_text(column, context, line)


def printed_size(obj: Object, scene: Any) -> str:
    sides = [side * stored.scene_unit(scene) * 1000 for side in obj.dimensions]
    return (
        "Prints "
        + " × ".join(f"{side:.{0 if max(sides) >= 1000 else 1}f}" for side in sides)
        + " mm"
    )


def _draw_problem(layout: Any, context: Any, obj: Object, record: Record) -> None:
    for name in record.kept:
        draw_text(layout, context, f"{name} was edited by hand, and is kept as it is.", "INFO")
    is_held = obj.session_uid not in jobs.running and stored.is_stale(obj)
    if not (obj.shapewright.problem or is_held):
        return
    box = layout.box()
    draw_text(
        box, context, obj.shapewright.problem or "The mesh was built from other settings.", "ERROR"
    )
    buttons = box.column(align=True)
    if is_held:
        buttons.operator("shapewright.rebuild", text="Rebuild, keep a copy").keep_copy = True
        buttons.operator("shapewright.detach")
    buttons.operator("shapewright.revert", text="Revert Settings" if is_held else "OK")


CLASSES = (
    SHAPEWRIGHT_MT_presets,
    SHAPEWRIGHT_MT_export,
    SHAPEWRIGHT_PT_add,
    SHAPEWRIGHT_PT_object,
)
