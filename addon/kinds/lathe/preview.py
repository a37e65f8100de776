"""A picture of one piece: from high enough to see into it, with something for it to reflect."""

import math
from typing import Any

from mathutils import Matrix, Vector

from ....core.kinds.lathe.kind import Lathe
from ...bpy_types import update_view_layer
from ...live.live_object import LiveObject
from ...preview import viewport
from ...preview.studio import Studio

ELEVATIONS = {True: math.radians(30), False: math.radians(22)}  # at least, by whether it is hollow
# Tall lamps, by their angle from the camera and their power at a size of one metre.
SOFT_BOXES = ((math.radians(-62), 22), (math.radians(115), 16))


def setup(live: LiveObject[Lathe], studio: Studio) -> None:
    update_view_layer()
    low, high = viewport.bounds(live.obj)
    centre, size, camera = (low + high) / 2, (high - low).length, studio.camera
    azimuth = camera.rotation_euler.z
    tilt = max(
        camera.rotation_euler.x - math.pi / 2 + ELEVATIONS[live.settings.is_hollow],
        0,
    )
    right: Any = Vector((math.cos(azimuth), math.sin(azimuth), 0))
    raised = Matrix.Rotation(-tilt, 3, right) @ (camera.location - centre)
    camera.location = centre + (1 + tilt / 3) * raised
    camera.rotation_euler.x -= tilt
    studio.sun.data.energy *= 0.7
    for angle, power in SOFT_BOXES:
        shape = {"shape": "RECTANGLE", "size": 0.7 * size, "size_y": 2.6 * size}
        lamp = studio.add_light("Soft Box", "AREA", energy=power * size**2, **shape)
        lamp.rotation_euler = (math.pi / 2, 0, azimuth + angle)
        lamp.location = centre + lamp.rotation_euler.to_matrix() @ Vector((0, 0, 2 * size))
