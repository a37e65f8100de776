"""The two packed pictures that tell a water's nodes of the shore: its depths, and its approach.

Each is a new picture whenever it changes, since undo brings back an image but not its pixels.
"""

import math
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.kinds.water.approach import approach_map
from ....core.kinds.water.depths import DepthMap
from ....core.kinds.water.kind import Water
from ....core.kinds.water.surf import Coast, Swell
from ...bpy_types import Object
from ...nodes.tree import TAG

DEPTHS, APPROACH = "shapewright_depths", "shapewright_approach"  # on the water
BOX, SWELL = "shapewright_box", "shapewright_swell"  # on the pictures
# The approach changes little within these, so a dragged slider seldom waits for another.
HEADING_STEP, PERIOD_RATIO = 3, 1.1


def set_depths(obj: Object, made: DepthMap | None) -> None:
    obj.pop(DEPTHS, None), obj.pop(APPROACH, None)
    if made:
        pixels = np.zeros((*made.depths.shape, 4), np.float32)
        # Rounded to half floats, it packs into a third of the space.
        pixels[..., 0], pixels[..., 3] = made.depths.astype(np.float16), 1
        obj[DEPTHS] = _image("Water Depth", pixels)
        obj[DEPTHS][BOX] = [*map(float, made.south_west), *map(float, made.extent)]


def follow_swell(obj: Object, water: Water) -> None:
    heading = HEADING_STEP * round(water.heading / HEADING_STEP)
    swell = [float(heading), PERIOD_RATIO ** round(math.log(water.surf_period, PERIOD_RATIO))]
    if obj.get(DEPTHS) and not (obj.get(APPROACH) and list(obj[APPROACH][SWELL]) == swell):
        obj[APPROACH] = _image("Water Approach", approach_map(bed(obj), *swell))
        obj[APPROACH][SWELL] = swell


def inputs(obj: Object) -> dict[str, Any]:
    """For `surf_nodes.MAPS`. There are none in the open sea."""
    if not (obj.get(DEPTHS) and obj.get(APPROACH)):
        return {}
    west, south, width, height = obj[DEPTHS][BOX]
    box = {"South West": (west, south, 0), "Extent": (width, height, 1)}
    return {"Depths": obj[DEPTHS], "Approach": obj[APPROACH]} | box


def bed(obj: Object) -> DepthMap:
    depths = np.ascontiguousarray(_pixels(obj[DEPTHS])[..., 0])
    return DepthMap(depths, *np.array(obj[DEPTHS][BOX], np.float32).astype(float).reshape(2, 2))


def coast(obj: Object, swell: Swell) -> Coast:
    return Coast(bed(obj), np.ascontiguousarray(np.moveaxis(_pixels(obj[APPROACH]), -1, 0)), swell)


def remove_unused() -> None:
    for image in [each for each in bpy.data.images if not each.users]:
        if (BOX in image or SWELL in image) and image.library is None:
            bpy.data.images.remove(image)


def _image(name: str, pixels: Floats) -> Any:
    rows, columns, _ = pixels.shape
    options = {"alpha": True, "float_buffer": True, "is_data": True}
    image: Any = bpy.data.images.new(name, columns, rows, **options)
    image.alpha_mode, image.use_half_precision = "CHANNEL_PACKED", False
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    image[TAG] = True
    return image


def _pixels(image: Any) -> Floats:
    pixels = np.empty((*image.size[:][::-1], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels
