"""A recorded flight becomes a new camera, so that no animation of the user's is overwritten."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ....core.tools.flyer import Pose
from ... import versions
from ...bpy_types import new_object

LINEAR = 1  # a keyframe's interpolation; a curve could overshoot into the ground


def keyed_camera(scene: Any, track: Mapping[int, Pose]) -> Any:
    camera = new_object("Flight", bpy.data.cameras.new("Flight"))
    scene.collection.objects.link(camera)
    frames = list(track)
    channels = {
        "location": np.array([pose.position for pose in track.values()]),
        "rotation_euler": np.array([pose.rotation for pose in track.values()]),
    }
    for path in channels:
        camera.keyframe_insert(path, frame=frames[0])
    for curve in versions.fcurves(camera):
        keys, values = curve.keyframe_points, channels[curve.data_path][:, curve.array_index]
        keys.add(len(frames) - 1)
        keys.foreach_set("co", np.stack([frames, values], axis=1).astype(np.float32).ravel())
        keys.foreach_set("interpolation", [LINEAR] * len(frames))
        curve.update()
    scene.camera, scene.frame_end = camera, max(scene.frame_end, frames[-1])
    return camera
