"""Fit a water to the scene's ground: its level, and the chart of depths that its material reads."""

from typing import Any

import bpy
import numpy as np

from ....core.mesh import Floats, checksum
from ....core.specs import to_float32
from ....core.terrain.ground import Ground
from ....core.water.depths import Chart, chart
from ...landscape import scenery
from ...nodes import TAG
from ...scene import stored
from . import material

LEVEL = "shapewright_level"  # on the water: the sea level that it last took
CHARTED = "shapewright_charted"  # on its material: what the chart was made from


def fit(obj: Any, grounds: list[scenery.PlacedGround]) -> None:
    follow_level(obj, [each.obj for each in grounds])
    own = material.own(obj)
    matrix = scenery.world_matrix(obj)
    if own is None or scenery.is_flattened(matrix):
        return
    to_water = np.linalg.inv(matrix)
    placed = [(each.ground, to_water @ each.matrix) for each in grounds]
    key = " ".join(_digest(*each) for each in placed)
    if own.get(CHARTED) == key:
        return
    own[CHARTED] = key
    if placed:
        made = chart(placed)
        material.lay_chart(own, _picture(made), made.south_west, made.extent)
    else:
        material.lay_chart(own, None)


def _digest(ground: Ground, matrix: Floats) -> str:
    place = np.array([*ground.south_west, *ground.spacing, *matrix.ravel()])
    return f"{checksum(ground.heights)} {checksum(place)}"


def follow_level(obj: Any, lands: list[Any]) -> None:
    level = scenery.sea_level(lands)
    if level is None or obj.parent or not stored.group(obj).follow_terrain:
        return
    level = to_float32(level)
    if obj.location.z == obj.get(LEVEL, 0) != level:
        obj.location.z = level
    if obj.location.z == level != obj.get(LEVEL):
        obj[LEVEL] = level


def _picture(made: Chart) -> Any:
    """A new one each time, since undo brings back a picture but not its pixels."""
    rows, columns = made.depths.shape
    image: Any = bpy.data.images.new("Water Depth", columns, rows, float_buffer=True, is_data=True)
    pixels = np.zeros((rows, columns, 4), np.float32)
    # Rounded to half floats, it packs into a third of the space.
    pixels[..., 0], pixels[..., 3] = made.depths.astype(np.float16), 1
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    image[TAG] = True
    return image
