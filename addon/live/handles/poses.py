"""What the handles say, in their owner's space, to and from numpy."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from mathutils import Vector

from ....core.arrays import Floats, Ints
from ....core.settings.specs import pack
from ...bpy_types import Object, all_objects
from . import handle_index
from .handle_index import HandleSet
from .rows import NEGATIVE, RAYS, Poses


def packed(rows: Floats | Ints) -> str:
    with np.errstate(over="ignore"):
        return pack((rows.astype("<f4") + np.float32(0)).tobytes())  # adding zero turns -0 into 0


def column(
    members: HandleSet, name: str, shape: tuple[int, ...] = (), kind: Any = np.float32
) -> Any:
    """One property of every handle. Blender reads it from all objects at once ten times as fast."""
    objects = all_objects()
    if _are_few(members):
        values = [getattr(handle, name) for handle in members.handles]
        return np.array(values, kind).reshape(-1, *shape)
    values = np.empty((len(objects), *shape), kind)
    objects.foreach_get(name, values.ravel())
    values = values.take(members.places, axis=0)
    return values.swapaxes(1, 2) if len(shape) == 2 else values


def _are_few(members: HandleSet) -> bool:
    return len(all_objects()) > 10 * len(members.handles)


def _driven(members: HandleSet) -> Iterator[tuple[int, Object]]:
    """A render animates copies of the objects, and leaves the originals where they were."""
    for index in members.driven:
        handle = members.handles[index]
        yield index, handle_index.evaluated(handle) if handle_index.evaluation else handle


def animated(members: HandleSet, name: str, shape: tuple[int, ...] = ()) -> Floats:
    """A column of numbers, as the present evaluation has it."""
    values = column(members, name, shape)
    for index, handle in _driven(members):
        values[index] = getattr(handle, name)
    return values


def choices(members: HandleSet, name: str, options: list[str]) -> Ints:
    """The same for an enum whose options are numbered in this order."""
    if _are_few(members):
        values = np.array([options.index(getattr(each, name)) for each in members.handles], int)
    else:
        values = column(members, name, (), np.int32)
    for index, handle in _driven(members):
        values[index] = options.index(getattr(handle, name))
    return values


def read(obj: Object, members: HandleSet) -> Poses:
    # The owner's own transform plays no part, so that moving it cannot change a single bit.
    matrices = column(members, "matrix_basis", (4, 4)).astype(np.float64)
    offsets = column(members, "matrix_parent_inverse", (4, 4))
    if (offsets != np.eye(4, dtype=np.float32)).any():
        matrices = offsets @ matrices
    colours = column(members, "color", (4,))[:, :3]
    negative, rays = column(members, NEGATIVE, (), bool), column(members, RAYS, (), np.int32)
    for index, handle in _driven(members):
        if handle_index.needs_world_matrix(handle):
            owner = handle_index.evaluated(obj) if handle_index.evaluation else obj
            matrices[index] = owner.matrix_world.inverted_safe() @ handle.matrix_world
        else:
            matrices[index] = offsets[index] @ np.array(handle.matrix_basis)
        colours[index] = handle.color[:3]
        negative[index], rays[index] = getattr(handle, NEGATIVE), getattr(handle, RAYS)
    squares = np.square(matrices[:, :3, :3])
    x, y, z = (squares[:, 0] + squares[:, 1] + squares[:, 2]).T
    sizes = np.cbrt(np.sqrt(x * y * z))
    sizes = np.where(negative, -sizes, sizes)
    return Poses(matrices[:, :3, 3], sizes, colours.clip(0, 1), rays, matrices[:, :3, :3])


def move(handles: list[Object], now: Poses, places: Floats) -> None:
    for index in differing(now.places, places):
        place(handles[index], places[index])


def differing(now: Floats | Ints, wanted: Floats | Ints) -> list[int]:
    differs = np.not_equal(now.astype(np.float32), wanted.astype(np.float32))
    return np.flatnonzero(differs.any(axis=1) if differs.ndim > 1 else differs).tolist()


def place(handle: Object, point: Any) -> None:
    """Put a handle at a point of its owner's space."""
    local = handle.matrix_parent_inverse.inverted_safe() @ Vector(point)
    assign(handle, "location", local - handle.delta_location)


def resize(handle: Object, size: float) -> None:
    inherited = abs(handle.matrix_parent_inverse.determinant()) ** (1 / 3) or 1
    assign(handle, "scale", Vector((abs(size) / inherited,) * 3))
    if getattr(handle, NEGATIVE) != (size < 0):
        setattr(handle, NEGATIVE, size < 0)


def assign(handle: Object, name: str, value: Vector) -> None:
    """Rounding may keep a handle from a value for good, and trying again must then do nothing."""
    if getattr(handle, name)[:] != value[:]:
        setattr(handle, name, value)
