"""Drivers that play with script auto-run off."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Floats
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
    curve = _curve(owner, path, index)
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
    derive(owner, path, expression, {FOLLOWED: (obj, data_path)}, index)


def derive(
    owner: Any,
    path: str,
    expression: str,
    variables: Mapping[str, tuple[Any, str]],
    index: int = -1,
) -> None:
    """`drive`, where the variables may have changed: one left over would stop the driver."""
    drive(owner, path, expression, variables, index)
    curve = _curve(owner, path, index)
    for variable in list(curve.driver.variables) if curve else ():
        block, data_path = variables.get(variable.name, (None, ""))
        if variable.name not in variables and curve.driver.expression == expression:
            curve.driver.variables.remove(variable)
        elif block is not None and variable.targets[0].id != block:
            aim(variable, block, data_path)


def play(owner: Any, path: str, frames: Floats, values: Floats, index: int = -1) -> None:
    """Drive a property through these values. Keyframes would need an action, as a user's edit."""
    drive(owner, path, "frame", index=index)
    if (curve := _curve(owner, path, index)) and curve.driver.expression == "frame":
        wanted = np.stack([frames, values], axis=1).astype(np.float32).ravel()
        held = np.empty(2 * len(curve.keyframe_points), np.float32)
        curve.keyframe_points.foreach_get("co", held)
        if not np.array_equal(held, wanted):
            for modifier in list(curve.modifiers):
                curve.modifiers.remove(modifier)
            curve.keyframe_points.clear()
            curve.keyframe_points.add(len(frames))
            curve.keyframe_points.foreach_set("co", wanted)
            curve.extrapolation = "CONSTANT"
            curve.update()
            owner.id_data.update_tag()


def is_driven(owner: Any, path: str, index: int = -1) -> bool:
    return bool(_curve(owner, path, index))


def is_following(owner: Any, path: str) -> bool:
    curve = _curve(owner, path, 0)
    return bool(curve) and FOLLOWED in curve.driver.variables


def _curve(owner: Any, path: str, index: int) -> Any:
    animation = owner.id_data.animation_data
    return animation and animation.drivers.find(
        ownership.full_path(owner, path), index=max(index, 0)
    )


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


def keep_evaluated(obj: Object, key: str, targets: Sequence[tuple[Object, str]]) -> None:
    """Blender leaves a hidden object unevaluated, unless a driver reads it. So one reads these
    objects, each at its data path."""
    path = f'["{key}"]'
    obj[key] = 0.0
    obj.driver_remove(path)
    if not targets:
        del obj[key]
        return
    curve: Any = obj.driver_add(path)
    curve.driver.type = "SUM"
    for number, (target, data_path) in enumerate(targets):
        variable = curve.driver.variables.new()
        variable.name = f"target{number}"
        aim(variable, target, data_path)
