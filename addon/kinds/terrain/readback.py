"""Read a terrain object's land back as the viewport shows it: sculpted, modified and scaled."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.attribute_names import COLOUR
from ....core.geometry.vectors import transformed
from ....core.heightfield.grids import bordered, voids_filled
from ....core.heightfield.heightfield import Heightfield
from ....core.heightfield.rasterise import lies_on, top_heights
from ....core.io.three_mf import PrintPart
from ....core.kinds.terrain.facts import TerrainFacts
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.land import shape_land
from ....core.kinds.terrain.location import own_grid
from ....core.kinds.terrain.maps import TerrainMaps
from ....core.steps import finish
from ...bpy_types import Object, update_view_layer, view_layer
from ...io import print_parts
from ...io.export_scene import alone
from ...live import attributes, handwork, stored, tracker
from ...live.live_object import LiveObject
from ...live.record import Record


def _shown(obj: Object) -> Any:
    if not (any(each.show_viewport for each in obj.modifiers) or obj.data.shape_keys):
        return obj.data
    # A render's thread must not start an evaluation of its own.
    is_busy = bpy.app.is_job_running("RENDER") or tracker.is_reporting()
    graph = view_layer().depsgraph if is_busy else bpy.context.evaluated_depsgraph_get()
    return obj.evaluated_get(graph).data


def scene_ground(obj: Object) -> Heightfield:
    return _read_top(obj)[0]


def _read_top(obj: Object) -> tuple[Heightfield, bool]:
    top, is_grid = top_of(_shown(obj), LiveObject.of_kind(obj, Terrain).facts())
    return top if is_grid else top.changed(voids_filled(top.heights)), is_grid


def _empty_grid(facts: TerrainFacts) -> Heightfield:
    grid = own_grid(facts)
    return Heightfield(np.empty(grid.shape, np.float32), grid.south_west, grid.cell)


def top_of(data: Any, facts: TerrainFacts) -> tuple[Heightfield, bool]:
    """A mesh's top, with NaN in its holes, and whether its first vertices lie over the samples."""
    grid, (columns, rows) = _empty_grid(facts), facts["grid"]
    points = attributes.positions(data)
    if lies_on(points, grid):
        return grid.changed(points[: rows * columns, 2].reshape(rows, columns).copy()), True
    heights = top_heights(points, attributes.triangles(data), grid)
    if np.isnan(heights).all():
        raise ShapewrightError("The terrain's mesh no longer covers any of its ground.")
    return grid.changed(heights), False


def is_heightfield(obj: Object, terrain: Terrain) -> bool:
    """Whether its maps hold all of its shape."""
    return _is_as_remeshed(obj, terrain) or (
        lies_on(attributes.positions(_shown(obj)), _empty_grid(LiveObject.of(obj).facts()))
        and attributes.counts(_shown(obj)) == Record.of(obj.data).counts
    )


def _is_as_remeshed(obj: Object, terrain: Terrain) -> bool:
    """Then the settings give the land, with the samples that the mesh has left out."""
    is_modified = any(each.show_viewport for each in obj.modifiers)
    return terrain.is_remeshed and not (
        is_modified or handwork.shape_loss(obj, Record.of(obj.data))
    )


def scene_maps(obj: Object, terrain: Terrain) -> TerrainMaps:
    def printed() -> PrintPart | None:
        with alone([obj]):
            part = print_parts.read(obj, 1)
        if part is None:
            return None
        # In its own axes, since a rotation would turn the seams against the map.
        own = transformed(part.positions, np.array(obj.matrix_world.inverted_safe()))
        return replace(part, positions=own * _scale(obj))

    maps = TerrainMaps.of(terrain) if _is_as_remeshed(obj, terrain) else _read_maps(obj, terrain)
    return replace(maps, printed=printed).scaled(_scale(obj))


def _read_maps(obj: Object, terrain: Terrain) -> TerrainMaps:
    (ground, is_grid), facts = _read_top(obj), LiveObject.of_kind(obj, Terrain).facts().copy()
    shape = ground.heights.shape

    def layer(name: str) -> Floats | None:
        attribute = _shown(obj).attributes.get(name)
        if not (is_grid and attribute and attribute.domain == "POINT"):
            return None
        values: Any = attributes.read(_shown(obj), name)
        return (
            None if values is None else values[: ground.heights.size].reshape(*shape, -1).squeeze()
        )

    padded = bordered(ground.heights)
    lowest, highest = float(ground.heights.min()), float(ground.heights.max())
    if terrain.tiles > 1:
        # Normals along the rim must match those of the next tile, which the mesh cannot tell.
        padded = finish(shape_land(terrain))[0].heights.copy()
        padded[1:-1, 1:-1] = ground.heights
        lowest, highest = min(lowest, facts["lowest"]), max(highest, facts["highest"])
    facts["lowest"], facts["highest"] = lowest, highest
    (west, south), (east, north) = ground.south_west, ground.spacing
    land = Heightfield(padded, (west - east, south - north), ground.spacing)
    field = TerrainMaps.of(terrain).field if terrain.is_remeshed else layer
    return TerrainMaps(terrain, land, facts, field, lambda: layer(COLOUR))


def _scale(obj: Object) -> tuple[float, ...]:
    """The metres in one of its own along each axis, negative where it is mirrored."""
    update_view_layer()
    # A parent's mirroring shows only in the determinant, and is taken to be along X.
    signs = np.sign(obj.scale) * np.sign(obj.delta_scale)
    signs[0] *= -1 if obj.matrix_world.is_negative != (signs.prod() < 0) else 1
    sizes = np.abs(obj.matrix_world.to_scale()) * stored.scene_unit()
    return tuple(np.where(signs < 0, -sizes, sizes).tolist())
