"""Packed pictures of data, made once for each file."""

from collections.abc import Callable
from typing import Any

import bpy

from ...core.arrays import Floats
from .tree import TAG


def shared_image(tag: str, make: Callable[[], Floats]) -> Any:
    """`make` gives (side, side, 4) values from 0 to 1, which are kept as bytes."""
    for image in bpy.data.images:
        if image.get(TAG) == tag and image.library is None:
            return image
    pixels = make()
    made: Any = bpy.data.images.new(tag, *pixels.shape[:2], alpha=True, is_data=True)
    made[TAG], made.alpha_mode = tag, "CHANNEL_PACKED"
    made.pixels.foreach_set(pixels.ravel())
    made.pack()
    return made
