"""Read and write pictures through Blender."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ..core.errors import ShapewrightError
from ..core.files import require_file
from ..core.images import Picture
from ..core.mesh import Floats
from ..core.tiff import geo_tags

MOST_BYTES = 2_000_000_000
MOST_SIDE = 8193


def write(path: str, samples: Floats, depth: int) -> None:
    """Write (rows, columns) grey, or RGB or RGBA, bottom row first, with no colour management.

    A `depth` of 8 or 16 gives a PNG of samples from 0 to 1, and 32 an RGB EXR of any.
    """
    rows, columns = samples.shape[:2]
    channels = samples.reshape(rows, columns, -1)
    with ExitStack() as undo:
        image: Any = bpy.data.images.new(
            "Shapewright", columns, rows, alpha=True, float_buffer=depth > 8, is_data=True
        )
        undo.callback(bpy.data.images.remove, image)
        image.alpha_mode = "CHANNEL_PACKED"
        pixels = np.ones((rows, columns, 4), np.float32)
        pixels[..., : max(channels.shape[2], 3)] = channels
        image.pixels.foreach_set(pixels.ravel())
        del pixels

        scene: Any = bpy.data.scenes.new("Shapewright")
        undo.callback(bpy.data.scenes.remove, scene)
        scene.view_settings.view_transform, scene.render.dither_intensity = "Raw", 0
        options = scene.render.image_settings
        options.file_format = "OPEN_EXR" if depth == 32 else "PNG"
        mode = {1: "BW", 3: "RGB", 4: "RGBA"}[channels.shape[2]]
        options.color_mode, options.color_depth = "RGB" if depth == 32 else mode, str(depth)
        try:
            image.save_render(path, scene=scene)
        except RuntimeError as error:
            raise OSError(str(error).strip()) from None


def read(path: str) -> Picture:
    require_file(path, MOST_BYTES)
    geo_tags(path)  # refuses a TIFF that is cut off, which Blender would fill out with black
    with ExitStack() as undo:
        image: Any = bpy.data.images.load(path)
        undo.callback(bpy.data.images.remove, image)
        image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"
        columns, rows = image.size
        if not columns:
            raise ShapewrightError(f"Cannot read {path}: it is cut off, or not a picture.")
        if max(columns, rows) > MOST_SIDE:
            raise ShapewrightError(
                f"{path} is {columns:,} × {rows:,} pixels; the limit is {MOST_SIDE:,} a side."
            )
        pixels = np.empty((rows, columns, image.channels), np.float32)
        image.pixels.foreach_get(pixels.ravel())
    red = pixels[..., 0]
    is_grey = pixels.shape[2] < 3 or np.array_equal(red, pixels[..., 1], equal_nan=True)
    is_grey = is_grey and np.array_equal(red, pixels[..., :3][..., -1], equal_nan=True)
    grey = red.copy() if is_grey else pixels[..., :3].mean(axis=2)
    alpha = pixels[..., 3].copy() if pixels.shape[2] == 4 else np.ones_like(grey)
    return Picture(grey, alpha)
