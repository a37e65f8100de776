"""A live object's mesh is in metres, and its scale makes up for the scene's units."""

import math
from collections.abc import Iterable
from typing import Any

from mathutils import Matrix

from ...core.settings import units
from ..bpy_types import Object
from . import companions, stored


def mismatch(obj: Object) -> float:
    """The true metres in one of the object's own.

    Not 1 for an object of format 1 in a scene of other units, or after a change of Unit Scale.
    """
    ratio = stored.scene_unit() / stored.unit(obj)
    return 1 if math.isclose(ratio, 1) else ratio


def in_units(value: Any, unit: float) -> Any:
    """A length that is typed with its unit is a true one, whatever numbers stand for."""
    if isinstance(value, tuple | list) and unit != 1:
        return [in_units(part, unit) for part in value]
    metres = units.metres(value) if isinstance(value, str) else None
    return value if metres is None or unit == 1 else metres / unit


def adopt_scene_unit(obj: Object) -> None:
    """For a mesh that has just been built in true metres."""
    others = [child for child in obj.children if not companions.is_own(child)]
    _scale(obj, 1 / mismatch(obj), others)
    obj.shapewright.unit = stored.scene_unit()


def restore_applied(obj: Object) -> None:
    """Apply Scale took the scene's units into the mesh, which is in metres again."""
    if obj.scale[:] == (1, 1, 1):
        _scale(obj, 1 / stored.unit(obj), obj.children)


def _scale(obj: Object, factor: float, staying: Iterable[Object]) -> None:
    if factor != 1:
        obj.scale *= factor
        for child in staying:
            child.matrix_parent_inverse = Matrix.Scale(1 / factor, 4) @ child.matrix_parent_inverse
