"""What it takes for handles that move by themselves to be right in playback and in renders."""

from typing import Any

from ..scene.jobs import LOCKED
from . import HandleExtras, family

WATCH = "shapewright_watch"


def is_moving(obj: Any, own: HandleExtras) -> bool:
    """Whether the mesh may differ from frame to frame."""
    return bool(family.of(obj).driven or own.source(obj))


def watch(obj: Any, for_render: bool) -> None:
    """Blender leaves a disabled object unevaluated, unless a driver reads it. So one reads them.

    Changing a driver discards poses that are not yet keyed, so it is changed only when it must be.
    """
    members, path = family.of(obj), f'["{WATCH}"]'
    driven = [members.handles[index] for index in sorted(members.driven)]
    moving = [handle for handle in driven if for_render or not handle.visible_get()]
    curve = obj.animation_data and obj.animation_data.drivers.find(path)
    watched = {each.targets[0].id for each in curve.driver.variables} if curve else set()
    if set(moving) <= watched <= set(driven):
        return
    obj[WATCH] = 0.0
    obj.driver_remove(path)
    if not moving:
        del obj[WATCH]
        return
    driver = obj.driver_add(path).driver
    driver.type = "SUM"
    for index, handle in enumerate(moving):
        variable = driver.variables.new()
        variable.name, variable.type = f"handle{index}", "TRANSFORMS"
        variable.targets[0].id = handle


def lock_interface(scene: Any) -> None:
    """A render's thread rewrites the mesh, so the viewport must not draw it meanwhile. Once a
    render has begun it is too late to ask."""
    scene.pop(LOCKED, None)
    if not scene.render.use_lock_interface and scene.library is None:
        scene.render.use_lock_interface = True
