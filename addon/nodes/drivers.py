"""Drivers that play with script auto-run off."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..bpy_types import Object
from . import ownership

FOLLOWED = "followed"  # the variable of a driver that copies one value


def drive(
    owner: Any,
    path: str,
    expression: str,
    variables: Mapping[str, tuple[Any, str]] = {},
    index: int = -1,
) -> None:
    """Drive a property, unless the user has changed or removed the driver that we gave it.

    Each variable is a data-block and a path within it, or a channel of an object's transform in
    the world, such as ROT_X. A data-block of None is the scene being drawn, and a path that it
    lacks gives zero. Keep to simple expressions, which run with script auto-run off, and to 255
    characters.
    """
    with ownership.writing(owner.id_data) as writer:
        if not writer.claim_driver(owner, path, index, expression):
            return
    animation, full_path = owner.id_data.animation_data, ownership.full_path(owner, path)
    curve = animation and animation.drivers.find(full_path, index=max(index, 0))
    if not curve:
        curve = owner.driver_add(path, index)
        curve.keyframe_points.clear()
    for name, (block, data_path) in variables.items():
        if name not in curve.driver.variables:
            variable = curve.driver.variables.new()
            variable.name = name
            aim(variable, block, data_path)
    curve.driver.expression = expression


def follow(
    owner: Any, path: str, obj: Object, data_path: str, index: int = -1, factor: float = 1
) -> None:
    """Drive a property by one of an object's. A copy's driver is turned from its original."""
    expression = FOLLOWED if factor == 1 else f"{FOLLOWED} * {factor!r}"
    drive(owner, path, expression, {FOLLOWED: (obj, data_path)}, index)
    if (variable := _followed(owner, path, index)) and variable.targets[0].id != obj:
        aim(variable, obj, data_path)


def is_following(owner: Any, path: str) -> bool:
    return _followed(owner, path, 0) is not None


def _followed(owner: Any, path: str, index: int) -> Any:
    animation = owner.id_data.animation_data
    curve = animation and animation.drivers.find(
        ownership.full_path(owner, path), index=max(index, 0)
    )
    return curve.driver.variables.get(FOLLOWED) if curve else None


def aim(variable: Any, block: Any, data_path: str) -> None:
    target = variable.targets[0]
    if block is None:
        variable.type, target.data_path = "CONTEXT_PROP", data_path
        target.context_property, target.use_fallback_value = "ACTIVE_SCENE", True
    elif data_path.isupper():
        variable.type, target.id = "TRANSFORMS", block
        target.transform_type, target.rotation_mode = data_path, "XYZ"
    else:
        target.id_type, target.id, target.data_path = block.id_type, block, data_path


def keep_evaluated(obj: Object, key: str, targets: Sequence[Object], data_path: str) -> None:
    """Blender leaves a hidden object unevaluated, unless a driver reads it. So one reads these."""
    path = f'["{key}"]'
    obj[key] = 0.0
    obj.driver_remove(path)
    if not targets:
        del obj[key]
        return
    curve: Any = obj.driver_add(path)
    curve.driver.type = "SUM"
    for number, target in enumerate(targets):
        variable = curve.driver.variables.new()
        variable.name = f"target{number}"
        aim(variable, target, data_path)
