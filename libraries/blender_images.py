"""Write pictures through Blender."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Floats
from ..core.steps import chunks


def write(path: str, samples: Floats, depth: int) -> None:
    rows, columns = samples.shape[:2]
    channels = samples.reshape(rows, columns, -1)
    with ExitStack() as cleanup:
        image: Any = bpy.data.images.new(
            "Shapewright", columns, rows, alpha=True, float_buffer=depth > 8, is_data=True
        )
        cleanup.callback(bpy.data.images.remove, image)
        image.alpha_mode = "CHANNEL_PACKED"
        pixels = np.empty((rows, columns, 4), np.float32)
        # A channel at a time, as numpy is slow along so short an axis, in bands that stay cached.
        given = [*np.moveaxis(channels, 2, 0)] * (3 if channels.shape[2] == 1 else 1)
        for band in chunks(rows, 30_000 // columns):
            for channel in range(4):
                pixels[band, :, channel] = given[channel][band] if channel < len(given) else 1
        image.pixels.foreach_set(pixels.ravel())
        del pixels

        scene: Any = bpy.data.scenes.new("Shapewright")
        cleanup.callback(bpy.data.scenes.remove, scene)
        scene.view_settings.view_transform, scene.render.dither_intensity = "Raw", 0
        options = scene.render.image_settings
        options.file_format = "OPEN_EXR" if depth == 32 else "PNG"
        if path.lower().endswith(".jpg"):
            options.file_format, options.quality = "JPEG", 90
        mode = {1: "BW", 3: "RGB", 4: "RGBA"}[channels.shape[2]]
        options.color_mode, options.color_depth = "RGB" if depth == 32 else mode, str(depth)
        try:
            image.save_render(path, scene=scene)
        except RuntimeError as error:
            raise OSError(str(error).strip()) from None
