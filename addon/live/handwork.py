"""Finding hand work: whatever a mesh holds that its record does not account for."""

from itertools import compress
from typing import Any

import numpy as np

from ...core.errors import HandWorkError
from ...core.geometry.attribute_names import NORMAL
from .. import versions
from ..bpy_types import Object, all_objects
from . import attributes
from .record import Record

# Names that start with a dot are Blender's own (topology, selection), but for these.
HIDDEN_HAND_WORK = {".sculpt_mask", ".sculpt_face_set", ".uv_seam"}


def is_edited(data: Any, record: Record, name: str) -> bool:
    return attributes.current_digest(data, name) != record.checksums.get(name, 0)


def has_same_faces(data: Any, record: Record) -> bool:
    return attributes.counts(data) == record.counts and not is_edited(data, record, ".corner_vert")


def shape_loss(obj: Object, record: Record) -> str:
    """What writing new positions would destroy, if anything."""
    if obj.data.shape_keys:
        return "its shape keys"
    is_moved = attributes.counts(obj.data) != record.counts or is_edited(
        obj.data, record, "position"
    )
    return "the edits made to its mesh" if is_moved else ""


def protect_shape(obj: Object, record: Record) -> None:
    _refuse(obj, shape_loss(obj, record))


def protect_layers(obj: Object, record: Record) -> None:
    _refuse(obj, layer_loss(obj, record))


def layer_loss(obj: Object, record: Record) -> str:
    """What writing new faces would destroy, if anything."""
    data = obj.data
    if not has_same_faces(data, record):
        return "the edits made to its faces"
    own = own_attributes(data, record)
    own += [group.name for group in obj.vertex_groups]
    own += [each.name for each in vertex_modifiers(obj)]
    own += [f"{each.name}, a child of its vertices" for each in vertex_children(obj)]
    own += [f"{each.name} on {each.id_data.name}" for each in bound_modifiers(obj)]
    own += [each.name for each in obj.particle_systems if each.is_edited]
    others = {
        "custom normals": has_own_normals(data, record),
        "Freestyle marks": _has_freestyle_marks(data),
        "skin radii": len(data.skin_vertices),
        "flat-shaded faces": is_smooth(data) is None and is_edited(data, record, "sharp_face"),
    }
    own += [name for name, present in others.items() if present]
    return f"its own layers ({', '.join(own)}), since the faces would change" if own else ""


def own_attributes(data: Any, record: Record) -> list[str]:
    """Those that the user has added or painted on."""
    return [
        name
        for name in data.attributes.keys()  # noqa: SIM118
        if (name in HIDDEN_HAND_WORK or not name.startswith("."))
        and name not in ("position", "sharp_face", NORMAL)
        and attributes.current_digest(data, name) not in (0, record.checksums.get(name))
    ]


def vertex_modifiers(obj: Object) -> list[Any]:
    """Those that hold data for each vertex, or name vertices by number."""
    states = ("total_levels", "vertex_indices", "is_bound", "is_bind")
    return [each for each in obj.modifiers if any(getattr(each, name, 0) for name in states)]


def vertex_children(obj: Object) -> list[Any]:
    """Read in bulk, since `Object.children` is a Python loop over the whole file."""
    declared: Any = obj.bl_rna.properties["parent_type"]
    objects, options = all_objects(), declared.enum_items
    kinds = np.empty(len(objects), np.int32)
    objects.foreach_get("parent_type", kinds)
    is_on_vertices = (kinds == options["VERTEX"].value) | (kinds == options["VERTEX_3"].value)
    found = compress(objects, is_on_vertices) if is_on_vertices.any() else ()
    return [each for each in found if each.parent == obj]


def bound_modifiers(obj: Object) -> list[Any]:
    """Those of other objects that are bound to this one's faces."""
    return [
        each
        for other in all_objects()
        for each in other.modifiers
        if getattr(each, "is_bound", False)
        and obj in (getattr(each, "target", None), getattr(each, "object", None))
    ]


def _has_freestyle_marks(data: Any) -> bool:
    """From Blender 5 they are attributes like any other."""
    for elements in () if versions.HAS_FREESTYLE_ATTRIBUTES else (data.edges, data.polygons):
        marks = np.zeros(len(elements), bool)
        elements.foreach_get("use_freestyle_mark", marks)
        if marks.any():
            return True
    return False


def has_any(obj: Object) -> bool:
    record = Record.of(obj.data)
    return bool(shape_loss(obj, record) or layer_loss(obj, record))


def has_own_normals(data: Any, record: Record) -> bool:
    """Whether there are custom normals other than those that were written."""
    if NORMAL in record.checksums and NORMAL in data.attributes:
        return is_edited(data, record, NORMAL)
    if not data.has_custom_normals:
        return False
    return not record.normals or not np.allclose(sum_of_normals(data), record.normals, 0, 0.01)


def sum_of_normals(data: Any) -> list[float]:
    """Packed normals have no checksum that lasts, since each Blender rounds them its own way."""
    normals = np.empty((len(data.loops), 3), np.float32)
    data.corner_normals.foreach_get("vector", normals.ravel())
    return np.square(normals + np.float32(1)).sum(axis=0, dtype=np.float64).tolist()


def protect_paint(obj: Object, record: Record, names: list[str]) -> None:
    for name in names:
        if name in obj.data.attributes and is_edited(obj.data, record, name):
            _refuse(obj, f"the painting on its {name} layer")


def is_smooth(data: Any) -> bool | None:
    """Whether the faces are all shaded smooth or all flat; None if some are each."""
    flat = attributes.read(data, "sharp_face")
    if flat is None or not flat.any():
        return True
    return False if flat.all() else None


def _refuse(obj: Object, loss: str) -> None:
    if loss:
        raise HandWorkError(f"{obj.name} was not rebuilt: that would destroy {loss}.")
