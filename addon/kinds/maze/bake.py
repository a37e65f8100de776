"""An animated maze as one mesh, which Blender's own exporters then write as one.

They write every object of the scene, hidden or not. So copies of the moving parts lie outside it,
and a modifier joins them to the maze. Any change of a setting frees the bake.
"""

import json
import os
import zlib
from contextlib import ExitStack
from typing import Any

from ....core.errors import ShapewrightError
from ...bpy_types import Object
from ...io import animation
from ...live import companions, editing, materials, stored
from ...nodes import groups, modifiers
from ...nodes.tree import Tree
from .materials import BAKED

NAME, DIGEST = "Baked Maze", "shapewright_digest"


def modifier_of(obj: Object) -> Any:
    return modifiers.find(obj, NAME)


def is_current(obj: Object) -> bool:
    modifier = modifier_of(obj)
    return modifier is not None and modifier.node_group.get(DIGEST) == _digest(obj)


def _digest(obj: Object) -> int:
    return zlib.crc32(json.dumps(stored.values(obj), sort_keys=True).encode()) >> 1


def bake(obj: Object) -> None:
    editing.require_editable(obj)
    if is_current(obj):
        return
    children = companions.of(obj)
    if worked_on := companions.touched(children):
        raise ShapewrightError(
            f"{min(each.name for each in worked_on)} has your own changes, which a bake would "
            "lose. Shapewright's Export writes one mesh without a bake."
        )
    free(obj)  # which forgets a modifier that the user has removed
    parts = [_copy_of(child) for child in children if not child.hide_render]

    def body(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
        shown = [tree.node("GeometryNodeObjectInfo", {"Object": each}) for each in parts]
        meshes = [*(each["Geometry"] for each in shown), given["Geometry"]]
        whole = animation.as_one_mesh(tree, meshes, (obj, *parts), materials.material_for(BAKED))
        return {"Geometry": animation.with_byte_colours(tree, whole)}

    sockets = {"Geometry": "Geometry"}
    name = f"{NAME} {os.urandom(6).hex()}"
    group = groups.group(name, "GeometryNodeTree", sockets, sockets, body)
    group.name, group[DIGEST] = NAME, _digest(obj)
    modifiers.ensure(obj, group, role=NAME)
    companions.remove(children)


def _copy_of(child: Object) -> Any:
    copy: Any = child.copy()
    copy.name, copy.parent = f"{child.name} baked", None
    companions.release(copy)
    return copy


def free(obj: Object) -> None:
    """The next `sync_to_scene` makes the companions again."""
    group = (modifier := modifier_of(obj)) and modifier.node_group
    modifiers.remove(obj, NAME)
    companions.remove_player(group)


def unbaked(obj: Object, cleanup: ExitStack) -> Object | None:
    """For a format that holds one shape: the finished maze, whatever the frame."""
    if modifier_of(obj) is None:
        return None
    copy: Any = obj.copy()
    cleanup.callback(companions.remove, [copy])
    copy.property_unset("shapewright")
    copy.modifiers.remove(modifier_of(copy))
    animation.take_places({obj: copy}, cleanup)
    return copy
