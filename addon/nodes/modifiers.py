"""The Geometry Nodes modifiers that run our groups."""

from collections.abc import Container, Mapping
from typing import Any

import bpy

from .. import versions
from ..bpy_types import Object
from . import groups, ownership
from .tree import TAG


def find(obj: Object, role: str) -> Any:
    """The modifier that runs a group of ours whose name starts so, or None."""
    running = (each for each in obj.modifiers if each.type == "NODES" and each.node_group)
    return next((each for each in running if each.node_group.get(TAG, "").startswith(role)), None)


def ensure(
    obj: Object,
    node_group: Any,
    inputs: Mapping[str, Any] = {},
    *,
    role: str = "",
    settings: Container[str] = (),
) -> Any:
    """The object's modifier in this role, added ahead of the user's own if need be.

    None if the user has applied or removed it. Inputs that the user has changed stay, but for the
    `settings` among them. Groups of one `role` share their sockets, and take each other's place.
    """
    role = role or node_group[TAG]
    found = find(obj, role)
    with ownership.writing(obj) as writer:
        is_new = writer.claim_modifier(role)
        if found is None and not is_new:
            return None
        if found is None:
            found = obj.modifiers.new(node_group.name, "NODES")
            obj.modifiers.move(len(obj.modifiers) - 1, 0)
            writer.forget(found.path_from_id())
        if found.node_group is None or found.node_group[TAG] != node_group[TAG]:
            if found.node_group:
                ownership.keep_if_edited(found.node_group)
            node_group.is_modifier = True
            found.node_group = node_group
        known = groups.identifiers(found.node_group)
        for name in inputs.keys() & known.keys():  # an edited group may lack some
            value = inputs[name]
            if value is None or isinstance(value, bpy.types.ID):
                versions.set_modifier_input(found, known[name], value)
            else:
                socket = versions.modifier_input(found, known[name])
                writer.set(*socket, value, is_setting=name in settings)
    obj.update_tag()
    return found


def remove(obj: Object, role: str) -> None:
    """With its drivers. Keyframes on its inputs stay in the action, and play if it comes back."""
    with ownership.writing(obj) as writer:
        writer.forget(ownership.MODIFIER + role)
        if found := find(obj, role):
            path, animation = found.path_from_id(), obj.animation_data
            writer.forget(path)
            for curve in list(animation.drivers) if animation else ():
                if curve.data_path.startswith(path):
                    animation.drivers.remove(curve)
            ownership.keep_if_edited(found.node_group)
            found.name += " (removed)"
            # Blender deletes the curves of a modifier along with it, and finds them by its name.
            keyed = versions.fcurves(obj) if animation and animation.action else ()
            for curve in keyed:
                curve.data_path = curve.data_path.replace(found.path_from_id(), path)
            obj.modifiers.remove(found)


def input_of(modifier: Any, name: str) -> tuple[Any, str]:
    """The owner and path of an input, to draw, drive or keyframe it."""
    return versions.modifier_input(modifier, groups.identifiers(modifier.node_group)[name])
