"""What a scene holds, and where."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ..bpy_types import Object, current_scene
from ..live.adapter import Capability, capability
from ..live.live_object import Kind, LiveObject

SCRATCH = "shapewright_scratch"  # on a scene that borrows objects, without their surroundings


class Surrounds:
    """Sea and sky lie round other things: they overlap them, and are left out of their framing."""


def surrounds(obj: Object) -> bool:
    return capability(obj, Surrounds) is not None


def live_objects(scene: Any) -> list[Object]:
    return [obj for obj in scene.objects if LiveObject.find(obj)]


def of_kind(scene: Any, kind: type[Kind]) -> list[LiveObject[Kind]]:
    return [live for obj in scene.objects if (live := LiveObject.find_kind(obj, kind))]


def providers(
    objects: Iterable[Object], wanted: type[Capability]
) -> list[tuple[Capability, LiveObject[Any]]]:
    """The objects whose kinds have this capability, each with its adapter."""
    found = ((capability(obj, wanted), obj) for obj in objects)
    return [(adapter, LiveObject.of(obj)) for adapter, obj in found if adapter is not None]


def scene_of(obj: Object) -> Any:
    scenes = obj.users_scene
    return current_scene() if current_scene() in scenes or not scenes else scenes[0]


def world_matrix(obj: Object) -> Floats:
    """Right even if the object has been moved since the scene was last evaluated, where it can."""
    is_free = obj.parent is None and not obj.constraints
    return np.array(obj.matrix_basis if is_free else obj.matrix_world)


def is_flattened(matrix: Floats) -> bool:
    return np.linalg.matrix_rank(matrix[:3, :3]) < 3
