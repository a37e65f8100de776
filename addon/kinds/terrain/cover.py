"""A terrain's cover: two children whose vertices Geometry Nodes turns into instances.

`Cover` has a vertex for each tree, shrub and boulder. `Grass` has the terrain's own grid, with the
chances of the grass and the small stones that are sown round the camera.
"""

from typing import Any, cast

import bpy
import numpy as np

from ....core.arrays import Floats, checksum
from ....core.geometry.mesh import Mesh
from ....core.heightfield.heightfield import Heightfield
from ....core.kinds.terrain import cover, ground, horizon
from ....core.kinds.terrain.facts import TerrainFacts
from ....core.kinds.terrain.ground_settings import MAX_GRASS_DISTANCE
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.land import shape_land
from ....core.kinds.terrain.models.growth import Dice, grove
from ....core.kinds.terrain.models.library import LIBRARY, models
from ....core.kinds.terrain.site import FIELDS
from ....core.steps import finish
from ...bpy_types import Object, new_object
from ...live import attributes, companions, keyed, links, materials, writer
from ...live.record import Record
from ...live.surface import SceneSurface
from ...nodes import modifiers
from ...nodes.tree import TAG
from . import cover_nodes, ground_material, own_assets
from .ground_material import GROUND, PLANTS, TONE

COVER, GRASS = "Cover", "Grass"
SOWN, LEVELS = "shapewright_sown", "shapewright_levels"
# Those of the look settings that move no plant.
_UNMOVING = (*ground_material.KEYED, "sea_colour", "detail", "specular", "strata", "snow_depth")
UNMOVING = {*_UNMOVING, "grass_distance", "viewport_limit", "export_cover"}


def sync_to_scene(obj: Object, terrain: Terrain, mesh: Mesh | None) -> None:
    facts = cast(TerrainFacts, Record.of(obj.data).facts if mesh is None else mesh.facts)
    if mesh is None:  # a repaint has yet to store its facts
        usual = facts["usual_sea_level"]
        facts["sea_level"] = usual if terrain.sea_level is None else terrain.sea_level
    wanted = {
        COVER: any(map(terrain.has, cover.SETTINGS.values())),
        GRASS: terrain.has("grass") or terrain.has("rocks"),
    }
    padded = standing_land(obj, terrain, facts) if terrain.has_cover else None
    for role, is_wanted in wanted.items():
        child = companions.find(obj, role)
        if not is_wanted or padded is None:
            if child is not None:
                companions.dismiss(child)
            continue
        moving = [each for name, each in terrain.values().items() if name not in UNMOVING]
        stamp = f"{links.value_checksum(moving)} {checksum(padded.inset(1).heights)}"
        if child is None or child.get(SOWN) != stamp:
            points = (_plants if role == COVER else _chances)(terrain, facts, padded)
            child = companions.write(obj, role, points, [])
            child[SOWN], child.hide_select = stamp, True
        _instance(child, obj, terrain, facts)
    if child := companions.find(obj, horizon.TREES):
        child.hide_select = True
        _instance(child, obj, terrain, facts)


def standing_land(obj: Object, terrain: Terrain, facts: TerrainFacts) -> Heightfield:
    """As it has been sculpted, where the mesh is still a grid."""
    surface = SceneSurface(obj.data, Record.of(obj.data))
    found = ground.padded_grid(terrain, facts, surface)
    return found or finish(shape_land(terrain, frozenset(FIELDS)))[0]


def _plants(terrain: Terrain, facts: TerrainFacts, padded: Heightfield) -> Mesh:
    return cover.scatter(terrain, facts, padded).as_mesh()


def placements(obj: Object) -> cover.Placements | None:
    """Those of its `Cover`, if that has them all."""
    if (child := companions.find(obj, COVER)) is None:
        return None
    layers: list[Any] = [attributes.read(child.data, name) for name in cover.Placements._fields[1:]]
    is_whole = all(each is not None for each in layers)
    return cover.Placements(attributes.positions(child.data), *layers) if is_whole else None


