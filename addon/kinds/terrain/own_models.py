"""The user's models for the cover, as files for an engine's package."""

import math
import re
from contextlib import ExitStack
from functools import partial
from typing import Any

import bpy
from mathutils import Matrix

from ....core.io.export_item import Request
from ....core.kinds.terrain.maps import OwnModel
from ...bpy_types import Object
from ...io import exporters
from ...io.export_scene import alone
from ...live import stored
from ...live.attributes import HAVE_FACES
from . import own_assets


def variants(obj: Object, species: str) -> list[OwnModel | None] | None:
    """In the order of the Collection Info node, which places them in the viewport."""
    if (models := own_assets.collection(obj, species)) is None:
        return None
    found: list[OwnModel | None] = []
    for number, member in enumerate(sorted([*models.children, *models.objects], key=_by_name)):
        parts: Any = [member] if isinstance(member, bpy.types.Object) else member.all_objects
        parts = [each for each in parts if each.type in HAVE_FACES or each.instance_collection]
        write = partial(_write, member, parts)
        found.append(OwnModel(f"{species}_{number}_lod0", write) if parts else None)
    return found


def _by_name(member: Any) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(64), member.name.lower())


def _write(member: Any, parts: list[Object], path: str, turn: float) -> None:
    """Standing on its origin, in the scene's units: the placements' scales hold those."""
    with ExitStack() as cleanup:
        with alone(parts):  # their collection may be in no scene, and so never evaluated
            graph = bpy.context.evaluated_depsgraph_get()
            places = [each.evaluated_get(graph).matrix_world.copy() for each in parts]
        is_single = isinstance(member, bpy.types.Object)
        origin: Any = places[0].translation if is_single else member.instance_offset
        into = Matrix.Rotation(math.radians(turn), 4, "Z") @ Matrix.Translation(-origin)
        into = Matrix.Scale(1 / stored.scene_unit(), 4) @ into
        copies: list[Any] = [each.copy() for each in parts]
        cleanup.callback(bpy.data.batch_remove, copies)
        for copy, place in zip(copies, places, strict=True):
            copy.property_unset("shapewright")
            copy.animation_data_clear()
            copy.constraints.clear()
            copy.parent, copy.matrix_world = None, into @ place
        write = exporters.gltf if path.endswith(".glb") else exporters.wavefront
        write(copies, Request((), path, path, partial(exporters.export, copies)))
