"""What it takes for handles that move by themselves to be right in playback and in renders."""

from typing import Any

from ...bpy_types import Object
from ...nodes import drivers
from ..jobs import LOCKED
from . import handle_index
from .rows import HandleRows

WATCH = "shapewright_watch"


def is_moving(obj: Object, own: HandleRows[Any]) -> bool:
    """Whether the mesh may differ from frame to frame."""
    return bool(handle_index.of(obj).driven or own.has_input(obj))


def watch(obj: Object, for_render: bool) -> None:
    """Have Blender evaluate those that are disabled.

    Changing a driver discards poses that are not yet keyed, so it is changed only when it must be.
    """
    members, path = handle_index.of(obj), f'["{WATCH}"]'
    driven = [members.handles[index] for index in sorted(members.driven)]
    moving = [handle for handle in driven if for_render or not handle.visible_get()]
    curve = obj.animation_data and obj.animation_data.drivers.find(path)
    watched = {each.targets[0].id for each in curve.driver.variables} if curve else set()
    if set(moving) <= watched <= set(driven):
        return
    drivers.keep_evaluated(obj, WATCH, [(handle, "LOC_X") for handle in moving])


def lock_interface(scene: Any) -> None:
    """A render's thread rewrites the mesh, so the viewport must not draw it meanwhile. Once a
    render has begun it is too late to ask."""
    scene.pop(LOCKED, None)
    if not scene.render.use_lock_interface and scene.library is None:
        scene.render.use_lock_interface = True
