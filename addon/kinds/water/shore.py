"""Fit a water to the scene's ground: its level, and the depth map that its material reads."""

from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats, checksum
from ....core.heightfield.heightfield import Heightfield
from ....core.kinds.water.depths import DepthMap, depth_map
from ....core.kinds.water.kind import Water
from ....core.settings.specs import to_float32
from ...bpy_types import Object
from ...environment import ground
from ...environment.scene import is_flattened, world_matrix
from ...live.live_object import LiveObject
from ...nodes.tree import TAG
from . import material
from .material import DEPTH_KEY

COAST = "shapewright_coast"  # on water that has met a coast: whether it still does
LEVEL = "shapewright_level"  # on the water: the sea level that it last took


def fit(obj: Object, grounds: list[ground.PlacedGround]) -> None:
    follow_level(obj, [each.obj for each in grounds])
    own = material.own(obj)
    matrix = world_matrix(obj)
    if own is None or is_flattened(matrix):
        return
    to_water = np.linalg.inv(matrix)
    placed = [(each.ground, to_water @ each.matrix) for each in grounds]
    key = " ".join(_digest(*each) for each in placed)
    if own.get(DEPTH_KEY) == key:
        return
    own[DEPTH_KEY] = key
    if placed:
        made = depth_map(placed)
        material.set_depth_map(own, _image(made), made.south_west, made.extent)
    else:
        material.set_depth_map(own, None)


def _digest(ground: Heightfield, matrix: Floats) -> str:
    place = np.array([*ground.south_west, *ground.spacing, *matrix.ravel()])
    return f"{checksum(ground.heights)} {checksum(place)}"


def follow_level(obj: Object, lands: list[Object]) -> None:
    """Land that has no coast stands in new water, and puts away a sea that it had."""
    found = ground.sea_level(lands)
    if found is None or obj.parent or not LiveObject.of_kind(obj, Water).properties.follow_terrain:
        if not obj.pop(COAST, True):  # the land that hid it has gone
            obj.hide_viewport = obj.hide_render = False
        return
    level, has_coast = to_float32(found[0]), found[1]
    if obj.location.z == obj.get(LEVEL, 0) != level:
        obj.location.z = level
    if obj.location.z == level:
        if obj.get(LEVEL) != level:
            obj[LEVEL] = level
        if has_coast and COAST not in obj:
            obj[COAST] = True
        if COAST in obj and has_coast != bool(obj[COAST]):
            obj.hide_viewport = obj.hide_render = not has_coast
            obj[COAST] = has_coast


def _image(made: DepthMap) -> Any:
    """A new one each time, since undo brings back an image but not its pixels."""
    rows, columns = made.depths.shape
    image: Any = bpy.data.images.new("Water Depth", columns, rows, float_buffer=True, is_data=True)
    pixels = np.zeros((rows, columns, 4), np.float32)
    # Rounded to half floats, it packs into a third of the space.
    pixels[..., 0], pixels[..., 3] = made.depths.astype(np.float16), 1
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    image[TAG] = True
    return image
