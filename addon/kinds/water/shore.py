"""Fit a water to the scene's ground: its level, and the depth map that its nodes read."""

import numpy as np

from ....core.arrays import Floats, checksum
from ....core.heightfield.heightfield import Heightfield
from ....core.kinds.water.depths import depth_map
from ....core.kinds.water.kind import Water
from ....core.settings.specs import to_float32
from ...bpy_types import Object
from ...environment import ground
from ...environment.scene import is_flattened, world_matrix
from ...live.live_object import LiveObject
from . import maps

FITTED = "shapewright_fitted"  # on the water: what its depths were made from
COAST = "shapewright_coast"  # on water that has met a coast: whether it still does
LEVEL = "shapewright_level"  # on the water: the sea level that it last took


def fit(obj: Object, grounds: list[ground.PlacedGround]) -> bool:
    """Returns whether its depths have changed."""
    follow_level(obj, [each.obj for each in grounds])
    matrix = world_matrix(obj)
    if is_flattened(matrix):
        return False
    to_water = np.linalg.inv(matrix)
    placed = [(each.ground, to_water @ each.matrix) for each in grounds]
    key = " ".join(_digest(*each) for each in placed)
    if obj.get(FITTED) == key and bool(obj.get(maps.DEPTHS)) == bool(placed):
        return False
    obj[FITTED] = key
    maps.set_depths(obj, depth_map(placed) if placed else None)
    return True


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
