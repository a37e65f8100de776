"""A terrain's water and horizon, which are child objects, and its relief near the camera."""

import zlib
from contextlib import suppress

from ....core.errors import ShapewrightError
from ....core.geometry.mesh import Mesh
from ....core.kinds.terrain import horizon, water_surface
from ....core.kinds.terrain.kind import Terrain
from ....core.steps import finish
from ...bpy_types import Object
from ...environment.scene import scene_of
from ...live import companions
from ...live.live_object import LiveObject
from ...nodes.tree import TAG
from . import near_relief
from .water_material import CLARITY, COLOUR, WATER

MATERIALS = {water_surface.ROLE: [WATER], horizon.WATER: [WATER], horizon.LAND: []}
PAINTED = "shapewright_painted"  # on the horizon's mesh: a checksum of the looks that it shows
LAND_PROPERTIES = "terrain_"  # how those that the land's material reads begin
UNPAINTED = ("lake_colour", "lake_clarity", "near_relief")


def sync_to_scene(obj: Object, terrain: Terrain, mesh: Mesh | None) -> None:
    children = {child[companions.ROLE]: child for child in companions.of(obj)}
    had_horizon, looks = horizon.LAND in children, _looks(terrain)
    parts = {} if mesh is None else mesh.parts
    if mesh is None and had_horizon and children[horizon.LAND].data.get(PAINTED) != looks:
        with suppress(ShapewrightError):  # an edit of looks must work even if the source has gone
            parts = finish(horizon.horizon(terrain))
    for role, specs in MATERIALS.items():
        if role in parts:
            children[role] = companions.write(obj, role, parts[role], specs)
        elif mesh is not None and role in children:
            companions.dismiss(children.pop(role))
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
