"""A checksum of all that a user can edit in a node tree, to tell whether they have."""

import zlib
from functools import cache
from typing import Any

import bpy

from .tree import TAG

SIMPLE_TYPES = {"BOOLEAN", "ENUM", "FLOAT", "INT", "STRING"}


def fingerprint(tree: Any) -> str:
    """Nodes go by their places, since their names depend on the language.

    Files store these, so the method must not change.
    """
    nodes = [_node(node) for node in tree.nodes]
    links = [
        (*_end(link.from_node, link.from_socket), *_end(link.to_node, link.to_socket))
        for link in tree.links
        if not link.is_muted
    ]
    sockets = [item.name for item in tree.interface.items_tree] if tree.interface else []
    is_keyed = bool(tree.animation_data and tree.animation_data.action)
    described = sorted(map(repr, nodes)), sorted(links), sockets, is_keyed
    return f"{zlib.crc32(repr(described).encode()):08x}"


def _end(node: Any, socket: Any) -> tuple[Any, ...]:
    return node.location[:], socket.identifier


def _node(node: Any) -> list[Any]:
    found = [node.bl_idname, node.location[:], node.label, node.mute]
    if TAG in node:  # its values are settings, which `ownership` keeps track of one by one
        return found
    found += [_plain(getattr(node, name)) for name in _options(node.bl_idname)]
    found += [
        _plain(socket.default_value)
        for socket in (node.outputs if node.type == "RGB" else node.inputs)
        if socket.enabled and not socket.is_linked and hasattr(socket, "default_value")
    ]
    if node.type == "GROUP":
        found.append(_plain(node.node_tree))
    elif node.type == "VALTORGB":
        found += [(_plain(stop.position), _plain(stop.color)) for stop in node.color_ramp.elements]
    return found


@cache
def _options(node_type: str) -> list[str]:
    node: Any = getattr(bpy.types, node_type, bpy.types.Node)
    common = bpy.types.Node.bl_rna.properties
    return sorted(
        each.identifier
        for each in node.bl_rna.properties
        if each.type in SIMPLE_TYPES and not each.is_readonly and each.identifier not in common
    )


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, bpy.types.ID):
        return value.get(TAG, value.name)
    if isinstance(value, set):
        return sorted(value)
    is_array = hasattr(value, "__len__") and not isinstance(value, str)
    return [_plain(part) for part in value] if is_array else value
