"""Draw ray-marched fractals in Solid shading, with depth, so that they mix with the scene."""

import time
from collections.abc import Hashable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import bpy
import gpu
import numpy as np

from ....core.tools.pacing import REST, Pace
from ...bpy_types import Object, view_layer
from ...live import events, stored
from ...live.live_object import LiveObject
from ...ui.raymarch import gpu_raymarch
from . import keyed

FORGOTTEN_AFTER = 60  # seconds, so that a closed view gives its textures back


@dataclass
class View:
    pace: Pace = field(default_factory=Pace)
    canvases: dict[int, Any] = field(default_factory=dict)  # by each object's session_uid
    drawn_at: float = 0
    is_coarse: bool = False


views: dict[Hashable, View] = {}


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
        _draw_objects(views.setdefault(view_name, View()), objects, now)
    else:
        views.pop(view_name, None)


def _is_shown(obj: Object, space: Any) -> bool:
    is_live = stored.is_live(obj) and stored.is_readable(obj)
    return is_live and obj.visible_get(viewport=space) and obj.matrix_world.determinant() != 0


def _draw_objects(view: View, objects: list[Object], now: float) -> None:
    width, height = gpu.state.viewport_get()[2:]
    eye = np.array(gpu.matrix.get_model_view_matrix(), float)
    projection = np.array(gpu.matrix.get_projection_matrix(), float)
    placed = [(LiveObject.of(obj).settings, eye @ np.array(obj.matrix_world)) for obj in objects]
    seen = [(fractal, to_view.tobytes(), projection.tobytes()) for fractal, to_view in placed]
    coarseness = view.pace.coarseness((*seen, width, height), width * height, now)
    size = max(round(width / coarseness), 1), max(round(height / coarseness), 1)

    canvases, view.canvases = view.canvases, {}
    is_timing = None
    start = time.perf_counter()
    for obj, (fractal, to_view), shows in zip(objects, placed, seen, strict=True):
        canvas = canvases.get(obj.session_uid)
        if canvas is None or canvas.size != size:
            canvas = gpu_raymarch.Canvas(size)
        if canvas.shows != shows:
            is_timing = view.pace.is_timing() if is_timing is None else is_timing
            settings: Any = fractal
            canvas.march(
                settings, gpu_raymarch.view_rows(settings, to_view, projection, size), is_timing
            )
            canvas.shows = shows
        view.canvases[obj.session_uid] = canvas
    if is_timing:
        view.pace.record(time.perf_counter() - start, size[0] * size[1])
    for canvas in view.canvases.values():
        canvas.show()
    view.drawn_at, view.is_coarse = time.perf_counter(), coarseness > 1
    # A slow frame is no rest.
    view.pace.changed_at += view.drawn_at - now if view.is_coarse else 0


def _draw_window() -> None:
    space: Any = bpy.context.space_data
    region: Any = bpy.context.region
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
