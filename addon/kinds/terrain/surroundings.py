"""A terrain's water and horizon, which are child objects, and its relief near the camera."""

import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import cast

import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.mesh import Attribute, Mesh
from ....core.geometry.topology import Grid
from ....core.kinds.terrain import horizon, sculpted_water, water_surface
from ....core.kinds.terrain.facts import TerrainFacts
from ....core.kinds.terrain.ground import padded_grid
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.land import shape_land
from ....core.kinds.terrain.plinth import Plinth
from ....core.steps import finish
from ...bpy_types import Object
from ...environment.scene import scene_of
from ...live import companions, writer
from ...live.live_object import LiveObject
from ...live.record import Record
from ...live.surface import SceneSurface
from ...nodes.tree import TAG
from . import near_relief
from .water_material import CLARITY, COLOUR, WATER

MATERIALS = {water_surface.ROLE: [WATER], horizon.WATER: [WATER], horizon.LAND: []}
MATERIALS[horizon.TREES] = []
WATER_LAYERS = ("water_depth", "lake_depth", "river", "foam")  # of the land
PAINTED = "shapewright_painted"  # on the horizon's mesh: a checksum of the looks that it shows
LAND_PROPERTIES = "terrain_"  # how those that the land's material reads begin
UNPAINTED = ("lake_colour", "lake_clarity", "near_relief")


def sync_to_scene(obj: Object, terrain: Terrain, mesh: Mesh | None) -> None:
    children = {child[companions.ROLE]: child for child in companions.of(obj)}
    had_horizon, looks = horizon.LAND in children, _looks(terrain)
    if mesh is None and had_horizon and children[horizon.LAND].data.get(PAINTED) != looks:
        with suppress(ShapewrightError):  # an edit of looks must work even if the source has gone
            _write(obj, finish(horizon.horizon(terrain, _heights(obj, terrain))), horizon.ROLES)
    elif mesh is not None:
        _write(obj, mesh.parts, MATERIALS)
    children = {child[companions.ROLE]: child for child in companions.of(obj)}
    for role, specs in MATERIALS.items():
        if role in children and specs:
            water = children[role]  # not its mesh, whose properties a modifier would drop
            water[COLOUR], water[CLARITY] = terrain.lake_colour, terrain.lake_clarity
            water.update_tag()

    facts = LiveObject.of_kind(obj, Terrain).facts() if mesh is None else mesh.facts
    if land := children.get(horizon.LAND):
        land.data[PAINTED] = looks
        _dress_like(land, obj)
        if not had_horizon:
            land.hide_select = True  # or every click past the edge would take it
            _see_as_far(obj, 2 * horizon.REACH * facts["size"])
    relief = 0 if terrain.blocks or terrain.solid else terrain.near_relief
    for each in filter(None, (obj, children.get(water_surface.ROLE))):
        near_relief.sync_to_scene(each, relief, min(facts["spacing"]), is_water=each != obj)


def follow_sculpting(obj: Object, terrain: Terrain, record: Record) -> None:
    """Settle the water on the mesh as it stands, and have the next sync join the horizon to it."""
    if land := companions.find(obj, horizon.LAND):
        land.data.pop(PAINTED, None)
    if not terrain.has_inland_water or (heights := _heights(obj, terrain)) is None:
        return
    padded, facts = finish(shape_land(terrain, sculpted_water.FIELDS))
    wet = finish(
        sculpted_water.settled(padded.inset(1), heights, facts["sea_level"], not terrain.tile)
    )
    extended = Plinth(Grid(*np.subtract(facts["grid"], 1).tolist())).extended
    values = {name: wet.fields[name].ravel() for name in WATER_LAYERS}
    layers = {
        n: Attribute.of("POINT", extended(v) if terrain.solid else v) for n, v in values.items()
    }
    writer.write_layers(obj.data, layers, record, overwrite=False)
    water = water_surface.surface_over(wet, facts["sea_level"])
    _write(obj, {water_surface.ROLE: water} if water else {}, [water_surface.ROLE])


def _heights(obj: Object, terrain: Terrain) -> Floats | None:
    """As they have been sculpted, if the mesh is still the whole grid."""
    surface = SceneSurface(obj.data, Record.of(obj.data))
    facts = cast(TerrainFacts, surface.facts)
    padded = None if terrain.blocks else padded_grid(terrain, facts, surface)
    return padded.inset(1).heights if padded else None


def _write(obj: Object, parts: Mapping[str, Mesh], roles: Iterable[str]) -> None:
    for role in roles:
        if role in parts:
            companions.write(obj, role, parts[role], MATERIALS[role])
        elif child := companions.find(obj, role):
            companions.dismiss(child)


def _looks(terrain: Terrain) -> str:
    names = (name for name, each in terrain.declared.items() if each.look and name not in UNPAINTED)
    return str(zlib.crc32(repr([getattr(terrain, name) for name in names]).encode()))


def _dress_like(child: Object, obj: Object) -> None:
    """It wears the terrain's material, unless the user has given it another."""
    slots, worn = child.data.materials, obj.data.materials[:1]
    if worn and not slots:
        slots.append(worn[0])
    elif worn and (slots[0] is None or TAG in slots[0]):
        slots[0] = worn[0]
    child.color = obj.color
    for name, value in obj.items():
        if name.startswith(LAND_PROPERTIES):
            child.data[name] = value
    child.data.update_tag()


def _see_as_far(obj: Object, reach: float) -> None:
    camera = scene_of(obj).camera
    if camera and camera.type == "CAMERA" and camera.data.library is None:
        camera.data.clip_end = max(camera.data.clip_end, reach * max(obj.scale[:]))
