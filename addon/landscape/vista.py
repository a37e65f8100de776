"""Place a camera outdoors: low down, with the horizon in the picture and the light well placed."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...core.water import Water
from ...core.water.build import half_width
from ..headless import studio
from ..headless.exporters import world_points
from ..kinds.sky import clock
from ..kinds.water import upkeep
from . import scenery

LENS = 30  # mm
LOW = math.radians(19)  # the elevation under which the sun or the moon fits into the picture
MOST_POINTS = 200_000


def aim(camera: Any, objects: list[Any], sky: Any, scene: Any) -> None:
    upkeep.refresh(scene)
    bpy.context.view_layer.update()
    waters = {obj: clock.built_settings(obj) for obj in clock.live_objects(scene, Water)}
    subjects = [obj for obj in objects if not scenery.hooks(obj).surrounds]
    points = np.concatenate([np.empty((0, 3)), *world_points(subjects)])
    dry = points[points[:, 2] > max((obj.location.z for obj in waters), default=-math.inf)]
    sea = next((obj for obj, water in waters.items() if water.reaches_horizon), None)
    size = scene.render.resolution_x, scene.render.resolution_y

    camera.data.lens = LENS
    bearing, elevation = _light(sky, scene)
    # Look a little to the right of a low sun or moon. A high one lights the view from the left.
    azimuth = bearing - math.radians((20 if len(dry) else 12) if elevation < LOW else 105)
    if len(dry):
        studio.frame(camera, dry[:: len(dry) // MOST_POINTS + 1], math.radians(8), azimuth, size)
        pitch = math.radians(-4)
    elif sea:
        water = waters[sea]
        height = 2 * (water.tide_height + water.wave_height) + water.wave_length / 4
        camera.location = sea.matrix_world @ Vector((0, 0, height))
        camera.data.clip_start, pitch = height * max(sea.scale) / 20, math.radians(-6)
    elif waters:
        patches = np.concatenate(list(world_points(list(waters))))
        studio.frame(camera, patches, math.radians(42), azimuth, size)
        return
    else:
        camera.location, pitch = (0, 0, 2), math.radians(16)
    if elevation < LOW:
        half_height = math.atan(studio.SENSOR / 2 / LENS * size[1] / max(size))
        pitch = max(pitch, min(elevation - 0.72 * half_height, 0.3 * half_height))
    camera.rotation_euler = (math.pi / 2 + pitch, 0, azimuth)
    reaches = (2 * half_width(water) * max(obj.scale) for obj, water in waters.items())
    camera.data.clip_end = max([camera.data.clip_end, *reaches])


def _light(sky: Any, scene: Any) -> tuple[float, float]:
    """The azimuth and the elevation of the sun or, by night, of the moon."""
    settings = clock.built_settings(sky)
    now = settings.clock.seconds(scene.frame_float, clock.frame_rate(scene))
    sun, moon = (
        sky.matrix_world.to_quaternion() @ Vector(body.direction(now))
        for body in (settings.sun, settings.moon)
    )
    light = sun if sun.z > -0.15 or moon.z < 0 else moon
    return math.atan2(-light.x, light.y), math.atan2(light.z, light.xy.length)
