"""The scene's one clock, and drivers that follow it.

The clock's numbers are written into each driver, so no driver hangs on another object: water can
be appended, exported or left without its sky, and still keeps time.
"""

from collections.abc import Iterator
from typing import Any

import bpy

from ....core.settings import Settings
from ....core.sky import Sky
from ....core.sky.clock import Clock
from ...nodes import groups
from ...scene import stored
from ...scene.record import Record

WORLD = "shapewright_world"  # on a sky's object
FRAME_RATE = {"fps": (None, "render.fps"), "base": (None, "render.fps_base")}


def live_objects(scene: Any, kind: type[Settings] | None = None) -> Iterator[Any]:
    for obj in scene.objects:
        if stored.is_live(obj) and stored.is_readable(obj) and kind in (None, stored.kind_of(obj)):
            yield obj


def scene_of(obj: Any) -> Any:
    scenes = obj.users_scene
    return bpy.context.scene if bpy.context.scene in scenes or not scenes else scenes[0]


def built_settings(obj: Any) -> Any:
    """The settings that are in effect, which the panel's are not while hand work holds them up."""
    return stored.checked(obj, Record.of(obj.data).values)


def sky_in_use(scene: Any) -> Any:
    """The one whose world the scene shows, or else the first, or None."""
    skies = list(live_objects(scene, Sky))
    shown = (sky for sky in skies if scene.world and sky.get(WORLD) == scene.world)
    return next(shown, skies[0] if skies else None)


def scene_clock(scene: Any) -> Clock:
    sky = sky_in_use(scene)
    if sky is None:
        return Clock()
    group = stored.group(sky)
    return Clock(group.start_time, group.speed)


def frame_rate(scene: Any) -> float:
    return scene.render.fps / scene.render.fps_base


def drive(owner: Any, path: str, expression: str, index: int = -1) -> None:
    """Drive a property by an expression of the frame, and of the frame rate as it may change."""
    groups.drive(owner, path, expression, FRAME_RATE, index)
