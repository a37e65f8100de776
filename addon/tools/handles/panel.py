"""What the sidebar shows of handles."""

from typing import Any

import bpy

from ...bpy_types import Object, view_layer
from ...live.handles import bake, handle_index, handover, motion
from ...live.handles.adapter import HandleAdapter
from ...live.live_object import Kind, LiveObject
from ...ui.form import CustomPanel, draw_text
from . import operators


def draw_tools(layout: Any, context: Any, obj: Object, own: "HandlePanel[Any]") -> None:
    if handover.is_held(obj, own) and not own.has_input(obj):
        row = layout.row()
        row.scale_y = 1.3
        row.operator("shapewright.edit_handles", text="Edit", icon="EDITMODE_HLT")
        if operators.selected_empties(context):
            layout.operator("shapewright.make_handles", icon="EMPTY_AXIS")
        _draw_active_handle(layout, obj, own)
    baked = bake.modifier_of(obj)
    if baked is None and not motion.is_moving(obj, own):
        return
    box = layout.box()
    draw_text(box, context, _bake_advice(baked, context.scene, own.has_input(obj)), "INFO")
    buttons = box.row(align=True)
    buttons.operator("shapewright.bake_handles", text="Bake Again" if baked else "Bake")
    if baked:
        buttons.operator("shapewright.free_bake", text="Free")


def _draw_active_handle(layout: Any, obj: Object, own: "HandlePanel[Any]") -> None:
    handles, active = handle_index.of(obj).handles, view_layer().objects.active
    if active.parent == obj and active in handles:
        column = layout.box().column()
        column.label(text=f"{own.noun.title()} {handles.index(active) + 1} of {len(handles):,}")
        column.use_property_split = column.use_property_decorate = True
        own.draw_handle(column, obj, active)
        column.prop(active, "location")


def _bake_advice(baked: Any, scene: Any, has_input: bool) -> str:
    if baked is None:
        cause = "If its source moves, bake" if has_input else "Handles are animated. Bake"
        return f"{cause} for the file to play without Shapewright."
    if not bake.is_on(baked):
        return "The bake is out of date, and switched off."
    frames = bake.frames(baked)
    covers = scene.frame_start in frames and scene.frame_end in frames
    return f"Frames {frames[0]} to {frames[-1]} are baked" + (
        "." if covers else ", but the scene has others."
    )


def draw_handles(layout: Any, obj: Object, own: "HandlePanel[Any]") -> None:
    handles = handle_index.of(obj).handles
    if own.has_input(obj):
        return
    if not handles and not (handover.is_held(obj, own) and handover.is_stamped(obj)):
        cause = "its linked original has them" if obj.data.users > 1 else "there are too many"
        draw_text(layout, bpy.context, f"No handles: {cause}.")
    else:
        advice = (
            f"{len(handles):,} handles: move, duplicate, delete or keyframe them as any object."
        )
        draw_text(layout, bpy.context, advice)


class HandlePanel(HandleAdapter[Kind], CustomPanel[Kind]):
    """The adapter of a kind that has handles, with their part of the sidebar."""

    def draw_handle(self, layout: Any, obj: Object, handle: Object) -> None:
        """The active handle's own settings, beyond its place."""

    def draw_tools(self, layout: Any, context: Any, live: LiveObject[Kind]) -> None:
        draw_tools(layout, context, live.obj, self)

    def draw_setting(self, layout: Any, live: LiveObject[Kind], name: str) -> bool:
        if name == self.rows:
            draw_handles(layout, live.obj, self)
        return name in self.held
