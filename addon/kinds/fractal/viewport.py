"""Draw ray-marched fractals in Solid shading, with depth, so that they mix with the scene."""

import time
from collections.abc import Hashable
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.kinds.fractal.kind import Fractal
from ....core.tools.pacing import REST
from ...bpy_types import Object, view_layer
from ...live import events, stored
from ...live.live_object import LiveObject
from ...ui.raymarch.gpu_raymarch import PacedView
from . import frame, keyed

FORGOTTEN_AFTER = 60  # seconds, so that a closed view gives its textures back

views: dict[Hashable, PacedView] = {}


def draw(view_name: Hashable, space: Any) -> None:
    """Draw the scene's ray-marched fractals with the matrices and viewport of the `gpu` state."""
    objects = [
        obj
        for obj in view_layer().objects
        if obj and keyed.is_marched(obj) and _is_shown(obj, space)
    ]
    now = time.perf_counter()
    for name in [name for name, view in views.items() if now - view.drawn_at > FORGOTTEN_AFTER]:
        del views[name]
    if objects:
        placed = {
            obj.session_uid: (LiveObject.of_kind(obj, Fractal).settings, np.array(obj.matrix_world))
            for obj in objects
        }
        views.setdefault(view_name, PacedView()).draw(placed)
    else:
        views.pop(view_name, None)


def _is_shown(obj: Object, space: Any) -> bool:
    is_live = stored.is_live(obj) and stored.is_readable(obj)
    return is_live and obj.visible_get(viewport=space) and obj.matrix_world.determinant() != 0


def _draw_window() -> None:
    space: Any = bpy.context.space_data
    region: Any = bpy.context.region
    frame.watch()
    # Material Preview leaves out an object that is displayed as its bounds.
    if space.shading.type not in ("SOLID", "MATERIAL"):
        return
    draw(region.as_pointer(), space)
    view = views.get(region.as_pointer())
    if view and view.is_coarse and not bpy.app.timers.is_registered(_sharpen):
        bpy.app.timers.register(_sharpen, first_interval=REST)


def _sharpen() -> None:
    # Not through bpy.context, which a timer must not touch during a VR session.
    for window in bpy.data.window_managers[0].windows:
        for area in window.screen.areas:
            for region in area.regions:
                if (view := views.get(region.as_pointer())) and view.is_coarse:
                    region.tag_redraw()


def register(cleanup: ExitStack) -> None:
    space: Any = bpy.types.SpaceView3D
    handler = space.draw_handler_add(_draw_window, (), "WINDOW", "POST_VIEW")
    cleanup.callback(space.draw_handler_remove, handler, "WINDOW")
    cleanup.callback(_stop)


def _stop() -> None:
    views.clear()
    events.stop_timer(_sharpen)
