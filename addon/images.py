"""Read and write pictures through Blender."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ..core.errors import ShapewrightError
from ..core.files import require_file
from ..core.images import Picture

MOST_BYTES = 2_000_000_000
MOST_SIDE = 8193


def read(path: str) -> Picture:
    require_file(path, MOST_BYTES)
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
    return Picture(grey, pixels[..., 3].copy() if pixels.shape[2] == 4 else np.ones_like(grey))
