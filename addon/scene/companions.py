"""Child objects that a live object makes and keeps in step, such as a maze's solution.

Each is an ordinary object, known by a role that survives renaming.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import bpy

from . import materials
from .record import Record

if TYPE_CHECKING:
    from ...core.mesh import Mesh
    from ..kinds import Paint

ROLE = "shapewright_role"


def of(obj: Any) -> list[Any]:
    return [child for child in obj.children if ROLE in child]


def find(obj: Any, role: str) -> Any:
    return next((child for child in obj.children if child.get(ROLE) == role), None)


def adopt(obj: Any, role: str, data: Any) -> Any:
    """A new companion around a mesh, a light, a camera or, for an empty, None."""
    child = bpy.data.objects.new(f"{obj.name} {role}", data)
    child[ROLE], child.parent = role, obj
    for collection in obj.users_collection:
        collection.objects.link(child)
    return child


def write(obj: Any, role: str, mesh: Mesh, paints: Sequence[Paint]) -> Any:
    """The companion in this role, made if need be, now holding this mesh."""
    from . import writer

    child = find(obj, role)
    if child is not None and _has_hand_work(child):
        dismiss(child)
        child = None
    if child is None:
        child = adopt(obj, role, bpy.data.meshes.new(f"{obj.name} {role}"))
    elif child.data.users > 1:
        child.data = child.data.copy()
    record = Record.of(child.data)
    if mesh.topology.key == record.topology:
        writer.write_changes(child.data, mesh, record, overwrite=True)
    else:
        writer.write_whole(child.data, mesh, record)
    materials.assign(child, paints, record)
    record.store(child.data)
    return child


def dismiss(child: Any) -> None:
    """Remove a companion. One that holds hand work stays, as an ordinary object."""
    if _has_hand_work(child):
        del child[ROLE]
        child.name += " (hand work)"
    else:
        remove([child])


def remove(objects: Sequence[Any]) -> None:
    """Delete objects, with the data that only they use."""
    owned = [obj.data for obj in objects if obj.data is not None and obj.data.users == 1]
    bpy.data.batch_remove([*objects, *owned])
    # Until then, the view layer lists a None for each.
    bpy.context.view_layer.update()


def _has_hand_work(child: Any) -> bool:
    from ...core.errors import HandWorkError
    from . import handwork

    if child.type != "MESH":
        return False
    record = Record.of(child.data)
    try:
        handwork.protect_shape(child, record)
        handwork.protect_layers(child, record)
    except HandWorkError:
        return True
    return False
