"""Whole attributes of a Blender mesh, to and from numpy.

In these exact types, and contiguous, Blender copies an array in one go.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, checksum
from ..bpy_types import Object, new_object

# Each type's field, element and shape.
TYPES: dict[str, tuple[str, type, tuple[int, ...]]] = {
    "FLOAT": ("value", np.float32, ()),
    "INT": ("value", np.int32, ()),
    "BOOLEAN": ("value", np.bool_, ()),
    "FLOAT2": ("vector", np.float32, (2,)),
    "INT32_2D": ("value", np.int32, (2,)),
    "FLOAT_VECTOR": ("vector", np.float32, (3,)),
    "FLOAT_COLOR": ("color", np.float32, (4,)),
}
# Blender drops these when they hold only zeros, on leaving Edit Mode for one.
DROPPED_WHEN_ZERO = {"material_index", "sharp_edge", "sharp_face"}


def read(data: Any, name: str) -> NDArray[Any] | None:
    attribute = data.attributes.get(name)
    if attribute is None or attribute.data_type not in TYPES:
        return None
    field, element, shape = TYPES[attribute.data_type]
    values = np.empty((len(attribute.data), *shape), element)
    attribute.data.foreach_get(field, values.ravel())
    return values


def write(data: Any, name: str, domain: str, values: NDArray[Any]) -> None:
    data_type, field = next(
        (data_type, field)
        for data_type, (field, element, shape) in TYPES.items()
        if values.dtype == element and values.shape[1:] == shape
    )
    attribute = data.attributes.get(name)
    if attribute and (attribute.data_type, attribute.domain) != (data_type, domain):
        data.attributes.remove(attribute)
        attribute = None
    attribute = attribute or data.attributes.new(name, data_type, domain)
    attribute.data.foreach_set(field, values.ravel())
    if name == "position" and len(values):
        data.vertices[0].co = values[0]  # before 5.0, only this makes Blender forget the bounds


def digest(name: str, values: NDArray[Any] | None) -> int:
    """A checksum that is zero for an attribute that is absent, or as good as."""
    if values is None or not values.size or (name in DROPPED_WHEN_ZERO and not values.any()):
        return 0
    return checksum(values) + 1


def current_digest(data: Any, name: str) -> int:
    values = read(data, name)
    # Converted to a type that we never write, it is certainly not ours.
    return -1 if values is None and name in data.attributes else digest(name, values)


def counts(data: Any) -> list[int]:
    return [len(data.vertices), len(data.edges), len(data.polygons), len(data.loops)]


def triangles(data: Any) -> NDArray[Any]:
    """(triangles, 3) vertex numbers, as Blender draws the faces."""
    corners = np.empty((len(data.loop_triangles), 3), np.int32)
    data.loop_triangles.foreach_get("vertices", corners.ravel())
    return corners


def world_points(objects: list[Object]) -> Iterator[Floats]:
    """Each object's vertices where they are in the world, modifiers applied."""
    graph = bpy.context.evaluated_depsgraph_get()
    for obj in (each.evaluated_get(graph) for each in objects):
        if obj.type in HAVE_FACES:
            local = read(obj.to_mesh(), "position")
            obj.to_mesh_clear()
            if local is not None and len(local):
                matrix = np.array(obj.matrix_world)
                yield (matrix[:3, :3] @ local.T + matrix[:3, 3:]).T


HAVE_FACES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def positions(data: Any) -> Floats:
    found = read(data, "position")
    return np.empty((0, 3), np.float32) if found is None else found


@contextmanager
def evaluated_mesh(evaluated: Object) -> Iterator[Any]:
    """In Edit Mode too, when the object's own data has no attributes to read."""
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()


@contextmanager
def centre_line(curve: Object, resolution: int | None = None) -> Iterator[Any]:
    """The mesh of a curve object with no bevel or fill."""
    data = curve.data.copy()
    bare = new_object("Centre Line", data)
    try:
        data.dimensions, data.bevel_object = "3D", None
        data.bevel_depth = data.extrude = data.offset = 0
        data.resolution_u = resolution or data.resolution_u
        with evaluated_mesh(bare) as line:
            yield line
    finally:
        bpy.data.batch_remove([bare, data])
