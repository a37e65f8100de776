"""What a mesh gives a stamp: its faces, or a heightmap and the box that this fills.

A dense mesh becomes a heightmap, once. After that, dragging or turning it only moves the box.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ....core.arrays import Floats, checksum
from ....core.cache import Cache
from ....core.errors import ShapewrightError
from ....core.geometry.vectors import transformed
from ....core.heightfield.heightfield import Heightfield
from ....core.heightfield.rasterise import top_heights
from ....core.kinds.terrain.guides import HEIGHTMAP, HEIGHTMAP_SIDE
from ....core.kinds.terrain.layers import Layer
from ...bpy_types import Object
from ...live import attributes

MAX_FACES = 2000  # more than these are slower to store than a heightmap
HELD = "shapewright_heightmap"  # on a box: a group, as Blender would draw a long text in full
BOX_CORNERS = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)])

_heightmaps = Cache[tuple[Layer, Floats]]("dense stamps")


def read(source: Object, data: Any, matrix: Floats, mode: str) -> dict[str, Any]:
    points = attributes.positions(data)
    if HELD in source:
        heightmap = HEIGHTMAP.check(source.name, source[HELD]["layer"])
        return {"points": transformed(_box(points), matrix), "heightmap": heightmap}
    if not len(data.polygons):
        raise ShapewrightError(f"{source.name} has no faces, which a stamp needs.")
    if max(len(data.polygons), len(points) // 2) <= MAX_FACES:
        faces = attributes.triangles(data)
        return {"points": transformed(points.astype(float), matrix), "faces": faces}

    tilt = np.eye(4)
    if np.abs([*matrix[2, :2], *matrix[:2, 2]]).max() > 1e-6 * matrix[2, 2]:
        tilt[:3, :3], matrix = matrix[:3, :3], matrix.copy()
        matrix[:3, :3] = np.eye(3)
    faces = attributes.current_digest(data, ".corner_vert")
    key: Hashable = checksum(points), faces, tilt.round(6).tobytes(), mode == "lower"
    if (found := _heightmaps.get(key)) is None:
        points = transformed(points, tilt).astype(np.float32)
        found = _rasterised(source.name, points, attributes.triangles(data), mode == "lower")
        _heightmaps.put(key, found)
    return {"points": transformed(found[1], matrix), "heightmap": found[0]}


def _box(points: Floats) -> Floats:
    low, high = (np.array([end(each) for each in points.T], float) for end in (np.min, np.max))
    return low + BOX_CORNERS * (high - low)


def _rasterised(name: str, points: Floats, faces: Any, underside: bool) -> tuple[Layer, Floats]:
    """Heights that run from 0 to 1 up the box, or down it for the underside."""
    box = _box(points)
    east, north, tall = np.diag(box[1:] - box[0]).tolist()
    if not min(east, north) > 0:
        raise ShapewrightError(f"{name} cannot be a stamp: it covers no ground.")
    side = min(round(4 * len(points) ** 0.5), HEIGHTMAP_SIDE - 1)
    rows, columns = (max(round(each / max(east, north) * side), 1) for each in (north, east))
    grid = Heightfield(np.empty((rows + 1, columns + 1)), (0, 0), (east / columns, north / rows))
    if underside:
        box[:3, 2], box[3, 2], tall = box[3, 2], box[0, 2], -tall
    local = ((points - box[0]) / (1, 1, tall or 1)).astype(np.float32)
    # The top of a flat sheet is stored as 1, since a layer of zeros is an empty one.
    top = top_heights(local, faces, grid) + np.float32(not tall)
    return Layer.of(top.clip(0, 1), 1), box
