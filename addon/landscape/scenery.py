"""What a scene holds that water laps against, or that a camera could hit."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from mathutils import Vector

from ...core.errors import ShapewrightError
from ...core.mesh import Floats
from ...core.terrain.ground import Ground
from ..kinds import Extras, extras
from ..kinds.sky.clock import live_objects
from ..scene import stored
from ..scene.record import Record


class PlacedGround(NamedTuple):
    obj: Any
    ground: Ground
    matrix: Floats


def hooks(obj: Any) -> Extras:
    return extras(stored.kind_of(obj))


def world_matrix(obj: Any) -> Floats:
    """Right even if the object has been moved since the scene was last evaluated, where it can."""
    is_free = obj.parent is None and not obj.constraints
    return np.array(obj.matrix_basis if is_free else obj.matrix_world)


def is_flattened(matrix: Floats) -> bool:
    return np.linalg.matrix_rank(matrix[:3, :3]) < 3


def shores(scene: Any) -> list[PlacedGround]:
    return grounds(obj for obj in live_objects(scene) if not obj.hide_render)


def grounds(objects: Iterable[Any]) -> list[PlacedGround]:
    found = []
    for obj in objects:
        matrix = world_matrix(obj)
        if is_flattened(matrix):
            continue
        with suppress(ShapewrightError):  # a mesh that has been edited away is no ground
            if ground := hooks(obj).ground(obj):
                found.append(PlacedGround(obj, ground, matrix))
    return found


def sea_level(objects: Iterable[Any]) -> tuple[float, bool] | None:
    """In the world: that of the first live object to have one, and whether land lies below it.

    A sea is never lower than the land, which would then float.
    """
    for obj in objects:
        facts = Record.of(obj.data).facts
        if "sea_level" in facts and not obj.hide_render:
            level = max(facts["sea_level"], facts["span"][0])
            return float(world_matrix(obj)[2] @ Vector((0, 0, level, 1))), level > facts["span"][0]
    return None
