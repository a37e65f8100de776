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
    waters = list(clock.live_objects(scene, Water))
    subjects = [obj for obj in objects if not scenery.hooks(obj).surrounds]
    points = np.concatenate([np.empty((0, 3)), *world_points(subjects)])
    level = max((obj.location.z for obj in waters), default=-math.inf)
    dry = points[points[:, 2] > level]
    size = scene.render.resolution_x, scene.render.resolution_y

    camera.data.lens = LENS
    bearing, elevation = _light(sky, scene)
    # Look a little to the right of a low sun or moon. A high one lights the view from the left.
    azimuth = bearing - math.radians((20 if len(dry) else 12) if elevation < LOW else 105)
    if len(dry):
        studio.frame(camera, dry[:: len(dry) // MOST_POINTS + 1], math.radians(8), azimuth, size)
        camera.rotation_euler.x += math.radians(4)
    elif waters:
        _over_water(camera, waters[0], azimuth, size)
    else:
        camera.location = (0, 0, 2)
        camera.rotation_euler[:] = math.radians(90 + 16), 0, azimuth
    if elevation < LOW and (
        len(dry) or not waters or clock.built_settings(waters[0]).reaches_horizon
    ):
        half_height = math.atan(studio.SENSOR / 2 / LENS * size[1] / max(size))
        lifted = math.pi / 2 + min(elevation - 0.72 * half_height, 0.3 * half_height)
        camera.rotation_euler.x = max(camera.rotation_euler.x, lifted)
    reaches = (half_width(clock.built_settings(obj)) * max(obj.scale) for obj in waters)
    camera.data.clip_end = max([camera.data.clip_end, *(2 * reach for reach in reaches)])


def _light(sky: Any, scene: Any) -> tuple[float, float]:
    """The azimuth and the elevation of the sun or, by night, of the moon."""
    settings = clock.built_settings(sky)
    now = settings.clock.seconds(scene.frame_float, clock.frame_rate(scene))
    sun, moon = (
        sky.rotation_euler.to_matrix() @ Vector(body.direction(now))
        for body in (settings.sun, settings.moon)
    )
    light = sun if sun.z > -0.15 or moon.z < 0 else moon
    return math.atan2(-light.x, light.y), math.atan2(light.z, light.xy.length)


def _over_water(camera: Any, obj: Any, azimuth: float, size: tuple[int, int]) -> None:
    water = clock.built_settings(obj)
    if water.reaches_horizon:
        height = 2 * (water.tide_height + water.wave_height) + water.wave_length / 4
        camera.location = obj.matrix_world @ Vector((0, 0, height))
        camera.rotation_euler = (math.radians(90 - 6), 0, azimuth)
        camera.data.clip_start = height / 20
    else:
        studio.frame(camera, next(world_points([obj])), math.radians(25), azimuth, size)
