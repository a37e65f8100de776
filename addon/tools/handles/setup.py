"""Add what handles need to Blender."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy import props

from ...bpy_types import Object
from ...live import events
from ...live.adapter import adapters
from ...live.handles import handle_index, motion_blur, tracking
from ...live.handles.rows import NEGATIVE, ORDER, RAYS, HandleRows
from .. import modal
from . import markers, operators


def define_properties(cleanup: ExitStack) -> None:
    declared = {
        ORDER: props.FloatProperty(description="This handle's place in the order", options=set()),
        NEGATIVE: props.BoolProperty(
            name="Negative", description="Push the surface away", update=_sign_changed
        ),
        RAYS: props.IntProperty(
            name="Rays",
            description="How many rays this ball casts, at least 3; with 0, the usual number",
            min=0,
            update=lambda _handle, _context: None,  # only then does Blender report a change
        ),
    }
    events.define(cleanup, bpy.types.Object, **declared)
    for adapter in adapters.values():
        if isinstance(adapter, HandleRows):
            adapter.define_properties(cleanup)


def register(cleanup: ExitStack) -> None:
    modal.register_tools(cleanup, *operators.CLASSES)
    tracking.register(cleanup)
    motion_blur.register(cleanup)
    events.draw_in_viewports(cleanup, _draw, "POST_PIXEL")


def _sign_changed(handle: Object, _context: Any) -> None:
    if getattr(handle, NEGATIVE):
        handle.color[:3] = (0, 0, 0)
    elif (own := handle_index.handle_adapter(handle.parent)) and not any(handle.color[:3]):
        handle.color[:3] = own.fresh_colour(handle.parent, round(getattr(handle, ORDER)) - 1)


def _draw() -> None:
    context: Any = bpy.context
    obj = handle_index.owner_of(context.active_object)
    if obj is not None and context.mode == "OBJECT" and context.space_data.overlay.show_overlays:
        markers.draw(obj, context.region)
