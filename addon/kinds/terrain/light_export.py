"""What a glTF holds for a terrain: an adaptive mesh with baked textures, and its water."""

import tempfile
from contextlib import ExitStack
from dataclasses import replace

import bpy

from ....core.kinds.terrain import props
from ....core.kinds.terrain.baking import baked_levels
from ....core.kinds.terrain.kind import Terrain
from ....core.model import Model
from ....libraries.blender_models import objects_for
from ...bpy_types import Object
from ...live import handwork
from ...live.live_object import LiveObject
from ...nodes import ownership
from ...nodes.tree import TAG
from .own_layers import MADE_FROM
from .readback import is_heightfield, scene_maps


def baked(live: LiveObject[Terrain], cleanup: ExitStack) -> dict[Object, Model]:
    """None where baking would lose something of the user's, which is then written as it is."""
    obj, terrain = live.obj, live.built
    if not terrain.bake_textures or terrain.solid or terrain.blocks or _has_own_work(live):
        return {}
    maps = scene_maps(obj, terrain).unscaled
    (level,) = baked_levels(maps, cleanup.enter_context(tempfile.TemporaryDirectory()))
    models = [replace(level.model, name="Baked")]
    if surface := props.inland_water(maps):
        models.append(replace(surface, uvs=None))  # or it would get tangents too
    land, *water = objects_for([each.proxy() for each in models], cleanup)
    copy = obj.copy()
    cleanup.callback(bpy.data.objects.remove, copy)
    copy.property_unset("shapewright")
    copy.modifiers.clear()
    copy.data = land.data
    for each in water:
        each.parent = copy
    return dict(zip([copy, *water], models, strict=True))


def _has_own_work(live: LiveObject[Terrain]) -> bool:
    obj = live.obj
    worn = [slot.material for slot in obj.material_slots]
    return bool(
        len(worn) != 1
        or not (worn[0] and TAG in worn[0])
        or ownership.has_edited_nodes(worn[0])
        or obj.material_slots[0].link != "DATA"
        or MADE_FROM in worn[0]
        or obj.library
        or handwork.vertex_children(obj)
        or obj.data.shape_keys
        or obj.vertex_groups
        or set(handwork.own_attributes(obj.data, live.record)) - {"Colour"}
        or not is_heightfield(obj, live.built)
    )
