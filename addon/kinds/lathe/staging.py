"""A picture of one piece: from high enough to see into it, with something for it to reflect."""

import math
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ...headless.studio import Studio
from ...scene import viewport
from . import settings_of

ELEVATIONS = {True: math.radians(30), False: math.radians(22)}  # at least, by whether it is hollow
# Tall lamps, by their angle from the camera and their power at a size of one metre.
SOFT_BOXES = ((math.radians(-62), 22), (math.radians(115), 16))


def stage(obj: Any, studio: Studio) -> None:
    bpy.context.view_layer.update()
    low, high = viewport.bounds(obj)
    centre, size, camera = (low + high) / 2, (high - low).length, studio.camera
    azimuth = camera.rotation_euler.z
    tilt = max(camera.rotation_euler.x - math.pi / 2 + ELEVATIONS[settings_of(obj).is_hollow], 0)
    right: Any = Vector((math.cos(azimuth), math.sin(azimuth), 0))
    raised = Matrix.Rotation(-tilt, 3, right) @ (camera.location - centre)
    camera.location = centre + (1 + tilt / 3) * raised
    camera.rotation_euler.x -= tilt
    studio.sun.data.energy *= 0.7
    for angle, power in SOFT_BOXES:
        light: Any = bpy.data.lights.new("Soft Box", "AREA")
        light.shape, light.size, light.size_y = "RECTANGLE", 0.7 * size, 2.6 * size
        light.energy = power * size**2
        lamp = bpy.data.objects.new("Soft Box", light)
        studio.undo.callback(bpy.data.batch_remove, [lamp, light])
        lamp.rotation_euler = (math.pi / 2, 0, azimuth + angle)
        lamp.location = centre + lamp.rotation_euler.to_matrix() @ Vector((0, 0, 2 * size))
        bpy.context.scene.collection.objects.link(lamp)
