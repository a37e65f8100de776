"""Add what handles need to Blender, once for all the kinds that have them."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy import props

from ...core.metaballs import MOST_RAYS
from ..ui.base import register_classes
from . import NEGATIVE, ORDER, RAYS, family, follow, operators


def attach(undo: ExitStack) -> None:
    if hasattr(bpy.types.Object, ORDER):
        return
    for name, declared in {
        ORDER: props.FloatProperty(description="This handle's place in the order", options=set()),
        NEGATIVE: props.BoolProperty(
            name="Negative", description="Push the surface away", update=_sign_changed
        ),
        RAYS: props.IntProperty(
            name="Rays",
            description="How many rays this ball casts, at least 3; with 0, the usual number",
            min=0,
            max=MOST_RAYS,
            update=lambda _handle, _context: None,  # only then does Blender report a change
        ),
    }.items():
        setattr(bpy.types.Object, name, declared)
        undo.callback(delattr, bpy.types.Object, name)
    register_classes(undo, *operators.CLASSES)
    follow.attach(undo)
    spaces = bpy.types.SpaceView3D
    handler = spaces.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL")
    undo.callback(spaces.draw_handler_remove, handler, "WINDOW")


def _sign_changed(handle: Any, _context: Any) -> None:
    if getattr(handle, NEGATIVE):
        handle.color[:3] = (0, 0, 0)
    elif (own := family.extras_of(handle.parent)) and not any(handle.color[:3]):
        handle.color[:3] = own.fresh_colour(handle.parent, round(getattr(handle, ORDER)) - 1)


def _draw() -> None:
    context: Any = bpy.context
    obj = family.owner_of(context.active_object)
    if obj is not None and context.mode == "OBJECT" and context.space_data.overlay.show_overlays:
        from . import markers

        markers.draw(obj, context.region)
