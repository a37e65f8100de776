"""Child objects that a live object makes and keeps in step, such as a maze's solution.

Each is an ordinary object, known by a role that survives renaming. A copy that came without its
children looks just like an object whose children were deleted; what tells them apart is a stamp
that names the object it was put on. Its children carry that stamp too.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import bpy
from mathutils import Matrix

from ...core.geometry.mesh import Mesh
from ..bpy_types import Object, all_objects, new_object, update_view_layer
from ..nodes import ownership
from ..nodes.tree import TAG
from . import handwork, materials, writer
from .materials import MaterialSpec
from .properties import STAMP
from .record import Record

ROLE, HANDLE, OWNER = "shapewright_role", "shapewright_handle", "shapewright_owner"
RETIRED = "shapewright_retired"  # in place of the role of one that is hidden until needed again
ADOPTED = "shapewright_adopted"  # on a handle that the user made
# A session_uid means nothing in another run of Blender, from which an object may be appended.
RUN = os.urandom(6).hex()


def of(obj: Object) -> list[Any]:
    return [child for child in obj.children if ROLE in child]


def find(obj: Object, role: str) -> Any:
    return next((child for child in obj.children if child.get(ROLE) == role), None)


def is_own(child: Object) -> bool:
    return ROLE in child or HANDLE in child or RETIRED in child


def stamp_for(obj: Object) -> str:
    return f"{RUN} {obj.session_uid}"


def is_stamped(obj: Object) -> bool:
    return getattr(obj, STAMP) == stamp_for(obj)


def stamp(obj: Object, children: Sequence[Object] | None = None) -> None:
    if not is_stamped(obj):
        setattr(obj, STAMP, stamp_for(obj))
        for child in filter(is_own, obj.children if children is None else children):
            child[OWNER] = stamp_for(obj)


def stamped_uid(mark: str) -> int | None:
    return int(mark.split()[1]) if mark.startswith(RUN) else None


def adopt(obj: Object, role: str, data: Any) -> Any:
    """A new companion around a mesh, a light, a camera or, for an empty, None."""
    child = new_object(f"{obj.name} {role}", data)
    child[ROLE], child[OWNER], child.parent = role, stamp_for(obj), obj
    for collection in obj.users_collection:
        collection.objects.link(child)
    return child


def write(obj: Object, role: str, mesh: Mesh, material_specs: Sequence[MaterialSpec]) -> Any:
    """The companion in this role, made if need be, now holding this mesh."""

    child = find(obj, role) or _recalled(obj, role)
    if child is not None and handwork.has_any(child):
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
    materials.assign(child, material_specs, record)
    record.store(child.data)
    return child


def _recalled(obj: Object, role: str) -> Any:
    child = next((each for each in obj.children if each.get(RETIRED) == role), None)
    if child is not None:
        child[ROLE] = child.pop(RETIRED)
        child.hide_viewport = child.hide_render = False
    return child


def dismiss(child: Object) -> None:
    """Remove a companion that is no longer needed, unless the user has worked on it."""

    if child.type == "MESH" and handwork.has_any(child):
        release(child)
        child.name += " (hand work)"
    elif touched([child]):
        child[RETIRED] = child.pop(ROLE)
        child.hide_viewport = child.hide_render = True
    else:
        remove([child])


def discard(children: Sequence[Object]) -> set[Any]:
    """Remove children, but for those that the user has worked on: they become ordinary objects."""
    kept = touched(children)
    for child in kept:
        release(child)
    remove([child for child in children if child not in kept])
    return kept


def release(child: Object) -> None:
    for key in (ROLE, RETIRED, HANDLE, ADOPTED, OWNER):
        child.pop(key, None)


def remove(objects: Sequence[Object]) -> None:
    """Delete objects, with the data that only they use."""
    if objects:
        owned = [obj.data for obj in objects if obj.data is not None and obj.data.users == 1]
        bpy.data.batch_remove([*objects, *owned])
        # Until then, the view layer lists a None for each.
        update_view_layer()


def remove_player(group: Any) -> None:
    """Delete a bake's node group, with the objects outside the scene that only it uses."""
    if group and not group.users:  # a copy of the object may play it too
        sockets = (socket for node in group.nodes for socket in node.inputs)
        stills = {socket.default_value for socket in sockets if socket.type == "OBJECT"}
        bpy.data.node_groups.remove(group)
        remove([still for still in stills if still and not still.users])


