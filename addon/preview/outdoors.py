"""Place a camera outdoors: low down, with the horizon in the picture and the light well placed."""

import math
from typing import Any

import numpy as np
from mathutils import Vector

from ..bpy_types import Object, update_view_layer
from ..environment import clock
from ..environment.scene import surrounds
from ..environment.sea import refresh_seas, seas
from ..live.attributes import world_points
from . import studio

LENS = 30  # mm
LOW = math.radians(19)  # the elevation under which the sun or the moon fits into the picture
MAX_POINTS = 200_000


def aim(camera: Object, objects: list[Object], scene: Any) -> None:
    refresh_seas(scene)
    update_view_layer()
    waters = seas(scene.objects)
    items = [obj for obj in objects if not surrounds(obj)]
    points = np.concatenate([np.empty((0, 3)), *world_points(items)])
    dry = points[points[:, 2] > max((each.obj.location.z for each in waters), default=-math.inf)]
    sea = next((each for each in waters if each.reaches_horizon), None)
    size = scene.render.resolution_x, scene.render.resolution_y

    camera.data.lens = LENS
    bearing, elevation = light(scene)
    # Look a little to the right of a low sun or moon. A high one lights the view from the left.
    azimuth = bearing - math.radians((20 if len(dry) else 12) if elevation < LOW else 105)
    if len(dry):
        studio.frame(camera, dry[:: len(dry) // MAX_POINTS + 1], math.radians(8), azimuth, size)
        pitch = math.radians(-4)
    elif sea:
        height = sea.eye_height
        camera.location = sea.obj.matrix_world @ Vector((0, 0, height))
        camera.data.clip_start, pitch = height * max(sea.obj.scale[:]) / 20, math.radians(-6)
    elif waters:
        patches = np.concatenate(list(world_points([each.obj for each in waters])))
        studio.frame(camera, patches, math.radians(42), azimuth, size)
        return
    else:
        camera.location, pitch = (0, 0, 2), math.radians(16)
    if elevation < LOW:
        half_height = math.atan(studio.SENSOR / 2 / LENS * size[1] / max(size))
        pitch = max(pitch, min(elevation - 0.72 * half_height, 0.3 * half_height))
    camera.rotation_euler = (math.pi / 2 + pitch, 0, azimuth)
    reaches = (2 * each.half_width * max(each.obj.scale[:]) for each in waters)
    camera.data.clip_end = max([camera.data.clip_end, *reaches])


def light(scene: Any) -> tuple[float, float]:
    """The azimuth and the elevation of the sun or, by night, of the moon."""
    if (found := clock.daylight(scene)) is None:
        return 0, math.pi / 2
    adapter, sky = found
    now = adapter.clock(sky).seconds(scene.frame_float, clock.frame_rate(scene))
    x, y, z = adapter.light_direction(sky, now)
    return math.atan2(-x, y), math.atan2(z, math.hypot(x, y))