def _chances(terrain: Terrain, facts: TerrainFacts, padded: Heightfield) -> Mesh:
    maps = cover.survey(terrain, facts, padded, ["grass", "stones", "dryness", "snow_altitude"])
    land, (grass, stones, dryness, altitude) = padded.inset(1), maps.values()

    def vectors(*parts: Any) -> Floats:
        return np.stack(np.broadcast_arrays(*parts), -1, dtype=np.float32).reshape(-1, 3)

    layers = {"near_cover": vectors(grass, stones, 0), TONE: vectors(1, dryness, altitude)}
    return cover.points(vectors(land.x, land.y, land.heights), layers)


def _instance(child: Object, obj: Object, terrain: Terrain, facts: TerrainFacts) -> None:
    inputs: dict[str, Any] = {
        "Terrain": obj,
        "South West": (*facts["south_west"], 0),
        "Spacing": (*facts["spacing"], 1),
        "Vertices": (*facts["grid"], 2),
    }
    has_own_rock = "rock" in own_assets.layer_materials(obj) and len(obj.data.materials) > 0
    inputs |= {"Rock": obj.data.materials[0] if has_own_rock else None, "Use Rock": has_own_rock}
    if is_near := child[companions.ROLE] == GRASS:
        present = ["grass"] * terrain.has("grass") + ["stones"] * terrain.has("rocks")
        inputs["Distance"] = min(terrain.grass_distance, MAX_GRASS_DISTANCE)
    else:
        numbers = attributes.read(child.data, "species")
        present = [
            name for n, name in enumerate(cover.SPECIES) if numbers is not None and n in numbers
        ]
        share = min(terrain.viewport_limit / max(len(child.data.vertices), 1), 1)
        inputs |= {"Sea Level": facts["sea_level"], "Viewport Share": share}
        inputs["Grove Distance"] = cover_nodes.GROVE_DISTANCE * terrain.plant_size
        inputs["Follow Terrain"] = child[companions.ROLE] == COVER
    for species in cover_nodes.NEAR_SPECIES if is_near else cover.SPECIES:
        chosen = own_assets.collection(obj, species)
        chosen = (chosen or shipped(species)) if species in present else None
        inputs[species.title()] = chosen
        inputs[f"Levels of {species.title()}"] = chosen.get(LEVELS, 1) if chosen else 1
    inputs = {
        name: [float(part) for part in each] if isinstance(each, tuple) else each
        for name, each in inputs.items()
    }
    if is_near and not terrain.has_biome:
        inputs["Snow Line"] = terrain.snow_line
    group = cover_nodes.grass_group() if is_near else cover_nodes.cover_group()
    modifier = modifiers.ensure(child, group, inputs, settings=inputs)
    ground_material.dress(child, obj, terrain, "grass_colour" if is_near else "leaf_colour")
    if is_near and modifier and terrain.has_biome:
        keyed.feed(
            obj, child, [keyed.Target("snow_line", *modifiers.input_of(modifier, "Snow Line"))]
        )


def shipped(species: str) -> Any:
    """The file's collection of our own models, which is in no scene."""
    tag = f"Shapewright {species.title()}"
    for each in bpy.data.collections:
        if each.get(TAG) == tag and each.library is None and each.objects:
            return each
    made: Any = bpy.data.collections.new(tag)
    material = materials.material_for(GROUND if LIBRARY[species].is_rock else PLANTS)
    for variant, levels in enumerate(models(species), start=1):
        if LIBRARY[species].is_tree:
            levels.append(grove(levels[-1], Dice(variant)))
        made[TAG], made[LEVELS] = tag, len(levels)
        for level, mesh in enumerate(levels):
            if LIBRARY[species].is_rock:
                mesh.layers.update(ground.bare_rock(len(mesh.positions)))
            data = bpy.data.meshes.new(f"{species.title()} {variant} LOD{level}")
            writer.write_whole(data, mesh, Record())
            data.materials.append(material)
            made.objects.link(new_object(data.name, data))
    return made