def touched(children: Sequence[Object]) -> set[Any]:
    """Those that the user has added to, or that something of the user's refers to."""
    users: Any = bpy.data.user_map(subset=children)
    containers = bpy.types.Collection, bpy.types.Scene
    return {
        child
        for child in children
        if _has_additions(child)
        or any(not (isinstance(each, containers) or _is_kin(each, child)) for each in users[child])
    }


def _is_kin(user: Any, child: Object) -> bool:
    """The child's parent, or another companion of that."""
    is_companion = isinstance(user, bpy.types.Object) and ROLE in user
    return child.parent in (user, user.parent) if is_companion else user == child.parent


def _has_additions(child: Object) -> bool:
    made_name = rf" {re.escape(child.get(ROLE) or child.get(RETIRED) or '')}\d*(\.\d+)?$"
    # Blender cuts a long name short.
    is_renamed = len(child.name.encode()) < 55 and not re.search(made_name, child.name)
    is_moved = child.type == "MESH" and child.matrix_basis != Matrix.Identity(4)
    return (
        ADOPTED in child
        or is_renamed
        or is_moved
        or bool(child.constraints or child.rigid_body or foreign_modifiers(child))
        or bool(child.field and child.field.type != "NONE")
        or child.instance_type != "NONE"
        or any(not key.startswith((TAG, "cycles")) for key in child.keys())  # noqa: SIM118
        or any(ownership.Writer(each).has_edits() for each in (child, child.data) if each)
        or (child.type == "MESH" and (handwork.has_any(child) or has_foreign_materials(child)))
    )


def foreign_modifiers(obj: Object) -> list[Any]:
    return [
        each
        for each in obj.modifiers
        if each.type != "NODES" or not (each.node_group and TAG in each.node_group)
    ]


def has_foreign_materials(obj: Object) -> bool:
    """One that it shares with its parent is safe there."""
    shared = obj.parent.material_slots if obj.parent else ()
    worn = {slot.material for slot in obj.material_slots} - {slot.material for slot in shared}
    return any(each and TAG not in each for each in worn)


def copy_from_original(obj: Object, identity: Callable[[Any], Any] = lambda _child: None) -> None:
    """Copy the children that a duplicate left behind, if its original is still here.

    `identity` tells apart those that have no role.
    """
    uid = stamped_uid(getattr(obj, STAMP))
    original = uid and next((each for each in all_objects() if each.session_uid == uid), None)
    if not original or original == obj:
        return

    def key(child: Object) -> Any:
        return child.get(ROLE) or identity(child)

    present = {key(child) for child in obj.children} | {None}
    copies: dict[Any, Any] = {
        each: each.copy() for each in original.children if key(each) not in present
    }
    for child, copy in copies.items():
        copy.parent, copy.matrix_parent_inverse = obj, child.matrix_parent_inverse
        copy.parent_type = child.parent_type
        if copy.data:
            copy.data = copy.data.copy()
        _retarget(copy, copies | {original: obj})
        for collection in obj.users_collection:
            collection.objects.link(copy)


def _retarget(copy: Any, copies: Mapping[Any, Any]) -> None:
    """Give a copy its own keyframes, and point it at the other copies, as Shift-D does."""
    targeting = [each for each in copy.constraints if hasattr(each, "target")]
    for constraint in targeting:
        constraint.target = copies.get(constraint.target, constraint.target)
    if animation := copy.animation_data:
        if animation.action:
            animation.action = animation.action.copy()
        variables = (each for curve in animation.drivers for each in curve.driver.variables)
        for target in (target for each in variables for target in each.targets):
            if target.id in copies:
                target.id = copies[target.id]
