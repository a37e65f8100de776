"""Read a terrain object's land back as the viewport shows it: sculpted, modified and scaled."""

from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.attribute_names import COLOUR
from ....core.heightfield.grids import bordered, voids_filled
from ....core.heightfield.heightfield import Heightfield
from ....core.heightfield.rasterise import lies_on, top_heights
from ....core.kinds.terrain.facts import TerrainFacts
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.land import shape_land
from ....core.kinds.terrain.maps import TerrainMaps
from ....core.steps import finish
from ...bpy_types import Object, update_view_layer, view_layer
from ...live import attributes, stored
from ...live.live_object import LiveObject


def _shown(obj: Object) -> Any:
    if not (obj.modifiers or obj.data.shape_keys):
        return obj.data
    # A render's thread must not start an evaluation of its own.
    is_rendering = bpy.app.is_job_running("RENDER")
    graph = view_layer().depsgraph if is_rendering else bpy.context.evaluated_depsgraph_get()
    return obj.evaluated_get(graph).data


def scene_ground(obj: Object) -> Heightfield:
    return _read_top(obj)[0]


def _read_top(obj: Object) -> tuple[Heightfield, bool]:
    top, is_grid = top_of(_shown(obj), LiveObject.of_kind(obj, Terrain).facts())
    return top if is_grid else top.changed(voids_filled(top.heights)), is_grid


def top_of(data: Any, facts: TerrainFacts) -> tuple[Heightfield, bool]:
    """A mesh's top, with NaN in its holes, and whether its first vertices lie over the samples."""
    (columns, rows), (west, south), (east, north) = (
        facts["grid"],
        facts["south_west"],
        facts["spacing"],
    )
    grid = Heightfield(np.empty((rows, columns), np.float32), (west, south), (east, north))
    points = attributes.positions(data)
    if lies_on(points, grid):
        return grid.changed(points[: rows * columns, 2].reshape(rows, columns).copy()), True
    heights = top_heights(points, attributes.triangles(data), grid)
    if np.isnan(heights).all():
        raise ShapewrightError("The terrain's mesh no longer covers any of its ground.")
    return grid.changed(heights), False


def scene_maps(obj: Object, terrain: Terrain) -> TerrainMaps:
    (ground, is_grid), facts = _read_top(obj), LiveObject.of_kind(obj, Terrain).facts().copy()
    shape = ground.heights.shape

    def layer(name: str) -> Floats | None:
        attribute = _shown(obj).attributes.get(name)
        if not (is_grid and attribute and attribute.domain == "POINT"):
            return None
        values: Any = attributes.read(_shown(obj), name)
        return (
            None
            if values is None
            else values[: ground.heights.size].reshape(*shape, -1).squeeze()[mirrored]
        )

    padded = bordered(ground.heights)
    if terrain.tiles > 1:
        # Normals along the rim must match those of the next tile, which the mesh cannot tell.
        padded = finish(shape_land(terrain))[0].heights.copy()
        padded[1:-1, 1:-1] = ground.heights
    lowest, highest = float(ground.heights.min()), float(ground.heights.max())
    if terrain.tiles > 1:
        lowest, highest = min(lowest, facts["lowest"]), max(highest, facts["highest"])

    update_view_layer()
    east, north, up = (abs(each) * stored.scene_unit() for each in obj.matrix_world.to_scale())
    # A parent's mirroring shows only in the determinant, and is taken to be along X.
    signs = np.sign(obj.scale) * np.sign(obj.delta_scale)
    signs[0] *= -1 if obj.matrix_world.is_negative != (signs.prod() < 0) else 1
    mirrored = np.s_[:: -1 if signs[1] < 0 else 1, :: -1 if signs[0] < 0 else 1]
    up *= -1 if signs[2] < 0 else 1
    ends = np.multiply(ground.spacing, np.subtract(shape[::-1], 1)) + ground.south_west
    west, south = (np.where(signs[:2] < 0, -ends, ground.south_west) * (east, north)).tolist()
    spacing = ground.spacing[0] * east, ground.spacing[1] * north
    facts["lowest"], facts["highest"] = sorted((lowest * up, highest * up))
    bottom, top = sorted(end * up for end in facts["span"])
    facts["span"], facts["south_west"] = (bottom, top), (west, south)
    facts["sea_level"] *= up
    corner = west - spacing[0], south - spacing[1]
    land = Heightfield(padded[mirrored] * np.float32(up), corner, spacing)

    def fraction(name: str) -> Floats | None:
        return None if (values := layer(name)) is None else values.clip(0, 1)

    return TerrainMaps(terrain, land, facts, fraction, lambda: layer(COLOUR))
