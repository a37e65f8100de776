"""A terrain's water and horizon, which are child objects."""

from ....core.geometry.mesh import Mesh
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.water_surface import ROLE as WATER_ROLE
from ...bpy_types import Object
from ...live import companions
from .water_material import CLARITY, COLOUR, WATER


def sync_to_scene(obj: Object, terrain: Terrain, mesh: Mesh | None) -> None:
    if mesh is not None:
        if WATER_ROLE in mesh.parts:
            companions.write(obj, WATER_ROLE, mesh.parts[WATER_ROLE], [WATER])
        elif child := companions.find(obj, WATER_ROLE):
            companions.dismiss(child)
    if water := companions.find(obj, WATER_ROLE):
        water.data[COLOUR], water.data[CLARITY] = terrain.lake_colour, terrain.lake_clarity
        water.data.update_tag()
