"""The sidebar tab: the selected live object, or else what can be added."""

from typing import Any

import bpy

from ..bpy_types import Object
from ..live import jobs, stored
from ..live.adapter import capability
from ..live.live_object import LiveObject
from ..live.record import Record
from . import add_menu, export_dialog, preset_gallery
from .base import LiveAction, shown_object
from .form import CustomPanel, draw_featured, draw_sections, draw_text

MAX_TITLE = 18  # characters


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Shapewright"
    bl_order = 1  # after the object's panel


def _shows_live(context: Any) -> bool:
    obj = shown_object(context)
    return obj is not None and stored.is_live(obj)


class SHAPEWRIGHT_PT_add(Sidebar):
    bl_label = "Add"
    bl_order = 0

    @classmethod
    def poll(cls, context: Any) -> bool:
        return not _shows_live(context)

    def draw(self, context: Any) -> None:
        add_menu.draw_groups(self.layout)


class SHAPEWRIGHT_PT_object(Sidebar):
    bl_label = ""  # the header has the object's name
    bl_order = 0

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _shows_live(context)

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        obj = shown_object(context)
        live = LiveObject.find(obj)
        name = obj.name if len(obj.name) <= MAX_TITLE else obj.name[: MAX_TITLE - 1] + "…"
        layout.label(text=name, icon=live.kind.icon if live else "QUESTION", translate=False)

    def draw_header_preset(self, context: Any) -> None:
        layout: Any = self.layout
        layout.menu(add_menu.SHAPEWRIGHT_MT_add.__name__, text="Add", icon="ADD")

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        obj = shown_object(context)
        layout.context_pointer_set("active_object", obj)
        with context.temp_override(active_object=obj):
            poll_reason = LiveAction.poll_reason(context)
        if poll_reason:
            draw_text(layout, context, poll_reason, "INFO")
        if context.mode == "OBJECT" and (live := LiveObject.find(obj)):
            layout.enabled = not poll_reason
            _draw_live(layout, context, live)


def _draw_live(layout: Any, context: Any, live: LiveObject[Any]) -> None:
    obj, record = live.obj, live.record
    top = layout.row()
    picture = top.column()
    picture.ui_units_x = preset_gallery.SCALE
    preset_gallery.draw_picture(picture, context)
    buttons = top.column()
    preset_gallery.draw_name(buttons, obj)
    export_dialog.draw_buttons(buttons)
    tools = buttons.grid_flow(columns=3, even_columns=True, align=True)
    tools.operator("shapewright.reveal", text="", icon="VIEWZOOM")
    tools.operator("shapewright.rebuild", text="", icon="FILE_REFRESH")
    tools.operator("shapewright.detach", text="", icon="UNLINKED")
    _draw_size_or_progress(buttons, obj)

    _draw_problem(layout, context, obj, record)
    draw_featured(layout, live.properties, live.kind, obj)
    if custom := capability(obj, CustomPanel):
        custom.draw_tools(layout.column(), context, live)
    facts = layout.column(align=True)
    facts.scale_y = 0.85
    if record.solid:
        facts.label(text=dimensions(obj))
    for line in live.kind.summary(record.facts) if record.facts else ():
        draw_text(facts, context, line)
    export_dialog.draw_note(layout, context, obj)
    draw_sections(layout, live.properties, live.kind, obj)


def _draw_size_or_progress(layout: Any, obj: Object) -> None:
    """One takes the other's place, so that the slider being dragged does not jump."""
    if job := jobs.running.get(obj.session_uid):
        layout.progress(factor=job.work.progress, text="Esc cancels")
    else:
        faces = len(obj.data.polygons)
        layout.label(text=f"{faces:,} faces" if faces else "")


def dimensions(obj: Object) -> str:
    """In millimetres only for what a printer could make."""
    sides = [side * stored.scene_unit() for side in obj.dimensions]
    if export_dialog.is_print_sized(obj):
        return "Prints " + " × ".join(f"{side * 1000:.1f}" for side in sides) + " mm"
    return " × ".join(f"{side:,.0f}" if side >= 100 else f"{side:.3g}" for side in sides) + " m"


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


CLASSES = SHAPEWRIGHT_PT_add, SHAPEWRIGHT_PT_object
