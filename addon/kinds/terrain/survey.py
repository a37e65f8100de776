"""Read a terrain object's land back as the viewport shows it: sculpted, modified and scaled."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.geometry.attribute_names import COLOUR
from ....core.heightfield.grids import bordered
from ....core.heightfield.heightfield import Heightfield, heightfield_of
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.land import Land, shape_land
from ....core.kinds.terrain.maps import Survey
from ....core.steps import finish
from ...bpy_types import Object, update_view_layer, view_layer
from ...live import attributes, stored
from ...live.record import Record


def _shown(obj: Object) -> Any:
    if not (obj.modifiers or obj.data.shape_keys):
        return obj.data
    # A render's thread must not start an evaluation of its own.
    is_rendering = bpy.app.is_job_running("RENDER")
    graph = view_layer().depsgraph if is_rendering else bpy.context.evaluated_depsgraph_get()
    return obj.evaluated_get(graph).data


def scene_ground(obj: Object) -> Heightfield:
    data = _shown(obj)

    positions = attributes.read(data, "position")
    points = np.empty((0, 3), np.float32) if positions is None else positions
    return heightfield_of(points, lambda: attributes.triangles(data), Record.of(obj.data).facts)


def scene_survey(obj: Object, terrain: Terrain) -> Survey:
    ground, facts = scene_ground(obj), Record.of(obj.data).facts
    shape = ground.heights.shape

    def layer(name: str) -> Floats | None:
        attribute = _shown(obj).attributes.get(name)
        if not (ground.is_grid and attribute and attribute.domain == "POINT"):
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
        padded = finish(shape_land(terrain)).padded.copy()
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
    facts |= {
        "lowest": min(lowest * up, highest * up),
        "highest": max(lowest * up, highest * up),
        "span": sorted(end * up for end in facts["span"]),
        "sea_level": facts["sea_level"] * up,
    }
    land = Land(padded[mirrored] * np.float32(up), (west, south), spacing, {}, facts)
    if (flow := layer("flow")) is not None:
        land = replace(land, marks={"flow": lambda: flow.clip(0, 1)})
    return Survey(terrain, land, lambda: layer(COLOUR))
