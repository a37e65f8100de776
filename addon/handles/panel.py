"""What the sidebar shows of handles."""

from typing import Any

import bpy

from ..ui.panels import draw_text
from . import HandleExtras, bake, family, keeping, motion, operators


def draw_tools(layout: Any, context: Any, obj: Any, own: HandleExtras) -> None:
    if keeping.is_held(obj, own) and not own.source(obj):
        row = layout.row()
        row.scale_y = 1.3
        row.operator("shapewright.edit_handles", text="Edit", icon="EDITMODE_HLT")
        if operators.strangers(context):
            layout.operator("shapewright.make_handles", icon="EMPTY_AXIS")
    baked = bake.modifier_of(obj)
    if baked is None and not motion.is_moving(obj, own):
        return
    box = layout.box()
    draw_text(box, context, _bake_advice(baked, context.scene, own.source(obj)), "INFO")
    buttons = box.row(align=True)
    buttons.operator("shapewright.bake_handles", text="Bake Again" if baked else "Bake")
    if baked:
        buttons.operator("shapewright.free_bake", text="Free")


def _bake_advice(baked: Any, scene: Any, source: Any) -> str:
    if baked is None:
        cause = f"If {source.name} moves, bake" if source else "Handles are animated. Bake"
        return f"{cause} for the file to play without Shapewright."
    if not bake.is_on(baked):
        return "The bake is out of date, and switched off."
    frames = bake.frames(baked)
    covers = scene.frame_start in frames and scene.frame_end in frames
    return f"Frames {frames[0]} to {frames[-1]} are baked" + (
        "." if covers else ", but the scene has others."
    )


def draw_handles(layout: Any, obj: Any, own: HandleExtras) -> None:
    handles, active = family.of(obj).handles, bpy.context.view_layer.objects.active
    if own.source(obj):
        return
    if not handles and not (keeping.is_held(obj, own) and keeping.is_stamped(obj)):
        cause = "its linked original has them" if obj.data.users > 1 else "there are too many"
        draw_text(layout, bpy.context, f"No handles: {cause}.")
    elif active.parent == obj and active in handles:
        layout.label(text=f"{own.noun.title()} {handles.index(active) + 1} of {len(handles):,}")
        column = layout.column()
        column.use_property_decorate = True
        column.prop(active, "location")
        own.draw_handle(column, obj, active)
    else:
        advice = (
            f"{len(handles):,} handles: move, duplicate, delete or keyframe them as any object."
        )
        draw_text(layout, bpy.context, advice)
